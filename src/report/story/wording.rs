//! Numbers in words, articles for players' names, and variety without randomness.
//!
//! A name may be singular or plural ("Bluderia", "Royalists"), so the story is told in the simple past, where verbs
//! don't show the difference, and no side is ever "it" or "they".

use std::cell::RefCell;
use std::collections::HashMap;

use crate::words::{capitalised, fold, possessive};

pub const NUMBERS: [&str; 21] = [
    "no",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

pub fn number(count: impl TryInto<usize>) -> String {
    let count = count.try_into().unwrap_or(usize::MAX);
    NUMBERS.get(count).map_or_else(|| count.to_string(), |word| (*word).to_owned())
}

/// `one unit`, `two units`, `no units`.
pub fn several(count: impl TryInto<usize>, noun: &str) -> String {
    let count = number(count);
    format!("{count} {noun}{}", if count == "one" { "" } else { "s" })
}

/// A sampled chance, which is never quite nothing or certainty.
pub fn percent(chance: f64) -> String {
    match (chance * 100.0).round() as u8 {
        0 => "under 1%".to_owned(),
        100.. => "over 99%".to_owned(),
        whole => format!("{whole}%"),
    }
}

/// A name on one line, without anything that is not text.
pub fn tidy(name: &str) -> String {
    let words = name.split(|c: char| c.is_control() || c == ' ').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

fn has_ending(word: &str, endings: &str) -> bool {
    endings.split(' ').any(|ending| word.ends_with(ending))
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

/// Whether "the" could stand before it: not if it has an article or an owner, or is not in English letters.
fn could_take_the(name: &str) -> bool {
    let first = fold(name.split(' ').next().unwrap_or_default());
    first.starts_with(|c: char| c.is_ascii_alphanumeric())
        && !is_among(&first, "the a an la le les el los las il der die das de his her")
        && !name.split(' ').any(|word| has_ending(word, "'s ’s s' s’"))
}

/// The word that decides its grammar: "Army" in "Army of the North".
fn head(name: &str) -> String {
    fold(name.split(" of ").next().unwrap_or(name).rsplit(' ').next().unwrap_or_default())
}

fn is_plural(word: &str) -> bool {
    let singular = "wales flanders athens naples orleans thebes rhodes mars brussels charles james";
    word.ends_with('s') && !has_ending(word, "ss us is as os") && !is_among(word, singular)
}

/// "French", "British": a people, and their adjective too.
fn is_people(word: &str) -> bool {
    has_ending(word, "ish ese") || is_among(word, "french dutch swiss welsh")
}

/// `the Royalists`, `the French`, `Bluderia`.
pub fn nation(name: &str) -> String {
    let bodies = "army union confederacy empire kingdom republic league alliance coalition crown horde host force \
                  duchy federation commonwealth north south";
    let head = head(name);
    let takes_the = could_take_the(name) && (is_plural(&head) || is_people(&head) || is_among(&head, bodies));
    if takes_the { format!("the {name}") } else { name.to_owned() }
}

/// What stands before something of a nation's: `the Royalist`, `the French`, `Bluderia's`.
pub fn owning(name: &str) -> String {
    let (with_article, word) = (nation(name), fold(name));
    match with_article.strip_suffix('s') {
        _ if with_article == name || name.contains(' ') => possessive(&with_article),
        Some(stem) if has_ending(&word, "ists ans heads ites rebels federals anters liers ates xons") => {
            stem.to_owned()
        }
        _ if is_people(&word) => with_article,
        _ => possessive(&with_article),
    }
}

/// `the Royal Guard`, `the 1st Foot`, `Rupert's Horse`, `Battery A`.
pub fn regiment(name: &str) -> String {
    let last = name.rsplit(' ').next().unwrap_or_default();
    let is_label = last.chars().count() == 1 || last.chars().all(|c| c.is_ascii_digit() || "IVX".contains(c));
    let is_title = name.contains(' ') || is_plural(&fold(name)) || is_among(&fold(name), "guard lifeguard militia");
    if could_take_the(name) && is_title && !is_label { format!("the {name}") } else { name.to_owned() }
}

/// `General Hatch`, but `Prince Rupert`.
pub fn general(name: &str) -> String {
    if name.contains(' ') || fold(name).starts_with("general") { name.to_owned() } else { format!("General {name}") }
}

pub struct Voice {
    /// Differs from battle to battle, so that they don't all open with the same words.
    offset: usize,
    said: RefCell<HashMap<&'static str, usize>>,
    /// Names that begin with a small letter, and keep it at the start of a sentence.
    humble: Vec<String>,
}

impl Voice {
    pub fn new(offset: usize, names: impl Iterator<Item = String>) -> Self {
        let humble = names.filter(|name| name.starts_with(char::is_lowercase) && !name.starts_with("the ")).collect();
        Self { offset, said: RefCell::default(), humble }
    }

    /// Each of the ways of saying a thing, in rotation.
    pub fn pick<const N: usize>(&self, ways: [&'static str; N]) -> &'static str {
        let mut said = self.said.borrow_mut();
        let times = said.entry(ways[0]).or_insert(self.offset);
        *times += 1;
        ways[*times % N]
    }

    pub fn capital(&self, text: &str) -> String {
        let begins = |name: &String| {
            text.strip_prefix(name.as_str()).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        if self.humble.iter().any(begins) { text.to_owned() } else { capitalised(text) }
    }

    /// Makes sentences of clauses. One in square brackets is a dice note, and stands as it is.
    pub fn paragraph(&self, clauses: impl IntoIterator<Item = String>) -> String {
        let sentence = |clause: String| match clause.trim_end_matches([']', '"', '”']).ends_with(['.', '!', '?', '…'])
        {
            true => self.capital(&clause),
            false => self.capital(&clause) + ".",
        };
        clauses.into_iter().filter(|clause| !clause.is_empty()).map(sentence).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nation_takes_the_article_that_english_gives_it() {
        let names = ["Bluderia", "Royalists", "French", "Wales", "Army of the North", "Orcs", "King's Men", "Русские"];
        let said = "Bluderia, the Royalists, the French, Wales, the Army of the North, the Orcs, King's Men, Русские";
        assert_eq!(names.map(nation).join(", "), said);
        assert_eq!(
            ["Bluderia", "Royalists", "French", "Orcs"].map(owning),
            ["Bluderia's", "the Royalist", "the French", "the Orcs'"]
        );
    }

    #[test]
    fn a_regiment_takes_the_article_unless_it_has_an_owner_or_a_label() {
        let names = ["Royal Guard", "1st Foot", "Bluecoats", "Rupert's Horse", "Battery A", "The Buffs", "Bertha"];
        let said = "the Royal Guard, the 1st Foot, the Bluecoats, Rupert's Horse, Battery A, The Buffs, Bertha";
        assert_eq!(names.map(regiment).join(", "), said);
    }

    #[test]
    fn a_name_keeps_its_small_letter_at_the_start_of_a_sentence() {
        let voice = Voice::new(0, ["de Ruyter".to_owned()].into_iter());
        let clauses = ["de Ruyter fled", "the rest stood", "[Rolled 1.]"].map(str::to_owned);
        assert_eq!(voice.paragraph(clauses), "de Ruyter fled. The rest stood. [Rolled 1.]");
    }
}

//! Numbers in words, and the grammar of players' names, which can only be guessed from their form.

mod names;
mod noun;
mod people;

use names::{head, is_plural};
pub use names::{nation, place, regiment};
pub use noun::{Noun, is_pronoun};
pub use people::{general, surname, with_rank};

use crate::words::{counted, ordinal, plural};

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
    format!("{count} {}", if count == "one" { noun.to_owned() } else { plural(noun) })
}

pub const ORDINALS: [&str; 12] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh",
    "twelfth",
];

/// A count as a slot asks for it: by itself, as `nth`, as `times`, as `digits`, as `often` in digits, or before
/// any other noun.
pub fn counting(count: usize, form: &str) -> String {
    if let Some(noun) = form.strip_prefix("digits ") {
        return counted(count as u64, noun);
    }
    match (form, count) {
        ("", 0) => "none".to_owned(),
        ("", _) => number(count),
        ("digits", _) => count.to_string(),
        ("was", _) => if count == 1 { "was" } else { "were" }.to_owned(),
        ("nth", 1..=12) => ORDINALS[count - 1].to_owned(),
        ("nth", _) => ordinal(count as u32),
        ("times" | "often", 1) => "once".to_owned(),
        ("times" | "often", 2) => "twice".to_owned(),
        ("often", _) => format!("{count} times"),
        ("times", _) => several(count, "time"),
        _ => several(count, form),
    }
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

/// `a hill`, `an orchard`, `woods`, `rough ground`.
pub fn indefinite(noun: &str) -> String {
    let head = head(noun);
    let is_uncountable = is_among(&head, "ground scrub woodland mud sand water");
    if (is_plural(&head) && head != "crossroads") || is_uncountable { noun.to_owned() } else { with_article(noun) }
}

/// `hills`, `woods`, `rough ground`.
pub fn some(noun: &str) -> String {
    if indefinite(noun) == noun { noun.to_owned() } else { plural(noun) }
}

pub fn with_article(noun: &str) -> String {
    let is_vowel = noun.starts_with(['a', 'e', 'i', 'o', 'u']) && !noun.starts_with("uni");
    format!("{} {noun}", if is_vowel { "an" } else { "a" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_takes_the_form_that_its_sentence_wants() {
        let forms = |count| ["", "nth", "times", "battle"].map(|form| counting(count, form)).join(", ");
        assert_eq!(forms(1), "one, first, once, one battle");
        assert_eq!(forms(2), "two, second, twice, two battles");
        assert_eq!(forms(23), "23, 23rd, 23 times, 23 battles");
        assert_eq!([1, 10].map(|count| counting(count, "often")), ["once", "10 times"]);
    }
}

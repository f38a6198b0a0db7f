//! What the player calls the places on the board: `Blackwood Forest`, `Town (Hemlock)`, or only `Orchard`.

use super::Board;
use super::typed::{feature, is_remark, read_terrain, tidy};
use crate::engine::battle::{Ground, Square, Terrain, Terrains};
use crate::words::{fold, same};

/// Words that describe a place without naming it, even with a capital.
const DESCRIPTIONS: &str = "dense thick light heavy open steep gentle low small large big deep shallow wide narrow \
    rocky wooded ruined walled fortified ploughed broken rough muddy enemy";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlaceName {
    pub square: Square,
    /// The terrain that it is the name of. If that is open, it names whatever is in the square.
    pub of: Ground,
    pub called: Called,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Called {
    /// `Blackwood Forest`, `the Amber`.
    Name(String),
    /// `orchard`, `steep hill`, `mill`.
    Noun(String),
}

impl Board {
    /// From the typed words, and from the words on shapes.
    pub fn place_names(&self) -> Vec<PlaceName> {
        let source = &self.source;
        let terrains = &self.source.words.terrains;
        let typed = source.cells.iter().flat_map(|cell| cell.text.kept().map(|piece| (cell.square, piece)));
        let drawn = source.drawing.captions.iter().map(|(square, words)| (*square, words.as_str()));
        let read = |(square, words): (Square, &str)| {
            let names = names_in(&tidy(words).replace('\n', " "), self.ground.contains_key(&square), terrains);
            names.into_iter().map(move |(of, called)| PlaceName { square, of, called })
        };
        typed.chain(drawn).flat_map(read).collect()
    }
}

fn names_in(text: &str, has_terrain: bool, terrains: &Terrains) -> Vec<(Ground, Called)> {
    let text = text.trim();
    let (head, aside) = text.split_once('(').map_or((text, ""), |(head, aside)| (head, aside.trim_end_matches(')')));
    let Some(ground) = read_terrain(text, terrains).filter(|_| !text.contains(':')) else {
        let (head, rest) = text.split_once(':').unwrap_or((text, ""));
        if let Some(ground) = read_terrain(head, terrains) {
            return Vec::from_iter(name(rest, terrains).map(|called| (ground, called)));
        }
        let note = if head.starts_with('(') { aside } else { text };
        let is_feature = feature(note, terrains).is_some() && note.starts_with(char::is_alphabetic);
        let called = match name(note, terrains) {
            _ if is_feature && !note.contains([' ', ':']) => Some(Called::Noun(note.to_lowercase())),
            called => called.filter(|_| has_terrain || is_feature),
        };
        return Vec::from_iter(called.map(|called| (Ground::OPEN, called)));
    };
    let parts = head.split([',', '&', '+', '/']).flat_map(|part| part.split(" and ")).flat_map(|it| it.split(" with "));
    let mut names: Vec<_> = parts.filter_map(|part| part_name(part.trim(), terrains)).collect();
    // `Bridge, River (the Amber)` names the river, and `Hill, Objective (Hemlock Ridge)` the whole place.
    let last = head.rsplit(',').next().and_then(|part| read_terrain(part, terrains)).unwrap_or(ground);
    let of = if last == Terrain::Objective.into() { Ground::OPEN } else { last };
    names.extend(name(aside, terrains).map(|called| (of, called)));
    names
}

/// What one terrain's words add to the built-in word for it.
fn part_name(part: &str, terrains: &Terrains) -> Option<(Ground, Called)> {
    let ground = read_terrain(part, terrains)?;
    let bare = without_article(part).unwrap_or(part);
    let is_plain = |word: &str| terrains.names().any(|plain| same(plain, word)) || same(word, "obj");
    let first = bare.split(' ').next().unwrap_or_default();
    let called = match terrains.find(bare) {
        _ if is_plain(bare) || bare.split(' ').all(is_plain) => return None,
        _ if ground.is_open() && !same(bare.rsplit(' ').next()?, "road") => return None,
        Some(_) => Called::Noun(bare.to_lowercase()),
        None if is_description(first) || ground.is_open() => Called::Noun(bare.to_lowercase()),
        None if bare.starts_with(char::is_lowercase) => Called::Noun(bare.to_owned()),
        None => Called::Name(with_small_article(part)),
    };
    Some((ground, called))
}

/// A few words that can only be what a place is called: `Hemlock`, `the mill`, but not `hold until dusk` or `-1`.
fn name(text: &str, terrains: &Terrains) -> Option<Called> {
    let text = text.trim().trim_matches(['"', '“', '”']);
    let bare = without_article(text).unwrap_or(text);
    let words: Vec<&str> = bare.split_whitespace().collect();
    let is_link = |word: &str| ["of", "the", "on", "upon", "de", "la", "le", "du", "am"].contains(&word);
    let is_proper = |word: &str| word.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase());
    let is_wordy = !(1..=4).contains(&words.len()) || text.contains([':', '?', '!', '=', ',', '(']);
    if is_wordy || terrains.names().any(|plain| same(plain, bare)) || words.iter().all(|word| is_description(word)) {
        return None;
    }
    if words.iter().enumerate().any(|(at, word)| is_remark(&fold(word)) && !(at > 0 && is_link(word))) {
        return None;
    }
    if is_proper(words[0]) && words.iter().all(|word| is_proper(word) || is_link(word)) {
        return Some(Called::Name(with_small_article(text)));
    }
    let is_noun = bare != text && words.iter().all(|word| word.starts_with(char::is_alphabetic));
    is_noun.then(|| Called::Noun(bare.to_owned()))
}

fn is_description(word: &str) -> bool {
    DESCRIPTIONS.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
}

fn without_article(text: &str) -> Option<&str> {
    text.split_once(' ').filter(|(first, _)| first.eq_ignore_ascii_case("the")).map(|(_, rest)| rest.trim())
}

fn with_small_article(text: &str) -> String {
    without_article(text).map_or_else(|| text.to_owned(), |rest| format!("the {rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, has_terrain: bool) -> String {
        let terrains = Terrains::default();
        let said = |(of, called): (Ground, Called)| format!("{called:?} of {}", terrains.say(of)).replace('"', "");
        names_in(text, has_terrain, &terrains).into_iter().map(said).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn a_place_is_named_in_its_terrains_words_in_brackets_or_on_a_line_of_its_own() {
        for (typed, meant) in [
            ("Blackwood Forest", "Name(Blackwood Forest) of woods"),
            ("Woods (The Blackwood)", "Name(the Blackwood) of woods"),
            ("Hill, Objective (Hemlock Ridge)", "Name(Hemlock Ridge) of open"),
            ("Bridge, River Tweed", "Name(River Tweed) of river"),
            ("Town (the mill)", "Noun(mill) of town"),
            ("Town: Stow on the Wold", "Name(Stow on the Wold) of town"),
            ("Orchard", "Noun(orchard) of woods"),
            ("Steep Hill", "Noun(steep hill) of hill"),
            ("Glumport", "Name(Glumport) of open"),
        ] {
            assert_eq!(read(typed, true), meant);
        }
        assert_eq!(read("Windmill", false), "Noun(windmill) of open");
    }

    #[test]
    fn a_remark_is_no_name() {
        let remarks = ["Woods", "Wooded hill", "Woods (dense)", "Hill (-1 to hit)", "Hold Fast", "Note: Hatch", "Open"];
        assert_eq!(
            remarks.map(|typed| read(typed, true)),
            ["", "Noun(wooded hill) of woods, hill", "", "", "", "", ""]
        );
        assert_eq!(read("Ambush", false), "");
    }
}

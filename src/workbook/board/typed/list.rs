//! Lists of troops, as players type them: `3 Inf, Cav x2, Gen Hatch, Foot (elite, 2/4)`.

use std::collections::HashMap;

use super::{read_terrain, top_level};
use crate::engine::battle::{Arm, Condition, Ground, MOST_UNITS, Quality, Terrains, Troops, TypeId};
use crate::words::{Worded, closest, fold, same, suggestion, whole_number};
use crate::workbook::board::ListedUnit;

/// A name on Units may hold this many commas and "and"s.
const MOST_JOINS: usize = 5;
/// How like a known word another must be, from 0 to 1, to be taken for a slip.
pub const SLIP_LIKENESS: f64 = 0.75;
/// The signs in `2x Inf` and `Inf x2`.
const TIMES: [char; 4] = ['x', 'X', '×', '*'];
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// What the board says of one unit, apart from whose it is and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Troop {
    pub kind: TypeId,
    pub name: Option<String>,
    /// Its place in [`crate::workbook::board::Hints::units`].
    pub listed: Option<usize>,
    /// What its brackets say, and otherwise what Units says.
    pub condition: Condition,
}

impl Troop {
    /// One that has no row on Units.
    pub(in crate::workbook::board) fn unlisted(kind: TypeId, name: Option<String>, condition: Condition) -> Self {
        Self { kind, name, listed: None, condition }
    }
}

/// One item of a list: so many of a troop.
pub type Item = (usize, Troop);

/// Why an item cannot be read. Most text is tried as troops, so the search for a near word waits for
/// [`Vocabulary::explain`].
#[derive(Clone, Debug)]
pub enum ItemFault {
    Unknown(String),
    Said(String),
}

impl From<String> for ItemFault {
    fn from(sentence: String) -> Self {
        Self::Said(sentence)
    }
}

/// The words that a list may use: the troop types and the names on Units, and the terrain that they must not
/// be taken for.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub troops: Troops,
    pub terrains: Terrains,
    pub units: Vec<ListedUnit>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Vocabulary {
    pub fn new(troops: &Troops, units: &[ListedUnit]) -> Self {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, unit) in units.iter().enumerate() {
            by_name.entry(unit_name_key(&unit.name)).or_default().push(index);
            if unit.kind == Troops::GENERAL
                && let Some(short) = after_rank(&unit.name)
            {
                by_name.entry(unit_name_key(short)).or_default().push(index);
            }
        }
        by_name.remove("");
        Self { troops: troops.clone(), terrains: Terrains::default(), units: units.to_vec(), by_name }
    }

    /// The terrain that the whole text names, if it names nothing else.
    pub fn terrain(&self, text: &str) -> Option<Ground> {
        read_terrain(text, &self.terrains)
    }

    /// Reads a list, item by item.
    pub fn list(&self, text: &str, nation: Option<&str>) -> Vec<Result<Item, ItemFault>> {
        let parts = split_items(text);
        let mut items = Vec::new();
        let mut next = 0;
        while let Some(part) = parts.get(next) {
            // A name on Units such as `Horse and Foot` spans several parts, so the longest run that is one wins.
            let joined = |last: usize| &text[part.start..parts[last].end];
            let mut later = next + 1..parts.len().min(next + MOST_JOINS + 1);
            let last = later.rfind(|last| self.is_listed_item(joined(*last), nation)).unwrap_or(next);
            items.push(self.item(joined(last), nation));
            next = last + 1;
        }
        items
    }

    pub fn reads_as_troops(&self, text: &str) -> bool {
        let items = self.list(text, None);
        !items.is_empty() && items.iter().all(Result::is_ok)
    }

    /// The first item of a list that is like `Gen Hatch / Art` and is not on Units, and all that follows its rank.
    pub fn general_with_stroke<'t>(&self, list: &'t str) -> Option<(&'t str, &'t str)> {
        let items = list.split([',', '&', '+']).flat_map(|part| part.split(" and ")).map(|item| split_brackets(item).0);
        let mut generals = items.filter_map(|item| Some((item, after_rank(item)?)));
        generals.find(|(item, name)| has_stroke(name) && self.listed(item, None).is_none())
    }

    /// Whether the text, with or without its brackets, is a name on Units.
    fn is_listed_item(&self, text: &str, nation: Option<&str>) -> bool {
        let (head, _) = split_brackets(text);
        self.listed(text, nation).is_some() || self.listed(head, nation).is_some()
    }

    /// Whether the text is a name on Units.
    pub fn lists(&self, text: &str) -> bool {
        self.by_name.contains_key(&unit_name_key(text))
    }

    /// The row of Units with this name, or for a general his name after `Gen`: the nation's own, if there is one.
    pub fn listed(&self, name: &str, nation: Option<&str>) -> Option<usize> {
        let is_general = |row: &usize| self.units[*row].kind == Troops::GENERAL;
        let rows: Vec<usize> = match self.by_name.get(&unit_name_key(name)) {
            Some(rows) => rows.clone(),
            None => self.by_name.get(&unit_name_key(after_rank(name)?))?.iter().copied().filter(is_general).collect(),
        };
        if let Some(own) = rows.iter().find(|row| self.belongs(**row, nation)) {
            return Some(*own);
        }
        // Another nation's unit may be called `Militia`, and any nation may have a general called Smith.
        let is_free = self.troops.find(name).is_some() || after_rank(name).is_some();
        if is_free { None } else { rows.first().copied() }
    }

    /// Whether a row of Units may be this nation's.
    fn belongs(&self, row: usize, nation: Option<&str>) -> bool {
        match (nation, &self.units[row].nation) {
            (Some(nation), Some(owner)) => same(nation, owner),
            _ => true,
        }
    }

    pub fn item(&self, text: &str, nation: Option<&str>) -> Result<Item, ItemFault> {
        let text = text.trim();
        if let Some(row) = self.listed(text, nation) {
            return Ok((1, self.named(row, Condition::default(), nation)?));
        }
        let (head, brackets) = split_brackets(text);
        let condition = match brackets.map(Condition::parse).transpose() {
            Ok(condition) => condition.unwrap_or_default(),
            Err(part) => {
                let near = suggestion(&part, Quality::words());
                return Err(format!(
                    "In \"{text}\", \"{part}\" is not a quality, a strength such as 2/4 or another state.{near} \
                     A remark of your own goes on a line by itself."
                )
                .into());
            }
        };
        if let Some(row) = self.listed(head, nation) {
            return Ok((1, self.named(row, condition, nation)?));
        }
        match self.counted_troop(head, condition, nation) {
            Some((count, _)) if count > MOST_UNITS => {
                Err(format!("\"{text}\" is over the limit of 1,000 units in a battle.").into())
            }
            Some((count, Troop { name: Some(name), .. })) if count != 1 => {
                Err(format!("In \"{text}\", only one unit can be called {name}. Give each its own item.").into())
            }
            Some((_, troop))
                if self.troops[troop.kind].strength.total() == 1 && brackets.and_then(whole_number).is_some() =>
            {
                Err(format!(
                    "In \"{text}\", the number in brackets would be a strength. A count goes first, as in \"2 Inf\"."
                )
                .into())
            }
            Some(item) => Ok(item),
            None => Err(ItemFault::Unknown(text.to_owned())),
        }
    }

    /// An item without its brackets. A type whose name has a number in it is not cut into a count and the rest.
    fn counted_troop(&self, text: &str, condition: Condition, nation: Option<&str>) -> Option<Item> {
        if let Some(kind) = self.troops.find(text) {
            return Some((1, Troop::unlisted(kind, None, condition)));
        }
        if let Some((count, rest)) = split_count(text)
            && let Some(troop) = self.troop(rest, condition, nation)
        {
            return Some((count, troop));
        }
        Some((1, self.troop(text, condition, nation)?))
    }

    fn named(&self, row: usize, shown: Condition, nation: Option<&str>) -> Result<Troop, ItemFault> {
        let unit = &self.units[row];
        match (&unit.nation, nation) {
            (Some(owner), Some(nation)) if !same(owner, nation) => Err(format!(
                "The Units sheet gives {} to {owner}, but it stands here with {nation}. Change one or the other.",
                unit.name
            )
            .into()),
            _ => Ok(self.with_condition(Troop {
                kind: unit.kind,
                name: Some(unit.name.clone()),
                listed: Some(row),
                condition: shown,
            })),
        }
    }

    /// Fills in from Units what the brackets left unsaid.
    pub fn with_condition(&self, mut troop: Troop) -> Troop {
        if let Some(unit) = troop.listed.and_then(|row| self.units.get(row)) {
            troop.condition.health = troop.condition.health.or(unit.condition.health);
            if troop.condition.quality == Quality::default() {
                troop.condition.quality = unit.condition.quality;
            }
        }
        troop
    }

    /// An item without its count or brackets: `Inf`, `elite foot`, `Gen Hatch`, `Inf "Old Guard"`.
    fn troop(&self, text: &str, mut condition: Condition, nation: Option<&str>) -> Option<Troop> {
        if let Some(kind) = self.troop_type(text) {
            let has_stray_number = text.contains(|c: char| c.is_ascii_digit()) && self.troops.named(text).is_none();
            if !has_stray_number {
                return Some(Troop::unlisted(kind, None, condition));
            }
        }
        if let Some(row) = self.listed(text, nation) {
            return self.named(row, condition, nation).ok();
        }
        if let Some((kind, name)) = self.quoted_name(text) {
            return match self.listed(&name, nation) {
                Some(row) if self.units[row].kind == kind && self.belongs(row, nation) => {
                    self.named(row, condition, nation).ok()
                }
                _ => Some(Troop::unlisted(kind, Some(name), condition)),
            };
        }
        if let Some(name) = after_rank(text) {
            return self.general(name, condition);
        }
        let (quality, rest) = text.split_once(' ')?;
        condition.quality = Quality::from_word(quality)?;
        Some(Troop::unlisted(self.troop_type(rest)?, None, condition))
    }

    /// The type in `Inf` or `infantry units`.
    fn troop_type(&self, text: &str) -> Option<TypeId> {
        if let Some(kind) = self.troops.find(text) {
            return Some(kind);
        }
        let (kind, last) = text.rsplit_once(' ')?;
        if same(last, "unit") { self.troops.find(kind) } else { None }
    }

    /// The type and the name in `Inf "Old Guard"`.
    fn quoted_name(&self, text: &str) -> Option<(TypeId, String)> {
        let (kind, name) = text.split_once('"')?;
        Some((self.troop_type(kind)?, name.strip_suffix('"')?.replace("\"\"", "\"")))
    }

    /// A general who is not on Units, from the words after his rank.
    fn general(&self, name: &str, condition: Condition) -> Option<Troop> {
        // `Gen Hatch 2 Inf` has lost a comma, and must not pass for one man's name.
        let words: Vec<&str> = name.split(' ').collect();
        let is_counted = |pair: &[&str]| pair[0].parse::<u16>().is_ok() && self.troops.find(pair[1]).is_some();
        if has_stroke(name) || words.windows(2).any(is_counted) {
            return None;
        }
        // A full stop ends the list, unless it ends `Jr.` or an initial.
        let name = if words.last().is_some_and(|last| last.len() > 4) { name.trim_end_matches('.') } else { name };
        Some(Troop::unlisted(Troops::GENERAL, Some(name.to_owned()), condition))
    }

    /// The troops that a general's name may have swallowed: the `Art` of `Hatch - Art`.
    pub fn swallowed_by<'n>(&self, name: &'n str) -> Option<&'n str> {
        let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.skip(1).find(|word| self.troops.find(word).is_some())
    }

    fn known_words(&self) -> impl Iterator<Item = &str> {
        let short = Arm::ALL.iter().flat_map(|arm| arm.spellings().iter().map(|word| -> &str { word }));
        self.troops.names().chain(short).chain(self.units.iter().map(|unit| unit.name.as_str()))
    }

    /// The troop type or listed name that the text is most likely a slip for.
    pub fn slip_for(&self, text: &str) -> Option<&str> {
        let word = split_count(text).map_or(text, |(_, rest)| rest);
        // Every counter with words of its own comes here, and Units may list a thousand names.
        let initial = |word: &str| word.chars().next().map(|letter| letter.to_ascii_lowercase());
        let near = self.known_words().filter(|known| initial(known) == initial(word));
        closest(word, near).filter(|(_, likeness)| *likeness >= SLIP_LIKENESS).map(|(word, _)| word)
    }

    pub fn explain(&self, fault: ItemFault) -> String {
        let text = match &fault {
            ItemFault::Said(sentence) => return sentence.clone(),
            ItemFault::Unknown(text) => text,
        };
        let (head, _) = split_brackets(text);
        let word = split_count(head).map_or(head, |(_, rest)| rest);
        let shown: String = text.chars().take(60).collect();
        if self.terrain(text).is_some() {
            return format!("\"{shown}\" is terrain, not troops. Put it on a line of its own, or after a semicolon.");
        }
        let fix = match suggestion(word, self.known_words()) {
            near if near.is_empty() => {
                " Write items such as \"2 Inf\" or \"Gen Hatch\", with commas between them.".to_owned()
            }
            near => near,
        };
        format!("\"{shown}\" is not a troop type, a general or a name from the Units sheet.{fix}")
    }
}

fn unit_name_key(name: &str) -> String {
    fold(&name.replace('&', "and"))
}

/// `Hatch`, from `Gen. Hatch`.
pub fn after_rank(text: &str) -> Option<&str> {
    let (rank, name) = text.trim().split_once([' ', '.'])?;
    let name = name.trim_start_matches(['.', ' ']);
    (Arm::from_word(rank) == Some(Arm::General) && !fold(name).is_empty()).then_some(name)
}

/// The text before the brackets that end it, and what is in them.
pub fn split_brackets(text: &str) -> (&str, Option<&str>) {
    let unclosed = text.trim_end_matches(['.', ' ']).strip_suffix(')');
    match unclosed.and_then(|text| text.rsplit_once('(')) {
        Some((head, inside)) => (head.trim(), Some(inside)),
        None => (text.trim(), None),
    }
}

/// The count in `2 Inf`, `2x Inf`, `two guns`, `Inf x2` or `Inf 2`, and the rest.
fn split_count(text: &str) -> Option<(usize, &str)> {
    let number = |digits: &str| (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX));
    let is_digit = |c: char| c.is_ascii_digit();
    let rest = text.trim_start_matches(is_digit);
    if let Some(count) = number(&text[..text.len() - rest.len()]) {
        let rest = rest.trim_start();
        let rest = rest.strip_prefix(TIMES).unwrap_or(rest).trim_start();
        return rest.starts_with(char::is_alphanumeric).then_some((count, rest));
    }
    let rest = text.trim_end_matches('.').trim_end_matches(is_digit);
    if let Some(count) = number(text[rest.len()..].trim_end_matches('.')) {
        let rest = rest.trim_end();
        if let Some(rest) = rest.strip_suffix(TIMES) {
            return Some((count, rest.trim_end()));
        }
        // The number in `Gen Hatch 2` or `Inf-2` is part of a name.
        let is_name = after_rank(rest).is_some() || rest.ends_with('-');
        return if is_name { None } else { Some((count, rest)) };
    }
    let (word, rest) = text.split_once(' ')?;
    NUMBERS.iter().position(|number| number.eq_ignore_ascii_case(word)).map(|index| (index + 1, rest))
}

/// Whether the letter at this place parts two items as `/` does. That of `2/4` does not.
fn is_stroke(text: &str, at: usize) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let Some(after) = text[at..].strip_prefix(['/', '|', '\\']) else { return false };
    !(text[..at].ends_with(is_digit) && after.starts_with(is_digit))
}

fn has_stroke(text: &str) -> bool {
    top_level(text).any(|(at, _)| is_stroke(text, at)) && split_items(text).len() > 1
}

/// Where the items lie: between commas, strokes, "and", "&" and "+".
fn split_items(text: &str) -> Vec<std::ops::Range<usize>> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, letter) in top_level(text) {
        let is_and = || text.get(at..at + 5).is_some_and(|word| word.eq_ignore_ascii_case(" and "));
        let width = match letter {
            _ if is_stroke(text, at) => 1,
            ',' | '&' | '+' => 1,
            ' ' if is_and() => 4,
            _ => continue,
        };
        parts.push(start.min(at)..at);
        start = at + width;
    }
    parts.push(start..text.len());
    parts.retain(|part| text[part.clone()].contains(char::is_alphanumeric));
    parts
}

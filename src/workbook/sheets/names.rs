//! What the name of a sheet says about the table on it.

use crate::sorting::ColdSort;
use crate::words::{closest, fold, same};
use crate::xlsx::{Book, Sheet};

/// A word that is so like one of ours is taken for a slip.
const SLIP_LIKENESS: f64 = 0.75;
/// Words that players mean as they are, though each is a letter or two from one of ours.
#[rustfmt::skip]
const NO_SLIPS: &[&str] = &[
    "arrived", "cave", "chance", "change", "charger", "commando", "comment", "cost", "dine", "face", "faction", "fame",
    "file", "fine", "game", "hats", "height", "hide", "hint", "king", "kits", "left", "list", "mode", "more", "mount",
    "movie", "pack", "page", "place", "present", "quantity", "race", "ranger", "reason", "ride", "ring", "role", "ruler",
    "safe", "sale", "same", "site", "size", "slide", "statue", "tide", "toll", "win", "wind", "winter", "yield",
];
/// The sheets that a run writes for the player to read.
const WRITTEN_SHEETS: [&str; 11] = [
    "Replies",
    "Result",
    "Casualties",
    "Log",
    "Record",
    "Order Lists",
    "Results",
    "Standings",
    "Service",
    "War",
    "Campaign Record",
];
/// The sheets that the player fills in with a table.
#[rustfmt::skip]
const TABLE_SHEETS: [&str; 17] = [
    "Sides", "Rules", "Key", "Units", "Troops", "Charts", "Orders", "Notes", "Terrain", "Events", "Armies", "Battles",
    "Moves", "Provinces", "Realms", "Recruits", "Victory",
];
/// Words that add nothing to a name, as in `My Rules` or in `Sides - Table 1`, which is how Numbers exports a sheet.
const PADDING: [&str; 12] =
    ["my", "our", "the", "list", "sheet", "table", "tabel", "tabell", "tabella", "tabelle", "tableau", "tabla"];
#[rustfmt::skip]
const SET_ASIDE: [&str; 16] = [
    "old", "copy", "backup", "bak", "archive", "previous", "spare", "unused", "example", "sample", "draft", "idea",
    "template", "alt", "alternative", "original",
];

/// How well a sheet's name suits a table, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameFit {
    /// One of the [`namesakes`].
    Ours,
    /// `House Rules`, `Setup - Rules`.
    Plain,
    /// `Rulse`, `Rules for Tuesday`.
    Near,
    /// `Sheet2`.
    Unrelated,
    /// `Old Rules`.
    SetAside,
}

impl NameFit {
    pub fn of(sheet: &Sheet, name: &str, other_names: &[&str]) -> Self {
        if is_namesake(sheet, name) {
            return Self::Ours;
        }
        if words_of(&sheet.name).any(|word| is_among(word, &SET_ASIDE)) {
            return Self::SetAside;
        }
        // Numbers puts the name of the sheet before that of the table.
        let last_part = sheet.name.rsplit(" - ").next().unwrap_or_default();
        let is_plain = |text: &str| same(text, name) || is_among(text, other_names);
        let is_copy = sheet.name.ends_with(')');
        if !is_copy && [&sheet.name, last_part].iter().any(|text| is_plain(&unpadded(text))) {
            return Self::Plain;
        }
        let is_near = words_of(&sheet.name).any(|word| same(word, name)) || slip_for(&sheet.name, [name]).is_some();
        if is_near && !is_table_sheet(sheet) { Self::Near } else { Self::Unrelated }
    }
}

pub(super) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

pub(super) fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| same(word, text))
}

/// The name without its padding, or the number of a table. Any other number tells one such sheet from another.
fn unpadded(name: &str) -> String {
    let kept: String = words_of(name).filter(|word| !is_among(word, &PADDING)).collect();
    let ends_in_padding = words_of(name).last().is_some_and(|word| is_among(word, &PADDING));
    if ends_in_padding || !name.contains(char::is_numeric) { kept } else { name.to_owned() }
}

/// The word that the text is a slip of typing for.
pub(super) fn slip_for<'w>(text: &str, words: impl IntoIterator<Item = &'w str>) -> Option<&'w str> {
    let (word, likeness) = closest(text, words)?;
    (likeness >= SLIP_LIKENESS && !words_of(text).any(|word| is_among(word, NO_SLIPS))).then_some(word)
}

fn is_namesake(sheet: &Sheet, name: &str) -> bool {
    let is_name_and_number = |rest: &str| same(rest.trim_end_matches(char::is_numeric), name);
    same(&sheet.name, name) || fold(&sheet.name).strip_prefix("battle").is_some_and(is_name_and_number)
}

pub(super) fn is_written_sheet(sheet: &Sheet) -> bool {
    WRITTEN_SHEETS.iter().any(|name| is_namesake(sheet, name))
}

pub(super) fn is_table_sheet(sheet: &Sheet) -> bool {
    TABLE_SHEETS.iter().any(|name| is_namesake(sheet, name))
}

/// The sheets that may be ours by their name: `Battle Log 2`, `Battle Log`, then `Log`.
pub fn namesakes<'b>(book: &'b Book, name: &str) -> Vec<&'b Sheet> {
    let mut sheets: Vec<_> = book.worksheets().filter(|sheet| is_namesake(sheet, name)).collect();
    sheets.cold_sort_by_key(|sheet| std::cmp::Reverse(sheet.name.len()));
    sheets
}

/// The name for a new sheet of ours, which leaves a player's own of that name alone.
pub fn free_name(book: &Book, name: &str) -> String {
    let numbered = (2_u32..).map(|number| format!("Battle {name} {number}"));
    let mut names = [name.to_owned(), format!("Battle {name}")].into_iter().chain(numbered);
    names.find(|name| !book.sheets().iter().any(|sheet| same(&sheet.name, name))).unwrap_or_default()
}

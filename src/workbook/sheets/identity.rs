//! Which row of a table that we write is which, however the player has sorted it or written round it.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::column::WrittenSchema;
use super::raw_row::RawRow;
use super::raw_table::RawTable;
use crate::xlsx::{Cell, CellValue, Content, NewCell};

/// A row that is unlike another in more cells than this is no altered copy of it.
const MOST_ALTERED: usize = 2;
/// An altered row is looked for among so many, which keeps a wholly wrong sheet quick.
const MOST_SEARCHED: usize = 200;

/// What the rows on the sheet are to those that are about to be written.
#[derive(Clone, Copy)]
pub enum EarlierRows<'n> {
    /// The same battle. With the names that it had then, and what each is now.
    Same(&'n HashMap<String, String>),
    /// The same campaign, which has held them against what it wrote: `ours` are the rows of the sheet that it did
    /// write, and they have nothing of the player's in our columns.
    Known { names: &'n HashMap<String, String>, ours: &'n BTreeSet<u32> },
    /// Another battle's, of which those with the same key still stand.
    Alike,
    /// Another battle's.
    Other,
}

/// Text as it is compared. Spreadsheet programs differ over spacing and control characters.
fn plain(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

pub fn plain_content(content: &Content) -> String {
    match content {
        Content::Empty => String::new(),
        Content::Text(text) => plain(text),
        Content::Number(number) => CellValue::Number(*number).to_string(),
    }
}

pub fn plain_cell(cell: Option<&Cell>) -> String {
    cell.map(|cell| plain(&cell.value.to_string())).unwrap_or_default()
}

pub fn holds(cell: Option<&Cell>, content: &Content) -> bool {
    match (cell.map(|cell| &cell.value), content) {
        (None, content) => *content == Content::Empty,
        (Some(CellValue::Text(old)), Content::Text(new)) if old == new => true,
        (Some(CellValue::Number(old)), Content::Number(new)) if old == new => true,
        (Some(CellValue::Uncalculated), _) => false,
        _ => plain_cell(cell) == plain_content(content),
    }
}

pub(super) fn content(row: &[NewCell], column: usize) -> &Content {
    row.get(column).map_or(&Content::Empty, |cell| &cell.content)
}

impl EarlierRows<'_> {
    /// Whether a row that has no place among the new ones is ours to take away. A battle's logs only grow, so none of
    /// theirs is.
    pub(super) fn is_ours(self, row: &RawRow) -> bool {
        match self {
            Self::Same(_) => false,
            Self::Known { ours, .. } => ours.contains(&row.number),
            Self::Alike | Self::Other => true,
        }
    }
}

/// For each `old` row, its place among the `new`. Rows that are alike pair off from the top.
pub(super) fn pair(
    table: &RawTable,
    written: &dyn WrittenSchema,
    old: &[RawRow],
    new: &[Vec<NewCell>],
    earlier: EarlierRows,
) -> Vec<Option<usize>> {
    let mut pairer = RowPairer { old, new, pairs: vec![None; old.len()], is_taken: vec![false; new.len()] };
    let no_names = HashMap::new();
    let names = match earlier {
        EarlierRows::Same(names) | EarlierRows::Known { names, .. } => names,
        EarlierRows::Alike => &no_names,
        EarlierRows::Other => return pairer.pairs,
    };

    let mut present: Vec<usize> = table.columns().filter(|column| table.has(*column)).collect();
    pairer.pair_unchanged_top(&present);
    pairer.pair_by_key(&present, names);
    for mut key in written.keys() {
        key.retain(|column| table.has(*column));
        pairer.pair_by_key(&key, names);
    }

    present.retain(|column| !written.is_changing(*column));
    if matches!(earlier, EarlierRows::Same(_)) && present.len() > 2 * MOST_ALTERED {
        pairer.pair_altered(&present);
    }
    pairer.pairs
}

struct RowPairer<'r> {
    old: &'r [RawRow<'r>],
    new: &'r [Vec<NewCell>],
    /// For each old row.
    pairs: Vec<Option<usize>>,
    /// For each new row.
    is_taken: Vec<bool>,
}

impl RowPairer<'_> {
    /// As a rule most rows are as they were and where they were, which is quick to see.
    fn pair_unchanged_top(&mut self, columns: &[usize]) {
        for (index, (old, new)) in self.old.iter().zip(self.new).enumerate() {
            if differences(old, new, columns) > 0 {
                break;
            }
            self.pairs[index] = Some(index);
            self.is_taken[index] = true;
        }
    }

    /// Pairs rows that agree in these columns: first as they stand, then under their new `names`.
    fn pair_by_key(&mut self, key: &[usize], names: &HashMap<String, String>) {
        if key.is_empty() || self.pairs.iter().all(Option::is_some) {
            return;
        }
        let mut waiting = HashMap::<Vec<String>, VecDeque<usize>>::new();
        for (index, cells) in self.new.iter().enumerate() {
            if !self.is_taken[index] {
                let texts = key.iter().map(|column| plain_content(content(cells, *column))).collect();
                waiting.entry(texts).or_default().push_back(index);
            }
        }
        for names in [&HashMap::new(), names] {
            for (row, pair) in self.old.iter().zip(&mut self.pairs) {
                if pair.is_some() {
                    continue;
                }
                let texts = key.iter().map(|column| plain_cell(row.cell(*column)));
                let texts: Vec<String> = texts.map(|text| names.get(&text).cloned().unwrap_or(text)).collect();
                if let Some(index) = waiting.get_mut(&texts).and_then(VecDeque::pop_front) {
                    *pair = Some(index);
                    self.is_taken[index] = true;
                }
            }
        }
    }

    /// Pairs each row whose key the player may have typed over with the new row that is most like it.
    fn pair_altered(&mut self, columns: &[usize]) {
        let mut free: Vec<usize> = (0..self.new.len()).filter(|index| !self.is_taken[*index]).collect();
        for (row, pair) in self.old.iter().zip(&mut self.pairs) {
            if pair.is_some() {
                continue;
            }
            let counts = free.iter().take(MOST_SEARCHED).map(|index| differences(row, &self.new[*index], columns));
            if let Some((nearest, count)) = counts.enumerate().min_by_key(|(_, count)| *count)
                && count <= MOST_ALTERED
            {
                *pair = Some(free.remove(nearest));
            }
        }
    }
}

/// In how many of these columns two rows differ.
fn differences(old: &RawRow, new: &[NewCell], columns: &[usize]) -> usize {
    columns.iter().filter(|column| !holds(old.cell(**column), content(new, **column))).count()
}

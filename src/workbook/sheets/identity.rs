//! Which row of a table that we write is which, however the player has sorted it or written round it.

use std::collections::{HashMap, VecDeque};

use super::{Column, Row, Table};
use crate::problem::Problems;
use crate::xlsx::{Book, Cell, CellValue, Content, NewCell};

/// A row that is unlike another in more cells than this is no altered copy of it.
const MOST_ALTERED: usize = 2;
/// An altered row is looked for among so many, which keeps a wholly wrong sheet quick.
const MOST_SEARCHED: usize = 200;
/// A sheet that lacks more of our columns than this is the player's own.
const MOST_DELETED: usize = 3;

/// The columns of a table whose rows are all made by us.
pub trait WrittenColumn: Column {
    /// No row of ours is without these. One that lacks two is the player's.
    const FILLED: &'static [Self] = &[];
    /// The columns that tell which row is which, the surest first.
    const KEYS: &'static [&'static [Self]];
    /// Those whose values change from one run to the next.
    const CHANGING: &'static [Self] = &[];

    /// For a table whose order changes: whether these rows are still as we ranked them.
    fn is_ranked(_rows: &[Row<Self>]) -> bool {
        false
    }
}

/// What the rows on the sheet are to those that are about to be written.
#[derive(Clone, Copy)]
pub enum EarlierRows<'n> {
    /// The same battle or campaign. With the names that it had then, and what each is now.
    Same(&'n HashMap<String, String>),
    /// Another battle's, of which those with the same key still stand.
    Alike,
    /// Another battle's.
    Other,
}

impl<C: WrittenColumn> Table<C> {
    /// The table that an earlier run wrote, and not a player's own that has some of its headings.
    pub fn written(book: &Book) -> Option<Self> {
        let table = Self::named(book, &mut Problems::default());
        table.filter(|table| table.cols.iter().filter(|col| col.is_none()).count() <= MOST_DELETED)
    }

    /// Without the player's own notes and sums.
    pub fn written_rows(&self) -> impl Iterator<Item = Row<'_, C>> {
        let lacks = |row: &Row<C>, column: C| self.col(column).is_some() && row.cell(column).is_none();
        self.rows().filter(move |row| C::FILLED.iter().filter(|column| lacks(row, **column)).count() < 2)
    }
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

pub(super) fn content<C: Column>(row: &[NewCell], column: C) -> &Content {
    row.get(column.index()).map_or(&Content::Empty, |cell| &cell.content)
}

/// Whether the row is about something that was there in the last run, and so is ours to take away.
pub(super) fn was_ours<C: WrittenColumn>(row: &Row<C>, names: &HashMap<String, String>) -> bool {
    C::KEYS.first().is_some_and(|key| key.iter().all(|column| names.contains_key(&plain_cell(row.cell(*column)))))
}

/// For each `old` row, its place among the `new`. Rows that are alike pair off from the top.
pub(super) fn pair<C: WrittenColumn>(
    table: &Table<C>,
    old: &[Row<C>],
    new: &[Vec<NewCell>],
    earlier: EarlierRows,
) -> Vec<Option<usize>> {
    let mut pairs = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    let none = HashMap::new();
    let names = match earlier {
        EarlierRows::Same(names) => names,
        EarlierRows::Alike => &none,
        EarlierRows::Other => return pairs,
    };
    let present = |columns: &[C]| Vec::from_iter(columns.iter().copied().filter(|it| table.col(*it).is_some()));
    let all = present(C::ALL);
    let unlike = |row: &Row<C>, cells: &[NewCell], columns: &[C]| {
        columns.iter().filter(|it| !holds(row.cell(**it), content(cells, **it))).count()
    };
    for (index, _) in old.iter().zip(new).enumerate().take_while(|(_, (row, cells))| unlike(row, cells, &all) == 0) {
        (pairs[index], is_taken[index]) = (Some(index), true);
    }
    let keys = [all.clone()].into_iter().chain(C::KEYS.iter().map(|key| present(key))).filter(|key| !key.is_empty());
    for key in keys {
        if pairs.iter().all(Option::is_some) {
            return pairs;
        }
        let mut waiting = HashMap::<Vec<String>, VecDeque<usize>>::new();
        for (index, cells) in new.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
            waiting
                .entry(key.iter().map(|it| plain_content(content(cells, *it))).collect())
                .or_default()
                .push_back(index);
        }
        for names in [&none, names] {
            for (row, pair) in old.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
                let texts =
                    key.iter().map(|it| plain_cell(row.cell(*it))).map(|it| names.get(&it).cloned().unwrap_or(it));
                *pair = waiting.get_mut(&texts.collect::<Vec<_>>()).and_then(VecDeque::pop_front);
                pair.iter().for_each(|index| is_taken[*index] = true);
            }
        }
    }
    let fixed: Vec<C> = all.into_iter().filter(|column| !C::CHANGING.contains(column)).collect();
    if matches!(earlier, EarlierRows::Same(_)) && fixed.len() > 2 * MOST_ALTERED {
        let mut free: Vec<usize> = (0..new.len()).filter(|index| !is_taken[*index]).collect();
        for (row, pair) in old.iter().zip(&mut pairs).filter(|(row, pair)| pair.is_none() && !was_ours(row, names)) {
            let near = free.iter().take(MOST_SEARCHED).map(|index| unlike(row, &new[*index], &fixed)).enumerate();
            *pair = near
                .min_by_key(|(_, count)| *count)
                .filter(|(_, count)| *count <= MOST_ALTERED)
                .map(|(at, _)| free.remove(at));
        }
    }
    pairs
}

//! Which cells are a table's headings, and which column each one heads.

use super::column::Schema;
use super::names::{is_among, slip_for, words_of};
use super::raw_row::text_of;
use super::raw_table::by_row;
use super::{TableEdition, battle_schemas};
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{listed, same};
use crate::xlsx::{Cell, CellRef, CellValue};

const ROWS_SEARCHED: usize = 40;
/// So many cells of a row are looked at for a misspelt heading or a telltale value.
const CELLS_TRIED: usize = 40;
/// A heading has fewer bytes than this.
const HEADING_LIMIT: usize = 60;
/// A row with a longer cell than this, in words, is prose.
const MOST_WORDS_OF_VALUE: usize = 4;
/// Words that a heading may have beside ours, as in `Starting edge` or `Arrives on turn`.
#[rustfmt::skip]
const PADDING: [&str; 18] = [
    "the", "at", "on", "in", "turn", "start", "starting", "initial", "current", "pts", "points", "level", "bonus", "mod",
    "modifier", "square", "troop", "unit",
];

/// How well a cell's text suits a column, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum HeadingFit {
    /// The very word that we write.
    Exact,
    /// Another of the column's spellings.
    Spelt,
    /// One of its other headings.
    Other,
    /// A slip of typing, or its heading with a word more.
    Near,
}

/// A cell that heads one of the schema's columns.
#[derive(Clone, Copy)]
pub(super) struct HeadingCell<'c> {
    pub cell: &'c Cell,
    pub column: usize,
    pub fit: HeadingFit,
}

/// Cells of one row, taken as the headings of one kind of table.
#[derive(Clone)]
pub(super) struct Header<'c> {
    pub schema: &'static dyn Schema,
    pub at: CellRef,
    /// The best first. There may be several for one column.
    pub ours: Vec<HeadingCell<'c>>,
    cell_count: usize,
}

impl<'c> Header<'c> {
    /// Only cells that fit as well as `least` are ours.
    pub fn of(schema: &'static dyn Schema, cells: &[&'c Cell], least: HeadingFit) -> Self {
        let mut ours = Vec::new();
        for (index, cell) in cells.iter().enumerate() {
            let least = if index < CELLS_TRIED { least } else { least.min(HeadingFit::Spelt) };
            ours.extend(heading_cell(schema, cell, least));
        }
        ours.cold_sort_by_key(|heading| heading.fit);
        let at = cells.first().map_or(CellRef::new(0, 0), |cell| cell.at);
        Self { schema, at, ours, cell_count: cells.len() }
    }

    /// The headings that stand side by side in a run, however loosely they are spelt.
    pub fn of_run(schema: &'static dyn Schema, run: &'c [Cell]) -> Self {
        let cells: Vec<&Cell> = run.iter().collect();
        // Looking for slips is slow, and most runs have nothing to do with the table.
        let plain = Self::of(schema, &cells, HeadingFit::Other);
        if plain.ours.is_empty() { plain } else { Self::of(schema, &cells, HeadingFit::Near) }
    }

    /// Without the headings that fit worse than `least`.
    pub fn down_to(&self, least: HeadingFit) -> Self {
        let mut header = self.clone();
        header.ours.retain(|heading| heading.fit <= least);
        header
    }

    /// The cell that is taken for each column that has one.
    pub fn chosen(&self) -> Vec<HeadingCell<'c>> {
        let mut chosen = Vec::<HeadingCell>::new();
        for heading in &self.ours {
            if chosen.iter().all(|other| other.column != heading.column) {
                chosen.push(*heading);
            }
        }
        chosen
    }

    /// How many of our columns it has, not counting a Name, which any list may have.
    pub fn telling_count(&self) -> usize {
        self.chosen().iter().filter(|heading| !same(&text_of(heading.cell), "name")).count()
    }

    pub fn lacking(&self) -> Option<usize> {
        self.schema.lacking(&self.ours.iter().map(|heading| heading.column).collect::<Vec<_>>())
    }

    pub fn has_needed(&self) -> bool {
        self.lacking().is_none()
    }

    pub fn is_enough(&self) -> bool {
        self.ours.len() > 1 && self.has_needed()
    }

    /// Whether more than two thirds of its cells head columns of ours.
    pub fn is_mostly_ours(&self) -> bool {
        self.is_enough() && 3 * self.chosen().len() > 2 * self.cell_count
    }

    pub fn is_all_ours(&self) -> bool {
        self.is_enough() && self.chosen().len() == self.cell_count
    }

    /// Whether they are plainly the table's, with no help from the sheet's name. `cells` are those of the sheet.
    pub fn is_unmistakable(&self, cells: &[Cell]) -> bool {
        if !self.is_mostly_ours() {
            return false;
        }
        match self.chosen().len() {
            2 => self.down_to(HeadingFit::Exact).telling_count() == 2 && self.has_telltale(cells),
            3 if self.schema.is_commonplace() => self.has_telltale(cells),
            3 => self.is_all_ours() || self.has_telltale(cells),
            _ => true,
        }
    }

    /// The first few of the sheet's `cells` that stand under our headings.
    pub fn values(&self, cells: &'c [Cell]) -> impl Iterator<Item = &'c Cell> {
        let below = &cells[cells.partition_point(|cell| cell.at.row <= self.at.row)..];
        let is_ours = |cell: &&Cell| self.ours.iter().any(|heading| heading.cell.at.col == cell.at.col);
        top_rows(below).flatten().filter(is_ours)
    }

    pub fn has_telltale(&self, cells: &[Cell]) -> bool {
        self.values(cells).any(|cell| self.schema.is_telltale(&text_of(cell)))
    }

    /// Where each of the schema's columns stands. Says which headings are guessed at, and which are there twice.
    pub fn cols(&self, sheet: &str, edition: TableEdition, problems: &mut Problems) -> Vec<Option<u32>> {
        let mut cols = vec![None; self.schema.column_count()];
        for HeadingCell { cell, column, fit } in self.chosen() {
            let place = Location::cells(sheet, cell.at);
            let typed = text_of(cell);
            let heading = self.schema.heading(column);
            if fit > HeadingFit::Spelt && edition == TableEdition::First {
                let message = format!("The column \"{typed}\" is not read. To have it count, head it {heading}.");
                TableEdition::tell_as_begun(place, &message, problems);
                continue;
            }
            if fit == HeadingFit::Near {
                let taken = format!("\"{typed}\" is taken to mean {heading}.");
                problems.guess(place, format!("{taken} If the column is your own, give it another heading."));
            }
            cols[column] = Some(cell.at.col);
        }

        // Only our very word is held to be there twice, so that a player's Name column can stand beside a Side column.
        for twin in self.ours.iter().filter(|it| it.fit == HeadingFit::Exact && cols[it.column] != Some(it.cell.at.col))
        {
            let heading = self.schema.heading(twin.column);
            let message = format!("There are two {heading} columns. Delete one, or give it another heading.");
            problems.error(Location::cells(sheet, twin.cell.at), message);
        }
        cols
    }
}

/// The column whose heading the cell is, in one of its own spellings.
pub(super) fn column_of(schema: &dyn Schema, cell: &Cell) -> Option<usize> {
    heading_cell(schema, cell, HeadingFit::Spelt).map(|heading| heading.column)
}

/// A heading may be followed by a remark in brackets: `Command (-2 to +2)`.
fn heading_cell<'c>(schema: &dyn Schema, cell: &'c Cell, least: HeadingFit) -> Option<HeadingCell<'c>> {
    let CellValue::Text(whole) = &cell.value else { return None };
    let text = whole.split('(').next().filter(|text| text.len() < HEADING_LIMIT)?;
    let found = |column, fit| Some(HeadingCell { cell, column, fit });
    if let Some(column) = schema.column_headed(text) {
        let is_exact = same(whole, schema.heading(column));
        return found(column, if is_exact { HeadingFit::Exact } else { HeadingFit::Spelt });
    }
    if least < HeadingFit::Other {
        return None;
    }
    if let Some(column) = (0..schema.column_count()).find(|column| is_among(text, schema.other_headings(*column))) {
        return found(column, HeadingFit::Other);
    }
    if least < HeadingFit::Near {
        return None;
    }
    let unpadded: String = words_of(text).filter(|word| !is_among(word, &PADDING)).collect();
    let by_slip = || schema.column_headed(slip_for(text, headings(schema))?);
    found(schema.column_headed(&unpadded).or_else(by_slip)?, HeadingFit::Near)
}

fn headings(schema: &dyn Schema) -> impl Iterator<Item = &'static str> {
    (0..schema.column_count()).map(|column| schema.heading(column))
}

fn top_rows(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    by_row(cells).take(ROWS_SEARCHED)
}

/// The cells of a row that stand side by side.
fn runs(row: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    row.chunk_by(|left, right| left.at.col + 1 == right.at.col)
}

/// Each run of words that may be headings, since it has nothing above it but a title.
pub(super) fn block_tops(cells: &[Cell]) -> Vec<&[Cell]> {
    let mut tops = Vec::new();
    let mut above: &[Cell] = &[];
    for row in by_row(cells) {
        for run in runs(row).filter(|run| run.len() > 1) {
            let CellRef { row: number, col } = run[0].at;
            let is_over =
                |cell: &&Cell| cell.at.row + 1 == number && (col..col + run.len() as u32).contains(&cell.at.col);
            let is_words = run.iter().all(|cell| matches!(cell.value, CellValue::Text(_)));
            if is_words && above.iter().filter(is_over).count() < 2 {
                tops.push(run);
            }
        }
        above = row;
    }
    tops
}

/// The other table of a battle that this run heads more surely than it does `schema`'s.
pub(super) fn other_table(schema: &'static dyn Schema, run: &[Cell], cells: &[Cell]) -> Option<&'static dyn Schema> {
    let own = Header::of_run(schema, run);
    let own_count = if own.is_enough() { own.chosen().len() } else { 0 };
    if own_count == run.len() {
        return None;
    }
    battle_schemas().into_iter().find(|other| {
        let header = Header::of_run(*other, run);
        other.sheet() != schema.sheet() && header.chosen().len() > own_count && header.is_unmistakable(cells)
    })
}

/// The header among the first cells of a sheet whose name says that it has the table.
pub(super) fn find<'c>(schema: &'static dyn Schema, cells: &'c [Cell], edition: TableEdition) -> Option<Header<'c>> {
    let whole = |row: &'c [Cell], least| Header::of(schema, &row.iter().collect::<Vec<_>>(), least);
    let first_with = |least| {
        let rows = top_rows(cells).filter(|row| whole(row, least).is_enough());
        let mut headers = rows.map(|row| match edition {
            TableEdition::First => whole(row, HeadingFit::Near),
            TableEdition::Second => Header::of(schema, &without_neighbours(schema, row, cells), HeadingFit::Near),
        });
        headers.find(|header| header.down_to(least).is_enough())
    };
    // Words that are not our own may as well head one of the player's lists.
    let is_borne_out = |header: &Header| {
        !schema.is_commonplace() || header.has_telltale(cells) || header.values(cells).next().is_none()
    };
    // One heading will do if it is our very word. The last is taken, as a title may be the same word.
    let by_one_word = || {
        let is_enough = |row: &&'c [Cell]| {
            let header = whole(row, HeadingFit::Spelt);
            header.ours.iter().any(|it| it.fit == HeadingFit::Exact && schema.lacking(&[it.column]).is_none())
        };
        Some(whole(top_rows(cells).filter(is_enough).last()?, HeadingFit::Near))
    };
    first_with(HeadingFit::Spelt).or_else(|| first_with(HeadingFit::Near).filter(is_borne_out)).or_else(by_one_word)
}

/// The cells of a header row, but for the headings of any table that stands beside this one.
fn without_neighbours<'c>(schema: &'static dyn Schema, row: &'c [Cell], cells: &[Cell]) -> Vec<&'c Cell> {
    let mut kept = Vec::new();
    let mut has_needed = false;
    for run in runs(row) {
        let is_enough = Header::of_run(schema, run).is_enough();
        let is_second = is_enough && has_needed;
        if !is_second && other_table(schema, run, cells).is_none() {
            kept.extend(run);
            has_needed |= is_enough;
        }
    }
    kept
}

/// A header over some rows that is plainly the table's, but for a column that it cannot do without.
pub(super) fn incomplete<'c>(schema: &'static dyn Schema, cells: &'c [Cell]) -> Option<Header<'c>> {
    block_tops(cells).into_iter().find_map(|run| {
        let header = Header::of_run(schema, run);
        let count = header.telling_count();
        let is_borne_out = count > 2 || !schema.is_commonplace() || header.has_telltale(cells);
        let is_meant = count > 1 && 2 * count >= run.len() && is_borne_out && header.values(cells).next().is_some();
        (is_meant && !header.has_needed() && other_table(schema, run, cells).is_none()).then_some(header)
    })
}

/// The first row with several cells, if it looks like one of the table's own and so has no headings above it.
pub(super) fn headless_row<'c>(schema: &dyn Schema, cells: &'c [Cell]) -> Option<&'c [Cell]> {
    top_rows(cells).find(|row| row.len() > 1).filter(|row| looks_like_data(schema, row))
}

/// The first row that looks like one of the table's own, under whatever headings.
pub(super) fn likely_row<'c>(schema: &dyn Schema, cells: &'c [Cell]) -> Option<&'c [Cell]> {
    top_rows(cells).find(|row| row.len() > 1 && looks_like_data(schema, row))
}

fn looks_like_data(schema: &dyn Schema, row: &[Cell]) -> bool {
    let is_value = |cell: &Cell| text_of(cell).split_whitespace().count() <= MOST_WORDS_OF_VALUE;
    row.iter().take(2).all(is_value) && row.iter().take(CELLS_TRIED).any(|cell| schema.is_telltale(&text_of(cell)))
}

pub(super) fn give_headings(schema: &dyn Schema) -> String {
    format!("put headings such as {} above its rows", listed(headings(schema).take(3), "and"))
}

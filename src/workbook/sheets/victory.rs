//! The Victory sheet: how each side wins. Its cells go to the rules as they are typed, and are understood there.

use super::events::read_cell;
use super::{Column, DropDownWords, Row, Table, blank, owned, typed};
use crate::engine::rules::script::{MOST_ROWS, RowCell, Verb, VictoryRow, When};
use crate::problem::{Location, Problems};
use crate::words::{Worded, same, worded};
use crate::xlsx::{CellRef, NewSheet};

worded! {
    pub enum VictoryColumn {
        Side = "Side" | "army",
        If = "If" | "condition",
        When = "When",
        Result = "Result",
        KnownTo = "Known to" | "known by",
    }
}

/// One of each kind, to be picked and then altered.
#[rustfmt::skip]
const CONDITIONS: [&str; 12] = [
    "holds hill", "occupies b2", "held bridge last", "holds most of objective", "clears within 1 of road", "destroys 3",
    "destroys 50%", "destroys general", "exits 3 by top edge", "attacks", "scores 6", "otherwise",
];

impl Column for VictoryColumn {
    const SHEET: &'static str = "Victory";
    const OTHER_NAMES: &'static [&'static str] = &["Victory Conditions", "Winning", "How to Win"];
    const IS_COMMONPLACE: bool = true;
    const HELP: &'static str = "How each side wins. The first row that is true when its time has come ends the battle. If none does, an army that breaks loses. With no rows, objectives decide at the end. A row is not read while it begins with \"Example:\".";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Side], &[Self::If]];

    fn other_headings(self) -> &'static [&'static str] {
        match self {
            Self::Side => &["team", "faction", "nation", "player"],
            Self::If => &["victory condition", "wins if"],
            Self::When => &["turn", "time"],
            Self::Result => &["outcome", "then", "points", "vp", "victory points"],
            Self::KnownTo => &[],
        }
    }

    fn choices(self, words: DropDownWords) -> Vec<String> {
        match self {
            Self::Side | Self::KnownTo => [words.nations, &["both".to_owned()]].concat(),
            Self::If => owned(CONDITIONS),
            Self::When => When::VICTORY_EXAMPLES.iter().map(When::to_string).collect(),
            Self::Result => owned(["wins", "draws", "1 point", "2 points", "1 point each"]),
        }
    }

    fn width(self) -> f64 {
        if self == Self::If { 48.0 } else { 20.0 }
    }

    fn is_telltale(text: &str) -> bool {
        let first_word = text.split_whitespace().next().unwrap_or_default();
        Verb::words().any(|verb| same(verb.split(' ').next().unwrap_or_default(), first_word))
    }
}

impl Table<VictoryColumn> {
    /// Those that go to the rules, in their order there.
    pub fn whole_rows(&self) -> impl Iterator<Item = Row<'_, VictoryColumn>> {
        self.rows().filter(|row| !row.is_empty(VictoryColumn::Side) && !row.is_empty(VictoryColumn::If))
    }

    /// Whether any of its rows begins a condition in our words.
    pub fn has_our_words(&self) -> bool {
        self.rows().any(|row| VictoryColumn::is_telltale(&row.text(VictoryColumn::If)))
    }

    pub fn heading_place(&self) -> Location {
        let col = self.col(VictoryColumn::If).unwrap_or_default();
        Location::cells(&self.name, CellRef::new(self.header_row, col))
    }

    /// The table, unless it is one for a person to read, with conditions in the player's own words.
    pub fn if_readable(self, problems: &mut Problems) -> Option<Self> {
        let has_our_columns = self.col(VictoryColumn::When).is_some() && self.col(VictoryColumn::Result).is_some();
        if has_our_columns || self.rows().next().is_none() || self.has_our_words() {
            return Some(self);
        }
        let taken = "This table has no condition that the rules know, so it is taken for your own, and not read.";
        let fix = "If it is meant for the battle, write conditions such as holds c2, or exits 3 by top edge.";
        problems.guess(self.heading_place(), format!("{taken} {fix}"));
        None
    }
}

pub fn read_victory(table: &Table<VictoryColumn>, problems: &mut Problems) -> Vec<VictoryRow> {
    for row in table.rows() {
        if row.is_empty(VictoryColumn::If) {
            row.need(VictoryColumn::If, "a condition, such as holds c2, or otherwise", problems, super::name);
        } else if row.is_empty(VictoryColumn::Side) {
            row.need(VictoryColumn::Side, "the side that it is about, or both", problems, super::name);
        }
    }

    let mut rows = Vec::new();
    for row in table.whole_rows() {
        if rows.len() == MOST_ROWS {
            let message = format!("The limit is {MOST_ROWS} rows. Delete those from here down.");
            problems.error(row.place(VictoryColumn::Side), message);
            break;
        }
        rows.push(VictoryRow::from_cells(|cell| read_cell(&row, cell, problems)));
    }
    rows
}

pub fn victory_sheet(words: DropDownWords, rows: &[VictoryRow]) -> NewSheet {
    let mut sheet = blank::<VictoryColumn>(words);
    for row in rows {
        sheet.rows.push(VictoryRow::CELLS.iter().map(|cell| typed(row.cell(*cell).to_owned())).collect());
    }
    sheet
}

/// The column that has a cell of a row: the one with that heading.
pub fn column_for<C: Column>(cell: RowCell) -> Option<C> {
    C::from_word(cell.word())
}

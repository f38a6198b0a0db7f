//! The sheets that a player fills in. Each file has one sheet's columns, how it is read and how it is made.

mod charts;
mod events;
mod header;
mod identity;
mod key;
mod notes;
mod orders;
mod rewrite;
mod room;
mod rules;
mod sides;
mod table;
mod terrain;
mod troops;
mod units;
mod writer;

pub use charts::{SHEET as CHARTS, charts_sheet, read_charts};
pub use events::{EventsColumn, events_sheet, read_events};
pub use header::{free_name, namesakes};
pub use identity::{EarlierRows, WrittenColumn, holds, plain_cell, plain_content};
pub use key::{KeyHeading, read_key};
pub use notes::{Note, NotesColumn, read_notes};
pub use orders::{Drag, OrderNames, OrdersColumn, OrdersSheet};
pub use rewrite::{is_typed_over, rewrite, warn_of_typing};
pub use rules::{Override, RulesColumn, Terms, WorkbookSetting, restate_rules, rules_sheet, typed_as_default};
pub use sides::{SidesColumn, SidesSheet, pick, sides_sheet};
pub use table::{Column, Row, Table, name};
pub use terrain::{TerrainColumn, read_terrains, terrain_sheet};
pub use troops::{TroopsColumn, read_troops, troops_sheet};
pub use units::{UnitRow, UnitsColumn, name_key, read_units, units_sheet, warn_of_unread};
pub use writer::TableWriter;

use crate::engine::battle::{Terrains, Troops};
use crate::engine::rules::Ruleset;
use crate::xlsx::{CellRange, CellRef, DropDown, NewCell, NewSheet, Style};

/// The words of one battle, for drop-down lists.
#[derive(Clone, Copy)]
pub struct DropDownWords<'a> {
    pub troops: &'a Troops,
    pub terrains: &'a Terrains,
    /// Sides and allies.
    pub nations: &'a [String],
}

impl<'a> DropDownWords<'a> {
    pub fn of(rules: &'a Ruleset, nations: &'a [String]) -> Self {
        Self { troops: &rules.troops, terrains: &rules.terrains, nations }
    }
}

/// How far down a drop-down list is offered.
const LISTED_ROWS: u32 = 200;

/// A sheet with its line of help, all its headings and their drop-down lists. Rows pushed on to it go in the order
/// of `C::ALL`.
pub fn blank<C: Column>(lists: DropDownWords) -> NewSheet {
    blank_with(C::ALL, lists)
}

fn blank_with<C: Column>(columns: &[C], lists: DropDownWords) -> NewSheet {
    let mut sheet = NewSheet { widths: columns.iter().map(|column| column.width()).collect(), ..NewSheet::default() };
    sheet.push_row(Style::Note, [C::HELP]);
    sheet.push_header(columns.iter().map(|column| column.word()));
    let offers = (0..).zip(columns).map(|(col, column)| DropDown {
        cells: CellRange::new(CellRef::new(2, col), CellRef::new(LISTED_ROWS, col)),
        choices: column.choices(lists),
    });
    sheet.drop_downs = offers.filter(|list| !list.choices.is_empty()).collect();
    sheet
}

/// A value as a player would have typed it: a number where it is one.
fn typed(text: String) -> NewCell {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() && number.to_string() == text => NewCell::new(number, Style::Left),
        _ => text.into(),
    }
}

fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}

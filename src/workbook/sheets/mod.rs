//! The sheets that a player fills in.
//!
//! Most files here have one sheet's columns, how it is read and how it is made. What they share begins at [`Column`],
//! which describes a sheet, and [`Table`], which finds and reads one.

mod charts;
mod column;
mod crossed;
#[cfg(any(test, feature = "page"))]
pub mod editing;
mod edition;
mod events;
mod header;
mod identity;
mod key;
mod names;
mod notes;
mod order_rows;
mod orders;
mod overtyped;
mod raw_row;
mod raw_table;
mod rewrite;
mod room;
mod rules;
mod search;
mod sides;
mod stray_values;
mod table;
mod terrain;
mod ticks;
mod troops;
mod units;
mod victory;
mod writer;

pub use charts::{ChartsSheet, SHEET as CHARTS, charts_sheet};
pub use column::{Column, WrittenColumn};
pub use edition::TableEdition;
pub use events::{EventsColumn, events_sheet, find_events, read_events, read_special_rules};
pub use identity::{EarlierRows, holds, plain_cell, plain_content};
pub use key::{KeyHeading, read_key};
pub use names::{free_name, namesakes};
pub use notes::{Note, NotesColumn, read_notes};
pub use order_rows::OrderNames;
pub use orders::{Drag, OrderRow, OrdersColumn, OrdersSheet, cell_text};
pub use overtyped::{is_typed_over, warn_of_typing};
pub use rules::{Override, RulesColumn, Terms, WorkbookSetting, restate_rules, rules_sheet};
pub use search::TableSearch;
pub use sides::{SidesColumn, SidesSheet, read_limits, sides_sheet};
pub use stray_values::value_typed_as_default;
pub use table::{Row, Table, TableWriter, name, rewrite};
pub use terrain::{TerrainColumn, read_terrains, terrain_sheet};
pub use troops::{TroopsColumn, read_troops, troops_sheet};
pub use units::{UnitRow, UnitsColumn, read_units, units_sheet, warn_of_unread};
pub use victory::{VictoryColumn, column_for, read_victory, victory_sheet};

use self::column::{Schema, indices, schema};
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

/// The tables of a battle, any of which may stand beside another.
fn battle_schemas() -> [&'static dyn Schema; 9] {
    [
        schema::<SidesColumn>(),
        schema::<RulesColumn>(),
        schema::<UnitsColumn>(),
        schema::<OrdersColumn>(),
        schema::<KeyHeading>(),
        schema::<TroopsColumn>(),
        schema::<TerrainColumn>(),
        schema::<EventsColumn>(),
        schema::<VictoryColumn>(),
    ]
}

/// How far down a drop-down list is offered.
const LISTED_ROWS: u32 = 200;

/// A sheet with its line of help, all its headings and their drop-down lists. Rows pushed on to it go in the order
/// of `C::ALL`.
pub fn blank<C: Column>(words: DropDownWords) -> NewSheet {
    let columns: Vec<C> = C::ALL.iter().copied().filter(|column| column.is_on_new_sheet()).collect();
    blank_with(&columns, words)
}

fn blank_with<C: Column>(columns: &[C], words: DropDownWords) -> NewSheet {
    blank_sheet(schema::<C>(), &indices(columns), words)
}

fn blank_sheet(schema: &dyn Schema, columns: &[usize], words: DropDownWords) -> NewSheet {
    let widths = columns.iter().map(|column| schema.width(*column)).collect();
    let mut sheet = NewSheet { widths, ..NewSheet::default() };
    sheet.push_row(Style::Note, [schema.help()]);
    sheet.push_header(columns.iter().map(|column| schema.heading(*column)));
    for (col, column) in (0..).zip(columns) {
        let choices = schema.choices(*column, words);
        if !choices.is_empty() {
            let cells = CellRange::new(CellRef::new(2, col), CellRef::new(LISTED_ROWS, col));
            sheet.drop_downs.push(DropDown { cells, choices });
        }
    }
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

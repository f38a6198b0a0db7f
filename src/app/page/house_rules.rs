//! The Troops, Terrain and Events sheets as tables that can be changed a row at a time.

use crate::words::Worded;
use crate::workbook::sheets::{Column, DropDownWords, EventsColumn, Table, TerrainColumn, TroopsColumn, plain_content};
use crate::workbook::template::table::tip;
use crate::workbook::{HouseSheet, WorkbookReading};

view! {
    pub struct TableForm {
        pub sheet: String,
        pub help: String,
        pub columns: Vec<ColumnForm>,
        /// The number of each row on the sheet, and its cell under each of the columns.
        pub rows: Vec<(u32, Vec<String>)>,
    }

    pub struct ColumnForm {
        pub heading: String,
        /// None where anything may be typed.
        pub choices: Vec<String>,
        pub help: String,
    }
}

pub fn view(reading: &WorkbookReading) -> Vec<TableForm> {
    let tables = &reading.house_rules;
    let troops = TroopsColumn::under(reading.rules.settings.combat);
    vec![
        form(reading, HouseSheet::Troops, tables.troops.as_ref(), troops),
        form(reading, HouseSheet::Terrain, tables.terrain.as_ref(), TerrainColumn::ALL),
        form(reading, HouseSheet::Events, tables.events.as_ref(), EventsColumn::ALL),
    ]
}

/// A sheet that the workbook lacks is shown as it would be added, which is with these `columns`.
fn form<C: Column>(reading: &WorkbookReading, sheet: HouseSheet, table: Option<&Table<C>>, columns: &[C]) -> TableForm {
    // A column that these rules do not read is shown if it is there, so that a value in it can be taken out.
    let mut shown = columns.to_vec();
    for column in C::ALL {
        let is_filled = table.is_some_and(|table| table.rows().any(|row| !row.is_empty(*column)));
        if is_filled && !columns.contains(column) {
            shown.push(*column);
        }
    }

    let rows = match table {
        Some(table) => table.rows().map(|row| (row.number, shown.iter().map(|it| row.text(*it)).collect())).collect(),
        None => rows_of_new_sheet(reading, sheet),
    };
    let columns = shown.iter().map(|column| ColumnForm {
        heading: column.word().to_owned(),
        choices: column.choices(DropDownWords::of(&reading.rules, &[])),
        help: tip(C::SHEET, column.word()).to_owned(),
    });
    TableForm { sheet: sheet.to_string(), help: C::HELP.to_owned(), columns: columns.collect(), rows }
}

fn rows_of_new_sheet(reading: &WorkbookReading, sheet: HouseSheet) -> Vec<(u32, Vec<String>)> {
    let new = sheet.as_it_stands(&reading.rules);
    let mut rows = Vec::new();
    for (number, cells) in (0..).zip(&new.rows) {
        if new.header_row.is_none_or(|header| number > header) {
            rows.push((number, cells.iter().map(|cell| plain_content(&cell.content)).collect()));
        }
    }
    rows
}

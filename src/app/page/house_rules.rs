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

pub fn view(survey: &WorkbookReading) -> Vec<TableForm> {
    let tables = &survey.house_rules;
    let troops = TroopsColumn::under(survey.rules.settings.combat);
    vec![
        form(survey, HouseSheet::Troops, tables.troops.as_ref(), troops),
        form(survey, HouseSheet::Terrain, tables.terrain.as_ref(), TerrainColumn::ALL),
        form(survey, HouseSheet::Events, tables.events.as_ref(), EventsColumn::ALL),
    ]
}

/// A sheet that the workbook lacks is shown as it would be added, which is with these `columns`.
fn form<C: Column>(survey: &WorkbookReading, sheet: HouseSheet, table: Option<&Table<C>>, columns: &[C]) -> TableForm {
    // A column that these rules do not read is shown if it is there, so that a value in it can be taken out.
    let is_filled = |column: &&C| table.is_some_and(|table| table.rows().any(|row| !row.is_empty(**column)));
    let others = C::ALL.iter().filter(|column| !columns.contains(column)).filter(is_filled);
    let columns: Vec<C> = columns.iter().chain(others).copied().collect();
    let rows = match table {
        Some(table) => table.rows().map(|row| (row.number, columns.iter().map(|it| row.text(*it)).collect())).collect(),
        None => {
            let new = sheet.as_it_stands(&survey.rules);
            let rows = (0..).zip(&new.rows).filter(|(number, _)| Some(*number) > new.header_row);
            rows.map(|(number, cells)| (number, cells.iter().map(|cell| plain_content(&cell.content)).collect()))
                .collect()
        }
    };
    let column = |column: &C| ColumnForm {
        heading: column.word().to_owned(),
        choices: column.choices(DropDownWords::of(&survey.rules, &[])),
        help: tip(C::SHEET, column.word()).to_owned(),
    };
    TableForm {
        sheet: sheet.to_string(),
        help: C::HELP.to_owned(),
        columns: columns.iter().map(column).collect(),
        rows,
    }
}

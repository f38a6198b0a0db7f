//! Francesia fields whose two halves are the same, so that neither seat is the better.

use std::path::Path;

use rust_xlsxwriter::Workbook;

use crate::Field;
use crate::common::Tried;

const SIDES: [&str; 2] = ["North", "South"];

/// A name, columns and rows, and for each square of the northern half its column, row, terrain and troops.
type Half = (&'static str, u16, u32, &'static [(u16, u32, &'static str, &'static str)]);

const HALVES: [Half; 4] = [
    (
        "5 x 3, open",
        5,
        3,
        &[(2, 1, "", "2 inf, light, militia"), (3, 1, "", "3 inf, gun, gen"), (4, 1, "", "inf, 2 cav")],
    ),
    (
        "5 x 3, cover",
        5,
        3,
        &[(2, 1, "Woods", "2 inf, light"), (3, 1, "Camp", "2 inf, 2 guns, gen"), (4, 1, "Hill", "inf, 2 cav")],
    ),
    (
        "5 x 4, hills",
        5,
        4,
        &[
            (2, 1, "Woods", "3 inf, light"),
            (3, 1, "", "2 inf, 2 guns, gen"),
            (4, 1, "", "militia, 2 cav"),
            (4, 2, "Hill", ""),
        ],
    ),
    (
        "7 x 4, town",
        7,
        4,
        &[
            (2, 1, "", "2 cav"),
            (3, 1, "", "2 inf, light"),
            (4, 1, "", "2 inf, gun, gen"),
            (5, 1, "", "inf, 2 militia"),
            (4, 2, "Town", ""),
        ],
    ),
];

pub fn write_all(folder: &Path) -> Tried<Vec<Field>> {
    HALVES.iter().enumerate().map(|(nth, half)| write(half, &folder.join(format!("field-{nth}.xlsx")))).collect()
}

fn write(&(name, columns, rows, squares): &Half, path: &Path) -> Tried<Field> {
    let mut workbook = Workbook::new();
    let board = workbook.add_worksheet().set_name("Board")?;
    board.write_row(0, 1, ('a'..='z').take(columns.into()).map(String::from))?.write_column(1, 0, 1..=rows)?;
    for &(column, row, terrain, troops) in squares {
        for (side, row) in SIDES.into_iter().zip([row, rows + 1 - row]) {
            let wing = if troops.is_empty() { String::new() } else { format!("{side}: {troops}") };
            board.write(row, column, format!("{terrain}\n{wing}").trim())?;
        }
    }
    let sides = workbook.add_worksheet().set_name("Sides")?;
    sides.write_row(0, 0, ["Side", "Reserves"])?.write_column(1, 0, SIDES)?.write_column(1, 1, [2, 2])?;
    workbook.save(path)?;
    Ok(Field { name: name.to_owned(), workbook: path.to_owned(), sides: SIDES })
}

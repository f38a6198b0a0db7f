//! What the cells of a field say.

mod begun;
mod comments;
mod conditional;
mod fills;
mod screen;
mod signs;

use std::fs;

use rust_xlsxwriter::{Format, Workbook, Worksheet};
use serde_json::Value;

use crate::support::{Desk, project};

const GRASS: u32 = 0xDD_EECC;
const WOODS: u32 = 0x37_5623;

/// A desk with one of tests/cases/battles as in.xlsx.
fn case(name: &str) -> Desk {
    let desk = Desk::new();
    fs::copy(project(&format!("tests/cases/battles/{name}.xlsx")), desk.path("in.xlsx")).unwrap();
    desk
}

fn filled(colour: u32) -> Format {
    Format::new().set_background_color(colour)
}

/// Types rows of cells, with `|` between them, from this one on.
fn type_in(sheet: &mut Worksheet, (top, left): (u32, u16), rows: &[&str], format: &Format) {
    for (row, cells) in (top..).zip(rows) {
        for (col, text) in (left..).zip(cells.split('|').map(str::trim)) {
            match text.parse::<f64>() {
                Ok(number) => sheet.write_with_format(row, col, number, format).unwrap(),
                Err(_) => sheet.write_with_format(row, col, text, format).unwrap(),
            };
        }
    }
}

/// A workbook whose Board has these squares in grass, from B2 on, and whatever `more` adds.
fn field_book(rows: &[&str], more: impl FnOnce(&mut Worksheet)) -> Workbook {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("Board").unwrap();
    type_in(sheet, (1, 1), rows, &filled(GRASS));
    sheet.set_column_range_width_pixels(1, 6, 140).unwrap();
    for row in 1..=rows.len() as u32 {
        sheet.set_row_height_pixels(row, 80).unwrap();
    }
    more(sheet);
    book
}

/// A desk with the workbook as in.xlsx.
fn saved(mut book: Workbook) -> Desk {
    let desk = Desk::new();
    book.save(desk.path("in.xlsx")).unwrap();
    desk
}

fn field(rows: &[&str], more: impl FnOnce(&mut Worksheet)) -> Desk {
    saved(field_book(rows, more))
}

/// `b2 woods, c2 woods+hill`, from `check --json`.
fn terrain(board: &Value) -> String {
    let mut squares = Vec::new();
    for (square, kinds) in board["terrain"].as_object().unwrap() {
        let kinds: Vec<&str> = kinds.as_array().unwrap().iter().map(|kind| kind.as_str().unwrap()).collect();
        squares.push(format!("{square} {}", kinds.join("+")));
    }
    squares.join(", ")
}

/// The board of a workbook that raises no doubt.
#[track_caller]
fn plain(desk: &Desk, name: &str) -> Value {
    let board = desk.json(&format!("check {name}"));
    assert_eq!(board["warnings"].as_array().unwrap().len(), 0, "{}", board["warnings"]);
    board
}

/// Fights in.xlsx into out.xlsx a turn at a time. Nothing may pass for the player's own change, and the ground must hold.
#[track_caller]
fn fight_by_turns(desk: &Desk, turns: usize) {
    let before = desk.json("check in.xlsx");
    desk.ok("resolve in.xlsx -o out.xlsx --seed 1 --turns 1");
    for _ in 1..turns {
        desk.ok("resolve out.xlsx --in-place --turns 1");
    }
    let after = desk.json("check out.xlsx");
    assert_eq!(terrain(&after), terrain(&before));
    assert_eq!((&after["columns"], &after["rows"]), (&before["columns"], &before["rows"]));
    assert_eq!(edits(desk, "out.xlsx"), [""; 0]);
    assert_eq!(crate::repair::new_faults(&desk.bytes("in.xlsx"), &desk.bytes("out.xlsx")), [""; 0]);
    desk.ok("verify out.xlsx");
}

/// The rows of the Log that tell of changes by hand.
fn edits(desk: &Desk, name: &str) -> Vec<String> {
    desk.sheet(name, "Log")
        .iter()
        .filter(|row| row.iter().any(|cell| cell == "edit"))
        .map(|row| row.join(" "))
        .collect()
}

//! What the tables say.

mod doubts;
mod marks;
mod names;
mod synonyms;
mod under_way;

use rust_xlsxwriter::{Workbook, Worksheet};

use crate::support::{Desk, project};

const FILE: &str = "a.xlsx";
const FIELD: [&str; 3] = ["Red: 3 Inf|Red: 2 Cav|", "||", "|Blue: 2 Cav|Blue: 3 Inf"];
const BOARD: (&str, &[&str]) = ("Board", &FIELD);

type Sheets<'s> = &'s [(&'s str, &'s [&'s str])];

fn copy_of(path: &str) -> Desk {
    let desk = Desk::new();
    std::fs::copy(project(path), desk.path(FILE)).unwrap();
    desk
}

/// The usual board, with these sheets.
fn battle(sheets: Sheets) -> Desk {
    let desk = Desk::new();
    desk.write(FILE, &[&[BOARD], sheets].concat());
    desk
}

/// The usual board, with one sheet that `finish` is free to format.
fn battle_with(name: &str, rows: &[&str], finish: impl FnOnce(&mut Worksheet)) -> Desk {
    let mut book = Workbook::new();
    let board = book.add_worksheet().set_name("Board").unwrap().write_row(0, 1, ["a", "b", "c"]).unwrap();
    for (row, squares) in (1..).zip(FIELD) {
        board.write(row, 0, row).unwrap().write_row(row, 1, squares.split('|')).unwrap();
    }
    let sheet = book.add_worksheet().set_name(name).unwrap();
    for (row, cells) in (0..).zip(rows) {
        sheet.write_row(row, 0, cells.split('|')).unwrap();
    }
    finish(sheet);
    let desk = Desk::new();
    book.save(desk.path(FILE)).unwrap();
    desk
}

/// All that `check` has to say of a workbook that can be fought.
fn remarks(desk: &Desk) -> String {
    let read = desk.json("check a.xlsx");
    let lists = ["warnings", "guesses"].into_iter().filter_map(|key| read[key].as_array());
    lists.flatten().map(ToString::to_string).collect()
}

/// Red's reserves, as they are read.
fn reserves(desk: &Desk) -> u64 {
    let read = desk.json("check a.xlsx");
    read["sides"].as_array().unwrap().iter().find(|side| side["name"] == "Red").unwrap()["reserves"].as_u64().unwrap()
}

/// The Record's rows with this entry, after a turn, from their values on.
fn recorded(desk: &Desk, entry: &str) -> Vec<String> {
    desk.ok("resolve a.xlsx --turns 1 --seed 1 -o recorded.xlsx --force");
    let rows = desk.sheet("recorded.xlsx", "Record").into_iter().filter(|row| row[0] == entry);
    rows.map(|row| row[2..].join("|").trim_end_matches('|').to_owned()).collect()
}

fn has_setting(desk: &Desk, name_and_value: &str) -> bool {
    recorded(desk, "setting").iter().any(|row| row == name_and_value)
}

//! Rules, dice and what is told of them.

mod commanders;
mod dice;
mod no_effect;
mod rivers;
mod telling;

use crate::support::{Desk, Rows, project};

/// A desk with a copy of one of the cases, as `in.xlsx`.
fn with_case(name: &str) -> Desk {
    let desk = Desk::new();
    std::fs::copy(project(&format!("tests/cases/battles/{name}.xlsx")), desk.path("in.xlsx")).unwrap();
    desk
}

/// The rows of a workbook's Log that are in one phase.
fn logged(desk: &Desk, file: &str, phase: &str) -> Rows {
    desk.sheet(file, "Log").into_iter().filter(|row| row[2] == phase).collect()
}

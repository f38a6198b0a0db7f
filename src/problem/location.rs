//! Where a problem is, in a form that a front end can point at.

use std::fmt;

use crate::words::worded;
use crate::xlsx::{CellRange, CellRef};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    Cells {
        sheet: String,
        range: CellRange,
    },
    /// `index` is its place among the sheet's shapes, and `at` the cell under its centre.
    Shape {
        sheet: String,
        at: CellRef,
        name: String,
        index: u32,
    },
    Sheet(String),
    /// Something that was asked for outside the workbook, with any value that it was given.
    Asked(Asked, String),
    /// A file, a battle or a table, by its name.
    Named(String),
}

worded! {
    /// Each word is the program's flag.
    pub enum Asked {
        Set = "set",
        Commander = "commander",
        Side = "side",
        Dice = "dice",
        Result = "result",
        Attack = "attack",
        Attacker = "attacker",
        Defender = "defender",
        Terrain = "terrain",
        Vary = "vary",
    }
}

impl Location {
    pub fn cells(sheet: &str, range: impl Into<CellRange>) -> Self {
        Self::Cells { sheet: sheet.to_owned(), range: range.into() }
    }

    pub fn sheet(name: &str) -> Self {
        Self::Sheet(name.to_owned())
    }

    pub fn named(name: impl ToString) -> Self {
        Self::Named(name.to_string())
    }

    /// A setting or a commander that was asked for, as `break_at=50`.
    pub fn given(asked: Asked, name: &str, value: impl fmt::Display) -> Self {
        Self::Asked(asked, format!("{name}={value}"))
    }
}

impl From<&Self> for Location {
    fn from(location: &Self) -> Self {
        location.clone()
    }
}

impl From<Asked> for Location {
    fn from(asked: Asked) -> Self {
        Self::Asked(asked, String::new())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cells { sheet, range } => write!(f, "{sheet}!{range}"),
            Self::Shape { sheet, at, name, .. } => write!(f, "{sheet}!{at}, shape \"{name}\""),
            Self::Sheet(name) => write!(f, "Sheet \"{name}\""),
            Self::Asked(asked, value) => f.write_str(format!("--{asked} {value}").trim_end()),
            Self::Named(name) => f.write_str(name),
        }
    }
}

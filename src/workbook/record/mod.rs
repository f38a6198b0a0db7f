//! The Record sheet: all that the board does not show, as rows of text that any spreadsheet program keeps.
//!
//! A row is an entry's name, a check, and values. The check covers the row and the check before it, so a row that is
//! changed, added, moved or taken out is found, and by its cell. docs/workbook.md lists the entries. Released
//! workbooks depend on all of this: add entries freely, but change none without raising [`FORMAT`].

mod position;
mod read;
mod write;

pub use read::{find, read};

use super::board::Memory;
use super::sheets::Override;
use crate::engine::battle::Setup;
use crate::engine::history::Run;
use crate::problem::Problem;

pub const SHEET: &str = "Record";
const FORMAT: u32 = 1;
const FORMAT_ENTRY: &str = "boardless format";
/// The way out of any trouble with a Record.
pub const WAY_OUT: &str = "Go back to an earlier copy of the workbook, or use `resolve --restart` to begin a new battle from the board as it stands.";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The battle's name when it has no title: that of the file that it began in.
    pub name: String,
    pub memory: Memory,
    /// From `--set` and `--seed`.
    pub overrides: Vec<Override>,
    /// From `--commander`, by the name of the side.
    pub appointments: Vec<Override>,
    pub runs: Vec<Run>,
    /// The position that the board was left showing. It is there if any run is.
    pub end: Option<Setup>,
}

/// A Record as it was found on its sheet. Its runs have not been replayed.
#[derive(Clone, Debug, Default)]
pub struct Stored {
    pub record: Record,
    /// For each run.
    pub places: Vec<RunPlaces>,
    /// The cell where the recorded end begins.
    pub end_place: String,
    /// The rows that are not as they were written, from the top.
    pub altered: Vec<Problem>,
}

/// Cells of the Record, as `Record!A12`.
#[derive(Clone, Debug, Default)]
pub struct RunPlaces {
    pub run: String,
    /// For each finished turn, and then the unfinished one.
    pub turns: Vec<String>,
}

/// The check of a row: FNV-1a, as six letters that no spreadsheet takes for a number. Spacing and odd characters
/// are left out of it, because spreadsheet programs differ over those.
fn check(before: &str, cells: &[String]) -> String {
    let filled = cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1);
    let counts = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-*/".contains(byte);
    let texts = std::iter::once(before).chain(cells[..filled].iter().map(String::as_str));
    let bytes = texts.flat_map(|text| text.bytes().filter(counts).chain(*b"|"));
    let hash = bytes.fold(0x811C_9DC5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let folded = hash ^ hash >> 24;
    (0..6).map(|digit| char::from(b"bcdfghjkmnpqrstv"[(folded >> (4 * digit)) as usize & 15])).collect()
}

/// Rows on their way to the sheet, each without its check.
#[derive(Default)]
struct Rows(Vec<Vec<String>>);

impl Rows {
    fn add(&mut self, entry: &str, values: &[&dyn std::fmt::Display]) {
        self.add_all(entry, values.iter().map(ToString::to_string));
    }

    fn add_all(&mut self, entry: &str, values: impl IntoIterator<Item = String>) {
        self.0.push(std::iter::once(entry.to_owned()).chain(values).collect());
    }
}

/// The values of one row that has been read.
#[derive(Clone, Copy)]
struct Values<'r>(&'r [String]);

impl<'r> Values<'r> {
    fn text(self, index: usize) -> &'r str {
        self.0.get(index).map_or("", String::as_str)
    }

    fn number<T: std::str::FromStr>(self, index: usize) -> Option<T> {
        self.text(index).parse().ok()
    }

    /// `Some(None)` for an empty cell, and `None` for one that cannot be read.
    fn maybe<T>(self, index: usize, read: impl FnOnce(&'r str) -> Option<T>) -> Option<Option<T>> {
        if self.text(index).is_empty() { Some(None) } else { read(self.text(index)).map(Some) }
    }
}

/// An empty cell for `None`.
fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

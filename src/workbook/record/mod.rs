//! The Record sheet: all that the board does not show, as rows of text that any spreadsheet program keeps.
//!
//! A row is an entry's name, a check, and values. The check covers the row and the check before it, so a row that is
//! changed, added, moved or taken out is found, and by its cell. docs/record-format.md lists the entries. Released
//! workbooks depend on all of this: add entries freely, but change none without raising [`FORMAT`].

pub mod old_formats;
mod position;
mod read;
pub mod rows;
mod write;

pub use read::{find, read};
use rows::{RecordRows, RecordValues, checked, or_empty};

use super::board::BoardMemory;
use super::sheets::{Override, TableEdition};
use crate::engine::battle::{PerSide, Setup};
use crate::engine::commander::Commander;
use crate::engine::history::{Chronicle, RecordedRun};
use crate::problem::{Location, Problem};
use crate::workbook::export::{DataTable, verdict};
use crate::xlsx::Content;

pub const SHEET: &str = "Record";
const FORMAT: u32 = 5;
const FORMAT_ENTRY: &str = "boardless format";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The battle's name when it has no title: that of the file that it began in.
    pub name: String,
    pub memory: BoardMemory,
    /// Only ever written from here: the tables must know it before the Record is read.
    pub table_edition: TableEdition,
    /// From `--set` and `--seed`.
    pub overrides: Vec<Override>,
    /// From `--commander`, by the name of the side.
    pub appointments: Vec<Override>,
    /// The commanders that the sheet and those flags gave at the last run. Not known before format 4.
    pub appointed: Option<PerSide<Commander>>,
    /// Who has really commanded, oldest first. Turns that were fought before format 4 have none.
    pub spells: Vec<CommandSpell>,
    /// The check of the sentences on Log and Result, as they were written. Empty in format 1.
    pub wording: String,
    /// If the Log and Result were written without a waiting ambush: the last turn whose secret dice the Log has.
    pub secrets_until: Option<u16>,
    pub runs: Vec<RecordedRun>,
    /// The position that the board was left showing. It is there if any run is.
    pub end: Option<Setup>,
}

/// A stretch of the battle in which neither side changed its commander.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommandSpell {
    /// It may have begun part way through this turn.
    pub from_turn: u16,
    pub commanders: PerSide<Commander>,
}

/// A Record as it was found on its sheet. Its runs have not been replayed.
#[derive(Clone, Debug, Default)]
pub struct StoredRecord {
    pub record: Record,
    pub format: u32,
    /// For each run.
    pub places: Vec<RunPlaces>,
    /// The cell where the recorded end begins.
    pub end_place: Option<Location>,
    /// The rows that are not as they were written, from the top.
    pub altered: Vec<Problem>,
    /// What the player has typed round the entries.
    pub strays: Vec<Problem>,
}

/// Cells of the Record, as `Record!A12`.
#[derive(Clone, Debug)]
pub struct RunPlaces {
    pub run: Location,
    /// For each finished turn, and then the unfinished one.
    pub turns: Vec<Location>,
}

/// By this a later release knows whether it would have worded the battle as this one did.
pub fn wording(log: &DataTable, chronicle: &Chronicle) -> String {
    let mut so_far = check(FORMAT, "", &[verdict(chronicle)]);
    for row in &log.rows {
        if let Some(Content::Text(sentence)) = row.last() {
            so_far = check(FORMAT, &so_far, std::slice::from_ref(sentence));
        }
    }
    so_far
}

/// The check of a row: FNV-1a, as six letters that no spreadsheet takes for a number.
fn check(format: u32, before: &str, cells: &[String]) -> String {
    const OFFSET_BASIS: u32 = 0x811C_9DC5;
    const PRIME: u32 = 0x0100_0193;
    const DIGITS: &[u8; 16] = b"bcdfghjkmnpqrstv";

    let filled = cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1);
    let texts = std::iter::once(before).chain(cells[..filled].iter().map(String::as_str));
    let mut hash = OFFSET_BASIS;
    for text in texts {
        for byte in checked(text, format, "+-*/").chain(*b"|") {
            hash = (hash ^ u32::from(byte)).wrapping_mul(PRIME);
        }
    }
    let folded = hash ^ (hash >> 24);
    (0..6).map(|digit| char::from(DIGITS[(folded >> (4 * digit)) as usize & 15])).collect()
}

//! Rows of text on a sheet, as the Records of battles and of campaigns both keep them.

use std::ops::{ControlFlow, Range};

use super::old_formats;
use crate::problem::{Location, Problem};
use crate::xlsx::{self, Book, CellRef, Sheet};

pub const HEADINGS: [&str; 3] = ["Entry", "Check", "Values"];
/// So many of the player's cells are quoted.
const MOST_QUOTED: usize = 10;
/// Wider than any row of ours, so cells beyond it are the player's.
const WIDEST: u32 = 200;

/// Each row that has any cell, with its number.
pub fn scan(book: &Book, sheet: &Sheet) -> Result<Vec<(u32, Vec<String>)>, xlsx::XlsxError> {
    let mut rows: Vec<(u32, Vec<String>)> = Vec::new();
    book.scan(sheet.id, |cell| {
        if rows.last().is_none_or(|(number, _)| *number != cell.at.row) {
            rows.push((cell.at.row, Vec::new()));
        }
        if let Some((_, row)) = rows.last_mut()
            && cell.at.col < WIDEST
        {
            row.resize(cell.at.col as usize, String::new());
            row.push(cell.value.to_string().trim().to_owned());
        }
        ControlFlow::Continue(())
    })?;
    Ok(rows)
}

/// The first of the `rows` of [`scan`] that is an entry of this name.
pub fn place_of(entry: &str, rows: &[(u32, Vec<String>)]) -> Option<usize> {
    rows.iter().position(|(_, row)| row.first().is_some_and(|first| first == entry))
}

/// Warnings for what the player has typed above or below the `entries`, which are among the `rows` of [`scan`]. The
/// sheet is written afresh.
pub fn strays(sheet: &Sheet, rows: &[(u32, Vec<String>)], entries: Range<usize>) -> Vec<Problem> {
    let is_ours = |text: &str| text.is_empty() || text.starts_with("Boardless keeps") || HEADINGS.contains(&text);
    let above = &rows[..entries.start];
    let below = rows.iter().skip(entries.end);
    let mut warnings = Vec::new();
    for (row, cells) in above.iter().chain(below) {
        for (col, text) in (0..).zip(cells) {
            if is_ours(text) || warnings.len() == MOST_QUOTED {
                continue;
            }
            let place = Location::cells(&sheet.name, CellRef::new(*row, col));
            let cause = format!("Boardless writes this sheet afresh, so \"{text}\" is not kept.");
            warnings.push(Problem::at(place, format!("{cause} Move it to another sheet.")));
        }
    }
    warnings
}

/// What a check covers of a cell. Spacing and odd characters are left out, because spreadsheet programs differ over
/// those. The `signs` matter only to format 1.
pub fn checked(text: &str, format: u32, signs: &str) -> impl Iterator<Item = u8> {
    let is_checked = move |letter: char| match format {
        ..=1 => old_formats::is_checked_in_format_1(letter, signs),
        _ => letter.is_alphanumeric() || letter.is_ascii_punctuation(),
    };
    text.matches(is_checked).flat_map(str::bytes)
}

/// Rows on their way to the sheet, each without its check.
#[derive(Default)]
pub struct RecordRows(pub Vec<Vec<String>>);

impl RecordRows {
    pub fn add(&mut self, entry: &str, values: &[&dyn std::fmt::Display]) {
        self.add_all(entry, values.iter().map(ToString::to_string));
    }

    pub fn add_all(&mut self, entry: &str, values: impl IntoIterator<Item = String>) {
        self.0.push(std::iter::once(entry.to_owned()).chain(values).collect());
    }
}

/// The values of one row that has been read.
#[derive(Clone, Copy)]
pub struct RecordValues<'r>(pub &'r [String]);

impl<'r> RecordValues<'r> {
    pub fn text(self, index: usize) -> &'r str {
        self.0.get(index).map_or("", String::as_str)
    }

    pub fn number<T: std::str::FromStr>(self, index: usize) -> Option<T> {
        self.text(index).parse().ok()
    }

    /// `Some(None)` for an empty cell, and `None` for one that cannot be read.
    pub fn maybe<T>(self, index: usize, read: impl FnOnce(&'r str) -> Option<T>) -> Option<Option<T>> {
        if self.text(index).is_empty() { Some(None) } else { read(self.text(index)).map(Some) }
    }
}

/// An empty cell for `None`.
pub fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

//! The `cols` section of a sheet, each of whose entries gives a width and a format to a run of columns.

use std::ops::RangeInclusive;

use super::reshape::Reshape;
use crate::xlsx::address::CellRef;
use crate::xlsx::look::span;
use crate::xlsx::xml::Element;

/// The width of a column that has no entry, as the file would count it.
const DEFAULT_STORED_WIDTH: f64 = 9.14;
const PADDING_CHARACTERS: f64 = 0.71;
const MAX_CHARACTERS: f64 = 254.0;

/// The file counts a column's padding as part of its width; Excel's dialog does not.
pub fn stored_width(characters: f64) -> f64 {
    if characters.is_nan() {
        return DEFAULT_STORED_WIDTH;
    }
    let padded = characters.clamp(0.0, MAX_CHARACTERS) + PADDING_CHARACTERS;
    (padded * 100.0).round() / 100.0
}

/// Whether a column of the worksheet has less room than for so many characters.
pub fn is_narrower(worksheet: &Element, col: u32, characters: f64) -> bool {
    let entry = worksheet.list("cols").iter().find(|entry| span(entry).is_some_and(|run| run.contains(&col)));
    let width = entry.and_then(|entry| entry.real("width")).unwrap_or(DEFAULT_STORED_WIDTH);
    width < stored_width(characters)
}

/// Gives a column an entry of its own, splitting the run that it was in.
pub fn set_width(cols: &mut Element, col: u32, characters: f64) {
    cols.children.retain(|entry| span(entry).is_some());
    let place = cols.children.iter().position(|entry| span(entry).is_some_and(|run| *run.end() >= col));
    let place = place.unwrap_or(cols.children.len());
    let run = cols.children.get(place).and_then(span).filter(|run| run.contains(&col));
    let old = if run.is_some() { cols.children.remove(place) } else { cols.new_element("col") };
    let (first, last) = run.unwrap_or(col..=col).into_inner();

    let mut entries = Vec::new();
    if first < col {
        entries.push(copy_for(&old, first, col - 1));
    }
    entries.push(copy_for(&old, col, col).with("width", stored_width(characters)).with("customWidth", 1));
    if col < last {
        entries.push(copy_for(&old, col + 1, last));
    }
    cols.children.splice(place..place, entries);
}

/// Moves the widths and formats of the columns that an insertion pushes along.
pub fn move_columns(cols: &mut Element, reshape: &Reshape) {
    let at = reshape.cols.at;
    for entry in std::mem::take(&mut cols.children) {
        let Some((first, last)) = span(&entry).map(RangeInclusive::into_inner) else { continue };
        if first < at {
            cols.children.push(copy_for(&entry, first, last.min(at - 1)));
        }
        let first_moved = first.max(at);
        let is_on_sheet = first_moved + reshape.cols.count <= CellRef::LAST.col;
        if last >= at && is_on_sheet {
            cols.children.push(copy_for(&entry, reshape.col(first_moved), reshape.col(last)));
        }
    }
}

/// A copy of an entry, for another run of columns.
fn copy_for(entry: &Element, first: u32, last: u32) -> Element {
    entry.clone().with("min", first + 1).with("max", last + 1)
}

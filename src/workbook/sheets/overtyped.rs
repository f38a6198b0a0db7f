//! Warning of what the player has typed over the cells and headings that we write.

use std::collections::HashMap;

use super::column::WrittenSchema;
use super::identity::{content, holds, plain_cell, plain_content};
use super::raw_row::RawRow;
use super::raw_table::RawTable;
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::counted;
use crate::xlsx::{Cell, CellValue, Content, NewCell};

/// So many of a sheet's overwritten cells are quoted.
const MOST_QUOTED: usize = 10;
/// A player is taken to have retyped this many cells of a column at most, unless they are few among its rows.
const MOST_RETYPED: usize = 3;

/// A row that stays in the table, as it is and as it is to be.
pub(super) struct KeptRow<'r> {
    pub old: &'r RawRow<'r>,
    pub new: &'r [NewCell],
}

/// Quotes what the player has typed over a battle's logs. Their rows are never revised, so what we would write now is
/// what we wrote, but for the `names` of the last run, each with what it is now.
pub(super) fn warn_of_overwritten(
    table: &RawTable,
    written: &dyn WrittenSchema,
    kept: &[KeptRow],
    names: &HashMap<String, String>,
    problems: &mut Problems,
) {
    let former_names: Vec<&String> = names.iter().filter(|(old, new)| old != new).map(|(old, _)| old).collect();
    let mut typed: Vec<&Cell> = Vec::new();
    for column in table.columns() {
        let changes = changes_in(column, kept);
        // A change all down a column is a new title, or a new release's wording.
        let is_reworded = changes.len() > MOST_RETYPED && 4 * changes.len() > kept.len();
        for (cell, new) in changes {
            let old_text = plain_cell(Some(cell));
            let is_renamed = former_names.iter().any(|name| old_text.contains(*name));
            let adds_to_ours = old_text.contains(&plain_content(new));
            let is_ours = is_renamed || written.is_changing(column) || (is_reworded && !adds_to_ours);
            if is_typed_over(cell, new) || !is_ours {
                typed.push(cell);
            }
        }
    }
    quote(table, typed, problems);
}

/// For a table that is known to show what we wrote. A formula that has given the same so far cannot go on doing so.
pub(super) fn warn_of_formulas(table: &RawTable, kept: &[KeptRow], problems: &mut Problems) {
    let changes = table.columns().flat_map(|column| changes_in(column, kept));
    quote(table, changes.map(|(cell, _)| cell).filter(|cell| cell.formula.is_some()).collect(), problems);
}

fn quote(table: &RawTable, mut typed: Vec<&Cell>, problems: &mut Problems) {
    typed.cold_sort_by_key(|cell| cell.at);
    for cell in typed.iter().take(MOST_QUOTED) {
        warn_of_typing(&table.name, cell, problems);
    }
    if let Some(next) = typed.get(MOST_QUOTED) {
        let more = counted((typed.len() - MOST_QUOTED) as u64, "more cell");
        problems.warn(Location::cells(&table.name, next.at), format!("The same goes for {more}, from this one on."));
    }
}

/// The filled cells of a column that are about to change, each with what it is to hold.
fn changes_in<'r>(column: usize, kept: &[KeptRow<'r>]) -> Vec<(&'r Cell, &'r Content)> {
    let mut changes = Vec::new();
    for row in kept {
        let Some(cell) = row.old.cell(column) else { continue };
        let new = content(row.new, column);
        if !holds(Some(cell), new) {
            changes.push((cell, new));
        }
    }
    changes
}

/// Whether a cell that we are about to change has a formula, or words where we put a number.
pub fn is_typed_over(cell: &Cell, new: &Content) -> bool {
    let is_words = matches!(&cell.value, CellValue::Text(text) if text.trim().parse::<f64>().is_err());
    cell.formula.is_some() || (is_words && matches!(new, Content::Number(_)))
}

pub fn warn_of_typing(sheet: &str, cell: &Cell, problems: &mut Problems) {
    let was = match &cell.formula {
        Some(formula) => format!("={formula}"),
        None => format!("\"{}\"", plain_cell(Some(cell))),
    };
    let message =
        format!("Boardless writes this cell, so {was} is replaced. Keep such things in a column of your own.");
    problems.warn(Location::cells(sheet, cell.at), message);
}

/// A column of ours under another heading passes for the player's own, and would stop growing unnoticed.
pub(super) fn warn_of_renamed(table: &RawTable, kept: &[KeptRow], problems: &mut Problems) {
    let headings = table.others_in(table.header_row);
    for column in table.columns().filter(|column| !table.has(*column)) {
        if let Some(heading) = headings.iter().find(|heading| has_values_of(column, heading.at.col, kept)) {
            let ours = table.schema.heading(column);
            let theirs = plain_cell(Some(heading));
            let fix = format!("To have it filled in, head it \"{ours}\", or \"{ours} ({theirs})\".");
            let message = format!("\"{theirs}\" is taken for a column of your own. {fix}");
            problems.warn(Location::cells(&table.name, heading.at), message);
        }
    }
}

/// Whether the player's column at `col` has most of the values of our `column`.
fn has_values_of(column: usize, col: u32, kept: &[KeptRow]) -> bool {
    let filled = kept.iter().filter(|row| *content(row.new, column) != Content::Empty);
    let alike = filled.clone().filter(|row| holds(row.old.other_cell_at(col), content(row.new, column)));
    2 * alike.count() > filled.count()
}

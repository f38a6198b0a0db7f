//! What the player has crossed out in a table does not count.

use std::collections::BTreeSet;

use super::TableEdition;
use super::raw_row::{RawRow, text_of};
use super::raw_table::RawTable;
use crate::problem::{Location, Problems};
use crate::words::counted;
use crate::xlsx::{Book, Cell, CellRef, CellValue, ConditionalPainter};

/// A cell with a line through some of it.
struct Crossing {
    at: CellRef,
    /// What is not crossed out.
    left: String,
}

impl RawTable {
    pub(super) fn take_out_what_is_crossed(
        &mut self,
        book: &Book,
        is_spent: &dyn Fn(RawRow) -> bool,
        problems: &mut Problems,
    ) {
        let by_rule = self.struck_by_rule(book, problems);
        if by_rule.is_empty() && !book.has_struck_text() {
            return;
        }
        let mut rows_out = Vec::new();
        let mut changes = Vec::new();
        let mut still_counting = Vec::new();
        for row in self.rows() {
            let crossings: Vec<Crossing> =
                row.cells.iter().filter_map(|cell| self.crossing(book, cell, &by_rule)).collect();
            let Some(first) = crossings.first() else { continue };
            let place = Location::cells(&self.name, first.at);
            let gone: Vec<CellRef> = crossings.iter().filter(|it| it.left.is_empty()).map(|it| it.at).collect();
            let is_out = is_row_out(row, &gone);
            let kept: Vec<Cell> = row.cells.iter().filter(|cell| !gone.contains(&cell.at)).cloned().collect();
            // Players cross off what is over, as a tally.
            let is_tally = is_spent(row) && (is_out || is_spent(RawRow { cells: &kept, ..row }));
            if is_tally {
                continue;
            }

            if self.edition == TableEdition::First {
                still_counting.push(place);
            } else if is_out {
                if 2 * gone.len() <= worded_cells(row) {
                    let fix = "To have it count, take off the strikethrough.";
                    problems.guess(place, format!("This is crossed out, so its whole row is left out. {fix}"));
                }
                rows_out.push(row.number);
            } else if !gone.is_empty() && self.schema.is_kept_up() {
                let fix = "Cross out all of the row, or empty this cell, or take off the strikethrough.";
                problems.error(place, format!("This is crossed out, but the rest of its row is not. {fix}"));
            } else {
                if let Some(at) = gone.first() {
                    let message = "This is crossed out, so it is taken to be empty. The rest of its row counts, unless \
                                   you cross that out too.";
                    problems.guess(Location::cells(&self.name, *at), message);
                }
                changes.extend(crossings);
            }
        }
        tell_of_what_still_counts(&still_counting, problems);

        self.crossed_out = rows_out;
        for Crossing { at, left } in changes {
            if let Ok(index) = self.cells.binary_search_by_key(&at, |cell| cell.at) {
                self.cells[index].value = CellValue::Text(left);
                self.shown.remove(&at);
                self.corrected.push(at);
            }
        }
    }

    /// The cells that a conditional format crosses out, as in a list that is ticked off.
    fn struck_by_rule(&self, book: &Book, problems: &mut Problems) -> BTreeSet<CellRef> {
        let mut struck = BTreeSet::new();
        if !book.has_striking_rules() {
            return struck;
        }
        let (Ok(look), Ok(cells)) = (book.look(self.sheet), book.cells(self.sheet)) else { return struck };
        let rules = look.conditional_formats.iter().filter(|rule| rule.strikes).collect();
        let mut painter = ConditionalPainter::new(book, self.sheet, rules, cells);
        for cell in self.rows().flat_map(|row| row.cells) {
            let Some(holds) = painter.holds(cell.at) else {
                let message = "A rule that may cross out these rows cannot be worked out, so they all count. Cross \
                               out by hand any that should not.";
                problems.guess(Location::cells(&self.name, cell.at), message);
                return BTreeSet::new();
            };
            if holds {
                struck.insert(cell.at);
            }
        }
        struck
    }

    fn crossing(&self, book: &Book, cell: &Cell, by_rule: &BTreeSet<CellRef>) -> Option<Crossing> {
        if by_rule.contains(&cell.at) && !text_of(cell).is_empty() {
            return Some(Crossing { at: cell.at, left: String::new() });
        }
        let merge = self.layout.merges.iter().find(|merge| merge.contains(cell.at));
        let inks = book.inks(self.sheet, merge.map_or(cell.at, |merge| merge.first));
        let mut inks = inks.letters();
        let text = text_of(cell);
        let mut left = String::new();
        for letter in text.chars() {
            if letter.is_whitespace() || !inks.next().is_some_and(|ink| ink.is_struck) {
                left.push(letter);
            }
        }
        (left != text).then(|| Crossing { at: cell.at, left: left.trim().to_owned() })
    }
}

/// The cells that a line through the row would show on.
fn worded_cells(row: RawRow) -> usize {
    row.cells.iter().filter(|cell| !matches!(cell.value, CellValue::Bool(_)) && !text_of(cell).is_empty()).count()
}

/// Whether the cells that are `gone` take their row with them: most of it, its first cell, or its name.
fn is_row_out(row: RawRow, gone: &[CellRef]) -> bool {
    let table = row.table;
    let name = table.columns().find(|column| table.schema.heading(*column) == "Name").and_then(|it| row.cell(it));
    let is_gone = |cell: &Cell| gone.contains(&cell.at);
    2 * gone.len() > worded_cells(row) || is_gone(&row.cells[0]) || name.is_some_and(is_gone)
}

fn tell_of_what_still_counts(places: &[Location], problems: &mut Problems) {
    let Some((first, rest)) = places.split_first() else { return };
    let others = match rest.len() {
        0 => String::new(),
        count => format!(" So does what is crossed out in {} below.", counted(count as u64, "row")),
    };
    let message =
        format!("This is crossed out, but it still counts.{others} Delete it, or take off the strikethrough.");
    TableEdition::tell_as_begun(first, &message, problems);
}

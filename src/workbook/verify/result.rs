//! The Result sheet, against the one that the replay gives.

use super::{Audit, Sentences, should_be};
use crate::engine::history::Chronicle;
use crate::problem::{Location, Problem};
use crate::workbook::result::{OldResult, ResultRowKind};
use crate::workbook::sheets::{plain_cell, plain_content};
use crate::workbook::stakes::Audience;
use crate::workbook::{WorkbookReading, result};
use crate::xlsx::{CellRef, Style};

/// These follow the preset's name, which the Record does not keep. The settings themselves are checked.
const UNRECORDED: [&str; 2] = ["Rules", "Rules from"];
/// These hold sentences.
const WORDED: [&str; 2] = ["Result", "Why"];
/// Spreadsheet programs keep fifteen digits of a fraction, so numbers that are closer than this agree.
const TOLERANCE: f64 = 1e-9;

pub fn check(
    reading: &WorkbookReading,
    chronicle: &Chronicle,
    seed: u64,
    audience: Audience,
    sentences: &Sentences,
    audit: &mut Audit,
) {
    let Some(old) = OldResult::find(&reading.book) else {
        audit.unchecked.push("The Result sheet, which is gone or has lost its line of help.".to_owned());
        return;
    };
    let name = &old.sheet.name;
    let lines = result::sheet("", reading.terms.preset, seed, chronicle, audience, None).rows;
    let mut wrong_cells = Vec::new();
    let mut first_reworded = None;
    let mut section_is_there = false;
    for (line, row) in lines.iter().zip(old.rows_of(&lines)) {
        let due: Vec<String> = line.iter().map(|cell| plain_content(&cell.content)).collect();
        // Earlier releases left out a fact with no value, and the luck of dice that nobody had rolled.
        let may_be_missing = match ResultRowKind::of(line) {
            ResultRowKind::Fact if !UNRECORDED.contains(&due[0].as_str()) => due[1].is_empty(),
            ResultRowKind::Figures => {
                !section_is_there && line[0].style == Style::Plain && due[1..].iter().all(|figure| figure == "0")
            }
            ResultRowKind::Headings => {
                section_is_there = row.is_some();
                continue;
            }
            _ => continue,
        };
        let Some(row) = row else {
            if !may_be_missing {
                let message = format!("A row is missing: {}.", due.join(", "));
                audit.differences.push(Problem::at(Location::named(name), message));
            }
            continue;
        };

        let is_sentence = WORDED.contains(&due[0].as_str());
        for (column, wanted) in due.iter().enumerate() {
            let found = plain_cell(old.cell(row, column));
            if agree(&found, wanted) {
                continue;
            }
            let place = Location::cells(name, CellRef::new(row, old.cols[column]));
            if is_sentence && sentences.gist(&found) == sentences.gist(wanted) {
                first_reworded.get_or_insert(place);
            } else {
                wrong_cells.push(Problem::at(place, should_be(&found, wanted)));
            }
        }
    }
    sentences.pass_over(first_reworded, audit);
    audit.differences.append(&mut wrong_cells);
}

fn agree(found: &str, wanted: &str) -> bool {
    if found == wanted {
        return true;
    }
    match (found.parse::<f64>(), wanted.parse::<f64>()) {
        (Ok(found), Ok(wanted)) => (found - wanted).abs() < TOLERANCE,
        _ => false,
    }
}

//! The Result sheet, against the one that the replay gives.

use super::{Audit, Sentences, should_be};
use crate::engine::history::Chronicle;
use crate::problem::{Location, Problem};
use crate::workbook::result::{OldResult, ResultRowKind};
use crate::workbook::sheets::{plain_cell, plain_content};
use crate::workbook::{WorkbookReading, result};
use crate::xlsx::{CellRef, Style};

/// These follow the preset's name, which the Record does not keep. The settings themselves are checked.
const UNRECORDED: [&str; 2] = ["Rules", "Rules from"];
/// These hold sentences.
const WORDED: [&str; 2] = ["Result", "Why"];

pub fn check(survey: &WorkbookReading, chronicle: &Chronicle, seed: u64, sentences: &Sentences, audit: &mut Audit) {
    let Some(old) = OldResult::find(&survey.book) else {
        return audit.unchecked.push("The Result sheet, which is gone or has lost its line of help.".to_owned());
    };
    let name = &old.sheet.name;
    let lines = result::sheet("", survey.terms.preset, seed, chronicle).rows;
    let mut differences = Vec::new();
    let mut reworded = None;
    let mut headings = None;
    for (line, row) in lines.iter().zip(old.rows_of(&lines)) {
        let due: Vec<String> = line.iter().map(|cell| plain_content(&cell.content)).collect();
        // Earlier releases left out a fact with no value, and the luck of dice that nobody had rolled.
        let may_be_missing = match ResultRowKind::of(line) {
            ResultRowKind::Fact if !UNRECORDED.contains(&due[0].as_str()) => due[1].is_empty(),
            ResultRowKind::Figures => {
                headings.is_none() && line[0].style == Style::Plain && due[1..].iter().all(|it| it == "0")
            }
            ResultRowKind::Headings => {
                headings = row;
                continue;
            }
            _ => continue,
        };
        let Some(row) = row else {
            let missing = Problem::at(Location::named(name), format!("A row is missing: {}.", due.join(", ")));
            audit.differences.extend((!may_be_missing).then_some(missing));
            continue;
        };
        for (column, wanted) in due.iter().enumerate() {
            let place = Location::cells(name, CellRef::new(row, old.cols[column]));
            let found = plain_cell(old.cell(row, column));
            match WORDED.contains(&due[0].as_str()) && sentences.gist(&found) == sentences.gist(wanted) {
                _ if agree(&found, wanted) => {}
                true => drop(reworded.get_or_insert(place)),
                false => differences.push(Problem::at(place, should_be(&found, wanted))),
            }
        }
    }
    sentences.pass_over(reworded, audit);
    audit.differences.append(&mut differences);
}

/// Spreadsheet programs keep fifteen digits of a fraction.
fn agree(found: &str, wanted: &str) -> bool {
    let fractions = found.parse::<f64>().ok().zip(wanted.parse::<f64>().ok());
    found == wanted || fractions.is_some_and(|(found, wanted)| (found - wanted).abs() < 1e-9)
}

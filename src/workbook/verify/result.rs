//! The Result sheet, against the one that the replay gives. Rows are known by their labels, so a player may space
//! them out.

use super::{Audit, Sentences, plain, should_be, text_of};
use crate::engine::history::Chronicle;
use crate::problem::{Location, Problem};
use crate::workbook::{Survey, result};
use crate::xlsx::{Cell, CellRef, Sheet, Style};

/// These follow the preset's name, which the Record does not keep. The settings themselves are checked.
const UNRECORDED: [&str; 2] = ["Rules", "Rules from"];
/// These hold sentences.
const WORDED: [&str; 2] = ["Result", "Why"];

pub fn check(survey: &Survey, chronicle: &Chronicle, seed: u64, sentences: &Sentences, audit: &mut Audit) {
    let Some((Sheet { name, .. }, cells)) = result::find(&survey.book) else {
        return audit.unchecked.push("The Result sheet, which is gone or has lost its line of help.".to_owned());
    };
    let text = |row: &[Cell], col| {
        row.iter().find(|cell| cell.at.col == col).map(|cell| plain(&cell.value.to_string())).unwrap_or_default()
    };
    let mut rows: Vec<&[Cell]> = cells.chunk_by(|a, b| a.at.row == b.at.row).collect();
    let (mut differences, mut reworded) = (Vec::new(), None);
    let mut differ = |row: &[Cell], col, wanted: &str| {
        let (at, found) = (CellRef::new(row.first().map_or(0, |cell| cell.at.row), col), text(row, col));
        match WORDED.contains(&text(row, 0).as_str()) && sentences.gist(&found) == sentences.gist(wanted) {
            _ if agree(&found, wanted) => {}
            true => drop(reworded.get_or_insert(Location::cells(name, at))),
            false => differences.push(Problem::at(Location::cells(name, at), should_be(&found, wanted))),
        }
    };
    // The title may be any words at all, a label among them.
    rows.retain(|row| !text(row, 1).is_empty() || row.first().is_some_and(|cell| cell.at.row > 0));
    let ours = result::sheet("", survey.terms.preset, seed, chronicle).rows;
    for due in ours.iter().filter(|row| row.len() > 1 && row[0].style != Style::Header) {
        let due: Vec<String> = due.iter().map(|cell| text_of(&cell.content)).collect();
        match rows.iter().position(|row| text(row, 0) == due[0]) {
            _ if UNRECORDED.contains(&due[0].as_str()) => {}
            Some(index) => {
                let row = rows.remove(index);
                (0..).zip(&due).for_each(|(col, wanted)| differ(row, col, wanted));
            }
            None => audit
                .differences
                .push(Problem::at(Location::named(name), format!("A row is missing: {}.", due.join(", ")))),
        }
    }
    // A draw, or a battle that goes on, has no such row.
    rows.iter().filter(|row| text(row, 0) == "Winner").for_each(|row| differ(row, 1, ""));
    sentences.pass_over(reworded, audit);
    audit.differences.append(&mut differences);
}

/// Spreadsheet programs keep fifteen digits of a fraction.
fn agree(found: &str, wanted: &str) -> bool {
    let fractions = found.parse::<f64>().ok().zip(wanted.parse::<f64>().ok());
    found == wanted || fractions.is_some_and(|(found, wanted)| (found - wanted).abs() < 1e-9)
}

//! The Result sheet, against the one that the replay gives. Rows are known by their labels, so a player may space
//! them out.

use super::{Audit, plain, should_be, text_of};
use crate::engine::history::Chronicle;
use crate::problem::Problem;
use crate::workbook::sheets::namesakes;
use crate::workbook::{Survey, result};
use crate::xlsx::{Cell, CellRef};

/// These follow the preset's name, which the Record does not keep. The settings themselves are checked.
const UNRECORDED: [&str; 2] = ["Rules", "Rules from"];

pub fn check(survey: &Survey, chronicle: &Chronicle, seed: u64, audit: &mut Audit) {
    let is_ours = |cells: &Vec<Cell>| cells.iter().any(|cell| cell.value.to_string().starts_with(result::MARK));
    let ours = namesakes(&survey.book, result::SHEET)
        .into_iter()
        .find_map(|sheet| Some((&sheet.name, survey.book.first_cells(sheet.id, 5000).ok().filter(is_ours)?)));
    let Some((name, cells)) = ours else {
        return audit.unchecked.push("The Result sheet, which is gone or has lost its line of help.".to_owned());
    };
    let text = |row: &[Cell], col| {
        row.iter().find(|cell| cell.at.col == col).map(|cell| plain(&cell.value.to_string())).unwrap_or_default()
    };
    let mut rows: Vec<&[Cell]> = cells.chunk_by(|a, b| a.at.row == b.at.row).collect();
    let mut differences = Vec::new();
    let mut differ = |row: &[Cell], col, wanted: &str| {
        let (at, found) = (CellRef::new(row.first().map_or(0, |cell| cell.at.row), col), text(row, col));
        differences
            .extend((!agree(&found, wanted)).then(|| Problem::at(format!("{name}!{at}"), should_be(&found, wanted))));
    };
    // The title may be any words at all, a label among them.
    rows.retain(|row| !text(row, 1).is_empty() || row.first().is_some_and(|cell| cell.at.row > 0));
    for due in result::sheet("", survey.terms.preset, seed, chronicle).rows.iter().filter(|row| row.len() > 1) {
        let due: Vec<String> = due.iter().map(|cell| text_of(&cell.content)).collect();
        match rows.iter().position(|row| text(row, 0) == due[0]) {
            _ if UNRECORDED.contains(&due[0].as_str()) => {}
            Some(index) => {
                let row = rows.remove(index);
                (0..).zip(&due).for_each(|(col, wanted)| differ(row, col, wanted));
            }
            None => audit.differences.push(Problem::at(name, format!("A row is missing: {}.", due.join(", ")))),
        }
    }
    // A draw, or a battle that goes on, has no such row.
    rows.iter().filter(|row| text(row, 0) == "Winner").for_each(|row| differ(row, 1, ""));
    audit.differences.append(&mut differences);
}

/// Spreadsheet programs keep fifteen digits of a fraction.
fn agree(found: &str, wanted: &str) -> bool {
    let fractions = found.parse::<f64>().ok().zip(wanted.parse::<f64>().ok());
    found == wanted || fractions.is_some_and(|(found, wanted)| (found - wanted).abs() < 1e-9)
}

//! Reading every cell of the field, and looking round it for troops that have strayed.

use super::Vocabulary;
use super::text::{Reader, Text};
use crate::engine::battle::Square;
use crate::problem::Problems;
use crate::workbook::board::field::Field;
use crate::workbook::board::nations::Roll;
use crate::workbook::board::page::Page;
use crate::xlsx::{Cell, CellRef, Value};

/// A cell of the field that holds something.
#[derive(Clone, Debug)]
pub struct TypedCell {
    pub at: CellRef,
    pub square: Square,
    pub text: Text,
    pub formula: Option<String>,
    /// It holds a number or the like, which would not survive being added to.
    pub is_number: bool,
}

/// The cells of the field, square by square.
pub fn read_cells(
    page: &Page,
    field: &Field,
    words: &Vocabulary,
    roll: &mut Roll,
    problems: &mut Problems,
) -> Vec<TypedCell> {
    let mut cells: Vec<(Square, &Cell)> =
        page.cells_in(field.range).filter_map(|cell| Some((field.square_of(cell.at)?, cell))).collect();
    // Merging can leave text in the cells that it hides, and the player cannot see that.
    cells.retain(|(_, cell)| page.block_of(cell.at).first == cell.at);
    cells.sort_by_key(|(square, _)| *square);
    if !roll.is_closed {
        // Learn the sides first, so that a slip is found whichever square it is in.
        read_all(&cells, words, roll);
    }
    let typed = read_all(&cells, words, roll);
    for ((_, cell), typed) in cells.iter().zip(&typed) {
        let place = || page.place(cell.at);
        match &cell.value {
            Value::Uncalculated => problems.error(
                place(),
                "This formula has no stored value. Open the workbook in Excel or LibreOffice and save it, or type the text in its place.",
            ),
            Value::Error(error) => problems.error(place(), format!("This cell shows {error}, so what is in its square is unknown. Mend the formula, or type the text in its place.")),
            _ => {}
        }
        typed.text.errors.iter().for_each(|message| problems.error(place(), message));
        typed.text.warnings.iter().for_each(|message| problems.warn(place(), message));
    }
    find_strays(page, field, words, roll, problems);
    typed
}

fn read_all(cells: &[(Square, &Cell)], words: &Vocabulary, roll: &mut Roll) -> Vec<TypedCell> {
    let mut reader = Reader { words, roll, open: None };
    let mut typed = Vec::new();
    for square in cells.chunk_by(|(a, _), (b, _)| a == b) {
        reader.open = None;
        typed.extend(square.iter().map(|(square, cell)| TypedCell {
            at: cell.at,
            square: *square,
            text: reader.read(&cell.value.to_string()),
            formula: cell.formula.clone(),
            is_number: !matches!(cell.value, Value::Text(_)),
        }));
    }
    typed
}

fn find_strays(page: &Page, field: &Field, words: &Vocabulary, roll: &Roll, problems: &mut Problems) {
    for cell in page.cells_in(field.surroundings()).filter(|cell| !field.range.contains(cell.at)) {
        let Value::Text(text) = &cell.value else { continue };
        if !text.contains([':', '：']) {
            continue;
        }
        let text = Reader { words, roll: &mut roll.clone(), open: None }.read(text);
        if text.troops.iter().any(|(nation, _)| *nation < roll.nations.len() || roll.nations.len() < 2) {
            let message = format!(
                "These troops are just outside the field, which is {}. Move them onto it, or well away from it if they are not in this battle.",
                field.range
            );
            problems.error(page.place(cell.at), message);
        }
    }
}

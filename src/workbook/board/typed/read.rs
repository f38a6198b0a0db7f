//! Reading every cell of the field, and looking round it for troops that have strayed.

use std::collections::BTreeMap;

use super::text::{SquareReader, SquareText, short};
use super::{Inference, SideSearch, Vocabulary, feature};
use crate::engine::battle::{Ground, Square};
use crate::problem::Problems;
use crate::sorting::ColdSort;
use crate::workbook::board::field::Field;
use crate::workbook::board::memory::BoardEdition;
use crate::workbook::board::nations::NationList;
use crate::workbook::board::sheet::BoardSheet;
use crate::xlsx::{Cell, CellRef, CellValue, Inks};

/// A cell of the field that holds something.
#[derive(Clone, Debug)]
pub struct TypedCell {
    pub at: CellRef,
    pub square: Square,
    pub text: SquareText,
    pub formula: Option<String>,
    /// It holds a number or the like, which would not survive being added to.
    pub is_number: bool,
    /// It holds a picture, and so no words.
    pub is_picture: bool,
    /// It held a picture of this terrain when the battle was last saved, which another program has lost.
    pub lost_picture: Option<Ground>,
}

/// The cells of the field, square by square. `pictured` is the terrain that pictures in cells last stood for.
pub fn read_cells(
    sheet: &BoardSheet,
    field: &Field,
    words: &Vocabulary,
    inference: &Inference,
    pictured: &[(Square, Ground)],
    nations: &mut NationList,
    problems: &mut Problems,
) -> Vec<TypedCell> {
    let mut cells: Vec<(Square, &Cell)> =
        sheet.cells_in(field.range).filter_map(|cell| Some((field.square_of(cell.at)?, cell))).collect();
    // Merging can leave text in the cells that it hides, and the player cannot see that.
    cells.retain(|(_, cell)| sheet.block_of(cell.at).first == cell.at);
    cells.cold_sort_by_key(|(square, _)| *square);

    let is_learning = !nations.is_closed || inference.search > SideSearch::Known;
    let mut reader = SquareReader { words, nations, inference, open: None };
    if is_learning {
        // Learn the sides first, so that a slip is found whichever square it is in.
        read_all(sheet, &cells, pictured, &mut reader);
    }
    let typed = read_all(sheet, &cells, pictured, &mut reader);

    for ((_, cell), typed) in cells.iter().zip(&typed) {
        if !typed.is_picture {
            report(sheet, cell, typed, words, problems);
        }
    }
    find_strays(sheet, field, words, nations, problems);
    typed
}

/// Adds what is wrong with a cell to `problems`.
fn report(sheet: &BoardSheet, cell: &Cell, typed: &TypedCell, words: &Vocabulary, problems: &mut Problems) {
    let place = || sheet.place(cell.at);
    if let Some(ground) = typed.lost_picture {
        let ground = words.terrains.say(ground);
        let message = format!(
            "The picture in this cell was lost when the workbook was last saved. It still counts as {ground}. \
             Put it back, or type \"{ground}\" in its place."
        );
        problems.warn(place(), message);
    } else if matches!(cell.value, CellValue::Uncalculated) {
        let message = "This formula has no stored value. Open the workbook in Excel or LibreOffice and save it, \
                       or type the text in its place.";
        problems.error(place(), message);
    } else if let CellValue::Error(error) = &cell.value {
        let has_formula = cell.formula.as_ref().is_some_and(|formula| formula != error);
        let fix = if has_formula { "Mend the formula" } else { "If it held a picture, put that back" };
        let message = format!(
            "This cell shows {error}, so what is in its square is unknown. {fix}, or type the text in its place."
        );
        problems.error(place(), message);
    }

    for message in &typed.text.errors {
        problems.error(place(), message);
    }
    for message in &typed.text.warnings {
        problems.warn(place(), message);
    }
}

fn inks(sheet: &BoardSheet, at: CellRef, words: &Vocabulary) -> Inks {
    if words.edition > BoardEdition::First { sheet.inks(at) } else { Inks::default() }
}

fn read_all(
    sheet: &BoardSheet,
    cells: &[(Square, &Cell)],
    pictured: &[(Square, Ground)],
    reader: &mut SquareReader,
) -> Vec<TypedCell> {
    let pictures = sheet.pictured();
    let mut typed = Vec::new();
    for one_square in cells.chunk_by(|(a, _), (b, _)| a == b) {
        reader.open = None;
        for &(square, cell) in one_square {
            let is_picture = pictures.contains(&cell.at);
            let is_broken = !is_picture && matches!(cell.value, CellValue::Error(_));
            let lost_picture = pictured.iter().find(|(at, _)| is_broken && *at == square).map(|(_, ground)| *ground);
            let text = match lost_picture {
                Some(ground) => reader.read(&super::terrain_text(ground, &reader.words.terrains), &Inks::default()),
                None if is_picture => SquareText::default(),
                None => reader.read(&sheet.text(cell), &inks(sheet, cell.at, reader.words)),
            };
            let formula = if lost_picture.is_none() { cell.formula.clone() } else { None };
            let is_number = !matches!(cell.value, CellValue::Text(_));
            typed.push(TypedCell { at: cell.at, square, text, formula, is_number, is_picture, lost_picture });
        }
    }
    typed
}

/// Warns of notes such as `Bastion`, in squares that nothing else gives any terrain.
pub fn find_features(
    sheet: &BoardSheet,
    cells: &[TypedCell],
    ground: &BTreeMap<Square, Ground>,
    problems: &mut Problems,
) {
    for cell in cells.iter().filter(|cell| !ground.contains_key(&cell.square)) {
        for note in cell.text.notes.iter().filter(|note| !note.contains(':')) {
            let Some(like) = feature(note, sheet.terrains) else { continue };
            let note = short(note);
            let fix = format!(
                "The nearest is \"{like}\": add that on a line of its own, give this a row on a Terrain \
                 sheet, or start this with \"Note:\"."
            );
            let square = cell.square;
            problems.warn(
                sheet.place(cell.at),
                format!("\"{note}\" is no terrain that the rules know, so {square} is open ground. {fix}"),
            );
        }
    }
}

/// Complains of troops that are typed just off the field.
fn find_strays(sheet: &BoardSheet, field: &Field, words: &Vocabulary, nations: &NationList, problems: &mut Problems) {
    for cell in sheet.cells_in(field.surroundings()).filter(|cell| !field.range.contains(cell.at)) {
        let CellValue::Text(text) = &cell.value else { continue };
        // Without a colon or a count, it is more likely the caption of a legend.
        let has_colon = text.contains([':', '：']);
        if !has_colon && !text.contains(|c: char| c.is_ascii_digit()) {
            continue;
        }
        let mut reader =
            SquareReader { words, nations: &mut nations.clone(), inference: &Inference::default(), open: None };
        let text = reader.read(text, &inks(sheet, cell.at, words));
        let may_be_in_battle = |nation: usize| nation < nations.all.len() || nations.all.len() < 2;
        if text.troops.iter().any(|(nation, _)| may_be_in_battle(*nation)) {
            let message = format!(
                "These troops are just outside the field, which is {}. Move them onto it, or well away from \
                 it if they are not in this battle.",
                field.range
            );
            if has_colon {
                problems.error(sheet.place(cell.at), message)
            } else {
                problems.warn(sheet.place(cell.at), message)
            }
        }
    }
}

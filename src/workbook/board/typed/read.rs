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
use crate::workbook::board::page::BoardSheet;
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
    (page, field): (&BoardSheet, &Field),
    (words, inference): (&Vocabulary, &Inference),
    pictured: &[(Square, Ground)],
    roll: &mut NationList,
    problems: &mut Problems,
) -> Vec<TypedCell> {
    let mut cells: Vec<(Square, &Cell)> =
        page.cells_in(field.range).filter_map(|cell| Some((field.square_of(cell.at)?, cell))).collect();
    // Merging can leave text in the cells that it hides, and the player cannot see that.
    cells.retain(|(_, cell)| page.block_of(cell.at).first == cell.at);
    cells.cold_sort_by_key(|(square, _)| *square);
    let is_learning = !roll.is_closed || inference.reach > SideSearch::Known;
    let mut reader = SquareReader { words, roll, inference, open: None };
    if is_learning {
        // Learn the sides first, so that a slip is found whichever square it is in.
        read_all(page, &cells, pictured, &mut reader);
    }
    let typed = read_all(page, &cells, pictured, &mut reader);
    for ((_, cell), typed) in cells.iter().zip(&typed).filter(|(_, typed)| !typed.is_picture) {
        let place = || page.place(cell.at);
        match (&cell.value, typed.lost_picture.map(|ground| words.terrains.say(ground))) {
            (_, Some(ground)) => problems.warn(
                place(),
                format!("The picture in this cell was lost when the workbook was last saved. It still counts as {ground}. Put it back, or type \"{ground}\" in its place."),
            ),
            (CellValue::Uncalculated, _) => problems.error(
                place(),
                "This formula has no stored value. Open the workbook in Excel or LibreOffice and save it, or type the text in its place.",
            ),
            (CellValue::Error(error), _) => {
                let has_formula = cell.formula.as_ref().is_some_and(|formula| formula != error);
                let fix = if has_formula { "Mend the formula" } else { "If it held a picture, put that back" };
                problems.error(place(), format!("This cell shows {error}, so what is in its square is unknown. {fix}, or type the text in its place."));
            }
            _ => {}
        }
        typed.text.errors.iter().for_each(|message| problems.error(place(), message));
        typed.text.warnings.iter().for_each(|message| problems.warn(place(), message));
    }
    find_strays(page, field, words, roll, problems);
    typed
}

fn inks(page: &BoardSheet, at: CellRef, words: &Vocabulary) -> Inks {
    if words.edition > BoardEdition::First { page.inks(at) } else { Inks::default() }
}

fn read_all(
    page: &BoardSheet,
    cells: &[(Square, &Cell)],
    pictured: &[(Square, Ground)],
    reader: &mut SquareReader,
) -> Vec<TypedCell> {
    let pictures = page.pictured();
    let mut typed = Vec::new();
    for square in cells.chunk_by(|(a, _), (b, _)| a == b) {
        reader.open = None;
        typed.extend(square.iter().map(|&(square, cell)| {
            let is_picture = pictures.contains(&cell.at);
            let is_broken = !is_picture && matches!(cell.value, CellValue::Error(_));
            let lost_picture = pictured.iter().find(|(at, _)| is_broken && *at == square).map(|(_, ground)| *ground);
            let text = match lost_picture {
                _ if is_picture => SquareText::default(),
                Some(ground) => reader.read(&super::terrain_text(ground, &reader.words.terrains), &Inks::default()),
                None => reader.read(&page.text(cell), &inks(page, cell.at, reader.words)),
            };
            let formula = cell.formula.clone().filter(|_| lost_picture.is_none());
            let is_number = !matches!(cell.value, CellValue::Text(_));
            TypedCell { at: cell.at, square, text, formula, is_number, is_picture, lost_picture }
        }));
    }
    typed
}

/// Warns of notes such as `Bastion`, in squares that nothing else gives any terrain.
pub fn find_features(
    page: &BoardSheet,
    cells: &[TypedCell],
    ground: &BTreeMap<Square, Ground>,
    problems: &mut Problems,
) {
    for cell in cells.iter().filter(|cell| !ground.contains_key(&cell.square)) {
        let notes = cell.text.notes.iter().filter(|note| !note.contains(':'));
        for (note, like) in notes.filter_map(|note| Some((short(note), feature(note, page.terrains)?))) {
            let fix = format!(
                "The nearest is \"{like}\": add that on a line of its own, give this a row on a Terrain sheet, or start this with \"Note:\"."
            );
            let square = cell.square;
            problems.warn(
                page.place(cell.at),
                format!("\"{note}\" is no terrain that the rules know, so {square} is open ground. {fix}"),
            );
        }
    }
}

fn find_strays(page: &BoardSheet, field: &Field, words: &Vocabulary, roll: &NationList, problems: &mut Problems) {
    for cell in page.cells_in(field.surroundings()).filter(|cell| !field.range.contains(cell.at)) {
        let CellValue::Text(text) = &cell.value else { continue };
        // Without a colon or a count, it is more likely the caption of a legend.
        let has_colon = text.contains([':', '：']);
        if !has_colon && !text.contains(|c: char| c.is_ascii_digit()) {
            continue;
        }
        let mut reader = SquareReader { words, roll: &mut roll.clone(), inference: &Inference::default(), open: None };
        let text = reader.read(text, &inks(page, cell.at, words));
        if text.troops.iter().any(|(nation, _)| *nation < roll.nations.len() || roll.nations.len() < 2) {
            let message = format!(
                "These troops are just outside the field, which is {}. Move them onto it, or well away from it if they are not in this battle.",
                field.range
            );
            if has_colon {
                problems.error(page.place(cell.at), message)
            } else {
                problems.warn(page.place(cell.at), message)
            }
        }
    }
}

//! Giving a retyped cell the inks that make it read back: sides by colour, and only the crossed-out crossed out.

use std::collections::BTreeMap;
use std::ops::Range;

use super::TypedCell;
use crate::engine::battle::{NationColour, Square};
use crate::workbook::board::write::FieldedUnit;
use crate::xlsx::{self, Inking};

/// The text to write in a cell of this square, which held `old`, and its inks. The troops of a nation that goes by
/// its colour lose the name before them.
pub fn reinked(text: &str, old: Option<&TypedCell>, square: Square, fielded: &[FieldedUnit]) -> (String, Inking) {
    let wing = fielded.iter().filter(|unit| unit.square == square);
    // Beside a name, colour is not read, so a wing goes by colour only if all of it can.
    let inks: BTreeMap<&str, NationColour> =
        wing.map(|unit| Some((unit.nation, unit.ink?))).collect::<Option<_>>().unwrap_or_default();
    let mut struck: Vec<_> = old.map_or(Vec::new(), |cell| cell.text.struck.iter().collect());

    let mut new = String::new();
    let mut inking = Inking::default();
    for piece in super::text::pieces(text) {
        let bare = piece.trim();
        let start = new.len() + piece.len() - piece.trim_start().len();
        let bare = bare.strip_suffix([';', '；']).map_or(bare, str::trim_end);
        let shifted = |words: &Range<usize>| start + words.start..start + words.end;
        if let Some(index) = struck.iter().position(|(kept, _)| kept == bare) {
            let (_, crossed_out) = struck.remove(index);
            inking.struck.extend(crossed_out.iter().map(shifted));
            new.push_str(piece);
        } else if let Some((list, NationColour([red, green, blue]))) = inked_list(bare, &inks) {
            let colour = xlsx::Rgb(u32::from_be_bytes([0, red, green, blue]));
            inking.coloured.push((shifted(&(0..list.len())), colour));
            new.push_str(&piece.replacen(bare, list, 1));
        } else {
            new.push_str(piece);
        }
    }
    (new, inking)
}

/// The list in `Red: 2 Inf`, and its ink, if that nation goes by its colour.
fn inked_list<'t>(piece: &'t str, inks: &BTreeMap<&str, NationColour>) -> Option<(&'t str, NationColour)> {
    inks.iter().find_map(|(name, ink)| Some((piece.strip_prefix(name)?.strip_prefix(": ")?, *ink)))
}

//! What the ink of typed words says: which are crossed out, and the colour of the rest.

use std::ops::Range;

use crate::engine::battle::NationColour;
use crate::workbook::board::Hue;
use crate::xlsx::Ink;

/// A piece of a cell's text, sorted by its ink.
#[derive(Default)]
pub struct Inked {
    /// What is not crossed out.
    pub live: String,
    /// Where the rest lies in the piece.
    pub struck: Vec<Range<usize>>,
    /// The colour of the live words, if they are all of one hue.
    pub colour: Option<NationColour>,
}

impl Inked {
    /// Takes from `inks` one for each letter that is not white space.
    pub fn new(piece: &str, inks: &mut impl Iterator<Item = Ink>) -> Self {
        let mut inked = Self::default();
        let mut colours = Vec::new();
        let mut was_struck = false;
        for (at, letter) in piece.char_indices() {
            if letter.is_whitespace() {
                inked.live.push(letter);
                continue;
            }
            let ink = inks.next().unwrap_or_default();
            let end = at + letter.len_utf8();
            match inked.struck.last_mut() {
                Some(last) if ink.is_struck && was_struck => last.end = end,
                _ if ink.is_struck => inked.struck.push(at..end),
                _ => inked.live.push(letter),
            }
            was_struck = ink.is_struck;
            let is_live_letter = !ink.is_struck && letter.is_alphanumeric();
            if is_live_letter && colours.last() != Some(&ink.colour) {
                colours.push(ink.colour);
            }
        }
        let mut colours = colours.into_iter().map(|colour| NationColour(colour.map_or([0; 3], |rgb| rgb.channels())));
        if let Some(first) = colours.next()
            && colours.all(|other| Hue::of(other) == Hue::of(first))
        {
            inked.colour = Some(first);
        }
        inked
    }
}

//! Colours some of a retyped cell's words and crosses others out, whatever formats they would have had.

use std::ops::Range;

use super::Content;
use super::runs::{new_run, text_of_run};
use crate::xlsx::colour::Rgb;
use crate::xlsx::ink::{Ink, is_struck};
use crate::xlsx::xml::Element;

/// The order in which Excel writes the properties of a run.
#[rustfmt::skip]
const PROPERTIES: [&str; 15] = [
    "b", "i", "strike", "condense", "extend", "outline", "shadow", "u", "vertAlign", "sz", "color", "rFont", "family",
    "charset", "scheme",
];

/// Ranges of bytes in the new text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Inking {
    pub coloured: Vec<(Range<usize>, Rgb)>,
    /// Nothing else is left crossed out.
    pub struck: Vec<Range<usize>>,
}

impl Inking {
    fn at(&self, byte: usize) -> Ink {
        let colour = self.coloured.iter().find(|(words, _)| words.contains(&byte)).map(|(_, colour)| *colour);
        Ink { colour, is_struck: self.struck.iter().any(|words| words.contains(&byte)) }
    }

    /// The `is` element for text in a cell of this `row` and `font`, given the one that it would have had if it has
    /// runs. `None` if it needs none.
    pub(super) fn string(
        &self,
        content: &Content,
        runs: Option<Element>,
        row: &Element,
        font: Option<&Element>,
    ) -> Option<Element> {
        let Content::Text(text) = content else { return None };
        let plain = Element::default();
        let font = font.unwrap_or(&plain);
        let needs_no_runs = runs.is_none() && *self == Self::default() && !is_struck(font);
        if needs_no_runs {
            return None;
        }

        let mut string = row.new_element("is");
        let Some(runs) = runs else {
            self.add_runs(&mut string, text, 0, None, font);
            return Some(string);
        };
        let mut start = 0;
        for run in &runs.children {
            let words = text_of_run(run);
            self.add_runs(&mut string, &words, start, run.child("rPr"), font);
            start += words.len();
        }
        Some(string)
    }

    /// Adds `words` to `string`, with a run for each change of ink. They begin at byte `start` of the text, and are
    /// in their `own` format or else in the cell's `font`.
    fn add_runs(&self, string: &mut Element, words: &str, start: usize, own: Option<&Element>, font: &Element) {
        let shown = own.unwrap_or(font);
        let letters: Vec<(char, Ink)> =
            words.char_indices().map(|(at, letter)| (letter, self.at(start + at))).collect();
        for alike in letters.chunk_by(|(_, a), (_, b)| a == b) {
            let (_, ink) = alike[0];
            let is_right_already = ink.colour.is_none() && ink.is_struck == is_struck(shown);
            let format = if is_right_already { own.cloned() } else { Some(inked(shown, ink, string)) };
            let words: String = alike.iter().map(|(letter, _)| letter).collect();
            string.children.push(new_run(string, format, &words));
        }
    }
}

/// The `rPr` for a run of `string`. A run inherits nothing from its cell's font, so it is given all of `format`.
fn inked(format: &Element, ink: Ink, string: &Element) -> Element {
    let mut properties = string.new_element("rPr");
    for name in PROPERTIES {
        let property = match (name, ink.colour) {
            ("strike", _) => Some(string.new_element("strike").with("val", u8::from(ink.is_struck))),
            ("color", Some(colour)) => Some(string.new_element("color").with("rgb", format_args!("FF{colour}"))),
            _ => copied_property(format, name, string),
        };
        if let Some(property) = property {
            properties.children.push(property);
        }
    }
    properties
}

fn copied_property(format: &Element, name: &str, string: &Element) -> Option<Element> {
    let old = match format.child(name) {
        Some(old) => old,
        // What a run calls `rFont`, a cell's font calls `name`.
        None if name == "rFont" => format.child("name")?,
        None => return None,
    };
    let mut new = string.new_element(name);
    for key in ["val", "rgb", "theme", "tint", "indexed", "auto"] {
        if let Some(value) = old.get(key) {
            new.set(key, value);
        }
    }
    Some(new)
}

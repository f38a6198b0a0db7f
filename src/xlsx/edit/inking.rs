//! Colours some of a retyped cell's words and crosses others out, whatever formats they would have had.

use std::ops::Range;

use super::Content;
use crate::xlsx::colour::Rgb;
use crate::xlsx::ink::{Ink, is_struck};
use crate::xlsx::strings::{decode, encode};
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
        let (Content::Text(text), plain) = (content, Element::default()) else { return None };
        let font = font.unwrap_or(&plain);
        if runs.is_none() && *self == Self::default() && !is_struck(font) {
            return None;
        }
        let run =
            |run: &Element| (decode(&run.child("t").unwrap_or(run).text()).into_owned(), run.child("rPr").cloned());
        let runs = runs.map_or_else(|| vec![(text.to_owned(), None)], |runs| runs.children.iter().map(run).collect());
        let mut string = row.kin("is");
        let mut start = 0;
        for (words, own) in runs {
            let letters: Vec<(char, Ink)> = words.char_indices().map(|(at, it)| (it, self.at(start + at))).collect();
            for part in letters.chunk_by(|(_, a), (_, b)| a == b) {
                let ink = part[0].1;
                let shown = own.as_ref().unwrap_or(font);
                let is_right = ink.colour.is_none() && ink.is_struck == is_struck(shown);
                let mut run = row.kin("r");
                run.children.extend(if is_right { own.clone() } else { Some(inked(shown, ink, row)) });
                let words: String = part.iter().map(|(letter, _)| letter).collect();
                string.children.push(run.with_child(row.kin("t xml:space=\"preserve\"").with_text(&encode(&words))));
            }
            start += words.len();
        }
        Some(string)
    }
}

/// A run inherits nothing from its cell's font, so it is given all of `format`.
fn inked(format: &Element, ink: Ink, row: &Element) -> Element {
    let property = |name: &&str| match (*name, ink.colour) {
        ("strike", _) => Some(row.kin("strike").with("val", u8::from(ink.is_struck))),
        ("color", Some(colour)) => Some(row.kin("color").with("rgb", format_args!("FF{colour}"))),
        _ => {
            let old = format.child(name).or_else(|| format.child("name").filter(|_| *name == "rFont"))?;
            let keys = ["val", "rgb", "theme", "tint", "indexed", "auto"].into_iter();
            let values = keys.filter_map(|key| Some((key, old.get(key)?)));
            Some(values.fold(row.kin(name), |new, (key, value)| new.with(key, value)))
        }
    };
    PROPERTIES.iter().filter_map(property).fold(row.kin("rPr"), Element::with_child)
}

//! The colour of a cell's words, and which of them are crossed out.

use super::address::CellRef;
use super::book::{Book, SheetId};
use super::colour::Rgb;
use super::strings::{decode, shared_index, words_of_run};
use super::xml::Element;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Ink {
    /// `None` is Excel's Automatic, which shows as black.
    pub colour: Option<Rgb>,
    pub is_struck: bool,
}

impl Ink {
    /// From a `font` of the styles part, or the `rPr` of a run.
    pub(super) fn of(font: &Element, colour: impl Fn(&Element) -> Option<Rgb>) -> Self {
        Self { colour: font.child("color").and_then(colour), is_struck: is_struck(font) }
    }
}

pub(super) fn is_struck(font: &Element) -> bool {
    font.child("strike").is_some_and(|switch| switch.get("val").is_none() || switch.flag("val"))
}

pub(super) fn has_struck_run(string: &Element) -> bool {
    string.children.iter().filter_map(|run| run.child("rPr")).any(is_struck)
}

/// What the pass over a sheet keeps of a cell with something in it.
#[derive(Debug, Clone)]
pub(super) struct InkSource {
    font: Ink,
    string: StoredText,
}

#[derive(Debug, Clone)]
enum StoredText {
    Plain,
    Shared(usize),
    Inline(Box<Element>),
}

impl InkSource {
    pub fn of(cell: &Element, font: Ink) -> Self {
        let string = match cell.child("is") {
            Some(inline) if inline.child("r").is_some() => StoredText::Inline(Box::new(inline.clone())),
            _ => shared_index(cell).map_or(StoredText::Plain, StoredText::Shared),
        };
        Self { font, string }
    }
}

/// The inks of one cell's text.
#[derive(Debug, Clone, Default)]
pub struct Inks {
    font: Ink,
    /// The length of each run leaves out white space, which readers trim and convert as they see fit.
    runs: Vec<(usize, Ink)>,
}

impl Inks {
    /// An ink for each letter of the text that is not white space, and as many more as are asked for.
    pub fn letters(&self) -> impl Iterator<Item = Ink> {
        let in_runs = self.runs.iter().flat_map(|&(length, ink)| std::iter::repeat_n(ink, length));
        in_runs.chain(std::iter::repeat(self.font))
    }
}

impl Book {
    /// Whether any cell may be crossed out as a whole. It reads no sheet.
    pub fn has_struck_font(&self) -> bool {
        let Some(root) = self.styles_root() else { return false };
        root.list("fonts").iter().any(is_struck)
    }

    /// Whether any of the text that has been read may be crossed out, even in part.
    pub fn has_struck_text(&self) -> bool {
        self.has_struck_font() || self.strings.has_struck_run()
    }

    /// The inks of a cell whose value has been read. Conditional formats are not worked out.
    pub fn inks(&self, id: SheetId, at: CellRef) -> Inks {
        let Some(InkSource { font, string }) = self.look(id).ok().and_then(|look| look.ink_source(at)) else {
            return Inks::default();
        };
        let string = match string {
            StoredText::Plain => None,
            StoredText::Shared(index) => self.strings.runs(*index),
            StoredText::Inline(string) => Some(Element::clone(string)),
        };
        let Some(string) = string else { return Inks { font: *font, runs: Vec::new() } };

        let colour = |colour: &Element| self.styles().ok()?.colour(colour, self);
        let mut runs = Vec::new();
        for run in &string.children {
            let Some(words) = words_of_run(run) else { continue };
            let length = decode(&words.text()).chars().filter(|letter| !letter.is_whitespace()).count();
            let ink = run.child("rPr").map_or(*font, |own| Ink::of(own, colour));
            runs.push((length, ink));
        }
        Inks { font: *font, runs }
    }
}

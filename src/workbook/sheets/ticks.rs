//! Tick boxes: a spreadsheet's own, which hold TRUE or FALSE, and those that are typed as a character.

use super::raw_row::text_of;
use crate::xlsx::{Cell, CellValue};

/// Each tick, with its empty box. The last two are what Wingdings shows as ticks.
const MARKS: [(&str, &str); 12] = [
    ("TRUE", "FALSE"),
    ("☑", "☐"),
    ("☒", "☐"),
    ("🗹", "☐"),
    ("✅", "⬜"),
    ("■", "□"),
    ("[x]", "[ ]"),
    ("✓", ""),
    ("✔", ""),
    ("√", ""),
    ("þ", "¨"),
    ("ü", ""),
];

/// A cell that is ticked, or could be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickBox {
    pub is_ticked: bool,
    /// Its tick and its empty box, unless it holds a truth value.
    marks: Option<(&'static str, &'static str)>,
}

impl TickBox {
    pub(super) fn of(cell: &Cell) -> Option<Self> {
        let text = match &cell.value {
            CellValue::Bool(is_ticked) => return Some(Self { is_ticked: *is_ticked, marks: None }),
            CellValue::Text(_) => text_of(cell),
            _ => return None,
        };
        // This asks for a character to be shown in colour.
        let text = text.trim_end_matches('\u{FE0F}');
        let is = |mark: &str| !mark.is_empty() && mark.eq_ignore_ascii_case(text);
        let marks = MARKS.into_iter().find(|(tick, empty)| is(tick) || is(empty))?;
        Some(Self { is_ticked: is(marks.0), marks: Some(marks) })
    }

    #[must_use]
    pub fn ticked(self, is_ticked: bool) -> Self {
        Self { is_ticked, ..self }
    }

    /// What a box of text shows.
    pub(super) fn mark(self) -> Option<&'static str> {
        self.marks.map(|(tick, empty)| if self.is_ticked { tick } else { empty })
    }

    pub(super) fn answer(self) -> &'static str {
        if self.is_ticked { "yes" } else { "no" }
    }
}

//! Keeps the formulas that span several cells sound when one of those cells is overwritten.

use std::collections::HashMap;

use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::formula::copied;
use crate::xlsx::layout::block_of;
use crate::xlsx::xml::Element;

#[derive(Default)]
pub struct Formulas {
    /// The shared formulas whose first cell, which alone has their text, is gone.
    orphaned: HashMap<String, (CellRef, String)>,
    pub any_removed: bool,
}

impl Formulas {
    /// Notes a cell that is about to be overwritten.
    pub fn overwrite(&mut self, at: CellRef, cell: &Element) {
        let Some(formula) = cell.child("f") else { return };
        self.any_removed = true;
        if let Some(group) = shared_group(formula)
            && !formula.text().is_empty()
        {
            self.orphaned.insert(group, (at, formula.text().into_owned()));
        }
    }

    /// Mends a cell that stays. One that shared a lost formula gets its own; an array that is written into
    /// gives way to its last results.
    pub fn mend(&mut self, at: CellRef, cell: &mut Element, is_edited: impl Fn(CellRange) -> bool) {
        let Some(formula) = cell.child_mut("f") else { return };
        if let Some(group) = shared_group(formula) {
            if let Some((first, text)) = self.orphaned.get(&group) {
                *formula = formula.new_element("f").with_text(&copied(text, *first, at));
            }
        } else if block_of(formula).is_some_and(is_edited) {
            cell.children.retain(|child| !child.is("f"));
            cell.unset("cm");
            self.any_removed = true;
        }
    }
}

/// The number that the cells which share a formula have in common.
pub fn shared_group(formula: &Element) -> Option<String> {
    let group = formula.get("si")?;
    if formula.has("t", "shared") { Some(group.into_owned()) } else { None }
}

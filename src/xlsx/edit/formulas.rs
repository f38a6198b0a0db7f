//! Keeps the formulas that span several cells sound when one of those cells is overwritten.

use std::collections::HashMap;

use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::formula::copied;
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
        if let Some(group) = shared_group(formula).filter(|_| !formula.text().is_empty()) {
            self.orphaned.insert(group, (at, formula.text().into_owned()));
        }
    }

    /// Mends a cell that stays. One that shared a lost formula gets its own; an array that is written into
    /// gives way to its last results.
    pub fn mend(&mut self, at: CellRef, cell: &mut Element, is_edited: impl Fn(CellRange) -> bool) {
        let Some(formula) = cell.child_mut("f") else { return };
        let is_sound = match shared_group(formula) {
            Some(group) => {
                let Some((first, text)) = self.orphaned.get(&group) else { return };
                *formula = formula.kin("f").with_text(&copied(text, *first, at));
                true
            }
            None => !formula.get("ref").and_then(|block| CellRange::parse(&block)).is_some_and(is_edited),
        };
        if !is_sound {
            cell.children.retain(|child| !child.is("f"));
            cell.unset("cm");
            self.any_removed = true;
        }
    }
}

fn shared_group(formula: &Element) -> Option<String> {
    formula.get("si").filter(|_| formula.has("t", "shared")).map(String::from)
}

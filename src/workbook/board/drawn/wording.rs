//! The text and name that a player's counter needs if it is to read as its unit now is.

use super::Token;
use super::label::split_condition;
use super::stencil::text_size;
use crate::workbook::board::Counter;
use crate::workbook::board::typed::Vocabulary;
use crate::workbook::board::write::FieldedUnit;
use crate::xlsx::EMU_PER_PIXEL;

pub struct Wording<'a> {
    pub words: &'a Vocabulary,
    pub unit: &'a FieldedUnit<'a>,
    /// What the shape was when it was read.
    pub counter: &'a Counter,
    pub token: &'a Token,
}

impl Wording<'_> {
    fn brackets(&self) -> String {
        self.words.brackets(&self.unit.troop, self.unit.nation)
    }

    fn has_changed(&self) -> bool {
        self.brackets() != self.words.brackets(&self.counter.troop, self.unit.nation)
    }

    /// Its own words with the new state after them, if that has changed, on as many lines as it has room for.
    pub fn text(&self) -> Option<String> {
        let shape = &self.token.shape;
        if !self.has_changed() || !shape.can_hold_text() {
            return None;
        }
        let own = if self.words.lists(&shape.text) { &shape.text } else { split_condition(&shape.text).0 };
        let brackets = self.brackets();
        let width = shape.bounds.width() - 4 * EMU_PER_PIXEL;
        let mut lines = vec![own.to_owned()];
        for (index, part) in brackets.split_whitespace().enumerate() {
            let is_tall = shape.bounds.height() >= text_size(&lines.join("\n")).height + text_size(part).height;
            match lines.last_mut() {
                Some(line) if !is_tall || (index > 0 && text_size(&format!("{line} {part}")).width <= width) => {
                    line.extend([" ", part])
                }
                _ => lines.push(part.to_owned()),
            }
        }
        Some(lines.join("\n").trim().to_owned())
    }

    /// A new name, if the shape needs one to be sure of keeping its meaning.
    pub fn name(&self, is_lonely: bool, has_moved: bool) -> Option<String> {
        let label = &self.token.label;
        let holds_state = !self.token.shape.can_hold_text() || label.name_has_condition || label.has_fixed_condition;
        // The copy that lent a picture its meaning may be lost.
        let is_needed = is_lonely
            || label.is_lent
            || (self.token.is_like_scenery && label.meaning.is_none())
            || label.alt.is_some()
            || (self.has_changed() && holds_state)
            || (has_moved && self.token.is_fragile);
        is_needed.then(|| self.full_name(is_lonely))
    }

    /// `Bluderia: Cav (2/3)`, with the nation only if the shape cannot do without it.
    pub fn full_name(&self, is_lonely: bool) -> String {
        let unit = self.unit;
        let label = &self.token.label;
        let nation = if is_lonely || label.nation.is_some() { format!("{}: ", unit.nation) } else { String::new() };
        let state = match self.brackets() {
            // Alt text or a linked cell that still tells of old damage must be contradicted.
            none if none.is_empty() && label.has_fixed_condition => format!(" ({})", unit.troop.condition.quality),
            brackets => brackets,
        };
        format!("{nation}{}{state}", self.words.alone(&unit.troop, unit.nation))
    }
}

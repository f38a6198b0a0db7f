//! Words on counters and rows of the Key that may not do what was meant.

use std::collections::BTreeSet;

use super::field_shape::FieldShape;
use super::read::FieldShapeReader;
use crate::engine::battle::TypeId;
use crate::problem::Problems;
use crate::workbook::board::KeyRow;

impl FieldShapeReader<'_> {
    /// Whether a doubt about this stops the battle. It does not if that is over, or was begun with it.
    fn stops_for(&self, what: &str) -> bool {
        !self.hints.is_over && !self.sheet.oversights.covers(None, what)
    }

    /// Asks about a counter whose text may have been meant to overrule its outline.
    pub(super) fn check_text(&self, shape: &FieldShape, text: &str, kind: TypeId, problems: &mut Problems) {
        let words = self.words;
        let Some(last) = text.split_whitespace().next_back().filter(|word| word.len() > 2) else { return };
        let Some(meant) = words.slip_for(text).or_else(|| words.slip_for(last)) else { return };
        let is_same_arm =
            words.troops.find(meant).is_some_and(|meant| words.troops[meant].arm == words.troops[kind].arm);
        let text = text.replace('\n', " ");
        if is_same_arm || !self.stops_for(&format!("\"{text}\" on a counter")) {
            return;
        }
        let kind = &words.troops[kind].name;
        let message = format!(
            "This counter is {kind} by its outline, but says \"{text}\", which is no troop type or name on Units. \
             Did you mean \"{meant}\"? If that is its name, write {kind} \"{text}\" on it."
        );
        problems.error(self.sheet.place_of(shape.drawn), message);
    }

    /// Asks about rows of the Key that disagree, and those that name an outline that nothing has.
    pub(super) fn check_key(&self, shapes: &[FieldShape], problems: &mut Problems) {
        let mut clashes = BTreeSet::new();
        for shape in shapes.iter().filter(|shape| shape.square.is_some() && shape.label.meaning.is_none()) {
            let [best, next, ..] = shape.rows[..] else { continue };
            if best.exactness() != next.exactness() || (best.means == next.means && best.nation == next.nation) {
                continue;
            }
            let look = &shape.look;
            let is_new = clashes.insert((&best.place, &next.place));
            if is_new && self.stops_for(&format!("a second row of the Key for a {look}")) {
                let other = &best.place;
                let fix = "Delete one, or fill in more of Shape, Colour and Size on the one that should win.";
                problems
                    .error(&next.place, format!("This row and {other} fit a {look} equally well, and disagree. {fix}"));
            }
        }

        for row in &self.hints.key {
            self.check_outline(row, shapes, problems);
        }
    }

    fn check_outline(&self, row: &KeyRow, shapes: &[FieldShape], problems: &mut Problems) {
        let Some(outline) = &row.outline else { return };
        if outline.is_known() || shapes.iter().any(|shape| outline.matches(&shape.look.outline)) {
            return;
        }
        let idle = format!("No shape on the board is called \"{outline}\", so this row does nothing.");
        match outline.slip_for() {
            Some(near) if shapes.iter().any(|shape| shape.look.has_outline(near)) => {
                if self.stops_for(&format!("\"{outline}\" on the Key")) {
                    problems.error(&row.place, format!("{idle} Did you mean \"{near}\"?"));
                }
            }
            _ => problems.warn(&row.place, idle),
        }
    }
}

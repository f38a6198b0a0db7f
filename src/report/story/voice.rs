//! Who tells the story.

use crate::words::{Worded, listed, same, suggestion, worded};

worded! {
    #[derive(Default)]
    pub enum Register {
        #[default]
        Historian = "historian" | "history",
        Dispatch = "dispatch" | "despatch",
        Plain = "plain",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Voice {
    pub(in crate::report) register: Register,
    /// The side whose commander writes a dispatch. With `None` it is the winner, or else the first side.
    pub(in crate::report) side: Option<String>,
}

impl Voice {
    /// Reads `historian`, `plain`, `dispatch`, `dispatch:Bluderia` or only `Bluderia`. Whether there is such a side is
    /// not known until a workbook is open.
    pub fn read(text: &str) -> Self {
        if let Some(register) = Register::from_word(text) {
            return Self { register, side: None };
        }
        let side = match text.split_once([':', '=', ' ']) {
            Some((head, side)) if Register::from_word(head) == Some(Register::Dispatch) => side,
            _ => text,
        };
        Self { register: Register::Dispatch, side: Some(side.trim().to_owned()) }
    }

    /// What `read` takes for each voice that these sides give, with its description.
    pub fn choices<'s>(sides: impl IntoIterator<Item = &'s str>) -> Vec<(String, String)> {
        let mut choices = vec![(Register::Historian.to_string(), "A historian's story".to_owned())];
        for side in sides {
            choices.push((format!("dispatch:{side}"), format!("A dispatch from {}", super::wording::nation(side))));
        }
        choices.push((Register::Plain.to_string(), "A plain account".to_owned()));
        choices
    }

    /// The place among the sides of the one that it names, if it names any. The error says what would do.
    pub(in crate::report) fn writer(&self, sides: &[&str]) -> Result<Option<usize>, String> {
        let Some(wanted) = &self.side else { return Ok(None) };
        let bare = wanted.strip_prefix("the ").unwrap_or(wanted);
        let exact = sides.iter().position(|side| side == wanted);
        let loose = sides.iter().position(|side| same(side, wanted) || same(side, bare));
        if let Some(place) = exact.or(loose) {
            return Ok(Some(place));
        }

        let mut voices: Vec<&str> = Register::words().collect();
        voices.extend(sides);
        let near = suggestion(wanted, voices);
        let sides = listed(sides, "or");
        Err(format!("\"{wanted}\" is not a voice. Give historian or plain, or for a dispatch give {sides}.{near}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dispatch_is_asked_for_by_its_side_however_that_is_put() {
        let writer = |text| Voice::read(text).writer(&["Red Army", "Royalists"]);
        let asked = ["dispatch:Red Army", "red army", "Despatch=royalist", "the Royalists", "dispatch"];
        assert_eq!(asked.map(writer), [Some(0), Some(0), Some(1), Some(1), None].map(Ok));
        assert!(writer("historain").unwrap_err().ends_with("Red Army or Royalists. Did you mean \"historian\"?"));
    }
}

//! The Notes sheet: the player's own words, for a write-up.

use super::{Column, Table};
use crate::engine::battle::MOST_TURNS;
use crate::engine::rules::settings::number;
use crate::problem::Problems;
use crate::words::worded;

worded! {
    pub enum NotesColumn {
        Turn = "Turn",
        Note = "Note" | "text" | "comment",
    }
}

impl Column for NotesColumn {
    const SHEET: &'static str = "Notes";
    const OTHER_NAMES: &'static [&'static str] = &["Commentary", "Diary", "Journal"];
    const HELP: &'static str = "Your own words, for the write-up. Leave Turn empty for a note on the whole battle.";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Turn], &[Self::Note]];

    fn width(self) -> f64 {
        if self == Self::Note { 100.0 } else { 8.0 }
    }
}

/// A row of the Notes sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// `None` for a note about the whole battle.
    pub turn: Option<u16>,
    pub text: String,
}

/// A note changes nothing in the battle, so its mistakes are only warnings.
pub fn read_notes(table: &Table<NotesColumn>, problems: &mut Problems) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut doubts = Problems::default();
    for row in table.all_rows().filter(|row| !row.is_crossed_out()) {
        let Some(text) = row.read(NotesColumn::Note, &mut doubts, |text| Ok(text.to_owned())) else { continue };
        let turn = row.read(NotesColumn::Turn, &mut doubts, |text| {
            number(text.to_lowercase().trim_start_matches("turn"), 0, MOST_TURNS.into())
                .map_err(|_| format!("\"{text}\" is not a turn, so this note is taken to be about the whole battle."))
        });
        notes.push(Note { turn, text });
    }
    problems.warnings.append(&mut doubts.errors);
    notes
}

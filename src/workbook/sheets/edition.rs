//! How much of a player's tables is understood. A game keeps to the way that it began with, for as long as that matters.

use super::namesakes;
use super::raw_row::text_of;
use crate::problem::{Location, Problems};
use crate::words::{Worded, worded};
use crate::xlsx::{Book, Cell};

worded! {
    #[derive(Default)]
    pub enum TableEdition {
        /// Knows a table only by our own names for it and its columns, counts what is crossed out, and stops for less.
        First = "1",
        #[default]
        Second = "2",
    }
}

const BATTLE_FORMAT: &str = "boardless format";
const CAMPAIGN_FORMAT: &str = "boardless campaign format";
const AS_BEGUN: &str = "Until then, this game goes on as an earlier Boardless began it.";

impl TableEdition {
    /// The entry that holds it in a battle's Record and in a campaign's. It must be among the first few.
    pub const ENTRY: &'static str = "table reading";

    /// That of the battle or campaign that is under way in the workbook, or else the latest.
    pub fn of(book: &Book) -> Self {
        let has_entry = |cells: &[Cell], entry: &str| cells.iter().any(|cell| text_of(cell) == entry);
        let battle_records = namesakes(book, "Record");
        for sheet in book.worksheets() {
            let top = book.top_cells(sheet.id);
            let is_battles = battle_records.contains(&sheet) && has_entry(top, BATTLE_FORMAT);
            if !is_battles && !has_entry(top, CAMPAIGN_FORMAT) {
                continue;
            }
            if let Some(entry) = top.iter().find(|cell| text_of(cell) == Self::ENTRY) {
                let value = top.iter().rfind(|cell| cell.at.row == entry.at.row);
                return value.and_then(|cell| Self::from_word(&text_of(cell))).unwrap_or_default();
            }
            // A Record with no run only remembers the field.
            let has_begun = !is_battles || book.opening_cells(sheet.id).is_ok_and(|cells| has_entry(cells, "run"));
            if has_begun {
                return Self::First;
            }
        }
        Self::default()
    }

    /// The one to record, once every table has been read with these problems.
    pub fn still_needed(problems: &Problems) -> Self {
        let has_mattered = problems.warnings.iter().any(|warning| warning.message.ends_with(AS_BEGUN));
        if has_mattered { Self::First } else { Self::default() }
    }

    /// Stops for a doubt, unless the game began in spite of such doubts. The message ends with its fix.
    pub fn stop(self, place: impl Into<Location>, message: &str, problems: &mut Problems) {
        match self {
            Self::First => Self::tell_as_begun(place, message, problems),
            Self::Second => problems.error(place, message),
        }
    }

    /// Tells of something that a new game would read otherwise. The message ends with its fix.
    pub(super) fn tell_as_begun(place: impl Into<Location>, message: &str, problems: &mut Problems) {
        problems.guess(place, format!("{message} {AS_BEGUN}"));
    }
}

//! A battle in its workbook: the one entry that every command uses.

use std::path::Path;

use super::{Destination, Options, Saved};
use crate::battle::{PerSide, Setup};
use crate::commander::Commander;
use crate::commander::orders::Staff;
use crate::history::{Chronicle, Halt, Players, Run};
use crate::problem::{Error, Problem};
use crate::rules::Preset;

/// A row of the Notes sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// `None` for a note about the whole battle.
    pub turn: Option<u16>,
    pub text: String,
}

pub struct Battle {
    /// The `title` setting, or else the file's name.
    pub title: String,
    /// Those of reading, then any of writing.
    pub warnings: Vec<Problem>,
    /// Whose rules to credit.
    pub preset: Preset,
    pub commanders: PerSide<Commander>,
    pub notes: Vec<Note>,
    pub turns_per_run: Option<u16>,
    run: Run,
    chronicle: Chronicle,
}

impl Battle {
    pub fn open(path: &Path, options: &Options) -> Result<Self, Error> {
        Self::from_bytes(Vec::new(), path, options)
    }

    /// `path` gives the battle its name, and its place for saving.
    pub fn from_bytes(_bytes: Vec<u8>, _path: &Path, _options: &Options) -> Result<Self, Error> {
        Err(Error::new("not built yet"))
    }

    /// The battle so far. Its `latest` stage has the scenario, and the position that the board shows.
    pub fn chronicle(&self) -> &Chronicle {
        &self.chronicle
    }

    /// The position now, in the player's words.
    pub fn setup(&self) -> Setup {
        self.chronicle.latest.setup()
    }

    pub fn seed(&self) -> u64 {
        self.run.seed
    }

    /// Finished turns.
    pub fn turn(&self) -> u16 {
        self.chronicle.latest.position().turn
    }

    pub fn is_finished(&self) -> bool {
        self.chronicle.outcome().is_some()
    }

    /// Whether the Record had the battle as over already, so that there is nothing to save.
    pub fn was_finished(&self) -> bool {
        false
    }

    /// The usual players: each side's orders, and then its commander.
    pub fn staff(&self) -> Staff {
        Staff
    }

    /// Fights on, for so many turns or to the end.
    pub fn fight(&mut self, players: &mut dyn Players, turns: Option<u16>) -> Halt {
        self.chronicle.latest.fight(&mut self.run, players, turns)
    }

    /// Takes note of the orders that the staff carried out, for the Orders sheet.
    pub fn debrief(&mut self, _staff: &Staff) {}

    /// The player's workbook, brought up to date.
    pub fn to_bytes(&mut self) -> Result<Vec<u8>, Error> {
        Err(Error::new("not built yet"))
    }

    pub fn save(&mut self, _destination: &Destination) -> Result<Saved, Error> {
        Err(Error::new("not built yet"))
    }
}

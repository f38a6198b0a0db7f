//! A battle as it was played: events and positions, turn by turn.

use super::narrator::Narrator;
use super::{EditRecord, LogRow};
use crate::engine::battle::{Fate, Outcome, Position, Setup, SideId, Square, UnitId};
use crate::engine::rules::{Event, EventSink, Loss, LossPhase, Scenario};

/// An event with its dice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RolledEvent {
    pub event: Event,
    pub dice: Vec<u8>,
}

impl EventSink for Vec<RolledEvent> {
    fn note(&mut self, event: Event, dice: &[u8]) {
        self.push(RolledEvent { event, dice: dice.to_vec() });
    }
}

#[derive(Clone, Debug)]
pub struct PlayedTurn {
    /// From 1.
    pub number: u16,
    pub entries: Vec<RolledEvent>,
    pub end: Position,
}

/// A [`super::Run`], played.
#[derive(Clone, Debug)]
pub struct PlayedRun {
    pub scenario: Scenario,
    pub edits: Vec<EditRecord>,
    /// The end of the battle, if the edits alone decided it.
    pub verdict: Vec<RolledEvent>,
    pub opening: Position,
    /// Finished turns only.
    pub turns: Vec<PlayedTurn>,
}

impl PlayedRun {
    /// The position after the last finished turn.
    pub fn position(&self) -> &Position {
        self.turns.last().map_or(&self.opening, |turn| &turn.end)
    }

    /// That position in the player's words. Its units resolve every id in the battle so far.
    pub fn setup(&self) -> Setup {
        self.scenario.describe(self.position())
    }

    /// Each event with the number of its turn.
    pub fn entries(&self) -> impl Iterator<Item = (u16, &RolledEvent)> {
        let verdict = self.verdict.iter().map(|entry| (self.opening.turn, entry));
        verdict.chain(self.turns.iter().flat_map(|turn| turn.entries.iter().map(|entry| (turn.number, entry))))
    }

    /// Each loss with the number of its turn. A hand edit counts under the turn before it.
    pub fn losses(&self) -> impl Iterator<Item = (u16, Loss)> {
        let edited = self.edits.iter().filter_map(|edit| {
            let (unit, square, points, fate) = match *edit {
                EditRecord::Removed { unit, square, points } => (unit, square, points, Fate::Removed),
                EditRecord::Damaged { unit, square, points } => (unit, square, points, Fate::Damaged),
                EditRecord::Moved { .. } | EditRecord::Added { .. } | EditRecord::Remark(_) => return None,
            };
            Some((self.opening.turn, Loss { unit, square, phase: LossPhase::Edit, fate, points }))
        });
        edited.chain(self.entries().filter_map(|(turn, entry)| Some((turn, entry.event.loss()?))))
    }
}

/// A row of the Casualties sheet and of `casualties.csv`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CasualtyRow {
    pub id: UnitId,
    pub turn: u16,
    pub phase: LossPhase,
    pub side: SideId,
    pub nation: String,
    pub unit: Option<String>,
    pub kind: String,
    pub square: Square,
    pub fate: Fate,
    pub loss: u16,
}

/// A whole battle, from its first turn.
#[derive(Clone, Debug)]
pub struct Chronicle {
    /// Oldest first.
    pub earlier: Vec<PlayedRun>,
    pub latest: PlayedRun,
}

impl Chronicle {
    pub fn stages(&self) -> impl Iterator<Item = &PlayedRun> {
        self.earlier.iter().chain([&self.latest])
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.latest.position().outcome
    }

    /// Why the battle ended, as a sentence, or `None` if it has not.
    pub fn reason(&self) -> Option<String> {
        let stage = &self.latest;
        self.outcome().map(|outcome| Narrator::new(&stage.scenario, stage.position()).reason(outcome))
    }

    pub fn log(&self) -> Vec<LogRow> {
        let mut rows = Vec::new();
        for stage in self.stages() {
            let mut narrator = Narrator::new(&stage.scenario, &stage.opening);
            rows.extend(stage.edits.iter().filter_map(|edit| narrator.edit_row(stage.opening.turn, edit)));
            rows.extend(stage.entries().filter_map(|(turn, entry)| narrator.row(turn, entry)));
        }
        rows
    }

    pub fn casualties(&self) -> Vec<CasualtyRow> {
        let mut rows = Vec::new();
        for stage in self.stages() {
            let units = stage.setup().units;
            rows.extend(stage.losses().filter_map(|(turn, Loss { unit: id, square, phase, fate, points })| {
                let unit = units.get(id.index())?.clone();
                let side = unit.side;
                let nation = unit.nation;
                let kind = unit.kind;
                Some(CasualtyRow { id, turn, phase, side, nation, unit: unit.name, kind, square, fate, loss: points })
            }));
        }
        rows
    }
}

//! A battle as it was played: events and positions, turn by turn.

use super::narrator::Narrator;
use super::{EditRecord, LogRow};
use crate::engine::battle::{Arrival, Fate, Outcome, Position, Setup, SideId, Square, Unit, UnitId, UnitPlace};
use crate::engine::rules::{Event, EventSink, Game, Loss, LossPhase, Scenario};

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

/// A [`super::RecordedRun`], played.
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
        let edited = self.edits.iter().filter_map(loss_by_hand).map(|loss| (self.opening.turn, loss));
        edited.chain(self.entries().filter_map(|(turn, entry)| Some((turn, entry.event.loss()?))))
    }
}

fn loss_by_hand(edit: &EditRecord) -> Option<Loss> {
    let phase = LossPhase::Edit;
    match *edit {
        EditRecord::Removed { unit, square, points } => Some(Loss { unit, square, phase, fate: Fate::Removed, points }),
        EditRecord::Damaged { unit, square, points } => Some(Loss { unit, square, phase, fate: Fate::Damaged, points }),
        EditRecord::Moved { .. } | EditRecord::Added { .. } | EditRecord::Remark(_) => None,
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
    pub fn runs(&self) -> impl Iterator<Item = &PlayedRun> {
        self.earlier.iter().chain([&self.latest])
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.latest.position().outcome
    }

    /// Why the battle ended, as a sentence, or `None` if it has not.
    pub fn reason(&self) -> Option<String> {
        let played = &self.latest;
        let outcome = self.outcome()?;
        let mut narrator = Narrator::new(&played.scenario, played.position());
        narrator.verdict = Game::new(&played.scenario, played.position().clone()).verdict();
        Some(narrator.reason(outcome))
    }

    /// Whether the battle goes on with troops still in ambush.
    pub fn has_secrets(&self) -> bool {
        let is_hidden = |unit: &Unit| unit.place == UnitPlace::Coming(Arrival::OnEvent);
        self.outcome().is_none() && self.latest.position().units().any(|(_, unit)| is_hidden(unit))
    }

    /// Without the rows that would give an ambush away.
    pub fn log(&self) -> Vec<LogRow> {
        self.log_with_secrets_until(self.has_secrets().then_some(0))
    }

    /// With such rows up to this turn, or with all of them.
    pub fn log_with_secrets_until(&self, last: Option<u16>) -> Vec<LogRow> {
        let mut rows = Vec::new();
        for played in self.runs() {
            let mut narrator = Narrator::new(&played.scenario, &played.opening);
            rows.extend(played.edits.iter().filter_map(|edit| narrator.edit_row(played.opening.turn, edit)));
            for (turn, entry) in played.entries() {
                if let Some(row) = narrator.row(turn, entry) {
                    rows.push(row);
                }
            }
        }
        rows.retain(|row| !row.is_secret || last.is_none_or(|last| row.turn <= last));
        rows
    }

    pub fn casualties(&self) -> Vec<CasualtyRow> {
        let mut rows = Vec::new();
        for played in self.runs() {
            let units = played.setup().units;
            for (turn, loss) in played.losses() {
                let Some(unit) = units.get(loss.unit.index()) else { continue };
                rows.push(CasualtyRow {
                    id: loss.unit,
                    turn,
                    phase: loss.phase,
                    side: unit.side,
                    nation: unit.nation.clone(),
                    unit: unit.name.clone(),
                    kind: unit.kind.clone(),
                    square: loss.square,
                    fate: loss.fate,
                    loss: loss.points,
                });
            }
        }
        rows
    }
}

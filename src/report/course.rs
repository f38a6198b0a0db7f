//! A battle's turns in one sequence, across the runs that hand edits cut it into.

use std::ops::RangeInclusive;

use crate::engine::battle::{Position, Setup};
use crate::engine::history::{Chronicle, PlayedRun, PlayedTurn};
use crate::engine::rules::{Event, Loss};

/// One turn, with what it was played under and from.
#[derive(Clone, Copy)]
pub struct ReportedTurn<'c> {
    pub run: &'c PlayedRun,
    pub before: &'c Position,
    pub turn: &'c PlayedTurn,
}

impl ReportedTurn<'_> {
    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.turn.entries.iter().map(|entry| entry.event)
    }

    pub fn losses(&self) -> impl Iterator<Item = Loss> {
        self.events().filter_map(Event::loss)
    }

    fn points_lost(&self) -> u32 {
        self.losses().map(|loss| u32::from(loss.points)).sum()
    }

    pub fn setup(&self) -> Setup {
        self.run.scenario.describe(&self.turn.end)
    }
}

/// The turns of one run.
pub fn turns_of(run: &PlayedRun) -> impl Iterator<Item = ReportedTurn<'_>> {
    let befores = std::iter::once(&run.opening).chain(run.turns.iter().map(|turn| &turn.end));
    run.turns.iter().zip(befores).map(move |(turn, before)| ReportedTurn { run, before, turn })
}

/// Every turn of the battle.
pub fn turns(chronicle: &Chronicle) -> impl Iterator<Item = ReportedTurn<'_>> {
    chronicle.runs().flat_map(turns_of)
}

pub fn first_run(chronicle: &Chronicle) -> &PlayedRun {
    chronicle.earlier.first().unwrap_or(&chronicle.latest)
}

/// The turn among these in which most was lost.
pub fn bloodiest(chronicle: &Chronicle, numbers: RangeInclusive<u16>) -> Option<u16> {
    let among = turns(chronicle).filter(|played| numbers.contains(&played.turn.number));
    let bloodiest = among.max_by_key(ReportedTurn::points_lost)?;
    Some(bloodiest.turn.number)
}

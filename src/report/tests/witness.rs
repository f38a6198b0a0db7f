//! What the log shows, worked out from the events alone, for holding a story's facts against.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::engine::battle::{Arrival, Fate, Position, SideId, Square, UnitId, UnitPlace};
use crate::engine::history::{CasualtyRow, Chronicle, PlayedRun};
use crate::engine::rules::{Event, Loss, Movement};
use crate::report::story::prizes::Prize;

/// An event, and how things stood when it came.
pub struct Sighting<'c> {
    pub turn: u16,
    pub run: &'c PlayedRun,
    pub event: Event,
    pub dice: &'c [u8],
    /// Where each unit and general was.
    pub field: Vec<Option<Square>>,
    pub seized: Option<SeenSeizure>,
}

/// An objective that changed hands by an event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SeenSeizure {
    pub square: Square,
    pub side: SideId,
    pub was_held: bool,
}

/// The troops in a fight as it began.
pub struct SeenFight {
    pub attackers: Vec<UnitId>,
    pub defenders: Vec<UnitId>,
    pub is_close: bool,
}

pub struct Witness<'c> {
    pub chronicle: &'c Chronicle,
    pub end: &'c Position,
    pub seen: Vec<Sighting<'c>>,
    pub casualties: Vec<CasualtyRow>,
    /// Wings have merged or melees have run on, so that the log's units do not settle whose fight each was. A count of
    /// one wing's fights can then only be held to be no more than the log's.
    pub is_tangled: bool,
}

impl<'c> Witness<'c> {
    pub fn of(chronicle: &'c Chronicle) -> Self {
        let end = chronicle.latest.position();
        let mut seen = Vec::new();
        for run in chronicle.runs() {
            let mut field: Vec<_> = run.opening.units().map(|(_, unit)| unit.place.square()).collect();
            field.resize(end.units().count(), None);
            let prizes = Prize::all(&run.scenario, &run.opening);
            let mut holders: BTreeMap<_, _> =
                prizes.iter().filter_map(Prize::sole_square).map(|it| (it, run.opening.last_in(it))).collect();
            for turn in &run.turns {
                for entry in &turn.entries {
                    let event = entry.event;
                    let before = field.clone();
                    let mut seized = None;
                    if let Some((square, side)) = follow(event, &mut field, end)
                        && let Some(holder) = holders.get_mut(&square)
                        && *holder != Some(side)
                    {
                        seized = Some(SeenSeizure { square, side, was_held: holder.is_some() });
                        *holder = Some(side);
                    }
                    seen.push(Sighting { turn: turn.number, run, event, dice: &entry.dice, field: before, seized });
                }
                // The witness is itself held against the rules.
                assert!(turn.end.units().all(|(id, unit)| unit.place.square() == field[id.index()]));
                assert!(holders.iter().all(|(square, holder)| turn.end.last_in(*square) == *holder));
            }
        }
        let is_tangled = seen.iter().any(|it| match it.event {
            Event::Arrival { square, .. } => it.field.contains(&Some(square)),
            event => matches!(event, Event::Melee { .. } | Event::Move { joined: true, troops: 1.., .. }),
        });
        Self { chronicle, end, seen, casualties: chronicle.casualties(), is_tangled }
    }

    pub fn side(&self, unit: UnitId) -> SideId {
        self.end.unit(unit).side
    }

    /// An ambush that has yet to be sprung, in a battle that goes on.
    pub fn is_secret(&self, unit: UnitId) -> bool {
        self.end.outcome.is_none() && self.end.unit(unit).place == UnitPlace::Coming(Arrival::OnEvent)
    }

    pub fn secret_troops(&self, side: SideId) -> usize {
        self.end.units().filter(|(id, it)| it.side == side && !it.is_general() && self.is_secret(*id)).count()
    }

    pub fn is_general(&self, unit: UnitId) -> bool {
        self.end.unit(unit).is_general()
    }

    /// The side's units in a square when an event came.
    pub fn troops(&self, at: usize, side: SideId, square: Square) -> Vec<UnitId> {
        let there = (0..).map(UnitId).zip(&self.seen[at].field).filter(|(_, it)| **it == Some(square));
        there.map(|(id, _)| id).filter(|id| self.side(*id) == side && !self.is_general(*id)).collect()
    }

    /// The fight that an event began, if it began one.
    pub fn fight(&self, at: usize) -> Option<SeenFight> {
        let (side, from, target, is_close) = match self.seen[at].event {
            Event::Attack { side, from, target, close } => (side, from, target, close),
            Event::ApproachFire { side, from, target } => (side, from, target, false),
            _ => return None,
        };
        let attackers = self.troops(at, side, from);
        let defenders = self.troops(at, side.enemy(), target);
        Some(SeenFight { attackers, defenders, is_close })
    }

    /// The objectives that were taken from the enemy by the events before this one.
    pub fn wrested_before(&self, at: usize) -> impl Iterator<Item = Square> {
        let seizures = self.seen[..at].iter().filter_map(|it| it.seized);
        seizures.filter(|seizure| seizure.was_held).map(|seizure| seizure.square)
    }

    pub fn losses(&self, span: &Range<usize>) -> impl Iterator<Item = Loss> {
        self.seen[span.clone()].iter().filter_map(|it| it.event.loss())
    }

    /// The side's units that were taken off the field.
    pub fn gone(&self, span: &Range<usize>, side: SideId) -> Vec<UnitId> {
        let gone = self.losses(span).filter(|loss| loss.fate != Fate::Damaged).map(|loss| loss.unit);
        sorted(gone.filter(|id| self.side(*id) == side && !self.is_general(*id)).collect())
    }

    /// The points that the side's units lost and survived.
    pub fn damage(&self, span: &Range<usize>, side: SideId) -> usize {
        let own = self.losses(span).filter(|loss| loss.fate == Fate::Damaged && self.side(loss.unit) == side);
        own.map(|loss| usize::from(loss.points)).sum()
    }

    pub fn has(&self, span: &Range<usize>, wanted: impl Fn(Event) -> bool) -> bool {
        self.seen[span.clone()].iter().any(|it| wanted(it.event))
    }

    pub fn moved(&self, span: &Range<usize>, mover: SideId, movement: Movement) -> bool {
        self.has(span, |event| matches!(event, Event::Move { side, kind, .. } if side == mover && kind == movement))
    }
}

pub fn sorted(mut units: Vec<UnitId>) -> Vec<UnitId> {
    units.sort();
    units
}

/// Moves the units. Gives the square that troops have entered, if any have.
fn follow(event: Event, field: &mut [Option<Square>], end: &Position) -> Option<(Square, SideId)> {
    let own = |side, square| -> Vec<UnitId> {
        end.units().filter(|(id, it)| it.side == side && field[id.index()] == Some(square)).map(|(id, _)| id).collect()
    };
    let (movers, to) = match event {
        Event::Move { side, from, to, kind: Movement::Commander, .. } => {
            let senior = own(side, from).into_iter().max_by_key(|id| end.unit(*id).rank)?;
            (vec![senior], to)
        }
        Event::Move { side, from, to, .. } => (own(side, from), to),
        Event::Arrival { unit, square } | Event::Replacement { general: unit, square, .. } => (vec![unit], square),
        Event::Exit { unit, .. } => {
            field[unit.index()] = None;
            return None;
        }
        _ => {
            if let Some(loss) = event.loss().filter(|loss| loss.fate != Fate::Damaged) {
                field[loss.unit.index()] = None;
            }
            return None;
        }
    };
    for id in &movers {
        field[id.index()] = Some(to);
    }
    let troops = movers.iter().map(|id| end.unit(*id)).find(|unit| !unit.is_general())?;
    Some((to, troops.side))
}

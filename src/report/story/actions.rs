//! A turn's events, gathered into the things that a reader would call one deed, each with who did it.

use crate::engine::battle::{Fate, SideId, Square, UnitId};
use crate::engine::history::RolledEvent;
use crate::engine::rules::{Event, Loss, LossPhase, Movement};
use crate::report::course::Step;

/// The units and generals in a square, as a deed found them.
#[derive(Clone, Debug)]
pub struct Party {
    pub side: SideId,
    pub square: Square,
    pub members: Vec<UnitId>,
}

#[derive(Clone, Debug)]
pub struct March {
    pub party: Party,
    pub to: Square,
    pub joined: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Assault,
    /// Another round of a melee from an earlier turn.
    Melee,
    Fire,
    ApproachFire,
}

#[derive(Clone, Debug)]
pub struct Clash<'c> {
    pub manner: Manner,
    pub attacker: Party,
    pub defender: Party,
    /// Where the attacker marched from, if it moved before it fought.
    pub came_from: Option<Square>,
    pub entries: Vec<&'c RolledEvent>,
}

impl Clash<'_> {
    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.entries.iter().map(|entry| entry.event)
    }

    pub fn losses(&self) -> Vec<Loss> {
        self.events().filter_map(Event::loss).collect()
    }

    /// Where the side's troops went, if they made a move of this kind.
    pub fn moved(&self, mover: SideId, movement: Movement) -> Option<Square> {
        self.events().find_map(|event| match event {
            Event::Move { side, kind, to, .. } if (side, kind) == (mover, movement) => Some(to),
            _ => None,
        })
    }

    /// For choosing which to tell: units gone, then points lost, then ground given.
    pub fn weight(&self) -> (usize, u32, bool) {
        let losses = self.losses();
        let gone = losses.iter().filter(|loss| loss.fate != Fate::Damaged).count();
        let points = losses.iter().map(|loss| u32::from(loss.points)).sum();
        (gone, points, self.events().any(|event| matches!(event, Event::Move { .. })))
    }

    pub fn is_harmless(&self) -> bool {
        self.weight() == (0, 0, false)
    }
}

#[derive(Clone, Debug)]
pub enum Deed<'c> {
    March(March),
    /// The commander went to another unit.
    Posting {
        general: UnitId,
        host: Party,
    },
    Clash(Clash<'c>),
    Other(&'c RolledEvent),
}

fn is_part_of_clash(event: Event) -> bool {
    match event {
        Event::Loss(loss) => matches!(loss.phase, LossPhase::Fire | LossPhase::Assault | LossPhase::Melee),
        Event::Move { kind, .. } => matches!(kind, Movement::Advance | Movement::FallBack),
        Event::Volley { .. } | Event::Save { .. } | Event::Blow { .. } | Event::Nerve { .. } => true,
        Event::Salvo { .. } | Event::Melee { .. } | Event::UnitMorale { .. } | Event::Flight { .. } => true,
        Event::Peril { .. } => true,
        _ => false,
    }
}

pub fn of<'c>(step: &Step<'c>) -> Vec<Deed<'c>> {
    let end = &step.turn.end;
    let mut field: Vec<(UnitId, Square)> =
        step.before.units().filter_map(|(id, unit)| Some((id, unit.place.square()?))).collect();
    field.sort_by_key(|(id, _)| end.unit(*id).rank);
    let (mut deeds, mut locked, mut last_clash) = (Vec::new(), step.before.melees.clone(), None);
    for entry in &step.turn.entries {
        let party = |side, square| {
            let there = field.iter().filter(|(id, at)| *at == square && end.unit(*id).side == side);
            Party { side, square, members: there.map(|(id, _)| *id).collect() }
        };
        let mut movers = Vec::new();
        match entry.event {
            Event::Attack { side, from, target, .. } | Event::ApproachFire { side, from, target } => {
                let (attacker, defender) = (party(side, from), party(side.enemy(), target));
                let resumed = locked
                    .iter()
                    .position(|it| attacker.members.contains(&it.attacker) && defender.members.contains(&it.defender));
                let manner = match entry.event {
                    Event::Attack { close: true, .. } if resumed.map(|at| locked.remove(at)).is_some() => Manner::Melee,
                    Event::Attack { close: true, .. } => Manner::Assault,
                    Event::Attack { .. } => Manner::Fire,
                    _ => Manner::ApproachFire,
                };
                // Wings all move before any fights, but a reader wants each one's move with its fight.
                let since = deeds.iter().rposition(|deed| matches!(deed, Deed::Other(_))).map_or(0, |at| at + 1);
                let is_own = |deed: &Deed| matches!(deed, Deed::March(it) if it.party.members == attacker.members && it.to == from);
                let march = deeds[since..].iter().rposition(is_own).filter(|_| manner != Manner::ApproachFire);
                let came_from = match march.map(|at| deeds.remove(since + at)) {
                    Some(Deed::March(march)) => Some(march.party.square),
                    _ => None,
                };
                last_clash = Some(deeds.len());
                deeds.push(Deed::Clash(Clash { manner, attacker, defender, came_from, entries: Vec::new() }));
            }
            Event::Move { side, from, to, kind: Movement::Commander, .. } => {
                movers.extend(party(side, from).members.into_iter().rfind(|id| end.unit(*id).is_general()));
                deeds.extend(movers.iter().map(|general| Deed::Posting { general: *general, host: party(side, to) }));
            }
            Event::Move { side, from, to, kind: Movement::March, joined, .. } => {
                movers = party(side, from).members;
                deeds.push(Deed::March(March { party: party(side, from), to, joined }));
            }
            event => {
                if let Event::Move { side, from, .. } = event {
                    movers = party(side, from).members;
                }
                match last_clash.filter(|_| is_part_of_clash(event)).and_then(|index| deeds.get_mut(index)) {
                    Some(Deed::Clash(clash)) => clash.entries.push(entry),
                    _ => deeds.push(Deed::Other(entry)),
                }
            }
        }
        match entry.event {
            Event::Move { to, .. } => {
                field.iter_mut().filter(|(id, _)| movers.contains(id)).for_each(|(_, at)| *at = to)
            }
            Event::Arrival { unit, square } | Event::Replacement { general: unit, square, .. } => {
                field.push((unit, square))
            }
            Event::Fortune { .. } => last_clash = None,
            event => {
                if let Some(loss) = event.loss().filter(|loss| loss.fate != Fate::Damaged) {
                    field.retain(|(id, _)| *id != loss.unit);
                }
            }
        }
    }
    deeds
}

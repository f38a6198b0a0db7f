//! A battle's events, gathered into the things that a reader would call one deed, each with who did it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::wings::{Party, StoryWings, WingId};
use crate::engine::battle::{Fate, Melee, SideId, Square, Terrain, UnitId};
use crate::engine::history::{Chronicle, PlayedRun, RolledEvent};
use crate::engine::rules::{Event, EventId, Loss, LossPhase, Movement};
use crate::report::course::{self, ReportedTurn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClashKind {
    Assault,
    /// Another round of a melee from an earlier turn.
    Melee,
    Fire,
}

#[derive(Clone, Debug)]
pub struct Clash<'c> {
    pub manner: ClashKind,
    pub attacker: Party,
    pub defender: Party,
    /// Where the attacker marched from, if it moved before it fought.
    pub came_from: Option<Square>,
    pub entries: Vec<&'c RolledEvent>,
    /// Of troops. A general's fall is a deed of its own.
    pub losses: Vec<Loss>,
}

impl Clash<'_> {
    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.entries.iter().map(|entry| entry.event)
    }

    pub fn losses_of(&self, party: &Party) -> impl Iterator<Item = &Loss> {
        self.losses.iter().filter(|loss| party.troops.contains(&loss.unit))
    }

    /// The party's units that it took off the field.
    pub fn gone(&self, party: &Party) -> Vec<UnitId> {
        self.losses_of(party).filter(|loss| loss.fate != Fate::Damaged).map(|loss| loss.unit).collect()
    }

    pub fn wipes_out(&self, party: &Party) -> bool {
        self.gone(party).len() == party.troops.len()
    }

    /// Where the party went, if it made a move of this kind.
    pub fn moved(&self, party: &Party, movement: Movement) -> Option<Square> {
        self.events().find_map(|event| match event {
            Event::Move { side, kind, to, .. } if (side, kind) == (party.side, movement) => Some(to),
            _ => None,
        })
    }

    /// The side that had the better of it, in units destroyed or else in ground.
    pub fn favours(&self) -> Option<SideId> {
        let harm = |party: &Party| (self.gone(party).len(), self.moved(party, Movement::FallBack).is_some());
        let [ours, theirs] = [&self.attacker, &self.defender].map(harm);
        (ours != theirs).then_some(if ours < theirs { self.attacker.side } else { self.defender.side })
    }

    /// Whether the defenders were still in their square when it was over.
    pub fn is_withstood(&self) -> bool {
        !self.wipes_out(&self.defender) && self.moved(&self.defender, Movement::FallBack).is_none()
    }
}

#[derive(Clone, Debug)]
pub enum Act<'c> {
    March {
        party: Party,
        to: Square,
        /// The wing that it became part of, or that became part of it.
        joined: Option<Party>,
        /// The wing that it was afterwards.
        merged: Option<WingId>,
        /// It fought where it stopped.
        fights: bool,
    },
    /// The commander went to another unit.
    Posting {
        general: UnitId,
        host: Party,
    },
    Clash(Clash<'c>),
    /// The party, which is in an objective, took it from the enemy or from nobody.
    Seizure {
        party: Party,
        was_held: bool,
    },
    /// `host` is the troops that the general was with when the fight or the panic began.
    Fall {
        loss: Loss,
        host: Option<Party>,
    },
    Succession {
        general: UnitId,
        host: Party,
    },
    Arrival {
        side: SideId,
        units: Vec<UnitId>,
        square: Square,
    },
    /// A random event, with the troops that it befell and what it cost them.
    Chance {
        side: SideId,
        event: EventId,
        victim: Option<Party>,
        losses: Vec<Loss>,
        entry: &'c RolledEvent,
    },
    Other(&'c RolledEvent, Option<Party>),
    /// The player's changes before the deed's stage.
    Edits,
}

#[derive(Clone, Debug)]
pub struct Deed<'c> {
    /// For edits, the turn before them.
    pub turn: u16,
    /// Its stage, with that stage's place in the chronicle.
    pub stage: (usize, &'c PlayedRun),
    /// Its events, counted through all the turns of the battle.
    pub span: Range<usize>,
    pub act: Act<'c>,
    /// The place among the deeds of the one that brought it about.
    pub cause: Option<usize>,
}

impl<'c> Deed<'c> {
    pub fn clash(&self) -> Option<&Clash<'c>> {
        if let Act::Clash(clash) = &self.act { Some(clash) } else { None }
    }

    /// Of troops, in a fight or a panic.
    pub fn losses(&self) -> &[Loss] {
        match &self.act {
            Act::Clash(Clash { losses, .. }) | Act::Chance { losses, .. } => losses,
            _ => &[],
        }
    }

    pub fn gone(&self) -> impl Iterator<Item = UnitId> {
        self.losses().iter().filter(|loss| loss.fate != Fate::Damaged).map(|loss| loss.unit)
    }
}

/// Every deed in order, and the wings that did them.
pub fn of(chronicle: &Chronicle) -> (Vec<Deed<'_>>, StoryWings<'_>) {
    let muster = StoryWings::new(chronicle.latest.position());
    let stage = (0, course::first_stage(chronicle));
    let (deeds, holders, locked) = Default::default();
    let mut walk = Walk { deeds, muster, holders, locked, open: None, stage, turn: 0, at: 0 };
    for stage in chronicle.stages().enumerate() {
        walk.begin(stage);
        course::steps_of(stage.1).for_each(|step| walk.through(step));
    }
    (walk.deeds, walk.muster)
}

struct Walk<'c> {
    deeds: Vec<Deed<'c>>,
    muster: StoryWings<'c>,
    /// Of each objective that counts.
    holders: BTreeMap<Square, Option<SideId>>,
    /// The melees that were going on when the turn began.
    locked: Vec<Melee>,
    /// The fight, march or random event that losses now belong to.
    open: Option<usize>,
    stage: (usize, &'c PlayedRun),
    turn: u16,
    at: usize,
}

impl<'c> Walk<'c> {
    fn add(&mut self, act: Act<'c>, cause: Option<usize>) -> usize {
        self.deeds.push(Deed { turn: self.turn, stage: self.stage, span: self.at..self.at + 1, act, cause });
        self.deeds.len() - 1
    }

    fn begin(&mut self, stage @ (_, PlayedRun { opening, scenario, edits, .. }): (usize, &'c PlayedRun)) {
        (self.stage, self.turn) = (stage, opening.turn);
        self.muster.regroup(opening);
        if !edits.is_empty() {
            let edits = self.add(Act::Edits, None);
            self.deeds[edits].span.end = self.at;
        }
        let counts = |square: &Square| scenario.has_objectives() && opening.ground(*square).has(Terrain::Objective);
        self.holders = opening.grid().squares().filter(counts).map(|it| (it, opening.holder(it))).collect();
    }

    fn through(&mut self, step: ReportedTurn<'c>) {
        (self.turn, self.open, self.locked) = (step.turn.number, None, step.before.melees.clone());
        for entry in &step.turn.entries {
            self.take_in(entry);
            self.at += 1;
        }
    }

    fn take_in(&mut self, entry: &'c RolledEvent) {
        match entry.event {
            Event::Attack { side, from, target, close } => self.engage(side, from, target, close),
            Event::ApproachFire { side, from, target } => self.engage(side, from, target, false),
            Event::Move { side, from, to, kind: Movement::Commander, .. } => {
                if let Some(&general) = self.muster.party(side, from).generals.last() {
                    self.muster.post(general, to);
                    self.add(Act::Posting { general, host: self.muster.party(side, to) }, None);
                }
            }
            Event::Move { side, from, to, kind, .. } => {
                let party = self.muster.party(side, from);
                let there = self.muster.party(side, to);
                self.muster.shift(&party, to);
                if kind == Movement::March {
                    let joined = Some(there).filter(|there| !there.troops.is_empty());
                    let merged = self.muster.party(side, to).wing;
                    self.open = Some(self.add(Act::March { party, to, joined, merged, fights: false }, None));
                } else {
                    self.extend(entry);
                }
                self.occupy(side, to, self.open);
            }
            Event::Arrival { unit, square } => self.arrive(unit, square),
            Event::Replacement { side, general, square } => {
                self.muster.post(general, square);
                self.add(Act::Succession { general, host: self.muster.party(side, square) }, None);
            }
            Event::Fortune { side, event } => {
                let chance = event.map(|event| Act::Chance { side, event, victim: None, losses: Vec::new(), entry });
                self.open = chance.map(|chance| self.add(chance, None));
            }
            Event::Picked { event, unit, square } => self.pick(entry, event, unit, square),
            Event::Rally { unit, square, .. } | Event::Posture { unit, square, .. } => {
                self.add(Act::Other(entry, Some(self.muster.party(self.muster.side_of(unit), square))), None);
            }
            Event::Search { side, from, .. } | Event::Wade { side, from, .. } => {
                self.add(Act::Other(entry, Some(self.muster.party(side, from))), None);
            }
            Event::Command { .. } | Event::ArmyMorale { .. } => drop(self.add(Act::Other(entry, None), None)),
            Event::Initiative { .. } | Event::Pass { .. } | Event::Activation { .. } => {}
            Event::Awaited { .. } | Event::End(_) => {}
            _ => self.extend(entry),
        }
    }

    fn engage(&mut self, side: SideId, from: Square, target: Square, close: bool) {
        let attacker = self.muster.party(side, from);
        let defender = self.muster.party(side.enemy(), target);
        let is_it = |it: &Melee| attacker.troops.contains(&it.attacker) && defender.troops.contains(&it.defender);
        let manner = match self.locked.iter().position(is_it) {
            _ if !close => ClashKind::Fire,
            Some(at) => {
                self.locked.remove(at);
                ClashKind::Melee
            }
            None => ClashKind::Assault,
        };
        // Wings all move before any fights, but a reader wants each one's move with its fight.
        let turn = self.turn;
        let mut this_turn = self.deeds.iter_mut().rev().take_while(|deed| deed.turn == turn);
        let came_from = this_turn.find_map(|deed| match &mut deed.act {
            Act::March { party, to, joined: None, fights, .. } if party.wing == attacker.wing && *to == from => {
                (!std::mem::replace(fights, true)).then_some(party.square)
            }
            _ => None,
        });
        let clash = Clash { manner, attacker, defender, came_from, entries: Vec::new(), losses: Vec::new() };
        self.open = Some(self.add(Act::Clash(clash), None));
    }

    /// An event that befalls both sides picks from each, and the second pick is a deed of its own.
    fn pick(&mut self, entry: &'c RolledEvent, event: EventId, unit: UnitId, square: Square) {
        let side = self.muster.side_of(unit);
        let picked = Some(self.muster.party(side, square));
        match self.open.map(|open| &mut self.deeds[open]) {
            Some(Deed { act: Act::Chance { victim: victim @ None, .. }, span, .. }) => {
                (*victim, span.end) = (picked, self.at + 1);
            }
            _ => {
                self.open = Some(self.add(Act::Chance { side, event, victim: picked, losses: Vec::new(), entry }, None))
            }
        }
    }

    /// Adds an event to the open deed.
    fn extend(&mut self, entry: &'c RolledEvent) {
        let loss = entry.event.loss();
        let mut host = None;
        let of_troops = loss.filter(|loss| !self.muster.is_general(loss.unit));
        if let Some(deed) = self.open.map(|open| &mut self.deeds[open]) {
            deed.span.end = self.at + 1;
            let is_host = |party: &&Party| loss.is_some_and(|loss| party.generals.contains(&loss.unit));
            match &mut deed.act {
                Act::Clash(clash) => {
                    clash.entries.push(entry);
                    clash.losses.extend(of_troops);
                    host = [&clash.attacker, &clash.defender].into_iter().find(is_host).cloned();
                }
                Act::Chance { victim, losses, .. } => {
                    losses.extend(of_troops);
                    host = victim.iter().find(is_host).cloned();
                }
                _ => {}
            }
        }
        let Some(loss) = loss.filter(|loss| loss.fate != Fate::Damaged) else { return };
        self.muster.remove(loss.unit);
        if of_troops.is_none() {
            self.add(Act::Fall { loss, host }, self.open.filter(|_| loss.phase != LossPhase::Move));
        }
    }

    fn arrive(&mut self, unit: UnitId, square: Square) {
        let side = self.muster.side_of(unit);
        let turn = self.turn;
        self.muster.arrive(unit, square, turn);
        let earlier = self.deeds.iter_mut().rev().find(|deed| !matches!(deed.act, Act::Seizure { .. }));
        match earlier.filter(|deed| deed.turn == turn) {
            Some(Deed { act: Act::Arrival { side: theirs, units, .. }, span, .. }) if *theirs == side => {
                units.push(unit);
                span.end = self.at + 1;
            }
            _ => drop(self.add(Act::Arrival { side, units: vec![unit], square }, None)),
        }
        self.open = None;
        self.occupy(side, square, None);
    }

    fn occupy(&mut self, side: SideId, square: Square, cause: Option<usize>) {
        let Some(holder) = self.holders.get_mut(&square).filter(|holder| **holder != Some(side)) else { return };
        let party = self.muster.party(side, square);
        if !party.troops.is_empty() {
            let was_held = holder.replace(side).is_some();
            let is_fight = |cause: &usize| self.deeds[*cause].clash().is_some();
            self.add(Act::Seizure { party, was_held }, cause.filter(is_fight));
        }
    }
}

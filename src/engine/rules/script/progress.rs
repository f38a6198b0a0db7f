//! Carrying what a script remembers between a setup and a position.

use super::lookup::BoardNames;
use super::{Locality, Script};
use crate::engine::battle::{
    Arrival, PerSide, Position, ScriptProgress, ScriptState, Setup, Square, Unit, UnitId, UnitPlace, UnitSetup,
    UnitTraits,
};
use crate::engine::rules::{Game, Scenario};

/// Among a setup's counts, once the end has come.
pub(super) const CLOSED: &str = "closed";

impl Script {
    /// The state in which the setup leaves it.
    pub(in crate::engine::rules) fn state(&self, setup: &Setup) -> ScriptState {
        let progress = &setup.progress.script;
        let mut returned = Vec::new();
        for (id, unit) in (0..).map(UnitId).zip(&setup.units) {
            returned.extend(unit.replaces.map(|lost| (id, lost)));
        }
        ScriptState {
            attacked: PerSide::from_fn(|side| progress.attacked[side] && self.asks_of_attacks),
            exhausted: PerSide::from_fn(|side| {
                progress.exhausted[side] && setup.sides[side].limits.exhausted_at.is_some()
            }),
            awarded: progress.awarded,
            is_closed: self.has_rules && progress.counts.contains_key(CLOSED),
            counts: self.count_keys.iter().map(|key| progress.counts.get(key).copied().unwrap_or(0)).collect(),
            returned,
        }
    }

    pub(in crate::engine::rules) fn progress(&self, position: &Position) -> ScriptProgress {
        let ScriptState { attacked, exhausted, awarded, is_closed, ref counts, .. } = position.script;
        let mut progress = ScriptProgress { attacked, exhausted, awarded, ..ScriptProgress::default() };
        for (key, count) in self.count_keys.iter().zip(counts).filter(|(_, count)| **count > 0) {
            progress.counts.insert(key.clone(), *count);
        }
        if is_closed {
            progress.counts.insert(CLOSED.to_owned(), 1);
        }
        for (id, _) in position.units().filter(|(_, unit)| unit.is(UnitTraits::PROVOKED)) {
            progress.provoked.insert(id);
        }
        for (square, first) in self.first_ground.iter().filter(|(square, first)| position.ground(**square) != **first) {
            progress.former_ground.insert(*square, *first);
        }
        progress
    }

    /// Whether it matters to a row who was last in the square.
    pub(in crate::engine::rules) fn watches(&self, square: Square) -> bool {
        self.watched.contains(square)
    }

    /// The names on the board that its rows use, or the units that have yet to come on.
    pub(in crate::engine::rules) fn names_in_use(&self, units: &[UnitSetup], position: &Position) -> BoardNames {
        let mut names = self.names.clone();
        for ((_, unit), described) in position.units().zip(units) {
            if described.may_come_on()
                && let Some(zone) = self.zone_of.get(unit.origin.index()).copied().flatten()
            {
                names.extend(self.zones[zone].names.clone());
            }
        }
        names
    }
}

impl Scenario {
    /// The place in which the unit comes on, unless that is one square or its own edge.
    pub fn zone(&self, unit: &Unit) -> Option<&Locality> {
        let zone = (*self.script.zone_of.get(unit.origin.index())?)?;
        Some(&self.script.zones[zone].place)
    }
}

impl Game<'_> {
    /// The game as its commanders know it, if an ambush makes that differ: those units are in no count, and never come.
    #[inline]
    pub fn as_known(&self) -> Option<Self> {
        let is_hidden = |(_, unit): (UnitId, &Unit)| unit.place == UnitPlace::Coming(Arrival::OnEvent);
        if !self.scenario.script.has_ambush || !self.position.units().any(is_hidden) {
            return None;
        }
        let mut known = self.clone();
        known.position.forget_ambushes();
        Some(known)
    }
}

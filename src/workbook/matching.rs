//! Which of the last run's units each counter and each row of Units stands for. Shapes keep no ids that we can trust.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use super::sheets::name_key;
use crate::engine::battle::{Condition, UnitId, UnitPlace, UnitSetup};
use crate::engine::history::RecordedRun;
use crate::engine::rules::Ruleset;
use crate::sorting::ColdSort;

/// Units on both hands, paired off pass by pass.
struct Pairing<'u> {
    old: Vec<(UnitId, &'u UnitSetup)>,
    new: Vec<Option<&'u UnitSetup>>,
    pairs: Vec<Option<UnitId>>,
}

impl<'u> Pairing<'u> {
    fn new(old: Vec<(UnitId, &'u UnitSetup)>, new: Vec<Option<&'u UnitSetup>>) -> Self {
        Self { old, pairs: vec![None; new.len()], new }
    }

    /// Pairs those that are left and have the same key, in their order.
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(&'u UnitSetup) -> Option<K>) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, key) in self.old.iter().enumerate().filter_map(|(index, (_, unit))| Some((index, key(unit)?))) {
            waiting.entry(key).or_default().push_back(index);
        }
        let found =
            |(new, unit): (usize, &Option<&'u UnitSetup>)| Some((waiting.get_mut(&key((*unit)?)?)?.pop_front()?, new));
        let pairs: Vec<_> = self.new.iter().enumerate().filter_map(found).collect();
        self.pair(pairs);
    }

    /// Makes each pair of an old and a new index whose members are both still free.
    fn pair(&mut self, pairs: Vec<(usize, usize)>) {
        let mut taken = vec![false; self.old.len()];
        for (old, new) in pairs {
            if !taken[old] && self.new[new].take().is_some() {
                (taken[old], self.pairs[new]) = (true, Some(self.old[old].0));
            }
        }
        let mut taken = taken.into_iter();
        self.old.retain(|_| taken.next() == Some(false));
    }
}

fn with_ids(units: &[UnitSetup]) -> impl Iterator<Item = (UnitId, &UnitSetup)> {
    (0..).map(UnitId).zip(units)
}

/// By name; then by side, type and square; then as the nearest left over.
pub fn counters(old: &[UnitSetup], new: &[UnitSetup], rules: &Ruleset) -> Vec<Option<UnitId>> {
    let may_be_shown = |unit: &UnitSetup| unit.place.square().is_some() || unit.name.is_some() && !unit.place.is_lost();
    let old: Vec<_> = with_ids(old).filter(|(_, unit)| may_be_shown(unit)).collect();
    if old.is_empty() {
        return vec![None; new.len()];
    }
    let state = |unit: &UnitSetup| {
        let full = rules.troops.find(&unit.kind).map(|kind| rules.full_health(kind, unit.condition.quality));
        let health = unit.condition.health.filter(|health| Some(*health) != full);
        Condition { health, in_melee: false, ..unit.condition }
    };
    let mut pairing = Pairing::new(old, new.iter().map(Some).collect());
    let named = |unit: &UnitSetup| unit.name.as_deref().map(name_key);
    pairing.by(|unit| Some((named(unit), &unit.nation, &unit.kind, unit.place.square()?, state(unit).to_string())));
    pairing.by(|unit| Some((named(unit)?, &unit.nation, unit.place.square())));
    pairing.by(|unit| Some((named(unit)?, &unit.nation)));
    pairing.by(|unit| Some((named(unit)?, unit.side)));
    pairing.by(|unit| Some((&unit.nation, &unit.kind, unit.place.square()?)));
    pairing.by(|unit| Some((unit.side, &unit.kind, unit.place.square()?)));
    let mut candidates = Vec::new();
    for (new, counter) in pairing.new.iter().enumerate().filter_map(|(index, unit)| Some((index, (*unit)?))) {
        // Two different names in two different squares are two units.
        let is_like = |unit: &UnitSetup| {
            unit.side == counter.side && unit.kind == counter.kind && (unit.name.is_none() || counter.name.is_none())
        };
        for (old, (_, unit)) in pairing.old.iter().enumerate().filter(|(_, (_, unit))| is_like(unit)) {
            let Some((from, to)) = unit.place.square().zip(counter.place.square()) else { continue };
            let unlike = (unit.nation != counter.nation, unit.name != counter.name, state(unit) != state(counter));
            candidates.push((unlike, from.distance(to, false), old, new));
        }
    }
    candidates.cold_sort();
    pairing.pair(candidates.into_iter().map(|(.., old, new)| (old, new)).collect());
    pairing.pairs
}

/// For each row that has a unit to come, the unit that it is, whether that has come yet or not.
pub fn rows(units: &[UnitSetup], rows: &[Option<UnitSetup>], runs: &[RecordedRun]) -> Vec<Option<UnitId>> {
    let is_coming = |unit: &UnitSetup| matches!(unit.place, UnitPlace::Coming(..));
    // An unnamed unit that has come is known by what its row said while it was on the way.
    let as_listed = |id: UnitId, now: &UnitSetup| {
        let then = runs.iter().rev().filter_map(|run| run.opening.units.get(id.index())).find(|unit| is_coming(unit));
        let listed = then.map(|then| UnitSetup { nation: now.nation.clone(), ..then.clone() });
        if now.name.is_some() { Some(now.clone()) } else { listed.filter(|unit| unit.name.is_none()) }
    };
    let mut old: Vec<_> = with_ids(units).filter_map(|(id, now)| Some((id, as_listed(id, now)?))).collect();
    // Of two like rows, one of which is deleted, the one that stays is the one that still matters.
    old.cold_sort_by_key(|(id, _)| !is_coming(&units[id.index()]));
    let mut pairing =
        Pairing::new(old.iter().map(|(id, unit)| (*id, unit)).collect(), rows.iter().map(Option::as_ref).collect());
    pairing.by(|unit| Some((name_key(unit.name.as_deref()?), &unit.nation)));
    pairing.by(|unit| Some((name_key(unit.name.as_deref()?), unit.side)));
    let sort = |unit: &UnitSetup| unit.name.is_none().then(|| (unit.nation.clone(), unit.kind.clone()));
    let when = |unit: &UnitSetup| {
        if let UnitPlace::Coming(arrival, entry) = unit.place { format!("{arrival} {entry}") } else { String::new() }
    };
    let points = |unit: &UnitSetup| unit.condition.health.map(|health| health.left.total());
    pairing.by(|unit| Some((sort(unit)?, when(unit), unit.condition.quality, points(unit))));
    pairing.by(|unit| Some((sort(unit)?, when(unit))));
    pairing.by(|unit| Some((sort(unit)?, unit.listed)));
    pairing.old.retain(|(id, _)| is_coming(&units[id.index()]));
    pairing.by(sort);
    pairing.by(|unit| Some((unit.name.is_none().then_some(unit.side)?, unit.listed)));
    pairing.pairs
}

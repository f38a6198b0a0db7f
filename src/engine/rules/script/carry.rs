//! Taking the rows' counts over a change in their words, so that a rule that has happened does not happen again for
//! being renamed, and points that were earned in time are not lost.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::progress::CLOSED;
use super::{Check, Goal, RowCell, Script, SpecialRule};
use crate::engine::battle::{Position, Setup};
use crate::engine::rules::{Ruleset, Scenario};
use crate::words::{fold, name_key};

impl Scenario {
    /// The counts of this battle's position, by the keys that they have under other rules. `None` if the rows are the
    /// same, or cannot be read.
    pub fn counts_under(&self, position: &Position, rules: &Ruleset, setup: &Setup) -> Option<BTreeMap<String, u16>> {
        if self.rules.victory == rules.victory && self.rules.special_rules == rules.special_rules {
            return None;
        }
        let old = &self.script;
        let (new, _) = Script::new(rules, setup).ok()?;
        let had = |slot: usize| position.script.counts.get(slot).copied().unwrap_or(0);
        let mut counts = vec![0; new.goals.len() + 2 * new.rules.len()];

        let goal_likeness = |was: usize, now: usize| {
            let is_worded_alike = goal_words(&old.goals[was], &self.rules) == goal_words(&new.goals[now], rules);
            likeness_of_goals(&old.goals[was], &new.goals[now], is_worded_alike)
        };
        for (was, now) in pairs(old.goals.len(), new.goals.len(), &goal_likeness) {
            counts[now] = had(was);
        }
        let rule_likeness =
            |was: usize, now: usize| likeness_of_rules(&self.rules.special_rules[was], &rules.special_rules[now]);
        for (was, now) in pairs(old.rules.len(), new.rules.len(), &rule_likeness) {
            let from = old.tries_slot(old.rules[was].id());
            let to = new.tries_slot(new.rules[now].id());
            // Its tries, and then its times.
            for offset in 0..2 {
                counts[to + offset] = counts[to + offset].max(had(from + offset));
            }
        }

        let mut by_key: BTreeMap<String, u16> = new.count_keys.into_iter().zip(counts).collect();
        by_key.insert(CLOSED.to_owned(), position.script.is_closed.into());
        by_key.retain(|_, count| *count > 0);
        Some(by_key)
    }
}

/// Pairs old rows with new ones, the most alike first. Those whose likeness is 0 are never paired.
fn pairs(old: usize, new: usize, likeness: &dyn Fn(usize, usize) -> u8) -> Vec<(usize, usize)> {
    let mut candidates = BTreeMap::<u8, Vec<(usize, usize)>>::new();
    for was in 0..old {
        for now in 0..new {
            candidates.entry(likeness(was, now)).or_default().push((was, now));
        }
    }
    candidates.remove(&0);

    let mut pairs: Vec<(usize, usize)> = Vec::new();
    for (was, now) in candidates.into_values().rev().flatten() {
        if pairs.iter().all(|pair| pair.0 != was && pair.1 != now) {
            pairs.push((was, now));
        }
    }
    pairs
}

/// A rule is the same one if it keeps its name, or all that it does.
fn likeness_of_rules(was: &SpecialRule, now: &SpecialRule) -> u8 {
    let is_kept = |cell: RowCell| fold(was.cell(cell)) == fold(now.cell(cell));
    let is_only_words = |cell: RowCell| matches!(cell, RowCell::Event | RowCell::Sentence | RowCell::Times);
    let does_the_same = SpecialRule::CELLS.iter().all(|cell| is_only_words(*cell) || is_kept(*cell));
    match (name_key(&was.name) == name_key(&now.name), does_the_same) {
        (true, true) => 4,
        (false, true) => 3,
        (true, false) if is_kept(RowCell::Effect) => 2,
        (true, false) => 1,
        (false, false) => 0,
    }
}

fn goal_words(goal: &Goal, rules: &Ruleset) -> Option<[String; 2]> {
    let row = &rules.victory[goal.row?];
    Some([fold(&row.condition), fold(&row.when)])
}

/// A Victory row is the same one if it keeps its words, or is still about the same deeds, squares and units.
fn likeness_of_goals(was: &Goal, now: &Goal, is_worded_alike: bool) -> u8 {
    let has_same_subject = was.checks.len() == now.checks.len()
        && was.checks.iter().all(|old| now.checks.iter().any(|new| is_about_the_same(old, new)));
    let is_timed_alike = was.when.last().is_some() == now.when.last().is_some();
    if was.side != now.side {
        0
    } else if is_worded_alike {
        4 + u8::from(was.reward == now.reward)
    } else if has_same_subject && is_timed_alike {
        1 + u8::from(was.reward == now.reward) + u8::from(was.when.last() == now.when.last())
    } else {
        0
    }
}

fn is_about_the_same(old: &Check, new: &Check) -> bool {
    let has_same_squares = old.place().map(|place| &place.squares) == new.place().map(|place| &place.squares);
    // Units are only ever added.
    let has_same_units = match (old.quota(), new.quota()) {
        (Some(old), Some(new)) => new.units.members.starts_with(&old.units.members),
        _ => true,
    };
    discriminant(old) == discriminant(new) && has_same_squares && has_same_units
}

//! A battle's script: its ways of winning, its special rules, and where its units come on and leave.
//!
//! The [`Ruleset`](super::Ruleset) has the rows as they were typed. `criteria` and `terms` read their words, `lookup`
//! finds their squares and units, and the gate keeps the result as a [`Script`], which the rules and the commanders
//! both read. A battle with no Victory sheet has one too, made from its objectives.

mod carry;
mod check;
mod compile;
mod compile_rules;
mod criteria;
mod doubts;
mod limits;
mod lookup;
mod marching;
mod marks;
mod points;
mod progress;
mod rows;
mod sentences;
mod special;
mod standings;
mod terms;

use std::collections::BTreeMap;

pub use check::{Check, Locality, Nearness, Quota, UnitSet, UnitSetKind};
pub(super) use compile::objective_squares;
pub use criteria::{Criteria, Criterion, HowMany, SideCriteria, Verb, Who};
pub(super) use limits::Restrictions;
use lookup::BoardNames;
pub use lookup::counts_as;
pub use marks::MarkedPlaces;
pub use rows::{MOST_ROWS, RowCell, SpecialRule, VictoryRow};
pub(super) use special::RulePhase;
pub use terms::{Reward, RuleDie, When, in_points};

use super::Effect;
use crate::engine::battle::{Ground, PerSide, SideId, Square, Squares};

/// A Victory row, for one side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    /// Its place among the sheet's rows, or `None` if the battle has no sheet.
    pub row: Option<usize>,
    pub side: SideId,
    pub checks: Vec<Check>,
    pub when: When,
    pub reward: Reward,
}

/// A special rule's place among the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleId(pub u8);

impl RuleId {
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A row of a special rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadyRule {
    pub row: usize,
    /// The first row of the same rule. They share its die.
    pub leader: RuleId,
    pub when: When,
    pub condition: Option<(SideId, Vec<Check>)>,
    pub die: Option<RuleDie>,
    pub times: Option<u16>,
    pub effect: Effect,
    pub amount: i8,
    /// Those that it affects.
    pub sides: PerSide<bool>,
    pub units: UnitSet,
    pub place: Locality,
    /// What the place becomes.
    pub ground: Ground,
    /// The rule springs an ambush, so no commander may know of it.
    pub is_secret: bool,
}

impl ReadyRule {
    /// Whether it simply holds all through its turns, so that it need be told only once.
    pub fn is_steady(&self) -> bool {
        self.condition.is_none() && self.die.is_none() && self.times.is_none() && self.effect.lasts_the_turn()
    }
}

/// A place in which units come on.
#[derive(Clone, Debug)]
struct EntryZone {
    place: Locality,
    names: BoardNames,
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// In the order in which they are tried.
    pub goals: Vec<Goal>,
    pub rules: Vec<ReadyRule>,
    /// Where each side may leave the field.
    pub exits: PerSide<Locality>,
    zones: Vec<EntryZone>,
    /// Each unit's place among the zones, by its origin.
    zone_of: Vec<Option<usize>>,
    /// The names on the board that its rows use.
    names: BoardNames,
    /// The squares in which it matters who was last.
    watched: Squares,
    /// What was first in the squares that may change.
    first_ground: BTreeMap<Square, Ground>,
    /// What a setup calls each of a position's counts: a goal's points, then each rule's tries and times.
    count_keys: Vec<String>,
    has_victory_sheet: bool,
    /// There is more to it than today's objectives.
    has_rules: bool,
    pub(super) has_returns: bool,
    pub(super) has_exits: bool,
    has_ambush: bool,
    asks_of_attacks: bool,
}

impl Script {
    /// Whether the battle has no Victory sheet, no special rule, no limit on a side and no unit that returns.
    #[inline]
    pub fn is_plain(&self) -> bool {
        !self.has_rules
    }

    #[inline]
    pub fn has_victory_sheet(&self) -> bool {
        self.has_victory_sheet
    }

    /// Whether either side can gain or lose points.
    pub fn has_points(&self) -> bool {
        self.goals.iter().any(|goal| goal.reward.points() != 0)
            || self.rules.iter().any(|rule| rule.effect == Effect::Points)
    }

    /// The places that its rows name, each once, but for those of an ambush.
    pub fn places(&self) -> Vec<&Locality> {
        let mut all: Vec<&Locality> = Vec::new();
        for goal in self.goals.iter().filter(|goal| goal.row.is_some()) {
            all.extend(goal.checks.iter().filter_map(Check::place));
        }
        for rule in self.rules.iter().filter(|rule| !rule.is_secret) {
            all.extend(rule.condition.iter().flat_map(|(_, checks)| checks).filter_map(Check::place));
            all.push(&rule.place);
        }

        let mut places: Vec<&Locality> = Vec::new();
        for place in all {
            if !place.squares.is_empty() && places.iter().all(|known| known.squares != place.squares) {
                places.push(place);
            }
        }
        places
    }

    /// The conditions of all its rows.
    fn checks(&self) -> impl Iterator<Item = (SideId, &Check)> {
        let goals = self.goals.iter().map(|goal| (goal.side, &goal.checks));
        let rules = self.rules.iter().filter_map(|rule| rule.condition.as_ref()).map(|(side, checks)| (*side, checks));
        goals.chain(rules).flat_map(|(side, checks)| checks.iter().map(move |check| (side, check)))
    }

    /// The rows of one rule.
    pub fn rows_of(&self, leader: RuleId) -> impl DoubleEndedIterator<Item = &ReadyRule> {
        self.rules.iter().filter(move |rule| rule.leader == leader)
    }

    /// The place among a position's counts of the rule's failures. That of its times is the next.
    #[inline]
    fn tries_slot(&self, rule: RuleId) -> usize {
        self.goals.len() + 2 * self.rules[rule.index()].leader.index()
    }
}

//! Which deeds mattered enough to be told, and where the chapters and the maps fall.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::cast::Cast;
use super::deeds::{Act, ArrivalKind, Clash, Deed, RuleFiring};
use super::prizes::Turnabout;
use super::stands::{self, Stand};
use super::voice::Register;
use super::weight;
use super::wings::Party;
use crate::engine::battle::{Arrival, SideId, UnitId, UnitPlace};
use crate::engine::rules::{Effect, Event, EventSource, mix};
use crate::sorting::ColdSort;

/// Fights are told by their weight until there are this many, though those that must be told may be more.
const MOST_CLASHES: usize = 8;
/// For every voice but the historian's.
const MOST_CLASHES_IN_BRIEF: usize = 6;
/// However little was lost, a story has this many if there were any that did harm.
const FEWEST_CLASHES: usize = 3;
/// In a turn that the plain account tells in full.
const MOST_CLASHES_IN_A_TURN: usize = 4;
const MOST_MARCHES_IN_A_TURN: usize = 3;
const MOST_OWN_EVENTS: usize = 3;
/// For the historian, where each unit is a wing and its loss is of note.
const MOST_CLASHES_OF_FEW_UNITS: usize = 11;
const MOST_JUNCTIONS: usize = 3;
/// A fight comes straight after a stroke of luck if it is among so many deeds, counting from that one.
const DEEDS_TO_A_FIGHT: usize = 4;
const DEEDS_IN_A_CHAPTER: usize = 4;
/// Enough for the first chapter, or for one that ends on a turning point.
const DEEDS_IN_A_SHORT_CHAPTER: usize = 3;
const FEWEST_DEEDS_IN_THE_LAST_CHAPTER: usize = 2;

/// What the plot has to go by, besides the deeds.
pub struct PlotInputs {
    pub register: Register,
    pub every_turn: bool,
    /// The turns on which the chances swung most.
    pub turning_points: BTreeSet<u16>,
    /// The turns that have a note of the player's.
    pub noted: BTreeSet<u16>,
    pub first_turn: u16,
    pub last_turn: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chapter {
    /// It is named for this deed, the weightiest in it.
    Episode(usize),
    /// The plain account's: its first turn, a turn with a heading and map of its own, and what follows one.
    Opening,
    Turn,
    Sequel,
}

#[derive(Default)]
pub struct Plot {
    /// By their places among the deeds.
    pub told: BTreeSet<usize>,
    pub first_blood: Option<usize>,
    /// By the last fight of each.
    pub stands: BTreeMap<usize, Stand>,
    /// The best of the fights in which the defenders held against the odds, if they made no longer stand.
    pub defiance: Option<usize>,
    /// The fight whose dice are worth a remark.
    pub climax: Option<usize>,
    /// By the turn that each begins with.
    pub chapters: BTreeMap<u16, Chapter>,
    /// The turns whose maps are shown, by the last turn that each may come after.
    pub mapped: BTreeMap<u16, u16>,
    /// The turns that are told blow by blow.
    pub in_full: BTreeSet<u16>,
    weights: Vec<u32>,
}

impl Plot {
    pub fn of(deeds: &[Deed], cast: &Cast, inputs: &PlotInputs) -> Self {
        let first_blood = deeds.iter().position(|deed| !deed.losses().is_empty());
        let mut plot = Self { first_blood, stands: stands::of(deeds), ..Self::default() };
        plot.weigh(deeds, cast);
        plot.defiance = plot.find_defiance(deeds);
        plot.climax = plot.find_climax(deeds, inputs);

        plot.add_essentials(deeds, inputs);
        plot.add_arrivals(deeds, cast, inputs.first_turn);
        plot.add_fights_for_prizes(deeds);
        plot.add_fights_that_emptied_objectives(deeds);
        plot.add_weightiest_clashes(deeds, cast, inputs.register);
        plot.add_junctions(deeds, cast);
        plot.add_chances(deeds, inputs.register);

        if inputs.every_turn || inputs.register == Register::Plain {
            plot.choose_turns_in_full(deeds, inputs);
            plot.add_turns_in_full(deeds, inputs.every_turn);
            plot.divide_by_turns(deeds, inputs.first_turn);
        } else {
            plot.divide_into_episodes(deeds, inputs);
        }
        plot
    }

    /// The weightiest of the deeds that suit, if it has any weight.
    pub fn chief(&self, deeds: &[Deed], suits: impl Fn(usize, &Deed) -> bool) -> Option<usize> {
        let suiting = (0..deeds.len()).filter(|at| deeds[*at].cause.is_none() && suits(*at, &deeds[*at]));
        suiting.max_by_key(|at| self.weights[*at]).filter(|at| self.weights[*at] > 0)
    }

    /// A deed has its own weight, that of what it brought about, and that of any stand that it ends.
    fn weigh(&mut self, deeds: &[Deed], cast: &Cast) {
        self.weights = deeds.iter().map(|deed| weight::of(deed, cast)).collect();
        for (at, deed) in deeds.iter().enumerate() {
            if let Some(cause) = deed.cause {
                self.weights[cause] += self.weights[at];
            }
        }
        for (&last, stand) in &self.stands {
            self.weights[last] += weight::ATTACK_IN_A_STAND * stand.attacks as u32;
        }
    }

    fn find_defiance(&self, deeds: &[Deed]) -> Option<usize> {
        let defender = |at: usize| deeds[at].clash().map(|clash| clash.defender.wing);
        self.chief(deeds, |at, deed| {
            let made_a_stand = self.stands.keys().any(|stand| defender(*stand) == defender(at));
            deed.clash().is_some_and(Clash::defies_odds) && !made_a_stand
        })
    }

    /// A fight in which a general fell will not do, since the dice of the fall get the remark.
    fn find_climax(&self, deeds: &[Deed], inputs: &PlotInputs) -> Option<usize> {
        let felled_a_general = |at| deeds.iter().any(|deed| deed.cause == Some(at) && deed.is_fall_in_action());
        self.chief(deeds, |at, deed| {
            let is_decided = deed.clash().is_some_and(|clash| clash.favours().is_some());
            is_decided && inputs.turning_points.contains(&deed.turn) && !felled_a_general(at)
        })
    }

    /// The deeds that are told however long that makes the story.
    fn add_essentials(&mut self, deeds: &[Deed], inputs: &PlotInputs) {
        let mut tested = BTreeSet::<SideId>::new();
        for (at, deed) in deeds.iter().enumerate() {
            let matters = match &deed.act {
                Act::Seizure { .. } | Act::Fall { .. } | Act::Succession { .. } | Act::Edits => true,
                Act::Exit(_) | Act::Turnabout(..) => true,
                Act::Rule(firing) => is_news(deed, firing, inputs.register),
                Act::Chance { .. } => deed.cost_a_unit(),
                Act::Other(entry, _) => match entry.event {
                    Event::ArmyMorale { side, passed, .. } => {
                        let is_first_test = tested.insert(side);
                        is_first_test || !passed
                    }
                    Event::Search { found, .. } => found,
                    Event::Exhausted { .. } => true,
                    _ => false,
                },
                _ => false,
            };
            if matters {
                self.told.insert(at);
            }
            if let Some(cause) = deed.cause {
                self.told.insert(cause);
            }
        }

        let last_blow = deeds.iter().rposition(Deed::cost_a_unit);
        self.told.extend([self.first_blood, last_blow, self.defiance].into_iter().flatten());
        self.told.extend(self.stands.keys());
        for turn in inputs.turning_points.union(&inputs.noted) {
            let is_worth_telling = |deed: &Deed| deed.cost_a_unit() || inputs.noted.contains(turn);
            let suits = |_, deed: &Deed| deed.turn == *turn && deed.clash().is_some() && is_worth_telling(deed);
            if let Some(chief) = self.chief(deeds, suits) {
                self.told.insert(chief);
            }
        }
    }

    fn add_arrivals(&mut self, deeds: &[Deed], cast: &Cast, first_turn: u16) {
        let mut stragglers = Vec::new();
        for (at, deed) in deeds.iter().enumerate() {
            let Act::Arrival { side, ref units, kind, .. } = deed.act else { continue };
            if kind == ArrivalKind::Expected && is_as_good_as_deployed(deed, side, first_turn) {
                continue;
            }
            // Only the first is told of a side's units that come one by one, or have no names and replace lost ones.
            let is_one_a_turn = |id: &UnitId| {
                matches!(deed.run.played.opening.unit(*id).place, UnitPlace::Coming(Arrival::OneATurn { .. }))
            };
            let are_stragglers = match (kind, &units[..]) {
                (ArrivalKind::Return, _) => cast.named_among(units).is_empty(),
                (ArrivalKind::Expected, [only]) => !cast.is_named(*only) || is_one_a_turn(only),
                _ => false,
            };
            if are_stragglers && !units.iter().any(|id| cast.is_general(*id)) {
                if stragglers.contains(&(side, kind)) {
                    continue;
                }
                stragglers.push((side, kind));
            }
            self.told.insert(at);
        }
    }

    /// A place that is won from the enemy needs the fight that won it.
    fn add_fights_for_prizes(&mut self, deeds: &[Deed]) {
        for deed in deeds {
            let Act::Turnabout(prize, Turnabout::Wrested(_) | Turnabout::Restored(_) | Turnabout::Cleared(_)) =
                &deed.act
            else {
                continue;
            };
            let is_for_it = |clash: &Clash| prize.squares.contains(&clash.defender.square) && !clash.is_withstood();
            if let Some(fight) = self.chief(deeds, |_, it| it.turn == deed.turn && it.clash().is_some_and(is_for_it)) {
                self.told.insert(fight);
            }
        }
    }

    /// So does one that is walked into, if its holders had only just been driven out.
    fn add_fights_that_emptied_objectives(&mut self, deeds: &[Deed]) {
        for (at, deed) in deeds.iter().enumerate() {
            let Act::Seizure { party, was_held: true } = &deed.act else { continue };
            let is_last_there = |it: &Deed| it.clash().is_some_and(|clash| clash.defender.square == party.square);
            let Some(fight) = deeds[..at].iter().rposition(is_last_there) else { continue };
            let has_emptied_it = |clash: &Clash| clash.attacker.side == party.side && !clash.is_withstood();
            if deeds[fight].turn + 1 >= deed.turn && deeds[fight].clash().is_some_and(has_emptied_it) {
                self.told.insert(fight);
            }
        }
    }

    fn add_weightiest_clashes(&mut self, deeds: &[Deed], cast: &Cast, register: Register) {
        let mut clashes: Vec<usize> = (0..deeds.len()).filter(|at| deeds[*at].clash().is_some()).collect();
        // Fights of equal weight are taken from all through the battle, and not only from its start.
        clashes.cold_sort_by_key(|at| (Reverse(self.weights[*at]), mix(0, *at as u64)));

        let most = match register {
            Register::Historian if cast.by_wings => MOST_CLASHES,
            Register::Historian => MOST_CLASHES_OF_FEW_UNITS,
            _ => MOST_CLASHES_IN_BRIEF,
        };
        let mut count = clashes.iter().filter(|at| self.told.contains(at)).count();
        for at in clashes {
            if self.weights[at] == 0 || self.told.contains(&at) {
                continue;
            }
            // Where a side has only a handful of units, each of them is of note.
            let cost_one_of_few = !cast.by_wings && deeds[at].cost_a_unit();
            let is_of_note = self.weights[at] >= weight::OF_NOTE || cost_one_of_few;
            let room = if is_of_note { most } else { FEWEST_CLASHES };
            if count < room {
                self.told.insert(at);
                count += 1;
            }
        }
    }

    /// Of two wings that join, the reader will hear of only one again. That needs a word if the other has been in the
    /// story, or if either has left ground worth holding.
    fn add_junctions(&mut self, deeds: &[Deed], cast: &Cast) {
        let mut met = BTreeSet::new();
        let mut count = 0;
        for (at, deed) in deeds.iter().enumerate() {
            match &deed.act {
                Act::Clash(clash) if self.told.contains(&at) => met.extend([clash.attacker.wing, clash.defender.wing]),
                Act::March { party, joined: Some(host), merged, .. } if count < MOST_JUNCTIONS => {
                    let are_known = cast.is_known(party) && cast.is_known(host);
                    let is_missed = [party, host].iter().any(|it| it.wing != *merged && met.contains(&it.wing));
                    let needs_a_word = is_missed || deed.run.is_worth_holding(party.square);
                    if are_known && needs_a_word && !self.told.contains(&at) {
                        self.told.insert(at);
                        count += 1;
                    }
                }
                _ => {}
            }
        }
    }

    /// A stroke of luck is worth telling if the troops that it befell go straight into a fight that is. So is an event
    /// in the player's own words, the first time that it comes in a turn that is told of, or in any turn of a short story.
    fn add_chances(&mut self, deeds: &[Deed], register: Register) {
        let told_turns = self.told_turns(deeds);
        let is_short_story = told_turns.len() < FEWEST_CLASHES;
        let mut quoted = Vec::new();
        for (at, deed) in deeds.iter().enumerate() {
            let Act::Chance { event: EventSource::Random(id), victim, .. } = &deed.act else { continue };
            let event = &deed.run.played.scenario.rules.events[*id];

            let is_quotable = !event.sentence.is_empty() && register != Register::Dispatch;
            let is_timely = told_turns.contains(&deed.turn) || is_short_story;
            let has_room = quoted.len() < MOST_OWN_EVENTS && !quoted.contains(id);
            if is_quotable && is_timely && has_room {
                quoted.push(*id);
                self.told.insert(at);
            }

            let is_spur = matches!(event.effect, Effect::Confusion | Effect::FreeActivation | Effect::Speech);
            if is_spur && victim.as_ref().is_some_and(|victim| self.begins_next_told_fight(deeds, at, victim)) {
                self.told.insert(at);
            }
        }
    }

    /// Whether the fight that comes straight after a deed is told, and has this party for its attacker.
    fn begins_next_told_fight(&self, deeds: &[Deed], after: usize, party: &Party) -> bool {
        for (at, deed) in deeds.iter().enumerate().skip(after).take(DEEDS_TO_A_FIGHT) {
            if let Some(clash) = deed.clash() {
                return self.told.contains(&at) && clash.attacker.wing == party.wing;
            }
        }
        false
    }

    fn told_turns(&self, deeds: &[Deed]) -> BTreeSet<u16> {
        self.told.iter().map(|at| deeds[*at].turn).collect()
    }

    /// Chapters of a few deeds each, which end on a turning point where they can.
    fn divide_into_episodes(&mut self, deeds: &[Deed], inputs: &PlotInputs) {
        let is_main = |at: &usize| deeds[*at].cause.is_none() && self.weights[*at] > weight::ARRIVAL;
        let main: Vec<usize> = self.told.iter().copied().filter(is_main).collect();
        let mut chapter = Vec::<usize>::new();
        let mut left = main.len();
        let mut begins = inputs.first_turn;
        for of_turn in main.chunk_by(|a, b| deeds[*a].turn == deeds[*b].turn) {
            chapter.extend(of_turn);
            left -= of_turn.len();
            let turn = deeds[of_turn[0]].turn;

            let may_be_short = inputs.turning_points.contains(&turn) || self.chapters.is_empty();
            let enough = if may_be_short { DEEDS_IN_A_SHORT_CHAPTER } else { DEEDS_IN_A_CHAPTER };
            let may_end = chapter.len() >= enough && left >= FEWEST_DEEDS_IN_THE_LAST_CHAPTER;
            let is_last = left == 0;
            if !is_last && !may_end {
                continue;
            }

            let chief = self.chief(deeds, |at, _| chapter.contains(&at)).unwrap_or(chapter[0]);
            let ends = if is_last { inputs.last_turn } else { turn };
            self.chapters.insert(begins, Chapter::Episode(chief));
            self.mapped.insert(ends, deeds[chief].turn);
            begins = turn + 1;
            chapter.clear();
        }
        if self.chapters.is_empty() && inputs.first_turn <= inputs.last_turn {
            self.chapters.insert(inputs.first_turn, Chapter::Opening);
        }
    }

    /// The first turn, the first loss, the turning points, those with notes and the last, or else every turn.
    fn choose_turns_in_full(&mut self, deeds: &[Deed], inputs: &PlotInputs) {
        let first_blood = self.first_blood.map(|at| deeds[at].turn);
        for turn in inputs.first_turn..=inputs.last_turn {
            let has_map = inputs.every_turn || inputs.turning_points.contains(&turn);
            if has_map {
                self.mapped.insert(turn, turn);
            }
            let is_milestone = [Some(inputs.first_turn), first_blood, Some(inputs.last_turn)].contains(&Some(turn));
            if has_map || is_milestone || inputs.noted.contains(&turn) {
                self.in_full.insert(turn);
            }
        }
    }

    fn add_turns_in_full(&mut self, deeds: &[Deed], every_turn: bool) {
        let places: Vec<usize> = (0..deeds.len()).collect();
        for of_turn in places.chunk_by(|a, b| deeds[*a].turn == deeds[*b].turn) {
            if !self.in_full.contains(&deeds[of_turn[0]].turn) {
                continue;
            }
            let clashes = self.best_clashes(deeds, of_turn);
            let marches = of_turn.iter().filter(|at| matches!(deeds[**at].act, Act::March { fights: false, .. }));
            let has_few_marches = marches.count() <= MOST_MARCHES_IN_A_TURN;
            for &at in of_turn {
                let is_told = match deeds[at].act {
                    // It is told as part of its fight.
                    Act::March { fights: true, .. } => false,
                    _ if deeds[at].is_standing_order() => false,
                    // The taking of the square says that they marched there.
                    Act::March { to, joined: None, .. } if deeds.get(at + 1).and_then(Deed::seized) == Some(to) => {
                        false
                    }
                    _ if every_turn => true,
                    Act::March { .. } => has_few_marches,
                    Act::Clash(_) => clashes.contains(&at),
                    Act::Posting { .. } => false,
                    _ => true,
                };
                if is_told {
                    self.told.insert(at);
                }
            }
        }
    }

    fn best_clashes(&self, deeds: &[Deed], of_turn: &[usize]) -> Vec<usize> {
        let mut clashes: Vec<usize> = of_turn.iter().copied().filter(|at| deeds[*at].clash().is_some()).collect();
        clashes.cold_sort_by_key(|at| Reverse(self.weights[*at]));
        // A shot that missed is worth a sentence only when little else happened.
        if clashes.len() > 2 {
            clashes.retain(|at| self.weights[*at] > 0);
        }
        clashes.truncate(MOST_CLASHES_IN_A_TURN);
        clashes
    }

    /// A chapter for each turn that has a map, and one for each run of other turns.
    fn divide_by_turns(&mut self, deeds: &[Deed], first_turn: u16) {
        let mut turns = self.told_turns(deeds);
        turns.extend(&self.in_full);
        let mut previous = None;
        for &turn in turns.range(first_turn..) {
            let chapter = match previous {
                _ if self.mapped.contains_key(&turn) => Chapter::Turn,
                None => Chapter::Opening,
                Some(Chapter::Turn) => Chapter::Sequel,
                Some(_) => continue,
            };
            self.chapters.insert(turn, chapter);
            previous = Some(chapter);
        }
    }
}

/// A special rule is told the first time that it happens, and whenever it changes the ground.
fn is_news(deed: &Deed, firing: &RuleFiring, register: Register) -> bool {
    let scenario = &deed.run.played.scenario;
    let has_own_words = !scenario.rules.special_rules[firing.rule.index()].sentence.trim().is_empty();
    let has_words = match scenario.script.rules[firing.rule.index()].effect {
        effect if effect.is_restriction() => !deed.is_standing_order(),
        _ if register == Register::Dispatch => false,
        Effect::Arrive | Effect::Becomes => has_own_words,
        _ => true,
    };
    !firing.changed.is_empty() || (firing.earlier == 0 && has_words)
}

/// An army that all comes on in the first turn is as good as deployed.
fn is_as_good_as_deployed(arrival: &Deed, side: SideId, first_turn: u16) -> bool {
    let played = arrival.run.played;
    let after_first_turn = played.turns.first().map_or(&played.opening, |turn| &turn.end);
    let all_came_at_once = played.opening.army(side).present == 0 && after_first_turn.army(side).coming == 0;
    arrival.turn <= first_turn && all_came_at_once
}

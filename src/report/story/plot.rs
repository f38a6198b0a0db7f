//! Which deeds mattered enough to be told, and where the chapters and the maps fall.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::cast::Cast;
use super::deeds::{Act, Clash, ClashKind, Deed};
use super::labels::UnitLabel;
use super::voice::Register;
use super::wings::{Party, WingId};
use crate::engine::battle::{Fate, LandForm, SideId, Square, Terrain};
use crate::engine::rules::{Combat, Effect, Event, Loss, Movement, mix};
use crate::sorting::ColdSort;

/// Fights are told by their weight until there are this many, though those that must be told may be more.
const MOST_CLASHES: usize = 8;
/// However little was lost, a story has this many if there were any that did harm.
const FEWEST_CLASHES: usize = 4;
/// In a turn that the plain account tells in full.
const MOST_CLASHES_IN_A_TURN: usize = 4;
const MOST_MARCHES_IN_A_TURN: usize = 3;
/// Holding out against fewer attacks is all in the day's work.
const ATTACKS_IN_A_STAND: usize = 3;
const MOST_STANDS: usize = 2;
const MOST_OWN_EVENTS: usize = 3;
const MOST_JUNCTIONS: usize = 3;
/// What a fight must weigh to be told for its own sake, once a story has its fewest: more than one nameless unit.
const WEIGHT_OF_NOTE: u32 = 13;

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
    /// By the last attack of each stand, the first of them and how many there were.
    pub stands: BTreeMap<usize, (usize, usize)>,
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
    pub fn of(deeds: &[Deed], cast: &Cast, brief: &PlotInputs) -> Self {
        let first_blood = deeds.iter().position(|deed| !deed.losses().is_empty());
        let mut plot = Self { first_blood, stands: stands(deeds), ..Self::default() };
        plot.weights = deeds.iter().map(|deed| weight(deed, cast)).collect();
        for (at, deed) in deeds.iter().enumerate() {
            if let Some(cause) = deed.cause {
                plot.weights[cause] += plot.weights[at];
            }
        }
        plot.stands.iter().for_each(|(last, (_, attacks))| plot.weights[*last] += 4 * *attacks as u32);
        let defender = |at: usize| deeds[at].clash().map(|clash| clash.defender.wing);
        let is_defiant = |at, deed: &Deed| {
            deed.clash().is_some_and(defies_odds) && plot.stands.keys().all(|it| defender(*it) != defender(at))
        };
        plot.defiance = plot.chief(deeds, is_defiant);
        let is_turning = |deed: &Deed| brief.turning_points.contains(&deed.turn);
        let has_fall = |at| {
            deeds.iter().any(|it| {
                it.cause == Some(at) && matches!(it.act, Act::Fall { loss, .. } if loss.fate != Fate::Captured)
            })
        };
        plot.climax = plot.chief(deeds, |at, deed| {
            deed.clash().is_some_and(|it| it.favours().is_some()) && is_turning(deed) && !has_fall(at)
        });
        plot.choose(deeds, cast, brief);
        match brief.register {
            _ if brief.every_turn => plot.turn_by_turn(deeds, brief),
            Register::Plain => plot.turn_by_turn(deeds, brief),
            _ => plot.divide(deeds, brief),
        }
        plot
    }

    /// The weightiest of the deeds that suit, if it has any weight.
    pub fn chief(&self, deeds: &[Deed], suits: impl Fn(usize, &Deed) -> bool) -> Option<usize> {
        let suiting = (0..deeds.len()).filter(|at| deeds[*at].cause.is_none() && suits(*at, &deeds[*at]));
        suiting.max_by_key(|at| self.weights[*at]).filter(|at| self.weights[*at] > 0)
    }

    fn choose(&mut self, deeds: &[Deed], cast: &Cast, brief: &PlotInputs) {
        let mut tested = BTreeSet::<SideId>::new();
        for (at, deed) in deeds.iter().enumerate() {
            let matters = match &deed.act {
                Act::Seizure { .. } | Act::Fall { .. } | Act::Succession { .. } | Act::Edits => true,
                // An army that all comes on in the first turn is as good as deployed.
                Act::Arrival { side, .. } => {
                    let [before, after] =
                        [&deed.stage.1.opening, deed.stage.1.turns.first().map_or(&deed.stage.1.opening, |it| &it.end)];
                    deed.turn > brief.first_turn || before.army(*side).present + after.army(*side).coming > 0
                }
                Act::Chance { .. } => deed.gone().next().is_some(),
                Act::Other(entry, _) => match entry.event {
                    Event::ArmyMorale { side, passed, .. } => tested.insert(side) || !passed,
                    Event::Search { found, .. } => found,
                    _ => false,
                },
                _ => false,
            };
            self.told.extend(matters.then_some(at).into_iter().chain(deed.cause));
        }
        let last_blow = deeds.iter().rposition(|deed| deed.gone().next().is_some());
        self.told.extend(
            [self.first_blood, last_blow, self.defiance].into_iter().flatten().chain(self.stands.keys().copied()),
        );
        for turn in brief.turning_points.union(&brief.noted) {
            self.told.extend(self.chief(deeds, |_, deed| deed.turn == *turn && deed.clash().is_some()));
        }
        let mut clashes = Vec::from_iter((0..deeds.len()).filter(|at| deeds[*at].clash().is_some()));
        let mut count = clashes.iter().filter(|at| self.told.contains(at)).count();
        // Fights of equal weight are taken from all through the battle, and not only from its start.
        clashes.cold_sort_by_key(|at| (Reverse(self.weights[*at]), mix(0, *at as u64)));
        let most = if brief.register == Register::Historian { MOST_CLASHES } else { MOST_CLASHES * 3 / 4 };
        for at in clashes.into_iter().filter(|at| self.weights[*at] > 0) {
            // Where a side has only a handful of units, each of them is of note.
            let is_of_note = self.weights[at] >= WEIGHT_OF_NOTE || !cast.by_wings && deeds[at].gone().next().is_some();
            count += usize::from(count < if is_of_note { most } else { FEWEST_CLASHES } && self.told.insert(at));
        }
        self.add_junctions(deeds, cast);
        self.add_chances(deeds, brief);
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
                    let opening = &deed.stage.1.opening;
                    let has_left = opening.going(party.square).is(LandForm::COVER)
                        || opening.ground(party.square).has(Terrain::Objective);
                    let are_known =
                        [party, host].iter().all(|it| cast.label(it).is_some_and(|it| *it != UnitLabel::Nameless));
                    let is_missed = [party, host].iter().any(|it| it.wing != *merged && met.contains(&it.wing));
                    count += usize::from(are_known && (has_left || is_missed) && self.told.insert(at));
                }
                _ => {}
            }
        }
    }

    /// A stroke of luck is worth telling if the troops that it befell go straight into a fight that is. So is an event
    /// in the player's own words, the first time that it comes in a turn that is told of, or in any turn of a short story.
    fn add_chances(&mut self, deeds: &[Deed], brief: &PlotInputs) {
        let busy = BTreeSet::from_iter(self.told.iter().map(|at| deeds[*at].turn));
        let mut own = Vec::new();
        for (at, deed) in deeds.iter().enumerate() {
            let Act::Chance { event: id, victim, .. } = &deed.act else { continue };
            let event = &deed.stage.1.scenario.rules.events[*id];
            let next = (at..deeds.len()).take(4).find_map(|next| Some((next, deeds[next].clash()?)));
            let follows = |(next, clash): (usize, &Clash)| {
                self.told.contains(&next) && victim.as_ref().is_some_and(|it| it.wing == clash.attacker.wing)
            };
            let is_spur = matches!(event.effect, Effect::Confusion | Effect::FreeActivation | Effect::Speech);
            let is_quoted = !event.sentence.is_empty()
                && brief.register != Register::Dispatch
                && (busy.contains(&deed.turn) || busy.len() < FEWEST_CLASHES);
            let is_new = is_quoted && !own.contains(id) && own.len() < MOST_OWN_EVENTS;
            own.extend(is_new.then_some(*id));
            self.told.extend((is_new || is_spur && next.is_some_and(follows)).then_some(at));
        }
    }

    /// Chapters of a few deeds each, which end on a turning point where they can.
    fn divide(&mut self, deeds: &[Deed], brief: &PlotInputs) {
        let main =
            Vec::from_iter(self.told.iter().copied().filter(|at| deeds[*at].cause.is_none() && self.weights[*at] > 1));
        let mut chapter = Vec::<usize>::new();
        let mut left = main.len();
        let mut begins = brief.first_turn;
        for turn in main.chunk_by(|a, b| deeds[*a].turn == deeds[*b].turn) {
            chapter.extend(turn);
            left -= turn.len();
            let turn = deeds[turn[0]].turn;
            let enough = if brief.turning_points.contains(&turn) || self.chapters.is_empty() { 3 } else { 4 };
            if left > 0 && (chapter.len() < enough || left < 2) {
                continue;
            }
            let chief = self.chief(deeds, |at, _| chapter.contains(&at)).unwrap_or(chapter[0]);
            self.chapters.insert(std::mem::replace(&mut begins, turn + 1), Chapter::Episode(chief));
            self.mapped.insert(if left == 0 { brief.last_turn } else { turn }, deeds[chief].turn);
            chapter.clear();
        }
        if self.chapters.is_empty() && brief.first_turn <= brief.last_turn {
            self.chapters.insert(brief.first_turn, Chapter::Opening);
        }
    }

    /// The first turn, the first loss, the turning points and the last turn in full, or else every turn.
    fn turn_by_turn(&mut self, deeds: &[Deed], brief: &PlotInputs) {
        let all = brief.first_turn..=brief.last_turn;
        let blood = self.first_blood.map(|at| deeds[at].turn);
        self.mapped = all
            .clone()
            .filter(|turn| brief.every_turn || brief.turning_points.contains(turn))
            .map(|it| (it, it))
            .collect();
        let others = [brief.first_turn, brief.last_turn].into_iter().chain(blood).chain(brief.noted.iter().copied());
        self.in_full = others.chain(self.mapped.keys().copied()).filter(|turn| all.contains(turn)).collect();
        let places = Vec::from_iter(0..deeds.len());
        for turn in places.chunk_by(|a, b| deeds[*a].turn == deeds[*b].turn) {
            if !self.in_full.contains(&deeds[turn[0]].turn) {
                continue;
            }
            let is_march = |at: &usize| matches!(deeds[*at].act, Act::March { fights: false, .. });
            let mut clashes = Vec::from_iter(turn.iter().copied().filter(|at| deeds[*at].clash().is_some()));
            clashes.cold_sort_by_key(|at| Reverse(self.weights[*at]));
            // A shot that missed is worth a sentence only when little else happened.
            let is_busy = clashes.len() > 2;
            clashes.retain(|at| !is_busy || self.weights[*at] > 0);
            clashes.truncate(MOST_CLASHES_IN_A_TURN);
            let has_few_marches = turn.iter().filter(|at| is_march(at)).count() <= MOST_MARCHES_IN_A_TURN;
            self.told.extend(turn.iter().filter(|at| match deeds[**at].act {
                Act::March { fights: true, .. } => false,
                _ if brief.every_turn => true,
                Act::March { .. } => has_few_marches,
                Act::Clash(_) => clashes.contains(at),
                Act::Posting { .. } => false,
                _ => true,
            }));
        }
        let mut last = None;
        for turn in BTreeSet::from_iter(self.told.iter().map(|at| deeds[*at].turn).chain(self.in_full.clone())) {
            let chapter = match last {
                _ if turn < brief.first_turn => continue,
                _ if self.mapped.contains_key(&turn) => Chapter::Turn,
                None => Chapter::Opening,
                Some(Chapter::Turn) => Chapter::Sequel,
                Some(_) => continue,
            };
            self.chapters.insert(turn, *last.insert(chapter));
        }
    }
}

fn weight(deed: &Deed, cast: &Cast) -> u32 {
    let toll = |loss: &Loss| {
        let share = 6 * u32::from(loss.points) / u32::from(cast.position.unit(loss.unit).health.full.max(1));
        share.clamp(1, 3)
    };
    let losses = deed.losses().iter().map(toll).sum::<u32>()
        + deed.gone().map(|unit| if cast.is_named(unit) { 14 } else { 8 }).sum::<u32>();
    match &deed.act {
        Act::Fall { loss, .. } => 30 + 10 * u32::from(cast.is_named(loss.unit)),
        Act::Seizure { was_held, .. } => 10 + 10 * u32::from(*was_held),
        Act::Arrival { .. } => 1,
        Act::Clash(clash @ Clash { attacker, defender, .. }) => {
            let drove = [attacker, defender].iter().any(|party| clash.moved(party, Movement::FallBack).is_some());
            let ended_a_wing = cast.by_wings && (clash.wipes_out(attacker) || clash.wipes_out(defender));
            let harm = losses + 2 * u32::from(drove) + 6 * u32::from(ended_a_wing) + 8 * u32::from(defies_odds(clash));
            let is_for_objective = deed.stage.1.opening.ground(defender.square).has(Terrain::Objective);
            harm + u32::from(harm > 0) * (2 * u32::from(is_for_objective) + u32::from(clash.manner != ClashKind::Fire))
        }
        _ => losses,
    }
}

/// Whether the defenders held against twice their numbers, and gave at least as good as they got.
fn defies_odds(clash @ Clash { attacker, defender, .. }: &Clash) -> bool {
    clash.manner == ClashKind::Assault
        && attacker.troops.len() >= (2 * defender.troops.len()).max(3)
        && clash.is_withstood()
        && clash.gone(attacker).len() >= clash.gone(defender).len()
}

/// The longest runs of attacks that one wing withstood in one place.
fn stands(deeds: &[Deed]) -> BTreeMap<usize, (usize, usize)> {
    let mut going_on = BTreeMap::<WingId, (Square, Vec<usize>)>::new();
    let mut all = Vec::new();
    for (at, deed) in deeds.iter().enumerate() {
        let stays = |clash: &Clash, party: &Party| {
            [Movement::FallBack, Movement::Advance].iter().all(|it| clash.moved(party, *it).is_none())
        };
        let ended = match &deed.act {
            Act::March { party, .. } => vec![party.wing],
            Act::Clash(clash) => {
                let movers = [&clash.attacker, &clash.defender].into_iter().filter(|party| !stays(clash, party));
                movers.map(|party| party.wing).collect()
            }
            Act::Edits => going_on.keys().copied().map(Some).collect(),
            _ => Vec::new(),
        };
        all.extend(ended.into_iter().flatten().filter_map(|wing| going_on.remove(&wing)));
        let Some(clash) =
            deed.clash().filter(|it| it.manner != ClashKind::Fire && it.is_withstood() && stays(it, &it.defender))
        else {
            continue;
        };
        // A melee by combat ratings goes on until one side gives way, so only then has an attack been withstood.
        let is_over = deed.stage.1.scenario.rules.settings.combat != Combat::Rating
            || clash.wipes_out(&clash.attacker)
            || clash.moved(&clash.attacker, Movement::FallBack).is_some();
        if let Some(wing) = clash.defender.wing.filter(|_| is_over) {
            going_on.entry(wing).or_insert((clash.defender.square, Vec::new())).1.push(at);
        }
    }
    let mut all = Vec::from_iter(all.into_iter().chain(going_on.into_values()).map(|(_, attacks)| attacks));
    all.retain(|attacks| attacks.len() >= ATTACKS_IN_A_STAND);
    all.cold_sort_by_key(|attacks| Reverse(attacks.len()));
    all.iter().take(MOST_STANDS).filter_map(|it| Some((*it.last()?, (*it.first()?, it.len())))).collect()
}

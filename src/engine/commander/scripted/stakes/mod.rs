//! What a scenario asks of a side, in terms that a planner can add to its own.
//!
//! The rows are read as [`aims`], the wings are shared out among those ([`posting`]), and each wing then has a [`Duty`],
//! which puts a worth on every square. No scenario has code of its own.

mod aims;
mod clock;
mod deployment;
mod duty;
mod posting;

use std::cmp::Ordering;

pub use aims::decisive_points;
pub use clock::{BattleClock, Timing, must_seek_battle};
pub use duty::Duty;
pub use posting::sixths_to_march;

use super::{UNIT, Weights};
use crate::engine::battle::{SideId, Square, Unit};
use crate::engine::rules::Game;
use crate::engine::rules::script::UnitSet;
use aims::{Aims, Intent};
use posting::{Front, Posting};

/// The worth of what decides the battle. Shares are out of this too.
pub const WHOLE: i32 = 64;
/// For a move that wins the battle. It outweighs any fight.
const DECISIVE: i32 = 8 * UNIT;
/// More would overflow the lanes in which Francesia attacks are weighed.
const MOST_BOUNTY: i32 = 8 * WHOLE;
/// An army that can bear so many more losses does not yet think of saving itself.
const FEW_LOSSES: i32 = 6;

pub struct SideStakes<'g> {
    game: &'g Game<'g>,
    side: SideId,
    weights: &'g Weights,
    pub clock: BattleClock,
    /// Its places have been moved into the fronts.
    aims: Aims<'g>,
    fronts: Vec<Front<'g>>,
    postings: Vec<Posting>,
}

impl<'g> SideStakes<'g> {
    pub fn new(game: &'g Game<'g>, side: SideId, weights: &'g Weights) -> Self {
        let clock = BattleClock::of(game, side);
        let mut aims = Aims::of(game, side, clock);
        aims.last_ditch = last_ditch(game, side, clock, weights);
        let mut places = std::mem::take(&mut aims.places);
        // To sit on a place that is not enough would be to lose.
        if aims.kills > 0 && must_seek_battle(game, side) {
            places.retain(|aim| aim.worth == WHOLE || !matches!(aim.intent, Intent::Stand(_) | Intent::Hold(_)));
        }
        let mut fronts: Vec<_> = places.into_iter().filter_map(|aim| Front::of(game, side, aim, &aims)).collect();
        let postings = posting::share_out(game, side, weights, &mut fronts, |wing| aims.ward_worth(game, wing) > 0);
        Self { game, side, weights, clock, aims, fronts, postings }
    }

    /// What the rows add to the side's keenness.
    pub fn bloodlust(&self) -> i32 {
        let weights = self.weights;
        let is_winning = self.clock.lead == Ordering::Greater && self.game.scenario().script.has_victory_sheet();
        let by_rows = weights.bloodlust * self.aims.kills.min(WHOLE) - weights.thrift * self.aims.losses.min(WHOLE);
        by_rows / WHOLE - weights.restraint * i32::from(is_winning)
    }

    /// How much more the losses of the enemy in the square count, in 64ths.
    pub fn bounty(&self, enemy: Square) -> i32 {
        let weights = self.weights;
        let mut most = 0;
        for front in &self.fronts {
            let is_foremost = front.foes.first().is_some_and(|(_, foe)| *foe == enemy);
            let bounty = match front.aim.intent {
                Intent::Guard(Some(named)) if is_among(self.game, enemy, named) => {
                    weights.quarry / if is_foremost { 1 } else { 2 }
                }
                _ if !front.aim.squares.contains(&enemy) => 0,
                Intent::Guard(Some(_)) => 0,
                Intent::Hunt => weights.price,
                _ => weights.quarry + weights.eviction / front.aim.timing.due,
            };
            let is_a_place = !matches!(front.aim.intent, Intent::Leave(..) | Intent::Hunt);
            let outworks = weights.outworks * i32::from(is_a_place && front.routes.steps(enemy) == 1);
            most = most.max((bounty + outworks) * front.aim.worth / WHOLE);
        }
        most.min(MOST_BOUNTY)
    }

    /// Whether it matters who is driven out of the square.
    pub fn is_at_stake(&self, square: Square) -> bool {
        let is_about = |front: &Front| !matches!(front.aim.intent, Intent::Hunt) && front.aim.squares.contains(&square);
        self.fronts.iter().any(is_about)
    }

    fn posting(&self, wing: Square) -> Option<Posting> {
        self.postings.iter().copied().find(|posting| posting.wing == wing)
    }

    /// Whether the wing is one of those that must get somewhere, and is not there yet or has still to leave.
    pub fn is_called_away(&self, wing: Square) -> bool {
        self.posting(wing).is_some_and(|posting| {
            let aim = &self.fronts[posting.front].aim;
            posting.is_vanguard && (matches!(aim.intent, Intent::Leave(..)) || !aim.squares.contains(&wing))
        })
    }

    /// What the wing gains by leaving the field, where it may. Less than nothing if that would not help.
    pub fn leaving(&self, wing: Square) -> i32 {
        let mut gain = -DECISIVE;
        // One who must hold a place is needed there, though it is an exit too.
        let must_hold = |it: Posting| {
            it.is_vanguard && matches!(self.fronts[it.front].aim.intent, Intent::Stand(_) | Intent::Hold(_))
        };
        if self.posting(wing).is_some_and(must_hold) {
            return gain;
        }
        for front in self.fronts.iter().filter(|front| front.aim.squares.contains(&wing)) {
            if matches!(front.aim.intent, Intent::Leave(named, _) if is_among(self.game, wing, named)) {
                gain = gain.max(DECISIVE * front.aim.worth / WHOLE);
            }
        }
        gain
    }

    /// What is left of the usual `gain` from one wing's joining another. It needs time to pay.
    pub fn gain_from_joining(&self, joiner: Square, host: Square, gain: i32) -> i32 {
        if self.keeps_apart(joiner, host) {
            return 0;
        }
        let lost = self.weights.lateness * 8 / (7 + self.clock.turns_left.max(1));
        gain * (WHOLE - lost) / WHOLE
    }

    /// Whether a wing would fail in its duty by joining another, since they could never part again.
    fn keeps_apart(&self, joiner: Square, host: Square) -> bool {
        let (Some(joiner), Some(host)) = (self.posting(joiner), self.posting(host)) else { return false };
        let is_in_place = |posting: Posting| self.fronts[posting.front].aim.squares.contains(&posting.wing);
        if joiner.front == host.front {
            return is_in_place(joiner) && !is_in_place(host);
        }
        let front = &self.fronts[joiner.front];
        let is_irreplaceable = front.aim.worth == WHOLE && self.postings.len() <= self.fronts.len();
        joiner.is_vanguard
            && (is_irreplaceable || front.hurry(self.game, joiner.wing, self.weights) >= self.weights.parting)
    }

    /// What it costs to have the commander in the square: the risk to him, or the way that he has to go.
    pub fn cost_of_post(&self, general: &Unit, post: Square) -> i32 {
        let mut cost = 2 * self.peril(self.aims.worth_of(general), post, 1);
        for front in &self.fronts {
            if matches!(front.aim.intent, Intent::Leave(named, _) if named.contains(general)) {
                cost += self.weights.flight * front.routes.steps(post);
            }
        }
        cost
    }

    /// What it costs for so many troops, with a ward of this worth among them, to be within the enemy's reach.
    fn peril(&self, worth: i32, at: Square, troops: i32) -> i32 {
        if worth == 0 {
            return 0;
        }
        let game = self.game;
        let mut danger = 0;
        for enemy in game.position().troop_squares(self.side.enemy()) {
            let reach = i32::from(game.range(enemy).max(game.pace(enemy) + 1));
            let nearness = (reach + 2 - i32::from(game.distance(enemy, at))).clamp(0, 3);
            danger += nearness * i32::from(game.position().wing(enemy).troops());
        }
        // A big wing outlasts a small one by more than its numbers, and a general alone is taken without a fight.
        let toughness = (troops * (troops + 1)).max(1);
        self.weights.care * worth * (2 * danger).min(12 * toughness) / (WHOLE * toughness)
    }
}

impl Aims<'_> {
    /// As a ward.
    fn worth_of(&self, unit: &Unit) -> i32 {
        self.wards
            .iter()
            .filter(|(named, _)| named.contains(unit))
            .map(|(_, worth)| *worth)
            .fold(self.last_ditch, i32::max)
    }

    /// That of the most precious member of the wing.
    fn ward_worth(&self, game: &Game, wing: Square) -> i32 {
        game.position().members(wing).map(|unit| self.worth_of(game.position().unit(unit))).max().unwrap_or(0)
    }
}

/// A side that is winning by the Victory sheet still loses if it breaks or is destroyed, so the weaker army keeps out
/// of the way as that comes near.
fn last_ditch(game: &Game, side: SideId, clock: BattleClock, weights: &Weights) -> i32 {
    let army = game.position().army(side);
    let is_winning = clock.lead == Ordering::Greater && game.scenario().script.has_victory_sheet();
    if !is_winning || army.present > game.position().army(side.enemy()).present {
        return 0;
    }
    let to_destruction = if army.exited > 0 { u16::MAX } else { army.present + army.coming };
    let losses = game.losses_to_break(side).unwrap_or(u16::MAX).min(to_destruction);
    (weights.survival / i32::from(losses.max(1)) - weights.survival / FEW_LOSSES).max(0)
}

/// Whether any member of the wing is named.
fn is_among(game: &Game, wing: Square, named: &UnitSet) -> bool {
    game.position().members(wing).any(|unit| named.contains(game.position().unit(unit)))
}

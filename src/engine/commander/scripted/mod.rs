//! The `attack` and `defend` commanders. They look one exchange ahead and score in integers.
//!
//! A planner knows what a wing can gain by moving and attacking under one kind of combat. This file turns its plans
//! into answers to the rules' questions. What a commander cares for is its `temper`, and how much it wants a fight now
//! is its `resolve`.

mod aggression;
mod reserves;
mod route;
mod staff;
mod survey;
mod units;
mod weights;
mod wings;

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::engine::battle::{SideId, Square};
use crate::engine::rules::{Choice, Combat, Decision, Game, Question};
use aggression::Aggression;
pub use route::Routes;
pub use survey::{Matchup, Post, WingPower};
use units::UnitPlanner;
pub use weights::{Doctrine, Weights};
use wings::WingPlanner;

/// What one unit is worth. Every score is on this scale.
const UNIT: i32 = 360;

/// A choice, and what it is expected to gain.
#[derive(Clone, Copy, Debug)]
struct ScoredChoice {
    choice: Choice,
    gain: i32,
}

impl ScoredChoice {
    fn nothing(choice: Choice) -> Self {
        Self { choice, gain: i32::MIN }
    }

    /// Keeps the better, and the earlier of equals.
    #[inline]
    fn consider(&mut self, choice: Choice, gain: i32) {
        if gain > self.gain {
            *self = Self { choice, gain };
        }
    }
}

trait Planner {
    fn resolve(&self) -> &Aggression<'_>;

    /// Steps from the square to the nearest enemy.
    fn gap(&self, square: Square) -> i32;

    /// The best answer to `Question::Move`, counting the attack that would follow. With a `sign` of -1, the worst.
    fn best_move(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice;

    /// The same for `Question::Engage`.
    fn best_attack(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice;

    /// How well placed the wing would be in the square, attacks aside.
    fn standing(&self, wing: Square, at: Square) -> i32;

    /// The most that an activation could gain the wing, with the move that `best_move` would then choose, if that is
    /// known by the way.
    fn prospect(&self, wing: Square) -> (i32, Option<Choice>);
}

/// The wing that a side took the turn for, and the move that it was activated for, kept within a turn to save working
/// them out twice. It changes no choice.
#[derive(Clone, Copy, Default)]
pub struct Intention {
    activation: Option<(SideId, Choice)>,
    step: Option<(SideId, Square, Choice)>,
}

#[inline]
pub fn decide(temper: &Weights, game: &Game, decision: Decision, intention: &mut Intention) -> Choice {
    let Intention { activation, step } = std::mem::take(intention);
    match (decision.question, activation, step) {
        (Question::Activate { .. }, Some((side, choice)), _)
            if side == decision.side && decision.choices.contains(&choice) =>
        {
            intention.step = step;
            choice
        }
        (Question::Move { wing }, _, Some((side, square, choice)))
            if wing == square && side == decision.side && decision.choices.contains(&choice) =>
        {
            choice
        }
        (Question::Reroll { target, score, .. }, ..) => reserves::decide(game, decision.side, target, score),
        _ => plan(temper, game, decision, intention),
    }
}

#[inline(never)]
fn plan(temper: &Weights, game: &Game, decision: Decision, intention: &mut Intention) -> Choice {
    let side = match decision.question {
        // A confused unit is weighed as its owner would weigh it, and then made to do the worst.
        Question::Move { wing } | Question::Engage { wing } | Question::Advance { wing, .. } => game.owner(wing),
        _ => decision.side,
    };
    match game.settings().combat {
        Combat::Viktory if wings::is_plain(game) => {
            answer(&WingPlanner::<true>::new(game, side, temper), game, decision, intention)
        }
        Combat::Viktory => answer(&WingPlanner::<false>::new(game, side, temper), game, decision, intention),
        Combat::StrengthPoints | Combat::Rating => {
            answer(&UnitPlanner::new(game, side, temper), game, decision, intention)
        }
    }
}

#[inline]
fn answer(planner: &impl Planner, game: &Game, decision: Decision, intention: &mut Intention) -> Choice {
    let Decision { side, question, choices } = decision;
    let sign = |wing| if game.owner(wing) == side { 1 } else { -1 };
    match question {
        Question::Initiative { last } => {
            let mut choices = SmallVec::<[Choice; SHORTLIST]>::new();
            for &wing in game.position().wings(side).iter().filter(|wing| game.is_free_to_act(**wing)) {
                choices.push(Choice::Activate(wing));
            }
            let plan = activate(planner, game, Decision { choices: &choices, ..decision }, intention);
            if plan.gain <= 2 * planner.resolve().least_for_the_turn(last) {
                *intention = Intention::default();
                return Choice::Pass;
            }
            // The real choices may include sending the commander, or make another shortlist.
            intention.activation =
                (!game.settings().commanders && choices.len() <= SHORTLIST).then_some((side, plan.choice));
            Choice::Attack
        }
        Question::Activate { .. } | Question::Assign { .. } => activate(planner, game, decision, intention).choice,
        Question::Move { wing } => planner.best_move(wing, choices, sign(wing)),
        Question::Engage { wing } => planner.best_attack(wing, choices, sign(wing)),
        Question::Advance { wing, to } => {
            let gain = planner.standing(wing, to) - planner.standing(wing, wing);
            if sign(wing) * gain >= 0 { Choice::Advance } else { Choice::Stay }
        }
        Question::GiveGround { wing, .. } => best(choices, |choice| match choice {
            Choice::FallBack(to) => planner.standing(wing, to),
            _ => planner.standing(wing, wing) - units::point_value(game, wing, planner.resolve().temper),
        }),
        Question::Commander { .. } => best(choices, |choice| staff::weigh_posting(game, side, choice)),
        Question::Direction => staff::direction(game, side),
        Question::Event(event) => best(choices, |choice| match choice {
            Choice::Pick(square) => staff::weigh_pick(planner, game, game.random_event(event).effect, square),
            _ => i32::MAX,
        }),
        Question::Reroll { .. } => Choice::Keep,
    }
}

#[inline]
fn best(choices: &[Choice], mut weigh: impl FnMut(Choice) -> i32) -> Choice {
    let mut plan = ScoredChoice::nothing(choices.first().copied().unwrap_or(Choice::Done));
    for choice in choices {
        plan.consider(*choice, weigh(*choice));
    }
    plan.choice
}

/// In a large army it chooses among this many wings, those nearest the enemy, unless none of them has anything to gain.
const SHORTLIST: usize = 12;
/// In a great army it looks no further back than so many.
const FOREMOST: usize = 36;

#[inline]
fn activate(
    planner: &impl Planner,
    game: &Game,
    Decision { side, question, choices }: Decision,
    intention: &mut Intention,
) -> ScoredChoice {
    // An activation that is given out early costs nothing, and the field may have changed by its time.
    let early = matches!(question, Question::Assign { .. });
    let idle = if early { i32::MIN + 1 } else { 1 };
    let is_large = choices.len() > SHORTLIST;
    // With activations to spare, one that is spent on an idle wing saves weighing that wing again and again.
    let has_plenty = is_large && matches!(question, Question::Activate { left } if usize::from(left) >= choices.len());
    let choices = if is_large { Cow::from(nearest_first(planner, game, side, choices)) } else { Cow::from(choices) };
    let mut plan = ScoredChoice::nothing(choices.first().copied().unwrap_or(Choice::Done));
    let mut weighed = 0;
    for &choice in choices.iter() {
        let (gain, intended) = match choice {
            Choice::Activate(wing) => {
                let (gain, step) = planner.prospect(wing);
                weighed += 1;
                (2 * gain, step.filter(|_| !early).map(|step| (side, wing, step)))
            }
            Choice::KeepBack => (i32::MAX, None),
            Choice::Commander(_) => (2 * staff::weigh_posting(game, side, choice), None),
            _ if has_plenty => continue,
            _ => (idle, None),
        };
        plan.consider(choice, gain);
        if plan.choice == choice {
            intention.step = intended;
        }
        if is_large && weighed >= SHORTLIST && (plan.gain > idle || has_plenty) {
            break;
        }
    }
    plan
}

/// The choices that are not wings, and then the foremost wings by their distance from the enemy.
fn nearest_first(planner: &impl Planner, game: &Game, side: SideId, choices: &[Choice]) -> Vec<Choice> {
    let grid = game.position().grid();
    let edge = game.scenario().sides[side.enemy()].edge;
    let mut wings = Vec::with_capacity(choices.len());
    let mut others = Vec::new();
    for choice in choices {
        match *choice {
            Choice::Activate(wing) => {
                wings.push(u32::from_be_bytes([0, grid.depth(wing, edge), wing.row, wing.column]))
            }
            _ => others.push(*choice),
        }
    }
    if wings.len() > FOREMOST {
        wings.select_nth_unstable(FOREMOST);
        wings.truncate(FOREMOST);
    }
    let square = |key: u32| Square::new(key as u8, (key >> 8) as u8);
    wings.iter_mut().for_each(|key| *key |= (planner.gap(square(*key)).min(255) as u32) << 24);
    wings.sort_unstable();
    others.extend(wings.into_iter().map(|key| Choice::Activate(square(key))));
    others
}

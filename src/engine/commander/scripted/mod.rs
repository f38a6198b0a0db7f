//! The `attack` and `defend` commanders. They look one exchange ahead and score in integers.
//!
//! A planner knows what a wing can gain by moving and attacking under one kind of combat. This file turns its plans
//! into answers to the rules' questions. The weights were chosen by self-play on several fields.

mod reserves;
mod route;
mod staff;
mod survey;
mod units;
mod wings;

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::engine::battle::{SideId, Square};
use crate::engine::rules::{Choice, Combat, Decision, Game, Question};
use units::UnitPlanner;
use wings::WingPlanner;

/// What one unit is worth. Every score is on this scale.
const UNIT: i32 = 360;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Temper {
    Attack,
    Defend,
    /// The expert's habit: it gathers its troops and lets the enemy come, and grows impatient later.
    Wary,
}

impl Temper {
    /// How keen the side is to force a fight, from 0 up. An attacker grows impatient, so that battles get decided,
    /// unless waiting would win on objectives. A defender stirs only when waiting would lose on them.
    #[inline]
    fn urge(self, game: &Game, side: SideId) -> i32 {
        let position = game.position();
        let held = |side| game.objectives().iter().filter(|square| position.holder(**square) == Some(side)).count();
        let lead = if game.objectives().is_empty() { Ordering::Equal } else { held(side).cmp(&held(side.enemy())) };
        let impatience = 4 + i32::from(position.turn.min(40)) / 2 + 6 * i32::from(position.lulls.min(5));
        match (self, lead) {
            (Self::Attack | Self::Wary, Ordering::Greater) => 2,
            (Self::Attack, _) | (Self::Wary, Ordering::Less) => impatience,
            (Self::Wary, _) => (impatience - 5).max(0),
            (Self::Defend, Ordering::Less) => impatience - 2,
            (Self::Defend, _) => 0,
        }
    }

    /// How many times its plain worth the side puts on cover and on the objectives that it holds.
    fn tenacity(self) -> i32 {
        if self == Self::Defend { 3 } else { 1 }
    }
}

/// A choice, and what it is expected to gain.
#[derive(Clone, Copy, Debug)]
struct Plan {
    choice: Choice,
    gain: i32,
}

impl Plan {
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
    /// The best answer to `Question::Move`, counting the attack that would follow. With a `sign` of -1, the worst.
    fn best_move(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice;

    /// The same for `Question::Engage`.
    fn best_attack(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice;

    /// How well placed the wing would be in the square, attacks aside.
    fn standing(&self, wing: Square, at: Square) -> i32;

    /// The most that an activation could gain the wing.
    fn prospect(&self, wing: Square) -> i32;

    /// The same, with the move that `best_move` would then choose, if that is known by the way.
    fn prospect_and_move(&self, wing: Square) -> (i32, Option<Choice>) {
        (self.prospect(wing), None)
    }
}

/// The move that a wing was activated for, kept within a turn to save working it out twice. It changes no choice.
#[derive(Clone, Copy, Default)]
pub struct Intention(Option<(SideId, Square, Choice)>);

#[inline]
pub fn decide(temper: Temper, game: &Game, decision: Decision, intention: &mut Intention) -> Choice {
    if let Some((side, square, choice)) = intention.0.take()
        && matches!(decision.question, Question::Move { wing } if wing == square && side == decision.side)
        && decision.choices.contains(&choice)
    {
        return choice;
    }
    match decision.question {
        Question::Reroll { target, score, .. } => reserves::decide(game, decision.side, target, score),
        // With several wings and a battle to win there is always something better than handing the enemy the turn.
        Question::Initiative { .. }
            if temper.urge(game, decision.side) >= 3 && game.position().wings(decision.side).len() > 1 =>
        {
            Choice::Attack
        }
        _ => plan(temper, game, decision, intention),
    }
}

#[inline(never)]
fn plan(temper: Temper, game: &Game, decision: Decision, intention: &mut Intention) -> Choice {
    let side = match decision.question {
        // A confused unit is weighed as its owner would weigh it, and then made to do the worst.
        Question::Move { wing } | Question::Engage { wing } | Question::Advance { wing, .. } => game.owner(wing),
        _ => decision.side,
    };
    match game.settings().combat {
        Combat::Viktory => answer(&WingPlanner::new(game, side, temper), game, temper, decision, intention),
        Combat::StrengthPoints | Combat::Rating => {
            answer(&UnitPlanner::new(game, side, temper), game, temper, decision, intention)
        }
    }
}

#[inline]
fn answer(
    planner: &impl Planner,
    game: &Game,
    temper: Temper,
    decision: Decision,
    intention: &mut Intention,
) -> Choice {
    let Decision { side, question, choices } = decision;
    let sign = |wing| if game.owner(wing) == side { 1 } else { -1 };
    match question {
        Question::Initiative { .. } => {
            // To pass is to hand the enemy the turn, which an attacker will pay a little to avoid.
            let least = match temper {
                Temper::Attack => -UNIT / 7,
                Temper::Wary => -UNIT / 12,
                Temper::Defend => 0,
            };
            let useful = |wing: &Square| game.is_free_to_act(*wing) && planner.prospect(*wing) > least;
            if game.position().wings(side).iter().any(useful) { Choice::Attack } else { Choice::Pass }
        }
        Question::Activate { .. } | Question::Assign { .. } => activate(planner, game, decision, intention),
        Question::Move { wing } => planner.best_move(wing, choices, sign(wing)),
        Question::Engage { wing } => planner.best_attack(wing, choices, sign(wing)),
        Question::Advance { wing, to } => {
            let gain = planner.standing(wing, to) - planner.standing(wing, wing);
            if sign(wing) * gain >= 0 { Choice::Advance } else { Choice::Stay }
        }
        Question::GiveGround { wing, .. } => best(choices, |choice| match choice {
            Choice::FallBack(to) => planner.standing(wing, to),
            _ => planner.standing(wing, wing) - units::point_value(game, wing),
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
    let mut plan = Plan::nothing(choices.first().copied().unwrap_or(Choice::Done));
    for choice in choices {
        plan.consider(*choice, weigh(*choice));
    }
    plan.choice
}

/// In a large army, this many wings with something to gain are enough to choose from.
const SHORTLIST: usize = 12;

#[inline]
fn activate(
    planner: &impl Planner,
    game: &Game,
    Decision { side, question, choices }: Decision,
    intention: &mut Intention,
) -> Choice {
    // An activation that is given out early costs nothing, and the field may have changed by its time.
    let early = matches!(question, Question::Assign { .. });
    let idle = if early { i32::MIN + 1 } else { 1 };
    let mut choices = Cow::from(choices);
    if choices.len() > SHORTLIST {
        choices.to_mut().sort_by_cached_key(|choice| match choice {
            Choice::Activate(wing) => route::nearest_enemy(game, side, *wing),
            _ => 0,
        });
    }
    let (mut plan, mut useful) = (Plan::nothing(choices.first().copied().unwrap_or(Choice::Done)), 0);
    for &choice in choices.iter() {
        let (gain, intended) = match choice {
            Choice::Activate(wing) => {
                let (gain, step) = planner.prospect_and_move(wing);
                (2 * gain, step.filter(|_| !early).map(|step| (side, wing, step)))
            }
            Choice::KeepBack => (i32::MAX, None),
            Choice::Commander(_) => (2 * staff::weigh_posting(game, side, choice), None),
            _ => (idle, None),
        };
        plan.consider(choice, gain);
        if plan.choice == choice {
            intention.0 = intended;
        }
        useful += usize::from(gain > idle && matches!(choice, Choice::Activate(_)));
        if useful == SHORTLIST {
            break;
        }
    }
    plan.choice
}

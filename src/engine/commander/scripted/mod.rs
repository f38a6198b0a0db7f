//! The `attack` and `defend` commanders. They look one exchange ahead and score in integers.
//!
//! A planner knows what a wing can gain by moving and attacking under one kind of combat. This file turns its plans
//! into answers to the rules' questions. What a commander cares for is its [`Weights`], and how much it wants a fight
//! now is its [`Aggression`]. In a scenario, its [`SideStakes`] add to what each square and each target is worth.
//!
//! Sampled odds and the expert spend most of their time here. So a term that counts only on some condition is
//! multiplied by it, as in `weight * i32::from(is_so)`, which needs no branch, and shares in 4ths, 16ths or 64ths are
//! often taken by a shift.

mod aggression;
mod matchup;
mod reserves;
mod route;
mod staff;
pub mod stakes;
mod units;
mod weights;
mod wings;

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::engine::battle::{SideId, Square};
use crate::engine::rules::{Choice, Combat, Decision, Game, Question};
use aggression::Aggression;
pub use matchup::{Matchup, Post, WingPower};
pub use route::Routes;
use stakes::SideStakes;
use units::UnitPlanner;
pub use weights::{Doctrine, Weights};
use wings::WingPlanner;

/// What one unit is worth. Every score is on this scale.
const UNIT: i32 = 360;
/// For riding down a general who is alone.
const CAPTURED_GENERAL: i32 = UNIT / 4;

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

/// The most that an activation could gain a wing.
struct WingProspect {
    gain: i32,
    /// The move that [`Planner::best_move`] would then choose, if that is known by the way.
    step: Option<Choice>,
}

/// Whom a planner plans for.
#[derive(Clone, Copy)]
pub struct PlannerBrief<'g> {
    game: &'g Game<'g>,
    side: SideId,
    weights: &'g Weights,
    stakes: Option<&'g SideStakes<'g>>,
}

trait Planner {
    fn aggression(&self) -> &Aggression<'_>;

    /// Steps from the square to the nearest enemy.
    fn gap(&self, square: Square) -> i32;

    /// The best answer to `Question::Move`, counting the attack that would follow. With a `sign` of -1, the worst.
    fn best_move(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice;

    /// The same for `Question::Engage`.
    fn best_attack(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice;

    /// How well placed the wing would be in the square, attacks aside.
    fn standing(&self, wing: Square, at: Square) -> i32;

    fn prospect(&self, wing: Square) -> WingProspect;
}

/// The wing that a side took the turn for, and the move that it was activated for, kept within a turn to save working
/// them out twice. It changes no choice.
#[derive(Clone, Copy, Default)]
pub struct Intention {
    activation: Option<(SideId, Choice)>,
    step: Option<IntendedStep>,
}

#[derive(Clone, Copy)]
struct IntendedStep {
    side: SideId,
    wing: Square,
    choice: Choice,
}

#[inline]
pub fn decide(weights: &Weights, game: &Game, decision: Decision, intention: &mut Intention) -> Choice {
    let Intention { activation, step } = std::mem::take(intention);
    let is_offered = |side, choice| side == decision.side && decision.choices.contains(&choice);
    match decision.question {
        Question::Activate { .. } => {
            if let Some((side, choice)) = activation
                && is_offered(side, choice)
            {
                intention.step = step;
                return choice;
            }
        }
        Question::Move { wing } => {
            if let Some(step) = step
                && step.wing == wing
                && is_offered(step.side, step.choice)
            {
                return step.choice;
            }
        }
        Question::Enter { unit } => {
            let stakes = SideStakes::new(game, decision.side, weights);
            let weigh =
                |choice: Choice| choice.square().map_or(0, |at| stakes.weigh_entry(game.position().unit(unit), at));
            return best(decision.choices, weigh);
        }
        Question::Reroll { target, score, .. } => return reserves::decide(weights, game, decision.side, target, score),
        _ => {}
    }
    plan(weights, game, decision, intention)
}

#[inline(never)]
fn plan(weights: &Weights, game: &Game, decision: Decision, intention: &mut Intention) -> Choice {
    let side = match decision.question {
        // A confused unit is weighed as its owner would weigh it, and then made to do the worst.
        Question::Move { wing } | Question::Engage { wing } | Question::Advance { wing, .. } => game.owner(wing),
        _ => decision.side,
    };
    let brief = PlannerBrief { game, side, weights, stakes: None };
    if !game.scenario().script.is_plain() {
        plan_for_scenario(brief, decision, intention)
    } else if game.settings().combat == Combat::Viktory && wings::is_plain(game) {
        answer(&WingPlanner::<true>::new(brief), game, decision, intention)
    } else {
        plan_in_full(brief, decision, intention)
    }
}

#[inline(never)]
fn plan_for_scenario(brief: PlannerBrief, decision: Decision, intention: &mut Intention) -> Choice {
    let stakes = SideStakes::new(brief.game, brief.side, brief.weights);
    plan_in_full(PlannerBrief { stakes: Some(&stakes), ..brief }, decision, intention)
}

#[inline(never)]
fn plan_in_full(brief: PlannerBrief, decision: Decision, intention: &mut Intention) -> Choice {
    let game = brief.game;
    match game.settings().combat {
        Combat::Viktory => answer(&WingPlanner::<false>::new(brief), game, decision, intention),
        Combat::StrengthPoints | Combat::Rating => answer(&UnitPlanner::new(brief), game, decision, intention),
    }
}

#[inline]
fn answer(planner: &impl Planner, game: &Game, decision: Decision, intention: &mut Intention) -> Choice {
    let Decision { side, question, choices } = decision;
    let sign = |wing| if game.owner(wing) == side { 1 } else { -1 };
    match question {
        Question::Initiative { last } => attack_or_pass(planner, game, decision, last, intention),
        Question::Activate { .. } | Question::Assign { .. } => activate(planner, game, decision, intention).choice,
        Question::Move { wing } => planner.best_move(wing, choices, sign(wing)),
        Question::Engage { wing } => planner.best_attack(wing, choices, sign(wing)),
        Question::Advance { wing, to } => {
            let gain = planner.standing(wing, to) - planner.standing(wing, wing) - planner.aggression().sally(wing, to);
            if sign(wing) * gain >= 0 { Choice::Advance } else { Choice::Stay }
        }
        Question::GiveGround { wing, .. } => best(choices, |choice| match choice {
            Choice::FallBack(to) => planner.standing(wing, to),
            _ => planner.standing(wing, wing) - units::point_value(game, wing, planner.aggression().weights),
        }),
        Question::Commander { .. } => best(choices, |choice| staff::weigh_posting(planner.aggression(), choice)),
        Question::Direction => staff::direction(game, side),
        Question::Event(event) => best(choices, |choice| match choice {
            Choice::Pick(square) => staff::weigh_pick(planner, game, game.scenario().effect_of(event), square),
            _ => i32::MAX,
        }),
        // These need no planner, and have been answered.
        Question::Reroll { .. } | Question::Enter { .. } => Choice::Keep,
    }
}

/// Takes the turn if the best activation would gain enough.
#[inline(always)]
fn attack_or_pass(
    planner: &impl Planner,
    game: &Game,
    decision: Decision,
    enemy_has_passed: bool,
    intention: &mut Intention,
) -> Choice {
    let side = decision.side;
    let mut choices = SmallVec::<[Choice; SHORTLIST]>::new();
    for &wing in game.position().wings(side).iter().filter(|wing| game.is_free_to_act(**wing)) {
        choices.push(Choice::Activate(wing));
    }
    let best = activate(planner, game, Decision { choices: &choices, ..decision }, intention);
    if best.gain <= 2 * planner.aggression().least_for_the_turn(enemy_has_passed) {
        *intention = Intention::default();
        return Choice::Pass;
    }

    // The real choices may include sending the commander, or make another shortlist.
    let will_be_the_same = !game.settings().commanders && choices.len() <= SHORTLIST;
    intention.activation = will_be_the_same.then_some((side, best.choice));
    Choice::Attack
}

/// The first of the choices that weigh most.
#[inline]
fn best(choices: &[Choice], mut weigh: impl FnMut(Choice) -> i32) -> Choice {
    let mut best = ScoredChoice::nothing(choices.first().copied().unwrap_or(Choice::Done));
    for choice in choices {
        best.consider(*choice, weigh(*choice));
    }
    best.choice
}

/// In a large army it chooses among this many wings, those nearest the enemy, unless none of them has anything to gain.
const SHORTLIST: usize = 12;
/// In a great army it looks no further back than so many.
const FOREMOST: usize = 36;

/// What to spend an activation on. Gains are doubled, so that doing nothing can rank between no gain and the least.
#[inline]
fn activate(planner: &impl Planner, game: &Game, decision: Decision, intention: &mut Intention) -> ScoredChoice {
    let Decision { side, question, choices } = decision;
    // An activation that is given out early costs nothing, and the field may have changed by its time.
    let is_early = matches!(question, Question::Assign { .. });
    let idle_gain = if is_early { i32::MIN + 1 } else { 1 };
    let is_large = choices.len() > SHORTLIST;
    // With activations to spare, one that is spent on an idle wing saves weighing that wing again and again.
    let has_plenty = is_large && matches!(question, Question::Activate { left } if usize::from(left) >= choices.len());
    let choices = if is_large { Cow::from(nearest_first(planner, game, side, choices)) } else { Cow::from(choices) };

    let mut best = ScoredChoice::nothing(choices.first().copied().unwrap_or(Choice::Done));
    let mut weighed = 0;
    for &choice in choices.iter() {
        let mut intended = None;
        let gain = match choice {
            Choice::Activate(wing) => {
                let prospect = planner.prospect(wing);
                weighed += 1;
                if !is_early {
                    intended = prospect.step.map(|choice| IntendedStep { side, wing, choice });
                }
                2 * prospect.gain
            }
            Choice::KeepBack => i32::MAX,
            Choice::Commander(_) => 2 * staff::weigh_posting(planner.aggression(), choice),
            _ if has_plenty => continue,
            _ => idle_gain,
        };
        best.consider(choice, gain);
        if best.choice == choice {
            intention.step = intended;
        }

        let has_seen_enough = is_large && weighed >= SHORTLIST && (best.gain > idle_gain || has_plenty);
        if has_seen_enough {
            break;
        }
    }
    best
}

/// The choices that are not wings, and then the foremost wings by their distance from the enemy.
fn nearest_first(planner: &impl Planner, game: &Game, side: SideId, choices: &[Choice]) -> Vec<Choice> {
    let grid = game.position().grid();
    let enemy_edge = game.scenario().sides[side.enemy()].edge;
    // Numbers sort quickest, so each wing is packed into four bytes: its steps to the enemy, which are costly and
    // filled in later, its depth from his edge, its row and its column.
    let mut keys = Vec::with_capacity(choices.len());
    let square_of = |key: u32| Square::new(key as u8, (key >> 8) as u8);
    let mut ordered = Vec::new();
    for choice in choices {
        match *choice {
            Choice::Activate(wing) => {
                keys.push(u32::from_be_bytes([0, grid.depth(wing, enemy_edge), wing.row, wing.column]));
            }
            _ => ordered.push(*choice),
        }
    }
    if keys.len() > FOREMOST {
        keys.select_nth_unstable(FOREMOST);
        keys.truncate(FOREMOST);
    }

    for key in &mut keys {
        let wing = square_of(*key);
        let is_called_away = planner.aggression().stakes.is_some_and(|stakes| stakes.is_called_away(wing));
        let steps = if is_called_away { 0 } else { planner.gap(wing).min(255) as u32 };
        *key |= steps << 24;
    }
    keys.sort_unstable();
    ordered.extend(keys.into_iter().map(|key| Choice::Activate(square_of(key))));
    ordered
}

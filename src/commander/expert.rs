//! The `expert` commander. It tries each choice by playing the real rules on from it many times, on dice of its own
//! and with the `attack` commander on both sides, and drops the worse half of the choices in each round.
//!
//! Its effort is a count of the decisions that it plays through, so a seed gives the same battle on any machine.

use super::scripted::{self, Temper};
use crate::battle::{Position, SideId};
use crate::history::Moment;
use crate::rules::{Choice, Combat, Decision, Game, Pause, SeededDice, Silence, mix};

/// What winning is worth. A lead in losses is scored too, since it tells choices apart in fewer trials.
const WIN: i64 = 1000;

/// How far and how long to look.
struct Effort {
    decisions: u32,
    turns: u16,
}

impl Effort {
    fn of(game: &Game) -> Self {
        // Each decision costs more in a big battle, and there are more of them, so fewer are played.
        let wings = SideId::BOTH.map(|side| game.position().wings(side).len() as u32).iter().sum::<u32>().max(12);
        let (decisions, turns) = match game.settings().combat {
            Combat::Viktory => (16_000, 3),
            Combat::StrengthPoints | Combat::CombatRating => (4_000, 2),
        };
        Self { decisions: decisions * 144 / (wings * wings), turns }
    }
}

pub fn decide(game: &Game, decision: Decision, moment: Moment) -> Choice {
    let (effort, usual) = (Effort::of(game), scripted::decide(Temper::Attack, game, decision));
    let mut field: Vec<(Choice, i64)> = decision.choices.iter().map(|choice| (*choice, 0)).collect();
    // The usual choice goes first, so that it wins ties and survives a lack of time.
    field.sort_by_key(|(choice, _)| *choice != usual);
    let per_round = effort.decisions / field.len().next_power_of_two().ilog2().max(1);
    let (mut scratch, mut trials) = (game.clone(), 0);
    while field.len() > 1 {
        let mut spent = 0;
        while spent < per_round {
            // Every choice meets the same dice, so that luck cancels out.
            let seed = mix(moment.private_seed(), trials);
            for (choice, score) in &mut field {
                scratch.copy_from(game);
                spent += play_on(&mut scratch, *choice, seed, game.position().turn.saturating_add(effort.turns));
                *score += evaluate(&scratch, decision.side) + if *choice == usual { DOUBT } else { 0 };
            }
            trials += 1;
            if trials == 1 && spent > per_round / 2 {
                return usual;
            }
        }
        field.sort_by_key(|(_, score)| -score);
        field.truncate(field.len().div_ceil(2));
    }
    field.first().map_or(usual, |(choice, _)| *choice)
}

/// The usual choice's head start, in each trial: a smaller difference is more likely noise than insight.
const DOUBT: i64 = 8;

/// Gives the number of decisions played.
fn play_on(game: &mut Game, first: Choice, seed: u64, last_turn: u16) -> u32 {
    let (mut choice, mut decisions) = (first, 0);
    let mut dice = SeededDice::new(seed);
    while game.choose(choice) {
        decisions += 1;
        loop {
            let Ok(pause) = game.advance(&mut dice, &mut Silence);
            match pause {
                Pause::Decision => break,
                Pause::TurnOver if game.position().turn < last_turn => {
                    dice = SeededDice::for_turn(seed, game.position().turn)
                }
                Pause::TurnOver | Pause::BattleOver(_) => return decisions,
            }
        }
        choice = game.decision().map_or(choice, |decision| scripted::decide(Temper::Attack, game, decision));
    }
    decisions
}

/// How well the side stands, from `-WIN` to `WIN`.
fn evaluate(game: &Game, side: SideId) -> i64 {
    let position = game.position();
    if let Some(outcome) = position.outcome {
        // A draw is worth little: an opponent who plays for one is no fun.
        return outcome.winner.map_or(-WIN / 2, |winner| if winner == side { WIN } else { -WIN });
    }
    let [ours, theirs] = [side, side.enemy()].map(|side| staying_power(game, side).pow(2));
    let held = |side| game.objectives().iter().filter(|square| position.holder(**square) == Some(side)).count() as i64;
    let objectives = (held(side) - held(side.enemy())).signum() * WIN / 8;
    ((ours - theirs) * WIN / (ours + theirs).max(1) + objectives).clamp(-WIN, WIN)
}

/// What the side can still lose before it is beaten, in hundredths of a unit, with what else it has in hand.
fn staying_power(game: &Game, side: SideId) -> i64 {
    let position = game.position();
    let army = position.army(side);
    let spare = game
        .losses_to_break(side)
        .map_or(army.total() / 3, |losses| (army.present + army.coming).saturating_sub(losses));
    let reserves =
        if game.settings().combat == Combat::Viktory { 40 * i64::from(position.reserves[side].min(6)) } else { 0 };
    (strength(position, side) - 70 * i64::from(spare) + reserves).max(10)
}

fn strength(position: &Position, side: SideId) -> i64 {
    let standing = position.units().map(|(_, unit)| unit).filter(|unit| unit.side == side && !unit.place.is_lost());
    standing
        .map(|unit| match unit.is_general() {
            true => 40,
            false => 25 + 75 * i64::from(unit.health.left.total()) / i64::from(unit.health.full.max(1)),
        })
        .sum()
}

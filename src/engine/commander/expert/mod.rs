//! The `expert` commander. It tries each line of play by playing the real rules on from it many times, on dice of its
//! own and against a scripted enemy, and gives up each line as soon as it falls behind.
//!
//! Its effort is a count of the decisions that it plays through, so a seed gives the same battle on any machine.

mod dice;
mod outlook;
mod trials;

use dice::TrialDice;
use trials::{Line, Trials};

use super::scripted::{self, Intention, Temper};
use crate::engine::battle::SideId;
use crate::engine::history::Moment;
use crate::engine::rules::{Choice, Combat, Decision, Game, Pause, Question, SeededDice, Silence, mix};

/// The most lines that are worth telling apart by the move that follows an activation.
const MOST_LINES: usize = 24;
/// The trials before any line is given up, if the effort runs to so many.
const FIRST_TRIALS: u64 = 24;
/// What a pass gives up unseen: the trials play the turn by habit, and the expert would play it better.
const FORGONE: i64 = outlook::WIN * 6 / 100;

/// The most decisions to play through for this question, and the turns to look ahead.
fn effort(game: &Game, question: Question) -> (u32, u16) {
    // In the Civil War games nearly all that search gains over the script is in which unit goes where.
    let share = if matches!(question, Question::Move { .. }) { 1 } else { 10 };
    let (most, turns) = match game.settings().combat {
        Combat::Viktory => (140_000, 7),
        Combat::StrengthPoints => (5_000 / share, 1),
        // A melee is seldom settled in the turn in which it begins.
        Combat::Rating => (12_000 / share, 3),
    };
    // Each decision costs more in a big battle, and there are more of them, so fewer are played.
    let wings = SideId::BOTH.map(|side| game.position().wings(side).len() as u32).iter().sum::<u32>().max(14);
    (most * 196 / (wings * wings), turns)
}

/// How the expert would play without thinking.
fn habit(game: &Game) -> Temper {
    if game.settings().combat == Combat::Viktory { Temper::Wary } else { Temper::Attack }
}

fn by_habit(game: &Game, decision: Decision) -> Choice {
    scripted::decide(habit(game), game, decision, &mut Intention::default())
}

pub fn decide(game: &Game, decision: Decision, moment: Moment) -> Choice {
    if matches!(decision.question, Question::Reroll { score, .. } if score.gain <= 0) {
        return Choice::Keep;
    }
    let (usual, mut scratch) = (by_habit(game, decision), game.clone());
    let (decisions, turns) = effort(game, decision.question);
    let mut race = Trials::new(lines(game, decision, usual, &mut scratch));
    let (last_turn, mut spent, mut review) = (game.position().turn.saturating_add(turns), 0, FIRST_TRIALS);
    // At least half the lines go in each round, so that the last few get their share of the effort.
    let (runners, rounds) = (race.runners(), race.runners().next_power_of_two().ilog2().max(1));
    for round in 1..=rounds {
        while !race.is_over() && spent <= decisions / rounds * round {
            let seed = mix(moment.private_seed(), race.trials());
            let is_first = race.trials() == 0;
            let tried = race.try_all(|line| {
                scratch.copy_from(game);
                spent += play_on(&mut scratch, decision.side, line.choices, seed, last_turn);
                let forgone = if line.choices[0] == Some(Choice::Pass) { FORGONE } else { 0 };
                (!is_first || spent <= decisions / rounds).then(|| outlook::of(&scratch, decision.side) - forgone)
            });
            if !tried {
                // The battle is too big for even one trial of each line.
                return usual;
            }
            if race.trials() == review {
                race.thin_to(runners);
                review += review / 3;
            }
        }
        race.thin_to(runners.div_ceil(1 << round));
    }
    race.winner().unwrap_or(usual)
}

/// An activation is worth what its best move is worth, so where they are few enough each move is a line of its own.
fn lines<'s>(game: &Game<'s>, decision: Decision, usual: Choice, scratch: &mut Game<'s>) -> Vec<Line> {
    let single = |choice: &Choice| Line::new([Some(*choice), None], *choice == usual);
    let mut lines = Vec::new();
    for choice in decision.choices.iter().take(MOST_LINES + 1) {
        scratch.copy_from(game);
        let activates = matches!((decision.question, choice), (Question::Activate { .. }, Choice::Activate(_)));
        let asked = activates
            && scratch.choose(*choice)
            && scratch.advance(&mut SeededDice::new(0), &mut Silence) == Ok(Pause::Decision);
        match scratch
            .decision()
            .filter(|next| asked && matches!(next.question, Question::Move { wing } if Some(wing) == choice.square()))
        {
            Some(next) => {
                let then = by_habit(scratch, next);
                let pair = |next: &Choice| Line::new([Some(*choice), Some(*next)], *choice == usual && *next == then);
                lines.extend(next.choices.iter().map(pair));
            }
            None => lines.push(single(choice)),
        }
    }
    if lines.len() <= MOST_LINES { lines } else { decision.choices.iter().map(single).collect() }
}

/// Gives the number of decisions played.
fn play_on(game: &mut Game, side: SideId, line: [Option<Choice>; 2], seed: u64, last_turn: u16) -> u32 {
    let fresh = |game: &Game| TrialDice::new(seed, game.position().turn, game.settings().combat != Combat::Viktory);
    let (mut line, mut dice, mut decisions) = (line.into_iter().flatten(), fresh(game), 0);
    // An enemy who has just sat out a turn is not expected to come on, or the two would wait for each other.
    let enemy = if game.position().lulls > 0 { Temper::Defend } else { Temper::Attack };
    let (own, mut intention) = (habit(game), Intention::default());
    loop {
        let Ok(pause) = game.advance(&mut dice, &mut Silence);
        match (pause, game.decision()) {
            (_, Some(decision)) => {
                let temper = if decision.side == side { own } else { enemy };
                let choice = line.next().unwrap_or_else(|| scripted::decide(temper, game, decision, &mut intention));
                decisions += 1;
                if !game.choose(choice) {
                    return decisions;
                }
            }
            (Pause::TurnOver, _) if game.position().turn < last_turn => {
                (dice, intention) = (fresh(game), Intention::default())
            }
            _ => return decisions,
        }
    }
}

//! The `expert` commander. It tries each line of play by playing the real rules on from it many times, on dice of its
//! own and against a scripted enemy, judges where they come to, and gives up each line as soon as it falls behind.
//!
//! Its effort is a count of the decisions that it plays through, so a seed gives the same battle on any machine.

mod dice;
pub mod glance;
pub mod judgement;
pub mod outlook;
mod trials;

use dice::TrialDice;
use trials::{LineOfPlay, Trials};

use super::scripted::{self, Doctrine, Intention, Weights};
use crate::engine::battle::SideId;
use crate::engine::history::DecisionPoint;
use crate::engine::rules::{Choice, Combat, Decision, Game, NoEvents, Pause, Question, SeededDice, mix};

/// The most lines that are worth telling apart by the move that follows an activation.
const MOST_LINES: usize = 48;
/// The trials before any line is given up, if the effort runs to so many.
const FIRST_TRIALS: u64 = 8;
/// What a pass gives up unseen: the trials play the turn by habit, and the expert would play it better.
const FORGONE: i64 = outlook::WIN * 12 / 1000;
/// What it costs to judge a position, as so many decisions.
const JUDGING: u32 = 4;
/// A Francesia trial is judged after every turn, and each judgement has this much of the say that is left, in
/// hundredths. The early ones have less luck in them, and the late ones fewer of the network's mistakes.
const SAY: i64 = 30;

/// The most decisions to play through for this question, and the turns to look ahead.
fn effort(game: &Game, question: Question) -> (u32, u16) {
    // In the Civil War games nearly all that search gains over the script is in which unit goes where.
    let share = if matches!(question, Question::Move { .. }) { 1 } else { 10 };
    let (most, turns) = match game.settings().combat {
        Combat::Viktory => (56_000, 5),
        Combat::StrengthPoints => (9_000 / share, 2),
        // A melee is seldom settled in the turn in which it begins.
        Combat::Rating => (12_000 / share, 3),
    };
    // Each decision costs more in a big battle, and there are more of them, so fewer are played.
    let wings = SideId::BOTH.map(|side| game.position().wings(side).len() as u32).iter().sum::<u32>().max(14);
    (most * 196 / (wings * wings), turns)
}

/// How the expert would play without thinking.
fn habit(game: &Game) -> &'static Weights {
    Doctrine::Wary.temper(game.settings().combat)
}

fn by_habit(game: &Game, decision: Decision) -> Choice {
    scripted::decide(habit(game), game, decision, &mut Intention::default())
}

/// With so many times its usual effort.
pub fn decide(game: &Game, decision: Decision, moment: DecisionPoint, times: u32) -> Choice {
    if matches!(decision.question, Question::Reroll { score, .. } if score.gain <= 0) {
        return Choice::Keep;
    }
    let usual = by_habit(game, decision);
    let mut scratch = game.clone();
    let (decisions, turns) = effort(game, decision.question);
    let decisions = decisions * times;
    let mut race = Trials::new(lines(game, decision, usual, &mut scratch));
    let mut spent = 0;
    let mut review = FIRST_TRIALS;
    // At least half the lines go in each round, so that the last few get their share of the effort.
    let runners = race.runners();
    let rounds = race.runners().next_power_of_two().ilog2().max(1);
    for round in 1..=rounds {
        while !race.is_over() && spent <= decisions / rounds * round {
            let seed = mix(moment.private_seed(), race.trials());
            let enemy = supposed_enemy(game, race.trials());
            let is_first = race.trials() == 0;
            let tried = race.try_all(|line| {
                scratch.copy_from(game);
                let (score, cost) = play_on(&mut scratch, decision.side, enemy, line.choices, seed, turns);
                spent += cost;
                let forgone = if line.choices[0] == Some(Choice::Pass) { FORGONE } else { 0 };
                (!is_first || spent <= decisions / rounds).then_some(score - forgone)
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

/// The enemy in one of the trials. The longer a battle has dragged on, the likelier that he is one who waits.
fn supposed_enemy(game: &Game, trial: u64) -> Doctrine {
    let position = game.position();
    let eighths = if position.lulls > 0 { 7 } else { (1 + position.turn.saturating_sub(8) / 3).min(6) };
    if (trial * 3 + 7) % 8 < eighths.into() { Doctrine::Defend } else { Doctrine::Attack }
}

/// An activation is worth what its best move is worth, so where they are few enough each move is a line of its own.
fn lines<'s>(game: &Game<'s>, decision: Decision, usual: Choice, scratch: &mut Game<'s>) -> Vec<LineOfPlay> {
    let single = |choice: &Choice| LineOfPlay::new([Some(*choice), None], *choice == usual);
    let mut lines = Vec::new();
    for choice in decision.choices.iter().take(MOST_LINES + 1) {
        scratch.copy_from(game);
        let activates = matches!((decision.question, choice), (Question::Activate { .. }, Choice::Activate(_)));
        let asked = activates
            && scratch.choose(*choice)
            && scratch.advance(&mut SeededDice::new(0), &mut NoEvents) == Ok(Pause::Decision);
        match scratch
            .decision()
            .filter(|next| asked && matches!(next.question, Question::Move { wing } if Some(wing) == choice.square()))
        {
            Some(next) => {
                let then = by_habit(scratch, next);
                let pair =
                    |next: &Choice| LineOfPlay::new([Some(*choice), Some(*next)], *choice == usual && *next == then);
                lines.extend(next.choices.iter().map(pair));
            }
            None => lines.push(single(choice)),
        }
    }
    if lines.len() <= MOST_LINES { lines } else { decision.choices.iter().map(single).collect() }
}

/// Gives how well the line came out, and the effort that went on it.
fn play_on(
    game: &mut Game,
    side: SideId,
    enemy: Doctrine,
    line: [Option<Choice>; 2],
    seed: u64,
    turns: u16,
) -> (i64, u32) {
    let combat = game.settings().combat;
    let first_turn = game.position().turn;
    let fresh = |game: &Game| TrialDice::new(seed, game.position().turn, combat != Combat::Viktory);
    let judge = |game: &Game| outlook::of(game, side, enemy, game.position().turn - first_turn);
    let mut line = line.into_iter().flatten();
    let mut dice = fresh(game);
    let mut cost = JUDGING;
    // An enemy who has just sat out a turn may do so for ever, and the battle must not be left to lapse.
    let sits_out = enemy == Doctrine::Defend && game.position().lulls > 0;
    let enemy = enemy.temper(combat);
    let own = habit(game);
    let mut intention = Intention::default();
    let mut score = 0;
    let mut say_left = outlook::WIN;
    loop {
        let Ok(pause) = game.advance(&mut dice, &mut NoEvents);
        match (pause, game.decision()) {
            (_, Some(decision)) => {
                let temper = if decision.side == side { own } else { enemy };
                let choice = match line.next() {
                    Some(choice) => choice,
                    None if sits_out && decision.side != side && decision.choices.contains(&Choice::Pass) => {
                        Choice::Pass
                    }
                    None => scripted::decide(temper, game, decision, &mut intention),
                };
                cost += 1;
                if !game.choose(choice) {
                    break;
                }
            }
            (Pause::TurnOver, _) if game.position().turn - first_turn < turns => {
                if combat == Combat::Viktory {
                    let say = say_left * SAY / 100;
                    (score, say_left, cost) = (score + say * judge(game), say_left - say, cost + JUDGING);
                }
                (dice, intention) = (fresh(game), Intention::default())
            }
            _ => break,
        }
    }
    ((score + say_left * judge(game)) / outlook::WIN, cost)
}

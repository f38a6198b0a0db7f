//! The `expert` commander. It tries each line of play by playing the real rules on from it many times, on dice of its
//! own and against a scripted enemy, judges where they come to, and gives up each line as soon as it falls behind.
//!
//! Its effort is a count of the decisions that it plays through, so a seed gives the same battle on any machine.

mod dice;
pub mod features;
pub mod network;
pub mod outlook;
mod progress;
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
/// All the say that a trial's judgements have between them.
const WHOLE_SAY: i64 = 10_000;
/// A battle of up to so many wings gets the full effort.
const FEW_WINGS: u32 = 14;
/// A decision costs about so many times as much in a scenario.
const SCRIPT_COST: u32 = 2;

/// How hard the expert thinks about one question.
struct SearchEffort {
    /// The most to play through.
    decisions: u32,
    /// How far to look ahead.
    turns: u16,
}

/// One playing on from the position, which is the same for every line.
#[derive(Clone, Copy)]
struct TrialTerms {
    side: SideId,
    enemy: Doctrine,
    seed: u64,
    turns: u16,
}

struct TrialResult {
    /// How well the line came out.
    score: i64,
    /// The effort that went on it, in decisions.
    cost: u32,
}

fn effort(game: &Game, question: Question) -> SearchEffort {
    // In the Civil War games nearly all that search gains over the script is in which unit goes where.
    let divisor = if matches!(question, Question::Move { .. }) { 1 } else { 10 };
    let full = match game.settings().combat {
        Combat::Viktory => SearchEffort { decisions: 56_000, turns: 5 },
        Combat::StrengthPoints => SearchEffort { decisions: 9_000 / divisor, turns: 2 },
        // A melee is seldom settled in the turn in which it begins.
        Combat::Rating => SearchEffort { decisions: 12_000 / divisor, turns: 3 },
    };
    // Each decision costs more in a big battle, and there are more of them, so fewer are played.
    let wings: u32 = SideId::BOTH.iter().map(|side| game.position().wings(*side).len() as u32).sum();
    let wings = wings.max(FEW_WINGS);
    let cost = if game.scenario().script.is_plain() { 1 } else { SCRIPT_COST };
    SearchEffort { decisions: full.decisions * FEW_WINGS.pow(2) / wings.pow(2) / cost, ..full }
}

/// How the expert would play without thinking.
fn habit(game: &Game, side: SideId) -> &'static Weights {
    Doctrine::Wary.weights(game, side)
}

fn by_habit(game: &Game, decision: Decision) -> Choice {
    scripted::decide(habit(game, decision.side), game, decision, &mut Intention::default())
}

/// With so many times its usual effort.
pub fn decide(game: &Game, decision: Decision, moment: DecisionPoint, times: u32) -> Choice {
    if matches!(decision.question, Question::Reroll { score, .. } if score.gain <= 0) {
        return Choice::Keep;
    }
    let usual = by_habit(game, decision);
    let mut scratch = game.clone();
    let SearchEffort { decisions, turns } = effort(game, decision.question);
    let mut race = Trials::new(lines(game, decision, usual, &mut scratch));

    // At least half the lines go in each round, so that the last few get their share of the effort.
    let runners = race.runners();
    let rounds = runners.next_power_of_two().ilog2().max(1);
    let decisions_a_round = decisions * times / rounds;
    let mut spent = 0;
    let mut next_review = FIRST_TRIALS;
    for round in 1..=rounds {
        while !race.is_over() && spent <= decisions_a_round * round {
            let trial = race.trials();
            let seed = mix(moment.private_seed(), trial);
            let terms = TrialTerms { side: decision.side, enemy: supposed_enemy(game, trial), seed, turns };
            for line in race.lines_mut() {
                scratch.copy_from(game);
                let TrialResult { score, cost } = play_on(&mut scratch, line.choices, terms);
                spent += cost;
                if trial == 0 && spent > decisions_a_round {
                    // The battle is too big for even one trial of each line.
                    return usual;
                }
                let forgone = if line.choices[0] == Some(Choice::Pass) { FORGONE } else { 0 };
                line.add_score(score - forgone);
            }
            if race.trials() == next_review {
                race.thin_to(runners);
                next_review += next_review / 3;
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
    // Any eight trials running have every lot once, well mixed.
    let lot = (trial * 3 + 7) % 8;
    if lot < eighths.into() { Doctrine::Defend } else { Doctrine::Attack }
}

/// An activation is worth what its best move is worth, so where they are few enough each move is a line of its own.
fn lines<'s>(game: &Game<'s>, decision: Decision, usual: Choice, scratch: &mut Game<'s>) -> Vec<LineOfPlay> {
    let single = |choice: Choice| LineOfPlay::new([Some(choice), None], choice == usual);
    let mut lines = Vec::new();
    for &choice in decision.choices.iter().take(MOST_LINES + 1) {
        scratch.copy_from(game);
        let is_asked_to_move = play_up_to_move(scratch, decision.question, choice);
        if is_asked_to_move && let Some(next) = scratch.decision() {
            let usual_move = by_habit(scratch, next);
            for &step in next.choices {
                lines.push(LineOfPlay::new([Some(choice), Some(step)], choice == usual && step == usual_move));
            }
        } else {
            lines.push(single(choice));
        }
    }
    if lines.len() <= MOST_LINES { lines } else { decision.choices.iter().copied().map(single).collect() }
}

/// If the choice activates a wing, makes it and plays on. True if the rules then ask where that wing moves.
fn play_up_to_move(game: &mut Game, question: Question, choice: Choice) -> bool {
    let (Question::Activate { .. }, Choice::Activate(activated)) = (question, choice) else { return false };
    if !game.choose(choice) {
        return false;
    }
    let Ok(pause) = game.advance(&mut SeededDice::new(0), &mut NoEvents);
    let asked = game.decision().map(|next| next.question);
    pause == Pause::Decision && matches!(asked, Some(Question::Move { wing }) if wing == activated)
}

/// Makes the line's choices, and then plays both sides by script.
fn play_on(game: &mut Game, line: [Option<Choice>; 2], terms: TrialTerms) -> TrialResult {
    let TrialTerms { side, enemy, seed, turns } = terms;
    let combat = game.settings().combat;
    let first_turn = game.position().turn;
    let fresh_dice = |game: &Game| TrialDice::new(seed, game.position().turn, combat != Combat::Viktory);
    let judge = |game: &Game| outlook::of(game, side, enemy, game.position().turn - first_turn);
    // An enemy who has just sat out a turn may do so for ever, and the battle must not be left to lapse.
    let enemy_sits_out = enemy == Doctrine::Defend && game.position().lulls > 0;
    let enemy_weights = enemy.weights(game, side.enemy());
    let own_weights = habit(game, side);

    let mut line = line.into_iter().flatten();
    let mut dice = fresh_dice(game);
    let mut intention = Intention::default();
    let mut cost = JUDGING;
    let mut score = 0;
    let mut say_left = WHOLE_SAY;
    loop {
        let Ok(pause) = game.advance(&mut dice, &mut NoEvents);
        if let Some(decision) = game.decision() {
            let is_own = decision.side == side;
            let choice = if let Some(choice) = line.next() {
                choice
            } else if enemy_sits_out && !is_own && decision.choices.contains(&Choice::Pass) {
                Choice::Pass
            } else {
                scripted::decide(if is_own { own_weights } else { enemy_weights }, game, decision, &mut intention)
            };
            cost += 1;
            if !game.choose(choice) {
                break;
            }
        } else if pause == Pause::TurnOver && game.position().turn - first_turn < turns {
            if combat == Combat::Viktory {
                let say = say_left * SAY / 100;
                score += say * judge(game);
                say_left -= say;
                cost += JUDGING;
            }
            dice = fresh_dice(game);
            intention = Intention::default();
        } else {
            break;
        }
    }
    TrialResult { score: (score + say_left * judge(game)) / WHOLE_SAY, cost }
}

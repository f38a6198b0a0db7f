//! The `expert` commander. It tries each line of play by playing the real rules on from it many times, on dice of its
//! own and with the `attack` commander on both sides, and drops the worse half of the lines in each round.
//!
//! Its effort is a count of the decisions that it plays through, so a seed gives the same battle on any machine.

mod dice;
mod outlook;

use dice::TrialDice;

use super::scripted::{self, Temper};
use crate::battle::SideId;
use crate::history::Moment;
use crate::rules::{Choice, Combat, Decision, Game, Pause, Question, SeededDice, Silence, mix};

/// The most lines that are worth telling apart by the move that follows an activation.
const MOST_LINES: usize = 24;

/// A choice, and perhaps the side's next one.
#[derive(Clone, Copy)]
struct Line {
    choices: [Option<Choice>; 2],
    usual: bool,
    /// The sums over its trials of how much better it did than the usual line, and of the square of that.
    lead: i64,
    squares: i64,
}

impl Line {
    fn new(choices: [Option<Choice>; 2], usual: bool) -> Self {
        Self { choices, usual, lead: 0, squares: 0 }
    }

    /// Its lead less about a standard error, since a smaller one is as likely noise as insight.
    fn sure_lead(&self) -> i64 {
        self.lead - self.squares.isqrt() * 3 / 4
    }
}

/// The decisions to play through for this question, and the turns to look ahead.
fn effort(game: &Game, question: Question) -> (u32, u16) {
    let (most, turns) = match game.settings().combat {
        Combat::Viktory => (120_000, 3),
        Combat::StrengthPoints => (5_000, 1),
        // A melee is seldom settled in the turn in which it begins.
        Combat::Rating => (12_000, 2),
    };
    // Nearly all that search gains over the script is in which wing goes where.
    let share = match question {
        Question::Activate { .. } if game.settings().combat == Combat::Viktory => 1,
        Question::Move { .. } if game.settings().combat == Combat::Viktory => 2,
        Question::Move { .. } => 1,
        _ => 10,
    };
    // Each decision costs more in a big battle, and there are more of them, so fewer are played.
    let wings = SideId::BOTH.map(|side| game.position().wings(side).len() as u32).iter().sum::<u32>().max(14);
    (most / share * 196 / (wings * wings), turns)
}

pub fn decide(game: &Game, decision: Decision, moment: Moment) -> Choice {
    let usual = scripted::decide(Temper::Attack, game, decision);
    if matches!(decision.question, Question::Reroll { throw, hits, .. } if game.reroll_gain(throw, hits) <= 0) {
        return Choice::Keep;
    }
    let (mut scratch, (decisions, turns)) = (game.clone(), effort(game, decision.question));
    let mut lines = lines(game, decision, usual, &mut scratch);
    lines.sort_by_key(|line| !line.usual);
    let (per_round, mut trials) = (decisions / lines.len().next_power_of_two().ilog2().max(1), 0);
    // The usual line stays first throughout, as the measure of the others.
    while lines.iter().any(|line| line.choices[0] != Some(usual)) {
        // A short look is less noisy, and is enough to weed out the poor lines.
        let last_turn = game.position().turn.saturating_add(if lines.len() > 6 { turns.min(2) } else { turns });
        let mut spent = 0;
        while spent <= per_round {
            let (seed, mut measure) = (mix(moment.private_seed(), trials), None);
            for line in &mut lines {
                scratch.copy_from(game);
                spent += play_on(&mut scratch, line.choices, seed, last_turn);
                let score = outlook::of(&scratch, decision.side);
                let lead = score - *measure.get_or_insert(score);
                (line.lead, line.squares) = (line.lead + lead, line.squares + lead * lead);
                if trials == 0 && spent > per_round {
                    // The battle is too big for even one trial of each line.
                    return usual;
                }
            }
            trials += 1;
        }
        if lines.len() == 2 {
            break;
        }
        lines[1..].sort_by_key(|line| -line.lead);
        lines.truncate(lines.len().div_ceil(2));
    }
    lines.get(1).filter(|line| line.sure_lead() > 0).and_then(|line| line.choices[0]).unwrap_or(usual)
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
                let then = scripted::decide(Temper::Attack, scratch, next);
                let pair = |next: &Choice| Line::new([Some(*choice), Some(*next)], *choice == usual && *next == then);
                lines.extend(next.choices.iter().map(pair));
            }
            None => lines.push(single(choice)),
        }
    }
    if lines.len() <= MOST_LINES { lines } else { decision.choices.iter().map(single).collect() }
}

/// Gives the number of decisions played.
fn play_on(game: &mut Game, line: [Option<Choice>; 2], seed: u64, last_turn: u16) -> u32 {
    let fresh = |game: &Game| TrialDice::new(seed, game.position().turn, game.settings().combat != Combat::Viktory);
    let (mut line, mut dice, mut decisions) = (line.into_iter().flatten(), fresh(game), 0);
    loop {
        let Ok(pause) = game.advance(&mut dice, &mut Silence);
        match (pause, game.decision()) {
            (_, Some(decision)) => {
                let choice = line.next().unwrap_or_else(|| scripted::decide(Temper::Attack, game, decision));
                decisions += 1;
                if !game.choose(choice) {
                    return decisions;
                }
            }
            (Pause::TurnOver, _) if game.position().turn < last_turn => dice = fresh(game),
            _ => return decisions,
        }
    }
}

//! The `attack` and `defend` commanders.

use crate::rules::{Choice, Decision, Game};

pub fn decide(_game: &Game, decision: Decision) -> Choice {
    let moves = decision.choices.iter().filter(|choice| matches!(choice, Choice::Move(_)));
    *moves.last().unwrap_or(&decision.choices[0])
}

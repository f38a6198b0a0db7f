//! How well a side stands when the expert stops looking ahead.

use super::glance::PositionFeatures;
use super::judgement::SCHOOLED;
use crate::engine::battle::SideId;
use crate::engine::commander::scripted::Doctrine;
use crate::engine::rules::{Combat, Game};

/// What a sure win is worth. A sure defeat is worth nothing.
pub const WIN: i64 = 10_000;
/// What a draw is worth, as a share of a win. It is little: an opponent who plays for one is no fun.
pub const DRAW: f32 = 0.15;
/// What is left of a result's worth after waiting a turn for it, so that battles get decided.
pub const DELAY: f32 = 0.992;

/// For a game that has been played on for so many turns.
pub fn of(game: &Game, side: SideId, enemy: Doctrine, turns: u16) -> i64 {
    let chance = match game.position().outcome {
        Some(outcome) => outcome.winner.map_or(DRAW, |winner| f32::from(u8::from(winner == side))),
        None if game.settings().combat == Combat::Viktory => SCHOOLED.chance(&PositionFeatures::at(game, side, enemy)),
        None => 0.5 + by_strength(game, side) as f32 / 2000.0,
    };
    ((0..turns).fold(chance, |chance, _| chance * DELAY) * WIN as f32) as i64
}

/// From -1000 to 1000, under the Civil War combat systems.
fn by_strength(game: &Game, side: SideId) -> i64 {
    let lead = power(game, side) - power(game, side.enemy()) + 60 * game.objective_lead(side) as i64;
    // A lead counts for more the less fighting is left, and levels off at a sure win.
    let to_go = to_break(game, side) + to_break(game, side.enemy());
    lead * 1000 / (lead * lead + 40_000 * to_go.max(1)).isqrt()
}

fn to_break(game: &Game, side: SideId) -> i64 {
    let per_unit = if game.settings().combat == Combat::StrengthPoints { 3 } else { 1 };
    game.losses_to_break(side).map_or_else(|| 1 + i64::from(game.points_to_breakpoint(side)) / per_unit, i64::from)
}

fn power(game: &Game, side: SideId) -> i64 {
    let standing =
        game.position().units().map(|(_, unit)| unit).filter(|unit| unit.side == side && !unit.place.is_lost());
    // Without morale only whole units break an army, and strength points are slow to wear one down.
    let (per_point, per_unit, per_loss) =
        if game.settings().combat == Combat::Rating { (7, 30, 60) } else { (85, 30, 240) };
    let fighting: i64 = standing
        .map(|unit| if unit.is_general() { 100 } else { per_unit + per_point * i64::from(unit.health.left.total()) })
        .sum();
    fighting + per_loss * game.losses_to_break(side).map_or(0, i64::from)
}

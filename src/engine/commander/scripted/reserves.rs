//! When a reserve point is worth spending.

use super::Weights;
use crate::engine::battle::{SideId, Square, Unit};
use crate::engine::rules::settings::Reroll;
use crate::engine::rules::{Choice, DiceScore, Game};

/// Spends a point on a roll that is bad enough. The nearer the end and the more points in hand, the less bad it need
/// be.
#[inline]
pub fn decide(weights: &Weights, game: &Game, side: SideId, target: Square, score: DiceScore) -> Choice {
    // The gain that is worth a point however few are left.
    let always_enough = match game.settings().reroll {
        Reroll::All => 6,
        Reroll::Misses => 10,
        Reroll::One => 3,
    };
    let has_hits_to_spare = score.hits >= 3 * hits_left(game, target);
    let mut losses_to_go = i32::from(game.losses_to_bear(side).min(game.losses_to_bear(side.enemy())));
    if weights.hoarding > 0 {
        let turns_left = i32::from(game.settings().turn_limit) - i32::from(game.position().turn);
        losses_to_go = losses_to_go.min(turns_left * weights.hoarding / 16);
    }
    let points = i32::from(game.position().reserves[side].max(1));
    let least_gain = always_enough.min(1 + 5 * losses_to_go / (4 * points));
    if i32::from(score.gain) >= least_gain && !has_hits_to_spare { Choice::Reroll } else { Choice::Keep }
}

#[inline]
fn hits_left(game: &Game, square: Square) -> u16 {
    let wing = game.position().wing(square);
    if wing.is_plain() { wing.troops() } else { game.position().troops_in(square).map(Unit::hits_left).sum() }
}

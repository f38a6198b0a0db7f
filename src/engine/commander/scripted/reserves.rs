//! When a reserve point is worth spending.

use crate::engine::battle::{SideId, Square};
use crate::engine::rules::settings::Reroll;
use crate::engine::rules::{Choice, Game, Throw};

/// Spends a point on a roll that is bad enough. The nearer the end and the more points in hand, the less bad it need be.
#[inline]
pub fn decide(game: &Game, side: SideId, target: Square, throw: Throw, hits: u16) -> Choice {
    let choosy = match game.settings().reroll {
        Reroll::All => 6,
        Reroll::Misses => 10,
        Reroll::One => 3,
    };
    let (gain, enough_already) = (game.reroll_gain(throw, hits), hits >= 3 * game.position().wing(target).troops());
    let to_go = SideId::BOTH.into_iter().filter_map(|side| game.losses_to_break(side)).min().unwrap_or(u16::MAX);
    let worthwhile = choosy.min(1 + 5 * i32::from(to_go) / (4 * i32::from(game.position().reserves[side].max(1))));
    if gain >= worthwhile && !enough_already { Choice::Reroll } else { Choice::Keep }
}

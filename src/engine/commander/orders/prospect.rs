//! What a player's side may do, for telling the player when a run stops for orders.

use crate::engine::battle::{Setup, SideId, Square, WingMarks};
use crate::engine::history::{LogRow, RolledEvent};
use crate::engine::rules::{Choice, DiceScore, Game};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowance {
    /// It may attack or pass, and its command die is not known yet.
    Unrolled,
    /// It may attack with so many wings, or pass.
    Offered(u16),
    /// It has so many activations to spend.
    Given(u16),
    /// It may spend a reserve point to make this throw again.
    Reroll(PendingReroll),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PendingReroll {
    pub wing: Square,
    pub target: Square,
    pub score: DiceScore,
}

#[derive(Clone, Debug)]
pub struct TurnOptions {
    pub turn: u16,
    pub side: SideId,
    pub allowance: Allowance,
    /// It is free to do nothing.
    pub may_pass: bool,
    /// The field at this point in the turn, which may be after the enemy's go.
    pub setup: Setup,
    /// The turn up to here, as events and as rows of the log.
    pub heard: Vec<RolledEvent>,
    pub so_far: Vec<LogRow>,
    pub wings: Vec<WingOptions>,
}

#[derive(Clone, Debug)]
pub struct WingOptions {
    pub square: Square,
    /// Attacks, searches and postures from where it stands.
    pub here: Vec<Choice>,
    /// Each square that it may move to, with the attacks that it could then make.
    pub moves: Vec<(Square, Vec<Choice>)>,
}

/// The wings that could still do something in this turn. `acting` has been activated but has not yet moved.
pub(super) fn wing_options(game: &Game, side: SideId, acting: Option<Square>) -> Vec<WingOptions> {
    let position = game.position();
    let is_free = |square: &Square| {
        game.is_free_to_act(*square) || position.wing(*square).is(WingMarks::ASSIGNED) || acting == Some(*square)
    };
    let options = |&square: &Square| {
        let attacks = |from| {
            let mut attacks = Vec::new();
            game.each_attack(square, from, |attack| attacks.push(attack));
            attacks
        };
        let mut moves = Vec::new();
        // A wing that joins another makes no attack of its own.
        game.each_destination(square, |to| {
            moves.push((to, if position.wing(to).has_troops_of(side) { Vec::new() } else { attacks(to) }));
        });
        WingOptions { square, here: attacks(square).into_iter().chain(game.other_work(square)).collect(), moves }
    };
    let wings = position.wings(side).iter().filter(|square| is_free(square)).map(options);
    wings.filter(|wing| !wing.here.is_empty() || !wing.moves.is_empty()).collect()
}

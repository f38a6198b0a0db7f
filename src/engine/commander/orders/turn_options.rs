//! What a player's side may do, for telling the player when a run stops for orders.

use crate::engine::battle::{Arrival, EntryPoint, Setup, SideId, Square, UnitId, UnitPlace, WingMarks};
use crate::engine::history::{LogRow, RolledEvent};
use crate::engine::rules::{Choice, DiceScore, Game};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowance {
    /// It may attack or pass. Its command die is rolled only once it has chosen to attack.
    Unrolled,
    /// It has so many activations to spend.
    Given(u16),
    /// It may spend a reserve point to make this throw again.
    Reroll(PendingReroll),
    /// It is to say where this unit comes on.
    Entry(UnitId),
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
    /// If any of the side's wings has a standing order, those that have none.
    pub without_orders: Vec<Square>,
    /// If a unit is to come on: that one, and then those of its side that may follow it in this turn.
    pub entries: Vec<EntryOptions>,
}

#[derive(Clone, Debug)]
pub struct WingOptions {
    pub square: Square,
    /// Attacks, searches, postures and leaving the field, from where it stands.
    pub here: Vec<Choice>,
    /// Each square that it may move to, with the attacks that it could then make.
    pub moves: Vec<(Square, Vec<Choice>)>,
    /// The score that any of those moves needs, if it must wade.
    pub wades_on: Option<u8>,
}

#[derive(Clone, Debug)]
pub struct EntryOptions {
    pub unit: UnitId,
    pub squares: Vec<Square>,
}

/// `choices` are those of the `first` unit, which is being asked about.
pub(super) fn entry_options(game: &Game, first: UnitId, choices: &[Choice]) -> Vec<EntryOptions> {
    let position = game.position();
    let side = position.unit(first).side;
    let squares = choices.iter().filter_map(|choice| choice.square()).collect();
    let mut entries = vec![EntryOptions { unit: first, squares }];
    for &id in game.scenario().order_of_march(side).iter().filter(|id| **id != first) {
        let unit = position.unit(id);
        let is_due = match unit.place {
            UnitPlace::Coming(Arrival::Turn(turn)) => {
                turn.saturating_add_signed(position.delays[side].into()) <= position.turn + 1
            }
            place => place == UnitPlace::Coming(Arrival::Due),
        };
        if is_due && matches!(game.scenario().entry_point(unit), EntryPoint::Chosen(_)) {
            entries.push(EntryOptions { unit: id, squares: game.ways_in(unit).collect() });
        }
    }
    entries
}

/// The wings that could still do something in this turn. `acting` has been activated but has not yet moved.
pub fn wing_options(game: &Game, side: SideId, acting: Option<Square>) -> Vec<WingOptions> {
    let mut wings = Vec::new();
    for &square in game.position().wings(side) {
        let is_assigned = game.position().wing(square).is(WingMarks::ASSIGNED);
        if game.is_free_to_act(square) || is_assigned || acting == Some(square) {
            let options = options_of(game, side, square);
            if !options.here.is_empty() || !options.moves.is_empty() {
                wings.push(options);
            }
        }
    }
    wings
}

fn options_of(game: &Game, side: SideId, square: Square) -> WingOptions {
    let mut moves = Vec::new();
    game.each_destination(square, |to| {
        // A wing that joins another makes no attack of its own.
        let joins = game.position().wing(to).has_troops_of(side);
        moves.push((to, if joins { Vec::new() } else { attacks_from(game, square, to) }));
    });
    let mut here = attacks_from(game, square, square);
    here.extend(game.other_work(square));
    let wades_on = game.must_wade(square).then_some(game.settings().wade_on);
    WingOptions { square, here, moves, wades_on }
}

/// The attacks that the wing could make if it stood in `from`.
pub(super) fn attacks_from(game: &Game, wing: Square, from: Square) -> Vec<Choice> {
    let mut attacks = Vec::new();
    game.each_attack(wing, from, |attack| attacks.push(attack));
    attacks
}

//! Units that come on during the battle, at the start of a turn.

use crate::engine::battle::{Arm, Arrival, EntryPoint, MOST_TURNS, SideId, Square, UnitId, UnitPlace};
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::{Dice, Event, EventSink, Game, Purpose};

#[inline]
pub(in crate::engine::rules) fn await_them(game: &mut Game) {
    if game.position.awaits_reinforcements() {
        game.then(super::OptionPhase::Reinforcements);
    }
}

pub(super) fn arrive<D: Dice, S: EventSink>(table: &mut GameContext<D, S>) -> StepResult<D> {
    let turn = table.position.turn + 1;
    for side in SideId::BOTH {
        // Units that wait for the same score march together, on one die.
        let mut rolled: [Option<bool>; 7] = [None; 7];
        for &unit in table.scenario.order_of_march(side) {
            let UnitPlace::Coming(arrival, entry) = table.position.unit(unit).place else { continue };
            let delay = table.position.delays[side];
            let due = match arrival {
                Arrival::Turn(due) => due.saturating_add_signed(delay.into()) <= turn,
                Arrival::Roll { from, .. } if from > turn => false,
                Arrival::Roll { score, .. } => match &mut rolled[usize::from(score.min(6))] {
                    Some(come) => *come,
                    unrolled => {
                        let needed = score.saturating_add_signed(delay).clamp(1, 6);
                        let [face] = table.roll(side, Purpose::Arrival, None)?;
                        table.note(Event::Awaited { side, needed, come: face >= needed }, &[face]);
                        *unrolled.insert(face >= needed)
                    }
                },
            };
            if due && !enter(table, unit, entry)? && matches!(arrival, Arrival::Roll { .. }) {
                let now = turn.saturating_add_signed((-delay).into()).clamp(1, MOST_TURNS);
                table.position.transfer(unit, UnitPlace::Coming(Arrival::Turn(now), entry));
            }
        }
    }
    Ok(())
}

/// Brings the unit on. False if there is no room, so that it must wait.
fn enter<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    unit: UnitId,
    entry: EntryPoint,
) -> Result<bool, D::Stop> {
    let side = table.position.unit(unit).side;
    let general = table.position.unit(unit).is_general();
    let grid = table.position.grid();
    let edge = table.scenario.sides[side].edge;
    let mut faces = None;
    let square = match entry {
        EntryPoint::At(square) if has_room(table, unit, square) => Some(square),
        EntryPoint::At(square) => along_edge(table, unit).min_by_key(|other| table.distance(*other, square)),
        EntryPoint::Random if general && table.position.army(side).present > 0 => {
            let off_centre = |square| (2 * grid.file(square, edge) + 1).abs_diff(grid.frontage(edge));
            table.position.troop_squares(side).min_by_key(|square| (grid.depth(*square, edge), off_centre(*square)))
        }
        EntryPoint::Random if along_edge(table, unit).next().is_none() => None,
        EntryPoint::Random => {
            let rolled = *faces.insert(table.roll::<2>(side, Purpose::Entry, None)?);
            pick_entry(table, unit, rolled)
        }
    };
    let Some(square) = square else { return Ok(false) };
    table.position.transfer(unit, UnitPlace::At(square));
    table.turn.busy = true;
    table.note(Event::Arrival { unit, square }, faces.as_ref().map_or(&[], |faces| faces));
    Ok(true)
}

fn has_room(game: &Game, unit: UnitId, square: Square) -> bool {
    let unit = game.position.unit(unit);
    let there = game.position.wing(square);
    game.is_passable(square)
        && there.side() != Some(unit.side.enemy())
        && (unit.is_general() || there.troops() < game.settings().stack_limit)
}

/// The squares of the unit's own edge that have room for it, in reading order.
fn along_edge(game: &Game, unit: UnitId) -> impl Iterator<Item = Square> {
    let grid = game.position.grid();
    let edge = game.scenario.sides[game.position.unit(unit).side].edge;
    grid.squares().filter(move |square| grid.depth(*square, edge) == 0 && has_room(game, unit, *square))
}

/// Spreads the 36 throws of two dice along the edge: thickest in the centre for foot, and on the flanks for horse.
fn pick_entry(game: &Game, unit: UnitId, [high, low]: [u8; 2]) -> Option<Square> {
    let grid = game.position.grid();
    let edge = game.scenario.sides[game.position.unit(unit).side].edge;
    let width = grid.frontage(edge);
    let horse = game.position.unit(unit).arm == Arm::Cavalry;
    let weight = |square| {
        let from_flank = grid.file(square, edge).min(width - 1 - grid.file(square, edge));
        u32::from(if horse { width.div_ceil(2) - from_flank } else { from_flank + 1 })
    };
    let total: u32 = along_edge(game, unit).map(weight).sum();
    let mark = (u32::from((high - 1) * 6 + low) * 2 - 1) * total / 72;
    let mut passed = 0;
    along_edge(game, unit).find(|square| {
        passed += weight(*square);
        passed > mark
    })
}

//! Units that come on during the battle, at the start of a turn.

use crate::engine::battle::{Arm, Arrival, EntryPoint, MOST_TURNS, SideId, Square, UnitId, UnitPlace};
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::{Dice, Event, EventSink, Game, Purpose};

/// Puts their arrival on the agenda, if any are still to come.
#[inline]
pub(in crate::engine::rules) fn schedule(game: &mut Game) {
    if game.position.awaits_reinforcements() {
        game.then(super::OptionPhase::Reinforcements);
    }
}

pub(super) fn arrive<D: Dice, S: EventSink>(context: &mut GameContext<D, S>) -> StepResult<D> {
    let turn = context.position.turn + 1;
    for side in SideId::BOTH {
        // Units that wait for the same score march together, on one die.
        let mut come_by_score: [Option<bool>; 7] = [None; 7];
        for &unit in context.scenario.order_of_march(side) {
            let UnitPlace::Coming(arrival, entry) = context.position.unit(unit).place else { continue };
            let delay = context.position.delays[side];
            let is_due = match arrival {
                Arrival::Turn(due) => due.saturating_add_signed(delay.into()) <= turn,
                Arrival::Roll { from, .. } if from > turn => false,
                Arrival::Roll { score, .. } => {
                    let come = &mut come_by_score[usize::from(score.min(6))];
                    if come.is_none() {
                        *come = Some(roll_to_arrive(context, side, score)?);
                    }
                    *come == Some(true)
                }
            };
            if !is_due {
                continue;
            }

            let has_entered = enter(context, unit, entry)?;
            if !has_entered && matches!(arrival, Arrival::Roll { .. }) {
                // It has passed its roll, so it waits only for room.
                let now = turn.saturating_add_signed((-delay).into()).clamp(1, MOST_TURNS);
                context.position.transfer(unit, UnitPlace::Coming(Arrival::Turn(now), entry));
            }
        }
    }
    Ok(())
}

/// Whether the units that wait for this score come in this turn.
fn roll_to_arrive<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    side: SideId,
    score: u8,
) -> Result<bool, D::Stop> {
    let needed = score.saturating_add_signed(context.position.delays[side]).clamp(1, 6);
    let [face] = context.roll(side, Purpose::Arrival, None)?;
    let come = face >= needed;
    context.note(Event::Awaited { side, needed, come }, &[face]);
    Ok(come)
}

/// Brings the unit on. False if there is no room, so that it must wait.
fn enter<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    unit: UnitId,
    entry: EntryPoint,
) -> Result<bool, D::Stop> {
    let side = context.position.unit(unit).side;
    let is_general = context.position.unit(unit).is_general();
    let mut faces = None;
    let square = match entry {
        EntryPoint::At(square) if has_room(context, unit, square) => Some(square),
        EntryPoint::At(square) => along_edge(context, unit).min_by_key(|other| context.distance(*other, square)),
        EntryPoint::Random if is_general && context.position.army(side).present > 0 => rearmost_troops(context, side),
        EntryPoint::Random if along_edge(context, unit).next().is_none() => None,
        EntryPoint::Random => {
            let rolled = context.roll(side, Purpose::Entry, None)?;
            faces = Some(rolled);
            pick_entry(context, unit, rolled)
        }
    };
    let Some(square) = square else { return Ok(false) };

    context.position.transfer(unit, UnitPlace::At(square));
    context.turn.busy = true;
    let faces: &[u8] = match &faces {
        Some(faces) => faces,
        None => &[],
    };
    context.note(Event::Arrival { unit, square }, faces);
    Ok(true)
}

/// The side's troops that are nearest to its own edge, and then to the centre.
fn rearmost_troops(game: &Game, side: SideId) -> Option<Square> {
    let grid = game.position.grid();
    let edge = game.scenario.sides[side].edge;
    let off_centre = |square| (2 * grid.file(square, edge) + 1).abs_diff(grid.frontage(edge));
    game.position.troop_squares(side).min_by_key(|square| (grid.depth(*square, edge), off_centre(*square)))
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
    const THROWS: u32 = 36;
    let grid = game.position.grid();
    let edge = game.scenario.sides[game.position.unit(unit).side].edge;
    let width = grid.frontage(edge);
    let is_horse = game.position.unit(unit).arm == Arm::Cavalry;
    let weight = |square| {
        let file = grid.file(square, edge);
        let from_flank = file.min(width - 1 - file);
        u32::from(if is_horse { width.div_ceil(2) - from_flank } else { from_flank + 1 })
    };

    // Each throw, counted from 1, has an equal part of the total weight, and the middle of that part picks the square.
    let total: u32 = along_edge(game, unit).map(weight).sum();
    let throw = u32::from((high - 1) * 6 + low);
    let mark = (2 * throw - 1) * total / (2 * THROWS);
    let mut passed = 0;
    for square in along_edge(game, unit) {
        passed += weight(square);
        if passed > mark {
            return Some(square);
        }
    }
    None
}

//! Commanders who move from unit to unit, fall and are replaced.

use crate::engine::battle::{Fate, SideId, Square, UnitId, UnitPlace};
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::{Dice, Event, EventSink, Game, Loss, LossPhase, Movement, Purpose};

impl Game<'_> {
    /// The side's senior general on the field, and his square.
    pub fn commander(&self, side: SideId) -> Option<(UnitId, Square)> {
        let position = &self.position;
        let with_generals = position.wings(side).iter().filter(|square| position.wing(**square).has_general());
        with_generals
            .filter_map(|square| Some((position.members(*square).last()?, *square)))
            .max_by_key(|(general, square)| (position.unit(*general).rank, *square))
    }

    /// Whether the side has lost a general, and has none on the field to take his place.
    pub fn has_lost_commander(&self, side: SideId) -> bool {
        self.settings().commanders
            && self.commander(side).is_none()
            && self.position.units().any(|(_, unit)| unit.side == side && unit.is_general() && unit.place.is_lost())
    }
}

/// The units that the commander, or a new one if he is lost, may be sent to.
pub(in crate::engine::rules) fn postings(game: &Game, side: SideId) -> impl Iterator<Item = Square> {
    let mood = game.turn.moods[side];
    let now = game.commander(side).map(|(_, square)| square);
    let able = game.settings().commanders
        && !(mood.indisposed || mood.commander_sent)
        && (now.is_some() || game.has_lost_commander(side));
    game.position.troop_squares(side).filter(move |square| able && Some(*square) != now)
}

/// Sends the commander to one of his [`postings`], or puts a new one there.
pub(in crate::engine::rules) fn send<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, side: SideId, to: Square) {
    table.turn.busy = true;
    table.turn.moods[side].commander_sent = true;
    let event = match table.commander(side) {
        Some((general, from)) => {
            table.position.transfer(general, UnitPlace::At(to));
            Event::Move { side, from, to, kind: Movement::Commander, troops: 0, joined: true }
        }
        None => {
            let successor = table.scenario.new_general(side, to);
            Event::Replacement { side, general: table.position.enlist(successor), square: to }
        }
    };
    table.note(event, &[]);
}

/// Rolls for a general whose unit has just lost strength.
pub(in crate::engine::rules) fn risk<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    square: Square,
    phase: LossPhase,
) -> StepResult<D> {
    let general = table.position.members(square).last().filter(|unit| table.position.unit(*unit).is_general());
    let Some(general) = general.filter(|_| table.settings().commanders) else { return Ok(()) };
    let [face] = table.roll(table.owner(square), Purpose::Commander, square)?;
    let fell = face >= table.settings().commander_falls_on;
    table.note(Event::Peril { general, square, fell }, &[face]);
    if fell {
        table.position.lose(general, Fate::Removed);
        table.note(Event::Loss(Loss { unit: general, square, phase, fate: Fate::Removed, points: 1 }), &[]);
    }
    Ok(())
}

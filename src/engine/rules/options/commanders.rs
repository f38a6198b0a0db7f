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
    let effects = game.turn.effects[side];
    let now = game.commander(side).map(|(_, square)| square);
    let can_be_sent = game.settings().commanders
        && !(effects.indisposed || effects.commander_sent)
        && (now.is_some() || game.has_lost_commander(side));
    game.position.troop_squares(side).filter(move |square| can_be_sent && Some(*square) != now)
}

/// Sends the commander to one of his [`postings`], or puts a new one there.
pub(in crate::engine::rules) fn send<D: Dice, S: EventSink>(context: &mut GameContext<D, S>, side: SideId, to: Square) {
    context.turn.busy = true;
    context.turn.effects[side].commander_sent = true;
    let event = match context.commander(side) {
        Some((general, from)) => {
            context.position.transfer(general, UnitPlace::At(to));
            Event::Move { side, from, to, kind: Movement::Commander, troops: 0, joined: true }
        }
        None => {
            let successor = context.scenario.new_general(side, to);
            let general = context.position.enlist(successor);
            Event::Replacement { side, general, square: to }
        }
    };
    context.note(event, &[]);
}

/// Rolls for a general whose unit has just lost strength.
pub(in crate::engine::rules) fn risk<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    square: Square,
    phase: LossPhase,
) -> StepResult<D> {
    if !context.settings().commanders {
        return Ok(());
    }
    let last = context.position.members(square).last();
    let Some(general) = last.filter(|unit| context.position.unit(*unit).is_general()) else { return Ok(()) };

    let [face] = context.roll(context.owner(square), Purpose::Commander, square)?;
    let fell = face >= context.settings().commander_falls_on;
    context.note(Event::Peril { general, square, fell }, &[face]);
    if fell {
        context.position.lose(general, Fate::Removed);
        context.note(Event::Loss(Loss { unit: general, square, phase, fate: Fate::Removed, points: 1 }), &[]);
    }
    Ok(())
}

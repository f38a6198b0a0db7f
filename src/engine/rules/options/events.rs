//! Rolling for a random event, and what each effect does.

use crate::engine::battle::{Fate, SideId, Square, Unit, UnitId, UnitPlace, UnitTraits, WingMarks};
use crate::engine::rules::combat::{strength_points, viktory};
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::{
    Choice, Combat, Dice, DieRequest, Effect, Event, EventId, EventSink, Game, Loss, LossPhase, Purpose, Question,
    RandomEvent, Throw,
};

/// However many events there are, reinforcements are put off or brought forward by no more than this.
const LONGEST_DELAY: i8 = 99;

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) enum EventPhase {
    Roll(SideId),
    Begin(SideId, EventId),
    Picking(SideId, EventId),
    ConfusionOver,
    FreeActivationOver(UnitId),
}

impl<'s> Game<'s> {
    pub fn random_event(&self, id: EventId) -> &'s RandomEvent {
        &self.scenario.rules.events[id]
    }

    /// What a speech adds to the unit's dice.
    #[inline]
    pub(in crate::engine::rules) fn inspiration(&self, unit: &Unit) -> i8 {
        i8::from(unit.inspired && self.settings().events)
    }

    #[inline]
    pub(in crate::engine::rules) fn spend_inspiration(&mut self, square: Square) {
        if self.settings().events {
            self.position.inspire(square, false);
        }
    }
}

impl EventPhase {
    pub(super) fn play<D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
        match self {
            Self::Roll(side) if table.can_fight_on(side) => return roll(table, side),
            Self::Roll(_) => {}
            Self::Begin(side, event) => begin(table, side, event),
            Self::Picking(side, event) => match table.answer {
                Choice::Pick(square) => return befall(table, square, event),
                _ => table.turn.moods[side].morale += 1,
            },
            Self::ConfusionOver => table.turn.puppet = false,
            Self::FreeActivationOver(unit) => {
                if let Some(square) = table.position.unit(unit).place.square() {
                    table.position.unmark(square, WingMarks::all());
                }
            }
        }
        Ok(())
    }
}

fn roll<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, side: SideId) -> StepResult<D> {
    let events = &table.scenario.rules.events;
    let dice = usize::from(table.settings().event_dice);
    let mut faces = [0; 3];
    if dice == 1 {
        [faces[0]] = table.roll(side, Purpose::Event, None)?;
    } else {
        [faces[0], faces[1]] = table.roll(side, Purpose::Event, None)?;
    }
    let goes_on = events.wants_another(&faces[..dice]);
    if goes_on {
        [faces[dice]] = table.roll(side, Purpose::Event, None)?;
    }
    let event = events.brought_by(&faces[..dice], goes_on.then_some(faces[dice]));
    table.note(Event::Fortune { side, event }, &faces[..dice + usize::from(goes_on)]);
    if let Some(event) = event {
        events[event].affects.sides(side).rev().for_each(|side| table.then(EventPhase::Begin(side, event)));
    }
    Ok(())
}

fn begin(game: &mut Game, side: SideId, event: EventId) {
    let RandomEvent { effect, amount, .. } = *game.random_event(event);
    let mood = &mut game.turn.moods[side];
    let position = &mut game.position;
    match effect {
        Effect::Command => mood.command += amount,
        Effect::Activations => mood.activations += amount,
        Effect::Fire => mood.fire += amount,
        Effect::CloseCombat => mood.close_combat += amount,
        Effect::Morale => mood.morale += amount,
        Effect::Indisposed => mood.indisposed = true,
        Effect::Reserves => position.reserves[side] = position.reserves[side].saturating_add_signed(amount.into()),
        Effect::Early => position.delays[side] = position.delays[side].saturating_sub(amount).max(-LONGEST_DELAY),
        Effect::Late => position.delays[side] = position.delays[side].saturating_add(amount).min(LONGEST_DELAY),
        Effect::WordsOnly => {}
        Effect::Confusion | Effect::Panic | Effect::FreeActivation | Effect::Rally | Effect::Speech => {
            game.offer_with(|game, choices| {
                let suits = |square: &Square| victim(game, *square, effect).is_some();
                choices.extend(game.position.troop_squares(side).filter(suits).map(Choice::Pick));
                if effect == Effect::Speech && game.must_test_morale(side) {
                    choices.push(Choice::RouseArmy);
                }
            });
            let picker = if matches!(effect, Effect::Confusion | Effect::Panic) { side.enemy() } else { side };
            game.ask(picker, Question::Event(event), EventPhase::Picking(side, event));
        }
    }
}

/// The unit in the square that the effect would befall first, if it suits any.
fn victim(game: &Game, square: Square, effect: Effect) -> Option<UnitId> {
    let position = &game.position;
    let by_wings = game.settings().combat == Combat::Viktory;
    let wing = position.wing(square);
    let strength = |unit: &Unit| if by_wings { unit.hits_left() } else { unit.health.left.total() };
    position.members(square).take(wing.troops().into()).find(|id| {
        let unit = position.unit(*id);
        match effect {
            Effect::Panic => wing.troops() > 1 || strength(unit) > 1,
            Effect::Rally => unit.health.damage() > 0 && (!by_wings || unit.is(UnitTraits::TOUGH)),
            Effect::Speech => !unit.inspired,
            _ => !position.is_in_melee(*id),
        }
    })
}

/// What an event's point is worth. The usual foot has four strength points, so of a combat rating it is a quarter.
fn point(game: &Game, unit: UnitId) -> u16 {
    if game.settings().combat == Combat::Rating { game.position.unit(unit).health.full.div_ceil(4) } else { 1 }
}

fn befall<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, square: Square, event: EventId) -> StepResult<D> {
    let RandomEvent { effect, amount, .. } = *table.random_event(event);
    let Some(unit) = victim(table, square, effect) else { return Ok(()) };
    table.note(Event::Picked { event, unit, square }, &[]);
    match effect {
        Effect::Confusion => {
            table.turn.puppet = true;
            table.position.mark(square, WingMarks::CONFUSED);
            table.then(EventPhase::ConfusionOver);
            table.activate(square);
        }
        Effect::FreeActivation => {
            // The unit that would be the last to fall shows where the wing has got to.
            let hindmost = table.position.members(square).take(table.position.wing(square).troops().into()).last();
            table.then(EventPhase::FreeActivationOver(hindmost.unwrap_or(unit)));
            table.activate(square);
        }
        Effect::Panic => return (0..amount).try_for_each(|_| panic(table, square)),
        Effect::Rally => return rally(table, unit, square, amount.unsigned_abs().into()),
        _ => table.position.inspire(square, true),
    }
    Ok(())
}

/// Takes a point from the square, but never its last.
fn panic<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, square: Square) -> StepResult<D> {
    let (Some(unit), phase) = (victim(table, square, Effect::Panic), LossPhase::Event) else { return Ok(()) };
    match table.settings().combat {
        Combat::StrengthPoints => return strength_points::lose_point(table, square, phase),
        Combat::Viktory => {
            let fate = viktory::wound(table, unit);
            table.note(Event::Loss(Loss { unit, square, phase, fate, points: 1 }), &[]);
        }
        Combat::Rating => {
            let now = table.position.unit(unit).health.left;
            let left = now.scaled_to(now.total().saturating_sub(point(table, unit)).max(1));
            table.weaken(unit, square, left, phase, Fate::Removed);
        }
    }
    Ok(())
}

fn rally<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    unit: UnitId,
    square: Square,
    dice: u16,
) -> StepResult<D> {
    let mut faces = Vec::new();
    let side = table.owner(square);
    let throw = Throw { dice, needed: 4, modifier: 0 };
    for dice in (1..=dice).rev() {
        faces.push(table.dice.roll(DieRequest { side, purpose: Purpose::Rally, square: Some(square), dice })?);
    }
    let points = throw.hits(&faces) * point(table, unit);
    let health = &mut table.position.unit_mut(unit).health;
    let restored = points.min(health.damage());
    health.left = health.left.scaled_to(health.left.total() + restored);
    if table.position.wing(square).troops() > 1 {
        // A unit that is whole again no longer takes hits first.
        table.position.transfer(unit, UnitPlace::At(square));
    }
    table.note(Event::Rally { unit, square, restored }, &faces);
    Ok(())
}

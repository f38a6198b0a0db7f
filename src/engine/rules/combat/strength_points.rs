//! Strength-points combat: a die to hit, a die for nerve, then a point lost or a square given. All of it is our ruling.

use super::{Openings, Stance, modifier_if};
use crate::engine::battle::{Fate, Quality, Square, Strength, UnitId};
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::options::commanders;
use crate::engine::rules::{Choice, Dice, Event, EventSink, Game, LossPhase, Movement, Purpose, Question, Throw, act};

impl Stance {
    pub fn shot(self, game: &Game, target: Square) -> Throw {
        let settings = game.settings();
        let modifier = game.troop_type(self.unit).fire
            + self.leadership(game)
            + modifier_if(!self.moved(), settings.stationary_bonus)
            + self.fire_modifier(game, target);
        Throw::one(settings.shot_hit, modifier)
    }

    /// The attacker's die in close combat, then the defender's.
    pub fn blows(self, game: &Game, defender: Self) -> [Throw; 2] {
        let settings = game.settings();
        let [attack, defence] = self.close_modifiers(game, defender);
        let charge_bonus = game.troop_type(self.unit).charge;
        let charges = charge_bonus != 0 && self.moved() && self.may_charge(game, defender);
        let attack = self.own_modifier(game, defender.from) + attack + modifier_if(charges, charge_bonus);
        let defence = defender.own_modifier(game, self.from) + defence;
        [Throw::one(settings.close_hit, attack), Throw::one(settings.close_hit, defence)]
    }

    /// What its type, its leadership and its friends next to the enemy add in close combat.
    fn own_modifier(self, game: &Game, enemy: Square) -> i8 {
        let settings = game.settings();
        let side = game.position.unit(self.unit).side;
        let supported = game.neighbours(enemy).any(|square| {
            let wing = game.position.wing(square);
            wing.has_troops_of(side) && wing.front() != Some(self.unit)
        });
        game.troop_type(self.unit).close_combat + self.leadership(game) + modifier_if(supported, settings.support_bonus)
    }

    /// What a general in its square and a speech add.
    fn leadership(self, game: &Game) -> i8 {
        let unit = game.position.unit(self.unit);
        let has_general = unit.place.square().is_some_and(|square| game.position.wing(square).has_general());
        let is_led = has_general && !game.turn.effects[unit.side].indisposed;
        modifier_if(is_led, game.settings().commander_bonus) + modifier_if(unit.inspired, 1)
    }
}

/// The die that lets a unit that is hit fall back, in place of losing a point.
#[inline]
pub fn nerve(game: &Game, unit: UnitId) -> Throw {
    let loses_on = match game.position.unit(unit).quality {
        Quality::Elite => game.settings().elite_loses_on,
        Quality::Trained => game.settings().trained_loses_on,
        Quality::Raw => game.settings().raw_loses_on,
    };
    Throw::one(loses_on + 1, 0)
}

#[inline(always)]
pub fn openings(game: &Game, unit: UnitId, from: Square, target: Square) -> Openings {
    let distance = game.distance(from, target);
    let fire = distance <= game.troop_type(unit).range && !game.is_wading(from) && game.sees(Some(unit), from, target);
    Openings { assault: distance == 1, fire }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) enum StrengthPointsPhase {
    Hit { square: Square, enemy: Square, phase: LossPhase },
    GivingGround { square: Square, phase: LossPhase },
}

pub(super) fn shoot<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    from: Square,
    target: Square,
) -> StepResult<D> {
    let Some(stance) = Stance::of(context, from) else { return Ok(()) };
    let throw = stance.shot(context, target);
    let is_hit = strike(context, stance, target, throw, false)?;
    if is_hit {
        context.then(StrengthPointsPhase::Hit { square: target, enemy: from, phase: LossPhase::Fire });
    }
    Ok(())
}

pub(super) fn close_combat<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    from: Square,
    target: Square,
) -> StepResult<D> {
    let Some(attacker) = Stance::of(context, from) else { return Ok(()) };
    let Some(defender) = Stance::of(context, target) else { return Ok(()) };
    let [attack, defence] = attacker.blows(context, defender);
    let defender_hit = strike(context, attacker, target, attack, true)?;
    let attacker_hit = strike(context, defender, from, defence, true)?;

    // Last in, first out: the defender takes its hit, then the attacker, and then the attacker may advance.
    context.then(act::ActPhase::Advance { wing: from, to: target });
    if attacker_hit {
        context.then(StrengthPointsPhase::Hit { square: from, enemy: target, phase: LossPhase::Melee });
    }
    if defender_hit {
        context.then(StrengthPointsPhase::Hit { square: target, enemy: from, phase: LossPhase::Melee });
    }
    Ok(())
}

/// Rolls to hit, which uses up any speech. True for a hit.
fn strike<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    striker: Stance,
    target: Square,
    throw: Throw,
    close: bool,
) -> Result<bool, D::Stop> {
    let Stance { unit, from, .. } = striker;
    let purpose = if close { Purpose::Melee } else { Purpose::Fire };
    let [face] = context.roll(context.owner(from), purpose, from)?;
    let hit = throw.succeeds(face);
    context.position.unit_mut(unit).inspired = false;
    context.note(Event::Blow { unit, from, target, close, throw, hit }, &[face]);
    Ok(hit)
}

impl StrengthPointsPhase {
    pub(super) fn play<D: Dice, S: EventSink>(self, context: &mut GameContext<D, S>) -> StepResult<D> {
        match self {
            Self::Hit { square, enemy, phase } => {
                let Some(unit) = context.position.wing(square).front() else { return Ok(()) };
                let side = context.owner(square);
                let throw = nerve(context, unit);
                let [face] = context.roll(side, Purpose::Save, square)?;
                let held = throw.succeeds(face);
                context.note(Event::Nerve { unit, square, throw, held }, &[face]);

                context.offer_with(|game, choices| {
                    choices.push(Choice::Stand);
                    if held {
                        choices.extend(game.retreats(square, enemy).map(Choice::FallBack));
                    }
                });
                context.ask(side, Question::GiveGround { wing: square, enemy }, Self::GivingGround { square, phase });
            }
            Self::GivingGround { square, phase } => match context.answer {
                Choice::FallBack(to) => context.shift(square, to, Movement::FallBack),
                _ => return lose_point(context, square, phase),
            },
        }
        Ok(())
    }
}

pub(in crate::engine::rules) fn lose_point<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    square: Square,
    phase: LossPhase,
) -> StepResult<D> {
    let Some(unit) = context.position.wing(square).front() else { return Ok(()) };
    let left = Strength::points(context.position.unit(unit).health.left.total() - 1);
    context.weaken(unit, square, left, phase, Fate::Removed);
    commanders::risk(context, square, phase)?;
    context.capture_generals(square, phase);
    Ok(())
}

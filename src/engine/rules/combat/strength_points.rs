//! Strength-points combat: a die to hit, a die for nerve, then a point lost or a square given. All of it is our ruling.

use super::{Openings, Stance};
use crate::engine::battle::{Fate, Quality, Square, Strength, UnitId};
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::options::commanders;
use crate::engine::rules::{Choice, Dice, Event, EventSink, Game, LossPhase, Movement, Purpose, Question, Throw, act};

impl Stance {
    pub fn shot(self, game: &Game, target: Square) -> Throw {
        let settings = game.settings();
        let modifier = game.troop_type(self.unit).fire
            + self.leadership(game)
            + i8::from(!self.moved()) * settings.stationary_bonus
            + self.fire_modifier(game, target);
        Throw::one(settings.shot_hit, modifier)
    }

    /// The attacker's die in close combat, then the defender's.
    pub fn blows(self, game: &Game, defender: Self) -> [Throw; 2] {
        let settings = game.settings();
        let [attack, defence] = self.close_modifiers(game, defender);
        let charge = game.troop_type(self.unit).charge;
        let charge = if charge != 0 && self.moved() && self.may_charge(game, defender) { charge } else { 0 };
        [self.own_modifier(game, defender.from) + attack + charge, defender.own_modifier(game, self.from) + defence]
            .map(|modifier| Throw::one(settings.close_hit, modifier))
    }

    fn own_modifier(self, game: &Game, enemy: Square) -> i8 {
        let settings = game.settings();
        let side = game.position.unit(self.unit).side;
        let supported = game.neighbours(enemy).any(|square| {
            let wing = game.position.wing(square);
            wing.has_troops_of(side) && wing.front() != Some(self.unit)
        });
        game.troop_type(self.unit).close_combat + self.leadership(game) + i8::from(supported) * settings.support_bonus
    }

    fn leadership(self, game: &Game) -> i8 {
        let unit = game.position.unit(self.unit);
        let led = unit.place.square().is_some_and(|square| game.position.wing(square).has_general());
        i8::from(led && !game.turn.moods[unit.side].indisposed) * game.settings().commander_bonus
            + i8::from(unit.inspired)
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
    table: &mut GameContext<D, S>,
    from: Square,
    target: Square,
) -> StepResult<D> {
    let Some(stance) = Stance::of(table, from) else { return Ok(()) };
    let throw = stance.shot(table, target);
    if strike(table, stance, target, throw, false)? {
        table.then(StrengthPointsPhase::Hit { square: target, enemy: from, phase: LossPhase::Fire });
    }
    Ok(())
}

pub(super) fn close_combat<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    from: Square,
    target: Square,
) -> StepResult<D> {
    let (Some(attacker), Some(defender)) = (Stance::of(table, from), Stance::of(table, target)) else { return Ok(()) };
    let [attack, defence] = attacker.blows(table, defender);
    let defender_hit = strike(table, attacker, target, attack, true)?;
    let attacker_hit = strike(table, defender, from, defence, true)?;
    table.then(act::ActPhase::Advance { wing: from, to: target });
    if attacker_hit {
        table.then(StrengthPointsPhase::Hit { square: from, enemy: target, phase: LossPhase::Melee });
    }
    if defender_hit {
        table.then(StrengthPointsPhase::Hit { square: target, enemy: from, phase: LossPhase::Melee });
    }
    Ok(())
}

fn strike<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    Stance { unit, from, .. }: Stance,
    target: Square,
    throw: Throw,
    close: bool,
) -> Result<bool, D::Stop> {
    let [face] = table.roll(table.owner(from), if close { Purpose::Melee } else { Purpose::Fire }, from)?;
    let hit = throw.succeeds(face);
    table.position.unit_mut(unit).inspired = false;
    table.note(Event::Blow { unit, from, target, close, throw, hit }, &[face]);
    Ok(hit)
}

impl StrengthPointsPhase {
    pub(super) fn play<D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
        match self {
            Self::Hit { square, enemy, phase } => {
                let Some(unit) = table.position.wing(square).front() else { return Ok(()) };
                let side = table.owner(square);
                let throw = nerve(table, unit);
                let [face] = table.roll(side, Purpose::Save, square)?;
                let held = throw.succeeds(face);
                table.note(Event::Nerve { unit, square, throw, held }, &[face]);
                table.offer_with(|game, choices| {
                    choices.push(Choice::Stand);
                    choices.extend(game.retreats(square, enemy).filter(|_| held).map(Choice::FallBack));
                });
                table.ask(side, Question::GiveGround { wing: square, enemy }, Self::GivingGround { square, phase });
            }
            Self::GivingGround { square, phase } => match table.answer {
                Choice::FallBack(to) => table.shift(square, to, Movement::FallBack),
                _ => return lose_point(table, square, phase),
            },
        }
        Ok(())
    }
}

pub(in crate::engine::rules) fn lose_point<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    square: Square,
    phase: LossPhase,
) -> StepResult<D> {
    let Some(unit) = table.position.wing(square).front() else { return Ok(()) };
    let left = Strength::points(table.position.unit(unit).health.left.total() - 1);
    table.weaken(unit, square, left, phase, Fate::Removed);
    commanders::risk(table, square, phase)?;
    table.capture_generals(square, phase);
    Ok(())
}

//! Combat ratings: fire by the charts, and melees that go on until one side's morale fails.

use std::cmp::Ordering;

use super::{ATTACKER, DEFENDER, Openings, Stance, modifier_if};
use crate::engine::battle::{Arm, Fate, LandForm, Melee, Posture, Square, Strength, Unit, UnitId, Weapon, WingMarks};
use crate::engine::rules::charts::RangeBand;
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::{
    Choice, Dice, Event, EventSink, Game, LossPhase, MeleeResult, Movement, Purpose, Question, Throw, act,
};

/// A percentage of a rating, rounded half up.
pub fn share(rating: u16, percent: u16) -> u16 {
    ((u32::from(rating) * u32::from(percent) + 50) / 100) as u16
}

/// A rating with a percentage more.
fn raised(rating: u16, percent: u16) -> u16 {
    share(rating, 100 + percent)
}

pub fn can_form_ring(unit: &Unit) -> bool {
    unit.arm == Arm::Infantry && unit.health.left.body > 0
}

/// The squares that the unit's weapon carries.
#[inline]
pub fn range(game: &Game, unit: UnitId) -> u8 {
    let tenths = game.troop_type(unit).weapon.map_or(0, |weapon| game.scenario.rules.charts.longest_range(weapon).0);
    (tenths / game.settings().square_inches.0.max(1)).try_into().unwrap_or(u8::MAX)
}

/// The rating that fires, and at what range, if the unit can reach from there.
#[inline]
fn reach(game: &Game, unit: UnitId, from: Square, target: Square) -> Option<(u16, RangeBand)> {
    let state = game.position.unit(unit);
    let weapon = game.troop_type(unit).weapon?;
    let tenths = u32::from(game.distance(from, target)) * u32::from(game.settings().square_inches.0);
    let band = game.scenario.rules.charts.band(weapon, tenths)?;
    let left = state.health.left;
    let firing = if weapon == Weapon::Cannon {
        left.total()
    } else {
        let armed = if left.sleeves.is_some() { left.muskets() } else { left.body };
        share(armed, game.settings().front_rank)
    };

    let is_able = firing > 0 && state.posture == Posture::Line && !game.is_wading(from);
    if is_able && game.sees(Some(unit), from, target) { Some((firing, band)) } else { None }
}

pub fn openings(game: &Game, unit: UnitId, from: Square, target: Square) -> Openings {
    let state = game.position.unit(unit);
    if game.position.is_in_melee(unit) {
        return Openings::default();
    }
    let assault = game.distance(from, target) == 1 && state.posture == Posture::Line && state.arm != Arm::Artillery;
    let is_target_in_melee = game.position.wing(target).front().is_some_and(|enemy| game.position.is_in_melee(enemy));
    let fire = !is_target_in_melee && reach(game, unit, from, target).is_some();
    Openings { assault, fire }
}

/// One unit's fire at another, up to the roll of the die.
#[derive(Clone, Copy, Debug)]
pub struct Salvo {
    target: UnitId,
    band: RangeBand,
    firing: u16,
    modifier: i8,
}

impl Salvo {
    pub fn aim(game: &Game, firer: Stance, target: Stance) -> Option<Self> {
        let (firing, band) = reach(game, firer.unit, firer.from, target.from)?;
        let adjustments = &game.scenario.rules.charts.adjustments;
        let unit = game.position.unit(firer.unit);
        let can_reply = reach(game, target.unit, target.from, firer.from).is_some();
        let modifier = modifier_if(!unit.fired, adjustments.first_fire)
            + modifier_if(!can_reply, adjustments.no_reply)
            + modifier_if(firer.moved(), adjustments.moved)
            + firer.fire_modifier(game, target.from)
            + game.inspiration(unit);
        Some(Self { target: target.unit, band, firing, modifier })
    }

    /// For each face of the die, the effect letter and the rating that it takes off the target.
    #[inline]
    pub fn effects(self, game: &Game) -> [(char, u16); 6] {
        let charts = &game.scenario.rules.charts;
        let target = game.position.unit(self.target);
        let per_figure = if pikes_are_hit(target) { game.troop_type(self.target).figure } else { 1 };
        let percent = 100 + u32::from(charts.posture(target.posture).fire_taken);
        let column = charts.column(self.firing);
        [1, 2, 3, 4, 5, 6].map(|face| {
            let letter = charts.letter(face + i16::from(self.modifier), self.band);
            // Tenths of a figure times a percentage are thousandths, which are rounded half up.
            let thousandths = u64::from(u32::from(charts.figures(letter, column).0) * percent);
            let points = (thousandths * u64::from(per_figure) + 500) / 1000;
            (letter, points.min(u16::MAX.into()) as u16)
        })
    }
}

/// In line the muskets stand in front; in a ring the pikes do.
fn pikes_are_hit(unit: &Unit) -> bool {
    unit.health.left.muskets() == 0 || (unit.posture == Posture::Ring && unit.health.left.body > 0)
}

/// Takes the points one by one from the pikes, if they stand in front, or else from the stronger sleeve.
fn after_fire(unit: &Unit, points: u16) -> Strength {
    let mut left = unit.health.left;
    let pikes_first = pikes_are_hit(unit);
    for _ in 0..points.min(left.total()) {
        let pikes_take_it = pikes_first && left.body > 0;
        match &mut left.sleeves {
            Some([first, second]) if *first + *second > 0 && !pikes_take_it => {
                let stronger = if first >= second { first } else { second };
                *stronger -= 1;
            }
            _ => left.body -= 1,
        }
    }
    left
}

pub(super) fn fire<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    from: Square,
    target: Square,
) -> StepResult<D> {
    let Some(firer) = Stance::of(context, from) else { return Ok(()) };
    let Some(enemy) = Stance::of(context, target) else { return Ok(()) };
    let Some(salvo) = Salvo::aim(context, firer, enemy) else { return Ok(()) };

    let [face] = context.roll(context.owner(from), Purpose::Fire, from)?;
    let (letter, points) = salvo.effects(context)[usize::from(face.clamp(1, 6) - 1)];
    let Salvo { band, firing, modifier, .. } = salvo;
    context.position.unit_mut(firer.unit).fired = true;
    context.spend_inspiration(from);
    context.note(Event::Salvo { unit: firer.unit, from, target, band, firing, modifier, letter, points }, &[face]);

    let left = after_fire(context.position.unit(salvo.target), points);
    context.weaken(salvo.target, target, left, LossPhase::Fire, Fate::Removed);
    context.capture_generals(target, LossPhase::Fire);
    Ok(())
}

/// The ratings that the attacker and the defender bring to a round of melee. The first round is the `charge`.
pub fn melee_ratings(game: &Game, stances: [Stance; 2], charge: bool) -> [u16; 2] {
    let settings = game.settings();
    let [attacker, defender] = stances;
    let attacker_pace = game.troop_type(attacker.unit).pace;
    let defender_pace = game.troop_type(defender.unit).pace;

    let mut attack = own_rating(game, attacker.unit, defender_pace.is_some());
    let is_faster_horse = defender_pace.is_some() && attacker_pace > defender_pace;
    if charge && is_faster_horse && attacker.may_charge(game, defender) {
        attack = raised(attack, settings.charge_bonus);
    }

    let mut defence = own_rating(game, defender.unit, attacker_pace.is_some());
    let going = game.position.going(defender.from);
    // A modifier from the Terrain sheet takes the place of the bonus for cover.
    if going.is(LandForm::COVER) && going.attack == 0 {
        defence = raised(defence, settings.cover_bonus);
    }
    [attack, defence]
}

/// The rating that the unit has left, with what its posture adds against horse.
#[inline]
fn own_rating(game: &Game, unit: UnitId, faces_horse: bool) -> u16 {
    let unit = game.position.unit(unit);
    let rating = unit.health.left.total();
    if faces_horse { raised(rating, game.scenario.rules.charts.posture(unit.posture).against_horse) } else { rating }
}

/// What the attacker and the defender add to their two dice.
pub fn melee_modifiers(game: &Game, stances: [Stance; 2]) -> [i8; 2] {
    let [attacker, defender] = stances;
    let [attack, defence] = attacker.close_modifiers(game, defender);
    let inspiration = |stance: Stance| game.inspiration(game.position.unit(stance.unit));
    [attack + inspiration(attacker), defence + inspiration(defender)]
}

/// The die that the loser of a round must pass to fight on.
pub fn morale(game: &Game, unit: UnitId) -> Throw {
    let health = game.position.unit(unit).health;
    Throw::one(game.scenario.rules.charts.morale_needed(health.damage(), health.full), 0)
}

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) enum RatingPhase {
    Resume(Melee),
    Retiring { from: Square },
    FollowUp { winner: UnitId, to: Square },
}

pub(super) fn charge<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    from: Square,
    target: Square,
) -> StepResult<D> {
    let Some(attacker) = context.position.wing(from).front() else { return Ok(()) };
    let Some(defender) = context.position.wing(target).front() else { return Ok(()) };
    let melee = Melee { attacker, defender };
    // The odds of one combat attack again and again, and every round after the first is no charge.
    let charge = !context.position.melees.contains(&melee);
    if charge {
        context.position.melees.push(melee);
    }
    round(context, melee, [from, target], charge)
}

impl RatingPhase {
    pub(super) fn play<D: Dice, S: EventSink>(self, context: &mut GameContext<D, S>) -> StepResult<D> {
        match self {
            Self::Resume(melee) => return resume(context, melee),
            Self::Retiring { from } => {
                if let Choice::FallBack(to) = context.answer {
                    context.shift(from, to, Movement::FallBack);
                }
            }
            Self::FollowUp { winner, to } => {
                let unit = context.position.unit(winner);
                let is_free = unit.posture == Posture::Line && !context.position.is_in_melee(winner);
                if is_free && let Some(wing) = unit.place.square() {
                    context.then(act::ActPhase::Advance { wing, to });
                }
            }
        }
        Ok(())
    }
}

/// Fights the next round of a melee, unless an earlier one in this turn has ended it.
#[inline]
fn resume<D: Dice, S: EventSink>(context: &mut GameContext<D, S>, melee: Melee) -> StepResult<D> {
    if !context.position.melees.contains(&melee) {
        return Ok(());
    }
    let Some(from) = context.position.unit(melee.attacker).place.square() else { return Ok(()) };
    let Some(target) = context.position.unit(melee.defender).place.square() else { return Ok(()) };

    context.turn.busy = true;
    context.position.mark(from, WingMarks::ACTIVATED);
    context.position.mark(target, WingMarks::ACTIVATED);
    context.note(Event::Attack { side: context.owner(from), from, target, close: true }, &[]);
    round(context, melee, [from, target], false)
}

/// One of the two units in a round of melee, with its dice rolled.
#[derive(Clone, Copy)]
struct MeleeFighter {
    unit: UnitId,
    square: Square,
    rating: u16,
    modifier: i8,
    faces: [u8; 2],
}

impl MeleeFighter {
    #[inline]
    fn score(self) -> u32 {
        let [first, second] = self.faces;
        u32::from(self.rating) * u32::from((first + second).saturating_add_signed(self.modifier))
    }

    #[inline]
    fn event_against(self, enemy: Self) -> Event {
        let Self { unit, square, rating, modifier, .. } = self;
        let score = self.score();
        let result = match score.cmp(&enemy.score()) {
            Ordering::Greater => MeleeResult::Won,
            Ordering::Less => MeleeResult::Lost,
            Ordering::Equal => MeleeResult::Tied,
        };
        Event::Melee { unit, from: square, target: enemy.square, rating, modifier, score, result }
    }
}

fn round<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    melee: Melee,
    squares: [Square; 2],
    charge: bool,
) -> StepResult<D> {
    let Some(attacker) = Stance::of(context, squares[ATTACKER]) else { return Ok(()) };
    let Some(defender) = Stance::of(context, squares[DEFENDER]) else { return Ok(()) };
    let ratings = melee_ratings(context, [attacker, defender], charge);
    let modifiers = melee_modifiers(context, [attacker, defender]);
    for square in squares {
        context.spend_inspiration(square);
    }

    let mut faces = [[0; 2]; 2];
    for (pair, square) in faces.iter_mut().zip(squares) {
        *pair = context.roll(context.owner(square), Purpose::Melee, square)?;
    }
    let fighter = |role: usize, unit| MeleeFighter {
        unit,
        square: squares[role],
        rating: ratings[role],
        modifier: modifiers[role],
        faces: faces[role],
    };
    let attacker = fighter(ATTACKER, melee.attacker);
    let defender = fighter(DEFENDER, melee.defender);
    context.note(attacker.event_against(defender), &attacker.faces);
    context.note(defender.event_against(attacker), &defender.faces);

    let (winner, loser) = match attacker.score().cmp(&defender.score()) {
        Ordering::Greater => (attacker, defender),
        Ordering::Less => (defender, attacker),
        Ordering::Equal => return Ok(()),
    };
    let settings = context.settings();
    take_melee_losses(context, loser, share(winner.rating, settings.loser_loses));
    take_melee_losses(context, winner, share(loser.rating, settings.winner_loses));
    context.then(RatingPhase::FollowUp { winner: winner.unit, to: loser.square });

    let both_stand = context.position.melees.contains(&melee);
    if both_stand { test_morale(context, loser.unit, loser.square, winner.square) } else { Ok(()) }
}

#[inline]
fn take_melee_losses<D: Dice, S: EventSink>(context: &mut GameContext<D, S>, fighter: MeleeFighter, points: u16) {
    let now = context.position.unit(fighter.unit).health.left;
    let left = now.scaled_to(now.total().saturating_sub(points));
    context.weaken(fighter.unit, fighter.square, left, LossPhase::Melee, Fate::Removed);
    context.capture_generals(fighter.square, LossPhase::Melee);
}

fn test_morale<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    unit: UnitId,
    square: Square,
    enemy: Square,
) -> StepResult<D> {
    let side = context.owner(square);
    let throw = morale(context, unit);
    let [face] = context.roll(side, Purpose::Morale, square)?;
    let passed = throw.succeeds(face);
    context.note(Event::UnitMorale { unit, square, throw, passed }, &[face]);
    if passed {
        return Ok(());
    }

    let [face] = context.roll(side, Purpose::Rout, square)?;
    context.offer_with(|game, choices| choices.extend(game.retreats(square, enemy).map(Choice::FallBack)));
    let routed = face >= context.settings().rout_on || context.choices.is_empty();
    context.note(Event::Flight { unit, square, routed }, &[face]);
    if routed {
        let nothing = context.position.unit(unit).health.left.scaled_to(0);
        context.weaken(unit, square, nothing, LossPhase::Melee, Fate::Routed);
        context.capture_generals(square, LossPhase::Melee);
    } else {
        context.position.end_melees(unit);
        context.position.unit_mut(unit).posture = Posture::Line;
        context.ask(side, Question::GiveGround { wing: square, enemy }, RatingPhase::Retiring { from: square });
    }
    Ok(())
}

//! Combat ratings: fire by the charts, and melees that go on until one side's morale fails.

use std::cmp::Ordering;

use super::{Openings, Stance};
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
    let inches = u32::from(game.distance(from, target)) * u32::from(game.settings().square_inches.0);
    let band = game.scenario.rules.charts.band(weapon, inches)?;
    let left = state.health.left;
    let firing = match weapon {
        Weapon::Cannon => left.total(),
        _ => share(if left.sleeves.is_some() { left.muskets() } else { left.body }, game.settings().front_rank),
    };
    (firing > 0 && state.posture == Posture::Line && !game.is_wading(from) && game.sees(Some(unit), from, target))
        .then_some((firing, band))
}

pub fn openings(game: &Game, unit: UnitId, from: Square, target: Square) -> Openings {
    let state = game.position.unit(unit);
    if game.position.is_in_melee(unit) {
        return Openings::default();
    }
    let clear_shot = || game.position.wing(target).front().is_none_or(|enemy| !game.position.is_in_melee(enemy));
    Openings {
        assault: game.distance(from, target) == 1 && state.posture == Posture::Line && state.arm != Arm::Artillery,
        fire: clear_shot() && reach(game, unit, from, target).is_some(),
    }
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
    pub fn aim(game: &Game, firer: Stance, Stance { unit: target, from: at, .. }: Stance) -> Option<Self> {
        let (firing, band) = reach(game, firer.unit, firer.from, at)?;
        let adjust = &game.scenario.rules.charts.adjustments;
        let modifier = i8::from(!game.position.unit(firer.unit).fired) * adjust.first_fire
            + i8::from(reach(game, target, at, firer.from).is_none()) * adjust.no_reply
            + i8::from(firer.moved()) * adjust.moved
            + firer.fire_modifier(game, at)
            + game.inspiration(game.position.unit(firer.unit));
        Some(Self { target, band, firing, modifier })
    }

    /// For each face of the die, the effect letter and the rating that it takes off the target.
    #[inline]
    pub fn effects(self, game: &Game) -> [(char, u16); 6] {
        let charts = &game.scenario.rules.charts;
        let target = game.position.unit(self.target);
        let value = if pikes_are_hit(target) { game.troop_type(self.target).figure } else { 1 };
        let percent = 100 + u32::from(charts.posture(target.posture).fire_taken);
        let column = charts.column(self.firing);
        [1, 2, 3, 4, 5, 6].map(|face| {
            let letter = charts.letter(face + i16::from(self.modifier), self.band);
            let thousandths = u64::from(u32::from(charts.figures(letter, column).0) * percent);
            (letter, ((thousandths * u64::from(value) + 500) / 1000).min(u16::MAX.into()) as u16)
        })
    }
}

/// In line the muskets stand in front; in a ring the pikes do.
fn pikes_are_hit(unit: &Unit) -> bool {
    unit.health.left.muskets() == 0 || unit.posture == Posture::Ring && unit.health.left.body > 0
}

fn after_fire(unit: &Unit, points: u16) -> Strength {
    let mut left = unit.health.left;
    let pikes_first = pikes_are_hit(unit);
    for _ in 0..points.min(left.total()) {
        match &mut left.sleeves {
            Some([first, second]) if *first + *second > 0 && !(pikes_first && left.body > 0) => {
                *(if first >= second { first } else { second }) -= 1;
            }
            _ => left.body -= 1,
        }
    }
    left
}

pub(super) fn fire<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    from: Square,
    target: Square,
) -> StepResult<D> {
    let (Some(firer), Some(enemy)) = (Stance::of(table, from), Stance::of(table, target)) else { return Ok(()) };
    let (Some(salvo), unit) = (Salvo::aim(table, firer, enemy), firer.unit) else { return Ok(()) };
    let [face] = table.roll(table.owner(from), Purpose::Fire, from)?;
    let (letter, points) = salvo.effects(table)[usize::from(face.clamp(1, 6) - 1)];
    let Salvo { band, firing, modifier, .. } = salvo;
    table.position.unit_mut(unit).fired = true;
    table.spend_inspiration(from);
    table.note(Event::Salvo { unit, from, target, band, firing, modifier, letter, points }, &[face]);
    let left = after_fire(table.position.unit(salvo.target), points);
    table.weaken(salvo.target, target, left, LossPhase::Fire, Fate::Removed);
    table.capture_generals(target, LossPhase::Fire);
    Ok(())
}

/// The ratings that the attacker and the defender bring to a round of melee. The first round is the `charge`.
pub fn melee_ratings(game: &Game, stances: [Stance; 2], charge: bool) -> [u16; 2] {
    let settings = game.settings();
    let pace = |unit| game.troop_type(unit).pace;
    let add = |rating: u16, applies: bool, percent: u16| if applies { share(rating, 100 + percent) } else { rating };
    let rating = |unit: UnitId, enemy: UnitId| {
        let state = game.position.unit(unit);
        let against_horse = game.scenario.rules.charts.posture(state.posture).against_horse;
        add(state.health.left.total(), pace(enemy).is_some(), against_horse)
    };
    let [attacker, defender] = stances.map(|it| it.unit);
    let going = game.position.going(stances[1].from);
    // A modifier from the Terrain sheet takes the place of the bonus for cover.
    let is_covered = going.is(LandForm::COVER) && going.attack == 0;
    let faster = pace(defender).is_some() && pace(attacker) > pace(defender);
    [
        add(
            rating(attacker, defender),
            charge && faster && stances[0].may_charge(game, stances[1]),
            settings.charge_bonus,
        ),
        add(rating(defender, attacker), is_covered, settings.cover_bonus),
    ]
}

/// What the attacker and the defender add to their two dice.
pub fn melee_modifiers(game: &Game, stances: [Stance; 2]) -> [i8; 2] {
    let modifiers = stances[0].close_modifiers(game, stances[1]);
    [0, 1].map(|role| modifiers[role] + game.inspiration(game.position.unit(stances[role].unit)))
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
    table: &mut GameContext<D, S>,
    from: Square,
    target: Square,
) -> StepResult<D> {
    let [Some(attacker), Some(defender)] = [from, target].map(|square| table.position.wing(square).front()) else {
        return Ok(());
    };
    let melee = Melee { attacker, defender };
    // The odds of one combat attack again and again, and every round after the first is no charge.
    let charge = !table.position.melees.contains(&melee);
    if charge {
        table.position.melees.push(melee);
    }
    round(table, melee, [from, target], charge)
}

impl RatingPhase {
    pub(super) fn play<D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
        let square = |table: &GameContext<D, S>, unit| table.position.unit(unit).place.square();
        match self {
            Self::Resume(melee) if table.position.melees.contains(&melee) => {
                if let (Some(from), Some(target)) = (square(table, melee.attacker), square(table, melee.defender)) {
                    table.turn.busy = true;
                    table.position.mark(from, WingMarks::ACTIVATED);
                    table.position.mark(target, WingMarks::ACTIVATED);
                    table.note(Event::Attack { side: table.owner(from), from, target, close: true }, &[]);
                    return round(table, melee, [from, target], false);
                }
            }
            Self::Resume(_) => {}
            Self::Retiring { from } => {
                if let Choice::FallBack(to) = table.answer {
                    table.shift(from, to, Movement::FallBack);
                }
            }
            Self::FollowUp { winner, to } => {
                let free = table.position.unit(winner).posture == Posture::Line && !table.position.is_in_melee(winner);
                if let Some(wing) = square(table, winner).filter(|_| free) {
                    table.then(act::ActPhase::Advance { wing, to });
                }
            }
        }
        Ok(())
    }
}

fn round<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    melee: Melee,
    squares: [Square; 2],
    charge: bool,
) -> StepResult<D> {
    let settings = table.settings();
    let units = [melee.attacker, melee.defender];
    let [Some(attacker), Some(defender)] = squares.map(|square| Stance::of(table, square)) else { return Ok(()) };
    let ratings = melee_ratings(table, [attacker, defender], charge);
    let modifiers = melee_modifiers(table, [attacker, defender]);
    squares.into_iter().for_each(|square| table.spend_inspiration(square));
    let mut faces = [[0; 2]; 2];
    for (pair, square) in faces.iter_mut().zip(squares) {
        *pair = table.roll(table.owner(square), Purpose::Melee, square)?;
    }
    let score =
        |i: usize| u32::from(ratings[i]) * u32::from((faces[i][0] + faces[i][1]).saturating_add_signed(modifiers[i]));
    for (i, other) in [(0, 1), (1, 0)] {
        let result = match score(i).cmp(&score(other)) {
            Ordering::Greater => MeleeResult::Won,
            Ordering::Less => MeleeResult::Lost,
            Ordering::Equal => MeleeResult::Tied,
        };
        let unit = units[i];
        let from = squares[i];
        let target = squares[other];
        let rating = ratings[i];
        let modifier = modifiers[i];
        table.note(Event::Melee { unit, from, target, rating, modifier, score: score(i), result }, &faces[i]);
    }
    if score(0) == score(1) {
        return Ok(());
    }
    let (won, lost) = if score(0) > score(1) { (0, 1) } else { (1, 0) };
    let losses =
        [(lost, share(ratings[won], settings.loser_loses)), (won, share(ratings[lost], settings.winner_loses))];
    for (i, points) in losses {
        let now = table.position.unit(units[i]).health.left;
        let left = now.scaled_to(now.total().saturating_sub(points));
        table.weaken(units[i], squares[i], left, LossPhase::Melee, Fate::Removed);
        table.capture_generals(squares[i], LossPhase::Melee);
    }
    table.then(RatingPhase::FollowUp { winner: units[won], to: squares[lost] });
    if table.position.melees.contains(&melee) {
        test_morale(table, units[lost], squares[lost], squares[won])
    } else {
        Ok(())
    }
}

fn test_morale<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    unit: UnitId,
    square: Square,
    enemy: Square,
) -> StepResult<D> {
    let side = table.owner(square);
    let throw = morale(table, unit);
    let [face] = table.roll(side, Purpose::Morale, square)?;
    table.note(Event::UnitMorale { unit, square, throw, passed: throw.succeeds(face) }, &[face]);
    if throw.succeeds(face) {
        return Ok(());
    }
    let [face] = table.roll(side, Purpose::Rout, square)?;
    table.offer_with(|game, choices| choices.extend(game.retreats(square, enemy).map(Choice::FallBack)));
    let routed = face >= table.settings().rout_on || table.choices.is_empty();
    table.note(Event::Flight { unit, square, routed }, &[face]);
    if routed {
        let nothing = table.position.unit(unit).health.left.scaled_to(0);
        table.weaken(unit, square, nothing, LossPhase::Melee, Fate::Routed);
        table.capture_generals(square, LossPhase::Melee);
    } else {
        table.position.end_melees(unit);
        table.position.unit_mut(unit).posture = Posture::Line;
        table.ask(side, Question::GiveGround { wing: square, enemy }, RatingPhase::Retiring { from: square });
    }
    Ok(())
}

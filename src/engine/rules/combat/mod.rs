//! How one engagement goes, under each of the three systems.

pub mod combat_rating;
mod stance;
pub mod strength_points;
mod troop_tables;
pub mod viktory;

pub use stance::Stance;

use super::game::{GameContext, Step, StepResult, step_from};
use super::{Choice, Dice, Event, EventSink, Game, Loss, LossPhase};
use crate::engine::battle::{Fate, Posture, Square, Strength, TroopType, Unit, UnitId};
use crate::words::worded;

worded! {
    pub enum Combat {
        Viktory = "viktory" | "victory",
        StrengthPoints = "strength-points" | "sp",
        Rating = "combat-rating" | "cr",
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum CombatPhase {
    Viktory(viktory::ViktoryPhase),
    StrengthPoints(strength_points::StrengthPointsPhase),
    CombatRating(combat_rating::RatingPhase),
}

step_from!(viktory::ViktoryPhase => |phase| Step::Combat(CombatPhase::Viktory(phase)));
step_from!(strength_points::StrengthPointsPhase => |phase| Step::Combat(CombatPhase::StrengthPoints(phase)));
step_from!(combat_rating::RatingPhase => |phase| Step::Combat(CombatPhase::CombatRating(phase)));

impl CombatPhase {
    #[inline]
    pub(super) fn play<D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
        match self {
            Self::Viktory(phase) => phase.play(table),
            Self::StrengthPoints(phase) => phase.play(table),
            Self::CombatRating(phase) => phase.play(table),
        }
    }
}

/// What a wing may do to one enemy square.
#[derive(Clone, Copy, Debug, Default)]
pub struct Openings {
    pub assault: bool,
    pub fire: bool,
}

impl<'s> Game<'s> {
    #[inline]
    pub fn troop_type(&self, unit: UnitId) -> &'s TroopType {
        &self.scenario.rules.troops[self.position.unit(unit).kind]
    }

    /// The unit that would take the next hit in the square.
    #[inline]
    pub fn unit_at(&self, square: Square) -> Option<&Unit> {
        self.position.wing(square).front().map(|unit| self.position.unit(unit))
    }

    /// What the wing now in `wing` could do to an enemy in `target`, if it stood in `from`.
    #[inline(always)]
    pub fn openings(&self, wing: Square, from: Square, target: Square) -> Openings {
        let wing = self.position.wing(wing);
        match (self.settings().combat, wing.front()) {
            (_, None) => Openings::default(),
            (Combat::Viktory, _) => viktory::openings(self, wing, from, target),
            (Combat::StrengthPoints, Some(unit)) => strength_points::openings(self, unit, from, target),
            (Combat::Rating, Some(unit)) => combat_rating::openings(self, unit, from, target),
        }
    }

    /// Visits each `Assault` and `Fire` that the wing now in `wing` could make if it stood in `from`.
    #[inline]
    pub fn each_attack(&self, wing: Square, from: Square, mut visit: impl FnMut(Choice)) {
        if from != wing && self.must_wade(wing) {
            return;
        }
        self.each_troops_near(self.owner(wing).enemy(), from, self.range(wing), |target| {
            let Openings { assault, fire } = self.openings(wing, from, target);
            if assault {
                visit(Choice::Assault(target));
            }
            if fire {
                visit(Choice::Fire(target));
            }
        });
    }

    /// The wing can attack nothing that is more squares away than this.
    #[inline]
    pub fn range(&self, wing: Square) -> u8 {
        let settings = self.settings();
        let front = self.position.wing(wing).front();
        let shot = front.map_or(0, |unit| match settings.combat {
            Combat::Viktory => settings.bombard_range.max(settings.skirmish_range),
            Combat::StrengthPoints => self.troop_type(unit).range,
            Combat::Rating => combat_rating::range(self, unit),
        });
        shot.max(1)
    }
}

/// Begins an attack that [`Game::each_attack`] offered.
#[inline]
pub(super) fn engage<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    from: Square,
    attack: Choice,
) -> StepResult<D> {
    let (Choice::Assault(target) | Choice::Fire(target)) = attack else { return Ok(()) };
    match (table.settings().combat, matches!(attack, Choice::Assault(_))) {
        (Combat::Viktory, assault) => viktory::attack(table, from, target, assault),
        (Combat::StrengthPoints, true) => strength_points::close_combat(table, from, target),
        (Combat::StrengthPoints, false) => strength_points::shoot(table, from, target),
        (Combat::Rating, true) => combat_rating::charge(table, from, target),
        (Combat::Rating, false) => combat_rating::fire(table, from, target),
    }
}

/// What befalls a wing that makes no attack.
#[inline]
pub(super) fn approach_fire<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, wing: Square) -> StepResult<D> {
    if table.settings().combat == Combat::Viktory { viktory::approach_fire(table, wing) } else { Ok(()) }
}

/// The posture that the wing could change to.
#[inline]
pub(super) fn other_posture(game: &Game, wing: Square) -> Option<Posture> {
    let unit = game.position.wing(wing).front().filter(|_| game.settings().combat == Combat::Rating)?;
    match game.position.unit(unit).posture {
        Posture::Ring => Some(Posture::Line),
        Posture::Line => combat_rating::can_form_ring(game.position.unit(unit)).then_some(Posture::Ring),
    }
}

/// Puts the next round of each unfinished melee on the agenda, oldest first.
#[inline]
pub(super) fn resume_melees(game: &mut Game) {
    for index in (0..game.position.melees.len()).rev() {
        game.then(combat_rating::RatingPhase::Resume(game.position.melees[index]));
    }
}

impl<D: Dice, S: EventSink> GameContext<'_, '_, D, S> {
    /// Brings a unit down to this strength, and takes it off the field if that is none. Its generals are left.
    pub(super) fn weaken(&mut self, unit: UnitId, square: Square, left: Strength, phase: LossPhase, end: Fate) {
        let health = &mut self.position.unit_mut(unit).health;
        let points = std::mem::replace(&mut health.left, left).total() - left.total();
        let fate = if left.total() == 0 { end } else { Fate::Damaged };
        if fate != Fate::Damaged {
            self.position.lose(unit, fate);
        }
        if points > 0 {
            self.note(Event::Loss(Loss { unit, square, phase, fate, points }), &[]);
        }
    }
}

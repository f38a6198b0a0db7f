//! How well a side stands when the expert stops looking ahead.

use crate::engine::battle::{Arm, SideId, Unit};
use crate::engine::rules::{Combat, Game};

/// What a sure win is worth. A sure defeat is its opposite.
pub const WIN: i64 = 1000;

pub fn of(game: &Game, side: SideId) -> i64 {
    let position = game.position();
    if let Some(outcome) = position.outcome {
        // A draw is worth little: an opponent who plays for one is no fun.
        return outcome.winner.map_or(-WIN / 2, |winner| if winner == side { WIN } else { -WIN });
    }
    let power = if game.settings().combat == Combat::Viktory { power_of_wings } else { power_of_units };
    let held = |side| game.objectives().iter().filter(|square| position.holder(**square) == Some(side)).count() as i64;
    let lead = power(game, side) - power(game, side.enemy()) + 60 * (held(side) - held(side.enemy())).signum();
    // A lead counts for more the less fighting is left, and levels off at a sure win.
    let to_go = to_break(game, side) + to_break(game, side.enemy());
    lead * WIN / (lead * lead + 40_000 * to_go.max(1)).isqrt()
}

fn to_break(game: &Game, side: SideId) -> i64 {
    let per_unit = if game.settings().combat == Combat::StrengthPoints { 3 } else { 1 };
    game.losses_to_break(side).map_or_else(|| 1 + i64::from(game.points_to_breakpoint(side)) / per_unit, i64::from)
}

/// The weights are a logistic regression of who won on these counts, over 60,000 scripted battles on random fields.
fn power_of_wings(game: &Game, side: SideId) -> i64 {
    let position = game.position();
    let (mut power, mut largest) = (143 * to_break(game, side) + 48 * i64::from(position.reserves[side].min(8)), 0);
    for square in position.troop_squares(side) {
        let wing = position.wing(square);
        let (count, escort) = (|arm| i64::from(wing.count(arm)), i64::from(wing.troops().min(8)));
        power += count(Arm::Artillery) * (33 + 15 * escort)
            + count(Arm::Cavalry) * (8 + 5 * escort)
            + 42 * count(Arm::LightInfantry)
            - 44 * count(Arm::Militia)
            + i64::from(wing.has_general()) * (27 + escort * (5 + 4 * escort))
            + i64::from(game.is_defensible(square)) * 3 * escort
            - 30;
        if !wing.is_plain() {
            power += position.troops_in(square).map(|unit| distinction(game, unit)).sum::<i64>();
        }
        largest = largest.max(escort);
    }
    power + 16 * largest
}

/// A pip on a unit's dice is reckoned at what the militia's on its saves costs, and a spare hit at most of a unit.
fn distinction(game: &Game, unit: &Unit) -> i64 {
    let prowess = game.scenario().rules.prowess(unit);
    let shooting = if matches!(unit.arm, Arm::Artillery | Arm::LightInfantry) { prowess.shooting } else { 0 };
    let pips: i64 = [prowess.assault, shooting, prowess.save].map(|pips| i64::from(pips.clamp(-3, 3))).iter().sum();
    44 * pips + 110 * i64::from(unit.hits_left() - 1)
}

fn power_of_units(game: &Game, side: SideId) -> i64 {
    let standing =
        game.position().units().map(|(_, unit)| unit).filter(|unit| unit.side == side && !unit.place.is_lost());
    let (per_point, per_unit) = if game.settings().combat == Combat::Rating { (7, 30) } else { (85, 30) };
    let fighting: i64 = standing
        .map(|unit| if unit.is_general() { 100 } else { per_unit + per_point * i64::from(unit.health.left.total()) })
        .sum();
    fighting + 60 * game.losses_to_break(side).map_or(0, i64::from)
}

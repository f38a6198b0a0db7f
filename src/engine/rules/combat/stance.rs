//! A Civil War unit about to shoot or fight, and the modifiers that both of those combat systems share.

use super::modifier_if;
use crate::engine::battle::{Ground, SideId, Square, Terrain, UnitId, UnitTraits};
use crate::engine::rules::Game;

const BAD_FOR_HORSE: Ground = Ground::of(&[Terrain::Woods, Terrain::Town, Terrain::Enclosure, Terrain::Redoubt]);

/// The commanders weigh moves by asking about squares that the unit has not reached yet.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub unit: UnitId,
    pub from: Square,
    /// Where its move began, if it made one.
    pub came_from: Option<Square>,
}

impl Stance {
    /// The unit in the square, as it stands now.
    #[inline]
    pub fn of(game: &Game, square: Square) -> Option<Self> {
        let wing = game.position.wing(square);
        Some(Self { unit: wing.front()?, from: square, came_from: wing.came_from() })
    }

    #[inline]
    pub fn moved(self) -> bool {
        self.came_from.is_some()
    }

    /// What the target's terrain and this turn's events add to its shot.
    #[inline]
    pub(super) fn fire_modifier(self, game: &Game, target: Square) -> i8 {
        let side = game.position.unit(self.unit).side;
        game.position.going(target).fire + game.turn.effects[side].fire
    }

    /// What the ground and this turn's events add to its close-combat dice, and to the defender's.
    #[inline]
    pub(super) fn close_modifiers(self, game: &Game, defender: Self) -> [i8; 2] {
        let defending_side = game.position.unit(defender.unit).side;
        let fought_over = defender.from;
        let attacker_only = game.position.going(fought_over).attack
            + game.flank_bonus(self.from, fought_over, defending_side)
            - modifier_if(game.turn.is_confused, 1);
        let attack = self.either_side_modifier(game, defending_side.enemy(), fought_over) + attacker_only;
        let defence = defender.either_side_modifier(game, defending_side, fought_over);
        [attack, defence]
    }

    /// The part of those that either side may have.
    #[inline(always)]
    fn either_side_modifier(self, game: &Game, side: SideId, fought_over: Square) -> i8 {
        modifier_if(game.is_wading(self.from), game.settings().river_modifier)
            + modifier_if(self.is_hampered(game, fought_over), game.settings().horse_in_cover.0)
            + game.turn.effects[side].close_combat
    }

    /// Whether nothing spoils the bonus that it may have for charging.
    #[inline]
    pub(super) fn may_charge(self, game: &Game, defender: Self) -> bool {
        let settings = game.settings();
        let start = self.came_from.unwrap_or(self.from);
        let has_run_up = settings.charge_from_contact || game.distance(start, defender.from) > 1;
        if !has_run_up {
            return false;
        }
        if settings.horse_in_cover.0 != 0 && self.is_hampered(game, defender.from) {
            return false;
        }
        let is_stopped_by_pikes =
            settings.pikes_stop_charge && self.is(game, UnitTraits::HORSE) && defender.is(game, UnitTraits::PIKE);
        !is_stopped_by_pikes
    }

    #[inline]
    fn is(self, game: &Game, any: UnitTraits) -> bool {
        game.position.unit(self.unit).is(any)
    }

    /// Whether it is horse, and stands in or fights into ground that is bad for it.
    #[inline]
    fn is_hampered(self, game: &Game, fought_over: Square) -> bool {
        self.is(game, UnitTraits::HORSE)
            && [self.from, fought_over].iter().any(|square| game.position.ground(*square).has_any(BAD_FOR_HORSE))
    }
}

//! What does not change while a battle is fought: its rules, its sides and the names of its units.

use super::combat::combat_rating::share;
use super::combat::viktory::Chances;
use super::{Charts, Combat, Settings};
use crate::engine::battle::{
    Ally, Arm, Condition, Ground, Health, PerSide, Place, Position, Posture, Progress, Quality, Setup, Side, SideId,
    Square, Troops, TypeId, Unit, UnitId, UnitSetup,
};

/// The Rules, Troops and Charts sheets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruleset {
    pub settings: Settings,
    pub troops: Troops,
    pub charts: Charts,
}

impl Ruleset {
    /// With the troops and charts that come with the combat system.
    pub fn new(settings: Settings) -> Self {
        Self { troops: settings.combat.standard_troops(), charts: Charts::default(), settings }
    }

    /// The health of a unit that says nothing about its own.
    pub fn full_health(&self, kind: TypeId, quality: Quality) -> Health {
        let strength = self.troops[kind].strength;
        let bonus = self.settings.combat == Combat::Rating && quality == Quality::Elite;
        let percent = 100 + u16::from(bonus) * self.settings.elite_bonus;
        Health::whole(strength.scaled_to(share(strength.total(), percent)))
    }
}

/// Who a unit is.
#[derive(Clone, Debug)]
pub(super) struct Identity {
    pub nation: String,
    pub name: Option<String>,
    pub listed: Option<u16>,
}

/// Made, with its position, by [`Scenario::new`].
#[derive(Clone, Debug)]
pub struct Scenario {
    pub rules: Ruleset,
    pub sides: PerSide<Side>,
    pub allies: Vec<Ally>,
    /// By unit id. A commander's replacement has none.
    pub(super) identities: Vec<Identity>,
    pub(super) marching: PerSide<Vec<UnitId>>,
    /// The objective squares, where objectives count.
    pub(super) objectives: Vec<Square>,
    /// Every kind of terrain that the field has at the start.
    pub terrain: Ground,
    pub chances: Chances,
}

impl Scenario {
    pub fn has_objectives(&self) -> bool {
        !self.objectives.is_empty()
    }

    /// The reinforcements, in the order in which they come on.
    pub(super) fn order_of_march(&self, side: SideId) -> &[UnitId] {
        &self.marching[side]
    }

    pub(super) fn new_general(&self, side: SideId, square: Square) -> Unit {
        Unit {
            side,
            kind: Troops::GENERAL,
            arm: Arm::General,
            quality: Quality::default(),
            health: self.rules.full_health(Troops::GENERAL, Quality::default()),
            posture: Posture::default(),
            fired: false,
            inspired: false,
            rank: Unit::UNNAMED_GENERAL,
            place: Place::At(square),
        }
    }

    /// The position in the player's words. [`Scenario::new`] turns it back into the same position.
    pub fn describe(&self, position: &Position) -> Setup {
        let squares = || position.grid().squares();
        Setup {
            grid: position.grid(),
            ground: squares().map(|it| (it, position.ground(it))).filter(|(_, ground)| !ground.is_open()).collect(),
            sides: self.sides.clone(),
            allies: self.allies.clone(),
            reserves: position.reserves,
            units: position.units().map(|(id, _)| self.describe_unit(position, id)).collect(),
            progress: Progress {
                turn: position.turn,
                lulls: position.lulls,
                leader: position.leader,
                holders: squares().filter_map(|square| Some((square, position.holder(square)?))).collect(),
                melees: position.melees.clone(),
                outcome: position.outcome,
            },
        }
    }

    pub fn describe_unit(&self, position: &Position, id: UnitId) -> UnitSetup {
        let Unit { side, kind, quality, health, posture, fired, inspired, place, .. } = *position.unit(id);
        let identity = self.identities.get(id.index());
        let health = Some(health).filter(|health| *health != self.rules.full_health(kind, quality));
        UnitSetup {
            side,
            nation: identity.map_or(&self.sides[side].name, |identity| &identity.nation).clone(),
            kind: self.rules.troops[kind].name.clone(),
            name: identity.and_then(|identity| identity.name.clone()),
            listed: identity.and_then(|identity| identity.listed),
            condition: Condition { quality, health, posture, fired, inspired, in_melee: position.is_in_melee(id) },
            place,
        }
    }
}

//! The troop types that each combat system starts with. A Troops sheet changes them and adds to them.

use super::Combat;
use crate::engine::battle::Arm::{Artillery, Cavalry, Infantry, LightInfantry, Militia};
use crate::engine::battle::Pace::{Gallop, Trot};
use crate::engine::battle::Weapon::{Cannon, Musket, Pistol};
use crate::engine::battle::{Strength, TroopType, Troops};
use crate::words::Worded;

impl Combat {
    pub fn standard_troops(self) -> Troops {
        match self {
            Self::Viktory => Troops::new(
                [Infantry, Militia, LightInfantry, Cavalry, Artillery].map(|arm| TroopType::plain(arm.word(), arm)),
            ),
            Self::StrengthPoints => with_strength_points(),
            Self::Rating => with_combat_ratings(),
        }
    }
}

fn with_strength_points() -> Troops {
    let row = |name, arm, strength, movement, range, fire, close_combat, charge| TroopType {
        strength: Strength::points(strength),
        movement,
        range,
        fire,
        close_combat,
        charge,
        ..TroopType::plain(name, arm)
    };
    Troops::new([
        // Strength, movement, range, and the modifiers to fire, close combat and a charge.
        row("foot", Infantry, 4, 1, 2, 0, 0, 0),
        row("shot", LightInfantry, 4, 1, 2, 1, -1, 0),
        row("pike", Infantry, 4, 1, 0, 0, 1, 0),
        row("horse", Cavalry, 3, 2, 0, 0, 0, 1),
        row("pistol horse", Cavalry, 3, 2, 1, 0, 0, 0),
        row("dragoons", Cavalry, 3, 2, 2, -1, -1, 0),
        row("artillery", Artillery, 2, 1, 4, 0, -2, 0),
    ])
}

fn with_combat_ratings() -> Troops {
    let row = |name, arm, body, sleeve: u16, figure, movement, weapon, pace| TroopType {
        strength: Strength { body, sleeves: if sleeve > 0 { Some([sleeve; 2]) } else { None } },
        figure,
        movement,
        weapon,
        pace,
        ..TroopType::plain(name, arm)
    };
    Troops::new([
        // The ratings of the body, of each sleeve and of one figure, and then movement.
        row("foot", Infantry, 23, 12, 2, 1, Some(Musket), None),
        row("shot", LightInfantry, 0, 18, 1, 1, Some(Musket), None),
        row("pike", Infantry, 47, 0, 2, 1, None, None),
        row("horse", Cavalry, 24, 0, 2, 2, None, Some(Gallop)),
        row("pistol horse", Cavalry, 24, 0, 2, 2, Some(Pistol), Some(Trot)),
        row("armoured horse", Cavalry, 36, 0, 3, 2, Some(Pistol), Some(Trot)),
        row("lobsters", Cavalry, 48, 0, 4, 2, Some(Pistol), Some(Trot)),
        row("dragoons", Cavalry, 0, 9, 1, 2, Some(Musket), None),
        row("artillery", Artillery, 8, 0, 2, 1, Some(Cannon), None),
    ])
}

//! The four published games. A preset is only a set of settings: the rules never see its name.

use super::{Rivers, Settings};
use crate::engine::rules::{Activation, Combat};
use crate::words::worded;

worded! {
    #[derive(Default)]
    pub enum Preset {
        #[default]
        Francesia = "francesia" | "boardless francesia",
        Squared = "squared" | "symplicity squar'd" | "simplicity squared",
        PortableEcw = "portable-ecw" | "portable",
        CombatRating = "combat-rating",
    }
}

impl Preset {
    pub fn settings(self) -> Settings {
        let civil_war = |activation, combat| Settings { activation, combat, stack_limit: 1, ..Settings::default() };
        match self {
            Self::Francesia => Settings::default(),
            Self::Squared => civil_war(Activation::InitiativeValue, Combat::StrengthPoints),
            Self::PortableEcw => Settings {
                events: true,
                morale: true,
                commanders: true,
                rivers: Rivers::Slow,
                ..civil_war(Activation::DicePool, Combat::StrengthPoints)
            },
            Self::CombatRating => civil_war(Activation::Alternate, Combat::Rating),
        }
    }

    /// Whose rules these are.
    pub fn credit(self) -> &'static str {
        match self {
            Self::Francesia => "\"Boardless Francesia\" (warwellwg.blogspot.com), after the board game Viktory II",
            Self::Squared => {
                "\"Symplicity Squar'd\" (hordesofthethings.blogspot.com), a variant of Simplicity in Hexes"
            }
            Self::PortableEcw => {
                "\"More ECW Portable Wargame Activation\" (hordesofthethings.blogspot.com), after Bob Cordery's \
                 Portable Wargame"
            }
            Self::CombatRating => "William Protz's Wargamer's Guide to the English Civil War, as a review describes it",
        }
    }
}

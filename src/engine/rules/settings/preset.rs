//! The four published games. A preset is only a set of settings: the rules never see its name.

use super::{RiverRule, RulesEdition, Settings};
use crate::engine::rules::{Activation, Combat};
use crate::words::{Worded, worded};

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
    /// What its empty Values mean once the edition and the combat system are chosen.
    pub fn usual(self, edition: RulesEdition, combat: Combat) -> Settings {
        let own = self.settings();
        let rulings = Settings { combat, ..own }.under(edition);
        // Its source has slow rivers, so no edition takes them away.
        let rivers = if self == Self::PortableEcw { RiverRule::Slow } else { rulings.rivers };
        Settings { combat: own.combat, rivers, ..rulings }
    }

    /// Its settings in an edition.
    pub fn under(self, edition: RulesEdition) -> Settings {
        self.usual(edition, self.settings().combat)
    }

    /// Those of every preset, under every edition and combat system.
    pub fn every_usual() -> impl Iterator<Item = Settings> {
        let under = |preset: &'static Self| {
            RulesEdition::ALL
                .iter()
                .flat_map(|edition| Combat::ALL.iter().map(|combat| preset.usual(*edition, *combat)))
        };
        Self::ALL.iter().flat_map(under)
    }

    /// Whether these are its settings in their edition, with no house rule.
    pub fn is_unchanged_in(self, settings: &Settings) -> bool {
        *settings == self.under(settings.edition)
    }

    /// In the latest edition.
    pub fn settings(self) -> Settings {
        let civil_war = |activation, combat| {
            Settings { activation, combat, stack_limit: 1, ..Settings::default() }.under(RulesEdition::default())
        };
        match self {
            Self::Francesia => Settings::default(),
            Self::Squared => civil_war(Activation::InitiativeValue, Combat::StrengthPoints),
            Self::PortableEcw => Settings {
                events: true,
                morale: true,
                commanders: true,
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

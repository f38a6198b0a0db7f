//! The editions of our rulings. Like a preset, an edition is only a set of settings.

use super::value::Penalty;
use super::{Indisposed, Settings};
use crate::engine::rules::Combat;
use crate::words::worded;

worded! {
    #[derive(Default)]
    pub enum RulesEdition {
        First = "1" | "first" | "1st",
        #[default]
        Second = "2" | "second" | "2nd",
    }
}

impl Settings {
    /// With every ruling that the editions differ over as this one has it for the combat system.
    #[must_use]
    pub fn under(self, edition: RulesEdition) -> Self {
        let second = edition == RulesEdition::Second;
        let civil_war = second && self.combat != Combat::Viktory;
        Self {
            edition,
            elite_assault: i8::from(second),
            raw_save: -i8::from(second),
            line_of_sight: civil_war,
            flank_bonus: i8::from(second && self.combat == Combat::StrengthPoints),
            horse_in_cover: if second { Penalty::USUAL } else { Penalty(0) },
            pikes_stop_charge: second,
            charge_from_contact: !second,
            fall_back_anywhere: !second,
            wade_on: if civil_war { 4 } else { 0 },
            indisposed_for: if second { Indisposed::Go } else { Indisposed::Turn },
            ..self
        }
    }
}

//! What victories do for units and generals.

use std::collections::HashMap;

use super::aftermath::taking_part;
use super::course::CampaignRules;
use super::dice::CampaignRoll;
use super::roster::RosterUnit;
use super::setup::CampaignSetup;
use super::state::{CampaignState, FoughtBattle, UnitService};
use crate::engine::battle::Quality;

/// Those who were on the winning side, and still there at the end.
fn victors(fought: &FoughtBattle) -> impl Iterator<Item = &UnitService> {
    fought.meeting.parts.iter().filter(|part| Some(part.side) == fought.winner && !part.is_lost())
}

/// Gives each general the victories that the books' battles show.
pub fn count_victories(state: &mut CampaignState) {
    let mut victories = HashMap::<u32, u16>::new();
    for part in state.battles.iter().flat_map(victors).filter(|part| part.is_general) {
        *victories.entry(part.unit).or_default() += 1;
    }
    for unit in &mut state.units {
        unit.victories = victories.get(&unit.number).copied().unwrap_or(0);
    }
}

impl CampaignSetup {
    /// What the generals among these units add to their army's command.
    pub fn veteran_generals(&self, units: &[&RosterUnit]) -> i32 {
        let needed = self.settings.general_victories;
        units.iter().filter(|unit| self.settings.experience && unit.victories >= needed).count() as i32
    }
}

impl CampaignRules<'_> {
    pub fn gain_experience(&mut self, fought: &mut FoughtBattle) {
        let settings = &self.setup.settings;
        let mut dice = CampaignRoll::Experience.dice(fought.meeting.seed);
        let mut roll = taking_part(&mut self.state.units, &fought.meeting);
        let mut promoted = Vec::new();
        for part in victors(fought) {
            let Some(unit) = roll.get_mut(&part.unit) else { continue };
            if part.is_general {
                unit.victories += 1;
                continue;
            }
            let (needed, next) = match unit.quality {
                Quality::Raw => (settings.trained_on, Quality::Trained),
                Quality::Trained => (settings.elite_on, Quality::Elite),
                Quality::Elite => continue,
            };
            if settings.experience && u16::from(dice.die()) >= needed {
                unit.quality = next;
                promoted.push((unit.number, next));
            }
        }
        fought.promoted = promoted;
    }
}

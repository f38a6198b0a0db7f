//! What victories do for units and generals.

use std::collections::HashMap;

use super::aftermath::taking_part;
use super::charter::CampaignSetup;
use super::conduct::CampaignRules;
use super::dice::CampaignRoll;
use super::roster::RosterUnit;
use super::settings::CampaignSetting;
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
    state.units.iter_mut().for_each(|unit| unit.victories = victories.get(&unit.number).copied().unwrap_or(0));
}

impl CampaignSetup {
    /// What the generals among these units add to their army's command.
    pub(super) fn veteran_generals(&self, units: &[&RosterUnit]) -> i32 {
        let needed = self.settings.count(CampaignSetting::GeneralVictories);
        units.iter().filter(|unit| self.settings.has_experience() && unit.victories >= needed).count() as i32
    }
}

impl CampaignRules<'_> {
    pub(super) fn gain_experience(&mut self, fought: &mut FoughtBattle) {
        let settings = &self.charter.settings;
        let mut dice = CampaignRoll::Experience.dice(fought.meeting.seed);
        let mut roll = taking_part(&mut self.state.units, &fought.meeting);
        let mut promoted = Vec::new();
        for part in victors(fought) {
            let Some(unit) = roll.get_mut(&part.unit) else { continue };
            let (needed, next) = match unit.quality {
                _ if part.is_general => {
                    unit.victories += 1;
                    continue;
                }
                Quality::Raw => (CampaignSetting::TrainedOn, Quality::Trained),
                Quality::Trained => (CampaignSetting::EliteOn, Quality::Elite),
                Quality::Elite => continue,
            };
            if settings.has_experience() && u16::from(dice.die()) >= settings.count(needed) {
                unit.quality = next;
                promoted.push((unit.number, next));
            }
        }
        fought.promoted = promoted;
    }
}

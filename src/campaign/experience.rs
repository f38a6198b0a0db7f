//! What victories do for units and generals.

use std::collections::HashMap;

use super::aftermath::taking_part;
use super::charter::Charter;
use super::conduct::Conduct;
use super::roster::Unit;
use super::seeds::Throw;
use super::settings::Own;
use super::state::{CampaignState, Fought, Part};
use crate::engine::battle::Quality;

/// Those who were on the winning side, and still there at the end.
fn victors(fought: &Fought) -> impl Iterator<Item = &Part> {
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

impl Charter {
    /// What the generals among these units add to their army's command.
    pub(super) fn veteran_generals(&self, units: &[&Unit]) -> i32 {
        let needed = self.settings.count(Own::GeneralVictories);
        units.iter().filter(|unit| self.settings.has_experience() && unit.victories >= needed).count() as i32
    }
}

impl Conduct<'_> {
    pub(super) fn gain_experience(&mut self, fought: &mut Fought) {
        let (settings, mut dice) = (&self.charter.settings, Throw::Experience.dice(fought.meeting.seed));
        let (mut roll, mut promoted) = (taking_part(&mut self.state.units, &fought.meeting), Vec::new());
        for part in victors(fought) {
            let Some(unit) = roll.get_mut(&part.unit) else { continue };
            let (needed, next) = match unit.quality {
                _ if part.is_general => {
                    unit.victories += 1;
                    continue;
                }
                Quality::Raw => (Own::TrainedOn, Quality::Trained),
                Quality::Trained => (Own::EliteOn, Quality::Elite),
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

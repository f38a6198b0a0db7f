//! How the armies have fared, over all their battles.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::state::{ATTACKER, CampaignState, DEFENDER, FoughtBattle};
use crate::engine::battle::SideId;
use crate::sorting::ColdSort;

/// How one army has fared. A support shares its side's result. Counts of units leave out generals.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ArmyStanding {
    pub army: String,
    #[serde(skip)]
    pub nation: String,
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
    pub units_lost: u32,
    #[serde(skip)]
    pub units_returned: u32,
    pub units_ready: u32,
    /// What its enemies lost, less what its own side did.
    pub difference: i64,
}

impl ArmyStanding {
    fn count(&mut self, battle: &FoughtBattle, side: SideId) {
        match battle.winner {
            None => self.drawn += 1,
            Some(winner) if winner == side => self.won += 1,
            Some(_) => self.lost += 1,
        }
        self.difference += if side == DEFENDER { battle.difference() } else { -battle.difference() };
    }

    fn rank(&self) -> Reverse<(u32, u32, i64)> {
        Reverse((self.won, self.drawn, self.difference))
    }
}

impl CampaignState {
    /// By victories, then draws, then the difference in losses.
    pub fn standings(&self) -> Vec<ArmyStanding> {
        let armies = self.armies();
        let places: HashMap<&str, usize> = armies.iter().copied().zip(0..).collect();
        let mut standings: Vec<ArmyStanding> =
            armies.into_iter().map(|army| ArmyStanding { army: army.to_owned(), ..ArmyStanding::default() }).collect();
        for unit in self.units.iter().rev() {
            let standing = &mut standings[places[&*unit.army]];
            standing.nation.clone_from(&unit.nation);
            if unit.is_ready() && !unit.is_general() {
                standing.units_ready += 1;
            }
        }
        for battle in &self.battles {
            let [attackers, defenders] = &battle.meeting.armies.0;
            for army in attackers {
                standings[places[army.as_str()]].count(battle, ATTACKER);
            }
            for army in defenders.iter().filter(|army| !attackers.contains(army)) {
                standings[places[army.as_str()]].count(battle, DEFENDER);
            }
            for part in battle.meeting.parts.iter().filter(|part| part.is_lost() && !part.is_general) {
                let Some(&place) = places.get(part.army.as_str()) else { continue };
                standings[place].units_lost += 1;
                if battle.returned.contains(&part.unit) {
                    standings[place].units_returned += 1;
                }
            }
        }
        for surrender in self.surrenders() {
            let Some(&place) = places.get(surrender.army.as_str()) else { continue };
            standings[place].units_lost += 1;
            standings[place].difference -= 1;
            if let Some(defeat) = self.defeat_before(surrender) {
                let is_attacker = defeat.meeting.armies[ATTACKER].contains(&surrender.army);
                let victor = defeat.meeting.army(if is_attacker { DEFENDER } else { ATTACKER });
                standings[places[victor]].difference += 1;
            }
        }
        standings.cold_sort_by_key(ArmyStanding::rank);
        standings
    }

    /// The army at the top of the standings, unless it is level with the next.
    pub fn leader(&self) -> Option<String> {
        match self.standings().as_slice() {
            [] => None,
            [first, second, ..] if first.rank() == second.rank() => None,
            [first, ..] => Some(first.army.clone()),
        }
    }

    /// The names of the units with these roll numbers.
    pub fn names_of(&self, numbers: &[u32]) -> Vec<&str> {
        self.units.iter().filter(|unit| numbers.contains(&unit.number)).map(|unit| &*unit.name).collect()
    }

    /// The names of those who came back after a battle.
    pub fn returned_after(&self, battle: &FoughtBattle) -> Vec<&str> {
        self.names_of(&battle.returned)
    }
}

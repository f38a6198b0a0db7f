//! How the realms stand, and whether one has won.

use super::Theatre;
use crate::campaign::rules::fixture::MOST_BATTLES;
use crate::campaign::rules::settings::CampaignSettings;
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::{WarEnding, WarResult};
use crate::words::{counted, listed};

/// What a realm has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RealmHoldings {
    pub centres: u32,
    pub provinces: u32,
    pub armies: u32,
    pub units: u32,
}

impl Theatre {
    /// For each realm.
    pub fn powers(&self, state: &CampaignState) -> Vec<RealmHoldings> {
        let mut powers = vec![RealmHoldings::default(); self.realms.all.len()];
        let owners = state.map().map(|map| self.owners(&map.owners)).unwrap_or_default();
        for (province, owner) in self.land.provinces.iter().zip(owners).filter_map(|(it, owner)| Some((it, owner?))) {
            powers[owner].provinces += 1;
            powers[owner].centres += u32::from(province.is_centre);
        }
        for force in self.forces(state) {
            powers[force.realm].armies += 1;
            powers[force.realm].units += force.units;
        }
        powers
    }

    pub fn centres_to_win(&self, settings: &CampaignSettings) -> u32 {
        settings.centres_to_win.map_or(self.land.centres() as u32 / 2 + 1, u32::from)
    }

    /// A war is judged at the end of a season, so never before its first.
    pub fn verdict(&self, state: &CampaignState, settings: &CampaignSettings) -> Option<WarResult> {
        let seasons =
            state.map().filter(|map| map.under_way().is_none()).map(|map| map.finished()).filter(|it| *it > 0)?;
        let powers = self.powers(state);
        let realms = &self.realms;
        let most = powers.iter().map(|power| power.centres).max()?;
        let leaders: Vec<usize> = realms.as_listed().into_iter().filter(|it| powers[*it].centres == most).collect();
        let is_enemy = |realm: &usize| !realms.are_friends(*realm, leaders[0]);
        let mut enemies = (0..powers.len()).filter(is_enemy).map(|realm| powers[realm]).peekable();
        let is_alone = enemies.peek().is_some() && enemies.all(|enemy| enemy.centres + enemy.armies == 0);
        // One more season could bring a battle for each province.
        let has_no_room = state.battles.len() + self.land.provinces.len() > MOST_BATTLES;
        let ending = match leaders.len() {
            1 if most >= self.centres_to_win(settings) => WarEnding::Centres,
            _ if is_alone && powers.iter().map(|it| it.centres as usize).sum::<usize>() == self.land.centres() => {
                WarEnding::NoEnemy
            }
            _ if seasons >= settings.season_limit.into() || has_no_room => WarEnding::SeasonLimit,
            _ => return None,
        };
        let names = listed(leaders.iter().map(|realm| &realms[*realm].name), "and");
        let seasons = counted(seasons as u64, "season");
        let share = format!("{most} of the {} centres", self.land.centres());
        let told = match (leaders.len(), ending) {
            (1, WarEnding::Centres) => format!("{names} won the war after {seasons}, with {share}."),
            (1, WarEnding::NoEnemy) => {
                format!("{names} won the war after {seasons}: no enemy was left, and it had {share}.")
            }
            (1, _) => format!("{names} won the war at its limit of {seasons}, with {share}."),
            _ => format!("The war ended after {seasons} with no winner: {names} each had {share}."),
        };
        Some(WarResult { winner: (leaders.len() == 1).then_some(names), ending, told })
    }
}

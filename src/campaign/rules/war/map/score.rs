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
    pub fn holdings(&self, state: &CampaignState) -> Vec<RealmHoldings> {
        let mut holdings = vec![RealmHoldings::default(); self.realms.all.len()];
        let owners = state.map().map(|map| self.owners(&map.owners)).unwrap_or_default();
        for (province, owner) in self.land.provinces.iter().zip(owners) {
            let Some(owner) = owner else { continue };
            holdings[owner].provinces += 1;
            if province.is_centre {
                holdings[owner].centres += 1;
            }
        }
        for army in self.armies(state) {
            holdings[army.realm].armies += 1;
            holdings[army.realm].units += army.units;
        }
        holdings
    }

    pub fn centres_to_win(&self, settings: &CampaignSettings) -> u32 {
        settings.centres_to_win.map_or(self.land.centres() as u32 / 2 + 1, u32::from)
    }

    /// A war is judged at the end of a season, so never before its first.
    pub fn result(&self, state: &CampaignState, settings: &CampaignSettings) -> Option<WarResult> {
        let map = state.map()?;
        let seasons = map.finished();
        if seasons == 0 || map.under_way().is_some() {
            return None;
        }
        let holdings = self.holdings(state);
        let realms = &self.realms;
        let most = holdings.iter().map(|held| held.centres).max()?;
        let leaders: Vec<usize> = realms.as_listed().into_iter().filter(|it| holdings[*it].centres == most).collect();

        // One more season could bring a battle for each province.
        let has_no_room = state.battles.len() + self.land.provinces.len() > MOST_BATTLES;
        let ending = if leaders.len() == 1 && most >= self.centres_to_win(settings) {
            WarEnding::Centres
        } else if self.has_conquered_all(leaders[0], &holdings) {
            WarEnding::NoEnemy
        } else if seasons >= settings.season_limit.into() || has_no_room {
            WarEnding::SeasonLimit
        } else {
            return None;
        };

        let names = listed(leaders.iter().map(|realm| &realms[*realm].name), "and");
        let seasons = counted(seasons as u64, "season");
        let share = format!("{most} of the {} centres", self.land.centres());
        let sentence = match (leaders.len(), ending) {
            (1, WarEnding::Centres) => format!("{names} won the war after {seasons}, with {share}."),
            (1, WarEnding::NoEnemy) => {
                format!("{names} won the war after {seasons}: no enemy was left, and it had {share}.")
            }
            (1, _) => format!("{names} won the war at its limit of {seasons}, with {share}."),
            _ => format!("The war ended after {seasons} with no winner: {names} each had {share}."),
        };
        Some(WarResult { winner: (leaders.len() == 1).then_some(names), ending, sentence })
    }

    /// Whether a realm had enemies, none of whom has a centre or an army left, and no centre is without an owner.
    fn has_conquered_all(&self, realm: usize, holdings: &[RealmHoldings]) -> bool {
        let mut has_enemies = false;
        for (other, held) in holdings.iter().enumerate() {
            if self.realms.are_friends(other, realm) {
                continue;
            }
            if held.centres > 0 || held.armies > 0 {
                return false;
            }
            has_enemies = true;
        }
        let owned: u32 = holdings.iter().map(|held| held.centres).sum();
        has_enemies && owned as usize == self.land.centres()
    }
}

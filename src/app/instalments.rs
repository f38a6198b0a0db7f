//! Finding a post in a campaign, and the campaign that a battle belongs to.

use super::{BattleOptions, Error, Instalment, OpenCampaign, Store};
use crate::campaign::Campaign;
use crate::report;
use crate::workbook::WorkbookBattle;

/// The name of the folder that a campaign keeps its battles in has this in it.
const BATTLES_FOLDER: &str = "-battles";

impl OpenCampaign<'_> {
    /// By its number, its date or `last`.
    pub fn season_post(&self, season: &str) -> Result<Instalment, Error> {
        Instalment::season(&self.campaign, season).map_err(|why| Error::new(why).in_file(&self.campaign.path))
    }

    /// By its number in the order fought, its name or `last`.
    pub fn battle_post(&self, battle: &str) -> Result<Instalment, Error> {
        Instalment::battle(&self.campaign, battle).map_err(|why| Error::new(why).in_file(&self.campaign.path))
    }
}

/// For a battle in a campaign's folder of battles: that campaign, and the battle's place in it. Of several copies of the
/// campaign's workbook, it takes the one that has got furthest.
pub(super) fn campaign_of<'s>(battle: &WorkbookBattle, store: &'s dyn Store) -> Option<(Campaign<'s>, usize)> {
    let folder = store.whole(&battle.reading.name).folder();
    if !folder.last().contains(BATTLES_FOLDER) {
        return None;
    }
    let mut found = Vec::new();
    for file in store.workbooks_in(&folder.folder()) {
        if store.read(&file).is_ok_and(OpenCampaign::is_campaign)
            && let Ok(campaign) = Campaign::open(store, &file, &BattleOptions::default())
            && let Some(index) = report::place_in(&campaign, battle)
        {
            found.push((campaign, index));
        }
    }
    found
        .into_iter()
        .max_by_key(|(campaign, _)| (campaign.state.battles.len(), campaign.state.map().map(|map| map.finished())))
}

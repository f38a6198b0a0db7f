//! The tables that say how a war on a map stands.

use super::moves::MovesColumn;
use super::tables::table;
use super::{WAR_SHEET, march_status};
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::WarResult;
use crate::campaign::rules::war::map::{RealmHoldings, Theatre};
use crate::words::{Worded, worded};
use crate::workbook::export::DataTable;
use crate::workbook::sheets::{Column, WrittenColumn};
use crate::xlsx::Content;

worded! {
    pub enum MapColumn {
        Realm = "Realm",
        Season = "Season",
        Centres = "Centres",
        Provinces = "Provinces",
        Armies = "Armies",
        Units = "Units",
        Result = "Result",
        Holds = "Holds",
        Stations = "Stations",
    }
}

impl Column for MapColumn {
    const SHEET: &'static str = WAR_SHEET;
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Realm], &[Self::Centres], &[Self::Holds, Self::Stations]];

    fn width(self) -> f64 {
        if matches!(self, Self::Holds | Self::Stations) { 60.0 } else { 0.0 }
    }
}

impl WrittenColumn for MapColumn {
    const FILLED: &'static [Self] = &[Self::Realm, Self::Season, Self::Centres, Self::Armies];
    const KEYS: &'static [&'static [Self]] = &[&[Self::Realm]];
}

/// The War sheet.
pub fn score(theatre: &Theatre, state: &CampaignState, result: Option<WarResult>) -> DataTable {
    let holdings = theatre.holdings(state);
    let map_armies = theatre.armies(state);
    let (season, owners) = state.map().map(|map| (map.finished(), theatre.owners(&map.owners))).unwrap_or_default();
    let mut rows = Vec::new();
    for realm in theatre.realms.as_listed() {
        let name = &theatre.realms[realm].name;
        let RealmHoldings { centres, provinces, armies, units } = holdings[realm];
        let held = theatre.land.provinces.iter().zip(&owners).filter(|(_, owner)| **owner == Some(realm));
        let holds: Vec<String> = held.map(|(province, _)| province.name.clone()).collect();
        let mut stations = Vec::new();
        for map_army in map_armies.iter().filter(|map_army| map_army.realm == realm) {
            stations.push(format!("{} in {} ({})", map_army.army, theatre.land[map_army.at].name, map_army.units));
        }
        rows.push(vec![
            name.into(),
            (season as u32).into(),
            centres.into(),
            provinces.into(),
            armies.into(),
            units.into(),
            result.as_ref().map(|result| result.word_for(name)).into(),
            list_cell(&holds),
            list_cell(&stations),
        ]);
    }
    table::<MapColumn>(rows)
}

fn list_cell(list: &[String]) -> Content {
    /// A cell holds only so much.
    const MOST_CHARACTERS: usize = 16_000;
    let text: String = list.join(", ").chars().take(MOST_CHARACTERS).collect();
    text.into()
}

/// Each province with its owner and any army, and every order that has been given.
pub fn logs(theatre: &Theatre, state: &CampaignState) -> Vec<(&'static str, DataTable)> {
    let Some(map) = state.map() else { return Vec::new() };
    let map_armies = theatre.armies(state);
    let mut provinces = DataTable::new(["province", "centre", "owner", "army", "realm", "units"]);
    for (province, occupant) in theatre.land.provinces.iter().zip(theatre.occupants(&map_armies)) {
        let map_army = occupant.map(|it| &map_armies[it]);
        let centre = if province.is_centre { "yes" } else { "no" };
        let army = map_army.map(|it| &it.army);
        let realm = map_army.map(|it| &theatre.realms[it.realm].name);
        let owner = map.owners.get(&province.name);
        let units = map_army.map(|it| it.units);
        provinces.rows.push(vec![
            (&province.name).into(),
            centre.into(),
            owner.into(),
            army.into(),
            realm.into(),
            units.into(),
        ]);
    }

    let mut marches = Vec::new();
    for (number, season) in (1_u32..).zip(&map.seasons) {
        for march in &season.marches {
            marches.push(vec![
                number.into(),
                march.army.as_str().into(),
                march.order.word().into(),
                march.to.as_str().into(),
                march_status::status(march, season).into(),
                march.realm.as_str().into(),
                march.from.as_str().into(),
                march.end.as_ref().into(),
            ]);
        }
    }
    let mut moves = table::<MovesColumn>(marches);
    moves.headings.extend(["realm", "from", "end"].map(str::to_owned));
    vec![("provinces.csv", provinces), ("moves.csv", moves)]
}

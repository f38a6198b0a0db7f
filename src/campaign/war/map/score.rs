//! How the realms stand, whether one has won, and the tables that say so.

use super::{MovesColumn, Theatre};
use crate::campaign::schedule::MOST_BATTLES;
use crate::campaign::settings::{CampaignSetting, CampaignSettings};
use crate::campaign::state::CampaignState;
use crate::campaign::tables::table;
use crate::campaign::war::{SHEET, WarEnding, WarResult};
use crate::words::{Worded, counted, listed, worded};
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
    const SHEET: &'static str = SHEET;
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Realm], &[Self::Centres], &[Self::Holds, Self::Stations]];

    fn width(self) -> f64 {
        if matches!(self, Self::Holds | Self::Stations) { 60.0 } else { 0.0 }
    }
}

impl WrittenColumn for MapColumn {
    const FILLED: &'static [Self] = &[Self::Realm, Self::Season, Self::Centres, Self::Armies];
    const KEYS: &'static [&'static [Self]] = &[&[Self::Realm]];
    const CHANGING: &'static [Self] = Self::ALL.split_at(1).1;
}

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
        settings.given(CampaignSetting::CentresToWin).map_or(self.land.centres() as u32 / 2 + 1, u32::from)
    }

    /// A war is judged at the end of a season, so never before its first.
    pub(in crate::campaign) fn verdict(&self, state: &CampaignState, settings: &CampaignSettings) -> Option<WarResult> {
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
            _ if seasons >= settings.count(CampaignSetting::SeasonLimit).into() || has_no_room => {
                WarEnding::SeasonLimit
            }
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

    /// The War sheet.
    pub(in crate::campaign) fn score(&self, state: &CampaignState, verdict: Option<WarResult>) -> DataTable {
        let powers = self.powers(state);
        let forces = self.forces(state);
        let (season, owners) = state.map().map(|map| (map.finished(), self.owners(&map.owners))).unwrap_or_default();
        table::<MapColumn>(self.realms.as_listed().into_iter().map(|realm| {
            let name = &self.realms[realm].name;
            let RealmHoldings { centres, provinces, armies, units } = powers[realm];
            let holds = self.land.provinces.iter().zip(&owners).filter(|(_, owner)| **owner == Some(realm));
            let stations = forces.iter().filter(|force| force.realm == realm);
            let lists = [
                Vec::from_iter(holds.map(|(province, _)| province.name.clone())),
                Vec::from_iter(stations.map(|it| format!("{} in {} ({})", it.army, self.land[it.at].name, it.units))),
            ];
            let figures = [season as u32, centres, provinces, armies, units].map(Content::from);
            let result = verdict.as_ref().map(|verdict| verdict.word_for(name));
            // A cell holds only so much.
            let lists = lists.map(|list| Content::from(list.join(", ").chars().take(16_000).collect::<String>()));
            [name.into()].into_iter().chain(figures).chain([result.into()]).chain(lists).collect()
        }))
    }

    /// Each province with its owner and any army, and every order that has been given.
    pub(in crate::campaign) fn logs(&self, state: &CampaignState) -> Vec<(&'static str, DataTable)> {
        let Some(map) = state.map() else { return Vec::new() };
        let forces = self.forces(state);
        let mut provinces = DataTable::new(["province", "centre", "owner", "army", "realm", "units"]);
        for (province, occupant) in self.land.provinces.iter().zip(self.occupants(&forces)) {
            let force = occupant.map(|it| &forces[it]);
            let centre = if province.is_centre { "yes" } else { "no" };
            let army = force.map(|it| &it.army);
            let realm = force.map(|it| &self.realms[it.realm].name);
            let owner = map.owners.get(&province.name);
            let units = force.map(|it| it.units);
            provinces.rows.push(vec![
                (&province.name).into(),
                centre.into(),
                owner.into(),
                army.into(),
                realm.into(),
                units.into(),
            ]);
        }
        let marches = (1_u32..).zip(&map.seasons).flat_map(|(number, season)| {
            season.marches.iter().map(move |it| {
                let words = [&it.army, it.order.word(), &it.to, &it.status(season), &it.realm, &it.from];
                [number.into()].into_iter().chain(words.map(Content::from)).chain([it.end.as_ref().into()]).collect()
            })
        });
        let mut moves = table::<MovesColumn>(marches);
        moves.headings.extend(["realm", "from", "end"].map(str::to_owned));
        vec![("provinces.csv", provinces), ("moves.csv", moves)]
    }
}

//! How a campaign's war stands, what it waits for, and its news in order.

use super::campaign::account;
use super::{ByName, FileName, OpenCampaign, Worded, counted, listed};
use crate::campaign::Campaign;
use crate::campaign::war::War;
use crate::campaign::war::map::{MapArmy, MapWar, Theatre};
use crate::report::war::Scene;

/// The `war` of `campaign --json`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum WarScore {
    Politics {
        over: bool,
        winner: Option<String>,
        tokens: ByName<u16>,
        demoralisation: ByName<u16>,
    },
    /// `season` counts those that are finished.
    Map {
        over: bool,
        winner: Option<String>,
        season: usize,
        owners: ByName<Option<String>>,
        armies: Vec<StationedArmy>,
    },
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct StationedArmy {
    army: String,
    realm: String,
    province: String,
    units: u32,
}

view! {
    pub struct OrdersWanted {
        pub realm: String,
        pub season: usize,
        pub armies: Vec<ArmyChoices>,
    }

    pub struct ArmyChoices {
        pub army: String,
        pub province: String,
        pub units: u32,
        /// The provinces that it may move to, and the armies that it may support.
        pub moves: Vec<String>,
        pub supports: Vec<String>,
    }
}

/// A battle, a winner's action, or the beginning or end of a season.
pub struct WarNews {
    /// A battle's place in the campaign, from 1.
    pub number: Option<usize>,
    pub name: String,
    /// The first begins with the name.
    pub lines: Vec<String>,
    pub file: Option<String>,
}

impl WarNews {
    /// News of something other than a battle.
    fn headed(name: String, mut lines: Vec<String>) -> Self {
        lines.insert(0, name.clone());
        Self { number: None, name, lines, file: None }
    }
}

/// Each season gives two items of news, its orders and then its ending. This is how many there have been.
fn season_items(map: &MapWar) -> usize {
    map.seasons.len() + map.finished()
}

fn score_row(name: &str, figures: &[&dyn ToString]) -> Vec<String> {
    let mut row = vec![name.to_owned()];
    row.extend(figures.iter().map(|figure| figure.to_string()));
    row
}

pub(super) fn choices(theatre: &Theatre, map_army: &MapArmy, armies: &[MapArmy]) -> ArmyChoices {
    let name = |place: usize| theatre.land[place].name.clone();
    ArmyChoices {
        army: map_army.army.clone(),
        province: name(map_army.at),
        units: map_army.units,
        moves: theatre.land.neighbours(map_army.at).map(name).collect(),
        supports: theatre.supportable(map_army, armies).into_iter().map(|friend| friend.army.clone()).collect(),
    }
}

impl ArmyChoices {
    /// `move to Glumport or High Moor`, and the same for its supports, if it has any.
    pub fn ways(&self) -> Vec<String> {
        let ways = [("move to", &self.moves), ("support", &self.supports)].into_iter().filter(|(_, to)| !to.is_empty());
        ways.map(|(verb, to)| format!("{verb} {}", listed(to, "or"))).collect()
    }
}

/// What a province is, whose it is, and who is there.
pub(super) fn province_told(theatre: &Theatre, scene: &Scene, place: usize) -> String {
    let province = &theatre.land[place];
    let centre = if province.is_centre { ", a centre" } else { "" };
    let fortress = if province.is_fortress { ", a fortress" } else { "" };
    let capital = scene.capitals[place].map(|realm| format!(", the capital of {}", theatre.realms[realm].name));
    let owner = scene.owners[place].map_or("nobody", |realm| &theatre.realms[realm].name);
    let mut told = format!("{}{centre}{fortress}{}, held by {owner}.", province.name, capital.unwrap_or_default());
    if scene.sieges.contains(&place) {
        told += " It is under siege.";
    }
    if let Some(map_army) = scene.armies.iter().find(|map_army| map_army.at == place) {
        told = format!("{told} {} is here, with {}.", map_army.army, scene.size_told(map_army));
    }
    told
}

impl OpenCampaign<'_> {
    pub(super) fn map(&self) -> Option<(&Theatre, &MapWar)> {
        Some((self.campaign.setup.theatre.as_ref()?, self.campaign.state.map()?))
    }

    /// The map, if the next thing to happen on it is a season's orders.
    pub(super) fn between_seasons(&self) -> Option<(&Theatre, &MapWar)> {
        let (theatre, map) = self.map()?;
        let has_no_battles_left = self.campaign.remaining().is_empty();
        let is_between = has_no_battles_left && !self.campaign.is_over() && map.under_way().is_none();
        is_between.then_some((theatre, map))
    }

    pub(super) fn score(&self) -> Option<WarScore> {
        let result = self.campaign.result();
        let over = result.is_some();
        let winner = result.and_then(|result| result.winner);
        if let Some(politics) = self.campaign.state.politics() {
            let tokens = ByName::of(politics.sides.iter().zip(politics.score.tokens));
            let demoralisation = ByName::of(politics.sides.iter().zip(politics.score.demoralisation));
            return Some(WarScore::Politics { over, winner, tokens, demoralisation });
        }

        let (theatre, map) = self.map()?;
        let provinces = theatre.land.provinces.iter().map(|province| &province.name);
        let owners = ByName::of(provinces.map(|name| (name, map.owners.get(name).cloned())));
        let mut armies = Vec::new();
        for MapArmy { army, realm, at, units, .. } in theatre.armies(&self.campaign.state) {
            let realm = theatre.realms[realm].name.clone();
            let province = theatre.land[at].name.clone();
            armies.push(StationedArmy { army, realm, province, units });
        }
        Some(WarScore::Map { over, winner, season: map.finished(), owners, armies })
    }

    /// The war's score with its headings, a row for each side or realm.
    pub fn score_table(&self) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        if let Some(politics) = self.campaign.state.politics() {
            let score = politics.score;
            rows.push(score_row("", &[&"Tokens", &"Demoralisation", &"Units"]));
            for (side, name) in politics.sides.iter().enumerate() {
                let units = self.campaign.state.ready(name).filter(|unit| !unit.is_general()).count();
                rows.push(score_row(name, &[&score.tokens[side], &score.demoralisation[side], &units]));
            }
            rows.push(score_row("Uncontrolled", &[&score.uncontrolled(&self.campaign.setup.settings), &"", &""]));
        } else if let Some((theatre, _)) = self.map() {
            let holdings = theatre.holdings(&self.campaign.state);
            rows.push(score_row("", &[&"Centres", &"Provinces", &"Armies", &"Units", &"Commander"]));
            for index in theatre.realms.as_listed() {
                let realm = &theatre.realms[index];
                let held = holdings[index];
                let commander = realm.commander.word();
                rows.push(score_row(
                    &realm.name,
                    &[&held.centres, &held.provinces, &held.armies, &held.units, &commander],
                ));
            }
        }
        rows
    }

    /// How far it has got, in a few words, or the sentence that says how its war ended.
    pub fn standing(&self) -> String {
        let Campaign { state, setup, .. } = &self.campaign;
        if let Some(result) = self.campaign.result() {
            return result.sentence;
        }
        if let Some((theatre, map)) = self.map() {
            let season = map.finished() + 1;
            let limit = setup.settings.season_limit;
            let progress = if map.under_way().is_some() { "is under way" } else { "is next" };
            let needed = theatre.aim(state, &setup.settings).told(&|count| count.to_string());
            let when = match setup.settings.start_year {
                Some(_) => format!("{} (season {season} of {limit})", setup.settings.season_name(season)),
                None => format!("Season {season} of {limit}"),
            };
            return format!("{when} {progress}; {needed} will win the war");
        }

        let fought = state.battles.len() as u64;
        if state.war.is_some() {
            return format!("The war goes on after {}", counted(fought, "battle"));
        }
        let remaining = self.campaign.remaining().len() as u64;
        match self.leader() {
            Some(leader) if remaining == 0 => format!("{leader} comes out on top, after {}", counted(fought, "battle")),
            _ => format!("{fought} of {} fought", counted(fought + remaining, "battle")),
        }
    }

    /// `Spring 1757`, or with no year to start from `Season 3`.
    pub fn season_called(&self, number: usize) -> String {
        crate::words::capitalised(&self.campaign.setup.settings.date(number))
    }

    pub(super) fn orders_wanted(&self) -> Vec<OrdersWanted> {
        let Some((theatre, map)) = self.between_seasons() else { return Vec::new() };
        let season = map.seasons.len() + 1;
        let armies = theatre.armies(&self.campaign.state);
        let mut wanted = Vec::new();
        for realm in theatre.lacking_orders(season, &armies) {
            let own = armies.iter().filter(|map_army| map_army.realm == realm);
            let armies = own.map(|map_army| choices(theatre, map_army, &armies)).collect();
            wanted.push(OrdersWanted { realm: theatre.realms[realm].name.clone(), season, armies });
        }
        wanted
    }

    /// All that has happened in order, or only what has since the campaign was opened.
    pub fn news(&self, only_new: bool) -> Vec<WarNews> {
        let state = &self.campaign.state;
        let war_before = if only_new { self.war_before.as_ref() } else { None };
        let first_battle = if only_new { self.fought_before } else { 0 };
        let mut news = Vec::new();

        if only_new {
            self.tell_amendments(&mut news);
        }

        // The winner of the last battle that was told may not have acted until now.
        if let Some(War::Politics(before)) = war_before
            && before.to_act().is_some()
        {
            let last = first_battle.saturating_sub(1);
            if let Some(lines) = self.action_after(last) {
                news.push(WarNews::headed(format!("After {}", state.battles[last].meeting.name), lines));
            }
        }

        let mut items_told = if let Some(War::Map(before)) = war_before { season_items(before) } else { 0 };
        for (index, battle) in state.battles.iter().enumerate().skip(first_battle) {
            if let Some(site) = &battle.meeting.site {
                let up_to_its_orders = (2 * usize::from(site.season)).saturating_sub(1);
                self.tell_seasons(items_told..up_to_its_orders, &mut news);
                items_told = items_told.max(up_to_its_orders);
            }
            let mut lines = account(battle, state);
            lines.extend(self.action_after(index).unwrap_or_default());
            let name = battle.meeting.name.clone();
            let file = self.campaign.file_of(&battle.meeting).map(FileName::to_string);
            news.push(WarNews { number: Some(index + 1), name, lines, file });
        }
        self.tell_seasons(items_told..usize::MAX, &mut news);

        // A heading by itself is no news.
        news.retain(|item| item.lines.len() > 1);
        news
    }

    /// What the player's edits have undone and done again.
    fn tell_amendments(&self, news: &mut Vec<WarNews>) {
        let Campaign { state, amendments, .. } = &self.campaign;
        if let Some(index) = amendments.recounted {
            let fought = &state.battles[index];
            let mut lines = account(fought, state);
            if let Some(War::Politics(before)) = &self.war_before
                && before.to_act().is_none()
            {
                lines.extend(self.action_after(index).unwrap_or_default());
            }
            news.push(WarNews::headed(format!("{} is counted afresh", fought.meeting.name), lines));
            if let (Some(site), Some(War::Map(before))) = (&fought.meeting.site, &self.war_before) {
                self.tell_seasons(2 * usize::from(site.season) - 1..season_items(before), news);
            }
        }
        if let Some(fixture) = &amendments.withdrawn {
            let line = "What it rested on has changed, so the workbook that it had is no longer used.".to_owned();
            news.push(WarNews::headed(format!("{} was set up", fixture.name), vec![line]));
        }
    }

    /// Adds those of these [`season_items`] that have happened.
    fn tell_seasons(&self, items: std::ops::Range<usize>, news: &mut Vec<WarNews>) {
        let Some((theatre, map)) = self.map() else { return };
        let Campaign { state, setup, .. } = &self.campaign;
        for item in items.start..items.end.min(season_items(map)) {
            let number = item / 2 + 1;
            let season = &map.seasons[item / 2];
            news.push(match item % 2 {
                0 => WarNews::headed(setup.settings.season_name(number), season.orders_told()),
                _ => WarNews::headed(
                    format!("The end of {}", setup.settings.date(number)),
                    theatre.ending_told(state, &setup.settings, number),
                ),
            });
        }
    }

    fn action_after(&self, battle: usize) -> Option<Vec<String>> {
        let politics = self.campaign.state.politics()?;
        politics.told(politics.round_of(battle)?).map(Vec::from)
    }
}

//! How a campaign's war stands, what it waits for, and its news in order.

use super::campaign::account;
use super::{ByName, FileName, OpenCampaign, Worded, counted};
use crate::campaign::Campaign;
use crate::campaign::war::War;
use crate::campaign::war::map::{MapArmy, MapWar, Theatre};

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
    fn news(name: String, lines: Vec<String>) -> Self {
        Self { number: None, lines: [vec![name.clone()], lines].concat(), name, file: None }
    }
}

pub(super) fn choices(theatre: &Theatre, force: &MapArmy, forces: &[MapArmy]) -> ArmyChoices {
    let name = |place: usize| theatre.land[place].name.clone();
    ArmyChoices {
        army: force.army.clone(),
        province: name(force.at),
        units: force.units,
        moves: theatre.land.neighbours(force.at).map(name).collect(),
        supports: theatre.supportable(force, forces).into_iter().map(|friend| friend.army.clone()).collect(),
    }
}

impl OpenCampaign<'_> {
    pub(super) fn map(&self) -> Option<(&Theatre, &MapWar)> {
        self.campaign.setup.theatre.as_ref().zip(self.campaign.state.map())
    }

    /// The map, if the next thing to happen on it is a season's orders.
    pub(super) fn between_seasons(&self) -> Option<(&Theatre, &MapWar)> {
        let is_clear = self.campaign.remaining().is_empty() && !self.campaign.is_over();
        self.map().filter(|(_, map)| map.under_way().is_none() && is_clear)
    }

    pub(super) fn score(&self) -> Option<WarScore> {
        let verdict = self.campaign.verdict();
        let over = verdict.is_some();
        let winner = verdict.and_then(|verdict| verdict.winner);
        if let Some(politics) = self.campaign.state.politics() {
            let [tokens, demoralisation] = [politics.score.tokens, politics.score.demoralisation]
                .map(|it| ByName::of(politics.sides.iter().zip(it)));
            return Some(WarScore::Politics { over, winner, tokens, demoralisation });
        }
        let (theatre, map) = self.map()?;
        let owners = ByName::of(theatre.land.provinces.iter().map(|it| (&it.name, map.owners.get(&it.name).cloned())));
        let armies =
            theatre.forces(&self.campaign.state).into_iter().map(|MapArmy { army, realm, at, units }| StationedArmy {
                army,
                realm: theatre.realms[realm].name.clone(),
                province: theatre.land[at].name.clone(),
                units,
            });
        Some(WarScore::Map { over, winner, season: map.finished(), owners, armies: armies.collect() })
    }

    /// The war's score with its headings, a row for each side or realm.
    pub fn score_table(&self) -> Vec<Vec<String>> {
        let row = |name: &str, rest: &[&dyn ToString]| {
            [name.to_owned()].into_iter().chain(rest.iter().map(|it| it.to_string())).collect()
        };
        let mut rows = Vec::new();
        if let Some(politics) = self.campaign.state.politics() {
            let sides = &politics.sides;
            let score = politics.score;
            rows.push(row("", &[&"Tokens", &"Demoralisation", &"Units"]));
            for (side, name) in sides.iter().enumerate() {
                let units = self.campaign.state.ready(name).filter(|unit| !unit.is_general()).count();
                rows.push(row(name, &[&score.tokens[side], &score.demoralisation[side], &units]));
            }
            rows.push(row("Uncontrolled", &[&score.uncontrolled(&self.campaign.setup.settings), &"", &""]));
        } else if let Some((theatre, _)) = self.map() {
            let powers = theatre.powers(&self.campaign.state);
            rows.push(row("", &[&"Centres", &"Provinces", &"Armies", &"Units", &"Commander"]));
            for (realm, it) in theatre.realms.as_listed().into_iter().map(|it| (&theatre.realms[it], powers[it])) {
                rows.push(row(&realm.name, &[&it.centres, &it.provinces, &it.armies, &it.units, &realm.ruler.word()]));
            }
        }
        rows
    }

    /// How far it has got, in a few words, or the sentence that says how its war ended.
    pub fn standing(&self) -> String {
        let Campaign { state, setup, .. } = &self.campaign;
        let fought = state.battles.len() as u64;
        let remaining = self.campaign.remaining().len() as u64;
        match (self.campaign.verdict(), self.map(), self.leader().filter(|_| remaining == 0)) {
            (Some(verdict), ..) => verdict.told,
            (_, Some((theatre, map)), _) => {
                let limit = setup.settings.season_limit;
                let needed = theatre.centres_to_win(&setup.settings);
                let stage = if map.under_way().is_some() { "is under way" } else { "is next" };
                format!(
                    "Season {} of {limit} {stage}; {} will win the war",
                    map.finished() + 1,
                    counted(needed, "centre")
                )
            }
            _ if state.war.is_some() => format!("The war goes on after {}", counted(fought, "battle")),
            (.., Some(leader)) => format!("{leader} comes out on top, after {}", counted(fought, "battle")),
            _ => format!("{fought} of {} fought", counted(fought + remaining, "battle")),
        }
    }

    pub(super) fn orders_wanted(&self) -> Vec<OrdersWanted> {
        let Some((theatre, map)) = self.between_seasons() else { return Vec::new() };
        let season = map.seasons.len() + 1;
        let forces = theatre.forces(&self.campaign.state);
        let wanted = |realm: usize| {
            let armies =
                forces.iter().filter(|force| force.realm == realm).map(|force| choices(theatre, force, &forces));
            OrdersWanted { realm: theatre.realms[realm].name.clone(), season, armies: armies.collect() }
        };
        theatre.lacking_orders(season, &forces).into_iter().map(wanted).collect()
    }

    /// All that has happened in order, or only what has since the campaign was opened.
    pub fn dispatches(&self, only_new: bool) -> Vec<WarNews> {
        let state = &self.campaign.state;
        let settings = &self.campaign.setup.settings;
        let mut all = Vec::new();
        let before = self.war_before.as_ref().filter(|_| only_new);
        let first = if only_new { self.fought_before } else { 0 };
        if let Some(War::Politics(before)) = before
            && before.to_act().is_some()
        {
            let last = first.saturating_sub(1);
            all.extend(
                self.action_after(last)
                    .map(|lines| WarNews::news(format!("After {}", state.battles[last].meeting.name), lines)),
            );
        }
        // Each season gives two items, its orders and its ending, and these are counted together.
        let items = |map: &MapWar| map.seasons.len() + map.finished();
        let mut told = if let Some(War::Map(before)) = before { items(before) } else { 0 };
        let mut tell_up_to = |count: usize, all: &mut Vec<WarNews>| {
            let Some((theatre, map)) = self.map() else { return };
            for item in told..count.min(items(map)) {
                let number = item / 2 + 1;
                let season = &map.seasons[item / 2];
                all.push(match item % 2 {
                    0 => WarNews::news(settings.season_name(number), season.orders_told()),
                    _ => WarNews::news(format!("The end of season {number}"), season.ending_told(theatre)),
                });
            }
            told = told.max(count);
        };
        for (index, battle) in state.battles.iter().enumerate().skip(first) {
            battle
                .meeting
                .site
                .iter()
                .for_each(|site| tell_up_to((2 * usize::from(site.season)).saturating_sub(1), &mut all));
            let lines = [account(battle, state), self.action_after(index).unwrap_or_default()].concat();
            let name = battle.meeting.name.clone();
            let file = self.campaign.file_of(&battle.meeting).map(FileName::to_string);
            all.push(WarNews { number: Some(index + 1), name, lines, file });
        }
        tell_up_to(usize::MAX, &mut all);
        all.retain(|dispatch| dispatch.lines.len() > 1);
        all
    }

    fn action_after(&self, battle: usize) -> Option<Vec<String>> {
        let politics = self.campaign.state.politics()?;
        politics.told(politics.round_of(battle)?).map(Vec::from)
    }
}

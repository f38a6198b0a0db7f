//! A war on a map of provinces, after "Welcome to Francesia", which adapts Diplomacy.
//!
//! A season has three parts. All [`orders`] are plotted at once, which gives its contests ([`marches`]). Those are
//! fought one battle at a time, and a run may stop between any two. Only when the last is settled does any army change
//! its province ([`close`]), so a season that is under way is no more than its orders and who has been beaten.

mod calendar;
mod close;
mod fog;
mod land;
mod levies;
mod marches;
mod news;
mod orders;
mod past;
mod realms;
mod reopen;
mod score;
mod strategy;
mod strongholds;

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::campaign::rules::state::{ATTACKER, CampaignState, FoughtBattle};
use crate::engine::battle::Quality;
use crate::words::worded;

pub use fog::RealmSight;
pub use land::{Land, Province};
pub use marches::SeasonBattle;
pub use orders::{MapOrder, TypedOrder, ValidOrder};
pub use past::MapPosition;
pub use realms::{Realm, RealmCommander, Realms};
pub use score::{RealmHoldings, WarAim};
pub use strongholds::{CapitalOf, Siege, SiegeRoll};

/// What the player lays down for a war on a map.
#[derive(Clone)]
pub struct Theatre {
    pub land: Land,
    pub realms: Realms,
    /// The player's, for every season. Of two friends who enter one province, the earlier in this list gets there.
    pub orders: Vec<TypedOrder>,
}

/// Provinces, realms and armies go by the names that they have now, in every season: see [`super::super::names`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MapWar {
    /// The realm of each province that has one.
    pub owners: BTreeMap<String, String>,
    /// The province of each army: where it began the season, if one is under way.
    pub stations: BTreeMap<String, String>,
    pub seasons: Vec<Season>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Season {
    /// The provinces whose owners were not as the last season left them. For the first, that is all that have one.
    pub ceded: Vec<(String, Option<String>)>,
    /// One for each army, in the order that they were given.
    pub marches: Vec<March>,
    /// How many of the first of those were ordered by the player. `None` if the books do not say.
    pub typed_orders: Option<usize>,
    /// Those that have yet to be settled.
    pub contests: VecDeque<ProvinceContest>,
    pub is_over: bool,
    /// The provinces that changed hands at its end, with their new owners.
    pub taken: Vec<(String, String)>,
    pub sieges: Vec<Siege>,
    pub levies: Vec<Levy>,
    /// The roll numbers of those who joined by its levies.
    pub recruits: Vec<u32>,
}

/// An army's order for a season, and what came of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct March {
    pub army: String,
    pub realm: String,
    pub from: String,
    pub order: MapOrder,
    /// A province, or the army supported. Empty for a hold.
    pub to: String,
    pub outcome: Option<MarchOutcome>,
    pub setback: Option<Setback>,
    /// Where the season left it. `None` until then, and if it left the map.
    pub end: Option<String>,
    /// Its troops as the season began, and after its battles.
    pub units: [u32; 2],
}

worded! {
    /// What became of an order, where that is not plain from the order itself.
    pub enum MarchOutcome {
        /// A friend whose order came first entered the same province.
        Forestalled = "forestalled",
        /// A friend stayed in the province.
        Blocked = "blocked",
        /// The army that it marched against got to its own province first.
        Met = "met",
        /// A supporter was attacked itself.
        Cut = "cut",
        /// A supporter lent its units to a battle.
        Lent = "lent",
    }
}

worded! {
    pub enum Setback {
        /// It lost as the attacker.
        Repulsed = "repulsed",
        /// It lost as the defender.
        Dislodged = "dislodged",
        Surrendered = "surrendered",
        Destroyed = "destroyed",
        /// The player moved it while the season was under way.
        Recalled = "recalled",
    }
}

/// The armies that want one province.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProvinceContest {
    pub province: String,
    /// The one that has it so far.
    pub holder: String,
    pub attackers: VecDeque<String>,
}

/// Something that was done to an army at the end of a year.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Levy {
    pub kind: LevyKind,
    pub army: String,
    pub realm: String,
    pub province: String,
    /// The troops that joined, or were sent home.
    pub units: u32,
}

worded! {
    pub enum LevyKind {
        Disbanded = "disbanded",
        MadeUp = "made up",
        Raised = "raised",
        /// Nothing was raised, for want of a capital. It has no army and no province.
        Withheld = "withheld",
    }
}

/// An army that is on the map. Its realm and its province are places in the theatre's lists.
#[derive(Clone, Debug)]
pub struct MapArmy {
    pub army: String,
    pub realm: usize,
    pub at: usize,
    /// Its ready troops.
    pub units: u32,
    /// What they and their general are reckoned to be worth in a battle.
    pub might: u32,
}

impl MapArmy {
    /// That of a trained unit.
    const UNIT_MIGHT: i32 = 10;
    /// That of a point of a general's rating.
    const RATING_MIGHT: i32 = 2;

    fn might_of(quality: Quality) -> i32 {
        match quality {
            Quality::Raw => Self::UNIT_MIGHT - 1,
            Quality::Trained => Self::UNIT_MIGHT,
            Quality::Elite => Self::UNIT_MIGHT + 2,
        }
    }
}

impl March {
    /// Whether it lost a battle, and so falls back.
    pub fn is_beaten(&self) -> bool {
        matches!(self.setback, Some(Setback::Repulsed | Setback::Dislodged))
    }

    /// The province that it holds, or fights for.
    pub fn goal(&self) -> &str {
        if self.order == MapOrder::Move && self.outcome.is_none() { &self.to } else { &self.from }
    }
}

impl Season {
    fn march_mut(&mut self, army: &str) -> Option<&mut March> {
        self.marches.iter_mut().find(|march| march.army == army)
    }

    /// Ends the first contest's next attack.
    fn settle(&mut self, attacker_wins: bool) {
        let Some(contest) = self.contests.front_mut() else { return };
        let Some(mut loser) = contest.attackers.pop_front() else { return };
        if attacker_wins {
            std::mem::swap(&mut loser, &mut contest.holder);
        }
        if contest.attackers.is_empty() {
            self.contests.pop_front();
        }
        let setback = if attacker_wins { Setback::Dislodged } else { Setback::Repulsed };
        if let Some(march) = self.march_mut(&loser) {
            march.setback = Some(setback);
        }
    }

    /// Changes the owners that the last season left into those that this one began with.
    pub fn cede(&self, owners: &mut BTreeMap<String, String>) {
        for (province, realm) in &self.ceded {
            match realm {
                Some(realm) => owners.insert(province.clone(), realm.clone()),
                None => owners.remove(province),
            };
        }
    }
}

impl MapWar {
    /// The count of seasons that are over.
    pub fn finished(&self) -> usize {
        if self.under_way().is_some() { self.seasons.len() - 1 } else { self.seasons.len() }
    }

    pub fn under_way(&self) -> Option<&Season> {
        self.seasons.last().filter(|season| !season.is_over)
    }

    /// The owners as so many seasons left them, by the books alone.
    pub fn owners_after(&self, seasons: usize) -> BTreeMap<String, String> {
        let mut owners = BTreeMap::new();
        for season in self.seasons.iter().take(seasons) {
            season.cede(&mut owners);
            owners.extend(season.taken.iter().cloned());
        }
        owners
    }

    /// A draw is the defender's.
    pub fn after(&mut self, fought: &FoughtBattle) {
        if fought.meeting.site.is_none() {
            return;
        }
        let Some(season) = self.seasons.last_mut() else { return };
        for support in fought.meeting.armies.0.iter().flat_map(|armies| armies.iter().skip(1)) {
            if let Some(march) = season.march_mut(support)
                && march.order == MapOrder::Support
            {
                march.outcome = Some(MarchOutcome::Lent);
            }
        }
        season.settle(fought.winner == Some(ATTACKER));
    }
}

impl Theatre {
    /// The armies that have troops and a province, in the order of their names.
    pub fn armies(&self, state: &CampaignState) -> Vec<MapArmy> {
        let Some(map) = state.map() else { return Vec::new() };
        let mut troops = HashMap::<&str, (&str, u32, i32)>::new();
        for unit in state.units.iter().filter(|unit| unit.is_ready()) {
            let (_nation, count, might) = troops.entry(&unit.army).or_insert((&unit.nation, 0, 0));
            if unit.is_general() {
                *might += MapArmy::RATING_MIGHT * i32::from(unit.rating.unwrap_or(0));
            } else {
                *count += 1;
                *might += MapArmy::might_of(unit.quality);
            }
        }
        let map_army = |(army, province): (&String, &String)| {
            let (nation, units, might) = *troops.get(army.as_str()).filter(|(_, units, _)| *units > 0)?;
            let realm = self.realms.find(nation)?;
            let at = self.land.find(province)?;
            Some(MapArmy { army: army.clone(), realm, at, units, might: might.max(1) as u32 })
        };
        map.stations.iter().filter_map(map_army).collect()
    }

    /// The realm of each province.
    pub fn owners(&self, owners: &BTreeMap<String, String>) -> Vec<Option<usize>> {
        self.land.provinces.iter().map(|province| self.realms.find(owners.get(&province.name)?)).collect()
    }

    /// For each province, the place among the armies of the one that is in it.
    pub fn occupants(&self, armies: &[MapArmy]) -> Vec<Option<usize>> {
        let mut occupants = vec![None; self.land.provinces.len()];
        for (index, map_army) in armies.iter().enumerate() {
            occupants[map_army.at] = Some(index);
        }
        occupants
    }
}

//! From a season's orders to its battles.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::orders::{MapOrder, ValidOrder};
use super::{MapArmy, MapWar, March, MarchOutcome, ProvinceContest, Season, Theatre};
use crate::campaign::rules::course::{CampaignRules, RemainingPlan, battle_name};
use crate::campaign::rules::dice::{CampaignRoll, shuffle};
use crate::campaign::rules::fault::FaultCause;
use crate::campaign::rules::fixture::{Fixture, FixtureArmy, NamedField};
use crate::campaign::rules::state::BattleSite;
use crate::engine::battle::PerSide;
use crate::engine::rules::{SeededDice, mix};
use crate::sorting::ColdSort;

/// The next battle of a season.
pub struct SeasonBattle {
    pub site: BattleSite,
    /// Each side's own army, and then its supports.
    pub armies: PerSide<Vec<String>>,
}

/// A season's moves, as it is worked out which of them go ahead. Armies and provinces go by their places.
struct SeasonPlot<'p> {
    theatre: &'p Theatre,
    armies: &'p [MapArmy],
    occupants: Vec<Option<usize>>,
    /// An army that moves has a goal, until it is stopped.
    goals: Vec<Option<usize>>,
    outcomes: Vec<Option<MarchOutcome>>,
    /// The first army to be sent into a province, by its alliance and the province.
    entering: HashMap<(usize, usize), usize>,
}

impl Theatre {
    /// Each army must have one order.
    fn plot(&self, armies: &[MapArmy], orders: &[(usize, ValidOrder)], dice: &mut SeededDice) -> Season {
        let mut plot = SeasonPlot {
            theatre: self,
            armies,
            occupants: self.occupants(armies),
            goals: vec![None; armies.len()],
            outcomes: vec![None; armies.len()],
            entering: HashMap::new(),
        };
        plot.set_out(orders);
        plot.meet_head_on(dice);
        plot.block_behind_friends();
        let contests = plot.contests(dice);
        let marches = orders.iter().map(|&(own, order)| plot.march(own, order)).collect();
        Season { marches, contests, ..Season::default() }
    }
}

impl SeasonPlot<'_> {
    fn alliance(&self, own: usize) -> usize {
        self.theatre.realms[self.armies[own].realm].alliance
    }

    fn stop(&mut self, own: usize, why: MarchOutcome) {
        self.goals[own] = None;
        self.outcomes[own] = Some(why);
    }

    /// Of friends who are sent into one province, only the first goes.
    fn set_out(&mut self, orders: &[(usize, ValidOrder)]) {
        for &(own, order) in orders {
            let ValidOrder::Move(to) = order else { continue };
            let first = *self.entering.entry((self.alliance(own), to)).or_insert(own);
            if first == own {
                self.goals[own] = Some(to);
            } else {
                self.outcomes[own] = Some(MarchOutcome::Forestalled);
            }
        }
    }

    /// Of two enemies who march against each other, a die says which is met before it has left.
    fn meet_head_on(&mut self, dice: &mut SeededDice) {
        for (own, map_army) in self.armies.iter().enumerate() {
            let Some(to) = self.goals[own] else { continue };
            let Some(other) = self.occupants[to] else { continue };
            if self.goals[other] == Some(map_army.at) && self.alliance(other) != self.alliance(own) {
                let met = if dice.die() > 3 { own } else { other };
                self.stop(met, MarchOutcome::Met);
            }
        }
    }

    /// An army that stays stops a friend who would enter its province, and that friend stops the next in turn.
    fn block_behind_friends(&mut self) {
        let mut staying: Vec<usize> = (0..self.armies.len()).filter(|own| self.goals[*own].is_none()).collect();
        while let Some(own) = staying.pop() {
            if let Some(&friend) = self.entering.get(&(self.alliance(own), self.armies[own].at))
                && self.goals[friend].is_some()
            {
                self.stop(friend, MarchOutcome::Blocked);
                staying.push(friend);
            }
        }
    }

    /// A province is held by any army that stayed in it, or else by the first to enter, as the dice fall.
    fn contests(&mut self, dice: &mut SeededDice) -> VecDeque<ProvinceContest> {
        let mut entrants = BTreeMap::<usize, Vec<usize>>::new();
        for (own, goal) in self.goals.iter().enumerate() {
            if let Some(to) = *goal {
                entrants.entry(to).or_default().push(own);
            }
        }

        let name = |own: &usize| self.armies[*own].army.clone();
        let mut contests = VecDeque::new();
        for (province, armies) in &mut entrants {
            shuffle(armies, dice);
            let garrison = self.occupants[*province].filter(|own| self.goals[*own].is_none());
            let (holder, attackers) = match garrison {
                Some(garrison) => {
                    self.outcomes[garrison].get_or_insert(MarchOutcome::Cut);
                    (garrison, &armies[..])
                }
                None => (armies[0], &armies[1..]),
            };
            if !attackers.is_empty() {
                contests.push_back(ProvinceContest {
                    province: self.theatre.land[*province].name.clone(),
                    holder: name(&holder),
                    attackers: attackers.iter().map(name).collect(),
                });
            }
        }
        contests
    }

    fn march(&self, own: usize, given: ValidOrder) -> March {
        let map_army = &self.armies[own];
        let land = &self.theatre.land;
        let (order, to) = match given {
            ValidOrder::Hold => (MapOrder::Hold, String::new()),
            ValidOrder::Move(to) => (MapOrder::Move, land[to].name.clone()),
            ValidOrder::Support(other) => (MapOrder::Support, self.armies[other].army.clone()),
        };
        March {
            army: map_army.army.clone(),
            realm: self.theatre.realms[map_army.realm].name.clone(),
            from: land[map_army.at].name.clone(),
            order,
            to,
            outcome: if order == MapOrder::Hold { None } else { self.outcomes[own] },
            setback: None,
            end: None,
            units: [map_army.units; 2],
        }
    }
}

impl MapWar {
    /// The provinces whose owners are not as the last season left them, each with any owner that it now has.
    pub(super) fn ceded(&self) -> Vec<(String, Option<String>)> {
        let known = self.owners_after(self.seasons.len());
        let mut ceded = Vec::new();
        for province in known.keys() {
            if !self.owners.contains_key(province) {
                ceded.push((province.clone(), None));
            }
        }
        for (province, realm) in &self.owners {
            if known.get(province) != Some(realm) {
                ceded.push((province.clone(), Some(realm.clone())));
            }
        }
        ceded
    }
}

impl CampaignRules<'_> {
    /// Plots the next season, unless a player's orders are lacking or cannot be carried out.
    pub fn begin_season(&mut self) -> bool {
        let (Some(theatre), Some(map)) = (&self.setup.theatre, self.state.map()) else { return false };
        let number = map.seasons.len() + 1;
        let armies = theatre.armies(self.state);
        let (mut orders, faults) = theatre.typed_orders(number, &self.setup.settings, &armies);
        let must_wait = !self.is_trial && (!faults.is_empty() || !theatre.lacking_orders(number, &armies).is_empty());
        if must_wait {
            let date = self.setup.settings.date(number);
            for mut fault in faults {
                if let FaultCause::InWords(message) = &mut fault.cause {
                    message.insert_str(0, &format!("The war stops before {date}. "));
                }
                self.warnings.push(fault);
            }
            return false;
        }

        let seed = mix(self.state.seed, number as u64);
        let typed = orders.len();
        self.complete_orders(theatre, map, &armies, seed, &mut orders);
        let mut season = theatre.plot(&armies, &orders, &mut CampaignRoll::Marches.dice(seed));
        season.ceded = map.ceded();
        season.typed_orders = Some(typed);
        let Some(map) = self.state.map_mut() else { return false };
        map.seasons.push(season);
        true
    }

    /// Passes over any attack that has lost one of its armies, and closes the season if no other is left.
    pub fn next_season_battle(&mut self) -> Option<SeasonBattle> {
        let theatre = self.setup.theatre.as_ref()?;
        loop {
            let map = self.state.map()?;
            let season = map.under_way()?;
            let Some(ProvinceContest { province, holder, attackers }) = season.contests.front() else {
                self.close_season(theatre);
                return None;
            };
            let attacker = attackers.front().and_then(|army| self.party(theatre, season, army, province));
            let defender = self.party(theatre, season, holder, province);
            match (attacker, defender) {
                (Some(attacker), Some(defender)) => {
                    let site = BattleSite { season: map.seasons.len() as u16, province: province.clone() };
                    return Some(SeasonBattle { site, armies: PerSide([attacker, defender]) });
                }
                (attacker, _) => self.state.map_mut()?.seasons.last_mut()?.settle(attacker.is_some()),
            }
        }
    }

    /// An army, and then those that support it in a battle for this province. `None` if it is not there to fight.
    fn party(&self, theatre: &Theatre, season: &Season, army: &str, province: &str) -> Option<Vec<String>> {
        let own = season.marches.iter().find(|march| march.army == army)?;
        if !self.is_present(theatre, own) {
            return None;
        }
        let land = &theatre.land;
        let is_beside = |march: &March| match (land.find(&march.from), land.find(province)) {
            (Some(from), Some(site)) => land.are_neighbours(from, site),
            _ => false,
        };

        let mut party = vec![army.to_owned()];
        for march in season.marches.iter().filter(|march| march.order == MapOrder::Support && march.to == army) {
            let can_come =
                march.outcome != Some(MarchOutcome::Cut) && is_beside(march) && self.is_present(theatre, march);
            if can_come {
                party.push(march.army.clone());
            }
        }
        party[1..].cold_sort();
        Some(party)
    }

    /// Whether an army still has troops, and is where it began the season.
    fn is_present(&self, theatre: &Theatre, march: &March) -> bool {
        let Some(station) = self.state.map().and_then(|map| map.stations.get(&march.army)) else { return false };
        theatre.land.find(station) == theatre.land.find(&march.from) && self.state.can_fight(&march.army)
    }

    pub fn fixture_for(&self, battle: SeasonBattle, plan: &mut RemainingPlan) -> Fixture {
        let province = &battle.site.province;
        let field = self.field_of(province).unwrap_or_else(|| NamedField::usual(&self.setup.settings));
        let mut fixture = Fixture::new(self.name_battle(&battle.site, plan), field);
        fixture.parties = PerSide(battle.armies.0.map(|armies| armies.into_iter().map(FixtureArmy::Army).collect()));
        fixture.site = Some(battle.site);
        fixture
    }

    /// For its province, then for each of the places in it. Once those have all had a second battle, by its date.
    fn name_battle(&self, site: &BattleSite, plan: &mut RemainingPlan) -> String {
        let Some(theatre) = self.setup.theatre.as_ref().filter(|_| self.state.is_lasting()) else {
            return plan.name_for(&site.province);
        };
        let mut places = vec![&site.province];
        if let Some(place) = theatre.land.find(&site.province) {
            places.extend(&theatre.land[place].places);
        }
        for earlier in 0..2 {
            if let Some(place) = places.iter().find(|place| plan.is_free(&battle_name(place, earlier))) {
                return plan.name_for(place);
            }
        }
        let place = places[usize::from(site.season) % places.len()];
        plan.name_for(&format!("{place} ({})", self.setup.settings.date(site.season.into())))
    }

    fn field_of(&self, province: &str) -> Option<NamedField> {
        let land = &self.setup.theatre.as_ref()?.land;
        land[land.find(province)?].field.clone()
    }
}

//! From a season's orders to its battles.

use std::collections::{BTreeMap, HashMap};

use super::orders::{MapOrder, ValidMove};
use super::{MapArmy, March, MarchOutcome, ProvinceContest, Season, Theatre};
use crate::campaign::rules::course::{CampaignRules, RemainingPlan};
use crate::campaign::rules::dice::{CampaignRoll, shuffle};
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

impl Theatre {
    /// Each force must have one order.
    fn plot(&self, forces: &[MapArmy], orders: &[(usize, ValidMove)], dice: &mut SeededDice) -> Season {
        let alliance = |own: usize| self.realms[forces[own].realm].alliance;
        let occupants = self.occupants(forces);
        // An army that moves has a goal, until it is stopped.
        let mut goals = vec![None; forces.len()];
        let mut outcomes = vec![None; forces.len()];
        let mut entering = HashMap::new();
        for &(own, intent) in orders {
            let ValidMove::Move(to) = intent else { continue };
            match *entering.entry((alliance(own), to)).or_insert(own) == own {
                true => goals[own] = Some(to),
                false => outcomes[own] = Some(MarchOutcome::Forestalled),
            }
        }
        for own in 0..forces.len() {
            let is_coming = |other: &usize| goals[*other] == Some(forces[own].at) && alliance(*other) != alliance(own);
            if let Some(other) = goals[own].and_then(|to| occupants[to]).filter(is_coming) {
                let met = if dice.die() > 3 { own } else { other };
                (goals[met], outcomes[met]) = (None, Some(MarchOutcome::Met));
            }
        }
        let mut staying: Vec<usize> = (0..forces.len()).filter(|own| goals[*own].is_none()).collect();
        while let Some(own) = staying.pop() {
            if let Some(&friend) = entering.get(&(alliance(own), forces[own].at)).filter(|it| goals[**it].is_some()) {
                (goals[friend], outcomes[friend]) = (None, Some(MarchOutcome::Blocked));
                staying.push(friend);
            }
        }
        let mut entrants = BTreeMap::<usize, Vec<usize>>::new();
        (0..).zip(&goals).for_each(|(own, goal)| goal.iter().for_each(|to| entrants.entry(*to).or_default().push(own)));
        let mut season = Season::default();
        for (province, mut armies) in entrants {
            shuffle(&mut armies, dice);
            let garrison = occupants[province].filter(|own| goals[*own].is_none());
            let mut armies = garrison.into_iter().chain(armies).map(|own| forces[own].army.clone());
            let holder = armies.next().unwrap_or_default();
            let attackers = armies.collect();
            let clash = ProvinceContest { province: self.land[province].name.clone(), holder, attackers };
            if !clash.attackers.is_empty() {
                garrison.into_iter().for_each(|own| outcomes[own] = outcomes[own].or(Some(MarchOutcome::Cut)));
                season.clashes.push_back(clash);
            }
        }
        let march = |&(own, intent): &(usize, ValidMove)| {
            let MapArmy { army, realm, at, units } = &forces[own];
            let name = |place: usize| self.land[place].name.clone();
            let (order, to) = match intent {
                ValidMove::Hold => (MapOrder::Hold, String::new()),
                ValidMove::Move(to) => (MapOrder::Move, name(to)),
                ValidMove::Support(other) => (MapOrder::Support, forces[other].army.clone()),
            };
            let army = army.clone();
            let realm = self.realms[*realm].name.clone();
            let outcome = outcomes[own];
            let outcome = outcome.filter(|_| order != MapOrder::Hold);
            March { army, realm, from: name(*at), order, to, outcome, setback: None, end: None, units: [*units; 2] }
        };
        Season { marches: orders.iter().map(march).collect(), ..season }
    }
}

impl CampaignRules<'_> {
    /// Plots the next season, unless a player's orders are lacking or cannot be carried out.
    pub fn begin_season(&mut self) -> bool {
        let Some((theatre, map)) = self.setup.theatre.as_ref().zip(self.state.map()) else { return false };
        let number = map.seasons.len() + 1;
        let forces = theatre.forces(self.state);
        let (mut orders, mut faults) = theatre.typed_orders(number, &forces);
        if !self.is_trial && (!faults.is_empty() || !theatre.lacking_orders(number, &forces).is_empty()) {
            faults
                .iter_mut()
                .for_each(|it| it.message.insert_str(0, &format!("The war stops before season {number}. ")));
            self.warnings.append(&mut faults);
            return false;
        }
        let seed = mix(self.state.seed, number as u64);
        theatre.complete_orders((&forces, map), &self.setup.settings, (seed, self.is_trial), &mut orders);
        let mut season = theatre.plot(&forces, &orders, &mut CampaignRoll::Marches.dice(seed));
        let known = map.owners_after(map.seasons.len());
        let freed = known.keys().filter(|it| !map.owners.contains_key(*it)).map(|it| (it.clone(), None));
        let given = map.owners.iter().filter(|(province, realm)| known.get(*province) != Some(realm));
        season.ceded = freed.chain(given.map(|(province, realm)| (province.clone(), Some(realm.clone())))).collect();
        self.state.map_mut().map(|map| map.seasons.push(season)).is_some()
    }

    /// Passes over any attack that has lost one of its armies, and closes the season if no other is left.
    pub fn next_clash(&mut self) -> Option<SeasonBattle> {
        let theatre = self.setup.theatre.as_ref()?;
        loop {
            let map = self.state.map()?;
            let season = map.under_way()?;
            let Some(ProvinceContest { province, holder, attackers }) = season.clashes.front() else {
                self.close_season(theatre);
                return None;
            };
            let place = |name: &str| theatre.land.find(name);
            let is_present = |march: &&March| {
                map.stations.get(&march.army).is_some_and(|it| place(it) == place(&march.from))
                    && self.state.can_fight(&march.army)
            };
            let party = |army: &String| {
                season.marches.iter().find(|march| march.army == *army).filter(is_present)?;
                let is_beside = |it: &&March| {
                    place(&it.from).zip(place(province)).is_some_and(|(a, b)| theatre.land.are_neighbours(a, b))
                };
                let supports = season.marches.iter().filter(|it| it.order == MapOrder::Support && it.to == *army);
                let supports =
                    supports.filter(|it| it.outcome != Some(MarchOutcome::Cut)).filter(is_beside).filter(is_present);
                let mut supports: Vec<String> = supports.map(|it| it.army.clone()).collect();
                supports.cold_sort();
                Some([army.clone()].into_iter().chain(supports).collect())
            };
            match (attackers.front().and_then(party), party(holder)) {
                (Some(attacker), Some(defender)) => {
                    let site = BattleSite { season: map.seasons.len() as u16, province: province.clone() };
                    return Some(SeasonBattle { site, armies: PerSide([attacker, defender]) });
                }
                (attacker, _) => self.state.map_mut()?.seasons.last_mut()?.settle(attacker.is_some()),
            }
        }
    }

    pub fn fixture_for(&self, SeasonBattle { site, armies }: SeasonBattle, course: &mut RemainingPlan) -> Fixture {
        let own = self.setup.theatre.as_ref().and_then(|it| it.land[it.land.find(&site.province)?].field.clone());
        let field = own.unwrap_or_else(|| NamedField::usual(&self.setup.settings));
        let mut fixture = Fixture::new(course.name_for(&site.province), field);
        fixture.parties = PerSide(armies.0.map(|armies| armies.into_iter().map(FixtureArmy::Army).collect()));
        fixture.site = Some(site);
        fixture
    }
}

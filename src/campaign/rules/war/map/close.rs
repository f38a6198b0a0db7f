//! The end of a season: retreats, surrenders and conquests, and after a year the levies.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::{Levy, LevyKind, MapArmy, March, Setback, Theatre};
use crate::campaign::rules::course::CampaignRules;
use crate::campaign::rules::dice::{CampaignRoll, shuffle};
use crate::campaign::rules::roster::UnitStatus;
use crate::engine::rules::{SeededDice, mix};
use crate::sorting::ColdSort;

impl Theatre {
    /// Where each force ends the season, or `None` if it has nowhere to go. Notes what befell it in its march.
    fn place(
        &self,
        forces: &[MapArmy],
        marches: &mut [March],
        owners: &[Option<usize>],
        dice: &mut SeededDice,
    ) -> Vec<Option<usize>> {
        let land = &self.land;
        let by_army: HashMap<&str, usize> = (0..).zip(forces).map(|(own, force)| (&*force.army, own)).collect();
        let mut ends = vec![None; forces.len()];
        let mut is_taken = vec![false; land.provinces.len()];
        // Each force that took part, with its march and the province that it held or fought for.
        let mut parts = Vec::new();
        for march in marches {
            match by_army.get(&*march.army).copied().zip(land.find(march.goal())) {
                Some((own, goal)) if land.find(&march.from) == Some(forces[own].at) => parts.push((own, goal, march)),
                Some((own, _)) => {
                    (march.setback, march.end) = (Some(Setback::Recalled), Some(land[forces[own].at].name.clone()));
                }
                None => (march.setback, march.units[1]) = (Some(Setback::Destroyed), 0),
            }
        }
        parts.cold_sort_by_key(|(own, ..)| *own);
        let mut put = |own: usize, place: usize, is_taken: &mut [bool]| {
            ends[own] = (!std::mem::replace(&mut is_taken[place], true)).then_some(place);
            ends[own].is_some()
        };
        // Those whom the player has put somewhere are there, whoever else wanted it.
        for own in (0..forces.len()).filter(|own| parts.binary_search_by_key(own, |part| part.0).is_err()) {
            put(own, forces[own].at, &mut is_taken);
        }
        for (own, goal, march) in parts.iter_mut().filter(|(.., march)| march.setback.is_none()) {
            march.setback = (!put(*own, *goal, &mut is_taken)).then_some(Setback::Dislodged);
        }
        let approaches: HashSet<(usize, usize)> = parts.iter().map(|(own, goal, _)| (forces[*own].at, *goal)).collect();
        let mut beaten: Vec<_> =
            parts.iter().filter(|(.., march)| march.setback.is_some()).map(|it| (it.0, it.1)).collect();
        beaten.retain(|&(own, goal)| goal == forces[own].at || !put(own, forces[own].at, &mut is_taken));
        shuffle(&mut beaten, dice);
        for (own, goal) in beaten {
            let mut ways: Vec<usize> =
                land.neighbours(goal).filter(|it| !is_taken[*it] && !approaches.contains(&(*it, goal))).collect();
            shuffle(&mut ways, dice);
            let realm = forces[own].realm;
            let welcome = |way: &usize| {
                owners[*way].map_or(2, |owner| {
                    [3, 1, 0][usize::from(self.realms.are_friends(owner, realm)) + usize::from(owner == realm)]
                })
            };
            ways.into_iter().min_by_key(welcome).map(|way| put(own, way, &mut is_taken));
        }
        for (own, _, march) in parts {
            (march.end, march.units[1]) = (ends[own].map(|place| land[place].name.clone()), forces[own].units);
            march.setback = if ends[own].is_some() { march.setback } else { Some(Setback::Surrendered) };
        }
        ends
    }
}

impl CampaignRules<'_> {
    pub fn close_season(&mut self, theatre: &Theatre) {
        let forces = theatre.forces(self.state);
        let seed = self.state.seed;
        let Some(map) = self.state.map_mut() else { return };
        let number = map.seasons.len();
        let owners = theatre.owners(&map.owners);
        let (Some(season), seed) = (map.seasons.last_mut(), mix(seed, number as u64)) else { return };
        let ends = theatre.place(&forces, &mut season.marches, &owners, &mut CampaignRoll::Retreats.dice(seed));
        map.stations.clear();
        for (force, end) in forces.iter().zip(ends).filter_map(|(force, end)| Some((force, end?))) {
            let province = &theatre.land[end].name;
            map.stations.insert(force.army.clone(), province.clone());
            if owners[end].is_none_or(|owner| !theatre.realms.are_friends(owner, force.realm)) {
                season.taken.push((province.clone(), theatre.realms[force.realm].name.clone()));
            }
        }
        map.owners.extend(season.taken.iter().cloned());
        season.is_over = true;
        let gone: HashSet<String> =
            season.marches.iter().filter(|it| it.end.is_none()).map(|it| it.army.clone()).collect();
        // An army whose troops are only resting has left the map, and has not been beaten.
        let resting = self.state.units.iter().filter(|unit| unit.status == UnitStatus::Resting && unit.is_on_roll);
        let spared: HashSet<String> =
            resting.map(|unit| unit.army.clone()).filter(|army| forces.iter().all(|it| it.army != *army)).collect();
        for unit in self
            .state
            .units
            .iter_mut()
            .filter(|it| it.is_ready() && gone.contains(&it.army) && !spared.contains(&it.army))
        {
            unit.status = UnitStatus::Captured;
        }
        if number % usize::from(self.setup.settings.seasons_per_year) == 0 {
            let levies = self.levy(theatre, seed);
            self.state
                .map_mut()
                .and_then(|map| map.seasons.last_mut())
                .into_iter()
                .for_each(|it| it.levies.clone_from(&levies));
        }
    }

    /// Each realm disbands or raises armies to match its centres, and makes up those that are at home.
    fn levy(&mut self, theatre: &Theatre, seed: u64) -> Vec<Levy> {
        let forces = theatre.forces(self.state);
        let size = self.setup.settings.army_size.unwrap_or_default();
        let owners = self.state.map().map(|map| theatre.owners(&map.owners)).unwrap_or_default();
        let occupants = theatre.occupants(&forces);
        let mut dice = CampaignRoll::Levies.dice(seed);
        let mut armies = vec![Vec::new(); theatre.realms.all.len()];
        let mut centres = vec![Vec::new(); theatre.realms.all.len()];
        forces.iter().for_each(|force| armies[force.realm].push(force));
        for (place, owner) in owners.iter().enumerate().filter(|(place, _)| theatre.land[*place].is_centre) {
            owner.iter().for_each(|owner| centres[*owner].push(place));
        }
        let mut levies = Vec::new();
        let mut depot = self.depot(seed);
        for (realm, (mut armies, mut centres)) in armies.into_iter().zip(centres).enumerate() {
            let name = &theatre.realms[realm].name;
            let mut note = |kind, army: &str, at: usize, units| {
                let army = army.to_owned();
                let realm = name.clone();
                let province = theatre.land[at].name.clone();
                levies.extend((units > 0).then_some(Levy { kind, army, realm, province, units }));
            };
            shuffle(&mut armies, &mut dice);
            armies.cold_sort_by_key(|force| Reverse(force.units));
            let wanting = centres.len().saturating_sub(armies.len());
            for (rank, force) in armies.into_iter().enumerate() {
                if rank >= centres.len() {
                    note(LevyKind::Disbanded, &force.army, force.at, force.units);
                } else if owners[force.at] == Some(realm) && !depot.make_up(&force.army, size.into()).is_empty() {
                    note(LevyKind::MadeUp, &force.army, force.at, u32::from(size).saturating_sub(force.units));
                }
            }
            centres.retain(|centre| occupants[*centre].is_none());
            shuffle(&mut centres, &mut dice);
            for centre in centres.into_iter().take(wanting) {
                let (army, units) = depot.raise(name, size.into());
                note(LevyKind::Raised, &army, centre, if units.is_empty() { 0 } else { size.into() });
            }
        }
        let disbanded: HashSet<&str> =
            levies.iter().filter(|it| it.kind == LevyKind::Disbanded).map(|it| &*it.army).collect();
        for unit in self.state.units.iter_mut().filter(|unit| unit.is_ready() && disbanded.contains(&*unit.army)) {
            (unit.status, unit.is_disbanded) = (UnitStatus::Lost, true);
        }
        if let Some(map) = self.state.map_mut() {
            map.stations.retain(|army, _| !disbanded.contains(&**army));
            let raised = levies.iter().filter(|levy| levy.kind == LevyKind::Raised);
            map.stations.extend(raised.map(|levy| (levy.army.clone(), levy.province.clone())));
        }
        levies
    }
}

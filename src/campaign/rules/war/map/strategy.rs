//! The orders that the program gives. A realm sees the map and its friends' orders, and never an enemy's.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::orders::ValidMove;
use super::realms::RealmCommander;
use super::{MapArmy, MapWar, Theatre};
use crate::campaign::rules::dice::CampaignRoll;
use crate::campaign::rules::names::name_key;
use crate::campaign::rules::settings::CampaignSettings;
use crate::engine::rules::{SeededDice, mix};
use crate::seeds;
use crate::sorting::ColdSort;

/// What a centre is worth. Scores are whole numbers, so that every machine gives the same orders.
const CENTRE: i32 = 100;
/// What an army loses by a defeat.
const DEFEAT: i32 = 35;
/// What a step towards a centre is worth.
const STEP: i32 = 22;
/// How much of a score is left to the dice, so that a realm cannot be read like a book.
const WHIM: usize = 14;

/// What all realms know, and the orders that have been given so far.
struct Council<'c> {
    theatre: &'c Theatre,
    forces: &'c [MapArmy],
    owners: Vec<Option<usize>>,
    occupants: Vec<Option<usize>>,
    lent: u32,
    size: u32,
    /// Armies are made up and raised after this season.
    ends_year: bool,
    given: Vec<Option<ValidMove>>,
    /// The same, in the order that they were given.
    orders: &'c mut Vec<(usize, ValidMove)>,
}

impl Theatre {
    /// Adds an order for each force that has none. In a trial the program stands in for players who have given none.
    pub fn complete_orders(
        &self,
        (forces, map): (&[MapArmy], &MapWar),
        settings: &CampaignSettings,
        (seed, is_trial): (u64, bool),
        orders: &mut Vec<(usize, ValidMove)>,
    ) {
        let mut council = Council {
            theatre: self,
            forces,
            owners: self.owners(&map.owners),
            occupants: self.occupants(forces),
            lent: settings.support_units.into(),
            size: settings.army_size.unwrap_or_default().into(),
            ends_year: (map.seasons.len() + 1) % usize::from(settings.seasons_per_year) == 0,
            given: vec![None; forces.len()],
            orders,
        };
        council.orders.iter().for_each(|(own, intent)| council.given[*own] = Some(*intent));
        let mut armies = vec![Vec::new(); self.realms.all.len()];
        forces.iter().enumerate().for_each(|(own, force)| armies[force.realm].push(own));
        for (realm, mut armies) in armies.into_iter().enumerate() {
            let has_spoken = armies.iter().any(|own| council.given[*own].is_some());
            armies.retain(|own| council.given[*own].is_none());
            let dice =
                &mut CampaignRoll::Plans.dice(mix(seed, seeds::hash(name_key(&self.realms[realm].name).bytes())));
            match self.realms[realm].ruler {
                _ if armies.is_empty() => {}
                RealmCommander::Player if has_spoken || !is_trial => {
                    armies.into_iter().for_each(|own| council.give(own, ValidMove::Hold))
                }
                RealmCommander::Random => {
                    armies.into_iter().for_each(|own| council.give(own, council.at_random(own, dice)))
                }
                RealmCommander::Attack | RealmCommander::Player => council.play_to_win(realm, &armies, dice),
            }
        }
    }
}

/// The chance in a hundred that so many units beat so many. Numbers count for much more than their ratio.
fn chance(attackers: u32, defenders: u32) -> i32 {
    let [ours, theirs] = [attackers, defenders].map(|units| u64::from(units.min(1000)).pow(4));
    (100 * ours / (ours + theirs).max(1)) as i32
}

impl Council<'_> {
    fn give(&mut self, own: usize, intent: ValidMove) {
        self.given[own] = Some(intent);
        self.orders.push((own, intent));
    }

    fn is_friend(&self, realm: usize, other: usize) -> bool {
        self.theatre.realms.are_friends(realm, self.forces[other].realm)
    }

    /// The armies next to a province that are the realm's friends, or else its enemies.
    fn beside(&self, place: usize, realm: usize, friends: bool) -> impl Iterator<Item = usize> {
        let armies = self.theatre.land.neighbours(place).filter_map(|it| self.occupants[it]);
        armies.filter(move |other| self.is_friend(realm, *other) == friends)
    }

    /// Holding, each move and each support of a neighbour are all as likely.
    fn at_random(&self, own: usize, dice: &mut SeededDice) -> ValidMove {
        let MapArmy { at, realm, .. } = self.forces[own];
        let moves = self.theatre.land.neighbours(at).map(ValidMove::Move);
        let all: Vec<_> =
            moves.chain(self.beside(at, realm, true).map(ValidMove::Support)).chain([ValidMove::Hold]).collect();
        all[dice.below(all.len())]
    }

    fn is_prize(&self, place: usize, realm: usize) -> bool {
        self.theatre.land[place].is_centre
            && self.owners[place].is_none_or(|it| !self.theatre.realms.are_friends(it, realm))
    }

    /// How many moves each province is from the nearest centre that the realm could win.
    fn distances(&self, realm: usize) -> Vec<i32> {
        let land = &self.theatre.land;
        let mut distances: Vec<i32> =
            (0..land.provinces.len()).map(|it| if self.is_prize(it, realm) { 0 } else { 1000 }).collect();
        let mut queue: VecDeque<usize> = (0..distances.len()).filter(|it| distances[*it] == 0).collect();
        while let Some(place) = queue.pop_front() {
            for next in land.neighbours(place) {
                if distances[next] > distances[place] + 1 {
                    distances[next] = distances[place] + 1;
                    queue.push_back(next);
                }
            }
        }
        distances
    }

    /// What the realm stands to lose by leaving a province empty, if the enemy in `but` is kept busy.
    fn risk(&self, place: usize, realm: usize, but: Option<usize>) -> i32 {
        let is_worth_it = self.theatre.land[place].is_centre;
        let enemies = self.beside(place, realm, false).filter(|enemy| Some(self.forces[*enemy].at) != but).count();
        match (is_worth_it, self.is_prize(place, realm)) {
            (false, _) => 0,
            // It wins a centre that it stands in only by staying there.
            (true, true) => CENTRE,
            (true, false) => CENTRE * [0, 45, 65][enemies.min(2)] / 100,
        }
    }

    /// Where a friend will be, as far as that is settled.
    fn goal(&self, friend: usize) -> Option<usize> {
        self.given[friend].map(|intent| if let ValidMove::Move(to) = intent { to } else { self.forces[friend].at })
    }

    /// What a move is worth, and who should support it. `None` if a friend is in the way.
    fn weigh(&self, own: usize, to: usize, distances: &[i32]) -> Option<(i32, Vec<usize>)> {
        let MapArmy { at, realm, units, .. } = self.forces[own];
        let (friend, enemy) = match self.occupants[to] {
            Some(other) if self.is_friend(realm, other) => (Some(other), None),
            other => (None, other),
        };
        // A friend who attacks from there may need the way back.
        let stays = |friend: usize| self.goal(friend).is_none_or(|goal| self.occupants[goal].is_some());
        if friend.is_some_and(stays) || self.beside(to, realm, true).any(|other| self.goal(other) == Some(to)) {
            return None;
        }
        let lent = |other: usize| self.forces[other].units.min(self.lent);
        let rivals = || self.beside(to, realm, false);
        let opposed = match enemy {
            Some(enemy) => {
                let its_friends = self.beside(to, self.forces[enemy].realm, true);
                self.forces[enemy].units + its_friends.map(lent).sum::<u32>() / 2
            }
            None => rivals().map(|rival| self.forces[rival].units).max().unwrap_or(0),
        };
        let is_free =
            |other: &usize| *other != own && self.given[*other].is_none() && self.forces[*other].realm == realm;
        let gain = if self.is_prize(to, realm) {
            CENTRE
        } else {
            self.risk(to, realm, None) + STEP * (distances[at] - distances[to])
        };
        let mut helpers = Vec::new();
        let mut strength = units;
        for helper in self.beside(to, realm, true).filter(is_free).filter(|_| enemy.is_some()) {
            if chance(strength, opposed) < 80 {
                helpers.push(helper);
                strength += lent(helper);
            }
        }
        // An empty province is fought for only if a rival enters it too.
        let fails = (100 - chance(strength, opposed)) / if enemy.is_some() { 1 } else { 2 };
        let is_abroad = |place: usize| self.owners[place] != Some(realm);
        let recruits =
            if self.ends_year && !is_abroad(at) { self.size.saturating_sub(units) as i32 * fails / 10 } else { 0 };
        let score = (gain * (100 - fails) - DEFEAT * fails) / 100 - self.risk(at, realm, Some(to)) - recruits;
        Some((score + 4 * i32::from(is_abroad(to)), helpers))
    }

    /// The best moves are ordered first, each with the supports that it needs. The rest stand by their neighbours.
    fn play_to_win(&mut self, realm: usize, armies: &[usize], dice: &mut SeededDice) {
        let distances = self.distances(realm);
        let land = &self.theatre.land;
        let moves = armies.iter().flat_map(|own| land.neighbours(self.forces[*own].at).map(move |to| (*own, to)));
        let mut moves: Vec<_> = moves.map(|(own, to)| (own, to, dice.below(WHIM) as i32)).collect();
        // The second round is for those who can follow a friend, now that it has moved.
        for _ in 0..2 {
            moves.cold_sort_by_key(|&(own, to, whim)| Reverse(self.weigh(own, to, &distances).map(|it| it.0 + whim)));
            for &(own, to, whim) in &moves {
                let weighed = self.given[own].is_none().then(|| self.weigh(own, to, &distances)).flatten();
                let Some((_, helpers)) = weighed.filter(|(score, _)| score + whim > WHIM as i32 / 2) else { continue };
                self.give(own, ValidMove::Move(to));
                helpers.into_iter().for_each(|helper| self.give(helper, ValidMove::Support(own)));
            }
        }
        for &own in armies {
            let at = self.forces[own].at;
            let near = land.neighbours(at).flat_map(|it| self.beside(it, realm, true).chain(self.occupants[it]));
            let need = |friend: usize| {
                let place = self.goal(friend).unwrap_or(self.forces[friend].at);
                let is_attack = self.occupants[place].is_some_and(|other| !self.is_friend(realm, other));
                let danger = 3 * usize::from(is_attack) + self.beside(place, realm, false).count();
                (danger > 0 && land.are_neighbours(at, place))
                    .then_some((danger + usize::from(land[place].is_centre), friend))
            };
            let neediest = near.filter(|other| *other != own && self.is_friend(realm, *other)).filter_map(need).max();
            if self.given[own].is_none() {
                self.give(own, neediest.map_or(ValidMove::Hold, |(_, friend)| ValidMove::Support(friend)));
            }
        }
    }
}

//! The orders that the program gives. A realm sees the map and its friends' orders, and never an enemy's.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::orders::ValidOrder;
use super::realms::RealmCommander;
use super::{MapArmy, MapWar, Theatre};
use crate::campaign::rules::course::CampaignRules;
use crate::campaign::rules::dice::CampaignRoll;
use crate::engine::rules::{SeededDice, mix};
use crate::seeds;
use crate::sorting::ColdSort;
use crate::words::name_key;

/// What a centre is worth. Scores are whole numbers, so that every machine gives the same orders.
const CENTRE: i32 = 100;
/// What an army loses by a defeat.
const DEFEAT: i32 = 35;
/// What a step towards a centre is worth.
const STEP: i32 = 22;
/// How much of a score is left to the dice, so that a realm cannot be read like a book.
const WHIM: usize = 14;
/// What it is worth to enter a province that is not the realm's own.
const ABROAD: i32 = 4;
/// The chance in a hundred of losing an empty centre, with no enemy beside it, with one, and with more.
const CHANCE_OF_LOSING: [i32; 3] = [0, 45, 65];
/// An attack with this chance in a hundred needs no more support.
const SAFE_CHANCE: i32 = 80;
/// The distance of a province from which no centre can be reached.
const OUT_OF_REACH: i32 = 1000;
/// A friend who attacks needs support as much as one with this many enemies beside it.
const ATTACK_DANGER: usize = 3;

/// What all realms know, and the orders that have been given so far.
struct Council<'c> {
    theatre: &'c Theatre,
    armies: &'c [MapArmy],
    owners: Vec<Option<usize>>,
    occupants: Vec<Option<usize>>,
    support_units: u32,
    army_size: u32,
    /// Armies are made up and raised after this season.
    ends_year: bool,
    /// For each army.
    given: Vec<Option<ValidOrder>>,
    /// The same, in the order that they were given.
    orders: &'c mut Vec<(usize, ValidOrder)>,
}

/// A move that an army might be given.
#[derive(Clone, Copy)]
struct PossibleMarch {
    own: usize,
    to: usize,
    /// What the dice add to its score.
    whim: i32,
}

/// What a move is worth, and who should support it.
struct MarchWorth {
    score: i32,
    supports: Vec<usize>,
}

impl CampaignRules<'_> {
    /// Adds an order for each army that has none. In a trial the program stands in for players who have given none.
    pub(super) fn complete_orders(
        &self,
        theatre: &Theatre,
        map: &MapWar,
        armies: &[MapArmy],
        seed: u64,
        orders: &mut Vec<(usize, ValidOrder)>,
    ) {
        let settings = &self.setup.settings;
        let mut given = vec![None; armies.len()];
        for &(own, order) in orders.iter() {
            given[own] = Some(order);
        }
        let mut council = Council {
            theatre,
            armies,
            owners: theatre.owners(&map.owners),
            occupants: theatre.occupants(armies),
            support_units: settings.support_units.into(),
            army_size: settings.army_size.unwrap_or_default().into(),
            ends_year: (map.seasons.len() + 1).is_multiple_of(settings.seasons_per_year.into()),
            given,
            orders,
        };

        let mut armies_by_realm = vec![Vec::new(); theatre.realms.all.len()];
        for (own, map_army) in armies.iter().enumerate() {
            armies_by_realm[map_army.realm].push(own);
        }
        for (realm, own_armies) in armies_by_realm.into_iter().enumerate() {
            council.order_realm(realm, own_armies, seed, self.is_trial);
        }
    }
}

/// The chance in a hundred that so many units beat so many. Numbers count for much more than their ratio.
fn chance(attackers: u32, defenders: u32) -> i32 {
    // The cap keeps the sums from overflowing.
    let might = |units: u32| u64::from(units.min(1000)).pow(4);
    let ours = might(attackers);
    let theirs = might(defenders);
    (100 * ours / (ours + theirs).max(1)) as i32
}

impl Council<'_> {
    fn order_realm(&mut self, realm: usize, mut own_armies: Vec<usize>, seed: u64, is_trial: bool) {
        let has_spoken = own_armies.iter().any(|own| self.given[*own].is_some());
        own_armies.retain(|own| self.given[*own].is_none());
        if own_armies.is_empty() {
            return;
        }

        let realms = &self.theatre.realms;
        let mut dice = CampaignRoll::Plans.dice(mix(seed, seeds::hash(name_key(&realms[realm].name).bytes())));
        match realms[realm].commander {
            RealmCommander::Player if has_spoken || !is_trial => {
                for own in own_armies {
                    self.give(own, ValidOrder::Hold);
                }
            }
            RealmCommander::Random => {
                for own in own_armies {
                    self.give(own, self.at_random(own, &mut dice));
                }
            }
            RealmCommander::Attack | RealmCommander::Player => self.play_to_win(realm, &own_armies, &mut dice),
        }
    }

    fn give(&mut self, own: usize, order: ValidOrder) {
        self.given[own] = Some(order);
        self.orders.push((own, order));
    }

    fn is_friend(&self, realm: usize, other: usize) -> bool {
        self.theatre.realms.are_friends(realm, self.armies[other].realm)
    }

    fn armies_beside(&self, place: usize) -> impl Iterator<Item = usize> {
        self.theatre.land.neighbours(place).filter_map(|it| self.occupants[it])
    }

    fn friends_beside(&self, place: usize, realm: usize) -> impl Iterator<Item = usize> {
        self.armies_beside(place).filter(move |other| self.is_friend(realm, *other))
    }

    fn enemies_beside(&self, place: usize, realm: usize) -> impl Iterator<Item = usize> {
        self.armies_beside(place).filter(move |other| !self.is_friend(realm, *other))
    }

    /// Holding, each move and each support of a neighbour are all as likely.
    fn at_random(&self, own: usize, dice: &mut SeededDice) -> ValidOrder {
        let MapArmy { at, realm, .. } = self.armies[own];
        let moves = self.theatre.land.neighbours(at).map(ValidOrder::Move);
        let supports = self.friends_beside(at, realm).map(ValidOrder::Support);
        let all: Vec<_> = moves.chain(supports).chain([ValidOrder::Hold]).collect();
        all[dice.below(all.len())]
    }

    /// Whether it is a centre that the realm could win.
    fn is_prize(&self, place: usize, realm: usize) -> bool {
        self.theatre.land[place].is_centre
            && self.owners[place].is_none_or(|owner| !self.theatre.realms.are_friends(owner, realm))
    }

    /// How many moves each province is from the nearest centre that the realm could win.
    fn distances(&self, realm: usize) -> Vec<i32> {
        let land = &self.theatre.land;
        let mut distances = vec![OUT_OF_REACH; land.provinces.len()];
        let mut queue: VecDeque<usize> = (0..distances.len()).filter(|place| self.is_prize(*place, realm)).collect();
        for &prize in &queue {
            distances[prize] = 0;
        }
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

    /// What the realm stands to lose by leaving a province empty, if any enemy in `attacked` is kept busy.
    fn risk(&self, place: usize, realm: usize, attacked: Option<usize>) -> i32 {
        if !self.theatre.land[place].is_centre {
            return 0;
        }
        // It wins a centre that it stands in only by staying there.
        if self.is_prize(place, realm) {
            return CENTRE;
        }
        let enemies = self.enemies_beside(place, realm).filter(|enemy| Some(self.armies[*enemy].at) != attacked);
        CENTRE * CHANCE_OF_LOSING[enemies.count().min(2)] / 100
    }

    /// Where a friend will be, as far as that is settled.
    fn goal(&self, friend: usize) -> Option<usize> {
        match self.given[friend]? {
            ValidOrder::Move(to) => Some(to),
            ValidOrder::Hold | ValidOrder::Support(_) => Some(self.armies[friend].at),
        }
    }

    /// Whether a friend of the realm may stay in a province, or is entering it.
    fn is_friend_in_the_way(&self, place: usize, realm: usize) -> bool {
        if let Some(other) = self.occupants[place]
            && self.is_friend(realm, other)
        {
            // A friend who attacks from there may need the way back.
            let may_stay = self.goal(other).is_none_or(|goal| self.occupants[goal].is_some());
            if may_stay {
                return true;
            }
        }
        self.friends_beside(place, realm).any(|friend| self.goal(friend) == Some(place))
    }

    /// The units that an army would lend as a support.
    fn lent_by(&self, army: usize) -> u32 {
        self.armies[army].units.min(self.support_units)
    }

    /// The units to expect in a province: its defender's and half of what could be lent to it, or else those of the
    /// strongest enemy who could enter it too.
    fn opposition(&self, place: usize, realm: usize, defender: Option<usize>) -> u32 {
        let Some(defender) = defender else {
            return self.enemies_beside(place, realm).map(|rival| self.armies[rival].units).max().unwrap_or(0);
        };
        let its_friends = self.friends_beside(place, self.armies[defender].realm);
        self.armies[defender].units + its_friends.map(|friend| self.lent_by(friend)).sum::<u32>() / 2
    }

    /// `None` if a friend is in the way.
    fn weigh(&self, own: usize, to: usize, distances: &[i32]) -> Option<MarchWorth> {
        let MapArmy { at, realm, units, .. } = self.armies[own];
        if self.is_friend_in_the_way(to, realm) {
            return None;
        }
        let defender = self.occupants[to].filter(|other| !self.is_friend(realm, *other));
        let opposition = self.opposition(to, realm, defender);

        let mut supports = Vec::new();
        let mut strength = units;
        if defender.is_some() {
            for friend in self.friends_beside(to, realm) {
                let is_free = friend != own && self.given[friend].is_none() && self.armies[friend].realm == realm;
                if is_free && chance(strength, opposition) < SAFE_CHANCE {
                    supports.push(friend);
                    strength += self.lent_by(friend);
                }
            }
        }
        let mut failure = 100 - chance(strength, opposition);
        if defender.is_none() {
            // An empty province is fought for only if a rival enters it too.
            failure /= 2;
        }

        let gain = if self.is_prize(to, realm) {
            CENTRE
        } else {
            self.risk(to, realm, None) + STEP * (distances[at] - distances[to])
        };
        let mut score = (gain * (100 - failure) - DEFEAT * failure) / 100 - self.risk(at, realm, Some(to));
        if self.ends_year && self.owners[at] == Some(realm) {
            // It would be made up if it stayed at home.
            score -= self.army_size.saturating_sub(units) as i32 * failure / 10;
        }
        if self.owners[to] != Some(realm) {
            score += ABROAD;
        }
        Some(MarchWorth { score, supports })
    }

    /// The best moves are ordered first, each with the supports that it needs. The rest stand by their neighbours.
    fn play_to_win(&mut self, realm: usize, own_armies: &[usize], dice: &mut SeededDice) {
        let distances = self.distances(realm);
        let mut marches = Vec::new();
        for &own in own_armies {
            for to in self.theatre.land.neighbours(self.armies[own].at) {
                marches.push(PossibleMarch { own, to, whim: dice.below(WHIM) as i32 });
            }
        }
        // The second round is for those who can follow a friend, now that it has moved.
        for _ in 0..2 {
            self.give_best_marches(&mut marches, &distances);
        }

        for &own in own_armies {
            if self.given[own].is_none() {
                self.give(own, self.neediest_friend(own).map_or(ValidOrder::Hold, ValidOrder::Support));
            }
        }
    }

    fn give_best_marches(&mut self, marches: &mut [PossibleMarch], distances: &[i32]) {
        marches.cold_sort_by_key(|march| {
            let worth = self.weigh(march.own, march.to, distances);
            Reverse(worth.map(|worth| worth.score + march.whim))
        });
        for &PossibleMarch { own, to, whim } in marches.iter() {
            if self.given[own].is_some() {
                continue;
            }
            let Some(worth) = self.weigh(own, to, distances) else { continue };
            if worth.score + whim > WHIM as i32 / 2 {
                self.give(own, ValidOrder::Move(to));
                for support in worth.supports {
                    self.give(support, ValidOrder::Support(own));
                }
            }
        }
    }

    /// Of the friends that an army could support, the one in most danger. The last of equals is taken.
    fn neediest_friend(&self, own: usize) -> Option<usize> {
        let MapArmy { at, realm, .. } = self.armies[own];
        let neighbours = self.theatre.land.neighbours(at);
        let near = neighbours.flat_map(|place| self.armies_beside(place).chain(self.occupants[place]));
        let friends = near.filter(|other| *other != own && self.is_friend(realm, *other));
        let (_, friend) = friends.filter_map(|friend| Some((self.need(friend, own)?, friend))).max()?;
        Some(friend)
    }

    /// How much a friend needs an army's support. `None` if it is in no danger, or will be out of reach.
    fn need(&self, friend: usize, own: usize) -> Option<usize> {
        let MapArmy { at, realm, .. } = self.armies[own];
        let land = &self.theatre.land;
        let place = self.goal(friend).unwrap_or(self.armies[friend].at);
        let mut danger = self.enemies_beside(place, realm).count();
        if self.occupants[place].is_some_and(|other| !self.is_friend(realm, other)) {
            danger += ATTACK_DANGER;
        }
        if danger == 0 || !land.are_neighbours(at, place) {
            return None;
        }
        Some(if land[place].is_centre { danger + 1 } else { danger })
    }
}

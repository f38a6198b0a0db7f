//! The orders of a realm that plays to win. It reckons what it would have after the season, against all that its
//! enemies might do, and changes one order or two at a time for as long as that gains anything.

use smallvec::SmallVec;

use super::Council;
use super::aims::RealmAims;
use crate::campaign::rules::war::map::{MapArmy, ValidOrder};
use crate::engine::rules::SeededDice;

/// What an army loses by a defeat, and what it loses besides if it has no way out.
const DEFEAT: f32 = 15.0;
const SURRENDER: f32 = 60.0;
/// What it is worth to have beaten an enemy.
const VICTORY: f32 = 20.0;
/// What is left of the worth of ground before the year's last season. It may change hands again before it pays.
const EARLY: f32 = 0.9;
/// What it is worth to have a unit made up.
const FRESH_UNIT: f32 = 10.0;
/// How much of an order's worth is left to the dice, so that a realm cannot be read like a book.
const WHIM: usize = 10;
/// What is left of a fortress's worth in the season that an army comes before it, and in each one after.
const INVESTED: f32 = 0.55;
const BESIEGED: f32 = 0.9;
/// The share of a staying friend's support that is counted on, since he can give it to only one.
const SUPPORT: f32 = 0.8;
/// An army goes again where it was beaten only with this chance.
const CHANCE_TO_TRY_AGAIN: f32 = 0.7;
/// What it is worth for an army that would be disbanded to go for a centre.
const LAST_THROW: f32 = 30.0;
const MOST_ROUNDS: usize = 4;

/// An army, and the province that it is to hold or fight for.
type ArmyGoal = (usize, usize);

struct RealmPlan<'p> {
    council: &'p Council<'p>,
    aims: RealmAims,
    /// The armies whose orders are being chosen.
    own_armies: &'p [usize],
    /// What the dice add to the worth of each posting that they may be given.
    whims: Vec<(ArmyGoal, f32)>,
    /// Those postings that are chosen so far. Any other army is where its order or its province says.
    chosen: Vec<usize>,
}

/// The chance that so much might beats so much. Numbers count for much more than their ratio.
fn chance(ours: f32, theirs: f32) -> f32 {
    let ours = ours * ours * ours;
    ours / (ours + theirs * theirs * theirs)
}

impl Council<'_> {
    pub(super) fn play_to_win(&mut self, realm: usize, own_armies: &[usize], dice: &mut SeededDice) {
        let mut plan = RealmPlan {
            council: self,
            aims: RealmAims::of(self, realm),
            own_armies,
            whims: Vec::new(),
            chosen: own_armies.iter().map(|own| self.armies[*own].at).collect(),
        };
        for &own in own_armies {
            let at = self.armies[own].at;
            for place in self.theatre.land.neighbours(at).chain([at]) {
                plan.whims.push(((own, place), dice.below(WHIM) as f32));
            }
        }
        plan.cover_vital_places();
        for _ in 0..MOST_ROUNDS {
            if !plan.improve() {
                break;
            }
        }
        let orders: Vec<ValidOrder> = own_armies.iter().map(|own| plan.order_of(*own)).collect();
        for (&own, order) in own_armies.iter().zip(orders) {
            self.give(own, order);
        }
    }
}

impl RealmPlan<'_> {
    fn home(&self, army: usize) -> usize {
        self.council.armies[army].at
    }

    /// For a friend.
    fn goal(&self, army: usize) -> usize {
        match self.own_armies.binary_search(&army) {
            Ok(index) => self.chosen[index],
            Err(_) => self.council.goal(army).unwrap_or(self.home(army)),
        }
    }

    fn post(&mut self, (army, place): ArmyGoal) {
        if let Ok(index) = self.own_armies.binary_search(&army) {
            self.chosen[index] = place;
        }
    }

    /// The friend who is to hold the province, or fight for it.
    fn friend_at(&self, place: usize) -> Option<usize> {
        let council = self.council;
        let near = council.comers[place].iter().map(|comer| comer.army);
        near.filter(|army| council.is_friend(self.aims.realm, *army)).find(|army| self.goal(*army) == place)
    }

    fn must_be_guarded(&self, place: usize) -> bool {
        self.aims.is_vital(self.council, place) && self.council.enemies_beside(place, self.aims.realm).next().is_some()
    }

    /// Whether no enemy could walk into the province without a battle. A garrison that marches against its only
    /// neighbour meets him, whichever way he comes.
    fn is_covered(&self, place: usize) -> bool {
        let council = self.council;
        let realm = self.aims.realm;
        if self.friend_at(place).is_some() {
            return true;
        }
        let Some(garrison) = council.occupants[place].filter(|it| council.is_friend(realm, *it)) else { return false };
        council.enemies_beside(place, realm).all(|enemy| self.home(enemy) == self.goal(garrison))
    }

    /// Sends the army that can best be spared into any such place that stands empty before an enemy.
    fn cover_vital_places(&mut self) {
        for index in 0..self.whims.len() {
            let ((_, place), _) = self.whims[index];
            if self.council.occupants[place].is_some() || !self.must_be_guarded(place) {
                continue;
            }
            let mut best = None;
            for army in self.council.armies_beside(place) {
                self.consider(&[(army, place)], &mut best);
            }
            for posting in best.into_iter().flat_map(|(_, postings)| postings) {
                self.post(posting);
            }
        }
    }

    /// Gives each army in turn its best posting, with any one change that a friend would best make for it. False if
    /// none changed.
    fn improve(&mut self) -> bool {
        let council = self.council;
        let mut has_changed = false;
        for &own in self.own_armies {
            let home = self.home(own);
            let goal = self.goal(own);
            let mut best = None;
            for place in council.theatre.land.neighbours(home).chain([home]).filter(|it| *it != goal) {
                self.consider(&[(own, place)], &mut best);
                // A friend takes over what it gives up.
                for friend in council.armies_beside(goal).filter(|it| *it != own) {
                    self.consider(&[(own, place), (friend, goal)], &mut best);
                }
                // A friend stays where he is, to support it or to make way for it.
                for friend in council.armies_beside(place).filter(|it| *it != own) {
                    self.consider(&[(friend, self.home(friend)), (own, place)], &mut best);
                }
            }
            if let Some((gain, postings)) = best
                && gain > 0.5
            {
                has_changed = true;
                for posting in postings {
                    self.post(posting);
                }
            }
        }
        has_changed
    }

    /// Makes the postings the `best` if they can be given one after another, and gain more.
    fn consider(&mut self, postings: &[ArmyGoal], best: &mut Option<(f32, SmallVec<[ArmyGoal; 2]>)>) {
        let is_a_change =
            |&(army, place): &ArmyGoal| self.own_armies.binary_search(&army).is_ok() && self.goal(army) != place;
        if !postings.iter().all(is_a_change) {
            return;
        }
        let mut touched = SmallVec::<[usize; 16]>::new();
        for &(army, _) in postings {
            for place in self.council.theatre.land.neighbours(self.home(army)).chain([self.home(army)]) {
                if !touched.contains(&place) {
                    touched.push(place);
                }
            }
        }
        let worth = |plan: &Self| touched.iter().map(|place| plan.worth_of(*place)).sum::<f32>();

        let mut guarded = touched.clone();
        guarded.retain(|place| self.must_be_guarded(*place) && self.is_covered(*place));
        let before = worth(self);
        let earlier: SmallVec<[ArmyGoal; 2]> = postings.iter().map(|(army, _)| (*army, self.goal(*army))).collect();
        let mut is_allowed = true;
        for &(army, place) in postings {
            is_allowed &= self.friend_at(place).is_none();
            self.post((army, place));
        }
        is_allowed &= guarded.iter().all(|place| self.is_covered(*place)) && !self.are_swapping(postings);
        if is_allowed && postings.iter().all(|posting| !self.is_vain(*posting)) {
            let gain = worth(self) - before;
            if best.as_ref().is_none_or(|(most, _)| gain > *most) {
                *best = Some((gain, postings.into()));
            }
        }
        for posting in earlier {
            self.post(posting);
        }
    }

    /// Whether two friends would change places, which is a long march for nothing.
    fn are_swapping(&self, postings: &[ArmyGoal]) -> bool {
        postings.iter().any(|&(army, place)| {
            let friend = self.council.occupants[place].filter(|it| self.council.is_friend(self.aims.realm, *it));
            friend.is_some_and(|friend| friend != army && self.goal(friend) == self.home(army))
        })
    }

    /// Whether it would throw the army again at an enemy, in a place where it has lately been beaten.
    fn is_vain(&self, (army, place): ArmyGoal) -> bool {
        let council = self.council;
        if council.enemy_in(place, self.aims.realm).is_none() {
            return false;
        }
        match council.repulses[army].iter().filter(|it| **it == place).count() {
            0 => false,
            _ if self.is_doomed(army) => false,
            1 => self.chance_of_holding(place, Some(army), self.might_at(army, place)) < CHANCE_TO_TRY_AGAIN,
            _ => true,
        }
    }

    /// The weakest of too many armies are disbanded as the year ends, and so have nothing to lose.
    fn is_doomed(&self, army: usize) -> bool {
        let armies = self.council.armies;
        let own = &self.council.armies_by_realm[armies[army].realm];
        let weaker = own.iter().filter(|other| armies[**other].units < armies[army].units);
        self.council.ends_year && weaker.count() < self.aims.surplus
    }

    /// With the support of the friends who stay beside the province.
    fn might_at(&self, army: usize, place: usize) -> f32 {
        let mut might = self.council.armies[army].might as f32;
        for friend in self.council.friends_beside(place, self.aims.realm) {
            let home = self.home(friend);
            if friend != army && self.goal(friend) == home {
                might += SUPPORT * self.council.lent_by(friend) * self.chance_of_holding(home, None, 0.0);
            }
        }
        might
    }

    /// That no enemy ends the season in the province, against any army of ours that has so much might there.
    fn chance_of_holding(&self, place: usize, army: Option<usize>, might: f32) -> f32 {
        let council = self.council;
        let mut holding = 1.0;
        for comer in council.comers[place].iter().filter(|it| !council.is_friend(self.aims.realm, it.army)) {
            let from = self.home(comer.army);
            let mut coming = comer.chance;
            // Two that march against each other meet in either province, as a die says.
            if let Some(other) = council.occupants[place].filter(|it| council.is_friend(self.aims.realm, *it))
                && self.goal(other) == from
            {
                coming *= (1.0 - chance(council.armies[other].might as f32, comer.might)) / 2.0;
            }
            if let Some(army) = army.filter(|_| from == place) {
                let its_march = council.comers[self.home(army)].iter().find(|it| it.army == comer.army);
                let head_on = its_march.map_or(0.0, |it| it.chance) / 2.0;
                holding *= 1.0 - head_on;
                coming += head_on;
            }
            holding *= 1.0 - coming * (1.0 - chance(might, comer.might));
        }
        holding
    }

    /// What the province, and any friend who is sent to it, can be expected to be worth after the season.
    fn worth_of(&self, place: usize) -> f32 {
        let army = self.friend_at(place);
        let might = army.map_or(0.0, |army| self.might_at(army, place));
        let holding = self.chance_of_holding(place, army, might);
        let ground = self.worth_of_ground(place, army, holding) * if self.council.ends_year { 1.0 } else { EARLY };
        let Some(army) = army else { return ground };
        let victory = holding - self.chance_of_holding(place, Some(army), 0.0);
        ground + VICTORY * victory + self.worth_of_army(army, place, holding)
    }

    fn worth_of_ground(&self, place: usize, army: Option<usize>, holding: f32) -> f32 {
        let council = self.council;
        let at_stake = match council.occupants[place] {
            _ if !council.theatre.land[place].is_fortress => 1.0,
            Some(occupant) if council.is_foreign(place, council.armies[occupant].realm) => BESIEGED,
            _ => INVESTED,
        };
        let is_ours_if_held = army.is_some() || !council.is_foreign(place, self.aims.realm);
        if is_ours_if_held { self.aims.worth(council, place) * at_stake * holding } else { 0.0 }
    }

    fn worth_of_army(&self, army: usize, place: usize, holding: f32) -> f32 {
        let council = self.council;
        let MapArmy { at, realm, units, .. } = council.armies[army];
        let whim = self.whims.iter().find(|(posting, _)| *posting == (army, place)).map_or(0.0, |(_, whim)| *whim);
        let mut worth = whim + holding * self.aims.progress(army, at, place);

        let is_foreign = council.is_foreign(place, realm);
        if self.is_doomed(army) {
            return worth + if is_foreign && council.theatre.land[place].is_centre { LAST_THROW } else { 0.0 };
        }

        let is_refuge = |way: usize| {
            let is_friendly = council.owners[way].is_none() || !council.is_foreign(way, realm);
            way != place && is_friendly && council.enemy_in(way, realm).is_none() && self.friend_at(way).is_none()
        };
        let can_go_back = place != at && self.friend_at(at).is_none();
        let has_way_out = can_go_back || council.theatre.land.neighbours(at).any(is_refuge);
        worth -= (1.0 - holding) * if has_way_out { DEFEAT } else { DEFEAT + SURRENDER };

        let is_made_up =
            if is_foreign { !council.theatre.land[place].is_fortress } else { council.owners[place] == Some(realm) };
        if council.ends_year && is_made_up && !council.is_without_capital[realm] {
            worth += holding * FRESH_UNIT * council.army_size.saturating_sub(units) as f32;
        }
        worth
    }

    /// An army that stays supports the friend to whom that makes most difference.
    fn order_of(&self, own: usize) -> ValidOrder {
        let council = self.council;
        let home = self.home(own);
        if self.goal(own) != home {
            return ValidOrder::Move(self.goal(own));
        }
        let mut best = (0.0, ValidOrder::Hold);
        for place in council.theatre.land.neighbours(home) {
            let Some(friend) = self.friend_at(place) else { continue };
            let might = council.armies[friend].might as f32;
            let holding = |might| self.chance_of_holding(place, Some(friend), might);
            let gain =
                (holding(might + council.lent_by(own)) - holding(might)) * (self.aims.worth(council, place) + DEFEAT);
            if gain > best.0 {
                best = (gain, ValidOrder::Support(friend));
            }
        }
        best.1
    }
}

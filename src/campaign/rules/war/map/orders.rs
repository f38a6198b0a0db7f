//! The player's orders, and whether they can be carried out.

use std::collections::{HashMap, HashSet};

use super::realms::RealmCommander;
use super::{MapArmy, Theatre};
use crate::campaign::rules::fault::{CampaignFault, CampaignSubject};
use crate::campaign::rules::settings::CampaignSettings;
use crate::words::{listed, name_key, suggestion, worded};

worded! {
    pub enum MapOrder {
        Hold = "hold" | "stay" | "stand" | "defend" | "h",
        Move = "move" | "march" | "attack" | "go" | "move to" | "m",
        Support = "support" | "help" | "s",
    }
}

/// As it is typed. Its names are looked up when its season comes, since armies come and go.
#[derive(Clone, Debug)]
pub struct TypedOrder {
    /// From 1.
    pub season: usize,
    pub army: String,
    pub order: Option<MapOrder>,
    pub to: Option<String>,
    /// For a move to a province that the map does not have, a sentence that says so.
    pub unknown_province: Option<String>,
}

/// An order that can be carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValidOrder {
    Hold,
    /// To this province.
    Move(usize),
    /// This one of the armies.
    Support(usize),
}

/// A typed order that can be carried out, unless it is a support that turns out to be too far away.
struct CheckedOrder {
    /// Its army's place among the armies.
    own: usize,
    order: ValidOrder,
    /// Its place in the player's list.
    listed: usize,
}

impl Theatre {
    /// The orders that the player has given for a season, in order, each with its place among the armies. Then
    /// what is wrong with the rest.
    pub fn typed_orders(
        &self,
        season: usize,
        settings: &CampaignSettings,
        armies: &[MapArmy],
    ) -> (Vec<(usize, ValidOrder)>, Vec<CampaignFault>) {
        let typed: Vec<_> = self.orders.iter().enumerate().filter(|(_, typed)| typed.season == season).collect();
        if typed.is_empty() {
            return Default::default();
        }
        let by_name: HashMap<String, usize> = (0..).zip(armies).map(|(at, it)| (name_key(&it.army), at)).collect();
        let find = |name: &str| {
            by_name.get(&name_key(name)).copied().ok_or_else(|| {
                let near = suggestion(name, armies.iter().map(|it| &*it.army));
                format!("No army called \"{name}\" is on the map in {}.{near}", settings.date(season))
            })
        };

        let mut checked = Vec::new();
        let mut faults = Vec::new();
        for (listed, typed) in typed {
            let own = match find(&typed.army) {
                Ok(own) => own,
                Err(why) => {
                    faults.push(CampaignFault::new(CampaignSubject::OrderArmy(listed), why));
                    continue;
                }
            };
            match self.check_order(typed, own, armies, &find) {
                Ok(order) => checked.push(CheckedOrder { own, order, listed }),
                Err(why) => faults.push(CampaignFault::new(CampaignSubject::OrderTarget(listed), why)),
            }
        }

        // A support can be judged only when the order of the army that it supports is known.
        let by_army: HashMap<usize, ValidOrder> = checked.iter().map(|it| (it.own, it.order)).collect();
        let mut orders = Vec::new();
        for CheckedOrder { own, order, listed } in checked {
            if let ValidOrder::Support(other) = order
                && let Some(why) = self.fault_in_support(&armies[own], &armies[other], by_army.get(&other).copied())
            {
                faults.push(CampaignFault::new(CampaignSubject::OrderTarget(listed), why));
            } else {
                orders.push((own, order));
            }
        }
        (orders, faults)
    }

    fn check_order(
        &self,
        typed: &TypedOrder,
        own: usize,
        armies: &[MapArmy],
        find: &dyn Fn(&str) -> Result<usize, String>,
    ) -> Result<ValidOrder, String> {
        let map_army = &armies[own];
        let Some(to) = &typed.to else { return Ok(ValidOrder::Hold) };
        let here = &self.land[map_army.at].name;
        let province = self.land.find(to);
        match self.kind_of(typed) {
            MapOrder::Hold if province == Some(map_army.at) => Ok(ValidOrder::Hold),
            MapOrder::Hold => Err(format!("An army that holds stays in {here}. Clear this, or give another Order.")),
            MapOrder::Move => match province {
                Some(province) => self.check_move(map_army, province),
                None => Err(typed.unknown_province.clone().unwrap_or_default()),
            },
            MapOrder::Support => {
                // The army may be given by its own name, or by that of its province.
                let other = find(to).or_else(|why| armies.iter().position(|it| Some(it.at) == province).ok_or(why))?;
                if other == own {
                    Err(format!("{} cannot support itself. Name another army.", map_army.army))
                } else if self.realms.are_friends(map_army.realm, armies[other].realm) {
                    Ok(ValidOrder::Support(other))
                } else {
                    Err(format!("{} is an enemy. Name an army of the same realm, or an ally's.", armies[other].army))
                }
            }
        }
    }

    fn check_move(&self, map_army: &MapArmy, to: usize) -> Result<ValidOrder, String> {
        let land = &self.land;
        if land.are_neighbours(map_army.at, to) {
            return Ok(ValidOrder::Move(to));
        }
        let army = &map_army.army;
        let here = &land[map_army.at].name;
        if to == map_army.at {
            return Err(format!("{army} is in {here} already. Give it another province, or hold."));
        }
        let ways = listed(land.neighbours(map_army.at).map(|way| &land[way].name), "or");
        let fix = if ways.is_empty() { "It cannot move.".to_owned() } else { format!("It may move to {ways}.") };
        Err(format!("{army} is in {here}, which is not next to {}. {fix}", land[to].name))
    }

    /// A supporter must be next to the battle, which is where the other army is or where it goes.
    fn fault_in_support(&self, own: &MapArmy, other: &MapArmy, its_order: Option<ValidOrder>) -> Option<String> {
        let could_reach = match its_order {
            // Allies give their orders apart, so neither can be held to the other's.
            _ if own.realm != other.realm => self.is_within_reach(own, other),
            Some(ValidOrder::Move(to)) => self.land.are_neighbours(own.at, to),
            None if self.realms[other.realm].commander != RealmCommander::Player => self.is_within_reach(own, other),
            _ => false,
        };
        if could_reach || self.land.are_neighbours(own.at, other.at) {
            return None;
        }
        let army = &own.army;
        let here = &self.land[own.at].name;
        Some(format!("{army} is in {here}, which is not next to where {} is or goes. A support must be.", other.army))
    }

    /// Whether there is any order for the other army that would let this one support it.
    pub fn is_within_reach(&self, own: &MapArmy, other: &MapArmy) -> bool {
        let mut places = self.land.neighbours(other.at).chain([other.at]);
        own.at != other.at && places.any(|place| self.land.are_neighbours(own.at, place))
    }

    /// The realms that the player commands, and that have armies and no orders for the season.
    pub fn lacking_orders(&self, season: usize, armies: &[MapArmy]) -> Vec<usize> {
        let ordered: HashSet<String> =
            self.orders.iter().filter(|it| it.season == season).map(|it| name_key(&it.army)).collect();
        let lacks = |realm: &usize| {
            let mut own = armies.iter().filter(|map_army| map_army.realm == *realm).peekable();
            self.realms[*realm].commander == RealmCommander::Player
                && own.peek().is_some()
                && own.all(|map_army| !ordered.contains(&name_key(&map_army.army)))
        };
        self.realms.as_listed().into_iter().filter(lacks).collect()
    }

    /// What an army's order for a season says, whether or not it can be carried out.
    pub fn order_of(&self, army: &str, season: usize) -> Option<(MapOrder, String)> {
        let typed =
            self.orders.iter().find(|typed| typed.season == season && name_key(&typed.army) == name_key(army))?;
        let to = typed.to.as_ref().map(|to| self.land.find(to).map_or(to, |place| &self.land[place].name));
        Some((self.kind_of(typed), to.cloned().unwrap_or_default()))
    }

    /// Where the player has not said which kind it is, its target does.
    fn kind_of(&self, typed: &TypedOrder) -> MapOrder {
        match (typed.order, &typed.to) {
            (Some(order), _) => order,
            (None, Some(to)) if self.land.find(to).is_some() => MapOrder::Move,
            (None, Some(_)) => MapOrder::Support,
            (None, None) => MapOrder::Hold,
        }
    }

    /// The friends that an army might support.
    pub fn supportable<'f>(&self, own: &MapArmy, armies: &'f [MapArmy]) -> Vec<&'f MapArmy> {
        armies
            .iter()
            .filter(|it| self.realms.are_friends(own.realm, it.realm) && self.is_within_reach(own, it))
            .collect()
    }
}

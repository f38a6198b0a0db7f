//! Standing orders: whom each is for, and when it begins and ends.

use super::queue::{OrderQueue, closeness};
use super::{Order, OrderAction, OrderStatus};
use crate::engine::battle::{Place, Position, SideId, Square, Squares, UnitId, UnitPlace};
use crate::engine::rules::script::Locality;
use crate::engine::rules::{Event, Game, Movement};

const REPLACED: &str = "a later order took its place";

/// What only a standing order has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remit {
    pub whom: Whom,
    /// What to take or to guard, in the player's words and on the field. A guard with none stays where it is.
    pub place: Option<(Place, Locality)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Whom {
    /// The wing in the order's square.
    #[default]
    Wing,
    /// Every wing with a unit of this name, type or Group.
    Named(String),
    /// The whole army, whatever it was told in earlier turns.
    All,
    /// Every wing that has no other order.
    Rest,
}

impl Remit {
    pub fn locality(&self) -> Option<&Locality> {
        self.place.as_ref().map(|(_, locality)| locality)
    }

    fn is_for_unit(&self, game: &Game, unit: UnitId) -> bool {
        match &self.whom {
            Whom::Wing => false,
            Whom::Named(name) => closeness(game, unit, name).is_some(),
            Whom::All | Whom::Rest => true,
        }
    }
}

impl Order {
    /// The turn in which it was taken up, if it is a standing order that has not ended.
    fn since(&self) -> Option<u16> {
        match self.status {
            Some(OrderStatus::Standing { since, .. }) => Some(since),
            _ => None,
        }
    }

    pub fn is_in_force(&self) -> bool {
        self.since().is_some()
    }

    fn follows_a_wing(&self) -> bool {
        self.is_in_force() && self.remit.whom == Whom::Wing
    }

    /// Finds the units of an order that was in force when the battle was saved, in the position that it was saved at.
    /// With no such wing there, it waits afresh.
    pub fn resume_in(&mut self, saved: Option<&Position>) {
        match (saved, self.wing) {
            _ if !self.is_in_force() => {}
            (Some(_), None) => {}
            (Some(position), Some(square))
                if position.grid().contains(square) && position.wing(square).side() == Some(self.side) =>
            {
                self.attach(position, square);
            }
            _ => self.status = None,
        }
    }

    fn attach(&mut self, position: &Position, square: Square) {
        // A commander may be sent to another unit, so he counts only when he is alone.
        let count = position.wing(square).troops().max(1);
        if let Some(OrderStatus::Standing { units, .. }) = &mut self.status {
            *units = position.members(square).take(count.into()).collect();
        }
        self.wing = Some(square);
    }

    /// Follows the wing to where it is now, or ends the order in this turn if the wing is no more.
    pub fn keep_up(&mut self, position: &Position, turn: u16) {
        let (Whom::Wing, Some(OrderStatus::Standing { units: known, .. })) = (&self.remit.whom, &self.status) else {
            return;
        };
        let own = position.units().filter(|(id, unit)| unit.side == self.side && known.contains(id));
        let units: Vec<_> = own.map(|(_, unit)| unit).collect();
        match units.iter().find_map(|unit| unit.place.square()) {
            Some(square) if position.wing(square).troops() > 0 && units.iter().all(|unit| unit.is_general()) => {
                self.end(turn, format!("the general joined the wing at {square}"));
            }
            Some(square) => self.attach(position, square),
            None if units.iter().any(|unit| matches!(unit.place, UnitPlace::Exited(_))) => {
                self.end(turn, "it left the field".to_owned());
            }
            None if units.iter().all(|unit| unit.place.is_lost()) => {
                self.status = Some(OrderStatus::Lapsed { turn, why: "its troops were lost".to_owned() });
            }
            // They came on in a turn that is being played again.
            None => {}
        }
    }

    fn end(&mut self, turn: u16, how: String) {
        self.status = Some(OrderStatus::Done { turn, shortfall: Some(how) });
    }

    fn is_for_wing(&self, game: &Game, square: Square) -> bool {
        self.wing == Some(square) || game.position().members(square).any(|unit| self.remit.is_for_unit(game, unit))
    }

    /// Of two orders for a wing, the greater holds: the newer, and then the more particular.
    fn precedence(&self) -> (Option<u16>, u8) {
        match self.remit.whom {
            Whom::Wing => (self.since(), 2),
            Whom::Named(_) => (self.since(), 1),
            Whom::All => (self.since(), 0),
            Whom::Rest => (None, 0),
        }
    }

    /// Whether it leaves an earlier order that is not for one wing with nobody to be for.
    fn outdates(&self, earlier: &Self) -> bool {
        match (&self.remit.whom, &earlier.remit.whom) {
            (Whom::All | Whom::Rest, Whom::All | Whom::Rest) => true,
            (Whom::All, Whom::Named(_)) => earlier.since() < self.since(),
            (Whom::Named(one), Whom::Named(other)) => crate::words::same(one, other),
            _ => false,
        }
    }
}

impl OrderQueue {
    /// The side's standing orders, each with its place among all the orders.
    pub fn in_force(&self, side: SideId) -> impl Iterator<Item = (usize, &Order)> {
        self.orders.iter().enumerate().filter(move |(_, order)| order.side == side && order.is_in_force())
    }

    pub fn has_standing(&self, side: SideId) -> bool {
        self.in_force(side).next().is_some()
    }

    /// Whether the side has taken one up in this turn.
    pub fn has_new_standing(&self, side: SideId) -> bool {
        self.in_force(side).any(|(_, order)| order.since() == Some(self.turn))
    }

    /// The standing order of the side's wing in this square.
    pub fn standing_at(&self, game: &Game, side: SideId, square: Square) -> Option<usize> {
        let own = self.in_force(side).filter(|(_, order)| order.is_for_wing(game, square));
        own.max_by_key(|(_, order)| order.precedence()).map(|(index, _)| index)
    }

    /// The squares of the side's troops that have no standing order.
    pub fn without_standing(&self, game: &Game, side: SideId) -> impl Iterator<Item = Square> {
        game.position().troop_squares(side).filter(move |square| self.standing_at(game, side, *square).is_none())
    }

    /// Whether all the side's troops have standing orders, so that nothing need be asked.
    pub fn is_self_reliant(&self, game: &Game, side: SideId) -> bool {
        self.has_standing(side) && self.without_standing(game, side).next().is_none()
    }

    /// The standing order that a unit will have once it has come on.
    pub fn standing_for_entrant(&self, game: &Game, unit: UnitId) -> Option<&Order> {
        let side = game.position().unit(unit).side;
        let own = self.orders.iter().filter(|order| order.side == side && order.is_waiting());
        let its_own = own.filter(|order| order.remit.is_for_unit(game, unit));
        its_own.max_by_key(|order| {
            (order.remit.whom != Whom::Rest, order.since().unwrap_or(self.turn), order.precedence().1)
        })
    }

    /// Puts in force those of the side's standing orders whose time has come.
    pub fn take_up_standing(&mut self, game: &Game, side: SideId) {
        while self.waiting(side).any(|index| self.orders[index].action.is_standing()) {
            let Some((index, square)) = self.next(game, side, None, |order, _| order.action.is_standing()) else {
                break;
            };
            let mut order = self.orders[index].clone();
            order.status = Some(OrderStatus::Standing { since: self.turn, units: Vec::new() });
            if order.remit.whom == Whom::Wing {
                order.attach(game.position(), square);
                self.end_standing_at(side, square);
            }
            for earlier in self.orders.iter_mut().filter(|other| other.side == side && other.is_in_force()) {
                if order.outdates(earlier) {
                    earlier.end(self.turn, REPLACED.to_owned());
                }
            }
            self.orders[index] = order;
        }

        let in_force: Vec<usize> = self.in_force(side).map(|(index, _)| index).collect();
        for index in in_force {
            let order = &self.orders[index];
            if order.wing.is_some_and(|square| self.standing_at(game, side, square) != Some(index)) {
                self.orders[index].end(self.turn, REPLACED.to_owned());
            } else if let Some(place) = order.remit.locality().filter(|place| is_cut_off(game, order, place)) {
                self.lapse(index, format!("there was no way to {}", place.name));
            }
        }
    }

    /// The wing in this square has been given another order.
    pub fn end_standing_at(&mut self, side: SideId, square: Square) {
        for order in &mut self.orders {
            if order.side == side && order.follows_a_wing() && order.wing == Some(square) {
                order.end(self.turn, REPLACED.to_owned());
            }
        }
    }

    pub fn keep_up(&mut self, position: &Position) {
        for order in &mut self.orders {
            order.keep_up(position, self.turn);
        }
    }

    /// A wing that joins another comes under the other's order.
    pub fn follow_standing(&mut self, event: Event) {
        let Event::Move { side, from, to, kind, joined, .. } = event else { return };
        for order in &mut self.orders {
            let has_moved = order.side == side && order.wing == Some(from) && kind != Movement::Commander;
            if has_moved && order.follows_a_wing() {
                if joined {
                    order.end(self.turn, format!("it joined the wing at {to}"));
                } else {
                    order.wing = Some(to);
                }
            }
        }
    }

    /// Whether the wing has a single order in hand or waiting, which a standing one must not carry it away from.
    pub fn has_single_order(&self, side: SideId, square: Square) -> bool {
        let is_its_own = |order: &Order| {
            let needs_no_wing = matches!(order.action, OrderAction::Commander | OrderAction::Pass | OrderAction::Roll);
            order.wing == Some(square) && !order.action.is_standing() && !needs_no_wing
        };
        self.active_at(side, square).is_some() || self.waiting(side).any(|index| is_its_own(&self.orders[index]))
    }
}

/// Whether the ground keeps every wing that the order is for from its place. Troops in the way do not count.
fn is_cut_off(game: &Game, order: &Order, place: &Locality) -> bool {
    let may_pass = |square| game.is_passable(square) || (game.settings().ford_on > 0 && game.may_hide_ford(square));
    let mut reached = Squares::default();
    let mut open = place.squares.clone();
    while let Some(square) = open.pop() {
        if may_pass(square) && reached.insert(square) {
            open.extend(game.neighbours(square));
        }
    }
    let wings = game.position().wings(order.side).iter().filter(|square| order.is_for_wing(game, **square));
    let has_way: Vec<bool> = wings.map(|square| reached.contains(*square)).collect();
    !has_way.is_empty() && !has_way.contains(&true)
}

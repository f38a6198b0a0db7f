//! Which orders can be carried out now, which must wait and which never can be.

use super::turn_options::attacks_from;
use super::{Order, OrderAction, OrderStatus};
use crate::engine::battle::{EntryPoint, Position, Posture, SideId, Square, UnitId, WingMarks};
use crate::engine::rules::{Choice, Event, Game, Movement};
use crate::words::{name_key, same};

/// An order that has been taken up in this turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct ActiveOrder {
    /// Its place among the queue's orders.
    pub index: usize,
    /// Where its wing is now.
    pub at: Square,
    pub moved: bool,
    /// It has made its attack, or done its other work.
    pub acted: bool,
}

impl ActiveOrder {
    fn new(index: usize, at: Square) -> Self {
        Self { index, at, moved: false, acted: false }
    }
}

enum Readiness {
    /// For the wing in this square.
    Now(Square),
    Later,
    Never(String),
}

#[derive(Clone, Debug, Default)]
pub(super) struct OrderQueue {
    pub orders: Vec<Order>,
    pub active: Vec<ActiveOrder>,
    pub turn: u16,
    /// The position that this turn began from, which is kept only if an order waits.
    start: Option<Position>,
}

impl OrderQueue {
    pub fn new(orders: Vec<Order>) -> Self {
        Self { orders, ..Self::default() }
    }

    pub fn begin_turn(&mut self, position: &Position) {
        if self.turn > 0 {
            self.keep_up(position);
        }
        self.orders = self.settled();
        self.active.clear();
        self.turn = position.turn.saturating_add(1);
        for index in 0..self.orders.len() {
            let order = &mut self.orders[index];
            if matches!(order.status, Some(OrderStatus::UnderWay { .. })) {
                order.status = None;
                let at = order.wing.unwrap_or_default();
                self.active.push(ActiveOrder::new(index, at));
            }
        }
        let any_waits = self.orders.iter().any(|order| order.status.is_none());
        self.start = any_waits.then(|| position.clone());
    }

    /// As [`Self::settled`], for a turn that has stopped in the middle of this side's go.
    pub fn interrupted(&self, side: SideId) -> Vec<Order> {
        let mut orders = self.settled();
        for active in self.active.iter().filter(|active| self.orders[active.index].side == side) {
            orders[active.index].status = Some(OrderStatus::UnderWay { turn: self.turn });
        }
        orders
    }

    /// Takes the side's first waiting answer about a reserve point.
    pub fn answer(&mut self, side: SideId) -> Option<Choice> {
        let is_answer = |order: &Order| order.side == side && order.status.is_none() && order.action.is_answer();
        let index = self.orders.iter().position(is_answer)?;
        self.finish(index);
        Some(if self.orders[index].action == OrderAction::Reroll { Choice::Reroll } else { Choice::Keep })
    }

    /// The side's first waiting order that may be about this unit's coming on. One that names it comes before any other.
    pub fn order_to_enter(&self, game: &Game, id: UnitId) -> Option<usize> {
        let unit = game.position().unit(id);
        let closeness = |order: &Order| match &order.entrant {
            Some(who) => closeness(game, id, who),
            None => Some(u8::MAX),
        };
        let is_waiting = |order: &Order| order.side == unit.side && order.status.is_none();
        let orders = self.orders.iter().enumerate().filter(|(_, it)| it.action == OrderAction::Enter && is_waiting(it));
        let (_, index) = orders.filter_map(|(index, order)| Some((closeness(order)?, index))).min()?;
        Some(index)
    }

    /// Lets an order to enter lapse once its side has nobody left who could carry it out.
    pub fn lapse_idle_entries(&mut self, game: &Game) {
        let may_yet_choose = |side: SideId| {
            let mut units = game.position().units().filter(|(_, unit)| unit.side == side);
            units.any(|(id, _)| {
                let unit = game.scenario().describe_unit(game.position(), id);
                unit.may_come_on() && matches!(unit.enters, EntryPoint::Chosen(_))
            })
        };
        for index in 0..self.orders.len() {
            let order = &self.orders[index];
            if order.action == OrderAction::Enter && order.status.is_none() && !may_yet_choose(order.side) {
                self.lapse(index, "no unit was left to come on with a choice of squares".to_owned());
            }
        }
    }

    /// The orders, with what came of those taken up in this turn. One that came to nothing waits for another try.
    pub fn settled(&self) -> Vec<Order> {
        let mut orders = self.orders.clone();
        let turn = self.turn;
        for active in &self.active {
            let order = &mut orders[active.index];
            if active.moved || active.acted || order.is_idle() {
                let shortfall = match order.target {
                    Some(target) if !active.acted => Some(format!("no attack on {target} was possible")),
                    _ => None,
                };
                order.status = Some(OrderStatus::Done { turn, shortfall });
            }
        }
        orders
    }

    pub fn waiting(&self, side: SideId) -> impl Iterator<Item = usize> {
        let is_waiting = move |index: &usize| {
            let order = &self.orders[*index];
            let is_taken_up = self.active.iter().any(|active| active.index == *index);
            let is_for_go = !order.action.is_answer() && order.action != OrderAction::Enter;
            order.side == side && order.status.is_none() && is_for_go && !is_taken_up
        };
        (0..self.orders.len()).filter(is_waiting)
    }

    pub fn has_waiting(&self, side: SideId) -> bool {
        self.waiting(side).next().is_some()
    }

    /// The side's next order, if that is to roll for command.
    pub fn order_to_roll(&self, side: SideId) -> Option<usize> {
        self.waiting(side).next().filter(|index| self.orders[*index].action == OrderAction::Roll)
    }

    pub fn finish(&mut self, index: usize) {
        self.orders[index].status = Some(OrderStatus::Done { turn: self.turn, shortfall: None });
    }

    pub fn lapse(&mut self, index: usize, why: String) {
        self.orders[index].status = Some(OrderStatus::Lapsed { turn: self.turn, why });
    }

    pub fn take_up(&mut self, index: usize, at: Square) {
        self.end_standing_at(self.orders[index].side, at);
        self.active.push(ActiveOrder::new(index, at));
    }

    /// The order of the wing in this square, and not of one that has only joined it.
    pub fn active_at(&self, side: SideId, square: Square) -> Option<ActiveOrder> {
        let here = self.active.iter().filter(|active| active.at == square && self.orders[active.index].side == side);
        here.min_by_key(|active| active.moved).copied()
    }

    /// The first order from the top that can be done now and that `suits`, with its square. Those before it that
    /// never can be done lapse, and nothing is taken from below a pass. `acting` has been activated just now.
    pub fn next(
        &mut self,
        game: &Game,
        side: SideId,
        acting: Option<Square>,
        suits: impl Fn(&Order, Square) -> bool,
    ) -> Option<(usize, Square)> {
        // A wing's orders are done in turn, and one may be for a square that an earlier one leads to.
        let mut held: Vec<Square> = Vec::new();
        let taken_up = self.active.iter().map(|active| &self.orders[active.index]);
        let mut expected: Vec<Square> = taken_up.filter(|order| order.side == side).flat_map(leads_to).collect();
        expected.extend(self.in_force(side).flat_map(|(_, order)| leads_to(order)));
        for index in self.waiting(side).collect::<Vec<_>>() {
            let order = &self.orders[index];
            let readiness = match order.wing {
                Some(wing) if held.contains(&wing) && order.action != OrderAction::Pass => Readiness::Later,
                _ => self.examine(game, order, acting, &expected),
            };
            match readiness {
                Readiness::Now(square) if suits(order, square) => return Some((index, square)),
                Readiness::Never(why) => self.lapse(index, why),
                _ if order.action == OrderAction::Pass => return None,
                Readiness::Now(_) | Readiness::Later => {
                    if let Some(wing) = order.wing {
                        held.push(wing);
                    }
                    expected.extend(leads_to(order));
                }
            }
        }
        None
    }

    /// `expected` is the squares where earlier orders may leave a wing.
    fn examine(&self, game: &Game, order: &Order, acting: Option<Square>, expected: &[Square]) -> Readiness {
        let position = game.position();
        let named = match (order.action, order.wing) {
            (OrderAction::Commander, _) => return examine_posting(game, order, expected),
            // It gives no wing anything to do.
            (OrderAction::Roll, _) => return Readiness::Later,
            (OrderAction::Pass, _) | (_, None) => return Readiness::Now(Square::default()),
            (_, Some(square)) => square,
        };
        let Some(square) = self.locate(position, order.side, named) else {
            if expected.contains(&named) {
                return Readiness::Later;
            }
            return Readiness::Never(format!("{} had no wing at {named}", game.scenario().sides[order.side].name));
        };

        let wing = position.wing(square);
        let has_order = self.active.iter().any(|active| active.at == square && !active.moved);
        let is_spent = wing.is(WingMarks::ACTIVATED) && acting != Some(square);
        let is_in_melee = wing.front().is_some_and(|unit| position.is_in_melee(unit));
        let must_move = order.action == OrderAction::Exit || order.move_to.is_some_and(|to| to != square);
        let is_held_back = wing.is(WingMarks::WAITING) || (must_move && game.must_stand(wing));
        let must_wait = if order.action.is_standing() {
            self.active_at(order.side, square).is_some()
        } else {
            has_order || is_spent || is_in_melee || is_held_back
        };
        if must_wait {
            return Readiness::Later;
        }
        if wing.troops() == 0 && game.settings().commanders {
            return Readiness::Never("a commander moves only by the Action commander".to_owned());
        }

        if let Some(work) = work(order) {
            if game.other_work(square).any(|offered| offered == work) {
                return Readiness::Now(square);
            }
            if work == Choice::Exit && !game.scenario().script.exits[order.side].contains(square) {
                return Readiness::Never(format!("{square} was no way off the field for that side"));
            }
            return Readiness::Never(format!("the unit at {square} could not {work}"));
        }
        match (order.move_to, order.target) {
            (Some(to), _) if to != square => self.examine_move(game, order.side, square, to),
            (_, Some(target)) => examine_attack(game, order, square, target),
            (_, None) => Readiness::Now(square),
        }
    }

    fn examine_move(&self, game: &Game, side: SideId, from: Square, to: Square) -> Readiness {
        let position = game.position();
        if position.wing(from).is(WingMarks::JOINED) {
            return Readiness::Later;
        }
        // A wing there that has its orders may yet make room.
        let mut is_legal = position.wing(to).is(WingMarks::ASSIGNED) && self.active_at(side, to).is_some();
        game.each_destination(from, |other| is_legal |= other == to);
        if is_legal { Readiness::Now(from) } else { Readiness::Never(obstacle(game, from, to)) }
    }

    /// The wing in the square, or else the one that began the turn there and has since been driven back.
    fn locate(&self, position: &Position, side: SideId, square: Square) -> Option<Square> {
        if position.wing(square).side() == Some(side) {
            return Some(square);
        }
        let unit = position.unit(self.start.as_ref()?.wing(square).front()?);
        let now = unit.place.square()?;
        let was_driven = unit.side == side && !position.wing(now).is(WingMarks::ACTIVATED);
        was_driven.then_some(now)
    }

    /// Notes what the wings did. The rules do not ask about a choice that is forced, so this is the only sure way.
    /// While the recorded start of a turn is replayed, only the orders that were under way in it are followed.
    pub fn follow(&mut self, event: Event, is_replayed: bool) {
        if !is_replayed {
            self.follow_standing(event);
        }
        let is_under_way = |side, from| self.active_at(side, from).is_some();
        match event {
            Event::Move { side, from, .. } | Event::Attack { side, from, .. } | Event::Search { side, from, .. }
                if is_replayed && !is_under_way(side, from) => {}
            Event::Move { side, from, to, kind: Movement::March, .. } => {
                if let Some(active) = self.carried_out(side, from, |order| order.move_to == Some(to)) {
                    active.at = to;
                    active.moved = true;
                }
            }
            Event::Attack { side, from, target, .. } | Event::Search { side, from, river: target, .. } => {
                if let Some(active) = self.carried_out(side, from, |order| order.target == Some(target)) {
                    active.acted = true;
                }
            }
            Event::Exit { square, .. } if !is_replayed => {
                let is_exit = |order: &Order| order.action == OrderAction::Exit;
                for side in SideId::BOTH {
                    if let Some(active) = self.carried_out(side, square, is_exit) {
                        active.acted = true;
                    }
                }
            }
            Event::Exit { square, .. } | Event::Posture { square, .. } => {
                for active in self.active.iter_mut().filter(|active| active.at == square) {
                    active.acted = true;
                }
            }
            Event::Move { side, to: square, kind: Movement::Commander, .. }
            | Event::Replacement { side, square, .. }
                if !is_replayed =>
            {
                let sends_him = |order: &Order| order.action == OrderAction::Commander && post(order) == Some(square);
                let sent = self.waiting(side).find(|index| sends_him(&self.orders[*index]));
                if let Some(index) = sent {
                    self.finish(index);
                }
            }
            _ => {}
        }
    }

    /// The order that a wing has just carried out part of, taken up now if nothing was asked on the way.
    fn carried_out(&mut self, side: SideId, at: Square, did: impl Fn(&Order) -> bool) -> Option<&mut ActiveOrder> {
        if self.active_at(side, at).is_none() {
            let first = self.waiting(side).find(|index| self.orders[*index].wing == Some(at))?;
            if !did(&self.orders[first]) {
                return None;
            }
            self.take_up(first, at);
        }
        let index = self.active_at(side, at)?.index;
        if !did(&self.orders[index]) {
            return None;
        }
        self.active.iter_mut().find(|active| active.index == index)
    }
}

/// The squares where an order may leave its wing.
fn leads_to(order: &Order) -> impl Iterator<Item = Square> {
    let advance = if order.action == OrderAction::Assault { order.target } else { None };
    [order.move_to, advance].into_iter().flatten().chain(order.place().iter().copied())
}

/// How nearly a word means the unit: 0 if it is its name, 1 its type, and 2 its Group or its nation.
pub(super) fn closeness(game: &Game, id: UnitId, who: &str) -> Option<u8> {
    let unit = game.scenario().describe_unit(game.position(), id);
    if unit.name.is_some_and(|name| name_key(&name) == name_key(who)) {
        Some(0)
    } else if game.scenario().rules.troops.find(who) == Some(game.position().unit(id).kind) {
        Some(1)
    } else if unit.group.is_some_and(|group| same(&group, who)) || same(&unit.nation, who) {
        Some(2)
    } else {
        None
    }
}

/// The unit that an order sends the commander to.
pub(super) fn post(order: &Order) -> Option<Square> {
    order.move_to.or(order.target)
}

/// What an order spends a whole activation on, in place of moving and attacking.
pub(super) fn work(order: &Order) -> Option<Choice> {
    match order.action {
        OrderAction::Search => order.target.map(Choice::Search),
        OrderAction::Ring => Some(Choice::Form(Posture::Ring)),
        OrderAction::Line => Some(Choice::Form(Posture::Line)),
        OrderAction::Exit => Some(Choice::Exit),
        _ => None,
    }
}

/// The legal attack that an order asks for. Where only fire reaches, an order to assault opens fire.
pub(super) fn attack(order: &Order, legal: &[Choice]) -> Option<Choice> {
    let target = order.target?;
    if order.action != OrderAction::Fire && legal.contains(&Choice::Assault(target)) {
        Some(Choice::Assault(target))
    } else if legal.contains(&Choice::Fire(target)) {
        Some(Choice::Fire(target))
    } else {
        None
    }
}

fn examine_attack(game: &Game, order: &Order, from: Square, target: Square) -> Readiness {
    if attack(order, &attacks_from(game, from, from)).is_some() {
        return Readiness::Now(from);
    }
    Readiness::Never(if !game.position().wing(target).has_troops_of(order.side.enemy()) {
        format!("there were no enemy troops at {target}")
    } else if order.action != OrderAction::Fire && game.is_exhausted(order.side) && game.distance(from, target) == 1 {
        "the army was exhausted, and could not assault".to_owned()
    } else if order.action == OrderAction::Fire {
        format!("{from} had nothing that could fire on {target} from there")
    } else {
        format!("{target} was out of reach of {from}")
    })
}

fn examine_posting(game: &Game, order: &Order, expected: &[Square]) -> Readiness {
    let side = order.side;
    let to = post(order).unwrap_or_default();
    Readiness::Never(match game.commander(side) {
        _ if !game.settings().commanders => "the commanders option is off, so generals move with their wing".to_owned(),
        None if !game.has_lost_commander(side) => "the army had no commander".to_owned(),
        Some((_, square)) if square == to => format!("the commander was at {to} already"),
        _ if game.position().wing(to).has_troops_of(side) => return Readiness::Now(to),
        _ if expected.contains(&to) => return Readiness::Later,
        _ => format!("there was no unit at {to} for the commander to join"),
    })
}

fn goes_nearer_the_enemy(game: &Game, from: Square, to: Square) -> bool {
    let enemies = game.position().footprint(game.owner(from).enemy());
    let gap = |square| game.scenario().adjacency.distance_to_nearest(enemies, square);
    gap(to) < gap(from)
}

fn obstacle(game: &Game, from: Square, to: Square) -> String {
    let wing = game.position().wing(from);
    let there = game.position().wing(to);
    if game.is_barred(wing, to) {
        format!("a special rule kept the troops at {from} out of {to}")
    } else if game.is_exhausted(wing.owner()) && goes_nearer_the_enemy(game, from, to) {
        "the army was exhausted, and could go no nearer to the enemy".to_owned()
    } else if game.distance(from, to) > game.pace(from) {
        format!("{to} could not be reached from {from} in one move")
    } else if !game.is_passable(to) {
        format!("{to} could not be entered")
    } else if game.may_enter(wing, to) {
        format!("troops or terrain stopped the way from {from} to {to}")
    } else if there.side() == wing.side() {
        format!("there was no room at {to}")
    } else {
        format!("the enemy held {to}")
    }
}

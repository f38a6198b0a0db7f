//! Which orders can be carried out now, which must wait and which never can be.

use super::{Order, OrderAction, OrderStatus};
use crate::engine::battle::{Position, Posture, SideId, Square, WingMarks};
use crate::engine::rules::{Choice, Event, Game, Movement};

/// An order that has been taken up in this turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct ActiveOrder {
    pub index: usize,
    /// Where its wing is now.
    pub at: Square,
    pub moved: bool,
    /// It has made its attack, or done its other work.
    pub acted: bool,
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
    pub tasks: Vec<ActiveOrder>,
    pub turn: u16,
    /// The position that this turn began from.
    start: Option<Position>,
}

impl OrderQueue {
    pub fn new(orders: Vec<Order>) -> Self {
        Self { orders, ..Self::default() }
    }

    pub fn begin_turn(&mut self, position: &Position) {
        self.orders = self.settled();
        self.tasks.clear();
        self.turn = position.turn.saturating_add(1);
        for index in 0..self.orders.len() {
            if self.orders[index].status.take_if(|status| matches!(status, OrderStatus::UnderWay { .. })).is_some() {
                self.take_up(index, self.orders[index].wing.unwrap_or_default());
            }
        }
        self.start = self.orders.iter().any(|order| order.status.is_none()).then(|| position.clone());
    }

    /// As [`Queue::settled`], for a turn that has stopped in the middle of this side's go.
    pub fn interrupted(&self, side: SideId) -> Vec<Order> {
        let mut orders = self.settled();
        for task in self.tasks.iter().filter(|task| self.orders[task.index].side == side) {
            orders[task.index].status = Some(OrderStatus::UnderWay { turn: self.turn });
        }
        orders
    }

    /// Takes the side's first waiting answer about a reserve point.
    pub fn answer(&mut self, side: SideId) -> Option<Choice> {
        let is_it = |order: &Order| order.side == side && order.status.is_none() && order.action.is_answer();
        let index = self.orders.iter().position(is_it)?;
        self.finish(index);
        Some(if self.orders[index].action == OrderAction::Reroll { Choice::Reroll } else { Choice::Keep })
    }

    /// The orders, with what came of this turn's tasks. One that came to nothing waits for another try.
    pub fn settled(&self) -> Vec<Order> {
        let mut orders = self.orders.clone();
        let turn = self.turn;
        for task in &self.tasks {
            let order = &mut orders[task.index];
            let missed =
                order.target.filter(|_| !task.acted).map(|target| format!("no attack on {target} was possible"));
            if task.moved || task.acted || order.is_idle() {
                order.status = Some(OrderStatus::Done { turn, shortfall: missed });
            }
        }
        orders
    }

    fn waiting(&self, side: SideId) -> impl Iterator<Item = usize> {
        let is_waiting = move |index: &usize| {
            let order = &self.orders[*index];
            let is_taken_up = self.tasks.iter().any(|task| task.index == *index);
            order.side == side && order.status.is_none() && !order.action.is_answer() && !is_taken_up
        };
        (0..self.orders.len()).filter(is_waiting)
    }

    pub fn has_waiting(&self, side: SideId) -> bool {
        self.waiting(side).next().is_some()
    }

    pub fn finish(&mut self, index: usize) {
        self.orders[index].status = Some(OrderStatus::Done { turn: self.turn, shortfall: None });
    }

    pub fn lapse(&mut self, index: usize, why: String) {
        self.orders[index].status = Some(OrderStatus::Lapsed { turn: self.turn, why });
    }

    pub fn take_up(&mut self, index: usize, at: Square) -> ActiveOrder {
        let task = ActiveOrder { index, at, moved: false, acted: false };
        self.tasks.push(task);
        task
    }

    /// The task of the wing in this square, and not of one that has only joined it.
    pub fn task_at(&self, side: SideId, square: Square) -> Option<ActiveOrder> {
        let here = self.tasks.iter().filter(|task| task.at == square && self.orders[task.index].side == side);
        here.min_by_key(|task| task.moved).copied()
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
        let mut expected: Vec<Square> = self.tasks.iter().flat_map(|task| leads_to(&self.orders[task.index])).collect();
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
                    held.extend(order.wing);
                    expected.extend(leads_to(order));
                }
            }
        }
        None
    }

    fn examine(&self, game: &Game, order: &Order, acting: Option<Square>, expected: &[Square]) -> Readiness {
        let position = game.position();
        let named = match (order.action, order.wing) {
            (OrderAction::Commander, _) => return posting(game, order, expected),
            (OrderAction::Pass, _) | (_, None) => return Readiness::Now(Square::default()),
            (_, Some(square)) => square,
        };
        let Some(square) = self.locate(position, order.side, named) else {
            let why = || Readiness::Never(format!("{} had no wing at {named}", game.scenario().sides[order.side].name));
            return if expected.contains(&named) { Readiness::Later } else { why() };
        };
        let wing = position.wing(square);
        let has_order = self.tasks.iter().any(|task| task.at == square && !task.moved);
        let is_spent = wing.is(WingMarks::ACTIVATED) && acting != Some(square);
        if has_order || is_spent || wing.front().is_some_and(|unit| position.is_in_melee(unit)) {
            return Readiness::Later;
        }
        if wing.troops() == 0 && game.settings().commanders {
            return Readiness::Never("a commander moves only by the Action commander".to_owned());
        }
        let why = match (work(order), order.move_to.filter(|to| *to != square), order.target) {
            (Some(work), ..) if game.other_work(square).any(|it| it == work) => return Readiness::Now(square),
            (Some(work), ..) => format!("the unit at {square} could not {work}"),
            (_, Some(_), _) if wing.is(WingMarks::JOINED) => return Readiness::Later,
            (_, Some(to), _) => {
                let mut is_legal = position.wing(to).is(WingMarks::ASSIGNED) && self.task_at(order.side, to).is_some();
                game.each_destination(square, |other| is_legal |= other == to);
                if is_legal {
                    return Readiness::Now(square);
                }
                obstacle(game, square, to)
            }
            (_, None, Some(target)) => {
                let mut attacks = Vec::new();
                game.each_attack(square, square, |attack| attacks.push(attack));
                match attack(order, &attacks) {
                    Some(_) => return Readiness::Now(square),
                    None if !position.wing(target).has_troops_of(order.side.enemy()) => {
                        format!("there were no enemy troops at {target}")
                    }
                    None if order.action == OrderAction::Fire => {
                        format!("{square} had nothing that could fire on {target} from there")
                    }
                    None => format!("{target} was out of reach of {square}"),
                }
            }
            (_, None, None) => return Readiness::Now(square),
        };
        Readiness::Never(why)
    }

    /// The wing in the square, or else the one that began the turn there and has since been driven back.
    fn locate(&self, position: &Position, side: SideId, square: Square) -> Option<Square> {
        let driven = || {
            let unit = position.unit(self.start.as_ref()?.wing(square).front()?);
            unit.place.square().filter(|now| unit.side == side && !position.wing(*now).is(WingMarks::ACTIVATED))
        };
        (position.wing(square).side() == Some(side)).then_some(square).or_else(driven)
    }

    /// Notes what the wings did. The rules do not ask about a choice that is forced, so this is the only sure way.
    /// While the recorded start of a turn is replayed, only the orders that were under way in it are followed.
    pub fn follow(&mut self, event: Event, is_replayed: bool) {
        let is_under_way = |side, from| self.task_at(side, from).is_some();
        match event {
            Event::Move { side, from, .. } | Event::Attack { side, from, .. } | Event::Search { side, from, .. }
                if is_replayed && !is_under_way(side, from) => {}
            Event::Move { side, from, to, kind: Movement::March, .. } => {
                if let Some(task) = self.doer(side, from, |order| order.move_to == Some(to)) {
                    (task.at, task.moved) = (to, true);
                }
            }
            Event::Attack { side, from, target, .. } | Event::Search { side, from, river: target, .. } => {
                if let Some(task) = self.doer(side, from, |order| order.target == Some(target)) {
                    task.acted = true;
                }
            }
            Event::Posture { square, .. } => {
                self.tasks.iter_mut().filter(|task| task.at == square).for_each(|task| task.acted = true);
            }
            Event::Move { side, to: square, kind: Movement::Commander, .. }
            | Event::Replacement { side, square, .. }
                if !is_replayed =>
            {
                let is_it = |order: &Order| order.action == OrderAction::Commander && post(order) == Some(square);
                let sent = self.waiting(side).find(|index| is_it(&self.orders[*index]));
                sent.into_iter().for_each(|index| self.finish(index));
            }
            _ => {}
        }
    }

    /// The task that a wing has just carried out part of, taken up now if nothing was asked on the way.
    fn doer(&mut self, side: SideId, at: Square, did: impl Fn(&Order) -> bool) -> Option<&mut ActiveOrder> {
        if self.task_at(side, at).is_none() {
            let first = self.waiting(side).find(|index| self.orders[*index].wing == Some(at));
            self.take_up(first.filter(|index| did(&self.orders[*index]))?, at);
        }
        let index = self.task_at(side, at).filter(|task| did(&self.orders[task.index]))?.index;
        self.tasks.iter_mut().find(|task| task.index == index)
    }
}

/// The squares where an order may leave its wing.
fn leads_to(order: &Order) -> impl Iterator<Item = Square> + use<> {
    order.move_to.into_iter().chain(order.target.filter(|_| order.action == OrderAction::Assault))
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
        _ => None,
    }
}

/// The legal attack that an order asks for. Where only fire reaches, an order to assault opens fire.
pub(super) fn attack(order: &Order, legal: &[Choice]) -> Option<Choice> {
    let target = order.target?;
    let assault = (order.action != OrderAction::Fire).then_some(Choice::Assault(target));
    assault.into_iter().chain([Choice::Fire(target)]).find(|attack| legal.contains(attack))
}

fn posting(game: &Game, order: &Order, expected: &[Square]) -> Readiness {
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

fn obstacle(game: &Game, from: Square, to: Square) -> String {
    let wing = game.position().wing(from);
    let there = game.position().wing(to);
    if game.distance(from, to) > game.pace(from) {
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

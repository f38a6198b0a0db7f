//! The usual players: each side's orders first, and then its commander.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use super::dispositions::Dispositions;
use super::queue::{OrderQueue, attack, work};
use super::turn_options::{entry_options, wing_options};
use super::{Allowance, Order, OrderAction, PendingReroll, Policy, Rerolls, TurnOptions, WingOptions};
use crate::engine::battle::{PerSide, SideId, Square, UnitId, WingMarks};
use crate::engine::commander::Commander;
use crate::engine::history::{DecisionPoint, LogRow, Players, RolledEvent, Stop};
use crate::engine::rules::{Choice, Decision, DieRequest, Event, Game, Question};

/// Why the staff stopped a fight.
#[derive(Clone, Debug)]
pub enum StaffStop {
    /// A player's side must choose, and has no order that it can carry out.
    NoOrders(Box<TurnOptions>),
    /// The listed dice have run out.
    NoDice { turn: u16, roll: DieRequest },
}

/// What the staff know of one side in this turn.
#[derive(Clone, Copy, Debug, Default)]
struct Go {
    /// Its activations, once its go has begun.
    allowed: Option<u16>,
    /// Whether it follows orders, once that is settled.
    ordered: Option<bool>,
    /// It has taken up an order, so a pass waits for the next turn.
    begun: bool,
    /// It has passed, or stopped at a pass.
    ended: bool,
}

/// The turn that is being fought, for whoever shows progress meanwhile.
#[derive(Clone, Debug, Default)]
pub struct TurnInHand(Arc<AtomicU16>);

impl TurnInHand {
    pub fn get(&self) -> u16 {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Debug)]
pub struct Staff {
    pub turn_in_hand: TurnInHand,
    commanders: PerSide<Commander>,
    policies: PerSide<Policy>,
    queue: OrderQueue,
    /// The player's own rolls that are left, if the seed is not to be used.
    dice: Option<VecDeque<u8>>,
    goes: PerSide<Go>,
    /// False while the recorded start of a turn is replayed.
    live: bool,
    /// The side whose go began last in this turn.
    going: Option<SideId>,
    /// This turn's events and rows of the log, which are kept only for a player.
    heard: Vec<RolledEvent>,
    so_far: Vec<LogRow>,
    stopped_by: Option<StaffStop>,
}

impl Staff {
    pub fn new(commanders: PerSide<Commander>, policies: PerSide<Policy>, orders: Vec<Order>) -> Self {
        Self {
            turn_in_hand: TurnInHand::default(),
            commanders,
            policies,
            queue: OrderQueue::new(orders),
            dice: None,
            goes: PerSide::default(),
            live: false,
            going: None,
            heard: Vec::new(),
            so_far: Vec::new(),
            stopped_by: None,
        }
    }

    /// Takes every die from this list.
    #[must_use]
    pub fn with_dice(self, dice: &[u8]) -> Self {
        Self { dice: Some(dice.iter().copied().collect()), ..self }
    }

    pub fn unused_dice(&self) -> usize {
        self.dice.as_ref().map_or(0, VecDeque::len)
    }

    pub fn stopped_by(&self) -> Option<&StaffStop> {
        self.stopped_by.as_ref()
    }

    /// The orders that it was given, each with what has become of it.
    pub fn orders(&self, is_mid_turn: bool) -> Vec<Order> {
        let is_between_goes = match &self.stopped_by {
            Some(StaffStop::NoOrders(options)) => !matches!(options.allowance, Allowance::Reroll(_)),
            _ => false,
        };
        match self.going {
            Some(side) if is_mid_turn && !is_between_goes => self.queue.interrupted(side),
            _ => self.queue.settled(),
        }
    }

    /// The choice that the side's orders make, or `None` where that is left to its standing orders or its commander.
    fn by_orders(&mut self, game: &Game, decision: Decision) -> Result<Option<Choice>, Stop> {
        let Decision { side, question, .. } = decision;
        let is_player = self.commanders[side] == Commander::Player;
        let acting = match question {
            Question::Reroll { .. } | Question::GiveGround { .. } | Question::Event(_) => return Ok(None),
            Question::Enter { unit } => return self.enter_by_orders(game, decision, unit),
            Question::Advance { wing, .. } => return Ok(self.advance_by_orders(side, wing)),
            Question::Move { wing } | Question::Engage { wing } if game.position().wing(wing).side() != Some(side) => {
                return Ok(None);
            }
            // An event's free activation must not carry a wing away from where its orders expect it.
            Question::Move { wing } | Question::Engage { wing } if self.goes[side].allowed.is_none() => {
                let lacks_orders = is_player && self.queue.standing_at(game, side, wing).is_none();
                let must_stay = lacks_orders || self.queue.has_waiting(side);
                return Ok(must_stay.then_some(Choice::Stay));
            }
            Question::Move { wing } | Question::Engage { wing } => Some(wing),
            _ => None,
        };
        if self.goes[side].ordered.is_none() {
            self.queue.take_up_standing(game, side);
            self.goes[side].begun = self.queue.has_new_standing(side);
            let is_ready = self.is_ready(game, decision, acting);
            if let Some(index) = self.queue.order_to_roll(side) {
                if matches!(question, Question::Initiative { .. }) {
                    self.queue.finish(index);
                    return Ok(Some(Choice::Attack));
                }
                self.queue.lapse(index, "there was no command die to roll".to_owned());
            }
            let can_go_on = is_ready || self.goes[side].begun || self.queue.is_self_reliant(game, side);
            if is_player && !can_go_on {
                return self.ask_for_orders(game, decision, acting).map(Some);
            }
            self.goes[side].ordered =
                Some(if self.queue.has_standing(side) { is_ready } else { self.queue.has_waiting(side) });
        }
        if self.goes[side].ordered == Some(true) { Ok(self.obey(game, decision)) } else { Ok(None) }
    }

    /// Where the side's orders bring a unit on. An order with no square leaves that to its commander.
    fn enter_by_orders(&mut self, game: &Game, decision: Decision, unit: UnitId) -> Result<Option<Choice>, Stop> {
        while let Some(index) = self.queue.order_to_enter(game, unit) {
            match self.queue.orders[index].move_to {
                Some(square) if !decision.choices.contains(&Choice::Enter(square)) => {
                    self.queue.lapse(index, format!("that unit could not come on at {square}"));
                }
                square => {
                    self.queue.finish(index);
                    return Ok(square.map(Choice::Enter));
                }
            }
        }
        if let Some(order) = self.queue.standing_for_entrant(game, unit) {
            let steps = |from| order.place().iter().map(|to| game.distance(from, *to)).min();
            let ways_in = decision.choices.iter().filter_map(|choice| Some((steps(choice.square()?)?, *choice)));
            return Ok(ways_in.min_by_key(|(steps, _)| *steps).map(|(_, choice)| choice));
        }
        if self.commanders[decision.side] != Commander::Player {
            return Ok(None);
        }
        Err(self.stop(game, decision, Allowance::Entry(unit), Vec::new()))
    }

    /// A wing that has attacked by order advances only if the order was to assault.
    fn advance_by_orders(&self, side: SideId, wing: Square) -> Option<Choice> {
        let active = self.queue.active_at(side, wing).filter(|active| active.acted)?;
        let advances = self.queue.orders[active.index].action == OrderAction::Assault;
        Some(if advances { Choice::Advance } else { Choice::Stay })
    }

    /// Whether the side has an order that can be done now.
    fn is_ready(&mut self, game: &Game, decision: Decision, acting: Option<Square>) -> bool {
        while let Some((index, _)) =
            self.queue.next(game, decision.side, acting, |order, _| !order.action.is_standing())
        {
            if !(must_act(decision) && self.queue.orders[index].is_idle()) {
                return true;
            }
            self.queue.lapse(index, "the command die had been rolled, so a wing had to act".to_owned());
        }
        false
    }

    /// What the single orders say. Where they say nothing, so does the side, unless it has standing orders.
    fn obey(&mut self, game: &Game, decision: Decision) -> Option<Choice> {
        let side = decision.side;
        let choice = self.by_single_orders(game, decision)?;
        let is_unsaid = match decision.question {
            Question::Move { wing } | Question::Engage { wing } => self.queue.active_at(side, wing).is_none(),
            Question::Direction => !self.goes[side].begun,
            _ => matches!(choice, Choice::Pass | Choice::Done),
        };
        let has_passed = self.goes[side].ended && !self.goes[side].begun;
        if is_unsaid && !has_passed && self.queue.has_standing(side) { None } else { Some(choice) }
    }

    fn by_standing_orders(&self, game: &Game, decision: Decision, moment: DecisionPoint) -> Option<Choice> {
        let side = decision.side;
        if !self.queue.has_standing(side) {
            return None;
        }
        let commander = self.commanders[side];
        let has_the_rest = commander != Commander::Player && self.goes[side].ordered != Some(true);
        Dispositions::new(game, &self.queue, side, commander, has_the_rest, moment).decide(decision)
    }

    fn by_single_orders(&mut self, game: &Game, decision: Decision) -> Option<Choice> {
        let Decision { side, question, choices } = decision;
        match question {
            Question::Initiative { .. } => {
                let is_busy = self.next_order(game, side, None, |_, _| true).is_some();
                Some(if is_busy { Choice::Attack } else { Choice::Pass })
            }
            Question::Activate { .. } | Question::Assign { .. } => Some(self.activate(game, decision)),
            Question::Commander { .. } => Some(self.send_commander(game, side, choices)),
            Question::Direction => Some(self.direction(game, side)),
            Question::Move { wing } => {
                let Some(order) = self.order_of(game, side, wing) else { return Some(Choice::Stay) };
                let wanted = work(order).or(order.move_to.map(Choice::Move));
                Some(wanted.filter(|choice| choices.contains(choice)).unwrap_or(Choice::Stay))
            }
            Question::Engage { wing } => {
                let Some(order) = self.order_of(game, side, wing) else { return Some(Choice::NoAttack) };
                let is_in_place = order.move_to.is_none_or(|to| to == wing);
                let wanted = if is_in_place && order.action.may_follow_move() { attack(order, choices) } else { None };
                Some(wanted.unwrap_or(Choice::NoAttack))
            }
            _ => None,
        }
    }

    /// Spends an activation on the first order that the rules offer a way to begin.
    fn activate(&mut self, game: &Game, decision: Decision) -> Choice {
        let Decision { side, question, choices } = decision;
        let choice_for = |order: &Order, square| match order.action {
            OrderAction::Commander if matches!(question, Question::Assign { .. }) => Choice::KeepBack,
            OrderAction::Commander => Choice::Commander(square),
            _ => Choice::Activate(square),
        };
        let is_offered = |order: &Order, square| choices.contains(&choice_for(order, square));
        let Some((index, square)) = self.next_order(game, side, None, is_offered) else { return Choice::Done };

        let choice = choice_for(&self.queue.orders[index], square);
        self.goes[side].begun = true;
        if choice == Choice::Activate(square) {
            self.queue.take_up(index, square);
        }
        choice
    }

    fn send_commander(&mut self, game: &Game, side: SideId, choices: &[Choice]) -> Choice {
        let sends =
            |order: &Order, to| order.action == OrderAction::Commander && choices.contains(&Choice::Commander(to));
        let Some((_, to)) = self.queue.next(game, side, None, sends) else { return Choice::Done };
        self.goes[side].begun = true;
        Choice::Commander(to)
    }

    /// The wings act from the flank that the orders begin on.
    fn direction(&mut self, game: &Game, side: SideId) -> Choice {
        self.take_up_all(game, side);
        let grid = game.position().grid();
        let edge = game.scenario().sides[side].edge;
        let own = self.queue.active.iter().filter(|active| self.queue.orders[active.index].side == side);
        let files: Vec<u8> = own.map(|active| grid.file(active.at, edge)).collect();
        if files.first() > files.last() { Choice::FromRight } else { Choice::FromLeft }
    }

    /// The next order that gives a wing something to do. Those to hold or pass are done on the way to it.
    fn next_order(
        &mut self,
        game: &Game,
        side: SideId,
        acting: Option<Square>,
        suits: impl Fn(&Order, Square) -> bool,
    ) -> Option<(usize, Square)> {
        while !self.goes[side].ended {
            let is_next = |order: &Order, at| order.is_idle() || (!order.action.is_standing() && suits(order, at));
            let (index, square) = self.queue.next(game, side, acting, is_next)?;
            let order = &self.queue.orders[index];
            if !order.is_idle() {
                return Some((index, square));
            }
            if order.action == OrderAction::Hold {
                self.queue.take_up(index, square);
                self.queue.finish(index);
                self.goes[side].begun = true;
            } else {
                if !self.goes[side].begun {
                    self.queue.finish(index);
                }
                self.goes[side].ended = true;
            }
        }
        None
    }

    /// With activations enough for all, the rules give them out unasked. The orders are then taken up here.
    fn take_up_all(&mut self, game: &Game, side: SideId) {
        let is_assigned = |order: &Order, square| {
            order.action != OrderAction::Commander && game.position().wing(square).is(WingMarks::ASSIGNED)
        };
        while let Some((index, square)) = self.next_order(game, side, None, is_assigned) {
            self.queue.take_up(index, square);
            self.goes[side].begun = true;
        }
    }

    /// The order of a wing that is acting, which may have been activated unasked.
    fn order_of(&mut self, game: &Game, side: SideId, wing: Square) -> Option<&Order> {
        self.take_up_all(game, side);
        if let Some(active) = self.queue.active_at(side, wing) {
            return self.queue.orders.get(active.index);
        }
        let suits = |order: &Order, square| square == wing && order.action != OrderAction::Commander;
        let (index, _) = self.next_order(game, side, Some(wing), suits)?;
        self.goes[side].begun = true;
        self.queue.take_up(index, wing);
        self.queue.orders.get(index)
    }

    fn ask_for_orders(&mut self, game: &Game, decision: Decision, acting: Option<Square>) -> Result<Choice, Stop> {
        let side = decision.side;
        let allowance = match (decision.question, &self.dice) {
            // A player who has rolled the command die has chosen to attack, and the die must be kept.
            (Question::Initiative { .. }, Some(dice)) if !dice.is_empty() => return Ok(Choice::Attack),
            (Question::Initiative { .. }, _) => Allowance::Unrolled,
            (Question::Activate { left } | Question::Assign { left }, _) => Allowance::Given(left),
            _ => Allowance::Given(self.goes[side].allowed.unwrap_or(1)),
        };
        Err(self.stop(game, decision, allowance, wing_options(game, side, acting)))
    }

    fn stop(&mut self, game: &Game, decision: Decision, allowance: Allowance, wings: Vec<WingOptions>) -> Stop {
        let entries = match allowance {
            Allowance::Entry(unit) => entry_options(game, unit, decision.choices),
            _ => Vec::new(),
        };
        let mut without_orders = Vec::new();
        if self.queue.has_standing(decision.side) {
            without_orders.extend(self.queue.without_standing(game, decision.side));
        }
        let options = TurnOptions {
            without_orders,
            entries,
            turn: self.queue.turn,
            side: decision.side,
            allowance,
            may_pass: !must_act(decision),
            setup: game.scenario().describe(game.position()),
            heard: self.heard.clone(),
            so_far: self.so_far.clone(),
            wings,
        };
        self.stopped_by = Some(StaffStop::NoOrders(Box::new(options)));
        Stop
    }

    /// The choice, unless it spends a reserve point of a player who wants to be asked first.
    fn confirm(&mut self, game: &Game, decision: Decision, choice: Choice) -> Result<Choice, Stop> {
        let Decision { side, question, .. } = decision;
        let asks = self.commanders[side] == Commander::Player && self.policies[side].rerolls == Rerolls::Ask;
        match question {
            Question::Reroll { .. } if self.queue.is_self_reliant(game, side) => Ok(choice),
            Question::Reroll { wing, target, score, .. } if asks && choice == Choice::Reroll => {
                if let Some(answer) = self.queue.answer(side) {
                    return Ok(answer);
                }
                let allowance = Allowance::Reroll(PendingReroll { wing, target, score });
                Err(self.stop(game, decision, allowance, Vec::new()))
            }
            _ => Ok(choice),
        }
    }
}

fn must_act(decision: Decision) -> bool {
    matches!(decision.question, Question::Activate { .. }) && !decision.choices.contains(&Choice::Done)
}

impl Players for Staff {
    fn decide(&mut self, game: &Game, decision: Decision, moment: DecisionPoint) -> Result<Choice, Stop> {
        self.live = true;
        self.queue.keep_up(game.position());
        let choice = match self.by_orders(game, decision)? {
            Some(ordered) if decision.choices.contains(&ordered) => ordered,
            _ => {
                let by_commander = || self.commanders[decision.side].decide(game, decision, moment);
                let choice = self.by_standing_orders(game, decision, moment).unwrap_or_else(by_commander);
                self.policies[decision.side].overrule(decision, choice)
            }
        };
        self.confirm(game, decision, choice)
    }

    fn roll(&mut self, roll: DieRequest) -> Result<Option<u8>, Stop> {
        self.live = true;
        let Some(dice) = &mut self.dice else { return Ok(None) };
        let Some(die) = dice.pop_front() else {
            self.stopped_by = Some(StaffStop::NoDice { turn: self.queue.turn, roll });
            return Err(Stop);
        };
        Ok(Some(die))
    }

    fn begin_turn(&mut self, game: &Game) -> Result<(), Stop> {
        self.turn_in_hand.0.store(game.position().turn + 1, Ordering::Relaxed);
        self.queue.begin_turn(game.position());
        self.queue.lapse_idle_entries(game);
        self.goes = PerSide::default();
        self.live = false;
        self.going = None;
        self.stopped_by = None;
        for active in &self.queue.active {
            self.goes[self.queue.orders[active.index].side] = Go { ordered: Some(true), begun: true, ..Go::default() };
        }
        self.heard.clear();
        self.so_far.clear();
        Ok(())
    }

    fn hear(&mut self, entry: &RolledEvent) {
        if self.reads() {
            self.heard.push(entry.clone());
        }
        match entry.event {
            Event::Command { side, wings: allowed, .. } | Event::Activation { side, allowed, .. } => {
                self.goes[side].allowed = Some(allowed);
                self.going = Some(side);
            }
            event if !self.queue.orders.is_empty() => self.queue.follow(event, !self.live),
            _ => {}
        }
    }

    fn reads(&self) -> bool {
        self.commanders.0.contains(&Commander::Player)
    }

    fn read(&mut self, row: &LogRow) {
        self.so_far.push(row.clone());
    }
}

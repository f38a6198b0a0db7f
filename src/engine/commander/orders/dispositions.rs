//! The choices of a side that has standing orders. Wings with a place to take or guard act first, and its commander
//! has what is left for those that are free.

use super::errand::Errand;
use super::queue::OrderQueue;
use super::{Order, OrderAction};
use crate::engine::battle::{SideId, Square};
use crate::engine::commander::Commander;
use crate::engine::history::DecisionPoint;
use crate::engine::rules::{Choice, Decision, Game, Question};
use crate::sorting::ColdSort;

#[derive(Clone, Copy)]
pub(super) enum WingRole<'d> {
    /// It does nothing but what a single order says.
    Idle,
    /// The commander plays it as he likes.
    Free,
    OnErrand(&'d Order),
}

pub(super) struct Dispositions<'d> {
    pub game: &'d Game<'d>,
    queue: &'d OrderQueue,
    side: SideId,
    commander: Commander,
    moment: DecisionPoint,
    /// In reading order.
    roles: Vec<(Square, WingRole<'d>)>,
    /// Nobody else is going to say where the generals go.
    moves_generals: bool,
}

impl<'d> Dispositions<'d> {
    /// With `has_the_rest`, the commander also plays the wings that have no orders.
    pub fn new(
        game: &'d Game<'d>,
        queue: &'d OrderQueue,
        side: SideId,
        commander: Commander,
        has_the_rest: bool,
        moment: DecisionPoint,
    ) -> Self {
        let moves_generals = has_the_rest || queue.is_self_reliant(game, side);
        let role = |square| {
            let is_general = game.position().wing(square).troops() == 0;
            match queue.standing_at(game, side, square).map(|index| &queue.orders[index]) {
                _ if queue.has_single_order(side, square) => WingRole::Idle,
                Some(order) if order.action == OrderAction::Free => WingRole::Free,
                Some(order) if is_general && order.wing.is_none() => WingRole::Free,
                Some(order) => WingRole::OnErrand(order),
                None if has_the_rest || (is_general && moves_generals) => WingRole::Free,
                None => WingRole::Idle,
            }
        };
        let roles = game.position().wings(side).iter().map(|square| (*square, role(*square))).collect();
        Self { game, queue, side, commander, moment, roles, moves_generals }
    }

    /// `None` if the side has no wing in the square.
    pub fn role(&self, square: Square) -> Option<WingRole<'d>> {
        let index = self.roles.binary_search_by_key(&square, |(wing, _)| *wing).ok()?;
        Some(self.roles[index].1)
    }

    /// `None` where the commander is to decide as he would without orders.
    pub fn decide(&self, decision: Decision) -> Option<Choice> {
        if self.roles.iter().all(|(_, role)| matches!(role, WingRole::Free)) {
            return None;
        }
        let Decision { question, choices, .. } = decision;
        let choice = match question {
            Question::Initiative { .. } => self.attack_or_pass(decision),
            Question::Activate { .. } | Question::Assign { .. } => self.activate(question, choices),
            Question::Commander { .. } if !self.moves_generals => Choice::Done,
            Question::Move { wing }
            | Question::Engage { wing }
            | Question::Advance { wing, .. }
            | Question::GiveGround { wing, .. } => self.for_wing(wing, decision)?,
            _ => return None,
        };
        choices.contains(&choice).then_some(choice)
    }

    /// What a commander would choose if he had only these choices.
    pub fn ask(&self, commander: Commander, question: Question, choices: &[Choice]) -> Option<Choice> {
        if choices.len() < 2 {
            return choices.first().copied();
        }
        let choice = commander.decide(self.game, Decision { side: self.side, question, choices }, self.moment);
        choices.contains(&choice).then_some(choice)
    }

    fn for_wing(&self, wing: Square, decision: Decision) -> Option<Choice> {
        let errand = match (self.role(wing)?, decision.question) {
            (WingRole::OnErrand(order), _) => Errand::new(self, order, wing),
            (WingRole::Idle, Question::Move { .. }) => return Some(Choice::Stay),
            (WingRole::Idle, Question::Engage { .. }) => return Some(Choice::NoAttack),
            _ => return None,
        };
        match decision.question {
            Question::Move { .. } => Some(errand.step(wing)),
            Question::Engage { .. } => Some(errand.attack(wing, decision.choices)),
            Question::Advance { to, .. } if errand.is_progress(wing, to) => Some(Choice::Advance),
            Question::Advance { .. } => Some(Choice::Stay),
            _ => {
                let can_bear_it = self.game.unit_at(wing).is_some_and(|unit| unit.health.left.total() > 1);
                (errand.is_there(wing) && can_bear_it).then_some(Choice::Stand)
            }
        }
    }

    /// A side that takes the turn must then do something, so it takes it only if some wing has a use for it.
    fn attack_or_pass(&self, decision: Decision) -> Choice {
        let able = self.roles.iter().filter(|(wing, _)| self.game.can_act(*wing));
        let mut choices: Vec<Choice> = able.map(|(wing, _)| Choice::Activate(*wing)).collect();
        if self.first_with_work(&choices).is_some() {
            return Choice::Attack;
        }

        choices.retain(|choice| self.is_commanders(*choice));
        if choices.is_empty() {
            return Choice::Pass;
        }
        // After a lull he may want even a poor move, rather than let the battle lapse.
        if self.game.position().lulls == 0 {
            choices.push(Choice::Done);
        }
        // The expert can weigh only a question that is really being asked.
        let doctrine = if self.commander == Commander::Defend { Commander::Defend } else { Commander::Attack };
        match self.ask(doctrine, Question::Activate { left: 1 }, &choices) {
            Some(Choice::Activate(_)) => self.commander.decide(self.game, decision, self.moment),
            _ => Choice::Pass,
        }
    }

    fn activate(&self, question: Question, choices: &[Choice]) -> Choice {
        if self.moves_generals && choices.contains(&Choice::KeepBack) {
            return Choice::KeepBack;
        }
        if let Some(wing) = self.first_with_work(choices) {
            return Choice::Activate(wing);
        }
        let mut left = choices.to_vec();
        left.retain(|choice| self.is_commanders(*choice));
        let choice = self.ask(self.commander, question, &left).unwrap_or(Choice::Done);

        // Where all are given out before any is used, the way may be clear by the time that a wing acts.
        if choice == Choice::Done && matches!(question, Question::Assign { .. }) {
            return self.on_errands(choices).first().map_or(choice, |(wing, _)| Choice::Activate(*wing));
        }
        choice
    }

    fn is_commanders(&self, choice: Choice) -> bool {
        match choice {
            Choice::Activate(wing) => matches!(self.role(wing), Some(WingRole::Free)),
            Choice::Done => true,
            _ => self.moves_generals,
        }
    }

    /// The wings among these choices that are on errands, in the order in which they should act: those that have yet to
    /// get there first, and by their rows from the top.
    fn on_errands(&self, choices: &[Choice]) -> Vec<(Square, &'d Order)> {
        let mut wings = Vec::new();
        for choice in choices {
            if let Choice::Activate(wing) = *choice
                && let Some(WingRole::OnErrand(order)) = self.role(wing)
            {
                let errand = Errand::new(self, order, wing);
                let row = self.queue.standing_at(self.game, self.side, wing);
                wings.push(((errand.is_there(wing), row, errand.urgency(wing)), wing, order));
            }
        }
        wings.cold_sort_by_key(|(rank, ..)| *rank);
        wings.into_iter().map(|(_, wing, order)| (wing, order)).collect()
    }

    fn first_with_work(&self, choices: &[Choice]) -> Option<Square> {
        let mut last: Option<Errand> = None;
        for (wing, order) in self.on_errands(choices) {
            let same = last.take().filter(|errand| errand.serves(order, wing));
            let errand = last.insert(same.unwrap_or_else(|| Errand::new(self, order, wing)));
            if errand.has_work(wing) {
                return Some(wing);
            }
        }
        None
    }
}

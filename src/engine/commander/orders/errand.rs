//! How wings take or guard a place. The order says where they go and whom they must attack; whether any other attack
//! is worth making is left to a commander.

use std::cell::OnceCell;

use super::dispositions::{Dispositions, WingRole};
use super::turn_options::attacks_from;
use super::{Order, OrderAction};
use crate::engine::battle::{Arm, Posture, Square};
use crate::engine::commander::Commander;
use crate::engine::commander::scripted::Routes;
use crate::engine::rules::{Choice, Game, Question};

/// The steps that it is reckoned to cost to pass the enemy, a friend who will move on, one who will not, and ground
/// that a special rule bars.
const PAST_ENEMY: u16 = 3;
const PAST_MARCHING_FRIEND: u16 = 1;
const PAST_STANDING_FRIEND: u16 = 12;
const PAST_BARRED: u16 = 20;
/// With so few turns left, there is no time to shoot the enemy out of a place.
const LAST_TURNS: u16 = 4;

pub(super) struct Errand<'d> {
    dispositions: &'d Dispositions<'d>,
    game: &'d Game<'d>,
    order: &'d Order,
    /// The wing that it is for, if that cannot go the way that others do.
    barred: Option<Square>,
    /// The squares of its place that the enemy has troops in.
    lost_ground: Vec<Square>,
    routes: OnceCell<Option<Routes>>,
}

impl<'d> Errand<'d> {
    pub fn new(dispositions: &'d Dispositions<'d>, order: &'d Order, wing: Square) -> Self {
        let game = dispositions.game;
        let mut lost_ground = order.place().to_vec();
        lost_ground.retain(|square| game.position().wing(*square).has_troops_of(order.side.enemy()));
        let barred = is_hindered(game, wing).then_some(wing);
        Self { dispositions, game, order, barred, lost_ground, routes: OnceCell::new() }
    }

    /// Whether it will do for another wing too, which saves finding the way again.
    pub fn serves(&self, order: &Order, wing: Square) -> bool {
        self.order.has_same_end(order) && self.barred.is_none() && !is_hindered(self.game, wing)
    }

    /// Whether the enemy must be turned out of the place.
    fn is_storming(&self) -> bool {
        self.order.action == OrderAction::Take && !self.lost_ground.is_empty()
    }

    /// Whether troops in this square have nowhere to go.
    pub fn is_there(&self, square: Square) -> bool {
        self.order.is_in_place(square) && !self.is_storming()
    }

    /// Which wing acts first: the least. Those that must storm a place close up before they go in, but an empty place
    /// is a race.
    pub fn urgency(&self, wing: Square) -> i32 {
        let goals = if self.is_storming() { &self.lost_ground } else { self.order.place() };
        let steps = goals.iter().map(|goal| i32::from(self.game.distance(wing, *goal))).min().unwrap_or(0);
        match steps {
            _ if !self.is_storming() => steps,
            0 | 1 => i32::MIN,
            _ => -steps,
        }
    }

    /// The squares of the place that it still needs, or all of them if it has troops in each.
    fn goals(&self) -> Vec<Square> {
        if self.is_storming() {
            return self.lost_ground.clone();
        }
        let game = self.game;
        let mut open = self.order.place().to_vec();
        open.retain(|it| game.is_passable(*it) && !game.position().wing(*it).has_troops_of(self.order.side));
        if open.is_empty() { self.order.place().to_vec() } else { open }
    }

    fn routes(&self) -> Option<&Routes> {
        let toll = |square| self.toll(square);
        self.routes
            .get_or_init(|| Routes::with_tolls(self.game, self.order.side, self.goals().into_iter(), toll))
            .as_ref()
    }

    fn toll(&self, square: Square) -> u16 {
        let position = self.game.position();
        if self.barred.is_some_and(|wing| self.game.is_barred(position.wing(wing), square)) {
            return PAST_BARRED;
        }
        if position.wing(square).troops() == 0 {
            let is_watched = self.game.is_next_to(square, self.order.side.enemy());
            return u16::from(is_watched && !self.is_storming());
        }
        match self.dispositions.role(square) {
            None => PAST_ENEMY,
            Some(WingRole::Idle) => PAST_STANDING_FRIEND,
            Some(WingRole::OnErrand(order)) if order.is_in_place(square) => PAST_STANDING_FRIEND,
            Some(WingRole::OnErrand(_) | WingRole::Free) => PAST_MARCHING_FRIEND,
        }
    }

    /// Wings that have joined never part, so they join only for the same end, and not while there is ground to cover.
    fn may_join(&self, host: Square) -> bool {
        let is_comrade = |role| matches!(role, WingRole::OnErrand(order) if order.has_same_end(self.order));
        self.dispositions.role(host).is_some_and(is_comrade) && (self.is_storming() || self.order.place().len() == 1)
    }

    /// Whether a move or an advance would bring the wing nearer.
    pub fn is_progress(&self, wing: Square, to: Square) -> bool {
        let side = self.order.side;
        let Some(routes) = (if self.is_there(wing) { None } else { self.routes() }) else { return false };
        let has_room = !self.game.position().wing(to).has_troops_of(side) || self.may_join(to);
        // A route counts only what lies beyond a square, so any step into a river would seem a short cut.
        let is_worth_wading = !self.game.is_wading(to) || routes.lead_through(self.game, side, wing, to);
        routes.strides(to) < routes.strides(wing) && has_room && is_worth_wading
    }

    /// Whether an activation would be of use to the wing.
    pub fn has_work(&self, wing: Square) -> bool {
        if self.step(wing) != Choice::Stay {
            return true;
        }
        let mut choices = attacks_from(self.game, wing, wing);
        choices.push(Choice::NoAttack);
        self.attack(wing, &choices) != Choice::NoAttack
    }

    /// The answer to [`Question::Move`].
    pub fn step(&self, wing: Square) -> Choice {
        let game = self.game;
        let posture = game.other_work(wing).find(|work| matches!(work, Choice::Form(_)));
        let routes = if self.is_there(wing) { None } else { self.routes() };
        let Some(routes) = routes else {
            return posture
                .map_or(Choice::Stay, |posture| self.advice(Question::Move { wing }, &[Choice::Stay, posture]));
        };
        if posture == Some(Choice::Form(Posture::Line)) {
            return Choice::Form(Posture::Line);
        }

        let troops = game.position().wing(wing);
        let is_battery = troops.troops() > 0 && troops.count(Arm::Artillery) == troops.troops();
        let is_on_place = |attack: &Choice| attack.square().is_some_and(|target| self.lost_ground.contains(&target));
        if is_battery && attacks_from(game, wing, wing).iter().any(is_on_place) {
            return Choice::Stay;
        }

        let reach = game.reach(wing);
        let nearer = reach.destinations().filter(|to| self.is_progress(wing, *to));
        let cost = |to: &Square| {
            let is_exposed = game.is_next_to(*to, self.order.side.enemy());
            (routes.strides(*to), is_exposed, !game.is_defensible(*to))
        };
        if let Some(to) = nearer.min_by_key(cost) {
            return Choice::Move(to);
        }
        let is_way_on = |river| routes.lead_through(game, self.order.side, wing, river);
        game.other_work(wing)
            .find(|work| matches!(work, Choice::Search(river) if is_way_on(*river)))
            .unwrap_or(Choice::Stay)
    }

    /// Whether the attack is on an enemy who is in the wing's place, or on its best way there.
    fn clears_the_way(&self, wing: Square, attack: Choice) -> bool {
        let Some(enemy) = attack.square() else { return false };
        let bars_the_way = |routes: &Routes| routes.steps(wing) > routes.steps(enemy) + i32::from(PAST_ENEMY);
        let is_ahead = !self.is_there(wing) && self.game.distance(wing, enemy) == 1;
        self.lost_ground.contains(&enemy) || (is_ahead && self.routes().is_some_and(bars_the_way))
    }

    /// The answer to [`Question::Engage`].
    pub fn attack(&self, wing: Square, choices: &[Choice]) -> Choice {
        let game = self.game;
        let is_assault = |choice: &Choice| matches!(choice, Choice::Assault(_));
        let clears_the_way = |choice: &Choice| self.clears_the_way(wing, *choice);
        let mut attacks = choices.to_vec();
        if self.order.action == OrderAction::Take && choices.iter().any(clears_the_way) {
            attacks.retain(clears_the_way);
            if game.position().turn + LAST_TURNS >= game.settings().turn_limit && attacks.iter().any(is_assault) {
                attacks.retain(is_assault);
            }
        } else if !self.is_there(wing) {
            // On the march it picks no fights.
            attacks.retain(|choice| !is_assault(choice) || clears_the_way(choice));
        }
        self.advice(Question::Engage { wing }, &attacks)
    }

    /// What a commander of the order's temper would choose.
    fn advice(&self, question: Question, choices: &[Choice]) -> Choice {
        let commander = if self.order.action == OrderAction::Take { Commander::Attack } else { Commander::Defend };
        self.dispositions.ask(commander, question, choices).unwrap_or(Choice::NoAttack)
    }
}

/// Whether a special rule keeps the wing out of any square.
fn is_hindered(game: &Game, wing: Square) -> bool {
    let position = game.position();
    !game.scenario().script.is_plain() && position.grid().squares().any(|it| game.is_barred(position.wing(wing), it))
}

impl Order {
    /// The squares that it is to take or guard.
    pub(super) fn place(&self) -> &[Square] {
        self.remit.locality().map_or(&[], |place| &place.squares)
    }

    pub(super) fn is_in_place(&self, square: Square) -> bool {
        self.remit.locality().is_none_or(|place| place.contains(square))
    }

    fn has_same_end(&self, other: &Self) -> bool {
        self.action == other.action && self.place() == other.place()
    }
}

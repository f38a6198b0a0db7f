//! Planning under the Civil War combat systems, where one unit fights one unit.

use std::cell::OnceCell;

use super::route::{self, Routes};
use super::{Planner, Temper, UNIT};
use crate::engine::battle::{Arm, Posture, SideId, Square};
use crate::engine::rules::combat::combat_rating::{self, Salvo};
use crate::engine::rules::combat::{Stance, strength_points};
use crate::engine::rules::{Choice, Combat, Game};

/// What a point of combat rating is worth.
const RATING: i32 = UNIT / 60;

/// What the unit in the square would give up with one strength point.
#[inline]
pub fn point_value(game: &Game, square: Square) -> i32 {
    let last = game.unit_at(square).is_some_and(|unit| unit.health.left.total() == 1);
    let led = game.position().wing(square).has_general();
    UNIT / 4 + i32::from(last) * UNIT / 3 + i32::from(led) * if last { UNIT / 3 } else { UNIT / 16 }
}

pub struct UnitPlanner<'g> {
    game: &'g Game<'g>,
    side: SideId,
    urge: i32,
    tenacity: i32,
    routes: OnceCell<Routes>,
}

impl<'g> UnitPlanner<'g> {
    pub fn new(game: &'g Game<'g>, side: SideId, temper: Temper) -> Self {
        Self { game, side, urge: temper.urge(game, side), tenacity: temper.tenacity(), routes: OnceCell::new() }
    }

    fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::new(self.game, self.side))
    }

    /// What an attack would cost the defender, and then the attacker.
    fn exchange(&self, attacker: Stance, defender: Stance, close: bool) -> (i32, i32) {
        let game = self.game;
        match (game.settings().combat, close) {
            (Combat::Rating, true) => self.melee(attacker, defender),
            (Combat::Rating, false) => {
                let salvo = Salvo::aim(game, attacker, defender);
                let points: u16 =
                    salvo.map_or(0, |salvo| salvo.effects(game).map(|(_, points)| points.min(999)).iter().sum());
                (i32::from(points) * RATING / 4, 0)
            }
            (_, true) => {
                let [attack, defence] = attacker.blows(game, defender);
                (
                    self.hit(defender) * i32::from(attack.sixths()) / 6,
                    self.hit(attacker) * i32::from(defence.sixths()) / 6,
                )
            }
            (_, false) => (self.hit(defender) * i32::from(attacker.shot(game, defender.from).sixths()) / 6, 0),
        }
    }

    /// What a hit costs: a point, or else the lesser harm of giving ground.
    #[inline(always)]
    fn hit(&self, stance: Stance) -> i32 {
        let game = self.game;
        let point = game.position().unit(stance.unit).place.square().map_or(0, |square| point_value(game, square));
        let ground = if game.position().holder(stance.from).is_some() { point } else { UNIT / 7 };
        let holds = i32::from(strength_points::nerve(game, stance.unit).sixths());
        (holds * ground + (6 - holds) * point) / 6
    }

    /// A melee goes on until one side gives way, so the chance of winning a round is taken as that of the whole.
    fn melee(&self, attacker: Stance, defender: Stance) -> (i32, i32) {
        let game = self.game;
        let ratings = combat_rating::melee_ratings(game, [attacker, defender], true);
        let modifiers = combat_rating::melee_modifiers(game, [attacker, defender]);
        let [ours, theirs] = [0, 1].map(|role| i64::from(ratings[role]) * i64::from((7 + modifiers[role]).max(0)));
        // Two dice times a rating: the cube of the ratio is close to the true odds.
        let wins = (100 * ours.pow(3) / (ours.pow(3) + theirs.pow(3)).max(1)) as i32;
        let stake = |unit| {
            let shaky = 6 - i32::from(combat_rating::morale(game, unit).sixths());
            (UNIT / 2 + RATING * i32::from(game.position().unit(unit).health.left.total()) / 2) * (4 + shaky) / 12
        };
        (stake(defender.unit) * wins / 100, stake(attacker.unit) * (100 - wins) / 100)
    }

    fn attack(&self, stance: Stance, choice: Choice) -> i32 {
        let Some(defender) = choice.square().and_then(|target| Stance::of(self.game, target)) else { return 0 };
        let (deals, takes) = self.exchange(stance, defender, matches!(choice, Choice::Assault(_)));
        deals + deals * self.urge / 16 - takes
    }

    fn attack_from(&self, wing: Square, from: Square) -> i32 {
        let (Some(stance), mut gain) = (Stance::of(self.game, wing), 0) else { return 0 };
        let stance = Stance { from, came_from: (from != wing).then_some(wing), ..stance };
        self.game.each_attack(wing, from, |choice| gain = gain.max(self.attack(stance, choice)));
        gain
    }

    /// What the enemy could do to the unit there: his best blow in full, and the others by half.
    fn threat(&self, ours: Stance) -> i32 {
        let (game, mut worst, mut all) = (self.game, 0, 0);
        for square in game.position().troop_squares(self.side.enemy()) {
            let distance = game.distance(square, ours.from);
            let Some(enemy) = Stance::of(game, square).filter(|_| distance <= 6) else { continue };
            let openings = game.openings(square, square, ours.from);
            let mut harm =
                if openings.fire { self.exchange(Stance { came_from: None, ..enemy }, ours, false).0 } else { 0 };
            if distance <= game.troop_type(enemy.unit).movement + 1 && !game.position().is_in_melee(enemy.unit) {
                let (deals, takes) =
                    self.exchange(Stance { came_from: (distance > 1).then_some(square), ..enemy }, ours, true);
                harm = harm.max(deals - takes);
            }
            (worst, all) = (worst.max(harm), all + harm);
        }
        (worst + all) / 2
    }

    /// A ring pays only against horse that could beat the line, with no foot near to shoot it down.
    fn wants_ring(&self, wing: Square) -> bool {
        let (game, rating) = (self.game, |square| self.game.unit_at(square).map_or(0, |it| it.health.left.total()));
        let near = |steps| {
            game.position().troop_squares(self.side.enemy()).filter(move |it| game.distance(wing, *it) <= steps)
        };
        let is_horse = |square: &Square| {
            game.position().wing(*square).front().is_some_and(|it| game.troop_type(it).pace.is_some())
        };
        near(3).filter(is_horse).any(|horse| rating(horse) * 5 >= rating(wing) * 4) && near(2).all(|it| is_horse(&it))
    }

    fn step_value(&self) -> i32 {
        self.urge * UNIT / 66
    }

    fn march(&self, wing: Square, here: i32, to: Square) -> i32 {
        let captures = i32::from(self.game.position().wing(to).has_general()) * UNIT / 4;
        self.attack_from(wing, to) + self.standing(wing, to) + captures - here - UNIT / 45
    }

    fn weigh_move(&self, wing: Square, here: i32, choice: Choice) -> i32 {
        match choice {
            Choice::Move(to) => self.march(wing, here, to),
            Choice::Form(posture) if self.wants_ring(wing) == (posture == Posture::Ring) => UNIT / 6,
            Choice::Search(river) if self.routes().crosses(wing, river) => self.step_value() + UNIT / 10,
            Choice::Form(_) | Choice::Search(_) => -1,
            _ => self.attack_from(wing, wing),
        }
    }
}

impl Planner for UnitPlanner<'_> {
    fn best_move(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        let here = self.standing(wing, wing);
        super::best(choices, |choice| sign * self.weigh_move(wing, here, choice))
    }

    fn best_attack(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        super::best(choices, |choice| {
            Stance::of(self.game, wing).map_or(0, |stance| sign * self.attack(stance, choice))
        })
    }

    fn standing(&self, wing: Square, at: Square) -> i32 {
        let (game, position) = (self.game, self.game.position());
        let Some(stance) = Stance::of(game, wing) else {
            // A general alone makes for the nearest unit.
            let gap = position.troop_squares(self.side).map(|unit| game.distance(at, unit)).min();
            return -UNIT / 6 * i32::from(gap.unwrap_or(0));
        };
        let friend = |square: &Square| *square != wing && position.wing(*square).has_troops_of(self.side);
        let in_line = i32::from(game.neighbours(at).any(|square| friend(&square)));
        // Guns that have a target gain nothing by going nearer.
        let mut sited = false;
        if position.unit(stance.unit).arm == Arm::Artillery {
            game.each_attack(wing, at, |_| sited = true);
        }
        let steps = if sited { 0 } else { self.routes().steps(at) };
        let threat = self.threat(Stance { from: at, ..stance });
        route::prize(game, self.side, at) * self.tenacity
            + UNIT / 9 * i32::from(game.is_defensible(at))
            + UNIT / 22 * in_line
            - UNIT / 12 * i32::from(game.is_wading(at))
            - threat / 2
            - steps * self.step_value()
            - route::lagging(game, self.urge, at, steps, 3)
    }

    fn prospect(&self, wing: Square) -> i32 {
        let (here, gain) = (self.standing(wing, wing), self.attack_from(wing, wing));
        let gain = self.game.reach(wing).destinations().map(|to| self.march(wing, here, to)).fold(gain, i32::max);
        self.game.other_work(wing).map(|choice| self.weigh_move(wing, here, choice)).fold(gain, i32::max)
    }
}

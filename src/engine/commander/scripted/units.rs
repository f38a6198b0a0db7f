//! Planning under the Civil War combat systems, where one unit fights one unit.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::route::{Routes, Ways, nearest_enemy};
use super::{Aggression, Planner, ScoredChoice, UNIT, Weights};
use crate::engine::battle::{Arm, Posture, SideId, Square};
use crate::engine::rules::combat::combat_rating::{self, Salvo};
use crate::engine::rules::combat::{Stance, strength_points};
use crate::engine::rules::{Choice, Combat, Game};

/// What a point of combat rating is worth.
const RATING: i32 = UNIT / 60;

/// What the unit in the square would give up with one strength point.
#[inline]
pub fn point_value(game: &Game, square: Square, temper: &Weights) -> i32 {
    let last = game.unit_at(square).is_some_and(|unit| unit.health.left.total() == 1);
    let led = game.position().wing(square).has_general();
    UNIT / 4 + i32::from(last) * temper.last_point + i32::from(led) * if last { UNIT / 3 } else { UNIT / 16 }
}

/// No enemy farther off than this is reckoned a threat.
const HORIZON: u8 = 6;
/// So many shooters a side show who has the better of the shooting.
const SHOOTERS: usize = 12;
const GREAT_ARMY: usize = 30;

pub struct UnitPlanner<'g> {
    game: &'g Game<'g>,
    resolve: Aggression<'g>,
    ways: OnceCell<Ways>,
}

/// An enemy who could strike a unit somewhere within its move.
struct Menace {
    stance: Stance,
    range: u8,
    /// The squares from which it could close in one move, or 0 if it is locked in a melee.
    charge: u8,
}

impl<'g> UnitPlanner<'g> {
    pub fn new(game: &'g Game<'g>, side: SideId, temper: &'g Weights) -> Self {
        let gap = gap_between_armies(game, side);
        let resolve = |outshot| Aggression::new(game, side, temper, gap, outshot);
        let mut planner = Self { game, resolve: resolve(0), ways: OnceCell::new() };
        // A side that is attacking anyway has no need to ask.
        if planner.resolve.urge < temper.sting {
            planner.resolve = resolve(planner.firepower(side.enemy()) - planner.firepower(side));
        }
        planner
    }

    /// A small army finds its way round its own units. In a great one, that would cost more than all else.
    fn ways(&self) -> &Ways {
        let is_small = self.game.position().wings(self.resolve.side).len() <= GREAT_ARMY;
        self.ways.get_or_init(|| {
            if is_small || Routes::are_needed(self.game) { Ways::new(&self.resolve) } else { Ways::default() }
        })
    }

    /// What the side's shooting would do in a turn in which nobody moved.
    fn firepower(&self, side: SideId) -> i32 {
        let shots = self.game.position().troop_squares(side).map(|wing| self.best_from(wing, wing, false));
        shots.filter(|harm| *harm > 0).take(SHOOTERS).sum()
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
                (i32::from(points) * self.resolve.temper.rating / 16, 0)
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
        let point = game
            .position()
            .unit(stance.unit)
            .place
            .square()
            .map_or(0, |square| point_value(game, square, self.resolve.temper));
        let ground = if game.position().holder(stance.from).is_some() { point } else { self.resolve.temper.ground };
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
        let bounty = self.resolve.temper.bounty * i32::from(self.game.position().holder(defender.from).is_some());
        deals + deals * (self.resolve.keenness() + bounty) / 64 - takes
    }

    fn attack_from(&self, wing: Square, from: Square) -> i32 {
        self.best_from(wing, from, true)
    }

    /// The gain from the best attack or, unless it `may_close`, the harm that the best shot does.
    fn best_from(&self, wing: Square, from: Square, may_close: bool) -> i32 {
        let (Some(stance), mut gain) = (Stance::of(self.game, wing), 0) else { return 0 };
        let stance = Stance { from, came_from: (may_close && from != wing).then_some(wing), ..stance };
        self.game.each_attack(wing, from, |choice| {
            gain = gain.max(match choice {
                _ if may_close => self.attack(stance, choice),
                Choice::Fire(target) => {
                    Stance::of(self.game, target).map_or(0, |it| self.exchange(stance, it, false).0)
                }
                _ => 0,
            })
        });
        gain
    }

    fn menaces(&self, wing: Square) -> SmallVec<[Menace; 12]> {
        let game = self.game;
        let mut menaces = SmallVec::new();
        // One who falls back or advances goes a square, whatever his pace.
        let pace = game.pace(wing).max(1);
        game.each_troops_near(self.resolve.side.enemy(), wing, HORIZON.saturating_add(pace), |square| {
            let Some(stance) = Stance::of(game, square) else { return };
            let range = game.range(square).min(HORIZON);
            let charge = game.troop_type(stance.unit).movement.min(HORIZON) + 1;
            if game.distance(square, wing) <= range.max(charge).saturating_add(pace)
                && !game.position().is_in_melee(stance.unit)
            {
                menaces.push(Menace { stance: Stance { came_from: None, ..stance }, range, charge });
            }
        });
        menaces
    }

    /// What the enemy could do to the unit there: his worst blow, and all of them together.
    fn threat(&self, ours: Stance, menaces: &[Menace]) -> i32 {
        let game = self.game;
        let temper = self.resolve.temper;
        let mut worst = 0;
        let mut all = 0;
        let mut shots = 0;
        for &Menace { stance, range, charge } in menaces {
            let distance = game.distance(stance.from, ours.from);
            let shoots = distance <= range && game.openings(stance.from, stance.from, ours.from).fire;
            let mut harm = if shoots { self.exchange(stance, ours, false).0 } else { 0 };
            shots += harm;
            if distance <= charge {
                let (deals, takes) =
                    self.exchange(Stance { came_from: (distance > 1).then_some(stance.from), ..stance }, ours, true);
                harm = harm.max(deals - takes);
            }
            (worst, all) = (worst.max(harm), all + harm);
        }
        (worst * temper.threat + all * temper.threats + shots * temper.galling) * self.resolve.caution / 1024
    }

    /// A ring pays only against horse that could beat the line, with no foot near to shoot it down.
    fn wants_ring(&self, wing: Square) -> bool {
        let game = self.game;
        let rating = |square| self.game.unit_at(square).map_or(0, |it| it.health.left.total());
        let mut horse = false;
        let mut foot = false;
        game.each_troops_near(self.resolve.side.enemy(), wing, 3, |enemy| {
            if game.position().wing(enemy).front().is_some_and(|it| game.troop_type(it).pace.is_some()) {
                horse |= rating(enemy) * 5 >= rating(wing) * 4;
            } else {
                foot |= game.distance(wing, enemy) <= 2;
            }
        });
        horse && !foot
    }

    /// Weighs each choice that the wing has when it is activated.
    fn weigher(&self, wing: Square) -> impl Fn(Choice) -> i32 {
        let game = self.game;
        let temper = self.resolve.temper;
        let menaces = self.menaces(wing);
        let here = self.standing_among(wing, wing, &menaces);
        let effort = temper.effort + temper.roots * self.resolve.grip / 4 * i32::from(game.is_defensible(wing));
        move |choice| match choice {
            Choice::Move(to) => {
                let captures = i32::from(game.position().wing(to).has_general()) * UNIT / 4;
                self.attack_from(wing, to) + self.standing_among(wing, to, &menaces) + captures
                    - here
                    - effort
                    - temper.pride * i32::from(self.gap(to) > self.gap(wing))
            }
            Choice::Form(posture) if self.wants_ring(wing) == (posture == Posture::Ring) => UNIT / 6,
            Choice::Form(_) => -1,
            Choice::Search(river) => self.ways().search(&self.resolve, wing, river),
            _ => self.attack_from(wing, wing),
        }
    }

    fn standing_among(&self, wing: Square, at: Square, menaces: &[Menace]) -> i32 {
        let game = self.game;
        let position = self.game.position();
        let Aggression { side, temper, .. } = &self.resolve;
        let Some(stance) = Stance::of(game, wing) else {
            // A general alone makes for the nearest unit.
            let gap = position.troop_squares(*side).map(|unit| game.distance(at, unit)).min();
            return -UNIT / 6 * i32::from(gap.unwrap_or(0));
        };
        let in_line = game.neighbours(at).any(|square| square != wing && position.wing(square).has_troops_of(*side));
        let is_gun = position.unit(stance.unit).arm == Arm::Artillery;
        let shot = if menaces.is_empty() && !is_gun { 0 } else { self.best_from(wing, at, false) };
        let in_the_way = self.ways().is_blocked_by(game, wing);
        // Guns that have a target gain nothing by going nearer, unless the army cannot get past them.
        let travel = if is_gun && shot > 0 && !in_the_way {
            0
        } else {
            (self.resolve.pull.from(self.gap(at), 3) + self.ways().errand(&self.resolve, at)) << u8::from(in_the_way)
        };
        self.resolve.prize(at)
            + temper.cover * self.resolve.grip / 4 * i32::from(game.is_defensible(at))
            + temper.line * i32::from(in_line)
            + temper.field_of_fire * shot / 16
            - temper.wading * i32::from(game.is_wading(at))
            - self.threat(Stance { from: at, ..stance }, menaces)
            - travel
    }
}

/// Armies that are within two squares are as good as in touch, so the search ends there. It begins with the outer ranks.
fn gap_between_armies(game: &Game, side: SideId) -> i32 {
    let wings = game.position().wings(side);
    let mut gap = u8::MAX;
    for wing in wings.iter().zip(wings.iter().rev()).flat_map(<[_; 2]>::from).take(wings.len().min(2 * GREAT_ARMY)) {
        gap = gap.min(nearest_enemy(game, side, *wing));
        if gap <= 2 {
            break;
        }
    }
    gap.into()
}

impl Planner for UnitPlanner<'_> {
    fn resolve(&self) -> &Aggression<'_> {
        &self.resolve
    }

    fn gap(&self, square: Square) -> i32 {
        self.ways().gap(&self.resolve, square)
    }

    fn best_move(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        let weigh = self.weigher(wing);
        super::best(choices, |choice| sign * weigh(choice))
    }

    fn best_attack(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        super::best(choices, |choice| {
            Stance::of(self.game, wing).map_or(0, |stance| sign * self.attack(stance, choice))
        })
    }

    fn standing(&self, wing: Square, at: Square) -> i32 {
        self.standing_among(wing, at, &self.menaces(wing))
    }

    fn prospect(&self, wing: Square) -> (i32, Option<Choice>) {
        let weigh = self.weigher(wing);
        let reach = self.game.reach(wing);
        let mut plan = ScoredChoice::nothing(Choice::Stay);
        let choices = [Choice::Stay].into_iter().chain(reach.destinations().map(Choice::Move));
        choices.chain(self.game.other_work(wing)).for_each(|choice| plan.consider(choice, weigh(choice)));
        (plan.gain, Some(plan.choice))
    }
}

//! Planning under the Civil War combat systems, where one unit fights one unit.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::route::{Routes, Ways, nearest_enemy};
use super::stakes::{Duty, WHOLE};
use super::{Aggression, CAPTURED_GENERAL, Planner, PlannerBrief, ScoredChoice, UNIT, Weights, WingProspect};
use crate::engine::battle::{Arm, Posture, SideId, Square};
use crate::engine::rules::combat::combat_rating::{self, Salvo};
use crate::engine::rules::combat::{Stance, strength_points};
use crate::engine::rules::{Choice, Combat, Game};

/// What a point of combat rating is worth.
const RATING: i32 = UNIT / 60;

/// What the unit in the square would give up with one strength point.
#[inline]
pub fn point_value(game: &Game, square: Square, weights: &Weights) -> i32 {
    let left = game.unit_at(square).map_or(0, |unit| unit.health.left.total());
    let is_last = left == 1;
    let is_led = game.position().wing(square).has_general();
    let risk_to_general = if is_last { UNIT / 3 } else { UNIT / 16 };
    let nearness_to_loss = i32::from(is_last) * weights.last_point + i32::from(left == 2) * weights.frailty;
    UNIT / 4 + nearness_to_loss + i32::from(is_led) * risk_to_general
}

/// No enemy farther off than this is reckoned a threat.
const HORIZON: u8 = 6;
/// So many shooters a side show who has the better of the shooting.
const SHOOTERS: usize = 12;
/// An army of more units than this is planned for more roughly.
const GREAT_ARMY: usize = 30;
/// A unit within so many steps of the enemy is in the battle.
const IN_TOUCH: i32 = 3;

pub struct UnitPlanner<'g> {
    game: &'g Game<'g>,
    aggression: Aggression<'g>,
    ways: OnceCell<Ways>,
}

/// What an attack is expected to cost each side.
struct AttackCosts {
    defender: i32,
    attacker: i32,
}

/// An enemy who could strike a unit somewhere within its move.
struct Menace {
    stance: Stance,
    range: u8,
    /// The squares from which it could close in one move, or 0 if its side is exhausted.
    charge: u8,
}

impl<'g> UnitPlanner<'g> {
    pub fn new(brief: PlannerBrief<'g>) -> Self {
        let PlannerBrief { game, side, weights, .. } = brief;
        let gap = gap_between_armies(game, side);
        let aggression = |outshot| Aggression::new(brief, gap, outshot);
        let mut planner = Self { game, aggression: aggression(0), ways: OnceCell::new() };
        // A side that is attacking anyway has no need to ask.
        if planner.aggression.urge < weights.sting {
            planner.aggression = aggression(planner.firepower(side.enemy()) - planner.firepower(side));
        }
        planner
    }

    /// A small army finds its way round its own units. In a great one, that would cost more than all else.
    fn ways(&self) -> &Ways {
        let is_small = self.game.position().wings(self.aggression.side).len() <= GREAT_ARMY;
        self.ways.get_or_init(|| {
            if is_small || Routes::are_needed(self.game) { Ways::new(&self.aggression) } else { Ways::default() }
        })
    }

    /// What the side's shooting would do in a turn in which nobody moved.
    fn firepower(&self, side: SideId) -> i32 {
        let shots = self.game.position().troop_squares(side).map(|wing| self.best_shot(wing, wing));
        shots.filter(|harm| *harm > 0).take(SHOOTERS).sum()
    }

    fn costs(&self, attacker: Stance, defender: Stance, close: bool) -> AttackCosts {
        let game = self.game;
        match (game.settings().combat, close) {
            (Combat::Rating, true) => self.melee(attacker, defender),
            (Combat::Rating, false) => {
                let points: u16 = match Salvo::aim(game, attacker, defender) {
                    Some(salvo) => salvo.effects(game).map(|(_, points)| points.min(999)).iter().sum(),
                    None => 0,
                };
                AttackCosts { defender: i32::from(points) * self.aggression.weights.rating / 16, attacker: 0 }
            }
            (_, true) => {
                let [attack, defence] = attacker.blows(game, defender);
                AttackCosts {
                    defender: self.hit(defender) * i32::from(attack.sixths()) / 6,
                    attacker: self.hit(attacker) * i32::from(defence.sixths()) / 6,
                }
            }
            (_, false) => AttackCosts {
                defender: self.hit(defender) * i32::from(attacker.shot(game, defender.from).sixths()) / 6,
                attacker: 0,
            },
        }
    }

    /// What a hit costs: a point, or else the lesser harm of giving ground.
    #[inline(always)]
    fn hit(&self, stance: Stance) -> i32 {
        let game = self.game;
        let square = game.position().unit(stance.unit).place.square();
        let point = square.map_or(0, |square| point_value(game, square, self.aggression.weights));
        let is_at_stake = match self.aggression.stakes {
            Some(stakes) if game.objectives().is_empty() => stakes.is_at_stake(stance.from),
            _ => game.position().holder(stance.from).is_some(),
        };
        let ground = if is_at_stake { point } else { self.aggression.weights.ground };
        let holds = i32::from(strength_points::nerve(game, stance.unit).sixths());
        (holds * ground + (6 - holds) * point) / 6
    }

    /// A melee goes on until one side gives way, so the chance of winning a round is taken as that of the whole.
    fn melee(&self, attacker: Stance, defender: Stance) -> AttackCosts {
        let game = self.game;
        let ratings = combat_rating::melee_ratings(game, [attacker, defender], true);
        let modifiers = combat_rating::melee_modifiers(game, [attacker, defender]);
        let [ours, theirs] = [0, 1].map(|role| i64::from(ratings[role]) * i64::from((7 + modifiers[role]).max(0)));
        // Two dice times a rating: the cube of the ratio is close to the true odds.
        let wins = (100 * ours.pow(3) / (ours.pow(3) + theirs.pow(3)).max(1)) as i32;
        let stake = |unit| {
            let shaky = 6 - i32::from(combat_rating::morale(game, unit).sixths());
            let worth = UNIT / 2 + RATING * i32::from(game.position().unit(unit).health.left.total()) / 2;
            worth * (4 + shaky) / 12 * self.aggression.weights.melee / 64
        };
        AttackCosts { defender: stake(defender.unit) * wins / 100, attacker: stake(attacker.unit) * (100 - wins) / 100 }
    }

    fn attack(&self, stance: Stance, choice: Choice, duty: Option<&Duty>) -> i32 {
        let Some(defender) = choice.square().and_then(|target| Stance::of(self.game, target)) else { return 0 };
        let costs = self.costs(stance, defender, matches!(choice, Choice::Assault(_)));
        let mut bounty =
            self.aggression.weights.bounty * i32::from(self.game.position().holder(defender.from).is_some());
        if let (Some(stakes), Some(duty)) = (self.aggression.stakes, duty) {
            bounty = (bounty + stakes.bounty(defender.from) + duty.keenness(defender.from))
                .max(-48 - self.aggression.keenness());
        }
        costs.defender + costs.defender * (self.aggression.keenness() + bounty) / 64 - costs.attacker
    }

    /// The gain from the best attack that the unit could make after going there.
    fn attack_from(&self, wing: Square, from: Square, duty: Option<&Duty>) -> i32 {
        let Some(stance) = Stance::of(self.game, wing) else { return 0 };
        let stance = Stance { from, came_from: (from != wing).then_some(wing), ..stance };
        let mut best = 0;
        self.game.each_attack(wing, from, |choice| best = best.max(self.attack(stance, choice, duty)));
        best
    }

    /// The harm that its best shot would do, if it stood there.
    fn best_shot(&self, wing: Square, from: Square) -> i32 {
        let Some(stance) = Stance::of(self.game, wing) else { return 0 };
        let stance = Stance { from, came_from: None, ..stance };
        let mut best = 0;
        self.game.each_attack(wing, from, |choice| {
            if let Choice::Fire(target) = choice
                && let Some(target) = Stance::of(self.game, target)
            {
                best = best.max(self.costs(stance, target, false).defender);
            }
        });
        best
    }

    fn menaces(&self, wing: Square) -> SmallVec<[Menace; 12]> {
        let game = self.game;
        let mut menaces = SmallVec::new();
        // One who falls back or advances goes a square, whatever his pace.
        let pace = game.pace(wing).max(1);
        let is_exhausted = game.is_exhausted(self.aggression.side.enemy());
        game.each_troops_near(self.aggression.side.enemy(), wing, HORIZON.saturating_add(pace), |square| {
            let Some(stance) = Stance::of(game, square) else { return };
            let range = game.range(square).min(HORIZON);
            let charge = if is_exhausted { 0 } else { game.troop_type(stance.unit).movement.min(HORIZON) + 1 };
            let is_in_reach = game.distance(square, wing) <= range.max(charge).saturating_add(pace);
            if is_in_reach && !game.position().is_in_melee(stance.unit) {
                menaces.push(Menace { stance: Stance { came_from: None, ..stance }, range, charge });
            }
        });
        menaces
    }

    /// What the enemy could do to the unit there: his worst blow, and all of them together.
    fn threat(&self, ours: Stance, menaces: &[Menace]) -> i32 {
        let game = self.game;
        let weights = self.aggression.weights;
        let mut worst = 0;
        let mut all = 0;
        let mut shots = 0;
        for &Menace { stance, range, charge } in menaces {
            let distance = game.distance(stance.from, ours.from);
            let shoots = distance <= range && game.openings(stance.from, stance.from, ours.from).fire;
            let mut harm = if shoots { self.costs(stance, ours, false).defender } else { 0 };
            shots += harm;
            if distance <= charge {
                let charging = Stance { came_from: (distance > 1).then_some(stance.from), ..stance };
                let costs = self.costs(charging, ours, true);
                harm = harm.max(costs.defender - costs.attacker);
            }
            worst = worst.max(harm);
            all += harm;
        }
        // The weights are in 16ths, and the caution in 64ths.
        (worst * weights.threat + all * weights.threats + shots * weights.galling) * self.aggression.caution / (16 * 64)
    }

    /// A ring pays only against horse that could beat the line, with no foot near to shoot it down.
    fn wants_ring(&self, wing: Square) -> bool {
        let game = self.game;
        let rating = |square| self.game.unit_at(square).map_or(0, |it| it.health.left.total());
        let mut horse = false;
        let mut foot = false;
        game.each_troops_near(self.aggression.side.enemy(), wing, 3, |enemy| {
            let is_horse = game.position().wing(enemy).front().is_some_and(|unit| game.troop_type(unit).pace.is_some());
            if is_horse {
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
        let weights = self.aggression.weights;
        let menaces = self.menaces(wing);
        let duty = self.aggression.duty(wing);
        let here = self.standing_among(wing, wing, &menaces, duty.as_ref());
        let is_its_own_master = i32::from(!duty.as_ref().is_some_and(|duty| duty.is_called_away));
        let roots = weights.roots * self.aggression.grip / 4 * i32::from(game.is_defensible(wing));
        let effort = weights.effort + roots * is_its_own_master;
        move |choice| {
            let duty = duty.as_ref();
            match choice {
                Choice::Move(to) => {
                    let captures = i32::from(game.position().wing(to).has_general()) * CAPTURED_GENERAL;
                    let there = self.attack_from(wing, to, duty) + self.standing_among(wing, to, &menaces, duty);
                    let is_retreat = self.gap(to) > self.gap(wing);
                    let pride = weights.pride * is_its_own_master * i32::from(is_retreat);
                    there + captures - here - effort - pride - self.aggression.sally(wing, to)
                }
                Choice::Form(posture) if self.wants_ring(wing) == (posture == Posture::Ring) => UNIT / 6,
                Choice::Form(_) => -1,
                Choice::Search(river) => self.ways().search(&self.aggression, wing, river),
                Choice::Exit => self.aggression.leaving(wing),
                _ => self.attack_from(wing, wing, duty),
            }
        }
    }

    fn standing_among(&self, wing: Square, at: Square, menaces: &[Menace], duty: Option<&Duty>) -> i32 {
        let game = self.game;
        let position = self.game.position();
        let Aggression { side, weights, .. } = &self.aggression;
        let Some(stance) = Stance::of(game, wing) else {
            // A general alone makes for the nearest unit.
            let gap = position.troop_squares(*side).map(|unit| game.distance(at, unit)).min();
            return duty.map_or(0, |duty| duty.worth_alone(at)) - UNIT / 6 * i32::from(gap.unwrap_or(0));
        };
        let in_line = game.neighbours(at).any(|square| square != wing && position.wing(square).has_troops_of(*side));
        let is_gun = position.unit(stance.unit).arm == Arm::Artillery;
        let shot = if menaces.is_empty() && !is_gun { 0 } else { self.best_shot(wing, at) };
        let in_the_way = self.ways().is_blocked_by(game, wing);
        // Guns that have a target gain nothing by going nearer, unless the army cannot get past them.
        let travel = if is_gun && shot > 0 && !in_the_way {
            0
        } else {
            // A unit that holds up its friends is drawn on twice as hard.
            let pull = match duty {
                Some(duty) => {
                    let gap = duty.own_gap(at).unwrap_or_else(|| self.gap(at));
                    let rein = weights.rein * i32::from(game.troop_type(stance.unit).movement > 1);
                    self.aggression.pull.times(duty.pugnacity).from(gap, IN_TOUCH) * (64 - rein) / 64
                }
                None => self.aggression.pull.from(self.gap(at), IN_TOUCH),
            };
            (pull + self.ways().errand(&self.aggression, at)) << u8::from(in_the_way)
        };
        let mut threat = self.threat(Stance { from: at, ..stance }, menaces);
        let mut prize = self.aggression.prize(at);
        if let Some(duty) = duty {
            threat = threat * duty.fear / WHOLE;
            prize += duty.worth(at, 1);
        }
        prize
            + weights.cover * self.aggression.grip / 4 * i32::from(game.is_defensible(at))
            + weights.line * i32::from(in_line)
            + weights.field_of_fire * shot / 16
            - weights.wading * i32::from(game.is_wading(at))
            - threat
            - travel
    }
}

/// Armies that are within two squares are as good as in touch, so the search ends there. It begins with the outer
/// ranks.
fn gap_between_armies(game: &Game, side: SideId) -> i32 {
    let wings = game.position().wings(side);
    let mut gap = u8::MAX;
    let from_both_ends = wings.iter().zip(wings.iter().rev()).flat_map(|(first, last)| [first, last]);
    for wing in from_both_ends.take(wings.len().min(2 * GREAT_ARMY)) {
        gap = gap.min(nearest_enemy(game, side, *wing));
        if gap <= 2 {
            break;
        }
    }
    gap.into()
}

impl Planner for UnitPlanner<'_> {
    fn aggression(&self) -> &Aggression<'_> {
        &self.aggression
    }

    fn gap(&self, square: Square) -> i32 {
        self.ways().gap(&self.aggression, square)
    }

    fn best_move(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        let weigh = self.weigher(wing);
        super::best(choices, |choice| sign * weigh(choice))
    }

    fn best_attack(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        let duty = self.aggression.duty(wing);
        super::best(choices, |choice| {
            Stance::of(self.game, wing).map_or(0, |stance| sign * self.attack(stance, choice, duty.as_ref()))
        })
    }

    fn standing(&self, wing: Square, at: Square) -> i32 {
        self.standing_among(wing, at, &self.menaces(wing), self.aggression.duty(wing).as_ref())
    }

    fn prospect(&self, wing: Square) -> WingProspect {
        let weigh = self.weigher(wing);
        let reach = self.game.reach(wing);
        let mut best = ScoredChoice::nothing(Choice::Stay);
        best.consider(Choice::Stay, weigh(Choice::Stay));
        for choice in reach.destinations().map(Choice::Move) {
            best.consider(choice, weigh(choice));
        }
        for choice in self.game.other_work(wing) {
            best.consider(choice, weigh(choice));
        }
        WingProspect { gain: best.gain, step: Some(best.choice) }
    }
}

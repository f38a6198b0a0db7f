//! Planning under Francesia combat: concentrate, use guns and cover, and fall on the weakest wing in reach.

use wide::i16x8;

use super::battle_line::{Footing, Force, Line, NO_ATTACK};
use super::route::{self, Routes};
use super::{Planner, Temper, UNIT};
use crate::battle::{Marks, SideId, Square};
use crate::rules::{Choice, Game};

/// Brings losses in 36ths to the common scale.
const PER_36TH: i32 = UNIT / 36;
/// For standing in cover, beyond what it saves against the enemy who is near now.
const COVER: i32 = UNIT / 6;
/// Of each 36th that the wing could gain, or the enemy gain from it, in the next turn.
const OPENING: i32 = PER_36TH * 7 / 10;
const THREAT: i32 = PER_36TH * 3 / 10;
/// For each step nearer the goal, times the urge.
const STEP: i32 = UNIT / 45;
/// Asked of every move, so that wings do not shuffle about.
const EFFORT: i32 = UNIT / 60;
/// For a joining, which leaves one wing to activate where there were two, and for each pair of units that it brings
/// together: a big wing kills faster, and so loses less.
const JOINING: i32 = UNIT / 5;
const CONCENTRATION: i32 = UNIT / 22;

pub struct WingPlanner<'g> {
    game: &'g Game<'g>,
    side: SideId,
    urge: i32,
    routes: Option<Routes>,
    enemy: Line,
    /// The rest of a large army. A usual battle allocates nothing.
    more: Vec<Line>,
}

/// What a force finds in a square.
#[derive(Clone, Copy)]
struct Outlook {
    /// The gain from its best attack. Far below 0 if it has none.
    attack: i32,
    /// What the guns that cover the square would cost it.
    shelling: i32,
    standing: i32,
}

impl Outlook {
    #[inline]
    fn after_move(self) -> i32 {
        self.attack.max(-self.shelling)
    }
}

impl<'g> WingPlanner<'g> {
    #[inline(always)]
    pub fn new(game: &'g Game<'g>, side: SideId, temper: Temper) -> Self {
        let (urge, routes) = (temper.urge(game, side), Routes::are_needed(game).then(|| Routes::new(game, side)));
        let mut planner = Self { game, side, urge, routes, enemy: Line::EMPTY, more: Vec::new() };
        let keenness = (urge / 2) as i16;
        for (nth, squares) in game.position().wings(side.enemy()).chunks(Line::WIDTH).enumerate() {
            let line = if nth == 0 {
                &mut planner.enemy
            } else {
                planner.more.push(Line::EMPTY);
                &mut planner.more[nth - 1]
            };
            squares.iter().for_each(|square| line.add(game, *square, keenness));
        }
        planner
    }

    #[inline(always)]
    fn outlook(&self, force: Force, square: Square) -> Outlook {
        let (game, settings, all) = (self.game, self.game.settings(), i16x8::splat);
        let (footing, next_turn) = (Footing::of(game, square), all(i16::from(settings.wing_move) + 2));
        let against = |line: &Line| {
            let it = line.reckon(game, force, footing);
            let (adjacent, soon) = (it.distance.simd_eq(all(1)), it.distance.simd_lt(next_turn));
            [
                adjacent.select(it.assault, all(NO_ATTACK)).max(it.fire),
                it.shelling,
                soon & it.threat,
                soon & it.assault,
                -it.distance,
            ]
        };
        let mut worst = against(&self.enemy);
        for line in &self.more {
            let next = against(line);
            worst = std::array::from_fn(|nth| worst[nth].max(next[nth]));
        }
        let [attack, shelling, threat, opening, nearness] = worst;
        let most = |lanes: i16x8| i32::from(lanes.reduce_max());
        let steps = match &self.routes {
            Some(routes) => routes.steps(square),
            None => route::straight(game, self.side, square, -most(nearness) as u8),
        };
        let ground = i32::from(footing.cover) * COVER + route::prize(game, self.side, square);
        let next_turn = most(opening.max(all(0))) * OPENING - most(threat.max(all(0))) * THREAT;
        Outlook {
            attack: most(attack) * PER_36TH,
            shelling: most(shelling) * PER_36TH * i32::from(settings.approach_fire),
            standing: ground + next_turn - steps * self.urge * STEP,
        }
    }

    /// What a wing has once it has gone to the square and fought from there.
    #[inline(always)]
    fn march(&self, force: Force, to: Square) -> i32 {
        let there = self.game.position().wing(to);
        if there.has_troops_of(self.side) {
            return self.join(force, to) - EFFORT;
        }
        let outlook = self.outlook(force, to);
        outlook.after_move() + outlook.standing + i32::from(there.has_general()) * UNIT / 4 - EFFORT
    }

    fn join(&self, force: Force, to: Square) -> i32 {
        let (game, host) = (self.game, Force::of(self.game, to));
        let (before, after) = (self.outlook(host, to), self.outlook(host.with(force), to));
        let attack = if !game.waiting_to_fight().iter().any(|slot| slot.square == to && slot.may_attack) {
            -after.shelling
        } else if game.position().wing(to).is(Marks::EXPOSED) {
            after.after_move() - before.after_move()
        } else {
            after.after_move() - before.attack.max(0)
        };
        // The joiner stands as well as the joined wing does, and the host gains what the joining saves it.

        attack + 2 * after.standing - before.standing - route::prize(game, self.side, to)
            + CONCENTRATION * i32::from(force.troops * host.troops)
            + JOINING
    }

    /// A general alone makes for the nearest troops that have none.
    fn ride(&self, from: Square, to: Square) -> i32 {
        let (game, position) = (self.game, self.game.position());
        let gap = |square| {
            let wings = position.troop_squares(self.side);
            wings.map(|wing| game.distance(square, wing) + u8::from(position.wing(wing).has_general())).min()
        };
        (i32::from(gap(from).unwrap_or(0)) - i32::from(gap(to).unwrap_or(0))) * UNIT / 4 - 1
    }

    fn search(&self, wing: Square, river: Square) -> i32 {
        let useful = self.routes.as_ref().is_some_and(|routes| routes.crosses(wing, river));
        if useful { self.urge * STEP } else { -1 }
    }
}

impl Planner for WingPlanner<'_> {
    #[inline]
    fn best_move(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        let force = Force::of(self.game, wing);
        super::best(choices, |choice| {
            sign * match choice {
                Choice::Move(to) if force.troops == 0 => self.ride(wing, to),
                _ if force.troops == 0 => 0,
                Choice::Move(to) => self.march(force, to),
                Choice::Search(river) => self.standing(wing, wing) + self.search(wing, river),
                _ => {
                    let here = self.outlook(force, wing);
                    here.attack.max(0) + here.standing
                }
            }
        })
    }

    #[inline]
    fn best_attack(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        let (game, force, footing) = (self.game, Force::of(self.game, wing), Footing::of(self.game, wing));
        let (mut plan, mut shelling) = (super::Plan::nothing(choices[0]), 0);
        for line in std::iter::once(&self.enemy).chain(&self.more) {
            let it = line.reckon(game, force, footing);
            shelling = shelling.max(it.shelling.reduce_max());
            for choice in choices {
                let gains = if matches!(choice, Choice::Assault(_)) { &it.assault } else { &it.fire };
                if let Some(lane) = choice.square().and_then(|target| line.lane_of(target)) {
                    plan.consider(*choice, sign * i32::from(gains.as_array()[lane]));
                }
            }
        }
        if choices.last() == Some(&Choice::NoAttack) {
            let exposed = game.settings().approach_fire && game.position().wing(wing).is(Marks::EXPOSED);
            plan.consider(Choice::NoAttack, -sign * i32::from(shelling) * i32::from(exposed));
        }
        plan.choice
    }

    fn standing(&self, wing: Square, at: Square) -> i32 {
        self.outlook(Force::of(self.game, wing), at).standing
    }

    #[inline]
    fn prospect(&self, wing: Square) -> i32 {
        let (game, force) = (self.game, Force::of(self.game, wing));
        let mut gain = i32::from(NO_ATTACK);
        if force.troops == 0 {
            game.each_destination(wing, |to| gain = gain.max(self.ride(wing, to)));
            return gain;
        }
        let here = self.outlook(force, wing);
        game.each_destination(wing, |to| gain = gain.max(self.march(force, to) - here.standing));
        if self.routes.is_some() {
            let searches = game.other_work(wing).filter_map(Choice::square);
            gain = searches.map(|river| self.search(wing, river)).fold(gain, i32::max);
        }
        gain.max(here.attack)
    }
}

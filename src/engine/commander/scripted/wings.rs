//! Planning under Francesia combat: concentrate, use guns and cover, and fall on the weakest wing in reach.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8, mask16x8};

use super::route::{self, Routes};
use super::survey::{Force, LANES, Matchup, NO_ATTACK, Stands};
use super::{Plan, Planner, Temper, UNIT};
use crate::engine::battle::{Marks, SideId, Square};
use crate::engine::rules::combat::viktory;
use crate::engine::rules::settings::Rivers;
use crate::engine::rules::{Choice, Game};

/// Brings losses in 36ths to the common scale.
const PER_36TH: i32 = UNIT / 36;
/// For standing in cover, beyond what it saves against the enemy who is near now.
const COVER: i32 = UNIT / 6;
/// Of each 36th that the wing could gain in the next turn.
const OPENING: i32 = PER_36TH * 7 / 10;

/// What a temper cares for.
struct Weights {
    /// Of each 36th that the enemy could gain from the wing in the next turn.
    threat: i32,
    /// For each step nearer the goal, times the urge.
    step: i32,
    /// How much more a loss dealt counts than a loss taken, in 128ths, times the urge.
    keenness: i32,
    /// Asked of every move, so that wings do not shuffle about.
    effort: i32,
    /// For a joining, which leaves one wing to activate where there were two.
    joining: i32,
    /// For each pair of units that a joining brings together: a big wing kills faster, and so loses less.
    concentration: i32,
    /// For a joining that brings a general to troops who had none.
    leadership: i32,
}

const BOLD: Weights = Weights {
    threat: PER_36TH * 3 / 10,
    step: UNIT / 40,
    keenness: 6,
    effort: UNIT / 60,
    joining: UNIT / 5,
    concentration: UNIT / 22,
    leadership: 0,
};

const WARY: Weights = Weights {
    threat: PER_36TH * 4 / 10,
    step: UNIT / 360,
    keenness: 1,
    effort: 0,
    joining: UNIT * 2 / 7,
    concentration: UNIT / 13,
    leadership: UNIT * 2 / 7,
};

pub struct WingPlanner<'g> {
    game: &'g Game<'g>,
    side: SideId,
    urge: i32,
    tenacity: i32,
    weights: &'static Weights,
    routes: Option<Routes>,
}

/// What a force finds in a square.
#[derive(Clone, Copy, Default)]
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

    /// What a wing has if it stays in the square.
    #[inline]
    fn staying(self) -> i32 {
        self.attack.max(0) + self.standing
    }
}

impl<'g> WingPlanner<'g> {
    #[inline(always)]
    pub fn new(game: &'g Game<'g>, side: SideId, temper: Temper) -> Self {
        let routes = Routes::are_needed(game).then(|| Routes::new(game, side));
        let weights = if temper == Temper::Wary { &WARY } else { &BOLD };
        Self { game, side, urge: temper.urge(game, side), tenacity: temper.tenacity(), weights, routes }
    }

    #[inline(always)]
    fn keenness(&self) -> i16 {
        (self.urge * self.weights.keenness / 8) as i16
    }

    /// What the force would find in each of up to eight squares.
    #[inline(always)]
    fn outlooks(&self, force: Force, squares: &[Square]) -> [Outlook; LANES] {
        if self.game.scenario().is_plain {
            self.outlooks_in::<true>(force, squares)
        } else {
            self.outlooks_in::<false>(force, squares)
        }
    }

    /// It is compiled apart for `PLAIN` battles, whose forces then stay in registers.
    #[inline(never)]
    fn outlooks_in<const PLAIN: bool>(&self, force: Force, squares: &[Square]) -> [Outlook; LANES] {
        dispatch!(Level::baseline(), simd => self.outlooks_by::<_, PLAIN>(simd, force, squares))
    }

    #[inline(always)]
    fn outlooks_by<S: Simd, const PLAIN: bool>(&self, simd: S, force: Force, squares: &[Square]) -> [Outlook; LANES] {
        let (game, settings, all) = (self.game, self.game.settings(), |value| i16x8::splat(simd, value));
        let only = |lanes: mask16x8<S>, values| lanes.select(values, all(0));
        let (survey, soon) = (Stands::of::<PLAIN>(simd, game, squares), all(i16::from(settings.wing_move) + 2));
        let (reply, gunshot) = (survey.reply(game, force), all(i16::from(settings.bombard_range) + 1));
        let usual = settings.flank_bonus == 0
            && settings.rivers != Rivers::Slow
            && settings.skirmish_range == 1
            && settings.fire_only
            && !settings.line_of_sight;
        let (mut attack, mut nearest, [mut guns, mut threat, mut opening]) = (all(NO_ATTACK), all(99), [all(0); 3]);
        for enemy in game.position().troop_squares(self.side.enemy()) {
            let matchup = if PLAIN {
                Matchup::in_plain_battle(game, force, enemy, self.keenness())
            } else {
                Matchup::new(game, force, enemy, self.keenness())
            };
            let distance = survey.distance(game, enemy);
            let (adjacent, near, in_range) =
                (distance.simd_eq(all(1)), distance.simd_lt(soon), distance.simd_lt(gunshot));
            let (assault, fire) = if !usual {
                let [assault, fire] = self.attacks_one_by_one(&matchup, squares, *distance);
                (i16x8::load_array(simd, assault), i16x8::load_array(simd, fire))
            } else if force.bombard | force.skirmish == 0 {
                (all(matchup.plain_assault()), all(NO_ATTACK))
            } else {
                let afar = in_range.select(all(matchup.fire_at(2)), all(NO_ATTACK));
                (all(matchup.plain_assault()), adjacent.select(all(matchup.fire_at(1)), afar))
            };
            (nearest, attack) = (nearest.min(distance), adjacent.select(attack.max(assault), attack).max(fire));
            (opening, threat) =
                (opening.max(only(near, assault)), threat.max(only(near, survey.threat(&matchup, reply))));
            guns = guns.max(only(in_range, all(force.loses(matchup.theirs.bombard))));
        }
        let (shelling, cover) = (
            guns & all(-i16::from(settings.approach_fire)),
            only(survey.cover(game), all((COVER * self.tenacity) as i16)),
        );
        // A battery that is in range gains nothing by going nearer.
        let nearest = nearest.max(all(i16::from(force.is_battery()) * i16::from(settings.bombard_range)));
        let mut outlooks = [Outlook::default(); LANES];
        let plain = self.routes.is_none() && game.objectives().is_empty();
        for (lane, (outlook, &square)) in outlooks.iter_mut().zip(squares).enumerate() {
            let at = |lanes: &i16x8<S>| i32::from(lanes[lane]);
            let goal =
                if plain { -self.remoteness(square, at(&nearest)) } else { self.goal(square, at(&nearest) as u8) };
            // An enemy across a lake is near, but there is no coming to grips with him.
            let cut_off =
                self.routes.as_ref().is_some_and(|routes| !routes.may_reach_enemy(square, settings.wing_move + 1));
            let standing = goal
                + at(&cover)
                + if cut_off { 0 } else { at(&opening) * OPENING - at(&threat) * self.weights.threat };
            *outlook = Outlook { attack: at(&attack) * PER_36TH, shelling: at(&shelling) * PER_36TH, standing };
        }
        outlooks
    }

    /// The gains from assault and from fire, under the house rules that make them differ from square to square.
    #[inline(never)]
    fn attacks_one_by_one(&self, matchup: &Matchup, squares: &[Square], distance: [i16; LANES]) -> [[i16; LANES]; 2] {
        let mut gains = [[NO_ATTACK; LANES]; 2];
        for (lane, (&square, distance)) in squares.iter().zip(distance).enumerate() {
            gains[0][lane] = matchup.assault_from(square);
            if !self.game.is_wading(square)
                && (distance > 1 || self.game.settings().fire_only)
                && matchup.is_in_sight_of(square)
            {
                gains[1][lane] = matchup.fire_at(distance as u8);
            }
        }
        gains
    }

    /// What the square is worth as an objective, and as a stage on the way to one or to the enemy.
    #[inline(never)]
    fn goal(&self, square: Square, to_enemy: u8) -> i32 {
        let straight = || route::straight(self.game, self.side, square, to_enemy);
        let steps = self.routes.as_ref().map_or_else(straight, |routes| routes.steps(square));
        self.prize(square) - self.remoteness(square, steps)
    }

    fn prize(&self, square: Square) -> i32 {
        route::prize(self.game, self.side, square) * self.tenacity
    }

    #[inline(always)]
    fn remoteness(&self, square: Square, steps: i32) -> i32 {
        steps * self.urge * self.weights.step + route::lagging(self.game, self.urge, square, steps, 2)
    }

    fn outlook(&self, force: Force, square: Square) -> Outlook {
        self.outlooks(force, &[square])[0]
    }

    /// The wing's outlook where it is, and the best move of `squares[1..]`, whose first is its own square.
    #[inline(always)]
    fn options(&self, squares: &[Square], sign: i32) -> (Outlook, Plan) {
        let (force, mut plan) = (Force::of(self.game, squares[0]), Plan::nothing(Choice::Stay));
        let mut here = None;
        for squares in squares.chunks(LANES) {
            for (&to, &outlook) in squares.iter().zip(&self.outlooks(force, squares)) {
                match here {
                    None => here = Some(outlook),
                    Some(_) => {
                        plan.consider(Choice::Move(to), sign * (self.march(force, to, outlook) - self.weights.effort))
                    }
                }
            }
        }
        (here.unwrap_or_default(), plan)
    }

    /// What a wing has once it has gone to the square and fought from there.
    #[inline(always)]
    fn march(&self, force: Force, to: Square, outlook: Outlook) -> i32 {
        let there = self.game.position().wing(to);
        if there.troops() > 0 {
            return self.join(force, to);
        }
        outlook.after_move() + outlook.standing + i32::from(there.has_general()) * UNIT / 4
    }

    #[inline(never)]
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
        attack + 2 * after.standing - before.standing - self.prize(to)
            + self.weights.concentration * i32::from(force.troops * host.troops)
            + self.weights.joining
            + self.weights.leadership * i32::from(force.general != host.general)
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
        if useful { self.urge * self.weights.step } else { -1 }
    }
}

impl Planner for WingPlanner<'_> {
    fn best_move(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        if self.game.position().wing(wing).troops() == 0 {
            return super::best(choices, |choice| choice.square().map_or(0, |to| sign * self.ride(wing, to)));
        }
        let (here, moving) = self.options(self.game.reach(wing).as_slice(), sign);
        super::best(choices, |choice| match choice {
            Choice::Stay => sign * here.staying(),
            Choice::Search(river) => sign * (here.standing + self.search(wing, river)),
            _ if choice == moving.choice => moving.gain,
            _ => i32::MIN,
        })
    }

    fn best_attack(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        let (game, force) = (self.game, Force::of(self.game, wing));
        let matchup = |target| Matchup::new(game, force, target, self.keenness());
        super::best(choices, |choice| {
            sign * i32::from(match choice {
                Choice::Assault(target) => matchup(target).assault_from(wing),
                Choice::Fire(target) => matchup(target).fire_at(game.distance(wing, target)),
                _ if !game.position().wing(wing).is(Marks::EXPOSED) => 0,
                _ => viktory::covering_guns(game, self.side.enemy(), wing)
                    .map_or(0, |guns| -force.loses(Force::of(game, guns).bombard)),
            })
        })
    }

    fn standing(&self, wing: Square, at: Square) -> i32 {
        self.outlook(Force::of(self.game, wing), at).standing
    }

    fn prospect(&self, wing: Square) -> i32 {
        self.prospect_and_move(wing).0
    }

    fn prospect_and_move(&self, wing: Square) -> (i32, Option<Choice>) {
        let game = self.game;
        if game.position().wing(wing).troops() == 0 {
            let rides = game.reach(wing);
            return (rides.destinations().map(|to| self.ride(wing, to)).fold(NO_ATTACK.into(), i32::max), None);
        }
        let (here, moving) = self.options(game.reach(wing).as_slice(), 1);
        let gain = here.attack.max(moving.gain.saturating_sub(here.standing));
        if self.routes.is_none() {
            return (gain, Some(if moving.gain > here.staying() { moving.choice } else { Choice::Stay }));
        }
        let searches = game.other_work(wing).filter_map(Choice::square).map(|river| self.search(wing, river));
        (searches.fold(gain, i32::max), None)
    }
}

//! How far each square is from where a side wants to be, by the way that its troops would really have to go.

use smallvec::SmallVec;

use super::Aggression;
use crate::engine::battle::{Grid, LandForm, SideId, Square};
use crate::engine::rules::Game;

/// What a friend in the way is reckoned to cost, in steps.
const HOLD_UP: u8 = 3;
const NO_WAY: u8 = 200;

/// As the crow flies.
#[inline]
pub fn nearest_enemy(game: &Game, side: SideId, square: Square) -> u8 {
    match game.position().footprint(side.enemy()).distance_from(square, game.settings().diagonals) {
        u8::MAX => 0,
        distance => distance,
    }
}

pub struct Routes {
    grid: Grid,
    steps: Vec<u8>,
}

impl Routes {
    /// Whether straight-line distances can mislead on this field.
    #[inline]
    pub fn are_needed(game: &Game) -> bool {
        game.scenario().lie.intersects(LandForm::IMPASSABLE.union(LandForm::UNFORDED).union(LandForm::SLOW_RIVER))
    }

    /// Round impassable ground, over bridges, and past friends who are in the way. `None` if there is no goal.
    pub fn to(game: &Game, side: SideId, goals: impl Iterator<Item = Square>) -> Option<Self> {
        let grid = game.position().grid();
        let mut steps = vec![NO_WAY; usize::from(grid.columns()) * usize::from(grid.rows())];
        let mut open = SmallVec::<[Square; 128]>::from_iter(goals);
        let mut next = 0;
        open.iter().for_each(|goal| steps[grid.index(*goal)] = 0);
        while let Some(&square) = open.get(next) {
            let onward = steps[grid.index(square)].saturating_add(1 + toll(game, side, square));
            for beside in game.neighbours(square) {
                if onward < steps[grid.index(beside)] {
                    steps[grid.index(beside)] = onward;
                    open.push(beside);
                }
            }
            next += 1;
        }
        (next > 0).then_some(Self { grid, steps })
    }

    #[inline]
    pub fn steps(&self, square: Square) -> i32 {
        self.steps[self.grid.index(square)].into()
    }

    /// Whether the best way on from a square lies through the next one, whatever it costs to pass there.
    fn lead_through(&self, game: &Game, side: SideId, from: Square, next: Square) -> bool {
        self.steps(from) > self.steps(next) + i32::from(toll(game, side, next))
    }

    /// Whether a friend behind the wing has no way round it.
    fn is_in_the_way(&self, game: &Game, wing: Square) -> bool {
        let side = game.owner(wing);
        let is_behind =
            |it: Square| game.position().wing(it).has_troops_of(side) && self.lead_through(game, side, it, wing);
        is_full(game, side, wing) && game.neighbours(wing).any(is_behind)
    }
}

/// Whether the side has a wing here that most others are too big to join.
#[inline(always)]
fn is_full(game: &Game, side: SideId, square: Square) -> bool {
    let wing = game.position().wing(square);
    wing.has_troops_of(side) && 2 * wing.troops() > game.settings().stack_limit
}

/// The steps that it costs to pass through a square, beyond the one into it.
#[inline(always)]
fn toll(game: &Game, side: SideId, square: Square) -> u8 {
    let settings = game.settings();
    if game.is_passable(square) {
        u8::from(is_full(game, side, square)) * HOLD_UP + u8::from(game.is_wading(square)) * (1 + settings.wade_on / 3)
    } else {
        // A search takes an activation, and so many are needed on average.
        6_u8.checked_div(settings.ford_on).filter(|_| game.may_hide_ford(square)).unwrap_or(NO_WAY)
    }
}

/// The ways to the enemy, and to the objectives that the side wants. Without routes they are straight.
#[derive(Default)]
pub struct Ways {
    pub to_enemy: Option<Routes>,
    pub to_objective: Option<Routes>,
}

impl Ways {
    pub fn new(resolve: &Aggression) -> Self {
        let Aggression { game, side, hunger, .. } = *resolve;
        let to_enemy = Routes::to(game, side, game.position().troop_squares(side.enemy()));
        Self { to_enemy, to_objective: (hunger > 0).then(|| Routes::to(game, side, resolve.wanted())).flatten() }
    }

    #[inline]
    pub fn gap(&self, resolve: &Aggression, square: Square) -> i32 {
        let straight = || nearest_enemy(resolve.game, resolve.side, square).into();
        self.to_enemy.as_ref().map_or_else(straight, |routes| routes.steps(square))
    }

    /// What it costs to be in the square and not at an objective.
    #[inline(never)]
    pub fn errand(&self, resolve: &Aggression, square: Square) -> i32 {
        let straight = || resolve.wanted().map(|objective| resolve.game.distance(square, objective).into()).min();
        resolve.errand(square, self.to_objective.as_ref().map_or_else(straight, |routes| Some(routes.steps(square))))
    }

    /// Whether a friend has no way to his goal but through the wing.
    #[inline]
    pub fn is_blocked_by(&self, game: &Game, wing: Square) -> bool {
        let blocks = |routes: &Option<Routes>| routes.as_ref().is_some_and(|routes| routes.is_in_the_way(game, wing));
        Routes::are_needed(game) && (blocks(&self.to_enemy) || blocks(&self.to_objective))
    }

    /// What a search of the river is worth: only a side that wants to cross there opens a way over it.
    pub fn search(&self, resolve: &Aggression, wing: Square, river: Square) -> i32 {
        let worth = |routes: &Option<Routes>, step: i32| {
            step * i32::from(routes.as_ref().is_some_and(|it| it.lead_through(resolve.game, resolve.side, wing, river)))
        };
        match worth(&self.to_enemy, resolve.urge * resolve.temper.fording / 16)
            + worth(&self.to_objective, 2 * resolve.hunger)
        {
            0 => -1,
            worth => worth,
        }
    }
}

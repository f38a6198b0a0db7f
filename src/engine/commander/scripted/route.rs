//! How far each square is from where a side wants to be: among the enemy, or on an objective that it lacks.

use std::collections::VecDeque;

use super::UNIT;
use crate::engine::battle::{Grid, Lie, SideId, Square, Terrain};
use crate::engine::rules::Game;

/// Steps that an enemy counts as farther off than he is, while there are objectives to take.
const OBJECTIVES_FIRST: u16 = 2;
/// What a search for a ford is reckoned to cost, in steps.
const SEARCH: u16 = 4;
const NO_WAY: u16 = 200;

pub fn nearest_enemy(game: &Game, side: SideId, square: Square) -> u8 {
    game.position().troop_squares(side.enemy()).map(|enemy| game.distance(square, enemy)).min().unwrap_or(0)
}

/// What it is worth for the side to have troops in the square, as an objective.
pub fn prize(game: &Game, side: SideId, square: Square) -> i32 {
    let position = game.position();
    if game.objectives().is_empty() || !position.ground(square).has(Terrain::Objective) {
        0
    } else if position.holder(square) != Some(side) || nearest_enemy(game, side, square) <= 3 {
        UNIT * 2 / 5
    } else {
        // It stays ours when we march on, and nobody is near enough to take it.
        0
    }
}

/// What it costs to be out of the battle: more than `close` steps from the goal or, for a side that only means to hold
/// its ground, from an objective. It is what brings up the rear.
#[inline]
pub fn lagging(game: &Game, urge: i32, square: Square, steps: i32, close: i32) -> i32 {
    let to_objective = || game.objectives().iter().map(|objective| game.distance(square, *objective)).min();
    let behind = if urge > 0 { steps - close } else { to_objective().map_or(0, i32::from) - 2 };
    behind.max(0) * UNIT / 5
}

pub struct Routes {
    grid: Grid,
    steps: Vec<u16>,
    /// The steps that the enemy's own squares count as.
    handicap: u16,
}

impl Routes {
    /// Whether straight-line distances can mislead on this field.
    #[inline]
    pub fn are_needed(game: &Game) -> bool {
        game.scenario().lie.intersects(Lie::IMPASSABLE.union(Lie::UNFORDED).union(Lie::SLOW_RIVER))
    }

    /// Round impassable ground, over bridges, and past friends who are in the way.
    pub fn new(game: &Game, side: SideId) -> Self {
        let (position, grid) = (game.position(), game.position().grid());
        let handicap = if wanted(game, side).next().is_some() { OBJECTIVES_FIRST } else { 0 };
        let mut routes =
            Self { grid, steps: vec![NO_WAY; usize::from(grid.columns()) * usize::from(grid.rows())], handicap };
        let (mut open, wading) =
            (VecDeque::with_capacity(routes.steps.len()), 1 + u16::from(game.settings().wade_on / 3));
        let enemies = position.troop_squares(side.enemy()).map(|enemy| (enemy, handicap));
        for (goal, steps) in enemies.chain(wanted(game, side).map(|objective| (objective, 0))) {
            routes.steps[grid.index(goal)] = steps;
            open.push_back(goal);
        }
        while let Some(square) = open.pop_front() {
            let wing = position.wing(square);
            let blocked = wing.has_troops_of(side) && wing.troops() >= game.settings().stack_limit;
            let toll = match () {
                () if game.may_hide_ford(square) => SEARCH,
                () if !game.is_passable(square) => continue,
                () => u16::from(blocked) * 2 + u16::from(game.is_wading(square)) * wading,
            };
            let steps = routes.steps[grid.index(square)] + 1 + toll;
            for next in game.neighbours(square) {
                if steps < routes.steps[grid.index(next)] {
                    routes.steps[grid.index(next)] = steps;
                    open.push_back(next);
                }
            }
        }
        routes
    }

    #[inline]
    pub fn steps(&self, square: Square) -> i32 {
        self.steps[self.grid.index(square)].into()
    }

    /// False if no enemy is within so many steps by any way round.
    pub fn may_reach_enemy(&self, square: Square, steps: u8) -> bool {
        self.steps(square) <= i32::from(steps) + i32::from(self.handicap) + 1
    }

    /// Whether the best way on from the square lies through this river.
    pub fn crosses(&self, from: Square, river: Square) -> bool {
        self.steps(river) + i32::from(SEARCH) <= self.steps(from)
    }
}

/// What [`Routes::steps`] would give on an open field, given the distance to the nearest enemy.
pub fn straight(game: &Game, side: SideId, square: Square, to_enemy: u8) -> i32 {
    let lacking = wanted(game, side).map(|objective| u16::from(game.distance(square, objective))).min();
    lacking.map_or(to_enemy.into(), |steps| steps.min(u16::from(to_enemy) + OBJECTIVES_FIRST)).into()
}

#[inline]
fn wanted(game: &Game, side: SideId) -> impl Iterator<Item = Square> {
    game.objectives().iter().copied().filter(move |objective| game.position().holder(*objective) != Some(side))
}

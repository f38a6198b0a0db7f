//! Each side's chance of winning as the battle went on, and the turns on which it swung most.

use std::num::NonZeroU32;

use super::course;
use crate::engine::battle::{PerSide, Position, SideId};
use crate::engine::commander::Commander;
use crate::engine::history::Chronicle;
use crate::engine::odds::{Sampling, sample_battles};
use crate::engine::rules::{Activation, Scenario};
use crate::sorting::ColdSort;
use crate::workers::Workers;

/// Fixed, so that a battle always gets the same write-up.
const SEED: u64 = 1642;
const MOST_RUNS: u64 = 1000;
/// With fewer the chart would be noise, so it has fewer readings instead.
const FEWEST_RUNS: u64 = 100;
const FEWEST_READINGS: usize = 4;
/// The sampling that one write-up may do, in the units of [`cost_of_a_run`]: a few seconds' worth.
const BUDGET: u64 = 20_000_000;
const MOST_TURNING_POINTS: usize = 3;

/// The chances in one position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PositionChances {
    /// Finished turns. A position that was then edited by hand has a second reading.
    pub turn: u16,
    pub wins: PerSide<f64>,
    /// The battle was over, so these are not chances but the result.
    pub is_final: bool,
}

impl PositionChances {
    pub fn draw(self) -> f64 {
        (1.0 - self.wins[SideId::First] - self.wins[SideId::Second]).max(0.0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ChancesByTurn {
    /// In order. There are none if the battle is too big to sample.
    pub readings: Vec<PositionChances>,
    /// The battles fought for each reading.
    pub runs: u64,
}

/// A change between one reading and the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swing {
    /// The turn between the readings, or the bloodiest if there are several.
    pub turn: u16,
    pub before: PositionChances,
    pub after: PositionChances,
}

impl Swing {
    pub fn gain(self, side: SideId) -> f64 {
        self.after.wins[side] - self.before.wins[side]
    }

    pub fn size(self) -> f64 {
        self.gain(SideId::First).abs().max(self.gain(SideId::Second).abs())
    }
}

impl ChancesByTurn {
    /// The expert is too slow to sample and a player cannot be, so `attack` stands in for both. Given
    /// `runs` are made for every turn, however long that takes.
    pub fn sample(
        chronicle: &Chronicle,
        played_by: PerSide<Commander>,
        runs: Option<NonZeroU32>,
        (workers, task): (&dyn Workers, &str),
    ) -> Self {
        let commanders = PerSide::from_fn(|side| match played_by[side] {
            Commander::Expert | Commander::Player => Commander::Attack,
            scripted => scripted,
        });
        let mut positions: Vec<(&Scenario, &Position)> = Vec::new();
        for stage in chronicle.stages() {
            let is_new =
                |(last, end): &(&Scenario, &Position)| last.rules != stage.scenario.rules || **end != stage.opening;
            if positions.last().is_none_or(is_new) {
                positions.push((&stage.scenario, &stage.opening));
            }
            positions.extend(stage.turns.iter().map(|turn| (&stage.scenario, &turn.end)));
        }
        let start = course::first_stage(chronicle);
        let affordable = match runs {
            Some(_) => u64::from(u32::MAX),
            None => BUDGET / cost_of_a_run(&start.scenario, &start.opening, commanders),
        };
        let last = positions.len() - 1;
        let most_readings = (affordable / FEWEST_RUNS) as usize;
        if most_readings < positions.len().min(FEWEST_READINGS) {
            return Self::default();
        }
        let stride = last.div_ceil(most_readings.max(2) - 1).max(1);
        let chosen = || positions.iter().enumerate().filter(|(index, _)| index % stride == 0 || *index == last);
        let each = (affordable / chosen().count() as u64 / 100 * 100).clamp(FEWEST_RUNS, MOST_RUNS);
        let runs = runs.map_or(each, |runs| runs.get().into());
        let read = |(_, (scenario, position)): &(usize, &(&Scenario, &Position))| {
            let tally = sample_battles(scenario, position, commanders, Sampling::new(runs, SEED));
            let wins = PerSide::from_fn(|side| tally.won_by(Some(side)).chance());
            PositionChances { turn: position.turn, wins, is_final: position.outcome.is_some() }
        };
        workers.announce(task, chosen().count());
        Self { readings: workers.map(&Vec::from_iter(chosen()), read), runs }
    }

    /// The largest swings, in the order of their turns. One that sampling alone could account for is none.
    pub fn turning_points(&self, chronicle: &Chronicle) -> Vec<Swing> {
        let least = (1.5 / (self.runs as f64).sqrt()).max(0.08);
        let swing = |pair: &[PositionChances]| {
            let [before, after] = *pair else { return None };
            Some(Swing { turn: course::bloodiest(chronicle, before.turn + 1..=after.turn)?, before, after })
        };
        let mut swings: Vec<Swing> =
            self.readings.windows(2).filter_map(swing).filter(|it| it.size() >= least).collect();
        swings.cold_sort_by(|a, b| b.size().total_cmp(&a.size()));
        swings.truncate(MOST_TURNING_POINTS);
        swings.cold_sort_by_key(|swing| swing.turn);
        swings
    }
}

/// Counted and not timed, so that every machine makes the same runs. Each wing that acts weighs each enemy wing.
fn cost_of_a_run(scenario: &Scenario, position: &Position, commanders: PerSide<Commander>) -> u64 {
    let wings = SideId::BOTH.map(|side| position.wings(side).len() + usize::from(position.army(side).coming));
    let wings = wings[0] + wings[1];
    let squares = position.grid().squares().count();
    let acting = if scenario.rules.settings.activation == Activation::Wings { wings.min(3) } else { wings };
    let a_turn = (position.units().count() + acting * (wings + squares / 8)).max(1) as u64;
    // The trial that finds how long a battle lasts must not be a long wait itself.
    if a_turn * 5 * FEWEST_RUNS * FEWEST_READINGS as u64 > BUDGET {
        return BUDGET;
    }
    let trial = sample_battles(scenario, position, commanders, Sampling::new(4, SEED));
    a_turn * (trial.turns.spread(0).mean() - f64::from(position.turn)).max(1.0) as u64
}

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
/// The least change in a side's chance that can be a turning point, however many runs were made.
const LEAST_SWING: f64 = 0.08;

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
    /// The chance that neither side wins.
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
        workers: &dyn Workers,
        task: &str,
    ) -> Self {
        let commanders = PerSide::from_fn(|side| match played_by[side] {
            Commander::Expert | Commander::Player => Commander::Attack,
            scripted => scripted,
        });
        let positions = positions_of(chronicle);
        let start = course::first_run(chronicle);
        let affordable_runs = match runs {
            Some(_) => u64::from(u32::MAX),
            None => BUDGET / cost_of_a_run(&start.scenario, &start.opening, commanders),
        };
        let most_readings = (affordable_runs / FEWEST_RUNS) as usize;
        if most_readings < positions.len().min(FEWEST_READINGS) {
            return Self::default();
        }

        let chosen = evenly_spaced(&positions, most_readings);
        let runs = match runs {
            Some(runs) => u64::from(runs.get()),
            None => {
                let whole_hundreds = affordable_runs / chosen.len() as u64 / 100 * 100;
                whole_hundreds.clamp(FEWEST_RUNS, MOST_RUNS)
            }
        };
        workers.announce(task, chosen.len());
        Self { readings: workers.map(&chosen, |position| position.chances(commanders, runs)), runs }
    }

    /// The largest swings, in the order of their turns. One that sampling alone could account for is none.
    pub fn turning_points(&self, chronicle: &Chronicle) -> Vec<Swing> {
        let sampling_noise = 1.5 / (self.runs as f64).sqrt();
        let least = sampling_noise.max(LEAST_SWING);
        let mut swings = Vec::new();
        for pair in self.readings.windows(2) {
            let before = pair[0];
            let after = pair[1];
            let Some(turn) = course::bloodiest(chronicle, before.turn + 1..=after.turn) else { continue };
            let swing = Swing { turn, before, after };
            if swing.size() >= least {
                swings.push(swing);
            }
        }
        swings.cold_sort_by(|a, b| b.size().total_cmp(&a.size()));
        swings.truncate(MOST_TURNING_POINTS);
        swings.cold_sort_by_key(|swing| swing.turn);
        swings
    }
}

/// A position that the battle passed through, with the scenario that it was played under.
#[derive(Clone, Copy)]
struct SampledPosition<'c> {
    scenario: &'c Scenario,
    position: &'c Position,
}

impl SampledPosition<'_> {
    fn chances(self, commanders: PerSide<Commander>, runs: u64) -> PositionChances {
        let Self { scenario, position } = self;
        let tally = sample_battles(scenario, position, commanders, Sampling::new(runs, SEED));
        let wins = PerSide::from_fn(|side| tally.won_by(Some(side)).chance());
        PositionChances { turn: position.turn, wins, is_final: position.outcome.is_some() }
    }
}

/// The opening, the end of each turn, and whatever a hand edit made of one.
fn positions_of(chronicle: &Chronicle) -> Vec<SampledPosition<'_>> {
    let mut positions: Vec<SampledPosition> = Vec::new();
    for run in chronicle.runs() {
        let scenario = &run.scenario;
        let is_unchanged =
            positions.last().is_some_and(|last| last.scenario.rules == scenario.rules && *last.position == run.opening);
        if !is_unchanged {
            positions.push(SampledPosition { scenario, position: &run.opening });
        }
        for turn in &run.turns {
            positions.push(SampledPosition { scenario, position: &turn.end });
        }
    }
    positions
}

/// No more than `most` of them, but always the first and the last.
fn evenly_spaced<'c>(positions: &[SampledPosition<'c>], most: usize) -> Vec<SampledPosition<'c>> {
    let last = positions.len() - 1;
    let stride = last.div_ceil(most.max(2) - 1).max(1);
    let indices = (0..=last).filter(|index| index % stride == 0 || *index == last);
    indices.map(|index| positions[index]).collect()
}

/// Counted and not timed, so that every machine makes the same runs. Each wing that acts weighs each enemy wing.
fn cost_of_a_run(scenario: &Scenario, position: &Position, commanders: PerSide<Commander>) -> u64 {
    const SHORT_BATTLE_TURNS: u64 = 5;
    const TRIAL_RUNS: u64 = 4;
    let mut wings = 0;
    for side in SideId::BOTH {
        wings += position.wings(side).len() + usize::from(position.army(side).coming);
    }
    let squares = position.grid().squares().count();
    let acting = if scenario.rules.settings.activation == Activation::Wings { wings.min(3) } else { wings };
    let cost_of_a_turn = (position.units().count() + acting * (wings + squares / 8)).max(1) as u64;

    // The trial that finds how long a battle lasts must not be a long wait itself.
    if cost_of_a_turn * SHORT_BATTLE_TURNS * FEWEST_RUNS * FEWEST_READINGS as u64 > BUDGET {
        return BUDGET;
    }
    let trial = sample_battles(scenario, position, commanders, Sampling::new(TRIAL_RUNS, SEED));
    let turns_left = (trial.turns.spread(0).mean() - f64::from(position.turn)).max(1.0);
    cost_of_a_turn * turns_left as u64
}

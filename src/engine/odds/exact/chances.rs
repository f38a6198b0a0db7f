//! The chance of each state of a combat, and the arithmetic of passing it on.

use super::batch::{Batch, LANES};
use super::kills::Kills;
use crate::engine::odds::{CombatOdds, Spread, Verdict};

/// Shared out among the states, this is the least chance worth passing on. All that is dropped comes to about as much.
const NEGLIGIBLE: f64 = 1e-14;

/// A row for each number of the attacker's losses, and a column for each of the defender's.
pub struct Chances {
    pub troops: [usize; 2],
    /// A smaller chance is dropped.
    pub floor: f64,
    cells: Vec<f64>,
    width: usize,
    waiting: Batch,
}

impl Chances {
    pub fn new(troops: [usize; 2]) -> Self {
        let ([rows, columns], width) = (troops.map(|troops| troops + 1), (troops[1] + 1).next_multiple_of(LANES));
        let (floor, cells) = (NEGLIGIBLE / (rows * columns) as f64, vec![0.0; rows * width]);
        Self { troops, floor, cells, width, waiting: Batch::new(rows, width) }
    }

    #[inline]
    pub fn at(&mut self, [attacker, defender]: [usize; 2]) -> &mut f64 {
        &mut self.cells[attacker * self.width + defender]
    }

    /// Shares out a chance among the states that these kills lead to. Those in its own row get theirs at once, and
    /// the others by the next [`Chances::settle`].
    #[inline]
    pub fn spread(&mut self, lost: [usize; 2], chance: f64, kills: [Kills; 2]) {
        let floor = self.floor / chance;
        let (mut down, across) = (kills[0].above(floor), kills[1].above(floor));
        if let (0, [unhurt, rest @ ..]) = (down.fewest, down.chances) {
            let (start, weight) = (lost[0] * self.width + lost[1] + across.fewest, chance * unhurt);
            self.cells[start..].iter_mut().zip(across.chances).for_each(|(cell, share)| *cell += weight * share);
            down = Kills { fewest: 1, chances: rest };
        }
        if down.chances.is_empty() || across.chances.is_empty() {
            return;
        }
        self.waiting.push(lost, chance, [down, across]);
        if self.waiting.is_full() {
            self.settle();
        }
    }

    /// Adds the outer products that are waiting.
    pub fn settle(&mut self) {
        self.waiting.empty_into(&mut self.cells);
    }

    pub fn add(&mut self, other: &Self) {
        self.cells.iter_mut().zip(&other.cells).for_each(|(chance, more)| *chance += more);
    }

    pub fn odds(&self) -> CombatOdds {
        let (mut verdicts, mut losses) = ([0.0; 4], self.troops.map(|troops| vec![0.0; troops + 1]));
        for (attacker, row) in self.cells.chunks_exact(self.width).enumerate() {
            for (defender, chance) in row[..=self.troops[1]].iter().enumerate() {
                verdicts[Verdict::of([attacker < self.troops[0], defender < self.troops[1]]) as usize] += chance;
                losses[0][attacker] += chance;
                losses[1][defender] += chance;
            }
        }
        // Rounding can take a certainty a hair past 1.
        let chance = |sum: f64| sum.min(1.0);
        let losses = losses.map(|sums| Spread(sums.into_iter().map(chance).collect()));
        CombatOdds { verdicts: verdicts.map(chance), losses }
    }
}

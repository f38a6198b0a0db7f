//! The chance of each state of a combat.

use crate::engine::odds::{CombatOdds, CombatWinner, Spread};

/// Shared out among the states, this is the least chance worth passing on. All that is dropped comes to about as much.
const NEGLIGIBLE: f64 = 1e-14;

/// A row for each number of the attacker's losses, and a column for each of the defender's.
pub struct LossChances {
    pub troops: [usize; 2],
    /// A smaller chance is dropped.
    pub floor: f64,
    cells: Vec<f64>,
}

impl LossChances {
    /// Before any losses.
    pub fn new(troops: [usize; 2]) -> Self {
        let mut cells = vec![0.0; (troops[0] + 1) * (troops[1] + 1)];
        cells[0] = 1.0;
        Self { troops, floor: NEGLIGIBLE / cells.len() as f64, cells }
    }

    pub fn rows(&mut self) -> impl Iterator<Item = (usize, &mut [f64])> {
        self.cells.chunks_exact_mut(self.troops[1] + 1).enumerate()
    }

    pub fn odds(&self) -> CombatOdds {
        let mut winners = [0.0; 4];
        let mut losses = self.troops.map(|troops| vec![0.0; troops + 1]);
        for (attacker, row) in self.cells.chunks_exact(self.troops[1] + 1).enumerate() {
            for (defender, chance) in row.iter().enumerate() {
                winners[CombatWinner::of([attacker < self.troops[0], defender < self.troops[1]]) as usize] += chance;
                losses[0][attacker] += chance;
                losses[1][defender] += chance;
            }
        }
        // Rounding can take a certainty a hair past 1.
        let chance = |sum: f64| sum.min(1.0);
        let losses = losses.map(|sums| Spread(sums.into_iter().map(chance).collect()));
        CombatOdds { winners: winners.map(chance), losses }
    }
}

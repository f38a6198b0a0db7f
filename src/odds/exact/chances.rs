//! The chance of each state of a combat, and the arithmetic of passing it on. Nearly all the time is spent here.

use std::ops::Range;

use super::toll::Kills;
use crate::odds::{CombatOdds, Spread, Verdict};

/// Shared out among the states, this is the least chance worth passing on. All that is dropped stays below 1e-16.
const NEGLIGIBLE: f64 = 1e-18;
/// Neighbouring states spread over much the same cells, so this many are added in one pass over them.
const BATCH: usize = 4;

/// A row for each number of the attacker's losses, and a column for each of the defender's.
pub struct Chances {
    pub troops: [usize; 2],
    /// A smaller chance is dropped.
    pub floor: f64,
    cells: Vec<f64>,
    /// The outer products that wait to be added: their factors by row, and by column.
    factors: [Factors; 2],
    waiting: usize,
}

impl Chances {
    pub fn new(troops: [usize; 2]) -> Self {
        let states = (troops[0] + 1) * (troops[1] + 1);
        let factors =
            troops.map(|troops| Factors { lists: std::array::from_fn(|_| vec![0.0; troops + 1]), used: None });
        Self { troops, floor: NEGLIGIBLE / states as f64, cells: vec![0.0; states], factors, waiting: 0 }
    }

    #[inline]
    pub fn at(&mut self, [attacker, defender]: [usize; 2]) -> &mut f64 {
        &mut self.cells[attacker * (self.troops[1] + 1) + defender]
    }

    /// Shares out a chance among the states that these kills lead to. Those in its own row get theirs at once, and
    /// the others by the next [`Chances::settle`].
    #[inline]
    pub fn spread(&mut self, lost: [usize; 2], chance: f64, kills: [Kills; 2]) {
        let floor = self.floor / chance;
        let (mut down, across) = (kills[0].above(floor), kills[1].above(floor));
        if let (0, [unhurt, rest @ ..]) = (down.fewest, down.chances) {
            let (start, weight) = (lost[0] * (self.troops[1] + 1) + lost[1] + across.fewest, chance * unhurt);
            self.cells[start..].iter_mut().zip(across.chances).for_each(|(cell, share)| *cell += weight * share);
            down = Kills { fewest: 1, chances: rest };
        }
        if down.chances.is_empty() || across.chances.is_empty() {
            return;
        }
        self.factors[0].put(self.waiting, lost[0], down, chance);
        self.factors[1].put(self.waiting, lost[1], across, 1.0);
        self.waiting += 1;
        if self.waiting == BATCH {
            self.settle();
        }
    }

    /// Adds the outer products that are waiting.
    pub fn settle(&mut self) {
        let [down, across] = &mut self.factors;
        let (Some(rows), Some(columns)) = (down.used.clone(), across.used.clone()) else { return };
        let [a, b, c, d] = across.lists.each_ref().map(|list| &list[columns.clone()]);
        for row in rows {
            let weights = down.lists.each_ref().map(|list| list[row]);
            let cells = &mut self.cells[row * (self.troops[1] + 1)..][columns.clone()];
            add_weighted(cells, weights, a, b, c, d);
        }
        down.clear();
        across.clear();
        self.waiting = 0;
    }

    pub fn add(&mut self, other: &Self) {
        self.cells.iter_mut().zip(&other.cells).for_each(|(chance, more)| *chance += more);
    }

    pub fn odds(&self) -> CombatOdds {
        let (mut verdicts, mut losses) = ([0.0; 4], self.troops.map(|troops| vec![0.0; troops + 1]));
        for (attacker, row) in self.cells.chunks_exact(self.troops[1] + 1).enumerate() {
            for (defender, chance) in row.iter().enumerate() {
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

/// As separate arguments the lists are known not to overlap the cells, so the loop is vectorised without checks.
#[inline]
fn add_weighted(cells: &mut [f64], weights: [f64; BATCH], a: &[f64], b: &[f64], c: &[f64], d: &[f64]) {
    for ((((cell, a), b), c), d) in cells.iter_mut().zip(a).zip(b).zip(c).zip(d) {
        *cell += (weights[0] * a + weights[1] * b) + (weights[2] * c + weights[3] * d);
    }
}

/// A list for each waiting state, by one side's losses. All are nil outside the part that is `used`.
struct Factors {
    lists: [Vec<f64>; BATCH],
    used: Option<Range<usize>>,
}

impl Factors {
    #[inline]
    fn put(&mut self, list: usize, lost: usize, kills: Kills, scale: f64) {
        let (start, end) = (lost + kills.fewest, lost + kills.fewest + kills.chances.len());
        self.lists[list][start..end].iter_mut().zip(kills.chances).for_each(|(factor, share)| *factor = scale * share);
        self.used = Some(self.used.take().map_or(start..end, |used| used.start.min(start)..used.end.max(end)));
    }

    fn clear(&mut self) {
        let used = self.used.take().unwrap_or_default();
        self.lists.iter_mut().for_each(|list| list[used.clone()].fill(0.0));
    }
}

//! Outer products that wait to be added to the table of chances. Neighbouring states spread over much the same cells,
//! so several are added in one pass over them. Half of the solver's time is spent here.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};

use super::kills::Kills;

const STATES: usize = 8;
/// The length of a vector. A row of the table must be a multiple of it.
pub const LANES: usize = 4;

pub struct Batch {
    /// The factors for each row, with the states side by side. All are nil outside `rows`.
    down: Vec<[f64; STATES]>,
    /// Each state's factors for the columns. All are nil outside `columns`.
    across: [Vec<f64>; STATES],
    rows: Range<usize>,
    columns: Range<usize>,
    waiting: usize,
    /// The widest vectors that this processor has. Every sum is made in the same order with any of them.
    vectors: Level,
}

impl Batch {
    pub fn new(rows: usize, columns: usize) -> Self {
        let (down, across) = (vec![[0.0; STATES]; rows], std::array::from_fn(|_| vec![0.0; columns]));
        Self { down, across, rows: 0..0, columns: 0..0, waiting: 0, vectors: Level::new() }
    }

    pub fn is_full(&self) -> bool {
        self.waiting == STATES
    }

    /// Takes a state's chance, and the kills that lead on from it.
    #[inline]
    pub fn push(&mut self, lost: [usize; 2], chance: f64, [down, across]: [Kills; 2]) {
        let (rows, columns) = (down.after(lost[0]), across.after(lost[1]));
        for (factors, share) in self.down[rows.clone()].iter_mut().zip(down.chances) {
            factors[self.waiting] = chance * share;
        }
        self.across[self.waiting][columns.clone()].copy_from_slice(across.chances);
        for (used, more) in [(&mut self.rows, rows), (&mut self.columns, columns)] {
            *used = if self.waiting == 0 { more } else { used.start.min(more.start)..used.end.max(more.end) };
        }
        self.waiting += 1;
    }

    pub fn empty_into(&mut self, cells: &mut [f64]) {
        if self.waiting > 0 {
            dispatch!(self.vectors, simd => self.add_to(simd, cells));
            self.down[self.rows.clone()].fill([0.0; STATES]);
            self.across[..self.waiting].iter_mut().for_each(|list| list[self.columns.clone()].fill(0.0));
            self.waiting = 0;
        }
    }

    /// One vector of columns at a time, so that its factors stay in registers all the way down the rows.
    #[inline(always)]
    fn add_to<S: Simd>(&self, simd: S, cells: &mut [f64]) {
        let Self { down, across, rows, columns, .. } = self;
        let (cells, width) = (cells.as_chunks_mut::<LANES>().0, across[0].len() / LANES);
        for column in columns.start / LANES..columns.end.div_ceil(LANES) {
            let mut shares = [f64x4::splat(simd, 0.0); STATES];
            for (share, list) in shares.iter_mut().zip(across) {
                *share = f64x4::load_array(simd, list.as_chunks().0[column]);
            }
            for (row, weights) in rows.clone().zip(&down[rows.clone()]) {
                let mut parts = shares;
                for (part, weight) in parts.iter_mut().zip(weights) {
                    *part *= *weight;
                }
                // In pairs, so that no sum waits for all the others.
                for half in [STATES / 2, STATES / 4, STATES / 8] {
                    for nth in 0..half {
                        parts[nth] += parts[nth + half];
                    }
                }
                let cell = &mut cells[row * width + column];
                *cell = *(f64x4::load_array(simd, *cell) + parts[0]);
            }
        }
    }
}

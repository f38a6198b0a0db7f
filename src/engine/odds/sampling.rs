//! Sharing runs among threads. Each run has a seed of its own, so no figure depends on which thread had it.

use std::ops::Range;

use rayon::prelude::*;

use crate::engine::rules::mix;

/// How many runs to make, and from what seed. They run on the current rayon pool.
#[derive(Clone, Copy)]
pub struct Sampling<'p> {
    pub runs: u64,
    pub seed: u64,
    /// Told, from any thread, how many more runs are done.
    pub progress: Option<&'p (dyn Fn(u64) + Sync)>,
}

/// Results that can be added up in any order.
pub(super) trait Tally: Default + Send {
    fn merge(&mut self, other: Self);
}

impl Sampling<'_> {
    pub fn new(runs: u64, seed: u64) -> Self {
        Self { runs, seed, progress: None }
    }

    /// The seed of one run, counted from 0.
    #[inline]
    pub fn seed_of(&self, run: u64) -> u64 {
        mix(self.seed, run)
    }

    /// Adds up what `batch` makes of each stretch of the runs.
    pub(super) fn gather<T: Tally>(&self, batch: impl Fn(Range<u64>) -> T + Sync) -> T {
        // A few slow runs must still reach every thread, and many quick ones must not pay for a batch each.
        let size = (self.runs / 512).clamp(1, 2048);
        let tallies = (0..self.runs.div_ceil(size)).into_par_iter().map(|number| {
            let first = number * size;
            let count = size.min(self.runs - first);
            let tally = batch(first..first + count);
            if let Some(progress) = self.progress {
                progress(count);
            }
            tally
        });
        tallies.reduce(T::default, |mut total, more| {
            total.merge(more);
            total
        })
    }
}

//! Cutting runs into stretches. Each stretch has dice of its own, so no figure depends on who made it, or when.

use std::ops::Range;

use crate::engine::rules::mix;

/// A few slow runs must still reach every worker, and many quick ones must not pay for a stretch each.
const STRETCHES: u64 = 512;
const LONGEST_STRETCH: u64 = 2048;

/// How many runs to make, and from what seed.
#[derive(Clone, Debug)]
pub struct Sampling {
    pub runs: u64,
    pub seed: u64,
    /// Those of the runs that this part of the work has.
    pub part: Range<u64>,
}

/// Results that can be added up in any order.
pub trait Tally: Default {
    fn merge(&mut self, other: Self);
}

impl Sampling {
    pub fn new(runs: u64, seed: u64) -> Self {
        Self { runs, seed, part: 0..runs }
    }

    /// The seed of one run, counted from 0.
    #[inline]
    pub fn seed_of(&self, run: u64) -> u64 {
        mix(self.seed, run)
    }

    /// Takes the next stretch off the front.
    pub fn take_stretch(&mut self) -> Option<Self> {
        let length = (self.runs / STRETCHES).clamp(1, LONGEST_STRETCH);
        let part = self.part.start..self.part.end.min(self.part.start + length);
        self.part.start = part.end;
        if part.is_empty() { None } else { Some(Self { part, ..*self }) }
    }

    /// Adds up what `batch` makes of each stretch.
    pub(super) fn gather<T: Tally>(&self, batch: impl Fn(Range<u64>) -> T) -> T {
        let mut rest = self.clone();
        let mut total = T::default();
        while let Some(stretch) = rest.take_stretch() {
            total.merge(batch(stretch.part));
        }
        total
    }
}

//! What a computer has and a browser's page has not: a file system, threads and entropy.

mod disk;
pub mod facade;
mod holder;
mod litter;
mod mark;
mod names;
mod save;
#[cfg(test)]
mod tests;

use std::num::NonZeroU16;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use disk::Disk;
#[cfg(feature = "cli")]
pub use litter::sweep_and_exit;
use rand::TryRng;

use crate::workers::Workers;

/// A fresh seed. It is below 10^9, because spreadsheets round long numbers.
pub fn draw_seed() -> u64 {
    let clock = || std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
    rand::rngs::SysRng.try_next_u64().unwrap_or_else(|_| clock()) % 1_000_000_000
}

/// So many threads, or one for each core.
#[derive(Clone, Copy, Debug, Default)]
pub struct Threads(pub Option<NonZeroU16>);

impl Workers for Threads {
    fn count(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // Many more than the machine has cores would only slow it.
        self.0.map_or(cores, |wanted| usize::from(wanted.get()).min(4 * cores))
    }

    fn each(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        let work = || {
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|it| *it < jobs).for_each(job)
        };
        std::thread::scope(|scope| {
            // A thread that cannot be started leaves its share to the others.
            (1..self.count().min(jobs)).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });
    }
}

//! What a computer has and a browser's page has not: a file system, fonts to read, threads and entropy.

mod disk;
pub mod facade;
mod fonts;
mod holder;
mod litter;
mod mark;
mod names;
mod save;
mod staging;
#[cfg(test)]
mod tests;

use std::num::NonZeroU16;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use disk::Disk;
#[cfg(feature = "cli")]
pub use fonts::unlettered;
pub use fonts::use_installed_fonts;
#[cfg(feature = "cli")]
pub use litter::sweep_and_exit;
use rand::TryRng;

use crate::seeds::SEED_LIMIT;
use crate::workers::Workers;

/// Many more threads than the machine has cores would only slow it.
const MOST_THREADS_PER_CORE: usize = 4;

/// A fresh seed.
pub fn draw_seed() -> u64 {
    let clock = || std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
    rand::rngs::SysRng.try_next_u64().unwrap_or_else(|_| clock()) % SEED_LIMIT
}

/// So many threads, or one for each core.
#[derive(Clone, Copy, Debug, Default)]
pub struct Threads(pub Option<NonZeroU16>);

impl Workers for Threads {
    fn count(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        match self.0 {
            Some(wanted) => usize::from(wanted.get()).min(MOST_THREADS_PER_CORE * cores),
            None => cores,
        }
    }

    fn each(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= jobs {
                    return;
                }
                job(index);
            }
        };
        std::thread::scope(|scope| {
            // The caller's thread is the first.
            for _ in 1..self.count().min(jobs) {
                // A thread that cannot be started leaves its share to the others.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
    }
}

//! The odds: exact for a Francesia combat, sampled for anything else. Knows nothing of files or terminals.

mod battle;
mod counts;
#[cfg(test)]
mod fixtures;
mod sampling;

pub use battle::{BattleTally, sample_battles};
pub use counts::{Histogram, Share, Spread};
pub use sampling::Sampling;

//! The game itself: positions, rules, commanders, recorded turns and odds. Knows nothing of files, threads or clocks.

pub mod battle;
pub mod commander;
pub mod history;
pub mod odds;
pub mod rules;

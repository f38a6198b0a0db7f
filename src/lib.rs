//! Fights wargame battles on a battlefield kept in an Excel workbook.

mod battle;
mod campaign;
#[doc(hidden)]
pub mod cli;
mod commander;
mod export;
mod history;
mod odds;
mod problem;
mod report;
mod rules;
mod template;
mod verify;
mod words;
mod workbook;
mod xlsx;

#[cfg(fuzzing)]
pub mod fuzz;

pub use problem::Error;
pub use workbook::facade::{Battle, Summary};

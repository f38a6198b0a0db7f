//! Fights wargame battles on a battlefield kept in an Excel workbook.

mod campaign;
#[doc(hidden)]
pub mod cli;
mod engine;
mod problem;
mod report;
mod words;
mod workbook;
mod xlsx;

#[cfg(fuzzing)]
pub mod fuzz;

pub use problem::Error;
pub use workbook::facade::{Battle, Summary};

//! Fights wargame battles on a battlefield kept in an Excel workbook.
//!
//! `docs/architecture.md` gives the layers, each of which uses only those before it.

#![cfg_attr(not(test), warn(unused_crate_dependencies))]

#[doc(hidden)]
pub mod app;
mod batch;
mod campaign;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod engine;
mod file_name;
#[cfg(feature = "native")]
mod native;
mod problem;
mod report;
mod seeds;
mod sorting;
mod store;
mod words;
mod workbook;
mod workers;
mod xlsx;

#[cfg(fuzzing)]
pub mod fuzz;

#[cfg(feature = "native")]
pub use native::facade::{Battle, Summary};
pub use problem::Error;

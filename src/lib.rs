//! Fights wargame battles on a battlefield kept in an Excel workbook.

mod battle;
mod problem;
mod words;
mod workbook;
mod xlsx;

pub use problem::Error;

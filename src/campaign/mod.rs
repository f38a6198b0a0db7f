//! Many battles at once: a folder of them, or a campaign that links them.

pub mod batch;
mod paths;
mod seeds;

use crate::problem::{Error, Problems};
use crate::workbook::Options;
use crate::workbook::sheets::Terms;

/// Refuses a faulty `--set` once, and not once for every battle.
pub fn check_settings(set: &[(String, String)]) -> Result<(), Error> {
    let mut problems = Problems::default();
    Terms::default().overruled(&Options { set: set.to_vec(), ..Options::default() }, &[], &mut problems);
    if problems.errors.is_empty() { Ok(()) } else { Err(problems.errors.into()) }
}

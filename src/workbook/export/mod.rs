//! The tables and sums that a battle gives: for CSV files, for our sheets and for write-ups alike.

mod forces;
mod luck;
mod rows;
mod table;

pub use forces::{UnitCount, forces_by_nation, losses_by_type};
pub use luck::{DiceTally, Luck};
pub use rows::{CasualtyColumn, LogColumn, TABLES, casualties, log_of, tables};
pub use table::{DataTable, Separator};

use crate::engine::history::Chronicle;
use crate::words::counted;

/// How the battle stands, in a few words: `Victory for Grayrock after 9 turns`.
pub fn verdict(chronicle: &Chronicle) -> String {
    let turns = counted(chronicle.latest.position().turn, "turn");
    match chronicle.outcome().map(|outcome| outcome.winner) {
        Some(Some(winner)) => format!("Victory for {} after {turns}", chronicle.latest.scenario.sides[winner].name),
        Some(None) => format!("A draw after {turns}"),
        None => format!("Undecided after {turns}"),
    }
}

//! What sheets and shapes mean: position in, position out. Knows nothing of how combat works.
//!
//! ```text
//! let mut battle = Battle::open(path, &options)?;     // every problem at once; hand edits are taken in
//! let mut staff = battle.staff();                     // orders first, then each side's commander
//! battle.fight(&mut staff, turns);                    // or any other `Players`
//! battle.debrief(&staff);                             // which orders were done
//! battle.save(&Destination::Beside)?;                 // or `to_bytes`
//! ```

mod battle;
pub mod board;
pub mod changes;
mod destination;
pub mod export;
pub mod facade;
mod logs;
mod matching;
mod options;
pub mod record;
pub mod result;
mod resume;
pub mod sheets;
mod shown_position;
mod survey;
pub mod template;
#[cfg(test)]
mod tests;
pub mod verify;
mod write;

pub use battle::Battle;
pub use destination::{Destination, Saved, plain_stem};
pub use logs::write_table;
pub use options::{Options, draw_seed, read_seed};
pub use sheets::Note;
pub use survey::{Survey, rules_from};
pub use write::put;

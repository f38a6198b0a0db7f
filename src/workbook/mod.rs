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
mod destination;
mod options;

pub use battle::{Battle, Note};
pub use destination::{Destination, Saved};
pub use options::{Options, draw_seed, read_seed};

//! What sheets and shapes mean: position in, position out. Knows nothing of how combat works.
//!
//! ```text
//! let mut battle = WorkbookBattle::open(bytes, name, &options)?;  // every problem at once; hand edits are taken in
//! battle.fight(battle.staff(), turns);                            // orders first, then each side's commander
//! let bytes = battle.to_bytes()?;
//! ```

pub mod account;
#[cfg(any(test, feature = "page"))]
mod amend;
mod battle;
pub mod board;
mod briefing;
pub mod changes;
mod divided_field;
pub mod export;
mod fill;
mod house_rules;
mod known_to;
mod logs;
pub mod mail;
mod matching;
mod no_effect;
mod options;
mod reading;
pub mod record;
pub mod renamed_returns;
mod result;
mod resume;
mod scenario_rows;
pub mod sheets;
mod shown_position;
pub mod stakes;
pub mod template;
#[cfg(test)]
mod tests;
mod unit_parts;
pub mod verify;
mod warnings;
mod write;

#[cfg(any(test, feature = "page"))]
pub use amend::{BattleEdit, Draft};
pub use battle::WorkbookBattle;
#[cfg(any(test, feature = "page"))]
pub use briefing::is_briefed;
pub use briefing::{Briefing, ColumnList, Illustrator, KnownBattle};
pub use house_rules::{HouseRules, HouseSheet};
pub use logs::write_table;
pub use no_effect::has_no_effect;
pub use options::{BattleOptions, read_seed};
pub use reading::{WorkbookReading, rules_from};
pub use sheets::Note;
pub use shown_position::nations;
pub use write::{FieldOrigin, put_sheet, signature_warning};

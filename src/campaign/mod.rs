//! Many battles at once: a folder of them ([`batch`]), or a campaign that links them.
//!
//! ```text
//! let mut campaign = Campaign::open(store, name, &options)?;  // its sheets, matched with its books
//! campaign.advance(&Plan::default(), folder)?;                // takes in a hand-fought battle, then fights on
//! campaign.stage(output, overwrite, files)?;                  // the battles' workbooks, then the campaign's
//! ```
//!
//! The Armies sheet is the truth about how each unit stands, as the board is in a battle. What has happened is in the
//! [`CampaignState`], which the Campaign Record sheet keeps. A battle counts once it is there, and not before.

mod advance;
mod aftermath;
pub mod batch;
mod deploy;
mod field;
mod handover;
mod line_up;
mod open;
mod outline;
mod record;
mod remarks;
mod roster;
mod schedule;
mod seeds;
mod settings;
mod starter;
mod state;
pub mod store;
mod tables;
#[cfg(test)]
mod tests;
mod write;

pub use advance::Plan;
pub use open::{Campaign, is_campaign, is_only_campaign};
pub use remarks::{Annotations, Remarks};
pub use settings::check_settings;
pub use starter::starter;
pub use state::{ATTACKER, CampaignState, DEFENDER, Fought, Manner, Meeting};
pub use tables::Standing;

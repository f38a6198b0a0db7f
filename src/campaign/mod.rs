//! A campaign: battles that are linked by their armies.
//!
//! ```text
//! let mut campaign = Campaign::open(store, name, &options)?;  // its sheets, matched with its books
//! let mut run = campaign.begin(&Plan::default(), folder)?;    // takes in a hand-fought battle
//! while campaign.step(&mut run)?.is_some() {}                 // fights on
//! campaign.stage(output, overwrite, files)?;                  // the battles' workbooks, then the campaign's
//! ```
//!
//! The Armies sheet is the truth about how each unit stands, as the board is in a battle. What has happened is in the
//! [`CampaignState`], which the Campaign Record sheet keeps. A battle counts once it is there, and not before.
//! The battles are the rows of a list, or a [`war`] brings them about.

mod advance;
mod aftermath;
mod charter;
mod conduct;
mod deploy;
mod dice;
mod experience;
mod field;
mod forecast;
mod ground;
mod handover;
mod line_up;
mod look_ahead;
mod open;
mod outline;
mod record;
mod recruits;
mod remarks;
mod roster;
mod schedule;
mod settings;
mod starter;
mod state;
mod table_result;
mod tables;
#[cfg(test)]
pub mod tests;
#[cfg(any(test, feature = "page"))]
mod typing;
pub mod war;
mod write;

pub use advance::RunInProgress;
pub use conduct::CampaignPlan;
pub use forecast::{Forecast, ForecastResult};
pub use open::{Campaign, is_campaign, is_only_campaign};
pub use remarks::{Annotations, Remarks};
pub use settings::{CampaignSetting, check_settings};
pub use starter::{starter, war_starter};
pub use state::{ATTACKER, CampaignState, DEFENDER, FoughtBattle, FoughtBy, Meeting};
pub use tables::ArmyStanding;

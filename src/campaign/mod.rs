//! A campaign: battles that are linked by their armies.
//!
//! ```text
//! let mut campaign = Campaign::open(store, name, &options)?;        // its sheets, matched with its books
//! let mut run = campaign.begin(&CampaignPlan::default(), folder)?;  // takes in a hand-fought battle
//! while campaign.step(&mut run)?.is_some() {}                       // fights on
//! campaign.stage(output, overwrite, files)?;                        // the battles' workbooks, then the campaign's
//! ```
//!
//! It has three parts, each of which uses only those before it: [`rules`] say how it goes, in plain values; [`sheets`]
//! read and write its workbook; and [`run`] fights each battle in a workbook, over a store.
//!
//! The Armies sheet is the truth about how each unit stands, as the board is in a battle. What has happened is in the
//! [`CampaignState`], which the Campaign Record sheet keeps. A battle counts once it is there, and not before.
//! The battles are the rows of a list, or a [`war`] brings them about.

mod rules;
mod run;
mod sheets;
#[cfg(test)]
pub mod tests;

pub use rules::departures::DepartureCause;
pub use rules::forecast::ForecastResult;
#[cfg(any(test, feature = "page"))]
pub use rules::ground::roll as roll_ground;
pub use rules::roster::{RosterUnit, UnitStatus};
pub use rules::standings::ArmyStanding;
pub use rules::state::{ATTACKER, CampaignState, DEFENDER, FoughtBattle, FoughtBy, Meeting};
pub use rules::war;
pub use run::Campaign;
pub use run::advance::{CampaignPlan, RunInProgress};
pub use run::forecast::CampaignForecast;
#[cfg(any(test, feature = "page"))]
pub use sheets::draft::{ArmyEdit, CampaignDraft, DraftArmy, DraftChange, MapDraft, MapEdit, WarLacks};
pub use sheets::headings::TableHeadings;
#[cfg(any(test, feature = "page"))]
pub use sheets::mail::MOVE_COLUMNS;
pub use sheets::mail::WarMail;
pub use sheets::map_picture::{MapPicture, PICTURE_WIDTH};
pub use sheets::read::{is_campaign, is_only_campaign};
pub use sheets::remarks::{Annotations, NoteSubject, Remarks};
pub use sheets::settings::check_settings;
#[cfg(any(test, feature = "page"))]
pub use sheets::settings::{OwnSetting, USUAL_PRESET};
#[cfg(any(test, feature = "page"))]
pub use sheets::starter::{built_in_names, empty_war};
pub use sheets::starter::{starter, war_starter};
#[cfg(any(test, feature = "page"))]
pub use sheets::write::CampaignWriter;

//! A campaign's workbook: reading its tables and its Campaign Record into the rules' plain values, writing them back,
//! and making the workbooks that a player starts from.
//!
//! The sheets are the truth about how units, scores, owners and positions stand, so [`read`] lays them over what the
//! Record remembers. [`cells`] knows where each thing was typed, and so gives a fault of the rules its cell. Nothing
//! here decides how a war goes, or opens a file.

mod armies;
mod battles;
pub mod cells;
pub mod colours;
mod map_score;
mod march_status;
mod moves;
mod politics;
mod provinces;
pub mod read;
mod realms;
pub mod record;
mod recruits;
pub mod remarks;
pub mod settings;
pub mod starter;
mod stations;
mod tables;
#[cfg(any(test, feature = "page"))]
mod typing;
mod war_record;
pub mod write;

use std::collections::HashMap;

use crate::file_name::FileName;
use crate::workbook::HouseRules;
use crate::xlsx::Book;
use cells::CampaignSheets;
use record::CampaignOrigin;
use settings::CampaignTerms;

/// The sheet that gives a war's score.
pub const WAR_SHEET: &str = "War";

/// All that a campaign's workbook holds beside the rules' setup and state.
pub struct CampaignWorkbook {
    /// With any sheet that its war needs and it lacked.
    book: Book,
    pub sheets: CampaignSheets,
    pub house_rules: HouseRules,
    pub terms: CampaignTerms,
    pub origin: CampaignOrigin,
    /// The workbook of each battle that has one, by the battle's name.
    pub files: HashMap<String, FileName>,
    opening: OpeningState,
}

/// How things stood when the workbook was opened.
struct OpeningState {
    /// The names that the last run wrote, and what each is now. `None` for a new campaign.
    names: Option<HashMap<String, String>>,
    battles: usize,
    seasons_finished: usize,
    seasons_begun: usize,
}

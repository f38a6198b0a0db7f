//! A campaign's workbook: reading its tables and its Campaign Record into the rules' plain values, writing them back,
//! and making the workbooks that a player starts from.
//!
//! The sheets are the truth about how units, scores, owners and positions stand, so [`read`] lays them over what the
//! Record remembers. The Record also tells what the last run wrote in every cell that we share, so a difference is the
//! player's edit: it is taken in, or refused with its cell. [`cells`] knows where each thing was typed, and so gives a fault of the rules its cell. Nothing
//! here decides how a war goes, or opens a file.

mod armies;
mod battles;
pub mod cells;
pub mod colours;
#[cfg(any(test, feature = "page"))]
pub mod draft;
pub mod headings;
mod history;
pub mod mail;
pub mod map_picture;
mod map_score;
mod march_status;
mod moves;
mod politics;
mod provinces;
pub mod read;
mod realms;
pub mod record;
mod recruits;
mod register;
pub mod remarks;
mod renames;
pub mod settings;
mod shared_table;
mod sides;
mod spare_names;
pub mod starter;
mod stations;
mod tables;
#[cfg(any(test, feature = "page"))]
mod typing;
mod upgrade;
mod war_record;
pub mod write;
pub mod written;

use std::collections::HashMap;

use crate::campaign::rules::fixture::Fixture;
use crate::campaign::rules::setup::CampaignSetup;
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::map::{RealmCommander, Season, Theatre, TypedOrder};
use crate::file_name::FileName;
use crate::words::name_key;
use crate::workbook::HouseRules;
use crate::workbook::sheets::TableEdition;
use crate::xlsx::Book;
use cells::CampaignSheets;
use record::{CampaignOrigin, WrittenCells};
use renames::Renames;
use settings::CampaignTerms;

/// The sheet that gives a war's score.
pub const WAR_SHEET: &str = "War";

/// All that a campaign's workbook holds beside the rules' setup and state.
pub struct CampaignWorkbook {
    /// With any sheet that its war needs and it lacked, and with today's names in the player's tables.
    book: Book,
    pub sheets: CampaignSheets,
    /// The player's own map of a war.
    pub picture: Option<map_picture::MapPicture>,
    pub house_rules: HouseRules,
    pub terms: CampaignTerms,
    pub origin: CampaignOrigin,
    /// The workbook of each battle that has one, by the battle's name.
    pub files: HashMap<String, FileName>,
    /// `None` for a new campaign.
    last: Option<LastRun>,
    renames: Renames,
    table_edition: TableEdition,
    /// How many seasons have their rows on Moves already.
    seasons_listed: usize,
}

/// The books as the last run left them, before any edit is laid over them.
pub struct LastRun {
    state: CampaignState,
    written: WrittenCells,
}

impl CampaignWorkbook {
    pub fn book(&self) -> &Book {
        &self.book
    }

    pub fn has_renames(&self) -> bool {
        !self.renames.0.is_empty()
    }

    /// Whether the last run was an old release's, whose books do not say under which Preset a battle was set up.
    pub fn is_in_old_format(&self) -> bool {
        self.last.as_ref().is_some_and(|last| last.written.is_old())
    }

    /// Gives up the row of a battle that the war had brought about, and that is no longer to come.
    pub fn withdraw_fixture(&mut self, name: &str, setup: &mut CampaignSetup) -> Option<Fixture> {
        let fixture = setup.fixtures.remove(setup.fixtures.iter().position(|fixture| fixture.name == name)?);
        let battles = &mut self.sheets.battles;
        battles.spare_rows.extend(fixture.listed.map(|place| battles.rows[place]));
        Some(fixture)
    }

    /// Gives up the rows of the orders that the program gave for the last season, which has been taken back.
    pub fn withdraw_orders(&mut self, season: &Season, theatre: &mut Theatre) {
        let Some(sheets) = &mut self.sheets.map else { return };
        let number = self.seasons_listed;
        self.seasons_listed = number.saturating_sub(1);
        for (place, march) in season.marches.iter().enumerate() {
            let commander = theatre.realms.find(&march.realm).map(|realm| theatre.realms[realm].commander);
            let is_typed = season.typed_orders.map_or(commander == Some(RealmCommander::Player), |count| place < count);
            let is_its = |order: &TypedOrder| order.season == number && name_key(&order.army) == name_key(&march.army);
            if !is_typed && let Some(index) = theatre.orders.iter().position(is_its) {
                theatre.orders.remove(index);
                sheets.moves.spare_rows.push(sheets.moves.rows.remove(index));
            }
        }
    }
}

//! What a front end may do with a battle or a campaign, and the views that it shows. Everything comes and goes as
//! bytes, or through a [`Store`]. It is public for our own front ends, and is no part of the library's promise.
//!
//! ```text
//! let reading = BattleReading::open(bytes, &name, &options)?; // what could be read, with its diagnostics
//! let mut battle = reading.start()?;
//! battle.fight(turns); // or `Play`, which asks a person for decisions
//! let bytes = battle.workbook()?;
//! ```

/// Declares what a front end shows, or prints as JSON.
macro_rules! view {
    ($($item:item)*) => {$(#[derive(Clone, Debug, PartialEq, serde::Serialize)] #[cfg_attr(test, derive(ts_rs::TS))] $item)*};
}

mod batch;
mod battle;
mod board;
mod campaign;
mod campaign_check;
mod destination;
#[cfg(any(test, feature = "page"))]
mod draft;
mod field;
mod instalments;
mod mail;
mod memory;
#[cfg(any(test, feature = "page"))]
mod new_battle;
pub mod odds;
#[cfg(any(test, feature = "page"))]
pub mod page;
pub mod play;
mod posting;
mod reading;
mod verify;
mod war;
mod write_up;

pub use batch::{BatchView, OpenBatch};
pub use battle::{DiceShortage, OpenBattle};
pub use campaign::{CampaignRun, OpenCampaign};
pub use campaign_check::{CampaignCheck, CheckedArmy, CheckedProvince, CheckedRealm};
pub use destination::{Destination, ExtraOutputs, SavedWorkbook};
#[cfg(any(test, feature = "page"))]
pub use draft::DraftView;
pub use field::{FieldView, SquareView};
pub use mail::{Briefs, MailView, MailedPlayer, Replies, is_brief};
pub use memory::MemoryStore;
#[cfg(any(test, feature = "page"))]
pub use new_battle::{BattleStart, NewBattle, NewBattleChoices};
pub use posting::PostingSteps;
pub use reading::BattleReading;
pub use verify::Verification;
pub use war::{OrdersWanted, WarNews, WarScore};
pub use write_up::{SavedWriteUp, WriteUp};

// The plain values that a front end gives, or is given.
pub use crate::campaign::war::WarKind;
pub use crate::campaign::{CampaignPlan, starter, war_starter};
pub use crate::engine::battle::{Cells, Grid, GridSize, PerSide, SideId, Square};
pub use crate::engine::commander::Commander;
pub use crate::engine::rules::Preset;
pub use crate::file_name::{FileName, TURN};
pub use crate::problem::{Asked, Error, Problem};
pub use crate::report::{Format, ImageFormat, Instalment, Outlet, Voice, WriteUpOptions};
pub use crate::seeds::long_seed;
pub use crate::store::{Overwrite, Store};
pub use crate::words::{Worded, counted, is_control, listed, printable, whole_number};
pub use crate::workbook::board::{Hue, Medium};
pub use crate::workbook::export::Separator;
pub use crate::workbook::stakes::Stakes;
pub use crate::workbook::template::{BATTLES, Design};
pub use crate::workbook::{BattleOptions, read_seed};
pub use crate::workers::{Alone, Workers};

use crate::workbook::account;

fn texts(problems: &[Problem]) -> Vec<String> {
    problems.iter().map(ToString::to_string).collect()
}

/// Values under their names, in order: an object in JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct ByName<T>(pub Vec<(String, T)>);

impl<T> ByName<T> {
    fn of<N: ToString>(pairs: impl IntoIterator<Item = (N, T)>) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.to_string(), value)).collect())
    }
}

impl<T: serde::Serialize> serde::Serialize for ByName<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

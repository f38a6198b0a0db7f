//! What the player has written in a campaign's workbook for its own sake: columns beside ours, and a Notes sheet.

use std::collections::HashMap;

use super::CampaignWorkbook;
use super::armies::ArmiesColumn;
use super::battles::BattlesColumn;
use crate::campaign::rules::setup::CampaignSetup;
use crate::campaign::rules::state::{CampaignState, FoughtBattle};
use crate::problem::Problems;
use crate::words::{Worded, name_key, same, worded};
use crate::workbook::sheets::{Column, Table};

worded! {
    pub enum CampaignNotesColumn {
        Battle = "Battle" | "turn",
        Note = "Note" | "text" | "comment",
    }
}

impl Column for CampaignNotesColumn {
    const SHEET: &'static str = "Notes";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Note]];
}

worded! {
    /// What a column of the player's is taken for, by its heading.
    enum Heading {
        When = "season" | "date" | "year" | "month" | "day" | "when" | "week",
        Where = "province" | "place" | "region" | "location" | "where" | "county" | "territory" | "theatre",
        Stake = "stake" | "at stake" | "prize" | "objective",
        Prose = "note" | "remark" | "comment" | "story" | "narrative" | "background" | "description" | "history"
            | "honours" | "battle honours",
    }
}

/// A stake that has more words than this is taken for a note.
const MOST_WORDS_IN_A_STAKE: usize = 8;

/// What the player has to say of one battle.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    /// Each with its heading, since `3` says nothing without `Season`.
    pub when: Vec<(String, String)>,
    pub place: Option<String>,
    pub stake: Option<String>,
    pub notes: Vec<String>,
    /// The other columns: each heading, and its cell.
    pub particulars: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default)]
pub struct Annotations {
    /// On the whole campaign.
    pub notes: Vec<String>,
    /// By the key of the battle's name.
    battles: HashMap<String, Remarks>,
    /// Each unit that has a note on Armies, by name, with that note.
    pub units: Vec<(String, String)>,
}

impl Annotations {
    pub fn of_battle(&self, name: &str) -> Remarks {
        self.battles.get(&name_key(name)).cloned().unwrap_or_default()
    }
}

impl CampaignWorkbook {
    pub fn annotations(&self, setup: &CampaignSetup, state: &CampaignState) -> Annotations {
        let mut all = Annotations::default();
        self.read_beside_battles(&mut all);
        self.read_beside_units(&mut all);
        add_centres_at_stake(&mut all, setup, state);
        self.read_notes_sheet(&mut all, state);
        all
    }

    fn read_beside_battles(&self, all: &mut Annotations) {
        for row in self.sheets.battles.table.rows() {
            let remarks = all.battles.entry(name_key(&row.text(BattlesColumn::Battle))).or_default();
            for (heading, text) in row.own_cells(&self.book) {
                match Heading::from_word(&heading) {
                    Some(Heading::When) => remarks.when.push((heading, text)),
                    Some(Heading::Where) if remarks.place.is_none() => remarks.place = Some(text),
                    Some(Heading::Stake) if remarks.stake.is_none() && !is_sentence(&text) => {
                        remarks.stake = Some(text)
                    }
                    Some(Heading::Prose | Heading::Stake) => remarks.notes.push(text),
                    _ => remarks.particulars.push((heading, text)),
                }
            }
        }
    }

    fn read_beside_units(&self, all: &mut Annotations) {
        for row in self.sheets.armies.table.rows() {
            for (heading, text) in row.own_cells(&self.book) {
                if Heading::from_word(&heading) == Some(Heading::Prose) {
                    all.units.push((row.text(ArmiesColumn::Name), text));
                }
            }
        }
    }

    fn read_notes_sheet(&self, all: &mut Annotations, state: &CampaignState) {
        let Some(notes) = Table::<CampaignNotesColumn>::find(&self.book, &mut Problems::default()) else { return };
        for row in notes.all_rows() {
            let about = row.text(CampaignNotesColumn::Battle);
            let note = row.text(CampaignNotesColumn::Note);
            if note.is_empty() {
                continue;
            }
            match fought_battle(&about, all, state) {
                Some(battle) => all.battles.entry(name_key(&battle.meeting.name)).or_default().notes.push(note),
                None if about.is_empty() => all.notes.push(note),
                None => all.notes.push(format!("{about}: {note}")),
            }
        }
    }
}

/// A battle for a resource centre has that as its stake, unless the player has given another.
fn add_centres_at_stake(all: &mut Annotations, setup: &CampaignSetup, state: &CampaignState) {
    let land = setup.theatre.as_ref().map(|theatre| &theatre.land);
    for meeting in state.meetings() {
        let Some(site) = &meeting.site else { continue };
        let is_centre = land.is_some_and(|land| land.find(&site.province).is_some_and(|place| land[place].is_centre));
        let remarks = all.battles.entry(name_key(&meeting.name)).or_default();
        if is_centre && remarks.stake.is_none() {
            remarks.stake = Some(format!("the centre of {}", site.province));
        }
    }
}

/// A battle is given by its name, or by its number in the order fought.
fn fought_battle<'s>(about: &str, all: &Annotations, state: &'s CampaignState) -> Option<&'s FoughtBattle> {
    if let Some(battle) = state.battles.iter().find(|battle| same(&battle.meeting.name, about)) {
        return Some(battle);
    }
    let is_to_come = all.battles.contains_key(&name_key(about));
    if is_to_come {
        return None;
    }
    let number: usize = about.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok()?;
    state.battles.get(number.checked_sub(1)?)
}

fn is_sentence(text: &str) -> bool {
    text.ends_with(['.', '!', '?']) || text.split_whitespace().count() > MOST_WORDS_IN_A_STAKE
}

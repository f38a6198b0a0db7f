//! What the player has written in a campaign's workbook for its own sake: columns beside ours, and a Notes sheet.

use std::collections::HashMap;

use super::CampaignWorkbook;
use super::armies::ArmiesColumn;
use super::battles::BattlesColumn;
use crate::campaign::rules::names::name_key;
use crate::campaign::rules::setup::CampaignSetup;
use crate::campaign::rules::state::CampaignState;
use crate::problem::Problems;
use crate::words::{Worded, same, worded};
use crate::workbook::sheets::{Column, Table};

worded! {
    enum CampaignNotesColumn {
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
        for row in self.sheets.armies.table.rows() {
            let notes =
                row.own_cells(&self.book).into_iter().filter(|(it, _)| Heading::from_word(it) == Some(Heading::Prose));
            all.units.extend(notes.map(|(_, text)| (row.text(ArmiesColumn::Name), text)));
        }
        for (meeting, site) in state.meetings().filter_map(|it| Some((it, it.site.as_ref()?))) {
            let land = setup.theatre.as_ref().map(|theatre| &theatre.land);
            let is_centre = land.is_some_and(|land| land.find(&site.province).is_some_and(|it| land[it].is_centre));
            let stake = &mut all.battles.entry(name_key(&meeting.name)).or_default().stake;
            *stake = stake.take().or(is_centre.then(|| format!("the centre of {}", site.province)));
        }
        let notes = Table::<CampaignNotesColumn>::named(&self.book, &mut Problems::default());
        for row in notes.iter().flat_map(Table::all_rows) {
            let about = row.text(CampaignNotesColumn::Battle);
            let note = row.text(CampaignNotesColumn::Note);
            // A battle is given by its name, or by its number in the order fought.
            let number = about.trim_start_matches(|c: char| !c.is_ascii_digit()).parse::<usize>().ok();
            let by_name = state.battles.iter().find(|it| same(&it.meeting.name, &about));
            let is_to_come = all.battles.contains_key(&name_key(&about));
            match by_name.or_else(|| state.battles.get(number.filter(|_| !is_to_come)?.checked_sub(1)?)) {
                _ if note.is_empty() => {}
                Some(battle) => all.battles.entry(name_key(&battle.meeting.name)).or_default().notes.push(note),
                None if about.is_empty() => all.notes.push(note),
                None => all.notes.push(format!("{about}: {note}")),
            }
        }
        all
    }
}

fn is_sentence(text: &str) -> bool {
    text.ends_with(['.', '!', '?']) || text.split_whitespace().count() > 8
}

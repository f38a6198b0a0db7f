//! What the player has written in a campaign's workbook for its own sake: columns beside ours, and a Notes sheet.

use std::collections::HashMap;

use super::CampaignWorkbook;
use super::armies::ArmiesColumn;
use super::battles::BattlesColumn;
use crate::campaign::rules::setup::CampaignSetup;
use crate::campaign::rules::state::CampaignState;
use crate::problem::Problems;
use crate::words::{Worded, fold, name_key, same, worded};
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
/// A greater number under Battle may be a year.
const MOST_BATTLES_BY_NUMBER: usize = 999;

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoteSubject {
    Campaign,
    /// From 1. It may be yet to come.
    Season(usize),
    /// One that has been fought, by its place in the books.
    Battle(usize),
    /// As typed.
    BattleToCome(String),
    /// As typed.
    Unknown(String),
}

/// A row of the Notes sheet, or a note beside an order on Moves.
#[derive(Clone, Debug)]
pub struct CampaignNote {
    pub on: NoteSubject,
    pub text: String,
    /// Its row, if it is on the Notes sheet.
    pub row: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Annotations {
    /// Those on a battle are among its remarks too.
    pub notes: Vec<CampaignNote>,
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
        self.read_notes_sheet(&mut all, setup, state);
        self.read_beside_orders(&mut all, setup, state);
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

    fn read_beside_orders(&self, all: &mut Annotations, setup: &CampaignSetup, state: &CampaignState) {
        let (Some(sheets), Some(theatre)) = (&self.sheets.map, &setup.theatre) else { return };
        let orders: HashMap<&u32, _> = sheets.moves.rows.iter().zip(&theatre.orders).collect();
        let seasons_begun = state.map().map_or(0, |map| map.seasons.len());
        for row in sheets.moves.table.rows() {
            // The reason for an order that has yet to be carried out is its realm's secret.
            let Some(order) = orders.get(&row.number).filter(|order| order.season <= seasons_begun) else { continue };
            for (heading, text) in row.own_cells(&self.book) {
                if Heading::from_word(&heading) == Some(Heading::Prose) {
                    let text = format!("{}: {text}", order.army);
                    all.notes.push(CampaignNote { on: NoteSubject::Season(order.season), text, row: None });
                }
            }
        }
    }

    fn read_notes_sheet(&self, all: &mut Annotations, setup: &CampaignSetup, state: &CampaignState) {
        let Some(notes) = Table::<CampaignNotesColumn>::find(&self.book, &mut Problems::default()) else { return };
        for row in notes.all_rows().filter(|row| !row.is_crossed_out()) {
            let text = row.text(CampaignNotesColumn::Note);
            if text.is_empty() {
                continue;
            }
            let about = row.text(CampaignNotesColumn::Battle);
            let season = row.own_cells(&self.book).into_iter().find(|(heading, _)| same(heading, "season"));
            let on = match season {
                _ if !about.is_empty() => subject_of(about, all, setup, state),
                Some((_, season)) if state.map().is_some() => match setup.settings.season_called(&season) {
                    Some(number) => NoteSubject::Season(number),
                    None => NoteSubject::Unknown(season),
                },
                _ => NoteSubject::Campaign,
            };
            if let NoteSubject::Battle(index) = on {
                all.battles.entry(name_key(&state.battles[index].meeting.name)).or_default().notes.push(text.clone());
            }
            all.notes.push(CampaignNote { on, text, row: Some(row.number) });
        }
    }
}

/// What a cell under Battle names: a battle, by its name or as `3` or `Battle 3` in the order fought; or a season.
fn subject_of(about: String, all: &Annotations, setup: &CampaignSetup, state: &CampaignState) -> NoteSubject {
    if let Some(index) = state.battles.iter().position(|battle| same(&battle.meeting.name, &about)) {
        return NoteSubject::Battle(index);
    }
    if all.battles.contains_key(&name_key(&about)) {
        return NoteSubject::BattleToCome(about);
    }
    let is_bare_number = about.parse::<usize>().is_ok_and(|number| number <= MOST_BATTLES_BY_NUMBER);
    if let Some(season) = setup.settings.season_called(&about)
        && state.map().is_some()
        && !is_bare_number
    {
        return NoteSubject::Season(season);
    }

    let digits = about.trim_start_matches(|c: char| !c.is_ascii_digit());
    let label = fold(&about[..about.len() - digits.len()]);
    match digits.parse::<usize>() {
        Ok(number @ 1..) if ["", "battle", "no", "battleno", "turn"].contains(&label.as_str()) => {
            if number <= state.battles.len() {
                NoteSubject::Battle(number - 1)
            } else {
                NoteSubject::BattleToCome(about)
            }
        }
        _ => NoteSubject::Unknown(about),
    }
}

fn is_sentence(text: &str) -> bool {
    text.ends_with(['.', '!', '?']) || text.split_whitespace().count() > MOST_WORDS_IN_A_STAKE
}

//! Games by email, in memory. `tests/player/mail.rs` has the program's flags.

mod battles;
mod refusals;
mod secrecy;
mod wars;

use super::*;
use crate::app::{
    BATTLES, BattleOptions, CampaignPlan, Commander, Destination, ExtraOutputs, Medium, MemoryStore, OpenBattle,
    OpenCampaign, PerSide, WarKind, war_starter,
};
use crate::workbook::mail::contents::BriefContents;
use crate::xlsx::{Book, Cell, CellRef, Edit, NewSheet};

pub const ORDERS: &str = "Side|Wing|Move to|Target|Action";
pub const MOVES: &str = "Season|Army|Order|To";
const WAR: &str = "war.xlsx";

pub fn cells(bytes: &[u8], sheet: &str) -> Vec<Cell> {
    let book = Book::from_bytes(bytes.to_vec()).unwrap();
    book.sheet_named(sheet).map(|sheet| book.cells(sheet.id).unwrap()).unwrap_or_default()
}

/// All that a sheet says.
pub fn text(bytes: &[u8], sheet: &str) -> String {
    cells(bytes, sheet).iter().map(|cell| format!("{} | ", cell.value)).collect()
}

fn with_cells(bytes: &[u8], sheet: &str, new: Vec<(CellRef, String)>) -> Vec<u8> {
    let book = Book::from_bytes(bytes.to_vec()).unwrap();
    let mut edit = Edit::new(&book);
    for (at, text) in new {
        edit.set_cell(book.sheet_named(sheet).unwrap().id, at, text);
    }
    edit.to_bytes().unwrap()
}

/// Types rows at the foot of a table, which is added if there is none. Cells have `|` between them.
pub fn with_rows(bytes: &[u8], sheet: &str, headings: &str, rows: &[&str]) -> Vec<u8> {
    let headings: Vec<&str> = headings.split('|').collect();
    let old = cells(bytes, sheet);
    let Some(first) = old.iter().find(|cell| cell.value.to_string() == headings[0]) else {
        let book = Book::from_bytes(bytes.to_vec()).unwrap();
        let mut edit = Edit::new(&book);
        let mut new = NewSheet::default();
        new.push_header(headings.iter().copied());
        edit.add_sheet(sheet, new).unwrap();
        return with_rows(&edit.to_bytes().unwrap(), sheet, &headings.join("|"), rows);
    };
    let header: Vec<&Cell> = old.iter().filter(|cell| cell.at.row == first.at.row).collect();
    let col_of = |heading: &&str| header.iter().find(|cell| cell.value.to_string() == *heading).expect(heading).at.col;
    let cols: Vec<u32> = headings.iter().map(col_of).collect();
    let last = old.iter().filter(|cell| cols.contains(&cell.at.col)).map(|cell| cell.at.row).max().unwrap();

    let mut new = Vec::new();
    for (row, texts) in (last + 1..).zip(rows) {
        new.extend(cols.iter().zip(texts.split('|')).map(|(col, text)| (CellRef::new(row, *col), text.to_owned())));
    }
    with_cells(bytes, sheet, new)
}

/// Types in each row that has the cell `key`, so many columns to the right of that. The texts have `|` between them.
pub fn beside(bytes: &[u8], sheet: &str, key: &str, offset: u32, texts: &str) -> Vec<u8> {
    let mut new = Vec::new();
    for cell in cells(bytes, sheet).iter().filter(|cell| cell.value.to_string() == key) {
        let places = (cell.at.col + offset..).map(|col| CellRef::new(cell.at.row, col));
        new.extend(places.zip(texts.split('|').map(str::to_owned)));
    }
    assert!(!new.is_empty(), "{sheet} has no {key}");
    with_cells(bytes, sheet, new)
}

pub fn with_setting(bytes: &[u8], name: &str, value: &str) -> Vec<u8> {
    if cells(bytes, "Rules").iter().any(|cell| cell.value.to_string() == name) {
        return beside(bytes, "Rules", name, 1, value);
    }
    with_rows(bytes, "Rules", "Setting|Value", &[&format!("{name}|{value}")])
}

/// A sample, with a player on each side.
pub fn sample(name: &str) -> Vec<u8> {
    let mut design = BATTLES.design(name).unwrap();
    design.commanders = PerSide([Commander::Player; 2]);
    with_setting(&design.workbook(Medium::Typed).unwrap(), "seed", "11")
}

fn open(bytes: &[u8]) -> OpenBattle {
    OpenBattle::open(bytes.to_vec(), &"battle.xlsx".into(), &BattleOptions::default()).unwrap()
}

fn fought(bytes: &[u8], turns: Option<u16>) -> Vec<u8> {
    let mut battle = open(bytes);
    battle.fight(turns);
    battle.workbook().unwrap()
}

fn brief_in(briefs: &Briefs, player: &str) -> Vec<u8> {
    briefs.files.iter().find(|(name, ..)| name == player).unwrap().2.clone()
}

fn contents(brief: &[u8]) -> BriefContents {
    crate::workbook::mail::opened(&Book::from_bytes(brief.to_vec()).unwrap()).unwrap().0
}

pub fn replies(files: &[(&str, &[u8])]) -> Replies {
    Replies { files: files.iter().map(|(name, bytes)| ((*name).into(), Ok(bytes.to_vec()))).collect() }
}

/// The sample island, with these realms played by email.
pub fn island(players: &[&str]) -> Vec<u8> {
    let mut bytes = with_setting(&war_starter(WarKind::Map, None, None).unwrap(), "seed", "5");
    for player in players {
        bytes = beside(&bytes, "Realms", player, 2, "player");
    }
    bytes
}

/// An umpire's folder.
pub struct UmpiredWar(pub MemoryStore);

impl UmpiredWar {
    pub fn of(bytes: Vec<u8>) -> Self {
        let store = MemoryStore::default();
        store.contents().insert(WAR.to_owned(), bytes);
        Self(store)
    }

    pub fn open(&self) -> OpenCampaign<'_> {
        OpenCampaign::open(&self.0, &WAR.into(), &BattleOptions::default()).unwrap()
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.read(&WAR.into()).unwrap()
    }

    /// A copy of the folder, with a change to the war's workbook.
    pub fn changed(&self, change: impl FnOnce(&[u8]) -> Vec<u8>) -> Self {
        let copy = MemoryStore::default();
        copy.contents().clone_from(&self.0.contents());
        copy.contents().insert(WAR.to_owned(), change(&self.bytes()));
        Self(copy)
    }

    pub fn brief(&self, player: &str) -> Vec<u8> {
        brief_in(&self.open().briefs().unwrap(), player)
    }

    /// Takes the replies in, and goes on as far as it can.
    pub fn take(&self, files: &[(&str, &[u8])], go_on: bool) -> Result<Vec<String>, Error> {
        let (mut war, told) = self.open().with_replies(replies(files), go_on, &BattleOptions::default())?;
        war.advance(&CampaignPlan::default(), &Destination::InPlace, &ExtraOutputs::default())?;
        Ok(told)
    }
}

#[track_caller]
fn assert_says(text: &str, facts: &[&str]) {
    for fact in facts {
        assert!(text.contains(fact), "{fact} is not in:\n{text}");
    }
}

#[test]
fn a_brief_has_a_name_that_any_system_allows() {
    let names = ["Grayrock", "St. Mary's / East", "../up", "con", "COM1", "~$x", "???"].map(file_stem);
    assert_eq!(names, ["Grayrock", "St Mary's East", "up", "Brief con", "Brief COM1", "x", "Brief"]);
}

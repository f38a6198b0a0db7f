//! Typing in a campaign's sheets for a player who has no spreadsheet open. Each gives the workbook's new bytes.

use super::battles::BattlesColumn;
use super::mail::no_map;
use super::realms::RealmsColumn;
use super::write::CampaignWriter;
use crate::campaign::rules::war::map::RealmCommander;
use crate::campaign::rules::war::politics::PoliticalAction;
use crate::engine::battle::SideId;
use crate::problem::Error;
use crate::words::Worded;
use crate::workbook::sheets::{Column, TableWriter};
use crate::xlsx::{Content, Edit, NewSheet, Style};

impl CampaignWriter<'_> {
    /// Cells in the row of a battle, which gets a new one if the player has deleted its own.
    fn in_row_of(&self, battle: &str, mut cells: Vec<(BattlesColumn, Content)>) -> Result<Vec<u8>, Error> {
        let mut edit = Edit::new(&self.workbook.book);
        let battles = &self.workbook.sheets.battles;
        let mut writer = TableWriter::new(&battles.table);
        if let Some(place) = self.setup.fixture(battle).and_then(|fixture| fixture.listed) {
            for (column, content) in cells {
                writer.set(battles.rows[place], column, content, &mut edit);
            }
        } else {
            cells.insert(0, (BattlesColumn::Battle, battle.into()));
            writer.append(cells, &mut edit);
        }
        Ok(edit.to_bytes()?)
    }

    /// For the battle that waits. A side's losses are a number where the dice are to say who.
    pub fn with_result(&self, winner: Option<SideId>, losses: [Option<u16>; 2]) -> Result<Vec<u8>, Error> {
        let meeting = self.state.waiting.as_ref().ok_or_else(|| Error::new("No battle is waiting for a result."))?;
        let mut cells = vec![(BattlesColumn::Winner, winner.map_or("draw", |side| meeting.army(side)).into())];
        for (column, lost) in BattlesColumn::LOST.0.into_iter().zip(losses) {
            if let Some(lost) = lost {
                cells.push((column, lost.into()));
            }
        }
        self.in_row_of(&meeting.name, cells)
    }

    /// For the winner of the last battle.
    pub fn with_action(&self, action: Option<PoliticalAction>, roll: Option<u8>) -> Result<Vec<u8>, Error> {
        let to_act = self.state.politics().and_then(|politics| politics.to_act());
        let (Some(_), Some(last)) = (to_act, self.state.battles.last()) else {
            return Err(Error::new("No winner is waiting to act."));
        };
        let mut cells = Vec::new();
        if let Some(action) = action {
            cells.push((BattlesColumn::Action, action.word().into()));
        }
        if let Some(roll) = roll {
            cells.push((BattlesColumn::Roll, roll.into()));
        }
        self.in_row_of(&last.meeting.name, cells)
    }

    pub fn with_realm_commander(&self, realm: &str, commander: RealmCommander) -> Result<Vec<u8>, Error> {
        let realms = &self.setup.theatre.as_ref().ok_or_else(no_map)?.realms;
        let mut edit = Edit::new(&self.workbook.book);
        let chosen = realms.read(realm).map_err(Error::new)?;
        if let Some(sheet) = self.workbook.sheets.map.as_ref().and_then(|map| map.realms.as_ref()) {
            TableWriter::new(&sheet.table).set(
                sheet.rows[chosen],
                RealmsColumn::Commander,
                commander.word().into(),
                &mut edit,
            );
        } else {
            let mut sheet = NewSheet::default();
            sheet.push_header([RealmsColumn::Realm, RealmsColumn::Commander].map(Worded::word));
            for (place, realm) in realms.all.iter().enumerate() {
                let commander = if place == chosen { commander } else { realm.commander };
                sheet.push_row(Style::Plain, [&realm.name, commander.word()]);
            }
            crate::workbook::put_sheet(&self.workbook.book, None, RealmsColumn::SHEET, sheet, &mut edit)?;
        }
        Ok(edit.to_bytes()?)
    }
}

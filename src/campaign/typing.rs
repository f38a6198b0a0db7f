//! Typing in a campaign's sheets for a player who has no spreadsheet open. Each gives the workbook's new bytes.

use super::open::Campaign;
use super::schedule::BattlesColumn;
use super::war::map::{MapOrder, MovesColumn, RealmCommander, RealmsColumn};
use super::war::politics::PoliticalAction;
use crate::engine::battle::SideId;
use crate::problem::Error;
use crate::words::Worded;
use crate::workbook::sheets::{Column, TableWriter, name_key};
use crate::xlsx::{Content, Edit, NewSheet, Style};

impl Campaign<'_> {
    /// Cells in the row of a battle, which gets a new one if the player has deleted its own.
    fn in_row_of(&self, battle: &str, cells: Vec<(BattlesColumn, Content)>) -> Result<Vec<u8>, Error> {
        let mut edit = Edit::new(&self.book);
        let mut filler = TableWriter::new(&self.battles);
        match self.charter.fixture(battle).and_then(|fixture| fixture.row) {
            Some(row) => cells.into_iter().for_each(|(column, content)| filler.set(row, column, content, &mut edit)),
            None => filler.append([(BattlesColumn::Battle, battle.into())].into_iter().chain(cells), &mut edit),
        }
        Ok(edit.to_bytes()?)
    }

    /// For the battle that waits. A side's losses are a number where the dice are to say who.
    pub fn with_result(&self, winner: Option<SideId>, losses: [Option<u16>; 2]) -> Result<Vec<u8>, Error> {
        let meeting = self.state.waiting.as_ref().ok_or_else(|| Error::new("No battle is waiting for a result."))?;
        let winner = (BattlesColumn::Winner, winner.map_or("draw", |side| meeting.army(side)).into());
        let losses =
            BattlesColumn::LOST.0.into_iter().zip(losses).filter_map(|(column, lost)| Some((column, lost?.into())));
        self.in_row_of(&meeting.name, [winner].into_iter().chain(losses).collect())
    }

    /// For the winner of the last battle.
    pub fn with_action(&self, action: Option<PoliticalAction>, roll: Option<u8>) -> Result<Vec<u8>, Error> {
        let last = self.state.politics().and_then(|politics| politics.to_act()).and(self.state.battles.last());
        let last = last.ok_or_else(|| Error::new("No winner is waiting to act."))?;
        let cells = [(BattlesColumn::Action, action.map(Worded::word).into()), (BattlesColumn::Roll, roll.into())];
        self.in_row_of(
            &last.meeting.name,
            cells.into_iter().filter(|(_, content)| *content != Content::Empty).collect(),
        )
    }

    /// For the next season. Each takes the place of any order that its army has.
    pub fn with_orders(&self, orders: &[(String, MapOrder, String)]) -> Result<Vec<u8>, Error> {
        use MovesColumn as C;
        let (theatre, map) = self.charter.theatre.as_ref().zip(self.state.map()).ok_or_else(no_map)?;
        let mut edit = Edit::new(&self.book);
        let mut filler = TableWriter::new(&theatre.moves);
        let season = map.seasons.len() + 1;
        for (army, order, to) in orders {
            let old = theatre.orders.iter().find(|it| it.season == season && name_key(&it.army) == name_key(army));
            let row = old.map_or_else(|| filler.new_row(), |old| old.row);
            let cells = [
                (C::Season, season.into()),
                (C::Army, army.into()),
                (C::Order, order.word().into()),
                (C::To, to.into()),
            ];
            cells.into_iter().for_each(|(column, content)| filler.set(row, column, content, &mut edit));
        }
        Ok(edit.to_bytes()?)
    }

    pub fn with_ruler(&self, realm: &str, ruler: RealmCommander) -> Result<Vec<u8>, Error> {
        use RealmsColumn as C;
        let realms = &self.charter.theatre.as_ref().ok_or_else(no_map)?.realms;
        let mut edit = Edit::new(&self.book);
        let chosen = realms.read(realm).map_err(Error::new)?;
        if let Some((table, row)) = realms.table.as_ref().zip(realms[chosen].row) {
            TableWriter::new(table).set(row, C::Commander, ruler.word().into(), &mut edit);
        } else {
            let mut sheet = NewSheet::default();
            sheet.push_header([C::Realm, C::Commander].map(Worded::word));
            for (place, realm) in realms.all.iter().enumerate() {
                sheet.push_row(Style::Plain, [&realm.name, if place == chosen { ruler } else { realm.ruler }.word()]);
            }
            crate::workbook::put(&self.book, None, C::SHEET, sheet, &mut edit)?;
        }
        Ok(edit.to_bytes()?)
    }
}

fn no_map() -> Error {
    Error::new("This campaign has no map.")
}

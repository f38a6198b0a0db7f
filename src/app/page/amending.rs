//! Making the player's changes in the workbook. One that would spoil a sound workbook is refused, and changes nothing.

use super::requests::{Amendment, BattleBookmark};
use super::table::BattleSession;
use crate::app::{Commander, Error, Square, Worded};
use crate::engine::battle::{Fate, Setup, UnitPlace, UnitSetup};
use crate::workbook::board::read_list;
use crate::workbook::sheets::{SidesColumn, WorkbookSetting};
use crate::workbook::{HouseSheet, nations};

/// The most amendments that can be taken back.
const MOST_UNDONE: usize = 30;

impl BattleSession {
    pub fn amend(&mut self, amendment: Amendment) -> Result<(), Error> {
        // What is open was read before it was fought on.
        let before = Self::read(self.bytes.clone(), self.seat.clone(), self.fresh_seed)?;
        let mut seat = self.seat.clone();
        let bytes = before.amended(&amendment, &mut seat)?;
        let after = Self::read(bytes, seat, self.fresh_seed)?;
        if before.read.is_ok() {
            after.battle()?;
        }
        let mut earlier = std::mem::take(&mut self.earlier);
        earlier.drain(..earlier.len().saturating_sub(MOST_UNDONE - 1));
        earlier.push((before.bytes, before.seat));
        *self = after;
        self.earlier = earlier;
        Ok(())
    }

    fn amended(&self, amendment: &Amendment, seat: &mut BattleBookmark) -> Result<Vec<u8>, Error> {
        let survey = self.survey();
        match amendment {
            Amendment::Meanings { meanings } => return survey.with_meanings(meanings),
            Amendment::Note { index, turn, text } => return survey.with_note(*index, *turn, text),
            Amendment::Row { sheet, row, cells } => {
                return survey.with_row(HouseSheet::read(sheet).map_err(Error::new)?, *row, cells);
            }
            Amendment::Adopt => return survey.adopted(),
            Amendment::Side { nation, column, value } => {
                return self.with_side(nation, SidesColumn::read(column).map_err(Error::new)?, value.trim(), seat);
            }
            Amendment::Field { sheet, range, columns, rows } => {
                let board = format!("'{}'!{}", sheet.replace('\'', "''"), range.trim());
                let grid = format!("{columns}x{rows}");
                seat.sheet = None;
                return survey
                    .with_settings(&[(WorkbookSetting::Board.word(), &board), (WorkbookSetting::Grid.word(), &grid)]);
            }
            Amendment::Setting { name, value } if name == WorkbookSetting::Seed.word() => {
                seat.seed = Some(value.trim().to_owned()).filter(|seed| !seed.is_empty());
            }
            Amendment::Setting { name, value } => {
                seat.released.extend(survey.terms.overrides.iter().map(|it| it.name.clone()).find(|it| it == name));
                return survey.with_settings(&[(name, value.trim())]);
            }
            Amendment::Sheet { name } => seat.sheet = Some(name.clone()),
            Amendment::Restart => {
                *seat = BattleBookmark {
                    file: seat.file.clone(),
                    sheet: seat.sheet.clone(),
                    restart: true,
                    ..BattleBookmark::default()
                }
            }
            Amendment::Move { units, to } => return self.with_units(units, UnitPlace::At(square(to)?)),
            Amendment::Remove { units } => return self.with_units(units, UnitPlace::Lost(Fate::Removed)),
            Amendment::Add { nation, troops, square: at } => return self.with_troops(nation, troops, square(at)?),
        }
        Ok(self.bytes.clone())
    }

    fn with_side(
        &self,
        nation: &str,
        column: SidesColumn,
        value: &str,
        seat: &mut BattleBookmark,
    ) -> Result<Vec<u8>, Error> {
        let survey = self.survey();
        if survey.sides.row(nation).is_none() {
            let adopted = Self::read(survey.adopted()?, self.seat.clone(), self.fresh_seed)?;
            let has_row = adopted.survey().sides.row(nation).is_some();
            let refusal = || Err(Error::new(format!("{nation} has no row on the Sides sheet. Give it one in Excel.")));
            return if has_row { adopted.with_side(nation, column, value, seat) } else { refusal() };
        }
        let Ok(open) = &self.read else { return survey.with_side_cell(nation, column, value) };
        let side = nations(open.battle.standing()).into_iter().take(2).find(|(name, _)| name == nation).map(|it| it.1);
        match (column, side) {
            (SidesColumn::Side, _) if value.is_empty() => Err(Error::new("A side needs a name.")),
            (SidesColumn::Side, _) => {
                let bytes = open.battle.with_name(nation, value)?;
                let renamed = Self::read(bytes.clone(), self.seat.clone(), self.fresh_seed)?;
                let count = |setup: &Setup, name: &str| {
                    setup.units.iter().filter(|unit| unit.nation == name && unit.place.square().is_some()).count()
                };
                let is_whole =
                    count(renamed.battle()?.battle.standing(), value) == count(open.battle.standing(), nation);
                let why = format!(
                    "Some of {nation}'s counters have its name on them, or \"{value}\" cannot be read on a board."
                );
                if is_whole {
                    Ok(bytes)
                } else {
                    Err(Error::new(format!("{why} Rename it in Excel, or try a plainer name.")))
                }
            }
            // Stars on the board count before the sheet's figure.
            (SidesColumn::Reserves, Some(side))
                if open.battle.board.nations.iter().any(|it| it.name == nation && it.stars.is_some()) =>
            {
                let mut setup = open.battle.standing().clone();
                setup.reserves[side] = crate::engine::rules::settings::number(value, 0, 999).map_err(Error::new)?;
                let starred = Self::read(open.battle.with_position(&setup)?, self.seat.clone(), self.fresh_seed)?;
                starred.survey().with_side_cell(nation, column, value)
            }
            (SidesColumn::Commander, Some(_)) => {
                // An earlier run's appointment gives way only to a cell that changes.
                let is_unchanged =
                    survey.sides.row(nation).and_then(|row| row.commander) == Commander::from_word(value);
                seat.appointed.retain(|(name, _)| name != nation);
                seat.appointed.extend(is_unchanged.then(|| (nation.to_owned(), value.to_owned())));
                survey.with_side_cell(nation, column, value)
            }
            _ => survey.with_side_cell(nation, column, value),
        }
    }

    /// The position that the board shows, unless it is too late to change it.
    fn position(&self) -> Result<Setup, Error> {
        let open = self.battle()?;
        let over = || Error::new("The battle is over. To change the field, first begin a new battle from it.");
        if open.battle.is_finished() { Err(over()) } else { Ok(open.battle.standing().clone()) }
    }

    fn with_units(&self, units: &[usize], place: UnitPlace) -> Result<Vec<u8>, Error> {
        let mut setup = self.position()?;
        let is_on_field = place.square().is_none_or(|square| setup.grid.contains(square));
        for index in units {
            let unit = setup.units.get_mut(*index).filter(|unit| unit.place.square().is_some() && is_on_field);
            unit.ok_or_else(|| Error::new("That is not on the field."))?.place = place;
        }
        self.battle()?.battle.with_position(&setup)
    }

    fn with_troops(&self, nation: &str, list: &str, square: Square) -> Result<Vec<u8>, Error> {
        let mut setup = self.position()?;
        let troops = &self.survey().rules.troops;
        let side = nations(&setup).into_iter().find(|(name, _)| name == nation).filter(|_| setup.grid.contains(square));
        let (_, side) = side.ok_or_else(|| Error::new("That is not on the field."))?;
        for troop in read_list(list, troops).map_err(|faults| Error::new(faults.join(" ")))? {
            let unit = UnitSetup::new(side, nation, &troops[troop.kind].name, UnitPlace::At(square));
            setup.units.push(UnitSetup { name: troop.name, condition: troop.condition, ..unit });
        }
        self.battle()?.battle.with_position(&setup)
    }
}

pub fn square(text: &str) -> Result<Square, Error> {
    Square::parse(text).ok_or_else(|| Error::new(format!("\"{text}\" is not a square, such as b2.")))
}

//! Bringing the player's campaign workbook up to date, and saving it with its battles.

use std::collections::HashMap;

use super::open::Campaign;
use super::record;
use super::roster::ArmiesColumn;
use super::schedule::{BattlesColumn, read_winner};
use super::store::{Files, Overwrite};
use super::tables::{LossesColumn, ResultsColumn, ServiceColumn, StandingsColumn};
use crate::file_name::FileName;
use crate::problem::{Error, Location, Problems};
use crate::words::Worded;
use crate::workbook::sheets::{Column, Filler, Table};
use crate::workbook::{put, write_table};
use crate::xlsx::{self, CellRef, Content, Edit};

impl Campaign<'_> {
    /// Adds the battles' workbooks to `files`, and then the campaign's, so that it never names one that is not there.
    pub fn stage(&mut self, output: &FileName, overwrite: Overwrite, files: &mut dyn Files) -> Result<(), Error> {
        let mut problems = Problems::default();
        let bytes =
            self.to_bytes(&output.folder(), &mut problems).map_err(|why| Error::from(why).in_file(&self.path))?;
        self.warnings.append(&mut problems.warnings);
        self.check_strictly()?;
        for (path, bytes) in self.made.drain(..) {
            files.folder(&path.folder())?;
            files.add(&path, &bytes, Overwrite::Never)?;
        }
        files.add(output, &bytes, overwrite)
    }

    /// Under `--strict`, fails if there has been any warning.
    pub fn check_strictly(&self) -> Result<(), Error> {
        if self.strict && !self.warnings.is_empty() { Err(self.error(self.warnings.clone())) } else { Ok(()) }
    }

    fn to_bytes(&self, folder: &FileName, problems: &mut Problems) -> Result<Vec<u8>, xlsx::Error> {
        let (book, mut edit) = (&self.book, Edit::new(&self.book));
        self.write_armies(&mut edit, problems);
        self.write_battles(&mut edit, problems);
        let [results, standings, service, casualties] = self.tables(folder).map(|(_, table)| table);
        // Its doubts are about a battle's Record, which a campaign does not have.
        let doubts = &mut Problems::default();
        write_table::<ResultsColumn>(book, results, &mut edit, doubts)?;
        write_table::<StandingsColumn>(book, standings, &mut edit, doubts)?;
        write_table::<ServiceColumn>(book, service, &mut edit, doubts)?;
        write_table::<LossesColumn>(book, casualties, &mut edit, doubts)?;
        put(
            book,
            record::find(book).map(|sheet| sheet.id),
            record::SHEET,
            record::sheet(&self.state, &|file| self.store.relative(folder, file)),
            &mut edit,
        )?;
        edit.recalculate_on_load();
        edit.to_bytes()
    }

    fn write_armies(&self, edit: &mut Edit, problems: &mut Problems) {
        let mut cells = Cells::new(&self.armies, edit, problems);
        for (unit, row) in self.state.units.iter().filter_map(|unit| Some((unit, unit.row?))) {
            let is_meant = |text: &str| Worded::from_word(text) == Some(unit.status);
            cells.set(row, ArmiesColumn::Status, unit.status.word().into(), is_meant);
            cells.set(row, ArmiesColumn::Strength, unit.strength().into(), |it| {
                crate::engine::battle::Health::parse(it) == unit.health
            });
            cells.set(row, ArmiesColumn::Number, unit.number.into(), |text| text == unit.number.to_string());
        }
    }

    fn write_battles(&self, edit: &mut Edit, problems: &mut Problems) {
        let mut cells = Cells::new(&self.battles, edit, problems);
        for fixture in &self.fixtures {
            let index = self.state.meetings().position(|meeting| meeting.name == fixture.name);
            if let Some(battle) = index.and_then(|index| self.state.battles.get(index)) {
                let is_meant = |text: &str| read_winner(text, &battle.meeting, &self.state) == Ok(battle.winner);
                cells.set(fixture.row, BattlesColumn::Winner, battle.winner_word().into(), is_meant);
            }
            let order = index.map(|index| index + 1);
            cells.set(fixture.row, BattlesColumn::Order, order.into(), |text| text.parse().ok() == order);
        }
    }
}

/// Changes to a table of the player's.
struct Cells<'c, 'b, C> {
    table: &'c Table<C>,
    edit: &'c mut Edit<'b>,
    problems: &'c mut Problems,
    old: HashMap<CellRef, &'c xlsx::Cell>,
    filler: Filler<'c, C>,
}

impl<'c, 'b, C: Column> Cells<'c, 'b, C> {
    fn new(table: &'c Table<C>, edit: &'c mut Edit<'b>, problems: &'c mut Problems) -> Self {
        Self {
            table,
            edit,
            problems,
            old: table.cells().iter().map(|cell| (cell.at, cell)).collect(),
            filler: Filler::new(table),
        }
    }

    /// Leaves a cell alone if its text `is_meant` the same, in the player's own words.
    fn set(&mut self, row: u32, column: C, content: Content, is_meant: impl Fn(&str) -> bool) {
        let table = self.table;
        let old = table.col(column).and_then(|col| self.old.get(&CellRef::new(row, col)));
        if old.map_or(content == Content::Empty, |old| is_meant(old.value.to_string().trim())) {
            return;
        }
        if let Some((at, formula)) = old.and_then(|old| Some((old.at, old.formula.as_ref()?))) {
            let message = format!("Its formula was replaced by what the campaign has come to. It was ={formula}");
            self.problems.warn(Location::cells(&table.name, at), message);
        }
        self.filler.set(row, column, content, self.edit);
    }
}

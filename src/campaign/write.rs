//! Bringing the player's campaign workbook up to date, and saving it with its battles.

use super::open::Campaign;
use super::record;
use super::roster::ArmiesColumn;
use super::schedule::{BattlesColumn, read_winner};
use super::store::{Files, Overwrite};
use super::tables::{LossesColumn, ResultsColumn, ServiceColumn, StandingsColumn};
use crate::engine::battle::Health;
use crate::file_name::FileName;
use crate::problem::{Error, Location, Problems};
use crate::words::Worded;
use crate::workbook::export::DataTable;
use crate::workbook::sheets::{Earlier, Filler, Table, Written};
use crate::workbook::{put, signature_warning, write_table};
use crate::xlsx::{self, Edit};

impl Campaign<'_> {
    /// Adds the battles' workbooks to `files`, and then the campaign's, so that it never names one that is not there.
    pub fn stage(&mut self, output: &FileName, overwrite: Overwrite, files: &mut dyn Files) -> Result<(), Error> {
        let mut problems = Problems::default();
        let bytes = self.to_bytes(output, &mut problems).map_err(|why| Error::from(why).in_file(&self.path))?;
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

    fn to_bytes(&self, output: &FileName, problems: &mut Problems) -> Result<Vec<u8>, xlsx::Error> {
        let (book, folder, mut edit) = (&self.book, &output.folder(), Edit::new(&self.book));
        problems.warnings.extend(signature_warning(book));
        self.write_armies(&mut edit, problems);
        self.write_battles(&mut edit, problems);
        let [results, standings, service, casualties] = self.tables(folder).map(|(_, table)| table);
        self.write_table::<ResultsColumn>(results, &mut edit, problems)?;
        self.write_table::<StandingsColumn>(standings, &mut edit, problems)?;
        self.write_table::<ServiceColumn>(service, &mut edit, problems)?;
        self.write_table::<LossesColumn>(casualties, &mut edit, problems)?;
        put(
            book,
            record::find(book).map(|sheet| sheet.id),
            record::SHEET,
            record::sheet(&self.state, &|file| self.store.relative(folder, file)),
            &mut edit,
        )?;
        edit.save_as(&output.extension());
        edit.recalculate_on_load();
        edit.to_bytes()
    }

    fn write_table<C: Written>(
        &self,
        table: DataTable,
        edit: &mut Edit,
        problems: &mut Problems,
    ) -> Result<(), xlsx::Error> {
        let old = Table::<C>::written(&self.book);
        if let Some(old) = old.as_ref().filter(|old| self.names.is_none() && old.written_rows().next().is_some()) {
            let cause = format!("The workbook has no {} sheet, so this is a new campaign", record::SHEET);
            problems.warn(Location::sheet(&old.name), format!("{cause}, and its rows replace those here."));
        }
        write_table(&self.book, old, table, self.names.as_ref().map_or(Earlier::Other, Earlier::Same), edit, problems)
    }

    fn write_armies(&self, edit: &mut Edit, problems: &mut Problems) {
        use ArmiesColumn::{Number, Status, Strength};
        let mut filler = Filler::new(&self.armies);
        for (unit, row) in self.state.units.iter().filter_map(|unit| Some((unit, unit.row?))) {
            let replaced = [
                filler.update(
                    (row, Status),
                    unit.status.word().into(),
                    |it| Worded::from_word(it) == Some(unit.status),
                    edit,
                ),
                filler.update((row, Strength), unit.strength().into(), |it| Health::parse(it) == unit.health, edit),
                filler.update((row, Number), unit.number.into(), |it| it == unit.number.to_string(), edit),
            ];
            replaced.into_iter().for_each(|formula| warn_of(formula, problems));
        }
        filler.finish(edit, problems);
    }

    fn write_battles(&self, edit: &mut Edit, problems: &mut Problems) {
        use BattlesColumn::{Order, Winner};
        let mut filler = Filler::new(&self.battles);
        for fixture in &self.fixtures {
            let index = self.state.meetings().position(|meeting| meeting.name == fixture.name);
            if let Some(battle) = index.and_then(|index| self.state.battles.get(index)) {
                let is_meant = |text: &str| read_winner(text, &battle.meeting, &self.state) == Ok(battle.winner);
                warn_of(filler.update((fixture.row, Winner), battle.winner_word().into(), is_meant, edit), problems);
            }
            let order = index.map(|index| index + 1);
            warn_of(filler.update((fixture.row, Order), order.into(), |it| it.parse().ok() == order, edit), problems);
        }
        filler.finish(edit, problems);
    }
}

fn warn_of(replaced: Option<(Location, String)>, problems: &mut Problems) {
    if let Some((cell, formula)) = replaced {
        problems.warn(cell, format!("Its formula was replaced by what the campaign has come to. It was ={formula}"));
    }
}

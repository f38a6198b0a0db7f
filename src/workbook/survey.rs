//! A workbook read as far as it can be, with its problems gathered and not yet judged.

use super::board::{self, Board, Hints, ListedUnit};
use super::record::{self, Record, Stored};
use super::sheets::{self, Note, OrdersSheet, SidesSheet, Table, Terms, UnitRow, UnitsColumn, namesakes, pick};
use super::shown_position::ShownPosition;
use super::{Options, logs};
use crate::engine::battle::Setup;
use crate::engine::rules::{Charts, Combat, Ruleset};
use crate::file_name::FileName;
use crate::problem::{Error, Problem, Problems};
use crate::xlsx::Book;

#[derive(Debug)]
pub struct Survey {
    pub name: FileName,
    pub book: Book,
    pub terms: Terms,
    pub rules: Ruleset,
    pub sides: SidesSheet,
    pub units: Vec<UnitRow>,
    pub units_table: Option<Table<UnitsColumn>>,
    /// Its rows are read once the sides are known.
    pub orders: OrdersSheet,
    pub notes: Vec<Note>,
    /// What the board was read with.
    pub hints: Hints,
    /// `None` if no field was found, which is then among the problems.
    pub board: Option<Board>,
    /// `None` if there is no Record, if it cannot be read, which is then among the problems, or on a restart.
    pub stored: Option<Stored>,
    pub problems: Problems,
}

impl Survey {
    /// Fails only if the file is no workbook.
    pub fn open(bytes: Vec<u8>, name: &FileName, options: &Options) -> Result<Self, Error> {
        let book = Book::from_bytes(bytes).map_err(|error| Error::from(error).in_file(name))?;
        let mut found = Problems::default();
        let problems = &mut found;
        let stored = record::find(&book).and_then(|sheet| {
            record::read(&book, sheet)
                .map_err(|why| problems.errors.extend((!options.restart).then_some(why.problem)))
                .ok()
        });
        problems.warnings.extend(stored.iter().flat_map(|stored| stored.strays.clone()));
        // Even a new battle needs to know where the field is, and whose a black general is.
        let memory = stored.as_ref().map(|stored| stored.record.memory.clone());
        let stored = stored.filter(|_| !options.restart);
        let overrides = stored.as_ref().map_or(&[][..], |stored| &stored.record.overrides);

        let rules_table = Table::find(&book, problems);
        let terms = Terms::read(&book, rules_table.as_ref(), options, overrides, problems);
        let troops_table = Table::find(&book, problems);
        let troops = sheets::read_troops(troops_table.as_ref(), terms.settings.combat, problems);
        let charts = (terms.settings.combat == Combat::Rating).then(|| sheets::read_charts(&book, problems));
        let charts: Charts = charts.flatten().unwrap_or_default();
        let sides = SidesSheet::read(Table::find(&book, problems), problems);
        let units_table = Table::find(&book, problems);
        let units = units_table.as_ref().map(|table| sheets::read_units(table, &troops, problems)).unwrap_or_default();
        let (key_table, notes_table) = (Table::find(&book, problems), Table::find(&book, problems));
        let key = key_table.as_ref().map(|table| sheets::read_key(table, &troops, problems)).unwrap_or_default();
        let notes = notes_table.as_ref().map(|table| sheets::read_notes(table, problems)).unwrap_or_default();
        let orders = OrdersSheet { table: Table::find(&book, problems), rows: Vec::new() };

        let tables = [
            rules_table.map(|table| table.name),
            troops_table.map(|table| table.name),
            key_table.map(|table| table.name),
            notes_table.map(|table| table.name),
            sides.table.as_ref().map(|table| table.name.clone()),
            units_table.as_ref().map(|table| table.name.clone()),
            orders.table.as_ref().map(|table| table.name.clone()),
        ];
        let written =
            logs::SHEETS.into_iter().chain([record::SHEET, sheets::CHARTS]).flat_map(|name| namesakes(&book, name));
        let hints = Hints {
            sheet: options.sheet.clone(),
            range: options.board.clone().or_else(|| terms.board.clone()),
            grid: options.grid.or(terms.grid),
            skip: tables.into_iter().flatten().chain(written.map(|sheet| sheet.name.clone())).collect(),
            nations: sides.rows.iter().map(|row| row.nation.clone()).collect(),
            units: units.iter().filter_map(|row| listed_unit(row, &sides)).collect(),
            key,
            memory,
            restart: options.restart,
            ..Hints::new(troops.clone())
        };
        let board = board::read(&book, &hints, problems);
        let (name, rules) = (name.clone(), Ruleset { settings: terms.settings.clone(), troops, charts });
        Ok(Self {
            name,
            book,
            terms,
            rules,
            sides,
            units,
            units_table,
            orders,
            notes,
            hints,
            board,
            stored,
            problems: found,
        })
    }

    /// The Record, if it has a battle in it.
    pub fn record(&self) -> Option<&Record> {
        self.stored.as_ref().map(|stored| &stored.record).filter(|record| !record.runs.is_empty())
    }

    /// As much of the position as could be read, whatever is wrong with it, if there are two sides.
    pub fn glimpse(&self) -> Option<Setup> {
        ShownPosition::new(self, self.board.as_ref()?, (&[], None), &mut Problems::default()).map(|muster| muster.setup)
    }

    /// The error for a workbook that cannot be fought. A warning is often the cause of an error, so it is told too.
    pub fn refusal(&self, strict: bool) -> Error {
        let Problems { mut errors, mut warnings } = self.problems.clone();
        warnings.iter_mut().filter(|_| !strict).for_each(|warning| warning.message.insert_str(0, "(warning) "));
        errors.append(&mut warnings);
        errors.dedup();
        self.error(errors)
    }

    /// An error for these problems, in this file.
    pub fn error(&self, problems: Vec<Problem>) -> Error {
        Error::from(problems).in_file(&self.name)
    }
}

fn listed_unit(row: &UnitRow, sides: &SidesSheet) -> Option<ListedUnit> {
    let names = sides.rows.iter().map(|side| side.nation.name.as_str());
    let as_listed = |typed: &String| pick(typed, names.clone(), "").ok().and_then(|index| names.clone().nth(index));
    let nation = row.nation.as_ref().map(|(typed, _)| as_listed(typed).unwrap_or(typed).to_owned());
    Some(ListedUnit { name: row.name.clone()?, nation, kind: row.kind, condition: row.condition })
}

/// The rules that `--set` gives by itself, with no workbook.
pub fn rules_from(set: &[(String, String)]) -> Result<Ruleset, Error> {
    let mut problems = Problems::default();
    let terms = Terms::default().overruled(&Options { set: set.to_vec(), ..Options::default() }, &[], &mut problems);
    problems.errors.extend(terms.settings.conflicts().into_iter().map(|(_, why)| Problem::general(why)));
    if problems.errors.is_empty() { Ok(Ruleset::new(terms.settings)) } else { Err(problems.errors.into()) }
}

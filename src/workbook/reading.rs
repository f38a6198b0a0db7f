//! A workbook read as far as it can be, with its problems gathered and not yet judged.

use super::board::{self, Board, Hints, ListedUnit};
use super::record::{self, Record, StoredRecord};
use super::sheets::{
    self, Column, Note, NotesColumn, OrdersSheet, RulesColumn, SidesSheet, Table, TableEdition, TableSearch, Terms,
    UnitRow, UnitsColumn, namesakes,
};
use super::shown_position::ShownPosition;
use super::{BattleOptions, HouseRules, HouseSheet, briefing, logs, warnings};
use crate::engine::battle::{Ground, Setup};
use crate::engine::rules::{Combat, EventTable, Ruleset};
use crate::file_name::FileName;
use crate::problem::{Asked, Error, Location, Problem, Problems};
use crate::words::{Worded, pick};
use crate::xlsx::Book;

#[derive(Debug)]
pub struct WorkbookReading {
    pub name: FileName,
    pub book: Book,
    pub terms: Terms,
    pub rules: Ruleset,
    pub house_rules: HouseRules,
    pub sides: SidesSheet,
    pub units: Vec<UnitRow>,
    pub units_table: Option<Table<UnitsColumn>>,
    /// Its rows are read once the sides are known.
    pub orders: OrdersSheet,
    pub notes: Vec<Note>,
    /// What the Record is to say of how the tables are read.
    pub table_edition: TableEdition,
    /// What the board was read with.
    pub hints: Hints,
    /// `None` if no field was found, which is then among the problems.
    pub board: Option<Board>,
    /// `None` if there is no Record, if it cannot be read, which is then among the problems, or on a restart.
    pub stored: Option<StoredRecord>,
    pub problems: Problems,
}

impl WorkbookReading {
    /// Fails only if the file is no workbook.
    pub fn open(bytes: Vec<u8>, name: &FileName, options: &BattleOptions) -> Result<Self, Error> {
        let book = Book::from_bytes(bytes).map_err(|error| Error::from(error).in_file(name))?;
        let mut found = Problems::default();
        let problems = &mut found;
        problems.warnings.extend(options.caution.clone());

        let mut stored = read_record(&book, options.restart, problems);
        // Even a new battle needs to know where the field is, and whose a black general is.
        let memory = stored.as_ref().map(|stored| stored.record.memory.clone());
        if options.restart {
            stored = None;
        }
        let overrides = stored.as_ref().map_or(&[][..], |stored| &stored.record.overrides);
        let last_run = stored.as_ref().and_then(|stored| stored.record.runs.last());
        let end = stored.as_ref().and_then(|stored| stored.record.end.as_ref());
        let begun_under = last_run.map(|run| run.rules.settings.edition);

        let search = if options.restart { TableSearch::afresh(&book) } else { TableSearch::new(&book) };
        let rules_table = search.find(problems);
        let mut terms = Terms::read(&book, rules_table.as_ref(), options, overrides, begun_under, problems);
        let house_rules = HouseRules::search(search, problems);
        let rules = read_rules(&book, &house_rules, &mut terms, problems);

        let troops = &rules.troops;
        let sides = SidesSheet::read(search.find(problems), problems);
        let units_table = search.find(problems);
        let units = units_table.as_ref().map(|table| sheets::read_units(table, troops, problems)).unwrap_or_default();
        let key_table = search.find(problems);
        let notes_table = find_notes(&book, problems);
        let key = key_table.as_ref().map(|table| sheets::read_key(&book, table, &rules, problems)).unwrap_or_default();
        let notes = notes_table.as_ref().map(|table| sheets::read_notes(table, problems)).unwrap_or_default();
        let orders = OrdersSheet::new(search.find(problems), problems);

        let tables = [
            rules_table.as_ref().and_then(Table::own_sheet),
            key_table.as_ref().and_then(Table::own_sheet),
            notes_table.as_ref().and_then(Table::own_sheet),
            sides.table.as_ref().and_then(Table::own_sheet),
            units_table.as_ref().and_then(Table::own_sheet),
            orders.table.as_ref().and_then(Table::own_sheet),
        ];
        let mut skip: Vec<String> = tables.into_iter().flatten().cloned().collect();
        skip.extend(sheets_known_by_name(&book));
        skip.extend(house_rules.sheets().cloned());
        let hints = Hints {
            sheet: options.sheet.clone(),
            range: options.board.clone().or_else(|| terms.board.clone()),
            grid: options.grid.or(terms.grid),
            skip,
            nations: sides.rows.iter().map(|row| row.nation.clone()).collect(),
            units: units.iter().filter_map(|row| listed_unit(row, &sides)).collect(),
            key,
            memory,
            restart: options.restart,
            is_over: end.is_some_and(|end| end.progress.outcome.is_some()),
            is_of_old_campaign: options.is_of_old_campaign,
            terrains: rules.terrains.clone(),
            ..Hints::new(troops.clone())
        };
        let board = board::read(&book, &hints, problems);

        // A battle that is under way has had these warnings, or was begun before they were due.
        let are_rules_new = last_run.is_none_or(|run| run.rules != rules);
        if are_rules_new && let Some(board) = &board {
            let in_use =
                |kind| board.counters.iter().any(|it| it.troop.kind == kind) || units.iter().any(|it| it.kind == kind);
            let field: Ground = board.ground.values().copied().collect();
            house_rules.warn_of_unread(&rules, in_use, field, problems);
            warnings::strengths(board, &rules, problems);
            if let Some(table) = &units_table {
                sheets::warn_of_unread(table, &rules, problems);
            }
        }

        Ok(Self {
            name: name.clone(),
            house_rules,
            book,
            terms,
            rules,
            sides,
            units,
            units_table,
            orders,
            notes,
            table_edition: TableEdition::still_needed(&found),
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

    /// The errors that are in the cells of the rules, and in what was set over them.
    pub fn faults_in_rules(&self) -> Vec<Problem> {
        let names = [RulesColumn::SHEET, sheets::CHARTS].into_iter().chain(HouseSheet::words());
        let rule_sheets: Vec<_> = names.flat_map(|name| namesakes(&self.book, name)).collect();
        let is_in_rules = |problem: &&Problem| match &problem.place {
            Some(Location::Cells { sheet, .. }) => rule_sheets.iter().any(|it| it.name == *sheet),
            Some(Location::Asked(Asked::Set, _)) => true,
            _ => false,
        };
        self.problems.errors.iter().filter(is_in_rules).cloned().collect()
    }

    /// As much of the position as could be read, whatever is wrong with it, if there are two sides.
    pub fn partial_position(&self) -> Option<Setup> {
        let board = self.board.as_ref()?;
        let position = ShownPosition::new(self, board, &[], None, &mut Problems::default())?;
        Some(position.setup)
    }

    /// The error for a workbook that cannot be fought. A warning is often the cause of an error, so it is told too.
    pub fn refusal(&self, strict: bool) -> Error {
        let Problems { mut errors, mut warnings } = self.problems.clone();
        if !strict {
            warnings.retain(|warning| !warning.is_guess);
            for warning in &mut warnings {
                warning.message.insert_str(0, "(warning) ");
            }
        }
        errors.append(&mut warnings);
        errors.dedup();
        self.error(errors)
    }

    /// An error for these problems, in this file.
    pub fn error(&self, problems: Vec<Problem>) -> Error {
        Error::from(problems).in_file(&self.name)
    }
}

/// A note changes nothing in the battle, so any doubt about their table is only a warning.
fn find_notes(book: &Book, problems: &mut Problems) -> Option<Table<NotesColumn>> {
    let mut doubts = Problems::default();
    let table = TableSearch::afresh(book).find(&mut doubts);
    for doubt in doubts.errors.into_iter().chain(doubts.warnings) {
        problems.warnings.push(Problem { is_guess: false, ..doubt });
    }
    table
}

/// A Record that cannot be read is no error on a restart, which does without it.
fn read_record(book: &Book, restart: bool, problems: &mut Problems) -> Option<StoredRecord> {
    match record::read(book, record::find(book)?) {
        Ok(stored) => {
            problems.warnings.extend_from_slice(&stored.strays);
            Some(stored)
        }
        Err(unreadable) => {
            if !restart {
                problems.errors.push(unreadable.problem);
            }
            None
        }
    }
}

/// The rules in force. Events of the player's own turn on the `events` setting, in `terms` too.
fn read_rules(book: &Book, house_rules: &HouseRules, terms: &mut Terms, problems: &mut Problems) -> Ruleset {
    let mut rules = house_rules.read(&terms.settings, problems);
    // Nobody writes events that are not to be rolled for.
    if rules.events != EventTable::default() && !terms.is_given("events") {
        terms.usual.events = true;
        terms.settings.events = true;
        rules.settings.events = true;
    }
    if terms.settings.combat == Combat::Rating {
        rules.charts = sheets::read_charts(book, problems).unwrap_or_default();
    }
    rules
}

/// The sheets that we write, and Charts. None of them can be the field.
fn sheets_known_by_name(book: &Book) -> Vec<String> {
    let mut known = Vec::new();
    for name in logs::SHEETS.into_iter().chain([record::SHEET, sheets::CHARTS]) {
        for sheet in namesakes(book, name) {
            known.push(sheet.name.clone());
        }
    }
    if let Some(sheet) = briefing::lists_sheet(book) {
        known.push(sheet.name.clone());
    }
    known
}

/// `None` for a row with no name.
fn listed_unit(row: &UnitRow, sides: &SidesSheet) -> Option<ListedUnit> {
    let name = row.name.clone()?;
    let nation = row.nation.as_ref().map(|(typed, _)| nation_meant(typed, sides));
    Some(ListedUnit { name, nation, kind: row.kind, condition: row.condition })
}

/// A nation's name as Sides has it, or else as it was typed.
fn nation_meant(typed: &str, sides: &SidesSheet) -> String {
    let names = sides.rows.iter().map(|side| side.nation.name.as_str());
    match pick(typed, names, "") {
        Ok(index) => sides.rows[index].nation.name.clone(),
        Err(_) => typed.to_owned(),
    }
}

/// The rules that `--set` gives by itself, with no workbook.
pub fn rules_from(set: &[(String, String)]) -> Result<Ruleset, Error> {
    let mut problems = Problems::default();
    let options = BattleOptions { set: set.to_vec(), ..BattleOptions::default() };
    let terms = Terms::default().overruled(&options, &[], &mut problems);
    let rules = Ruleset::new(terms.settings);
    problems.errors.extend(rules.conflicts().into_iter().map(|(_, why)| Problem::general(why)));
    if problems.errors.is_empty() { Ok(rules) } else { Err(problems.errors.into()) }
}

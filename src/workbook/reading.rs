//! A workbook read as far as it can be, with its problems gathered and not yet judged.

use super::board::{self, Board, Hints, ListedUnit};
use super::house_rules::Synonyms;
use super::record::{self, Record, StoredRecord};
use super::sheets::{
    self, Column, KeyHeading, Note, NotesColumn, OrdersColumn, OrdersSheet, Row, RulesColumn, SidesColumn, SidesSheet,
    Table, TableEdition, TableSearch, Terms, UnitRow, UnitsColumn, namesakes,
};
use super::shown_position::ShownPosition;
use super::{BattleOptions, HouseRules, HouseSheet, briefing, logs, scenario_rows, warnings};
use crate::engine::battle::{EntryPoint, Ground, Setup, UnitPlace, UnitSetup};
use crate::engine::rules::RulesEdition::{First, Second, Third};
use crate::engine::rules::{EventTable, FieldLook, Ruleset};
use crate::file_name::FileName;
use crate::problem::{Asked, Error, Location, Problem, Problems};
use crate::words::{Worded, name_key, nearest, pick};
use crate::xlsx::{Book, CellRef};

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
    /// It is a campaign's field, or a battle that a campaign is setting up.
    pub is_of_campaign: bool,
    /// What the board was read with.
    pub hints: Hints,
    /// `None` if no field was found, which is then among the problems.
    pub board: Option<Board>,
    /// `None` if there is no Record, if it cannot be read, which is then among the problems, or on a restart.
    pub stored: Option<StoredRecord>,
    /// The errors that others follow from, and the guesses at which table is which. All are among the problems too.
    pub(super) roots: Problems,
    pub problems: Problems,
}

/// The tables that can change a battle, but for Rules, before their rows are read.
struct FoundTables {
    house_rules: HouseRules,
    sides_table: Option<Table<SidesColumn>>,
    units_table: Option<Table<UnitsColumn>>,
    key_table: Option<Table<KeyHeading>>,
    orders_table: Option<Table<OrdersColumn>>,
}

impl FoundTables {
    /// `end` is where the last run left the battle.
    fn by(search: TableSearch, end: Option<&Setup>, finding: &mut Problems) -> Self {
        let is_tally = |row: &Row<UnitsColumn>| end.is_some_and(|end| has_taken_the_field(row, end));
        Self {
            house_rules: HouseRules::search(search, finding),
            sides_table: search.find(finding),
            units_table: search.find_with_tallies(is_tally, finding),
            key_table: search.find(finding),
            orders_table: search.find(finding),
        }
    }
}

impl WorkbookReading {
    /// Fails only if the file is no workbook, or a player's brief.
    pub fn open(bytes: Vec<u8>, name: &FileName, options: &BattleOptions) -> Result<Self, Error> {
        let book = Book::from_bytes(bytes).map_err(|error| Error::from(error).in_file(name))?;
        super::mail::refuse_brief(&book).map_err(|error| error.in_file(name))?;
        let reading = Self::read(book, name, options, &Synonyms::default());
        // Only the board can show whether a house rule is for a new thing, or for a built-in one under another name.
        let synonyms = Synonyms::idle_in(&reading);
        if synonyms.is_empty() || options.is_of_old_campaign {
            return Ok(reading);
        }
        Ok(Self::read(reading.book, name, options, &synonyms))
    }

    fn read(book: Book, name: &FileName, options: &BattleOptions, synonyms: &Synonyms) -> Self {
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

        let edition = match last_run {
            Some(_) => TableEdition::of(&book),
            None if options.is_of_old_campaign => TableEdition::First,
            None => TableEdition::default(),
        };
        let mut roots = Problems { errors: problems.errors.clone(), warnings: Vec::new() };
        // The Rules come first, since their edition says which of the other tables' headings are ours.
        let search = TableSearch::under(&book, edition);
        let mut finding = Problems::default();
        let mut in_terms = Problems::default();
        let rules_table = search.find::<RulesColumn>(&mut finding);
        let mut terms = Terms::read(&book, rules_table.as_ref(), options, overrides, begun_under, &mut in_terms);
        let search = search.for_rules(terms.settings.edition);
        let FoundTables { mut house_rules, sides_table, units_table, key_table, orders_table } =
            FoundTables::by(search, end, &mut finding);
        roots.take_in(finding.clone());
        problems.take_in(finding);
        problems.take_in(in_terms);
        if !search.has_scenarios {
            scenario_rows::tell_of_unread(&book, problems);
        }

        synonyms.apply(&mut house_rules, problems);
        let mut rules = read_rules(&house_rules, &mut terms, problems);

        let troops = &rules.troops;
        let sides = SidesSheet::read(sides_table, problems);
        warnings::allies(&sides, problems);
        let units = units_table.as_ref().map(|table| sheets::read_units(table, &rules, problems)).unwrap_or_default();
        let notes_table = find_notes(&book, problems);
        let key = key_table.as_ref().map(|table| sheets::read_key(&book, table, &rules, problems)).unwrap_or_default();
        let notes = notes_table.as_ref().map(|table| sheets::read_notes(table, problems)).unwrap_or_default();
        let orders = OrdersSheet::new(orders_table, problems);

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
        skip.extend(house_rules.own_sheets().cloned());
        skip.extend(house_rules.charts.own_sheet(&book).cloned());
        let enters_at_square = |row: &UnitRow| row.coming.is_some() && row.enters != EntryPoint::Random;
        let has_orders = orders.table.as_ref().is_some_and(|table| table.rows().next().is_some());
        let hints = Hints {
            sheet: options.sheet.clone(),
            range: options.board.clone().or_else(|| terms.board.clone()),
            grid: options.grid.or(terms.grid),
            cells: terms.cells,
            skip,
            nations: sides.rows.iter().map(|row| row.nation.clone()).collect(),
            units: units.iter().filter_map(|row| listed_unit(row, &sides)).collect(),
            key,
            memory,
            restart: options.restart,
            names_squares: has_orders || units.iter().any(enters_at_square) || scenario_rows::names_squares(&rules),
            is_over: end.is_some_and(|end| end.progress.outcome.is_some()),
            is_of_old_campaign: options.is_of_old_campaign,
            is_of_plain_campaign: matches!(options.begun_under, Some(First | Second | Third)),
            terrains: rules.terrains.clone(),
            ..Hints::new(troops.clone())
        };
        let errors_before = problems.errors.len();
        let board = board::read(&book, &hints, problems);
        let board_errors = &problems.errors[errors_before..];
        let mut causes = crossed_out_but_on_board(units_table.as_ref(), board_errors);
        causes.extend(misspelt_side(&book, &hints, &sides, board_errors));
        problems.errors.extend_from_slice(&causes);
        roots.errors.append(&mut causes);
        if let Some(board) = &board {
            let mut taken = vec![board.sheet.clone()];
            check_room(orders.table.as_ref(), &mut taken, problems);
            check_room(key_table.as_ref(), &mut taken, problems);
            // A campaign fills in the Sides and Units of its fields.
            if options.begun_under.is_some() {
                check_room(sides.table.as_ref(), &mut taken, problems);
                check_room(units_table.as_ref(), &mut taken, problems);
            }
        }

        if board.as_ref().is_some_and(Board::is_of_hexagons) && !terms.is_given("look") {
            for settings in [&mut terms.usual, &mut terms.settings, &mut rules.settings] {
                settings.look = FieldLook::Hexes;
            }
        }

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

        Self {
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
            is_of_campaign: options.begun_under.is_some(),
            hints,
            board,
            stored,
            roots,
            problems: found,
        }
    }

    /// The Record, if it has a battle in it.
    pub fn record(&self) -> Option<&Record> {
        self.stored.as_ref().map(|stored| &stored.record).filter(|record| !record.runs.is_empty())
    }

    /// The errors that are in the cells of the rules, and in what was set over them.
    pub fn faults_in_rules(&self) -> Vec<Problem> {
        let names = [RulesColumn::SHEET, sheets::CHARTS].into_iter().chain(HouseSheet::words());
        let mut rule_sheets: Vec<_> = names.flat_map(|name| namesakes(&self.book, name)).map(|it| &it.name).collect();
        rule_sheets.extend(self.house_rules.sheets().chain(&self.terms.sheet));
        let is_in_rules = |problem: &&Problem| match &problem.place {
            Some(Location::Cells { sheet, .. }) => rule_sheets.contains(&sheet),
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

    /// The error for a workbook that cannot be fought. Where a whole table or the choice of game is at fault, the rest
    /// was read amiss, and what is wrong with that is left out.
    pub fn refusal(&self, strict: bool) -> Error {
        let Problems { errors, warnings } = &self.problems;
        let mut told: Vec<Problem> = errors.iter().filter(|error| self.is_root(error)).cloned().collect();
        let has_root = !told.is_empty();
        if !has_root {
            told.clone_from(errors);
        }
        for warning in warnings {
            let may_be_cause = self.roots.warnings.contains(warning);
            if strict && !has_root {
                told.push(warning.clone());
            } else if may_be_cause || (!has_root && !warning.is_guess) {
                let label = if warning.is_guess { "guess" } else { "warning" };
                told.push(Problem { message: format!("({label}) {}", warning.message), ..warning.clone() });
            }
        }
        told.dedup();
        self.error(told)
    }

    fn is_root(&self, error: &Problem) -> bool {
        let is_at = |place: &Location| error.place.as_ref() == Some(place);
        self.roots.errors.contains(error)
            || self.terms.unknown_game.iter().any(is_at)
            || self.sides.bad_allies.iter().any(is_at)
    }

    /// An error for these problems, in this file.
    pub fn error(&self, problems: Vec<Problem>) -> Error {
        Error::from(problems).in_file(&self.name)
    }
}

/// Such a unit's row may be crossed off as a tally. The board says whether it is still there.
fn has_taken_the_field(row: &Row<UnitsColumn>, end: &Setup) -> bool {
    let name = name_key(&row.text(UnitsColumn::Name));
    let is_named = |unit: &&UnitSetup| unit.name.as_deref().is_some_and(|own| name_key(own) == name);
    end.units.iter().filter(is_named).any(|unit| unit.listed.is_some() && !matches!(unit.place, UnitPlace::Coming(..)))
}

/// The crossed-out rows of Units whose names the board has, and so could not read.
fn crossed_out_but_on_board(table: Option<&Table<UnitsColumn>>, board_errors: &[Problem]) -> Vec<Problem> {
    let mut causes = Vec::new();
    for row in table.iter().flat_map(|table| table.crossed_out_rows()) {
        let name = row.text(UnitsColumn::Name);
        if !name.is_empty() && board_errors.iter().any(|error| error.message.contains(&format!("\"{name}\""))) {
            let fix = "Take it off the board too, or take off the strikethrough.";
            let message = format!("{name} is crossed out here, but is on the board. {fix}");
            causes.push(Problem::at(row.place(UnitsColumn::Name), message));
        }
    }
    causes
}

/// A name on Sides that stands for another on the board, which the board would report in each of its squares.
fn misspelt_side(book: &Book, hints: &Hints, sides: &SidesSheet, board_errors: &[Problem]) -> Option<Problem> {
    if sides.rows.is_empty() || board_errors.is_empty() {
        return None;
    }
    let unhinted = Hints { nations: Vec::new(), units: Vec::new(), memory: None, ..hints.clone() };
    let board = board::read(book, &unhinted, &mut Problems::default())?;
    let on_board = || board.counters.iter().map(|counter| counter.nation.as_str());
    let listed = || sides.rows.iter().map(|row| row.nation.name.as_str());
    let is_reported = |nation: &&str| board_errors.iter().any(|error| error.message.contains(&format!("\"{nation}\"")));
    let unlisted: Vec<&str> =
        on_board().filter(|nation| pick(nation, listed(), "").is_err()).filter(is_reported).collect();
    let absent: Vec<_> = sides.rows.iter().filter(|row| pick(&row.nation.name, on_board(), "").is_err()).collect();
    let is_only_pair = absent.len() == 1 && unlisted.iter().all(|nation| *nation == unlisted[0]);
    for row in absent {
        let name = &row.nation.name;
        let meant = if is_only_pair { unlisted.first().copied() } else { nearest(name, unlisted.iter().copied()) };
        if let Some(meant) = meant {
            let cause =
                format!("\"{name}\" has no troops on the board, and \"{meant}\", which has, is not listed here.");
            return Some(Problem::at(&row.place, format!("{cause} Spell the two alike, or add a row.")));
        }
    }
    None
}

/// A table that we add to would push about the field, or another such table. Their sheets are `taken`.
fn check_room<C: Column>(table: Option<&Table<C>>, taken: &mut Vec<String>, problems: &mut Problems) {
    let Some(table) = table else { return };
    if taken.contains(&table.name) {
        let name = C::SHEET;
        let cause = format!("Boardless adds to the {name} table, so it needs a sheet of its own.");
        let fix = format!("Move it to one called {name}; or, if the table is your own, change its headings.");
        let col = C::ALL.iter().filter_map(|column| table.col(*column)).min().unwrap_or_default();
        problems.error(Location::cells(&table.name, CellRef::new(table.header_row, col)), format!("{cause} {fix}"));
    }
    taken.push(table.name.clone());
}

/// A note changes nothing in the battle, so any doubt about their table is only a warning.
fn find_notes(book: &Book, problems: &mut Problems) -> Option<Table<NotesColumn>> {
    let mut doubts = Problems::default();
    let table = TableSearch::under(book, TableEdition::default()).find(&mut doubts);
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
fn read_rules(house_rules: &HouseRules, terms: &mut Terms, problems: &mut Problems) -> Ruleset {
    let mut rules = house_rules.read(&terms.settings, problems);
    // Nobody writes events that are not to be rolled for.
    if rules.events != EventTable::default() && !terms.is_given("events") {
        terms.usual.events = true;
        terms.settings.events = true;
        rules.settings.events = true;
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
    for sheet in [briefing::lists_sheet(book), super::mail::replies_sheet(book)].into_iter().flatten() {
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

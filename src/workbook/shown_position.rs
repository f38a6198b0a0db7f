//! The position that a workbook shows: its board and tables together, laid over the end of the last run.

use std::collections::{HashMap, HashSet};

use super::WorkbookReading;
use super::board::{Board, Colour, Counter, Hue, Nation};
use super::sheets::{SidesColumn, SidesSheet, UnitRow, UnitsColumn};
use super::{matching, renamed_returns, unit_parts};
use crate::engine::battle::{
    Ally, Arrival, Fate, NationColour, PerSide, Setup, Side, SideId, UnitId, UnitPlace, UnitSetup,
};
use crate::engine::history::RecordedRun;
use crate::engine::rules::{FaultSubject, SetupFault};
use crate::problem::{Fix, Location, Problem, Problems};
use crate::words::{Worded, abridged, closest, counted, listed, name_key, pick};

/// So many units are named in one message.
const MOST_NAMED: usize = 5;
/// Two names that are so alike are taken to be one, misspelt.
const SLIP_LIKENESS: f64 = 0.8;

pub struct ShownPosition {
    pub setup: Setup,
    /// The unit that each of the board's counters stands for.
    pub shown: Vec<Option<UnitId>>,
    /// Whether the battle, or its campaign, has been begun in spite of doubts that would stop a new one.
    pub has_begun: bool,
    /// The cell or shape of each unit that has one.
    places: HashMap<UnitId, Location>,
}

impl ShownPosition {
    /// `None` if there are not two sides. Units keep the ids that they have in `end`, the last of `runs`.
    pub fn new(
        reading: &WorkbookReading,
        board: &Board,
        runs: &[RecordedRun],
        end: Option<&Setup>,
        problems: &mut Problems,
    ) -> Option<Self> {
        let mut setup = empty_setup(board, &reading.sides, end, problems)?;
        if let Some(end) = end {
            carry_over(end, &mut setup);
            check_not_swept(board, end, problems);
        }

        let nations = nations(&setup);
        let coming = reading.units.iter().map(|row| unit_to_come(row, &nations, reading, problems)).collect();
        let on_board = units_on_board(board, &nations, reading);
        check_names(board, &on_board, problems);

        let matches = matching::counters(&setup.units, &on_board, &reading.rules, &board.grid);
        let has_begun = !runs.is_empty() || reading.hints.is_of_old_campaign;
        let mut position = Self { setup, shown: Vec::new(), has_begun, places: HashMap::new() };
        for ((unit, known), counter) in on_board.into_iter().zip(matches).zip(&board.counters) {
            let id = position.put(known, unit, &counter.place);
            position.shown.push(Some(id));
        }
        if let Some(end) = end {
            renamed_returns::follow(&mut position.setup.units, end, &reading.units, &reading.rules);
        }
        let matched = position.take_rows(&reading.units, coming, runs, problems);
        unit_parts::give(&mut position.setup, &reading.units, &matched, &reading.rules, problems);
        position.remove_missing();
        Some(position)
    }

    /// Brings a known unit up to date, or adds a new one.
    fn put(&mut self, known: Option<UnitId>, mut unit: UnitSetup, place: &Location) -> UnitId {
        let id = known.unwrap_or(UnitId(self.setup.units.len() as u16));
        match self.setup.units.get_mut(id.index()) {
            Some(old) => {
                // Only the Record knows which row an unnamed reinforcement came from.
                if unit.name.is_none() && old.name.is_none() {
                    unit.listed = old.listed;
                    if unit.place.square().is_some() {
                        unit.group = old.group.take();
                        unit.returns = old.returns;
                        unit.enters = std::mem::take(&mut old.enters);
                    }
                }
                unit.replaces = old.replaces;
                *old = unit;
            }
            None => self.setup.units.push(unit),
        }
        self.places.insert(id, place.clone());
        id
    }

    /// Takes in the rows of Units whose units are not on the board. `coming` has each row's unit to come, if any.
    /// Gives, for each of those, the unit that the last run knew it as.
    fn take_rows(
        &mut self,
        rows: &[UnitRow],
        mut coming: Vec<Option<UnitSetup>>,
        runs: &[RecordedRun],
        problems: &mut Problems,
    ) -> Vec<Option<UnitId>> {
        let rows_on_board = self.rows_on_board();
        for (index, unit) in (0..).zip(&mut coming) {
            if rows_on_board.contains(&index) {
                *unit = None;
            }
        }
        let matches = matching::rows(&self.setup.units, &coming, runs);
        let arrived = self.setup.units.iter().filter(|unit| has_come(unit));
        let arrived_names: HashSet<String> = arrived.filter_map(|unit| unit.name.as_deref().map(name_key)).collect();

        let mut absent = Vec::new();
        for ((row, unit), &known) in rows.iter().zip(coming).zip(&matches) {
            if let Some(mut unit) = unit {
                let has_arrived = known.is_some_and(|id| has_come(&self.setup.units[id.index()]));
                if !has_arrived {
                    if let Some(id) = known
                        && waits_for_room(id, &self.setup, unit.place, runs)
                    {
                        unit.place = self.setup.units[id.index()].place;
                    }
                    self.put(known, unit, &row.place);
                    continue;
                }
            }
            let Some(name) = &row.name else { continue };
            let takes_part =
                row.coming.is_some() || rows_on_board.contains(&row.index) || arrived_names.contains(&name_key(name));
            if !takes_part {
                absent.push((row, name));
            }
        }
        self.tell_of_absent(&absent, problems);
        matches
    }

    /// For the units that are listed by name, and neither on the board nor to come.
    fn tell_of_absent(&self, absent: &[(&UnitRow, &String)], problems: &mut Problems) {
        let unlisted = self.setup.units.iter().filter(|unit| unit.listed.is_none() && !unit.place.is_gone());
        let labels: Vec<&str> = unlisted.filter_map(|unit| unit.name.as_deref()).collect();
        let mut left_out = Vec::new();
        for &(row, name) in absent {
            match labels.iter().find(|label| is_slip_for(label, name)) {
                Some(label) if !self.has_begun => {
                    let fix = "Spell the two alike; or, if they are two units, delete this row.";
                    problems.error(&row.place, format!("{name} is not on the board, but {label} is. {fix}"));
                }
                _ => left_out.push((row, name)),
            }
        }
        let Some((first, _)) = left_out.first() else { return };
        let names = abridged(left_out.iter().map(|(_, name)| (*name).clone()).collect(), MOST_NAMED, "more");
        let (is, takes) = if left_out.len() == 1 { ("is", "takes") } else { ("are", "take") };
        let fix = "To bring a unit in, put its name in a square or on its shape, or say when it Arrives.";
        let names = listed(names, "and");
        problems.guess(&first.place, format!("{names} {is} not on the board, so {takes} no part. {fix}"));
    }

    /// The rows of Units whose names are on the board.
    fn rows_on_board(&self) -> HashSet<u16> {
        let units = self.shown.iter().flatten().filter_map(|id| self.setup.units.get(id.index()));
        units.filter(|unit| unit.name.is_some()).filter_map(|unit| unit.listed).collect()
    }

    /// A unit that has neither a counter nor a row was taken off by hand.
    fn remove_missing(&mut self) {
        for (id, unit) in (0..).map(UnitId).zip(&mut self.setup.units) {
            if !unit.place.is_gone() && !self.places.contains_key(&id) {
                // With its row gone, one that never came is not to come after all.
                unit.returns &= has_come(unit);
                unit.place = UnitPlace::Lost(Fate::Removed);
            }
        }
    }

    /// A problem at a unit's cell, shape or row.
    pub fn about(&self, unit: UnitId, message: String) -> Problem {
        Problem { place: self.places.get(&unit).cloned(), ..Problem::general(message) }
    }

    /// The rules' complaint, at its cell or shape.
    pub fn blame(&self, fault: SetupFault, reading: &WorkbookReading, board: &Board) -> Problem {
        let in_row = |unit: UnitId, column| {
            reading.unit_cell(&self.setup.units[unit.index()], column).or(self.places.get(&unit).cloned())
        };
        let place = match fault.subject {
            FaultSubject::Battle => None,
            FaultSubject::Setting(name) => reading.terms.place_of(name),
            FaultSubject::Side(side) => cell_on_sides(&self.setup.sides[side].name, &fault.message, &reading.sides),
            FaultSubject::Square(square) => Some(board.cell_of(square)),
            FaultSubject::Unit(unit) => self.places.get(&unit).cloned(),
            FaultSubject::Arrival(unit) => in_row(unit, UnitsColumn::Arrives),
            FaultSubject::Entry(unit) => in_row(unit, UnitsColumn::Enters),
            FaultSubject::Victory(row, cell) => reading.victory_cell(row, cell),
            FaultSubject::Rule(row, cell) => reading.rule_cell(row, cell),
        };
        let problem = Problem::at(place.unwrap_or_else(|| Location::sheet(&board.sheet)), fault.message);
        Problem { is_lack: fault.is_lack, ..problem }
    }
}

/// The cell of the limit that a message names, or else that of the side's name.
fn cell_on_sides(side: &str, message: &str, sheet: &SidesSheet) -> Option<Location> {
    let number = sheet.row(side)?.row;
    let row = sheet.table.as_ref()?.rows().find(|row| row.number == number)?;
    let named = SidesColumn::LIMITS.into_iter().find(|column| message.contains(column.word()));
    Some(row.place(named.unwrap_or(SidesColumn::Side)))
}

/// Whether a unit's time has come in the battle, though its row, which gives it this place, still says when that is.
fn waits_for_room(id: UnitId, end: &Setup, listed: UnitPlace, runs: &[RecordedRun]) -> bool {
    match (end.units[id.index()].place, listed) {
        (UnitPlace::Coming(Arrival::Due), UnitPlace::Coming(Arrival::OnEvent | Arrival::OneATurn { .. })) => true,
        (UnitPlace::Coming(Arrival::Turn(_)), UnitPlace::Coming(Arrival::Roll { .. })) => {
            let opening = runs.last().and_then(|run| run.opening.units.get(id.index()));
            opening.is_some_and(|unit| unit.place == listed)
        }
        _ => false,
    }
}

/// The sides, then their allies, each with the side that it fights for.
pub fn nations(setup: &Setup) -> Vec<(String, SideId)> {
    let sides = SideId::BOTH.map(|side| (setup.sides[side].name.clone(), side));
    sides.into_iter().chain(setup.allies.iter().map(|ally| (ally.name.clone(), ally.side))).collect()
}

/// `1st Foot` is no slip for `2nd Foot`, nor `Battery A` for `Battery B`.
fn is_slip_for(label: &str, name: &str) -> bool {
    let is_tag = |word: &&str| word.len() <= 3 || word.contains(char::is_numeric);
    let tags = |text: &str| text.split_whitespace().filter(is_tag).map(name_key).collect::<Vec<_>>();
    tags(label) == tags(name) && closest(label, [name]).is_some_and(|(_, likeness)| likeness >= SLIP_LIKENESS)
}

fn has_come(unit: &UnitSetup) -> bool {
    !matches!(unit.place, UnitPlace::Coming(..))
}

/// Takes the units and progress of the last run. A side's own units follow any change in its name.
fn carry_over(end: &Setup, setup: &mut Setup) {
    setup.progress = end.progress.clone();
    setup.units = end.units.clone();
    // A place keeps its name when a special rule has changed what the name was written on.
    for (name, squares) in &end.places {
        let changed = squares.iter().filter(|square| end.progress.script.former_ground.contains_key(square));
        for square in changed {
            setup.places.entry(name.clone()).or_default().insert(*square);
        }
    }
    for unit in &mut setup.units {
        if unit.nation == end.sides[unit.side].name {
            unit.nation.clone_from(&setup.sides[unit.side].name);
        }
    }
}

/// Nobody takes off both armies by hand, but some programs drop every shape when they save a workbook.
fn check_not_swept(board: &Board, end: &Setup, problems: &mut Problems) {
    let was_on_field = |side| end.units.iter().any(|unit| unit.side == side && unit.place.square().is_some());
    let is_swept = board.counters.is_empty() && SideId::BOTH.into_iter().all(was_on_field);
    if is_swept && end.progress.outcome.is_none() && problems.errors.is_empty() {
        let message = "Every unit of both sides has gone from the field since the last run. If they were shapes, the \
                       program that saved this file has dropped them.";
        problems.errors.push(Problem::at(Location::sheet(&board.sheet), message).or(Fix::EarlierCopy));
    }
}

/// A unit for each of the board's counters.
fn units_on_board(board: &Board, nations: &[(String, SideId)], reading: &WorkbookReading) -> Vec<UnitSetup> {
    // The board was told only of the rows that have names, and counts among those.
    let named_rows = (0..).zip(&reading.units).filter(|(_, row)| row.name.is_some());
    let named_rows: Vec<u16> = named_rows.map(|(index, _)| index).collect();

    let mut units = Vec::with_capacity(board.counters.len());
    for counter in &board.counters {
        let troop = &counter.troop;
        let side = nations.iter().find(|(name, _)| *name == counter.nation).map(|(_, side)| *side);
        let kind = &reading.rules.troops[troop.kind].name;
        units.push(UnitSetup {
            name: troop.name.clone(),
            listed: troop.listed.and_then(|index| named_rows.get(index).copied()),
            condition: troop.condition,
            ..UnitSetup::new(side.unwrap_or_default(), &counter.nation, kind, UnitPlace::At(counter.square))
        });
    }
    units
}

/// The unit that a row of Units has still to come, if it has one.
fn unit_to_come(
    row: &UnitRow,
    nations: &[(String, SideId)],
    reading: &WorkbookReading,
    problems: &mut Problems,
) -> Option<UnitSetup> {
    let (typed, place) = row.nation.as_ref()?;
    let (nation, side) = match pick(typed, nations.iter().map(|(name, _)| name.as_str()), "one of the sides") {
        Ok(index) => &nations[index],
        Err(why) => {
            problems.error(place, why);
            return None;
        }
    };
    let unit = UnitSetup::new(*side, nation, &reading.rules.troops[row.kind].name, row.coming?);
    Some(UnitSetup {
        name: row.name.clone(),
        listed: Some(row.index),
        condition: row.condition,
        enters: row.enters.clone(),
        group: row.group.clone(),
        returns: row.returns,
        ..unit
    })
}

/// The field and the sides, without their units. Once a battle has begun, the sides keep their order.
fn empty_setup(board: &Board, sheet: &SidesSheet, end: Option<&Setup>, problems: &mut Problems) -> Option<Setup> {
    let mut sides = two_sides(board, sheet, problems)?;
    if end.is_some_and(|end| end.sides.0[0].name == sides[1].name || end.sides.0[1].name == sides[0].name) {
        sides.reverse();
    }

    let mut setup = Setup::new(board.grid.clone(), PerSide(sides.map(|nation| side_of(nation, sheet))));
    setup.ground = board.ground.clone();
    setup.places = board.named_places();
    for (id, side) in SideId::BOTH.into_iter().zip(sides) {
        let mut army: Vec<_> = board.nations.iter().filter(|it| it.ally_of.as_ref() == Some(&side.name)).collect();
        for ally in &army {
            setup.allies.push(Ally { name: ally.name.clone(), colour: colour_of(ally, sheet), side: id });
        }
        army.push(side);
        setup.reserves[id] = reserves_of(&army, sheet, problems);
    }
    Some(setup)
}

fn two_sides<'b>(board: &'b Board, sheet: &SidesSheet, problems: &mut Problems) -> Option<[&'b Nation; 2]> {
    let mut sides: Vec<&Nation> = board.nations.iter().filter(|nation| nation.ally_of.is_none()).collect();
    if sides.len() > 2 && sheet.rows.is_empty() {
        // A side that the player has renamed is still remembered under its old name.
        sides.retain(|side| counters_of(side, board).next().is_some());
    }
    if let [first, second] = sides[..] {
        return Some([first, second]);
    }
    // Too few sides may be only the result of another error.
    if sides.len() > 2 || problems.errors.is_empty() {
        problems.errors.push(not_two_sides(&sides, board, sheet));
    }
    None
}

fn counters_of<'b>(nation: &Nation, board: &'b Board) -> impl Iterator<Item = &'b Counter> {
    board.counters.iter().filter(|counter| counter.nation == nation.name)
}

fn side_of(nation: &Nation, sheet: &SidesSheet) -> Side {
    let command = sheet.row(&nation.name).map_or(0, |row| row.command);
    let limits = sheet.row(&nation.name).map(|row| row.limits.clone()).unwrap_or_default();
    Side { colour: colour_of(nation, sheet), command, limits, ..Side::new(&nation.name, nation.edge) }
}

/// That of its counters, else the one that Sides names, else the one that its own name is.
fn colour_of(nation: &Nation, sheet: &SidesSheet) -> Option<NationColour> {
    let on_sheet = sheet.row(&nation.name).and_then(|row| row.nation.colour).map(Colour::rgb);
    nation.colour.or(on_sheet).or_else(|| Hue::from_word(&nation.name).map(Hue::rgb))
}

/// The stars on the board, if any nation of the army goes by stars, or else the Reserves on Sides.
fn reserves_of(army: &[&Nation], sheet: &SidesSheet, problems: &mut Problems) -> u16 {
    let rows: Vec<_> = army.iter().filter_map(|nation| sheet.row(&nation.name)).collect();
    let listed = rows.iter().map(|row| row.reserves).sum();
    let Some(stars) = army.iter().filter_map(|nation| nation.stars).reduce(u16::saturating_add) else { return listed };
    if let Some(row) = rows.iter().rfind(|row| row.reserves > 0)
        && listed != stars
    {
        let both =
            format!("{} has {} on the board, but Reserves of {listed} here.", row.nation.name, counted(stars, "star"));
        problems
            .guess(&row.place, format!("{both} The stars are taken to be right. To change them, add or delete some."));
    }
    stars
}

fn not_two_sides(sides: &[&Nation], board: &Board, sheet: &SidesSheet) -> Problem {
    let names = listed(sides.iter().map(|side| &side.name), "and");
    let message = match (sides.len(), sheet.rows.is_empty()) {
        (0, _) => "No troops were found on the field. Type some in a square, as in \"Red: 3 Inf, Cav\", or draw them \
                   as filled shapes."
            .to_owned(),
        (1, true) => {
            format!("Only {names} has troops on the field. Put an enemy on it, or list both sides on a Sides sheet.")
        }
        (1, false) => format!("A battle needs two sides, and only {names} is listed. Add a row for its enemy."),
        (_, true) => format!(
            "A battle has two sides, but the board has {names}. Mend any misspelt name, or list them on a Sides sheet \
             and fill in Ally of."
        ),
        (_, false) => format!("A battle has two sides, but {names} are listed. Fill in Ally of for all but two."),
    };
    Problem { is_lack: sides.len() < 2, ..Problem::at(place_of_odd_side(sides, board, sheet), message) }
}

/// The row of the third or the only side, else a counter of the smallest of too many, else the field's sheet.
fn place_of_odd_side(sides: &[&Nation], board: &Board, sheet: &SidesSheet) -> Location {
    let odd_side = sides.get(2).or(sides.last());
    if let Some(row) = odd_side.and_then(|side| sheet.row(&side.name)) {
        return row.place.clone();
    }
    if sides.len() > 2
        && let Some(smallest) = sides.iter().min_by_key(|side| counters_of(side, board).count())
        && let Some(counter) = counters_of(smallest, board).next()
    {
        return counter.place.clone();
    }
    Location::sheet(&board.sheet)
}

fn check_names(board: &Board, units: &[UnitSetup], problems: &mut Problems) {
    let mut seen = HashMap::new();
    for (unit, counter) in units.iter().zip(&board.counters) {
        let Some(name) = &unit.name else { continue };
        if let Some(first) = seen.insert((name_key(name), &unit.nation), &counter.place) {
            let twice = format!("{name} is on the board already, at {first}.");
            // A label that is not on Units may be a formation's, and so be on several counters.
            if unit.listed.is_some() {
                problems.error(&counter.place, format!("{twice} Take one off, or give it a name of its own."));
            } else {
                problems.warn(
                    &counter.place,
                    format!("{twice} Both take part; give each its own name to tell them apart."),
                );
            }
        }
    }
}

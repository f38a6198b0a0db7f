//! The position that a workbook shows: its board and tables together, laid over the end of the last run.

use std::collections::{HashMap, HashSet};

use super::WorkbookReading;
use super::board::{Board, Colour, Hue, Nation};
use super::matching;
use super::sheets::{SidesSheet, UnitRow, name_key, pick};
use crate::engine::battle::{Ally, Fate, PerSide, Setup, Side, SideId, UnitId, UnitPlace, UnitSetup};
use crate::engine::history::RecordedRun;
use crate::engine::rules::{FaultSubject, SetupFault};
use crate::problem::{Location, Problem, Problems};
use crate::words::{Worded, listed};

pub struct ShownPosition {
    pub setup: Setup,
    /// The unit that each of the board's counters stands for.
    pub shown: Vec<Option<UnitId>>,
    /// The cell or shape of each unit that has one.
    places: HashMap<UnitId, Location>,
}

impl ShownPosition {
    /// `None` if there are not two sides. Units keep the ids that they have in `end`, the last of `runs`.
    pub fn new(
        survey: &WorkbookReading,
        board: &Board,
        (runs, end): (&[RecordedRun], Option<&Setup>),
        problems: &mut Problems,
    ) -> Option<Self> {
        let mut setup = line_up(board, &survey.sides, end, problems)?;
        let nations = nations(&setup);
        if let Some(end) = end {
            setup.progress = end.progress.clone();
            setup.units = end.units.clone();
            for unit in setup.units.iter_mut().filter(|unit| unit.nation == end.sides[unit.side].name) {
                unit.nation.clone_from(&setup.sides[unit.side].name);
            }
        }
        let rows: Vec<_> = survey.units.iter().map(|row| listed_as(row, &nations, survey, problems)).collect();
        let named_rows: Vec<u16> =
            (0..).zip(&survey.units).filter(|(_, row)| row.name.is_some()).map(|(it, _)| it).collect();
        let counters: Vec<UnitSetup> = board
            .counters
            .iter()
            .map(|counter| {
                let side = nations.iter().find(|(name, _)| *name == counter.nation).map(|(_, side)| *side);
                let troop = &counter.troop;
                let place = UnitPlace::At(counter.square);
                UnitSetup {
                    name: troop.name.clone(),
                    listed: troop.listed.and_then(|index| named_rows.get(index).copied()),
                    condition: troop.condition,
                    ..UnitSetup::new(
                        side.unwrap_or_default(),
                        &counter.nation,
                        &survey.rules.troops[troop.kind].name,
                        place,
                    )
                }
            })
            .collect();
        check_names(board, &counters, problems);
        let matches = matching::counters(&setup.units, &counters, &survey.rules);
        let mut muster = Self { setup, shown: Vec::new(), places: HashMap::new() };
        for ((unit, known), counter) in counters.into_iter().zip(matches).zip(&board.counters) {
            let id = muster.put(known, unit, &counter.place);
            muster.shown.push(Some(id));
        }
        muster.take_rows(&survey.units, rows, runs, problems);
        for (id, unit) in (0..).map(UnitId).zip(&mut muster.setup.units) {
            if !unit.place.is_lost() && !muster.places.contains_key(&id) {
                unit.place = UnitPlace::Lost(Fate::Removed);
            }
        }
        Some(muster)
    }

    /// Brings a known unit up to date, or adds a new one.
    fn put(&mut self, known: Option<UnitId>, mut unit: UnitSetup, place: &Location) -> UnitId {
        let id = known.unwrap_or(UnitId(self.setup.units.len() as u16));
        match self.setup.units.get_mut(id.index()) {
            Some(old) => {
                // Only the Record knows which row an unnamed reinforcement came from.
                unit.listed = if unit.name.is_none() && old.name.is_none() { old.listed } else { unit.listed };
                *old = unit;
            }
            None => self.setup.units.push(unit),
        }
        self.places.insert(id, place.clone());
        id
    }

    /// Takes in the rows of Units whose units are not on the board.
    fn take_rows(
        &mut self,
        rows: &[UnitRow],
        mut units: Vec<Option<UnitSetup>>,
        runs: &[RecordedRun],
        problems: &mut Problems,
    ) {
        let shown: HashSet<u16> = self
            .shown
            .iter()
            .flatten()
            .filter_map(|id| self.setup.units.get(id.index()))
            .filter(|unit| unit.name.is_some())
            .filter_map(|unit| unit.listed)
            .collect();
        (0..).zip(&mut units).filter(|(index, _)| shown.contains(index)).for_each(|(_, unit)| *unit = None);
        let matches = matching::rows(&self.setup.units, &units, runs);
        let has_come = |unit: &UnitSetup| !matches!(unit.place, UnitPlace::Coming(..));
        let veterans = self.setup.units.iter().filter(|unit| has_come(unit));
        let veterans: HashSet<String> = veterans.filter_map(|unit| unit.name.as_deref().map(name_key)).collect();
        for ((row, unit), known) in rows.iter().zip(units).zip(matches) {
            let is_absent = |name: &&str| {
                row.coming.is_none() && !shown.contains(&row.index) && !veterans.contains(&name_key(name))
            };
            if let Some(unit) = unit.filter(|_| !known.is_some_and(|id| has_come(&self.setup.units[id.index()]))) {
                self.put(known, unit, &row.place);
            } else if let Some(name) = row.name.as_deref().filter(is_absent) {
                let fix = "Put its name in a square or on its shape, or say when it Arrives.";
                problems.warn(&row.place, format!("{name} is not on the board, so takes no part. {fix}"));
            }
        }
    }

    /// A problem at a unit's cell, shape or row.
    pub fn about(&self, unit: UnitId, message: String) -> Problem {
        Problem { place: self.places.get(&unit).cloned(), ..Problem::general(message) }
    }

    /// The rules' complaint, at its cell or shape.
    pub fn blame(&self, fault: SetupFault, survey: &WorkbookReading, board: &Board) -> Problem {
        let place = match fault.subject {
            FaultSubject::Battle => None,
            FaultSubject::Setting(name) => survey.terms.place_of(name),
            FaultSubject::Side(side) => survey.sides.row(&self.setup.sides[side].name).map(|row| row.place.clone()),
            FaultSubject::Square(square) => Some(board.cell_of(square)),
            FaultSubject::Unit(unit) => self.places.get(&unit).cloned(),
        };
        Problem::at(place.unwrap_or_else(|| Location::sheet(&board.sheet)), fault.message)
    }
}

/// The sides, then their allies, each with the side that it fights for.
pub fn nations(setup: &Setup) -> Vec<(String, SideId)> {
    let sides = SideId::BOTH.map(|side| (setup.sides[side].name.clone(), side));
    sides.into_iter().chain(setup.allies.iter().map(|ally| (ally.name.clone(), ally.side))).collect()
}

/// The unit that a row of Units has still to come, if it has one.
fn listed_as(
    row: &UnitRow,
    nations: &[(String, SideId)],
    survey: &WorkbookReading,
    problems: &mut Problems,
) -> Option<UnitSetup> {
    let (typed, place) = row.nation.as_ref()?;
    let found = pick(typed, nations.iter().map(|(name, _)| name.as_str()), "one of the sides");
    let (nation, side) = &nations[found.map_err(|why| problems.error(place, why)).ok()?];
    let unit = UnitSetup::new(*side, nation, &survey.rules.troops[row.kind].name, row.coming?);
    Some(UnitSetup { name: row.name.clone(), listed: Some(row.index), condition: row.condition, ..unit })
}

/// The field and the sides, without their units. Once a battle has begun, the sides keep their order.
fn line_up(board: &Board, sheet: &SidesSheet, end: Option<&Setup>, problems: &mut Problems) -> Option<Setup> {
    let mut sides: Vec<&Nation> = board.nations.iter().filter(|nation| nation.ally_of.is_none()).collect();
    if sides.len() > 2 && sheet.rows.is_empty() {
        // A side that the player has renamed is still remembered under its old name.
        sides.retain(|side| board.counters.iter().any(|counter| counter.nation == side.name));
    }
    let Ok(mut sides) = <[&Nation; 2]>::try_from(sides.clone()) else {
        if sides.len() > 2 || problems.errors.is_empty() {
            problems.errors.push(not_two_sides(&sides, board, sheet));
        }
        return None;
    };
    if end.is_some_and(|end| end.sides.0[0].name == sides[1].name || end.sides.0[1].name == sides[0].name) {
        sides.reverse();
    }
    let colour = |nation: &Nation| {
        let named = sheet.row(&nation.name).and_then(|row| row.nation.colour).map(Colour::rgb);
        nation.colour.or(named).or_else(|| Hue::from_word(&nation.name).map(Hue::rgb))
    };
    let side = |nation: &Nation| {
        let command = sheet.row(&nation.name).map_or(0, |row| row.command);
        Side { name: nation.name.clone(), colour: colour(nation), edge: nation.edge, command }
    };
    let mut setup = Setup::new(board.grid, PerSide(sides.map(side)));
    setup.ground = board.ground.clone();
    for (id, side) in SideId::BOTH.into_iter().zip(sides) {
        let allies = board.nations.iter().filter(|nation| nation.ally_of.as_ref() == Some(&side.name));
        setup.allies.extend(allies.clone().map(|ally| Ally {
            name: ally.name.clone(),
            colour: colour(ally),
            side: id,
        }));
        let army = || allies.clone().chain([side]);
        let stars = army().filter_map(|nation| nation.stars).reduce(u16::saturating_add);
        setup.reserves[id] =
            stars.unwrap_or_else(|| army().filter_map(|it| sheet.row(&it.name)).map(|row| row.reserves).sum());
    }
    Some(setup)
}

fn not_two_sides(sides: &[&Nation], board: &Board, sheet: &SidesSheet) -> Problem {
    let names = listed(sides.iter().map(|side| &side.name), "and");
    let message = match (sides.len(), sheet.rows.is_empty()) {
        (0, _) => "No troops were found on the field. Type some in a square, as in \"Red: 3 Inf, Cav\", or draw them as filled shapes.".to_owned(),
        (1, true) => format!("Only {names} has troops on the field. Put an enemy on it, or list both sides on a Sides sheet."),
        (1, false) => format!("A battle needs two sides, and only {names} is listed. Add a row for its enemy."),
        (_, true) => format!("A battle has two sides, but the board has {names}. Mend any misspelt name, or list them on a Sides sheet and fill in Ally of."),
        (_, false) => format!("A battle has two sides, but {names} are listed. Fill in Ally of for all but two."),
    };
    let row = sides.get(2).or(sides.last()).and_then(|side| sheet.row(&side.name)).map(|row| row.place.clone());
    let size = |side: &Nation| board.counters.iter().filter(|counter| counter.nation == side.name).count();
    let least = sides.iter().filter(|_| sides.len() > 2).min_by_key(|side| size(side));
    let counter = least.and_then(|side| board.counters.iter().find(|counter| counter.nation == side.name));
    Problem::at(row.or(counter.map(|it| it.place.clone())).unwrap_or_else(|| Location::sheet(&board.sheet)), message)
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

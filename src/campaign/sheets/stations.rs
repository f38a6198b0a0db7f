//! Laying a map's sheets over the books: who owns each province, and where each army stands.

use std::collections::{BTreeMap, HashMap};

use super::armies::{ArmiesColumn, ArmiesSheet};
use super::cells::MapSheets;
use super::moves::MovesColumn;
use super::provinces::{ProvincesColumn, ProvincesReading, province_named};
use super::{moves, provinces, realms};
use crate::campaign::rules::names::name_key;
use crate::campaign::rules::roster::RosterUnit;
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::War;
use crate::campaign::rules::war::map::{Land, MapWar, Realms, Theatre};
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::suggestion;
use crate::workbook::sheets::Table;
use crate::xlsx::Book;

/// Begins the war unless it has begun. `written` has the Province that the last run wrote for each roll number.
pub fn take_in(
    book: &Book,
    armies: &ArmiesSheet,
    provinces: Table<ProvincesColumn>,
    moves: Table<MovesColumn>,
    written: &HashMap<u32, String>,
    state: &mut CampaignState,
    problems: &mut Problems,
) -> (MapSheets, Theatre) {
    let (realms_sheet, realms) = realms::take_in(Table::find(book, problems), &state.units, problems);
    let ProvincesReading { sheet: provinces, land, owners } = provinces::read(provinces, &realms, problems);
    let mut map = state.map().cloned().unwrap_or_default();
    map.owners = owners.unwrap_or(map.owners);
    map.stations = StationReader { armies, provinces: &provinces.table.name, land: &land, realms: &realms, written }
        .stations(&state.units, &map, problems);
    let named = map.under_way().into_iter().flat_map(|it| &it.marches).flat_map(|it| [&*it.from, it.goal()]);
    if let Some(gone) = { named }.find(|name| land.find(name).is_none()) {
        let cause =
            format!("Season {} is under way, and has an army in {gone}, which is not listed.", map.seasons.len());
        problems
            .error(Location::sheet(&provinces.table.name), format!("{cause} Put it back until the season is over."));
    }
    let (moves, orders) = moves::read(moves, &map, &land, &provinces.table.name, problems);
    state.war = Some(War::Map(map));
    (MapSheets { provinces, realms: realms_sheet, moves }, Theatre { land, realms, orders })
}

struct StationReader<'m> {
    armies: &'m ArmiesSheet,
    /// The name of the sheet that the land was read from.
    provinces: &'m str,
    land: &'m Land,
    realms: &'m Realms,
    written: &'m HashMap<u32, String>,
}

impl StationReader<'_> {
    fn stations(&self, units: &[RosterUnit], map: &MapWar, problems: &mut Problems) -> BTreeMap<String, String> {
        let rows: HashMap<u32, _> = self.armies.table.rows().map(|row| (row.number, row)).collect();
        let mut by_army = BTreeMap::<&str, Vec<&RosterUnit>>::new();
        let mut living: Vec<&RosterUnit> = units.iter().filter(|unit| unit.is_on_roll).collect();
        living.cold_sort_by_key(|unit| self.armies.row_of(unit));
        living.into_iter().for_each(|unit| by_army.entry(&unit.army).or_default().push(unit));
        let mut placed = Vec::new();
        for (army, units) in by_army {
            let Some(first) = units.iter().find(|unit| unit.is_ready() && !unit.is_general()) else { continue };
            self.check_realm(first, &units, problems);
            // The player may have typed in one row only, and a unit that is transferred may bring its old cell along.
            let mut typed = Vec::new();
            let mut left = Vec::new();
            let mut is_faulty = false;
            for (unit, row) in units.iter().filter_map(|unit| Some((*unit, rows.get(&self.armies.row_of(unit)?)?))) {
                let is_ours = self
                    .written
                    .get(&unit.number)
                    .is_some_and(|it| name_key(it) == name_key(&row.text(ArmiesColumn::Province)));
                let mut found = Problems::default();
                let at = row
                    .read(ArmiesColumn::Province, &mut found, |text| province_named(text, self.land, self.provinces));
                if !found.errors.is_empty() && !std::mem::replace(&mut is_faulty, true) {
                    problems.errors.append(&mut found.errors);
                }
                if is_ours || unit.is_gone() { &mut left } else { &mut typed }.extend(at.map(|at| (at, unit)));
            }
            let cell = |unit: &RosterUnit| self.armies.cell(unit.number, ArmiesColumn::Province);
            if let Some((other, unit)) = typed.iter().find(|(at, _)| *at != typed[0].0) {
                let here = &self.land[*other].name;
                let there = &self.land[typed[0].0].name;
                let cause = format!("{army} is in {here} here, and in {there} at {}.", cell(typed[0].1));
                problems.error(cell(unit), format!("{cause} An army is in one province."));
            }
            let booked = map.stations.get(army).and_then(|province| Some((self.land.find(province)?, *first)));
            match typed.first().copied().or(booked).or(left.first().copied()) {
                Some((at, unit)) => placed.push((!typed.is_empty(), self.armies.row_of(unit), at, army, cell(unit))),
                None if is_faulty => {}
                None => {
                    problems.error(cell(first), format!("{army} is in no province. Give one in a Province column."))
                }
            }
        }
        // Of two in one province, it is the one that has just been put there that is at fault.
        placed.cold_sort_by_key(|(is_typed, row, ..)| (*is_typed, *row));
        let mut stations = BTreeMap::new();
        let mut occupants = HashMap::new();
        for (.., at, army, cell) in placed {
            let province = &self.land[at].name;
            if let Some((first, first_cell)) = occupants.insert(at, (army, cell.clone())) {
                let cause = format!("{army} is in {province}, and so is {first} at {first_cell}.");
                problems.error(cell, format!("{cause} A province holds one army: move one of them."));
            }
            stations.insert(army.to_owned(), province.clone());
        }
        stations
    }

    fn check_realm(&self, first: &RosterUnit, units: &[&RosterUnit], problems: &mut Problems) {
        let army = &first.army;
        let nation = &first.nation;
        if self.realms.find(nation).is_none() {
            let near = suggestion(nation, self.realms.all.iter().map(|it| &*it.name));
            let cause = format!("An army's realm is its Nation, and \"{nation}\" is not on Realms.");
            let cell = self.armies.cell(first.number, ArmiesColumn::Nation);
            problems.error(cell, format!("{cause} Give {army} a realm that is, or add this one.{near}"));
        } else if let Some(other) = units.iter().find(|unit| !unit.is_gone() && unit.nation != *nation) {
            let cause = format!("{army} is an army of {nation}, and this unit's Nation is \"{}\".", other.nation);
            let cell = self.armies.cell(other.number, ArmiesColumn::Nation);
            problems.error(cell, format!("{cause} On a map, give all of an army's units the same."));
        }
    }
}

//! The Armies sheet, and which of the books' units each of its rows is.

use std::collections::{BTreeMap, HashMap};

use crate::campaign::rules::roster::{ArmyWing, DISBANDED, MOST_UNITS, RosterUnit, UnitStatus};
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::WarKind;
use crate::engine::battle::{Health, Quality};
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, name_key, same, worded};
use crate::workbook::sheets::{Column, Row, Table, name};
use crate::xlsx::CellRef;

worded! {
    pub enum ArmiesColumn {
        Army = "Army",
        Nation = "Nation" | "country",
        Name = "Name" | "unit" | "unit name",
        Type = "Type" | "troop type" | "unit type",
        Quality = "Quality",
        Wing = "Wing",
        Status = "Status",
        Strength = "Strength" | "sp" | "strength points" | "cr" | "combat rating",
        Number = "Roll number",
        Province = "Province",
    }
}

impl Column for ArmiesColumn {
    const SHEET: &'static str = "Armies";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Army], &[Self::Name, Self::Type]];

    fn is_spent(row: &Row<Self>) -> bool {
        UnitStatus::from_word(&row.text(Self::Status)).is_some_and(|status| status != UnitStatus::Ready)
    }
}

#[derive(Clone)]
pub struct ArmiesSheet {
    pub table: Table<ArmiesColumn>,
    /// The row of each unit that has one, by its roll number.
    rows: HashMap<u32, u32>,
}

impl ArmiesSheet {
    /// `None` for a unit that has been struck off, and for a recruit that has yet to be written.
    pub fn row_of(&self, unit: &RosterUnit) -> Option<u32> {
        self.rows.get(&unit.number).copied()
    }

    /// That of a unit, by its roll number. For a column that the sheet lacks, it is the cell of the unit's army.
    pub fn cell(&self, unit: u32, column: ArmiesColumn) -> Location {
        let row = self.rows.get(&unit).copied().unwrap_or_default();
        let col = self.table.col(column).or(self.table.col(ArmiesColumn::Army)).unwrap_or_default();
        Location::cells(&self.table.name, CellRef::new(row, col))
    }
}

/// A row as it was read. Its unit's number is 0 if it has none.
struct RosterRow {
    unit: RosterUnit,
    has_status: bool,
    row: u32,
    place: Location,
}

/// Lays the sheet over the books' units: recruits join them, and those whose rows are gone are struck off.
pub fn take_in(
    table: Table<ArmiesColumn>,
    war: WarKind,
    state: &mut CampaignState,
    problems: &mut Problems,
) -> ArmiesSheet {
    let entries = read(&table, war, problems);
    let mut rows = HashMap::new();
    let known = pair(&entries, &state.units, problems);
    let mut old: Vec<Option<RosterUnit>> = std::mem::take(&mut state.units).into_iter().map(Some).collect();
    let mut last_number = old.iter().flatten().map(|unit| unit.number).max().unwrap_or(0);
    // For each old army, the army that each of its units is in now.
    let mut transfers = BTreeMap::<String, Vec<String>>::new();
    let old_armies: Vec<String> = old.iter().flatten().map(|unit| unit.army.clone()).collect();

    for (RosterRow { mut unit, has_status, row, .. }, known) in in_old_order(entries.into_iter().zip(known).collect()) {
        if let Some(was) = known.and_then(|index| old[index].take()) {
            unit.number = was.number;
            if !has_status {
                unit.status = was.status;
            }
            unit.is_marked = unit.is_gone() && was.is_ready();
            if table.col(ArmiesColumn::Strength).is_none() || unit.health == was.health {
                unit.health = was.health;
                unit.measure = was.measure;
            }
            transfers.entry(was.army).or_default().push(unit.army.clone());
        } else {
            last_number = last_number.saturating_add(1);
            unit.number = last_number;
            unit.is_marked = unit.is_gone() && state.battles.is_empty();
        }
        rows.insert(unit.number, row);
        state.units.push(unit);
    }
    state.units.extend(old.into_iter().flatten().map(|unit| RosterUnit { is_on_roll: false, ..unit }));

    // An army all of whose units are under one new name has been renamed, and keeps its past.
    for (was, mut now) in transfers {
        now.dedup();
        if let [now] = &now[..]
            && !old_armies.contains(now)
        {
            state.rename_army(&was, now);
        }
    }
    ArmiesSheet { table, rows }
}

/// An army deploys in the order of its units, so those that are known keep theirs however the sheet has been sorted.
/// Recruits stand where their rows do.
fn in_old_order(rows: Vec<(RosterRow, Option<usize>)>) -> impl Iterator<Item = (RosterRow, Option<usize>)> {
    let is_known: Vec<bool> = rows.iter().map(|(_, known)| known.is_some()).collect();
    let (mut known, recruits): (Vec<_>, Vec<_>) = rows.into_iter().partition(|(_, known)| known.is_some());
    known.cold_sort_by_key(|(_, known)| *known);
    let mut known = known.into_iter();
    let mut recruits = recruits.into_iter();
    is_known.into_iter().filter_map(move |is_known| if is_known { known.next() } else { recruits.next() })
}

/// What a unit's name may be used only once within.
#[derive(PartialEq, Eq, Hash)]
enum NameScope {
    Army(String),
    Nation(String),
}

fn read(table: &Table<ArmiesColumn>, war: WarKind, problems: &mut Problems) -> Vec<RosterRow> {
    let mut entries = Vec::new();
    let mut seen = HashMap::new();
    let mut spellings = HashMap::<String, String>::new();
    let mut as_first_spelt = |name: String| spellings.entry(name_key(&name)).or_insert(name).clone();
    for row in table.rows() {
        // A row with nothing but what we wrote in it has been cleared by the player.
        if row.text(ArmiesColumn::Name).is_empty() && row.text(ArmiesColumn::Type).is_empty() {
            continue;
        }
        let place = row.place(ArmiesColumn::Name);
        if entries.len() == MOST_UNITS {
            problems.error(place, "The limit is 20,000 units in a campaign. Delete the rows from here down.");
            break;
        }
        let army =
            row.need(ArmiesColumn::Army, "the army that it marches with", problems, name).map(&mut as_first_spelt);
        let nation = row.read(ArmiesColumn::Nation, problems, name).map(&mut as_first_spelt);
        let named = row.need(ArmiesColumn::Name, "each unit and general a name of its own", problems, name);
        let status = row.read(ArmiesColumn::Status, problems, UnitStatus::read);
        let unit = RosterUnit {
            number: row.read(ArmiesColumn::Number, problems, |text| number(text, 1, 999_999)).unwrap_or(0),
            kind: row
                .need(ArmiesColumn::Type, "a troop type, such as infantry, or general", problems, name)
                .unwrap_or_default(),
            quality: row.read(ArmiesColumn::Quality, problems, Quality::read).unwrap_or_default(),
            wing: row.read(ArmiesColumn::Wing, problems, ArmyWing::read),
            status: status.unwrap_or_default(),
            health: row.read(ArmiesColumn::Strength, problems, strength),
            is_on_roll: true,
            is_disbanded: war == WarKind::Map && same(&row.text(ArmiesColumn::Status), DISBANDED),
            ..RosterUnit::default()
        };
        let (Some(army), Some(name)) = (army, named) else { continue };
        let unit = RosterUnit { nation: nation.unwrap_or_else(|| army.clone()), army, name, ..unit };

        let scopes = [NameScope::Army(unit.army.clone()), NameScope::Nation(unit.nation.clone())];
        let keys = scopes.map(|scope| (scope, name_key(&unit.name)));
        if let Some(first) = keys.iter().find_map(|key| seen.get(key)) {
            let fix = "A unit is in one army, once: delete one of the rows, or give this one a name of its own.";
            problems.error(place, format!("{} is listed already, at {first}. {fix}", unit.name));
            continue;
        }
        seen.extend(keys.map(|key| (key, place.clone())));
        entries.push(RosterRow { unit, has_status: status.is_some(), row: row.number, place });
    }
    entries
}

fn strength(text: &str) -> Result<Health, String> {
    Health::parse(text).filter(|health| (1..=health.full).contains(&health.left.total())).ok_or_else(|| {
        let fix = "Give 1 to 999, or what is left of it with an apostrophe first ('2/4), or leave it empty.";
        format!("\"{text}\" is not a strength. {fix}")
    })
}

/// A way to tell that a row is one of the books' units.
#[derive(Clone, Copy, PartialEq)]
enum UnitMatch {
    NumberAndName,
    ArmyAndName,
    Number,
    NationAndName,
}

impl UnitMatch {
    const SUREST_FIRST: [Self; 4] = [Self::NumberAndName, Self::ArmyAndName, Self::Number, Self::NationAndName];

    /// A unit that has been struck off is known only by its number.
    fn key(self, unit: &RosterUnit) -> Option<(String, String)> {
        match self {
            Self::NumberAndName => Some((unit.number.to_string(), name_key(&unit.name))),
            Self::Number => Some((unit.number.to_string(), String::new())),
            Self::ArmyAndName | Self::NationAndName if !unit.is_on_roll => None,
            Self::ArmyAndName => Some((name_key(&unit.army), name_key(&unit.name))),
            Self::NationAndName => Some((name_key(&unit.nation), name_key(&unit.name))),
        }
    }
}

/// For each row, its place among the `old` units.
fn pair(entries: &[RosterRow], old: &[RosterUnit], problems: &mut Problems) -> Vec<Option<usize>> {
    let has_numbers = entries.iter().any(|entry| entry.unit.number != 0);
    let mut pairs = vec![None; entries.len()];
    let mut taken = HashMap::<usize, &RosterRow>::new();
    for way in UnitMatch::SUREST_FIRST {
        let by_key: HashMap<_, usize> =
            old.iter().enumerate().filter_map(|(at, unit)| Some((way.key(unit)?, at))).collect();
        for (entry, pair) in entries.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            let Some(&index) = way.key(&entry.unit).and_then(|key| by_key.get(&key)) else { continue };
            // A fresh row under the name of a dead unit raises it anew.
            let is_fresh = has_numbers && entry.unit.number == 0 && !entry.has_status;
            let is_raised = is_fresh && old[index].status != UnitStatus::Ready;
            match taken.get(&index) {
                Some(first) if way == UnitMatch::NumberAndName => {
                    let twice = format!("{} is in two armies: see {}.", entry.unit.name, first.place);
                    let fix = "Delete one row, or clear the new unit's Roll number.";
                    problems.error(&entry.place, format!("{twice} {fix}"));
                }
                None if !is_raised => {
                    taken.insert(index, entry);
                    *pair = Some(index);
                }
                _ => {}
            }
        }
    }
    pairs
}

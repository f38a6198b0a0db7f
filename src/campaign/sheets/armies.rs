//! The Armies sheet, and which of the books' units each of its rows is.

use std::collections::{BTreeMap, HashMap};

use crate::campaign::rules::names::name_key;
use crate::campaign::rules::roster::{ArmyWing, DISBANDED, MOST_UNITS, RosterUnit, UnitStatus};
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::WarKind;
use crate::engine::battle::{Health, Quality};
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, same, worded};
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
    let mut last = old.iter().flatten().map(|unit| unit.number).max().unwrap_or(0);
    let mut transfers = BTreeMap::<String, Vec<String>>::new();
    let old_armies: Vec<String> = old.iter().flatten().map(|unit| unit.army.clone()).collect();
    for (RosterRow { mut unit, has_status, row, .. }, known) in in_old_order(entries.into_iter().zip(known).collect()) {
        if let Some(was) = known.and_then(|index| old[index].take()) {
            unit.number = was.number;
            unit.status = if has_status { unit.status } else { was.status };
            unit.is_marked = unit.is_gone() && was.is_ready();
            if table.col(ArmiesColumn::Strength).is_none() || unit.health == was.health {
                (unit.health, unit.measure) = (was.health, was.measure);
            }
            transfers.entry(was.army).or_default().push(unit.army.clone());
        } else {
            last = last.saturating_add(1);
            (unit.number, unit.is_marked) = (last, unit.is_gone() && state.battles.is_empty());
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

fn read(table: &Table<ArmiesColumn>, war: WarKind, problems: &mut Problems) -> Vec<RosterRow> {
    use ArmiesColumn as C;
    let mut entries = Vec::new();
    let mut seen = HashMap::new();
    let mut spellings = HashMap::<String, String>::new();
    let mut as_first_spelt = |name: String| spellings.entry(name_key(&name)).or_insert(name).clone();
    // A row with nothing but what we wrote in it has been cleared by the player.
    let is_unit = |texts: [String; 2]| texts.iter().any(|text| !text.is_empty());
    for row in table.rows().filter(|row| is_unit([C::Name, C::Type].map(|column| row.text(column)))) {
        let place = row.place(C::Name);
        if entries.len() == MOST_UNITS {
            problems.error(place, "The limit is 20,000 units in a campaign. Delete the rows from here down.");
            break;
        }
        let army = row.need(C::Army, "the army that it marches with", problems, name).map(&mut as_first_spelt);
        let nation = row.read(C::Nation, problems, name).map(&mut as_first_spelt);
        let named = row.need(C::Name, "each unit and general a name of its own", problems, name);
        let status = row.read(C::Status, problems, UnitStatus::read);
        let unit = RosterUnit {
            number: row.read(C::Number, problems, |text| number(text, 1, 999_999)).unwrap_or(0),
            kind: row.need(C::Type, "a troop type, such as infantry, or general", problems, name).unwrap_or_default(),
            quality: row.read(C::Quality, problems, Quality::read).unwrap_or_default(),
            wing: row.read(C::Wing, problems, ArmyWing::read),
            status: status.unwrap_or_default(),
            health: row.read(C::Strength, problems, strength),
            is_on_roll: true,
            is_disbanded: war == WarKind::Map && same(&row.text(C::Status), DISBANDED),
            ..RosterUnit::default()
        };
        let Some((army, name)) = army.zip(named) else { continue };
        let unit = RosterUnit { nation: nation.unwrap_or_else(|| army.clone()), army, name, ..unit };
        let keys =
            [(true, &unit.army), (false, &unit.nation)].map(|(it, owner)| (it, owner.clone(), name_key(&unit.name)));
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

/// For each row, its place among the `old` units: by its army and name, else its roll number, else its nation and name.
fn pair(entries: &[RosterRow], old: &[RosterUnit], problems: &mut Problems) -> Vec<Option<usize>> {
    let has_numbers = entries.iter().any(|entry| entry.unit.number != 0);
    let mut pairs = vec![None; entries.len()];
    let mut taken = HashMap::<usize, &RosterRow>::new();
    type Key = fn(&RosterUnit) -> Option<(String, String)>;
    let keys: [Key; 4] = [
        |unit| Some((unit.number.to_string(), name_key(&unit.name))),
        |unit| unit.is_on_roll.then(|| (name_key(&unit.army), name_key(&unit.name))),
        |unit| Some((unit.number.to_string(), String::new())),
        |unit| unit.is_on_roll.then(|| (name_key(&unit.nation), name_key(&unit.name))),
    ];
    for (pass, key) in keys.into_iter().enumerate() {
        let by_key: HashMap<_, usize> =
            old.iter().enumerate().filter_map(|(at, unit)| Some((key(unit)?, at))).collect();
        for (entry, pair) in entries.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            let Some(&index) = key(&entry.unit).and_then(|key| by_key.get(&key)) else { continue };
            // A fresh row under the name of a dead unit raises it anew.
            let is_raised =
                has_numbers && entry.unit.number == 0 && !entry.has_status && old[index].status != UnitStatus::Ready;
            match taken.get(&index) {
                Some(first) if pass == 0 => {
                    let twice = format!("{} is in two armies: see {}.", entry.unit.name, first.place);
                    problems
                        .error(&entry.place, format!("{twice} Delete one row, or clear the new unit's Roll number."));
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

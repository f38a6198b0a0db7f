//! Renames that no number shows: in a workbook of an old format, or one whose numbers the player has deleted. A
//! newcomer is then known by having all that a vanished realm or province had.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Renames;
use super::find::RenameSearch;
use crate::campaign::rules::names::{NameKind, Rename};
use crate::campaign::rules::state::{ATTACKER, DEFENDER};
use crate::campaign::rules::war::map::{MapOrder, MapWar, March};
use crate::campaign::sheets::armies::ArmiesColumn;
use crate::campaign::sheets::battles::{BattlesColumn, FixtureNames};
use crate::campaign::sheets::moves::MovesColumn;
use crate::campaign::sheets::provinces::ProvincesColumn;
use crate::campaign::sheets::register::{MapRegister, NumberedRow};
use crate::problem::Problems;
use crate::words::{Worded, listed, name_key, whole_number};

fn keys_of(rows: &[NumberedRow]) -> HashSet<String> {
    rows.iter().map(|row| name_key(&row.name)).collect()
}

fn has_numbers(rows: &[NumberedRow]) -> bool {
    rows.iter().any(|row| row.number.is_some())
}

pub(super) fn find(search: &mut RenameSearch, register: &MapRegister, problems: &mut Problems) {
    let Some(map) = search.books.map() else { return };
    let realms = search.books.units.iter().map(|unit| &unit.nation).chain(map.owners.values());
    if !has_numbers(&search.realms) {
        find_respelt(NameKind::Nation, realms.collect(), &search.realms, &mut search.found);
        find_realm(search, map, register, problems);
    }
    if !has_numbers(&search.provinces) {
        let provinces = map.owners.keys().chain(map.stations.values());
        find_respelt(NameKind::Province, provinces.collect(), &search.provinces, &mut search.found);
        find_provinces(search, map, register, problems);
    }
}

/// Names that differ only in case, spacing or accents.
fn find_respelt(kind: NameKind, known: BTreeSet<&String>, rows: &[NumberedRow], found: &mut Renames) {
    let by_key: HashMap<String, &String> = known.into_iter().map(|name| (name_key(name), name)).collect();
    for row in rows {
        if let Some(was) = by_key.get(&name_key(&row.name)) {
            found.add(kind, was, &row.name);
        }
    }
}

/// One realm that still has troops or land is missing from Realms, and one that is there has never had any.
fn find_realm(search: &mut RenameSearch, map: &MapWar, register: &MapRegister, problems: &mut Problems) {
    let living = search.books.units.iter().filter(|unit| unit.is_ready()).map(|unit| &unit.nation);
    let in_use: BTreeSet<&String> = living.chain(map.owners.values()).collect();
    let mut known = search.nations.clone();
    known.extend(in_use.iter().copied().chain(register.realms.iter().map(|(_, name)| name)).map(|it| name_key(it)));
    known.extend(search.found.0.iter().filter(|it| it.kind == NameKind::Nation).map(|it| name_key(&it.now)));

    let is_missing = |realm: &&String| !search.is_realm(realm) && search.found.now(NameKind::Nation, realm) == *realm;
    let missing: Vec<&String> = in_use.into_iter().filter(is_missing).collect();
    let new: Vec<&NumberedRow> = search.realms.iter().filter(|row| !known.contains(&name_key(&row.name))).collect();
    if let ([was], [now]) = (&missing[..], &new[..]) {
        search.found.add(NameKind::Nation, was, &now.name);
    } else if !missing.is_empty() && new.len() >= missing.len() {
        let cause = format!("{} cannot be told from the new names here.", listed(&missing, "and"));
        problems
            .error(&new[0].place, format!("{cause} Rename or add one realm in each run, until they have Map numbers."));
    }
}

/// A row of Provinces, by the keys of its names.
struct ProvinceClues {
    name: String,
    owner: String,
    neighbours: HashSet<String>,
}

/// A province that is missing is the one that the books do not know, and that has its neighbours, its armies or its owner.
/// The surest clue that points to just one decides.
fn find_provinces(search: &mut RenameSearch, map: &MapWar, register: &MapRegister, problems: &mut Problems) {
    let Some(tables) = &search.tables.map else { return };
    let mut known: BTreeSet<String> = register.provinces.iter().map(|(_, name)| name.clone()).collect();
    known.extend(map.owners.keys().chain(map.stations.values()).cloned());
    let realm = |name: &str| name_key(search.found.now(NameKind::Nation, name));
    let mut rows = Vec::new();
    let mut mentioned = HashSet::new();
    for row in tables.provinces.rows() {
        let list = row.text(ProvincesColumn::Neighbours);
        let names: Vec<&str> = list.split([',', ';', '\n']).map(str::trim).filter(|name| !name.is_empty()).collect();
        // The books have no word of a province that nobody has owned. One that two lists have is no slip.
        known.extend(names.iter().filter(|name| !mentioned.insert(name_key(name))).map(|name| (*name).to_owned()));
        rows.push(ProvinceClues {
            name: name_key(&row.text(ProvincesColumn::Province)),
            owner: realm(&row.text(ProvincesColumn::Owner)),
            neighbours: names.into_iter().map(name_key).collect(),
        });
    }
    let owners: HashMap<&String, String> =
        map.owners.iter().map(|(province, owner)| (province, realm(owner))).collect();
    let booked: HashSet<String> =
        register.provinces.iter().map(|(_, it)| it).chain(map.owners.keys()).map(|name| name_key(name)).collect();
    let listed = keys_of(&search.provinces);

    for was in known.iter().filter(|name| !listed.contains(&name_key(name))) {
        let newcomers = || rows.iter().filter(|row| !booked.contains(&row.name));
        let beside: Vec<_> = rows.iter().filter(|row| row.neighbours.contains(&name_key(was))).collect();
        let is_in_its_place = |row: &&ProvinceClues| {
            let is_beside =
                |other: &&ProvinceClues| row.neighbours.contains(&other.name) || !mentioned.contains(&other.name);
            !mentioned.contains(&row.name)
                && beside.iter().any(|it| row.neighbours.contains(&it.name))
                && beside.iter().all(is_beside)
        };
        let witnessed = names_given_to(was, search, map);
        let same_owner: Vec<_> = newcomers().filter(|row| Some(&row.owner) == owners.get(was)).collect();
        let clues = [
            newcomers().filter(is_in_its_place).collect(),
            same_owner.iter().copied().filter(|row| witnessed.contains(&row.name)).collect(),
            same_owner,
            // Its owner may have been changed at the same time.
            newcomers().filter(|row| witnessed.contains(&row.name)).collect(),
            newcomers().filter(|row| owners.contains_key(was) && !row.owner.is_empty()).collect(),
        ];
        let Some(clue) = clues.iter().position(|heirs: &Vec<_>| heirs.len() == 1) else { continue };
        let Some(now) = search.provinces.iter().find(|row| name_key(&row.name) == clues[clue][0].name) else {
            continue;
        };
        let is_sure = clue < 2 || (clue == 2 && !beside.is_empty());
        if search.found.add(NameKind::Province, was, &now.name) && !is_sure {
            let taken = format!("{} is taken for a new name of {was}, which is gone.", now.name);
            problems.guess(&now.place, format!("{taken} If it is another province, add it in a later run."));
        }
    }
}

/// The keys of what stands now in the cells of Armies and Moves where we wrote this province.
fn names_given_to(province: &str, search: &RenameSearch, map: &MapWar) -> HashSet<String> {
    let mut names = HashSet::new();
    for unit in search.units.iter().filter(|it| map.stations.get(&it.booked.army).is_some_and(|it| it == province)) {
        names.insert(name_key(&unit.row.text(ArmiesColumn::Province)));
    }
    for row in search.tables.map.iter().flat_map(|tables| tables.moves.rows()) {
        let army = name_key(&row.text(MovesColumn::Army));
        if marches_of(&row.text(MovesColumn::Season), map)
            .iter()
            .any(|it| it.to == province && name_key(&it.army) == army)
        {
            names.insert(name_key(&row.text(MovesColumn::To)));
        }
    }
    names
}

fn marches_of<'m>(season: &str, map: &'m MapWar) -> &'m [March] {
    let index = whole_number(season).and_then(|number| usize::try_from(number - 1).ok());
    index.and_then(|index| map.seasons.get(index)).map_or(&[], |season| &season.marches)
}

/// Those that an old release saved without carrying them into the past, or into the rows of Battles and Moves.
pub(super) fn past_renames(search: &RenameSearch) -> Vec<Rename> {
    let mut renames = Vec::new();
    armies_on_battles(search, &mut renames);
    if let Some(map) = search.books.map() {
        armies_on_moves(search, map, &mut renames);
        past_realms(search, map, &mut renames);
        past_provinces(search, map, &mut renames);
    }
    let mut seen = HashSet::new();
    renames.retain(|rename| seen.insert((rename.kind, name_key(&rename.was))));
    renames
}

impl RenameSearch<'_> {
    /// Whether no army has this name, in the books or on Armies.
    fn is_forgotten_army(&self, name: &str) -> bool {
        let key = name_key(name);
        !name.is_empty() && !self.armies.contains(&key) && self.units.iter().all(|it| name_key(&it.typed.army) != key)
    }
}

fn armies_on_battles(search: &RenameSearch, renames: &mut Vec<Rename>) {
    let armies = search.books.armies();
    let earlier: Vec<String> = search.books.meetings().map(|meeting| meeting.name.clone()).collect();
    let names = FixtureNames { armies: &armies, earlier: &earlier, all: &HashMap::new() };
    let by_name: HashMap<String, _> = search.books.battles.iter().map(|it| (name_key(&it.meeting.name), it)).collect();
    for row in search.tables.battles.rows() {
        let Some(fought) = by_name.get(&name_key(&row.text(BattlesColumn::Battle))) else { continue };
        for (side, column) in [(ATTACKER, BattlesColumn::Attacker), (DEFENDER, BattlesColumn::Defender)] {
            let text = row.text(column);
            if search.is_forgotten_army(&text) && names.party(&text).is_err() {
                renames.push(Rename::new(NameKind::Army, &text, fought.meeting.army(side)));
            }
        }
    }
}

/// A row of a forgotten army is that of the one march of its season which has no row, and is like it.
fn armies_on_moves(search: &RenameSearch, map: &MapWar, renames: &mut Vec<Rename>) {
    let Some(tables) = &search.tables.map else { return };
    let key_of = |season: String, army: &str| (whole_number(&season), name_key(army));
    let listed: HashSet<_> =
        tables.moves.rows().map(|row| key_of(row.text(MovesColumn::Season), &row.text(MovesColumn::Army))).collect();
    for row in tables.moves.rows().filter(|row| !row.is_empty(MovesColumn::Status)) {
        let army = row.text(MovesColumn::Army);
        if !search.is_forgotten_army(&army) {
            continue;
        }
        let mut marches: Vec<&March> = marches_of(&row.text(MovesColumn::Season), map).iter().collect();
        marches.retain(|march| !listed.contains(&key_of(row.text(MovesColumn::Season), &march.army)));
        marches.retain(|march| MapOrder::from_word(&row.text(MovesColumn::Order)) == Some(march.order));
        if marches.len() > 1 {
            let status = row.text(MovesColumn::Status);
            marches.retain(|march| {
                status.contains(march.goal()) || name_key(&march.to) == name_key(&row.text(MovesColumn::To))
            });
        }
        if let [march] = marches[..] {
            renames.push(Rename::new(NameKind::Army, &army, &march.army));
        }
    }
}

/// A realm that is nowhere now is the one that its armies belong to.
fn past_realms(search: &RenameSearch, map: &MapWar, renames: &mut Vec<Rename>) {
    let nations: HashMap<&str, &str> = search.books.units.iter().map(|it| (&*it.army, &*it.nation)).collect();
    let ready = search.books.units.iter().filter(|unit| unit.is_ready()).map(|unit| &unit.nation);
    let mut present = keys_of(&search.realms);
    present.extend(ready.chain(map.owners.values()).map(|realm| name_key(realm)));
    for march in map.seasons.iter().rev().flat_map(|season| &season.marches) {
        if let Some(nation) = nations.get(&*march.army)
            && !present.contains(&name_key(&march.realm))
            && present.contains(&name_key(nation))
        {
            renames.push(Rename::new(NameKind::Nation, &march.realm, nation));
        }
    }
}

/// To such a release it looked as if, between two seasons, one province was given up and another gained.
fn past_provinces(search: &RenameSearch, map: &MapWar, renames: &mut Vec<Rename>) {
    let listed = keys_of(&search.provinces);
    for (index, pair) in map.seasons.windows(2).enumerate() {
        let [before, season] = pair else { continue };
        let given_up = season.ceded.iter().filter(|(it, owner)| owner.is_none() && !listed.contains(&name_key(it)));
        for (was, _) in given_up {
            let owners = map.owners_after(index + 1);
            let mut heirs: Vec<_> = season.ceded.iter().filter(|(it, _)| !owners.contains_key(it)).collect();
            let occupant = before.marches.iter().find(|march| march.end.as_ref() == Some(was));
            let found_in = occupant.and_then(|it| season.marches.iter().find(|march| march.army == it.army));
            match found_in {
                Some(march) if heirs.iter().any(|(it, _)| *it == march.from) => {
                    heirs.retain(|(it, _)| *it == march.from)
                }
                _ => heirs.retain(|(_, owner)| owner.as_ref() == owners.get(was)),
            }
            if let [(now, _)] = heirs[..] {
                renames.push(Rename::new(NameKind::Province, was, now));
            }
        }
    }
}

//! Finding what has been renamed. A realm, a province and a battle are known by the number in their row, and an army
//! or a nation by the roll numbers of its units.

use std::collections::{BTreeMap, HashSet};

use super::{Renames, unnumbered};
use crate::campaign::rules::course::battle_name;
use crate::campaign::rules::names::NameKind;
use crate::campaign::rules::state::CampaignState;
use crate::campaign::sheets::LastRun;
use crate::campaign::sheets::armies::{ArmiesColumn, KnownRow, known_rows};
use crate::campaign::sheets::battles::BattlesColumn;
use crate::campaign::sheets::provinces::ProvincesColumn;
use crate::campaign::sheets::read::PlayerTables;
use crate::campaign::sheets::realms::RealmsColumn;
use crate::campaign::sheets::register::{self, NumberedRow};
use crate::campaign::sheets::written;
use crate::problem::Problems;
use crate::words::{name_key, whole_number};
use crate::workbook::sheets::name;
use crate::xlsx::Book;

/// The sheets beside the books as the last run left them.
pub(super) struct RenameSearch<'s> {
    pub tables: &'s PlayerTables,
    pub books: &'s CampaignState,
    pub units: Vec<KnownRow<'s>>,
    pub realms: Vec<NumberedRow>,
    pub provinces: Vec<NumberedRow>,
    /// The keys of the names of the books' armies and nations.
    pub armies: HashSet<String>,
    pub nations: HashSet<String>,
    pub found: Renames,
}

pub fn find_renames(book: &Book, tables: &PlayerTables, last: &LastRun, problems: &mut Problems) -> Renames {
    let books = &last.state;
    let mut search = RenameSearch {
        tables,
        books,
        units: known_rows(&tables.armies, books),
        realms: Vec::new(),
        provinces: Vec::new(),
        armies: books.armies().into_iter().map(name_key).collect(),
        nations: books.units.iter().map(|unit| name_key(&unit.nation)).collect(),
        found: Renames::default(),
    };
    if let Some(map) = &tables.map {
        search.provinces =
            register::rows_of(&map.provinces, ProvincesColumn::Province, ProvincesColumn::Number, problems);
        if let Some(realms) = &map.realms {
            search.realms = register::rows_of(realms, RealmsColumn::Realm, RealmsColumn::Number, problems);
        }
    }
    let past = if last.written.is_old() { unnumbered::past_renames(&search) } else { Vec::new() };

    let register = &last.written.register;
    for (was, now) in register::renamed(&register.realms, &search.realms, problems) {
        search.found.add(NameKind::Nation, was, now);
    }
    for (was, now) in register::renamed(&register.provinces, &search.provinces, problems) {
        search.found.add(NameKind::Province, was, now);
    }
    search.find_armies(problems);
    search.find_nations();
    for (kind, was, now) in written::retyped_names(book, last) {
        let known = if kind == NameKind::Army { &search.armies } else { &search.nations };
        let is_listed = kind == NameKind::Nation && search.is_realm(&now);
        if !known.contains(&name_key(&now)) && !is_listed {
            search.found.add(kind, &was, &now);
        }
    }
    search.find_nations_named_for_armies();
    unnumbered::find(&mut search, register, problems);

    search.found.0.splice(0..0, past);
    search.find_battles();
    search.found
}

/// The one name that these rows give, if they agree. The rows of units that are gone count only if all are.
fn agreed_name<'r>(rows: &[&'r KnownRow], name_in: impl Fn(&'r KnownRow) -> &'r str) -> Option<&'r str> {
    let has_living = rows.iter().any(|row| !row.typed.is_gone());
    let mut names = rows.iter().filter(|row| !has_living || !row.typed.is_gone()).map(|row| name_in(row));
    let first = names.next()?;
    names.all(|name| name == first).then_some(first)
}

impl RenameSearch<'_> {
    pub fn is_realm(&self, name: &str) -> bool {
        self.realms.iter().any(|row| name_key(&row.name) == name_key(name))
    }

    fn find_armies(&mut self, problems: &mut Problems) {
        let mut by_army = BTreeMap::<&str, Vec<&KnownRow>>::new();
        for row in &self.units {
            by_army.entry(&row.booked.army).or_default().push(row);
        }
        for (&was, rows) in &by_army {
            let Some(now) = agreed_name(rows, |row| &row.typed.army) else {
                if let Some(odd) = self.only_row_renamed(rows)
                    && self.found.add(NameKind::Army, was, &odd.typed.army)
                {
                    let taken = format!("\"{}\" is taken for a new name of {was}.", odd.typed.army);
                    let fix =
                        if self.tables.map.is_some() { " To detach a unit, give it another Province too." } else { "" };
                    problems.guess(odd.row.place(ArmiesColumn::Army), format!("{taken}{fix}"));
                }
                continue;
            };
            if name_key(now) == name_key(was) || !self.armies.contains(&name_key(now)) {
                self.found.add(NameKind::Army, was, now);
                continue;
            }
            // Its units have joined another army, unless that one's have all left it.
            let others = by_army.get(now).map_or(&[][..], Vec::as_slice);
            let has_living = others.iter().any(|row| !row.typed.is_gone());
            if has_living && agreed_name(others, |row| &row.typed.army).is_some_and(|other| other != now) {
                let cause = format!("All of {was} is now called {now}, while {now} has another name.");
                let fix = "Rename one army in each run, or leave a unit in each if these are transfers.";
                problems.error(rows[0].row.place(ArmiesColumn::Army), format!("{cause} {fix}"));
                return;
            }
        }
    }

    /// In a war, a new name in just one of an army's rows cannot be a new army, unless it has been put somewhere else.
    fn only_row_renamed<'r>(&self, rows: &[&'r KnownRow<'r>]) -> Option<&'r KnownRow<'r>> {
        self.books.war.as_ref()?;
        let mut changed = rows.iter().filter(|row| row.typed.army != row.booked.army);
        let odd = changed.next()?;
        let key = name_key(&odd.typed.army);
        let namesakes = self.tables.armies.rows().filter(|row| name_key(&row.text(ArmiesColumn::Army)) == key);
        let province = odd.row.text(ArmiesColumn::Province);
        let station = self.books.map().and_then(|map| map.stations.get(&odd.booked.army));
        let has_moved = station.is_some_and(|it| !province.is_empty() && name_key(it) != name_key(&province));
        let is_alone = changed.next().is_none() && namesakes.count() == 1;
        (is_alone && odd.typed.is_ready() && !has_moved && !self.armies.contains(&key)).then_some(odd)
    }

    fn find_nations(&mut self) {
        let mut by_nation = BTreeMap::<&str, Vec<&KnownRow>>::new();
        for row in self.units.iter().filter(|row| !row.row.is_empty(ArmiesColumn::Nation)) {
            by_nation.entry(&row.booked.nation).or_default().push(row);
        }
        for (&was, rows) in &by_nation {
            let Some(now) = agreed_name(rows, |row| &row.typed.nation) else { continue };
            let count = self.units.iter().filter(|row| row.booked.nation == was).count();
            let is_respelt = name_key(now) == name_key(was);
            let has_defected = self.nations.contains(&name_key(now)) || (self.is_realm(was) && self.is_realm(now));
            // A realm is spelt as Realms has it.
            let is_renamed = if is_respelt { !self.is_realm(was) } else { !has_defected };
            if is_renamed && rows.len() == count {
                self.found.add(NameKind::Nation, was, now);
            }
        }
    }

    /// A unit with no Nation has its army's name for one, unless that name is still a realm's.
    fn find_nations_named_for_armies(&mut self) {
        for rename in self.found.0.clone().iter().filter(|rename| rename.kind == NameKind::Army) {
            let own: Vec<_> = self.units.iter().filter(|row| row.booked.nation == rename.was).collect();
            let is_unnamed = !own.is_empty() && own.iter().all(|row| row.row.is_empty(ArmiesColumn::Nation));
            if is_unnamed && !self.is_realm(&rename.was) {
                self.found.add(NameKind::Nation, &rename.was, &rename.now);
            }
        }
    }

    /// Those that are renamed on Battles, and then those that the war named for a province which has been.
    fn find_battles(&mut self) {
        let meetings: Vec<_> = self.books.meetings().collect();
        let booked: HashSet<String> = meetings.iter().map(|meeting| name_key(&meeting.name)).collect();
        let listed: HashSet<String> =
            self.tables.battles.rows().map(|it| name_key(&it.text(BattlesColumn::Battle))).collect();
        for row in self.tables.battles.rows() {
            let Some(now) = row.read(BattlesColumn::Battle, &mut Problems::default(), name) else { continue };
            let order = whole_number(&row.text(BattlesColumn::Order)).and_then(|order| usize::try_from(order - 1).ok());
            if let Some(meeting) = order.and_then(|index| meetings.get(index))
                && !booked.contains(&name_key(&now))
                && !listed.contains(&name_key(&meeting.name))
            {
                self.found.add(NameKind::Battle, &meeting.name, &now);
            }
        }

        for meeting in &meetings {
            let Some(site) = &meeting.site else { continue };
            let province = self.found.now(NameKind::Province, &site.province);
            if province == site.province {
                continue;
            }
            let Some(earlier) = (0..meetings.len()).find(|it| battle_name(&site.province, *it) == meeting.name) else {
                continue;
            };
            let now = battle_name(province, earlier);
            let key = name_key(&now);
            if key == name_key(&meeting.name) || (!booked.contains(&key) && !listed.contains(&key)) {
                self.found.add(NameKind::Battle, &meeting.name, &now);
            }
        }
    }
}

//! A campaign's workbook, read and matched with its books.

use std::collections::{HashMap, HashSet};

use super::record;
use super::roster::{self, ArmiesColumn, Unit};
use super::schedule::{self, BattlesColumn, Fixture};
use super::settings::Settings;
use super::state::CampaignState;
use super::store::Store;
use crate::engine::battle::Troops;
use crate::engine::commander::Commander;
use crate::engine::rules::Combat;
use crate::file_name::{BATTLE, FileName};
use crate::problem::{Asked, Error, Fix, Location, Problem, Problems};
use crate::words::{Worded, suggestion};
use crate::workbook::sheets::{Column, SidesSheet, Table, name_key, pick, read_troops};
use crate::workbook::{HouseRules, Options, Survey};
use crate::xlsx::{Book, CellRef};

pub struct Campaign<'s> {
    pub store: &'s dyn Store,
    /// The `title` setting, or else the name of the file that the campaign began in.
    pub title: String,
    pub state: CampaignState,
    /// Those of reading, then of fighting, then of writing.
    pub warnings: Vec<Problem>,
    pub path: FileName,
    pub book: Book,
    pub(super) settings: Settings,
    pub(super) house_rules: HouseRules,
    pub(super) armies: Table<ArmiesColumn>,
    pub(super) battles: Table<BattlesColumn>,
    pub(super) fixtures: Vec<Fixture>,
    /// By the name of an army or a nation.
    pub(super) sides: SidesSheet,
    pub(super) commanders: HashMap<String, Commander>,
    /// The names that the last run wrote, and what each is now. `None` for a new campaign.
    pub(super) names: Option<HashMap<String, String>>,
    /// The battles' workbooks that have yet to be saved.
    pub(super) made: Vec<(FileName, Vec<u8>)>,
    pub(super) strict: bool,
}

/// Whether the workbook has a campaign's two sheets.
pub fn is_campaign(book: &Book) -> bool {
    let problems = &mut Problems::default();
    Table::<BattlesColumn>::named(book, problems).is_some() && Table::<ArmiesColumn>::named(book, problems).is_some()
}

/// Whether it is a campaign's with no battle's Board beside. Its tables could otherwise be taken for one.
pub fn is_only_campaign(book: &Book) -> bool {
    book.sheet_named("Board").is_none() && is_campaign(book)
}

impl<'s> Campaign<'s> {
    /// Writes nothing, and opens no other file. The error has every problem that was found.
    pub fn open(store: &'s dyn Store, path: &FileName, options: &Options) -> Result<Self, Error> {
        let book = Book::from_bytes(store.read(path)?).map_err(|error| Error::from(error).in_file(path))?;
        let (folder, mut found) = (&path.folder(), Problems::default());
        let problems = &mut found;
        let stored = record::find(&book).map(|sheet| record::read(&book, sheet, folder, problems)).transpose();
        let is_new = matches!(stored, Ok(None));
        let mut state =
            stored.map_err(|problem| Error::from(problem).in_file(path))?.unwrap_or_else(|| CampaignState {
                name: path.plain_stem(BATTLE),
                seed: options.fresh_seed,
                home: folder.clone(),
                ..CampaignState::default()
            });
        let tables = (need::<ArmiesColumn>(&book, problems), need::<BattlesColumn>(&book, problems));
        let (Some(armies), Some(battles)) = tables else {
            return Err(Error::from([found.errors, found.warnings].concat()).in_file(path));
        };
        let settings = Settings::read(&book, options, &mut state.overrides, problems);
        let house_rules = HouseRules::find(&book, problems);
        state.seed = settings.seed.unwrap_or(state.seed);
        let (units, meetings) = (state.units.clone(), Vec::from_iter(state.meetings().map(|it| it.name.clone())));
        roster::take_in(&armies, &mut state, problems);
        let fixtures = schedule::take_in(&battles, &mut state, problems);
        let old_names = (!is_new).then(|| names_now(&units, meetings, &state));
        let sides = SidesSheet::read(Table::find(&book, problems), problems);
        check_sides(&sides, &state, problems);
        check_winners(&fixtures, &state, problems);
        let (names, mut commanders) = (state.armies(), HashMap::new());
        for (army, commander) in &options.commanders {
            match pick(army, names.iter().copied(), "one of the armies") {
                Ok(index) => drop(commanders.insert(names[index].to_owned(), *commander)),
                Err(why) => problems.error(Location::given(Asked::Commander, army, commander), why),
            }
        }
        let title = settings.title.clone().unwrap_or_else(|| state.name.clone());
        let (path, strict, warnings, made) = (path.clone(), options.strict, found.warnings, Vec::new());
        let campaign = Self {
            store,
            title,
            state,
            warnings,
            path,
            book,
            settings,
            house_rules,
            armies,
            battles,
            fixtures,
            sides,
            commanders,
            names: old_names,
            made,
            strict,
        };
        if found.errors.is_empty() { Ok(campaign) } else { Err(campaign.with_faults_ahead(found.errors)) }
    }

    /// An error for these problems, and for any that the battles still to come would meet.
    fn with_faults_ahead(mut self, mut errors: Vec<Problem>) -> Error {
        errors.append(&mut self.look_ahead());
        self.error(errors)
    }

    /// The faults of the fields that are still to be fought over, and of units' types.
    pub(super) fn look_ahead(&mut self) -> Vec<Problem> {
        let (mut errors, mut seen) = (Vec::new(), HashSet::new());
        let mut tables: Vec<Troops> = Vec::new();
        let fixtures: Vec<Fixture> = self.to_come().filter(|it| it.winner.is_none()).cloned().collect();
        for fixture in fixtures.iter().filter(|it| seen.insert((it.field.0.clone(), it.preset))) {
            match self.survey(fixture, &[]) {
                Ok(survey) => {
                    let in_field = |it: &Problem| it.told_at(&fixture.field.1, &format!("In {}, ", fixture.field.0));
                    self.warnings.extend(survey.problems.warnings.iter().map(in_field));
                    self.warn_of_unread(&survey);
                    tables.push(survey.rules.troops);
                }
                Err(mut problems) => {
                    // A fault in the campaign's own sheets is met on every field.
                    problems.retain(|problem| !errors.contains(problem));
                    errors.append(&mut problems);
                }
            }
        }
        // With a faulty sheet, or no battle left to fight, its types have not come by way of any field.
        let own = |combat: &Combat| read_troops(self.house_rules.troops.as_ref(), *combat, &mut Problems::default());
        tables.extend(Combat::ALL.iter().map(own));
        let is_unknown = |unit: &&Unit| !unit.kind.is_empty() && tables.iter().all(|it| it.find(&unit.kind).is_none());
        for unit in self.state.units.iter().filter(|unit| unit.is_ready()).filter(is_unknown) {
            let near = suggestion(&unit.kind, tables.iter().flat_map(Troops::names));
            errors.push(self.at(unit, ArmiesColumn::Type, format!("\"{}\" is not a troop type.{near}", unit.kind)));
        }
        errors
    }

    /// Warns, once, of values on the campaign's own sheets that the rules of this field do not read.
    fn warn_of_unread(&mut self, field: &Survey) {
        let (rules, mut found) = (&field.rules, Problems::default());
        let kinds: HashSet<&str> = self.state.units.iter().map(|unit| unit.kind.as_str()).collect();
        let kinds: HashSet<_> = kinds.into_iter().filter_map(|kind| rules.troops.find(kind)).collect();
        let ground = field.board.iter().flat_map(|board| board.ground.values().copied()).collect();
        self.house_rules.warn_of_unread(rules, |kind| kinds.contains(&kind), ground, &mut found);
        found.warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.append(&mut found.warnings);
    }

    /// The rows that have been neither fought nor set up, from the top.
    pub(super) fn to_come(&self) -> impl Iterator<Item = &Fixture> {
        let done: HashSet<&str> = self.state.meetings().map(|it| it.name.as_str()).collect();
        self.fixtures.iter().filter(move |fixture| !done.contains(fixture.name.as_str()))
    }

    /// The names of the battles that have no result yet.
    pub fn remaining(&self) -> Vec<&str> {
        self.state.waiting.iter().map(|it| &*it.name).chain(self.to_come().map(|it| &*it.name)).collect()
    }

    /// A problem in a unit's row.
    pub(super) fn at(&self, unit: &Unit, column: ArmiesColumn, message: String) -> Problem {
        let cell = CellRef::new(unit.row.unwrap_or_default(), self.armies.col(column).unwrap_or_default());
        Problem::at(Location::cells(&self.armies.name, cell), message)
    }

    pub(super) fn error(&self, problems: Vec<Problem>) -> Error {
        Error::from(problems).in_file(&self.path)
    }
}

/// What has become of the names of these units, their armies and nations, and these battles.
fn names_now(units: &[Unit], battles: Vec<String>, state: &CampaignState) -> HashMap<String, String> {
    let now: HashMap<u32, &Unit> = state.units.iter().map(|unit| (unit.number, unit)).collect();
    let (mut names, armies) = (HashMap::new(), state.armies());
    let mut note = |was: &String, is: &String| {
        if was != is || !names.contains_key(was) {
            names.insert(was.clone(), is.clone());
        }
    };
    for (was, is) in units.iter().map(|was| (was, now.get(&was.number).copied().unwrap_or(was))) {
        note(&was.name, &is.name);
        // A unit that is transferred does not rename its army.
        let is_renamed = !armies.contains(&&*was.army);
        note(&was.army, if is_renamed { &is.army } else { &was.army });
        note(&was.nation, if is_renamed || was.nation != was.army { &is.nation } else { &was.nation });
    }
    battles.iter().zip(state.meetings()).for_each(|(was, is)| note(was, &is.name));
    names
}

fn need<C: Column>(book: &Book, problems: &mut Problems) -> Option<Table<C>> {
    let table = Table::find(book, problems);
    if table.is_none() {
        let headings = crate::words::listed(C::words().take(4), "and");
        let message = format!("A campaign needs a sheet called {}, with the headings {headings}.", C::SHEET);
        problems.errors.push(Problem::general(message).or(Fix::NewCampaign));
    }
    table
}

fn check_sides(sides: &SidesSheet, state: &CampaignState, problems: &mut Problems) {
    let names = || state.units.iter().flat_map(|unit| [unit.army.as_str(), &unit.nation]);
    for row in sides.rows.iter().filter(|row| names().all(|name| name_key(name) != name_key(&row.nation.name))) {
        let (name, near) = (&row.nation.name, suggestion(&row.nation.name, names()));
        problems.warn(&row.place, format!("{name} is neither an army nor a nation, so this row has no effect.{near}"));
    }
}

/// A result is counted once, so a Winner that is retyped afterwards changes nothing.
fn check_winners(fixtures: &[Fixture], state: &CampaignState, problems: &mut Problems) {
    for (fixture, (text, place)) in fixtures.iter().filter_map(|it| Some((it, it.winner.as_ref()?))) {
        let Some(battle) = state.battle(&fixture.name) else { continue };
        if schedule::read_winner(text, &battle.meeting, state) != Ok(battle.winner) {
            let cause =
                format!("{} is in the books with the Winner {}, and that stands.", fixture.name, battle.winner_word());
            problems.warn(
                place,
                format!("{cause} To fight it again, add a row with a new name, or go back to an earlier copy."),
            );
        }
    }
}

//! A campaign's workbook, read and matched with its books.

use std::collections::{HashMap, HashSet};

use super::charter::CampaignSetup;
use super::recruits::Recruits;
use super::roster::{self, ArmiesColumn, RosterUnit};
use super::schedule::{self, BattlesColumn, Fixture};
use super::settings::{CampaignSetting, CampaignSettings};
use super::state::CampaignState;
use super::war::map::{self, MovesColumn, RealmCommander, Theatre};
use super::war::{WarKind, politics};
use super::{experience, record, starter};
use crate::engine::battle::SideId;
use crate::engine::commander::Commander;
use crate::file_name::{BATTLE, FileName};
use crate::problem::{Asked, Error, Fix, Location, Problem, Problems};
use crate::sorting::ColdSort;
use crate::store::Store;
use crate::words::{Worded, listed, suggestion};
use crate::workbook::sheets::{Column, SidesSheet, Table, name_key, namesakes, pick};
use crate::workbook::{BattleOptions, HouseRules, Illustrator};
use crate::xlsx::{self, Book, Edit};

pub struct Campaign<'s> {
    pub store: &'s dyn Store,
    /// The `title` setting, or else the name of the file that the campaign began in.
    pub title: String,
    pub state: CampaignState,
    pub charter: CampaignSetup,
    /// Those of reading, then of fighting, then of writing.
    pub warnings: Vec<Problem>,
    pub path: FileName,
    /// The file as it was read.
    pub bytes: Vec<u8>,
    /// With any sheet that its war needs and it lacked.
    pub(super) book: Book,
    pub(super) house_rules: HouseRules,
    pub(super) battles: Table<BattlesColumn>,
    pub(super) opening: OpeningState,
    /// The battles' workbooks that have yet to be saved.
    pub(super) made: Vec<NewFile>,
    /// For a battle that stops for orders.
    pub illustrator: Option<Illustrator>,
    pub(super) strict: bool,
}

pub(super) struct NewFile {
    pub path: FileName,
    pub bytes: Vec<u8>,
    /// The field or the result that it was made from.
    pub source: FileName,
}

/// How things stood when the workbook was opened.
pub(super) struct OpeningState {
    /// The names that the last run wrote, and what each is now. `None` for a new campaign.
    pub names: Option<HashMap<String, String>>,
    pub battles: usize,
    /// The seasons that had been finished, and those that had been begun.
    pub seasons: [usize; 2],
}

/// Whether the workbook has a campaign's sheets. A war need not have Battles yet.
pub fn is_campaign(book: &Book) -> bool {
    let problems = &mut Problems::default();
    let is_war = || {
        CampaignSettings::read(book, &BattleOptions::default(), &mut Vec::new(), &mut Problems::default()).war
            != WarKind::Fixtures
    };
    Table::<ArmiesColumn>::named(book, problems).is_some()
        && (Table::<BattlesColumn>::named(book, problems).is_some() || is_war())
}

/// Whether it is a campaign's with no battle's Board beside. Its tables could otherwise be taken for one.
pub fn is_only_campaign(book: &Book) -> bool {
    book.sheet_named("Board").is_none() && is_campaign(book)
}

impl<'s> Campaign<'s> {
    /// Writes nothing, and opens no other file. The error has every problem that was found.
    pub fn open(store: &'s dyn Store, path: &FileName, options: &BattleOptions) -> Result<Self, Error> {
        let bytes = store.read(path)?;
        let failed = |error: xlsx::XlsxError| Error::from(error).in_file(path);
        let book = Book::from_bytes(bytes.clone()).map_err(failed)?;
        let folder = &path.folder();
        let mut found = Problems::default();
        let problems = &mut found;
        problems.warnings.extend(store.caution(path));
        let stored = record::find(&book).map(|sheet| record::read(&book, sheet, folder, problems)).transpose();
        let is_new = matches!(stored, Ok(None));
        let mut state =
            stored.map_err(|problem| Error::from(problem).in_file(path))?.unwrap_or_else(|| CampaignState {
                name: path.plain_stem(BATTLE),
                seed: options.fresh_seed,
                home: folder.clone(),
                ..CampaignState::default()
            });
        find_moved_battles(&mut state, store, folder);
        let mut settings = CampaignSettings::read(&book, options, &mut state.overrides, problems);
        settings.settle_war(state.war.as_ref().map(|war| war.kind()), problems);
        state.seed = settings.seed.unwrap_or(state.seed);
        let book = with_sheets_for(settings.war, book).map_err(failed)?;
        let tables = (need::<ArmiesColumn>(&book, problems), need::<BattlesColumn>(&book, problems));
        let map_tables = (settings.war == WarKind::Map).then(|| need(&book, problems).zip(need(&book, problems)));
        let ((Some(armies), Some(battles)), None | Some(Some(_))) = (tables, &map_tables) else {
            return Err(Error::from([found.errors, found.warnings].concat()).in_file(path));
        };
        let house_rules = HouseRules::find(&book, problems);
        let units = state.units.clone();
        let meetings = Vec::from_iter(state.meetings().map(|it| it.name.clone()));
        let station = |unit: &RosterUnit| Some((unit.number, state.map()?.stations.get(&unit.army)?.clone()));
        let stations = units.iter().filter_map(station).collect();
        let known_as = state.politics().map(|it| it.sides.clone());
        roster::take_in(&armies, settings.war, &mut state, problems);
        experience::count_victories(&mut state);
        if settings.war == WarKind::Politics {
            politics::take_in((&book, &armies), known_as, &settings, &mut state, problems);
        }
        let mut theatre =
            map_tables.flatten().map(|it| map::take_in((&book, &armies), it, &stations, &mut state, problems));
        let fixtures = schedule::take_in(&battles, &settings, &mut state, problems);
        let opening = OpeningState {
            names: (!is_new).then(|| names_now(&units, meetings, &state)),
            battles: state.battles.len(),
            seasons: state.map().map(|map| [map.finished(), map.seasons.len()]).unwrap_or_default(),
        };
        let mut nations: Vec<&str> = state.units.iter().map(|unit| &*unit.nation).collect();
        nations.extend(theatre.iter().flat_map(|it| &it.realms.all).map(|realm| &*realm.name));
        nations.cold_sort();
        nations.dedup();
        let sides = SidesSheet::read(Table::find(&book, problems), problems);
        check_sides(&sides, [state.armies(), nations.clone()].concat(), problems);
        let recruiting = settings.given(CampaignSetting::ArmySize).and_then(|_| Table::find(&book, problems));
        let recruits = Recruits::read(recruiting, &nations, problems);
        check_results(&fixtures, &state, problems);
        let commanders = appoint(options, &state, theatre.as_mut(), problems);
        let campaign = Self {
            store,
            title: settings.title.clone().unwrap_or_else(|| state.name.clone()),
            state,
            charter: CampaignSetup { settings, armies, fixtures, sides, commanders, recruits, theatre },
            warnings: found.warnings,
            path: path.clone(),
            bytes,
            book,
            house_rules,
            battles,
            opening,
            made: Vec::new(),
            illustrator: None,
            strict: options.strict,
        };
        if found.errors.is_empty() { Ok(campaign) } else { Err(campaign.with_faults_ahead(found.errors)) }
    }

    /// An error for these problems, and for any that the battles still to come would meet.
    fn with_faults_ahead(mut self, mut errors: Vec<Problem>) -> Error {
        errors.append(&mut self.look_ahead());
        self.error(errors)
    }

    pub(super) fn error(&self, problems: Vec<Problem>) -> Error {
        Error::from(problems).in_file(&self.path)
    }
}

/// A battle's workbook that is not where the books have it may have come along to another computer, where its old
/// folder or drive means nothing.
fn find_moved_battles(state: &mut CampaignState, store: &dyn Store, folder: &FileName) {
    let folders = [folder.within(&state.battles_folder()), folder.clone()];
    for file in state.meetings_mut().filter_map(|meeting| meeting.file.as_mut()).filter(|file| !store.is_file(file)) {
        let name = file.last().rsplit('\\').next().unwrap_or_default().to_owned();
        if let Some(found) = folders.iter().map(|folder| folder.within(&name)).find(|it| store.is_file(it)) {
            *file = found;
        }
    }
}

/// The workbook, with an empty Battles and Moves if its war writes on those and it has none.
fn with_sheets_for(war: WarKind, book: Book) -> Result<Book, xlsx::XlsxError> {
    let mut edit = Edit::new(&book);
    let lacks = |name: &str| namesakes(&book, name).is_empty();
    let wanted =
        [war != WarKind::Fixtures && lacks(BattlesColumn::SHEET), war == WarKind::Map && lacks(MovesColumn::SHEET)];
    if wanted[0] {
        edit.add_sheet(BattlesColumn::SHEET, starter::battles_sheet(war, Vec::new(), &[]))?;
    }
    if wanted[1] {
        edit.add_sheet(MovesColumn::SHEET, map::moves_sheet())?;
    }
    if wanted.contains(&true) { Book::from_bytes(edit.to_bytes()?) } else { Ok(book) }
}

/// On a map, `--commander` for a realm says who gives its orders, or else how its battles are fought.
fn appoint(
    options: &BattleOptions,
    state: &CampaignState,
    mut theatre: Option<&mut Theatre>,
    problems: &mut Problems,
) -> HashMap<String, Commander> {
    let names = state.armies();
    let mut commanders = HashMap::new();
    for (name, commander) in &options.commanders {
        if let Some(realm) = theatre.as_mut().and_then(|it| it.realms.find(name).map(|at| &mut it.realms.all[at])) {
            let ruler = RealmCommander::from_word(commander.word());
            realm.ruler = ruler.unwrap_or_default();
            commanders.extend(ruler.is_none().then(|| (realm.name.clone(), *commander)));
            continue;
        }
        match pick(name, names.iter().copied(), "one of the armies") {
            Ok(index) => drop(commanders.insert(names[index].to_owned(), *commander)),
            Err(why) => {
                let why = theatre.as_ref().and_then(|it| it.realms.read(name).err()).unwrap_or(why);
                problems.error(Location::given(Asked::Commander, name, commander), why);
            }
        }
    }
    commanders
}

/// What has become of the names of these units, their armies and nations, and these battles.
fn names_now(units: &[RosterUnit], battles: Vec<String>, state: &CampaignState) -> HashMap<String, String> {
    let now: HashMap<u32, &RosterUnit> = state.units.iter().map(|unit| (unit.number, unit)).collect();
    let mut names = HashMap::new();
    let armies = state.armies();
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
        let headings = listed(C::words().take(4), "and");
        let message = format!("This campaign needs a sheet called {}, with the headings {headings}.", C::SHEET);
        problems.errors.push(Problem::general(message).or(Fix::NewCampaign));
    }
    table
}

fn check_sides(sides: &SidesSheet, names: Vec<&str>, problems: &mut Problems) {
    let keys: HashSet<String> = names.iter().map(|name| name_key(name)).collect();
    for row in sides.rows.iter().filter(|row| !keys.contains(&name_key(&row.nation.name))) {
        let name = &row.nation.name;
        let near = suggestion(&row.nation.name, names.iter().copied());
        problems.warn(&row.place, format!("{name} is neither an army nor a nation, so this row has no effect.{near}"));
    }
}

/// A result is counted once, so what is retyped in its row afterwards changes nothing.
fn check_results(fixtures: &[Fixture], state: &CampaignState, problems: &mut Problems) {
    let places: HashMap<&str, usize> = (0..).zip(&state.battles).map(|(at, it)| (&*it.meeting.name, at)).collect();
    for (fixture, &index) in fixtures.iter().filter_map(|it| Some((it, places.get(&*it.name)?))) {
        let battle = &state.battles[index];
        let deed = state.politics().and_then(|it| it.round_of(index)?.deed);
        let mut stands = |place: &Location, what: String, fix: &str| {
            let cause = format!("{} is in the books with {what}, and that stands.", fixture.name);
            problems.warn(place, format!("{cause} {fix}, or go back to an earlier copy."));
        };
        let is_other = |text: &str| {
            text != battle.winner_word() && schedule::read_winner(text, &battle.meeting, state) != Ok(battle.winner)
        };
        if let Some((_, place)) = fixture.winner.as_ref().filter(|(text, _)| is_other(text)) {
            stands(
                place,
                format!("the Winner {}", battle.winner_word()),
                "To fight it again, add a row with a new name",
            );
        }
        for side in SideId::BOTH {
            let lost = battle.strength(side).lost as usize;
            if let Some((_, place)) = fixture.losses[side].as_ref().filter(|(typed, _)| *typed != lost) {
                stands(
                    place,
                    format!("{lost} lost by {}", battle.meeting.army(side)),
                    "Change a unit's Status on Armies",
                );
            }
        }
        if let Some(((_, place), deed)) =
            fixture.action.as_ref().zip(deed).filter(|((typed, _), deed)| *typed != deed.action)
        {
            stands(place, format!("the Action {}", deed.action), "Change the score on War");
        }
        let rolls = fixture.roll.as_ref().zip(deed.and_then(|deed| deed.roll));
        if let Some(((_, place), [die, _])) = rolls.filter(|((typed, _), [die, _])| typed != die) {
            stands(place, format!("the Roll {die}"), "Change the score on War");
        }
    }
}

//! A campaign's workbook, read and matched with its books.

use std::collections::HashMap;

use super::armies::ArmiesColumn;
use super::battles::{BattlesColumn, BattlesReading};
use super::cells::CampaignSheets;
pub use super::history::BattleEdits;
use super::map_picture::MapPicture;
use super::moves::MovesColumn;
use super::provinces::ProvincesColumn;
use super::realms::RealmsColumn;
use super::record::{CampaignOrigin, CampaignRecord};
use super::renames::{Renames, find_renames, retyped};
use super::settings::SettingsReading;
use super::{CampaignWorkbook, LastRun};
use super::{armies, battles, moves, politics, record, recruits, sides, spare_names, starter, stations, upgrade};
use crate::campaign::rules::recruits::Recruits;
use crate::campaign::rules::settings::CampaignSettings;
use crate::campaign::rules::setup::CampaignSetup;
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::WarKind;
use crate::file_name::{BATTLE, FileName};
use crate::problem::{Error, Fix, Location, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::listed;
use crate::workbook::mail::{is_brief, refuse_brief};
use crate::workbook::sheets::{Column, SidesColumn, SidesSheet, Table, TableEdition, TableSearch, namesakes};
use crate::workbook::{BattleOptions, HouseRules};
use crate::xlsx::{Book, Edit, XlsxError};

pub struct CampaignReading {
    pub workbook: CampaignWorkbook,
    pub setup: CampaignSetup,
    pub state: CampaignState,
    pub edits: BattleEdits,
}

/// The tables in which the player says how things stand.
pub(super) struct PlayerTables {
    pub armies: Table<ArmiesColumn>,
    pub battles: Table<BattlesColumn>,
    pub sides: Option<Table<SidesColumn>>,
    pub map: Option<MapTables>,
}

pub(super) struct MapTables {
    pub provinces: Table<ProvincesColumn>,
    pub moves: Table<MovesColumn>,
    pub realms: Option<Table<RealmsColumn>>,
}

/// Whether the workbook has a campaign's sheets. A war need not have Battles yet.
pub fn is_campaign(book: &Book) -> bool {
    if is_brief(book) || quietly::<ArmiesColumn>(book).is_none() {
        return false;
    }
    if quietly::<BattlesColumn>(book).is_some() || quietly::<ProvincesColumn>(book).is_some() {
        return true;
    }
    let settings = SettingsReading::read(book, &BattleOptions::default(), &mut Vec::new(), &mut Problems::default());
    settings.war.is_some_and(|war| war != WarKind::Fixtures)
}

/// For a look ahead at a table, whose problems are told when it is read.
pub(super) fn quietly<C: Column>(book: &Book) -> Option<Table<C>> {
    Table::find(book, &mut Problems::default())
}

/// Whether it is a campaign's with no battle's Board beside. Its tables could otherwise be taken for one.
pub fn is_only_campaign(book: &Book) -> bool {
    book.sheet_named("Board").is_none() && is_campaign(book)
}

/// Reads on past any mistake, which goes in `problems`. The error is for a workbook that cannot be read through.
pub fn read_campaign(
    book: Book,
    path: &FileName,
    options: &BattleOptions,
    problems: &mut Problems,
) -> Result<CampaignReading, Error> {
    refuse_brief(&book)?;
    let stored = record::find(&book);
    let is_new = stored.is_none();
    let CampaignRecord { mut origin, mut state, files, written } = match stored {
        Some(sheet) => record::read(&book, sheet, &path.folder(), problems)?,
        None => new_record(path, options),
    };

    let mut given = SettingsReading::read(&book, options, &mut origin.overrides, problems);
    if given.war.is_none() && state.war.is_none() && state.meetings().next().is_none() {
        given.war = war_of_sheets(&book, problems);
    }
    let war = given.settle_war(state.war.is_some().then(|| state.war_kind()), problems);
    let mut settings = given.settings_for(war, problems);
    // A war that began when every land was an island stays one.
    if !state.is_lasting() && !given.is_given("coast") {
        settings.coast = true;
    }
    state.seed = given.seed.unwrap_or(state.seed);

    let last = if is_new { None } else { Some(last_run(&mut state, written, &settings)) };
    let is_old = last.as_ref().is_some_and(|last| last.written.is_old());
    let (book, tables, renames) = under_todays_names(book, war, last.as_ref(), &mut state, problems)?;
    let mut house_rules =
        HouseRules::search(TableSearch::new(&book).for_rules(given.terms.edition(state.edition)), problems);
    if origin.is_old() {
        house_rules.keep_as_first_begun(problems);
    }

    let armies = armies::take_in(tables.armies, war, !is_old, &mut state, problems);
    state.note_departures();
    if war == WarKind::Politics {
        politics::take_in(&book, &armies, &renames, &settings, &mut state, problems);
    }
    let mut map = None;
    let mut theatre = None;
    let mut picture = None;
    if let Some(tables) = tables.map {
        let (sheets, mut read) = stations::take_in(tables, &armies, last.as_ref(), &renames, &mut state, problems);
        given.check_centres(&settings, read.land.centres(), origin.is_old(), problems);
        picture = MapPicture::lay_out(&book, &mut read.land, problems);
        map = Some(sheets);
        theatre = Some(read);
    }
    let BattlesReading { sheet: battles, fixtures, edits } =
        battles::take_in(tables.battles, &settings, is_old, &mut state, problems);
    // Only now do the battles have the names that they keep for this run.
    let files = state.meetings().zip(files).filter_map(|(meeting, file)| Some((meeting.name.clone(), file?))).collect();

    let mut nations: Vec<&str> = state.units.iter().map(|unit| &*unit.nation).collect();
    if let Some(theatre) = &theatre {
        nations.extend(theatre.realms.all.iter().map(|realm| &*realm.name));
    }
    nations.cold_sort();
    nations.dedup();
    let sides =
        sides::read(SidesSheet::read(tables.sides, problems), &[state.armies(), nations.clone()].concat(), problems);
    sides::tell_of_limits(&book, problems);
    let recruiting = recruits::find(&book, &settings, problems);
    let (recruit_types, types) = recruits::read(recruiting, &nations, problems);
    let mut recruits = Recruits { types, names: Vec::new() };
    if !state.is_lasting() {
        tell_of_later_columns(&book, &armies.table, map.as_ref().map(|map| &map.provinces.table), problems);
    } else if let Some(table) = spare_names::find(&book, armies.table.sheet, problems) {
        recruits.names = spare_names::read(&table, &nations, problems);
    }

    let workbook = CampaignWorkbook {
        book,
        sheets: CampaignSheets { armies, battles, map, recruit_types, usual_field: given.place_of_usual_field() },
        picture,
        house_rules,
        terms: given.terms,
        origin,
        files,
        last,
        renames,
        table_edition: TableEdition::still_needed(problems),
        seasons_listed: state.map().map_or(0, |map| map.seasons.len()),
    };
    let setup = CampaignSetup { settings, fixtures, sides, commanders: HashMap::new(), recruits, theatre };
    Ok(CampaignReading { workbook, setup, state, edits })
}

/// A campaign goes on under the rules that it began with, which may not have had these.
fn tell_of_later_columns(
    book: &Book,
    armies: &Table<ArmiesColumn>,
    provinces: Option<&Table<ProvincesColumn>>,
    problems: &mut Problems,
) {
    let mut places = Vec::new();
    places
        .extend(armies.rows().find(|row| !row.is_empty(ArmiesColumn::Rating)).map(|it| it.place(ArmiesColumn::Rating)));
    for column in [ProvincesColumn::Capital, ProvincesColumn::Fortress, ProvincesColumn::Places] {
        let row = provinces.and_then(|table| table.rows().find(|row| !row.is_empty(column)));
        places.extend(row.map(|row| row.place(column)));
    }
    let names = spare_names::find(book, armies.sheet, &mut Problems::default());
    places.extend(names.map(|table| Location::sheet(&table.name)));
    if let Some(place) = places.into_iter().next() {
        let why =
            "This campaign began before Rating, Capital, Fortress, Places and Names had any effect, and goes on so.";
        problems.warn(place, format!("{why} They count in a new one."));
    }
}

fn new_record(path: &FileName, options: &BattleOptions) -> CampaignRecord {
    let name = path.plain_stem(BATTLE);
    CampaignRecord {
        origin: CampaignOrigin { name, home: path.folder(), overrides: Vec::new(), first_format: record::FORMAT },
        state: CampaignState { seed: options.fresh_seed, ..CampaignState::default() },
        ..CampaignRecord::default()
    }
}

/// Brings the books of an old format up to date, and keeps a copy that tells what was written from them.
fn last_run(state: &mut CampaignState, written: record::WrittenCells, settings: &CampaignSettings) -> LastRun {
    let departures = if written.is_old() { upgrade::upgrade(state, settings) } else { Vec::new() };
    let last = LastRun { state: state.clone(), written };
    state.departures.extend(departures);
    last
}

/// The kind of war that the sheets are filled in for, where no setting says.
fn war_of_sheets(book: &Book, problems: &mut Problems) -> Option<WarKind> {
    let battles = quietly::<BattlesColumn>(book);
    let has_battles = battles.as_ref().is_some_and(|table| table.rows().next().is_some());
    let mut guess = |sheet: &str, kind: &str| {
        let fix = "If it is a list of fixtures, set war to fixtures on Rules.";
        problems.guess(Location::sheet(sheet), format!("By this sheet, the campaign is taken for {kind}. {fix}"));
    };
    if let Some(provinces) = quietly::<ProvincesColumn>(book)
        && provinces.rows().next().is_some()
    {
        if !has_battles {
            return Some(WarKind::Map);
        }
        // Beside a list of battles, a map with no centres is one that the player keeps for himself.
        let has_stations = quietly::<ArmiesColumn>(book)?.rows().any(|row| !row.is_empty(ArmiesColumn::Province));
        if has_stations && provinces.col(ProvincesColumn::Centre).is_some() {
            guess(&provinces.name, "a war on a map");
            return Some(WarKind::Map);
        }
    }
    let battles = battles?;
    let has_political_columns =
        battles.col(BattlesColumn::Action).is_some() && battles.col(BattlesColumn::Roll).is_some();
    if has_political_columns && !has_battles {
        guess(&battles.name, "a war of politics");
        return Some(WarKind::Politics);
    }
    None
}

/// The workbook and its tables, once any rename has been carried through them and through the `state`.
fn under_todays_names(
    book: Book,
    war: WarKind,
    last: Option<&LastRun>,
    state: &mut CampaignState,
    problems: &mut Problems,
) -> Result<(Book, PlayerTables, Renames), Error> {
    let book = with_sheets_for(war, book)?;
    let tables = PlayerTables::find(&book, war, problems).ok_or_else(|| all_of(problems))?;
    let faults_before = problems.errors.len();
    let renames = last.map(|last| find_renames(&book, &tables, last, problems)).unwrap_or_default();
    if problems.errors.len() > faults_before {
        // Every cell that has one of those names would be found at fault too.
        return Err(problems.errors.clone().into());
    }
    if renames.0.is_empty() {
        return Ok((book, tables, renames));
    }
    for rename in &renames.0 {
        state.rename(rename);
    }
    let book = retyped(&book, &tables, &renames, state)?;
    let tables = PlayerTables::find(&book, war, &mut Problems::default()).ok_or_else(|| all_of(problems))?;
    Ok((book, tables, renames))
}

impl PlayerTables {
    pub(super) fn find(book: &Book, war: WarKind, problems: &mut Problems) -> Option<Self> {
        let armies = need(book, problems);
        let battles = need(book, problems);
        let mut map = None;
        if war == WarKind::Map {
            let provinces = need(book, problems);
            let moves = need(book, problems);
            let sides_sheet = namesakes(book, SidesColumn::SHEET).first().map(|sheet| sheet.id);
            let realms = TableSearch::new(book).apart_from(sides_sheet).find(problems);
            map = Some(MapTables { provinces: provinces?, moves: moves?, realms });
        }
        let realms_sheet = map.as_ref().and_then(|map| map.realms.as_ref()).map(|table| table.sheet);
        let sides = TableSearch::new(book).apart_from(realms_sheet).before_scenarios().find(problems);
        Some(Self { armies: armies?, battles: battles?, sides, map })
    }
}

/// The errors and then the warnings, one of which may say why a sheet was not found.
fn all_of(problems: &Problems) -> Error {
    [&problems.errors[..], &problems.warnings[..]].concat().into()
}

/// The workbook, with an empty Battles and Moves if its war writes on those and it has none.
fn with_sheets_for(war: WarKind, book: Book) -> Result<Book, XlsxError> {
    let mut edit = Edit::new(&book);
    let needs_battles = war != WarKind::Fixtures && lacks::<BattlesColumn>(&book);
    let needs_moves = war == WarKind::Map && lacks::<MovesColumn>(&book);
    if needs_battles {
        edit.add_sheet(BattlesColumn::SHEET, starter::battles_sheet(war, Vec::new(), &[]))?;
    }
    if needs_moves {
        edit.add_sheet(MovesColumn::SHEET, moves::moves_sheet())?;
    }
    if needs_battles || needs_moves { Book::from_bytes(edit.to_bytes()?) } else { Ok(book) }
}

/// A sheet of the table's very name that cannot be read is a fault, and no reason to add another.
fn lacks<C: Column>(book: &Book) -> bool {
    namesakes(book, C::SHEET).is_empty() && quietly::<C>(book).is_none()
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

//! A campaign's workbook, read and matched with its books.

use std::collections::{HashMap, HashSet};

use super::armies::ArmiesColumn;
use super::battles::BattlesColumn;
use super::cells::CampaignSheets;
use super::moves::MovesColumn;
use super::record::{CampaignOrigin, CampaignRecord};
use super::settings::SettingsReading;
use super::{CampaignWorkbook, OpeningState};
use super::{armies, battles, moves, politics, record, recruits, starter, stations};
use crate::campaign::rules::fault::FixturePart;
use crate::campaign::rules::fixture::{Fixture, read_winner};
use crate::campaign::rules::roster::RosterUnit;
use crate::campaign::rules::setup::{CampaignSetup, SideTerms};
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::WarKind;
use crate::engine::battle::SideId;
use crate::file_name::{BATTLE, FileName};
use crate::problem::{Error, Fix, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{listed, name_key, suggestion};
use crate::workbook::sheets::{Column, SidesSheet, Table, namesakes};
use crate::workbook::{BattleOptions, HouseRules};
use crate::xlsx;
use crate::xlsx::{Book, Edit};

pub struct CampaignReading {
    pub workbook: CampaignWorkbook,
    pub setup: CampaignSetup,
    pub state: CampaignState,
}

/// Whether the workbook has a campaign's sheets. A war need not have Battles yet.
pub fn is_campaign(book: &Book) -> bool {
    let problems = &mut Problems::default();
    if Table::<ArmiesColumn>::named(book, problems).is_none() {
        return false;
    }
    if Table::<BattlesColumn>::named(book, problems).is_some() {
        return true;
    }
    let settings = SettingsReading::read(book, &BattleOptions::default(), &mut Vec::new(), problems);
    settings.war != WarKind::Fixtures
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
    let stored = record::find(&book);
    let is_new = stored.is_none();
    let CampaignRecord { mut origin, mut state, files } = match stored {
        Some(sheet) => record::read(&book, sheet, &path.folder(), problems)?,
        None => new_record(path, options),
    };

    let given = SettingsReading::read(&book, options, &mut origin.overrides, problems);
    let war = given.settle_war(state.war.is_some().then(|| state.war_kind()), problems);
    let settings = given.settings_for(war);
    state.seed = given.seed.unwrap_or(state.seed);

    let book = with_sheets_for(war, book)?;
    let armies = need::<ArmiesColumn>(&book, problems);
    let battles = need::<BattlesColumn>(&book, problems);
    let map_tables = if war == WarKind::Map { need(&book, problems).zip(need(&book, problems)) } else { None };
    let (Some(armies), Some(battles)) = (armies, battles) else { return Err(all_of(problems)) };
    if war == WarKind::Map && map_tables.is_none() {
        return Err(all_of(problems));
    }
    let house_rules = HouseRules::find(&book, problems);

    // What the last run wrote, before the sheets are laid over it.
    let units = state.units.clone();
    let meetings = state.meetings().map(|meeting| meeting.name.clone()).collect();
    let stations = stations_by_unit(&state);
    let known_as = state.politics().map(|it| it.sides.clone());

    let armies = armies::take_in(armies, war, &mut state, problems);
    if war == WarKind::Politics {
        politics::take_in(&book, &armies, known_as, &settings, &mut state, problems);
    }
    let mut map = None;
    let mut theatre = None;
    if let Some((provinces, moves)) = map_tables {
        let (sheets, read) = stations::take_in(&book, &armies, provinces, moves, &stations, &mut state, problems);
        map = Some(sheets);
        theatre = Some(read);
    }
    let (battles, fixtures) = battles::take_in(battles, &settings, &mut state, problems);

    // Only now do the battles have the names that they keep for this run.
    let files = state.meetings().zip(files).filter_map(|(meeting, file)| Some((meeting.name.clone(), file?))).collect();
    let opening = OpeningState {
        names: (!is_new).then(|| names_now(&units, meetings, &state)),
        battles: state.battles.len(),
        seasons_finished: state.map().map_or(0, |map| map.finished()),
        seasons_begun: state.map().map_or(0, |map| map.seasons.len()),
    };

    let mut nations: Vec<&str> = state.units.iter().map(|unit| &*unit.nation).collect();
    if let Some(theatre) = &theatre {
        nations.extend(theatre.realms.all.iter().map(|realm| &*realm.name));
    }
    nations.cold_sort();
    nations.dedup();
    let sides = SidesSheet::read(Table::find(&book, problems), problems);
    check_sides(&sides, [state.armies(), nations.clone()].concat(), problems);
    let recruiting = if settings.army_size.is_some() { Table::find(&book, problems) } else { None };
    let (recruit_types, recruits) = recruits::read(recruiting, &nations, problems);

    let sheets = CampaignSheets { armies, battles, map, recruit_types, usual_field: given.place_of_usual_field() };
    check_results(&fixtures, &sheets, &state, problems);
    let sides = side_terms(sides);
    let setup = CampaignSetup { settings, fixtures, sides, commanders: HashMap::new(), recruits, theatre };
    let workbook = CampaignWorkbook { book, sheets, house_rules, terms: given.terms, origin, files, opening };
    Ok(CampaignReading { workbook, setup, state })
}

/// The errors and then the warnings, one of which may say why a sheet was not found.
fn all_of(problems: &Problems) -> Error {
    [&problems.errors[..], &problems.warnings[..]].concat().into()
}

/// The province of each unit's army, by the unit's roll number.
fn stations_by_unit(state: &CampaignState) -> HashMap<u32, String> {
    let mut stations = HashMap::new();
    let Some(map) = state.map() else { return stations };
    for unit in &state.units {
        if let Some(province) = map.stations.get(&unit.army) {
            stations.insert(unit.number, province.clone());
        }
    }
    stations
}

fn new_record(path: &FileName, options: &BattleOptions) -> CampaignRecord {
    CampaignRecord {
        origin: CampaignOrigin { name: path.plain_stem(BATTLE), home: path.folder(), overrides: Vec::new() },
        state: CampaignState { seed: options.fresh_seed, ..CampaignState::default() },
        files: Vec::new(),
    }
}

fn side_terms(sheet: SidesSheet) -> Vec<SideTerms> {
    let terms = sheet.rows.into_iter().map(|row| SideTerms {
        name: row.nation.name,
        colour: row.nation.colour.map(|colour| colour.rgb()),
        command: row.command,
        reserves: row.reserves,
        commander: row.commander,
    });
    terms.collect()
}

/// The workbook, with an empty Battles and Moves if its war writes on those and it has none.
fn with_sheets_for(war: WarKind, book: Book) -> Result<Book, xlsx::XlsxError> {
    let mut edit = Edit::new(&book);
    let lacks = |name: &str| namesakes(&book, name).is_empty();
    let needs_battles = war != WarKind::Fixtures && lacks(BattlesColumn::SHEET);
    let needs_moves = war == WarKind::Map && lacks(MovesColumn::SHEET);
    if needs_battles {
        edit.add_sheet(BattlesColumn::SHEET, starter::battles_sheet(war, Vec::new(), &[]))?;
    }
    if needs_moves {
        edit.add_sheet(MovesColumn::SHEET, moves::moves_sheet())?;
    }
    if needs_battles || needs_moves { Book::from_bytes(edit.to_bytes()?) } else { Ok(book) }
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
    for was in units {
        let is = now.get(&was.number).copied().unwrap_or(was);
        note(&was.name, &is.name);
        // A unit that is transferred does not rename its army.
        let is_renamed = !armies.contains(&&*was.army);
        note(&was.army, if is_renamed { &is.army } else { &was.army });
        note(&was.nation, if is_renamed || was.nation != was.army { &is.nation } else { &was.nation });
    }
    for (was, is) in battles.iter().zip(state.meetings()) {
        note(was, &is.name);
    }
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
fn check_results(fixtures: &[Fixture], sheets: &CampaignSheets, state: &CampaignState, problems: &mut Problems) {
    let places: HashMap<&str, usize> = (0..).zip(&state.battles).map(|(at, it)| (&*it.meeting.name, at)).collect();
    for fixture in fixtures {
        let Some(&index) = places.get(&*fixture.name) else { continue };
        let battle = &state.battles[index];
        let action_taken = state.politics().and_then(|it| it.round_of(index)?.action_taken);
        let mut stands = |part: FixturePart, what: String, fix: &str| {
            let cause = format!("{} is in the books with {what}, and that stands.", fixture.name);
            problems.warn(sheets.place_in(fixture, part), format!("{cause} {fix}, or go back to an earlier copy."));
        };
        let is_other =
            |text: &str| text != battle.winner_word() && read_winner(text, &battle.meeting, state) != Ok(battle.winner);
        if fixture.winner.as_deref().is_some_and(is_other) {
            stands(
                FixturePart::Winner,
                format!("the Winner {}", battle.winner_word()),
                "To fight it again, add a row with a new name",
            );
        }
        for side in SideId::BOTH {
            let lost = battle.strength(side).lost as usize;
            if fixture.losses[side].is_some_and(|typed| typed != lost) {
                stands(
                    FixturePart::Losses(side),
                    format!("{lost} lost by {}", battle.meeting.army(side)),
                    "Change a unit's Status on Armies",
                );
            }
        }
        let Some(action_taken) = action_taken else { continue };
        if fixture.action.is_some_and(|typed| typed != action_taken.action) {
            stands(FixturePart::Action, format!("the Action {}", action_taken.action), "Change the score on War");
        }
        if let (Some(typed), Some(roll)) = (fixture.roll, action_taken.roll)
            && typed != roll.die
        {
            stands(FixturePart::Roll, format!("the Roll {}", roll.die), "Change the score on War");
        }
    }
}

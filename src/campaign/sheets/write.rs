//! Bringing the player's campaign workbook up to date.

use std::collections::{HashMap, HashSet};

use super::armies::ArmiesColumn;
use super::battles::BattlesColumn;
use super::cells::ListSheet;
use super::map_score::MapColumn;
use super::moves::MovesColumn;
use super::politics::PoliticsColumn;
use super::provinces::ProvincesColumn;
use super::record;
use super::record::Way;
use super::tables::{LossesColumn, ResultsColumn, ServiceColumn, StandingsColumn};
use super::{CampaignWorkbook, march_status};
use crate::campaign::rules::fault::FixturePart;
use crate::campaign::rules::fixture::{Fixture, read_winner};
use crate::campaign::rules::roster::{RosterUnit, UnitStatus};
use crate::campaign::rules::setup::CampaignSetup;
use crate::campaign::rules::state::{ATTACKER, CampaignState, DEFENDER, FoughtBy, Meeting};
use crate::campaign::rules::war::map::{MapWar, Theatre};
use crate::campaign::rules::war::politics::PoliticalAction;
use crate::engine::battle::{Health, Quality, SideId};
use crate::problem::{Location, Problems};
use crate::words::{Worded, name_key, whole_number};
use crate::workbook::export::DataTable;
use crate::workbook::sheets::{Column, EarlierRows, Table, TableWriter, WrittenColumn};
use crate::workbook::{put_sheet, signature_warning, write_table};
use crate::xlsx;
use crate::xlsx::{Content, Edit};

/// Fills in a table that we share with the player, and warns of any formula that this replaces.
struct SharedTableWriter<'c, 'b, C> {
    writer: TableWriter<'c, C>,
    edit: &'c mut Edit<'b>,
    problems: &'c mut Problems,
    /// The first row that has been added. Whatever stands there now is the player's, and moves down.
    first_new: Option<u32>,
}

impl<'c, 'b, C: Column> SharedTableWriter<'c, 'b, C> {
    fn new(table: &'c Table<C>, edit: &'c mut Edit<'b>, problems: &'c mut Problems) -> Self {
        Self { writer: TableWriter::new(table), edit, problems, first_new: None }
    }

    /// Leaves the cell alone if its text `is_meant` the same.
    fn update(&mut self, row: u32, column: C, content: impl Into<Content>, is_meant: impl Fn(&str) -> bool) {
        let content = content.into();
        if self.first_new.is_some_and(|first| row >= first) {
            if content != Content::Empty {
                self.writer.set(row, column, content, self.edit);
            }
        } else if let Some((place, formula)) = self.writer.update(row, column, content, is_meant, self.edit) {
            let why = format!("Its formula was replaced by what the campaign has come to. It was ={formula}");
            self.problems.warn(place, why);
        }
    }

    fn new_row(&mut self) -> u32 {
        let row = self.writer.new_row();
        self.first_new.get_or_insert(row);
        row
    }

    fn count(&mut self, row: u32, column: C, count: Option<u32>) {
        self.update(row, column, count, |text| whole_number(text) == count.map(i64::from));
    }

    fn append(&mut self, cells: impl IntoIterator<Item = (C, Content)>) {
        self.writer.append(cells, self.edit);
    }

    fn finish(self) {
        self.writer.finish(self.edit, self.problems);
    }
}

/// A campaign as it now stands, with the workbook that it is to be written in.
pub struct CampaignWriter<'c> {
    pub workbook: &'c CampaignWorkbook,
    pub setup: &'c CampaignSetup,
    pub state: &'c CampaignState,
}

impl CampaignWriter<'_> {
    /// The workbook, for a file that has this extension.
    pub fn to_bytes(&self, extension: &str, way_to: Way, problems: &mut Problems) -> Result<Vec<u8>, xlsx::XlsxError> {
        let book = &self.workbook.book;
        let mut edit = Edit::new(book);
        problems.warnings.extend(signature_warning(book));
        self.write_armies(&mut edit, problems);
        self.write_battles(&mut edit, problems);
        if let (Some(sheets), Some(theatre), Some(map)) =
            (&self.workbook.sheets.map, &self.setup.theatre, self.state.map())
        {
            write_owners(&sheets.provinces, theatre, map, &mut edit, problems);
            self.write_moves(&sheets.moves, theatre, map, &mut edit, problems);
        }

        self.write_score(&mut edit, problems)?;
        self.write_table::<ResultsColumn>(self.results(way_to), &mut edit, problems)?;
        self.write_table::<StandingsColumn>(self.standings(), &mut edit, problems)?;
        self.write_table::<ServiceColumn>(self.service(), &mut edit, problems)?;
        self.write_table::<LossesColumn>(self.casualties(), &mut edit, problems)?;

        let old_record = record::find(book).map(|sheet| sheet.id);
        put_sheet(book, old_record, record::SHEET, record::sheet(self.workbook, self.state, way_to), &mut edit)?;
        edit.save_as(extension);
        edit.recalculate_on_load();
        edit.to_bytes()
    }

    fn write_score(&self, edit: &mut Edit, problems: &mut Problems) -> Result<(), xlsx::XlsxError> {
        let Some(score) = self.score() else { return Ok(()) };
        let book = &self.workbook.book;
        // The player may have begun a war with a score of his own there.
        let none = HashMap::new();
        let earlier = EarlierRows::Same(self.workbook.opening.names.as_ref().unwrap_or(&none));
        if self.state.map().is_some() {
            write_table(book, Table::<MapColumn>::written(book), score, earlier, edit, problems)
        } else {
            write_table(book, Table::<PoliticsColumn>::written(book), score, earlier, edit, problems)
        }
    }

    fn write_table<C: WrittenColumn>(
        &self,
        table: DataTable,
        edit: &mut Edit,
        problems: &mut Problems,
    ) -> Result<(), xlsx::XlsxError> {
        let book = &self.workbook.book;
        let names = self.workbook.opening.names.as_ref();
        let old = Table::<C>::written(book);
        if names.is_none()
            && let Some(old) = &old
            && old.written_rows().next().is_some()
        {
            let cause = format!("The workbook has no {} sheet, so this is a new campaign", record::SHEET);
            problems.warn(Location::sheet(&old.name), format!("{cause}, and its rows replace those here."));
        }
        write_table(book, old, table, names.map_or(EarlierRows::Other, EarlierRows::Same), edit, problems)
    }

    fn write_armies(&self, edit: &mut Edit, problems: &mut Problems) {
        let armies = &self.workbook.sheets.armies;
        let table = &armies.table;
        let rows: HashMap<u32, _> = table.rows().map(|row| (row.number, row)).collect();
        let mut writer = SharedTableWriter::new(table, edit, problems);
        for unit in self.state.units.iter().filter(|unit| unit.is_on_roll) {
            let Some(old) = armies.row_of(unit).and_then(|row| rows.get(&row)) else {
                writer.append(self.recruit_cells(unit));
                continue;
            };
            let row = old.number;
            writer.update(row, ArmiesColumn::Status, unit.status_word(), |it| {
                UnitStatus::from_word(it) == Some(unit.status)
            });
            writer.update(row, ArmiesColumn::Strength, unit.strength(), |it| Health::parse(it) == unit.health);
            writer.count(row, ArmiesColumn::Number, Some(unit.number));
            if Quality::from_word(&old.text(ArmiesColumn::Quality)).unwrap_or_default() != unit.quality {
                writer.update(row, ArmiesColumn::Quality, unit.quality.word(), |_| false);
            }

            let station = self.station_of(unit);
            // An army that is wholly at rest is off the map, and keeps the province that it will come back in.
            let is_at_rest = station.is_none() && !unit.is_gone();
            if !is_at_rest && let Some(Theatre { land, .. }) = &self.setup.theatre {
                let place = station.and_then(|name| land.find(name));
                writer.update(row, ArmiesColumn::Province, station, |text| land.find(text) == place);
            }
        }
        writer.finish();
    }

    /// The province of a unit that is on the map.
    fn station_of(&self, unit: &RosterUnit) -> Option<&String> {
        if unit.is_gone() {
            return None;
        }
        self.state.map()?.stations.get(&unit.army)
    }

    /// The row of a unit that has none yet.
    fn recruit_cells(&self, unit: &RosterUnit) -> [(ArmiesColumn, Content); 9] {
        let shows_nation =
            unit.nation != unit.army || self.workbook.sheets.armies.table.col(ArmiesColumn::Nation).is_some();
        let nation = if shows_nation { unit.nation.as_str().into() } else { Content::Empty };
        let quality = if unit.is_general() { Content::Empty } else { unit.quality.word().into() };
        [
            (ArmiesColumn::Army, unit.army.as_str().into()),
            (ArmiesColumn::Name, unit.name.as_str().into()),
            (ArmiesColumn::Type, unit.kind.as_str().into()),
            (ArmiesColumn::Status, unit.status_word().into()),
            (ArmiesColumn::Nation, nation),
            (ArmiesColumn::Quality, quality),
            (ArmiesColumn::Province, self.station_of(unit).into()),
            (ArmiesColumn::Strength, unit.strength().into()),
            (ArmiesColumn::Number, unit.number.into()),
        ]
    }

    fn write_battles(&self, edit: &mut Edit, problems: &mut Problems) {
        let meetings = self.state.meetings().enumerate();
        let places: HashMap<&str, _> = meetings.map(|(index, meeting)| (&*meeting.name, (index, meeting))).collect();
        let battles = &self.workbook.sheets.battles;
        let mut writer = SharedTableWriter::new(&battles.table, edit, problems);
        for (fixture, &row) in self.setup.fixtures.iter().zip(&battles.rows) {
            let Some(&(index, meeting)) = places.get(&*fixture.name) else {
                writer.count(row, BattlesColumn::Order, None);
                continue;
            };
            for (side, column) in [(ATTACKER, BattlesColumn::Attacker), (DEFENDER, BattlesColumn::Defender)] {
                writer.update(row, column, meeting.army(side), |text| !text.is_empty());
            }
            self.write_result(&mut writer, row, index);
            self.warn_of_unused(fixture, index, writer.problems);
        }

        // A row that the player has deleted stays so.
        let listed: HashSet<&str> = self.setup.fixtures.iter().map(|it| &*it.name).collect();
        let made = self.state.meetings().enumerate().skip(self.workbook.opening.battles);
        for (index, meeting) in made.filter(|(_, meeting)| !listed.contains(&*meeting.name)) {
            let row = writer.new_row();
            for (column, text) in terms(meeting) {
                writer.update(row, column, text, |_| false);
            }
            self.write_result(&mut writer, row, index);
        }
        writer.finish();
    }

    fn write_result(&self, writer: &mut SharedTableWriter<BattlesColumn>, row: u32, index: usize) {
        if let Some(battle) = self.state.battles.get(index) {
            let is_meant = |text: &str| {
                text == battle.winner_word() || read_winner(text, &battle.meeting, self.state) == Ok(battle.winner)
            };
            writer.update(row, BattlesColumn::Winner, battle.winner_word(), is_meant);
            if self.state.war.is_some() && battle.fought_by != FoughtBy::Walkover {
                for side in SideId::BOTH {
                    writer.count(row, BattlesColumn::LOST[side], Some(battle.strength(side).lost));
                }
            }
        }
        if let Some(action_taken) = self.state.politics().and_then(|politics| politics.round_of(index)?.action_taken) {
            writer.update(row, BattlesColumn::Action, action_taken.action.word(), |text| {
                PoliticalAction::from_word(text) == Some(action_taken.action)
            });
            if let Some(roll) = action_taken.roll {
                writer.count(row, BattlesColumn::Roll, Some(roll.die.into()));
            }
        }
        writer.count(row, BattlesColumn::Order, Some(index as u32 + 1));
    }

    /// An Action or a Roll that this run's battle turned out to have no use for.
    fn warn_of_unused(&self, fixture: &Fixture, index: usize, problems: &mut Problems) {
        let is_draw =
            self.state.politics().and_then(|it| it.round_of(index)).is_some_and(|round| round.winner.is_none());
        let typed = match (fixture.action, fixture.roll) {
            (Some(_), _) => FixturePart::Action,
            (None, Some(_)) => FixturePart::Roll,
            (None, None) => return,
        };
        if is_draw && index >= self.workbook.opening.battles {
            let why = format!("{} was a draw, so nobody takes an action.", fixture.name);
            problems.warn(self.workbook.sheets.place_in(fixture, typed), why);
        }
    }

    /// The player's rows get their Status, and every other army gets a row.
    fn write_moves(
        &self,
        moves: &ListSheet<MovesColumn>,
        theatre: &Theatre,
        map: &MapWar,
        edit: &mut Edit,
        problems: &mut Problems,
    ) {
        let keys = theatre.orders.iter().map(|order| (order.season, name_key(&order.army)));
        let rows: HashMap<_, u32> = keys.zip(moves.rows.iter().copied()).collect();
        let finished = self.workbook.opening.seasons_finished;
        let begun = self.workbook.opening.seasons_begun;
        let mut writer = SharedTableWriter::new(&moves.table, edit, problems);
        for (number, season) in (1..).zip(&map.seasons).skip(finished) {
            for march in &season.marches {
                let row = match rows.get(&(number, name_key(&march.army))) {
                    Some(row) => *row,
                    None if number > begun => writer.new_row(),
                    // An earlier run wrote its row, and the player has deleted it.
                    None => continue,
                };
                writer.count(row, MovesColumn::Season, Some(number as u32));
                for (column, text) in [
                    (MovesColumn::Army, &*march.army),
                    (MovesColumn::Order, march.order.word()),
                    (MovesColumn::To, &march.to),
                ] {
                    writer.update(row, column, text, |typed| !typed.is_empty());
                }
                let status = march_status::status(march, season);
                writer.update(row, MovesColumn::Status, &status, |text| text == status);
            }
        }
        writer.finish();
    }
}

/// The cells of a row for a battle that the war has brought about.
fn terms(meeting: &Meeting) -> [(BattlesColumn, String); 6] {
    [
        (BattlesColumn::Battle, meeting.name.clone()),
        (BattlesColumn::Field, meeting.field.clone()),
        (BattlesColumn::Attacker, meeting.army(ATTACKER).to_owned()),
        (BattlesColumn::Defender, meeting.army(DEFENDER).to_owned()),
        (BattlesColumn::AttackerSupport, meeting.supports(ATTACKER).join(", ")),
        (BattlesColumn::DefenderSupport, meeting.supports(DEFENDER).join(", ")),
    ]
}

fn write_owners(
    provinces: &ListSheet<ProvincesColumn>,
    theatre: &Theatre,
    map: &MapWar,
    edit: &mut Edit,
    problems: &mut Problems,
) {
    let mut writer = SharedTableWriter::new(&provinces.table, edit, problems);
    for (&row, owner) in provinces.rows.iter().zip(theatre.owners(&map.owners)) {
        let name = owner.map(|owner| &theatre.realms[owner].name);
        writer.update(row, ProvincesColumn::Owner, name, |text| theatre.realms.read(text).ok() == owner);
    }
    writer.finish();
}

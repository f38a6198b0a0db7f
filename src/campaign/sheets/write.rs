//! Bringing the player's campaign workbook up to date.

use std::collections::{HashMap, HashSet};

use super::CampaignWorkbook;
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
use crate::campaign::rules::fault::FixturePart;
use crate::campaign::rules::fixture::{Fixture, read_winner};
use crate::campaign::rules::names::name_key;
use crate::campaign::rules::roster::{RosterUnit, UnitStatus};
use crate::campaign::rules::setup::CampaignSetup;
use crate::campaign::rules::state::{ATTACKER, CampaignState, DEFENDER, FoughtBy, Meeting};
use crate::campaign::rules::war::map::{MapWar, Theatre};
use crate::campaign::rules::war::politics::PoliticalAction;
use crate::engine::battle::{Health, Quality, SideId};
use crate::problem::{Location, Problems};
use crate::words::{Worded, whole_number};
use crate::workbook::export::DataTable;
use crate::workbook::sheets::{Column, EarlierRows, Table, TableWriter, WrittenColumn};
use crate::workbook::{put, signature_warning, write_table};
use crate::xlsx;
use crate::xlsx::{Content, Edit};

/// Fills in a table that we share with the player, and warns of any formula that this replaces.
struct Clerk<'c, 'b, C> {
    writer: TableWriter<'c, C>,
    edit: &'c mut Edit<'b>,
    problems: &'c mut Problems,
    /// The first row that has been added. Whatever stands there now is the player's, and moves down.
    first_new: Option<u32>,
}

impl<'c, 'b, C: Column> Clerk<'c, 'b, C> {
    fn new(table: &'c Table<C>, edit: &'c mut Edit<'b>, problems: &'c mut Problems) -> Self {
        Self { writer: TableWriter::new(table), edit, problems, first_new: None }
    }

    /// Leaves the cell alone if its text `is_meant` the same.
    fn update(&mut self, cell: (u32, C), content: impl Into<Content>, is_meant: impl Fn(&str) -> bool) {
        let content = content.into();
        if self.first_new.is_some_and(|first| cell.0 >= first) {
            if content != Content::Empty {
                self.writer.set(cell.0, cell.1, content, self.edit);
            }
        } else if let Some((cell, formula)) = self.writer.update(cell, content, is_meant, self.edit) {
            self.problems
                .warn(cell, format!("Its formula was replaced by what the campaign has come to. It was ={formula}"));
        }
    }

    fn new_row(&mut self) -> u32 {
        let row = self.writer.new_row();
        self.first_new.get_or_insert(row);
        row
    }

    fn count(&mut self, cell: (u32, C), count: Option<u32>) {
        self.update(cell, count, |text| whole_number(text) == count.map(i64::from));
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
        let mut edit = Edit::new(&self.workbook.book);
        problems.warnings.extend(signature_warning(book));
        self.write_armies(&mut edit, problems);
        self.write_battles(&mut edit, problems);
        if let (Some(sheets), Some(theatre), Some(map)) =
            (&self.workbook.sheets.map, &self.setup.theatre, self.state.map())
        {
            write_owners(&sheets.provinces, theatre, map, &mut edit, problems);
            self.write_moves(&sheets.moves, theatre, map, &mut edit, problems);
        }
        // The player may have begun a war with a score of his own there.
        let none = HashMap::new();
        let earlier = EarlierRows::Same(self.workbook.opening.names.as_ref().unwrap_or(&none));
        match self.score() {
            Some(score) if self.state.map().is_some() => {
                write_table(book, Table::<MapColumn>::written(book), score, earlier, &mut edit, problems)?;
            }
            Some(score) => {
                write_table(book, Table::<PoliticsColumn>::written(book), score, earlier, &mut edit, problems)?
            }
            None => {}
        }
        self.write_table::<ResultsColumn>(self.results(way_to), &mut edit, problems)?;
        self.write_table::<StandingsColumn>(self.standings(), &mut edit, problems)?;
        self.write_table::<ServiceColumn>(self.service(), &mut edit, problems)?;
        self.write_table::<LossesColumn>(self.casualties(), &mut edit, problems)?;
        put(
            book,
            record::find(book).map(|sheet| sheet.id),
            record::SHEET,
            record::sheet(self.workbook, self.state, way_to),
            &mut edit,
        )?;
        edit.save_as(extension);
        edit.recalculate_on_load();
        edit.to_bytes()
    }

    fn write_table<C: WrittenColumn>(
        &self,
        table: DataTable,
        edit: &mut Edit,
        problems: &mut Problems,
    ) -> Result<(), xlsx::XlsxError> {
        let old = Table::<C>::written(&self.workbook.book);
        if let Some(old) =
            old.as_ref().filter(|old| self.workbook.opening.names.is_none() && old.written_rows().next().is_some())
        {
            let cause = format!("The workbook has no {} sheet, so this is a new campaign", record::SHEET);
            problems.warn(Location::sheet(&old.name), format!("{cause}, and its rows replace those here."));
        }
        write_table(
            &self.workbook.book,
            old,
            table,
            self.workbook.opening.names.as_ref().map_or(EarlierRows::Other, EarlierRows::Same),
            edit,
            problems,
        )
    }

    fn write_armies(&self, edit: &mut Edit, problems: &mut Problems) {
        use ArmiesColumn as C;
        let armies = &self.workbook.sheets.armies;
        let table = &armies.table;
        let stations = self.setup.theatre.as_ref().zip(self.state.map());
        let rows: HashMap<u32, _> = table.rows().map(|row| (row.number, row)).collect();
        let station =
            |unit: &RosterUnit| stations.and_then(|(_, map)| map.stations.get(&unit.army)).filter(|_| !unit.is_gone());
        let mut clerk = Clerk::new(table, edit, problems);
        for unit in self.state.units.iter().filter(|unit| unit.is_on_roll) {
            let Some(old) = armies.row_of(unit).and_then(|row| rows.get(&row)) else {
                let nation = Some(&*unit.nation).filter(|it| *it != unit.army || table.col(C::Nation).is_some());
                let quality = Some(unit.quality.word()).filter(|_| !unit.is_general());
                let words = [
                    (C::Army, &*unit.army),
                    (C::Name, &unit.name),
                    (C::Type, &unit.kind),
                    (C::Status, unit.status_word()),
                ];
                let rest =
                    [(C::Nation, nation.into()), (C::Quality, quality.into()), (C::Province, station(unit).into())];
                let figures = [(C::Strength, unit.strength().into()), (C::Number, unit.number.into())];
                clerk.append(words.map(|(column, word)| (column, word.into())).into_iter().chain(rest).chain(figures));
                continue;
            };
            let row = old.number;
            clerk.update((row, C::Status), unit.status_word(), |it| UnitStatus::from_word(it) == Some(unit.status));
            clerk.update((row, C::Strength), unit.strength(), |it| Health::parse(it) == unit.health);
            clerk.count((row, C::Number), Some(unit.number));
            if Quality::from_word(&old.text(C::Quality)).unwrap_or_default() != unit.quality {
                clerk.update((row, C::Quality), unit.quality.word(), |_| false);
            }
            // An army that is wholly at rest is off the map, and keeps the province that it will come back in.
            if let Some((theatre, _)) = stations.filter(|_| station(unit).is_some() || unit.is_gone()) {
                let place = |name: &str| theatre.land.find(name);
                clerk.update((row, C::Province), station(unit), |it| {
                    place(it) == station(unit).and_then(|it| place(it))
                });
            }
        }
        clerk.finish();
    }

    fn write_battles(&self, edit: &mut Edit, problems: &mut Problems) {
        use BattlesColumn as C;
        let places: HashMap<&str, _> = self.state.meetings().enumerate().map(|it| (&*it.1.name, it)).collect();
        let battles = &self.workbook.sheets.battles;
        let mut clerk = Clerk::new(&battles.table, edit, problems);
        for (fixture, &row) in self.setup.fixtures.iter().zip(&battles.rows) {
            let Some(&(index, meeting)) = places.get(&*fixture.name) else {
                clerk.count((row, C::Order), None);
                continue;
            };
            for (side, column) in [(ATTACKER, C::Attacker), (DEFENDER, C::Defender)] {
                clerk.update((row, column), meeting.army(side), |text| !text.is_empty());
            }
            self.write_result(&mut clerk, row, index);
            self.warn_of_unused(fixture, index, clerk.problems);
        }
        // A row that the player has deleted stays so.
        let listed: HashSet<&str> = self.setup.fixtures.iter().map(|it| &*it.name).collect();
        let made = self.state.meetings().enumerate().skip(self.workbook.opening.battles);
        for (index, meeting) in made.filter(|(_, meeting)| !listed.contains(&*meeting.name)) {
            let row = clerk.new_row();
            terms(meeting).into_iter().for_each(|(column, text)| clerk.update((row, column), text, |_| false));
            self.write_result(&mut clerk, row, index);
        }
        clerk.finish();
    }

    fn write_result(&self, clerk: &mut Clerk<BattlesColumn>, row: u32, index: usize) {
        use BattlesColumn as C;
        if let Some(battle) = self.state.battles.get(index) {
            let is_meant = |text: &str| {
                text == battle.winner_word() || read_winner(text, &battle.meeting, self.state) == Ok(battle.winner)
            };
            clerk.update((row, C::Winner), battle.winner_word(), is_meant);
            for side in
                SideId::BOTH.into_iter().filter(|_| self.state.war.is_some() && battle.manner != FoughtBy::Walkover)
            {
                clerk.count((row, C::LOST[side]), Some(battle.strength(side).lost));
            }
        }
        if let Some(deed) = self.state.politics().and_then(|politics| politics.round_of(index)?.deed) {
            clerk.update((row, C::Action), deed.action.word(), |text| {
                PoliticalAction::from_word(text) == Some(deed.action)
            });
            deed.roll.into_iter().for_each(|[die, _]| clerk.count((row, C::Roll), Some(die.into())));
        }
        clerk.count((row, C::Order), Some(index as u32 + 1));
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
        use MovesColumn as C;
        let keys = theatre.orders.iter().map(|order| (order.season, name_key(&order.army)));
        let rows: HashMap<_, u32> = keys.zip(moves.rows.iter().copied()).collect();
        let [finished, begun] = self.workbook.opening.seasons;
        let mut clerk = Clerk::new(&moves.table, edit, problems);
        for (number, season) in (1..).zip(&map.seasons).skip(finished) {
            for march in &season.marches {
                let row = rows.get(&(number, name_key(&march.army))).copied();
                let Some(row) = row.or_else(|| (number > begun).then(|| clerk.new_row())) else { continue };
                clerk.count((row, C::Season), Some(number as u32));
                for (column, text) in [(C::Army, &*march.army), (C::Order, march.order.word()), (C::To, &march.to)] {
                    clerk.update((row, column), text, |typed| !typed.is_empty());
                }
                let status = march.status(season);
                clerk.update((row, C::Status), &status, |text| text == status);
            }
        }
        clerk.finish();
    }
}

/// The cells of a row for a battle that the war has brought about.
fn terms(meeting: &Meeting) -> [(BattlesColumn, String); 6] {
    use BattlesColumn as C;
    [
        (C::Battle, meeting.name.clone()),
        (C::Field, meeting.field.clone()),
        (C::Attacker, meeting.army(ATTACKER).to_owned()),
        (C::Defender, meeting.army(DEFENDER).to_owned()),
        (C::AttackerSupport, meeting.supports(ATTACKER).join(", ")),
        (C::DefenderSupport, meeting.supports(DEFENDER).join(", ")),
    ]
}

fn write_owners(
    provinces: &ListSheet<ProvincesColumn>,
    theatre: &Theatre,
    map: &MapWar,
    edit: &mut Edit,
    problems: &mut Problems,
) {
    let mut clerk = Clerk::new(&provinces.table, edit, problems);
    for (&row, owner) in provinces.rows.iter().zip(theatre.owners(&map.owners)) {
        let name = owner.map(|owner| &theatre.realms[owner].name);
        clerk.update((row, ProvincesColumn::Owner), name, |text| theatre.realms.read(text).ok() == owner);
    }
    clerk.finish();
}

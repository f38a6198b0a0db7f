//! Where on the sheets each thing in the rules' lists was typed.

use super::armies::{ArmiesColumn, ArmiesSheet};
use super::battles::BattlesColumn;
use super::moves::MovesColumn;
use super::provinces::ProvincesColumn;
use super::realms::RealmsColumn;
use super::register::MapRegister;
use crate::campaign::rules::fault::{CampaignFault, CampaignSubject, FaultCause, FixturePart};
use crate::campaign::rules::fixture::Fixture;
use crate::problem::{Location, Problem};
use crate::words::{counted, listed};
use crate::workbook::sheets::{Column, Table};
use crate::xlsx::CellRef;

/// The tables that a campaign's setup was read from.
#[derive(Clone)]
pub struct CampaignSheets {
    pub armies: ArmiesSheet,
    pub battles: ListSheet<BattlesColumn>,
    pub map: Option<MapSheets>,
    /// The cell of each type of recruit.
    pub recruit_types: Vec<Location>,
    /// The cell or flag that gives `usual_field`, or else its name.
    pub usual_field: Location,
}

#[derive(Clone)]
pub struct MapSheets {
    pub provinces: ListSheet<ProvincesColumn>,
    pub realms: Option<ListSheet<RealmsColumn>>,
    pub moves: ListSheet<MovesColumn>,
    pub register: MapRegister,
}

/// A table that was read into a list.
#[derive(Clone)]
pub struct ListSheet<C> {
    pub table: Table<C>,
    /// The row of each item of the list.
    pub rows: Vec<u32>,
    /// Rows that we wrote for something that has been taken back.
    pub spare_rows: Vec<u32>,
}

impl<C: Column> ListSheet<C> {
    pub fn new(table: Table<C>, rows: Vec<u32>) -> Self {
        Self { table, rows, spare_rows: Vec::new() }
    }

    /// That of an item, by its place in the list. For a column that the sheet lacks, it is the first of its row.
    pub fn cell(&self, place: usize, column: C) -> Location {
        let number = self.rows[place];
        if let Some(col) = self.table.col(column) {
            return Location::cells(&self.table.name, CellRef::new(number, col));
        }
        match self.table.rows().find(|row| row.number == number) {
            Some(row) => row.place(column),
            None => Location::sheet(&self.table.name),
        }
    }
}

/// Whole sentences: the cause, then the fix.
pub fn in_words(cause: FaultCause) -> String {
    match cause {
        FaultCause::InWords(message) => message,
        FaultCause::NotOnRoll(names) => {
            let names = listed(names, "and");
            format!(
                "Not on the roll, so taken to be there for this battle only: {names}. To keep any, add it to Armies."
            )
        }
        FaultCause::NameNotTaken { in_battle, on_roll } => {
            format!("{in_battle} is still {on_roll} on Armies, where that name is taken or you have given it this one.")
        }
        FaultCause::TooFewLosses { party, lost } => {
            let cause = format!("{party} lost {} by the board and by Armies.", counted(lost, "unit"));
            format!("{cause} Give that many or more, or leave this empty.")
        }
        FaultCause::UnknownType { kind, battle, suggestion } => {
            let fix = "Add it to a Troops sheet, here or in that field, or choose another.";
            format!("\"{kind}\" is not a troop type at {battle}. {fix}{suggestion}")
        }
        FaultCause::RollIsFull => {
            "The limit of 20,000 units leaves no room for recruits. Delete the rows of some of the lost.".to_owned()
        }
    }
}

impl CampaignSheets {
    pub fn problem(&self, fault: CampaignFault) -> Problem {
        let is_guess = fault.is_guess();
        Problem { is_guess, ..Problem::at(self.place_of(&fault.subject), in_words(fault.cause)) }
    }

    pub fn problems(&self, faults: Vec<CampaignFault>) -> Vec<Problem> {
        faults.into_iter().map(|fault| self.problem(fault)).collect()
    }

    pub fn place_of(&self, subject: &CampaignSubject) -> Location {
        match (subject, &self.map) {
            (CampaignSubject::Battle(name), _) => Location::named(name),
            (CampaignSubject::Fixture(place, part), _) => self.battles.cell(*place, BattlesColumn::of(*part)),
            (CampaignSubject::Roster, _) => Location::sheet(&self.armies.table.name),
            (CampaignSubject::UnitType(unit), _) => self.armies.cell(*unit, ArmiesColumn::Type),
            (CampaignSubject::RecruitType(place), _) => self.recruit_types[*place].clone(),
            (CampaignSubject::UsualField, _) => self.usual_field.clone(),
            (CampaignSubject::ProvinceField(place), Some(map)) => map.provinces.cell(*place, ProvincesColumn::Field),
            (CampaignSubject::OrderArmy(place), Some(map)) => map.moves.cell(*place, MovesColumn::Army),
            (CampaignSubject::OrderTarget(place), Some(map)) => map.moves.cell(*place, MovesColumn::To),
            (CampaignSubject::ProvinceField(_), None) => Location::sheet(ProvincesColumn::SHEET),
            (CampaignSubject::OrderArmy(_) | CampaignSubject::OrderTarget(_), None) => {
                Location::sheet(MovesColumn::SHEET)
            }
        }
    }

    /// The cell of one part of a fixture, or the battle's name if it has no row.
    pub fn place_in(&self, fixture: &Fixture, part: FixturePart) -> Location {
        self.place_of(&fixture.subject(part))
    }
}

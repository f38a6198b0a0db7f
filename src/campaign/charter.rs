//! All that a campaign's sheets lay down, apart from how its units and its war now stand.

use std::collections::HashMap;

use super::recruits::Recruits;
use super::roster::{ArmiesColumn, RosterUnit};
use super::schedule::Fixture;
use super::settings::CampaignSettings;
use super::war::WarKind;
use super::war::map::Theatre;
use crate::engine::battle::NationColour;
use crate::engine::commander::Commander;
use crate::problem::{Location, Problem};
use crate::workbook::sheets::{SidesSheet, Table, name_key};
use crate::xlsx::CellRef;

#[derive(Clone)]
pub struct CampaignSetup {
    pub settings: CampaignSettings,
    pub armies: Table<ArmiesColumn>,
    pub fixtures: Vec<Fixture>,
    /// By the name of an army or a nation.
    pub sides: SidesSheet,
    /// For this run's battles, by the name of an army or a realm.
    pub commanders: HashMap<String, Commander>,
    pub recruits: Recruits,
    /// For a war on a map.
    pub theatre: Option<Theatre>,
}

impl CampaignSetup {
    /// The row of a battle, if it has one.
    pub fn fixture(&self, name: &str) -> Option<&Fixture> {
        self.fixtures.iter().find(|fixture| fixture.name == name)
    }

    /// The fields of the battles that the war may bring about, each with the place that names it.
    pub fn fields_of_war(&self) -> impl Iterator<Item = (String, Location)> {
        let provinces = self.theatre.iter().flat_map(|theatre| &theatre.land.provinces);
        let usual = (self.settings.war != WarKind::Fixtures).then(|| self.settings.usual_field());
        provinces.filter_map(|province| province.field.clone()).chain(usual)
    }

    pub fn every_field(&self) -> impl Iterator<Item = (String, Location)> {
        self.fixtures.iter().map(|fixture| fixture.field.clone()).chain(self.fields_of_war())
    }

    /// That of an army or a nation, if Sides or Realms gives one.
    pub fn colour(&self, name: &str) -> Option<NationColour> {
        let key = name_key(name);
        let listed = self.sides.rows.iter().find(|row| name_key(&row.nation.name) == key);
        let of_realm = || self.theatre.as_ref().and_then(|it| Some(it.realms[it.realms.find(name)?].colour));
        listed.and_then(|row| row.nation.colour).map(|colour| colour.rgb()).or_else(of_realm)
    }

    /// A problem in a unit's row.
    pub fn at(&self, unit: &RosterUnit, column: ArmiesColumn, message: String) -> Problem {
        Problem::at(self.armies.cell_of(unit, column), message)
    }
}

impl Table<ArmiesColumn> {
    /// For a column that the sheet lacks, it is the cell of the unit's army.
    pub fn cell_of(&self, unit: &RosterUnit, column: ArmiesColumn) -> Location {
        let col = self.col(column).or(self.col(ArmiesColumn::Army)).unwrap_or_default();
        Location::cells(&self.name, CellRef::new(unit.row.unwrap_or_default(), col))
    }
}

//! The faults that a campaign would meet further on, found before anything is fought.

use std::collections::HashSet;

use super::Campaign;
use crate::campaign::rules::fault::CampaignSubject;
use crate::campaign::rules::fixture::Fixture;
use crate::engine::battle::{Ground, Terrains, Troops};
use crate::engine::rules::Combat;
use crate::problem::{Problem, Problems};
use crate::words::{Worded, suggestion};
use crate::workbook::WorkbookReading;
use crate::workbook::sheets::{TerrainColumn, TroopsColumn, read_troops};

impl Campaign<'_> {
    /// A battle for each field and preset that may still be fought over.
    pub(super) fn fields_ahead(&self) -> Vec<Fixture> {
        let undecided = self.setup.to_come(&self.state).filter(|fixture| fixture.winner.is_none());
        let mut fixtures: Vec<Fixture> = undecided.cloned().collect();
        for field in self.setup.fields_of_war(&self.state) {
            fixtures.push(Fixture::new(self.title.clone(), field));
        }
        // Only the first of each field and preset stays.
        let mut seen = HashSet::new();
        fixtures.retain(|fixture| seen.insert((fixture.field.name.clone(), fixture.preset)));
        fixtures
    }

    /// The faults of those fields, of the types of units and recruits, and of the next season's orders.
    pub fn look_ahead(&mut self) -> Vec<Problem> {
        let mut errors = Vec::new();
        let mut tables = Vec::<Troops>::new();
        let mut terrain_in_use = HashSet::new();
        for fixture in &self.fields_ahead() {
            match self.read_field(fixture, &[]) {
                Ok(reading) => {
                    let place = self.sheets().place_of(&fixture.field.named_by);
                    let in_field = |it: &Problem| it.told_at(&place, &format!("In {}, ", fixture.field.name));
                    self.warnings.extend(reading.problems.warnings.iter().map(in_field));
                    self.warn_of_unread(&reading);
                    terrain_in_use.extend(self.terrain_rows_on(&reading));
                    tables.push(reading.rules.troops);
                }
                Err(mut problems) => {
                    // A fault in the campaign's own sheets is met on every field.
                    problems.retain(|problem| !errors.contains(problem));
                    errors.append(&mut problems);
                }
            }
        }
        self.check_recruit_types(&tables, &mut errors);
        if errors.is_empty() && !tables.is_empty() {
            self.warn_of_idle_troops(&tables);
            self.warn_of_idle_terrain(&terrain_in_use);
        }

        // With a faulty sheet, or no battle left to fight, its types have not come by way of any field.
        for combat in Combat::ALL {
            tables.push(read_troops(self.workbook.house_rules.troops.as_ref(), *combat, &mut Problems::default()));
        }
        self.check_unit_types(&tables, &mut errors);
        errors.extend(self.faults_in_orders());
        errors
    }

    /// A recruit may come to any field, and has no row of its own to be blamed in, so its type must be in every table.
    fn check_recruit_types(&self, tables: &[Troops], errors: &mut Vec<Problem>) {
        for (place, recruit) in self.setup.recruits.types.iter().enumerate() {
            let kind = &recruit.kind;
            if let Some(troops) = tables.iter().find(|troops| troops.find(kind).is_none()) {
                let near = suggestion(kind, troops.names());
                let fix = "Add it to a Troops sheet, or choose another.";
                let cell = self.sheets().place_of(&CampaignSubject::RecruitType(place));
                errors.push(Problem::at(cell, format!("\"{kind}\" is not a troop type. {fix}{near}")));
            }
        }
    }

    /// A unit's type must be in at least one table.
    fn check_unit_types(&self, tables: &[Troops], errors: &mut Vec<Problem>) {
        for unit in self.state.units.iter().filter(|unit| unit.is_ready()) {
            let kind = &unit.kind;
            if kind.is_empty() || tables.iter().any(|troops| troops.find(kind).is_some()) {
                continue;
            }
            let near = suggestion(kind, tables.iter().flat_map(Troops::names));
            let cell = self.sheets().place_of(&CampaignSubject::UnitType(unit.number));
            errors.push(Problem::at(cell, format!("\"{kind}\" is not a troop type.{near}")));
        }
    }

    /// Those of the season that is to begin next, unless one is under way or the war is over.
    pub fn faults_in_orders(&self) -> Vec<Problem> {
        let (Some(theatre), Some(map)) = (&self.setup.theatre, self.state.map()) else { return Vec::new() };
        if map.under_way().is_some() || self.result().is_some() {
            return Vec::new();
        }
        let (_, faults) =
            theatre.typed_orders(map.seasons.len() + 1, &self.setup.settings, &theatre.armies(&self.state));
        self.sheets().problems(faults)
    }

    /// Names each type of the player's own that no unit or recruit is of.
    fn warn_of_idle_troops(&mut self, tables: &[Troops]) {
        let Some(sheet) = &self.workbook.house_rules.troops else { return };
        let recruits = self.setup.recruits.types.iter().map(|recruit| &*recruit.kind);
        let kinds: HashSet<&str> = self.state.units.iter().map(|unit| &*unit.kind).chain(recruits).collect();
        for row in sheet.rows() {
            let name = row.text(TroopsColumn::Type);
            let is_standard = Combat::ALL.iter().any(|combat| combat.standard_troops().named(&name).is_some());
            let is_in_use = tables.iter().any(|troops| kinds.iter().any(|it| troops.find(it) == troops.find(&name)));
            if !is_standard && !is_in_use {
                let near = suggestion(&name, self.state.units.iter().map(|unit| &*unit.kind));
                let why = format!("No unit or recruit is of the Type \"{name}\", so this row does nothing.{near}");
                self.warnings.push(Problem::at(row.place(TroopsColumn::Type), why));
            }
        }
    }

    /// The rows of the campaign's Terrain sheet whose terrain this field has.
    fn terrain_rows_on(&self, field: &WorkbookReading) -> Vec<u32> {
        let ground: Ground = field.board.iter().flat_map(|board| board.ground.values().copied()).collect();
        let is_there = |word: &str| field.rules.terrains.find(word).is_some_and(|it| ground.includes(it));
        let rows = self.workbook.house_rules.terrain.iter().flat_map(|sheet| sheet.rows());
        rows.filter(|row| is_there(&row.text(TerrainColumn::Terrain))).map(|row| row.number).collect()
    }

    /// Names each terrain of the player's own that no field has. Those of battles that are over are not looked at.
    fn warn_of_idle_terrain(&mut self, in_use: &HashSet<u32>) {
        let Some(sheet) = &self.workbook.house_rules.terrain else { return };
        if self.state.war.is_none() && self.state.meetings().next().is_some() {
            return;
        }
        let usual = Terrains::default();
        for row in sheet.rows().filter(|row| !in_use.contains(&row.number)) {
            let name = row.text(TerrainColumn::Terrain);
            if usual.find(&name).is_none() {
                let why =
                    format!("No field has \"{name}\", so this row does nothing.{}", suggestion(&name, usual.names()));
                self.warnings.push(Problem::at(row.place(TerrainColumn::Terrain), why));
            }
        }
    }

    /// Warns, once, of values on the campaign's own sheets that the rules of this field do not read.
    fn warn_of_unread(&mut self, field: &WorkbookReading) {
        let rules = &field.rules;
        let mut found = Problems::default();
        let kinds: HashSet<&str> = self.state.units.iter().map(|unit| unit.kind.as_str()).collect();
        let kinds: HashSet<_> = kinds.into_iter().filter_map(|kind| rules.troops.find(kind)).collect();
        let ground = field.board.iter().flat_map(|board| board.ground.values().copied()).collect();
        self.workbook.house_rules.warn_of_unread(rules, |kind| kinds.contains(&kind), ground, &mut found);
        found.warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.append(&mut found.warnings);
    }
}

//! The Troops, Terrain and Events sheets together: a battle's own, or a campaign's for all of its battles.

use super::fill::{Amended, RowChange, fill, typed};
use super::sheets::{self, Column, EventsColumn, Row, Table, TableSearch, TerrainColumn, TroopsColumn};
use crate::engine::battle::{Ground, TypeId};
use crate::engine::rules::{EventTable, Ruleset, Settings};
use crate::problem::Problems;
use crate::words::{same, worded};
use crate::xlsx::{Book, Content, NewSheet};

worded! {
    pub enum HouseSheet {
        Troops = "Troops",
        Terrain = "Terrain",
        Events = "Events",
    }
}

impl HouseSheet {
    /// A new sheet that says what these rules do, so that adding it changes nothing.
    pub fn as_it_stands(self, rules: &Ruleset) -> NewSheet {
        let has_events = rules.settings.events || rules.events != EventTable::default();
        match self {
            Self::Troops => sheets::troops_sheet(rules),
            Self::Terrain => sheets::terrain_sheet(rules),
            Self::Events => sheets::events_sheet(rules, if has_events { rules.events.rows() } else { &[] }),
        }
    }
}

#[derive(Clone, Debug)]
pub struct HouseRules {
    pub troops: Option<Table<TroopsColumn>>,
    pub terrain: Option<Table<TerrainColumn>>,
    pub events: Option<Table<EventsColumn>>,
}

impl HouseRules {
    pub fn find(book: &Book, problems: &mut Problems) -> Self {
        Self::search(TableSearch::new(book), problems)
    }

    pub fn search(search: TableSearch, problems: &mut Problems) -> Self {
        let troops = search.find(problems);
        let terrain = search.find(problems);
        let events = search.find(problems).and_then(|table| table.if_readable(problems));
        Self { troops, terrain, events }
    }

    /// The names of the sheets that are these tables' own.
    pub fn sheets(&self) -> impl Iterator<Item = &String> {
        let names = [
            self.troops.as_ref().and_then(Table::own_sheet),
            self.terrain.as_ref().and_then(Table::own_sheet),
            self.events.as_ref().and_then(Table::own_sheet),
        ];
        names.into_iter().flatten()
    }

    /// The rules that these settings bring, with the sheets' rows laid over them.
    pub fn read(&self, settings: &Settings, problems: &mut Problems) -> Ruleset {
        let mut rules = Ruleset::new(settings.clone());
        rules.troops = sheets::read_troops(self.troops.as_ref(), settings.combat, problems);
        if let Some(table) = &self.terrain {
            sheets::read_terrains(table, &mut rules.terrains, &rules.troops, problems);
        }
        if let Some(table) = &self.events {
            rules.events = sheets::read_events(table, settings.event_dice, problems);
        }
        rules
    }

    /// Warns of values that the rules in force do not read. A row for troops that are not `in_use`, or for terrain that
    /// the `field` lacks, does no harm: it may be an example, or be kept for another game.
    pub fn warn_of_unread(
        &self,
        rules: &Ruleset,
        in_use: impl Fn(TypeId) -> bool,
        field: Ground,
        problems: &mut Problems,
    ) {
        if let Some(table) = &self.troops {
            table.warn_of_unread(rules, &in_use, problems);
        }
        if let Some(table) = &self.terrain {
            table.warn_of_unread(rules, field, problems);
        }
        if let Some(table) = &self.events {
            table.warn_of_unread(&rules.settings, problems);
        }
    }

    /// Another workbook with these rows in its own sheets. Troops and terrain overrule its rows of the same name cell
    /// by cell, and events take the place of all its events.
    pub fn copy_into(&self, mut bytes: Vec<u8>, settings: &Settings) -> Amended {
        let rules = &Ruleset::new(settings.clone());
        if let Some(table) = &self.troops {
            let blank = || sheets::blank::<TroopsColumn>(sheets::DropDownWords::of(rules, &[]));
            bytes = lay_over(bytes, table, |column| column.source(table), blank)?;
        }
        if let Some(table) = &self.terrain {
            bytes = lay_over(bytes, table, |column| column, || sheets::terrain_sheet(rules))?;
        }
        if let Some(table) = &self.events
            && table.live_rows().next().is_some()
        {
            bytes = replace_events(bytes, table, rules)?;
        }
        Ok(bytes)
    }
}

/// The cells of a row that are not empty. `source` gives the column from which each is read.
fn filled_cells<C: Column>(row: &Row<C>, source: impl Fn(C) -> C) -> Vec<(C, Content)> {
    let all = C::ALL.iter().map(|column| (*column, typed(&row.text(source(*column)))));
    all.filter(|(_, content)| *content != Content::Empty).collect()
}

/// Writes each row of `table` over the workbook's own row of that name, or else adds it. The first column is the name.
fn lay_over<C: Column>(
    bytes: Vec<u8>,
    table: &Table<C>,
    source: impl Fn(C) -> C,
    blank: impl FnOnce() -> NewSheet,
) -> Amended {
    let changes = |own: &Table<C>| {
        let mut changes = Vec::new();
        for row in table.rows() {
            let name = row.text(C::ALL[0]);
            let namesake = own.rows().find(|own_row| same(&own_row.text(C::ALL[0]), &name));
            changes.push(RowChange { row: namesake.map(|it| it.number), cells: filled_cells(&row, &source) });
        }
        changes
    };
    fill(&Book::from_bytes(bytes)?, blank, changes)
}

/// Empties the Dice of the workbook's own events, so that they never come, and adds those of `table`.
fn replace_events(bytes: Vec<u8>, table: &Table<EventsColumn>, rules: &Ruleset) -> Amended {
    let changes = |own: &Table<EventsColumn>| {
        let mut changes = Vec::new();
        for row in own.live_rows() {
            changes.push(RowChange { row: Some(row.number), cells: vec![(EventsColumn::Dice, Content::Empty)] });
        }
        for row in table.live_rows() {
            changes.push(RowChange { row: None, cells: filled_cells(&row, |column| column) });
        }
        changes
    };
    fill(&Book::from_bytes(bytes)?, || sheets::events_sheet(rules, &[]), changes)
}

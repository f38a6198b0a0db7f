//! The Troops, Terrain and Events sheets together: a battle's own, or a campaign's for all of its battles.

use super::fill::{Amended, RowChange, fill, typed};
use super::sheets::{self, Column, EventsColumn, Row, Table, TerrainColumn, TroopsColumn};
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
        let troops = Table::find(book, problems);
        let terrain = Table::find(book, problems);
        Self { troops, terrain, events: Table::find(book, problems).and_then(|table| table.if_readable(problems)) }
    }

    /// The names of the sheets that the workbook has.
    pub fn sheets(&self) -> impl Iterator<Item = &String> {
        let Self { troops, terrain, events } = self;
        troops
            .iter()
            .map(|it| &it.name)
            .chain(terrain.iter().map(|it| &it.name))
            .chain(events.iter().map(|it| &it.name))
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
        self.troops.iter().for_each(|table| table.warn_of_unread(rules, &in_use, problems));
        self.terrain.iter().for_each(|table| table.warn_of_unread(rules, field, problems));
        self.events.iter().for_each(|table| table.warn_of_unread(&rules.settings, problems));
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
        let Some(table) = self.events.as_ref().filter(|table| table.live_rows().next().is_some()) else {
            return Ok(bytes);
        };
        fill(
            &Book::from_bytes(bytes)?,
            || sheets::events_sheet(rules, &[]),
            |own: &Table<EventsColumn>| {
                let stilled = own.live_rows().map(|row| (Some(row.number), vec![(EventsColumn::Dice, Content::Empty)]));
                stilled.chain(table.live_rows().map(|row| (None, cells(&row, |column| column)))).collect()
            },
        )
    }
}

fn cells<C: Column>(row: &Row<C>, source: impl Fn(C) -> C) -> Vec<(C, Content)> {
    let all = C::ALL.iter().map(|column| (*column, typed(&row.text(source(*column)))));
    all.filter(|(_, content)| *content != Content::Empty).collect()
}

/// For a table whose first column is the row's name.
fn lay_over<C: Column>(
    bytes: Vec<u8>,
    table: &Table<C>,
    source: impl Fn(C) -> C,
    blank: impl FnOnce() -> NewSheet,
) -> Amended {
    let entry = |own: &Table<C>, row: Row<C>| -> RowChange<C> {
        let namesake = own.rows().find(|own| same(&own.text(C::ALL[0]), &row.text(C::ALL[0])));
        (namesake.map(|own| own.number), cells(&row, &source))
    };
    fill(&Book::from_bytes(bytes)?, blank, |own| table.rows().map(|row| entry(own, row)).collect())
}

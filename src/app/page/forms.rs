//! What can be changed, as forms: made from the table of settings and the columns of Sides.

use super::battle_session::BattleSession;
use super::house_rules::{self, TableForm};
use crate::app::{Preset, SideId, Worded};
use crate::engine::battle::Setup;
use crate::engine::rules::Settings;
use crate::engine::rules::settings::{SETTINGS, Setting, SettingOrigin};
use crate::words::{capitalised, whole_number};
use crate::workbook::WorkbookReading;
use crate::workbook::board::Nation;
use crate::workbook::sheets::{Column, DropDownWords, SidesColumn, WorkbookSetting};

view! {
    pub struct FormsView {
        pub nations: Vec<NationForm>,
        /// The preset, the title and the like.
        pub workbook: Vec<FormField>,
        /// The settings that matter under these rules, and the rest.
        pub rules: Vec<FormField>,
        pub idle: Vec<FormField>,
        /// Troops, Terrain and Events.
        pub tables: Vec<TableForm>,
        pub troop_types: Vec<String>,
        pub notes: Vec<(Option<u16>, String)>,
        /// What the odds can be compared over: a label, the name to vary, and some values to try.
        pub what_ifs: Vec<[String; 3]>,
    }

    pub struct NationForm {
        pub name: String,
        pub entries: Vec<FormField>,
    }

    pub struct FormField {
        pub name: String,
        pub label: String,
        pub value: String,
        /// None where anything may be typed.
        pub choices: Vec<String>,
        pub help: String,
        /// It is not as the preset has it.
        pub is_changed: bool,
    }

    pub struct CounterView {
        /// Its place in the position.
        pub index: usize,
        pub side: SideId,
        pub square: String,
        pub label: String,
    }
}

fn field(name: &str, value: String, choices: Vec<String>, help: String) -> FormField {
    FormField { name: name.to_owned(), label: label_of(name), value, choices, help, is_changed: false }
}

pub fn label_of(name: &str) -> String {
    capitalised(&name.replace('_', " "))
}

fn owned(words: impl IntoIterator<Item = &'static str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}

pub fn view(session: &BattleSession) -> FormsView {
    let reading = session.reading();
    let open = session.read.as_ref().ok();
    let settings = &reading.rules.settings;
    let setup = open.map(|open| open.battle.setup());
    let nations: &[Nation] = session.board().map_or(&[], |board| &board.nations);
    let notes = open.map_or(&reading.notes, |open| &open.battle.notes);

    let mut what_ifs = setup.as_ref().map(what_ifs_of_sides).unwrap_or_default();
    let mut rules = Vec::new();
    let mut idle = Vec::new();
    for setting in SETTINGS.iter() {
        if setting.matters_under(settings) {
            rules.push(rule_field(setting, reading));
            what_ifs.push(what_if(setting, settings));
        } else {
            idle.push(rule_field(setting, reading));
        }
    }

    FormsView {
        nations: nations.iter().map(|nation| nation_form(nation, nations, session, setup.as_ref())).collect(),
        workbook: WorkbookSetting::ALL.iter().map(|setting| workbook_field(*setting, session)).collect(),
        rules,
        idle,
        tables: house_rules::view(reading),
        troop_types: reading.rules.troops.names().map(str::to_owned).collect(),
        notes: notes.iter().map(|note| (note.turn, note.text.clone())).collect(),
        what_ifs,
    }
}

/// The units that are on the field.
pub fn counters(setup: &Setup) -> Vec<CounterView> {
    let mut counters = Vec::new();
    for (index, unit) in setup.units.iter().enumerate() {
        let Some(square) = unit.place.square() else { continue };
        let name = unit.name.as_ref().unwrap_or(&unit.nation);
        let mut label = format!("{name}: {}", unit.kind);
        let condition = unit.condition.to_string();
        if !condition.is_empty() {
            label = format!("{label} ({condition})");
        }
        counters.push(CounterView { index, side: unit.side, square: square.to_string(), label });
    }
    counters
}

fn rule_field(setting: &Setting, reading: &WorkbookReading) -> FormField {
    let value = setting.get(&reading.rules.settings);
    let usual = setting.get(&reading.terms.usual);
    let whose = if setting.origin == SettingOrigin::Source { "The source's rule" } else { "Our ruling" };
    let help = format!("{} {whose}; {} has {usual}.", setting.help, reading.terms.preset);
    FormField { is_changed: value != usual, ..field(setting.name, value, owned(setting.choices()), help) }
}

fn workbook_field(setting: WorkbookSetting, session: &BattleSession) -> FormField {
    let terms = &session.reading().terms;
    let value = match setting {
        WorkbookSetting::Preset => Some(terms.preset.to_string()),
        WorkbookSetting::Title => terms.title.clone(),
        WorkbookSetting::Seed => Some(session.seed()),
        WorkbookSetting::TurnsPerRun => terms.turns_per_run.map(|turns| turns.to_string()),
        WorkbookSetting::DragOrders => Some(if terms.drag_orders { "yes" } else { "no" }.to_owned()),
        WorkbookSetting::Board => terms.board.clone(),
        WorkbookSetting::Grid => terms.grid.map(|grid| grid.to_string()),
    };
    let choices = match setting {
        WorkbookSetting::Preset => owned(Preset::words()),
        WorkbookSetting::DragOrders => owned(["yes", "no"]),
        _ => Vec::new(),
    };
    field(setting.word(), value.unwrap_or_default(), choices, setting.help().to_owned())
}

fn nation_form(nation: &Nation, all: &[Nation], session: &BattleSession, setup: Option<&Setup>) -> NationForm {
    let reading = session.reading();
    let other_sides = all.iter().filter(|other| other.name != nation.name && other.ally_of.is_none());
    let other_sides: Vec<String> = other_sides.map(|other| other.name.clone()).collect();
    let cell = |column: SidesColumn, value: String| {
        let choices = column.choices(DropDownWords::of(&reading.rules, &other_sides));
        field(column.word(), value, choices, help_for(column).to_owned())
    };

    let mut entries = vec![FormField { label: "Name".to_owned(), ..cell(SidesColumn::Side, nation.name.clone()) }];
    if all.len() > 2 {
        let mut ally_of = cell(SidesColumn::AllyOf, nation.ally_of.clone().unwrap_or_default());
        // The empty choice makes it a side of its own.
        ally_of.choices.insert(0, String::new());
        entries.push(ally_of);
    }

    if nation.ally_of.is_none() {
        // What the battle has counts before what the sheet has.
        let row = reading.sides.row(&nation.name);
        let mut commander = row.and_then(|row| row.commander);
        let mut reserves = row.map_or(0, |row| row.reserves);
        if let (Ok(open), Some(setup)) = (&session.read, setup)
            && let Some(side) = SideId::BOTH.into_iter().find(|side| setup.sides[*side].name == nation.name)
        {
            commander = Some(open.battle.commanders[side]);
            reserves = setup.reserves[side];
        }
        let policy = row.map(|row| row.policy).unwrap_or_default();
        entries.extend([
            cell(SidesColumn::Commander, commander.unwrap_or_default().to_string()),
            cell(SidesColumn::Command, row.map_or(0, |row| row.command).to_string()),
            cell(SidesColumn::Reserves, reserves.to_string()),
            cell(SidesColumn::Edge, nation.edge.to_string()),
            cell(SidesColumn::Rerolls, policy.rerolls.to_string()),
            cell(SidesColumn::FallBack, policy.fall_back.to_string()),
        ]);
    }
    NationForm { name: nation.name.clone(), entries }
}

fn help_for(column: SidesColumn) -> &'static str {
    match column {
        SidesColumn::AllyOf => "The side that it fights for, if it is not one itself.",
        SidesColumn::Commander => "Who decides when you do not. The expert looks ahead, and is slower.",
        SidesColumn::Command => "Added to the command die.",
        SidesColumn::Reserves => "Each point buys one re-roll.",
        SidesColumn::Edge => "The edge that it comes from and falls back to.",
        SidesColumn::Rerolls => {
            "When its commander spends a reserve point. \
             With ask, a player who gives orders on the Orders sheet is asked first."
        }
        SidesColumn::FallBack => "Whether a unit that is hit gives ground, where it may.",
        _ => "",
    }
}

fn what_ifs_of_sides(setup: &Setup) -> Vec<[String; 3]> {
    let mut what_ifs = Vec::new();
    for side in &setup.sides.0 {
        for (what, values) in [("reserves", "0..5"), ("command", "-2..2")] {
            what_ifs.push([format!("{}: {what}", side.name), format!("{}.{what}", side.name), values.to_owned()]);
        }
    }
    what_ifs
}

/// Every value of a setting that has few, or else its own with those on either side that it allows.
fn what_if(setting: &Setting, settings: &Settings) -> [String; 3] {
    let own = setting.get(settings);
    let mut values = owned(setting.choices());
    if let Some(number) = whole_number(&own) {
        let step = if setting.is_percent { 10 } else { 1 };
        for steps in -2..=2 {
            let value = (number + steps * step).to_string();
            let is_allowed = setting.set(&mut settings.clone(), &value).is_ok();
            if is_allowed {
                values.push(value);
            }
        }
    }
    let values = if values.is_empty() { format!("{own};") } else { values.join(", ") };
    [label_of(setting.name), setting.name.to_owned(), values]
}

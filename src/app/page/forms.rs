//! What can be changed, as forms: made from the table of settings and the columns of Sides.

use super::house_rules::{self, TableForm};
use super::table::BattleSession;
use crate::app::{Preset, Worded};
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
        pub units: Vec<CounterView>,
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
        pub side: crate::app::SideId,
        pub square: String,
        pub label: String,
    }
}

fn entry(name: &str, value: String, choices: Vec<String>, help: String) -> FormField {
    FormField {
        name: name.to_owned(),
        label: capitalised(&name.replace('_', " ")),
        value,
        choices,
        help,
        is_changed: false,
    }
}

fn owned(words: impl IntoIterator<Item = &'static str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}

pub fn view(table: &BattleSession) -> FormsView {
    let survey = table.survey();
    let open = table.read.as_ref().ok();
    let settings = &survey.rules.settings;
    let setup = open.map(|open| open.battle.setup());
    let board = open.map(|open| &open.battle.board).or(survey.board.as_ref());
    let nations: &[Nation] = board.map_or(&[], |board| &board.nations);
    let (rules, idle): (Vec<&Setting>, _) = SETTINGS.iter().partition(|setting| setting.matters_under(settings));
    let entries = |settings: &[&Setting]| settings.iter().map(|it| setting(it, survey)).collect();
    let notes = open.map_or(&survey.notes, |open| &open.battle.notes);
    let sides = setup.iter().flat_map(|setup| &setup.sides.0).flat_map(|side| {
        let of_side = |what: &str, values: &str| {
            [format!("{}: {what}", side.name), format!("{}.{what}", side.name), values.to_owned()]
        };
        [of_side("reserves", "0..5"), of_side("command", "-2..2")]
    });
    FormsView {
        nations: nations.iter().map(|it| nation(it, nations, table, setup.as_ref())).collect(),
        workbook: WorkbookSetting::ALL.iter().map(|it| extra(*it, table)).collect(),
        rules: entries(&rules),
        idle: entries(&idle),
        tables: house_rules::view(survey),
        units: setup.as_ref().map(counters).unwrap_or_default(),
        troop_types: survey.rules.troops.names().map(str::to_owned).collect(),
        notes: notes.iter().map(|note| (note.turn, note.text.clone())).collect(),
        what_ifs: sides.chain(rules.iter().map(|setting| what_if(setting, settings))).collect(),
    }
}

pub fn counters(setup: &Setup) -> Vec<CounterView> {
    let counter = |(index, unit): (usize, &crate::engine::battle::UnitSetup)| {
        let name = unit.name.as_ref().unwrap_or(&unit.nation);
        let condition = unit.condition.to_string();
        let label = format!(
            "{name}: {}{}",
            unit.kind,
            if condition.is_empty() { condition } else { format!(" ({condition})") }
        );
        Some(CounterView { index, side: unit.side, square: unit.place.square()?.to_string(), label })
    };
    setup.units.iter().enumerate().filter_map(counter).collect()
}

fn setting(setting: &Setting, survey: &WorkbookReading) -> FormField {
    let value = setting.get(&survey.rules.settings);
    let usual = setting.get(&survey.terms.usual);
    let whose = if setting.origin == SettingOrigin::Source { "The source's rule" } else { "Our ruling" };
    let help = format!("{} {whose}; {} has {usual}.", setting.help, survey.terms.preset);
    FormField { is_changed: value != usual, ..entry(setting.name, value, owned(setting.choices()), help) }
}

fn extra(extra: WorkbookSetting, table: &BattleSession) -> FormField {
    let terms = &table.survey().terms;
    let (value, choices) = match extra {
        WorkbookSetting::Preset => (Some(terms.preset.to_string()), owned(Preset::words())),
        WorkbookSetting::Title => (terms.title.clone(), Vec::new()),
        WorkbookSetting::Seed => (table.battle().ok().map(|open| open.battle.seed().to_string()), Vec::new()),
        WorkbookSetting::TurnsPerRun => (terms.turns_per_run.map(|turns| turns.to_string()), Vec::new()),
        WorkbookSetting::DragOrders => {
            (Some(if terms.drag_orders { "yes" } else { "no" }.to_owned()), owned(["yes", "no"]))
        }
        WorkbookSetting::Board => (terms.board.clone(), Vec::new()),
        WorkbookSetting::Grid => (terms.grid.map(|grid| grid.to_string()), Vec::new()),
    };
    entry(extra.word(), value.unwrap_or_default(), choices, extra.help().to_owned())
}

fn nation(nation: &Nation, all: &[Nation], table: &BattleSession, setup: Option<&Setup>) -> NationForm {
    use SidesColumn as C;
    let survey = table.survey();
    let others = all.iter().filter(|it| it.name != nation.name && it.ally_of.is_none());
    let row = survey.sides.row(&nation.name);
    let others = Vec::from_iter(others.map(|it| it.name.clone()));
    let side = setup
        .and_then(|setup| crate::app::SideId::BOTH.into_iter().find(|side| setup.sides[*side].name == nation.name));
    let commander = table
        .battle()
        .ok()
        .zip(side)
        .map(|(open, side)| open.battle.commanders[side])
        .or(row.and_then(|it| it.commander));
    let reserves = setup.zip(side).map(|(setup, side)| setup.reserves[side]);
    let policy = row.map(|it| it.policy).unwrap_or_default();
    let mut cells = vec![(C::Side, nation.name.clone(), "")];
    if all.len() > 2 {
        cells.push((
            C::AllyOf,
            nation.ally_of.clone().unwrap_or_default(),
            "The side that it fights for, if it is not one itself.",
        ));
    }
    if nation.ally_of.is_none() {
        cells.extend([
            (
                C::Commander,
                commander.unwrap_or_default().to_string(),
                "Who decides when you do not. The expert looks ahead, and is slower.",
            ),
            (C::Command, row.map_or(0, |row| row.command).to_string(), "Added to the command die."),
            (
                C::Reserves,
                reserves.or(row.map(|row| row.reserves)).unwrap_or_default().to_string(),
                "Each point buys one re-roll.",
            ),
            (C::Edge, nation.edge.to_string(), "The edge that it comes from and falls back to."),
            (C::Rerolls, policy.rerolls.to_string(), "When its commander spends a reserve point. With ask, a player who gives orders on the Orders sheet is asked first."),
            (C::FallBack, policy.fall_back.to_string(), "Whether a unit that is hit gives ground, where it may."),
        ]);
    }
    let entries = cells.into_iter().map(|(column, value, help)| {
        let none = (column == C::AllyOf).then(String::new);
        let choices = none.into_iter().chain(column.choices(DropDownWords::of(&survey.rules, &others))).collect();
        let entry = entry(column.word(), value, choices, help.to_owned());
        if column == C::Side { FormField { label: "Name".to_owned(), ..entry } } else { entry }
    });
    NationForm { name: nation.name.clone(), entries: entries.collect() }
}

/// Every value of a setting that has few, or else its own with those on either side that it allows.
fn what_if(setting: &Setting, settings: &Settings) -> [String; 3] {
    let own = setting.get(settings);
    let step = if setting.is_percent { 10 } else { 1 };
    let near =
        whole_number(&own).into_iter().flat_map(|own| (-2..=2).map(move |steps| (own + steps * step).to_string()));
    let mut values = owned(setting.choices());
    values.extend(near.filter(|value| setting.set(&mut settings.clone(), value).is_ok()));
    let values = if values.is_empty() { format!("{own};") } else { values.join(", ") };
    [capitalised(&setting.name.replace('_', " ")), setting.name.to_owned(), values]
}

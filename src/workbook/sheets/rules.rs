//! The Rules sheet, with whatever `--set` says over it.

use std::collections::BTreeMap;

use super::stray_values::{defaults_shown, is_usual, typed_in_one_cell, value_typed_as_default};
use super::{Column, DropDownWords, Row, Table, TableWriter, blank_with, holds, owned, plain_content, typed};
use crate::engine::battle::{Cells, GridSize, MOST_TURNS};
use crate::engine::rules::settings::{SETTINGS, Setting, SettingOrigin, number};
use crate::engine::rules::{Combat, Preset, RulesEdition, Ruleset, Settings};
use crate::problem::{Asked, Location, Problem, Problems};
use crate::words::{Worded, fold, same, suggestion, worded};
use crate::workbook::record::old_formats;
use crate::workbook::{BattleOptions, read_seed};
use crate::xlsx::{Book, Cell, CellRange, CellRef, CellValue, Content, DropDown, Edit, NewCell, NewSheet, Style};

/// A value with more bytes than this is wrapped in its cell.
const LONGEST_UNWRAPPED: usize = 24;

worded! {
    pub enum RulesColumn {
        Setting = "Setting" | "option",
        Value = "Value",
    }
}

impl Column for RulesColumn {
    const SHEET: &'static str = "Rules";
    const OTHER_NAMES: &'static [&'static str] =
        &["House Rules", "Settings", "Options", "Optional Rules", "Parameters", "Config"];
    const IS_COMMONPLACE: bool = true;
    const HELP: &'static str = "Choose a preset, then change what you like. An empty Value keeps the preset's own.";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Setting], &[Self::Value]];

    fn other_headings(self) -> &'static [&'static str] {
        match self {
            Self::Setting => &["rule", "house rule", "parameter", "name"],
            Self::Value => &["amount", "choice", "my value", "set to"],
        }
    }

    fn is_telltale(text: &str) -> bool {
        // A player's own list may well have a title or a board.
        let is_telling = |name: &&str| !matches!(*name, "title" | "password" | "board" | "grid" | "cells");
        setting_names().filter(is_telling).any(|name| same(name, text))
    }
}

worded! {
    /// The settings that are about the workbook and not the game.
    pub enum WorkbookSetting {
        Preset = "preset",
        Title = "title",
        Seed = "seed",
        TurnsPerRun = "turns_per_run",
        DragOrders = "drag_orders",
        Password = "password",
        Board = "board",
        Grid = "grid",
        Cells = "cells",
        FoughtFor = "fought_for",
    }
}

impl WorkbookSetting {
    pub fn help(self) -> &'static str {
        match self {
            Self::Preset => "The published rules to start from.",
            Self::Title => "The battle's name in logs and write-ups. If empty, the file's name.",
            Self::FoughtFor => {
                "What is at stake, such as the road to Paris, for the write-up. A campaign that is at hand says so itself."
            }
            Self::Seed => "The same number gives the same dice. If empty, one is drawn.",
            Self::TurnsPerRun => "Stop and save after this many turns. If empty, fight to the end.",
            Self::DragOrders => {
                "With yes, a player's wing that is moved one legal step on the board takes that as its order."
            }
            Self::Password => "For an umpire: any words of your own, without which nobody can forge a reply.",
            Self::Board => "The cells of the field, such as B2:P10, if it is not found by itself.",
            Self::Grid => "The squares across and down, such as 5x3, if they are not found by themselves.",
            Self::Cells => {
                "If empty, as the board is laid out. Offset rows or offset columns makes a plain grid play as hexes."
            }
        }
    }
}

/// Something said on the command line. It holds in later runs, until the player changes that cell of the sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    pub name: String,
    pub value: String,
    /// What the sheet said at the time.
    pub sheet: String,
}

/// The terms on which a battle is fought.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub preset: Preset,
    pub settings: Settings,
    /// What the settings that are not given have.
    pub usual: Settings,
    /// The edition of a battle or campaign that is under way, which holds unless another is given.
    begun_under: Option<RulesEdition>,
    pub title: Option<String>,
    pub fought_for: Option<String>,
    pub seed: Option<u64>,
    pub turns_per_run: Option<u16>,
    pub drag_orders: bool,
    /// Empty if there is none.
    pub password: String,
    pub board: Option<String>,
    pub grid: Option<GridSize>,
    pub cells: Option<Cells>,
    /// Those that hold now.
    pub overrides: Vec<Override>,
    /// The name of the sheet that the table is on.
    pub sheet: Option<String>,
    /// Each cell or flag that fails to say which game is played.
    pub unknown_game: Vec<Location>,
    given: BTreeMap<&'static str, GivenValue>,
}

/// The text of a setting, and the cell or flag that gave it.
#[derive(Clone, Debug)]
struct GivenValue {
    text: String,
    place: Location,
}

impl Terms {
    /// `earlier` are the overrides of the Record, and `begun_under` its edition.
    pub fn read(
        book: &Book,
        table: Option<&Table<RulesColumn>>,
        options: &BattleOptions,
        earlier: &[Override],
        begun_under: Option<RulesEdition>,
        problems: &mut Problems,
    ) -> Self {
        let mut terms = Self { begun_under: begun_under.or(options.begun_under), ..Self::default() };
        if let Some(table) = table {
            terms.sheet = Some(table.name.clone());
            terms.take_rows(book, table, problems);
        }
        terms.overruled(options, earlier, problems)
    }

    /// These terms, as the sheet gave them, with the flags of this run and of earlier ones laid over them.
    pub fn overruled(mut self, options: &BattleOptions, earlier: &[Override], problems: &mut Problems) -> Self {
        for old in earlier {
            if old.sheet == self.text_of(&old.name) {
                self.add_override(&old.name, &old.value, " of an earlier run", problems);
            }
        }
        for (name, value) in &options.set {
            self.add_override(name, value, "", problems);
        }
        if let Some(seed) = options.seed {
            self.add_override(WorkbookSetting::Seed.word(), &seed.to_string(), "", problems);
        }

        for Override { name, value, .. } in &self.overrides {
            if let Ok(name) = setting_name(name) {
                let place = Location::given(Asked::Set, name, value);
                self.given.insert(name, GivenValue { text: value.clone(), place });
            }
        }
        self.apply_given(problems);
        self
    }

    /// `when` follows the flag in a message. Call this while `given` has only what the sheet says.
    fn add_override(&mut self, name: &str, value: &str, when: &str, problems: &mut Problems) {
        let name = match setting_name(name) {
            Ok(name) => name,
            Err(why) => return problems.error(Location::given(Asked::Set, name, format_args!("{value}{when}")), why),
        };
        self.overrides.retain(|old| old.name != name);
        // An empty value hands the setting back to the sheet.
        if !value.is_empty() {
            let sheet = self.text_of(name).to_owned();
            self.overrides.push(Override { name: name.to_owned(), value: value.to_owned(), sheet });
        }
    }

    /// Starts from the preset, and sets all that is given.
    fn apply_given(&mut self, problems: &mut Problems) {
        let preset = Preset::from_word(self.text_of(WorkbookSetting::Preset.word())).unwrap_or_default();
        let edition = RulesEdition::from_word(self.text_of("edition")).or(self.begun_under).unwrap_or_default();
        let combat = Combat::from_word(self.text_of("combat")).unwrap_or(preset.settings().combat);
        self.usual = preset.usual(edition, combat);
        self.settings = self.usual.clone();
        for (name, GivenValue { text, place }) in self.given.clone() {
            if let Err(why) = self.set(name, &text) {
                if matches!(name, "preset" | "combat" | "activation") {
                    self.unknown_game.push(place.clone());
                }
                problems.error(place, format!("{name}: {why}"));
            }
        }

        if self.is_given("edition") {
            return;
        }
        let has_dropped_bonus = old_formats::drop_idle_flank_bonus(&mut self.settings);
        if has_dropped_bonus {
            let cause = "This battle began under edition 1, when flank_bonus counted only in viktory combat.";
            let message = format!("{cause} To have it count from now on, give edition a value on Rules.");
            problems
                .warnings
                .push(Problem { place: self.place_of("flank_bonus"), ..Problem::general(message).guessed() });
        }
    }

    pub fn is_given(&self, setting: &str) -> bool {
        self.given.contains_key(setting)
    }

    /// Empty for a setting that is not given.
    fn text_of(&self, setting: &str) -> &str {
        self.given.get(setting).map_or("", |given| &given.text)
    }

    fn take_rows(&mut self, book: &Book, table: &Table<RulesColumn>, problems: &mut Problems) {
        let shows_100_percent =
            |cell: &Cell| cell.value == CellValue::Number(1.0) && book.shows_percent(table.sheet, cell.at);
        let usual = defaults_shown(table);
        for row in table.rows() {
            let given = if row.is_empty(RulesColumn::Value) {
                stray_value(table, &row, &usual, problems)
            } else {
                value_in_place(&row, problems)
            };
            let Some((name, mut value)) = given else { continue };
            let is_percent = Setting::named(name).is_some_and(|setting| setting.is_percent);
            if is_percent && row.cell(RulesColumn::Value).is_some_and(shows_100_percent) {
                value.text = "100".to_owned();
            }
            if let Some(first) = self.given.insert(name, value) {
                let message = format!("{name} is set already, at {}. Delete one of the rows.", first.place);
                problems.error(row.place(RulesColumn::Setting), message);
            }
        }
    }

    fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        let Some(setting) = WorkbookSetting::ALL.iter().find(|setting| setting.word() == name) else {
            return Setting::named(name).map_or(Ok(()), |rule| rule.set(&mut self.settings, text));
        };
        match setting {
            WorkbookSetting::Preset => self.preset = Preset::read(text)?,
            WorkbookSetting::Title => self.title = Some(super::name(text)?),
            WorkbookSetting::FoughtFor => self.fought_for = Some(text.to_owned()),
            WorkbookSetting::Seed => self.seed = Some(read_seed(text)?),
            WorkbookSetting::TurnsPerRun if fold(text) == "all" => {}
            WorkbookSetting::TurnsPerRun => self.turns_per_run = Some(number(text, 1, MOST_TURNS.into())?),
            WorkbookSetting::DragOrders => self.drag_orders = Switch::read(text)? == Switch::Yes,
            WorkbookSetting::Password => self.password = super::name(text)?,
            WorkbookSetting::Board => {
                if CellRange::parse(text).is_none() && CellRange::parse_with_sheet(text).is_none() {
                    return Err(format!("\"{text}\" is not a range of cells such as B2:P10."));
                }
                self.board = Some(text.to_owned());
            }
            WorkbookSetting::Grid => {
                let wrong = || format!("\"{text}\" is not squares across and down, such as 5x3. The limit is 26 x 26.");
                self.grid = Some(GridSize::parse(text).ok_or_else(wrong)?);
            }
            WorkbookSetting::Cells => self.cells = Some(Cells::read(text)?),
        }
        Ok(())
    }

    /// The cell or flag to blame for a setting: its own, or else the one that brought it in.
    pub fn place_of(&self, setting: &str) -> Option<Location> {
        let suspects = [setting, "combat", WorkbookSetting::Preset.word()];
        let given = suspects.iter().find_map(|name| self.given.get(*name))?;
        Some(given.place.clone())
    }
}

fn value_in_place(row: &Row<RulesColumn>, problems: &mut Problems) -> Option<(&'static str, GivenValue)> {
    let mut text = row.read(RulesColumn::Value, problems, |text| Ok(text.to_owned()))?;
    let name = row.need(RulesColumn::Setting, "the name of the setting", problems, setting_name)?;
    // TRUE and FALSE are read as they are.
    if let Some(tick) = row.tick_box(RulesColumn::Value).filter(|_| Switch::from_word(&text).is_none()) {
        tick.answer().clone_into(&mut text);
    }
    Some((name, GivenValue { text, place: row.place(RulesColumn::Value) }))
}

/// For a row with no Value, which is most often a heading, or a setting left as the preset has it.
fn stray_value(
    table: &Table<RulesColumn>,
    row: &Row<RulesColumn>,
    usual: &Settings,
    problems: &mut Problems,
) -> Option<(&'static str, GivenValue)> {
    if let Ok(name) = setting_name(&row.text(RulesColumn::Setting)) {
        let (text, place) = value_typed_as_default(table, row, |name, text| is_usual(usual, name, text), problems)?;
        return Some((name, GivenValue { text, place }));
    }
    let (name, text) = typed_in_one_cell(table, row, problems)?;
    Some((name, GivenValue { text, place: row.place(RulesColumn::Setting) }))
}

worded! {
    enum Switch {
        Yes = "yes" | "y" | "on" | "true" | "1",
        No = "no" | "n" | "off" | "false" | "0",
    }
}

fn setting_names() -> impl Iterator<Item = &'static str> {
    WorkbookSetting::words().chain(SETTINGS.iter().map(|setting| setting.name))
}

/// Our spelling of a setting's name.
pub(super) fn setting_name(typed: &str) -> Result<&'static str, String> {
    if let Some(setting) = Setting::named(typed) {
        return Ok(setting.name);
    }
    if let Some(setting) = WorkbookSetting::from_word(typed) {
        return Ok(setting.word());
    }
    let near = suggestion(typed, setting_names());
    let fix = if near.is_empty() { " The Rules sheet of a new workbook lists those that there are." } else { &near };
    Err(format!("\"{typed}\" is not a setting.{fix}"))
}

/// Makes a player's table say what a sheet from [`rules_sheet`] does.
pub fn restate_rules(table: &Table<RulesColumn>, sheet: &NewSheet, edit: &mut Edit) {
    let mut values = BTreeMap::<&str, &Content>::new();
    for row in &sheet.rows {
        if let [name, value, ..] = row.as_slice()
            && let Ok(name) = setting_name(&plain_content(&name.content))
        {
            values.insert(name, &value.content);
        }
    }

    let mut writer = TableWriter::new(table);
    for row in table.rows() {
        let name = match setting_name(&row.text(RulesColumn::Setting)) {
            Ok(name) => name,
            Err(_) => {
                let Some((name, _)) = typed_in_one_cell(table, &row, &mut Problems::default()) else { continue };
                writer.set(row.number, RulesColumn::Setting, name.into(), edit);
                name
            }
        };
        let value = values.remove(name).unwrap_or(&Content::Empty);
        if !holds(row.cell(RulesColumn::Value), value) {
            // As text, since the cell may show a number as a percentage or a date.
            writer.set(row.number, RulesColumn::Value, plain_content(value).into(), edit);
        }
    }
    for (name, value) in values {
        let text = plain_content(value);
        if !text.is_empty() {
            writer.append([(RulesColumn::Setting, name.into()), (RulesColumn::Value, text.into())], edit);
        }
    }
}

/// The sheet with every setting that matters under these rules. `extras` gives values to those about the workbook,
/// such as `("title", "Hemlock Ridge")`, and to any rule that must not be left empty.
pub fn rules_sheet(preset: Preset, settings: &Settings, extras: &[(&str, String)]) -> NewSheet {
    let mut sheet = blank_with::<RulesColumn>(&[], DropDownWords::of(&Ruleset::new(settings.clone()), &[]));
    sheet.rows.pop();
    sheet.push_header(RulesColumn::words().chain(["What it does", "Whose rule"]));
    sheet.widths = vec![23.0, 26.0, 80.0, 12.0];

    let given = |wanted: &str| extras.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.as_str());
    for &setting in WorkbookSetting::ALL {
        let (usual, choices) = match setting {
            WorkbookSetting::Preset => (preset.word(), owned(Preset::words())),
            WorkbookSetting::DragOrders => (Switch::No.word(), owned(Switch::words())),
            WorkbookSetting::Cells => ("", owned(Cells::words())),
            WorkbookSetting::FoughtFor if given(setting.word()).is_none() => continue,
            _ => ("", Vec::new()),
        };
        let name = setting.word();
        let value = given(name).unwrap_or(usual).to_owned();
        push_setting(&mut sheet, name, value, setting.help(), "", choices);
    }

    let presets: Vec<Settings> = Preset::every_usual().collect();
    let usual = preset.usual(settings.edition, settings.combat);
    for setting in SETTINGS {
        let value = setting.get(settings);
        let is_usual = value == setting.get(&usual);
        if is_usual && !setting.matters_under(settings) {
            continue;
        }
        let origin = if setting.origin == SettingOrigin::Source { "the source" } else { "our ruling" };
        let choices = owned(setting.choices());
        // What tells the presets and editions apart is left empty, or choosing another would change nothing.
        let is_pinned = setting.name == "edition" || given(setting.name).is_some();
        let follows_preset = is_usual && !is_pinned && presets.iter().any(|other| setting.get(other) != value);
        if follows_preset {
            let help = format!("{} If empty, as the preset: {value} in {preset}.", setting.help);
            push_setting(&mut sheet, setting.name, String::new(), &help, origin, choices);
        } else {
            push_setting(&mut sheet, setting.name, value, setting.help, origin, choices);
        }
    }
    sheet
}

fn push_setting(sheet: &mut NewSheet, name: &str, value: String, help: &str, origin: &str, choices: Vec<String>) {
    if !choices.is_empty() {
        let at = CellRef::new(sheet.rows.len() as u32, 1);
        sheet.drop_downs.push(DropDown { cells: CellRange::new(at, at), choices });
    }
    let value = if value.len() > LONGEST_UNWRAPPED { NewCell::new(value, Style::Wrapped) } else { typed(value) };
    sheet.rows.push(vec![name.into(), value, NewCell::new(help, Style::Wrapped), origin.into()]);
}

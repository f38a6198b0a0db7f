//! The Rules sheet, with whatever `--set` says over it.

use std::collections::BTreeMap;

use super::{
    Column, DropDownWords, Row, Table, TableWriter, blank_with, holds, owned, plain_cell, plain_content, typed,
};
use crate::engine::battle::{Grid, MOST_TURNS};
use crate::engine::rules::settings::{SETTINGS, Setting, SettingOrigin, number};
use crate::engine::rules::{Combat, Preset, RulesEdition, Ruleset, Settings};
use crate::problem::{Asked, Location, Problem, Problems};
use crate::words::{Worded, fold, same, suggestion, worded};
use crate::workbook::{BattleOptions, read_seed};
use crate::xlsx::{Book, CellRange, CellRef, CellValue, DropDown, Edit, NewCell, NewSheet, Style};

worded! {
    pub enum RulesColumn {
        Setting = "Setting" | "option",
        Value = "Value",
    }
}

impl Column for RulesColumn {
    const SHEET: &'static str = "Rules";
    const HELP: &'static str = "Choose a preset, then change what you like. An empty Value keeps the preset's own.";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Setting], &[Self::Value]];

    fn is_telltale(text: &str) -> bool {
        names().any(|name| (name.contains('_') || name == "preset") && same(name, text))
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
        Board = "board",
        Grid = "grid",
    }
}

impl WorkbookSetting {
    pub fn help(self) -> &'static str {
        match self {
            Self::Preset => "The published rules to start from.",
            Self::Title => "The battle's name in logs and write-ups. If empty, the file's name.",
            Self::Seed => "The same number gives the same dice. If empty, one is drawn.",
            Self::TurnsPerRun => "Stop and save after this many turns. If empty, fight to the end.",
            Self::DragOrders => {
                "With yes, a player's wing that is moved one legal step on the board takes that as its order."
            }
            Self::Board => "The cells of the field, such as B2:P10, if it is not found by itself.",
            Self::Grid => "The squares across and down, such as 5x3, if they are not found by themselves.",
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
    pub seed: Option<u64>,
    pub turns_per_run: Option<u16>,
    pub drag_orders: bool,
    pub board: Option<String>,
    pub grid: Option<Grid>,
    /// Those that hold now.
    pub overrides: Vec<Override>,
    /// The text of each setting that was given, and the cell or flag that gave it.
    given: BTreeMap<&'static str, (String, Location)>,
}

impl Terms {
    /// `earlier` are the overrides of the Record, and `begun_under` its edition.
    pub fn read(
        book: &Book,
        table: Option<&Table<RulesColumn>>,
        options: &BattleOptions,
        (earlier, begun_under): (&[Override], Option<RulesEdition>),
        problems: &mut Problems,
    ) -> Self {
        let mut terms = Self { begun_under: begun_under.or(options.begun_under), ..Self::default() };
        if let Some(table) = table {
            terms.take_rows(book, table, problems);
            warn_of_defaults(table, problems);
        }
        terms.overruled(options, earlier, problems)
    }

    /// These terms, as the sheet gave them, with the flags of this run and of earlier ones laid over them.
    pub fn overruled(self, options: &BattleOptions, earlier: &[Override], problems: &mut Problems) -> Self {
        let mut terms = self;
        let on_sheet = terms.given.clone();
        let on_sheet = |name: &str| on_sheet.get(name).map(|(text, _)| text.clone()).unwrap_or_default();
        let kept = earlier
            .iter()
            .filter(|it| it.sheet == on_sheet(&it.name))
            .map(|it| (it.name.clone(), it.value.clone(), " of an earlier run"));
        let seed = options.seed.map(|seed| (WorkbookSetting::Seed.to_string(), seed.to_string()));
        for (name, value, when) in
            kept.chain(options.set.iter().cloned().chain(seed).map(|(name, value)| (name, value, "")))
        {
            let place = Location::given(Asked::Set, &name, format_args!("{value}{when}"));
            let Ok(name) = known(&name).map_err(|why| problems.error(&place, why)) else { continue };
            terms.overrides.retain(|it| it.name != name);
            // An empty value hands the setting back to the sheet.
            if !value.is_empty() {
                terms.overrides.push(Override { name: name.to_owned(), value, sheet: on_sheet(name) });
            }
        }
        for Override { name, value, .. } in &terms.overrides {
            terms
                .given
                .extend(known(name).map(|name| (name, (value.clone(), Location::given(Asked::Set, name, value)))));
        }
        let text = |name: &str| terms.given.get(name).map_or("", |(text, _)| text);
        let preset = Preset::from_word(text(WorkbookSetting::Preset.word())).unwrap_or_default();
        let edition = RulesEdition::from_word(text("edition")).or(terms.begun_under).unwrap_or_default();
        let usual = preset.usual(edition, Combat::from_word(text("combat")).unwrap_or(preset.settings().combat));
        (terms.settings, terms.usual) = (usual.clone(), usual);
        for (name, (text, place)) in terms.given.clone() {
            if let Err(why) = terms.set(name, &text) {
                problems.error(place, format!("{name}: {why}"));
            }
        }
        if !terms.is_given("edition") && terms.settings.drop_idle_flank_bonus() {
            let cause = "This battle began under edition 1, when flank_bonus counted only in viktory combat.";
            let message = format!("{cause} To have it count from now on, give edition a value on Rules.");
            problems.warnings.push(Problem { place: terms.place_of("flank_bonus"), ..Problem::general(message) });
        }
        terms
    }

    pub fn is_given(&self, setting: &str) -> bool {
        self.given.contains_key(setting)
    }

    fn take_rows(&mut self, book: &Book, table: &Table<RulesColumn>, problems: &mut Problems) {
        use RulesColumn as C;
        // A row without a value is a heading, or a setting left as the preset has it.
        for row in table.rows() {
            let Some(mut text) = row.read(C::Value, problems, |text| Ok(text.to_owned())) else { continue };
            let Some(name) = row.need(C::Setting, "the name of the setting", problems, known) else { continue };
            let is_whole = |cell: &crate::xlsx::Cell| {
                cell.value == CellValue::Number(1.0) && book.shows_percent(table.sheet, cell.at)
            };
            if Setting::named(name).is_some_and(|it| it.is_percent) && row.cell(C::Value).is_some_and(is_whole) {
                text = "100".to_owned();
            }
            if let Some((_, first)) = self.given.insert(name, (text, row.place(C::Value))) {
                problems.error(
                    row.place(C::Setting),
                    format!("{name} is set already, at {first}. Delete one of the rows."),
                );
            }
        }
    }

    fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        match WorkbookSetting::ALL.iter().find(|extra| extra.word() == name) {
            None => Setting::named(name).map_or(Ok(()), |setting| setting.set(&mut self.settings, text))?,
            Some(WorkbookSetting::Preset) => self.preset = Preset::read(text)?,
            Some(WorkbookSetting::Title) => self.title = Some(super::table::name(text)?),
            Some(WorkbookSetting::Seed) => self.seed = Some(read_seed(text)?),
            Some(WorkbookSetting::TurnsPerRun) if fold(text) == "all" => {}
            Some(WorkbookSetting::TurnsPerRun) => self.turns_per_run = Some(number(text, 1, MOST_TURNS.into())?),
            Some(WorkbookSetting::DragOrders) => self.drag_orders = Switch::read(text)? == Switch::Yes,
            Some(WorkbookSetting::Board)
                if CellRange::parse(text).is_none() && CellRange::parse_with_sheet(text).is_none() =>
            {
                return Err(format!("\"{text}\" is not a range of cells such as B2:P10."));
            }
            Some(WorkbookSetting::Board) => self.board = Some(text.to_owned()),
            Some(WorkbookSetting::Grid) => {
                let wrong = || format!("\"{text}\" is not squares across and down, such as 5x3. The limit is 26 x 26.");
                self.grid = Some(Grid::parse(text).ok_or_else(wrong)?);
            }
        }
        Ok(())
    }

    /// The cell or flag to blame for a setting: its own, or else the one that brought it in.
    pub fn place_of(&self, setting: &str) -> Option<Location> {
        [setting, "combat", WorkbookSetting::Preset.word()]
            .iter()
            .find_map(|name| self.given.get(*name))
            .map(|(_, place)| place.clone())
    }
}

worded! {
    enum Switch {
        Yes = "yes" | "y" | "on" | "true" | "1",
        No = "no" | "n" | "off" | "false" | "0",
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    WorkbookSetting::words().chain(SETTINGS.iter().map(|setting| setting.name))
}

fn known(name: &str) -> Result<&'static str, String> {
    Setting::named(name)
        .map(|setting| setting.name)
        .or_else(|| WorkbookSetting::from_word(name).map(WorkbookSetting::word))
        .ok_or_else(|| {
            let near = Some(suggestion(name, names())).filter(|near| !near.is_empty());
            let fix =
                near.unwrap_or_else(|| " The Rules sheet of a new workbook lists those that there are.".to_owned());
            format!("\"{name}\" is not a setting.{fix}")
        })
}

/// The column of a new workbook that tells what an empty Value means.
const DEFAULTS: &str = "If left empty";

/// That column is held against the preset that it fits best, since its formulas may have been pasted as values.
fn warn_of_defaults(table: &Table<RulesColumn>, problems: &mut Problems) {
    let is_usual = |usual: &Settings, name: &str, text: &str| {
        let Some(setting) = Setting::named(name) else { return known(name).is_err() };
        let mut typed = usual.clone();
        setting.get(usual) == text || setting.set(&mut typed, text).is_ok() && typed == *usual
    };
    let rows: Vec<_> =
        table.rows().filter_map(|row| Some((row, plain_cell(Some(row.other_cell(DEFAULTS)?))))).collect();
    let named = Vec::from_iter(
        rows.iter().filter_map(|(row, text)| Some((Setting::named(&row.text(RulesColumn::Setting))?, text))),
    );
    let misfits = |usual: &Settings| named.iter().filter(|(setting, text)| setting.get(usual) != **text).count();
    let fits = |usual: &Settings| named.iter().all(|(setting, text)| setting.get(usual) == **text);
    let Some(usual) = Preset::every_usual().find(fits).or_else(|| Preset::every_usual().min_by_key(misfits)) else {
        return;
    };
    problems
        .warnings
        .extend(rows.iter().filter_map(|(row, _)| typed_as_default(row, |name, text| is_usual(&usual, name, text))));
}

/// A warning for a value that is typed beside an empty Value, in the column that only tells what that means.
/// `is_usual` is given the setting and that column's text.
pub fn typed_as_default(row: &Row<RulesColumn>, is_usual: impl FnOnce(&str, &str) -> bool) -> Option<Problem> {
    let cell = row.other_cell(DEFAULTS).filter(|it| it.formula.is_none() && row.text(RulesColumn::Value).is_empty())?;
    let name = row.text(RulesColumn::Setting);
    let text = plain_cell(Some(cell));
    let Location::Cells { sheet, range } = row.place(RulesColumn::Value) else { return None };
    let message =
        format!("The column \"{DEFAULTS}\" is not read. To make {name} {text}, type that under Value, in {range}.");
    (!text.is_empty() && !is_usual(&name, &text)).then(|| Problem::at(Location::cells(&sheet, cell.at), message))
}

/// Makes a player's table say what a sheet from [`rules_sheet`] does.
pub fn restate_rules(table: &Table<RulesColumn>, sheet: &NewSheet, edit: &mut Edit) {
    use RulesColumn as C;
    let rows =
        sheet.rows.iter().filter(|row| row.len() > 1).map(|row| (plain_content(&row[0].content), &row[1].content));
    let mut values: BTreeMap<&str, _> = rows.filter_map(|(name, value)| Some((known(&name).ok()?, value))).collect();
    let mut filler = TableWriter::new(table);
    for (row, name) in table.rows().filter_map(|row| Some((row, known(&row.text(C::Setting)).ok()?))) {
        let value = values.remove(name).cloned().unwrap_or_default();
        if !holds(row.cell(C::Value), &value) {
            // As text, since the cell may show a number as a percentage or a date.
            filler.set(row.number, C::Value, plain_content(&value).into(), edit);
        }
    }
    for (name, value) in values.into_iter().filter(|(_, value)| !plain_content(value).is_empty()) {
        filler.append([(C::Setting, name.into()), (C::Value, plain_content(value).into())], edit);
    }
}

/// The sheet with every setting that matters under these rules. `extras` gives values to those about the workbook,
/// such as `("title", "Hemlock Ridge")`, and to any rule that must not be left empty.
pub fn rules_sheet(preset: Preset, settings: &Settings, extras: &[(&str, String)]) -> NewSheet {
    let mut sheet = blank_with::<RulesColumn>(&[], DropDownWords::of(&Ruleset::new(settings.clone()), &[]));
    sheet.rows.pop();
    sheet.push_header(RulesColumn::words().chain(["What it does", "Whose rule"]));
    sheet.widths = vec![23.0, 26.0, 80.0, 12.0];
    let mut push = |name: &str, value: String, help: String, origin: &str, choices: Vec<String>| {
        let at = CellRef::new(sheet.rows.len() as u32, 1);
        sheet.drop_downs.extend((!choices.is_empty()).then(|| DropDown { cells: CellRange::new(at, at), choices }));
        let value = if value.len() > 24 { NewCell::new(value, Style::Wrapped) } else { typed(value) };
        sheet.rows.push(vec![name.into(), value, NewCell::new(help, Style::Wrapped), origin.into()]);
    };
    let given = |wanted: &str| extras.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.clone());
    for &extra in WorkbookSetting::ALL {
        let (usual, choices) = match extra {
            WorkbookSetting::Preset => (preset.word(), owned(Preset::words())),
            WorkbookSetting::DragOrders => (Switch::No.word(), owned(Switch::words())),
            _ => ("", Vec::new()),
        };
        push(
            extra.word(),
            given(extra.word()).unwrap_or_else(|| usual.to_owned()),
            extra.help().to_owned(),
            "",
            choices,
        );
    }
    let presets: Vec<Settings> = Preset::every_usual().collect();
    let usual = preset.usual(settings.edition, settings.combat);
    for setting in SETTINGS {
        let value = setting.get(settings);
        let own = setting.get(&usual);
        if value == own && !setting.matters_under(settings) {
            continue;
        }
        // What tells the presets and editions apart is left empty, or choosing another would change nothing.
        let is_pinned = setting.name == "edition" || given(setting.name).is_some();
        let follows = value == own && !is_pinned && presets.iter().any(|other| setting.get(other) != own);
        let help = if follows {
            format!("{} If empty, as the preset: {own} in {preset}.", setting.help)
        } else {
            setting.help.to_owned()
        };
        let origin = if setting.origin == SettingOrigin::Source { "the source" } else { "our ruling" };
        push(setting.name, if follows { String::new() } else { value }, help, origin, owned(setting.choices()));
    }
    sheet
}

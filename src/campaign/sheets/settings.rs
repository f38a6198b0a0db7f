//! A campaign's Rules sheet: its own settings, and any rules for all of its battles.

use std::collections::BTreeMap;

use crate::campaign::rules::settings::{CAMPAIGN_SETTINGS, CampaignSetting, CampaignSettings};
use crate::campaign::rules::war::WarKind;
use crate::engine::rules::RulesEdition;
use crate::engine::rules::settings::{SETTINGS, Setting};
use crate::problem::{Asked, Error, Location, Problems};
use crate::words::{Worded, closest, counted, worded};
use crate::workbook::board::Medium;
use crate::workbook::sheets::{Override, RulesColumn, Table, Terms, WorkbookSetting, name, value_typed_as_default};
use crate::workbook::{BattleOptions, read_seed};
use crate::xlsx::{Book, CellValue};

/// What an empty `preset` means.
pub const USUAL_PRESET: &str = "the field's own";
const USUAL_FIELD: &str = "usual_field";
/// How like a setting's name a mistake must be, for that name to be suggested.
const LEAST_LIKENESS: f64 = 0.5;

worded! {
    /// The settings that say how a campaign is opened and kept, and that its rules do not read.
    pub enum CampaignWorkbookSetting {
        Title = "title",
        Seed = "seed",
        War = "war",
        Counters = "counters",
    }
}

/// A setting that is the campaign's, and not its battles'.
#[derive(Clone, Copy)]
pub enum OwnSetting {
    Workbook(CampaignWorkbookSetting),
    Rule(&'static CampaignSetting),
}

impl OwnSetting {
    /// In the order of a new Rules sheet.
    pub fn all() -> Vec<Self> {
        let first = [CampaignWorkbookSetting::Title, CampaignWorkbookSetting::Seed, CampaignWorkbookSetting::War];
        let mut all = first.map(Self::Workbook).to_vec();
        for setting in CAMPAIGN_SETTINGS {
            // The two that are about fields stand together.
            if setting.name == USUAL_FIELD {
                all.push(Self::Workbook(CampaignWorkbookSetting::Counters));
            }
            all.push(Self::Rule(setting));
        }
        all
    }

    pub fn named(name: &str) -> Option<Self> {
        match CampaignWorkbookSetting::from_word(name) {
            Some(own) => Some(Self::Workbook(own)),
            None => Setting::find(CAMPAIGN_SETTINGS, name).map(Self::Rule),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Workbook(own) => own.word(),
            Self::Rule(setting) => setting.name,
        }
    }

    pub fn is_read_in(self, war: WarKind) -> bool {
        match self {
            Self::Workbook(_) => true,
            Self::Rule(setting) => setting.scope.is_none_or(|only| only == war),
        }
    }

    /// What an empty cell means in this kind of war.
    pub fn if_left_empty(self, war: WarKind) -> String {
        match self {
            Self::Workbook(CampaignWorkbookSetting::Title) => "the file's name".to_owned(),
            Self::Workbook(CampaignWorkbookSetting::Seed) => "one is drawn".to_owned(),
            Self::Workbook(CampaignWorkbookSetting::War) => "as the sheets suggest".to_owned(),
            Self::Workbook(CampaignWorkbookSetting::Counters) => Medium::Typed.to_string(),
            Self::Rule(setting) => {
                let usual = setting.get(&CampaignSettings::usual(war));
                let is_number = usual.starts_with(|c: char| c.is_ascii_digit());
                if setting.is_percent && is_number { format!("{usual}%") } else { usual }
            }
        }
    }

    /// None where it is a number, or anything may be typed.
    #[cfg(any(test, feature = "page"))]
    pub fn choices(self) -> Vec<&'static str> {
        match self {
            Self::Workbook(CampaignWorkbookSetting::War) => WarKind::words().collect(),
            Self::Workbook(CampaignWorkbookSetting::Counters) => Medium::words().collect(),
            Self::Workbook(_) => Vec::new(),
            Self::Rule(setting) if setting.name == USUAL_FIELD => super::starter::built_in_names().collect(),
            Self::Rule(setting) => setting.choices(),
        }
    }

    pub fn help(self, war: WarKind) -> &'static str {
        match self {
            Self::Workbook(CampaignWorkbookSetting::Title) => "The campaign's name in results and write-ups.",
            Self::Workbook(CampaignWorkbookSetting::Seed) => "The same number gives the same campaign.",
            Self::Workbook(CampaignWorkbookSetting::War) => {
                "Whether you list the battles, or a war of politics or on a map makes them."
            }
            Self::Workbook(CampaignWorkbookSetting::Counters) => {
                "Whether the built-in fields show troops as words, or drawn as shapes."
            }
            Self::Rule(setting) if setting.name == "army_size" && war == WarKind::Map => {
                "The units that armies are raised with, and made up to."
            }
            Self::Rule(setting) => setting.help,
        }
    }
}

/// What the settings say of the campaign's workbook, and of those of its battles.
#[derive(Default)]
pub struct CampaignTerms {
    pub title: Option<String>,
    pub counters: Option<Medium>,
    /// The sheet's rules for battles, which a row's Preset overrules.
    pub rules: Vec<(String, String)>,
    /// Those of `--set`, which overrule that too.
    pub flagged: Vec<(String, String)>,
}

impl CampaignTerms {
    /// The edition of the rules that is given for every battle, or else the one that the campaign began under.
    pub fn edition(&self, begun_under: RulesEdition) -> RulesEdition {
        self.for_battles("edition").and_then(RulesEdition::from_word).unwrap_or(begun_under)
    }

    /// The value that is given for every battle, if any is.
    pub fn for_battles(&self, setting: &str) -> Option<&str> {
        self.rules.iter().chain(&self.flagged).rfind(|(name, _)| name == setting).map(|(_, value)| value.as_str())
    }
}

/// The Rules sheet and `--set`, as they were read. What is not given depends on the kind of war, settled later.
#[derive(Default)]
pub struct SettingsReading {
    pub terms: CampaignTerms,
    pub seed: Option<u64>,
    /// The kind that is asked for.
    pub war: Option<WarKind>,
    /// The rules' settings with their texts, which are known to be sound. A later one overrules an earlier.
    given: Vec<(&'static CampaignSetting, String)>,
    /// Where each of the campaign's own was given, by its name.
    places: BTreeMap<&'static str, Location>,
}

/// The text and the cell of each setting on the sheet, by its name.
type SheetSettings = BTreeMap<&'static str, (String, Location)>;

impl SettingsReading {
    /// Brings `overrides` up to date with this run's flags. One holds until its cell on the sheet is changed.
    pub fn read(book: &Book, options: &BattleOptions, overrides: &mut Vec<Override>, problems: &mut Problems) -> Self {
        let mut settings = Self::default();
        let on_sheet = settings.read_sheet(book, problems);
        update_overrides(overrides, options, &on_sheet, problems);
        for Override { name, value, .. } in overrides {
            let place = Location::given(Asked::Set, name, &value);
            match settings.set(name, value, &place) {
                Ok(rule) => settings.terms.flagged.extend(rule),
                Err(why) => problems.error(place, why),
            }
        }
        settings
    }

    fn read_sheet(&mut self, book: &Book, problems: &mut Problems) -> SheetSettings {
        let mut on_sheet = SheetSettings::new();
        let Some(table) = Table::<RulesColumn>::find(book, problems) else { return on_sheet };
        for row in table.rows() {
            let typed = row.read(RulesColumn::Value, problems, name).map(|text| (text, row.place(RulesColumn::Value)));
            let Some((text, place)) = typed.or_else(|| value_typed_as_default(&table, &row, is_usual, problems)) else {
                continue;
            };
            let Some(setting) = row.need(RulesColumn::Setting, "the name of the setting", problems, known) else {
                continue;
            };
            // A spreadsheet keeps 100% as the number 1.
            let is_hundred_percent = match row.cell(RulesColumn::Value) {
                Some(cell) if cell.value != CellValue::Number(1.0) => false,
                Some(cell) => book.shows_percent(table.sheet, cell.at) || setting.ends_with("_returns"),
                None => text == "1" && setting.ends_with("_returns"),
            };
            let text = if is_hundred_percent { "100".to_owned() } else { text };

            match self.set(setting, &text, &place) {
                Ok(rule) => self.terms.rules.extend(rule),
                Err(why) => problems.error(&place, why),
            }
            if let Some((_, first)) = on_sheet.insert(setting, (text, place.clone())) {
                problems.error(place, format!("{setting} is set already, at {first}. Delete one of the rows."));
            }
        }
        on_sheet
    }

    /// The kind of war to go on with, which is any that has `begun`. Warns of settings that this kind does not read.
    pub fn settle_war(&self, begun: Option<WarKind>, problems: &mut Problems) -> WarKind {
        let war = begun.or(self.war).unwrap_or_default();
        if Some(war) != self.war
            && let Some(place) = self.places.get(CampaignWorkbookSetting::War.word())
        {
            let fix = "Put that back or, to begin afresh with these armies, delete the Campaign Record sheet.";
            problems.error(place, format!("This campaign began with war set to {war}, and goes on so. {fix}"));
        }
        for setting in CAMPAIGN_SETTINGS {
            if let (Some(only), Some(place)) = (setting.scope, self.places.get(setting.name))
                && only != war
            {
                problems.warn(place, format!("{} has no effect unless war is {only}.", setting.name));
            }
        }
        war
    }

    /// Those that were given, and for the rest what is usual in this kind of war.
    pub fn settings_for(&self, war: WarKind, problems: &mut Problems) -> CampaignSettings {
        let mut settings = CampaignSettings::usual(war);
        for (setting, text) in &self.given {
            setting.set(&mut settings, text).ok();
        }
        // A year has as many seasons as have names.
        if let (Some(names), Some(place)) = (settings.own_season_names(), self.places.get("season_names")) {
            let count = names.len().min(50) as u16;
            let per_year = settings.seasons_per_year;
            if self.places.contains_key("seasons_per_year") && count != per_year {
                let cause = format!("season_names has {}, and seasons_per_year is {per_year}.", counted(count, "name"));
                problems.error(place, format!("{cause} Give a name for each season, or clear seasons_per_year."));
            }
            settings.seasons_per_year = count;
        }
        settings
    }

    /// A war that an old release began may have asked for more centres than there are, and goes on so.
    pub fn check_centres(&self, settings: &CampaignSettings, centres: usize, is_old: bool, problems: &mut Problems) {
        let (Some(wanted), Some(place)) = (settings.centres_to_win, self.places.get("centres_to_win")) else { return };
        if usize::from(wanted) <= centres || centres == 0 {
            return;
        }
        let cause = format!("centres_to_win is {wanted}, and the map has only {}.", counted(centres as u64, "centre"));
        if is_old {
            problems.guess(
                place,
                format!("The war is taken to have no victory by centres. {cause} Give {centres} or fewer."),
            );
        } else {
            problems.error(place, format!("{cause} Give {centres} or fewer, or mark more on Provinces."));
        }
    }

    pub fn is_given(&self, setting: &str) -> bool {
        self.places.contains_key(setting)
    }

    pub fn place_of_usual_field(&self) -> Location {
        self.places.get(USUAL_FIELD).cloned().unwrap_or_else(|| Location::named(USUAL_FIELD))
    }

    /// Gives back a setting that is the battles' and not the campaign's.
    fn set(&mut self, name: &str, text: &str, place: &Location) -> Result<Option<(String, String)>, String> {
        let Some(own) = OwnSetting::named(name) else {
            let rule = (name.to_owned(), text.to_owned());
            if let Err(error) = check_settings(std::slice::from_ref(&rule))
                && let Some(fault) = error.problems.into_iter().next()
            {
                return Err(fault.message);
            }
            return Ok(Some(rule));
        };
        self.places.insert(own.name(), place.clone());
        let named = |why: String| format!("{name}: {why}");
        match own {
            OwnSetting::Workbook(CampaignWorkbookSetting::Title) => self.terms.title = Some(text.to_owned()),
            OwnSetting::Workbook(CampaignWorkbookSetting::Seed) => self.seed = Some(read_seed(text)?),
            OwnSetting::Workbook(CampaignWorkbookSetting::War) => self.war = Some(WarKind::read(text).map_err(named)?),
            OwnSetting::Workbook(CampaignWorkbookSetting::Counters) => self.terms.counters = Some(Medium::read(text)?),
            OwnSetting::Rule(setting) => {
                setting.set(&mut CampaignSettings::default(), text).map_err(named)?;
                self.given.push((setting, text.to_owned()));
            }
        }
        Ok(None)
    }
}

/// Drops those whose cells have changed since, and puts this run's flags in. A flag with no value only drops one.
fn update_overrides(
    overrides: &mut Vec<Override>,
    options: &BattleOptions,
    on_sheet: &SheetSettings,
    problems: &mut Problems,
) {
    let text_on_sheet = |name: &str| on_sheet.get(name).map(|(text, _)| text.clone()).unwrap_or_default();
    overrides.retain(|old| old.sheet == text_on_sheet(&old.name));

    let mut flags = options.set.clone();
    if let Some(seed) = options.seed {
        flags.push((CampaignWorkbookSetting::Seed.to_string(), seed.to_string()));
    }
    for (typed, value) in flags {
        match known(&typed) {
            Ok(name) => {
                overrides.retain(|old| old.name != name);
                if !value.is_empty() {
                    overrides.push(Override { name: name.to_owned(), value, sheet: text_on_sheet(name) });
                }
            }
            Err(why) => problems.error(Location::given(Asked::Set, &typed, &value), why),
        }
    }
}

/// Whether the text under If left empty is one that we may have written, or is beside no setting at all.
fn is_usual(name: &str, text: &str) -> bool {
    match OwnSetting::named(name) {
        // The workbooks of earlier releases have this.
        Some(OwnSetting::Workbook(CampaignWorkbookSetting::War)) if text == WarKind::Fixtures.word() => true,
        Some(OwnSetting::Rule(setting)) if setting.name == "centres_to_win" && text == "more than half" => true,
        Some(own) => WarKind::ALL.iter().any(|war| own.if_left_empty(*war) == text),
        None => text == USUAL_PRESET || known(name).is_err(),
    }
}

/// The proper name of a setting, the campaign's or its battles'.
fn known(setting: &str) -> Result<&'static str, String> {
    if let Some(own) = OwnSetting::named(setting) {
        return Ok(own.name());
    }
    if let Some(rule) = Setting::named(setting) {
        return Ok(rule.name);
    }
    if let Some(of_workbook) = WorkbookSetting::from_word(setting) {
        return Ok(of_workbook.word());
    }

    let own_names = OwnSetting::all().into_iter().map(OwnSetting::name);
    let names = own_names.chain(WorkbookSetting::words()).chain(SETTINGS.iter().map(|rule| rule.name));
    let fix = match closest(setting, names) {
        Some((near, likeness)) if likeness >= LEAST_LIKENESS => format!("Did you mean \"{near}\"?"),
        _ => "The Rules sheet of a new campaign lists a campaign's own.".to_owned(),
    };
    Err(format!("\"{setting}\" is not a setting. {fix}"))
}

/// Refuses a faulty `--set` once, and not once for every battle.
pub fn check_settings(set: &[(String, String)]) -> Result<(), Error> {
    let mut problems = Problems::default();
    Terms::default().overruled(&BattleOptions { set: set.to_vec(), ..BattleOptions::default() }, &[], &mut problems);
    if problems.errors.is_empty() { Ok(()) } else { Err(problems.errors.into()) }
}

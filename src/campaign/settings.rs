//! A campaign's Rules sheet: its own settings, and any rules for all of its battles.

use std::collections::BTreeMap;

use super::war::WarKind;
use crate::engine::rules::settings::{Setting, number, percent, yes_or_no};
use crate::problem::{Asked, Error, Location, Problems};
use crate::words::{Worded, closest, worded};
use crate::workbook::board::Medium;
use crate::workbook::sheets::{Override, RulesColumn, Table, Terms, WorkbookSetting, name, typed_as_default};
use crate::workbook::{BattleOptions, read_seed};
use crate::xlsx::{Book, CellValue};

/// What an empty `preset` means.
pub const USUAL_PRESET: &str = "the field's own";

worded! {
    pub enum CampaignSetting {
        Title = "title",
        Seed = "seed",
        War = "war",
        WinnerReturns = "winner_returns" | "winner_recovers",
        LoserReturns = "loser_returns" | "loser_recovers",
        DrawReturns = "draw_returns" | "draw_recovers",
        EscapeChance = "escape_chance" | "escape",
        Counters = "counters",
        UsualField = "usual_field",
        ArmySize = "army_size",
        Experience = "experience",
        TrainedOn = "trained_on",
        EliteOn = "elite_on",
        GeneralVictories = "general_victories",
        TokensEach = "tokens_each",
        TokensUncontrolled = "tokens_uncontrolled",
        AgitateOn = "agitate_on",
        SeizeOn = "seize_on",
        ClearDefeat = "clear_defeat",
        HeavyDefeat = "heavy_defeat",
        PointsPerCommand = "points_per_command",
        BattleLimit = "battle_limit",
        SupportUnits = "support_units",
        SeasonsPerYear = "seasons_per_year",
        CentresToWin = "centres_to_win" | "centers_to_win",
        SeasonLimit = "season_limit",
    }
}

impl CampaignSetting {
    /// What an empty cell means in this kind of war, and a line of help. Where that is a number, it is the one used.
    pub fn help(self, war: WarKind) -> (&'static str, &'static str) {
        let by_war = |words: [&'static str; 3]| words[war as usize];
        match self {
            Self::Title => ("the file's name", "The campaign's name in results and write-ups."),
            Self::Seed => ("one is drawn", "The same number gives the same campaign."),
            Self::War => ("fixtures", "Whether you list the battles, or a war of politics or on a map makes them."),
            Self::WinnerReturns => ("50%", "The share of the winner's losses that comes back after a battle."),
            Self::LoserReturns => ("25%", "The same for the loser. 100% for both restores the armies."),
            Self::DrawReturns => ("as loser_returns", "The same for both sides after a draw."),
            Self::EscapeChance => ("his side's share", "A captured general's chance after each of his army's battles."),
            Self::Counters => ("typed", "Whether the built-in fields show troops as words, or drawn as shapes."),
            Self::UsualField => (by_war(["open", "random", "random"]), "The field of a battle that is given no other."),
            Self::ArmySize if war == WarKind::Map => ("6", "The units that armies are raised with, and made up to."),
            Self::ArmySize => {
                (by_war(["no recruits", "12", ""]), "The units that armies are made up to after a battle.")
            }
            Self::Experience => (by_war(["no", "yes", "yes"]), "Whether victories improve units and generals."),
            Self::TrainedOn => ("4", "A raw unit that survives a victory becomes trained on this score or more."),
            Self::EliteOn => ("6", "The same for a trained unit to become elite."),
            Self::GeneralVictories => ("3", "A general with this many victories adds 1 to his army's command."),
            Self::TokensEach => ("2", "The political tokens that each side begins with."),
            Self::TokensUncontrolled => ("2", "The tokens that begin uncontrolled."),
            Self::AgitateOn => ("4", "Agitating makes an enemy token uncontrolled on this score or less."),
            Self::SeizeOn => ("2", "Seizing takes an enemy token on this score or less."),
            Self::ClearDefeat => ("3", "A loser who lost this many more units takes 2 points off the winner, not 1."),
            Self::HeavyDefeat => ("5", "A loser who lost this many more units gains 2 points, not 1."),
            Self::PointsPerCommand => ("2", "The demoralisation points that take 1 from an army's command."),
            Self::BattleLimit => ("30", "After this many battles the side with more tokens wins."),
            Self::SupportUnits => ("3", "The units that a supporting army lends to a battle."),
            Self::SeasonsPerYear => ("2", "Armies are raised, made up and disbanded after this many seasons."),
            Self::CentresToWin => ("more than half", "A realm that ends a season with this many centres wins."),
            Self::SeasonLimit => ("20", "After this many seasons the realm with the most centres wins."),
        }
    }

    /// The least and the most, for a setting that is a count or a score.
    fn range(self) -> Option<[i64; 2]> {
        Some(match self {
            Self::ArmySize | Self::ClearDefeat | Self::HeavyDefeat => [1, 100],
            Self::TrainedOn | Self::EliteOn => [1, 7],
            Self::AgitateOn | Self::SeizeOn => [0, 6],
            Self::GeneralVictories | Self::TokensEach | Self::PointsPerCommand | Self::SeasonsPerYear => [1, 50],
            Self::TokensUncontrolled | Self::SupportUnits => [0, 100],
            Self::BattleLimit | Self::SeasonLimit => [1, 1000],
            Self::CentresToWin => [1, 500],
            _ => return None,
        })
    }

    /// The one kind of war that reads it, unless all do.
    pub fn only_in(self) -> Option<WarKind> {
        match self {
            _ if self >= Self::SupportUnits => Some(WarKind::Map),
            _ if self >= Self::TokensEach => Some(WarKind::Politics),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct CampaignSettings {
    pub title: Option<String>,
    pub seed: Option<u64>,
    pub war: WarKind,
    winner_returns: Option<u16>,
    loser_returns: Option<u16>,
    draw_returns: Option<u16>,
    pub escape_chance: Option<u16>,
    pub counters: Option<Medium>,
    usual_field: Option<String>,
    experience: Option<bool>,
    counts: BTreeMap<CampaignSetting, u16>,
    /// Where each of the campaign's own was given.
    places: BTreeMap<CampaignSetting, Location>,
    /// The sheet's rules for battles, which a row's Preset overrules.
    pub rules: Vec<(String, String)>,
    /// Those of `--set`, which overrule that too.
    pub flagged: Vec<(String, String)>,
}

impl CampaignSettings {
    /// Brings `overrides` up to date with this run's flags. One holds until its cell on the sheet is changed.
    pub fn read(book: &Book, options: &BattleOptions, overrides: &mut Vec<Override>, problems: &mut Problems) -> Self {
        let mut settings = Self::default();
        let mut on_sheet = BTreeMap::<&str, (String, Location)>::new();
        let table = Table::<RulesColumn>::find(book, problems);
        for (table, row) in table.iter().flat_map(|table| table.rows().map(move |row| (table, row))) {
            let is_usual = |name: &str, text: &str| {
                let is_ever_usual = |own: CampaignSetting| WarKind::ALL.iter().any(|war| own.help(*war).0 == text);
                CampaignSetting::from_word(name).map_or(text == USUAL_PRESET || known(name).is_err(), is_ever_usual)
            };
            problems.warnings.extend(typed_as_default(&row, is_usual));
            let Some(text) = row.read(RulesColumn::Value, problems, name) else { continue };
            let Some(setting) = row.need(RulesColumn::Setting, "the name of the setting", problems, known) else {
                continue;
            };
            let is_whole = row.cell(RulesColumn::Value).is_some_and(|cell| {
                cell.value == CellValue::Number(1.0)
                    && (book.shows_percent(table.sheet, cell.at) || setting.ends_with("_returns"))
            });
            let text = if is_whole { "100".to_owned() } else { text };
            let place = row.place(RulesColumn::Value);
            match settings.set(setting, &text, &place) {
                Ok(rule) => settings.rules.extend(rule),
                Err(why) => problems.error(&place, why),
            }
            if let Some((_, first)) = on_sheet.insert(setting, (text, place.clone())) {
                problems.error(place, format!("{setting} is set already, at {first}. Delete one of the rows."));
            }
        }
        let on_sheet = |name: &str| on_sheet.get(name).map(|(text, _)| text.clone()).unwrap_or_default();
        overrides.retain(|it| it.sheet == on_sheet(&it.name));
        let seed = options.seed.map(|seed| (CampaignSetting::Seed.to_string(), seed.to_string()));
        for (name, value) in options.set.iter().cloned().chain(seed) {
            let Ok(name) = known(&name).map_err(|why| problems.error(Location::given(Asked::Set, &name, &value), why))
            else {
                continue;
            };
            overrides.retain(|it| it.name != name);
            overrides.extend((!value.is_empty()).then(|| Override {
                name: name.to_owned(),
                value,
                sheet: on_sheet(name),
            }));
        }
        for Override { name, value, .. } in overrides {
            let place = Location::given(Asked::Set, name, &value);
            match settings.set(name, value, &place) {
                Ok(rule) => settings.flagged.extend(rule),
                Err(why) => problems.error(place, why),
            }
        }
        settings
    }

    /// Holds the campaign to the kind of war that it has `begun`, and warns of settings that this kind does not read.
    pub fn settle_war(&mut self, begun: Option<WarKind>, problems: &mut Problems) {
        if let Some((begun, place)) =
            begun.zip(self.places.get(&CampaignSetting::War)).filter(|(begun, _)| *begun != self.war)
        {
            let fix = "Put that back or, to begin afresh with these armies, delete the Campaign Record sheet.";
            problems.error(place, format!("This campaign began with war set to {begun}, and goes on so. {fix}"));
        }
        self.war = begun.unwrap_or(self.war);
        for (own, place) in &self.places {
            if let Some(war) = own.only_in().filter(|war| *war != self.war) {
                problems.warn(place, format!("{own} has no effect unless war is {war}."));
            }
        }
    }

    /// Gives back a setting that is the battles' and not the campaign's.
    fn set(&mut self, setting: &str, text: &str, place: &Location) -> Result<Option<(String, String)>, String> {
        let named = |why: String| format!("{setting}: {why}");
        let share = || percent(text, 0, 100).map(Some).map_err(named);
        self.places.extend(CampaignSetting::from_word(setting).map(|own| (own, place.clone())));
        match CampaignSetting::from_word(setting) {
            Some(CampaignSetting::Title) => self.title = Some(text.to_owned()),
            Some(CampaignSetting::Seed) => self.seed = Some(read_seed(text)?),
            Some(CampaignSetting::WinnerReturns) => self.winner_returns = share()?,
            Some(CampaignSetting::LoserReturns) => self.loser_returns = share()?,
            Some(CampaignSetting::DrawReturns) => self.draw_returns = share()?,
            Some(CampaignSetting::EscapeChance) => self.escape_chance = share()?,
            Some(CampaignSetting::Counters) => self.counters = Some(Medium::read(text)?),
            Some(CampaignSetting::War) => self.war = WarKind::read(text).map_err(named)?,
            Some(CampaignSetting::UsualField) => self.usual_field = Some(text.to_owned()),
            Some(CampaignSetting::Experience) => self.experience = Some(yes_or_no(text).map_err(named)?),
            Some(own) => {
                let [least, most] = own.range().unwrap_or_default();
                self.counts.insert(own, number(text, least, most).map_err(named)?);
            }
            None => {
                let rule = (setting.to_owned(), text.to_owned());
                let fault =
                    check_settings(std::slice::from_ref(&rule)).err().and_then(|it| it.problems.into_iter().next());
                return fault.map_or(Ok(Some(rule)), |fault| Err(fault.message));
            }
        }
        Ok(None)
    }

    /// A count or a score, unless it is empty and has no usual number.
    pub fn given(&self, own: CampaignSetting) -> Option<u16> {
        self.counts.get(&own).copied().or_else(|| own.help(self.war).0.parse().ok())
    }

    pub fn count(&self, own: CampaignSetting) -> u16 {
        self.given(own).unwrap_or_default()
    }

    pub fn place(&self, own: CampaignSetting) -> Location {
        self.places.get(&own).cloned().unwrap_or_else(|| Location::named(own))
    }

    pub fn has_experience(&self) -> bool {
        self.experience.unwrap_or(self.war != WarKind::Fixtures)
    }

    /// The field of a battle that is given no other, with the place that names it.
    pub fn usual_field(&self) -> (String, Location) {
        let usual = || CampaignSetting::UsualField.help(self.war).0.to_owned();
        (self.usual_field.clone().unwrap_or_else(usual), self.place(CampaignSetting::UsualField))
    }

    /// The share of a side's losses that returns, in hundredths. `has_won` is `None` after a draw.
    pub fn returning(&self, has_won: Option<bool>) -> u16 {
        let loser = self.loser_returns.unwrap_or(25);
        match has_won {
            Some(true) => self.winner_returns.unwrap_or(50),
            Some(false) => loser,
            None => self.draw_returns.unwrap_or(loser),
        }
    }
}

fn known(setting: &str) -> Result<&'static str, String> {
    let of_battles = || {
        Setting::named(setting)
            .map(|it| it.name)
            .or_else(|| WorkbookSetting::from_word(setting).map(WorkbookSetting::word))
    };
    let own = CampaignSetting::from_word(setting).map(CampaignSetting::word);
    own.or_else(of_battles).ok_or_else(|| {
        let names = CampaignSetting::words()
            .chain(WorkbookSetting::words())
            .chain(crate::engine::rules::settings::SETTINGS.iter().map(|it| it.name));
        let near = closest(setting, names).filter(|(_, likeness)| *likeness >= 0.5);
        let fix = "The Rules sheet of a new campaign lists a campaign's own.".to_owned();
        format!("\"{setting}\" is not a setting. {}", near.map_or(fix, |(near, _)| format!("Did you mean \"{near}\"?")))
    })
}

/// Refuses a faulty `--set` once, and not once for every battle.
pub fn check_settings(set: &[(String, String)]) -> Result<(), Error> {
    let mut problems = Problems::default();
    Terms::default().overruled(&BattleOptions { set: set.to_vec(), ..BattleOptions::default() }, &[], &mut problems);
    if problems.errors.is_empty() { Ok(()) } else { Err(problems.errors.into()) }
}

//! A campaign's Rules sheet: its own settings, and any rules for all of its battles.

use std::collections::BTreeMap;

use crate::engine::rules::settings::{Setting, percent};
use crate::problem::{Asked, Error, Location, Problems};
use crate::words::{Worded, closest, worded};
use crate::workbook::board::Medium;
use crate::workbook::sheets::{Extra, Override, RulesColumn, Table, Terms, name, typed_as_default};
use crate::workbook::{Options, read_seed};
use crate::xlsx::{Book, Value};

/// What an empty `preset` means.
pub const USUAL_PRESET: &str = "the field's own";

worded! {
    pub enum Own {
        Title = "title",
        Seed = "seed",
        WinnerReturns = "winner_returns" | "winner_recovers",
        LoserReturns = "loser_returns" | "loser_recovers",
        DrawReturns = "draw_returns" | "draw_recovers",
        EscapeChance = "escape_chance" | "escape",
        Counters = "counters",
    }
}

impl Own {
    /// What an empty cell means, and a line of help.
    pub fn help(self) -> (&'static str, &'static str) {
        match self {
            Self::Title => ("the file's name", "The campaign's name in results and write-ups."),
            Self::Seed => ("one is drawn", "The same number gives the same campaign."),
            Self::WinnerReturns => ("50%", "The share of the winner's losses that comes back after a battle."),
            Self::LoserReturns => ("25%", "The same for the loser. 100% for both restores the armies."),
            Self::DrawReturns => ("as loser_returns", "The same for both sides after a draw."),
            Self::EscapeChance => ("his side's share", "A captured general's chance after each of his army's battles."),
            Self::Counters => ("typed", "Whether the built-in fields show troops as words, or drawn as shapes."),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub title: Option<String>,
    pub seed: Option<u64>,
    winner_returns: Option<u16>,
    loser_returns: Option<u16>,
    draw_returns: Option<u16>,
    pub escape_chance: Option<u16>,
    pub counters: Option<Medium>,
    /// The sheet's rules for battles, which a row's Preset overrules.
    pub rules: Vec<(String, String)>,
    /// Those of `--set`, which overrule that too.
    pub flagged: Vec<(String, String)>,
}

impl Settings {
    /// Brings `overrides` up to date with this run's flags. One holds until its cell on the sheet is changed.
    pub fn read(book: &Book, options: &Options, overrides: &mut Vec<Override>, problems: &mut Problems) -> Self {
        let (mut settings, mut on_sheet) = (Self::default(), BTreeMap::<&str, (String, Location)>::new());
        let table = Table::<RulesColumn>::find(book, problems);
        for (table, row) in table.iter().flat_map(|table| table.rows().map(move |row| (table, row))) {
            let is_usual = |name: &str, text: &str| {
                Own::from_word(name).map_or(text == USUAL_PRESET || known(name).is_err(), |it| it.help().0 == text)
            };
            problems.warnings.extend(typed_as_default(&row, is_usual));
            let Some(text) = row.read(RulesColumn::Value, problems, name) else { continue };
            let Some(setting) = row.need(RulesColumn::Setting, "the name of the setting", problems, known) else {
                continue;
            };
            let is_whole = row.cell(RulesColumn::Value).is_some_and(|cell| {
                cell.value == Value::Number(1.0)
                    && (book.shows_percent(table.sheet, cell.at) || setting.ends_with("_returns"))
            });
            let (text, place) = (if is_whole { "100".to_owned() } else { text }, row.place(RulesColumn::Value));
            match settings.set(setting, &text) {
                Ok(rule) => settings.rules.extend(rule),
                Err(why) => problems.error(&place, why),
            }
            if let Some((_, first)) = on_sheet.insert(setting, (text, place.clone())) {
                problems.error(place, format!("{setting} is set already, at {first}. Delete one of the rows."));
            }
        }
        let on_sheet = |name: &str| on_sheet.get(name).map(|(text, _)| text.clone()).unwrap_or_default();
        overrides.retain(|it| it.sheet == on_sheet(&it.name));
        let seed = options.seed.map(|seed| (Own::Seed.to_string(), seed.to_string()));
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
            match settings.set(name, value) {
                Ok(rule) => settings.flagged.extend(rule),
                Err(why) => problems.error(Location::given(Asked::Set, name, &value), why),
            }
        }
        settings
    }

    /// Gives back a setting that is the battles' and not the campaign's.
    fn set(&mut self, setting: &str, text: &str) -> Result<Option<(String, String)>, String> {
        let share = || percent(text, 0, 100).map(Some).map_err(|why| format!("{setting}: {why}"));
        match Own::from_word(setting) {
            Some(Own::Title) => self.title = Some(text.to_owned()),
            Some(Own::Seed) => self.seed = Some(read_seed(text)?),
            Some(Own::WinnerReturns) => self.winner_returns = share()?,
            Some(Own::LoserReturns) => self.loser_returns = share()?,
            Some(Own::DrawReturns) => self.draw_returns = share()?,
            Some(Own::EscapeChance) => self.escape_chance = share()?,
            Some(Own::Counters) => self.counters = Some(Medium::read(text)?),
            None => {
                let rule = (setting.to_owned(), text.to_owned());
                let fault =
                    check_settings(std::slice::from_ref(&rule)).err().and_then(|it| it.problems.into_iter().next());
                return fault.map_or(Ok(Some(rule)), |fault| Err(fault.message));
            }
        }
        Ok(None)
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
    let of_battles =
        || Setting::named(setting).map(|it| it.name).or_else(|| Extra::from_word(setting).map(Extra::word));
    let own = Own::from_word(setting).map(Own::word);
    own.or_else(of_battles).ok_or_else(|| {
        let names =
            Own::words().chain(Extra::words()).chain(crate::engine::rules::settings::SETTINGS.iter().map(|it| it.name));
        let near = closest(setting, names).filter(|(_, likeness)| *likeness >= 0.5);
        let fix = "The Rules sheet of a new campaign lists a campaign's own.".to_owned();
        format!("\"{setting}\" is not a setting. {}", near.map_or(fix, |(near, _)| format!("Did you mean \"{near}\"?")))
    })
}

/// Refuses a faulty `--set` once, and not once for every battle.
pub fn check_settings(set: &[(String, String)]) -> Result<(), Error> {
    let mut problems = Problems::default();
    Terms::default().overruled(&Options { set: set.to_vec(), ..Options::default() }, &[], &mut problems);
    if problems.errors.is_empty() { Ok(()) } else { Err(problems.errors.into()) }
}

//! Settings on the Rules sheet whose values are typed elsewhere than under Value.

use super::rules::setting_name;
use super::{Row, RulesColumn, Table, TableEdition, plain_cell};
use crate::engine::rules::settings::Setting;
use crate::engine::rules::{Preset, Settings};
use crate::problem::{Location, Problems};
use crate::words::{Worded, whole_number};

/// The column of a new workbook that tells what an empty Value means.
const DEFAULTS: &str = "If left empty";

/// The preset that the column of defaults fits best, since its formulas may have been pasted as values.
pub(super) fn defaults_shown(table: &Table<RulesColumn>) -> Settings {
    let mut defaults = Vec::new();
    for row in table.rows() {
        if let Some(cell) = row.other_cell(DEFAULTS)
            && let Some(setting) = Setting::named(&row.text(RulesColumn::Setting))
        {
            defaults.push((setting, plain_cell(Some(cell))));
        }
    }
    let fits = |usual: &Settings| defaults.iter().all(|(setting, text)| setting.get(usual) == *text);
    let misfits = |usual: &Settings| defaults.iter().filter(|(setting, text)| setting.get(usual) != *text).count();
    Preset::every_usual().find(fits).or_else(|| Preset::every_usual().min_by_key(misfits)).unwrap_or_default()
}

/// Whether the text gives a setting the value that it has anyway. A name that is no setting's passes.
pub(super) fn is_usual(usual: &Settings, name: &str, text: &str) -> bool {
    let Some(setting) = Setting::named(name) else { return setting_name(name).is_err() };
    let mut typed = usual.clone();
    setting.get(usual) == text || (setting.set(&mut typed, text).is_ok() && typed == *usual)
}

/// A value that is typed beside an empty Value, in the column that only tells what that means, with its cell. It is
/// taken as a stated guess. `is_usual` is given the setting and that column's text.
pub fn value_typed_as_default(
    table: &Table<RulesColumn>,
    row: &Row<RulesColumn>,
    is_usual: impl FnOnce(&str, &str) -> bool,
    problems: &mut Problems,
) -> Option<(String, Location)> {
    let cell = row.other_cell(DEFAULTS)?;
    let name = row.text(RulesColumn::Setting);
    let text = plain_cell(Some(cell));
    if cell.formula.is_some() || !row.is_empty(RulesColumn::Value) || text.is_empty() || is_usual(&name, &text) {
        return None;
    }
    let place = Location::cells(&table.name, cell.at);
    if table.edition() == TableEdition::First {
        let message = format!("The column \"{DEFAULTS}\" is not read. To make {name} {text}, type that under Value.");
        TableEdition::tell_as_begun(place, &message, problems);
        return None;
    }
    let taken = format!("This is typed under \"{DEFAULTS}\", and is taken to make {name} {text}.");
    problems.guess(&place, format!("{taken} Type what you mean under Value."));
    Some((text, place))
}

/// A setting and its value in one cell: `break_at = 50`. Other words by themselves are a heading.
pub(super) fn typed_in_one_cell(
    table: &Table<RulesColumn>,
    row: &Row<RulesColumn>,
    problems: &mut Problems,
) -> Option<(&'static str, String)> {
    if !row.is_empty(RulesColumn::Value) {
        return None;
    }
    let text = row.text(RulesColumn::Setting);
    let (name, value) = text.split_once(['=', ':']).or_else(|| text.split_once(' '))?;
    let name = setting_name(name).ok()?;
    let value = value.trim();
    let is_value = match Setting::named(name) {
        Some(setting) => setting.set(&mut Settings::default(), value).is_ok(),
        None if name == "preset" => Preset::from_word(value).is_some(),
        None => whole_number(value).is_some(),
    };
    if !is_value && !text.contains('=') {
        return None;
    }
    if table.edition() == TableEdition::First {
        let message = format!("This is not read. To make {name} {value}, type that under Value, beside the name.");
        TableEdition::tell_as_begun(row.place(RulesColumn::Setting), &message, problems);
        return None;
    }
    Some((name, value.to_owned()))
}

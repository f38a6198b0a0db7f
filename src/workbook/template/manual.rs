//! The manual's table of settings, made from their one declaration.

use super::rules_sheet::{used_with, whose};
use crate::engine::rules::settings::{SETTINGS, Scope, Setting};
use crate::engine::rules::{Preset, RulesEdition};
use crate::words::{Worded, listed};

const OPENING: &str = "\
# Settings

Each of these can be a row of the Rules sheet, or be given with `--set NAME=VALUE`. One that is left out, or whose Value
is empty, is as the `preset` has it. [House rules](house-rules.md) has examples, and says which mixes are refused.

\"The source's\" is a rule that the published game gives; \"our ruling\" is our answer where it is silent. The sheet also
takes `preset`, `title`, `seed`, `turns_per_run`, `drag_orders`, `password`, `board`, `grid` and `cells`, which are not rules:
see [the workbook](../workbook.md).

<!-- Made from src/engine/rules/settings/table.rs. To refresh: BOARDLESS_REBUILD=1 cargo test --lib up_to_date -->
";

pub fn settings_page() -> String {
    let mut page = OPENING.to_owned();
    for group in SETTINGS.chunk_by(|a, b| a.scope == b.scope) {
        let heading = match group[0].scope {
            Scope::Always => "In every game".to_owned(),
            Scope::Activation(_) => format!("With `{}` activation", used_with(&group[0])),
            Scope::CivilWar => "With either Civil War combat".to_owned(),
            Scope::Combat(_) => format!("With `{}` combat", used_with(&group[0])),
        };
        page += &format!("\n## {heading}\n\n| Setting | Default | Whose | Meaning |\n|---|---|---|---|\n");
        page.extend(group.iter().map(row));
    }
    page
}

fn row(setting: &Setting) -> String {
    let choices = match setting.choices()[..] {
        [] | ["yes", "no"] => String::new(),
        ref words => format!(" One of {}.", listed(words, "or")),
    };
    let Setting { name, help, .. } = setting;
    format!("| `{name}` | {} | {} | {help}{choices} |\n", defaults(setting), whose(setting))
}

/// Francesia's value, then any other that a preset or an earlier edition has.
fn defaults(setting: &Setting) -> String {
    let default = setting.get(&Preset::default().settings());
    let mut text = default.clone();
    for preset in Preset::ALL {
        let value = setting.get(&preset.settings());
        if value != default {
            text += &format!("; {value} in `{preset}`");
        }
    }
    if setting.name == "edition" {
        return text;
    }
    let earlier = Preset::ALL.iter().find_map(|preset| in_earlier_editions(setting, *preset));
    text + &earlier.unwrap_or_default()
}

/// `; 0 in edition 1`, if the preset once had another value.
fn in_earlier_editions(setting: &Setting, preset: Preset) -> Option<String> {
    let then = setting.get(&preset.under(RulesEdition::First));
    if then == setting.get(&preset.settings()) {
        return None;
    }
    let had_it = |preset: &Preset, edition: &RulesEdition| setting.get(&preset.under(*edition)) == then;
    let editions: Vec<_> = RulesEdition::ALL.iter().filter(|edition| had_it(&preset, edition)).collect();
    let had_all = Preset::ALL.iter().all(|other| editions.iter().all(|edition| had_it(other, edition)));
    let whose = if had_all { String::new() } else { format!(" of `{preset}`") };
    Some(format!("; {then} in edition {}{whose}", listed(editions.iter().map(ToString::to_string), "or")))
}

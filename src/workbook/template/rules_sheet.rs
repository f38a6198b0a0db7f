//! The Rules sheet of a new workbook, which follows its own drop-downs.
//!
//! Value holds only what differs from the preset, so choosing another preset changes all the rest. Every setting has a
//! row, ready for a change of system, and those that the chosen systems do not use are greyed.

use rust_xlsxwriter::{ConditionalFormatFormula, Format, Formula, Worksheet, XlsxError};

use super::{Design, table};
use crate::engine::battle::Cells;
use crate::engine::rules::settings::{SETTINGS, Scope, Setting, SettingOrigin};
use crate::engine::rules::{Combat, Preset, RulesEdition};
use crate::words::Worded;
use crate::workbook::sheets::{Column, RulesColumn, WorkbookSetting};
use crate::xlsx::{CellRef, DropDown, NewSheet, Style};

const HELP: &str = "To change a rule, fill in its yellow cell; empty it to go back to the preset. Grey rows do not apply to \
                    the chosen activation and combat. \"Our ruling\" is our answer where the published rules are silent.";
const OWN_COLUMNS: [&str; 4] = ["If left empty", "Used with", "Whose rule", "What it does"];
const WIDTHS: [f64; 6] = [22.0, 24.0, 24.0, 16.0, 13.0, 72.0];
const CIVIL_WAR: &str = "Civil War";
const VALUE: u16 = 1;
const PRESETS_VALUE: u16 = 2;
/// The row of `preset`, which is the first.
const FIRST_ROW: u32 = table::SHIFT + 2;

/// The system that a setting belongs to, or `any`.
pub fn used_with(setting: &Setting) -> &'static str {
    match setting.scope {
        Scope::Always => "any",
        Scope::Activation(activation) => activation.word(),
        Scope::Combat(combat) => combat.word(),
        Scope::CivilWar => CIVIL_WAR,
    }
}

pub fn whose(setting: &Setting) -> &'static str {
    match setting.origin {
        SettingOrigin::Source => "the source's",
        SettingOrigin::Ruling => "our ruling",
    }
}

pub fn sheet(design: &Design) -> Result<Worksheet, XlsxError> {
    let chosen = &design.rules.settings;
    let usual = design.preset.usual(chosen.edition, chosen.combat);
    let (mut settings, idle): (Vec<&Setting>, Vec<_>) =
        SETTINGS.iter().partition(|setting| setting.matters_under(chosen));
    settings.extend(idle);

    let mut plain = NewSheet { widths: WIDTHS.into(), ..NewSheet::default() };
    plain.push_row(Style::Note, [format!("{HELP} \"If left empty\" is for edition {}.", chosen.edition)]);
    plain.push_header(RulesColumn::words().chain(OWN_COLUMNS));
    let mut push = |cells: [&str; 6], choices: Vec<&str>| {
        if !choices.is_empty() {
            let at = CellRef::new(plain.rows.len() as u32, VALUE.into());
            let choices = choices.into_iter().map(str::to_owned).collect();
            plain.drop_downs.push(DropDown { cells: at.into(), choices });
        }
        plain.push_row(Style::Plain, cells);
    };
    let extras = [
        (WorkbookSetting::Preset, design.preset.word(), Preset::words().collect()),
        (WorkbookSetting::Title, &design.title, Vec::new()),
        (WorkbookSetting::Seed, "", Vec::new()),
        (WorkbookSetting::TurnsPerRun, "", Vec::new()),
        (WorkbookSetting::DragOrders, "", vec!["yes", "no"]),
        (WorkbookSetting::Password, "", Vec::new()),
        (WorkbookSetting::Cells, "", Cells::words().collect()),
    ];
    let first = FIRST_ROW + extras.len() as u32;
    for (extra, value, choices) in extras {
        let value = design.given.get(extra.word()).map_or(value, String::as_str);
        push([extra.word(), value, "", "any", "", extra.help()], choices);
    }
    for setting in &settings {
        let value = setting.get(chosen);
        let if_empty = setting.get(&usual);
        let value = match design.given.get(setting.name) {
            Some(given) => given,
            None if value == if_empty => "",
            None => &value,
        };
        push([setting.name, value, &if_empty, used_with(setting), whose(setting), setting.help], setting.choices());
    }

    let mut sheet = table::dress(RulesColumn::SHEET, plain, 0)?;
    let last = first + settings.len() as u32 - 1;
    sheet.set_range_format(FIRST_ROW, VALUE, last, VALUE, &table::cell().set_bold().set_background_color(0xFF_F9E0))?;
    // A formula for a setting's value. In a formula, rows count from 1.
    let in_force = |name| {
        let row = first + 1 + settings.iter().position(|setting| setting.name == name).unwrap_or_default() as u32;
        format!("IF($B${row}=\"\",$C${row},$B${row})")
    };
    let activation = in_force("activation");
    let combat = in_force("combat");
    for (row, setting) in (first..).zip(&settings) {
        if let Some(formula) = usual_value(setting, chosen.edition, &combat) {
            sheet.write_with_format(row, PRESETS_VALUE, formula.set_result(setting.get(&usual)), &table::cell())?;
        }
    }
    let used = format!("$D{}", first + 1);
    let is_idle = format!(
        "=AND({used}<>\"any\",{used}<>{activation},{used}<>{combat},OR({used}<>\"{CIVIL_WAR}\",{combat}=\"{}\"))",
        Combat::Viktory
    );
    let grey = ConditionalFormatFormula::new().set_rule(&*is_idle).set_format(Format::new().set_font_color(0x99_9999));
    sheet.add_conditional_format(first, 0, last, WIDTHS.len() as u16 - 1, &grey)?;
    Ok(sheet)
}

/// A formula for what an empty Value means, unless that is always the same. `combat` is a formula too.
fn usual_value(setting: &Setting, edition: RulesEdition, combat: &str) -> Option<Formula> {
    let preset_cell = format!("$B${}", FIRST_ROW + 1);
    let value = |preset, system| format!("\"{}\"", setting.get(&Preset::usual(preset, edition, system)));
    let formula = choose(combat, |system: Combat| choose(&preset_cell, |preset: Preset| value(preset, system)));
    formula.starts_with("IF(").then(|| Formula::new(formula))
}

/// A formula that gives what goes with the word in a cell. The first word's result serves for any other.
fn choose<T: Worded>(cell: &str, result: impl Fn(T) -> String) -> String {
    let usual = result(T::ALL[0]);
    let mut formula = usual.clone();
    for choice in T::ALL.iter().rev() {
        let own = result(*choice);
        if own != usual {
            formula = format!("IF({cell}=\"{}\",{own},{formula})", choice.word());
        }
    }
    formula
}

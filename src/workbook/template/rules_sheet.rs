//! The Rules sheet of a new workbook, which follows its own drop-downs.
//!
//! Value holds only what differs from the preset, so choosing another preset changes all the rest. Every setting has a
//! row, ready for a change of system, and those that the chosen systems do not use are greyed.

use rust_xlsxwriter::{ConditionalFormatFormula, Format, Formula, Worksheet, XlsxError};

use super::{Design, table};
use crate::engine::rules::Preset;
use crate::engine::rules::settings::{Origin, SETTINGS, Scope, Setting};
use crate::words::Worded;
use crate::workbook::sheets::{Column, Extra, RulesColumn};
use crate::xlsx::{CellRef, DropDown, NewSheet, Style};

const HELP: &str = "To change a rule, fill in its yellow cell; empty it to go back to the preset. Grey rows do not apply to \
                    the chosen activation and combat. \"Our ruling\" is our answer where the published rules are silent.";
const OWN_COLUMNS: [&str; 4] = ["If left empty", "Used with", "Whose rule", "What it does"];
const WIDTHS: [f64; 6] = [22.0, 24.0, 24.0, 16.0, 13.0, 72.0];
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
    }
}

pub fn whose(setting: &Setting) -> &'static str {
    match setting.origin {
        Origin::Source => "the source's",
        Origin::Ruling => "our ruling",
    }
}

pub fn sheet(design: &Design) -> Result<Worksheet, XlsxError> {
    let (chosen, usual) = (&design.rules.settings, design.preset.settings());
    let (mut settings, idle): (Vec<&Setting>, Vec<_>) = SETTINGS.iter().partition(|it| it.matters_under(chosen));
    settings.extend(idle);

    let mut plain = NewSheet { widths: WIDTHS.into(), ..NewSheet::default() };
    plain.push_row(Style::Note, [HELP]);
    plain.push_header(RulesColumn::words().chain(OWN_COLUMNS));
    let mut push = |cells: [&str; 6], choices: Vec<&str>| {
        let at = CellRef::new(plain.rows.len() as u32, VALUE.into());
        let list = DropDown { cells: at.into(), choices: choices.into_iter().map(str::to_owned).collect() };
        plain.drop_downs.extend(Some(list).filter(|list| !list.choices.is_empty()));
        plain.push_row(Style::Plain, cells);
    };
    let extras = [
        (Extra::Preset, design.preset.word(), Preset::words().collect()),
        (Extra::Title, &design.title, Vec::new()),
        (Extra::Seed, "", Vec::new()),
        (Extra::TurnsPerRun, "", Vec::new()),
        (Extra::DragOrders, "", vec!["yes", "no"]),
    ];
    let first = FIRST_ROW + extras.len() as u32;
    for (extra, value, choices) in extras {
        push([extra.word(), value, "", "any", "", extra.help()], choices);
    }
    for setting in &settings {
        let (value, usual) = (setting.get(chosen), setting.get(&usual));
        let value = if value == usual { "" } else { &value };
        push([setting.name, value, &usual, used_with(setting), whose(setting), setting.help], setting.choices());
    }

    let (mut sheet, last) = (table::dress(RulesColumn::SHEET, plain, 0)?, first + settings.len() as u32 - 1);
    sheet.set_range_format(FIRST_ROW, VALUE, last, VALUE, &table::cell().set_bold().set_background_color(0xFF_F9E0))?;
    for (row, setting) in (first..).zip(&settings) {
        if let Some(formula) = by_preset(setting) {
            sheet.write_with_format(row, PRESETS_VALUE, formula.set_result(setting.get(&usual)), &table::cell())?;
        }
    }
    let differs = |name| {
        let row = first + 1 + settings.iter().position(|setting| setting.name == name).unwrap_or_default() as u32;
        format!("$D{}<>IF($B${row}=\"\",$C${row},$B${row})", first + 1)
    };
    let is_idle = format!("=AND($D{}<>\"any\",{},{})", first + 1, differs("activation"), differs("combat"));
    let grey = ConditionalFormatFormula::new().set_rule(&*is_idle).set_format(Format::new().set_font_color(0x99_9999));
    sheet.add_conditional_format(first, 0, last, WIDTHS.len() as u16 - 1, &grey)?;
    Ok(sheet)
}

/// A formula for the value that the chosen preset gives the setting, unless all give the same.
fn by_preset(setting: &Setting) -> Option<Formula> {
    let (cell, default) = (format!("$B${}", FIRST_ROW + 1), setting.get(&Preset::default().settings()));
    let values = Preset::ALL.iter().map(|preset| (preset, setting.get(&preset.settings())));
    let others: Vec<_> = values.filter(|(_, value)| *value != default).collect();
    let choose = |rest, (preset, value): &(&Preset, String)| format!("IF({cell}=\"{preset}\",\"{value}\",{rest})");
    (!others.is_empty()).then(|| Formula::new(others.iter().rev().fold(format!("\"{default}\""), choose)))
}

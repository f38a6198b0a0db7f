//! The sheets that hold the rules: Rules, Troops and Charts.

use rust_xlsxwriter::{ConditionalFormatFormula, Format, Formula, Worksheet, XlsxError};

use super::Design;
use super::table::{self, Column, Offer, Table};
use crate::battle::{Arm, Pace, TroopType, Weapon};
use crate::rules::settings::{Origin, SETTINGS, Scope, Setting};
use crate::rules::{Combat, Preset};
use crate::words::Worded;

const VALUE: u16 = 1;
const PRESETS_VALUE: u16 = 2;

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

/// Value holds only what differs from the preset, so that choosing another preset changes all the rest. Every
/// setting has a row, ready for a change of system; those that the systems in force do not use are greyed.
pub fn rules(design: &Design) -> Result<Worksheet, XlsxError> {
    let (chosen, usual) = (&design.rules.settings, design.preset.settings());
    let (mut settings, idle): (Vec<&Setting>, Vec<_>) = SETTINGS.iter().partition(|it| it.matters_under(chosen));
    settings.extend(idle);
    let general = [
        ["preset", design.preset.word(), "", "any", "", "The published game that every empty Value comes from."],
        ["title", &design.title, "", "any", "", "The battle's name in results and write-ups."],
        ["seed", "", "", "any", "", "The same number gives the same dice. Empty draws a new one."],
        ["turns_per_run", "", "", "any", "", "Stop and save after this many turns. Empty fights to the end."],
    ];
    let row = |setting: &&Setting| {
        let (value, usual) = (setting.get(chosen), setting.get(&usual));
        let value = if value == usual { "" } else { &value };
        [setting.name, value, &usual, used_with(setting), whose(setting), setting.help].map(str::to_owned).into()
    };
    let columns =
        [("Setting", 22), ("Value", 22), ("If left empty", 24), ("Used with", 16), ("Whose rule", 13), ("Help", 72)];
    let mut sheet = Table {
        name: "Rules",
        help: "To change a rule, fill in its yellow cell; empty it again to go back to the preset. Grey rows do not \
               apply to the activation and combat that are chosen. \"Our ruling\" is where the published rules are silent."
            .to_owned(),
        columns: columns.map(|(header, width)| Column::new(header, width, "")).into(),
        rows: general.iter().map(|row| row.map(str::to_owned).into()).chain(settings.iter().map(row)).collect(),
        spare: 0,
    }
    .sheet()?;

    let first = Table::FIRST_ROW + general.len() as u32;
    let last = first + settings.len() as u32 - 1;
    Offer::words(Preset::words()).add(&mut sheet, [Table::FIRST_ROW; 2], VALUE, "")?;
    sheet.set_range_format(
        Table::FIRST_ROW,
        VALUE,
        last,
        VALUE,
        &table::cell().set_bold().set_background_color(0xFF_F9E0),
    )?;
    for (row, setting) in (first..).zip(&settings) {
        if !setting.choices().is_empty() {
            Offer::words(setting.choices()).add(&mut sheet, [row; 2], VALUE, "")?;
        }
        if let Some(formula) = by_preset(setting) {
            sheet.write_with_format(row, PRESETS_VALUE, formula.set_result(setting.get(&usual)), &table::cell())?;
        }
    }
    let differs = |name| {
        let row = first + 1 + settings.iter().position(|setting| setting.name == name).unwrap_or_default() as u32;
        format!("$D{}<>IF($B${row}=\"\",$C${row},$B${row})", first + 1)
    };
    let is_idle = format!("=AND($D{}<>\"any\",{},{})", first + 1, differs("activation"), differs("combat"));
    let grey = ConditionalFormatFormula::new().set_rule(&*is_idle).set_format(Format::new().set_font_color(0xA6_A6A6));
    sheet.add_conditional_format(first, 0, last, columns.len() as u16 - 1, &grey)?;
    Ok(sheet)
}

/// A formula for the value that the chosen preset gives the setting, unless all give the same.
fn by_preset(setting: &Setting) -> Option<Formula> {
    let (cell, default) = (format!("$B${}", Table::FIRST_ROW + 1), setting.get(&Preset::default().settings()));
    let values = Preset::ALL.iter().map(|preset| (preset, setting.get(&preset.settings())));
    let others: Vec<_> = values.filter(|(_, value)| *value != default).collect();
    let choose = |rest, (preset, value): &(&Preset, String)| format!("IF({cell}=\"{preset}\",\"{value}\",{rest})");
    (!others.is_empty()).then(|| Formula::new(others.iter().rev().fold(format!("\"{default}\""), choose)))
}

/// `None` for Francesia, whose troop types have no figures.
pub fn troops(design: &Design) -> Option<Table> {
    type Cell = fn(&TroopType) -> String;
    fn or_none(word: Option<impl Worded>) -> String {
        word.map_or("none", Worded::word).to_owned()
    }
    let combat = design.rules.settings.combat;
    let arms = Offer::words(Arm::words().filter(|arm| *arm != Arm::General.word()));
    let mut columns: Vec<(Column, Cell)> = vec![
        (Column::new("Type", 18, ""), |kind| kind.name.clone()),
        (
            Column::new("Arm", 15, "What sort of troops it is, which gives its counter a shape.").offering(arms),
            |kind| kind.arm.to_string(),
        ),
        (Column::new("Strength", 12, ""), |kind| kind.strength.to_string()),
        (Column::new("Move", 8, "In squares."), |kind| kind.movement.to_string()),
    ];
    let whose = match combat {
        Combat::Viktory => return None,
        Combat::StrengthPoints => {
            columns.extend::<[(Column, Cell); 4]>([
                (Column::new("Range", 8, "In squares; 0 if it cannot shoot."), |kind| kind.range.to_string()),
                (Column::new("Fire", 8, "Added to its shots."), |kind| kind.fire.to_string()),
                (Column::new("Close combat", 14, "Added to its close combat."), |kind| kind.close_combat.to_string()),
                (Column::new("Charge", 9, "Added when it moves and then attacks."), |kind| kind.charge.to_string()),
            ]);
            "These figures are our stand-ins: the published rules give none."
        }
        Combat::CombatRating => {
            let (weapons, paces) = (Weapon::words().chain(["none"]), Pace::words().chain(["none"]));
            columns.extend::<[(Column, Cell); 3]>([
                (Column::new("Weapon", 10, "").offering(Offer::words(weapons)), |kind| or_none(kind.weapon)),
                (Column::new("Pace", 10, "Only for horse.").offering(Offer::words(paces)), |kind| or_none(kind.pace)),
                (Column::new("Figure", 9, "The points in one pikeman, trooper or gunner."), |kind| {
                    kind.figure.to_string()
                }),
            ]);
            "Strength is the combat rating; 23+12+12 is pikes and two sleeves of muskets. The totals for foot and \
             horse are the book's, and all else is our stand-in."
        }
    };
    let system = Column::new("Combat", 17, "The row counts only under this combat system. Empty is under any.");
    let row = |kind| columns.iter().map(|(_, cell)| cell(kind)).chain([combat.to_string()]).collect();
    Some(Table {
        name: "Troops",
        help: format!("{whose} Change them as you like, or add a row for a type of your own."),
        rows: design.rules.troops.iter().map(row).collect(),
        columns: columns
            .into_iter()
            .map(|(column, _)| column)
            .chain([system.offering(Offer::words(Combat::words()))])
            .collect(),
        spare: 6,
    })
}

pub fn charts(design: &Design) -> Result<Worksheet, XlsxError> {
    const HELP: &str = "These values are our stand-ins, not the book's, but for the few that each chart names. \
                        If you own the book, type its values over ours, and add rows as you need them.";
    let mut sheet = table::page("Charts", HELP, &[26, 20, 28, 12, 12, 12])?;
    let mut row = Table::FIRST_ROW;
    for chart in design.rules.charts.tables() {
        sheet.write_with_format(row, 0, chart.name.word(), &table::title().set_font_size(12))?;
        sheet.write_with_format(row, 1, chart.name.help(), &table::note().unset_text_wrap())?;
        for (index, cells) in chart.rows.iter().enumerate() {
            row += 1;
            for (col, text) in (0..).zip(cells) {
                let format = if index == 0 { table::header() } else { table::cell() };
                table::write_value(&mut sheet, (row, col), text, &format)?;
            }
        }
        row += 2;
    }
    sheet.set_portrait().set_print_fit_to_pages(1, 1);
    Ok(sheet)
}

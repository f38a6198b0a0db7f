//! The workbook of `new --campaign`: the Grayrock Revolution, from `battles/src/grayrock-campaign.toml`.

use rust_xlsxwriter::{Format, XlsxError};
use serde::Deserialize;

use super::roster::{ArmiesColumn, Status, Wing};
use super::schedule::BattlesColumn;
use super::settings::{Own, USUAL_PRESET};
use crate::engine::battle::{Arm, Quality};
use crate::engine::commander::Commander;
use crate::engine::rules::Preset;
use crate::problem::Error;
use crate::words::Worded;
use crate::workbook::board::{Hue, Medium};
use crate::workbook::sheets::{Column, RulesColumn, SidesColumn};
use crate::workbook::template::table::{SHIFT, bind, cell, dress};
use crate::workbook::template::{BATTLES, FIELDS};
use crate::xlsx::{CellRange, CellRef, DropDown, NewSheet, Style};

const SOURCE: &str = include_str!("../../battles/src/grayrock-campaign.toml");

/// Each table's rows, with their cells in the order of its columns.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Source {
    title: String,
    rules: Vec<Vec<String>>,
    sides: Vec<Vec<String>>,
    armies: Vec<Vec<String>>,
    battles: Vec<Vec<String>>,
}

/// The bytes of the workbook, which are the same every time.
pub fn starter(preset: Option<Preset>, counters: Option<Medium>) -> Result<Vec<u8>, Error> {
    let failed = |why: &dyn std::fmt::Display| Error::new(format!("The workbook could not be made: {why}"));
    let source: Source = toml::from_str(SOURCE).map_err(|why| failed(&why))?;
    let rules = rules_sheet(&source, preset, counters);
    build(source, rules).map_err(|why| failed(&why))
}

fn build(Source { sides, armies, battles, .. }: Source, rules: NewSheet) -> Result<Vec<u8>, XlsxError> {
    const SPARE: usize = 8;
    let names: Vec<String> = sides.iter().filter_map(|row| row.first().cloned()).collect();
    let (first, last) = (SHIFT + 2, SHIFT + 1 + (armies.len() + SPARE) as u32);
    let mut roster = dress(ArmiesColumn::SHEET, armies_sheet(armies, &names), SPARE)?;
    // Excel would take 2/4 for a date.
    let (col, as_text) = (ArmiesColumn::Strength as u16, |format: Format| format.set_num_format("@"));
    roster.set_column_format(col, &as_text(Format::new()))?.set_range_format(
        first,
        col,
        last,
        col,
        &as_text(cell()),
    )?;
    bind([
        dress(BattlesColumn::SHEET, battles_sheet(battles, &names), SPARE)?,
        roster,
        dress(SidesColumn::SHEET, sides_sheet(sides), SPARE / 2)?,
        dress(RulesColumn::SHEET, rules, SPARE / 2)?,
    ])
}

/// Each column is its heading, its width and its list of choices.
fn sheet(help: &str, columns: Vec<(&str, u8, Vec<String>)>, rows: Vec<Vec<String>>) -> NewSheet {
    let mut sheet = NewSheet::default();
    sheet.push_row(Style::Note, [help]);
    sheet.push_header(columns.iter().map(|(heading, ..)| *heading));
    rows.into_iter().for_each(|row| sheet.push_row(Style::Plain, row));
    for (col, (_, width, choices)) in (0..).zip(columns) {
        sheet.widths.push(width.into());
        let cells = CellRange::new(CellRef::new(2, col), CellRef::new(500, col));
        sheet.drop_downs.extend((!choices.is_empty()).then_some(DropDown { cells, choices }));
    }
    sheet
}

fn words<W: Worded>() -> Vec<String> {
    W::words().map(str::to_owned).collect()
}

fn battles_sheet(rows: Vec<Vec<String>>, armies: &[String]) -> NewSheet {
    use BattlesColumn as C;
    let column = |column: &C| match column {
        C::Battle => (column.word(), 22, Vec::new()),
        C::Field => (column.word(), 16, FIELDS.names().chain(BATTLES.names()).map(str::to_owned).collect()),
        C::Attacker | C::Defender => (column.word(), 27, armies.to_vec()),
        C::AttackerSupport | C::DefenderSupport | C::Winner => (column.word(), 18, armies.to_vec()),
        C::Preset => (column.word(), 14, words::<Preset>()),
        C::Order => (column.word(), 13, Vec::new()),
    };
    let help = "Fought from the top by: boardless campaign FILE. Add --battles 1 for one at a time, or --set-up to fight \
                the next yourself. A Field is a built-in one, or a workbook's path from this folder. An army may be \
                \"winner of\" or \"loser of\" an earlier battle; after a draw the defender goes on as the winner. Type the \
                Winner only for a battle that you fought on the table. Order fought is filled in for you.";
    sheet(help, C::ALL.iter().map(column).collect(), rows)
}

fn armies_sheet(rows: Vec<Vec<String>>, armies: &[String]) -> NewSheet {
    use ArmiesColumn as C;
    let column = |column: &C| match column {
        C::Army | C::Nation => (column.word(), 16, armies.to_vec()),
        C::Name => (column.word(), 28, Vec::new()),
        C::Type => (column.word(), 16, words::<Arm>()),
        C::Quality => (column.word(), 11, words::<Quality>()),
        C::Wing => (column.word(), 11, words::<Wing>()),
        C::Status => (column.word(), 12, words::<Status>()),
        C::Strength | C::Number => (column.word(), 12, Vec::new()),
    };
    let help = "A row for each unit and general; add recruits at any time. With no Wing, one is chosen. Status and \
                Strength are brought up to date after each battle, and you may change them: only the ready take the \
                field. Quality and Strength count under the Civil War presets. Roll number is filled in for you.";
    sheet(help, C::ALL.iter().map(column).collect(), rows)
}

fn sides_sheet(rows: Vec<Vec<String>>) -> NewSheet {
    use SidesColumn as C;
    let columns = vec![
        (C::Side.word(), 22, Vec::new()),
        (C::Colour.word(), 14, words::<Hue>()),
        (C::Command.word(), 14, Vec::new()),
        (C::Reserves.word(), 14, Vec::new()),
        (C::Commander.word(), 14, words::<Commander>()),
    ];
    let help = "A row for any army or nation. Command is -2 to +2, and Reserves are for each battle. With no Commander \
                an army attacks or defends as Battles says; with player, its battles wait for you.";
    sheet(help, columns, rows)
}

fn rules_sheet(source: &Source, preset: Option<Preset>, counters: Option<Medium>) -> NewSheet {
    let own = Own::ALL.iter().map(|own| {
        let (usual, help) = own.help();
        let value = match own {
            Own::Title => &source.title,
            Own::Counters => counters.map_or("", Worded::word),
            _ => "",
        };
        [own.word(), value, usual, help]
    });
    let preset =
        ["preset", preset.map_or("", Worded::word), USUAL_PRESET, "The rules for each battle that has no Preset."];
    let columns = [("Setting", 20), ("Value", 26), ("If left empty", 18), ("Help", 70)];
    let help = "Any setting of a battle's Rules sheet may be added below. It then holds for every battle.";
    let rows = own.chain([preset]).map(|row| row.map(str::to_owned).into()).chain(source.rules.clone()).collect();
    sheet(help, columns.map(|(heading, width)| (heading, width, Vec::new())).into(), rows)
}

//! `summary.xlsx`: each side's totals with their charts, every battle, and the files that could not be fought.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rust_xlsxwriter::{
    Chart, ChartDataLabel, ChartFont, ChartFormat, ChartLegendPosition, ChartLine, ChartSolidFill, ChartType, Format,
    FormatAlign, FormatBorder, Formula, Worksheet, XlsxError, utility,
};

use super::{BatchResults, SettledBattle, tables};
use crate::engine::battle::SideId;
use crate::problem::Problem;
use crate::sorting::ColdSort;
use crate::words::{capitalised, counted};
use crate::workbook::export::DataTable;
use crate::workbook::template::table::{SLATE, bind, cell, header, page};
use crate::xlsx::Content;

const TOTALS: &str = "Totals";
const HEADER_ROW: u32 = 2;
/// More bars than this could not be told apart.
const MOST_CHARTED: usize = 12;
const LONGEST_TEXT: usize = 2000;
/// In points.
const LINE_HEIGHT: u32 = 15;
/// Excel allows no row to be higher.
const MOST_LINES: usize = 27;

const LIGHT_GREY: u32 = 0xB8_C2CC;
const RED: u32 = 0xC0_504D;

/// The columns of Totals that are charted.
const WON: u16 = 2;
const DRAWN: u16 = 3;
const LOST: u16 = 4;
const UNITS_LOST: u16 = 6;
const ENEMY_UNITS_LOST: u16 = 7;

#[derive(Default)]
struct SideTotals {
    battles: i64,
    won: i64,
    drawn: i64,
    lost: i64,
    units: i64,
    units_lost: i64,
    enemy_units_lost: i64,
}

impl SideTotals {
    fn add(&mut self, battle: &SettledBattle, side: SideId) {
        self.battles += 1;
        if battle.ending.is_some() {
            match battle.winner {
                Some(winner) if winner == side => self.won += 1,
                Some(_) => self.lost += 1,
                None => self.drawn += 1,
            }
        }
        self.units += i64::from(battle.strength[side].start);
        self.units_lost += i64::from(battle.strength[side].lost);
        self.enemy_units_lost += i64::from(battle.strength[side.enemy()].lost);
    }

    fn difference(&self) -> i64 {
        self.enemy_units_lost - self.units_lost
    }

    /// In the order of the sheet's columns, after the side's name.
    fn figures(&self) -> [i64; 8] {
        [
            self.battles,
            self.won,
            self.drawn,
            self.lost,
            self.units,
            self.units_lost,
            self.enemy_units_lost,
            self.difference(),
        ]
    }
}

pub fn workbook(results: &BatchResults, seed: u64) -> Result<Vec<u8>, XlsxError> {
    let mut sheets = vec![totals_sheet(results, seed)?];
    let help =
        "Counts are of units, without generals. The difference is what the first side lost, less what the second did.";
    let mut battles = sheet(
        "Battles",
        help,
        &[28, 16, 13, 11, 16, 15, 14, 16, 17, 16, 15, 14, 32],
        &tables::results(&results.settled),
    )?;
    battles.autofilter(HEADER_ROW, 0, HEADER_ROW + results.settled.len() as u32, 12)?;
    sheets.push(battles);
    if !results.failed.is_empty() {
        let mut table = DataTable::new(["file", "why"]);
        for (path, why) in &results.failed {
            let problems: Vec<_> = why.problems.iter().map(ToString::to_string).collect();
            table.rows.push(vec![path.last().into(), problems.join("\n").into()]);
        }
        sheets.push(sheet("Problems", "Mend these and run the batch again.", &[30, 110], &table)?);
    }
    let guesses = guesses(&results.settled);
    if !guesses.rows.is_empty() {
        let help = "These battles were fought on a guess. Correct any that is wrong, and run the batch again.";
        sheets.push(sheet("Guesses", help, &[30, 110], &guesses)?);
    }
    bind(sheets)
}

/// A row for each battle that rests on a guess.
fn guesses(battles: &[SettledBattle]) -> DataTable {
    let mut table = DataTable::new(["battle", "guesses"]);
    for battle in battles {
        let lines = Problem::guesses(&battle.warnings);
        if !lines.is_empty() {
            table.rows.push(vec![(&battle.name).into(), lines.join("\n").into()]);
        }
    }
    table
}

/// A row for each side, the most victorious first.
fn totals(battles: &[SettledBattle]) -> Vec<(&str, SideTotals)> {
    let mut sides = BTreeMap::<&str, SideTotals>::new();
    for battle in battles {
        for side in SideId::BOTH {
            sides.entry(&battle.sides[side]).or_default().add(battle, side);
        }
    }
    let mut sides: Vec<_> = sides.into_iter().collect();
    sides.cold_sort_by_key(|(_, totals)| Reverse((totals.won, totals.difference())));
    sides
}

fn totals_sheet(results: &BatchResults, seed: u64) -> Result<Worksheet, XlsxError> {
    let sides = totals(&results.settled);
    let mut table = DataTable::new([
        "side",
        "battles",
        "won",
        "drawn",
        "lost",
        "units",
        "units_lost",
        "enemy_units_lost",
        "difference",
    ]);
    for (side, totals) in &sides {
        let mut row = vec![Content::from(*side)];
        row.extend(totals.figures().map(Content::from));
        table.rows.push(row);
    }
    let mut sheet = sheet(TOTALS, &totals_help(results, seed), &[28, 12, 12, 12, 12, 12, 13, 20, 14], &table)?;
    if sides.is_empty() {
        return Ok(sheet);
    }

    let first = HEADER_ROW + 1;
    let last = HEADER_ROW + sides.len() as u32;
    let total = Format::new().set_indent(1).set_bold().set_border_top(FormatBorder::Medium).set_border_top_color(SLATE);
    sheet.write_with_format(last + 1, 0, "Total", &total)?;
    let total = total.set_align(FormatAlign::Right);
    // Each battle is in two rows, so their sum would mislead.
    sheet.write_blank(last + 1, 1, &total)?;
    for (index, col) in (1..8).zip(2..) {
        let sum: i64 = sides.iter().map(|(_, totals)| totals.figures()[index]).sum();
        let formula = Formula::new(format!("SUM({})", utility::cell_range(first, col, last, col)));
        sheet.write_with_format(last + 1, col, formula.set_result(sum.to_string()), &total)?;
    }

    let rows = [first, HEADER_ROW + sides.len().min(MOST_CHARTED) as u32];
    let results = chart("Battles won, drawn and lost", rows, &[(WON, SLATE), (DRAWN, LIGHT_GREY), (LOST, RED)]);
    let losses = chart("Units lost", rows, &[(ENEMY_UNITS_LOST, SLATE), (UNITS_LOST, RED)]);
    sheet.insert_chart(last + 3, 0, &results)?.insert_chart_with_offset(last + 3, 4, &losses, 20, 0)?;
    Ok(sheet)
}

fn totals_help(results: &BatchResults, seed: u64) -> String {
    let mut help = format!("{}, with seed {seed}.", counted(results.settled.len() as u64, "battle"));
    let unfinished = results.settled.iter().filter(|battle| battle.ending.is_none()).count();
    if unfinished > 0 {
        help += &format!(" {unfinished} not yet finished.");
    }
    if !results.failed.is_empty() {
        help += &format!(" {} on the Problems sheet.", results.failed.len());
    }
    let guessed = guesses(&results.settled).rows.len();
    if guessed > 0 {
        help += &format!(" {guessed} fought on a guess: see Guesses.");
    }
    help + " The difference is the enemy's losses less the side's own."
}

/// Columns for the sides in these rows, with a series for each column of the sheet and its colour.
fn chart(title: &str, [first, last]: [u32; 2], series: &[(u16, u32)]) -> Chart {
    let mut chart = Chart::new(ChartType::Column);
    for &(col, colour) in series {
        chart
            .add_series()
            .set_name((TOTALS, HEADER_ROW, col))
            .set_categories((TOTALS, first, 0, last, 0))
            .set_values((TOTALS, first, col, last, col))
            .set_data_label(ChartDataLabel::new().show_value())
            .set_gap(80)
            .set_format(ChartFormat::new().set_solid_fill(ChartSolidFill::new().set_color(colour)));
    }
    chart.title().set_name(title).set_font(ChartFont::new().set_size(13).set_color(SLATE));
    chart.y_axis().set_hidden(true).set_major_gridlines(false).set_min(0);
    chart.legend().set_position(ChartLegendPosition::Bottom);
    chart.chart_area().set_format(ChartFormat::new().set_line(ChartLine::new().set_color(0xD0_D5DA)));
    chart.set_width(470).set_height(330);
    chart
}

fn sheet(name: &str, help: &str, widths: &[u16], table: &DataTable) -> Result<Worksheet, XlsxError> {
    let mut sheet = page(name, help, widths)?;
    for (col, heading) in (0..).zip(&table.headings) {
        let column = || table.rows.iter().filter_map(|row| row.get(usize::from(col)));
        let align =
            if matches!(column().next(), Some(Content::Number(_))) { FormatAlign::Right } else { FormatAlign::Left };
        let title = capitalised(&heading.replace('_', " "));
        sheet.write_with_format(HEADER_ROW, col, title, &header().set_align(align).set_indent(1))?;

        let number_format = if heading == "difference" { "+0;-0;0" } else { "0" };
        let format = cell().set_align(align).set_indent(1).set_num_format(number_format);
        for (row, content) in (HEADER_ROW + 1..).zip(column()) {
            match content {
                Content::Number(number) => sheet.write_with_format(row, col, *number, &format)?,
                Content::Text(text) => {
                    sheet.write_with_format(row, col, text.chars().take(LONGEST_TEXT).collect::<String>(), &format)?
                }
                Content::Empty => sheet.write_blank(row, col, &format)?,
            };
        }
    }
    // Not every program fits a row to its wrapped text.
    for (row, cells) in (HEADER_ROW + 1..).zip(&table.rows) {
        let lines = |(content, width): (&Content, &u16)| match content {
            Content::Text(text) => textwrap::wrap(text, usize::from(*width) - 2).len(),
            _ => 1,
        };
        let most_lines = cells.iter().zip(widths).map(lines).max().unwrap_or(1);
        if most_lines > 1 {
            sheet.set_row_height(row, LINE_HEIGHT * most_lines.min(MOST_LINES) as u32)?;
        }
    }
    sheet.set_freeze_panes(HEADER_ROW + 1, 0)?.set_repeat_rows(HEADER_ROW, HEADER_ROW)?;
    Ok(sheet)
}

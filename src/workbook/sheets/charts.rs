//! The Charts sheet: the grids of the combat-rating rules, each under its title.

use super::raw_table::by_row;
use super::{namesakes, typed};
use crate::engine::rules::Charts;
use crate::engine::rules::charts::{Chart, ChartFault, ChartName};
use crate::problem::{Location, Problems};
use crate::words::{Worded, closest};
use crate::xlsx::{Book, Cell, CellRef, NewCell, NewSheet, Style};

pub const SHEET: &str = "Charts";
/// Far more than six charts need.
const CELLS_READ: usize = 20_000;
const WIDEST: u32 = 100;
/// A cell with more words than this is help.
const MOST_WORDS_OF_LABEL: usize = 4;
/// A cell that is more like a chart's title than this is taken for a slip.
const SLIP_LIKENESS: f64 = 0.75;

/// A chart with the cell that each of its rows begins in.
struct FoundChart {
    chart: Chart,
    title: CellRef,
    starts: Vec<CellRef>,
}

impl FoundChart {
    /// The first row, of headings, settles where the chart begins and how wide it is.
    fn add_row(&mut self, row: &[Cell]) {
        let first = row[0].at;
        let left = self.starts.first().map_or(first.col.min(self.title.col), |start| start.col);
        let text_at = |col| row.iter().find(|cell| cell.at.col == col).map(text).unwrap_or_default();
        let width = match self.chart.rows.first() {
            Some(headings) => headings.len(),
            None => 1 + (left + 1..left + WIDEST).take_while(|col| !text_at(*col).is_empty()).count(),
        };
        let mut texts: Vec<String> = (left..).take(width).map(text_at).collect();
        if let Some(last) = texts.iter().rposition(|text| !text.is_empty()) {
            texts.truncate(last + 1);
            self.chart.rows.push(texts);
            self.starts.push(CellRef::new(first.row, left));
        }
    }
}

/// The player's charts, with our stand-ins for any that are missing.
pub fn read_charts(book: &Book, problems: &mut Problems) -> Option<Charts> {
    for sheet in namesakes(book, SHEET) {
        let cells = match book.first_cells(sheet.id, CELLS_READ) {
            Ok(cells) => cells,
            Err(error) => {
                problems.error(Location::sheet(&sheet.name), format!("{error}."));
                continue;
            }
        };
        for cell in cells.iter().filter(|cell| cell.formula.is_some()) {
            book.rely_on(sheet.id, cell.at.into());
        }

        let found = find_charts(&sheet.name, &cells, problems);
        let given: Vec<Chart> = found.iter().map(|found| found.chart.clone()).collect();
        let charts = Charts::from_tables(&given).unwrap_or_else(|faults| {
            for fault in faults {
                problems.error(place_of(&fault, &found, &sheet.name), fault.message);
            }
            Charts::default()
        });
        if !found.is_empty() {
            return Some(charts);
        }
    }
    None
}

fn place_of(fault: &ChartFault, found: &[FoundChart], sheet: &str) -> Location {
    let Some(chart) = found.iter().find(|found| found.chart.name == fault.chart) else {
        return Location::named(format_args!("{sheet}, our {}", fault.chart));
    };
    let at = match chart.starts.get(fault.row) {
        Some(start) => CellRef::new(start.row, start.col + fault.column as u32),
        None => chart.title,
    };
    Location::cells(sheet, at)
}

/// A title has nothing beside it but help. Under it may come more help, then the headings, then the rows.
fn find_charts(sheet: &str, cells: &[Cell], problems: &mut Problems) -> Vec<FoundChart> {
    let mut found: Vec<FoundChart> = Vec::new();
    for row in by_row(cells) {
        let [first, rest @ ..] = row else { continue };
        if rest.iter().all(is_help) {
            let label = text(first);
            let place = Location::cells(sheet, first.at);
            if let Some(name) = ChartName::from_word(&label) {
                if found.iter().any(|other| other.chart.name == name) {
                    problems.error(place, format!("The sheet has \"{name}\" twice. Delete one of them."));
                }
                found.push(FoundChart { chart: Chart { name, rows: Vec::new() }, title: first.at, starts: Vec::new() });
                continue;
            }
            if let Some((meant, likeness)) = closest(&label, ChartName::words())
                && likeness > SLIP_LIKENESS
            {
                problems.error(place, format!("\"{label}\" is not the title of a chart. Did you mean \"{meant}\"?"));
            }
            // A label whose figures have been cleared is a mistake to report; a sentence is help.
            if is_help(first) || found.last().is_none_or(|chart| chart.starts.is_empty()) {
                continue;
            }
        }
        if let Some(chart) = found.last_mut() {
            chart.add_row(row);
        }
    }
    found
}

fn text(cell: &Cell) -> String {
    cell.value.to_string().trim().to_owned()
}

fn is_help(cell: &Cell) -> bool {
    text(cell).split_whitespace().count() > MOST_WORDS_OF_LABEL
}

pub fn charts_sheet(charts: &Charts) -> NewSheet {
    let mut sheet = NewSheet { widths: vec![26.0, 22.0, 28.0, 12.0, 12.0, 12.0], ..NewSheet::default() };
    let help = "These figures are our stand-ins, not the book's, except where a chart says so. If you own the book, type its figures over them.";
    sheet.push_row(Style::Note, [help]);
    for chart in charts.tables() {
        sheet.rows.push(Vec::new());
        sheet.push_row(Style::Heading, [chart.name.word()]);
        sheet.push_row(Style::Note, [chart.name.help()]);
        for (index, row) in chart.rows.iter().enumerate() {
            let style = |cell: NewCell| if index == 0 { NewCell::new(cell.content, Style::Header) } else { cell };
            sheet.rows.push(row.iter().cloned().map(typed).map(style).collect());
        }
    }
    sheet
}

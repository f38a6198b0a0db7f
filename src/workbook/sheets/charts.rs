//! The Charts sheet: the grids of the combat-rating rules, each under its title.

use super::{namesakes, typed};
use crate::engine::rules::Charts;
use crate::engine::rules::charts::{Chart, ChartName};
use crate::problem::{Location, Problems};
use crate::words::{Worded, closest};
use crate::xlsx::{Book, Cell, CellRef, NewCell, NewSheet, Style};

pub const SHEET: &str = "Charts";
/// Far more than six charts need.
const CELLS_READ: usize = 20_000;
const WIDEST: u32 = 100;

/// A chart with the cell that each of its rows begins in.
struct FoundChart {
    chart: Chart,
    title: CellRef,
    starts: Vec<CellRef>,
}

/// The player's charts, with our stand-ins for any that are missing.
pub fn read_charts(book: &Book, problems: &mut Problems) -> Option<Charts> {
    namesakes(book, SHEET).into_iter().find_map(|sheet| {
        let place = |at: CellRef| Location::cells(&sheet.name, at);
        let cells = book.first_cells(sheet.id, CELLS_READ);
        let cells = cells.map_err(|error| problems.error(Location::sheet(&sheet.name), format!("{error}."))).ok()?;
        cells.iter().filter(|cell| cell.formula.is_some()).for_each(|cell| book.rely_on(sheet.id, cell.at.into()));
        let found = find(&cells, |at, message| problems.error(place(at), message));
        let given: Vec<Chart> = found.iter().map(|found| found.chart.clone()).collect();
        let charts = Charts::from_tables(&given).unwrap_or_else(|faults| {
            for fault in faults {
                let chart = found.iter().find(|found| found.chart.name == fault.chart);
                let cell = |start: &CellRef| CellRef::new(start.row, start.col + fault.column as u32);
                let at = chart.map(|chart| chart.starts.get(fault.row).map_or(chart.title, cell));
                problems.error(
                    at.map_or_else(|| Location::named(format_args!("{}, our {}", sheet.name, fault.chart)), place),
                    fault.message,
                );
            }
            Charts::default()
        });
        (!found.is_empty()).then_some(charts)
    })
}

/// A title has nothing beside it but help. Under it may come more help, then the headings, then the rows.
fn find(cells: &[Cell], mut error: impl FnMut(CellRef, String)) -> Vec<FoundChart> {
    let mut found: Vec<FoundChart> = Vec::new();
    let text = |cell: &Cell| cell.value.to_string().trim().to_owned();
    for row in cells.chunk_by(|a, b| a.at.row == b.at.row) {
        let [first, rest @ ..] = row else { continue };
        if rest.iter().all(|cell| text(cell).split_whitespace().count() > 4) {
            if let Some(name) = ChartName::from_word(&text(first)) {
                if found.iter().any(|other| other.chart.name == name) {
                    error(first.at, format!("The sheet has \"{name}\" twice. Delete one of them."));
                }
                found.push(FoundChart { chart: Chart { name, rows: Vec::new() }, title: first.at, starts: Vec::new() });
                continue;
            }
            if let Some((meant, _)) = closest(&text(first), ChartName::words()).filter(|(_, likeness)| *likeness > 0.75)
            {
                error(first.at, format!("\"{}\" is not the title of a chart. Did you mean \"{meant}\"?", text(first)));
            }
            // A label whose figures have been cleared is a mistake to report; a sentence is help.
            if text(first).split_whitespace().count() > 4 || found.last().is_none_or(|it| it.starts.is_empty()) {
                continue;
            }
        }
        let Some(FoundChart { chart, title, starts }) = found.last_mut() else { continue };
        let left = starts.first().map_or(first.at.col.min(title.col), |start| start.col);
        let at = |col| row.iter().find(|cell| cell.at.col == col).map(text).unwrap_or_default();
        let headed = || (left + 1..left + WIDEST).take_while(|col| !at(*col).is_empty()).count() + 1;
        let width = chart.rows.first().map_or_else(headed, Vec::len);
        let mut texts: Vec<String> = (left..).take(width).map(at).collect();
        if let Some(last) = texts.iter().rposition(|text| !text.is_empty()) {
            texts.truncate(last + 1);
            chart.rows.push(texts);
            starts.push(CellRef::new(first.at.row, left));
        }
    }
    found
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

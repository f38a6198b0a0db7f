//! The Charts sheet: the grids of the combat-rating rules, each under its title.

use super::names::{NameFit, is_written_sheet};
use super::raw_table::by_row;
use super::{TableEdition, TableSearch, typed};
use crate::engine::rules::Charts;
use crate::engine::rules::charts::{Chart, ChartFault, ChartName};
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, closest, same};
use crate::xlsx::{Book, Cell, CellRef, CellValue, NewCell, NewSheet, Sheet, SheetId, Style};

pub const SHEET: &str = "Charts";
const OTHER_NAMES: [&str; 3] = ["Combat Charts", "Fire Charts", "Combat Tables"];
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

/// The charts that a player has typed. Only combat-rating combat reads them, so what is wrong with them is kept apart.
#[derive(Clone, Debug, Default)]
pub struct ChartsSheet {
    /// `None` if no sheet is read.
    pub sheet: Option<(SheetId, String)>,
    pub given: Vec<Chart>,
    pub problems: Problems,
}

impl ChartsSheet {
    pub fn find(search: TableSearch) -> Self {
        let book = search.book;
        let fit = |sheet| (NameFit::of(sheet, SHEET, &OTHER_NAMES), sheet);
        let mut sheets: Vec<_> = book.worksheets().map(fit).collect();
        sheets.retain(|(fit, sheet)| match fit {
            NameFit::Ours => true,
            NameFit::Plain | NameFit::Near => !sheet.hidden,
            NameFit::Unrelated => !sheet.hidden && has_chart_title(book, sheet),
            NameFit::SetAside => false,
        });
        // `Battle Charts` comes before `Charts`.
        sheets.cold_sort_by_key(|(fit, sheet)| (*fit, std::cmp::Reverse(sheet.name.len())));

        let mut charts = Self::default();
        for (fit, sheet) in sheets {
            let own = Self::read(book, sheet, search.edition);
            if fit == NameFit::Ours && charts.sheet.is_none() {
                charts = own;
            } else if fit != NameFit::Ours && own.sheet.is_some() {
                charts.take_misnamed(own, sheet, fit, search.edition);
            }
        }
        charts
    }

    /// The name of their sheet, if that is plainly meant for charts, and for nothing else.
    pub fn own_sheet(&self, book: &Book) -> Option<&String> {
        let (id, name) = self.sheet.as_ref()?;
        (NameFit::of(book.sheet(*id), SHEET, &OTHER_NAMES) <= NameFit::Plain).then_some(name)
    }

    fn take_misnamed(&mut self, other: Self, sheet: &Sheet, fit: NameFit, edition: TableEdition) {
        let place = Location::sheet(&sheet.name);
        let to_count = format!("To have them count, put them on the sheet called {SHEET}.");
        if self.sheet.is_none() && edition == TableEdition::Second {
            *self = other;
            if fit > NameFit::Plain {
                self.problems
                    .guess(place, "This is taken for the Charts sheet. If it is only for you to read, hide it.");
            }
        } else if fit == NameFit::Plain || self.sheet.is_none() {
            let message = format!("The charts on this sheet are not read. {to_count} If they are a copy, hide it.");
            edition.stop(place, &message, &mut self.problems);
        } else {
            self.problems.guess(place, format!("These charts are taken for a copy, and not read. {to_count}"));
        }
    }

    fn read(book: &Book, sheet: &Sheet, edition: TableEdition) -> Self {
        let mut problems = Problems::default();
        let cells = book.first_cells(sheet.id, CELLS_READ).unwrap_or_else(|error| {
            problems.error(Location::sheet(&sheet.name), format!("{error}."));
            Vec::new()
        });
        for cell in cells.iter().filter(|cell| cell.formula.is_some()) {
            book.rely_on(sheet.id, cell.at.into());
        }

        let mut rows: Vec<&[Cell]> = by_row(&cells).collect();
        if edition == TableEdition::Second && book.has_struck_font() {
            let is_struck =
                |cell: &Cell| book.inks(sheet.id, cell.at).letters().next().is_some_and(|ink| ink.is_struck);
            rows.retain(|row| !is_struck(&row[0]));
        }
        let found = find_charts(&sheet.name, &rows, &mut problems);
        // Charts are read down the sheet, so one that stands beside another would be lost.
        if let Some(beside) = rows.iter().flat_map(|row| &row[1..]).find(|cell| is_title(cell)) {
            let message = "This chart stands beside something else, and is not read. Move it below the others.";
            edition.stop(Location::cells(&sheet.name, beside.at), message, &mut problems);
        }

        let given: Vec<Chart> = found.iter().map(|found| found.chart.clone()).collect();
        for fault in Charts::from_tables(&given).err().unwrap_or_default() {
            problems.error(place_of(&fault, &found, &sheet.name), fault.message);
        }
        let has_charts = !given.is_empty() || cells.iter().any(is_title);
        Self { sheet: has_charts.then(|| (sheet.id, sheet.name.clone())), given, problems }
    }

    /// With our stand-ins for any that are not given, or for all if one is wrong.
    pub fn charts(&self) -> Charts {
        if self.given.is_empty() { Charts::default() } else { Charts::from_tables(&self.given).unwrap_or_default() }
    }
}

fn is_title(cell: &Cell) -> bool {
    matches!(&cell.value, CellValue::Text(text) if ChartName::words().any(|title| same(title, text)))
}

fn has_chart_title(book: &Book, sheet: &Sheet) -> bool {
    let has_one = |cells: &[Cell]| by_row(cells).any(|row| row[1..].iter().all(is_help) && is_title(&row[0]));
    !is_written_sheet(sheet) && book.opening_cells(sheet.id).is_ok_and(has_one)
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
fn find_charts(sheet: &str, rows: &[&[Cell]], problems: &mut Problems) -> Vec<FoundChart> {
    let mut found: Vec<FoundChart> = Vec::new();
    for &row in rows {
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

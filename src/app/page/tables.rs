//! The one table editor. It shows any table of a battle or a campaign by the columns that the table declares, with each
//! problem at its cell. A change that makes a problem is kept, since a row is typed one cell at a time.

mod battle;
mod campaign;
mod rules;

use serde::{Deserialize, Serialize};

pub use battle::{amended, shown};

use super::reading::{Diagnostic, Severity, diagnostic};
use crate::app::{Error, Problem};
use crate::problem::Location;
use crate::workbook::sheets::editing::{RowEdit, RowStanding, ShownTable, TableForm};
use crate::xlsx::Book;

/// Changes to one table, which is given by our name for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TableEdit {
    pub table: String,
    pub rows: Vec<RowEdit>,
}

view! {
    pub struct TableView {
        pub name: &'static str,
        pub help: String,
        /// Every table that the workbook has, or may have.
        pub tables: Vec<TableTab>,
        pub columns: Vec<TableColumnView>,
        pub rows: Vec<TableRowView>,
        /// The number of the empty row below them, unless no row may be added.
        pub next_row: Option<u32>,
        /// Those of its sheet that are at none of its cells.
        pub problems: Vec<Diagnostic>,
    }

    pub struct TableTab {
        pub name: &'static str,
        /// What its sheet is called, if it has one.
        pub sheet: Option<String>,
        pub problems: usize,
    }

    pub struct TableColumnView {
        pub heading: String,
        pub help: &'static str,
        /// Other words may be typed too.
        pub choices: Vec<String>,
        /// In characters.
        pub width: f64,
        pub is_own: bool,
    }

    #[derive(Default)]
    pub struct TableRowView {
        /// `None` for a setting that has no row on the sheet yet.
        pub number: Option<u32>,
        pub cells: Vec<TableCellView>,
        /// What there is to say of the whole row.
        pub remark: String,
        /// It can be neither moved nor removed.
        pub is_fixed: bool,
        /// It does nothing under these rules, so it is shown only when it is asked for.
        pub is_idle: bool,
    }

    #[derive(Default)]
    pub struct TableCellView {
        pub text: String,
        /// What it means while it is empty.
        pub hint: String,
        /// In place of its column's.
        pub choices: Vec<String>,
        /// With its `=`.
        pub formula: Option<String>,
        /// It only names its row.
        pub is_label: bool,
        pub problems: Vec<Diagnostic>,
    }
}

/// A workbook's problems, the errors first.
type GradedProblems<'p> = Vec<(&'p Problem, Severity)>;

fn graded<'p>(errors: &'p [Problem], warnings: &'p [Problem]) -> GradedProblems<'p> {
    let errors = errors.iter().map(|error| (error, Severity::Error));
    errors.chain(warnings.iter().map(|warning| (warning, Severity::Warning))).collect()
}

fn form_named<'f>(forms: &'f [TableForm], name: &str) -> Result<&'f TableForm, Error> {
    forms.iter().find(|form| form.name() == name).ok_or_else(|| Error::new(format!("There is no table called {name}.")))
}

fn is_on(problem: &Problem, name: &str) -> bool {
    matches!(&problem.place, Some(Location::Cells { sheet, .. } | Location::Sheet(sheet)) if sheet == name)
}

fn tabs(forms: &[TableForm], book: &Book, problems: &GradedProblems) -> Vec<TableTab> {
    let mut tabs = Vec::new();
    for form in forms {
        let sheet = form.sheet_in(book).map(|id| book.sheet(id).name.clone());
        let count = |sheet: &String| problems.iter().filter(|(problem, _)| is_on(problem, sheet)).count();
        tabs.push(TableTab { name: form.name(), problems: sheet.as_ref().map_or(0, count), sheet });
    }
    tabs
}

impl TableView {
    fn of(form: &TableForm, table: &ShownTable, tables: Vec<TableTab>, problems: &GradedProblems) -> Self {
        let columns = table.columns.iter().map(|column| TableColumnView {
            heading: column.heading.clone(),
            help: column.help,
            choices: column.choices.clone(),
            width: column.width,
            is_own: column.is_own,
        });
        let mut rows = Vec::new();
        for row in &table.rows {
            let cells = row.cells.iter().map(|cell| TableCellView {
                text: cell.text.clone(),
                formula: cell.formula.as_ref().map(|formula| format!("={formula}")),
                ..TableCellView::default()
            });
            let remark = match row.standing {
                RowStanding::CrossedOut => "This row is crossed out in the workbook, so it does not count.",
                RowStanding::TakenForNote if table.columns.len() > 2 => {
                    "By itself this is taken for a note. It counts once another cell is filled in."
                }
                _ => "",
            };
            let remark = remark.to_owned();
            rows.push(TableRowView { number: Some(row.number), cells: cells.collect(), remark, ..Default::default() });
        }

        let mut view = Self {
            name: form.name(),
            help: form.help.to_owned(),
            tables,
            columns: columns.collect(),
            rows,
            next_row: Some(table.next_row),
            problems: Vec::new(),
        };
        for (problem, severity) in problems.iter().filter(|(problem, _)| is_on(problem, &table.sheet)) {
            let diagnostic = diagnostic(problem, *severity);
            match cell_of(problem, table) {
                Some((row, column)) => view.rows[row].cells[column].problems.push(diagnostic),
                None => view.problems.push(diagnostic),
            }
        }
        view
    }

    fn cell_mut(&mut self, number: u32, heading: &str) -> Option<&mut TableCellView> {
        let column = self.columns.iter().position(|column| column.heading == heading)?;
        self.rows.iter_mut().find(|row| row.number == Some(number))?.cells.get_mut(column)
    }
}

/// The places among the table's rows and columns of the cell that a problem of its sheet is at.
fn cell_of(problem: &Problem, table: &ShownTable) -> Option<(usize, usize)> {
    let Some(Location::Cells { range, .. }) = &problem.place else { return None };
    let row = table.rows.binary_search_by_key(&range.first.row, |row| row.number).ok()?;
    let column = table.columns.iter().position(|column| column.col == Some(range.first.col))?;
    Some((row, column))
}

impl super::PageSession {
    /// One of the open battle's, or else of the campaign's. With no name, it is their first.
    pub(super) fn table(&self, name: Option<&str>) -> Result<TableView, Error> {
        match &self.battle {
            Some(session) => session.as_saved(|session| battle::view(session, name)),
            None => self.campaign_table(name),
        }
    }
}

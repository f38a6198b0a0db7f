//! The Log and Casualties sheets, against the rows that the replay gives. Their order does not matter, so a player
//! may sort them.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::{Audit, Sentences, should_be};
use crate::problem::{Location, Problem};
use crate::sorting::ColdSort;
use crate::words::{Worded, fold, listed};
use crate::workbook::export;
use crate::workbook::sheets::{Table, WrittenColumn, plain_cell, plain_content};
use crate::xlsx::{Book, CellRef};

/// A row that is unlike a missing one in more cells than this is no altered copy of it.
const MOST_ALTERED: usize = 4;
/// An altered row is looked for among so many missing ones, which keeps a wholly wrong sheet quick.
const MOST_SEARCHED: usize = 200;
/// The column of the battle's title.
const TITLE: usize = 0;

/// `due` has the columns of `C::ALL`.
pub fn check<C: WrittenColumn>(book: &Book, due: &export::DataTable, sentences: &Sentences, audit: &mut Audit) {
    let Some(table) = Table::<C>::written(book) else {
        let gone = "which is gone or has lost its headings. The next run makes it again from the Record.";
        audit.unchecked.push(format!("The {} sheet, {gone}", C::SHEET));
        return;
    };
    let mut columns = Vec::new();
    let mut deleted = Vec::new();
    for (index, &column) in C::ALL.iter().enumerate() {
        match table.col(column) {
            Some(col) => columns.push(CheckedColumn { index, heading: column.word(), col }),
            None => deleted.push(column.word()),
        }
    }
    if !deleted.is_empty() {
        let names = listed(deleted, "and");
        audit.unchecked.push(format!("{names} on the {} sheet, which has no such column.", table.name));
    }

    let mut numbers = Vec::new();
    let mut rows = Vec::new();
    for row in table.written_rows() {
        numbers.push(row.number);
        rows.push(columns.iter().map(|column| plain_cell(row.cell(C::ALL[column.index]))).collect());
    }
    let title_col = table.col(C::ALL[TITLE]).unwrap_or_default();
    let sheet = CheckedSheet { name: &table.name, header_row: table.header_row, title_col, columns, numbers, rows };
    sheet.check(due, sentences, audit);
}

/// One of our columns that the sheet still has.
struct CheckedColumn {
    /// Its place among all of ours.
    index: usize,
    heading: &'static str,
    /// Where it stands.
    col: u32,
}

impl CheckedColumn {
    fn is_prose(&self) -> bool {
        self.heading == export::LogColumn::Text.word()
    }
}

/// What is found on a sheet.
struct CheckedSheet<'t> {
    name: &'t str,
    header_row: u32,
    /// Where a message about a whole row points.
    title_col: u32,
    columns: Vec<CheckedColumn>,
    /// Where each of `rows` stands.
    numbers: Vec<u32>,
    /// Each has a text for each of `columns`.
    rows: Vec<Vec<String>>,
}

impl CheckedSheet<'_> {
    fn check(&self, due: &export::DataTable, sentences: &Sentences, audit: &mut Audit) {
        let due = self.as_texts(due);
        let prose = self.columns.iter().position(CheckedColumn::is_prose);
        if let Some(prose) = prose {
            let ours: HashSet<&String> = due.iter().map(|cells| &cells[prose]).collect();
            let reworded = self.rows.iter().position(|cells| !ours.contains(&cells[prose]));
            sentences.pass_over(reworded.map(|index| self.place(self.numbers[index], self.columns[prose].col)), audit);
        }

        let due_facts = with_gists(&due, prose, sentences);
        let found_facts = with_gists(&self.rows, prose, sentences);
        let mut partners = pair(&due_facts, &found_facts);
        let mut missing: Vec<usize> = (0..due.len()).filter(|index| partners[*index].is_none()).collect();
        let mut is_paired = vec![false; self.rows.len()];
        for index in partners.iter().flatten() {
            is_paired[*index] = true;
        }

        // Each with the number of its row.
        let mut differences = Vec::new();
        for index in (0..self.rows.len()).filter(|index| !is_paired[*index]) {
            let cells = &self.rows[index];
            let row = self.numbers[index];
            let problem = if let Some(original) = take_original(&found_facts[index], &mut missing, &due_facts) {
                partners[original] = Some(index);
                let at = unlike_cells(&found_facts[index], &due_facts[original]).next().unwrap_or_default();
                Problem::at(self.place(row, self.columns[at].col), should_be(&cells[at], &due[original][at]))
            } else {
                let message = format!("The battle has no such row: {}.", self.summary(cells));
                Problem::at(self.place(row, self.title_col), message)
            };
            differences.push((row, problem));
        }

        let mut next_row = self.header_row + 1;
        for (cells, partner) in due.iter().zip(partners) {
            match partner {
                Some(index) => next_row = self.numbers[index] + 1,
                None => {
                    let message = format!("A row is missing here: {}.", self.summary(cells));
                    differences.push((next_row, Problem::at(self.place(next_row, self.title_col), message)));
                }
            }
        }
        differences.cold_sort_by_key(|(row, _)| *row);
        audit.differences.extend(differences.into_iter().map(|(_, problem)| problem));
    }

    /// The rows that are due, in the form of those that were found.
    fn as_texts(&self, due: &export::DataTable) -> Vec<Vec<String>> {
        // A player may change the battle's title, so the rows need only agree on it.
        let title = commonest(self.rows.iter().filter_map(|cells| cells.first())).cloned().unwrap_or_default();
        let mut rows = Vec::with_capacity(due.rows.len());
        for row in &due.rows {
            let text = |column: &CheckedColumn| match column.index {
                TITLE => title.clone(),
                index => row.get(index).map(plain_content).unwrap_or_default(),
            };
            rows.push(self.columns.iter().map(text).collect());
        }
        rows
    }

    fn place(&self, row: u32, col: u32) -> Location {
        Location::cells(self.name, CellRef::new(row, col))
    }

    /// `turn 3, phase assault, side Red`.
    fn summary(&self, cells: &[String]) -> String {
        let mut parts = Vec::new();
        for (column, cell) in self.columns.iter().zip(cells) {
            if column.index != TITLE && !column.is_prose() && !cell.is_empty() {
                parts.push(format!("{} {cell}", fold(column.heading)));
            }
        }
        parts.join(", ")
    }
}

/// The rows, with only what is compared of the sentences in the column `prose`.
fn with_gists(rows: &[Vec<String>], prose: Option<usize>, sentences: &Sentences) -> Vec<Vec<String>> {
    let mut rows = rows.to_vec();
    if let Some(prose) = prose {
        for cells in &mut rows {
            cells[prose] = sentences.gist(&cells[prose]);
        }
    }
    rows
}

fn commonest<'t>(texts: impl Iterator<Item = &'t String>) -> Option<&'t String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for text in texts {
        *counts.entry(text).or_default() += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(text, _)| text)
}

/// For each row that is due, a row that was found and is the same. Those that are in their places at either end pair
/// first, so that of several like rows the one that was touched is the one that is named.
fn pair(due: &[Vec<String>], found: &[Vec<String>]) -> Vec<Option<usize>> {
    let head = due.iter().zip(found).take_while(|(a, b)| a == b).count();
    let tail = due[head..].iter().rev().zip(found[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let tail_start = found.len() - tail;
    let mut waiting: HashMap<&[String], VecDeque<usize>> = HashMap::new();
    for (index, cells) in (head..).zip(&found[head..tail_start]) {
        waiting.entry(cells).or_default().push_back(index);
    }

    let mut partners: Vec<Option<usize>> = (0..head).map(Some).collect();
    for cells in &due[head..due.len() - tail] {
        partners.push(waiting.get_mut(cells.as_slice()).and_then(VecDeque::pop_front));
    }
    partners.extend((tail_start..found.len()).map(Some));
    partners
}

/// Takes from the `missing` rows the one that these cells are an altered copy of, if any.
fn take_original(cells: &[String], missing: &mut Vec<usize>, due: &[Vec<String>]) -> Option<usize> {
    let counts = missing.iter().take(MOST_SEARCHED).map(|index| unlike_cells(cells, &due[*index]).count());
    let (nearest, count) = counts.enumerate().min_by_key(|(_, count)| *count)?;
    if count <= MOST_ALTERED { Some(missing.remove(nearest)) } else { None }
}

fn unlike_cells(found: &[String], due: &[String]) -> impl Iterator<Item = usize> {
    (0..found.len()).filter(|at| found[*at] != due[*at])
}

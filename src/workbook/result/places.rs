//! Where the rows of Result are on a sheet that an earlier run wrote, and the player may have worked on since.

use super::{FACES, MARK, SHEET};
use crate::workbook::sheets::{namesakes, plain_cell, plain_content};
use crate::xlsx::{Book, Cell, CellRef, CellValue, NewCell, Sheet, Style};

/// The line by which the sheet is known is looked for among so many cells.
const CELLS_SEARCHED: usize = 5000;
/// A line of help is known by so many letters. Its end has the sides' names, and may be another release's.
const START_OF_HELP: usize = 20;

pub struct OldResult<'b> {
    pub sheet: &'b Sheet,
    pub cells: Vec<Cell>,
    /// The row of the line by which the sheet is known.
    mark: u32,
    /// Where our columns are, since the player may have put others between them.
    pub cols: Vec<u32>,
}

/// What a row of ours is, which its first cell's style tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ResultRowKind {
    Gap,
    Title,
    /// A section's name, or a line of help.
    Words,
    /// A label and one value.
    Fact,
    Headings,
    /// A row under headings.
    Figures,
}

impl ResultRowKind {
    pub fn of(row: &[NewCell]) -> Self {
        match row.first().map(|cell| cell.style) {
            None => Self::Gap,
            Some(Style::Title) => Self::Title,
            Some(Style::Heading | Style::Note) => Self::Words,
            Some(Style::Header) => Self::Headings,
            Some(Style::Bold) => Self::Fact,
            Some(_) => Self::Figures,
        }
    }
}

impl<'b> OldResult<'b> {
    /// Our Result sheet, and not a player's own of that name.
    pub fn find(book: &'b Book) -> Option<Self> {
        namesakes(book, SHEET).into_iter().find_map(|sheet| Self::read(book, sheet))
    }

    fn read(book: &Book, sheet: &'b Sheet) -> Option<Self> {
        let is_mark = |cell: &Cell| matches!(&cell.value, CellValue::Text(text) if text.starts_with(MARK));
        let first_cells = book.first_cells(sheet.id, CELLS_SEARCHED).ok()?;
        let mark = first_cells.into_iter().find(is_mark)?.at;
        let cells = book.cells(sheet.id).ok()?;
        let cols = cols_of_faces(&cells, mark.col).unwrap_or_else(|| (mark.col..).take(FACES.len()).collect());
        Some(Self { sheet, cells, mark: mark.row, cols })
    }

    /// The cell in a row and in one of our columns.
    pub fn cell(&self, row: u32, column: usize) -> Option<&Cell> {
        let at = CellRef::new(row, *self.cols.get(column)?);
        self.cells.binary_search_by_key(&at, |cell| cell.at).ok().map(|index| &self.cells[index])
    }

    pub fn labels(&self) -> impl Iterator<Item = (u32, String)> {
        self.cells.iter().filter(|cell| cell.at.col == self.cols[0]).map(|cell| (cell.at.row, plain_cell(Some(cell))))
    }

    pub fn is_number(&self, row: u32, column: usize) -> bool {
        self.cell(row, column)
            .is_some_and(|cell| cell.formula.is_none() && plain_cell(Some(cell)).parse::<f64>().is_ok())
    }

    /// For each of the `lines`, the row that has it. They are known by their labels, so a player may space them out.
    pub fn rows_of(&self, lines: &[Vec<NewCell>]) -> Vec<Option<u32>> {
        let mut free = FreeLabels(self.labels().collect());
        let mut rows = vec![None; lines.len()];
        let lines_of = |kind| (0..lines.len()).filter(move |index| ResultRowKind::of(&lines[*index]) == kind);
        for kind in [ResultRowKind::Title, ResultRowKind::Headings, ResultRowKind::Words, ResultRowKind::Fact] {
            for index in lines_of(kind) {
                rows[index] = self.take_row(kind, &label_of(&lines[index]), &mut free);
            }
        }

        let heading_rows: Vec<u32> = lines_of(ResultRowKind::Headings).filter_map(|index| rows[index]).collect();
        for head in lines_of(ResultRowKind::Headings) {
            let Some(top) = rows[head] else { continue };
            let next_headings = heading_rows.iter().copied().filter(|row| *row > top).min();
            let section = top + 1..next_headings.unwrap_or(u32::MAX);
            let start = head + 1;
            let count =
                lines[start..].iter().take_while(|line| ResultRowKind::of(line) == ResultRowKind::Figures).count();
            let figures = start..start + count;
            for index in figures.clone() {
                let label = label_of(&lines[index]);
                rows[index] = free.take(&|row, text| section.contains(&row) && text == label);
            }

            // A side may have been renamed, but each keeps its place. Only the types end in a total.
            let is_of_sides = figures.clone().all(|index| lines[index][0].style != Style::Total);
            if is_of_sides {
                for (index, place) in figures.zip(section.start..) {
                    if rows[index].is_none() {
                        rows[index] = free.take(&|row, _| row == place && self.is_number(row, 1));
                    }
                }
            }
        }
        rows
    }

    /// The row of a line that does not stand under headings.
    fn take_row(&self, kind: ResultRowKind, label: &str, free: &mut FreeLabels) -> Option<u32> {
        match kind {
            ResultRowKind::Title => {
                let same_title = free.take(&|row, text| row < self.mark && text == label);
                same_title.or_else(|| free.take(&|row, _| row + 1 == self.mark))
            }
            ResultRowKind::Headings => {
                let has_headings = |row| self.cell(row, 1).is_some() && (label == FACES[0] || !self.is_number(row, 1));
                free.take(&|row, text| row > self.mark && text == label && has_headings(row))
            }
            ResultRowKind::Words => {
                let start: String = label.chars().take(START_OF_HELP).collect();
                let starts_alike = |text: &str| start.len() == START_OF_HELP && text.starts_with(&start);
                free.take(&|row, text| row >= self.mark && (text == label || starts_alike(text)))
            }
            ResultRowKind::Fact => free.take(&|row, text| row > self.mark && text == label),
            ResultRowKind::Gap | ResultRowKind::Figures => None,
        }
    }
}

/// The rows that no line has been found in yet, each with its label.
struct FreeLabels(Vec<(u32, String)>);

impl FreeLabels {
    fn take(&mut self, is_wanted: &dyn Fn(u32, &str) -> bool) -> Option<u32> {
        let index = self.0.iter().position(|(row, label)| is_wanted(*row, label))?;
        let (row, _) = self.0.remove(index);
        Some(row)
    }
}

fn label_of(line: &[NewCell]) -> String {
    line.first().map(|cell| plain_content(&cell.content)).unwrap_or_default()
}

/// Where the headings of [`FACES`] stand, if they are all there, with the first in the column `left`.
fn cols_of_faces(cells: &[Cell], left: u32) -> Option<Vec<u32>> {
    let first = cells.iter().find(|cell| cell.at.col == left && plain_cell(Some(cell)) == FACES[0])?;
    let mut rest = cells.iter().filter(|cell| cell.at.row == first.at.row && cell.at.col >= left);
    let mut cols = Vec::new();
    for heading in FACES {
        let cell = rest.find(|cell| plain_cell(Some(cell)) == heading)?;
        cols.push(cell.at.col);
    }
    Some(cols)
}

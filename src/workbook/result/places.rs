//! Where the rows of Result are on a sheet that an earlier run wrote, and the player may have worked on since.

use super::{FACES, MARK, SHEET};
use crate::workbook::sheets::{namesakes, plain_cell, plain_content};
use crate::xlsx::{Book, Cell, CellRef, CellValue, NewCell, Sheet, Style};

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
        let is_mark = |cell: &Cell| matches!(&cell.value, CellValue::Text(text) if text.starts_with(MARK));
        namesakes(book, SHEET).into_iter().find_map(|sheet| {
            let mark = book.first_cells(sheet.id, 5000).ok()?.into_iter().find(is_mark)?.at;
            let mut old = Self { sheet, cells: book.cells(sheet.id).ok()?, mark: mark.row, cols: vec![mark.col] };
            let faces = old.labels().find(|(_, label)| label == FACES[0]).map(|(row, _)| row);
            let mut headings = old.cells.iter().filter(|cell| Some(cell.at.row) == faces && cell.at.col >= mark.col);
            let cols = FACES.iter().map(|it| Some(headings.find(|cell| plain_cell(Some(cell)) == *it)?.at.col));
            old.cols = cols.collect::<Option<_>>().unwrap_or_else(|| (mark.col..).take(FACES.len()).collect());
            Some(old)
        })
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
        self.cell(row, column).is_some_and(|it| it.formula.is_none() && plain_cell(Some(it)).parse::<f64>().is_ok())
    }

    /// For each of the `lines`, the row that has it. They are known by their labels, so a player may space them out.
    pub fn rows_of(&self, lines: &[Vec<NewCell>]) -> Vec<Option<u32>> {
        let mut free = Vec::from_iter(self.labels());
        let mut rows = vec![None; lines.len()];
        let mut take = |is_it: &dyn Fn(u32, &str) -> bool| {
            Some(free.remove(free.iter().position(|(row, label)| is_it(*row, label))?).0)
        };
        let label = |index: usize| lines[index].first().map(|cell| plain_content(&cell.content)).unwrap_or_default();
        let all = |line| (0..lines.len()).filter(move |index| ResultRowKind::of(&lines[*index]) == line);
        for index in all(ResultRowKind::Title) {
            rows[index] =
                take(&|row, it| row < self.mark && it == label(index)).or_else(|| take(&|row, _| row + 1 == self.mark));
        }
        for index in all(ResultRowKind::Headings) {
            let has_headings =
                |row| self.cell(row, 1).is_some() && (label(index) == FACES[0] || !self.is_number(row, 1));
            rows[index] = take(&|row, it| row > self.mark && it == label(index) && has_headings(row));
        }
        let headings: Vec<u32> = all(ResultRowKind::Headings).filter_map(|index| rows[index]).collect();
        for index in all(ResultRowKind::Words) {
            // The end of a line of help has the sides' names, and may be another release's.
            let start: String = label(index).chars().take(20).collect();
            rows[index] = take(&|row, it| {
                row >= self.mark && (it == label(index) || start.len() == 20 && it.starts_with(&start))
            });
        }
        for index in all(ResultRowKind::Fact) {
            rows[index] = take(&|row, it| row > self.mark && it == label(index));
        }
        for head in all(ResultRowKind::Headings) {
            let Some(top) = rows[head] else { continue };
            let under = top + 1..headings.iter().copied().filter(|row| *row > top).min().unwrap_or(u32::MAX);
            let figures = || {
                (head + 1..lines.len()).take_while(|index| ResultRowKind::of(&lines[*index]) == ResultRowKind::Figures)
            };
            figures().for_each(|index| rows[index] = take(&|row, it| under.contains(&row) && it == label(index)));
            // A side may have been renamed, but each keeps its place. Only the types end in a total.
            if figures().all(|index| lines[index][0].style != Style::Total) {
                for (index, place) in figures().zip(under.start..) {
                    rows[index] = rows[index].or_else(|| take(&|row, _| row == place && self.is_number(row, 1)));
                }
            }
        }
        rows
    }
}

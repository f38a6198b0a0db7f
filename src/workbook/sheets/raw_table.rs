//! Taking a table's cells from its sheet.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::column::Schema;
use super::header::{self, Header, HeadingFit};
use super::names::NameFit;
use super::raw_row::{RawRow, text_of};
use super::{TableEdition, namesakes};
use crate::problem::Problems;
use crate::sorting::ColdSort;
use crate::words::same;
use crate::xlsx::{
    Book, Cell, CellRange, CellRef, CellValue, NumberFormat, Sheet, SheetId, SheetLayout, XlsxError, blocks_named,
};

/// A sheet that lacks more of the columns that we wrote than this is the player's own.
const MOST_DELETED: usize = 3;

/// A [`Table`](super::Table) of any kind. Here a `column` is an index in the schema, and a `col` is a place on the
/// sheet.
#[derive(Clone, Debug)]
pub(super) struct RawTable {
    pub schema: &'static dyn Schema,
    pub sheet: SheetId,
    pub name: String,
    pub header_row: u32,
    pub layout: SheetLayout,
    /// Where each column stands, if the sheet has it.
    pub cols: Vec<Option<u32>>,
    /// Those of our columns, below the header row. A merged value is there for each of its rows.
    pub cells: Vec<Cell>,
    /// The rest, from the header row down: headings, the player's own columns, and totals.
    pub others: Vec<Cell>,
    /// The numbers among `cells` that their formats show as something else.
    pub shown: HashMap<CellRef, (NumberFormat, String)>,
    /// For those that are dates, the two numbers that may have been typed.
    pub date_figures: HashMap<CellRef, [u16; 2]>,
    /// The rows that do not count, from the top.
    pub crossed_out: Vec<u32>,
    /// The cells of other rows that are read without what is crossed out of them.
    pub corrected: Vec<CellRef>,
    /// The columns whose headings are not their own spellings, and so may be the player's after all.
    pub loosely_headed: Vec<usize>,
    pub name_fit: NameFit,
    pub edition: TableEdition,
}

impl RawTable {
    /// Known only by the name and the headings that we gave it.
    pub fn written(schema: &'static dyn Schema, book: &Book) -> Option<Box<Self>> {
        for sheet in namesakes(book, schema.sheet()) {
            let cells = book.opening_cells(sheet.id).unwrap_or_default();
            let Some(header) = header::find(schema, cells, TableEdition::First) else { continue };
            let header = header.down_to(HeadingFit::Spelt);
            if !header.has_needed() {
                continue;
            }
            let cols = header.cols(&sheet.name, TableEdition::default(), &mut Problems::default());
            if cols.iter().filter(|col| col.is_none()).count() > MOST_DELETED {
                return None;
            }
            if let Ok(table) = Self::read(book, sheet, &header, cols, u32::MAX) {
                return Some(Box::new(table));
            }
        }
        None
    }

    /// Its rows are those between the header and the row `end`.
    pub fn read(
        book: &Book,
        sheet: &Sheet,
        header: &Header,
        cols: Vec<Option<u32>>,
        end: u32,
    ) -> Result<Self, XlsxError> {
        let header_row = header.at.row;
        let mut cells = Vec::new();
        let mut others = Vec::new();
        let mut take = |cell: Cell| {
            if (header_row + 1..end).contains(&cell.at.row) && cols.contains(&Some(cell.at.col)) {
                cells.push(cell);
            } else if cell.at.row >= header_row {
                others.push(cell);
            }
        };
        let opening_cells = book.opening_cells(sheet.id)?;
        if opening_cells.len() < Book::OPENING_CELLS {
            for cell in opening_cells {
                take(cell.clone());
            }
        } else {
            book.scan(sheet.id, |cell| {
                take(cell);
                ControlFlow::Continue(())
            })?;
        }

        let loosely_headed = header.chosen().into_iter().filter(|heading| heading.fit > HeadingFit::Spelt);
        let mut table = Self {
            schema: header.schema,
            sheet: sheet.id,
            name: sheet.name.clone(),
            header_row,
            layout: book.layout(sheet.id)?,
            cols,
            cells,
            others,
            shown: HashMap::new(),
            date_figures: HashMap::new(),
            crossed_out: Vec::new(),
            corrected: Vec::new(),
            loosely_headed: loosely_headed.map(|heading| heading.column).collect(),
            name_fit: NameFit::Ours,
            edition: TableEdition::default(),
        };
        table.set_totals_apart();
        for cell in &table.cells {
            if cell.formula.is_some() {
                book.rely_on(sheet.id, cell.at.into());
            }
            if let Some(shown) = book.shown(sheet.id, cell) {
                table.date_figures.extend(book.date_figures(cell, &shown.0).map(|figures| (cell.at, figures)));
                table.shown.insert(cell.at, shown);
            }
        }
        table.spread_merged_values();
        Ok(table)
    }

    fn set_totals_apart(&mut self) {
        let excel_totals: Vec<CellRange> = self.layout.tables.iter().filter_map(|table| table.total_row()).collect();
        let mut totals = Vec::new();
        for row in by_row(&self.cells) {
            let start = row[0].at;
            // A label by itself may be that of a sum in one of the player's columns.
            let beside = if row.len() == 1 { self.others_in(start.row) } else { &[] };
            let is_total = excel_totals.iter().any(|total| total.contains(start))
                || looks_like_total(row, self.header_row)
                || beside.iter().any(|cell| sums_above(cell, self.header_row));
            if is_total {
                totals.push(start.row);
            }
        }
        if !totals.is_empty() {
            self.others.extend(self.cells.extract_if(.., |cell| totals.binary_search(&cell.at.row).is_ok()));
            self.others.cold_sort_by_key(|cell| cell.at);
        }
    }

    /// A row with nothing else in it gets no value, since it only makes the row above taller.
    fn spread_merged_values(&mut self) {
        let mut copies = Vec::new();
        let mut copies_shown = Vec::new();
        let mut copies_figures = Vec::new();
        for merge in self.layout.merges.iter().filter(|merge| merge.rows() > 1) {
            let Some(first) = self.cell(merge.first) else { continue };
            let start = self.cells.partition_point(|cell| cell.at.row <= merge.first.row);
            let end = self.cells.partition_point(|cell| cell.at.row <= merge.last.row);
            for row in by_row(&self.cells[start..end]) {
                if row.iter().all(|cell| merge.contains(cell.at)) {
                    continue;
                }
                let at = CellRef::new(row[0].at.row, merge.first.col);
                copies.push(Cell { at, value: first.value.clone(), formula: None });
                if let Some(shown) = self.shown.get(&first.at) {
                    copies_shown.push((at, shown.clone()));
                }
                copies_figures.extend(self.date_figures.get(&first.at).map(|figures| (at, *figures)));
            }
        }
        if !copies.is_empty() {
            self.shown.extend(copies_shown);
            self.date_figures.extend(copies_figures);
            // The merged value goes first, and so outlasts any that the merge hides.
            copies.append(&mut self.cells);
            copies.cold_sort_by_key(|cell| cell.at);
            copies.dedup_by_key(|cell| cell.at);
            self.cells = copies;
        }
    }

    /// Every column of the schema, whether or not the sheet has it.
    pub fn columns(&self) -> std::ops::Range<usize> {
        0..self.cols.len()
    }

    pub fn has(&self, column: usize) -> bool {
        self.cols[column].is_some()
    }

    /// Where the leftmost of our columns stands.
    pub fn first_col(&self) -> u32 {
        self.cols.iter().flatten().copied().min().unwrap_or_default()
    }

    /// A filled cell of our columns.
    pub fn cell(&self, at: CellRef) -> Option<&Cell> {
        let index = self.cells.binary_search_by_key(&at, |cell| cell.at).ok()?;
        Some(&self.cells[index])
    }

    /// The cells of a row that are not in our columns.
    pub fn others_in(&self, row: u32) -> &[Cell] {
        let from_row = &self.others[self.others.partition_point(|cell| cell.at.row < row)..];
        &from_row[..from_row.partition_point(|cell| cell.at.row == row)]
    }

    pub fn all_rows(&self) -> RawRows<'_> {
        RawRows { table: self, rest: &self.cells, only_data: false }
    }

    pub fn rows(&self) -> RawRows<'_> {
        RawRows { table: self, rest: &self.cells, only_data: true }
    }
}

/// The rows of a table that are not blank.
pub(super) struct RawRows<'t> {
    table: &'t RawTable,
    rest: &'t [Cell],
    only_data: bool,
}

impl<'t> Iterator for RawRows<'t> {
    type Item = RawRow<'t>;

    #[inline(never)]
    fn next(&mut self) -> Option<RawRow<'t>> {
        for cells in by_row(self.rest) {
            self.rest = &self.rest[cells.len()..];
            let row = RawRow { table: self.table, number: cells[0].at.row, cells };
            if !row.is_blank() && (!self.only_data || (row.is_data() && !row.is_crossed_out())) {
                return Some(row);
            }
        }
        None
    }
}

/// The cells of each row in turn. No row is empty.
pub(super) fn by_row(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    cells.chunk_by(|a, b| a.at.row == b.at.row)
}

/// Whether a row begins with the word Total, or is figures under one label at most that are a total or sum the rows
/// above.
fn looks_like_total(row: &[Cell], header_row: u32) -> bool {
    let mut labels = row.iter().filter(|cell| cell.formula.is_none() && matches!(cell.value, CellValue::Text(_)));
    let label = labels.next();
    if labels.next().is_some() {
        return matches!(&row[0].value, CellValue::Text(text) if text.starts_with(['T', 't']) && same(text, "total"));
    }
    let label = label.map(text_of).unwrap_or_default();
    let has_formula = row.iter().any(|cell| cell.formula.is_some());
    means_total(&label)
        || (has_formula && label.split_whitespace().any(means_total))
        || row.iter().any(|cell| sums_above(cell, header_row))
}

fn means_total(text: &str) -> bool {
    ["total", "subtotal", "grand total", "sum"].iter().any(|word| same(word, text))
}

fn sums_above(cell: &Cell, header_row: u32) -> bool {
    let Some(formula) = &cell.formula else { return false };
    let formula = formula.to_uppercase();
    if formula.starts_with("SUBTOTAL(") {
        return true;
    }
    let is_sum = ["SUM", "COUNT", "AVERAGE", "ROWS("].iter().any(|function| formula.contains(function));
    let is_above =
        |block: &CellRange| block.rows() > 1 && block.first.row >= header_row && block.last.row < cell.at.row;
    is_sum && blocks_named(&formula).iter().any(is_above)
}

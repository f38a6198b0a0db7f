//! Taking a table's cells from its sheet.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::column::Schema;
use super::raw_row::{RawRow, text_of};
use super::{header, namesakes};
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{counted, same};
use crate::xlsx::{
    Book, Cell, CellRange, CellRef, CellValue, NumberFormat, Sheet, SheetId, SheetLayout, XlsxError, blocks_named,
};

/// The header row is looked for among so many cells, so that a player's own long sheet costs little.
const CELLS_SEARCHED: usize = 3000;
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
}

impl RawTable {
    pub fn find(schema: &'static dyn Schema, book: &Book, problems: &mut Problems) -> Option<Box<Self>> {
        let table = Self::named(schema, book, problems);
        header::warn_of_misnamed(schema, book, table.as_ref().map(|table| table.name.as_str()), problems);
        let table = table?;
        if book.has_struck_font() {
            table.warn_of_struck(book, problems);
        }
        Some(table)
    }

    pub fn named(schema: &'static dyn Schema, book: &Book, problems: &mut Problems) -> Option<Box<Self>> {
        for sheet in namesakes(book, schema.sheet()) {
            match Self::read(schema, book, sheet, problems) {
                Ok(Some(table)) => return Some(Box::new(table)),
                Ok(None) => {}
                Err(error) => problems.error(Location::sheet(&sheet.name), format!("{error}.")),
            }
        }
        None
    }

    pub fn written(schema: &'static dyn Schema, book: &Book) -> Option<Box<Self>> {
        let table = Self::named(schema, book, &mut Problems::default())?;
        let deleted = table.cols.iter().filter(|col| col.is_none()).count();
        (deleted <= MOST_DELETED).then_some(table)
    }

    fn read(
        schema: &'static dyn Schema,
        book: &Book,
        sheet: &Sheet,
        problems: &mut Problems,
    ) -> Result<Option<Self>, XlsxError> {
        let first_cells = book.first_cells(sheet.id, CELLS_SEARCHED)?;
        let Some(header) = header::find(schema, &first_cells) else {
            problems.warnings.extend(header::doubt(schema, sheet, &first_cells));
            return Ok(None);
        };
        let header_row = header[0].at.row;
        let cols = header::columns(schema, sheet, header, problems);

        let mut cells = Vec::new();
        let mut others = Vec::new();
        let mut take = |cell: Cell| {
            if cell.at.row > header_row && cols.contains(&Some(cell.at.col)) {
                cells.push(cell);
            } else if cell.at.row >= header_row {
                others.push(cell);
            }
        };
        if first_cells.len() < CELLS_SEARCHED {
            for cell in first_cells {
                take(cell);
            }
        } else {
            book.scan(sheet.id, |cell| {
                take(cell);
                ControlFlow::Continue(())
            })?;
        }

        let mut table = Self {
            schema,
            sheet: sheet.id,
            name: sheet.name.clone(),
            header_row,
            layout: book.layout(sheet.id)?,
            cols,
            cells,
            others,
            shown: HashMap::new(),
        };
        table.set_totals_apart();
        for cell in &table.cells {
            if cell.formula.is_some() {
                book.rely_on(sheet.id, cell.at.into());
            }
            if let Some(shown) = book.shown(sheet.id, cell) {
                table.shown.insert(cell.at, shown);
            }
        }
        table.spread_merged_values();
        Ok(Some(table))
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
            }
        }
        if !copies.is_empty() {
            self.shown.extend(copies_shown);
            // The merged value goes first, and so outlasts any that the merge hides.
            copies.append(&mut self.cells);
            copies.cold_sort_by_key(|cell| cell.at);
            copies.dedup_by_key(|cell| cell.at);
            self.cells = copies;
        }
    }

    /// Such a row is read all the same, since a player may have crossed it out only as a tally.
    fn warn_of_struck(&self, book: &Book, problems: &mut Problems) {
        let is_struck = |cell: &&Cell| book.inks(self.sheet, cell.at).letters().next().is_some_and(|ink| ink.is_struck);
        let live_rows = self.rows().filter(|row| !self.schema.is_spent(*row));
        let mut struck = live_rows.filter_map(|row| row.cells.iter().find(is_struck));
        let Some(first) = struck.next() else { return };
        let others = match struck.count() {
            0 => String::new(),
            count => format!(" So does what is crossed out in {} below.", counted(count as u64, "row")),
        };
        problems.warn(
            Location::cells(&self.name, first.at),
            format!("This is crossed out, but it still counts.{others} Delete it, or take off the strikethrough."),
        );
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
            if !row.is_blank() && (!self.only_data || row.is_data()) {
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

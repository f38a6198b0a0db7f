//! The values of cells, streamed through calamine.
//!
//! Opening a workbook with calamine loads every shared string, so its cell reader is used alone. A first pass over
//! a stretch of the sheet enforces the limits and finds which strings that stretch needs.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::ControlFlow;

use calamine::{DataRef, XlsxCellFormula, XlsxCellReader};

use super::address::CellRef;
use super::book::{Book, Sheet, SheetId, SheetKind};
use super::error::{Result, XlsxError};
use super::layout::Skim;
use super::rows::{RowReader, SheetPiece};
use super::strings::shared_index;

/// How many filled cells [`Book::scan`] prepares at first.
const FIRST_STRETCH: usize = 20_000;
/// Each further stretch is so many times as long as the one before.
const STRETCH_GROWTH: usize = 8;

#[derive(Debug, Clone, PartialEq)]
pub enum CellValue {
    Text(String),
    /// Dates and percentages too: 50% is 0.5.
    Number(f64),
    Bool(bool),
    /// Such as `#REF!`.
    Error(String),
    /// A formula whose result was never stored, as when a script made the file.
    Uncalculated,
}

/// The value as a cell of General format shows it: `3`, not `3.0`.
impl fmt::Display for CellValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) | Self::Error(text) => f.write_str(text),
            Self::Number(number) if number.fract() == 0.0 => write!(f, "{number}"),
            // A file has seventeen digits, of which a spreadsheet shows fifteen.
            Self::Number(number) => write!(f, "{}", format!("{number:.14e}").parse().unwrap_or(*number)),
            Self::Bool(truth) => f.write_str(if *truth { "TRUE" } else { "FALSE" }),
            Self::Uncalculated => Ok(()),
        }
    }
}

/// A cell that holds a value or a formula.
#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    pub at: CellRef,
    pub value: CellValue,
    /// Without its `=`.
    pub formula: Option<String>,
}

/// The start of a sheet.
#[derive(Default)]
struct Stretch {
    /// How many cells it has, counting those with only a format.
    len: usize,
    strings: BTreeSet<usize>,
    is_whole_sheet: bool,
}

impl Book {
    /// Every filled cell, in reading order.
    pub fn cells(&self, id: SheetId) -> Result<Vec<Cell>> {
        self.first_cells(id, usize::MAX)
    }

    /// The first `limit` filled cells. The rest of the sheet is not even unpacked.
    pub fn first_cells(&self, id: SheetId, limit: usize) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        self.scan_from(self.sheet(id), limit.max(1), &mut |cell| {
            cells.push(cell);
            if cells.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        cells.truncate(limit);
        Ok(cells)
    }

    /// Shows `visit` each filled cell in reading order, until it breaks. The cost follows how far it goes.
    pub fn scan(&self, id: SheetId, mut visit: impl FnMut(Cell) -> ControlFlow<()>) -> Result<()> {
        self.scan_from(self.sheet(id), FIRST_STRETCH, &mut visit)
    }

    fn scan_from(
        &self,
        sheet: &Sheet,
        mut filled: usize,
        visit: &mut dyn FnMut(Cell) -> ControlFlow<()>,
    ) -> Result<()> {
        if sheet.kind != SheetKind::Worksheet {
            return Ok(());
        }
        let damaged = |why| XlsxError::damaged(&sheet.part, why);
        let mut seen = 0;
        loop {
            let stretch = self.stretch(sheet, filled)?;
            if stretch.len > seen {
                let strings = self.strings.table(&self.package, &stretch.strings, || self.opening_strings())?;
                let mut archive = self.package.archive();
                let mut xml = quick_xml::Reader::from_reader(self.package.reader(&mut archive, &sheet.part)?);
                xml.config_mut().expand_empty_elements = true;
                let mut reader = XlsxCellReader::new(xml, &strings, &[], &[], false).map_err(damaged)?;
                for index in 0..stretch.len {
                    let Some(record) = reader.next_cell_with_formula().map_err(damaged)? else { break };
                    if index < seen {
                        continue;
                    }
                    let Some(cell) = filled_cell(record) else { continue };
                    if visit(cell).is_break() {
                        return Ok(());
                    }
                }
            }
            if stretch.is_whole_sheet {
                return Ok(());
            }
            seen = stretch.len;
            filled = filled.saturating_mul(STRETCH_GROWTH);
        }
    }

    /// The rows that hold the first `filled` filled cells.
    fn stretch(&self, sheet: &Sheet, mut filled: usize) -> Result<Stretch> {
        self.package.stream(&sheet.part, |parser| {
            let mut rows = RowReader::new(parser)?;
            let mut stretch = Stretch::default();
            let mut skim = Skim::default();
            while filled > 0 {
                let Some(piece) = rows.next()? else {
                    stretch.is_whole_sheet = true;
                    break;
                };
                if let SheetPiece::Row(_, row) = &piece {
                    stretch.len += row.all("c").count();
                    for cell in row.all("c").filter(|cell| !cell.children.is_empty()) {
                        filled = filled.saturating_sub(1);
                        if let Some(index) = shared_index(cell) {
                            stretch.strings.insert(index);
                        } else if let Some(inline) = cell.child("is") {
                            self.strings.note_inline(inline);
                        }
                    }
                }
                skim.take(piece, self.number_formats());
            }
            if stretch.is_whole_sheet {
                self.skimmed(sheet.id).get_or_init(|| skim);
            }
            Ok(stretch)
        })
    }

    /// The strings near the top of every sheet: callers peek at each sheet in turn.
    fn opening_strings(&self) -> BTreeSet<usize> {
        let stretches = self.worksheets().filter_map(|sheet| self.stretch(sheet, FIRST_STRETCH).ok());
        stretches.flat_map(|stretch| stretch.strings).collect()
    }
}

fn filled_cell(XlsxCellFormula { pos, value, formula }: XlsxCellFormula<'_>) -> Option<Cell> {
    let value = match value {
        DataRef::Empty if formula.is_some() => CellValue::Uncalculated,
        DataRef::Empty => return None,
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => CellValue::Text(text),
        DataRef::SharedString(text) => CellValue::Text(text.to_owned()),
        DataRef::Int(number) => CellValue::Number(number as f64),
        DataRef::Float(number) => CellValue::Number(number),
        DataRef::DateTime(date) => CellValue::Number(date.as_f64()),
        DataRef::Bool(truth) => CellValue::Bool(truth),
        DataRef::Error(error) => CellValue::Error(error.to_string()),
    };
    let is_blank = formula.is_none() && matches!(&value, CellValue::Text(text) if text.is_empty());
    let at = CellRef::new(pos.0, pos.1);
    if is_blank || !at.is_on_sheet() {
        return None;
    }
    Some(Cell { at, value, formula })
}

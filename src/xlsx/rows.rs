//! Walks a worksheet part a row at a time, so that memory does not grow with the sheet.

use std::io::BufRead;

use super::address::CellRef;
use super::error::Result;
use super::xml::{Element, Parser};

pub(super) enum SheetPiece {
    /// A child of the worksheet other than its rows, such as `cols` or `mergeCells`.
    Section(Element),
    /// The bare `sheetData` element.
    RowsStart(Element),
    Row(u32, Element),
    RowsEnd,
}

pub(super) struct RowReader<'a, R> {
    parser: &'a mut Parser<R>,
    /// The bare `worksheet` element.
    pub root: Element,
    /// While among the rows, the number of the next one if it does not give its own.
    next_row: Option<u32>,
}

impl<'a, R: BufRead> RowReader<'a, R> {
    pub fn new(parser: &'a mut Parser<R>) -> Result<Self> {
        Ok(Self { root: parser.root()?, parser, next_row: None })
    }

    pub fn next(&mut self) -> Result<Option<SheetPiece>> {
        let Some(element) = self.parser.open()? else {
            let was_among_rows = self.next_row.is_some();
            self.next_row = None;
            return Ok(was_among_rows.then_some(SheetPiece::RowsEnd));
        };
        let piece = match self.next_row {
            Some(next) => {
                let row = element.number::<u32>("r").map_or(next, |number| number.saturating_sub(1));
                self.next_row = Some(row.saturating_add(1));
                SheetPiece::Row(row, self.parser.finish(element)?)
            }
            None if element.is("sheetData") => {
                self.next_row = Some(0);
                SheetPiece::RowsStart(element)
            }
            None => SheetPiece::Section(self.parser.finish(element)?),
        };
        Ok(Some(piece))
    }
}

/// The cells of a row with their columns, which a file may leave to be counted.
pub(super) fn cells_of(row: &Element) -> impl Iterator<Item = (u32, &Element)> {
    let mut next_col: u32 = 0;
    row.all("c").map(move |cell| {
        let stated = cell.get("r").and_then(|address| CellRef::parse(&address));
        let col = stated.map_or(next_col, |at| at.col);
        next_col = col.saturating_add(1);
        (col, cell)
    })
}

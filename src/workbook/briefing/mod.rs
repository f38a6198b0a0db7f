//! What the Orders sheet tells a player who commands from the workbook: how things stand, what has happened and what
//! each wing may do, beside the rows that are to be filled in, with a map and drop-down lists of the legal choices.
//!
//! It is written in a pass of its own, over the workbook as it is saved, when all the player's cells have their places.

mod lists;
mod words;

use std::collections::HashSet;

pub use lists::lists_sheet;
use words::BriefingLine;

use super::WorkbookBattle;
use super::sheets::{OrdersColumn, Table, plain_cell, plain_content};
use crate::problem::{Error, Problems};
use crate::xlsx::{self, Book, CellRef, Content, EMU_PER_PIXEL, Edit, NewPicture, PictureSource, Point, Size, Style};

/// Draws the field as a PNG. Maps are made in a layer above this one.
pub type Illustrator = fn(&WorkbookBattle) -> Result<Vec<u8>, Error>;

/// By which the last briefing's map is known.
const MAP_NAME: &str = "Boardless map";
const MAP_PIXELS: i64 = 600;
/// So many of the last orders stay in view, for their Status.
const ROWS_IN_VIEW: usize = 6;
/// The briefing begins at least so many columns short of the sheet's edge, whatever the player has there.
const COLS_KEPT_CLEAR: u32 = 20;
/// Where a PNG gives its width and its height, in four bytes each.
const PNG_WIDTH_AT: usize = 16;
const PNG_HEIGHT_AT: usize = 20;

#[cfg(any(test, feature = "page"))]
pub fn is_briefed(bytes: &[u8]) -> bool {
    Book::from_bytes(bytes.to_vec()).is_ok_and(|book| !lists::told(&book).is_empty())
}

/// Takes away the last briefing, and gives a new one if the battle is being fought by a player's orders.
pub fn renew(battle: &WorkbookBattle, bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    if !battle.is_by_orders && lists::told(&battle.reading.book).is_empty() {
        return Ok(bytes);
    }
    let book = Book::from_bytes(bytes.clone())?;
    let Some(table) = Table::<OrdersColumn>::find(&book, &mut Problems::default()) else { return Ok(bytes) };
    let mut edit = Edit::new(&book);
    let free_col = clear(&book, &table, &mut edit)?;
    let (top, next_row) = rows_for(&book, &table)?;
    let lines = if battle.is_by_orders { words::of(battle, next_row) } else { Vec::new() };

    let mut at = CellRef::new(top, free_col + 1);
    for line in &lines {
        match line {
            BriefingLine::Text(text, style) => edit.set_styled_cell(table.sheet, at, text, *style),
            BriefingLine::Gap => {}
            BriefingLine::Map => {
                if let Some(draw) = battle.illustrator {
                    at.row = add_map(&book, &table, at, draw(battle)?, &mut edit)?;
                }
            }
        }
        at.row += 1;
    }

    lists::write(&book, &table, next_row, battle, &lines, &mut edit)?;
    if battle.is_by_orders {
        let first_to_fill = if words::wants_answer(battle) { OrdersColumn::Action } else { OrdersColumn::Wing };
        edit.open_at(table.sheet, top, CellRef::new(next_row, table.col(first_to_fill).unwrap_or_default()));
    }
    Ok(edit.to_bytes()?)
}

/// The row that the briefing begins in, and the one for the next order.
fn rows_for(book: &Book, table: &Table<OrdersColumn>) -> Result<(u32, u32), xlsx::XlsxError> {
    let last = table.rows().last().map_or(table.header_row, |row| row.number);
    // The next order goes below any notes that follow the last.
    let mut next = last + 1;
    for row in table.all_rows() {
        if row.number == next {
            next += 1;
        }
    }
    // A filter may hide the orders that are over.
    let geometry = &book.look(table.sheet)?.geometry;
    let shown = (table.header_row + 1..next).rev().take_while(|row| geometry.row_height(*row) > 0);
    Ok((shown.take(ROWS_IN_VIEW).last().unwrap_or(next), next))
}

/// Clears the cells that still say what the last briefing did, wherever they are now, and its map. Gives the first
/// column beyond all that is left.
fn clear(book: &Book, table: &Table<OrdersColumn>, edit: &mut Edit) -> Result<u32, xlsx::XlsxError> {
    let told: HashSet<String> = lists::told(book).iter().map(|line| plain_content(&line.into())).collect();
    let mut taken_cols = Vec::new();
    for cell in table.others() {
        if cell.formula.is_none() && told.contains(&plain_cell(Some(cell))) {
            edit.set_styled_cell(table.sheet, cell.at, Content::Empty, Style::Plain);
        } else {
            taken_cols.push(cell.at.col);
        }
    }

    let shapes = book.shapes(table.sheet)?;
    let geometry = &book.look(table.sheet)?.geometry;
    for shape in shapes {
        if shape.name == MAP_NAME {
            edit.discard_picture(shape.id);
        } else {
            taken_cols.push(geometry.cell_at(Point { x: shape.bounds.right, y: 0 }).col);
        }
    }

    let merges = table.merges().iter().filter(|merge| merge.last.row >= table.header_row);
    taken_cols.extend(merges.map(|merge| merge.last.col));
    let last_taken = taken_cols.into_iter().filter(|col| *col < CellRef::LAST.col - COLS_KEPT_CLEAR).max();
    Ok(last_taken.unwrap_or_default() + 1)
}

/// Gives the last row that it covers.
fn add_map(
    book: &Book,
    table: &Table<OrdersColumn>,
    at: CellRef,
    png: Vec<u8>,
    edit: &mut Edit,
) -> Result<u32, xlsx::XlsxError> {
    let geometry = &book.look(table.sheet)?.geometry;
    let pixels = |from: usize| png.iter().skip(from).take(4).fold(0, |sum, byte| sum * 256 + i64::from(*byte)).max(1);
    let corner = geometry.rect(at);
    let width = MAP_PIXELS * EMU_PER_PIXEL;
    let size = Size { width, height: width * pixels(PNG_HEIGHT_AT) / pixels(PNG_WIDTH_AT) };
    let centre = Point { x: corner.left + size.width / 2, y: corner.top + size.height / 2 };
    let description = "The field as it stands, with the names of its squares and the latest moves.".to_owned();
    edit.add_picture(
        table.sheet,
        NewPicture { source: PictureSource::Png(png), centre, size, name: MAP_NAME.to_owned(), description },
    )?;
    Ok(geometry.cell_at(Point { y: corner.top + size.height, ..centre }).row + 1)
}

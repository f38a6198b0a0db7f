//! Writing rows in one of the player's tables, which is added if the workbook lacks it.

use super::sheets::{Column, Table, TableSearch, TableWriter, free_name};
use crate::problem::{Error, Problems};
use crate::words::whole_number;
use crate::xlsx::{Book, Content, Edit, NewSheet};

/// Each change gives the workbook's new bytes.
pub type Amended = Result<Vec<u8>, Error>;

/// A number where it is one, as if it had been typed.
pub fn typed(text: &str) -> Content {
    match whole_number(text) {
        Some(number) if number.to_string() == text => number.into(),
        _ => text.into(),
    }
}

pub fn find<C: Column>(book: &Book) -> Option<Table<C>> {
    Table::find(book, &mut Problems::default())
}

/// The cells to write in one row of a table.
pub struct RowChange<C> {
    /// The number of the row, if it is there already.
    pub row: Option<u32>,
    pub cells: Vec<(C, Content)>,
}

/// As [`fill_as_found`], in the way of any game that is under way in the workbook.
pub fn fill<C: Column>(
    original: &Book,
    blank: impl FnOnce() -> NewSheet,
    changes: impl FnOnce(&Table<C>) -> Vec<RowChange<C>>,
) -> Amended {
    fill_as_found(TableSearch::new(original), blank, changes)
}

/// Writes rows in the table that this search finds, which is first added as `blank` if there is none.
pub fn fill_as_found<C: Column>(
    search: TableSearch,
    blank: impl FnOnce() -> NewSheet,
    changes: impl FnOnce(&Table<C>) -> Vec<RowChange<C>>,
) -> Amended {
    let original = search.book;
    let find = |book| TableSearch::under(book, search.edition).find::<C>(&mut Problems::default());
    let with_table = match find(original) {
        Some(_) => None,
        None => Some(with_sheet(original, C::SHEET, blank())?),
    };
    let book = with_table.as_ref().unwrap_or(original);
    let table = find(book).ok_or_else(|| Error::new(format!("The {} sheet could not be added.", C::SHEET)))?;

    let mut edit = Edit::new(book);
    let mut writer = TableWriter::new(&table);
    for RowChange { row, cells } in changes(&table) {
        match row {
            Some(row) => {
                for (column, content) in cells {
                    writer.set(row, column, content, &mut edit);
                }
            }
            None => writer.append(cells, &mut edit),
        }
    }
    edit.recalculate_on_load();
    Ok(edit.to_bytes()?)
}

fn with_sheet(book: &Book, name: &str, sheet: NewSheet) -> Result<Book, Error> {
    let mut edit = Edit::new(book);
    edit.add_sheet(&free_name(book, name), sheet)?;
    Ok(Book::from_bytes(edit.to_bytes()?)?)
}

//! Writing rows in one of the player's tables, which is added if the workbook lacks it.

use super::sheets::{Column, Table, TableWriter, free_name};
use crate::problem::{Error, Problems};
use crate::words::whole_number;
use crate::xlsx::{Book, Content, Edit, NewSheet};

/// Each change gives the workbook's new bytes.
pub type Amended = Result<Vec<u8>, Error>;

/// A number where it is one, as if it had been typed.
pub fn typed(text: &str) -> Content {
    match whole_number(text).filter(|number| number.to_string() == text) {
        Some(number) => number.into(),
        None => Some(text).filter(|text| !text.is_empty()).into(),
    }
}

pub fn find<C: Column>(book: &Book) -> Option<Table<C>> {
    Table::find(book, &mut Problems::default())
}

/// A row of a table: the one that is there already, if any is, and the cells to write in it.
pub type RowChange<C> = (Option<u32>, Vec<(C, Content)>);

/// Writes rows in a table, which is first added as `blank` if the workbook has none.
pub fn fill<C: Column>(
    original: &Book,
    blank: impl FnOnce() -> NewSheet,
    rows: impl FnOnce(&Table<C>) -> Vec<RowChange<C>>,
) -> Amended {
    let add = || {
        let mut edit = Edit::new(original);
        edit.add_sheet(&free_name(original, C::SHEET), blank())?;
        Book::from_bytes(edit.to_bytes()?)
    };
    let added = find::<C>(original).is_none().then(add).transpose()?;
    let book = added.as_ref().unwrap_or(original);
    let table = find::<C>(book).ok_or_else(|| Error::new(format!("The {} sheet could not be added.", C::SHEET)))?;
    let mut edit = Edit::new(book);
    let mut filler = TableWriter::new(&table);
    for (row, cells) in rows(&table) {
        match row {
            Some(row) => cells.into_iter().for_each(|(column, content)| filler.set(row, column, content, &mut edit)),
            None => filler.append(cells, &mut edit),
        }
    }
    edit.recalculate_on_load();
    Ok(edit.to_bytes()?)
}

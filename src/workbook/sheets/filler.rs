//! Writing in a table of the player's, which gains any column that it lacks.

use super::{Column, Table};
use crate::xlsx::{CellRef, Content, Edit};

pub struct Filler<'t, C> {
    table: &'t Table<C>,
    added: Vec<C>,
    last_row: u32,
}

impl<'t, C: Column> Filler<'t, C> {
    pub fn new(table: &'t Table<C>) -> Self {
        Self { table, added: Vec::new(), last_row: table.last.row }
    }

    /// The next row below all that the sheet has.
    pub fn new_row(&mut self) -> u32 {
        self.last_row += 1;
        self.last_row
    }

    pub fn append(&mut self, cells: impl IntoIterator<Item = (C, Content)>, edit: &mut Edit) {
        let row = self.new_row();
        for (column, content) in cells.into_iter().filter(|(_, content)| *content != Content::Empty) {
            self.set(row, column, content, edit);
        }
    }

    pub fn set(&mut self, row: u32, column: C, content: Content, edit: &mut Edit) {
        let table = self.table;
        if let Some(col) = table.col(column) {
            return edit.set_cell(table.sheet, CellRef::new(row, col), content);
        }
        let model = C::ALL.iter().find_map(|column| table.col(*column)).unwrap_or_default();
        let index = self.added.iter().position(|added| *added == column).unwrap_or(self.added.len());
        let col = table.last.col + 1 + index as u32;
        if index == self.added.len() {
            self.added.push(column);
            edit.set_cell_like(table.sheet, CellRef::new(table.header_row, col), column.word(), model);
            edit.set_col_width(table.sheet, col, column.width());
        }
        edit.set_cell_like(table.sheet, CellRef::new(row, col), content, model);
    }
}

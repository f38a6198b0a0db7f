//! Writing in a table that we share with the player. It gains any column or row that it lacks, an Excel Table or a
//! filter over it takes them in, and whatever is in the way moves aside.

use super::raw_row::{RawRow, text_of};
use super::raw_table::RawTable;
use super::room::Room;
use super::ticks::TickBox;
use crate::problem::{Location, Problems};
use crate::xlsx::{CellRange, CellRef, CellValue, Content, Edit, NewCell};

/// A [`TableWriter`](super::TableWriter) for any kind of table.
pub(super) struct RawWriter<'t> {
    table: &'t RawTable,
    room: Room,
    /// The columns that the sheet lacked, from left to right.
    added: Vec<usize>,
    last_row: u32,
    /// Where each row goes, if any moves.
    places: Vec<Option<u32>>,
    /// The count of added columns and the last row, as the edit knows them.
    told: Option<(usize, u32)>,
    unmerged: Vec<CellRange>,
}

impl<'t> RawWriter<'t> {
    pub fn new(table: &'t RawTable) -> Self {
        let last_data_row = table.all_rows().filter(RawRow::is_data).last().map_or(table.header_row, |row| row.number);
        let mut last_row = last_data_row;
        for merge in &table.layout.merges {
            if merge.first.row <= last_data_row && table.cols.contains(&Some(merge.first.col)) {
                last_row = last_row.max(merge.last.row);
            }
        }
        Self::arranged(table, Room::new(table, last_row), last_row, Vec::new())
    }

    /// For a table whose rows go to these `places`, and then end at `last_row`.
    pub fn arranged(table: &'t RawTable, room: Room, last_row: u32, places: Vec<Option<u32>>) -> Self {
        Self { table, room, added: Vec::new(), last_row, places, told: None, unmerged: Vec::new() }
    }

    pub fn new_row(&mut self) -> u32 {
        self.last_row += 1;
        self.last_row
    }

    pub fn append(&mut self, cells: &mut dyn Iterator<Item = (usize, Content)>, edit: &mut Edit) {
        let row = self.new_row();
        for (column, content) in cells {
            if content != Content::Empty {
                self.set(row, column, content, edit);
            }
        }
    }

    pub fn set(&mut self, row: u32, column: usize, content: Content, edit: &mut Edit) {
        let at = self.prepare(row, column, edit);
        if self.table.corrected.contains(&at) {
            edit.set_uncrossed_cell(self.table.sheet, at, content);
        } else if self.table.has(column) {
            edit.set_cell(self.table.sheet, at, content);
        } else {
            edit.set_cell_like(self.table.sheet, at, content, self.model_col());
        }
    }

    pub fn set_tick(&mut self, row: u32, column: usize, tick: TickBox, edit: &mut Edit) {
        let at = self.prepare(row, column, edit);
        match tick.mark() {
            Some(mark) => edit.set_cell(self.table.sheet, at, mark),
            None => edit.set_truth(self.table.sheet, at, tick.is_ticked),
        }
    }

    /// As [`RawWriter::set`], in the cell's own style if the place has none.
    pub fn fill(&mut self, row: u32, column: usize, cell: NewCell, edit: &mut Edit) {
        let at = self.prepare(row, column, edit);
        edit.fill_cell(self.table.sheet, at, cell);
    }

    pub fn update(
        &mut self,
        row: u32,
        column: usize,
        content: Content,
        is_meant: &dyn Fn(&str) -> bool,
        edit: &mut Edit,
    ) -> Option<(Location, String)> {
        let table = self.table;
        let old = table.cols[column].and_then(|col| table.cell(CellRef::new(row, col)));
        let is_up_to_date = match old {
            Some(old) => is_meant(&text_of(old)),
            None => content == Content::Empty,
        };
        if is_up_to_date {
            return None;
        }
        self.set(row, column, content, edit);
        let old = old?;
        let formula = old.formula.clone()?;
        Some((Location::cells(&table.name, old.at), formula))
    }

    pub fn finish(mut self, edit: &mut Edit, problems: &mut Problems) {
        self.tell_shape(edit);
        if let Some(col) = self.room.column_left_out(self.added.len()) {
            problems.warn(
                Location::cells(&self.table.name, CellRef::new(self.table.header_row, col)),
                "The Excel Table cannot take in the columns from here on, so sorting it would part them from their \
                 rows. Move the columns that Boardless fills in next to it, and resize it to hold them.",
            );
        }
    }

    /// The column whose look an added one takes.
    fn model_col(&self) -> u32 {
        self.table.cols.iter().flatten().copied().next().unwrap_or_default()
    }

    /// Makes room for a cell, and gives its place.
    fn prepare(&mut self, row: u32, column: usize, edit: &mut Edit) -> CellRef {
        let col = match self.table.cols[column] {
            Some(col) => col,
            None => self.added_col(column, edit),
        };
        self.tell_shape(edit);
        let at = CellRef::new(row, col);
        if self.table.has(column) && row <= self.room.block.last.row {
            self.unmerge(at, edit);
        }
        at
    }

    /// Where a column that the sheet lacked stands. It gets its heading the first time that it is asked for.
    fn added_col(&mut self, column: usize, edit: &mut Edit) -> u32 {
        if let Some(index) = self.added.iter().position(|added| *added == column) {
            return self.room.new_col + index as u32;
        }
        let table = self.table;
        let col = self.room.new_col + self.added.len() as u32;
        self.added.push(column);
        let at = CellRef::new(table.header_row, col);
        edit.set_cell_like(table.sheet, at, table.schema.heading(column), self.model_col());
        edit.set_col_width(table.sheet, col, table.schema.width(column));
        col
    }

    /// Tells the edit how far the table reaches now, unless it knows.
    fn tell_shape(&mut self, edit: &mut Edit) {
        let shape = Some((self.added.len(), self.last_row));
        if self.told == shape {
            return;
        }
        self.told = shape;
        let added: Vec<&str> = self.added.iter().map(|column| self.table.schema.heading(*column)).collect();
        if let Some(reshape) = self.room.reshape(&added, self.last_row, &self.places) {
            edit.reshape(self.table.sheet, reshape);
        }
    }

    /// Rows that shared a merged value no longer do, so each gets a cell of its own.
    fn unmerge(&mut self, at: CellRef, edit: &mut Edit) {
        let table = self.table;
        let Some(&merge) = table.layout.merges.iter().find(|merge| merge.rows() > 1 && merge.contains(at)) else {
            return;
        };
        if self.unmerged.contains(&merge) {
            return;
        }
        self.unmerged.push(merge);
        edit.unmerge(table.sheet, merge);
        for row in merge.first.row + 1..=merge.last.row {
            let Some(cell) = table.cell(CellRef::new(row, merge.first.col)) else { continue };
            let content = match cell.value {
                CellValue::Number(number) => Content::from(number),
                _ => Content::from(text_of(cell)),
            };
            edit.set_cell(table.sheet, cell.at, content);
        }
    }
}

//! Writing in the tables that the player writes in too.

use std::collections::HashSet;

use crate::problem::Problems;
use crate::words::whole_number;
use crate::workbook::sheets::{Column, Table, TableWriter};
use crate::xlsx::{Content, Edit};

/// Fills in a table that we share with the player, and warns of any formula that this replaces.
pub struct SharedTableWriter<'c, 'b, C> {
    writer: TableWriter<'c, C>,
    edit: &'c mut Edit<'b>,
    pub problems: &'c mut Problems,
    /// The first row that has been added. Whatever stands there now is the player's, and moves down.
    first_new: Option<u32>,
    /// Rows that have been cleared, to be filled before any is added. The topmost is last.
    spare_rows: Vec<u32>,
    cleared_rows: HashSet<u32>,
}

impl<'c, 'b, C: Column> SharedTableWriter<'c, 'b, C> {
    pub fn new(table: &'c Table<C>, edit: &'c mut Edit<'b>, problems: &'c mut Problems) -> Self {
        Self {
            writer: TableWriter::new(table),
            edit,
            problems,
            first_new: None,
            spare_rows: Vec::new(),
            cleared_rows: HashSet::new(),
        }
    }

    /// Empties our columns of these rows, which then serve as new ones.
    pub fn clear(&mut self, table: &Table<C>, rows: &[u32]) {
        for row in table.rows().filter(|row| rows.contains(&row.number)) {
            for &column in C::ALL.iter().filter(|column| row.cell(**column).is_some()) {
                self.writer.set(row.number, column, Content::Empty, self.edit);
            }
            self.spare_rows.insert(0, row.number);
            self.cleared_rows.insert(row.number);
        }
    }

    /// Leaves the cell alone if its text `is_meant` the same.
    pub fn update(&mut self, row: u32, column: C, content: impl Into<Content>, is_meant: impl Fn(&str) -> bool) {
        let content = content.into();
        if self.first_new.is_some_and(|first| row >= first) || self.cleared_rows.contains(&row) {
            if content != Content::Empty {
                self.writer.set(row, column, content, self.edit);
            }
        } else if let Some((place, formula)) = self.writer.update(row, column, content, is_meant, self.edit) {
            let why = format!("Its formula was replaced by what the campaign has come to. It was ={formula}");
            self.problems.warn(place, why);
        }
    }

    pub fn new_row(&mut self) -> u32 {
        if let Some(row) = self.spare_rows.pop() {
            return row;
        }
        let row = self.writer.new_row();
        self.first_new.get_or_insert(row);
        row
    }

    pub fn count(&mut self, row: u32, column: C, count: Option<u32>) {
        self.update(row, column, count, |text| whole_number(text) == count.map(i64::from));
    }

    pub fn append(&mut self, cells: impl IntoIterator<Item = (C, Content)>) {
        let row = self.new_row();
        for (column, content) in cells {
            self.update(row, column, content, |_| false);
        }
    }

    pub fn finish(self) {
        self.writer.finish(self.edit, self.problems);
    }
}

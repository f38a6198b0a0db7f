//! Writing in a table that we share with the player. It gains any column or row that it lacks, an Excel Table or a
//! filter over it takes them in, and whatever is in the way moves aside.

use super::room::Room;
use super::table::text_of;
use super::{Column, Table};
use crate::problem::{Location, Problems};
use crate::xlsx::{CellRange, CellRef, CellValue, Content, Edit, NewCell};

/// Make only one for a table in each [`Edit`].
pub struct TableWriter<'t, C> {
    table: &'t Table<C>,
    room: Room,
    added: Vec<C>,
    last_row: u32,
    places: Vec<Option<u32>>,
    /// The counts of added columns and rows that the edit knows of.
    told: Option<(usize, u32)>,
    parted: Vec<CellRange>,
}

impl<'t, C: Column> TableWriter<'t, C> {
    pub fn new(table: &'t Table<C>) -> Self {
        let last = table.rows().last().map_or(table.header_row, |row| row.number);
        let merges =
            table.layout.merges.iter().filter(|it| it.first.row <= last && table.cols.contains(&Some(it.first.col)));
        let last = merges.map(|merge| merge.last.row).fold(last, u32::max);
        Self::arranged(table, Room::new(table, last), last, Vec::new())
    }

    /// For a table whose rows go to these `places`, and then end at `last_row`.
    pub(super) fn arranged(table: &'t Table<C>, room: Room, last_row: u32, places: Vec<Option<u32>>) -> Self {
        Self { table, room, added: Vec::new(), last_row, places, told: None, parted: Vec::new() }
    }

    /// The next row below the table's last.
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
        let at = self.prepare(row, column, edit);
        match self.table.col(column) {
            Some(_) => edit.set_cell(self.table.sheet, at, content),
            None => edit.set_cell_like(self.table.sheet, at, content, self.model()),
        }
    }

    /// As [`Filler::set`], in the cell's own style if the place has none.
    pub(super) fn fill(&mut self, row: u32, column: C, cell: NewCell, edit: &mut Edit) {
        let at = self.prepare(row, column, edit);
        edit.fill_cell(self.table.sheet, at, cell);
    }

    /// As [`Filler::set`], but leaves a cell alone if its text `is_meant` the same, in the player's own words. Gives
    /// the place and the text of a formula that is replaced.
    pub fn update(
        &mut self,
        (row, column): (u32, C),
        content: Content,
        is_meant: impl Fn(&str) -> bool,
        edit: &mut Edit,
    ) -> Option<(Location, String)> {
        let table = self.table;
        let old = table.col(column).and_then(|col| table.cell(CellRef::new(row, col)));
        if old.map_or(content == Content::Empty, |old| is_meant(&text_of(old))) {
            return None;
        }
        self.set(row, column, content, edit);
        Some((Location::cells(&table.name, old?.at), old?.formula.clone()?))
    }

    /// Has an Excel Table or a filter take in our columns even if no cell was set, or warns that it cannot.
    pub fn finish(mut self, edit: &mut Edit, problems: &mut Problems) {
        self.tell(edit);
        if let Some(col) = self.room.column_left_out(self.added.len()) {
            problems.warn(
                Location::cells(&self.table.name, CellRef::new(self.table.header_row, col)),
                "The Excel Table cannot take in the columns from here on, so sorting it would part them from their \
                 rows. Move the columns that Boardless fills in next to it, and resize it to hold them.",
            );
        }
    }

    /// The column whose look an added one takes.
    fn model(&self) -> u32 {
        self.table.cols.iter().flatten().copied().next().unwrap_or_default()
    }

    fn prepare(&mut self, row: u32, column: C, edit: &mut Edit) -> CellRef {
        let table = self.table;
        let col = table.col(column).unwrap_or_else(|| {
            let index = self.added.iter().position(|added| *added == column).unwrap_or(self.added.len());
            let col = self.room.new_col + index as u32;
            if index == self.added.len() {
                self.added.push(column);
                edit.set_cell_like(table.sheet, CellRef::new(table.header_row, col), column.word(), self.model());
                edit.set_col_width(table.sheet, col, column.width());
            }
            col
        });
        self.tell(edit);
        let at = CellRef::new(row, col);
        if table.col(column).is_some() && row <= self.room.block.last.row {
            self.part_merged(at, edit);
        }
        at
    }

    fn tell(&mut self, edit: &mut Edit) {
        let counts = Some((self.added.len(), self.last_row));
        if std::mem::replace(&mut self.told, counts) != counts {
            let added: Vec<&str> = self.added.iter().map(|column| column.word()).collect();
            self.room
                .reshape(&added, self.last_row, &self.places)
                .into_iter()
                .for_each(|it| edit.reshape(self.table.sheet, it));
        }
    }

    /// Rows that shared a merged value no longer do, so each gets a cell of its own.
    fn part_merged(&mut self, at: CellRef, edit: &mut Edit) {
        let table = self.table;
        let merge = table.layout.merges.iter().find(|merge| merge.rows() > 1 && merge.contains(at));
        let Some(&merge) = merge.filter(|merge| !self.parted.contains(merge)) else { return };
        self.parted.push(merge);
        edit.unmerge(table.sheet, merge);
        for cell in
            (merge.first.row + 1..=merge.last.row).filter_map(|row| table.cell(CellRef::new(row, merge.first.col)))
        {
            let content =
                if let CellValue::Number(number) = cell.value { number.into() } else { Content::from(text_of(cell)) };
            edit.set_cell(table.sheet, cell.at, content);
        }
    }
}

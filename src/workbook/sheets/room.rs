//! How far a table reaches on its sheet, what stands round it, and what must move for it to grow.

use std::collections::{BTreeMap, HashSet};

use super::raw_table::RawTable;
use crate::xlsx::{Cell, CellRange, CellRef, CellValue, ExcelTable, Insertion, Reshape, ReshapedList, blocks_named};

pub(super) struct Room {
    /// The headings and rows, with the player's columns that touch them: what Excel would sort together.
    pub block: CellRange,
    /// Where added columns go.
    pub new_col: u32,
    /// The first column from there on that is taken.
    taken_col: Option<u32>,
    /// The first row below that is taken.
    taken_row: Option<u32>,
    /// Whether to keep an empty row above that one.
    keeps_gap: bool,
    /// The last row of the sheet that has anything.
    bottom: u32,
    /// The headings that can be an Excel Table's, which must be words and all different.
    headings: BTreeMap<u32, String>,
    /// The last column of the Excel Table or the filter over it.
    sorted_to: Option<u32>,
    /// The last of our columns.
    ours_to: u32,
    is_excel_table: bool,
}

impl Room {
    pub fn new(table: &RawTable, last_row: u32) -> Self {
        let top = table.header_row;
        let our_headings = table.cols.iter().flatten().map(|col| CellRange::from(CellRef::new(top, *col)));
        let ours = our_headings.reduce(CellRange::union).unwrap_or(CellRef::new(top, 0).into());
        let is_over_ours = |block: &CellRange| block.first.row == top && block.overlaps(ours);
        let (own_tables, other_tables): (Vec<ExcelTable>, Vec<_>) =
            table.layout.tables.iter().partition(|excel| is_over_ours(&excel.block));
        let sorted = own_tables.first().map(|excel| excel.block).or(table.layout.filter.filter(is_over_ours));
        let span = sorted.map_or(ours, |sorted| sorted.union(ours));
        let around = Surroundings { table, last_row, own_tables, other_tables };

        let block = around.block(span);
        let obstacles = around.obstacles();
        let new_col = around.new_col(span, &obstacles);
        let to_the_right = obstacles.iter().filter(|it| it.last.col >= new_col);
        let is_below = |it: &&CellRange| {
            it.first.row > last_row && it.first.col <= block.last.col && it.last.col >= block.first.col
        };
        let taken_row = obstacles.iter().filter(is_below).map(|it| it.first.row).min();
        Self {
            block,
            new_col,
            taken_col: to_the_right.map(|it| it.first.col).min(),
            taken_row,
            keeps_gap: taken_row.is_some_and(|row| row > last_row + 1 && !around.is_total_row(row)),
            bottom: around.bottom(&obstacles),
            headings: around.headings_from(block.first.col),
            sorted_to: sorted.map(|sorted| sorted.last.col),
            ours_to: ours.last.col,
            is_excel_table: !around.own_tables.is_empty(),
        }
    }

    /// The first row that is clear of everything, once the table ends at `last_row`.
    pub fn clear_row(&self, last_row: u32) -> u32 {
        let inserted = self.rows_needed(last_row).map_or(0, |rows| rows.count);
        (self.bottom + inserted).max(last_row) + 2
    }

    fn rows_needed(&self, last_row: u32) -> Option<Insertion> {
        let at = self.taken_row?;
        let first_free = if self.keeps_gap { last_row + 2 } else { last_row + 1 };
        (first_free > at).then(|| Insertion { at, count: first_free - at })
    }

    /// The first of our columns that an Excel Table over this one cannot take in, with so many added.
    pub fn column_left_out(&self, added: usize) -> Option<u32> {
        if !self.is_excel_table {
            return None;
        }
        let end = if added > 0 { self.new_col } else { self.ours_to + 1 };
        (self.sorted_to? + 1..end).find(|col| !self.headings.contains_key(col))
    }

    /// What gives the table these columns, this last row and these `places` for its rows, unless it has them.
    pub fn reshape(&self, added: &[&str], last_row: u32, places: &[Option<u32>]) -> Option<Reshape> {
        let is_covered = self.sorted_to.is_none_or(|col| col >= self.ours_to);
        let is_unchanged = added.is_empty() && places.is_empty() && last_row <= self.block.last.row;
        if is_covered && is_unchanged {
            return None;
        }
        let count = added.len() as u32;
        let is_tight = self.taken_col.is_some_and(|col| col <= self.new_col + count);
        let end = if added.is_empty() { self.ours_to + 1 } else { self.new_col };
        let mut headings = BTreeMap::new();
        for (col, heading) in self.headings.range(..end) {
            headings.insert(*col, heading.clone());
        }
        for (col, heading) in (self.new_col..).zip(added) {
            headings.insert(col, (*heading).to_owned());
        }
        let last = CellRef::new(last_row, (self.block.last.col + count).max((end + count).saturating_sub(1)));
        Some(Reshape {
            rows: self.rows_needed(last_row).into_iter().collect(),
            cols: Insertion { at: self.new_col, count: if is_tight { count } else { 0 } },
            list: Some(ReshapedList { block: self.block, last, places: places.to_vec(), headings }),
        })
    }
}

/// What a sheet has in and round a table that ends at `last_row`.
struct Surroundings<'t> {
    table: &'t RawTable,
    last_row: u32,
    /// The Excel Tables over our headings.
    own_tables: Vec<ExcelTable>,
    other_tables: Vec<ExcelTable>,
}

impl Surroundings<'_> {
    /// Whether a cell is in no other Excel Table.
    fn is_loose(&self, cell: &Cell) -> bool {
        self.other_tables.iter().all(|excel| !excel.block.contains(cell.at))
    }

    /// The columns in which the player has loose cells, from the header row down to this one.
    fn cols_filled_down_to(&self, row: u32) -> HashSet<u32> {
        let cells = self.table.others.iter().take_while(|cell| cell.at.row <= row);
        cells.filter(|cell| self.is_loose(cell)).map(|cell| cell.at.col).collect()
    }

    /// The table, from the columns of `span` out to an empty one on each side.
    fn block(&self, span: CellRange) -> CellRange {
        let filled = self.cols_filled_down_to(self.last_row);
        let mut left = span.first.col;
        while left > 0 && filled.contains(&(left - 1)) {
            left -= 1;
        }
        let mut right = span.last.col;
        while filled.contains(&(right + 1)) {
            right += 1;
        }
        CellRange::new(CellRef::new(self.table.header_row, left), CellRef::new(self.last_row, right))
    }

    /// The first column after `span` that has no heading, if a column can be put in there.
    fn new_col(&self, span: CellRange, obstacles: &[CellRange]) -> u32 {
        let headed = self.cols_filled_down_to(self.table.header_row);
        let mut col = span.last.col + 1;
        while headed.contains(&col) {
            col += 1;
        }
        if self.rigid_blocks().any(|block| block.first.col < col && col <= block.last.col) {
            return obstacles.iter().map(|it| it.last.col + 1).max().unwrap_or(col);
        }
        col
    }

    /// Neither an Excel Table nor an array can have a column put through it.
    fn rigid_blocks(&self) -> impl Iterator<Item = CellRange> {
        self.other_tables.iter().map(|excel| excel.block).chain(self.table.layout.arrays.iter().copied())
    }

    fn totals(&self) -> impl Iterator<Item = CellRange> {
        self.own_tables.iter().filter_map(|excel| excel.total_row())
    }

    fn is_total_row(&self, row: u32) -> bool {
        self.totals().any(|total| total.first.row == row)
    }

    /// Everything from the header row down that the table may not grow over.
    fn obstacles(&self) -> Vec<CellRange> {
        let table = self.table;
        let mut obstacles = Vec::<CellRange>::new();
        for cell in &table.others {
            if cell.at.row <= self.last_row || !is_filled_down(cell) {
                obstacles.push(cell.at.into());
            }
        }
        for cell in table.cells.iter().rev().take_while(|cell| cell.at.row > self.last_row) {
            obstacles.push(cell.at.into());
        }
        obstacles.extend(table.layout.drawings.iter().copied().map(CellRange::from));
        obstacles.extend(self.rigid_blocks());
        obstacles.extend(self.totals());
        obstacles.extend(&table.layout.merges);
        obstacles.extend(&table.layout.remarks);
        obstacles.retain(|it| it.last.row >= table.header_row);
        obstacles
    }

    fn bottom(&self, obstacles: &[CellRange]) -> u32 {
        let blocks = obstacles.iter().chain(self.own_tables.iter().map(|excel| &excel.block));
        let last_block = blocks.map(|block| block.last.row).max().unwrap_or_default();
        let last_cell = self.table.others.last().map_or(0, |cell| cell.at.row);
        self.last_row.max(last_block).max(last_cell)
    }

    /// The headings from this column on that can be an Excel Table's.
    fn headings_from(&self, left: u32) -> BTreeMap<u32, String> {
        let mut seen = HashSet::new();
        let mut headings = BTreeMap::new();
        for cell in self.table.others_in(self.table.header_row) {
            let CellValue::Text(text) = &cell.value else { continue };
            if cell.at.col < left || cell.formula.is_some() || !self.is_loose(cell) {
                continue;
            }
            let is_new = seen.insert(text.to_lowercase());
            if is_new {
                headings.insert(cell.at.col, text.clone());
            }
        }
        headings
    }
}

/// Whether a cell has a formula about its own row, which serves for any row that comes to stand there.
pub fn is_filled_down(cell: &Cell) -> bool {
    cell.formula.as_ref().is_some_and(|formula| {
        formula.contains("[#This Row]") || blocks_named(formula).iter().any(|block| block.last.row == cell.at.row)
    })
}

//! How far a table reaches on its sheet, what stands round it, and what must move for it to grow.

use std::collections::{BTreeMap, HashSet};

use super::{Column, Table};
use crate::xlsx::{Cell, CellRange, CellRef, CellValue, ExcelTable, Insertion, List, Reshape, blocks_named};

pub struct Room {
    /// The headings and rows, with the player's columns that touch them: what Excel would sort together.
    pub block: CellRange,
    /// Where added columns go.
    pub new_col: u32,
    /// The first column from there on that is taken.
    taken_col: Option<u32>,
    /// The first row below that is taken, and whether to keep an empty row above it.
    taken_row: Option<(u32, bool)>,
    /// The last row of the sheet that has anything.
    bottom: u32,
    /// The headings that can be an Excel Table's, which must be words and all different.
    headings: BTreeMap<u32, String>,
    /// The last column of the Excel Table or the filter over it, and the last of ours.
    sorted_to: Option<u32>,
    ours_to: u32,
    is_excel_table: bool,
}

impl Room {
    pub fn new<C: Column>(table: &Table<C>, last_row: u32) -> Self {
        let layout = &table.layout;
        let top = table.header_row;
        let ours = table.cols.iter().flatten().map(|col| CellRange::from(CellRef::new(top, *col)));
        let ours = ours.reduce(CellRange::union).unwrap_or(CellRef::new(top, 0).into());
        let is_over = |block: &CellRange| block.first.row == top && block.overlaps(ours);
        let (own, apart): (Vec<ExcelTable>, Vec<_>) = layout.tables.iter().partition(|it| is_over(&it.block));
        let sorted = own.first().map(|it| it.block).or(layout.filter.filter(is_over));
        let CellRange { first: CellRef { col: mut left, .. }, last: CellRef { col: mut right, .. } } =
            sorted.map_or(ours, |sorted| sorted.union(ours));

        let is_loose = |cell: &&Cell| apart.iter().all(|it| !it.block.contains(cell.at));
        let cols_down_to =
            |row| table.others.iter().take_while(|it| it.at.row <= row).filter(is_loose).map(|it| it.at.col).collect();
        let headed: HashSet<u32> = cols_down_to(top);
        let filled: HashSet<u32> = cols_down_to(last_row);
        let mut new_col = (right + 1..).find(|col| !headed.contains(col)).unwrap_or(right);
        right = (right..).find(|col| !filled.contains(&(col + 1))).unwrap_or(right);
        left = (0..=left).rev().find(|col| *col == 0 || !filled.contains(&(col - 1))).unwrap_or(left);
        let block = CellRange::new(CellRef::new(top, left), CellRef::new(last_row, right));

        let rigid = || apart.iter().map(|it| it.block).chain(layout.arrays.iter().copied());
        let totals = || own.iter().filter_map(|it| it.total_row());
        let cells = table.others.iter().filter(|cell| cell.at.row <= last_row || !is_filled_down(cell));
        let cells = cells.chain(table.cells.iter().rev().take_while(|cell| cell.at.row > last_row));
        let mut things: Vec<CellRange> =
            cells.map(|cell| cell.at).chain(layout.drawings.iter().copied()).map(CellRange::from).collect();
        things.extend(rigid().chain(totals()).chain(layout.merges.iter().chain(&layout.remarks).copied()));
        things.retain(|thing| thing.last.row >= top);
        // Neither an Excel Table nor an array can have a column put through it.
        if rigid().any(|it| it.first.col < new_col && new_col <= it.last.col) {
            new_col = things.iter().map(|it| it.last.col + 1).max().unwrap_or(new_col);
        }
        let below = things.iter().filter(|it| it.first.row > last_row && it.first.col <= right && it.last.col >= left);
        let has_gap = |row: u32| row > last_row + 1 && totals().all(|it| it.first.row != row);
        let ends = things.iter().copied().chain(own.iter().map(|it| it.block)).map(|it| it.last.row);
        let mut names = HashSet::new();
        let headings =
            table.others_in(top).iter().filter(|cell| cell.at.col >= left).filter(is_loose).filter_map(|cell| {
                match &cell.value {
                    CellValue::Text(text) if cell.formula.is_none() && names.insert(text.to_lowercase()) => {
                        Some((cell.at.col, text.clone()))
                    }
                    _ => None,
                }
            });
        Self {
            block,
            new_col,
            taken_col: things.iter().filter(|it| it.last.col >= new_col).map(|it| it.first.col).min(),
            taken_row: below.map(|it| it.first.row).min().map(|row| (row, has_gap(row))),
            bottom: ends.chain(table.others.last().map(|cell| cell.at.row)).fold(last_row, u32::max),
            headings: headings.collect(),
            sorted_to: sorted.map(|sorted| sorted.last.col),
            ours_to: ours.last.col,
            is_excel_table: !own.is_empty(),
        }
    }

    /// The first row that is clear of everything, once the table ends at `last_row`.
    pub fn clear_row(&self, last_row: u32) -> u32 {
        (self.bottom + self.rows_needed(last_row).map_or(0, |it| it.count)).max(last_row) + 2
    }

    fn rows_needed(&self, last_row: u32) -> Option<Insertion> {
        let (at, has_gap) = self.taken_row?;
        Some(Insertion { at, count: (last_row + 1 + u32::from(has_gap)).saturating_sub(at) }).filter(|it| it.count > 0)
    }

    /// The first of our columns that an Excel Table over this one cannot take in, with so many added.
    pub fn column_left_out(&self, added: usize) -> Option<u32> {
        let end = if added > 0 { self.new_col } else { self.ours_to + 1 };
        (self.sorted_to.filter(|_| self.is_excel_table)? + 1..end).find(|col| !self.headings.contains_key(col))
    }

    /// What gives the table these columns, this last row and these `places` for its rows, unless it has them.
    pub fn reshape(&self, added: &[&str], last_row: u32, places: &[Option<u32>]) -> Option<Reshape> {
        let is_covered = self.sorted_to.is_none_or(|col| col >= self.ours_to);
        if is_covered && added.is_empty() && places.is_empty() && last_row <= self.block.last.row {
            return None;
        }
        let count = added.len() as u32;
        let is_tight = self.taken_col.is_some_and(|col| col <= self.new_col + count);
        let end = if added.is_empty() { self.ours_to + 1 } else { self.new_col };
        let mut headings: BTreeMap<u32, String> =
            self.headings.range(..end).map(|(col, text)| (*col, text.clone())).collect();
        headings.extend((self.new_col..).zip(added.iter().map(|it| (*it).to_owned())));
        let last = CellRef::new(last_row, (self.block.last.col + count).max((end + count).saturating_sub(1)));
        Some(Reshape {
            rows: self.rows_needed(last_row).into_iter().collect(),
            cols: Insertion { at: self.new_col, count: if is_tight { count } else { 0 } },
            list: Some(List { block: self.block, last, places: places.to_vec(), headings }),
        })
    }
}

/// Whether a cell has a formula about its own row, which serves for any row that comes to stand there.
pub fn is_filled_down(cell: &Cell) -> bool {
    cell.formula.as_ref().is_some_and(|formula| {
        formula.contains("[#This Row]") || blocks_named(formula).iter().any(|block| block.last.row == cell.at.row)
    })
}

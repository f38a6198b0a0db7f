//! Where a sheet's cells go when rows or columns are inserted, or the rows of a list change places.

use std::collections::BTreeMap;

use crate::sorting::ColdSort;
use crate::xlsx::address::{CellRange, CellRef};

/// So many whole rows or columns, put in before the one that was `at`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Insertion {
    pub at: u32,
    pub count: u32,
}

/// Rows under a row of headings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    /// From its headings to its last row, as it was.
    pub block: CellRange,
    /// Its last cell now.
    pub last: CellRef,
    /// Where each row's cells go, or `None` if they are deleted. Empty if all stay. Cells beside the list stay.
    pub places: Vec<Option<u32>>,
    /// By their columns now, the headings that an Excel Table over the list is to take in.
    pub headings: BTreeMap<u32, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reshape {
    /// None is inside a list that has `places`.
    pub rows: Vec<Insertion>,
    pub cols: Insertion,
    pub list: Option<List>,
}

/// Whether a block that holds all of a list's rows is to hold those that are added too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    Grows,
    Stays,
}

impl List {
    pub(super) fn has_row(&self, row: u32) -> bool {
        row > self.block.first.row && row <= self.block.last.row
    }

    pub(super) fn has_col(&self, col: u32) -> bool {
        (self.block.first.col..=self.block.last.col).contains(&col)
    }

    /// Whether that is the block of a filter or an Excel Table over this list.
    pub(super) fn is_under(&self, block: CellRange) -> bool {
        block.first.row == self.block.first.row && block.overlaps(self.block)
    }

    fn place(&self, row: u32) -> Option<Option<u32>> {
        self.places.get(row.checked_sub(self.block.first.row + 1)? as usize).copied()
    }

    fn is_held_by(&self, CellRange { first, last }: CellRange) -> bool {
        let top = self.block.first.row + 1;
        first.row <= top
            && last.row >= self.block.last.row.max(top)
            && (first.col <= self.block.last.col && last.col >= self.block.first.col)
            && (first.row < last.row || first.col == last.col && self.has_row(top))
    }

    /// Whether the block's rows go where the list's do.
    fn carries(&self, CellRange { first, last }: CellRange) -> bool {
        let is_inside = self.has_col(first.col) && self.has_col(last.col);
        !self.places.is_empty() && (is_inside || first.col <= self.block.first.col && last.col >= self.block.last.col)
    }
}

impl Reshape {
    /// Whether any cell changes its address.
    pub(super) fn moves_cells(&self) -> bool {
        self.cols.count > 0 || self.rows.iter().any(|it| it.count > 0) || self.reorders()
    }

    pub(super) fn reorders(&self) -> bool {
        self.list.as_ref().is_some_and(|list| !list.places.is_empty())
    }

    /// Where a row is after the insertions.
    pub fn row(&self, row: u32) -> u32 {
        let above: u32 = self.rows.iter().filter(|it| it.at <= row).map(|it| it.count).sum();
        row.saturating_add(above).min(CellRef::LAST.row)
    }

    pub(super) fn col(&self, col: u32) -> u32 {
        col.saturating_add(if self.cols.at <= col { self.cols.count } else { 0 }).min(CellRef::LAST.col)
    }

    pub(super) fn shifted(&self, at: CellRef) -> CellRef {
        CellRef::new(self.row(at.row), self.col(at.col))
    }

    /// `None` if the cell is deleted.
    pub(super) fn cell(&self, at: CellRef) -> Option<CellRef> {
        let place = self.list.as_ref().filter(|list| list.has_col(at.col)).and_then(|list| list.place(at.row));
        Some(CellRef::new(place.unwrap_or(Some(self.row(at.row)))?, self.col(at.col)))
    }

    /// The block that means what this one did. One whose rows are deleted or scattered stays where it is.
    pub(super) fn block(&self, block: CellRange, growth: Growth) -> CellRange {
        let CellRange { mut first, mut last } = CellRange::new(self.shifted(block.first), self.shifted(block.last));
        match &self.list {
            Some(list) if growth == Growth::Grows && list.is_held_by(block) && first.row == block.first.row => {
                last.row = last.row.max(list.last.row);
            }
            Some(list) if list.carries(block) && list.has_row(block.first.row) && list.has_row(block.last.row) => {
                let rows = || (block.first.row..=block.last.row).filter_map(|row| list.place(row)?);
                if let Some((top, bottom)) = rows().min().zip(rows().max())
                    && (bottom - top) as usize + 1 == rows().count()
                {
                    (first.row, last.row) = (top, bottom);
                }
            }
            _ => {}
        }
        CellRange { first, last }
    }

    /// The blocks that hold the cells which this one did, for a format or a rule that may be in several pieces.
    pub(super) fn pieces(&self, block: CellRange, growth: Growth) -> Vec<CellRange> {
        let scatters = |list: &&List| list.carries(block) && !(block.rows() > 1 && list.is_held_by(block));
        let Some(list) = self.list.as_ref().filter(scatters) else {
            return vec![self.block(block, if block.rows() > 1 { growth } else { Growth::Stays })];
        };
        let top = list.block.first.row;
        let bottom = list.block.last.row;
        let inside = (block.first.row.max(top + 1)..=block.last.row.min(bottom)).filter_map(|row| list.place(row)?);
        let mut runs: Vec<(u32, u32)> = inside.map(|row| (row, row)).collect();
        runs.extend((block.first.row <= top).then(|| (block.first.row, block.last.row.min(top))));
        runs.extend(
            (block.last.row > bottom).then(|| (self.row(block.first.row.max(bottom + 1)), self.row(block.last.row))),
        );
        runs.cold_sort();
        runs.dedup_by(|next, run| {
            let joins = next.0 <= run.1 + 1;
            run.1 = if joins { run.1.max(next.1) } else { run.1 };
            joins
        });
        let left = self.col(block.first.col);
        let right = self.col(block.last.col);
        runs.into_iter()
            .map(|(top, bottom)| CellRange::new(CellRef::new(top, left), CellRef::new(bottom, right)))
            .collect()
    }
}

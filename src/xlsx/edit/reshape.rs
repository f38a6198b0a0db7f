//! Where a sheet's cells go when rows or columns are inserted, or the rows of a list change places.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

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
pub struct ReshapedList {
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
    pub list: Option<ReshapedList>,
}

/// Whether a block that holds all of a list's rows is to hold those that are added too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    Grows,
    Stays,
}

/// Neighbouring rows, both ends included.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RowSpan {
    top: u32,
    bottom: u32,
}

impl ReshapedList {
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

    /// The row's entry in `places`, if it has one.
    fn place(&self, row: u32) -> Option<Option<u32>> {
        let index = row.checked_sub(self.block.first.row + 1)?;
        self.places.get(index as usize).copied()
    }

    /// Where those of these rows go that have a place and are not deleted.
    fn places_of(&self, rows: RangeInclusive<u32>) -> impl Iterator<Item = u32> {
        rows.filter_map(|row| self.place(row).flatten())
    }

    /// Where these rows go, if they are still neighbours there.
    fn place_together(&self, rows: RangeInclusive<u32>) -> Option<RowSpan> {
        let top = self.places_of(rows.clone()).min()?;
        let bottom = self.places_of(rows.clone()).max()?;
        let has_no_gap = (bottom - top) as usize + 1 == self.places_of(rows).count();
        has_no_gap.then_some(RowSpan { top, bottom })
    }

    /// Whether the block holds all of the list's rows, in at least one of its columns.
    fn is_held_by(&self, CellRange { first, last }: CellRange) -> bool {
        let top = self.block.first.row + 1;
        let has_every_row = first.row <= top && last.row >= self.block.last.row.max(top);
        let shares_a_col = first.col <= self.block.last.col && last.col >= self.block.first.col;
        // A block of one row runs across the list rather than down it, unless it is a single cell of a list of one.
        let runs_down = first.row < last.row || (first.col == last.col && self.has_row(top));
        has_every_row && shares_a_col && runs_down
    }

    /// Whether the block's rows go where the list's do.
    fn carries(&self, CellRange { first, last }: CellRange) -> bool {
        let is_inside = self.has_col(first.col) && self.has_col(last.col);
        let has_every_col = first.col <= self.block.first.col && last.col >= self.block.last.col;
        !self.places.is_empty() && (is_inside || has_every_col)
    }
}

impl Reshape {
    /// Whether any cell changes its address.
    pub(super) fn moves_cells(&self) -> bool {
        let inserts = self.cols.count > 0 || self.rows.iter().any(|insertion| insertion.count > 0);
        inserts || self.reorders()
    }

    pub(super) fn reorders(&self) -> bool {
        self.list.as_ref().is_some_and(|list| !list.places.is_empty())
    }

    /// The rows that the list's old ones go to, if they change places.
    pub(super) fn list_places(&self) -> impl Iterator<Item = u32> {
        let places = self.list.as_ref().map(|list| &list.places[..]).unwrap_or_default();
        places.iter().flatten().copied()
    }

    /// Where a row is after the insertions.
    pub fn row(&self, row: u32) -> u32 {
        let above = self.rows.iter().filter(|insertion| insertion.at <= row);
        let inserted: u32 = above.map(|insertion| insertion.count).sum();
        row.saturating_add(inserted).min(CellRef::LAST.row)
    }

    pub(super) fn col(&self, col: u32) -> u32 {
        let inserted = if self.cols.at <= col { self.cols.count } else { 0 };
        col.saturating_add(inserted).min(CellRef::LAST.col)
    }

    /// Where a cell is after the insertions, whatever becomes of the list.
    pub(super) fn shifted(&self, at: CellRef) -> CellRef {
        CellRef::new(self.row(at.row), self.col(at.col))
    }

    /// `None` if the cell is deleted.
    pub(super) fn cell(&self, at: CellRef) -> Option<CellRef> {
        if let Some(list) = &self.list
            && list.has_col(at.col)
            && let Some(place) = list.place(at.row)
        {
            return place.map(|row| CellRef::new(row, self.col(at.col)));
        }
        Some(self.shifted(at))
    }

    /// The block that means what this one did. One whose rows are deleted or scattered stays where it is.
    pub(super) fn block(&self, block: CellRange, growth: Growth) -> CellRange {
        let mut moved = CellRange::new(self.shifted(block.first), self.shifted(block.last));
        let Some(list) = &self.list else { return moved };
        let grows = growth == Growth::Grows && list.is_held_by(block) && moved.first.row == block.first.row;
        let is_carried = list.carries(block) && list.has_row(block.first.row) && list.has_row(block.last.row);
        if grows {
            moved.last.row = moved.last.row.max(list.last.row);
        } else if is_carried && let Some(rows) = list.place_together(block.first.row..=block.last.row) {
            moved.first.row = rows.top;
            moved.last.row = rows.bottom;
        }
        moved
    }

    /// The blocks that hold the cells which this one did, for a format or a rule that may be in several pieces.
    pub(super) fn pieces(&self, block: CellRange, growth: Growth) -> Vec<CellRange> {
        let is_tall = block.rows() > 1;
        let scatters = |list: &&ReshapedList| {
            let holds_list = is_tall && list.is_held_by(block);
            list.carries(block) && !holds_list
        };
        let Some(list) = self.list.as_ref().filter(scatters) else {
            return vec![self.block(block, if is_tall { growth } else { Growth::Stays })];
        };
        let left = self.col(block.first.col);
        let right = self.col(block.last.col);
        let spans = joined(self.scattered_rows(block, list));
        spans
            .iter()
            .map(|span| CellRange::new(CellRef::new(span.top, left), CellRef::new(span.bottom, right)))
            .collect()
    }

    /// Where a block's rows go: those in the list one by one, and those above and below it together.
    fn scattered_rows(&self, CellRange { first, last }: CellRange, list: &ReshapedList) -> Vec<RowSpan> {
        let headings = list.block.first.row;
        let list_end = list.block.last.row;
        let inside = list.places_of(first.row.max(headings + 1)..=last.row.min(list_end));
        let mut spans: Vec<RowSpan> = inside.map(|row| RowSpan { top: row, bottom: row }).collect();
        if first.row <= headings {
            spans.push(RowSpan { top: first.row, bottom: last.row.min(headings) });
        }
        if last.row > list_end {
            spans.push(RowSpan { top: self.row(first.row.max(list_end + 1)), bottom: self.row(last.row) });
        }
        spans
    }
}

/// The same rows in order, in as few spans as will hold them.
fn joined(mut spans: Vec<RowSpan>) -> Vec<RowSpan> {
    spans.cold_sort();
    let mut joined: Vec<RowSpan> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(before) if span.top <= before.bottom + 1 => before.bottom = before.bottom.max(span.bottom),
            _ => joined.push(span),
        }
    }
    joined
}

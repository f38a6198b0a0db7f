//! Where cells lie on a sheet.

use super::address::{CellRange, CellRef};

/// English Metric Units, in which drawings are measured.
pub type Emu = i64;
pub const EMU_PER_PIXEL: Emu = 9_525;
pub const EMU_PER_POINT: Emu = 12_700;

/// A row or column no larger than this shows as a line.
pub const SLIVER: Emu = 2 * EMU_PER_PIXEL;

/// Lengths from a file are cut to this, which is beyond any sheet's edge, so that sums cannot overflow.
pub(super) const MAX_EMU: Emu = 10_000_000_000_000;

pub(super) fn emu(length: f64) -> Emu {
    (length.round() as Emu).clamp(-MAX_EMU, MAX_EMU)
}

/// From the top left corner of the sheet; `y` grows downwards.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: Emu,
    pub y: Emu,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: Emu,
    pub height: Emu,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    pub left: Emu,
    pub top: Emu,
    pub right: Emu,
    pub bottom: Emu,
}

impl Rect {
    pub fn around(centre: Point, size: Size) -> Self {
        let left = centre.x - size.width / 2;
        let top = centre.y - size.height / 2;
        Self { left, top, right: left + size.width, bottom: top + size.height }
    }

    pub fn width(self) -> Emu {
        self.right - self.left
    }

    pub fn height(self) -> Emu {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        Point { x: self.left + self.width() / 2, y: self.top + self.height() / 2 }
    }

    /// The left and top edges are inside; the right and bottom ones are not.
    pub fn contains(self, point: Point) -> bool {
        (self.left..self.right).contains(&point.x) && (self.top..self.bottom).contains(&point.y)
    }
}

/// Neighbouring rows or columns of one size.
#[derive(Debug, Clone, Copy)]
struct SizeRun {
    first: u32,
    start: Emu,
    size: Emu,
}

/// The sizes of all rows, or all columns, as runs in order.
#[derive(Debug, Clone)]
pub(super) struct Axis {
    /// Never empty. The last run has the default size and goes on to the sheet's edge.
    runs: Vec<SizeRun>,
    last: u32,
}

impl Axis {
    pub fn new(default: Emu, last: u32) -> Self {
        Self { runs: vec![SizeRun { first: 0, start: 0, size: default.max(1) }], last }
    }

    /// Sizes `first..=last`, which must come after all that were sized before; any overlap is ignored.
    pub fn push(&mut self, first: u32, last: u32, size: Emu) {
        let Some(&tail) = self.runs.last() else { return };
        let first = first.max(tail.first);
        let last = last.min(self.last);
        if first > last || size == tail.size {
            return;
        }
        let start = self.start(first);
        if first == tail.first {
            self.runs.pop();
        }
        if self.runs.last().is_none_or(|run| run.size != size) {
            self.runs.push(SizeRun { first, start, size });
        }
        self.runs.push(SizeRun { first: last + 1, start: start + size * Emu::from(last + 1 - first), size: tail.size });
    }

    fn run(&self, index: u32) -> SizeRun {
        self.runs[self.runs.partition_point(|run| run.first <= index).saturating_sub(1)]
    }

    pub fn size(&self, index: u32) -> Emu {
        self.run(index).size
    }

    pub fn start(&self, index: u32) -> Emu {
        let run = self.run(index);
        run.start + run.size * Emu::from(index - run.first)
    }

    /// The row or column at a distance from the edge, and how far into it that is. Never a hidden one.
    pub fn locate(&self, distance: Emu) -> (u32, Emu) {
        let distance = distance.max(0);
        let run = self.runs[self.runs.partition_point(|run| run.start <= distance).saturating_sub(1)];
        let steps_into_run = (distance - run.start) / run.size.max(1);
        let index = (Emu::from(run.first) + steps_into_run).min(self.last.into()) as u32;
        let offset = (distance - self.start(index)).min(self.size(index));
        (index, offset)
    }
}

/// Column widths and row heights. Hidden ones measure 0. Every question is a binary search.
#[derive(Debug, Clone)]
pub struct Geometry {
    pub(super) cols: Axis,
    pub(super) rows: Axis,
    /// Column A is shown on the right. Lengths across are still measured from it.
    pub is_right_to_left: bool,
}

impl Geometry {
    pub fn row_height(&self, row: u32) -> Emu {
        self.rows.size(row)
    }

    /// Whether nothing can be seen of these cells: all their rows, or all their columns, are hidden or mere slivers.
    pub fn hides(&self, range: impl Into<CellRange>) -> bool {
        let rect = self.rect(range);
        rect.width().min(rect.height()) <= SLIVER
    }

    /// The box of a cell or a block of cells.
    pub fn rect(&self, range: impl Into<CellRange>) -> Rect {
        let CellRange { first, last } = range.into();
        Rect {
            left: self.cols.start(first.col),
            top: self.rows.start(first.row),
            right: self.cols.start(last.col.saturating_add(1)),
            bottom: self.rows.start(last.row.saturating_add(1)),
        }
    }

    /// The cell under a point, or the nearest if the point is off the sheet.
    pub fn cell_at(&self, point: Point) -> CellRef {
        let (row, _) = self.rows.locate(point.y);
        let (col, _) = self.cols.locate(point.x);
        CellRef::new(row, col)
    }
}

//! Where the field lies on its sheet, and how it is cut into squares.

mod block;
mod cuts;
mod find;
mod labels;
mod view;

use std::ops::Range;

pub use cuts::area;
pub use find::{FoundField, find};
pub use view::SquareOrder;

use crate::engine::battle::{Edge, Grid, Square};
use crate::sorting::ColdSort;
use crate::xlsx::{CellRange, CellRef, Emu, Geometry, Point, Rect, SLIVER, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FieldAxis {
    Across,
    Down,
}

impl FieldAxis {
    const BOTH: [Self; 2] = [Self::Across, Self::Down];

    fn other(self) -> Self {
        if self == Self::Across { Self::Down } else { Self::Across }
    }

    /// The columns of a range, or its rows.
    fn span(self, range: CellRange) -> Range<u32> {
        match self {
            Self::Across => range.first.col..range.last.col + 1,
            Self::Down => range.first.row..range.last.row + 1,
        }
    }

    /// The cell at `along` on this axis and `aside` on the other.
    fn cell(self, along: u32, aside: u32) -> CellRef {
        if self == Self::Across { CellRef::new(aside, along) } else { CellRef::new(along, aside) }
    }

    /// The range with other columns, or other rows.
    fn with_span(self, range: CellRange, span: Range<u32>) -> CellRange {
        let aside = self.other().span(range);
        CellRange::new(self.cell(span.start, aside.start), self.cell(span.end.saturating_sub(1), aside.end - 1))
    }

    fn length(self, span: Range<u32>, geometry: &Geometry) -> Emu {
        let rect = geometry.rect(self.with_span(CellRef::default().into(), span));
        if self == Self::Across { rect.width() } else { rect.height() }
    }

    fn hides(self, span: Range<u32>, geometry: &Geometry) -> bool {
        self.length(span, geometry) <= SLIVER
    }
}

/// For each axis, the first column or row of each square and then the one after the last.
type Lines = [Vec<u32>; 2];

fn range_of([across, down]: &Lines) -> Option<CellRange> {
    let last = CellRef::new(down.last()?.checked_sub(1)?, across.last()?.checked_sub(1)?);
    Some(CellRange::new(CellRef::new(*down.first()?, *across.first()?), last))
}

/// How many squares there are across, and down.
fn counts(lines: &Lines) -> [usize; 2] {
    lines.each_ref().map(|lines| lines.len().saturating_sub(1))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// With any rows and columns in it that are hidden.
    pub range: CellRange,
    pub grid: Grid,
    lines: Lines,
    view: SquareOrder,
}

impl Field {
    /// `None` if it is empty, too large or runs off the sheet.
    fn new(lines: Lines, view: SquareOrder) -> Option<Self> {
        let range = range_of(&lines)?;
        let fits_sheet = range.last.row <= CellRef::LAST.row && range.last.col <= CellRef::LAST.col;
        let fits_lines =
            view.iter().zip(counts(&lines)).all(|(places, count)| places.iter().all(|it| (*it as usize) < count));
        if !fits_sheet || !fits_lines {
            return None;
        }
        Some(Self { range, grid: Grid::new(view[0].len(), view[1].len())?, lines, view })
    }

    /// The field whose squares have these widths and heights in cells. With no `view`, it is in the order of the cells.
    fn from_sizes(corner: CellRef, [widths, heights]: &[Vec<u32>; 2], view: Option<SquareOrder>) -> Option<Self> {
        let lines = [lines_from(corner.col, widths)?, lines_from(corner.row, heights)?];
        let view = view.unwrap_or_else(|| view::whole(&lines));
        Self::new(lines, view)
    }

    /// The widths of the squares in cells, then their heights, with those that are hidden.
    pub fn sizes(&self) -> [Vec<u32>; 2] {
        self.lines.each_ref().map(|lines| lines.windows(2).map(|pair| pair[1] - pair[0]).collect())
    }

    /// `None` if every square is shown, in the order of the cells.
    pub fn view(&self) -> Option<SquareOrder> {
        (self.view != view::whole(&self.lines)).then(|| self.view.clone())
    }

    /// An edge of the field as the sheet's own lengths have it, in which column A is always on the left.
    pub fn edge_on_sheet(&self, edge: Edge) -> Edge {
        let is_mirrored = self.view[0].first() > self.view[0].last();
        if is_mirrored && matches!(edge, Edge::Left | Edge::Right) { edge.opposite() } else { edge }
    }

    /// The cells of a square, or of the nearest if it is off the field.
    pub fn cells(&self, square: Square) -> CellRange {
        let span = |axis: FieldAxis, index: u8| {
            let places = &self.view[axis as usize];
            let place = places[usize::from(index).min(places.len() - 1)] as usize;
            self.lines[axis as usize][place]..self.lines[axis as usize][place + 1]
        };
        let across = span(FieldAxis::Across, square.column);
        let down = span(FieldAxis::Down, square.row);
        CellRange::new(CellRef::new(down.start, across.start), CellRef::new(down.end - 1, across.end - 1))
    }

    pub fn square_of(&self, cell: CellRef) -> Option<Square> {
        if !self.range.contains(cell) {
            return None;
        }
        Some(Square::new(self.index(FieldAxis::Across, cell.col)?, self.index(FieldAxis::Down, cell.row)?))
    }

    /// The grid's column or row that a column or row of cells is in.
    fn index(&self, axis: FieldAxis, at: u32) -> Option<u8> {
        let place = self.lines[axis as usize].partition_point(|line| *line <= at).checked_sub(1)?;
        let index = self.view[axis as usize].iter().position(|shown| *shown as usize == place)?;
        Some(index as u8)
    }

    pub fn square_at(&self, point: Point, geometry: &Geometry) -> Option<Square> {
        if !geometry.rect(self.range).contains(point) {
            return None;
        }
        self.square_of(geometry.cell_at(point))
    }

    pub fn rect(&self, square: Square, geometry: &Geometry) -> Rect {
        geometry.rect(self.cells(square))
    }

    /// The size of a middling square.
    pub fn square_size(&self, geometry: &Geometry) -> Size {
        let middling = |axis: FieldAxis| median_length(axis, &self.lines[axis as usize], geometry);
        Size { width: middling(FieldAxis::Across), height: middling(FieldAxis::Down) }
    }

    /// The field with a margin of one square, and at least two cells, all round.
    pub fn surroundings(&self) -> CellRange {
        let CellRange { first, last } = self.range;
        let square = self.cells(Square::default());
        let down = square.rows().max(2);
        let across = square.cols().max(2);
        let corner = CellRef::new(first.row.saturating_sub(down), first.col.saturating_sub(across));
        CellRange::new(corner, CellRef::new(last.row + down, last.col + across))
    }
}

/// The lines of squares of these sizes, laid end to end from `start`.
fn lines_from(start: u32, sizes: &[u32]) -> Option<Vec<u32>> {
    let mut lines = vec![start];
    let mut line = start;
    for size in sizes {
        line = line.checked_add(*size)?;
        lines.push(line);
    }
    Some(lines)
}

/// The length of each square along an axis that is not hidden.
fn visible_lengths(axis: FieldAxis, lines: &[u32], geometry: &Geometry) -> Vec<Emu> {
    lines.windows(2).map(|pair| axis.length(pair[0]..pair[1], geometry)).filter(|length| *length > SLIVER).collect()
}

fn median_length(axis: FieldAxis, lines: &[u32], geometry: &Geometry) -> Emu {
    let mut lengths = visible_lengths(axis, lines, geometry);
    lengths.cold_sort();
    lengths.get(lengths.len() / 2).copied().unwrap_or_default()
}

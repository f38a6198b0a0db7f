//! The largest block of shaded or bordered cells, without the title bar, frame or legend that touches it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::cuts::{self, MOST_CELLS, area};
use super::{FieldAxis, Lines, counts, median_length};
use crate::sorting::ColdSort;
use crate::workbook::board::page::BoardSheet;
use crate::workbook::board::typed::read_terrain;
use crate::xlsx::{Borders, CellRange, CellRef, Rgb};

/// How many whole rows, and whole columns, of shading are looked at.
const MOST_CROSSING: usize = 300;

/// A marked cell's shade, and whether it has a border.
type CellMark = (Option<Rgb>, bool);
type CellMarks = HashMap<CellRef, CellMark>;

/// The block, and its lines if it has a clear grid. Only cells from `corner` on count.
pub fn largest(page: &BoardSheet, corner: CellRef) -> Option<(CellRange, Option<Lines>)> {
    let mut marks = marks(page, corner);
    let range = largest_of(page, &marks)?;
    if area(range) > MOST_CELLS {
        return Some((range, None));
    }
    if let Some(backdrop) = backdrop(range, &marks) {
        marks.retain(|at, mark| range.contains(*at) && *mark != backdrop);
        let inner = largest_of(page, &marks).map(|inner| trimmed(page, inner, &marks));
        let is_field = |lines: &Lines| counts(lines).iter().all(|count| *count >= 2);
        let inner = inner.filter(|(_, lines)| lines.as_ref().is_some_and(is_field));
        return inner.or(Some((range, cuts::natural(page, range))));
    }
    Some(trimmed(page, range, &marks))
}

fn marks(page: &BoardSheet, corner: CellRef) -> CellMarks {
    let paper = page.look.cell(CellRef::LAST);
    // Where a shaded row meets a shaded column the file need not have a cell.
    let columns: Vec<u32> = page
        .look
        .styled_cols()
        .filter(|(_, look)| *look != paper)
        .flat_map(|(columns, _)| columns)
        .take(MOST_CROSSING)
        .collect();
    let rows = page.look.styled_rows().take(MOST_CROSSING);
    let crossings = rows
        .flat_map(|(row, _)| columns.iter().map(move |col| CellRef::new(row, *col)))
        .map(|at| (at, page.look.cell(at)));
    let marked = page.look.styled_cells().chain(crossings).filter_map(|(at, look)| {
        let fill = look.fill.filter(|fill| *fill != Rgb::WHITE && Some(*fill) != paper.fill);
        let is_bordered = look.borders != Borders::default() && look.borders != paper.borders;
        (fill.is_some() || is_bordered).then_some((at, (fill, is_bordered)))
    });
    let mut marks: CellMarks = marked.collect();
    let mut budget = MOST_CELLS;
    for merge in &page.look.merges {
        if let (Some(&mark), Some(left)) = (marks.get(&merge.first), budget.checked_sub(area(*merge))) {
            budget = left;
            marks.extend(cells(*merge).map(|at| (at, mark)));
        }
    }
    marks.retain(|at, _| at.row >= corner.row && at.col >= corner.col);
    marks
}

fn cells(range: CellRange) -> impl Iterator<Item = CellRef> {
    FieldAxis::Down
        .span(range)
        .flat_map(move |row| FieldAxis::Across.span(range).map(move |col| CellRef::new(row, col)))
}

/// Cells that touch at a corner are one block, as on a checkerboard with every other square left white.
fn largest_of(page: &BoardSheet, marks: &CellMarks) -> Option<CellRange> {
    let mut left: HashSet<CellRef> = marks.keys().copied().collect();
    let mut blocks = Vec::new();
    for &start in marks.keys() {
        if !left.remove(&start) {
            continue;
        }
        let mut block = CellRange::from(start);
        let mut edge = vec![start];
        while let Some(at) = edge.pop() {
            block = block.union(at.into());
            let corner = CellRef::new(at.row.saturating_sub(1), at.col.saturating_sub(1));
            edge.extend(
                cells(CellRange::new(corner, CellRef::new(at.row + 1, at.col + 1))).filter(|at| left.remove(at)),
            );
        }
        let rect = page.look.geometry.rect(block);
        blocks.push((i128::from(rect.width()) * i128::from(rect.height()), block));
    }
    blocks.retain(|(_, block)| area(*block) > 1);
    blocks.cold_sort_by_key(|(size, block)| (-size, *block));
    // A roster beside the field may well be the larger of the two.
    let &(most, largest) = blocks.first()?;
    let mut rivals = blocks.iter().take(8).filter(|(size, _)| size * 4 >= most).map(|(_, block)| *block);
    Some(rivals.find(|block| page.has_shapes_in(*block) || has_troops(page, *block)).unwrap_or(largest))
}

fn has_troops(page: &BoardSheet, range: CellRange) -> bool {
    page.texts_in(range).any(|text| text.split_once([':', '：']).is_some_and(|(_, list)| !list.trim().is_empty()))
}

/// The one plain shade of the block's whole rim, if it has one: the table that the field lies on.
fn backdrop(range: CellRange, marks: &CellMarks) -> Option<CellMark> {
    let mark = *marks.get(&range.first).filter(|(_, is_bordered)| !is_bordered)?;
    let mut rim = FieldAxis::BOTH.into_iter().flat_map(|axis| {
        let span = axis.span(range);
        [span.start, span.end - 1].into_iter().flat_map(move |at| cells(axis.with_span(range, at..at + 1)))
    });
    rim.all(|at| marks.get(&at) == Some(&mark)).then_some(mark)
}

fn trimmed(page: &BoardSheet, range: CellRange, marks: &CellMarks) -> (CellRange, Option<Lines>) {
    // Twice round, because a title may run on over a legend, or the other way about.
    let axes = [FieldAxis::Down, FieldAxis::Across, FieldAxis::Down];
    let core = axes.into_iter().fold(range, |range, axis| axis.with_span(range, core(page, range, axis, marks)));
    let Some(lines) = cuts::natural(page, core).filter(|_| core != range) else {
        return (range, cuts::natural(page, range));
    };
    let mut field = core;
    for axis in FieldAxis::BOTH {
        let whole = axis.span(range);
        let kept = axis.span(core);
        for band in [whole.start..kept.start, kept.end..whole.end].into_iter().filter(|band| !band.is_empty()) {
            let band = axis.with_span(core, band);
            if is_squares(page, band, axis, &lines[axis as usize], marks) {
                field = field.union(band);
            }
        }
    }
    (field, cuts::natural(page, field))
}

/// The rows or columns that are left when those at either end that look unlike the middle are taken off.
fn core(page: &BoardSheet, range: CellRange, axis: FieldAxis, marks: &CellMarks) -> Range<u32> {
    let span = axis.span(range);
    let line = |at: u32| axis.with_span(range, at..at + 1);
    let third = (span.end - span.start) / 3;
    let middle = axis.with_span(range, span.start + third..span.end - third);
    let mut usual = HashMap::<Option<Rgb>, u64>::new();
    cells(middle).filter_map(|at| marks.get(&at)).for_each(|(fill, _)| *usual.entry(*fill).or_default() += 1);
    let marked: u64 = usual.values().sum();
    usual.retain(|_, count| *count * 7 >= marked);
    let is_odd = |at: &u32| {
        let is_usual = |at: CellRef| marks.get(&at).is_some_and(|(fill, _)| usual.contains_key(fill));
        !cells(line(*at)).any(is_usual) || is_sparse(line(*at), marks) || is_banner(page, line(*at), axis)
    };
    let start = span.clone().find(|at| !is_odd(at)).unwrap_or(span.start);
    start..span.clone().rfind(|at| !is_odd(at)).map_or(span.end, |last| last + 1)
}

/// Too little of the band is marked for it to be squares. The ends of a box round a big square count for all of it.
fn is_sparse(band: CellRange, marks: &CellMarks) -> bool {
    let is_boxed = [band.first, band.last].iter().all(|at| marks.get(at).is_some_and(|(_, is_bordered)| *is_bordered));
    !is_boxed && cells(band).filter(|at| marks.contains_key(at)).count() as u64 * 10 < area(band) * 3
}

/// One merged cell from end to end, as a title is.
fn is_banner(page: &BoardSheet, band: CellRange, axis: FieldAxis) -> bool {
    let merge = axis.other().span(page.block_of(band.first));
    let whole = axis.other().span(band);
    whole.len() > 2 && merge.start <= whole.start && merge.end >= whole.end && axis == FieldAxis::Down
}

/// Whether a band that looks unlike the middle is squares all the same: a river, or a side's own ground.
fn is_squares(page: &BoardSheet, band: CellRange, axis: FieldAxis, lines: &[u32], marks: &CellMarks) -> bool {
    if is_banner(page, band, axis) || is_sparse(band, marks) {
        return false;
    }
    let span = axis.span(band);
    let geometry = &page.look.geometry;
    let step = lines.get(1).zip(lines.first()).map_or(1, |(second, first)| second - first);
    let cells_deep = span.end - span.start;
    let depth = axis.length(span, geometry);
    let usual = median_length(axis, lines, geometry) * i64::from(cells_deep / step);
    let is_as_deep = depth * 4 >= usual * 3 && depth * 3 <= usual * 4;
    let is_bordered = cells(band).all(|at| marks.get(&at).is_some_and(|(_, is_bordered)| *is_bordered));
    let has_caption = !is_bordered && page.texts_in(band).any(|text| read_terrain(text, page.terrains).is_none());
    cells_deep.is_multiple_of(step)
        && ((is_as_deep && !has_caption) || (step == 1 && depth * 2 > usual && has_troops(page, band)))
}

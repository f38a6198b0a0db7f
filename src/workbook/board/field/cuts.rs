//! Cutting a range into squares: by its merged cells, else its borders, else its changes of shade.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{FieldAxis, Lines, median_length};
use crate::engine::battle::Grid;
use crate::workbook::board::page::BoardSheet;
use crate::xlsx::{BorderWeight, CellRange, CellRef, EMU_PER_PIXEL, Emu, Rgb};

/// No field has more cells than this, so that a range of whole columns costs nothing to refuse.
pub const MOST_CELLS: u64 = 1_000_000;
/// A row lower than this is a line of text, not a square.
const LEAST_SQUARE: Emu = 36 * EMU_PER_PIXEL;

pub fn area(range: CellRange) -> u64 {
    u64::from(range.rows()) * u64::from(range.cols())
}

/// The lines that the range's own formatting gives, if they make a clear grid.
pub fn natural(page: &BoardSheet, range: CellRange) -> Option<Lines> {
    if area(range) > MOST_CELLS {
        return None;
    }
    by_merges(page, range).or_else(|| match by_borders(page, range) {
        // Graph paper under a checkerboard: the little cells cannot be the squares.
        Some(lines) if lines == by_cells(range) && !has_large_cells(page, range) => {
            by_shade(page, range).or(Some(lines))
        }
        Some(lines) => Some(lines),
        None => by_shade(page, range).or_else(|| has_large_cells(page, range).then(|| by_cells(range))),
    })
}

pub fn by_cells(range: CellRange) -> Lines {
    FieldAxis::BOTH.map(|axis| evenly(axis.span(range), 1))
}

/// Equal squares, if the grid goes into the range exactly.
pub fn by_grid(range: CellRange, grid: Grid) -> Option<Lines> {
    let cut = |span: Range<u32>, count: u8| {
        let cells = span.end - span.start;
        let count = u32::from(count);
        cells.is_multiple_of(count).then(|| evenly(span, cells / count))
    };
    Some([cut(FieldAxis::Across.span(range), grid.columns())?, cut(FieldAxis::Down.span(range), grid.rows())?])
}

fn evenly(span: Range<u32>, step: u32) -> Vec<u32> {
    (span.start..=span.end).step_by(step.max(1) as usize).collect()
}

fn has_large_cells(page: &BoardSheet, range: CellRange) -> bool {
    let lines = by_cells(range);
    FieldAxis::BOTH.iter().all(|axis| median_length(*axis, &lines[*axis as usize], &page.look.geometry) >= LEAST_SQUARE)
}

fn by_merges(page: &BoardSheet, range: CellRange) -> Option<Lines> {
    let inside = |merge: &&CellRange| range.contains(merge.first) && range.contains(merge.last);
    let merges: Vec<CellRange> = page.look.merges.iter().filter(inside).copied().collect();
    if merges.len() < 2 || merges.iter().map(|merge| area(*merge)).sum::<u64>() * 2 < area(range) {
        return None;
    }
    let cut = |axis: FieldAxis| {
        let spans = || merges.iter().map(|merge| axis.span(*merge));
        let lines: BTreeSet<u32> = spans().chain([axis.span(range)]).flat_map(|span| [span.start, span.end]).collect();
        let is_whole = spans().all(|span| lines.range(span).nth(1).is_none());
        Some(lines.into_iter().collect::<Vec<_>>()).filter(|lines| is_whole && is_regular(page, axis, lines))
    };
    Some([cut(FieldAxis::Across)?, cut(FieldAxis::Down)?])
}

/// The ends of the range and, between them, each line along most of which `parts` holds of the cells on either side.
fn lines_where(axis: FieldAxis, range: CellRange, parts: impl Fn(CellRef, CellRef) -> bool) -> Vec<u32> {
    let along = axis.span(range);
    let aside = axis.other().span(range);
    let is_line = |at: &u32| {
        let parted = aside.clone().filter(|aside| parts(axis.cell(at - 1, *aside), axis.cell(*at, *aside)));
        parted.count() * 2 > aside.len()
    };
    [along.start].into_iter().chain((along.start + 1..along.end).filter(is_line)).chain([along.end]).collect()
}

fn by_borders(page: &BoardSheet, range: CellRange) -> Option<Lines> {
    let cut = |axis: FieldAxis, weight: BorderWeight| {
        let lines = lines_where(axis, range, |before, after| {
            let before = page.look.cell(before).borders;
            let after = page.look.cell(after).borders;
            Some(weight)
                <= if axis == FieldAxis::Across { before.right.max(after.left) } else { before.bottom.max(after.top) }
        });
        Some(lines).filter(|lines| is_regular(page, axis, lines))
    };
    // Heavy lines mark the squares where light ones mark the cells, but one heavy line down the middle does not.
    let cuts = [BorderWeight::Thick, BorderWeight::Medium, BorderWeight::Thin, BorderWeight::Faint]
        .into_iter()
        .filter_map(|weight| Some([cut(FieldAxis::Across, weight)?, cut(FieldAxis::Down, weight)?]));
    let cuts: Vec<Lines> = cuts.collect();
    let heavy = cuts.iter().find(|[across, down]| across.len() > 2 && down.len() > 2 && across.len() + down.len() > 6);
    heavy.or(cuts.last().filter(|lines| is_a_grid(page, lines))).cloned()
}

fn by_shade(page: &BoardSheet, range: CellRange) -> Option<Lines> {
    let shade = |at| page.look.cell(at).fill.unwrap_or(Rgb::WHITE);
    let cut = |axis: FieldAxis| {
        let lines = lines_where(axis, range, |before, after| shade(before) != shade(after));
        if is_regular(page, axis, &lines) { Some(lines) } else { mended(&lines) }
    };
    Some([cut(FieldAxis::Across)?, cut(FieldAxis::Down)?]).filter(|lines| is_a_grid(page, lines))
}

/// The even lines behind ones that painted terrain has added to or hidden.
fn mended(lines: &[u32]) -> Option<Vec<u32>> {
    let span = *lines.first()?..*lines.last()?;
    let cells = span.end - span.start;
    let steps = (1..=cells / 2).filter(|step| cells.is_multiple_of(*step));
    steps.map(|step| evenly(span.clone(), step)).find(|even| {
        let seen = even.iter().filter(|line| lines.binary_search(line).is_ok()).count();
        seen == even.len() || (seen == lines.len() && (seen - 2) * 3 >= (even.len() - 2) * 2)
    })
}

/// Whether the squares are of one size, near enough, in cells or on the screen.
fn is_regular(page: &BoardSheet, axis: FieldAxis, lines: &[u32]) -> bool {
    let alike =
        |sizes: Vec<Emu>| sizes.iter().max().zip(sizes.iter().min()).is_some_and(|(most, least)| most * 2 <= least * 3);
    let spans = || lines.windows(2).map(|pair| pair[0]..pair[1]);
    alike(spans().map(|span| Emu::from(span.end - span.start)).collect())
        || alike(spans().map(|span| axis.length(span, &page.look.geometry)).collect())
}

/// A single row or column of squares is a grid, but stripes across a block are not.
fn is_a_grid(page: &BoardSheet, lines: &Lines) -> bool {
    let length = |axis: FieldAxis| median_length(axis, &lines[axis as usize], &page.look.geometry);
    let is_cut = |axis: &FieldAxis| match lines[*axis as usize][..] {
        [start, end] => end - start == 1 || length(*axis) * 2 <= length(axis.other()) * 3,
        _ => true,
    };
    lines.iter().any(|lines| lines.len() > 2) && FieldAxis::BOTH.iter().all(is_cut)
}

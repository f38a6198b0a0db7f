//! The squares that a shape covers as terrain.

use std::collections::BTreeMap;

use super::field_shape::{FieldShape, is_thin, length, proportion};
use crate::engine::battle::{Cells, Square};
use crate::workbook::board::field::Field;
use crate::workbook::board::oversights::Insight;
use crate::workbook::board::sheet::BoardSheet;
use crate::xlsx::{Emu, Outline, Point, Rect, Shape};

/// A strip or a line must run through this share of a square, or it only touches it.
const LEAST_CROSSING: f64 = 0.05;
/// A winding one must run through more, since it is drawn by hand.
const LEAST_WINDING: f64 = 0.25;
/// A strip within this share of a square of a joint is on the joint.
const NUDGE: f64 = 0.1;
/// How finely a line over hexagons is cut up.
const BITS_A_HEXAGON: f64 = 25.0;
const MOST_BITS: f64 = 2000.0;

pub fn covered(shape: &FieldShape, field: &Field, sheet: &BoardSheet) -> Vec<Square> {
    let drawn = shape.drawn;
    if drawn.cell.is_some() {
        return shape.square.into_iter().collect();
    }
    let as_drawn = by_shares(drawn, shape.square, Point::default(), field, sheet);
    let settled =
        if field.is_of_hexagons() { over_hexagons(drawn, field, sheet) } else { off_the_joint(drawn, field, sheet) };
    let what = "which squares a strip along their joint is in";
    match settled {
        Some(settled) if settled != as_drawn && !sheet.oversights.covers_before(Insight::Joints, None, what) => settled,
        _ => as_drawn,
    }
}

fn is_strip(shape: &Shape) -> bool {
    shape.outline == Outline::Line || is_thin(shape)
}

fn breadth(strip: &Shape) -> f64 {
    if strip.outline == Outline::Line { 0.0 } else { length(strip) / proportion(strip) }
}

/// For a straight strip that runs across or down a field of cells. If it lies over a joint it is in the later squares,
/// though a program with other widths of column may have moved its middle a little into the earlier.
fn off_the_joint(shape: &Shape, field: &Field, sheet: &BoardSheet) -> Option<Vec<Square>> {
    if !is_strip(shape) || !shape.course.is_empty() {
        return None;
    }
    let geometry = &sheet.look.geometry;
    let size = field.square_size(geometry);
    let nudge = |side: Emu| (side as f64 * NUDGE).min(breadth(shape) * 0.4) as Emu;
    let [from, to] = shape.ends();
    let shift = match [from.x.abs_diff(to.x), from.y.abs_diff(to.y)] {
        [across, down] if across < down / 100 => Point { x: nudge(size.width), y: 0 },
        [across, down] if down < across / 100 => Point { x: 0, y: nudge(size.height) },
        _ => return None,
    };
    let under_centre = field.square_at(shifted(shape.centre, shift), geometry)?;
    Some(by_shares(shape, Some(under_centre), shift, field, sheet))
}

/// For a strip or a line, straight or winding, on hexagon shapes. Each bit of it is in the nearest hexagon, so it leaves
/// no gaps, and it is taken to lie a little further along their rows, so that a joint is always in the same one.
fn over_hexagons(shape: &Shape, field: &Field, sheet: &BoardSheet) -> Option<Vec<Square>> {
    let course = match &shape.course[..] {
        [] if is_strip(shape) => shape.ends().to_vec(),
        [first, .., last] if first != last => shape.course.clone(),
        _ => return None,
    };
    let geometry = &sheet.look.geometry;
    let size = field.square_size(geometry);
    let side = size.width.min(size.height) as f64;
    let nudge = (side * NUDGE) as Emu;
    let shift =
        if field.grid.cells() == Cells::OffsetColumns { Point { x: 0, y: nudge } } else { Point { x: nudge, y: 0 } };

    let mut lengths = BTreeMap::<Square, f64>::new();
    for [from, to] in legs(&course) {
        let length = ((to.x - from.x) as f64).hypot((to.y - from.y) as f64);
        let bits = (length / side * BITS_A_HEXAGON).ceil().clamp(1.0, MOST_BITS) as Emu;
        for bit in 0..bits {
            let along = |from: Emu, to: Emu| from + (to - from) * (2 * bit + 1) / (2 * bits);
            let middle = Point { x: along(from.x, to.x), y: along(from.y, to.y) };
            if let Some(square) = field.square_at(shifted(middle, shift), geometry) {
                *lengths.entry(square).or_default() += length / bits as f64;
            }
        }
    }

    let longest = lengths.values().copied().reduce(f64::max)?;
    let is_crossed = |square: &Square| lengths.get(square).is_some_and(|it| *it >= longest.min(side * LEAST_WINDING));
    let is_under =
        |square: &Square| shape.course.is_empty() && lies_over(shape, field.share(*square, geometry).centre());
    Some(field.grid.squares().filter(|square| is_crossed(square) || is_under(square)).collect())
}

fn shifted(point: Point, by: Point) -> Point {
    Point { x: point.x + by.x, y: point.y + by.y }
}

/// With the shape moved by so much.
fn by_shares(
    drawn: &Shape,
    under_centre: Option<Square>,
    shift: Point,
    field: &Field,
    sheet: &BoardSheet,
) -> Vec<Square> {
    let geometry = &sheet.look.geometry;
    let bounds = drawn.bounds;
    let mut by_box = Vec::new();
    let mut by_course = Vec::new();
    for square in field.grid.squares() {
        let Rect { left, top, right, bottom } = field.share(square, geometry);
        let rect = Rect { left: left - shift.x, top: top - shift.y, right: right - shift.x, bottom: bottom - shift.y };
        let is_reached = bounds.left < rect.right
            && rect.left <= bounds.right
            && bounds.top < rect.bottom
            && rect.top <= bounds.bottom;
        if Some(square) == under_centre || (is_reached && box_covers(drawn, rect)) {
            by_box.push(square);
        }
        if is_reached && course_covers(drawn, rect) {
            by_course.push(square);
        }
    }
    let goes_by_box =
        by_course.is_empty() || by_course == by_box || sheet.oversights.covers(None, "how freeforms wind");
    if goes_by_box { by_box } else { by_course }
}

/// Whether a shape lies over the middle of a square or, if it is a strip, crosses it.
fn box_covers(shape: &Shape, square: Rect) -> bool {
    if !is_strip(shape) {
        return shape.bounds.contains(square.centre());
    }
    lies_over(shape, square.centre()) || length_inside(shape.ends(), square) > side_of(square) * LEAST_CROSSING
}

fn lies_over(strip: &Shape, point: Point) -> bool {
    strip.bounds.contains(point) && distance_to(strip.ends(), point) * 2.0 <= breadth(strip)
}

/// Whether a hand-drawn patch lies over the middle of a square, or a hand-drawn line or band winds through it.
fn course_covers(shape: &Shape, square: Rect) -> bool {
    let course = &shape.course;
    let inside: f64 = legs(course).map(|leg| length_inside(leg, square)).sum();
    let is_closed = course.len() > 3 && course.first() == course.last();
    if !is_closed {
        return inside > side_of(square) * LEAST_WINDING;
    }
    let perimeter: f64 = legs(course).map(|[from, to]| ((to.x - from.x) as f64).hypot((to.y - from.y) as f64)).sum();
    let twice_area: f64 =
        legs(course).map(|[from, to]| from.x as f64 * to.y as f64 - to.x as f64 * from.y as f64).sum();
    let is_band = twice_area.abs() / perimeter.max(1.0) < side_of(square) / 2.0;
    // A band has two banks.
    encloses(course, square.centre()) || (is_band && inside > 2.0 * side_of(square) * LEAST_WINDING)
}

/// Whether the middle lines of two strips or lines cross.
pub fn cross(one: &Shape, other: &Shape) -> bool {
    let ends = one.ends();
    if other.course.is_empty() { meet(ends, other.ends()) } else { legs(&other.course).any(|leg| meet(ends, leg)) }
}

fn meet(one: [Point; 2], other: [Point; 2]) -> bool {
    let parts = |line: [Point; 2], [from, to]: [Point; 2]| turn(line, from) * turn(line, to) < 0.0;
    parts(one, other) && parts(other, one)
}

/// Its sign tells which side of a line a point is on.
fn turn([from, to]: [Point; 2], point: Point) -> f64 {
    (to.x - from.x) as f64 * (point.y - from.y) as f64 - (to.y - from.y) as f64 * (point.x - from.x) as f64
}

fn legs(course: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    course.windows(2).map(|pair| [pair[0], pair[1]])
}

/// By how often a way out to the right crosses the outline.
fn encloses(outline: &[Point], point: Point) -> bool {
    let is_crossed = |&[from, to]: &[Point; 2]| {
        let spans = (from.y > point.y) != (to.y > point.y);
        spans && (turn([from, to], point) > 0.0) == (to.y > from.y)
    };
    legs(outline).filter(is_crossed).count() % 2 == 1
}

fn side_of(square: Rect) -> f64 {
    square.width().min(square.height()) as f64
}

/// How far a point is from the line through two others.
fn distance_to([from, to]: [Point; 2], point: Point) -> f64 {
    let across = (to.x - from.x) as f64;
    let down = (to.y - from.y) as f64;
    (across * (point.y - from.y) as f64 - down * (point.x - from.x) as f64).abs() / across.hypot(down).max(1.0)
}

/// How much of a straight line lies in a box.
fn length_inside([from, to]: [Point; 2], rect: Rect) -> f64 {
    // How far along the line, from 0 to 1, it enters the box and leaves it.
    let mut enters = 0.0_f64;
    let mut leaves = 1.0_f64;
    for (from, to, sides) in [(from.x, to.x, rect.left..rect.right), (from.y, to.y, rect.top..rect.bottom)] {
        if from != to {
            let at_start = (sides.start - from) as f64 / (to - from) as f64;
            let at_end = (sides.end - from) as f64 / (to - from) as f64;
            enters = enters.max(at_start.min(at_end));
            leaves = leaves.min(at_start.max(at_end));
        } else if !sides.contains(&from) {
            return 0.0;
        }
    }
    (leaves - enters).max(0.0) * ((to.x - from.x) as f64).hypot((to.y - from.y) as f64)
}

//! A dotted line that is drawn dot by dot: a row of tiny shapes, which together are one unit of light infantry.

use std::collections::BTreeMap;

use super::field_shape::FieldShape;
use crate::engine::battle::{Arm, Troops};
use crate::sorting::ColdSort;
use crate::workbook::board::Meaning;
use crate::xlsx::{EMU_PER_PIXEL, Emu, Point, Rect, Shape, Size};

const IN_A_ROW: std::ops::RangeInclusive<usize> = 3..=6;
/// A square with more specks than this is stippled scenery.
const MOST_SPECKS: usize = 100;
/// The dots of a row are no further apart than this many times their length.
const SPACING: Emu = 3;
/// Nor further apart than this many times the distance from either to its nearest neighbour.
const UNEVENNESS: f64 = 1.7;
/// Along a straight row, the way from end to end by any dot is at most this many times the direct one.
const DETOUR: f64 = 1.15;

/// A shape's part in a row of dots.
#[derive(Clone, Debug, Default)]
pub enum Dots<'a> {
    #[default]
    None,
    /// It stands for the row, whose other dots these are.
    First(Vec<&'a Shape>),
    Other,
}

/// Whether a shape of this size could be a dot in a square of that one.
pub fn is_speck(size: Size, square: Size) -> bool {
    let length = size.width.max(size.height);
    length <= 14 * EMU_PER_PIXEL && length * 8 <= square.width.min(square.height)
}

/// Finds the rows, and makes light infantry of their dots.
pub fn join(shapes: &mut [FieldShape], troops: &Troops) {
    let mut specks = BTreeMap::<_, Vec<usize>>::new();
    for (index, shape) in shapes.iter().enumerate().filter(|(_, shape)| is_dot(shape, troops)) {
        specks.entry((shape.square, shape.look.colour)).or_default().push(index);
    }
    for specks in specks.into_values().filter(|specks| specks.len() <= MOST_SPECKS) {
        for mut row in rows(specks, shapes) {
            // The dot that has the unit's name or state speaks for the others.
            let has_words = |index: &usize| {
                let label = &shapes[*index].label;
                label.meaning.is_some() || label.condition.is_some()
            };
            if row.iter().filter(|index| has_words(index)).count() > 1 {
                continue;
            }
            row.cold_sort_by_key(|index| !has_words(index));
            let others = row[1..].iter().map(|index| shapes[*index].drawn).collect();
            for index in &row {
                let shape = &mut shapes[*index];
                shape.arm = Some(Arm::LightInfantry);
                shape.dots = Dots::Other;
                shape.rows.retain(|row| !matches!(row.means, Meaning::Unit(_)));
            }
            shapes[row[0]].dots = Dots::First(others);
        }
    }
}

fn is_dot(shape: &FieldShape, troops: &Troops) -> bool {
    let is_light = |kind| troops[kind].arm == Arm::LightInfantry || troops.of_arm(Arm::LightInfantry) == Some(kind);
    let is_free = match (shape.label.meaning, shape.rows.first().map(|row| row.means)) {
        (Some(Meaning::Unit(kind)), _) => is_light(kind),
        (None, None | Some(Meaning::Unit(_))) => true,
        _ => false,
    };
    let is_block = match shape.arm {
        // Generals are small to begin with.
        Some(Arm::General) => shape.drawn.size.width <= 10 * EMU_PER_PIXEL,
        arm => matches!(arm, Some(Arm::Infantry | Arm::Cavalry | Arm::Militia)),
    };
    shape.is_speck && shape.square.is_some() && is_block && is_free
}

fn apart(a: Point, b: Point) -> f64 {
    ((a.x - b.x) as f64).hypot((a.y - b.y) as f64)
}

/// The straight and evenly spaced rows among these specks.
fn rows(mut specks: Vec<usize>, shapes: &[FieldShape]) -> Vec<Vec<usize>> {
    let centre = |index: usize| shapes[index].drawn.centre;
    let mut reaches = BTreeMap::<usize, f64>::new();
    for &index in &specks {
        let others = specks.iter().filter(|other| **other != index);
        let nearest = others.map(|other| apart(centre(index), centre(*other))).fold(f64::MAX, f64::min);
        let Size { width, height } = shapes[index].drawn.size;
        reaches.insert(index, (nearest * UNEVENNESS).min(width.max(height) as f64 * SPACING as f64));
    }

    let mut rows = Vec::new();
    while let Some(first) = specks.pop() {
        let mut row = vec![first];
        let mut next = 0;
        while let Some(&dot) = row.get(next) {
            let is_next = |other: &mut usize| apart(centre(dot), centre(*other)) <= reaches[&dot].min(reaches[other]);
            row.extend(specks.extract_if(.., is_next));
            next += 1;
        }
        row.cold_sort();
        if IN_A_ROW.contains(&row.len()) {
            let centres: Vec<Point> = row.iter().map(|dot| centre(*dot)).collect();
            if is_straight(&centres, centre(first)) {
                rows.push(row);
            }
        }
    }
    rows
}

/// Whether the dots lie in a line. Its ends are found by starting from any one of them.
fn is_straight(dots: &[Point], any: Point) -> bool {
    let farthest =
        |from: Point| dots.iter().copied().max_by(|a, b| apart(from, *a).total_cmp(&apart(from, *b))).unwrap_or(from);
    let start = farthest(any);
    let end = farthest(start);
    dots.iter().all(|dot| apart(start, *dot) + apart(*dot, end) <= apart(start, end) * DETOUR)
}

/// The box that a row of dots needs, with enough room round it that it cannot run into another.
pub fn room(first: &Shape, others: &[Shape]) -> Rect {
    let margin = first.size.width.max(first.size.height) * (SPACING - 1) / 2;
    let mut room = first.bounds;
    for dot in others {
        room.left = room.left.min(dot.bounds.left);
        room.top = room.top.min(dot.bounds.top);
        room.right = room.right.max(dot.bounds.right);
        room.bottom = room.bottom.max(dot.bounds.bottom);
    }
    Rect { left: room.left - margin, top: room.top - margin, right: room.right + margin, bottom: room.bottom + margin }
}

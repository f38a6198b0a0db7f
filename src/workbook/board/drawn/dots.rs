//! A dotted line that is drawn dot by dot: a row of tiny shapes, which together are one unit of light infantry.

use std::collections::BTreeMap;

use super::figure::FieldShape;
use crate::engine::battle::{Arm, Troops};
use crate::sorting::ColdSort;
use crate::workbook::board::Meaning;
use crate::xlsx::{EMU_PER_PIXEL, Emu, Point, Rect, Shape, Size};

const IN_A_ROW: std::ops::RangeInclusive<usize> = 3..=6;
/// A square with more specks than this is stippled scenery.
const MOST_SPECKS: usize = 100;
/// The dots of a row are no further apart than this many times their length.
const SPACING: Emu = 3;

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
pub fn join(figures: &mut [FieldShape], troops: &Troops) {
    let mut specks = BTreeMap::<_, Vec<usize>>::new();
    for (index, figure) in figures.iter().enumerate().filter(|(_, figure)| is_dot(figure, troops)) {
        specks.entry((figure.square, figure.look.colour)).or_default().push(index);
    }
    for specks in specks.into_values().filter(|specks| specks.len() <= MOST_SPECKS) {
        for mut row in rows(specks, figures) {
            // The dot that has the unit's name or state speaks for the others.
            let has_words = |index: &usize| {
                let label = &figures[*index].label;
                label.meaning.is_some() || label.condition.is_some()
            };
            if row.iter().filter(|index| has_words(index)).count() > 1 {
                continue;
            }
            row.cold_sort_by_key(|index| !has_words(index));
            let others = row[1..].iter().map(|index| figures[*index].shape).collect();
            for index in &row {
                let figure = &mut figures[*index];
                (figure.arm, figure.dots) = (Some(Arm::LightInfantry), Dots::Other);
                figure.rows.retain(|row| !matches!(row.means, Meaning::Unit(_)));
            }
            figures[row[0]].dots = Dots::First(others);
        }
    }
}

fn is_dot(figure: &FieldShape, troops: &Troops) -> bool {
    let is_light = |kind| troops[kind].arm == Arm::LightInfantry || troops.of_arm(Arm::LightInfantry) == Some(kind);
    let is_free = match (figure.label.meaning, figure.rows.first().map(|row| row.means)) {
        (Some(Meaning::Unit(kind)), _) => is_light(kind),
        (None, None | Some(Meaning::Unit(_))) => true,
        _ => false,
    };
    let is_block = match figure.arm {
        // Generals are small to begin with.
        Some(Arm::General) => figure.shape.size.width <= 10 * EMU_PER_PIXEL,
        arm => matches!(arm, Some(Arm::Infantry | Arm::Cavalry | Arm::Militia)),
    };
    figure.is_speck && figure.square.is_some() && is_block && is_free
}

fn apart(a: Point, b: Point) -> f64 {
    ((a.x - b.x) as f64).hypot((a.y - b.y) as f64)
}

/// The straight and evenly spaced rows among these specks.
fn rows(mut specks: Vec<usize>, figures: &[FieldShape]) -> Vec<Vec<usize>> {
    let centre = |index: usize| figures[index].shape.centre;
    let length = |index: usize| figures[index].shape.size.width.max(figures[index].shape.size.height) as f64;
    let reach = |&index: &usize| {
        let others = specks.iter().filter(|other| **other != index).map(|other| apart(centre(index), centre(*other)));
        (index, (others.fold(f64::MAX, f64::min) * 1.7).min(length(index) * SPACING as f64))
    };
    let reaches: BTreeMap<usize, f64> = specks.iter().map(reach).collect();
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
        // Along a straight row, the way from end to end by any dot is hardly longer than the direct one.
        let farthest = |from: Point| {
            let centres = row.iter().map(|dot| centre(*dot));
            centres.max_by(|a, b| apart(from, *a).total_cmp(&apart(from, *b))).unwrap_or(from)
        };
        let start = farthest(centre(first));
        let end = farthest(start);
        let is_in_line =
            |dot: &usize| apart(start, centre(*dot)) + apart(centre(*dot), end) <= apart(start, end) * 1.15;
        if IN_A_ROW.contains(&row.len()) && row.iter().all(is_in_line) {
            rows.push(row);
        }
    }
    rows
}

/// The box that a row of dots needs, with enough room round it that it cannot run into another.
pub fn room(first: &Shape, others: &[Shape]) -> Rect {
    let margin = first.size.width.max(first.size.height) * (SPACING - 1) / 2;
    let around = |dot: &Shape| {
        let Rect { left, top, right, bottom } = dot.bounds;
        Rect { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin }
    };
    others.iter().map(around).fold(around(first), |a, b| Rect {
        left: a.left.min(b.left),
        top: a.top.min(b.top),
        right: a.right.max(b.right),
        bottom: a.bottom.max(b.bottom),
    })
}

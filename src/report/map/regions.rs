//! Hand-drawn outlines round groups of squares, so that a wood of three squares is one wood.
//!
//! Terrain is drawn with each square [`SIDE`] across, whatever its size on the page.

use std::collections::BTreeSet;

use crate::engine::battle::Square;
use crate::engine::rules::mix;
use crate::report::picture::{CanvasPoint, point};

pub const SIDE: f32 = 100.0;

pub fn centre(square: Square) -> CanvasPoint {
    point(f32::from(square.column) + 0.5, f32::from(square.row) + 0.5) * SIDE
}

/// From -1 to 1, and always the same for a place, so that every map of a battle shows the same trees.
pub fn wobble(at: CanvasPoint, salt: u64) -> f32 {
    let place = mix(at.x.round() as i64 as u64, at.y.round() as i64 as u64);
    (mix(place, salt) % 2001) as f32 / 1000.0 - 1.0
}

/// A corner of the grid, and the step along a square's side from it with the square on the right hand.
type SquareSide = ((i16, i16), (i16, i16));

/// The loops that bound the squares.
fn boundaries(squares: &BTreeSet<Square>) -> Vec<Vec<SquareSide>> {
    let mut sides = BTreeSet::new();
    for square in squares {
        let x = i16::from(square.column);
        let y = i16::from(square.row);
        for ((x, y), (dx, dy)) in
            [((x, y), (1, 0)), ((x + 1, y), (0, 1)), ((x + 1, y + 1), (-1, 0)), ((x, y + 1), (0, -1))]
        {
            // A side that two squares share is no boundary.
            if !sides.remove(&((x + dx, y + dy), (-dx, -dy))) {
                sides.insert(((x, y), (dx, dy)));
            }
        }
    }
    let mut loops = Vec::new();
    while let Some(first) = sides.pop_first() {
        let next = |&((x, y), (dx, dy)): &SquareSide| {
            // Turning right first keeps apart squares that touch only at a corner.
            let onward = [(-dy, dx), (dx, dy), (dy, -dx)].map(|step| ((x + dx, y + dy), step));
            onward.into_iter().find(|side| *side == first || sides.remove(side)).filter(|side| *side != first)
        };
        loops.push(std::iter::successors(Some(first), next).collect());
    }
    loops
}

/// An SVG path round the squares, `inset` within their bounds. Paths at different insets nest, like contours.
pub fn outline(squares: &BTreeSet<Square>, inset: f32, salt: u64) -> String {
    let vector = |(x, y): (i16, i16)| point(x.into(), y.into());
    let slack = SIDE / 2.0 - inset;
    let mut path = String::new();
    for sides in boundaries(squares) {
        let mut points = Vec::new();
        let steps = |back: usize| sides.iter().cycle().skip(back).map(|(_, step)| *step);
        let runs = steps(sides.len() - 2).zip(steps(sides.len() - 1)).zip(steps(1));
        for (&(corner, step), ((earlier, before), after)) in sides.iter().zip(runs) {
            // The longer the sides that meet at a corner, the wider it is swept.
            let sweep = 0.05 * f32::from(u8::from(earlier == before) + u8::from(step == after));
            let corner = vector(corner) * SIDE;
            let step = vector(step);
            let before = vector(before);
            let depth = |at| inset + wobble(at, salt) * (1.5 + slack * 0.09);
            let turn = (step.right() + before.right()) * if step == before { 0.5 } else { 1.0 };
            let rounding = match before.right() {
                right if right == step => slack * (0.2 + sweep),
                _ if step == before => 3.0,
                _ => -inset * 0.3,
            };
            let middle = corner + step * (SIDE / 2.0);
            points.push(corner + turn * (depth(corner) + rounding));
            points.push(middle + step.right() * depth(middle));
        }
        path += &smooth(&points);
    }
    path
}

/// A closed curve through the points.
fn smooth(points: &[CanvasPoint]) -> String {
    let at = |index: usize| points[index % points.len()];
    let handle = |index: usize, length: f32| (at(index + 1) - at(index + points.len() - 1)).unit() * (length * 0.36);
    let curves = (0..points.len()).map(|index| {
        let from = at(index);
        let to = at(index + 1);
        let length = (to - from).length();
        format!("C{} {} {to}", from + handle(index, length), to - handle(index + 1, length))
    });
    format!("M{}{}z", at(0), curves.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loops(names: &str) -> Vec<usize> {
        boundaries(&names.split(' ').filter_map(Square::parse).collect()).iter().map(Vec::len).collect()
    }

    #[test]
    fn neighbours_share_an_outline_and_corners_do_not() {
        assert_eq!(loops("a1 b1 b2"), [8]);
        assert_eq!(loops("a1 b2"), [4, 4]);
    }

    #[test]
    fn a_clearing_has_an_outline_of_its_own() {
        assert_eq!(loops("a1 b1 c1 a2 c2 a3 b3 c3"), [12, 4]);
    }
}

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

/// One side of a square, run along with the square on the right hand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SquareSide {
    /// The corner of the grid at which it begins.
    start: (i16, i16),
    /// The way from there to its other end.
    step: (i16, i16),
}

impl SquareSide {
    /// The side that begins where this one ends.
    fn followed_by(self, step: (i16, i16)) -> Self {
        let (x, y) = self.start;
        let (dx, dy) = self.step;
        Self { start: (x + dx, y + dy), step }
    }

    fn straight_on(self) -> Self {
        self.followed_by(self.step)
    }

    fn turn_right(self) -> Self {
        let (dx, dy) = self.step;
        self.followed_by((-dy, dx))
    }

    fn turn_left(self) -> Self {
        let (dx, dy) = self.step;
        self.followed_by((dy, -dx))
    }

    /// The same side, as the square beyond it has it.
    fn reversed(self) -> Self {
        let (dx, dy) = self.step;
        self.followed_by((-dx, -dy))
    }
}

/// The loops that bound the squares.
fn boundaries(squares: &BTreeSet<Square>) -> Vec<Vec<SquareSide>> {
    let mut sides = BTreeSet::new();
    for square in squares {
        let mut side = SquareSide { start: (square.column.into(), square.row.into()), step: (1, 0) };
        for _ in 0..4 {
            // A side that two squares share is no boundary.
            let was_shared = sides.remove(&side.reversed());
            if !was_shared {
                sides.insert(side);
            }
            side = side.turn_right();
        }
    }
    let mut loops = Vec::new();
    while let Some(first) = sides.pop_first() {
        loops.push(take_loop(first, &mut sides));
    }
    loops
}

/// Follows a boundary round to `first` again, and takes what it passes out of `sides`.
fn take_loop(first: SquareSide, sides: &mut BTreeSet<SquareSide>) -> Vec<SquareSide> {
    let mut boundary = vec![first];
    let mut last = first;
    loop {
        // Turning right first keeps apart squares that touch only at a corner.
        let onward = [last.turn_right(), last.straight_on(), last.turn_left()];
        match onward.into_iter().find(|side| *side == first || sides.contains(side)) {
            Some(next) if next != first => last = next,
            _ => return boundary,
        }
        sides.remove(&last);
        boundary.push(last);
    }
}

/// An SVG path round the squares, `inset` within their bounds. Paths at different insets nest, like contours.
pub fn outline(squares: &BTreeSet<Square>, inset: f32, salt: u64) -> String {
    boundaries(squares).iter().map(|sides| smooth(&points_within(sides, inset, salt))).collect()
}

/// Two points for each side of a loop: one by its first corner, and one by its middle.
fn points_within(sides: &[SquareSide], inset: f32, salt: u64) -> Vec<CanvasPoint> {
    let count = sides.len();
    let step_of = |index: usize| vector(sides[index % count].step);
    let slack = SIDE / 2.0 - inset;
    let depth = |at| inset + wobble(at, salt) * (1.5 + slack * 0.09);

    let mut points = Vec::new();
    for (index, side) in sides.iter().enumerate() {
        let earlier = step_of(index + count - 2);
        let before = step_of(index + count - 1);
        let step = step_of(index);
        let after = step_of(index + 1);

        // The longer the sides that meet at a corner, the wider it is swept.
        let sweep = match (earlier == before, step == after) {
            (true, true) => 0.1,
            (true, false) | (false, true) => 0.05,
            (false, false) => 0.0,
        };
        let runs_straight = step == before;
        let rounding = if step == before.right() {
            slack * (0.2 + sweep)
        } else if runs_straight {
            3.0
        } else {
            -inset * 0.3
        };
        let inwards = (step.right() + before.right()) * if runs_straight { 0.5 } else { 1.0 };
        let corner = vector(side.start) * SIDE;
        let middle = corner + step * (SIDE / 2.0);
        points.push(corner + inwards * (depth(corner) + rounding));
        points.push(middle + step.right() * depth(middle));
    }
    points
}

fn vector((x, y): (i16, i16)) -> CanvasPoint {
    point(x.into(), y.into())
}

/// A closed curve through the points.
fn smooth(points: &[CanvasPoint]) -> String {
    let at = |index: usize| points[index % points.len()];
    let heading = |index: usize| (at(index + 1) - at(index + points.len() - 1)).unit();
    let mut path = format!("M{}", at(0));
    for index in 0..points.len() {
        let from = at(index);
        let to = at(index + 1);
        let pull = (to - from).length() * 0.36;
        path += &format!("C{} {} {to}", from + heading(index) * pull, to - heading(index + 1) * pull);
    }
    path + "z"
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

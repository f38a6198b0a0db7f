//! Outlines round letters that a browser has painted. A page may paint with the computer's fonts, but not read them.

use resvg::tiny_skia::{Path, PathBuilder};

use super::{CanvasPoint, point};

/// An outline strays no further from the edge of the ink, in pixels.
const TOLERANCE: f32 = 0.8;

/// A corner of a pixel, or the step from one to the next.
type Corner = (i32, i32);

/// A byte for each pixel, row by row, which is 0 where there is no ink.
pub struct InkedPixels<'p> {
    pub pixels: &'p [u8],
    pub width: usize,
}

impl InkedPixels<'_> {
    fn is_inked(&self, x: i32, y: i32) -> bool {
        let is_within = x >= 0 && y >= 0 && (x as usize) < self.width;
        is_within && self.pixels.get(y as usize * self.width + x as usize).is_some_and(|ink| *ink > 0)
    }

    /// Holes run the other way round, so that they are left unfilled. `None` if there is no ink.
    pub fn outline(&self) -> Option<Path> {
        let mut path = PathBuilder::new();
        // Every ring runs along the top of some pixel.
        let mut is_top_traced = vec![false; self.pixels.len()];
        for index in 0..self.pixels.len() {
            let x = (index % self.width) as i32;
            let y = (index / self.width) as i32;
            if self.is_inked(x, y) && !self.is_inked(x, y - 1) && !is_top_traced[index] {
                let ring = self.ring_from((x, y), &mut is_top_traced);
                path.move_to(ring[0].x, ring[0].y);
                add_straightened(&ring, &mut path);
                path.close();
            }
        }
        path.finish()
    }

    /// Walks from the top left corner of a pixel with the ink on its right hand, until it is back. It gives the middle
    /// of each step, which smooths a staircase, and the first of them again at the end.
    fn ring_from(&self, start: Corner, is_top_traced: &mut [bool]) -> Vec<CanvasPoint> {
        const EAST: Corner = (1, 0);
        let mut ring = Vec::new();
        let (mut x, mut y) = start;
        let mut step = EAST;
        loop {
            let (across, down) = step;
            ring.push(point(x as f32 + across as f32 / 2.0, y as f32 + down as f32 / 2.0));
            if ring.len() > 1 && (x, y) == start && step == EAST {
                return ring;
            }
            if step == EAST {
                is_top_traced[y as usize * self.width + x as usize] = true;
            }
            x += across;
            y += down;

            let left = (down, -across);
            let right = (-down, across);
            let is_inked_ahead = |side: Corner| self.is_inked(x + (across + side.0).min(0), y + (down + side.1).min(0));
            if !is_inked_ahead(right) {
                step = right;
            } else if is_inked_ahead(left) {
                step = left;
            }
        }
    }
}

/// Goes on from the first point to the last in as few lines as keep close to those between, by Douglas and Peucker's
/// method.
fn add_straightened(points: &[CanvasPoint], path: &mut PathBuilder) {
    let [first, .., last] = *points else { return };
    let is_ring = first == last;
    let sideways = (last - first).unit().right();
    let mut furthest = None;
    let mut most = TOLERANCE;
    for (index, &at) in points.iter().enumerate() {
        let distance = if is_ring { (at - first).length() } else { (at - first).dot(sideways).abs() };
        if distance > most {
            furthest = Some(index);
            most = distance;
        }
    }
    match furthest {
        Some(index) => {
            add_straightened(&points[..=index], path);
            add_straightened(&points[index..], path);
        }
        None => path.line_to(last.x, last.y),
    }
}

#[cfg(test)]
mod tests {
    use resvg::tiny_skia::{FillRule, Mask, Transform};

    use super::*;

    #[test]
    fn a_ring_with_a_dot_in_it_and_a_bar_at_the_edge_are_traced_in_few_lines() {
        const SIDE: usize = 100;
        let is_inked = |index: usize| {
            let radius = point((index % SIDE) as f32 - 55.0, (index / SIDE) as f32 - 50.0).length();
            radius < 8.0 || (25.0..40.0).contains(&radius) || index % SIDE < 6
        };
        let pixels: Vec<u8> = (0..SIDE * SIDE).map(|index| is_inked(index).into()).collect();
        let outline = InkedPixels { pixels: &pixels, width: SIDE }.outline().unwrap();
        assert!(outline.len() < 100, "{}", outline.len());

        let mut filled = Mask::new(SIDE as u32, SIDE as u32).unwrap();
        filled.fill_path(&outline, FillRule::Winding, false, Transform::identity());
        let wrong = filled.data().iter().zip(&pixels).filter(|(is, was)| (**is > 0) != (**was > 0)).count();
        assert!(wrong < 250, "{wrong}");
        assert!(InkedPixels { pixels: &[0; 9], width: 3 }.outline().is_none());
    }
}

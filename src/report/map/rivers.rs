//! Rivers that run on from square to square and off the edge of the field, with their bridges and fords.

use std::collections::BTreeMap;

use super::regions::{SIDE, centre, wobble};
use crate::engine::battle::{Grid, Ground, Square, Terrain};
use crate::report::picture::{Canvas, CanvasPoint, point};

const WATER: Ground = Ground::of(&[Terrain::River, Terrain::Bridge, Terrain::Ford, Terrain::NoFord]);

/// The terrain that has a symbol on the water. Only the first that a square has is shown.
const CROSSINGS: [(Terrain, &str); 3] =
    [(Terrain::Bridge, "bridge"), (Terrain::Ford, "ford"), (Terrain::NoFord, "no-ford")];

/// So many columns to the right, and so many rows down.
type RiverStep = (i8, i8);
const HERE: RiverStep = (0, 0);
const STRAIGHT: [RiverStep; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
const DIAGONAL: [RiverStep; 4] = [(-1, -1), (1, -1), (-1, 1), (1, 1)];

/// A stretch of river within one square, as a cubic curve.
struct RiverStretch([CanvasPoint; 4]);

impl RiverStretch {
    /// The point so far along it, from 0 to 1.
    fn at(&self, share: f32) -> CanvasPoint {
        let [a, b, c, d] = self.0;
        let ab = a.towards(b, share);
        let bc = b.towards(c, share);
        let cd = c.towards(d, share);
        ab.towards(bc, share).towards(bc.towards(cd, share), share)
    }
}

/// Where a river leaves a square.
#[derive(Clone, Copy)]
struct RiverMouth {
    at: CanvasPoint,
    /// The control point, within the square, that sets the river's heading there.
    control: CanvasPoint,
}

pub struct RiverNetwork<'g> {
    grid: Grid,
    ground: &'g BTreeMap<Square, Ground>,
    /// The way that a river of one square runs: between the armies.
    across: RiverStep,
}

impl<'g> RiverNetwork<'g> {
    pub fn new(grid: Grid, ground: &'g BTreeMap<Square, Ground>, across: RiverStep) -> Self {
        Self { grid, ground, across }
    }

    fn beside(&self, square: Square, (x, y): RiverStep) -> Option<Square> {
        let next = Square::new(square.column.wrapping_add_signed(x), square.row.wrapping_add_signed(y));
        self.grid.contains(next).then_some(next)
    }

    fn is_wet(&self, square: Square, step: RiverStep) -> bool {
        let Some(next) = self.beside(square, step) else { return false };
        self.ground.get(&next).is_some_and(|ground| ground.has_any(WATER))
    }

    /// The ways by which the river leaves a square.
    fn exits(&self, square: Square) -> Vec<RiverStep> {
        let mut exits: Vec<RiverStep> = STRAIGHT.into_iter().filter(|step| self.is_wet(square, *step)).collect();
        for (x, y) in DIAGONAL {
            let goes_round_corner = self.is_wet(square, (x, 0)) || self.is_wet(square, (0, y));
            if self.is_wet(square, (x, y)) && !goes_round_corner {
                exits.push((x, y));
            }
        }
        match exits[..] {
            [] => {
                let (x, y) = self.across;
                exits.extend([(x, y), (-x, -y)]);
            }
            // A river that ends at the edge of the field runs off it, as nearly straight on as it can.
            [(x, y)] => {
                let off_field = STRAIGHT.into_iter().filter(|step| self.beside(square, *step).is_none());
                if let Some(onward) = off_field.min_by_key(|(off_x, off_y)| off_x * x + off_y * y) {
                    exits.push(onward);
                }
            }
            _ => {}
        }
        exits
    }

    /// Both squares work out the same place and heading for the mouth between them, so the river has no kink.
    fn mouth(&self, square: Square, exit: RiverStep) -> RiverMouth {
        let (x, y) = exit;
        let out = point(x.into(), y.into());
        let border = centre(square) + out * (SIDE / 2.0);
        let heading = (out + out.right() * (wobble(border, 2) * 0.55)).unit();
        let sideways = if x == 0 || y == 0 { point(out.y.abs(), out.x.abs()) } else { CanvasPoint::default() };
        let mut at = border + sideways * (wobble(border, 1) * 9.0);

        // A river that leads nowhere must not spill into a dry square.
        let leads_nowhere = self.beside(square, exit).is_some() && !self.is_wet(square, exit);
        if leads_nowhere {
            at = at - out * 15.0;
        }
        RiverMouth { at, control: at - heading * 34.0 }
    }

    fn stretches(&self, square: Square) -> Vec<RiverStretch> {
        if !self.is_wet(square, HERE) {
            return Vec::new();
        }
        let middle = centre(square);
        let mouths: Vec<RiverMouth> = self.exits(square).into_iter().map(|exit| self.mouth(square, exit)).collect();
        match mouths[..] {
            [from, to] => vec![RiverStretch([from.at, from.control, to.control, to.at])],
            [only] => vec![RiverStretch([only.at, only.control, middle, middle.towards(only.at, -0.55)])],
            _ => mouths.iter().map(|mouth| RiverStretch([mouth.at, mouth.control, middle, middle])).collect(),
        }
    }

    /// Points along the water in a square, for scenery to keep away from.
    pub fn course(&self, square: Square) -> Vec<CanvasPoint> {
        let mut points = Vec::new();
        for stretch in self.stretches(square) {
            points.extend((0..=8u8).map(|eighths| stretch.at(f32::from(eighths) / 8.0)));
        }
        points
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let mut path = String::new();
        // Four wet squares in a block have water between them, and not an island.
        let mut lakes = String::new();
        for &square in self.ground.keys() {
            for RiverStretch([a, b, c, d]) in self.stretches(square) {
                path += &format!("M{a}C{b} {c} {d}");
            }
            if [HERE, (1, 0), (0, 1), (1, 1)].into_iter().all(|step| self.is_wet(square, step)) {
                lakes += &format!("M{}h{SIDE}v{SIDE}h-{SIDE}z", centre(square));
            }
        }
        if path.is_empty() {
            return;
        }

        for (colour, width) in [("#DCE3C2", 33.0), ("#5587A3", 23.0), ("#A9CBDA", 20.5), ("#BFDAE4", 11.0)] {
            let paint = format!(r#"stroke="{colour}" stroke-width="{width}" stroke-linecap="round""#);
            canvas
                .draw(format!(r#"<path d="{path}" fill="none" {paint}/><path d="{lakes}" fill="{colour}" {paint}/>"#));
        }
        for (&square, &ground) in self.ground {
            self.draw_crossing(canvas, square, ground);
        }
    }

    fn draw_crossing(&self, canvas: &mut Canvas, square: Square, ground: Ground) {
        let Some((_, symbol)) = CROSSINGS.into_iter().find(|(terrain, _)| ground.has(*terrain)) else { return };
        let stretches = self.stretches(square);
        let Some(stretch) = stretches.first() else { return };
        let heading = (stretch.at(0.55) - stretch.at(0.45)).degrees();
        let place = format!("translate({}) rotate({heading:.0})", stretch.at(0.5));
        canvas.transformed(&place, |canvas| canvas.stamp(symbol, CanvasPoint::default(), 1.15));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_river_joins_up_round_bends_and_corners_and_runs_off_the_field() {
        let square = |name| Square::parse(name).unwrap();
        let ground = ["a2", "b2", "b3", "c4", "d4"].map(|name| (square(name), Ground::of(&[Terrain::River]))).into();
        let rivers = RiverNetwork::new(Grid::new(4, 5).unwrap(), &ground, (1, 0));
        let ends = |name| -> Vec<CanvasPoint> {
            rivers.stretches(square(name)).into_iter().flat_map(|RiverStretch([from, .., to])| [from, to]).collect()
        };
        for (one, next) in [("a2", "b2"), ("b2", "b3"), ("b3", "c4"), ("c4", "d4")] {
            assert!(ends(one).iter().any(|end| ends(next).contains(end)), "{one} does not meet {next}");
        }
        assert!(ends("a2").iter().any(|end| end.x == 0.0) && ends("d4").iter().any(|end| end.x == 4.0 * SIDE));
    }
}

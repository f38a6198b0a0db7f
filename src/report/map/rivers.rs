//! Rivers that run on from square to square and off the edge of the field, with their bridges and fords.

use std::collections::BTreeMap;

use super::regions::{SIDE, centre, wobble};
use crate::engine::battle::{Grid, Ground, Square, Terrain};
use crate::report::picture::{Canvas, CanvasPoint, point};

const WATER: Ground = Ground::of(&[Terrain::River, Terrain::Bridge, Terrain::Ford, Terrain::NoFord]);

type RiverStep = (i8, i8);
const STRAIGHT: [RiverStep; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
const DIAGONAL: [RiverStep; 4] = [(-1, -1), (1, -1), (-1, 1), (1, 1)];

/// A stretch of river within one square, as a cubic curve.
struct RiverStretch([CanvasPoint; 4]);

impl RiverStretch {
    fn at(&self, share: f32) -> CanvasPoint {
        let [a, b, c, d] = self.0;
        let [ab, bc, cd] = [a.towards(b, share), b.towards(c, share), c.towards(d, share)];
        ab.towards(bc, share).towards(bc.towards(cd, share), share)
    }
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
        self.beside(square, step).and_then(|next| self.ground.get(&next)).is_some_and(|it| it.has_any(WATER))
    }

    /// The ways by which the river leaves a square.
    fn exits(&self, square: Square) -> Vec<RiverStep> {
        let wet = |step| self.is_wet(square, step);
        let cuts_corner = |&(x, y): &RiverStep| wet((x, y)) && !wet((x, 0)) && !wet((0, y));
        let mut exits: Vec<RiverStep> = STRAIGHT.into_iter().filter(|step| wet(*step)).collect();
        exits.extend(DIAGONAL.into_iter().filter(cuts_corner));
        let off_field = |step: &RiverStep| self.beside(square, *step).is_none();
        match exits[..] {
            [] => exits.extend([self.across, (-self.across.0, -self.across.1)]),
            [(x, y)] => {
                let onward = STRAIGHT.into_iter().filter(off_field).min_by_key(|step| step.0 * x + step.1 * y);
                exits.extend(onward);
            }
            _ => {}
        }
        exits
    }

    fn reaches(&self, square: Square) -> Vec<RiverStretch> {
        if !self.is_wet(square, (0, 0)) {
            return Vec::new();
        }
        // Both squares work out the same place and heading for the mouth between them, so the river has no kink.
        let mouth = |(x, y): RiverStep| {
            let out = point(x.into(), y.into());
            let at = centre(square) + out * (SIDE / 2.0);
            let sideways = if x == 0 || y == 0 { point(out.y.abs(), out.x.abs()) } else { CanvasPoint::default() };
            let heading = (out + out.right() * (wobble(at, 2) * 0.55)).unit();
            let at = at + sideways * (wobble(at, 1) * 9.0);
            // A river that leads nowhere must not spill into a dry square.
            let is_dry = self.beside(square, (x, y)).is_some() && !self.is_wet(square, (x, y));
            let at = if is_dry { at - out * 15.0 } else { at };
            (at, at - heading * 34.0)
        };
        let middle = centre(square);
        let mouths: Vec<_> = self.exits(square).into_iter().map(mouth).collect();
        match mouths[..] {
            [(from, first), (to, second)] => vec![RiverStretch([from, first, second, to])],
            [(from, first)] => vec![RiverStretch([from, first, middle, middle.towards(from, -0.55)])],
            _ => mouths.iter().map(|&(from, first)| RiverStretch([from, first, middle, middle])).collect(),
        }
    }

    /// Points along the water in a square, for scenery to keep away from.
    pub fn course(&self, square: Square) -> Vec<CanvasPoint> {
        self.reaches(square).iter().flat_map(|reach| (0..=8u8).map(|n| reach.at(f32::from(n) / 8.0))).collect()
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let reaches = self.ground.keys().flat_map(|square| self.reaches(*square));
        let path: String = reaches.map(|RiverStretch([a, b, c, d])| format!("M{a}C{b} {c} {d}")).collect();
        if path.is_empty() {
            return;
        }
        let is_broad = |square: &&Square| [(0, 0), (1, 0), (0, 1), (1, 1)].iter().all(|it| self.is_wet(**square, *it));
        let broads: String =
            self.ground.keys().filter(is_broad).map(|it| format!("M{}h{SIDE}v{SIDE}h-{SIDE}z", centre(*it))).collect();
        for (colour, width) in [("#DCE3C2", 33.0), ("#5587A3", 23.0), ("#A9CBDA", 20.5), ("#BFDAE4", 11.0)] {
            let paint = format!(r#"stroke="{colour}" stroke-width="{width}" stroke-linecap="round""#);
            canvas
                .draw(format!(r#"<path d="{path}" fill="none" {paint}/><path d="{broads}" fill="{colour}" {paint}/>"#));
        }
        for (&square, ground) in self.ground {
            let crossings = [(Terrain::Bridge, "bridge"), (Terrain::Ford, "ford"), (Terrain::NoFord, "no-ford")];
            let symbol = crossings.into_iter().find(|(terrain, _)| ground.has(*terrain));
            if let (Some((_, symbol)), Some(reach)) = (symbol, self.reaches(square).first()) {
                let heading = (reach.at(0.55) - reach.at(0.45)).degrees();
                let place = format!("translate({}) rotate({heading:.0})", reach.at(0.5));
                canvas.transformed(&place, |canvas| canvas.stamp(symbol, CanvasPoint::default(), 1.15));
            }
        }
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
        let ends = |name| rivers.reaches(square(name)).iter().flat_map(|it| [it.0[0], it.0[3]]).collect::<Vec<_>>();
        for (one, next) in [("a2", "b2"), ("b2", "b3"), ("b3", "c4"), ("c4", "d4")] {
            assert!(ends(one).iter().any(|end| ends(next).contains(end)), "{one} does not meet {next}");
        }
        assert!(ends("a2").iter().any(|end| end.x == 0.0) && ends("d4").iter().any(|end| end.x == 4.0 * SIDE));
    }
}

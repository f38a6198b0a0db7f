//! The shapes of the provinces. Each has the ground that is nearer to it than to any other or to the open sea, and
//! every border is then bent by the same ripples, so that the two provinces along it still agree.

use crate::campaign::war::map::Land;
use crate::engine::rules::mix;
use crate::report::picture::{CanvasPoint, point};
use crate::sorting::ColdSort;

/// The sea begins about half this far from the nearest province's heart.
const OFFSHORE: f32 = 1.12;
const SEA_SPACING: f32 = 0.33;
/// No province reaches further than this.
const REACH: f32 = 1.6;

/// With what lies beyond the side that begins there.
type RegionCorner = (CanvasPoint, Option<usize>);

pub struct Region {
    /// Where its name and its army go.
    pub heart: CanvasPoint,
    /// In order round it.
    pub borders: Vec<Border>,
}

pub struct Border {
    /// The province beyond. `None` for the sea.
    pub beyond: Option<usize>,
    pub line: Vec<CanvasPoint>,
}

impl Border {
    pub fn length(&self) -> f32 {
        self.line.first().zip(self.line.last()).map_or(0.0, |(from, to)| (*to - *from).length())
    }
}

impl Region {
    pub fn outline(&self) -> impl Iterator<Item = CanvasPoint> {
        self.borders.iter().flat_map(|border| border.line.iter().skip(1)).copied()
    }
}

/// From -1 to 1, and smooth between the points of a grid of this size.
pub fn ripple(at: CanvasPoint, size: f32, layer: u64) -> f32 {
    let x = at.x / size;
    let y = at.y / size;
    let corner = |right: i64, down: i64| {
        let seed = mix(mix(layer, (x.floor() as i64 + right) as u64), (y.floor() as i64 + down) as u64);
        (seed % 2001) as f32 / 1000.0 - 1.0
    };
    let between = |from: f32, to: f32, along: f32| {
        let share = along - along.floor();
        from + (to - from) * share * share * (3.0 - 2.0 * share)
    };
    between(between(corner(0, 0), corner(1, 0), x), between(corner(0, 1), corner(1, 1), x), y)
}

fn bent(at: CanvasPoint) -> CanvasPoint {
    let layer = |size: f32, layer: u64| point(ripple(at, size, layer), ripple(at, size, layer + 1));
    at + layer(0.55, 0) * 0.09 + layer(0.19, 2) * 0.052 + layer(0.07, 4) * 0.018
}

/// The least and the most of each coordinate.
pub fn bounds(points: impl Iterator<Item = CanvasPoint>) -> [CanvasPoint; 2] {
    let widen = |[least, most]: [CanvasPoint; 2], [it, _]: [CanvasPoint; 2]| {
        [point(least.x.min(it.x), least.y.min(it.y)), point(most.x.max(it.x), most.y.max(it.y))]
    };
    points.map(|it| [it; 2]).reduce(widen).unwrap_or_default()
}

/// Points of open water near the land. There are none between neighbours that are near enough to touch.
fn sea(land: &Land, sites: &[CanvasPoint]) -> Vec<CanvasPoint> {
    let crossings =
        (0..sites.len()).flat_map(|a| land.neighbours(a).filter(move |b| *b < a).map(move |b| (sites[a], sites[b])));
    let necks: Vec<CanvasPoint> =
        crossings.filter(|(a, b)| (*a - *b).length() < 2.0).map(|(a, b)| a.towards(b, 0.5)).collect();
    let reach = (REACH / SEA_SPACING) as i32 + 1;
    let around = |site: &CanvasPoint| {
        let [x, y] = [site.x, site.y].map(|it| (it / SEA_SPACING) as i32);
        (-reach..=reach).flat_map(move |across| (-reach..=reach).map(move |down| (x + across, y + down)))
    };
    let mut lattice: Vec<(i32, i32)> = sites.iter().flat_map(around).collect();
    lattice.cold_sort();
    lattice.dedup();
    let is_open = |at: &CanvasPoint| {
        let offshore = OFFSHORE + 0.24 * ripple(*at, 1.1, 6) + 0.2 * ripple(*at, 0.4, 7);
        sites.iter().all(|site| (*site - *at).length() > offshore)
            && necks.iter().all(|neck| (*neck - *at).length() > 0.9)
    };
    lattice.into_iter().map(|(x, y)| point(x as f32, y as f32) * SEA_SPACING).filter(is_open).collect()
}

pub fn regions(land: &Land, sites: &[CanvasPoint]) -> Vec<Region> {
    let sea = sea(land, sites);
    let region = |(own, site): (usize, &CanvasPoint)| {
        let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let mut corners: Vec<RegionCorner> = square.map(|(x, y)| (*site + point(x, y) * REACH, None)).into();
        let others = sites.iter().zip((0..).map(Some)).chain(sea.iter().map(|it| (it, None)));
        for (other, beyond) in
            others.filter(|(it, beyond)| *beyond != Some(own) && (**it - *site).length() < 3.0 * REACH)
        {
            corners = cut(&corners, [*site, *other], beyond);
        }
        let sides = || corners.iter().zip(corners.iter().cycle().skip(1));
        let border = |((from, beyond), (to, _)): (&RegionCorner, &RegionCorner)| {
            let steps = ((*to - *from).length() / 0.035) as usize + 1;
            Border {
                beyond: *beyond,
                line: (0..=steps).map(|step| bent(from.towards(*to, step as f32 / steps as f32))).collect(),
            }
        };
        // The centre of its area, from the triangles between its site and its sides.
        let (sum, area) = sides().fold((CanvasPoint::default(), 0.0), |(sum, all), ((from, _), (to, _))| {
            let from = *from - *site;
            let to = *to - *site;
            let area = from.x * to.y - from.y * to.x;
            (sum + (from + to) * (area / 3.0), all + area)
        });
        Region { heart: bent(*site + sum * (0.9 / f32::max(area, 1e-6))), borders: sides().map(border).collect() }
    };
    sites.iter().enumerate().map(region).collect()
}

/// The part of a shape that is nearer to `own` than to `other`.
fn cut(corners: &[RegionCorner], [own, other]: [CanvasPoint; 2], beyond: Option<usize>) -> Vec<RegionCorner> {
    let middle = own.towards(other, 0.5);
    let way = other - own;
    let past = |at: CanvasPoint| (at.x - middle.x) * way.x + (at.y - middle.y) * way.y;
    let mut kept = Vec::new();
    for (&(from, side), &(to, _)) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let start = past(from);
        let end = past(to);
        kept.extend((start <= 0.0).then_some((from, side)));
        if (start <= 0.0) != (end <= 0.0) {
            kept.push((from.towards(to, start / (start - end)), if start <= 0.0 { beyond } else { side }));
        }
    }
    kept
}

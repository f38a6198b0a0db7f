//! Recognises the hand-drawn outlines, and those that LibreOffice made from presets, which are plainly a preset.

use super::Outline;
use crate::xlsx::xml::Element;

/// A point of the path, with its box scaled to 1 by 1.
type PathPoint = [f64; 2];

/// How far from its place, as a share of the box, a point may lie.
const SLACK: f64 = 0.06;

/// The outline of a `custGeom`, and whether it is a line that rises to the right.
pub fn classify(geometry: &Element) -> (Outline, bool) {
    let Some(path) = Path::read(geometry) else { return (Outline::Freeform, false) };
    if let ([a, b], 0) = (&path.spots[..], path.curves) {
        return (Outline::Line, (b[0] - a[0]) * (b[1] - a[1]) < 0.0);
    }
    (path.preset().map_or(Outline::Freeform, Outline::Preset), false)
}

#[derive(Default)]
struct Path {
    /// Where each stroke ends, and the middle of each curve.
    spots: Vec<PathPoint>,
    curves: usize,
    closed: bool,
}

fn near(a: PathPoint, b: PathPoint) -> bool {
    (a[0] - b[0]).hypot(a[1] - b[1]) < SLACK / 4.0
}

impl Path {
    fn read(geometry: &Element) -> Option<Self> {
        let [source] = geometry.list("pathLst") else { return None };
        let mut path = Self::default();
        for step in &source.children {
            let points: Vec<PathPoint> =
                step.all("pt").map(|pt| Some([pt.real("x")?, pt.real("y")?])).collect::<Option<_>>()?;
            match (step.name(), &points[..], path.spots.last().copied()) {
                ("moveTo", &[to], None) | ("lnTo", &[to], Some(_)) => path.spots.push(to),
                ("cubicBezTo", &[b, c, to], Some(from)) => {
                    path.curve([0, 1].map(|i| (from[i] + 3.0 * (b[i] + c[i]) + to[i]) / 8.0), to);
                }
                ("quadBezTo", &[b, to], Some(from)) => {
                    path.curve([0, 1].map(|i| (from[i] + 2.0 * b[i] + to[i]) / 4.0), to)
                }
                ("arcTo", _, Some(from)) => path.arc(step, from)?,
                ("close", ..) => path.closed = true,
                _ => return None,
            }
        }
        for i in 0..2 {
            let (low, high) = path.spots.iter().fold((f64::MAX, f64::MIN), |(lo, hi), s| (lo.min(s[i]), hi.max(s[i])));
            path.spots.iter_mut().for_each(|spot| spot[i] = (spot[i] - low) / (high - low).max(1e-9));
        }
        path.spots.dedup_by(|a, b| near(*a, *b));
        if path.spots.len() > 2 && near(*path.spots.first()?, *path.spots.last()?) {
            path.spots.pop();
            path.closed = true;
        }
        Some(path)
    }

    fn curve(&mut self, middle: PathPoint, to: PathPoint) {
        self.spots.extend([middle, to]);
        self.curves += 1;
    }

    fn arc(&mut self, arc: &Element, from: PathPoint) -> Option<()> {
        let angle = |key| Some((arc.real(key)? / 60_000.0).to_radians());
        let start = angle("stAng")?;
        let sweep = angle("swAng")?;
        let wide = arc.real("wR")?;
        let high = arc.real("hR")?;
        for eighth in 1..=8 {
            let to = start + sweep * f64::from(eighth) / 8.0;
            self.spots.push([from[0] + wide * (to.cos() - start.cos()), from[1] + high * (to.sin() - start.sin())]);
        }
        self.curves += 1;
        Some(())
    }

    fn preset(&self) -> Option<String> {
        let spots = &self.spots;
        let at_edge = |n: f64| n.min(1.0 - n) < SLACK;
        let at_middle = |n: f64| (n - 0.5).abs() < SLACK;
        let radius = |s: &PathPoint| (s[0] - 0.5).hypot(s[1] - 0.5);
        let name = match (spots.len(), self.curves) {
            _ if !self.closed => return None,
            (3, 0) => "triangle",
            (4, 0) if self.area() > 0.85 && spots.iter().all(|s| at_edge(s[0]) && at_edge(s[1])) => "rect",
            (4, 0) if spots.iter().all(|s| at_middle(s[0]) != at_middle(s[1])) => "diamond",
            (n, curves)
                if (curves > 0 && n >= 8 || n >= 12) && spots.iter().all(|s| (radius(s) - 0.5).abs() < SLACK / 2.0) =>
            {
                "ellipse"
            }
            (_, 4) if self.area() > 0.85 => "roundRect",
            (n @ (8 | 10 | 12 | 14 | 16), 0) if self.is_star() => return Some(format!("star{}", n / 2)),
            _ => return None,
        };
        Some(name.to_owned())
    }

    fn area(&self) -> f64 {
        let next = self.spots.iter().cycle().skip(1);
        self.spots.iter().zip(next).map(|(a, b)| a[0] * b[1] - b[0] * a[1]).sum::<f64>().abs() / 2.0
    }

    /// Whether the corners lie by turns on an outer ring and on a much smaller one.
    fn is_star(&self) -> bool {
        let middle = [0, 1].map(|i| self.spots.iter().map(|s| s[i]).sum::<f64>() / self.spots.len() as f64);
        let [a, b] = [0, 1].map(|first| {
            let radii = self.spots.iter().skip(first).step_by(2).map(|s| (s[0] - middle[0]).hypot(s[1] - middle[1]));
            radii.fold((f64::MAX, 0.0_f64), |(low, high), r| (low.min(r), high.max(r)))
        });
        a.1 - a.0 < SLACK && b.1 - b.0 < SLACK && a.1.min(b.1) < 0.8 * a.0.max(b.0)
    }
}

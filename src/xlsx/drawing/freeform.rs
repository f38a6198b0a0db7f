//! Recognises the hand-drawn outlines, and those that LibreOffice made from presets, which are plainly a preset.

use super::Outline;
use super::frame::{Frame, UNITS_PER_DEGREE};
use crate::xlsx::geometry::Point;
use crate::xlsx::xml::Element;

/// The x and y of a point of the path, with its box scaled to 1 by 1.
type PathPoint = [f64; 2];

/// How far from its place, as a share of the box, a point may lie.
const SLACK: f64 = 0.06;
/// A rectangle covers more than this share of its box, even with round corners.
const RECTANGLE_AREA: f64 = 0.85;
/// A star's inner corners are nearer its middle than this share of the way to its points.
const STAR_WAIST: f64 = 0.8;
/// The most points of a path that are followed over the field.
const MOST_FOLLOWED: usize = 2000;
/// How many points stand for an arc.
const ARC_STEPS: u8 = 8;

/// The outline of a `custGeom`, and whether it is a line that rises to the right.
pub fn classify(geometry: &Element) -> (Outline, bool) {
    let Some(path) = Path::read(geometry) else { return (Outline::Freeform, false) };
    if let [[from_x, from_y], [to_x, to_y]] = path.points[..]
        && path.curves == 0
    {
        return (Outline::Line, (to_x - from_x) * (to_y - from_y) < 0.0);
    }
    (path.preset().map_or(Outline::Freeform, Outline::Preset), false)
}

/// Where a `custGeom` runs on the sheet. Empty if it is in several pieces, or has too many points to follow.
pub fn course(geometry: &Element, frame: &Frame, is_filled: bool) -> Vec<Point> {
    let Some(path) = Path::read(geometry).filter(|path| path.points.len() <= MOST_FOLLOWED) else { return Vec::new() };
    let on_sheet = |&[x, y]: &PathPoint| frame.point((x - 0.5) * frame.width, (y - 0.5) * frame.height);
    let mut course: Vec<Point> = path.points.iter().map(on_sheet).collect();
    if path.closed || is_filled {
        course.extend(course.first().copied());
    }
    course
}

#[derive(Default)]
struct Path {
    /// Where each stroke ends, and the middle of each curve.
    points: Vec<PathPoint>,
    curves: usize,
    closed: bool,
}

/// The least and the greatest distance of some points from a middle.
struct RadiusRange {
    least: f64,
    greatest: f64,
}

fn distance(a: PathPoint, b: PathPoint) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn near(a: PathPoint, b: PathPoint) -> bool {
    distance(a, b) < SLACK / 4.0
}

impl Path {
    fn read(geometry: &Element) -> Option<Self> {
        let [source] = geometry.list("pathLst") else { return None };
        let mut path = Self::default();
        for step in &source.children {
            path.add_step(step)?;
        }
        path.scale_to_box();

        path.points.dedup_by(|a, b| near(*a, *b));
        if path.points.len() > 2 && near(*path.points.first()?, *path.points.last()?) {
            path.points.pop();
            path.closed = true;
        }
        Some(path)
    }

    /// `None` if the step cannot be read, or starts a second outline.
    fn add_step(&mut self, step: &Element) -> Option<()> {
        let mut points = Vec::new();
        for point in step.all("pt") {
            points.push([point.real("x")?, point.real("y")?]);
        }
        match (step.name(), &points[..], self.points.last().copied()) {
            ("moveTo", &[to], None) | ("lnTo", &[to], Some(_)) => self.points.push(to),
            ("cubicBezTo", &[first, second, to], Some(from)) => {
                let middle = [0, 1].map(|axis| (from[axis] + 3.0 * (first[axis] + second[axis]) + to[axis]) / 8.0);
                self.add_curve(middle, to);
            }
            ("quadBezTo", &[control, to], Some(from)) => {
                let middle = [0, 1].map(|axis| (from[axis] + 2.0 * control[axis] + to[axis]) / 4.0);
                self.add_curve(middle, to);
            }
            ("arcTo", _, Some(from)) => self.add_arc(step, from)?,
            ("close", ..) => self.closed = true,
            _ => return None,
        }
        Some(())
    }

    fn add_curve(&mut self, middle: PathPoint, to: PathPoint) {
        self.points.extend([middle, to]);
        self.curves += 1;
    }

    fn add_arc(&mut self, arc: &Element, from: PathPoint) -> Option<()> {
        let angle = |key| Some((arc.real(key)? / UNITS_PER_DEGREE).to_radians());
        let start = angle("stAng")?;
        let sweep = angle("swAng")?;
        let radius_x = arc.real("wR")?;
        let radius_y = arc.real("hR")?;
        for step in 1..=ARC_STEPS {
            let to = start + sweep * f64::from(step) / f64::from(ARC_STEPS);
            let x = from[0] + radius_x * (to.cos() - start.cos());
            let y = from[1] + radius_y * (to.sin() - start.sin());
            self.points.push([x, y]);
        }
        self.curves += 1;
        Some(())
    }

    fn scale_to_box(&mut self) {
        for axis in 0..2 {
            let low = self.points.iter().map(|point| point[axis]).fold(f64::MAX, f64::min);
            let high = self.points.iter().map(|point| point[axis]).fold(f64::MIN, f64::max);
            for point in &mut self.points {
                point[axis] = (point[axis] - low) / (high - low).max(1e-9);
            }
        }
    }

    fn preset(&self) -> Option<String> {
        if !self.closed {
            return None;
        }
        let name = match (self.points.len(), self.curves) {
            (3, 0) => "triangle",
            (4, 0) if self.area() > RECTANGLE_AREA && self.keeps_to_corners() => "rect",
            (4, 0) if self.keeps_to_middles_of_sides() => "diamond",
            _ if self.is_ellipse() => "ellipse",
            (_, 4) if self.area() > RECTANGLE_AREA => "roundRect",
            (corners @ (8 | 10 | 12 | 14 | 16), 0) if self.is_star() => return Some(format!("star{}", corners / 2)),
            _ => return None,
        };
        Some(name.to_owned())
    }

    fn keeps_to_corners(&self) -> bool {
        let is_at_edge = |place: f64| place.min(1.0 - place) < SLACK;
        self.points.iter().all(|&[x, y]| is_at_edge(x) && is_at_edge(y))
    }

    fn keeps_to_middles_of_sides(&self) -> bool {
        let is_at_middle = |place: f64| (place - 0.5).abs() < SLACK;
        self.points.iter().all(|&[x, y]| is_at_middle(x) != is_at_middle(y))
    }

    fn is_ellipse(&self) -> bool {
        let fewest_points = if self.curves > 0 { 8 } else { 12 };
        let is_on_circle = |point: &PathPoint| (distance(*point, [0.5, 0.5]) - 0.5).abs() < SLACK / 2.0;
        self.points.len() >= fewest_points && self.points.iter().all(is_on_circle)
    }

    /// By the shoelace formula.
    fn area(&self) -> f64 {
        let next = self.points.iter().cycle().skip(1);
        let doubled: f64 = self.points.iter().zip(next).map(|(a, b)| a[0] * b[1] - b[0] * a[1]).sum();
        doubled.abs() / 2.0
    }

    /// Whether the corners lie by turns on an outer ring and on a much smaller one.
    fn is_star(&self) -> bool {
        let mean = |axis: usize| self.points.iter().map(|point| point[axis]).sum::<f64>() / self.points.len() as f64;
        let middle = [mean(0), mean(1)];
        let even = self.radii_of_every_other(0, middle);
        let odd = self.radii_of_every_other(1, middle);
        let are_rings = even.greatest - even.least < SLACK && odd.greatest - odd.least < SLACK;
        let inner = even.greatest.min(odd.greatest);
        let outer = even.least.max(odd.least);
        are_rings && inner < STAR_WAIST * outer
    }

    fn radii_of_every_other(&self, first: usize, middle: PathPoint) -> RadiusRange {
        let mut range = RadiusRange { least: f64::MAX, greatest: 0.0 };
        for &point in self.points.iter().skip(first).step_by(2) {
            let radius = distance(point, middle);
            range.least = range.least.min(radius);
            range.greatest = range.greatest.max(radius);
        }
        range
    }
}

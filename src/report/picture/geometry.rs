//! Points and rectangles on the page.

use std::fmt;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CanvasPoint {
    pub x: f32,
    pub y: f32,
}

pub const fn point(x: f32, y: f32) -> CanvasPoint {
    CanvasPoint { x, y }
}

impl CanvasPoint {
    pub fn length(self) -> f32 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// The same direction, with length 1.
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(f32::EPSILON))
    }

    /// Turned a quarter clockwise.
    pub fn right(self) -> Self {
        point(-self.y, self.x)
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    /// The nearest point between two corners. Where they are the wrong way round, the `least` wins.
    pub fn clamped(self, least: Self, most: Self) -> Self {
        point(self.x.min(most.x).max(least.x), self.y.min(most.y).max(least.y))
    }

    pub fn degrees(self) -> f32 {
        self.y.atan2(self.x).to_degrees()
    }
}

impl Add for CanvasPoint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for CanvasPoint {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for CanvasPoint {
    type Output = Self;

    fn mul(self, by: f32) -> Self {
        point(self.x * by, self.y * by)
    }
}

/// As SVG paths and transforms write it.
impl fmt::Display for CanvasPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1},{:.1}", self.x, self.y)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub corner: CanvasPoint,
    pub size: CanvasPoint,
}

impl Area {
    pub fn around(centre: CanvasPoint, size: CanvasPoint) -> Self {
        Self { corner: centre - size * 0.5, size }
    }

    /// The point so far across and down, each from 0 to 1.
    pub fn at(self, across: f32, down: f32) -> CanvasPoint {
        self.corner + point(self.size.x * across, self.size.y * down)
    }

    pub fn centre(self) -> CanvasPoint {
        self.at(0.5, 0.5)
    }

    pub fn moved(self, by: CanvasPoint) -> Self {
        Self { corner: self.corner + by, ..self }
    }

    pub fn contains(self, at: CanvasPoint) -> bool {
        at.clamped(self.corner, self.corner + self.size) == at
    }

    /// The size of the part that the two share.
    pub fn overlap(self, other: Self) -> f32 {
        let across =
            (self.corner.x + self.size.x).min(other.corner.x + other.size.x) - self.corner.x.max(other.corner.x);
        let down = (self.corner.y + self.size.y).min(other.corner.y + other.size.y) - self.corner.y.max(other.corner.y);
        across.max(0.0) * down.max(0.0)
    }

    /// The least that holds both.
    pub fn joined(self, other: Self) -> Self {
        let corner = point(self.corner.x.min(other.corner.x), self.corner.y.min(other.corner.y));
        let [own_end, other_end] = [self.at(1.0, 1.0), other.at(1.0, 1.0)];
        Self { corner, size: point(own_end.x.max(other_end.x), own_end.y.max(other_end.y)) - corner }
    }

    pub fn grown(self, by: f32) -> Self {
        Self::around(self.centre(), self.size + point(by, by) * 2.0)
    }
}

/// As the attributes of an SVG rectangle.
impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { corner, size } = self;
        write!(f, r#"x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}""#, corner.x, corner.y, size.x, size.y)
    }
}

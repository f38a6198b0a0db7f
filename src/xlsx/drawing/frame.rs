//! Where a shape stands and how it is turned, from its anchor and the groups round it.

use crate::xlsx::geometry::{Axis, Emu, Geometry, MAX_EMU, Point, Rect, Size, emu};
use crate::xlsx::xml::Element;

pub const UNITS_PER_DEGREE: f64 = 60_000.0;

/// A box that is flipped, then turned about its centre. In EMU on the sheet.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Frame {
    pub x: f64,
    pub y: f64,
    /// As the anchor has it, which depends on how wide the saving program took the columns to be.
    pub width: f64,
    pub height: f64,
    /// As the `xfrm` has it, which keeps the proportions that the player drew.
    pub own_width: f64,
    pub own_height: f64,
    pub rotation: f64,
    pub flip_h: bool,
    pub flip_v: bool,
}

/// The `xfrm` of a shape, picture, chart or group.
pub fn transform(shape: &Element) -> Option<&Element> {
    shape.child("spPr").or(shape.child("grpSpPr")).unwrap_or(shape).child("xfrm")
}

fn pair(parent: &Element, name: &str, keys: [&str; 2]) -> Option<[f64; 2]> {
    let element = parent.child(name)?;
    Some(keys.map(|key| emu(element.real(key).unwrap_or(0.0)) as f64))
}

fn extent(parent: &Element, name: &str) -> Option<[f64; 2]> {
    pair(parent, name, ["cx", "cy"]).map(|size| size.map(f64::abs))
}

/// How many of the sheet's units go to one of a group's own, along one side. Where the group gives its members no
/// extent, their units are the sheet's.
fn group_scale(size: f64, units: f64) -> f64 {
    if units > 0.0 { size / units } else { 1.0 }
}

/// The middle of one side of a group, in its own units.
fn group_middle(size: f64, units: f64) -> f64 {
    if units > 0.0 { units / 2.0 } else { size / 2.0 }
}

impl Frame {
    /// The frame that an `xfrm` states, in the units of its parent.
    fn stated(xfrm: Option<&Element>) -> Self {
        let Some(xfrm) = xfrm else { return Self::default() };
        let [left, top] = pair(xfrm, "off", ["x", "y"]).unwrap_or_default();
        let [width, height] = extent(xfrm, "ext").unwrap_or_default();
        Self {
            x: left + width / 2.0,
            y: top + height / 2.0,
            width,
            height,
            own_width: width,
            own_height: height,
            rotation: (xfrm.real("rot").unwrap_or(0.0) / UNITS_PER_DEGREE).rem_euclid(360.0),
            flip_h: xfrm.flag("flipH"),
            flip_v: xfrm.flag("flipV"),
        }
    }

    /// The frame of `shape`, which `anchor` holds. The offset in its `xfrm` is often stale and is not used.
    pub fn anchored(anchor: &Element, shape: &Element, geometry: &Geometry) -> Self {
        let mut frame = Self::stated(transform(shape));
        // On a right-to-left sheet LibreOffice writes a shape as it is on the screen, to the left of zero. Each offset
        // across is then negative, and is that of the other corner.
        let is_mirrored = geometry.is_right_to_left && frame.x < 0.0;
        if is_mirrored {
            frame.flip_h = !frame.flip_h;
            frame.rotation = (-frame.rotation).rem_euclid(360.0);
        }
        let corner = |name| {
            let marker = anchor.child(name)?;
            let across = match anchor.child(if name == "from" { "to" } else { "from" }) {
                Some(other) if is_mirrored => along(marker, "col", -field(other, "colOff"), &geometry.cols),
                _ => along(marker, "col", field(marker, "colOff"), &geometry.cols),
            };
            Some([across, along(marker, "row", field(marker, "rowOff"), &geometry.rows)])
        };
        let Some([left, top]) = corner("from").or(pair(anchor, "pos", ["x", "y"])) else { return frame };
        let to_far_corner = corner("to").map(|[right, bottom]| [right - left, bottom - top]);
        let [across, down] = to_far_corner.or(extent(anchor, "ext")).unwrap_or([frame.width, frame.height]);
        frame.x = left + across / 2.0;
        frame.y = top + down / 2.0;
        (frame.width, frame.height) = frame.upright(across.abs(), down.abs());
        if frame.own_width == 0.0 && frame.own_height == 0.0 {
            frame.own_width = frame.width;
            frame.own_height = frame.height;
        }
        frame
    }

    /// The frame of `member`, given that this is the frame of `group`.
    pub fn member(&self, group: &Element, member: &Element) -> Self {
        let inner = Self::stated(transform(member));
        let xfrm = transform(group);
        let outer = Self::stated(xfrm);

        // The group's box, in the units in which its members are placed.
        let stated_extent = xfrm.and_then(|xfrm| extent(xfrm, "chExt"));
        let stated_corner = xfrm.and_then(|xfrm| pair(xfrm, "chOff", ["x", "y"]));
        let [across, down] = stated_extent.unwrap_or([outer.width, outer.height]);
        let [left, top] = stated_corner.unwrap_or([outer.x - outer.width / 2.0, outer.y - outer.height / 2.0]);

        let x = (inner.x - left - group_middle(self.width, across)) * group_scale(self.width, across);
        let y = (inner.y - top - group_middle(self.height, down)) * group_scale(self.height, down);
        let centre = self.point(x, y);

        let stretch = |width, height| {
            let (by_x, by_y) = inner.upright(group_scale(width, across), group_scale(height, down));
            ((inner.width * by_x).min(MAX_EMU as f64), (inner.height * by_y).min(MAX_EMU as f64))
        };
        let (width, height) = stretch(self.width, self.height);
        let (own_width, own_height) = stretch(self.own_width, self.own_height);

        // A group that is flipped once turns its members the other way.
        let turn = if self.flip_h == self.flip_v { inner.rotation } else { -inner.rotation };
        Self {
            x: centre.x as f64,
            y: centre.y as f64,
            width,
            height,
            own_width,
            own_height,
            rotation: (self.rotation + turn).rem_euclid(360.0),
            flip_h: self.flip_h != inner.flip_h,
            flip_v: self.flip_v != inner.flip_v,
        }
    }

    pub fn resize(&mut self, size: Size) {
        self.width = size.width.clamp(0, MAX_EMU) as f64;
        self.height = size.height.clamp(0, MAX_EMU) as f64;
        self.own_width = self.width;
        self.own_height = self.height;
    }

    pub fn scale(&mut self, factor: f64) {
        for length in [&mut self.width, &mut self.height, &mut self.own_width, &mut self.own_height] {
            *length = emu(*length * factor.abs()) as f64;
        }
    }

    /// Swaps the two when the shape lies nearer its side than upright, as anchors and groups do.
    pub fn upright(&self, width: f64, height: f64) -> (f64, f64) {
        if (45.0..135.0).contains(&(self.rotation % 180.0)) { (height, width) } else { (width, height) }
    }

    /// Where a point of the shape, measured from its centre, falls on the sheet.
    pub fn point(&self, x: f64, y: f64) -> Point {
        let x = if self.flip_h { -x } else { x };
        let y = if self.flip_v { -y } else { y };
        let (sin, cos) = self.rotation.to_radians().sin_cos();
        Point { x: emu(self.x + x * cos - y * sin), y: emu(self.y + x * sin + y * cos) }
    }

    pub fn centre(&self) -> Point {
        Point { x: emu(self.x), y: emu(self.y) }
    }

    /// The upright box round the turned one, or for a line round its diagonal.
    pub fn bounds(&self, is_line: bool) -> Rect {
        let centre = self.centre();
        let corner = self.point(self.width / 2.0, self.height / 2.0);
        let next_corner = if is_line { corner } else { self.point(self.width / 2.0, -self.height / 2.0) };
        let reach_x = (corner.x - centre.x).abs().max((next_corner.x - centre.x).abs());
        let reach_y = (corner.y - centre.y).abs().max((next_corner.y - centre.y).abs());
        Rect::around(centre, Size { width: 2 * reach_x, height: 2 * reach_y })
    }
}

/// One of the numbers of a `from` or `to` marker.
fn field(marker: &Element, name: &str) -> f64 {
    marker.child(name).and_then(|field| field.text().trim().parse().ok()).unwrap_or(0.0)
}

/// The distance of a `from` or `to` marker along one axis. As in Excel, an offset stops at its cell's far edge.
fn along(marker: &Element, index: &str, offset: f64, axis: &Axis) -> f64 {
    let index = field(marker, index) as u32;
    let offset: Emu = emu(offset).min(axis.size(index));
    (axis.start(index) + offset).clamp(-MAX_EMU, MAX_EMU) as f64
}

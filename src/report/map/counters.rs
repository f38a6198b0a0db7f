//! Counters in the Francesia shapes, and the flags on objectives.

use crate::engine::battle::{Arm, Edge, NationColour, Posture, Quality};
use crate::report::palette::Livery;
use crate::report::picture::{Anchor, Area, Canvas, CanvasPoint, INK, PAPER, Pen, Typeface, point};

/// The room that a counter of scale 1 needs.
pub const SLOT: CanvasPoint = point(46.0, 21.0);

const GOLD: NationColour = NationColour([0xF4, 0xCE, 0x46]);
// The paths of the marks on a counter.
const TEAR: &str = "M1-10l-5 9 3 2-4 9h4l5-10-3-2 4-8z";
const STAR: &str = "M0-7.5l2 5 5.3.2-4.1 3.4 1.4 5.2L0 3.4l-4.6 2.9 1.4-5.2-4.1-3.4 5.3-.2z";
const WEDGE: &str = "M-5-4h10L0 5z";
const DISC: &str = "M-7 0a7 7 0 1 0 0-.01z";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapCounter {
    pub arm: Arm,
    pub posture: Posture,
    pub livery: Livery,
    /// The letter that tells its type from the usual one of its arm.
    pub badge: Option<char>,
    pub quality: Quality,
    /// It has taken a hit, and has no gauge of its own to show that.
    pub is_damaged: bool,
}

/// A shape that faces up the page. Each part is the name and attributes of an SVG element, without its paint.
struct CounterShape {
    outline: String,
    /// What is hollow in the second side's counters.
    middle: String,
}

impl CounterShape {
    fn of(arm: Arm, posture: Posture) -> Self {
        if posture == Posture::Ring {
            return Self { outline: spiked_ring(), middle: circle(3.6) };
        }
        match arm {
            Arm::Infantry => Self::block(40.0, 11.0, 0.0),
            Arm::Militia => Self::block(34.0, 13.0, 6.5),
            Arm::Cavalry => Self::block(24.0, 16.0, 0.0),
            Arm::LightInfantry => Self { outline: four_dots(4.0), middle: four_dots(1.7) },
            Arm::Artillery => Self {
                outline: r#"path d="M0-9L10 8H-10z""#.to_owned(),
                middle: r#"path d="M0-1.5L4.2 5H-4.2z""#.to_owned(),
            },
            Arm::General => Self { outline: circle(7.5), middle: circle(3.2) },
        }
    }

    fn block(width: f32, height: f32, rounding: f32) -> Self {
        let area = Area::around(CanvasPoint::default(), point(width, height));
        Self {
            outline: rectangle(area, rounding),
            middle: rectangle(area.grown(-height * 0.32), (rounding - 3.0).max(0.0)),
        }
    }
}

fn rectangle(area: Area, rounding: f32) -> String {
    format!(r#"rect {area} rx="{rounding}""#)
}

fn circle(radius: f32) -> String {
    format!(r#"circle r="{radius}""#)
}

fn four_dots(radius: f32) -> String {
    let dot = |x: f32| format!("M{} 0a{radius} {radius} 0 1 0 0-.01z", x - radius);
    format!(r#"path d="{}""#, [-15.0, -5.0, 5.0, 15.0].map(dot).concat())
}

fn spiked_ring() -> String {
    let mut corners = String::new();
    for corner in 0..24u8 {
        let (y, x) = (f32::from(corner) * std::f32::consts::PI / 12.0).sin_cos();
        let radius = if corner.is_multiple_of(2) { 11.5 } else { 7.5 };
        corners += &format!("{} ", point(x, y) * radius);
    }
    format!(r#"path d="M{corners}z""#)
}

impl MapCounter {
    pub fn plain(arm: Arm, livery: Livery) -> Self {
        Self { arm, posture: Posture::Line, livery, badge: None, quality: Quality::Trained, is_damaged: false }
    }

    /// Half its width at scale 1.
    pub fn reach(self) -> f32 {
        match self.arm {
            _ if self.posture == Posture::Ring => 11.5,
            Arm::Infantry | Arm::LightInfantry => 20.0,
            Arm::Militia => 17.0,
            Arm::Cavalry => 12.0,
            Arm::Artillery => 10.0,
            Arm::General => 7.5,
        }
    }

    /// Draws it with its back to the edge.
    pub fn draw(self, canvas: &mut Canvas, at: CanvasPoint, scale: f32, edge: Edge) {
        let CounterShape { outline, middle } = CounterShape::of(self.arm, self.posture);
        let line = 0.9 / scale.sqrt();
        let halo = 4.4 / scale.sqrt();
        let core = self.livery.core.map(|core| format!(r#"<{middle} fill="{core}"/>"#)).unwrap_or_default();
        canvas.draw(format!(
            r#"<g transform="translate({at}) rotate({:.0}) scale({scale:.2})"><{outline} fill="{PAPER}" stroke="{PAPER}" stroke-width="{halo:.1}"/><{outline} fill="{}" stroke="{INK}" stroke-width="{line:.1}"/>{core}</g>"#,
            facing(edge).right().degrees(),
            self.livery.colour
        ));
        self.draw_marks(canvas, at, scale, edge);
    }

    /// They stay upright: the badge at one end, the quality at the other, and damage as a tear across the middle.
    fn draw_marks(self, canvas: &mut Canvas, at: CanvasPoint, scale: f32, edge: Edge) {
        let end = along(edge) * ((self.reach() - 5.0).max(8.0) * scale);
        if self.is_damaged {
            mark(canvas, at, scale, TEAR, PAPER);
        }
        match self.quality {
            Quality::Elite => mark(canvas, at + end, scale, STAR, GOLD),
            Quality::Raw => mark(canvas, at + end, scale, WEDGE, PAPER),
            Quality::Trained => {}
        }
        if let Some(letter) = self.badge {
            mark(canvas, at - end, scale, DISC, PAPER);
            let pen = Pen::new(Typeface::Label, 10.0 * scale).anchored(Anchor::Middle);
            canvas.write(&letter.to_string(), at - end, pen);
        }
    }
}

fn mark(canvas: &mut Canvas, at: CanvasPoint, scale: f32, path: &str, fill: NationColour) {
    canvas.draw(format!(
        r#"<path transform="translate({at}) scale({scale:.2})" d="{path}" fill="{fill}" stroke="{INK}" stroke-width=".8"/>"#
    ));
}

/// The way that the ranks of an army on this edge run: across the page or down it.
pub fn along(edge: Edge) -> CanvasPoint {
    match edge {
        Edge::Top | Edge::Bottom => point(1.0, 0.0),
        Edge::Left | Edge::Right => point(0.0, 1.0),
    }
}

/// The way that an army on this edge looks.
pub fn facing(edge: Edge) -> CanvasPoint {
    match edge {
        Edge::Top => point(0.0, 1.0),
        Edge::Bottom => point(0.0, -1.0),
        Edge::Left => point(1.0, 0.0),
        Edge::Right => point(-1.0, 0.0),
    }
}

/// A flag about 22 high at scale 1. One that nobody holds is an empty, dashed outline.
pub fn flag(canvas: &mut Canvas, at: CanvasPoint, scale: f32, holder: Option<Livery>) {
    let cloth = "M-7-10q4-2 8 0t8 0v11q-4 2-8 0t-8 0z";
    let colour = holder.map_or(PAPER, |livery| livery.colour);
    let dashes = if holder.is_some() { "none" } else { "2 1.4" };
    let core = holder.and_then(|livery| livery.core);
    let core = core.map(|core| format!(r#"<path d="M-3.5-6.5h9v4h-9z" fill="{core}"/>"#)).unwrap_or_default();
    canvas.draw(format!(
        r#"<g transform="translate({at}) scale({scale:.2})" stroke-linecap="round"><path d="{cloth}M-7-11v22" stroke="{PAPER}" stroke-width="4"/><path d="{cloth}" fill="{colour}" stroke="{INK}" stroke-width=".8" stroke-dasharray="{dashes}"/>{core}<path d="M-7-11v22" stroke="{INK}" stroke-width="1.5"/></g>"#
    ));
}

/// The cross that marks a loss, `reach` each way from its middle.
pub fn cross(canvas: &mut Canvas, at: CanvasPoint, reach: f32) {
    let down = point(reach, reach);
    let up = point(reach, -reach);
    let path = format!("M{}L{}M{}L{}", at - down, at + down, at - up, at + up);
    for (colour, width) in [(PAPER, reach * 0.33 + 1.0), (INK, reach * 0.33)] {
        canvas
            .draw(format!(r#"<path d="{path}" stroke="{colour}" stroke-width="{width:.1}" stroke-linecap="round"/>"#));
    }
}

//! Arrows for what was done in a turn. Each kind has a form of its own, so none depends on colour.

use std::collections::{BTreeMap, BTreeSet};

use super::MapLayout;
use super::wings::WingDrawing;
use crate::engine::battle::{NationColour, SideId, Square};
use crate::engine::rules::{Event, Movement};
use crate::report::palette::Livery;
use crate::report::picture::{Canvas, CanvasPoint, INK, PAPER};
use crate::words::worded;

worded! {
    /// In the order in which they are drawn.
    pub enum ArrowKind {
        Move = "move",
        FallBack = "falling back",
        Fire = "fire",
        Attack = "attack",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BattleArrow {
    pub kind: ArrowKind,
    pub side: SideId,
    pub from: Square,
    pub to: Square,
}

impl BattleArrow {
    /// An advance has no arrow of its own, as it follows the attack's.
    fn of(event: &Event) -> Option<Self> {
        let arrow = match *event {
            Event::Move { kind: Movement::March, side, from, to, .. } => Self { kind: ArrowKind::Move, side, from, to },
            Event::Move { kind: Movement::FallBack, side, from, to, .. } => {
                Self { kind: ArrowKind::FallBack, side, from, to }
            }
            Event::Attack { close: true, side, from, target } => {
                Self { kind: ArrowKind::Attack, side, from, to: target }
            }
            Event::Attack { side, from, target, .. } | Event::ApproachFire { side, from, target } => {
                Self { kind: ArrowKind::Fire, side, from, to: target }
            }
            _ => return None,
        };
        (arrow.from != arrow.to).then_some(arrow)
    }

    /// Whether they join the same two squares, either way round.
    fn runs_along(&self, other: &Self) -> bool {
        let ends = [self.from, self.to];
        ends == [other.from, other.to] || ends == [other.to, other.from]
    }
}

pub fn of(events: &[Event]) -> BTreeSet<BattleArrow> {
    events.iter().filter_map(BattleArrow::of).collect()
}

pub fn draw(
    canvas: &mut Canvas,
    layout: &MapLayout,
    arrows: &BTreeSet<BattleArrow>,
    wings: &BTreeMap<Square, WingDrawing>,
) {
    let cell = layout.cell;
    let scale = (cell / 100.0).clamp(0.38, 1.1);
    for arrow in arrows {
        let start = layout.area(arrow.from).centre();
        let end = layout.area(arrow.to).centre();
        let way = (end - start).unit();

        let shares_path = arrows.iter().any(|other| other != arrow && other.runs_along(arrow));
        let lane = if shares_path { arrow.kind.lane() } else { 0.0 };
        let aside = way.right() * (lane * cell);

        let least_head_room = if arrow.kind == ArrowKind::Attack { 0.22 * cell } else { 0.0 };
        let head_room = clearance(wings.get(&arrow.to), way, cell).clamp(least_head_room, 0.42 * cell);
        let most_tail_room = (end - start).length() - head_room - 0.36 * cell;
        let tail_room = clearance(wings.get(&arrow.from), way, cell).min(most_tail_room);

        let tail = start + way * tail_room + aside;
        let head = end - way * head_room + aside;
        arrow.kind.draw(canvas, tail, head, scale, layout.liveries.side(arrow.side));
    }
}

/// How far from the middle of a square an arrow ends: short of any counters, or else almost at the middle.
fn clearance(wing: Option<&WingDrawing>, way: CanvasPoint, cell: f32) -> f32 {
    let Some(wing) = wing else { return 0.08 * cell };
    let size = wing.footprint.size;
    (size.x / way.x.abs()).min(size.y / way.y.abs()) / 2.0 + 1.5
}

impl ArrowKind {
    /// How far it keeps to the right of a path that it shares, as a share of a square.
    fn lane(self) -> f32 {
        match self {
            Self::Attack => 0.16,
            Self::Fire => 0.3,
            Self::Move | Self::FallBack => 0.36,
        }
    }

    pub fn draw(self, canvas: &mut Canvas, from: CanvasPoint, to: CanvasPoint, scale: f32, livery: Livery) {
        let curve = ArrowCurve::new(self, from, to, scale);
        let colour = livery.line();
        match self {
            Self::Attack => curve.draw_broad(canvas, livery),
            Self::Fire => curve.draw_shot(canvas, livery),
            Self::Move if livery.core.is_some() => {
                let hollow = curve.shaft(colour, 4.4, SOLID) + &curve.shaft(PAPER, 1.3, SOLID);
                curve.draw_slender(canvas, &hollow, livery);
            }
            Self::Move => curve.draw_slender(canvas, &curve.shaft(colour, 3.6, SOLID), livery),
            Self::FallBack => {
                let dashes = format!("{:.1} {:.1}", 4.0 * scale, 6.5 * scale);
                curve.draw_slender(canvas, &curve.shaft(colour, 3.2, &dashes), livery);
            }
        }
    }
}

/// The dashes of an unbroken line.
const SOLID: &str = "none";

/// The line that an arrow follows on the page, which bows a little to its right.
#[derive(Clone, Copy)]
struct ArrowCurve {
    from: CanvasPoint,
    /// The control point of the curve.
    bend: CanvasPoint,
    /// Where the shaft meets the head.
    neck: CanvasPoint,
    to: CanvasPoint,
    /// The way that the head points.
    way: CanvasPoint,
    scale: f32,
}

impl ArrowCurve {
    fn new(kind: ArrowKind, from: CanvasPoint, to: CanvasPoint, scale: f32) -> Self {
        let bow = if kind == ArrowKind::Fire { 0.16 } else { 0.09 };
        let head_length = if kind == ArrowKind::Attack { 18.0 } else { 11.0 };
        let length = (to - from).length();
        let bend = from.towards(to, 0.5) + (to - from).unit().right() * (length * bow);
        let way = (to - bend).unit();
        let neck = to - way * (head_length * scale).min(length * 0.6);
        Self { from, bend, neck, to, way, scale }
    }

    fn shaft(&self, colour: NationColour, width: f32, dashes: &str) -> String {
        let Self { from, bend, neck, scale, .. } = *self;
        format!(
            r#"<path d="M{from}Q{bend} {neck}" fill="none" stroke="{colour}" stroke-width="{:.1}" stroke-dasharray="{dashes}" stroke-linecap="round"/>"#,
            width * scale
        )
    }

    /// A shape edged in ink, and that in paper.
    fn draw_outlined(&self, canvas: &mut Canvas, path: &str, fill: NationColour) {
        let halo = 3.6 * self.scale.sqrt();
        let edge = 0.8 * self.scale.sqrt();
        canvas.draw(format!(
            r#"<path d="{path}" fill="none" stroke="{PAPER}" stroke-width="{halo:.1}"/><path d="{path}" fill="{fill}" stroke="{INK}" stroke-width="{edge:.1}"/>"#
        ));
    }

    /// With a barbed head and a notched tail, and a stripe if the livery has a core.
    fn draw_broad(&self, canvas: &mut Canvas, livery: Livery) {
        let Self { from, bend, neck, to, way, scale } = *self;
        let straight = (to - from).unit();
        let right = way.right() * scale;
        let left = right * -1.0;
        let outline = format!(
            "M{}Q{} {}L{} {to} {} {}Q{} {}L{}z",
            from + left * 8.0,
            bend + left * 5.0,
            neck + left * 5.0,
            neck + left * 13.0 - way * (2.0 * scale),
            neck + right * 13.0 - way * (2.0 * scale),
            neck + right * 5.0,
            bend + right * 5.0,
            from + right * 8.0,
            from + straight * (5.0 * scale),
        );
        self.draw_outlined(canvas, &outline, livery.colour);

        let mut stripe = String::new();
        if let Some(core) = livery.core {
            let path = format!("M{}Q{bend} {}", from + straight * (8.0 * scale), neck + way * (5.0 * scale));
            stripe = format!(r#"<path d="{path}" fill="none" stroke="{core}" stroke-width="{:.1}"/>"#, 3.2 * scale);
        }
        canvas.draw(stripe);
    }

    /// The given shaft on a band of paper, with a small head.
    fn draw_slender(&self, canvas: &mut Canvas, shaft: &str, livery: Livery) {
        let Self { neck, to, way, scale, .. } = *self;
        let colour = livery.line();
        let fill = if livery.core.is_some() { PAPER } else { colour };
        let barb = way.right() * scale * 6.5;
        let path = format!("M{to}L{} {}z", neck + barb, neck - barb);
        let head = format!(r#"<path d="{path}" fill="{fill}" stroke="{colour}" stroke-width="{:.1}"/>"#, 1.8 * scale);
        canvas.draw(self.shaft(PAPER, 6.6, SOLID) + shaft + &head);
    }

    /// A dotted line that ends in a burst.
    fn draw_shot(&self, canvas: &mut Canvas, livery: Livery) {
        let Self { to, way, scale, .. } = *self;
        let middle = to - way * (4.0 * scale);
        let mut burst = String::new();
        for corner in 0..16u8 {
            let (y, x) = (f32::from(corner) * std::f32::consts::PI / 8.0).sin_cos();
            let radius = if corner.is_multiple_of(2) { 9.5 } else { 4.6 };
            burst += &format!("{} ", middle + (way * x + way.right() * y) * (scale * radius));
        }
        self.draw_outlined(canvas, &format!("M{burst}z"), livery.colour);

        let dots = format!("0 {:.1}", 5.2 * scale);
        let mut elements = self.shaft(PAPER, 5.4, &dots) + &self.shaft(livery.line(), 3.2, &dots);
        if let Some(core) = livery.core {
            let CanvasPoint { x, y } = middle;
            elements += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" fill="{core}"/>"#, 2.6 * scale);
        }
        canvas.draw(elements);
    }
}

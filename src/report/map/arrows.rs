//! Arrows for what was done in a turn. Each kind has a form of its own, so none depends on colour.

use std::collections::{BTreeMap, BTreeSet};

use super::MapLayout;
use super::wings::WingDrawing;
use crate::engine::battle::{SideId, Square};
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
    pub action: ArrowKind,
    pub side: SideId,
    pub from: Square,
    pub to: Square,
}

/// An advance has no arrow of its own, as it follows the attack's.
pub fn of(events: &[Event]) -> BTreeSet<BattleArrow> {
    let arrow = |event: &Event| {
        let (action, side, from, to) = match *event {
            Event::Move { kind: Movement::March, side, from, to, .. } => (ArrowKind::Move, side, from, to),
            Event::Move { kind: Movement::FallBack, side, from, to, .. } => (ArrowKind::FallBack, side, from, to),
            Event::Attack { close: true, side, from, target } => (ArrowKind::Attack, side, from, target),
            Event::Attack { side, from, target, .. } | Event::ApproachFire { side, from, target } => {
                (ArrowKind::Fire, side, from, target)
            }
            _ => return None,
        };
        (from != to).then_some(BattleArrow { action, side, from, to })
    };
    events.iter().filter_map(arrow).collect()
}

pub fn draw(
    canvas: &mut Canvas,
    sheet: &MapLayout,
    arrows: &BTreeSet<BattleArrow>,
    wings: &BTreeMap<Square, WingDrawing>,
) {
    let size = (sheet.cell / 100.0).clamp(0.38, 1.1);
    for &BattleArrow { action, side, from, to } in arrows {
        let start = sheet.area(from).centre();
        let end = sheet.area(to).centre();
        let way = (end - start).unit();
        let shares_path = arrows.iter().filter(|it| [[from, to], [to, from]].contains(&[it.from, it.to])).count() > 1;
        let lane = match action {
            _ if !shares_path => 0.0,
            ArrowKind::Attack => 0.16,
            ArrowKind::Fire => 0.3,
            ArrowKind::Move | ArrowKind::FallBack => 0.36,
        };
        let aside = way.right() * (lane * sheet.cell);
        // An arrow stops short of the counters in a square, and runs to the middle of one that is empty.
        let clearance = |square| {
            let edge = |size: CanvasPoint| (size.x / way.x.abs()).min(size.y / way.y.abs()) / 2.0 + 1.5;
            wings.get(&square).map_or(0.08 * sheet.cell, |wing| edge(wing.footprint.size))
        };
        let gap = (end - start).length();
        let head =
            clearance(to).clamp(if action == ArrowKind::Attack { 0.22 * sheet.cell } else { 0.0 }, 0.42 * sheet.cell);
        let tail = clearance(from).min(gap - head - 0.36 * sheet.cell);
        let start = start + way * tail + aside;
        let end = end - way * head + aside;
        action.draw(canvas, start, end, size, sheet.palette.side(side));
    }
}

impl ArrowKind {
    pub fn draw(self, canvas: &mut Canvas, from: CanvasPoint, to: CanvasPoint, size: f32, livery: Livery) {
        let length = (to - from).length();
        let straight = (to - from).unit();
        let bend = from.towards(to, 0.5) + straight.right() * (length * if self == Self::Fire { 0.16 } else { 0.09 });
        let way = (to - bend).unit();
        let across = way.right() * size;
        let colour = livery.line();
        let mut outlined = |path: &str, fill| {
            canvas.draw(format!(
                r#"<path d="{path}" fill="none" stroke="{PAPER}" stroke-width="{:.1}"/><path d="{path}" fill="{fill}" stroke="{INK}" stroke-width="{:.1}"/>"#,
                3.6 * size.sqrt(),
                0.8 * size.sqrt()
            ));
        };
        let neck = to - way * ((if self == Self::Attack { 18.0 } else { 11.0 }) * size).min(length * 0.6);
        let shaft = format!("M{from}Q{bend} {neck}");
        let line = |colour, width: f32, dashes: &str| {
            format!(
                r#"<path d="{shaft}" fill="none" stroke="{colour}" stroke-width="{:.1}" stroke-dasharray="{dashes}" stroke-linecap="round"/>"#,
                width * size
            )
        };
        let over = match self {
            Self::Attack => {
                let [left, right] = [-1.0, 1.0].map(|hand| across * hand);
                let outline = format!(
                    "M{}Q{} {}L{} {to} {} {}Q{} {}L{}z",
                    from + left * 8.0,
                    bend + left * 5.0,
                    neck + left * 5.0,
                    neck + left * 13.0 - way * (2.0 * size),
                    neck + right * 13.0 - way * (2.0 * size),
                    neck + right * 5.0,
                    bend + right * 5.0,
                    from + right * 8.0,
                    from + straight * (5.0 * size),
                );
                outlined(&outline, livery.colour);
                let stripe = format!("M{}Q{bend} {}", from + straight * (8.0 * size), neck + way * (5.0 * size));
                let width = 3.2 * size;
                let stripe =
                    |core| format!(r#"<path d="{stripe}" fill="none" stroke="{core}" stroke-width="{width:.1}"/>"#);
                livery.core.map(stripe).unwrap_or_default()
            }
            Self::Move | Self::FallBack => {
                let head = format!("M{to}L{} {}z", neck + across * 6.5, neck - across * 6.5);
                let fill = if livery.core.is_some() { PAPER } else { colour };
                let head =
                    format!(r#"<path d="{head}" fill="{fill}" stroke="{colour}" stroke-width="{:.1}"/>"#, 1.8 * size);
                let dashes = format!("{:.1} {:.1}", 4.0 * size, 6.5 * size);
                let shaft = match self {
                    Self::Move if livery.core.is_some() => line(colour, 4.4, "none") + &line(PAPER, 1.3, "none"),
                    Self::Move => line(colour, 3.6, "none"),
                    _ => line(colour, 3.2, &dashes),
                };
                line(PAPER, 6.6, "none") + &shaft + &head
            }
            Self::Fire => {
                let middle = to - way * (4.0 * size);
                let ray = |n: u8| {
                    let (y, x) = (f32::from(n) * std::f32::consts::PI / 8.0).sin_cos();
                    format!(
                        "{} ",
                        middle + (way * x + way.right() * y) * (size * if n.is_multiple_of(2) { 9.5 } else { 4.6 })
                    )
                };
                outlined(&format!("M{}z", (0..16).map(ray).collect::<String>()), livery.colour);
                let dots = format!("0 {:.1}", 5.2 * size);
                let heart = livery.core.map(|core| {
                    format!(
                        r#"<circle cx="{:.1}" cy="{:.1}" r="{:.1}" fill="{core}"/>"#,
                        middle.x,
                        middle.y,
                        2.6 * size
                    )
                });
                line(PAPER, 5.4, &dots) + &line(colour, 3.2, &dots) + &heart.unwrap_or_default()
            }
        };
        canvas.draw(over);
    }
}

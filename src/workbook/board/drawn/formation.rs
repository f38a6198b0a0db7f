//! Laying out the counters of one square in ranks, inside it and clear of one another.

use crate::engine::battle::Edge;
use crate::sorting::ColdSort;
use crate::xlsx::{EMU_PER_PIXEL, Emu, Point, Rect, Size};

const GAP: Emu = 4 * EMU_PER_PIXEL;
/// Between the counters of a rank, which would otherwise look like one bar.
const INTERVAL: Emu = 7 * EMU_PER_PIXEL;
/// Counters that do not fit shrink by this factor, again and again.
const SHRINKING: f64 = 0.92;
const MOST_SHRINKINGS: i32 = 80;

/// Counters side by side.
struct CounterRank {
    widths: Vec<Emu>,
    length: Emu,
    thickness: Emu,
}

pub struct Formation {
    pub centres: Vec<Point>,
    /// 1, unless they had to shrink to fit.
    pub scale: f64,
}

pub fn overlap(a: Rect, b: Rect) -> bool {
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

pub fn holds(outer: Rect, inner: Rect) -> bool {
    outer.left <= inner.left && outer.top <= inner.top && inner.right <= outer.right && inner.bottom <= outer.bottom
}

/// Places boxes, given front rank first, facing away from `edge`. Each list of `obstacles` is tried in turn, and
/// counters would rather stand on scenery than shrink.
pub fn arrange(sizes: &[Size], square: Rect, edge: Edge, obstacles: &[Vec<Rect>]) -> Formation {
    let margin = (square.width().min(square.height()) / 16).min(GAP);
    let inner = Rect::around(
        square.centre(),
        Size { width: square.width() - 2 * margin, height: square.height() - 2 * margin },
    );
    for obstacles in obstacles {
        for room in clearings(inner, obstacles) {
            if let Some(formation) = fit(sizes, room, edge, 1.0) {
                return formation;
            }
        }
    }
    for step in 0..MOST_SHRINKINGS {
        if let Some(formation) = fit(sizes, inner, edge, SHRINKING.powi(step)) {
            return formation;
        }
    }
    Formation { centres: vec![square.centre(); sizes.len()], scale: 1.0 }
}

/// In ranks that face away from `edge` or, failing that, sideways.
fn fit(sizes: &[Size], room: Rect, edge: Edge, scale: f64) -> Option<Formation> {
    let sideways = if matches!(edge, Edge::Top | Edge::Bottom) { Edge::Right } else { Edge::Bottom };
    let centres = ranks(sizes, room, edge, scale).or_else(|| ranks(sizes, room, sideways, scale))?;
    Some(Formation { centres, scale })
}

/// The largest boxes within `room` that no obstacle reaches into, largest first.
fn clearings(room: Rect, obstacles: &[Rect]) -> Vec<Rect> {
    const MOST: usize = 12;
    let mut rooms = vec![room];
    for &obstacle in obstacles {
        let around = |room: Rect| match overlap(room, obstacle) {
            false => vec![room],
            true => vec![
                Rect { bottom: obstacle.top - GAP / 2, ..room },
                Rect { top: obstacle.bottom + GAP / 2, ..room },
                Rect { right: obstacle.left - GAP / 2, ..room },
                Rect { left: obstacle.right + GAP / 2, ..room },
            ],
        };
        rooms = rooms.into_iter().flat_map(around).filter(|room| room.width() > 0 && room.height() > 0).collect();
        rooms.cold_sort_by_key(|room| -i128::from(room.width()) * i128::from(room.height()));
        rooms.dedup();
        rooms.truncate(MOST);
    }
    rooms
}

/// The centres of the boxes in centred ranks, if they fit.
fn ranks(sizes: &[Size], room: Rect, edge: Edge, scale: f64) -> Option<Vec<Point>> {
    let is_upright = matches!(edge, Edge::Top | Edge::Bottom);
    let turned = |across: Emu, down: Emu| if is_upright { (across, down) } else { (down, across) };
    let scaled = |length: Emu| (length as f64 * scale).ceil() as Emu;
    let (frontage, depth) = turned(room.width(), room.height());
    let gap = scaled(GAP);
    let interval = scaled(INTERVAL);

    let mut ranks: Vec<CounterRank> = Vec::new();
    for size in sizes {
        let (wide, deep) = turned(scaled(size.width), scaled(size.height));
        match ranks.last_mut() {
            Some(rank) if rank.length + interval + wide <= frontage => {
                rank.widths.push(wide);
                rank.length += interval + wide;
                rank.thickness = rank.thickness.max(deep);
            }
            _ if wide <= frontage => ranks.push(CounterRank { widths: vec![wide], length: wide, thickness: deep }),
            _ => return None,
        }
    }
    let needed = ranks.iter().map(|rank| rank.thickness + gap).sum::<Emu>() - gap;
    if needed > depth {
        return None;
    }

    let mut centres = Vec::new();
    let mut behind = -needed / 2;
    for CounterRank { widths, length, thickness } in ranks {
        let mut along = -length / 2;
        for wide in widths {
            let back = behind + thickness / 2;
            let (x, y) =
                turned(along + wide / 2, if matches!(edge, Edge::Bottom | Edge::Right) { back } else { -back });
            centres.push(Point { x: room.centre().x + x, y: room.centre().y + y });
            along += wide + interval;
        }
        behind += thickness + gap;
    }
    Some(centres)
}

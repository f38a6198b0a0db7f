//! What stands in a square: each counter if there is room, else each kind with a count, else one counter and a total.

use super::Sheet;
use super::counters::{Counter, SLOT, facing};
use crate::battle::{Arm, Edge, Health, Square, UnitSetup};
use crate::report::picture::{Anchor, Area, Canvas, Face, INK, PAPER, Pen, Point, point};
use crate::rules::Combat;
use crate::words::capitalised;

/// Below this scale the shapes cannot be told apart.
const SMALLEST: f32 = 0.42;
/// A square narrower than this has no room for words.
const ROOM_FOR_WORDS: f32 = 44.0;

/// Draws the square's troops. Gives the names that there was no room to write in full.
pub fn draw<'u>(canvas: &mut Canvas, sheet: &Sheet, square: Square, units: &[&'u UnitSetup]) -> Vec<&'u str> {
    let Some(first) = units.first() else { return Vec::new() };
    let (cell, edge) = (sheet.cell, sheet.setup.sides[first.side].edge);
    let troops: Vec<&UnitSetup> = units.iter().copied().filter(|it| sheet.arm(it) != Arm::General).collect();
    let alone = match troops[..] {
        [unit] if sheet.rules.settings.combat != Combat::Viktory => Some(unit),
        _ => None,
    };
    let pen = Pen::new(Face::Label, (cell * 0.125).clamp(7.5, 9.5)).anchored(Anchor::Middle).haloed();
    let (labels, unwritten) = labels(canvas, sheet, units, alone, pen);

    let gauge = if alone.is_some() { (cell * 0.14).clamp(4.0, 11.0) } else { 0.0 };
    let below = gauge + labels.len() as f32 * pen.size * 1.15;
    let room = point(cell * 0.88, (cell * 0.8 - below).max(cell * 0.3));
    let largest = (cell / if alone.is_some() { 68.0 } else { 112.0 }).clamp(SMALLEST, 1.15);
    let block = Block::of(sheet, units, room, edge, largest, alone.is_some());
    let mut y = sheet.area(square).centre().y - (block.size.y + below) / 2.0 + cell * 0.02;
    let x = sheet.area(square).centre().x;
    block.draw(canvas, point(x, y + block.size.y / 2.0));
    y += block.size.y;
    if let Some(unit) = alone {
        strength(canvas, sheet.health(unit), point(x, y + gauge / 2.0), cell, gauge);
    }
    y += gauge;
    for (text, line_pen) in labels {
        canvas.write(&text, point(x, y + pen.size * 0.65), line_pen);
        y += pen.size * 1.15;
    }
    unwritten
}

/// The lines under the counters, and the names that are not among them.
fn labels<'u>(
    canvas: &mut Canvas,
    sheet: &Sheet,
    units: &[&'u UnitSetup],
    alone: Option<&UnitSetup>,
    pen: Pen,
) -> (Vec<(String, Pen)>, Vec<&'u str>) {
    let lines = if sheet.cell < ROOM_FOR_WORDS { 0 } else { (sheet.cell / 29.0).clamp(2.0, 4.0) as usize };
    let lines = if units.len() > 4 { lines.min(3) } else { lines };
    let (mut labels, mut unwritten, room) = (Vec::new(), Vec::new(), sheet.cell - 5.0);
    if let Some(unit) = alone.filter(|unit| unit.name.is_none() && lines > 0) {
        let (kind, pen) = (capitalised(&unit.kind), Pen { face: Face::Italic, ..pen });
        labels.extend(canvas.fit(&kind, pen, room, 7.0).map(|pen| (kind, pen)));
    }
    let mut named: Vec<_> = units.iter().filter_map(|unit| Some((sheet.arm(unit), unit.name.as_deref()?))).collect();
    named.sort_by_key(|(arm, _)| (*arm == Arm::General) == alone.is_some());
    for (index, (_, name)) in named.iter().enumerate() {
        let spare = lines.saturating_sub(labels.len());
        let whole = canvas.fit(name, pen, room, 7.5).filter(|_| spare > 0).map(|pen| vec![((*name).to_owned(), pen)]);
        let broken = || {
            let small = Pen { size: pen.size.min(8.5), ..pen };
            let parts = canvas.wrap(name, small, room, 2);
            let fits = parts.join(" ") == *name && parts.len() + (named.len() - index - 1) <= spare;
            fits.then(|| parts.into_iter().map(|part| (part, small)).collect())
        };
        match whole.or_else(|| (spare > 1).then(broken).flatten()) {
            Some(lines) => labels.extend(lines),
            None => unwritten.push(*name),
        }
    }
    (labels, unwritten)
}

/// A few strength points as pips, and more as a figure or, in a small square, a bar.
fn strength(canvas: &mut Canvas, health: Health, at: Point, cell: f32, height: f32) {
    let (left, full) = (health.left.total(), health.full.max(health.left.total()).max(1));
    if full <= 6 {
        let gap = (height * 0.85).min(cell * 0.8 / f32::from(full));
        let back = Area::around(at, point(gap * f32::from(full) + 1.0, gap + 0.5));
        canvas.draw(format!(r#"<rect {back} rx="{:.1}" fill="{PAPER}"/>"#, gap / 2.0));
        for pip in 0..full {
            let x = at.x + (f32::from(pip) - f32::from(full - 1) / 2.0) * gap;
            canvas.draw(format!(
                r#"<circle cx="{x:.1}" cy="{:.1}" r="{:.1}" fill="{}" stroke="{INK}" stroke-width="{:.1}"/>"#,
                at.y,
                gap * 0.32,
                if pip < left { INK } else { PAPER },
                gap * 0.1
            ));
        }
    } else if cell >= ROOM_FOR_WORDS {
        let figure = if left == full { left.to_string() } else { format!("{left}/{full}") };
        canvas.write(&figure, at, Pen::new(Face::Label, height.clamp(7.5, 9.5)).anchored(Anchor::Middle).haloed());
    } else {
        let bar = Area::around(at, point(cell * 0.7, height * 0.55));
        let filled = Area { size: point(bar.size.x * f32::from(left) / f32::from(full), bar.size.y), ..bar };
        canvas.draw(format!(r#"<rect {bar} fill="{PAPER}" stroke="{INK}" stroke-width=".4"/><rect {filled} fill="{INK}"/>"#));
    }
}

/// Counters in ranks, each standing for a number of units.
struct Block {
    ranks: Vec<Vec<(Counter, usize)>>,
    scale: f32,
    edge: Edge,
    /// On the page.
    size: Point,
}

/// The room beside a counter for its count, at scale 1.
fn count_width(count: usize) -> f32 {
    if count > 1 { 6.0 + 11.0 * count.to_string().len() as f32 } else { 0.0 }
}

fn width(&(counter, count): &(Counter, usize)) -> f32 {
    counter.reach() * 2.0 + 6.0 + count_width(count)
}

impl Block {
    fn of(sheet: &Sheet, units: &[&UnitSetup], room: Point, edge: Edge, largest: f32, alone: bool) -> Self {
        let singly: Vec<_> = units.iter().map(|unit| (sheet.counter(unit), 1)).collect();
        let kinds: Vec<_> = singly.chunk_by(|a, b| a == b).map(|same| (same[0].0, same.len())).collect();
        // Counts and labels read across the page, so only single counters are drawn up side-on.
        let upright = if matches!(edge, Edge::Top) { Edge::Top } else { Edge::Bottom };
        let each = Self::arranged(&singly, room, if alone { upright } else { edge }, largest);
        if each.scale >= 0.55 || singly.len() <= 2 {
            return each;
        }
        let by_kind = Self::arranged(&kinds, room, upright, largest);
        if each.scale.max(by_kind.scale) >= SMALLEST {
            return if each.scale >= by_kind.scale { each } else { by_kind };
        }
        let troops = || kinds.iter().filter(|(counter, _)| counter.arm != Arm::General);
        let (commonest, _) = troops().max_by_key(|(_, count)| *count).unwrap_or(&kinds[0]);
        let total = troops().map(|(_, count)| count).sum::<usize>().max(1);
        let scale = (room.x / SLOT.x).min(largest);
        Self { ranks: vec![vec![(*commonest, total)]], scale, edge: upright, size: point(0.0, SLOT.y * scale + 8.0) }
    }

    /// In the number of ranks that lets the counters be largest.
    fn arranged(counters: &[(Counter, usize)], room: Point, edge: Edge, largest: f32) -> Self {
        let turned = |size: Point| if matches!(edge, Edge::Left | Edge::Right) { point(size.y, size.x) } else { size };
        let with_front = |front: f32| {
            let (mut ranks, mut used) = (Vec::<Vec<_>>::new(), 0.0);
            for counter in counters {
                used += width(counter);
                match ranks.last_mut() {
                    Some(rank) if used <= front => rank.push(*counter),
                    _ => {
                        ranks.push(vec![*counter]);
                        used = width(counter);
                    }
                }
            }
            let widest = ranks.iter().map(|rank| rank.iter().map(width).sum::<f32>()).fold(1.0, f32::max);
            let size = turned(point(widest, ranks.len() as f32 * SLOT.y));
            let scale = (room.x / size.x).min(room.y / size.y).min(largest);
            Self { ranks, scale, edge, size: size * scale }
        };
        let wider = [1.5, 1.0, 2.5, 3.0, 3.5, 4.0].map(|slots| with_front(slots * SLOT.x));
        wider.into_iter().fold(with_front(2.0 * SLOT.x), |best, next| if next.scale > best.scale { next } else { best })
    }

    fn draw(&self, canvas: &mut Canvas, centre: Point) {
        let (ahead, scale) = (facing(self.edge), self.scale);
        let along = point(ahead.y.abs(), ahead.x.abs());
        let pen = Pen::new(Face::Label, (scale * 16.0).max(7.5)).haloed();
        if let (0.0, Some(&(counter, total))) = (self.size.x, self.ranks.iter().flatten().next()) {
            counter.draw(canvas, centre - point(0.0, 4.0), scale, self.edge);
            canvas.write(&total.to_string(), centre + point(0.0, SLOT.y * scale / 2.0), pen.anchored(Anchor::Middle));
            return;
        }
        for (index, rank) in self.ranks.iter().enumerate() {
            let depth = ((self.ranks.len() - 1) as f32 / 2.0 - index as f32) * SLOT.y;
            let mut offset = -rank.iter().map(width).sum::<f32>() / 2.0;
            for item @ &(counter, count) in rank {
                let at = centre + (ahead * depth + along * (offset + counter.reach() + 3.0)) * scale;
                counter.draw(canvas, at, scale, self.edge);
                if count > 1 {
                    canvas.write(&count.to_string(), at + along * ((counter.reach() + 4.0) * scale), pen);
                }
                offset += width(item);
            }
        }
    }
}

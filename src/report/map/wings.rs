//! What stands in a square: each counter if there is room, else each kind with a count, else one counter and a total.

use super::MapLayout;
use super::counters::{MapCounter, SLOT, facing};
use crate::engine::battle::{Arm, Edge, Health, Square, UnitSetup};
use crate::engine::rules::Combat;
use crate::report::picture::{Anchor, Area, Canvas, CanvasPoint, INK, PAPER, Pen, Typeface, point};
use crate::sorting::ColdSort;
use crate::words::capitalised;

/// Below this scale the shapes cannot be told apart.
const SMALLEST: f32 = 0.42;
/// A square narrower than this has no room for words.
const ROOM_FOR_WORDS: f32 = 44.0;
const LEADING: f32 = 1.15;

/// One square's counters with their strength and names, laid out.
pub struct WingDrawing<'u> {
    block: CounterBlock,
    health: Option<Health>,
    labels: Vec<(String, Pen)>,
    cell: f32,
    /// What it covers on the page.
    pub footprint: Area,
    /// The names that there was no room to write in full.
    pub unwritten: Vec<&'u str>,
}

impl<'u> WingDrawing<'u> {
    pub fn new(canvas: &mut Canvas, sheet: &MapLayout, square: Square, units: &[&'u UnitSetup]) -> Self {
        let cell = sheet.cell;
        let side = units.first().map(|unit| unit.side).unwrap_or_default();
        let troops: Vec<&UnitSetup> = units.iter().copied().filter(|it| sheet.arm(it) != Arm::General).collect();
        let alone = match troops[..] {
            [unit] if sheet.rules.settings.combat != Combat::Viktory => Some(unit),
            _ => None,
        };
        let (labels, unwritten) = labels(canvas, sheet, units, alone);
        let below =
            alone.map_or(0.0, |_| gauge_height(cell)) + labels.iter().map(|(_, pen)| pen.size * LEADING).sum::<f32>();
        let room = point(cell * 0.8, (cell * 0.78 - below).max(cell * 0.28));
        let largest = (cell / if alone.is_some() { 72.0 } else { 116.0 }).clamp(SMALLEST, 1.15);
        let block = CounterBlock::of(sheet, units, room, sheet.setup.sides[side].edge, largest, alone.is_some());
        let width = labels.iter().map(|(text, pen)| canvas.measure(text, *pen)).fold(block.size.x, f32::max);
        let size = point(width.max(cell * 0.3), block.size.y + below);
        let footprint = Area::around(sheet.area(square).at(0.5, 0.52), size);
        Self { block, health: alone.map(|unit| sheet.health(unit)), labels, cell, footprint, unwritten }
    }

    /// Whether one counter stands for units of several kinds.
    pub fn is_summed(&self) -> bool {
        self.block.summed
    }

    /// Pales the scenery behind it.
    pub fn clear_ground(&self, canvas: &mut Canvas) {
        for (margin, opacity) in [(0.03, 0.3), (0.015, 0.35), (0.0, 0.45)] {
            let area = self.footprint.grown(self.cell * margin);
            let round = self.cell * (0.06 + margin);
            canvas.draw(format!(r#"<rect {area} rx="{round:.1}" fill="{PAPER}" opacity="{opacity}"/>"#));
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let mut top = self.footprint.at(0.5, 0.0);
        let mut next = |height: f32| {
            top.y += height;
            top - point(0.0, height / 2.0)
        };
        self.block.draw(canvas, next(self.block.size.y));
        if let Some(health) = self.health {
            strength(canvas, health, next(gauge_height(self.cell)), self.cell);
        }
        for (text, pen) in &self.labels {
            canvas.write(text, next(pen.size * LEADING), *pen);
        }
    }
}

fn gauge_height(cell: f32) -> f32 {
    (cell * 0.13).clamp(4.0, 11.0)
}

/// The lines under the counters, and the names that are not among them.
fn labels<'u>(
    canvas: &mut Canvas,
    sheet: &MapLayout,
    units: &[&'u UnitSetup],
    alone: Option<&UnitSetup>,
) -> (Vec<(String, Pen)>, Vec<&'u str>) {
    let pen = Pen::new(Typeface::Label, (sheet.cell * 0.12).clamp(7.5, 9.5)).anchored(Anchor::Middle).haloed();
    let most = if units.len() > 4 { 3.0 } else { 4.0 };
    let lines = if sheet.cell < ROOM_FOR_WORDS { 0 } else { (sheet.cell / 23.0).clamp(2.0, most) as usize };
    let mut labels = Vec::new();
    let mut unwritten = Vec::new();
    let room = sheet.cell - 5.0;
    // A lone unit is labelled before its general. In a wing the generals matter most.
    let mut labelled: Vec<_> = units.iter().filter(|unit| unit.name.is_some() || alone == Some(**unit)).collect();
    labelled.cold_sort_by_key(|unit| (sheet.arm(unit) == Arm::General) == alone.is_some());
    for (index, unit) in labelled.iter().enumerate() {
        let spare = lines.saturating_sub(labels.len());
        let waiting = labelled.len() - index - 1;
        let spare = spare.saturating_sub(waiting).max(spare.min(1));
        let kind = |canvas: &mut Canvas| {
            let pen = Pen { face: Typeface::Italic, ..pen };
            fitted(canvas, &capitalised(&unit.kind), pen, room, spare).filter(|_| alone == Some(**unit))
        };
        let named = unit.name.as_deref().and_then(|name| fitted(canvas, name, pen, room, spare));
        unwritten.extend(unit.name.as_deref().filter(|_| named.is_none()));
        labels.extend(named.or_else(|| kind(canvas)).unwrap_or_default());
    }
    (labels, unwritten)
}

/// The whole text in one line or two, or `None` if it would be too small to read.
fn fitted(canvas: &mut Canvas, text: &str, pen: Pen, room: f32, lines: usize) -> Option<Vec<(String, Pen)>> {
    if let Some(pen) = canvas.fit(text, pen, room, 7.5) {
        return (lines > 0).then(|| vec![(text.to_owned(), pen)]);
    }
    let breaks = text.match_indices(' ').filter(|_| lines > 1).map(|(at, _)| text.split_at(at));
    let (first, second) = breaks.min_by_key(|(first, second)| first.len().abs_diff(second.len()))?;
    let size = canvas.fit(first, pen, room, 7.0)?.size.min(canvas.fit(second.trim(), pen, room, 7.0)?.size);
    Some([first, second.trim()].map(|line| (line.to_owned(), Pen { size, ..pen })).into())
}

/// A few strength points as pips, and more as a figure or, in a small square, a bar.
fn strength(canvas: &mut Canvas, health: Health, at: CanvasPoint, cell: f32) {
    let height = gauge_height(cell);
    let left = health.left.total();
    let full = health.full.max(health.left.total()).max(1);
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
        canvas.write(&figure, at, Pen::new(Typeface::Label, height.clamp(7.5, 9.5)).anchored(Anchor::Middle).haloed());
    } else {
        let bar = Area::around(at, point(cell * 0.7, height * 0.55));
        let filled = Area { size: point(bar.size.x * f32::from(left) / f32::from(full), bar.size.y), ..bar };
        canvas.draw(format!(
            r#"<rect {bar} fill="{PAPER}" stroke="{INK}" stroke-width=".4"/><rect {filled} fill="{INK}"/>"#
        ));
    }
}

/// Counters in ranks, each standing for a number of units.
struct CounterBlock {
    ranks: Vec<Vec<(MapCounter, usize)>>,
    scale: f32,
    edge: Edge,
    /// On the page.
    size: CanvasPoint,
    /// One counter, with the number of units of all kinds under it.
    summed: bool,
}

/// The room beside a counter for its count, at scale 1.
fn count_width(count: usize) -> f32 {
    if count > 1 { 15.0 + 10.0 * count.to_string().len() as f32 } else { 0.0 }
}

fn width(&(counter, count): &(MapCounter, usize)) -> f32 {
    counter.reach() * 2.0 + 6.0 + count_width(count)
}

impl CounterBlock {
    fn of(sheet: &MapLayout, units: &[&UnitSetup], room: CanvasPoint, edge: Edge, largest: f32, alone: bool) -> Self {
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
        let size = SLOT * scale + point(0.0, 8.0);
        Self { ranks: vec![vec![(*commonest, total)]], scale, edge: upright, size, summed: true }
    }

    /// In the number of ranks that lets the counters be largest.
    fn arranged(counters: &[(MapCounter, usize)], room: CanvasPoint, edge: Edge, largest: f32) -> Self {
        let turned =
            |size: CanvasPoint| if matches!(edge, Edge::Left | Edge::Right) { point(size.y, size.x) } else { size };
        let with_front = |front: f32| {
            let mut ranks = Vec::<Vec<_>>::new();
            let mut used = 0.0;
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
            Self { ranks, scale, edge, size: size * scale, summed: false }
        };
        let wider = [1.5, 1.0, 2.5, 3.0, 3.5, 4.0].map(|slots| with_front(slots * SLOT.x));
        wider.into_iter().fold(with_front(2.0 * SLOT.x), |best, next| if next.scale > best.scale { next } else { best })
    }

    fn draw(&self, canvas: &mut Canvas, centre: CanvasPoint) {
        let ahead = facing(self.edge);
        let scale = self.scale;
        let along = point(ahead.y.abs(), ahead.x.abs());
        let pen = Pen::new(Typeface::Label, (scale * 14.0).max(7.5)).haloed();
        if let (true, Some(&(counter, total))) = (self.summed, self.ranks.iter().flatten().next()) {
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
                    canvas.write(&format!("×{count}"), at + along * ((counter.reach() + 3.0) * scale), pen);
                }
                offset += width(item);
            }
        }
    }
}

//! Tallies of what was lost, at the top of the square where it fell.

use std::collections::BTreeMap;

use super::MapLayout;
use super::counters::{MapCounter, cross};
use crate::engine::battle::{Arm, Edge, Fate, SideId, Square};
use crate::engine::rules::Loss;
use crate::report::palette::Livery;
use crate::report::picture::{Area, Canvas, CanvasPoint, PAPER, Pen, Typeface, point};
use crate::sorting::ColdSort;

const GAP: f32 = 1.5;

#[derive(Clone, Copy, PartialEq)]
pub enum LossMeasure {
    /// So many units with the same counter.
    Units(MapCounter, usize),
    /// So many units, where there is no room to show each kind.
    Mixed(usize),
    /// Strength, from a unit that survived.
    Points(u32),
}

/// A small plate, edged in the loser's colour.
pub struct LossPlate {
    pub livery: Livery,
    pub lost: LossMeasure,
}

pub fn draw(canvas: &mut Canvas, sheet: &MapLayout, losses: &[Loss]) {
    let mut squares = BTreeMap::<Square, Vec<Loss>>::new();
    losses.iter().for_each(|loss| squares.entry(loss.square).or_default().push(*loss));
    let height = (sheet.cell * 0.17).clamp(8.0, 17.0);
    for (square, losses) in squares {
        let area = sheet.area(square).grown(-GAP);
        let room = area.size.x * 0.86;
        let rows = if sheet.wings.contains_key(&square) { 1.0 } else { 3.0 };
        let all = |by_kind| SideId::BOTH.into_iter().flat_map(|side| tallies(sheet, side, &losses, by_kind)).collect();
        let by_kind: Vec<LossPlate> = all(true);
        let width: f32 = by_kind.iter().map(|tally| tally.width(canvas, height) + GAP).sum();
        // In a small square it stands on the top edge, clear of the counters.
        let mut right = area.at(1.0, 0.0) + point(0.0, if sheet.cell < 44.0 { -1.0 } else { height / 2.0 });
        let mut used = 0.0;
        for tally in if width <= room * rows || by_kind.len() == 1 { by_kind } else { all(false) } {
            let width = tally.width(canvas, height);
            if used > 0.0 && used + width > room {
                (used, right.y) = (0.0, right.y + height + GAP);
            }
            tally.draw(canvas, right - point(used + width / 2.0, 0.0), height);
            used += width + GAP;
        }
    }
}

/// One side's part of the losses.
fn tallies(sheet: &MapLayout, side: SideId, losses: &[Loss], by_kind: bool) -> Vec<LossPlate> {
    let own = || {
        losses
            .iter()
            .filter_map(|loss| Some((loss, sheet.setup.units.get(loss.unit.index()).filter(|it| it.side == side)?)))
    };
    let gone = own().filter(|(loss, _)| loss.fate != Fate::Damaged);
    let mut gone: Vec<MapCounter> = gone.map(|(_, unit)| sheet.counter(unit)).collect();
    gone.cold_sort_by_key(|counter| (counter.arm, counter.livery.colour, counter.badge, counter.quality));
    let troops = gone.iter().filter(|counter| counter.arm != Arm::General).count();
    let mut lost: Vec<LossMeasure> =
        gone.chunk_by(|a, b| a == b).map(|same| LossMeasure::Units(same[0], same.len())).collect();
    if !by_kind && troops > 0 && lost.len() > 1 {
        lost = vec![LossMeasure::Mixed(troops)];
    }
    let points: u32 =
        own().filter(|(loss, _)| loss.fate == Fate::Damaged).map(|(loss, _)| u32::from(loss.points)).sum();
    lost.extend((troops == 0 && points > 0).then_some(LossMeasure::Points(points)));
    lost.into_iter().map(|lost| LossPlate { livery: sheet.palette.side(side), lost }).collect()
}

impl LossPlate {
    /// The width of its sign, and its figure.
    fn parts(&self, height: f32) -> (f32, String) {
        let figure = |count: usize| if count > 1 { count.to_string() } else { String::new() };
        match self.lost {
            LossMeasure::Units(counter, count) => ((counter.reach() / 15.5).max(0.7) * height, figure(count)),
            LossMeasure::Mixed(count) => (0.7 * height, count.to_string()),
            LossMeasure::Points(points) => (0.0, format!("−{points}")),
        }
    }

    fn pen(height: f32) -> Pen {
        Pen::new(Typeface::Label, height * 0.72)
    }

    fn width(&self, canvas: &mut Canvas, height: f32) -> f32 {
        let (sign, figure) = self.parts(height);
        let lettering = if figure.is_empty() { 0.0 } else { canvas.measure(&figure, Self::pen(height)) + height * 0.1 };
        sign + lettering + height * 0.36
    }

    pub fn draw(&self, canvas: &mut Canvas, centre: CanvasPoint, height: f32) {
        let (sign, figure) = self.parts(height);
        let plate = Area::around(centre, point(self.width(canvas, height), height));
        canvas.draw(format!(
            r#"<rect {plate} rx="{:.1}" fill="{PAPER}" stroke="{}" stroke-width="{:.1}"/>"#,
            height * 0.25,
            self.livery.line(),
            height * 0.07
        ));
        let left = plate.at(0.0, 0.5) + point(height * 0.18, 0.0);
        if let LossMeasure::Units(counter, _) = self.lost {
            counter.draw(canvas, left + point(sign / 2.0, 0.0), height / 31.0, Edge::Bottom);
        }
        if sign > 0.0 {
            cross(canvas, left + point(sign / 2.0, 0.0), height * 0.27);
        }
        if !figure.is_empty() {
            canvas.write(&figure, left + point(sign + height * 0.08, 0.0), Self::pen(height));
        }
    }
}

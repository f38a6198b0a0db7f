//! Tallies of what was lost, at the top of the square where it fell.

use std::collections::BTreeMap;

use super::counters::{MapCounter, cross};
use super::{MapLayout, ROOM_FOR_WORDS};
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

pub fn draw(canvas: &mut Canvas, layout: &MapLayout, losses: &[Loss]) {
    let mut by_square = BTreeMap::<Square, Vec<Loss>>::new();
    for loss in losses {
        by_square.entry(loss.square).or_default().push(*loss);
    }
    for (square, losses) in by_square {
        draw_in_square(canvas, layout, square, &losses);
    }
}

/// In rows from the top right corner.
fn draw_in_square(canvas: &mut Canvas, layout: &MapLayout, square: Square, losses: &[Loss]) {
    let height = (layout.cell * 0.17).clamp(8.0, 17.0);
    let area = layout.area(square).grown(-GAP);
    let room = area.size.x * 0.86;
    let rows = if layout.wings.contains_key(&square) { 1.0 } else { 3.0 };

    let mut shown = plates(layout, losses, false);
    let whole_width: f32 = shown.iter().map(|plate| plate.width(canvas, height) + GAP).sum();
    if whole_width > room * rows && shown.len() > 1 {
        shown = plates(layout, losses, true);
    }

    // In a small square they stand on the top edge, clear of the counters.
    let down = if layout.cell < ROOM_FOR_WORDS { -1.0 } else { height / 2.0 };
    let mut right = area.at(1.0, 0.0) + point(0.0, down);
    let mut used = 0.0;
    for plate in shown {
        let width = plate.width(canvas, height);
        if used > 0.0 && used + width > room {
            used = 0.0;
            right.y = right.y + height + GAP;
        }
        plate.draw(canvas, right - point(used + width / 2.0, 0.0), height);
        used += width + GAP;
    }
}

fn plates(layout: &MapLayout, losses: &[Loss], is_cramped: bool) -> Vec<LossPlate> {
    let mut plates = Vec::new();
    for side in SideId::BOTH {
        for lost in lost_by(layout, side, losses, is_cramped) {
            plates.push(LossPlate { livery: layout.liveries.side(side), lost });
        }
    }
    plates
}

/// One side's part of the losses. Damage is shown only if the side lost no troops outright.
fn lost_by(layout: &MapLayout, side: SideId, losses: &[Loss], is_cramped: bool) -> Vec<LossMeasure> {
    let mut gone = Vec::new();
    let mut points = 0;
    for loss in losses {
        let Some(unit) = layout.setup.units.get(loss.unit.index()) else { continue };
        if unit.side != side {
            continue;
        }
        if loss.fate == Fate::Damaged {
            points += u32::from(loss.points);
        } else {
            gone.push(layout.counter(unit));
        }
    }
    gone.cold_sort_by_key(|counter| (counter.arm, counter.livery.colour, counter.badge, counter.quality));

    let troops = gone.iter().filter(|counter| counter.arm != Arm::General).count();
    let mut lost: Vec<LossMeasure> =
        gone.chunk_by(|a, b| a == b).map(|same| LossMeasure::Units(same[0], same.len())).collect();
    if troops == 0 {
        if points > 0 {
            lost.push(LossMeasure::Points(points));
        }
    } else if is_cramped && lost.len() > 1 {
        lost = vec![LossMeasure::Mixed(troops)];
    }
    lost
}

impl LossPlate {
    /// The width of the crossed-out counter, or of the cross alone.
    fn sign_width(&self, height: f32) -> f32 {
        match self.lost {
            LossMeasure::Units(counter, _) => (counter.reach() / 15.5).max(0.7) * height,
            LossMeasure::Mixed(_) => 0.7 * height,
            LossMeasure::Points(_) => 0.0,
        }
    }

    fn figure(&self) -> Option<String> {
        match self.lost {
            LossMeasure::Units(_, 0 | 1) => None,
            LossMeasure::Units(_, count) | LossMeasure::Mixed(count) => Some(count.to_string()),
            LossMeasure::Points(points) => Some(format!("−{points}")),
        }
    }

    fn pen(height: f32) -> Pen {
        Pen::new(Typeface::Label, height * 0.72)
    }

    fn width(&self, canvas: &mut Canvas, height: f32) -> f32 {
        let figure_width = match self.figure() {
            Some(figure) => canvas.measure(&figure, Self::pen(height)) + height * 0.1,
            None => 0.0,
        };
        self.sign_width(height) + figure_width + height * 0.36
    }

    pub fn draw(&self, canvas: &mut Canvas, centre: CanvasPoint, height: f32) {
        let plate = Area::around(centre, point(self.width(canvas, height), height));
        canvas.draw(format!(
            r#"<rect {plate} rx="{:.1}" fill="{PAPER}" stroke="{}" stroke-width="{:.1}"/>"#,
            height * 0.25,
            self.livery.line(),
            height * 0.07
        ));

        let left = plate.at(0.0, 0.5) + point(height * 0.18, 0.0);
        let sign_width = self.sign_width(height);
        let sign_centre = left + point(sign_width / 2.0, 0.0);
        if let LossMeasure::Units(counter, _) = self.lost {
            counter.draw(canvas, sign_centre, height / 31.0, Edge::Bottom);
        }
        if sign_width > 0.0 {
            cross(canvas, sign_centre, height * 0.27);
        }
        if let Some(figure) = self.figure() {
            canvas.write(&figure, left + point(sign_width + height * 0.08, 0.0), Self::pen(height));
        }
    }
}

//! Tallies of what was lost, at the top of the square where it fell.

use std::collections::BTreeMap;

use super::Sheet;
use super::counters::{Counter, cross};
use crate::battle::{Edge, Fate, SideId, Square};
use crate::report::palette::Livery;
use crate::report::picture::{Area, Canvas, Face, PAPER, Pen, Point, point};
use crate::rules::Loss;

/// One side's losses in one square.
pub struct Tally {
    pub livery: Livery,
    pub gone: Vec<Counter>,
    /// Strength lost by units that it did not finish.
    pub points: u32,
}

pub fn draw(canvas: &mut Canvas, sheet: &Sheet, losses: &[Loss]) {
    let mut tallies = BTreeMap::<Square, BTreeMap<SideId, Tally>>::new();
    for loss in losses {
        let Some(unit) = sheet.setup.units.get(loss.unit.index()) else { continue };
        let empty = || Tally { livery: sheet.palette.side(unit.side), gone: Vec::new(), points: 0 };
        let tally = tallies.entry(loss.square).or_default().entry(unit.side).or_insert_with(empty);
        match loss.fate {
            Fate::Damaged => tally.points += u32::from(loss.points),
            _ => tally.gone.push(sheet.counter(unit)),
        }
    }
    let height = (sheet.cell * 0.17).clamp(8.0, 17.0);
    for (square, sides) in tallies {
        let area = sheet.area(square).grown(-1.5);
        let room = area.size.x * 0.8 / sides.len() as f32;
        let mut right = area.at(1.0, 0.0) + point(0.0, if sheet.cell < 44.0 { -1.0 } else { height / 2.0 });
        for tally in sides.values() {
            right.x -= tally.draw(canvas, right, height, room) + 1.5;
        }
    }
}

impl Tally {
    /// Draws a plate that ends at `right`, and gives its width: each counter crossed out, or a count if they don't fit.
    pub fn draw(&self, canvas: &mut Canvas, right: Point, height: f32, room: f32) -> f32 {
        let (scale, pen) = (height / 31.0, Pen::new(Face::Label, height * 0.72));
        let slot = |counter: &Counter| (counter.reach() * 2.0 * scale).max(height * 0.6) + height * 0.22;
        let fits = self.gone.iter().map(slot).sum::<f32>() <= room || self.gone.len() == 1;
        let shown = if fits { &self.gone[..] } else { &self.gone[..1] };
        let count = (!fits).then(|| self.gone.len().to_string());
        let points = (self.points > 0 && self.gone.is_empty()).then(|| format!("−{}", self.points));
        let text = count.or(points).unwrap_or_default();
        let lettering = if text.is_empty() { 0.0 } else { canvas.measure(&text, pen) + height * 0.15 };
        let width = shown.iter().map(slot).sum::<f32>() + lettering + height * 0.4;
        let plate = Area { corner: right - point(width, height / 2.0), size: point(width, height) };
        canvas.draw(format!(
            r#"<rect {plate} rx="{:.1}" fill="{PAPER}" stroke="{}" stroke-width="{:.1}"/>"#,
            height * 0.25,
            self.livery.line(),
            height * 0.07
        ));
        let mut at = plate.at(0.0, 0.5) + point(height * 0.2, 0.0);
        for counter in shown {
            let middle = at + point(slot(counter) / 2.0, 0.0);
            counter.draw(canvas, middle, scale, Edge::Bottom);
            cross(canvas, middle, height * 0.3);
            at.x += slot(counter);
        }
        if !text.is_empty() {
            canvas.write(&text, at + point(height * 0.07, 0.0), pen);
        }
        width
    }
}

//! What marks out the field: its grid and frame, the names of its places, and the flags on its objectives.

use std::collections::BTreeSet;

use super::{BORDER, MapLayout, counters};
use crate::engine::battle::{Edge, SideId, Square, Terrain};
use crate::report::picture::{Anchor, Canvas, INK, Pen, SOFT_INK, Typeface, point};
use crate::words::capitalised;
use crate::workbook::board::Called;

/// A square this wide has its own name, such as b3, in its corner.
const ROOM_FOR_SQUARE_NAMES: f32 = 56.0;

impl MapLayout<'_> {
    /// The grid, the frame with its letters and numbers, and a stripe of each side's colour along its own edge.
    pub fn draw_frame(&self, canvas: &mut Canvas) {
        self.draw_grid(canvas);
        for side in SideId::BOTH {
            self.draw_stripe(canvas, side);
        }
        let field = self.field;
        for (area, width) in [(field, 0.7), (field.grown(BORDER + 2.5), 1.3), (field.grown(BORDER + 4.8), 0.4)] {
            canvas.draw(format!(r#"<rect {area} fill="none" stroke="{INK}" stroke-width="{width}"/>"#));
        }
        if self.cell >= ROOM_FOR_SQUARE_NAMES {
            let pen = Pen::new(Typeface::Italic, (self.cell * 0.1).clamp(7.5, 9.5)).coloured(SOFT_INK).haloed();
            for square in self.setup.grid.squares() {
                canvas.write(&square.to_string(), self.area(square).corner + point(3.5, 7.5), pen);
            }
        }
    }

    /// With each column's letter and each row's number at both its ends.
    fn draw_grid(&self, canvas: &mut Canvas) {
        let field = self.field;
        let pen = Pen::new(Typeface::Italic, (self.cell * 0.42).clamp(9.0, 11.0)).anchored(Anchor::Middle);
        let outside = BORDER / 2.0 + 1.5;
        let mut lines = String::new();
        for column in 0..self.setup.grid.columns() {
            let square = Square::new(column, 0);
            let area = self.area(square);
            lines += &format!("M{}v{:.1}", area.corner, field.size.y);
            for y in [field.corner.y - outside - 1.5, field.at(0.0, 1.0).y + outside] {
                canvas.write(&square.letter().to_string(), point(area.centre().x, y), pen);
            }
        }
        for row in 0..self.setup.grid.rows() {
            let area = self.area(Square::new(0, row));
            lines += &format!("M{}h{:.1}", area.corner, field.size.x);
            for x in [field.corner.x - outside, field.at(1.0, 0.0).x + outside] {
                canvas.write(&(row + 1).to_string(), point(x, area.centre().y), pen);
            }
        }
        canvas.draw(format!(r#"<path d="{lines}" stroke="{SOFT_INK}" stroke-width=".5" opacity=".5"/>"#));
    }

    fn draw_stripe(&self, canvas: &mut Canvas, side: SideId) {
        let rim = self.field.grown(1.2);
        let (from, to) = match self.setup.sides[side].edge {
            Edge::Top => (rim.at(0.0, 0.0), rim.at(1.0, 0.0)),
            Edge::Bottom => (rim.at(0.0, 1.0), rim.at(1.0, 1.0)),
            Edge::Left => (rim.at(0.0, 0.0), rim.at(0.0, 1.0)),
            Edge::Right => (rim.at(1.0, 0.0), rim.at(1.0, 1.0)),
        };
        let colour = self.liveries.side(side).line();
        canvas.draw(format!(r#"<path d="M{from}L{to}" stroke="{colour}" stroke-width="2.8"/>"#));
    }

    /// Along the foot of each square: what the player calls it, or else any terrain of the player's, since that looks
    /// like what it counts as.
    pub fn name_places(&self, canvas: &mut Canvas) {
        let mut written = BTreeSet::new();
        for square in self.setup.grid.squares() {
            let places = self.scenery.places.iter().filter(|place| place.square == square);
            // A name may run over into the squares beside it, and is written only once.
            match places.map(|place| &place.called).min() {
                Some(called @ (Called::Name(name) | Called::Noun(name))) if !written.contains(called) => {
                    written.insert(called);
                    self.write_at_foot(canvas, square, name, (self.cell * 1.3).max(80.0));
                }
                _ => self.write_at_foot(canvas, square, &self.own_terrain_names(square), self.cell - 4.0),
            }
        }
    }

    fn own_terrain_names(&self, square: Square) -> String {
        let ground = self.setup.ground.get(&square).copied().unwrap_or_default();
        let own = self.rules.terrains.own_rows().filter(|(part, _)| ground.includes(*part));
        let names: Vec<&str> = own.map(|(_, row)| row.name.as_str()).collect();
        names.join(", ")
    }

    /// No wider than `room`, and moved inwards if it would cross the frame.
    fn write_at_foot(&self, canvas: &mut Canvas, square: Square, text: &str, room: f32) {
        if text.is_empty() {
            return;
        }
        let pen = Pen::new(Typeface::Italic, (self.cell * 0.1).clamp(7.5, 10.5)).anchored(Anchor::Middle).haloed();
        let text = canvas.shorten(&capitalised(text), pen, room);
        let half = canvas.measure(&text, pen) / 2.0 + 2.0;
        let mut at = self.area(square).at(0.5, 1.0);
        at.x = at.x.min(self.field.at(1.0, 0.0).x - half).max(self.field.corner.x + half);
        canvas.write(&text, at - point(0.0, pen.size * 0.8), pen);
    }

    pub fn draw_flags(&self, canvas: &mut Canvas) {
        let scale = (self.cell / 85.0).clamp(0.5, 1.1);
        let below_name = if self.cell >= ROOM_FOR_SQUARE_NAMES { 13.0 } else { 0.0 };
        let from_corner = point(10.5 * scale, 12.0 * scale + below_name);
        for (square, ground) in &self.setup.ground {
            if ground.has(Terrain::Objective) {
                let holder = self.setup.progress.holders.get(square).map(|side| self.liveries.side(*side));
                counters::flag(canvas, self.area(*square).corner + from_corner, scale, holder);
            }
        }
    }
}

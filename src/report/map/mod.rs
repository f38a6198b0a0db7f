//! A map of the field at one moment, with arrows and losses for what led up to it.

mod arrows;
mod counters;
mod courses;
mod frame;
mod ground;
mod layout;
mod legend;
mod losses;
mod overlay;
mod plan;
mod regions;
#[cfg(any(test, feature = "page"))]
mod signs;
mod stakes;
#[cfg(test)]
mod tests;
mod wings;

use std::collections::BTreeMap;

use super::Scenery;
use super::picture::{Anchor, Canvas, Pen, Picture, Typeface, WIDTH, point};
use crate::engine::battle::{Setup, SideId, Square};
use crate::engine::rules::{Event, Loss, Ruleset};
use layout::MapLayout;
use legend::LegendItems;
pub use overlay::{FramedMap, SquareShape};
#[cfg(any(test, feature = "page"))]
pub use signs::{counter_sign, terrain_sign};
use wings::WingDrawing;

const MARGIN: f32 = 14.0;
/// The band round the field that holds the letters and numbers.
const BORDER: f32 = 16.0;
/// A square narrower than this has no room for words.
const ROOM_FOR_WORDS: f32 = 42.0;

/// The board as it stands, under the battle's title.
pub fn board_map(title: &str, setup: &Setup, rules: &Ruleset, scenery: &Scenery) -> Picture {
    let moment = match setup.progress.turn {
        0 => "The opening position".to_owned(),
        turn => format!("After turn {turn}"),
    };
    BattleMap { title, moment: &moment, setup, rules, scenery, events: &[], losses: &[] }.draw()
}

pub struct BattleMap<'m> {
    pub title: &'m str,
    /// Such as "Turn 3".
    pub moment: &'m str,
    pub setup: &'m Setup,
    pub rules: &'m Ruleset,
    pub scenery: &'m Scenery,
    /// Their moves, attacks and fire become arrows.
    pub events: &'m [Event],
    pub losses: &'m [Loss],
}

/// What stands under a map.
#[derive(Clone, Copy)]
enum LegendKind {
    Full,
    Armies,
    /// No title either, so that the map stays the same size whatever is put on it.
    #[cfg(any(test, feature = "page"))]
    Bare,
}

impl<'m> BattleMap<'m> {
    pub fn draw(&self) -> Picture {
        self.draw_with(LegendKind::Full).0
    }

    /// Every map of one field is the same size, with only the armies' strengths under it.
    pub(super) fn draw_for_film(&self) -> Picture {
        self.draw_with(LegendKind::Armies).0
    }

    /// With its layout and its height.
    fn draw_with(&self, legend: LegendKind) -> (Picture, MapLayout<'m>, f32) {
        let mut canvas = Canvas::default();
        canvas.define(ground::SYMBOLS);
        let top = match legend {
            #[cfg(any(test, feature = "page"))]
            LegendKind::Bare => 8.0,
            _ => heading(&mut canvas, self.title, self.moment),
        };
        let layout = MapLayout::new(self, top);
        let mut wings = BTreeMap::new();
        for (&square, units) in &layout.wings {
            wings.insert(square, WingDrawing::new(&mut canvas, &layout, square, units));
        }
        let arrows = arrows::of(self.events);

        // Each layer covers those before it.
        draw_ground(&mut canvas, &layout, &wings);
        layout.draw_frame(&mut canvas);
        layout.draw_stakes(&mut canvas);
        arrows::draw(&mut canvas, &layout, &arrows, &wings);
        layout.name_places(&mut canvas);
        layout.draw_flags(&mut canvas);
        for wing in wings.values() {
            wing.draw(&mut canvas);
        }
        losses::draw(&mut canvas, &layout, self.losses);

        let legend_top = layout.field.at(0.0, 1.0).y + BORDER + 10.0;
        let bottom = match legend {
            LegendKind::Full => {
                let has_sums = wings.values().any(WingDrawing::is_summed);
                let items = LegendItems { arrows: &arrows, losses: self.losses, has_sums };
                let legend_bottom = legend::draw(&mut canvas, &layout, &items, legend_top);
                list_unwritten_names(&mut canvas, &wings, legend_bottom)
            }
            LegendKind::Armies => legend::draw_armies(&mut canvas, &layout, legend_top),
            #[cfg(any(test, feature = "page"))]
            LegendKind::Bare => legend_top - 11.0,
        };

        // A big field gets more pixels, for the reader who opens the picture to look closer.
        let density = if layout.cell < 36.0 { 3.0 } else { 2.0 };
        let height = (bottom + 9.0).ceil();
        let title = format!("{}: {}", self.title, self.moment);
        let picture = canvas.finish(height, density, &title, &layout.description());
        (picture, layout, height)
    }
}

/// A title on the left and a note on the right. Gives the bottom of the line.
pub(super) fn heading(canvas: &mut Canvas, title: &str, note: &str) -> f32 {
    const SMALLEST_TITLE: f32 = 12.0;
    const BOTTOM: f32 = 44.0;
    let note_pen = Pen::new(Typeface::Italic, 14.0).anchored(Anchor::End);
    let note_width = canvas.write(note, point(WIDTH - MARGIN, 23.5), note_pen);

    let room = WIDTH - 2.0 * MARGIN - 18.0 - note_width;
    let pen = Pen::new(Typeface::Title, 19.0);
    let pen = canvas.fit(title, pen, room, SMALLEST_TITLE).unwrap_or(Pen { size: SMALLEST_TITLE, ..pen });
    let title = canvas.shorten(title, pen, room);
    canvas.write(&title, point(MARGIN, 28.5 - pen.size * 0.36), pen);
    BOTTOM
}

/// The terrain, paled where troops stand on it.
fn draw_ground(canvas: &mut Canvas, layout: &MapLayout, wings: &BTreeMap<Square, WingDrawing>) {
    let setup = layout.setup;
    ground::draw(canvas, layout.field, &layout.plan, &setup.ground, setup.sides[SideId::First].edge, layout.cell);
    for (square, wing) in wings {
        if setup.ground.get(square).is_some_and(ground::has_scenery) {
            wing.clear_ground(canvas);
        }
    }
}

/// Lists the names that their squares had no room for, from `top` down. Gives the bottom of the list.
fn list_unwritten_names(canvas: &mut Canvas, wings: &BTreeMap<Square, WingDrawing>, top: f32) -> f32 {
    const MOST_LINES: usize = 12;
    let mut sentences = Vec::new();
    for (square, wing) in wings {
        if !wing.unwritten.is_empty() {
            sentences.push(format!("{square}:\u{a0}{}.", wing.unwritten.join(", ")));
        }
    }
    let pen = Pen::new(Typeface::Italic, 10.5).anchored(Anchor::Middle);
    let mut y = top;
    for line in canvas.wrap(&sentences.join(" "), pen, WIDTH - 2.0 * MARGIN, MOST_LINES) {
        canvas.write(&line, point(WIDTH / 2.0, y + 9.0), pen);
        y += 14.0;
    }
    y
}

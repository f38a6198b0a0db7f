//! A map of the field at one moment, with arrows and losses for what led up to it.

mod arrows;
mod counters;
mod ground;
mod legend;
mod losses;
mod regions;
mod rivers;
#[cfg(test)]
mod tests;
mod wings;

use std::collections::{BTreeMap, BTreeSet};

use super::Scenery;
use super::palette::Liveries;
use super::picture::{Anchor, Area, Canvas, INK, Pen, Picture, SOFT_INK, Typeface, WIDTH, point};
use crate::engine::battle::{
    Arm, Edge, Grid, Health, NationColour, Setup, SideId, Square, Terrain, Troops, UnitId, UnitSetup,
};
use crate::engine::rules::{Combat, Event, Loss, Ruleset};
use crate::sorting::ColdSort;
use crate::words::capitalised;
use crate::workbook::board::Called;
use counters::MapCounter;
use wings::WingDrawing;

const MARGIN: f32 = 14.0;
/// The band round the field that holds the letters and numbers.
const BORDER: f32 = 16.0;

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
#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Full,
    Armies,
}

/// A map laid out on the page.
struct MapLayout<'m> {
    setup: &'m Setup,
    rules: &'m Ruleset,
    scenery: &'m Scenery,
    palette: Liveries<'m>,
    badges: BTreeMap<&'m str, char>,
    /// The units in each square, front rank first.
    wings: BTreeMap<Square, Vec<&'m UnitSetup>>,
    field: Area,
    /// The side of a square.
    cell: f32,
}

impl<'m> MapLayout<'m> {
    fn new(&BattleMap { setup, rules, scenery, .. }: &BattleMap<'m>, top: f32) -> Self {
        let squares = point(setup.grid.columns().into(), setup.grid.rows().into());
        let cell = ((WIDTH - 2.0 * (MARGIN + BORDER)) / squares.x).min(760.0 / squares.y).min(150.0);
        let field = Area { corner: point((WIDTH - squares.x * cell) / 2.0, top + BORDER), size: squares * cell };
        let mut sheet = Self {
            setup,
            rules,
            scenery,
            palette: Liveries::of(setup),
            badges: badges(setup, &rules.troops),
            wings: BTreeMap::new(),
            field,
            cell,
        };
        let ranks = [Arm::LightInfantry, Arm::Infantry, Arm::Militia, Arm::Cavalry, Arm::Artillery, Arm::General];
        let mut units: Vec<&UnitSetup> = setup.units.iter().collect();
        units.cold_sort_by_key(|unit| {
            let MapCounter { arm, badge, quality, is_damaged, .. } = sheet.counter(unit);
            (ranks.iter().position(|rank| *rank == arm), &unit.nation, badge, quality, is_damaged, &unit.name)
        });
        for unit in units {
            if let Some(square) = unit.place.square() {
                sheet.wings.entry(square).or_default().push(unit);
            }
        }
        sheet
    }

    fn area(&self, square: Square) -> Area {
        let corner = self.field.corner + point(square.column.into(), square.row.into()) * self.cell;
        Area { corner, size: point(self.cell, self.cell) }
    }

    fn arm(&self, unit: &UnitSetup) -> Arm {
        self.rules.troops.find(&unit.kind).map_or(Arm::Infantry, |kind| self.rules.troops[kind].arm)
    }

    fn health(&self, unit: &UnitSetup) -> Health {
        let full = || Some(self.rules.full_health(self.rules.troops.find(&unit.kind)?, unit.condition.quality));
        unit.condition.health.or_else(full).unwrap_or_default()
    }

    fn counter(&self, unit: &UnitSetup) -> MapCounter {
        let is_it = |(id, _): &(&UnitId, &NationColour)| {
            self.setup.units.get(id.index()).is_some_and(|it| std::ptr::eq(it, unit))
        };
        let own = self.scenery.colours.iter().find(is_it).and_then(|(_, colour)| self.palette.own(unit.side, *colour));
        let livery = own.unwrap_or_else(|| self.palette.nation(unit.side, &unit.nation));
        let takes_hits = self.rules.troops.find(&unit.kind).is_some_and(|kind| self.rules.takes_damage(kind));
        MapCounter {
            posture: unit.condition.posture,
            badge: self.badges.get(unit.kind.as_str()).copied(),
            quality: unit.condition.quality,
            is_damaged: self.rules.settings.combat == Combat::Viktory
                && takes_hits
                && !unit.place.is_lost()
                && self.health(unit).damage() > 0,
            ..MapCounter::plain(self.arm(unit), livery)
        }
    }

    /// Along the foot of each square: what the player calls it, or else any terrain of the player's, since that looks
    /// like what it counts as.
    fn name_places(&self, canvas: &mut Canvas) {
        let pen = Pen::new(Typeface::Italic, (self.cell * 0.1).clamp(7.5, 10.5)).anchored(Anchor::Middle).haloed();
        let mut written = BTreeSet::new();
        for square in self.setup.grid.squares() {
            let ground = self.setup.ground.get(&square).copied().unwrap_or_default();
            let own = self.rules.terrains.own_rows().filter(|(part, _)| ground.includes(*part));
            let called = self.scenery.places.iter().filter(|it| it.square == square).map(|it| &it.called).min();
            // A name may run over into the squares beside it, and is written only once.
            let (names, room) = match called.filter(|called| written.insert(*called)) {
                Some(Called::Name(name) | Called::Noun(name)) => (name.clone(), (self.cell * 1.3).max(80.0)),
                None => (Vec::from_iter(own.map(|(_, row)| row.name.as_str())).join(", "), self.cell - 4.0),
            };
            if !names.is_empty() {
                let names = canvas.shorten(&capitalised(&names), pen, room);
                let mut at = self.area(square).at(0.5, 1.0);
                let half = canvas.measure(&names, pen) / 2.0 + 2.0;
                at.x = at.x.min(self.field.at(1.0, 0.0).x - half).max(self.field.corner.x + half);
                canvas.write(&names, at - point(0.0, pen.size * 0.8), pen);
            }
        }
    }

    /// The grid, the frame with its letters and numbers, and a stripe of each side's colour along its own edge.
    fn draw_frame(&self, canvas: &mut Canvas) {
        let field = self.field;
        let grid = self.setup.grid;
        let pen = Pen::new(Typeface::Italic, (self.cell * 0.42).clamp(9.0, 11.0)).anchored(Anchor::Middle);
        let mut lines = String::new();
        let off = BORDER / 2.0 + 1.5;
        for column in 0..grid.columns() {
            let square = Square::new(column, 0);
            let area = self.area(Square::new(column, 0));
            lines += &format!("M{}v{:.1}", area.corner, field.size.y);
            for y in [field.corner.y - off - 1.5, field.at(0.0, 1.0).y + off] {
                canvas.write(&square.letter().to_string(), point(area.centre().x, y), pen);
            }
        }
        for row in 0..grid.rows() {
            let area = self.area(Square::new(0, row));
            lines += &format!("M{}h{:.1}", area.corner, field.size.x);
            for x in [field.corner.x - off, field.at(1.0, 0.0).x + off] {
                canvas.write(&(row + 1).to_string(), point(x, area.centre().y), pen);
            }
        }
        canvas.draw(format!(r#"<path d="{lines}" stroke="{SOFT_INK}" stroke-width=".5" opacity=".5"/>"#));
        for side in SideId::BOTH {
            let rim = field.grown(1.2);
            let (from, to) = match self.setup.sides[side].edge {
                Edge::Top => (rim.at(0.0, 0.0), rim.at(1.0, 0.0)),
                Edge::Bottom => (rim.at(0.0, 1.0), rim.at(1.0, 1.0)),
                Edge::Left => (rim.at(0.0, 0.0), rim.at(0.0, 1.0)),
                Edge::Right => (rim.at(1.0, 0.0), rim.at(1.0, 1.0)),
            };
            let colour = self.palette.side(side).line();
            canvas.draw(format!(r#"<path d="M{from}L{to}" stroke="{colour}" stroke-width="2.8"/>"#));
        }
        for (area, width) in [(field, 0.7), (field.grown(BORDER + 2.5), 1.3), (field.grown(BORDER + 4.8), 0.4)] {
            canvas.draw(format!(r#"<rect {area} fill="none" stroke="{INK}" stroke-width="{width}"/>"#));
        }
        if self.cell >= 56.0 {
            let pen = Pen::new(Typeface::Italic, (self.cell * 0.1).clamp(7.5, 9.5)).coloured(SOFT_INK).haloed();
            for square in grid.squares() {
                canvas.write(&square.to_string(), self.area(square).corner + point(3.5, 7.5), pen);
            }
        }
    }

    fn draw_flags(&self, canvas: &mut Canvas) {
        for (square, _) in self.setup.ground.iter().filter(|(_, ground)| ground.has(Terrain::Objective)) {
            let holder = self.setup.progress.holders.get(square).map(|side| self.palette.side(*side));
            let scale = (self.cell / 85.0).clamp(0.5, 1.1);
            let down = if self.cell >= 56.0 { 13.0 } else { 0.0 };
            counters::flag(canvas, self.area(*square).corner + point(10.5 * scale, 12.0 * scale + down), scale, holder);
        }
    }

    /// Who stands where, in words.
    fn description(&self) -> String {
        let wing = |(square, units): (&Square, &Vec<&UnitSetup>)| {
            let unit = |unit: &&UnitSetup| format!("{} ({})", unit.name.as_ref().unwrap_or(&unit.nation), unit.kind);
            format!("{square}: {}.", units.iter().map(unit).collect::<Vec<_>>().join(", "))
        };
        self.wings.iter().map(wing).collect::<Vec<_>>().join("\n")
    }
}

/// A letter for each type in the battle that a bare counter would not stand for: the first of its name that is free.
fn badges<'m>(setup: &Setup, troops: &'m Troops) -> BTreeMap<&'m str, char> {
    let mut badges = BTreeMap::new();
    let unusual =
        troops.iter().filter(|kind| troops.of_arm(kind.arm).is_some_and(|usual| troops[usual].name != kind.name));
    for kind in unusual.filter(|kind| setup.units.iter().any(|unit| unit.kind == kind.name)) {
        let initials = kind.name.split(' ').filter_map(|word| word.chars().next());
        let letters = initials.chain(kind.name.chars()).filter(|it| it.is_alphanumeric()).flat_map(char::to_uppercase);
        let letter = letters.chain('A'..='Z').find(|letter| badges.values().all(|taken| taken != letter));
        badges.extend(letter.map(|letter| (kind.name.as_str(), letter)));
    }
    badges
}

/// Fills an area with open ground, and draws terrain on it in the units of [`regions::SIDE`].
fn within(canvas: &mut Canvas, area: Area, grid: Grid, draw: impl FnOnce(&mut Canvas)) {
    let [width, height] = [grid.columns(), grid.rows()].map(|squares| f32::from(squares) * regions::SIDE);
    canvas.draw(format!(r#"<rect {area} fill="{}"/><svg {area} viewBox="0 0 {width} {height}">"#, ground::OPEN));
    draw(canvas);
    canvas.draw("</svg>");
}

/// A title on the left and a note on the right. Gives the bottom of the line.
pub(super) fn heading(canvas: &mut Canvas, title: &str, note: &str) -> f32 {
    let aside = Pen::new(Typeface::Italic, 14.0).anchored(Anchor::End);
    let room = WIDTH - 2.0 * MARGIN - 18.0 - canvas.write(note, point(WIDTH - MARGIN, 23.5), aside);
    let pen = Pen::new(Typeface::Title, 19.0);
    let pen = canvas.fit(title, pen, room, 12.0).unwrap_or(Pen { size: 12.0, ..pen });
    let title = canvas.shorten(title, pen, room);
    canvas.write(&title, point(MARGIN, 28.5 - pen.size * 0.36), pen);
    44.0
}

impl BattleMap<'_> {
    pub fn draw(&self) -> Picture {
        self.draw_framed().0
    }

    /// With the left, top, width and height of its field, as shares of the picture's own width and height.
    pub fn draw_framed(&self) -> (Picture, [f32; 4]) {
        self.lay_out(Key::Full)
    }

    /// For a film. Every map of one field is the same size, with only the armies' strengths under it.
    pub(super) fn draw_frame(&self) -> Picture {
        self.lay_out(Key::Armies).0
    }

    fn lay_out(&self, key: Key) -> (Picture, [f32; 4]) {
        let mut canvas = Canvas::default();
        let setup = self.setup;
        let grid = self.setup.grid;
        canvas.define(ground::SYMBOLS);
        let sheet = MapLayout::new(self, heading(&mut canvas, self.title, self.moment));
        let edge = setup.sides[SideId::First].edge;
        within(&mut canvas, sheet.field, grid, |canvas| ground::draw(canvas, grid, &setup.ground, edge, sheet.cell));
        let wings =
            sheet.wings.iter().map(|(square, units)| (*square, WingDrawing::new(&mut canvas, &sheet, *square, units)));
        let wings: BTreeMap<Square, WingDrawing> = wings.collect();
        for (_, wing) in wings.iter().filter(|(square, _)| setup.ground.get(square).is_some_and(ground::has_scenery)) {
            wing.clear_ground(&mut canvas);
        }
        sheet.draw_frame(&mut canvas);
        let arrows = arrows::of(self.events);
        arrows::draw(&mut canvas, &sheet, &arrows, &wings);
        sheet.name_places(&mut canvas);
        sheet.draw_flags(&mut canvas);
        wings.values().for_each(|wing| wing.draw(&mut canvas));
        losses::draw(&mut canvas, &sheet, self.losses);

        let shown = legend::LegendItems {
            arrows: &arrows,
            losses: self.losses,
            sums: wings.values().any(WingDrawing::is_summed),
        };
        let foot = sheet.field.at(0.0, 1.0).y + BORDER + 10.0;
        let mut y = match key {
            Key::Full => legend::draw(&mut canvas, &sheet, &shown, foot),
            Key::Armies => legend::draw_armies(&mut canvas, &sheet, foot),
        };
        let crowded = wings.iter().filter(|(_, wing)| key == Key::Full && !wing.unwritten.is_empty());
        let unwritten: Vec<_> =
            crowded.map(|(at, wing)| format!("{at}:\u{a0}{}.", wing.unwritten.join(", "))).collect();
        let pen = Pen::new(Typeface::Italic, 10.5).anchored(Anchor::Middle);
        for line in canvas.wrap(&unwritten.join(" "), pen, WIDTH - 2.0 * MARGIN, 12) {
            canvas.write(&line, point(WIDTH / 2.0, y + 9.0), pen);
            y += 14.0;
        }
        // A big field gets more pixels, for the reader who opens the picture to look closer.
        let density = if sheet.cell < 36.0 { 3.0 } else { 2.0 };
        let Area { corner, size } = sheet.field;
        let height = (y + 9.0).ceil();
        let picture = canvas.finish(height, density, &format!("{}: {}", self.title, self.moment), &sheet.description());
        (picture, [corner.x / WIDTH, corner.y / height, size.x / WIDTH, size.y / height])
    }
}

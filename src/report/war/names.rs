//! Names on the map. A long one is made smaller and takes more lines, and is never cut short. Each goes in its usual
//! place if that is free, and otherwise in the nearest that is.

use unicode_width::UnicodeWidthChar;

use super::atlas::SPAN;
use super::marks::{MapRoom, ProvinceSigns};
use crate::campaign::war::map::Province;
use crate::report::picture::{Anchor, Area, Canvas, CanvasPoint, INK, PAPER, Pen, Typeface, point};

/// The height of a line, for each of a pen's size.
const LINE: f32 = 1.05;
/// A name that needs more lines than this is given longer ones.
const MOST_LINES: f32 = 3.0;
/// What a name keeps free round its letters, in all.
const PADDING: CanvasPoint = point(6.0, 2.0);
/// How far a name may stand off from what it names. It then has a line to that.
const DISTANCES: [f32; 5] = [0.0, 8.0, 18.0, 30.0, 46.0];
/// Covering so much of something is as bad as going on to the next place.
const COST_OF_A_PLACE: f32 = 0.15;

/// A name that is ready to be written, a line at a time.
#[derive(Clone)]
struct FittedName {
    pen: Pen,
    lines: Vec<String>,
    size: CanvasPoint,
}

impl FittedName {
    /// It overflows the `room` only if it is very long, or has a word that is longer.
    fn of(canvas: &mut Canvas, name: &str, pen: Pen, room: f32, smallest: f32) -> Self {
        let pen = canvas.fit(name, pen, room, smallest).unwrap_or(Pen { size: smallest, ..pen });
        let room = (room + 4.0).max(canvas.measure(name, pen) / (MOST_LINES - 0.5));
        // Chinese and Japanese have no spaces, and break after any letter.
        let ends_word =
            |letter: char| letter == ' ' || letter == '-' || (letter.width() == Some(2) && !name.contains(' '));
        let mut lines: Vec<String> = Vec::new();
        for word in name.split_inclusive(ends_word) {
            match lines.last_mut() {
                Some(line) if canvas.measure(format!("{line}{word}").trim_end(), pen) <= room => line.push_str(word),
                _ => lines.push(word.to_owned()),
            }
        }
        let lines: Vec<String> = lines.iter().map(|line| line.trim_end().to_owned()).collect();
        let width = lines.iter().map(|line| canvas.measure(line, pen)).fold(0.0, f32::max);
        Self { pen, size: point(width, lines.len() as f32 * pen.size * LINE) + PADDING, lines }
    }
}

/// A side of the signs that a name belongs to. Above or below, it is shifted by so much of its width.
#[derive(Clone, Copy)]
enum NameSide {
    Above(f32),
    Below(f32),
    Left,
    Right,
}

use NameSide::{Above, Below, Left, Right};

const SIDES_OF_A_PROVINCE: [NameSide; 10] =
    [Above(0.0), Above(-0.2), Above(0.2), Above(-0.45), Above(0.45), Left, Right, Below(0.0), Below(-0.4), Below(0.4)];
const SIDES_OF_AN_ARMY: [NameSide; 10] =
    [Below(0.0), Below(0.2), Below(-0.2), Below(0.45), Below(-0.45), Right, Below(0.7), Below(-0.7), Left, Above(0.7)];

/// What a name belongs to.
struct NamedSigns {
    bounds: Area,
    /// A name above or below is centred on this.
    middle: CanvasPoint,
    sides: [NameSide; 10],
}

impl NamedSigns {
    fn beside(&self, side: NameSide, distance: f32, size: CanvasPoint) -> Area {
        let reach = (self.bounds.size + size) * 0.5 + point(distance, distance);
        let centre = self.bounds.centre();
        let at = match side {
            Above(shift) => point(self.middle.x + shift * size.x, centre.y - reach.y),
            Below(shift) => point(self.middle.x + shift * size.x, centre.y + reach.y),
            Left => point(centre.x - reach.x, centre.y),
            Right => point(centre.x + reach.x, centre.y),
        };
        Area::around(at, size)
    }
}

pub struct PlacedName {
    name: FittedName,
    pub area: Area,
    /// What it names, if it stands off from that.
    leads_to: Option<CanvasPoint>,
}

impl PlacedName {
    pub fn of_province(
        canvas: &mut Canvas,
        province: &Province,
        heart: CanvasPoint,
        signs: ProvinceSigns,
        room: &MapRoom,
    ) -> Self {
        let typeface = if province.is_centre { Typeface::Title } else { Typeface::Italic };
        let pen = Pen::new(typeface, 11.5).anchored(Anchor::Middle).haloed();
        let usual = FittedName::of(canvas, &province.name, pen, 0.85 * SPAN, 9.5);
        let narrow = FittedName::of(canvas, &province.name, pen, 0.55 * SPAN, 9.0);
        let bounds = signs.bounds().joined(signs.swords);
        Self::place(&[usual, narrow], &NamedSigns { bounds, middle: heart, sides: SIDES_OF_A_PROVINCE }, room)
    }

    /// `2nd` for the 2nd Army of the North, and otherwise its whole name. `bounds` go round its province's signs.
    pub fn of_army(canvas: &mut Canvas, army: &str, post: Area, bounds: Area, room: &MapRoom) -> Self {
        let tag = army.split(' ').next().filter(|word| word.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(army);
        let pen = Pen::new(Typeface::Label, 7.5).anchored(Anchor::Middle).haloed();
        let shapes = [62.0, 36.0].map(|width| FittedName::of(canvas, tag, pen, width, 6.5));
        Self::place(&shapes, &NamedSigns { bounds, middle: post.centre(), sides: SIDES_OF_AN_ARMY }, room)
    }

    fn place(shapes: &[FittedName; 2], signs: &NamedSigns, room: &MapRoom) -> Self {
        let reach = shapes[0].size.x + shapes[1].size.y + DISTANCES[DISTANCES.len() - 1];
        let room = room.near(signs.bounds.grown(reach));
        let mut best = (&shapes[0], signs.bounds, 0.0);
        let mut least = f32::MAX;
        let mut cost_of_place = 0.0;
        for distance in DISTANCES {
            for side in signs.sides {
                for shape in shapes {
                    if cost_of_place >= least {
                        break;
                    }
                    let area = room.brought_in(signs.beside(side, distance, shape.size));
                    let cost = cost_of_place + room.crowding(area);
                    if cost < least {
                        best = (shape, area, distance);
                        least = cost;
                    }
                    cost_of_place += COST_OF_A_PLACE;
                }
            }
            cost_of_place += 40.0 * COST_OF_A_PLACE;
        }
        let (name, area, distance) = best;
        let leads_to = (distance > 0.0).then_some(point(signs.middle.x, signs.bounds.centre().y));
        Self { name: name.clone(), area, leads_to }
    }

    /// It goes under the signs.
    pub fn draw_leader(&self, canvas: &mut Canvas) {
        let Some(to) = self.leads_to else { return };
        let from = to.clamped(self.area.corner, self.area.at(1.0, 1.0));
        for (colour, width) in [(PAPER, 2.2), (INK, 0.6)] {
            canvas.draw(format!(r#"<path d="M{from}L{to}" stroke="{colour}" stroke-width="{width}"/>"#));
        }
    }

    pub fn write(&self, canvas: &mut Canvas) {
        let FittedName { pen, lines, .. } = &self.name;
        let mut at = self.area.at(0.5, 0.0) + point(0.0, (PADDING.y + pen.size) / 2.0);
        for line in lines {
            canvas.write(line, at, *pen);
            at.y += pen.size * LINE;
        }
    }
}

//! What stands and moves on the map: centres, armies, arrows and battles, and the legend that names them.

mod arrows;
mod plan;
mod room;
mod signs;

use unicode_width::UnicodeWidthStr;

use super::atlas::Atlas;
use super::scene::{MarchStroke, Scene};
use crate::campaign::war::map::Theatre;
use crate::engine::battle::NationColour;
use crate::report::palette::blend;
use crate::report::picture::{Anchor, Area, Canvas, CanvasPoint, INK, PAPER, Pen, SOFT_INK, Typeface, WIDTH, point};
use crate::words::counted;
use arrows::ArrowWay;
pub use plan::MarksPlan;
pub use room::MapRoom;
pub use signs::{ProvinceSigns, make_room};

/// Realms take these in turn, so that hue is never the only difference between two.
const BADGES: [&str; 6] = [
    "M-10-10h20v10q0 8-10 12q-10-4-10-12z",
    "M0-11a11 11 0 0 1 0 22a11 11 0 0 1 0-22z",
    "M-10-10h20v22l-10-4l-10 4z",
    "M0-13l13 13l-13 13l-13-13z",
    "M-6-10.5h12l6 10.5l-6 10.5h-12l-6-10.5z",
    "M-10-10h20v20h-20z",
];
const LEGEND_ROW: f32 = 25.0;
/// About how wide a letter of a realm's name is.
const LEGEND_LETTER: f32 = 6.4;
const MOST_LEGEND_COLUMNS: usize = 4;

/// Whether dark ink shows better on it than light. The eye is keenest for green, and least keen for blue.
fn is_pale(NationColour([red, green, blue]): NationColour) -> bool {
    3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1550
}

fn define_symbols(canvas: &mut Canvas) {
    canvas.define(format!(
        r##"<g id="centre" stroke="{INK}" stroke-width=".8"><path d="M-9 8v-12h2v2h2v-2h1v-5h2v2h1.2v-2h1.6v2h1.2v-2h2v5h1v2h2v-2h2v12z" fill="#E9C861"/><path d="M-2 8v-4a2 2 0 0 1 4 0v4z" fill="{INK}"/><path d="M-4-4v12M4-4v12" stroke-width=".4"/></g>
<path id="fortress" d="M0-16l4.5 5.5l7.5-1.5l-1.5 7.5l5.5 4.5l-5.5 4.5l1.5 7.5l-7.5-1.5l-4.5 5.5l-4.5-5.5l-7.5 1.5l1.5-7.5l-5.5-4.5l5.5-4.5l-1.5-7.5l7.5 1.5z" fill="#B9B4A8" stroke="{INK}" stroke-width="1.1"/>
<circle id="siege" r="16" fill="none" stroke="#9E1B1B" stroke-width="3" stroke-dasharray="4 2.7"/>
<g id="swords" stroke-linecap="round"><circle r="9.5" fill="{PAPER}" stroke="#9E1B1B" stroke-width="1.5"/><path d="M-5.3 5.3l10.6-10.6M5.3 5.3l-10.6-10.6M-5 1.4l3.6 3.6M5 1.4l-3.6 3.6" stroke="{INK}" stroke-width="1.5"/></g>"##
    ));
}

/// The sign of a capital, in its realm's colour.
fn draw_crown(canvas: &mut Canvas, at: CanvasPoint, colour: NationColour) {
    let shape = format!(r#"d="M-6 5l-1-9l4 3.5l3-6l3 6l4-3.5l-1 9z" transform="translate({at})""#);
    canvas.draw(format!(r#"<path {shape} fill="none" stroke="{PAPER}" stroke-width="2.6"/>"#));
    canvas.draw(format!(r#"<path {shape} fill="{colour}" stroke="{INK}" stroke-width=".7"/>"#));
}

/// A realm's badge, with a figure on it.
fn draw_badge(canvas: &mut Canvas, theatre: &Theatre, realm: usize, at: CanvasPoint, scale: f32, figure: &str) {
    let shape = BADGES[realm % BADGES.len()];
    let colour = theatre.realms[realm].colour;
    let ink = if is_pale(colour) { INK } else { PAPER };
    canvas.transformed(&format!("translate({at}) scale({scale})"), |canvas| {
        let shadow = format!(r#"fill="{INK}" stroke="{INK}" stroke-width="3" opacity=".3""#);
        canvas.draw(format!(r#"<path d="{shape}" transform="translate(1.2 1.6)" {shadow}/>"#));
        canvas.draw(format!(r#"<path d="{shape}" fill="none" stroke="{PAPER}" stroke-width="3.4"/>"#));
        canvas.draw(format!(r#"<path d="{shape}" fill="{colour}" stroke="{}"/>"#, blend(colour, INK, 0.6)));

        let pen = Pen::new(Typeface::Label, 12.0).anchored(Anchor::Middle).coloured(ink);
        let pen = canvas.fit(figure, pen, 16.0, 1.0).unwrap_or(pen);
        canvas.write(figure, point(0.0, -0.3), pen);
    });
}

/// The way between neighbours that do not touch.
pub fn draw_route(canvas: &mut Canvas, from: CanvasPoint, bend: CanvasPoint, to: CanvasPoint) {
    let pen = r##"stroke="#8A5A2B" stroke-width="1.7" stroke-dasharray="5 3.5" fill="none""##;
    canvas.draw(format!(r#"<path d="M{from}Q{bend} {to}" {pen}/>"#));
}

/// The arrows, the signs and the names, each over those before.
pub fn draw(canvas: &mut Canvas, theatre: &Theatre, scene: &Scene, plan: &MarksPlan) {
    define_symbols(canvas);
    for name in plan.names.iter().chain(&plan.tags) {
        name.draw_leader(canvas);
    }
    for (arrow, way) in scene.arrows.iter().zip(&plan.ways) {
        way.draw(canvas, arrow.stroke, theatre.realms[arrow.realm].colour);
    }
    for (place, signs) in plan.signs.iter().enumerate() {
        draw_stronghold(canvas, theatre, scene, place, signs);
    }
    for map_army in &scene.armies {
        let figure = format!("{}{}", if scene.is_rough(map_army) { "~" } else { "" }, map_army.units);
        draw_badge(canvas, theatre, map_army.realm, plan.signs[map_army.at].post.centre(), 1.0, &figure);
    }
    for &place in &scene.battles {
        let signs = plan.signs[place];
        let sign = if scene.has_army_in(place) { signs.swords } else { signs.post };
        canvas.stamp("swords", sign.centre(), 1.0);
    }
    for name in plan.names.iter().chain(&plan.tags) {
        name.write(canvas);
    }
}

/// Whatever it has of a fortress, a castle, a siege and a crown.
fn draw_stronghold(canvas: &mut Canvas, theatre: &Theatre, scene: &Scene, place: usize, signs: &ProvinceSigns) {
    let province = &theatre.land[place];
    if let Some(seat) = signs.seat.map(Area::centre) {
        if province.is_fortress {
            canvas.stamp("fortress", seat, 0.92);
        }
        if province.is_centre {
            canvas.stamp("centre", seat, if province.is_fortress { 0.8 } else { 1.0 });
        }
        if scene.sieges.contains(&place) {
            canvas.stamp("siege", seat, 1.0);
        }
    }
    if let (Some(realm), Some(crown)) = (scene.capitals[place], signs.crown) {
        draw_crown(canvas, crown.centre(), theatre.realms[realm].colour);
    }
}

/// Fewer, if a realm has a long name.
fn legend_columns(theatre: &Theatre) -> usize {
    let longest = theatre.realms.all.iter().map(|realm| realm.name.width()).max().unwrap_or(0);
    let fitting = ((WIDTH - 28.0) / (30.0 + LEGEND_LETTER * longest as f32)) as usize;
    theatre.realms.all.len().min(fitting).clamp(1, MOST_LEGEND_COLUMNS)
}

fn has_strongholds(theatre: &Theatre) -> bool {
    theatre.land.provinces.iter().any(|province| province.is_fortress || province.capital.is_some())
}

pub fn legend_height(theatre: &Theatre) -> f32 {
    let rows_of_realms = theatre.realms.all.len().div_ceil(legend_columns(theatre));
    let rows_of_signs = if has_strongholds(theatre) { 2 } else { 1 };
    (rows_of_realms + rows_of_signs) as f32 * LEGEND_ROW + 4.0
}

/// Each realm with its centres, and then a row of signs.
pub fn draw_legend(canvas: &mut Canvas, atlas: &Atlas, scene: &Scene, top: f32) {
    let theatre = atlas.theatre;
    let columns = legend_columns(theatre);
    let realms = theatre.realms.as_listed();
    let width = (WIDTH - 28.0) / columns as f32;
    for (nth, &realm) in realms.iter().enumerate() {
        let at = point(26.0 + width * (nth % columns) as f32, top + LEGEND_ROW * (nth / columns) as f32);
        draw_badge(canvas, theatre, realm, at, 0.72, "");

        let pen = Pen::new(Typeface::Title, 11.5);
        let name = &theatre.realms[realm].name;
        let pen = canvas.fit(name, pen, width - 30.0, 1.0).unwrap_or(pen);
        canvas.write(name, at + point(15.0, -5.0), pen);

        let provinces = theatre.land.provinces.iter().zip(&scene.owners);
        let centres = provinces.filter(|(province, owner)| province.is_centre && **owner == Some(realm)).count();
        let pen = Pen::new(Typeface::Plain, 9.5).coloured(SOFT_INK);
        canvas.write(&counted(centres as u64, "centre"), at + point(15.0, 6.5), pen);
    }

    let rows = realms.len().div_ceil(columns);
    draw_signs(canvas, atlas, scene, top + 2.0 + LEGEND_ROW * rows as f32);
    if has_strongholds(theatre) {
        draw_signs_of_strongholds(canvas, top + LEGEND_ROW * (rows + 1) as f32);
    }
}

fn draw_signs_of_strongholds(canvas: &mut Canvas, y: f32) {
    let pen = Pen::new(Typeface::Italic, 9.5).coloured(SOFT_INK);
    let mut at = point(26.0, y);
    draw_crown(canvas, at, SOFT_INK);
    at = label_sign(canvas, at, "capital", pen);
    for symbol in ["fortress", "siege"] {
        canvas.stamp(symbol, at, 0.55);
        at = label_sign(canvas, at, symbol, pen);
    }
}

fn draw_signs(canvas: &mut Canvas, atlas: &Atlas, scene: &Scene, y: f32) {
    let pen = Pen::new(Typeface::Italic, 9.5).coloured(SOFT_INK);
    let mut at = point(26.0, y);
    let mut signs = vec![("centre", "centre"), ("swords", "battle")];
    if !atlas.is_on_picture() {
        signs.push(("crag", "no way"));
    }
    for (symbol, words) in signs {
        canvas.stamp(symbol, at, 0.75);
        at = label_sign(canvas, at, words, pen);
    }

    draw_route(canvas, at - point(11.0, 0.0), at, at + point(11.0, 0.0));
    at = label_sign(canvas, at, "route", pen);

    for (stroke, words) in
        [(MarchStroke::Move, "move"), (MarchStroke::Support, "support"), (MarchStroke::Halted, "halted")]
    {
        canvas.transformed(&format!("translate({}) scale(.6)", at - point(0.0, 2.0)), |canvas| {
            ArrowWay::bowed(point(-19.0, 2.0), point(18.0, 2.0), 0.1).draw(canvas, stroke, SOFT_INK);
        });
        at = label_sign(canvas, at, words, pen);
    }

    let figures = if scene.rough_but_for.is_some() { "~6 is about 6 units." } else { "An army shows its units." };
    canvas.write(figures, point(WIDTH - 14.0, y), pen.anchored(Anchor::End));
}

/// Writes beside the sign that is at `at`, and gives the place for the next.
fn label_sign(canvas: &mut Canvas, at: CanvasPoint, words: &str, pen: Pen) -> CanvasPoint {
    let taken = canvas.write(words, at + point(15.0, 0.0), pen) + 37.0;
    point(at.x + taken, at.y)
}

//! What stands and moves on the map: centres, armies, arrows and battles, and the legend that names them.

use super::atlas::Atlas;
use super::scene::{MarchArrow, MarchStroke, Scene};
use crate::campaign::war::map::Theatre;
use crate::engine::battle::NationColour;
use crate::report::palette::blend;
use crate::report::picture::{Anchor, Canvas, CanvasPoint, INK, PAPER, Pen, SOFT_INK, Typeface, WIDTH, point};
use crate::words::counted;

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

fn is_pale(NationColour([red, green, blue]): NationColour) -> bool {
    3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1550
}

fn define(canvas: &mut Canvas) {
    canvas.define(format!(
        r##"<g id="centre" stroke="{INK}" stroke-width=".8"><path d="M-9 8v-12h2v2h2v-2h1v-5h2v2h1.2v-2h1.6v2h1.2v-2h2v5h1v2h2v-2h2v12z" fill="#E9C861"/><path d="M-2 8v-4a2 2 0 0 1 4 0v4z" fill="{INK}"/><path d="M-4-4v12M4-4v12" stroke-width=".4"/></g>
<g id="swords" stroke-linecap="round"><circle r="9.5" fill="{PAPER}" stroke="#9E1B1B" stroke-width="1.5"/><path d="M-5.3 5.3l10.6-10.6M5.3 5.3l-10.6-10.6M-5 1.4l3.6 3.6M5 1.4l-3.6 3.6" stroke="{INK}" stroke-width="1.5"/></g>"##
    ));
}

/// A realm's badge, with a figure on it.
fn badge(canvas: &mut Canvas, theatre: &Theatre, realm: usize, (at, scale): (CanvasPoint, f32), figure: &str) {
    let shape = BADGES[realm % BADGES.len()];
    let colour = theatre.realms[realm].colour;
    canvas.transformed(&format!("translate({at}) scale({scale})"), |canvas| {
        canvas.draw(format!(r#"<path d="{shape}" transform="translate(1.2 1.6)" fill="{INK}" stroke="{INK}" stroke-width="3" opacity=".3"/>"#));
        canvas.draw(format!(r#"<path d="{shape}" fill="none" stroke="{PAPER}" stroke-width="3.4"/>"#));
        canvas.draw(format!(r#"<path d="{shape}" fill="{colour}" stroke="{}"/>"#, blend(colour, INK, 0.6)));
        let pen = Pen::new(Typeface::Label, 12.0).anchored(Anchor::Middle).coloured(if is_pale(colour) { INK } else { PAPER });
        let pen = canvas.fit(figure, pen, 16.0, 1.0).unwrap_or(pen);
        canvas.write(figure, point(0.0, -0.3), pen);
    });
}

/// `2nd` for the 2nd Army of the North, and otherwise as much of its name as there is room for.
fn tag(canvas: &mut Canvas, army: &str, pen: Pen) -> String {
    let first = army.split(' ').next().filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    canvas.shorten(first.unwrap_or(army), pen, 62.0)
}

/// The way between neighbours that do not touch.
pub fn route(canvas: &mut Canvas, [from, bend, to]: [CanvasPoint; 3]) {
    let pen = r##"stroke="#8A5A2B" stroke-width="1.7" stroke-dasharray="5 3.5" fill="none""##;
    canvas.draw(format!(r#"<path d="M{from}Q{bend} {to}" {pen}/>"#));
}

/// The `names` go over the arrows, and under the armies.
pub fn draw(canvas: &mut Canvas, atlas: &Atlas, scene: &Scene, names: impl FnOnce(&mut Canvas)) {
    define(canvas);
    let theatre = atlas.theatre;
    let beside = |place: usize, across: f32| {
        atlas.regions[place].heart + point(if theatre.land[place].is_centre { across } else { 0.0 }, 6.0)
    };
    let post = |place: usize| beside(place, 12.0);
    let is_held = |place: usize| scene.forces.iter().any(|force| force.at == place);
    for &MarchArrow { stroke, realm, from, to } in &scene.arrows {
        // Its head must be clear of the name above, the centre to the left, the swords to the right and the tag below.
        let way = (post(to) - post(from)).unit();
        let is_by_centre = way.x > 0.5 && theatre.land[to].is_centre;
        let is_by_swords = way.x < -0.5 && scene.battles.contains(&to) && is_held(to);
        let short: f32 = if way.y > 0.3 || is_by_centre || is_by_swords { 21.0 } else { 12.0 * way.y.abs() };
        // Between close neighbours it is better to be seen at all.
        let short = short.min((post(to) - post(from)).length() - 62.0).max(-8.0);
        arrow(canvas, stroke, [post(from), post(to) - way * short], theatre.realms[realm].colour);
    }
    for place in (0..atlas.regions.len()).filter(|place| theatre.land[*place].is_centre) {
        canvas.stamp("centre", beside(place, -13.0), 1.0);
    }
    names(canvas);
    let pen = Pen::new(Typeface::Label, 7.5).anchored(Anchor::Middle).haloed();
    for force in &scene.forces {
        badge(canvas, theatre, force.realm, (post(force.at), 1.0), &force.units.to_string());
        let tag = tag(canvas, &force.army, pen);
        canvas.write(&tag, post(force.at) + point(0.0, 18.5), pen);
    }
    for &place in &scene.battles {
        canvas.stamp("swords", post(place) + point(20.0, 6.0) * f32::from(is_held(place)), 1.0);
    }
}

/// It bows to its own right, so that two between the same provinces do not cross.
fn arrow(canvas: &mut Canvas, stroke: MarchStroke, [from, to]: [CanvasPoint; 2], colour: NationColour) {
    let to = if stroke == MarchStroke::Halted { from.towards(to, 0.62) } else { to };
    let bend = from.towards(to, 0.5) + (to - from).right() * 0.16;
    let start = from + (bend - from).unit() * 12.0;
    let way = (to - bend).unit();
    let tip = to - way * 14.0;
    let side = way.right();
    let ink = blend(colour, INK, if is_pale(colour) { 0.45 } else { 0.2 });
    let neck = tip - way * if stroke == MarchStroke::Move { 10.0 } else { 3.0 };
    let (head, width, dashes) = match stroke {
        MarchStroke::Move => (format!("M{tip}L{}L{}z", neck - way + side * 7.0, neck - way - side * 7.0), 4.6, "none"),
        MarchStroke::Halted => (
            format!("M{}L{}L{}L{}z", tip + side * 6.0, tip - side * 6.0, neck - side * 6.0, neck + side * 6.0),
            2.6,
            "none",
        ),
        MarchStroke::Support => {
            (format!("M{}a3.6 3.6 0 0 1 0 7.2a3.6 3.6 0 0 1 0-7.2z", neck - point(0.0, 3.6)), 2.4, "4.5 3")
        }
    };
    let shaft = format!(r#"d="M{start}Q{bend} {neck}" fill="none""#);
    canvas.draw(format!(r#"<g stroke="{PAPER}" opacity=".85"><path {shaft} stroke-width="{}"/><path d="{head}" stroke-width="2.4"/></g>"#, width + 2.4));
    canvas.draw(format!(r#"<path {shaft} stroke="{ink}" stroke-width="{width}" stroke-dasharray="{dashes}"/><path d="{head}" fill="{ink}"/>"#));
}

fn columns(theatre: &Theatre) -> usize {
    theatre.realms.all.len().clamp(1, 4)
}

pub fn legend_height(theatre: &Theatre) -> f32 {
    (theatre.realms.all.len().div_ceil(columns(theatre)) + 1) as f32 * LEGEND_ROW + 4.0
}

/// Each realm with its centres, and then the signs.
pub fn legend(canvas: &mut Canvas, theatre: &Theatre, scene: &Scene, top: f32) {
    let columns = columns(theatre);
    let realms = theatre.realms.as_listed();
    let width = (WIDTH - 28.0) / columns as f32;
    for (nth, &realm) in realms.iter().enumerate() {
        let at = point(26.0 + width * (nth % columns) as f32, top + LEGEND_ROW * (nth / columns) as f32);
        badge(canvas, theatre, realm, (at, 0.72), "");
        let centres = theatre
            .land
            .provinces
            .iter()
            .zip(&scene.owners)
            .filter(|(it, owner)| it.is_centre && **owner == Some(realm));
        let pen = Pen::new(Typeface::Title, 11.5);
        let centres = counted(centres.count() as u64, "centre");
        let name = canvas.shorten(&theatre.realms[realm].name, pen, width - 30.0);
        canvas.write(&name, at + point(15.0, -5.0), pen);
        canvas.write(&centres, at + point(15.0, 6.5), Pen::new(Typeface::Plain, 9.5).coloured(SOFT_INK));
    }
    let pen = Pen::new(Typeface::Italic, 9.5).coloured(SOFT_INK);
    let mut at = point(26.0, top + 2.0);
    at.y += LEGEND_ROW * realms.len().div_ceil(columns) as f32;
    let mut name = |canvas: &mut Canvas, draw: &dyn Fn(&mut Canvas, CanvasPoint), words: &str| {
        draw(canvas, at);
        at.x += canvas.write(words, at + point(15.0, 0.0), pen) + 37.0;
    };
    name(canvas, &|canvas, at| canvas.stamp("centre", at, 0.75), "centre");
    name(canvas, &|canvas, at| canvas.stamp("swords", at, 0.75), "battle");
    name(canvas, &|canvas, at| canvas.stamp("crag", at, 0.75), "no way");
    name(canvas, &|canvas, at| route(canvas, [at - point(11.0, 0.0), at, at + point(11.0, 0.0)]), "route");
    for (stroke, words) in
        [(MarchStroke::Move, "move"), (MarchStroke::Support, "support"), (MarchStroke::Halted, "halted")]
    {
        let end = point(if stroke == MarchStroke::Halted { 70.0 } else { 31.0 }, 0.0);
        let sign = |canvas: &mut Canvas| arrow(canvas, stroke, [point(-31.0, 0.0), end], SOFT_INK);
        name(
            canvas,
            &|canvas, at| canvas.transformed(&format!("translate({}) scale(.6)", at - point(0.0, 2.0)), sign),
            words,
        );
    }
    canvas.write("An army shows its units.", point(WIDTH - 14.0, at.y), pen.anchored(Anchor::End));
}

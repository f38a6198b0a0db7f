//! The chart of each side's chance of winning.

use super::chances::{ChancesByTurn, PositionChances, Swing};
use super::map::heading;
use super::palette::Liveries;
use super::picture::{Anchor, Area, Canvas, CanvasPoint, INK, PAPER, Pen, Picture, SOFT_INK, Typeface, WIDTH, point};
use crate::engine::battle::{Setup, SideId};

const PLOT: Area = Area { corner: point(52.0, 62.0), size: point(WIDTH - 52.0 - 24.0, 220.0) };
const FIGURES: Pen = Pen::new(Typeface::Plain, 11.0).coloured(SOFT_INK);
const DRAW_LINE: &str =
    r##"fill="none" stroke="#6E604B" stroke-width="1.8" stroke-dasharray="0 4.5" stroke-linecap="round""##;

pub fn draw(title: &str, setup: &Setup, chances: &ChancesByTurn, turning_points: &[Swing]) -> Picture {
    let mut canvas = Canvas::default();
    let palette = Liveries::of(setup);
    let readings = &chances.readings;
    let [first, last] = [readings.first(), readings.last()].map(|reading| reading.map_or(0, |it| it.turn));
    let place = |turn: u16, chance: f64| {
        PLOT.at(
            f32::from(turn.saturating_sub(first)) / f32::from(last.saturating_sub(first).max(1)),
            1.0 - chance as f32,
        )
    };
    let trace = |chance: &dyn Fn(&PositionChances) -> f64| -> Vec<CanvasPoint> {
        readings.iter().map(|reading| place(reading.turn, chance(reading))).collect()
    };
    heading(&mut canvas, title, "Chance of winning");
    for swing in turning_points {
        let corner = place(swing.before.turn, 1.0);
        let band = Area { corner, size: place(swing.after.turn, 0.0) - corner }.grown(-0.6);
        canvas.draw(format!(r##"<rect {band} fill="#EDE1BE"/>"##));
    }
    for percent in [0u8, 25, 50, 75, 100] {
        let at = place(first, f64::from(percent) / 100.0);
        let width = if percent % 50 == 0 { 0.7 } else { 0.25 };
        canvas.draw(format!(r#"<path d="M{at}h{}" stroke="{SOFT_INK}" stroke-width="{width}"/>"#, PLOT.size.x));
        canvas.write(&format!("{percent}%"), at - point(9.0, 0.0), FIGURES.anchored(Anchor::End));
    }
    let every = [1, 2, 5, 10, 20, 50].into_iter().find(|step| last.saturating_sub(first) / step <= 20).unwrap_or(100);
    for turn in (first..=last).filter(|turn| turn % every == 0) {
        canvas.draw(format!(r#"<path d="M{}v4" stroke="{SOFT_INK}" stroke-width=".7"/>"#, place(turn, 0.0)));
        canvas.write(&turn.to_string(), place(turn, 0.0) + point(0.0, 14.0), FIGURES.anchored(Anchor::Middle));
    }
    let italic = Pen::new(Typeface::Italic, 11.5).anchored(Anchor::Middle);
    canvas.write("After turn", PLOT.at(0.5, 1.0) + point(0.0, 31.0), italic);
    let mut written_to = 0.0;
    for swing in turning_points {
        let label = format!("Turn {}", swing.turn);
        let top = place(swing.before.turn, 1.0);
        let half = canvas.measure(&label, italic) / 2.0;
        let x = top.towards(place(swing.after.turn, 1.0), 0.5).x.max(written_to + half + 6.0).min(WIDTH - half - 2.0);
        canvas.write(&label, point(x, top.y - 11.0), italic);
        written_to = x + half;
    }

    let may_draw = readings.iter().any(|reading| reading.draw() >= 0.05);
    if may_draw {
        canvas.draw(format!(r#"<path d="{}" {DRAW_LINE}/>"#, path(&trace(&|reading| reading.draw()))));
    }
    for side in SideId::BOTH {
        line(&mut canvas, &palette, side, &trace(&|reading| reading.wins[side]), readings.len() <= 45);
    }
    key(&mut canvas, setup, &palette, may_draw, !turning_points.is_empty());
    let describe = |reading: &PositionChances| {
        let [one, other] =
            SideId::BOTH.map(|side| format!("{} {:.0}%", setup.sides[side].name, reading.wins[side] * 100.0));
        format!("After turn {}: {one}, {other}.", reading.turn)
    };
    let description = readings.iter().map(describe).collect::<Vec<_>>().join("\n");
    canvas.finish(PLOT.at(0.0, 1.0).y + 74.0, 2.0, &format!("{title}: chance of winning"), &description)
}

fn path(points: &[CanvasPoint]) -> String {
    format!("M{}", points.iter().map(CanvasPoint::to_string).collect::<Vec<_>>().join(" "))
}

/// The first side's line is solid, with round marks. The second's is dashed, with hollow square ones.
fn line(canvas: &mut Canvas, palette: &Liveries, side: SideId, points: &[CanvasPoint], marked: bool) {
    let colour = palette.side(side).line();
    let dashes = if side == SideId::First { "none" } else { "7 3" };
    let path = path(points);
    canvas.draw(format!(
        r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="2.4" stroke-dasharray="{dashes}"/>"#
    ));
    let (round, fill) = if side == SideId::First { (3.0, colour) } else { (0.0, PAPER) };
    for mark in points.iter().filter(|_| marked).map(|at| Area::around(*at, point(6.0, 6.0))) {
        canvas.draw(format!(r#"<rect {mark} rx="{round}" fill="{fill}" stroke="{colour}" stroke-width="1.6"/>"#));
    }
}

fn key(canvas: &mut Canvas, setup: &Setup, palette: &Liveries, may_draw: bool, has_turning_points: bool) {
    const SIGN: f32 = 38.0;
    const GAP: f32 = 18.0;
    let bold = Pen::new(Typeface::Title, 12.0);
    let plain = Pen::new(Typeface::Plain, 11.5).coloured(INK);
    let mut labels = Vec::from(SideId::BOTH.map(|side| (canvas.shorten(&setup.sides[side].name, bold, 150.0), bold)));
    labels.extend(may_draw.then(|| ("Draw".to_owned(), plain)));
    labels.extend(has_turning_points.then(|| ("Turning point".to_owned(), plain)));
    let width: f32 = labels.iter().map(|(text, pen)| SIGN + canvas.measure(text, *pen) + GAP).sum();
    let mut at = point((WIDTH - width + GAP) / 2.0, PLOT.at(0.0, 1.0).y + 55.0);
    for (index, (text, pen)) in labels.iter().enumerate() {
        let ends = [at + point(3.0, 0.0), at + point(SIGN - 10.0, 0.0)];
        match SideId::BOTH.get(index) {
            Some(side) => line(canvas, palette, *side, &ends, true),
            None if may_draw && index == 2 => canvas.draw(format!(r#"<path d="{}" {DRAW_LINE}/>"#, path(&ends))),
            None => canvas.draw(format!(
                r##"<rect {} fill="#EDE1BE"/>"##,
                Area::around(ends[1] - point(7.0, 0.0), point(18.0, 14.0))
            )),
        }
        at.x += SIGN + GAP + canvas.write(text, at + point(SIGN, 0.0), *pen);
    }
}

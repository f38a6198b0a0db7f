//! The chart of each side's chance of winning.

use super::chances::{ChancesByTurn, PositionChances, Swing};
use super::map::heading;
use super::palette::Liveries;
use super::picture::{Anchor, Area, Canvas, CanvasPoint, PAPER, Pen, Picture, SOFT_INK, Typeface, WIDTH, point};
use crate::engine::battle::{Setup, SideId};

const PLOT: Area = Area { corner: point(52.0, 62.0), size: point(WIDTH - 52.0 - 24.0, 220.0) };
const FIGURES: Pen = Pen::new(Typeface::Plain, 11.0).coloured(SOFT_INK);
const CAPTIONS: Pen = Pen::new(Typeface::Italic, 11.5).anchored(Anchor::Middle);
/// A draw has a line only if its chance comes to this at some time.
const LEAST_DRAW_SHOWN: f64 = 0.05;
/// With more readings their marks would run together.
const MOST_MARKS: usize = 45;
const MOST_TICKS: u16 = 20;

pub fn draw(title: &str, setup: &Setup, chances: &ChancesByTurn, turning_points: &[Swing]) -> Picture {
    let mut canvas = Canvas::default();
    let liveries = Liveries::of(setup);
    let readings = &chances.readings;
    let axes = ChartAxes::spanning(readings);

    heading(&mut canvas, title, "Chance of winning");
    for swing in turning_points {
        let corner = axes.place(swing.before.turn, 1.0);
        band(&mut canvas, Area { corner, size: axes.place(swing.after.turn, 0.0) - corner }.grown(-0.6));
    }
    axes.draw(&mut canvas);
    name_turning_points(&mut canvas, axes, turning_points);

    let may_draw = readings.iter().any(|reading| reading.draw() >= LEAST_DRAW_SHOWN);
    if may_draw {
        let points: Vec<_> = readings.iter().map(|reading| axes.place(reading.turn, reading.draw())).collect();
        dotted_line(&mut canvas, &points);
    }
    for side in SideId::BOTH {
        let points: Vec<_> = readings.iter().map(|reading| axes.place(reading.turn, reading.wins[side])).collect();
        side_line(&mut canvas, &liveries, side, &points, readings.len() <= MOST_MARKS);
    }
    key(&mut canvas, setup, &liveries, may_draw, !turning_points.is_empty());

    let height = PLOT.at(0.0, 1.0).y + 74.0;
    canvas.finish(height, 2.0, &format!("{title}: chance of winning"), &description(setup, readings))
}

#[derive(Clone, Copy)]
struct ChartAxes {
    first_turn: u16,
    last_turn: u16,
}

impl ChartAxes {
    fn spanning(readings: &[PositionChances]) -> Self {
        Self {
            first_turn: readings.first().map_or(0, |reading| reading.turn),
            last_turn: readings.last().map_or(0, |reading| reading.turn),
        }
    }

    fn turns(self) -> u16 {
        self.last_turn.saturating_sub(self.first_turn)
    }

    fn place(self, turn: u16, chance: f64) -> CanvasPoint {
        let across = f32::from(turn.saturating_sub(self.first_turn)) / f32::from(self.turns().max(1));
        PLOT.at(across, 1.0 - chance as f32)
    }

    fn draw(self, canvas: &mut Canvas) {
        for percent in [0u8, 25, 50, 75, 100] {
            let at = self.place(self.first_turn, f64::from(percent) / 100.0);
            let width = if percent % 50 == 0 { 0.7 } else { 0.25 };
            canvas.draw(format!(r#"<path d="M{at}h{}" stroke="{SOFT_INK}" stroke-width="{width}"/>"#, PLOT.size.x));
            canvas.write(&format!("{percent}%"), at - point(9.0, 0.0), FIGURES.anchored(Anchor::End));
        }

        let every = [1, 2, 5, 10, 20, 50].into_iter().find(|step| self.turns() / step <= MOST_TICKS).unwrap_or(100);
        for turn in (self.first_turn..=self.last_turn).filter(|turn| turn % every == 0) {
            let at = self.place(turn, 0.0);
            canvas.draw(format!(r#"<path d="M{at}v4" stroke="{SOFT_INK}" stroke-width=".7"/>"#));
            canvas.write(&turn.to_string(), at + point(0.0, 14.0), FIGURES.anchored(Anchor::Middle));
        }
        canvas.write("After turn", PLOT.at(0.5, 1.0) + point(0.0, 31.0), CAPTIONS);
    }
}

/// Each name is over the middle of its band, unless it must move to clear the one before or the edge of the page.
fn name_turning_points(canvas: &mut Canvas, axes: ChartAxes, turning_points: &[Swing]) {
    let mut written_to = 0.0;
    for swing in turning_points {
        let label = format!("Turn {}", swing.turn);
        let half = canvas.measure(&label, CAPTIONS) / 2.0;
        let top_left = axes.place(swing.before.turn, 1.0);
        let middle = top_left.towards(axes.place(swing.after.turn, 1.0), 0.5);
        let x = middle.x.max(written_to + half + 6.0).min(WIDTH - half - 2.0);
        canvas.write(&label, point(x, top_left.y - 11.0), CAPTIONS);
        written_to = x + half;
    }
}

/// The shading behind a turning point.
fn band(canvas: &mut Canvas, area: Area) {
    canvas.draw(format!(r##"<rect {area} fill="#EDE1BE"/>"##));
}

fn path(points: &[CanvasPoint]) -> String {
    let points: Vec<String> = points.iter().map(CanvasPoint::to_string).collect();
    format!("M{}", points.join(" "))
}

/// For the chance of a draw.
fn dotted_line(canvas: &mut Canvas, points: &[CanvasPoint]) {
    let path = path(points);
    canvas.draw(format!(
        r##"<path d="{path}" fill="none" stroke="#6E604B" stroke-width="1.8" stroke-dasharray="0 4.5" stroke-linecap="round"/>"##
    ));
}

/// The first side's line is solid, with round marks. The second's is dashed, with hollow square ones.
fn side_line(canvas: &mut Canvas, liveries: &Liveries, side: SideId, points: &[CanvasPoint], has_marks: bool) {
    let colour = liveries.side(side).line();
    let dashes = if side == SideId::First { "none" } else { "7 3" };
    let path = path(points);
    canvas.draw(format!(
        r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="2.4" stroke-dasharray="{dashes}"/>"#
    ));
    if !has_marks {
        return;
    }
    let rounding = if side == SideId::First { 3.0 } else { 0.0 };
    let fill = if side == SideId::First { colour } else { PAPER };
    for &at in points {
        let mark = Area::around(at, point(6.0, 6.0));
        canvas.draw(format!(r#"<rect {mark} rx="{rounding}" fill="{fill}" stroke="{colour}" stroke-width="1.6"/>"#));
    }
}

#[derive(Clone, Copy)]
enum ChartKeySign {
    Side(SideId),
    Draw,
    TurningPoint,
}

impl ChartKeySign {
    fn pen(self) -> Pen {
        match self {
            Self::Side(_) => Pen::new(Typeface::Title, 12.0),
            Self::Draw | Self::TurningPoint => Pen::new(Typeface::Plain, 11.5),
        }
    }
}

/// One centred line under the chart.
fn key(canvas: &mut Canvas, setup: &Setup, liveries: &Liveries, may_draw: bool, has_turning_points: bool) {
    const SIGN_WIDTH: f32 = 38.0;
    const GAP: f32 = 18.0;
    let mut entries = Vec::new();
    for side in SideId::BOTH {
        let sign = ChartKeySign::Side(side);
        entries.push((sign, canvas.shorten(&setup.sides[side].name, sign.pen(), 150.0)));
    }
    if may_draw {
        entries.push((ChartKeySign::Draw, "Draw".to_owned()));
    }
    if has_turning_points {
        entries.push((ChartKeySign::TurningPoint, "Turning point".to_owned()));
    }

    let width: f32 = entries.iter().map(|(sign, text)| SIGN_WIDTH + canvas.measure(text, sign.pen()) + GAP).sum();
    let mut at = point((WIDTH - width + GAP) / 2.0, PLOT.at(0.0, 1.0).y + 55.0);
    for (sign, text) in entries {
        let start = at + point(3.0, 0.0);
        let end = at + point(SIGN_WIDTH - 10.0, 0.0);
        match sign {
            ChartKeySign::Side(side) => side_line(canvas, liveries, side, &[start, end], true),
            ChartKeySign::Draw => dotted_line(canvas, &[start, end]),
            ChartKeySign::TurningPoint => band(canvas, Area::around(end - point(7.0, 0.0), point(18.0, 14.0))),
        }
        let text_width = canvas.write(&text, at + point(SIGN_WIDTH, 0.0), sign.pen());
        at.x += SIGN_WIDTH + GAP + text_width;
    }
}

/// The readings in words.
fn description(setup: &Setup, readings: &[PositionChances]) -> String {
    let mut lines = Vec::new();
    for reading in readings {
        let [first, second] =
            SideId::BOTH.map(|side| format!("{} {:.0}%", setup.sides[side].name, reading.wins[side] * 100.0));
        lines.push(format!("After turn {}: {first}, {second}.", reading.turn));
    }
    lines.join("\n")
}

//! The key under a map. It lists only what that map shows.

use std::collections::{BTreeMap, BTreeSet};

use super::arrows::{ArrowKind, BattleArrow};
use super::counters::{MapCounter, flag};
use super::losses::{LossMeasure, LossPlate};
use super::{MARGIN, MapLayout, ground};
use crate::engine::battle::{
    Arm, Edge, Fate, Grid, Ground, NationColour, Posture, Quality, SideId, Square, Terrain, UnitPlace, UnitSetup,
};
use crate::engine::rules::{Combat, Loss};
use crate::report::palette::Livery;
use crate::report::picture::{Anchor, Area, Canvas, CanvasPoint, INK, Pen, SOFT_INK, Typeface, WIDTH, point};
use crate::words::{Worded, capitalised, counted};

const NEUTRAL: Livery = Livery { colour: NationColour([0x8D, 0x83, 0x72]), core: None };
const LINE: f32 = 25.0;
const PEN: Pen = Pen::new(Typeface::Plain, 11.5);
const TITLE: Pen = Pen::new(Typeface::Title, 12.0);

enum Sign {
    Counter(MapCounter),
    Terrain(Ground),
    Action(ArrowKind),
    Loss(LossPlate),
    Figure(&'static str),
}

impl Sign {
    fn width(&self) -> f32 {
        match self {
            Self::Counter(counter) => counter.reach() * 1.3,
            Self::Terrain(_) => 22.0,
            Self::Figure(text) => 6.5 * text.chars().count() as f32,
            Self::Action(_) => 32.0,
            Self::Loss(_) => 27.0,
        }
    }

    fn draw(&self, canvas: &mut Canvas, at: CanvasPoint) {
        let half = point(self.width() / 2.0, 0.0);
        match self {
            Self::Counter(counter) => counter.draw(canvas, at, 0.65, Edge::Bottom),
            Self::Terrain(ground) if ground.has(Terrain::Objective) => flag(canvas, at, 0.85, None),
            Self::Terrain(terrain) => swatch(canvas, Area::around(at, point(22.0, 22.0)), *terrain),
            Self::Action(action) => action.draw(canvas, at - half, at + half, 0.62, NEUTRAL),
            Self::Loss(tally) => tally.draw(canvas, at, 14.0),
            Self::Figure(text) => drop(canvas.write(text, at, Pen::new(Typeface::Label, 9.5).anchored(Anchor::Middle))),
        }
    }
}

fn swatch(canvas: &mut Canvas, area: Area, terrain: Ground) {
    let Some(grid) = Grid::new(1, 1) else { return };
    let ground = BTreeMap::from([(Square::default(), terrain)]);
    super::within(canvas, area, grid, |canvas| ground::draw(canvas, grid, &ground, Edge::Top, area.size.x));
    canvas.draw(format!(r#"<rect {area} fill="none" stroke="{SOFT_INK}" stroke-width=".5"/>"#));
}

/// What is on a map besides its terrain and troops.
pub struct LegendItems<'m> {
    pub arrows: &'m BTreeSet<BattleArrow>,
    pub losses: &'m [Loss],
    /// Some square has one counter for units of several kinds.
    pub sums: bool,
}

/// Draws the key from `top` down, and gives its bottom.
pub fn draw(
    canvas: &mut Canvas,
    sheet: &MapLayout,
    &LegendItems { arrows, losses, sums }: &LegendItems,
    top: f32,
) -> f32 {
    let y = flow(canvas, &nations(sheet), top, TITLE) + 3.0;
    canvas.draw(format!(r#"<path d="M{MARGIN} {y:.1}H{}" stroke="{INK}" stroke-width=".4"/>"#, WIDTH - MARGIN));
    let terrain = sheet
        .rules
        .terrains
        .parts(sheet.setup.ground.values().map(|it| ground::as_drawn(*it, &sheet.rules.terrains)).collect());
    let actions: BTreeSet<ArrowKind> = arrows.iter().map(|arrow| arrow.action).collect();
    let mut signs = troops(sheet);
    signs.extend(sums.then(|| (Sign::Figure("5"), "Units of all kinds".to_owned())));
    signs.extend(terrain.map(|(terrain, name)| (Sign::Terrain(terrain), capitalised(name))));
    signs.extend(actions.into_iter().map(|action| (Sign::Action(action), capitalised(action.word()))));
    if losses.iter().any(|loss| loss.fate != Fate::Damaged) {
        let lost = LossMeasure::Units(MapCounter::plain(Arm::Infantry, NEUTRAL), 1);
        signs.push((Sign::Loss(LossPlate { livery: NEUTRAL, lost }), "Lost here".to_owned()));
    }
    if losses.iter().any(|loss| loss.fate == Fate::Damaged) {
        signs.push((
            Sign::Loss(LossPlate { livery: NEUTRAL, lost: LossMeasure::Points(1) }),
            "Strength lost".to_owned(),
        ));
    }
    flow(canvas, &signs, y + 4.0, PEN)
}

/// The two sides' strengths by themselves, in one line whatever they come to. Gives its bottom.
pub fn draw_armies(canvas: &mut Canvas, sheet: &MapLayout, top: f32) -> f32 {
    for (side, middle) in SideId::BOTH.into_iter().zip([0.27 * WIDTH, 0.73 * WIDTH]) {
        let is_present =
            |it: &&UnitSetup| it.side == side && it.place.square().is_some() && sheet.arm(it) != Arm::General;
        let units = counted(sheet.setup.units.iter().filter(is_present).count() as u64, "unit");
        let name = canvas.shorten(&sheet.setup.sides[side].name, TITLE, 0.27 * WIDTH);
        let left = middle - (canvas.measure(&name, TITLE) + 90.0) / 2.0;
        Sign::Counter(MapCounter::plain(Arm::Infantry, sheet.palette.side(side)))
            .draw(canvas, point(left + 13.0, top + LINE / 2.0));
        canvas.write(&format!("{name}: {units}"), point(left + 32.0, top + LINE / 2.0), TITLE);
    }
    top + LINE - 4.0
}

/// Each side and ally, with what it has on the field and to come.
fn nations(sheet: &MapLayout) -> Vec<(Sign, String)> {
    let setup = sheet.setup;
    let mut signs = Vec::new();
    for side in SideId::BOTH {
        let allies = setup.allies.iter().filter(|ally| ally.side == side).map(|ally| &ally.name);
        for (index, nation) in std::iter::once(&setup.sides[side].name).chain(allies).enumerate() {
            let troops = || setup.units.iter().filter(|it| it.nation == *nation && sheet.arm(it) != Arm::General);
            let present = troops().filter(|unit| unit.place.square().is_some()).count();
            let coming = troops().filter(|unit| matches!(unit.place, UnitPlace::Coming(..))).count();
            let mut text = format!("{nation}: {}", counted(present as u64, "unit"));
            if coming > 0 {
                text += &format!(", {coming} to come");
            }
            if index == 0 && setup.reserves[side] > 0 {
                text += &format!(", {}", counted(setup.reserves[side], "reserve"));
            }
            signs.push((Sign::Counter(MapCounter::plain(Arm::Infantry, sheet.palette.nation(side, nation))), text));
        }
    }
    signs
}

/// Each shape on the map, named for the types that it stands for.
fn troops(sheet: &MapLayout) -> Vec<(Sign, String)> {
    let mut shapes = BTreeMap::<(Posture, Arm, Option<char>), BTreeSet<&str>>::new();
    let counters = || sheet.wings.values().flatten().map(|unit| (unit, sheet.counter(unit)));
    for (unit, MapCounter { arm, posture, badge, .. }) in counters() {
        match posture {
            Posture::Line => shapes.entry((posture, arm, badge)).or_default().insert(&unit.kind),
            Posture::Ring => shapes.entry((posture, Arm::Infantry, None)).or_default().insert("in a ring"),
        };
    }
    let plain = MapCounter::plain(Arm::Infantry, NEUTRAL);
    let sign = |((posture, arm, badge), kinds): (_, BTreeSet<&str>)| {
        (Sign::Counter(MapCounter { arm, posture, badge, ..plain }), capitalised(&Vec::from_iter(kinds).join(", ")))
    };
    let mut signs: Vec<_> = shapes.into_iter().map(sign).collect();
    let qualities = [Quality::Elite, Quality::Raw].into_iter().filter(|it| counters().any(|(_, on)| on.quality == *it));
    signs
        .extend(qualities.map(|quality| (Sign::Counter(MapCounter { quality, ..plain }), capitalised(quality.word()))));
    let damaged = counters().find(|(_, counter)| counter.is_damaged);
    signs.extend(damaged.map(|_| (Sign::Counter(MapCounter { is_damaged: true, ..plain }), "Damaged".to_owned())));
    match sheet.rules.settings.combat {
        Combat::Viktory => {}
        Combat::StrengthPoints => signs.push((Sign::Figure("●●○"), "Strength left".to_owned())),
        Combat::Rating => signs.push((Sign::Figure("38/47"), "Combat rating".to_owned())),
    }
    signs
}

/// Sets signs out in centred lines from `top` down, and gives their bottom.
fn flow<'s>(canvas: &mut Canvas, signs: &'s [(Sign, String)], top: f32, pen: Pen) -> f32 {
    const GAP: f32 = 17.0;
    let room = WIDTH - 2.0 * MARGIN;
    let measured = |(sign, text): &'s (Sign, String)| {
        let text = canvas.shorten(text, pen, room - 40.0);
        (sign.width() + 6.0 + canvas.measure(&text, pen), sign, text)
    };
    let items: Vec<_> = signs.iter().map(measured).collect();
    let broken = |room: f32| {
        let mut lines = Vec::<(f32, Vec<_>)>::new();
        for (width, sign, text) in &items {
            match lines.last_mut() {
                Some((used, line)) if *used + GAP + width <= room => {
                    *used += GAP + width;
                    line.push((*sign, text));
                }
                _ => lines.push((*width, vec![(*sign, text)])),
            }
        }
        lines
    };
    // The narrowest measure that needs no more lines, so that the last is not left with one sign.
    let lines =
        (5..=10u8).map(|tenths| broken(room * f32::from(tenths) / 10.0)).min_by_key(Vec::len).unwrap_or_default();
    let mut y = top;
    for (used, line) in lines {
        let mut at = point((WIDTH - used) / 2.0, y + LINE / 2.0);
        for (sign, text) in line {
            sign.draw(canvas, at + point(sign.width() / 2.0, 0.0));
            at.x += sign.width() + 6.0;
            at.x += canvas.write(text, at, pen) + GAP;
        }
        y += LINE;
    }
    y
}

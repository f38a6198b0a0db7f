//! The small pictures on the buttons of the page's editor.

use super::legend::LegendSign;
use super::{BattleMap, ground};
use crate::engine::battle::{Ground, Setup, UnitSetup};
use crate::engine::rules::Ruleset;
use crate::report::Scenery;
use crate::report::picture::{Canvas, point};

/// A square SVG picture of the terrain, as a map's key has it.
pub fn terrain_sign(terrain: Ground) -> String {
    let mut canvas = Canvas::default();
    canvas.define(ground::SYMBOLS);
    LegendSign::Terrain(terrain).draw(&mut canvas, point(11.0, 11.0));
    canvas.finish_sign(point(22.0, 22.0))
}

/// An SVG picture of the counter that the unit has, or would have, on this battle's map.
pub fn counter_sign(setup: &Setup, rules: &Ruleset, unit: &UnitSetup) -> String {
    // A type has its letter only if it is in the battle.
    let mut setup = setup.clone();
    setup.units.push(unit.clone());
    let map = BattleMap {
        title: "",
        moment: "",
        setup: &setup,
        rules,
        scenery: &Scenery::default(),
        events: &[],
        losses: &[],
    };
    let counter = super::MapLayout::new(&map, 0.0).counter(unit);
    let mut canvas = Canvas::default();
    LegendSign::Counter(counter).draw(&mut canvas, point(17.0, 11.0));
    canvas.finish_sign(point(34.0, 22.0))
}

//! Where everything on one picture of the map goes, so that nothing hides anything else.

use super::arrows::{ArrowEnd, ArrowWay};
use super::room::MapRoom;
use super::signs::ProvinceSigns;
use crate::report::picture::{Area, Canvas, point};
use crate::report::war::atlas::Atlas;
use crate::report::war::names::PlacedName;
use crate::report::war::scene::Scene;

/// An arrow as long as this can still be read with a name across it.
const LONG_ARROW: f32 = 60.0;

pub struct MarksPlan {
    /// For each province.
    pub signs: Vec<ProvinceSigns>,
    pub names: Vec<PlacedName>,
    /// For each of the scene's arrows.
    pub ways: Vec<ArrowWay>,
    /// For each of its armies.
    pub tags: Vec<PlacedName>,
    pub room: MapRoom,
}

impl MarksPlan {
    pub fn of(canvas: &mut Canvas, atlas: &Atlas, scene: &Scene) -> Self {
        let mut signs = Vec::new();
        for (place, region) in atlas.regions.iter().enumerate() {
            let province = &atlas.theatre.land[place];
            let is_capital = province.capital.is_some() || scene.capitals[place].is_some();
            signs.push(ProvinceSigns::of(province, is_capital, region.heart));
        }
        let names = place_names(canvas, atlas, &signs);

        let mut room = MapRoom::within(atlas.frame());
        let mut ends = Vec::new();
        for (place, (signs, name)) in signs.iter().zip(&names).enumerate() {
            let mut marks = signs.shown(scene.has_army_in(place), scene.battles.contains(&place));
            marks.push(name.area);
            for mark in &marks {
                room.take(*mark);
            }
            ends.push(ArrowEnd { post: signs.post.centre(), marks });
        }
        // The arrows leave the armies' names their usual places if they can.
        let mut room_for_arrows = room.clone();
        for army in &scene.armies {
            room_for_arrows.take_lightly(usual_tag(signs[army.at]));
        }

        let mut ways = Vec::new();
        for arrow in &scene.arrows {
            let way = ArrowWay::between(&ends[arrow.from], &ends[arrow.to], arrow.stroke, &room_for_arrows);
            take_way(&mut room_for_arrows, way);
            take_way(&mut room, way);
            ways.push(way);
        }

        let mut tags = Vec::new();
        for army in &scene.armies {
            let own = signs[army.at];
            let bounds = own.shown(true, scene.battles.contains(&army.at)).into_iter().fold(own.post, Area::joined);
            let tag = PlacedName::of_army(canvas, &army.army, own.post, bounds, &room);
            room.take(tag.area);
            tags.push(tag);
        }
        Self { signs, names, ways, tags, room }
    }
}

fn take_way(room: &mut MapRoom, way: ArrowWay) {
    room.take(way.head());
    for stretch in way.shaft() {
        if way.length() < LONG_ARROW { room.take(stretch) } else { room.take_lightly(stretch) }
    }
}

/// Where an army's name goes if it can.
fn usual_tag(signs: ProvinceSigns) -> Area {
    Area::around(signs.post.at(0.5, 1.0) + point(0.0, 8.0), point(50.0, 16.0))
}

/// They leave room for any army and any battle, and so stay where they are from season to season.
fn place_names(canvas: &mut Canvas, atlas: &Atlas, signs: &[ProvinceSigns]) -> Vec<PlacedName> {
    let mut room = MapRoom::within(atlas.frame());
    for own in signs {
        for area in own.shown(true, true) {
            room.take(area);
        }
        room.take_lightly(usual_tag(*own));
    }

    let mut names = Vec::new();
    for (place, own) in signs.iter().enumerate() {
        let name = PlacedName::of_province(canvas, &atlas.theatre.land[place], atlas.regions[place].heart, *own, &room);
        room.take(name.area);
        names.push(name);
    }
    names
}

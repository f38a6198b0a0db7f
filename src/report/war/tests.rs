use super::marks::MarksPlan;
use super::scene::{MarchArrow, MarchStroke};
use super::{Atlas, Backdrop, Scene};
use crate::app::MemoryStore;
use crate::campaign::tests::{holding, open, stored};
use crate::campaign::war::WarKind;
use crate::campaign::war::map::MapArmy;
use crate::campaign::war_starter;
use crate::engine::rules::mix;
use crate::report::ImageFormat;
use crate::report::picture::{Area, Canvas};

/// The share of neighbours that have a border on the map, and the picture.
fn drawn(store: &MemoryStore) -> (f32, String) {
    let campaign = open(store, 1);
    let theatre = campaign.setup.theatre.as_ref().unwrap();
    let atlas = Atlas::of(&campaign, theatre);

    let picture = atlas.draw(&Scene::now(&campaign, theatre, campaign.state.map().unwrap()));
    let svg = String::from_utf8(picture.bytes(ImageFormat::Svg).unwrap()).unwrap();
    assert!(roxmltree::Document::parse(&svg).is_ok());
    assert!(!svg.contains("NaN") && !svg.contains("inf,"));
    (share_touching(&atlas), svg)
}

fn share_touching(atlas: &Atlas) -> f32 {
    let mut pairs = 0;
    let mut touching = 0;
    for (own, region) in atlas.regions.iter().enumerate() {
        for other in atlas.theatre.land.neighbours(own) {
            pairs += 1;
            if region.borders.iter().any(|border| border.beyond == Some(other)) {
                touching += 1;
            }
        }
    }
    touching as f32 / pairs.max(1) as f32
}

fn with_provinces(rows: &str) -> MemoryStore {
    stored(&[
        ("Provinces", format!("Province|Centre|Neighbours|X|Y\n{rows}")),
        ("Armies", "Army|Province|Name|Type\n<b>&|P0|Guards|infantry".to_owned()),
        ("Rules", "Setting|Value\nwar|map".to_owned()),
    ])
}

/// The row of a province in a grid that is six wide.
fn row_in_grid(province: usize, is_placed: bool) -> String {
    let x = province % 6;
    let y = province / 6;
    let mut neighbours = Vec::new();
    if x > 0 {
        neighbours.push(format!("P{}", province - 1));
    }
    if y > 0 {
        neighbours.push(format!("P{}", province - 6));
    }
    let place = if is_placed { format!("{}|{}", x * 10, y * 10) } else { String::new() };
    format!("P{province}|yes|{}|{place}", neighbours.join(","))
}

#[test]
fn all_the_samples_neighbours_touch() {
    let (touching, _) = drawn(&holding(&war_starter(WarKind::Map, None, None).unwrap()));
    assert_eq!(touching, 1.0);
}

#[test]
fn provinces_that_are_not_placed_are_laid_out_so_that_neighbours_touch() {
    for placed in [0, 1, 8] {
        let rows: Vec<String> = (0..24).map(|province| row_in_grid(province, province < placed)).collect();
        let (touching, _) = drawn(&with_provinces(&rows.join("\n")));
        assert!(touching > 0.9, "{placed} placed");
    }
}

#[test]
fn any_map_can_be_drawn_and_names_stay_text() {
    let maps: [&[&str]; 4] = [
        &["P0|yes"],
        &["P0|yes", "P1", "P2"],
        &["P0|yes|P1|5|5", "P1||P2|5|5", "P2|||5|5"],
        &["P0|yes|P1|0|0", "P1||P2|0.001|0", "P2||P3|0.002|0", "P3|||9000000|-9000000"],
    ];
    for rows in maps {
        let (_, svg) = drawn(&with_provinces(&rows.join("\n")));
        assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>"), "{rows:?}");
    }
}

/// Twelve provinces with long names and every kind of sign, strewn so that some all but coincide. Each is a neighbour
/// of the one before.
fn crowded(seed: u64) -> MemoryStore {
    const NAMES: [&str; 4] = ["Saint-Évremond", "Ash", "Sankt Ulrich an der Donau", "Kartoffelburg"];
    let name = |place: u64| format!("{} {place}", NAMES[place as usize % NAMES.len()]);
    let mut rows = vec!["Province|Centre|Fortress|Neighbours|X|Y".to_owned()];
    for place in 0..12 {
        let roll = |what: u64, sides: u64| mix(mix(seed, place), what) % sides;
        let [centre, fortress] = [0, 1].map(|what| if place == 0 || roll(what, 2) == 0 { "yes" } else { "" });
        let neighbour = place.checked_sub(1).map(name).unwrap_or_default();
        let x = 10 + place % 4 * 36 + roll(2, 50);
        let y = 10 + place / 4 * 36 + roll(3, 50);
        rows.push(format!("{}|{centre}|{fortress}|{neighbour}|{x}|{y}", name(place)));
    }
    stored(&[
        ("Provinces", rows.join("\n")),
        ("Armies", format!("Army|Province|Name|Type\nHost|{}|Guards|infantry", name(0))),
        ("Rules", "Setting|Value\nwar|map".to_owned()),
    ])
}

/// Every other province has an army, which attacks the next.
fn set_marching(scene: &mut Scene) {
    scene.armies.clear();
    for at in (0..12).step_by(2) {
        scene.armies.push(MapArmy { might: 0, army: "Army of the Marches".to_owned(), realm: 0, at, units: 6 });
        scene.arrows.push(MarchArrow { stroke: MarchStroke::Move, realm: 0, from: at, to: at + 1 });
        scene.battles.extend([at, at + 1]);
    }
}

#[test]
fn no_name_touches_another_or_a_sign_and_every_arrow_can_be_seen() {
    for seed in 0..20 {
        let store = crowded(seed);
        let campaign = open(&store, 1);
        let theatre = campaign.setup.theatre.as_ref().unwrap();
        let mut scene = Scene::now(&campaign, theatre, campaign.state.map().unwrap());
        set_marching(&mut scene);
        let backdrop = Backdrop { address: String::new(), crop: [0; 4], size: [200.0, 150.0] };
        for atlas in [Atlas::of(&campaign, theatre), Atlas::on_picture(theatre, &backdrop)] {
            let plan = MarksPlan::of(&mut Canvas::default(), &atlas, &scene);
            let mut marks: Vec<Area> = plan.names.iter().chain(&plan.tags).map(|name| name.area).collect();
            marks.extend(plan.ways.iter().map(|way| way.head()));
            let movable = marks.len();
            for (place, signs) in plan.signs.iter().enumerate() {
                marks.extend(signs.shown(scene.has_army_in(place), true));
            }
            for own in 0..movable {
                // Each has a margin of its own.
                let hides = |other: &Area| other.grown(-1.0).overlap(marks[own].grown(-1.0)) > 0.0;
                assert_eq!(marks[own + 1..].iter().position(hides), None, "seed {seed}, mark {own}");
            }
            assert!(plan.ways.iter().all(|way| way.length() > 18.0), "seed {seed}");
        }
    }
}

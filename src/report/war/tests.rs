use super::{Atlas, Scene};
use crate::campaign::tests::{holding, open, stored};
use crate::campaign::war::WarKind;
use crate::campaign::war_starter;
use crate::report::ImageFormat;

/// The share of neighbours that have a border on the map, and the picture.
fn drawn(store: &crate::app::MemoryStore) -> (f32, String) {
    let campaign = open(store, 1);
    let theatre = campaign.setup.theatre.as_ref().unwrap();
    let atlas = Atlas::of(theatre);
    let land = &theatre.land;
    let pairs: Vec<_> =
        (0..land.provinces.len()).flat_map(|own| land.neighbours(own).map(move |it| (own, it))).collect();
    let touch = |(own, other): &&(usize, usize)| atlas.regions[*own].borders.iter().any(|it| it.beyond == Some(*other));
    let picture = atlas.draw(&Scene::now(&campaign, theatre, campaign.state.map().unwrap()));
    let svg = String::from_utf8(picture.bytes(ImageFormat::Svg).unwrap()).unwrap();
    assert!(roxmltree::Document::parse(&svg).is_ok() && !svg.contains("NaN") && !svg.contains("inf,"));
    (pairs.iter().filter(touch).count() as f32 / pairs.len().max(1) as f32, svg)
}

fn with_provinces(rows: impl Iterator<Item = String>) -> crate::app::MemoryStore {
    stored(&[
        ("Provinces", format!("Province|Centre|Neighbours|X|Y\n{}", Vec::from_iter(rows).join("\n"))),
        ("Armies", "Army|Province|Name|Type\n<b>&|P0|Guards|infantry".to_owned()),
        ("Rules", "Setting|Value\nwar|map".to_owned()),
    ])
}

#[test]
fn all_the_samples_neighbours_touch() {
    assert_eq!(drawn(&holding(&war_starter(WarKind::Map, None, None).unwrap())).0, 1.0);
}

#[test]
fn provinces_that_are_not_placed_are_laid_out_so_that_neighbours_touch() {
    for placed in [0, 1, 8] {
        let row = |at: usize| {
            let neighbours = [(at % 6).checked_sub(1).map(|_| at - 1), at.checked_sub(6)].into_iter().flatten();
            let place = if at < placed { format!("{}|{}", at % 6 * 10, at / 6 * 10) } else { String::new() };
            format!("P{at}|yes|{}|{place}", Vec::from_iter(neighbours.map(|it| format!("P{it}"))).join(","))
        };
        assert!(drawn(&with_provinces((0..24).map(row))).0 > 0.9, "{placed} placed");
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
        let (_, svg) = drawn(&with_provinces(rows.iter().map(|row| (*row).to_owned())));
        assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>"), "{rows:?}");
    }
}

//! A war of the player's own: what `check` says of it, its picture, its coast and its dates.

use rust_xlsxwriter::{Image, Shape, Workbook};

use super::*;

const LONG_NAME: &str = "Sankt Ulrich-an-der-Oberknödelheimer Donaubrücke";
const LONG_ARMY: &str = "The Grand Army of the Upper and Lower Marches";

/// With a Map sheet if it has any `labels`.
fn own_war(rules: &str, labels: &[&str]) -> Desk {
    let mut pixels = resvg::tiny_skia::Pixmap::new(900, 500).unwrap();
    pixels.fill(resvg::tiny_skia::Color::from_rgba8(10, 200, 30, 255));
    own_war_on(&pixels.encode_png().unwrap(), rules, labels)
}

fn own_war_on(picture: &[u8], rules: &str, labels: &[&str]) -> Desk {
    let provinces = format!(
        "Province|Neighbours|Owner|Centre|Capital|Fortress|Climate\n\
         Ash|Birch|North|yes|yes\nBirch|{LONG_NAME}||yes||yes\n{LONG_NAME}||South|yes|yes"
    );
    let armies = format!(
        "Army|Nation|Province|Name|Type|Rating\n{LONG_ARMY}|North|Ash|Old Fritz|general|2\n\
         {LONG_ARMY}|North|Ash|Guards|infantry\nHost|South|{LONG_NAME}|Line|infantry"
    );
    let mut book = Workbook::new();
    for (name, lines) in [("Provinces", provinces), ("Armies", armies), ("Rules", format!("Setting|Value\n{rules}"))] {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        for (row, line) in (0..).zip(lines.lines()) {
            sheet.write_row(row, 0, line.split('|')).unwrap();
        }
    }
    if !labels.is_empty() {
        let sheet = book.add_worksheet().set_name("Map").unwrap();
        sheet.insert_image(0, 0, &Image::new_from_buffer(picture).unwrap()).unwrap();
        for (place, label) in (0..).zip(labels) {
            let text_box = Shape::textbox().set_text(*label).set_width(100).set_height(20);
            sheet.insert_shape(8 + u32::from(place % 2) * 6, 1 + 3 * place, &text_box).unwrap();
        }
    }
    let desk = Desk::new();
    book.save(desk.path(FILE)).unwrap();
    desk
}

fn map_of(desk: &Desk) -> String {
    desk.ok("check war.xlsx --map map.svg --force");
    String::from_utf8(desk.bytes("map.svg")).unwrap()
}

#[test]
fn a_bmp_is_drawn_on_and_a_picture_that_cannot_be_gives_way_to_plain_land() {
    let labels = ["Ash", "Birch", LONG_NAME];
    let bmp = |compression: u32| {
        let header = [1_350_054, 0, 54, 40, 900, 500, 1 | 24 << 16, compression, 0, 0, 0, 0, 0].map(u32::to_le_bytes);
        [b"BM", header.as_flattened(), &[30, 200, 10].repeat(900 * 500)].concat()
    };
    let desk = own_war_on(&bmp(0), "", &labels);
    desk.ok("check war.xlsx --strict --map map.png");
    let drawn = resvg::tiny_skia::Pixmap::decode_png(&desk.bytes("map.png")).unwrap();
    let corner = drawn.pixel(60, 130).unwrap();
    assert_eq!((corner.red(), corner.green(), corner.blue()), (10, 200, 30));

    let desk = own_war_on(&bmp(77), "", &labels);
    assert_says(&desk.ok("check war.xlsx").err, &["cannot be drawn on", "Paste Special"]);
    let map = map_of(&desk);
    assert!(!map.contains("<image") && map.contains(r#"aria-label="no way""#));
}

#[test]
fn check_lists_a_wars_realms_armies_neighbours_and_columns() {
    let desk = own_war("start_year|1757", &[]);
    let told = desk.json("check war.xlsx --strict");
    assert_eq!(told["realms"][0]["capitals"][0], "Ash");
    assert_eq!(told["provinces"][1]["neighbours"], serde_json::json!(["Ash", LONG_NAME]));
    assert_eq!(told["provinces"][1]["fortress"], true);
    assert_eq!(told["armies"][0]["generals"][0]["rating"], 2);
    assert_eq!(told["columns"][0]["own"], serde_json::json!(["Climate"]));
    assert_says(told["standing"].as_str().unwrap(), &["Spring 1757", "centres"]);
    assert_eq!(desk.files(), [FILE]);

    desk.retype(FILE, "Armies", |rows| rows[2][4] = "infantri".to_owned());
    assert_says(&desk.refused("check war.xlsx"), &["Armies!E3", "infantry"]);
}

#[test]
fn a_map_has_a_coast_only_if_asked_and_cuts_no_name_short() {
    let inland = map_of(&own_war("", &[]));
    let island = map_of(&own_war("coast|yes", &[]));
    assert!(island.contains("#coast") && !inland.contains("#coast"));
    for map in [inland, island] {
        assert!(!map.contains('…'));
        assert_says(&map, &["Donaubrücke\"", "Marches\"", "\"capital\"", "\"fortress\""]);
    }
}

#[test]
fn the_players_picture_is_the_map_of_every_season_and_a_province_with_no_label_is_named() {
    let desk = own_war("start_year|1757", &["Ash", "Birch", LONG_NAME, "The Sea"]);
    assert_says(&desk.json("check war.xlsx --strict")["notes"].to_string(), &["The Sea"]);
    desk.ok(&format!("{GO} --seasons 1 --seed 1"));
    desk.ok("report war.xlsx -o story --runs 1 --format markdown");
    assert_says(&String::from_utf8(desk.bytes("story/report.md")).unwrap(), &["The moves of spring 1757."]);
    assert!(desk.bytes("story/war-season-01.jpg").starts_with(&[0xFF, 0xD8]));
    desk.ok("check war.xlsx --map map.png");
    let drawn = resvg::tiny_skia::Pixmap::decode_png(&desk.bytes("map.png")).unwrap();
    let own_pixels = drawn.pixels().iter().filter(|it| (it.red(), it.green(), it.blue()) == (10, 200, 30));
    assert!(own_pixels.count() > drawn.pixels().len() / 3);

    let told = own_war("", &["Ash", "Brich", LONG_NAME]).json("check war.xlsx");
    assert_says(&told["warnings"].to_string(), &["no label for Birch", "Brich"]);
}

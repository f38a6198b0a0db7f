//! What shapes and pictures are.

use std::fs;

use rust_xlsxwriter::{Format, FormatBorder, Image, Note, Shape, Workbook, Worksheet};
use serde_json::Value;

use crate::support::{Desk, assert_says, project};

fn case(name: &str) -> Desk {
    let desk = Desk::new();
    fs::copy(project(&format!("tests/cases/battles/{name}.xlsx")), desk.path("b.xlsx")).unwrap();
    desk
}

/// `Blue cavalry c1`, for each unit of a type, sorted.
fn units(board: &Value, kind: &str) -> Vec<String> {
    let of_kind = board["units"].as_array().unwrap().iter().filter(|unit| unit["type"] == kind);
    let mut units: Vec<String> =
        of_kind.map(|unit| format!("{} {}", unit["side"], unit["square"]).replace('"', "")).collect();
    units.sort();
    units
}

fn key_meanings(desk: &Desk, file: &str) -> Vec<String> {
    let mut meanings: Vec<String> = desk.sheet(file, "Key")[2..].iter().map(|row| row[3].clone()).collect();
    meanings.sort();
    meanings
}

fn guessed_on_result(desk: &Desk, file: &str) -> String {
    desk.sheet(file, "Result").iter().find(|row| row[0] == "Guessed").unwrap()[1].clone()
}

#[test]
fn an_unlabelled_board_is_fought_with_its_terrain_and_says_so_last() {
    let desk = case("unlabelled-camp");
    let terrain = serde_json::json!({"b1": ["woods"], "c1": ["camp"], "d1": ["hill"]});
    assert_eq!(desk.json("check b.xlsx")["terrain"], terrain);

    let ran = desk.ok("resolve b.xlsx --seed 1 --turns 1 -o one.xlsx");
    let (_, last_lines) = ran.out.split_once("Saved as").unwrap();
    assert_says(last_lines, &["in b1 are taken for woods", "in c1 are taken for camp", "in d1 is taken for hill"]);
    assert_eq!(key_meanings(&desk, "one.xlsx"), ["camp?", "camp?", "camp?", "hill?", "woods?"]);
    assert_says(&guessed_on_result(&desk, "one.xlsx"), &["woods", "camp", "hill"]);
    assert_eq!(desk.json("check one.xlsx")["terrain"], terrain);
    assert_says(&desk.refused("resolve b.xlsx --strict"), &["taken for woods"]);

    desk.retype("one.xlsx", "Key", |rows| {
        for row in &mut rows[2..] {
            row[3] = row[3].replace('?', "");
        }
    });
    desk.ok("resolve one.xlsx --strict -o two.xlsx");
    assert_eq!(guessed_on_result(&desk, "two.xlsx"), "Nothing");
    assert_says(&desk.ok("verify two.xlsx").out, &["No hand edits"]);
}

#[test]
fn a_batch_says_what_it_guessed() {
    let desk = case("unlabelled-camp");
    assert_says(&desk.ok("batch b.xlsx -o out --seed 1").out, &["We guessed", "b.xlsx: The green clouds"]);
    assert_says(&desk.sheet("out/summary.xlsx", "Guesses")[3][1], &["woods", "camp", "hill"]);
    assert_eq!(desk.json("check out/b.xlsx")["terrain"]["c1"][0], "camp");
}

#[test]
fn third_and_fourth_armies_are_taken_for_allies() {
    let desk = case("four-nations");
    let count = |file: &str| desk.json(&format!("check {file}"))["units"].as_array().unwrap().len();
    assert_eq!(count("b.xlsx"), 26);
    let stated = ["Green is taken for an ally of Grey", "Red is taken for an ally of Grey"];
    assert_says(&desk.ok("resolve b.xlsx --seed 1 --turns 0 -o one.xlsx").out, &stated);
    assert_eq!(count("one.xlsx"), 26);
    let again = desk.ok("resolve one.xlsx -o two.xlsx").out;
    assert_says(&again, &stated);
    assert!(!again.contains("by hand"), "{again}");
}

/// The rows of an adopted workbook's Key that are for pictures, by their places among its rows.
fn picture_rows(desk: &Desk, file: &str) -> Vec<usize> {
    let rows = desk.sheet(file, "Key");
    (0..rows.len()).filter(|row| rows[*row][0].starts_with("picture ")).collect()
}

#[test]
fn pictures_are_asked_about_once_each_and_shown_on_the_key() {
    let desk = case("some-pictures");
    assert_says(&desk.refused("resolve b.xlsx"), &["has 2 problems", "picture in c1 and d2, and whose", "d4 and c5"]);

    desk.ok("adopt b.xlsx -o a.xlsx");
    assert_eq!(desk.part("a.xlsx", "xl/drawings/drawing2.xml").matches("<xdr:pic>").count(), 2);
    let pictures = picture_rows(&desk, "a.xlsx");
    desk.retype("a.xlsx", "Key", |rows| {
        for &row in &pictures {
            rows[row][3] = if rows[row][4].contains("c1") { "Blue: cavalry" } else { "Grey cavalry" }.to_owned();
        }
    });
    let cavalry = ["Blue c1", "Blue d2", "Grey c5", "Grey d4", "Grey d4"];
    assert_eq!(units(&desk.json("check a.xlsx"), "cavalry"), cavalry);
    desk.ok("resolve a.xlsx --seed 2 --turns 2 -o one.xlsx");
    assert!(!desk.ok("resolve one.xlsx -o two.xlsx").out.contains("by hand"));
}

#[test]
fn an_army_of_pictures_is_one_question_to_an_image_and_huts_are_no_side() {
    let desk = case("picture-counters");
    let refusal = desk.refused("check b.xlsx");
    assert!(!refusal.contains("Brown"), "{refusal}");
    desk.ok("adopt b.xlsx -o a.xlsx");
    let pictures = picture_rows(&desk, "a.xlsx");
    assert_eq!(refusal.matches("and whose?").count(), pictures.len());
    assert!(pictures.len() < 26, "{}", pictures.len());

    desk.retype("a.xlsx", "Key", |rows| {
        for &row in &pictures {
            let is_north = rows[row][4].ends_with(['1', '2']);
            rows[row][3] = if is_north { "North: infantry" } else { "South: infantry" }.to_owned();
        }
    });
    let board = desk.json("check a.xlsx");
    assert_eq!(units(&board, "infantry").len(), 26);
    assert_eq!(board["terrain"]["c2"][0], "camp");
}

/// One of the images that `some-pictures` has.
fn image(number: u8) -> Image {
    let mut archive =
        zip::ZipArchive::new(fs::File::open(project("tests/cases/battles/some-pictures.xlsx")).unwrap()).unwrap();
    let mut bytes = Vec::new();
    std::io::copy(&mut archive.by_name(&format!("xl/media/image{number}.png")).unwrap(), &mut bytes).unwrap();
    Image::new_from_buffer(&bytes).unwrap().set_scale_to_size(30, 20, false)
}

/// A field of three by three cells from B2, with Blue typed in b1 and Red in b3, and whatever `draw` adds.
fn drawn(draw: impl FnOnce(&mut Worksheet)) -> Desk {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("Board").unwrap();
    let boxed = Format::new().set_border(FormatBorder::Thin);
    for index in 1..=3 {
        sheet.set_column_width_pixels(index, 150).unwrap().set_row_height_pixels(index.into(), 120).unwrap();
        for col in 1..=3 {
            sheet.write_blank(index.into(), col, &boxed).unwrap();
        }
    }
    sheet.write_with_format(1, 2, "Blue: 2 Inf", &boxed).unwrap();
    sheet.write_with_format(3, 2, "Red: 2 Inf", &boxed).unwrap();
    draw(sheet);
    let desk = Desk::new();
    book.save(desk.path("b.xlsx")).unwrap();
    desk
}

fn paste(sheet: &mut Worksheet, row: u32, col: u16, image: &Image) {
    sheet.insert_image_with_offset(row, col, image, 20, 40).unwrap();
}

fn caption(sheet: &mut Worksheet, row: u32, col: u16, text: &str) {
    let caption = Shape::textbox().set_text(text).set_width(90).set_height(20);
    sheet.insert_shape_with_offset(row, col, &caption, 10, 64).unwrap();
}

#[test]
fn words_on_any_copy_of_a_picture_or_beside_one_serve_for_all() {
    let ways: [fn(&mut Worksheet); 4] = [
        |sheet| paste(sheet, 1, 3, &image(1).set_alt_text("Blue: Cav")),
        |sheet| {
            paste(sheet, 1, 3, &image(1));
            caption(sheet, 1, 3, "Cavalry");
            sheet.write(1, 3, "Blue: Inf").unwrap();
        },
        |sheet| {
            paste(sheet, 1, 3, &image(1));
            paste(sheet, 2, 12, &image(1));
            sheet.write(2, 13, "= Blue cavalry").unwrap();
        },
        |sheet| {
            paste(sheet, 1, 3, &image(1));
            paste(sheet, 1, 6, &image(1));
            sheet.write(1, 5, "Blue: Cavalry").unwrap();
        },
    ];
    for (way, explain) in ways.into_iter().enumerate() {
        let desk = drawn(|sheet| {
            paste(sheet, 1, 1, &image(1));
            explain(sheet);
        });
        assert_eq!(units(&desk.json("check b.xlsx"), "cavalry"), ["Blue a1", "Blue c1"], "way {way}");
        for turn in 1..=3 {
            let ran = desk.ok("resolve b.xlsx --seed 3 --turns 1 --in-place");
            assert!(!ran.out.contains("by hand"), "way {way}, turn {turn}: {}", ran.out);
        }
    }
}

#[test]
fn a_picture_that_is_pasted_in_a_row_of_the_key_is_what_that_row_is_about() {
    let desk = drawn(|sheet| {
        paste(sheet, 1, 1, &image(1));
        paste(sheet, 3, 1, &image(2));
    });
    desk.ok("adopt b.xlsx -o a.xlsx");
    let pictures = picture_rows(&desk, "a.xlsx");
    desk.retype("a.xlsx", "Key", |rows| {
        for &row in &pictures {
            rows[row][0] = "picture".to_owned();
            rows[row][3] = if rows[row][4].contains("a1") { "woods" } else { "Red: artillery" }.to_owned();
        }
    });
    let board = desk.json("check a.xlsx");
    assert_eq!(board["terrain"], serde_json::json!({"a1": ["woods"]}));
    assert_eq!(units(&board, "artillery"), ["Red a3"]);
}

#[test]
fn a_title_is_decoration_and_a_caption_that_names_a_thing_is_that_thing() {
    let desk = drawn(|sheet| {
        caption(sheet, 2, 1, "Dawn, 4 May");
        caption(sheet, 2, 3, "Bastion");
    });
    let ran = desk.ok("resolve b.xlsx --seed 1 --turns 0 -o one.xlsx");
    assert_says(&ran.out, &["\"Bastion\" in c2 is taken for redoubt", "in a2 is taken for decoration"]);
    assert_eq!(desk.json("check one.xlsx")["terrain"], serde_json::json!({"c2": ["redoubt"]}));

    let desk = drawn(|sheet| caption(sheet, 2, 1, "Cavalry"));
    assert_says(&desk.refused("resolve b.xlsx"), &["a2", "but not whose"]);
}

#[test]
fn a_counter_keeps_its_link_to_a_cell_when_it_is_damaged() {
    let desk = case("linked-textbox");
    let links = |file| desk.part(file, "xl/drawings/drawing1.xml").matches("textlink=\"Roster").count();
    let before = links("b.xlsx");
    assert!(before > 0);
    let strengths =
        |board: &Value| board["units"].as_array().unwrap().iter().map(ToString::to_string).collect::<String>();
    desk.ok("resolve b.xlsx --turns 3 --seed 1 -o one.xlsx");
    assert_eq!(links("one.xlsx"), before);
    assert_says(&desk.part("one.xlsx", "xl/drawings/drawing1.xml"), &["name=\"Red: Foot (3/4)"]);
    assert_ne!(strengths(&desk.json("check one.xlsx")), strengths(&desk.json("check b.xlsx")));
    assert!(!desk.ok("resolve one.xlsx -o two.xlsx").out.contains("by hand"));
}

#[test]
fn a_place_name_across_the_top_of_the_field_is_a_title() {
    let desk = drawn(|sheet| {
        sheet.insert_shape(1, 1, &Shape::textbox().set_text("Bunker Hill").set_width(440).set_height(24)).unwrap();
    });
    assert_eq!(desk.json("check b.xlsx")["terrain"], serde_json::json!({}));
    assert_says(&desk.ok("check b.xlsx").out, &["\"Bunker Hill\" in b1 is taken for decoration"]);
}

#[test]
fn a_hand_drawn_river_runs_where_it_is_drawn() {
    let desk = drawn(|sheet| {
        sheet.insert_shape(1, 1, &Shape::textbox().set_width(450).set_height(360)).unwrap();
    });
    // Down the left of the field to its middle, across, and down the right.
    let mut steps = String::new();
    for (index, [x, y]) in [[0, 0], [15, 10], [15, 50], [85, 50], [85, 90], [100, 100]].into_iter().enumerate() {
        let step = if index == 0 { "moveTo" } else { "lnTo" };
        steps += &format!(r#"<a:{step}><a:pt x="{x}" y="{y}"/></a:{step}>"#);
    }
    let look = format!(
        r#"<a:custGeom><a:pathLst><a:path w="100" h="100">{steps}</a:path></a:pathLst></a:custGeom><a:noFill/>
        <a:ln w="38100"><a:solidFill><a:srgbClr val="00B0F0"/></a:solidFill></a:ln>"#
    );
    desk.patch("b.xlsx", "xl/drawings/drawing1.xml", |xml| {
        let start = xml.find("<a:prstGeom").unwrap();
        let end = xml.find("</xdr:spPr>").unwrap();
        format!("{}{look}{}", &xml[..start], &xml[end..]).replace(" txBox=\"1\"", "")
    });
    assert_says(&desk.ok("check b.xlsx").out, &["in a1, a2, b2, c2 and c3 is taken for river"]);
}

#[test]
fn a_phrase_or_a_comment_about_terrain_is_guessed_to_be_it() {
    let desk = drawn(|sheet| {
        sheet.write(1, 1, "Steep hill overlooking the town").unwrap();
        sheet.write(2, 1, "Hold the bridge").unwrap();
        sheet.write(2, 2, "💥").unwrap();
        sheet.write(3, 1, "💥").unwrap();
        sheet.insert_note(2, 3, &Note::new("looks nice").set_author("Bob Hill")).unwrap();
        sheet.insert_note(3, 3, &Note::new("This square is a swamp")).unwrap();
    });
    assert_eq!(
        desk.json("check b.xlsx --board B2:D4 --grid 3x3")["terrain"],
        serde_json::json!({"a1": ["hill"], "c3": ["rough"]})
    );
}

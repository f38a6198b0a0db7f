//! Sides that go by the fill of their cells.

use super::*;
use crate::boards::units;
use crate::support::assert_says;

const OPEN: [&str; 5] = ["| | |"; 5];

/// Two wings for each side, in cells of these formats, with a belt of painted woods between them.
fn armies_book([top, bottom]: [&str; 2], formats: [Format; 2]) -> Workbook {
    field_book(&OPEN, |sheet| {
        type_in(sheet, (1, 2), &[&format!("{top}3 Inf, Gen Hatch | {top}2 Cav")], &formats[0]);
        type_in(sheet, (5, 2), &[&format!("{bottom}3 Inf | {bottom}2 Inf, Art")], &formats[1]);
        type_in(sheet, (3, 1), &["| | |"], &filled(WOODS));
        sheet.write_blank(1, 8, &filled(WOODS)).unwrap().write(1, 9, "woods").unwrap();
    })
}

fn sides(board: &Value) -> Vec<&str> {
    board["sides"].as_array().unwrap().iter().map(|side| side["name"].as_str().unwrap()).collect()
}

/// The fill of each cell of the field that has troops in it, and of each that has none.
fn fills(desk: &Desk) -> [Vec<String>; 2] {
    let styles = desk.part("out.xlsx", "xl/styles.xml");
    let styles = roxmltree::Document::parse(&styles).unwrap();
    let entry = |list: &str, index: &str| {
        let list = styles.descendants().find(|node| node.has_tag_name(list)).unwrap();
        list.children().nth(index.parse().unwrap()).unwrap()
    };
    let sheet = desk.part("out.xlsx", "xl/worksheets/sheet1.xml");
    let sheet = roxmltree::Document::parse(&sheet).unwrap();
    let mut fills = [Vec::new(), Vec::new()];
    for cell in sheet.descendants().filter(|node| node.has_tag_name("c") && node.attribute("r") < Some("F")) {
        let fill = entry("fills", entry("cellXfs", cell.attribute("s").unwrap()).attribute("fillId").unwrap());
        let rgb = fill.descendants().find_map(|node| node.attribute("rgb")).unwrap();
        fills[usize::from(!cell.has_children())].push(rgb[2..].to_owned());
    }
    fills
}

#[test]
fn troops_are_the_sides_whose_colour_their_cell_is_and_take_it_with_them() {
    let white = |colour| filled(colour).set_font_color(0xFF_FFFF);
    for (names, formats) in [
        (["", ""], [white(0x2F_5597), white(0xC0_0000)]),
        (["", ""], [white(0x2F_5597), filled(0xFF_C7CE)]),
        (["Blue: ", "Red: "], [filled(0xBD_D7EE), filled(0xFF_9999)]),
    ] {
        let desk = saved(armies_book(names, formats));
        let board = plain(&desk, "in.xlsx");
        assert_eq!(sides(&board), ["Blue", "Red"]);
        assert_eq!(units(&board).len(), 12);
        assert_eq!(terrain(&board), "a3 woods, b3 woods, c3 woods, d3 woods");

        fight_by_turns(&desk, 3);
        assert_ne!(units(&plain(&desk, "out.xlsx")), units(&board));
        let [held, empty] = fills(&desk);
        assert!(!held.is_empty() && held.iter().all(|fill| fill != "DDEECC"), "{held:?}");
        assert!(empty.iter().all(|fill| fill == "DDEECC" || fill == "375623"), "{empty:?}");
    }
}

#[test]
fn the_colours_on_sides_give_the_names() {
    let mut book = armies_book(["", ""], [filled(0xA5_A5A5), filled(0xFF_C000)]);
    let rows = ["Side | Colour", "Austria | yellow", "Prussia | grey"];
    type_in(book.add_worksheet().set_name("Sides").unwrap(), (0, 0), &rows, &Format::new());
    let desk = saved(book);
    assert!(units(&plain(&desk, "in.xlsx")).contains(&"b1 Prussia general".to_owned()));
    fight_by_turns(&desk, 2);
}

#[test]
fn they_may_be_adopted_and_renamed() {
    let desk = saved(armies_book(["", ""], [filled(0xBD_D7EE), filled(0xFF_C7CE)]));
    desk.ok("adopt in.xlsx -o own.xlsx");
    desk.retype("own.xlsx", "Sides", |rows| rows.iter_mut().find(|row| row[0] == "Red").unwrap()[0] = "English".into());
    assert_eq!(sides(&plain(&desk, "own.xlsx")), ["Blue", "English"]);
}

#[test]
fn colours_that_might_be_terrain_are_a_guess_and_the_grass_is_no_side() {
    let board = saved(armies_book(["", ""], [filled(0xA5_A5A5), filled(0xFF_C000)])).json("check in.xlsx");
    assert_eq!(sides(&board), ["Grey", "Yellow"]);
    assert_says(&board["warnings"].to_string(), &["taken to tell whose"]);

    let desk = saved(armies_book(["", ""], [filled(GRASS), filled(0xBF_9000)]));
    assert_says(&desk.refused("resolve in.xlsx"), &["Board!C2", "looks like troops"]);
}

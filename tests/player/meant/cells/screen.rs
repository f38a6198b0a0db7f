//! The field is what is on the screen: without hidden rows and columns, and with left on the left.

use rust_xlsxwriter::{Format, Shape};

use super::*;
use crate::boards::{fight, save_with_libreoffice, units};
use crate::support::assert_says;

const ARMIES: [&str; 5] = ["| Blue: 3 Inf | |", "| | | Hill", "| | |", "| | |", "| Red: 3 Inf | |"];

#[test]
fn no_army_marches_into_a_hidden_row() {
    let desk = case("hidden-squares");
    let board = plain(&desk, "in.xlsx");
    assert_eq!(board["rows"], 3);
    assert!(units(&board).contains(&"c3 Red general".to_owned()));
    fight_by_turns(&desk, 4);
    let sheet = desk.sheet("out.xlsx", "Board");
    assert!(sheet.iter().skip(3).take(2).flatten().all(String::is_empty), "{sheet:?}");
}

#[test]
fn rows_and_columns_may_be_hidden_in_any_way_and_anywhere() {
    type Hiding = fn(&mut Worksheet);
    let ways: [(Hiding, [u8; 2], &str); 5] = [
        (|sheet| _ = sheet.set_row_height(3, 0.75).unwrap(), [4, 4], "d2 hill"),
        (|sheet| _ = sheet.group_rows_collapsed(3, 4).unwrap(), [4, 3], "d2 hill"),
        (|sheet| _ = sheet.set_column_hidden(1).unwrap(), [3, 5], "c2 hill"),
        (|sheet| _ = sheet.set_column_width(3, 0).unwrap(), [3, 5], "c2 hill"),
        (
            |sheet| {
                type_in(sheet, (3, 1), &["7 | 8 | 9 | 10"], &Format::new());
                sheet.set_row_hidden(3).unwrap();
            },
            [4, 4],
            "d2 hill",
        ),
    ];
    for (hide, [columns, rows], ground) in ways {
        let desk = field(&ARMIES, hide);
        let board = plain(&desk, "in.xlsx");
        assert_eq!((&board["columns"], &board["rows"]), (&columns.into(), &rows.into()));
        assert_eq!(terrain(&board), ground);
        assert_eq!(plain(&desk, &format!("in.xlsx --board B2:E6 --grid {columns}x{rows}"))["units"], board["units"]);
        fight_by_turns(&desk, 2);
    }
}

#[test]
fn what_is_in_a_hidden_square_is_not_lost_in_silence() {
    let troops = field(&ARMIES, |sheet| _ = sheet.set_row_hidden(1).unwrap());
    assert_says(&troops.refused("resolve in.xlsx"), &["Board!C2", "Blue: 3 Inf", "Unhide"]);

    let hill = field(&ARMIES, |sheet| _ = sheet.set_row_hidden(2).unwrap());
    assert_says(&hill.json("check in.xlsx")["warnings"].to_string(), &["Board!E3", "hill", "left out"]);

    let shape = field(&ARMIES, |sheet| {
        let moving = rust_xlsxwriter::ObjectMovement::MoveAndSizeWithCells;
        let counter = Shape::textbox().set_text("Red: Cav").set_width(60).set_height(30).set_object_movement(moving);
        sheet.insert_shape_with_offset(3, 2, &counter, 10, 10).unwrap();
    });
    shape.patch("in.xlsx", "xl/worksheets/sheet1.xml", |xml| xml.replace("<row r=\"4\"", "<row r=\"4\" hidden=\"1\""));
    assert_says(&shape.refused("resolve in.xlsx"), &["shape", "B4:E4", "Unhide"]);
}

#[test]
fn a_row_that_is_shown_in_mid_battle_stays_out_until_a_new_one() {
    let desk = case("hidden-squares");
    desk.ok("resolve in.xlsx -o out.xlsx --seed 1 --turns 1");
    desk.patch("out.xlsx", &desk.part_of("out.xlsx", "Board"), |xml| xml.replace("hidden=\"1\"", ""));
    let board = desk.json("check out.xlsx");
    assert_eq!(board["rows"], 3);
    assert_says(&board["warnings"].to_string(), &["keeps its 5x3 squares"]);
    desk.ok("resolve out.xlsx -o new.xlsx --restart --turns 1");
    assert_eq!(plain(&desk, "new.xlsx")["rows"], 5);
}

#[test]
fn on_a_right_to_left_sheet_a_reinforcement_joins_its_own_side() {
    let desk = case("right-to-left");
    let board = plain(&desk, "in.xlsx");
    assert_eq!(terrain(&board), "c2 woods, e3 hill");
    assert_eq!(units(&board).iter().filter(|unit| unit.starts_with('e') && unit.contains("Blue")).count(), 6);

    fight_by_turns(&desk, 2);
    let log = desk.sheet("out.xlsx", "Log");
    let arrival = log.iter().find(|row| row.concat().contains("Late Blue")).unwrap();
    assert!(arrival.iter().any(|cell| ["e1", "e2", "e3"].contains(&cell.as_str())), "{arrival:?}");
}

fn labelled_from_the_right(letters: &str) -> Workbook {
    field_book(&["Blue: 3 Inf | | | Red: 3 Inf", "Hill | | |"], |sheet| {
        sheet.set_right_to_left(true);
        type_in(sheet, (0, 1), &[letters], &Format::new());
        type_in(sheet, (1, 0), &["1", "2"], &Format::new());
    })
}

#[test]
fn margin_labels_must_run_from_the_left_of_the_screen_if_a_table_names_a_square() {
    assert_eq!(terrain(&plain(&saved(labelled_from_the_right("d|c|b|a")), "in.xlsx")), "d2 hill");

    let board = saved(labelled_from_the_right("a|b|c|d")).json("check in.xlsx");
    assert_eq!(terrain(&board), "d2 hill");
    assert_says(&board["warnings"].to_string(), &["column labelled a is called d"]);

    let mut book = labelled_from_the_right("a|b|c|d");
    let rows = ["Name | Side | Type | Arrives | Enters at", "Late | Blue | infantry | 1 | a2"];
    type_in(book.add_worksheet().set_name("Units").unwrap(), (0, 0), &rows, &Format::new());
    assert_says(&saved(book).refused("resolve in.xlsx"), &["Board!B1", "labelled a is called d"]);
}

#[test]
fn a_drawn_board_that_is_turned_round_reads_as_its_mirror_image() {
    let desk = Desk::new();
    fs::copy(project("tests/boards/drawn-keyed.xlsx"), desk.path("in.xlsx")).unwrap();
    let before = desk.json("check in.xlsx");
    let part = desk.part_of("in.xlsx", before["sheet"].as_str().unwrap());
    desk.patch("in.xlsx", &part, turned_round);
    let after = desk.json("check in.xlsx");

    let last = b'a' + before["columns"].as_u64().unwrap() as u8 - 1;
    let mirrored = |entry: &str| format!("{}{}", char::from(last + b'a' - entry.as_bytes()[0]), &entry[1..]);
    let mut expected: Vec<String> = units(&before).iter().map(|unit| mirrored(unit)).collect();
    expected.sort();
    assert_eq!(units(&after), expected);
    let mut expected: Vec<String> = terrain(&before).split(", ").map(mirrored).collect();
    expected.sort();
    assert_eq!(terrain(&after), expected.join(", "));
    fight_by_turns(&desk, 3);
}

#[test]
#[ignore = "needs LibreOffice"]
fn a_right_to_left_drawing_reads_the_same_after_a_save_by_libreoffice() {
    let desk = Desk::new();
    let names = ["grayrock-drawn.xlsx", "drawn-grouped-bordered.xlsx"].map(String::from);
    for name in &names {
        fs::copy(project("tests/boards").join(name), desk.path(name)).unwrap();
        desk.patch(name, "xl/worksheets/sheet1.xml", turned_round);
    }
    save_with_libreoffice(&desk, &names);
    for name in names {
        let saved = format!("saved/{name}");
        assert_eq!(units(&plain(&desk, &saved)), units(&plain(&desk, &name)), "{name}");
        fight(&desk, &saved, &format!("fought-{name}"), "--turns 2");
    }
}

fn turned_round(sheet: &str) -> String {
    sheet.replacen("<sheetView ", "<sheetView rightToLeft=\"1\" ", 1)
}

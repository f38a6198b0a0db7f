//! Boards as people really make them: painted, coloured, crossed out, and with pictures in their cells.

use serde_json::{Value, json};

use crate::boards::{fight, save_with_libreoffice, units};
use crate::support::{Desk, project};

/// Those whose reading rests on more than plain words, and so might not survive being written.
const DELICATE: [&str; 8] = [
    "painted-with-legend",
    "painted",
    "sides-by-font-colour",
    "no-colon",
    "four-tiny-rects",
    "picture-in-cell",
    "struck-out",
    "general-swallows-gun",
];

fn copy(name: &str, desk: &Desk) {
    std::fs::copy(project(&format!("tests/habits/{name}.xlsx")), desk.path("in.xlsx")).unwrap();
}

/// A desk with one of tests/habits as in.xlsx.
fn desk(name: &str) -> Desk {
    let desk = Desk::new();
    copy(name, &desk);
    desk
}

/// The board, which must have one warning with each of these words in it.
#[track_caller]
fn checked(desk: &Desk, name: &str, warnings: &[&str]) -> Value {
    let board = desk.json(&format!("check {name}"));
    let found: Vec<String> = board["warnings"].as_array().unwrap().iter().map(Value::to_string).collect();
    assert!(found.len() == warnings.len() && found.iter().zip(warnings).all(|(a, b)| a.contains(b)), "{found:#?}");
    board
}

#[track_caller]
fn read(name: &str, warnings: &[&str]) -> Value {
    checked(&desk(name), "in.xlsx", warnings)
}

#[track_caller]
fn adopted(name: &str) -> (Desk, Value) {
    let desk = desk(name);
    desk.ok("adopt in.xlsx -o own.xlsx");
    let board = desk.json("check own.xlsx");
    let warnings = board["warnings"].as_array().unwrap();
    assert!(!warnings.is_empty() && warnings.iter().all(|it| it.to_string().contains("taken for")), "{warnings:#?}");
    (desk, board)
}

#[test]
fn paint_is_read_by_its_legend() {
    assert_eq!(read("painted-with-legend", &[])["terrain"], json!({"b1": ["woods"], "c3": ["woods"], "e4": ["hill"]}));
}

#[test]
fn paint_with_no_legend_is_guessed_at_and_adopted_onto_the_key() {
    let guessed = read("painted", &["green cell in b1", "yellow cell in d1"]);
    let (desk, board) = adopted("painted");
    assert!(desk.sheet("own.xlsx", "Key").iter().any(|row| row[..4] == ["cell", "#375623", "", "woods?"]));
    assert_eq!(board["terrain"], json!({"b1": ["woods"], "d1": ["hill"]}));
    assert_eq!(guessed["terrain"], board["terrain"]);
}

#[test]
fn sides_go_by_colour_or_need_no_colon() {
    let expected = [
        "b1 Red infantry",
        "b1 Red infantry",
        "c6 Blue infantry",
        "c6 Blue infantry",
        "d1 Red cavalry",
        "e6 Blue artillery",
    ];
    for name in ["sides-by-font-colour", "no-colon"] {
        assert_eq!(units(&read(name, &[])), expected, "{name}");
    }
    let desk = desk("sides-by-font-colour");
    fight(&desk, "in.xlsx", "out.xlsx", "--turns 3");
    assert_ne!(units(&desk.json("check out.xlsx")), expected);
    assert!(desk.sheet("out.xlsx", "Sheet1").iter().flatten().all(|cell| !cell.contains(':')));
}

#[test]
fn sides_that_go_by_colour_may_be_adopted_and_renamed() {
    let desk = desk("sides-by-font-colour");
    desk.ok("adopt in.xlsx -o own.xlsx");
    desk.retype("own.xlsx", "Sides", |rows| rows.iter_mut().find(|row| row[0] == "Red").unwrap()[0] = "English".into());
    assert_eq!(units(&checked(&desk, "own.xlsx", &[]))[0], "b1 English infantry");
}

#[test]
fn adopt_fills_in_its_guesses_and_marks_them() {
    let (desk, board) = adopted("unlabelled-camp");
    assert_eq!(board["terrain"], json!({"b1": ["woods"], "c1": ["camp"], "d1": ["hill"]}));
    assert_eq!(desk.sheet("own.xlsx", "Key").iter().filter(|row| row[3].ends_with('?')).count(), 5);
    desk.retype("own.xlsx", "Key", |rows| {
        for row in rows {
            row[3] = row[3].replace('?', "");
        }
    });
    assert_eq!(checked(&desk, "own.xlsx", &[])["terrain"], board["terrain"]);
}

#[test]
fn four_tiny_rectangles_are_one_light_infantry() {
    let units = units(&read("four-tiny-rects", &[]));
    assert_eq!(units[..3], ["b1 Blue infantry", "b1 Blue infantry", "b1 Blue light infantry"]);
    assert_eq!(units.iter().filter(|unit| unit.ends_with("cavalry")).count(), 4);
}

#[test]
fn an_allys_green_does_not_make_generals_of_trees() {
    let (_, board) = adopted("green-allies");
    let green = board["units"].as_array().unwrap().iter().filter(|unit| unit["square"] == "b1");
    assert_eq!(green.count(), 3);
    assert_eq!(board["terrain"]["b1"], json!(["woods"]));
}

#[test]
fn a_redoubt_is_not_open_ground_in_silence() {
    let desk = desk("redoubt");
    assert_eq!(checked(&desk, "in.xlsx", &[])["terrain"]["b1"], json!(["redoubt"]));
    let board = checked(&desk, "in.xlsx --set edition=1", &["is taken as camp"]);
    assert_eq!(board["terrain"]["b1"], json!(["camp"]));
    assert_eq!(board["notes"], Value::Null);
}

#[test]
fn a_picture_in_a_cell_goes_by_its_alt_text() {
    let board = read("picture-in-cell", &[]);
    assert!(["a2", "b2", "c2", "d2", "e2"].iter().all(|square| board["terrain"][square] == json!(["woods"])));
}

#[test]
fn crossed_out_troops_do_not_fight() {
    assert_eq!(units(&read("struck-out", &["crossed out"])).len(), 23);
}

#[test]
fn a_stroke_parts_a_general_from_a_gun() {
    let units = units(&read("general-swallows-gun", &[]));
    assert!(["c1 Blue artillery", "c1 Blue general"].iter().all(|unit| units.contains(&unit.to_string())));
}

#[test]
fn reinforcements_that_can_never_come_are_told_of() {
    let desk = desk("never-arrives");
    assert!(desk.refused("check in.xlsx").contains("Blue (3 units) can never come: no square on the top edge"));
    desk.retype("in.xlsx", "Board", |rows| rows[1][1].clear());
    checked(&desk, "in.xlsx", &[]);
    checked(&desk, "in.xlsx --set turn_limit=1", &["the battle stops after turn 1"]);
}

#[test]
fn a_wing_over_the_stack_limit_is_warned_of_once() {
    let desk = desk("doom-stack");
    checked(&desk, "in.xlsx", &["c1 has 12 units, which is over the stack limit of 6"]);
    checked(&desk, "in.xlsx --set stack_limit=12", &[]);
    desk.ok("resolve in.xlsx -o out.xlsx --seed 1 --turns 1");
    checked(&desk, "out.xlsx", &[]);
}

#[test]
fn each_is_fought_a_little_at_a_time_and_nothing_passes_for_an_edit() {
    for name in DELICATE {
        let desk = desk(name);
        fight(&desk, "in.xlsx", "out.xlsx", "--turns 1");
        for flags in ["--turns 1", "--turns 1", ""] {
            desk.ok(&format!("resolve out.xlsx --in-place {flags}"));
        }
        desk.ok("resolve in.xlsx -o whole.xlsx --seed 7");
        assert_eq!(desk.sheet("out.xlsx", "Log"), desk.sheet("whole.xlsx", "Log"), "{name}");
        desk.ok("verify out.xlsx");
    }
}

#[test]
#[ignore = "needs LibreOffice"]
fn each_goes_on_after_a_save_by_libreoffice() {
    let desk = Desk::new();
    let names = DELICATE.map(|name| format!("{name}.xlsx"));
    for (name, file) in DELICATE.iter().zip(&names) {
        copy(name, &desk);
        fight(&desk, "in.xlsx", file, "--turns 1");
    }
    save_with_libreoffice(&desk, &names);
    for name in names {
        let [ours, theirs] = ["", "saved/"].map(|folder| {
            desk.ok(&format!("resolve {folder}{name} --in-place --turns 2"));
            let board = desk.json(&format!("check {folder}{name}"));
            (units(&board), board["terrain"].clone(), desk.sheet(&format!("{folder}{name}"), "Log"))
        });
        assert_eq!(ours, theirs, "{name}");
    }
}

#[test]
fn a_counter_whose_words_are_crossed_out_does_not_fight() {
    let desk = Desk::new();
    desk.ok("new in.xlsx --drawn --preset portable-ecw");
    let before = units(&checked(&desk, "in.xlsx", &[])).len();
    desk.patch("in.xlsx", "xl/drawings/drawing1.xml", |xml| {
        let words = xml.rfind("<a:t>Foot").unwrap();
        let run = xml[..words].rfind("<a:rPr").unwrap() + "<a:rPr".len();
        format!("{} strike=\"sngStrike\"{}", &xml[..run], &xml[run..])
    });
    assert_eq!(units(&checked(&desk, "in.xlsx", &["crossed out"])).len(), before - 1);
}

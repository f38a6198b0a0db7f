//! Orders that last: take, guard and free.

use super::{HEADINGS, deeds, statuses};
use crate::support::{Desk, assert_says};

const PRESETS: [&str; 4] = ["francesia", "squared", "portable-ecw", "combat-rating"];
const SIDES: (&str, &[&str]) = ("Sides", &["Side|Commander", "Red|player", "Blue|player"]);
const RULES: (&str, &[&str]) = ("Rules", &["Setting|Value", "lull_limit|30", "turn_limit|30", "events|no"]);
/// Blue keeps to its corner unless a test says otherwise.
const OPEN_FIELD: &[&str] = &["Blue: Inf||||Hill", "||||", "||||", "||||", "Red: Inf||Red: Inf||Red: Inf"];

fn desk_with(board: &[&str], orders: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.write("a.xlsx", &[("Board", board), SIDES, RULES, ("Orders", &[&[HEADINGS], orders].concat())]);
    desk
}

fn squares_of(desk: &Desk, file: &str, side: &str) -> Vec<String> {
    let read = desk.json(&format!("check {file}"));
    let units = read["units"].as_array().unwrap().iter().filter(|unit| unit["side"] == side);
    let mut squares: Vec<String> = units.filter_map(|unit| Some(unit["square"].as_str()?.to_owned())).collect();
    squares.sort();
    squares.dedup();
    squares
}

fn wing_cells(desk: &Desk, file: &str) -> Vec<String> {
    let rows = desk.sheet(file, "Orders").into_iter().filter(|row| row[0] == "Red");
    rows.map(|row| row[1].clone()).collect()
}

fn add_order(desk: &Desk, file: &str, order: &str) {
    desk.retype(file, "Orders", |rows| rows.push(order.split('|').map(String::from).collect()));
}

#[test]
fn wings_go_to_their_places_and_stay_there_under_every_preset() {
    for preset in PRESETS {
        let orders = ["Red|a5|hill||take", "Red|c5|c3||guard", "Red|e5|||guard", "Blue||||guard"];
        let desk = desk_with(OPEN_FIELD, &orders);
        let result = desk.json(&format!("a.xlsx --set preset={preset} --seed 1 --turns 24 -o b.xlsx"));
        assert_eq!((result["turns"].as_u64(), result["awaiting_orders"].as_str()), (Some(24), None), "{preset}");
        assert_eq!(squares_of(&desk, "b.xlsx", "Red"), ["c3", "e1", "e5"], "{preset}");
        assert_eq!(squares_of(&desk, "b.xlsx", "Blue"), ["a1"], "{preset}");
        assert_eq!(wing_cells(&desk, "b.xlsx"), ["e1", "c3", "e5"], "{preset}");
        assert!(statuses(&desk, "b.xlsx").iter().all(|it| it.starts_with("standing since turn")), "{preset}");
        desk.ok("verify b.xlsx");
    }
}

#[test]
fn a_place_is_stormed_and_guards_do_not_leave_theirs() {
    let board = [
        "Blue: Inf||||||Blue: Inf",
        "||||||",
        "|||Blue: Inf|||",
        "||||||",
        "|Red: Inf|Red: Inf|Red: Inf|Red: Inf|Red: Inf|",
    ];
    for preset in PRESETS {
        let mut taken = 0;
        for seed in 1..=4 {
            let desk = desk_with(&board, &["Red|all|d3||take", "Blue||||guard"]);
            desk.ok(&format!("a.xlsx --set preset={preset} --seed {seed} --turns 20 -o b.xlsx"));
            taken += usize::from(squares_of(&desk, "b.xlsx", "Red").contains(&"d3".to_owned()));
            let log = desk.sheet("b.xlsx", "Log");
            assert!(!log.iter().any(|row| row[2] == "move" && row[3] == "Blue"), "{preset}, seed {seed}");
        }
        assert!(taken >= 3, "{preset}: taken in {taken} of 4");
    }
}

#[test]
fn the_way_is_found_over_a_bridge_and_round_a_friend_and_no_way_is_told() {
    let board = ["Blue: Inf||||", "||||", "||||", "Lake|Lake|Lake|Lake|", "||Red: Inf||", "Red: Inf||||"];
    for preset in PRESETS {
        let desk = desk_with(&board, &["Red|c5|||guard", "Red|a6|d2||take", "Blue|a1|a4||take", "Blue||||guard"]);
        desk.ok(&format!("a.xlsx --set preset={preset} --seed 2 --turns 28 -o b.xlsx"));
        assert_eq!(squares_of(&desk, "b.xlsx", "Red"), ["c5", "d2"], "{preset}");
        assert_says(&statuses(&desk, "b.xlsx")[2], &["lapsed", "there was no way to a4"]);
    }
}

#[test]
fn a_free_army_fights_as_its_commander_would_and_stopping_changes_nothing() {
    let board = ["Blue: Inf|Blue: Cav|Blue: Inf|", "|||", "|||", "|||", "Red: Cav|Red: Inf|Red: Inf|Red: Inf"];
    for preset in PRESETS {
        let flags = format!("--set preset={preset} --set events=yes --seed 3");
        let desk = desk_with(&board, &["Red||||free", "Blue|all|||free"]);
        desk.ok(&format!("a.xlsx {flags} -o b.xlsx"));
        let alone = desk_with(&board, &[]);
        alone.ok(&format!("a.xlsx {flags} --commander Red=attack --commander Blue=attack -o b.xlsx"));
        assert_eq!(desk.sheet("b.xlsx", "Log"), alone.sheet("b.xlsx", "Log"), "{preset}");

        let orders =
            ["Red|a5|b1||take", "Red|b5|b3||guard", "Red||||free", "Blue|cavalry|d5||take", "Blue||row 2||guard"];
        let desk = desk_with(&board, &orders);
        desk.ok(&format!("a.xlsx {flags} --turns 9 -o whole.xlsx"));
        assert_eq!(desk.json(&format!("a.xlsx {flags} --set turns_per_run=3 -o b.xlsx"))["turns"], 3);
        desk.ok("b.xlsx --in-place");
        desk.ok("b.xlsx --in-place");
        assert_eq!(desk.sheet("b.xlsx", "Log"), desk.sheet("whole.xlsx", "Log"), "{preset}");
        assert_eq!(statuses(&desk, "b.xlsx"), statuses(&desk, "whole.xlsx"), "{preset}");
    }
}

#[test]
fn troops_without_one_stop_the_run_and_another_order_ends_one() {
    let desk = desk_with(OPEN_FIELD, &["Red|a5|a3||take", "Red|c5|c2||take", "Blue||||guard"]);
    let told = desk.ok("a.xlsx --set activation=alternate --seed 1 -o b.xlsx").out;
    assert_says(&told, &["Turn 2: Red may", "The troops at e5 have no standing order"]);
    assert_eq!(wing_cells(&desk, "b.xlsx"), ["a4", "c4"]);
    assert_says(&desk.ok("b.xlsx").out, &["nothing was written"]);

    add_order(&desk, "b.xlsx", "Red|a4|b4");
    desk.ok("b.xlsx --in-place");
    assert_eq!(squares_of(&desk, "b.xlsx", "Red"), ["b4", "c3", "e5"]);
    let ended = "done in turn 2; a later order took its place";
    assert_eq!(statuses(&desk, "b.xlsx")[..2], [ended, "standing since turn 1"]);

    add_order(&desk, "b.xlsx", "Red||||pass");
    desk.ok("b.xlsx --in-place");
    add_order(&desk, "b.xlsx", "Red|all|||guard");
    assert_eq!(desk.json("b.xlsx --in-place --turns 3")["turns"], 6);
    assert_eq!(squares_of(&desk, "b.xlsx", "Red"), ["b4", "c3", "e5"]);
    assert_eq!(statuses(&desk, "b.xlsx")[1], ended.replace('2', "4"));
}

#[test]
fn an_order_follows_a_wing_that_is_moved_by_hand_and_can_be_called_off() {
    let desk = desk_with(OPEN_FIELD, &["Red|c5|c2||take", "Red||||guard", "Blue||||guard"]);
    desk.ok("a.xlsx --set activation=alternate --seed 1 --turns 1 -o b.xlsx");
    desk.retype("b.xlsx", "Board", |rows| rows[2][5] = std::mem::take(&mut rows[4][3]));
    desk.ok("b.xlsx --turns 1 --in-place");
    assert_eq!(wing_cells(&desk, "b.xlsx")[0], "d2");
    desk.retype("b.xlsx", "Orders", |rows| rows[1][5] = "cancelled".to_owned());
    desk.ok("b.xlsx --turns 2 --in-place");
    assert_eq!(squares_of(&desk, "b.xlsx", "Red"), ["a5", "d2", "e5"]);
}

#[test]
fn rows_follow_on_from_a_place_and_troops_to_come_have_orders_too() {
    let desk = Desk::new();
    let orders = [
        HEADINGS,
        "Red|a5|a4||take",
        "Red|a4|c1||take",
        "Red|c1|||exit",
        "Red|Relief|e3||guard",
        "Red||||guard",
        "Blue||||guard",
    ];
    let units = ["Side|Name|Type|Group|Arrives|Enters", "Red|Late|Infantry|Relief|2|d5, e4"];
    let victory = ["Side|If", "Red|exits 2 by top edge"];
    desk.write(
        "a.xlsx",
        &[("Board", OPEN_FIELD), SIDES, RULES, ("Orders", &orders), ("Units", &units), ("Victory", &victory)],
    );
    assert_eq!(desk.json("a.xlsx --set activation=alternate --seed 1 --turns 9 -o b.xlsx")["turns"], 9);
    assert_eq!(squares_of(&desk, "b.xlsx", "Red"), ["c5", "e3", "e5"]);
    assert_eq!(deeds(&desk, "b.xlsx", &["move"])[0], "1 move a5 a4");
    assert_eq!(deeds(&desk, "b.xlsx", &["exit"]).len(), 1);
}

#[test]
fn the_sheet_lists_them_and_offers_the_places() {
    let desk = desk_with(OPEN_FIELD, &["Red|a5|hill||take", "Red||||guard", "Blue||||guard"]);
    desk.ok("a.xlsx --set activation=alternate --seed 1 --turns 1 -o b.xlsx");
    let lists: Vec<String> = desk.sheet("b.xlsx", "Order Lists").iter().map(|row| row.join(" ")).collect();
    assert_says(
        &lists.join("\n"),
        &["wing a4 c5 e5 a1 all", "movea4 a3 b4 a5 hill", "a4, take the hill", "the Action take"],
    );
}

#[test]
fn a_row_that_cannot_be_meant_is_refused_at_its_cell() {
    let cases = [
        ("Red|a5|||take", "Orders!C2", "the place that is to be taken"),
        ("Red|a5|Hil||guard", "Orders!C2", "hill"),
        ("Red|a5|c3||free", "Orders!C2", "The commander chooses"),
        ("Red|a5|c3|a1|take", "Orders!D2", "picks the targets"),
        ("Red|cavalry|c3||take", "Orders!B2", "none of the troops of Red"),
        ("Red|z9|c3||take", "Orders!B2", "not a square of this field"),
        ("Red|a5|hill", "Orders!C2", "give the Action take or guard"),
    ];
    for (row, cell, words) in cases {
        assert_says(&desk_with(OPEN_FIELD, &[row]).refused("a.xlsx"), &[cell, words]);
    }
    desk_with(OPEN_FIELD, &["Red|a5||the hill|Capture", "Red|the rest|||defend"]).ok("check a.xlsx --strict");
}

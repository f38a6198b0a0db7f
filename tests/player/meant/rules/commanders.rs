//! `verify` says who commanded each side, and lists each change.

use serde_json::json;

use super::with_case;
use crate::support::{Desk, assert_says};

fn after_one_turn() -> Desk {
    let desk = Desk::new();
    let board: &[&str] = &["Blue: 3 Inf|", "|", "|", "|", "Red: 3 Inf|"];
    desk.write("in.xlsx", &[("Board", board), ("Sides", &["Side|Commander", "Blue|attack", "Red|attack"])]);
    desk.ok("resolve in.xlsx --seed 1 --turns 1 -o one.xlsx");
    desk
}

#[test]
fn a_commander_changed_on_the_sheet_is_listed_before_and_after_the_next_run() {
    let desk = after_one_turn();
    assert_says(&desk.ok("verify one.xlsx").out, &["from turn 1: attack for Blue, attack for Red", "No hand edits"]);

    desk.retype("one.xlsx", "Sides", |rows| rows[2][1] = "random".to_owned());
    let change = "the Commander of Red changed from attack to random.";
    assert_eq!(desk.json("verify one.xlsx")["edits"], json!([{"after_turn": 1, "text": change, "logged": false}]));

    desk.ok("resolve one.xlsx --turns 1 -o two.xlsx");
    // Putting it back hides nothing.
    desk.retype("two.xlsx", "Sides", |rows| rows[2][1] = "attack".to_owned());
    let verified = desk.json("verify two.xlsx");
    assert_eq!(verified["edits"][0], json!({"after_turn": 1, "text": change, "logged": true}));
    assert_eq!(verified["commanders"][1], json!({"from_turn": 2, "sides": {"Blue": "attack", "Red": "random"}}));
}

#[test]
fn a_commander_changed_by_a_flag_is_listed() {
    let desk = after_one_turn();
    desk.ok("resolve one.xlsx --turns 1 --commander Blue=defend -o two.xlsx");
    let told = desk.ok("verify two.xlsx").out;
    assert_says(&told, &["from turn 2: defend for Blue", "after turn 1: the Commander of Blue changed from attack"]);
    assert!(!told.contains("since the last run"), "{told}");
}

#[test]
fn so_is_taking_over_a_side_at_the_prompt() {
    let desk = after_one_turn();
    desk.run_with(&["play", "one.xlsx", "--side", "Red", "--turns", "1", "-o", "two.xlsx"], "pass\n");
    let told = desk.ok("verify two.xlsx").out;
    assert_says(&told, &["from turn 2: attack for Blue, player for Red", "Red changed from attack to player"]);
}

#[test]
fn where_the_record_lacks_the_commanders_the_choices_tell() {
    let desk = with_case("commander-changed");
    let told = desk.ok("verify in.xlsx").out;
    assert_says(&told, &["up to turn 3: not recorded", "Grayrock now has the Commander random, and every choice was"]);
    assert!(!told.contains("No hand edits"), "{told}");

    desk.retype("in.xlsx", "Sides", |rows| {
        rows.iter_mut().flatten().filter(|cell| *cell == "random").for_each(|cell| *cell = "attack".to_owned());
    });
    assert_says(&desk.ok("verify in.xlsx").out, &["the Commander attack, but in turn 1 did not choose"]);
}

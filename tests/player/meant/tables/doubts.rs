//! What is taken, what is guessed, what stops a run, and which problem is told.

use super::{FILE, battle, copy_of, has_setting, recorded, remarks};
use crate::support::{Desk, assert_says};

#[track_caller]
fn assert_only_problem(desk: &Desk, place: &str) {
    let refusal = desk.refused("resolve a.xlsx");
    assert!(refusal.contains(&format!("a.xlsx: {place}: ")), "{refusal}");
}

#[test]
fn a_value_that_is_typed_beside_its_place_is_taken() {
    let desk = copy_of("tests/tables/typed-in-default-column.xlsx");
    let row = &desk.sheet(FILE, "Rules")[10];
    assert!(has_setting(&desk, &format!("{}|{}", row[0], row[2])));
    assert_says(&remarks(&desk), &["Rules!C11", "is taken to make"]);

    for typed in ["break_at = 30", "Break at: 30%", "break_at 30"] {
        let desk = battle(&[("Rules", &["Setting|Value", "Morale: optional rules", typed])]);
        assert!(has_setting(&desk, "break_at|30") && remarks(&desk).is_empty(), "{typed}");
    }
    assert_only_problem(&battle(&[("Rules", &["Setting|Value", "break_at = half"])]), "Rules!A2");
    assert!(has_setting(&battle(&[("Rules", &["Setting|Value", "morale|✓"])]), "morale|yes"));
}

#[test]
fn units_that_take_no_part_are_one_guess_unless_a_name_is_misspelt() {
    let desk = battle(&[("Units", &["Name|Side|Type", "Guard|Red|infantry", "Rifles|Red|infantry"])]);
    assert_says(&remarks(&desk), &["Units!A2: Guard and Rifles are not on the board"]);
    let desk = Desk::new();
    for (label, is_slip) in [("Kings Lifegard", true), ("Queen's Lifeguard", false)] {
        let top_row = format!("Red: Inf \"{label}\"|");
        let units = ["Name|Side|Type", "King's Lifeguard|Red|infantry"];
        desk.write(FILE, &[("Board", &[&top_row, "|Blue: Inf"]), ("Units", &units)]);
        assert_eq!(desk.run("check a.xlsx").err.contains("Spell the two alike"), is_slip, "{label}");
    }
    assert_only_problem(&battle(&[("Units", &["Side|Type|Arrives|Enters", "Red|infantry||b1"])]), "Units!C2");
}

#[test]
fn an_ally_is_not_played_for_a_player_who_means_to_command_it() {
    let board = ("Board", &["Red: Inf|Scots: Inf", "|", "Blue: Inf|"][..]);
    let desk = Desk::new();
    desk.write(FILE, &[board, ("Sides", &["Side|Ally of|Commander", "Red", "Scots|Red|player", "Blue"])]);
    assert_only_problem(&desk, "Sides!C3");
    desk.write(FILE, &[board, ("Sides", &["Side|Allies|Command", "Red|Scots|1", "Scots|Red|2", "Blue"])]);
    assert_says(&remarks(&desk), &["Sides!C3", "goes by the Command of Red"]);
    assert!(recorded(&desk, "ally")[0].starts_with("1|Scots"));
}

#[test]
fn reinforcements_with_no_way_in_stop_a_new_battle() {
    let desk = Desk::new();
    let board = ("Board", &["Lake|Lake", "Red: Inf|", "|", "|Blue: Inf"][..]);
    let sides = ("Sides", &["Side|Edge", "Red|top", "Blue|bottom"][..]);
    desk.write(FILE, &[board, sides, ("Units", &["Side|Type|Arrives", "Red|infantry|2"])]);
    assert_only_problem(&desk, "Units!B2");
}

#[test]
fn a_field_that_has_lost_both_armies_stops_the_run() {
    let desk = battle(&[]);
    desk.ok("resolve a.xlsx --seed 1 --turns 1 --in-place");
    desk.retype(FILE, "Board", |rows| rows[1..].iter_mut().for_each(|row| row[1..].fill(String::new())));
    assert_says(&desk.refused("resolve a.xlsx"), &["Every unit of both sides has gone", "earlier copy"]);
}

#[test]
fn only_the_root_problem_is_told() {
    let units = ("Units", &["Name|Side|Type|Arrives", "A|Red|infantry|2", "B|Red|infantry|2"][..]);
    assert_only_problem(&battle(&[("Sides", &["Side", "Rde", "Blue"]), units]), "Sides!A2");
    assert_only_problem(&battle(&[("Sides", &["Side", "Royalists", "Blue"]), units]), "Sides!A2");

    let desk = Desk::new();
    let board = ("Board", &["Red: Foot (4)|Red: Clubmen", "|", "Blue: Horse|"][..]);
    let rules = ("Rules", &["Setting|Value", "preset|sqared", "commanders|yes"][..]);
    desk.write(FILE, &[board, rules, ("Troops", &["Type|Strength", "Clubmen|2"])]);
    assert_only_problem(&desk, "Rules!B2");

    let board = ("Board", &["Red: Inf|Scots: Inf", "|", "Blue: Inf|"][..]);
    desk.write(FILE, &[board, ("Sides", &["Red|top", "Scots|top|Red", "Blue|bottom"])]);
    assert_only_problem(&desk, "Sides!A1");
    desk.write(FILE, &[board, ("Sides", &["Side|Allies", "Red|Scots", "Blue"])]);
    assert_only_problem(&desk, "Sides!B2");
}

#[test]
fn a_mistake_in_a_table_that_was_guessed_at_is_told_with_the_guess() {
    let refusal = battle(&[("Sheet2", &["Side|Command|Reserves", "Red|1|lots", "Blue"])]).refused("resolve a.xlsx");
    assert_says(&refusal, &["Sheet2!C2", "taken for the Sides table"]);
}

#[test]
fn charts_are_read_under_another_name_and_none_is_lost_beside_another() {
    let board = ("Board", &["Red: Foot|", "|Blue: Foot"][..]);
    let rules = ("Rules", &["Setting|Value", "preset|combat-rating"][..]);
    let desk = Desk::new();
    for name in ["Setup - Charts", "Sheet2"] {
        desk.write(FILE, &[board, rules, (name, &["Morale chart", "CR lost|Score needed", "37|2"])]);
        assert!(recorded(&desk, "chart").concat().contains("37"), "{name}");
        assert_eq!(remarks(&desk).is_empty(), name != "Sheet2");
    }
    let charts = ["Morale chart|||Die adjustments", "CR lost|Score needed||When|Add", "37|2||first fire|2"];
    desk.write(FILE, &[board, rules, ("Charts", &charts)]);
    assert_only_problem(&desk, "Charts!D1");
}

//! A scenario in the Record: fought a turn at a time, edited between runs, and verified.

use super::{EVENTS, FILE, UNITS, VICTORY, battle, log, rows_in_phase, texts};
use crate::support::{Desk, Rows, assert_says};

/// Has something of every kind that the Record must remember.
pub fn scenario(preset: &str) -> Desk {
    let board = [
        "Red: Inf|Red: Guns|Hill (Church Hill)|Red: Cav",
        "|Red: Inf||Woods",
        "River|Bridge, River (Old Bridge)|Ford, River|River",
        "|||",
        "Blue: Cav|Blue: Guards|Blue: Inf, Gen|",
    ];
    let victory = [
        VICTORY,
        "Blue|exits 3 by top edge",
        "both|destroys 1||1 point each",
        "both|held Old Bridge last||2 points",
        "Red|attacks and holds Church Hill||1 point",
    ];
    let events = [
        EVENTS,
        "Fuse|from turn 2||5+, +1 a try|becomes|river|||Old Bridge|1",
        "Fuse|from turn 2||5+, +1 a try|points|1|Red|||1",
        "Ambush||Blue occupies row 3||arrive|||Hidden",
        "Asleep|until turn 3|||stand|||Red",
        "Plague|from turn 2|||panic|6|Red|||3",
    ];
    let units = [
        UNITS,
        "Guards|Blue|infantry||bottom edge||yes",
        "|Blue|infantry|1|a4:d5",
        "|Blue|infantry|4+ one a turn|random bottom edge|Van",
        "|Blue|infantry|4+ one a turn|random bottom edge|Rear|yes",
        "|Red|infantry|on event|d2|Hidden",
        "Scouts|Red|cavalry|on event|woods|Hidden",
        "|Blue|cavalry||||yes",
        "|Red|infantry||||yes",
    ];
    let sides = ["Side|Goes first|Activations|Exhausted at|Breaks at", "Red||1, 2|50%", "Blue|yes|||never"];
    let rules = ["Setting|Value", "turn_limit|9", &format!("preset|{preset}")];
    super::on_board(
        &board,
        &[("Victory", &victory), ("Events", &events), ("Units", &units), ("Sides", &sides), ("Rules", &rules)],
    )
}

#[test]
fn fought_a_turn_at_a_time_it_is_the_same_battle_and_verifies() {
    let mut phases = std::collections::BTreeSet::new();
    for (preset, seed) in [("francesia", 1), ("squared", 2), ("portable-ecw", 3), ("combat-rating", 4)] {
        let desk = scenario(preset);
        desk.ok(&format!("resolve a.xlsx --seed {seed} --strict -o whole.xlsx"));
        while desk.json(&format!("resolve a.xlsx --seed {seed} --strict --turns 1 --in-place"))["finished"] == false {}
        assert_eq!(log(&desk, FILE), log(&desk, "whole.xlsx"), "{preset}");
        assert_eq!(desk.sheet(FILE, "Record").iter().filter(|row| row[0] == "run").count(), 1, "{preset}");
        let audit = desk.json("verify a.xlsx");
        assert_eq!((&audit["verified"], texts(&audit["edits"])), (&true.into(), String::new()), "{preset}");
        phases.extend(log(&desk, FILE).into_iter().map(|row| row[1].clone()));
    }
    for phase in ["rule", "terrain", "points", "return", "exhausted"] {
        assert!(phases.contains(phase), "{phase} is not among {phases:?}");
    }
}

#[test]
fn a_blown_bridge_leaves_the_board_and_keeps_its_name() {
    let events = [EVENTS, "Fuse|turn 1|||becomes|river|||Old Bridge"];
    let desk = battle(&[("Events", &events), ("Victory", &[VICTORY, "Red|clears within 1 of bridge, Old Bridge"])]);
    desk.ok("resolve a.xlsx --turns 1 --seed 1 --in-place");
    let read = desk.json("check a.xlsx --strict");
    assert_eq!(read["terrain"]["b3"], serde_json::json!(["river"]));
    desk.ok("resolve a.xlsx --turns 1 --strict --in-place");
    assert!(rows_in_phase(&desk, FILE, "edit").is_empty());
}

#[test]
fn a_change_to_the_scenario_in_mid_battle_is_logged_and_verifies() {
    let desk = scenario("francesia");
    desk.ok("resolve a.xlsx --seed 1 --turns 3 --in-place");
    desk.retype(FILE, "Victory", |rows| rows[1][1] = "exits 2 by top edge".to_owned());
    desk.retype(FILE, "Events", |rows| rows[4][1] = "until turn 5".to_owned());
    assert_says(&desk.refused("verify a.xlsx"), &["Since the last run"]);
    desk.retype(FILE, "Sides", |rows| rows[2][4] = "75%".to_owned());
    desk.retype(FILE, "Units", |rows| rows[1][5] = "Van".to_owned());

    desk.ok("resolve a.xlsx --turns 1 --in-place");
    let edits = rows_in_phase(&desk, FILE, "edit").concat().concat();
    let facts = ["exits 2 by top edge", "Asleep on Events", "Breaks at for Blue changed from never to 75%", "to Van"];
    assert_says(&edits, &facts);
    desk.ok("resolve a.xlsx --in-place");
    assert_eq!(desk.json("verify a.xlsx")["verified"], true);
}

#[test]
fn in_mid_battle_only_a_new_row_is_refused_for_never_coming_true() {
    let desk = battle(&[("Victory", &[VICTORY, "Red|holds c1|from turn 12"]), ("Rules", &["Setting|Value"])]);
    desk.ok("resolve a.xlsx --seed 1 --turns 1 --in-place");
    assert_says(&texts(&desk.json("check a.xlsx --set turn_limit=8")["warnings"]), &["Victory!C2", "never come true"]);
    desk.retype(FILE, "Victory", |rows| rows.push(vec!["Blue".to_owned(), "destroys Gaurds".to_owned()]));
    assert_says(&desk.refused("resolve a.xlsx"), &["Victory!B3"]);
}

#[test]
fn rewording_or_moving_a_row_keeps_its_count_but_another_row_starts_afresh() {
    let events = [EVENTS, "Tithe|from turn 1|||points|1|Red|||1", "Alms|from turn 1|||points|10|Red|||3"];
    let victory = [VICTORY, "Red|clears Church Hill|by turn 1|100 points"];
    let points_after = |change_events: fn(&mut Rows), condition: &str, when: &str| {
        let desk = battle(&[("Events", &events), ("Victory", &victory)]);
        assert_eq!(desk.json("resolve a.xlsx --seed 1 --turns 2 --in-place")["points"]["Red"], 121);
        desk.retype(FILE, "Events", change_events);
        desk.retype(FILE, "Victory", |rows| rows[1][1..3].clone_from_slice(&[condition, when].map(str::to_owned)));
        let points = desk.json("resolve a.xlsx --turns 2 --in-place")["points"]["Red"].clone();
        desk.ok("verify a.xlsx");
        points
    };
    assert_eq!(points_after(|rows| rows[1][0] = "The tenth".to_owned(), "clears c1", "until turn 1"), 131);
    let swap_names = |rows: &mut Rows| {
        rows[1][0] = "Alms".to_owned();
        rows[2][0] = "Tithe".to_owned();
    };
    assert_eq!(points_after(swap_names, "clears the hill", "by turn 2"), 131);
    let replace = |rows: &mut Rows| {
        rows[1][0] = "Toll".to_owned();
        rows[1][5] = "2".to_owned();
    };
    assert_eq!(points_after(replace, "clears a1", "by turn 1"), 33);
}

#[test]
fn a_unit_that_returns_keeps_a_new_name_and_its_past() {
    let board = ["Red: 6 Inf|Red: 6 Inf", "|", "|", "|", "|Blue: Inf"];
    let sides = ["Side|Breaks at|Goes first", "Red|never|yes", "Blue|never"];
    let units = [UNITS, "Guards|Blue|infantry|1|a2||yes"];
    let victory = [VICTORY, "Red|destroys Guards||1 point each"];
    // It is renamed while it waits to return, and then while it is on the field again.
    for second_order in ["Red|a1||a2|hold", "Red||||pass"] {
        let orders =
            ["Side|Wing|Move to|Target|Action", "Red|a1||a2|hold", second_order, "Red||||pass", "Blue||||guard"];
        let desk = super::on_board(
            &board,
            &[("Sides", &sides), ("Units", &units), ("Victory", &victory), ("Orders", &orders)],
        );
        let before =
            desk.json("resolve a.xlsx --seed 2 --set activation=alternate --turns 2 --in-place")["points"].clone();
        for sheet in ["Board", "Units", "Victory"] {
            desk.retype(FILE, sheet, |rows| {
                rows.iter_mut().flatten().for_each(|it| *it = it.replace("Guards", "Lions"))
            });
        }
        let after = desk.json("resolve a.xlsx --turns 1 --strict --in-place")["points"].clone();
        assert!(
            before["Red"].as_i64() > Some(0) && after["Red"].as_i64() >= before["Red"].as_i64(),
            "{before} {after}"
        );
        let edits = rows_in_phase(&desk, FILE, "edit").concat().concat();
        assert_eq!((edits.matches("became").count(), edits.matches("was added").count()), (1, 0), "{edits}");
        let mut arrivals = rows_in_phase(&desk, FILE, "arrival");
        arrivals.retain(|row| row[0] == "3");
        assert!(arrivals.len() <= 1 && arrivals.iter().all(|row| row[5] == "Lions"), "{arrivals:?}");
        desk.ok("verify a.xlsx");
    }
}

//! `new`, and fighting what it makes.

use serde_json::Value;

use crate::repair;
use crate::support::{Desk, project};

const PRESETS: [&str; 4] = ["francesia", "squared", "portable-ecw", "combat-rating"];

/// What `check` reads from the board, with no warning.
fn position(desk: &Desk, file: &str) -> (Vec<String>, Value) {
    let read = desk.json(&format!("check {file} --strict"));
    let mut units: Vec<String> = read["units"].as_array().unwrap().iter().map(Value::to_string).collect();
    units.sort();
    (units, read["terrain"].clone())
}

/// The words on the board, in its cells and on its shapes.
fn board_text(desk: &Desk, file: &str) -> String {
    let mut texts = desk.sheet(file, "Board").concat();
    for (name, bytes) in repair::parts(&desk.bytes(file)) {
        if name.starts_with("xl/drawings/d") {
            let xml = String::from_utf8(bytes).unwrap();
            let tree = roxmltree::Document::parse(&xml).unwrap();
            let runs = tree.descendants().filter(|node| node.has_tag_name("t"));
            texts.extend(runs.filter_map(|run| run.text()).map(str::to_owned));
        }
    }
    texts.join("\n")
}

fn set_rule(desk: &Desk, file: &str, name: &str, value: &str) {
    desk.retype(file, "Rules", |rows| rows.iter_mut().find(|row| row[0] == name).unwrap()[1] = value.to_owned());
}

/// Fights `start.xlsx` for some turns into `half.xlsx`, and on into `end.xlsx`. That must be the battle of one run.
fn fight_in_two_runs(desk: &Desk, seed: u64, turns: u64) {
    let half = desk.json(&format!("resolve start.xlsx -o half.xlsx --seed {seed} --turns {turns} --strict"));
    assert_eq!(half["turns"], turns);
    assert_eq!(half["finished"], false);
    assert_eq!(desk.json("resolve half.xlsx -o end.xlsx --strict")["finished"], true);
    desk.ok(&format!("resolve start.xlsx -o whole.xlsx --seed {seed}"));
    assert_eq!(position(desk, "end.xlsx"), position(desk, "whole.xlsx"));
    assert_eq!(desk.sheet("end.xlsx", "Log"), desk.sheet("whole.xlsx", "Log"));
    for file in ["start.xlsx", "half.xlsx", "end.xlsx"] {
        assert_eq!(repair::faults(&desk.bytes(file)), [""; 0], "{file}");
    }
}

/// Runs the test on a new typed workbook and a new drawn one, each called `start.xlsx`.
fn typed_and_drawn(flags: &str, test: impl Fn(&Desk)) {
    for medium in ["--typed", "--drawn"] {
        let desk = Desk::new();
        desk.ok(&format!("new start.xlsx {flags} {medium}"));
        test(&desk);
    }
}

#[test]
fn every_preset_can_be_stopped_and_taken_up_again_typed_or_drawn() {
    for preset in PRESETS {
        typed_and_drawn(&format!("--preset {preset}"), |desk| fight_in_two_runs(desk, 1, 2));
    }
}

#[test]
fn typed_and_drawn_boards_give_the_same_battle() {
    let desk = Desk::new();
    let logs = ["typed", "drawn"].map(|medium| {
        desk.ok(&format!("new {medium}.xlsx --battle hemlock-ridge --{medium}"));
        desk.ok(&format!("resolve {medium}.xlsx -o {medium}-end.xlsx --seed 3 --strict"));
        desk.sheet(&format!("{medium}-end.xlsx"), "Log")
    });
    assert_eq!(logs[0], logs[1]);
    assert!(logs[0].concat().iter().any(|cell| cell.contains("Green Jackets")), "the allies never came");
}

#[test]
fn damage_shows_on_the_board_and_survives_a_save() {
    typed_and_drawn("--preset squared", |desk| {
        fight_in_two_runs(desk, 2, 7);
        let is_damaged = |file| ["/3)", "/4)"].iter().any(|full| board_text(desk, file).contains(full));
        assert_eq!(["start.xlsx", "half.xlsx"].map(is_damaged), [false, true]);
    });
}

fn give_order(desk: &Desk, order: [&str; 5]) {
    desk.retype("start.xlsx", "Orders", |rows| rows.push(order.map(str::to_owned).into()));
}

#[test]
fn a_ring_shows_on_the_board_and_survives_a_save() {
    typed_and_drawn("--preset combat-rating", |desk| {
        give_order(desk, ["Royalists", "d2", "", "", "form ring"]);
        fight_in_two_runs(desk, 1, 1);
        assert_eq!(["start.xlsx", "half.xlsx"].map(|file| board_text(desk, file).contains("ring)")), [false, true]);
    });
}

#[test]
fn a_search_for_a_ford_shows_on_the_board_and_survives_a_save() {
    for (ford_on, found) in [("6", "ford"), ("0", "no ford")] {
        typed_and_drawn("--battle river-fords", |desk| {
            set_rule(desk, "start.xlsx", "ford_on", ford_on);
            fight_in_two_runs(desk, 1, 6);
            let is_found = |file| position(desk, file).1.to_string().contains(&format!("\"{found}\""));
            assert_eq!(["start.xlsx", "half.xlsx", "end.xlsx"].map(is_found), [false, true, true]);
        });
    }
}

#[test]
fn a_drop_down_on_the_rules_sheet_is_not_overruled_by_the_old_preset() {
    // The phases that the change brings, and one that it must take away.
    for (preset, setting, value, gained, lost) in [
        ("squared", "preset", "portable-ecw", "event", "command"),
        ("portable-ecw", "preset", "squared", "activation", "event"),
        ("squared", "preset", "francesia", "command", "activation"),
        ("francesia", "activation", "alternate", "activation", "command"),
        ("combat-rating", "combat", "viktory", "assault", "melee"),
    ] {
        let desk = Desk::new();
        desk.ok(&format!("new a.xlsx --preset {preset}"));
        set_rule(&desk, "a.xlsx", setting, value);
        desk.ok("resolve a.xlsx --seed 1 --turns 8 --csv csv --strict");
        let has = |phase| desk.csv("csv/log.csv").iter().any(|row| row[2] == phase);
        assert_eq!([gained, lost].map(has), [true, false], "{preset} with {setting} {value}");
    }
}

#[test]
fn the_troops_sheet_of_one_combat_system_does_not_set_the_strengths_of_another() {
    let desk = Desk::new();
    desk.ok("new a.xlsx --preset squared");
    set_rule(&desk, "a.xlsx", "combat", "combat-rating");
    desk.ok("resolve a.xlsx -o b.xlsx --seed 1 --turns 5 --strict");
    let text = board_text(&desk, "b.xlsx");
    assert!(text.contains("/24") || text.contains("/47"), "{text}");
}

#[test]
fn a_sample_battle_is_the_committed_workbook() {
    let desk = Desk::new();
    desk.ok("new camp --battle Grayrock");
    let committed = std::fs::read(project("battles/grayrock.xlsx")).unwrap();
    assert!(repair::parts(&desk.bytes("camp.xlsx")) == repair::parts(&committed));
}

#[test]
fn new_replaces_a_file_only_with_force() {
    let desk = Desk::new();
    std::fs::write(desk.path("mine.xlsx"), "years of work").unwrap();
    assert!(desk.refused("new mine.xlsx").contains("--force"));
    assert!(desk.refused("new mine").contains("--force"));
    assert_eq!(desk.bytes("mine.xlsx"), b"years of work");
    desk.ok("new mine.xlsx --force");
    desk.ok("new again.xlsx");
    assert!(desk.bytes("mine.xlsx") == desk.bytes("again.xlsx"));
}

#[test]
fn wrong_names_are_refused_with_the_fix() {
    let desk = Desk::new();
    assert!(desk.refused("new battle.xls").contains("ends in .xlsx"));
    assert!(desk.refused("new .").contains("folder"));
    for (flags, fix) in [("--preset sqared", "\"squared\"?"), ("--battle greyrock", "\"grayrock\"?")] {
        let ran = desk.run(&format!("new a.xlsx {flags}"));
        assert!(ran.code == 2 && ran.err.contains(fix), "{ran:?}");
    }
    assert_eq!(desk.files(), [""; 0]);
}

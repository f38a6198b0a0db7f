//! `batch`: many workbooks, one set of books, and a rerun that does only what is missing.

use std::fs;

use boardless::app::{Alone, BatchView, MemoryStore, OpenBatch};

use crate::support::{Desk, assert_says};

const BOARD: &[&str] = &["| Blue: 4 Inf, Gen |", "||", "| Red: 3 Inf, 2 Cav |"];
const TABLES: [&str; 3] = ["results.csv", "casualties.csv", "summary.xlsx"];

fn desk_with(names: &[&str]) -> Desk {
    let desk = Desk::new();
    for name in names {
        fs::create_dir_all(desk.path(name).parent().unwrap()).unwrap();
        desk.write(name, &[("Board", BOARD)]);
    }
    desk
}

/// One value of each battle that a successful batch tells of.
fn each(desk: &Desk, line: &str, key: &str) -> Vec<String> {
    let text = |battle: &serde_json::Value| battle[key].to_string().replace('"', "").replace("\\\\", "/");
    desk.json(line)["battles"].as_array().unwrap().iter().map(text).collect()
}

#[test]
fn a_battles_dice_depend_on_the_seed_and_its_name_alone() {
    let desk = desk_with(&["in/a.xlsx", "in/b.xlsx", "in/c.xlsx"]);
    let seeds = each(&desk, "batch in -o all --seed 5 --jobs 2", "seed");
    desk.ok("batch in/c.xlsx in/b.xlsx -o two --seed 5 --jobs 1");
    assert_eq!(desk.bytes("all/b.xlsx"), desk.bytes("two/b.xlsx"));
    assert!(seeds[0] != seeds[1] && each(&desk, "batch in -o other --seed 6", "seed")[0] != seeds[0]);
    desk.ok(&format!("resolve in/a.xlsx -o alone.xlsx --seed {}", seeds[0]));
    assert_eq!(desk.sheet("alone.xlsx", "Log"), desk.sheet("all/a.xlsx", "Log"));
}

#[test]
fn a_stored_seed_is_kept() {
    let desk = Desk::new();
    desk.write("a.xlsx", &[("Board", BOARD), ("Rules", &["Setting|Value", "seed|42"])]);
    assert_eq!(each(&desk, "batch a.xlsx -o out --seed 5", "seed"), ["42"]);
}

#[test]
fn a_rerun_does_only_what_is_missing_and_ends_with_the_same_books() {
    let desk = desk_with(&["in/a.xlsx", "in/b.xlsx", "in/c.xlsx"]);
    let seed = desk.json("batch in -o out")["seed"].clone();
    desk.ok(&format!("batch in -o whole --seed {seed}"));
    for name in TABLES.into_iter().chain(["b.xlsx"]) {
        fs::remove_file(desk.path("out").join(name)).unwrap();
    }
    assert_eq!(each(&desk, "batch in -o out", "work"), ["done before", "fought", "done before"]);
    for name in TABLES {
        assert_eq!(desk.bytes(&format!("out/{name}")), desk.bytes(&format!("whole/{name}")), "{name}");
    }
}

#[test]
fn the_books_agree_with_the_workbooks() {
    let desk = desk_with(&["a.xlsx", "b.xlsx"]);
    desk.ok("batch *.xlsx -o out --seed 1");
    let rows = |name| desk.sheet(name, "Casualties").into_iter().skip(1);
    let casualties: Vec<_> = rows("out/a.xlsx").chain(rows("out/b.xlsx")).collect();
    assert_eq!(desk.csv("out/casualties.csv")[1..], casualties);
    let lost = |battle: &str, side: &str| {
        casualties.iter().filter(|row| row[0] == battle && row[3] == side && row[6] != "general").count() as i32
    };
    for row in &desk.csv("out/results.csv")[1..] {
        let blue = lost(&row[0], "Blue");
        let red = lost(&row[0], "Red");
        assert_eq!([&row[6], &row[9], &row[10]].map(|it| it.parse::<i32>().unwrap()), [blue, red, blue - red]);
    }
    let totals = desk.sheet("out/summary.xlsx", "Totals");
    let red = totals.iter().find(|row| row[0] == "Red").unwrap();
    assert_eq!(red[6], (lost("a", "Red") + lost("b", "Red")).to_string());
    assert!(desk.part("out/summary.xlsx", "xl/charts/chart1.xml").contains("barChart"));
}

#[test]
fn a_bad_file_is_reported_and_the_rest_go_on() {
    let desk = desk_with(&["in/good.xlsx"]);
    desk.write("in/bad.xlsx", &[("Board", &["Blue: 2 Infntry|", "|Red: Cav"])]);
    let ran = desk.run("batch in missing.xlsx -o out");
    assert_eq!(ran.code, 1);
    assert_says(&ran.err, &["bad.xlsx", "Board!B2", "missing.xlsx"]);
    assert_eq!(desk.csv("out/results.csv").len(), 2);
    assert!(desk.refused("batch in -o new --set brake_at=5").contains("break_at"));
    assert!(desk.refused("batch nothing/*.xlsx -o new").contains("No file matches"));
}

#[test]
fn litter_campaigns_earlier_turns_and_the_output_folder_are_skipped() {
    let desk = desk_with(&["a.xlsx", "a.backup.xlsx", "deep/b.xlsx"]);
    fs::write(desk.path("~$a.xlsx"), "lock").unwrap();
    desk.ok("new war.xlsx --campaign");
    desk.ok("resolve a.xlsx -o a.turn-09.xlsx");
    desk.ok("batch . -o out");
    assert_eq!(each(&desk, "batch . ~$a.xlsx -o out", "output"), ["out/a.turn-09.xlsx", "out/b.xlsx"]);
    assert_eq!(each(&desk, "batch . -o again", "work"), ["already over", "fought"]);
    assert_eq!(desk.bytes("out/a.turn-09.xlsx"), desk.bytes("a.turn-09.xlsx"));
}

#[test]
fn a_file_that_might_have_been_a_battle_is_skipped_as_a_guess() {
    let desk = desk_with(&["a.xlsx", "a.turn-02.xlsx"]);
    fs::write(desk.path("b.ods"), "another kind").unwrap();
    desk.ok("new war.xlsx --campaign");
    let store = MemoryStore::default();
    store.contents().extend(desk.files().into_iter().map(|name| (name.clone(), desk.bytes(&name))));
    let notices = fight_in_memory(&store, ".").notices;
    let guesses: Vec<_> = notices.iter().filter(|it| it.is_guess).map(ToString::to_string).collect();
    assert_eq!((notices.len(), guesses.len()), (3, 2));
    assert_says(&guesses.concat(), &["b.ods: Skipped", "a.xlsx: Skipped", "give it another name"]);
}

fn fight_in_memory(store: &MemoryStore, input: &str) -> BatchView {
    let (options, outputs) = Default::default();
    let mut batch = OpenBatch::plan(store, &[input.into()], &"out".into(), options, outputs).unwrap();
    batch.count_outputs_as_they_stand();
    while batch.step(1, &Alone) > 0 {}
    batch.close().unwrap()
}

#[test]
fn an_output_that_the_player_has_begun_anew_can_be_counted_as_it_stands() {
    let desk = desk_with(&["a.xlsx"]);
    desk.ok("resolve a.xlsx -o anew.xlsx --seed 77 --turns 1");
    let store = MemoryStore::default();
    store.contents().insert("a.xlsx".into(), desk.bytes("a.xlsx"));
    assert!(fight_in_memory(&store, "a.xlsx").battles[0].finished);
    store.contents().insert("out/a.xlsx".into(), desk.bytes("anew.xlsx"));
    assert!(!fight_in_memory(&store, "a.xlsx").battles[0].finished);
    assert_says(&String::from_utf8_lossy(&store.contents()["out/results.csv"]), &["unfinished", ",77,"]);
}

#[test]
fn inputs_with_one_name_get_outputs_that_keep_their_names() {
    let desk = desk_with(&["north/ford.xlsx", "south/Ford.xlsx", "east/ford.xlsx", "east/summary.xlsx"]);
    assert_eq!(each(&desk, "batch south -o out", "output"), ["out/Ford.xlsx"]);
    let outputs = ["out/ford-east.xlsx", "out/summary-east.xlsx", "out/ford-north.xlsx", "out/Ford.xlsx"];
    assert_eq!(each(&desk, "batch . -o out", "output"), outputs);
    assert_eq!(each(&desk, "batch . -o out", "battle"), ["ford-east", "summary", "ford-north", "Ford"]);
}

#[test]
fn an_output_that_is_stale_or_foreign_is_neither_replaced_nor_counted() {
    let desk = desk_with(&["in/a.xlsx", "in/b.xlsx"]);
    desk.ok("batch in -o out --seed 1");
    assert_eq!(desk.run("batch in -o out --seed 2").code, 1);
    assert_eq!(desk.run("batch in -o out --commander Red=random").code, 1);
    desk.retype("in/a.xlsx", "Board", |rows| rows[2][1] = "Woods".into());
    fs::write(desk.path("out/b.xlsx"), "mine").unwrap();
    let before = desk.bytes("out/a.xlsx");
    let ran = desk.run("batch in -o out");
    assert_eq!(ran.code, 1, "{}", ran.err);
    assert_eq!(ran.err.matches("is in the way").count(), 2, "{}", ran.err);
    assert_eq!(desk.bytes("out/a.xlsx"), before);
    assert_eq!(desk.bytes("out/b.xlsx"), b"mine");
    assert_eq!(desk.csv("out/results.csv").len(), 1);
    assert_eq!(each(&desk, "batch in -o out --force", "work"), ["fought", "fought"]);
}

#[test]
fn a_table_of_the_players_own_is_never_lost() {
    let desk = desk_with(&["a.xlsx", "out/summary.xlsx"]);
    assert!(desk.refused("batch a.xlsx -o out").contains("--force"));
    desk.ok("batch a.xlsx -o out --force");
    fs::write(desk.path("out/results.csv"), "my notes").unwrap();
    desk.ok("batch a.xlsx -o out");
    assert_eq!(desk.bytes("out/results.backup.csv"), b"my notes");
}

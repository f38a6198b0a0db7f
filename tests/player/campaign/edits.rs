//! Whatever cell the player edits between runs, the edit shows in what follows or is refused.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

/// Where we tell what has happened. An edit there that only stays in its cell has been passed over.
const HISTORY: [&str; 7] = ["Moves", "Battles", "War", "Results", "Standings", "Service", "Casualties"];
/// An empty cell in these says nothing that the rest of the sheet does not, so it is filled in again.
const MAY_BE_EMPTY: [&str; 7] = ["Roll number", "Map number", "Order fought", "Province", "Status", "Order", "Field"];

/// Three realms round a hub, with a first season in which they all meet.
pub fn small_war(rules: &[&str]) -> Desk {
    let provinces = [
        "Province|Neighbours|Owner|Centre",
        "Hub|Ashby, Elmham, Oakley||yes",
        "Ashby|Ash Keep, Elmham|Ashland|yes",
        "Elmham|Elm Keep|Elmland|yes",
        "Oakley|Oak Keep|Oakland|yes",
        "Ash Keep||Ashland|no",
        "Elm Keep||Elmland|yes",
        "Oak Keep||Oakland|no",
    ];
    let mut armies = vec!["Army|Nation|Province|Name|Type|Quality".to_owned()];
    for (army, realm, province) in
        [("Van", "Ashland", "Ashby"), ("Host", "Elmland", "Elmham"), ("Band", "Oakland", "Oakley")]
    {
        for (name, kind) in [("Lord", "general"), ("Foot", "infantry"), ("Guard", "infantry"), ("Horse", "cavalry")] {
            armies.push(format!("{army}|{realm}|{province}|{name} of {}|{kind}|", &realm[..3]));
        }
    }
    let realms = ["Realm|Commander|Allies", "Ashland|attack", "Elmland|attack", "Oakland|random"];
    let moves = ["Season|Army|Order|To", "1|Van|move|Hub", "1|Host|move|Hub", "1|Band|move|Hub"];
    let sides = ["Side|Reserves", "Ashland|1", "Host|1"];
    let rules = [&["Setting|Value", "seed|3", "army_size|3", "centres_to_win|5", "turn_limit|8"], rules].concat();
    let desk = Desk::new();
    let armies = borrowed(&armies);
    desk.write(
        FILE,
        &[
            ("Provinces", &provinces),
            ("Armies", &armies),
            ("Realms", &realms),
            ("Moves", &moves),
            ("Sides", &sides),
            ("Rules", &rules),
        ],
    );
    desk
}

/// Another value of its column, a word or a number that is new, or nothing.
fn other_value(rows: &[Vec<String>], row: usize, col: usize, dice: &mut Xoshiro256PlusPlus) -> String {
    let old = &rows[row][col];
    let mut values = column_at(rows, col);
    values.extend([String::new(), old.parse::<i32>().map_or("Zed".to_owned(), |number| (number + 1).to_string())]);
    values.retain(|value| value != old);
    values.sort();
    values.dedup();
    values.choose(dice).unwrap().clone()
}

fn try_edits(start: &Desk, sheets: &[&str], step: &str) {
    let count = std::env::var("BOARDLESS_SEEDS").map_or(2 * sheets.len(), |count| count.parse().unwrap());
    let run = format!("{GO} {step} --csv csv");
    let csv_files = |desk: &Desk| -> Vec<Rows> {
        desk.tree().iter().filter(|file| file.starts_with("csv")).map(|file| desk.csv(file)).collect()
    };
    let unedited = twin_of(start);
    unedited.ok(&format!("{run} --strict"));

    let mut failures = Vec::new();
    for seed in 0..count {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed as u64);
        let sheet = sheets[seed % sheets.len()];
        let rows = start.sheet(FILE, sheet);
        let top = rows.iter().position(|row| !row[1].is_empty()).unwrap();
        let row = dice.random_range(top + 1..rows.len());
        let col = dice.random_range(0..rows[top].len());
        let value = other_value(&rows[top + 1..], row - top - 1, col, &mut dice);
        let heading = &*rows[top][col];
        let story = format!("seed {seed}: {sheet}, row {}, {heading}: {:?} to {value:?}", row + 1, rows[row][col]);

        let desk = twin_of(start);
        desk.retype(FILE, sheet, |rows| rows[row][col].clone_from(&value));
        let typed = desk.bytes(FILE);
        let ran = desk.run(&run);
        if ran.code != 0 {
            assert_eq!((ran.code, desk.bytes(FILE) == typed), (1, true), "{story}\n{}", ran.err);
            assert!(ran.err.contains('!') || ran.err.contains("Sheet \""), "{story} names no place:\n{}", ran.err);
            continue;
        }
        assert_losses_are_listed(&desk);
        let has_changed_the_war = csv_files(&desk) != csv_files(&unedited) || ran.out.contains("counted afresh");
        let is_kept = !HISTORY.contains(&sheet) && desk.sheet(FILE, sheet)[row][col] == value;
        let says_nothing = match heading {
            _ if value.is_empty() => MAY_BE_EMPTY.contains(&heading),
            // Where its army stands already.
            "Province" => rows.iter().any(|other| other[0] == rows[row][0] && other[col] == value),
            "Roll" => rows[row].contains(&"claim".to_owned()),
            _ => false,
        };
        if !has_changed_the_war && !is_kept && !says_nothing {
            failures.push(format!("{story} was passed over"));
        }
        // What we have saved is never taken for another edit.
        let again = desk.run("campaign war.xlsx --battles 0");
        if again.code != 0 {
            failures.push(format!("{story} left a war that cannot go on: {}", again.err));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn any_edit_to_a_war_on_a_map_shows_or_is_refused() {
    let desk = small_war(&[]);
    desk.ok(&format!("{GO} --seasons 2 --strict"));
    try_edits(&desk, &[&["Provinces", "Realms", "Armies", "Sides", "Rules"], &HISTORY[..]].concat(), "--seasons 1");
}

#[test]
fn any_edit_to_a_war_of_politics_shows_or_is_refused() {
    let desk = super::politics::politics(&["First|||Grayrock|1|3", "Second|||Bluderia|4|2|agitate"], &["turn_limit|4"]);
    desk.ok(&format!("{GO} --battles 2 --strict"));
    try_edits(&desk, &["Armies", "Battles", "Battles", "War"], "--battles 1");
}

#[test]
fn an_unedited_war_runs_to_its_end_a_season_at_a_time_with_no_warning() {
    let desk = small_war(&["season_limit|7"]);
    while desk.json(&format!("{GO} --seasons 1 --strict"))["finished"] == false {
        assert_losses_are_listed(&desk);
    }
    assert_losses_are_listed(&desk);
}

#[test]
fn a_realm_that_loses_its_first_army_is_no_edit_of_the_war_sheet() {
    let desk = small_war(&[]);
    desk.retype(FILE, "Armies", |rows| {
        rows.push("A long-named Reserve|Elmland|Elm Keep|Old|inf".split('|').map(String::from).collect())
    });
    desk.ok(&format!("{GO} --seasons 1 --strict"));
    type_in(&desk, "Armies", "Old", "Status", "lost");
    desk.ok(&format!("{GO} --seasons 1 --strict"));
    assert_losses_are_listed(&desk);
}

#[test]
fn a_change_to_what_the_books_tell_is_refused_unless_they_bear_it_out() {
    let desk = war(3, &["First|open|Red|Blue", "Second|open|Red|Green"], &[]);
    desk.ok(&format!("{GO} --battles 1"));
    let cell = type_in(&desk, "Service", "Green No 1", "Status", "resting");
    assert_says(&desk.refused(GO), &[&cell, "Put back \"ready\"", "on Armies"]);
    type_in(&desk, "Armies", "Green No 1", "Status", "resting");
    desk.ok(&format!("{GO} --strict"));
}

#[test]
fn more_centres_to_win_than_there_are_is_refused() {
    assert_says(&small_war(&[]).refused(&format!("{GO} --set centres_to_win=6")), &["the map has only 5 centres"]);
}

#[test]
fn allies_are_read_as_a_list() {
    let desk = small_war(&[]);
    type_in(&desk, "Realms", "Ashland", "Allies", "Elmland and Oakland");
    assert_eq!(desk.json(&format!("{GO} --seasons 1 --strict"))["battles"].as_array().unwrap().len(), 0);
}

#[test]
fn an_edit_is_saved_even_if_no_battle_is_fought() {
    let take_in = format!("{GO} --battles 0 --strict");
    let desk = super::politics::politics(&["First|||Grayrock|0|0"], &["loser_returns|0"]);
    desk.ok(&take_in);
    desk.retype(FILE, "Results", |rows| rows.truncate(1));
    desk.ok(&take_in);
    assert_eq!(column(&desk, FILE, "Results", "Battle"), ["First"]);

    type_in(&desk, "Armies", "Bluderia No 3", "Status", "lost");
    desk.ok(&take_in);
    assert_eq!(column(&desk, FILE, "Casualties", "Battle"), ["After First"]);
    assert_eq!(desk.json(&take_in)["output"], Value::Null);

    // The mark still waits for the next result that is typed.
    desk.retype(FILE, "Battles", |rows| rows.push(["Second", "", "", "Grayrock"].map(String::from).into()));
    desk.ok(&take_in);
    assert_eq!(column(&desk, FILE, "Casualties", "Battle"), ["Second"]);
}

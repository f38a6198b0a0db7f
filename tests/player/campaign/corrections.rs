//! The last result can be put right, and a battle that is set up can be changed until it is begun.

use super::by_hand::{kill, set_up};
use super::edits::small_war;
use super::politics::politics;
use super::*;

const TAKE_IN: &str = "campaign war.xlsx --in-place --battles 0 --strict";

fn give_result(desk: &Desk, battle: &str, result: [&str; 3]) {
    for (heading, text) in ["Winner", "Attacker lost", "Defender lost"].into_iter().zip(result) {
        type_in(desk, "Battles", battle, heading, text);
    }
}

/// Without the empty rows that are left where something was taken back.
fn filled_rows(desk: &Desk, sheet: &str) -> Rows {
    let mut rows = desk.sheet(FILE, sheet);
    rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    // A promotion that is taken back leaves the word for what an empty Quality means.
    for cell in rows.iter_mut().flatten().filter(|cell| *cell == "trained") {
        cell.clear();
    }
    rows
}

/// A war in which the battle that waits was given the `wrong` result, and went on by `step`, must come out as one in
/// which it had the `right` one from the first.
#[track_caller]
fn assert_counted_afresh(start: &Desk, battle: &str, [wrong, right]: [[&str; 3]; 2], step: &str) {
    let [mended, straight] = [wrong, right].map(|result| {
        let desk = twin_of(start);
        give_result(&desk, battle, result);
        desk.ok(&format!("{GO} {step} --strict"));
        desk
    });
    give_result(&mended, battle, right);
    assert_says(&mended.ok(TAKE_IN).out, &[&format!("{battle} is counted afresh")]);
    for sheet in ["Armies", "Battles", "War", "Results", "Standings", "Service", "Casualties"] {
        let [mut mended, mut straight] = [&mended, &straight].map(|desk| filled_rows(desk, sheet));
        mended.sort();
        straight.sort();
        assert_eq!(mended, straight, "{sheet}");
    }
    assert_eq!(tables_of(&mended), tables_of(&straight));
}

#[test]
fn a_mistyped_result_in_a_war_of_politics_is_counted_afresh() {
    let desk = politics(&["First|||Grayrock|1|2", "Second|Grayrock|Bluderia"], &["trained_on|2", "elite_on|3"]);
    set_up(&desk);
    assert_counted_afresh(&desk, "Second", [["Grayrock", "2", "7"], ["Bluderia", "7", "2"]], "--battles 0");
    assert_counted_afresh(&desk, "Second", [["Grayrock", "2", "7"], ["Grayrock", "2", "3"]], "--battles 0");
    assert_counted_afresh(&desk, "Second", [["draw", "2", "2"], ["Bluderia", "2", "2"]], "--set-up");
}

#[test]
fn a_new_winner_on_a_map_has_the_province_and_the_season_ends_again() {
    let desk = small_war(&["seasons_per_year|1"]);
    desk.ok(&format!("{GO} --battles 1 --set-up"));
    for step in ["--battles 0", "--set-up"] {
        assert_counted_afresh(&desk, "Second Hub", [["attacker", "0", "3"], ["defender", "2", "0"]], step);
    }
}

#[test]
fn a_new_winner_meets_the_next_attacker() {
    let desk = small_war(&[]);
    set_up(&desk);
    assert_counted_afresh(&desk, "Hub", [["attacker", "1", "1"], ["defender", "1", "1"]], "--set-up");
}

#[test]
fn a_result_that_the_program_fought_can_be_overruled_and_its_wounds_heal_by_the_new_one() {
    let desk = war(5, &["First|open|Red|Blue"], &["preset|squared", "winner_returns|100%", "loser_returns|0"]);
    let winner = text(&desk.json(GO)["battles"][0]["winner"]).to_owned();
    let loser = if winner == "Red" { "Blue" } else { "Red" };
    let is_whole = |army: &str| {
        desk.sheet(FILE, "Service").iter().filter(|row| row[0] == army).all(|row| row[4] != "lost" && row[5].is_empty())
    };
    assert!(is_whole(&winner) && !is_whole(loser));
    type_in(&desk, "Battles", "First", "Winner", loser);
    desk.ok(TAKE_IN);
    assert!(is_whole(loser) && !is_whole(&winner));
    assert_eq!(column(&desk, FILE, "Results", "Winner"), [loser]);
}

#[test]
fn units_that_are_marked_along_with_new_losses_are_those_losses() {
    let desk = politics(&["First|Grayrock|Bluderia|Grayrock|0|2"], &["loser_returns|0"]);
    desk.ok(TAKE_IN);
    let fallen = with_status(&desk, "lost");
    type_in(&desk, "Armies", &fallen[0], "Status", "ready");
    type_in(&desk, "Armies", "Grayrock No 7", "Status", "lost");
    give_result(&desk, "First", ["Grayrock", "1", "1"]);
    desk.ok(&format!("{TAKE_IN} --set winner_returns=0"));
    assert_eq!(with_status(&desk, "lost"), ["Grayrock No 7", &fallen[1]]);
    assert_eq!(column(&desk, FILE, "Casualties", "Battle"), ["First", "First"]);
}

#[test]
fn an_earlier_result_is_refused_by_name() {
    let desk = politics(&["First|||Grayrock|1|2", "Second|||Bluderia|3|0"], &[]);
    desk.ok(TAKE_IN);
    let cell = type_in(&desk, "Battles", "First", "Winner", "Bluderia");
    assert_says(&desk.refused(GO), &[&cell, "First is in the books with the Winner Grayrock", "Second rests on it"]);
}

#[test]
fn a_battle_that_is_set_up_follows_its_row_until_it_is_begun() {
    let start = war(3, &["First|open|Red|Blue"], &[]);
    let file = set_up(&start).unwrap();
    for (heading, typed, sheet, shown) in [
        ("Defender", "Green", "Sides", "Green"),
        ("Attacker support", "Green", "Sides", "Green"),
        ("Preset", "squared", "Rules", "squared"),
    ] {
        let desk = twin_of(&start);
        let cell = type_in(&desk, "Battles", "First", heading, typed);
        let begun = twin_of(&desk);
        let afresh = desk.json(&format!("{GO} --strict"))["waiting"]["file"].clone();
        assert!(desk.sheet(text(&afresh), sheet).concat().contains(&shown.to_owned()), "{heading}");
        assert_eq!(desk.json(GO)["output"], Value::Null);

        kill(&begun, &file, "Red No 1");
        assert_says(&begun.refused(GO), &[&cell, "You have begun First"]);
    }
}

#[test]
fn a_recruit_joins_a_battle_that_is_set_up_and_not_begun() {
    let desk = war(3, &["First|open|Red|Blue"], &[]);
    set_up(&desk);
    desk.retype(FILE, "Armies", |rows| rows.push(["Red", "", "Latecomers", "inf"].map(String::from).into()));
    assert!(fielded(&desk, &desk.json(&format!("{GO} --finish"))["battles"][0]).contains(&"Latecomers".to_owned()));
}

#[test]
fn a_recruit_is_too_late_for_a_battle_that_was_fought_elsewhere() {
    let desk = war(3, &["First|open|Red|Blue"], &[]);
    let file = set_up(&desk).unwrap();
    fs::create_dir(desk.path("away")).unwrap();
    desk.ok(&format!("resolve {file} -o away/fought.xlsx"));
    desk.retype(FILE, "Armies", |rows| rows.push(["Red", "", "Latecomers", "inf"].map(String::from).into()));
    let battle = &desk.json(&format!("{GO} --result away/fought.xlsx --strict"))["battles"][0];
    assert_eq!(battle["fought"], "by hand");
    assert_eq!(battle["attacker"]["start"], 3);
}

#[test]
fn a_new_winner_of_an_old_war_does_not_take_the_action_that_was_chosen_for_the_other() {
    let desk = copy_of("tests/cases/wars/typed-result");
    desk.retype(FILE, "Battles", |rows| rows.truncate(5));
    type_in(&desk, "Battles", "Oxmoor", "Winner", "draw");
    let told = desk.json(TAKE_IN);
    assert_eq!(told["war"]["tokens"]["Bluderia"], 3);
    assert!(!desk.sheet(FILE, "Battles")[4].contains(&"claim".to_owned()));
}

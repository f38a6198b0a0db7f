//! What the sheets say, what is refused, and what is the player's own.

use super::{EVENTS, FILE, Sheets, UNITS, VICTORY, battle, log, on_board, rows_in_phase, texts};
use crate::support::{Desk, assert_says, project};

#[test]
fn a_row_that_cannot_be_read_or_never_comes_true_is_refused_at_its_cell() {
    let cases: [(Sheets, &[&str]); 18] = [
        (&[("Victory", &[VICTORY, "Red|holds Chruch Hill"])], &["Victory!B2", "Did you mean \"Church Hill\"?"]),
        (&[("Victory", &[VICTORY, "Red|holds c1", "Green|holds c1"])], &["Victory!A3", "Red and Blue"]),
        (&[("Victory", &[VICTORY, "Red|keeps the hill safe"])], &["Victory!B2", "holds"]),
        (&[("Victory", &[VICTORY, "Red|holds c1|at dusk"])], &["Victory!C2", "at the end"]),
        (&[("Victory", &[VICTORY, "Red|holds c1||triumphs"])], &["Victory!D2", "2 points"]),
        (&[("Victory", &[VICTORY, "Red|holds c1", "|holds c2"])], &["Victory!A3", "no Side"]),
        (&[("Victory", &[VICTORY, "Red||by turn 3"])], &["Victory!B2", "such as holds c2"]),
        (&[("Victory", &[VICTORY, "Blue|exits 30 by top edge"])], &["Victory!B2", "never come true"]),
        (&[("Victory", &[VICTORY, "Red|holds k9"])], &["Victory!B2", "off the field"]),
        (&[("Victory", &[VICTORY, "Note: first the hill", "Red|destroys Guards"])], &["Victory!B3", "Guards"]),
        (&[("Events", &[EVENTS, "Fuse||Red occupies b3|7|becomes|river|||b3"])], &["Events!D2", "5+"]),
        (&[("Events", &[EVENTS, "Rain|||7|fire|-1", "Fuse|turn 2|||becomes|river"])], &["Events!I3"]),
        (&[("Events", &[EVENTS, "Rain|||7|fire|-1||||2"])], &["Events!J2", "special rule"]),
        (&[("Sides", &["Side|Exhausted at", "Red|soon", "Blue"])], &["Sides!B2", "30%", "another heading"]),
        (&[("Sides", &["Side|Exhausted at", "Red|40 units", "Blue"])], &["Sides!B2", "never be exhausted"]),
        (&[("Units", &[UNITS, "|Red|cavalry|on event"])], &["Units!D2", "no event"]),
        (&[("Units", &[UNITS, "|Red|cavalry|2|the moon"])], &["Units!E2", "not a place"]),
        (&[("Units", &[UNITS, "|Red|infantry||||yes", "|Red|infantry"])], &["Units!C2", "Name the units"]),
    ];
    for (sheets, facts) in cases {
        assert_says(&battle(sheets).refused("resolve a.xlsx"), facts);
    }
}

#[test]
fn the_table_is_found_as_players_lay_it_out() {
    let layouts: [Sheets; 4] = [
        &[("Victory Conditions", &["How to win", "", "Notes|Condition|Army", "the key|Holds Church Hill|red"])],
        &[("Victory", &[VICTORY, "Example: Blue|otherwise", "Red|holds hill"])],
        &[("victory", &["Side|If|Points", "Red|holds c1|2"])],
        &[("Sheet2", &[VICTORY, "Red|holds c1|at the end|wins"])],
    ];
    for sheets in layouts {
        let result = battle(&[sheets, &[("Rules", &["Setting|Value", "turn_limit|1"])]].concat());
        assert_eq!(result.ok("resolve a.xlsx -o b.xlsx --seed 1").code, 0);
        let rows = result.sheet("b.xlsx", "Record");
        assert_eq!(rows.iter().filter(|row| row[0] == "victory").count(), 1, "{sheets:?}");
    }
}

#[test]
fn a_players_own_notes_under_these_names_stop_nothing() {
    let usual = battle(&[]);
    usual.ok("resolve a.xlsx -o b.xlsx --seed 3");
    let own: [Sheets; 4] = [
        &[("Victory", &["Whoever has the church at nightfall has won the day."])],
        &[("Victory", &["Side|Condition", "Red|Keep the church", "Blue|Burn it"])],
        &[("Events", &["When|Event", "Monday|Painted the cavalry"])],
        &[("Units", &["Side|Type|Group", "Red|infantry|1st Brigade", "Red|infantry|2nd Brigade"])],
    ];
    for sheets in own {
        let desk = battle(sheets);
        desk.ok("resolve a.xlsx -o b.xlsx --seed 3");
        assert_eq!(log(&desk, "b.xlsx"), log(&usual, "b.xlsx"), "{sheets:?}");
    }
}

#[test]
fn who_still_says_whom_a_random_event_befalls() {
    for headings in ["Dice|Event|Effect|Amount|Who|Place", "Dice|Event|Effect|Amount|Who|When"] {
        let own_note = if headings.ends_with("Place") { "page 4" } else { "" };
        let desk = battle(&[("Events", &[headings, &format!("7|Rain|fire|-1|enemy|{own_note}")])]);
        desk.ok("resolve a.xlsx --turns 1 --strict -o b.xlsx");
        let event = desk.sheet("b.xlsx", "Record").into_iter().find(|row| row[0] == "event").unwrap();
        assert_eq!(event[6], "enemy");
    }
}

/// Saved in format 4 after two turns, with a Victory sheet and new headings that were then the player's own.
const BEGUN: &str = "tests/tables/begun-with-namesakes.xlsx";

#[test]
fn a_battle_that_an_earlier_release_began_goes_on_without_them_and_says_so() {
    let desk = Desk::new();
    std::fs::copy(project(BEGUN), desk.path(FILE)).unwrap();
    assert_eq!(desk.json("verify a.xlsx")["verified"], true);
    for _ in 0..2 {
        let result = desk.json("resolve a.xlsx --turns 1 --in-place");
        assert_says(&texts(&result["guesses"]), &["Victory!B1", "Units!E2", "set edition to 4"]);
    }
    let record = desk.sheet(FILE, "Record");
    let count = |entry: &str| record.iter().filter(|row| row[0] == entry).count();
    assert_eq!(["run", "edit", "victory", "special rule", "limits"].map(count), [1, 0, 0, 0, 0]);
    assert_says(&desk.refused("resolve a.xlsx --set edition=4"), &["Sides!B2"]);
}

#[test]
fn a_row_with_no_name_gives_its_part_to_all_of_that_type() {
    let board = ["||Red: Cav||", "|Red: Inf|Red: Inf||", "|Blue: 6 Inf|Blue: 6 Cav||"];
    let units = [UNITS, "|Red|infantry||||yes"];
    let desk = on_board(&board, &[("Units", &units), ("Sides", &["Side|Breaks at", "Red|never", "Blue|never"])]);
    desk.ok("resolve a.xlsx --turns 8 --seed 2 --strict -o b.xlsx");
    let returned = rows_in_phase(&desk, "b.xlsx", "return");
    assert!(!returned.is_empty() && returned.iter().all(|row| row[6] == "infantry"), "{returned:?}");
}

#[test]
fn a_templates_examples_are_no_rows_until_that_word_is_taken_out() {
    for preset in ["francesia", "squared", "portable-ecw", "combat-rating"] {
        let desk = Desk::new();
        desk.ok(&format!("new a.xlsx --preset {preset}"));
        let count = |entry: &str| {
            desk.ok("resolve a.xlsx --turns 1 --strict --force -o b.xlsx");
            desk.sheet("b.xlsx", "Record").iter().filter(|row| row[0] == entry).count()
        };
        assert_eq!(["victory", "special rule"].map(count), [0, 0]);
        for sheet in ["Victory", "Events"] {
            desk.retype(FILE, sheet, |rows| rows.iter_mut().for_each(|row| row[0] = row[0].replace("Example:", "")));
        }
        assert_eq!(["victory", "special rule"].map(count), [4, 2], "{preset}");
    }
}

#[test]
fn a_place_is_too_far_only_if_no_luck_would_get_anybody_there() {
    let board = [&["Red: Inf|||||||||Red: Inf"][..], &["|||||||||"; 10], &["|||||||||Blue: Inf"]].concat();
    let with =
        |sheet: &str, rows: &[&str]| on_board(&board, &[(sheet, rows), ("Rules", &["Setting|Value", "turn_limit|4"])]);
    for (row, soonest) in [
        ("Red|holds a6", "the troops of Red cannot reach a6 before turn 5"),
        ("Red|holds a4|by turn 2", "before turn 3, and its time is up after turn 2"),
        ("Red|holds a1:a2 with 2", "2 units of Red cannot reach"),
        ("Red|exits 1 by a5", "cannot leave by a5 before turn 5"),
    ] {
        assert_says(
            &with("Victory", &[VICTORY, row]).refused("check a.xlsx"),
            &["Victory!B2", "never come true", soonest],
        );
    }
    let rule = "Bell||Red occupies a5||points|1";
    assert_says(&with("Events", &[EVENTS, rule]).refused("check a.xlsx"), &["Events!C2", "before turn 4"]);
    for row in ["Red|holds a5", "Red|exits 1 by a4", "both|holds j10", "Red|clears a12"] {
        with("Victory", &[VICTORY, row]).ok("check a.xlsx --strict");
    }

    // Faster wings, and events that move them.
    let desk = with("Victory", &[VICTORY, "Red|holds a6"]);
    desk.ok("check a.xlsx --strict --set wing_move=2");
    desk.ok("check a.xlsx --strict --set events=yes");
    desk.ok("resolve a.xlsx --set turn_limit=9 --turns 1 --in-place");
    desk.ok("check a.xlsx --strict --set turn_limit=2");
}

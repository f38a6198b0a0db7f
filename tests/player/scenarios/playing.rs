//! Being told how a scenario stands, and leaving or entering the field by orders and at the prompt.

use serde_json::json;

use super::{EVENTS, FILE, Sheets, UNITS, VICTORY, battle, on_board, rows_in_phase, texts};
use crate::support::{Desk, assert_says, project};

const ORDERS: &str = "Side|Wing|Move to|Target|Action|Status";
const BLUE_PLAYS: (&str, &[&str]) = ("Sides", &["Side|Edge|Commander|Goes first", "Red|top", "Blue|bottom|player|yes"]);
const SQUARED: (&str, &[&str]) = ("Rules", &["Setting|Value", "preset|squared", "activation|alternate", "seed|1"]);

/// Blue has slipped past Red, and has two units on the top edge.
fn escape(sheets: Sheets) -> Desk {
    let board = ["Blue: Inf|Blue: Cav||||", "|||||", "Blue: Inf|||||", "|||||", "|||||", "|||||Red: Inf"];
    let victory = [VICTORY, "Blue|exits 2 by top edge", "Blue|exits 1 by top edge||3 points each", "Red|otherwise"];
    on_board(&board, &[&[("Victory", &victory[..]), BLUE_PLAYS, SQUARED], sheets].concat())
}

/// Blue has yet to deploy.
fn deployment(sheets: Sheets) -> Desk {
    let units = [UNITS, "Guards|Blue|infantry|1|a4:c4", "|Blue|cavalry|1|a4:c4"];
    on_board(&["|Red: Inf|", "||", "||", "||"], &[&[("Units", &units[..]), BLUE_PLAYS, SQUARED], sheets].concat())
}

fn statuses(desk: &Desk) -> Vec<String> {
    let rows = desk.sheet(FILE, "Orders").into_iter().filter(|row| row[0] == "Blue");
    rows.map(|row| row[5].clone()).collect()
}

fn briefing(desk: &Desk) -> String {
    desk.sheet(FILE, "Orders").concat().join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn arrivals(desk: &Desk) -> Vec<String> {
    rows_in_phase(desk, FILE, "arrival").iter().map(|row| format!("{} {}", row[6], row[3])).collect()
}

#[test]
fn check_says_how_each_side_wins_with_or_without_a_victory_sheet() {
    let desk = escape(&[]);
    assert_says(&desk.ok("check a.xlsx").out, &["How it is won", "2 units off the field", "0 of 2", "act first"]);
    let ways = desk.json("check a.xlsx")["victory"].clone();
    assert_eq!(
        (&ways[2]["side"], &ways[2]["cell"], &ways[0]["met"]),
        (&json!("Red"), &json!("Victory!B4"), &json!(false))
    );

    let plain = battle(&[]);
    assert_says(&plain.ok("check a.xlsx").out, &["An army loses if it is destroyed"]);
    assert_eq!(plain.json("check a.xlsx")["neighbours"]["a1"], json!(["b1", "a2"]));
    assert_eq!(plain.json("resolve a.xlsx --turns 1")["points"], json!({"Red": 0, "Blue": 0}));
}

#[test]
fn units_leave_by_order_and_are_no_losses() {
    let desk = escape(&[("Orders", &[ORDERS, "Blue|a3|||exit", "Blue|a1|||exit"])]);
    let result = desk.json("resolve a.xlsx --in-place");
    assert_eq!((&result["awaiting_orders"], &result["points"]["Blue"]), (&json!("Blue"), &json!(3)));
    assert_says(&statuses(&desk).join("; "), &["lapsed in turn 1: a3 was no way off", "; done in turn 1"]);
    assert_says(&briefing(&desk), &["1 of 2 units is off", "Action exit", "b1: exit", "leaves the field at a1"]);
    let read = desk.json("check a.xlsx --strict");
    assert_eq!((&read["exited"][0]["square"], read["units"].as_array().unwrap().len()), (&json!("a1"), 3));

    desk.retype(FILE, "Orders", |rows| rows.push(["Blue", "b1", "", "", "leave"].map(str::to_owned).into()));
    let result = desk.json("resolve a.xlsx --in-place");
    assert_eq!((&result["winner"], &result["ending"]), (&json!("Blue"), &json!("victory")));
    assert_eq!(desk.sheet(FILE, "Casualties").len(), 1);
    assert!(desk.sheet(FILE, "Result").iter().any(|row| row[..4] == ["Blue", "6", "2", "0"]));
    assert_eq!(desk.json("verify a.xlsx")["verified"], true);
}

#[test]
fn a_unit_that_is_rubbed_out_at_an_exit_is_told_to_be_a_loss() {
    let desk = escape(&[("Orders", &[ORDERS, "Blue||||pass"])]);
    desk.ok("resolve a.xlsx --in-place");
    desk.retype(FILE, "Board", |rows| rows[1][1].clear());
    assert_says(&texts(&desk.json("resolve a.xlsx --in-place")["guesses"]), &["Board!B2", "Action exit"]);
}

#[test]
fn a_player_deploys_from_the_orders_sheet() {
    let desk = deployment(&[]);
    assert_says(&desk.ok("resolve a.xlsx --in-place").out, &["bring on 2 units", "Action enter"]);
    assert_says(&briefing(&desk), &["Guards: enter at a4, b4 or c4"]);

    let orders = ["Blue|cavalry|a4||enter", "Blue|Guards|b1||enter", "Blue|guards|c4||enter"];
    let desk = deployment(&[("Orders", &[&[ORDERS], &orders[..], &["Blue||||pass", "Blue||b4||enter"]].concat())]);
    desk.ok("resolve a.xlsx --in-place");
    assert_eq!(arrivals(&desk), ["foot c4", "horse a4"]);
    let statuses = statuses(&desk);
    assert_says(&statuses[1], &["lapsed", "could not come on at b1"]);
    assert_says(&statuses[4], &["lapsed", "no unit was left"]);

    let desk = deployment(&[("Orders", &[ORDERS, "Blue|a4|||enter"])]);
    assert_says(&desk.refused("resolve a.xlsx"), &["Orders!B2", "under Move to"]);
}

#[test]
fn at_the_prompt_exit_leaves_the_field_and_does_not_quit() {
    let desk = escape(&[]);
    let ran = desk.run_with(&["play", FILE, "--in-place"], "exit\ngoals\na1\nexit\nb1\nleave\ndone\n");
    assert_says(&ran.out, &["How it is won", "is not one of the choices"]);
    assert_eq!(rows_in_phase(&desk, FILE, "exit").len(), 2, "{}", ran.out);

    let desk = deployment(&[]);
    let ran = desk.run_with(&["play", FILE, "--in-place", "--turns", "1"], "b4\nenter c4\ndone\nstand\n");
    assert_eq!(ran.out.matches("How it is won").count(), 1);
    assert_eq!(arrivals(&desk), ["foot b4", "horse c4"], "{}", ran.out);
}

#[test]
fn nobody_who_commands_is_shown_an_ambush() {
    let units = [UNITS, "Wolves|Red|cavalry|on event|d2", "|Red|cavalry|on event|d2|Wolves"];
    let events = [EVENTS, "Trap||Blue occupies b3||arrive|||Wolves", "Asleep|turn 1|||stand|||Red"];
    let desk =
        battle(&[("Units", &units), ("Events", &events), ("Victory", &[VICTORY, "Blue|destroys all"]), BLUE_PLAYS]);
    assert_says(&desk.ok("check a.xlsx").out, &["Trap", "0 of 7", "still to come"]);

    let at_prompt = desk.run_with(&["play", FILE, "-o", "played.xlsx"], "board\nquit\n").out;
    let printed = desk.ok("resolve a.xlsx --in-place").out;
    for told in [at_prompt, printed, briefing(&desk)] {
        assert_says(&told, &["0 of 5", "Asleep"]);
        for secret in ["Trap", "Wolves", "of 7", "still to come"] {
            assert!(!told.contains(secret), "{secret} is in:\n{told}");
        }
    }
}

/// Red's wolves wait for a 6, which seed 1 does not give in two turns.
fn waiting_ambush() -> Desk {
    let units = [UNITS, "Wolves|Red|light infantry|on event|d2"];
    let rules = ["Setting|Value", "turn_limit|3", "seed|1"];
    battle(&[("Units", &units), ("Events", &[EVENTS, "Trap|from turn 1||6+|arrive|||Wolves"]), ("Rules", &rules)])
}

#[test]
fn no_sheet_or_file_shows_an_ambush_until_the_battle_is_over() {
    let desk = waiting_ambush();
    let shown = |desk: &Desk| {
        let files = ["csv/forces.csv", "csv/log.csv"].map(|name| desk.csv(name));
        [desk.sheet(FILE, "Result"), desk.sheet(FILE, "Log")]
            .into_iter()
            .chain(files)
            .map(|rows| rows.concat().join("|"))
    };
    desk.ok("resolve a.xlsx --turns 2 --in-place --csv csv");
    for text in shown(&desk) {
        assert!(!text.contains("Trap") && !text.to_lowercase().contains("light"), "{text}");
    }
    desk.ok("verify a.xlsx");

    desk.ok("resolve a.xlsx --in-place --csv csv --force");
    assert!(shown(&desk).all(|text| text.contains("Trap") || text.to_lowercase().contains("light")));
    assert_eq!(rows_in_phase(&desk, FILE, "rule").len(), 3);
    desk.ok("verify a.xlsx");

    let told = waiting_ambush().run_with(&["play", FILE, "--side", "Blue", "--own-dice"], "quit\n").out;
    assert!(told.contains("initiative") && !told.contains("Trap") && !told.contains("secret"), "{told}");
}

#[test]
fn a_battle_that_was_saved_with_its_ambush_on_show_still_verifies() {
    let desk = Desk::new();
    std::fs::copy(project("tests/cases/battles/ambush-on-show.xlsx"), desk.path(FILE)).unwrap();
    assert_eq!(rows_in_phase(&desk, FILE, "rule").len(), 1);
    desk.ok("verify a.xlsx");
    desk.ok("resolve a.xlsx --turns 1 --in-place --strict");
    assert_eq!(rows_in_phase(&desk, FILE, "rule").len(), 1);
    desk.ok("verify a.xlsx");
}

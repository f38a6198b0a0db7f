//! Orders, and playing a side from the workbook.

mod standing;

use crate::support::{Desk, column_at};

const BOARD: (&str, &[&str]) = ("Board", &["|Blue: 6 Inf|", "||", "||", "Red: 2 Inf|Red: 3 Inf, Guns|Red: Cav"]);
const HEADINGS: &str = "Side|Wing|Move to|Target|Action|Status";

fn desk_with(orders: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.write("a.xlsx", &[BOARD, ("Sides", &["Side", "Red", "Blue"]), ("Orders", &[&[HEADINGS], orders].concat())]);
    desk
}

fn statuses(desk: &Desk, file: &str) -> Vec<String> {
    let rows = desk.sheet(file, "Orders").into_iter().skip_while(|row| row[0] != "Side").skip(1);
    rows.filter(|row| !row[0].is_empty()).map(|row| row[5].clone()).collect()
}

/// The log's rows of these phases, as `1 move a4 a3`.
fn deeds(desk: &Desk, file: &str, phases: &[&str]) -> Vec<String> {
    let rows = desk.sheet(file, "Log").into_iter().filter(|row| phases.contains(&&*row[2]));
    rows.map(|row| format!("{} {} {} {}", row[1], row[2], row[4], row[5]).trim().to_owned()).collect()
}

#[test]
fn orders_are_done_from_the_top_as_far_as_command_allows_and_one_a_wing() {
    let desk = desk_with(&["Red|a4|a3", "Red|a3|a2", "Red|c4|c3", "Red|b4|b3"]);
    desk.ok("a.xlsx --turns 1 --dice 6,1,4 -o b.xlsx");
    assert_eq!(statuses(&desk, "b.xlsx"), ["done in turn 1", "", "done in turn 1", ""]);
    desk.ok("b.xlsx --turns 1 --dice 6,1,6 -o c.xlsx");
    assert_eq!(
        deeds(&desk, "c.xlsx", &["move", "bombard"]),
        ["1 move a4 a3", "1 move c4 c3", "2 move a3 a2", "2 move b4 b3"]
    );
}

#[test]
fn an_order_that_cannot_be_done_says_why_and_costs_nothing() {
    let desk = desk_with(&["Red|a1|a2", "Red|a4|a2", "Red|b4||b1", "Red|b4||b3", "Red|c4|c3|b1"]);
    desk.ok("a.xlsx --turns 1 --dice 6,1,1 -o b.xlsx");
    let why = [
        "lapsed in turn 1: Red had no wing at a1",
        "lapsed in turn 1: a2 could not be reached from a4 in one move",
        "lapsed in turn 1: b1 was out of reach of b4",
        "lapsed in turn 1: there were no enemy troops at b3",
        "done in turn 1; no attack on b1 was possible",
    ];
    assert_eq!(statuses(&desk, "b.xlsx"), why);
}

#[test]
fn a_pass_sits_out_one_turn_and_guns_ordered_to_assault_from_afar_fire() {
    let desk = desk_with(&["Red||||pass", "Blue||||pass", "Red|b4|b3|b1"]);
    desk.ok("a.xlsx --turns 2 --dice 6,1,6,1,1,1 -o b.xlsx");
    assert_eq!(
        deeds(&desk, "b.xlsx", &["pass", "move", "bombard"]),
        ["1 pass", "1 pass", "2 move b4 b3", "2 bombard b3 b1"]
    );
}

#[test]
fn assault_advances_into_a_cleared_square_and_hold_does_not() {
    for (action, advances) in [("", 1), ("hold", 0)] {
        let desk = Desk::new();
        let order = format!("Red|a2||a1|{action}");
        let sheets = [
            ("Board", &["Blue: Inf|Blue: 3 Inf", "Red: Inf|"][..]),
            ("Sides", &["Side", "Red", "Blue"]),
            ("Orders", &[HEADINGS, &order]),
        ];
        desk.write("a.xlsx", &sheets);
        desk.ok("a.xlsx --turns 1 --dice 6,1,1,6,1,1 -o b.xlsx --strict");
        assert_eq!(deeds(&desk, "b.xlsx", &["advance"]).len(), advances);
    }
}

#[test]
fn a_players_side_stops_the_run_until_it_has_orders_and_the_roll_stands() {
    let desk = Desk::new();
    desk.write("a.xlsx", &[BOARD, ("Sides", &["Side|Commander", "Red|player", "Blue|defend"])]);
    let told = desk.ok("a.xlsx --seed 5 --dice 6,1,4 -o b.xlsx").out;
    assert!(
        told.contains("Turn 1: Red may activate 2 wings") && told.contains("b4: move to b3 (then fire b1)"),
        "{told}"
    );
    assert!(desk.ok("b.xlsx").out.contains("nothing was written") && desk.files() == ["a.xlsx", "b.xlsx"]);
    assert_eq!(desk.json("b.xlsx -o c.xlsx")["reason"], "Turn 1: Red may activate 2 wings");
    desk.retype("c.xlsx", "Orders", |rows| {
        for order in [["Red", "a4", "a3"], ["Red", "c4", "c3"], ["Red", "b4", "b3"]] {
            rows.push(order.map(String::from).to_vec());
        }
    });
    desk.ok("c.xlsx --turns 1 -o d.xlsx --strict");
    assert_eq!(statuses(&desk, "d.xlsx"), ["done in turn 1", "done in turn 1", ""]);
}

#[test]
fn a_dragged_wing_is_an_order_only_where_that_is_turned_on() {
    for (switch, phase) in [("yes", "1 move b4 b3"), ("no", "0 edit b4 b3")] {
        let desk = desk_with(&[]);
        desk.ok(&format!("a.xlsx --seed 1 --dice 6,1,1 --commander Red=player --set drag_orders={switch} -o b.xlsx"));
        desk.retype("b.xlsx", "Board", |rows| rows[3][2] = std::mem::take(&mut rows[4][2]));
        desk.retype("b.xlsx", "Orders", |rows| rows.push(["Red", "b3", "", "b1", "fire"].map(String::from).to_vec()));
        desk.ok("b.xlsx --turns 1 -o c.xlsx");
        let moves = deeds(&desk, "c.xlsx", &["move", "edit"]);
        assert_eq!(moves[0], phase);
        if switch == "yes" {
            assert_eq!(
                desk.sheet("c.xlsx", "Orders").iter().find(|row| row[0] == "Red").unwrap()[..6],
                ["Red", "b4", "b3", "b1", "fire", "done in turn 1"]
            );
            assert_eq!(desk.json("check c.xlsx --strict")["units"][6]["square"], "b3");
        }
    }
}

#[test]
fn orders_send_the_commander_and_set_the_order_of_the_files() {
    let desk = Desk::new();
    let board = ("Board", &["|Blue: Foot|", "||", "||", "||", "Red: Foot, Gen|Red: Foot|Red: Foot"][..]);
    let orders = ["Side|Wing|Move to|Action", "Red||b5|commander", "Red|c5|c4", "Red|b5|c5", "Blue|||pass"];
    desk.write("a.xlsx", &[board, ("Sides", &["Side", "Red", "Blue"]), ("Orders", &orders)]);
    desk.ok("a.xlsx --set preset=portable-ecw --set events=no --turns 1 --dice 6,1,6,6,6,6,6 -o b.xlsx --strict");
    assert_eq!(deeds(&desk, "b.xlsx", &["move", "commander"]), ["1 commander a5 b5", "1 move c5 c4", "1 move b5 c5"]);
    let sheet = desk.sheet("b.xlsx", "Orders");
    assert_eq!(
        column_at(&sheet, 4),
        ["Status", "done in turn 1", "done in turn 1", "done in turn 1", "done in turn 1"]
    );
}

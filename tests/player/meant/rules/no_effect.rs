//! What the rules never read is said to have no effect, and only a value near even is called the fairest.

use super::with_case;
use crate::support::{Desk, assert_says};

#[test]
fn a_command_rating_is_shown_only_where_it_counts() {
    let desk = with_case("idle-rating");
    let told = desk.ok("check in.xlsx").out;
    assert_says(&told, &["Blue (top edge): ", "Blue's Command of -2 has no effect", "Red's Command of +2 has no"]);

    let told = desk.ok("check in.xlsx --set activation=wings").out;
    assert!(told.contains("command -2") && !told.contains("has no effect"), "{told}");
}

#[test]
fn so_are_reserves_standing_orders_settings_and_ground() {
    let desk = Desk::new();
    let board: &[&str] = &["Blue: Inf|Objective", "River|", "Red: Inf|"];
    let sides: &[&str] = &["Side|Reserves|Re-rolls|Fall back", "Blue|2|never|never", "Red"];
    desk.write("in.xlsx", &[("Board", board), ("Sides", sides)]);
    let idle = |flags: &str| {
        let told = desk.ok(&format!("check in.xlsx {flags}")).out;
        told.lines().filter_map(|line| Some(line.split_once(" has no effect")?.0.to_owned())).collect::<Vec<_>>()
    };
    assert_eq!(idle("--set break_at=50"), ["Blue's choice under Fall back"]);
    assert_eq!(
        idle("--set preset=portable-ecw --set break_at=50 --set save_on=3 --set objectives=no --set rivers=open"),
        [
            "Blue's reserve of 2",
            "Blue's choice under Re-rolls",
            "Setting break_at to 50",
            "Setting save_on to 3",
            "Holding an objective",
            "The river"
        ]
    );
}

#[test]
fn varying_what_is_never_read_says_so_and_marks_no_row() {
    let desk = with_case("idle-rating");
    for vary in ["Blue.command=-2..2", "Red.reserves=0,5", "break_at=30,90", "wade_on=2,6"] {
        let told = desk.ok(&format!("odds in.xlsx --runs 10 --vary {vary}")).out;
        assert!(told.contains("no effect") && !told.contains("fairest"), "{told}");
    }
    assert!(desk.json("odds in.xlsx --runs 10 --vary Blue.command=0,1")["fairest"].is_null());
}

#[test]
fn a_range_with_no_even_fight_in_it_has_no_fairest_value() {
    let desk = Desk::new();
    let combat = "odds --attacker 5inf --defender 5inf --terrain hill --rounds all --vary cover_modifier";
    for (values, says) in [("-3..-1", "falls short: no value is near even, though -1"), ("-2,2", "between -2 and 2")] {
        let told = desk.ok(&format!("{combat}={values}")).out;
        assert!(told.contains(says) && !told.contains("fairest"), "{told}");
    }
}

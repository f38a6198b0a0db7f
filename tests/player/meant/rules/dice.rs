//! The choice to attack comes before the command die, and dice that have been seen stand.

use super::{logged, with_case};
use crate::support::{Desk, assert_says};

fn waiting_for_orders(seed: u64) -> Desk {
    let desk = Desk::new();
    desk.write("in.xlsx", &[("Board", &["Blue: Inf|Blue: Inf", "|", "|", "|", "Red: Inf|Red: Inf"])]);
    desk.ok(&format!("resolve in.xlsx --seed {seed} --commander Red=player --commander Blue=defend -o asked.xlsx"));
    desk
}

#[test]
fn nothing_tells_the_command_die_before_the_choice_to_attack() {
    for seed in 0..3 {
        let desk = waiting_for_orders(seed);
        let briefing = desk.sheet("asked.xlsx", "Orders").concat().concat();
        for told in [briefing, desk.run("resolve asked.xlsx").out] {
            assert!(told.contains("Red may attack or pass") && !told.contains("may activate"), "{told}");
        }
    }
}

#[test]
fn a_turn_that_was_briefed_is_finished_with_its_own_dice_under_a_new_seed() {
    let desk = with_case("briefed");
    desk.ok("resolve in.xlsx --turns 1 -o same.xlsx");
    let told = desk.ok("resolve in.xlsx --turns 1 --seed 4242 -o new.xlsx");
    assert_says(&(told.out + &told.err), &["dice of seed 11 stand", "4242 is used from turn 2"]);

    let first_turn = |file| desk.sheet(file, "Log").into_iter().filter(|row| row[1] == "1").collect::<Vec<_>>();
    assert_eq!(first_turn("new.xlsx"), first_turn("same.xlsx"));
    assert_eq!(logged(&desk, "new.xlsx", "command")[0][10], "3");

    let second_opening = |file: &str| desk.ok(&format!("resolve {file} -o on.xlsx --force")).out;
    assert_says(&second_opening("new.xlsx"), &["Bluderia rolled 2 for", "Grayrock rolled 6 for"]);
    assert_says(&second_opening("same.xlsx"), &["Bluderia rolled 3 for", "Grayrock rolled 5 for"]);
    assert_says(&desk.ok("verify new.xlsx").out, &["the seed changed from 11 to 4242"]);
}

#[test]
fn seen_dice_outlast_several_new_seeds_and_a_change_to_the_board() {
    let desk = waiting_for_orders(1);
    let initiative = |line: &str| {
        let told = desk.run(line).out;
        told.lines().filter(|line| line.contains("for initiative")).collect::<String>()
    };
    let seen = initiative("resolve asked.xlsx -o first.xlsx --seed 2");
    assert_eq!(
        seen,
        initiative("resolve in.xlsx -o fresh.xlsx --seed 1 --commander Red=player --commander Blue=defend")
    );
    assert_eq!(initiative("resolve first.xlsx -o second.xlsx --seed 3"), seen);
    desk.retype("second.xlsx", "Board", |rows| rows[3][1] = "Woods".to_owned());
    assert_eq!(initiative("resolve second.xlsx -o third.xlsx --seed 4"), seen);
    assert!(!seen.is_empty());
    desk.ok("verify third.xlsx");
}

#[test]
fn a_player_may_attack_and_see_the_command_die_before_giving_orders() {
    for (seed, word) in [(0, "roll"), (1, "attack"), (2, "Roll for command")] {
        let desk = waiting_for_orders(seed);
        let order = |file, cells: [&str; 5]| {
            desk.retype(file, "Orders", |rows| rows.push(cells.map(String::from).to_vec()));
        };
        order("asked.xlsx", ["Red", "", "", "", word]);
        let reason = desk.json("resolve asked.xlsx -o rolled.xlsx")["reason"].to_string();

        // It is too late to pass.
        order("rolled.xlsx", ["Red", "", "", "", "pass"]);
        order("rolled.xlsx", ["Red", "a5", "a4", "", ""]);
        let told = desk.ok("resolve rolled.xlsx --turns 1 -o out.xlsx").out;
        assert_says(&told, &["a wing had to act", "Red: a5 to a4"]);
        let command = logged(&desk, "out.xlsx", "command").pop().unwrap();
        assert_says(&reason, &[&format!("Turn {}: Red may activate {} wing", command[1], command[10])]);
    }
}

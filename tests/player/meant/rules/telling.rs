//! What the Log and the lines for each turn say.

use super::{logged, with_case};
use crate::support::{Desk, assert_says, project};

#[test]
fn a_move_says_which_unit_or_units_made_it() {
    let desk = Desk::new();
    let board: &[&str] = &["Blue: Inf|", "|", "|", "|", "Red: 2 Inf, Cav \"Hussars\", Gen Flint|Red: Art \"Old Tom\""];
    let orders: &[&str] = &["Side|Wing|Move to", "Red|b5|b4", "Red|a5|a4", "Red|b4|a4", "Red|a4|a3"];
    desk.write("in.xlsx", &[("Board", board), ("Orders", orders)]);
    desk.ok("resolve in.xlsx --seed 1 --commander Red=player --commander Blue=defend -o out.xlsx --csv out");

    let moves: Vec<_> = desk.csv("out/log.csv").into_iter().filter(|row| row[2] == "move" && row[3] == "Red").collect();
    let who: Vec<_> = moves.iter().map(|row| format!("{} ({})", row[6], row[7])).collect();
    let wing = "Hussars, Flint (1 cavalry, 1 general, 2 infantry)";
    let joined = "Hussars, Old Tom, Flint (1 artillery, 1 cavalry, 1 general, 2 infantry)";
    assert_eq!(who, ["Old Tom (artillery)", wing, "Old Tom (artillery)", joined]);
    assert!(logged(&desk, "out.xlsx", "move").iter().all(|row| !row[7].is_empty()));
}

#[test]
fn an_old_log_verifies_and_gains_its_units_when_the_battle_goes_on() {
    let desk = with_case("commander-changed");
    assert_eq!(logged(&desk, "in.xlsx", "move")[0][7], "");
    assert_eq!(desk.json("verify in.xlsx")["unchecked"], serde_json::json!([]));
    desk.ok("resolve in.xlsx --commander Bluderia=attack --turns 1 -o out.xlsx --strict");
    assert_eq!(logged(&desk, "out.xlsx", "move")[0][7], "1 infantry, 1 light infantry, 2 militia");
    desk.ok("verify out.xlsx");
}

#[test]
fn nothing_happened_is_said_only_of_a_turn_in_which_nothing_did() {
    // Rolls that came to nothing, and the end of a battle that ran out of time.
    let quiet = ["initiative", "activation", "event", "reinforcements", "end"];
    let desk = Desk::new();
    let mut has_fled = false;
    for battle in ["templates/portable-ecw", "templates/combat-rating", "battles/village"] {
        std::fs::copy(project(&format!("{battle}.xlsx")), desk.path("in.xlsx")).unwrap();
        for seed in 1..=4 {
            let told = desk.ok(&format!("resolve in.xlsx --seed {seed} -o out.xlsx --force")).out;
            for row in &desk.sheet("out.xlsx", "Log")[1..] {
                let line = told.lines().find(|line| line.starts_with(&format!("Turn {}. ", row[1]))).unwrap();
                assert!(quiet.contains(&row[2].as_str()) || !line.contains("Nothing happened"), "{row:?}");
                if row[11].ends_with("and withdrew.") {
                    assert_says(line, &["withdrew"]);
                    has_fled = true;
                }
            }
        }
    }
    assert!(has_fled);
}

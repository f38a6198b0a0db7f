//! A river hinders in a new battle, and a bridge matters.

use super::{logged, with_case};
use crate::support::{Desk, assert_says};

const PRESETS: [&str; 4] = ["francesia", "squared", "portable-ecw", "combat-rating"];

/// Red marches up a field one square wide. The middle square has this ground.
fn crossing(ground: &str) -> Desk {
    let desk = Desk::new();
    let orders = ["Side|Wing|Move to", "Red|a5|a4", "Red|a4|a3"];
    let board = ["Blue: Inf", "", "", ground, "Red: Inf"];
    desk.write("in.xlsx", &[("Board", &board), ("Orders", &orders)]);
    desk
}

fn wadings(ground: &str, flags: &str) -> usize {
    let desk = crossing(ground);
    desk.ok(&format!("resolve in.xlsx -o out.xlsx --seed 2 --turns 6 --commander Blue=defend {flags}"));
    assert!(logged(&desk, "out.xlsx", "move").iter().any(|row| row[5] == "a4"), "{ground} {flags}");
    logged(&desk, "out.xlsx", "wade").len()
}

#[test]
fn under_every_preset_a_river_is_waded_and_a_bridge_or_ford_is_walked_over() {
    for preset in PRESETS {
        let flags = format!("--set preset={preset} --set events=no");
        assert!(wadings("River", &flags) > 0, "{preset}");
        for crossing in ["River, Bridge", "River, Ford", "Lake, Bridge"] {
            assert_eq!(wadings(crossing, &flags), 0, "{preset}: {crossing}");
        }
    }
}

#[test]
fn the_exact_odds_and_the_sampled_ones_agree_that_troops_in_the_water_fight_worse() {
    let desk = Desk::new();
    let defender_lost = |flags: &str| {
        let odds = desk.ok(&format!("odds --attacker inf --defender inf --rounds all --csv {flags}")).out;
        let first_result: Vec<&str> = odds.lines().nth(1).unwrap().split(',').collect();
        first_result[2].parse::<f64>().unwrap()
    };
    // A round kills with 3/6 x 3/6 from dry ground, and with 2/6 x 3/6 from the water.
    let wet = defender_lost("--terrain river");
    assert!((wet - 5.0 / 9.0).abs() < 1e-4, "{wet}");
    assert!((defender_lost("--terrain river --runs 20000") - wet).abs() < 0.02);
    for dry in ["--terrain river,bridge", "--terrain river --set edition=2"] {
        assert!((defender_lost(dry) - 3.0 / 7.0).abs() < 1e-4, "{dry}");
    }
}

#[test]
fn commanders_cross_by_the_bridge_and_wade_where_there_is_none() {
    let desk = with_case("river");
    let into_the_river = |desk: &Desk| {
        let mut squares = Vec::new();
        for seed in 1..=6 {
            let result = desk.json(&format!("resolve in.xlsx -o {seed}.xlsx --force --seed {seed}"));
            assert!(["broken", "destroyed"].contains(&result["ending"].as_str().unwrap()), "{result}");
            let targets = logged(desk, &format!("{seed}.xlsx"), "move").into_iter().map(|row| row[5].clone());
            squares.extend(targets.filter(|square| square.ends_with('3')));
        }
        squares
    };
    let squares = into_the_river(&desk);
    let by_the_bridge = squares.iter().filter(|square| *square == "c3").count();
    assert!(2 * by_the_bridge > squares.len(), "{squares:?}");

    let board = ["|Blue: 3 Inf|", "||", "River|River|River", "||", "|Red: 3 Inf|"];
    desk.write("in.xlsx", &[("Board", &board)]);
    assert!(!into_the_river(&desk).is_empty());
}

#[test]
fn a_battle_of_the_second_edition_goes_on_with_its_river_open() {
    let desk = with_case("river");
    desk.ok("resolve in.xlsx -o begun.xlsx --seed 1 --turns 1 --set edition=2");
    desk.ok("resolve begun.xlsx -o out.xlsx --set edition=");
    let record = desk.sheet("out.xlsx", "Record");
    let rivers: Vec<_> = record.iter().filter(|row| row[2] == "rivers").map(|row| &row[3]).collect();
    assert_eq!(rivers, ["open"]);
}

#[test]
fn the_built_in_river_is_slow_in_a_campaign_of_any_edition() {
    for edition in 1..=3 {
        let desk = Desk::new();
        let armies: &[&str] = &["Army|Name|Type", "Red|First|infantry", "Blue|Second|infantry"];
        let battles: &[&str] = &["Battle|Field|Attacker|Defender", "One|river|Red|Blue"];
        desk.write("war.xlsx", &[("Armies", armies), ("Battles", battles)]);
        let campaign = desk.json(&format!("campaign war.xlsx --in-place --seed 1 --set edition={edition}"));
        let record = desk.sheet(campaign["battles"][0]["file"].as_str().unwrap(), "Record");
        let recorded = |name: &str| record.iter().find(|row| row[0] == "setting" && row[2] == name).unwrap()[3].clone();
        assert_eq!([recorded("edition"), recorded("rivers")], [edition.to_string(), "slow".to_owned()]);
    }
}

fn divided(middle: &str, red: &str) -> Desk {
    let desk = Desk::new();
    desk.write("in.xlsx", &[("Board", &["Blue: Inf|", "|", middle, "|", red])]);
    desk
}

#[test]
fn a_field_on_which_nothing_could_happen_is_not_fought() {
    for (middle, flags) in [("Lake|Cliff", ""), ("River|River", "--set rivers=fords --set ford_on=0")] {
        let error = divided(middle, "Red: Inf|").refused(&format!("resolve in.xlsx {flags}"));
        assert_says(&error, &["Board!B4", "at a3", "cannot meet", "bridge"]);
    }
}

#[test]
fn a_divided_field_with_guns_or_an_objective_is_fought_and_the_player_told_once() {
    for red in ["Red: Inf, Art|", "Red: Inf|Objective"] {
        let desk = divided("Lake|Lake", red);
        assert_says(&desk.json("resolve in.xlsx --turns 1 -o out.xlsx")["warnings"].to_string(), &["cannot meet"]);
        desk.ok("check out.xlsx --strict");
    }
}

#[test]
fn any_way_across_is_enough() {
    for (middle, flags) in [("Lake|", ""), ("Lake|Lake, Bridge", ""), ("River|River", "--set rivers=fords")] {
        divided(middle, "Red: Inf|").ok(&format!("check in.xlsx --strict {flags}"));
    }
}

#[test]
fn an_attacker_goes_out_of_his_way_to_a_bridge() {
    let desk = Desk::new();
    let board = ["||Blue: 4 Inf", "||", "River|River, Bridge|River", "||", "||Red: 4 Inf"];
    desk.write("in.xlsx", &[("Board", &board)]);
    for seed in 1..=4 {
        desk.ok(&format!("resolve in.xlsx -o out.xlsx --force --seed {seed} --commander Blue=defend"));
        let crossing = logged(&desk, "out.xlsx", "move").into_iter().find(|row| row[5].ends_with('3')).unwrap();
        assert_eq!(crossing[3..6], ["Red", "b4", "b3"], "seed {seed}");
    }
}

//! Each Civil War ruling of the second edition: with it, under the first edition, and by its own setting.

use super::*;
use crate::engine::rules::Game;

fn squared(grid: &str, settings: &str) -> Sketch {
    skirmish(Preset::Squared, grid).set(settings)
}

/// Whether a gun could shoot from one square at another.
fn sees(sketch: Sketch, from: &str, target: &str) -> bool {
    let (scenario, position) = sketch.red(&format!("{from} gun")).blue(&format!("{target} pike")).build();
    Game::new(&scenario, position).openings(square(from), square(from), square(target)).fire
}

#[test]
fn troops_woods_towns_and_hills_stop_a_shot_that_crosses_them() {
    let field = || squared("4x4", "edition=2");
    for (ground, is_clear) in [("woods", false), ("town", false), ("hill", false), ("enclosure", true), ("river", true)]
    {
        assert_eq!(sees(field().ground(&format!("a3 {ground}")), "a4", "a1"), is_clear, "{ground}");
    }
    assert!(sees(field().ground("a4 woods; a1 town"), "a4", "a1"));
    assert!(sees(field().red("a2 gen"), "a4", "a1"));
    assert!(!sees(field().red("a2 foot"), "a4", "a1"));
    assert!(!sees(field().blue("a3 foot"), "a4", "a1"));

    // A knight's move crosses both of the squares between.
    assert!(["a3", "b3"].iter().all(|at| !sees(field().ground(&format!("{at} woods")), "a4", "b2")));
    assert!(sees(field().ground("b4 woods; a2 woods"), "a4", "b2"));

    let blocked = |settings| !sees(squared("4x4", settings).ground("a3 woods"), "a4", "a1");
    assert_eq!(["edition=1", "line_of_sight=no", "edition=1; line_of_sight=yes"].map(blocked), [false, false, true]);
    assert!(!sees(skirmish(Preset::CombatRating, "4x4").ground("a3 woods"), "a4", "a1"));
    let francesia = |settings| sees(skirmish(Preset::Francesia, "4x4").set(settings).ground("a3 woods"), "a4", "a2");
    assert_eq!(["edition=2", "line_of_sight=yes"].map(francesia), [true, false]);
}

#[test]
fn a_line_through_a_corner_is_clear_if_either_side_is() {
    let field = |ground| squared("4x4", "edition=2").ground(ground);
    assert!(sees(field("a3 woods; c3 woods"), "a4", "c2"));
    assert!(!sees(field("a3 woods; b4 woods"), "a4", "c2"));
    assert!(!sees(field("b3 woods"), "a4", "c2"));
}

#[test]
fn from_a_hill_troops_do_not_block_but_woods_do() {
    let field = |ground| squared("4x4", "edition=2").ground(ground).red("a3 foot");
    assert!(sees(field("a4 hill"), "a4", "a1"));
    assert!(!sees(field("a4 hill; a2 woods"), "a4", "a1"));
    assert!(!sees(field("a1 hill"), "a4", "a1"));
}

/// The modifiers of a close combat in which both miss. Red's unit goes from `start` to `from`, and attacks b2.
fn blows(sketch: Sketch, [unit, enemy]: [&str; 2], [start, from]: [&str; 2]) -> Vec<i8> {
    let step = if start == from { "stay".to_owned() } else { format!("move {from}") };
    let sketch = sketch.red(&format!("{start} {unit}")).blue(&format!("b2 {enemy}"));
    sketch.play(1, &[1, 1], &format!("activate {start}, {step}, assault b2, done")).modifiers()
}

#[test]
fn an_attack_from_the_flank_or_rear_gains_one_under_strength_points() {
    let from = |at, settings| blows(squared("3x4", settings), ["foot", "foot"], [at; 2])[0];
    assert_eq!(["b3", "a2", "b1"].map(|at| from(at, "edition=2")), [0, 1, 1]);
    assert_eq!(["edition=1", "edition=1; flank_bonus=2"].map(|settings| from("a2", settings)), [0, 2]);
    let rated = skirmish(Preset::CombatRating, "3x4").set("flank_bonus=1").red("a2 foot").blue("b2 foot");
    assert_eq!(rated.play(1, &[3, 3, 3, 4], "activate a2, stay, assault b2").modifiers(), [1, 0]);
}

#[test]
fn horse_has_no_charge_and_minus_one_in_or_into_close_country() {
    let charge = |settings, ground, units| blows(squared("3x4", settings).ground(ground), units, ["b4", "b3"]);
    assert_eq!(charge("edition=2", "b2 hill", ["horse", "horse"]), [0, 0]);
    assert_eq!(charge("edition=2", "b2 town", ["horse", "horse"]), [-2, -1]);
    assert_eq!(charge("edition=2", "b3 woods", ["horse", "horse"]), [-1, 0]);
    assert_eq!(charge("edition=2", "b2 enclosure", ["dragoons", "foot"]), [-2, 0]);
    assert_eq!(["edition=1", "horse_in_cover=no"].map(|it| charge(it, "b2 town", ["horse", "horse"])), [[0, 0]; 2]);
}

#[test]
fn horse_has_no_charge_against_pike() {
    let charge = |settings, enemy| blows(squared("3x4", settings), ["horse", enemy], ["b4", "b3"])[0];
    assert_eq!([charge("edition=2", "pike"), charge("edition=2", "foot")], [0, 1]);
    assert_eq!(["edition=1", "pikes_stop_charge=no"].map(|settings| charge(settings, "pike")), [1, 1]);
}

#[test]
fn a_charge_must_begin_out_of_contact_with_its_target() {
    let sidestep = |settings: &str| {
        blows(squared("3x4", &format!("{settings}; flank_bonus=0")), ["horse", "foot"], ["b3", "a2"])[0]
    };
    assert_eq!(["edition=2", "edition=1", "charge_from_contact=yes"].map(sidestep), [0, 1, 1]);
}

#[test]
fn a_unit_falls_back_towards_the_enemys_edge_only_if_it_must() {
    let ways = |sketch: Sketch| {
        let played =
            sketch.red("a2 foot").blue("b2 foot").play(1, &[6, 1, 6], "activate a2, stay, assault b2, stand, done");
        played.asked(3)
    };
    assert_eq!(ways(squared("3x3", "edition=2")), "stand, fall back b1, fall back c2");
    assert_eq!(ways(squared("3x3", "edition=2").ground("b1 lake; c2 lake")), "stand, fall back b3");
    for settings in ["edition=1", "fall_back_anywhere=yes"] {
        assert_eq!(ways(squared("3x3", settings)), "stand, fall back b1, fall back c2, fall back b3");
    }
}

#[test]
fn leaving_a_slow_river_takes_the_whole_activation_and_a_four() {
    let river = |settings: &str| {
        squared("1x4", &format!("{settings}; rivers=slow")).ground("a4 river").red("a4 dragoons").blue("a1 pike")
    };
    let stuck = river("edition=2").play(1, &[3], "activate a4, move a3, done");
    assert_eq!(stuck.asked(1), "stay, move a3");
    assert_eq!(stuck.at("a4"), "dragoons");
    assert_eq!(river("edition=2").play(1, &[4], "activate a4, move a3, done").at("a3"), "dragoons");
    for settings in ["edition=1", "wade_on=0"] {
        let free = river(settings).play(1, &[1], "activate a4, move a3, fire a1, done");
        assert_eq!(free.asked(1), "stay, move a2, move a3");
    }
}

#[test]
fn a_commander_is_indisposed_only_for_his_own_go() {
    let defence = |settings: &str| {
        let sketch = squared("1x2", &format!("{settings}; events=yes")).red("a2 foot, gen").blue("a1 foot");
        sketch.play(1, &[4, 4, 2, 1, 2, 1, 1], "done, activate a1, assault a2").modifiers()[1]
    };
    assert_eq!(["edition=2", "edition=1", "indisposed_for=turn"].map(defence), [1, 0, 0]);
}

#[test]
fn an_objective_is_secured_once_it_is_due_and_no_enemy_is_next_to_it() {
    let village = |blue| squared("1x3", "secure_from=2").ground("a3 objective").red("a3 pike").blue(blue);
    assert_eq!(village("a1 pike").play(1, &[], "done, done").outcome(), None);
    assert_eq!(village("a1 pike").play(2, &[], &"done,".repeat(4)).outcome(), Some((Some(RED), Ending::Secured)));
    assert_eq!(village("a2 pike").play(2, &[], &"done,".repeat(4)).outcome(), None);
}

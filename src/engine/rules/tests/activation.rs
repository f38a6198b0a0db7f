use super::*;
use crate::engine::battle::UnitPlace;

fn six_a_side(preset: Preset) -> Sketch {
    let line = |row| ["a", "b", "c", "d", "e", "f"].map(|file| format!("{file}{row} foot")).join(";");
    Sketch::new(preset, "6x6").red(&line(6)).blue(&line(1))
}

#[test]
fn the_three_turn_initiative_table_comes_out() {
    let played = six_a_side(Preset::Squared).play(3, &[2, 4, 6, 4, 2, 2], &"done,".repeat(6));
    assert_eq!(played.allowances(), [(BLUE, 3), (RED, 2), (RED, 4), (BLUE, 3), (BLUE, 2), (RED, 2)]);
}

#[test]
fn initiative_value_follows_the_field_or_the_start_and_a_first_tie_is_rolled_again() {
    for (rule, allowed) in [("current", 2), ("starting", 3)] {
        let mut sketch = six_a_side(Preset::Squared).set(&format!("iv_from={rule}"));
        for unit in &mut sketch.setup.units[..2] {
            unit.place = UnitPlace::Lost(Fate::Removed);
        }
        assert_eq!(sketch.play(1, &[5, 5, 4, 3], "done, done").allowances(), [(RED, allowed), (BLUE, 3)]);
    }
}

fn pool(settings: &str) -> Sketch {
    let sketch = Sketch::new(Preset::PortableEcw, "3x6").set("events=no").set(settings);
    sketch.red("a6 foot, gen; a5 foot; c6 foot").blue("b1 foot")
}

#[test]
fn the_commander_adds_a_die_or_gives_an_activation_free() {
    let rolled = pool("commander_activation=die").play(1, &[2, 1, 3, 2, 2, 6, 1], "done, done");
    let free = pool("commander_activation=free").play(1, &[2, 1, 3, 2, 2, 1], "done, done");
    assert_eq!([rolled.allowances(), free.allowances()], [[(RED, 2), (BLUE, 0)]; 2]);
}

#[test]
fn units_act_file_by_file_and_the_farthest_forward_first() {
    let order = |choices| {
        let played = pool("morale=no").play(1, &[2, 1, 3, 3, 3, 1, 1], choices);
        let from = |event: &Event| if let Event::Move { from, .. } = event { Some(from.to_string()) } else { None };
        played.events.iter().filter_map(from).collect::<Vec<_>>()
    };
    assert_eq!(order("done, from left, move a4, move a5, move c5"), ["a5", "a6", "c6"]);
    assert_eq!(order("done, from right, move c5, move a4, move a5"), ["c6", "a5", "a6"]);
}

#[test]
fn an_activation_moves_the_commander_before_the_rest_are_given_out() {
    let played = pool("morale=no").play(1, &[2, 1, 3, 1, 1, 1, 1], "commander c6");
    assert_eq!([played.at("a6"), played.at("c6")], ["foot", "general, foot"]);
}

#[test]
fn a_kept_activation_replaces_a_lost_commander() {
    let mut sketch = pool("morale=no");
    sketch.setup.units[1].place = UnitPlace::Lost(Fate::Removed);
    let played = sketch.play(1, &[2, 1, 3, 1, 1, 1], "keep back, commander a5");
    assert_eq!(played.at("a5"), "foot, general");
    assert_eq!(played.end.units.len(), 6);
}

#[test]
fn under_alternate_one_roll_off_decides_who_always_starts() {
    let played = six_a_side(Preset::CombatRating).play(2, &[1, 2], &"done,".repeat(4));
    assert_eq!(played.allowances(), [(BLUE, 6), (RED, 6), (BLUE, 6), (RED, 6)]);
}

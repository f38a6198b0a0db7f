use super::*;

fn field() -> Sketch {
    skirmish(Preset::Squared, "3x5")
}

#[test]
fn a_shot_counts_type_stillness_commander_and_cover() {
    let sketch = field().ground("a2 woods").red("a4 shot, gen").blue("a2 foot");
    assert_eq!(sketch.play(1, &[1], "activate a4, stay, fire a2, done").modifiers(), [1 + 1 + 1 - 1]);
    assert_eq!(sketch.play(1, &[1], "activate a4, move a3, fire a2, done").modifiers(), [1 + 1 - 1]);
}

#[test]
fn close_combat_counts_the_charge_and_a_friend_next_to_the_enemy() {
    let sketch = field().red("a5 horse; b2 foot").blue("a2 shot");
    assert_eq!(sketch.play(1, &[1, 1], "activate a5, move a3, assault a2, done, done").modifiers(), [2, -1]);
}

#[test]
fn quality_sets_the_score_on_which_a_hit_must_cost_a_point() {
    for (quality, loses_on) in [("elite", 2), ("trained", 3), ("raw", 4)] {
        let sketch = field().red("a4 foot").blue(&format!("a2 foot ({quality})"));
        assert_eq!(
            sketch.play(1, &[6, loses_on], "activate a4, stay, fire a2, done").losses(),
            [("foot", Fate::Damaged, 1)]
        );
        let held = sketch.play(1, &[6, loses_on + 1], "activate a4, stay, fire a2, fall back a1, done");
        assert_eq!(held.asked(3), "stand, fall back a1, fall back b2");
        assert_eq!(held.losses(), []);
    }
}

#[test]
fn an_attacker_may_follow_an_enemy_that_falls_back() {
    let sketch = field().red("a3 foot").blue("a2 foot");
    let played = sketch.play(1, &[6, 1, 6], "activate a3, stay, assault a2, fall back a1, advance, done");
    assert_eq!([played.at("a1"), played.at("a2")], ["foot", "foot"]);
}

#[test]
fn close_ground_and_the_enemy_end_a_move() {
    let sketch = field().ground("b5 woods").red("a5 horse").blue("b4 foot");
    assert_eq!(sketch.play(1, &[], "activate a5, stay, done").asked(1), "stay, move a4, move b5");
}

#[test]
fn the_last_point_removes_the_unit() {
    let played = field().red("a4 foot").blue("a2 foot (1/4)").play(1, &[6, 1], "activate a4, stay, fire a2");
    assert_eq!(played.losses(), [("foot", Fate::Removed, 1)]);
    assert_eq!(played.outcome(), Some((Some(RED), Ending::Destroyed)));
}

use super::*;

fn field() -> Sketch {
    Sketch::new(Preset::Francesia, "3x3").set("break_at=100")
}

fn volleys(played: &PlayedSketch) -> Vec<(SideId, Volley, u16)> {
    let volley = |event: &Event| match *event {
        Event::Volley { side, volley, hits, .. } => Some((side, volley, hits)),
        _ => None,
    };
    played.events.iter().filter_map(volley).collect()
}

#[test]
fn the_worked_example_comes_out_die_for_die() {
    let sketch = Sketch::new(Preset::Francesia, "3x2").set("break_at=50");
    let sketch = sketch.red("b2 2 inf, cav, art").blue("b1 militia, light, 2 inf, gen");
    let dice = [5, 2, 3, 6, 5, 4, 4, 4, 1, 5, 2, 6, 3, 4, 1, 5, 3, 2, 3, 3, 4];
    let played = sketch.play(1, &dice, "attack, stay, assault b1");
    let wanted = [
        (RED, Volley::Bombard, 1),
        (BLUE, Volley::Skirmish, 1),
        (RED, Volley::Assault, 2),
        (BLUE, Volley::Assault, 2),
        (RED, Volley::Pursuit, 1),
    ];
    assert_eq!(volleys(&played), wanted);
    assert_eq!(played.losses(), ["militia", "light infantry", "infantry"].map(|kind| (kind, Fate::Removed, 1)));
    assert_eq!([played.at("b1"), played.at("b2")], ["infantry, infantry, general", "infantry, cavalry, artillery"]);
    assert_eq!(played.outcome(), Some((Some(RED), Ending::Broken)));
}

#[test]
fn ties_are_rolled_again_and_three_lulls_end_the_battle_on_objectives() {
    let sketch = field().ground("a1 objective").red("a3 inf").blue("a1 inf");
    let played = sketch.play(3, &[3, 3, 1, 2, 4, 1, 4, 1], &"pass,".repeat(6));
    assert_eq!(played.deciders(), [BLUE, RED, RED, BLUE, RED, BLUE]);
    assert_eq!(played.outcome(), Some((Some(BLUE), Ending::Lull)));
}

#[test]
fn the_command_die_and_rating_give_one_two_or_three_wings() {
    for (face, rating, wings) in [(3, 0, 1), (4, 0, 2), (5, 0, 2), (6, 0, 3), (4, 2, 3), (5, -2, 1)] {
        let mut sketch = field().red("a3 inf").blue("c1 inf");
        sketch.setup.sides[RED].command = rating;
        assert_eq!(sketch.play(1, &[2, 1, face], "attack, move b3").allowances(), [(RED, wings)]);
    }
}

#[test]
fn an_attacker_must_do_something() {
    let far = field().red("a3 inf").blue("c1 inf").play(1, &[2, 1, 1], "attack, move a2");
    assert_eq!(far.asked(1), "move a2, move b3");
    let near = field().red("a2 inf").blue("a1 inf").play(1, &[2, 1, 1, 1, 1], "attack, stay");
    assert_eq!(volleys(&near).len(), 2);
}

#[test]
fn a_joiner_rolls_in_its_hosts_attack_and_pins_the_host() {
    let sketch = field().red("a2 2 inf; a3 3 inf").blue("a1 inf");
    let played = sketch.play(1, &[2, 1, 4, 1, 1, 1, 1, 1, 1], "attack, activate a3, move a2, activate a2, assault a1");
    assert_eq!(played.asked(4), "assault a1, no attack");
    assert!(matches!(played.events[5], Event::Volley { throw, .. } if throw.dice == 5));
}

#[test]
fn wings_do_not_join_past_the_stack_limit() {
    let played = field().red("a2 4 inf; a3 3 inf").blue("c1 inf").play(1, &[2, 1, 1], "attack, activate a3");
    assert_eq!(played.at("b3"), "infantry, infantry, infantry");
}

#[test]
fn an_approach_without_an_attack_is_shelled_once_by_the_nearest_guns() {
    let sketch = field().red("a3 inf; b3 inf, art; c3 inf").blue("c2 art; b1 2 art");
    let played = sketch.play(1, &[2, 1, 4, 5, 1, 1], "attack, activate a3, move b3, activate c3, move b3");
    assert!(played.events.contains(&Event::ApproachFire { side: BLUE, from: square("b1"), target: square("b3") }));
    assert_eq!(volleys(&played), [(BLUE, Volley::Bombard, 1)]);
    assert_eq!(played.losses().len(), 1);
}

#[test]
fn cover_hinders_only_the_attackers_assault_and_stops_pursuit() {
    let sketch = field().ground("a1 woods").red("a2 cav, art").blue("a1 cav");
    let played = sketch.play(1, &[2, 1, 1, 1, 4, 4, 1], "attack, stay, assault a1");
    assert_eq!(played.modifiers(), [0, -1, 0]);
    assert_eq!(volleys(&played)[1], (RED, Volley::Assault, 0));
}

#[test]
fn without_return_fire_only_the_attacker_rolls() {
    let sketch = field().set("return_fire=no; flank_bonus=1").red("b1 inf").blue("a1 art, light, cav");
    let played = sketch.play(1, &[2, 1, 1, 2], "attack, stay");
    assert_eq!(volleys(&played), [(RED, Volley::Assault, 0)]);
    assert_eq!(played.modifiers(), [1]);
}

#[test]
fn a_reserve_rolls_again_all_the_dice_the_misses_or_one() {
    for (rule, again, hits) in [("all", &[1, 1, 6][..], 1), ("misses", &[6, 6], 3), ("one", &[6], 2)] {
        let sketch = field().set(&format!("reroll={rule}")).reserves(2, 0).red("a2 3 inf").blue("a1 inf");
        let dice = [&[2, 1, 1, 5, 1, 1], again, &[1], &vec![6; hits.into()]].concat();
        let played = sketch.play(1, &dice, "attack, stay, reroll");
        assert_eq!(volleys(&played)[1], (RED, Volley::Assault, hits));
        assert_eq!(played.end.reserves[RED], 1);
    }
}

#[test]
fn a_cleared_square_gives_up_its_general_and_spare_hits_are_not_rolled() {
    let sketch = field().red("a2 3 inf").blue("a1 inf, gen; c1 inf");
    let played = sketch.play(1, &[2, 1, 1, 6, 6, 6, 1, 1], "attack, stay, advance");
    assert_eq!(played.losses(), [("infantry", Fate::Removed, 1), ("general", Fate::Captured, 1)]);
    assert_eq!(played.at("a1"), "infantry, infantry, infantry");
}

#[test]
fn a_lone_general_cannot_be_attacked_and_is_taken_by_entering() {
    let played = field().red("a2 inf").blue("a1 gen; c1 inf").play(1, &[2, 1, 1], "attack, move a1");
    assert_eq!(played.asked(1), "move a1, move b2, move a3");
    assert_eq!(played.losses(), [("general", Fate::Captured, 1)]);
}

#[test]
fn the_unnamed_fall_first_and_then_the_last_named() {
    let mut sketch = field().red("a2 3 inf").blue("a1 3 inf");
    for (index, name, listed) in [(3, "Second", 1), (5, "First", 0)] {
        let unit = &mut sketch.setup.units[index];
        unit.name = Some(name.to_owned());
        unit.listed = Some(listed);
    }
    let played = sketch.play(1, &[2, 1, 1, 6, 6, 1, 1, 1, 1, 1, 1], "attack, stay");
    assert_eq!(played.events.iter().filter_map(|it| Some(it.loss()?.unit.0)).collect::<Vec<_>>(), [4, 3]);
}

#[test]
fn when_both_break_the_smaller_share_wins_and_equal_shares_draw() {
    let sketch = field().set("break_at=25").red("a2 inf; c3 inf");
    let fight = |sketch: Sketch| sketch.play(1, &[2, 1, 1, 6, 6, 1, 1], "attack, activate a2, stay").outcome();
    assert_eq!(fight(sketch.clone().blue("a1 inf; c1 2 inf")), Some((Some(BLUE), Ending::Broken)));
    assert_eq!(fight(sketch.blue("a1 inf; c1 inf")), Some((None, Ending::Broken)));
}

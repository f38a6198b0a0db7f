//! What a wargamer expects of the commanders in a scenario.

use super::Commander::{Attack, Defend, Expert, Random};
use super::proving::{Blind, Contestant, FieldLayout, ForceRatio, Habit, MatchRecord, ScenarioKind, field_of, fight};
use super::tests::{fought, record};
use crate::engine::battle::{PerSide, Position, SideId, Square};
use crate::engine::rules::testing::{BLUE, RED, Sketch, square};
use crate::engine::rules::{Event, Game, Movement, Preset};
use crate::words::Worded;

/// A field under each preset, with the name of its common foot.
fn under_each_preset(grid: &str) -> impl Iterator<Item = (Sketch, &'static str)> {
    let foot = |preset| if preset == Preset::Francesia { "inf" } else { "foot" };
    Preset::ALL.iter().map(move |preset| (Sketch::new(*preset, grid).set("events=no; activation_on=1"), foot(*preset)))
}

/// Red's wins in ten battles, under each scripted commander, are at least so many.
#[track_caller]
fn assert_red_wins(sketch: &Sketch, enemy: &dyn Contestant, least: u32) {
    for commander in [Attack, Defend] {
        let record = record(sketch, RED, [&commander, enemy], 10);
        assert!(record.won >= least, "{commander} under {}: {record:?}", sketch.rules.settings.activation);
    }
}

/// Where things stand after so many turns of `attack` as Red against a Blue who does nothing.
fn unopposed(sketch: &Sketch, seed: u64, turns: u16) -> Position {
    let (scenario, position) = sketch.build();
    let mut game = Game::new(&scenario, position);
    fight(&mut game, PerSide([&Attack as &dyn Contestant, &Habit::Pass]), seed, turns);
    game.position().clone()
}

fn reds_marches(sketch: &Sketch, seed: u64, turns: u16) -> Vec<Square> {
    let (_, played) = fought(sketch, [Attack, Defend], seed, turns);
    let to = |event| match event {
        Event::Move { side: RED, to, kind: Movement::March, .. } => Some(to),
        _ => None,
    };
    played.entries().filter_map(|(_, entry)| to(entry.event)).collect()
}

#[test]
fn troops_run_for_the_exit_and_leave_the_enemy_alone() {
    for (sketch, foot) in under_each_preset("7x4") {
        let sketch = sketch.set("turn_limit=16").red(&format!("c4 {foot}; d4 {foot}")).blue(&format!("g1 {foot}"));
        assert_red_wins(&sketch.victory("Red | exits 2 by a3; Blue | otherwise"), &Habit::Pass, 9);
    }
}

#[test]
fn a_weak_enemy_who_blocks_the_way_out_is_attacked() {
    let sketch = Sketch::new(Preset::Francesia, "3x3").ground("a1 hill").red("a2 6 inf").blue("a1 inf; c3 inf");
    let sketch = sketch.set("turn_limit=8").side(BLUE, "breaks at=never");
    assert_red_wins(&sketch.victory("Red | exits 4 by a1; Blue | otherwise"), &Habit::Pass, 9);
}

#[test]
fn only_those_who_are_named_leave() {
    let sketch = Sketch::new(Preset::Squared, "12x4").red("b2 foot; c2 foot; c4 artillery").blue("l4 pike");
    let sketch = sketch.victory("Red | exits artillery by top edge; Blue | otherwise").side(BLUE, "breaks at=never");
    for seed in 0..5 {
        let end = unopposed(&sketch, seed, 40);
        assert_eq!((end.outcome.unwrap().winner, end.army(RED).exited), (Some(RED), 1));
    }
}

#[test]
fn a_general_who_must_get_away_rides_for_it_alone() {
    let sketch = Sketch::new(Preset::Francesia, "5x4").red("a3 gen; e4 2 inf").blue("e1 2 inf");
    assert_red_wins(&sketch.victory("Red | exits general by a1; Blue | otherwise"), &Habit::Pass, 10);
}

#[test]
fn an_exit_is_blocked_before_the_enemy_gets_there() {
    for (sketch, foot) in under_each_preset("7x6") {
        let sketch = sketch.set("turn_limit=7").red(&format!("c6 {foot}; d6 {foot}")).blue(&format!("a2 {foot}"));
        let sketch = sketch.victory("Blue | exits 1 by a6; Red | otherwise");
        assert_red_wins(&sketch, &Attack, 8);
    }
}

#[test]
fn two_places_are_taken_at_once_and_in_time() {
    for (sketch, foot) in under_each_preset("7x9") {
        let sketch = sketch.set("turn_limit=12").red(&format!("c9 {foot}; d9 {foot}")).blue(&format!("d1 {foot}"));
        assert_red_wins(&sketch.victory("Red | holds a8 and holds g8; Blue | otherwise"), &Habit::Pass, 9);
    }
}

#[test]
fn a_place_is_denied_to_the_enemy_who_is_in_it() {
    for (sketch, foot) in under_each_preset("9x5") {
        let sketch = sketch.set("turn_limit=8").red(&format!("i5 {foot}")).blue(&format!("a2 {foot}"));
        assert_red_wins(&sketch.victory("Blue | holds row 2; Red | otherwise"), &Habit::Pass, 9);
    }
}

#[test]
fn one_unit_goes_round_the_places_that_it_must_be_last_in() {
    for (sketch, foot) in under_each_preset("7x7") {
        let sketch = sketch.set("turn_limit=14").red(&format!("a7 {foot}")).blue(&format!("g1 {foot}"));
        assert_red_wins(&sketch.victory("Red | held a5, c7, c6 last; Blue | otherwise"), &Habit::Pass, 10);
    }
}

#[test]
fn the_place_with_more_points_is_chosen_over_a_nearer_one() {
    for (sketch, foot) in under_each_preset("7x7") {
        let sketch = sketch.set("turn_limit=10").red(&format!("c7 {foot}")).blue(&format!("g1 {foot}"));
        let rows = "Red | holds e7 | | 1 point; Red | holds a6 | | 5 points; Blue | otherwise | | 3 points";
        assert_red_wins(&sketch.victory(rows), &Habit::Pass, 10);
    }
}

#[test]
fn a_general_whose_loss_decides_is_hunted_and_guarded() {
    let hunt = Sketch::new(Preset::Francesia, "5x3").red("c3 5 inf").blue("a1 inf, gen; d2 2 inf; e1 4 inf");
    assert_red_wins(&hunt.set("turn_limit=8").victory("Red | destroys general; Blue | otherwise"), &Habit::Pass, 7);

    let field = Sketch::new(Preset::PortableEcw, "5x6").set("events=no; turn_limit=8; morale=no");
    let sketch = field.red("c4 foot, gen; b4 foot; a6 foot").blue("b2 foot; c2 foot; d2 foot");
    let sketch = sketch.victory("Blue | destroys general; Red | otherwise");
    let guarded = record(&sketch, RED, [&Attack, &Habit::Steamroller], 40);
    let careless = record(&sketch, RED, [&Blind::to(&sketch), &Habit::Steamroller], 40);
    assert!(guarded.lost * 2 < careless.lost, "{guarded:?} {careless:?}");
}

#[test]
fn an_enemy_who_must_be_destroyed_is_sought_out() {
    for (sketch, foot) in under_each_preset("5x7") {
        let sketch = sketch.set("turn_limit=30").red(&format!("b7 {foot}; c7 {foot}; d7 {foot}; e7 {foot}"));
        let sketch = sketch.blue(&format!("c1 {foot}"));
        let for_points = "Red | destroys 1 | | 9 points; Red | holds a7 | | 1 point; Blue | otherwise | | 2 points";
        for rows in ["Red | destroys 1; Blue | otherwise", for_points] {
            let record = record(&sketch.clone().victory(rows), RED, [&Attack, &Habit::Pass], 10);
            assert!(record.won >= 7, "{rows}, under {}: {record:?}", sketch.rules.settings.activation);
        }
    }
}

#[test]
fn an_exhausted_enemy_is_not_feared_for_his_charge() {
    let sketch = Sketch::new(Preset::Squared, "3x6").red("b6 shot (1/4)").blue("b2 horse (2/3)").set("turn_limit=3");
    let goes_within_range =
        |sketch: &Sketch| (0..8).filter(|seed| reds_marches(sketch, *seed, 3).contains(&square("b4"))).count();
    let spent = sketch.clone().side(BLUE, "exhausted at=1 point");
    let sluggish = sketch.rule("name=Rest | effect=words only | when=turn 1");
    assert!(goes_within_range(&spent) > goes_within_range(&sluggish));
}

#[test]
fn a_special_rule_that_gives_points_is_sought_and_one_that_costs_them_is_shunned() {
    for (sketch, foot) in under_each_preset("3x7") {
        let sketch = sketch.set("turn_limit=12").red(&format!("b7 {foot}")).blue(&format!("c1 {foot}"));
        let sketch = sketch
            .rule("name=Loot | if=Red occupies b4 | times=1 | effect=points | amount=2 | affects=Red")
            .rule("name=Sacrilege | if=Red occupies b6 | effect=points | amount=3 | affects=Blue");
        assert_red_wins(&sketch.victory("both | scores 2"), &Habit::Pass, 10);
    }
}

#[test]
fn guns_that_may_not_ford_go_round_by_the_bridge() {
    let river = "a3 river, ford; b3 river; c3 river; d3 river, bridge";
    let sketch =
        Sketch::new(Preset::Squared, "12x5").set("rivers=fords; turn_limit=20; activation=alternate").ground(river);
    let sketch = sketch.red("a5 artillery").blue("l5 pike").victory("Red | occupies a1 | any turn; Blue | otherwise");
    assert_red_wins(&sketch.rule("name=Deep | effect=barred | who=artillery | place=a3"), &Habit::Pass, 10);
}

#[test]
fn a_road_is_worth_a_step_aside_with_or_without_a_victory_sheet() {
    let road: Vec<String> = (1..=12).map(|row| format!("b{row} road")).collect();
    for (sketch, foot) in under_each_preset("5x12") {
        let sketch = sketch.ground(&road.join(";")).red(&format!("a12 {foot}")).set("activation=alternate");
        let escape = sketch.clone().blue(&format!("e1 {foot}")).victory("Red | exits 1 by top edge; Blue | otherwise");
        for sketch in [escape, sketch.blue(&format!("a1 {foot}"))] {
            let marches = reds_marches(&sketch, 1, 12);
            assert_eq!(marches[..2], [square("b12"), square("b10")], "{}", sketch.rules.settings.activation);
        }
    }
}

#[test]
fn an_army_deploys_towards_its_task_with_its_general_among_troops() {
    for (sketch, foot) in under_each_preset("9x7") {
        let sketch = sketch.coming(RED, &format!("3 {foot}, gen"), "1", "a6:i7").blue(&format!("e1 {foot}"));
        let (_, played) = fought(&sketch.victory("both | holds h4"), [Attack, Defend], 1, 1);
        let arrival = |event| if let Event::Arrival { square, .. } = event { Some(square) } else { None };
        let squares: Vec<Square> = played.entries().filter_map(|(_, entry)| arrival(entry.event)).collect();
        assert!(squares.len() == 4 && squares.iter().all(|it| it.column >= 6), "{squares:?}");
        assert!(squares[..3].contains(&squares[3]), "{squares:?}");
    }
}

#[test]
fn nobody_knows_of_an_ambush_until_it_is_sprung() {
    for (sketch, foot) in under_each_preset("4x6") {
        let open = sketch.red(&format!("b6 {foot}; c6 {foot}")).blue(&format!("d1 {foot}")).set("turn_limit=6");
        let open = open.victory("Red | holds b2; Blue | otherwise");
        let trap = open.clone().coming(BLUE, &format!("4 {foot}"), "on event", "a3:d3").group(BLUE, "Trap", 4);
        let trap = trap.rule("name=Trap | if=Red occupies b3, b4 | effect=arrive | who=Trap");
        for commander in [Attack, Defend, Expert] {
            let choices = |sketch| fought(sketch, [commander, Defend], 2, 2).0.turns.into_iter().map(|it| it.choices);
            assert!(choices(&open).eq(choices(&trap)), "{commander}");
        }
    }
}

#[test]
fn the_expert_plays_for_the_victory_sheet_too() {
    let sketch = Sketch::new(Preset::Francesia, "4x3").set("turn_limit=5").red("b2 3 inf").blue("c2 militia; d1 5 inf");
    let sketch = sketch.victory("Red | exits 3 by a1; Blue | otherwise");
    assert_eq!(record(&sketch, RED, [&Expert, &Habit::Pass], 2).won, 2);
}

#[test]
fn it_pays_to_have_read_the_victory_sheet() {
    for &preset in Preset::ALL {
        let mut record = MatchRecord::default();
        for (seed, kind) in (0..).zip(ScenarioKind::ALL) {
            let sketch = kind.made_up(preset, seed);
            for side in SideId::BOTH {
                record.add(&sketch, side, [&Attack, &Blind::to(&sketch)], seed..=seed);
            }
        }
        assert!(record.won > record.lost, "{preset}: {record:?}");
    }
}

#[test]
fn an_attacker_beats_chance_on_hexes_and_with_reserve_areas() {
    for layout in [FieldLayout::Hexes, FieldLayout::Reserves] {
        for (preset, fields) in [(Preset::Francesia, 100), (Preset::Squared, 6)] {
            let mut record = MatchRecord::default();
            for seed in 0..fields {
                record.add(&field_of(layout, preset, seed, ForceRatio::Even), RED, [&Attack, &Random], seed..=seed);
            }
            assert!(record.shares().won >= 75.0, "{layout:?}, {preset}: {record:?}");
        }
    }
}

#[test]
fn under_any_script_every_choice_is_legal_and_an_intention_changes_none() {
    for seed in 0..300 {
        super::tests::assert_intention_changes_nothing(
            &Sketch::random_on_any_grid(seed).with_random_script(seed),
            seed,
        );
    }
}

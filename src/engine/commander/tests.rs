//! What a wargamer expects of the commanders. How often they win is measured in `benches/commanders`.

use super::{Commander, Intention};
use crate::engine::history::{Moment, RolledEvent, Run, Stage};
use crate::engine::rules::testing::{BLUE, RED, Sketch, square};
use crate::engine::rules::{Choice, Event, Game, Pause, Preset, SeededDice, Silence};

fn fought(sketch: &Sketch, mut commanders: [Commander; 2], seed: u64, turns: u16) -> (Run, Stage) {
    let mut run = Run::new(seed, sketch.rules.clone(), sketch.setup.clone());
    let mut stage = Stage::replay(&run).unwrap();
    stage.fight(&mut run, &mut commanders, Some(turns));
    (run, stage)
}

/// Red's moves and attacks in the first turn, with Blue content to pass.
fn reds_opening(sketch: &Sketch, seed: u64) -> Vec<Event> {
    let (_, stage) = fought(sketch, [Commander::Attack, Commander::Defend], seed, 1);
    let by_red = |event: &Event| matches!(event, Event::Move { side: RED, .. } | Event::Attack { side: RED, .. });
    stage.entries().map(|(_, RolledEvent { event, .. })| *event).filter(by_red).collect()
}

#[test]
fn an_attacker_falls_on_the_weak_wing_in_the_open() {
    let sketch = Sketch::new(Preset::Francesia, "3x3").ground("a1 woods; c1 woods");
    let sketch = sketch.red("b2 4 inf").blue("a1 4 inf; b1 militia").set("lull_limit=9");
    let wanted = Event::Attack { side: RED, from: square("b2"), target: square("b1"), close: true };
    let openings: Vec<_> = (0..12).map(|seed| reds_opening(&sketch, seed)).filter(|it| !it.is_empty()).collect();
    assert!(!openings.is_empty() && openings.iter().all(|opening| opening[0] == wanted), "{openings:?}");
}

#[test]
fn guns_bombard_from_beyond_reach_of_a_stronger_enemy() {
    let sketch = Sketch::new(Preset::Francesia, "1x3").ground("a1 hill").red("a3 2 art").blue("a1 5 inf");
    let wanted = [Event::Attack { side: RED, from: square("a3"), target: square("a1"), close: false }];
    let openings: Vec<_> = (0..12).map(|seed| reds_opening(&sketch, seed)).filter(|it| !it.is_empty()).collect();
    assert!(!openings.is_empty() && openings.iter().all(|opening| *opening == wanted), "{openings:?}");
}

#[test]
fn a_defender_does_not_open_the_battle_by_leaving_its_camp() {
    let sketch = Sketch::grayrock().ground("c1 camp, objective");
    for seed in 0..20 {
        let (_, stage) = fought(&sketch, [Commander::Attack, Commander::Defend], seed, 1);
        assert!(stage.position().wing(square("c1")).has_troops_of(BLUE), "seed {seed}");
    }
}

#[test]
fn a_great_army_in_line_advances_and_finds_its_way_round_a_lake() {
    let ranks = |rows: [u8; 2]| {
        rows.map(|row| ('a'..='z').map(|file| format!("{file}{row} foot")).collect::<Vec<_>>().join(";")).join(";")
    };
    let lines = Sketch::new(Preset::Squared, "26x8").red(&ranks([7, 8])).blue(&ranks([1, 2]));
    assert!(reds_opening(&lines, 1).len() > 20);
    let lake = Sketch::new(Preset::Francesia, "4x3")
        .ground("a2 lake; b2 lake; c2 lake; a1 woods")
        .red("a3 5 inf")
        .blue("a1 inf");
    let (_, stage) = fought(&lake, [Commander::Attack, Commander::Defend], 1, 40);
    assert_eq!(stage.position().outcome.and_then(|outcome| outcome.winner), Some(RED));
}

#[test]
fn a_reserve_is_spent_on_a_bad_roll_and_kept_after_a_good_one() {
    let sketch = Sketch::new(Preset::Francesia, "1x2").red("a2 6 inf").blue("a1 6 inf").reserves(1, 0);
    let mut seen = [false; 2];
    for seed in 0..40 {
        let (run, stage) = fought(&sketch, [Commander::Attack; 2], seed, 1);
        let first = stage.entries().find_map(|(_, entry)| match entry.event {
            Event::Volley { side: RED, hits, .. } => Some(hits),
            _ => None,
        });
        let spent = run.turns[0].choices.contains(&Choice::Reroll);
        assert_eq!(spent, first.is_some_and(|hits| hits <= 2), "seed {seed}");
        seen[usize::from(spent)] = true;
    }
    assert_eq!(seen, [true; 2]);
}

#[test]
fn the_expert_gives_legal_choices_under_every_mix_and_the_same_ones_each_time() {
    for seed in [1, 4, 6, 11] {
        let mut sketch = Sketch::random(seed);
        sketch.rules.settings.turn_limit = 1;
        let [first, again] = [(); 2].map(|()| fought(&sketch, [Commander::Expert, Commander::Random], seed, 1).0);
        assert_eq!((first.turns.len(), &first), (1, &again));
    }
}

#[test]
fn an_intention_changes_no_choice_under_any_mix() {
    for seed in 0..600 {
        let (scenario, position) = Sketch::random(seed).build();
        let (mut game, mut dice) = (Game::new(&scenario, position), SeededDice::new(seed));
        let (moment, mut intention) = (Moment { seed, turn: 1, decision: 0 }, Intention::default());
        while game.position().turn < 8 {
            let Ok(pause) = game.advance(&mut dice, &mut Silence);
            match (pause, game.decision()) {
                (_, Some(decision)) => {
                    let commander = [Commander::Attack, Commander::Defend][decision.side as usize];
                    let choice = commander.follow_up(&game, decision, moment, &mut intention);
                    assert_eq!(choice, commander.decide(&game, decision, moment), "seed {seed}");
                    assert!(game.choose(choice));
                }
                (Pause::TurnOver, _) => intention = Intention::default(),
                _ => break,
            }
        }
    }
}

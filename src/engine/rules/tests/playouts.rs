//! Random battles under every allowed mix of activation, combat and options, with and without random tables.

use super::*;
use crate::engine::battle::{LandForm, Position, Setup, UnitTraits};
use crate::engine::commander::Commander;
use crate::engine::history::{Chronicle, DecisionPoint, Halt, PlayedRun, Players, RecordedRun, Stop};
use crate::engine::rules::{Decision, Game, Scenario};

impl Players for [Commander; 2] {
    fn decide(&mut self, game: &Game, decision: Decision, moment: DecisionPoint) -> Result<Choice, Stop> {
        assert!(decision.choices.len() > 1);
        assert!(decision.choices.iter().all(|choice| Choice::parse(&choice.to_string()) == Some(*choice)));
        Ok(self[decision.side as usize].decide(game, decision, moment))
    }
}

fn fight(sketch: &Sketch, setup: &Setup, seed: u64, turns: Option<u16>) -> (RecordedRun, PlayedRun, Halt) {
    let mut run = RecordedRun::new(seed, sketch.rules.clone(), setup.clone());
    let mut stage = PlayedRun::replay(&run).unwrap();
    let commander =
        |n: u64| [Commander::Random, Commander::Attack, Commander::Random, Commander::Defend][n as usize % 4];
    let halt = stage.fight(&mut run, &mut [commander(seed / 12), commander(seed / 48)], turns);
    (run, stage, halt)
}

fn check(scenario: &Scenario, position: &Position) {
    for square in position.grid().squares() {
        let wing = position.wing(square);
        let members = position.members(square).map(|id| position.unit(id)).collect::<Vec<_>>();
        assert_eq!(members.len(), position.units().filter(|(_, unit)| unit.place.square() == Some(square)).count());
        assert!(members.iter().all(|unit| Some(unit.side) == wing.side() && unit.place.square() == Some(square)));
        assert!(members.is_sorted_by_key(|unit| unit.precedence()));
        assert_eq!(wing.is_plain(), members.iter().all(|unit| !unit.is(UnitTraits::DISTINCT)));
        assert!(members.iter().all(|unit| (1..=unit.health.full).contains(&unit.health.left.total())));
        assert_eq!(usize::from(wing.troops()), members.iter().filter(|unit| !unit.is_general()).count());
        assert!(wing.troops() <= scenario.rules.settings.stack_limit);
        assert!(members.is_empty() || !position.going(square).is(LandForm::IMPASSABLE));
        assert!(
            SideId::BOTH.iter().all(|side| position.wings(*side).contains(&square) == (wing.side() == Some(*side)))
        );
    }
}

#[test]
fn every_battle_ends_and_every_point_is_accounted_for() {
    for seed in 0..960 {
        let sketch = Sketch::random(seed);
        let (run, stage, halt) = fight(&sketch, &sketch.setup, seed, None);
        assert_eq!(halt, Halt::BattleOver, "seed {seed}");
        assert!(stage.position().turn <= sketch.rules.settings.turn_limit);
        stage.turns.iter().for_each(|turn| check(&stage.scenario, &turn.end));
        for (id, unit) in stage.position().units() {
            let losses: Vec<_> = stage.losses().map(|(_, loss)| loss).filter(|loss| loss.unit == id).collect();
            let gone = losses.iter().filter(|loss| loss.fate != Fate::Damaged).count();
            assert_eq!(gone, usize::from(unit.place.is_lost()), "seed {seed}");
            let rallied = stage.entries().map(|(_, entry)| match entry.event {
                Event::Rally { unit, restored, .. } if unit == id => restored,
                _ => 0,
            });
            let damage = if unit.place.is_lost() { unit.health.full } else { unit.health.damage() };
            assert_eq!(
                losses.iter().map(|loss| loss.points).sum::<u16>(),
                damage + rallied.sum::<u16>(),
                "seed {seed}"
            );
        }
        let log = Chronicle { earlier: Vec::new(), latest: stage }.log();
        assert_eq!(log.iter().filter(|row| row.phase == "end").count(), 1);
        if !log.iter().any(|row| row.phase == "reroll") {
            let rolled: Vec<u8> = run.turns.iter().flat_map(|turn| &turn.dice).map(|die| die.face).collect();
            assert_eq!(log.iter().flat_map(|row| row.dice.clone()).collect::<Vec<_>>(), rolled, "seed {seed}");
        }
    }
}

#[test]
fn a_battle_is_the_same_a_turn_at_a_time_replayed_or_with_its_units_in_another_order() {
    for seed in 0..360 {
        let sketch = Sketch::random(seed);
        let (run, whole, _) = fight(&sketch, &sketch.setup, seed, None);
        assert_eq!(PlayedRun::replay(&run).unwrap().setup(), whole.setup());
        let mut setup = sketch.setup.clone();
        for turn in &run.turns {
            let (part, stage, _) = fight(&sketch, &setup, seed, Some(1));
            assert_eq!(&part.turns[0], turn, "seed {seed}");
            setup = stage.setup();
        }
        assert_eq!(setup, whole.setup(), "seed {seed}");
        let mut reversed = sketch.setup.clone();
        (0..).zip(&mut reversed.units).for_each(|(row, unit)| unit.listed = Some(row));
        let forwards = fight(&sketch, &reversed, seed, None).0.turns;
        reversed.units.reverse();
        assert_eq!(fight(&sketch, &reversed, seed, None).0.turns, forwards, "seed {seed}");
    }
}

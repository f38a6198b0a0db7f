//! Francesia troops that differ by type and quality.

use super::*;
use crate::engine::battle::Arm;
use crate::engine::rules::testing::GivenDice;
use crate::engine::rules::{Decision, DiceScore, Game, NoEvents, Question, Scenario};

fn field(settings: &str) -> Sketch {
    skirmish(Preset::Francesia, "1x2")
        .set(settings)
        .troop_type("grenadiers", Arm::Infantry, [2, 0, 0, 1])
        .troop_type("guards", Arm::Infantry, [0, 0, 1, 2])
        .troop_type("rifles", Arm::LightInfantry, [0, 1, 0, 1])
        .troop_type("lancers", Arm::Cavalry, [1, 0, 0, 1])
}

/// Red, in a2, assaults a1. Blue does nothing in its own go.
fn assault(sketch: &Sketch, dice: &[u8], choices: &str) -> PlayedSketch {
    sketch.play(1, dice, &format!("activate a2, assault a1, {choices}, done"))
}

/// The dice, modifier and hits of each volley.
fn handfuls(played: &PlayedSketch) -> Vec<(u16, i8, u16)> {
    let handful = |event: &Event| match *event {
        Event::Volley { throw, hits, .. } => Some((throw.dice, throw.modifier, hits)),
        _ => None,
    };
    played.events.iter().filter_map(handful).collect()
}

#[test]
fn a_step_has_a_row_for_each_modifier_best_first() {
    let sketch = field("return_fire=no").red("a2 2 inf, inf (elite), grenadiers").blue("a1 inf");
    let played = assault(&sketch, &[2, 2, 3, 4, 6, 6], "");
    assert_eq!(handfuls(&played), [(1, 2, 1), (1, 1, 0), (2, 0, 1)]);
}

#[test]
fn shooting_goes_to_fire_and_assault_to_the_assault_and_the_pursuit() {
    let played = assault(&field("return_fire=no").red("a2 rifles, lancers").blue("a1 inf"), &[1; 4], "");
    assert_eq!(played.modifiers(), [1, 1, 0, 1]);
}

#[test]
fn quality_counts_from_the_second_edition_and_by_its_own_settings() {
    let fight = |settings| assault(&field(settings).red("a2 inf (elite)").blue("a1 militia (raw), gen"), &[6; 4], "");
    let figures = |played: PlayedSketch| [played.modifiers(), played.saves()].concat();
    assert_eq!(figures(fight("edition=2")), [1, 0, -1, 0]);
    assert_eq!(figures(fight("edition=1")), [0, 0, 0, 0]);
    assert_eq!(figures(fight("edition=1; elite_save=2; raw_assault=-1")), [0, -1, 0, 2]);
}

#[test]
fn a_unit_of_two_hits_is_damaged_first_and_still_rolls() {
    let sketch = field("return_fire=yes").red("a2 3 inf").blue("a1 2 guards");
    let played = assault(&sketch, &[6, 6, 6, 1, 1, 1, 2, 2], "");
    assert_eq!(played.losses(), [Fate::Damaged, Fate::Removed, Fate::Damaged].map(|fate| ("guards", fate, 1)));
    assert_eq!(played.saves(), [1; 3]);
    assert_eq!(played.at("a1"), "guards (1/2)");
    let damaged = assault(&field("return_fire=yes").red("a2 inf").blue("a1 guards (1/2)"), &[1, 1], "");
    assert_eq!(handfuls(&damaged)[1], (1, 0, 0));
}

fn order_of_losses(sketch: &Sketch) -> Vec<String> {
    let (scenario, position) = sketch.build();
    let units = position.members(square("a1")).map(|id| scenario.describe_unit(&position, id));
    units.map(|unit| format!("{} {}", unit.kind, unit.condition).trim().to_owned()).collect()
}

#[test]
fn within_an_arm_the_damaged_fall_first_then_the_worst_save_then_the_worst_assault() {
    let wing = "a1 guards, grenadiers, cav, inf, guards (1/2), inf (raw), militia";
    let usual = ["militia", "guards 1/2", "infantry raw", "infantry", "grenadiers", "guards", "cavalry"];
    assert_eq!(order_of_losses(&field("edition=2").red("a2 inf").blue(wing)), usual);
    let named = ["grenadiers", "cavalry", "militia", "guards 1/2", "infantry raw", "infantry", "guards"];
    assert_eq!(order_of_losses(&field("loss_order=Grenadiers, cav").red("a2 inf").blue(wing)), named);
}

#[test]
fn a_loss_order_that_names_no_type_is_refused() {
    let sketch = field("loss_order=grenadeers").red("a2 inf").blue("a1 inf");
    let faults = Scenario::new(sketch.rules, &sketch.setup).unwrap_err();
    assert!(faults[0].message.ends_with("Did you mean \"grenadiers\"?"), "{faults:?}");
}

#[test]
fn one_reserve_point_covers_every_row_of_a_step() {
    let rolled = |rule: &str, dice: &[u8]| {
        let sketch = field(&format!("return_fire=no; save_on=1; reroll={rule}")).reserves(2, 0);
        let played =
            assault(&sketch.red("a2 2 grenadiers, 2 inf").blue("a1 inf"), &[&[1, 2, 3, 4], dice].concat(), "reroll");
        assert_eq!(played.end.reserves[RED], 1);
        assert_eq!(played.events.iter().filter_map(|event| event.spender()).count(), 1);
        handfuls(&played)[2..].to_vec()
    };
    assert_eq!(rolled("all", &[2, 2, 1, 1, 6, 6]), [(2, 2, 2), (2, 0, 0)]);
    assert_eq!(rolled("misses", &[1, 4, 6, 6, 6]), [(2, 2, 1), (2, 0, 2)]);
    assert_eq!(rolled("one", &[2, 6, 6, 6]), [(2, 2, 2)]);
}

#[test]
fn a_reroll_is_weighed_over_the_whole_step() {
    let (scenario, position) = field("return_fire=no").reserves(1, 0).red("a2 grenadiers, inf").blue("a1 inf").build();
    let mut game = Game::new(&scenario, position);
    let mut dice = GivenDice([2, 1].into());
    let mut asked = None;
    let keep = |_: &Game, decision: Decision| {
        asked = Some(decision.question);
        Choice::Keep
    };
    // The dice run out at the save.
    game.engage(square("a2"), Choice::Assault(square("a1")), &mut dice, &mut NoEvents, keep).unwrap_err();
    let Some(Question::Reroll { score, .. }) = asked else { panic!("{asked:?} is no question of a re-roll") };
    assert_eq!(score, DiceScore { dice: 2, hits: 1, average: 8, gain: 2 });
}

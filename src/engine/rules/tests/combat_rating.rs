use super::*;
use crate::engine::battle::UnitId;
use crate::engine::rules::charts::{Chart, ChartName, Charts, RangeBand};

fn field() -> Sketch {
    skirmish(Preset::CombatRating, "3x5")
}

fn ratings(played: &PlayedSketch) -> Vec<u16> {
    let rating = |event: &Event| match *event {
        Event::Melee { rating, .. } => Some(rating),
        _ => None,
    };
    played.events.iter().filter_map(rating).collect()
}

#[test]
fn the_fire_example_costs_three_points_of_pikes() {
    let played = field().red("a4 foot").blue("a2 foot (ring)").play(1, &[4], "activate a4, stay, fire a2, done");
    let unit = UnitId(0);
    let from = square("a4");
    let target = square("a2");
    let salvo =
        Event::Salvo { unit, from, target, band: RangeBand::Medium, firing: 6, modifier: 2, letter: 'F', points: 3 };
    assert!(played.events.contains(&salvo));
    assert_eq!([played.at("a4"), played.at("a2")], ["foot (fired)", "foot (20+12+12/47, ring)"]);
}

#[test]
fn fire_on_a_line_falls_on_the_sleeves() {
    let played = field().red("a3 foot").blue("a2 foot").play(1, &[6], "activate a3, stay, fire a2, done");
    assert_eq!(played.at("a2"), "foot (23+10+11/47)");
}

#[test]
fn horse_is_24_elite_horse_30_and_38_against_trotters() {
    let charge = |red: &str, blue: &str| {
        let sketch = field().red(&format!("a4 {red}")).blue(&format!("a2 {blue}"));
        ratings(&sketch.play(1, &[6, 6, 1, 1, 6], "activate a4, move a3, assault a2"))
    };
    assert_eq!(charge("horse", "horse"), [24, 24]);
    assert_eq!(charge("horse (elite)", "horse"), [30, 24]);
    assert_eq!(charge("horse (elite)", "pistol horse"), [38, 24]);
    assert_eq!(charge("lobsters", "foot (ring)"), [48, 71]);
}

#[test]
fn the_loser_loses_a_quarter_and_the_winner_a_tenth_and_the_melee_goes_on() {
    let sketch = field().red("a3 foot").blue("a2 armoured horse");
    let played = sketch.play(1, &[4, 4, 3, 3, 4], "activate a3, stay, assault a2");
    assert_eq!(played.losses(), [("armoured horse", Fate::Damaged, 12), ("foot", Fate::Damaged, 4)]);
    assert_eq!([played.at("a3"), played.at("a2")], ["foot (21+11+11/47, melee)", "armoured horse (24/36, melee)"]);
    let next = sketch.play(2, &[4, 4, 3, 3, 4, 4, 4, 3, 3, 6], "activate a3, stay, assault a2");
    assert_eq!(ratings(&next), [47, 36, 43, 24]);
}

#[test]
fn a_tie_costs_nothing() {
    let played = field().red("a3 foot").blue("a2 foot").play(1, &[3, 4, 4, 3], "activate a3, stay, assault a2");
    assert_eq!(played.losses(), []);
    assert_eq!(played.end.progress.melees.len(), 1);
}

#[test]
fn failed_morale_routs_on_four_and_otherwise_retires() {
    let sketch = field().red("a3 foot").blue("a2 foot");
    let routed = sketch.play(1, &[4, 4, 3, 3, 3, 4], "activate a3, stay, assault a2, stay");
    assert_eq!(routed.losses()[2], ("foot", Fate::Routed, 35));
    let retired = sketch.play(1, &[4, 4, 3, 3, 3, 3], "activate a3, stay, assault a2, fall back a1, advance, done");
    assert_eq!([retired.at("a1"), retired.at("a2")], ["foot (17+9+9/47)", "foot (21+11+10/47)"]);
}

#[test]
fn changing_posture_takes_the_activation_and_a_ring_cannot_move() {
    let played =
        field().red("a4 foot").blue("a2 horse").play(2, &[], "activate a4, form ring, done, activate a4, stay, done");
    assert_eq!(played.asked(4), "stay, form line");
}

#[test]
fn a_players_chart_replaces_ours_and_a_wrong_cell_is_named() {
    let chart = |cell: &str| {
        let rows = [["Die", "S", "M", "L"], ["1", "A", cell, "A"]].map(|row| row.map(str::to_owned).to_vec());
        Charts::from_tables(&[Chart { name: ChartName::Letters, rows: rows.to_vec() }])
    };
    assert_eq!(chart("h").unwrap().letter(6, RangeBand::Medium), 'H');
    assert_eq!(chart("Z").unwrap_err().iter().map(|it| (it.row, it.column)).collect::<Vec<_>>(), [(1, 2)]);
    assert_eq!(Charts::from_tables(Charts::default().tables()), Ok(Charts::default()));
}

//! Rows of the Terrain sheet, and the redoubt.

use super::*;
use crate::engine::battle::{LandForm, Terrain, TerrainType, Terrains};

fn like(terrain: Terrain) -> TerrainType {
    TerrainType { counts_as: Some(terrain), ..TerrainType::default() }
}

fn field(preset: Preset, grid: &str) -> Sketch {
    skirmish(preset, grid)
        .terrain_type("marsh", TerrainType { attack: Some(1), ..like(Terrain::Rough) })
        .terrain_type("wall", TerrainType { fire: Some(-2), save: Some(1), ..like(Terrain::Enclosure) })
        .terrain_type("park", TerrainType { attack: Some(0), pursuit: Some(true), ..like(Terrain::Woods) })
        .terrain_type("mud", TerrainType { ends_move: Some(true), ..TerrainType::default() })
        .terrain_type("chasm", TerrainType { passable: Some(false), ..TerrainType::default() })
}

/// The modifiers of Red's assault with horse and a gun, and of the reply, in which every die misses.
fn assault_on(ground: &str, dice: usize) -> Vec<i8> {
    let sketch = field(Preset::Francesia, "1x2").ground(&format!("a1 {ground}")).red("a2 cav, gun").blue("a1 inf");
    sketch.play(1, &vec![1; dice], "activate a2, assault a1, done").modifiers()
}

#[test]
fn a_redoubt_is_cover_at_minus_two_and_unknown_to_the_first_edition() {
    assert_eq!(assault_on("earthworks", 4), [0, -2, 0]);
    assert!(Sketch::new(Preset::Francesia, "1x2").set("edition=1").rules.terrains.find("redoubt").is_none());
}

#[test]
fn an_empty_cell_keeps_the_value_of_what_it_counts_as() {
    assert_eq!(assault_on("marsh", 4), [0, 1, 0]);
    assert_eq!(assault_on("wall", 4), [-2, -1, 0]);
    assert_eq!(assault_on("park", 5), [0, 0, 0, 0]);
    let rules = field(Preset::Francesia, "1x2")
        .terrain_type("rough", TerrainType { save: Some(-1), ..like(Terrain::Rough) })
        .rules;
    assert_eq!(rules.going(rules.terrains.read("marsh").unwrap()).save, -1);
}

#[test]
fn with_several_in_a_square_the_best_for_the_defender_holds_in_each_column() {
    assert_eq!(assault_on("marsh, hill", 4), [0, -1, 0]);
    assert_eq!(assault_on("redoubt, wall, park", 4), [-2, -2, 0]);
    assert_eq!(assault_on("marsh, objective", 4), [0, 1, 0]);
}

#[test]
fn fire_and_save_shelter_guns_from_the_reply_to_their_own_bombardment() {
    let mut sketch = field(Preset::Francesia, "1x3").ground("a3 wall").red("a3 gun").blue("a1 gun");
    sketch.rules.settings.bombard_hit = 3;
    let played = sketch.play(1, &[1, 5, 3], "activate a3, stay, fire a1, done");
    assert_eq!(played.modifiers(), [0, -2]);
    assert_eq!(played.saves(), [1]);
    assert_eq!(played.losses(), []);
}

#[test]
fn a_row_can_end_a_move_or_bar_a_square() {
    let sketch = field(Preset::Squared, "2x5").ground("a4 mud; b5 chasm").red("a5 horse").blue("a1 pike");
    assert_eq!(sketch.play(1, &[], "activate a5, stay, done").asked(1), "stay, move a4");
}

#[test]
fn the_civil_war_systems_read_attack_and_fire() {
    let fight = |preset, ground: &str, dice: &[u8], attack: &str| {
        let sketch = field(preset, "1x2").ground(&format!("a1 {ground}")).red("a2 foot").blue("a1 foot");
        let is_rated = preset == Preset::CombatRating;
        let stay = if is_rated { "stay" } else { "" };
        let end = if is_rated && attack == "assault" { "" } else { "done" };
        sketch.play(1, dice, &format!("activate a2, {stay}, {attack} a1, {end}"))
    };
    assert_eq!(fight(Preset::Squared, "redoubt", &[1, 1], "assault").modifiers(), [-2, 0]);
    assert_eq!(fight(Preset::Squared, "wall", &[1], "fire").modifiers(), [-1]);
    assert_eq!(fight(Preset::CombatRating, "wall", &[1], "fire").modifiers(), [-1]);
    // With Attack in place of the bonus for cover, 47 x (7 - 2) ties with 47 x 5.
    let melee = fight(Preset::CombatRating, "redoubt", &[3, 4, 2, 3], "assault");
    assert_eq!(melee.modifiers(), [-2, 0]);
    assert_eq!(melee.losses(), []);
}

#[test]
fn thirty_two_terrains_fit_in_one_square() {
    let mut sketch = Sketch::new(Preset::Francesia, "1x2");
    let names: Vec<String> = (0..Terrains::MOST_OWN).map(|number| format!("zone {number:02}")).collect();
    for name in &names {
        sketch =
            sketch.terrain_type(name, TerrainType { blocks_sight: Some(name == "zone 31"), ..TerrainType::default() });
    }
    let all = sketch.rules.terrains.read(&names.join(", ")).unwrap();
    assert_eq!(sketch.rules.terrains.say(all), names.join(", "));
    assert_eq!(sketch.rules.going(all).land_form, LandForm::BLOCKS_SIGHT);
    assert!(!sketch.rules.terrains.put(TerrainType { name: "one more".to_owned(), ..TerrainType::default() }));
}

//! A campaign's field that is a scenario.

use super::{EVENTS, Sheets, UNITS, VICTORY, rows_in_phase, texts};
use crate::support::{Desk, assert_says, borrowed};

const BARE: (&str, &[&str]) = ("Board", &["||", "|Hill (Church Hill)|", "||", "||"]);
const BATTLE: &str = "war-battles/01-pass.xlsx";

/// North attacks South on the field, with three infantry and a cavalry each.
fn war(field: Sheets, own: Sheets) -> Desk {
    let mut armies = vec!["Army|Name|Type".to_owned()];
    for army in ["North", "South"] {
        armies.extend((1..=3).map(|number| format!("{army}|{army} Foot {number}|infantry")));
        armies.push(format!("{army}|{army} Horse|cavalry"));
    }
    let battles = ["Battle|Field|Attacker|Defender", "Pass|field.xlsx|North|South"];
    let rules = ["Setting|Value", "seed|5", "winner_returns|0%", "loser_returns|0%"];
    let armies = borrowed(&armies);
    let desk = Desk::new();
    desk.write("field.xlsx", field);
    desk.write(
        "war.xlsx",
        &[&[("Armies", &armies[..]), ("Battles", &battles[..]), ("Rules", &rules[..])], own].concat(),
    );
    desk
}

/// How many units of the army the roll has as lost.
fn lost(desk: &Desk, army: &str) -> usize {
    desk.sheet("war.xlsx", "Armies").iter().filter(|row| row[0] == army && row.contains(&"lost".to_owned())).count()
}

#[test]
fn the_armies_take_the_parts_of_attacker_and_defender() {
    let victory = [VICTORY, "attacker|holds Church Hill", "defender|otherwise"];
    let events = [EVENTS, "Trap||Attacker occupies Church Hill||arrive|||Hidden"];
    let sides = ["Side|Edge|Breaks at", "attacker|top", "defender|bottom|never"];
    let units = [UNITS, "|defender|cavalry|on event|a2|Hidden"];
    let desk = war(&[BARE, ("Victory", &victory), ("Events", &events), ("Sides", &sides), ("Units", &units)], &[]);
    desk.ok("campaign war.xlsx --set-up --in-place");

    assert_eq!(desk.sheet(BATTLE, "Victory")[1..].iter().map(|row| &row[0]).collect::<Vec<_>>(), ["North", "South"]);
    assert_eq!(desk.sheet(BATTLE, "Events")[1][2], "North occupies Church Hill");
    let read = desk.json(&format!("check {BATTLE} --strict"));
    assert_eq!((&read["sides"][0]["name"], &read["sides"][0]["edge"]), (&"North".into(), &"top".into()));
    assert_says(&texts(&read["coming"]), &["South Horse", "on event", "a2"]);
    assert!(desk.sheet(BATTLE, "Record").iter().any(|row| row[0] == "limits" && row[2] == "2" && row[6] == "never"));
}

#[test]
fn a_fields_own_sides_are_played_by_the_armies_on_their_edges() {
    let board = ["|Red: Inf|", "|Hill|", "||", "|Blue: Inf|"];
    let sides = ["Side|Commander", "Red|attack", "Blue|defend"];
    let victory = [VICTORY, "Red|holds hill", "Blue|otherwise"];
    let desk = war(&[("Board", &board), ("Sides", &sides), ("Victory", &victory)], &[]);
    desk.ok("campaign war.xlsx --set-up --in-place");
    assert_eq!(desk.sheet(BATTLE, "Victory")[1][0], "North");
    assert_eq!(desk.json(&format!("check {BATTLE}"))["sides"][0]["edge"], "top");
}

#[test]
fn a_row_that_these_armies_cannot_meet_stops_no_war_but_a_misspelt_place_does() {
    let desk = war(&[BARE, ("Victory", &[VICTORY, "attacker|exits 9 by enemy edge", "defender|otherwise"])], &[]);
    let ran = desk.ok("campaign war.xlsx --in-place");
    assert_says(&format!("{}{}", ran.out, ran.err), &["Pass", "never come true"]);

    let desk = war(&[BARE, ("Victory", &[VICTORY, "attacker|holds Chruch Hill"])], &[]);
    assert_says(&desk.refused("campaign war.xlsx --battles 0"), &["Victory!B2", "Church Hill"]);
}

#[test]
fn units_that_exit_are_no_losses() {
    let victory = [VICTORY, "attacker|exits all by own edge"];
    let sides = ["Side|Commander", "North|random", "South|random"];
    let desk = war(&[BARE, ("Victory", &victory)], &[("Sides", &sides)]);
    desk.ok("campaign war.xlsx --in-place");
    let fallen = desk.sheet(BATTLE, "Casualties").iter().filter(|row| row[3] == "North").count();
    assert!(!rows_in_phase(&desk, BATTLE, "exit").is_empty());
    assert_eq!(lost(&desk, "North"), fallen);
}

#[test]
fn a_unit_that_returns_is_lost_once_however_often_it_falls() {
    let sides = ["Side|Breaks at", "attacker|never", "defender|never"];
    let units = [UNITS, "|attacker|infantry||||yes", "|defender|infantry||||yes"];
    let desk = war(&[BARE, ("Sides", &sides), ("Units", &units), ("Rules", &["Setting|Value", "turn_limit|25"])], &[]);
    desk.ok("campaign war.xlsx --strict --in-place");
    let mut names: Vec<String> = desk.sheet(BATTLE, "Casualties")[1..].iter().map(|row| row[5].clone()).collect();
    let falls = names.len();
    names.sort();
    names.dedup();
    assert!(falls > names.len());
    assert_eq!(lost(&desk, "North") + lost(&desk, "South"), names.len());
}

#[test]
fn a_campaigns_own_victory_sheet_serves_a_field_that_has_none() {
    let own = [VICTORY, "defender|otherwise|from turn 1"];
    let desk = war(&[BARE], &[("Victory", &own)]);
    desk.ok("campaign war.xlsx --in-place");
    assert_says(&desk.sheet(BATTLE, "Result").concat().concat(), &["Victory for South after 1 turn"]);
}

#[test]
fn a_rolled_field_has_the_terrain_that_the_campaigns_rows_name() {
    let names = ["hill", "town", "bridge", "road", "objective", "redoubt", "vineyard"];
    let victory: Vec<String> =
        [VICTORY.to_owned()].into_iter().chain(names.map(|it| format!("both|holds {it}||1 point"))).collect();
    let events = [EVENTS, "Thorns|turn 1|||barred|||cavalry|woods"];
    let terrain = ["Terrain|Ends move", "Vineyard|yes"];
    for seed in 1..=3 {
        let desk = war(&[BARE], &[("Victory", &borrowed(&victory)), ("Events", &events), ("Terrain", &terrain)]);
        desk.retype("war.xlsx", "Battles", |rows| rows[1][1] = "random".to_owned());
        desk.ok("odds war.xlsx --runs 10");
        desk.ok(&format!("campaign war.xlsx --set-up --seed {seed} --strict --in-place"));
        let ground = desk.json(&format!("check {BATTLE}"))["terrain"].to_string();
        assert_says(&ground, &[&names[..], &["woods"]].concat());
    }
}

//! House rules that call a built-in type or terrain by another of its names.

use super::{FILE, recorded, remarks};
use crate::support::{Desk, assert_says};

fn with(top_row: &str, sheets: super::Sheets) -> Desk {
    let desk = Desk::new();
    desk.write(FILE, &[&[("Board", &[top_row, "|", "|", "|Blue: Cav"][..])], sheets].concat());
    desk
}

fn troop_type(desk: &Desk, name: &str) -> Option<String> {
    recorded(desk, "troop type").into_iter().find(|row| row.starts_with(&format!("{name}|")))
}

#[test]
fn a_row_for_foot_is_for_infantry_unless_the_board_has_foot() {
    let meant = troop_type(&with("Red: Inf|", &[("Troops", &["Type|Hits", "infantry|3"])]), "infantry");
    let troops = ("Troops", &["Type|Hits", "foot|3"][..]);
    let desk = with("Red: Inf|", &[troops]);
    assert!(meant.is_some());
    assert_eq!((troop_type(&desk, "infantry"), troop_type(&desk, "foot")), (meant.clone(), None));
    assert_eq!(remarks(&desk), "");

    let desk = with("Red: Inf|Red: Foot", &[troops]);
    assert!(troop_type(&desk, "foot").is_some() && troop_type(&desk, "infantry") != meant);

    let rules = ("Rules", &["Setting|Value", "preset|squared"][..]);
    let desk = with("Red: Foot|", &[rules, ("Troops", &["Type|Strength", "infantry|7"])]);
    assert_eq!(desk.json("check a.xlsx")["units"][0]["strength"], 7);
}

#[test]
fn a_row_for_forest_is_for_woods_unless_the_field_has_forest() {
    let terrain = |word: &str, field: &str| {
        let desk = with(field, &[("Terrain", &["Terrain|Attack", &format!("{word}|-3")])]);
        let changed = recorded(&desk, "terrain type").into_iter().find(|row| row.contains("-3")).unwrap();
        (changed.split('|').next().unwrap().to_owned(), remarks(&desk))
    };
    assert_eq!(terrain("forest", "Red: Inf|Woods"), ("woods".to_owned(), String::new()));
    assert_eq!(terrain("forest", "Red: Inf; Woods|Forest"), ("forest".to_owned(), String::new()));
    let (name, said) = terrain("orchard", "Red: Inf|Woods");
    assert_eq!(name, "woods");
    assert_says(&said, &["Terrain!A2", "no orchard"]);
}

#[test]
fn such_a_row_is_read_alike_from_run_to_run() {
    let sheets = [("Troops", &["Type|Hits", "foot|3"][..]), ("Terrain", &["Terrain|Attack", "forest|-3"])];
    for top_row in ["Red: Inf|Woods", "Red: Inf, Foot|Forest"] {
        let desk = with(top_row, &sheets);
        for _ in 0..3 {
            desk.ok("resolve a.xlsx --turns 1 --seed 1 --strict --in-place");
        }
        assert_eq!(desk.sheet(FILE, "Record").iter().filter(|row| row[0] == "run").count(), 1);
    }
}

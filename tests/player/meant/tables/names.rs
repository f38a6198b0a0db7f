//! Sheets and headings under other names, and tables that share a sheet.

use super::{FILE, battle, copy_of, has_setting, recorded, remarks, reserves};
use crate::support::{Desk, assert_says};

const SIDES: &[&str] = &["Side|Command|Reserves", "Red|1|3", "Blue|0|0"];
const RULES: &[&str] = &["Setting|Value", "break_at|30"];

#[test]
fn a_sheet_with_another_plain_name_is_read_without_a_word() {
    for name in ["Teams", "Setup - Sides", "Sides - Table 1", "Setup - Factions", "My sides", "Armies"] {
        let desk = battle(&[(name, SIDES)]);
        assert_eq!((reserves(&desk), remarks(&desk)), (3, String::new()), "{name}");
    }
    let desk = copy_of("tests/tables/sheet-named-house-rules.xlsx");
    assert_eq!(remarks(&desk), "");
    assert!(has_setting(&battle(&[("House Rules", RULES)]), "break_at|30"));
}

#[test]
fn a_table_that_is_known_by_a_slip_or_by_its_headings_is_a_stated_guess() {
    for name in ["Sieds", "Sides for Tuesday", "Sides (2)", "Sheet2"] {
        let desk = battle(&[(name, SIDES)]);
        assert_eq!(reserves(&desk), 3, "{name}");
        assert_says(&remarks(&desk), &[&format!("{name}!A1"), "taken for the Sides table"]);
    }
}

#[test]
fn a_heading_is_read_under_another_name_or_with_a_slip() {
    let desk = battle(&[("Sides", &["Team|Leadership|Reserves", "Red|1|3", "Blue"])]);
    assert_eq!((reserves(&desk), remarks(&desk)), (3, String::new()));
    for (headings, cell) in [("Side|Reserevs", "B1"), ("Sied|Reserves", "A1"), ("Side|Starting reserves", "B1")] {
        let desk = battle(&[("Sides", &[headings, "Red|3", "Blue|0"])]);
        assert_eq!(reserves(&desk), 3, "{headings}");
        assert_says(&remarks(&desk), &[&format!("Sides!{cell}"), "is taken to mean"]);
    }
    let desk = battle(&[("Sides", &["Side|Leadership", "Red|Rupert", "Blue|Essex"])]);
    assert_says(&desk.refused("check a.xlsx"), &["Sides!B2", "read as Command", "another heading"]);
}

#[test]
fn a_table_is_written_back_where_it_was_read() {
    let sides = ["Side|Commander", "Red|player", "Blue"];
    let orders = ["Side|Wing|Destination|Staus", "Red|a1|a2"];
    for name in ["Commands", "Sheet3"] {
        let desk = battle(&[("Sides", &sides), (name, &orders)]);
        for _ in 0..2 {
            desk.ok("resolve a.xlsx --seed 1 --in-place");
        }
        let rows = desk.sheet(FILE, name);
        assert!(rows[1][3].starts_with("done in turn") && !rows[0].contains(&"Status".to_owned()), "{rows:?}");
        assert!(!desk.sheet_names(FILE).contains(&"Orders".to_owned()));
    }
}

#[test]
fn a_players_own_sheets_and_columns_are_left_alone() {
    let desk = battle(&[
        ("Painting", &["Name|Type|Primed", "Guard|infantry|yes"]),
        ("Players", &["Name|Colour|Phone", "Bob|red|555"]),
        ("Paints", &["Name|Colour", "Coats|red"]),
        ("Printing", &["Setting|Value", "margin|2"]),
        ("Rules", &["Rule|Value", "Cavalry move|12 inches"]),
        ("House rules", &["1|Cavalry may not enter woods"]),
        ("Armies", &["Army|Name|Type|Commander|Figures", "Red|Guard|infantry|Rupert|24"]),
        ("Old Sides", &["Side|Command|Reserves", "Red|2|9"]),
        ("Sides", &["Side|Reserves|Size|Comment", "Red|3|large|good", "Blue"]),
        ("Units", &["Side|Type|Arrives|Quantity", "Red|infantry|2|24"]),
    ]);
    assert_eq!((reserves(&desk), remarks(&desk)), (3, String::new()));
}

#[test]
fn rows_with_no_headings_stop_the_run() {
    assert_says(&copy_of("tests/tables/sides-no-heading.xlsx").refused("resolve a.xlsx"), &["Sides!A1"]);
    for (sheet, row) in [("Rules", "break_at|30"), ("House rules", "break_at|30"), ("Key", "oval|green|woods")] {
        let refusal = battle(&[(sheet, &[row])]).refused("resolve a.xlsx");
        assert_says(&refusal, &[&format!("{sheet}!A1"), "put headings"]);
    }
}

#[test]
fn a_table_that_lacks_a_needed_heading_stops_the_run() {
    for (sheet, rows, heading) in [
        ("Sides", ["Who|Command|Reserves", "Red|1|3"], "Side"),
        ("Teams", ["Who|Command|Reserves", "Red|1|3"], "Side"),
        ("Terrain", ["What|Attack|Fire", "woods|-2|-2"], "Terrain"),
    ] {
        let refusal = battle(&[(sheet, &rows)]).refused("resolve a.xlsx");
        assert_says(&refusal, &[&format!("{sheet}!A1"), &format!("no column headed {heading}")]);
    }
    assert_eq!(remarks(&battle(&[("Events", &["Turn|Event|Text", "1|Rain|It poured all day"])])), "");
}

#[test]
fn the_same_table_on_two_sheets_stops_the_run_unless_one_is_a_copy() {
    let more = ["Setting|Value", "turn_limit|9"];
    let refusal = battle(&[("Rules", RULES), ("House Rules", &more)]).refused("resolve a.xlsx");
    assert_says(&refusal, &["House Rules!A1", "move its rows to Rules"]);
    let desk = battle(&[("Rules (2)", &more), ("Rules", RULES)]);
    assert!(has_setting(&desk, "break_at|30"));
    assert_says(&remarks(&desk), &["Rules (2)!A1", "taken for a copy"]);
}

#[test]
fn another_table_beside_or_below_the_first_is_read_too() {
    let beside = ["Side|Command|Reserves||Setting|Value", "Red|1|3||break_at|30", "Blue|0|0"];
    let below = [SIDES, &["", "House rules"], RULES].concat();
    let above = [RULES, &[""], SIDES].concat();
    for name in ["Sides", "Rules", "Sheet2"] {
        for rows in [&beside[..], &below, &above] {
            let desk = battle(&[(name, rows)]);
            assert!(reserves(&desk) == 3 && has_setting(&desk, "break_at|30"), "{name}: {rows:?}");
        }
    }
    let with_units = ["Side|Reserves||Name|Side|Type|Arrives", "Red|3||Guard|Red|infantry|2", "Blue"];
    assert!(recorded(&battle(&[("Sides", &with_units)]), "unit").concat().contains("Guard"));
}

#[test]
fn a_table_beside_the_field_is_read() {
    let desk = Desk::new();
    let rows = ["|a|b|||Side|Command|Reserves", "1|Red: 3 Inf||||Red|1|3", "2||Blue: 3 Inf|||Blue|0|0"];
    desk.write(FILE, &[("Sheet1", &rows)]);
    assert_eq!(reserves(&desk), 3);
}

#[test]
fn a_second_table_that_cannot_be_read_stops_the_run() {
    let beside = ["Side|Type|Arrives||Side|Type|Arrives", "Red|infantry|2||Blue|cavalry|3"];
    let below = ["Side|Type|Arrives", "Red|infantry|2", "", "|||Side|Type|Arrives", "|||Blue|cavalry|3"];
    for (rows, cell) in [(&beside[..], "Units!E1"), (&below, "Units!D4")] {
        let refusal = battle(&[("Units", rows)]).refused("resolve a.xlsx");
        assert_says(&refusal, &[cell, "second Units table"]);
        assert!(!refusal.contains("problems"), "{refusal}");
    }
    let with_orders = ["Side|Reserves||Side|Wing|Move to", "Red|3||Red|a1|a2", "Blue"];
    assert_says(&battle(&[("Sides", &with_orders)]).refused("resolve a.xlsx"), &["Sides!D1", "sheet of its own"]);
}

//! Tables as they are really kept in Excel: with totals, merged cells, other names, and values that it has changed.

use rust_xlsxwriter::{Format, Workbook};

use crate::excel::{at, work_on};
use crate::support::{Desk, assert_says, column_at, project};

const FILE: &str = "a.xlsx";
const BOARD: (&str, &[&str]) = ("Board", &["Red: 3 Inf, Guard, Rifles|", "|", "|Blue: 3 Inf"]);

fn sample(name: &str) -> Desk {
    let desk = Desk::new();
    std::fs::copy(project(&format!("tests/tables/{name}.xlsx")), desk.path(FILE)).unwrap();
    desk
}

#[test]
fn a_roster_with_a_total_row_or_a_merged_column_is_read() {
    for name in ["totals-row", "merged-column"] {
        let desk = sample(name);
        desk.ok("campaign a.xlsx --battles 1 --seed 1 --strict --csv csv --in-place");
        let armies = column_at(&desk.csv("csv/units.csv")[1..], 0);
        assert_eq!(armies, [["Ashby"; 5], ["Thornmark"; 5]].concat(), "{name}");
        desk.ok("campaign a.xlsx --strict");
    }
}

#[test]
fn totals_and_merged_cells_are_understood_on_a_battles_tables_too() {
    let desk = Desk::new();
    let units = ["Name|Side|Type|Quality", "Guard|Red|infantry|elite", "Rifles||infantry", "Subtotal|||2"];
    desk.write(FILE, &[BOARD, ("Units", &units), ("Sides", &["Side|Reserves", "Red|2", "Blue", "Both"])]);
    work_on(&desk, FILE, "Sides", |sheet| sheet.type_in(at("B4"), "=SUM(B2:B3)"));
    for (sheet, cells) in [("Units", "D2:D3"), ("Sides", "B2:B3")] {
        let merges = format!(r#"</sheetData><mergeCells><mergeCell ref="{cells}"/></mergeCells>"#);
        desk.patch(FILE, &desk.part_of(FILE, sheet), |xml| xml.replace("</sheetData>", &merges));
    }
    let read = desk.json("check a.xlsx --strict");
    assert_eq!([0, 1].map(|side| read["sides"][side]["reserves"].clone()), [2, 2]);
    assert_eq!(read["units"].as_array().unwrap().iter().filter(|unit| unit["condition"] == "elite").count(), 2);
}

#[test]
fn a_value_typed_where_a_campaigns_default_is_shown_is_not_passed_over() {
    let desk = Desk::new();
    desk.ok("new war.xlsx --campaign");
    work_on(&desk, "war.xlsx", "Rules", |sheet| sheet.type_in((sheet.find("loser_returns").0, 2), "80%"));
    assert_says(&desk.refused("campaign war.xlsx --battles 0 --strict"), &["loser_returns", "80%", "If left empty"]);
}

#[test]
fn a_status_says_whether_its_order_waits_or_else_stops_the_run() {
    let desk = sample("status-to-do");
    desk.ok("resolve a.xlsx --turns 3 --strict -o out.xlsx");
    assert!(desk.sheet("out.xlsx", "Orders")[1][3].starts_with("done in turn"));
    for (status, waiting) in [("Done.", 0), ("lapsed", 0), ("Cancelled", 0), ("not yet", 1)] {
        desk.retype(FILE, "Orders", |rows| rows[1][3] = status.to_owned());
        let account = desk.ok("resolve a.xlsx --turns 3 --strict -o out.xlsx --force");
        assert_eq!(account.out.matches("Order for Red").count(), waiting, "{status}");
    }
    for status in ["maybe", "✗", "?"] {
        desk.retype(FILE, "Orders", |rows| rows[1][3] = status.to_owned());
        assert_says(&desk.refused("resolve a.xlsx"), &["Orders!D2", "type done"]);
    }
}

#[test]
fn values_are_read_as_excel_shows_them() {
    assert!(sample("title-date").ok("resolve a.xlsx --turns 1").out.starts_with("2026-06-18,"));
    assert_eq!(sample("seventeen-digits").json("check a.xlsx --strict")["sides"][0]["reserves"], 3);
    let desk = sample("colour-as-number");
    let refusal = desk.refused("check a.xlsx");
    assert!(refusal.contains("Sides!B3: The spreadsheet has turned this into the number 2.55E+93"), "{refusal}");
    work_on(&desk, FILE, "Sides", |sheet| sheet.type_in(at("B3"), "blue"));
    desk.ok("resolve a.xlsx --turns 1 -o out.xlsx");
    assert!(desk.sheet("out.xlsx", "Record").concat().iter().any(|cell| cell.contains("003366")));
}

#[test]
fn a_strength_that_became_a_time_is_explained_on_a_campaigns_roster() {
    let desk = Desk::new();
    let mut book = Workbook::new();
    let battles = [["Battle", "Attacker", "Defender"], ["One", "Ash", "Elm"]];
    book.add_worksheet().set_name("Battles").unwrap().write_row_matrix(0, 0, battles).unwrap();
    let armies = book.add_worksheet().set_name("Armies").unwrap();
    let roster = [["Army", "Name", "Type", "Strength"], ["Ash", "A", "foot", ""], ["Elm", "B", "foot", ""]];
    armies.write_row_matrix(0, 0, roster).unwrap();
    for (row, number) in [(1, 46057.5), (2, 3.0)] {
        armies.write_with_format(row, 3, number, &Format::new().set_num_format_index(16)).unwrap();
    }
    book.save(desk.path(FILE)).unwrap();
    let refusal = desk.refused("campaign a.xlsx");
    assert!(refusal.contains("Armies!D2: The spreadsheet has turned this into a date or a time, 4-Feb"), "{refusal}");
    assert!(!refusal.contains("Armies!D3"), "{refusal}");
}

const WAR: (&str, &[&str]) = ("Battles", &["Battle|Attacker|Defender", "One|Ash|Elm"]);
const ARMIES: [&str; 3] = ["Army|Name|Type|Status", "Ash|A|infantry", "Elm|B|infantry"];

#[test]
fn a_total_or_a_note_under_a_roster_is_no_unit() {
    let desk = Desk::new();
    for below in ["Total|2|units", "Totals:|2 units", "Note: paint|the guard|soon"] {
        desk.write(FILE, &[WAR, ("Armies", &[&ARMIES[..], &[below]].concat())]);
        desk.ok("campaign a.xlsx --battles 0 --strict --csv csv --force");
        assert_eq!(desk.csv("csv/units.csv").len(), 3, "{below}");
    }
    desk.write(FILE, &[WAR, ("Armies", &[&ARMIES[..], &["", "To do", "paint|the guard"]].concat())]);
    let refusal = desk.refused("campaign a.xlsx");
    assert!(refusal.contains("Armies!C6") && refusal.contains("start it with \"Note:\""), "{refusal}");
}

//! The same, for a campaign's sheets and its fields.

use super::{OUT, desk_with, run, sheet_xml};
use crate::excel::{Sheet, at, block, work_on};
use crate::repair;
use crate::support::column_at;

const STANDINGS: &str = "standings-own-column.xlsx";

#[test]
fn a_rosters_table_or_filter_takes_in_the_columns_that_we_add() {
    let desk = desk_with(&["roster-as-table.xlsx"]);
    run(&desk, "campaign roster-as-table.xlsx --battles 1 --seed 1 --strict");
    assert_eq!(Sheet::open(&desk, OUT, "Armies").table(), Some((block("A1:E11"), false)));

    let armies = ["Army|Name|Type", "Ash|A|infantry", "Elm|B|infantry"];
    desk.write("a.xlsx", &[("Battles", &["Battle|Attacker|Defender", "One|Ash|Elm"]), ("Armies", &armies)]);
    work_on(&desk, "a.xlsx", "Armies", |sheet| sheet.set_filter(Some(block("A1:C3"))));
    desk.ok("campaign a.xlsx --in-place --seed 1");
    assert_eq!(Sheet::open(&desk, "a.xlsx", "Armies").filter(), Some(block("A1:E3")));
}

#[test]
fn own_cells_follow_an_army_up_the_standings_even_if_it_is_renamed() {
    let desk = desk_with(&[STANDINGS]);
    for sheet in ["Armies", "Battles", "Sides"] {
        work_on(&desk, STANDINGS, sheet, |sheet| {
            for cell in sheet.cells.values_mut().filter(|cell| cell.text == "Grayrock") {
                cell.text = "Rebels".to_owned();
            }
        });
    }
    run(&desk, &format!("campaign {STANDINGS} --csv csv --strict"));
    let before = desk.sheet(STANDINGS, "Standings");
    let after = desk.sheet(OUT, "Standings");
    let armies =
        |rows: &[Vec<String>]| rows[1..].iter().map(|row| row[0].replace("Rebels", "Grayrock")).collect::<Vec<_>>();
    assert!(armies(&after) == armies(&desk.csv("csv/standings.csv")) && armies(&after) != armies(&before), "{after:?}");
    assert!(armies(&after).iter().zip(&after[1..]).all(|(army, row)| row[10] == format!("plays {army}")), "{after:?}");
}

#[test]
fn standings_keep_their_order_if_the_player_sorted_them_or_wrote_apart_from_them() {
    let armies = |rows: Vec<Vec<String>>| column_at(&rows, 0);
    for is_sorted in [true, false] {
        let desk = desk_with(&[STANDINGS]);
        work_on(&desk, STANDINGS, "Standings", |sheet| {
            if is_sorted {
                sheet.sort(block("A2:K5"), &[3, 1, 4, 2]);
            } else {
                sheet.type_in(at("N3"), "a note");
            }
        });
        let warnings = run(&desk, &format!("campaign {STANDINGS}")).err;
        assert_eq!(armies(desk.sheet(OUT, "Standings")), armies(desk.sheet(STANDINGS, "Standings")));
        assert_eq!(warnings.contains("not ranked again"), !is_sorted, "{warnings}");
    }
}

#[test]
fn a_merged_status_is_parted_when_its_units_fare_differently() {
    let desk = desk_with(&["roster-as-table.xlsx"]);
    let armies = [
        "Army|Name|Type|Status",
        "Ash|A|infantry|ready",
        "Ash|B|infantry",
        "Ash|C|militia",
        "Elm|D|infantry",
        "Elm|E|cavalry",
        "Elm|F|cavalry",
    ];
    desk.write("a.xlsx", &[("Battles", &["Battle|Attacker|Defender", "One|Ash|Elm"]), ("Armies", &armies)]);
    let merges = r#"</sheetData><mergeCells count="1"><mergeCell ref="D2:D7"/></mergeCells>"#;
    desk.patch("a.xlsx", &desk.part_of("a.xlsx", "Armies"), |xml| xml.replace("</sheetData>", merges));
    run(&desk, "campaign a.xlsx --seed 1 --csv csv --set winner_returns=0 --set loser_returns=0");
    assert_eq!(column_at(&desk.sheet(OUT, "Armies")[1..], 3), column_at(&desk.csv("csv/units.csv")[1..], 4));
    assert!(!sheet_xml(&desk, "Armies").contains("mergeCell"));
}

#[test]
fn a_fields_table_and_drop_downs_outlast_the_new_armies() {
    let desk = desk_with(&["field-with-table/war.xlsx", "field-with-table/field.xlsx"]);
    let rule = concat!(
        r#"<extLst><ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}" xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main">"#,
        r#"<x14:dataValidations count="1" xmlns:xm="http://schemas.microsoft.com/office/excel/2006/main"><x14:dataValidation type="list">"#,
        "<x14:formula1><xm:f>Board!$K$1:$K$3</xm:f></x14:formula1><xm:sqref>B2:B3</xm:sqref>",
        "</x14:dataValidation></x14:dataValidations></ext></extLst></worksheet>",
    );
    desk.patch("field.xlsx", &desk.part_of("field.xlsx", "Sides"), |xml| xml.replace("</worksheet>", rule));
    run(&desk, "campaign war.xlsx --battles 1 --seed 1");
    let battle = "war-battles/01-blackwood-camp.xlsx";
    assert_eq!(repair::faults(&desk.bytes(battle)), [""; 0]);
    let sides = Sheet::open(&desk, battle, "Sides");
    assert_eq!(sides.table(), Some((block("A1:F3"), false)));
    assert_eq!(sides.find("Edge"), at("E1"));
    assert!(desk.part(battle, &desk.part_of(battle, "Sides")).contains("<xm:sqref>B2:B3<"));
    desk.ok(&format!("verify {battle}"));
}

#[test]
fn units_marked_lost_on_the_roster_are_the_losses_of_the_battle_that_waits() {
    let desk = desk_with(&["losses-on-roster/ald.battle-02.xlsx", "losses-on-roster/ald-battles/03-dun-bridge.xlsx"]);
    let battle = desk.json("campaign ald.battle-02.xlsx --battles 0 --csv csv")["battles"][2].clone();
    assert_eq!(["attacker", "defender"].iter().filter_map(|side| battle[side]["lost"].as_u64()).sum::<u64>(), 4);
    assert_eq!(desk.csv("csv/casualties.csv").iter().filter(|row| row[0] == "Dun Bridge").count(), 4);
}

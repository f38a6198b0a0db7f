//! Playing from the workbook without the terminal: what the Orders sheet says and offers, and being asked about reserves.

use crate::boards::save_with_libreoffice;
use crate::excel::{at, work_on};
use crate::play::{BATTLES, desk_with};
use crate::repair::{new_faults, parts};
use crate::support::Desk;

const BOARD: (&str, &[&str]) = ("Board", &["|Blue: 6 Inf|", "||", "||", "Red: 2 Inf|Red: 3 Inf, Guns|Red: Cav"]);
const SIDES: (&str, &[&str]) = ("Sides", &["Side|Commander", "Red|player", "Blue|defend"]);

/// All that the sheet has beyond the table, as one text.
fn briefing(desk: &Desk, file: &str) -> String {
    let rows = desk.sheet(file, "Orders");
    let beyond_table = rows.iter().flat_map(|row| row.iter().skip(6));
    let words: Vec<&str> = beyond_table.flat_map(|cell| cell.split_whitespace()).collect();
    words.join(" ")
}

/// The choices of the drop-down list that has this key.
fn list(desk: &Desk, file: &str, key: &str) -> String {
    match desk.sheet(file, "Order Lists").iter().find(|row| row[0] == key) {
        Some(row) => row[1..].join(" ").trim().to_owned(),
        None => String::new(),
    }
}

fn images(desk: &Desk, file: &str) -> usize {
    parts(&desk.bytes(file)).keys().filter(|part| part.ends_with(".png")).count()
}

/// Types a row where the briefing says to, from its Wing on.
fn order(desk: &Desk, file: &str, cells: &str) {
    let told = briefing(desk, file);
    let (_, rest) = told.split_once(" row ").unwrap();
    let row = rest.split([',', '.']).next().unwrap();
    work_on(desk, file, "Orders", |sheet| {
        for (col, text) in ('B'..).zip(cells.split('|')) {
            if !text.is_empty() {
                sheet.type_in(at(&format!("{col}{row}")), text);
            }
        }
    });
}

fn stopped() -> Desk {
    let desk = Desk::new();
    desk.write("a.xlsx", &[BOARD, SIDES]);
    desk.ok("a.xlsx --seed 5 --dice 6,1,4 -o b.xlsx");
    desk
}

#[test]
fn the_sheet_says_what_may_be_done_and_offers_just_that() {
    let desk = stopped();
    let told = briefing(&desk, "b.xlsx");
    assert!(told.starts_with("Turn 1: Red may activate 2 wings. From row 3,"), "{told}");
    assert!(told.contains("b4: move to b3 (then fire b1), a4 or c4"), "{told}");
    let lists = ["wing", "moveb4", "targetb4", "targetb4b3", "targetb4a4"].map(|key| list(&desk, "b.xlsx", key));
    assert_eq!(lists, ["a4 b4 c4 all", "b3 a4 c4", "", "b1", ""]);
    let sheet = desk.part("b.xlsx", &desk.part_of("b.xlsx", "Orders"));
    // The command die has been rolled, so there is no passing.
    assert!(sheet.contains("fire,take,guard,free&quot;<") || sheet.contains("fire,take,guard,free\"<"), "{sheet}");
    assert!(sheet.contains("$B3&amp;$C3") && sheet.contains(r#"activeCell="B3""#), "{sheet}");
    let selected =
        parts(&desk.bytes("b.xlsx")).into_values().filter(|it| String::from_utf8_lossy(it).contains("tabSelected"));
    assert_eq!(selected.count(), 1);
    assert_eq!(images(&desk, "b.xlsx"), 1);
    assert_eq!(new_faults(&desk.bytes("a.xlsx"), &desk.bytes("b.xlsx")), [""; 0]);
}

#[test]
fn each_briefing_replaces_the_last_and_nothing_of_the_players() {
    let desk = stopped();
    order(&desk, "b.xlsx", "b4|b3|b1");
    work_on(&desk, "b.xlsx", "Orders", |sheet| {
        sheet.type_in(at("H4"), "Typed over a line");
        sheet.shift(|(row, col)| (row + 2, col));
    });
    desk.ok("b.xlsx -o c.xlsx --strict");
    let told = briefing(&desk, "c.xlsx");
    assert!(told.contains("Typed over a line") && told.contains("Turn 1. Red: b4 to b3, b3 fires on b1."), "{told}");
    assert_eq!(told.matches("may attack or pass").count(), 1);
    assert!(!told.contains("Turn 1: Red"), "{told}");
    assert_eq!(images(&desk, "c.xlsx"), 1);

    desk.ok("c.xlsx -o d.xlsx --commander Red=attack");
    assert_eq!(briefing(&desk, "d.xlsx"), "Typed over a line");
    assert_eq!(images(&desk, "d.xlsx"), 0);
    assert_eq!(new_faults(&desk.bytes("c.xlsx"), &desk.bytes("d.xlsx")), [""; 0]);
}

#[test]
fn the_briefing_is_clear_of_hidden_rows_and_the_next_order_goes_above_a_note() {
    let desk = Desk::new();
    let orders = ["Side|Wing|Move to|Target|Action|Status", "Red|a4|a3|||done", "Red|a3|a4|||done", "", "Note: mine"];
    desk.write("a.xlsx", &[BOARD, SIDES, ("Orders", &orders)]);
    desk.patch("a.xlsx", &desk.part_of("a.xlsx", "Orders"), |xml| {
        xml.replace(r#"<row r="2""#, r#"<row hidden="1" r="2""#)
    });
    desk.ok("a.xlsx --dice 6,1,4 -o b.xlsx");
    let rows = desk.sheet("b.xlsx", "Orders");
    assert!(rows[2][7].starts_with("Turn 1: Red may") && rows[3][7].starts_with("From row 4,"), "{rows:?}");
}

#[test]
fn a_map_that_the_player_has_made_their_own_is_kept() {
    let desk = stopped();
    desk.patch("b.xlsx", "xl/drawings/drawing1.xml", |xml| xml.replace("Boardless map", "My map"));
    desk.ok("b.xlsx -o c.xlsx");
    assert_eq!(images(&desk, "c.xlsx"), 2);
}

#[test]
fn a_battle_of_any_preset_can_be_played_from_the_drop_downs_alone() {
    for battle in BATTLES {
        let desk = desk_with(battle);
        let side = desk.json("check in.xlsx")["sides"][1]["name"].as_str().unwrap().to_owned();
        let commander = format!("--commander={side}=player");
        assert_eq!(desk.run_with(&["in.xlsx", "--seed=1", "-o", "b.xlsx", &commander], "").code, 0);
        for _ in 0..3 {
            let first = |key: &str| list(&desk, "b.xlsx", key).split(' ').next().unwrap().to_owned();
            let wing = first("wing");
            let to = first(&format!("move{wing}"));
            order(&desk, "b.xlsx", &format!("{wing}|{to}|{}", first(&format!("target{wing}{to}"))));
            desk.ok("b.xlsx --in-place --strict");
        }
        let rows = desk.sheet("b.xlsx", "Orders");
        let done = rows.iter().filter(|row| row[5].starts_with("done") && !row[5].contains(';'));
        assert_eq!(done.count(), 3, "{battle}: {rows:?}");
        assert_eq!(new_faults(&desk.bytes("in.xlsx"), &desk.bytes("b.xlsx")), [""; 0]);
        desk.ok("verify b.xlsx");
    }
}

#[test]
fn a_batch_briefs_too_and_the_end_is_told() {
    let desk = Desk::new();
    desk.write("a.xlsx", &[BOARD, SIDES, ("Rules", &["Setting|Value", "lull_limit|1"])]);
    desk.ok("batch a.xlsx --seed 1");
    assert_eq!(images(&desk, "fought/a.xlsx"), 1);
    order(&desk, "fought/a.xlsx", "|||pass");
    desk.ok("fought/a.xlsx -o end.xlsx");
    assert!(briefing(&desk, "end.xlsx").starts_with("The battle is over. A draw"), "{}", briefing(&desk, "end.xlsx"));
}

#[test]
fn a_player_who_asks_to_be_is_asked_before_a_reserve_is_spent() {
    for (answer, dice, left) in [("keep", "1,1", "2"), ("re-roll", "1,1,1,1,1,1", "1")] {
        let desk = Desk::new();
        let sides = ["Side|Commander|Reserves|Re-rolls", "Red|player|2|ask", "Blue|defend"];
        let orders = ["Side|Wing|Move to|Target|Action|Status", "Red|a3|a2|a1"];
        desk.write(
            "a.xlsx",
            &[("Board", &["Blue: 2 Inf|", "|", "Red: 4 Inf|"]), ("Sides", &sides), ("Orders", &orders)],
        );
        assert_eq!(desk.json("a.xlsx --dice 6,1,1,1,2,1,3 -o b.xlsx")["awaiting_orders"], "Red");
        let told = briefing(&desk, "b.xlsx");
        assert!(told.contains("a2 rolled 1 2 1 3 against a1: 0 hits") && told.contains("2 reserves left"), "{told}");
        assert_eq!(desk.sheet("b.xlsx", "Orders")[1][5], "under way in turn 1");
        assert!(desk.ok("b.xlsx").out.contains("nothing was written"));
        order(&desk, "b.xlsx", &format!("|||{answer}"));
        desk.ok(&format!("b.xlsx --turns 1 --dice {dice} -o c.xlsx --strict"));
        let statuses = [1, 2].map(|row| desk.sheet("c.xlsx", "Orders")[row][5].clone());
        assert_eq!(statuses, ["done in turn 1"; 2]);
        assert_eq!(desk.sheet("c.xlsx", "Sides")[1][2], left);
    }
}

#[test]
fn a_side_without_a_player_cannot_be_asked_and_is_told_so() {
    let desk = Desk::new();
    desk.write("a.xlsx", &[BOARD, ("Sides", &["Side|Reserves|Re-rolls", "Red|3|ask", "Blue"])]);
    let result = desk.json("a.xlsx --seed 1");
    assert_eq!(result["finished"], true);
    assert!(result["warnings"][0].as_str().unwrap().contains("only a player can be asked"));
}

#[test]
#[ignore = "needs LibreOffice"]
fn a_briefing_that_libreoffice_has_saved_is_still_known_for_ours() {
    let desk = stopped();
    order(&desk, "b.xlsx", "b4|b3|b1");
    save_with_libreoffice(&desk, &["b.xlsx".to_owned()]);
    let [ours, theirs] = ["", "saved/"].map(|folder| {
        desk.ok(&format!("{folder}b.xlsx -o c.xlsx --force --strict"));
        (briefing(&desk, "c.xlsx"), images(&desk, "c.xlsx"), desk.sheet_names("c.xlsx"))
    });
    assert_eq!(ours, theirs);
    assert_eq!(new_faults(&desk.bytes("saved/b.xlsx"), &desk.bytes("c.xlsx")), [""; 0]);
}

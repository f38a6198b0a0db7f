//! The tables that a player fills in, as they are really typed, and their mistakes.

use crate::support::{Desk, assert_says, column_at};

const BOARD: (&str, &[&str]) = ("Board", &["|Red: 3 Inf, Guard|", "||", "Blue: 2 Cav|Blue: 3 Inf|"]);
const GUARD: (&str, &[&str]) = ("Units", &["Name|Side|Type", "Guard|Red|infantry"]);

#[test]
fn an_untidy_workbook_gives_the_same_battle_as_a_clean_one() {
    let desk = Desk::new();
    let sides = ["Side|Command|Reserves", "Red|1|2", "Blue|-1|0"];
    desk.write(
        "clean.xlsx",
        &[BOARD, GUARD, ("Sides", &sides), ("Rules", &["Setting|Value", "break_at|50", "seed|4", "title|T"])],
    );
    let sides =
        ["Order of battle", "", "|RESERVE|Painted|side|Command (-2 to +2)", "|2.0|yes|Red|+1", "", "|-|no|Blue|−1"];
    let rules = [
        "House rules",
        "value|SETTINGS",
        "|Morale and such",
        "50 %|Break At",
        "|turn limit",
        "4|Seed",
        "T|title",
        "Francesia|preset",
    ];
    let units = ["TYPE|names|Army", "Inf|Guard|red", "These are the only named troops that I have so far"];
    desk.write("untidy.xlsx", &[(" rule", &rules), ("SIDE", &sides), BOARD, ("unit", &units)]);
    let logs = ["clean", "untidy"].map(|name| {
        desk.ok(&format!("{name}.xlsx --strict --csv {name}"));
        desk.csv(&format!("{name}/log.csv"))
    });
    assert_eq!(logs[0], logs[1]);
}

#[test]
fn every_mistake_is_listed_with_its_cell_and_nothing_is_written() {
    let desk = Desk::new();
    desk.write(
        "bad.xlsx",
        &[
            ("Board", &["Red: 2 Infantyr, Cav|Red: Inf; Blue: Inf", "Blue: Inf|"]),
            ("Sides", &["Side|Command|Commander", "Red|3|attack", "Blue|0|expret", "Red"]),
            ("Rules", &["Setting|Value", "brake_at|50", "turn_limit|0", "commanders|yes", "seed|1", "seed|2"]),
            ("Units", &["Name|Side|Type|Arrives|Enters", "A|Green|inf|2", "B|Red|zeppelin|7+", "C|Red|inf|2|z9"]),
            ("Orders", &["Side|Wing|Move to|Target|Action", "Red|k9||a2", "Red|a1|||fire", "Red|a1||a2|tickle"]),
        ],
    );
    let message = desk.refused("resolve bad.xlsx --csv out --set nonsense=1");
    let places = "bad.xlsx Board!B2 Board!C2 Sides!B2 Sides!C3 Sides!A4 Rules!A2 Rules!B3 Rules!B4 Rules!A6 Units!B2 Units!C3 \
                  Units!D3 Units!A4 Orders!B2 Orders!D3 Orders!E4 \"break_at\" \"expert\" nonsense=1";
    for place in places.split(' ') {
        assert!(message.contains(place), "{place}\n{message}");
    }
    let checked = desk.run("check bad.xlsx --set nonsense=1");
    assert_eq!(checked.code, 1);
    assert_eq!(checked.err, message);
    assert!(checked.out.contains("Red: Cav"), "{}", checked.out);
}

#[test]
fn the_preset_is_applied_first_whatever_the_order_of_rows() {
    let desk = Desk::new();
    let rules = ["Setting|Value", "events|no", "preset|portable ecw", "turns_per_run|3"];
    desk.write("a.xlsx", &[("Board", &["Red: Foot|", "|", "|Blue: Foot"]), ("Rules", &rules)]);
    assert_eq!(desk.json("a.xlsx --seed 1 --csv out")["turns"], 3);
    let phases = column_at(&desk.csv("out/log.csv"), 2);
    assert!(phases.contains(&"activation".to_owned()) && !phases.contains(&"event".to_owned()));
}

#[test]
fn a_cell_that_shows_100_percent_is_not_taken_for_1() {
    let desk = Desk::new();
    for (format, value) in [("0%", "100"), ("0", "1")] {
        let mut book = rust_xlsxwriter::Workbook::new();
        let board = book.add_worksheet().set_name("Board").unwrap();
        board.write_row_matrix(0, 0, [["", "a", "b"], ["1", "Red: Inf", ""], ["2", "", "Blue: Inf"]]).unwrap();
        let rules = book.add_worksheet().set_name("Rules").unwrap().write_row(0, 0, ["Setting", "Value"]).unwrap();
        rules.write(1, 0, "break_at").unwrap();
        rules.write_with_format(1, 1, 1, &rust_xlsxwriter::Format::new().set_num_format(format)).unwrap();
        book.save(desk.path("a.xlsx")).unwrap();
        desk.ok("a.xlsx --turns 1 -o out.xlsx --force");
        assert!(desk.sheet("out.xlsx", "Record").iter().any(|row| row[2] == "break_at" && row[3] == value));
    }
}

#[test]
fn troops_are_changed_and_added_within_bounds() {
    let desk = Desk::new();
    let board = ("Board", &["Red: Clubmen|Red: Foot", "|", "Blue: Horse|"][..]);
    let rules = ("Rules", &["Setting|Value", "preset|squared"][..]);
    let troops = ["Type|Strength|Move|Close combat", "Clubmen|2|1|-1", "foot|6", "horse|||+1 if it moved into contact"];
    desk.write("a.xlsx", &[board, rules, ("Troops", &troops)]);
    let units = desk.json("check a.xlsx --strict")["units"].clone();
    for (index, (kind, strength)) in [("clubmen", 2), ("foot", 6), ("horse", 3)].into_iter().enumerate() {
        assert_eq!(units[index]["type"], kind);
        assert_eq!(units[index]["strength"], strength);
    }
    desk.write("b.xlsx", &[board, rules, ("Troops", &["Type|Strength|Move|Fire", "Clubmen|0|26|7"])]);
    let message = desk.refused("check b.xlsx");
    assert_says(&message, &["Troops!B2", "Troops!C2", "Troops!D2"]);
}

#[test]
fn a_mistake_in_a_chart_names_its_cell() {
    let desk = Desk::new();
    let charts = ["My copy of the book", "", "|Morale chart", "|CR lost|Score needed", "|0|3", "|50|lots"];
    desk.write("a.xlsx", &[("Board", &["Red: Foot|", "|Blue: Foot"]), ("Charts", &charts)]);
    assert!(desk.refused("check a.xlsx --set preset=combat-rating").contains("Charts!C6"));
    desk.ok("check a.xlsx --strict");
}

#[test]
fn an_ally_fights_for_its_side_under_its_own_name_and_shares_its_reserves() {
    let desk = Desk::new();
    let sides = ["Side|Reserves|Ally of|Re-rolls", "Red|1||always", "Scots|2|red", "Blue|4||never"];
    desk.write("a.xlsx", &[("Board", &["Red: Inf; Scots: 5 Inf|", "Blue: 6 Inf|"]), ("Sides", &sides)]);
    assert_eq!(desk.json("check a.xlsx")["sides"][0]["reserves"], 3);
    desk.ok("a.xlsx --seed 2 --set break_at=100 -o out.xlsx --csv out");
    assert!(desk.csv("out/forces.csv").iter().any(|row| row[1..5] == ["Red", "Scots", "infantry", "5"]));
    let rerolls: Vec<String> =
        desk.csv("out/log.csv").into_iter().filter(|row| row[2] == "reroll").map(|row| row[3].clone()).collect();
    assert_eq!(rerolls, ["Red"; 3]);
    assert_eq!(column_at(&desk.sheet("out.xlsx", "Sides")[1..], 1), ["0", "0", "4"]);
}

//! Ticks, lines through words, filters, and dates that were never meant.

use rust_xlsxwriter::{ConditionalFormatFormula, ExcelDateTime, FilterCondition, Format, Worksheet};

use super::{FILE, battle, battle_with, copy_of, has_setting, recorded, remarks, reserves};
use crate::support::{Desk, assert_says, column_at};

const COMING: [&str; 3] = ["Name|Side|Type|Arrives|Quality", "Guard|Red|infantry|2|elite", "Hussars|Blue|cavalry|2"];

fn strike(sheet: &mut Worksheet, row: u32, first_col: u16, last_col: u16) {
    sheet.set_range_format(row, first_col, row, last_col, &Format::new().set_font_strikethrough()).unwrap();
}

#[test]
fn a_ticked_order_is_done_and_its_boxes_stay_boxes() {
    let desk = copy_of("tests/cases/battles/checkbox-done.xlsx");
    let boxes = |desk: &Desk| {
        let xml = desk.part(FILE, &desk.part_of(FILE, "Orders"));
        let start = |cell| xml.split("<c ").find(|it| it.contains(&format!("r=\"{cell}\""))).unwrap().to_owned();
        ["F2", "F3"].map(|cell| {
            let start = start(cell);
            let format = start.split("s=\"").nth(1).and_then(|rest| rest.split('"').next()).map(str::to_owned);
            (format, start.contains("t=\"b\""))
        })
    };
    let before = boxes(&desk);
    let account = desk.ok("resolve a.xlsx --strict --in-place").out;
    assert!(account.contains("c3") && account.matches("Order for Red").count() == 1, "{account}");
    assert_eq!(boxes(&desk), before);
    let rows = desk.sheet(FILE, "Orders");
    assert_eq!(column_at(&rows[1..3], 5), ["true", "true"]);
    assert!(rows[1][6].is_empty() && rows[2][6].starts_with("done in turn"), "{rows:?}");
    assert!(!desk.ok("resolve a.xlsx --strict").out.contains("Order for Red"));
}

#[test]
fn ticks_may_be_typed_and_boxes_laid_out_ready() {
    for (tick, empty) in [("☑", "☐"), ("✓", ""), ("✔\u{FE0F}", ""), ("TRUE", "FALSE")] {
        let rows = [format!("Blue|b3|a3|{tick}"), format!("Blue|c3|c2|{empty}"), format!("|||{empty}")];
        let desk = battle(&[("Orders", &["Side|Wing|Move to|Status", &rows[0], &rows[1], &rows[2]])]);
        let account = desk.ok("resolve a.xlsx --seed 1 --turns 3 --strict --in-place").out;
        assert_eq!(account.matches("Order for Blue").count(), 1, "{account}");
        assert_eq!(desk.sheet(FILE, "Orders")[2][3], tick.trim_end_matches('\u{FE0F}'));
    }
    let desk = battle(&[("Orders", &["Side|Wing|Move to|Status|Done", "Red|a1|a2||✓"])]);
    assert!(!desk.ok("resolve a.xlsx --turns 3 --strict").out.contains("Order for Red"));
}

#[test]
fn a_range_that_was_made_a_date_is_read_in_either_order() {
    assert!(recorded(&copy_of("tests/cases/battles/range-made-date.xlsx"), "event")[0].starts_with("2-3|Rain"));
    let with_date = |name, rows: &[&str], col, date: &str, code: &str| {
        battle_with(name, rows, |sheet| {
            let date = ExcelDateTime::parse_from_str(date).unwrap();
            sheet.write_with_format(1, col, &date, &Format::new().set_num_format(code)).unwrap();
        })
    };
    let events = ["Dice|Event|Effect", "|Rain|words only"];
    for (date, code, range) in [
        ("2026-03-02", "d-mmm", "2-3"),
        ("2026-11-12", "mm/dd/yy", "11-12"),
        ("2026-12-10", "dd.mm.yyyy", "10-12"),
        ("2012-09-01", "mmm-yy", "9-12"),
    ] {
        assert!(recorded(&with_date("Events", &events, 0, date, code), "event")[0].starts_with(range), "{date}");
    }
    for (date, code) in [("2026-06-18", "d-mmm"), ("02:03:00", "h:mm")] {
        assert_says(&with_date("Events", &events, 0, date, code).refused("check a.xlsx"), &["Events!A2", "apostrophe"]);
    }

    let units = ["Name|Side|Type|Arrives|Strength", "Guard|Red|foot|2"];
    for date in ["2026-02-04", "2026-04-02"] {
        let desk = with_date("Units", &units, 4, date, "d-mmm");
        desk.retype(FILE, "Board", |rows| {
            rows[1][1..3].clone_from_slice(&["Red: Foot".to_owned(), String::new()]);
            rows[3][2..4].clone_from_slice(&["Blue: Foot".to_owned(), String::new()]);
        });
        desk.ok("resolve a.xlsx --set preset=squared --turns 1 --in-place");
        assert!(desk.sheet(FILE, "Record").iter().any(|row| row.contains(&"2/4".to_owned())), "{date}");
    }
    assert_says(&with_date("Units", &units, 3, "2026-02-03", "d-mmm").refused("check a.xlsx"), &["Units!D2"]);
}

#[test]
fn a_crossed_out_row_does_not_count() {
    for (last_col, is_guess) in [(4, false), (0, true)] {
        let desk = battle_with("Units", &COMING, |sheet| strike(sheet, 1, 0, last_col));
        let units = recorded(&desk, "unit").concat();
        assert!(units.contains("Hussars") && !units.contains("Guard"), "{units}");
        assert_eq!(remarks(&desk).contains("Units!A2"), is_guess);
    }
    let rules = ["Setting|Value", "break_at|30", "break_at|40"];
    assert!(has_setting(&battle_with("Rules", &rules, |sheet| strike(sheet, 1, 0, 1)), "break_at|40"));

    let desk = battle_with("Orders", &["Side|Wing|Move to|Status", "Red|a1|a2"], |sheet| strike(sheet, 1, 0, 3));
    assert!(!desk.ok("resolve a.xlsx --turns 3 --strict --in-place").out.contains("Order for Red"));
    assert_eq!(desk.sheet(FILE, "Orders")[1], ["Red", "a1", "a2", ""]);
}

#[test]
fn a_row_that_a_conditional_format_crosses_out_does_not_count() {
    let rows = ["Name|Side|Type|Arrives|Dropped", "Guard|Red|infantry|2|x", "Hussars|Blue|cavalry|2"];
    let desk = battle_with("Units", &rows, |sheet| {
        let struck = Format::new().set_font_strikethrough();
        let rule = ConditionalFormatFormula::new().set_rule("=$E2=\"x\"").set_format(struck);
        sheet.add_conditional_format(1, 0, 9, 3, &rule).unwrap();
    });
    let units = recorded(&desk, "unit").concat();
    assert!(units.contains("Hussars") && !units.contains("Guard"), "{units}");
}

#[test]
fn what_is_crossed_out_of_a_row_is_gone_from_it() {
    let desk = battle_with("Units", &COMING, |sheet| strike(sheet, 1, 4, 4));
    let units = recorded(&desk, "unit").concat();
    assert!(units.contains("Guard") && !units.contains("elite"), "{units}");
    assert_says(&remarks(&desk), &["Units!E2", "taken to be empty"]);

    let desk = battle_with("Sides", &["Side|Reserves", "Red", "Blue"], |sheet| {
        let runs = [(&Format::new().set_font_strikethrough(), "5"), (&Format::new(), " 2")];
        sheet.write_rich_string(1, 1, &runs).unwrap();
    });
    assert_eq!((reserves(&desk), remarks(&desk)), (2, String::new()));

    let desk = battle_with("Orders", &["Side|Wing|Move to|Target", "Red|b1|b2|b3"], |sheet| strike(sheet, 1, 3, 3));
    assert_says(&desk.refused("resolve a.xlsx"), &["Orders!D2", "the rest of its row"]);
}

#[test]
fn what_a_run_writes_in_an_empty_cell_is_not_crossed_out() {
    let rows = ["Side|Wing|Move to|Status", "Blue|c3|c2"];
    let desk = battle_with("Orders", &rows, |sheet| strike(sheet, 1, 3, 3));
    desk.ok("resolve a.xlsx --turns 3 --seed 1 --strict --in-place");
    assert!(desk.sheet(FILE, "Orders")[1][3].starts_with("done"));
    desk.ok("check a.xlsx --strict");
}

#[test]
fn a_corrected_cell_that_a_run_writes_in_is_crossed_out_no_more() {
    let desk = battle_with("Sides", &["Side|Reserves|Re-rolls", "Red||always", "Blue"], |sheet| {
        let struck = Format::new().set_font_strikethrough();
        sheet.write_rich_string_with_format(1, 1, &[(&struck, "5"), (&Format::new(), " 99")], &struck).unwrap();
    });
    desk.ok("resolve a.xlsx --seed 1 --turns 3 --in-place");
    let left: u64 = desk.sheet(FILE, "Sides")[1][1].parse().unwrap();
    assert_eq!((reserves(&desk), remarks(&desk)), (left, String::new()));
}

#[test]
fn a_named_unit_on_the_board_may_be_crossed_off_only_as_a_tally() {
    let cross_out = |desk: &Desk| {
        desk.retype(FILE, "Units", |_| {});
        let struck =
            |xml: &str| xml.replace("<t xml:space=\"preserve\">Guard</t>", "<r><rPr><strike/></rPr><t>Guard</t></r>");
        desk.patch(FILE, &desk.part_of(FILE, "Units"), struck);
    };
    let desk = Desk::new();
    let board = ("Board", &["Red: Inf, Guard|", "|", "|", "|", "|Blue: Inf"][..]);
    let units = ("Units", &["Name|Side|Type|Quality", "Guard|Red|infantry|elite"][..]);
    desk.write(FILE, &[board, units]);
    cross_out(&desk);
    assert_says(&desk.refused("resolve a.xlsx"), &["Units!A2: Guard is crossed out here"]);

    desk.write(FILE, &[board, units]);
    desk.ok("resolve a.xlsx --seed 1 --turns 1 --in-place");
    cross_out(&desk);
    assert!(recorded(&desk, "edit").is_empty());
    assert_eq!(remarks(&desk), "");
}

#[test]
fn a_row_that_a_filter_hides_still_counts() {
    let desk = battle_with("Units", &COMING, |sheet| {
        sheet.autofilter(0, 0, 2, 4).unwrap();
        sheet.filter_column(1, &FilterCondition::new().add_list_filter("Blue")).unwrap().set_row_hidden(1).unwrap();
    });
    assert!(recorded(&desk, "unit").concat().contains("Guard"));
    assert_eq!(remarks(&desk), "");
}

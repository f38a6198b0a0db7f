//! What a player has put on our sheets, or round them, outlasts a run.

mod campaigns;
mod saving;

use crate::excel::{Sheet, at, block, work_on};
use crate::repair;
use crate::support::{Desk, Ran, column_at, project};

const OUT: &str = "out.xlsx";

/// A desk with copies of these files from tests/own-work, without their first folder.
fn desk_with(files: &[&str]) -> Desk {
    let desk = Desk::new();
    for file in files {
        let copy = desk.path(file.split_once('/').map_or(file, |(_, rest)| rest));
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::copy(project("tests/own-work").join(file), copy).unwrap();
    }
    desk
}

/// Runs a line whose output is [`OUT`], which must need no repair.
#[track_caller]
fn run(desk: &Desk, line: &str) -> Ran {
    let input = desk.bytes(line.split(' ').nth(1).unwrap());
    let ran = desk.ok(&format!("{line} -o {OUT}"));
    assert_eq!(repair::new_faults(&input, &desk.bytes(OUT)), [""; 0]);
    ran
}

/// Fights a sample on, with no warning, to a battle that verifies.
#[track_caller]
fn fought(sample: &str, flags: &str) -> Desk {
    let desk = desk_with(&[&format!("{sample}.xlsx")]);
    run(&desk, &format!("resolve {sample}.xlsx --strict --csv csv {flags}"));
    desk.ok(&format!("verify {OUT}"));
    desk
}

fn rows_of(desk: &Desk, table: &str) -> u32 {
    desk.csv(&format!("csv/{table}.csv")).len() as u32 - 1
}

fn sheet_xml(desk: &Desk, sheet: &str) -> String {
    desk.part(OUT, &desk.part_of(OUT, sheet))
}

#[test]
fn sorted_rows_keep_their_order_and_their_remarks() {
    let desk = fought("casualties-sorted", "");
    let before = desk.sheet("casualties-sorted.xlsx", "Casualties");
    let after = desk.sheet(OUT, "Casualties");
    assert_eq!(after[..before.len()], before);
    assert_eq!(after.len() as u32, rows_of(&desk, "casualties") + 1);
    assert_eq!(Sheet::open(&desk, OUT, "Casualties").filter(), Some([at("A1"), (after.len() as u32 - 1, 10)]));
}

#[test]
fn a_table_grows_with_the_log_and_fills_its_calculated_column() {
    let desk = desk_with(&["log-as-table.xlsx"]);
    let column = r#"name="Mine"><calculatedColumnFormula>B2*2</calculatedColumnFormula></tableColumn>"#;
    desk.patch("log-as-table.xlsx", "xl/tables/table1.xml", |xml| xml.replace(r#"name="Mine"/>"#, column));
    run(&desk, "resolve log-as-table.xlsx --csv csv");
    let log = Sheet::open(&desk, OUT, "Log");
    let last = rows_of(&desk, "log");
    assert_eq!(log.table(), Some(([at("A1"), (last, 12)], false)));
    assert_eq!(log.cells[&(last, 12)].formula, Some(format!("B{}*2", last + 1)));
}

#[test]
fn what_stands_below_stays_if_there_is_room_and_moves_down_if_not() {
    let desk = fought("rows-below", "");
    let formats = |file| {
        Sheet::open(&desk, file, "Casualties").cells.range(..at("A9")).map(|(_, it)| it.format).collect::<Vec<_>>()
    };
    assert_eq!(formats(OUT), formats("rows-below.xlsx"));
    assert_eq!(Sheet::open(&desk, OUT, "Log").find("MINE note"), at("A200"));
    assert_eq!(Sheet::open(&desk, OUT, "Casualties").cells[&at("J40")].formula.as_deref(), Some("SUM(J2:J39)"));

    let desk = desk_with(&["formula-on-result.xlsx"]);
    work_on(&desk, "formula-on-result.xlsx", "Casualties", |sheet| {
        sheet.type_in(at("A10"), "All");
        sheet.type_in(at("J10"), "=SUM(J2:J8)");
    });
    work_on(&desk, "formula-on-result.xlsx", "Mine", |sheet| {
        sheet.type_in(at("B3"), "=Casualties!J10+SUM(Casualties!$J$2:$J$8)")
    });
    run(&desk, "resolve formula-on-result.xlsx --strict --csv csv");
    let last = rows_of(&desk, "casualties") + 1;
    assert_eq!(Sheet::open(&desk, OUT, "Casualties").cells[&(last + 1, 9)].formula, Some(format!("SUM(J2:J{last})")));
    let pointer = format!("Casualties!J{}+SUM(Casualties!$J$2:$J${last})", last + 2);
    assert_eq!(Sheet::open(&desk, OUT, "Mine").cells[&at("B3")].formula, Some(pointer));
}

#[test]
fn a_total_row_moves_down() {
    let desk = fought("casualties-total-row", "");
    let sheet = Sheet::open(&desk, OUT, "Casualties");
    let total = rows_of(&desk, "casualties") + 1;
    assert_eq!(sheet.table(), Some(([at("A1"), (total, 10)], true)));
    assert_eq!(sheet.find("Total"), (total, 0));
    assert_eq!(sheet.cells[&(total, 9)].formula.as_deref(), Some("SUBTOTAL(109,Cas[Loss])"));
    assert!(total > 8 && sheet.text(at("K2")) == "first blood");
}

#[test]
fn tables_on_result_are_kept_over_the_same_figures() {
    let desk = fought("table-on-result", "");
    assert!(desk.part(OUT, "xl/tables/table1.xml").contains("A27:E29"));
    assert!(desk.part(OUT, "xl/tables/table2.xml").contains("A12:H19"));
    assert_ne!(desk.sheet(OUT, "Result")[27], desk.sheet("table-on-result.xlsx", "Result")[27]);
}

#[test]
fn a_sheet_kept_by_hand_is_left_alone_whatever_its_headings() {
    let desk = fought("own-casualties-sheet", "--turns 2");
    assert_eq!(desk.sheet(OUT, "Casualties"), desk.sheet("own-casualties-sheet.xlsx", "Casualties"));
    assert_eq!(desk.sheet(OUT, "Battle Casualties").len() as u32, rows_of(&desk, "casualties") + 1);

    let own = ["Battle|Turn|Phase|Side|Nation|Unit|Type|Square|Fate|Loss", "Old|1|fire|Red|Red||infantry|a1|removed|1"];
    desk.write("a.xlsx", &[("Board", &["Red: 3 Inf|", "|", "|Blue: 3 Inf"]), ("Casualties", &own)]);
    let before = desk.sheet("a.xlsx", "Casualties");
    for _ in 0..2 {
        desk.ok("resolve a.xlsx --turns 1 --seed 1 --in-place");
    }
    assert_eq!(desk.sheet("a.xlsx", "Casualties"), before);
}

#[test]
fn a_figure_keeps_its_cell_on_result_and_has_a_name() {
    let labels = |desk: &Desk, file| column_at(&desk.sheet(file, "Result")[3..], 0);
    let desk = fought("formula-on-result", "");
    let before = labels(&desk, "formula-on-result.xlsx");
    let after = labels(&desk, OUT);
    assert!(after.starts_with(&before) && after.contains(&"Winner".to_owned()), "{after:?}");
    assert!(desk.part(OUT, "xl/workbook.xml").contains(r#""First_Side_Lost">&apos;Result&apos;!$C$19<"#));

    let desk = Desk::with_board("grayrock-typed.xlsx");
    desk.ok("resolve grayrock-typed.xlsx --turns 0 --seed 1 -o begun.xlsx");
    run(&desk, "resolve begun.xlsx");
    assert_eq!(labels(&desk, OUT), labels(&desk, "begun.xlsx"));
    assert!(desk.part(OUT, "xl/workbook.xml").contains(r#""Battle_Winner">&apos;Result&apos;!$B$5<"#));
}

#[test]
fn a_new_type_of_troops_makes_room_on_result_and_formulas_follow() {
    let desk = Desk::new();
    desk.write(
        "a.xlsx",
        &[("Board", &["Red: 3 Inf|", "|", "|", "|", "|Blue: 3 Inf"]), ("Mine", &["Red at the start"])],
    );
    desk.ok("resolve a.xlsx --turns 1 --seed 1 --in-place");
    let total = Sheet::open(&desk, "a.xlsx", "Result").find("Total").0 + 1;
    work_on(&desk, "a.xlsx", "Mine", |sheet| sheet.type_in(at("B1"), &format!("=Result!B{total}")));
    work_on(&desk, "a.xlsx", "Result", |sheet| sheet.type_in((total - 1, 9), "beside the total"));
    work_on(&desk, "a.xlsx", "Board", |sheet| sheet.type_in(at("C2"), &format!("{}\nRed: Cav", sheet.text(at("C2")))));
    run(&desk, "resolve a.xlsx --turns 1");
    let result = Sheet::open(&desk, OUT, "Result");
    assert_eq!(["Cavalry", "Total", "beside the total"].map(|it| result.find(it).0), [total - 1, total, total]);
    assert_eq!(Sheet::open(&desk, OUT, "Mine").cells[&at("B1")].formula, Some(format!("Result!B{}", total + 1)));
    desk.ok(&format!("verify {OUT}"));
}

#[test]
fn a_new_battle_keeps_remarks_on_the_old_rows_below_its_own() {
    let desk = desk_with(&["casualties-total-row.xlsx"]);
    let warnings = run(&desk, "resolve casualties-total-row.xlsx --restart --turns 2 --seed 5 --csv csv").err;
    let sheet = Sheet::open(&desk, OUT, "Casualties");
    let row = sheet.find("first blood").0;
    assert!(row > sheet.find("Total").0 && sheet.text((row, 0)).contains("militia, b3"));
    assert!(warnings.contains(&format!("Casualties!A{}", row + 1)), "{warnings}");
    assert_eq!(desk.sheet(OUT, "Log").len() as u32, rows_of(&desk, "log") + 1);
    desk.ok(&format!("verify {OUT}"));
}

#[test]
fn words_typed_into_our_cells_are_quoted_before_they_are_replaced() {
    let desk = desk_with(&["casualties-sorted.xlsx"]);
    work_on(&desk, "casualties-sorted.xlsx", "Casualties", |sheet| sheet.type_in(at("F3"), "Old Bob's boys"));
    work_on(&desk, "casualties-sorted.xlsx", "Log", |sheet| sheet.type_in(at("L5"), "A fine throw!"));
    work_on(&desk, "casualties-sorted.xlsx", "Result", |sheet| sheet.type_in(at("B5"), "=2+2"));
    let refusal = desk.refused("resolve casualties-sorted.xlsx --strict");
    for words in ["Casualties!F3", "Old Bob's boys", "Log!L5", "A fine throw!", "Result!B5", "=2+2"] {
        assert!(refusal.contains(words), "{refusal}");
    }
    run(&desk, "resolve casualties-sorted.xlsx");
    assert_eq!(desk.sheet(OUT, "Casualties")[2][10], desk.sheet("casualties-sorted.xlsx", "Casualties")[2][10]);
    desk.ok(&format!("verify {OUT}"));
}

#[test]
fn orders_take_status_into_their_table_and_push_a_neighbour_aside() {
    let desk = Desk::new();
    desk.write(
        "a.xlsx",
        &[
            ("Board", &["Red: 3 Inf|", "|", "|", "|", "|Blue: 3 Inf"]),
            ("Orders", &["Side|Wing|Move to||Ideas", "Red|a1|a2||flank"]),
        ],
    );
    work_on(&desk, "a.xlsx", "Orders", |sheet| sheet.set_table(block("A1:C2"), false));
    run(&desk, "resolve a.xlsx --seed 1");
    let sheet = Sheet::open(&desk, OUT, "Orders");
    assert_eq!(sheet.table(), Some((block("A1:D2"), false)));
    assert_eq!(sheet.find("Status"), at("D1"));
    assert_eq!(sheet.find("flank"), at("F2"));
}

#[test]
fn words_that_did_not_change_keep_their_formats() {
    let desk = fought("rich-text", "--seed 1");
    let xml = sheet_xml(&desk, "Board");
    let notes: Vec<&str> = xml.split("<r>").filter(|run| run.contains("Note: hold until dusk")).collect();
    assert!(
        notes.len() > 3 && notes.iter().all(|run| run.starts_with("<rPr><b/>") && run.contains("FFFF0000")),
        "{xml}"
    );
    assert!(notes.iter().all(|run| !run.split("</r>").next().unwrap().contains("Inf")), "{xml}");
}

#[test]
fn a_result_is_dropped_if_it_is_stale_unless_it_is_read_again() {
    let desk = desk_with(&["stale-formula.xlsx"]);
    let file = "stale-formula.xlsx";
    work_on(&desk, file, "Tally", |sheet| {
        sheet.type_in(at("A2"), "=LEN(A1)");
        sheet.type_in(at("A3"), "=Board!A2-1");
    });
    work_on(&desk, file, "Sides", |sheet| {
        sheet.type_in(at("H1"), "Command");
        sheet.type_in(at("H2"), "=0*Tally!A2");
    });
    run(&desk, &format!("resolve {file} --seed 1"));
    let tally = Sheet::open(&desk, OUT, "Tally");
    assert_eq!(["A1", "A2", "A3"].map(|it| tally.text(at(it))), ["", "", "0"]);
    assert_eq!(tally.cells[&at("A1")].formula.as_deref(), Some("Board!D4"));
    desk.ok(&format!("check {OUT}"));
}

#[test]
fn unsharing_a_formula_leaves_its_names_alone() {
    let desk = desk_with(&["shared-formula.xlsx"]);
    run(&desk, "resolve shared-formula.xlsx --turns 1 --seed 3");
    let formula = Sheet::open(&desk, OUT, "Board").cells[&at("F3")].formula.clone().unwrap();
    assert!(formula.contains("LOG10(J2)+SUM($H2:K$3)+SUM(9:9)+'T 1'!D2+Orbat[Day1]+ATAN2(J2,1E5)"), "{formula}");
}

#[test]
fn a_pictures_formula_never_becomes_a_note() {
    let desk = desk_with(&["wps-picture.xlsx"]);
    let pictures = |file| {
        let cells = Sheet::open(&desk, file, "Board").cells.into_iter();
        cells.filter(|(_, cell)| cell.text.contains("DISPIMG")).map(|(at, cell)| (at, cell.formula)).collect::<Vec<_>>()
    };
    assert!(desk.refused("resolve wps-picture.xlsx").contains("What is the picture in a2, b2, c2, d2 and e2"));
    desk.ok("adopt wps-picture.xlsx --in-place");
    desk.retype("wps-picture.xlsx", "Key", |rows| rows[2][3] = "woods".to_owned());
    run(&desk, "resolve wps-picture.xlsx --seed 1");
    assert_eq!(pictures(OUT).len(), 5);
    assert_eq!(pictures(OUT), pictures("wps-picture.xlsx"));
    desk.ok(&format!("verify {OUT}"));

    let board = desk.part_of("wps-picture.xlsx", "Board");
    desk.patch("wps-picture.xlsx", &board, |xml| xml.replace("_xlfn.DISPIMG", "_xlfn.dispimg"));
    run(&desk, "resolve wps-picture.xlsx --seed 1 --force");
    assert_eq!(pictures(OUT).len(), 5);
    assert_eq!(pictures(OUT), pictures("wps-picture.xlsx"));
}

#[test]
fn a_note_on_a_record_is_quoted_before_it_is_lost() {
    for (command, file, record) in
        [("resolve", "rows-below.xlsx", "Record"), ("campaign", "standings-own-column.xlsx", "Campaign Record")]
    {
        let desk = desk_with(&[file]);
        work_on(&desk, file, record, |sheet| {
            sheet.type_in(at("H1"), "above");
            sheet.type_in(at("B900"), "below");
        });
        let refusal = desk.refused(&format!("{command} {file} --strict"));
        for words in ["!H1", "\"above\" is not kept", "!B900", "\"below\" is not kept"] {
            assert!(refusal.contains(words), "{refusal}");
        }
    }
}

#[test]
fn a_column_of_ours_under_another_heading_is_warned_of_and_kept() {
    let desk = desk_with(&["casualties-sorted.xlsx"]);
    work_on(&desk, "casualties-sorted.xlsx", "Casualties", |sheet| sheet.type_in(at("H1"), "Where"));
    let warnings = run(&desk, "resolve casualties-sorted.xlsx --turns 1").err;
    assert!(warnings.contains("Casualties!H1") && warnings.contains("\"Square (Where)\""), "{warnings}");
    work_on(&desk, OUT, "Casualties", |sheet| sheet.type_in(at("H1"), "Square (Where)"));
    desk.ok(&format!("resolve {OUT} --in-place --strict"));
    assert!(desk.sheet(OUT, "Casualties").iter().all(|row| !row[7].is_empty()));
    desk.ok(&format!("verify {OUT}"));
}

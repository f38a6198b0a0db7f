//! The checker of repair rules, on which the other tests lean, must notice each kind of fault.

use super::*;

const BOOK: &str = "xl/workbook.xml";
const TABLE: &str = "xl/tables/table1.xml";

fn plain() -> Sample {
    Sample::rows("")
}

fn row(cells: &str) -> Sample {
    Sample::rows(&format!(r#"<row r="1">{cells}</row>"#))
}

fn with_second_sheet(attributes: &str) -> Sample {
    plain().swap(BOOK, "</sheets>", &format!(r#"<sheet {attributes} r:id="worksheet"/></sheets>"#))
}

#[test]
fn the_checker_notices_each_kind_of_fault() {
    let shape = sp(1, "", [0, 0, 9, 9], "");
    let print_area = r#"</sheets><definedNames><definedName name="_xlnm.Print_Area" localSheetId="0">Old!A1</definedName></definedNames>"#;
    let array = r#"<c r="A1"><f t="array" ref="A1:B1">1</f></c>"#.to_owned();
    let third_row = format!(r#"<row r="3">{}</row></sheetData>"#, text_cell("A3", "x"));
    let totalled = table_sheet().swap(TABLE, r#"ref="A1:B2""#, r#"ref="A1:B3" totalsRowCount="1""#);
    let totalled = totalled.swap(SHEET, "</sheetData>", &third_row);
    let rules = r#"<dataValidations><dataValidation sqref="A1:A9"/></dataValidations>
        <extLst><ext><dataValidation><sqref>A9</sqref></dataValidation></ext></extLst>"#;
    let cases = [
        ("no content type", plain().swap("[Content_Types].xml", "PartName=\"/xl/worksheets", "Other=\"")),
        ("no relationship", plain().swap(BOOK, "\"worksheet\"", "\"lost\"")),
        (
            "links to missing",
            plain().swap("xl/_rels/workbook.xml.rels", "</", r#"<Relationship Target="lost.xml"/></"#),
        ),
        ("sheet id used twice", with_second_sheet(r#"name="Log" sheetId="1""#)),
        ("name MAP used twice", with_second_sheet(r#"name="MAP" sheetId="2""#)),
        ("not allowed", plain().swap(BOOK, "Map", &"x".repeat(32))),
        ("wrong sheet", plain().swap(BOOK, "</sheets>", print_area)),
        ("has no formula", plain().book_part("calcChain", "xl/calcChain.xml", "calcChain", r#"<c r="A1" i="1"/>"#)),
        ("shares a lost formula", row(r#"<c><f t="shared" si="0"/></c>"#)),
        ("typed into an array", row(&(array + &text_cell("B1", "x")))),
        ("heading Text is not", table_sheet().swap(SHEET, "Text", "Other")),
        ("Total Row overwritten", totalled),
        (
            "filter does not match",
            table_sheet().swap(TABLE, r#"<autoFilter ref="A1:B2""#, r#"<autoFilter ref="A1:B9""#),
        ),
        ("columns do not match", table_sheet().swap(TABLE, r#"<tableColumn name="Text"/>"#, "")),
        ("filters overlap", table_sheet().swap(SHEET, "</sheetData>", r#"</sheetData><autoFilter ref="B1:C2"/>"#)),
        ("names a lost table Gone", row("<c><f>SUM(Gone[Loss])</f></c>")),
        ("validations overlap", Sample::new(&format!("<sheetData/>{rules}"))),
        ("out of schema order", Sample::new("<sheetData/><sheetViews/>")),
        ("row 1 out of order", Sample::rows(r#"<row r="2"/><row r="1"/>"#)),
        ("cell (1, 1) out of order", row(r#"<c r="B1"/><c r="A1"/>"#)),
        ("columns overlap", Sample::new(r#"<cols><col min="1" max="2"/><col min="2" max="2"/></cols><sheetData/>"#)),
        ("unknown format", row(r#"<c s="1"/>"#)),
        ("lost namespace", plain().swap(SHEET, "<worksheet", r#"<worksheet xmlns:mc="mc" mc:Ignorable="x14ac""#)),
        ("too long", row(&text_cell("A1", &"x".repeat(32_768)))),
        ("not well-formed", row(&text_cell("A1", "\u{1}"))),
        ("negative ext", Sample::drawn(&absolute([0, 0, -9, 9], &shape))),
        ("negative colOff", three_anchors().swap(DRAWING, "<colOff>0", "<colOff>-1")),
        ("shape id 1 used twice", three_anchors().swap(DRAWING, r#"id="2""#, r#"id="1""#)),
        ("tied to a lost shape", Sample::drawn(&absolute([0, 0, 9, 9], &connector(1, 7)))),
    ];
    for (expected, sample) in cases {
        let faults = repair::new_faults(&plain().bytes(), &sample.bytes());
        assert_eq!(faults.len(), 1, "{expected}: {faults:?}");
        assert!(faults[0].contains(expected), "{expected}: {faults:?}");
    }
}

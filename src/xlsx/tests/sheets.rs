//! Adding and replacing whole sheets.

use super::*;

/// A sheet with every feature, and a row of each style.
pub fn showcase() -> NewSheet {
    use Style::*;
    let mut sheet = NewSheet { filter: true, tab_colour: Some(Rgb(0x2F5597)), ..NewSheet::default() };
    sheet.push_row(Title, ["The battle of Hemlock Ridge"]);
    sheet.push_row(Note, ["One row for each style, under a line of help that runs over several columns."]);
    sheet.push_header(["Style", "Number", "Text"]);
    for style in [Plain, Heading, HeaderRight, Wrapped, Bold, Total, Decimal, Signed, Left] {
        let text = NewCell::new("Words that go on. ".repeat(if style == Wrapped { 9 } else { 1 }), Wrapped);
        sheet.rows.push(vec![format!("{style:?}").into(), NewCell::new(0.615, style), text]);
    }
    let choices = ["Plain", "\"Bold\"", "a, b"].map(str::to_owned).to_vec();
    sheet.drop_downs.push(DropDown { cells: CellRange::parse("A4:A20").unwrap(), choices });
    sheet
}

fn log(headings: [&str; 2], rows: u32) -> NewSheet {
    let mut sheet = NewSheet { filter: true, ..NewSheet::default() };
    sheet.push_header(headings);
    for turn in 1..=rows {
        sheet.rows.push(vec![turn.into(), "=1+1".into()]);
    }
    sheet
}

#[test]
fn an_added_sheet_comes_last_and_leaves_the_others_alone() {
    let sample = Sample::rows("<row><c><v>1</v></c></row>");
    let after = sample.edited(|edit| {
        edit.add_sheet("Bob's <Log>", showcase()).unwrap();
        edit.recalculate_on_load();
    });
    let added = &after.book.sheets()[1];
    assert_eq!(added.name, "Bob's <Log>");
    assert_eq!(after.book.cells(added.id).unwrap().len(), 32);
    assert_eq!(after.book.names()[0].target, Some((added.id, CellRange::parse("A3:C12").unwrap())));
    assert_eq!(after.part(SHEET), sample.0[SHEET]);
    assert!(after.part("xl/workbook.xml").contains(r#"<calcPr fullCalcOnLoad="1"/>"#));
    assert!(after.part("xl/worksheets/sheet2.xml").contains("&quot;Plain,&quot;&quot;Bold&quot;&quot;&quot;<"));
}

#[test]
fn a_row_is_tall_enough_for_its_wrapped_text() {
    let after = Sample::rows("").edited(|edit| edit.add_sheet("Log", showcase()).unwrap());
    let geometry = &after.book.look(SheetId(1)).unwrap().geometry;
    assert_eq!([3, 6].map(|row| geometry.row_height(row)), [ROW, 3 * ROW]);
}

#[test]
fn names_that_excel_forbids_are_refused() {
    let book = Sample::rows("").book();
    let mut edit = Edit::new(&book);
    edit.add_sheet("Log", NewSheet::default()).unwrap();
    for name in ["MAP", "log", "", "a/b", "'a", "History", &"x".repeat(32)] {
        assert!(matches!(edit.add_sheet(name, NewSheet::default()), Err(XlsxError::SheetName { .. })), "{name}");
    }
}

#[test]
fn writing_the_same_sheet_again_changes_nothing() {
    let once = Sample::rows("").styled().edited(|edit| edit.add_sheet("Log", showcase()).unwrap());
    let twice = edited(&once.book, |edit| edit.replace_sheet(SheetId(1), showcase()));
    assert!(repair::parts(&once.bytes) == repair::parts(&twice.bytes));
}

#[test]
fn a_replaced_sheet_keeps_its_drawing_and_loses_its_formulas() {
    let sample = three_anchors()
        .swap(SHEET, "<sheetData/>", r#"<sheetData><row r="9"><c r="A9"><f>1</f></c></row></sheetData>"#)
        .book_part("calcChain", "xl/calcChain.xml", "calcChain", r#"<c r="A9" i="1"/>"#);
    let after = sample.edited(|edit| edit.replace_sheet(FIRST, log(["Turn", "Text"], 1)));
    assert_eq!(listing(&after.book), ["A1 Turn", "B1 Text", "A2 1", "B2 =1+1"]);
    assert_eq!(after.shapes().len(), 3);
    assert_eq!(after.part(DRAWING), sample.0[DRAWING]);
}

#[test]
fn a_table_grows_with_its_sheet_or_goes_with_its_headings() {
    let grown = table_sheet().edited(|edit| edit.replace_sheet(FIRST, log(["Turn", "Text"], 5)));
    assert_eq!(grown.part("xl/tables/table1.xml").matches("A1:B6").count(), 2);
    assert!(!grown.part(SHEET).contains("autoFilter"));
    let gone = table_sheet().edited(|edit| edit.replace_sheet(FIRST, log(["Turn", "Side"], 5)));
    assert!(gone.part("xl/tables/table1.xml").is_empty());
    assert!(gone.part(SHEET).contains("autoFilter"));
}

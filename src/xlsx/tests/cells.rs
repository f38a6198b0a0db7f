//! Editing the cells of an existing sheet.

use proptest::prelude::*;

use super::*;

#[test]
fn cells_and_rows_are_made_in_order_even_among_unnumbered_ones() {
    let sample =
        Sample::rows(r#"<row><c><v>1</v></c><c><v>2</v></c></row><row r="4"><c r="C4"><v>3</v></c></row><row/>"#);
    let after = sample.edited(|edit| {
        for cell in ["D1", "B2", "A4", "E4", "A5", "B9"] {
            edit.set_cell(FIRST, at(cell), "x");
        }
        edit.set_cell(FIRST, at("A1"), "");
    });
    assert_eq!(listing(&after.book), ["B1 2", "D1 x", "B2 x", "A4 x", "C4 3", "E4 x", "A5 x", "B9 x"]);
}

#[test]
fn a_cell_keeps_the_format_that_it_showed() {
    let sample = Sample::new(
        r#"<cols><col min="2" max="2" style="1"/></cols>
        <sheetData><row r="1"><c r="A1" s="4"/></row><row r="2" s="3" customFormat="1"/></sheetData>"#,
    )
    .styled();
    let book = sample.book();
    let cells = ["A1", "B1", "B2", "B7", "C7"].map(at);
    let after = sample.edited(|edit| {
        for cell in cells {
            edit.set_wrapped_cell(FIRST, cell, "a\nb");
        }
        edit.set_cell_like(FIRST, at("E1"), 5, 0);
    });
    let old = book.look(FIRST).unwrap();
    let new = after.book.look(FIRST).unwrap();
    assert_eq!(cells.map(|cell| new.cell(cell)), cells.map(|cell| old.cell(cell)));
    assert_eq!(new.cell(at("E1")), old.cell(at("A1")));
    assert_eq!(after.part("xl/styles.xml").matches("wrapText").count(), 4);
}

#[test]
fn overwriting_a_shared_formula_leaves_the_others_their_own() {
    let after = Sample::rows(
        r#"<row r="1"><c r="A1"><f t="shared" si="0" ref="A1:A2">B1&amp;$C$1</f><v>1</v></c></row>
        <row r="2"><c r="A2"><f t="shared" si="0"/><v>2</v></c></row>"#,
    )
    .book_part("calcChain", "xl/calcChain.xml", "calcChain", r#"<c r="A1" i="1"/><c r="A2"/>"#)
    .edited(|edit| edit.set_cell(FIRST, at("A1"), "x"));
    assert_eq!(listing(&after.book), ["A1 x", "A2 2 =B2&$C$1"]);
    assert_eq!(after.part("xl/calcChain.xml"), "");
}

#[test]
fn writing_into_an_array_formula_leaves_its_values() {
    let sample = Sample::rows(
        r#"<row r="1"><c r="A1"><f t="array" ref="A1:B1">C1:D1</f><v>1</v></c><c r="B1"><v>2</v></c></row>"#,
    );
    let inside = sample.edited(|edit| edit.set_cell(FIRST, at("B1"), "x"));
    assert_eq!(listing(&inside.book), ["A1 1", "B1 x"]);
    let beside = sample.edited(|edit| edit.set_cell(FIRST, at("C1"), "x"));
    assert_eq!(listing(&beside.book)[0], "A1 1 =C1:D1");
}

#[test]
fn what_excel_could_not_hold_is_refused_by_its_cell() {
    let book = table_sheet().book();
    // Empty if the cell is written.
    let refusal = |cell, content: Content| {
        let mut edit = Edit::new(&book);
        edit.set_cell(FIRST, at(cell), content);
        edit.to_bytes().err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert!(refusal("B1", "Other".into()).starts_with("Map!B1 cannot be written: it is a heading"));
    assert!(refusal("B2", "x".repeat(32_768).into()).contains("32,767"));
    assert!(refusal("B2", f64::NAN.into()).contains("not a number"));
    assert_eq!(refusal("B1", "Text".into()), "");
    assert_eq!(refusal("B2", "é".repeat(32_767).into()), "");
}

#[test]
fn rows_only_grow_and_one_column_of_a_run_can_widen() {
    let sample = Sample::new(
        r#"<cols><col min="1" max="5" width="4"/><col min="6"/></cols><sheetData><row r="1" ht="60"/></sheetData>"#,
    );
    let after = sample.edited(|edit| {
        edit.raise_row(FIRST, 0, 2 * ROW);
        edit.raise_row(FIRST, 1, 2 * ROW);
        edit.set_col_width(FIRST, 2, 20.0);
        edit.set_col_width(FIRST, 7, 20.0);
    });
    let geometry = &after.book.look(FIRST).unwrap().geometry;
    assert_eq!([0, 1, 2].map(|row| geometry.row_height(row) / ROW), [4, 2, 1]);
    let pixels = [1, 2, 3, 6, 7].map(|col| geometry.rect(CellRef::new(0, col)).width() / EMU_PER_PIXEL);
    assert_eq!(pixels, [28, 145, 28, 64, 145]);
}

#[test]
fn prefixed_and_strict_files_are_edited_in_their_own_terms() {
    let mut sample = Sample::rows("").styled();
    let sheet = format!(r#"<x:worksheet xmlns:x="{MAIN}"><x:sheetData/></x:worksheet>"#);
    sample.0.insert(SHEET.to_owned(), sheet);
    for text in sample.0.values_mut() {
        *text = text.replace(MAIN, "http://purl.oclc.org/ooxml/spreadsheetml/main");
        *text = text.replace(LINKS, "http://purl.oclc.org/ooxml/officeDocument/relationships");
    }
    let after = sample.edited(|edit| {
        edit.set_styled_cell(FIRST, at("A1"), "x", Style::Header);
        edit.add_shape(FIRST, NewShape::new("rect", Point::default(), Size::default(), Rgb::BLACK)).unwrap();
        edit.add_sheet("Log", NewSheet::default()).unwrap();
    });
    assert_eq!(listing(&after.book), ["A1 x"]);
    assert_eq!(after.shapes().len(), 1);
    let sheet = after.part(SHEET);
    let document = roxmltree::Document::parse(&sheet).unwrap();
    for node in document.descendants().skip(1) {
        assert!(node.is_text() || node.tag_name().namespace().is_some());
    }
    for name in repair::parts(&after.bytes).keys() {
        assert!(![MAIN, LINKS, "drawingml/2006"].iter().any(|space| after.part(name).contains(space)), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_reads_back_exactly(text in "(_x0041_|_x000D|_x|[_=<&\"' \t\r\n\u{0}\u{1b}\u{85}\u{a0}\u{ffff}é😀0-9]){1,10}") {
        let after = Sample::rows("").edited(|edit| edit.set_cell(FIRST, at("A1"), &text));
        prop_assert_eq!(after.book.cells(FIRST).unwrap(), [Cell { at: at("A1"), value: CellValue::Text(text), formula: None }]);
    }
}

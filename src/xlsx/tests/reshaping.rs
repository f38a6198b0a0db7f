//! Moving cells, with all that is on them or points at them.

use super::*;

/// A list in `A1:B4` whose rows hold 2, 3 and 4, a sum under it in `A5`, and these sections.
fn list(sections: &str) -> Sample {
    let row = |row| format!(r#"<row r="{row}" ht="{row}0"><c r="A{row}"><v>{row}</v></c></row>"#);
    let sum = r#"<row r="5"><c r="A5"><f>SUM(A2:A4)+A2</f></c></row>"#;
    Sample::new(&format!("<sheetData>{}{sum}</sheetData>{sections}", [2, 3, 4].map(row).concat()))
}

/// The first row goes last, and two are added.
fn ranked_again() -> Reshape {
    let block = CellRange::parse("A1:B4").unwrap();
    let places = vec![Some(3), Some(1), Some(2)];
    let list = ReshapedList { block, last: at("B6"), places, headings: BTreeMap::new() };
    Reshape { rows: vec![Insertion { at: 4, count: 2 }], list: Some(list), ..Reshape::default() }
}

#[test]
fn rules_links_and_heights_follow_their_rows() {
    let rule = |cells, formula| {
        format!(
            r#"<conditionalFormatting sqref="{cells}"><cfRule><formula>{formula}</formula></cfRule></conditionalFormatting>"#
        )
    };
    let links = |cell, to| format!(r#"<hyperlinks><hyperlink ref="{cell}" location="Map!{to}"/></hyperlinks>"#);
    let before = [rule("A2:B4", "$A2=$A$5"), rule("A2", "A2"), rule("B2:B3", "1"), links("A3", "A5")].concat();
    let after = list(&before).edited(|edit| edit.reshape(FIRST, ranked_again()));
    assert_eq!(listing(&after.book), ["A2 3", "A3 4", "A4 2", "A7  =SUM(A2:A6)+A4"]);
    let xml = after.part(SHEET);
    for wanted in
        [&rule("A2:B6", "$A2=$A$7"), &rule("A4", "A4"), &rule("B2 B4", "1"), &links("A2", "A7"), r#"ht="20" r="4""#]
    {
        assert!(xml.contains(wanted), "{wanted}\n{xml}");
    }
}

#[test]
fn a_validation_does_not_grow_into_another() {
    let rules = r#"<dataValidations><dataValidation sqref="A2:A4"/><dataValidation sqref="A6:A9"/></dataValidations>"#;
    let list = ReshapedList { last: at("B7"), places: Vec::new(), ..ranked_again().list.unwrap() };
    let reshape = Reshape { list: Some(list), ..Reshape::default() };
    assert!(self::list(rules).edited(|edit| edit.reshape(FIRST, reshape)).part(SHEET).contains(rules));
}

#[test]
fn comments_charts_names_and_pivot_tables_follow() {
    let note =
        "<shape><ClientData><Anchor>1, 5, 0, 9, 3, 5, 4, 9</Anchor><Row>1</Row><Column>0</Column></ClientData></shape>";
    let source = r#"<cacheSource><worksheetSource sheet="Map" ref="A1:B4"/></cacheSource>"#;
    let names = r#"</sheets><definedNames><definedName name="Sum">Map!$A$5</definedName></definedNames>"#;
    let after = list("")
        .swap("xl/workbook.xml", "</sheets>", names)
        .sheet_part("comments", "xl/comments1.xml", "comments", r#"<commentList><comment ref="A2"/></commentList>"#)
        .sheet_part("vmlDrawing", "xl/drawings/vmlDrawing1.vml", "xml", note)
        .book_part("chart", "xl/charts/chart1.xml", "chartSpace", "<f>Map!$A$2:$A$4</f>")
        .book_part("cache", "xl/pivotCache/pivotCacheDefinition1.xml", "pivotCacheDefinition", source)
        .edited(|edit| edit.reshape(FIRST, ranked_again()));
    for (part, wanted) in [
        ("workbook.xml", "Map!$A$7"),
        ("comments1.xml", r#"ref="A4""#),
        ("drawings/vmlDrawing1.vml", "1, 5, 2, 9, 3, 5, 6, 9</Anchor><Row>3<"),
        ("charts/chart1.xml", "Map!$A$2:$A$6"),
        ("pivotCache/pivotCacheDefinition1.xml", "A1:B6"),
    ] {
        assert!(after.part(&format!("xl/{part}")).contains(wanted), "{part}");
    }
}

#[test]
fn an_inserted_column_parts_a_shared_formula_and_moves_widths() {
    let cells = r#"<c r="A1"><f t="shared" si="0" ref="A1:B1">C1</f></c><c r="B1"><f t="shared" si="0"/></c>"#;
    let sample = Sample::new(&format!(
        r#"<cols><col min="1" max="2" width="4"/></cols><sheetData><row r="1">{cells}</row></sheetData>"#
    ));
    let after = sample
        .edited(|edit| edit.reshape(FIRST, Reshape { cols: Insertion { at: 1, count: 2 }, ..Reshape::default() }));
    assert_eq!(listing(&after.book), ["A1  =E1", "D1  =F1"]);
    let geometry = &after.book.look(FIRST).unwrap().geometry;
    assert_eq!([0, 1, 3].map(|col| geometry.rect(CellRef::new(0, col)).width() / EMU_PER_PIXEL), [28, 64, 28]);
}

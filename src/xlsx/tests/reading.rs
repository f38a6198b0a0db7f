//! Opening files, and reading cells and formats.

use std::ops::ControlFlow;

use super::*;

fn refusal(bytes: &[u8]) -> XlsxError {
    Book::from_bytes(bytes.to_vec()).unwrap_err()
}

#[test]
fn addresses_read_back_as_they_are_written() {
    for text in ["A1", "Z9", "AA10", "AZ1", "ZZ1", "AAA1", "CU1000000", "XFD1048576"] {
        assert_eq!(at(text).to_string(), text);
    }
    for text in ["", "A", "1", "A0", "XFE1", "A1048577", "A+1", "É1", "AAAAAAAAA1", "A99999999999"] {
        assert_eq!(CellRef::parse(text), None, "{text}");
    }
    assert_eq!(CellRange::parse("$p$10:b2").unwrap().to_string(), "B2:P10");
}

#[test]
fn files_of_other_kinds_are_named() {
    let ole = [0xD0, 0xCF, 0x11, 0xE0, 0xA1, 0xB1, 0x1A, 0xE1];
    let encrypted: Vec<u8> = ole.into_iter().chain("EncryptedPackage".bytes().flat_map(|b| [b, 0])).collect();
    let whole = Sample::rows("").bytes();
    let ods = Sample(BTreeMap::from([("content.xml".to_owned(), String::new())]));
    let xlsb = Sample::rows("").swap("_rels/.rels", "workbook.xml", "workbook.bin");
    assert_eq!(refusal(b""), XlsxError::Empty);
    assert_eq!(refusal(&whole[..whole.len() / 2]), XlsxError::Truncated);
    assert_eq!(refusal(&encrypted), XlsxError::Encrypted);
    for (bytes, word) in [(&ole[..], ".xls)"), (b"a,b\n1,2", "CSV"), (&ods.bytes(), ".ods"), (&xlsb.bytes(), ".xlsb")] {
        let message = refusal(bytes).to_string();
        assert!(message.contains(word), "{message}");
        assert!(message.contains("Save As"), "{message}");
    }
}

#[test]
fn a_huge_part_is_refused_whatever_its_header_says() {
    let mut sample = Sample::rows("");
    sample.0.remove(SHEET);
    let mut zip = zip::ZipWriter::new_append(Cursor::new(sample.bytes())).unwrap();
    zip.start_file(SHEET, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    let megabyte = vec![b' '; 1 << 20];
    for _ in 0..257 {
        zip.write_all(&megabyte).unwrap();
    }
    let mut bytes = zip.finish().unwrap().into_inner();
    let too_big = XlsxError::PartTooBig { part: SHEET.to_owned() };
    assert_eq!(refusal(&bytes), too_big);

    let stated: Vec<usize> = memchr::memmem::find_iter(&bytes, &(257_u32 << 20).to_le_bytes()).collect();
    for at in stated {
        bytes[at..at + 4].copy_from_slice(&500_u32.to_le_bytes());
    }
    assert_eq!(Book::from_bytes(bytes).unwrap().cells(FIRST), Err(too_big));
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_beyond_it() {
    let nested = |depth| {
        let mut shape = sp(1, "", [0, 0, 9, 9], "");
        for level in 0..depth {
            shape = group(level + 2, "", [0, 0, 9, 9], [9, 9], &shape);
        }
        shape
    };
    let book = Sample::drawn(&absolute([0, 0, 9, 9], &nested(245))).book();
    let mut edit = Edit::new(&book);
    edit.move_shape(book.shapes(FIRST).unwrap()[0].id, Point { x: 50, y: 50 });
    assert!(edit.to_bytes().is_ok());
    let book = Sample::drawn(&absolute([0, 0, 9, 9], &nested(260))).book();
    assert_eq!(book.shapes(FIRST), Err(XlsxError::TooDeep { part: DRAWING.to_owned() }));
    let book = Sample::rows(&("<x>".repeat(300) + &"</x>".repeat(300))).book();
    assert!(book.cells(FIRST).unwrap_err().is_limit());
}

#[test]
fn every_kind_of_value_is_read() {
    let strings =
        "<si><r><t>Light</t></r><r><t xml:space='preserve'> Inf_x000D_\n&amp;</t></r><rPh><t>no</t></rPh></si>";
    let book = Sample::rows(
        r#"<row><c t="s"><v>0</v></c><c><v>3</v></c><c t="b"><v>1</v></c><c t="e"><v>#REF!</v></c><c s="1"/></row>
        <row><c><f>1+1</f><v>2</v></c><c><f>A2</f><v/></c><c t="str"><f>""</f><v></v></c></row>
        <row r="1000000"><c r="CU1000000" t="inlineStr"><is><t>_x005F_x0041_</t></is></c></row>"#,
    )
    .book_part("sharedStrings", "xl/strings.xml", "sst", strings)
    .book();
    let expected =
        ["A1 Light Inf\r\n&", "B1 3", "C1 TRUE", "D1 #REF!", "A2 2 =1+1", "B2  =A2", "C2  =\"\"", "CU1000000 _x0041_"];
    assert_eq!(listing(&book), expected);
    let cells = book.cells(FIRST).unwrap();
    assert_eq!(cells[5].value, CellValue::Uncalculated);
    assert_eq!(cells[6].value, CellValue::Text(String::new()));
}

#[test]
fn a_long_sheet_with_a_big_string_table_is_read_in_stretches() {
    let count = 21_000;
    let strings: String = (0..count).map(|n| format!("<si><t>{n:0100}</t></si>")).collect();
    let rows: String = (0..count).rev().map(|n| format!(r#"<row><c t="s"><v>{n}</v></c></row>"#)).collect();
    let book = Sample::rows(&rows).book_part("sharedStrings", "xl/strings.xml", "sst", &strings).book();
    let mut next = count;
    let check = |cell: Cell| {
        next -= 1;
        assert_eq!(cell.value.to_string().parse(), Ok(next));
        ControlFlow::Continue(())
    };
    book.scan(FIRST, check).unwrap();
    assert_eq!(next, 0);
}

#[test]
fn damage_beyond_what_is_read_does_no_harm() {
    let sample =
        Sample::rows("<row><c><v>1</v></c></row><row><c></oops>").styled().swap("xl/styles.xml", "<fills>", "<");
    let book = sample.book_part("theme", "xl/theme.xml", "theme", "<").book();
    assert_eq!(book.first_cells(FIRST, 1).unwrap().len(), 1);
    assert!(matches!(book.cells(FIRST), Err(XlsxError::Damaged { .. })));
}

#[test]
fn a_digit_changed_on_the_disk_is_noticed() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in Sample::rows("<row><c><v>777</v></c></row>").0 {
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, stored).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let mut bytes = zip.finish().unwrap().into_inner();
    let place = memchr::memmem::find(&bytes, b"777<").unwrap();
    bytes[place] = b'1';
    assert!(matches!(Book::from_bytes(bytes).unwrap().cells(FIRST), Err(XlsxError::Damaged { .. })));
}

#[test]
fn a_percentage_is_told_from_a_plain_number() {
    let styles = r#"<numFmts><numFmt numFmtId="164" formatCode="0.0%"/><numFmt numFmtId="165" formatCode='0"%"'/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs>"#;
    let sample = Sample::rows(r#"<row/><row><c/><c s="1"/><c s="2"/><c s="3"/></row>"#);
    let book = sample.book_part("styles", "xl/styles.xml", "styleSheet", styles).book();
    let shown = ["A2", "B2", "C2", "D2", "B3"].map(|cell| book.shows_percent(FIRST, at(cell)));
    assert_eq!(shown, [false, true, true, false, false]);
}

#[test]
fn names_resolve_to_a_sheet_and_a_block() {
    let names = r#"</sheets><definedNames><definedName name="Board" localSheetId="0">'bob''s map'!$B$2:$P$10</definedName>
        <definedName name="Two">'Bob''s map'!A1,'Bob''s map'!B2</definedName></definedNames>"#;
    let sample = Sample::rows("").swap("xl/workbook.xml", "</sheets>", names);
    let book = sample.swap("xl/workbook.xml", r#""Map""#, r#""Bob's map" state="hidden""#).book();
    assert!(book.sheet(FIRST).hidden);
    assert_eq!(book.names()[0].scope, Some(FIRST));
    assert_eq!(book.names()[0].target, Some((FIRST, CellRange::parse("B2:P10").unwrap())));
    assert_eq!(book.names()[1].target, None);
}

#[test]
fn a_cell_looks_like_itself_then_its_row_then_its_column() {
    let sample = Sample::new(
        r#"<cols><col min="2" max="3" style="1"/></cols><sheetData><row r="1"><c r="A1" s="2"/><c r="B1"/></row>
        <row r="2" s="3" customFormat="1"><c r="D2" s="4"/></row></sheetData>
        <mergeCells><mergeCell ref="E5:F6"/></mergeCells>"#,
    );
    let book = sample.styled().book();
    let look = book.look(FIRST).unwrap();
    let fills = ["A1", "B1", "C1", "C900", "C2", "D2", "D3"].map(|cell| look.cell(at(cell)).fill.map(|fill| fill.0));
    assert_eq!(fills, [None, None, Some(0xFF0000), Some(0xFF0000), Some(0xB9CDE5), Some(0xCCFFCC), None]);
    let borders = Borders { left: Some(BorderWeight::Thin), bottom: Some(BorderWeight::Medium), ..Borders::default() };
    assert_eq!(look.cell(at("A1")).borders, borders);
    assert_eq!(look.merges, [CellRange::parse("E5:F6").unwrap()]);
}

#[test]
fn geometry_follows_widths_heights_and_hidden_lines() {
    let sample = Sample::new(
        r#"<cols><col min="2" max="2" width="20"/><col min="3" max="4" hidden="1"/></cols>
        <sheetData><row r="1" hidden="true"/><row r="2" ht="30"/><row r="3" ht="30"/></sheetData>"#,
    );
    let book = sample.book();
    let geometry = &book.look(FIRST).unwrap().geometry;
    let left = COL + 140 * EMU_PER_PIXEL;
    assert_eq!(geometry.rect(at("E4")), Rect { left, top: 4 * ROW, right: left + COL, bottom: 5 * ROW });
    assert_eq!(geometry.cell_at(Point { x: left, y: -5 }), at("E2"));
    assert_eq!(geometry.cell_at(geometry.rect(at("CU1000000")).centre()), at("CU1000000"));
    assert_eq!(geometry.cell_at(Point { x: Emu::MAX, y: Emu::MAX }), CellRef::LAST);
}

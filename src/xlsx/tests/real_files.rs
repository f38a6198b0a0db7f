//! Edits workbooks that were saved by many programs.

use std::path::Path;

use super::shapes::assert_looks_alike;
use super::*;

/// Set `BOARDLESS_KEEP` to a folder to keep the outputs, so as to open them in a spreadsheet program.
#[test]
#[ignore = "needs the workbooks in ../shared"]
fn real_workbooks_survive_every_kind_of_edit() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let files = ["workbooks", "boards"].into_iter().flat_map(|folder| std::fs::read_dir(shared.join(folder)).unwrap());
    let is_workbook = |path: &std::path::PathBuf| path.extension().is_some_and(|e| e == "xlsx" || e == "xlsm");
    let paths: Vec<_> = files.map(|file| file.unwrap().path()).filter(is_workbook).collect();
    assert!(!paths.is_empty());
    for path in paths {
        println!("{}", path.display());
        let before = std::fs::read(&path).unwrap();
        let book = Book::from_bytes(before.clone()).unwrap();
        let mut edit = Edit::new(&book);
        for sheet in book.worksheets() {
            change(&book, sheet.id, &mut edit);
        }
        edit.add_sheet("Showcase", sheets::showcase()).unwrap();
        edit.recalculate_on_load();
        if book.worksheets().any(|sheet| first_formula(&book, sheet.id).is_some()) {
            assert_only_results_are_dropped(&book, &before, &edit.to_bytes().unwrap());
        }

        for sheet in book.worksheets() {
            edit.rely_on(sheet.id, CellRange::new(CellRef::default(), CellRef::LAST));
        }
        let after = edit.to_bytes().unwrap();
        if let Some(folder) = std::env::var_os("BOARDLESS_KEEP") {
            std::fs::write(Path::new(&folder).join(path.file_name().unwrap()), &after).unwrap();
        }
        assert_eq!(repair::new_faults(&before, &after), [""; 0]);
        assert_other_parts_are_kept(&book, &before, &after);
        let edited = Book::from_bytes(after).unwrap();
        for sheet in book.worksheets() {
            compare(&book, &edited, sheet.id);
        }
    }
}

const WRITTEN: CellRef = CellRef::new(40, 30);
const THERE: Point = Point { x: 20 * COL, y: 60 * ROW };

fn first_formula(book: &Book, sheet: SheetId) -> Option<CellRef> {
    book.cells(sheet).unwrap().into_iter().find(|cell| cell.formula.is_some()).map(|cell| cell.at)
}

/// The cells that [`change`] writes to.
fn written_cells(book: &Book, sheet: SheetId) -> Vec<CellRef> {
    match first_formula(book, sheet) {
        Some(formula) => vec![formula, WRITTEN],
        None => vec![WRITTEN],
    }
}

/// A sheet's cells that are among those `written`, and the others.
fn split_cells(book: &Book, sheet: SheetId, written: &[CellRef]) -> (Vec<Cell>, Vec<Cell>) {
    book.cells(sheet).unwrap().into_iter().partition(|cell| written.contains(&cell.at))
}

/// Of every four shapes, one is deleted and one moved.
fn change(book: &Book, sheet: SheetId, edit: &mut Edit<'_>) {
    for cell in written_cells(book, sheet) {
        edit.set_wrapped_cell(sheet, cell, "ours");
    }
    for shape in book.shapes(sheet).unwrap().iter().filter(|shape| shape.outline != Outline::Other) {
        match shape.id.index % 4 {
            0 => edit.move_shape(shape.id, THERE),
            2 => edit.delete_shape(shape.id),
            _ => {}
        }
    }
    edit.add_shape(sheet, NewShape::new("star5", THERE, Size { width: COL, height: COL }, Rgb(0xC00000))).unwrap();
}

fn assert_only_results_are_dropped(book: &Book, before: &[u8], after: &[u8]) {
    assert_eq!(repair::new_faults(before, after), [""; 0]);
    let edited = Book::from_bytes(after.to_vec()).unwrap();
    for sheet in book.worksheets().map(|sheet| sheet.id) {
        let written = written_cells(book, sheet);
        let (_, old) = split_cells(book, sheet, &written);
        let (_, new) = split_cells(&edited, sheet, &written);
        assert_eq!(old.len(), new.len());
        for (old, new) in old.into_iter().zip(new).filter(|(old, new)| old != new) {
            assert!(old.formula.is_some(), "{old:?}");
            assert_eq!(Cell { value: CellValue::Uncalculated, ..old }, new);
        }
    }
}

fn compare(book: &Book, edited: &Book, sheet: SheetId) {
    let written = written_cells(book, sheet);
    let (_, old) = split_cells(book, sheet, &written);
    let (ours, new) = split_cells(edited, sheet, &written);
    assert!(old == new);
    assert_eq!(ours.iter().filter(|cell| cell.value.to_string() == "ours").count(), written.len());

    let is_left = |shape: &&Shape| shape.outline == Outline::Other || shape.id.index % 4 != 2;
    let old = book.shapes(sheet).unwrap().iter().filter(is_left);
    let new = edited.shapes(sheet).unwrap();
    assert_eq!(old.clone().count() + 1, new.len());
    for (old, new) in old.zip(new) {
        // A member that lay off the sheet comes to its edge when its group is dissolved.
        let stays = Point { x: if old.centre.x < 0 { new.centre.x } else { old.centre.x }, ..old.centre };
        let centre = if old.id.index % 4 == 0 && old.outline != Outline::Other { THERE } else { stays };
        assert_looks_alike(&Shape { centre, ..old.clone() }, new);
    }
}

fn assert_other_parts_are_kept(book: &Book, before: &[u8], after: &[u8]) {
    let lists =
        ["[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml", "xl/calcChain.xml"];
    let mut changed = lists.map(str::to_owned).to_vec();
    for sheet in book.worksheets() {
        let drawing = book.drawing(sheet.id).unwrap().map(|drawing| drawing.part.clone());
        changed.extend([sheet.part.clone(), drawing.unwrap_or(package::links_part(&sheet.part))]);
    }
    let after = repair::parts(after);
    for (name, bytes) in repair::parts(before).iter().filter(|(name, _)| !changed.contains(name)) {
        assert!(after.get(name) == Some(bytes), "{name} has changed");
    }
}

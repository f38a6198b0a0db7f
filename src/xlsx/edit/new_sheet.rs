//! Writes a whole sheet from a [`NewSheet`], as a new part or over an old one.

use std::fmt::Write;

use super::cells::stored_width;
use super::content::{NewCell, NewSheet};
use super::formats::Formats;
use super::output::{Output, PartKind};
use super::workbook::{self, section};
use super::{fit, tables, validation};
use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::book::{Book, Sheet};
use crate::xlsx::error::Result;
use crate::xlsx::rows::{RowReader, SheetPiece};
use crate::xlsx::xml::{DECLARATION, Element};

/// More would leave no room to scroll on a small screen.
const MOST_FROZEN_ROWS: u32 = 10;

/// The sections that describe a sheet's cells, and so go with them.
#[rustfmt::skip]
const REPLACED: [&str; 9] = [
    "dimension", "sheetViews", "cols", "autoFilter", "sortState", "mergeCells", "dataValidations", "ignoredErrors",
    "rowBreaks",
];

pub fn add(name: &str, new: &NewSheet, formats: &mut Formats<'_>, output: &mut Output<'_>) -> Result<()> {
    let (part, id) = output.add(PartKind::Worksheet, output.workbook_part())?;
    let position = workbook::append_sheet(&mut output.workbook, name, &id, output.dialect.links, new.hidden);
    workbook::set_filter(&mut output.workbook, position, name, new.filtered());
    let mut root = Element::new("worksheet").with("xmlns", output.dialect.main);
    describe(&mut root, new, new.filtered(), false);
    write(root, (name, &part), new, formats, output)
}

pub fn replace(
    book: &Book,
    sheet: &Sheet,
    new: &NewSheet,
    new_drawing: Option<String>,
    formats: &mut Formats<'_>,
    output: &mut Output<'_>,
) -> Result<()> {
    let (mut root, had_formulas) = book.package.stream(&sheet.part, |parser| {
        let mut rows = RowReader::new(parser)?;
        let mut had_formulas = false;
        while let Some(piece) = rows.next()? {
            match piece {
                SheetPiece::Section(section) => rows.root.children.push(section),
                SheetPiece::Row(_, row) => had_formulas |= row.find("f").is_some(),
                SheetPiece::RowsStart(_) | SheetPiece::RowsEnd => {}
            }
        }
        Ok((rows.root, had_formulas))
    })?;
    if had_formulas {
        output.forget_calculation_order()?;
    }
    let is_selected = root.at(&["sheetViews", "sheetView"]).is_some_and(|view| view.flag("tabSelected"));
    root.children.retain(|section| !REPLACED.contains(&section.name()));
    // A table has filter buttons of its own, which the sheet's may not overlap.
    let has_table = tables::refit(book, sheet, &mut root, new, output)?;
    let filtered = new.filtered().filter(|_| !has_table);
    workbook::set_filter(&mut output.workbook, sheet.id.0, &sheet.name, filtered);
    describe(&mut root, new, filtered, is_selected);
    if let Some(id) = new_drawing {
        workbook::link_drawing(&mut root, &id, output.dialect.links);
    }
    write(root, (&sheet.name, &sheet.part), new, formats, output)
}

/// Adds each section that the sheet lacks, with an empty `sheetData` to mark the place of the rows.
fn describe(root: &mut Element, new: &NewSheet, filtered: Option<CellRange>, is_selected: bool) {
    let p = root.shell();
    let mut properties = p.kin("sheetPr");
    properties.children.extend(new.tab_colour.map(|colour| p.kin("tabColor").with("rgb", format!("FF{colour}"))));
    let mut lists = p.kin("dataValidations");
    lists
        .children
        .extend(new.drop_downs.iter().filter_map(|list| Some(validation::rule(&p, list.cells, &list.formula()?))));
    let sections = [
        Some(properties.with_child(p.kin(r#"pageSetUpPr fitToPage="1""#))),
        Some(p.kin("dimension").with("ref", new.extent())),
        Some(p.kin("sheetViews").with_child(view(&p, new, is_selected))),
        Some(p.kin("sheetFormatPr").with("defaultRowHeight", fit::LINE_POINTS)),
        Some(p.kin("sheetData")),
        filtered.map(|block| p.kin("autoFilter").with("ref", block)),
        Some(lists.children.len()).filter(|&count| count > 0).map(|count| lists.with("count", count)),
        Some(p.kin(r#"pageMargins left="0.5" right="0.5" top="0.6" bottom="0.6" header="0.3" footer="0.3""#)),
        Some(p.kin(r#"pageSetup orientation="landscape" fitToHeight="0""#)),
        // Text such as a single die would otherwise carry Excel's green warning corner.
        Some(
            p.kin("ignoredErrors")
                .with_child(p.kin(r#"ignoredError numberStoredAsText="1""#).with("sqref", new.extent())),
        ),
    ];
    for wanted in sections.into_iter().flatten() {
        section(root, wanted);
    }
}

fn view(p: &Element, new: &NewSheet, is_selected: bool) -> Element {
    let mut view = p.kin(r#"sheetView workbookViewId="0""#);
    if is_selected {
        view.set("tabSelected", 1);
    }
    if new.hide_gridlines {
        view.set("showGridLines", 0);
    }
    if let Some(row) = new.header_row.filter(|&row| row < MOST_FROZEN_ROWS) {
        let pane = p.kin(r#"pane activePane="bottomLeft" state="frozen""#).with("ySplit", row + 1);
        view.children =
            vec![pane.with("topLeftCell", CellRef::new(row + 1, 0)), p.kin(r#"selection pane="bottomLeft""#)];
    }
    view
}

fn columns(p: &Element, widths: &[f64]) -> Element {
    let mut cols = p.kin("cols");
    for (&width, col) in widths.iter().zip(1..=CellRef::LAST.col + 1) {
        cols.children
            .push(p.kin(&format!(r#"col min="{col}" max="{col}" width="{}" customWidth="1""#, stored_width(width))));
    }
    cols
}

fn write(
    mut root: Element,
    (name, part): (&str, &str),
    new: &NewSheet,
    formats: &mut Formats<'_>,
    output: &mut Output<'_>,
) -> Result<()> {
    let widths = fit::widths(new);
    let cols = columns(&root, &widths);
    section(&mut root, cols);
    let mut part = output.start(part)?;
    let mut text = DECLARATION.to_owned();
    let p = root.prefix();
    root.write_start(&mut text);
    for section in &root.children {
        if !section.is("sheetData") {
            section.write(&mut text);
            continue;
        }
        section.write_start(&mut text);
        for (cells, row) in new.rows.iter().zip(0..).filter(|(cells, _)| !cells.is_empty()) {
            let height = fit::height(cells, &widths).map(|points| format!(r#" ht="{points}" customHeight="1""#));
            let _ = write!(text, r#"<{p}row r="{}"{}>"#, row + 1, height.unwrap_or_default());
            for (cell, col) in cells.iter().zip(0..) {
                let at = CellRef::new(row, col);
                cell.content.check(name, at)?;
                if *cell != NewCell::default() {
                    cell.content.write(p, at, formats.of(cell.style, &cell.content)?, &mut text);
                }
            }
            text.extend(["</", p, "row>"]);
            if text.len() > 1 << 16 {
                part.take(&mut text)?;
            }
        }
        section.write_end(&mut text);
    }
    root.write_end(&mut text);
    part.take(&mut text)?;
    output.keep(part)
}

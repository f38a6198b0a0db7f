//! Writes a whole sheet from a [`NewSheet`], as a new part or over an old one.

use std::fmt::Write;

use super::columns::stored_width;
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
    write(root, name, &part, new, formats, output)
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
    let filtered = if has_table { None } else { new.filtered() };
    workbook::set_filter(&mut output.workbook, sheet.id.0, &sheet.name, filtered);
    describe(&mut root, new, filtered, is_selected);
    if let Some(id) = new_drawing {
        workbook::link_drawing(&mut root, &id, output.dialect.links);
    }
    write(root, &sheet.name, &sheet.part, new, formats, output)
}

/// Adds each section that the sheet lacks, with an empty `sheetData` to mark the place of the rows.
fn describe(root: &mut Element, new: &NewSheet, filtered: Option<CellRange>, is_selected: bool) {
    section(root, properties(root, new));
    section(root, root.new_element("dimension").with("ref", new.extent()));
    section(root, root.new_element("sheetViews").with_child(view(root, new, is_selected)));
    section(root, root.new_element("sheetFormatPr").with("defaultRowHeight", fit::LINE_POINTS));
    section(root, root.new_element("sheetData"));
    if let Some(block) = filtered {
        section(root, root.new_element("autoFilter").with("ref", block));
    }
    if let Some(rules) = validations(root, new) {
        section(root, rules);
    }
    section(
        root,
        root.new_element(r#"pageMargins left="0.5" right="0.5" top="0.6" bottom="0.6" header="0.3" footer="0.3""#),
    );
    section(root, root.new_element(r#"pageSetup orientation="landscape" fitToHeight="0""#));

    // Text such as a single die would otherwise carry Excel's green warning corner.
    let ignored = root.new_element(r#"ignoredError numberStoredAsText="1""#).with("sqref", new.extent());
    section(root, root.new_element("ignoredErrors").with_child(ignored));
}

fn properties(root: &Element, new: &NewSheet) -> Element {
    let mut properties = root.new_element("sheetPr");
    if let Some(colour) = new.tab_colour {
        properties.children.push(root.new_element("tabColor").with("rgb", format!("FF{colour}")));
    }
    properties.with_child(root.new_element(r#"pageSetUpPr fitToPage="1""#))
}

/// `None` if no drop-down list has any choices.
fn validations(root: &Element, new: &NewSheet) -> Option<Element> {
    let mut rules = root.new_element("dataValidations");
    for list in &new.drop_downs {
        if let Some(formula) = list.formula() {
            rules.children.push(validation::rule(root, list.cells, &formula));
        }
    }
    let count = rules.children.len();
    if count == 0 { None } else { Some(rules.with("count", count)) }
}

fn view(root: &Element, new: &NewSheet, is_selected: bool) -> Element {
    let mut view = root.new_element(r#"sheetView workbookViewId="0""#);
    if is_selected {
        view.set("tabSelected", 1);
    }
    if new.hide_gridlines {
        view.set("showGridLines", 0);
    }
    if let Some(row) = new.header_row.filter(|&row| row < MOST_FROZEN_ROWS) {
        let mut pane = root.new_element(r#"pane activePane="bottomLeft" state="frozen""#);
        pane.set("ySplit", row + 1);
        pane.set("topLeftCell", CellRef::new(row + 1, 0));
        view.children = vec![pane, root.new_element(r#"selection pane="bottomLeft""#)];
    }
    view
}

fn columns(root: &Element, widths: &[f64]) -> Element {
    let mut cols = root.new_element("cols");
    for (&width, col) in widths.iter().zip(1..=CellRef::LAST.col + 1) {
        let tag = format!(r#"col min="{col}" max="{col}" width="{}" customWidth="1""#, stored_width(width));
        cols.children.push(root.new_element(&tag));
    }
    cols
}

fn write(
    mut root: Element,
    name: &str,
    part: &str,
    new: &NewSheet,
    formats: &mut Formats<'_>,
    output: &mut Output<'_>,
) -> Result<()> {
    let widths = fit::widths(new);
    let cols = columns(&root, &widths);
    section(&mut root, cols);

    let mut part = output.start(part)?;
    let mut text = DECLARATION.to_owned();
    let prefix = root.prefix();
    root.write_start(&mut text);
    for section in &root.children {
        if !section.is("sheetData") {
            section.write(&mut text);
            continue;
        }
        section.write_start(&mut text);
        for (cells, row) in new.rows.iter().zip(0..).filter(|(cells, _)| !cells.is_empty()) {
            write_row_start(prefix, row, fit::height(cells, &widths), &mut text);
            for (cell, col) in cells.iter().zip(0..) {
                let at = CellRef::new(row, col);
                cell.content.check(name, at)?;
                if *cell != NewCell::default() {
                    cell.content.write(prefix, at, formats.of(cell.style, &cell.content)?, &mut text);
                }
            }
            text.extend(["</", prefix, "row>"]);
            part.take_if_long(&mut text)?;
        }
        section.write_end(&mut text);
    }
    root.write_end(&mut text);
    part.take(&mut text)?;
    output.keep(part)
}

fn write_row_start(prefix: &str, row: u32, points: Option<f64>, out: &mut String) {
    let _ = write!(out, r#"<{prefix}row r="{}""#, row + 1);
    if let Some(points) = points {
        let _ = write!(out, r#" ht="{points}" customHeight="1""#);
    }
    out.push('>');
}

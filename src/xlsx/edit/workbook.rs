//! Changes to the workbook part, and the order in which a worksheet's sections must stand.

use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::error::{Result, XlsxError};
use crate::xlsx::strings::encode;
use crate::xlsx::xml::{Element, is_forbidden};

const FILTER_NAME: &str = "_xlnm._FilterDatabase";
/// Excel's limit, in UTF-16 units.
const MAX_SHEET_NAME: usize = 31;
/// Once a sheet has an id as high as this, a new one takes the lowest that is free.
const HIGH_SHEET_ID: u16 = 60_000;

#[rustfmt::skip]
const SHEET_SECTIONS: [&str; 30] = [
    "sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData", "sheetCalcPr", "sheetProtection",
    "protectedRanges", "scenarios", "autoFilter", "sortState", "dataConsolidate", "customSheetViews", "mergeCells",
    "phoneticPr", "conditionalFormatting", "dataValidations", "hyperlinks", "printOptions", "pageMargins",
    "pageSetup", "headerFooter", "rowBreaks", "colBreaks", "customProperties", "cellWatches", "ignoredErrors",
    "smartTags", "drawing",
];

/// The worksheet's section that is named like `new`; or `new`, put where the schema wants it.
pub fn section(worksheet: &mut Element, new: Element) -> &mut Element {
    let earlier = SHEET_SECTIONS.split(|name| new.is(name)).next().unwrap_or_default();
    worksheet.ensure(new, earlier)
}

/// Points a worksheet at a new drawing.
pub fn link_drawing(worksheet: &mut Element, id: &str, links_namespace: &str) {
    worksheet.children.retain(|section| !section.is("drawing"));
    let mut drawing = worksheet.new_element("drawing");
    let prefix = drawing.bind(links_namespace, "r");
    section(worksheet, drawing.with(&format!("{prefix}id"), id));
}

pub fn check_name(name: &str, is_taken: bool) -> Result<()> {
    let is_unfit = |c: char| "[]:*?/\\".contains(c) || c.is_control() || is_forbidden(c);
    let why = if name.trim().is_empty() || name.encode_utf16().count() > MAX_SHEET_NAME {
        "Excel wants from 1 to 31 characters"
    } else if name.contains(is_unfit) {
        "Excel does not allow [ ] : * ? / or \\"
    } else if name.starts_with('\'') || name.ends_with('\'') {
        "Excel does not allow an apostrophe at either end"
    } else if name.eq_ignore_ascii_case("history") {
        "Excel keeps that name for itself"
    } else if is_taken {
        "the workbook already has a sheet of that name"
    } else {
        return Ok(());
    };
    Err(XlsxError::SheetName { name: name.replace(char::is_control, " "), why })
}

/// Lists a sheet last, since defined names know sheets by position. Gives that position.
pub fn append_sheet(
    workbook: &mut Element,
    name: &str,
    link_id: &str,
    links_namespace: &str,
    is_hidden: bool,
) -> usize {
    let prefix = workbook.bind(links_namespace, "r");
    let sheets = workbook.ensure(workbook.new_element("sheets"), &[]);
    let ids: Vec<u16> = sheets.children.iter().filter_map(|sheet| sheet.number::<u16>("sheetId")).collect();
    let first_try = match ids.iter().max() {
        Some(&highest) if highest < HIGH_SHEET_ID => highest + 1,
        _ => 1,
    };
    let id = (first_try..u16::MAX).find(|id| !ids.contains(id)).unwrap_or(u16::MAX);
    let mut sheet = sheets.new_element("sheet").with("name", encode(name)).with("sheetId", id);
    if is_hidden {
        sheet.set("state", "hidden");
    }
    sheets.children.push(sheet.with(&format!("{prefix}id"), link_id));
    sheets.children.len() - 1
}

/// Sets or removes the hidden name by which Excel knows a sheet's filtered block.
pub fn set_filter(workbook: &mut Element, position: usize, sheet: &str, block: Option<CellRange>) {
    let names = names(workbook);
    let is_old = |name: &Element| name.has("name", FILTER_NAME) && name.number("localSheetId") == Some(position);
    let place = names.children.iter().position(is_old);
    names.children.retain(|name| !is_old(name));
    if let Some(block) = block {
        let name =
            names.new_element("definedName").with("name", FILTER_NAME).with("localSheetId", position).with("hidden", 1);
        let name = name.with_text(&format!("{}:{}", on_sheet(sheet, block.first), fixed(block.last)));
        names.children.insert(place.unwrap_or(names.children.len()), name);
    }
    remove_if_empty(workbook, "definedNames");
}

/// Drops a list that has no entries, for which Excel would repair the file.
pub fn remove_if_empty(parent: &mut Element, list: &str) {
    parent.children.retain(|child| !child.is(list) || !child.children.is_empty());
}

/// Gives a cell a name, unless the name already stands for something.
pub fn define(workbook: &mut Element, name: &str, sheet: &str, at: CellRef) {
    let names = names(workbook);
    let is_namesake = |other: &Element| {
        let is_global = other.get("localSheetId").is_none();
        is_global && other.get("name").is_some_and(|spelling| spelling.eq_ignore_ascii_case(name))
    };
    names.children.retain(|other| !is_namesake(other) || !other.text().contains("#REF!"));
    if !names.children.iter().any(is_namesake) {
        names.children.push(names.new_element("definedName").with("name", name).with_text(&on_sheet(sheet, at)));
    }
}

fn names(workbook: &mut Element) -> &mut Element {
    workbook.ensure(workbook.new_element("definedNames"), &["sheets", "functionGroups", "externalReferences"])
}

fn on_sheet(sheet: &str, at: CellRef) -> String {
    format!("'{}'!{}", sheet.replace('\'', "''"), fixed(at))
}

/// `$B$2`.
fn fixed(at: CellRef) -> String {
    let address = at.to_string();
    let letters = address.trim_end_matches(|c: char| c.is_ascii_digit());
    format!("${letters}${}", at.row + 1)
}

pub fn ask_for_recalculation(workbook: &mut Element) {
    let earlier = ["sheets", "functionGroups", "externalReferences", "definedNames"];
    let calculation = workbook.ensure(workbook.new_element("calcPr"), &earlier);
    if !calculation.flag("fullCalcOnLoad") {
        calculation.set("fullCalcOnLoad", 1);
    }
}

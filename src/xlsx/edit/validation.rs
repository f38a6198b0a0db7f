//! Drop-down lists on a sheet that is there already.

use super::content::DropDown;
use super::workbook::section;
use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::layout::areas;
use crate::xlsx::xml::Element;

/// A list to pick from, for cells of one column. Other words may still be typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ColumnDropDown {
    pub cells: CellRange,
    /// What gives the choices, with `#` for the number of the cell's own row.
    pub formula: String,
}

impl DropDown {
    pub fn offer(&self) -> Option<ColumnDropDown> {
        Some(ColumnDropDown { cells: self.cells, formula: self.formula()? })
    }
}

/// Changes the choices of the lists on these cells that were typed in.
pub fn change_drop_downs(worksheet: &mut Element, lists: &[DropDown]) {
    let Some(rules) = worksheet.child_mut("dataValidations") else { return };
    for rule in &mut rules.children {
        let blocks = areas(rule).unwrap_or_default();
        let new = lists.iter().find(|list| blocks.iter().any(|block| block.overlaps(list.cells)));
        let Some(choices) = new.and_then(DropDown::formula) else { continue };
        if let Some(formula) = rule.child_mut("formula1")
            && is_typed_in(&formula.text())
        {
            formula.set_text(&choices);
        }
    }
}

/// Whether a rule's formula is the choices themselves, and not a way to find them.
fn is_typed_in(formula: &str) -> bool {
    formula.starts_with('"')
}

/// A cell can have only one rule, so the list begins below the last of its cells that has one.
pub fn add(worksheet: &mut Element, ColumnDropDown { cells, formula }: &ColumnDropDown) {
    let first_row = first_row_below_rules(worksheet, *cells);
    if first_row > cells.last.row {
        return;
    }
    let cells = CellRange::new(CellRef { row: first_row, ..cells.first }, cells.last);
    let formula =
        if is_typed_in(formula) { formula.clone() } else { formula.replace('#', &(first_row + 1).to_string()) };
    let rules = section(worksheet, worksheet.new_element("dataValidations"));
    rules.children.push(rule(rules, cells, &formula));
    rules.set("count", rules.children.len());
}

fn first_row_below_rules(worksheet: &Element, cells: CellRange) -> u32 {
    let mut first_row = cells.first.row;
    worksheet.walk(&mut |element| {
        if !element.is("dataValidation") {
            return;
        }
        for block in areas(element).unwrap_or_default() {
            if block.overlaps(cells) {
                first_row = first_row.max(block.last.row + 1);
            }
        }
    });
    first_row
}

/// The rule for a drop-down list. `model` is any element of the sheet.
pub fn rule(model: &Element, cells: CellRange, formula: &str) -> Element {
    let list = model.new_element(r#"dataValidation type="list" allowBlank="1""#).with("sqref", cells);
    list.with_child(model.new_element("formula1").with_text(formula))
}

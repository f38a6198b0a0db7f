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
pub fn relist(worksheet: &mut Element, lists: &[DropDown]) {
    for rule in worksheet.child_mut("dataValidations").into_iter().flat_map(|rules| &mut rules.children) {
        let blocks = areas(rule).unwrap_or_default();
        let new = lists.iter().find(|list| blocks.iter().any(|block| block.overlaps(list.cells)));
        let typed = rule.child_mut("formula1").filter(|formula| formula.text().starts_with('"'));
        typed.zip(new.and_then(DropDown::formula)).into_iter().for_each(|(formula, text)| formula.set_text(&text));
    }
}

/// A cell can have only one rule, so the list begins below the last of its cells that has one.
pub fn add(worksheet: &mut Element, ColumnDropDown { cells, formula }: &ColumnDropDown) {
    let mut first = cells.first.row;
    worksheet.walk(&mut |rule| {
        let blocks = Some(rule).filter(|rule| rule.is("dataValidation")).and_then(areas).into_iter().flatten();
        first = blocks.filter(|block| block.overlaps(*cells)).map(|block| block.last.row + 1).fold(first, u32::max);
    });
    if first <= cells.last.row {
        let rules = worksheet.kin("dataValidations");
        let rules = section(worksheet, rules);
        let is_typed = formula.starts_with('"');
        let formula = if is_typed { formula.clone() } else { formula.replace('#', &(first + 1).to_string()) };
        rules.children.push(rule(rules, CellRange::new(CellRef { row: first, ..cells.first }, cells.last), &formula));
        rules.set("count", rules.children.len());
    }
}

pub fn rule(kin: &Element, cells: CellRange, formula: &str) -> Element {
    let list = kin.kin(r#"dataValidation type="list" allowBlank="1""#).with("sqref", cells);
    list.with_child(kin.kin("formula1").with_text(formula))
}

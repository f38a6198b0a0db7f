//! The faults of a sheet's rows, cells and formulas.

use std::collections::{BTreeMap, HashSet};

use super::{Address, Block, Check, Element, address, all, block, children, number, words};

const SHEET_ORDER: &str = "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection \
    protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr \
    conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks \
    colBreaks customProperties cellWatches ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF drawingHF \
    picture oleObjects controls webPublishItems tableParts extLst";
/// In UTF-16 units.
const LONGEST_TEXT: usize = 32_767;
/// An escape such as `_x000a_` is this much longer than the character that it stands for.
const ESCAPE_EXCESS: usize = 6;
/// Far past any real row, and low enough to count on from.
const HIGHEST_ROW: i64 = 1 << 32;

/// The formulas of a sheet that have been met so far.
#[derive(Default)]
struct FormulasSeen<'a> {
    cells: Vec<Address>,
    arrays: Vec<Block>,
    /// The ids of the shared formulas that have been spelt out.
    shared: HashSet<Option<&'a str>>,
}

fn cell_text(cell: Element<'_>, strings: &[String]) -> String {
    let Some(value) = all(cell, "v").next().and_then(|v| v.text()) else { return words(cell) };
    if cell.attribute("t") == Some("s")
        && let Ok(index) = value.parse::<usize>()
        && let Some(shared) = strings.get(index)
    {
        return shared.clone();
    }
    value.to_owned()
}

impl<'a> Check<'a> {
    /// Gives the cells that have formulas.
    pub(super) fn worksheet(
        &mut self,
        part: &str,
        root: Element<'a>,
        formats: usize,
        strings: &[String],
    ) -> Vec<Address> {
        self.order(part, root, SHEET_ORDER);
        let columns: Vec<_> = all(root, "cols").flat_map(|list| children(list, &[])).collect();
        let are_apart = columns.windows(2).all(|pair| number(pair[0], "max") < number(pair[1], "min"));
        self.require(are_apart, part, "columns overlap");

        let mut texts = BTreeMap::new();
        let mut formulas = FormulasSeen::default();
        let mut last_row = 0;
        for row in children(root, &["sheetData"]) {
            let index = number(row, "r").unwrap_or(last_row + 1).min(HIGHEST_ROW);
            self.require(index > last_row, part, format!("row {index} out of order"));
            last_row = index;

            let mut last_col = 0;
            for cell in all(row, "c") {
                let at = cell.attribute("r").and_then(address).unwrap_or((index, last_col + 1));
                self.require(at.0 == index && at.1 > last_col, part, format!("cell {at:?} out of order"));
                if at.0 == index {
                    last_col = at.1;
                }
                let is_format_known = number(cell, "s") < Some(formats as i64);
                self.require(is_format_known, part, format!("cell {at:?} has an unknown format"));

                let text = cell_text(cell, strings);
                let length = text.encode_utf16().count().saturating_sub(ESCAPE_EXCESS * text.matches("_x00").count());
                self.require(length <= LONGEST_TEXT, part, format!("cell {at:?} too long"));
                texts.insert(at, text);
                self.cell_formulas(part, cell, at, &mut formulas);
            }
        }
        self.tables(part, root, &texts, &formulas.cells);
        formulas.cells
    }

    fn cell_formulas(&mut self, part: &str, cell: Element<'a>, at: Address, seen: &mut FormulasSeen<'a>) {
        let holds_cell =
            |[first, last]: &Block| (first.0..=last.0).contains(&at.0) && (first.1..=last.1).contains(&at.1);
        if cell.attribute("t") == Some("inlineStr") && seen.arrays.iter().any(holds_cell) {
            self.fault(part, format!("cell {at:?} typed into an array"));
        }
        for formula in all(cell, "f") {
            seen.cells.push(at);
            match (formula.attribute("t"), formula.attribute("ref")) {
                (Some("shared"), Some(_)) => {
                    seen.shared.insert(formula.attribute("si"));
                }
                (Some("shared"), None) => {
                    let is_spelt_out = seen.shared.contains(&formula.attribute("si"));
                    self.require(is_spelt_out, part, format!("cell {at:?} shares a lost formula"));
                }
                (Some("array"), Some(cells)) => seen.arrays.extend(block(cells)),
                _ => {}
            }
        }
    }
}

//! The faults of Excel Tables, filters, merged cells and validations, which the Open XML SDK's validator misses.

use std::collections::{BTreeMap, HashSet};

use super::{Address, Block, Check, Element, all, block, children, name, number};

fn overlap([first, last]: Block, [other_first, other_last]: Block) -> bool {
    let share_rows = first.0 <= other_last.0 && other_first.0 <= last.0;
    let share_columns = first.1 <= other_last.1 && other_first.1 <= last.1;
    share_rows && share_columns
}

fn any_overlap(blocks: &[Block]) -> bool {
    blocks.iter().enumerate().any(|(index, a)| blocks[..index].iter().any(|b| overlap(*a, *b)))
}

fn block_of(node: Element<'_>) -> Option<Block> {
    block(node.attribute("ref")?)
}

fn filter_of(parent: Element<'_>) -> Option<Block> {
    children(parent, &[]).into_iter().find(|child| name(*child) == "autoFilter").and_then(block_of)
}

/// The cells that a validation applies to. Its newer form has them in a child.
fn validated_cells(validation: Element<'_>) -> Option<&str> {
    match validation.attribute("sqref") {
        Some(cells) => Some(cells),
        None => all(validation, "sqref").next()?.text(),
    }
}

impl<'a> Check<'a> {
    /// `texts` are the sheet's cells, and `formulas` those that have one.
    pub(super) fn tables(
        &mut self,
        sheet: &str,
        root: Element<'a>,
        texts: &BTreeMap<Address, String>,
        formulas: &[Address],
    ) {
        let merges: Vec<Block> = all(root, "mergeCell").filter_map(block_of).collect();
        let mut blocks = Vec::new();
        if let Some(filter) = filter_of(root) {
            blocks.push(filter);
        }
        for (part, table) in self.linked(sheet, "table") {
            let whole = block_of(table).unwrap_or_default();
            self.require(merges.iter().all(|merge| !overlap(*merge, whole)), &part, "holds merged cells");
            self.table(&part, table, texts, formulas);
            blocks.push(whole);
        }
        self.require(!any_overlap(&blocks), sheet, "tables or filters overlap");
        self.require(!any_overlap(&merges), sheet, "merged cells overlap");

        let cells = all(root, "dataValidation").filter_map(validated_cells);
        let validated: Vec<Block> = cells.flat_map(str::split_whitespace).filter_map(block).collect();
        self.require(!any_overlap(&validated), sheet, "validations overlap");

        for list in ["mergeCells", "dataValidations", "tableParts", "hyperlinks", "ignoredErrors"] {
            let is_sound = all(root, list).all(|it| !children(it, &[]).is_empty() || number(it, "count") == Some(0));
            self.require(is_sound, sheet, format!("empty {list}"));
        }
        self.tables_named(sheet, root);
    }

    /// A Table must agree with the cells under it.
    fn table(&mut self, part: &str, table: Element<'a>, texts: &BTreeMap<Address, String>, formulas: &[Address]) {
        let [(top, left), (bottom, right)] = block_of(table).unwrap_or_default();
        let headings = number(table, "headerRowCount").unwrap_or(1);
        let totals = number(table, "totalsRowCount").unwrap_or(0);
        let columns = children(table, &["tableColumns"]);
        self.require(columns.len() as i64 == right - left + 1, part, "columns do not match its width");
        self.require(bottom - top >= headings + totals, part, "no room for a row");
        let is_filtered = filter_of(table).is_none_or(|filter| filter == [(top, left), (bottom - totals, right)]);
        self.require(is_filtered, part, "filter does not match its rows");

        let mut names = HashSet::new();
        for (column, col) in columns.into_iter().zip(left..) {
            let heading = column.attribute("name").unwrap_or_default().replace("_x000a_", "\n");
            let is_there = headings == 0 || texts.get(&(top, col)) == Some(&heading);
            self.require(is_there, part, format!("heading {heading} is not in its cell"));
            self.require(names.insert(heading.to_lowercase()), part, format!("heading {heading} used twice"));

            let total = texts.get(&(bottom, col)).map_or("", String::as_str);
            let is_label = column.attribute("totalsRowFunction").is_none_or(|it| it == "none")
                && total == column.attribute("totalsRowLabel").unwrap_or_default();
            let is_kept = is_label || formulas.contains(&(bottom, col));
            self.require(totals == 0 || is_kept, part, format!("Total Row overwritten under {heading}"));
        }
    }

    /// Every Table that a formula names must be there.
    fn tables_named(&mut self, sheet: &str, root: Element<'a>) {
        let known: HashSet<String> =
            self.roots.values().filter_map(|it| it.attribute("displayName")).map(str::to_lowercase).collect();
        for formula in all(root, "f").filter_map(|it| it.text()) {
            let outside_quotes: String = formula.split('"').step_by(2).collect();
            for (bracket, _) in outside_quotes.match_indices('[') {
                let before = &outside_quotes[..bracket];
                let table =
                    before.rsplit(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).next().unwrap_or_default();
                let is_known = table.is_empty() || known.contains(&table.to_lowercase());
                self.require(is_known, sheet, format!("names a lost table {table}"));
            }
        }
    }
}

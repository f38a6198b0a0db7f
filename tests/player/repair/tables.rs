//! The faults of Excel Tables, filters, merged cells and validations, which the Open XML SDK's validator misses.

use std::collections::{BTreeMap, HashSet};

use super::{Check, Element, all, block, children, name, number};

type Block = [(i64, i64); 2];

fn overlap([a, b]: Block, [c, d]: Block) -> bool {
    a.0 <= d.0 && c.0 <= b.0 && a.1 <= d.1 && c.1 <= b.1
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

impl<'a> Check<'a> {
    /// `texts` are the sheet's cells, and `formulas` those that have one.
    pub(super) fn tables(
        &mut self,
        sheet: &str,
        root: Element<'a>,
        texts: &BTreeMap<(i64, i64), String>,
        formulas: &[(i64, i64)],
    ) {
        let merges: Vec<Block> = all(root, "mergeCell").filter_map(block_of).collect();
        let mut blocks = Vec::from_iter(filter_of(root));
        for (part, table) in self.linked(sheet, "table") {
            let whole @ [first, last] = block_of(table).unwrap_or_default();
            let headings = number(table, "headerRowCount").unwrap_or(1);
            let totals = number(table, "totalsRowCount").unwrap_or(0);
            let columns = children(table, &["tableColumns"]);
            let mut names = HashSet::new();
            self.require(columns.len() as i64 == last.1 - first.1 + 1, &part, "columns do not match its width");
            self.require(last.0 - first.0 >= headings + totals, &part, "no room for a row");
            let is_filtered = filter_of(table).is_none_or(|filter| filter == [first, (last.0 - totals, last.1)]);
            self.require(is_filtered, &part, "filter does not match its rows");
            self.require(merges.iter().all(|merge| !overlap(*merge, whole)), &part, "holds merged cells");
            for (column, col) in columns.into_iter().zip(first.1..) {
                let heading = column.attribute("name").unwrap_or_default().replace("_x000a_", "\n");
                let is_there = headings == 0 || texts.get(&(first.0, col)) == Some(&heading);
                self.require(is_there, &part, format!("heading {heading} is not in its cell"));
                self.require(names.insert(heading.to_lowercase()), &part, format!("heading {heading} used twice"));
                let total = texts.get(&(last.0, col)).map_or("", String::as_str);
                let is_kept = formulas.contains(&(last.0, col))
                    || column.attribute("totalsRowFunction").is_none_or(|it| it == "none")
                        && total == column.attribute("totalsRowLabel").unwrap_or_default();
                self.require(totals == 0 || is_kept, &part, format!("Total Row overwritten under {heading}"));
            }
            blocks.push(whole);
        }
        self.require(!any_overlap(&blocks), sheet, "tables or filters overlap");
        self.require(!any_overlap(&merges), sheet, "merged cells overlap");
        let cells = all(root, "dataValidation")
            .filter_map(|it| it.attribute("sqref").or_else(|| all(it, "sqref").next()?.text()));
        let validated: Vec<Block> = cells.flat_map(str::split_whitespace).filter_map(block).collect();
        self.require(!any_overlap(&validated), sheet, "validations overlap");
        for list in ["mergeCells", "dataValidations", "tableParts", "hyperlinks", "ignoredErrors"] {
            self.require(
                all(root, list).all(|it| !children(it, &[]).is_empty() || number(it, "count") == Some(0)),
                sheet,
                format!("empty {list}"),
            );
        }
        self.tables_named(sheet, root);
    }

    fn tables_named(&mut self, sheet: &str, root: Element<'a>) {
        let known: HashSet<String> =
            self.roots.values().filter_map(|it| it.attribute("displayName")).map(str::to_lowercase).collect();
        for formula in all(root, "f").filter_map(|it| it.text()) {
            let code: String = formula.split('"').step_by(2).collect();
            for (before, _) in code.match_indices('[').map(|(at, _)| code.split_at(at)) {
                let table =
                    before.rsplit(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).next().unwrap_or_default();
                self.require(
                    table.is_empty() || known.contains(&table.to_lowercase()),
                    sheet,
                    format!("names a lost table {table}"),
                );
            }
        }
    }
}

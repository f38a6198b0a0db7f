//! Excel tables, whose headings must match the cells that they stand in.

use std::collections::BTreeMap;

use super::content::{Content, NewSheet};
use super::follow::{Follower, revise};
use super::output::Output;
use super::reshape::{Growth, List};
use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::book::{Book, Sheet};
use crate::xlsx::error::{Result, XlsxError};
use crate::xlsx::layout::{ExcelTable, block_of};
use crate::xlsx::strings::{decode, encode};
use crate::xlsx::xml::Element;

struct TablePart {
    part: String,
    root: Element,
    block: CellRange,
}

impl TablePart {
    fn read(book: &Book, part: String) -> Option<Self> {
        let root = book.package.tree(&part).ok()?;
        Some(Self { block: CellRange::parse(&root.get("ref")?)?, part, root })
    }

    /// Moves the table to `block`, and has it take in the rows and columns that its list has gained.
    fn resize(&mut self, mut block: CellRange, list: Option<&List>) {
        let has_total_row = ExcelTable::read(&self.root).is_some_and(|it| it.has_total_row);
        if let Some((list, columns)) = list.zip(self.root.child_mut("tableColumns")) {
            if !has_total_row && list.last.row > list.block.last.row {
                block.last.row = block.last.row.max(list.last.row);
            }
            while let Some(heading) = list.headings.get(&(block.last.col + 1)) {
                let id = columns
                    .children
                    .iter()
                    .filter_map(|it| it.number::<u32>("id"))
                    .max()
                    .unwrap_or(0)
                    .saturating_add(1);
                let name = encode(heading).replace('\n', "_x000a_");
                columns.children.push(columns.kin("tableColumn").with("id", id).with("name", name));
                columns.set("count", columns.children.len());
                block.last.col += 1;
            }
        }
        if block != std::mem::replace(&mut self.block, block) {
            self.root.set("ref", block);
            block.last.row = block.last.row.saturating_sub(has_total_row.into());
            self.root.child_mut("autoFilter").into_iter().for_each(|filter| filter.set("ref", block));
        }
    }

    fn headings(&self) -> impl Iterator<Item = (CellRef, Content)> {
        let CellRef { row, col } = self.block.first;
        let columns = if self.root.has("headerRowCount", "0") { &[] } else { self.root.list("tableColumns") };
        let name = |column: &Element| Content::from(&*decode(&column.get("name").unwrap_or_default()));
        columns.iter().zip(col..).map(move |(column, col)| (CellRef::new(row, col), name(column)))
    }
}

/// Brings a sheet's tables into line with its new shape. Gives the formulas that fill the columns of the one over its
/// list. Refuses to change a heading: formulas and pivot tables anywhere in the workbook may use it.
pub fn follow<'a>(
    follower: &Follower<'_>,
    sheet: &Sheet,
    edited: impl Fn(CellRef) -> Option<&'a Content>,
    output: &mut Output<'_>,
) -> Result<BTreeMap<u32, String>> {
    let book = follower.book;
    let mut calculated = BTreeMap::new();
    let Ok(links) = book.package.links(&sheet.part) else { return Ok(calculated) };
    for mut table in links.parts("table").filter_map(|part| TablePart::read(book, part)) {
        let before = table.root.clone();
        let reshape = follower.reshapes.get(&sheet.id);
        let list = reshape.and_then(|it| it.list.as_ref()).filter(|list| list.is_under(table.block));
        let first_row = table.block.first.row + 1;
        table.root.walk_mut(&mut |it| match (it.name(), reshape.zip(block_of(it))) {
            ("calculatedColumnFormula", _) => {
                revise(it, |text| follower.rule(text, sheet.id, CellRef::new(first_row, 0), CellRef::new(first_row, 0)))
            }
            ("totalsRowFormula", _) => revise(it, |text| follower.formula(text, Some(sheet.id), None)),
            ("sortState" | "sortCondition", Some((reshape, old))) => it.set("ref", reshape.block(old, Growth::Grows)),
            _ => {}
        });
        if let Some(reshape) = reshape {
            let moved = CellRange::new(reshape.shifted(table.block.first), reshape.shifted(table.block.last));
            table.resize(moved, list);
        }
        if list.is_some() {
            let columns = table.root.list("tableColumns").iter().zip(table.block.first.col..);
            let formulas = columns.filter_map(|(it, col)| Some((col, it.child("calculatedColumnFormula")?)));
            calculated
                .extend(formulas.filter(|(_, it)| !it.flag("array")).map(|(col, it)| (col, it.text().into_owned())));
        }
        if table.root != before {
            output.put(&table.part, &table.root)?;
        }
        if let Some((at, _)) = table.headings().find(|(at, old)| edited(*at).is_some_and(|new| new != old)) {
            let why =
                "it is a heading of an Excel table. Click in the table and choose Table Design > Convert to Range";
            return Err(XlsxError::Unwritable { place: format!("{}!{at}", sheet.name), why });
        }
    }
    Ok(calculated)
}

/// Fits the tables of a sheet to its new content, and drops any whose headings are gone. Says whether any are left.
pub fn refit(
    book: &Book,
    sheet: &Sheet,
    worksheet: &mut Element,
    new: &NewSheet,
    output: &mut Output<'_>,
) -> Result<bool> {
    let Some(list) = worksheet.child_mut("tableParts") else { return Ok(false) };
    let links = book.package.links(&sheet.part)?;
    let by_id = links.by_id();
    let content = |at: CellRef| Some(&new.rows.get(at.row as usize)?.get(at.col as usize)?.content);
    let fits = |table: &TablePart| table.headings().all(|(at, heading)| content(at) == Some(&heading));
    for entry in std::mem::take(&mut list.children) {
        let Some(part) = entry.get_prefixed("id").and_then(|id| Some(links.target(by_id.get(&*id)?))) else { continue };
        let Some(mut table) = TablePart::read(book, part.clone()).filter(fits) else {
            output.remove(&part, &sheet.part)?;
            continue;
        };
        // The table takes in every row down to the first gap, and must have at least one.
        let first = table.block.first;
        let filled = new.rows.iter().skip(first.row as usize + 1).take_while(|row| !row.is_empty()).count();
        let block = CellRange::new(first, CellRef::new(first.row + filled.max(1) as u32, table.block.last.col));
        table.root.set("ref", block);
        table.root.unset("totalsRowCount");
        table.root.children.retain(|child| !child.is("sortState"));
        if let Some(filter) = table.root.child_mut("autoFilter") {
            *filter = filter.shell().with("ref", block);
        }
        output.put(&table.part, &table.root)?;
        list.children.push(entry);
    }
    let count = list.children.len();
    list.set("count", count);
    worksheet.children.retain(|section| !section.is("tableParts") || count > 0);
    Ok(count > 0)
}

//! Excel tables, whose headings must match the cells that they stand in.

use std::collections::BTreeMap;

use super::content::{Content, NewSheet};
use super::follow::{Follower, revise};
use super::output::Output;
use super::reshape::{Growth, ReshapedList};
use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::book::{Book, Sheet, SheetId};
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
        Some(Self { block: block_of(&root)?, part, root })
    }

    /// Moves the table to `block`, and has it take in the rows and columns that its list has gained.
    fn resize(&mut self, mut block: CellRange, list: Option<&ReshapedList>) {
        let has_total_row = ExcelTable::read(&self.root).is_some_and(|table| table.has_total_row);
        if let Some(list) = list
            && let Some(columns) = self.root.child_mut("tableColumns")
        {
            if !has_total_row && list.last.row > list.block.last.row {
                block.last.row = block.last.row.max(list.last.row);
            }
            while let Some(heading) = list.headings.get(&(block.last.col + 1)) {
                add_column(columns, heading);
                block.last.col += 1;
            }
        }
        if block == self.block {
            return;
        }
        self.block = block;
        self.root.set("ref", block);
        if let Some(filter) = self.root.child_mut("autoFilter") {
            if has_total_row {
                block.last.row = block.last.row.saturating_sub(1);
            }
            filter.set("ref", block);
        }
    }

    /// Points its formulas, and the sort that it remembers, at the cells' new places.
    fn follow_references(&mut self, follower: &Follower<'_>, sheet: SheetId) {
        let reshape = follower.reshapes.get(&sheet);
        let first_cell = CellRef::new(self.block.first.row + 1, 0);
        self.root.walk_mut(&mut |element| match element.name() {
            "calculatedColumnFormula" => revise(element, |text| follower.rule(text, sheet, first_cell, first_cell)),
            "totalsRowFormula" => revise(element, |text| follower.formula(text, Some(sheet), None)),
            "sortState" | "sortCondition" => {
                if let Some(reshape) = reshape
                    && let Some(old) = block_of(element)
                {
                    element.set("ref", reshape.block(old, Growth::Grows));
                }
            }
            _ => {}
        });
    }

    /// Notes the formula that fills each of its columns, unless that is an array.
    fn add_calculated(&self, calculated: &mut BTreeMap<u32, String>) {
        for (column, col) in self.root.list("tableColumns").iter().zip(self.block.first.col..) {
            if let Some(formula) = column.child("calculatedColumnFormula")
                && !formula.flag("array")
            {
                calculated.insert(col, formula.text().into_owned());
            }
        }
    }

    /// Has it take in every row of a new sheet down to the first gap. It must have at least one.
    fn fit_to(&mut self, new: &NewSheet) {
        let first = self.block.first;
        let filled = new.rows.iter().skip(first.row as usize + 1).take_while(|row| !row.is_empty()).count();
        self.block = CellRange::new(first, CellRef::new(first.row + filled.max(1) as u32, self.block.last.col));
        self.root.set("ref", self.block);
        self.root.unset("totalsRowCount");
        self.root.children.retain(|child| !child.is("sortState"));
        if let Some(filter) = self.root.child_mut("autoFilter") {
            *filter = filter.empty_copy().with("ref", self.block);
        }
    }

    fn headings(&self) -> impl Iterator<Item = (CellRef, Content)> {
        let CellRef { row, col } = self.block.first;
        let columns = if self.root.has("headerRowCount", "0") { &[] } else { self.root.list("tableColumns") };
        let name = |column: &Element| Content::from(&*decode(&column.get("name").unwrap_or_default()));
        columns.iter().zip(col..).map(move |(column, col)| (CellRef::new(row, col), name(column)))
    }
}

fn add_column(columns: &mut Element, heading: &str) {
    let highest_id = columns.children.iter().filter_map(|column| column.number::<u32>("id")).max();
    let id = highest_id.unwrap_or(0).saturating_add(1);
    let name = encode(heading).replace('\n', "_x000a_");
    columns.children.push(columns.new_element("tableColumn").with("id", id).with("name", name));
    columns.set("count", columns.children.len());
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
        table.follow_references(follower, sheet.id);
        if let Some(reshape) = follower.reshapes.get(&sheet.id) {
            let list = reshape.list.as_ref().filter(|list| list.is_under(table.block));
            let moved = CellRange::new(reshape.shifted(table.block.first), reshape.shifted(table.block.last));
            table.resize(moved, list);
            if list.is_some() {
                table.add_calculated(&mut calculated);
            }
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
        let Some(link) = entry.get_prefixed("id").and_then(|id| by_id.get(&*id)) else { continue };
        let part = links.target(link);
        let Some(mut table) = TablePart::read(book, part.clone()).filter(fits) else {
            output.remove(&part, &sheet.part)?;
            continue;
        };
        table.fit_to(new);
        output.put(&table.part, &table.root)?;
        list.children.push(entry);
    }
    let count = list.children.len();
    list.set("count", count);
    worksheet.children.retain(|section| !section.is("tableParts") || count > 0);
    Ok(count > 0)
}

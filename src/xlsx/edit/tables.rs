//! Excel tables, whose headings must match the cells that they stand in.

use super::content::{Content, NewSheet};
use super::output::Output;
use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::book::{Book, Sheet};
use crate::xlsx::error::{Error, Result};
use crate::xlsx::strings::decode;
use crate::xlsx::xml::Element;

struct ExcelTable {
    part: String,
    root: Element,
    block: CellRange,
}

impl ExcelTable {
    fn read(book: &Book, part: String) -> Option<Self> {
        let root = book.package.tree(&part).ok()?;
        Some(Self { block: CellRange::parse(&root.get("ref")?)?, part, root })
    }

    fn headings(&self) -> impl Iterator<Item = (CellRef, Content)> {
        let CellRef { row, col } = self.block.first;
        let columns = if self.root.has("headerRowCount", "0") { &[] } else { self.root.list("tableColumns") };
        let name = |column: &Element| Content::from(&*decode(&column.get("name").unwrap_or_default()));
        columns.iter().zip(col..).map(move |(column, col)| (CellRef::new(row, col), name(column)))
    }
}

/// Refuses to change a table's heading: formulas and pivot tables anywhere in the workbook may use it.
pub fn check_headings<'a>(book: &Book, sheet: &Sheet, edited: impl Fn(CellRef) -> Option<&'a Content>) -> Result<()> {
    let Ok(links) = book.package.links(&sheet.part) else { return Ok(()) };
    for table in links.parts("table").filter_map(|part| ExcelTable::read(book, part)) {
        if let Some((at, _)) = table.headings().find(|(at, old)| edited(*at).is_some_and(|new| new != old)) {
            let why =
                "it is a heading of an Excel table. Click in the table and choose Table Design > Convert to Range";
            return Err(Error::Unwritable { place: format!("{}!{at}", sheet.name), why });
        }
    }
    Ok(())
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
    let fits = |table: &ExcelTable| table.headings().all(|(at, heading)| content(at) == Some(&heading));
    for entry in std::mem::take(&mut list.children) {
        let Some(part) = entry.get_prefixed("id").and_then(|id| Some(links.target(by_id.get(&*id)?))) else { continue };
        let Some(mut table) = ExcelTable::read(book, part.clone()).filter(fits) else {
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

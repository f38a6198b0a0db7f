//! Keeps all that points at cells pointing at the same ones when a sheet is reshaped: formulas, names, rules,
//! comments, charts and pivot tables.

use std::collections::BTreeMap;

use super::output::Output;
use super::reshape::{Growth, Reshape};
use crate::sorting::ColdSort;
use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::book::{Book, Sheet, SheetId};
use crate::xlsx::error::Result;
use crate::xlsx::formula::{self, Reference, ReferenceCorner};
use crate::xlsx::layout::{anchor_cell, areas, block_of};
use crate::xlsx::xml::Element;

/// Excel repairs a sheet in which one of these is empty.
#[rustfmt::skip]
const NEVER_EMPTY: [&str; 9] = [
    "dataValidations", "conditionalFormattings", "ignoredErrors", "protectedRanges", "sparklines", "sparklineGroups",
    "mergeCells", "ext", "extLst",
];

/// Points references at the places to which the reshaped sheets' cells go.
pub struct Follower<'a> {
    pub book: &'a Book,
    pub reshapes: BTreeMap<SheetId, &'a Reshape>,
}

impl Follower<'_> {
    /// That of the sheet which a reference names, or else of the sheet that it stands on.
    fn reshape(&self, named: Option<&str>, home: Option<SheetId>) -> Option<&Reshape> {
        let sheet = match named {
            Some(name) => self.book.sheet_named(name)?.id,
            None => home?,
        };
        self.reshapes.get(&sheet).copied()
    }

    /// A formula of the sheet `home`, or of the whole workbook. `row` is that of its cell, if it has one.
    pub fn formula(&self, text: &str, home: Option<SheetId>, row: Option<u32>) -> String {
        formula::rewrite(text, |named, reference| {
            let Some(reshape) = self.reshape(named, home) else { return reference };
            let Some(last) = reference.last else {
                return reference.to(reshape.block(reference.block(), Growth::Stays));
            };
            // A running total ends at its own row, which is the list's last only by chance.
            let ends_at_own_row = last.row.is_some_and(|end| !end.is_fixed && Some(end.index) == row);
            let growth = if named.is_none() && ends_at_own_row { Growth::Stays } else { Growth::Grows };
            reference.to(reshape.block(reference.block(), growth))
        })
    }

    /// The formula of a rule, which is written for the first of its cells. That was `from`, and is now `to`.
    pub fn rule(&self, text: &str, home: SheetId, from: CellRef, to: CellRef) -> String {
        formula::rewrite(text, |named, reference: Reference| {
            let Some(reshape) = self.reshape(named, Some(home)) else { return reference };
            let is_relative =
                reference.first.has_relative_row() || reference.last.is_some_and(ReferenceCorner::has_relative_row);
            let growth = if is_relative || reference.last.is_none() { Growth::Stays } else { Growth::Grows };
            let mut block = reshape.block(reference.block(), growth);
            if is_relative && reshape.reorders() {
                let copied = reference.copied(from, to).block();
                block.first.row = copied.first.row;
                block.last.row = copied.last.row;
            }
            reference.to(block)
        })
    }

    /// Brings a worksheet's sections up to date.
    pub fn sections(&self, sheet: SheetId, worksheet: &mut Element) {
        if self.reshapes.is_empty() {
            return;
        }
        let before = worksheet.clone();
        self.section(sheet, worksheet, Growth::Grows);
        if validations_overlap(worksheet) {
            *worksheet = before;
            self.section(sheet, worksheet, Growth::Stays);
        }
    }

    /// False if nothing is left of the element. Only validations heed `growth`.
    fn section(&self, sheet: SheetId, element: &mut Element, growth: Growth) -> bool {
        let unchanged = Reshape::default();
        let reshape = self.reshapes.get(&sheet).copied().unwrap_or(&unchanged);
        if let Some(blocks) = areas(element)
            && !element.is("selection")
        {
            let growth = if element.is("dataValidation") { growth } else { Growth::Grows };
            let moved: Vec<CellRange> = blocks.iter().flat_map(|block| reshape.pieces(*block, growth)).collect();
            return self.move_rule(sheet, element, &blocks, &moved);
        }
        if let Some(old) = block_of(element) {
            let Some(new) = moved_block(element.name(), old, reshape) else { return false };
            if new != old {
                element.set("ref", new);
            }
        }
        if let Some(old) = element.get("location").map(String::from) {
            let new = self.formula(&old, Some(sheet), None);
            if new != old {
                element.set("location", new);
            }
        }

        let count = element.children.len();
        element.children.retain_mut(|child| self.section(sheet, child, growth));
        if element.children.len() == count {
            return true;
        }
        if element.get("count").is_some() {
            element.set("count", element.children.len());
        }
        match element.name() {
            "sparklineGroup" => element.child("sparklines").is_some(),
            name => !element.children.is_empty() || !NEVER_EMPTY.contains(&name),
        }
    }

    /// Takes a rule from the `old` blocks to the `new` ones. False if it has no cells left.
    fn move_rule(&self, sheet: SheetId, rule: &mut Element, old: &[CellRange], new: &[CellRange]) -> bool {
        let Some(from) = top_left(old) else { return false };
        let Some(to) = top_left(new) else { return false };
        if new != old {
            let text = new.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
            match rule.child_mut("sqref") {
                Some(child) => child.set_text(&text),
                None => rule.set("sqref", text),
            }
        }
        let is_sparkline = rule.is("sparkline");
        each_formula(rule, |text| {
            if is_sparkline { self.formula(text, Some(sheet), None) } else { self.rule(text, sheet, from, to) }
        });
        true
    }

    /// The names, charts and pivot tables of the whole workbook.
    pub fn workbook(&self, output: &mut Output<'_>) -> Result<()> {
        if self.reshapes.is_empty() {
            return Ok(());
        }
        if let Some(names) = output.workbook.child_mut("definedNames") {
            for name in &mut names.children {
                revise(name, |text| self.formula(text, None, None));
            }
        }
        for part in self.book.package.parts_in("/charts/chart") {
            self.change(&part, output, |chart| each_formula(chart, |text| self.formula(text, None, None)))?;
        }
        for part in self.book.package.parts_in("/pivotcache/pivotcachedefinition") {
            self.change(&part, output, |cache| self.move_pivot_source(cache))?;
        }
        Ok(())
    }

    fn move_pivot_source(&self, cache: &mut Element) {
        let Some(holder) = cache.child_mut("cacheSource") else { return };
        let Some(source) = holder.child_mut("worksheetSource") else { return };
        let is_in_other_workbook = source.get_prefixed("id").is_some();
        if is_in_other_workbook {
            return;
        }
        let Some(reshape) = self.reshape(source.get("sheet").as_deref(), None) else { return };
        let Some(old) = block_of(source) else { return };
        source.set("ref", reshape.block(old, Growth::Grows));
    }

    /// The comments, drawings and pivot tables that lie on a sheet.
    pub fn attachments(&self, sheet: &Sheet, output: &mut Output<'_>) -> Result<()> {
        let Some(reshape) = self.reshapes.get(&sheet.id) else { return Ok(()) };
        if !reshape.moves_cells() {
            return Ok(());
        }
        let links = self.book.package.links(&sheet.part)?;
        for kind in ["comments", "threadedComment", "vmlDrawing", "drawing", "pivotTable"] {
            for part in links.parts(kind) {
                self.change(&part, output, |root| root.walk_mut(&mut |element| move_attachment(element, reshape)))?;
            }
        }
        Ok(())
    }

    /// A part that cannot be read, or that is rewritten already, is left as it is.
    fn change(&self, part: &str, output: &mut Output<'_>, change: impl FnOnce(&mut Element)) -> Result<()> {
        if output.has(part) {
            return Ok(());
        }
        let Ok(old) = self.book.package.tree(part) else { return Ok(()) };
        let mut new = old.clone();
        change(&mut new);
        if new == old { Ok(()) } else { output.put(part, &new) }
    }
}

fn top_left(blocks: &[CellRange]) -> Option<CellRef> {
    let all = blocks.iter().copied().reduce(CellRange::union)?;
    Some(all.first)
}

/// Where the `ref` of an element of this name goes. `None` if the element is to be dropped.
fn moved_block(name: &str, old: CellRange, reshape: &Reshape) -> Option<CellRange> {
    match (name, &reshape.list) {
        ("autoFilter", Some(list)) if list.is_under(old) => {
            Some(reshape.block(old, Growth::Stays).union(list.last.into()))
        }
        ("sortState" | "sortCondition", _) => Some(reshape.block(old, Growth::Grows)),
        ("mergeCell", _) if old.rows() == 1 && reshape.cell(old.first).is_none() => None,
        _ => Some(reshape.block(old, Growth::Stays)),
    }
}

fn move_attachment(element: &mut Element, reshape: &Reshape) {
    match element.name() {
        "comment" | "threadedComment" | "location" => {
            let Some(old) = block_of(element) else { return };
            let new = reshape.block(old, Growth::Stays);
            if new != old {
                element.set("ref", new);
            }
        }
        "ClientData" => {
            move_comment_box(element, reshape);
        }
        "twoCellAnchor" | "oneCellAnchor" => {
            move_anchor(element, reshape);
        }
        _ => {}
    }
}

/// Changes an element's text. If it comes out the same, it keeps its bytes.
pub fn revise(element: &mut Element, change: impl FnOnce(&str) -> String) {
    let new = change(&element.text());
    if new != element.text() {
        element.set_text(&new);
    }
}

fn each_formula(root: &mut Element, change: impl Fn(&str) -> String) {
    root.walk_mut(&mut |element| {
        if matches!(element.name(), "f" | "formula" | "formula1" | "formula2") && element.children.is_empty() {
            revise(element, &change);
        }
    });
}

fn validations_overlap(worksheet: &Element) -> bool {
    let mut blocks = Vec::new();
    worksheet.walk(&mut |element| {
        if element.is("dataValidation") {
            blocks.extend(areas(element).unwrap_or_default());
        }
    });
    blocks.cold_sort();
    for (index, block) in blocks.iter().enumerate() {
        let mut beside = blocks[index + 1..].iter().take_while(|later| later.first.row <= block.last.row);
        if beside.any(|later| later.overlaps(*block)) {
            return true;
        }
    }
    false
}

/// A drawing keeps its size, and goes where its top left cell does. One that fits in a row goes with that row.
fn move_anchor(anchor: &mut Element, reshape: &Reshape) -> Option<()> {
    let from = anchor_cell(anchor.child("from")?)?;
    let is_in_row = anchor.child("to").and_then(anchor_cell).is_some_and(|to| to.row == from.row);
    let to = match reshape.cell(from) {
        Some(to) if is_in_row => to,
        _ => reshape.shifted(from),
    };
    if to == from {
        return Some(());
    }
    for corner in &mut anchor.children {
        let Some(old) = anchor_cell(corner) else { continue };
        corner.child_mut("row")?.set_text(&carried(old.row, from.row, to.row).to_string());
        corner.child_mut("col")?.set_text(&carried(old.col, from.col, to.col).to_string());
    }
    Some(())
}

fn move_comment_box(data: &mut Element, reshape: &Reshape) -> Option<()> {
    let index = |name| data.child(name)?.text().trim().parse().ok();
    let from = CellRef::new(index("Row")?, index("Column")?);
    let to = reshape.cell(from).filter(|to| *to != from)?;
    data.child_mut("Row")?.set_text(&to.row.to_string());
    data.child_mut("Column")?.set_text(&to.col.to_string());
    // The left column, top row, right column and bottom row, each followed by an offset.
    let anchor = data.child_mut("Anchor")?;
    let mut moved = Vec::new();
    for (place, number) in anchor.text().split(',').enumerate() {
        let number: u32 = number.trim().parse().ok()?;
        let number = match place % 4 {
            0 => carried(number, from.col, to.col),
            2 => carried(number, from.row, to.row),
            _ => number,
        };
        moved.push(number.to_string());
    }
    anchor.set_text(&moved.join(", "));
    Some(())
}

/// A row or column, moved as far as it is from `from` to `to`.
fn carried(index: u32, from: u32, to: u32) -> u32 {
    index.saturating_add(to).saturating_sub(from)
}

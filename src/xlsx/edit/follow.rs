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

pub struct Follower<'a> {
    pub book: &'a Book,
    pub reshapes: BTreeMap<SheetId, &'a Reshape>,
}

impl Follower<'_> {
    fn reshape(&self, named: Option<&str>, home: Option<SheetId>) -> Option<&Reshape> {
        self.reshapes.get(&named.map_or(home, |name| Some(self.book.sheet_named(name)?.id))?).copied()
    }

    /// A formula of the sheet `home`, or of the whole workbook. `row` is that of its cell, if it has one.
    pub fn formula(&self, text: &str, home: Option<SheetId>, row: Option<u32>) -> String {
        formula::rewrite(text, |named, reference| {
            let Some(reshape) = self.reshape(named, home) else { return reference };
            // A running total ends at its own row, which is the list's last only by chance.
            let is_running = |last: ReferenceCorner| last.row.is_some_and(|it| !it.is_fixed && Some(it.index) == row);
            let grows = reference.last.is_some_and(|last| named.is_some() || !is_running(last));
            reference.to(reshape.block(reference.block(), if grows { Growth::Grows } else { Growth::Stays }))
        })
    }

    /// The formula of a rule, which is written for the first of its cells. That was `from`, and is now `to`.
    pub fn rule(&self, text: &str, home: SheetId, from: CellRef, to: CellRef) -> String {
        formula::rewrite(text, |named, reference: Reference| {
            let Some(reshape) = self.reshape(named, Some(home)) else { return reference };
            let mut corners = [Some(reference.first), reference.last].into_iter().flatten();
            let is_relative = corners.any(|it| it.row.is_some_and(|row| !row.is_fixed));
            let growth = if is_relative || reference.last.is_none() { Growth::Stays } else { Growth::Grows };
            let mut block = reshape.block(reference.block(), growth);
            if is_relative && reshape.reorders() {
                let copied = reference.copied(from, to).block();
                (block.first.row, block.last.row) = (copied.first.row, copied.last.row);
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
        let name = element.name().to_owned();
        let reshape = self.reshapes.get(&sheet).copied().unwrap_or(&unchanged);
        if let Some(old) = areas(element).filter(|_| name != "selection") {
            let growth = if name == "dataValidation" { growth } else { Growth::Grows };
            let new: Vec<CellRange> = old.iter().flat_map(|block| reshape.pieces(*block, growth)).collect();
            let corner = |blocks: &[CellRange]| Some(blocks.iter().copied().reduce(CellRange::union)?.first);
            let Some((from, to)) = corner(&old).zip(corner(&new)) else { return false };
            if new != old {
                let text = new.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
                match element.child_mut("sqref") {
                    Some(child) => child.set_text(&text),
                    None => element.set("sqref", text),
                }
            }
            each_formula(element, |text| match &*name {
                "sparkline" => self.formula(text, Some(sheet), None),
                _ => self.rule(text, sheet, from, to),
            });
            return true;
        }
        if let Some(old) = block_of(element) {
            let new = match (&*name, &reshape.list) {
                ("autoFilter", Some(list)) if list.is_under(old) => {
                    reshape.block(old, Growth::Stays).union(list.last.into())
                }
                ("sortState" | "sortCondition", _) => reshape.block(old, Growth::Grows),
                ("mergeCell", _) if old.rows() == 1 && reshape.cell(old.first).is_none() => return false,
                _ => reshape.block(old, Growth::Stays),
            };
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
        match &*name {
            "sparklineGroup" => element.child("sparklines").is_some(),
            name => !element.children.is_empty() || !NEVER_EMPTY.contains(&name),
        }
    }

    /// The names, charts and pivot tables of the whole workbook.
    pub fn workbook(&self, output: &mut Output<'_>) -> Result<()> {
        if self.reshapes.is_empty() {
            return Ok(());
        }
        for name in output.workbook.child_mut("definedNames").into_iter().flat_map(|names| &mut names.children) {
            revise(name, |text| self.formula(text, None, None));
        }
        for part in self.book.package.parts_in("/charts/chart") {
            self.change(&part, output, |chart| each_formula(chart, |text| self.formula(text, None, None)))?;
        }
        for part in self.book.package.parts_in("/pivotcache/pivotcachedefinition") {
            self.change(&part, output, |cache| {
                let Some(source) = cache.child_mut("cacheSource").and_then(|it| it.child_mut("worksheetSource")) else {
                    return;
                };
                let reshape = self.reshape(source.get("sheet").as_deref(), None);
                if let Some((reshape, old)) =
                    reshape.zip(block_of(source)).filter(|_| source.get_prefixed("id").is_none())
                {
                    source.set("ref", reshape.block(old, Growth::Grows));
                }
            })?;
        }
        Ok(())
    }

    /// The comments, drawings and pivot tables that lie on a sheet.
    pub fn attachments(&self, sheet: &Sheet, output: &mut Output<'_>) -> Result<()> {
        let Some(reshape) = self.reshapes.get(&sheet.id).filter(|it| it.moves_cells()) else { return Ok(()) };
        let links = self.book.package.links(&sheet.part)?;
        let kinds = ["comments", "threadedComment", "vmlDrawing", "drawing", "pivotTable"];
        for part in kinds.into_iter().flat_map(|kind| links.parts(kind)) {
            self.change(&part, output, |root| {
                root.walk_mut(&mut |element| match (element.name(), block_of(element)) {
                    ("comment" | "threadedComment" | "location", Some(old)) => {
                        let new = reshape.block(old, Growth::Stays);
                        if new != old {
                            element.set("ref", new);
                        }
                    }
                    ("ClientData", _) => drop(move_comment_box(element, reshape)),
                    ("twoCellAnchor" | "oneCellAnchor", _) => drop(move_anchor(element, reshape)),
                    _ => {}
                });
            })?;
        }
        Ok(())
    }

    /// A part that cannot be read, or that is rewritten already, is left as it is.
    fn change(&self, part: &str, output: &mut Output<'_>, change: impl FnOnce(&mut Element)) -> Result<()> {
        let Some(old) = self.book.package.tree(part).ok().filter(|_| !output.has(part)) else { return Ok(()) };
        let mut new = old.clone();
        change(&mut new);
        if new == old { Ok(()) } else { output.put(part, &new) }
    }
}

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
    worksheet.walk(&mut |it| blocks.extend(it.is("dataValidation").then(|| areas(it)).flatten().unwrap_or_default()));
    blocks.cold_sort();
    blocks.iter().enumerate().any(|(index, block)| {
        blocks[index + 1..].iter().take_while(|it| it.first.row <= block.last.row).any(|it| it.overlaps(*block))
    })
}

/// A drawing keeps its size, and goes where its top left cell does. One that fits in a row goes with that row.
fn move_anchor(anchor: &mut Element, reshape: &Reshape) -> Option<()> {
    let from = anchor_cell(anchor.child("from")?)?;
    let is_in_row = anchor.child("to").and_then(anchor_cell).is_some_and(|to| to.row == from.row);
    let to = reshape.cell(from).filter(|_| is_in_row).unwrap_or(reshape.shifted(from));
    for corner in anchor.children.iter_mut().filter(|_| to != from) {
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
    let numbers = anchor.text().split(',').map(|it| it.trim().parse().ok()).collect::<Option<Vec<u32>>>()?;
    let moved = numbers.into_iter().enumerate().map(|(place, number)| match place % 4 {
        0 => carried(number, from.col, to.col),
        2 => carried(number, from.row, to.row),
        _ => number,
    });
    anchor.set_text(&moved.map(|it| it.to_string()).collect::<Vec<_>>().join(", "));
    Some(())
}

fn carried(index: u32, from: u32, to: u32) -> u32 {
    index.saturating_add(to).saturating_sub(from)
}

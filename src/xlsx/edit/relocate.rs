//! Takes a sheet's rows to where a [`Reshape`] puts them, and dresses the rows that its list gains.

use std::collections::{BTreeMap, HashSet};

use super::reshape::{Growth, List, Reshape};
use crate::xlsx::address::CellRef;
use crate::xlsx::formula;
use crate::xlsx::layout::block_of;
use crate::xlsx::look::span;
use crate::xlsx::rows::cells_of;
use crate::xlsx::xml::Element;

/// A column's usual format is judged from so many rows.
const ROWS_SAMPLED: u32 = 100;

pub struct Relocator<'a> {
    reshape: &'a Reshape,
    /// Rows wait here if they change their order.
    held: BTreeMap<u32, (Option<Element>, BTreeMap<u32, Element>)>,
    /// The rows that the list's old ones go to.
    taken: HashSet<u32>,
    /// By column, how many of the sampled rows have each format.
    formats: BTreeMap<u32, BTreeMap<usize, u32>>,
    sampled: u32,
    /// The formulas that an Excel Table fills its columns with, as they read in its first row.
    calculated: BTreeMap<u32, String>,
    pub has_moved_formulas: bool,
}

impl<'a> Relocator<'a> {
    pub fn new(reshape: &'a Reshape, calculated: BTreeMap<u32, String>) -> Self {
        let taken = reshape.list.iter().flat_map(|list| list.places.iter().flatten().copied()).collect();
        let (held, formats) = Default::default();
        Self { reshape, held, taken, formats, sampled: 0, calculated, has_moved_formulas: false }
    }

    /// Gives the row in its new place, unless it has to wait for [`Relocator::rest`].
    pub fn take(&mut self, index: u32, mut row: Element) -> Option<(u32, Element)> {
        let reshape = self.reshape;
        let list = reshape.list.as_ref().filter(|list| list.has_row(index));
        if let Some(list) = list.filter(|_| self.sampled < ROWS_SAMPLED) {
            self.sampled += 1;
            for (col, cell) in cells_of(&row).filter(|(col, _)| list.has_col(*col)) {
                *self.formats.entry(reshape.col(col)).or_default().entry(cell.number("s").unwrap_or(0)).or_default() +=
                    1;
            }
        }
        if !reshape.reorders() && reshape.cols.count == 0 && reshape.row(index) == index {
            return Some((index, row));
        }
        let cols: Vec<u32> = cells_of(&row).map(|(col, _)| col).collect();
        let cells = std::mem::take(&mut row.children).into_iter().filter(|child| child.is("c"));
        for (from, mut cell) in cols.into_iter().map(|col| CellRef::new(index, col)).zip(cells) {
            let to = reshape.cell(from);
            if let Some(formula) = cell.child_mut("f") {
                self.has_moved_formulas |= to != Some(from);
                block_of(formula).into_iter().for_each(|block| formula.set("ref", reshape.block(block, Growth::Stays)));
            }
            if let Some(to) = to {
                self.held.entry(to.row).or_default().1.insert(to.col, cell.with("r", to));
            }
        }
        // Its height, and whether it is hidden, go with the list's cells.
        if let Some(to) = reshape.cell(CellRef::new(index, list.map_or(0, |list| list.block.first.col))) {
            self.held.entry(to.row).or_default().0 = Some(row.clone());
        }
        if reshape.reorders() { None } else { self.rest(&row).next() }
    }

    /// The rows that have waited, in order. `kin` is any element of the sheet.
    pub fn rest(&mut self, kin: &Element) -> impl Iterator<Item = (u32, Element)> + use<> {
        let plain = kin.kin("row");
        std::mem::take(&mut self.held).into_iter().map(move |(index, (row, cells))| {
            let mut row = row.unwrap_or_else(|| plain.clone()).with("r", index + 1);
            row.unset("spans");
            row.children = cells.into_values().collect();
            (index, row)
        })
    }

    fn is_new(&self, list: &List, row: u32) -> bool {
        let is_old = if list.places.is_empty() { list.has_row(row) } else { self.taken.contains(&row) };
        row > list.block.first.row && row <= list.last.row && !is_old
    }

    /// Gives a new row of the list the formats that most of the old ones have, and its Table's formulas.
    pub fn dress(&self, index: u32, row: &mut Element) {
        let Some(list) = self.reshape.list.as_ref().filter(|list| self.is_new(list, index)) else { return };
        let cell = |col| row.kin("c").with("r", CellRef::new(index, col));
        let mut cells: BTreeMap<u32, Element> =
            cells_of(row).map(|(col, it)| (col, it.clone().with("r", CellRef::new(index, col)))).collect();
        for (&col, counts) in &self.formats {
            // One row is too few to tell a column's format from a highlight.
            let usual = counts.iter().find(|(_, count)| **count > 1 && 2 * **count > self.sampled);
            if let Some((format, _)) = usual.filter(|(format, _)| **format != 0) {
                cells.entry(col).or_insert_with(|| cell(col).with("s", format));
            }
        }
        for (&col, text) in &self.calculated {
            let text = formula::copied(text, CellRef::new(list.block.first.row + 1, col), CellRef::new(index, col));
            let cell = cells.entry(col).or_insert_with(|| cell(col));
            if cell.children.is_empty() {
                cell.children.push(row.kin("f").with_text(&text));
            }
        }
        row.children = cells.into_values().collect();
    }
}

/// Moves the widths and formats of the columns that an insertion pushes along.
pub fn move_columns(cols: &mut Element, reshape: &Reshape) {
    let at = reshape.cols.at;
    for col in std::mem::take(&mut cols.children) {
        let Some((first, last)) = span(&col).map(std::ops::RangeInclusive::into_inner) else { continue };
        let piece = |first: u32, last: u32| col.clone().with("min", first + 1).with("max", last + 1);
        cols.children.extend((first < at).then(|| piece(first, last.min(at - 1))));
        let is_on_sheet = first.max(at) + reshape.cols.count <= CellRef::LAST.col;
        cols.children.extend((last >= at && is_on_sheet).then(|| piece(reshape.col(first.max(at)), reshape.col(last))));
    }
}

//! Takes a sheet's rows to where a [`Reshape`] puts them, and formats the rows that its list gains.

use std::collections::{BTreeMap, HashSet};

use super::reshape::{Growth, Reshape, ReshapedList};
use crate::xlsx::address::CellRef;
use crate::xlsx::formula;
use crate::xlsx::layout::block_of;
use crate::xlsx::rows::cells_of;
use crate::xlsx::xml::Element;

/// A column's usual format is judged from so many rows.
const ROWS_SAMPLED: u32 = 100;

/// What has come so far to one row in its new place.
#[derive(Default)]
struct HeldRow {
    /// The bare `row` element, with its height and format.
    row: Option<Element>,
    cells: BTreeMap<u32, Element>,
}

pub struct Relocator<'a> {
    reshape: &'a Reshape,
    /// Rows wait here if they change their order.
    held: BTreeMap<u32, HeldRow>,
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
        Self {
            reshape,
            held: BTreeMap::new(),
            taken: reshape.list_places().collect(),
            formats: BTreeMap::new(),
            sampled: 0,
            calculated,
            has_moved_formulas: false,
        }
    }

    /// Gives the row in its new place, unless it has to wait for [`Relocator::rest`].
    pub fn take(&mut self, index: u32, mut row: Element) -> Option<(u32, Element)> {
        let reshape = self.reshape;
        let list = reshape.list.as_ref().filter(|list| list.has_row(index));
        if let Some(list) = list
            && self.sampled < ROWS_SAMPLED
        {
            self.sample_formats(&row, list);
        }
        let stays = !reshape.reorders() && reshape.cols.count == 0 && reshape.row(index) == index;
        if stays {
            return Some((index, row));
        }

        let cols: Vec<u32> = cells_of(&row).map(|(col, _)| col).collect();
        let cells = std::mem::take(&mut row.children).into_iter().filter(|child| child.is("c"));
        for (col, cell) in cols.into_iter().zip(cells) {
            self.hold_cell(CellRef::new(index, col), cell);
        }
        // Its height, and whether it is hidden, go with the list's cells.
        let leading_col = list.map_or(0, |list| list.block.first.col);
        if let Some(to) = reshape.cell(CellRef::new(index, leading_col)) {
            self.held.entry(to.row).or_default().row = Some(row.clone());
        }
        if reshape.reorders() { None } else { self.rest(&row).next() }
    }

    fn sample_formats(&mut self, row: &Element, list: &ReshapedList) {
        self.sampled += 1;
        for (col, cell) in cells_of(row).filter(|(col, _)| list.has_col(*col)) {
            let counts = self.formats.entry(self.reshape.col(col)).or_default();
            let format = cell.number("s").unwrap_or(0);
            *counts.entry(format).or_default() += 1;
        }
    }

    /// Puts a cell in its new place, unless it is deleted.
    fn hold_cell(&mut self, from: CellRef, mut cell: Element) {
        let to = self.reshape.cell(from);
        if let Some(formula) = cell.child_mut("f") {
            self.has_moved_formulas |= to != Some(from);
            if let Some(block) = block_of(formula) {
                formula.set("ref", self.reshape.block(block, Growth::Stays));
            }
        }
        if let Some(to) = to {
            self.held.entry(to.row).or_default().cells.insert(to.col, cell.with("r", to));
        }
    }

    /// The rows that have waited, in order. `model` is any element of the sheet.
    pub fn rest(&mut self, model: &Element) -> impl Iterator<Item = (u32, Element)> + use<> {
        let plain = model.new_element("row");
        std::mem::take(&mut self.held).into_iter().map(move |(index, held)| {
            let mut row = held.row.unwrap_or_else(|| plain.clone()).with("r", index + 1);
            row.unset("spans");
            row.children = held.cells.into_values().collect();
            (index, row)
        })
    }

    fn is_new(&self, list: &ReshapedList, row: u32) -> bool {
        let is_old = if list.places.is_empty() { list.has_row(row) } else { self.taken.contains(&row) };
        let is_in_list = row > list.block.first.row && row <= list.last.row;
        is_in_list && !is_old
    }

    /// The format that most of a column's sampled cells have. One row is too few to tell it from a highlight.
    fn usual_format(&self, counts: &BTreeMap<usize, u32>) -> Option<usize> {
        let (&format, _) = counts.iter().find(|&(_, &count)| count > 1 && 2 * count > self.sampled)?;
        Some(format)
    }

    /// Gives a new row of the list the formats that most of the old ones have, and its Table's formulas.
    pub fn format_if_new(&self, index: u32, row: &mut Element) {
        let Some(list) = self.reshape.list.as_ref().filter(|list| self.is_new(list, index)) else { return };
        let new_cell = |col| row.new_element("c").with("r", CellRef::new(index, col));
        let mut cells: BTreeMap<u32, Element> =
            cells_of(row).map(|(col, cell)| (col, cell.clone().with("r", CellRef::new(index, col)))).collect();
        for (&col, counts) in &self.formats {
            if let Some(format) = self.usual_format(counts)
                && format != 0
            {
                cells.entry(col).or_insert_with(|| new_cell(col).with("s", format));
            }
        }
        for (&col, text) in &self.calculated {
            let text = formula::copied(text, CellRef::new(list.block.first.row + 1, col), CellRef::new(index, col));
            let cell = cells.entry(col).or_insert_with(|| new_cell(col));
            if cell.children.is_empty() {
                cell.children.push(row.new_element("f").with_text(&text));
            }
        }
        row.children = cells.into_values().collect();
    }
}

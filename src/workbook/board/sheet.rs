//! One sheet with all that is on it, as the readers of the field need it.

use std::collections::BTreeSet;

use super::oversights::Oversights;
use crate::engine::battle::{NationColour, Terrains};
use crate::problem::Location;
use crate::xlsx::{self, Book, Cell, CellRange, CellRef, CellValue, Inks, Shape, SheetId, SheetLook};

pub struct BoardSheet<'a> {
    pub book: &'a Book,
    pub id: SheetId,
    pub name: &'a str,
    /// In reading order.
    pub cells: Vec<Cell>,
    pub look: &'a SheetLook,
    pub shapes: &'a [Shape],
    /// The words that mean terrain on it.
    pub terrains: &'a Terrains,
    /// What a battle that is under way on it does without.
    pub oversights: Oversights,
}

impl<'a> BoardSheet<'a> {
    pub fn open(book: &'a Book, id: SheetId, terrains: &'a Terrains) -> Result<Self, xlsx::XlsxError> {
        Ok(Self {
            book,
            id,
            terrains,
            oversights: Oversights::default(),
            name: &book.sheet(id).name,
            cells: book.cells(id)?,
            look: book.look(id)?,
            shapes: book.shapes(id)?,
        })
    }

    /// `Board!F8`.
    pub fn place(&self, at: impl Into<CellRange>) -> Location {
        Location::cells(self.name, at)
    }

    /// `Board!F8, shape "Oval 3"`.
    pub fn place_of(&self, shape: &Shape) -> Location {
        let name: String = shape.name.chars().take(40).collect();
        let at = self.look.geometry.cell_at(shape.centre);
        let index = shape.id.index as u32;
        Location::Shape { sheet: self.name.to_owned(), at, name, index }
    }

    pub fn cells_in(&self, range: CellRange) -> impl Iterator<Item = &Cell> {
        let rows = &self.cells[self.cells.partition_point(|cell| cell.at < range.first)..];
        rows.iter().take_while(move |cell| cell.at <= range.last).filter(move |cell| range.contains(cell.at))
    }

    pub fn is_empty_at(&self, at: CellRef) -> bool {
        self.cells_in(at.into()).next().is_none()
    }

    pub fn texts_in(&self, range: CellRange) -> impl Iterator<Item = &str> {
        self.cells_in(range)
            .filter_map(|cell| if let CellValue::Text(text) = &cell.value { Some(text.as_str()) } else { None })
    }

    pub fn has_shapes_in(&self, range: CellRange) -> bool {
        let rect = self.look.geometry.rect(range);
        self.shapes.iter().any(|shape| shape.cell.is_none() && rect.contains(shape.centre))
    }

    /// The cells whose values are pictures.
    pub fn pictured(&self) -> BTreeSet<CellRef> {
        self.shapes.iter().filter_map(|shape| shape.cell).collect()
    }

    /// A cell's value as the sheet shows it.
    pub fn text(&self, cell: &Cell) -> String {
        match self.book.shown(self.id, cell) {
            Some((_, text)) => text,
            None => cell.value.to_string(),
        }
    }

    pub fn inks(&self, at: CellRef) -> Inks {
        self.book.inks(self.id, at)
    }

    /// The colour that a cell is filled with, unless that is none or white.
    pub fn shade(&self, at: CellRef) -> Option<NationColour> {
        self.look.cell(at).fill.filter(|fill| *fill != xlsx::Rgb::WHITE).map(|fill| NationColour(fill.channels()))
    }

    /// The merged block that a cell is in, or the cell alone.
    pub fn block_of(&self, at: CellRef) -> CellRange {
        self.look.merges.iter().copied().find(|merge| merge.contains(at)).unwrap_or(at.into())
    }
}

//! What a sheet looks like: shading, borders, merged cells and the sizes of rows and columns.

use std::ops::RangeInclusive;

use super::address::{CellRange, CellRef};
use super::book::{Book, Sheet, SheetKind};
use super::conditional::ConditionalFormat;
use super::drawing::in_cell::Pointer;
use super::error::Result;
use super::geometry::{Axis, EMU_PER_PIXEL, EMU_PER_POINT, Emu, Geometry, emu};
use super::ink::{Ink, Inscription};
use super::rows::{RowReader, SheetPiece, cells_of};
use super::styles::CellLook;
use super::xml::Element;
use crate::sorting::ColdSort;

/// Formats that the sheet sets directly. Conditional formats and table styles are not worked out.
#[derive(Debug, Clone)]
pub struct SheetLook {
    pub geometry: Geometry,
    pub merges: Vec<CellRange>,
    pub conditional_formats: Vec<ConditionalFormat>,
    /// In order, the cells that are shaded or bordered, or are plain in a row or column that is not.
    cells: Vec<(CellRef, CellLook)>,
    rows: Vec<(u32, CellLook)>,
    cols: Vec<(RangeInclusive<u32>, CellLook)>,
    /// In order, the cells with something in them.
    inscriptions: Vec<(CellRef, Inscription)>,
    /// The cells that may hold pictures.
    pub(super) pointers: Vec<(CellRef, Pointer)>,
    /// The relationship that leads to the sheet's drawing.
    pub(super) drawing_link: Option<String>,
}

impl SheetLook {
    /// How a cell looks: by its own format, else its row's, else its column's.
    pub fn cell(&self, at: CellRef) -> CellLook {
        match self.cells.binary_search_by_key(&at, |&(cell, _)| cell) {
            Ok(index) => self.cells[index].1,
            Err(_) => self.inherited(at),
        }
    }

    /// The cells that have shading or a border of their own, in reading order.
    pub fn styled_cells(&self) -> impl Iterator<Item = (CellRef, CellLook)> {
        self.cells.iter().copied().filter(|(_, look)| !look.is_plain())
    }

    /// The rows that are shaded or bordered from end to end, in order.
    pub fn styled_rows(&self) -> impl Iterator<Item = (u32, CellLook)> {
        self.rows.iter().copied().filter(|(_, look)| !look.is_plain())
    }

    /// The runs of columns that are shaded or bordered from top to bottom, in order.
    pub fn styled_cols(&self) -> impl Iterator<Item = (RangeInclusive<u32>, CellLook)> {
        self.cols.iter().cloned()
    }

    pub(super) fn inscription(&self, at: CellRef) -> Option<&Inscription> {
        let index = self.inscriptions.binary_search_by_key(&at, |&(cell, _)| cell).ok()?;
        Some(&self.inscriptions[index].1)
    }

    fn inherited(&self, at: CellRef) -> CellLook {
        if let Ok(index) = self.rows.binary_search_by_key(&at.row, |&(row, _)| row) {
            return self.rows[index].1;
        }
        let run = self.cols.get(self.cols.partition_point(|(cols, _)| *cols.end() < at.col));
        run.filter(|(cols, _)| cols.contains(&at.col)).map(|&(_, look)| look).unwrap_or_default()
    }

    pub(super) fn read(book: &Book, sheet: &Sheet) -> Result<Self> {
        let styles = book.styles()?;
        let formats = styles.looks(book);
        let digit = styles.digit_width();
        let geometry = default_geometry(&Element::default(), digit);
        let (merges, conditional_formats, cells, rows, cols, inscriptions, pointers, drawing_link) = Default::default();
        let look =
            Self { geometry, merges, conditional_formats, cells, rows, cols, inscriptions, pointers, drawing_link };
        let mut reader = LookReader { look, formats, inks: styles.inks(book), digit };
        if sheet.kind == SheetKind::Worksheet {
            book.package.stream(&sheet.part, |parser| {
                let mut rows = RowReader::new(parser)?;
                while let Some(piece) = rows.next()? {
                    match piece {
                        SheetPiece::Section(section) => reader.section(&section),
                        SheetPiece::Row(index, row) if index <= CellRef::LAST.row => reader.row(index, &row),
                        _ => {}
                    }
                }
                Ok(())
            })?;
        }
        reader.look.cells.cold_sort_by_key(|&(cell, _)| cell);
        reader.look.inscriptions.cold_sort_by_key(|&(cell, _)| cell);
        Ok(reader.look)
    }
}

struct LookReader {
    look: SheetLook,
    formats: Vec<CellLook>,
    inks: Vec<Ink>,
    digit: f64,
}

impl LookReader {
    fn format(&self, element: &Element, key: &str) -> CellLook {
        self.formats.get(element.number(key).unwrap_or(0)).copied().unwrap_or_default()
    }

    fn section(&mut self, section: &Element) {
        match section.name() {
            "sheetFormatPr" => self.look.geometry = default_geometry(section, self.digit),
            "cols" => {
                let mut cols: Vec<_> = section.children.iter().filter_map(|col| Some((span(col)?, col))).collect();
                cols.cold_sort_by_key(|(span, _)| *span.start());
                cols.into_iter().for_each(|(span, col)| self.col(span, col));
            }
            "mergeCells" => {
                self.look.merges.extend(section.children.iter().filter_map(|m| CellRange::parse(&m.get("ref")?)));
            }
            "conditionalFormatting" | "extLst" => {
                self.look.conditional_formats.extend(ConditionalFormat::all_in(section));
            }
            "drawing" => self.look.drawing_link = section.get_prefixed("id").map(String::from),
            _ => {}
        }
    }

    fn col(&mut self, span: RangeInclusive<u32>, col: &Element) {
        let width = if col.flag("hidden") { Some(0) } else { col.real("width").map(|w| col_width(w, self.digit)) };
        if let Some(width) = width {
            self.look.geometry.cols.push(*span.start(), *span.end(), width);
        }
        let look = self.format(col, "style");
        if !look.is_plain() {
            self.look.cols.push((span, look));
        }
    }

    fn row(&mut self, index: u32, row: &Element) {
        if let Some(height) = if row.flag("hidden") { Some(0) } else { row.real("ht").map(row_height) } {
            self.look.geometry.rows.push(index, index, height);
        }
        if row.flag("customFormat") && self.look.rows.last().is_none_or(|&(last, _)| last < index) {
            self.look.rows.push((index, self.format(row, "s")));
        }
        for (col, cell) in cells_of(row) {
            let at = CellRef::new(index, col);
            let look = self.format(cell, "s");
            if at.is_on_sheet() && !(look.is_plain() && self.look.inherited(at).is_plain()) {
                self.look.cells.push((at, look));
            }
            if at.is_on_sheet() && !cell.children.is_empty() {
                let font = self.inks.get(cell.number("s").unwrap_or(0)).copied().unwrap_or_default();
                self.look.inscriptions.push((at, Inscription::of(cell, font)));
                self.look.pointers.extend(Pointer::of(cell).map(|pointer| (at, pointer)));
            }
        }
    }
}

/// The columns that a `col` element describes.
pub(super) fn span(col: &Element) -> Option<RangeInclusive<u32>> {
    let index = |key| Some(col.number::<u32>(key)?.saturating_sub(1).min(CellRef::LAST.col));
    Some(index("min")?..=index("max")?).filter(|span| !span.is_empty())
}

/// Excel draws columns in whole pixels.
fn col_width(digits: f64, digit: f64) -> Emu {
    emu((digits.clamp(0.0, 256.0) * digit + 0.5).floor()) * EMU_PER_PIXEL
}

fn row_height(points: f64) -> Emu {
    emu(points.clamp(0.0, 410.0) * EMU_PER_POINT as f64)
}

/// The geometry of a sheet that has only this `sheetFormatPr`.
pub(super) fn default_geometry(format: &Element, digit: f64) -> Geometry {
    let given = |key| format.real(key).filter(|&size| size > 0.0);
    // Without a stated width, Excel pads the base width and rounds it up to a multiple of eight pixels.
    let padded = ((given("baseColWidth").unwrap_or(8.0) * digit + 5.0) / 8.0).ceil() * 8.0 / digit;
    Geometry {
        cols: Axis::new(col_width(given("defaultColWidth").unwrap_or(padded), digit), CellRef::LAST.col),
        rows: Axis::new(row_height(given("defaultRowHeight").unwrap_or(15.0)), CellRef::LAST.row),
    }
}

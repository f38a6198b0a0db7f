//! What a sheet looks like: shading, borders, merged cells and the sizes of rows and columns.

use std::ops::RangeInclusive;

use super::address::{CellRange, CellRef};
use super::book::{Book, Sheet, SheetKind};
use super::conditional::{ConditionalFormat, RuleStyles};
use super::drawing::in_cell::Pointer;
use super::error::Result;
use super::geometry::{Axis, EMU_PER_PIXEL, EMU_PER_POINT, Emu, Geometry, emu};
use super::ink::{Ink, InkSource};
use super::layout::block_of;
use super::rows::{RowReader, SheetPiece, cells_of};
use super::styles::CellLook;
use super::xml::Element;
use crate::sorting::ColdSort;

/// The height of a row, unless its sheet says otherwise.
pub(super) const DEFAULT_ROW_POINTS: f64 = 15.0;
/// The width of a column before its padding, unless its sheet says otherwise.
const DEFAULT_COL_DIGITS: f64 = 8.0;
const COL_PADDING_PIXELS: f64 = 5.0;

/// Formats that the sheet sets directly. Table styles are not worked out.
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
    ink_sources: Vec<(CellRef, InkSource)>,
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

    pub(super) fn ink_source(&self, at: CellRef) -> Option<&InkSource> {
        let index = self.ink_sources.binary_search_by_key(&at, |&(cell, _)| cell).ok()?;
        Some(&self.ink_sources[index].1)
    }

    fn inherited(&self, at: CellRef) -> CellLook {
        if let Ok(index) = self.rows.binary_search_by_key(&at.row, |&(row, _)| row) {
            return self.rows[index].1;
        }
        let index = self.cols.partition_point(|(cols, _)| *cols.end() < at.col);
        match self.cols.get(index) {
            Some((cols, look)) if cols.contains(&at.col) => *look,
            _ => CellLook::default(),
        }
    }

    pub(super) fn read(book: &Book, sheet: &Sheet) -> Result<Self> {
        let styles = book.styles()?;
        let formats = styles.looks(book);
        let digit_pixels = styles.digit_width();
        let look = Self {
            geometry: default_geometry(&Element::default(), digit_pixels),
            merges: Vec::new(),
            conditional_formats: Vec::new(),
            cells: Vec::new(),
            rows: Vec::new(),
            cols: Vec::new(),
            ink_sources: Vec::new(),
            pointers: Vec::new(),
            drawing_link: None,
        };
        let rule_styles = RuleStyles {
            formats: styles.root().map(|root| root.list("dxfs")).unwrap_or_default(),
            colour: &|colour| styles.colour(colour, book),
        };
        let mut reader = LookReader { look, formats, inks: styles.inks(book), rule_styles, digit_pixels };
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
        reader.look.ink_sources.cold_sort_by_key(|&(cell, _)| cell);
        Ok(reader.look)
    }
}

struct LookReader<'a> {
    look: SheetLook,
    formats: Vec<CellLook>,
    inks: Vec<Ink>,
    rule_styles: RuleStyles<'a>,
    /// The width of a digit, in which column widths are counted.
    digit_pixels: f64,
}

impl LookReader<'_> {
    fn format(&self, element: &Element, key: &str) -> CellLook {
        self.formats.get(element.number(key).unwrap_or(0)).copied().unwrap_or_default()
    }

    fn section(&mut self, section: &Element) {
        match section.name() {
            "sheetViews" => {
                self.look.geometry.is_right_to_left =
                    section.child("sheetView").is_some_and(|view| view.flag("rightToLeft"));
            }
            "sheetFormatPr" => {
                let is_right_to_left = self.look.geometry.is_right_to_left;
                self.look.geometry = Geometry { is_right_to_left, ..default_geometry(section, self.digit_pixels) };
            }
            "cols" => {
                let mut cols: Vec<_> = section.children.iter().filter_map(|col| Some((span(col)?, col))).collect();
                cols.cold_sort_by_key(|(span, _)| *span.start());
                for (span, col) in cols {
                    self.col(span, col);
                }
            }
            "mergeCells" => self.look.merges.extend(section.children.iter().filter_map(block_of)),
            "conditionalFormatting" | "extLst" => {
                self.look.conditional_formats.extend(ConditionalFormat::all_in(section, &self.rule_styles));
            }
            "drawing" => self.look.drawing_link = section.get_prefixed("id").map(String::from),
            _ => {}
        }
    }

    fn col(&mut self, span: RangeInclusive<u32>, col: &Element) {
        let width = if col.flag("hidden") {
            Some(0)
        } else {
            col.real("width").map(|digits| col_width(digits, self.digit_pixels))
        };
        if let Some(width) = width {
            self.look.geometry.cols.push(*span.start(), *span.end(), width);
        }
        let look = self.format(col, "style");
        if !look.is_plain() {
            self.look.cols.push((span, look));
        }
    }

    fn row(&mut self, index: u32, row: &Element) {
        let height = if row.flag("hidden") { Some(0) } else { row.real("ht").map(row_height) };
        if let Some(height) = height {
            self.look.geometry.rows.push(index, index, height);
        }
        let is_in_order = self.look.rows.last().is_none_or(|&(last, _)| last < index);
        if row.flag("customFormat") && is_in_order {
            self.look.rows.push((index, self.format(row, "s")));
        }
        for (col, cell) in cells_of(row) {
            let at = CellRef::new(index, col);
            if at.is_on_sheet() {
                self.cell(at, cell);
            }
        }
    }

    fn cell(&mut self, at: CellRef, cell: &Element) {
        let look = self.format(cell, "s");
        if !look.is_plain() || !self.look.inherited(at).is_plain() {
            self.look.cells.push((at, look));
        }
        if cell.children.is_empty() {
            return;
        }
        let font = self.inks.get(cell.number("s").unwrap_or(0)).copied().unwrap_or_default();
        self.look.ink_sources.push((at, InkSource::of(cell, font)));
        if let Some(pointer) = Pointer::of(cell) {
            self.look.pointers.push((at, pointer));
        }
    }
}

/// The columns that a `col` element describes.
pub(super) fn span(col: &Element) -> Option<RangeInclusive<u32>> {
    let index = |key| Some(col.number::<u32>(key)?.saturating_sub(1).min(CellRef::LAST.col));
    let span = index("min")?..=index("max")?;
    if span.is_empty() { None } else { Some(span) }
}

/// Excel draws columns in whole pixels.
fn col_width(digits: f64, digit_pixels: f64) -> Emu {
    emu((digits.clamp(0.0, 256.0) * digit_pixels + 0.5).floor()) * EMU_PER_PIXEL
}

fn row_height(points: f64) -> Emu {
    emu(points.clamp(0.0, 410.0) * EMU_PER_POINT as f64)
}

/// The geometry of a sheet that has only this `sheetFormatPr`.
fn default_geometry(format: &Element, digit_pixels: f64) -> Geometry {
    let given = |key| format.real(key).filter(|&size| size > 0.0);
    // Without a stated width, Excel pads the base width and rounds it up to a multiple of eight pixels.
    let padded_pixels = given("baseColWidth").unwrap_or(DEFAULT_COL_DIGITS) * digit_pixels + COL_PADDING_PIXELS;
    let padded_digits = (padded_pixels / 8.0).ceil() * 8.0 / digit_pixels;
    let digits = given("defaultColWidth").unwrap_or(padded_digits);
    let points = given("defaultRowHeight").unwrap_or(DEFAULT_ROW_POINTS);
    Geometry {
        cols: Axis::new(col_width(digits, digit_pixels), CellRef::LAST.col),
        rows: Axis::new(row_height(points), CellRef::LAST.row),
        is_right_to_left: false,
    }
}

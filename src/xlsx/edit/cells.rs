//! Rewrites one of the player's sheets with some cells changed, a row at a time.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::ops::RangeInclusive;

use super::content::{Content, Style};
use super::fit::MAX_ROW_POINTS;
use super::formats::Formats;
use super::formulas::Formulas;
use super::output::{Output, PartWriter};
use super::{tables, workbook};
use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::book::{Book, Sheet};
use crate::xlsx::error::{Error, Result};
use crate::xlsx::geometry::{EMU_PER_POINT, Emu};
use crate::xlsx::look::span;
use crate::xlsx::rows::{Piece, Rows, cells_of};
use crate::xlsx::xml::{DECLARATION, Element};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restyle {
    Keep,
    Wrap,
    To(Style),
    LikeColumn(u32),
}

#[derive(Default)]
struct RowEdits {
    cells: BTreeMap<u32, (Content, Restyle)>,
    least_height: Emu,
}

#[derive(Default)]
pub struct CellEdits {
    rows: BTreeMap<u32, RowEdits>,
    pub widths: BTreeMap<u32, f64>,
}

impl CellEdits {
    pub fn set(&mut self, at: CellRef, content: Content, restyle: Restyle) {
        self.rows.entry(at.row).or_default().cells.insert(at.col, (content, restyle));
    }

    pub fn raise_row(&mut self, row: u32, height: Emu) {
        let row = self.rows.entry(row.min(CellRef::LAST.row)).or_default();
        row.least_height = row.least_height.max(height);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.widths.is_empty()
    }

    fn cells(&self) -> impl Iterator<Item = (CellRef, &Content)> {
        self.rows
            .iter()
            .flat_map(|(&row, edits)| edits.cells.iter().map(move |(&col, edit)| (CellRef::new(row, col), &edit.0)))
    }

    fn touch(&self, CellRange { first, last }: CellRange) -> bool {
        self.rows.range(first.row..=last.row).any(|(_, row)| row.cells.range(first.col..=last.col).next().is_some())
    }
}

pub fn write(
    book: &Book,
    sheet: &Sheet,
    edits: &CellEdits,
    new_drawing: Option<String>,
    formats: &mut Formats<'_>,
    output: &mut Output<'_>,
) -> Result<()> {
    edits.cells().try_for_each(|(at, content)| content.check(&sheet.name, at))?;
    tables::check_headings(book, sheet, |at| Some(&edits.rows.get(&at.row)?.cells.get(&at.col)?.0))?;
    let (formulas, col_formats, text) = Default::default();
    let part = output.start(&sheet.part)?;
    let mut writer = Writer { edits, formats, formulas, col_formats, default_points: 15.0, next_row: 0, text, part };
    let mut tail = book.package.stream(&sheet.part, |parser| writer.copy(Rows::new(parser)?, &sheet.part))?;
    if let Some(id) = new_drawing {
        workbook::link_drawing(&mut tail, &id, output.dialect.links);
    }
    let Writer { mut text, mut part, formulas, .. } = writer;
    tail.children.iter().for_each(|section| section.write(&mut text));
    tail.write_end(&mut text);
    part.take(&mut text)?;
    if formulas.any_removed {
        output.forget_calculation_order()?;
    }
    output.keep(part)
}

struct Writer<'a, 'b> {
    edits: &'a CellEdits,
    formats: &'a mut Formats<'b>,
    formulas: Formulas,
    col_formats: Vec<(RangeInclusive<u32>, usize)>,
    default_points: f64,
    /// Edits to rows before this one have been made.
    next_row: u32,
    text: String,
    part: PartWriter,
}

impl Writer<'_, '_> {
    /// Writes the sheet as far as the end of its rows. Gives its root with the sections that follow them.
    fn copy(&mut self, mut rows: Rows<'_, impl BufRead>, part: &str) -> Result<Element> {
        let (mut sections, mut data) = (rows.root.shell(), None);
        while let Some(piece) = rows.next()? {
            match (piece, &data) {
                (Piece::Section(section), _) => sections.children.push(section),
                (Piece::RowsStart(start), None) => {
                    self.head(std::mem::replace(&mut sections, rows.root.shell()));
                    start.write_start(&mut self.text);
                    data = Some(start);
                }
                (Piece::Row(index, row), Some(data)) => {
                    self.new_rows(index, data)?;
                    self.row(index, row)?;
                }
                (Piece::RowsEnd, Some(data)) => {
                    self.new_rows(u32::MAX, data)?;
                    data.write_end(&mut self.text);
                }
                _ => return Err(Error::damaged(part, "it has two lists of rows")),
            }
            if self.text.len() > 1 << 16 {
                self.part.take(&mut self.text)?;
            }
        }
        data.map(|_| sections).ok_or_else(|| Error::damaged(part, "it has no list of rows"))
    }

    fn head(&mut self, mut head: Element) {
        if let Some(dimension) = head.child_mut("dimension")
            && let Some(before) = dimension.get("ref").and_then(|block| CellRange::parse(&block))
        {
            dimension.set("ref", self.edits.cells().fold(before, |block, (at, _)| block.union(at.into())));
        }
        for (&col, &width) in self.edits.widths.range(..=CellRef::LAST.col) {
            let cols = head.kin("cols");
            set_width(workbook::section(&mut head, cols), col, width);
        }
        let cols = head.all("cols").flat_map(|cols| &cols.children);
        self.col_formats = cols.filter_map(|col| Some((span(col)?, col.number("style")?))).collect();
        self.default_points = head.child("sheetFormatPr").and_then(|f| f.real("defaultRowHeight")).unwrap_or(15.0);
        self.text.push_str(DECLARATION);
        head.write_start(&mut self.text);
        head.children.iter().for_each(|section| section.write(&mut self.text));
    }

    /// Writes the edited rows that come before `end` and that the sheet lacks.
    fn new_rows(&mut self, end: u32, data: &Element) -> Result<()> {
        let edits = self.edits;
        for &index in edits.rows.range(self.next_row.min(end)..end).map(|(index, _)| index) {
            self.row(index, data.kin("row").with("r", index + 1))?;
        }
        Ok(())
    }

    fn row(&mut self, index: u32, mut row: Element) -> Result<()> {
        let all_edits = self.edits;
        let edits = all_edits.rows.get(&index).filter(|_| index >= self.next_row);
        self.next_row = self.next_row.max(index.saturating_add(1));
        if row.children.iter().any(|cell| cell.child("f").is_some()) {
            let cols: Vec<u32> = cells_of(&row).map(|(col, _)| col).collect();
            for (col, cell) in cols.into_iter().zip(row.children.iter_mut().filter(|child| child.is("c"))) {
                if edits.is_some_and(|edits| edits.cells.contains_key(&col)) {
                    self.formulas.overwrite(CellRef::new(index, col), cell);
                } else {
                    self.formulas.mend(CellRef::new(index, col), cell, |block| all_edits.touch(block));
                }
            }
        }
        match edits {
            Some(edits) => self.edited_row(index, &row, edits),
            None => {
                row.write(&mut self.text);
                Ok(())
            }
        }
    }

    fn edited_row(&mut self, index: u32, row: &Element, edits: &RowEdits) -> Result<()> {
        let mut start = row.shell();
        start.unset("spans");
        let points = (edits.least_height as f64 / EMU_PER_POINT as f64 * 4.0).ceil() / 4.0;
        if points.min(MAX_ROW_POINTS) > row.real("ht").unwrap_or(self.default_points) {
            start = start.with("ht", points.min(MAX_ROW_POINTS)).with("customHeight", 1);
        }
        start.write_start(&mut self.text);

        let old: BTreeMap<u32, &Element> = cells_of(row).collect();
        let mut cols: Vec<u32> = old.keys().chain(edits.cells.keys()).copied().collect();
        cols.sort_unstable();
        cols.dedup();
        for col in cols {
            let at = CellRef::new(index, col);
            match (edits.cells.get(&col), old.get(&col)) {
                (Some((content, restyle)), _) => {
                    let model = if let Restyle::LikeColumn(model) = *restyle { model } else { col };
                    let format = self.format(row, model, old.get(&model).copied());
                    let format = match *restyle {
                        Restyle::Wrap => self.formats.wrapping(format)?,
                        Restyle::To(style) => self.formats.of(style, content)?,
                        Restyle::Keep | Restyle::LikeColumn(_) => format,
                    };
                    content.write(row.prefix(), at, format, &mut self.text);
                }
                (None, Some(cell)) => cell.write(&mut self.text),
                (None, None) => {}
            }
        }
        row.children.iter().filter(|child| !child.is("c")).for_each(|other| other.write(&mut self.text));
        start.write_end(&mut self.text);
        Ok(())
    }

    /// The format that a cell shows: its own, else its row's, else its column's.
    fn format(&self, row: &Element, col: u32, cell: Option<&Element>) -> usize {
        let format = match cell {
            Some(cell) => cell.number("s"),
            None if row.flag("customFormat") => row.number("s"),
            None => self.col_formats.iter().find(|(cols, _)| cols.contains(&col)).map(|&(_, format)| format),
        };
        format.unwrap_or(0)
    }
}

/// Gives a column an entry of its own, splitting the run that it was in.
fn set_width(cols: &mut Element, col: u32, width: f64) {
    cols.children.retain(|entry| span(entry).is_some());
    let place = cols.children.iter().position(|c| span(c).is_some_and(|run| *run.end() >= col));
    let place = place.unwrap_or(cols.children.len());
    let run = cols.children.get(place).and_then(span).filter(|run| run.contains(&col));
    let old = if run.is_some() { cols.children.remove(place) } else { cols.kin("col") };
    let (first, last) = run.map_or((col, col), RangeInclusive::into_inner);
    let piece = |first: u32, last: u32| old.clone().with("min", first + 1).with("max", last + 1);
    let pieces = [
        (first < col).then(|| piece(first, col - 1)),
        Some(piece(col, col).with("width", stored_width(width)).with("customWidth", 1)),
        (col < last).then(|| piece(col + 1, last)),
    ];
    cols.children.splice(place..place, pieces.into_iter().flatten());
}

/// The file counts a column's padding as part of its width; Excel's dialog does not.
pub fn stored_width(characters: f64) -> f64 {
    if characters.is_nan() { 9.14 } else { ((characters.clamp(0.0, 254.0) + 0.71) * 100.0).round() / 100.0 }
}

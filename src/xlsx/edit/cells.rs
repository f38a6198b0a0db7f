//! Rewrites one of the player's sheets with some cells changed, a row at a time.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::ops::RangeInclusive;

use super::content::{Content, DropDown, Style};
use super::fit::MAX_ROW_POINTS;
use super::follow::Follower;
use super::formats::Formats;
use super::formulas::Formulas;
use super::output::{Output, PartWriter};
use super::relocate::{Relocator, move_columns};
use super::reshape::Reshape;
use super::revision::Revision;
use super::validation::{self, ColumnDropDown};
use super::view::View;
use super::{runs, tables, workbook};
use crate::sorting::ColdSort;
use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::book::{Book, Sheet};
use crate::xlsx::error::{Result, XlsxError};
use crate::xlsx::geometry::{EMU_PER_POINT, Emu};
use crate::xlsx::layout::block_of;
use crate::xlsx::look::span;
use crate::xlsx::rows::{RowReader, SheetPiece, cells_of};
use crate::xlsx::xml::{DECLARATION, Element};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restyle {
    Keep,
    Wrap,
    To(Style),
    /// Only if it shows no format yet.
    Plain(Style),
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
    pub inkings: BTreeMap<CellRef, super::Inking>,
    pub widths: BTreeMap<u32, f64>,
    pub least_widths: BTreeMap<u32, f64>,
    pub unmerged: Vec<CellRange>,
    pub drop_downs: Vec<DropDown>,
    pub offers: Vec<ColumnDropDown>,
    pub view: Option<View>,
    pub reshape: Option<Reshape>,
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
        let has_no_lists = self.drop_downs.is_empty() && self.offers.is_empty();
        self.rows.is_empty() && self.widths.is_empty() && has_no_lists && self.view.is_none() && self.reshape.is_none()
    }

    pub fn cells(&self) -> impl Iterator<Item = (CellRef, &Content)> {
        self.rows
            .iter()
            .flat_map(|(&row, edits)| edits.cells.iter().map(move |(&col, edit)| (CellRef::new(row, col), &edit.0)))
    }

    fn touch(&self, CellRange { first, last }: CellRange) -> bool {
        self.rows.range(first.row..=last.row).any(|(_, row)| row.cells.range(first.col..=last.col).next().is_some())
    }
}

pub fn write(
    follower: &Follower<'_>,
    sheet: &Sheet,
    (edits, revision): (&CellEdits, &Revision),
    new_drawing: Option<String>,
    formats: &mut Formats<'_>,
    output: &mut Output<'_>,
) -> Result<()> {
    let book = follower.book;
    let unchanged = Reshape::default();
    edits.cells().try_for_each(|(at, content)| content.check(&sheet.name, at))?;
    let calculated =
        tables::follow(follower, sheet, |at| Some(&edits.rows.get(&at.row)?.cells.get(&at.col)?.0), output)?;
    follower.attachments(sheet, output)?;
    let relocator = Relocator::new(edits.reshape.as_ref().unwrap_or(&unchanged), calculated);
    let (formulas, col_formats, text) = Default::default();
    let part = output.start(&sheet.part)?;
    let mut writer = CellWriter {
        book,
        edits,
        revision,
        relocator,
        formats,
        formulas,
        col_formats,
        default_points: 15.0,
        next_row: 0,
        text,
        part,
    };
    let mut tail = book.package.stream(&sheet.part, |parser| writer.copy(RowReader::new(parser)?, &sheet.part))?;
    edit_sections(&mut tail, edits);
    follower.sections(sheet.id, &mut tail);
    if let Some(filter) = tail.child("autoFilter").filter(|_| edits.reshape.is_some()) {
        workbook::set_filter(&mut output.workbook, sheet.id.0, &sheet.name, block_of(filter));
    }
    if let Some(id) = new_drawing {
        workbook::link_drawing(&mut tail, &id, output.dialect.links);
    }
    let CellWriter { mut text, mut part, formulas, relocator, .. } = writer;
    tail.children.iter().for_each(|section| section.write(&mut text));
    tail.write_end(&mut text);
    part.take(&mut text)?;
    if formulas.any_removed || relocator.has_moved_formulas {
        output.forget_calculation_order()?;
    }
    output.keep(part)
}

/// Parts merged cells, and changes or adds drop-down lists.
fn edit_sections(worksheet: &mut Element, edits: &CellEdits) {
    if let Some(merges) = worksheet.child_mut("mergeCells").filter(|_| !edits.unmerged.is_empty()) {
        merges.children.retain(|merge| block_of(merge).is_none_or(|block| !edits.unmerged.contains(&block)));
        merges.set("count", merges.children.len());
        worksheet.children.retain(|section| !(section.is("mergeCells") && section.children.is_empty()));
    }
    validation::relist(worksheet, &edits.drop_downs);
    edits.offers.iter().for_each(|offer| validation::add(worksheet, offer));
}

struct CellWriter<'a, 'b> {
    book: &'a Book,
    edits: &'a CellEdits,
    revision: &'a Revision,
    relocator: Relocator<'a>,
    formats: &'a mut Formats<'b>,
    formulas: Formulas,
    col_formats: Vec<(RangeInclusive<u32>, usize)>,
    default_points: f64,
    /// Edits to rows before this one have been made.
    next_row: u32,
    text: String,
    part: PartWriter,
}

impl CellWriter<'_, '_> {
    /// Writes the sheet as far as the end of its rows. Gives its root with the sections that follow them.
    fn copy(&mut self, mut rows: RowReader<'_, impl BufRead>, part: &str) -> Result<Element> {
        let mut sections = rows.root.shell();
        let mut data = None;
        while let Some(piece) = rows.next()? {
            match (piece, &data) {
                (SheetPiece::Section(section), _) => sections.children.push(section),
                (SheetPiece::RowsStart(start), None) => {
                    self.head(std::mem::replace(&mut sections, rows.root.shell()));
                    start.write_start(&mut self.text);
                    data = Some(start);
                }
                (SheetPiece::Row(index, mut row), Some(data)) => {
                    if !self.revision.is_empty() {
                        each_formula_cell(&mut row, |col, cell| self.revision.apply(CellRef::new(index, col), cell));
                    }
                    if let Some((index, row)) = self.relocator.take(index, row) {
                        self.new_rows(index, data)?;
                        self.row(index, row)?;
                    }
                }
                (SheetPiece::RowsEnd, Some(data)) => {
                    for (index, row) in self.relocator.rest(data) {
                        self.new_rows(index, data)?;
                        self.row(index, row)?;
                    }
                    self.new_rows(u32::MAX, data)?;
                    data.write_end(&mut self.text);
                }
                _ => return Err(XlsxError::damaged(part, "it has two lists of rows")),
            }
        }
        data.map(|_| sections).ok_or_else(|| XlsxError::damaged(part, "it has no list of rows"))
    }

    fn head(&mut self, mut head: Element) {
        let reshape = self.edits.reshape.as_ref();
        self.edits.view.iter().for_each(|view| view.apply(&mut head));
        if let Some(dimension) = head.child_mut("dimension")
            && let Some(before) = dimension.get("ref").and_then(|block| CellRange::parse(&block))
        {
            let last = reshape.map_or(before.last, |it| {
                let lowest = it.list.iter().flat_map(|list| list.places.iter().flatten()).max();
                CellRef { row: it.row(before.last.row).max(lowest.copied().unwrap_or(0)), col: it.col(before.last.col) }
            });
            dimension.set(
                "ref",
                self.edits.cells().fold(before.union(last.into()), |block, (at, _)| block.union(at.into())),
            );
        }
        if let Some((cols, reshape)) = head.child_mut("cols").zip(reshape.filter(|it| it.cols.count > 0)) {
            move_columns(cols, reshape);
        }
        let is_narrow = |(col, width): &(&u32, &f64)| {
            let old = head.list("cols").iter().find(|it| span(it).is_some_and(|cols| cols.contains(col)));
            old.and_then(|it| it.real("width")).unwrap_or(9.14) < stored_width(**width)
        };
        let widened: Vec<_> = self.edits.least_widths.iter().filter(is_narrow).collect();
        for (&col, &width) in self.edits.widths.range(..=CellRef::LAST.col).chain(widened) {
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
        each_formula_cell(&mut row, |col, cell| {
            if edits.is_some_and(|edits| edits.cells.contains_key(&col)) {
                self.formulas.overwrite(CellRef::new(index, col), cell);
            } else {
                self.formulas.mend(CellRef::new(index, col), cell, |block| all_edits.touch(block));
            }
        });
        match edits {
            Some(edits) => {
                self.relocator.dress(index, &mut row);
                self.edited_row(index, &row, edits)?;
            }
            None => row.write(&mut self.text),
        }
        if self.text.len() > 1 << 16 { self.part.take(&mut self.text) } else { Ok(()) }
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
        cols.cold_sort();
        cols.dedup();
        for col in cols {
            let at = CellRef::new(index, col);
            match (edits.cells.get(&col), old.get(&col)) {
                (Some((content, restyle)), _) => {
                    let model = if let Restyle::LikeColumn(model) = *restyle { model } else { col };
                    let format = self.format(row, model, old.get(&model).copied());
                    let font = self.book.styles()?.font(format);
                    let format = match *restyle {
                        Restyle::Wrap => self.formats.wrapping(format)?,
                        Restyle::To(style) => self.formats.of(style, content)?,
                        Restyle::Plain(style) if format == 0 => self.formats.of(style, content)?,
                        Restyle::Keep | Restyle::Plain(_) | Restyle::LikeColumn(_) => format,
                    };
                    let runs = old.get(&col).and_then(|old| self.in_runs(old, content));
                    let string = match self.edits.inkings.get(&at) {
                        Some(inking) => inking.string(content, runs, row, font),
                        None => runs,
                    };
                    match string {
                        Some(string) => {
                            let cell = row.kin("c t=\"inlineStr\"").with("r", at).with("s", format);
                            cell.with_child(string).write(&mut self.text);
                        }
                        None => content.write(row.prefix(), at, format, &mut self.text),
                    }
                }
                (None, Some(cell)) => cell.write(&mut self.text),
                (None, None) => {}
            }
        }
        row.children.iter().filter(|child| !child.is("c")).for_each(|other| other.write(&mut self.text));
        start.write_end(&mut self.text);
        Ok(())
    }

    /// New text in the formats of the old, if its words had any of their own.
    fn in_runs(&self, old: &Element, new: &Content) -> Option<Element> {
        let Content::Text(text) = new else { return None };
        let shared =
            || self.book.strings.runs(old.child("v").filter(|_| old.has("t", "s"))?.text().trim().parse().ok()?);
        runs::retyped(old, &old.child("is").cloned().or_else(shared)?, text)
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

fn each_formula_cell(row: &mut Element, mut visit: impl FnMut(u32, &mut Element)) {
    if row.children.iter().any(|cell| cell.child("f").is_some()) {
        let cols: Vec<u32> = cells_of(row).map(|(col, _)| col).collect();
        let cells = cols.into_iter().zip(row.children.iter_mut().filter(|child| child.is("c")));
        cells.filter(|(_, cell)| cell.child("f").is_some()).for_each(|(col, cell)| visit(col, cell));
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

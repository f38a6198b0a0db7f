//! Rewrites one of the player's sheets with some cells changed, a row at a time.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::ops::RangeInclusive;

use super::columns::{is_narrower, move_columns, set_width};
use super::content::{Content, DropDown, Style};
use super::fit::MAX_ROW_POINTS;
use super::follow::Follower;
use super::formats::Formats;
use super::formulas::Formulas;
use super::inking::Inking;
use super::output::{Output, PartWriter};
use super::relocate::Relocator;
use super::reshape::Reshape;
use super::revision::Revision;
use super::validation::{self, ColumnDropDown};
use super::view::View;
use super::{runs, tables, workbook};
use crate::sorting::ColdSort;
use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::book::{Book, Sheet};
use crate::xlsx::colour::Rgb;
use crate::xlsx::error::{Result, XlsxError};
use crate::xlsx::geometry::{EMU_PER_POINT, Emu};
use crate::xlsx::ink::is_struck;
use crate::xlsx::layout::block_of;
use crate::xlsx::look::{DEFAULT_ROW_POINTS, span};
use crate::xlsx::rows::{RowReader, SheetPiece, cells_of};
use crate::xlsx::strings::shared_index;
use crate::xlsx::xml::{DECLARATION, Element};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restyle {
    Keep,
    Wrap,
    To(Style),
    /// Only if it shows no format yet.
    Plain(Style),
    LikeColumn(u32),
    /// It keeps its format, and its number is stored as TRUE or FALSE.
    Truth,
    /// It keeps its format, but for any line through its text.
    Uncrossed,
}

struct CellEdit {
    content: Content,
    restyle: Restyle,
}

#[derive(Default)]
struct RowEdits {
    cells: BTreeMap<u32, CellEdit>,
    fills: BTreeMap<u32, Option<Rgb>>,
    least_height: Emu,
}

#[derive(Default)]
pub struct CellEdits {
    rows: BTreeMap<u32, RowEdits>,
    pub inkings: BTreeMap<CellRef, Inking>,
    pub widths: BTreeMap<u32, f64>,
    pub least_widths: BTreeMap<u32, f64>,
    pub unmerged: Vec<CellRange>,
    pub changed_drop_downs: Vec<DropDown>,
    pub added_drop_downs: Vec<ColumnDropDown>,
    pub view: Option<View>,
    pub reshape: Option<Reshape>,
}

impl CellEdits {
    pub fn set(&mut self, at: CellRef, content: Content, restyle: Restyle) {
        self.rows.entry(at.row).or_default().cells.insert(at.col, CellEdit { content, restyle });
    }

    pub fn shade(&mut self, at: CellRef, fill: Option<Rgb>) {
        self.rows.entry(at.row).or_default().fills.insert(at.col, fill);
    }

    pub fn raise_row(&mut self, row: u32, height: Emu) {
        let row = self.rows.entry(row.min(CellRef::LAST.row)).or_default();
        row.least_height = row.least_height.max(height);
    }

    pub fn is_empty(&self) -> bool {
        let keeps_cells = self.rows.is_empty() && self.widths.is_empty() && self.reshape.is_none();
        let keeps_drop_downs = self.changed_drop_downs.is_empty() && self.added_drop_downs.is_empty();
        keeps_cells && keeps_drop_downs && self.view.is_none()
    }

    pub fn cells(&self) -> impl Iterator<Item = (CellRef, &Content)> {
        self.rows.iter().flat_map(|(&row, edits)| {
            edits.cells.iter().map(move |(&col, edit)| (CellRef::new(row, col), &edit.content))
        })
    }

    /// What a cell is set to, if it is set.
    fn content(&self, at: CellRef) -> Option<&Content> {
        let edit = self.rows.get(&at.row)?.cells.get(&at.col)?;
        Some(&edit.content)
    }

    fn sets_any_of(&self, CellRange { first, last }: CellRange) -> bool {
        self.rows.range(first.row..=last.row).any(|(_, row)| row.cells.range(first.col..=last.col).next().is_some())
    }

    /// The block that holds all of the sheet's cells, given the one that did before.
    fn extent(&self, before: CellRange) -> CellRange {
        let mut extent = before;
        if let Some(reshape) = &self.reshape {
            let mut last = reshape.shifted(before.last);
            last.row = last.row.max(reshape.list_places().max().unwrap_or(0));
            extent = extent.union(last.into());
        }
        for (at, _) in self.cells() {
            extent = extent.union(at.into());
        }
        extent
    }
}

pub fn write(
    follower: &Follower<'_>,
    sheet: &Sheet,
    edits: &CellEdits,
    revision: &Revision,
    new_drawing: Option<String>,
    formats: &mut Formats<'_>,
    output: &mut Output<'_>,
) -> Result<()> {
    let book = follower.book;
    for (at, content) in edits.cells() {
        content.check(&sheet.name, at)?;
    }
    let calculated = tables::follow(follower, sheet, |at| edits.content(at), output)?;
    follower.attachments(sheet, output)?;

    let unchanged = Reshape::default();
    let mut writer = CellWriter {
        book,
        edits,
        revision,
        relocator: Relocator::new(edits.reshape.as_ref().unwrap_or(&unchanged), calculated),
        formats,
        formulas: Formulas::default(),
        col_formats: Vec::new(),
        default_points: DEFAULT_ROW_POINTS,
        next_row: 0,
        text: String::new(),
        part: output.start(&sheet.part)?,
    };
    let mut tail = book.package.stream(&sheet.part, |parser| writer.copy(RowReader::new(parser)?, &sheet.part))?;

    edit_sections(&mut tail, edits);
    follower.sections(sheet.id, &mut tail);
    if edits.reshape.is_some()
        && let Some(filter) = tail.child("autoFilter")
    {
        workbook::set_filter(&mut output.workbook, sheet.id.0, &sheet.name, block_of(filter));
    }
    if let Some(id) = new_drawing {
        workbook::link_drawing(&mut tail, &id, output.dialect.links);
    }

    let CellWriter { mut text, mut part, formulas, relocator, .. } = writer;
    tail.write_children(&mut text);
    tail.write_end(&mut text);
    part.take(&mut text)?;
    if formulas.any_removed || relocator.has_moved_formulas {
        output.forget_calculation_order()?;
    }
    output.keep(part)
}

/// Parts merged cells, and changes or adds drop-down lists.
fn edit_sections(worksheet: &mut Element, edits: &CellEdits) {
    if !edits.unmerged.is_empty()
        && let Some(merges) = worksheet.child_mut("mergeCells")
    {
        merges.children.retain(|merge| block_of(merge).is_none_or(|block| !edits.unmerged.contains(&block)));
        merges.set("count", merges.children.len());
        workbook::remove_if_empty(worksheet, "mergeCells");
    }
    validation::change_drop_downs(worksheet, &edits.changed_drop_downs);
    for drop_down in &edits.added_drop_downs {
        validation::add(worksheet, drop_down);
    }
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
        let mut sections = rows.root.empty_copy();
        let mut data = None;
        while let Some(piece) = rows.next()? {
            match (piece, &data) {
                (SheetPiece::Section(section), _) => sections.children.push(section),
                (SheetPiece::RowsStart(start), None) => {
                    self.write_head(sections);
                    sections = rows.root.empty_copy();
                    start.write_start(&mut self.text);
                    data = Some(start);
                }
                (SheetPiece::Row(index, mut row), Some(data)) => {
                    if !self.revision.is_empty() {
                        each_formula_cell(&mut row, |col, cell| self.revision.apply(CellRef::new(index, col), cell));
                    }
                    if let Some((index, row)) = self.relocator.take(index, row) {
                        self.write_new_rows(index, data)?;
                        self.write_row(index, row)?;
                    }
                }
                (SheetPiece::RowsEnd, Some(data)) => {
                    for (index, row) in self.relocator.rest(data) {
                        self.write_new_rows(index, data)?;
                        self.write_row(index, row)?;
                    }
                    self.write_new_rows(u32::MAX, data)?;
                    data.write_end(&mut self.text);
                }
                _ => return Err(XlsxError::damaged(part, "it has two lists of rows")),
            }
        }
        if data.is_none() {
            return Err(XlsxError::damaged(part, "it has no list of rows"));
        }
        Ok(sections)
    }

    /// `head` is the worksheet with the sections before its rows.
    fn write_head(&mut self, mut head: Element) {
        if let Some(view) = self.edits.view {
            view.apply(&mut head);
        }
        if let Some(dimension) = head.child_mut("dimension")
            && let Some(before) = block_of(dimension)
        {
            dimension.set("ref", self.edits.extent(before));
        }
        edit_columns(&mut head, self.edits);

        let cols = head.all("cols").flat_map(|cols| &cols.children);
        self.col_formats = cols.filter_map(|col| Some((span(col)?, col.number("style")?))).collect();
        let stated_points = head.child("sheetFormatPr").and_then(|format| format.real("defaultRowHeight"));
        self.default_points = stated_points.unwrap_or(DEFAULT_ROW_POINTS);

        self.text.push_str(DECLARATION);
        head.write_start(&mut self.text);
        head.write_children(&mut self.text);
    }

    /// Writes the edited rows that come before `end` and that the sheet lacks.
    fn write_new_rows(&mut self, end: u32, data: &Element) -> Result<()> {
        let edits = self.edits;
        for (&index, _) in edits.rows.range(self.next_row.min(end)..end) {
            self.write_row(index, data.new_element("row").with("r", index + 1))?;
        }
        Ok(())
    }

    fn write_row(&mut self, index: u32, mut row: Element) -> Result<()> {
        let all_edits = self.edits;
        let edits = if index >= self.next_row { all_edits.rows.get(&index) } else { None };
        self.next_row = self.next_row.max(index.saturating_add(1));
        each_formula_cell(&mut row, |col, cell| {
            if edits.is_some_and(|edits| edits.cells.contains_key(&col)) {
                self.formulas.overwrite(CellRef::new(index, col), cell);
            } else {
                self.formulas.mend(CellRef::new(index, col), cell, |block| all_edits.sets_any_of(block));
            }
        });
        match edits {
            Some(edits) => {
                self.relocator.format_if_new(index, &mut row);
                self.shade_cells(index, &mut row, edits)?;
                self.write_edited_row(index, &row, edits)?;
            }
            None => row.write(&mut self.text),
        }
        self.part.take_if_long(&mut self.text)
    }

    /// Changes the formats of the cells that get new fills, and adds those that the row lacks.
    fn shade_cells(&mut self, index: u32, row: &mut Element, edits: &RowEdits) -> Result<()> {
        if edits.fills.is_empty() {
            return Ok(());
        }
        let mut cells: BTreeMap<u32, Element> = cells_of(row).map(|(col, cell)| (col, cell.clone())).collect();
        for (&col, &fill) in &edits.fills {
            let format = self.formats.filled(self.format(row, col, cells.get(&col)), fill)?;
            cells.entry(col).or_insert_with(|| row.new_element("c")).set("s", format);
        }
        row.children.retain(|child| !child.is("c"));
        row.children.splice(..0, cells.into_iter().map(|(col, cell)| cell.with("r", CellRef::new(index, col))));
        Ok(())
    }

    fn write_edited_row(&mut self, index: u32, row: &Element, edits: &RowEdits) -> Result<()> {
        let mut start = row.empty_copy();
        start.unset("spans");
        let quarter_points = (edits.least_height as f64 / EMU_PER_POINT as f64 * 4.0).ceil();
        let points = (quarter_points / 4.0).min(MAX_ROW_POINTS);
        if points > row.real("ht").unwrap_or(self.default_points) {
            start.set("ht", points);
            start.set("customHeight", 1);
        }
        start.write_start(&mut self.text);

        let old: BTreeMap<u32, &Element> = cells_of(row).collect();
        let mut cols: Vec<u32> = old.keys().chain(edits.cells.keys()).copied().collect();
        cols.cold_sort();
        cols.dedup();
        for col in cols {
            if let Some(edit) = edits.cells.get(&col) {
                self.write_edited_cell(CellRef::new(index, col), edit, row, &old)?;
            } else if let Some(cell) = old.get(&col) {
                cell.write(&mut self.text);
            }
        }
        for other in row.children.iter().filter(|child| !child.is("c")) {
            other.write(&mut self.text);
        }
        start.write_end(&mut self.text);
        Ok(())
    }

    /// `old` is the row's cells as they were, by column.
    fn write_edited_cell(
        &mut self,
        at: CellRef,
        edit: &CellEdit,
        row: &Element,
        old: &BTreeMap<u32, &Element>,
    ) -> Result<()> {
        let content = &edit.content;
        let model_col = if let Restyle::LikeColumn(col) = edit.restyle { col } else { at.col };
        let mut old_format = self.format(row, model_col, old.get(&model_col).copied());
        let mut font = self.book.styles()?.font(old_format);
        // What is crossed out does not count, so an empty cell must not hand that on.
        let was_empty = old.get(&at.col).is_none_or(|cell| cell.children.is_empty());
        let is_uncrossed = edit.restyle == Restyle::Uncrossed;
        if (was_empty || is_uncrossed) && *content != Content::Empty && font.is_some_and(is_struck) {
            old_format = self.formats.unstruck(old_format)?;
            font = None;
        }
        let format = match edit.restyle {
            Restyle::Wrap => self.formats.wrapping(old_format)?,
            Restyle::To(style) => self.formats.of(style, content)?,
            Restyle::Plain(style) if old_format == 0 => self.formats.of(style, content)?,
            Restyle::Keep | Restyle::Plain(_) | Restyle::LikeColumn(_) | Restyle::Truth | Restyle::Uncrossed => {
                old_format
            }
        };
        if let (Restyle::Truth, Content::Number(truth)) = (edit.restyle, content) {
            let cell = row.new_element("c t=\"b\"").with("r", at).with("s", format);
            cell.with_child(row.new_element("v").with_text(&truth.to_string())).write(&mut self.text);
            return Ok(());
        }

        let runs = if is_uncrossed { None } else { old.get(&at.col).and_then(|old| self.in_runs(old, content)) };
        let string = match self.edits.inkings.get(&at) {
            Some(inking) => inking.string(content, runs, row, font),
            None => runs,
        };
        match string {
            Some(string) => {
                let cell = row.new_element("c t=\"inlineStr\"").with("r", at).with("s", format);
                cell.with_child(string).write(&mut self.text);
            }
            None => content.write(row.prefix(), at, format, &mut self.text),
        }
        Ok(())
    }

    /// New text in the formats of the old, if its words had any of their own.
    fn in_runs(&self, old: &Element, new: &Content) -> Option<Element> {
        let Content::Text(text) = new else { return None };
        match old.child("is") {
            Some(inline) => runs::retyped(old, inline, text),
            None => runs::retyped(old, &self.book.strings.runs(shared_index(old)?)?, text),
        }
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
    if row.children.iter().all(|cell| cell.child("f").is_none()) {
        return;
    }
    let cols: Vec<u32> = cells_of(row).map(|(col, _)| col).collect();
    let cells = row.children.iter_mut().filter(|child| child.is("c"));
    for (col, cell) in cols.into_iter().zip(cells) {
        if cell.child("f").is_some() {
            visit(col, cell);
        }
    }
}

/// Moves and widens columns. `head` is the worksheet with the sections before its rows.
fn edit_columns(head: &mut Element, edits: &CellEdits) {
    if let Some(reshape) = &edits.reshape
        && reshape.cols.count > 0
        && let Some(cols) = head.child_mut("cols")
    {
        move_columns(cols, reshape);
    }
    let too_narrow: Vec<_> =
        edits.least_widths.iter().filter(|&(&col, &width)| is_narrower(head, col, width)).collect();
    for (&col, &width) in edits.widths.range(..=CellRef::LAST.col).chain(too_narrow) {
        set_width(workbook::section(head, head.new_element("cols")), col, width);
    }
}

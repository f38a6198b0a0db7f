//! What a sheet has besides its values: merged cells, Excel Tables, a filter, comments and the like.

use std::collections::BTreeMap;

use super::address::{CellRange, CellRef};
use super::book::{Book, SheetId};
use super::cells::{Cell, CellValue};
use super::error::Result;
use super::rows::{RowReader, SheetPiece, cells_of};
use super::shown::NumberFormat;
use super::xml::Element;

/// Gathered on the way through a sheet, so that one whose cells have been read needs no second pass.
#[derive(Clone, Default)]
pub(super) struct Skim {
    /// All but the rows.
    pub sections: Vec<Element>,
    pub has_formulas: bool,
    arrays: Vec<CellRange>,
    /// The cell format of each number that has a [`NumberFormat`].
    numbers: BTreeMap<CellRef, usize>,
}

impl Skim {
    pub fn take(&mut self, piece: SheetPiece, formats: &[Option<NumberFormat>]) {
        match piece {
            SheetPiece::Row(index, row) => self.take_row(index, &row, formats),
            SheetPiece::Section(section) => self.sections.push(section),
            SheetPiece::RowsStart(_) | SheetPiece::RowsEnd => {}
        }
    }

    fn take_row(&mut self, index: u32, row: &Element, formats: &[Option<NumberFormat>]) {
        // A formula comes before its cell's value.
        let first_children = row.children.iter().filter_map(|cell| cell.children.first());
        for formula in first_children.filter(|child| child.is("f")) {
            self.has_formulas = true;
            if let Some(block) = block_of(formula)
                && !formula.has("t", "shared")
            {
                self.arrays.push(block);
            }
        }
        if !formats.is_empty() {
            for (col, cell) in cells_of(row) {
                let format = cell.number("s").unwrap_or(0);
                if matches!(formats.get(format), Some(Some(_))) {
                    self.numbers.insert(CellRef::new(index, col), format);
                }
            }
        }
    }
}

/// The block in an element's `ref`.
pub(super) fn block_of(element: &Element) -> Option<CellRange> {
    CellRange::parse(&element.get("ref")?)
}

/// The cells that a rule is for. Newer kinds of rule keep them in a child.
pub(super) fn areas(rule: &Element) -> Option<Vec<CellRange>> {
    let text = match rule.get("sqref") {
        Some(text) => text,
        None => rule.child("sqref")?.text(),
    };
    let blocks: Vec<CellRange> = text.split_whitespace().map(CellRange::parse).collect::<Option<_>>()?;
    if blocks.is_empty() { None } else { Some(blocks) }
}

/// What Insert > Table makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExcelTable {
    pub block: CellRange,
    pub has_headings: bool,
    pub has_total_row: bool,
}

impl ExcelTable {
    pub(super) fn read(root: &Element) -> Option<Self> {
        let has_total_row = root.number("totalsRowCount").is_some_and(|count: u32| count > 0);
        Some(Self { block: block_of(root)?, has_headings: !root.has("headerRowCount", "0"), has_total_row })
    }

    pub fn total_row(self) -> Option<CellRange> {
        let CellRange { first, last } = self.block;
        self.has_total_row.then(|| CellRange::new(CellRef::new(last.row, first.col), last))
    }
}

#[derive(Clone, Debug, Default)]
pub struct SheetLayout {
    pub merges: Vec<CellRange>,
    /// The blocks that one formula fills.
    pub arrays: Vec<CellRange>,
    pub tables: Vec<ExcelTable>,
    pub filter: Option<CellRange>,
    /// Whether Excel remembers a sort of the sheet, or of one of its Tables.
    pub is_sorted: bool,
    /// The cells with a comment or a link.
    pub remarks: Vec<CellRange>,
    /// The top left cell of each chart, picture and shape.
    pub drawings: Vec<CellRef>,
}

impl Book {
    pub fn layout(&self, id: SheetId) -> Result<SheetLayout> {
        let mut layout = SheetLayout::default();
        let links = self.package.links(&self.sheet(id).part)?;
        for section in &self.skim(id)?.sections {
            layout.is_sorted |= section.find("sortState").is_some();
            match section.name() {
                "mergeCells" => layout.merges.extend(section.children.iter().filter_map(block_of)),
                "hyperlinks" => layout.remarks.extend(section.children.iter().filter_map(block_of)),
                "autoFilter" => layout.filter = block_of(section),
                _ => {}
            }
        }
        layout.arrays.clone_from(&self.skim(id)?.arrays);
        let parts = |kind| links.parts(kind).filter_map(|part| self.package.tree(&part).ok());
        for table in parts("table") {
            layout.is_sorted |= table.find("sortState").is_some();
            layout.tables.extend(ExcelTable::read(&table));
        }
        for comments in parts("comments") {
            layout.remarks.extend(comments.list("commentList").iter().filter_map(block_of));
        }
        for drawing in parts("drawing") {
            layout.drawings.extend(drawing.children.iter().filter_map(|anchor| anchor_cell(anchor.find("from")?)));
        }
        Ok(layout)
    }

    /// The format of a cell's number, if it is one that matters.
    fn number_format(&self, id: SheetId, at: CellRef) -> Option<&NumberFormat> {
        let format = *self.skim(id).ok()?.numbers.get(&at)?;
        self.number_formats().get(format)?.as_ref()
    }

    /// Whether a cell shows its number as a percentage, so that 1 reads `100%`.
    pub fn shows_percent(&self, id: SheetId, at: CellRef) -> bool {
        self.number_format(id, at) == Some(&NumberFormat::Percent)
    }

    /// A cell's number as its format shows it, with that format, unless the plain number says it as well.
    pub fn shown(&self, id: SheetId, cell: &Cell) -> Option<(NumberFormat, String)> {
        let CellValue::Number(number) = cell.value else { return None };
        let format = self.number_format(id, cell.at)?;
        let from_1904 = self.root.child("workbookPr").is_some_and(|properties| properties.flag("date1904"));
        let text = format.show(number, from_1904)?;
        Some((format.clone(), text))
    }

    /// Empty if no cell format has one.
    pub(super) fn number_formats(&self) -> &[Option<NumberFormat>] {
        self.number_formats.get_or_init(|| {
            let all = self.styles_root().map(NumberFormat::all).unwrap_or_default();
            if all.iter().any(Option::is_some) { all } else { Vec::new() }
        })
    }

    pub(super) fn skim(&self, id: SheetId) -> Result<&Skim> {
        if let Some(known) = self.skimmed(id).get() {
            return Ok(known);
        }
        let skim = self.package.stream(&self.sheet(id).part, |parser| {
            let mut rows = RowReader::new(parser)?;
            let mut skim = Skim::default();
            while let Some(piece) = rows.next()? {
                skim.take(piece, self.number_formats());
            }
            Ok(skim)
        })?;
        Ok(self.skimmed(id).get_or_init(|| skim))
    }
}

/// The cell of an anchor's `from` or `to`.
pub(super) fn anchor_cell(corner: &Element) -> Option<CellRef> {
    let index = |name| corner.child(name)?.text().trim().parse().ok();
    Some(CellRef::new(index("row")?, index("col")?))
}

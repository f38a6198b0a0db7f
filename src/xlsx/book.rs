//! An open workbook: its list of sheets and names, and its other parts, each read when first asked for.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::address::{CellRange, CellRef};
use super::cells::Cell;
use super::colour::Theme;
use super::drawing::{Drawing, Shape, in_cell};
use super::error::{Result, XlsxError};
use super::layout::Skim;
use super::look::SheetLook;
use super::package::{Links, Package, link_kind};
use super::shown::NumberFormat;
use super::strings::{SharedStrings, decode};
use super::styles::Styles;
use super::xml::Element;

/// How many cells [`Book::top_cells`] gives.
const TOP_CELLS: usize = 40;

/// A sheet of one particular [`Book`]. Ids sort in the order of the tabs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SheetId(pub(super) usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SheetKind {
    Worksheet,
    /// A chart, dialog or macro sheet. It reads as having no cells and no shapes.
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sheet {
    pub id: SheetId,
    pub name: String,
    pub hidden: bool,
    pub kind: SheetKind,
    pub(super) part: String,
}

/// A name given in Excel's Name Manager.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DefinedName {
    pub name: String,
    /// The sheet to which the name is private, if it is.
    pub scope: Option<SheetId>,
    /// What it stands for, as written: `Map!$B$2:$P$10`, `#REF!`.
    pub formula: String,
    /// The same, if it is one block of cells on a sheet of this workbook.
    pub target: Option<(SheetId, CellRange)>,
}

#[derive(Default)]
struct SheetCache {
    look: OnceLock<Result<SheetLook>>,
    drawing: OnceLock<Result<Option<Drawing>>>,
    skim: OnceLock<Skim>,
    top: OnceLock<Vec<Cell>>,
    opening: OnceLock<Result<Vec<Cell>>>,
    relied_on: Mutex<Vec<CellRange>>,
    with_cell_pictures: OnceLock<Result<Option<Vec<Shape>>>>,
}

/// A workbook held in memory, still packed.
pub struct Book {
    pub(super) package: Package,
    /// The workbook part, whose name is `links.from`.
    pub(super) root: Element,
    pub(super) links: Links,
    pub(super) strings: SharedStrings,
    sheets: Vec<Sheet>,
    names: Vec<DefinedName>,
    caches: Vec<SheetCache>,
    styles: OnceLock<Result<Styles>>,
    theme: OnceLock<Theme>,
    pub(super) number_formats: OnceLock<Vec<Option<NumberFormat>>>,
}

impl std::fmt::Debug for Book {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Book").field("sheets", &self.sheets).finish_non_exhaustive()
    }
}

impl Book {
    /// How many cells [`Book::opening_cells`] gives at most, so that a long sheet costs little.
    pub const OPENING_CELLS: usize = 3000;

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let package = Package::new(bytes)?;
        let part = workbook_part(&package)?;
        let root = package.tree(&part)?;
        if !root.is("workbook") {
            return Err(XlsxError::NotAWorkbook);
        }
        let links = package.links(&part)?;
        let sheets = read_sheets(&root, &links);
        if sheets.is_empty() {
            return Err(XlsxError::damaged(&part, "it lists no sheets"));
        }
        let strings = SharedStrings::new(links.parts("sharedStrings").find(|part| package.has(part)));
        let caches = sheets.iter().map(|_| SheetCache::default()).collect();
        let mut book = Self {
            package,
            root,
            links,
            strings,
            sheets,
            names: Vec::new(),
            caches,
            styles: OnceLock::new(),
            theme: OnceLock::new(),
            number_formats: OnceLock::new(),
        };
        book.names = book.root.list("definedNames").iter().filter_map(|name| book.read_name(name)).collect();
        Ok(book)
    }

    /// Every sheet, in the order of the tabs.
    pub fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    /// The sheets that have cells, hidden ones included.
    pub fn worksheets(&self) -> impl Iterator<Item = &Sheet> {
        self.sheets.iter().filter(|sheet| sheet.kind == SheetKind::Worksheet)
    }

    pub fn sheet(&self, id: SheetId) -> &Sheet {
        &self.sheets[id.0]
    }

    /// The sheet of that name, in any letter case, as Excel compares names.
    pub fn sheet_named(&self, name: &str) -> Option<&Sheet> {
        let name = name.to_lowercase();
        self.sheets.iter().find(|sheet| sheet.name.to_lowercase() == name)
    }

    pub fn names(&self) -> &[DefinedName] {
        &self.names
    }

    /// The unpacked size of a sheet in bytes, known without reading it: a guide to what [`Book::look`] would cost.
    pub fn sheet_bytes(&self, id: SheetId) -> u64 {
        self.package.size(&self.sheet(id).part)
    }

    /// Fills, borders, merges and geometry. Takes one pass over the whole sheet, the first time.
    pub fn look(&self, id: SheetId) -> Result<&SheetLook> {
        let look = self.caches[id.0].look.get_or_init(|| SheetLook::read(self, self.sheet(id)));
        look.as_ref().map_err(XlsxError::clone)
    }

    /// Whether the sheet has shapes, pictures or charts. Reads neither the sheet nor the drawing.
    pub fn has_drawing(&self, id: SheetId) -> bool {
        let sheet = self.sheet(id);
        sheet.kind == SheetKind::Worksheet
            && self.package.links(&sheet.part).is_ok_and(|links| links.parts("drawing").next().is_some())
    }

    /// The sheet's shapes from back to front, with each member of a group as a shape of its own. Pictures in
    /// cells come last.
    pub fn shapes(&self, id: SheetId) -> Result<&[Shape]> {
        let drawn: &[Shape] = match self.drawing(id)? {
            Some(drawing) => &drawing.shapes,
            None => &[],
        };
        match self.caches[id.0].with_cell_pictures.get_or_init(|| in_cell::after(drawn, self, id)) {
            Ok(Some(all)) => Ok(all),
            Ok(None) => Ok(drawn),
            Err(error) => Err(error.clone()),
        }
    }

    /// The first few cells of a sheet, for telling what it is. None if it is damaged.
    pub fn top_cells(&self, id: SheetId) -> &[Cell] {
        if let Some(Ok(opening)) = self.caches[id.0].opening.get() {
            return &opening[..opening.len().min(TOP_CELLS)];
        }
        self.caches[id.0].top.get_or_init(|| self.first_cells(id, TOP_CELLS).unwrap_or_default())
    }

    /// Enough of a sheet's cells to find the tables on it.
    pub fn opening_cells(&self, id: SheetId) -> Result<&[Cell]> {
        let cells = self.caches[id.0].opening.get_or_init(|| self.first_cells(id, Self::OPENING_CELLS));
        cells.as_deref().map_err(XlsxError::clone)
    }

    /// Notes cells that will be read again from the edited workbook. Their formulas keep their stored results, even
    /// stale ones, because nothing here can work out new ones.
    pub fn rely_on(&self, id: SheetId, cells: CellRange) {
        self.caches[id.0].relied_on.lock().unwrap_or_else(PoisonError::into_inner).push(cells);
    }

    pub(super) fn is_relied_on(&self, id: SheetId, at: CellRef) -> bool {
        let blocks = self.caches[id.0].relied_on.lock().unwrap_or_else(PoisonError::into_inner);
        blocks.iter().any(|block| block.contains(at))
    }

    /// The file, as it was read.
    pub fn bytes(&self) -> impl AsRef<[u8]> + use<> {
        self.package.bytes()
    }

    /// Whether it has a digital signature, which no longer holds once anything is changed.
    pub fn is_signed(&self) -> bool {
        !self.package.parts_in("_xmlsignatures/").is_empty()
    }

    pub(super) fn skimmed(&self, id: SheetId) -> &OnceLock<Skim> {
        &self.caches[id.0].skim
    }

    pub(super) fn drawing(&self, id: SheetId) -> Result<Option<&Drawing>> {
        let drawing = self.caches[id.0].drawing.get_or_init(|| Drawing::read(self, self.sheet(id)));
        drawing.as_ref().map(Option::as_ref).map_err(XlsxError::clone)
    }

    pub(super) fn styles(&self) -> Result<&Styles> {
        self.styles.get_or_init(|| Styles::read(self)).as_ref().map_err(XlsxError::clone)
    }

    /// The content of the styles part, unless it is missing or damaged.
    pub(super) fn styles_root(&self) -> Option<&Element> {
        self.styles().ok()?.root()
    }

    pub(super) fn theme(&self) -> &Theme {
        self.theme.get_or_init(|| Theme::read(&self.package, self.links.parts("theme").next()))
    }

    fn read_name(&self, element: &Element) -> Option<DefinedName> {
        let formula = element.text().into_owned();
        let target = CellRange::parse_with_sheet(&formula);
        Some(DefinedName {
            name: element.get("name")?.into_owned(),
            scope: element.number("localSheetId").filter(|&index| index < self.sheets.len()).map(SheetId),
            target: target.and_then(|(sheet, range)| Some((self.sheet_named(&sheet)?.id, range))),
            formula,
        })
    }
}

fn workbook_part(package: &Package) -> Result<String> {
    match package.links("")?.parts("officeDocument").next() {
        Some(part) if part.ends_with(".bin") => Err(XlsxError::OtherFormat("an Excel binary workbook (.xlsb)")),
        Some(part) => Ok(part),
        None if package.has("content.xml") => Err(XlsxError::OtherFormat("an OpenDocument file (.ods)")),
        None if package.has("xl/workbook.bin") => Err(XlsxError::OtherFormat("an Excel binary workbook (.xlsb)")),
        None if package.has("Index/Document.iwa") => Err(XlsxError::OtherFormat("an Apple Numbers file")),
        None if package.has("xl/workbook.xml") => Err(XlsxError::damaged("_rels/.rels", "it names no workbook")),
        None => Err(XlsxError::NotAWorkbook),
    }
}

fn read_sheets(root: &Element, links: &Links) -> Vec<Sheet> {
    let by_id = links.by_id();
    let mut sheets = Vec::new();
    for (index, element) in root.list("sheets").iter().enumerate() {
        let link = element.get_prefixed("id").and_then(|id| by_id.get(&*id));
        let is_worksheet = link.is_some_and(|link| link_kind(link) == "worksheet");
        sheets.push(Sheet {
            id: SheetId(index),
            name: decode(&element.get("name").unwrap_or_default()).into_owned(),
            hidden: element.get("state").is_some_and(|state| state != "visible"),
            kind: if is_worksheet { SheetKind::Worksheet } else { SheetKind::Other },
            part: link.map(|link| links.target(link)).unwrap_or_default(),
        });
    }
    sheets
}

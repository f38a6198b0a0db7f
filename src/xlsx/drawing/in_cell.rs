//! Pictures that are the value of a cell: Excel's Place in Cell and `IMAGE`, and the `DISPIMG` of WPS Office.

use super::frame::Frame;
use super::{Outline, Shape, ShapeId};
use crate::xlsx::address::CellRef;
use crate::xlsx::book::{Book, SheetId};
use crate::xlsx::error::Result;
use crate::xlsx::geometry::Size;
use crate::xlsx::look::SheetLook;
use crate::xlsx::xml::Element;

/// How a cell points to what may be a picture.
#[derive(Debug, Clone)]
pub enum Pointer {
    /// A place in the workbook's value metadata, counted from 1. Stocks and map data have one too.
    RichValue(usize),
    /// A name in the workbook's list of cell images.
    Named(String),
}

impl Pointer {
    pub(in crate::xlsx) fn of(cell: &Element) -> Option<Self> {
        let named = || {
            let formula = cell.child("f")?.text();
            // LibreOffice saves a function that it does not know in lower case.
            let (_, rest) = formula.split_once("DISPIMG(\"").or_else(|| formula.split_once("dispimg(\""))?;
            Some(rest.split_once('"')?.0.to_owned())
        };
        cell.number("vm").map(Self::RichValue).or_else(|| named().map(Self::Named))
    }
}

#[derive(Default)]
struct CellPicture {
    image: String,
    alt_text: String,
}

/// A part that the workbook links to, or an empty one: a picture that is damaged is still a picture.
struct LinkedPart {
    name: String,
    root: Element,
}

impl LinkedPart {
    fn read(book: &Book, kind: &str) -> Self {
        let name = book.links.parts(kind).next().unwrap_or_default();
        Self { root: book.package.tree(&name).unwrap_or_default(), name }
    }

    fn target(&self, book: &Book, id: &str) -> Option<String> {
        let links = book.package.links(&self.name).ok()?;
        links.by_id().get(id).map(|link| links.target(link))
    }
}

struct Gallery<'a> {
    book: &'a Book,
    metadata: LinkedPart,
    values: LinkedPart,
    structures: LinkedPart,
    images: LinkedPart,
    named: LinkedPart,
}

impl Gallery<'_> {
    fn rich_value(&self, place: usize) -> Option<CellPicture> {
        let metadata = &self.metadata.root;
        let block: usize = metadata.list("valueMetadata").get(place.checked_sub(1)?)?.child("rc")?.number("v")?;
        let blocks = metadata.all("futureMetadata").find(|list| list.has("name", "XLRICHVALUE"))?;
        let value = self.values.root.children.get(blocks.children.get(block)?.find("rvb")?.number::<usize>("i")?)?;
        let structure = self.structures.root.children.get(value.number::<usize>("s")?)?;
        let field = |name| structure.all("k").zip(value.all("v")).find(|(key, _)| key.has("n", name));
        let image = || {
            let index: usize = field("_rvRel:LocalImageIdentifier")?.1.text().trim().parse().ok()?;
            self.images.target(self.book, &self.images.root.children.get(index)?.get_prefixed("id")?)
        };
        structure.get("t")?.to_lowercase().ends_with("image").then(|| CellPicture {
            image: image().unwrap_or_default(),
            alt_text: field("Text").map(|(_, words)| words.text().into_owned()).unwrap_or_default(),
        })
    }

    fn named(&self, name: &str) -> Option<CellPicture> {
        let is_it = |entry: &&Element| entry.find("cNvPr").is_some_and(|identity| identity.has("name", name));
        let entry = self.named.root.children.iter().find(is_it)?;
        let image = || self.named.target(self.book, &entry.find("blip")?.get_prefixed("embed")?);
        let alt_text = entry.find("cNvPr")?.get("descr").unwrap_or_default().into_owned();
        Some(CellPicture { image: image().unwrap_or_default(), alt_text })
    }
}

/// The shapes of the sheet's drawing, followed by the pictures in its cells. `None` if it has none of those.
pub fn after(drawn: &[Shape], book: &Book, sheet: SheetId) -> Result<Option<Vec<Shape>>> {
    let look = book.look(sheet)?;
    if look.pointers.is_empty() {
        return Ok(None);
    }
    let [metadata, values, structures, images, named] =
        ["sheetMetadata", "rdRichValue", "rdRichValueStructure", "richValueRel", "cellImage"]
            .map(|kind| LinkedPart::read(book, kind));
    let gallery = Gallery { book, metadata, values, structures, images, named };
    let pictures = look.pointers.iter().filter_map(|(at, pointer)| match pointer {
        Pointer::RichValue(place) => Some((*at, gallery.rich_value(*place)?)),
        Pointer::Named(name) => Some((*at, gallery.named(name).unwrap_or_default())),
    });
    let ids = (drawn.len()..).map(|index| ShapeId { sheet, index });
    let pictures = ids.zip(pictures).map(|(id, (at, picture))| shape(id, at, picture, look));
    Ok(Some(drawn.iter().cloned().chain(pictures).collect()))
}

fn shape(id: ShapeId, at: CellRef, CellPicture { image, alt_text }: CellPicture, look: &SheetLook) -> Shape {
    let block = look.merges.iter().copied().find(|merge| merge.first == at).unwrap_or(at.into());
    let bounds = look.geometry.rect(block);
    let centre = bounds.centre();
    let size = Size { width: bounds.width(), height: bounds.height() };
    let mut frame = Frame { x: centre.x as f64, y: centre.y as f64, ..Frame::default() };
    (frame.width, frame.height) = (size.width as f64, size.height as f64);
    (frame.own_width, frame.own_height) = (frame.width, frame.height);
    Shape {
        id,
        name: "Picture in cell".to_owned(),
        alt_text,
        alt_title: String::new(),
        text: String::new(),
        outline: Outline::Picture { image },
        is_struck: false,
        is_text_box: false,
        cell: Some(at),
        centre,
        bounds,
        size,
        rotation: 0.0,
        flip_h: false,
        flip_v: false,
        fill: None,
        stroke: None,
        hidden: size.width == 0 || size.height == 0,
        group: None,
        group_labels: Vec::new(),
        frame,
    }
}

//! Pictures that are the value of a cell: Excel's Place in Cell and `IMAGE`, and the `DISPIMG` of WPS Office.

use super::frame::Frame;
use super::{Image, Outline, Shape, ShapeId};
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
        if let Some(place) = cell.number("vm") {
            return Some(Self::RichValue(place));
        }
        let formula = cell.child("f")?.text();
        // LibreOffice saves a function that it does not know in lower case.
        let (_, rest) = formula.split_once("DISPIMG(\"").or_else(|| formula.split_once("dispimg(\""))?;
        let (name, _) = rest.split_once('"')?;
        Some(Self::Named(name.to_owned()))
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
        book.package.links(&self.name).ok()?.target_of_id(id)
    }
}

/// The parts that lead from a [`Pointer`] to its picture.
struct PictureParts<'a> {
    book: &'a Book,
    metadata: LinkedPart,
    values: LinkedPart,
    structures: LinkedPart,
    images: LinkedPart,
    named: LinkedPart,
}

impl<'a> PictureParts<'a> {
    fn read(book: &'a Book) -> Self {
        Self {
            book,
            metadata: LinkedPart::read(book, "sheetMetadata"),
            values: LinkedPart::read(book, "rdRichValue"),
            structures: LinkedPart::read(book, "rdRichValueStructure"),
            images: LinkedPart::read(book, "richValueRel"),
            named: LinkedPart::read(book, "cellImage"),
        }
    }

    /// The rich value that a place in the value metadata leads to, by way of a block of "future" metadata.
    fn rich_value(&self, place: usize) -> Option<&Element> {
        let metadata = &self.metadata.root;
        let entry = metadata.list("valueMetadata").get(place.checked_sub(1)?)?;
        let block_index: usize = entry.child("rc")?.number("v")?;
        let blocks = metadata.all("futureMetadata").find(|list| list.has("name", "XLRICHVALUE"))?;
        let value_index: usize = blocks.children.get(block_index)?.find("rvb")?.number("i")?;
        self.values.root.children.get(value_index)
    }

    /// `None` if the value is not a picture.
    fn rich_picture(&self, place: usize) -> Option<CellPicture> {
        let value = self.rich_value(place)?;
        let structure = self.structures.root.children.get(value.number::<usize>("s")?)?;
        if !structure.get("t")?.to_lowercase().ends_with("image") {
            return None;
        }
        let mut picture = CellPicture::default();
        if let Some(identifier) = field(structure, value, "_rvRel:LocalImageIdentifier") {
            picture.image = self.rich_image(identifier).unwrap_or_default();
        }
        if let Some(words) = field(structure, value, "Text") {
            picture.alt_text = words.text().into_owned();
        }
        Some(picture)
    }

    fn rich_image(&self, identifier: &Element) -> Option<String> {
        let index: usize = identifier.text().trim().parse().ok()?;
        let link_id = self.images.root.children.get(index)?.get_prefixed("id")?;
        self.images.target(self.book, &link_id)
    }

    fn named_picture(&self, name: &str) -> Option<CellPicture> {
        let has_name = |entry: &&Element| entry.find("cNvPr").is_some_and(|identity| identity.has("name", name));
        let entry = self.named.root.children.iter().find(has_name)?;
        let alt_text = entry.find("cNvPr")?.get("descr").unwrap_or_default().into_owned();
        Some(CellPicture { image: self.named_image(entry).unwrap_or_default(), alt_text })
    }

    fn named_image(&self, entry: &Element) -> Option<String> {
        let link_id = entry.find("blip")?.get_prefixed("embed")?;
        self.named.target(self.book, &link_id)
    }
}

/// A field of a rich value, whose structure has the names of its fields in the same order.
fn field<'e>(structure: &Element, value: &'e Element, name: &str) -> Option<&'e Element> {
    let index = structure.all("k").position(|key| key.has("n", name))?;
    value.all("v").nth(index)
}

/// The shapes of the sheet's drawing, followed by the pictures in its cells. `None` if it has none of those.
pub fn after(drawn: &[Shape], book: &Book, sheet: SheetId) -> Result<Option<Vec<Shape>>> {
    let look = book.look(sheet)?;
    if look.pointers.is_empty() {
        return Ok(None);
    }
    let parts = PictureParts::read(book);
    let mut shapes = drawn.to_vec();
    for (at, pointer) in &look.pointers {
        let picture = match pointer {
            Pointer::RichValue(place) => parts.rich_picture(*place),
            Pointer::Named(name) => Some(parts.named_picture(name).unwrap_or_default()),
        };
        if let Some(picture) = picture {
            let id = ShapeId { sheet, index: shapes.len() };
            shapes.push(shape(book, id, *at, picture, look));
        }
    }
    Ok(Some(shapes))
}

fn shape(
    book: &Book,
    id: ShapeId,
    at: CellRef,
    CellPicture { image, alt_text }: CellPicture,
    look: &SheetLook,
) -> Shape {
    let block = look.merges.iter().copied().find(|merge| merge.first == at).unwrap_or(at.into());
    let bounds = look.geometry.rect(block);
    let centre = bounds.centre();
    let size = Size { width: bounds.width(), height: bounds.height() };
    let frame = Frame {
        x: centre.x as f64,
        y: centre.y as f64,
        width: size.width as f64,
        height: size.height as f64,
        own_width: size.width as f64,
        own_height: size.height as f64,
        ..Frame::default()
    };
    Shape {
        id,
        name: "Picture in cell".to_owned(),
        alt_text,
        alt_title: String::new(),
        text: String::new(),
        is_linked: false,
        outline: Outline::Picture,
        image: Some(Image::whole(book, image)),
        has_arrowhead: false,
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
        stroke_points: 0.0,
        course: Vec::new(),
        hidden: size.width == 0 || size.height == 0,
        group: None,
        group_labels: Vec::new(),
        frame,
    }
}

//! What the styles part says a cell looks like.

use super::book::Book;
use super::colour::{self, Rgb};
use super::error::Result;
use super::ink::Ink;
use super::xml::Element;

/// How heavy a border is. Heavier sorts later.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BorderWeight {
    /// Hairline, dotted or thinly dashed.
    Faint,
    Thin,
    Medium,
    /// Thick or double.
    Thick,
}

/// A cell's own borders. The line between two cells may belong to either of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Borders {
    pub left: Option<BorderWeight>,
    pub right: Option<BorderWeight>,
    pub top: Option<BorderWeight>,
    pub bottom: Option<BorderWeight>,
}

/// A cell's shading and borders. The default has neither.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CellLook {
    /// A white fill is `Some(Rgb::WHITE)`.
    pub fill: Option<Rgb>,
    pub borders: Borders,
}

impl CellLook {
    pub fn is_plain(self) -> bool {
        self == Self::default()
    }
}

pub(super) struct Styles {
    /// The part's name and content, if the workbook has one.
    pub part: Option<(String, Element)>,
}

impl Styles {
    pub fn read(book: &Book) -> Result<Self> {
        let name = book.links.parts("styles").find(|part| book.package.has(part));
        Ok(Self { part: name.map(|name| book.package.tree(&name).map(|root| (name, root))).transpose()? })
    }

    /// The look of each cell format, by its number.
    pub fn looks(&self, book: &Book) -> Vec<CellLook> {
        let Some((_, root)) = &self.part else { return Vec::new() };
        let colour = |element: &Element| self.colour(element, book);
        let fills: Vec<_> = root.list("fills").iter().map(|fill| fill_colour(fill, colour)).collect();
        let borders: Vec<_> = root.list("borders").iter().map(borders).collect();
        let look = |format: &Element| {
            let format = format.find("xf").unwrap_or(format);
            CellLook {
                fill: format.number::<usize>("fillId").and_then(|id| *fills.get(id)?),
                borders: format.number::<usize>("borderId").and_then(|id| borders.get(id).copied()).unwrap_or_default(),
            }
        };
        root.list("cellXfs").iter().map(look).collect()
    }

    /// The ink of each cell format, by its number.
    pub fn inks(&self, book: &Book) -> Vec<Ink> {
        let Some((_, root)) = &self.part else { return Vec::new() };
        let fonts: Vec<Ink> = root.list("fonts").iter().map(|font| Ink::of(font, |it| self.colour(it, book))).collect();
        let ink = |format: &Element| fonts.get(format.find("xf")?.number::<usize>("fontId")?).copied();
        root.list("cellXfs").iter().map(|format| ink(format).unwrap_or_default()).collect()
    }

    /// The font of a cell format.
    pub fn font(&self, format: usize) -> Option<&Element> {
        let (_, root) = self.part.as_ref()?;
        root.list("fonts").get(root.list("cellXfs").get(format)?.find("xf")?.number::<usize>("fontId")?)
    }

    /// The colour that an element such as `fgColor` gives.
    pub fn colour(&self, element: &Element, book: &Book) -> Option<Rgb> {
        let colours = self.part.as_ref().and_then(|(_, root)| root.child("colors"));
        colour::of_cell(element, colours.map_or(&[], |colours| colours.list("indexedColors")), || book.theme())
    }

    /// The width in pixels of a digit of the default font, in which column widths are counted.
    pub fn digit_width(&self) -> f64 {
        let font = self.part.as_ref().and_then(|(_, root)| root.list("fonts").first());
        let size = font.and_then(|font| font.find("sz")?.real("val")).unwrap_or(11.0);
        let ems = match font.and_then(|font| font.find("name")?.get("val")).as_deref() {
            Some("Arial" | "Helvetica" | "Liberation Sans" | "Tahoma" | "Segoe UI" | "Aptos") => 0.556,
            Some("Verdana" | "DejaVu Sans") => 0.636,
            Some("Courier New") => 0.6,
            _ => 0.507,
        };
        (size * ems * 96.0 / 72.0).round().clamp(3.0, 100.0)
    }
}

fn fill_colour(fill: &Element, colour: impl Fn(&Element) -> Option<Rgb>) -> Option<Rgb> {
    let Some(pattern) = fill.find("patternFill") else { return colour(fill.find("stop")?.child("color")?) };
    let layer = |name| pattern.child(name).and_then(&colour);
    match &*pattern.get("patternType")? {
        "none" => None,
        "solid" => layer("fgColor").or(Some(Rgb::BLACK)),
        // Hatching: the paper's colour if it has one, else the ink's, which when automatic looks grey.
        _ => (layer("bgColor").filter(|&paper| paper != Rgb::WHITE))
            .or(layer("fgColor").filter(|&ink| ink != Rgb::BLACK))
            .or(Some(Rgb(0xC0C0C0))),
    }
}

fn borders(border: &Element) -> Borders {
    let side = |name| {
        Some(match &*border.find(name)?.get("style")? {
            "none" => return None,
            "thin" => BorderWeight::Thin,
            "thick" | "double" => BorderWeight::Thick,
            style if style.starts_with("medium") || style == "slantDashDot" => BorderWeight::Medium,
            _ => BorderWeight::Faint,
        })
    };
    Borders {
        left: side("left").or(side("start")),
        right: side("right").or(side("end")),
        top: side("top"),
        bottom: side("bottom"),
    }
}

//! What the styles part says a cell looks like.

use super::book::Book;
use super::colour::{self, Rgb};
use super::error::Result;
use super::ink::Ink;
use super::xml::Element;

/// The size of a font that states none.
pub(super) const DEFAULT_FONT_POINTS: f64 = 11.0;
const PIXELS_PER_INCH: f64 = 96.0;
const POINTS_PER_INCH: f64 = 72.0;
/// How hatching in automatic colours looks.
const HATCHED_GREY: Rgb = Rgb(0xC0C0C0);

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
        let Some(name) = book.links.parts("styles").find(|part| book.package.has(part)) else {
            return Ok(Self { part: None });
        };
        let root = book.package.tree(&name)?;
        Ok(Self { part: Some((name, root)) })
    }

    pub fn root(&self) -> Option<&Element> {
        self.part.as_ref().map(|(_, root)| root)
    }

    /// The look of each cell format, by its number.
    pub fn looks(&self, book: &Book) -> Vec<CellLook> {
        let Some(root) = self.root() else { return Vec::new() };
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
        let Some(root) = self.root() else { return Vec::new() };
        let colour = |element: &Element| self.colour(element, book);
        let fonts: Vec<Ink> = root.list("fonts").iter().map(|font| Ink::of(font, colour)).collect();
        let ink = |format: &Element| fonts.get(font_id(format)?).copied();
        root.list("cellXfs").iter().map(|format| ink(format).unwrap_or_default()).collect()
    }

    /// The font of a cell format.
    pub fn font(&self, format: usize) -> Option<&Element> {
        let root = self.root()?;
        let format = root.list("cellXfs").get(format)?;
        root.list("fonts").get(font_id(format)?)
    }

    /// The colour that an element such as `fgColor` gives.
    pub fn colour(&self, element: &Element, book: &Book) -> Option<Rgb> {
        let colours = self.root().and_then(|root| root.child("colors"));
        let palette = colours.map(|colours| colours.list("indexedColors")).unwrap_or_default();
        colour::of_cell(element, palette, || book.theme())
    }

    /// The width in pixels of a digit of the default font, in which column widths are counted.
    pub fn digit_width(&self) -> f64 {
        let font = self.root().and_then(|root| root.list("fonts").first());
        let points = font.and_then(|font| font.find("sz")?.real("val")).unwrap_or(DEFAULT_FONT_POINTS);
        let name = font.and_then(|font| font.find("name")?.get("val"));
        let ems = match name.as_deref() {
            Some("Arial" | "Helvetica" | "Liberation Sans" | "Tahoma" | "Segoe UI" | "Aptos") => 0.556,
            Some("Verdana" | "DejaVu Sans") => 0.636,
            Some("Courier New") => 0.6,
            _ => 0.507,
        };
        (points * ems * PIXELS_PER_INCH / POINTS_PER_INCH).round().clamp(3.0, 100.0)
    }
}

fn font_id(format: &Element) -> Option<usize> {
    format.find("xf")?.number("fontId")
}

fn fill_colour(fill: &Element, colour: impl Fn(&Element) -> Option<Rgb>) -> Option<Rgb> {
    let Some(pattern) = fill.find("patternFill") else {
        // A gradient is known by its first colour.
        return colour(fill.find("stop")?.child("color")?);
    };
    let layer = |name| pattern.child(name).and_then(&colour);
    match &*pattern.get("patternType")? {
        "none" => None,
        "solid" => Some(layer("fgColor").unwrap_or(Rgb::BLACK)),
        // Hatching: the paper's colour if it has one, else the ink's, which when automatic looks grey.
        _ => {
            let paper = layer("bgColor").filter(|&paper| paper != Rgb::WHITE);
            let ink = layer("fgColor").filter(|&ink| ink != Rgb::BLACK);
            Some(paper.or(ink).unwrap_or(HATCHED_GREY))
        }
    }
}

fn borders(border: &Element) -> Borders {
    let side = |name| border_weight(border.find(name)?);
    Borders {
        left: side("left").or(side("start")),
        right: side("right").or(side("end")),
        top: side("top"),
        bottom: side("bottom"),
    }
}

fn border_weight(side: &Element) -> Option<BorderWeight> {
    match &*side.get("style")? {
        "none" => None,
        "thin" => Some(BorderWeight::Thin),
        "thick" | "double" => Some(BorderWeight::Thick),
        style if style.starts_with("medium") || style == "slantDashDot" => Some(BorderWeight::Medium),
        _ => Some(BorderWeight::Faint),
    }
}

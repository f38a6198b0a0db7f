//! Flattens a drawing part into shapes.

use std::collections::HashMap;

use super::frame::Frame;
use super::tree::{self, ElementRole};
use super::{Image, Outline, Shape, ShapeId, freeform, paint};
use crate::xlsx::book::{Book, Sheet, SheetId, SheetKind};
use crate::xlsx::colour::Theme;
use crate::xlsx::error::Result;
use crate::xlsx::geometry::{Geometry, Size, emu};
use crate::xlsx::xml::Element;

pub struct Drawing {
    pub(in crate::xlsx) part: String,
    pub(in crate::xlsx) root: Element,
    pub(in crate::xlsx) shapes: Vec<Shape>,
}

impl Drawing {
    pub(in crate::xlsx) fn read(book: &Book, sheet: &Sheet) -> Result<Option<Self>> {
        let links = book.package.links(&sheet.part)?;
        if sheet.kind != SheetKind::Worksheet || links.parts("drawing").next().is_none() {
            return Ok(None);
        }
        let look = book.look(sheet.id)?;
        let Some(link_id) = &look.drawing_link else { return Ok(None) };
        let Some(part) = links.target_of_id(link_id) else { return Ok(None) };
        let root = book.package.tree(&part)?;

        let links = book.package.links(&part)?;
        let images = links.by_id().into_iter().map(|(id, link)| (id, links.target(link))).collect();
        let geometry = &look.geometry;
        let theme = book.theme();
        let mut reader =
            DrawingReader { book, sheet: sheet.id, geometry, theme, images, labels: Vec::new(), shapes: Vec::new() };
        for member in tree::members(&root) {
            reader.visit(member, Inherited::default());
        }
        Ok(Some(Self { part, shapes: reader.shapes, root }))
    }
}

/// What holds an element, and so gives it its place.
#[derive(Clone, Copy, Default)]
pub(in crate::xlsx) enum Holder<'a> {
    #[default]
    Nothing,
    Anchor(&'a Element),
    Group(&'a Element, Frame),
}

impl Holder<'_> {
    pub fn frame_of(&self, shape: &Element, geometry: &Geometry) -> Frame {
        match self {
            Self::Nothing => Frame::anchored(&Element::default(), shape, geometry),
            Self::Anchor(anchor) => Frame::anchored(anchor, shape, geometry),
            Self::Group(group, frame) => frame.member(group, shape),
        }
    }
}

/// What an element inherits from those round it.
#[derive(Clone, Copy, Default)]
struct Inherited<'a> {
    holder: Holder<'a>,
    fill: Option<&'a Element>,
    hidden: bool,
    group: Option<usize>,
}

struct DrawingReader<'a> {
    book: &'a Book,
    sheet: SheetId,
    geometry: &'a Geometry,
    theme: &'a Theme,
    images: HashMap<String, String>,
    /// Of the groups being read, outermost first.
    labels: Vec<String>,
    shapes: Vec<Shape>,
}

impl DrawingReader<'_> {
    fn visit<'e>(&mut self, element: &'e Element, mut inherited: Inherited<'e>) {
        inherited.hidden |= tree::identity(element).is_some_and(|identity| identity.flag("hidden"));
        let mut parent = Some(element);
        let outer_labels = self.labels.len();
        match tree::role(element) {
            ElementRole::Shape => {
                self.shapes.push(self.shape(element, &inherited));
                return;
            }
            ElementRole::Anchor => inherited.holder = Holder::Anchor(element),
            ElementRole::Group => {
                inherited.holder = Holder::Group(element, inherited.holder.frame_of(element, self.geometry));
                let labels = ["name", "title", "descr"].map(|key| label(element, key));
                self.labels.extend(labels.into_iter().filter(|label| !label.is_empty()));
                inherited.fill = tree::group_fill(element, inherited.fill);
                inherited.group = inherited.group.or(Some(self.shapes.len()));
            }
            ElementRole::Alternatives => parent = tree::chosen(element),
            ElementRole::Detail => return,
        }
        if let Some(parent) = parent {
            for member in tree::members(parent) {
                self.visit(member, inherited);
            }
        }
        self.labels.truncate(outer_labels);
    }

    fn shape(&self, element: &Element, inherited: &Inherited<'_>) -> Shape {
        let mut frame = inherited.holder.frame_of(element, self.geometry);
        let (outline, rises) = self.outline(element);
        let is_line = outline == Outline::Line;
        let stated = frame;
        frame.flip_v ^= rises;
        let fill = if is_line { None } else { paint::fill(element, inherited.fill, self.theme) };
        let course = match element.at(&["spPr", "custGeom"]) {
            Some(geometry) if outline == Outline::Freeform => freeform::course(geometry, &frame, fill.is_some()),
            _ => Vec::new(),
        };
        Shape {
            id: ShapeId { sheet: self.sheet, index: self.shapes.len() },
            name: label(element, "name"),
            alt_text: label(element, "descr"),
            alt_title: label(element, "title"),
            text: text(element),
            is_struck: is_struck(element),
            is_text_box: element.at(&["nvSpPr", "cNvSpPr"]).is_some_and(|kind| kind.flag("txBox")),
            is_linked: element.get("textlink").is_some_and(|cell| !cell.is_empty()),
            image: self.image(element),
            has_arrowhead: paint::has_arrowhead(element),
            cell: None,
            centre: frame.centre(),
            bounds: frame.bounds(is_line),
            size: Size { width: emu(frame.own_width), height: emu(frame.own_height) },
            rotation: frame.rotation,
            flip_h: stated.flip_h,
            flip_v: stated.flip_v,
            fill,
            course,
            stroke_points: paint::stroke_points(element),
            stroke: paint::stroke(element, self.theme),
            hidden: inherited.hidden,
            group: inherited.group,
            group_labels: self.labels.iter().rev().cloned().collect(),
            outline,
            frame,
        }
    }

    /// The outline, and whether it is a freeform line that runs along the other diagonal of its box.
    fn outline(&self, element: &Element) -> (Outline, bool) {
        let is_control = tree::identity(element).is_some_and(|identity| identity.find("compatExt").is_some());
        let preset = element.at(&["spPr", "prstGeom"]).and_then(|geometry| geometry.get("prst"));
        let outline = match (element.name(), preset) {
            ("pic", _) => Outline::Picture,
            ("cxnSp", _) => Outline::Line,
            ("sp", _) if is_control => Outline::Other,
            ("sp", Some(name)) if matches!(&*name, "line" | "lineInv") => return (Outline::Line, name == "lineInv"),
            ("sp", Some(name)) if is_connector(&name) => Outline::Line,
            ("sp", Some(name)) => Outline::Preset(name.into_owned()),
            ("sp", None) => match element.at(&["spPr", "custGeom"]) {
                Some(geometry) => return freeform::classify(geometry),
                None => Outline::Preset("rect".to_owned()),
            },
            _ => Outline::Other,
        };
        (outline, false)
    }

    fn image(&self, shape: &Element) -> Option<Image> {
        let fill =
            if shape.is("pic") { shape.find("blipFill").unwrap_or(shape) } else { shape.at(&["spPr", "blipFill"])? };
        let link_id = fill.find("blip").and_then(|blip| blip.get_prefixed("embed").or(blip.get_prefixed("link")));
        let part = link_id.and_then(|id| self.images.get(&*id)).cloned().unwrap_or_default();
        Some(Image::of(self.book, part, fill))
    }
}

/// Not `flowChartConnector`, which is a circle.
fn is_connector(preset: &str) -> bool {
    ["straightConnector", "bentConnector", "curvedConnector"].iter().any(|kind| preset.starts_with(kind))
}

fn label(shape: &Element, key: &str) -> String {
    tree::identity(shape).and_then(|identity| identity.get(key)).unwrap_or_default().into_owned()
}

/// Whether the shape has words, and they are all crossed out.
fn is_struck(shape: &Element) -> bool {
    let mut has_words = false;
    for run in shape.list("txBody").iter().flat_map(|paragraph| paragraph.all("r")) {
        if run.child("t").is_none_or(|words| words.text().trim().is_empty()) {
            continue;
        }
        let strike = run.child("rPr").and_then(|format| format.get("strike"));
        if strike.is_none_or(|strike| strike == "noStrike") {
            return false;
        }
        has_words = true;
    }
    has_words
}

fn text(shape: &Element) -> String {
    let mut text = String::new();
    for paragraph in shape.list("txBody").iter().filter(|child| child.is("p")) {
        for run in &paragraph.children {
            match run.child("t") {
                Some(words) => text.push_str(&words.text()),
                None if run.is("br") => text.push('\n'),
                None => {}
            }
        }
        text.push('\n');
    }
    text.trim().to_owned()
}

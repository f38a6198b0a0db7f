//! Turns a line of text into outlines, in the DejaVu fonts that are built into the program.

use std::fmt::Write;

use resvg::tiny_skia::{self, PathSegment};
use resvg::usvg::{self, FontData, FontKey, FontResolver, Node};

use crate::report::markup::xml;

/// The size at which outlines are made. Their points are whole numbers, which keeps an SVG file small.
pub const EM: f32 = 256.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Typeface {
    /// It has the most alphabets, so the others fall back on it.
    Label,
    Title,
    Plain,
    Italic,
}

/// The built-in fonts, with one chosen.
struct Fonts(Typeface);

impl FontResolver for Fonts {
    fn select_font(&self, _: &usvg::Font) -> Option<FontKey> {
        Some(FontKey(self.0 as u64))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        Some(FontKey(Typeface::Label as u64))
    }

    fn load(&self, FontKey(key): FontKey) -> Option<FontData> {
        let face = if key == self.0 as u64 { self.0 } else { Typeface::Label };
        let font = match face {
            Typeface::Label => dejavu::sans_condensed::bold(),
            Typeface::Title => dejavu::serif_condensed::bold(),
            Typeface::Plain => dejavu::serif_condensed::regular(),
            Typeface::Italic => dejavu::serif_condensed::italic(),
        };
        Some(FontData::new(font, 0))
    }
}

/// A line of text at size [`EM`], starting from the origin on its baseline.
#[derive(Clone, Debug, Default)]
pub struct TextOutline {
    pub path: String,
    pub width: f32,
}

impl TextOutline {
    pub fn of(text: &str, face: Typeface) -> Self {
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><text font-size="{EM}">{}</text></svg>"#,
            xml(text)
        );
        let resolvers = usvg::Resolvers { font: &Fonts(face), ..usvg::Resolvers::default() };
        let mut outline = Self::default();
        if let Ok(tree) = usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers) {
            outline.gather(tree.root());
        }
        outline
    }

    fn gather(&mut self, group: &usvg::Group) {
        for node in group.children() {
            match node {
                Node::Text(text) => {
                    self.width = text.bounding_box().right();
                    self.gather(text.flattened());
                }
                Node::Group(group) => self.gather(group),
                Node::Path(path) => self.trace(path.data()),
                Node::Image(_) => {}
            }
        }
    }

    /// Adds a path, in whole numbers. Only a move is measured from the origin: the rest are from where the pen is.
    fn trace(&mut self, path: &tiny_skia::Path) {
        let mut pen = (0, 0);
        for segment in path.segments() {
            let (command, points): (char, &[tiny_skia::Point]) = match segment {
                PathSegment::MoveTo(to) => ('M', &[to]),
                PathSegment::LineTo(to) => ('l', &[to]),
                PathSegment::QuadTo(control, to) => ('q', &[control, to]),
                PathSegment::CubicTo(first, second, to) => ('c', &[first, second, to]),
                PathSegment::Close => ('z', &[]),
            };
            self.path.push(command);
            let (from_x, from_y) = if command == 'M' { (0, 0) } else { pen };
            let mut gap = "";
            for point in points {
                let x = point.x.round() as i32;
                let y = point.y.round() as i32;
                let _ = write!(self.path, "{gap}{} {}", x - from_x, y - from_y);
                pen = (x, y);
                gap = " ";
            }
        }
    }
}

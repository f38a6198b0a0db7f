//! Shapes, pictures and lines as they appear on a sheet.

mod bitmap;
pub(super) mod frame;
mod freeform;
mod image;
pub(super) mod in_cell;
mod paint;
pub(super) mod read;
pub(super) mod tree;

use super::address::CellRef;
use super::book::SheetId;
use super::colour::Rgb;
use super::geometry::{Point, Rect, Size};
use frame::Frame;
pub use image::Image;
pub(super) use read::Drawing;

/// A shape of one particular [`Book`](super::Book). Ids sort from back to front.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShapeId {
    pub sheet: SheetId,
    /// Its place in [`Book::shapes`](super::Book::shapes).
    pub index: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Outline {
    /// A preset by its name in the file: `rect`, `roundRect`, `ellipse`, `triangle`, `star5`, `homePlate`, `cloud`.
    /// A freeform that is plainly a `rect`, `roundRect`, `triangle`, `diamond`, `ellipse` or star has that name too.
    Preset(String),
    /// A line or connector of any kind, or a freeform of one straight stroke.
    Line,
    /// Any other hand-drawn outline.
    Freeform,
    Picture,
    /// A chart, form control, slicer, ink or the like.
    Other,
}

/// The line that a shape is drawn with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stroke {
    pub colour: Rgb,
    /// Dashed or dotted.
    pub dashed: bool,
}

/// One shape, with the scaling, turning and flipping of any groups round it worked in.
#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    pub id: ShapeId,
    /// Often only the default (`Rectangle 7`), in the language of the player's Excel. Need not be unique.
    pub name: String,
    /// The description in its alt text, or empty.
    pub alt_text: String,
    /// The title in its alt text, or empty.
    pub alt_title: String,
    /// Its words, with `\n` between lines; or empty.
    pub text: String,
    /// It has words, and they are all crossed out.
    pub is_struck: bool,
    /// Its words are those of a cell, and follow it.
    pub is_linked: bool,
    pub outline: Outline,
    /// That of a picture, or of a shape that is filled with one.
    pub image: Option<Image>,
    /// It is a line that points somewhere.
    pub has_arrowhead: bool,
    /// Made with Insert > Text Box. Its outline is then `rect`.
    pub is_text_box: bool,
    /// The cell whose value it is, if it is a picture placed in one. No edit of shapes can then change it.
    pub cell: Option<CellRef>,
    pub centre: Point,
    /// The upright box that holds it as it is turned.
    pub bounds: Rect,
    /// Its own width and height before turning: its true proportions. A level line has no height.
    pub size: Size,
    /// Degrees clockwise, from 0 up to 360.
    pub rotation: f64,
    pub flip_h: bool,
    pub flip_v: bool,
    /// `None` if it is see-through, a line, or filled with a picture. A gradient gives its middle colour.
    pub fill: Option<Rgb>,
    pub stroke: Option<Stroke>,
    pub stroke_points: f64,
    /// The points that a freeform runs through, and back to the first if it is closed or filled. Otherwise empty.
    pub course: Vec<Point>,
    /// Hidden itself, or in a hidden group.
    pub hidden: bool,
    /// The outermost group that it is in, as a number that the members share.
    pub group: Option<usize>,
    /// The descriptions, titles and names of the groups round it, innermost first, empty ones left out.
    /// They are lost when an edit dissolves the group.
    pub group_labels: Vec<String>,
    pub(super) frame: Frame,
}

impl Shape {
    /// Pictures and charts cannot, nor a shape that shows a cell's words. Their names can carry ours instead.
    pub fn can_hold_text(&self) -> bool {
        !self.is_linked && !matches!(self.outline, Outline::Picture | Outline::Other)
    }

    /// The two ends of a line; for any other shape, the ends of its long axis.
    pub fn ends(&self) -> [Point; 2] {
        let Frame { width, height, .. } = self.frame;
        let (x, y) = match self.outline {
            Outline::Line => (width / 2.0, height / 2.0),
            _ if width >= height => (width / 2.0, 0.0),
            _ => (0.0, height / 2.0),
        };
        [self.frame.point(-x, -y), self.frame.point(x, y)]
    }
}

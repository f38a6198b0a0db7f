//! Pictures that we add, and the images of those that are deleted.

use super::output::Output;
use super::pieces::ShapePiece;
use crate::xlsx::book::Book;
use crate::xlsx::drawing::frame::Frame;
use crate::xlsx::error::Result;
use crate::xlsx::geometry::{Point, Size};
use crate::xlsx::package::link_kind;
use crate::xlsx::xml::Element;

#[derive(Debug, Clone, PartialEq)]
pub struct NewPicture {
    pub png: Vec<u8>,
    pub centre: Point,
    pub size: Size,
    pub name: String,
    /// For a reader who cannot see it.
    pub description: String,
}

impl NewPicture {
    /// `root` is the drawing's, `art` and `links` are prefixes, and `link` leads to the image. Its id is set later.
    pub(super) fn piece(&self, root: &Element, [art, links]: [&str; 2], link: &str, index: usize) -> ShapePiece {
        let new = |tag: &str| Element::new([art, tag].concat());
        let identity = root.kin(r#"cNvPr id="0""#).with("name", &self.name).with("descr", &self.description);
        let locks = root.kin("cNvPicPr").with_child(new(r#"picLocks noChangeAspect="1""#));
        let image = new("blip").with(&format!("{links}embed"), link);
        let mut element = root.kin("pic");
        element.children = vec![
            root.kin("nvPicPr").with_child(identity).with_child(locks),
            root.kin("blipFill").with_child(image).with_child(new("stretch").with_child(new("fillRect"))),
            root.kin("spPr").with_child(new(r#"prstGeom prst="rect""#).with_child(new("avLst"))),
        ];
        let mut frame = Frame { x: self.centre.x as f64, y: self.centre.y as f64, ..Frame::default() };
        frame.resize(self.size);
        // Tied at one corner only, so that it keeps its proportions whatever the rows and columns do.
        ShapePiece { element, anchor: Some(root.kin("oneCellAnchor")), frame, shapes: index..index + 1 }
    }
}

/// Unlinks the images that a drawing showed `before` and shows no longer, and drops those that nothing else has.
pub fn drop_unshown(book: &Book, part: &str, [before, now]: [&Element; 2], output: &mut Output<'_>) -> Result<()> {
    let shown = |root: &Element| {
        let mut ids = Vec::new();
        root.walk(&mut |element| ids.extend(element.get_prefixed("embed").map(String::from)));
        ids
    };
    let before = shown(before);
    let now = shown(now);
    let links = book.package.links(part)?;
    let image = |id: &String| Some(links.target(links.by_id().get(id).filter(|link| link_kind(link) == "image")?));
    let kept = Vec::from_iter(now.iter().filter_map(image));
    for image in before.iter().filter_map(image).filter(|image| !kept.contains(image)) {
        if book.package.count_links_to(&image) == 1 {
            output.remove(&image, part)?;
        }
    }
    Ok(())
}

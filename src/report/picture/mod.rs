//! Pictures that need no installed font: drawn as SVG with their text in outlines, and rendered from that as PNG.

mod canvas;
mod geometry;
mod lettering;

use resvg::{tiny_skia, usvg};

pub(super) use canvas::{Anchor, Canvas, INK, PAPER, Pen, SOFT_INK, WIDTH};
pub(super) use geometry::{Area, Point, point};
pub(super) use lettering::Face;

use crate::problem::Error;
use crate::words::worded;

worded! {
    #[derive(Default)]
    pub enum ImageFormat {
        #[default]
        Png = "png",
        Svg = "svg",
    }
}

/// A finished map or chart.
#[derive(Clone, Debug)]
pub struct Picture {
    svg: String,
    /// Pixels of the PNG for each of the page.
    density: f32,
}

impl Picture {
    pub fn bytes(&self, format: ImageFormat) -> Result<Vec<u8>, Error> {
        match format {
            ImageFormat::Svg => Ok(self.svg.clone().into_bytes()),
            ImageFormat::Png => self.png().map_err(|cause| Error::new(format!("A map could not be drawn: {cause}."))),
        }
    }

    fn png(&self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let tree = usvg::Tree::from_str(&self.svg, &usvg::Options::default(), &usvg::Resolvers::default())?;
        let pixels = |length: f32| (length * self.density) as u32;
        let mut pixmap = tiny_skia::Pixmap::new(pixels(tree.size().width()), pixels(tree.size().height()))
            .ok_or("it has no size")?;
        resvg::render(&tree, tiny_skia::Transform::from_scale(self.density, self.density), &mut pixmap.as_mut());
        Ok(pixmap.encode_png()?)
    }
}

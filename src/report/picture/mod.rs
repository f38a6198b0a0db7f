//! Pictures that need no installed font: drawn as SVG with their text in outlines, and rendered from that as PNG.

mod canvas;
mod film;
mod geometry;
mod lettering;

use resvg::{tiny_skia, usvg};

pub(super) use canvas::{Anchor, Canvas, INK, PAPER, Pen, SOFT_INK, WIDTH};
pub(super) use geometry::{Area, CanvasPoint, point};
pub(super) use lettering::Typeface;

use crate::problem::Error;
use crate::words::worded;
use crate::workers::Workers;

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

type PictureError = Box<dyn std::error::Error + Send + Sync>;

fn undrawn(cause: PictureError) -> Error {
    Error::new(format!("A map could not be drawn: {cause}."))
}

impl Picture {
    pub fn bytes(&self, format: ImageFormat) -> Result<Vec<u8>, Error> {
        match format {
            ImageFormat::Svg => Ok(self.svg.clone().into_bytes()),
            ImageFormat::Png => self.png().map_err(undrawn),
        }
    }

    fn png(&self) -> Result<Vec<u8>, PictureError> {
        Ok(self.pixels(self.density)?.encode_png()?)
    }

    /// A GIF that shows each in turn, over and over.
    pub(super) fn film(pictures: &[Self], workers: &dyn Workers) -> Result<Vec<u8>, Error> {
        film::film(pictures, workers).map_err(undrawn)
    }

    fn pixels(&self, density: f32) -> Result<tiny_skia::Pixmap, PictureError> {
        let tree = usvg::Tree::from_str(&self.svg, &usvg::Options::default(), &usvg::Resolvers::default())?;
        let width = (tree.size().width() * density) as u32;
        let height = (tree.size().height() * density) as u32;
        let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or("it has no size")?;
        resvg::render(&tree, tiny_skia::Transform::from_scale(density, density), &mut pixmap.as_mut());
        Ok(pixmap)
    }
}

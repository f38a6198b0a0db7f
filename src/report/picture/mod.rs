//! Pictures that need no installed font: drawn as SVG with their text in outlines, and rendered from that as PNG.

mod canvas;
mod film;
mod geometry;
mod lettering;

use std::io::Write;
use std::ops::Range;

use resvg::{tiny_skia, usvg};

pub(super) use canvas::{Anchor, Canvas, INK, PAPER, Pen, SOFT_INK, WIDTH};
pub(super) use geometry::{Area, CanvasPoint, point};
pub(super) use lettering::Typeface;

use crate::problem::Error;
use crate::words::worded;
use crate::workers::Workers;

/// A bigger picture is drawn in strips. Each pixel takes a dozen bytes meanwhile, and a great land has 18 million.
const MOST_PIXELS_AT_ONCE: u32 = 3_000_000;
/// Each chunk of a PNG file costs a few bytes more.
const PNG_CHUNK_BYTES: usize = 1 << 16;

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
            ImageFormat::Png => self.png(MOST_PIXELS_AT_ONCE).map_err(undrawn),
        }
    }

    fn png(&self, most_pixels_at_once: u32) -> Result<Vec<u8>, PictureError> {
        let drawing = ScaledDrawing::of(&self.svg, self.density)?;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, drawing.width, drawing.height);
        encoder.set_color(png::ColorType::Rgba);
        let mut file = encoder.write_header()?;

        let mut rows = file.stream_writer_with_size(PNG_CHUNK_BYTES)?;
        let depth = (most_pixels_at_once / drawing.width.max(1)).max(1);
        for top in (0..drawing.height).step_by(depth as usize) {
            let strip = drawing.strip(top..drawing.height.min(top + depth))?;
            rows.write_all(&strip.take_demultiplied())?;
        }
        rows.finish()?;
        file.finish()?;
        Ok(bytes)
    }

    /// A GIF that shows each in turn, over and over.
    pub(super) fn film(pictures: &[Self], workers: &dyn Workers) -> Result<Vec<u8>, Error> {
        film::film(pictures, workers).map_err(undrawn)
    }

    fn pixels(&self, density: f32) -> Result<tiny_skia::Pixmap, PictureError> {
        let drawing = ScaledDrawing::of(&self.svg, density)?;
        drawing.strip(0..drawing.height)
    }
}

/// A picture that is ready to be turned into so many pixels.
struct ScaledDrawing {
    tree: usvg::Tree,
    density: f32,
    width: u32,
    height: u32,
}

impl ScaledDrawing {
    fn of(svg: &str, density: f32) -> Result<Self, PictureError> {
        let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default())?;
        let width = (tree.size().width() * density) as u32;
        let height = (tree.size().height() * density) as u32;
        Ok(Self { tree, density, width, height })
    }

    fn strip(&self, rows: Range<u32>) -> Result<tiny_skia::Pixmap, PictureError> {
        let mut pixmap = tiny_skia::Pixmap::new(self.width, rows.end - rows.start).ok_or("it has no size")?;
        let scale = tiny_skia::Transform::from_scale(self.density, self.density);
        resvg::render(&self.tree, scale.post_translate(0.0, -(rows.start as f32)), &mut pixmap.as_mut());
        Ok(pixmap)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_that_is_drawn_in_strips_is_the_same() {
        let mut canvas = Canvas::default();
        canvas.draw(r#"<g opacity=".5"><path d="M5 3h90v20H5z" fill="red"/><path d="M50 9h90v20H50z"/></g>"#);
        let picture = canvas.finish(31.0, 2.0, "", "");
        let in_strips = tiny_skia::Pixmap::decode_png(&picture.png(7 * 1280).unwrap()).unwrap();
        assert!(in_strips == picture.pixels(2.0).unwrap());
    }
}

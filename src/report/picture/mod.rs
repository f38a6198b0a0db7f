//! Pictures that look the same anywhere: drawn as SVG with their text in outlines, and rendered from that as PNG or JPEG.

mod canvas;
mod colours;
mod film;
mod geometry;
mod lettering;
#[cfg(any(test, feature = "page"))]
mod tracing;

use std::io::Write;
use std::ops::Range;

use resvg::{tiny_skia, usvg};

pub(super) use canvas::{Anchor, Canvas, INK, PAPER, Pen, SOFT_INK, WIDTH};
use colours::FewColours;
pub(super) use geometry::{Area, CanvasPoint, point};
#[cfg(any(feature = "native", feature = "page"))]
pub use lettering::TextOutline;
pub use lettering::Typeface;
#[cfg(feature = "native")]
pub use lettering::has_letter;

use crate::problem::Error;
use crate::words::worded;
use crate::workers::Workers;

/// A bigger picture is drawn in strips. Each pixel takes a dozen bytes meanwhile, and a great land has 18 million.
const MOST_PIXELS_AT_ONCE: u32 = 3_000_000;
/// Each chunk of a PNG file costs a few bytes more.
const PNG_CHUNK_BYTES: usize = 1 << 16;
/// Out of 100. Below this, small lettering gets a fringe.
const JPEG_QUALITY: u8 = 80;

worded! {
    #[derive(Default)]
    pub enum ImageFormat {
        #[default]
        Png = "png",
        Svg = "svg",
        Jpeg = "jpg" | "jpeg",
    }
}

/// A finished map or chart.
#[derive(Clone, Debug)]
pub struct Picture {
    svg: String,
    /// On the page.
    height: f32,
    /// Pixels of the PNG for each of the page.
    density: f32,
    /// It is drawn on a picture of the player's, which may have any number of colours.
    has_backdrop: bool,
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
            ImageFormat::Jpeg => self.jpeg().map_err(undrawn),
        }
    }

    /// The format for a post to show it in.
    pub fn lightest_format(&self) -> ImageFormat {
        if self.has_backdrop { ImageFormat::Jpeg } else { ImageFormat::Png }
    }

    /// With fewer pixels if it would weigh more than `most`, but never fewer than the page has.
    pub fn bytes_within(&self, format: ImageFormat, most: usize) -> Result<Vec<u8>, Error> {
        let mut picture = self.clone();
        loop {
            let bytes = picture.bytes(format)?;
            if bytes.len() <= most || picture.density <= 1.0 {
                return Ok(bytes);
            }
            // Weight falls more slowly than the number of pixels.
            picture.density = (0.9 * picture.density * (most as f32 / bytes.len() as f32).sqrt()).max(1.0);
        }
    }

    pub(super) fn with_backdrop(self, has_backdrop: bool) -> Self {
        Self { has_backdrop, ..self }
    }

    fn jpeg(&self) -> Result<Vec<u8>, PictureError> {
        let pixels = self.pixels(self.density)?;
        let width = u16::try_from(pixels.width())?;
        let height = u16::try_from(pixels.height())?;
        let mut bytes = Vec::new();
        let encoder = jpeg_encoder::Encoder::new(&mut bytes, JPEG_QUALITY);
        encoder.encode(pixels.data(), width, height, jpeg_encoder::ColorType::Rgba)?;
        Ok(bytes)
    }

    fn png(&self, most_pixels_at_once: u32) -> Result<Vec<u8>, PictureError> {
        let drawing = ScaledDrawing::of(&self.svg, self.density)?;
        let depth = (most_pixels_at_once / drawing.width.max(1)).max(1);
        let is_in_strips = depth < drawing.height;
        // The colours of a picture that is too big to hold are taken from a smaller copy.
        let sample = if is_in_strips {
            self.pixels(self.density * (depth as f32 / drawing.height as f32).sqrt())?
        } else {
            drawing.strip(0..drawing.height)?
        };
        let mut colours = FewColours::of(std::slice::from_ref(&sample));

        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, drawing.width, drawing.height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(colours.table());
        encoder.set_compression(png::Compression::High);
        // Filters work by subtracting neighbours, which makes nonsense of places in a table.
        encoder.set_filter(png::Filter::NoFilter);
        let mut file = encoder.write_header()?;

        let mut rows = file.stream_writer_with_size(PNG_CHUNK_BYTES)?;
        if is_in_strips {
            drop(sample);
            for top in (0..drawing.height).step_by(depth as usize) {
                rows.write_all(&colours.indices(&drawing.strip(top..drawing.height.min(top + depth))?))?;
            }
        } else {
            rows.write_all(&colours.indices(&sample))?;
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
    fn a_heavy_picture_is_given_fewer_pixels_and_a_light_one_is_not() {
        let mut canvas = Canvas::default();
        canvas.write("Miller's Ford", point(20.0, 20.0), Pen::new(Typeface::Title, 30.0));
        let picture = canvas.finish(40.0, 2.0, "", "");
        for format in [ImageFormat::Png, ImageFormat::Jpeg] {
            let whole = picture.bytes(format).unwrap();
            assert!(picture.bytes_within(format, whole.len()).unwrap() == whole);
            assert!(picture.bytes_within(format, whole.len() - 1).unwrap().len() < whole.len());
        }
        let least = picture.bytes_within(ImageFormat::Png, 1).unwrap();
        assert_eq!(tiny_skia::Pixmap::decode_png(&least).unwrap().width(), 640);
    }

    #[test]
    fn a_picture_that_is_drawn_in_strips_is_the_same() {
        let mut canvas = Canvas::default();
        canvas.draw(r#"<g opacity=".5"><path d="M5 3h90v20H5z" fill="red"/><path d="M50 9h90v20H50z"/></g>"#);
        let picture = canvas.finish(31.0, 2.0, "", "");
        for most_pixels_at_once in [7 * 1280, MOST_PIXELS_AT_ONCE] {
            let kept = tiny_skia::Pixmap::decode_png(&picture.png(most_pixels_at_once).unwrap()).unwrap();
            assert!(kept == picture.pixels(2.0).unwrap());
        }
    }
}

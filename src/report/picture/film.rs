//! Pictures shown one after another, as a GIF: the one kind of moving picture that every blog and forum takes.

use std::collections::HashMap;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use resvg::tiny_skia::Pixmap;

use super::{PAPER, Picture, PictureError};
use crate::engine::battle::NationColour;
use crate::workers::Workers;

/// Pixels for each of the page.
const DENSITY: f32 = 1.5;
/// The last colour of the palette stands for a pixel that is as it was in the frame before.
const UNCHANGED: u8 = 255;
/// In hundredths of a second: the first picture, each one after it, and the last.
const PAUSES: [u16; 3] = [200, 110, 400];

/// They must all be of one size.
pub fn film(pictures: &[Picture], workers: &dyn Workers) -> Result<Vec<u8>, PictureError> {
    let (Some(first), Some(last)) = (pictures.first(), pictures.last()) else { return Err("it has no frames".into()) };
    let ends = [first.pixels(DENSITY)?, last.pixels(DENSITY)?];
    let width = u16::try_from(ends[0].width())?;
    let height = u16::try_from(ends[0].height())?;
    let mut palette = GifPalette::of(&ends);
    let mut encoder = Encoder::new(Vec::new(), width, height, &palette.colours())?;
    encoder.set_repeat(Repeat::Infinite)?;
    let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    let mut count = 0;
    // A few at a time, since a frame is megabytes until it is packed.
    for some in pictures.chunks(8) {
        for pixels in workers.map(some, |picture| picture.pixels(DENSITY)) {
            let pixels = pixels?;
            if pixels.data().len() != 4 * shown.len() {
                return Err("its frames differ in size".into());
            }
            let change = |(pixel, shown): (&[u8], &mut u8)| match palette.index(pixel) {
                index if index == std::mem::replace(shown, index) => UNCHANGED,
                index => index,
            };
            let buffer = Vec::from_iter(pixels.data().chunks_exact(4).zip(&mut shown).map(change)).into();
            count += 1;
            let delay = PAUSES[usize::from(count > 1) + usize::from(count == pictures.len())];
            let dispose = DisposalMethod::Keep;
            let transparent = Some(UNCHANGED);
            encoder.write_frame(&Frame { width, height, buffer, delay, dispose, transparent, ..Frame::default() })?;
        }
    }
    Ok(encoder.into_inner()?)
}

struct GifPalette {
    network: NeuQuant,
    known: HashMap<[u8; 4], u8>,
    last: ([u8; 4], u8),
}

impl GifPalette {
    /// It learns from each colour that there is, by no more than a few pixels, so that a lone counter keeps its
    /// colour against acres of paper.
    fn of(samples: &[Pixmap]) -> Self {
        let mut seen = HashMap::<&[u8], u8>::new();
        let mut lesson = Vec::new();
        for run in samples.iter().flat_map(|it| it.data().chunks_exact(4)).collect::<Vec<_>>().chunk_by(|a, b| a == b) {
            let taught = seen.entry(run[0]).or_default();
            let more = run.len().min(usize::from(200 - *taught));
            *taught += more as u8;
            lesson.extend(run[..more].concat());
        }
        let NationColour([red, green, blue]) = PAPER;
        let network = NeuQuant::new(3, UNCHANGED.into(), &lesson);
        let paper = [red, green, blue, 255];
        Self { last: (paper, network.index_of(&paper) as u8), network, known: HashMap::new() }
    }

    fn colours(&self) -> Vec<u8> {
        [self.network.color_map_rgb(), vec![0; 3]].concat()
    }

    fn index(&mut self, pixel: &[u8]) -> u8 {
        if pixel != self.last.0 {
            let pixel = [pixel[0], pixel[1], pixel[2], pixel[3]];
            self.last = (pixel, *self.known.entry(pixel).or_insert_with(|| self.network.index_of(&pixel) as u8));
        }
        self.last.1
    }
}

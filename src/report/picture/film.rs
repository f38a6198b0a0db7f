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
// In hundredths of a second.
const FIRST_PAUSE: u16 = 200;
const PAUSE: u16 = 110;
const LAST_PAUSE: u16 = 400;
/// Frames are drawn so many at a time, since each is megabytes until it is packed.
const FRAMES_AT_ONCE: usize = 4;
/// Red, green, blue and opacity.
const PIXEL_BYTES: usize = 4;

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
    let mut number = 0;
    for batch in pictures.chunks(FRAMES_AT_ONCE) {
        for pixels in workers.map(batch, |picture| picture.pixels(DENSITY)) {
            let pixels = pixels?;
            if pixels.data().len() != PIXEL_BYTES * shown.len() {
                return Err("its frames differ in size".into());
            }
            number += 1;
            encoder.write_frame(&Frame {
                width,
                height,
                buffer: changes(&pixels, &mut shown, &mut palette).into(),
                delay: pause(number, pictures.len()),
                dispose: DisposalMethod::Keep,
                transparent: Some(UNCHANGED),
                ..Frame::default()
            })?;
        }
    }
    Ok(encoder.into_inner()?)
}

/// How long a frame is shown. They are numbered from 1.
fn pause(number: usize, frames: usize) -> u16 {
    match (number == 1, number == frames) {
        (true, false) => FIRST_PAUSE,
        (false, true) => LAST_PAUSE,
        _ => PAUSE,
    }
}

/// The frame that turns what is `shown` into `pixels`. Brings `shown` up to date.
fn changes(pixels: &Pixmap, shown: &mut [u8], palette: &mut GifPalette) -> Vec<u8> {
    let mut frame = vec![UNCHANGED; shown.len()];
    for ((pixel, shown), change) in pixels.data().chunks_exact(PIXEL_BYTES).zip(shown).zip(&mut frame) {
        let index = palette.index(pixel);
        if index != *shown {
            *shown = index;
            *change = index;
        }
    }
    frame
}

struct GifPalette {
    network: NeuQuant,
    /// The index of each colour that has been looked up.
    known: HashMap<[u8; PIXEL_BYTES], u8>,
    /// Most pixels are like the one before.
    last_pixel: [u8; PIXEL_BYTES],
    last_index: u8,
}

impl GifPalette {
    /// It learns from each colour that there is, by no more than a few pixels, so that a lone counter keeps its
    /// colour against acres of paper.
    fn of(samples: &[Pixmap]) -> Self {
        const MOST_OF_A_COLOUR: u8 = 200;
        const LEARNS_FROM_ONE_IN: i32 = 3;
        let runs = samples.iter().flat_map(|sample| sample.data().as_chunks::<PIXEL_BYTES>().0.chunk_by(|a, b| a == b));
        let mut counts = HashMap::<[u8; PIXEL_BYTES], u8>::new();
        let mut training = Vec::<u8>::new();
        for run in runs {
            let count = counts.entry(run[0]).or_default();
            let more = run.len().min(usize::from(MOST_OF_A_COLOUR - *count));
            *count += more as u8;
            training.extend(run[..more].as_flattened());
        }

        let network = NeuQuant::new(LEARNS_FROM_ONE_IN, UNCHANGED.into(), &training);
        let NationColour([red, green, blue]) = PAPER;
        let paper = [red, green, blue, u8::MAX];
        Self { last_pixel: paper, last_index: network.index_of(&paper) as u8, network, known: HashMap::new() }
    }

    /// With black in the place of [`UNCHANGED`].
    fn colours(&self) -> Vec<u8> {
        [self.network.color_map_rgb(), vec![0; 3]].concat()
    }

    fn index(&mut self, pixel: &[u8]) -> u8 {
        if pixel != self.last_pixel {
            let pixel = [pixel[0], pixel[1], pixel[2], pixel[3]];
            self.last_pixel = pixel;
            self.last_index = *self.known.entry(pixel).or_insert_with(|| self.network.index_of(&pixel) as u8);
        }
        self.last_index
    }
}

//! Pictures shown one after another, as a GIF: the one kind of moving picture that every blog and forum takes.

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::colours::{COLOURS, FewColours};
use super::{Picture, PictureError};
use crate::workers::Workers;

/// Pixels for each of the page.
const DENSITY: f32 = 1.5;
/// A film with more frames has fewer pixels, so that it weighs about the same, until it has only those of the page.
const MOST_FULL_FRAMES: f32 = 10.0;
/// WordPress shows a taller picture by a smaller copy, which does not move.
const MOST_PIXELS_DOWN: f32 = 1024.0;
/// The last colour of the palette stands for a pixel that is as it was in the frame before.
const UNCHANGED: u8 = COLOURS;
// In hundredths of a second.
const FIRST_PAUSE: u16 = 200;
const PAUSE: u16 = 110;
const LAST_PAUSE: u16 = 400;
/// Frames are drawn so many at a time, since each is megabytes until it is packed.
const FRAMES_AT_ONCE: usize = 4;

/// They must all be of one size.
pub fn film(pictures: &[Picture], workers: &dyn Workers) -> Result<Vec<u8>, PictureError> {
    let (Some(first), Some(last)) = (pictures.first(), pictures.last()) else { return Err("it has no frames".into()) };
    let density = (DENSITY * (MOST_FULL_FRAMES / pictures.len() as f32).sqrt()).clamp(1.0, DENSITY);
    let density = density.min(MOST_PIXELS_DOWN / first.height);
    let ends = [first.pixels(density)?, last.pixels(density)?];
    let width = u16::try_from(ends[0].width())?;
    let height = u16::try_from(ends[0].height())?;
    let mut colours = FewColours::of(&ends);
    let mut table = colours.table();
    // Black holds the place of what is unchanged.
    table.extend([0; 3]);
    let mut encoder = Encoder::new(Vec::new(), width, height, &table)?;
    encoder.set_repeat(Repeat::Infinite)?;

    let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    let mut number = 0;
    for batch in pictures.chunks(FRAMES_AT_ONCE) {
        for pixels in workers.map(batch, |picture| picture.pixels(density)) {
            let pixels = colours.indices(&pixels?);
            if pixels.len() != shown.len() {
                return Err("its frames differ in size".into());
            }
            number += 1;
            encoder.write_frame(&Frame {
                width,
                height,
                buffer: changes(pixels, &mut shown).into(),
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
fn changes(mut pixels: Vec<u8>, shown: &mut [u8]) -> Vec<u8> {
    for (pixel, shown) in pixels.iter_mut().zip(shown) {
        if pixel == shown {
            *pixel = UNCHANGED;
        } else {
            *shown = *pixel;
        }
    }
    pixels
}

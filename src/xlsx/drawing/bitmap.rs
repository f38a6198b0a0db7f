//! Windows' own kinds of image, as PNG: a BMP, and a metafile (EMF or WMF) that only wraps one, as a pasted picture's does.

use zune_bmp::BmpDecoder;
use zune_bmp::zune_core::bytestream::ZCursor;

/// A small file can claim any size.
const MOST_DECODED_BYTES: usize = 64 << 20;
/// A BMP file has so many bytes before its bitmap's own header.
const FILE_HEADER: usize = 14;
/// The length of the usual kind of that header.
const PLAIN_HEADER: usize = 40;
/// So many things may be drawn before a metafile's bitmap, as its background. With more, it is a drawing.
const MOST_DRAWN_BEHIND: usize = 4;

/// `None` for any other kind of file, for a damaged one, and for a metafile of lines or text.
pub fn as_png(file: &[u8]) -> Option<Vec<u8>> {
    if file.starts_with(b"BM") {
        return decode(file);
    }
    let records = if file.get(40..44) == Some(b" EMF") { emf_records(file)? } else { wmf_records(file)? };
    match &records[..] {
        [behind @ .., MetafileRecord::Bitmap(bmp)] if is_background(behind) => decode(bmp),
        _ => None,
    }
}

/// One that leaves a mark.
enum MetafileRecord {
    /// As a BMP file.
    Bitmap(Vec<u8>),
    Drawing,
}

fn is_background(records: &[MetafileRecord]) -> bool {
    records.len() <= MOST_DRAWN_BEHIND && records.iter().all(|record| matches!(record, MetafileRecord::Drawing))
}

/// The number in so many bytes, least first.
fn number(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..at + length)?.iter().rev().fold(0, |sum, byte| sum << 8 | usize::from(*byte)))
}

fn emf_records(mut rest: &[u8]) -> Option<Vec<MetafileRecord>> {
    const END: usize = 14;
    let mut records = Vec::new();
    loop {
        let (record, after) = rest.split_at_checked(number(rest, 4, 4)?.max(8))?;
        rest = after;
        // Where a record says which part of it is the bitmap's header, and which its pixels.
        let bitmap = |at: usize| {
            let part = |at| record.get(number(record, at, 4)?..)?.get(..number(record, at + 4, 4)?);
            let header = part(at).filter(|header| !header.is_empty())?;
            Some(MetafileRecord::Bitmap(bmp_file(header, part(at + 8)?)))
        };
        match number(record, 0, 4)? {
            END => return Some(records),
            // SetDIBitsToDevice and StretchDIBits.
            80 | 81 => records.push(bitmap(48)?),
            // BitBlt, StretchBlt and AlphaBlend, which without a bitmap fill a rectangle.
            76 | 77 | 114 => records.push(bitmap(84).unwrap_or(MetafileRecord::Drawing)),
            // Lines, shapes, paths, regions and text.
            2..=8 | 42..=47 | 54..=56 | 62..=64 | 71..=74 | 83..=92 | 96 | 97 | 108 | 118 => {
                records.push(MetafileRecord::Drawing);
            }
            _ => {}
        }
    }
}

fn wmf_records(file: &[u8]) -> Option<Vec<MetafileRecord>> {
    const PLACEABLE: [u8; 4] = [0xD7, 0xCD, 0xC6, 0x9A];
    let file = if file.starts_with(&PLACEABLE) { file.get(22..)? } else { file };
    if !matches!(file, [1 | 2, 0, 9, 0, ..]) {
        return None;
    }
    let mut rest = file.get(18..)?;
    let mut records = Vec::new();
    loop {
        let (record, after) = rest.split_at_checked(number(rest, 0, 4)?.checked_mul(2)?.max(6))?;
        rest = after;
        let bitmap = |at: usize| record.get(at..).and_then(packed_bitmap).unwrap_or(MetafileRecord::Drawing);
        match number(record, 4, 2)? {
            0 => return Some(records),
            // DIBBitBlt, DIBStretchBlt and StretchDIB.
            0x940 => records.push(bitmap(22)),
            0xB41 => records.push(bitmap(26)),
            0xF43 => records.push(bitmap(28)),
            // Lines, shapes and text.
            0x213 | 0x324 | 0x325 | 0x418 | 0x41B | 0x521 | 0x538 | 0x61C | 0x817 | 0x81A | 0x830 | 0xA32 => {
                records.push(MetafileRecord::Drawing);
            }
            _ => {}
        }
    }
}

/// A header, any masks and colours, and then the pixels.
fn packed_bitmap(packed: &[u8]) -> Option<MetafileRecord> {
    const BY_MASKS: usize = 3;
    let header = number(packed, 0, 4)?;
    let bits = number(packed, 14, 2)?;
    let masks = if header == PLAIN_HEADER && number(packed, 16, 4)? == BY_MASKS { 3 } else { 0 };
    let colours = match number(packed, 32, 4)? {
        0 if bits <= 8 => 1 << bits,
        listed => listed.min(256),
    };
    let (header, pixels) = packed.split_at_checked(header.checked_add(4 * (masks + colours))?)?;
    Some(MetafileRecord::Bitmap(bmp_file(header, pixels)))
}

fn bmp_file(header: &[u8], pixels: &[u8]) -> Vec<u8> {
    let start = FILE_HEADER + header.len();
    let [length, start] = [start + pixels.len(), start].map(|number| (number as u32).to_le_bytes());
    [b"BM", &length[..], &[0; 4], &start, header, pixels].concat()
}

/// The decoder does not skip the padding of rows that have several pixels to a byte, so it is told that the padding is
/// pixels too. Gives the true width.
fn widen_to_whole_rows(bmp: &mut [u8]) -> Option<usize> {
    const WIDTH: usize = FILE_HEADER + 4;
    let has_usual_header = number(bmp, FILE_HEADER, 4)? >= PLAIN_HEADER;
    let bits = number(bmp, FILE_HEADER + 14, 2)?;
    let is_compressed = number(bmp, FILE_HEADER + 16, 4)? != 0;
    if !has_usual_header || is_compressed || ![1, 2, 4].contains(&bits) {
        return None;
    }
    let width = number(bmp, WIDTH, 4)?;
    let widened = u32::try_from(width.checked_next_multiple_of(32 / bits)?).ok()?;
    bmp[WIDTH..WIDTH + 4].copy_from_slice(&widened.to_le_bytes());
    Some(width)
}

fn decode(bmp: &[u8]) -> Option<Vec<u8>> {
    let mut bmp = bmp.to_vec();
    let true_width = widen_to_whole_rows(&mut bmp);
    let mut decoder = BmpDecoder::new(ZCursor::new(&bmp[..]));
    decoder.decode_headers().ok()?;
    if decoder.output_buf_size()? > MOST_DECODED_BYTES {
        return None;
    }
    let (decoded_width, height) = decoder.dimensions()?;
    let width = true_width.unwrap_or(decoded_width);
    let channels = decoder.colorspace()?.num_components();
    let mut pixels = Vec::new();
    for row in decoder.decode().ok()?.chunks_exact(decoded_width * channels) {
        pixels.extend_from_slice(&row[..width * channels]);
    }
    let colour = match channels {
        1 => png::ColorType::Grayscale,
        3 => png::ColorType::Rgb,
        _ => png::ColorType::Rgba,
    };
    // Most programs leave a pixel's fourth byte at nought, and do not mean it to be unseen.
    if colour == png::ColorType::Rgba && pixels.chunks(4).all(|pixel| pixel.last() == Some(&0)) {
        for opacity in pixels.iter_mut().skip(3).step_by(4) {
            *opacity = u8::MAX;
        }
    }

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
    encoder.set_color(colour);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header().ok()?.write_image_data(&pixels).ok()?;
    Some(png)
}

#[cfg(test)]
mod tests {
    use resvg::tiny_skia::Pixmap;

    use super::*;

    fn words(numbers: &[u32]) -> Vec<u8> {
        numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
    }

    /// The header and the pixels of a bitmap that is red above and blue below, with so many bits to a pixel.
    fn red_over_blue(bits: u32) -> [Vec<u8>; 2] {
        let colours: &[u32] = if bits <= 8 { &[0xFF, 0xFF_0000] } else { &[] };
        let header = [40, 1, 4, 1 | bits << 16, 0, 0, 0, 0, colours.len() as u32, 0];
        let [blue, red] = if bits <= 8 { [0, 1 << (8 - bits)] } else { [0xFF, 0xFF_0000] };
        [[words(&header), words(colours)].concat(), words(&[blue, blue, blue, red])]
    }

    fn emf([header, pixels]: &[Vec<u8>; 2], after: &[u32]) -> Vec<u8> {
        let [header_length, length] = [header.len() as u32, pixels.len() as u32];
        let mut file = [words(&[1, 44]), vec![0; 32], b" EMF".to_vec()].concat();
        file.extend([words(&[81, 80 + header_length + length]), vec![0; 40]].concat());
        file.extend(words(&[80, header_length, 80 + header_length, length, 0, 0, 0, 0]));
        [&file[..], header, pixels, &words(after), &words(&[14, 8])].concat()
    }

    fn wmf([header, pixels]: &[Vec<u8>; 2]) -> Vec<u8> {
        let length = words(&[(28 + header.len() + pixels.len()) as u32 / 2]);
        [&[1, 0, 9, 0], &[0; 14][..], &length, &[0x43, 0x0F], &[0; 22], header, pixels, &[3, 0, 0, 0, 0, 0]].concat()
    }

    #[test]
    fn a_bitmap_is_the_same_alone_and_in_either_metafile() {
        for bits in [1, 4, 8, 24, 32] {
            let bitmap = red_over_blue(bits);
            for file in [bmp_file(&bitmap[0], &bitmap[1]), emf(&bitmap, &[]), wmf(&bitmap)] {
                let pixels = Pixmap::decode_png(&as_png(&file).unwrap()).unwrap();
                assert_eq!(pixels.data()[..8], [255, 0, 0, 255, 0, 0, 255, 255], "{bits} bits");
            }
        }
    }

    #[test]
    fn a_metafile_that_draws_over_its_bitmap_or_is_cut_short_is_not_taken() {
        const LINE: [u32; 4] = [54, 16, 5, 5];
        let bitmap = red_over_blue(24);
        assert!(as_png(&emf(&bitmap, &LINE)).is_none());
        for file in [emf(&bitmap, &[]), wmf(&bitmap)] {
            assert!((0..file.len()).all(|length| as_png(&file[..length]).is_none()));
        }
    }
}

//! The image that a picture shows, and how its copies are known.

use crate::xlsx::book::Book;
use crate::xlsx::xml::Element;

/// The effects that give one image other colours, as a player does for another side.
const RECOLOURINGS: [&str; 5] = ["duotone", "grayscl", "biLevel", "clrRepl", "hsl"];
/// A crop is stored in thousandths of a per cent, which other programs round.
const PER_CENT: f64 = 1000.0;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Image {
    /// The name of its part, such as `xl/media/image1.png`. Empty if that is lost.
    pub part: String,
    /// How much is cut from the left, top, right and bottom, in per cent.
    pub crop: [i16; 4],
    /// The same for all copies that look alike, whichever parts hold them.
    pub check: u32,
    pub(in crate::xlsx) recolourings: Vec<Element>,
}

impl Image {
    pub(super) fn whole(book: &Book, part: String) -> Self {
        Self::of(book, part, &Element::default())
    }

    pub fn is_in(&self, book: &Book) -> bool {
        book.package.has(&self.part)
    }

    /// What follows `image/` in its media type, if browsers show its kind.
    pub fn kind_for_browser(&self) -> Option<&'static str> {
        let (_, kind) = self.part.rsplit_once('.')?;
        ["png", "jpeg", "jpg", "gif", "bmp", "webp"].into_iter().find(|shown| shown.eq_ignore_ascii_case(kind))
    }

    /// Its file as SVG takes it, with what follows `image/` in its media type. It goes by what is in the file, since a
    /// part's name may be wrong.
    pub fn for_svg(&self, book: &Book, limit: u64) -> Option<(&'static str, Vec<u8>)> {
        let file = self.bytes(book, limit)?;
        match file[..] {
            [0x89, b'P', b'N', b'G', ..] => Some(("png", file)),
            [0xFF, 0xD8, ..] => Some(("jpeg", file)),
            [b'G', b'I', b'F', ..] => Some(("gif", file)),
            [b'R', b'I', b'F', b'F', ..] => Some(("webp", file)),
            _ => Some(("png", super::bitmap::as_png(&file)?)),
        }
    }

    /// Its file, unless that is lost or over the limit.
    pub fn bytes(&self, book: &Book, limit: u64) -> Option<Vec<u8>> {
        book.package.read(&self.part, limit)
    }

    /// `fill` is the `blipFill` that shows the part.
    pub(super) fn of(book: &Book, part: String, fill: &Element) -> Self {
        let cut = |side| fill.child("srcRect").and_then(|crop| crop.real(side)).unwrap_or_default();
        let crop = ["l", "t", "r", "b"].map(|side| (cut(side) / PER_CENT).round() as i16);

        let mut look = match book.package.checksum(&part) {
            Some(checksum) => format!("{checksum} {crop:?}"),
            None => format!("{part} {crop:?}"),
        };
        let effects = fill.list("blip").iter().filter(|effect| RECOLOURINGS.contains(&effect.name()));
        let recolourings: Vec<Element> = effects.cloned().collect();
        for effect in &recolourings {
            effect.walk(&mut |element| {
                look += element.name();
                look += &element.get("val").unwrap_or_default();
            });
        }
        Self { part, crop, check: crate::seeds::hash(look.into_bytes()) as u32, recolourings }
    }
}

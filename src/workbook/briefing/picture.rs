//! A briefing's map, as a picture on a sheet.

use crate::xlsx::{self, Book, CellRef, EMU_PER_PIXEL, Edit, Image, NewPicture, PictureSource, Point, SheetId, Size};

/// By which the last briefing's map is known.
pub const NAME: &str = "Boardless map";
const PIXELS_ACROSS: i64 = 600;
/// Where a PNG gives its width and its height, in four bytes each.
const PNG_WIDTH_AT: usize = 16;
const PNG_HEIGHT_AT: usize = 20;

pub struct BriefingPicture {
    source: PictureSource,
    size: Size,
}

impl BriefingPicture {
    pub fn of_png(png: Vec<u8>) -> Self {
        let pixels =
            |from: usize| png.iter().skip(from).take(4).fold(0, |sum, byte| sum * 256 + i64::from(*byte)).max(1);
        let width = PIXELS_ACROSS * EMU_PER_PIXEL;
        let size = Size { width, height: width * pixels(PNG_HEIGHT_AT) / pixels(PNG_WIDTH_AT) };
        Self { source: PictureSource::Png(png), size }
    }

    pub fn image_on(book: &Book, sheet: SheetId) -> Option<&Image> {
        book.shapes(sheet).ok()?.iter().find(|shape| shape.name == NAME)?.image.as_ref()
    }

    /// The same picture, made from the image that it has on this sheet if it has been put there.
    #[must_use]
    pub fn shown_on(self, book: &Book, sheet: SheetId) -> Self {
        match Self::image_on(book, sheet) {
            Some(image) => Self { source: PictureSource::Shown(image.clone()), ..self },
            None => self,
        }
    }

    /// Gives the first row below it.
    pub fn put(&self, sheet: SheetId, at: CellRef, edit: &mut Edit) -> Result<u32, xlsx::XlsxError> {
        let geometry = &edit.book().look(sheet)?.geometry;
        let size = self.size;
        let corner = geometry.rect(at);
        let centre = Point { x: corner.left + size.width / 2, y: corner.top + size.height / 2 };
        let description = "The map as things stand, with the latest moves.".to_owned();
        let source = self.source.clone();
        edit.add_picture(sheet, NewPicture { source, centre, size, name: NAME.to_owned(), description })?;
        Ok(geometry.cell_at(Point { y: corner.top + size.height, ..centre }).row + 1)
    }
}

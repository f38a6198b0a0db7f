//! The player's own map: a picture on the sheet called Map, with each province's name on a shape over it.

use crate::campaign::rules::war::map::Land;
use crate::problem::{Location, Problems};
use crate::words::{listed, name_key, on_one_line};
use crate::xlsx::{Book, Image, Outline, Point, Rect, Shape, ShapeId};

pub(super) const SHEET: &str = "Map";
/// A place on the picture is in units of which so many span it.
pub const PICTURE_WIDTH: f32 = 200.0;
/// The name of a picture that we add.
pub(super) const OUR_PICTURE: &str = "Map of the war";
const MOST_IMAGE_BYTES: u64 = 12 << 20;

#[derive(Clone)]
pub struct MapPicture {
    pub image: Image,
    /// In the units of [`PICTURE_WIDTH`].
    pub height: f32,
    pub(super) id: ShapeId,
    pub(super) bounds: Rect,
}

fn is_label_on(shape: &Shape, bounds: Rect) -> bool {
    !shape.hidden && !shape.text.is_empty() && bounds.contains(shape.centre)
}

impl MapPicture {
    /// The picture that has most of the provinces' names on it. One with none is a map only if we put it there.
    fn find(book: &Book, land: &Land) -> Option<Self> {
        let shapes = book.shapes(book.sheet_named(SHEET)?.id).ok()?;
        let mut best = None;
        let mut most = 0;
        for shape in shapes.iter().filter(|shape| shape.outline == Outline::Picture && !shape.hidden) {
            let Some(image) = shape.image.as_ref().filter(|image| image.is_in(book)) else { continue };
            let bounds = shape.bounds;
            let labels = shapes.iter().filter(|it| is_label_on(it, bounds) && land.find(&it.text).is_some());
            let claim = 2 * labels.count() + usize::from(shape.name == OUR_PICTURE);
            if claim > most && bounds.width() > 0 && bounds.height() > 0 {
                let height = PICTURE_WIDTH * bounds.height() as f32 / bounds.width() as f32;
                best = Some(Self { image: image.clone(), height, id: shape.id, bounds });
                most = claim;
            }
        }
        best
    }

    /// Finds it, and has each province lie where its name does. One whose name is not there is left with no place.
    pub fn lay_out(book: &Book, land: &mut Land, problems: &mut Problems) -> Option<Self> {
        let picture = Self::find(book, land)?;
        for province in &mut land.provinces {
            province.at = picture.label_of(&province.name, book).map(|label| picture.place_of(label.centre));
        }

        let sheet = Location::sheet(&book.sheet(picture.id.sheet).name);
        let unplaced: Vec<&String> = land.provinces.iter().filter(|it| it.at.is_none()).map(|it| &it.name).collect();
        if !unplaced.is_empty() {
            let cause = format!(
                "The picture has no label for {}, so the neighbours say where to draw.",
                listed(unplaced, "or")
            );
            let strays = picture.other_labels(book, land).map(|words| format!(" {words}")).unwrap_or_default();
            problems.warn(&sheet, format!("{cause} Put each name on it in a text box.{strays}"));
        }
        if picture.file(book).is_none() {
            let cause =
                "This picture cannot be drawn on, so the maps show plain land, with the provinces where you put them.";
            let fix = "Put a PNG or a JPEG of up to 12 MB in its place: in Excel, cut it, and use Paste Special, Picture (PNG).";
            problems.warn(sheet, format!("{cause} {fix}"));
        }
        Some(picture)
    }

    /// What follows `image/` in its media type, and its bytes.
    pub fn file(&self, book: &Book) -> Option<(&'static str, Vec<u8>)> {
        self.image.for_svg(book, MOST_IMAGE_BYTES)
    }

    /// A sentence on the words that are on it and are no province's name, such as a sea's.
    pub fn other_labels(&self, book: &Book, land: &Land) -> Option<String> {
        let shapes = book.shapes(self.id.sheet).ok()?;
        let others = shapes.iter().filter(|it| is_label_on(it, self.bounds) && land.find(&it.text).is_none());
        let quoted: Vec<String> = others.map(|label| format!("\"{}\"", on_one_line(&label.text))).collect();
        (!quoted.is_empty()).then(|| format!("No province is called {}.", listed(quoted, "or")))
    }

    pub(super) fn label_of<'b>(&self, name: &str, book: &'b Book) -> Option<&'b Shape> {
        let key = name_key(name);
        let shapes = book.shapes(self.id.sheet).ok()?;
        shapes.iter().find(|shape| is_label_on(shape, self.bounds) && name_key(&shape.text) == key)
    }

    /// To a hundredth, as X and Y have it.
    fn place_of(&self, point: Point) -> [f32; 2] {
        let unit = self.bounds.width() as f64 / f64::from(PICTURE_WIDTH);
        let offsets = [point.x - self.bounds.left, point.y - self.bounds.top];
        offsets.map(|offset| ((offset as f64 / unit * 100.0).round() / 100.0) as f32)
    }
}

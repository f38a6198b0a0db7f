//! The map of a war that is drawn on the player's own picture. That has its own coasts and borders, so each province is
//! only a disc of its owner's colour, with a route to each neighbour.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::atlas::{Atlas, HEAD, MARGIN, MapGround, SPAN};
use super::layout::{places, spacing};
use super::marks::make_room;
use super::regions::{Border, Region};
use crate::campaign::war::map::{Land, Theatre};
use crate::campaign::{MapPicture, PICTURE_WIDTH};
use crate::report::picture::{Area, CanvasPoint, WIDTH, point};
use crate::xlsx::Book;

/// The least and the most that names and armies are scaled by, however near or far the provinces lie.
const SCALES: [f32; 2] = [0.55, 1.15];
/// The least and the most radius of a disc.
const RADII: [f32; 2] = [0.2 * SPAN, 0.42 * SPAN];
/// A province is moved to make room for its signs. They are made smaller rather than move it further than this on the page.
const FURTHEST_MOVE: f32 = 16.0;
/// The least of the picture that a province and its share of the arrows need, in the map's units.
const LEAST_AREA: f32 = 1.2 * SPAN * SPAN;
/// A taller picture is squashed to this.
const DEEPEST: f32 = 3.0 * WIDTH;
/// The cosine and sine of a 32nd of a turn. They are given, so that every machine draws the same map.
const STEP_ROUND: CanvasPoint = point(0.980_785_3, 0.195_090_32);

/// The player's picture, as SVG takes it.
pub struct Backdrop {
    /// A `data:` address. Empty for an image that cannot be shown.
    pub address: String,
    /// How much is cut from the left, top, right and bottom, in per cent.
    pub crop: [i16; 4],
    /// Its width and height, in the units of the provinces' places.
    pub size: [f32; 2],
}

impl Backdrop {
    pub fn of(picture: &MapPicture, book: &Book) -> Self {
        let address = picture
            .file(book)
            .map(|(kind, bytes)| format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes)));
        Self { address: address.unwrap_or_default(), crop: picture.image.crop, size: [PICTURE_WIDTH, picture.height] }
    }
}

impl<'t> Atlas<'t> {
    pub(super) fn on_picture(theatre: &'t Theatre, backdrop: &Backdrop) -> Self {
        let [across, down] = backdrop.size;
        let width = WIDTH - 2.0 * MARGIN;
        let depth = (down * width / across).clamp(1.0, DEEPEST);
        let places = places(&theatre.land, Some(backdrop.size));
        let on_page: Vec<CanvasPoint> =
            places.iter().map(|[x, y]| point(x * width / across, y * depth / down)).collect();
        let (scale, hearts) = fitted(&theatre.land, &on_page, point(width, depth));
        let regions = (0..hearts.len()).map(|own| disc(&hearts, own)).collect();

        let [left, top, right, bottom] = backdrop.crop;
        let shown = format!(
            "{left} {top} {} {}",
            100 - i32::from(left) - i32::from(right),
            100 - i32::from(top) - i32::from(bottom)
        );
        let stretched = r#"preserveAspectRatio="none""#;
        let image = format!(
            r#"<svg x="{MARGIN}" y="{HEAD}" width="{width}" height="{depth:.1}" viewBox="{shown}" {stretched}><image href="{}" width="100" height="100" {stretched}/></svg>"#,
            backdrop.address
        );
        Self { theatre, regions, scale, shift: point(MARGIN, HEAD), depth, ground: MapGround::Picture(image) }
    }
}

/// The scale of the signs on a picture of this size, and each province's heart in the map's units.
fn fitted(land: &Land, on_page: &[CanvasPoint], size: CanvasPoint) -> (f32, Vec<CanvasPoint>) {
    let roomy = (size.x * size.y / (LEAST_AREA * on_page.len().max(1) as f32)).sqrt();
    let mut scale = (spacing(land, on_page) / SPAN).clamp(SCALES[0], SCALES[1]).min(roomy);
    let least_scale = (0.7 * scale).max(SCALES[0]);
    loop {
        let mut hearts: Vec<CanvasPoint> = on_page.iter().map(|at| *at * (1.0 / scale)).collect();
        let frame = Area { corner: point(0.0, 0.0), size: size * (1.0 / scale) }.grown(-4.0 / scale);
        make_room(land, &mut hearts, Some(frame));
        let moves = hearts.iter().zip(on_page).map(|(heart, at)| (*heart * scale - *at).length());
        if moves.fold(0.0, f32::max) <= FURTHEST_MOVE || scale <= least_scale {
            return (scale, hearts);
        }
        scale = (0.9 * scale).max(least_scale);
    }
}

/// It reaches half way to the nearest province, within limits.
fn disc(hearts: &[CanvasPoint], own: usize) -> Region {
    let heart = hearts[own];
    let others = hearts.iter().enumerate().filter(|(other, _)| *other != own);
    let nearest = others.map(|(_, other)| (*other - heart).length()).fold(f32::MAX, f32::min);
    let mut spoke = point((nearest / 2.0).clamp(RADII[0], RADII[1]), 0.0);
    let mut line = Vec::new();
    for _ in 0..=32 {
        line.push(heart + spoke);
        spoke = spoke * STEP_ROUND.x + spoke.right() * STEP_ROUND.y;
    }
    Region { heart, borders: vec![Border { beyond: None, line }] }
}

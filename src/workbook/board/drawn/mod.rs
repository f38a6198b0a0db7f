//! Squares whose terrain and troops are drawn as shapes.

mod dots;
mod field_shape;
mod formation;
mod guess;
mod label;
mod lookalikes;
mod owners;
mod palette;
mod read;
mod stars;
pub mod stencil;
mod warnings;
mod wording;
mod write;

pub use guess::guess;
use palette::colour_for;
pub use palette::colour_name;
pub use read::FieldShapeReader;
pub use warnings::guesses as warn_of_guesses;
pub use write::write;

use std::collections::BTreeSet;

use super::nations::NationId;
use super::{ShapeLook, Troop};
use crate::engine::battle::{Ground, NationColour, Square, Terrain};
use crate::xlsx::{Rect, Shape, ShapeId};

/// What the shapes on and beside the field turned out to be.
#[derive(Clone, Debug, Default)]
pub struct DrawnBoard {
    pub counters: Vec<DrawnCounter>,
    pub ground: Vec<(Square, Ground)>,
    /// The part of `ground` that pictures in cells give.
    pub pictured: Vec<(Square, Ground)>,
    /// The words on terrain and scenery, which may name a place.
    pub captions: Vec<(Square, String)>,
    /// With the side that each counts for.
    pub stars: Vec<(NationId, Shape)>,
    /// Terrain, scenery and stars, which counters keep clear of if they can.
    pub fixtures: Vec<FixedShape>,
    /// Terrain and stars known by their alt text, with the name that says the same.
    pub renames: Vec<(ShapeId, String)>,
    /// Black and white circles that are nobody's.
    pub bystanders: Vec<(Square, Option<NationColour>)>,
    /// The shapes that mean nothing known.
    pub unknown: Vec<UnknownLook>,
    /// Colours with several kinds of troop outline that are no nation's.
    pub unclaimed: Vec<NationColour>,
    /// The colours of scenery that would pass for troops if a nation took them.
    pub taken: BTreeSet<NationColour>,
}

#[derive(Clone, Debug)]
pub struct DrawnCounter {
    pub nation: NationId,
    pub troop: Troop,
    pub square: Square,
    pub token: Token,
}

/// The shape that is a counter.
#[derive(Clone, Debug)]
pub struct Token {
    pub shape: Shape,
    pub look: ShapeLook,
    /// Neither its colour nor its words say whose it is.
    pub is_stray: bool,
    /// It might read otherwise if it lost a little of its proportions, or came to stand among others like it.
    pub is_fragile: bool,
    /// It is small enough to be a dot.
    pub is_speck: bool,
    /// The other dots, if it is the first of a row.
    pub dots: Vec<Shape>,
    pub label: label::ShapeLabel,
}

#[derive(Clone, Copy, Debug)]
pub struct FixedShape {
    pub bounds: Rect,
    pub has_words: bool,
}

/// Shapes of one look, or cells of one shade, that mean nothing known.
#[derive(Clone, Debug)]
pub struct UnknownLook {
    pub look: ShapeLook,
    /// The square of each.
    pub squares: Vec<Square>,
    /// Empty for a shade.
    pub shapes: Vec<ShapeId>,
    /// What the words on or near them suggest.
    pub hint: Option<Terrain>,
}

//! What there is to go by, beyond its look, for a shape that neither words, the Key nor its outline explain.

use std::collections::{BTreeMap, BTreeSet};

use super::field_shape::FieldShape;
use super::formation::overlap;
use super::{Clue, LookGroup, palette};
use crate::engine::battle::{Arm, NationColour, Square};
use crate::workbook::board::colour::difference;
use crate::workbook::board::field::Field;
use crate::workbook::board::nations::{NationId, NationList};
use crate::workbook::board::sheet::BoardSheet;
use crate::workbook::board::typed::Vocabulary;
use crate::workbook::board::{Hue, Meaning, ShapeLook};
use crate::xlsx::Rect;

/// A colour that differs from a side's by no more than this may have been meant for it.
const NEAR_SHADE: u8 = 48;
/// So many words on a shape are a title or a remark.
const WORDS_IN_REMARK: usize = 4;

pub struct ClueFinder<'a> {
    pub sheet: &'a BoardSheet<'a>,
    pub field: &'a Field,
    pub words: &'a Vocabulary,
    pub nations: &'a NationList,
    pub shapes: &'a [FieldShape<'a>],
    /// Where each nation's troops stand.
    pub troops: &'a [(NationId, Square)],
    /// The colours that look like armies and are nobody's.
    pub unclaimed: &'a [NationColour],
}

impl ClueFinder<'_> {
    /// A group for each look among these shapes, which are on the field.
    pub fn groups(&self, shapes: &[&FieldShape]) -> Vec<LookGroup> {
        let mut looks = BTreeMap::<&ShapeLook, Vec<&FieldShape>>::new();
        for shape in shapes {
            looks.entry(&shape.look).or_default().push(shape);
        }

        let mut groups = Vec::new();
        for (look, alike) in looks {
            let (squares, ids) = alike.iter().filter_map(|shape| Some((shape.square?, shape.drawn.id))).unzip();
            groups.push(LookGroup {
                look: look.clone(),
                place: self.sheet.place_of(alike[0].drawn),
                squares,
                shapes: ids,
                clue: self.clue(&alike),
                keyed: None,
            });
        }
        groups
    }

    fn clue(&self, alike: &[&FieldShape]) -> Clue {
        let first = alike[0];
        if let Some(why) = alike.iter().find_map(|shape| self.why_troops(shape)) {
            return Clue::Troops(why);
        }
        // One that stood with troops would be their general.
        let is_dot =
            first.arm == Some(Arm::General) && first.look.colour.map(Hue::of).is_some_and(Hue::is_black_or_white);
        if first.loose_caption.is_some() || (is_dot && first.hint.is_none()) || self.is_backdrop(alike) {
            return Clue::Decoration;
        }
        if let Some(terrain) = first.hint {
            return Clue::Terrain(terrain);
        }
        if alike.iter().all(|shape| is_marking(shape)) { Clue::Marking } else { Clue::None }
    }

    /// Why a shape may well be troops, as a sentence.
    fn why_troops(&self, shape: &FieldShape) -> Option<String> {
        if let Some(why) = &shape.suspicion {
            return Some(why.clone());
        }
        if let Some(Meaning::Unit(kind)) = shape.label.meaning.or(shape.rows.first().map(|row| row.means))
            && shape.look.is_image()
        {
            return Some(format!("It is {}, but nothing says whose.", self.words.troops[kind].name));
        }
        let text: String = shape.drawn.text.replace('\n', " ").chars().take(40).collect();
        if let Some(arm) = shape.loose_caption {
            let why = format!("Its words say \"{text}\", but not whose: write \"Side: {text}\".");
            return if self.is_caption_of_counter(shape, arm) { None } else { Some(why) };
        }
        if let Some(near) = self.words.slip_for(&text)
            && shape.hint.is_none()
        {
            return Some(format!("Its text is \"{text}\": did you mean \"{near}\"?"));
        }
        if !shape.fits_a_square || shape.look.is_decoration() || shape.is_tree || shape.is_hut {
            return None;
        }
        if let Some(nation) = shape.nation() {
            return Some(format!("It is {}'s, but nothing says what.", self.nations.name(nation)));
        }
        if shape.hint.is_some() { None } else { self.why_by_colour(shape) }
    }

    fn why_by_colour(&self, shape: &FieldShape) -> Option<String> {
        let rgb = shape.look.colour?;
        if self.unclaimed.contains(&rgb) && shape.arm.is_some() {
            return Some("Its colour looks like an army's. If so, give that a row on the Sides sheet.".to_owned());
        }
        let is_foliage = Hue::of(rgb) == Hue::Green && shape.look.outline.is("cloud");
        if let Some(nation) = palette::nation_of(rgb, self.nations)
            && !is_foliage
        {
            return Some(format!("It is in {}'s colour, but no troops have its outline.", self.nations.name(nation)));
        }

        shape.arm?;
        for (id, nation) in self.nations.all.iter().enumerate() {
            let Some(own) = nation.exact_colour() else { continue };
            let is_with_them =
                self.troops.iter().any(|(nation, square)| *nation == id && Some(*square) == shape.square);
            let is_near = difference(own, rgb) <= NEAR_SHADE || (is_with_them && Hue::of(rgb) != Hue::Green);
            if Hue::of(own) == Hue::of(rgb) && is_near {
                return Some(format!("To be one of {}'s counters it must be {own}.", nation.name));
            }
        }
        None
    }

    fn is_caption_of_counter(&self, caption: &FieldShape, arm: Arm) -> bool {
        let near = caption.surroundings();
        let is_counter = |other: &FieldShape| other.look.is_image() || other.arm == Some(arm);
        self.shapes.iter().any(|other| is_counter(other) && overlap(other.drawn.bounds, near))
    }

    /// Whether they are the ground that all else stands on: one shape under most of the field, or a tile to a square.
    fn is_backdrop(&self, alike: &[&FieldShape]) -> bool {
        let area = |rect: Rect| rect.width() as f64 * rect.height() as f64;
        let whole = area(self.sheet.look.geometry.rect(self.field.range));
        let look = &alike[0].look;
        if !look.is_image() && !look.outline.is("rectangle") && !look.outline.is("rounded rectangle") {
            return false;
        }
        let covered: f64 = alike.iter().map(|shape| area(shape.drawn.bounds)).sum();
        let squares: BTreeSet<_> = alike.iter().map(|shape| shape.square).collect();
        let are_tiles = !look.is_image() && squares.len() == alike.len();
        covered * 2.0 >= whole && (alike.len() == 1 || are_tiles)
    }
}

/// Whether it is a line, a strip, a frame or a remark, which is decoration unless it looks like some terrain.
fn is_marking(shape: &FieldShape) -> bool {
    let is_hollow = shape.drawn.fill.is_none() && !shape.look.is_image();
    let is_remark = shape.drawn.text.split_whitespace().count() >= WORDS_IN_REMARK;
    let is_long = !shape.fits_a_square && (is_hollow || shape.look.is_strip());
    shape.look.outline.is("line") || is_remark || is_long
}

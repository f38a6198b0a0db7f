//! Copies of one image are one thing: the words on any copy, or beside one, serve for all.

use std::collections::{BTreeMap, BTreeSet};

use super::field_shape::FieldShape;
use super::label::ShapeLabel;
use super::legend::{boxed_captions, legend_sheets, typed_captions};
use super::read::FieldShapeReader;
use crate::workbook::board::nations::NationList;
use crate::workbook::board::sheet::BoardSheet;
use crate::workbook::board::{Meaning, ShapeLook, Troop};
use crate::xlsx::Shape;

/// The most copies of an image that are searched for a caption.
const MOST_COPIES: usize = 200;

/// Gives each picture on the field that says nothing itself what its copies say.
pub fn lend_words(reader: &FieldShapeReader, shapes: &mut [FieldShape], nations: &mut NationList) {
    let is_wanting = |shape: &FieldShape| {
        let is_silent = shape.label.meaning.is_none()
            && shape.label.fault.is_none()
            && shape.rows.is_empty()
            && shape.guess.is_none();
        shape.square.is_some()
            && shape.label.group.is_none()
            && shape.look.is_image()
            && is_silent
            && !reader.sheet.oversights.covers(None, &shape.look.family_name())
    };
    let wanted: BTreeSet<ShapeLook> = shapes.iter().filter(|it| is_wanting(it)).map(|it| it.look.clone()).collect();
    if wanted.is_empty() {
        return;
    }

    let mut said = BTreeMap::<ShapeLook, Vec<ShapeLabel>>::new();
    let legends = legend_sheets(reader);
    for sheet in legends.iter().chain([reader.sheet]) {
        for picture in sheet.shapes.iter().filter(|shape| !shape.hidden) {
            let Some(image) = &picture.image else { continue };
            let look = ShapeLook::of_image(image);
            if !wanted.contains(&look) {
                continue;
            }
            let labels = said.entry(look).or_default();
            if labels.len() < MOST_COPIES {
                labels.push(label_of(picture, sheet, reader, nations));
            }
        }
    }

    for shape in shapes.iter_mut().filter(|shape| is_wanting(shape)) {
        if let Some(labels) = said.get(&shape.look) {
            lend(labels, shape);
        }
    }
}

/// A picture's own words, or else those of its caption.
fn label_of(picture: &Shape, sheet: &BoardSheet, reader: &FieldShapeReader, nations: &mut NationList) -> ShapeLabel {
    let own = ShapeLabel::of(picture, reader.words, nations);
    if own.meaning.is_some() {
        return own;
    }
    let field = sheet.look.geometry.rect(reader.field.range);
    let is_on_field = sheet.id == reader.sheet.id && field.contains(picture.centre);
    let mut captions = boxed_captions(picture, sheet);
    // What is typed on the field is troops or terrain in its own right.
    if !is_on_field {
        captions.extend(typed_captions(picture, sheet, reader));
    }
    for caption in captions {
        let label = ShapeLabel::of_caption(&caption, reader.words, nations);
        // So is a text box there, unless it names troops and no side.
        let is_only_caption = matches!(label.meaning, Some(Meaning::Unit(_))) && label.nation.is_none();
        if label.meaning.is_some() && (is_only_caption || !is_on_field) {
            return label;
        }
    }
    own
}

/// Lends what all the labels that say anything agree on. A unit's own name and state stay with it.
fn lend(labels: &[ShapeLabel], shape: &mut FieldShape) {
    let Some(meaning) = agreed(labels.iter().filter_map(|label| label.meaning)) else { return };
    let label = &mut shape.label;
    label.meaning = Some(meaning);
    label.is_lent = true;
    if let Meaning::Unit(kind) = meaning {
        label.troop = Some(Troop::unlisted(kind, None, Default::default()));
    }
    if label.nation.is_none() {
        label.nation = agreed(labels.iter().filter_map(|label| label.nation));
    }
}

/// The value, if there is any and they are all the same.
pub fn agreed<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|other| other == first).then_some(first)
}

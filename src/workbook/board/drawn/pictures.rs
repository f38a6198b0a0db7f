//! Copies of one image are one thing: the words on any copy, or beside one, serve for all.

use std::collections::{BTreeMap, BTreeSet};

use super::field_shape::{FieldShape, surroundings};
use super::formation::overlap;
use super::label::ShapeLabel;
use super::read::FieldShapeReader;
use crate::words::same;
use crate::workbook::board::nations::NationList;
use crate::workbook::board::sheet::BoardSheet;
use crate::workbook::board::{Meaning, ShapeLook, Troop};
use crate::xlsx::{CellRef, Point, Shape};

/// A legend may have a sheet to itself, with one of these words in its name.
const LEGEND_SHEETS: [&str; 3] = ["legend", "key", "counters"];
const LARGEST_LEGEND: u64 = 200_000;
/// The most copies of an image that are searched for a caption, and of cells beside each.
const MOST_COPIES: usize = 200;
const MOST_STEPS: u32 = 3;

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
            && !reader.sheet.oversights.covers(None, &shape.look.to_string())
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

fn legend_sheets<'a>(reader: &FieldShapeReader<'a>) -> Vec<BoardSheet<'a>> {
    let book = reader.sheet.book;
    let mut sheets = Vec::new();
    for sheet in book.worksheets() {
        let is_named = sheet.name.split(' ').any(|word| LEGEND_SHEETS.iter().any(|name| same(name, word)));
        let is_free = sheet.id != reader.sheet.id && !reader.hints.skip.contains(&sheet.name);
        if is_named
            && is_free
            && book.sheet_bytes(sheet.id) <= LARGEST_LEGEND
            && let Ok(opened) = BoardSheet::open(book, sheet.id, reader.sheet.terrains)
        {
            sheets.push(opened);
        }
    }
    sheets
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

/// The words of the text boxes that are nearer to this picture than to any other.
fn boxed_captions(picture: &Shape, sheet: &BoardSheet) -> Vec<String> {
    let mut captions = Vec::new();
    for caption in sheet.shapes.iter().filter(|shape| shape.is_text_box && !shape.hidden && !shape.is_struck) {
        let near = surroundings(caption);
        if !overlap(near, picture.bounds) {
            continue;
        }
        let touched = sheet.shapes.iter().filter(|other| other.image.is_some() && overlap(near, other.bounds));
        let nearest = touched.min_by_key(|other| apart(other.centre, caption.centre));
        if nearest.is_some_and(|nearest| nearest.id == picture.id) {
            captions.push(caption.text.clone());
        }
    }
    captions
}

fn apart(one: Point, other: Point) -> i64 {
    (one.x - other.x).abs() + (one.y - other.y).abs()
}

/// The nearest words off the field: to the right of a picture, to its left, and then under it.
fn typed_captions(picture: &Shape, sheet: &BoardSheet, reader: &FieldShapeReader) -> Vec<String> {
    let geometry = &sheet.look.geometry;
    let middle = geometry.cell_at(picture.centre);
    let corner = geometry.cell_at(Point { x: picture.bounds.right, y: picture.bounds.bottom });
    let rightwards = (middle.col..=corner.col + MOST_STEPS).map(|col| CellRef { col, ..middle });
    let leftwards = (middle.col.saturating_sub(MOST_STEPS)..middle.col).rev().map(|col| CellRef { col, ..middle });
    let downwards = (middle.row + 1..=corner.row + 1).map(|row| CellRef { row, ..middle });
    let ways: [Vec<CellRef>; 3] = [rightwards.collect(), leftwards.collect(), downwards.collect()];

    let is_on_field = |at: CellRef| sheet.id == reader.sheet.id && reader.field.range.contains(at);
    let has_other_picture = |at: CellRef| {
        let rect = geometry.rect(at);
        sheet.shapes.iter().any(|other| other.image.is_some() && other.id != picture.id && rect.contains(other.centre))
    };
    let mut captions = Vec::new();
    for way in ways {
        for at in way {
            if is_on_field(at) || has_other_picture(at) {
                break;
            }
            if let Some(text) = sheet.texts_in(sheet.block_of(at)).next() {
                captions.push(text.to_owned());
                break;
            }
        }
    }
    captions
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

//! Deciding what each shape is: by its words, else the Key, else its outline and colour.

use std::collections::BTreeSet;

use super::dots::{self, Dots};
use super::field_shape::FieldShape;
use super::formation::overlap;
use super::label::{ShapeLabel, split_condition};
use super::{DrawnBoard, DrawnCounter, FixedShape, Token, lookalikes, owners, palette, warnings};
use crate::engine::battle::{Arm, Ground, Square, Troops, TypeId};
use crate::problem::Problems;
use crate::workbook::board::field::Field;
use crate::workbook::board::memory::BoardEdition;
use crate::workbook::board::nations::{NationId, NationList};
use crate::workbook::board::sheet::BoardSheet;
use crate::workbook::board::typed::Vocabulary;
use crate::workbook::board::{Hints, Hue, KeyRow, Meaning, Troop};
use crate::xlsx::{Rect, Size};

/// So many kinds of troops in a column off the field are a legend.
const KINDS_IN_LEGEND: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum ShapeRole {
    /// With no nation, it goes by the company that it keeps.
    Counter(TypeId, Option<NationId>),
    Ground(Ground),
    Star,
    Ignored,
    Unknown,
}

/// A counter that does not say whose it is.
struct StrayCounter<'s> {
    shape: &'s FieldShape<'s>,
    kind: TypeId,
    square: Square,
}

/// The shapes as they are sorted: those that are settled, and those that must wait for the rest.
#[derive(Default)]
struct SortedShapes<'s> {
    drawing: DrawnBoard,
    strays: Vec<StrayCounter<'s>>,
    stars: Vec<&'s FieldShape<'s>>,
    unknown: Vec<&'s FieldShape<'s>>,
}

pub struct FieldShapeReader<'a> {
    pub sheet: &'a BoardSheet<'a>,
    pub field: &'a Field,
    pub hints: &'a Hints,
    pub words: &'a Vocabulary,
}

impl<'a> FieldShapeReader<'a> {
    /// Reads the shapes, and settles the colours and edges of the nations. `typed` are the troops in cells. The Key's
    /// rows that are used and are only guesses go into `guesses`.
    pub fn read(
        &self,
        nations: &mut NationList,
        typed: &[(NationId, Square)],
        guesses: &mut Vec<&'a KeyRow>,
        problems: &mut Problems,
    ) -> DrawnBoard {
        let Self { sheet, field, hints, words } = *self;
        let mut shapes = self.shapes(nations);
        palette::match_lines(&mut shapes, nations);
        if words.edition > BoardEdition::First {
            dots::join(&mut shapes, &hints.troops);
            lookalikes::find_trees(&mut shapes);
        }

        let on_field = || shapes.iter().filter(|shape| shape.square.is_some());
        let labelled = on_field().filter_map(|shape| shape.label.nation);
        let present: BTreeSet<NationId> = typed.iter().map(|(nation, _)| *nation).chain(labelled).collect();
        let groups = palette::groups(&shapes, &hints.troops);
        let unclaimed = palette::settle(groups, &present, nations, &sheet.place(field.range), problems);

        warnings::key(&hints.key, &shapes, problems);
        let keyed = on_field().filter(|shape| shape.label.meaning.is_none()).filter_map(|shape| shape.rows.first());
        guesses.extend(keyed.filter(|row| row.is_guess));

        let mut sorted = SortedShapes::default();
        sorted.drawing.unclaimed = unclaimed.iter().map(|group| group.rgb).collect();
        for shape in &shapes {
            let role = role(shape, nations, &hints.troops);
            if !self.refuse(shape, role, problems) {
                self.sort(shape, role, nations, &mut sorted, problems);
            }
            self.note_scenery(shape, role, &mut sorted.drawing);
        }

        let mut troops: Vec<(NationId, Square)> =
            sorted.drawing.counters.iter().map(|counter| (counter.nation, counter.square)).collect();
        troops.extend(typed);
        self.settle_strays(&mut sorted, &troops, nations, problems);
        let SortedShapes { mut drawing, stars, unknown, .. } = sorted;
        drawing.unknown = warnings::unknown(sheet, &unknown, words, nations, problems);
        // Later on, losses may well leave an army that is mostly generals.
        if !nations.is_settled || hints.restart {
            lookalikes::warn(&drawing.counters, sheet, &hints.troops, nations, problems);
        }

        nations.settle_edges(field.grid, &troops);
        for star in stars {
            if !is_in_legend(star, &shapes)
                && let Some(nation) = self.nation_of_star(star, nations)
            {
                drawing.stars.push((nations.side(nation), star.drawn.clone()));
            }
        }
        drawing
    }

    /// The shapes that show on the field or within a square of it.
    fn shapes(&self, nations: &mut NationList) -> Vec<FieldShape<'a>> {
        let geometry = &self.sheet.look.geometry;
        let whole = geometry.rect(self.field.range);
        let size = self.field.square_size(geometry);
        let with_margin = Size { width: whole.width() + 2 * size.width, height: whole.height() + 2 * size.height };
        let surroundings = Rect::around(whole.centre(), with_margin);

        let mut shapes = Vec::new();
        for drawn in self.sheet.shapes {
            let is_near = surroundings.contains(drawn.centre) || overlap(drawn.bounds, whole);
            if drawn.hidden || !is_near {
                continue;
            }
            let square = self.field.square_at(drawn.centre, geometry);
            // A legend off the field must not bring sides of its own.
            let label = if square.is_some() {
                ShapeLabel::of(drawn, self.words, nations)
            } else {
                ShapeLabel::of(drawn, self.words, &mut NationList { is_closed: true, ..nations.clone() })
            };
            shapes.push(FieldShape::new(drawn, label, square, size, &self.hints.key));
        }
        shapes
    }

    /// Tells the player why, and gives `true`, if a shape on the field cannot take its role.
    fn refuse(&self, shape: &FieldShape, role: ShapeRole, problems: &mut Problems) -> bool {
        if shape.square.is_none() {
            return false;
        }
        let place = || self.sheet.place_of(shape.drawn);
        let is_crossed_out = shape.drawn.is_struck && self.words.edition > BoardEdition::First;
        let is_in_cell = shape.drawn.cell.is_some();
        if is_crossed_out && matches!(role, ShapeRole::Counter(..) | ShapeRole::Ground(_)) {
            let fix = "Delete it, or take off the strikethrough.";
            problems.warn(place(), format!("The words on this shape are crossed out, so it is left out. {fix}"));
        } else if let Some(fault) = &shape.label.fault {
            problems.error(place(), fault);
        } else if is_in_cell && matches!(role, ShapeRole::Counter(..) | ShapeRole::Star) {
            problems.error(
                place(),
                "A picture in a cell cannot be moved or taken off, so it can only be terrain. To make it a counter, \
                 right-click it and choose Picture in Cell, then Place over Cells.",
            );
        } else {
            return false;
        }
        true
    }

    fn sort<'s>(
        &self,
        shape: &'s FieldShape<'s>,
        role: ShapeRole,
        nations: &NationList,
        sorted: &mut SortedShapes<'s>,
        problems: &mut Problems,
    ) {
        let drawing = &mut sorted.drawing;
        let is_in_cell = shape.drawn.cell.is_some();
        match (role, shape.square) {
            // The first dot of its row stands for it.
            (ShapeRole::Counter(..), _) if matches!(shape.dots, Dots::Other) => {}
            (ShapeRole::Counter(kind, Some(nation)), Some(square)) => {
                self.warn_of_enemy_colour(shape, nation, nations, problems);
                let troop = self.troop(shape, kind, problems);
                drawing.counters.push(DrawnCounter { nation, troop, square, token: token(shape, false) });
            }
            (ShapeRole::Counter(kind, None), Some(square)) => sorted.strays.push(StrayCounter { shape, kind, square }),
            (ShapeRole::Ground(ground), square) => {
                for covered in shape.covered(self.field, &self.sheet.look.geometry) {
                    drawing.ground.push((covered, ground));
                }
                if is_in_cell && let Some(square) = square {
                    drawing.pictured.push((square, ground));
                }
            }
            (ShapeRole::Star, _) if !is_in_cell => sorted.stars.push(shape),
            (ShapeRole::Unknown, Some(_)) => sorted.unknown.push(shape),
            _ => {}
        }
    }

    fn warn_of_enemy_colour(
        &self,
        shape: &FieldShape,
        nation: NationId,
        nations: &NationList,
        problems: &mut Problems,
    ) {
        let Some(other) = shape.look.colour.and_then(|rgb| palette::nation_of(rgb, nations)) else { return };
        if nations.side(other) != nations.side(nation) {
            let own = nations.name(nation);
            let other = nations.name(other);
            let message =
                format!("This counter is in {other}'s colour, but its words make it {own}'s. Change one or the other.");
            problems.warn(self.sheet.place_of(shape.drawn), message);
        }
    }

    /// Keeps what the story and the writing of the board need to know of a shape that is not a counter.
    fn note_scenery(&self, shape: &FieldShape, role: ShapeRole, drawing: &mut DrawnBoard) {
        let drawn = shape.drawn;
        let may_name_a_place = matches!(role, ShapeRole::Ground(_) | ShapeRole::Unknown) && !drawn.is_struck;
        if may_name_a_place && let Some(square) = shape.square {
            drawing.captions.extend(captions(shape, self.words).map(|caption| (square, caption)));
        }
        if matches!(role, ShapeRole::Counter(..)) || drawn.cell.is_some() {
            return;
        }

        drawing.fixtures.push(FixedShape { bounds: drawn.bounds, has_words: !drawn.text.is_empty() });
        if let Some(alt) = &shape.label.alt {
            drawing.renames.push((drawn.id, alt.clone()));
        } else if let Some((ground, words)) = &shape.label.group
            && role == ShapeRole::Ground(*ground)
        {
            drawing.renames.push((drawn.id, words.clone()));
        }
        if role == ShapeRole::Unknown
            && shape.arm.is_some()
            && let Some(colour) = shape.look.colour
        {
            drawing.taken.insert(colour);
        }
    }

    /// Finds an owner for each counter that names none, given where the other troops stand.
    fn settle_strays(
        &self,
        sorted: &mut SortedShapes,
        troops: &[(NationId, Square)],
        nations: &NationList,
        problems: &mut Problems,
    ) {
        let looks: Vec<_> = sorted.strays.iter().map(|stray| (stray.square, stray.shape.look.colour)).collect();
        let known = self.hints.memory.as_ref().map_or(&[][..], |memory| &memory.owners);
        let owners = owners::of_counters(&looks, troops, known, nations);

        for (&StrayCounter { shape, kind, square }, owner) in sorted.strays.iter().zip(owners) {
            let is_bare_circle =
                shape.label.meaning.is_none() && shape.arm == Some(Arm::General) && kind == Troops::GENERAL;
            if let Some(nation) = owner {
                let troop = self.troop(shape, kind, problems);
                sorted.drawing.counters.push(DrawnCounter { nation, troop, square, token: token(shape, true) });
            } else if is_bare_circle {
                sorted.drawing.bystanders.push((square, shape.look.colour));
                sorted.unknown.push(shape);
            } else {
                let kind = &self.hints.troops[kind].name;
                let side = nations.names().next().unwrap_or("Red");
                let fix =
                    format!("Give it a side's colour, or put the side in its text or name, as in \"{side}: {kind}\".");
                let message = format!("This shape in {square} is {kind}, but nothing says whose. {fix}");
                problems.error(self.sheet.place_of(shape.drawn), message);
            }
        }
    }

    /// By its words, else its exact colour, else its hue, else the edge that it is nearer.
    fn nation_of_star(&self, star: &FieldShape, nations: &NationList) -> Option<NationId> {
        if star.label.nation.is_some() {
            return star.label.nation;
        }
        if let Some(rgb) = star.look.colour {
            let by_hue =
                || nations.all.iter().position(|nation| nation.colour.is_some_and(|colour| colour.covers(rgb)));
            if let Some(nation) = palette::nation_of(rgb, nations).or_else(by_hue) {
                return Some(nation);
            }
        }
        owners::of_star(star.drawn.centre, self.sheet.look.geometry.rect(self.field.range), nations)
    }

    fn troop(&self, shape: &FieldShape, kind: TypeId, problems: &mut Problems) -> Troop {
        let label = &shape.label;
        if label.troop.is_none() {
            let (text, _) = split_condition(&shape.drawn.text);
            if let Some(doubt) = warnings::text_on_counter(text, kind, self.words) {
                problems.warn(self.sheet.place_of(shape.drawn), doubt);
            }
        }
        let mut troop = label.troop.clone().unwrap_or(Troop::unlisted(kind, None, Default::default()));
        troop.condition = label.condition.unwrap_or(troop.condition);
        self.words.with_condition(troop)
    }
}

/// Its text, and those of its hidden labels that say what terrain it is. `Hill 2` is only Excel's count of shapes.
fn captions(shape: &FieldShape, words: &Vocabulary) -> impl Iterator<Item = String> {
    let shape = shape.drawn;
    let hidden = [&shape.alt_text, &shape.alt_title, &shape.name].into_iter().chain(&shape.group_labels);
    let hidden = hidden.map(|label| label.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '));
    let shown = match words.terrain(&shape.text.replace('\n', " ")) {
        Some(_) => vec![shape.text.as_str()],
        None => shape.text.split(['\n', ';']).collect(),
    };
    shown.into_iter().chain(hidden.filter(|label| words.terrain(label).is_some())).map(str::to_owned)
}

fn role(shape: &FieldShape, nations: &NationList, troops: &Troops) -> ShapeRole {
    let in_colour = shape.look.colour.and_then(|rgb| palette::nation_of(rgb, nations));
    let nation = shape.label.nation.or(in_colour);
    let is_neutral = shape.look.colour.is_some_and(|rgb| Hue::of(rgb).is_black_or_white());
    // A Key row for an outline in any colour does not turn the trees into troops.
    let applies = |kind: TypeId, has_colour: bool| {
        has_colour
            || shape.look.outline.is("picture")
            || (shape.could_be_counter && (nation.is_some() || (is_neutral && kind == Troops::GENERAL)))
    };
    let keyed = shape
        .rows
        .iter()
        .find(|row| if let Meaning::Unit(kind) = row.means { applies(kind, row.colour.is_some()) } else { true });
    match shape.label.meaning.or(keyed.map(|row| row.means)) {
        // A bare text box may be only the caption of the counter under it.
        Some(Meaning::Unit(_)) if shape.look.outline.is("text box") && nation.is_none() => ShapeRole::Unknown,
        Some(Meaning::Unit(kind)) => ShapeRole::Counter(kind, nation),
        Some(Meaning::Ground(ground)) => ShapeRole::Ground(ground),
        Some(Meaning::Reserve) => ShapeRole::Star,
        Some(Meaning::Ignore) => ShapeRole::Ignored,
        None if shape.look.outline.is("star") => ShapeRole::Star,
        None => {
            if !shape.is_tree
                && let Some(arm) = shape.arm
                && let Some(kind) = troops.of_arm(arm)
                && (in_colour.is_some() || (is_neutral && arm == Arm::General))
            {
                return ShapeRole::Counter(kind, nation);
            }
            match shape.label.group {
                Some((ground, _)) => ShapeRole::Ground(ground),
                None => ShapeRole::Unknown,
            }
        }
    }
}

/// A star off the field, in a column of sample counters.
fn is_in_legend(star: &FieldShape, shapes: &[FieldShape]) -> bool {
    if star.square.is_some() {
        return false;
    }
    let bounds = star.drawn.bounds;
    let is_in_line = |other: &&FieldShape| {
        let other = other.drawn.bounds;
        other.left <= bounds.right
            && bounds.left <= other.right
            && (other.top - bounds.top).abs() < bounds.height() * 10
    };
    let samples = shapes.iter().filter(|other| other.square.is_none()).filter(is_in_line);
    let arms: BTreeSet<Arm> = samples.filter_map(|other| other.arm).collect();
    arms.len() >= KINDS_IN_LEGEND
}

fn token(shape: &FieldShape, is_stray: bool) -> Token {
    let label = &shape.label;
    let dots: Vec<_> =
        if let Dots::First(others) = &shape.dots { others.iter().copied().cloned().collect() } else { Vec::new() };
    let is_fragile = shape.is_borderline() || lookalikes::is_like_a_tree(shape.arm, shape.look.colour);
    Token {
        shape: shape.drawn.clone(),
        look: shape.look.clone(),
        is_stray,
        is_fragile: label.meaning.is_none() && is_fragile && dots.is_empty(),
        is_speck: shape.is_speck,
        dots,
        label: label.clone(),
    }
}

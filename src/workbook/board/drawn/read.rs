//! Deciding what each shape is: by its words, else the Key, else its outline and colour.

use std::collections::BTreeSet;

use super::dots::{self, Dots};
use super::figure::FieldShape;
use super::formation::overlap;
use super::label::{ShapeLabel, split_condition};
use super::{DrawnBoard, FixedShape, Token, lookalikes, owners, palette, warnings};
use crate::engine::battle::{Arm, Ground, Square, Troops, TypeId};
use crate::problem::Problems;
use crate::workbook::board::field::Field;
use crate::workbook::board::memory::BoardEdition;
use crate::workbook::board::nations::{NationId, NationList};
use crate::workbook::board::page::BoardSheet;
use crate::workbook::board::typed::Vocabulary;
use crate::workbook::board::{Hints, Hue, KeyRow, Meaning, Troop};
use crate::xlsx::{Rect, Size};

enum ShapeRole {
    /// With no nation, it goes by the company that it keeps.
    Counter(TypeId, Option<NationId>),
    Ground(Ground),
    Star,
    Ignored,
    Unknown,
}

/// Reads the shapes, and settles the colours and edges of the nations. `typed` are the troops in cells. The Key's
/// rows that are used and are only guesses go into `guesses`.
pub fn read<'a>(
    (page, field): (&BoardSheet<'a>, &Field),
    hints: &'a Hints,
    words: &Vocabulary,
    roll: &mut NationList,
    typed: &[(NationId, Square)],
    guesses: &mut Vec<&'a KeyRow>,
    problems: &mut Problems,
) -> DrawnBoard {
    let mut figures = figures(page, field, hints, words, roll);
    palette::match_lines(&mut figures, roll);
    if words.edition > BoardEdition::First {
        dots::join(&mut figures, &hints.troops);
        lookalikes::find_trees(&mut figures);
    }
    let on_field = || figures.iter().filter(|figure| figure.square.is_some());
    let labelled = on_field().filter_map(|figure| figure.label.nation);
    let present: BTreeSet<NationId> = typed.iter().map(|(nation, _)| *nation).chain(labelled).collect();
    let shades = palette::shades(&figures, &hints.troops);
    let unclaimed = palette::settle(shades, &present, roll, &page.place(field.range), problems);
    warnings::key(&hints.key, &figures, problems);
    let keyed = on_field().filter(|figure| figure.label.meaning.is_none()).filter_map(|figure| figure.rows.first());
    guesses.extend(keyed.filter(|row| row.is_guess));

    let mut drawing =
        DrawnBoard { unclaimed: unclaimed.iter().map(|shade| shade.rgb).collect(), ..DrawnBoard::default() };
    let mut strays = Vec::new();
    let mut stars = Vec::new();
    let mut unknown = Vec::new();
    for figure in &figures {
        let shape = figure.shape;
        let role = role(figure, roll, &hints.troops);
        match (&role, figure.square, &figure.label.fault) {
            (ShapeRole::Counter(..) | ShapeRole::Ground(_), Some(_), _) if shape.is_struck && words.edition > BoardEdition::First => {
                let fix = "Delete it, or take off the strikethrough.";
                problems.warn(page.place_of(shape), format!("The words on this shape are crossed out, so it is left out. {fix}"));
            }
            (_, Some(_), Some(fault)) => problems.error(page.place_of(shape), fault),
            (ShapeRole::Counter(..) | ShapeRole::Star, Some(_), _) if shape.cell.is_some() => problems.error(
                page.place_of(shape),
                "A picture in a cell cannot be moved or taken off, so it can only be terrain. To make it a counter, right-click it and choose Picture in Cell, then Place over Cells.",
            ),
            (ShapeRole::Counter(..), ..) if matches!(figure.dots, Dots::Other) => {}
            (&ShapeRole::Counter(kind, Some(nation)), Some(square), _) => {
                let is_in_colour = figure.look.colour.and_then(|rgb| palette::nation_of(rgb, roll));
                if let Some(other) = is_in_colour.filter(|other| roll.side(*other) != roll.side(nation)) {
                    let own = roll.name(nation);
let other = roll.name(other);
                    problems.warn(page.place_of(shape), format!("This counter is in {other}'s colour, but its words make it {own}'s. Change one or the other."));
                }
                drawing.counters.push((
                    nation,
                    troop(figure, kind, page, words, problems),
                    square,
                    token(figure, false),
                ));
            }
            (&ShapeRole::Counter(kind, None), Some(square), _) => strays.push((figure, kind, square)),
            (&ShapeRole::Ground(ground), ..) => {
                drawing
                    .ground
                    .extend(figure.covered(field, &page.look.geometry).into_iter().map(|square| (square, ground)));
                drawing.pictured.extend(figure.square.filter(|_| shape.cell.is_some()).map(|square| (square, ground)));
            }
            (ShapeRole::Star, ..) if shape.cell.is_none() && !is_in_legend(figure, &figures) => stars.push(figure),
            (ShapeRole::Unknown, Some(_), _) => unknown.push(figure),
            _ => {}
        }
        if matches!(role, ShapeRole::Ground(_) | ShapeRole::Unknown) && !shape.is_struck {
            drawing
                .captions
                .extend(figure.square.into_iter().flat_map(|at| captions(figure, words).map(move |it| (at, it))));
        }
        if !matches!(role, ShapeRole::Counter(..)) && shape.cell.is_none() {
            drawing.fixtures.push(FixedShape { bounds: shape.bounds, has_words: !shape.text.is_empty() });
            let by_group = figure
                .label
                .group
                .as_ref()
                .filter(|(ground, _)| matches!(role, ShapeRole::Ground(own) if own == *ground));
            let words = figure.label.alt.as_ref().or(by_group.map(|(_, words)| words));
            drawing.renames.extend(words.map(|words| (shape.id, words.clone())));
            drawing
                .taken
                .extend(figure.look.colour.filter(|_| matches!(role, ShapeRole::Unknown) && figure.arm.is_some()));
        }
    }

    let mut troops: Vec<(NationId, Square)> =
        drawing.counters.iter().map(|(nation, _, square, _)| (*nation, *square)).collect();
    troops.extend(typed);
    let looks: Vec<_> = strays.iter().map(|(figure, _, square)| (*square, figure.look.colour)).collect();
    let known = hints.memory.as_ref().map_or(&[][..], |memory| &memory.owners);
    for ((figure, kind, square), owner) in strays.into_iter().zip(owners::of_counters(&looks, &troops, known, roll)) {
        match owner {
            Some(nation) => {
                drawing.counters.push((nation, troop(figure, kind, page, words, problems), square, token(figure, true)))
            }
            None if figure.label.meaning.is_none() && figure.arm == Some(Arm::General) && kind == Troops::GENERAL => {
                drawing.bystanders.push((square, figure.look.colour));
                unknown.push(figure);
            }
            None => {
                let kind = &hints.troops[kind].name;
                let side = roll.names().next().unwrap_or("Red");
                let fix =
                    format!("Give it a side's colour, or put the side in its text or name, as in \"{side}: {kind}\".");
                problems.error(
                    page.place_of(figure.shape),
                    format!("This shape in {square} is {kind}, but nothing says whose. {fix}"),
                );
            }
        }
    }
    drawing.unknown = warnings::unknown(page, &unknown, words, roll, problems);
    // Later on, losses may well leave an army that is mostly generals.
    if !roll.is_settled || hints.restart {
        lookalikes::warn(&drawing.counters, (page, &hints.troops), roll, problems);
    }

    roll.settle_edges(field.grid, &troops);
    for star in stars {
        let colour = star.look.colour.and_then(|rgb| {
            palette::nation_of(rgb, roll).or_else(|| {
                roll.nations.iter().position(|nation| nation.colour.is_some_and(|colour| colour.covers(rgb)))
            })
        });
        let nearer = || owners::of_star(star.shape.centre, page.look.geometry.rect(field.range), roll);
        drawing
            .stars
            .extend(star.label.nation.or(colour).or_else(nearer).map(|nation| (roll.side(nation), star.shape.clone())));
    }
    drawing
}

/// Its text, and those of its hidden labels that say what terrain it is. `Hill 2` is only Excel's count of shapes.
fn captions(figure: &FieldShape, words: &Vocabulary) -> impl Iterator<Item = String> {
    let shape = figure.shape;
    let hidden = [&shape.alt_text, &shape.alt_title, &shape.name].into_iter().chain(&shape.group_labels);
    let hidden = hidden.map(|label| label.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '));
    let shown = match words.terrain(&shape.text.replace('\n', " ")) {
        Some(_) => vec![shape.text.as_str()],
        None => shape.text.split(['\n', ';']).collect(),
    };
    shown.into_iter().chain(hidden.filter(|label| words.terrain(label).is_some())).map(str::to_owned)
}

/// The shapes that show on the field or within a square of it.
fn figures<'a>(
    page: &BoardSheet<'a>,
    field: &Field,
    hints: &'a Hints,
    words: &Vocabulary,
    roll: &mut NationList,
) -> Vec<FieldShape<'a>> {
    let geometry = &page.look.geometry;
    let whole = geometry.rect(field.range);
    let size = field.square_size(geometry);
    let beside = Rect::around(
        whole.centre(),
        Size { width: whole.width() + 2 * size.width, height: whole.height() + 2 * size.height },
    );
    let shapes = page
        .shapes
        .iter()
        .filter(|shape| !shape.hidden && (beside.contains(shape.centre) || overlap(shape.bounds, whole)));
    let figure = |shape: &'a crate::xlsx::Shape| {
        let square = field.square_at(shape.centre, geometry);
        // A legend off the field must not bring sides of its own.
        let label = if square.is_some() {
            ShapeLabel::of(shape, words, roll)
        } else {
            ShapeLabel::of(shape, words, &mut NationList { is_closed: true, ..roll.clone() })
        };
        FieldShape::new(shape, label, square, size, &hints.key)
    };
    shapes.map(figure).collect()
}

fn role(figure: &FieldShape, roll: &NationList, troops: &Troops) -> ShapeRole {
    let in_colour = figure.look.colour.and_then(|rgb| palette::nation_of(rgb, roll));
    let nation = figure.label.nation.or(in_colour);
    let is_neutral = figure.look.colour.is_some_and(|rgb| Hue::of(rgb).is_black_or_white());
    // A Key row for an outline in any colour does not turn the trees into troops.
    let applies = |kind: TypeId, has_colour: bool| {
        has_colour
            || figure.look.outline.is("picture")
            || (figure.could_be_counter && (nation.is_some() || (is_neutral && kind == Troops::GENERAL)))
    };
    let keyed = figure
        .rows
        .iter()
        .find(|row| if let Meaning::Unit(kind) = row.means { applies(kind, row.colour.is_some()) } else { true });
    match figure.label.meaning.or(keyed.map(|row| row.means)) {
        // A bare text box may be only the caption of the counter under it.
        Some(Meaning::Unit(_)) if figure.look.outline.is("text box") && nation.is_none() => ShapeRole::Unknown,
        Some(Meaning::Unit(kind)) => ShapeRole::Counter(kind, nation),
        Some(Meaning::Ground(ground)) => ShapeRole::Ground(ground),
        Some(Meaning::Reserve) => ShapeRole::Star,
        Some(Meaning::Ignore) => ShapeRole::Ignored,
        None if figure.look.outline.is("star") => ShapeRole::Star,
        None => match figure.arm.filter(|_| !figure.is_tree).and_then(|arm| Some((arm, troops.of_arm(arm)?))) {
            Some((arm, kind)) if in_colour.is_some() || (is_neutral && arm == Arm::General) => {
                ShapeRole::Counter(kind, nation)
            }
            _ => figure.label.group.as_ref().map_or(ShapeRole::Unknown, |(ground, _)| ShapeRole::Ground(*ground)),
        },
    }
}

/// A star off the field, in a column of sample counters.
fn is_in_legend(star: &FieldShape, figures: &[FieldShape]) -> bool {
    let bounds = star.shape.bounds;
    let is_in_line = |other: &&FieldShape| {
        let other = other.shape.bounds;
        other.left <= bounds.right
            && bounds.left <= other.right
            && (other.top - bounds.top).abs() < bounds.height() * 10
    };
    let samples =
        || figures.iter().filter(|other| other.square.is_none()).filter(is_in_line).filter_map(|other| other.arm);
    star.square.is_none() && samples().collect::<BTreeSet<Arm>>().len() >= 3
}

fn troop(figure: &FieldShape, kind: TypeId, page: &BoardSheet, words: &Vocabulary, problems: &mut Problems) -> Troop {
    let label = &figure.label;
    if label.troop.is_none()
        && let Some(doubt) = warnings::text_on_counter(split_condition(&figure.shape.text).0, kind, words)
    {
        problems.warn(page.place_of(figure.shape), doubt);
    }
    let mut troop =
        label.troop.clone().unwrap_or(Troop { kind, name: None, listed: None, condition: Default::default() });
    troop.condition = label.condition.unwrap_or(troop.condition);
    words.with_condition(troop)
}

fn token(figure: &FieldShape, is_stray: bool) -> Token {
    let label = &figure.label;
    let dots: Vec<_> =
        if let Dots::First(others) = &figure.dots { others.iter().copied().cloned().collect() } else { Vec::new() };
    let is_fragile = figure.is_borderline() || lookalikes::is_like_a_tree(figure.arm, figure.look.colour);
    Token {
        shape: figure.shape.clone(),
        look: figure.look.clone(),
        is_stray,
        is_fragile: label.meaning.is_none() && is_fragile && dots.is_empty(),
        is_speck: figure.is_speck,
        dots,
        label: label.clone(),
    }
}

//! Terrain that is painted as the colour of cells, and named by a legend or the Key.

mod background;
mod legend;

use std::collections::{BTreeMap, BTreeSet};

use legend::{Caption, FieldShade};

use super::colour::same_shade;
use super::field::Field;
use super::key::ShapeLook;
use super::nations::NationList;
use super::page::BoardSheet;
use super::typed::read_terrain;
use super::{Colour, KeyRow, Meaning, UnknownLook};
use crate::engine::battle::{Ground, NationColour, Square, Terrain};
use crate::problem::{Fix, Problem, Problems};
use crate::words::Worded;
use crate::xlsx::{CellRef, ConditionalFormat};

/// What the shades of the field turned out to be.
#[derive(Clone, Debug, Default)]
pub struct Paint {
    pub ground: Vec<(Square, Ground)>,
    pub unknown: Vec<UnknownLook>,
}

/// Where one shade is.
struct Patch {
    shade: NationColour,
    squares: Vec<Square>,
    /// Those in which it is more than a dab, as behind a caption.
    painted: Vec<Square>,
}

/// `worded` is the terrain that words and shapes give, which accounts for the shade of its square.
pub fn read<'k>(
    (page, field): (&BoardSheet, &Field),
    key: &'k [KeyRow],
    roll: &NationList,
    worded: &BTreeMap<Square, Ground>,
    guesses: &mut Vec<&'k KeyRow>,
    problems: &mut Problems,
) -> Paint {
    let (patches, main) = patches(page, field);
    let plain = background::shades(field.grid, &main, roll);
    let on_field: Vec<_> =
        patches.iter().map(|it| FieldShade { rgb: it.shade, is_odd: !plain.contains(&it.shade) }).collect();
    let legend = legend::read(page, field.range, &on_field);
    let mut paint = Paint::default();
    for Patch { shade, squares, painted } in patches {
        let look = ShapeLook::of_cell(shade);
        let is_odd = !plain.contains(&shade);
        let (captioned, like) = match legend.get(&shade) {
            Some(Caption::Ground(ground)) => (Some(Meaning::Ground(*ground)), None),
            Some(Caption::Feature(like)) => (None, Some(*like)),
            None => (None, None),
        };
        // A row for `green` is about the woods, and not about the grass that they stand on.
        let fits = |row: &&KeyRow| row.covers(&look) && (is_odd || matches!(row.colour, Some(Colour::Exact(_))));
        let row = key.iter().filter(fits).min_by_key(|row| std::cmp::Reverse(row.exactness()));
        // A legend says more than a guess does, or a row about every shade.
        let row = row.filter(|row| captioned.is_none() || (row.colour.is_some() && !row.is_guess));
        guesses.extend(row.filter(|row| row.is_guess));
        match row.map(|row| row.means).or(captioned) {
            Some(Meaning::Ground(ground)) => paint.ground.extend(squares.into_iter().map(|square| (square, ground))),
            None if is_odd => paint.unknown.extend(unknown(look, &painted, worded, like)),
            _ => {}
        }
    }
    for group in &paint.unknown {
        let look = &group.look;
        let squares = group.whereabouts();
        let message = format!(
            "The {look} colour in {squares} means nothing known, so it is open ground. To make it terrain, paint a \
             cell beside the field in that colour, and type a terrain such as woods next to it."
        );
        let place = page.place(field.cells(group.squares[0]).first);
        problems.warnings.push(Problem::at(place, message).or(Fix::Key(look.cells())));
    }
    if !key.iter().any(KeyRow::ignores_paint) {
        conditional_formats(page, field, roll, problems);
    }
    paint
}

/// Each shade of the field, and for each square in reading order the one that it mostly has.
fn patches(page: &BoardSheet, field: &Field) -> (Vec<Patch>, Vec<Option<NationColour>>) {
    /// No more cells than this are looked at along the side of a square.
    const MOST: u32 = 32;
    let mut patches = Vec::<Patch>::new();
    let mut main = Vec::new();
    for square in field.grid.squares() {
        let range = field.cells(square);
        let range =
            if range.first != range.last && page.block_of(range.first) == range { range.first.into() } else { range };
        let along = |first: u32, last: u32| (first..=last).step_by(((last - first) / MOST + 1) as usize);
        let mut counts = BTreeMap::<Option<NationColour>, usize>::new();
        for row in along(range.first.row, range.last.row) {
            for col in along(range.first.col, range.last.col) {
                *counts.entry(page.shade(CellRef::new(row, col))).or_default() += 1;
            }
        }
        let all = counts.values().sum::<usize>();
        let mut most = (0, None);
        for (shade, count) in counts {
            let shade = shade.map(|shade| {
                let index = patches.iter().position(|patch| same_shade(patch.shade, shade)).unwrap_or_else(|| {
                    patches.push(Patch { shade, squares: Vec::new(), painted: Vec::new() });
                    patches.len() - 1
                });
                patches[index].squares.push(square);
                patches[index].painted.extend((count * 10 >= all).then_some(square));
                patches[index].shade
            });
            most = most.max((count, shade));
        }
        main.push(most.1);
    }
    (patches, main)
}

/// The squares of a shade that nothing accounts for. The best guess is what its caption is `like`, or else what its
/// other squares are.
fn unknown(
    look: ShapeLook,
    painted: &[Square],
    worded: &BTreeMap<Square, Ground>,
    like: Option<Terrain>,
) -> Option<UnknownLook> {
    let terrain = |square: &Square| worded.get(square)?.iter().find(|terrain| *terrain != Terrain::Objective);
    let squares: Vec<Square> = painted.iter().copied().filter(|square| terrain(square).is_none()).collect();
    let others: BTreeSet<Terrain> = painted.iter().filter_map(terrain).collect();
    let is_alone = |terrain: &Terrain| others.len() == 1 && !matches!(terrain, Terrain::Bridge | Terrain::Ford);
    let hint = like.or(others.first().copied().filter(is_alone));
    (!squares.is_empty()).then_some(UnknownLook { look, squares, shapes: Vec::new(), hint })
}

/// A rule that only tints a square for the words in it, as those of our templates do, hides nothing.
fn conditional_formats(page: &BoardSheet, field: &Field, roll: &NationList, problems: &mut Problems) {
    // A template tints redoubts even for a battle whose edition has none.
    let terrains: Vec<&str> = page.terrains.spellings().chain([Terrain::Redoubt.word()]).collect();
    let follows_words = |rule: &ConditionalFormat| {
        let is_plain = |word: &str| word.ends_with(':') || terrains.iter().any(|it| it.eq_ignore_ascii_case(word));
        let is_known = |word: &str| roll.find(word).is_some() || read_terrain(word, page.terrains).is_some();
        (rule.words().any(is_plain) || rule.words().any(is_known))
            && !rule.looks_beyond(rule.ranges.iter().fold(field.range, |a, b| a.union(*b)))
    };
    let rules = page.look.conditional_formats.iter().filter(|rule| !follows_words(rule));
    if let Some(range) = rules.flat_map(|rule| &rule.ranges).find(|range| range.overlaps(field.range)) {
        problems.warn(
            page.place(*range),
            "These cells have a conditional format, and the colours that it gives are not read. If they are terrain, \
             type it in the squares or fill them yourself. If not, add a row to the Key sheet: Shape \"cell\", Means \
             \"ignore\".",
        );
    }
}

//! Terrain that is painted as the colour of cells, and named by a legend or the Key.

mod background;
mod legend;

use std::collections::{BTreeMap, BTreeSet};

use legend::{Caption, FieldShade};

use super::colour::same_shade;
use super::field::Field;
use super::key::ShapeLook;
use super::looks::passes_over;
use super::nations::NationList;
use super::sheet::BoardSheet;
use super::typed::read_terrain;
use super::{Clue, Colour, Hints, KeyRow, LookGroup, Meaning};
use crate::engine::battle::{Ground, NationColour, Square, Terrain};
use crate::problem::Problems;
use crate::words::Worded;
use crate::xlsx::{CellRef, ConditionalFormat};

/// No more cells than this are looked at along the side of a square.
const MOST_SAMPLES: u32 = 32;

/// What the shades of the field turned out to be.
#[derive(Clone, Debug, Default)]
pub struct Paint {
    pub ground: Vec<(Square, Ground)>,
    /// Those that the Key explains, and the odd ones that nothing does.
    pub looks: Vec<LookGroup>,
}

/// Where one shade is.
struct Patch {
    shade: NationColour,
    squares: Vec<Square>,
    /// Those in which it is more than a dab, as behind a caption.
    painted: Vec<Square>,
}

/// `worded` is the terrain that words and shapes give, which accounts for the shade of its square.
pub fn read(
    sheet: &BoardSheet,
    field: &Field,
    hints: &Hints,
    nations: &NationList,
    worded: &BTreeMap<Square, Ground>,
    problems: &mut Problems,
) -> Paint {
    let key = &hints.key;
    let (patches, main) = patches(sheet, field);
    let plain = background::shades(field.grid, &main, nations);
    let on_field: Vec<_> =
        patches.iter().map(|patch| FieldShade { rgb: patch.shade, is_odd: !plain.contains(&patch.shade) }).collect();
    let legend = legend::read(sheet, field.range, &on_field);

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
        // Nor does a guess add to the terrain that a square is said to have.
        let is_guess = row.is_some_and(|row| row.is_guess);
        let group = look_group(sheet, field, look, &painted, worded, like);
        let squares = if is_guess { group.iter().flat_map(|group| group.squares.clone()).collect() } else { squares };
        if let Some(Meaning::Ground(ground)) = row.map(|row| row.means).or(captioned) {
            paint.ground.extend(squares.into_iter().map(|square| (square, ground)));
        }
        let is_unknown = row.is_none()
            && captioned.is_none()
            && is_odd
            && group.as_ref().is_some_and(|group| !passes_over(&group.look, sheet, hints));
        if is_unknown || row.is_some_and(KeyRow::is_particular) {
            paint.looks.extend(group.map(|group| LookGroup { keyed: row.cloned(), ..group }));
        }
    }

    if !key.iter().any(KeyRow::ignores_paint) {
        warn_of_conditional_formats(sheet, field, nations, problems);
    }
    paint
}

/// Each shade of the field, and for each square in reading order the one that it mostly has.
fn patches(sheet: &BoardSheet, field: &Field) -> (Vec<Patch>, Vec<Option<NationColour>>) {
    let mut patches = Vec::new();
    let mut main = Vec::new();
    for square in field.grid.squares() {
        let counts = shade_counts(sheet, field, square);
        let all: usize = counts.values().sum();
        let mut commonest = (0, None);
        for (mut shade, count) in counts {
            if let Some(rgb) = shade {
                let patch = patch_of(rgb, &mut patches);
                patch.squares.push(square);
                if count * 10 >= all {
                    patch.painted.push(square);
                }
                shade = Some(patch.shade);
            }
            commonest = commonest.max((count, shade));
        }
        let (_, shade) = commonest;
        main.push(shade);
    }
    (patches, main)
}

/// How many of a square's cells have each shade. One merged cell counts once.
fn shade_counts(sheet: &BoardSheet, field: &Field, square: Square) -> BTreeMap<Option<NationColour>, usize> {
    let mut range = field.cells(square);
    if range.first != range.last && sheet.block_of(range.first) == range {
        range = range.first.into();
    }
    let along = |first: u32, last: u32| (first..=last).step_by(((last - first) / MOST_SAMPLES + 1) as usize);
    let mut counts = BTreeMap::new();
    for row in along(range.first.row, range.last.row) {
        for col in along(range.first.col, range.last.col) {
            *counts.entry(sheet.shade(CellRef::new(row, col))).or_default() += 1;
        }
    }
    counts
}

/// The patch of this shade, which is added if there is none.
fn patch_of(shade: NationColour, patches: &mut Vec<Patch>) -> &mut Patch {
    let index = patches.iter().position(|patch| same_shade(patch.shade, shade)).unwrap_or(patches.len());
    if index == patches.len() {
        patches.push(Patch { shade, squares: Vec::new(), painted: Vec::new() });
    }
    &mut patches[index]
}

/// The squares of a shade that nothing accounts for. The best guess is what its caption is `like`, or else what its
/// other squares are.
fn look_group(
    sheet: &BoardSheet,
    field: &Field,
    look: ShapeLook,
    painted: &[Square],
    worded: &BTreeMap<Square, Ground>,
    like: Option<Terrain>,
) -> Option<LookGroup> {
    let terrain = |square: &Square| worded.get(square)?.iter().find(|terrain| *terrain != Terrain::Objective);
    let squares: Vec<Square> = painted.iter().copied().filter(|square| terrain(square).is_none()).collect();
    let others: BTreeSet<Terrain> = painted.iter().filter_map(terrain).collect();
    let is_alone = |terrain: &Terrain| others.len() == 1 && !matches!(terrain, Terrain::Bridge | Terrain::Ford);
    let hint = like.or(others.first().copied().filter(is_alone));
    let place = sheet.place(field.cells(*squares.first()?).first);
    let clue = hint.map_or(Clue::None, Clue::Terrain);
    Some(LookGroup { look, place, squares, shapes: Vec::new(), clue, keyed: None })
}

/// A rule that only tints a square for the words in it, as those of our templates do, hides nothing.
fn warn_of_conditional_formats(sheet: &BoardSheet, field: &Field, nations: &NationList, problems: &mut Problems) {
    // A template tints redoubts even for a battle whose edition has none.
    let terrains: Vec<&str> = sheet.terrains.spellings().chain([Terrain::Redoubt.word()]).collect();
    let follows_words = |rule: &ConditionalFormat| {
        let is_plain = |word: &str| word.ends_with(':') || terrains.iter().any(|it| it.eq_ignore_ascii_case(word));
        let is_known = |word: &str| nations.find(word).is_some() || read_terrain(word, sheet.terrains).is_some();
        let has_our_words = rule.words().any(is_plain) || rule.words().any(is_known);
        has_our_words && !rule.looks_beyond(rule.ranges.iter().fold(field.range, |whole, range| whole.union(*range)))
    };
    let rules = sheet.look.conditional_formats.iter().filter(|rule| !follows_words(rule));
    if let Some(range) = rules.flat_map(|rule| &rule.ranges).find(|range| range.overlaps(field.range)) {
        problems.warn(
            sheet.place(*range),
            "These cells have a conditional format, and the colours that it gives are not read. If they are terrain, \
             type it in the squares or fill them yourself. If not, add a row to the Key sheet: Shape \"cell\", Means \
             \"ignore\".",
        );
    }
}

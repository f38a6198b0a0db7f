//! What `adopt` finds on a board: its nations with their exact colours, and the shapes for its Key.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::battle::{NationColour, Square};
use crate::problem::Problems;
use crate::workbook::board::drawn::colour_name;
use crate::workbook::board::{Board, Colour, Hints, ListedNation, Nation, ShapeLook, read};
use crate::xlsx::Book;

/// A row for the Key sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyEntry {
    /// Shape, Colour and Size.
    pub cells: [String; 3],
    /// `None` for the player to fill in. A guess ends in a question mark.
    pub means: Option<String>,
    /// `10 in a2 and b2`.
    pub found: String,
}

/// Reads a board that [`read`] may refuse for want of colours on a Sides sheet, by supposing them. Armies in a
/// third or fourth colour become allies of the side that they stand nearer to.
pub fn read_for_adoption(book: &Book, hints: &Hints, problems: &mut Problems) -> Option<Board> {
    let trial = |nations| read(book, &Hints { nations, ..hints.clone() }, &mut Problems::default());
    let Some(mut board) = trial(hints.nations.clone()) else { return read(book, hints, problems) };
    let mut nations = hints.nations.clone();
    if !nations.is_empty() && hints.memory.is_none() {
        let bare = trial(Vec::new());
        nations
            .iter_mut()
            .filter(|nation| nation.ally_of.is_none())
            .for_each(|side| side.colour = side.colour.or_else(|| supposed_colour(side, &board, bare.as_ref()?)));
        board = trial(nations.clone())?;
    }
    let unclaimed = &board.source.drawing.unclaimed;
    if !unclaimed.is_empty() {
        let is_bare = nations.is_empty();
        if is_bare {
            let listed = |nation: &Nation| ListedNation {
                name: nation.name.clone(),
                colour: nation.colour.map(Colour::Exact),
                edge: None,
                ally_of: None,
            };
            nations = board.nations.iter().map(listed).collect();
        }
        let sides = nations.len();
        for &rgb in unclaimed {
            let name = colour_name(rgb, board.nations.iter().filter_map(|nation| nation.colour));
            let name = if nations.iter().any(|nation| nation.name == name) {
                format!("{name} {}", nations.len())
            } else {
                name
            };
            nations.push(ListedNation { name, colour: Some(Colour::Exact(rgb)), edge: None, ally_of: None });
        }
        let board = trial(nations.clone())?;
        ally(&mut nations, if is_bare { 1 } else { sides }, &board);
    }
    read(book, &Hints { nations, ..hints.clone() }, problems)
}

/// For a side with neither colour nor troops: the colour of the counters at its edge.
fn supposed_colour(side: &ListedNation, board: &Board, bare: &Board) -> Option<Colour> {
    let edge = board.nations.iter().find(|nation| nation.name == side.name)?.edge;
    let is_free = |rgb: &NationColour| board.nations.iter().all(|nation| nation.colour != Some(*rgb));
    let has_troops = board.counters.iter().any(|counter| counter.nation == side.name);
    let mut free = bare.nations.iter().filter_map(|nation| Some((nation.edge, nation.colour.filter(is_free)?)));
    let place = board
        .nations
        .iter()
        .filter(|nation| nation.ally_of.is_none() && nation.colour.is_none())
        .position(|nation| nation.name == side.name)?;
    let (_, rgb) = free.clone().find(|(theirs, _)| *theirs == edge).or_else(|| free.nth(place))?;
    (!has_troops).then_some(Colour::Exact(rgb))
}

/// Makes allies of the nations from `settled` on. With only one settled, the second side is the first far from it.
fn ally(nations: &mut [ListedNation], settled: usize, board: &Board) {
    let centre = |nation: &ListedNation| {
        let squares: Vec<Square> = board
            .counters
            .iter()
            .filter(|counter| counter.nation == nation.name)
            .map(|counter| counter.square)
            .collect();
        let mean = |of: fn(&Square) -> u8| {
            squares.iter().map(|square| f64::from(of(square))).sum::<f64>() / squares.len().max(1) as f64
        };
        (mean(|square| square.column), mean(|square| square.row))
    };
    let centres: Vec<(f64, f64)> = nations.iter().map(centre).collect();
    // Allies stand side by side along the length of the field, so distance across it counts for more.
    let columns = f64::from(board.grid.columns());
    let rows = f64::from(board.grid.rows());
    let apart = |a: usize, b: usize| {
        ((centres[a].0 - centres[b].0) / columns).hypot(2.0 * (centres[a].1 - centres[b].1) / rows)
    };
    let mut sides: Vec<usize> = (0..settled).filter(|index| nations[*index].ally_of.is_none()).collect();
    if let [first] = sides[..] {
        let farthest = (settled..nations.len()).map(|other| apart(first, other)).fold(0.0, f64::max);
        sides.extend((settled..nations.len()).find(|other| apart(first, *other) * 1.5 >= farthest));
    }
    for index in (settled..nations.len()).filter(|index| !sides.contains(index)) {
        let nearer = sides.iter().min_by(|a, b| apart(index, **a).total_cmp(&apart(index, **b)));
        nations[index].ally_of = nearer.map(|side| nations[*side].name.clone());
    }
}

impl Board {
    /// A row for each look of shape and each shade that means nothing yet, with our guess at it.
    pub fn unknown_shapes(&self) -> Vec<KeyEntry> {
        self.unknown()
            .map(|(group, guess)| KeyEntry {
                cells: group.look.cells(),
                means: guess.map(|terrain| format!("{terrain}?")),
                found: format!("{} in {}", group.squares.len(), group.whereabouts()),
            })
            .collect()
    }

    /// A row for each outline that the board's counters go by, saying what it means already.
    pub fn known_shapes(&self) -> Vec<KeyEntry> {
        let mut outlines = BTreeMap::<String, (BTreeSet<&str>, usize)>::new();
        for (counter, token) in self.counters.iter().zip(&self.source.tokens) {
            let Some(look): Option<&ShapeLook> = token
                .as_ref()
                .filter(|token| token.label.meaning.is_none() && token.dots.is_empty())
                .map(|token| &token.look)
            else {
                continue;
            };
            let [shape, ..] = look.cells();
            let (kinds, count) = outlines.entry(shape).or_default();
            kinds.insert(&self.source.words.troops[counter.troop.kind].name);
            *count += 1;
        }
        let entry = |(shape, (kinds, count)): (String, (BTreeSet<&str>, usize))| {
            let means = kinds.first().filter(|_| kinds.len() == 1)?.to_string();
            Some(KeyEntry {
                cells: [shape, String::new(), String::new()],
                means: Some(means),
                found: format!("{count} in the sides' colours"),
            })
        };
        outlines.into_iter().filter_map(entry).collect()
    }
}

//! What `adopt` finds on a board: its nations with their exact colours, and the shapes for its Key.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::battle::NationColour;
use crate::problem::Problems;
use crate::workbook::board::drawn::colour_name;
use crate::workbook::board::{Board, Colour, Hints, ListedNation, read};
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
        if let Some(bare) = trial(Vec::new()) {
            for side in nations.iter_mut().filter(|nation| nation.ally_of.is_none() && nation.colour.is_none()) {
                side.colour = supposed_colour(side, &board, &bare);
            }
        }
        board = trial(nations.clone())?;
    }

    if !board.source.drawing.unclaimed.is_empty() {
        let settled = if nations.is_empty() { 1 } else { nations.len() };
        if nations.is_empty() {
            nations = board.nations.iter().map(|nation| new_row(nation.name.clone(), nation.colour)).collect();
        }
        add_unclaimed(&mut nations, &board);
        let board = trial(nations.clone())?;
        make_allies(&mut nations, settled, &board);
    }
    read(book, &Hints { nations, ..hints.clone() }, problems)
}

fn new_row(name: String, colour: Option<NationColour>) -> ListedNation {
    ListedNation { name, colour: colour.map(Colour::Exact), edge: None, ally_of: None }
}

/// Adds a nation for each colour that looks like an army and is nobody's.
fn add_unclaimed(nations: &mut Vec<ListedNation>, board: &Board) {
    for &rgb in &board.source.drawing.unclaimed {
        let mut name = colour_name(rgb, board.nations.iter().filter_map(|nation| nation.colour));
        if nations.iter().any(|nation| nation.name == name) {
            name = format!("{name} {}", nations.len());
        }
        nations.push(new_row(name, Some(rgb)));
    }
}

/// For a side with neither colour nor troops: the colour of the counters at its edge. `bare` is the board as it
/// reads without a Sides sheet.
fn supposed_colour(side: &ListedNation, board: &Board, bare: &Board) -> Option<Colour> {
    if board.counters.iter().any(|counter| counter.nation == side.name) {
        return None;
    }
    let edge = board.nations.iter().find(|nation| nation.name == side.name)?.edge;
    let mut colourless = board.nations.iter().filter(|nation| nation.ally_of.is_none() && nation.colour.is_none());
    let place = colourless.position(|nation| nation.name == side.name)?;

    let is_free = |rgb: &NationColour| board.nations.iter().all(|nation| nation.colour != Some(*rgb));
    let mut free = bare.nations.iter().filter_map(|nation| Some((nation.edge, nation.colour.filter(is_free)?)));
    let (_, rgb) = free.clone().find(|(theirs, _)| *theirs == edge).or_else(|| free.nth(place))?;
    Some(Colour::Exact(rgb))
}

/// Makes allies of the nations from `settled` on. With only one settled, the second side is the first far from it.
fn make_allies(nations: &mut [ListedNation], settled: usize, board: &Board) {
    let centres: Vec<(f64, f64)> = nations.iter().map(|nation| centre_of(&nation.name, board)).collect();
    let apart = |one: usize, other: usize| distance(centres[one], centres[other], board);

    let mut sides: Vec<usize> = (0..settled).filter(|index| nations[*index].ally_of.is_none()).collect();
    if let [first] = sides[..] {
        let farthest = (settled..nations.len()).map(|other| apart(first, other)).fold(0.0, f64::max);
        if let Some(second) = (settled..nations.len()).find(|other| apart(first, *other) * 1.5 >= farthest) {
            sides.push(second);
        }
    }
    for index in (settled..nations.len()).filter(|index| !sides.contains(index)) {
        let nearer = sides.iter().min_by(|a, b| apart(index, **a).total_cmp(&apart(index, **b)));
        nations[index].ally_of = nearer.map(|side| nations[*side].name.clone());
    }
}

/// The mean column and row of a nation's counters.
fn centre_of(nation: &str, board: &Board) -> (f64, f64) {
    let own = || board.counters.iter().filter(|counter| counter.nation == nation);
    let count = own().count().max(1) as f64;
    let columns: f64 = own().map(|counter| f64::from(counter.square.column)).sum();
    let rows: f64 = own().map(|counter| f64::from(counter.square.row)).sum();
    (columns / count, rows / count)
}

/// Allies stand side by side along the length of the field, so distance across it counts for more.
fn distance((column, row): (f64, f64), (other_column, other_row): (f64, f64), board: &Board) -> f64 {
    let along = (column - other_column) / f64::from(board.grid.columns());
    let across = 2.0 * (row - other_row) / f64::from(board.grid.rows());
    along.hypot(across)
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
        for (counter, token) in self.counters_with_tokens() {
            let Some(token) = token else { continue };
            if token.label.meaning.is_some() || !token.dots.is_empty() {
                continue;
            }
            let [shape, ..] = token.look.cells();
            let (kinds, count) = outlines.entry(shape).or_default();
            kinds.insert(&self.source.words.troops[counter.troop.kind].name);
            *count += 1;
        }

        let mut entries = Vec::new();
        for (shape, (kinds, count)) in outlines {
            if kinds.len() == 1 {
                entries.push(KeyEntry {
                    cells: [shape, String::new(), String::new()],
                    means: kinds.first().map(ToString::to_string),
                    found: format!("{count} in the sides' colours"),
                });
            }
        }
        entries
    }
}

//! Guessing the colours of sides that Sides gives none, and whose allies a third or fourth army are.

use crate::engine::battle::NationColour;
use crate::problem::{Fix, Problem, Problems};
use crate::words::nearest;
use crate::workbook::board::drawn::colour_name;
use crate::workbook::board::read::read_as_given;
use crate::workbook::board::{Board, Colour, Hints, Hue, ListedNation};
use crate::xlsx::Book;

/// An ally stands nearer to its own side than to the other by this factor at least.
const CLEARLY_NEARER: f64 = 1.15;

pub struct SupposedNations {
    /// The rows of Sides as they are supposed to be.
    pub nations: Vec<ListedNation>,
    /// The names of those that are guessed at.
    pub guessed: Vec<String>,
    pub notices: Vec<Problem>,
}

/// `None` if there is nothing to suppose. Armies in a third or fourth colour become allies of the side that they
/// stand nearer to. `board` is as it reads with these hints.
pub fn supposed_nations(board: &Board, book: &Book, hints: &Hints) -> Option<SupposedNations> {
    let trial = |nations| read_as_given(book, &Hints { nations, ..hints.clone() }, &mut Problems::default());
    let mut nations = hints.nations.clone();
    let mut board = board.clone();
    let lacks_colour = |side: &ListedNation| side.ally_of.is_none() && side.colour.is_none();
    let has_scenery = board.source.drawing.looks.iter().any(|group| group.keyed.is_none());
    if has_scenery && hints.memory.is_none() && nations.iter().any(lacks_colour) {
        let bare = trial(Vec::new())?;
        for side in nations.iter_mut().filter(|side| lacks_colour(side)) {
            side.colour = supposed_colour(side, &board, &bare);
        }
        board = trial(nations.clone())?;
    }

    if !board.source.drawing.unclaimed.is_empty() || (nations.is_empty() && has_pictured_allies(&board)) {
        let settled = nations.len().max(1);
        if nations.is_empty() {
            nations = board.nations.iter().map(|nation| new_row(nation.name.clone(), nation.colour)).collect();
        }
        add_unclaimed(&mut nations, &board);
        board = trial(nations.clone())?;
        make_allies(&mut nations, settled, &board)?;
    }

    let mut supposed = SupposedNations { nations: nations.clone(), guessed: Vec::new(), notices: Vec::new() };
    for (index, nation) in nations.iter().enumerate() {
        let listed = hints.nations.get(index);
        let message = match (&nation.ally_of, nation.colour) {
            _ if listed == Some(nation) => continue,
            (Some(side), _) => ally_statement(&nation.name, side),
            (None, Some(colour)) if listed.is_some() => colour_statement(&nation.name, colour),
            (None, _) => continue,
        };
        let counter = board.counters.iter().find(|counter| counter.nation == nation.name);
        let notice = Problem { place: counter.map(|counter| counter.place.clone()), ..Problem::general(message) };
        supposed.notices.push(notice.or(Fix::Confirm).guessed());
        supposed.guessed.push(nation.name.clone());
    }
    if supposed.guessed.is_empty() { None } else { Some(supposed) }
}

pub fn ally_statement(ally: &str, side: &str) -> String {
    format!("{ally} is taken for an ally of {side}.")
}

pub fn colour_statement(side: &str, colour: Colour) -> String {
    format!("The {} counters are taken for {side}'s.", Hue::of(colour.rgb()))
}

/// Whether pictures are given to more than two nations, none of whose names looks like a slip for another.
fn has_pictured_allies(board: &Board) -> bool {
    let names: Vec<&str> = board.nations.iter().map(|nation| nation.name.as_str()).collect();
    let is_slip = |name: &&str| nearest(name, names.iter().copied().filter(|other| other != name)).is_some();
    let has_pictures = board.source.tokens.iter().flatten().any(|token| token.look.is_image());
    names.len() > 2 && has_pictures && !names.iter().any(is_slip)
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
/// `None` if one of them stands about as near to either side.
fn make_allies(nations: &mut [ListedNation], settled: usize, board: &Board) -> Option<()> {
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
        let nearer = *nearer?;
        let is_as_near = |side: &usize| *side != nearer && apart(index, *side) < apart(index, nearer) * CLEARLY_NEARER;
        if sides.iter().any(is_as_near) {
            return None;
        }
        nations[index].ally_of = Some(nations[nearer].name.clone());
    }
    Some(())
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

//! Reading one sheet as the board: its field, then its cells, its shapes and its paint.

use std::collections::{BTreeMap, BTreeSet};

use super::drawn::{self, DrawnBoard, Token, UnknownLook};
use super::field::{self, Field, FoundField};
use super::memory::{BoardEdition, Owner, RememberedNation};
use super::nations::NationList;
use super::page::BoardSheet;
use super::typed::{self, Inference, SideSearch, TypedCell, Vocabulary};
use super::{Board, BoardMemory, Counter, Hints, Medium, painted, search};
use crate::engine::battle::{Ground, MOST_UNITS, Square};
use crate::problem::{Fix, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::listed;
use crate::xlsx::{Book, CellRange, Geometry, SheetId};

/// Where on its sheet everything on a [`Board`] came from.
#[derive(Clone, Debug)]
pub struct BoardSource {
    pub sheet: SheetId,
    pub field: Field,
    pub geometry: Geometry,
    /// Those on the field.
    pub merges: Vec<CellRange>,
    pub words: Vocabulary,
    pub roll: NationList,
    pub cells: Vec<TypedCell>,
    /// Without its counters, which are in `tokens`.
    pub drawing: DrawnBoard,
    pub odd_shades: Vec<UnknownLook>,
    /// The squares that pictures fill, leaving no cell to type in.
    pub full: BTreeSet<Square>,
    /// For each of the board's counters, its shape, or `None` if it is typed.
    pub tokens: Vec<Option<Token>>,
    /// The Key tells some shapes apart by their size.
    pub size_matters: bool,
    pub has_key: bool,
    /// The marks of the field now take in more than the battle began on.
    pub has_grown: bool,
    pub memory: BoardMemory,
}

/// Finds the board and reads it, adding every problem to `problems`.
///
/// `None` means that no field was found. A board that came with errors is as much as could be read, and is good
/// for finding further problems but not for fighting on.
pub fn read(book: &Book, hints: &Hints, problems: &mut Problems) -> Option<Board> {
    let forgetful =
        (hints.restart && has_outlived_memory(book, hints)).then(|| Hints { memory: None, ..hints.clone() });
    let hints = forgetful.as_ref().unwrap_or(hints);
    let board = search::board(book, hints, problems).map_err(|problem| problems.errors.push(problem)).ok()?;
    Some(if hints.edition() == BoardEdition::First { brought_up_to_date(board, book, hints, problems) } else { board })
}

/// A battle that began under the first edition goes over to the second only if it sees the same position. Otherwise
/// the difference would pass for the player's own change.
fn brought_up_to_date(old: Board, book: &Book, hints: &Hints, problems: &mut Problems) -> Board {
    let memory = hints.memory.clone().map(|memory| BoardMemory { edition: BoardEdition::Second, ..memory });
    let mut found = Problems::default();
    let Ok(new) = search::board(book, &Hints { memory, ..hints.clone() }, &mut found) else { return old };
    let contents = |board: &Board, square: Square| {
        let counters = board.counters.iter().filter(|counter| counter.square == square);
        let troops: Vec<_> = counters.map(|counter| (counter.nation.clone(), counter.troop.clone())).collect();
        (board.ground.get(&square).copied(), troops)
    };
    let changed: Vec<Square> = old.grid.squares().filter(|it| contents(&old, *it) != contents(&new, *it)).collect();
    let Some(first) = changed.first() else {
        found.warnings.retain(|warning| !problems.warnings.contains(warning));
        problems.warnings.append(&mut found.warnings);
        return new;
    };
    let squares = listed(changed.iter().take(12).map(Square::to_string), "and");
    let message = format!(
        "This battle was begun by an earlier release, and goes on as that read the board. A new battle would read {squares} differently."
    );
    problems.warnings.push(Problem::at(old.cell_of(*first), message).or(Fix::Restart));
    old
}

/// Whether the player has set up another field, or other armies, than the last battle had.
fn has_outlived_memory(book: &Book, hints: &Hints) -> bool {
    let Some(memory) = &hints.memory else { return false };
    let mut problems = Problems::default();
    let Ok(board) = search::board(book, hints, &mut problems) else { return true };
    let has_newcomers = hints.nations.is_empty() && board.nations.len() > memory.nations.len();
    let is_absent = |nation: &super::Nation| board.counters.iter().all(|counter| counter.nation != nation.name);
    let has_strangers = !board.source.drawing.unclaimed.is_empty() || board.lacks_a_side();
    let is_replaced = board.nations.iter().any(is_absent) && has_strangers;
    has_newcomers || is_replaced || board.source.has_grown
}

/// `named` is the range of the defined name, and `range` that of the flag.
pub(super) fn read_sheet(
    page: &BoardSheet,
    (named, range): (Option<CellRange>, Option<CellRange>),
    hints: &Hints,
    problems: &mut Problems,
) -> Result<Board, Problem> {
    let found = field::find(page, named, (range, hints.grid), hints.memory.as_ref(), problems)?;
    let attempt = |inference: &Inference| {
        let mut problems = Problems::default();
        (read_field(page, (found.clone(), range), hints, inference, &mut problems), problems)
    };
    let mut best = attempt(&Inference::default());
    if let Some(first) =
        best.0.as_ref().ok().filter(|board| board.lacks_a_side() && hints.edition() > BoardEdition::First)
    {
        let known = first.nations.iter().map(|nation| nation.name.clone()).collect();
        let present = first.present().into_iter().map(str::to_owned).collect();
        let is_settled = first.source.roll.is_settled;
        let mut inference = Inference { known, present, ..Inference::default() };
        let has_armies = |board: &Result<Board, Problem>| board.as_ref().is_ok_and(|board| board.present().len() >= 2);
        for reach in [SideSearch::Known, SideSearch::Colours, SideSearch::Black, SideSearch::Names] {
            inference.reach = reach;
            let next = attempt(&inference);
            if reach <= SideSearch::Colours || has_armies(&next.0) {
                best = next;
            }
            if is_settled || has_armies(&best.0) {
                break;
            }
        }
    }
    problems.errors.append(&mut best.1.errors);
    problems.warnings.append(&mut best.1.warnings);
    best.0
}

impl Board {
    /// The nations that have troops on the field.
    pub(super) fn present(&self) -> BTreeSet<&str> {
        self.counters.iter().map(|counter| counter.nation.as_str()).collect()
    }

    /// Whether some note would be troops if its side were known.
    fn lacks_a_side(&self) -> bool {
        self.source.cells.iter().any(|cell| cell.text.lacks_side)
    }
}

fn read_field(
    page: &BoardSheet,
    (FoundField { field, landmark, has_grown }, range): (FoundField, Option<CellRange>),
    hints: &Hints,
    inference: &Inference,
    problems: &mut Problems,
) -> Result<Board, Problem> {
    let mut words = Vocabulary::new(&hints.troops, &hints.units);
    let mut roll = NationList::new(hints);
    (words.edition, words.terrains) = (hints.edition(), hints.terrains.clone());
    let pictured = hints.memory.iter().flat_map(|memory| &memory.pictured);
    let pictured =
        &Vec::from_iter(pictured.filter_map(|(square, said)| Some((*square, words.terrains.read(said).ok()?))));
    let cells = typed::read_cells((page, &field), (&words, inference), pictured, &mut roll, problems);
    let items =
        || cells.iter().flat_map(|cell| cell.text.troops.iter().map(move |(nation, item)| (cell, *nation, item)));
    let count: usize = items().map(|(.., (count, _))| count).sum();
    within_limit(count, page, &field)?;
    let units =
        || items().flat_map(|(cell, nation, (count, troop))| std::iter::repeat_n((cell, nation, troop), *count));
    let standing: Vec<_> = units().map(|(cell, nation, _)| (nation, cell.square)).collect();
    let mut guesses = Vec::new();
    let mut drawing = drawn::read((page, &field), hints, &words, &mut roll, &standing, &mut guesses, problems);
    within_limit(count + drawing.counters.len(), page, &field)?;

    let counter = |nation, troop, square, place| Counter { nation: roll.name(nation).to_owned(), troop, square, place };
    let typed =
        units().map(|(cell, nation, troop)| (counter(nation, troop.clone(), cell.square, page.place(cell.at)), None));
    let drawn = std::mem::take(&mut drawing.counters).into_iter();
    let drawn = drawn.map(|(nation, troop, square, token)| {
        (counter(nation, troop, square, page.place_of(&token.shape)), Some(token))
    });
    let mut counters: Vec<(Counter, Option<Token>)> = typed.chain(drawn).collect();
    counters.cold_sort_by_key(|(counter, _)| counter.square);
    let (counters, tokens): (Vec<Counter>, Vec<Option<Token>>) = counters.into_iter().unzip();

    let mut ground = BTreeMap::<Square, Ground>::new();
    lay(&mut ground, cells.iter().map(|cell| (cell.square, cell.text.ground)).chain(drawing.ground.iter().copied()));
    let paint = match words.edition {
        BoardEdition::First => painted::Paint::default(),
        BoardEdition::Second => painted::read((page, &field), &hints.key, &roll, &ground, &mut guesses, problems),
    };
    lay(&mut ground, paint.ground);
    drawn::warn_of_guesses(guesses, problems);
    typed::find_features(page, &cells, &ground, problems);

    let nations = roll.finish(|nation| drawing.stars.iter().filter(|(owner, _)| *owner == nation).count());
    let merges: Vec<CellRange> =
        page.look.merges.iter().copied().filter(|merge| field.range.contains(merge.first)).collect();
    let is_for_shapes = !drawing.ground.is_empty() || (merges.is_empty() && field.cells(Square::default()).rows() > 1);
    let full = full_squares(page, &field, &cells);
    // Typed troops are drawn while they stand on a picture, and that does not make the board a drawn one.
    let is_drawn = |(counter, token): (&Counter, &Option<Token>)| token.is_some() && !full.contains(&counter.square);
    let medium = match hints.memory.as_ref().and_then(|memory| memory.medium) {
        Some(Medium::Typed) if !counters.iter().zip(&tokens).any(is_drawn) => Medium::Typed,
        _ if tokens.iter().any(Option::is_some) => Medium::Drawn,
        _ if !tokens.is_empty() => Medium::Typed,
        known => known.unwrap_or(if is_for_shapes { Medium::Drawn } else { Medium::Typed }),
    };
    let strays = counters.iter().zip(&tokens).filter_map(|(counter, token)| {
        let colour = token.as_ref().filter(|token| token.is_stray)?.look.colour;
        Some(Owner { square: counter.square, colour, nation: Some(counter.nation.clone()) })
    });
    let lost = cells.iter().filter_map(|cell| Some((cell.square, cell.lost_picture?)));
    let mut pictured = BTreeMap::new();
    lay(&mut pictured, drawing.pictured.iter().copied().chain(lost));
    let memory = BoardMemory {
        edition: words.edition,
        pictured: pictured.into_iter().map(|(square, ground)| (square, words.terrains.say(ground))).collect(),
        sheet: page.name.to_owned(),
        field: field.range.to_string(),
        cuts: field.sizes(),
        landmark: landmark.map(|range| range.to_string()),
        given: range.map(|range| range.to_string()),
        medium: Some(medium),
        nations: nations.iter().map(RememberedNation::from).collect(),
        owners: strays
            .chain(drawing.bystanders.iter().map(|&(square, colour)| Owner { square, colour, nation: None }))
            .collect(),
    };
    let grid = field.grid;
    let geometry = page.look.geometry.clone();
    let size_matters = hints.key.iter().any(|row| row.size.is_some());
    let source = BoardSource {
        sheet: page.id,
        field,
        geometry,
        merges,
        words,
        roll,
        cells,
        drawing,
        odd_shades: paint.unknown,
        full,
        tokens,
        size_matters,
        has_grown,
        has_key: !hints.key.is_empty(),
        memory,
    };
    Ok(Board { sheet: page.name.to_owned(), grid, ground, nations, counters, medium, source })
}

/// Adds to the terrain that the squares have.
fn lay(ground: &mut BTreeMap<Square, Ground>, more: impl IntoIterator<Item = (Square, Ground)>) {
    for (square, more) in more.into_iter().filter(|(_, more)| !more.is_open()) {
        *ground.entry(square).or_default() |= more;
    }
}

fn full_squares(page: &BoardSheet, field: &Field, cells: &[TypedCell]) -> BTreeSet<Square> {
    let area = |range: CellRange| u64::from(range.rows()) * u64::from(range.cols());
    let is_full = |cells: &&[TypedCell]| {
        let pictures = cells.iter().filter(|cell| cell.is_picture).map(|cell| area(page.block_of(cell.at)));
        pictures.sum::<u64>() >= area(field.cells(cells[0].square))
    };
    cells.chunk_by(|a, b| a.square == b.square).filter(is_full).map(|cells| cells[0].square).collect()
}

fn within_limit(units: usize, page: &BoardSheet, field: &Field) -> Result<(), Problem> {
    if units <= MOST_UNITS {
        return Ok(());
    }
    let message = format!(
        "The field has {units} units, and the limit is 1,000. Let one unit stand for more men, or split the battle."
    );
    Err(Problem::at(page.place(field.range), message))
}

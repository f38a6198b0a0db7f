//! Reading one sheet as the board: its field, then its cells, then its shapes.

use std::collections::BTreeMap;

use super::drawn::{self, Drawing, Token};
use super::field::{self, Field, Found};
use super::memory::{Owner, Remembered};
use super::nations::Roll;
use super::page::Page;
use super::typed::{self, TypedCell, Vocabulary};
use super::{Board, Counter, Hints, Medium, Memory, search};
use crate::engine::battle::{Ground, MOST_UNITS, Square};
use crate::problem::{Problem, Problems};
use crate::xlsx::{Book, CellRange, Geometry, SheetId};

/// Where on its sheet everything on a [`Board`] came from.
#[derive(Clone, Debug)]
pub struct Source {
    pub sheet: SheetId,
    pub field: Field,
    pub geometry: Geometry,
    /// Those on the field.
    pub merges: Vec<CellRange>,
    pub words: Vocabulary,
    pub roll: Roll,
    pub cells: Vec<TypedCell>,
    /// Without its counters, which are in `tokens`.
    pub drawing: Drawing,
    /// For each of the board's counters, its shape, or `None` if it is typed.
    pub tokens: Vec<Option<Token>>,
    /// The Key tells some shapes apart by their size.
    pub size_matters: bool,
    pub has_key: bool,
    /// The marks of the field now take in more than the battle began on.
    pub has_grown: bool,
    pub memory: Memory,
}

/// Finds the board and reads it, adding every problem to `problems`.
///
/// `None` means that no field was found. A board that came with errors is as much as could be read, and is good
/// for finding further problems but not for fighting on.
pub fn read(book: &Book, hints: &Hints, problems: &mut Problems) -> Option<Board> {
    let forgetful =
        (hints.restart && has_outlived_memory(book, hints)).then(|| Hints { memory: None, ..hints.clone() });
    search::board(book, forgetful.as_ref().unwrap_or(hints), problems)
        .map_err(|problem| problems.errors.push(problem))
        .ok()
}

/// Whether the player has set up another field, or other armies, than the last battle had.
fn has_outlived_memory(book: &Book, hints: &Hints) -> bool {
    let Some(memory) = &hints.memory else { return false };
    let mut problems = Problems::default();
    let Ok(board) = search::board(book, hints, &mut problems) else { return true };
    let has_newcomers = hints.nations.is_empty() && board.nations.len() > memory.nations.len();
    let is_absent = |nation: &super::Nation| board.counters.iter().all(|counter| counter.nation != nation.name);
    let is_replaced = board.nations.iter().any(is_absent) && !board.source.drawing.unclaimed.is_empty();
    has_newcomers || is_replaced || board.source.has_grown
}

/// `named` is the range of the defined name, and `range` that of the flag.
pub(super) fn read_sheet(
    page: &Page,
    (named, range): (Option<CellRange>, Option<CellRange>),
    hints: &Hints,
    problems: &mut Problems,
) -> Result<Board, Problem> {
    let Found { field, landmark, has_grown } =
        field::find(page, named, (range, hints.grid), hints.memory.as_ref(), problems)?;
    let (words, mut roll) = (Vocabulary::new(&hints.troops, &hints.units), Roll::new(hints));
    let cells = typed::read_cells(page, &field, &words, &mut roll, problems);
    let items =
        || cells.iter().flat_map(|cell| cell.text.troops.iter().map(move |(nation, item)| (cell, *nation, item)));
    let count: usize = items().map(|(.., (count, _))| count).sum();
    within_limit(count, page, &field)?;
    let units =
        || items().flat_map(|(cell, nation, (count, troop))| std::iter::repeat_n((cell, nation, troop), *count));
    let standing: Vec<_> = units().map(|(cell, nation, _)| (nation, cell.square)).collect();
    let mut drawing = drawn::read((page, &field), hints, &words, &mut roll, &standing, problems);
    within_limit(count + drawing.counters.len(), page, &field)?;

    let counter = |nation, troop, square, place| Counter { nation: roll.name(nation).to_owned(), troop, square, place };
    let typed =
        units().map(|(cell, nation, troop)| (counter(nation, troop.clone(), cell.square, page.place(cell.at)), None));
    let drawn = std::mem::take(&mut drawing.counters).into_iter();
    let drawn = drawn.map(|(nation, troop, square, token)| {
        (counter(nation, troop, square, page.place_of(&token.shape)), Some(token))
    });
    let mut counters: Vec<(Counter, Option<Token>)> = typed.chain(drawn).collect();
    counters.sort_by_key(|(counter, _)| counter.square);
    let (counters, tokens): (Vec<Counter>, Vec<Option<Token>>) = counters.into_iter().unzip();

    let mut ground = BTreeMap::<Square, Ground>::new();
    let found = cells.iter().map(|cell| (cell.square, cell.text.ground)).chain(drawing.ground.iter().copied());
    for (square, more) in found.filter(|(_, more)| !more.is_open()) {
        let ground = ground.entry(square).or_default();
        *ground = ground.iter().chain(more.iter()).collect();
    }

    let nations = roll.finish(|nation| drawing.stars.iter().filter(|(owner, _)| *owner == nation).count());
    let merges: Vec<CellRange> =
        page.look.merges.iter().copied().filter(|merge| field.range.contains(merge.first)).collect();
    let is_for_shapes = !drawing.ground.is_empty() || (merges.is_empty() && field.cells(Square::default()).rows() > 1);
    let medium = match hints.memory.as_ref().and_then(|memory| memory.medium) {
        _ if tokens.iter().any(Option::is_some) => Medium::Drawn,
        _ if !tokens.is_empty() => Medium::Typed,
        known => known.unwrap_or(if is_for_shapes { Medium::Drawn } else { Medium::Typed }),
    };
    let strays = counters.iter().zip(&tokens).filter_map(|(counter, token)| {
        let colour = token.as_ref().filter(|token| token.is_stray)?.look.colour;
        Some(Owner { square: counter.square, colour, nation: Some(counter.nation.clone()) })
    });
    let memory = Memory {
        sheet: page.name.to_owned(),
        field: field.range.to_string(),
        cuts: field.sizes(),
        landmark: landmark.map(|range| range.to_string()),
        given: range.map(|range| range.to_string()),
        medium: Some(medium),
        nations: nations.iter().map(Remembered::from).collect(),
        owners: strays
            .chain(drawing.bystanders.iter().map(|&(square, colour)| Owner { square, colour, nation: None }))
            .collect(),
    };
    let (grid, geometry) = (field.grid, page.look.geometry.clone());
    let size_matters = hints.key.iter().any(|row| row.size.is_some());
    let source = Source {
        sheet: page.id,
        field,
        geometry,
        merges,
        words,
        roll,
        cells,
        drawing,
        tokens,
        size_matters,
        has_grown,
        has_key: !hints.key.is_empty(),
        memory,
    };
    Ok(Board { sheet: page.name.to_owned(), grid, ground, nations, counters, medium, source })
}

fn within_limit(units: usize, page: &Page, field: &Field) -> Result<(), Problem> {
    if units <= MOST_UNITS {
        return Ok(());
    }
    let message = format!(
        "The field has {units} units, and the limit is 1,000. Let one unit stand for more men, or split the battle."
    );
    Err(Problem::at(page.place(field.range), message))
}

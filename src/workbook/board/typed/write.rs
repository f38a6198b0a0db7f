//! Retyping the squares whose troops have changed.

use std::collections::{BTreeMap, BTreeSet};

use unicode_width::UnicodeWidthStr;

use super::text::SquareText;
use super::{Troop, TypedCell, terrain_text, wings};
use crate::engine::battle::{Ground, Square};
use crate::problem::{Location, Problems};
use crate::workbook::board::write::FieldedUnit;
use crate::workbook::board::{Board, Medium};
use crate::xlsx::{CellRange, CellRef, EMU_PER_PIXEL, Edit, Emu};

/// The room that a letter and a line of ordinary text take.
const LETTER: Emu = 7 * EMU_PER_PIXEL;
const LINE: Emu = 20 * EMU_PER_PIXEL;

/// Gives the place and the text of each formula that was replaced.
pub fn write_cells(
    board: &Board,
    standing: &[FieldedUnit],
    ground: &[(Square, Ground)],
    edit: &mut Edit,
    problems: &mut Problems,
) -> Vec<(Location, String)> {
    let source = &board.source;
    edit.rely_on(source.sheet, source.field.range);
    let mut squares = BTreeMap::<Square, [Vec<(&str, &Troop)>; 2]>::new();
    for (counter, _) in board.counters.iter().zip(&source.tokens).filter(|(_, token)| token.is_none()) {
        squares.entry(counter.square).or_default()[0].push((&counter.nation, &counter.troop));
    }
    for unit in standing.iter().filter(|unit| unit.medium == Medium::Typed) {
        squares.entry(unit.square).or_default()[1].push((unit.nation, &unit.troop));
    }
    let ground: BTreeMap<Square, Ground> = ground.iter().copied().collect();
    for square in ground.keys() {
        squares.entry(*square).or_default();
    }

    let mut formulas = Vec::new();
    for (square, wings_then_and_now) in squares {
        let [before, after] = wings_then_and_now.map(|units| wings(&source.words, units.into_iter()));
        if before == after && !ground.contains_key(&square) {
            continue;
        }
        let first = source.cells.partition_point(|cell| cell.square < square);
        let cells = &source.cells[first..source.cells.partition_point(|cell| cell.square <= square)];
        let spot = SquareCells { board, range: source.field.cells(square), cells };
        for (at, text, wraps) in spot.retyped(ground.get(&square).copied(), &after) {
            if let Some(formula) = cells.iter().find(|cell| cell.at == at).and_then(|cell| cell.formula.as_ref()) {
                let place = Location::cells(&board.sheet, at);
                problems.warn(
                    &place,
                    format!(
                        "The formula ={formula} was replaced by text, because {square} has changed. The Log quotes it."
                    ),
                );
                formulas.push((place, format!("={formula}")));
            }
            let (text, inking) =
                super::reink::reinked(&text, cells.iter().find(|cell| cell.at == at), square, standing);
            edit.ink_cell(source.sheet, at, inking);
            if wraps && !text.is_empty() {
                spot.make_room(at, &text, edit);
                edit.set_wrapped_cell(source.sheet, at, text);
            } else {
                edit.set_cell(source.sheet, at, text);
            }
        }
    }
    formulas
}

/// One square's cells.
struct SquareCells<'a> {
    board: &'a Board,
    range: CellRange,
    /// Those that hold something.
    cells: &'a [TypedCell],
}

impl SquareCells<'_> {
    /// Each cell that changes, its new text, and whether that must wrap.
    fn retyped(&self, ground: Option<Ground>, wings: &[(&str, Vec<String>)]) -> Vec<(CellRef, String, bool)> {
        let with_troops = || self.cells.iter().filter(|cell| cell.text.has_troops());
        let mut changes: BTreeMap<CellRef, (String, bool)> =
            with_troops().map(|cell| (cell.at, (cell.text.with_troops(&[]), false))).collect();
        let lines = |width: Emu| {
            ground
                .map(|ground| terrain_text(ground, &self.board.source.words.terrains))
                .into_iter()
                .chain(wings.iter().flat_map(|(nation, items)| folded(nation, items, width)))
                .collect::<Vec<_>>()
        };

        // In a square of many small cells, a line to a row reads better than one tall, narrow cell.
        let geometry = &self.board.source.geometry;
        let short_lines = lines(geometry.rect(self.range).width());
        let is_taken = |row: &u32| {
            self.cells
                .iter()
                .any(|cell| cell.at.row == *row && changes.get(&cell.at).is_none_or(|(rest, _)| !rest.is_empty()))
        };
        let free: Vec<u32> =
            (self.range.first.row..=self.range.last.row).filter(|row| !is_taken(row)).take(short_lines.len()).collect();
        let is_merged = self.board.source.merges.iter().any(|merge| self.range.contains(merge.first));
        if self.range.first != self.range.last && !is_merged && free.len() == short_lines.len() {
            let cells = free.into_iter().map(|row| CellRef::new(row, self.range.first.col));
            changes.extend(cells.zip(short_lines.into_iter().map(|line| (line, false))));
        } else if let lines @ [_, ..] = &lines(Emu::MAX)[..] {
            let (at, text) = match with_troops().next() {
                Some(cell) => (cell.at, cell.text.with_troops(lines)),
                None => self.home(lines),
            };
            changes.insert(at, (text, true));
        }
        changes.into_iter().map(|(at, (text, wraps))| (at, text, wraps)).collect()
    }

    /// The cell for troops that have come to a square: the first that is empty, or else the first with plain text.
    fn home(&self, lines: &[String]) -> (CellRef, String) {
        let CellRange { first, last } = self.range;
        let filled: BTreeSet<CellRef> = self.cells.iter().map(|cell| cell.at).collect();
        let all = (first.row..=last.row).flat_map(|row| (first.col..=last.col).map(move |col| CellRef::new(row, col)));
        let empty = all.take(500).find(|at| !filled.contains(at) && self.block(*at).first == *at);
        let plain = self.cells.iter().min_by_key(|cell| (cell.is_picture, cell.formula.is_some(), cell.is_number));
        match (empty, plain) {
            (None, Some(cell)) => (cell.at, cell.text.with_troops(lines)),
            (empty, _) => (empty.unwrap_or(first), SquareText::default().with_troops(lines)),
        }
    }

    fn block(&self, at: CellRef) -> CellRange {
        self.board.source.merges.iter().copied().find(|merge| merge.contains(at)).unwrap_or(at.into())
    }

    /// Makes the row tall enough for the text, unless that would drag shapes out of their squares.
    fn make_room(&self, at: CellRef, text: &str, edit: &mut Edit) {
        let source = &self.board.source;
        let block = self.block(at);
        let rect = source.geometry.rect(block);
        let letters = usize::try_from(rect.width() / LETTER).unwrap_or_default().max(1);
        let lines = text.lines().map(|line| textwrap::wrap(line, letters).len()).sum::<usize>();
        let lack = LINE * lines as Emu - rect.height();
        let field = source.geometry.rect(source.field.range);
        let is_in_the_way = |bounds: crate::xlsx::Rect| {
            bounds.bottom > rect.top
                && bounds.left < field.right
                && bounds.right > field.left
                && bounds.top < field.bottom
        };
        let has_shapes = source.tokens.iter().any(Option::is_some)
            || source.drawing.fixtures.iter().any(|fixture| is_in_the_way(fixture.bounds));
        if lack > 0 && !has_shapes {
            edit.raise_row(source.sheet, block.last.row, source.geometry.row_height(block.last.row) + lack);
        }
    }
}

/// A nation's items, on as many lines as the width needs. Each begins with the nation, and so stands by itself.
fn folded(nation: &str, items: &[String], width: Emu) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if (line.width() + item.width() + 2) as Emu <= width / LETTER => line.extend([", ", item]),
            _ => lines.push(format!("{nation}: {item}")),
        }
    }
    lines
}

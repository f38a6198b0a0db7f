//! Writing Result. Each figure stays in the cell that it first had, so that a player's formulas can rely on it.

use super::{OldResult, ResultRowKind, SHEET};
use crate::problem::{Location, Problems};
use crate::workbook::sheets::{
    EarlierRows, free_name, holds, is_typed_over, plain_cell, plain_content, warn_of_typing,
};
use crate::xlsx::{
    self, Book, Cell, CellRef, Content, Edit, Insertion, NewCell, NewSheet, Reshape, SheetLayout, Style,
};

/// The names of the facts that have one, by their labels.
const FACTS: [(&str, &str); 5] = [
    ("Result", "Battle_Result"),
    ("Winner", "Battle_Winner"),
    ("Why", "Battle_Reason"),
    ("Turns", "Battle_Turns"),
    ("Seed", "Battle_Seed"),
];
/// Those of the totals, from the left.
#[rustfmt::skip]
const TOTALS: [&str; 7] = [
    "First_Side_Start", "First_Side_Lost", "First_Side_Left", "Second_Side_Start", "Second_Side_Lost",
    "Second_Side_Left", "Loss_Difference",
];

pub fn write(
    book: &Book,
    old: Option<OldResult>,
    new: NewSheet,
    earlier: EarlierRows,
    edit: &mut Edit,
    problems: &mut Problems,
) -> Result<(), xlsx::XlsxError> {
    let Some(old) = old else {
        let name = free_name(book, SHEET);
        name_figures(&name, &new.rows, &|line, column| Some(CellRef::new(line as u32, column as u32)), edit);
        return edit.add_sheet(&name, new);
    };
    let sheet = old.sheet;
    let found = old.rows_of(&new.rows);
    let layout = book.layout(sheet.id)?;
    let (rows, reshape) = make_room(&old, &layout, &new.rows, &found);

    for (index, line) in new.rows.iter().enumerate() {
        let Some(row) = rows[index] else { continue };
        for (column, cell) in line.iter().enumerate() {
            let before = found[index].and_then(|old_row| old.cell(old_row, column));
            if holds(before, &cell.content) {
                continue;
            }
            let at = CellRef::new(row, old.cols[column]);
            let Some(before) = before else {
                edit.fill_cell(sheet.id, at, cell.clone());
                continue;
            };
            if is_table_heading(&layout, before.at) {
                let due = plain_content(&cell.content);
                let message =
                    format!("This should now read \"{due}\", but it is a heading of an Excel Table. Retype it.");
                problems.warn(Location::cells(&sheet.name, before.at), message);
                continue;
            }
            if is_typed_over(before, &cell.content) || is_retitled(line, before, earlier) {
                warn_of_typing(&sheet.name, before, problems);
            }
            edit.set_cell(sheet.id, at, cell.content.clone());
        }
    }

    if !matches!(earlier, EarlierRows::Same(_)) {
        zero_absent_types(&old, &new.rows, &found, &reshape, edit);
    }
    name_figures(&sheet.name, &new.rows, &|line, column| Some(CellRef::new(rows[line]?, old.cols[column])), edit);
    if !reshape.rows.is_empty() {
        edit.reshape(sheet.id, reshape);
    }
    Ok(())
}

fn is_table_heading(layout: &SheetLayout, at: CellRef) -> bool {
    layout.tables.iter().any(|table| table.has_headings && table.block.first.row == at.row && table.block.contains(at))
}

/// Whether the cell is the title, and is not the one that the battle had.
fn is_retitled(line: &[NewCell], before: &Cell, earlier: EarlierRows) -> bool {
    let EarlierRows::Same(names) = earlier else { return false };
    ResultRowKind::of(line) == ResultRowKind::Title && !names.contains_key(&plain_cell(Some(before)))
}

/// A place among the rows that are put in under one that the sheet has.
#[derive(Clone, Copy)]
struct InsertedRow {
    under: u32,
    /// 1 for the first of them.
    offset: u32,
}

/// The row for each line. One that the sheet lacks is put in under its headings, or else goes below everything.
fn make_room(
    old: &OldResult,
    layout: &SheetLayout,
    lines: &[Vec<NewCell>],
    found: &[Option<u32>],
) -> (Vec<Option<u32>>, Reshape) {
    let mut reshape = Reshape::default();
    let mut inserted = vec![None; lines.len()];
    let mut next_place = None;
    for (index, line) in lines.iter().enumerate() {
        if let Some(row) = found[index] {
            next_place = Some(InsertedRow { under: row, offset: 1 });
        } else if ResultRowKind::of(line) != ResultRowKind::Figures {
            next_place = None;
        } else if let Some(place) = &mut next_place {
            inserted[index] = Some(*place);
            reshape.rows.push(Insertion { at: place.under + 1, count: 1 });
            place.offset += 1;
        }
    }

    let mut bottom = reshape.row(last_used_row(old, layout));
    let mut last_added = None;
    let mut rows = vec![None; lines.len()];
    for (index, line) in lines.iter().enumerate() {
        let is_needed =
            matches!(ResultRowKind::of(line), ResultRowKind::Fact | ResultRowKind::Headings | ResultRowKind::Figures);
        if let Some(row) = found[index] {
            rows[index] = Some(reshape.row(row));
        } else if let Some(InsertedRow { under, offset }) = inserted[index] {
            rows[index] = Some(reshape.row(under) + offset);
        } else if is_needed {
            // Lines that are not neighbours get an empty row between them.
            let follows_on = last_added.is_some_and(|last| last + 1 == index);
            bottom += if follows_on { 1 } else { 2 };
            last_added = Some(index);
            rows[index] = Some(bottom);
        }
    }
    (rows, reshape)
}

fn last_used_row(old: &OldResult, layout: &SheetLayout) -> u32 {
    let blocks = layout.tables.iter().map(|table| &table.block).chain(&layout.merges).chain(&layout.remarks);
    let last_cell = old.cells.last().map_or(0, |cell| cell.at.row);
    blocks.map(|block| block.last.row).fold(last_cell, u32::max)
}

/// A new battle may lack some of the last one's types of troops.
fn zero_absent_types(
    old: &OldResult,
    lines: &[Vec<NewCell>],
    found: &[Option<u32>],
    reshape: &Reshape,
    edit: &mut Edit,
) {
    let first_row_in = |style| {
        let index = lines.iter().position(|line| line.first().is_some_and(|cell| cell.style == style))?;
        found[index]
    };
    let Some(headings) = first_row_in(Style::Header) else { return };
    let Some(total) = first_row_in(Style::Total) else { return };
    for row in headings..total {
        let is_absent_type =
            !found.contains(&Some(row)) && (1..old.cols.len()).all(|column| old.is_number(row, column));
        if is_absent_type {
            for col in &old.cols[1..] {
                edit.set_cell(old.sheet.id, CellRef::new(reshape.row(row), *col), 0);
            }
        }
    }
}

/// `place` gives the cell of a line and a column.
fn name_figures(sheet: &str, lines: &[Vec<NewCell>], place: &dyn Fn(usize, usize) -> Option<CellRef>, edit: &mut Edit) {
    for (index, line) in lines.iter().enumerate() {
        let names: Vec<&str> = match line.first() {
            Some(NewCell { style: Style::Total, .. }) => TOTALS.into(),
            Some(NewCell { style: Style::Bold, content: Content::Text(label) }) => {
                FACTS.iter().filter(|(fact, _)| fact == label).map(|(_, name)| *name).collect()
            }
            _ => continue,
        };
        for (column, name) in (1..).zip(names) {
            if let Some(at) = place(index, column) {
                edit.define_name(name, sheet, at);
            }
        }
    }
}

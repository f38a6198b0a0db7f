//! Writing Result. Each figure stays in the cell that it first had, so that a player's formulas can rely on it.

use super::{OldResult, ResultRowKind, SHEET};
use crate::problem::{Location, Problems};
use crate::workbook::sheets::{
    EarlierRows, free_name, holds, is_typed_over, plain_cell, plain_content, warn_of_typing,
};
use crate::xlsx::{self, Book, CellRef, Content, Edit, Insertion, NewCell, NewSheet, Reshape, SheetLayout, Style};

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
        name_figures(&name, &new.rows, |line, column| Some(CellRef::new(line as u32, column as u32)), edit);
        return edit.add_sheet(&name, new);
    };
    let found = old.rows_of(&new.rows);
    let layout = book.layout(old.sheet.id)?;
    let (rows, reshape) = make_room(&old, &layout, &new.rows, &found);
    for ((cells, was), row) in new.rows.iter().zip(&found).zip(&rows) {
        let Some(row) = *row else { continue };
        for (column, cell) in cells.iter().enumerate() {
            let at = CellRef::new(row, old.cols[column]);
            let before = was.and_then(|was| old.cell(was, column));
            if holds(before, &cell.content) {
                continue;
            }
            let is_heading = |it: CellRef| {
                layout
                    .tables
                    .iter()
                    .any(|table| table.has_headings && table.block.first.row == it.row && table.block.contains(it))
            };
            if let Some(before) = before.filter(|before| is_heading(before.at)) {
                let cause = format!(
                    "This should now read \"{}\", but it is a heading of an Excel Table.",
                    plain_content(&cell.content)
                );
                problems.warn(Location::cells(&old.sheet.name, before.at), format!("{cause} Retype it."));
                continue;
            }
            let is_retitled = |text| matches!(earlier, EarlierRows::Same(names) if ResultRowKind::of(cells) == ResultRowKind::Title && !names.contains_key(&text));
            before
                .filter(|it| is_typed_over(it, &cell.content) || is_retitled(plain_cell(Some(it))))
                .into_iter()
                .for_each(|it| warn_of_typing(&old.sheet.name, it, problems));
            match before {
                Some(_) => edit.set_cell(old.sheet.id, at, cell.content.clone()),
                None => edit.fill_cell(old.sheet.id, at, cell.clone()),
            }
        }
    }
    if !matches!(earlier, EarlierRows::Same(_)) {
        zero_absent_types(&old, &new.rows, &found, &reshape, edit);
    }
    name_figures(&old.sheet.name, &new.rows, |line, column| Some(CellRef::new(rows[line]?, old.cols[column])), edit);
    if !reshape.rows.is_empty() {
        edit.reshape(old.sheet.id, reshape);
    }
    Ok(())
}

/// The row for each line. One that the sheet lacks is put in under its headings, or else goes below everything.
fn make_room(
    old: &OldResult,
    layout: &SheetLayout,
    lines: &[Vec<NewCell>],
    found: &[Option<u32>],
) -> (Vec<Option<u32>>, Reshape) {
    let mut reshape = Reshape::default();
    let mut above = None;
    let mut inserted = vec![None; lines.len()];
    for (index, line) in lines.iter().enumerate() {
        match (ResultRowKind::of(line), found[index], &mut above) {
            (ResultRowKind::Figures, None, Some((row, count))) => {
                *count += 1;
                inserted[index] = Some((*row, *count));
                reshape.rows.push(Insertion { at: *row + 1, count: 1 });
            }
            (_, row, _) => above = row.map(|row| (row, 0)),
        }
    }
    let blocks = layout.tables.iter().map(|it| it.block).chain(layout.merges.iter().chain(&layout.remarks).copied());
    let mut bottom =
        reshape.row(blocks.map(|it| it.last.row).chain(old.cells.last().map(|it| it.at.row)).max().unwrap_or(0));
    let mut last_added = None;
    let rows = (0..lines.len()).map(|index| match (ResultRowKind::of(&lines[index]), found[index], inserted[index]) {
        (_, Some(row), _) => Some(reshape.row(row)),
        (_, _, Some((above, count))) => Some(reshape.row(above) + count),
        (ResultRowKind::Gap | ResultRowKind::Title | ResultRowKind::Words, ..) => None,
        _ => {
            bottom += if last_added.replace(index).is_some_and(|last| last + 1 == index) { 1 } else { 2 };
            Some(bottom)
        }
    });
    (rows.collect(), reshape)
}

/// A new battle may lack some of the last one's types of troops.
fn zero_absent_types(
    old: &OldResult,
    lines: &[Vec<NewCell>],
    found: &[Option<u32>],
    reshape: &Reshape,
    edit: &mut Edit,
) {
    let first = |style| found[lines.iter().position(|line| line.first().is_some_and(|it| it.style == style))?];
    let Some((top, bottom)) = first(Style::Header).zip(first(Style::Total)) else { return };
    let columns = 1..old.cols.len();
    for row in
        (top..bottom).filter(|row| !found.contains(&Some(*row)) && columns.clone().all(|it| old.is_number(*row, it)))
    {
        for col in &old.cols[columns.clone()] {
            edit.set_cell(old.sheet.id, CellRef::new(reshape.row(row), *col), 0);
        }
    }
}

fn name_figures(sheet: &str, lines: &[Vec<NewCell>], cell: impl Fn(usize, usize) -> Option<CellRef>, edit: &mut Edit) {
    for (index, line) in lines.iter().enumerate() {
        let names: Vec<&str> = match line.first() {
            Some(NewCell { style: Style::Total, .. }) => TOTALS.into(),
            Some(NewCell { style: Style::Bold, content: Content::Text(label) }) => {
                FACTS.iter().filter(|(it, _)| it == label).map(|(_, name)| *name).collect()
            }
            _ => continue,
        };
        for (name, at) in names.into_iter().zip(1..).filter_map(|(name, column)| Some((name, cell(index, column)?))) {
            edit.define_name(name, sheet, at);
        }
    }
}

//! Bringing a table whose rows are all ours up to date. Each row keeps what the player has put on it or beside it,
//! and its place if the player has sorted it.

use std::collections::{BTreeSet, HashMap};

use super::identity::{EarlierRows, WrittenColumn, content, holds, pair, plain_cell, plain_content, was_ours};
use super::room::{Room, is_filled_down};
use super::{Row, Table, TableWriter};
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::counted;
use crate::xlsx::{Cell, CellRange, CellRef, CellValue, Content, Edit, NewCell};

/// So many of a sheet's overwritten cells are quoted.
const MOST_QUOTED: usize = 10;

/// What becomes of a row that is on the sheet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RowFate {
    /// It is this one of the new rows.
    Stays(usize),
    /// It makes way for this one, or is cleared, and keeps only its filled-down formulas.
    Reused(Option<usize>),
    /// It is gone, and what the player wrote there is kept with a note of what it was.
    Noted,
    Deleted,
}

impl RowFate {
    fn new_row(self) -> Option<usize> {
        match self {
            Self::Stays(index) => Some(index),
            Self::Reused(index) => index,
            Self::Noted | Self::Deleted => None,
        }
    }
}

/// `new` has the columns of `C::ALL`.
pub fn rewrite<C: WrittenColumn>(
    table: &Table<C>,
    new: &[Vec<NewCell>],
    earlier: EarlierRows,
    edit: &mut Edit,
    problems: &mut Problems,
) {
    let mut old: Vec<Row<C>> = table.written_rows().collect();
    let mut pairs = pair(table, &old, new, earlier);
    old.truncate(own_rows(table, &old, &pairs, earlier));
    let room = Room::new(table, old.last().map_or(table.header_row, |row| row.number));
    let is_pinned = is_pinned(table, &old, room.block);
    // The order of a battle's sides and units matters to it, and pinned rows cannot be put into that order.
    let needs_our_order = matches!(earlier, EarlierRows::Alike);
    if needs_our_order && is_pinned {
        pairs.fill(None);
    }
    let fates = fates(table, (&old, &pairs), new.len(), (room.block, is_pinned), earlier);

    let order = || fates.iter().filter_map(|fate| fate.new_row());
    let is_our_order = needs_our_order || order().is_sorted() || !table.layout.is_sorted && C::is_ranked(&old);
    if is_pinned && is_our_order && !order().is_sorted() {
        let message = "These rows keep their order and are not ranked again, because of the cells among or beside them. \
                       Sort them yourself, or move those cells to a column that touches the table.";
        problems.warn(Location::sheet(&table.name), message);
    }
    let mut rows: Vec<Option<u32>> = vec![None; new.len()];
    let mut next = if is_pinned { room.block.last.row + 1 } else { table.header_row + 1 };
    let mut take_row = || (next, next += 1).0;
    for (row, index) in old.iter().zip(&fates).filter_map(|(row, fate)| Some((row, fate.new_row()?))) {
        rows[index] = if is_pinned { Some(row.number) } else { (!is_our_order).then(&mut take_row) };
    }
    let rows: Vec<u32> = rows.into_iter().map(|row| row.unwrap_or_else(&mut take_row)).collect();
    let last_row = rows.iter().copied().fold(table.header_row, u32::max);
    let mut aside = room.clear_row(last_row)..;
    let places: Vec<Option<u32>> = (old.iter().zip(&fates))
        .map(|(row, fate)| match fate {
            _ if is_pinned => Some(row.number),
            RowFate::Stays(index) | RowFate::Reused(Some(index)) => Some(rows[*index]),
            RowFate::Reused(None) => Some(take_row()),
            RowFate::Noted => aside.next(),
            RowFate::Deleted => None,
        })
        .collect();

    let has_moved = old.iter().zip(&places).any(|(row, place)| *place != Some(row.number));
    let filler = TableWriter::arranged(table, room, last_row, if has_moved { places.clone() } else { Vec::new() });
    let mut scribe = Scribe {
        table,
        filler,
        edit,
        adds_columns: matches!(earlier, EarlierRows::Alike),
        widths: vec![[0.0; 2]; C::ALL.len()],
    };
    let mut is_new = vec![true; new.len()];
    let mut noted = Vec::new();
    for ((row, fate), place) in old.iter().zip(&fates).zip(places) {
        fate.new_row().into_iter().for_each(|index| is_new[index] = false);
        match (fate, place) {
            (RowFate::Noted, Some(place)) => {
                scribe.note(row, place);
                noted.push(place);
            }
            (_, Some(place)) => scribe.write(Some(row), fate.new_row().map_or(&[], |index| &new[index]), place),
            (_, None) => {}
        }
    }
    (0..new.len()).filter(|index| is_new[*index]).for_each(|index| scribe.write(None, &new[index], rows[index]));
    scribe.finish(problems);

    if let Some(&first) = noted.first() {
        let count = counted(noted.len() as u64, "row");
        let message =
            format!("What you wrote on {count} with no place in this table is kept from here down, with a note.");
        problems.warn(Location::cells(&table.name, CellRef::new(first, first_col(table))), message);
    }
    if let EarlierRows::Same(names) = earlier {
        let kept = old.iter().zip(&fates).filter_map(|(row, fate)| match fate {
            RowFate::Stays(index) => Some((row, &new[*index][..])),
            _ => None,
        });
        let kept: Vec<_> = kept.collect();
        warn_of_overwritten(table, &kept, names, problems);
        warn_of_renamed(table, &kept, problems);
    }
}

/// A column of ours under another heading passes for the player's own, and would stop growing unnoticed.
fn warn_of_renamed<C: WrittenColumn>(table: &Table<C>, kept: &[(&Row<C>, &[NewCell])], problems: &mut Problems) {
    for &column in C::ALL.iter().filter(|column| table.col(**column).is_none()) {
        let filled = || kept.iter().filter(|(_, new)| *content(new, column) != Content::Empty);
        let has_our_values = |heading: &&Cell| {
            let own = |row: &Row<C>| table.others_in(row.number).iter().find(|cell| cell.at.col == heading.at.col);
            2 * filled().filter(|(row, new)| holds(own(row), content(new, column))).count() > filled().count()
        };
        if let Some(heading) = table.others_in(table.header_row).iter().find(has_our_values) {
            let ours = column.word();
            let theirs = plain_cell(Some(heading));
            let fix = format!("To have it filled in, head it \"{ours}\", or \"{ours} ({theirs})\".");
            let message = format!("\"{theirs}\" is taken for a column of your own. {fix}");
            problems.warn(Location::cells(&table.name, heading.at), message);
        }
    }
}

fn first_col<C>(table: &Table<C>) -> u32 {
    table.cols.iter().flatten().copied().min().unwrap_or_default()
}

/// How many of the rows are the table's. Below them may be a copy that the player keeps of an earlier one.
fn own_rows<C: WrittenColumn>(
    table: &Table<C>,
    old: &[Row<C>],
    pairs: &[Option<usize>],
    earlier: EarlierRows,
) -> usize {
    match earlier {
        EarlierRows::Same(_) => {
            let above = |index: usize| index.checked_sub(1).map_or(table.header_row, |above| old[above].number);
            let paired = pairs.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            (paired..old.len()).find(|index| old[*index].number > above(*index) + 1).unwrap_or(old.len())
        }
        EarlierRows::Alike => old.len(),
        EarlierRows::Other => {
            let headings = table.all_rows().find(|row| row.cells.len() > 1 && row.is_headings());
            old.iter().take_while(|row| headings.is_none_or(|it| row.number < it.number)).count()
        }
    }
}

/// Whether moving the rows might part something of the player's from what it belongs with.
fn is_pinned<C>(table: &Table<C>, old: &[Row<C>], block: CellRange) -> bool {
    let layout = &table.layout;
    let rows = block.first.row + 1..=block.last.row;
    let is_among = |it: CellRange| it.overlaps(block) && it.last.row > block.first.row;
    let is_rigid = |it: &CellRange| is_among(*it) && (it.rows() > 1 || it.union(block) != block);
    old.len() < rows.clone().count()
        || table.others.iter().any(|cell| rows.contains(&cell.at.row) && !block.contains(cell.at))
        || layout.remarks.iter().any(|it| rows.contains(&it.first.row) && !block.contains(it.first))
        || layout.merges.iter().chain(&layout.arrays).any(is_rigid)
        || layout.tables.iter().any(|it| it.block.first.row != block.first.row && is_among(it.block))
}

fn fates<C: WrittenColumn>(
    table: &Table<C>,
    (old, pairs): (&[Row<C>], &[Option<usize>]),
    new_rows: usize,
    (block, is_pinned): (CellRange, bool),
    earlier: EarlierRows,
) -> Vec<RowFate> {
    let remarks = table.layout.remarks.iter().filter(|it| block.contains(it.first));
    let remarked: BTreeSet<u32> = remarks.map(|it| it.first.row).collect();
    let mut is_paired = vec![false; new_rows];
    pairs.iter().flatten().for_each(|index| is_paired[*index] = true);
    let mut unpaired = (0..new_rows).filter(|index| !is_paired[*index]);
    let fate = |(row, pair): (&Row<C>, &Option<usize>)| {
        let own = || table.others_in(row.number).iter().filter(|cell| block.contains(cell.at));
        let is_typed = matches!(earlier, EarlierRows::Same(names) if !was_ours(row, names));
        match pair {
            Some(index) => RowFate::Stays(*index),
            None if is_typed || remarked.contains(&row.number) || own().any(|it| !is_filled_down(it)) => RowFate::Noted,
            None if is_pinned || own().next().is_some() => RowFate::Reused(unpaired.next()),
            None => RowFate::Deleted,
        }
    };
    old.iter().zip(pairs).map(fate).collect()
}

struct Scribe<'a, 'b, C> {
    table: &'a Table<C>,
    filler: TableWriter<'a, C>,
    edit: &'a mut Edit<'b>,
    /// Otherwise a column that the player has deleted stays so.
    adds_columns: bool,
    /// For each column, the widest of the cells that stay and of those that are written.
    widths: Vec<[f64; 2]>,
}

impl<C: WrittenColumn> Scribe<'_, '_, C> {
    fn write(&mut self, old: Option<&Row<C>>, new: &[NewCell], row: u32) {
        for (index, &column) in C::ALL.iter().enumerate() {
            let is_kept = holds(old.and_then(|old| old.cell(column)), content(new, column));
            if let Some(cell) = new.get(index).filter(|_| column.width() == 0.0) {
                let widest = &mut self.widths[index][usize::from(!is_kept)];
                *widest = widest.max(cell.width());
            }
            if !is_kept && (self.adds_columns || self.table.col(column).is_some()) {
                self.filler.fill(row, column, new.get(index).cloned().unwrap_or_default(), self.edit);
            }
        }
    }

    /// Puts the row's values into one cell, in which no reader takes them for a row of the table.
    fn note(&mut self, old: &Row<C>, row: u32) {
        let values: Vec<String> =
            old.cells.iter().map(|cell| plain_cell(Some(cell)).chars().take(1000).collect()).collect();
        for &column in C::ALL {
            let is_first = self.table.col(column) == Some(first_col(self.table));
            let note = is_first.then(|| format!("Note: this row was {}", values.join(", ")));
            if is_first || old.cell(column).is_some() {
                self.filler.set(row, column, note.into(), self.edit);
            }
        }
    }

    /// A column is widened only for longer words than it had, so a width that the player has chosen lasts.
    fn finish(self, problems: &mut Problems) {
        for (col, [kept, written]) in self.table.cols.iter().zip(self.widths) {
            col.filter(|_| written > kept)
                .into_iter()
                .for_each(|col| self.edit.widen_col(self.table.sheet, col, written));
        }
        self.filler.finish(self.edit, problems);
    }
}

/// Quotes what the player has typed over our cells.
fn warn_of_overwritten<C: WrittenColumn>(
    table: &Table<C>,
    kept: &[(&Row<C>, &[NewCell])],
    names: &HashMap<String, String>,
    problems: &mut Problems,
) {
    let renamed: Vec<&String> = names.iter().filter(|(old, new)| old != new).map(|(old, _)| old).collect();
    let mut typed: Vec<&Cell> = Vec::new();
    for &column in C::ALL {
        let changed = kept.iter().filter_map(|(row, new)| Some((row.cell(column)?, content(new, column))));
        let changed: Vec<_> = changed.filter(|(cell, new)| !holds(Some(cell), new)).collect();
        // A change all down a column is a new title, or a new release's wording.
        let is_ours = C::CHANGING.contains(&column) || changed.len() > 3 && 4 * changed.len() > kept.len();
        typed.extend(
            changed
                .into_iter()
                .filter(|(cell, new)| {
                    let was = plain_cell(Some(cell));
                    let is = plain_content(new);
                    is_typed_over(cell, new)
                        || !renamed.iter().any(|name| was.contains(*name))
                            && (!is_ours
                                || is.is_empty() && !C::CHANGING.contains(&column)
                                || is.len() > 20 && was.contains(&is))
                })
                .map(|(cell, _)| cell),
        );
    }
    typed.cold_sort_by_key(|cell| cell.at);
    typed.iter().take(MOST_QUOTED).for_each(|cell| warn_of_typing(&table.name, cell, problems));
    if let Some(next) = typed.get(MOST_QUOTED) {
        let more = counted((typed.len() - MOST_QUOTED) as u64, "more cell");
        problems.warn(Location::cells(&table.name, next.at), format!("The same goes for {more}, from this one on."));
    }
}

/// Whether a cell that we are about to change has a formula, or words where we put a number.
pub fn is_typed_over(cell: &Cell, new: &Content) -> bool {
    let is_words = matches!(&cell.value, CellValue::Text(text) if text.trim().parse::<f64>().is_err());
    cell.formula.is_some() || is_words && matches!(new, Content::Number(_))
}

pub fn warn_of_typing(sheet: &str, cell: &Cell, problems: &mut Problems) {
    let was = cell.formula.as_ref().map_or_else(|| format!("\"{}\"", plain_cell(Some(cell))), |it| format!("={it}"));
    let message =
        format!("Boardless writes this cell, so {was} is replaced. Keep such things in a column of your own.");
    problems.warn(Location::cells(sheet, cell.at), message);
}

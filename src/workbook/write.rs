//! Bringing the player's workbook up to date: the board, the tables that the battle touched, and our own sheets.

use super::board::{self, WrittenBoard};
use super::record::{self, Record};
use super::sheets::{
    self, DropDownWords, EarlierRows, OrdersColumn, SidesColumn, Table, TableWriter, free_name, rewrite,
};
use super::shown_position::nations;
use super::{WorkbookBattle, WorkbookReading, logs};
use crate::engine::battle::{PerSide, Setup, SideId};
use crate::engine::commander::Commander;
use crate::engine::history::EditRecord as HandEdit;
use crate::problem::{Error, Location, Problem, Problems};
use crate::xlsx::{self, Book, CellRange, CellRef, DropDown, Edit, NewSheet, SheetId};

pub fn workbook(battle: &mut WorkbookBattle, problems: &mut Problems) -> Result<Vec<u8>, xlsx::XlsxError> {
    let survey = &battle.survey;
    let setup = battle.setup();
    let book = &survey.book;
    let mut edit = Edit::new(&survey.book);
    let WrittenBoard { memory, mut formulas } =
        board::write(&battle.board, &setup, &battle.state.shown, &mut edit, problems)?;
    problems.warnings.extend(signature_warning(book));
    if let Some(table) = &survey.sides.table {
        let mut filler = TableWriter::new(table);
        for side in
            SideId::BOTH.into_iter().filter(|side| setup.reserves[*side] != battle.state.standing.reserves[*side])
        {
            formulas.extend(write_reserves(survey, &setup, side, &mut filler, &mut edit, problems));
        }
    }
    for (cell, formula) in formulas {
        let remark = HandEdit::Remark(format!(
            "The formula in {cell} was replaced. It was ={}",
            formula.trim_start_matches('=')
        ));
        if !battle.state.run.edits.contains(&remark) {
            battle.state.run.edits.push(remark.clone());
            battle.state.chronicle.latest.edits.push(remark);
        }
    }
    let names: Vec<String> = nations(&setup).into_iter().map(|(name, _)| name).collect();
    let lists = DropDownWords::of(&survey.rules, &names);
    battle.state.orders.write(book, lists, battle.prospect.as_deref(), &mut edit, problems)?;
    let wording = logs::write(battle, &mut edit, problems)?;
    let mut record = Record { memory, wording, end: Some(setup), ..battle.state.record.clone() };
    record.runs.push(battle.state.run.clone());
    put(book, record::find(book).map(|sheet| sheet.id), record::SHEET, record.sheet(), &mut edit)?;
    edit.recalculate_on_load();
    edit.to_bytes()
}

pub fn signature_warning(book: &Book) -> Option<Problem> {
    let message = "This workbook is digitally signed, and the signature does not hold for the one that is saved. Sign that again.";
    book.is_signed().then(|| Problem::general(message))
}

/// Replaces a sheet of ours, or adds it under a name that is free.
pub fn put(
    book: &Book,
    old: Option<SheetId>,
    name: &str,
    sheet: NewSheet,
    edit: &mut Edit,
) -> Result<(), xlsx::XlsxError> {
    match old {
        Some(id) => edit.replace_sheet(id, sheet),
        None => edit.add_sheet(&free_name(book, name), sheet)?,
    }
    Ok(())
}

/// Makes the Reserves column add up to what the side has left; a side spends its own before its allies'. Gives the
/// formulas that were replaced.
fn write_reserves(
    survey: &WorkbookReading,
    setup: &Setup,
    side: SideId,
    filler: &mut TableWriter<SidesColumn>,
    edit: &mut Edit,
    problems: &mut Problems,
) -> Vec<(Location, String)> {
    let mut left = setup.reserves[side];
    let mut formulas = Vec::new();
    let army = nations(setup).into_iter().rev().filter(|(_, id)| *id == side);
    for row in army.filter_map(|(name, _)| survey.sides.row(&name)) {
        let share = if row.nation.ally_of.is_some() { row.reserves.min(left) } else { left };
        left -= share;
        let has_column = survey.sides.table.as_ref().is_some_and(|table| table.col(SidesColumn::Reserves).is_some());
        if has_column
            && share != row.reserves
            && let Some((cell, formula)) =
                filler.update((row.row, SidesColumn::Reserves), share.into(), |_| false, edit)
        {
            problems.warn(&cell, "Its formula was replaced by the reserve points that are left. The Log quotes it.");
            formulas.push((cell, formula));
        }
    }
    formulas
}

/// Whose a campaign's field is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldOrigin {
    /// Its sheets have nothing on them to keep.
    BuiltIn,
    Player,
}

/// Gives a field's table the rows of `sheet`, which is what it would be if it were new.
fn restock<C: sheets::WrittenColumn>(
    (book, origin): (&Book, FieldOrigin),
    old: Option<&Table<C>>,
    sheet: NewSheet,
    edit: &mut Edit,
) -> Result<(), xlsx::XlsxError> {
    let Some(old) = old.filter(|_| origin == FieldOrigin::Player) else {
        return put(book, old.map(|old| old.sheet), C::SHEET, sheet, edit);
    };
    let rows = &sheet.rows[sheet.header_row.map_or(0, |row| row as usize + 1)..];
    // The field itself is not changed, so nothing that its copy lacks is lost.
    rewrite(old, rows, EarlierRows::Alike, edit, &mut Problems::default());
    for DropDown { cells, choices } in sheet.drop_downs {
        let col = C::ALL.get(cells.first.col as usize).and_then(|column| old.col(*column));
        let cells = col.map(|col| CellRange::from(CellRef::new(old.header_row + 1, col)));
        cells.into_iter().for_each(|cells| edit.relist(old.sheet, DropDown { cells, choices: choices.clone() }));
    }
    Ok(())
}

impl WorkbookReading {
    /// This workbook's field with other armies on it, as an ordinary workbook that has yet to be fought. Its Sides
    /// and Units sheets are made from `setup`, whose grid and ground should be the board's; its orders are cleared.
    pub fn redeploy(
        &self,
        setup: &Setup,
        commanders: PerSide<Commander>,
        origin: FieldOrigin,
    ) -> Result<Vec<u8>, Error> {
        let board = self.board.as_ref().ok_or_else(|| self.error(self.problems.errors.clone()))?;
        let book = &self.book;
        let rules = &self.rules;
        let mut problems = Problems::default();
        let mut write = || {
            let mut edit = Edit::new(book);
            let written = board::write(board, setup, &vec![None; board.counters.len()], &mut edit, &mut problems)?;
            let field = (book, origin);
            restock(field, self.sides.table.as_ref(), sheets::sides_sheet(setup, commanders, rules), &mut edit)?;
            restock(field, self.units_table.as_ref(), sheets::units_sheet(setup, rules), &mut edit)?;
            if let Some(table) = &self.orders.table {
                let names: Vec<String> = nations(setup).into_iter().map(|(name, _)| name).collect();
                restock(
                    field,
                    Some(table),
                    sheets::blank::<OrdersColumn>(DropDownWords::of(rules, &names)),
                    &mut edit,
                )?;
            }
            edit.save_as(self.name.workbook_extension());
            if let Some(old) = record::find(book) {
                edit.replace_sheet(old.id, Record { memory: written.memory, ..Record::default() }.sheet());
            }
            edit.recalculate_on_load();
            edit.to_bytes()
        };
        let bytes = write().map_err(|error| self.error(vec![Problem::general(format!("{error}."))]))?;
        if problems.errors.is_empty() { Ok(bytes) } else { Err(self.error(problems.errors)) }
    }
}

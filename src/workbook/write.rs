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
use crate::engine::history::EditRecord;
use crate::engine::rules::Ruleset;
use crate::problem::{Error, Location, Problem, Problems};
use crate::xlsx::{Book, CellRange, CellRef, DropDown, Edit, NewSheet, SheetId, XlsxError};

pub fn workbook(battle: &mut WorkbookBattle, problems: &mut Problems) -> Result<Vec<u8>, XlsxError> {
    let reading = &battle.reading;
    let book = &reading.book;
    let setup = battle.setup();
    let mut edit = Edit::new(book);

    let WrittenBoard { memory, mut formulas } =
        board::write(&battle.board, &setup, &battle.state.shown, &mut edit, problems)?;
    problems.warnings.extend(signature_warning(book));
    if let Some(table) = &reading.sides.table {
        let mut writer = TableWriter::new(table);
        for side in SideId::BOTH {
            if setup.reserves[side] != battle.state.standing.reserves[side] {
                formulas.extend(write_reserves(reading, &setup, side, &mut writer, &mut edit, problems));
            }
        }
    }
    for (cell, formula) in formulas {
        let formula = formula.trim_start_matches('=');
        let remark = EditRecord::Remark(format!("The formula in {cell} was replaced. It was ={formula}"));
        if !battle.state.run.edits.contains(&remark) {
            battle.state.run.edits.push(remark.clone());
            battle.state.chronicle.latest.edits.push(remark);
        }
    }

    let names = nation_names(&setup);
    let words = DropDownWords::of(&reading.rules, &names);
    battle.state.orders.write(book, words, battle.turn_options.as_deref(), &mut edit, problems)?;
    let wording = logs::write(battle, &mut edit, problems)?;

    let appointed = Some(battle.state.commanders);
    let table_edition = battle.reading.table_edition;
    let mut record =
        Record { memory, table_edition, appointed, wording, end: Some(setup), ..battle.state.record.clone() };
    record.secrets_until = logs::secrets_until(battle);
    record.runs.push(battle.state.run.clone());
    put_sheet(book, record::find(book).map(|sheet| sheet.id), record::SHEET, record.sheet(), &mut edit)?;
    edit.recalculate_on_load();
    edit.to_bytes()
}

fn nation_names(setup: &Setup) -> Vec<String> {
    nations(setup).into_iter().map(|(name, _)| name).collect()
}

pub fn signature_warning(book: &Book) -> Option<Problem> {
    let message = "This workbook is digitally signed, and the signature does not hold for the one that is saved. \
                   Sign that again.";
    book.is_signed().then(|| Problem::general(message))
}

/// Replaces a sheet of ours, or adds it under a name that is free.
pub fn put_sheet(
    book: &Book,
    old: Option<SheetId>,
    name: &str,
    sheet: NewSheet,
    edit: &mut Edit,
) -> Result<(), XlsxError> {
    match old {
        Some(id) => edit.replace_sheet(id, sheet),
        None => edit.add_sheet(&free_name(book, name), sheet)?,
    }
    Ok(())
}

/// Makes the Reserves column add up to what the side has left; a side spends its own before its allies'. Gives the
/// formulas that were replaced.
fn write_reserves(
    reading: &WorkbookReading,
    setup: &Setup,
    side: SideId,
    writer: &mut TableWriter<SidesColumn>,
    edit: &mut Edit,
    problems: &mut Problems,
) -> Vec<(Location, String)> {
    let has_column = reading.sides.table.as_ref().is_some_and(|table| table.col(SidesColumn::Reserves).is_some());
    if !has_column {
        return Vec::new();
    }
    let mut left = setup.reserves[side];
    let mut formulas = Vec::new();
    let allies_first = nations(setup).into_iter().rev().filter(|(_, id)| *id == side);
    for (name, _) in allies_first {
        let Some(row) = reading.sides.row(&name) else { continue };
        let share = if row.nation.ally_of.is_some() { row.reserves.min(left) } else { left };
        left -= share;
        if share == row.reserves {
            continue;
        }
        let replaced = writer.update(row.row, SidesColumn::Reserves, share.into(), |_| false, edit);
        if let Some((cell, formula)) = replaced {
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
fn replace_rows<C: sheets::WrittenColumn>(
    book: &Book,
    origin: FieldOrigin,
    old: Option<&Table<C>>,
    sheet: NewSheet,
    edit: &mut Edit,
) -> Result<(), XlsxError> {
    let old = match old {
        Some(old) if origin == FieldOrigin::Player => old,
        _ => return put_sheet(book, old.map(|old| old.sheet), C::SHEET, sheet, edit),
    };
    let first_row = sheet.header_row.map_or(0, |row| row as usize + 1);
    // The field itself is not changed, so nothing that its copy lacks is lost.
    rewrite(old, &sheet.rows[first_row..], EarlierRows::Alike, edit, &mut Problems::default());

    for DropDown { cells, choices } in sheet.drop_downs {
        let Some(column) = C::ALL.get(cells.first.col as usize) else { continue };
        let Some(col) = old.col(*column) else { continue };
        let cells = CellRange::from(CellRef::new(old.header_row + 1, col));
        edit.change_drop_down(old.sheet, DropDown { cells, choices });
    }
    Ok(())
}

impl WorkbookReading {
    /// This workbook's field with other armies on it, as an ordinary workbook that has yet to be fought. Its Sides
    /// and Units sheets are made from `setup`, whose grid and ground should be the board's; its orders are cleared.
    /// `rules` are its own, with those armies' names in them, and `side_meant` gives the side that a name on its sheets
    /// stands for.
    pub fn redeploy(
        &self,
        setup: &Setup,
        rules: &Ruleset,
        side_meant: &dyn Fn(&str) -> Option<SideId>,
        commanders: PerSide<Commander>,
        origin: FieldOrigin,
    ) -> Result<Vec<u8>, Error> {
        let board = self.board.as_ref().ok_or_else(|| self.error(self.problems.errors.clone()))?;
        let mut problems = Problems::default();
        let mut edit = Edit::new(&self.book);
        self.restate_scenario(rules, &mut edit);
        self.house_rules.rename_in_known_to(&|name| Some(setup.sides[side_meant(name)?].name.clone()), &mut edit);
        let none_kept = vec![None; board.counters.len()];
        let written = board::write(board, setup, &none_kept, &mut edit, &mut problems);
        match written.and_then(|written| self.write_deployment(edit, written, setup, rules, commanders, origin)) {
            Ok(bytes) if problems.errors.is_empty() => board::with_guessed_key(bytes, self, board),
            Ok(_) => Err(self.error(problems.errors)),
            Err(error) => Err(Error::from(error).in_file(&self.name)),
        }
    }

    /// The tables, once the board has been `written`.
    fn write_deployment(
        &self,
        mut edit: Edit,
        written: WrittenBoard,
        setup: &Setup,
        rules: &Ruleset,
        commanders: PerSide<Commander>,
        origin: FieldOrigin,
    ) -> Result<Vec<u8>, XlsxError> {
        let book = &self.book;
        let sides = sheets::sides_sheet(setup, commanders, rules);
        replace_rows(book, origin, self.sides.table.as_ref(), sides, &mut edit)?;
        replace_rows(book, origin, self.units_table.as_ref(), sheets::units_sheet(setup, rules), &mut edit)?;
        if let Some(table) = &self.orders.table {
            let no_orders = sheets::blank::<OrdersColumn>(DropDownWords::of(rules, &nation_names(setup)));
            replace_rows(book, origin, Some(table), no_orders, &mut edit)?;
        }

        edit.save_as(self.name.workbook_extension());
        if let Some(old) = record::find(book) {
            edit.replace_sheet(old.id, Record { memory: written.memory, ..Record::default() }.sheet());
        }
        edit.recalculate_on_load();
        edit.to_bytes()
    }
}

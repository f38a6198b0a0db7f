//! Bringing the player's workbook up to date: the board, the tables that the battle touched, and our own sheets.

use super::board::{self, Written};
use super::record::{self, Record};
use super::sheets::{self, Column, Lists, SidesColumn, UnitsColumn, free_name};
use super::shown_position::nations;
use super::{Battle, Survey, logs};
use crate::engine::battle::{PerSide, Setup, SideId};
use crate::engine::commander::Commander;
use crate::engine::history::Edit as HandEdit;
use crate::problem::{Error, Location, Problem, Problems};
use crate::xlsx::{self, Book, Edit, NewSheet, SheetId};

pub fn workbook(battle: &mut Battle, problems: &mut Problems) -> Result<Vec<u8>, xlsx::Error> {
    let (survey, setup) = (&battle.survey, battle.setup());
    let (book, mut edit) = (&survey.book, Edit::new(&survey.book));
    let Written { memory, mut formulas } =
        board::write(&battle.board, &setup, &battle.state.shown, &mut edit, problems)?;
    for side in SideId::BOTH.into_iter().filter(|side| setup.reserves[*side] != battle.state.standing.reserves[*side]) {
        formulas.extend(write_reserves(survey, &setup, side, &mut edit, problems));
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
    let lists = Lists { troops: &survey.rules.troops, nations: &names };
    battle.state.orders.write(book, lists, battle.awaits_orders, &mut edit)?;
    let wording = logs::write(battle, &mut edit, problems)?;
    let mut record = Record { memory, wording, end: Some(setup), ..battle.state.record.clone() };
    record.runs.push(battle.state.run.clone());
    put(book, record::find(book).map(|sheet| sheet.id), record::SHEET, record.sheet(), &mut edit)?;
    edit.recalculate_on_load();
    edit.to_bytes()
}

/// Replaces a sheet of ours, or adds it under a name that is free.
pub fn put(book: &Book, old: Option<SheetId>, name: &str, sheet: NewSheet, edit: &mut Edit) -> Result<(), xlsx::Error> {
    match old {
        Some(id) => edit.replace_sheet(id, sheet),
        None => edit.add_sheet(&free_name(book, name), sheet)?,
    }
    Ok(())
}

/// Makes the Reserves column add up to what the side has left; a side spends its own before its allies'. Gives the
/// formulas that were replaced.
fn write_reserves(
    survey: &Survey,
    setup: &Setup,
    side: SideId,
    edit: &mut Edit,
    problems: &mut Problems,
) -> Vec<(Location, String)> {
    let (mut left, mut formulas) = (setup.reserves[side], Vec::new());
    let army = nations(setup).into_iter().rev().filter(|(_, id)| *id == side);
    for row in army.filter_map(|(name, _)| survey.sides.row(&name)) {
        let share = if row.nation.ally_of.is_some() { row.reserves.min(left) } else { left };
        left -= share;
        let Some((table, (at, formula))) = survey.sides.table.as_ref().zip(row.reserves_cell.as_ref()) else {
            continue;
        };
        if share != row.reserves {
            edit.set_cell(table.sheet, *at, share);
            if let Some(formula) = formula {
                let cell = Location::cells(&table.name, *at);
                problems
                    .warn(&cell, "Its formula was replaced by the reserve points that are left. The Log quotes it.");
                formulas.push((cell, formula.clone()));
            }
        }
    }
    formulas
}

impl Survey {
    /// This workbook's field with other armies on it, as an ordinary workbook that has yet to be fought. Its Sides
    /// and Units sheets are made from `setup`, whose grid and ground should be the board's; its orders are cleared.
    pub fn redeploy(&self, setup: &Setup, commanders: PerSide<Commander>) -> Result<Vec<u8>, Error> {
        let board = self.board.as_ref().ok_or_else(|| self.error(self.problems.errors.clone()))?;
        let (book, troops, mut problems) = (&self.book, &self.rules.troops, Problems::default());
        let mut write = || {
            let mut edit = Edit::new(book);
            let written = board::write(board, setup, &vec![None; board.counters.len()], &mut edit, &mut problems)?;
            let (sides, units) =
                (self.sides.table.as_ref().map(|it| it.sheet), self.units_table.as_ref().map(|it| it.sheet));
            put(book, sides, SidesColumn::SHEET, sheets::sides_sheet(setup, commanders, troops), &mut edit)?;
            put(book, units, UnitsColumn::SHEET, sheets::units_sheet(setup, troops), &mut edit)?;
            if let Some(table) = &self.orders.table {
                let names: Vec<String> = nations(setup).into_iter().map(|(name, _)| name).collect();
                edit.replace_sheet(
                    table.sheet,
                    sheets::blank::<sheets::OrdersColumn>(Lists { troops, nations: &names }),
                );
            }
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

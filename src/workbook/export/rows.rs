//! A battle's four tables. The Casualties and Log sheets have the same rows as the files.

use std::collections::BTreeMap;

use super::{DataTable, forces_by_nation};
use crate::engine::battle::{Setup, Square};
use crate::engine::history::{Chronicle, LogRow};
use crate::engine::rules::Ruleset;
use crate::words::{Worded, worded};
use crate::workbook::board::square_text;
use crate::workbook::stakes::without_ambushes;
use crate::xlsx::Content;

worded! {
    pub enum CasualtyColumn {
        Battle = "Battle",
        Turn = "Turn",
        Phase = "Phase",
        Side = "Side",
        Nation = "Nation",
        Unit = "Unit",
        Type = "Type",
        Square = "Square",
        Fate = "Fate",
        Loss = "Loss",
    }
}

worded! {
    pub enum LogColumn {
        Battle = "Battle",
        Turn = "Turn",
        Phase = "Phase",
        Side = "Side",
        Square = "Square",
        Target = "Target",
        Unit = "Unit",
        Type = "Type",
        Dice = "Dice",
        Modifier = "Modifier",
        Outcome = "Outcome",
        Text = "Text",
    }
}

/// The names of the files, in the order of [`tables`].
pub const TABLES: [&str; 4] = ["casualties.csv", "forces.csv", "log.csv", "board.csv"];

pub fn tables(battle: &str, chronicle: &Chronicle) -> [DataTable; 4] {
    let setup = chronicle.latest.setup();
    let rules = &chronicle.latest.scenario.rules;
    [
        casualties(battle, chronicle),
        forces(battle, &without_ambushes(&setup)),
        log(battle, chronicle),
        board(&setup, rules),
    ]
}

pub fn casualties(battle: &str, chronicle: &Chronicle) -> DataTable {
    let mut table = DataTable::new(CasualtyColumn::words().map(str::to_lowercase));
    let sides = &chronicle.latest.scenario.sides;
    for row in chronicle.casualties() {
        table.rows.push(vec![
            battle.into(),
            row.turn.into(),
            row.phase.word().into(),
            (&sides[row.side].name).into(),
            row.nation.into(),
            row.unit.into(),
            row.kind.into(),
            row.square.to_string().into(),
            row.fate.word().into(),
            row.loss.into(),
        ]);
    }
    table
}

pub fn log(battle: &str, chronicle: &Chronicle) -> DataTable {
    log_of(battle, chronicle, chronicle.log())
}

pub fn log_of(battle: &str, chronicle: &Chronicle, rows: Vec<LogRow>) -> DataTable {
    let mut table = DataTable::new(LogColumn::words().map(str::to_lowercase));
    let sides = &chronicle.latest.scenario.sides;
    let square = |square: Option<Square>| Content::from(square.map(|square| square.to_string()));
    for row in rows {
        let outcome = match row.outcome.parse::<i32>() {
            Ok(number) => Content::from(number),
            Err(_) => Content::from(&row.outcome),
        };
        table.rows.push(vec![
            battle.into(),
            row.turn.into(),
            row.phase.into(),
            row.side.map(|side| &sides[side].name).into(),
            square(row.square),
            square(row.target),
            row.unit.into(),
            row.kind.into(),
            faces_text(&row.dice).into(),
            row.modifier.into(),
            outcome,
            row.text.into(),
        ]);
    }
    table
}

/// `3 5 6`.
fn faces_text(faces: &[u8]) -> String {
    let mut text = String::new();
    for face in faces {
        if !text.is_empty() {
            text.push(' ');
        }
        text.push(char::from(b'0' + face));
    }
    text
}

pub fn forces(battle: &str, setup: &Setup) -> DataTable {
    let mut table = DataTable::new(["battle", "side", "nation", "type", "start", "lost", "left"]);
    for force in forces_by_nation(setup) {
        let words = [battle, &setup.sides[force.side].name, force.nation, force.kind].map(Content::from);
        let counts = [force.strength.start, force.strength.lost, force.strength.left()].map(Content::from);
        table.rows.push(words.into_iter().chain(counts).collect());
    }
    table
}

/// The field as typed text, with its margin labels, so that saved as a workbook it is a board again.
pub fn board(setup: &Setup, rules: &Ruleset) -> DataTable {
    let letters = (0..setup.grid.columns()).map(|column| Square::new(column, 0).letter().to_string());
    let mut table = DataTable::new([String::new()].into_iter().chain(letters));
    let mut wings = BTreeMap::<Square, Vec<_>>::new();
    for unit in &setup.units {
        if let Some(square) = unit.place.square() {
            wings.entry(square).or_default().push(unit);
        }
    }
    for row in 0..setup.grid.rows() {
        let mut cells = vec![Content::from(row + 1)];
        for column in 0..setup.grid.columns() {
            let square = Square::new(column, row);
            let ground = setup.ground.get(&square).copied().unwrap_or_default();
            cells.push(square_text(ground, wings.remove(&square).unwrap_or_default(), rules).into());
        }
        table.rows.push(cells);
    }
    table
}

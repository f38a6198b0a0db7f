//! Writing the Record.

use super::position::{self, unit_number};
use super::read::TROOP_VALUES;
use super::{CommandSpell, FORMAT, FORMAT_ENTRY, Record, RecordRows, check};
use crate::engine::battle::PerSide;
use crate::engine::history::{Die, EditRecord, RecordedRun, TurnRecord};
use crate::engine::rules::settings::SETTINGS;
use crate::engine::rules::{Combat, EventTable, Ruleset, SpecialRule, VictoryRow};
use crate::words::Worded;
use crate::workbook::sheets::{EventsColumn, Override, TableEdition, TerrainColumn};
use crate::xlsx::{NewCell, NewSheet, Rgb, Style};

/// The most dice or choices in one cell, which keeps it far below any spreadsheet's limit.
const PER_CELL: usize = 400;
const CHECK_COLUMN: usize = 1;

impl Record {
    pub fn sheet(&self) -> NewSheet {
        let widths = [17.0, 9.0, 22.0, 30.0].into_iter().chain([15.0; 9]).collect();
        let mut sheet = NewSheet { widths, tab_colour: Some(Rgb(0x00A6_A6A6)), ..NewSheet::default() };
        let help = "Boardless keeps this sheet so that the battle can go on and be verified. Change the board or the other sheets, but not this one.";
        sheet.push_row(Style::Note, [help]);
        sheet.push_header(super::rows::HEADINGS);
        let mut last_check = String::new();
        for mut row in self.rows().0 {
            last_check = check(FORMAT, &last_check, &row);
            let style = if matches!(row[0].as_str(), "run" | "opening" | "end") { Style::Bold } else { Style::Plain };
            row.insert(CHECK_COLUMN, last_check.clone());
            let mut cells: Vec<NewCell> = row.into_iter().map(|text| NewCell::new(text, style)).collect();
            cells[CHECK_COLUMN].style = Style::Note;
            sheet.rows.push(cells);
        }
        sheet
    }

    fn rows(&self) -> RecordRows {
        let mut rows = RecordRows::default();
        rows.add(FORMAT_ENTRY, &[&FORMAT]);
        rows.add(TableEdition::ENTRY, &[&self.table_edition]);
        rows.add("name", &[&self.name]);
        rows.add("wording", &[&self.wording]);
        if let Some(turn) = &self.secrets_until {
            rows.add("ambush hidden", &[turn]);
        }
        for (entry, value) in self.memory.to_rows() {
            rows.add(&entry, &[&value]);
        }
        for (entry, overrides) in [("set", &self.overrides), ("commander", &self.appointments)] {
            for Override { name, value, sheet } in overrides {
                rows.add(entry, &[name, value, sheet]);
            }
        }
        if let Some(PerSide([first, second])) = &self.appointed {
            rows.add("appointed", &[first, second]);
        }
        for CommandSpell { from_turn, commanders: PerSide([first, second]) } in &self.spells {
            rows.add("commanded", &[first, second, from_turn]);
        }
        let mut last_rules = None;
        for (number, run) in (1..).zip(&self.runs) {
            rows.add("run", &[&number]);
            rows.add("seed", &[&run.seed]);
            if last_rules == Some(&run.rules) {
                rows.add("same rules", &[]);
            } else {
                write_rules(&run.rules, &mut rows);
            }
            last_rules = Some(&run.rules);
            write_play(run, &mut rows);
        }
        if let (Some(end), Some(rules)) = (&self.end, last_rules) {
            position::write("end", end, &rules.terrains, &mut rows);
        }
        rows.add("last row", &[]);
        rows
    }
}

/// In full, so that a later release's defaults cannot alter the battle.
fn write_rules(rules: &Ruleset, rows: &mut RecordRows) {
    for setting in SETTINGS {
        rows.add("setting", &[&setting.name, &setting.get(&rules.settings)]);
    }
    for kind in rules.troops.iter() {
        rows.add_all("troop type", TROOP_VALUES.map(|column| column.get(kind)));
    }
    for row in rules.terrains.rows() {
        rows.add_all("terrain type", TerrainColumn::ALL.iter().map(|column| column.get(row)));
    }
    if rules.settings.events || rules.events != EventTable::default() {
        for event in rules.events.rows() {
            rows.add_all("event", EventsColumn::ALL.iter().map(|column| column.get(event)));
        }
    }
    for rule in &rules.special_rules {
        rows.add_all("special rule", SpecialRule::CELLS.iter().map(|cell| rule.cell(*cell).to_owned()));
    }
    for row in &rules.victory {
        rows.add_all("victory", VictoryRow::CELLS.iter().map(|cell| row.cell(*cell).to_owned()));
    }
    if rules.settings.combat == Combat::Rating {
        for chart in rules.charts.tables() {
            for row in &chart.rows {
                rows.add_all("chart", std::iter::once(chart.name.to_string()).chain(row.iter().cloned()));
            }
        }
    }
}

fn write_play(run: &RecordedRun, rows: &mut RecordRows) {
    position::write("opening", &run.opening, &run.rules.terrains, rows);
    if let Some(seed) = run.begun_seed {
        rows.add("begun seed", &[&seed]);
    }
    for edit in &run.edits {
        match edit {
            EditRecord::Removed { unit, square, points } => {
                rows.add("edit", &[&"removed", &unit_number(*unit), square, points])
            }
            EditRecord::Damaged { unit, square, points } => {
                rows.add("edit", &[&"damaged", &unit_number(*unit), square, points])
            }
            EditRecord::Moved { unit, from, to } => rows.add("edit", &[&"moved", &unit_number(*unit), from, to]),
            EditRecord::Added { unit, square } => rows.add("edit", &[&"added", &unit_number(*unit), square]),
            EditRecord::Remark(text) => rows.add("edit", &[&"remark", text]),
        }
    }
    let mut number = u32::from(run.opening.progress.turn) + 1;
    for turn in &run.turns {
        write_turn("turn", number, turn, rows);
        number += 1;
    }
    if let Some(turn) = &run.unfinished {
        write_turn("unfinished", number, turn, rows);
    }
}

/// A long turn runs on into rows called `more`.
fn write_turn(entry: &str, number: u32, turn: &TurnRecord, rows: &mut RecordRows) {
    let longest = turn.dice.len().max(turn.choices.len());
    let row_count = longest.div_ceil(PER_CELL).max(1);
    for part in 0..row_count {
        let written = part * PER_CELL;
        let dice: Vec<_> = turn.dice.iter().skip(written).take(PER_CELL).map(die_text).collect();
        let choices: Vec<_> = turn.choices.iter().skip(written).take(PER_CELL).map(ToString::to_string).collect();
        let entry = if part == 0 { entry } else { "more" };
        rows.add(entry, &[&number, &dice.join(" "), &choices.join(", ")]);
    }
}

/// A star marks a die that the player rolled.
fn die_text(die: &Die) -> String {
    if die.own { format!("{}*", die.face) } else { die.face.to_string() }
}

//! The column Known to, of Victory and Events. It says whose brief a row is in, and is no part of the rules.

use super::HouseRules;
use super::sheets::{Column, EventsColumn, Row, Table, VictoryColumn};
use crate::engine::battle::{PerSide, SideId};
use crate::problem::Problems;
use crate::words::{Worded, pick, worded};
use crate::xlsx::{CellRef, Edit};

worded! {
    /// What the column may say besides a side's name.
    pub enum KnownToWord {
        Both = "both" | "both sides" | "all" | "everyone" | "everybody" | "public",
        Nobody = "nobody" | "no one" | "none" | "neither" | "umpire" | "the umpire" | "secret",
    }
}

/// Who knows of a row. `None` where its cell is empty.
pub type KnownTo = Option<PerSide<bool>>;

/// Each list is in the order of the battle's rules.
#[derive(Default)]
pub struct RowSecrets {
    pub victory: Vec<KnownTo>,
    pub special_rules: Vec<KnownTo>,
    /// The random events that have something in the column, by name.
    pub events: Vec<(String, PerSide<bool>)>,
}

impl RowSecrets {
    /// Whether any row is kept from either side.
    pub fn are_any(&self) -> bool {
        let rows = self.victory.iter().chain(&self.special_rules).flatten();
        rows.chain(self.events.iter().map(|(_, sides)| sides)).any(|sides| sides.0.contains(&false))
    }
}

fn read_sides(text: &str, nations: &[(String, SideId)]) -> Result<PerSide<bool>, String> {
    let side_named = |name: &str| {
        let place = pick(name.trim(), nations.iter().map(|(name, _)| name.as_str()), "one of the sides")?;
        Ok::<_, String>(nations[place].1)
    };
    if let Ok(named) = side_named(text) {
        return Ok(PerSide::from_fn(|side| side == named));
    }
    if let Some(word) = KnownToWord::from_word(text) {
        return Ok(PerSide([word == KnownToWord::Both; 2]));
    }

    let mut sides = PerSide([false; 2]);
    for name in text.trim_end_matches(" only").split([',', ';', '&', '/']).flat_map(|part| part.split(" and ")) {
        let side =
            side_named(name).map_err(|why| format!("{why} Give the side that knows of this, both or nobody."))?;
        sides[side] = true;
    }
    Ok(sides)
}

impl HouseRules {
    pub fn secrets(&self, nations: &[(String, SideId)], problems: &mut Problems) -> RowSecrets {
        let read = |text: &str| read_sides(text, nations);
        let mut secrets = RowSecrets::default();
        for row in self.victory.iter().flat_map(Table::whole_rows) {
            secrets.victory.push(row.read(VictoryColumn::KnownTo, problems, read));
        }
        for row in self.events.iter().flat_map(Table::special_rows) {
            secrets.special_rules.push(row.read(EventsColumn::KnownTo, problems, read));
        }
        for row in self.events.iter().flat_map(Table::live_rows) {
            if let Some(sides) = row.read(EventsColumn::KnownTo, problems, read) {
                secrets.events.push((row.text(EventsColumn::Event), sides));
            }
        }
        secrets
    }

    /// Retypes each cell of the column whose side has a `new_name`.
    pub fn rename_in_known_to(&self, new_name: &dyn Fn(&str) -> Option<String>, edit: &mut Edit) {
        rename(self.victory.as_ref(), VictoryColumn::KnownTo, new_name, edit);
        rename(self.events.as_ref(), EventsColumn::KnownTo, new_name, edit);
    }
}

fn rename<C: Column>(table: Option<&Table<C>>, column: C, new_name: &dyn Fn(&str) -> Option<String>, edit: &mut Edit) {
    let Some(table) = table else { return };
    let Some(col) = table.col(column) else { return };
    let is_filled = |row: &Row<C>| !row.is_empty(column);
    for row in table.rows().filter(is_filled) {
        if let Some(name) = new_name(&row.text(column)) {
            edit.set_cell(table.sheet, CellRef::new(row.number, col), name);
        }
    }
}

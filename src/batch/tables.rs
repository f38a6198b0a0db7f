//! The rows of a batch's books.

use std::collections::HashMap;

use super::SettledBattle;
use crate::engine::battle::SideId;
use crate::file_name::FileName;
use crate::words::Worded;
use crate::workbook::export::{CasualtyColumn, DataTable};
use crate::xlsx::Content;

/// Excel would round a number of more than 15 digits.
const LEAST_ROUNDED: u64 = 10_u64.pow(15);

/// Battles with one title go by the names of their outputs, so that each row of the books belongs to one battle.
pub fn tell_apart(battles: &mut [SettledBattle]) {
    for rename in [FileName::stem, FileName::last] {
        let mut titles = HashMap::<String, u32>::new();
        for battle in battles.iter() {
            *titles.entry(battle.name.to_lowercase()).or_default() += 1;
        }
        for battle in battles.iter_mut().filter(|battle| titles.get(&battle.name.to_lowercase()) != Some(&1)) {
            battle.name = rename(&battle.output);
        }
    }
}

pub fn results(battles: &[SettledBattle]) -> DataTable {
    let mut table = DataTable::new([
        "battle",
        "winner",
        "reason",
        "turns",
        "first_side",
        "first_start",
        "first_lost",
        "second_side",
        "second_start",
        "second_lost",
        "difference",
        "seed",
        "file",
    ]);
    for battle in battles {
        let reason = battle.ending.map_or("unfinished", Worded::word);
        let mut row = vec![(&battle.name).into(), battle.winner_name().into(), reason.into(), battle.turns.into()];
        for side in SideId::BOTH {
            row.extend([
                (&battle.sides[side]).into(),
                battle.strength[side].start.into(),
                battle.strength[side].lost.into(),
            ]);
        }
        let seed = if battle.seed < LEAST_ROUNDED { battle.seed.into() } else { battle.seed.to_string().into() };
        row.extend([battle.difference().into(), seed, battle.output.last().into()]);
        table.rows.push(row);
    }
    table
}

pub fn casualties(battles: &[SettledBattle]) -> DataTable {
    let mut table = DataTable::new(CasualtyColumn::words().map(str::to_lowercase));
    for battle in battles {
        for row in &battle.casualties.rows {
            let mut named = vec![Content::from(&battle.name)];
            named.extend(row.iter().skip(1).cloned());
            table.rows.push(named);
        }
    }
    table
}

//! A unit that Returns is several in the Record: the first, and each that took the place of the last. When the player
//! renames it, they all take the new name, so that its row and the rows that name it still mean them.

use super::sheets::UnitRow;
use crate::engine::battle::{Setup, UnitSetup};
use crate::engine::rules::Ruleset;
use crate::words::{name_key, same};

/// `units` are those of the last run's `end`, with what the board now says of them.
pub fn follow(units: &mut [UnitSetup], end: &Setup, rows: &[UnitRow], rules: &Ruleset) {
    for (index, was) in end.units.iter().enumerate() {
        let Some(old_name) = &was.name else { continue };
        if rows.iter().any(|row| is_called(row.name.as_ref(), old_name)) {
            continue;
        }
        let is_awaited = was.returns && was.place.is_lost() && !is_replaced(index, units);
        if is_awaited && let Some(row) = row_renamed(&units[index], units, rows, rules) {
            units[index].name.clone_from(&row.name);
            units[index].listed = Some(row.index);
        }
        if units[index].name.is_some() && units[index].name != was.name {
            hand_back_name(index, units);
        }
    }
}

fn is_called(own: Option<&String>, name: &str) -> bool {
    own.is_some_and(|own| name_key(own) == name_key(name))
}

fn is_replaced(index: usize, units: &[UnitSetup]) -> bool {
    units.iter().any(|unit| unit.replaces.is_some_and(|lost| lost.index() == index))
}

/// A unit that waits to return has no counter, so its row is known by having a name that no unit has.
fn row_renamed<'r>(unit: &UnitSetup, units: &[UnitSetup], rows: &'r [UnitRow], rules: &Ruleset) -> Option<&'r UnitRow> {
    let may_be_its = |row: &&UnitRow| {
        let is_new_name =
            row.name.as_ref().is_some_and(|name| !units.iter().any(|it| is_called(it.name.as_ref(), name)));
        let is_of_nation = row.nation.as_ref().is_none_or(|(nation, _)| same(nation, &unit.nation));
        row.returns && is_new_name && is_of_nation && rules.troops.find(&unit.kind) == Some(row.kind)
    };
    let listed = unit.listed?;
    rows.iter().filter(may_be_its).min_by_key(|row| row.index.abs_diff(listed))
}

/// Gives the unit's name to all those whose place it has taken.
fn hand_back_name(mut index: usize, units: &mut [UnitSetup]) {
    while let Some(lost) = units[index].replaces.map(|lost| lost.index()).filter(|lost| *lost < index) {
        units[lost].name = units[index].name.clone();
        units[lost].listed = units[index].listed;
        index = lost;
    }
}

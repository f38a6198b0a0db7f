//! The numbers by which realms and provinces are known, whatever the player calls them.

use std::collections::{HashMap, HashSet};

use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::words::name_key;
use crate::workbook::sheets::{Column, Table, name};

/// Each number with the name that it has.
pub type NumberedNames = Vec<(u32, String)>;

#[derive(Clone, Default)]
pub struct MapRegister {
    /// Both are in the order of the theatre's lists.
    pub realms: NumberedNames,
    pub provinces: NumberedNames,
}

/// A row of Realms or Provinces.
pub struct NumberedRow {
    pub name: String,
    pub place: Location,
    pub number: Option<(u32, Location)>,
}

/// The faults of the names are left to those who read the rest of each row.
pub fn rows_of<C: Column>(table: &Table<C>, names: C, numbers: C, problems: &mut Problems) -> Vec<NumberedRow> {
    let mut rows = Vec::new();
    for row in table.rows() {
        let Some(name) = row.read(names, &mut Problems::default(), name) else { continue };
        let number = row.read(numbers, problems, |text| number(text, 1, 999_999));
        rows.push(NumberedRow { name, place: row.place(names), number: number.map(|it| (it, row.place(numbers))) });
    }
    rows
}

/// Each name that was in the register, with the other that its number's row has now. A row whose name is known and
/// whose number is another's could mean either, and is refused.
pub fn renamed<'r>(
    register: &'r NumberedNames,
    rows: &'r [NumberedRow],
    problems: &mut Problems,
) -> Vec<(&'r str, &'r str)> {
    let by_name: HashMap<String, &(u32, String)> = register.iter().map(|it| (name_key(&it.1), it)).collect();
    let by_number: HashMap<u32, &str> = register.iter().map(|(number, name)| (*number, &**name)).collect();
    let mut claimed: HashSet<String> = rows.iter().map(|row| name_key(&row.name)).collect();
    let mut renames = Vec::new();
    for row in rows {
        match (by_name.get(&name_key(&row.name)), &row.number) {
            (Some((own, _)), Some((number, cell))) if number != own => {
                let why = match by_number.get(number) {
                    Some(other) => format!(
                        "This row has the number of {other}, and the name of another. To exchange two names, give one \
                         a third name for a run. If this is {}, put back {own} at {cell}, or clear it.",
                        row.name
                    ),
                    None => format!("{} has the number {own}. Put that back at {cell}, or clear it.", row.name),
                };
                problems.error(&row.place, why);
            }
            (Some((_, was)), _) if *was != row.name => renames.push((&**was, &*row.name)),
            // A row that was copied has the number of one that is still there, and is new.
            (None, Some((number, _))) => {
                if let Some(was) = by_number.get(number)
                    && claimed.insert(name_key(was))
                {
                    renames.push((*was, &*row.name));
                }
            }
            _ => {}
        }
    }
    renames
}

/// These names, each with the number that it had or else a new one.
pub fn renumbered<'n>(register: &NumberedNames, names: impl Iterator<Item = &'n String>) -> NumberedNames {
    let by_name: HashMap<String, u32> = register.iter().map(|(number, name)| (name_key(name), *number)).collect();
    let mut last = register.iter().map(|(number, _)| *number).max().unwrap_or(0);
    let mut numbered = Vec::new();
    for name in names {
        let number = by_name.get(&name_key(name)).copied().unwrap_or_else(|| {
            last += 1;
            last
        });
        numbered.push((number, name.clone()));
    }
    numbered
}

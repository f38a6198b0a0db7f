//! The Recruits sheet.

use crate::campaign::rules::names::name_key;
use crate::campaign::rules::recruits::{RecruitType, Recruits};
use crate::engine::battle::Arm;
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, suggestion, worded};
use crate::workbook::sheets::{Column, Table, name};

const MOST_ROWS: usize = 500;

worded! {
    pub enum RecruitsColumn {
        Type = "Type" | "troop type" | "unit type",
        Weight = "Weight" | "chance" | "share",
        Nation = "Nation" | "realm",
        Called = "Called",
    }
}

impl Column for RecruitsColumn {
    const SHEET: &'static str = "Recruits";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Type], &[Self::Weight]];
}

/// Gives the cell of each type too.
pub fn read(
    table: Option<Table<RecruitsColumn>>,
    nations: &[&str],
    problems: &mut Problems,
) -> (Vec<Location>, Recruits) {
    use RecruitsColumn as C;
    let mut drafts = Vec::new();
    let nation = |text: &str| {
        let key = Some(name_key(text)).filter(|key| nations.iter().any(|it| name_key(it) == *key));
        key.ok_or_else(|| format!("No army is of the nation \"{text}\".{}", suggestion(text, nations.to_vec())))
    };
    for (index, row) in table.iter().flat_map(Table::rows).enumerate() {
        if index == MOST_ROWS {
            problems.error(row.place(C::Type), "The limit is 500 kinds of recruit. Delete the rows from here down.");
            break;
        }
        let troops = |text: &str| match Arm::from_word(text) {
            Some(Arm::General) => Err("Generals are appointed as they are needed. Give a type of troops.".to_owned()),
            _ => name(text),
        };
        let kind = row.need(C::Type, "a troop type, such as infantry", problems, troops);
        let weight = row.need(C::Weight, "how often it is raised, such as 3", problems, |it| number(it, 0, 1000));
        let nation = row.read(C::Nation, problems, nation);
        let called = row.read(C::Called, problems, name);
        if let (Some(kind), Some(weight @ 1..)) = (kind, weight) {
            drafts.push((row.place(C::Type), RecruitType { kind, weight, nation, called }));
        }
    }
    // So that sorting the sheet changes nothing.
    drafts.cold_sort_by_key(|(_, draft)| (name_key(&draft.kind), draft.called.clone(), draft.weight));
    let (cells, types) = drafts.into_iter().unzip();
    (cells, Recruits(types))
}

//! Carrying a new name through Victory and Events, so that their rows still mean what they did.

use crate::engine::battle::{Place, Spot};
use crate::engine::rules::Ruleset;
use crate::engine::rules::script::{Criteria, RowCell, SideCriteria, SpecialRule, VictoryRow, Who};
use crate::words::{name_key, same};
use crate::workbook::WorkbookReading;
use crate::workbook::sheets::{Column, Row, Table, TableWriter, column_for};
use crate::xlsx::Edit;

#[derive(Clone, Copy, PartialEq)]
pub enum Renamed {
    Side,
    /// A unit, or a Group.
    Troops,
    Place,
}

#[derive(Clone)]
pub struct BattleRename {
    pub what: Renamed,
    pub old: String,
    pub new: String,
}

impl BattleRename {
    /// Whether the place had the old name.
    pub fn in_place(&self, place: &mut Place) -> bool {
        let mut is_changed = false;
        for part in &mut place.0 {
            if let Spot::Named(name) = &mut part.spot
                && self.what == Renamed::Place
                && same(without_article(name), without_article(&self.old))
            {
                name.clone_from(&self.new);
                is_changed = true;
            }
        }
        is_changed
    }

    fn in_who(&self, who: &mut Who) -> bool {
        let has_it = |name: &str| name_key(without_article(name)) == name_key(without_article(&self.old));
        let is_changed = self.what == Renamed::Troops && who.name.as_deref().is_some_and(has_it);
        if is_changed {
            who.name = Some(self.new.clone());
        }
        is_changed
    }

    fn in_criteria(&self, criteria: &mut Criteria) -> bool {
        let mut is_changed = false;
        for criterion in &mut criteria.0 {
            is_changed |= criterion.who.as_mut().is_some_and(|who| self.in_who(who));
            is_changed |= criterion.place.as_mut().is_some_and(|place| self.in_place(place));
        }
        is_changed
    }

    /// A cell that does not have the name stays in the player's own words.
    fn in_rows(&self, rules: &mut Ruleset) {
        if self.what == Renamed::Side {
            return rules.rename_side(&self.old, &self.new);
        }
        for row in &mut rules.victory {
            if let Ok(mut criteria) = Criteria::read(&row.condition)
                && self.in_criteria(&mut criteria)
            {
                row.condition = criteria.to_string();
            }
        }
        for rule in &mut rules.special_rules {
            if let Ok(mut condition) = SideCriteria::read(&rule.condition)
                && self.in_criteria(&mut condition.criteria)
            {
                rule.condition = condition.to_string();
            }
            if let Ok(mut who) = Who::read(&rule.who)
                && self.in_who(&mut who)
            {
                rule.who = who.to_string();
            }
            if let Ok(mut place) = Place::read(&rule.place)
                && self.in_place(&mut place)
            {
                rule.place = place.to_string();
            }
        }
    }
}

fn without_article(name: &str) -> &str {
    name.split_once(' ').filter(|(first, _)| first.eq_ignore_ascii_case("the")).map_or(name, |(_, rest)| rest)
}

/// Makes the renames, one after the other, in every row of the two tables, be it only half filled in.
pub fn follow(renames: &[BattleRename], reading: &WorkbookReading, edit: &mut Edit) {
    if renames.is_empty() {
        return;
    }
    let victory = reading.house_rules.victory.as_ref();
    let events = reading.house_rules.events.as_ref();
    let mut rules = reading.rules.clone();
    rules.victory = rows(victory).map(|row| VictoryRow::from_cells(|cell| text(&row, cell))).collect();
    rules.special_rules = rows(events).map(|row| SpecialRule::from_cells(|cell| text(&row, cell))).collect();
    for rename in renames {
        rename.in_rows(&mut rules);
    }
    let new_name = |name: &str| {
        let mut now = None;
        for rename in renames.iter().filter(|rename| rename.what == Renamed::Side) {
            if same(now.unwrap_or(name), &rename.old) {
                now = Some(&rename.new);
            }
        }
        now.map(str::to_owned)
    };
    reading.house_rules.rename_in_known_to(&new_name, edit);
    retype(victory, VictoryRow::CELLS, &|index, cell| rules.victory[index].cell(cell).to_owned(), edit);
    retype(events, SpecialRule::CELLS, &|index, cell| rules.special_rules[index].cell(cell).to_owned(), edit);
}

fn rows<C: Column>(table: Option<&Table<C>>) -> impl Iterator<Item = Row<'_, C>> {
    table.into_iter().flat_map(Table::rows)
}

fn text<C: Column>(row: &Row<C>, cell: RowCell) -> String {
    column_for(cell).map(|column| row.text(column)).unwrap_or_default()
}

/// `new` gives the text that a row's cell is to have. One that a formula works out is left to follow by itself.
fn retype<C: Column>(
    table: Option<&Table<C>>,
    cells: &[RowCell],
    new: &dyn Fn(usize, RowCell) -> String,
    edit: &mut Edit,
) {
    let Some(table) = table else { return };
    let mut writer = TableWriter::new(table);
    for (index, row) in table.rows().enumerate() {
        for &cell in cells {
            let Some(column) = column_for::<C>(cell) else { continue };
            let is_typed = row.cell(column).is_some_and(|cell| cell.formula.is_none());
            if is_typed && new(index, cell) != row.text(column) {
                writer.set(row.number, column, new(index, cell).into(), edit);
            }
        }
    }
}

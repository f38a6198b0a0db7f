//! What the player changed by hand since the last run, as edits for the log, or as orders for dragged wings.

use std::collections::BTreeSet;

use super::sheets::{Column, Drag, EventsColumn, SidesColumn, TerrainColumn, TroopsColumn, VictoryColumn};
use crate::engine::battle::{Condition, EntryPoint, Setup, SideId, Square, UnitId, UnitPlace, UnitSetup};
use crate::engine::history::{EditRecord, PlayedRun};
use crate::engine::rules::settings::SETTINGS;
use crate::engine::rules::{Game, Ruleset, SpecialRule};
use crate::words::listed;

/// Every difference between the end of one run and the opening of the next, each with its description. `old` is
/// the end of `before`, and `new` the opening of `after`.
pub fn edits(before: &PlayedRun, old: &Setup, after: &PlayedRun, new: &Setup) -> Vec<EditRecord> {
    let old_rules = &before.scenario.rules;
    let new_rules = &after.scenario.rules;
    let mut remarks = rule_changes(old_rules, new_rules);
    remarks.extend(changed("the field", &old.grid, &new.grid));
    for side in SideId::BOTH {
        remarks.extend(side_changes(old, new, side));
    }
    remarks.extend(ground_changes(old, old_rules, new, new_rules));
    for (name, squares) in &new.places {
        if let Some(before) = old.places.get(name) {
            let [before, now] = [before, squares].map(|squares| listed(squares.iter().map(Square::to_string), "and"));
            remarks.extend(changed(format_args!("the place {name}"), before, now));
        }
    }

    let mut edits = Vec::new();
    for (id, unit) in (0..).map(UnitId).zip(&new.units) {
        let Some(was) = old.units.get(id.index()) else {
            match unit.place.square() {
                Some(square) => edits.push(EditRecord::Added { unit: id, square }),
                None => remarks.push(format!("{} was added to those still to come", title(unit))),
            }
            continue;
        };
        let had = before.position().unit(id);
        let has = after.opening.unit(id);
        let points = if old_rules.takes_damage(had.kind) { had.health.left.total() } else { 1 };
        match (was.place, unit.place) {
            (UnitPlace::Lost(_) | UnitPlace::Exited(_), _) => {
                // Of a unit that returns, only the last to bear its name is told of.
                if was.name != unit.name && new.units.iter().all(|other| other.replaces != Some(id)) {
                    remarks.push(format!("{} became {}", title(was), title(unit)));
                }
                continue;
            }
            (_, UnitPlace::Lost(_)) => {
                edits.push(EditRecord::Removed { unit: id, square: last_seen(was, old), points });
                continue;
            }
            (UnitPlace::At(from), UnitPlace::At(to)) if from != to => {
                edits.push(EditRecord::Moved { unit: id, from, to })
            }
            (UnitPlace::Coming(..), UnitPlace::At(square)) => edits.push(EditRecord::Added { unit: id, square }),
            (then, UnitPlace::Coming(arrival)) if then != unit.place || was.enters != unit.enters => {
                remarks.push(format!("{} now arrives on {arrival} and enters at {}", title(unit), unit.enters));
            }
            _ => {}
        }

        remarks.extend(part_changes(was, unit));

        let points_lost = points.saturating_sub(has.health.left.total());
        let mut is_damaged = false;
        if let Some(square) = unit.place.square()
            && points_lost > 0
            && had.health.full == has.health.full
        {
            edits.push(EditRecord::Damaged { unit: id, square, points: points_lost });
            is_damaged = true;
        }

        // The renaming of a side is told once, and not for each of its units.
        let follows_its_side = was.nation == old.sides[was.side].name && unit.nation == new.sides[unit.side].name;
        let is_renamed = was.name != unit.name || (was.nation != unit.nation && !follows_its_side);
        let is_altered = was.kind != unit.kind || told_condition(was, is_damaged) != told_condition(unit, is_damaged);
        if is_renamed || is_altered {
            let place = unit.place.square().map(|square| format!(" at {square}")).unwrap_or_default();
            remarks.push(format!("{}{place} became {}", title(was), title(unit)));
        }
    }
    remarks.into_iter().map(by_hand).chain(edits).collect()
}

fn part_changes(was: &UnitSetup, unit: &UnitSetup) -> impl Iterator<Item = String> {
    let group = |unit: &UnitSetup| unit.group.clone().unwrap_or_else(|| "none".to_owned());
    let returns = |unit: &UnitSetup| if unit.returns { format!("yes, at {}", unit.enters) } else { "no".to_owned() };
    let changes = [
        changed(format_args!("the Group of {}", title(unit)), group(was), group(unit)),
        changed(format_args!("Returns for {}", title(unit)), returns(was), returns(unit)),
    ];
    changes.into_iter().flatten()
}

/// The part of a unit's condition in which a change earns a remark. Damage is told as an edit of its own.
fn told_condition(unit: &UnitSetup, is_damaged: bool) -> Condition {
    let health = if is_damaged { None } else { unit.condition.health };
    Condition { in_melee: false, health, ..unit.condition }
}

pub fn by_hand(remark: String) -> EditRecord {
    EditRecord::Remark(format!("By hand: {remark}."))
}

pub fn new_seed(old: u64, new: u64) -> Option<EditRecord> {
    changed("the seed", old, new).map(by_hand)
}

/// `Red infantry "Old Guard" (2/4)`.
fn title(unit: &UnitSetup) -> String {
    let mut title = format!("{} {}", unit.nation, unit.kind);
    if let Some(name) = &unit.name {
        title += &format!(" \"{name}\"");
    }
    let condition = unit.condition.to_string();
    if !condition.is_empty() {
        title += &format!(" ({condition})");
    }
    title
}

/// Where a loss is put down. A unit that never came is lost at its entry, or the middle of its own edge.
fn last_seen(unit: &UnitSetup, setup: &Setup) -> Square {
    let grid = &setup.grid;
    let edge = setup.sides[unit.side].edge;
    let is_middle =
        |square: &Square| grid.depth(*square, edge) == 0 && grid.file(*square, edge) == grid.frontage(edge) / 2;
    match (unit.place, &unit.enters) {
        (UnitPlace::At(square), _) | (_, &EntryPoint::At(square)) => square,
        _ => grid.squares().find(is_middle).unwrap_or_default(),
    }
}

fn changed(what: impl std::fmt::Display, old: impl ToString, new: impl ToString) -> Option<String> {
    let old = old.to_string();
    let new = new.to_string();
    (old != new).then(|| format!("{what} changed from {old} to {new}"))
}

pub fn rule_changes(old: &Ruleset, new: &Ruleset) -> Vec<String> {
    if old == new {
        return Vec::new();
    }
    let mut changes = Vec::new();
    for setting in SETTINGS.iter() {
        changes.extend(changed(setting.name, setting.get(&old.settings), setting.get(&new.settings)));
    }

    let new_or_altered = new.troops.iter().filter(|kind| !old.troops.iter().any(|was| was == *kind));
    let dropped = old.troops.iter().filter(|kind| new.troops.named(&kind.name).is_none());
    for kind in new_or_altered.chain(dropped) {
        changes.push(row_changed(&kind.name, TroopsColumn::SHEET));
    }
    for row in differing(old.terrains.rows().collect(), new.terrains.rows().collect(), |row| &row.name) {
        changes.push(row_changed(row, TerrainColumn::SHEET));
    }
    for row in differing(old.events.rows().iter().collect(), new.events.rows().iter().collect(), |row| &row.name) {
        changes.push(row_changed(row, EventsColumn::SHEET));
    }
    for row in differing(old.special_rules.iter().collect(), new.special_rules.iter().collect(), rule_name) {
        changes.push(row_changed(row, EventsColumn::SHEET));
    }
    for row in differing(old.victory.iter().collect(), new.victory.iter().collect(), |row| &row.condition) {
        changes.push(row_changed(&format!("\"{row}\""), VictoryColumn::SHEET));
    }
    let reordered = [
        (is_reordered(&old.special_rules, &new.special_rules), EventsColumn::SHEET),
        (is_reordered(&old.victory, &new.victory), VictoryColumn::SHEET),
    ];
    for (_, sheet) in reordered.into_iter().filter(|(is_so, _)| *is_so) {
        changes.push(format!("the order or number of the rows on {sheet} was changed"));
    }
    for chart in new.charts.tables() {
        if !old.charts.tables().contains(chart) {
            changes.push(format!("\"{}\" on Charts was changed", chart.name));
        }
    }
    changes
}

fn rule_name(rule: &SpecialRule) -> &String {
    if rule.name.is_empty() { &rule.effect } else { &rule.name }
}

/// Whether two tables differ, though each has every row of the other.
fn is_reordered<T: PartialEq>(old: &[T], new: &[T]) -> bool {
    old != new && old.iter().all(|row| new.contains(row)) && new.iter().all(|row| old.contains(row))
}

fn row_changed(name: &str, sheet: &str) -> String {
    format!("the row for {name} on {sheet} was changed")
}

/// The names of the rows that only one of two tables has.
fn differing<'r, T: PartialEq>(old: Vec<&'r T>, new: Vec<&'r T>, name_of: fn(&T) -> &String) -> BTreeSet<&'r String> {
    let mut names = BTreeSet::new();
    for row in old.iter().chain(&new) {
        let is_in_both = old.contains(row) && new.contains(row);
        if !is_in_both {
            names.insert(name_of(row));
        }
    }
    names
}

fn side_changes(old: &Setup, new: &Setup, id: SideId) -> impl Iterator<Item = String> {
    let was = &old.sides[id];
    let side = &new.sides[id];
    let changes = [
        changed("the name of a side", &was.name, &side.name),
        changed(format_args!("the edge of {}", side.name), was.edge, side.edge),
        changed(format_args!("the command rating of {}", side.name), was.command, side.command),
        changed(format_args!("the reserves of {}", side.name), old.reserves[id], new.reserves[id]),
        changed(format_args!("the allies of {}", side.name), allies_of(old, id), allies_of(new, id)),
    ];
    let limits = SidesColumn::LIMITS.map(|column| {
        let [before, now] = [was, side].map(|side| column.limit(&side.limits));
        let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
        changed(format_args!("{column} for {}", side.name), or_none(before), or_none(now))
    });
    changes.into_iter().chain(limits).flatten()
}

fn allies_of(setup: &Setup, side: SideId) -> String {
    let names = listed(setup.allies.iter().filter(|ally| ally.side == side).map(|ally| &ally.name), "and");
    if names.is_empty() { "none".to_owned() } else { names }
}

fn ground_changes(old: &Setup, old_rules: &Ruleset, new: &Setup, new_rules: &Ruleset) -> Vec<String> {
    let squares: BTreeSet<_> = old.ground.keys().chain(new.ground.keys()).collect();
    let mut changes = Vec::new();
    for square in squares {
        let was = old_rules.terrains.say(old.ground.get(square).copied().unwrap_or_default());
        let now = new_rules.terrains.say(new.ground.get(square).copied().unwrap_or_default());
        changes.extend(changed(format_args!("the ground at {square}"), was, now));
    }
    changes
}

/// Puts back each of the side's wings that has been moved whole, by one legal move, and gives those moves.
pub fn take_drags(before: &PlayedRun, side: SideId, now: &mut Setup) -> Vec<Drag> {
    let position = before.position();
    let game = Game::new(&before.scenario, position.clone());
    let mut waiting = Vec::new();
    for &from in position.wings(side) {
        if let Some(to) = dragged_to(before, from, now) {
            waiting.push(Drag { side, from, to, joins: position.wing(to).side() == Some(side) });
        }
    }

    let mut taken = Vec::new();
    while let Some(next) = next_drag(&game, &waiting, &taken) {
        let drag = waiting.remove(next);
        for unit in position.members(drag.from) {
            now.units[unit.index()].place = UnitPlace::At(drag.from);
        }
        taken.push(drag);
    }
    taken
}

/// The other square of the field in which the whole of a wing now stands, if there is one.
fn dragged_to(before: &PlayedRun, from: Square, now: &Setup) -> Option<Square> {
    let position = before.position();
    let mut squares = position.members(from).map(|unit| now.units.get(unit.index())?.place.square());
    let to = squares.next()??;
    let is_moved_whole = to != from && position.grid().contains(to) && squares.all(|other| other == Some(to));
    is_moved_whole.then_some(to)
}

/// Which legal drag to take next. A wing that follows another into its square takes its order after that one's.
fn next_drag(game: &Game, waiting: &[Drag], taken: &[Drag]) -> Option<usize> {
    let follows_another = |drag: &Drag| waiting.iter().any(|other| other.from == drag.to);
    let leader = waiting.iter().position(|drag| is_legal(game, drag, taken) && !follows_another(drag));
    leader.or_else(|| waiting.iter().position(|drag| is_legal(game, drag, taken)))
}

fn is_legal(game: &Game, &Drag { from, to, .. }: &Drag, taken: &[Drag]) -> bool {
    let is_vacated = taken.iter().any(|earlier| earlier.from == to);
    let mut can_reach = is_vacated && game.distance(from, to) == 1 && game.pace(from) > 0;
    game.each_destination(from, |destination| can_reach |= destination == to);
    can_reach && game.is_free_to_act(from)
}

//! What the player changed by hand since the last run, as edits for the log, or as orders for dragged wings.

use std::collections::BTreeSet;

use super::sheets::{Column, Drag, EventsColumn, TerrainColumn, TroopsColumn};
use crate::engine::battle::{Condition, EntryPoint, Setup, SideId, Square, UnitId, UnitPlace, UnitSetup};
use crate::engine::history::{EditRecord, PlayedRun};
use crate::engine::rules::settings::SETTINGS;
use crate::engine::rules::{Game, Ruleset};

/// Every difference between the end of one stage and the opening of the next, each with its description.
pub fn edits((before, old): (&PlayedRun, &Setup), (after, new): (&PlayedRun, &Setup)) -> Vec<EditRecord> {
    let mut remarks = rule_changes(&before.scenario.rules, &after.scenario.rules);
    remarks.extend(field_changes([(old, &before.scenario.rules), (new, &after.scenario.rules)]));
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
        let points = if before.scenario.rules.takes_damage(had.kind) { had.health.left.total() } else { 1 };
        match (was.place, unit.place) {
            (UnitPlace::Lost(_), _) => continue,
            (_, UnitPlace::Lost(_)) => {
                edits.push(EditRecord::Removed { unit: id, square: last_seen(was, old), points });
                continue;
            }
            (UnitPlace::At(from), UnitPlace::At(to)) if from != to => {
                edits.push(EditRecord::Moved { unit: id, from, to })
            }
            (UnitPlace::Coming(..), UnitPlace::At(square)) => edits.push(EditRecord::Added { unit: id, square }),
            (then, UnitPlace::Coming(arrival, entry)) if then != unit.place => {
                remarks.push(format!("{} now arrives on {arrival} and enters at {entry}", title(unit)));
            }
            _ => {}
        }
        let hurt = Some(points.saturating_sub(has.health.left.total()))
            .filter(|it| *it > 0 && had.health.full == has.health.full);
        let damage =
            unit.place.square().zip(hurt).map(|(square, points)| EditRecord::Damaged { unit: id, square, points });
        let shown = |unit: &UnitSetup| Condition {
            in_melee: false,
            health: unit.condition.health.filter(|_| damage.is_none()),
            ..unit.condition
        };
        let is_renamed = was.nation != unit.nation && was.nation != old.sides[was.side].name || was.name != unit.name;
        if is_renamed
            || was.kind != unit.kind
            || shown(was) != shown(unit)
            || was.nation != unit.nation && unit.nation != new.sides[unit.side].name
        {
            let place = unit.place.square().map(|square| format!(" at {square}")).unwrap_or_default();
            remarks.push(format!("{}{place} became {}", title(was), title(unit)));
        }
        edits.extend(damage);
    }
    remarks.into_iter().map(by_hand).chain(edits).collect()
}

pub fn by_hand(remark: String) -> EditRecord {
    EditRecord::Remark(format!("By hand: {remark}."))
}

pub fn new_seed(old: u64, new: u64) -> Option<EditRecord> {
    changed("the seed", old, new).map(by_hand)
}

/// `Red infantry "Old Guard" (2/4)`.
fn title(unit: &UnitSetup) -> String {
    let name = unit.name.as_ref().map(|name| format!(" \"{name}\"")).unwrap_or_default();
    let condition = Some(unit.condition.to_string()).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
    format!("{} {}{name}{}", unit.nation, unit.kind, condition.unwrap_or_default())
}

/// Where a loss is put down. A unit that never came is lost at its entry, or the middle of its own edge.
fn last_seen(unit: &UnitSetup, setup: &Setup) -> Square {
    let grid = setup.grid;
    let edge = setup.sides[unit.side].edge;
    let is_middle =
        |square: &Square| grid.depth(*square, edge) == 0 && grid.file(*square, edge) == grid.frontage(edge) / 2;
    match unit.place {
        UnitPlace::At(square) | UnitPlace::Coming(_, EntryPoint::At(square)) => square,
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
    let settings = SETTINGS.iter().filter_map(|it| changed(it.name, it.get(&old.settings), it.get(&new.settings)));
    let troops = new.troops.iter().filter(|kind| !old.troops.iter().any(|was| was == *kind));
    let dropped = old.troops.iter().filter(|kind| new.troops.named(&kind.name).is_none());
    let troops = troops.chain(dropped).map(|kind| (&kind.name, TroopsColumn::SHEET));
    let terrain = differing([old, new].map(|it| it.terrains.rows().map(|row| (&row.name, row)).collect()));
    let events = differing([old, new].map(|it| it.events.rows().iter().map(|row| (&row.name, row)).collect()));
    let rows = troops
        .chain(terrain.map(|name| (name, TerrainColumn::SHEET)))
        .chain(events.map(|name| (name, EventsColumn::SHEET)));
    let charts = new.charts.tables().iter().filter(|chart| !old.charts.tables().contains(chart));
    let tables = rows.map(|(name, sheet)| format!("the row for {name} on {sheet} was changed"));
    settings.chain(tables).chain(charts.map(|chart| format!("\"{}\" on Charts was changed", chart.name))).collect()
}

/// The names of the rows that only one of two tables has.
fn differing<'r, T: PartialEq>(
    [old, new]: [Vec<(&'r String, &T)>; 2],
) -> impl Iterator<Item = &'r String> + use<'r, T> {
    let lone = old.iter().chain(&new).filter(|row| !(old.contains(row) && new.contains(row)));
    lone.map(|(name, _)| *name).collect::<BTreeSet<_>>().into_iter()
}

fn field_changes([(old, old_rules), (new, new_rules)]: [(&Setup, &Ruleset); 2]) -> Vec<String> {
    let mut changes = vec![changed("the field", old.grid, new.grid)];
    for id in SideId::BOTH {
        let was = &old.sides[id];
        let side = &new.sides[id];
        let allies = |setup: &Setup| {
            let names = setup.allies.iter().filter(|ally| ally.side == id).map(|ally| &ally.name);
            Some(crate::words::listed(names, "and")).filter(|it| !it.is_empty()).unwrap_or_else(|| "none".to_owned())
        };
        changes.extend([
            changed("the name of a side", &was.name, &side.name),
            changed(format_args!("the edge of {}", side.name), was.edge, side.edge),
            changed(format_args!("the command rating of {}", side.name), was.command, side.command),
            changed(format_args!("the reserves of {}", side.name), old.reserves[id], new.reserves[id]),
            changed(format_args!("the allies of {}", side.name), allies(old), allies(new)),
        ]);
    }
    for square in old.ground.keys().chain(new.ground.keys()).collect::<BTreeSet<_>>() {
        let ground =
            |setup: &Setup, rules: &Ruleset| rules.terrains.say(setup.ground.get(square).copied().unwrap_or_default());
        changes.push(changed(format_args!("the ground at {square}"), ground(old, old_rules), ground(new, new_rules)));
    }
    changes.into_iter().flatten().collect()
}

/// Puts back each of the side's wings that has been moved whole, by one legal move, and gives those moves.
pub fn take_drags(before: &PlayedRun, side: SideId, now: &mut Setup) -> Vec<Drag> {
    let position = before.position();
    let game = Game::new(&before.scenario, position.clone());
    let dragged = |from: &Square| {
        let mut squares =
            position.members(*from).map(|unit| now.units.get(unit.index()).and_then(|it| it.place.square()));
        let to = squares.next()??;
        (to != *from && position.grid().contains(to) && squares.all(|other| other == Some(to))).then_some((*from, to))
    };
    let mut drags: Vec<(Square, Square)> = position.wings(side).iter().filter_map(dragged).collect();
    let mut taken: Vec<Drag> = Vec::new();
    // A wing that follows another into its square takes its order after that one's.
    loop {
        let is_legal = |&(from, to): &(Square, Square)| {
            let mut is_legal =
                taken.iter().any(|it| it.from == to) && game.distance(from, to) == 1 && game.pace(from) > 0;
            game.each_destination(from, |other| is_legal |= other == to);
            is_legal && game.is_free_to_act(from)
        };
        let leads = |drag: &(Square, Square)| is_legal(drag) && drags.iter().all(|(from, _)| *from != drag.1);
        let Some(next) = drags.iter().position(leads).or_else(|| drags.iter().position(is_legal)) else { return taken };
        let (from, to) = drags.remove(next);
        position.members(from).for_each(|unit| now.units[unit.index()].place = UnitPlace::At(from));
        taken.push(Drag { side, from, to, joins: position.wing(to).side() == Some(side) });
    }
}

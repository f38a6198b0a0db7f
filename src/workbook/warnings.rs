//! Warnings about a position that the rules allow, but that is unlikely to be what the player meant.

use std::collections::BTreeMap;

use super::WorkbookReading;
use super::board::{Board, Troop};
use super::shown_position::ShownPosition;
use crate::engine::battle::{EntryPoint, PerSide, Setup, SideId, Square, Troops, UnitId, UnitPlace, UnitSetup};
use crate::engine::commander::Commander;
use crate::engine::commander::orders::Rerolls;
use crate::engine::history::PlayedRun;
use crate::engine::rules::{Game, Ruleset};
use crate::problem::Problems;
use crate::words::counted;

/// Warns of each wing that is over the stack limit, unless the last run left it so.
pub fn stacks(now: &Setup, before: Option<&Setup>, rules: &Ruleset, board: &Board, problems: &mut Problems) {
    let limit = rules.settings.stack_limit;
    let mut over = wing_sizes(now, rules);
    over.retain(|_, units| *units > limit);
    if over.is_empty() {
        return;
    }
    let known = before.map(|setup| wing_sizes(setup, rules)).unwrap_or_default();
    for (square, units) in over {
        if known.get(&square).is_some_and(|had| *had >= units) {
            continue;
        }
        problems.warn(
            board.cell_of(square),
            format!(
                "The wing at {square} has {units} units, which is over the stack limit of {limit}. It fights as one, \
                 though no such wing could form in play. Spread it out, or raise stack_limit."
            ),
        );
    }
}

/// How many units stand in each square, not counting generals.
fn wing_sizes(setup: &Setup, rules: &Ruleset) -> BTreeMap<Square, u16> {
    let mut sizes = BTreeMap::new();
    for unit in setup.units.iter().filter(|unit| !is_general(unit, rules)) {
        if let Some(square) = unit.place.square() {
            *sizes.entry(square).or_default() += 1;
        }
    }
    sizes
}

fn is_general(unit: &UnitSetup, rules: &Ruleset) -> bool {
    rules.troops.find(&unit.kind) == Some(Troops::GENERAL)
}

/// Warns of the first Francesia counter with a strength in its brackets that its type cannot have.
pub fn strengths(board: &Board, rules: &Ruleset, problems: &mut Problems) {
    let has_idle_strength = |troop: &Troop| {
        let falls_to_one_hit = troop.kind != Troops::GENERAL && !rules.takes_damage(troop.kind);
        let has_strength = troop.listed.is_none() && troop.condition.health.is_some_and(|health| health.full > 1);
        falls_to_one_hit && has_strength
    };
    if let Some(counter) = board.counters.iter().find(|counter| has_idle_strength(&counter.troop)) {
        let kind = &rules.troops[counter.troop.kind].name;
        let fix = "To make it tougher, give its type Hits on a Troops sheet.";
        problems.warn(
            &counter.place,
            format!("Under viktory combat one hit removes {kind}, so the strength in brackets does nothing. {fix}"),
        );
    }
}

/// Warns of reinforcements that can never come, once for each side and cause.
pub fn reinforcements(played: &PlayedRun, shown: &ShownPosition, problems: &mut Problems) {
    if !played.position().awaits_reinforcements() {
        return;
    }
    let game = Game::new(&played.scenario, played.position().clone());
    // For each nation and cause: the first of its units, and how many there are.
    let mut hindered = BTreeMap::<_, (UnitId, u16)>::new();
    for (id, unit) in (0..).map(UnitId).zip(&shown.setup.units) {
        if let Some(why) = hindrance(unit, &shown.setup, &played.scenario.rules, &game) {
            let (_, count) = hindered.entry((&unit.nation, why)).or_insert((id, 0));
            *count += 1;
        }
    }
    for ((nation, why), (first, count)) in hindered {
        let message = format!("The reinforcements of {nation} ({}) can never come: {why}.", counted(count, "unit"));
        problems.warnings.push(shown.about(first, message));
    }
}

/// Why a unit that is still to come never can, and what to do about it.
fn hindrance(unit: &UnitSetup, setup: &Setup, rules: &Ruleset, game: &Game) -> Option<String> {
    let UnitPlace::Coming(arrival, entry) = unit.place else { return None };
    let limit = rules.settings.turn_limit;
    if arrival.earliest() > limit {
        return Some(format!("the battle stops after turn {limit}. Have them arrive sooner, or raise turn_limit"));
    }
    // A general with no square of his own joins his army wherever it is.
    if entry == EntryPoint::Random && is_general(unit, rules) {
        return None;
    }
    let edge = setup.sides[unit.side].edge;
    let is_way_in = |square: &Square| setup.grid.depth(*square, edge) == 0 || entry == EntryPoint::At(*square);
    if setup.grid.squares().filter(is_way_in).any(|square| game.is_passable(square)) {
        return None;
    }
    Some(format!("no square on the {edge} edge can be entered. Open one, or give them another to enter at"))
}

/// Warns of a side that is to be asked about its reserves, and has no player to ask.
pub fn asking(reading: &WorkbookReading, setup: &Setup, commanders: PerSide<Commander>, problems: &mut Problems) {
    for side in SideId::BOTH {
        let Some(row) = reading.sides.row(&setup.sides[side].name) else { continue };
        let has_player = commanders[side] == Commander::Player || row.commander == Some(Commander::Player);
        if row.policy.rerolls == Rerolls::Ask && !has_player {
            let message = "Its Re-rolls is ask, but only a player can be asked, so its commander decides. \
                           Set its Commander to player, or its Re-rolls to auto.";
            problems.warn(&row.place, message);
        }
    }
}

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
    let wings = |setup: &Setup| {
        let mut wings = BTreeMap::<Square, u16>::new();
        let troops = setup.units.iter().filter(|unit| rules.troops.find(&unit.kind) != Some(Troops::GENERAL));
        troops.filter_map(|unit| unit.place.square()).for_each(|square| *wings.entry(square).or_default() += 1);
        wings
    };
    let limit = rules.settings.stack_limit;
    let mut over = wings(now);
    over.retain(|_, units| *units > limit);
    let known = before.filter(|_| !over.is_empty()).map(wings).unwrap_or_default();
    for (square, units) in over.into_iter().filter(|(square, units)| known.get(square) < Some(units)) {
        problems.warn(
            board.cell_of(square),
            format!(
                "The wing at {square} has {units} units, which is over the stack limit of {limit}. It fights as one, \
                 though no such wing could form in play. Spread it out, or raise stack_limit."
            ),
        );
    }
}

/// Warns of the first Francesia counter with a strength in its brackets that its type cannot have.
pub fn strengths(board: &Board, rules: &Ruleset, problems: &mut Problems) {
    let is_idle = |Troop { kind, listed, condition, .. }: &Troop| {
        *kind != Troops::GENERAL
            && !rules.takes_damage(*kind)
            && listed.is_none()
            && condition.health.is_some_and(|it| it.full > 1)
    };
    if let Some(counter) = board.counters.iter().find(|counter| is_idle(&counter.troop)) {
        let kind = &rules.troops[counter.troop.kind].name;
        let fix = "To make it tougher, give its type Hits on a Troops sheet.";
        problems.warn(
            &counter.place,
            format!("Under viktory combat one hit removes {kind}, so the strength in brackets does nothing. {fix}"),
        );
    }
}

/// Warns of reinforcements that can never come, once for each side and cause.
pub fn reinforcements(stage: &PlayedRun, shown: &ShownPosition, problems: &mut Problems) {
    let setup = &shown.setup;
    let rules = &stage.scenario.rules;
    if !stage.position().awaits_reinforcements() {
        return;
    }
    let game = Game::new(&stage.scenario, stage.position().clone());
    let hindrance = |unit: &UnitSetup| {
        let UnitPlace::Coming(arrival, entry) = unit.place else { return None };
        let limit = rules.settings.turn_limit;
        let edge = setup.sides[unit.side].edge;
        if arrival.earliest() > limit {
            return Some(format!("the battle stops after turn {limit}. Have them arrive sooner, or raise turn_limit"));
        }
        // A general with no square of his own joins his army wherever it is.
        if entry == EntryPoint::Random && rules.troops.find(&unit.kind) == Some(Troops::GENERAL) {
            return None;
        }
        let is_way_in = |square: &Square| setup.grid.depth(*square, edge) == 0 || entry == EntryPoint::At(*square);
        let is_barred = !setup.grid.squares().filter(is_way_in).any(|square| game.is_passable(square));
        is_barred
            .then(|| format!("no square on the {edge} edge can be entered. Open one, or give them another to enter at"))
    };
    let mut hindered = BTreeMap::<_, (UnitId, u16)>::new();
    for (id, unit) in (0..).map(UnitId).zip(&setup.units) {
        hindrance(unit).into_iter().for_each(|why| hindered.entry((&unit.nation, why)).or_insert((id, 0)).1 += 1);
    }
    for ((nation, why), (first, count)) in hindered {
        let message = format!("The reinforcements of {nation} ({}) can never come: {why}.", counted(count, "unit"));
        problems.warnings.push(shown.about(first, message));
    }
}

/// Warns of a side that is to be asked about its reserves, and has no player to ask.
pub fn asking(survey: &WorkbookReading, setup: &Setup, commanders: PerSide<Commander>, problems: &mut Problems) {
    let unled = SideId::BOTH.into_iter().filter(|side| commanders[*side] != Commander::Player);
    let rows = unled.filter_map(|side| survey.sides.row(&setup.sides[side].name));
    for row in rows.filter(|row| row.policy.rerolls == Rerolls::Ask && row.commander != Some(Commander::Player)) {
        let message = "Its Re-rolls is ask, but only a player can be asked, so its commander decides. \
                       Set its Commander to player, or its Re-rolls to auto.";
        problems.warn(&row.place, message);
    }
}

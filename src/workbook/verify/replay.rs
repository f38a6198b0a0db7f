//! The Record by itself: each row as it was written, each turn by the rules, and each run from the one before.

use std::collections::BTreeSet;

use super::sentences::facts;
use crate::engine::battle::{Setup, UnitPlace, UnitSetup};
use crate::engine::history::{Chronicle, Divergence, EditRecord, PlayedRun, RecordedRun};
use crate::problem::Problem;
use crate::sorting::ColdSort;
use crate::workbook::changes;
use crate::workbook::record::StoredRecord;

/// The battle, if every run can be played to its end.
pub fn record(stored: &StoredRecord, differences: &mut Vec<Problem>) -> Option<Chronicle> {
    let mut found = Vec::new();
    let chronicle = replay(stored, &mut found);
    // A changed row is the cause of whatever then fails, so it comes first. The rules may say what it should be.
    for mut altered in stored.altered.iter().cloned() {
        if let Some(index) = found.iter().position(|problem| problem.place == altered.place) {
            altered.message = format!("{} {}", altered.message, found.remove(index).message);
        }
        differences.push(altered);
    }
    differences.append(&mut found);
    chronicle
}

fn replay(stored: &StoredRecord, found: &mut Vec<Problem>) -> Option<Chronicle> {
    let runs = &stored.record.runs;
    let mut played_runs = Vec::<PlayedRun>::new();
    for (index, (run, places)) in runs.iter().zip(&stored.places).enumerate() {
        let played = match PlayedRun::replay(run) {
            Ok(played) => played,
            Err(Divergence::Opening(faults)) => {
                let why = faults.into_iter().next().map(|fault| fault.message).unwrap_or_default();
                found.push(Problem::at(&places.run, format!("This run's opening is not a legal one. {why}")));
                return None;
            }
            Err(Divergence::Turn { played, turn, why, .. }) => {
                let place = places.turns.get(played.turns.len()).unwrap_or(&places.run);
                found.push(Problem::at(place, format!("Turn {turn} does not follow. {why}")));
                return None;
            }
        };
        let gap = match played_runs.last() {
            Some(before) => gap(&runs[index - 1], before, run, &played),
            None if run.opening.progress.turn > 0 => Some("The runs before it are missing.".to_owned()),
            None => None,
        };
        if let Some(why) = gap {
            let unlike = "This run's opening does not follow from the end of the last and the edits that are logged.";
            found.push(Problem::at(&places.run, format!("{unlike} {why}")));
        }
        played_runs.push(played);
    }

    let latest = played_runs.pop()?;
    if let Some(end) = &stored.record.end {
        let due = latest.setup();
        if *end != due {
            let message = format!("The recorded turns do not lead to this position. {}", mismatch(end, &due));
            found.push(Problem { place: stored.end_place.clone(), ..Problem::general(message) });
        }
    }
    Some(Chronicle { earlier: played_runs, latest })
}

/// What changed between two runs that the edits of the second do not account for. Each is given as it was recorded and
/// as it was replayed.
fn gap(last_run: &RecordedRun, last_played: &PlayedRun, run: &RecordedRun, played: &PlayedRun) -> Option<String> {
    let end = last_played.setup();
    let opening = &run.opening;
    if !keeps_units(&end, opening) {
        return Some("A unit has been left out, or a lost one brought back.".to_owned());
    }
    if !keeps_progress(&end, opening, played) || !keeps_counts(last_played, &end, run) {
        let turn = end.progress.turn;
        return Some(format!("It should go on from turn {turn}, with the same lulls, objectives and melees."));
    }
    if run.begun_seed.is_some_and(|seed| seed != last_run.next_seed()) {
        return Some(format!("Its first turn was begun with seed {}.", last_run.next_seed()));
    }
    let mut made: Vec<EditRecord> = changes::new_seed(last_run.seed, run.seed).into_iter().collect();
    made.extend(changes::edits(last_played, &end, played, opening));
    unmatched_edit(made, &run.edits, played)
}

/// Whether every unit is still listed, and those that are lost or have left still are.
fn keeps_units(end: &Setup, opening: &Setup) -> bool {
    let stays_lost = |(was, is): (&UnitSetup, &UnitSetup)| !was.place.is_gone() || is.place == was.place;
    end.units.len() <= opening.units.len() && end.units.iter().zip(&opening.units).all(stays_lost)
}

fn keeps_progress(end: &Setup, opening: &Setup, played: &PlayedRun) -> bool {
    let then = &end.progress;
    let now = &opening.progress;
    let is_held =
        |square, side| then.holders.get(&square) == Some(&side) || played.opening.wing(square).has_troops_of(side);
    let is_same_moment =
        then.turn == now.turn && then.lulls == now.lulls && then.leader == now.leader && then.outcome == now.outcome;
    is_same_moment
        && then.script.awarded == now.script.awarded
        && now.holders.iter().all(|(square, side)| opening.grid.contains(*square) && is_held(*square, *side))
        && now.melees.iter().all(|melee| then.melees.contains(melee))
}

/// Whether each row's count is the one that it had under the same words, or has been carried over to new ones.
fn keeps_counts(last_played: &PlayedRun, end: &Setup, run: &RecordedRun) -> bool {
    let then = &end.progress.script.counts;
    let now = &run.opening.progress.script.counts;
    now.iter().all(|(key, count)| then.get(key).is_none_or(|was| was == count))
        || last_played.scenario.counts_under(last_played.position(), &run.rules, &run.opening).as_ref() == Some(now)
}

/// Tells of the first edit that was made and not logged, or else of one that was logged and not made.
fn unmatched_edit(mut made: Vec<EditRecord>, logged: &[EditRecord], played: &PlayedRun) -> Option<String> {
    // A remark with few facts fits many, so it takes what the others leave.
    made.cold_sort_by_key(|edit| std::cmp::Reverse(facts_of(edit).len()));
    let mut logged: Vec<&EditRecord> = logged.iter().collect();
    for edit in &made {
        let facts = facts_of(edit);
        let tells_it = |other: &&EditRecord| is_remark(edit) && is_remark(other) && facts_of(other).is_superset(&facts);
        let exact = logged.iter().position(|other| *other == edit);
        let Some(index) = exact.or_else(|| logged.iter().position(tells_it)) else {
            return Some(format!("This is not logged: {}", in_words(edit, played)));
        };
        logged.remove(index);
    }
    // Remarks also quote replaced formulas, which no position shows.
    let unmade = logged.into_iter().find(|edit| !is_remark(edit))?;
    Some(format!("This is logged, but was not done: {}", in_words(unmade, played)))
}

fn is_remark(edit: &EditRecord) -> bool {
    matches!(edit, EditRecord::Remark(_))
}

fn in_words(edit: &EditRecord, played: &PlayedRun) -> String {
    super::hand_edits(played, vec![edit.clone()], true).pop().map(|edit| edit.text).unwrap_or_default()
}

fn facts_of(edit: &EditRecord) -> BTreeSet<String> {
    if let EditRecord::Remark(text) = edit { facts(text, &[]).into_iter().collect() } else { BTreeSet::new() }
}

/// The first way in which a recorded position is not the one that is due.
fn mismatch(recorded: &Setup, due: &Setup) -> String {
    if let Some(index) = recorded.units.iter().zip(&due.units).position(|(a, b)| a != b) {
        let unit = &due.units[index];
        let place = match unit.place {
            UnitPlace::At(square) => format!("at {square}"),
            UnitPlace::Coming(..) => "still to come".to_owned(),
            UnitPlace::Lost(fate) => fate.to_string(),
            UnitPlace::Exited(square) => format!("gone from the field at {square}"),
        };
        let mut condition = unit.condition.to_string();
        if !condition.is_empty() {
            condition = format!(" ({condition})");
        }
        return format!("Unit {} should be {} {}{condition}, {place}.", index + 1, unit.nation, unit.kind);
    }
    let ending = match due.progress.outcome.map(|outcome| outcome.winner) {
        Some(Some(winner)) => format!("won by {}", due.sides[winner].name),
        Some(None) => "drawn".to_owned(),
        None => "undecided".to_owned(),
    };
    let [first, second] = due.reserves.0;
    let turn = due.progress.turn;
    let units = due.units.len();
    format!("It should be {ending} after turn {turn}, with {units} units listed and reserves of {first} and {second}.")
}

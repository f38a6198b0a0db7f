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
    let mut stages = Vec::<PlayedRun>::new();
    for (index, (run, places)) in runs.iter().zip(&stored.places).enumerate() {
        let stage = match PlayedRun::replay(run) {
            Ok(stage) => stage,
            Err(Divergence::Opening(faults)) => {
                let why = faults.into_iter().next().map(|fault| fault.message).unwrap_or_default();
                found.push(Problem::at(&places.run, format!("This run's opening is not a legal one. {why}")));
                return None;
            }
            Err(Divergence::Turn { stage, turn, why, .. }) => {
                let place = places.turns.get(stage.turns.len()).unwrap_or(&places.run);
                found.push(Problem::at(place, format!("Turn {turn} does not follow. {why}")));
                return None;
            }
        };
        let gap = match stages.last() {
            Some(before) => gap((&runs[index - 1], before), (run, &stage)),
            None => (run.opening.progress.turn > 0).then(|| "The runs before it are missing.".to_owned()),
        };
        let unlike = "This run's opening does not follow from the end of the last and the edits that are logged.";
        found.extend(gap.map(|why| Problem::at(&places.run, format!("{unlike} {why}"))));
        stages.push(stage);
    }
    let latest = stages.pop()?;
    if let Some((end, due)) = stored.record.end.as_ref().map(|end| (end, latest.setup())).filter(|(a, b)| *a != b) {
        let message = format!("The recorded turns do not lead to this position. {}", mismatch(end, &due));
        found.push(Problem { place: stored.end_place.clone(), ..Problem::general(message) });
    }
    Some(Chronicle { earlier: stages, latest })
}

/// What changed between two runs that the edits of the second do not account for.
fn gap((last, before): (&RecordedRun, &PlayedRun), (run, stage): (&RecordedRun, &PlayedRun)) -> Option<String> {
    let end = before.setup();
    let opening = &run.opening;
    let then = &end.progress;
    let now = &opening.progress;
    let is_kept = |(index, was): (usize, &UnitSetup)| {
        opening.units.get(index).is_some_and(|unit| !was.place.is_lost() || unit.place == was.place)
    };
    if !end.units.iter().enumerate().all(is_kept) {
        return Some("A unit has been left out, or a lost one brought back.".to_owned());
    }
    let is_held =
        |square, side| then.holders.get(&square) == Some(&side) || stage.opening.wing(square).has_troops_of(side);
    let is_carried = (then.turn, then.lulls, then.leader, then.outcome)
        == (now.turn, now.lulls, now.leader, now.outcome)
        && now.holders.iter().all(|(square, side)| opening.grid.contains(*square) && is_held(*square, *side))
        && now.melees.iter().all(|melee| then.melees.contains(melee));
    if !is_carried {
        return Some(format!("It should go on from turn {}, with the same lulls, objectives and melees.", then.turn));
    }
    let words =
        |edit: &EditRecord| super::told(stage, vec![edit.clone()], true).pop().map(|it| it.text).unwrap_or_default();
    let mut made = changes::edits((before, &end), (stage, opening));
    made.splice(..0, changes::new_seed(last.seed, run.seed));
    // A remark with few facts fits many, so it takes what the others leave.
    made.cold_sort_by_key(|edit| std::cmp::Reverse(facts_of(edit).len()));
    let mut logged: Vec<&EditRecord> = run.edits.iter().collect();
    for edit in &made {
        let facts = facts_of(edit);
        let is_remark = |edit: &EditRecord| matches!(edit, EditRecord::Remark(_));
        let tells_it = |it: &&EditRecord| is_remark(edit) && is_remark(it) && facts_of(it).is_superset(&facts);
        match logged.iter().position(|it| *it == edit).or_else(|| logged.iter().position(tells_it)) {
            Some(index) => drop(logged.remove(index)),
            None => return Some(format!("This is not logged: {}", words(edit))),
        }
    }
    // Remarks also quote replaced formulas, which no position shows.
    let unmade = logged.into_iter().find(|edit| !matches!(edit, EditRecord::Remark(_)));
    unmade.map(|edit| format!("This is logged, but was not done: {}", words(edit)))
}

fn facts_of(edit: &EditRecord) -> BTreeSet<String> {
    if let EditRecord::Remark(text) = edit { facts(text, &[]).into_iter().collect() } else { BTreeSet::new() }
}

/// The first way in which a recorded position is not the one that is due.
fn mismatch(recorded: &Setup, due: &Setup) -> String {
    if let Some((number, (_, unit))) = (1..).zip(recorded.units.iter().zip(&due.units)).find(|(_, (a, b))| a != b) {
        let place = match unit.place {
            UnitPlace::At(square) => format!("at {square}"),
            UnitPlace::Coming(..) => "still to come".to_owned(),
            UnitPlace::Lost(fate) => fate.to_string(),
        };
        let condition = Some(unit.condition.to_string()).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
        return format!(
            "Unit {number} should be {} {}{}, {place}.",
            unit.nation,
            unit.kind,
            condition.unwrap_or_default()
        );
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

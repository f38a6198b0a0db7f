//! Whether a workbook's battle follows from its dice and decisions, and what was changed by hand on the way.
//!
//! The Record is replayed through the rules, and every other sheet is held against that replay. The workbook keeps
//! no secret, so this finds slips and second thoughts, not a forger who fights the whole battle again.

mod commanders;
mod replay;
mod result;
mod rows;
mod sentences;
mod terms;

use std::collections::BTreeSet;

pub use commanders::{Likeness, UnrecordedSpell};
use sentences::Sentences;

use crate::engine::battle::PerSide;
use crate::engine::history::{Chronicle, EditRecord, PlayedRun, RecordedRun};
use crate::problem::{Error, Problem};
use crate::sorting::ColdSort;
use crate::workbook::export::{self, CasualtyColumn, LogColumn};
use crate::workbook::record::{self, CommandSpell, StoredRecord};
use crate::workbook::stakes::Audience;
use crate::workbook::{BattleOptions, WorkbookBattle, WorkbookReading, changes};

#[derive(Debug, Default)]
pub struct Audit {
    /// What does not follow: in the Record, then the Rules, Log, Casualties and Result, each from the top.
    pub differences: Vec<Problem>,
    /// What could not be checked, as sentences.
    pub unchecked: Vec<String>,
    pub edits: Vec<HandEdit>,
    /// `None` if the Record could not be replayed to its end.
    pub replayed: Option<Replayed>,
}

#[derive(Debug, serde::Serialize)]
pub struct HandEdit {
    /// The turns that were finished when it was made.
    pub after_turn: u16,
    pub text: String,
    /// False for one that was made since the last run.
    pub logged: bool,
}

#[derive(Debug)]
pub struct Replayed {
    pub chronicle: Chronicle,
    pub seed: u64,
    pub dice: usize,
    pub choices: usize,
    pub own_dice: usize,
    /// The turns in which the player rolled any.
    pub own_turns: BTreeSet<u16>,
    pub is_in_mid_turn: bool,
    pub spells: Vec<CommandSpell>,
    /// The turns before the first of those, if there are any.
    pub unrecorded: Option<UnrecordedSpell>,
}

/// Fails only if the workbook records no battle, or a later release's.
pub fn audit(reading: WorkbookReading) -> Result<Audit, Error> {
    let mut audit = Audit::default();
    let stored = match record::find(&reading.book).map(|sheet| record::read(&reading.book, sheet)) {
        Some(Ok(stored)) if !stored.record.runs.is_empty() => stored,
        Some(Err(why)) if why.is_newer => {
            return Err(reading.error(vec![Problem { fixes: Vec::new(), ..why.problem }]));
        }
        Some(Err(why)) => {
            return Ok(Audit { differences: vec![why.problem], unchecked: vec![UNREPLAYED.into()], ..audit });
        }
        _ => {
            let none = "There is no battle to verify: no Record sheet here holds one.";
            let message = format!("{none} Verify a workbook that Boardless has saved.");
            return Err(Error::new(message).in_file(&reading.name));
        }
    };
    let chronicle = replay::record(&stored, &mut audit.differences);
    let (Some(chronicle), Some(last)) = (chronicle, stored.record.runs.last()) else {
        audit.unchecked.push(UNREPLAYED.to_owned());
        return Ok(audit);
    };

    audit.differences.extend(terms::differences(&reading, last));
    // Earlier releases showed an ambush on the Log and Result.
    let secrets_until = stored.record.secrets_until;
    let audience = if secrets_until.is_some() { Audience::Commanders } else { Audience::Designer };
    let mut log = export::log_of("", &chronicle, chronicle.log_with_secrets_until(secrets_until));
    record::old_formats::log_as_written(&mut log, stored.format);
    let sentences = Sentences::new(&chronicle, stored.record.wording == record::wording(&log, &chronicle));
    rows::check::<LogColumn>(&reading.book, &log, &sentences, &mut audit);
    rows::check::<CasualtyColumn>(&reading.book, &export::casualties("", &chronicle), &sentences, &mut audit);
    result::check(&reading, &chronicle, last.seed, audience, &sentences, &mut audit);

    for run in chronicle.runs() {
        audit.edits.extend(hand_edits(run, run.edits.clone(), true));
    }
    let names = PerSide::from_fn(|side| chronicle.latest.scenario.sides[side].name.clone());
    audit.edits.extend(commanders::changes(&stored.record.spells, &names));
    audit.edits.cold_sort_by_key(|edit| edit.after_turn);

    let mut appointed_now = None;
    match WorkbookBattle::from_reading(reading, &BattleOptions::default()).map_err(|reading| reading.refusal(false)) {
        Ok(battle) => {
            audit.edits.extend(edits_since(&battle, last));
            let appointed = stored.record.appointed.unwrap_or(battle.commanders);
            for text in commanders::differences(appointed, battle.commanders, &names) {
                audit.edits.push(HandEdit { after_turn: battle.turn(), text, logged: false });
            }
            appointed_now = Some(battle.commanders);
        }
        Err(_) if !audit.differences.is_empty() => {
            audit.unchecked.push("The board, which cannot be held against this battle as things stand.".to_owned());
        }
        Err(why) => audit.unchecked.push(format!("The board, because the workbook has a mistake. {why}")),
    }
    let unrecorded = commanders::unrecorded(&stored.record, appointed_now);
    audit.replayed = Some(Replayed { unrecorded, ..count(&stored, chronicle, last) });
    Ok(audit)
}

const UNREPLAYED: &str = "The other sheets, because the Record cannot be replayed to its end.";

/// Edits in the words of the Log. The run's opening names their units.
fn hand_edits(run: &PlayedRun, edits: Vec<EditRecord>, logged: bool) -> Vec<HandEdit> {
    let scenario = run.scenario.clone();
    let opening = run.opening.clone();
    let latest = PlayedRun { scenario, opening, edits, verdict: Vec::new(), turns: Vec::new() };
    let rows = Chronicle { earlier: Vec::new(), latest }.log().into_iter();
    rows.map(|row| HandEdit { after_turn: row.turn, text: row.text.replacen("By hand: ", "", 1), logged }).collect()
}

/// What the next run would log, but for new rules and a new seed, which are differences until it has.
fn edits_since(battle: &WorkbookBattle, last: &RecordedRun) -> Vec<HandEdit> {
    let rules = battle.reading.rules.clone();
    let rule_changes = changes::rule_changes(&last.rules, &rules);
    let mut new_terms: Vec<EditRecord> = rule_changes.into_iter().map(changes::by_hand).collect();
    new_terms.extend(changes::new_seed(last.seed, battle.seed()));
    let edits = battle.new_edits().iter().filter(|edit| !new_terms.contains(edit)).cloned().collect();
    // A finished battle's own position knows nothing of units that were added afterwards.
    let standing = PlayedRun::replay(&RecordedRun::new(last.seed, rules, battle.standing().clone())).ok();
    hand_edits(standing.as_ref().unwrap_or(&battle.chronicle().latest), edits, false)
}

fn count(stored: &StoredRecord, chronicle: Chronicle, last: &RecordedRun) -> Replayed {
    let mut replayed = Replayed {
        chronicle,
        seed: last.seed,
        dice: 0,
        choices: 0,
        own_dice: 0,
        own_turns: BTreeSet::new(),
        is_in_mid_turn: last.unfinished.is_some(),
        spells: stored.record.spells.clone(),
        unrecorded: None,
    };
    for run in &stored.record.runs {
        for (number, turn) in (run.opening.progress.turn + 1..).zip(run.turns.iter().chain(&run.unfinished)) {
            let own = turn.dice.iter().filter(|die| die.own).count();
            replayed.dice += turn.dice.len();
            replayed.choices += turn.choices.len();
            replayed.own_dice += own;
            if own > 0 {
                replayed.own_turns.insert(number);
            }
        }
    }
    replayed
}

/// `This cell has "5", but it should have "4".`
fn should_be(found: &str, wanted: &str) -> String {
    let shown = |text: &str| if text.is_empty() { "nothing".to_owned() } else { format!("\"{text}\"") };
    format!("This cell has {}, but it should have {}.", shown(found), shown(wanted))
}

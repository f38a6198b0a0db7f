//! Whether a workbook's battle follows from its dice and decisions, and what was changed by hand on the way.
//!
//! The Record is replayed through the rules, and every other sheet is held against that replay. The workbook keeps
//! no secret, so this finds slips and second thoughts, not a forger who fights the whole battle again.

mod replay;
mod result;
mod rows;
mod terms;

use std::collections::BTreeSet;
use std::path::Path;

use crate::engine::history::{Chronicle, Edit, Run, Stage};
use crate::problem::{Error, Problem};
use crate::workbook::export::{self, CasualtyColumn, LogColumn};
use crate::workbook::record::{self, Stored};
use crate::workbook::{Battle, Options, Survey, changes};
use crate::xlsx::Content;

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

#[derive(Debug)]
pub struct HandEdit {
    /// The turns that were finished when it was made.
    pub after_turn: u16,
    pub text: String,
    /// False for one that was made since the last run.
    pub is_logged: bool,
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
}

/// Fails only if the file is no workbook, or records no battle.
pub fn audit(path: &Path) -> Result<Audit, Error> {
    let (survey, mut audit) = (Survey::open(path, &Options::default())?, Audit::default());
    let stored = match record::find(&survey.book).map(|sheet| record::read(&survey.book, sheet)) {
        Some(Ok(stored)) if !stored.record.runs.is_empty() => stored,
        Some(Err(damage)) => return Ok(audit.cut_short(damage)),
        _ => {
            let none = "There is no battle to verify: no Record sheet here holds one.";
            let fix = "Verify a workbook that `resolve` or `play` has saved.";
            return Err(Error::new(format!("{none} {fix}")).in_file(path));
        }
    };
    let (Some(chronicle), Some(last)) = (replay::record(&stored, &mut audit.differences), stored.record.runs.last())
    else {
        audit.unchecked.push(UNREPLAYED.to_owned());
        return Ok(audit);
    };
    audit.differences.extend(terms::differences(&survey, last));
    rows::check::<LogColumn>(&survey.book, &export::log("", &chronicle), &mut audit);
    rows::check::<CasualtyColumn>(&survey.book, &export::casualties("", &chronicle), &mut audit);
    result::check(&survey, &chronicle, last.seed, &mut audit);
    for stage in chronicle.stages() {
        audit.edits.extend(told(stage, stage.edits.clone(), true));
    }
    match edits_since(survey, last) {
        Ok(edits) => audit.edits.extend(edits),
        Err(_) if !audit.differences.is_empty() => {
            audit.unchecked.push("The board, which cannot be held against this battle as things stand.".to_owned());
        }
        Err(why) => audit.unchecked.push(format!("The board, because the workbook has a mistake. {why}")),
    }
    audit.replayed = Some(count(&stored, chronicle, last));
    Ok(audit)
}

const UNREPLAYED: &str = "The other sheets, because the Record cannot be replayed to its end.";

impl Audit {
    fn cut_short(mut self, damage: Problem) -> Self {
        self.differences.push(damage);
        self.unchecked.push(UNREPLAYED.to_owned());
        self
    }
}

/// Edits in the words of the Log. The stage's opening names their units.
fn told(stage: &Stage, edits: Vec<Edit>, is_logged: bool) -> Vec<HandEdit> {
    let (scenario, opening) = (stage.scenario.clone(), stage.opening.clone());
    let latest = Stage { scenario, opening, edits, verdict: Vec::new(), turns: Vec::new() };
    let rows = Chronicle { earlier: Vec::new(), latest }.log().into_iter();
    rows.map(|row| HandEdit { after_turn: row.turn, text: row.text.replacen("By hand: ", "", 1), is_logged }).collect()
}

/// What the next run would log, but for new rules and a new seed, which are differences until it has.
fn edits_since(survey: Survey, last: &Run) -> Result<Vec<HandEdit>, Error> {
    let (rules, mut terms) = (survey.rules.clone(), changes::rule_changes(&last.rules, &survey.rules));
    terms.push("By hand: the seed changed".to_owned());
    let battle = Battle::from_survey(survey, &Options::default())?;
    let mut edits = battle.new_edits().to_vec();
    edits.retain(|edit| !matches!(edit, Edit::Remark(text) if terms.iter().any(|term| text.contains(term))));
    // A finished battle's own position knows nothing of units that were added afterwards.
    let standing = Stage::replay(&Run::new(last.seed, rules, battle.standing().clone())).ok();
    Ok(told(standing.as_ref().unwrap_or(&battle.chronicle().latest), edits, false))
}

fn count(stored: &Stored, chronicle: Chronicle, last: &Run) -> Replayed {
    let (seed, is_in_mid_turn, own_turns) = (last.seed, last.unfinished.is_some(), BTreeSet::new());
    let mut replayed = Replayed { chronicle, seed, dice: 0, choices: 0, own_dice: 0, own_turns, is_in_mid_turn };
    for run in &stored.record.runs {
        for (number, turn) in (run.opening.progress.turn + 1..).zip(run.turns.iter().chain(&run.unfinished)) {
            let own = turn.dice.iter().filter(|die| die.own).count();
            replayed.dice += turn.dice.len();
            replayed.choices += turn.choices.len();
            replayed.own_dice += own;
            replayed.own_turns.extend((own > 0).then_some(number));
        }
    }
    replayed
}

/// Text as it is compared. Spreadsheet programs differ over spacing and control characters.
fn plain(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// `This cell has "5", but it should have "4".`
fn should_be(found: &str, wanted: &str) -> String {
    let shown = |text: &str| if text.is_empty() { "nothing".to_owned() } else { format!("\"{text}\"") };
    format!("This cell has {}, but it should have {}.", shown(found), shown(wanted))
}

fn text_of(content: &Content) -> String {
    match content {
        Content::Empty => String::new(),
        Content::Text(text) => plain(text),
        Content::Number(number) => number.to_string(),
    }
}

//! Whether a recorded battle follows from its dice and decisions.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{BattleOptions, Error, FileName, Problem, counted, listed};
use crate::workbook::verify::{Audit, HandEdit, Replayed, audit};
use crate::workbook::{WorkbookReading, export};

/// The most differences that the account tells.
const MOST_TOLD: usize = 10;

#[derive(Debug, Serialize)]
pub struct Verification {
    pub verified: bool,
    seed: Option<u64>,
    turns: Option<u16>,
    finished: Option<bool>,
    winner: Option<String>,
    dice: Option<usize>,
    decisions: Option<usize>,
    own_dice: Option<usize>,
    own_dice_turns: Option<BTreeSet<u16>>,
    edits: Vec<HandEdit>,
    differences: Vec<Difference>,
    unchecked: Vec<String>,
    /// All of it in words.
    #[serde(skip)]
    pub account: Vec<String>,
    #[serde(skip)]
    pub first_difference: Option<Problem>,
}

#[derive(Debug, Serialize)]
struct Difference {
    place: Option<String>,
    text: String,
}

impl Verification {
    /// Fails only if the file is no workbook, or records no battle that this release can replay.
    pub fn of(bytes: Vec<u8>, name: &FileName) -> Result<Self, Error> {
        let audit = audit(WorkbookReading::open(bytes, name, &BattleOptions::default())?)?;
        let replayed = audit.replayed.as_ref();
        let latest = audit.replayed.as_ref().map(|it| &it.chronicle.latest);
        let difference =
            |it: &Problem| Difference { place: it.place.as_ref().map(ToString::to_string), text: it.text() };
        Ok(Self {
            verified: audit.differences.is_empty(),
            seed: replayed.map(|it| it.seed),
            turns: latest.map(|run| run.position().turn),
            finished: replayed.map(|it| it.chronicle.outcome().is_some()),
            winner: replayed.and_then(winner),
            dice: replayed.map(|it| it.dice),
            decisions: replayed.map(|it| it.choices),
            own_dice: replayed.map(|it| it.own_dice),
            own_dice_turns: replayed.map(|it| it.own_turns.clone()),
            differences: audit.differences.iter().map(difference).collect(),
            account: account(&audit),
            first_difference: audit.differences.into_iter().next(),
            edits: audit.edits,
            unchecked: audit.unchecked,
        })
    }
}

fn winner(replayed: &Replayed) -> Option<String> {
    let latest = &replayed.chronicle.latest;
    let side = latest.position().outcome?.winner?;
    Some(latest.scenario.sides[side].name.clone())
}

fn account(audit: &Audit) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(replayed) = &audit.replayed {
        let Replayed { chronicle, seed, dice, choices, .. } = replayed;
        let begun = if replayed.is_in_mid_turn { ", and another has been begun" } else { "" };
        let verdict = export::verdict(chronicle);
        let choices = counted(*choices as u64, "decision");
        lines.push(format!("{verdict}{begun}.\nReplayed with seed {seed}: {dice} dice and {choices}."));
        lines.push(own_dice(replayed));
        if audit.edits.is_empty() {
            lines.push("No hand edits were found.".to_owned());
        }
    }

    let mut between_runs = Vec::new();
    let mut since_last_run = Vec::new();
    for edit in &audit.edits {
        if edit.logged {
            between_runs.push(format!("after turn {}: {}", edit.after_turn, edit.text));
        } else {
            since_last_run.push(edit.text.clone());
        }
    }
    add_list(&mut lines, "Hand edits between runs", &between_runs);
    add_list(&mut lines, "Hand edits since the last run", &since_last_run);
    add_list(&mut lines, "Not checked", &audit.unchecked);

    let mut differences: Vec<String> = audit.differences.iter().take(MOST_TOLD).map(Problem::to_string).collect();
    if audit.differences.len() > MOST_TOLD {
        differences.push(format!("and {} more", audit.differences.len() - MOST_TOLD));
    }
    add_list(&mut lines, "What does not follow", &differences);
    if differences.is_empty() {
        lines.push("Verified: the battle follows from its dice and decisions.".to_owned());
    }
    lines
}

/// Adds the items under their heading, if there are any.
fn add_list(lines: &mut Vec<String>, heading: &str, items: &[String]) {
    if !items.is_empty() {
        lines.push(format!("{heading}:\n  {}", items.join("\n  ")));
    }
}

fn own_dice(Replayed { own_dice, own_turns, .. }: &Replayed) -> String {
    if *own_dice == 0 {
        return "Every die came from the seed.".to_owned();
    }
    let turns: Vec<u16> = own_turns.iter().copied().collect();
    let spans = turns.chunk_by(|a, b| a + 1 == *b).map(|span| match span {
        [first, .., last] => format!("{first} to {last}"),
        _ => listed(span.iter().map(u16::to_string), "and"),
    });
    let noun = if turns.len() == 1 { "turn" } else { "turns" };
    let spans = listed(spans, "and");
    format!("The player's own dice, taken on trust and starred in the Record: {own_dice}, in {noun} {spans}.")
}

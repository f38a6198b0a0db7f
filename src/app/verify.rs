//! Whether a recorded battle follows from its dice and decisions.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{BattleOptions, ByName, Error, FileName, Problem, SideId, Worded, counted, listed};
use crate::workbook::record::CommandSpell;
use crate::workbook::verify::{Audit, HandEdit, Likeness, Replayed, UnrecordedSpell, audit};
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
    commanders: Vec<SpellView>,
    edits: Vec<HandEdit>,
    differences: Vec<Difference>,
    unchecked: Vec<String>,
    /// All of it in words.
    #[serde(skip)]
    pub account: Vec<String>,
    #[serde(skip)]
    pub first_difference: Option<Problem>,
}

/// Who commanded each side, from one turn until the next such view.
#[derive(Debug, Serialize)]
struct SpellView {
    from_turn: u16,
    sides: ByName<&'static str>,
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
            commanders: replayed.map(spells).unwrap_or_default(),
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

fn spells(replayed: &Replayed) -> Vec<SpellView> {
    let sides = &replayed.chronicle.latest.scenario.sides;
    let view = |spell: &CommandSpell| SpellView {
        from_turn: spell.from_turn,
        sides: ByName::of(SideId::BOTH.map(|side| (&sides[side].name, spell.commanders[side].word()))),
    };
    replayed.spells.iter().map(view).collect()
}

/// A line for each stretch of the battle.
fn who_commanded(replayed: &Replayed) -> Vec<String> {
    let name = |side| &replayed.chronicle.latest.scenario.sides[side].name;
    let mut lines = Vec::new();
    if let Some(UnrecordedSpell { last_turn, later, likeness }) = &replayed.unrecorded {
        lines.push(format!("up to turn {last_turn}: not recorded, so a change of Commander may not show"));
        let when = if replayed.spells.is_empty() { "now has" } else { "next had" };
        for side in SideId::BOTH {
            let evidence = match likeness[side] {
                Likeness::Unknown => String::new(),
                Likeness::Alike => format!(", and every choice was that of {}", later[side]),
                Likeness::UnlikeInTurn(turn) => format!(", but in turn {turn} did not choose as that does today"),
            };
            lines.push(format!("  {} {when} the Commander {}{evidence}", name(side), later[side]));
        }
    }
    for CommandSpell { from_turn, commanders } in &replayed.spells {
        let [first, second] = SideId::BOTH.map(|side| format!("{} for {}", commanders[side], name(side)));
        lines.push(format!("from turn {from_turn}: {first}, {second}"));
    }
    lines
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
        add_list(&mut lines, "Who commanded", &who_commanded(replayed));
        if audit.edits.is_empty() && replayed.unrecorded.is_none() {
            lines.push("No hand edits were found.".to_owned());
        } else if audit.edits.is_empty() {
            lines.push("The board and the rules show no change by hand.".to_owned());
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

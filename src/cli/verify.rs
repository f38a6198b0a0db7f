//! The `verify` command: whether the recorded battle follows from its dice and decisions.

use std::path::PathBuf;

use serde_json::json;

use super::flags::Json;
use super::{Done, console};
use crate::problem::{Error, Problem};
use crate::words::{counted, listed};
use crate::workbook::export;
use crate::workbook::verify::{Audit, Replayed, audit};

/// The most differences that are printed. JSON has them all.
const MOST_TOLD: usize = 10;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A workbook that resolve or play has saved
    file: PathBuf,
    #[command(flatten)]
    json: Json,
}

pub fn run(args: Args) -> Done {
    let audit = audit(&args.file)?;
    if args.json.json {
        console::json(&as_json(&audit));
    } else {
        tell(&audit);
    }
    let Some(first) = audit.differences.first() else { return Ok(()) };
    Err(Error::new(format!("The battle does not verify. {first}")).in_file(&args.file).into())
}

fn tell(audit: &Audit) {
    if let Some(replayed) = &audit.replayed {
        let Replayed { chronicle, seed, dice, choices, .. } = replayed;
        let begun = if replayed.is_in_mid_turn { ", and another has been begun" } else { "" };
        let (verdict, choices) = (export::verdict(chronicle), counted(*choices as u64, "decision"));
        console::say(format_args!("{verdict}{begun}.\nReplayed with seed {seed}: {dice} dice and {choices}."));
        console::say(own_dice(replayed));
        if audit.edits.is_empty() {
            console::say("No hand edits were found.");
        }
    }
    let edits = |is_logged| audit.edits.iter().filter(move |edit| edit.is_logged == is_logged);
    list("Hand edits between runs", edits(true).map(|edit| format!("after turn {}: {}", edit.after_turn, edit.text)));
    list("Hand edits since the last run", edits(false).map(|edit| edit.text.clone()));
    list("Not checked", audit.unchecked.iter().cloned());
    let untold = audit.differences.len().saturating_sub(MOST_TOLD);
    let more = (untold > 0).then(|| format!("and {untold} more"));
    list("What does not follow", audit.differences.iter().take(MOST_TOLD).map(Problem::to_string).chain(more));
    if audit.differences.is_empty() {
        console::say("Verified: the battle follows from its dice and decisions.");
    }
}

fn list(heading: &str, lines: impl Iterator<Item = String>) {
    let lines: String = lines.map(|line| format!("\n  {line}")).collect();
    if !lines.is_empty() {
        console::say(format_args!("{heading}:{lines}"));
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
    let (noun, spans) = (if turns.len() == 1 { "turn" } else { "turns" }, listed(spans, "and"));
    format!("The player's own dice, taken on trust and starred in the Record: {own_dice}, in {noun} {spans}.")
}

fn as_json(audit: &Audit) -> serde_json::Value {
    let replayed = audit.replayed.as_ref();
    let latest = replayed.map(|it| &it.chronicle.latest);
    let winner = latest.and_then(|stage| Some(&stage.scenario.sides[stage.position().outcome?.winner?].name));
    let edits =
        audit.edits.iter().map(|it| json!({"after_turn": it.after_turn, "text": it.text, "logged": it.is_logged}));
    let differences = audit.differences.iter().map(|it| json!({"place": it.place, "text": it.message}));
    json!({
        "verified": audit.differences.is_empty(),
        "seed": replayed.map(|it| it.seed),
        "turns": latest.map(|stage| stage.position().turn),
        "finished": replayed.map(|it| it.chronicle.outcome().is_some()),
        "winner": winner,
        "dice": replayed.map(|it| it.dice),
        "decisions": replayed.map(|it| it.choices),
        "own_dice": replayed.map(|it| it.own_dice),
        "own_dice_turns": replayed.map(|it| &it.own_turns),
        "edits": edits.collect::<Vec<_>>(),
        "differences": differences.collect::<Vec<_>>(),
        "unchecked": audit.unchecked,
    })
}

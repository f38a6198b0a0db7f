//! What a briefing says. It follows from the battle alone, and not from where the last run began.

use crate::engine::commander::Commander;
use crate::engine::commander::orders::{Allowance, TurnOptions};
use crate::engine::history::{PlayedRun, PlayedTurn};
use crate::engine::rules::Event;
use crate::workbook::{WorkbookBattle, account};
use crate::xlsx::Style;

/// A line runs on over the empty cells beside it, and is broken to the width of the map.
const COLUMNS: usize = 92;
const MOST_TURNS: usize = 6;

pub enum BriefingLine {
    Text(String, Style),
    Gap,
    Map,
}

pub fn wants_answer(battle: &WorkbookBattle) -> bool {
    battle.prospect.as_ref().is_some_and(|it| matches!(it.allowance, Allowance::Reroll(_)))
}

/// `next_row` is where the next order goes.
pub fn of(battle: &WorkbookBattle, next_row: u32) -> Vec<BriefingLine> {
    let mut lines = Vec::new();
    let rules = &battle.chronicle().latest.scenario.rules;
    let row = next_row + 1;
    let noun = account::noun(&rules.settings);
    let mut options = battle.prospect.as_deref().map(account::options).unwrap_or_default();
    let (heading, facts, task) = match battle.prospect.as_deref() {
        None if battle.is_finished() => ("The battle is over".to_owned(), account::result(battle.chronicle()), None),
        None => {
            let heading = format!("The run has stopped before turn {}", battle.turn() + 1);
            (heading, String::new(), Some(format!("Add any orders from row {row}.")))
        }
        Some(prospect) if wants_answer(battle) => {
            let throw = prospect.so_far.last().map(|row| row.text.clone());
            let facts = Vec::from_iter(throw.into_iter().chain(options.drain(..))).join("\n");
            (
                account::allowance(prospect, rules),
                facts,
                Some(format!("In row {row}, pick the Action re-roll or keep.")),
            )
        }
        Some(prospect) => {
            let side = if battle.commanders.0 == [Commander::Player; 2] { "its Side and " } else { "" };
            let or_pass = if prospect.may_pass { ", or pick the Action pass" } else { "" };
            let task = format!("From row {row}, give a row to each {noun} that is to act{or_pass}.");
            let task = format!("{task}\nPick {side}its Wing, and then a Move to, a Target or both.");
            (account::allowance(prospect, rules), String::new(), Some(task))
        }
    };
    say(&mut lines, &format!("{heading}."), Style::Heading);
    facts.lines().for_each(|line| say(&mut lines, line, Style::Plain));
    if let Some(task) = task {
        task.lines().for_each(|line| say(&mut lines, line, Style::Note));
        say(&mut lines, "Then save this file, and give it to Boardless again.", Style::Note);
    }
    let news = news(battle);
    if !news.is_empty() {
        lines.push(BriefingLine::Gap);
        say(&mut lines, "What has happened", Style::Bold);
        news.iter().for_each(|line| say(&mut lines, line, Style::Plain));
    }
    lines.extend([BriefingLine::Gap, BriefingLine::Map]);
    if !options.is_empty() {
        say(&mut lines, &format!("What each {noun} may do"), Style::Bold);
        options.iter().for_each(|line| say(&mut lines, line, Style::Plain));
    }
    lines
}

fn say(lines: &mut Vec<BriefingLine>, text: &str, style: Style) {
    let options = textwrap::Options::new(COLUMNS).subsequent_indent("      ");
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    lines.extend(textwrap::wrap(text, options).into_iter().map(|line| BriefingLine::Text(line.into_owned(), style)));
}

/// The turns from the last in which a player's side had its go, and what there has been of this one.
fn news(battle: &WorkbookBattle) -> Vec<String> {
    let setup = battle.setup();
    let chronicle = battle.chronicle();
    let turns = Vec::from_iter(chronicle.stages().flat_map(|stage| stage.turns.iter().map(move |turn| (stage, turn))));
    let is_own = |(_, turn): &(&PlayedRun, &PlayedTurn)| {
        turn.entries.iter().any(|entry| match entry.event {
            Event::Command { side, .. } | Event::Activation { side, .. } | Event::Pass { side } => {
                battle.commanders[side] == Commander::Player
            }
            _ => false,
        })
    };
    let first = turns.iter().rposition(is_own).unwrap_or_default().max(turns.len().saturating_sub(MOST_TURNS));
    let told = turns[first..].iter().map(|(stage, turn)| account::turn(turn, &setup, &stage.scenario.rules.events));
    let so_far = battle.prospect.as_deref().and_then(|TurnOptions { turn, heard, .. }| {
        let happenings = account::happenings(heard, &setup, &chronicle.latest.scenario.rules.events)?;
        Some(format!("Turn {turn} so far, which only the map shows yet. {happenings}"))
    });
    told.chain(so_far).collect()
}

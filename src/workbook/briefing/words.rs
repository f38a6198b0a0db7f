//! What a briefing says. It follows from the battle alone, and not from where the last run began.

use crate::engine::battle::SideId;
use crate::engine::commander::Commander;
use crate::engine::commander::orders::Allowance;
use crate::engine::history::PlayedTurn;
use crate::engine::rules::{Choice, Event};
use crate::workbook::stakes::Audience;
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
    battle.turn_options.as_ref().is_some_and(|turn_options| matches!(turn_options.allowance, Allowance::Reroll(_)))
}

/// `next_row` is where the next order goes.
pub fn of(battle: &WorkbookBattle, next_row: u32) -> Vec<BriefingLine> {
    let mut lines = Vec::new();
    say_what_is_wanted(&mut lines, battle, next_row + 1);

    for side in SideId::BOTH.into_iter().filter(|side| battle.commanders[*side] == Commander::Player) {
        let orders = account::standing_orders(battle, side);
        if !orders.is_empty() && !battle.is_finished() {
            lines.push(BriefingLine::Gap);
            let name = &battle.chronicle().latest.scenario.sides[side].name;
            say_list(&mut lines, &format!("Standing orders of {name}"), &orders);
        }
    }
    let news = news(battle);
    if !news.is_empty() {
        lines.push(BriefingLine::Gap);
        say_list(&mut lines, "What has happened", &news);
    }
    if !battle.is_finished() {
        for (title, items) in battle.stakes(Audience::Commanders).sections() {
            lines.push(BriefingLine::Gap);
            say_list(&mut lines, title, &items);
        }
    }
    lines.extend([BriefingLine::Gap, BriefingLine::Map]);

    if let Some(turn_options) = battle.turn_options.as_deref()
        && !wants_answer(battle)
    {
        let options = account::options(turn_options);
        if !options.is_empty() {
            let noun = account::noun(&battle.chronicle().latest.scenario.rules.settings);
            let noun = if turn_options.entries.is_empty() { noun } else { "unit" };
            say_list(&mut lines, &format!("What each {noun} may do"), &options);
        }
    }
    lines
}

/// How things stand, and what the player is to do in `row`, which is numbered as the sheet shows it.
fn say_what_is_wanted(lines: &mut Vec<BriefingLine>, battle: &WorkbookBattle, row: u32) {
    let rules = &battle.chronicle().latest.scenario.rules;
    match battle.turn_options.as_deref() {
        None if battle.is_finished() => {
            say(lines, "The battle is over.", Style::Heading);
            say_lines(lines, &account::result(battle.chronicle()), Style::Plain);
            return;
        }
        None => {
            say(lines, &format!("The run has stopped before turn {}.", battle.turn() + 1), Style::Heading);
            say(lines, &format!("Add any orders from row {row}."), Style::Note);
            say(lines, account::STANDING_ORDERS, Style::Note);
        }
        Some(turn_options) if wants_answer(battle) => {
            say(lines, &format!("{}.", account::allowance(turn_options, rules)), Style::Heading);
            let mut facts = account::options(turn_options);
            if let Some(throw) = turn_options.so_far.last() {
                facts.insert(0, throw.text.clone());
            }
            say_lines(lines, &facts.join("\n"), Style::Plain);
            say(lines, &format!("In row {row}, pick the Action re-roll or keep."), Style::Note);
        }
        Some(turn_options) if !turn_options.entries.is_empty() => {
            say(lines, &format!("{}.", account::allowance(turn_options, rules)), Style::Heading);
            say(lines, &format!("From row {row}, give each a row with the Action enter."), Style::Note);
            let side = if battle.commanders.0 == [Commander::Player; 2] { "its Side, " } else { "" };
            say(lines, &format!("Pick {side}the unit under Wing, and its square under Move to."), Style::Note);
            say(lines, "With no square, your general chooses.", Style::Note);
        }
        Some(turn_options) => {
            say(lines, &format!("{}.", account::allowance(turn_options, rules)), Style::Heading);
            let noun = account::noun(&rules.settings);
            let or_pass = if turn_options.may_pass { ", or pick the Action pass" } else { "" };
            say(lines, &format!("From row {row}, give a row to each {noun} that is to act{or_pass}."), Style::Note);
            let side = if battle.commanders.0 == [Commander::Player; 2] { "its Side and " } else { "" };
            say(lines, &format!("Pick {side}its Wing, and then a Move to, a Target or both."), Style::Note);
            if turn_options.wings.iter().any(|wing| wing.here.contains(&Choice::Exit)) {
                say(lines, "To leave the field, pick only its Wing and the Action exit.", Style::Note);
            }
            if let Some(lack) = account::without_orders(turn_options) {
                say(lines, &lack, Style::Note);
            }
            say(lines, account::STANDING_ORDERS, Style::Note);
            if turn_options.allowance == Allowance::Unrolled {
                say(lines, account::ROLLING_FOR_COMMAND, Style::Note);
            }
        }
    }
    say(lines, "Then save this file, and give it to Boardless again.", Style::Note);
}

fn say(lines: &mut Vec<BriefingLine>, text: &str, style: Style) {
    let options = textwrap::Options::new(COLUMNS).subsequent_indent("      ");
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    lines.extend(textwrap::wrap(text, options).into_iter().map(|line| BriefingLine::Text(line.into_owned(), style)));
}

/// Each line of the text begins at the margin.
fn say_lines(lines: &mut Vec<BriefingLine>, text: &str, style: Style) {
    for line in text.lines() {
        say(lines, line, style);
    }
}

fn say_list(lines: &mut Vec<BriefingLine>, title: &str, items: &[String]) {
    say(lines, title, Style::Bold);
    for item in items {
        say(lines, item, Style::Plain);
    }
}

/// The turns from the last in which a player's side had its go, and what there has been of this one.
fn news(battle: &WorkbookBattle) -> Vec<String> {
    let setup = battle.setup();
    let chronicle = battle.chronicle();
    let mut turns = Vec::new();
    for run in chronicle.runs() {
        turns.extend(run.turns.iter().map(|turn| (turn, &run.scenario.rules)));
    }
    let last_own = turns.iter().rposition(|(turn, _)| is_players_turn(battle, turn)).unwrap_or_default();
    let first = last_own.max(turns.len().saturating_sub(MOST_TURNS));
    let mut news: Vec<String> = turns[first..].iter().map(|(turn, rules)| account::turn(turn, &setup, rules)).collect();

    if let Some(turn_options) = &battle.turn_options
        && let Some(happenings) = account::happenings(&turn_options.heard, &setup, &chronicle.latest.scenario.rules)
    {
        news.push(format!("Turn {} so far, which only the map shows yet. {happenings}", turn_options.turn));
    }
    news
}

/// Whether a player's side had its go in this turn.
fn is_players_turn(battle: &WorkbookBattle, turn: &PlayedTurn) -> bool {
    turn.entries.iter().any(|entry| match entry.event {
        Event::Command { side, .. } | Event::Activation { side, .. } | Event::Pass { side } => {
            battle.commanders[side] == Commander::Player
        }
        _ => false,
    })
}

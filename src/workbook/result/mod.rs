//! The Result sheet: who won and why, what it cost, and how the dice fell.

mod places;
mod write;

pub use places::{OldResult, ResultRowKind};
pub use write::write;

use crate::engine::battle::{PerSide, Setup, SideId};
use crate::engine::history::Chronicle;
use crate::engine::rules::{Game, Preset};
use crate::problem::{Fix, Problem};
use crate::words::capitalised;
use crate::workbook::export::{DiceTally, Luck, UnitCount, losses_by_type, verdict};
use crate::workbook::stakes::{Audience, without_ambushes};
use crate::xlsx::{NewCell, NewSheet, Style};

pub const SHEET: &str = "Result";
/// How the line begins by which the sheet is known to be ours.
const MARK: &str = "Boardless writes columns A to H";
/// The headings of the one section that has all of our columns.
const FACES: [&str; 8] = ["Faces rolled", "1", "2", "3", "4", "5", "6", "Average"];
/// The label of the row of guesses, and how many letters of them it has at most.
const GUESSED: &str = "Guessed";
const LONGEST_GUESSES: usize = 2000;
/// The widths of the column of labels, and of the others unless a side's name needs more.
const LABEL_WIDTH: f64 = 24.0;
const FIGURE_WIDTH: f64 = 13.0;
/// A column is widened for so many letters of a side's name at most.
const LONGEST_NAME: usize = 30;

/// Every row is there from the first turn, whether or not it has anything to say yet.
pub fn sheet(
    title: &str,
    preset: Preset,
    seed: u64,
    chronicle: &Chronicle,
    audience: Audience,
    guessed: Option<String>,
) -> NewSheet {
    let whole = chronicle.latest.setup();
    let setup = &if audience == Audience::Designer { whole } else { without_ambushes(&whole) };
    let mut widths = vec![FIGURE_WIDTH; FACES.len()];
    widths[0] = LABEL_WIDTH;
    let mut sheet = NewSheet { widths, hide_gridlines: true, ..NewSheet::default() };
    let names = PerSide(setup.sides.0.each_ref().map(|side| side.name.as_str()));
    sheet.push_row(Style::Title, [title]);
    let help = format!("{MARK}. Each figure keeps its cell, and anything of yours round them is kept.");
    sheet.push_row(Style::Note, [help]);
    sheet.rows.push(Vec::new());

    let winner = chronicle.outcome().and_then(|outcome| outcome.winner);
    let settings = &chronicle.latest.scenario.rules.settings;
    let changed = if preset.is_unchanged_in(settings) { "" } else { ", with house rules" };
    let facts = [
        ("Result", NewCell::new(verdict(chronicle), Style::Bold)),
        ("Winner", winner.map(|side| names[side]).into()),
        ("Why", chronicle.reason().into()),
        ("Turns", NewCell::new(setup.progress.turn, Style::Left)),
        ("Seed", seed.to_string().into()),
        ("Rules", format!("{preset}{changed}").into()),
        ("Rules from", preset.credit().into()),
    ];
    for (label, value) in facts {
        sheet.rows.push(vec![NewCell::new(label, Style::Bold), value]);
    }
    // In place of the gap, so that no figure moves.
    match guessed {
        Some(guessed) => sheet.rows.push(vec![NewCell::new(GUESSED, Style::Bold), guessed.into()]),
        None => sheet.rows.push(Vec::new()),
    }

    push_losses(&mut sheet, setup, names);
    sheet.rows.push(Vec::new());
    push_luck(&mut sheet, &Luck::of(chronicle), names);
    push_scenario(&mut sheet, chronicle, names);
    sheet
}

/// What the row of guesses says, if the battle rests on any or the sheet has said so.
pub fn guessed(warnings: &[Problem], old: Option<&OldResult>) -> Option<String> {
    let mut sentences = Vec::new();
    for guess in warnings.iter().filter(|warning| warning.is_guess) {
        let what = guess.message.split_inclusive(". ").next().unwrap_or_default().trim();
        match &guess.place {
            Some(place) if !guess.fixes.contains(&Fix::Confirm) => sentences.push(format!("{place}: {what}")),
            _ => sentences.push(what.to_owned()),
        }
    }
    if sentences.is_empty() {
        let had_row = old.is_some_and(|old| old.labels().any(|(_, label)| label == GUESSED));
        return had_row.then(|| "Nothing".to_owned());
    }
    Some(sentences.join(" ").chars().take(LONGEST_GUESSES).collect())
}

fn push_section(sheet: &mut NewSheet, title: &str, help: &str) {
    sheet.push_row(Style::Heading, [title]);
    sheet.push_row(Style::Note, [help]);
}

fn push_headings(sheet: &mut NewSheet, headings: &[&str]) {
    let style = |col| if col == 0 { Style::Header } else { Style::HeaderRight };
    sheet.rows.push((0..).zip(headings).map(|(col, text)| NewCell::new(*text, style(col))).collect());
}

fn push_losses(sheet: &mut NewSheet, setup: &Setup, names: PerSide<&str>) {
    let [first, second] = names.0;
    let help =
        format!("In units. The difference is what {first} lost, less what {second} lost. Totals leave out generals.");
    push_section(sheet, "Losses", &help);

    let of_sides = names.0.map(|name| ["start", "lost", "left"].map(|what| format!("{name} {what}")));
    let of_sides = of_sides.as_flattened();
    let longest = first.chars().count().max(second.chars().count()).min(LONGEST_NAME) as f64;
    // The word after the name, and a margin.
    sheet.widths[1..=of_sides.len()].fill((longest + 8.0).max(FIGURE_WIDTH));
    let mut headings = vec!["Type"];
    headings.extend(of_sides.iter().map(String::as_str));
    headings.push("Difference");
    push_headings(sheet, &headings);

    let (types, total) = losses_by_type(setup);
    for (kind, counts) in types {
        sheet.rows.push(losses_row(&capitalised(&kind), counts, Style::Plain));
    }
    sheet.rows.push(losses_row("Total", total, Style::Total));
}

fn losses_row(label: &str, counts: PerSide<UnitCount>, style: Style) -> Vec<NewCell> {
    let mut row = vec![NewCell::new(label, style)];
    for count in counts.0 {
        row.extend([count.start, count.lost, count.left()].map(|figure| NewCell::new(figure, style)));
    }
    let difference = i64::from(counts[SideId::First].lost) - i64::from(counts[SideId::Second].lost);
    row.push(NewCell::new(difference, if style == Style::Plain { Style::Signed } else { style }));
    row
}

fn push_luck(sheet: &mut NewSheet, luck: &PerSide<Luck>, names: PerSide<&str>) {
    push_section(
        sheet,
        "Luck",
        "What each side's dice gave, against what such dice give on average. Dice that were rolled again count too.",
    );
    push_tallies(sheet, "Hits", PerSide::from_fn(|side| luck[side].hits), names);
    push_tallies(sheet, "Saves", PerSide::from_fn(|side| luck[side].saves), names);
    push_tallies(sheet, "Morale tests", PerSide::from_fn(|side| luck[side].morale), names);

    push_headings(sheet, &FACES);
    for side in SideId::BOTH {
        let mut row = vec![NewCell::from(names[side])];
        row.extend(luck[side].faces.map(NewCell::from));
        row.push(NewCell::new(luck[side].average(), Style::Decimal));
        sheet.rows.push(row);
    }
}

/// Last, so that every other figure is where it is in any battle.
fn push_scenario(sheet: &mut NewSheet, chronicle: &Chronicle, names: PerSide<&str>) {
    let latest = &chronicle.latest;
    if latest.scenario.script.is_plain() {
        return;
    }
    let game = Game::new(&latest.scenario, latest.position().clone());
    sheet.rows.push(Vec::new());
    push_section(
        sheet,
        "Scenario",
        "Units that have exited are among those left. Those that returned are among the start.",
    );
    push_headings(sheet, &["Score", "Points", "Exited", "Returned"]);
    for side in SideId::BOTH {
        let army = game.position().army(side);
        sheet.rows.push(vec![names[side].into(), game.points(side).into(), army.exited.into(), army.returned.into()]);
    }
}

fn push_tallies(sheet: &mut NewSheet, what: &str, tallies: PerSide<DiceTally>, names: PerSide<&str>) {
    push_headings(sheet, &[what, "Dice", "Made", "Expected", "Difference"]);
    for side in SideId::BOTH {
        let tally = tallies[side];
        let expected = NewCell::new(tally.expected(), Style::Decimal);
        let surplus = NewCell::new(tally.surplus(), Style::Decimal);
        sheet.rows.push(vec![names[side].into(), tally.dice.into(), tally.made.into(), expected, surplus]);
    }
    sheet.rows.push(Vec::new());
}

//! The Result sheet: who won and why, what it cost, and how the dice fell.

mod places;
mod write;

pub use places::{OldResult, ResultRowKind};
pub use write::write;

use crate::engine::battle::{PerSide, Setup, SideId};
use crate::engine::history::Chronicle;
use crate::engine::rules::Preset;
use crate::words::capitalised;
use crate::workbook::export::{DiceTally, Luck, UnitCount, losses_by_type, verdict};
use crate::xlsx::{NewCell, NewSheet, Style};

pub const SHEET: &str = "Result";
/// How the line begins by which the sheet is known to be ours.
const MARK: &str = "Boardless writes columns A to H";
/// The headings of the one section that has all of our columns.
const FACES: [&str; 8] = ["Faces rolled", "1", "2", "3", "4", "5", "6", "Average"];

/// Every row is there from the first turn, whether or not it has anything to say yet.
pub fn sheet(title: &str, preset: Preset, seed: u64, chronicle: &Chronicle) -> NewSheet {
    let setup = &chronicle.latest.setup();
    let widths = [24.0].into_iter().chain([13.0; FACES.len() - 1]).collect();
    let mut sheet = NewSheet { widths, hide_gridlines: true, ..NewSheet::default() };
    let names = PerSide(setup.sides.0.each_ref().map(|side| side.name.as_str()));
    sheet.push_row(Style::Title, [title]);
    sheet.push_row(
        Style::Note,
        [format!("{MARK}. Each figure keeps its cell, and anything of yours round them is kept.")],
    );
    sheet.rows.push(Vec::new());
    let settings = &chronicle.latest.scenario.rules.settings;
    let changed = if preset.is_unchanged_in(settings) { "" } else { ", with house rules" };
    let facts = [
        ("Result", NewCell::new(verdict(chronicle), Style::Bold)),
        ("Winner", chronicle.outcome().and_then(|outcome| Some(names[outcome.winner?])).into()),
        ("Why", chronicle.reason().into()),
        ("Turns", NewCell::new(setup.progress.turn, Style::Left)),
        ("Seed", seed.to_string().into()),
        ("Rules", format!("{preset}{changed}").into()),
        ("Rules from", preset.credit().into()),
    ];
    sheet.rows.extend(facts.map(|(label, value)| vec![NewCell::new(label, Style::Bold), value]));
    push_losses(&mut sheet, setup, names);
    push_luck(&mut sheet, &Luck::of(chronicle), names);
    sheet
}

fn push_section(sheet: &mut NewSheet, title: &str, help: &str) {
    sheet.rows.push(Vec::new());
    sheet.push_row(Style::Heading, [title]);
    sheet.push_row(Style::Note, [help]);
}

fn push_headings<'a>(sheet: &mut NewSheet, headings: impl IntoIterator<Item = &'a str>) {
    let style = |col| if col == 0 { Style::Header } else { Style::HeaderRight };
    sheet.rows.push((0..).zip(headings).map(|(col, text)| NewCell::new(text, style(col))).collect());
}

fn push_losses(sheet: &mut NewSheet, setup: &Setup, PerSide([first, second]): PerSide<&str>) {
    push_section(
        sheet,
        "Losses",
        &format!("In units. The difference is what {first} lost, less what {second} lost. Totals leave out generals."),
    );
    let headings = [first, second].map(|name| ["start", "lost", "left"].map(|what| format!("{name} {what}")));
    let longest = first.chars().count().max(second.chars().count()).min(30) as f64;
    sheet.widths[1..7].fill((longest + 8.0).max(13.0));
    push_headings(
        sheet,
        ["Type"].into_iter().chain(headings.iter().flatten().map(String::as_str)).chain(["Difference"]),
    );
    let (types, total) = losses_by_type(setup);
    let row = |label: String, sides: PerSide<UnitCount>, style| {
        let counts =
            sides.0.into_iter().flat_map(|it| [it.start, it.lost, it.left()]).map(|count| NewCell::new(count, style));
        let difference = i64::from(sides[SideId::First].lost) - i64::from(sides[SideId::Second].lost);
        let difference = NewCell::new(difference, if style == Style::Plain { Style::Signed } else { style });
        [NewCell::new(label, style)].into_iter().chain(counts).chain([difference]).collect()
    };
    sheet.rows.extend(types.into_iter().map(|(kind, sides)| row(capitalised(&kind), sides, Style::Plain)));
    sheet.rows.push(row("Total".to_owned(), total, Style::Total));
}

fn push_luck(sheet: &mut NewSheet, luck: &PerSide<Luck>, names: PerSide<&str>) {
    push_section(
        sheet,
        "Luck",
        "What each side's dice gave, against what such dice give on average. Dice that were rolled again count too.",
    );
    for (what, tally) in [
        ("Hits", (|luck| luck.hits) as fn(&Luck) -> DiceTally),
        ("Saves", |luck| luck.saves),
        ("Morale tests", |luck| luck.morale),
    ] {
        push_headings(sheet, [what, "Dice", "Made", "Expected", "Difference"]);
        for side in SideId::BOTH {
            let tally = tally(&luck[side]);
            let [expected, surplus] = [tally.expected(), tally.surplus()].map(|it| NewCell::new(it, Style::Decimal));
            sheet.rows.push(vec![names[side].into(), tally.dice.into(), tally.made.into(), expected, surplus]);
        }
        sheet.rows.push(Vec::new());
    }
    push_headings(sheet, FACES);
    for side in SideId::BOTH {
        let faces = luck[side].faces.map(NewCell::from);
        sheet.rows.push(
            [names[side].into()]
                .into_iter()
                .chain(faces)
                .chain([NewCell::new(luck[side].average(), Style::Decimal)])
                .collect(),
        );
    }
}

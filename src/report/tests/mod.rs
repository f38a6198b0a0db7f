//! Whole write-ups, of battles made up for the purpose.

mod claim;
mod comparisons;
mod dice;
mod directions;
mod formats;
mod names;
mod phrases;
mod reader;
mod stakes;
mod truth;
mod wars;
mod witness;

use super::chances::{ChancesByTurn, PositionChances};
use super::document::{Block, Document};
use super::*;
use crate::engine::battle::{Arrival, Fate, SideId, UnitId, UnitPlace};
use crate::engine::history::{EditRecord, PlayedRun, RecordedRun};
use crate::engine::rules::SeededDice;
use crate::engine::rules::testing::{BLUE, RED, Sketch};
use crate::words::Worded;
use crate::workers::Alone;

/// A battle under each preset, with what that preset is known for.
fn sketch(preset: Preset) -> Sketch {
    let field = Sketch::new(preset, "6x6").ground("c2 town, objective; b2 enclosure; e2 hill; a5 woods");
    let mut sketch = match preset {
        Preset::Francesia => Sketch::grayrock(),
        _ => field
            .red("a6 horse; b6 foot; c6 foot, gen; d6 foot (elite); e6 dragoons; f6 horse")
            .blue("b1 pistol horse; c2 foot, gen; d1 foot (raw); e2 art; f1 horse"),
    };
    if preset == Preset::PortableEcw {
        sketch = sketch.ground("a4 river; b4 river; c4 river, bridge; d4 river; e4 river; f4 river");
        sketch.add(BLUE, "foot", UnitPlace::Coming(Arrival::Roll { score: 5, from: 1 }));
    }
    renamed(sketch, ["Royalists", "Bluderia"])
}

fn renamed(mut sketch: Sketch, names: [&str; 2]) -> Sketch {
    for side in [RED, BLUE] {
        sketch.rules.rename_side(&sketch.setup.sides[side].name, names[side as usize]);
        sketch.setup.sides[side].name = names[side as usize].to_owned();
    }
    for unit in &mut sketch.setup.units {
        unit.nation = names[unit.side as usize].to_owned();
    }
    sketch
}

fn fought(sketch: &Sketch, seed: u64, turns: Option<u16>) -> Chronicle {
    fought_by(Commander::Attack, sketch, seed, turns)
}

fn fought_by(commander: Commander, sketch: &Sketch, seed: u64, turns: Option<u16>) -> Chronicle {
    let mut run = RecordedRun::new(seed, sketch.rules.clone(), sketch.setup.clone());
    let mut latest = PlayedRun::replay(&run).unwrap();
    latest.fight(&mut run, &mut [commander; 2], turns);
    Chronicle { earlier: Vec::new(), latest }
}

/// Takes the first unit on the field off it by hand, and fights on to the end.
fn edited(chronicle: Chronicle, seed: u64) -> Chronicle {
    let mut setup = chronicle.latest.setup();
    let position = chronicle.latest.position();
    if position.outcome.is_some() {
        return chronicle;
    }
    let Some((unit, square)) = position.units().find_map(|(id, unit)| Some((id, unit.place.square()?))) else {
        return chronicle;
    };
    let points = position.unit(unit).health.left.total();
    setup.units[unit.index()].place = UnitPlace::Lost(Fate::Removed);
    let edits = vec![EditRecord::Removed { unit, square, points }];
    let mut run = RecordedRun { edits, ..RecordedRun::new(seed, chronicle.latest.scenario.rules.clone(), setup) };
    let mut latest = PlayedRun::replay(&run).unwrap();
    latest.fight(&mut run, &mut [Commander::Attack; 2], None);
    Chronicle { earlier: vec![chronicle.latest], latest }
}

fn subject<'b>(chronicle: &'b Chronicle, notes: &'b [Note]) -> ReportSubject<'b> {
    ReportSubject {
        title: "Hemlock Ridge",
        slug: "hemlock-ridge".to_owned(),
        chronicle,
        notes,
        preset: Preset::default(),
        commanders: PerSide::default(),
        scenery: Scenery::default(),
        context: None,
    }
}

/// The first side's chance after each turn from 0, as if it had been sampled.
fn given(chronicle: &Chronicle, mut chance: impl FnMut(u16) -> f64) -> ChancesByTurn {
    let last = chronicle.latest.position().turn;
    let reading = |turn| match chronicle.outcome() {
        Some(outcome) if turn == last => PositionChances {
            turn,
            wins: PerSide::from_fn(|side| f64::from(outcome.winner == Some(side))),
            is_final: true,
        },
        _ => {
            let first = chance(turn);
            PositionChances { turn, wins: PerSide([first, 1.0 - first]), is_final: false }
        }
    };
    ChancesByTurn { readings: (0..=last).map(reading).collect(), runs: 2000 }
}

fn told(subject: &ReportSubject, options: &WriteUpOptions, chances: &ChancesByTurn) -> Document {
    story::tell(subject, options, subject.writer(&options.voice).unwrap(), chances).document
}

fn voiced(voice: &str) -> WriteUpOptions {
    WriteUpOptions { voice: Voice::read(voice), ..WriteUpOptions::default() }
}

fn headings(document: &Document) -> Vec<&str> {
    document
        .blocks
        .iter()
        .filter_map(|block| if let Block::Heading(text) = block { Some(text.as_str()) } else { None })
        .collect()
}

#[test]
fn the_three_largest_swings_are_the_turning_points() {
    let chronicle = fought(&sketch(Preset::Squared), 1, Some(7));
    let chances = given(&chronicle, |turn| [0.5, 0.52, 0.8, 0.7, 0.3, 0.31, 0.55, 0.5][usize::from(turn)]);
    assert_eq!(chances.turning_points(&chronicle).iter().map(|swing| swing.turn).collect::<Vec<_>>(), [2, 4, 6]);
    let document = told(&subject(&chronicle, &[]), &voiced("plain"), &chances);
    let turns: Vec<_> = headings(&document).into_iter().filter_map(|text| Some(text.split_once(':')?.0)).collect();
    assert_eq!(turns, ["Turn 2", "Turn 4", "Turn 6"]);
    assert!(given(&chronicle, |turn| 0.5 + f64::from(turn) / 100.0).turning_points(&chronicle).is_empty());
}

#[test]
fn the_chances_end_in_the_result_and_are_the_same_whoever_stood_in() {
    let chronicle = edited(fought(&sketch(Preset::Francesia), 2, Some(2)), 2);
    let sample = |commander| {
        ChancesByTurn::sample(&chronicle, PerSide([commander; 2]), NonZeroU32::new(10), &Alone, "").readings
    };
    let readings = sample(Commander::Expert);
    let last = chronicle.latest.position().turn;
    assert_eq!(readings, sample(Commander::Attack));
    assert_eq!(readings.iter().map(|it| it.turn).collect::<Vec<_>>(), (0..=2).chain(2..=last).collect::<Vec<_>>());
    let winner = chronicle.outcome().unwrap().winner;
    assert_eq!(readings.last().unwrap().wins, PerSide::from_fn(|side| f64::from(winner == Some(side))));
}

#[test]
fn a_stand_in_for_the_expert_is_owned_up_to() {
    let chronicle = fought(&sketch(Preset::Francesia), 2, Some(2));
    let says_so = |commanders| {
        let document = told(
            &ReportSubject { commanders, ..subject(&chronicle, &[]) },
            &WriteUpOptions::default(),
            &given(&chronicle, |_| 0.5),
        );
        Format::Markdown.render(&document, None).contains("standing in for the expert")
    };
    assert!(says_so(PerSide([Commander::Attack, Commander::Expert])));
    assert!(!says_so(PerSide::default()));
}

#[test]
fn a_battle_too_big_to_sample_is_told_by_its_bloodiest_turn() {
    let mut horde = Sketch::new(Preset::Squared, "26x26");
    for letter in 'a'..='z' {
        for row in [0, 1] {
            horde = horde.red(&format!("{letter}{} inf", 14 + row)).blue(&format!("{letter}{} inf", 13 - row));
        }
    }
    let chances = ChancesByTurn::sample(&fought(&horde, 2, Some(0)), PerSide::default(), None, &Alone, "");
    assert!(chances.readings.is_empty());

    let chronicle = fought(&sketch(Preset::Francesia), 2, None);
    let document = told(&subject(&chronicle, &[]), &voiced("plain"), &ChancesByTurn::default());
    let turn = format!("Turn {}:", course::bloodiest(&chronicle, 1..=40).unwrap());
    assert!(headings(&document).iter().any(|text| text.starts_with(&turn)));
    assert!(!Format::Markdown.render(&document, None).contains('%'));
}

#[test]
fn each_note_follows_its_turn_and_none_is_dropped() {
    let chronicle = fought(&sketch(Preset::Squared), 1, Some(7));
    let notes = [Some(99), Some(5), None, Some(0)].map(|turn| Note { turn, text: format!("Said at {turn:?}") });
    let document = told(&subject(&chronicle, &notes), &voiced("plain"), &given(&chronicle, |_| 0.5));
    let text = Format::Markdown.render(&document, None).to_lowercase();
    let marks = ["said at none", "## the forces", "some(0)", "turn 1", "turn 5", "some(5)", "turn 7", "some(99)"];
    assert!(marks.map(|mark| text.find(mark).unwrap()).is_sorted(), "{text}");
    for voice in ["historian", "dispatch"] {
        let text = Format::Markdown
            .render(&told(&subject(&chronicle, &notes), &voiced(voice), &ChancesByTurn::default()), None);
        assert!(["None", "Some(0)", "Some(5)", "Some(99)"].map(|mark| text.find(mark).unwrap()).is_sorted(), "{text}");
    }
}

#[test]
fn dice_notes_are_all_that_is_in_brackets_and_can_be_turned_off() {
    for preset in Preset::ALL {
        let chronicle = fought(&sketch(*preset), 3, Some(8));
        let html = |dice_notes| {
            let options = WriteUpOptions { dice_notes, every_turn: true, ..WriteUpOptions::default() };
            Format::Html.render(&told(&subject(&chronicle, &[]), &options, &ChancesByTurn::default()), None)
        };
        let with = html(true);
        let without = html(false);
        let outside: String =
            with.split(" [").map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)).collect();
        assert_ne!(with, without);
        assert_eq!(outside, without);
    }
}

#[test]
fn any_title_gives_a_plain_file_name() {
    let slugs = ["St. Éloi's <Ford>", "../../x", "Бородино", "Бородино 1812"].map(slug);
    assert_eq!(slugs, ["st-elois-ford", "x", "battle", "1812"]);
}

//! Holds every figure, name and event in each voice against the log.
//!
//! The [`Reader`] sees that each sentence's words say what its fact does, and the fact is then a [`Claim`] to be held
//! against the [`Witness`].

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::claim::{Claim, RESULTS};
use super::reader::{Reader, check_style};
use super::witness::{Witness, sorted};
use super::*;
use crate::engine::commander::proving::ScenarioKind;
use crate::engine::rules::Event;
use crate::report::story::fact::FactValue;
use crate::report::story::prose::ToldFact;

/// Every general and named unit that was lost is told of, and every change of an objective, exit, change of ground
/// and exhaustion. No loss is told twice, and no unit that marched off is told as lost.
fn check_nothing_is_left_out(lines: &[ToldFact], log: &Witness, chances: &ChancesByTurn) {
    let claims = || lines.iter().map(|line| Claim { fact: &line.fact, log, chances });
    let told = |claim: Claim| match claim.fact.topic {
        "fall" => claim.units("general"),
        "edit_removed" => [claim.units("troops"), claim.units("general")].concat(),
        "traded" if claim.has("alike") => SideId::BOTH.map(|side| log.gone(&claim.fact.span, side)).concat(),
        topic if RESULTS.contains(&topic) || ["toll", "panic", "engulfed"].contains(&topic) => {
            ["dealt", "paid", "lost", "other", "each"].map(|slot| claim.units(slot)).concat()
        }
        _ => Vec::new(),
    };
    let mut told: Vec<UnitId> = claims().flat_map(told).collect();
    // "Each side lost a regiment of foot" gives one side's, and the other's must be the same in kind.
    for claim in claims().filter(|claim| claim.fact.topic == "toll") {
        for unit in claim.units("each") {
            let is_twin = |id: &UnitId| log.end.unit(*id).kind == log.end.unit(unit).kind && !told.contains(id);
            told.push(log.gone(&claim.fact.span, claim.side().enemy()).into_iter().find(is_twin).unwrap());
        }
    }
    let is_due = |id: UnitId, is_named: bool| is_named || log.is_general(id) || told.contains(&id);
    let lost = log.casualties.iter().filter(|row| row.fate != Fate::Damaged && is_due(row.id, row.unit.is_some()));
    assert_eq!(sorted(lost.map(|row| row.id).collect()), sorted(told.clone()));
    let seizures = lines.iter().filter(|line| line.fact.topic == "seizure").map(|line| line.fact.span.start);
    assert!(seizures.eq((0..log.seen.len()).filter(|at| log.seen[*at].seized.is_some())));

    for (at, seen) in log.seen.iter().enumerate() {
        let topic = match seen.event {
            Event::Exit { .. } => "exit",
            Event::Ground { .. } => "new_ground",
            Event::Exhausted { .. } => "exhausted",
            _ => continue,
        };
        assert!(lines.iter().any(|line| line.fact.topic == topic && line.fact.span.contains(&at)), "{topic}");
    }
}

/// "A turn later" and "meanwhile" are true of the deed before, and the deeds come in order.
fn check_times(lines: &[ToldFact], log: &Witness) {
    let mut last = 0;
    for fact in lines.iter().map(|line| &line.fact).filter(|fact| !fact.span.is_empty()) {
        let turn = log.seen[fact.span.end - 1].turn;
        match (fact.topic, fact.get("gap")) {
            ("when_same", _) => assert_eq!(turn, last),
            ("when_next", _) => assert_eq!(turn, last + 1),
            ("when", Some(FactValue::Count(gap))) => assert_eq!(usize::from(turn - last), *gap),
            ("heading" | "caption_turn" | "once_more" | "when" | "first_blood" | "stand", _) => {}
            (topic, _) if topic.starts_with("plan") => {}
            (topic, _) => {
                assert!(last <= turn, "{topic} is out of order");
                last = turn;
            }
        }
    }
}

fn check_table(document: &Document, log: &Witness) {
    let setup = log.chronicle.latest.setup();
    let casualties = &log.casualties;
    let began = course::first_run(log.chronicle).opening.units().count();
    let table =
        document.blocks.iter().find_map(|block| if let Block::Table(table) = block { Some(table) } else { None });
    for row in &table.unwrap().rows {
        let mut units = BTreeSet::new();
        for (id, unit) in setup.units.iter().enumerate() {
            let is_successor = id >= began && unit.replaces.is_none();
            let is_of_kind = match row.cells[1].as_str() {
                "All units" => unit.kind != "general",
                "Successors" => is_successor,
                kind => crate::words::same(&unit.kind, kind) && !is_successor,
            };
            if is_of_kind && unit.nation == row.cells[0] && !log.is_secret(UnitId(id as u16)) {
                units.insert(id);
            }
        }
        let lost = casualties.iter().filter(|it| units.contains(&it.id.index()) && it.fate != Fate::Damaged).count();
        let start = if row.cells[1] == "Successors" { "–".to_owned() } else { units.len().to_string() };
        assert_eq!(row.cells[2..], [start, lost.to_string(), (units.len() - lost).to_string()]);
    }
}

/// Test units are called `Guardaax`, `Guardabx`, and generals `Marshalacx`.
fn christen(sketch: &mut Sketch, every: usize) {
    for (index, unit) in sketch.setup.units.iter_mut().enumerate().step_by(every) {
        let letters: String = [index / 26, index % 26].map(|n| char::from(b'a' + n as u8)).iter().collect();
        unit.name = Some(format!("{}{letters}x", if unit.kind == "general" { "Marshal" } else { "Guard" }));
    }
}

const VOICES: [&str; 4] = ["historian", "plain", "Royalists", "Bluderia"];

/// Each voice, with each topic that it has told.
type TopicsTold = BTreeSet<(&'static str, &'static str)>;

fn topics_in(file: &str) -> impl Iterator<Item = String> {
    toml::from_str::<BTreeMap<String, Vec<String>>>(file).unwrap().into_keys()
}

fn check(sketch: &mut Sketch, seed: u64) -> TopicsTold {
    if !seed.is_multiple_of(3) {
        christen(sketch, seed as usize % 3);
    }
    let chronicle = match seed % 10 {
        0 => edited(fought(sketch, seed, Some(3)), seed),
        1 => fought(sketch, seed, Some(6)),
        // Nobody else would march off the field, or onto a bridge that is about to go, for no reason.
        2 | 3 if !sketch.rules.victory.is_empty() => fought_by(Commander::Random, sketch, seed, None),
        _ => fought(sketch, seed, None),
    };
    let mut topics = BTreeSet::new();
    let mut dice = SeededDice::new(seed);
    let chances = &given(&chronicle, |_| f64::from(dice.die()) / 7.0);
    let log = &Witness::of(&chronicle);
    let setup = &chronicle.latest.setup();
    for (index, voice) in (0..).zip(VOICES) {
        let subject = subject(&chronicle, &[]);
        let options = WriteUpOptions { every_turn: seed % 23 == index, ..voiced(voice) };
        let ours = subject.writer(&options.voice).unwrap();
        let Story { document, lines, .. } = story::tell(&subject, &options, ours, chances);
        let mut reader = Reader { setup, ours, wings: Default::default(), last_named: None };
        let mut now = None;
        let text = Format::BbCode.render(&document, None).to_lowercase();
        let checked =
            catch_unwind(AssertUnwindSafe(|| {
                for line in &lines {
                    now = Some(line);
                    // Several places to hold share one verb.
                    assert!(text.contains(
                        line.text.to_lowercase().trim_start_matches("hold ").trim_start_matches("have troops ")
                    ));
                    reader.read(line);
                    Claim { fact: &line.fact, log, chances }.check();
                }
                now = None;
                check_nothing_is_left_out(&lines, log, chances);
                check_times(&lines, log);
                check_table(&document, log);
                check_style(&document);
            }));
        assert!(checked.is_ok(), "seed {seed}, {voice}: {now:?} in\n{}", Format::Markdown.render(&document, None));
        topics.extend(lines.iter().map(|line| (voice, line.fact.topic)));
    }
    topics
}

/// `BOARDLESS_SEEDS=1000` tries more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("BOARDLESS_SEEDS").map_or(200, |seeds| seeds.parse().unwrap())
}

fn check_preset(preset: Preset) {
    for seed in seeds() {
        check(&mut sketch(preset), seed);
    }
}

#[test]
fn each_voice_tells_the_truth_under_francesia() {
    check_preset(Preset::Francesia);
}

#[test]
fn each_voice_tells_the_truth_under_squared() {
    check_preset(Preset::Squared);
}

#[test]
fn each_voice_tells_the_truth_under_portable_ecw() {
    check_preset(Preset::PortableEcw);
}

#[test]
fn each_voice_tells_the_truth_under_combat_rating() {
    check_preset(Preset::CombatRating);
}

#[test]
fn each_voice_tells_the_truth_on_any_grid() {
    for seed in seeds() {
        check(&mut renamed(Sketch::random_on_any_grid(seed), ["Royalists", "Bluderia"]), seed);
    }
}

#[test]
fn each_voice_tells_the_truth_under_any_mix_of_rules() {
    let mut told = TopicsTold::new();
    for seed in seeds() {
        told.extend(check(&mut renamed(Sketch::random(seed), ["Royalists", "Bluderia"]), seed));
    }
    if seeds().count() >= 200 {
        // Battles made at random have no allies, and seldom or never come to these.
        let elsewhere = "allies edit_added edit_damaged edit_moved edit_seizure end_ruin end_secured plan_horse posting takers_lost";
        let files = [
            include_str!("../story/phrases/setting.toml"),
            include_str!("../story/phrases/battle.toml"),
            include_str!("../story/phrases/fights.toml"),
            include_str!("../story/phrases/dice.toml"),
        ];
        let mut untold: Vec<String> = files.into_iter().flat_map(topics_in).collect();
        untold.retain(|topic| !elsewhere.split(' ').any(|it| it == topic) && !told.iter().any(|(_, it)| it == topic));
        assert!(untold.is_empty(), "{untold:?}");
    }
}

/// What scenarios made at random seldom have: an ambush on the way to an exit, and many rows that both sides may meet.
fn rare_scenarios() -> [Sketch; 2] {
    let field =
        || Sketch::new(Preset::Squared, "4x4").ground("b1 road; b2 road; b3 road; b4 road; d2 woods").blue("a1 foot");
    let escape = field()
        .red("b2 horse; c2 horse; b3 foot, gen; c3 foot")
        .coming(BLUE, "foot", "on event", "woods")
        .group(BLUE, "Rangers", 1)
        .rule("name=Horn | if=Red occupies row 1 | effect=arrive | who=Rangers | sentence=A horn sounds for {side}.")
        .victory("Red | exits 3 by top edge; Blue | otherwise");
    let mut crowded =
        field().red("a2 foot; b2 foot").blue("b1 foot").set("turn_limit=2").victory("both | attacks | at the end");
    for points in 1..=6 {
        crowded = crowded.victory(&format!("Red | holds d4 | at the end | {points} points"));
    }
    [escape, crowded]
}

#[test]
fn each_voice_tells_the_truth_of_any_scenario() {
    let mut told = BTreeSet::new();
    for seed in seeds() {
        let sketch = Sketch::random_on_any_grid(seed).with_random_script(seed);
        told.extend(check(&mut renamed(sketch, ["Royalists", "Bluderia"]), seed));
    }
    for sketch in rare_scenarios() {
        for seed in 0..30 {
            told.extend(check(&mut renamed(sketch.clone(), ["Royalists", "Bluderia"]), seed));
        }
    }
    if seeds().count() >= 200 {
        // A commander knows nothing of turns, points or special rules.
        let not_in_a_dispatch =
            "time_allowed hampered own_rule ruling awarded points_so_far reward_for_places reward_for_units";
        let mut untold = Vec::new();
        for topic in topics_in(include_str!("../story/phrases/scenario.toml")) {
            let voices = if not_in_a_dispatch.split(' ').any(|it| it == topic) { &VOICES[..2] } else { &VOICES };
            for voice in voices.iter().filter(|voice| !told.contains(&(voice, &topic))) {
                untold.push(format!("{voice}: {topic}"));
            }
        }
        assert!(untold.is_empty(), "{untold:?}");
    }
}

#[test]
fn a_bridge_that_must_be_blown_is_told_as_that_and_not_as_a_point() {
    let fuse = "name=Fuse | when=from turn 2 | dice=6+, +1 a try";
    let sketch = Sketch::new(Preset::Squared, "3x7")
        .ground("a2 river; b2 river, bridge; c2 river")
        .red("b7 foot; a7 foot")
        .blue("b1 foot")
        .victory("Blue | scores 1; Red | holds b1 | any turn")
        .rule(&format!("{fuse} | effect=points | amount=1 | affects=Blue"))
        .rule(&format!("{fuse} | effect=becomes | place=bridge | amount=river"));
    let mut sketch = renamed(sketch, ["Royalists", "Bluderia"]);
    for seed in 0..10 {
        check(&mut sketch, seed);
    }
    let chronicle = fought(&sketch, 4, None);
    let text = Format::Markdown
        .render(&told(&subject(&chronicle, &[]), &voiced("historian"), &ChancesByTurn::default()), None);
    for words in ["to destroy the bridge", "he bridge was destroyed"] {
        assert!(text.contains(words), "{text}");
    }
    assert!(!text.contains("one point"), "{text}");
}

#[test]
fn each_voice_tells_the_truth_of_the_scenarios_that_commanders_are_proved_on() {
    for (seed, kind) in seeds().take(seeds().count() / 5).zip(ScenarioKind::ALL.iter().cycle()) {
        let preset = Preset::ALL[seed as usize % Preset::ALL.len()];
        check(&mut renamed(kind.made_up(preset, seed), ["Royalists", "Bluderia"]), seed);
    }
}

//! Reads write-ups as a stranger would, and holds every figure in them against the casualty log.

use std::collections::BTreeMap;

use super::*;
use crate::engine::history::CasualtyRow;
use crate::engine::rules::{Combat, LossPhase};
use crate::report::story::wording::NUMBERS;

/// Some turns, or the hand edits after one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum When {
    Turns(u16, u16),
    Edits(u16),
}

impl When {
    fn covers(self, row: &CasualtyRow) -> bool {
        match self {
            Self::Turns(from, to) => row.phase != LossPhase::Edit && (from..=to).contains(&row.turn),
            Self::Edits(turn) => row.phase == LossPhase::Edit && row.turn == turn,
        }
    }

    fn of(words: &[String]) -> Option<Self> {
        let at = words.iter().position(|word| word == "turn" || word == "turns")?;
        let from = words.get(at + 1)?.parse().ok()?;
        let to = if words[at] == "turns" { words[at + 3].parse().unwrap() } else { from };
        Some(if words.contains(&"hand".to_owned()) && words[0] == "after" {
            Self::Edits(from)
        } else {
            Self::Turns(from, to)
        })
    }
}

/// What the text says was lost.
#[derive(Debug, Default)]
struct Said {
    units: PerSide<usize>,
    points: PerSide<usize>,
    generals: usize,
    kinds: Vec<(SideId, String, usize)>,
    names: Vec<String>,
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

fn figure(word: &str) -> Option<usize> {
    NUMBERS.iter().position(|it| *it == word).filter(|n| *n > 0).or(word.parse().ok()).or((word == "none").then_some(0))
}

/// Test units are called `Guardaax`, `Guardabx`, and generals `Marshalacx`.
fn christen(sketch: &mut Sketch, every: usize) {
    for (index, unit) in sketch.setup.units.iter_mut().enumerate().step_by(every) {
        let letters: String = [index / 26, index % 26].map(|n| char::from(b'a' + n as u8)).iter().collect();
        unit.name = Some(format!("{}{letters}x", if unit.kind == "general" { "Marshal" } else { "Guard" }));
    }
}

struct Reader<'s> {
    setup: &'s crate::engine::battle::Setup,
    /// The side last named, itself or by one of its units.
    side: SideId,
}

impl Reader<'_> {
    fn side_named(&self, word: &str) -> Option<SideId> {
        let unit =
            self.setup.units.iter().find(|unit| unit.name.as_ref().is_some_and(|name| name.to_lowercase() == word));
        let nation = SideId::BOTH.into_iter().find(|side| crate::words::same(word, &self.setup.sides[*side].name));
        unit.map(|unit| unit.side).or(nation)
    }

    fn read(&mut self, sentence: &str, said: &mut Said) {
        let (words, lower) = (words(sentence), sentence.to_lowercase());
        let is_about = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
        if is_about(&[
            "reinforcements",
            " gained ",
            "won back",
            "reserve",
            "on the move",
            "took up new",
            " times ",
            "rode over",
            "went to join",
        ]) {
            return;
        }
        if is_about(&["captured", "left the field"])
            || words.iter().any(|it| it == "fell")
                && !is_about(&["fell back", "fell on guard", "fell on the", "fell on blud", "fell on marshal"])
        {
            let unnamed = words.iter().find_map(|word| figure(word));
            let named = words.iter().filter(|word| word.starts_with("marshal")).count();
            said.generals += (named + unnamed.unwrap_or(0)).max(1);
            return;
        }
        let (mut losing, mut sufferer) = (false, self.side);
        for (at, word) in words.iter().enumerate() {
            let after = |skip: usize| words.get(at + skip..).unwrap_or_default().join(" ");
            let is_turn =
                words[at.saturating_sub(3)..at].iter().any(|it| it == "turns") || at > 0 && words[at - 1] == "turn";
            let is_one =
                (word == "a" || word == "last") && ["point", "unit of"].iter().any(|it| after(1).starts_with(it));
            if let Some(side) = self.side_named(word) {
                (self.side, sufferer) = (side, side);
                if losing && word.starts_with("guard") {
                    said.units[side] += 1;
                    said.names.push(word.clone());
                }
            } else if let Some(count) = figure(word).filter(|_| !is_turn).or(is_one.then_some(1)) {
                if after(1).starts_with("point") {
                    said.points[sufferer] += count;
                    continue;
                }
                let rest = after(if words[at + 1] == "of" { 2 } else { 3 });
                let kinds =
                    self.setup.units.iter().map(|unit| &unit.kind).filter(|kind| rest.starts_with(kind.as_str()));
                let kind = kinds.max_by_key(|kind| kind.len()).filter(|_| losing);
                said.kinds.push((
                    sufferer,
                    kind.unwrap_or_else(|| panic!("what is {word} in: {sentence}")).clone(),
                    count,
                ));
                said.units[sufferer] += count;
            } else {
                match word.as_str() {
                    "lost" | "cost" => losing = true,
                    "attackers" => sufferer = self.side.enemy(),
                    "destroyed" | "routed" => said.units[sufferer] += 1,
                    _ => {}
                }
            }
        }
    }
}

fn check_story(document: &Document, chronicle: &Chronicle) {
    let (setup, log) = (chronicle.latest.setup(), chronicle.casualties());
    let story = document.blocks.iter().skip_while(|block| !matches!(block, Block::Figure(_)));
    let is_outcome =
        |block: &&Block| matches!(block, Block::Heading(it) if it == "The outcome" || it == "How things stand");
    let (mut reader, mut passages, mut when) =
        (Reader { setup: &setup, side: RED }, BTreeMap::<When, Said>::new(), None);
    for block in story.take_while(|block| !is_outcome(block)) {
        match block {
            Block::Heading(text) => when = When::of(&words(text)),
            Block::Paragraph(text) if !text.contains('%') => {
                when = When::of(&words(text)).or(when);
                let said = passages.entry(when.unwrap()).or_default();
                text.split(". ").for_each(|sentence| reader.read(sentence, said));
            }
            _ => {}
        }
    }
    let text = Format::Markdown.render(document, None);
    for row in &log {
        assert_eq!(passages.keys().filter(|when| when.covers(row)).count(), 1, "{row:?} in\n{text}");
    }
    let in_points = chronicle.latest.scenario.rules.settings.combat != Combat::Viktory;
    for (when, said) in &passages {
        let (generals, troops): (Vec<_>, Vec<_>) =
            log.iter().filter(|row| when.covers(row)).partition(|row| row.kind == "general");
        let gone = |side| troops.iter().filter(move |row| row.side == side && row.fate != Fate::Damaged);
        let points = |side| {
            troops
                .iter()
                .filter(|row| (in_points || row.fate == Fate::Damaged) && row.side == side)
                .map(|row| usize::from(row.loss))
                .sum()
        };
        let logged = (PerSide::from_fn(|side| gone(side).count()), PerSide::from_fn(points), generals.len());
        assert_eq!((said.units, said.points, said.generals), logged, "{when:?} in\n{text}");
        for (side, kind, _) in &said.kinds {
            let count: usize = said.kinds.iter().filter(|it| (it.0, &it.1) == (*side, kind)).map(|it| it.2).sum();
            assert!(count <= gone(*side).filter(|row| row.kind == *kind).count(), "{kind}, {when:?} in\n{text}");
        }
        let is_logged = |name: &String| {
            gone(RED).chain(gone(BLUE)).any(|row| row.unit.as_ref().is_some_and(|it| it.to_lowercase() == *name))
        };
        assert!(said.names.iter().all(is_logged), "{when:?} in\n{text}");
    }
}

/// `Bluderia had lost three of eleven units, and the Royalists none of twelve units`.
fn check_totals(document: &Document, chronicle: &Chronicle) {
    let (setup, log) = (chronicle.latest.setup(), chronicle.casualties());
    let reader = Reader { setup: &setup, side: RED };
    let lost =
        |side| log.iter().filter(|row| row.side == side && row.kind != "general" && row.fate != Fate::Damaged).count();
    let start = |side| setup.units.iter().filter(|unit| unit.side == side && unit.kind != "general").count();
    let text = Format::Markdown.render(document, None);
    for sentence in text.split(['.', '\n']).filter(|it| it.contains("had lost")).map(words) {
        let sides = sentence.iter().filter_map(|word| reader.side_named(word));
        let figures: Vec<usize> = sentence.iter().filter_map(|word| figure(word)).collect();
        assert_eq!(figures, sides.flat_map(|side| [lost(side), start(side)]).collect::<Vec<_>>(), "{text}");
    }
    let points = |side| {
        log.iter().filter(|row| row.side == side && row.kind != "general").map(|row| usize::from(row.loss)).sum()
    };
    for sentence in text.lines().filter(|it| it.contains("in all")).map(words) {
        let figures: Vec<usize> =
            sentence.iter().filter_map(|word| figure(word).or((word == "no").then_some(0))).collect();
        assert_eq!(figures, SideId::BOTH.map::<_, usize>(points), "{text}");
    }
    let table =
        document.blocks.iter().find_map(|block| if let Block::Table(table) = block { Some(table) } else { None });
    for row in &table.unwrap().rows {
        let (side, kind) = (reader.side_named(&row.cells[0]).unwrap(), &row.cells[1]);
        let is_counted = |it: &str| if row.is_total { it != "general" } else { crate::words::same(it, kind) };
        let start = setup.units.iter().filter(|unit| unit.side == side && is_counted(&unit.kind)).count();
        let lost = log.iter().filter(|it| it.side == side && is_counted(&it.kind) && it.fate != Fate::Damaged).count();
        assert_eq!(row.cells[2..], [start, lost, start - lost].map(|figure| figure.to_string()), "{text}");
    }
}

fn check(sketch: &mut Sketch, seed: u64) {
    if !seed.is_multiple_of(3) {
        christen(sketch, seed as usize % 3);
    }
    let chronicle = match seed % 5 {
        0 => edited(fought(sketch, seed, Some(3)), seed),
        1 => fought(sketch, seed, Some(6)),
        _ => fought(sketch, seed, None),
    };
    let mut dice = SeededDice::new(seed);
    let chances = given(&chronicle, |_| f64::from(dice.die()) / 7.0);
    for every_turn in [false, true] {
        let document =
            told(&subject(&chronicle, &[]), &Options { every_turn, dice_notes: false, ..Options::default() }, &chances);
        check_story(&document, &chronicle);
        check_totals(&document, &chronicle);
    }
}

#[test]
fn every_figure_agrees_with_the_casualty_log_under_each_preset() {
    for preset in Preset::ALL {
        (0..15).for_each(|seed| check(&mut sketch(*preset), seed));
    }
}

#[test]
fn every_figure_agrees_with_the_casualty_log_under_any_mix_of_rules() {
    (0..180).for_each(|seed| check(&mut renamed(Sketch::random(seed), ["Royalists", "Bluderia"]), seed));
}

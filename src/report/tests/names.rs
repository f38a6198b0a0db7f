//! Battles between armies whose names are hard to put in a sentence, or would be said too often.

use super::reader::{check_style, words};
use super::*;

const SIDES: [[&str; 2]; 4] = [
    ["Armée du Nord", "Army of the Marches"],
    ["The Blues", "Flanders"],
    ["French", "Army of the Rhine and Moselle"],
    ["魏军", "King's Men"],
];
const GENERALS: [&str; 3] = ["Earl of Mar", "of the Horse", "2nd General of the 3rd Army"];
const REGIMENTS: [&str; 3] = ["1st/2nd Foot", "The Buffs", "Duke of York's Own"];

fn awkwardly_named(preset: Preset, seed: usize) -> Sketch {
    let mut sketch = renamed(sketch(preset), SIDES[seed % SIDES.len()]);
    let mut generals = GENERALS.iter().cycle().skip(seed).take(GENERALS.len());
    let mut regiments = REGIMENTS.iter();
    for unit in &mut sketch.setup.units {
        let name = if unit.kind == "general" { generals.next() } else { regiments.next() };
        unit.name = name.map(|name| (*name).to_owned());
    }
    sketch
}

#[test]
fn awkward_names_have_their_articles_and_no_apostrophes() {
    let slips = "Nord's, Marches', Moselle's, Flanders', French's, Men's, Horse's, Army's, Own's, Earl of Mar's, \
                 the The, Of the Horse, Nord army, Marches army, Nord left, Marches hands";
    for seed in 0..24 {
        let preset = Preset::ALL[seed / SIDES.len() % Preset::ALL.len()];
        let chronicle = fought(&awkwardly_named(preset, seed), seed as u64, None);
        let [first, second] = SIDES[seed % SIDES.len()];
        for voice in ["historian", "plain", first, second] {
            let mut document = told(&subject(&chronicle, &[]), &voiced(voice), &given(&chronicle, |_| 0.6));
            check_style(&document);
            // Tables and the roll of honour give names as they were typed.
            document.blocks.retain(|block| !matches!(block, Block::Table(_) | Block::List(_)));
            let text = Format::BbCode.render(&document, None);
            for slip in slips.split(", ") {
                assert!(!text.contains(slip), "{slip} in {text}");
            }
            for name in ["Earl of Mar", "General of the Horse", "Armée du Nord", "1st/2nd Foot", "Duke of York"] {
                assert_eq!(text.matches(name).count(), text.matches(&format!("he {name}")).count(), "{name} in {text}");
            }
            for (at, _) in text.match_indices(" The ") {
                assert!(!text[..at].ends_with(char::is_alphabetic), "{text}");
            }
        }
    }
}

/// The first two words of a sentence, after those that say when it happened.
fn opening_of(sentence: &str) -> Vec<String> {
    let is_lead = |(lead, _): &(&str, &str)| lead.contains("urn") || lead.split(' ').count() <= 2;
    let body = sentence.split_once(", ").filter(is_lead).map_or(sentence, |(_, body)| body);
    words(body).into_iter().filter(|word| !["the", "a", "s"].contains(&word.as_str())).take(2).collect()
}

#[test]
fn a_story_seldom_begins_two_sentences_running_alike() {
    let mut sentences = 0;
    let mut repeats = 0;
    for seed in 0..30 {
        let mut sketch = sketch(Preset::Francesia);
        let generals = sketch.setup.units.iter_mut().filter(|unit| unit.kind == "general");
        for (unit, name) in generals.zip(["Flint", "Marl", "Hatch"]) {
            unit.name = Some(name.to_owned());
        }
        let chronicle = fought(&sketch, seed, None);
        for block in told(&subject(&chronicle, &[]), &voiced("historian"), &ChancesByTurn::default()).blocks {
            let Block::Paragraph(text) = block else { continue };
            let openings: Vec<Vec<String>> = text.split(". ").map(opening_of).collect();
            sentences += openings.len();
            repeats += openings.windows(2).filter(|pair| pair[0] == pair[1]).count();
        }
    }
    assert!(repeats * 100 <= sentences, "{repeats} in {sentences}");
}

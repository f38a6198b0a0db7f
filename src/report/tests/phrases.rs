//! What a contributor may get wrong in the phrasebook.

use std::path::Path;

use super::reader::{figure, words};
use crate::report::story::fact::Fact;
use crate::report::story::phrasebook::{PHRASES, PhrasePiece};
use crate::report::story::prose::Prose;

#[test]
fn a_phrase_has_no_figure_of_its_own_and_takes_nobody_for_a_man_or_a_woman() {
    // "First blood", "cut the field in two", "at once", and the par of a die.
    let idioms = ["no", "none", "one", "two", "first", "once", "3", "5"];
    for (topic, phrases) in PHRASES.iter() {
        for piece in phrases.iter().flat_map(|phrase| &phrase.pieces) {
            let PhrasePiece::Words(text) = piece else { continue };
            let is_barred = |word: &&String| {
                let is_figure = figure(word).is_some() && !idioms.contains(&word.as_str());
                is_figure || ["he", "him", "his", "she", "her"].contains(&word.as_str())
            };
            assert_eq!(words(text).iter().find(is_barred), None, "{topic}: {text}");
        }
    }
}

/// All the Rust in a folder and its subfolders.
fn code_in(folder: &Path) -> String {
    let mut code = String::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            code += &code_in(&path);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            code += &std::fs::read_to_string(path).unwrap();
        }
    }
    code
}

#[test]
fn every_topic_tag_and_slot_is_one_that_the_code_gives() {
    let code = code_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/report/story"));
    // These are the words of the engine's own enums.
    let words = ["elite", "raw", "removed", "camp", "town", "objective"];
    for (topic, phrases) in PHRASES.iter() {
        let tags = phrases.iter().flat_map(|phrase| &phrase.needs).map(|(tag, _)| tag.as_str());
        for name in tags.chain(phrases.iter().flat_map(|it| it.slots()).map(|(slot, _)| slot)).chain([&**topic]) {
            assert!(code.contains(&format!("\"{name}\"")) || words.contains(&name), "{topic}: {name}");
        }
    }
}

#[test]
fn every_topic_that_the_code_states_has_phrases() {
    let code = code_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/report/story"));
    for call in ["Fact::new(\"", "Fact::of(\"", "fact(\"", "about(\""] {
        for rest in code.split(call).skip(1) {
            let topic = rest.split('"').next().unwrap();
            assert!(PHRASES.contains_key(topic), "{topic}");
        }
    }
}

#[test]
#[should_panic(expected = "the phrasebook has nothing for")]
fn a_fact_that_no_phrase_fits_is_not_passed_over() {
    Prose::new(None, 0, std::iter::empty()).say(Fact::new("so_far"));
}

#[test]
#[should_panic(expected = "the phrasebook has nothing for")]
fn nor_are_the_words_that_say_when_it_happened() {
    let mut prose = Prose::new(None, 0, std::iter::empty());
    prose.lead_with(Fact::new("first_blood"));
    prose.say(Fact::new("other_tasks"));
}

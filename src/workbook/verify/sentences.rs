//! Holding a sentence to its facts and not its English, which each release is free to improve.

use super::Audit;
use crate::engine::history::Chronicle;
use crate::problem::Location;
use crate::sorting::ColdSort;
use crate::words::fold;

pub struct Sentences {
    /// The words of the sides' names.
    names: Vec<String>,
    /// The battle was saved in this release's words, so each sentence must name just what ours does. Those of another
    /// release may name more or less, and the facts are in the cells beside them.
    is_our_wording: bool,
}

impl Sentences {
    pub fn new(chronicle: &Chronicle, is_our_wording: bool) -> Self {
        let sides = chronicle.runs().flat_map(|run| &run.scenario.sides.0);
        Self { names: sides.flat_map(|side| words(&side.name)).map(fold).collect(), is_our_wording }
    }

    /// What is compared of a sentence.
    pub fn gist(&self, sentence: &str) -> String {
        if self.is_our_wording { facts(sentence, &self.names).join(" ") } else { String::new() }
    }

    /// Owns up to the first of a sheet's sentences that is not ours, unless such were checked.
    pub fn pass_over(&self, unlike: Option<Location>, audit: &mut Audit) {
        if let Some(place) = unlike
            && !self.is_our_wording
        {
            audit.unchecked.push(format!(
                "Sentences such as {place}, which another release may have worded. The facts beside them are checked."
            ));
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The numbers, squares, settings and `names` in a sentence, in sorted order.
pub fn facts(sentence: &str, names: &[String]) -> Vec<String> {
    let is_fact = |word: &&str| word.contains(|c: char| c.is_ascii_digit() || c == '_') || names.contains(&fold(word));
    let mut facts: Vec<String> = words(sentence).filter(is_fact).map(fold).collect();
    facts.cold_sort();
    facts
}

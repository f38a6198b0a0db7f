//! Puts facts into sentences, and sentences into paragraphs, with an ear for what has been said already.

mod choosing;
mod ear;

use std::collections::HashMap;

use super::cast::{Cast, Mentions};
use super::fact::{Fact, FactValue};
use super::phrasebook::{Phrase, PhrasePiece};
use super::voice::Register;
use super::wording::{Noun, counting, percent};
use crate::engine::battle::SideId;
use crate::report::document::Block;
use crate::words::capitalised;
use ear::{Ear, HeardSentence};

const MOST_REPEATS: u8 = 2;
/// A sentence of more letters than this is not carried on.
const LONG_SENTENCE: usize = 120;

/// A slot of a phrase, with the words that went into it.
#[cfg(test)]
#[derive(Clone, Debug)]
pub struct FilledSlot {
    pub slot: &'static str,
    pub form: &'static str,
    pub words: String,
}

/// A fact as it was put, for the tests to hold against the log.
#[cfg(test)]
#[derive(Debug)]
pub struct ToldFact {
    pub fact: Fact,
    pub filled: Vec<FilledSlot>,
    pub text: String,
}

/// A phrase, filled in.
#[derive(Clone, Default)]
struct FilledPhrase {
    phrase: Option<&'static Phrase>,
    text: String,
    #[cfg(test)]
    filled: Vec<FilledSlot>,
    /// What the reader will have in mind if it is kept.
    mentions: Mentions,
    heard: HeardSentence,
}

/// One way of putting a fact as a sentence.
struct DraftSentence<'f> {
    /// The words that say when it happened, with the fact that they put.
    lead: Option<(&'f Fact, FilledPhrase)>,
    body: FilledPhrase,
    /// The two together.
    text: String,
}

pub struct Prose<'p> {
    cast: Option<&'p Cast<'p>>,
    pub register: Register,
    /// The side that is "we".
    pub ours: Option<SideId>,
    /// Differs from battle to battle, so that they don't all choose the same words.
    seed: u64,
    /// Names that begin with a small letter, and keep it at the start of a sentence.
    lowercase_names: Vec<String>,
    blocks: Vec<Block>,
    /// The sentences of the open paragraph, without their full stops.
    sentences: Vec<String>,
    ear: Ear,
    /// The topics of facts that no phrase would fit.
    unsaid: Vec<&'static str>,
    may_run_on: bool,
    /// What the next sentence begins with, to say when it happened.
    lead: Option<Fact>,
    mentions: Mentions,
    /// How often each phrase has been used. Phrases are told apart by their addresses in the phrasebook.
    uses: HashMap<*const Phrase, u32>,
    /// By topic.
    last_used: HashMap<&'static str, *const Phrase>,
    /// How often each sentence has been written.
    said: HashMap<String, u8>,
    #[cfg(test)]
    pub lines: Vec<ToldFact>,
}

impl<'p> Prose<'p> {
    pub fn new(cast: Option<&'p Cast<'p>>, seed: u64, names: impl Iterator<Item = String>) -> Self {
        Self {
            cast,
            register: Register::default(),
            ours: None,
            seed,
            lowercase_names: names.filter(|it| it.starts_with(char::is_lowercase) && !it.starts_with("the ")).collect(),
            blocks: Vec::new(),
            sentences: Vec::new(),
            ear: Ear::default(),
            unsaid: Vec::new(),
            may_run_on: false,
            lead: None,
            mentions: Mentions::default(),
            uses: HashMap::new(),
            last_used: HashMap::new(),
            said: HashMap::new(),
            #[cfg(test)]
            lines: Vec::new(),
        }
    }

    pub fn finish(&mut self) -> Vec<Block> {
        self.end_paragraph();
        for topic in std::mem::take(&mut self.unsaid) {
            self.blocks
                .push(Block::Aside(format!("A sentence is missing above: Boardless had no words for “{topic}”.")));
        }
        std::mem::take(&mut self.blocks)
    }

    pub fn end_paragraph(&mut self) {
        let paragraph = self.sentences.drain(..).map(stopped).collect::<Vec<_>>().join(" ");
        if !paragraph.is_empty() {
            self.blocks.push(Block::Paragraph(paragraph));
        }
        self.mentions.forget_paragraph();
        self.ear = Ear::default();
        self.may_run_on = false;
    }

    /// The words of the open paragraph, but for its dice notes.
    pub fn length(&self) -> usize {
        self.sentences.iter().filter(|it| !it.starts_with('[')).map(|it| it.split(' ').count()).sum()
    }

    /// But for the open paragraph.
    pub fn blocks_so_far(&self) -> usize {
        self.blocks.len()
    }

    pub fn add(&mut self, blocks: impl IntoIterator<Item = Block>) {
        for block in blocks {
            self.end_paragraph();
            self.blocks.push(block);
        }
    }

    pub fn heading(&mut self, fact: Fact) {
        self.end_paragraph();
        let text = self.title(fact);
        if !text.is_empty() {
            self.add([Block::Heading(text)]);
        }
    }

    /// A fact as a heading, or as the start of a caption. It introduces nobody.
    pub fn title(&mut self, fact: Fact) -> String {
        let mentions = std::mem::take(&mut self.mentions);
        let text = self.phrase(fact);
        self.mentions = mentions;
        self.capital(&text)
    }

    /// A fact as a sentence that stands outside any paragraph.
    pub fn caption(&mut self, fact: Fact) -> String {
        stopped(self.title(fact))
    }

    /// A fact as part of another.
    pub fn phrase(&mut self, fact: Fact) -> String {
        let filled = self.best_phrase(&fact);
        self.keep(&fact, filled)
    }

    /// The next sentence begins by saying when it happened, unless it gives the turn itself.
    pub fn lead_with(&mut self, when: Fact) {
        self.lead = Some(when);
        self.may_run_on = false;
    }

    pub fn drop_lead(&mut self) {
        self.lead = None;
    }

    /// The next fact is a sentence of its own.
    pub fn break_off(&mut self) {
        self.may_run_on = false;
    }

    /// A fact in brackets, which the sentences round it take no notice of. It is not said too often.
    pub fn note(&mut self, fact: Fact) {
        let mentions = std::mem::take(&mut self.mentions);
        let filled = self.best_phrase(&fact);
        let text = format!("[{}.]", self.capital(&filled.text));
        if self.is_fresh(&text) {
            self.keep(&fact, filled);
            self.verbatim(&text);
        }
        self.mentions = mentions;
    }

    /// The player's own sentence, unless it has been said too often to be said again.
    pub fn verbatim(&mut self, text: &str) {
        if self.is_fresh(text) {
            self.write(text);
            self.may_run_on = false;
        }
    }

    pub fn say(&mut self, fact: Fact) {
        let lead = self.lead.take();
        let fact = fact.tag("timed", lead.is_some());
        let once_more = Fact::of("once_more", &fact.span).maybe("turn", fact.get("turn").cloned());
        let DraftSentence { lead, body, text } = self.best_sentence(&fact, lead.as_ref(), &once_more);

        let runs_on = body.phrase.is_some_and(Phrase::runs_on);
        if let Some((when, filled)) = lead {
            self.keep(when, filled);
        }
        self.ear.hear(body.heard.clone(), runs_on);
        self.keep(&fact, body);
        if text.is_empty() {
            return;
        }
        match self.sentences.last_mut() {
            Some(last) if runs_on => last.push_str(&text),
            _ => self.write(&text),
        }
        self.may_run_on = !runs_on && text.len() < LONG_SENTENCE && !text.ends_with('.');
    }

    fn write(&mut self, text: &str) {
        let text = self.capital(text);
        for sentence in sentences_in(&text) {
            *self.said.entry(sentence).or_default() += 1;
        }
        self.sentences.push(text);
    }

    /// A long chronicle may say the same of two seasons, with no "once more".
    pub fn forget_sentences(&mut self) {
        self.said.clear();
    }

    pub fn is_fresh(&self, text: &str) -> bool {
        sentences_in(text).all(|sentence| self.said.get(&sentence).is_none_or(|times| *times < MOST_REPEATS))
    }

    pub fn capital(&self, text: &str) -> String {
        let begins = |name: &String| {
            text.strip_prefix(name.as_str()).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        if self.lowercase_names.iter().any(begins) { text.to_owned() } else { capitalised(text) }
    }

    fn nothing(&self) -> FilledPhrase {
        FilledPhrase { mentions: self.mentions.clone(), ..FilledPhrase::default() }
    }

    fn fill(&self, phrase: &'static Phrase, fact: &Fact) -> FilledPhrase {
        let mut filled = FilledPhrase { phrase: Some(phrase), ..self.nothing() };
        if !phrase.runs_on() {
            filled.mentions.forget_sentence();
        }
        let mut begins_sentence = false;
        for piece in &phrase.pieces {
            match piece {
                PhrasePiece::Words(words) => {
                    filled.text += words;
                    filled.heard.add_words(words);
                    begins_sentence = words.ends_with(". ");
                }
                PhrasePiece::Slot { name, form, optional } => {
                    let is_wanted = |value: &&FactValue| !optional || !self.is_stale(value, phrase, fact);
                    let Some(value) = fact.get(name).filter(is_wanted) else {
                        filled.text.truncate(filled.text.trim_end().len());
                        continue;
                    };
                    let words = self.words(value, name, form, &mut filled);
                    if begins_sentence {
                        filled.text += &self.capital(&words);
                    } else {
                        filled.text += &words;
                    }
                    #[cfg(test)]
                    filled.filled.push(FilledSlot { slot: name, form, words });
                }
            }
        }
        filled
    }

    /// Whether the value is a place that need not be named again.
    fn is_stale(&self, value: &FactValue, phrase: &Phrase, fact: &Fact) -> bool {
        let FactValue::Place(spot) = value else { return false };
        // "Gave up the hill to join the left below the hill" says it twice.
        let is_bearing_from =
            |slot| phrase.uses(slot) && fact.place(slot).is_some_and(|it| spot.name.ends_with(&it.name));
        if is_bearing_from("from") || is_bearing_from("stance") {
            return true;
        }
        // Troops that the reader knows need no bearings from a landmark every time.
        if !spot.is_landmark && fact.tags.contains(&"known_whom") {
            return self.mentions.places.contains(&spot.name);
        }
        self.mentions.place == spot.name
    }

    fn words(&self, value: &FactValue, slot: &str, form: &str, filled: &mut FilledPhrase) -> String {
        let mentions = &mut filled.mentions;
        let noun = match value {
            FactValue::Count(count) => return counting(*count, form),
            FactValue::Score(points) => {
                let sign = if *points < 0 { "minus " } else { "" };
                return format!("{sign}{}", counting(points.unsigned_abs() as usize, form));
            }
            FactValue::Term(_) => return String::new(),
            FactValue::Turn(turn) => return turn.to_string(),
            FactValue::Chance(chance) => return percent(*chance),
            FactValue::Average(average) => return format!("{average:.1}").trim_end_matches(".0").to_owned(),
            FactValue::Words(noun) => noun.clone(),
            FactValue::Place(spot) => {
                if slot == "place" {
                    mentions.place.clone_from(&spot.name);
                    mentions.places.insert(spot.name.clone());
                }
                Noun::place(spot.name.clone())
            }
            FactValue::Side(_) | FactValue::Party(_) | FactValue::Units(_) => match self.cast {
                Some(cast) => cast.noun(value, slot, form, self.register, self.ours, mentions),
                None => return String::new(),
            },
        };

        filled.heard.add_name(value, &noun, form, self.cast);
        match (value, form) {
            (FactValue::Place(spot), "at") => spot.at.clone(),
            (FactValue::Place(spot), "into") => spot.into.clone(),
            _ => noun.form(form),
        }
    }

    /// Notes that a phrase has been used, and gives its words.
    fn keep(&mut self, fact: &Fact, filled: FilledPhrase) -> String {
        match filled.phrase.map(std::ptr::from_ref) {
            Some(phrase) => {
                *self.uses.entry(phrase).or_default() += 1;
                self.last_used.insert(fact.topic, phrase);
            }
            None => {
                let is_under_test = cfg!(any(test, debug_assertions));
                assert!(!is_under_test, "the phrasebook has nothing for {fact:?}");
                self.unsaid.push(fact.topic);
            }
        }
        self.mentions = filled.mentions;
        #[cfg(test)]
        self.lines.push(ToldFact { fact: fact.clone(), filled: filled.filled, text: filled.text.clone() });
        filled.text
    }
}

fn stopped(sentence: String) -> String {
    let is_stopped = sentence.trim_end_matches([']', '"', '”', '’']).ends_with(['.', '!', '?', '…', ':', ',']);
    if is_stopped || sentence.is_empty() { sentence } else { sentence + "." }
}

fn sentences_in(text: &str) -> impl Iterator<Item = String> {
    text.split(". ").map(|sentence| sentence.trim_end_matches('.').to_lowercase())
}

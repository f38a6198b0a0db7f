//! Puts facts into sentences, and sentences into paragraphs, with an ear for what has been said already.

use std::collections::HashMap;

use super::cast::{Cast, Mentions};
use super::fact::{Fact, FactValue};
use super::phrasebook::{PHRASES, Phrase, PhrasePiece};
use super::voice::Register;
use super::wording::{Noun, counting, percent};
use crate::engine::battle::{SideId, Terrain};
use crate::engine::rules::mix;
use crate::report::document::Block;
use crate::sorting::ColdSort;
use crate::words::{Worded, capitalised};

const MOST_REPEATS: u8 = 2;
/// A sentence of more letters than this is not carried on.
const LONG_SENTENCE: usize = 105;

/// A fact as it was put, for the tests to hold against the log.
#[cfg(test)]
#[derive(Debug)]
pub struct ToldFact {
    pub fact: Fact,
    /// Each slot that was filled, with its form and its words.
    pub filled: Vec<(&'static str, &'static str, String)>,
    pub text: String,
}

/// A phrase, filled in.
#[derive(Default)]
struct FilledPhrase {
    phrase: Option<&'static Phrase>,
    text: String,
    filled: Vec<(&'static str, &'static str, String)>,
    mentions: Mentions,
}

pub struct Prose<'p> {
    cast: Option<&'p Cast<'p>>,
    pub register: Register,
    /// The side that is "we".
    pub ours: Option<SideId>,
    /// Differs from battle to battle, so that they don't all choose the same words.
    seed: u64,
    /// Names that begin with a small letter, and keep it at the start of a sentence.
    humble: Vec<String>,
    blocks: Vec<Block>,
    /// The sentences of the open paragraph, without their full stops.
    sentences: Vec<String>,
    /// Dice notes that wait for the end of the paragraph.
    footnotes: Vec<String>,
    may_run_on: bool,
    /// What the next sentence begins with, to say when it happened.
    lead: Option<Fact>,
    mentions: Mentions,
    uses: HashMap<*const Phrase, u32>,
    last_used: HashMap<&'static str, *const Phrase>,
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
            humble: names.filter(|name| name.starts_with(char::is_lowercase) && !name.starts_with("the ")).collect(),
            blocks: Vec::new(),
            sentences: Vec::new(),
            footnotes: Vec::new(),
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
        std::mem::take(&mut self.blocks)
    }

    pub fn end_paragraph(&mut self) {
        let notes = std::mem::take(&mut self.footnotes).join(". ");
        self.sentences.extend((!notes.is_empty()).then(|| format!("[{notes}.]")));
        let paragraph = std::mem::take(&mut self.sentences).into_iter().map(stopped).collect::<Vec<_>>().join(" ");
        self.blocks.extend((!paragraph.is_empty()).then_some(Block::Paragraph(paragraph)));
        self.mentions.forget_paragraph();
        self.may_run_on = false;
    }

    /// The words of the open paragraph, but for its dice notes.
    pub fn length(&self) -> usize {
        self.sentences.iter().filter(|it| !it.starts_with('[')).map(|it| it.split(' ').count()).sum()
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
        self.add((!text.is_empty()).then_some(Block::Heading(text)));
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
        let ways = self.ways(&fact, false);
        let draft = ways.first().map_or_else(|| self.nothing(), |way| self.draft(way, &fact));
        self.keep(fact, draft)
    }

    /// The next sentence begins by saying when it happened, unless it gives the turn itself.
    pub fn lead_with(&mut self, when: Fact) {
        (self.lead, self.may_run_on) = (Some(when), false);
    }

    pub fn footnote(&mut self, text: String) {
        self.footnotes.push(text);
    }

    pub fn drop_lead(&mut self) {
        self.lead = None;
    }

    /// The next fact is a sentence of its own.
    pub fn break_off(&mut self) {
        self.may_run_on = false;
    }

    /// The player's own sentence, or a dice note, unless it has been said too often to be said again.
    pub fn verbatim(&mut self, text: &str) {
        if self.is_fresh(text) {
            self.write(text);
            self.may_run_on = false;
        }
    }

    pub fn say(&mut self, fact: Fact) {
        let lead = self.lead.take();
        let is_timed = |way: &Phrase| way.uses("turn");
        let fact = fact.tag("timed", lead.is_some());
        let mut ways = self.ways(&fact, self.may_run_on);
        // A sentence gives its own turn only in place of a lead that gives nothing else.
        ways.cold_sort_by_key(|way| {
            is_timed(way) && lead.as_ref().is_none_or(|lead| lead.topic != "when" || lead.tags.contains(&"last"))
        });
        // If every way has been used up, it can still be told apart by when it happened.
        let once_more = Fact::of("once_more", &fact.span).maybe("turn", fact.get("turn").cloned());
        let leads = lead
            .iter()
            .chain([&once_more])
            .flat_map(|when| self.ways(when, false).into_iter().map(move |way| Some((when, way))));
        let openings = lead.is_none().then_some(None).into_iter().chain(leads);
        let attempt = |(opening, way): (Option<(&Fact, &'static Phrase)>, &'static Phrase)| {
            let opening = opening.filter(|_| !is_timed(way)).map(|(when, way)| (when.clone(), self.draft(way, when)));
            let draft = self.draft(way, &fact);
            let start = opening.as_ref().map(|(_, it)| it.text.as_str()).filter(|it| !it.is_empty());
            (start.map_or_else(|| draft.text.clone(), |start| format!("{start} {}", draft.text)), opening, draft)
        };
        let mut chosen = None;
        let mut first = None;
        for attempt in openings.flat_map(|opening| ways.iter().map(move |way| (opening, *way))).map(attempt) {
            if attempt.2.phrase.is_some_and(Phrase::runs_on) || self.is_fresh(&attempt.0) {
                chosen = Some(attempt);
                break;
            }
            first.get_or_insert(attempt);
        }
        let (text, opening, draft) = chosen.or(first).unwrap_or_else(|| (String::new(), None, self.nothing()));
        let runs_on = draft.phrase.is_some_and(Phrase::runs_on);
        if let Some((when, draft)) = opening {
            self.keep(when, draft);
        }
        self.keep(fact, draft);
        match self.sentences.last_mut() {
            _ if text.is_empty() => return,
            Some(last) if runs_on => last.push_str(&text),
            _ => self.write(&text),
        }
        self.may_run_on = !runs_on && text.len() < LONG_SENTENCE && !text.ends_with('.');
    }

    fn write(&mut self, text: &str) {
        let text = self.capital(text);
        sentences_in(&text).for_each(|sentence| *self.said.entry(sentence).or_default() += 1);
        self.sentences.push(text);
    }

    pub fn is_fresh(&self, text: &str) -> bool {
        sentences_in(text).all(|sentence| self.said.get(&sentence).is_none_or(|times| *times < MOST_REPEATS))
    }

    pub fn capital(&self, text: &str) -> String {
        let begins = |name: &String| {
            text.strip_prefix(name.as_str()).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        if self.humble.iter().any(begins) { text.to_owned() } else { capitalised(text) }
    }

    /// Whether a tag holds. Some go without saying: whose deed it is, and what kind of place it was done in.
    fn holds(&self, tag: &str, fact: &Fact) -> bool {
        let side = match fact.get("side").or(fact.get("who")) {
            Some(FactValue::Side(side)) => Some(*side),
            Some(FactValue::Party(party)) => Some(party.side),
            _ => None,
        };
        let spot = if let Some(FactValue::Place(spot)) = fact.get("place") { Some(spot) } else { None };
        match (tag, Terrain::ALL.iter().find(|terrain| terrain.word() == tag)) {
            ("ours", _) => side.is_some() && side == self.ours,
            ("theirs", _) => side.is_some() && side.map(SideId::enemy) == self.ours,
            ("landmark", _) => spot.is_some_and(|spot| spot.is_landmark),
            (_, Some(terrain)) => spot.is_some_and(|spot| spot.terrain == Some(*terrain)),
            _ => fact.tags.contains(&tag) || fact.get(tag).is_some(),
        }
    }

    /// The phrases that are true of the fact, the best first: the least used, with an edge for the most particular.
    fn ways(&self, fact: &Fact, may_run_on: bool) -> Vec<&'static Phrase> {
        let is_dispatch = self.register == Register::Dispatch;
        let suits = |way: &&Phrase| {
            // A commander knows nothing of turns and points, so borrows no sentence that speaks of them.
            let is_of_the_game =
                || way.needs.iter().any(|(tag, _)| tag == "game") || way.uses("turn") || way.uses("after");
            (way.register == self.register || way.register == Register::Historian && !(is_dispatch && is_of_the_game()))
                && way.needs.iter().all(|(tag, must)| tag == "game" || self.holds(tag, fact) == *must)
                && way.slots().all(|(slot, optional)| optional || fact.get(slot).is_some())
                && fact.vital.iter().all(|slot| way.uses(slot))
                && (may_run_on || !way.runs_on())
        };
        let mut ways: Vec<(u64, &Phrase)> =
            (0..).zip(PHRASES.get(fact.topic).into_iter().flatten()).filter(|(_, way)| suits(way)).collect();
        let seed = fact.topic.bytes().fold(self.seed ^ fact.span.start as u64, |seed, letter| mix(seed, letter.into()));
        let has_own = |tag: &&str| {
            ways.iter().any(|(_, way)| way.register == self.register && way.needs.iter().any(|it| it.0 == **tag))
        };
        // How much more worn than the voice's own phrases the historian's are taken to be.
        let reluctance = match self.register {
            Register::Plain => 1000,
            _ if ["ours", "theirs"].iter().any(has_own) => 3,
            _ => 1,
        };
        ways.cold_sort_by_key(|(index, way)| {
            let key = std::ptr::from_ref(*way);
            let is_borrowed = way.register != self.register;
            let uses =
                self.uses.get(&key).copied().unwrap_or(0) + u32::from(self.last_used.get(fact.topic) == Some(&key));
            let particular =
                way.needs.iter().filter(|(tag, must)| *must && !["game", "timed"].contains(&&**tag)).count() as u64;
            let wear = uses * 2 + reluctance * u32::from(is_borrowed);
            (wear, mix(seed, *index) % 1000 / (1 + 2 * particular))
        });
        ways.into_iter().map(|(_, way)| way).collect()
    }

    fn nothing(&self) -> FilledPhrase {
        FilledPhrase { mentions: self.mentions.clone(), ..FilledPhrase::default() }
    }

    fn draft(&self, phrase: &'static Phrase, fact: &Fact) -> FilledPhrase {
        let mut draft = FilledPhrase { phrase: Some(phrase), ..self.nothing() };
        draft.mentions.owner = draft.mentions.owner.take().filter(|_| phrase.runs_on());
        // Troops that the reader knows need no bearings from a landmark every time.
        let is_stale = |value: &&FactValue| match value {
            FactValue::Place(spot) if !spot.is_landmark && fact.tags.contains(&"known_whom") => {
                self.mentions.places.contains(&spot.name)
            }
            // "Gave up the hill to join the left below the hill" says it twice.
            FactValue::Place(spot) if matches!(fact.get("from"), Some(FactValue::Place(from)) if phrase.uses("from") && spot.name.ends_with(&from.name)) => {
                true
            }
            FactValue::Place(spot) => self.mentions.place == spot.name,
            _ => false,
        };
        let mut begins_sentence = false;
        for piece in &phrase.pieces {
            match piece {
                PhrasePiece::Words(words) => {
                    draft.text += words;
                    begins_sentence = words.ends_with(". ");
                }
                PhrasePiece::Slot { name, form, optional } => {
                    let Some(value) = fact.get(name).filter(|value| !optional || !is_stale(value)) else {
                        draft.text.truncate(draft.text.trim_end().len());
                        continue;
                    };
                    let words = self.words(value, (name, form), &mut draft.mentions);
                    draft.text += &if begins_sentence { self.capital(&words) } else { words.clone() };
                    draft.filled.push((name, form, words));
                }
            }
        }
        draft
    }

    fn words(&self, value: &FactValue, (slot, form): (&str, &str), mentions: &mut Mentions) -> String {
        let noun = match (value, self.cast) {
            (FactValue::Count(count), _) => return counting(*count, form),
            (FactValue::Turn(turn), _) => return turn.to_string(),
            (FactValue::Chance(chance), _) => return percent(*chance),
            (FactValue::Words(noun), _) => noun.clone(),
            (FactValue::Place(spot), _) => {
                if slot == "place" {
                    mentions.place.clone_from(&spot.name);
                    mentions.places.insert(spot.name.clone());
                }
                match form {
                    "at" => return spot.at.clone(),
                    "into" => return spot.into.clone(),
                    _ => Noun::place(spot.name.clone()),
                }
            }
            (value, Some(cast)) => cast.noun(value, (slot, form), (self.register, self.ours), mentions),
            (_, None) => return String::new(),
        };
        noun.form(form)
    }

    fn keep(&mut self, fact: Fact, FilledPhrase { phrase, text, filled: _filled, mentions }: FilledPhrase) -> String {
        debug_assert!(phrase.is_some(), "the phrasebook has nothing for {fact:?}");
        if let Some(phrase) = phrase.map(std::ptr::from_ref) {
            *self.uses.entry(phrase).or_default() += 1;
            self.last_used.insert(fact.topic, phrase);
        }
        self.mentions = mentions;
        #[cfg(test)]
        self.lines.push(ToldFact { fact, filled: _filled, text: text.clone() });
        text
    }
}

fn stopped(sentence: String) -> String {
    let is_stopped = sentence.trim_end_matches([']', '"', '”', '’']).ends_with(['.', '!', '?', '…', ':', ',']);
    if is_stopped || sentence.is_empty() { sentence } else { sentence + "." }
}

fn sentences_in(text: &str) -> impl Iterator<Item = String> {
    text.split(". ").map(|sentence| sentence.trim_end_matches('.').to_lowercase())
}

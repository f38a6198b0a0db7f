//! Hears what would make a sentence clumsy beside those before it.

use crate::engine::battle::{SideId, UnitId};
use crate::report::story::cast::Cast;
use crate::report::story::fact::FactValue;
use crate::report::story::labels::UnitLabel;
use crate::report::story::wings::WingId;
use crate::report::story::wording::{Noun, is_pronoun};

// What each fault weighs, where to have used a phrase once before weighs two.
const HEARD_IN_THE_LAST_SENTENCE: u32 = 2;
const HEARD_IN_THE_LAST_TWO: u32 = 4;
const HEARD_TWICE_IN_ONE: u32 = 4;
const SUBJECT_OF_THE_LAST_SENTENCE: u32 = 6;
const SUBJECT_OF_THE_ONE_BEFORE: u32 = 3;
const LONG_NAME: u32 = 2;
const AWKWARD_POSSESSIVE: u32 = 10_000;

/// A name of so many words is tiring to hear often.
const WORDS_IN_A_LONG_NAME: usize = 4;
/// A word is known by so many of its letters, and a shorter one goes unnoticed.
const STEM: usize = 5;

/// Whom or what a slot names, whatever the words; or else a word of the phrase itself.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Referent {
    Side(SideId),
    Wing(WingId),
    Unit(UnitId),
    Words(String),
}

impl Referent {
    /// A wing that is known by its general has the same name as the general.
    fn of(value: &FactValue, cast: Option<&Cast>) -> Option<Self> {
        match value {
            FactValue::Side(side) => Some(Self::Side(*side)),
            FactValue::Party(party) => match cast?.label(party)? {
                UnitLabel::Led(unit) | UnitLabel::Unit(unit) => Some(Self::Unit(*unit)),
                _ => party.wing.map(Self::Wing),
            },
            FactValue::Units(units) if units.len() == 1 => Some(Self::Unit(units[0])),
            FactValue::Place(spot) => Some(Self::Words(spot.name.clone())),
            FactValue::Words(noun) => {
                let is_proper = noun.subject.contains(|c: char| c.is_alphabetic() && !c.is_lowercase());
                is_proper.then(|| Self::Words(noun.subject.clone()))
            }
            _ => None,
        }
    }
}

/// What catches the ear in one sentence.
#[derive(Clone, Debug, Default)]
pub struct HeardSentence {
    /// What it begins with.
    subject: Option<Referent>,
    all: Vec<Referent>,
    long_names: u32,
    pub has_awkward_possessive: bool,
}

impl HeardSentence {
    pub fn add_name(&mut self, value: &FactValue, noun: &Noun, form: &str, cast: Option<&Cast>) {
        self.has_awkward_possessive |= noun.is_awkward_as(form);
        if is_pronoun(form) || noun.is_first_person() {
            return;
        }
        let Some(referent) = Referent::of(value, cast) else { return };
        let is_long = match referent {
            Referent::Side(_) => noun.form(form).split(' ').count() >= WORDS_IN_A_LONG_NAME,
            Referent::Wing(_) => noun.subject.contains(" of the "),
            _ => false,
        };
        if is_long {
            self.long_names += 1;
        }
        self.subject.get_or_insert_with(|| referent.clone());
        self.all.push(referent);
    }

    pub fn add_words(&mut self, text: &str) {
        let words: Vec<&str> = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        if let [first, second, ..] = words[..] {
            self.subject.get_or_insert_with(|| Referent::Words(format!("{first} {second}")));
        }
        for word in words {
            let is_small_word = ["their", "there", "which", "while", "would", "against"].contains(&word);
            if !is_small_word && let Some(stem) = word.get(..STEM) {
                self.all.push(Referent::Words(stem.to_owned()));
            }
        }
    }
}

/// The last two sentences of a paragraph.
#[derive(Default)]
pub struct Ear {
    last: HeardSentence,
    before_last: HeardSentence,
}

impl Ear {
    pub fn hear(&mut self, sentence: HeardSentence, runs_on: bool) {
        if runs_on {
            self.last.all.extend(sentence.all);
        } else {
            self.before_last = std::mem::replace(&mut self.last, sentence);
        }
    }

    pub fn clumsiness(&self, sentence: &HeardSentence, runs_on: bool) -> u32 {
        let mut clumsiness = LONG_NAME * sentence.long_names;
        if sentence.has_awkward_possessive {
            clumsiness += AWKWARD_POSSESSIVE;
        }
        if sentence.subject.is_some() && !runs_on {
            if sentence.subject == self.last.subject {
                clumsiness += SUBJECT_OF_THE_LAST_SENTENCE;
            } else if sentence.subject == self.before_last.subject {
                clumsiness += SUBJECT_OF_THE_ONE_BEFORE;
            }
        }
        for (at, heard) in sentence.all.iter().enumerate() {
            let is_in_last = self.last.all.contains(heard);
            if sentence.all[..at].contains(heard) || (runs_on && is_in_last) {
                clumsiness += HEARD_TWICE_IN_ONE;
            } else if is_in_last && self.before_last.all.contains(heard) {
                clumsiness += HEARD_IN_THE_LAST_TWO;
            } else if is_in_last {
                clumsiness += HEARD_IN_THE_LAST_SENTENCE;
            }
        }
        clumsiness
    }
}

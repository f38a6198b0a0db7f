//! Hears what would make a sentence clumsy beside those before it.

use crate::engine::battle::{SideId, UnitId};
use crate::report::story::cast::Cast;
use crate::report::story::fact::FactValue;
use crate::report::story::labels::UnitLabel;
use crate::report::story::wings::WingId;

// What each fault weighs, where to have used a phrase once before weighs two.
const NAMED_IN_THE_LAST_SENTENCE: u32 = 1;
const NAMED_IN_THE_LAST_TWO: u32 = 4;
const NAMED_TWICE_IN_ONE: u32 = 4;
const SAME_SUBJECT_AGAIN: u32 = 6;
const AWKWARD_POSSESSIVE: u32 = 10_000;

/// Whom a slot names, whatever the words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Referent {
    Side(SideId),
    Wing(WingId),
    Unit(UnitId),
    Name(String),
}

impl Referent {
    /// A wing that is known by its general has the same name as the general.
    pub fn of(value: &FactValue, cast: Option<&Cast>) -> Option<Self> {
        match value {
            FactValue::Side(side) => Some(Self::Side(*side)),
            FactValue::Party(party) => match cast?.label(party)? {
                UnitLabel::Led(unit) | UnitLabel::Unit(unit) => Some(Self::Unit(*unit)),
                _ => party.wing.map(Self::Wing),
            },
            FactValue::Units(units) if units.len() == 1 => Some(Self::Unit(units[0])),
            FactValue::Words(noun) => {
                let is_proper = noun.subject.contains(|c: char| c.is_alphabetic() && !c.is_lowercase());
                is_proper.then(|| Self::Name(noun.subject.clone()))
            }
            _ => None,
        }
    }
}

/// The names in one sentence.
#[derive(Clone, Debug, Default)]
pub struct NamesHeard {
    /// The one that it begins with.
    pub subject: Option<Referent>,
    pub all: Vec<Referent>,
    pub has_awkward_possessive: bool,
}

/// The names in the last two sentences of a paragraph.
#[derive(Default)]
pub struct Ear {
    last: NamesHeard,
    before_last: NamesHeard,
}

impl Ear {
    pub fn hear(&mut self, names: NamesHeard, runs_on: bool) {
        if runs_on {
            self.last.all.extend(names.all);
        } else {
            self.before_last = std::mem::replace(&mut self.last, names);
        }
    }

    pub fn clumsiness(&self, names: &NamesHeard, runs_on: bool) -> u32 {
        let mut clumsiness = if names.has_awkward_possessive { AWKWARD_POSSESSIVE } else { 0 };
        if names.subject.is_some() && names.subject == self.last.subject {
            clumsiness += SAME_SUBJECT_AGAIN;
        }
        for (at, name) in names.all.iter().enumerate() {
            let is_in_last = self.last.all.contains(name);
            if names.all[..at].contains(name) || (runs_on && is_in_last) {
                clumsiness += NAMED_TWICE_IN_ONE;
            } else if is_in_last && self.before_last.all.contains(name) {
                clumsiness += NAMED_IN_THE_LAST_TWO;
            } else if is_in_last {
                clumsiness += NAMED_IN_THE_LAST_SENTENCE;
            }
        }
        clumsiness
    }
}

//! Something that is true of a battle or a campaign, before any words have been chosen for it.

use std::ops::Range;

use super::places::NamedSquare;
use super::wings::Party;
use super::wording::Noun;
use crate::engine::battle::{SideId, UnitId};

/// One condition of a way of winning, by their places in the script.
#[derive(Clone, Copy, Debug)]
pub struct GoalTerm {
    pub goal: usize,
    pub check: usize,
}

#[derive(Clone, Debug)]
pub enum FactValue {
    Side(SideId),
    Party(Party),
    /// Units of one side, or its generals.
    Units(Vec<UnitId>),
    Place(NamedSquare),
    Count(usize),
    /// Victory points, which may be less than none.
    Score(i32),
    /// It has no words: it says which row a fact is about.
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests hold the fact against that row"))]
    Term(GoalTerm),
    Turn(u16),
    Chance(f64),
    /// It is given to one place of decimals.
    Average(f64),
    Words(Noun),
}

#[derive(Clone, Debug)]
pub struct Fact {
    /// The key of its sentences in the phrasebook.
    pub topic: &'static str,
    /// What else is true of it, for sentences that depend on that.
    pub tags: Vec<&'static str>,
    pub slots: Vec<(&'static str, FactValue)>,
    /// The slots that no sentence may leave out.
    pub required: Vec<&'static str>,
    /// The events that it tells of, as in a deed.
    pub span: Range<usize>,
}

impl Fact {
    pub fn new(topic: &'static str) -> Self {
        Self { topic, tags: Vec::new(), slots: Vec::new(), required: Vec::new(), span: 0..0 }
    }

    pub fn of(topic: &'static str, span: &Range<usize>) -> Self {
        Self { span: span.clone(), ..Self::new(topic) }
    }

    pub fn tag(mut self, tag: &'static str, holds: bool) -> Self {
        if holds {
            self.tags.push(tag);
        }
        self
    }

    /// Gives a value that a sentence may use. An empty list is none.
    pub fn with(mut self, slot: &'static str, value: impl Into<FactValue>) -> Self {
        match value.into() {
            FactValue::Units(units) if units.is_empty() => {}
            FactValue::Words(noun) if noun.subject.is_empty() => {}
            value => self.slots.push((slot, value)),
        }
        self
    }

    pub fn maybe(self, slot: &'static str, value: Option<impl Into<FactValue>>) -> Self {
        match value {
            Some(value) => self.with(slot, value),
            None => self,
        }
    }

    /// Gives the side that it is about, and its enemy.
    pub fn with_sides(self, side: SideId) -> Self {
        self.with("side", side).with("enemy", side.enemy())
    }

    pub fn with_turn(self, slot: &'static str, turn: u16) -> Self {
        self.with(slot, FactValue::Turn(turn))
    }

    /// Gives a value that the sentence must use.
    pub fn with_required(self, slot: &'static str, value: impl Into<FactValue>) -> Self {
        let mut fact = self.with(slot, value);
        if fact.get(slot).is_some() {
            fact.required.push(slot);
        }
        fact
    }

    pub fn place(&self, slot: &str) -> Option<&NamedSquare> {
        match self.get(slot) {
            Some(FactValue::Place(spot)) => Some(spot),
            _ => None,
        }
    }

    pub fn get(&self, slot: &str) -> Option<&FactValue> {
        self.slots.iter().find(|(name, _)| *name == slot).map(|(_, value)| value)
    }
}

macro_rules! values {
    ($($from:ty => $make:expr,)+) => {$(
        impl From<$from> for FactValue {
            fn from(value: $from) -> Self {
                $make(value)
            }
        }
    )+};
}

values! {
    SideId => FactValue::Side,
    &Party => |party: &Party| FactValue::Party(party.clone()),
    Vec<UnitId> => FactValue::Units,
    UnitId => |unit| FactValue::Units(vec![unit]),
    NamedSquare => FactValue::Place,
    usize => FactValue::Count,
    GoalTerm => FactValue::Term,
    Noun => FactValue::Words,
    String => |text| FactValue::Words(Noun::new(text, false)),
    &str => |text: &str| FactValue::Words(Noun::new(text.to_owned(), false)),
}

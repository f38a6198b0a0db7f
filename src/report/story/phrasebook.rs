//! The sentences, which are kept in `phrases/`. Its README says how they are written.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::voice::Register;

const FILES: [(Register, &str); 9] = [
    (Register::Historian, include_str!("phrases/setting.toml")),
    (Register::Historian, include_str!("phrases/battle.toml")),
    (Register::Historian, include_str!("phrases/fights.toml")),
    (Register::Historian, include_str!("phrases/dice.toml")),
    (Register::Historian, include_str!("phrases/scenario.toml")),
    (Register::Historian, include_str!("phrases/campaign.toml")),
    (Register::Historian, include_str!("phrases/war.toml")),
    (Register::Dispatch, include_str!("phrases/dispatch.toml")),
    (Register::Plain, include_str!("phrases/plain.toml")),
];

/// One way of saying a thing.
#[derive(Debug)]
pub struct Phrase {
    pub register: Register,
    /// Each tag that it depends on, and whether that must hold or must not.
    pub needs: Vec<(String, bool)>,
    pub pieces: Vec<PhrasePiece>,
}

#[derive(Debug)]
pub enum PhrasePiece {
    Words(String),
    /// `{place:at?}`. One that is `optional` is left out if it is not given, or has only just been said.
    Slot {
        name: String,
        form: String,
        optional: bool,
    },
}

pub static PHRASES: LazyLock<BTreeMap<String, Vec<Phrase>>> = LazyLock::new(|| {
    let mut all = BTreeMap::<String, Vec<Phrase>>::new();
    for (register, text) in FILES {
        // The tests see to it that every file can be read.
        for (topic, ways) in toml::from_str::<BTreeMap<String, Vec<String>>>(text).unwrap_or_default() {
            all.entry(topic).or_default().extend(ways.iter().map(|way| Phrase::read(register, way)));
        }
    }
    all
});

impl Phrase {
    fn read(register: Register, text: &str) -> Self {
        let (tags, text) = text.strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or(("", text));
        let needs = tags.split_whitespace().map(|tag| (tag.trim_start_matches('!').to_owned(), !tag.starts_with('!')));
        let mut pieces = Vec::new();
        for part in text.trim_start().split_inclusive('}') {
            let (words, slot) = part.trim_end_matches('}').split_once('{').unwrap_or((part, ""));
            if !words.is_empty() {
                pieces.push(PhrasePiece::Words(words.to_owned()));
            }
            let optional = slot.ends_with('?');
            let slot = slot.trim_end_matches('?');
            let (name, form) = slot.split_once(':').unwrap_or((slot, ""));
            if !name.is_empty() {
                pieces.push(PhrasePiece::Slot { name: name.into(), form: form.into(), optional });
            }
        }
        Self { register, needs: needs.collect(), pieces }
    }

    /// The name of each slot, and whether it is optional.
    pub fn slots(&self) -> impl Iterator<Item = (&str, bool)> {
        self.pieces.iter().filter_map(|piece| match piece {
            PhrasePiece::Slot { name, optional, .. } => Some((name.as_str(), *optional)),
            PhrasePiece::Words(_) => None,
        })
    }

    pub fn uses(&self, slot: &str) -> bool {
        self.slots().any(|(name, _)| name == slot)
    }

    /// Whether it has this tag, either way.
    pub fn depends_on(&self, tag: &str) -> bool {
        self.needs.iter().any(|(own, _)| own == tag)
    }

    /// How many things must be so of a fact for it to be used.
    pub fn particulars(&self) -> u64 {
        self.needs.iter().filter(|(tag, must)| *must && tag != "game" && tag != "timed").count() as u64
    }

    /// Whether it carries on the sentence before it.
    pub fn runs_on(&self) -> bool {
        matches!(self.pieces.first(), Some(PhrasePiece::Words(words)) if words.starts_with([',', ';', ':']))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_can_be_read() {
        for (_, text) in FILES {
            toml::from_str::<BTreeMap<String, Vec<String>>>(text).unwrap();
        }
    }
}

//! Reads a write-up's words as a stranger would: they must give back the facts that they were made from.

use std::collections::{BTreeMap, HashMap};

use super::witness::sorted;
use crate::engine::battle::{Setup, SideId, Square, UnitId};
use crate::report::document::{Block, Document};
use crate::report::story::fact::FactValue;
use crate::report::story::prose::{FilledSlot, ToldFact};
use crate::report::story::wings::Party;
use crate::report::story::wording::{NUMBERS, ORDINALS, is_pronoun};

pub fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

pub fn figure(word: &str) -> Option<usize> {
    let among = |list: &[&str], from| list.iter().position(|it| *it == word).map(|at| at + from);
    let digits = word.trim_end_matches(char::is_alphabetic).parse().ok();
    among(&NUMBERS, 0).or(among(&ORDINALS, 1)).or(among(&["none", "once", "twice"], 0)).or(digits)
}

/// The names of test units are `Guardaax`, `Guardabx`, and of generals `Marshalacx`.
fn named(text: &str, setup: &Setup) -> Vec<UnitId> {
    let is_called =
        |word: &str, id: &UnitId| setup.units[id.index()].name.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(word));
    let names = words(text).into_iter().filter(|word| word.ends_with('x') && word.len() > 7);
    names.map(|word| (0..setup.units.len() as u16).map(UnitId).find(|id| is_called(&word, id)).unwrap()).collect()
}

/// Whether one of the units has this one's name. A fresh unit has that of the one whose place it takes.
fn is_among(id: UnitId, units: &[UnitId], setup: &Setup) -> bool {
    units.iter().any(|other| setup.units[other.index()].name == setup.units[id.index()].name)
}

/// `Guardaax, two regiments of foot and a battery`, as how many there are of each type.
fn read_list(text: &str, setup: &Setup) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for item in text.replace(" and ", ", ").split(", ") {
        let (kind, count) = read_item(item, setup);
        *counts.entry(kind.to_owned()).or_default() += count;
    }
    counts
}

/// One item of such a list, as a type and how many there are of it.
fn read_item<'t>(item: &'t str, setup: &'t Setup) -> (&'t str, usize) {
    if let [unit] = named(item, setup)[..] {
        return (&setup.units[unit.index()].kind, 1);
    }
    let (count, rest) = item.split_once(' ').unwrap();
    let count = if ["a", "an", "another"].contains(&count) { 1 } else { figure(count).unwrap() };
    let kind = match item.split_once(" of ") {
        Some((_, kind)) => kind,
        None => rest.strip_suffix(" regiment").unwrap_or("artillery"),
    };
    (kind, count)
}

pub struct Reader<'r> {
    pub setup: &'r Setup,
    pub ours: Option<SideId>,
    /// What each wing that has a name has been called, in a dispatch or out of one.
    pub wings: HashMap<String, usize>,
    pub last_named: Option<SideId>,
}

impl Reader<'_> {
    /// Whether words could only be of this side: `the Royalist left`, `our`, `the enemy`.
    fn is_of(&self, text: &str, side: SideId) -> bool {
        let stem = &self.setup.sides[side].name.to_lowercase()[..7];
        let is_first_person = |word: &str| ["we", "us", "our", "i", "me", "my", "myself"].contains(&word);
        let names = |word: &String| match self.ours {
            Some(ours) if is_first_person(word) => ours == side,
            Some(ours) if word == "enemy" => ours != side,
            _ => word.starts_with(stem),
        };
        words(text).iter().any(names)
            || named(text, self.setup).iter().any(|id| self.setup.units[id.index()].side == side)
    }

    pub fn read(&mut self, ToldFact { fact, filled, text, .. }: &ToldFact) {
        for FilledSlot { slot, form, words: said } in filled {
            if is_pronoun(form) {
                continue;
            }
            assert!(text.to_lowercase().contains(&said.to_lowercase()));
            let units = &self.setup.units;
            match fact.get(slot).unwrap() {
                FactValue::Count(count) => assert_eq!(figure(&words(said)[0]), Some(*count)),
                FactValue::Score(points) => {
                    let (sign, number) = said.strip_prefix("minus ").map_or((1, said.as_str()), |rest| (-1, rest));
                    assert_eq!(figure(&words(number)[0]).map(|size| sign * size as i32), Some(*points));
                }
                FactValue::Term(_) => panic!("a row has no words"),
                FactValue::Turn(turn) => assert_eq!(said.parse(), Ok(*turn)),
                FactValue::Chance(chance) => {
                    let percent = words(said).iter().find_map(|word| figure(word)).unwrap() as f64;
                    assert!((percent - chance * 100.0).abs() <= 1.0);
                }
                FactValue::Average(average) => assert!((said.parse::<f64>().unwrap() - average).abs() < 0.051),
                FactValue::Side(side) => {
                    assert!(self.is_of(said, *side) && !self.is_of(said, side.enemy()));
                    self.last_named = Some(*side);
                }
                FactValue::Party(party) => {
                    let slot = if *slot == "also" { "who" } else { slot };
                    let is_known = fact.tags.contains(&format!("known_{slot}").as_str());
                    self.read_party(said, party, is_known && *form != "s");
                }
                FactValue::Units(ids) if units[ids[0].index()].kind == "general" => self.read_generals(said, ids),
                FactValue::Units(troops) => self.read_troops(said, troops),
                FactValue::Place(spot) => {
                    assert!([&spot.name, &spot.at, &spot.into].iter().any(|it| said.starts_with(*it)))
                }
                FactValue::Words(_) if *slot == "members" => {
                    let Some(FactValue::Units(troops)) = fact.get("troops") else { panic!() };
                    assert!(named(said, self.setup).iter().all(|id| is_among(*id, troops, self.setup)));
                }
                FactValue::Words(_) => {}
            }
        }
    }

    /// With `is_its_name`, no other wing may have been called so.
    fn read_party(&mut self, said: &str, party: &Party, is_its_name: bool) {
        // "The left" is the side's that the sentence has named before it.
        let is_short = !SideId::BOTH.iter().any(|side| self.is_of(said, *side));
        if is_short {
            assert_eq!(self.last_named, Some(party.side));
        } else {
            assert!(self.is_of(said, party.side) && !self.is_of(said, party.side.enemy()));
        }
        self.last_named = Some(party.side);

        let is_in_it =
            |id: &UnitId| is_among(*id, &party.troops, self.setup) || self.setup.units[id.index()].kind == "general";
        assert!(named(said, self.setup).iter().all(is_in_it));
        let is_fresh = party.troops.iter().any(|id| self.setup.units[id.index()].replaces.is_some());
        if is_its_name
            && !is_fresh
            && !is_short
            && let Some(wing) = party.wing
        {
            assert_eq!(*self.wings.entry(said.to_owned()).or_insert(wing.0), wing.0, "two wings have one name");
        }
    }

    fn read_generals(&self, said: &str, generals: &[UnitId]) {
        let names = sorted(named(said, self.setup));
        let side = self.setup.units[generals[0].index()].side;
        assert!(self.is_of(said, side) && names.iter().all(|id| is_among(*id, generals, self.setup)));

        let has_writer = words(said).iter().any(|word| ["i", "me", "my", "myself"].contains(&word.as_str()));
        let unnamed = match words(said).iter().find_map(|word| figure(word)) {
            Some(count) => count,
            None if said.ends_with(" general") || said.ends_with(" commander") => 1,
            None => 0,
        };
        assert_eq!(names.len() + unnamed + usize::from(has_writer), generals.len());
    }

    fn read_troops(&self, said: &str, troops: &[UnitId]) {
        let mut kinds = BTreeMap::new();
        for id in troops {
            *kinds.entry(self.setup.units[id.index()].kind.clone()).or_default() += 1;
        }
        match said.strip_suffix(" units") {
            Some(count) => assert_eq!(figure(count), Some(troops.len())),
            None => assert_eq!(read_list(said, self.setup), kinds),
        }
        assert!(named(said, self.setup).iter().all(|id| is_among(*id, troops, self.setup)));
    }
}

/// What a blogger would have had to mend.
pub fn check_style(document: &Document) {
    let prose = |block: &Block| match block {
        Block::Paragraph(text) | Block::Aside(text) => vec![text.clone()],
        Block::Figure(figure) => vec![figure.caption.clone()],
        Block::List(items) => items.clone(),
        _ => Vec::new(),
    };
    let mut sentences = HashMap::<String, usize>::new();
    let mut all = Vec::new();
    for text in document.blocks.iter().flat_map(prose) {
        for slip in [
            "  ", " ,", " .", ",.", "..", ",,", "{", "}", "the the ", " on on ", " in in ", " to we ", " of we ",
            " on we ", " for we ", "cost we",
        ] {
            assert!(!text.contains(slip), "\"{slip}\" in: {text}");
        }
        assert!(!text.starts_with(char::is_lowercase), "{text}");
        for sentence in text.replace(".]", "].").split(". ") {
            let times = sentences.entry(sentence.trim_end_matches('.').to_owned()).or_default();
            *times += 1;
            assert!(*times <= 2, "said three times: {sentence}");
        }
        all.extend(text.split('[').flat_map(|part| words(part.split_once(']').map_or(part, |(_, after)| after))));
    }
    let squares = all.iter().filter(|word| Square::parse(word).is_some()).count();
    assert!(squares * 50 <= all.len(), "{squares} squares in {} words", all.len());
}

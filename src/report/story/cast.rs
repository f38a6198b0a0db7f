//! What the story calls the sides, their wings, their units and their generals.

use std::collections::{BTreeMap, BTreeSet};

use super::fact::FactValue;
use super::labels::{self, UnitLabel};
use super::voice::Register;
use super::wings::{Party, StoryWing, WingId};
use super::wording::{self, Noun, number, several, surname, tidy};
use crate::engine::battle::{Arm, PerSide, Position, Quality, Setup, SideId, UnitId, UnitSetup};
use crate::engine::history::Chronicle;
use crate::engine::rules::{Combat, Event};
use crate::report::course;
use crate::words::{Worded, listed};

/// More names than this in one breath are counted instead.
const MOST_NAMES: usize = 5;

/// The voice, and the side that is "we" in it.
pub type Speaker = (Register, Option<SideId>);

/// Who and what the reader has in mind.
#[derive(Clone, Debug, Default)]
pub struct Mentions {
    /// The name of the place last spoken of in this paragraph.
    pub place: String,
    /// Those of all the places that have been spoken of.
    pub places: BTreeSet<String>,
    /// The side that was the last named in this sentence, and what now says that a wing is its own: `its`, `the`.
    pub owner: Option<(SideId, String)>,
    /// The type of the one unit that each side last lost in this paragraph.
    last_lost: PerSide<Option<String>>,
    /// How many single units have been spoken of, for saying it now one way and now the other.
    singles: usize,
    /// The generals who have been given their titles.
    met: BTreeSet<UnitId>,
    /// For each sort of wing that has no name, such as Royalist foot, the one last spoken of in this paragraph.
    nameless: BTreeMap<String, Option<WingId>>,
}

impl Mentions {
    pub fn forget_paragraph(&mut self) {
        let Self { met, places, singles, .. } = std::mem::take(self);
        *self = Self { met, places, singles, ..Self::default() };
    }
}

/// Everyone who took part, under the names that they had last.
pub struct Cast<'c> {
    pub setup: Setup,
    pub position: &'c Position,
    pub wings: Vec<StoryWing>,
    labels: Vec<UnitLabel>,
    /// What each side goes by: its own name, or in a campaign the nation that all its army belongs to.
    pub homelands: PerSide<String>,
    /// The generals who were appointed in the battle, in place of fallen ones.
    pub successors: BTreeSet<UnitId>,
    /// Each side's senior general who came through, and so would write its dispatch.
    pub writers: PerSide<Option<UnitId>>,
    /// Several units may share a square, as in Francesia.
    pub by_wings: bool,
}

impl<'c> Cast<'c> {
    pub fn of(chronicle: &'c Chronicle, wings: Vec<StoryWing>) -> Self {
        let mut setup = chronicle.latest.setup();
        let position = chronicle.latest.position();
        let sides = setup.sides.0.iter_mut().map(|side| &mut side.name);
        let nations = sides.chain(setup.allies.iter_mut().map(|ally| &mut ally.name));
        let units =
            setup.units.iter_mut().flat_map(|unit| unit.name.iter_mut().chain([&mut unit.nation, &mut unit.kind]));
        nations.chain(units).for_each(|name| *name = tidy(name));
        let appointed = |event| if let Event::Replacement { general, .. } = event { Some(general) } else { None };
        let entries = course::steps(chronicle).flat_map(|step| &step.turn.entries);
        let successors = entries.filter_map(|entry| appointed(entry.event)).collect();
        let writers = PerSide::from_fn(|side| {
            let generals = position.units().filter(|(_, it)| it.side == side && it.is_general());
            generals.filter(|(_, it)| it.place.square().is_some()).max_by_key(|(_, it)| it.rank).map(|(id, _)| id)
        });
        let by_wings = course::first_stage(chronicle).scenario.rules.settings.combat == Combat::Viktory;
        let sole = |side: SideId| {
            let mut nations =
                setup.units.iter().filter(|it| it.side == side && it.kind != Arm::General.word()).map(|it| &it.nation);
            nations.next().filter(|first| nations.all(|nation| nation == *first))
        };
        let is_clear =
            |side: SideId, nation: &String| setup.units.iter().all(|it| it.side == side || it.nation != *nation);
        let homelands = PerSide::from_fn(|side| {
            sole(side).filter(|it| is_clear(side, it)).unwrap_or(&setup.sides[side].name).clone()
        });
        let mut cast = Self { setup, position, wings, labels: Vec::new(), homelands, successors, writers, by_wings };
        cast.labels = labels::of(&cast);
        cast
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.setup.units.iter().flat_map(|unit| unit.name.iter().chain([&unit.nation])).cloned()
    }

    pub fn unit(&self, id: UnitId) -> &UnitSetup {
        &self.setup.units[id.index()]
    }

    pub fn arm(&self, id: UnitId) -> Arm {
        self.position.unit(id).arm
    }

    pub fn is_general(&self, id: UnitId) -> bool {
        self.arm(id) == Arm::General
    }

    pub fn is_named(&self, id: UnitId) -> bool {
        self.unit(id).name.is_some()
    }

    pub fn quality(&self, id: UnitId) -> Quality {
        self.position.unit(id).quality
    }

    /// The side's units and generals, whatever has become of them.
    pub fn army(&self, side: SideId) -> impl Iterator<Item = UnitId> + Clone {
        (0..self.setup.units.len() as u16).map(UnitId).filter(move |id| self.unit(*id).side == side)
    }

    pub fn troops(&self, side: SideId) -> impl Iterator<Item = UnitId> + Clone {
        self.army(side).filter(|id| !self.is_general(*id))
    }

    /// A wing that was known by its one unit or type is so no longer once others have joined it.
    pub fn label(&self, party: &Party) -> Option<&UnitLabel> {
        let (first, label) = party.wing.map(|wing| (self.wings[wing.0].troops[0], &self.labels[wing.0]))?;
        let fits = match label {
            UnitLabel::Unit(unit) => party.troops == [*unit],
            UnitLabel::Kind(_) | UnitLabel::Flank(_) => {
                party.troops.iter().all(|id| self.unit(*id).kind == self.unit(first).kind)
            }
            _ => true,
        };
        Some(if fits { label } else { &UnitLabel::Nameless })
    }

    pub fn is_all(&self, units: &[UnitId], arm: Arm) -> bool {
        units.iter().all(|id| self.arm(*id) == arm)
    }

    /// For the slot of this name, in the form that it asks for.
    pub fn noun(
        &self,
        value: &FactValue,
        (slot, form): (&str, &str),
        speaker: Speaker,
        mentions: &mut Mentions,
    ) -> Noun {
        // A pronoun introduces nobody.
        let mut aside = ["was", "they", "them", "their", "which"].contains(&form).then(|| mentions.clone());
        let mentions = aside.as_mut().unwrap_or(mentions);
        match value {
            FactValue::Side(side) => {
                let noun = self.side(*side, speaker);
                mentions.owner = Some((*side, noun.form("their")));
                noun
            }
            FactValue::Party(party) => self.party(party, form, speaker, mentions),
            FactValue::Units(units) if self.is_all(units, Arm::General) => self.generals(units, speaker, mentions),
            FactValue::Units(units) => {
                let is_loss = ["dealt", "paid", "lost", "other"].contains(&slot) && speaker.0 != Register::Plain;
                let words = match units[..] {
                    [only] if is_loss && self.is_plain(only) => self.casualty(only, speaker, mentions),
                    _ if is_loss && units.len() > MOST_NAMES && units.iter().all(|id| !self.is_named(*id)) => {
                        several(units.len(), "unit")
                    }
                    _ => self.roll_call(units, form, speaker),
                };
                Noun::new(words, units.len() > 1 || units.iter().all(|id| self.is_named(*id)))
            }
            _ => Noun::new(String::new(), false),
        }
    }

    /// It has no name, and is no ally's.
    pub fn is_plain(&self, id: UnitId) -> bool {
        let unit = self.unit(id);
        unit.name.is_none() && unit.nation == self.homelands[unit.side]
    }

    /// `a regiment of militia`, `a militia regiment`, `another militia regiment`.
    fn casualty(&self, id: UnitId, speaker: Speaker, mentions: &mut Mentions) -> String {
        let UnitSetup { side, kind, .. } = self.unit(id);
        let body = self.body(id, speaker);
        let is_another = mentions.last_lost[*side].replace(kind.clone()).as_ref() == Some(kind);
        mentions.singles += 1;
        let noun = match kind.ends_with("ry") || kind == "militia" {
            _ if kind == Arm::Artillery.word() => body.to_owned(),
            true if is_another || mentions.singles.is_multiple_of(2) => format!("{kind} {body}"),
            _ => format!("{body} of {kind}"),
        };
        if is_another { format!("another {noun}") } else { wording::with_article(&noun) }
    }

    /// In the forms `chief` and `guns`, a wing that is known by its general is `Hatch`, or has `Hatch's guns`.
    fn party(&self, party: &Party, form: &str, speaker: Speaker, mentions: &mut Mentions) -> Noun {
        let Some(label) = self.label(party) else { return self.generals(&party.generals, speaker, mentions) };
        let chief = party.generals.iter().find(|id| *label == UnitLabel::Led(**id));
        let noun = match (form, chief) {
            ("chief", Some(chief)) => self.generals(&[*chief], speaker, mentions),
            ("guns", Some(chief)) => Noun::new(self.generals(&[*chief], speaker, mentions).owned("", "guns"), true),
            ("guns", None) => {
                Noun::new(format!("the guns of {}", self.wing(party, label, form, speaker, mentions).subject), true)
            }
            _ => self.wing(party, label, form, speaker, mentions),
        };
        let says_whose = matches!(label, UnitLabel::Part(_) | UnitLabel::Kind(_));
        let owner = mentions.owner.take().filter(|(side, _)| *side == party.side);
        mentions.owner = owner.or(says_whose.then(|| (party.side, "the".to_owned())));
        noun
    }

    fn side(&self, side: SideId, (_, ours): Speaker) -> Noun {
        match ours {
            Some(ours) if ours == side => Noun::pronoun(["we", "us", "our"], true),
            Some(_) => Noun::new("the enemy".to_owned(), true),
            None => Noun::nation(&self.homelands[side]),
        }
    }

    /// Whose these units are: an ally's, if all of them are, or else their side's.
    fn owner(&self, units: &[UnitId], speaker: Speaker) -> Noun {
        let first = self.unit(units[0]);
        let is_allys = first.nation != self.homelands[first.side];
        match is_allys && units.iter().all(|id| self.unit(*id).nation == first.nation) {
            true => Noun::nation(&first.nation),
            false => self.side(first.side, speaker),
        }
    }

    fn wing(&self, party: &Party, label: &UnitLabel, form: &str, speaker: Speaker, mentions: &mut Mentions) -> Noun {
        let Party { troops, side, .. } = party;
        let id = party.wing;
        let founders = id.map_or(troops, |id| &self.wings[id.0].troops);
        let owner = self.owner(founders, speaker);
        let kind = &self.unit(troops[0]).kind;
        let (name, is_plural) = match label {
            UnitLabel::Unit(unit) => (self.regiment(*unit), true),
            UnitLabel::Led(general) if self.is_writer(*general, speaker) => ("my own wing".to_owned(), false),
            UnitLabel::Led(general) => (format!("{}'s wing", surname(self.name(*general))), false),
            UnitLabel::Kind(adjective) => (owner.owned(adjective, spoken(kind)), true),
            UnitLabel::Flank(hand) => (format!("the {kind} of {}", owner.owned("", hand)), true),
            UnitLabel::Part(part) => {
                let known = mentions.owner.as_ref().filter(|(owner, _)| owner == side && *part != labels::ALLIES);
                (known.map_or_else(|| owner.owned("", part), |(_, own)| format!("{own} {part}")), part.ends_with('s'))
            }
            UnitLabel::Nameless => {
                let sort = if troops.iter().all(|it| self.unit(*it).kind == *kind) { spoken(kind) } else { "troops" };
                let some = owner.some(sort);
                let is_people = owner.some(sort) != owner.owned("", sort);
                let body = if self.by_wings { "body" } else { self.body(troops[0], speaker) };
                mentions.singles += 1;
                let name = match mentions.nameless.insert(some.clone(), id) {
                    Some(last) if last != id && (form == "obj" || mentions.singles.is_multiple_of(2)) => {
                        format!("another {body} of {some}")
                    }
                    Some(last) if last != id && is_people => format!("more {some}"),
                    Some(last) if last != id => format!("more of {some}"),
                    // Where they are, or that they have only now been spoken of, says which are meant.
                    Some(_) => owner.owned("", sort),
                    None if form == "obj" => owner.owned("", sort),
                    None if mentions.singles.is_multiple_of(2) => format!("a {body} of {some}"),
                    None => {
                        if is_people {
                            some
                        } else {
                            format!("some of {some}")
                        }
                    }
                };
                (name, true)
            }
        };
        Noun::new(name, is_plural)
    }

    fn name(&self, id: UnitId) -> &str {
        self.unit(id).name.as_deref().unwrap_or_default()
    }

    fn regiment(&self, id: UnitId) -> String {
        wording::regiment(self.name(id))
    }

    /// What one unit is called.
    fn body(&self, id: UnitId, (register, _): Speaker) -> &'static str {
        match self.arm(id) {
            _ if register == Register::Plain => "unit",
            Arm::Artillery => "battery",
            _ => "regiment",
        }
    }

    /// `the Royal Guard, two regiments of infantry, one of cavalry and a battery`. In the form `count` nobody is
    /// named, and in the form `names` all are.
    fn roll_call(&self, troops: &[UnitId], form: &str, speaker: Speaker) -> String {
        let (named, unnamed): (Vec<UnitId>, Vec<UnitId>) = troops.iter().partition(|id| self.is_named(**id));
        let is_counted = form == "count" || named.len() > MOST_NAMES && form != "names";
        let (named, counted) = if is_counted { (&[][..], troops) } else { (&named[..], &unnamed[..]) };
        let mut last_body = "";
        let kinds = self.by_kind(counted).into_iter().map(|units| {
            let kind = &self.unit(units[0]).kind;
            let body = self.body(units[0], speaker);
            let is_allys = self.unit(units[0]).nation != self.homelands[self.unit(units[0]).side];
            let sort = if is_allys && form != "count" { self.owner(&units, speaker).some(kind) } else { kind.clone() };
            let count = if units.len() == 1 { format!("a {body}") } else { several(units.len(), body) };
            match std::mem::replace(&mut last_body, body) {
                _ if body == "battery" && sort == Arm::Artillery.word() => count,
                last if last == body => format!("{} of {sort}", number(units.len())),
                _ => format!("{count} of {sort}"),
            }
        });
        listed(named.iter().map(|id| self.regiment(*id)).chain(kinds), "and")
    }

    /// The units of each type, foot first.
    pub fn by_kind(&self, troops: &[UnitId]) -> Vec<Vec<UnitId>> {
        let mut kinds = BTreeMap::<(Arm, &str), Vec<UnitId>>::new();
        troops.iter().for_each(|id| kinds.entry((self.arm(*id), &self.unit(*id).kind)).or_default().push(*id));
        kinds.into_values().collect()
    }

    fn is_writer(&self, general: UnitId, (_, ours): Speaker) -> bool {
        ours.is_some_and(|ours| self.writers[ours] == Some(general))
    }

    /// Generals of one side: `General Hatch`, `Marl and I`, `two of the Royalist generals`, `the new Royalist commander`.
    fn generals(&self, generals: &[UnitId], speaker: Speaker, mentions: &mut Mentions) -> Noun {
        let Some(side) = generals.first().map(|id| self.unit(*id).side) else { return Noun::new(String::new(), false) };
        let (writer, others): (Vec<UnitId>, Vec<UnitId>) =
            generals.iter().partition(|id| self.is_writer(**id, speaker));
        let (named, unnamed): (Vec<UnitId>, Vec<UnitId>) = others.iter().partition(|id| self.is_named(**id));
        let title = |id: &UnitId| match mentions.met.insert(*id) || speaker.0 == Register::Dispatch {
            true => wording::general(self.name(*id)),
            false => surname(self.name(*id)).to_owned(),
        };
        let mut names: Vec<String> = named.iter().map(title).collect();
        let owner = self.side(side, speaker);
        let is_appointed = |id: &UnitId| self.successors.contains(id);
        let began_with = self.army(side).filter(|id| self.is_general(*id) && !is_appointed(id)).count();
        names.extend(match unnamed[..] {
            [] => None,
            [only] if is_appointed(&only) => Some(owner.owned("new", "commander")),
            [_] if began_with == 1 => Some(owner.owned("", "general")),
            _ if unnamed.len() == began_with => Some(owner.owned(&number(began_with), "generals")),
            _ if !named.is_empty() => Some(several(unnamed.len(), "other general")),
            _ => Some(format!("{} of {}", number(unnamed.len()), owner.owned("", "generals"))),
        });
        let with = |me: &str| listed(names.iter().map(String::as_str).chain(writer.first().map(|_| me)), "and");
        match (&names[..], &writer[..]) {
            ([], _) => Noun::pronoun(["I", "me", "my"], false),
            ([only], []) if generals.len() == 1 => Noun::person(only.clone()),
            _ => Noun { object: with("me"), ..Noun::new(with("I"), generals.len() > 1) },
        }
    }
}

/// A type's name, as it is spoken of on a battlefield.
pub fn spoken(kind: &str) -> &str {
    if kind == Arm::Artillery.word() { "guns" } else { kind }
}

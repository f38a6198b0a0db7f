//! What the story calls the sides, their wings, their units and their generals.

use super::cast::{Cast, Mentions, spoken};
use super::fact::FactValue;
use super::labels::{self, UnitLabel};
use super::voice::Register;
use super::wings::Party;
use super::wording::{self, Noun, is_pronoun, number, several};
use crate::engine::battle::{Arm, Quality, SideId, UnitId, UnitSetup};
use crate::words::{Worded, listed};

/// More names than this in one breath are counted instead.
const MOST_NAMES: usize = 5;

/// Finds the words for one slot of a phrase, and notes who has been mentioned by them.
pub struct Namer<'n> {
    pub cast: &'n Cast<'n>,
    pub register: Register,
    /// The side that is "we".
    pub ours: Option<SideId>,
    /// The form that the slot asks for.
    pub form: &'n str,
    pub mentions: &'n mut Mentions,
}

impl<'n> Namer<'n> {
    pub fn noun(&mut self, value: &FactValue, slot: &str) -> Noun {
        match value {
            FactValue::Side(side) => {
                let noun = self.side(*side);
                self.mentions.owner = Some((*side, noun.form("their")));
                noun
            }
            FactValue::Party(party) => self.party(party),
            FactValue::Units(units) if self.cast.is_all(units, Arm::General) => self.generals(units),
            FactValue::Units(units) => self.troops(units, slot),
            _ => Noun::new(String::new(), false),
        }
    }

    fn side(&self, side: SideId) -> Noun {
        match self.ours {
            Some(ours) if ours == side => Noun::pronoun(["we", "us", "our"], true),
            Some(_) => Noun::new("the enemy".to_owned(), true),
            None => self.cast.nation(&self.cast.homelands[side], side),
        }
    }

    /// Whose these units are: an ally's, if all of them are, or else their side's.
    fn owner(&self, units: &[UnitId]) -> Noun {
        let first = self.cast.unit(units[0]);
        let are_one_nation = units.iter().all(|id| self.cast.unit(*id).nation == first.nation);
        if self.cast.is_allys(units[0]) && are_one_nation {
            self.cast.nation(&first.nation, first.side)
        } else {
            self.side(first.side)
        }
    }

    fn name(&self, id: UnitId) -> &'n str {
        self.cast.unit(id).name.as_deref().unwrap_or_default()
    }

    /// What one unit is called.
    fn body(&self, id: UnitId) -> &'static str {
        match self.cast.arm(id) {
            _ if self.register == Register::Plain => "unit",
            Arm::Artillery => "battery",
            _ => "regiment",
        }
    }

    /// Counts a mention of a single unit. True every other time, so that the wording varies.
    fn count_single(&mut self) -> bool {
        self.mentions.singles += 1;
        self.mentions.singles.is_multiple_of(2)
    }

    fn troops(&mut self, units: &[UnitId], slot: &str) -> Noun {
        let is_loss = ["dealt", "paid", "lost", "other"].contains(&slot) && self.register != Register::Plain;
        let named = units.iter().filter(|id| self.cast.is_named(**id)).count();
        let words = match units {
            [only] if is_loss && self.cast.is_plain(*only) => self.casualty(*only),
            _ if is_loss && units.len() > MOST_NAMES && named == 0 => several(units.len(), "unit"),
            _ => self.roll_call(units),
        };
        let is_plural = units.len() > 1 || self.is_plural_by_name(units[0]);
        Noun::new(words, is_plural)
    }

    /// A regiment that has a name is plural, but a gun such as Long Meg is not.
    fn is_plural_by_name(&self, id: UnitId) -> bool {
        let is_one_gun = self.cast.arm(id) == Arm::Artillery && !self.name(id).ends_with('s');
        self.cast.is_named(id) && !is_one_gun
    }

    /// `a regiment of militia`, `a militia regiment`, `another militia regiment`.
    fn casualty(&mut self, id: UnitId) -> String {
        let UnitSetup { side, kind, .. } = self.cast.unit(id);
        let body = self.body(id);
        let is_another = self.mentions.last_lost[*side].as_ref() == Some(kind);
        self.mentions.last_lost[*side] = Some(kind.clone());
        let varies = self.count_single();
        let may_come_first = kind.ends_with("ry") || kind == "militia";
        let noun = if kind == Arm::Artillery.word() {
            body.to_owned()
        } else if may_come_first && (is_another || varies) {
            format!("{kind} {body}")
        } else {
            format!("{body} of {kind}")
        };
        if is_another { format!("another {noun}") } else { wording::with_article(&noun) }
    }

    /// `the Royal Guard, two regiments of infantry, one of cavalry and a battery`. In the form `count` nobody is
    /// named, and in the form `names` all are.
    fn roll_call(&self, troops: &[UnitId]) -> String {
        let cast = self.cast;
        let (named, unnamed): (Vec<UnitId>, Vec<UnitId>) = troops.iter().partition(|id| cast.is_named(**id));
        let are_all_counted = match self.form {
            "count" => true,
            "names" => false,
            _ => named.len() > MOST_NAMES,
        };
        let mut items = Vec::new();
        if !are_all_counted {
            items.extend(named.iter().map(|id| wording::regiment(self.name(*id))));
        }

        let mut last_body = "";
        for units in cast.by_kind(if are_all_counted { troops } else { &unnamed }) {
            let kind = &cast.unit(units[0]).kind;
            let body = self.body(units[0]);
            let says_whose = cast.is_allys(units[0]) && self.form != "count";
            let sort = if says_whose { self.owner(&units).some(kind) } else { kind.clone() };
            let count = if units.len() == 1 { format!("a {body}") } else { several(units.len(), body) };
            items.push(if body == "battery" && sort == Arm::Artillery.word() {
                count
            } else if body == last_body {
                format!("{} of {sort}", number(units.len()))
            } else {
                format!("{count} of {sort}")
            });
            last_body = body;
        }
        listed(items, "and")
    }

    /// In the forms `chief`, `target` and `guns`, a wing that is known by its general is `Hatch`, or has `Hatch's guns`.
    /// In the form `praised`, the writer of a dispatch gives the credit to the troops.
    fn party(&mut self, party: &Party) -> Noun {
        let Some(label) = self.cast.label(party) else { return self.generals(&party.generals) };
        if is_pronoun(self.form)
            && let Some(noun) = party.wing.and_then(|wing| self.mentions.called.get(&wing))
        {
            return noun.clone();
        }
        let chief = party.generals.iter().find(|id| *label == UnitLabel::Led(**id));
        let noun = match (self.form, chief) {
            ("chief", Some(chief)) => self.generals(&[*chief]),
            ("target", Some(chief)) if !self.is_writer(*chief) => self.generals(&[*chief]),
            ("praised", Some(chief)) if self.is_writer(*chief) => {
                Noun::new("the troops under my own command".to_owned(), true)
            }
            ("guns", Some(chief)) => Noun::new(self.generals(&[*chief]).owned("", "guns"), true),
            ("guns", None) => match self.wing(party, label) {
                // "The guns of the left of the Army of the North" is too much.
                wing if wing.subject.contains(" of ") => wing,
                wing => Noun::new(format!("the guns of {}", wing.subject), true),
            },
            _ => self.wing(party, label),
        };

        self.mentions.called.extend(party.wing.map(|wing| (wing, noun.clone())));
        if !self.is_owner_known(party) {
            let says_whose = matches!(label, UnitLabel::Part(_) | UnitLabel::Kind(_));
            self.mentions.owner = says_whose.then(|| (party.side, "the".to_owned()));
        }
        noun
    }

    /// Whether the sentence has only just named the party's side.
    fn is_owner_known(&self, party: &Party) -> bool {
        self.mentions.owner.as_ref().is_some_and(|(side, _)| *side == party.side)
    }

    /// `Hatch's wing` and `Hatch's troops`, by turns.
    fn led_wing(&mut self, party: &Party, general: UnitId) -> Noun {
        let leader = Noun::person(self.cast.short_name(general));
        let is_troops = party.wing.is_some_and(|wing| self.mentions.called_wings.remove(&wing));
        if is_troops && self.register != Register::Plain {
            return Noun::new(leader.form("s troops"), true);
        }
        self.mentions.called_wings.extend(party.wing);
        Noun::new(leader.form("s wing"), false)
    }

    fn wing(&mut self, party: &Party, label: &UnitLabel) -> Noun {
        let cast = self.cast;
        let founders = party.wing.map_or(&party.troops, |wing| &cast.wings[wing.0].troops);
        let owner = self.owner(founders);
        let kind = &cast.unit(party.troops[0]).kind;
        match label {
            UnitLabel::Unit(unit) => Noun::new(wording::regiment(self.name(*unit)), self.is_plural_by_name(*unit)),
            UnitLabel::Led(general) if self.is_writer(*general) => Noun::new("my own wing".to_owned(), false),
            UnitLabel::Led(general) => self.led_wing(party, *general),
            UnitLabel::Kind(adjective) => {
                let name = match &self.mentions.owner {
                    Some((side, own)) if *side == party.side && own != "the" && !cast.is_allys(party.troops[0]) => {
                        wording::tidy(&format!("{own} {adjective} {}", spoken(kind)))
                    }
                    _ => owner.troops(adjective, spoken(kind)),
                };
                Noun::new(name, true)
            }
            UnitLabel::Flank(hand) if owner.owned("", hand).contains(" of ") => {
                Noun::new(owner.troops(&format!("{hand}-hand"), kind), true)
            }
            UnitLabel::Flank(hand) => Noun::new(format!("the {kind} of {}", owner.owned("", hand)), true),
            UnitLabel::Part(part) => {
                let name = match &self.mentions.owner {
                    Some((side, own)) if *side == party.side && *part != labels::ALLIES => format!("{own} {part}"),
                    _ => owner.owned("", part),
                };
                Noun::new(name, part.ends_with('s'))
            }
            UnitLabel::Nameless => self.nameless_wing(party, &owner),
        }
    }

    /// `a regiment of Royalist foot`, `a raw regiment of Essex's foot`, `another regiment of Essex's foot`.
    fn nameless_wing(&mut self, party: &Party, owner: &Noun) -> Noun {
        let cast = self.cast;
        let first = party.troops[0];
        let kind = &cast.unit(first).kind;
        let sort = if cast.are_of_kind(&party.troops, kind) { spoken(kind) } else { "troops" };
        let is_object = ["obj", "target"].contains(&self.form);
        let last_of_its_sort = self.mentions.nameless.insert(owner.some(sort), party.wing);

        // Where they are, or that they have only now been spoken of, says which are meant.
        let is_own_sides = self.is_owner_known(party) && !cast.is_allys(first);
        if last_of_its_sort.map_or(is_object && !is_own_sides, |last| last == party.wing) {
            return Noun::new(owner.troops("", sort), true);
        }
        let body = if cast.by_wings { "body" } else { self.body(first) };
        let some = if is_own_sides { sort.to_owned() } else { owner.some(sort) };
        let stands_out = cast.quality(first) != Quality::Trained && !cast.by_wings;
        let words = if last_of_its_sort.is_some() && !self.mentions.has_another {
            self.mentions.has_another = true;
            format!("another {body} of {some}")
        } else if stands_out {
            wording::with_article(&format!("{} {body} of {some}", cast.quality(first)))
        } else {
            format!("a {body} of {some}")
        };
        Noun::new(words, false)
    }

    fn is_writer(&self, general: UnitId) -> bool {
        self.ours.is_some_and(|ours| self.cast.writers[ours] == Some(general))
    }

    /// Generals of one side: `General Hatch`, `Marl and I`, `two of the Royalist generals`, `the new Royalist commander`.
    fn generals(&mut self, generals: &[UnitId]) -> Noun {
        let mut has_writer = false;
        let mut names = Vec::new();
        let mut unnamed = Vec::new();
        for &id in generals {
            if self.is_writer(id) {
                has_writer = true;
            } else if self.cast.is_named(id) {
                names.push(self.named_general(id));
            } else {
                unnamed.push(id);
            }
        }
        if !unnamed.is_empty() {
            names.push(self.unnamed_generals(&unnamed, !names.is_empty()));
        }

        match &names[..] {
            [] if has_writer => Noun::pronoun(["I", "me", "my"], false),
            [] => Noun::new(String::new(), false),
            [only] if generals.len() == 1 => Noun::person(only.clone()),
            _ if has_writer => {
                let with = |me: &str| listed(names.iter().map(String::as_str).chain([me]), "and");
                let mut noun = Noun::new(with("I"), true);
                noun.object = with("me");
                noun
            }
            _ => Noun::new(listed(names, "and"), true),
        }
    }

    /// With a title the first time, and always in a dispatch.
    fn named_general(&mut self, id: UnitId) -> String {
        let is_new = self.mentions.met.insert(id);
        let name = self.name(id);
        if is_new || self.register == Register::Dispatch { wording::general(name) } else { self.cast.short_name(id) }
    }

    fn unnamed_generals(&self, generals: &[UnitId], are_after_others: bool) -> String {
        let cast = self.cast;
        let side = cast.unit(generals[0]).side;
        let owner = self.side(side);
        let began_with = cast.army(side).filter(|id| cast.is_general(*id) && !cast.successors.contains(id)).count();
        match generals {
            [only] if cast.successors.contains(only) => owner.owned("new", "commander"),
            [_] if began_with == 1 => owner.owned("", "general"),
            _ if generals.len() == began_with => owner.owned(&number(began_with), "generals"),
            _ if are_after_others => several(generals.len(), "other general"),
            _ => format!("{} of {}", number(generals.len()), owner.owned("", "generals")),
        }
    }
}

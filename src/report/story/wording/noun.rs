//! Someone or something, in each of the forms that a sentence may want.

use super::names::{self, Attribute, head, is_army, is_people, is_plural, is_possessive, split_at_joint};
use super::tidy;
use crate::words::possessive;

/// A longer name cannot carry an apostrophe.
const MOST_WORDS_IN_AN_OWNER: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Noun {
    pub subject: String,
    pub object: String,
    pub is_plural: bool,
    /// `the Royalists'`. With none, what it owns is said with "of".
    possessive: Option<String>,
    attribute: Option<Attribute>,
}

/// Whether an apostrophe at its end would be heard as belonging to all of it.
fn can_own(name: &str) -> bool {
    let name = name.strip_prefix("the ").unwrap_or(name);
    name.split(' ').count() <= MOST_WORDS_IN_AN_OWNER
        && name.ends_with(char::is_alphanumeric)
        && split_at_joint(name).is_none()
        && !name.split(' ').any(|word| is_possessive(word) || word == "and" || word == "&")
}

/// Whether the form only refers back to someone, or agrees with them.
pub fn is_pronoun(form: &str) -> bool {
    ["was", "they", "them", "their", "which"].contains(&form)
}

impl Noun {
    pub fn new(text: String, is_plural: bool) -> Self {
        // "The Royalists' plan", but not "Flanders' plan" nor "the United Provinces' plan".
        let is_one_plural = is_plural && !text.trim_start_matches("the ").contains(' ');
        let takes_apostrophe = can_own(&text) && (is_one_plural || !text.ends_with(['s', 'S']));
        let possessive = takes_apostrophe.then(|| possessive(&text));
        Self { object: text.clone(), subject: text, is_plural, possessive, attribute: None }
    }

    /// `Voss's`, since one person is never plural.
    pub fn person(name: String) -> Self {
        Self { possessive: can_own(&name).then(|| format!("{name}'s")), ..Self::new(name, false) }
    }

    pub fn nation(name: &str) -> Self {
        let subject = names::nation(name);
        let head = head(name);
        let is_a_people = subject.starts_with("the ") && is_people(&head);
        let mut noun = Self::new(subject, is_plural(&head) || is_a_people);
        if is_a_people {
            noun.possessive = None;
        }
        match names::attribute(name) {
            Some(Attribute::Owner(owner)) => noun.possessive = Some(owner),
            attribute => noun.attribute = attribute,
        }
        noun
    }

    /// The same, without anything shorter than its name that could be taken for the other nation.
    pub fn nation_beside(name: &str, other: &str) -> Self {
        let noun = Self::nation(name);
        let short = noun.some("");
        let is_confusing = short == Self::nation(other).some("") || other.contains(short.trim_end());
        if is_confusing { Self::new(noun.subject, noun.is_plural) } else { noun }
    }

    pub fn place(name: String) -> Self {
        // "The woods in the north" is as many as "the woods".
        let mut thing = name.as_str();
        for preposition in [" in the ", " at ", " below ", " outside ", " by ", " near ", " about ", " to the "] {
            thing = thing.split(preposition).next().unwrap_or(thing);
        }
        let is_many = name.starts_with("the ") && is_plural(&head(thing)) && head(thing) != "crossroads";
        let is_many = is_many || thing.contains(" and the ");
        Self::new(name, is_many)
    }

    /// `we`, `us`, `our`.
    pub fn pronoun([subject, object, owner]: [&str; 3], is_plural: bool) -> Self {
        Self {
            object: object.to_owned(),
            possessive: Some(owner.to_owned()),
            ..Self::new(subject.to_owned(), is_plural)
        }
    }

    pub fn is_first_person(&self) -> bool {
        self.subject == "we" || self.subject == "I"
    }

    pub fn has_possessive(&self) -> bool {
        self.possessive.is_some()
    }

    /// `Essex's plan`, `the plan of the Army of the North`.
    fn possessing(&self, thing: &str) -> String {
        match &self.possessive {
            Some(owner) => format!("{owner} {thing}"),
            None => format!("the {thing} of {}", self.object),
        }
    }

    /// Something of its army's, with the adjective where English puts it: `the new Royalist commander`, `Essex's new
    /// commander`, `the left of the Army of the Potomac`.
    pub fn owned(&self, adjective: &str, thing: &str) -> String {
        match &self.attribute {
            Some(Attribute::Adjective(people) | Attribute::Tag(people)) => {
                tidy(&format!("the {adjective} {people} {thing}"))
            }
            _ => self.possessing(&tidy(&format!("{adjective} {thing}"))),
        }
    }

    /// The same, for a type of troops: `the raw Potomac foot`.
    pub fn troops(&self, adjective: &str, kind: &str) -> String {
        match &self.attribute {
            Some(Attribute::Seat(seat)) => tidy(&format!("the {adjective} {seat} {kind}")),
            _ => self.owned(adjective, kind),
        }
    }

    /// `Royalist foot`, `Essex's foot`: to follow "a regiment of".
    pub fn some(&self, thing: &str) -> String {
        match (&self.attribute, &self.possessive) {
            (Some(Attribute::Adjective(owner) | Attribute::Tag(owner) | Attribute::Seat(owner)), _)
            | (_, Some(owner)) => {
                format!("{owner} {thing}")
            }
            _ => format!("{thing} from {}", self.object),
        }
    }

    /// Whether it cannot take the form in good English.
    pub fn is_awkward_as(&self, form: &str) -> bool {
        match form {
            "s" => self.possessive.is_none(),
            "own" | "whose" => self.possessive.is_none() && !matches!(self.attribute, Some(Attribute::Adjective(_))),
            _ => false,
        }
    }

    /// The phrasebook's README lists the forms.
    pub fn form(&self, form: &str) -> String {
        let by_number = |one: &str, many: &str| if self.is_plural { many } else { one }.to_owned();
        let is_first_person = self.is_first_person();
        let has_adjective = matches!(self.attribute, Some(Attribute::Adjective(_)));
        if self.is_awkward_as(form) {
            return possessive(&self.subject);
        }
        let (form, thing) = form.split_once(' ').unwrap_or((form, ""));
        let words = match form {
            "obj" | "target" => self.object.clone(),
            "self" => match self.object.strip_suffix("me") {
                Some(others) if self.subject != self.object => format!("{others}myself"),
                _ => self.object.clone(),
            },
            "own" => self.owned("", thing),
            "whose" if has_adjective || thing.is_empty() => self.some(thing),
            "s" | "whose" => self.possessing(thing),
            "army" if is_army(&self.subject) => self.subject.clone(),
            "army" if has_adjective => self.owned("", "army"),
            "army" => self.possessing("army"),
            "was" => by_number("was", "were"),
            "they" if is_first_person => self.subject.clone(),
            "them" if is_first_person => self.object.clone(),
            "their" if is_first_person => self.possessing(""),
            "they" => by_number("it", "they"),
            "them" => by_number("it", "them"),
            "their" => by_number("its", "their"),
            "which" if self.subject.ends_with(" guns") => "which".to_owned(),
            "which" => by_number("which", "who"),
            _ => self.subject.clone(),
        };
        words.trim_end().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_cannot_carry_an_apostrophe_owns_things_in_another_way() {
        for (name, said) in [
            ("Grayrock", "Grayrock's plan; Grayrock's foot; Grayrock's army"),
            ("Bluderia", "Bluderia's plan; the Bluderian foot; the Bluderian army"),
            ("Royalists", "the Royalists' plan; the Royalist foot; the Royalist army"),
            ("The Blues", "the Blues' plan; the Blue foot; the Blue army"),
            ("French", "the plan of the French; the French foot; the French army"),
            ("Flanders", "the plan of Flanders; the Flanders foot; the army of Flanders"),
            ("Armée du Nord", "the plan of the Armée du Nord; the Nord foot; the Armée du Nord"),
            ("Army of the Marches", "the plan of the Army of the Marches; the Marches foot; the Army of the Marches"),
            ("Army of the King", "the King's plan; the King's foot; the Army of the King"),
            ("King's Men", "the King's plan; the King's foot; the King's army"),
            ("New Model Army", "the New Model Army's plan; the New Model foot; the New Model Army"),
            ("2nd Army", "the 2nd Army's plan; the 2nd Army's foot; the 2nd Army"),
            ("魏军", "魏军's plan; the 魏军 foot; 魏军"),
        ] {
            let noun = Noun::nation(name);
            assert_eq!([noun.form("s plan"), noun.troops("", "foot"), noun.form("army")].join("; "), said);
        }
        assert_eq!(Noun::nation("Armée du Nord").form("own left"), "the left of the Armée du Nord");
        assert_eq!(Noun::nation("Corps of Observation").some("foot"), "foot from the Corps of Observation");
    }

    #[test]
    fn two_armies_never_share_a_short_name() {
        let foot = |name, other| Noun::nation_beside(name, other).troops("", "foot");
        assert_eq!(foot("Army of Naples", "Rebels of Naples"), "the foot of the Army of Naples");
        assert_eq!(foot("Army of England", "England"), "the foot of the Army of England");
        assert_eq!(foot("Army of Naples", "England"), "the Naples foot");
    }
}

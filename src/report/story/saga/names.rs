//! What a campaign's battles, realms, armies and provinces are called in a sentence.

use std::collections::HashMap;

use super::Saga;
use crate::campaign::{Campaign, Meeting};
use crate::report::story::wording::{Noun, counting, general, regiment, several, tidy};
use crate::words::{capitalised, listed, same};

/// More names than this in one breath are counted instead.
const MOST_NAMES: usize = 6;

pub struct BattleName {
    /// `The Second Battle of Stony Ford`.
    pub title: String,
    /// To follow "at": `Stony Ford`, `the second battle of Stony Ford`.
    pub in_sentence: String,
}

/// For each battle in the books, and any that waits. One that the player has named keeps his words.
pub fn of_battles(campaign: &Campaign) -> Vec<BattleName> {
    let mut fought_at = HashMap::<&str, usize>::new();
    let mut names = Vec::new();
    for meeting in campaign.state.meetings() {
        let Some(place) = place_named_for(campaign, meeting, &fought_at) else {
            fought_at.insert(&meeting.name, 1);
            names.push(BattleName { title: tidy(&meeting.name), in_sentence: mid_sentence(&meeting.name) });
            continue;
        };
        let count = fought_at.entry(place).or_default();
        *count += 1;
        let place = mid_sentence(place);
        let nth = counting(*count, "nth");
        names.push(match count {
            1 => BattleName { title: format!("The Battle of {place}"), in_sentence: place },
            _ => BattleName {
                title: format!("The {} Battle of {place}", capitalised(&nth)),
                in_sentence: format!("the {nth} battle of {place}"),
            },
        });
    }
    names
}

/// A war on a map calls its battles `Ashby`, `Second Ashby` and `Ashby (spring 1757)`. A province that has since been
/// renamed is known by the `earlier` battles' names.
fn place_named_for<'m>(campaign: &Campaign, meeting: &'m Meeting, earlier: &HashMap<&str, usize>) -> Option<&'m str> {
    let site = meeting.site.as_ref()?;
    let land = &campaign.setup.theatre.as_ref()?.land;
    let places = land.find(&site.province).map_or(&[][..], |province| &land[province].places);
    let is_place =
        |name: &&str| *name == site.province || places.iter().any(|place| place == name) || earlier.contains_key(name);

    let name = meeting.name.as_str();
    let undated = name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")).map_or(name, |(place, _)| place);
    let mut readings = vec![name, undated];
    if let Some((first, rest)) = undated.split_once(' ') {
        let is_ordinal = first.starts_with(|c: char| c.is_ascii_digit())
            || (2..=10).any(|number| same(first, &counting(number, "nth")));
        if is_ordinal {
            readings.push(rest);
        }
    }
    readings.into_iter().find(is_place)
}

/// `the Reckoning`, `the Battle of the Fords`, `Stony Ford`.
pub fn mid_sentence(title: &str) -> String {
    let title = tidy(title);
    match title.strip_prefix("The ") {
        Some(rest) => format!("the {rest}"),
        None if ["Battle of ", "Siege of ", "War of "].iter().any(|it| title.starts_with(it)) => format!("the {title}"),
        None => title,
    }
}

/// To follow "a battle of". A title that is no name for a war, such as a file's, will not do there.
pub fn campaign_name(title: &str) -> String {
    let title = mid_sentence(title);
    let kinds = ["war", "campaign", "revolution", "rebellion", "revolt", "rising", "crusade", "invasion"];
    let is_a_war = title.contains(' ') && title.split(' ').any(|word| kinds.iter().any(|kind| same(word, kind)));
    if title.starts_with("the ") || (is_a_war && title.contains(['\'', '’'])) {
        title
    } else if is_a_war {
        format!("the {title}")
    } else {
        "the campaign".to_owned()
    }
}

pub fn realm(name: &str) -> Noun {
    Noun::nation(&tidy(name))
}

pub fn officer(name: &str) -> Noun {
    Noun::person(general(&tidy(name)))
}

/// Its number cannot be known, so no phrase has a verb that agrees with it.
pub fn troops(name: &str) -> Noun {
    Noun::new(regiment(&tidy(name)), true)
}

/// `A, B and C`, or `nine provinces` if that is their `kind`. With no names, it gives a fact nothing.
pub fn listing(names: impl IntoIterator<Item = Noun>, kind: &str) -> Noun {
    let mut names: Vec<Noun> = names.into_iter().collect();
    match names.len() {
        1 => names.remove(0),
        ..=MOST_NAMES => Noun::new(listed(names.iter().map(|name| &name.subject), "and"), true),
        count => Noun::new(several(count, kind), true),
    }
}

impl Saga<'_> {
    /// One that has a realm's name is told apart from the realm.
    pub fn army(&self, name: &str) -> Noun {
        let is_realms = self.map().is_some_and(|(theatre, _)| theatre.realms.find(name).is_some());
        let noun = Noun::nation(&tidy(name));
        if is_realms { Noun::new(format!("the army of {}", noun.subject), false) } else { noun }
    }

    /// In a sentence whose subject is its realm.
    pub fn army_of(&self, name: &str, own_realm: &str) -> Noun {
        if name == own_realm {
            Noun::new(format!("{} army", realm(name).form("their")), false)
        } else {
            self.army(name)
        }
    }

    /// The realm that has the same name as a province, and whose capital that is.
    pub fn namesake_of_capital(&self, province: &str) -> Option<usize> {
        let (theatre, map) = self.map()?;
        let namesake = theatre.realms.find(province)?;
        (theatre.capitals(map)[theatre.land.find(province)?] == Some(namesake)).then_some(namesake)
    }

    /// One that has a realm's name is told apart from the realm. `subject` is the realm that the sentence is about.
    pub fn province(&self, name: &str, subject: Option<usize>) -> Noun {
        let is_realms = self.map().is_some_and(|(theatre, _)| theatre.realms.find(name).is_some());
        let words = match self.namesake_of_capital(name) {
            Some(owner) if Some(owner) == subject => format!("{} own capital", realm(name).form("their")),
            Some(_) => format!("the capital of {}", realm(name).subject),
            None if is_realms => format!("the province of {}", mid_sentence(name)),
            None => mid_sentence(name),
        };
        Noun::new(words, false)
    }

    /// For a sentence about a siege, in which no fortress could be taken for a realm.
    pub fn fortress(&self, name: &str, besieger: usize) -> Noun {
        if self.namesake_of_capital(name) == Some(besieger) {
            return self.province(name, Some(besieger));
        }
        Noun::new(mid_sentence(name), false)
    }

    /// Saying whose capital it is, if it is one. A comma or a full stop must follow.
    pub fn province_in_full(&self, name: &str, subject: Option<usize>) -> Noun {
        let province = self.province(name, subject);
        let Some((theatre, map)) = self.map().filter(|_| self.namesake_of_capital(name).is_none()) else {
            return province;
        };
        let Some(owner) = theatre.land.find(name).and_then(|place| theatre.capitals(map)[place]) else {
            return province;
        };
        let realm = realm(&theatre.realms[owner].name);
        let words = if Some(owner) == subject {
            format!("{} own capital, {}", realm.form("their"), province.subject)
        } else {
            format!("{}, the capital of {}", province.subject, realm.subject)
        };
        Noun::new(words, false)
    }

    /// By their roll numbers, in the order of the roll.
    pub fn units(&self, numbers: &[u32], kind: &str) -> Noun {
        let units = self.campaign.state.units.iter().filter(|unit| numbers.contains(&unit.number));
        listing(units.map(|unit| if unit.is_general() { officer(&unit.name) } else { troops(&unit.name) }), kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_campaign_is_named_in_a_sentence_only_by_a_title_that_can_stand_there() {
        let titles =
            ["The Long Grudge", "Grayrock Revolution", "War of the Oaks", "King Otto's War", "war", "my-game 2"];
        let said = "the Long Grudge, the Grayrock Revolution, the War of the Oaks, King Otto's War, the campaign, the campaign";
        assert_eq!(titles.map(campaign_name).join(", "), said);
    }
}

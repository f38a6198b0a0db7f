//! What recruits turn out to be, and the names that they may be given.

use crate::engine::battle::Arm;
use crate::engine::rules::SeededDice;
use crate::words::{Worded, capitalised, name_key, worded};

/// Each type with its weight, for a nation that is given none.
const USUAL_TYPES: [(Arm, u16); 4] =
    [(Arm::Infantry, 5), (Arm::LightInfantry, 1), (Arm::Cavalry, 2), (Arm::Artillery, 1)];
/// A name that begins with a number as high as this is not one of a series.
const SERIES_LIMIT: u32 = 1_000_000;

#[derive(Clone, Debug)]
pub struct RecruitType {
    pub kind: String,
    pub weight: u16,
    /// The key of its nation's name. `None` for every nation that has no types of its own.
    pub nation: Option<String>,
    pub called: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Recruits {
    pub types: Vec<RecruitType>,
    /// In the order in which they are to be used.
    pub names: Vec<SpareName>,
}

worded! {
    pub enum SpareNameKind {
        General = "general" | "commander" | "leader" | "officer",
        Regiment = "regiment" | "unit" | "troops",
    }
}

/// A name that the player has put by for a new general or regiment.
#[derive(Clone, Debug)]
pub struct SpareName {
    pub name: String,
    pub kind: SpareNameKind,
    /// The key of its nation's name. `None` if any may take it.
    pub nation: Option<String>,
}

/// A type that a recruit may turn out to be.
#[derive(Clone, Copy)]
pub(super) struct RecruitChance<'r> {
    pub kind: &'r str,
    /// What such units are called, if the player has said.
    pub called: Option<&'r str>,
    pub weight: u16,
}

impl Recruits {
    fn listed_for(&self, nation: Option<&str>) -> Vec<RecruitChance<'_>> {
        let own = self.types.iter().filter(|it| it.nation.as_deref() == nation);
        own.map(|it| RecruitChance { kind: &it.kind, called: it.called.as_deref(), weight: it.weight }).collect()
    }

    /// The nation's own types, or else those for every nation, or else the usual ones.
    pub(super) fn chances(&self, nation: &str) -> Vec<RecruitChance<'_>> {
        let mut chances = self.listed_for(Some(&name_key(nation)));
        if chances.is_empty() {
            chances = self.listed_for(None);
        }
        if chances.is_empty() {
            chances = USUAL_TYPES.map(|(arm, weight)| RecruitChance { kind: arm.word(), called: None, weight }).into();
        }
        chances
    }

    pub(super) fn roll(&self, nation: &str, dice: &mut SeededDice) -> RecruitChance<'_> {
        let chances = self.chances(nation);
        let mut score = dice.below(chances.iter().map(|chance| usize::from(chance.weight)).sum());
        for chance in chances {
            let weight = usize::from(chance.weight);
            if score < weight {
                return chance;
            }
            score -= weight;
        }
        RecruitChance { kind: Arm::Infantry.word(), called: None, weight: 0 }
    }
}

/// `5th Grayrock Foot` is the fifth of `Grayrock Foot`.
pub fn numbered(name: &str) -> Option<(u32, &str)> {
    if !name.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (first_word, series) = name.split_once(' ')?;
    let first_word = first_word.to_lowercase();
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| first_word.strip_suffix(ending))?;
    let number = digits.parse().ok()?;
    (number < SERIES_LIMIT).then_some((number, series))
}

/// The same for every spelling of an arm.
pub(super) fn kind_key(kind: &str) -> String {
    Arm::from_word(kind).map_or_else(|| name_key(kind), |arm| arm.word().to_owned())
}

pub(super) fn usual_name(kind: &str) -> String {
    match Arm::from_word(kind) {
        Some(Arm::Infantry) => "Foot".to_owned(),
        Some(Arm::Cavalry) => "Horse".to_owned(),
        Some(Arm::Artillery) => "Battery".to_owned(),
        Some(Arm::LightInfantry) => "Rifles".to_owned(),
        _ => kind.split(' ').map(capitalised).collect::<Vec<_>>().join(" "),
    }
}

/// What a nation's new regiments are called for: `Strelsau`, from `Grand Duchy of Strelsau`.
pub fn country(nation: &str) -> &str {
    const STYLES: &str = "kingdom empire republic duchy archduchy principality electorate margraviate landgraviate \
                          county bishopric commonwealth sultanate house army";
    let Some((style, name)) = nation.split_once(" of ") else { return nation };
    let last_word = style.rsplit(' ').next().unwrap_or(style).to_lowercase();
    if STYLES.split(' ').any(|known| known == last_word) { name.strip_prefix("the ").unwrap_or(name) } else { nation }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regiments_are_called_for_the_country_without_its_style() {
        let nations = ["Grand Duchy of Strelsau", "Kingdom of the Two Sicilies", "Isle of Man", "Grayrock"];
        assert_eq!(nations.map(country), ["Strelsau", "Two Sicilies", "Isle of Man", "Grayrock"]);
    }
}

//! The kinds of value that a setting can have, and how players type them.

use std::fmt;

use crate::engine::battle::{Arm, Ground, Terrains, Troops, TypeId};
use crate::sorting::ColdSort;
use crate::words::{Worded, fold, listed, same, suggestion, whole_number};

/// A type that a setting of the kind `any` may have.
pub trait SettingValue: Sized {
    /// The error is a sentence that says what would do.
    fn read(text: &str) -> Result<Self, String>;
    fn text(&self) -> String;

    /// Every value there is, for a drop-down list.
    fn choices() -> Vec<&'static str> {
        Vec::new()
    }
}

impl<T: Worded> SettingValue for T {
    fn read(text: &str) -> Result<Self, String> {
        Worded::read(text)
    }

    fn text(&self) -> String {
        self.word().to_owned()
    }

    fn choices() -> Vec<&'static str> {
        T::words().collect()
    }
}

pub fn yes_or_no(text: &str) -> Result<bool, String> {
    match fold(text).as_str() {
        "yes" | "y" | "true" | "on" | "1" => Ok(true),
        "no" | "n" | "false" | "off" | "0" => Ok(false),
        _ => Err(format!("\"{}\" is neither yes nor no.", text.trim())),
    }
}

impl SettingValue for bool {
    fn read(text: &str) -> Result<Self, String> {
        yes_or_no(text)
    }

    fn text(&self) -> String {
        if *self { "yes" } else { "no" }.to_owned()
    }

    fn choices() -> Vec<&'static str> {
        vec!["yes", "no"]
    }
}

impl SettingValue for String {
    fn read(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }

    fn text(&self) -> String {
        self.clone()
    }
}

impl SettingValue for Ground {
    fn read(text: &str) -> Result<Self, String> {
        Ground::read(text).map_err(|why| format!("{why} Terrain of your own is changed on the Terrain sheet."))
    }

    fn text(&self) -> String {
        if self.is_open() { "none".to_owned() } else { Terrains::default().say(*self) }
    }
}

/// A modifier that is also a switch, so that `yes` and `no` will do for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Penalty(pub i8);

impl Penalty {
    pub const USUAL: Self = Self(-1);
}

impl SettingValue for Penalty {
    fn read(text: &str) -> Result<Self, String> {
        match (number(text, -6, 6), yes_or_no(text)) {
            (Ok(modifier), _) => Ok(Self(modifier)),
            (Err(_), Ok(true)) => Ok(Self::USUAL),
            (Err(_), Ok(false)) => Ok(Self(0)),
            (Err(why), Err(_)) => Err(why),
        }
    }

    fn text(&self) -> String {
        self.0.to_string()
    }
}

/// Reads a number that lies in a range. Scores may be typed as `4+`.
pub fn number<T: TryFrom<i64>>(text: &str, least: i64, most: i64) -> Result<T, String> {
    whole_number(text.trim().trim_end_matches('+'))
        .filter(|n| (least..=most).contains(n))
        .and_then(|n| T::try_from(n).ok())
        .ok_or_else(|| format!("\"{}\" is not a whole number from {least} to {most}.", text.trim()))
}

/// Reads `66`, `66%`, or `0.66`, which is how a spreadsheet stores 66%.
pub fn percent(text: &str, least: i64, most: i64) -> Result<u16, String> {
    let fraction = text.trim().replace(',', ".").parse::<f64>().ok().filter(|share| *share > 0.0 && *share < 1.0);
    match fraction {
        Some(share) => number(&(share * 100.0).round().to_string(), least, most),
        None => number(text.trim().trim_end_matches('%'), least, most),
    }
}

/// A number to one decimal place, such as 5.5 inches or 1.5 figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tenths(pub u16);

impl Tenths {
    const MOST: f64 = 9990.0;

    pub fn read(text: &str) -> Result<Self, String> {
        let plain = text.trim().trim_end_matches(['"', '”', '″']).replace(',', ".");
        if let Ok(value) = plain.parse::<f64>() {
            let tenths = value * 10.0;
            let is_whole = (tenths - tenths.round()).abs() < 1e-6;
            if is_whole && (0.0..=Self::MOST).contains(&tenths) {
                return Ok(Self(tenths.round() as u16));
            }
        }
        Err(format!("\"{}\" is not a number from 0 to 999 with one decimal at most.", text.trim()))
    }
}

impl fmt::Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", f64::from(self.0) / 10.0)
    }
}

impl SettingValue for Tenths {
    fn read(text: &str) -> Result<Self, String> {
        Tenths::read(text)
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

/// The order in which a wing's units take hits: by arm, but for any types that it names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LossOrder {
    pub arms: [Arm; 5],
    /// The arms and the types, in their order.
    words: Vec<String>,
}

impl Default for LossOrder {
    fn default() -> Self {
        let arms = [Arm::Militia, Arm::LightInfantry, Arm::Infantry, Arm::Cavalry, Arm::Artillery];
        Self { arms, words: arms.map(|arm| arm.to_string()).into() }
    }
}

impl LossOrder {
    /// Generals come after everything.
    pub fn place_of(&self, arm: Arm) -> u8 {
        self.words.iter().position(|word| word == arm.word()).map_or(u8::MAX, |place| place as u8)
    }

    /// The place of a type that it names.
    pub fn place_of_type(&self, kind: TypeId, troops: &Troops) -> Option<u8> {
        self.types().find(|(_, word)| troops.find(word) == Some(kind)).map(|(place, _)| place)
    }

    /// The words that are not arms, each with its place.
    fn types(&self) -> impl Iterator<Item = (u8, &String)> {
        (0..).zip(&self.words).filter(|(_, word)| self.arms.iter().all(|arm| arm.word() != *word))
    }

    /// A sentence about the first word that is none of these types.
    pub fn fault(&self, troops: &Troops) -> Option<String> {
        const MOST_OFFERED: usize = 20;
        let is_unknown = |word: &str| troops.find(word).is_none_or(|kind| kind == Troops::GENERAL);
        let (_, word) = self.types().find(|(_, word)| is_unknown(word))?;
        let names = || troops.iter().map(|kind| kind.name.as_str());
        let all = listed(names().take(MOST_OFFERED), "or");
        let near = suggestion(word, names());
        Some(format!("\"{word}\" is not one of {all}. Put commas between them.{near}"))
    }
}

impl SettingValue for LossOrder {
    /// Arms that are left out follow in their usual order. Other words wait for the Troops sheet to be known.
    fn read(text: &str) -> Result<Self, String> {
        const MOST_NAMED: usize = 100;
        let Self { mut arms, words: usual } = Self::default();
        let mut words = Vec::<String>::new();
        for word in text.split([',', ';', '>', '\n']).map(str::trim).filter(|word| !word.is_empty()) {
            let word = Arm::from_word(word).map_or_else(|| word.to_lowercase(), |arm| arm.to_string());
            if words.iter().any(|other| same(other, &word)) {
                return Err(format!("It names {word} twice. Name each type once."));
            } else if words.len() == MOST_NAMED {
                return Err(format!("It may name {MOST_NAMED} types at most. Leave the rest to go with their arms."));
            }
            words.push(word);
        }
        let left_out: Vec<String> = usual.into_iter().filter(|arm| !words.contains(arm)).collect();
        words.extend(left_out);
        arms.cold_sort_by_key(|arm| words.iter().position(|word| word == arm.word()));
        Ok(Self { arms, words })
    }

    fn text(&self) -> String {
        self.words.join(", ")
    }
}

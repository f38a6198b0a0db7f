//! The kinds of value that a setting can have, and how players type them.

use std::fmt;

use crate::engine::battle::{Arm, Ground};
use crate::words::{Worded, fold, listed, whole_number};

pub(super) trait Value: Sized {
    /// The error is a sentence that says what would do.
    fn read(text: &str) -> Result<Self, String>;
    fn text(&self) -> String;

    /// Every value there is, for a drop-down list.
    fn choices() -> Vec<&'static str> {
        Vec::new()
    }
}

impl<T: Worded> Value for T {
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

impl Value for bool {
    fn read(text: &str) -> Result<Self, String> {
        match fold(text).as_str() {
            "yes" | "y" | "true" | "on" | "1" => Ok(true),
            "no" | "n" | "false" | "off" | "0" => Ok(false),
            _ => Err(format!("\"{}\" is neither yes nor no.", text.trim())),
        }
    }

    fn text(&self) -> String {
        if *self { "yes" } else { "no" }.to_owned()
    }

    fn choices() -> Vec<&'static str> {
        vec!["yes", "no"]
    }
}

impl Value for Ground {
    fn read(text: &str) -> Result<Self, String> {
        Ground::read(text)
    }

    fn text(&self) -> String {
        if self.is_open() { "none".to_owned() } else { self.to_string() }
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
    pub fn read(text: &str) -> Result<Self, String> {
        let plain = text.trim().trim_end_matches(['"', '”', '″']).replace(',', ".");
        let tenths = plain.parse::<f64>().ok().map(|value| value * 10.0);
        tenths
            .filter(|tenths| (0.0..=9990.0).contains(tenths) && (tenths - tenths.round()).abs() < 1e-6)
            .map(|tenths| Self(tenths.round() as u16))
            .ok_or_else(|| format!("\"{}\" is not a number from 0 to 999 with one decimal at most.", text.trim()))
    }
}

impl fmt::Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", f64::from(self.0) / 10.0)
    }
}

impl Value for Tenths {
    fn read(text: &str) -> Result<Self, String> {
        Tenths::read(text)
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

/// The order in which the arms of a wing take hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LossOrder(pub [Arm; 5]);

impl LossOrder {
    pub const USUAL: Self = Self([Arm::Militia, Arm::LightInfantry, Arm::Infantry, Arm::Cavalry, Arm::Artillery]);

    /// Generals come after every arm.
    pub fn place_of(self, arm: Arm) -> usize {
        self.0.iter().position(|other| *other == arm).unwrap_or(self.0.len())
    }
}

impl Value for LossOrder {
    /// Arms that are left out follow in their usual order.
    fn read(text: &str) -> Result<Self, String> {
        let mut named = Vec::new();
        for word in text.split([',', ';', '>', '\n']).filter(|word| !word.trim().is_empty()) {
            match Arm::from_word(word) {
                Some(arm) if named.contains(&arm) => return Err(format!("It names {arm} twice. Name each type once.")),
                Some(arm) if arm != Arm::General => named.push(arm),
                _ => {
                    let all = listed(Self::USUAL.0.map(Arm::word), "or");
                    return Err(format!("\"{}\" is not one of {all}. Put commas between them.", word.trim()));
                }
            }
        }
        let mut order = Self::USUAL;
        order.0.sort_by_key(|arm| named.iter().position(|other| other == arm).unwrap_or(named.len()));
        Ok(order)
    }

    fn text(&self) -> String {
        self.0.map(Arm::word).join(", ")
    }
}

//! What if: one thing to change, the values to try, and which of them is fairest.

use std::str::FromStr;

use crate::engine::rules::settings::{Setting, Settings};
use crate::words::{Worded, whole_number, worded};

const MOST_VALUES: usize = 101;
/// The lead of a side that wins 60 fights to the other's 40.
const NEAR_EVEN: f64 = 0.2;

worded! {
    /// What a side has that can be varied.
    pub enum SideValue {
        Command = "command" | "rating" | "command rating",
        Reserves = "reserves" | "reserve" | "reserve points",
    }
}

/// `break_at=50,66,75` or `Grayrock.reserves=0..5`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// As it was typed.
    pub name: String,
    pub values: Vec<String>,
}

impl Variation {
    /// The side's name and what of it is varied, or `None` for a setting. The error is a sentence.
    pub fn of_side(&self) -> Result<Option<(&str, SideValue)>, String> {
        match self.name.rsplit_once('.') {
            Some((side, value)) => Ok(Some((side.trim(), SideValue::read(value)?))),
            None if SideValue::from_word(&self.name).is_some() => {
                Err(format!("Say whose, with the side's name and a dot: SIDE.{}.", self.name))
            }
            None => Ok(None),
        }
    }

    /// Why these rules never read what is varied, if they do not.
    pub fn why_idle(&self, settings: &Settings) -> Option<String> {
        match self.of_side().ok()? {
            Some((_, SideValue::Command)) => settings.why_command_is_idle().map(str::to_owned),
            Some((_, SideValue::Reserves)) => settings.why_reserves_are_idle().map(str::to_owned),
            None => Setting::named(&self.name)?.why_idle(settings),
        }
    }
}

impl FromStr for Variation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let form = || "write it as break_at=50,66,75 or Grayrock.reserves=0..5".to_owned();
        let (name, list) = text.rsplit_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or_else(form)?;
        // A value that is itself a list, such as a loss order, has commas of its own.
        let items = list.split(if list.contains(';') { ';' } else { ',' });
        let mut values: Vec<String> = Vec::new();
        for item in items.map(str::trim).filter(|item| !item.is_empty()) {
            for value in expand(item)? {
                if !values.contains(&value) {
                    values.push(value);
                }
            }
            if values.len() > MOST_VALUES {
                return Err(format!("that is more than {MOST_VALUES} values: try fewer"));
            }
        }
        if values.is_empty() { Err(form()) } else { Ok(Self { name: name.trim().to_owned(), values }) }
    }
}

/// The values in `2` or `-2..2`, both ends included. A long range is cut just past the limit.
fn expand(item: &str) -> Result<Vec<String>, String> {
    let Some((first, last)) = item.split_once("..") else { return Ok(vec![item.to_owned()]) };
    match (whole_number(first), whole_number(last)) {
        (Some(first), Some(last)) if first <= last => {
            Ok((first..=last).take(MOST_VALUES + 1).map(|value| value.to_string()).collect())
        }
        _ => Err(format!("\"{item}\" is not a range of whole numbers from low to high, such as 0..5")),
    }
}

/// How near the values that were tried come to an even fight. Rows are given by their place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Balance {
    /// The first of the rows that are nearest to even, and it is near enough.
    Fairest(usize),
    /// No row is near even, but the lead changes hands between these two.
    TipsBetween(usize, usize),
    /// One side leads in every row, and by least in this one.
    FallsShort(usize),
    NobodyWins,
}

impl Balance {
    /// `wins` are the two sides' chances in each row. Rows that nobody wins are passed over.
    pub fn of(wins: impl IntoIterator<Item = [f64; 2]>) -> Self {
        // Each row with the first side's lead, as a share of the fights that are won.
        let mut leads = Vec::new();
        for (row, [first, second]) in wins.into_iter().enumerate() {
            if first + second > 0.0 {
                leads.push((row, (first - second) / (first + second)));
            }
        }
        let Some(&(nearest, lead)) = leads.iter().min_by(|(_, a), (_, b)| a.abs().total_cmp(&b.abs())) else {
            return Self::NobodyWins;
        };
        if lead.abs() <= NEAR_EVEN {
            return Self::Fairest(nearest);
        }
        for pair in leads.windows(2) {
            if let [(row, lead), (next_row, next_lead)] = *pair
                && lead * next_lead < 0.0
            {
                return Self::TipsBetween(row, next_row);
            }
        }
        Self::FallsShort(nearest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Result<String, String> {
        text.parse::<Variation>().map(|variation| variation.values.join("|"))
    }

    #[test]
    fn values_are_lists_and_ranges_with_both_ends() {
        assert_eq!(values("break_at = 50, 66,75,").unwrap(), "50|66|75");
        assert_eq!(values("Red.command=-2..+1,1,2").unwrap(), "-2|-1|0|1|2");
        assert_eq!(values("loss_order=militia, cav; guns").unwrap(), "militia, cav|guns");
        for wrong in ["break_at", "=1", "break_at=", "a=5..1", "a=1..x", "a=0..99999999999"] {
            assert!(values(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_side_may_have_a_dot_in_its_name() {
        let variation: Variation = "St. Cyr.Rating=0".parse().unwrap();
        assert_eq!(variation.of_side(), Ok(Some(("St. Cyr", SideValue::Command))));
    }

    #[test]
    fn the_fairest_row_is_near_even_and_has_some_winner() {
        assert_eq!(Balance::of([[0.7, 0.2], [0.0, 0.0], [0.4, 0.5], [0.4, 0.5]]), Balance::Fairest(2));
        assert_eq!(Balance::of([[0.9, 0.1], [0.7, 0.3], [0.2, 0.8]]), Balance::TipsBetween(1, 2));
        assert_eq!(Balance::of([[0.05, 0.0], [0.7, 0.3]]), Balance::FallsShort(1));
        assert_eq!(Balance::of([[0.0, 0.0]]), Balance::NobodyWins);
    }
}

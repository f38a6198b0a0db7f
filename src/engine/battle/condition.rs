//! The state of one unit, and how it is written after the unit on the board: `Foot (elite, 2/4)`.

use std::fmt;

use crate::words::{Worded, whole_number, worded};

worded! {
    #[derive(Default)]
    pub enum Quality {
        Raw = "raw" | "poor" | "green",
        #[default]
        Trained = "trained" | "average" | "regular",
        Elite = "elite" | "veteran",
    }
}

worded! {
    /// How foot stands under the combat-rating rules.
    #[derive(Default)]
    pub enum Posture {
        #[default]
        Line = "line",
        Ring = "ring" | "hedgehog",
    }
}

/// Strength points, or a combat rating. Foot with a combat rating has pikes (the body) and two sleeves of muskets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strength {
    pub body: u16,
    pub sleeves: Option<[u16; 2]>,
}

impl Strength {
    /// The most that any one part may be.
    pub const MOST: u16 = 999;

    pub const fn points(body: u16) -> Self {
        Self { body, sleeves: None }
    }

    #[inline]
    pub fn muskets(self) -> u16 {
        self.sleeves.map_or(0, |[left, right]| left + right)
    }

    #[inline]
    pub fn total(self) -> u16 {
        self.body + self.muskets()
    }

    /// The same mix of pikes and muskets, brought to another total.
    #[must_use]
    pub fn scaled_to(self, total: u16) -> Self {
        let old = u32::from(self.total().max(1));
        // Rounded half up.
        let share = |points: u16| ((u32::from(points) * u32::from(total) * 2 + old) / (2 * old)) as u16;
        let muskets = share(self.muskets());
        let sleeves = self.sleeves.map(|[left, _]| [share(left), muskets - share(left)]);
        Self { body: total - muskets, sleeves }
    }

    /// Reads `4` or `23+12+12`.
    pub fn parse(text: &str) -> Option<Self> {
        let part = |text: &str| u16::try_from(whole_number(text)?).ok().filter(|points| *points <= Self::MOST);
        let parts: Vec<u16> = text.split('+').map(part).collect::<Option<_>>()?;
        match parts[..] {
            [body] => Some(Self::points(body)),
            [body, left, right] => Some(Self { body, sleeves: Some([left, right]) }),
            _ => None,
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.sleeves {
            None => write!(f, "{}", self.body),
            Some([left, right]) => write!(f, "{}+{left}+{right}", self.body),
        }
    }
}

/// What a unit has left, out of its full strength.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Health {
    pub left: Strength,
    pub full: u16,
}

impl Health {
    pub fn whole(strength: Strength) -> Self {
        Self { left: strength, full: strength.total() }
    }

    #[inline]
    pub fn damage(self) -> u16 {
        self.full.saturating_sub(self.left.total())
    }

    /// Reads `4`, `2/4`, `23+12+12` or `20+10+12/47`.
    pub fn parse(text: &str) -> Option<Self> {
        let Some((left, full)) = text.split_once('/') else { return Strength::parse(text).map(Self::whole) };
        let full = match whole_number(full).and_then(|full| u16::try_from(full).ok()) {
            Some(full) => full,
            None => Strength::parse(full)?.total(),
        };
        // A body and two sleeves.
        if full > 3 * Strength::MOST {
            return None;
        }
        Some(Self { left: Strength::parse(left)?, full })
    }
}

impl fmt::Display for Health {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.left, self.full)
    }
}

worded! {
    enum ConditionTag {
        Fired = "fired",
        Inspired = "inspired",
        Melee = "melee" | "in melee" | "locked",
    }
}

/// Everything about a unit that shows in brackets after it. The default shows nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Condition {
    pub quality: Quality,
    /// `None` at the full strength that the unit's type and quality give it.
    pub health: Option<Health>,
    pub posture: Posture,
    /// It has spent its first fire.
    pub fired: bool,
    /// It has a speech's bonus on its next shot or close combat.
    pub inspired: bool,
    /// Shown for the player's sake. Who is locked with whom is in [`super::BattleProgress::melees`].
    pub in_melee: bool,
}

impl Condition {
    /// Reads what stands between the brackets. The error is the part that means nothing.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut condition = Self::default();
        for part in text.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()) {
            if let Some(health) = Health::parse(part) {
                condition.health = Some(health);
            } else if let Some(quality) = Quality::from_word(part) {
                condition.quality = quality;
            } else if let Some(posture) = Posture::from_word(part) {
                condition.posture = posture;
            } else {
                match ConditionTag::from_word(part).ok_or_else(|| part.to_owned())? {
                    ConditionTag::Fired => condition.fired = true,
                    ConditionTag::Inspired => condition.inspired = true,
                    ConditionTag::Melee => condition.in_melee = true,
                }
            }
        }
        Ok(condition)
    }
}

/// Without the brackets, and empty for the default.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if self.quality != Quality::Trained {
            parts.push(self.quality.to_string());
        }
        if let Some(health) = self.health {
            parts.push(health.to_string());
        }
        if self.posture != Posture::Line {
            parts.push(self.posture.to_string());
        }
        if self.fired {
            parts.push(ConditionTag::Fired.to_string());
        }
        if self.inspired {
            parts.push(ConditionTag::Inspired.to_string());
        }
        if self.in_melee {
            parts.push(ConditionTag::Melee.to_string());
        }
        f.write_str(&parts.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_reads_back_as_written() {
        for text in ["", "2/4", "elite, 20+10+12/47, ring, fired, inspired, melee"] {
            assert_eq!(Condition::parse(text).unwrap().to_string(), text);
        }
        assert_eq!(Condition::parse("2/4, tired"), Err("tired".to_owned()));
    }

    #[test]
    fn scaling_keeps_the_mix_and_hits_the_total() {
        let foot = Strength::parse("23+12+12").unwrap();
        assert_eq!(foot.scaled_to(59).to_string(), "29+15+15");
        assert!((0..200).all(|total| foot.scaled_to(total).total() == total));
    }
}

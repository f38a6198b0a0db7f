//! One unit or general, and where it is.

use std::fmt;

use super::{Arm, Health, MOST_TURNS, Posture, Quality, SideId, Square, TypeId};
use crate::words::{fold, whole_number, worded};

/// A unit's place in [`super::Setup::units`]. Units are only ever added, so an id holds for the whole battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId(pub u16);

impl UnitId {
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

worded! {
    /// What befell a unit. All but `Damaged` take it off the field.
    pub enum Fate {
        Removed = "removed",
        Captured = "captured",
        Damaged = "damaged",
        Routed = "routed",
    }
}

/// When a reinforcement comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arrival {
    Turn(u16),
    /// On the first turn in which its side rolls this or more.
    Roll(u8),
}

impl Arrival {
    /// Reads `3`, `turn 3` or `5+`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        match text.strip_suffix('+') {
            Some(score) => whole_number(score).filter(|n| (1..=6).contains(n)).map(|n| Self::Roll(n as u8)),
            None => whole_number(text.trim_start_matches("turn"))
                .filter(|n| (1..=i64::from(MOST_TURNS)).contains(n))
                .map(|n| Self::Turn(n as u16)),
        }
    }
}

impl fmt::Display for Arrival {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Turn(turn) => write!(f, "{turn}"),
            Self::Roll(score) => write!(f, "{score}+"),
        }
    }
}

/// Where a reinforcement comes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    At(Square),
    /// Somewhere along its own edge.
    Random,
}

impl Entry {
    pub fn parse(text: &str) -> Option<Self> {
        if fold(text) == "random" { Some(Self::Random) } else { Square::parse(text).map(Self::At) }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(square) => write!(f, "{square}"),
            Self::Random => f.write_str("random"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    At(Square),
    Coming(Arrival, Entry),
    Lost(Fate),
}

impl Place {
    #[inline]
    pub fn square(self) -> Option<Square> {
        match self {
            Self::At(square) => Some(square),
            Self::Coming(..) | Self::Lost(_) => None,
        }
    }

    pub fn is_lost(self) -> bool {
        matches!(self, Self::Lost(_))
    }
}

/// A unit or general in play. Its names are in the scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub side: SideId,
    pub kind: TypeId,
    pub arm: Arm,
    pub quality: Quality,
    pub health: Health,
    pub posture: Posture,
    pub fired: bool,
    pub inspired: bool,
    /// Its place in the order in which a wing takes hits. Generals come last.
    pub rank: u16,
    pub place: Place,
}

impl Unit {
    /// The rank of a general without a name: after all troops, and before named generals, who are senior.
    pub const UNNAMED_GENERAL: u16 = 1 << 15;

    #[inline]
    pub fn is_general(&self) -> bool {
        self.arm == Arm::General
    }
}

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
    /// On the first turn, from this one on, in which its side rolls the score or more.
    Roll {
        score: u8,
        from: u16,
    },
}

impl Arrival {
    /// Reads `3`, `turn 3`, `5+` or `5+ from turn 3`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        let (when, from) = match text.split_once("from") {
            Some((when, from)) => (when, Some(from)),
            None => (text.as_str(), None),
        };
        let Some(score) = when.trim_end_matches([' ', ',']).strip_suffix('+') else {
            return parse_turn(&text).map(Self::Turn);
        };

        let score = whole_number(score).filter(|score| (1..=6).contains(score))? as u8;
        let from = match from {
            Some(from) => parse_turn(from)?,
            None => 1,
        };
        Some(Self::Roll { score, from })
    }

    /// The first turn on which it may come.
    pub fn earliest(self) -> u16 {
        let (Self::Turn(turn) | Self::Roll { from: turn, .. }) = self;
        turn
    }
}

/// Reads `3` or `turn 3`.
fn parse_turn(text: &str) -> Option<u16> {
    let number = whole_number(text.trim().trim_start_matches("turn"))?;
    u16::try_from(number).ok().filter(|turn| (1..=MOST_TURNS).contains(turn))
}

impl fmt::Display for Arrival {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Turn(turn) => write!(f, "{turn}"),
            Self::Roll { score, from: 1 } => write!(f, "{score}+"),
            Self::Roll { score, from } => write!(f, "{score}+ from turn {from}"),
        }
    }
}

/// Where a reinforcement comes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryPoint {
    At(Square),
    /// Somewhere along its own edge.
    Random,
}

impl EntryPoint {
    pub fn parse(text: &str) -> Option<Self> {
        if fold(text) == "random" { Some(Self::Random) } else { Square::parse(text).map(Self::At) }
    }
}

impl fmt::Display for EntryPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(square) => write!(f, "{square}"),
            Self::Random => f.write_str("random"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitPlace {
    At(Square),
    Coming(Arrival, EntryPoint),
    Lost(Fate),
}

impl UnitPlace {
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

bitflags::bitflags! {
    /// What the rules ask about a unit too often to look it up.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct UnitTraits: u8 {
        /// In Francesia it differs from the rest of its arm: in its dice, its hits or its place in the loss order.
        const DISTINCT = 1;
        /// In Francesia its strength counts, as the hits that it can take.
        const TOUGH = 1 << 1;
        /// It fights from the saddle.
        const HORSE = 1 << 2;
        const PIKE = 1 << 3;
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
    pub traits: UnitTraits,
    /// The place of its arm or type in the loss order.
    pub tier: u8,
    /// Its place in the order in which a wing of whole units takes hits. Generals come last.
    pub rank: u16,
    pub place: UnitPlace,
}

impl Unit {
    /// The rank of a general without a name: after all troops, and before named generals, who are senior.
    pub const UNNAMED_GENERAL: u16 = 1 << 15;

    #[inline]
    pub fn is_general(&self) -> bool {
        self.arm == Arm::General
    }

    #[inline]
    pub fn is(&self, any: UnitTraits) -> bool {
        self.traits.intersects(any)
    }

    /// In Francesia, the unsaved hits that would remove it.
    #[inline]
    pub fn hits_left(&self) -> u16 {
        if self.is(UnitTraits::TOUGH) { self.health.left.body } else { 1 }
    }

    /// The lowest in a wing takes the next hit. It sorts by tier, then the damaged before the whole, then by rank.
    #[inline]
    pub fn precedence(&self) -> u32 {
        let is_whole = !self.is(UnitTraits::TOUGH) || self.health.left.body >= self.health.full;
        (u32::from(self.tier) << 17) | (u32::from(is_whole) << 16) | u32::from(self.rank)
    }
}

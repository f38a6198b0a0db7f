//! What the rules find wrong with the player's armies, fixtures and orders.

use crate::engine::battle::SideId;

/// What a fault is about, so that the player can be shown where. A `usize` is a place in one of the setup's lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CampaignSubject {
    /// A battle as a whole, by its name.
    Battle(String),
    Fixture(usize, FixturePart),
    /// All the units together.
    Roster,
    /// The type of the unit that has this roll number.
    UnitType(u32),
    RecruitType(usize),
    /// The `usual_field` setting.
    UsualField,
    ProvinceField(usize),
    /// The army that an order is given to.
    OrderArmy(usize),
    /// The province or the army that an order sends it to.
    OrderTarget(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixturePart {
    Name,
    Field,
    Preset,
    Winner,
    Losses(SideId),
    Action,
    Roll,
}

/// What is wrong. One that cannot be told without speaking of the sheets is left for them to put into words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultCause {
    /// Whole sentences: the cause, then the fix.
    InWords(String),
    /// The names of troops who ended a battle on the field and are not on the roll.
    NotOnRoll(Vec<String>),
    /// A unit was renamed in a battle, and cannot have that name on the roll.
    NameNotTaken { in_battle: String, on_roll: String },
    /// The losses that were typed for a party are fewer than it is known to have `lost`.
    TooFewLosses { party: String, lost: u32 },
    /// A unit's type is not among a battle's. The `suggestion` is as [`crate::words::suggestion`] gives it.
    UnknownType { kind: String, battle: String, suggestion: String },
    /// The roll has no room for recruits.
    RollIsFull,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CampaignFault {
    pub subject: CampaignSubject,
    pub cause: FaultCause,
}

impl CampaignFault {
    /// Whether, as a warning, it tells of something that was decided for the player and bears on what follows.
    pub fn is_guess(&self) -> bool {
        matches!(self.cause, FaultCause::NotOnRoll(_) | FaultCause::RollIsFull)
    }

    pub fn new(subject: CampaignSubject, message: impl Into<String>) -> Self {
        Self { subject, cause: FaultCause::InWords(message.into()) }
    }
}

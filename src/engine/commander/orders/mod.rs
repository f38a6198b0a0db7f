//! A side's written orders, and the staff who carry them out. An order only ever picks among the rules' own choices.

mod dispositions;
mod errand;
mod policy;
mod queue;
mod staff;
mod standing;
mod turn_options;

use std::fmt;

pub use policy::{FallBack, Policy, Rerolls};
pub use staff::{Staff, StaffStop, TurnInHand};
pub use standing::{Remit, Whom};
pub use turn_options::{Allowance, EntryOptions, PendingReroll, TurnOptions, WingOptions, wing_options};

use crate::engine::battle::{SideId, Square, UnitId};
use crate::words::worded;

worded! {
    #[derive(Default)]
    pub enum OrderAction {
        #[default]
        Assault = "assault" | "attack" | "charge" | "melee" | "move" | "march" | "advance",
        /// Assault without advancing. With no target, the wing only stays where it is.
        Hold = "hold",
        Fire = "fire" | "shoot" | "bombard",
        /// The standing orders. Go to a place, turn the enemy out of it whatever the odds, and stay.
        Take = "take" | "capture" | "seize" | "occupy",
        /// Go to a place and stay, attacking only at good odds.
        Guard = "guard" | "defend" | "garrison",
        /// Do as the commander thinks best.
        Free = "free" | "free hand" | "auto",
        /// Sit a turn out.
        Pass = "pass",
        /// Take the turn and roll for command, before any wing has its orders.
        Roll = "roll" | "roll for command" | "command roll",
        /// Look for a ford in the target square.
        Search = "search" | "search ford",
        Ring = "ring" | "form ring",
        Line = "line" | "form line",
        /// Leave the field, from a place where the Victory sheet allows it.
        Exit = "exit" | "leave" | "leave the field",
        /// Send the commander to a unit, or replace him there if he is lost.
        Commander = "commander" | "general",
        /// Bring a unit on in the square under Move to, when its side is next to choose where.
        Enter = "enter" | "deploy" | "come on",
        /// The answers when a side is asked whether to spend a reserve point.
        Reroll = "re-roll" | "roll again",
        Keep = "keep" | "keep the dice",
    }
}

impl OrderAction {
    pub fn may_follow_move(self) -> bool {
        matches!(self, Self::Assault | Self::Hold | Self::Fire)
    }

    /// Whether it holds from turn to turn.
    pub fn is_standing(self) -> bool {
        matches!(self, Self::Take | Self::Guard | Self::Free)
    }

    pub fn is_answer(self) -> bool {
        matches!(self, Self::Reroll | Self::Keep)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    pub side: SideId,
    /// Its square when the order's time comes, and under a standing order its square now.
    pub wing: Option<Square>,
    pub move_to: Option<Square>,
    pub target: Option<Square>,
    pub action: OrderAction,
    /// The name or the type of the unit that is to enter. With none it is whichever is next.
    pub entrant: Option<String>,
    pub remit: Remit,
    /// `None` while it waits.
    pub status: Option<OrderStatus>,
}

impl Order {
    /// One that waits, and names no wing or square.
    pub fn new(side: SideId, action: OrderAction) -> Self {
        let remit = Remit::default();
        Self { side, wing: None, move_to: None, target: None, action, entrant: None, remit, status: None }
    }

    /// Whom it is for, as its Wing cell would say.
    pub fn addressee(&self) -> Option<String> {
        match &self.remit.whom {
            Whom::Wing => self.wing.map(|square| square.to_string()).or_else(|| self.entrant.clone()),
            Whom::Named(name) => Some(name.clone()),
            Whom::All => Some("all".to_owned()),
            Whom::Rest => Some("the rest".to_owned()),
        }
    }

    /// Whether it is to do nothing.
    fn is_idle(&self) -> bool {
        let goes_nowhere = self.move_to.is_none() && self.target.is_none();
        self.action == OrderAction::Pass || (self.action == OrderAction::Hold && goes_nowhere)
    }

    /// Whether it is not over yet.
    pub fn is_waiting(&self) -> bool {
        matches!(self.status, None | Some(OrderStatus::UnderWay { .. } | OrderStatus::Standing { .. }))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OrderStatus {
    /// The turn has stopped in the middle of the side's go, and the order is taken up again with it.
    UnderWay {
        turn: u16,
    },
    Standing {
        since: u16,
        /// Those of its wing, by which the wing is known wherever it goes.
        units: Vec<UnitId>,
    },
    /// `shortfall` says what part of it could not be done, or how a standing order came to end.
    Done {
        turn: u16,
        shortfall: Option<String>,
    },
    Lapsed {
        turn: u16,
        why: String,
    },
}

impl fmt::Display for OrderStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnderWay { turn } => write!(f, "under way in turn {turn}"),
            Self::Standing { since, .. } => write!(f, "standing since turn {since}"),
            Self::Done { turn, shortfall: None } => write!(f, "done in turn {turn}"),
            Self::Done { turn, shortfall: Some(part) } => write!(f, "done in turn {turn}; {part}"),
            Self::Lapsed { turn, why } => write!(f, "lapsed in turn {turn}: {why}"),
        }
    }
}

/// `b3 to b2, assault b1`.
impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.action == OrderAction::Enter {
            let who = self.entrant.as_ref().map(|who| format!("{who}, ")).unwrap_or_default();
            let place = self.move_to.map(|square| format!(" at {square}")).unwrap_or_default();
            return write!(f, "{who}{}{place}", self.action);
        }
        if self.action.is_standing() {
            let whom = self.addressee().unwrap_or_default();
            let place = self.remit.locality().map(|place| format!(" {}", place.name)).unwrap_or_default();
            return write!(f, "{whom}, {}{place}", self.action);
        }
        let path: Vec<String> = [self.wing, self.move_to].iter().flatten().map(Square::to_string).collect();
        let action = match self.target {
            Some(target) => format!("{} {target}", self.action),
            None if self.move_to.is_some() && self.action.may_follow_move() => String::new(),
            None => self.action.to_string(),
        };
        let comma = if path.is_empty() || action.is_empty() { "" } else { ", " };
        write!(f, "{}{comma}{action}", path.join(" to "))
    }
}

//! The end of a turn, and whether it is the end of the battle.

use std::cmp::Ordering;

use super::{Event, EventSink, Game};
use crate::engine::battle::{Ending, Outcome, Position, SideId};

pub(super) fn end_turn(game: &mut Game, sink: &mut impl EventSink) {
    let position = &mut game.position;
    position.clear_marks();
    position.turn += 1;
    // A side that is still on the march has not chosen to do nothing.
    let absent = SideId::BOTH.into_iter().any(|side| position.army(side).present == 0);
    position.lulls = if game.turn.busy || absent { 0 } else { position.lulls.saturating_add(1) };
    judge(game, sink);
}

/// Ends the battle if it is decided.
pub(super) fn judge(game: &mut Game, sink: &mut impl EventSink) {
    if game.position.outcome.is_none() {
        game.position.outcome = verdict(game);
    }
    if let Some(outcome) = game.position.outcome {
        sink.note(Event::End(outcome), &[]);
    }
}

fn verdict(game: &Game) -> Option<Outcome> {
    let position = &game.position;
    let settings = game.settings();
    let is_destroyed = |side| position.army(side).is_destroyed();
    let (ending, winner) = if is_destroyed(SideId::First) || is_destroyed(SideId::Second) {
        (Ending::Destroyed, SideId::BOTH.into_iter().find(|side| !is_destroyed(*side)))
    } else if SideId::BOTH.into_iter().any(|side| game.losses_to_break(side) == Some(0)) {
        (Ending::Broken, less_hurt(position))
    } else if let Some(side) = game.secured_by() {
        (Ending::Secured, Some(side))
    } else if position.lulls >= settings.lull_limit {
        (Ending::Lull, with_more_objectives(game))
    } else if position.turn >= settings.turn_limit {
        (Ending::TurnLimit, with_more_objectives(game))
    } else {
        return None;
    };
    Some(Outcome { winner, ending })
}

/// The side that has lost the smaller share of its units.
fn less_hurt(position: &Position) -> Option<SideId> {
    let first = position.army(SideId::First);
    let second = position.army(SideId::Second);
    // Cross-multiplied, so that equal shares are exactly equal.
    let first_share = u32::from(first.lost) * u32::from(second.total());
    let second_share = u32::from(second.lost) * u32::from(first.total());
    match first_share.cmp(&second_share) {
        Ordering::Less => Some(SideId::First),
        Ordering::Greater => Some(SideId::Second),
        Ordering::Equal => None,
    }
}

fn with_more_objectives(game: &Game) -> Option<SideId> {
    SideId::BOTH.into_iter().find(|side| game.objective_lead(*side).is_gt())
}

impl Game<'_> {
    /// The side that has troops in every objective and no enemy next to any, once that can win the battle.
    #[inline]
    fn secured_by(&self) -> Option<SideId> {
        let is_due = (1..=self.position.turn).contains(&self.settings().secure_from);
        if !is_due {
            return None;
        }
        let side = self.owner(*self.objectives().first()?);
        for &objective in self.objectives() {
            if !self.position.wing(objective).has_troops_of(side) || self.is_next_to(objective, side.enemy()) {
                return None;
            }
        }
        Some(side)
    }

    /// How many more units the side can lose before it breaks. `None` where morale tests decide that.
    #[inline]
    pub fn losses_to_break(&self, side: SideId) -> Option<u16> {
        let settings = self.settings();
        if settings.morale {
            return None;
        }
        let army = self.position.army(side);
        let limit = (u32::from(army.total()) * u32::from(settings.break_at)).div_ceil(100) as u16;
        Some(limit.saturating_sub(army.lost))
    }

    /// The same or, where morale tests decide, the losses that would take it just past its first test.
    #[inline]
    pub fn losses_to_bear(&self, side: SideId) -> u16 {
        self.losses_to_break(side).unwrap_or_else(|| self.points_to_breakpoint(side) as u16 + 1)
    }

    /// How many of the objectives that count the side holds.
    #[inline]
    pub fn objectives_held(&self, side: SideId) -> usize {
        self.objectives().iter().filter(|square| self.position.holder(**square) == Some(side)).count()
    }

    /// Whether the side holds more of them than its enemy.
    #[inline]
    pub fn objective_lead(&self, side: SideId) -> Ordering {
        self.objectives_held(side).cmp(&self.objectives_held(side.enemy()))
    }
}

//! The end of a turn, and whether it is the end of the battle.

use std::cmp::Ordering;

use super::{Event, EventSink, Game};
use crate::engine::battle::{Ending, Outcome, PerSide, SideId, Square};

pub(super) fn end_turn(game: &mut Game, sink: &mut impl EventSink) {
    let position = &mut game.position;
    position.clear_marks();
    position.turn += 1;
    // A side that is still on the march has not chosen to do nothing.
    let absent = SideId::BOTH.into_iter().any(|side| position.army(side).present == 0);
    position.lulls = if game.turn.busy || absent { 0 } else { position.lulls.saturating_add(1) };
    judge(game, sink);
}

pub(super) fn judge(game: &mut Game, sink: &mut impl EventSink) {
    game.position.outcome = game.position.outcome.or_else(|| verdict(game));
    if let Some(outcome) = game.position.outcome {
        sink.note(Event::End(outcome), &[]);
    }
}

fn verdict(game: &Game) -> Option<Outcome> {
    let position = &game.position;
    let settings = game.settings();
    let [first, second] = SideId::BOTH.map(|side| position.army(side));
    // Cross-multiplied, so that equal shares are exactly equal.
    let lost =
        PerSide([u32::from(first.lost) * u32::from(second.total()), u32::from(second.lost) * u32::from(first.total())]);
    let less_hurt = || greater(lost).map(SideId::enemy);
    let more_objectives = || SideId::BOTH.into_iter().find(|side| game.objective_lead(*side).is_gt());
    let (ending, winner) = if first.is_destroyed() || second.is_destroyed() {
        (Ending::Destroyed, greater(PerSide([first, second].map(|army| u32::from(!army.is_destroyed())))))
    } else if SideId::BOTH.into_iter().any(|side| game.losses_to_break(side) == Some(0)) {
        (Ending::Broken, less_hurt())
    } else if let Some(side) = game.secured_by() {
        (Ending::Secured, Some(side))
    } else if position.lulls >= settings.lull_limit {
        (Ending::Lull, more_objectives())
    } else if position.turn >= settings.turn_limit {
        (Ending::TurnLimit, more_objectives())
    } else {
        return None;
    };
    Some(Outcome { winner, ending })
}

fn greater(score: PerSide<u32>) -> Option<SideId> {
    match score[SideId::First].cmp(&score[SideId::Second]) {
        Ordering::Greater => Some(SideId::First),
        Ordering::Less => Some(SideId::Second),
        Ordering::Equal => None,
    }
}

impl Game<'_> {
    #[inline]
    fn secured_by(&self) -> Option<SideId> {
        let is_due = (1..=self.position.turn).contains(&self.settings().secure_from);
        let side = self.owner(*self.objectives().first().filter(|_| is_due)?);
        let is_secure =
            |it: &Square| self.position.wing(*it).has_troops_of(side) && !self.is_next_to(*it, side.enemy());
        self.objectives().iter().all(is_secure).then_some(side)
    }

    /// How many more units the side can lose before it breaks. `None` where morale tests decide that.
    #[inline]
    pub fn losses_to_break(&self, side: SideId) -> Option<u16> {
        let army = self.position.army(side);
        let settings = self.settings();
        let limit = (u32::from(army.total()) * u32::from(settings.break_at)).div_ceil(100) as u16;
        (!settings.morale).then_some(limit.saturating_sub(army.lost))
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

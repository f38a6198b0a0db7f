//! Each side in turn activates every unit.

use super::{one_by_one, starter};
use crate::engine::battle::SideId;
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::{Dice, EventSink, options};

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) enum AlternatePhase {
    Start,
    Open(SideId),
    Go(SideId),
}

impl AlternatePhase {
    pub(super) const FIRST: Self = Self::Start;

    pub(super) fn play<D: Dice, S: EventSink>(self, context: &mut GameContext<D, S>) -> StepResult<D> {
        match self {
            Self::Start => {
                let first = starter(context)?;
                context.then(Self::Open(first.enemy()));
                context.then(Self::Open(first));
            }
            Self::Open(side) => {
                context.then(Self::Go(side));
                options::open_go(context, side);
            }
            Self::Go(side) => one_by_one::begin(context, side, context.position.wings(side).len() as u16),
        }
        Ok(())
    }
}

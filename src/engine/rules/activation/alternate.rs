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

    pub(super) fn play<D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
        match self {
            Self::Start => {
                let first = starter(table)?;
                table.then(Self::Open(first.enemy()));
                table.then(Self::Open(first));
            }
            Self::Open(side) => {
                table.then(Self::Go(side));
                options::open_go(table, side);
            }
            Self::Go(side) => one_by_one::begin(table, side, table.position.wings(side).len() as u16),
        }
        Ok(())
    }
}

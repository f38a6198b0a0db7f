//! Each side in turn activates every unit.

use super::{one_by_one, starter};
use crate::engine::battle::SideId;
use crate::engine::rules::game::{Played, Tabletop};
use crate::engine::rules::{Dice, Sink, options};

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) enum Phase {
    Start,
    Open(SideId),
    Go(SideId),
}

impl Phase {
    pub(super) const FIRST: Self = Self::Start;

    pub(super) fn play<D: Dice, S: Sink>(self, table: &mut Tabletop<D, S>) -> Played<D> {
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

//! The words for the wings, places and marches of one turn.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::Teller;
use super::actions::{March, Party};
use super::places::{Spot, flank, on_flank};
use crate::engine::battle::{Arm, SideId, Square};
use crate::engine::rules::Combat;
use crate::report::course::Step;

pub struct Scene<'s> {
    pub teller: &'s Teller<'s>,
    pub step: Step<'s>,
    /// The squares whose terrain has been mentioned in this turn. Once is enough.
    described: RefCell<BTreeSet<Square>>,
}

impl<'s> Scene<'s> {
    pub fn new(teller: &'s Teller<'s>, step: Step<'s>) -> Self {
        Self { teller, step, described: RefCell::default() }
    }

    pub fn combat(&self) -> Combat {
        self.step.stage.scenario.rules.settings.combat
    }

    pub fn pick<const N: usize>(&self, ways: [&'static str; N]) -> &'static str {
        self.teller.voice.pick(ways)
    }

    pub fn spot(&self, square: Square) -> Spot<'s> {
        Spot::new(&self.step.turn.end, &self.step.stage.scenario.rules.terrains, square)
    }

    /// [`Self::spot`] the first time, and after that only the square.
    pub fn mention(&self, square: Square) -> Spot<'s> {
        if self.described.borrow_mut().insert(square) { self.spot(square) } else { Spot::bare(square) }
    }

    pub fn flank(&self, side: SideId, square: Square) -> &'static str {
        flank(self.step.before.grid(), square, self.step.stage.scenario.sides[side].edge)
    }

    pub fn name(&self, party: &Party) -> String {
        self.teller.cast.wing(&party.members, self.flank(party.side, party.square))
    }

    /// `Hatch's wing in the camp at c1`.
    pub fn placed(&self, party: &Party) -> String {
        format!("{} {}", self.name(party), self.mention(party.square).within())
    }

    /// Whether all its troops are of this arm.
    pub fn is_all(&self, party: &Party, arm: Arm) -> bool {
        self.teller.cast.troops(&party.members).iter().all(|id| self.teller.cast.arm(*id) == arm)
    }

    /// `advanced into the woods at b2`.
    pub fn marched(&self, March { party, to, joined }: &March) -> String {
        let (grid, edge) = (self.step.before.grid(), self.step.stage.scenario.sides[party.side].edge);
        let (rides, spot) = (self.is_all(party, Arm::Cavalry), self.mention(*to));
        if *joined {
            return format!("{} the troops {}", self.pick(["joined", "closed up with"]), spot.within());
        }
        let outwards = |square| (2 * i16::from(grid.file(square, edge)) + 1 - i16::from(grid.frontage(edge))).abs();
        let verb = match grid.depth(*to, edge).cmp(&grid.depth(party.square, edge)) {
            Ordering::Greater if rides => self.pick(["rode forward", "pushed ahead", "rode up"]),
            Ordering::Greater => self.pick(["advanced", "moved up", "pushed forward", "marched up"]),
            Ordering::Less => self.pick(["drew back", "retired", "pulled back"]),
            Ordering::Equal if outwards(*to) > outwards(party.square) => self.pick(["swung out", "moved out"]),
            Ordering::Equal => self.pick(["moved across", "shifted"]),
        };
        // Open ground has nothing else to know it by, once the troops have left their old part of the line.
        let flank = self.flank(party.side, *to);
        match spot.feature() {
            None if flank != self.flank(party.side, party.square) => format!("{verb} to {to} {}", on_flank(flank)),
            _ => format!("{verb} {}", spot.entered()),
        }
    }
}

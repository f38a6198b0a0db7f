//! A side's written orders, and the staff who carry them out.

use crate::history::{Moment, Players, Stop};
use crate::rules::{Choice, Decision, Game};

pub struct Staff;

impl Players for Staff {
    fn decide(&mut self, game: &Game, decision: Decision, moment: Moment) -> Result<Choice, Stop> {
        Ok(super::Commander::Attack.decide(game, decision, moment))
    }
}

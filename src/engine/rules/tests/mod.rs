//! The published examples die for die, our rulings one by one, and the invariants of random battles.

mod activation;
mod combat_rating;
mod events;
mod francesia;
mod options;
mod playouts;
mod second_edition;
mod strength_points;
mod terrain;
mod troops;

use super::testing::{BLUE, PlayedSketch, RED, Sketch, square};
use super::{Choice, Event, Preset, Volley};
use crate::engine::battle::{Ending, Fate, Outcome, SideId};

impl PlayedSketch {
    fn allowances(&self) -> Vec<(SideId, u16)> {
        let allowance = |event: &Event| match *event {
            Event::Activation { side, allowed, .. } | Event::Command { side, wings: allowed, .. } => {
                Some((side, allowed))
            }
            _ => None,
        };
        self.events.iter().filter_map(allowance).collect()
    }

    /// Whose each decision was.
    fn deciders(&self) -> Vec<SideId> {
        self.offered.iter().map(|offer| offer.side).collect()
    }

    /// The choices of the nth decision that was asked, as text.
    fn asked(&self, nth: usize) -> String {
        self.offered[nth].choices.iter().map(Choice::to_string).collect::<Vec<_>>().join(", ")
    }

    /// The troop type, fate and points of each loss.
    fn losses(&self) -> Vec<(&str, Fate, u16)> {
        let losses = self.events.iter().filter_map(|event| event.loss());
        losses.map(|loss| (self.end.units[loss.unit.index()].kind.as_str(), loss.fate, loss.points)).collect()
    }

    fn outcome(&self) -> Option<(Option<SideId>, Ending)> {
        self.end.progress.outcome.map(|Outcome { winner, ending }| (winner, ending))
    }

    /// The modifier of each save.
    fn saves(&self) -> Vec<i8> {
        let save = |event: &Event| if let Event::Save { throw, .. } = *event { Some(throw.modifier) } else { None };
        self.events.iter().filter_map(save).collect()
    }

    /// The modifier of each throw to hit.
    fn modifiers(&self) -> Vec<i8> {
        let modifier = |event: &Event| match *event {
            Event::Volley { throw, .. } | Event::Blow { throw, .. } => Some(throw.modifier),
            Event::Salvo { modifier, .. } | Event::Melee { modifier, .. } => Some(modifier),
            _ => None,
        };
        self.events.iter().filter_map(modifier).collect()
    }
}

/// A Civil War game in which Red always goes first and every unit may act, so that tests roll only for combat.
fn skirmish(preset: Preset, grid: &str) -> Sketch {
    let mut sketch = Sketch::new(preset, grid).set("activation=alternate; break_at=100");
    sketch.setup.progress.leader = Some(RED);
    sketch
}

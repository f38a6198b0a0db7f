//! How each side's dice fell, against what was to be expected of them.

use std::collections::HashMap;

use crate::engine::battle::{PerSide, Position, SideId};
use crate::engine::history::{Chronicle, RolledEvent};
use crate::engine::rules::settings::Reroll;
use crate::engine::rules::{Event, Throw};

/// Dice that were rolled to reach a score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DiceTally {
    pub dice: u32,
    pub made: u32,
    /// The sum of the dice's chances, in sixths.
    sixths: u32,
}

impl DiceTally {
    pub fn expected(self) -> f64 {
        f64::from(self.sixths) / 6.0
    }

    /// How many more were made than expected.
    pub fn surplus(self) -> f64 {
        (f64::from(self.made) * 6.0 - f64::from(self.sixths)) / 6.0
    }

    fn add(&mut self, throw: Throw, faces: &[u8]) {
        self.dice += faces.len() as u32;
        self.made += u32::from(throw.hits(faces));
        self.sixths += faces.len() as u32 * u32::from(throw.sixths());
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Luck {
    pub hits: DiceTally,
    /// Hits shaken off, or taken without having to lose a point.
    pub saves: DiceTally,
    pub morale: DiceTally,
    /// How often each face came up, from 1 to 6, on every die that the side rolled.
    pub faces: [u32; 6],
}

impl Luck {
    pub fn of(chronicle: &Chronicle) -> PerSide<Self> {
        let mut luck = PerSide::<Self>::default();
        for run in chronicle.runs() {
            // The last faces to hit with each modifier, which a re-roll replaces.
            let mut last_faces = HashMap::<i8, &[u8]>::new();
            for (_, RolledEvent { event, dice }) in run.entries().filter(|(_, entry)| !entry.dice.is_empty()) {
                let mut rolled = dice.clone();
                if let Event::Volley { reroll, throw, .. } = *event {
                    let before = last_faces.insert(throw.modifier, dice);
                    if reroll && let Some(before) = before {
                        rolled = rolled_again(run.scenario.rules.settings.reroll, throw, before, dice);
                    }
                }
                if let Some(side) = roller(*event, run.position()) {
                    luck[side].add(*event, &rolled);
                }
            }
        }
        luck
    }

    /// The average face, if any die was rolled.
    pub fn average(&self) -> Option<f64> {
        let dice: u32 = self.faces.iter().sum();
        let pips: u32 = (1..).zip(self.faces).map(|(face, count)| face * count).sum();
        (dice > 0).then(|| f64::from(pips) / f64::from(dice))
    }

    fn add(&mut self, event: Event, faces: &[u8]) {
        for (face, count) in (1..).zip(&mut self.faces) {
            *count += faces.iter().filter(|rolled| **rolled == face).count() as u32;
        }
        match event {
            Event::Volley { throw, .. } | Event::Blow { throw, .. } => self.hits.add(throw, faces),
            Event::Save { throw, .. } | Event::Nerve { throw, .. } => self.saves.add(throw, faces),
            Event::UnitMorale { throw, .. } | Event::ArmyMorale { throw, .. } => self.morale.add(throw, faces),
            _ => {}
        }
    }
}

/// A re-roll's event has all the dice that now stand. These are the ones that were really rolled.
fn rolled_again(rule: Reroll, throw: Throw, before: &[u8], now: &[u8]) -> Vec<u8> {
    let again = before.iter().zip(now).filter(|(old, _)| rule == Reroll::All || !throw.succeeds(**old));
    let most = if rule == Reroll::One { 1 } else { now.len() };
    again.map(|(_, new)| *new).take(most).collect()
}

fn roller(event: Event, position: &Position) -> Option<SideId> {
    use Event::*;
    match event {
        Initiative { side }
        | Command { side, .. }
        | Activation { side, .. }
        | Volley { side, .. }
        | ArmyMorale { side, .. }
        | Fortune { side, .. }
        | Search { side, .. }
        | Wade { side, .. }
        | Awaited { side, .. } => Some(side),
        Save { unit, .. }
        | Blow { unit, .. }
        | Nerve { unit, .. }
        | Salvo { unit, .. }
        | Melee { unit, .. }
        | UnitMorale { unit, .. }
        | Flight { unit, .. }
        | Rally { unit, .. }
        | Arrival { unit, .. }
        | Peril { general: unit, .. } => Some(position.unit(unit).side),
        _ => None,
    }
}

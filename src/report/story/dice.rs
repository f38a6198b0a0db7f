//! The dice notes, which go in brackets after what they explain.

use std::collections::HashMap;

use super::actions::Clash;
use super::scene::Scene;
use crate::engine::battle::{PerSide, SideId};
use crate::engine::history::RolledEvent;
use crate::engine::rules::{Event, Throw};
use crate::words::counted;

/// `6 4 1`, or only how many if they would fill a line.
pub fn faces(dice: &[u8]) -> String {
    match dice.len() {
        ..=12 => dice.iter().map(u8::to_string).collect::<Vec<_>>().join(" "),
        many => format!("{many} dice"),
    }
}

/// `5, needing 4`, with the modifier taken into what is needed.
pub fn needing(dice: &[u8], throw: Throw) -> String {
    format!("{}, needing {}", faces(dice), (i16::from(throw.needed) - i16::from(throw.modifier)).max(1))
}

impl Scene<'_> {
    /// `Red: bombard 6, assault 4 1 5 2, for 3 hits. Blue: assault 6 3 4 1, for 2 hits`.
    pub fn dice_of(&self, clash: &Clash) -> String {
        let side_of = |unit| self.teller.cast.unit(unit).side;
        let mut rolls = PerSide::<Vec<(String, Option<u16>)>>::default();
        // Where each handful is among its side's rolls, for a re-roll to replace it.
        let mut places = HashMap::new();
        for RolledEvent { event, dice } in &clash.entries {
            let (side, roll, hits) = match *event {
                Event::Volley { side, volley, throw, hits, reroll, .. } => {
                    let modifier =
                        if throw.modifier == 0 { String::new() } else { format!(" at {:+}", throw.modifier) };
                    let again = if reroll { " re-rolled as" } else { "" };
                    let roll = (format!("{volley}{again} {}{modifier}", faces(dice)), Some(hits));
                    match *places.entry((side, volley, throw.modifier)).or_insert(rolls[side].len()) {
                        place if place < rolls[side].len() => rolls[side][place] = roll,
                        _ => rolls[side].push(roll),
                    }
                    continue;
                }
                Event::Blow { unit, throw, .. } => (side_of(unit), needing(dice, throw), None),
                Event::Nerve { unit, .. } => (side_of(unit), format!("nerve {}", faces(dice)), None),
                Event::Salvo { unit, band, .. } => (side_of(unit), format!("{} at {band} range", faces(dice)), None),
                Event::Melee { unit, rating, score, .. } => {
                    (side_of(unit), format!("{} with a rating of {rating}, scoring {score}", faces(dice)), None)
                }
                Event::UnitMorale { unit, throw, .. } => {
                    (side_of(unit), format!("morale {}", needing(dice, throw)), None)
                }
                Event::Peril { general, fell: true, .. } => {
                    (side_of(general), format!("{} for the general", faces(dice)), None)
                }
                _ => continue,
            };
            rolls[side].push((roll, hits));
        }
        let line = |side: SideId| {
            let total = rolls[side].iter().filter_map(|(_, hits)| hits.map(u32::from)).reduce(|sum, hits| sum + hits);
            let each: Vec<&str> = rolls[side].iter().map(|(roll, _)| roll.as_str()).collect();
            let said = match total {
                Some(0) => format!("{}, for no hits", each.join(", ")),
                Some(hits) => format!("{}, for {}", each.join(", "), counted(hits, "hit")),
                None => each.join("; "),
            };
            (!each.is_empty()).then(|| format!("{}: {said}", self.teller.cast.setup.sides[side].name))
        };
        [clash.attacker.side, clash.defender.side].into_iter().filter_map(line).collect::<Vec<_>>().join(". ")
    }

    /// `Initiative 5 to 2; command roll 4, for 2 wings`.
    pub fn dice_of_command(&self, attacker: SideId) -> String {
        let (mut initiative, mut command) = (PerSide([0; 2]), String::new());
        for RolledEvent { event, dice } in &self.step.turn.entries {
            match *event {
                Event::Initiative { side } => initiative[side] = dice.first().copied().unwrap_or_default(),
                Event::Command { wings, modifier, .. } => {
                    let rating = if modifier == 0 { String::new() } else { format!("{modifier:+}") };
                    command = format!("command roll {}{rating}, for {}", faces(dice), counted(wings, "wing"));
                }
                _ => {}
            }
        }
        format!("Initiative {} to {}; {command}", initiative[attacker], initiative[attacker.enemy()])
    }
}

//! The dice notes, which go in brackets after what they explain.

use std::collections::HashMap;

use super::Teller;
use super::deeds::{Clash, Deed};
use super::fact::{Fact, FactValue};
use crate::engine::battle::{PerSide, SideId};
use crate::engine::history::RolledEvent;
use crate::engine::rules::{Event, Throw};
use crate::report::course::steps;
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

impl Teller<'_> {
    /// `Turn 4, c2 on c1: Red bombard 6, assault 4 1 5 2, for 3 hits; Blue assault 6 3 4 1, for 2 hits`.
    pub(super) fn dice_of(&self, deed: &Deed, clash: &Clash) -> String {
        let side_of = |unit| self.cast.unit(unit).side;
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
                None => each.join(", then "),
            };
            (!each.is_empty()).then(|| format!("{} {said}", self.cast.setup.sides[side].name))
        };
        let Clash { attacker, defender, .. } = clash;
        let lines = Vec::from_iter([attacker.side, defender.side].into_iter().filter_map(line));
        format!("turn {}, {} on {}: {}", deed.turn, attacker.square, defender.square, lines.join("; "))
    }

    /// The throw that settled a fight, as a blogger would remark on it.
    pub(super) fn dice_in_brief(&self, deed: &Deed, clash: &Clash) -> Fact {
        let side = clash.favours().unwrap_or(clash.attacker.side);
        let fact = Fact::of("dice_fight", &deed.span)
            .with("side", side)
            .with("enemy", side.enemy())
            .with("turn", FactValue::Turn(deed.turn));
        // Every hit that stands calls for a save.
        let saves = |of: SideId, wanted: fn(bool) -> bool| {
            let is_it = |it: &Event| matches!(it, Event::Save { unit, saved, .. } if self.cast.unit(*unit).side == of && wanted(*saved));
            clash.events().filter(is_it).count()
        };
        let own = |unit| self.cast.unit(unit).side == side;
        let thrown = |fact: Fact, RolledEvent { event, dice }: &&RolledEvent| match *event {
            Event::Blow { unit, throw, .. } if own(unit) => fact.telling("throw", needing(dice, throw)),
            Event::Salvo { unit, band, .. } if own(unit) => {
                fact.telling("throw", faces(dice)).telling("range", band.to_string())
            }
            Event::Melee { unit, score, .. } => {
                fact.telling(if own(unit) { "score" } else { "other_score" }, score.to_string())
            }
            _ => fact,
        };
        match saves(side.enemy(), |_| true) + saves(side, |_| true) {
            0 => clash.entries.iter().fold(fact, thrown),
            _ => {
                let fact =
                    fact.telling("hits", saves(side.enemy(), |_| true)).with("other_hits", saves(side, |_| true));
                fact.with("saved", saves(side.enemy(), |saved| saved))
                    .tag("unsaved", saves(side.enemy(), |saved| saved) == 0)
                    .tag("unanswered", saves(side, |_| true) == 0)
            }
        }
    }

    /// `Initiative 5 to 2 on turn 3; command roll 4, for 2 wings`.
    pub(super) fn dice_of_command(&self, turn: u16, attacker: SideId) -> String {
        let mut initiative = PerSide([0; 2]);
        let mut command = String::new();
        let steps = steps(self.subject.chronicle).filter(|step| step.turn.number == turn);
        for RolledEvent { event, dice } in steps.flat_map(|step| &step.turn.entries) {
            match *event {
                Event::Initiative { side } => initiative[side] = dice.first().copied().unwrap_or_default(),
                Event::Command { wings, modifier, .. } => {
                    let rating = if modifier == 0 { String::new() } else { format!("{modifier:+}") };
                    command = format!("command roll {}{rating}, for {}", faces(dice), counted(wings, "wing"));
                }
                _ => {}
            }
        }
        format!("Initiative {} to {} on turn {turn}; {command}", initiative[attacker], initiative[attacker.enemy()])
    }
}

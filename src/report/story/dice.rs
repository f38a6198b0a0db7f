//! The dice notes, which go in brackets after what they explain.

use std::collections::HashMap;

use super::Teller;
use super::deeds::{Clash, Deed};
use super::fact::Fact;
use crate::engine::battle::{PerSide, SideId};
use crate::engine::history::RolledEvent;
use crate::engine::rules::{Event, Throw};
use crate::report::course::turns;
use crate::words::counted;

/// More than this would fill a line.
const MOST_FACES: usize = 12;

/// A handful of dice in words, with the hits that it scored if it was a volley.
struct NotedRoll {
    words: String,
    hits: Option<u16>,
}

/// `6 4 1`, or only how many if they would fill a line.
pub fn faces(dice: &[u8]) -> String {
    if dice.len() > MOST_FACES {
        return format!("{} dice", dice.len());
    }
    dice.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
}

/// `bombard 6, assault 4 1 5 2, for 3 hits`.
fn rolls_in_words(rolls: &[NotedRoll]) -> String {
    let each: Vec<&str> = rolls.iter().map(|roll| roll.words.as_str()).collect();
    if rolls.iter().all(|roll| roll.hits.is_none()) {
        return each.join(", then ");
    }
    match rolls.iter().filter_map(|roll| roll.hits).map(u32::from).sum::<u32>() {
        0 => format!("{}, for no hits", each.join(", ")),
        hits => format!("{}, for {}", each.join(", "), counted(hits, "hit")),
    }
}

/// ` at +1`, or nothing.
fn at_modifier(throw: Throw) -> String {
    if throw.modifier == 0 { String::new() } else { format!(" at {:+}", throw.modifier) }
}

/// `5, needing 4`, with the modifier taken into what is needed.
pub fn needing(dice: &[u8], throw: Throw) -> String {
    format!("{}, needing {}", faces(dice), (i16::from(throw.needed) - i16::from(throw.modifier)).max(1))
}

impl Teller<'_> {
    /// `Turn 4, c2 on c1: Red bombard 6, assault 4 1 5 2, for 3 hits; Blue assault 6 3 4 1, for 2 hits`.
    pub(super) fn dice_of(&self, deed: &Deed, clash: &Clash) -> String {
        let Clash { attacker, defender, .. } = clash;
        let rolls = self.rolls(clash);
        let mut lines = Vec::new();
        for side in [attacker.side, defender.side] {
            if !rolls[side].is_empty() {
                lines.push(format!("{} {}", self.cast.setup.sides[side].name, rolls_in_words(&rolls[side])));
            }
        }
        format!("turn {}, {} on {}: {}", deed.turn, attacker.square, defender.square, lines.join("; "))
    }

    fn rolls(&self, clash: &Clash) -> PerSide<Vec<NotedRoll>> {
        let mut rolls = PerSide::<Vec<NotedRoll>>::default();
        // Where each handful is among its side's rolls, for a re-roll to replace it.
        let mut places = HashMap::new();
        for RolledEvent { event, dice } in &clash.entries {
            let (unit, words) = match *event {
                Event::Volley { side, volley, throw, hits, reroll, .. } => {
                    let again = if reroll { " re-rolled as" } else { "" };
                    let words = format!("{volley}{again} {}{}", faces(dice), at_modifier(throw));
                    let roll = NotedRoll { words, hits: Some(hits) };
                    let place = *places.entry((side, volley, throw.modifier)).or_insert(rolls[side].len());
                    match rolls[side].get_mut(place) {
                        Some(earlier) => *earlier = roll,
                        None => rolls[side].push(roll),
                    }
                    continue;
                }
                Event::Blow { unit, throw, .. } => (unit, needing(dice, throw)),
                Event::Nerve { unit, .. } => (unit, format!("nerve {}", faces(dice))),
                Event::Salvo { unit, band, .. } => (unit, format!("{} at {band} range", faces(dice))),
                Event::Melee { unit, rating, score, .. } => {
                    (unit, format!("{} with a rating of {rating}, scoring {score}", faces(dice)))
                }
                Event::UnitMorale { unit, throw, .. } => (unit, format!("morale {}", needing(dice, throw))),
                Event::Peril { general, fell: true, .. } => (general, format!("{} for the general", faces(dice))),
                _ => continue,
            };
            rolls[self.cast.unit(unit).side].push(NotedRoll { words, hits: None });
        }
        rolls
    }

    /// The throw that settled a fight, as a blogger would remark on it.
    pub(super) fn dice_in_brief(&self, deed: &Deed, clash: &Clash) -> Fact {
        let side = clash.favours().unwrap_or(clash.attacker.side);
        let is_own = |unit| self.cast.unit(unit).side == side;
        let mut fact = deed.dated_fact("dice_fight").with_sides(side);

        // Every hit that stands calls for a save.
        let mut hits: usize = 0;
        let mut hits_saved: usize = 0;
        let mut other_hits: usize = 0;
        for event in clash.events() {
            match event {
                Event::Save { unit, .. } if is_own(unit) => other_hits += 1,
                Event::Save { saved, .. } => {
                    hits += 1;
                    if saved {
                        hits_saved += 1;
                    }
                }
                _ => {}
            }
        }
        if hits + other_hits > 0 {
            return fact
                .with_required("hits", hits)
                .with("other_hits", other_hits)
                .with("saved", hits_saved)
                .tag("unsaved", hits_saved == 0)
                .tag("unanswered", other_hits == 0);
        }

        for RolledEvent { event, dice } in &clash.entries {
            fact = match *event {
                Event::Blow { unit, throw, .. } if is_own(unit) => fact.with_required("throw", needing(dice, throw)),
                Event::Salvo { unit, band, .. } if is_own(unit) => {
                    fact.with_required("throw", faces(dice)).with_required("range", band.to_string())
                }
                Event::Melee { unit, score, .. } if is_own(unit) => fact.with_required("score", score.to_string()),
                Event::Melee { score, .. } => fact.with_required("other_score", score.to_string()),
                _ => fact,
            };
        }
        fact
    }

    /// `Initiative 5 to 2 on turn 3; command roll 4, for 2 wings`.
    pub(super) fn dice_of_command(&self, turn: u16, attacker: SideId) -> String {
        let mut initiative = PerSide([0; 2]);
        let mut command = String::new();
        let turns = turns(self.subject.chronicle).filter(|reported| reported.turn.number == turn);
        for RolledEvent { event, dice } in turns.flat_map(|reported| &reported.turn.entries) {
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

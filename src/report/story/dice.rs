//! The dice notes, which go in brackets after what they explain.

use std::collections::HashMap;

use super::Teller;
use super::deeds::{Clash, Deed};
use super::fact::Fact;
use crate::engine::battle::{PerSide, SideId};
use crate::engine::history::RolledEvent;
use crate::engine::rules::{Event, Throw, Volley};
use crate::words::counted;

/// More than this would fill a line.
const MOST_FACES: usize = 12;
/// A hit that needed so much on the die is worth a remark.
const LONG_SHOT: usize = 5;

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

/// What the die itself must show, with the modifier taken into it.
pub fn needed(throw: Throw) -> usize {
    (i16::from(throw.needed) - i16::from(throw.modifier)).max(1).unsigned_abs().into()
}

/// `None` unless they were volleys.
fn hits_of(rolls: &[NotedRoll]) -> Option<usize> {
    rolls.iter().filter_map(|roll| roll.hits).map(usize::from).reduce(|sum, hits| sum + hits)
}

/// `6 to bombard, 4 1 5 2 in the assault, for 3 hits`.
fn rolls_in_words(rolls: &[NotedRoll]) -> String {
    let each: Vec<&str> = rolls.iter().map(|roll| roll.words.as_str()).collect();
    match hits_of(rolls) {
        None => each.join(", then "),
        Some(0) => format!("{}, for no hits", each.join(", ")),
        Some(hits) => format!("{}, for {}", each.join(", "), counted(hits as u64, "hit")),
    }
}

/// `4 1 5 at -1 in the assault (re-rolled)`.
fn volley_in_words(dice: &[u8], volley: Volley, throw: Throw, is_reroll: bool) -> String {
    let modifier = if throw.modifier == 0 { String::new() } else { format!(" at {:+}", throw.modifier) };
    let step = match volley {
        Volley::Bombard => "to bombard",
        Volley::Skirmish => "to skirmish",
        Volley::Assault => "in the assault",
        Volley::Pursuit => "in pursuit",
    };
    format!("{}{modifier} {step}{}", faces(dice), if is_reroll { " (re-rolled)" } else { "" })
}

impl Teller<'_> {
    /// Every die of a fight but the saves.
    pub(super) fn dice_of(&self, deed: &Deed, clash: &Clash) -> Fact {
        let Clash { attacker, defender, .. } = clash;
        let rolls = self.rolls(clash);
        deed.dated_fact("dice_throws")
            .with_sides(attacker.side)
            .with("square", attacker.square.to_string())
            .with("other_square", defender.square.to_string())
            .with_required("rolls", rolls_in_words(&rolls[attacker.side]))
            .with_required("other_rolls", rolls_in_words(&rolls[defender.side]))
    }

    fn rolls(&self, clash: &Clash) -> PerSide<Vec<NotedRoll>> {
        let mut rolls = PerSide::<Vec<NotedRoll>>::default();
        // Where each handful is among its side's rolls, for a re-roll to replace it.
        let mut places = HashMap::new();
        for RolledEvent { event, dice } in &clash.entries {
            let (unit, purpose) = match *event {
                Event::Volley { side, volley, throw, hits, reroll, .. } => {
                    let roll = NotedRoll { words: volley_in_words(dice, volley, throw, reroll), hits: Some(hits) };
                    let handful = (side, volley, throw.modifier);
                    if reroll && let Some(&place) = places.get(&handful) {
                        rolls[side][place] = roll;
                    } else {
                        places.insert(handful, rolls[side].len());
                        rolls[side].push(roll);
                    }
                    continue;
                }
                Event::Blow { unit, throw, .. } => (unit, format!("to hit, needing {}", needed(throw))),
                Event::Nerve { unit, .. } => (unit, "for nerve".to_owned()),
                Event::Salvo { unit, band, .. } => (unit, format!("at {band} range")),
                Event::Melee { unit, rating, score, .. } => {
                    (unit, format!("with a rating of {rating}, scoring {score}"))
                }
                Event::UnitMorale { unit, throw, .. } => (unit, format!("for morale, needing {}", needed(throw))),
                Event::Peril { general, fell: true, .. } => (general, "for the general".to_owned()),
                _ => continue,
            };
            let words = format!("{} {purpose}", faces(dice));
            rolls[self.cast.unit(unit).side].push(NotedRoll { words, hits: None });
        }
        rolls
    }

    /// The dice that settled a fight, if a blogger would remark on them.
    pub(super) fn dice_in_brief(&self, deed: &Deed, clash: &Clash) -> Option<Fact> {
        let side = clash.favours()?;
        let fact = |topic| Fact::of(topic, &deed.span).with_sides(side);
        let mut failed_saves = PerSide([0_usize; 2]);
        let mut melee_scores = Vec::new();
        for RolledEvent { event, dice } in &clash.entries {
            match *event {
                Event::Save { unit, saved: false, .. } => failed_saves[self.cast.unit(unit).side] += 1,
                Event::Melee { unit, score, .. } => melee_scores.push((self.cast.unit(unit).side, score as usize)),
                Event::Blow { unit, throw, hit: true, .. }
                    if self.cast.unit(unit).side == side && needed(throw) >= LONG_SHOT =>
                {
                    let fact = fact("dice_shot").with("needed", needed(throw)).with("dice", faces(dice));
                    return Some(fact.tag("exact", needed(throw) == 6));
                }
                _ => {}
            }
        }
        if let [one, other] = melee_scores[..] {
            let ((_, ours), (_, theirs)) = if one.0 == side { (one, other) } else { (other, one) };
            return (ours > theirs).then(|| fact("dice_melee").with("melee", ours).with("other_melee", theirs));
        }

        // A hit on a wing that has already been destroyed calls for no save, but is a hit all the same.
        let rolls = self.rolls(clash);
        let hits = hits_of(&rolls[side])?;
        let other_hits = hits_of(&rolls[side.enemy()]).unwrap_or(0);
        let do_saves_explain_it = failed_saves[side.enemy()] > failed_saves[side];
        let fact = fact("dice_fight")
            .with("hits", hits)
            .with("other_hits", other_hits)
            .with("failed", failed_saves[side])
            .with("other_failed", failed_saves[side.enemy()])
            .tag("ahead", hits > other_hits)
            .tag("level", hits == other_hits);
        (hits > other_hits || do_saves_explain_it).then_some(fact)
    }

    /// The rolls for the initiative, if there were any, and the command roll that is the deed.
    pub(super) fn dice_of_command(&self, deed: &Deed, side: SideId, dice: &[u8], modifier: i8, wings: u16) -> Fact {
        let mut initiative = PerSide([None; 2]);
        for entry in self.reported_turn(deed.turn).iter().flat_map(|reported| &reported.turn.entries) {
            if let Event::Initiative { side } = entry.event {
                initiative[side] = entry.dice.first().copied().map(usize::from);
            }
        }
        let rating = if modifier == 0 { String::new() } else { format!("{modifier:+}") };
        deed.dated_fact("dice_command")
            .with_sides(side)
            .maybe("initiative", initiative[side])
            .maybe("other_initiative", initiative[side.enemy()])
            .with("dice", faces(dice) + &rating)
            .with("wings", usize::from(wings))
    }
}

//! Who had the better of the dice.

use super::wording::{number, several};
use super::{Story, Teller};
use crate::engine::battle::{PerSide, SideId};
use crate::engine::rules::{Combat, Event};
use crate::report::course;
use crate::words::counted;
use crate::workbook::export::{Luck, Tally};

/// The variance of a die that succeeds about half the time, and of a die's face.
const VARIANCE_OF_A_HIT: f64 = 0.24;
const VARIANCE_OF_A_FACE: f64 = 35.0 / 12.0;
/// An average of fewer dice says nothing.
const FEWEST_DICE: u32 = 12;

/// How far the first side was ahead, in standard deviations: on hits and saves, or where there are none on every die.
fn edge(PerSide([first, second]): PerSide<Luck>) -> Option<f64> {
    let (surplus, dice) = (|it: Luck| it.hits.surplus() + it.saves.surplus(), |it: Luck| it.hits.dice + it.saves.dice);
    if dice(first) + dice(second) > 0 {
        return Some(
            (surplus(first) - surplus(second)) / (f64::from(dice(first) + dice(second)) * VARIANCE_OF_A_HIT).sqrt(),
        );
    }
    if first.faces.iter().chain(&second.faces).sum::<u32>() < FEWEST_DICE {
        return None;
    }
    let variance = |it: Luck| VARIANCE_OF_A_FACE / f64::from(it.faces.iter().sum::<u32>());
    Some((first.average()? - second.average()?) / (variance(first) + variance(second)).sqrt())
}

impl Teller<'_> {
    pub(super) fn luck(&self, story: &mut Story) {
        let luck = Luck::of(self.subject.chronicle);
        let Some(edge) = edge(luck) else { return };
        let lucky = if edge >= 0.0 { SideId::First } else { SideId::Second };
        let (name, winner) =
            (self.cast.side(lucky), self.subject.chronicle.outcome().and_then(|outcome| outcome.winner));
        let in_vain = if winner == Some(lucky.enemy()) { ", and still lost" } else { "" };
        let mut clauses = vec![match edge.abs() {
            ..0.7 => self
                .voice
                .pick(["there was little to choose between the two sides' dice", "the dice took neither side"])
                .to_owned(),
            ..1.7 => format!("{name} had somewhat the better of the dice{in_vain}"),
            _ => format!("{name} had much the better of the dice{in_vain}"),
        }];
        clauses.extend([lucky, lucky.enemy()].map(|side| self.fortunes(side, luck[side])));
        let attacks = |by: SideId| {
            let events = course::steps(self.subject.chronicle).flat_map(|step| &step.turn.entries);
            events.filter(|entry| matches!(entry.event, Event::Command { side, .. } if side == by)).count()
        };
        let [ours, theirs] = [lucky, lucky.enemy()].map(attacks);
        if ours > 0 && theirs > 0 {
            let other = self.cast.side(lucky.enemy());
            clauses.push(format!(
                "{name} had the move on {}, and {other} on {}",
                several(ours, "turn"),
                number(theirs)
            ));
        }
        story.heading("Who had the luck");
        story.say(self.voice.paragraph(clauses));
    }

    fn fortunes(&self, side: SideId, luck: Luck) -> String {
        let name = self.cast.side(side);
        let against = |tally: Tally| format!("{:.1}", tally.expected()).trim_end_matches(".0").to_owned();
        let is_francesia = self.subject.chronicle.latest.scenario.rules.settings.combat == Combat::Viktory;
        let hits = (luck.hits.dice > 0).then(|| {
            format!("scored {} where average dice would give {}", counted(luck.hits.made, "hit"), against(luck.hits))
        });
        let saves = (luck.saves.dice > 0).then(|| {
            let (verb, noun) = if is_francesia { ("made", "save") } else { ("passed", "nerve test") };
            format!("{verb} {} against a par of {}", counted(luck.saves.made, noun), against(luck.saves))
        });
        match (hits.into_iter().chain(saves).collect::<Vec<_>>(), luck.average()) {
            (rolls, _) if !rolls.is_empty() => format!("{name} {}", rolls.join(", and ")),
            (_, Some(average)) => format!("{name} averaged {average:.1} a die, against a par of 3.5"),
            (_, None) => String::new(),
        }
    }
}

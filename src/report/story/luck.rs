//! Who had the better of the dice.

use super::fact::{Fact, FactValue};
use super::voice::Register;
use super::{Teller, side_with_more};
use crate::engine::battle::{PerSide, SideId};
use crate::engine::rules::{Activation, Combat, Event};
use crate::report::course;
use crate::workbook::export::{DiceTally, Luck};

/// The variance of a die that succeeds about half the time, and of a die's face.
const VARIANCE_OF_A_HIT: f64 = 0.24;
const VARIANCE_OF_A_FACE: f64 = 35.0 / 12.0;
/// Fewer dice say nothing of luck.
const FEWEST_DICE: u32 = 12;
/// A story remarks on the initiative only if one side won it so many times more than the other.
const RUN_OF_INITIATIVES: usize = 4;
/// In standard deviations, an edge under which the luck was even, and one from which it was marked.
const SLIGHT_EDGE: f64 = 0.7;
const MARKED_EDGE: f64 = 1.7;

/// How far the first side was ahead, in standard deviations: on hits and saves, or where there are none on every die.
fn edge(PerSide([first, second]): PerSide<Luck>) -> Option<f64> {
    let surplus = |it: Luck| it.hits.surplus() + it.saves.surplus();
    let dice = first.hits.dice + first.saves.dice + second.hits.dice + second.saves.dice;
    if dice > 0 {
        let deviation = (f64::from(dice) * VARIANCE_OF_A_HIT).sqrt();
        return (dice >= FEWEST_DICE).then(|| (surplus(first) - surplus(second)) / deviation);
    }
    if first.faces.iter().chain(&second.faces).sum::<u32>() < FEWEST_DICE {
        return None;
    }
    let variance = |it: Luck| VARIANCE_OF_A_FACE / f64::from(it.faces.iter().sum::<u32>());
    Some((first.average()? - second.average()?) / (variance(first) + variance(second)).sqrt())
}

impl Teller<'_> {
    pub(super) fn luck(&mut self) {
        let luck = Luck::of(self.subject.chronicle);
        let Some(edge) = edge(luck) else { return };
        let lucky = if edge >= 0.0 { SideId::First } else { SideId::Second };
        let ours = luck[lucky];
        let theirs = luck[lucky.enemy()];
        let is_by_faces = ours.hits.dice + ours.saves.dice + theirs.hits.dice + theirs.saves.dice == 0;
        let about = |topic| Fact::new(topic).with_sides(lucky);

        self.heading(Fact::new("heading_luck"));
        let fact = about("luck")
            .tag("faces", is_by_faces)
            .tag("even", edge.abs() < SLIGHT_EDGE)
            .tag("marked", edge.abs() >= MARKED_EDGE);
        self.say(self.with_verdict(fact, lucky));
        if is_by_faces {
            let [average, other] = [ours, theirs].map(|luck| luck.average().unwrap_or_default());
            let fact = about("luck_faces").tag("alike", format!("{average:.1}") == format!("{other:.1}"));
            self.say(
                fact.with("average", FactValue::Average(average)).with("other_average", FactValue::Average(other)),
            );
        }
        let is_francesia = self.subject.chronicle.latest.scenario.rules.settings.combat == Combat::Viktory;
        self.against_par(about("luck_hits"), ours.hits, theirs.hits);
        let are_both_named = ours.hits.dice > 0 && theirs.hits.dice > 0;
        let saves = about("luck_saves").tag("nerve", !is_francesia).tag("in_order", are_both_named);
        self.against_par(saves, ours.saves, theirs.saves);
        self.initiatives();
    }

    /// How many of one sort of roll each side made, and how many average dice would have. A side that rolled none is
    /// left out.
    fn against_par(&mut self, mut fact: Fact, ours: DiceTally, theirs: DiceTally) {
        for (made, par, tally) in [("made", "par", ours), ("other_made", "other_par", theirs)] {
            if tally.dice > 0 {
                fact = fact.with_required(made, tally.made as usize).with(par, FactValue::Average(tally.expected()));
            }
        }
        if !fact.required.is_empty() {
            self.say(fact);
        }
    }

    /// How often each side won the roll for the initiative, whether or not it then moved.
    fn initiatives(&mut self) {
        let mut wins = PerSide([0_usize; 2]);
        if self.subject.chronicle.runs().any(|run| run.scenario.rules.settings.activation != Activation::Wings) {
            return;
        }
        for reported in course::turns(self.subject.chronicle) {
            let after_roll = reported.events().skip_while(|event| !matches!(event, Event::Initiative { .. }));
            for event in after_roll {
                if let Event::Command { side, .. } | Event::Pass { side } = event {
                    wins[side] += 1;
                    break;
                }
            }
        }
        let side = side_with_more(|side| wins[side]);
        let ours = wins[side];
        let theirs = wins[side.enemy()];
        let is_lopsided = ours >= 2 * theirs && ours >= theirs + RUN_OF_INITIATIVES;
        if is_lopsided || (self.is(Register::Plain) && ours > 0) {
            self.say(Fact::new("luck_moves").with_sides(side).with("moves", ours).with("other_moves", theirs));
        }
    }
}

//! Who had the better of the dice.

use super::fact::Fact;
use super::voice::Register;
use super::{Teller, side_with_more};
use crate::engine::battle::{PerSide, SideId};
use crate::engine::rules::{Combat, Event};
use crate::report::course;
use crate::words::counted;
use crate::workbook::export::{DiceTally, Luck};

/// The variance of a die that succeeds about half the time, and of a die's face.
const VARIANCE_OF_A_HIT: f64 = 0.24;
const VARIANCE_OF_A_FACE: f64 = 35.0 / 12.0;
/// An average of fewer dice says nothing.
const FEWEST_DICE: u32 = 12;
/// In standard deviations, an edge under which the luck was even, and one from which it was marked.
const SLIGHT_EDGE: f64 = 0.7;
const MARKED_EDGE: f64 = 1.7;

/// How far the first side was ahead, in standard deviations: on hits and saves, or where there are none on every die.
fn edge(PerSide([first, second]): PerSide<Luck>) -> Option<f64> {
    let surplus = |it: Luck| it.hits.surplus() + it.saves.surplus();
    let dice = first.hits.dice + first.saves.dice + second.hits.dice + second.saves.dice;
    if dice > 0 {
        let deviation = (f64::from(dice) * VARIANCE_OF_A_HIT).sqrt();
        return Some((surplus(first) - surplus(second)) / deviation);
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
        self.heading(Fact::new("heading_luck"));
        let fact = Fact::new("luck")
            .with_sides(lucky)
            .tag("even", edge.abs() < SLIGHT_EDGE)
            .tag("marked", edge.abs() >= MARKED_EDGE);
        self.say(self.with_verdict(fact, lucky));
        for side in [lucky, lucky.enemy()] {
            self.fortunes(side, luck[side], side != lucky);
        }
        self.initiatives();
    }

    /// How often each side won the right to move.
    fn initiatives(&mut self) {
        let mut moves = PerSide([0_usize; 2]);
        for entry in course::turns(self.subject.chronicle).flat_map(|reported| &reported.turn.entries) {
            if let Event::Command { side, .. } = entry.event {
                moves[side] += 1;
            }
        }
        let side = side_with_more(|side| moves[side]);
        let ours = moves[side];
        let theirs = moves[side.enemy()];
        if theirs > 0 && (self.is(Register::Plain) || ours >= 2 * theirs) {
            self.say(Fact::new("luck_moves").with_sides(side).with("moves", ours).with("other_moves", theirs));
        }
    }

    fn fortunes(&mut self, side: SideId, luck: Luck, is_second: bool) {
        let par = |tally: DiceTally| format!("{:.1}", tally.expected()).trim_end_matches(".0").to_owned();
        let is_francesia = self.subject.chronicle.latest.scenario.rules.settings.combat == Combat::Viktory;
        let mut fact =
            Fact::new("luck_figures").with("side", side).tag("nerve", !is_francesia).tag("second", is_second);
        if luck.hits.dice > 0 {
            fact = fact.with_required("hits", counted(luck.hits.made, "hit")).with("par", par(luck.hits));
        }
        if luck.saves.dice > 0 {
            let saves = counted(luck.saves.made, if is_francesia { "save" } else { "nerve test" });
            fact = fact.with_required("saves", saves).with("saves_par", par(luck.saves));
        }
        if !fact.required.is_empty() {
            self.say(fact);
        } else if let Some(average) = luck.average() {
            self.say(fact.with_required("average", format!("{average:.1}")));
        }
    }
}

//! How the chances swung.

use super::Teller;
use super::fact::{Fact, FactValue};
use super::voice::Register;
use crate::engine::battle::{PerSide, SideId};
use crate::engine::commander::Commander;
use crate::report::chances::{PositionChances, Swing};
use crate::report::illustrations::Illustration;
use crate::words::listed;

/// A draw that is less likely than this goes unmentioned.
const SLIM_CHANCE: f64 = 0.015;

impl Teller<'_> {
    /// The plain account gives every turning point its figures. A story remarks only on the greatest.
    pub(super) fn swing(&mut self, turn: u16) {
        let Some(&swing @ Swing { before, after, .. }) = self.turning_points.iter().find(|it| it.turn == turn) else {
            return;
        };
        let [first, second] = SideId::BOTH.map(|side| swing.gain(side));
        let gainer = if first > second { SideId::First } else { SideId::Second };
        // With draws about, one side's fall may be far more than the other's rise.
        let side = if swing.gain(gainer) * 2.0 >= -swing.gain(gainer.enemy()) { gainer } else { gainer.enemy() };
        let tide = before.wins[gainer] < before.wins[gainer.enemy()] && after.wins[gainer] > after.wins[gainer.enemy()];
        let is_greatest = self.turning_points.iter().all(|it| it.after.is_final || it.size() <= swing.size());
        let is_worth_a_word =
            is_greatest && !after.is_final && side == gainer && swing.size() >= 0.2 && self.prose.length() > 0;
        // The reader must have been told of something that would account for it.
        let last = self.last_clash.map(|at| &self.deeds[at]).filter(|deed| deed.turn == turn);
        let is_explained = last.and_then(|deed| deed.clash()?.favours()) == Some(side);
        if self.is(Register::Plain) {
            self.prose.end_paragraph();
        } else if !(is_worth_a_word && is_explained) || self.is(Register::Dispatch) {
            return;
        }
        let fact = Fact::new("swing")
            .with("side", side)
            .with("first", FactValue::Turn(before.turn + 1))
            .with("last", FactValue::Turn(after.turn));
        let fact =
            fact.with("before", FactValue::Chance(before.wins[side])).with("now", FactValue::Chance(after.wins[side]));
        let fact =
            fact.tag("stretch", after.turn > before.turn + 1).tag("final", after.is_final).tag("fell", side != gainer);
        self.prose.break_off();
        self.say(
            self.with_verdict(fact.tag("tide", tide).tag("ahead", after.wins[side] > after.wins[side.enemy()]), side),
        );
    }

    fn chances_at(&self, topic: &'static str, reading: PositionChances) -> Fact {
        let side = SideId::BOTH[usize::from(reading.wins[SideId::Second] > reading.wins[SideId::First])];
        let [ours, theirs] = [side, side.enemy()].map(|side| reading.wins[side]);
        let fact = Fact::new(topic)
            .with("side", side)
            .with("enemy", side.enemy())
            .with("after", FactValue::Turn(reading.turn));
        let fact = fact.with("chance", FactValue::Chance(ours)).with("other_chance", FactValue::Chance(theirs));
        let fact =
            if reading.draw() >= SLIM_CHANCE { fact.telling("draw", FactValue::Chance(reading.draw())) } else { fact };
        fact.tag("close", ours - theirs < 0.12).tag("sure", ours >= 0.75)
    }

    /// The chances in a battle that is still going on.
    pub(super) fn prospects(&mut self) {
        let last = self.chances.readings.last().filter(|_| self.subject.chronicle.outcome().is_none());
        if let Some(reading) = last.filter(|_| !self.is(Register::Dispatch)) {
            self.say(self.chances_at("prospects", *reading));
        }
    }

    pub(super) fn chart(&mut self) {
        let readings = &self.chances.readings;
        let Some(first) = readings.first().filter(|it| self.has_begun() || !it.is_final) else { return };
        if self.has_begun() {
            self.heading(Fact::new("heading_odds"));
            self.say(self.chances_at("odds_opening", *first));
            if let Some(side) = self.subject.chronicle.outcome().and_then(|outcome| outcome.winner) {
                let lowest = readings.iter().min_by(|a, b| a.wins[side].total_cmp(&b.wins[side])).unwrap_or(first);
                let fact = |topic| Fact::new(topic).with("side", side);
                if readings.iter().all(|it| it.wins[side] > it.wins[side.enemy()]) {
                    self.say(fact("odds_steady"));
                } else if lowest.turn > first.turn {
                    let fact = fact("odds_lowest")
                        .with("after", FactValue::Turn(lowest.turn))
                        .tag("desperate", lowest.wins[side] < 0.25);
                    self.say(fact.with("chance", FactValue::Chance(lowest.wins[side])));
                }
            }
            let turns = listed(self.turning_points.iter().map(|swing| swing.turn.to_string()), "and");
            self.say(Fact::new("odds_swings").telling("list", turns).tag("one", self.turning_points.len() == 1));
            self.show(Illustration::Chances, Fact::new("caption_chances"));
        }
        let PerSide(played) = self.subject.commanders;
        let [expert, player] = [Commander::Expert, Commander::Player].map(|it| played.contains(&it));
        self.aside(
            Fact::new("method").with("runs", self.chances.runs as usize).tag("expert", expert).tag("player", player),
        );
    }
}

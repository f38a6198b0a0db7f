//! How the chances swung.

use super::fact::{Fact, FactValue};
use super::voice::Register;
use super::{Teller, side_with_more};
use crate::engine::battle::{PerSide, SideId};
use crate::engine::commander::Commander;
use crate::report::chances::{PositionChances, Swing};
use crate::report::illustrations::Illustration;
use crate::words::listed;

/// A draw that is less likely than this goes unmentioned.
const SLIM_CHANCE: f64 = 0.015;
/// A story remarks on no smaller swing.
const GREAT_SWING: f64 = 0.2;
/// A battle is close if the sides' chances differ by less.
const NARROW_LEAD: f64 = 0.12;
const SURE_CHANCE: f64 = 0.75;
const DESPERATE_CHANCE: f64 = 0.25;

impl Teller<'_> {
    /// The plain account gives every turning point its figures. A story remarks only on the greatest, if it changed
    /// the favourite.
    pub(super) fn swing(&mut self, turn: u16) {
        let Some(&swing @ Swing { before, after, .. }) = self.turning_points.iter().find(|it| it.turn == turn) else {
            return;
        };
        let gainer =
            if swing.gain(SideId::First) > swing.gain(SideId::Second) { SideId::First } else { SideId::Second };
        let loser = gainer.enemy();
        // With draws about, one side's fall may be far more than the other's rise.
        let side = if swing.gain(gainer) * 2.0 >= -swing.gain(loser) { gainer } else { loser };
        let has_tide_turned = before.wins[gainer] < before.wins[loser] && after.wins[gainer] > after.wins[loser];
        match self.prose.register {
            Register::Plain => self.prose.end_paragraph(),
            Register::Historian if side == gainer && has_tide_turned && self.is_worth_a_word(swing, gainer) => {}
            _ => return,
        }

        let fact = Fact::new("swing")
            .with("side", side)
            .with_turn("first", before.turn + 1)
            .with_turn("last", after.turn)
            .with("before", FactValue::Chance(before.wins[side]))
            .with("now", FactValue::Chance(after.wins[side]))
            .tag("stretch", after.turn > before.turn + 1)
            .tag("final", after.is_final)
            .tag("fell", side != gainer)
            .tag("tide", has_tide_turned && side == gainer);
        self.prose.break_off();
        self.say(self.with_verdict(fact, side));
    }

    fn is_worth_a_word(&self, swing: Swing, gainer: SideId) -> bool {
        let is_greatest = self.turning_points.iter().all(|it| it.after.is_final || it.size() <= swing.size());
        let stands_out = is_greatest && !swing.after.is_final && swing.size() >= GREAT_SWING;
        // The reader must have been told, in this paragraph, of something that would account for it.
        let Some(last) = self.last_clash.map(|at| &self.deeds[at]) else { return false };
        let is_explained = last.turn == swing.turn && last.clash().is_some_and(|it| it.favours() == Some(gainer));
        stands_out && is_explained && self.prose.length() > 0
    }

    fn chances_at(&self, topic: &'static str, reading: PositionChances) -> Fact {
        let side = side_with_more(|side| reading.wins[side]);
        let ours = reading.wins[side];
        let theirs = reading.wins[side.enemy()];
        let fact = Fact::new(topic)
            .with_sides(side)
            .with_turn("after", reading.turn)
            .with("chance", FactValue::Chance(ours))
            .with("other_chance", FactValue::Chance(theirs))
            .tag("close", ours - theirs < NARROW_LEAD)
            .tag("sure", ours >= SURE_CHANCE)
            .tag("drawish", reading.draw() > ours);
        if reading.draw() >= SLIM_CHANCE { fact.with_required("draw", FactValue::Chance(reading.draw())) } else { fact }
    }

    /// The chances in a battle that is still going on.
    pub(super) fn prospects(&mut self) {
        if self.subject.chronicle.outcome().is_some() || self.is(Register::Dispatch) {
            return;
        }
        if let Some(reading) = self.chances.readings.last() {
            self.say(self.chances_at("prospects", *reading));
        }
    }

    pub(super) fn chart(&mut self) {
        let Some(first) = self.chances.readings.first() else { return };
        if self.has_begun() {
            self.heading(Fact::new("heading_odds"));
            self.say(self.chances_at("odds_opening", *first));
            if let Some(winner) = self.winner() {
                self.lowest_ebb(winner, first);
            }
            let turns = listed(self.turning_points.iter().map(|swing| swing.turn.to_string()), "and");
            if !turns.is_empty() {
                self.say(Fact::new("odds_swings").with("list", turns).tag("one", self.turning_points.len() == 1));
            }
            self.show(Illustration::Chances, Fact::new("caption_chances"));
        } else if first.is_final {
            return;
        }

        let PerSide(commanders) = self.subject.commanders;
        let fact = Fact::new("method")
            .with("runs", self.chances.runs as usize)
            .tag("expert", commanders.contains(&Commander::Expert))
            .tag("player", commanders.contains(&Commander::Player));
        self.aside(fact);
    }

    /// That the winner was always ahead, or else when its chance was least.
    fn lowest_ebb(&mut self, winner: SideId, first: &PositionChances) {
        let readings = &self.chances.readings;
        let lowest = readings.iter().min_by(|a, b| a.wins[winner].total_cmp(&b.wins[winner])).unwrap_or(first);
        if readings.iter().all(|it| it.wins[winner] > it.wins[winner.enemy()].max(it.draw())) {
            self.say(Fact::new("odds_steady").with("side", winner));
        } else if lowest.turn > first.turn {
            let fact = Fact::new("odds_lowest")
                .with("side", winner)
                .with_turn("after", lowest.turn)
                .with("chance", FactValue::Chance(lowest.wins[winner]))
                .tag("desperate", lowest.wins[winner] < DESPERATE_CHANCE);
            self.say(fact);
        }
    }
}

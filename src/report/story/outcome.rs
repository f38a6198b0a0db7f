//! How the battle ended or how it stands, and who came out of it with credit.

use std::collections::BTreeMap;

use super::Teller;
use super::deeds::{ClashKind, Deed};
use super::fact::Fact;
use super::places::NamedSquare;
use super::voice::Register;
use super::wings::{Party, WingId};
use super::wording::{Noun, general, tidy};
use crate::engine::battle::{Arrival, Ending, Outcome, SideId, UnitId, UnitPlace};
use crate::engine::rules::{BattleClose, Event, Game};
use crate::report::document::Block;
use crate::report::illustrations::Illustration;
use crate::sorting::ColdSort;
use crate::words::listed;

/// More names than this would be a list, and not a mention.
const MOST_MENTIONS: usize = 4;
const MOST_OBJECTIVES_NAMED: usize = 3;
const MOST_NAMES_IN_THE_BEST_WING: usize = 2;
/// So many units must have been lost in one way for a moral to be drawn from it.
const FEWEST_FOR_A_MORAL: usize = 3;

impl Teller<'_> {
    pub(super) fn outcome(&mut self) {
        let chronicle = self.subject.chronicle;
        let turn = self.last_turn();
        self.heading(Fact::new("heading_outcome").tag("unfinished", chronicle.outcome().is_none()));
        let of_scenario = self.verdict_of_scenario();
        match (chronicle.outcome(), of_scenario) {
            (Some(outcome), Some(verdict)) => {
                self.reckoning(verdict);
                self.prose.break_off();
                let side = outcome.winner.or(self.prose.ours).unwrap_or_default();
                self.say(self.tally("tally", side));
            }
            (Some(outcome), None) => self.verdict(outcome),
            (None, _) => {
                self.say(Fact::new("unfinished").with_turn("after", turn).tag("unbegun", turn == 0));
                if turn > 0 {
                    self.say(self.tally("tally", self.prose.ours.unwrap_or_default()));
                    self.prospects_of_goals();
                }
            }
        }
        self.objectives();
        self.absentees();
        self.prospects();
        if !self.is(Register::Plain) {
            self.prose.end_paragraph();
            if of_scenario.is_none() {
                self.moral();
            }
            self.honours();
        }
        if let Some(side) = self.prose.ours {
            self.sign(side);
        }
        self.notes(|of| of.is_some_and(|of| of > turn));
        if turn > 0 || chronicle.runs().any(|run| !run.edits.is_empty()) {
            let has_fallen = SideId::BOTH.into_iter().any(|side| chronicle.latest.position().army(side).lost > 0);
            let fact = Fact::new("caption_end").with_turn("after", turn).tag("fallen", has_fallen);
            self.show(Illustration::End, fact.tag("unfinished", chronicle.outcome().is_none()));
        }
    }

    /// How it went for a side.
    pub(super) fn with_verdict(&self, fact: Fact, side: SideId) -> Fact {
        let winner = self.subject.chronicle.outcome().map(|outcome| outcome.winner);
        fact.tag("unfinished", winner.is_none())
            .tag("drawn", winner == Some(None))
            .tag("won", winner == Some(Some(side)))
            .tag("beaten", winner == Some(Some(side.enemy())))
    }

    /// Both sides' losses, and what a side's say of its day.
    fn tally(&self, topic: &'static str, side: SideId) -> Fact {
        let ours = self.cast.position.army(side);
        let theirs = self.cast.position.army(side.enemy());
        let known = |side| self.cast.troops(side).filter(|id| !self.cast.is_secret(*id)).count();
        Fact::new(topic)
            .with_sides(side)
            .with_turn("after", self.last_turn())
            .with("lost", usize::from(ours.lost))
            .with("total", known(side))
            .with("other_lost", usize::from(theirs.lost))
            .with("other_total", known(side.enemy()))
            .tag("unscathed", ours.lost == 0)
            .tag("bloodless", ours.lost + theirs.lost == 0)
            .tag("level", ours.lost == theirs.lost)
            .tag("cheap", ours.lost * 3 <= theirs.lost.min(ours.total()))
            .tag("dear", ours.lost * 2 >= ours.total() && ours.lost * 3 > theirs.lost * 2)
    }

    fn verdict(&mut self, Outcome { winner, ending }: Outcome) {
        let run = &self.subject.chronicle.latest;
        let withdrew = run.entries().any(|(_, entry)| matches!(entry.event, Event::ArmyMorale { passed: false, .. }));
        let breaks = |side| Game::new(&run.scenario, run.position().clone()).losses_to_break(side) == Some(0);
        let topic = match (ending, winner) {
            (Ending::TurnLimit | Ending::Lull | Ending::Victory | Ending::Exhausted, _) | (Ending::Secured, None) => {
                "end_stopped"
            }
            (_, None) => "end_ruin",
            (Ending::Destroyed, _) => "end_destroyed",
            (Ending::Secured, _) => "end_secured",
            (Ending::Broken, _) if withdrew => "end_withdrew",
            (Ending::Broken, Some(winner)) if breaks(winner) => "end_both_broke",
            (Ending::Broken, _) => "end_broken",
        };
        let close = self.last_game().verdict().and_then(|verdict| verdict.close);
        let early_close = close.filter(|close| matches!(close, BattleClose::Exhausted | BattleClose::Exited));
        if let Some(close) = early_close {
            self.close(close);
        }
        // It is told from the loser's side.
        let side = winner.map_or(self.prose.ours.unwrap_or_default(), SideId::enemy);
        let prize = if self.latest_run().index == 0 { self.sole_prize() } else { None };
        let fact = self
            .tally(topic, side)
            .maybe("place", prize)
            .tag("drawn", winner.is_none())
            .tag("closed", early_close.is_some())
            .tag("lull", ending == Ending::Lull)
            .tag("destroyed", ending == Ending::Destroyed);
        self.say(fact);
        self.prose.break_off();
        match winner {
            Some(winner) if ["end_broken", "end_destroyed"].contains(&topic) => self.say(self.tally("cost", winner)),
            Some(winner) => self.say(self.tally("tally", winner)),
            None => self.say(self.tally("tally", side)),
        }
    }

    /// Who holds the objectives.
    fn objectives(&mut self) {
        let run = self.latest_run();
        if !run.played.scenario.has_objectives() {
            return;
        }
        let outcome = self.cast.position.outcome;
        let rout = outcome.filter(|it| matches!(it.ending, Ending::Broken | Ending::Destroyed));
        let is_won_on_objectives = rout.is_none() && self.winner().is_some() && self.verdict_of_scenario().is_none();
        let is_in_the_verdict = is_won_on_objectives && run.index == 0 && self.prizes().len() == 1;
        if is_in_the_verdict && !self.is(Register::Plain) {
            return;
        }
        for side in SideId::BOTH {
            // An army that has fled holds nothing, whatever the last square it stood in.
            if rout.is_none_or(|it| it.winner == Some(side)) {
                self.objectives_held_by(side);
            }
        }
    }

    fn objectives_held_by(&mut self, side: SideId) {
        let run = self.latest_run();
        let field = self.cast.position;
        let held: Vec<_> = field.grid().squares().filter(|square| field.holder(*square) == Some(side)).collect();
        let is_seizure = |deed: &Deed| deed.seized().is_some_and(|square| held.contains(&square));
        let is_kept = run.index == 0 && !self.deeds.iter().any(is_seizure);
        let is_only_now_told = self.deeds.iter().any(|deed| deed.turn == self.last_turn() && is_seizure(deed));
        let fact = Fact::new("held")
            .with("side", side)
            .with("count", held.len())
            .tag("kept", is_kept)
            .tag("unfinished", field.outcome.is_none());

        let names: Vec<String> = held.iter().map(|square| self.spot(run, *square).name).collect();
        match &names[..] {
            [] => {}
            [_] if is_only_now_told && !self.is(Register::Plain) => {}
            [only] => self.say(fact.with_required("places", Noun::place(only.clone()))),
            few if few.len() <= MOST_OBJECTIVES_NAMED => {
                self.say(fact.with_required("places", Noun::new(listed(few, "and"), true)));
            }
            _ => self.say(fact),
        }
    }

    /// The troops that a scenario still waited for when it ended.
    fn absentees(&mut self) {
        let field = self.cast.position;
        if field.outcome.is_none() || self.latest_run().played.scenario.script.is_plain() {
            return;
        }
        for side in SideId::BOTH {
            let is_absent = |id: &UnitId| match field.unit(*id).place {
                UnitPlace::Coming(arrival) => arrival != Arrival::OnEvent || self.may_honour(side),
                _ => false,
            };
            let troops: Vec<UnitId> = self.cast.troops(side).filter(is_absent).collect();
            if !troops.is_empty() {
                self.prose.break_off();
                self.say(Fact::new("never_came").with("side", side).with_required("troops", troops));
            }
        }
    }

    /// Where or how the loser's units were lost, if most of them went one way and losses decided the battle.
    fn moral(&mut self) {
        let Some(Outcome { winner: Some(winner), ending: Ending::Broken | Ending::Destroyed }) =
            self.subject.chronicle.outcome()
        else {
            return;
        };
        let side = winner.enemy();
        let mut by_fire = 0;
        let mut in_attacks = 0;
        // One for each unit that was lost in a fight.
        let mut places = Vec::new();
        for deed in self.deeds {
            let Some(clash) = deed.clash() else { continue };
            let is_attacker = clash.attacker.side == side;
            let lost = clash.gone(if is_attacker { &clash.attacker } else { &clash.defender }).len();
            if clash.kind == ClashKind::Fire {
                by_fire += lost;
            } else if is_attacker {
                in_attacks += lost;
            }
            for _ in 0..lost {
                places.push(self.spot(deed.run, clash.defender.square));
            }
        }
        let lost_at = |spot: &NamedSquare| places.iter().filter(|it| it.name == spot.name).count();
        let grave = places.iter().filter(|spot| spot.is_landmark).max_by_key(|spot| lost_at(spot));
        let at_the_grave = grave.map_or(0, lost_at);

        let total = usize::from(self.cast.position.army(side).lost);
        let most = by_fire.max(in_attacks).max(at_the_grave);
        let is_three_fifths = most * 5 >= total * 3;
        if most < FEWEST_FOR_A_MORAL || !is_three_fifths {
            return;
        }
        let fact = Fact::new("moral").with_sides(side).with("lost", total).with("most", most).tag("all", most == total);
        let fact = if most == at_the_grave {
            fact.maybe("place", grave.cloned())
        } else if most == in_attacks {
            fact.tag("attacking", true)
        } else {
            fact.tag("fire", true)
        };
        self.say(fact);
        self.prose.break_off();
    }

    /// Each wing that destroyed any units, as it last fought, with how many.
    pub(super) fn scores(&self) -> Vec<(&Party, usize)> {
        let mut scores = BTreeMap::<WingId, (&Party, usize)>::new();
        for clash in self.deeds.iter().filter_map(Deed::clash) {
            for (party, enemy) in [(&clash.attacker, &clash.defender), (&clash.defender, &clash.attacker)] {
                let destroyed = clash.gone(enemy).len();
                if destroyed > 0
                    && let Some(wing) = party.wing
                {
                    let earlier = scores.get(&wing).map_or(0, |(_, score)| *score);
                    scores.insert(wing, (party, earlier + destroyed));
                }
            }
        }
        scores.into_values().collect()
    }

    /// A dispatch honours only its own side.
    fn may_honour(&self, side: SideId) -> bool {
        self.prose.ours.is_none_or(|ours| ours == side)
    }

    fn is_on_the_field(&self, unit: UnitId) -> bool {
        self.cast.position.unit(unit).place.square().is_some()
    }

    /// The wing that did most, and what was left of the loser.
    fn honours(&mut self) {
        if let Some((party, score)) = self.best_wing() {
            self.say(self.honours_of(party, score));
        }
        if let Some(loser) = self.winner().map(SideId::enemy)
            && self.may_honour(loser)
        {
            self.remnant(loser);
        }
    }

    /// The wing that destroyed more than any other, with how many, if that is enough and the reader knows it.
    fn best_wing(&self) -> Option<(&Party, usize)> {
        let mut scores = self.scores();
        scores.retain(|(party, _)| self.may_honour(party.side));
        scores.cold_sort_by_key(|(_, score)| std::cmp::Reverse(*score));
        let &(party, score) = scores.first()?;
        let enough = if self.cast.by_wings { 3 } else { 2 };
        let is_unrivalled = scores.get(1).is_none_or(|(_, next)| *next < score);
        (score >= enough && is_unrivalled && self.cast.is_known(party)).then_some((party, score))
    }

    fn honours_of(&self, party: &Party, score: usize) -> Fact {
        let mut named = self.cast.named_among(&party.troops);
        named.retain(|id| self.is_on_the_field(*id));
        let mut fact = Fact::new("honours")
            .with("who", party)
            .with("score", score)
            .tag("perished", party.troops.iter().all(|id| self.cast.position.unit(*id).place.is_lost()));
        if party.troops.len() > 1 && named.len() <= MOST_NAMES_IN_THE_BEST_WING {
            fact = fact.with("named", named);
        }
        self.with_verdict(fact, party.side)
    }

    /// All that a side had left, if that is a few units that have names.
    fn remnant(&mut self, side: SideId) {
        let cast = self.cast;
        let left: Vec<UnitId> = cast.troops(side).filter(|id| !cast.position.unit(*id).place.is_lost()).collect();
        // A fresh unit has the name of one that the reader has been told was lost.
        let has_own_name = |id: &UnitId| cast.is_named(*id) && cast.unit(*id).replaces.is_none();
        let is_few = (1..=MOST_MENTIONS).contains(&left.len()) && left.len() <= cast.position.army(side).lost.into();
        if is_few && left.iter().all(has_own_name) {
            self.say(Fact::new("remnant").with("side", side).with("named", left));
        }
    }

    fn sign(&mut self, side: SideId) {
        let cast = self.cast;
        self.prose.end_paragraph();
        self.say(self.with_verdict(Fact::new("valediction"), side));
        let name = cast.writers[side].and_then(|id| cast.unit(id).name.as_deref()).map(|name| general(&tidy(name)));
        let has_succeeded = cast.writers[side].is_none_or(|id| cast.successors.contains(&id))
            && cast.army(side).any(|id| cast.is_general(id) && cast.unit(id).place.is_lost());
        let fact = Fact::new("signature").with("army", Noun::nation(&cast.setup.sides[side].name));
        let signature =
            self.prose.title(fact.with_required("name", name.unwrap_or_default()).tag("succeeded", has_succeeded));
        self.prose.add([Block::Paragraph(signature)]);
    }
}

//! How the battle ended or how it stands, and who came out of it with credit.

use std::collections::BTreeMap;

use super::Teller;
use super::deeds::{Act, Clash, ClashKind, Deed};
use super::fact::{Fact, FactValue};
use super::places::NamedSquare;
use super::voice::Register;
use super::wings::{Party, WingId};
use super::wording::{Noun, general, tidy};
use crate::engine::battle::{Ending, Outcome, SideId, UnitId};
use crate::engine::rules::{Event, Game};
use crate::report::document::Block;
use crate::report::illustrations::Illustration;
use crate::sorting::ColdSort;
use crate::words::listed;

/// More names than this would be a list, and not a mention.
const MOST_MENTIONS: usize = 4;

impl Teller<'_> {
    pub(super) fn outcome(&mut self) {
        let chronicle = self.subject.chronicle;
        let turn = self.last_turn();
        self.heading(Fact::new("heading_outcome").tag("unfinished", chronicle.outcome().is_none()));
        match chronicle.outcome() {
            Some(outcome) => self.verdict(outcome),
            None => {
                self.say(Fact::new("unfinished").with("after", FactValue::Turn(turn)).tag("unbegun", turn == 0));
                if turn > 0 {
                    self.say(self.tally("tally", self.prose.ours.unwrap_or_default()));
                }
            }
        }
        self.objectives();
        self.prospects();
        if !self.is(Register::Plain) {
            self.prose.end_paragraph();
            self.moral();
            self.honours();
        }
        if let Some(side) = self.prose.ours {
            self.sign(side);
        }
        self.notes(|of| of.is_some_and(|of| of > turn));
        if turn > 0 || chronicle.stages().any(|stage| !stage.edits.is_empty()) {
            let has_fallen = SideId::BOTH.into_iter().any(|side| chronicle.latest.position().army(side).lost > 0);
            let fact = Fact::new("caption_end").with("after", FactValue::Turn(turn)).tag("fallen", has_fallen);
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
        let [ours, theirs] = [side, side.enemy()].map(|side| self.cast.position.army(side));
        let fact = Fact::new(topic)
            .with("side", side)
            .with("enemy", side.enemy())
            .with("after", FactValue::Turn(self.last_turn()));
        let counts = [
            ("lost", ours.lost),
            ("total", ours.total()),
            ("other_lost", theirs.lost),
            ("other_total", theirs.total()),
        ];
        counts
            .into_iter()
            .fold(fact, |fact, (slot, count)| fact.with(slot, usize::from(count)))
            .tag("unscathed", ours.lost == 0)
            .tag("bloodless", ours.lost + theirs.lost == 0)
            .tag("level", ours.lost == theirs.lost)
            .tag("cheap", ours.lost * 3 <= theirs.lost)
            .tag("dear", ours.lost * 2 >= ours.total() && ours.lost * 3 > theirs.lost * 2)
    }

    fn verdict(&mut self, Outcome { winner, ending }: Outcome) {
        let stage = &self.subject.chronicle.latest;
        let withdrew = stage.entries().any(|(_, entry)| matches!(entry.event, Event::ArmyMorale { passed: false, .. }));
        let breaks = |side| Game::new(&stage.scenario, stage.position().clone()).losses_to_break(side) == Some(0);
        let topic = match (ending, winner) {
            (Ending::TurnLimit | Ending::Lull, _) | (Ending::Secured, None) => "end_stopped",
            (_, None) => "end_ruin",
            (Ending::Destroyed, _) => "end_destroyed",
            (Ending::Secured, _) => "end_secured",
            (Ending::Broken, _) if withdrew => "end_withdrew",
            (Ending::Broken, Some(winner)) if breaks(winner) => "end_both_broke",
            (Ending::Broken, _) => "end_broken",
        };
        // It is told from the loser's side.
        let side = winner.map_or(self.prose.ours.unwrap_or_default(), SideId::enemy);
        let fact = self.tally(topic, side).tag("drawn", winner.is_none()).tag("lull", ending == Ending::Lull);
        let prize = if let [only] = &self.prizes()[..] { Some(only.clone()) } else { None };
        self.say(
            fact.tag("destroyed", ending == Ending::Destroyed).maybe("place", prize.filter(|_| self.latest().0 == 0)),
        );
        self.prose.break_off();
        match winner {
            Some(winner) if ["end_broken", "end_destroyed"].contains(&topic) => self.say(self.tally("cost", winner)),
            Some(winner) => self.say(self.tally("tally", winner)),
            None => self.say(self.tally("tally", side)),
        }
    }

    fn objectives(&mut self) {
        let stage = self.latest();
        let field = self.cast.position;
        // An army that has fled holds nothing, whatever the last square it stood in.
        let fled = field.outcome.filter(|it| matches!(it.ending, Ending::Broken | Ending::Destroyed));
        let counts =
            |side: &SideId| stage.1.scenario.has_objectives() && fled.is_none_or(|it| it.winner == Some(*side));
        let is_told = !self.is(Register::Plain)
            && self.prizes().len() == 1
            && stage.0 == 0
            && field.outcome.is_some_and(|it| fled.is_none() && it.winner.is_some());
        for side in SideId::BOTH.into_iter().filter(counts).filter(|_| !is_told) {
            let held = Vec::from_iter(field.grid().squares().filter(|square| field.holder(*square) == Some(side)));
            let is_seized =
                |deed: &Deed| matches!(&deed.act, Act::Seizure { party, .. } if held.contains(&party.square));
            let is_kept = stage.0 == 0 && !self.deeds.iter().any(is_seized);
            let fact = Fact::new("held").with("side", side).with("count", held.len()).tag("kept", is_kept);
            let fact = fact.tag("unfinished", field.outcome.is_none());
            // The reader has only now been told of its capture.
            let is_news = |deed: &Deed| deed.turn == self.last_turn() && is_seized(deed);
            match &Vec::from_iter(held.iter().map(|square| self.spot(stage, *square)))[..] {
                [] => {}
                [_] if !self.is(Register::Plain) && self.deeds.iter().any(is_news) => {}
                [only] => self.say(fact.telling("places", Noun::place(only.name.clone()))),
                few if few.len() <= 3 => {
                    self.say(fact.telling("places", Noun::new(listed(few.iter().map(|it| &it.name), "and"), true)))
                }
                _ => self.say(fact),
            }
        }
    }

    /// Where or how the loser's units were lost, if most of them went one way.
    fn moral(&mut self) {
        let Some(side) = self.subject.chronicle.outcome().and_then(|outcome| outcome.winner).map(SideId::enemy) else {
            return;
        };
        let gone = self.deeds.iter().filter_map(|deed| Some((deed, deed.clash()?))).flat_map(|(deed, clash)| {
            let own = [&clash.attacker, &clash.defender].into_iter().filter(move |party| party.side == side);
            own.flat_map(|party| clash.gone(party)).map(move |_| (deed, clash))
        });
        let gone = Vec::from_iter(gone);
        let total = usize::from(self.cast.position.army(side).lost);
        let place = |(deed, clash): &(&Deed, &Clash)| self.spot(deed.stage, clash.defender.square);
        let at = |spot: &NamedSquare| gone.iter().filter(|it| place(it).name == spot.name).count();
        let grave = gone.iter().map(place).filter(|spot| spot.is_landmark).max_by_key(at);
        let count = |wanted: &dyn Fn(&Clash) -> bool| gone.iter().filter(|(_, clash)| wanted(clash)).count();
        let fact = Fact::new("moral").with("side", side).with("enemy", side.enemy()).with("lost", total);
        let causes = [
            (count(&|it| it.manner == ClashKind::Fire), fact.clone().tag("fire", true)),
            (
                count(&|it| it.manner != ClashKind::Fire && it.attacker.side == side),
                fact.clone().tag("attacking", true),
            ),
            (grave.as_ref().map_or(0, at), fact.maybe("place", grave)),
        ];
        let chief = causes
            .into_iter()
            .max_by_key(|(count, _)| *count)
            .filter(|(count, _)| *count >= 3 && count * 5 >= total * 3);
        if let Some((count, fact)) = chief {
            self.say(fact.with("most", count).tag("all", count == total));
            self.prose.break_off();
        }
    }

    /// Each wing that destroyed any units, as it last fought, with how many.
    pub(super) fn scores(&self) -> Vec<(&Party, usize)> {
        let mut scores = BTreeMap::<WingId, (&Party, usize)>::new();
        for clash in self.deeds.iter().filter_map(Deed::clash) {
            for (party, enemy) in [(&clash.attacker, &clash.defender), (&clash.defender, &clash.attacker)] {
                if let (Some(wing), count @ 1..) = (party.wing, clash.gone(enemy).len()) {
                    let score = scores.entry(wing).or_insert((party, 0));
                    *score = (party, score.1 + count);
                }
            }
        }
        scores.into_values().collect()
    }

    /// The wing that did most, and what became of the units that have names.
    fn honours(&mut self) {
        let cast = self.cast;
        let ours = self.prose.ours;
        let is_ours = |side| ours.is_none_or(|ours| ours == side);
        let mut scores = Vec::from_iter(
            self.scores().into_iter().filter(|(it, _)| is_ours(it.side)).map(|(it, score)| (it.clone(), score)),
        );
        scores.cold_sort_by_key(|(_, score)| std::cmp::Reverse(*score));
        let is_clear = |score: usize| {
            score >= if cast.by_wings { 3 } else { 2 } && scores.get(1).is_none_or(|next| next.1 < score)
        };
        let best = scores.first().filter(|(party, score)| is_clear(*score) && self.is_known(party));
        let stands = |id: &UnitId| cast.position.unit(*id).place.square().is_some();
        if let Some((party, score)) = best {
            let fact = self.with_verdict(Fact::new("honours").with("who", party).with("score", *score), party.side);
            let named =
                party.troops.iter().copied().filter(|id| cast.is_named(*id) && party.troops.len() > 1 && stands(id));
            let named = Vec::from_iter(named);
            self.say(
                fact.tag("perished", !party.troops.iter().any(stands))
                    .maybe("named", (named.len() <= 2).then_some(named)),
            );
        }
        let parties = || self.deeds.iter().filter_map(Deed::clash).flat_map(|it| [&it.attacker, &it.defender]);
        let has_fought = |id: &UnitId| parties().any(|party| party.troops.contains(id));
        let loser = cast.position.outcome.and_then(|it| it.winner).map_or(SideId::Second, SideId::enemy);
        for side in [loser.enemy(), loser].into_iter().filter(|side| is_ours(*side) && cast.position.outcome.is_some())
        {
            let is_told = |id: &UnitId| best.is_some_and(|(party, _)| party.troops.contains(id));
            let named = cast.troops(side).filter(|id| cast.is_named(*id) && stands(id) && !is_told(id));
            let (fought, idle): (Vec<UnitId>, Vec<UnitId>) = named.partition(has_fought);
            let is_remnant =
                fought.len() == usize::from(cast.position.army(side).present) && cast.position.army(side).lost > 0;
            for (topic, units) in [("survivors", fought), ("idle", idle)] {
                if (1..=MOST_MENTIONS).contains(&units.len()) && self.has_begun() {
                    let is_whole = units.iter().all(|id| cast.position.unit(*id).health.damage() == 0);
                    let fact = self
                        .with_verdict(Fact::new(topic).with("side", side), side)
                        .tag("remnant", is_remnant && side == loser);
                    self.say(
                        fact.tag("battered", units.iter().all(|id| cast.position.unit(*id).health.damage() > 0))
                            .tag("whole", is_whole)
                            .with("named", units),
                    );
                }
            }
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
            self.prose.title(fact.telling("name", name.unwrap_or_default()).tag("succeeded", has_succeeded));
        self.prose.add([Block::Paragraph(signature)]);
    }
}

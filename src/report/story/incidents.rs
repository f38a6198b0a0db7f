//! Every deed but a fight: a general's fall, an objective taken, a march, a stroke of chance.

use super::Teller;
use super::deeds::{Act, ClashKind, Deed};
use super::dice::{faces, needing};
use super::fact::{Fact, FactValue};
use super::voice::Register;
use super::wings::Party;
use super::wording::{Noun, tidy};
use crate::engine::battle::{Arm, Fate, LandForm, Posture, SideId, Square, Terrain, UnitId};
use crate::engine::history::RolledEvent;
use crate::engine::rules::{Effect, Event, EventTable, Loss, LossPhase, RandomEvent};
use crate::report::course::steps;

impl Teller<'_> {
    /// False if there was nothing to say of it.
    pub(super) fn deed(&mut self, at: usize) -> bool {
        let deed = &self.deeds[at];
        let fact = |topic| Fact::of(topic, &deed.span).with("turn", FactValue::Turn(deed.turn));
        match &deed.act {
            Act::Clash(clash) => self.clash(at, clash),
            Act::Fall { .. } if self.is_told_with_last(at) => {}
            Act::Fall { loss, host } => self.fall(at, *loss, host.as_ref()),
            Act::Seizure { party, was_held } => self.say(self.seizure(at, party, *was_held)),
            Act::March { party, to, joined, merged, .. } => {
                self.say(self.march(deed, party, *to, joined.as_ref()).tag("absorbs", party.wing == *merged));
            }
            Act::Posting { general, host } => self.say(fact("posting").telling("general", *general).with("who", host)),
            Act::Succession { general, host } => {
                let side = host.side;
                let earlier =
                    self.cast.successors.range(..general).filter(|id| self.cast.unit(**id).side == side).count();
                let is_writer = self.prose.ours.is_some_and(|ours| self.cast.writers[ours] == Some(*general));
                let fact = fact("succession").with("side", side).with("who", host).tag("me", is_writer);
                let is_prompt = self.deeds[..at]
                    .iter()
                    .rev()
                    .take_while(|it| it.turn == deed.turn)
                    .any(|it| matches!(it.act, Act::Fall { .. }));
                self.say(
                    fact.tag("prompt", is_prompt)
                        .tag("again", earlier > 0)
                        .with("place", self.spot(deed.stage, host.square)),
                );
            }
            Act::Arrival { side, units, square } => {
                let (generals, troops): (Vec<UnitId>, Vec<UnitId>) =
                    units.iter().partition(|id| self.cast.is_general(**id));
                let is_first = !self.deeds[..at]
                    .iter()
                    .any(|it| matches!(it.act, Act::Arrival { side: whose, .. } if whose == *side));
                let is_army = is_first && self.opening().army(*side).present == 0;
                let is_all = units.iter().filter(|id| !self.cast.is_general(**id)).count()
                    == usize::from(self.opening().army(*side).coming);
                let fact =
                    fact("arrival").with("side", *side).tag("army", is_army).tag("all", is_all).tag("more", !is_first);
                let fact = fact.with("place", self.spot(deed.stage, *square));
                // The reader has had the list of an army that was all still to come.
                self.say(match is_army && is_all {
                    true => fact,
                    false => fact.telling("troops", troops).telling("general", generals),
                });
            }
            Act::Chance { side, event, victim, entry, .. } => {
                return self.chance(deed, *side, &deed.stage.1.scenario.rules.events[*event], victim.as_ref(), entry);
            }
            Act::Other(entry, party) => return self.other(at, entry, party.as_ref()),
            Act::Edits => return false,
        }
        true
    }

    /// Generals who are taken together are told of together.
    pub(super) fn is_told_with_last(&self, at: usize) -> bool {
        let fate = |at: usize| match self.deeds[at].act {
            Act::Fall { loss, .. } => Some((loss.square, loss.fate)),
            _ => None,
        };
        at > 0
            && self.deeds[at - 1].span.end == self.deeds[at].span.start
            && fate(at).is_some()
            && fate(at) == fate(at - 1)
    }

    fn fall(&mut self, at: usize, loss: Loss, host: Option<&Party>) {
        let deed = &self.deeds[at];
        let side = self.cast.unit(loss.unit).side;
        let with =
            (at + 1..self.deeds.len()).take_while(|next| self.is_told_with_last(*next)).map(|next| &self.deeds[next]);
        let fallen = |deed: &Deed| if let Act::Fall { loss, .. } = deed.act { Some(loss.unit) } else { None };
        let generals: Vec<UnitId> = [deed].into_iter().chain(with).filter_map(fallen).collect();
        let cause = deed.cause.and_then(|cause| self.deeds[cause].clash());
        let fact = Fact::of("fall", &(deed.span.start..deed.span.start + generals.len())).with("side", side);
        self.prose.break_off();
        self.say(
            fact.telling("general", generals)
                .maybe("who", host)
                .with("place", self.spot(deed.stage, loss.square))
                .tag("captured", loss.fate == Fate::Captured)
                .tag("panic", loss.phase == LossPhase::Event)
                .tag("alone", loss.phase == LossPhase::Move)
                .tag("fire", cause.is_some_and(|clash| clash.manner == ClashKind::Fire))
                .tag("leading", cause.is_some_and(|it| it.manner != ClashKind::Fire && it.attacker.side == side))
                .tag("successor", self.cast.successors.contains(&loss.unit)),
        );
        let peril = |entry: &&RolledEvent| matches!(entry.event, Event::Peril { general, fell: true, .. } if general == loss.unit);
        let Some(step) = steps(self.subject.chronicle).find(|step| step.turn.number == deed.turn) else { return };
        let is_first =
            !self.deeds[..at].iter().any(|it| matches!(it.act, Act::Fall { loss, .. } if loss.fate != Fate::Captured));
        if let Some(entry) = step.turn.entries.iter().find(peril).filter(|_| is_first || !self.plot.in_full.is_empty())
        {
            let needed = deed.stage.1.scenario.rules.settings.commander_falls_on;
            let fact = Fact::of("dice_peril", &deed.span)
                .with("turn", FactValue::Turn(deed.turn))
                .with("dice", faces(&entry.dice));
            self.remark_on_dice(fact.with("needed", needed.to_string()).tag("exact", needed == 6));
        }
        let end = &step.turn.end;
        let others = end.units().filter(|(_, it)| it.side == side && it.is_general() && !it.place.is_lost());
        if others.count() == 0 && end.outcome.is_none() {
            let is_replaced = |it: &Deed| matches!(&it.act, Act::Succession { host, .. } if host.side == side);
            let is_for_good = !self.deeds[at..].iter().any(is_replaced) && self.cast.writers[side].is_none();
            self.say(Fact::of("leaderless", &deed.span).with("side", side).tag("for_good", is_for_good));
        }
    }

    fn seizure(&self, at: usize, party: &Party, was_held: bool) -> Fact {
        let deed = &self.deeds[at];
        let is_here = |it: &&Deed| matches!(&it.act, Act::Seizure { party: other, .. } if other.square == party.square);
        let earlier = Vec::from_iter(self.deeds[..at].iter().filter(is_here));
        let changes = earlier.iter().filter(|it| matches!(it.act, Act::Seizure { was_held: true, .. })).count() + 1;
        let had_it =
            earlier.len() > 1 || !earlier.is_empty() && self.opening().holder(party.square) == Some(party.side);
        Fact::of("seizure", &deed.span)
            .with("who", party)
            .with("side", party.side)
            .with("enemy", party.side.enemy())
            .telling("place", self.spot(deed.stage, party.square))
            .maybe("turn", deed.cause.is_none().then_some(FactValue::Turn(deed.turn)))
            .maybe("changes", (was_held && changes > 2).then_some(changes))
            .tag("known_who", self.is_known(party))
            .tag("fought", deed.cause.is_some())
            .tag("wrested", was_held)
            .tag("regained", had_it && was_held)
    }

    fn march(&self, deed: &Deed, party: &Party, to: Square, joined: Option<&Party>) -> Fact {
        let grid = deed.stage.1.opening.grid();
        let edge = deed.stage.1.scenario.sides[party.side].edge;
        let from = self.spot(deed.stage, party.square);
        let place = self.spot(deed.stage, to);
        let [was, now] = [party.square, to].map(|square| grid.depth(square, edge));
        let opening = &deed.stage.1.opening;
        let is_same = from.name == place.name;
        let is_worth_holding =
            opening.going(party.square).is(LandForm::COVER) || opening.ground(party.square).has(Terrain::Objective);
        Fact::of(if joined.is_some() && !party.troops.is_empty() { "junction" } else { "march" }, &deed.span)
            .with("who", party)
            .maybe("whom", joined)
            .with("turn", FactValue::Turn(deed.turn))
            .tag("within", is_same)
            .maybe("from", Some(from).filter(|_| is_worth_holding && !is_same))
            .with("place", place)
            .tag("horse", self.cast.is_all(&party.troops, Arm::Cavalry))
            .tag("forward", now > was)
            .tag("back", now < was)
    }

    /// In the player's own sentence if it has one, and then by what it did.
    fn chance(
        &mut self,
        deed: &Deed,
        side: SideId,
        event: &RandomEvent,
        victim: Option<&Party>,
        entry: &RolledEvent,
    ) -> bool {
        let names = [side, side.enemy()].map(|it| Noun::nation(&self.cast.setup.sides[it].name).subject);
        let names = [names[0].as_str(), names[1].as_str()];
        let fact = |topic| Fact::of(topic, &deed.span).with("turn", FactValue::Turn(deed.turn)).with("side", side);
        let is_the_sources =
            EventTable::default().rows().iter().any(|it| (&it.name, it.effect) == (&event.name, event.effect));
        let is_roll = matches!(entry.event, Event::Fortune { .. });
        let named = fact("chance").telling("event", tidy(&event.name)).maybe("effect", event.consequence(names));
        let mut is_told = true;
        match event.told(names).map(|sentence| tidy(&sentence)) {
            _ if !is_roll => {}
            Some(sentence) if self.prose.is_fresh(&sentence) && !self.is(Register::Dispatch) => {
                self.say(fact("own_event").telling("sentence", sentence));
            }
            _ if self.is(Register::Dispatch) && victim.is_some() => is_told = false,
            _ if !is_the_sources => self.say(named),
            _ if event.effect == Effect::Command => self.say(fact("command_mood").tag("inspired", event.amount > 0)),
            _ if event.effect == Effect::Indisposed && deed.stage.1.scenario.rules.settings.commanders => {
                self.say(fact("indisposed"))
            }
            _ => is_told = false,
        }
        let topic = match event.effect {
            Effect::Panic if !deed.losses().is_empty() => Some("panic"),
            Effect::Confusion => Some("confusion"),
            Effect::FreeActivation => Some("free_action"),
            Effect::Speech => Some("speech"),
            _ => None,
        };
        if let Some((topic, victim)) = topic.zip(victim) {
            let points =
                deed.losses().iter().filter(|it| it.fate == Fate::Damaged).map(|it| usize::from(it.points)).sum();
            let fact =
                Fact::of(topic, &deed.span).with("who", victim).with("side", victim.side).tag("source", is_the_sources);
            let fact =
                fact.with("place", self.spot(deed.stage, victim.square)).telling("lost", Vec::from_iter(deed.gone()));
            self.say(fact.maybe("points", Some::<usize>(points).filter(|it| *it > 0)));
            self.epitaph(deed);
            is_told = true;
        }
        if is_told && is_roll && self.plot.in_full.contains(&deed.turn) {
            self.noted(format!("turn {}: {}, on {}", deed.turn, tidy(&event.name), faces(&entry.dice)));
        }
        is_told
    }

    fn other(&mut self, at: usize, RolledEvent { event, dice }: &RolledEvent, party: Option<&Party>) -> bool {
        let deed = &self.deeds[at];
        let fact = |topic| Fact::of(topic, &deed.span).with("turn", FactValue::Turn(deed.turn)).maybe("who", party);
        let river = || self.gazetteers[deed.stage.0].river.clone().unwrap_or_else(|| "the river".to_owned());
        let (fact, rolled) = match *event {
            Event::Command { side, .. } => {
                self.say(
                    fact("initiative")
                        .with("side", side)
                        .with("enemy", side.enemy())
                        .tag("passed", self.was_passed(deed)),
                );
                self.noted(self.dice_of_command(deed.turn, side));
                self.prose.break_off();
                return true;
            }
            Event::ArmyMorale { side, throw, passed } => {
                let is_test = |it: &&Deed| matches!(it.act, Act::Other(it, _) if matches!(it.event, Event::ArmyMorale { side: whose, .. } if whose == side));
                let tests = self.deeds[..at].iter().filter(is_test).count();
                let fact = fact(if passed { "morale_held" } else { "morale_failed" }).with("side", side);
                (fact.maybe("tests", (tests > 0).then_some(tests)), Some(needing(dice, throw)))
            }
            Event::Search { side, found, .. } => {
                (fact("search").with("side", side).with("river", river()).tag("found", found), Some(faces(dice)))
            }
            Event::Wade { throw, across: false, .. } => {
                (fact("floundered").with("river", river()), Some(needing(dice, throw)))
            }
            Event::Rally { restored, .. } => {
                (fact("rally").maybe("points", (restored > 0).then_some(usize::from(restored))), Some(faces(dice)))
            }
            Event::Posture { posture, .. } => (fact("posture").tag("ring", posture == Posture::Ring), None),
            _ => return false,
        };
        let is_decisive = fact.topic == "morale_failed";
        self.say(fact);
        if let Some(rolled) = rolled.filter(|_| is_decisive || self.plot.in_full.contains(&deed.turn)) {
            let fact = Fact::of("dice_roll", &deed.span).with("turn", FactValue::Turn(deed.turn));
            self.remark_on_dice(fact.with("throw", rolled).tag("morale", is_decisive));
        }
        true
    }

    fn was_passed(&self, deed: &Deed) -> bool {
        let turn = deed.stage.1.turns.iter().filter(|turn| turn.number == deed.turn);
        turn.flat_map(|turn| &turn.entries).any(|entry| matches!(entry.event, Event::Pass { .. }))
    }
}

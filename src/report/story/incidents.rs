//! Every deed but a fight: a general's fall, an objective taken, a march, a stroke of chance.

use super::Teller;
use super::compass::compass;
use super::deeds::{Act, ArrivalKind, ClashKind, Deed, damage};
use super::dice::{faces, needed};
use super::fact::Fact;
use super::voice::Register;
use super::wings::Party;
use super::wording::{Noun, tidy};
use crate::engine::battle::{Arm, Edge, Fate, Posture, SideId, Square, Terrain, UnitId};
use crate::engine::history::{PlayedTurn, RolledEvent};
use crate::engine::rules::{Effect, Event, EventSource, EventTable, Loss, LossPhase, Movement, RandomEvent};
use crate::sorting::ColdSort;
use crate::words::Worded;

impl Teller<'_> {
    /// False if there was nothing to say of it.
    pub(super) fn deed(&mut self, at: usize) -> bool {
        let deed = &self.deeds[at];
        match &deed.act {
            Act::Clash(clash) => self.clash(at, clash),
            Act::Fall { .. } if self.is_told_with_last(at) => {}
            Act::Fall { loss, host } => self.fall(at, *loss, host.as_ref()),
            Act::Seizure { party, was_held } => self.say(self.seizure(at, party, *was_held)),
            Act::March { party, to, joined, merged, .. } => {
                self.say(self.march(deed, party, *to, joined.as_ref()).tag("absorbs", party.wing == *merged));
            }
            Act::Posting { general, host } => {
                self.say(deed.dated_fact("posting").with_required("general", *general).with("who", host));
            }
            Act::Succession { general, host } => self.say(self.succession(at, *general, host)),
            Act::Arrival { side, units, square, kind } => self.say(self.arrival(at, *side, units, *square, *kind)),
            Act::Exit(party) => self.exit(at, party),
            Act::Turnabout(prize, news) => self.say(self.turnabout(deed, prize, *news)),
            Act::Rule(firing) => return self.special_rule(deed, firing),
            Act::Chance { side, event: EventSource::Random(event), victim, entry, .. } => {
                let event = &deed.run.played.scenario.rules.events[*event];
                return self.chance(deed, *side, event, victim.as_ref(), entry);
            }
            Act::Chance { event: EventSource::Rule(rule), victim, .. } => {
                let effect = deed.run.played.scenario.script.rules[rule.index()].effect;
                let Some(fact) = victim.as_ref().and_then(|victim| self.effect_on(victim, deed, effect)) else {
                    return false;
                };
                self.say(fact);
            }
            Act::Other(entry, party) => return self.other(at, entry, party.as_ref()),
            Act::Edits => return false,
        }
        true
    }

    fn succession(&self, at: usize, general: UnitId, host: &Party) -> Fact {
        let deed = &self.deeds[at];
        let side = host.side;
        let is_again = self.cast.successors.range(..general).any(|id| self.cast.unit(*id).side == side);
        let is_writer = self.prose.ours.is_some_and(|ours| self.cast.writers[ours] == Some(general));
        let last_told = self.plot.told.range(..at).next_back().map(|last| &self.deeds[*last]);
        let last_fallen = last_told.filter(|last| last.turn == deed.turn).and_then(Deed::fall);
        deed.dated_fact("succession")
            .with("side", side)
            .with("who", host)
            .with("place", self.spot(deed.run, host.square))
            .tag("me", is_writer)
            .tag("prompt", last_fallen.is_some_and(|loss| self.cast.unit(loss.unit).side == side))
            .tag("again", is_again)
    }

    fn arrival(&self, at: usize, side: SideId, units: &[UnitId], square: Square, kind: ArrivalKind) -> Fact {
        let deed = &self.deeds[at];
        let (generals, troops) = self.cast.generals_and_troops(units);
        let at_the_start = self.opening().army(side);
        let is_alike =
            |it: &Deed| matches!(it.act, Act::Arrival { kind: its, .. } if its == kind) && it.is_arrival_of(side);
        let is_army = at_the_start.present == 0 && !self.deeds[..at].iter().any(|it| it.is_arrival_of(side));
        let is_all = troops.len() == usize::from(at_the_start.coming);
        let topic = match kind {
            ArrivalKind::Expected => "arrival",
            ArrivalKind::Ambush => "ambush",
            ArrivalKind::Return => "replacement",
        };
        let mut fact = deed
            .dated_fact(topic)
            .with("side", side)
            .with("place", self.spot(deed.run, square))
            .tag("army", is_army)
            .tag("all", is_all)
            .tag("more", self.deeds[..at].iter().any(is_alike));
        if kind == ArrivalKind::Expected && !troops.is_empty() {
            if let Some(edge) = self.foreign_edge(deed, side) {
                fact = fact.with_required("way", compass(edge));
            } else if is_army && is_all {
                // The reader has had the list of an army that was all still to come.
                return fact;
            }
        }
        fact.with_required("troops", troops).with_required("general", generals)
    }

    /// The edge that all of an arrival came on at, if it is not their own.
    pub(super) fn foreign_edge(&self, deed: &Deed, side: SideId) -> Option<Edge> {
        let Act::Arrival { units, .. } = &deed.act else { return None };
        let mut squares = Vec::new();
        for event in self.reported_turn(deed.turn)?.events() {
            if let Event::Arrival { unit, square } = event
                && units.contains(&unit)
            {
                squares.push(square);
            }
        }
        let played = deed.run.played;
        let is_at = |edge: &Edge| squares.iter().all(|square| played.opening.grid().depth(*square, *edge) == 0);
        if is_at(&played.scenario.sides[side].edge) { None } else { Edge::ALL.iter().copied().find(is_at) }
    }

    /// Generals who are taken together are told of together.
    pub(super) fn is_told_with_last(&self, at: usize) -> bool {
        let Some(last) = self.deeds[..at].last() else { return false };
        let deed = &self.deeds[at];
        let (Some(last_loss), Some(loss)) = (last.fall(), deed.fall()) else { return false };
        let is_alike = last_loss.square == loss.square && last_loss.fate == loss.fate;
        is_alike && last.span.end == deed.span.start
    }

    fn fall(&mut self, at: usize, loss: Loss, host: Option<&Party>) {
        let deed = &self.deeds[at];
        let side = self.cast.unit(loss.unit).side;
        let companions = (at + 1..self.deeds.len()).take_while(|next| self.is_told_with_last(*next)).count();
        let together = &self.deeds[at..=at + companions];
        let mut generals: Vec<UnitId> = together.iter().filter_map(Deed::fall).map(|loss| loss.unit).collect();
        generals.cold_sort_by_key(|id| std::cmp::Reverse(self.cast.position.unit(*id).rank));
        let cause = deed.cause.and_then(|cause| self.deeds[cause].clash());
        let is_engulfed = deed.cause.is_some_and(|cause| self.deeds[cause].firing().is_some());
        let fact = Fact::of("fall", &(deed.span.start..deed.span.start + generals.len()))
            .with("side", side)
            .with_required("general", generals)
            .maybe("who", host)
            .with("place", self.spot(deed.run, loss.square))
            .tag("captured", loss.fate == Fate::Captured)
            .tag("panic", loss.phase == LossPhase::Event && !is_engulfed)
            .tag("engulfed", is_engulfed)
            .tag("alone", loss.phase == LossPhase::Move)
            .tag("fire", cause.is_some_and(|clash| clash.kind == ClashKind::Fire))
            .tag("leading", cause.is_some_and(|it| it.kind != ClashKind::Fire && it.attacker.side == side))
            .tag("successor", self.cast.successors.contains(&loss.unit));
        self.prose.break_off();
        self.say(fact);

        if let Some(reported) = self.reported_turn(deed.turn) {
            self.remark_on_peril(at, loss.unit, reported.turn);
            self.leaderless(at, side, reported.turn);
        }
    }

    /// The die that felled a general. A story gives only the first.
    fn remark_on_peril(&mut self, at: usize, fallen: UnitId, turn: &PlayedTurn) {
        let is_first = !self.deeds[..at].iter().any(Deed::is_fall_in_action);
        if !is_first && !self.is_blow_by_blow() {
            return;
        }
        let is_fatal = |event| matches!(event, Event::Peril { general, fell: true, .. } if general == fallen);
        let Some(entry) = turn.entries.iter().find(|entry| is_fatal(entry.event)) else { return };
        let deed = &self.deeds[at];
        let needed = deed.run.played.scenario.rules.settings.commander_falls_on;
        let fact = deed.dated_fact("dice_peril").with("dice", faces(&entry.dice));
        self.remark_on_dice(fact.with("needed", usize::from(needed)).tag("exact", needed == 6));
    }

    /// Says so if a side has to fight on with no general after this turn.
    fn leaderless(&mut self, at: usize, side: SideId, turn: &PlayedTurn) {
        let has_general = turn.end.units().any(|(_, it)| it.side == side && it.is_general() && !it.place.is_lost());
        if has_general || turn.end.outcome.is_some() {
            return;
        }
        let is_replaced = |it: &Deed| matches!(&it.act, Act::Succession { host, .. } if host.side == side);
        let is_for_good = !self.deeds[at..].iter().any(is_replaced) && self.cast.writers[side].is_none();
        self.say(Fact::of("leaderless", &self.deeds[at].span).with("side", side).tag("for_good", is_for_good));
    }

    fn seizure(&self, at: usize, party: &Party, was_held: bool) -> Fact {
        let deed = &self.deeds[at];
        let earlier: Vec<&Deed> = self.deeds[..at].iter().filter(|it| it.seized() == Some(party.square)).collect();
        let changes = earlier.iter().filter(|it| it.is_wresting()).count() + 1;
        let had_it = match earlier.len() {
            0 => false,
            1 => self.opening().last_in(party.square) == Some(party.side),
            _ => true,
        };
        let is_fought = deed.cause.is_some();
        let fight = deed.cause.and_then(|cause| self.deeds[cause].clash());
        let has_fallen_back = fight.is_some_and(|clash| clash.moved(party, Movement::FallBack) == Some(party.square));
        let fact = if is_fought { Fact::of("seizure", &deed.span) } else { deed.dated_fact("seizure") };
        fact.with("who", party)
            .with_sides(party.side)
            .with_required("place", self.spot(deed.run, party.square))
            .maybe("changes", (was_held && changes > 2).then_some(changes))
            .tag("known_who", self.cast.is_known(party))
            .tag("fought", is_fought)
            .tag("retreating", has_fallen_back)
            .tag("wrested", was_held)
            .tag("regained", had_it && was_held)
    }

    fn march(&self, deed: &Deed, party: &Party, to: Square, joined: Option<&Party>) -> Fact {
        let played = deed.run.played;
        let grid = played.opening.grid();
        let edge = played.scenario.sides[party.side].edge;
        let from = self.spot(deed.run, party.square);
        let place = self.spot(deed.run, to);
        let is_within = from.name == place.name;
        let is_by_road = is_within && place.terrain == Some(Terrain::Road);
        let gives_up_ground = deed.run.is_worth_holding(party.square) && !is_within;
        let topic = if joined.is_some() && !party.troops.is_empty() { "junction" } else { "march" };
        deed.dated_fact(topic)
            .with("who", party)
            .maybe("whom", joined)
            .maybe("from", gives_up_ground.then_some(from))
            .with("place", place)
            .tag("within", is_within)
            .tag("by_road", is_by_road)
            .tag("horse", self.cast.is_all(&party.troops, Arm::Cavalry))
            .tag("forward", grid.is_beyond(to, party.square, edge))
            .tag("back", grid.is_beyond(party.square, to, edge))
    }

    /// In the player's own sentence if it has one, and then by what it did. False if there was nothing to say.
    fn chance(
        &mut self,
        deed: &Deed,
        side: SideId,
        event: &RandomEvent,
        victim: Option<&Party>,
        entry: &RolledEvent,
    ) -> bool {
        // An event's second victim is a deed of its own, but the event is announced only once.
        let is_roll = matches!(entry.event, Event::Fortune { .. });
        let mut is_told = !is_roll;
        if is_roll && let Some(fact) = self.announcement(deed, side, event, victim.is_some()) {
            self.say(fact);
            is_told = true;
        }
        if let Some(victim) = victim
            && let Some(fact) = self.effect_on(victim, deed, event.effect)
        {
            self.say(fact.tag("source", is_standard(event)));
            self.epitaph(deed);
            is_told = true;
        }
        if is_told && is_roll && self.plot.in_full.contains(&deed.turn) {
            let fact = deed.dated_fact("dice_event").with("event", tidy(&event.name));
            self.remark_on_dice(fact.with("dice", faces(&entry.dice)));
        }
        is_told
    }

    /// That a random event came about, unless what it did to its victim will say enough.
    fn announcement(&self, deed: &Deed, side: SideId, event: &RandomEvent, has_victim: bool) -> Option<Fact> {
        let names = [side, side.enemy()].map(|it| Noun::nation(&self.cast.setup.sides[it].name).subject);
        let names = [names[0].as_str(), names[1].as_str()];
        let fact = |topic| deed.dated_fact(topic).with("side", side);

        if self.is(Register::Dispatch) {
            if has_victim {
                return None;
            }
        } else if let Some(sentence) = event.sentence_for(names).map(|sentence| tidy(&sentence))
            && self.prose.is_fresh(&sentence)
        {
            return Some(fact("own_event").with_required("sentence", sentence));
        }
        if !is_standard(event) {
            return Some(
                fact("chance").with_required("event", tidy(&event.name)).maybe("effect", event.consequence(names)),
            );
        }
        match event.effect {
            Effect::Command => Some(fact("command_mood").tag("inspired", event.amount > 0)),
            Effect::Indisposed if deed.run.played.scenario.rules.settings.commanders => Some(fact("indisposed")),
            _ => None,
        }
    }

    fn effect_on(&self, victim: &Party, deed: &Deed, effect: Effect) -> Option<Fact> {
        let topic = match effect {
            Effect::Panic if !deed.losses().is_empty() => "panic",
            Effect::Confusion => "confusion",
            Effect::FreeActivation => "free_action",
            Effect::Speech => "speech",
            _ => return None,
        };
        let points = damage(deed.losses().iter());
        let fact = Fact::of(topic, &deed.span)
            .with("who", victim)
            .with("side", victim.side)
            .with("place", self.spot(deed.run, victim.square))
            .with_required("lost", deed.gone().collect::<Vec<_>>())
            .maybe("points", (points > 0).then_some(points));
        Some(fact)
    }

    /// False if there was nothing to say.
    fn other(&mut self, at: usize, RolledEvent { event, dice }: &RolledEvent, party: Option<&Party>) -> bool {
        let deed = &self.deeds[at];
        let fact = |topic| deed.dated_fact(topic).maybe("who", party);
        let river = || self.gazetteers[deed.run.era].river.as_deref().unwrap_or("the river");
        let (fact, throw) = match *event {
            Event::Command { side, modifier, wings } => {
                self.say(fact("initiative").with_sides(side).tag("passed", has_pass_in_turn(deed)));
                self.remark_on_dice(self.dice_of_command(deed, side, dice, modifier, wings));
                self.prose.break_off();
                return true;
            }
            Event::ArmyMorale { side, throw, passed } => {
                let tests = morale_tests(&self.deeds[..at], side);
                let fact = fact(if passed { "morale_held" } else { "morale_failed" }).with("side", side);
                (fact.maybe("tests", (tests > 0).then_some(tests)), Some(throw))
            }
            Event::Search { side, found, .. } => {
                (fact("search").with("side", side).with("river", river()).tag("found", found), None)
            }
            Event::Wade { throw, across: false, .. } => (fact("floundered").with("river", river()), Some(throw)),
            Event::Rally { restored, .. } => {
                (fact("rally").maybe("points", (restored > 0).then_some(usize::from(restored))), None)
            }
            Event::Exhausted { side } => {
                let is_second =
                    self.deeds[..at].iter().any(|it| it.other_event() == Some(Event::Exhausted { side: side.enemy() }));
                (fact("exhausted").with("side", side).tag("both", is_second), None)
            }
            Event::Posture { posture, .. } => (fact("posture").tag("ring", posture == Posture::Ring), None),
            _ => return false,
        };

        let is_decisive = fact.topic == "morale_failed";
        self.say(fact);
        if !dice.is_empty() && (is_decisive || self.plot.in_full.contains(&deed.turn)) {
            let fact = deed.dated_fact("dice_roll").with("dice", faces(dice)).maybe("needed", throw.map(needed));
            self.remark_on_dice(fact.tag("morale", is_decisive));
        }
        true
    }
}

/// Whether the event is in the table that comes with the rules, which the phrasebook has sentences for.
fn is_standard(event: &RandomEvent) -> bool {
    EventTable::default().rows().iter().any(|row| row.name == event.name && row.effect == event.effect)
}

fn morale_tests(deeds: &[Deed], tested: SideId) -> usize {
    let events = deeds.iter().filter_map(Deed::other_event);
    events.filter(|event| matches!(event, Event::ArmyMorale { side, .. } if *side == tested)).count()
}

fn has_pass_in_turn(deed: &Deed) -> bool {
    let turn = deed.run.played.turns.iter().filter(|turn| turn.number == deed.turn);
    turn.flat_map(|turn| &turn.entries).any(|entry| matches!(entry.event, Event::Pass { .. }))
}

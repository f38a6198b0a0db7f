//! The battle from its first turn to its last: the deeds that the plot has chosen, in paragraphs and chapters.

use std::ops::Range;

use super::deeds::{Act, ArrivalKind, Clash, ClashKind, Deed};
use super::fact::Fact;
use super::interlude::InterludeContext;
use super::plot::Chapter;
use super::prizes::Turnabout;
use super::voice::Register;
use super::{Teller, side_with_more};
use crate::engine::battle::{Ending, Fate, Grid, PerSide, SideId, Square};
use crate::engine::rules::{Event, Game};
use crate::report::illustrations::Illustration;

/// A paragraph of so many words ends when the turn does.
const FULL_PARAGRAPH: usize = 45;
/// One of so many ends at the next deed.
const LONG_PARAGRAPH: usize = 80;
/// Between them, the sides must have lost so many units for the score to be given.
const FEWEST_LOSSES_TO_SCORE: usize = 4;

/// The last deed that was told, as far as the next needs to know of it.
#[derive(Clone, Copy)]
struct LastDeed {
    turn: u16,
    side: Option<SideId>,
    square: Option<Square>,
}

impl LastDeed {
    fn of(deed: &Deed) -> Self {
        let (side, square) = match &deed.act {
            Act::Clash(Clash { attacker, defender, .. }) => (Some(attacker.side), Some(defender.square)),
            Act::March { party, to, .. } => (Some(party.side), Some(*to)),
            Act::Seizure { party, .. } | Act::Exit(party) => (Some(party.side), Some(party.square)),
            _ => (None, None),
        };
        Self { turn: deed.turn, side, square }
    }
}

impl Teller<'_> {
    pub(super) fn course(&mut self) {
        let deeds = self.deeds;
        let plot = self.plot;
        let first = self.opening().turn + 1;
        // The turns from `untold_turn` on have had nothing said of them, and `untold_deed` is the first of their deeds.
        let mut untold_turn = first;
        let mut untold_deed = 0;
        let mut last = None::<LastDeed>;
        let mut last_planned_turn = 0;
        let mut on_the_brink = PerSide([false; 2]);
        // It begins before the first turn, since there may be edits to tell of.
        for turn in first - 1..=self.last_turn() {
            let chapter = plot.chapters.get(&turn);
            if let Some(chapter @ (Chapter::Episode(_) | Chapter::Opening)) = chapter {
                self.begin_chapter(*chapter, turn);
                last = None;
                if turn == first && !self.is_blow_by_blow() {
                    last_planned_turn = self.plans();
                }
            }

            let own = deeds.partition_point(|it| it.turn < turn)..deeds.partition_point(|it| it.turn <= turn);
            let (edits, told): (Vec<usize>, Vec<usize>) =
                plot.told.range(own.clone()).partition(|at| deeds[**at].is_edits());
            let has_note = turn >= first && self.subject.notes.iter().any(|note| note.turn == Some(turn));
            let has_heading = chapter == Some(&Chapter::Turn);
            let is_passed_over = !has_heading && told.is_empty();
            // Edits and notes come after their turn, which may have been one to pass over.
            let has_something_after = !edits.is_empty() || has_note || turn == self.last_turn();
            if is_passed_over && !has_something_after {
                continue;
            }

            if chapter == Some(&Chapter::Sequel) {
                self.begin_chapter(Chapter::Sequel, turn);
            }
            let has_interlude = if is_passed_over {
                self.interlude(untold_turn..turn + 1, untold_deed..own.end, last_planned_turn)
            } else {
                self.interlude(untold_turn..turn, untold_deed..own.start, last_planned_turn)
            };
            if has_interlude {
                last = None;
            }
            untold_turn = turn + 1;
            untold_deed = own.end;

            if has_heading {
                self.begin_chapter(Chapter::Turn, turn);
            }
            if !is_passed_over {
                self.turn(turn, own, &told, &mut last);
                self.brink(turn, &mut on_the_brink);
            }
            self.close_turn(turn, has_note);
            for at in edits {
                self.edits(&deeds[at]);
            }
        }
    }

    /// `own` is the places of all the turn's deeds, and `told` those that get sentences of their own.
    fn turn(&mut self, turn: u16, own: Range<usize>, told: &[usize], last: &mut Option<LastDeed>) {
        let mut has_begun = false;
        let mut was_preamble = false;
        for &at in told {
            let deed = &self.deeds[at];
            let stands_alone = deed.cause.is_none() && !self.is_told_with_last(at);
            if stands_alone {
                let is_minor = matches!(deed.act, Act::Succession { .. } | Act::Other(..) | Act::Turnabout(..));
                let is_sequel = was_preamble || is_minor || self.follows_an_exit(at) || self.echo(at).is_any();
                self.make_room(has_begun, is_sequel);

                // What is only a sequel needs no word to say when it was, nor does what comes straight after a heading.
                let has_heading = self.plot.chapters.get(&turn) == Some(&Chapter::Turn);
                let is_time_known = if has_begun { is_sequel } else { has_heading };
                if self.opens_with_first_blood(at) {
                    self.prose.lead_with(self.first_blood(deed).tag("same_turn", has_begun));
                } else if !is_time_known {
                    self.prose.lead_with(self.when(deed, *last));
                }
            }

            let was_told = self.deed(at);
            if was_told {
                has_begun = true;
                was_preamble = matches!(deed.act, Act::Other(..) | Act::Chance { .. } | Act::Rule(_));
                if stands_alone {
                    *last = Some(LastDeed::of(deed));
                    self.last_clash = deed.clash().is_some().then_some(at);
                }
            }
            self.prose.drop_lead();
        }

        let rest: Vec<usize> = own.filter(|at| !self.plot.told.contains(at)).collect();
        if !has_begun && self.plot.in_full.contains(&turn) {
            self.turn_in_brief(turn, &rest);
            *last = None;
        } else if has_begun {
            let has_fight = told.iter().any(|at| self.deeds[*at].clash().is_some());
            self.toll(&rest, InterludeContext::Beside { has_fight });
        } else {
            self.toll(&rest, InterludeContext::Alone(turn));
            *last = None;
        }
    }

    /// Ends the sentence before a deed, and the paragraph too if it is time. A sequel stays in it if it can.
    fn make_room(&mut self, has_turn_begun: bool, is_sequel: bool) {
        let is_apart = self.is(Register::Plain) && !has_turn_begun;
        let room = if has_turn_begun || is_sequel { LONG_PARAGRAPH } else { FULL_PARAGRAPH };
        if is_apart || self.prose.length() >= room {
            self.prose.end_paragraph();
        }
        self.prose.break_off();
    }

    fn first_blood(&self, deed: &Deed) -> Fact {
        let first_turn = self.opening().turn + 1;
        let mut fact = deed.dated_fact("first_blood");
        if let Some(clash) = deed.clash() {
            let has_bled = |side: SideId| deed.losses().iter().any(|it| self.cast.unit(it.unit).side == side);
            let unhurt = SideId::BOTH.into_iter().find(|side| !has_bled(*side));
            if unhurt == Some(clash.attacker.side) && !clash.fell_back(&clash.attacker) {
                fact = fact.with("side", clash.attacker.side);
            }
        }
        fact.tag("panic", deed.clash().is_none())
            .tag("late", deed.turn > first_turn + 2)
            .tag("early", deed.turn == first_turn)
    }

    fn when(&self, deed: &Deed, last: Option<LastDeed>) -> Fact {
        let fact = match last {
            Some(last) if last.turn == deed.turn => meanwhile(deed, last, self.opening().grid()),
            Some(last) if last.turn + 1 == deed.turn => deed.dated_fact("when_next"),
            Some(last) => deed.dated_fact("when").with("gap", usize::from(deed.turn - last.turn)),
            None => deed.dated_fact("when"),
        };
        // No deed brings the end of a scenario whose time is up.
        let has_run_out = self.verdict_of_scenario().is_some_and(|verdict| verdict.close.is_some());
        let is_last = deed.turn == self.last_turn() && self.subject.chronicle.outcome().is_some() && !has_run_out;
        fact.tag("early", deed.turn <= self.opening().turn + 3).tag("last", is_last && deed.clash().is_some())
    }

    /// Warns, once, that one more loss would break an army.
    fn brink(&mut self, turn: u16, is_told: &mut PerSide<bool>) {
        let Some(reported) = self.reported_turn(turn) else { return };
        if reported.turn.end.outcome.is_some() || turn >= self.last_turn() {
            return;
        }
        let game = Game::new(&reported.run.scenario, reported.turn.end.clone());
        let is_near = PerSide::from_fn(|side| game.losses_to_break(side) == Some(1));
        for side in SideId::BOTH {
            let has_bled = reported.turn.end.army(side).lost > reported.before.army(side).lost;
            if is_near[side] && has_bled && !is_told[side] {
                let fact = Fact::new("brink").with("side", side).tag("both", is_near[side.enemy()]);
                self.say(fact.with_turn("after", turn));
                *is_told = is_near;
                return;
            }
        }
    }

    /// How the losses stand at the end of a chapter, once there are enough to speak of.
    fn score(&mut self, turn: u16) {
        let Some(reported) = self.reported_turn(turn) else { return };
        let lost = |side| usize::from(reported.turn.end.army(side).lost);
        let side = side_with_more(lost);
        let ours = lost(side);
        let theirs = lost(side.enemy());
        let game = Game::new(&reported.run.scenario, reported.turn.end.clone());
        let is_near_the_brink = |side: &SideId| game.losses_to_break(*side) == Some(1);
        if ours + theirs < FEWEST_LOSSES_TO_SCORE || SideId::BOTH.iter().any(is_near_the_brink) {
            return;
        }
        let fact = Fact::new("so_far")
            .with_sides(side)
            .with_turn("after", turn)
            .with("lost", ours)
            .with("other_lost", theirs)
            .tag("level", ours == theirs)
            .tag("uneven", ours >= 2 * theirs);
        self.prose.break_off();
        self.say(fact);
    }

    fn close_turn(&mut self, turn: u16, has_note: bool) {
        self.swing(turn);
        let ends_episode = matches!(self.plot.chapters.get(&(turn + 1)), Some(Chapter::Episode(_)));
        let is_time_to_count = if self.is_blow_by_blow() { turn < self.last_turn() } else { ends_episode };
        let has_told_points = is_time_to_count && self.score_after(turn);
        if ends_episode && turn > self.opening().turn && !has_told_points {
            self.score(turn);
        }
        if has_note {
            self.notes(|of| of == Some(turn));
        }

        // A map waits for the end of a paragraph, or at the latest for the end of its chapter.
        let Some((&latest, &mapped)) = self.plot.mapped.range(turn..).next() else { return };
        let is_waiting = mapped <= turn && !self.illustrations.contains(&Illustration::Turn(mapped));
        let is_time = latest == turn || has_note || self.prose.length() >= FULL_PARAGRAPH;
        if is_waiting && is_time {
            let chief = if self.is_blow_by_blow() { None } else { self.chief_of_turn(mapped) };
            self.show(Illustration::Turn(mapped), self.headline("caption_turn", chief).with_turn("turn", mapped));
        }
    }

    fn chief_of_turn(&self, turn: u16) -> Option<usize> {
        self.plot.chief(self.deeds, |_, deed| deed.turn == turn)
    }

    fn begin_chapter(&mut self, chapter: Chapter, turn: u16) {
        let is_last = self.plot.chapters.keys().next_back() == Some(&turn);
        let outcome = self.subject.chronicle.outcome();
        let fact = match chapter {
            Chapter::Opening => Fact::new("heading_opening"),
            Chapter::Sequel => {
                let after = self.plot.chapters.range(..turn).next_back().map_or(0, |(mapped, _)| *mapped);
                Fact::new("heading_sequel").with_turn("after", after)
            }
            Chapter::Episode(chief) => {
                let is_first = turn == self.opening().turn + 1;
                let mut fact = self.headline("heading", Some(chief)).tag("first", is_first && !is_last);
                let is_broken = outcome.is_some_and(|it| it.ending == Ending::Broken);
                if is_last && !is_first && is_broken {
                    fact = fact.maybe("broken", self.winner().map(SideId::enemy));
                }
                fact
            }
            Chapter::Turn => {
                let headline = self.headline_of_turn(turn);
                let words = self.as_editor(|prose| prose.title(headline));
                Fact::new("heading_turn").with_turn("turn", turn).with("words", words)
            }
        };
        self.heading(fact);
    }

    fn headline_of_turn(&self, turn: u16) -> Fact {
        if let Some(chief) = self.chief_of_turn(turn) {
            return self.headline("heading", Some(chief));
        }
        let own = || self.deeds.iter().filter(|deed| deed.turn == turn);
        let kind = if own().any(|deed| matches!(deed.other_event(), Some(Event::ArmyMorale { passed: false, .. }))) {
            "withdrew"
        } else if own().any(|deed| deed.clash().is_some()) {
            "harmless"
        } else if own().any(Deed::is_march) {
            "marching"
        } else {
            "quiet"
        };
        Fact::new("heading").tag(kind, true)
    }

    /// What a deed would be remembered by. It has one tag for its kind.
    fn headline(&self, topic: &'static str, chief: Option<usize>) -> Fact {
        let Some(at) = chief else { return Fact::new(topic) };
        let rank = |deed: &&Deed| deed.fall().map(|loss| self.cast.position.unit(loss.unit).rank);
        let fall = self.consequences(at).filter(|deed| deed.fall().is_some()).max_by_key(rank);
        let deed = fall.or(self.consequences(at).next()).unwrap_or(&self.deeds[at]);
        let fact = Fact::of(topic, &deed.span);
        let place = |square| self.spot(deed.run, square);
        match &deed.act {
            Act::Fall { loss, .. } => {
                let fact = fact.tag(if loss.fate == Fate::Captured { "captured" } else { "fell" }, true);
                fact.with("general", loss.unit).tag("named", self.cast.is_named(loss.unit))
            }
            Act::Seizure { party, was_held } => fact
                .tag("seized", true)
                .tag("wrested", *was_held)
                .with("side", party.side)
                .with("place", place(party.square)),
            Act::Turnabout(prize, news @ (Turnabout::Occupied(side) | Turnabout::Wrested(side))) => fact
                .tag("seized", true)
                .tag("wrested", matches!(news, Turnabout::Wrested(_)))
                .with("side", *side)
                .with("place", self.gazetteers[deed.run.era].area(&prize.squares)),
            Act::Arrival { side, kind: ArrivalKind::Ambush, square, .. } => {
                fact.tag("scripted", true).tag("ambush", true).with("side", *side).with("place", place(*square))
            }
            Act::Arrival { side, .. } => fact.tag("arrival", true).with("side", *side),
            Act::Exit(party) => fact.tag("scripted", true).tag("exit", true).with("side", party.side),
            Act::Rule(firing) if !firing.changed.is_empty() => {
                self.new_ground(topic, deed, firing).tag("scripted", true)
            }
            Act::Clash(clash) => {
                let kind = match clash.kind {
                    _ if self.plot.stands.get(&at).is_some_and(|stand| !stand.is_broken) => "stand",
                    ClashKind::Fire => "fire",
                    _ => "assault",
                };
                let fact = fact.tag(kind, true).with("place", place(clash.defender.square));
                self.with_parties(fact, clash)
            }
            _ => fact.tag("panic", true),
        }
    }
}

/// When a deed was, beside the last one told of the same turn.
fn meanwhile(deed: &Deed, last: LastDeed, grid: &Grid) -> Fact {
    let now = LastDeed::of(deed);
    // Deeds that have no square count as close together.
    let distance = match (last.square, now.square) {
        (Some(then), Some(now)) => grid.distance(then, now, true),
        _ => 0,
    };
    let is_other_side = matches!((last.side, now.side), (Some(then), Some(now)) if then != now);
    deed.dated_fact("when_same")
        .tag("elsewhere", distance > 2)
        .tag("reply", is_other_side && distance <= 1)
        .tag("apart", distance > 1)
}

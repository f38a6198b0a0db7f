//! The battle from its first turn to its last: the deeds that the plot has chosen, in paragraphs and chapters.

use std::ops::Range;

use super::Teller;
use super::deeds::{Act, Clash, ClashKind, Deed};
use super::fact::{Fact, FactValue};
use super::interlude::InterludeContext;
use super::plot::Chapter;
use super::voice::Register;
use crate::engine::battle::{Ending, Fate, SideId, Square};
use crate::engine::rules::{Event, Game};
use crate::report::course::steps;
use crate::report::illustrations::Illustration;

/// A paragraph of so many words ends when the turn does.
const FULL_PARAGRAPH: usize = 45;
/// One of so many ends at the next deed.
const LONG_PARAGRAPH: usize = 80;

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
            Act::Seizure { party, .. } => (Some(party.side), Some(party.square)),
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
        // The turns from `untold` on have had nothing said of them, and `next` is the first of their deeds.
        let mut untold = first;
        let mut next = 0;
        let mut last = None::<LastDeed>;
        let mut planned = 0;
        let mut on_the_brink = [false; 2];
        for turn in first - 1..=self.last_turn() {
            let own = deeds.partition_point(|it| it.turn < turn)..deeds.partition_point(|it| it.turn <= turn);
            let told = Vec::from_iter(plot.told.range(own.clone()).copied());
            let chapter = plot.chapters.get(&turn);
            let has_note = turn >= first && self.subject.notes.iter().any(|note| note.turn == Some(turn));
            if let Some(chapter @ (Chapter::Episode(_) | Chapter::Opening)) = chapter {
                self.begin_chapter(*chapter, turn);
                last = None;
                if turn == first && plot.in_full.is_empty() {
                    planned = self.plans();
                }
            }
            let is_last = turn == self.last_turn();
            let has_heading = chapter == Some(&Chapter::Turn);
            if told.is_empty() && !(has_note || is_last || has_heading) {
                continue;
            }
            if chapter == Some(&Chapter::Sequel) {
                self.begin_chapter(Chapter::Sequel, turn);
            }
            // Edits come after their turn, which may have been one to pass over.
            let is_passed_over = !has_heading && told.iter().all(|at| matches!(deeds[*at].act, Act::Edits));
            let (until, end) = if is_passed_over { (turn + 1, own.end) } else { (turn, own.start) };
            if self.interlude(untold..until, next..end, planned) {
                last = None;
            }
            if has_heading {
                self.begin_chapter(Chapter::Turn, turn);
            }
            let (edits, told): (Vec<usize>, Vec<usize>) =
                told.into_iter().partition(|at| matches!(deeds[*at].act, Act::Edits));
            if !is_passed_over {
                self.turn(turn, own.clone(), &told, &mut last);
                self.brink(turn, &mut on_the_brink);
            }
            (untold, next) = (turn + 1, own.end);
            self.close_turn(turn, has_note);
            edits.into_iter().for_each(|at| self.edits(&deeds[at]));
        }
    }

    fn turn(&mut self, turn: u16, own: Range<usize>, told: &[usize], last: &mut Option<LastDeed>) {
        let deeds = self.deeds;
        let has_heading = self.plot.chapters.get(&turn) == Some(&Chapter::Turn);
        let mut has_begun = false;
        let mut was_preamble = false;
        for &at in told {
            let deed = &deeds[at];
            let now = LastDeed::of(&deeds[at]);
            let goes_with_last = deed.cause.is_some() || self.is_told_with_last(at);
            if !goes_with_last {
                // What is only a sequel needs no word to say when it was, and stays in the paragraph.
                let is_sequel = self.echoes(at) != Default::default()
                    || matches!(deed.act, Act::Succession { .. } | Act::Other(..));
                let is_sequel = is_sequel || was_preamble;
                let is_apart = self.is(Register::Plain) && !has_begun;
                let room = if has_begun || is_sequel { LONG_PARAGRAPH } else { FULL_PARAGRAPH };
                if is_apart || self.prose.length() >= room {
                    self.prose.end_paragraph();
                }
                self.prose.break_off();
                if self.opens_with_first_blood(at) {
                    self.prose.lead_with(self.first_blood(deed));
                } else if if has_begun { !is_sequel } else { !has_heading } {
                    self.prose.lead_with(self.when(deed, *last));
                }
            }
            if self.deed(at) {
                (has_begun, was_preamble) = (true, matches!(deed.act, Act::Other(..) | Act::Chance { .. }));
                if !goes_with_last {
                    (*last, self.last_clash) = (Some(now), deed.clash().map(|_| at));
                }
            }
            self.prose.drop_lead();
        }
        let rest = Vec::from_iter(own.filter(|at| !self.plot.told.contains(at)));
        if !has_begun && self.plot.in_full.contains(&turn) {
            self.turn_in_brief(turn, &rest);
            *last = None;
        } else {
            self.toll(&rest, InterludeContext::Beside);
        }
    }

    fn first_blood(&self, deed: &Deed) -> Fact {
        let bled = |side: SideId| deed.losses().iter().any(|it| self.cast.unit(it.unit).side == side);
        let drawer = SideId::BOTH.into_iter().find(|side| !bled(*side) && deed.clash().is_some());
        let fact = Fact::of("first_blood", &deed.span);
        let first = self.opening().turn + 1;
        let is_attacker = deed.clash().map(|clash| clash.attacker.side) == drawer;
        let fact = fact.with("turn", FactValue::Turn(deed.turn)).maybe("side", drawer.filter(|_| is_attacker));
        fact.tag("panic", deed.clash().is_none()).tag("late", deed.turn > first + 2).tag("early", deed.turn == first)
    }

    fn when(&self, deed: &Deed, last: Option<LastDeed>) -> Fact {
        let now = LastDeed::of(deed);
        let fact = |topic| Fact::of(topic, &deed.span).with("turn", FactValue::Turn(deed.turn));
        match last {
            Some(last) if last.turn == now.turn => {
                let apart = last.square.zip(now.square).map(|(then, now)| then.distance(now, true));
                let is_reply = last.side.zip(now.side).is_some_and(|(then, now)| then != now);
                fact("when_same")
                    .tag("elsewhere", apart > Some(2))
                    .tag("reply", is_reply && apart <= Some(1))
                    .tag("apart", apart > Some(1))
            }
            Some(last) if last.turn + 1 == now.turn => fact("when_next"),
            Some(last) => fact("when").with("gap", usize::from(now.turn - last.turn)),
            None => fact("when"),
        }
        .tag("early", deed.turn <= self.opening().turn + 3)
        .tag("last", now.turn == self.last_turn() && self.subject.chronicle.outcome().is_some())
    }

    /// Warns, once, that one more loss would break an army.
    fn brink(&mut self, turn: u16, is_told: &mut [bool; 2]) {
        let step = steps(self.subject.chronicle).find(|step| step.turn.number == turn);
        let Some(step) = step.filter(|step| step.turn.end.outcome.is_none() && turn < self.last_turn()) else { return };
        let game = Game::new(&step.stage.scenario, step.turn.end.clone());
        let has_bled = |side| step.turn.end.army(side).lost > step.before.army(side).lost;
        let is_near = |side| game.losses_to_break(side) == Some(1);
        let fresh = SideId::BOTH.into_iter().find(|side| is_near(*side) && has_bled(*side) && !is_told[*side as usize]);
        if let Some(side) = fresh {
            *is_told = SideId::BOTH.map(is_near);
            let fact = Fact::new("brink").with("side", side).tag("both", is_near(side.enemy()));
            self.say(fact.with("after", FactValue::Turn(turn)));
        }
    }

    /// How the losses stand at the end of a chapter, once there are enough to speak of.
    fn score(&mut self, turn: u16) {
        let Some(step) = steps(self.subject.chronicle).find(|step| step.turn.number == turn) else { return };
        let lost = |side| usize::from(step.turn.end.army(side).lost);
        let side = SideId::BOTH[usize::from(lost(SideId::Second) > lost(SideId::First))];
        let ours = lost(side);
        let theirs = lost(side.enemy());
        let game = Game::new(&step.stage.scenario, step.turn.end.clone());
        if ours + theirs >= 4 && SideId::BOTH.iter().all(|side| game.losses_to_break(*side) != Some(1)) {
            let fact =
                Fact::new("so_far").with("side", side).with("enemy", side.enemy()).with("after", FactValue::Turn(turn));
            let fact = fact.with("lost", ours).with("other_lost", theirs).tag("level", ours == theirs);
            self.prose.break_off();
            self.say(fact.tag("uneven", ours >= 2 * theirs));
        }
    }

    fn close_turn(&mut self, turn: u16, has_note: bool) {
        self.swing(turn);
        if matches!(self.plot.chapters.get(&(turn + 1)), Some(Chapter::Episode(_))) && turn > self.opening().turn {
            self.score(turn);
        }
        if has_note {
            self.notes(|of| of == Some(turn));
        }
        // A map waits for the end of a paragraph, or at the latest for the end of its chapter.
        let due = self.plot.mapped.range(turn..).next().filter(|(latest, shown)| {
            let is_time = **latest == turn || has_note || self.prose.length() >= FULL_PARAGRAPH;
            **shown <= turn && is_time && !self.illustrations.contains(&Illustration::Turn(**shown))
        });
        if let Some((_, &turn)) = due {
            let chief = self.plot.chief(self.deeds, |_, deed| deed.turn == turn);
            let fact = self.headline("caption_turn", chief.filter(|_| self.plot.in_full.is_empty()));
            self.show(Illustration::Turn(turn), fact.with("turn", FactValue::Turn(turn)));
        }
    }

    fn begin_chapter(&mut self, chapter: Chapter, turn: u16) {
        let is_last = self.plot.chapters.keys().next_back() == Some(&turn);
        let outcome = self.subject.chronicle.outcome();
        let fact = match chapter {
            Chapter::Opening => Fact::new("heading_opening"),
            Chapter::Sequel => Fact::new("heading_sequel").tag("last", is_last && outcome.is_some()),
            Chapter::Episode(chief) => {
                let is_first = turn == self.opening().turn + 1;
                let broke = outcome.filter(|it| is_last && !is_first && matches!(it.ending, Ending::Broken));
                let fact = self.headline("heading", Some(chief)).tag("first", is_first && !is_last);
                fact.maybe("broken", broke.and_then(|outcome| outcome.winner).map(SideId::enemy))
            }
            Chapter::Turn => {
                let own = || self.deeds.iter().filter(|deed| deed.turn == turn);
                let fled = |deed: &Deed| matches!(deed.act, Act::Other(it, _) if matches!(it.event, Event::ArmyMorale { passed: false, .. }));
                let fact = self.headline("heading", self.plot.chief(self.deeds, |_, deed| deed.turn == turn));
                let fact = match fact.tags.is_empty() {
                    true if own().any(fled) => fact.tag("withdrew", true),
                    true if own().any(|deed| deed.clash().is_some()) => fact.tag("harmless", true),
                    true if own().any(|deed| matches!(deed.act, Act::March { .. })) => fact.tag("marching", true),
                    true => fact.tag("quiet", true),
                    false => fact,
                };
                let words = self.as_editor(|prose| prose.title(fact));
                Fact::new("heading_turn").with("turn", FactValue::Turn(turn)).with("words", words)
            }
        };
        self.heading(fact);
    }

    /// What a deed would be remembered by. It has one tag for its kind.
    fn headline(&self, topic: &'static str, chief: Option<usize>) -> Fact {
        let Some(at) = chief else { return Fact::new(topic) };
        let follows = || self.deeds[at..].iter().skip(1).take_while(|deed| deed.cause == Some(at));
        let fall = follows().find(|deed| matches!(deed.act, Act::Fall { .. }));
        let deed = fall.or(follows().next()).unwrap_or(&self.deeds[at]);
        let fact = Fact::of(topic, &deed.span);
        let place = |square| self.spot(deed.stage, square);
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
            Act::Arrival { side, .. } => fact.tag("arrival", true).with("side", *side),
            Act::Clash(clash) => {
                let kind = match clash.manner {
                    _ if self.plot.stands.contains_key(&at) => "stand",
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

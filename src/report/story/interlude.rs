//! What comes between the deeds that are told: stretches of other turns, and the player's changes by hand.

use std::collections::BTreeMap;
use std::ops::Range;

use super::deeds::{Clash, ClashKind, Deed, NumberedRun};
use super::fact::Fact;
use super::voice::Register;
use super::wording::tidy;
use super::{Teller, side_with_more};
use crate::engine::battle::{Fate, PerSide, SideId, UnitId};
use crate::engine::history::EditRecord;
use crate::engine::rules::LossPhase;

/// A story passes in silence over fewer turns than this, if no unit was lost in them.
const TURNS_WORTH_A_WORD: usize = 4;
const TURNS_IN_A_LONG_STRETCH: usize = 5;
/// After a paragraph of more words than this, an interlude begins a new one.
const SHORT_PARAGRAPH: usize = 35;

/// What the reader has been told of the turns in which some losses fell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InterludeContext {
    /// A sentence that sums them up.
    Stretch,
    /// Other deeds of the same turn, which may have had a fight among them.
    Beside { has_fight: bool },
    /// Nothing, and it is only this one.
    Alone(u16),
}

/// The items that share a key, if they are more than half of all the items.
fn majority<T, K: Ord>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut groups = BTreeMap::<K, Vec<T>>::new();
    let mut total = 0;
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
        total += 1;
    }
    groups.into_values().find(|group| group.len() * 2 > total).unwrap_or_default()
}

impl Teller<'_> {
    /// Sums up turns that have been passed over. Those up to `planned` have been told as the armies' plans. False if
    /// it had nothing to say.
    pub(super) fn interlude(&mut self, mut turns: Range<u16>, deeds: Range<usize>, planned: u16) -> bool {
        let mut deeds: Vec<usize> = deeds.filter(|at| !self.deeds[*at].is_edits()).collect();
        let gone: Vec<UnitId> = deeds.iter().flat_map(|at| self.deeds[*at].gone()).collect();
        let has_toll = !gone.is_empty() && (turns.len() >= TURNS_WORTH_A_WORD || !self.is_trifle(&gone));
        if !has_toll {
            turns.start = turns.start.max(planned + 1);
            deeds.retain(|at| turns.contains(&self.deeds[*at].turn));
        }
        let is_plain = self.is(Register::Plain);
        let is_worth_a_word = has_toll || is_plain || turns.len() >= TURNS_WORTH_A_WORD;
        if turns.is_empty() || !is_worth_a_word {
            return false;
        }

        if is_plain || self.prose.length() > SHORT_PARAGRAPH {
            self.prose.end_paragraph();
        }
        self.prose.break_off();
        if turns.len() == 1 && !is_plain {
            self.toll(&deeds, InterludeContext::Alone(turns.start));
        } else {
            self.say(self.stretch(turns, &deeds));
            self.toll(&deeds, InterludeContext::Stretch);
        }
        self.last_clash = None;
        true
    }

    /// A turn that has a heading or a place in the plain account, but no deed worth a sentence.
    pub(super) fn turn_in_brief(&mut self, turn: u16, deeds: &[usize]) {
        self.prose.end_paragraph();
        self.say(self.stretch(turn..turn + 1, deeds));
        self.toll(deeds, InterludeContext::Stretch);
    }

    fn span_of(&self, deeds: &[usize]) -> Range<usize> {
        let spans = || deeds.iter().map(|at| &self.deeds[*at].span);
        spans().map(|it| it.start).min().unwrap_or(0)..spans().map(|it| it.end).max().unwrap_or(0)
    }

    /// One sentence for the deeds of some turns.
    fn stretch(&self, turns: Range<u16>, places: &[usize]) -> Fact {
        let deeds = || places.iter().map(|at| &self.deeds[*at]);
        let clashes: Vec<(&Deed, &Clash)> = deeds().filter_map(|deed| Some((deed, deed.clash()?))).collect();
        let topic = if clashes.is_empty() {
            "stretch_quiet"
        } else if clashes.iter().all(|(_, clash)| clash.kind == ClashKind::Fire) {
            "stretch_fire"
        } else {
            "stretch"
        };
        let is_slack = clashes.len() < turns.len().max(2);
        let mut fact = Fact::of(topic, &self.span_of(places))
            .with_turn("first", turns.start)
            .with_turn("last", turns.end - 1)
            .with("turns", turns.len())
            .tag("one", turns.len() == 1)
            .tag("two", turns.len() == 2)
            .tag("long", turns.len() >= TURNS_IN_A_LONG_STRETCH)
            .tag("marching", deeds().any(Deed::is_march))
            .tag("bloodless", deeds().all(|deed| deed.losses().is_empty()))
            .tag("slack", is_slack);

        // Where most of the fighting was.
        let spots = clashes.iter().map(|(deed, clash)| self.spot(deed.run, clash.defender.square));
        let hottest = majority(spots, |spot| spot.name.clone()).into_iter().next();
        fact = fact.maybe("place", hottest.filter(|spot| spot.is_landmark));

        // The side that began three quarters of it.
        let pressing = majority(clashes.iter().map(|(_, clash)| clash.attacker.side), |side| *side);
        if !is_slack && pressing.len() * 4 >= clashes.len() * 3 {
            fact = fact.maybe("side", pressing.first().copied());
        }

        // The pair of wings that most of the assaults were between. The losses that follow would be taken for those
        // of the pair, so they must be.
        let assaults = clashes.iter().filter(|(_, clash)| clash.kind == ClashKind::Assault);
        let duel = majority(assaults, |(_, clash)| (clash.attacker.wing, clash.defender.wing));
        let has_all_losses =
            duel.iter().flat_map(|(deed, _)| deed.gone()).count() == deeds().flat_map(Deed::gone).count();
        if let [(_, clash), _, ..] = duel[..]
            && has_all_losses
            && self.cast.is_known(&clash.attacker)
            && self.cast.is_known(&clash.defender)
        {
            fact = fact.with("who", &clash.attacker).with("whom", &clash.defender).with("attacks", duel.len());
        }
        fact
    }

    /// In a story of many units, the loss of one that has no name can be left to the table.
    fn is_trifle(&self, gone: &[UnitId]) -> bool {
        let is_one_nameless = matches!(gone, [only] if !self.cast.is_named(*only));
        is_one_nameless && self.cast.by_wings && !self.is_blow_by_blow()
    }

    /// What deeds that were not told cost each side.
    pub(super) fn toll(&mut self, deeds: &[usize], context: InterludeContext) {
        let mut gone = PerSide::<Vec<UnitId>>::default();
        let mut points = PerSide([0; 2]);
        for loss in deeds.iter().flat_map(|at| self.deeds[*at].losses()) {
            let side = self.cast.unit(loss.unit).side;
            points[side] += usize::from(loss.points);
            if loss.fate != Fate::Damaged {
                gone[side].push(loss.unit);
            }
        }
        // It is told of the side that came off worse.
        let side = side_with_more(|side| (gone[side].len(), points[side]));
        let is_elsewhere = matches!(context, InterludeContext::Beside { .. });
        let span = self.span_of(deeds);

        let mut fact = if gone[side].is_empty() {
            let ours = points[side];
            let theirs = points[side.enemy()];
            // A story counts only whole units.
            if ours == 0 || !self.is(Register::Plain) {
                return;
            }
            Fact::of("attrition", &span).with("points", ours).with("other_points", theirs)
        } else {
            if is_elsewhere && self.is_trifle(&gone.0.concat()) {
                return;
            }
            let lost = gone[side].clone();
            let other = gone[side.enemy()].clone();
            if self.are_alike(&lost, &other) {
                Fact::of("toll", &span).with_required("each", lost)
            } else {
                Fact::of("toll", &span).with_required("lost", lost).with_required("other", other)
            }
        };
        if let InterludeContext::Alone(turn) = context {
            fact = fact.tag("brief", true).with_turn("turn", turn);
        }
        let is_after_fight = context == InterludeContext::Beside { has_fight: true };
        self.say(fact.with_sides(side).tag("elsewhere", is_elsewhere).tag("fought", is_after_fight));
    }

    /// What the player changed before a run.
    pub(super) fn edits(&mut self, deed: &Deed) {
        let edits = &deed.run.played.edits;
        if edits.iter().all(|edit| matches!(edit, EditRecord::Remark(text) if change_by_hand(text).is_none())) {
            return;
        }
        self.prose.end_paragraph();
        self.say(about_edits("edits", deed).tag("unbegun", deed.turn == 0));

        for (topic, units) in edited_units(deed.run) {
            for side in SideId::BOTH {
                self.edits_to_units(about_edits(topic, deed), deed.run, side, &units);
            }
        }
        self.edits_to_objectives(deed);
        // Remarks are the Log's own words, of rules and squares, which no commander would write.
        if self.prose.ours.is_none() {
            for edit in edits {
                if let EditRecord::Remark(text) = edit
                    && let Some(remark) = change_by_hand(text)
                {
                    self.prose.verbatim(&remark);
                }
            }
        }
        self.prose.end_paragraph();
        self.last_clash = None;
    }

    /// Says the fact of those of the units that are the side's troops, and then of its generals.
    fn edits_to_units(&mut self, fact: Fact, run: NumberedRun, side: SideId, units: &[UnitId]) {
        let own: Vec<UnitId> = units.iter().copied().filter(|id| self.cast.unit(*id).side == side).collect();
        let (generals, troops) = self.cast.generals_and_troops(&own);
        let mut squares: Vec<_> = troops.iter().filter_map(|id| run.played.opening.unit(*id).place.square()).collect();
        squares.dedup();
        let place = if let [only] = squares[..] { Some(self.spot(run, only)) } else { None };
        let fact = fact.with("side", side).maybe("place", place);
        for (slot, units) in [("troops", troops), ("general", generals)] {
            if !units.is_empty() {
                self.say(fact.clone().with_required(slot, units));
            }
        }
    }

    /// The objectives that changed hands by the edits.
    fn edits_to_objectives(&mut self, deed: &Deed) {
        let NumberedRun { index, played, .. } = deed.run;
        let Some(previous) = index.checked_sub(1).and_then(|it| self.subject.chronicle.runs().nth(it)) else {
            return;
        };
        let before = previous.position();
        if before.grid() != played.opening.grid() || !played.scenario.has_objectives() {
            return;
        }
        for square in before.grid().squares() {
            if let Some(side) = played.opening.holder(square)
                && before.holder(square) != Some(side)
            {
                let place = self.spot(deed.run, square);
                self.say(about_edits("edit_seizure", deed).with("side", side).with_required("place", place));
            }
        }
    }
}

fn about_edits(topic: &'static str, deed: &Deed) -> Fact {
    Fact::of(topic, &deed.span).with_turn("after", deed.turn)
}

/// What a remark says was changed. Other remarks are about the workbook, not the battle.
fn change_by_hand(remark: &str) -> Option<String> {
    remark.strip_prefix("By hand: ").filter(|change| !change.starts_with("the seed")).map(tidy)
}

/// The units that were changed before a run, by the topic for what was done to them.
fn edited_units(run: NumberedRun) -> [(&'static str, Vec<UnitId>); 4] {
    let removals = run.played.losses().filter(|(_, loss)| loss.phase == LossPhase::Edit && loss.fate != Fate::Damaged);
    let removed = removals.map(|(_, loss)| loss.unit).collect();
    let mut damaged = Vec::new();
    let mut added = Vec::new();
    let mut moved = Vec::new();
    for edit in &run.played.edits {
        match edit {
            EditRecord::Damaged { unit, .. } => damaged.push(*unit),
            EditRecord::Added { unit, .. } => added.push(*unit),
            EditRecord::Moved { unit, .. } => moved.push(*unit),
            _ => {}
        }
    }
    [("edit_removed", removed), ("edit_damaged", damaged), ("edit_added", added), ("edit_moved", moved)]
}

//! What comes between the deeds that are told: stretches of other turns, and the player's changes by hand.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Teller;
use super::deeds::{Act, Clash, ClashKind, Deed};
use super::fact::{Fact, FactValue};
use super::voice::Register;
use super::wording::tidy;
use crate::engine::battle::{Fate, PerSide, SideId, UnitId};
use crate::engine::history::EditRecord;
use crate::engine::rules::LossPhase;

/// A story passes in silence over fewer turns than this, if no unit was lost in them.
const TURNS_WORTH_A_WORD: u16 = 3;

/// What the reader has been told of the turns in which some losses fell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InterludeContext {
    /// A sentence that sums them up.
    Stretch,
    /// Other deeds of the same turn.
    Beside,
    /// Nothing, and it is only this one.
    Alone(u16),
}

/// The key that most of the items have, if it has most of them, with those items.
fn commonest<T, K: Ord>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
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
        let mut deeds = Vec::from_iter(deeds.filter(|at| !matches!(self.deeds[*at].act, Act::Edits)));
        let gone = Vec::from_iter(deeds.iter().flat_map(|at| self.deeds[*at].gone()));
        let has_toll = !gone.is_empty() && (turns.len() >= TURNS_WORTH_A_WORD.into() || !self.is_trifle(&gone));
        if !has_toll {
            turns.start = turns.start.max(planned + 1);
            deeds.retain(|at| turns.contains(&self.deeds[*at].turn));
        }
        let is_plain = self.is(Register::Plain);
        if turns.is_empty() || !(has_toll || is_plain || turns.len() >= TURNS_WORTH_A_WORD.into()) {
            return false;
        }
        if is_plain || self.prose.length() > 35 {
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

    fn stretch(&self, turns: Range<u16>, places: &[usize]) -> Fact {
        let deeds = || places.iter().map(|at| &self.deeds[*at]);
        let clashes = || deeds().filter_map(|deed| Some((deed, deed.clash()?)));
        let assaults = || clashes().filter(|(_, clash)| clash.manner == ClashKind::Assault);
        let topic = match clashes().next() {
            None => "stretch_quiet",
            Some(_) if clashes().all(|(_, clash)| clash.manner == ClashKind::Fire) => "stretch_fire",
            Some(_) => "stretch",
        };
        let spot = |(deed, clash): &(&Deed, &Clash)| self.spot(deed.stage, clash.defender.square);
        let hottest = commonest(clashes(), |it| spot(it).name);
        let duel = commonest(assaults(), |(_, clash)| (clash.attacker.wing, clash.defender.wing));
        let pressing = commonest(clashes(), |(_, clash)| clash.attacker.side);
        let is_slack = clashes().count() < turns.len().max(2);
        let is_one_sided = !is_slack && pressing.len() * 4 >= clashes().count() * 3;
        let fact = Fact::of(topic, &self.span_of(places))
            .with("first", FactValue::Turn(turns.start))
            .with("last", FactValue::Turn(turns.end - 1))
            .with("turns", turns.len())
            .tag("one", turns.len() == 1)
            .tag("two", turns.len() == 2)
            .tag("long", turns.len() >= 5)
            .tag("marching", deeds().any(|deed| matches!(deed.act, Act::March { .. })))
            .tag("bloodless", deeds().all(|deed| deed.losses().is_empty()))
            .tag("slack", is_slack)
            .maybe("place", hottest.first().map(spot).filter(|it| it.is_landmark))
            .maybe("side", pressing.first().filter(|_| is_one_sided).map(|(_, clash)| clash.attacker.side));
        // The losses that follow would be taken for those of the pair, so they must be.
        let is_all = duel.iter().flat_map(|(deed, _)| deed.gone()).count() == deeds().flat_map(Deed::gone).count();
        match &duel[..] {
            [(_, clash), _, ..] if is_all && self.is_known(&clash.attacker) && self.is_known(&clash.defender) => {
                fact.with("who", &clash.attacker).with("whom", &clash.defender).with("attacks", duel.len())
            }
            _ => fact,
        }
    }

    /// In a story of many units, the loss of one that has no name can be left to the table.
    fn is_trifle(&self, gone: &[UnitId]) -> bool {
        self.plot.in_full.is_empty() && self.cast.by_wings && matches!(gone, [only] if !self.cast.is_named(*only))
    }

    /// What deeds that were not told cost each side.
    pub(super) fn toll(&mut self, deeds: &[usize], setting: InterludeContext) {
        let is_elsewhere = setting == InterludeContext::Beside;
        let turn = if let InterludeContext::Alone(turn) = setting { Some(FactValue::Turn(turn)) } else { None };
        let cast = self.cast;
        let all = self.deeds;
        let losses = || deeds.iter().flat_map(|at| all[*at].losses());
        let own = |side| losses().filter(move |loss| cast.unit(loss.unit).side == side);
        let gone =
            PerSide::from_fn(|side| Vec::from_iter(own(side).filter(|it| it.fate != Fate::Damaged).map(|it| it.unit)));
        let points = PerSide::from_fn(|side| own(side).map(|loss| usize::from(loss.points)).sum::<usize>());
        let worse = |side: &SideId| (gone[*side].len(), points[*side]);
        let side = SideId::BOTH.into_iter().rev().max_by_key(worse).unwrap_or_default();
        let fact = |topic| {
            Fact::of(topic, &self.span_of(deeds))
                .with("side", side)
                .with("enemy", side.enemy())
                .tag("elsewhere", is_elsewhere)
                .tag("brief", turn.is_some())
                .maybe("turn", turn.clone())
        };
        let lost = gone[side].clone();
        let other = gone[side.enemy()].clone();
        let [ours, theirs] = [side, side.enemy()].map(|side| points[side]);
        let fact = match lost.is_empty() {
            false if is_elsewhere && self.is_trifle(&gone.0.concat()) => return,
            false if self.are_alike(&lost, &other) => fact("toll").telling("each", lost),
            false => fact("toll").telling("lost", lost).telling("other", other),
            true if ours == 0 || is_elsewhere && !self.is(Register::Plain) => return,
            true => fact("attrition")
                .with("points", ours)
                .with("other_points", theirs)
                .tag("uneven", ours >= 2 * theirs && ours > 1)
                .tag("unanswered", theirs == 0),
        };
        self.say(fact);
    }

    /// What the player changed before a stage.
    pub(super) fn edits(&mut self, deed: &Deed) {
        let cast = self.cast;
        let (index, stage) = deed.stage;
        // Other remarks are about the workbook, not the battle.
        let changed = |text: &str| text.strip_prefix("By hand: ").filter(|it| !it.starts_with("the seed")).map(tidy);
        if stage.edits.iter().all(|edit| matches!(edit, EditRecord::Remark(text) if changed(text).is_none())) {
            return;
        }
        let fact = |topic| Fact::of(topic, &deed.span).with("after", FactValue::Turn(deed.turn));
        self.prose.end_paragraph();
        self.say(fact("edits").tag("unbegun", deed.turn == 0));
        let removed = stage.losses().filter(|(_, it)| it.phase == LossPhase::Edit && it.fate != Fate::Damaged);
        let removed = Vec::from_iter(removed.map(|(_, loss)| loss.unit));
        let units = |of: fn(&EditRecord) -> Option<UnitId>| Vec::from_iter(stage.edits.iter().filter_map(of));
        let lists = [
            ("edit_removed", removed),
            (
                "edit_damaged",
                units(|edit| if let EditRecord::Damaged { unit, .. } = edit { Some(*unit) } else { None }),
            ),
            ("edit_added", units(|edit| if let EditRecord::Added { unit, .. } = edit { Some(*unit) } else { None })),
            ("edit_moved", units(|edit| if let EditRecord::Moved { unit, .. } = edit { Some(*unit) } else { None })),
        ];
        for ((topic, units), side) in lists.iter().flat_map(|list| SideId::BOTH.map(|side| (list, side))) {
            let own = units.iter().filter(|id| cast.unit(**id).side == side);
            let (generals, troops): (Vec<UnitId>, Vec<UnitId>) = own.partition(|id| cast.is_general(**id));
            let mut squares = Vec::from_iter(troops.iter().filter_map(|id| stage.opening.unit(*id).place.square()));
            squares.dedup();
            let place = if let [only] = squares[..] { Some(self.spot(deed.stage, only)) } else { None };
            for (slot, units) in
                [("troops", troops), ("general", generals)].into_iter().filter(|(_, it)| !it.is_empty())
            {
                self.say(fact(topic).with("side", side).telling(slot, units).maybe("place", place.clone()));
            }
        }
        let before =
            index.checked_sub(1).and_then(|index| self.subject.chronicle.stages().nth(index)).map(|it| it.position());
        let before = before.filter(|it| it.grid() == stage.opening.grid() && stage.scenario.has_objectives());
        for square in before.iter().flat_map(|it| it.grid().squares()) {
            let holder =
                stage.opening.holder(square).filter(|side| before.is_some_and(|it| it.holder(square) != Some(*side)));
            if let Some(side) = holder {
                self.say(fact("edit_seizure").with("side", side).telling("place", self.spot(deed.stage, square)));
            }
        }
        // They are the Log's own words, of rules and squares, which no commander would write.
        for edit in stage.edits.iter().filter(|_| self.prose.ours.is_none()).collect::<Vec<_>>() {
            if let Some(remark) = if let EditRecord::Remark(text) = edit { changed(text) } else { None } {
                self.prose.verbatim(&remark);
            }
        }
        self.prose.end_paragraph();
        self.last_clash = None;
    }
}

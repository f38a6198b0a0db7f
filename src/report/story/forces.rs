//! Who met whom, and how the armies were drawn up.

use super::Teller;
use super::cast::spoken;
use super::deeds::{Act, Deed};
use super::fact::Fact;
use super::labels::{flank, place_in_line};
use super::places::compass;
use super::voice::Register;
use super::wings::StoryWing;
use super::wording::{Noun, regiment, several};
use crate::engine::battle::{Arm, Quality, SideId, UnitId, UnitPlace};
use crate::engine::rules::{Activation, Combat};
use crate::report::course::first_stage;
use crate::report::document::Block;
use crate::report::illustrations::Illustration;
use crate::sorting::ColdSort;
use crate::words::{Worded, listed};

/// An army in more squares than this is described as a whole, and the map shows where it stood.
const MOST_WINGS: usize = 4;
const MOST_IN_A_WING: usize = 2;
const MOST_NAMES: usize = 8;

impl Teller<'_> {
    /// The side's generals and its troops, with those still to come.
    fn mustered(&self, side: SideId) -> (Vec<UnitId>, Vec<UnitId>) {
        let mut army = Vec::from_iter(self.opening().units().filter(|(_, it)| it.side == side && !it.place.is_lost()));
        army.cold_sort_by_key(|(_, unit)| std::cmp::Reverse(unit.rank * u16::from(unit.is_general())));
        army.into_iter().map(|(id, _)| id).partition(|id| self.cast.is_general(*id))
    }

    /// A historian does not give the ending away, but a commander begins with it.
    pub(super) fn introduction(&mut self) {
        let prizes = self.prizes();
        let outcome = self.subject.chronicle.outcome();
        let prize = if let [only] = &prizes[..] { Some(only.clone()) } else { None };
        let holder = prize.as_ref().and_then(|it| self.opening().holder(it.square));
        let size = |side| self.mustered(side).1.len();
        let side = holder.map_or(SideId::BOTH[usize::from(size(SideId::Second) > size(SideId::First))], SideId::enemy);
        let [ours, theirs] = [side, side.enemy()].map(size);
        if let Some(writer) = self.prose.ours {
            self.notes(|turn| turn.is_none());
            let salutation = self.prose.caption(Fact::new("salutation"));
            self.prose.add([Block::Paragraph(salutation)]);
            let fact = Fact::new("report")
                .with("side", writer)
                .with("foe", Noun::nation(&self.cast.setup.sides[writer.enemy()].name));
            self.say(self.with_verdict(fact.maybe("place", prize.clone()), writer).tag("unbegun", !self.has_begun()));
        }
        self.stakes();
        let fact = Fact::new("lead")
            .with("side", side)
            .with("enemy", side.enemy())
            .with("count", ours)
            .with("other_count", theirs);
        let fact = fact
            .maybe("place", prize)
            .tag("held", holder.is_some())
            .tag("awaiting", self.opening().awaits_reinforcements())
            .tag("even", ours == theirs);
        self.prose.break_off();
        self.say(
            fact.tag("stronger", ours > theirs)
                .tag("weaker", ours < theirs)
                .tag("lopsided", ours.max(theirs) * 2 >= ours.min(theirs) * 3),
        );
        if self.is(Register::Plain) || outcome.is_none() && self.is(Register::Historian) {
            let fact =
                Fact::new("length").with("turns", usize::from(self.last_turn())).tag("unfinished", outcome.is_none());
            self.say(fact.tag("unbegun", self.last_turn() == 0));
        }
        if let Some(teaser) = self.teaser().filter(|_| self.is(Register::Historian)) {
            self.prose.break_off();
            self.say(teaser);
        }
        if self.prose.ours.is_none() {
            self.notes(|turn| turn.is_none());
        }
        self.remarks();
    }

    /// A reason to read on, which does not say who won.
    fn teaser(&self) -> Option<Fact> {
        let winner = self.subject.chronicle.outcome()?.winner;
        let count = |wanted: fn(&Act) -> bool| self.deeds.iter().filter(|deed: &&Deed| wanted(&deed.act)).count();
        let changes = count(|act| matches!(act, Act::Seizure { was_held: true, .. }));
        let falls = count(|act| matches!(act, Act::Fall { .. }));
        let was_lost = winner.is_some_and(|side| self.chances.readings.iter().skip(1).any(|it| it.wins[side] < 0.2));
        let [first, second] = SideId::BOTH.map(|side| self.cast.position.army(side));
        let fact = Fact::new("teaser");
        let turns = usize::from(self.last_turn());
        Some(match &self.prizes()[..] {
            [only] if changes > 1 => fact.with("place", only.clone()).with("changes", changes),
            _ if was_lost => fact.tag("comeback", true),
            _ if falls > 1 => fact.with("generals", falls),
            _ if first.lost * 2 >= first.total() && second.lost * 2 >= second.total() => fact.tag("bloody", true),
            _ if (1..=6).contains(&turns) => fact.with("turns", turns).tag("quick", true),
            _ if turns >= 18 => fact.with("turns", turns).tag("long", true),
            _ => return None,
        })
    }

    pub(super) fn forces(&mut self) {
        self.heading(Fact::new("heading_forces"));
        self.ground();
        let first = self.prose.ours.unwrap_or(SideId::First);
        for side in [first, first.enemy()] {
            self.army(side, side != first);
            self.veterans(side);
            self.prose.end_paragraph();
        }
        self.show(Illustration::Opening, Fact::new("caption_opening"));
        let before = self.opening().turn;
        self.notes(|turn| turn.is_some_and(|turn| turn <= before));
    }

    fn army(&mut self, side: SideId, is_second: bool) {
        let cast = self.cast;
        let field = self.opening();
        let stage = first_stage(self.subject.chronicle);
        let (generals, troops) = self.mustered(side);
        let (coming, present): (Vec<UnitId>, Vec<UnitId>) =
            troops.iter().partition(|id| matches!(field.unit(**id).place, UnitPlace::Coming(..)));
        let mut wings: Vec<&StoryWing> = cast.wings.iter().filter(|it| it.side == side && it.came.is_none()).collect();
        wings.cold_sort_by_key(|wing| field.grid().file(wing.square, stage.scenario.sides[side].edge));
        let parts: Option<Vec<&str>> = wings.iter().map(|wing| place_in_line(cast, wing)).collect();
        let parts = parts.filter(|_| cast.by_wings && (2..=MOST_WINGS).contains(&wings.len()));
        let fact = |topic| Fact::new(topic).with("side", side);
        let named = Vec::from_iter(generals.iter().copied().filter(|id| cast.is_named(*id)));
        let named = if named.iter().all(|id| self.prose.ours == Some(side) && cast.writers[side] == Some(*id)) {
            Vec::new()
        } else {
            named
        };
        let kinds = |troops: &[UnitId]| {
            Vec::from_iter(cast.by_kind(troops).iter().map(|it| (&cast.unit(it[0]).kind, it.len())))
        };
        let corps =
            Some(&cast.setup.sides[side].name).filter(|name| **name != cast.homelands[side] && !present.is_empty());
        let is_mirror =
            is_second && !field.awaits_reinforcements() && kinds(&troops) == kinds(&self.mustered(side.enemy()).1);
        let listed_troops = if present.is_empty() { &troops } else { &present };
        self.say(
            fact("army")
                .with("edge", compass(stage.scenario.sides[side].edge))
                .with("count", listed_troops.len())
                .telling("general", named.clone())
                .maybe("troops", (parts.is_none() || !self.is(Register::Plain)).then(|| listed_troops.clone()))
                .tag("marching", present.is_empty())
                .tag(
                    "prompt",
                    self.deeds.iter().any(|it| {
                        it.turn == field.turn + 1 && matches!(it.act, Act::Arrival { side: whose, .. } if whose == side)
                    }),
                )
                .telling(
                    "corps",
                    Noun::nation(corps.filter(|_| self.is(Register::Historian)).map_or("", String::as_str)),
                )
                .tag("mirror", is_mirror)
                .tag("second", is_second),
        );
        self.prose.break_off();
        let mut posts =
            Vec::from_iter(wings.iter().zip(parts.iter().flatten()).filter_map(|(wing, part)| self.wing(wing, part)));
        if !self.is(Register::Plain) {
            posts.cold_sort_by_key(|post| post.get("general").is_none());
        }
        posts.into_iter().for_each(|post| self.say(post));
        if parts.is_none() {
            self.notables(side, listed_troops);
            self.line(side, &wings);
        }
        for quality in [Quality::Elite, Quality::Raw] {
            let graded = Vec::from_iter(troops.iter().copied().filter(|id| field.unit(*id).quality == quality));
            let fact = fact("quality").tag(quality.word(), true).tag("all", graded.len() == troops.len());
            // `the militia`, if it is all of them and no others.
            let kind = graded.first().map(|id| &cast.unit(*id).kind).filter(|kind| {
                troops.iter().all(|id| {
                    (cast.unit(*id).kind == **kind) == graded.contains(id)
                        && !(graded.contains(id) && cast.is_named(*id))
                })
            });
            let fact = fact.maybe("kind", kind.map(|kind| spoken(kind)));
            if !graded.is_empty() {
                self.say(
                    fact.tag("most", graded.len() * 2 > troops.len())
                        .tag("many", graded.len() > 3)
                        .with("troops", graded),
                );
            }
        }
        for ally in cast.setup.allies.iter().filter(|ally| ally.side == side && ally.name != cast.homelands[side]) {
            let sent = Vec::from_iter(present.iter().copied().filter(|id| cast.unit(*id).nation == ally.name));
            if !sent.is_empty() {
                self.say(
                    fact("allies")
                        .with("ally", Noun::nation(&ally.name))
                        .with("count", sent.len())
                        .with("troops", sent),
                );
            }
        }
        if !coming.is_empty() && !present.is_empty() {
            let mut allies = cast.setup.allies.iter().filter(|ally| ally.name != cast.homelands[side]);
            let ally = allies.find(|ally| coming.iter().all(|id| cast.unit(*id).nation == ally.name));
            let fact = fact("coming").maybe("ally", ally.map(|it| Noun::nation(&it.name)));
            self.say(fact.with("count", coming.len()).with("troops", coming));
        }
        let settings = &stage.scenario.rules.settings;
        let rating = stage.scenario.sides[side].command;
        let reserves = field.reserves[side];
        let rating = (rating != 0 && settings.activation == Activation::Wings)
            .then(|| format!("a command rating of {rating:+}"));
        let reserves = (reserves > 0 && settings.combat == Combat::Viktory).then(|| several(reserves, "reserve point"));
        let unnamed = (named.is_empty() && !generals.is_empty()).then(|| several(generals.len(), "general"));
        let means = listed(unnamed.into_iter().chain(rating).chain(reserves), "and");
        if self.is(Register::Plain) && !means.is_empty() {
            self.say(fact("means").with("means", means));
        }
    }

    /// `None` if nothing about it stands out.
    fn wing(&self, wing: &StoryWing, part: &str) -> Option<Fact> {
        let cast = self.cast;
        let spot = self.spot((0, first_stage(self.subject.chronicle)), wing.square);
        let leader = wing.generals.last().copied().filter(|id| cast.is_named(*id));
        let fact = Fact::new("wing")
            .with("side", wing.side)
            .with("part", part)
            .tag("centre", part.ends_with("centre") || part == "reserve");
        let fact = if spot.is_landmark { fact.telling("place", spot) } else { fact }
            .telling("general", Vec::from_iter(leader));
        if self.is(Register::Plain) {
            return Some(fact.telling("troops", wing.troops.clone()));
        }
        // Where every unit has a name, a roll call would be only a list, so the best of them stand for the rest.
        let mut named = Vec::from_iter(wing.troops.iter().copied().filter(|id| cast.is_named(*id)));
        if named.len() > MOST_IN_A_WING {
            named.retain(|id| cast.quality(*id) == Quality::Elite);
            named.truncate(MOST_IN_A_WING);
        }
        let is_whole = named.len() == wing.troops.len();
        let named = named.iter().filter_map(|id| cast.unit(*id).name.as_deref()).map(regiment);
        // The guns or the horse, if it has all that the army has on the field and they have no names.
        let arms = [Arm::Artillery, Arm::Cavalry].into_iter().filter_map(|arm| {
            let all = Vec::from_iter(
                self.mustered(wing.side)
                    .1
                    .into_iter()
                    .filter(|id| cast.arm(*id) == arm && self.opening().unit(*id).place.square().is_some()),
            );
            let is_own =
                all.iter().all(|id| wing.troops.contains(id) && !cast.is_named(*id)) && cast.by_kind(&all).len() == 1;
            is_own.then(|| format!("the {}", spoken(&cast.unit(all[0]).kind)))
        });
        let members = Noun::new(listed(named.chain(arms), "and"), true);
        let fact = fact.telling("members", members).with("troops", wing.troops.clone()).tag("whole", is_whole);
        (!fact.vital.is_empty()).then_some(fact)
    }

    /// What stands out in a line of single units.
    fn line(&mut self, side: SideId, wings: &[&StoryWing]) {
        let cast = self.cast;
        let field = self.opening();
        let (horse, rest): (Vec<&StoryWing>, Vec<&StoryWing>) =
            wings.iter().partition(|it| cast.is_all(&it.troops, Arm::Cavalry));
        let flanks = Vec::from_iter(horse.iter().map(|wing| flank(cast, wing)));
        let on = |hand| flanks.contains(&Some(hand));
        if !rest.is_empty() && !horse.is_empty() && !flanks.contains(&None) {
            let hand = if on("left") { "left" } else { "right" };
            self.say(
                Fact::new("horse_posted").with("side", side).with("hand", hand).tag("both", on("left") && on("right")),
            );
        }
        let garrison = wings.iter().find(|wing| field.holder(wing.square) == Some(side) && !self.prizes().is_empty());
        if let Some(wing) = garrison {
            let place = self.spot((0, first_stage(self.subject.chronicle)), wing.square);
            self.say(Fact::new("garrison").with("side", side).with("troops", wing.troops.clone()).with("place", place));
        }
    }

    fn notables(&mut self, side: SideId, troops: &[UnitId]) {
        let mut named = Vec::from_iter(troops.iter().copied().filter(|id| self.cast.is_named(*id)));
        let is_all = named.len() == troops.len() && named.len() <= MOST_NAMES;
        named.truncate(MOST_NAMES);
        if !named.is_empty() {
            self.say(Fact::new("notables").with("side", side).tag("all", is_all).with("named", named));
        }
    }
}

//! Who met whom, and how the armies were drawn up.

use super::cast::spoken;
use super::compass::{compass, front_of, quarter};
use super::fact::Fact;
use super::labels::{flank, place_in_line};
use super::voice::Register;
use super::wings::StoryWing;
use super::wording::{Noun, regiment, several};
use super::{Teller, side_with_more};
use crate::engine::battle::{Arm, Arrival, Edge, Quality, SideId, Square, Terrain, UnitId, UnitPlace};
use crate::engine::rules::{Activation, Combat};
use crate::report::document::Block;
use crate::report::illustrations::Illustration;
use crate::sorting::ColdSort;
use crate::words::{Worded, listed};

/// An army in more squares than this is described as a whole, and the map shows where it stood.
const MOST_WINGS: usize = 4;
const MOST_IN_A_WING: usize = 2;
const MOST_NAMES: usize = 8;
const MOST_TURNS_IN_A_QUICK_BATTLE: usize = 6;

/// An army as the battle began.
struct OpeningArmy {
    side: SideId,
    /// The most senior first.
    generals: Vec<UnitId>,
    /// Those `present`, `coming` and `hidden` together.
    troops: Vec<UnitId>,
    present: Vec<UnitId>,
    coming: Vec<UnitId>,
    /// They wait for a special rule to call them on.
    hidden: Vec<UnitId>,
}

impl OpeningArmy {
    /// The troops that it is introduced with.
    fn listed(&self) -> &[UnitId] {
        if self.present.is_empty() { &self.coming } else { &self.present }
    }

    fn fact(&self, topic: &'static str) -> Fact {
        Fact::new(topic).with("side", self.side)
    }
}

impl Teller<'_> {
    fn opening_army(&self, side: SideId) -> OpeningArmy {
        let field = self.opening();
        let mut units: Vec<_> = field.units().filter(|(_, it)| it.side == side && !it.place.is_gone()).collect();
        units.cold_sort_by_key(|(_, unit)| std::cmp::Reverse(if unit.is_general() { unit.rank } else { 0 }));
        let units: Vec<UnitId> = units.into_iter().map(|(id, _)| id).filter(|id| !self.cast.is_secret(*id)).collect();
        let (mut generals, troops) = self.cast.generals_and_troops(&units);
        let is_hidden = |id: &UnitId| field.unit(*id).place == UnitPlace::Coming(Arrival::OnEvent);
        generals.retain(|id| !is_hidden(id));
        let (present, absent): (_, Vec<UnitId>) =
            troops.iter().partition(|id| field.unit(**id).place.square().is_some());
        let (hidden, coming) = absent.into_iter().partition(is_hidden);
        OpeningArmy { side, generals, troops, present, coming, hidden }
    }

    /// A historian does not give the ending away, but a commander begins with it.
    pub(super) fn introduction(&mut self) {
        if let Some(writer) = self.prose.ours {
            self.notes(|turn| turn.is_none());
            self.begin_dispatch(writer);
        }
        self.stakes();
        self.prose.break_off();
        self.say(self.meeting());
        self.tasks();

        let is_unfinished = self.subject.chronicle.outcome().is_none();
        if self.is(Register::Plain) || (is_unfinished && self.is(Register::Historian)) {
            let turns = usize::from(self.last_turn());
            self.say(
                Fact::new("length").with("turns", turns).tag("unfinished", is_unfinished).tag("unbegun", turns == 0),
            );
        }
        if self.is(Register::Historian)
            && let Some(teaser) = self.teaser()
        {
            self.prose.break_off();
            self.say(teaser);
        }
        if self.prose.ours.is_none() {
            self.notes(|turn| turn.is_none());
        }
        self.remarks();
    }

    fn begin_dispatch(&mut self, writer: SideId) {
        let salutation = self.prose.caption(Fact::new("salutation"));
        self.prose.add([Block::Paragraph(salutation)]);
        let fact = Fact::new("report")
            .with("side", writer)
            .with("foe", Noun::nation(&self.cast.setup.sides[writer.enemy()].name))
            .maybe("place", self.sole_prize())
            .tag("unbegun", !self.has_begun());
        self.say(self.with_verdict(fact, writer));
    }

    /// Who met whom. It is told of the side that had the objective to take, or else of the stronger.
    fn meeting(&self) -> Fact {
        let prize = self.sole_prize();
        let holder = prize.as_ref().and_then(|it| self.opening().holder(it.square));
        let size = |side| self.opening_army(side).troops.len();
        let side = match holder {
            Some(holder) => holder.enemy(),
            None => side_with_more(size),
        };
        let ours = size(side);
        let theirs = size(side.enemy());
        Fact::new("lead")
            .with_sides(side)
            .with("count", ours)
            .with("other_count", theirs)
            .maybe("place", prize)
            .tag("held", holder.is_some())
            .tag("awaiting", self.opening().awaits_reinforcements())
            .tag("even", ours == theirs)
            .tag("stronger", ours > theirs)
            .tag("weaker", ours < theirs)
            .tag("lopsided", ours.max(theirs) * 2 >= ours.min(theirs) * 3)
    }

    /// A reason to read on, which does not say who won.
    fn teaser(&self) -> Option<Fact> {
        self.subject.chronicle.outcome()?;
        let changes = self.deeds.iter().filter(|deed| deed.is_wresting()).count();
        let falls = self.deeds.iter().filter(|deed| deed.fall().is_some()).count();
        let armies = SideId::BOTH.map(|side| self.cast.position.army(side));
        let is_bloody = armies.iter().all(|army| army.lost * 2 >= army.total());
        let turns = usize::from(self.last_turn());
        // A scenario has only now said how long there was.
        let is_quick = (1..=MOST_TURNS_IN_A_QUICK_BATTLE).contains(&turns) && self.goals().is_empty();

        let fact = Fact::new("teaser");
        Some(match self.sole_prize() {
            Some(prize) if changes > 1 => fact.with("place", prize).with("changes", changes),
            _ if falls > 1 => fact.with("generals", falls),
            _ if is_bloody => fact.tag("bloody", true),
            _ if is_quick => fact.with("turns", turns),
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
        self.standing_orders();
        self.show(Illustration::Opening, Fact::new("caption_opening"));
        let before = self.opening().turn;
        self.notes(|turn| turn.is_some_and(|turn| turn <= before));
    }

    fn army(&mut self, side: SideId, is_second: bool) {
        let cast = self.cast;
        let army = self.opening_army(side);
        let edge = self.first_run().played.scenario.sides[side].edge;
        let mut wings: Vec<&StoryWing> = cast.wings.iter().filter(|it| it.side == side && it.came.is_none()).collect();
        wings.cold_sort_by_key(|wing| front_of(self.opening().grid(), wing.square, edge).start);
        let parts = self.parts_of_line(&wings);

        // An army's only general is met at the head of a wing, if the wings are to be described.
        let mut generals = self.generals_to_name(&army);
        if parts.is_some() && generals.len() == 1 && wings.iter().any(|wing| wing.generals.last() == generals.first()) {
            generals.clear();
        }
        let mut fact = self
            .overview(&army, is_second)
            .with_required("general", generals)
            .with("edge", compass(self.edge_seen_at(side)));
        // The plain account lists the troops wing by wing if it can.
        if parts.is_none() || !self.is(Register::Plain) {
            fact = fact.with("troops", army.listed().to_vec());
        }
        if !army.listed().is_empty() {
            self.say(fact);
        }
        self.prose.break_off();

        match parts {
            Some(parts) => self.wings(&wings, &parts),
            None => {
                self.notables(side, army.listed());
                self.line(side, &wings);
            }
        }
        self.allies(&army);
        self.reinforcements(&army);
        self.troops_of_quality(&army, Quality::Elite);
        self.troops_of_quality(&army, Quality::Raw);
        if !army.hidden.is_empty() && self.prose.ours != Some(side.enemy()) {
            self.prose.break_off();
            self.say(army.fact("hidden").with("troops", army.hidden.clone()));
        }
        self.limits(side);
        if self.is(Register::Plain) {
            self.means(&army);
        }
    }

    /// Its own edge, unless a scenario has it begin at the far end of the field, or come on at another.
    fn edge_seen_at(&self, side: SideId) -> Edge {
        let own = self.first_run().played.scenario.sides[side].edge;
        let squares: Vec<Square> = self.opening().troop_squares(side).collect();
        if squares.is_empty() {
            let arrival = self.deeds.iter().find(|deed| deed.is_arrival_of(side));
            return arrival.and_then(|deed| self.foreign_edge(deed, side)).unwrap_or(own);
        }
        let is_far_off = quarter(self.opening().grid(), &squares).contains(compass(own.opposite()));
        if is_far_off { own.opposite() } else { own }
    }

    /// The place in the line of each wing, if the army is to be described wing by wing.
    fn parts_of_line(&self, wings: &[&StoryWing]) -> Option<Vec<&'static str>> {
        if !self.cast.by_wings || !(2..=MOST_WINGS).contains(&wings.len()) {
            return None;
        }
        wings.iter().map(|wing| place_in_line(self.cast, wing)).collect()
    }

    /// Its generals who have names, unless that would be only the writer of the dispatch.
    fn generals_to_name(&self, army: &OpeningArmy) -> Vec<UnitId> {
        let named = self.cast.named_among(&army.generals);
        let is_writer = |id: &UnitId| self.prose.ours == Some(army.side) && self.cast.writers[army.side] == Some(*id);
        if named.iter().all(is_writer) { Vec::new() } else { named }
    }

    fn overview(&self, army: &OpeningArmy, is_second: bool) -> Fact {
        let cast = self.cast;
        let side = army.side;
        let field = self.opening();
        let is_mirror = is_second
            && !field.awaits_reinforcements()
            && cast.count_kinds(&army.troops) == cast.count_kinds(&self.opening_army(side.enemy()).troops);
        let is_opposite = self.edge_seen_at(side) == self.edge_seen_at(side.enemy()).opposite();
        let is_prompt = self.deeds.iter().any(|deed| deed.turn == field.turn + 1 && deed.is_arrival_of(side));
        let fact = army
            .fact("army")
            .with("count", army.listed().len())
            .tag("marching", army.present.is_empty())
            .tag("prompt", is_prompt)
            .tag("mirror", is_mirror && is_opposite)
            .tag("facing", is_second && is_opposite);

        // An army that the story calls by its nation has a name of its own too.
        let name = &cast.setup.sides[side].name;
        let has_own_name = *name != cast.homelands[side] && !army.present.is_empty();
        if has_own_name && self.is(Register::Historian) {
            fact.with_required("corps", Noun::nation(name))
        } else {
            fact
        }
    }

    fn troops_of_quality(&mut self, army: &OpeningArmy, quality: Quality) {
        let cast = self.cast;
        let troops = &army.troops;
        let graded: Vec<UnitId> =
            troops.iter().copied().filter(|id| self.opening().unit(*id).quality == quality).collect();
        let Some(&first) = graded.first() else { return };

        // `the militia`, if it is all of them and no others.
        let kind = &cast.unit(first).kind;
        let is_whole_kind = troops.iter().all(|id| (cast.unit(*id).kind == *kind) == graded.contains(id));
        let goes_by_kind = is_whole_kind && !graded.iter().any(|id| cast.is_named(*id));
        let fact = army
            .fact("quality")
            .maybe("kind", goes_by_kind.then_some(spoken(kind)))
            .tag(quality.word(), true)
            .tag("all", graded.len() == troops.len())
            .tag("most", graded.len() * 2 > troops.len())
            .tag("many", graded.len() > 3)
            .with("troops", graded);
        self.say(fact);
    }

    fn allies(&mut self, army: &OpeningArmy) {
        let cast = self.cast;
        for ally in &cast.setup.allies {
            if ally.side != army.side || ally.name == cast.homelands[army.side] {
                continue;
            }
            let sent: Vec<_> = army.present.iter().copied().filter(|id| cast.unit(*id).nation == ally.name).collect();
            if !sent.is_empty() {
                let fact = army.fact("allies").with("ally", Noun::nation(&ally.name));
                self.say(fact.with("count", sent.len()).with("troops", sent));
            }
        }
    }

    fn reinforcements(&mut self, army: &OpeningArmy) {
        if army.coming.is_empty() || army.present.is_empty() {
            return;
        }
        let cast = self.cast;
        let mut allies = cast.setup.allies.iter().filter(|ally| ally.name != cast.homelands[army.side]);
        let ally = allies.find(|ally| army.coming.iter().all(|id| cast.unit(*id).nation == ally.name));
        let fact = army.fact("coming").maybe("ally", ally.map(|it| Noun::nation(&it.name)));
        let is_straggling =
            |id: &UnitId| matches!(self.opening().unit(*id).place, UnitPlace::Coming(Arrival::OneATurn { .. }));
        let fact = fact.tag("singly", army.coming.len() > 1 && army.coming.iter().all(is_straggling));
        self.say(fact.with("count", army.coming.len()).with("troops", army.coming.clone()));
    }

    /// What the army has besides its troops.
    fn means(&mut self, army: &OpeningArmy) {
        let scenario = &self.first_run().played.scenario;
        let settings = &scenario.rules.settings;
        let mut means = Vec::new();
        if !army.generals.is_empty() && self.generals_to_name(army).is_empty() {
            means.push(several(army.generals.len(), "general"));
        }
        let rating = scenario.sides[army.side].command;
        if rating != 0 && settings.activation == Activation::Wings {
            means.push(format!("a command rating of {rating:+}"));
        }
        let reserves = self.opening().reserves[army.side];
        if reserves > 0 && settings.combat == Combat::Viktory {
            means.push(several(reserves, "reserve point"));
        }
        if !means.is_empty() {
            self.say(army.fact("means").with("means", listed(means, "and")));
        }
    }

    fn wings(&mut self, wings: &[&StoryWing], parts: &[&str]) {
        let mut facts: Vec<Fact> = wings.iter().zip(parts).filter_map(|(wing, part)| self.wing(wing, part)).collect();
        if !self.is(Register::Plain) {
            facts.cold_sort_by_key(|fact| fact.get("general").is_none());
        }
        for fact in facts {
            self.say(fact);
        }
    }

    /// `None` if nothing about it stands out.
    fn wing(&self, wing: &StoryWing, part: &str) -> Option<Fact> {
        let cast = self.cast;
        let mut fact = Fact::new("wing")
            .with("side", wing.side)
            .with("part", part)
            .tag("centre", part.ends_with("centre") || part == "reserve");
        let spot = self.spot(self.first_run(), wing.square);
        if spot.is_landmark && spot.terrain != Some(Terrain::Road) {
            fact = fact.with_required("place", spot);
        }
        if let Some(&leader) = wing.generals.last()
            && cast.is_named(leader)
        {
            fact = fact.with_required("general", leader);
        }
        if self.is(Register::Plain) {
            return Some(fact.with_required("troops", wing.troops.clone()));
        }

        // Where every unit has a name, a roll call would be only a list, so the best of them stand for the rest.
        let mut named = cast.named_among(&wing.troops);
        if named.len() > MOST_IN_A_WING {
            named.retain(|id| cast.quality(*id) == Quality::Elite);
            named.truncate(MOST_IN_A_WING);
        }
        let is_whole = named.len() == wing.troops.len();
        let names = named.iter().filter_map(|id| cast.unit(*id).name.as_deref()).map(regiment);
        let arms = [Arm::Artillery, Arm::Cavalry].into_iter().filter_map(|arm| self.whole_arm_in(wing, arm));
        let members = Noun::new(listed(names.chain(arms), "and"), true);
        let fact = fact.with_required("members", members).with("troops", wing.troops.clone()).tag("whole", is_whole);
        (!fact.required.is_empty()).then_some(fact)
    }

    /// `the guns` or `the horse`, if the wing has all that the army has on the field and they have no names.
    fn whole_arm_in(&self, wing: &StoryWing, arm: Arm) -> Option<String> {
        let cast = self.cast;
        let mut all = self.opening_army(wing.side).troops;
        all.retain(|id| cast.arm(*id) == arm && self.opening().unit(*id).place.square().is_some());
        let is_own = all.iter().all(|id| wing.troops.contains(id) && !cast.is_named(*id));
        let is_one_kind = cast.by_kind(&all).len() == 1;
        (is_own && is_one_kind).then(|| format!("the {}", spoken(&cast.unit(all[0]).kind)))
    }

    /// What stands out in a line of single units.
    fn line(&mut self, side: SideId, wings: &[&StoryWing]) {
        let cast = self.cast;
        let horse = wings.iter().filter(|wing| cast.is_all(&wing.troops, Arm::Cavalry));
        let flanks: Vec<Option<&str>> = horse.map(|wing| flank(cast, wing)).collect();
        let is_mixed = !flanks.is_empty() && flanks.len() < wings.len();
        if is_mixed && !flanks.contains(&None) {
            let is_on_left = flanks.contains(&Some("left"));
            let is_on_both = is_on_left && flanks.contains(&Some("right"));
            let hand = if is_on_left { "left" } else { "right" };
            self.say(Fact::new("horse_posted").with("side", side).with("hand", hand).tag("both", is_on_both));
        }

        if let Some(garrison) = wings.iter().find(|wing| self.opening().holder(wing.square) == Some(side))
            && !self.prizes().is_empty()
        {
            let fact = Fact::new("garrison").with("side", side).with("troops", garrison.troops.clone());
            self.say(fact.with("place", self.spot(self.first_run(), garrison.square)));
        }
    }

    fn notables(&mut self, side: SideId, troops: &[UnitId]) {
        let mut named = self.cast.named_among(troops);
        let is_all = named.len() == troops.len() && named.len() <= MOST_NAMES;
        named.truncate(MOST_NAMES);
        if !named.is_empty() {
            self.say(
                Fact::new("notables")
                    .with("side", side)
                    .tag("all", is_all)
                    .tag("one", troops.len() == 1)
                    .with("named", named),
            );
        }
    }
}

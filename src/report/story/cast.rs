//! Everyone who took part, and which of them the reader has in mind.

use std::collections::{BTreeMap, BTreeSet};

use super::fact::FactValue;
use super::labels::{self, UnitLabel};
use super::namer::Namer;
use super::voice::Register;
use super::wings::{Party, StoryWing, WingId};
use super::wording::{Noun, general, is_pronoun, surname, tidy, with_rank};
use crate::engine::battle::{Arm, Arrival, PerSide, Position, Quality, Setup, SideId, UnitId, UnitPlace, UnitSetup};
use crate::engine::history::Chronicle;
use crate::engine::rules::{Combat, Event};
use crate::report::course;
use crate::words::Worded;

/// Who and what the reader has in mind.
#[derive(Clone, Debug, Default)]
pub struct Mentions {
    /// The name of the place last spoken of in this paragraph.
    pub place: String,
    /// Those of all the places that have been spoken of.
    pub places: BTreeSet<String>,
    /// The side that was the last named in this sentence, and what now says that a wing is its own: `its`, `the`.
    pub owner: Option<(SideId, String)>,
    /// This sentence has spoken of "another" wing.
    pub has_another: bool,
    /// The type of the one unit that each side last lost in this paragraph.
    pub last_lost: PerSide<Option<String>>,
    /// How many single units have been spoken of, for saying it now one way and now the other.
    pub singles: usize,
    /// The generals who have been given their titles.
    pub met: BTreeSet<UnitId>,
    /// For each sort of wing that has no name, such as Royalist foot, the one last spoken of in this paragraph.
    pub nameless: BTreeMap<String, Option<WingId>>,
    /// What each wing was last called in this paragraph, which a verb or a pronoun must agree with.
    pub called: BTreeMap<WingId, Noun>,
    /// The wings that were last called a wing, and so will next be called troops.
    pub called_wings: BTreeSet<WingId>,
}

impl Mentions {
    pub fn forget_sentence(&mut self) {
        self.owner = None;
        self.has_another = false;
    }

    pub fn forget_paragraph(&mut self) {
        let Self { met, places, singles, .. } = std::mem::take(self);
        *self = Self { met, places, singles, ..Self::default() };
    }
}

/// Everyone who took part, under the names that they had last.
pub struct Cast<'c> {
    pub setup: Setup,
    pub position: &'c Position,
    pub wings: Vec<StoryWing>,
    labels: Vec<UnitLabel>,
    /// What each side goes by: its own name, or in a campaign the nation that all its army belongs to.
    pub homelands: PerSide<String>,
    /// The generals who were appointed in the battle, in place of fallen ones.
    pub successors: BTreeSet<UnitId>,
    /// Each side's senior general who came through, and so would write its dispatch.
    pub writers: PerSide<Option<UnitId>>,
    /// Several units may share a square, as in Francesia.
    pub by_wings: bool,
}

impl<'c> Cast<'c> {
    pub fn of(chronicle: &'c Chronicle, wings: Vec<StoryWing>) -> Self {
        let mut setup = chronicle.latest.setup();
        tidy_names(&mut setup);
        let position = chronicle.latest.position();
        let mut successors = BTreeSet::new();
        for entry in course::turns(chronicle).flat_map(|reported| &reported.turn.entries) {
            if let Event::Replacement { general, .. } = entry.event {
                successors.insert(general);
            }
        }
        let writers = PerSide::from_fn(|side| senior_general(position, side));
        let by_wings = course::first_run(chronicle).scenario.rules.settings.combat == Combat::Viktory;
        let homelands = PerSide::from_fn(|side| sole_nation(&setup, side).unwrap_or(&setup.sides[side].name).clone());
        let mut cast = Self { setup, position, wings, labels: Vec::new(), homelands, successors, writers, by_wings };
        cast.labels = labels::of(&cast);
        cast
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.setup.units.iter().flat_map(|unit| unit.name.iter().chain([&unit.nation])).cloned()
    }

    pub fn unit(&self, id: UnitId) -> &UnitSetup {
        &self.setup.units[id.index()]
    }

    pub fn arm(&self, id: UnitId) -> Arm {
        self.position.unit(id).arm
    }

    pub fn is_general(&self, id: UnitId) -> bool {
        self.arm(id) == Arm::General
    }

    pub fn is_named(&self, id: UnitId) -> bool {
        self.unit(id).name.is_some()
    }

    /// What a side goes by, or one of its allies.
    pub fn nation(&self, name: &str, side: SideId) -> Noun {
        Noun::nation_beside(name, &self.homelands[side.enemy()])
    }

    /// What a general is called once the reader has met the name: the surname, unless that is another's too.
    pub fn short_name(&self, id: UnitId) -> String {
        let name = self.unit(id).name.as_deref().unwrap_or_default();
        let short = surname(name);
        let is_shared = |unit: &UnitSetup| {
            let other = unit.name.as_deref().filter(|other| *other != name);
            let is_its_name = unit.kind == Arm::General.word() && other.is_some_and(|other| surname(other) == short);
            is_its_name || unit.nation.split(' ').any(|word| word == short)
        };
        if self.setup.units.iter().any(is_shared) { general(name) } else { short }
    }

    /// It is still in hiding in a battle that goes on, so the reader must not hear of it.
    pub fn is_secret(&self, id: UnitId) -> bool {
        self.position.outcome.is_none() && self.position.unit(id).place == UnitPlace::Coming(Arrival::OnEvent)
    }

    pub fn quality(&self, id: UnitId) -> Quality {
        self.position.unit(id).quality
    }

    /// The side's units and generals, whatever has become of them.
    pub fn army(&self, side: SideId) -> impl Iterator<Item = UnitId> + Clone {
        (0..self.setup.units.len() as u16).map(UnitId).filter(move |id| self.unit(*id).side == side)
    }

    pub fn troops(&self, side: SideId) -> impl Iterator<Item = UnitId> + Clone {
        self.army(side).filter(|id| !self.is_general(*id))
    }

    pub fn named_among(&self, units: &[UnitId]) -> Vec<UnitId> {
        units.iter().copied().filter(|id| self.is_named(*id)).collect()
    }

    pub fn generals_and_troops(&self, units: &[UnitId]) -> (Vec<UnitId>, Vec<UnitId>) {
        units.iter().partition(|id| self.is_general(**id))
    }

    /// A wing that was known by its one unit or type is so no longer once others have joined it.
    pub fn label(&self, party: &Party) -> Option<&UnitLabel> {
        let WingId(index) = party.wing?;
        let label = &self.labels[index];
        let fits = match label {
            UnitLabel::Unit(unit) => party.troops == [*unit],
            UnitLabel::Kind(_) | UnitLabel::Flank(_) => {
                self.are_of_kind(&party.troops, &self.unit(self.wings[index].troops[0]).kind)
            }
            _ => true,
        };
        Some(if fits { label } else { &UnitLabel::Nameless })
    }

    /// Whether the reader would know the party by its name.
    pub fn is_known(&self, party: &Party) -> bool {
        self.label(party).is_some_and(|label| *label != UnitLabel::Nameless)
    }

    pub fn is_all(&self, units: &[UnitId], arm: Arm) -> bool {
        units.iter().all(|id| self.arm(*id) == arm)
    }

    pub fn are_of_kind(&self, units: &[UnitId], kind: &str) -> bool {
        units.iter().all(|id| self.unit(*id).kind == kind)
    }

    pub fn is_allys(&self, id: UnitId) -> bool {
        let unit = self.unit(id);
        unit.nation != self.homelands[unit.side]
    }

    /// It has no name, and is no ally's.
    pub fn is_plain(&self, id: UnitId) -> bool {
        !self.is_named(id) && !self.is_allys(id)
    }

    /// The units of each type, foot first.
    pub fn by_kind(&self, troops: &[UnitId]) -> Vec<Vec<UnitId>> {
        let mut kinds = BTreeMap::<(Arm, &str), Vec<UnitId>>::new();
        for &id in troops {
            kinds.entry((self.arm(id), &self.unit(id).kind)).or_default().push(id);
        }
        kinds.into_values().collect()
    }

    /// How many there are of each type, foot first.
    pub fn count_kinds(&self, troops: &[UnitId]) -> Vec<(&str, usize)> {
        self.by_kind(troops).iter().map(|units| (self.unit(units[0]).kind.as_str(), units.len())).collect()
    }

    /// For the slot of this name, in the form that it asks for.
    pub fn noun(
        &self,
        value: &FactValue,
        slot: &str,
        form: &str,
        register: Register,
        ours: Option<SideId>,
        mentions: &mut Mentions,
    ) -> Noun {
        // A pronoun introduces nobody.
        let mentions = if is_pronoun(form) { &mut mentions.clone() } else { mentions };
        Namer { cast: self, register, ours, form, mentions }.noun(value, slot)
    }
}

fn tidy_names(setup: &mut Setup) {
    for side in &mut setup.sides.0 {
        side.name = tidy(&side.name);
    }
    for ally in &mut setup.allies {
        ally.name = tidy(&ally.name);
    }
    for unit in &mut setup.units {
        unit.name = unit.name.as_deref().map(tidy);
        if unit.kind == Arm::General.word() {
            // "The 2nd Army, under the General of the 2nd Army" says nothing.
            let army = &setup.sides[unit.side].name;
            let is_only_its_general = |name: &String| name.starts_with("General of ") && name.ends_with(army.as_str());
            unit.name = unit.name.as_deref().map(with_rank).filter(|name| !is_only_its_general(name));
        }
        unit.nation = tidy(&unit.nation);
        unit.kind = tidy(&unit.kind);
    }
}

/// Of those who are on the field, or who marched off it.
fn senior_general(position: &Position, side: SideId) -> Option<UnitId> {
    let generals = position.units().filter(|(_, it)| it.side == side && it.is_general());
    let (id, _) = generals
        .filter(|(_, it)| matches!(it.place, UnitPlace::At(_) | UnitPlace::Exited(_)))
        .max_by_key(|(_, it)| it.rank)?;
    Some(id)
}

/// The nation that all the side's troops belong to, and none of the enemy's.
fn sole_nation(setup: &Setup, side: SideId) -> Option<&String> {
    let mut troops = setup.units.iter().filter(|it| it.side == side && it.kind != Arm::General.word());
    let nation = &troops.next()?.nation;
    let is_sole = troops.all(|it| it.nation == *nation);
    let is_shared = setup.units.iter().any(|it| it.side != side && it.nation == *nation);
    (is_sole && !is_shared).then_some(nation)
}

/// A type's name, as it is spoken of on a battlefield.
pub fn spoken(kind: &str) -> &str {
    if kind == Arm::Artillery.word() { "guns" } else { kind }
}

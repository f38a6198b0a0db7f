//! What units and generals are remembered for: found in one battle, kept by the campaign, and recalled in later ones.

use std::collections::{BTreeMap, HashMap};

use crate::campaign::FoughtBattle;
use crate::engine::battle::{Setup, SideId, UnitId};
use crate::report::story::Teller;
use crate::report::story::deeds::{Act, ClashKind, Deed};
use crate::report::story::fact::Fact;
use crate::report::story::voice::Register;
use crate::report::story::wings::Party;
use crate::words::name_key;

/// Of those that share a feat, so many are named.
const MOST_VETERANS: usize = 2;

/// Something that a unit or a general is remembered for, the least first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feat {
    /// A regiment that was lost, and came back.
    Returned,
    /// So many units, by itself or with its wing.
    Destroyed(usize),
    /// So many attacks.
    Withstood(usize),
    Took(String),
}

/// A feat, and the name of the battle in which it was done.
pub type PastFeat = (Feat, String);

/// What a campaign remembers of a battle.
#[derive(Default)]
pub struct BattleMemory {
    pub feats: Vec<(UnitId, Feat)>,
    /// The fight that mattered most, in words that need no cast.
    pub crux: Option<Fact>,
}

/// Each unit's best feat so far, by roll number.
#[derive(Default)]
pub struct Honours(HashMap<u32, PastFeat>);

/// The roll number of each of the battle's units that has one.
fn roll_numbers(fought: &FoughtBattle, setup: &Setup) -> BTreeMap<UnitId, u32> {
    let key = |nation: &str, name: &str| (nation.to_owned(), name_key(name));
    let by_name: HashMap<_, u32> =
        fought.meeting.parts.iter().map(|part| (key(&part.flag, &part.name), part.unit)).collect();

    let mut numbers = BTreeMap::new();
    for (id, unit) in (0..).map(UnitId).zip(&setup.units) {
        if let Some(name) = &unit.name
            && let Some(number) = by_name.get(&key(&unit.nation, name))
        {
            numbers.insert(id, *number);
        }
    }
    numbers
}

impl Honours {
    /// `battle` is its name, to follow "at".
    pub fn note_feats(&mut self, battle: &str, fought: &FoughtBattle, setup: &Setup, feats: Vec<(UnitId, Feat)>) {
        let numbers = roll_numbers(fought, setup);
        for (id, feat) in feats {
            if let Some(number) = numbers.get(&id) {
                self.note(*number, feat, battle);
            }
        }
    }

    /// Notes the regiments that were lost in the battle and came back.
    pub fn note_returns(&mut self, battle: &str, fought: &FoughtBattle) {
        for part in &fought.meeting.parts {
            if !part.is_general && fought.returned.contains(&part.unit) {
                self.note(part.unit, Feat::Returned, battle);
            }
        }
    }

    /// Of two feats that are as good, the later is kept.
    fn note(&mut self, number: u32, feat: Feat, battle: &str) {
        if self.0.get(&number).is_none_or(|(best, _)| *best <= feat) {
            self.0.insert(number, (feat, battle.to_owned()));
        }
    }

    /// What the units in this battle have to their names.
    pub fn of(&self, fought: &FoughtBattle, setup: &Setup) -> BTreeMap<UnitId, PastFeat> {
        let mut pasts = BTreeMap::new();
        for (id, number) in roll_numbers(fought, setup) {
            if let Some(past) = self.0.get(&number) {
                pasts.insert(id, past.clone());
            }
        }
        pasts
    }
}

impl Teller<'_> {
    fn past(&self, topic: &'static str, units: Vec<UnitId>, (feat, battle): &PastFeat) -> Fact {
        let is_general = self.cast.is_general(units[0]);
        let fact = Fact::new(topic).with("named", units).with("battle", battle.as_str()).tag("general", is_general);
        match feat {
            Feat::Returned => fact.tag("returned", true),
            Feat::Destroyed(score) => fact.with("score", *score),
            Feat::Withstood(attacks) => fact.with("attacks", *attacks),
            Feat::Took(place) => fact.with("prize", place.as_str()),
        }
    }

    /// The units of a side that have most to their names.
    pub(in crate::report::story) fn veterans(&mut self, side: SideId) {
        let Some(context) = &self.subject.context else { return };
        // Those that share a feat are named together, but generals apart from troops.
        let mut groups = BTreeMap::<(&PastFeat, bool), Vec<UnitId>>::new();
        for (&id, past) in &context.pasts {
            if self.cast.unit(id).side == side {
                let is_troops = !self.cast.is_general(id);
                groups.entry((past, is_troops)).or_default().push(id);
            }
        }

        // A roll of every unit's past would be only a list, so the greatest feat stands for the rest.
        if let Some(((past, _), mut units)) = groups.pop_last() {
            units.truncate(MOST_VETERANS);
            self.prose.break_off();
            self.say(self.past("veterans", units, past));
        }
    }

    /// Recalls, once in a battle, what a regiment that a deed destroyed had done before. It may yet be raised again.
    pub(in crate::report::story) fn epitaph(&mut self, deed: &Deed) {
        let Some(context) = &self.subject.context else { return };
        if self.is(Register::Plain) || !self.mourned.is_empty() {
            return;
        }
        let troops = deed.gone().filter(|id| !self.cast.is_general(*id));
        let pasts = troops.filter_map(|id| Some((context.pasts.get(&id)?, id)));
        // Nearly every veteran has helped to destroy something, so that is no epitaph.
        let pasts = pasts.filter(|((feat, _), _)| !matches!(feat, Feat::Destroyed(_)));
        let Some((past, unit)) = pasts.max() else { return };

        self.mourned.push(past);
        self.prose.break_off();
        self.say(self.past("epitaph", vec![unit], past));
    }

    pub(in crate::report::story) fn memory(&self) -> BattleMemory {
        BattleMemory { feats: self.feats(), crux: self.crux_for_campaign() }
    }

    /// What the units that have names did in this battle.
    fn feats(&self) -> Vec<(UnitId, Feat)> {
        let mut feats = Vec::new();
        let mut honour = |party: &Party, feat: Feat| {
            for &id in party.troops.iter().chain(&party.generals) {
                // One that was lost here is remembered for that.
                if self.cast.is_named(id) && !self.cast.position.unit(id).place.is_lost() {
                    feats.push((id, feat.clone()));
                }
            }
        };

        for (party, score) in self.scores() {
            if score > 1 {
                honour(party, Feat::Destroyed(score));
            }
        }
        for (at, deed) in self.deeds.iter().enumerate() {
            match (&deed.act, self.plot.stands.get(&at)) {
                (Act::Seizure { party, was_held: true }, _) => {
                    honour(party, Feat::Took(self.spot(deed.run, party.square).name));
                }
                (Act::Clash(clash), Some(stand)) => honour(&clash.defender, Feat::Withstood(stand.attacks)),
                _ => {}
            }
        }
        feats
    }

    /// The weightiest fight that cost a unit and, if the battle had a winner, went the winner's way.
    fn crux_for_campaign(&self) -> Option<Fact> {
        let winner = self.winner();
        let chief = self.plot.chief(self.deeds, |_, deed| {
            let Some(clash) = deed.clash() else { return false };
            let suits_result = winner.is_none() || clash.favours() == winner;
            suits_result && deed.cost_a_unit()
        })?;
        let deed = &self.deeds[chief];
        let clash = deed.clash()?;

        let mut mentions = Default::default();
        let mut noun =
            |party: &Party, form| self.cast.noun(&party.into(), "", form, Register::Historian, None, &mut mentions);
        let attackers_lost = clash.gone(&clash.attacker).len();
        let defenders_lost = clash.gone(&clash.defender).len();
        let fact = Fact::new("crux")
            .with("who", noun(&clash.attacker, ""))
            .with("whom", noun(&clash.defender, "obj"))
            .with("place", self.spot(deed.run, clash.defender.square))
            .with_turn("turn", deed.turn)
            .with("count", attackers_lost + defenders_lost)
            .tag("fire", clash.kind == ClashKind::Fire)
            .tag("wiped", clash.wipes_out(&clash.defender))
            .tag("shattered", clash.wipes_out(&clash.attacker))
            .tag("repulsed", clash.is_withstood() && attackers_lost > defenders_lost)
            .tag("last", deed.turn == self.last_turn());
        Some(fact)
    }
}

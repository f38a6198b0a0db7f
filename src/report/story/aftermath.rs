//! What a fight meant, beyond what it cost: a stand made or ended, an arm gone, a regiment's tally.

use super::Teller;
use super::cast::spoken;
use super::deeds::{Act, Clash, Deed};
use super::fact::Fact;
use super::stands::Stand;
use super::voice::Register;
use super::wings::Party;
use crate::engine::battle::{Arm, UnitId};

impl Teller<'_> {
    /// One remark at most.
    pub(super) fn aftermath_of(&self, at: usize, clash: &Clash) -> Option<Fact> {
        let deed = &self.deeds[at];
        if let Some(&Stand { first, attacks, is_broken }) = self.plot.stands.get(&at) {
            let fact = self.about("stand", deed, clash).with_required("attacks", attacks).tag("broken", is_broken);
            let end = if is_broken { deed.span.start } else { deed.span.end };
            return Some(Fact { span: self.deeds[first].span.start..end, ..fact });
        }
        if self.plot.defiance == Some(at) {
            let fact = self.about("odds_defied", deed, clash).with("attackers", clash.attacker.troops.len());
            return Some(fact.with("defenders", clash.defender.troops.len()));
        }

        // Single units that have no names can be told apart only by what they have done.
        let would_interrupt = self.consequences(at).next().is_some();
        if self.cast.by_wings || !self.is(Register::Historian) || would_interrupt {
            return None;
        }
        let (victor, victim) = match (clash.wipes_out(&clash.attacker), clash.wipes_out(&clash.defender)) {
            (false, true) => (&clash.attacker, &clash.defender),
            (true, false) => (&clash.defender, &clash.attacker),
            _ => return None,
        };
        self.takers_lost(at, victim).or_else(|| self.last_of_arm(at, victim)).or_else(|| self.tally_of(at, victor))
    }

    /// If the party that the deed destroyed has no name, and was alone in having taken an objective some turns before.
    fn takers_lost(&self, at: usize, victim: &Party) -> Option<Fact> {
        let seizures: Vec<&Deed> = self.deeds[..at].iter().filter(|deed| deed.seized().is_some()).collect();
        let is_its = |deed: &&&Deed| matches!(&deed.act, Act::Seizure { party, .. } if party.wing == victim.wing);
        let seizure = seizures.iter().rfind(is_its)?;
        let is_only_taker = seizures.iter().filter(|other| other.seized() == seizure.seized()).count() == 1;
        if self.cast.is_known(victim) || !is_only_taker || seizure.turn + 1 >= self.deeds[at].turn {
            return None;
        }
        let fact = Fact::of("takers_lost", &self.deeds[at].span).with("side", victim.side);
        Some(fact.with("troops", victim.troops.clone()).with("prize", self.spot(seizure.run, seizure.seized()?)))
    }

    /// If the party that the deed destroyed was the last of several of horse, or of guns.
    fn last_of_arm(&self, at: usize, victim: &Party) -> Option<Fact> {
        let cast = self.cast;
        let arm = cast.arm(victim.troops[0]);
        let all: Vec<UnitId> = cast.troops(victim.side).filter(|id| cast.arm(*id) == arm).collect();
        let gone: Vec<UnitId> = self.deeds[..=at].iter().flat_map(Deed::gone).collect();
        let is_last = all.len() > 1 && all.iter().all(|id| gone.contains(id));
        if !is_last || ![Arm::Cavalry, Arm::Artillery].contains(&arm) {
            return None;
        }
        let kind = &cast.unit(all[0]).kind;
        let name = match arm {
            _ if cast.are_of_kind(&all, kind) => spoken(kind),
            _ if all.iter().all(|id| cast.unit(*id).kind.ends_with("horse")) => "horse",
            _ => return None,
        };
        let owner = cast.nation(&cast.homelands[victim.side], victim.side);
        let fact = Fact::of("last_of_arm", &self.deeds[at].span).with("side", victim.side).with("troops", all);
        Some(fact.with("arm", owner.troops("", name)))
    }

    /// If the party has no name to be remembered by, and the deed destroyed the last of several units to its credit.
    fn tally_of(&self, at: usize, victor: &Party) -> Option<Fact> {
        let destroyed = destroyed_by(victor, &self.deeds[..=at]);
        let is_its_last = destroyed_by(victor, &self.deeds[at + 1..]) == 0;
        let fact = Fact::of("unit_tally", &self.deeds[at].span).with("who", victor).with("destroyed", destroyed);
        (destroyed > 1 && is_its_last && !self.cast.is_known(victor)).then_some(fact)
    }
}

fn destroyed_by(victor: &Party, deeds: &[Deed]) -> usize {
    let mut destroyed = 0;
    for clash in deeds.iter().filter_map(Deed::clash) {
        for (party, enemy) in [(&clash.attacker, &clash.defender), (&clash.defender, &clash.attacker)] {
            if party.wing == victor.wing {
                destroyed += clash.gone(enemy).len();
            }
        }
    }
    destroyed
}

//! Stands: the longest runs of attacks that one wing withstood in one place.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::deeds::{Act, Clash, ClashKind, Deed};
use super::wings::{Party, WingId};
use crate::engine::rules::{Combat, Movement};
use crate::sorting::ColdSort;

/// Holding out against fewer attacks is all in the day's work.
const FEWEST_ATTACKS: usize = 3;
const MOST_STANDS: usize = 2;

pub struct Stand {
    /// The place among the deeds of its first attack.
    pub first: usize,
    /// Those that it withstood.
    pub attacks: usize,
    /// It ended with a fight in which the wing was destroyed or driven off.
    pub is_broken: bool,
}

/// A stand, and the place among the deeds of its last fight.
type EndedStand = (usize, Stand);

/// By the place among the deeds of each stand's last fight.
pub fn of(deeds: &[Deed]) -> BTreeMap<usize, Stand> {
    let mut stands = all_stands(deeds);
    stands.retain(|(_, stand)| stand.attacks >= FEWEST_ATTACKS);
    stands.cold_sort_by_key(|(_, stand)| Reverse(stand.attacks));
    stands.into_iter().take(MOST_STANDS).collect()
}

/// Each run of attacks that a wing withstood before it moved, in the order in which they ended.
fn all_stands(deeds: &[Deed]) -> Vec<EndedStand> {
    let mut going_on = BTreeMap::<Option<WingId>, EndedStand>::new();
    let mut ended = Vec::new();
    for (at, deed) in deeds.iter().enumerate() {
        match &deed.act {
            Act::March { party, .. } => ended.extend(going_on.remove(&party.wing)),
            Act::Clash(clash) => {
                if !clash.is_withstood()
                    && let Some((_, stand)) = going_on.remove(&clash.defender.wing)
                {
                    ended.push((at, Stand { is_broken: true, ..stand }));
                }
                for party in [&clash.attacker, &clash.defender] {
                    if !stays(clash, party) {
                        ended.extend(going_on.remove(&party.wing));
                    }
                }
                if is_beaten_off(deed, clash) {
                    let fresh = (at, Stand { first: at, attacks: 0, is_broken: false });
                    let (last, stand) = going_on.entry(clash.defender.wing).or_insert(fresh);
                    *last = at;
                    stand.attacks += 1;
                }
            }
            Act::Edits => ended.extend(std::mem::take(&mut going_on).into_values()),
            _ => {}
        }
    }
    ended.extend(going_on.into_values());
    ended
}

fn stays(clash: &Clash, party: &Party) -> bool {
    !clash.fell_back(party) && clash.moved(party, Movement::Advance).is_none()
}

/// Whether it was an attack at close quarters that left the defenders where they stood.
fn is_beaten_off(deed: &Deed, clash: &Clash) -> bool {
    if clash.kind == ClashKind::Fire || !clash.is_withstood() || !stays(clash, &clash.defender) {
        return false;
    }
    // A melee by combat ratings goes on until one side gives way, so only then has an attack been withstood.
    let has_given_way = clash.wipes_out(&clash.attacker) || clash.fell_back(&clash.attacker);
    has_given_way || deed.run.played.scenario.rules.settings.combat != Combat::Rating
}

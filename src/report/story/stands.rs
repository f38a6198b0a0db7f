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
    pub attacks: usize,
}

/// By the place among the deeds of each stand's last attack.
pub fn of(deeds: &[Deed]) -> BTreeMap<usize, Stand> {
    let mut runs = runs_of_attacks(deeds);
    runs.retain(|attacks| attacks.len() >= FEWEST_ATTACKS);
    runs.cold_sort_by_key(|attacks| Reverse(attacks.len()));

    let mut stands = BTreeMap::new();
    for attacks in runs.iter().take(MOST_STANDS) {
        if let [first, .., last] = attacks[..] {
            stands.insert(last, Stand { first, attacks: attacks.len() });
        }
    }
    stands
}

/// Each run of attacks that a wing withstood before it moved, in the order in which they ended.
fn runs_of_attacks(deeds: &[Deed]) -> Vec<Vec<usize>> {
    let mut going_on = BTreeMap::<WingId, Vec<usize>>::new();
    let mut ended = Vec::new();
    for (at, deed) in deeds.iter().enumerate() {
        match &deed.act {
            Act::March { party, .. } => end_run(party, &mut going_on, &mut ended),
            Act::Clash(clash) => {
                for party in [&clash.attacker, &clash.defender] {
                    if !stays(clash, party) {
                        end_run(party, &mut going_on, &mut ended);
                    }
                }
                if is_beaten_off(deed, clash)
                    && let Some(wing) = clash.defender.wing
                {
                    going_on.entry(wing).or_default().push(at);
                }
            }
            Act::Edits => ended.extend(std::mem::take(&mut going_on).into_values()),
            _ => {}
        }
    }
    ended.extend(going_on.into_values());
    ended
}

fn end_run(party: &Party, going_on: &mut BTreeMap<WingId, Vec<usize>>, ended: &mut Vec<Vec<usize>>) {
    if let Some(wing) = party.wing
        && let Some(attacks) = going_on.remove(&wing)
    {
        ended.push(attacks);
    }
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

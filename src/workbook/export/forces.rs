//! The armies counted: what each began with, lost and has left.

use std::collections::BTreeMap;

use crate::engine::battle::{Arm, PerSide, Setup, SideId, UnitSetup};
use crate::sorting::ColdSort;
use crate::words::Worded;

/// A count of units. Those still to come, and those added by hand, are among the `start`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UnitCount {
    pub start: u32,
    pub lost: u32,
}

impl UnitCount {
    pub fn left(self) -> u32 {
        self.start - self.lost
    }

    fn count(&mut self, unit: &UnitSetup) {
        self.start += 1;
        if unit.place.is_lost() {
            self.lost += 1;
        }
    }
}

/// One nation's units of one type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForceRow<'s> {
    pub side: SideId,
    pub nation: &'s str,
    pub kind: &'s str,
    pub strength: UnitCount,
}

fn is_general(kind: &str) -> bool {
    kind == Arm::General.word()
}

/// Francesia's foot and horse in their usual order, then other types by name, then guns and generals.
fn type_order(kind: &str) -> (usize, &str) {
    // The arms have the even ranks, which leaves an odd one before artillery for all other types.
    let rank = match Arm::words().position(|arm| arm == kind) {
        Some(place) => 2 * place,
        None => 2 * Arm::Artillery as usize - 1,
    };
    (rank, kind)
}

/// By side, then with the side's own troops before its allies', then by type.
pub fn forces_by_nation(setup: &Setup) -> Vec<ForceRow<'_>> {
    let mut units: Vec<&UnitSetup> = setup.units.iter().collect();
    units.cold_sort_by_key(|unit| {
        let is_ally = unit.nation != setup.sides[unit.side].name;
        (unit.side, is_ally, &unit.nation, type_order(&unit.kind))
    });
    let mut rows = Vec::new();
    for alike in units.chunk_by(|a, b| a.side == b.side && a.nation == b.nation && a.kind == b.kind) {
        let mut strength = UnitCount::default();
        for unit in alike {
            strength.count(unit);
        }
        let first = alike[0];
        rows.push(ForceRow { side: first.side, nation: &first.nation, kind: &first.kind, strength });
    }
    rows
}

/// Both sides' strengths for each type that either has, and their totals, which leave out generals.
pub fn losses_by_type(setup: &Setup) -> (Vec<(String, PerSide<UnitCount>)>, PerSide<UnitCount>) {
    let mut types = BTreeMap::<_, PerSide<UnitCount>>::new();
    let mut total = PerSide::<UnitCount>::default();
    for unit in &setup.units {
        types.entry(type_order(&unit.kind)).or_default()[unit.side].count(unit);
        if !is_general(&unit.kind) {
            total[unit.side].count(unit);
        }
    }
    (types.into_iter().map(|((.., kind), sides)| (kind.to_owned(), sides)).collect(), total)
}

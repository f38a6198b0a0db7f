//! The armies counted: what each began with, lost and has left.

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
        self.lost += u32::from(unit.place.is_lost());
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
fn place_of(kind: &str) -> (usize, &str) {
    let place = Arm::words().position(|arm| arm == kind);
    (place.map_or(2 * Arm::Artillery as usize - 1, |place| 2 * place), kind)
}

/// By side, then with the side's own troops before its allies', then by type.
pub fn forces_by_nation(setup: &Setup) -> Vec<ForceRow<'_>> {
    let mut units: Vec<&UnitSetup> = setup.units.iter().collect();
    units.cold_sort_by_key(|unit| {
        (unit.side, unit.nation != setup.sides[unit.side].name, &unit.nation, place_of(&unit.kind))
    });
    let like = units.chunk_by(|a, b| (a.side, &a.nation, &a.kind) == (b.side, &b.nation, &b.kind));
    like.map(|units| {
        let mut strength = UnitCount::default();
        units.iter().for_each(|unit| strength.count(unit));
        ForceRow { side: units[0].side, nation: &units[0].nation, kind: &units[0].kind, strength }
    })
    .collect()
}

/// Both sides' strengths for each type that either has, and their totals, which leave out generals.
pub fn losses_by_type(setup: &Setup) -> (Vec<(String, PerSide<UnitCount>)>, PerSide<UnitCount>) {
    let mut types = std::collections::BTreeMap::<_, PerSide<UnitCount>>::new();
    let mut total = PerSide::<UnitCount>::default();
    for unit in &setup.units {
        types.entry(place_of(&unit.kind)).or_default()[unit.side].count(unit);
        if !is_general(&unit.kind) {
            total[unit.side].count(unit);
        }
    }
    (types.into_iter().map(|((.., kind), sides)| (kind.to_owned(), sides)).collect(), total)
}

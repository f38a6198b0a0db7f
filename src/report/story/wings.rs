//! Which units make up each wing as the battle goes on, so that a wing keeps one name wherever it marches.

use std::collections::BTreeMap;

use crate::engine::battle::{Position, SideId, Square, Unit, UnitId};
use crate::sorting::ColdSort;

/// A wing's place in [`Muster::wings`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WingId(pub usize);

/// Troops that march together, as they first appeared. Under the Civil War rules it is one unit.
#[derive(Clone, Debug)]
pub struct StoryWing {
    pub side: SideId,
    pub square: Square,
    pub troops: Vec<UnitId>,
    /// The most senior last.
    pub generals: Vec<UnitId>,
    /// The turn on which it came, if it was not there from the start.
    pub came: Option<u16>,
}

/// Those in a square, as a deed found them.
#[derive(Clone, Debug)]
pub struct Party {
    pub side: SideId,
    pub square: Square,
    /// `None` if it has no troops.
    pub wing: Option<WingId>,
    pub troops: Vec<UnitId>,
    /// The most senior last.
    pub generals: Vec<UnitId>,
}

pub struct StoryWings<'c> {
    /// The last position, which has everyone who took part.
    everyone: &'c Position,
    pub wings: Vec<StoryWing>,
    field: BTreeMap<Square, Vec<UnitId>>,
    wing_of: BTreeMap<UnitId, WingId>,
}

impl<'c> StoryWings<'c> {
    pub fn new(everyone: &'c Position) -> Self {
        Self { everyone, wings: Vec::new(), field: BTreeMap::new(), wing_of: BTreeMap::new() }
    }

    pub fn side_of(&self, unit: UnitId) -> SideId {
        self.everyone.unit(unit).side
    }

    pub fn is_general(&self, unit: UnitId) -> bool {
        self.everyone.unit(unit).is_general()
    }

    pub fn party(&self, side: SideId, square: Square) -> Party {
        let there = self.field.get(&square).into_iter().flatten().copied().filter(|id| self.side_of(*id) == side);
        let (mut generals, troops): (Vec<UnitId>, Vec<UnitId>) = there.partition(|id| self.is_general(*id));
        generals.cold_sort_by_key(|id| (self.everyone.unit(*id).rank, *id));
        Party { side, square, wing: troops.iter().find_map(|id| self.wing_of.get(id)).copied(), troops, generals }
    }

    /// Takes up a position. After changes by hand, a wing's name stays with the largest part of it.
    pub fn regroup(&mut self, position: &Position) {
        let came = (!self.field.is_empty()).then_some(position.turn);
        self.field.clear();
        for (id, square) in position.units().filter_map(|(id, unit)| Some((id, unit.place.square()?))) {
            self.field.entry(square).or_default().push(id);
        }
        let mut parts = BTreeMap::<(WingId, Square), usize>::new();
        for (square, units) in &self.field {
            for wing in units.iter().filter_map(|id| self.wing_of.get(id)) {
                *parts.entry((*wing, *square)).or_default() += 1;
            }
        }
        let mut parts = Vec::from_iter(parts);
        parts.cold_sort_by_key(|((wing, _), size)| std::cmp::Reverse((self.seniority(*wing), *size)));
        let mut heirs = BTreeMap::<Square, WingId>::new();
        for ((wing, square), _) in parts {
            if heirs.values().all(|heir| *heir != wing) {
                heirs.entry(square).or_insert(wing);
            }
        }
        for side in SideId::BOTH {
            for square in position.troop_squares(side) {
                let party = self.party(side, square);
                let wing = heirs.get(&square).copied().unwrap_or_else(|| self.raise(&party, came));
                self.wing_of.extend(party.troops.iter().map(|id| (*id, wing)));
            }
        }
    }

    fn raise(&mut self, party: &Party, came: Option<u16>) -> WingId {
        let Party { side, square, troops, generals, .. } = party.clone();
        self.wings.push(StoryWing { side, square, troops, generals, came });
        WingId(self.wings.len() - 1)
    }

    /// The rank of its named general, if it has one.
    fn seniority(&self, wing: WingId) -> Option<u16> {
        let ranks = self.wings[wing.0].generals.iter().map(|id| self.everyone.unit(*id).rank);
        ranks.filter(|rank| *rank > Unit::UNNAMED_GENERAL).max()
    }

    /// Where it joins another wing, the two go on under the senior general's name, or else under the other's, unless
    /// that was only one unit.
    pub fn shift(&mut self, party: &Party, to: Square) {
        let host = self.party(party.side, to).wing;
        let movers = self.field.remove(&party.square).unwrap_or_default();
        self.field.entry(to).or_default().extend(movers);
        if let Some(wing) = party
            .wing
            .into_iter()
            .chain(host)
            .max_by_key(|wing| (self.seniority(*wing), self.wings[wing.0].troops.len() > 1))
        {
            self.wing_of.extend(self.party(party.side, to).troops.into_iter().map(|id| (id, wing)));
        }
    }

    pub fn remove(&mut self, unit: UnitId) {
        self.field.values_mut().for_each(|units| units.retain(|id| *id != unit));
    }

    pub fn post(&mut self, general: UnitId, square: Square) {
        self.remove(general);
        self.field.entry(square).or_default().push(general);
    }

    /// Those who come on together are a wing, unless there is one in the square already.
    pub fn arrive(&mut self, unit: UnitId, square: Square, turn: u16) {
        self.field.entry(square).or_default().push(unit);
        let party = self.party(self.side_of(unit), square);
        if party.troops.is_empty() {
            return;
        }
        let id = party.wing.unwrap_or_else(|| self.raise(&party, Some(turn)));
        self.wing_of.extend(party.troops.iter().map(|unit| (*unit, id)));
        if let Some(wing) = self.wings.get_mut(id.0).filter(|wing| wing.came == Some(turn)) {
            (wing.troops, wing.generals) = (party.troops, party.generals);
        }
    }
}

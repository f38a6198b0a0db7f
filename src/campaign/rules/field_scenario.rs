//! What a field lays down for whichever armies meet on it: each side's limits, and the parts that its units play.

use super::state::{ATTACKER, DEFENDER};
use crate::engine::battle::Edge;
use crate::engine::battle::{
    Arrival, EntryPoint, PerSide, Setup, SideId, SideLimits, Troops, TypeId, UnitPlace, UnitSetup,
};
use crate::engine::rules::Ruleset;
use crate::words::same;

/// The words by which a field's sheets mean the two armies, in the order of their sides.
const ROLES: PerSide<&str> = PerSide(["attacker", "defender"]);

#[derive(Clone, Debug, Default)]
pub struct FieldScenario {
    /// The field's own sides and allies, each with the edge of its side.
    pub nations: Vec<(String, Edge)>,
    /// The rows of its Sides, by their names.
    pub limits: Vec<(String, SideLimits)>,
    pub parts: Vec<FieldPart>,
}

/// A row of the field's Units, which is filled from the army that has its side.
#[derive(Clone, Debug)]
pub struct FieldPart {
    pub nation: String,
    pub kind: TypeId,
    /// It is for all of its type that have no other part, and not for one.
    pub is_for_type: bool,
    pub arrival: Option<Arrival>,
    pub enters: EntryPoint,
    pub group: Option<String>,
    pub returns: bool,
}

/// The side that `attacker` or `defender` stands for.
pub fn role_named(name: &str) -> Option<SideId> {
    let name = name.trim().to_lowercase();
    [ATTACKER, DEFENDER].into_iter().find(|side| same(ROLES[*side], name.trim_start_matches("the ")))
}

impl FieldScenario {
    /// The side that a name on the field's sheets stands for. One of its own is played by the army that has its edge.
    pub fn side_meant(&self, name: &str, setup: &Setup) -> Option<SideId> {
        if let Some(side) = role_named(name) {
            return Some(side);
        }
        let (_, edge) = self.nations.iter().find(|(nation, _)| same(nation, name))?;
        Some(if setup.sides[DEFENDER].edge == *edge { DEFENDER } else { ATTACKER })
    }

    pub fn limits_of(&self, side: SideId, setup: &Setup) -> SideLimits {
        let mut rows = self.limits.iter().filter(|(_, limits)| *limits != SideLimits::default());
        let row = rows.find(|(name, _)| self.side_meant(name, setup) == Some(side));
        row.map(|(_, limits)| limits.clone()).unwrap_or_default()
    }

    /// The field's rules, with the armies' names for its sides.
    pub fn rules_for(&self, setup: &Setup, rules: &Ruleset) -> Ruleset {
        let mut rules = rules.clone();
        for (name, _) in &self.nations {
            if let Some(side) = self.side_meant(name, setup) {
                rules.rename_side(name, ROLES[side]);
            }
        }
        rules.name_sides([ATTACKER, DEFENDER].map(|side| setup.sides[side].name.as_str()));
        rules
    }

    /// The part of each unit of an army that has these types. Each goes to a unit of its own type if there is one, and
    /// otherwise to any; the last on the roll are taken first. Somebody is always kept out of an ambush.
    pub fn cast(&self, side: SideId, setup: &Setup, kinds: &[TypeId]) -> Vec<Option<&FieldPart>> {
        let own = self.parts.iter().filter(|part| self.side_meant(&part.nation, setup) == Some(side));
        let (for_types, mut unfilled): (Vec<&FieldPart>, Vec<&FieldPart>) = own.partition(|part| part.is_for_type);
        let troops = kinds.iter().filter(|kind| **kind != Troops::GENERAL).count();
        let mut hidden = 0;
        let mut cast = vec![None; kinds.len()];
        for by_type in [true, false] {
            unfilled.retain(|part| {
                let is_general = part.kind == Troops::GENERAL;
                let suits = |kind: TypeId| kind == part.kind || (!by_type && !is_general && kind != Troops::GENERAL);
                let Some(index) = (0..kinds.len()).rfind(|index| cast[*index].is_none() && suits(kinds[*index])) else {
                    return true;
                };
                if part.arrival == Some(Arrival::OnEvent) && !is_general {
                    hidden += 1;
                    if hidden >= troops {
                        return false;
                    }
                }
                cast[index] = Some(*part);
                false
            });
        }
        for (part, kind) in cast.iter_mut().zip(kinds) {
            *part = part.or(for_types.iter().copied().find(|for_type| for_type.kind == *kind));
        }
        cast
    }
}

impl FieldPart {
    pub fn give_to(&self, unit: &mut UnitSetup) {
        unit.group.clone_from(&self.group);
        unit.returns = self.returns;
        if let Some(arrival) = self.arrival {
            unit.place = UnitPlace::Coming(arrival);
        }
        if self.arrival.is_some() || self.returns {
            unit.enters.clone_from(&self.enters);
        }
    }
}

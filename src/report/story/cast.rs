//! What the story calls the sides, their units and their generals.

use std::collections::BTreeMap;

use super::wording::{self, number, several, tidy};
use crate::engine::battle::{Arm, Fate, Position, Setup, SideId, UnitId, UnitSetup};
use crate::engine::history::Chronicle;
use crate::engine::rules::Loss;
use crate::words::{listed, possessive};

/// More names than this in one breath are counted instead.
const MOST_NAMES: usize = 4;

/// Everyone who took part, under the names that they had last.
pub struct Cast<'c> {
    pub setup: Setup,
    position: &'c Position,
}

impl<'c> Cast<'c> {
    pub fn of(chronicle: &'c Chronicle) -> Self {
        let mut setup = chronicle.latest.setup();
        let nations = setup
            .sides
            .0
            .iter_mut()
            .map(|side| &mut side.name)
            .chain(setup.allies.iter_mut().map(|ally| &mut ally.name));
        let units =
            setup.units.iter_mut().flat_map(|unit| unit.name.iter_mut().chain([&mut unit.nation, &mut unit.kind]));
        nations.chain(units).for_each(|name| *name = tidy(name));
        Self { setup, position: chronicle.latest.position() }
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

    pub fn troops(&self, units: &[UnitId]) -> Vec<UnitId> {
        units.iter().copied().filter(|id| !self.is_general(*id)).collect()
    }

    /// `Bluderia`, `the Royalists`.
    pub fn side(&self, side: SideId) -> String {
        wording::nation(&self.setup.sides[side].name)
    }

    /// `Bluderia's`, `the Royalist`.
    pub fn owning(&self, side: SideId) -> String {
        wording::owning(&self.setup.sides[side].name)
    }

    /// `the Royal Guard`, `Parliament's horse`, `General Hatch`.
    pub fn title(&self, id: UnitId) -> String {
        let unit = self.unit(id);
        match &unit.name {
            Some(name) if self.is_general(id) => wording::general(name),
            Some(name) => wording::regiment(name),
            None => format!("{} {}", wording::owning(&unit.nation), unit.kind),
        }
    }

    /// Those in one square: by their name, their general, their one type, or else their place in the line.
    pub fn wing(&self, members: &[UnitId], flank: &str) -> String {
        let troops = self.troops(members);
        let Some(&first) = troops.first().or(members.first()) else { return "the troops".to_owned() };
        let generals = members.iter().filter(|id| self.is_general(**id));
        let leader = generals.filter_map(|id| self.unit(*id).name.as_deref()).next_back();
        let all =
            |same: fn(&UnitSetup) -> &String| troops.iter().all(|id| same(self.unit(*id)) == same(self.unit(first)));
        let owner = if all(|unit| &unit.nation) {
            wording::owning(&self.unit(first).nation)
        } else {
            self.owning(self.unit(first).side)
        };
        match leader {
            _ if troops.is_empty() || troops.len() == 1 && self.unit(first).name.is_some() => self.title(first),
            Some(name) if all(|unit| &unit.kind) => format!("{} {}", possessive(name), self.unit(first).kind),
            Some(name) => format!("{} wing", possessive(name)),
            None if all(|unit| &unit.kind) => format!("{owner} {}", self.unit(first).kind),
            None => format!("{owner} {flank}"),
        }
    }

    /// `the Royal Guard, two units of infantry and one of cavalry`.
    pub fn roll_call(&self, troops: &[UnitId]) -> String {
        let (named, unnamed): (Vec<UnitId>, Vec<UnitId>) = troops.iter().partition(|id| self.unit(**id).name.is_some());
        let (named, counted) = if named.len() > MOST_NAMES { (&[][..], troops) } else { (&named[..], &unnamed[..]) };
        let kinds = self.by_kind(counted).into_iter().enumerate().map(|(index, (kind, count))| match (index, count) {
            (0, 1) if named.is_empty() && counted.len() == 1 => format!("a unit of {kind}"),
            (0, _) => format!("{} of {kind}", several(count, "unit")),
            _ => format!("{} of {kind}", number(count)),
        });
        listed(named.iter().map(|id| self.title(*id)).chain(kinds), "and")
    }

    /// How many there are of each type, foot first.
    pub fn by_kind(&self, troops: &[UnitId]) -> Vec<(&str, usize)> {
        let mut counts = BTreeMap::<(Arm, &str), usize>::new();
        for id in troops {
            *counts.entry((self.arm(*id), &self.unit(*id).kind)).or_default() += 1;
        }
        counts.into_iter().map(|((_, kind), count)| (kind, count)).collect()
    }

    /// What these losses took from a side, but for its generals. `None` if nothing.
    pub fn bill(&self, side: SideId, losses: &[Loss], in_points: bool) -> Option<String> {
        let own = || losses.iter().filter(|loss| self.unit(loss.unit).side == side && !self.is_general(loss.unit));
        let gone: Vec<UnitId> = own().filter(|loss| loss.fate != Fate::Damaged).map(|loss| loss.unit).collect();
        let total: usize = own().map(|loss| usize::from(loss.points)).sum();
        let (points, them) = (several(total, "point"), if total == 1 { "it" } else { "them" });
        own().next().map(|_| match gone.is_empty() {
            true => format!("{points} of strength"),
            false if in_points => format!("{points} of strength, and with {them} {}", self.roll_call(&gone)),
            false if total > gone.len() => {
                format!("{}, with {} besides", self.roll_call(&gone), several(total - gone.len(), "point"))
            }
            false => self.roll_call(&gone),
        })
    }

    /// A clause for each general among the losses.
    pub fn fates_of_generals(&self, losses: &[Loss]) -> Vec<String> {
        let generals: Vec<&Loss> = losses.iter().filter(|loss| self.is_general(loss.unit)).collect();
        let alike = |a: &&Loss, b: &&Loss| (self.unit(a.unit).side, a.fate) == (self.unit(b.unit).side, b.fate);
        let clause = |group: &[&Loss]| {
            let ids: Vec<UnitId> = group.iter().map(|loss| loss.unit).collect();
            let fate = match (group[0].fate, group.len()) {
                (Fate::Captured, 1) => "was captured",
                (Fate::Captured, _) => "were captured",
                _ => "fell",
            };
            format!("{} {fate}", self.generals(&ids))
        };
        generals.chunk_by(alike).map(clause).collect()
    }

    /// Generals of one side: `General Hatch and two of Bluderia's generals`.
    pub fn generals(&self, generals: &[UnitId]) -> String {
        let (named, unnamed): (Vec<UnitId>, Vec<UnitId>) =
            generals.iter().partition(|id| self.unit(**id).name.is_some());
        let others = unnamed.first().map(|id| {
            let side = self.unit(*id).side;
            let in_army = self.position.units().filter(|(_, unit)| unit.side == side && unit.is_general()).count();
            match in_army {
                1 => self.title(*id),
                _ => format!("{} of {} generals", number(unnamed.len()), self.owning(side)),
            }
        });
        listed(named.iter().map(|id| self.title(*id)).chain(others), "and")
    }
}

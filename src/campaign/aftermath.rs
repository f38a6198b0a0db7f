//! Taking a battle into the books: who was lost or hurt, and who comes back.

use std::collections::{HashMap, HashSet};

use super::line_up::health_under;
use super::open::Campaign;
use super::roster::{Status, Unit};
use super::state::{Casualty, Fought, Manner, Meeting};
use crate::engine::battle::{Fate, Health, Place, SideId, UnitSetup};
use crate::engine::rules::{Combat, LossPhase, Ruleset, SeededDice, mix};
use crate::problem::{Location, Problem};
use crate::words::{Worded, listed};
use crate::workbook::Battle;
use crate::workbook::sheets::name_key;

/// Keeps the dice of the aftermath apart from those of any turn.
const AFTERMATH: u64 = 1 << 32;

/// For each part, its unit's place in the battle. Units are known by the names that they began or ended with.
pub fn identify(meeting: &Meeting, battle: &Battle) -> Vec<Option<usize>> {
    let (last, first) = (battle.setup().units, battle.chronicle().stages().next().map(|stage| stage.setup().units));
    let mut by_name = HashMap::<String, Vec<(usize, &UnitSetup)>>::new();
    for (index, unit) in first.iter().flatten().enumerate().chain(last.iter().enumerate()) {
        unit.name.iter().for_each(|name| by_name.entry(name_key(name)).or_default().push((index, unit)));
    }
    let (mut taken, mut found) = (HashSet::new(), vec![None; meeting.parts.len()]);
    for by_flag in [true, false] {
        for (part, found) in meeting.parts.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
            let namesakes = by_name.get(&name_key(&part.name)).into_iter().flatten();
            let is_it = |unit: &UnitSetup| if by_flag { unit.nation == part.flag } else { unit.side == part.side };
            let free = namesakes.filter(|(index, unit)| is_it(unit) && !taken.contains(index)).map(|(index, _)| *index);
            // One that was deleted and then put back is there twice.
            *found = free.min_by_key(|index| last.get(*index).is_none_or(|unit| unit.place.is_lost()));
            taken.extend(*found);
        }
    }
    found
}

/// The side of the meeting that has won the battle, whose own sides the player may have put in another order.
pub fn winner(meeting: &Meeting, battle: &Battle) -> Option<SideId> {
    let by_name = |name: &str| SideId::BOTH.into_iter().find(|side| meeting.army(*side) == name);
    by_name(battle.winner()?).or(battle.chronicle().outcome()?.winner)
}

impl Campaign<'_> {
    pub(super) fn take_in(&mut self, mut meeting: Meeting, battle: &Battle, manner: Manner, winner: Option<SideId>) {
        let (ids, end, rules) = (identify(&meeting, battle), battle.setup(), &battle.chronicle().latest.scenario.rules);
        let mut casualties = self.casualties(&meeting, &ids, battle);
        let share = |side: SideId| self.settings.returning(winner.map(|winner| winner == side));
        let mut roll: HashMap<u32, &mut Unit> = self.state.units.iter_mut().map(|unit| (unit.number, unit)).collect();
        for (part, id) in meeting.parts.iter_mut().zip(&ids) {
            let (now, Some(unit)) = (id.and_then(|id| end.units.get(id)), roll.get_mut(&part.unit)) else { continue };
            part.fate = match now.map(|now| (now, now.place)) {
                Some((_, Place::Lost(fate))) => Some(fate),
                // All were ready when the battle was set up, so one that Armies has as lost was lost in it.
                Some((now, _)) if !matches!(unit.status, Status::Lost | Status::Captured) => {
                    carry_damage(unit, now, rules, share(part.side), manner).then_some(Fate::Damaged)
                }
                _ => {
                    let fate = if unit.status == Status::Captured { Fate::Captured } else { Fate::Removed };
                    casualties.push(Casualty { fate, ..vanished(unit, part.side) });
                    Some(fate)
                }
            };
            // In Francesia a general is never hit, so one that is taken off the table has been captured.
            if part.is_general && part.is_lost() && rules.settings.combat == Combat::Viktory {
                part.fate = Some(Fate::Captured);
                casualties.iter_mut().filter(|it| it.unit == Some(part.unit)).for_each(|it| it.fate = Fate::Captured);
            }
            if part.is_lost() {
                unit.status = if part.fate == Some(Fate::Captured) { Status::Captured } else { Status::Lost };
            }
        }
        let is_stranger = |(id, unit): &(usize, &UnitSetup)| {
            !ids.contains(&Some(*id)) && !unit.place.is_lost() && unit.kind != "general"
        };
        let strangers: Vec<_> = end
            .units
            .iter()
            .enumerate()
            .filter(is_stranger)
            .map(|(_, it)| it.name.as_ref().unwrap_or(&it.kind))
            .collect();
        if !strangers.is_empty() {
            let message = format!(
                "Not on the roll, so not carried over: {}. Add any that should be to Armies.",
                listed(strangers, "and")
            );
            self.warnings.push(Problem::at(Location::named(&meeting.name), message));
        }
        let ending =
            battle.chronicle().outcome().filter(|_| manner != Manner::OnTheTable).map(|it| it.ending.to_string());
        let reason = ending.unwrap_or_else(|| "the player's word".to_owned());
        let mut fought =
            Fought { turns: battle.turn(), casualties, ..Fought::bloodless(meeting, manner, winner, reason) };
        self.recover(&mut fought);
        self.state.battles.push(fought);
    }

    fn casualties(&self, meeting: &Meeting, ids: &[Option<usize>], battle: &Battle) -> Vec<Casualty> {
        let parts: HashMap<usize, _> =
            ids.iter().zip(&meeting.parts).filter_map(|(id, part)| Some(((*id)?, part))).collect();
        let nations: HashMap<u32, &String> = self.state.units.iter().map(|unit| (unit.number, &unit.nation)).collect();
        let rows = battle.chronicle().casualties().into_iter().map(|row| {
            let part = parts.get(&row.id.index());
            Casualty {
                unit: part.map(|part| part.unit),
                turn: row.turn,
                phase: row.phase.to_string(),
                side: part.map_or(row.side, |part| part.side),
                nation: part.and_then(|part| nations.get(&part.unit)).map_or(row.nation, |it| (*it).clone()),
                name: part.map(|part| part.name.clone()).or(row.unit).unwrap_or_default(),
                kind: row.kind,
                square: row.square.to_string(),
                fate: row.fate,
                loss: row.loss,
            }
        });
        rows.collect()
    }

    /// Exactly the share of each side's lost comes back, to the nearest unit; the dice say only which. Fallen generals
    /// are counted apart. Then each of the side's generals who is a prisoner tries to escape.
    fn recover(&mut self, battle: &mut Fought) {
        let mut dice = SeededDice::new(mix(battle.meeting.seed, AFTERMATH));
        for side in SideId::BOTH {
            let share = self.settings.returning(battle.winner.map(|winner| winner == side));
            for generals in [false, true] {
                let lost = battle.meeting.parts.iter().filter(|part| part.side == side && part.is_general == generals);
                let lost = lost.filter(|part| part.is_lost() && !(generals && part.fate == Some(Fate::Captured)));
                let mut lost: Vec<u32> = lost.map(|part| part.unit).collect();
                for _ in 0..(lost.len() * usize::from(share) + 50) / 100 {
                    battle.returned.push(lost.remove(dice.below(lost.len())));
                }
            }
            let chance = usize::from(self.settings.escape_chance.unwrap_or(share));
            let is_prisoner = |unit: &&Unit| unit.status == Status::Captured && unit.row.is_some() && unit.is_general();
            let prisoners =
                self.state.units.iter().filter(is_prisoner).filter(|it| battle.meeting.armies[side].contains(&it.army));
            battle.returned.extend(prisoners.filter(|_| dice.below(100) < chance).map(|unit| unit.number));
        }
        for unit in self.state.units.iter_mut().filter(|unit| battle.returned.contains(&unit.number)) {
            unit.status = Status::Ready;
        }
    }
}

/// Leaves a survivor with its damage, less the returning share of the points that it lost here. True if it lost any.
fn carry_damage(unit: &mut Unit, now: &UnitSetup, rules: &Ruleset, share: u16, manner: Manner) -> bool {
    let Some(kind) = rules.troops.find(&now.kind).filter(|kind| rules.takes_damage(*kind)) else { return false };
    let usual = rules.full_health(kind, now.condition.quality);
    let (start, end) = (health_under(unit, kind, rules).unwrap_or(usual), now.condition.health.unwrap_or(usual));
    if manner == Manner::OnTheTable && end.left.total() > start.left.total() {
        // The damage was typed on Armies and not on the board.
        return true;
    }
    let lost = start.left.total().saturating_sub(end.left.total());
    let back = (u32::from(lost) * u32::from(share) / 100) as u16;
    if end.left.total() != start.left.total() && (lost == 0 || back < lost) {
        let left = end.left.scaled_to((end.left.total() + back).min(end.full));
        unit.health = Some(Health { left, ..end }).filter(|health| *health != usual);
        unit.measure = unit.health.map(|_| rules.settings.combat);
    }
    lost > 0
}

/// The loss of a unit that the battle's workbook does not show: it was marked on Armies, or the battle was begun again.
fn vanished(unit: &Unit, side: SideId) -> Casualty {
    Casualty {
        unit: Some(unit.number),
        turn: 0,
        phase: LossPhase::Edit.word().to_owned(),
        side,
        nation: unit.nation.clone(),
        name: unit.name.clone(),
        kind: unit.kind.to_lowercase(),
        square: String::new(),
        fate: Fate::Removed,
        loss: 1,
    }
}

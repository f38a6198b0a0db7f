//! Taking a battle into the books: who was lost or hurt, and who comes back.

use std::collections::{HashMap, HashSet};

use super::course::CampaignRules;
use super::dice::CampaignRoll;
use super::fault::{CampaignFault, CampaignSubject};
use super::line_up::health_under;
use super::names::name_key;
use super::roster::{RosterUnit, UnitStatus};
use super::state::{CampaignCasualty, FoughtBattle, FoughtBy, Meeting};
use crate::engine::battle::{Fate, Health, SideId, UnitPlace, UnitSetup};
use crate::engine::history::Chronicle;
use crate::engine::rules::{Combat, LossPhase, Ruleset};
use crate::sorting::ColdSort;
use crate::words::{Worded, listed};

/// The reason for a result that was typed.
pub const PLAYERS_WORD: &str = "the player's word";

/// For each part, its unit's place in the battle. Units are known by the names that they began or ended with.
pub fn identify(meeting: &Meeting, battle: &Chronicle) -> Vec<Option<usize>> {
    let last = battle.latest.setup().units;
    let first = battle.earlier.first().map(|stage| stage.setup().units);
    let mut by_name = HashMap::<String, Vec<(usize, &UnitSetup)>>::new();
    for (index, unit) in first.iter().flatten().enumerate().chain(last.iter().enumerate()) {
        unit.name.iter().for_each(|name| by_name.entry(name_key(name)).or_default().push((index, unit)));
    }
    let mut taken = HashSet::new();
    let mut found = vec![None; meeting.parts.len()];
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
pub fn winner(meeting: &Meeting, battle: &Chronicle) -> Option<SideId> {
    let own = battle.outcome()?.winner?;
    SideId::BOTH.into_iter().find(|side| meeting.army(*side) == battle.latest.scenario.sides[own].name).or(Some(own))
}

impl CampaignRules<'_> {
    pub fn take_in(
        &mut self,
        mut meeting: Meeting,
        battle: &Chronicle,
        manner: FoughtBy,
        winner: Option<SideId>,
    ) -> Result<(), CampaignFault> {
        let ids = identify(&meeting, battle);
        let end = battle.latest.setup();
        let rules = &battle.latest.scenario.rules;
        let share = |side: SideId| self.setup.settings.returning(winner.map(|winner| winner == side));
        let mut roll = taking_part(&mut self.state.units, &meeting);
        let mut casualties = casualties(&meeting, &ids, battle, &roll);
        for (part, id) in meeting.parts.iter_mut().zip(&ids) {
            let (now, Some(unit)) = (id.and_then(|id| end.units.get(id)), roll.get_mut(&part.unit)) else { continue };
            part.fate = match now.map(|now| (now, now.place)) {
                Some((_, UnitPlace::Lost(fate))) => Some(fate),
                // All were ready when the battle was set up, so one that Armies has as lost was lost in it.
                Some((now, _)) if !unit.is_gone() => {
                    carry_damage(unit, now, rules, share(part.side), manner).then_some(Fate::Damaged)
                }
                _ => {
                    casualties.push(vanished(unit, part.side));
                    casualties.last().map(|it| it.fate)
                }
            };
            // In Francesia a general is never hit, so one that is taken off the table has been captured.
            if part.is_general && part.is_lost() && rules.settings.combat == Combat::Viktory {
                part.fate = Some(Fate::Captured);
                casualties.iter_mut().filter(|it| it.unit == Some(part.unit)).for_each(|it| it.fate = Fate::Captured);
            }
            if part.is_lost() {
                unit.status = if part.fate == Some(Fate::Captured) { UnitStatus::Captured } else { UnitStatus::Lost };
                unit.is_marked = false;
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
            self.warnings.push(CampaignFault::new(CampaignSubject::Battle(meeting.name.clone()), message));
        }
        let ending = battle.outcome().filter(|_| manner != FoughtBy::OnTheTable).map(|it| it.ending.to_string());
        let reason = ending.unwrap_or_else(|| PLAYERS_WORD.to_owned());
        let turns = battle.latest.position().turn;
        let mut fought = FoughtBattle { turns, casualties, ..FoughtBattle::bloodless(meeting, manner, winner, reason) };
        self.add_typed_losses(&mut fought)?;
        self.recover(&mut fought);
        self.enter(fought);
        Ok(())
    }

    /// Exactly the share of each side's lost comes back, to the nearest unit; the dice say only which. Fallen generals
    /// are counted apart. Then each of the side's generals who is a prisoner tries to escape.
    pub fn recover(&mut self, battle: &mut FoughtBattle) {
        let mut dice = CampaignRoll::Returns.dice(battle.meeting.seed);
        for side in SideId::BOTH {
            let share = self.setup.settings.returning(battle.winner.map(|winner| winner == side));
            for generals in [false, true] {
                let lost = battle.meeting.parts.iter().filter(|part| part.side == side && part.is_general == generals);
                let lost = lost.filter(|part| part.is_lost() && !(generals && part.fate == Some(Fate::Captured)));
                let mut lost: Vec<u32> = lost.map(|part| part.unit).collect();
                for _ in 0..(lost.len() * usize::from(share) + 50) / 100 {
                    battle.returned.push(lost.remove(dice.below(lost.len())));
                }
            }
            let chance = usize::from(self.setup.settings.escape_chance.unwrap_or(share));
            let is_prisoner =
                |unit: &&RosterUnit| unit.status == UnitStatus::Captured && unit.is_on_roll && unit.is_general();
            let prisoners =
                self.state.units.iter().filter(is_prisoner).filter(|it| battle.meeting.armies[side].contains(&it.army));
            battle.returned.extend(prisoners.filter(|_| dice.below(100) < chance).map(|unit| unit.number));
        }
        for unit in self.state.units.iter_mut().filter(|unit| battle.returned.contains(&unit.number)) {
            (unit.status, unit.is_disbanded) = (UnitStatus::Ready, false);
        }
    }
}

/// The units of a battle, by their roll numbers.
pub fn taking_part<'u>(units: &'u mut [RosterUnit], meeting: &Meeting) -> HashMap<u32, &'u mut RosterUnit> {
    let mut numbers: Vec<u32> = meeting.parts.iter().map(|part| part.unit).collect();
    numbers.cold_sort();
    units
        .iter_mut()
        .filter(|unit| numbers.binary_search(&unit.number).is_ok())
        .map(|unit| (unit.number, unit))
        .collect()
}

fn casualties(
    meeting: &Meeting,
    ids: &[Option<usize>],
    battle: &Chronicle,
    roll: &HashMap<u32, &mut RosterUnit>,
) -> Vec<CampaignCasualty> {
    let parts: HashMap<usize, _> =
        ids.iter().zip(&meeting.parts).filter_map(|(id, part)| Some(((*id)?, part))).collect();
    let rows = battle.casualties().into_iter().map(|row| {
        let part = parts.get(&row.id.index());
        CampaignCasualty {
            unit: part.map(|part| part.unit),
            turn: row.turn,
            phase: row.phase.to_string(),
            side: part.map_or(row.side, |part| part.side),
            nation: part.and_then(|part| roll.get(&part.unit)).map_or(row.nation, |unit| unit.nation.clone()),
            name: part.map(|part| part.name.clone()).or(row.unit).unwrap_or_default(),
            kind: row.kind,
            square: row.square.to_string(),
            fate: row.fate,
            loss: row.loss,
        }
    });
    rows.collect()
}

/// Leaves a survivor with its damage, less the returning share of the points that it lost here. True if it lost any.
fn carry_damage(unit: &mut RosterUnit, now: &UnitSetup, rules: &Ruleset, share: u16, manner: FoughtBy) -> bool {
    let Some(kind) = rules.troops.find(&now.kind).filter(|kind| rules.takes_damage(*kind)) else { return false };
    let usual = rules.full_health(kind, now.condition.quality);
    let start = health_under(unit, kind, rules).unwrap_or(usual);
    let end = now.condition.health.unwrap_or(usual);
    if manner == FoughtBy::OnTheTable && end.left.total() > start.left.total() {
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

/// A loss that no battle's workbook shows: it was marked on Armies or typed as a number, or the battle was begun again.
pub fn vanished(unit: &RosterUnit, side: SideId) -> CampaignCasualty {
    CampaignCasualty {
        unit: Some(unit.number),
        turn: 0,
        phase: LossPhase::Edit.word().to_owned(),
        side,
        nation: unit.nation.clone(),
        name: unit.name.clone(),
        kind: unit.kind.to_lowercase(),
        square: String::new(),
        fate: if unit.status == UnitStatus::Captured { Fate::Captured } else { Fate::Removed },
        loss: 1,
    }
}

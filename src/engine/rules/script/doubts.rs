//! The rows of a script that can be read, but can never come true. Each is judged by the battle as it began.

use super::compile::CellFault;
use super::lookup::Lookup;
use super::marching::Marching;
use super::terms::in_points;
use super::{Check, Goal, Locality, Quota, ReadyRule, Reward, RowCell, Script, When};
use crate::engine::battle::{Arrival, Exhaustion, SideId, Square, UnitId, UnitPlace, UnitSetup};
use crate::engine::rules::{Combat, Effect, FaultSubject, SetupFault};
use crate::sorting::ColdSort;
use crate::words::counted;

struct Doubter<'d> {
    script: &'d Script,
    lookup: &'d Lookup<'d>,
}

pub(super) fn of(script: &Script, lookup: &Lookup) -> Vec<SetupFault> {
    let doubter = Doubter { script, lookup };
    let mut doubts = Vec::new();
    for goals in script.goals.chunk_by(|one, other| one.row == other.row) {
        // A row for both sides is of use if it can come true for one.
        let faults: Option<Vec<CellFault>> = goals.iter().map(|goal| doubter.goal(goal).err()).collect();
        if let Some(row) = goals[0].row
            && let Some(fault) = faults.into_iter().flatten().next()
        {
            doubts.push(fault.about(|cell| FaultSubject::Victory(row, cell)));
        }
    }
    for rule in &script.rules {
        if let Err(fault) = doubter.rule(rule) {
            doubts.push(fault.about(|cell| FaultSubject::Rule(rule.row, cell)));
        }
    }
    // A unit may be left uncalled only because a rule's Who is misspelt.
    if doubts.is_empty() {
        doubts.extend(doubter.uncalled());
    }
    doubts.extend(doubter.shut_zone());
    for side in SideId::BOTH {
        doubts.extend(doubter.tireless(side).map(|message| SetupFault::new(FaultSubject::Side(side), message)));
    }
    doubts
}

fn never(cell: RowCell, why: &str) -> Result<(), CellFault> {
    Err(cell.wrong(format!("This can never come true: {why}")))
}

impl Doubter<'_> {
    fn goal(&self, goal: &Goal) -> Result<(), CellFault> {
        if goal.row.is_none() {
            return Ok(());
        }
        self.time(goal.when)?;
        for check in &goal.checks {
            self.check(goal.side, check)?;
            self.distance(goal.side, check, self.last_turn(goal.when))?;
        }

        let always_decides = |other: &Goal| {
            let is_no_later = other.when.first() <= goal.when.first() && other.when.last().is_none();
            other.row < goal.row && other.checks == [Check::Always] && other.reward.points() == 0 && is_no_later
        };
        if goal.reward.points() == 0 && self.script.goals.iter().any(always_decides) {
            let why = "the first true row decides, and one above this is always true. Put \"otherwise\" last.";
            return Err(RowCell::If.wrong(format!("This row can never decide the battle: {why}")));
        }
        Ok(())
    }

    fn rule(&self, rule: &ReadyRule) -> Result<(), CellFault> {
        self.time(rule.when)?;
        if let Some((side, checks)) = &rule.condition {
            for check in checks {
                self.check(*side, check)?;
                // It is looked at when a turn begins.
                self.distance(*side, check, self.last_turn(rule.when).saturating_sub(1))?;
            }
        }
        if rule.effect.takes_who() && self.lookup.members(&rule.units).next().is_none() {
            return Err(RowCell::Who.lacking(self.lookup.why_nobody(&rule.units)));
        }

        let is_coming = |unit: &UnitSetup| matches!(unit.place, UnitPlace::Coming(_));
        let is_new = self.lookup.setup.progress.turn == 0;
        if rule.effect == Effect::Arrive && is_new && !self.lookup.members(&rule.units).any(is_coming) {
            let fix = "Take them off the board, and write on event under Arrives on the Units sheet.";
            return Err(
                RowCell::Who.wrong(format!("These units are on the field already, so they cannot arrive. {fix}"))
            );
        }
        Ok(())
    }

    fn time(&self, when: When) -> Result<(), CellFault> {
        let limit = self.lookup.rules.settings.turn_limit;
        if when != When::AtEnd && when.first() > limit {
            let fix = "Give an earlier turn, or raise turn_limit on Rules.";
            return never(RowCell::When, &format!("the battle stops after turn {limit}. {fix}"));
        }
        Ok(())
    }

    fn check(&self, side: SideId, check: &Check) -> Result<(), CellFault> {
        let name = &self.lookup.setup.sides[side].name;
        match check {
            Check::Holds { place, least } | Check::Occupies { place, least } => {
                let room = self.room(side, place)?;
                let army = self.army(side).count();
                if usize::from(*least) > army.max(1) {
                    let has = counted(army as u64, "unit");
                    return never(RowCell::If, &format!("the army of {name} is only {has}. Ask for fewer."));
                }
                if usize::from(*least) > room && self.lookup.rules.settings.stack_limit == 1 {
                    let room = counted(room as u64, "unit");
                    return never(
                        RowCell::If,
                        &format!("there is room in {} for only {room}. Ask for fewer.", place.name),
                    );
                }
                Ok(())
            }
            Check::HeldLast(place) | Check::HoldsMost(place) => self.room(side, place).map(|_| ()),
            Check::Destroys(quota) => self.quota(quota, true),
            Check::Exits(quota, place) => self.room(side, place).and(self.quota(quota, false)),
            Check::Scores(points) if i32::from(*points) > self.most_points(side) => {
                let most = in_points(self.most_points(side));
                let fix = "Ask for fewer, or add rows with a Result such as 1 point each.";
                never(RowCell::If, &format!("{name} can score {most} at most. {fix}"))
            }
            Check::Scores(_) | Check::Clears(_) | Check::Attacks | Check::Always => Ok(()),
        }
    }

    /// The side's units, without its generals and those that came in the place of others.
    fn army(&self, side: SideId) -> impl Iterator<Item = &UnitSetup> {
        let is_counted = move |unit: &&UnitSetup| unit.side == side && unit.replaces.is_none();
        self.lookup.setup.units.iter().filter(is_counted).filter(|unit| !self.lookup.is_general(unit))
    }

    /// The squares of it that troops can stand in, if the side can get to any.
    fn room(&self, side: SideId, place: &Locality) -> Result<usize, CellFault> {
        let open = self.lookup.open_squares(place);
        let name = &place.name;
        if open.is_empty() {
            never(RowCell::If, &format!("no troops can stand in {name}, which is impassable. Name another place."))?;
        }
        if self.lookup.setup.progress.turn == 0 && self.is_cut_off(side, &open) {
            let side = &self.lookup.setup.sides[side].name;
            let fix = "Give them a way there, such as a bridge, or name another place.";
            never(RowCell::If, &format!("impassable ground keeps the troops of {side} from {name}. {fix}"))?;
        }
        Ok(open.len())
    }

    /// Whether the side has troops, and none of them could ever march to any of these squares.
    fn is_cut_off(&self, side: SideId, goals: &[Square]) -> bool {
        let marches = Marching { script: self.script, lookup: self.lookup }.marches(side, goals);
        !marches.is_empty() && marches.iter().all(|(_, steps)| steps.is_none())
    }

    /// Whether enough troops could get to the check's place by the end of its `last` turn.
    fn distance(&self, side: SideId, check: &Check, last: u16) -> Result<(), CellFault> {
        let setup = self.lookup.setup;
        let (place, needed, named) = match check {
            _ if setup.progress.turn > 0 => return Ok(()),
            Check::Holds { place, least } | Check::Occupies { place, least } => (place, i32::from(*least), None),
            Check::HeldLast(place) | Check::HoldsMost(place) if setup.progress.holders.is_empty() => (place, 1, None),
            Check::Exits(quota, place) => (place, quota.need(self.most_of(quota, false).unwrap_or(1)), Some(quota)),
            _ => return Ok(()),
        };

        let marching = Marching { script: self.script, lookup: self.lookup };
        let counts = |index: usize| match named {
            Some(quota) => quota.units.members[index],
            None => !self.lookup.is_general(&setup.units[index]),
        };
        let marches = marching.marches(side, &place.squares).into_iter().filter(|(index, _)| counts(*index));
        let marches: Vec<(usize, u16)> = marches.filter_map(|(index, steps)| Some((index, steps?))).collect();
        let mut turns = marching.soonest(&marches);
        turns.cold_sort();
        let Some(&there) = turns.get(needed.max(1) as usize - 1) else { return Ok(()) };
        // To leave takes a move of its own, though one who comes on in the place may leave at once.
        let must_march = marches.iter().all(|(_, steps)| *steps > 0);
        let soonest = there + u16::from(named.is_some() && must_march && there > 0);
        if soonest <= last {
            return Ok(());
        }

        let name = &setup.sides[side].name;
        let who = if needed > 1 { format!("{needed} units of {name}") } else { format!("the troops of {name}") };
        let deed = if named.is_some() { "leave by" } else { "reach" };
        let time = if last == 0 {
            "it is looked at before anybody moves".to_owned()
        } else {
            format!("its time is up after turn {last}")
        };
        let fix = "Allow more turns, under When or with turn_limit on Rules, or name a nearer place.";
        never(RowCell::If, &format!("{who} cannot {deed} {} before turn {soonest}, and {time}. {fix}", place.name))
    }

    /// The last turn in which a row is looked at.
    fn last_turn(&self, when: When) -> u16 {
        when.last().unwrap_or(u16::MAX).min(self.lookup.rules.settings.turn_limit)
    }

    /// How many of them can fill it, or `None` if they can be lost again and again.
    fn most_of(&self, quota: &Quota, by_losses: bool) -> Option<i32> {
        let members = || self.lookup.members(&quota.units);
        let is_renewed =
            |unit: &UnitSetup| unit.returns || (self.lookup.rules.settings.commanders && self.lookup.is_general(unit));
        if by_losses && members().any(is_renewed) {
            return None;
        }
        Some(members().filter(|unit| unit.replaces.is_none()).count() as i32)
    }

    fn quota(&self, quota: &Quota, by_losses: bool) -> Result<(), CellFault> {
        match self.most_of(quota, by_losses) {
            Some(0) => Err(RowCell::If.lacking(self.lookup.why_nobody(&quota.units))),
            Some(most) if quota.need(most) > most => {
                let are = if most == 1 { "is" } else { "are" };
                never(
                    RowCell::If,
                    &format!("it asks for {}, and there {are} only {most}. Ask for fewer.", quota.need(most)),
                )
            }
            _ => Ok(()),
        }
    }

    fn most_points(&self, side: SideId) -> i32 {
        const ENDLESS: i32 = 1_000;
        let mut most = 0_i32;
        for goal in self.script.goals.iter().filter(|goal| goal.side == side) {
            let mut times = 1;
            if matches!(goal.reward, Reward::PointsEach(_)) {
                let most_of =
                    |check: &Check| Some(self.most_of(check.quota()?, check.place().is_none()).unwrap_or(ENDLESS));
                times = goal.checks.iter().filter_map(most_of).sum();
            }
            most = most.saturating_add(times.saturating_mul(goal.reward.points().max(0).into()));
        }
        for rule in self.script.rules.iter().filter(|rule| rule.effect == Effect::Points && rule.sides[side]) {
            let turns = (self.last_turn(rule.when) + 1).saturating_sub(rule.when.first());
            let times = rule.times.unwrap_or(turns).min(turns);
            most = most.saturating_add(i32::from(times) * i32::from(rule.amount.max(0)));
        }
        most
    }

    /// The first unit that waits for an event that no rule brings.
    fn uncalled(&self) -> Option<SetupFault> {
        let is_called = |index: usize| {
            self.script.rules.iter().any(|rule| rule.effect == Effect::Arrive && rule.units.members[index])
        };
        let mut units = self.lookup.setup.units.iter().enumerate();
        let (index, _) =
            units.find(|(index, unit)| unit.place == UnitPlace::Coming(Arrival::OnEvent) && !is_called(*index))?;
        let fix = "Give Events a row with a When or an If, the effect arrive, and this unit's name or Group under Who.";
        let message = format!("This unit arrives on an event, but no event calls it on. {fix}");
        Some(SetupFault { subject: FaultSubject::Arrival(UnitId(index as u16)), message, is_lack: true })
    }

    /// The first unit that has nowhere to come on.
    fn shut_zone(&self) -> Option<SetupFault> {
        let zone = self.script.zones.iter().position(|zone| self.lookup.open_squares(&zone.place).is_empty())?;
        let unit = self.script.zone_of.iter().position(|its| *its == Some(zone))?;
        let place = &self.script.zones[zone].place.name;
        let message = format!("No troops can come on in {place}, which is impassable. Name another place.");
        Some(SetupFault::new(FaultSubject::Entry(UnitId(unit as u16)), message))
    }

    /// Why the side can never be exhausted, though it is meant to be.
    fn tireless(&self, side: SideId) -> Option<String> {
        let rules = self.lookup.rules;
        let exhausted_at = self.lookup.setup.sides[side].limits.exhausted_at?;
        let full_strength = |unit: &UnitSetup| {
            let usual = rules.troops.find(&unit.kind).map(|kind| rules.full_health(kind, unit.condition.quality));
            unit.condition.health.or(usual).map_or(0, |health| u64::from(health.full))
        };
        let (limit, has, noun) = match exhausted_at {
            Exhaustion::Points(points) if rules.settings.combat == Combat::StrengthPoints => {
                (points, self.army(side).map(full_strength).sum(), "strength point")
            }
            Exhaustion::Points(units) | Exhaustion::Units(units) => (units, self.army(side).count() as u64, "unit"),
            Exhaustion::Share(_) => return None,
        };
        if has == 0 || u64::from(limit) <= has || self.army(side).any(|unit| unit.returns) {
            return None;
        }
        let name = &self.lookup.setup.sides[side].name;
        let why = format!("its Exhausted at is {exhausted_at}, of an army of {}", counted(has, noun));
        Some(format!("{name} can never be exhausted: {why}. Give fewer, or a share such as 30%."))
    }
}

//! What each army set out to do, as far as its first moves show it.

use std::collections::BTreeMap;

use super::Teller;
use super::deeds::{Act, ClashKind, Deed};
use super::fact::{Fact, FactValue};
use super::places::NamedSquare;
use super::wings::{Party, StoryWing, WingId};
use crate::engine::battle::{Arm, SideId, Square};
use crate::sorting::ColdSort;

/// The opening ends with the first assault, or else after so many turns.
const LONGEST_OPENING: u16 = 5;

/// A wing that went forward in the opening.
struct Thrust<'d> {
    /// As it set out.
    party: &'d Party,
    to: Square,
}

impl Teller<'_> {
    /// Gives the last turn of the opening.
    pub(super) fn plans(&mut self) -> u16 {
        let limit = self.opening().turn + LONGEST_OPENING;
        let is_over = |deed: &Deed| {
            deed.turn > limit
                || deed.stage.0 > 0
                || deed.clash().is_some_and(|clash| clash.manner == ClashKind::Assault)
        };
        let deeds = &self.deeds[..self.deeds.iter().position(is_over).unwrap_or(self.deeds.len())];
        let Some(last) = deeds.last() else { return 0 };
        let [first, second] = SideId::BOTH.map(|side| self.plan(side, deeds));
        let mut plans = Vec::from_iter(first.into_iter().chain(second));
        // Whoever moved sets the scene, and whoever waited answers it.
        plans.cold_sort_by_key(|plan| plan.topic == "plan_waited");
        let goal = |plan: &Fact| match (plan.topic, plan.get("place")) {
            ("plan_advance", Some(FactValue::Place(spot))) => Some(Some(spot.clone())),
            ("plan_advance", _) => Some(None),
            _ => None,
        };
        match &plans[..] {
            [first, second] if [first, second].iter().all(|plan| plan.topic == "plan_waited") => return 0,
            [first, second] if goal(first).is_some() && goal(first) == goal(second) => {
                self.say(Fact::of("plan_race", &first.span).maybe("place", goal(first).flatten()));
            }
            _ => {
                for (index, plan) in plans.into_iter().enumerate() {
                    self.say(plan.tag("second", index > 0));
                }
            }
        }
        self.prose.break_off();
        last.turn
    }

    fn plan(&self, side: SideId, deeds: &[Deed]) -> Option<Fact> {
        let opening = self.opening();
        let stage = deeds.first()?.stage;
        let span = 0..deeds.last()?.span.end;
        // An army that was all still to come is taken as it stood once it had.
        let began = (opening.army(side).present == 0).then_some(opening.turn + 1);
        let is_first = |wing: &StoryWing| wing.side == side && wing.came == began;
        let mut marches = BTreeMap::<WingId, Thrust>::new();
        for deed in deeds {
            if let Act::March { party: party @ Party { wing: Some(wing), .. }, to, .. } = &deed.act
                && party.side == side
                && is_first(&self.cast.wings[wing.0])
            {
                marches.entry(*wing).or_insert(Thrust { party, to: *to }).to = *to;
            }
        }
        let army = self.cast.wings.iter().filter(|wing| is_first(wing)).map(|wing| wing.troops.len()).sum();
        let army = Some::<usize>(army).filter(|army| *army > 0)?;
        let depth = |square| opening.grid().depth(square, stage.1.scenario.sides[side].edge);
        let has_moved = deeds.iter().any(|deed| matches!(&deed.act, Act::March { party, .. } if party.side == side));
        let mut thrusts = Vec::from_iter(marches.into_values());
        thrusts.retain(|it| depth(it.to) > depth(it.party.square));
        thrusts.cold_sort_by_key(|it| {
            std::cmp::Reverse((
                self.is_known(it.party),
                usize::from(depth(it.to) - depth(it.party.square)) * it.party.troops.len(),
            ))
        });
        let fact = |topic| Fact::of(topic, &span).with("side", side).with("enemy", side.enemy());
        let moving: usize = thrusts.iter().map(|it| it.party.troops.len()).sum();
        let Some(chief) = thrusts.first() else {
            let held = opening.troop_squares(side).find(|it| opening.holder(*it) == Some(side)).filter(|_| !has_moved);
            // One turn in which it never had the chance to move shows nothing.
            let has_shown = deeds.last()?.turn > opening.turn + 1;
            return has_shown.then(|| {
                fact("plan_waited").tag("still", !has_moved).maybe("place", held.map(|it| self.spot(stage, it)))
            });
        };
        let goal = |thrusts: &[Thrust]| self.goal(deeds, side, thrusts);
        if thrusts.len() > 2 && (moving * 4 >= army * 3 || !self.is_known(chief.party) && moving * 2 > army) {
            return Some(fact("plan_advance").maybe("place", goal(&thrusts)));
        }
        let is_horse = |it: &Thrust| self.cast.is_all(&it.party.troops, Arm::Cavalry);
        if thrusts.len() > 1 && thrusts.iter().all(is_horse) && moving < army {
            return Some(fact("plan_horse").maybe("place", goal(&thrusts)));
        }
        if !self.is_known(chief.party) {
            return Some(fact("plan_forward").maybe("place", goal(&thrusts)));
        }
        let place = goal(&thrusts[..1]);
        let second = thrusts.get(1).filter(|it| self.is_known(it.party));
        let other = second.and_then(|_| goal(&thrusts[1..2]));
        let is_together = second.is_some() && other.as_ref().map(|it| &it.name) == place.as_ref().map(|it| &it.name);
        let fact = fact("plan_thrust").with("who", chief.party).maybe("place", place).tag("together", is_together);
        let fact = second.iter().fold(fact, |fact, it| fact.telling("also", it.party));
        let told = 1 + usize::from(second.is_some());
        Some(fact.maybe("other", other.filter(|_| !is_together)).tag("alone", thrusts.len() == told && moving < army))
    }

    /// The landmark that the wings all made for: one that they reached, or else the nearest that they drew nearer to.
    fn goal(&self, deeds: &[Deed], side: SideId, thrusts: &[Thrust]) -> Option<NamedSquare> {
        let stage = deeds.first()?.stage;
        let marks = self.gazetteers[0].landmarks.iter().filter_map(|mark| {
            let away = |square: Square| mark.squares.iter().map(|it| usize::from(it.distance(square, false))).min();
            let [was, now] = [|it: &Thrust| it.party.square, |it: &Thrust| it.to]
                .map(|end| thrusts.iter().filter_map(|it| away(end(it))).sum::<usize>());
            let holds = |side| mark.squares.iter().any(|it| self.opening().wing(*it).has_troops_of(side));
            let is_aim = now < was && now <= 2 * thrusts.len() && !holds(side);
            // A march on an objective or on the enemy needs no other reason.
            let draw = if mark.is_objective { 2 * thrusts.len() - 1 } else { usize::from(holds(side.enemy())) };
            let is_wanted = mark.is_objective || holds(side.enemy()) || now == 0;
            (is_aim && is_wanted).then_some((2 * now as isize - draw as isize, mark.squares[0]))
        });
        marks.min().map(|(_, square)| self.spot(stage, square))
    }
}

//! What each army set out to do, as far as its first moves show it.

use std::collections::BTreeMap;

use super::Teller;
use super::deeds::{Act, ClashKind, Deed};
use super::fact::Fact;
use super::landmarks::Landmark;
use super::places::NamedSquare;
use super::wings::{Party, StoryWing, WingId};
use crate::engine::battle::{Arm, SideId, Square, Terrain};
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
            let is_assault = deed.clash().is_some_and(|clash| clash.kind == ClashKind::Assault);
            is_assault || deed.turn > limit || deed.run.index > 0
        };
        let deeds = &self.deeds[..self.deeds.iter().position(is_over).unwrap_or(self.deeds.len())];
        let Some(last) = deeds.last() else { return 0 };
        let mut plans: Vec<Fact> = SideId::BOTH.into_iter().filter_map(|side| self.plan(side, deeds)).collect();
        // Whoever moved sets the scene, and whoever waited answers it.
        plans.cold_sort_by_key(|plan| plan.topic == "plan_waited");

        match &plans[..] {
            [first, _] if first.topic == "plan_waited" => return 0,
            [first, second] if is_race(first, second) => {
                self.say(Fact::of("plan_race", &first.span).maybe("place", first.place("place").cloned()));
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

    /// What the side did in the deeds of the opening.
    fn plan(&self, side: SideId, deeds: &[Deed]) -> Option<Fact> {
        let last = deeds.last()?;
        let first_wings = self.cast.wings.iter().filter(|wing| self.is_first_wing_of(side, wing));
        let army: usize = first_wings.map(|wing| wing.troops.len()).sum();
        if army == 0 {
            return None;
        }
        let fact = |topic| Fact::of(topic, &(0..last.span.end)).with_sides(side);
        let thrusts = self.thrusts(side, deeds);
        let Some(chief) = thrusts.first() else {
            // One turn in which it never had the chance to move shows nothing.
            let has_shown = last.turn > self.opening().turn + 1;
            return has_shown.then(|| self.with_waiting(fact("plan_waited"), side, deeds));
        };

        let moving: usize = thrusts.iter().map(|it| it.party.troops.len()).sum();
        let is_chief_known = self.cast.is_known(chief.party);
        let is_most_of_army = moving * 4 >= army * 3 || (!is_chief_known && moving * 2 > army);
        let is_all_horse = thrusts.iter().all(|it| self.cast.is_all(&it.party.troops, Arm::Cavalry));
        let topic = if thrusts.len() > 2 && is_most_of_army {
            "plan_advance"
        } else if thrusts.len() > 1 && is_all_horse && moving < army {
            "plan_horse"
        } else if !is_chief_known {
            "plan_forward"
        } else {
            return Some(self.with_thrusts(fact("plan_thrust"), side, &thrusts, moving < army));
        };
        Some(fact(topic).maybe("place", self.goal(side, &thrusts)))
    }

    /// An army that was all still to come is taken as it stood once it had.
    fn is_first_wing_of(&self, side: SideId, wing: &StoryWing) -> bool {
        let opening = self.opening();
        let came = (opening.army(side).present == 0).then_some(opening.turn + 1);
        wing.side == side && wing.came == came
    }

    /// The side's wings that went forward: those that the reader knows first, and then the furthest and the largest.
    fn thrusts<'d>(&self, side: SideId, deeds: &'d [Deed]) -> Vec<Thrust<'d>> {
        let mut marches = BTreeMap::<WingId, Thrust>::new();
        for deed in deeds {
            if let Act::March { party: party @ Party { wing: Some(wing), .. }, to, .. } = &deed.act
                && party.side == side
                && self.is_first_wing_of(side, &self.cast.wings[wing.0])
            {
                marches.entry(*wing).or_insert(Thrust { party, to: *to }).to = *to;
            }
        }
        let edge = self.first_run().played.scenario.sides[side].edge;
        let grid = self.opening().grid();
        let mut thrusts: Vec<Thrust> =
            marches.into_values().filter(|it| grid.is_beyond(it.to, it.party.square, edge)).collect();
        thrusts.cold_sort_by_key(|thrust| {
            let gained = usize::from(grid.depth(thrust.to, edge).abs_diff(grid.depth(thrust.party.square, edge)));
            std::cmp::Reverse((self.cast.is_known(thrust.party), gained * thrust.party.troops.len()))
        });
        thrusts
    }

    /// Says whether the side stood quite still, and in which objective.
    fn with_waiting(&self, fact: Fact, side: SideId, deeds: &[Deed]) -> Fact {
        if deeds.iter().any(|deed| matches!(&deed.act, Act::March { party, .. } if party.side == side)) {
            return fact;
        }
        let opening = self.opening();
        let held = opening.troop_squares(side).find(|square| self.first_run().is_objective(*square));
        fact.tag("still", true).maybe("place", held.map(|square| self.spot(self.first_run(), square)))
    }

    /// Gives the chief thrust, and the second if the reader knows that wing too and there is as much to say of it.
    fn with_thrusts(&self, mut fact: Fact, side: SideId, thrusts: &[Thrust], have_others_stayed: bool) -> Fact {
        let place = self.goal(side, &thrusts[..1]);
        let mut told = 1;
        if let Some(second) = thrusts.get(1).filter(|it| self.cast.is_known(it.party)) {
            let other = self.goal(side, &thrusts[1..2]);
            let is_together = other.as_ref().map(|it| &it.name) == place.as_ref().map(|it| &it.name);
            if is_together || (place.is_some() && other.is_some()) {
                told = 2;
                fact = fact.with_required("also", second.party);
                fact = if is_together { fact.tag("together", true) } else { fact.maybe("other", other) };
            }
        }
        fact.with("who", thrusts[0].party)
            .maybe("place", place)
            .tag("alone", thrusts.len() == told && have_others_stayed)
    }

    /// The landmark that the wings all made for: one that they reached, or else the nearest that they drew nearer to.
    fn goal(&self, side: SideId, thrusts: &[Thrust]) -> Option<NamedSquare> {
        let marks = self.gazetteers[0].landmarks.iter();
        let (_, square) = marks.filter_map(|it| Some((self.remoteness(it, side, thrusts)?, it.squares[0]))).min()?;
        Some(self.spot(self.first_run(), square))
    }

    /// The lower it is, the likelier that the wings made for this landmark. `None` if they did not.
    fn remoteness(&self, mark: &Landmark, side: SideId, thrusts: &[Thrust]) -> Option<isize> {
        let grid = self.opening().grid();
        let away = |square: Square| mark.squares.iter().map(|it| usize::from(grid.distance(*it, square, false))).min();
        let was: usize = thrusts.iter().filter_map(|thrust| away(thrust.party.square)).sum();
        let now: usize = thrusts.iter().filter_map(|thrust| away(thrust.to)).sum();
        let has_troops_of = |side| mark.squares.iter().any(|it| self.opening().wing(*it).has_troops_of(side));
        let has_drawn_near = now < was && now <= 2 * thrusts.len();
        if !has_drawn_near || has_troops_of(side) {
            return None;
        }
        // A march on an objective or on the enemy needs no other reason.
        let is_way = matches!(mark.terrain, Some(Terrain::Road | Terrain::River));
        let is_prize =
            mark.is_objective || (!is_way && mark.squares.iter().all(|it| self.first_run().is_objective(*it)));
        let attraction = if is_prize {
            2 * thrusts.len() - 1
        } else if mark.terrain == Some(Terrain::Road) {
            return None;
        } else if has_troops_of(side.enemy()) {
            1
        } else if now == 0 {
            0
        } else {
            return None;
        };
        Some(2 * now as isize - attraction as isize)
    }
}

/// Whether both sides went forward to the same place, or else both all along the line.
fn is_race(first: &Fact, second: &Fact) -> bool {
    let goal = |plan: &Fact| plan.place("place").map(|spot| spot.name.clone());
    let is_general = first.topic == "plan_advance" && second.topic == "plan_advance";
    second.topic != "plan_waited" && goal(first) == goal(second) && (goal(first).is_some() || is_general)
}

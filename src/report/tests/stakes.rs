//! The facts that a scenario adds to a story, held against its rows and the log.

use super::claim::Claim;
use super::reader::words;
use super::witness::sorted;
use super::*;
use crate::engine::battle::{Breaking, Edge, Position, Square, Terrain};
use crate::engine::rules::script::{Check, Goal, HowMany, ReadyRule, Reward, When};
use crate::engine::rules::{Effect, Event};
use crate::report::course::ReportedTurn;
use crate::report::story::fact::FactValue;
use crate::report::story::prizes::Prize;

fn troops_in(field: &Position, side: SideId, squares: &[Square]) -> usize {
    let own = field.units().filter(|(_, unit)| unit.side == side && !unit.is_general());
    own.filter(|(_, unit)| unit.place.square().is_some_and(|square| squares.contains(&square))).count()
}

fn last_in(field: &Position, side: SideId, squares: &[Square]) -> usize {
    squares.iter().filter(|square| field.last_in(**square) == Some(side)).count()
}

impl Claim<'_> {
    fn term(&self) -> (&Goal, &Check) {
        let Some(FactValue::Term(term)) = self.fact.get("term") else { panic!("it is about no row") };
        let goal = &self.log.chronicle.latest.scenario.script.goals[term.goal];
        (goal, &goal.checks[term.check])
    }

    fn squares_at_stake(&self) -> &[Square] {
        &self.term().1.place().unwrap().squares
    }

    pub fn its_turn(&self) -> ReportedTurn<'_> {
        let number = self.log.seen[self.fact.span.start].turn;
        course::turns(self.log.chronicle).find(|reported| reported.turn.number == number).unwrap()
    }

    fn rule(&self) -> &ReadyRule {
        let (Event::Rule { rule, happened: true, .. } | Event::Ground { rule, .. }) = self.event() else {
            panic!("no rule happened")
        };
        &self.log.seen[self.fact.span.start].run.scenario.script.rules[rule.index()]
    }

    fn count(&self, wanted: impl Fn(Event) -> bool) -> usize {
        self.log.seen.iter().filter(|it| wanted(it.event)).count()
    }

    /// Those of the condition's units that the log shows lost or leaving, by the fact's turn if it has one.
    fn have(&self) -> usize {
        let check = self.term().1;
        let last = if self.fact.get("after").is_some() { self.turn("after") } else { u16::MAX };
        let is_meant = |id: UnitId| check.quota().unwrap().units.contains(self.log.end.unit(id));
        let Some(way_out) = check.place() else {
            return self.log.casualties.iter().filter(|row| row.fate != Fate::Damaged && is_meant(row.id)).count();
        };
        let is_off =
            |event| matches!(event, Event::Exit { unit, square } if is_meant(unit) && way_out.contains(square));
        self.log.seen.iter().filter(|it| it.turn <= last && is_off(it.event)).count()
    }

    /// How many units the condition is about, and how many of them it asks for.
    fn members_and_need(&self) -> (usize, usize) {
        let quota = self.term().1.quota().unwrap();
        let began = course::first_run(self.log.chronicle).opening.units().count();
        let members = self.log.end.units().take(began).filter(|(_, unit)| quota.units.contains(unit)).count();
        let need = match quota.how_many {
            HowMany::Number(number) => number.into(),
            HowMany::Share(share) => (members * usize::from(share)).div_ceil(100),
            HowMany::All => members,
        };
        // A commander's successor counts among "all the generals".
        let has_successors =
            self.log.end.units().skip(began).any(|(_, it)| it.is_general() && quota.units.contains(it));
        match self.fact.get("need") {
            Some(FactValue::Count(said)) if has_successors => (members, *said),
            _ => (members, need.max(1)),
        }
    }

    /// What the log makes of a figure in one of a scenario's facts.
    pub fn figure_at_stake(&self, slot: &str) -> usize {
        let log = self.log;
        let start = &course::first_run(log.chronicle).scenario;
        match slot {
            "limit" => log.chronicle.latest.scenario.rules.settings.turn_limit.into(),
            "activations" => start.sides[self.side()].limits.activations.0.iter().copied().max().unwrap().into(),
            "worth" if self.fact.topic == "awarded" => self.rule().amount.unsigned_abs().into(),
            "worth" => self.term().0.reward.points().unsigned_abs().into(),
            "least" => match self.term().1 {
                Check::Holds { least, .. } | Check::Occupies { least, .. } => (*least).into(),
                _ => 0,
            },
            "need" => self.members_and_need().1,
            "have" | "away" => self.have(),
            "wanted" => self.members_and_need().1 - self.have(),
            "there" => troops_in(log.end, self.side(), self.squares_at_stake()),
            "other_there" => troops_in(log.end, self.side().enemy(), self.squares_at_stake()),
            "gone" => log.troops(self.fact.span.start, self.side(), self.party("who").square).len(),
            "exited" => self.count(|it| matches!(it, Event::Exit { unit, .. } if self.is_own_troops(unit))),
            "fresh" => self.count(|it| matches!(it, Event::Returned { unit, .. } if self.is_own_troops(unit))),
            "attempts" => {
                let leader = self.rule().leader;
                let mut rolls = Vec::new();
                for seen in &log.seen[..=self.fact.span.start] {
                    if let Event::Rule { rule, throw: Some(_), happened } = seen.event
                        && seen.run.scenario.script.rules[rule.index()].leader == leader
                    {
                        rolls.push(happened);
                    }
                }
                1 + rolls.iter().rev().skip(1).take_while(|happened| !**happened).count()
            }
            _ => panic!("nothing checks {slot}"),
        }
    }

    fn is_own_troops(&self, unit: UnitId) -> bool {
        self.log.side(unit) == self.side() && !self.log.is_general(unit)
    }

    /// Points are those of the last row of the log that gave the side any.
    pub fn points(&self, slot: &str, said: i32) {
        if self.fact.topic == "aim" {
            return assert_eq!(*self.term().1, Check::Scores(said as i16));
        }
        let whose = if slot == "score" { self.side() } else { self.side().enemy() };
        let mut logged = 0;
        for run in self.log.chronicle.runs() {
            for (turn, entry) in run.entries() {
                // What an edit changed is logged under the turn before it.
                let is_of_edit = turn == run.opening.turn && turn < self.log.end.turn;
                let is_in_time = turn < self.turn("after") || (turn == self.turn("after") && !is_of_edit);
                if let Event::Score { side, points, .. } = entry.event
                    && side == whose
                    && is_in_time
                {
                    logged = points;
                }
            }
        }
        assert_eq!(said, logged, "{slot}");
    }

    fn leaves_as_told(&self, squares: &[Square]) -> bool {
        let field = &self.log.chronicle.latest.opening;
        let is_by_road = !self.has("by_road") || squares.iter().all(|it| field.ground(*it).has(Terrain::Road));
        let edges: Vec<Edge> = words(self.words("way")).iter().filter_map(|way| Edge::from_word(way)).collect();
        let is_on = |square: &Square, edge: &Edge| field.grid().depth(*square, *edge) == 0;
        match self.place() {
            Some(place) => self.log.chronicle.latest.scenario.script.exits[self.side()].contains(place),
            None => {
                is_by_road
                    && squares.iter().all(|square| edges.iter().any(|edge| is_on(square, edge)))
                    && edges.iter().all(|edge| squares.iter().any(|square| is_on(square, edge)))
            }
        }
    }

    fn is_aim_as_told(&self) -> bool {
        let (goal, check) = self.term();
        let tag = match check {
            Check::Holds { .. } => "holds",
            Check::Occupies { .. } => "occupies",
            Check::HeldLast(place) | Check::HoldsMost(place) if place.squares.len() == 1 => "last_in",
            Check::HeldLast(_) => "last_in_all",
            Check::HoldsMost(_) => "last_in_most",
            Check::Clears(_) => "clears",
            Check::Destroys(_) => "destroys",
            Check::Exits(_, place) => return self.has("exits") && self.leaves_as_told(&place.squares),
            Check::Attacks => "attacks",
            Check::Scores(_) if self.has("demolishes") => {
                return course::first_run(self.log.chronicle).opening.ground(self.place().unwrap()).is_bridge();
            }
            Check::Scores(_) => return self.fact.get("score").is_some(),
            Check::Always => "always",
        };
        goal.side == self.side() && self.has(tag) && self.place() == check.place().map(|place| place.squares[0])
    }

    fn is_deadline_as_told(&self) -> bool {
        let turn = |slot| self.fact.get(slot).map(|_| self.turn(slot));
        match self.term().0.when {
            When::AtEnd => ["first", "last", "after"].map(turn) == [None; 3],
            When::On(only) => turn("after") == Some(only),
            when => turn("last") == when.last() && turn("first").unwrap_or(1) == when.first(),
        }
    }

    fn is_turnabout_as_told(&self, squares: &[Square]) -> bool {
        let ReportedTurn { before, turn, .. } = self.its_turn();
        let measure = if self.has("whole") || self.has("most") { last_in } else { troops_in };
        let [own, enemy] = [self.side(), self.side().enemy()].map(|side| measure(&turn.end, side, squares));
        let [own_before, enemy_before] = [self.side(), self.side().enemy()].map(|side| measure(before, side, squares));
        if self.has("cleared") {
            enemy == 0 && enemy_before > 0
        } else if self.has("most") {
            if self.has("entered") {
                own == enemy && own_before < enemy_before
            } else {
                own > enemy && own_before <= enemy_before
            }
        } else if self.has("entered") {
            own > 0 && enemy > 0 && own_before == 0
        } else if self.has("whole") {
            own == squares.len() && own_before < own
        } else {
            own > 0 && enemy == 0 && (own_before == 0 || enemy_before > 0)
        }
    }

    fn is_new_ground_as_told(&self) -> bool {
        let square = self.place().unwrap();
        let was = self.its_turn().before.ground(square);
        let now = self.rule().ground;
        self.log.has(&self.fact.span, |it| matches!(it, Event::Ground { square: changed, .. } if changed == square))
            && (!self.has("blown") || (was.is_bridge() && !now.is_bridge()))
            && (!self.has("bridged") || (was.has(Terrain::River) && now.is_bridge()))
    }

    fn is_close_as_told(&self) -> bool {
        let end = self.log.end;
        let settings = &self.log.chronicle.latest.scenario.rules.settings;
        let entries = self.log.chronicle.runs().flat_map(|run| run.entries());
        let exhausted = entries.filter(|(_, entry)| matches!(entry.event, Event::Exhausted { .. })).count();
        (self.has("time") && end.turn >= settings.turn_limit)
            || (self.has("lull") && end.lulls >= settings.lull_limit)
            || (self.has("exhausted") && exhausted == 2)
            || (self.has("exited") && end.army(self.side()).present == 0 && end.army(self.side()).exited > 0)
    }

    fn has_arrived(&self, is_its_kind: impl Fn(UnitId) -> bool) -> bool {
        let has_come = |id| self.log.has(&self.fact.span, |it| matches!(it, Event::Arrival { unit, .. } if unit == id));
        [self.units("troops"), self.units("general")].concat().into_iter().all(|id| has_come(id) && is_its_kind(id))
    }

    pub fn stakes(&self) {
        let log = self.log;
        let span = &self.fact.span;
        let first_run = course::first_run(log.chronicle);
        let is_true = match self.fact.topic {
            "task" | "reward" => {
                let goal = self.term().0;
                let goals = &log.chronicle.latest.scenario.script.goals;
                let is_shared = goals.iter().any(|it| it.side != goal.side && it.reward == goal.reward && it.when == goal.when);
                (if self.fact.get("side").is_some() { self.side() == goal.side } else { is_shared })
                    && self.has("draws") == (goal.reward == Reward::Draws)
                    && self.has("forfeit") == (goal.reward.points() < 0)
                    && (self.fact.topic == "reward") == (goal.reward.points() != 0)
            }
            "reward_for_places" | "reward_for_units" => {
                let (goal, check) = self.term();
                let is_for_each = matches!(goal.reward, Reward::PointsEach(_));
                let is_for_units = self.fact.topic == "reward_for_units";
                let is_its_check = if is_for_units { matches!(check, Check::Destroys(_)) } else { matches!(check, Check::Holds { .. }) };
                is_its_check && is_for_each == is_for_units && (self.fact.get("side").is_none() || self.side() == goal.side)
            }
            "task_by_default" => {
                let mut goals = log.chronicle.latest.scenario.script.goals.iter();
                goals.any(|it| it.side == self.side() && it.reward == Reward::Wins && it.checks == [Check::Always])
            }
            "aim" => self.is_aim_as_told(),
            "deadline" => self.is_deadline_as_told(),
            "quota" => {
                let (members, need) = self.members_and_need();
                self.has("whole") == (members == need) && self.has("own") == matches!(self.term().1, Check::Exits(..))
            }
            "steadfast" => {
                let sides = if self.fact.get("side").is_some() { vec![self.side()] } else { SideId::BOTH.to_vec() };
                sides.iter().all(|side| first_run.scenario.sides[*side].limits.breaks_at == Some(Breaking::Never))
            }
            "holdings" => self.fact.slots.iter().all(|(_, value)| {
                let FactValue::Term(term) = value else { return true };
                let goal = &log.chronicle.latest.scenario.script.goals[term.goal];
                let squares = &goal.checks[0].place().unwrap().squares;
                goal.side == self.side() && last_in(log.end, goal.side, squares) > 0
            }),
            "endless" => first_run.setup().units.iter().any(|unit| unit.side == self.side() && unit.returns),
            "hidden" => {
                let is_hidden = |id: &UnitId| first_run.opening.unit(*id).place == UnitPlace::Coming(Arrival::OnEvent);
                self.units("troops").iter().all(is_hidden)
            }
            "restraint" => {
                let rule = self.rule();
                let effect = if self.place().is_some() { Effect::Barred } else if self.has("stand") { Effect::Stand } else { Effect::OneAtATime };
                let are_bound = self.units("troops").iter().all(|id| rule.units.contains(log.end.unit(*id)));
                let is_timed = self.fact.get("last").is_none() || rule.when.last() == Some(self.turn("last"));
                rule.effect == effect && rule.sides[self.side()] && are_bound && is_timed
            }
            "ambush" => self.has_arrived(|id| first_run.opening.unit(id).place.square().is_none()),
            "replacement" => self.has_arrived(|id| self.count(|it| matches!(it, Event::Returned { unit, .. } if unit == id)) == 1),
            "exit" => {
                let party = self.party("who");
                let left = log.seen[span.clone()].iter().map(|it| match it.event {
                    Event::Exit { unit, square } if square == party.square => unit,
                    other => panic!("{other:?} is not its exit"),
                });
                sorted(left.collect()) == sorted([&party.troops[..], &party.generals[..]].concat()) && self.leaves_as_told(&[party.square])
            }
            "turnabout" => {
                let run = self.its_turn().run;
                let mut prizes = Prize::all(&run.scenario, &run.opening).into_iter();
                prizes.any(|prize| Some(prize.squares[0]) == self.place() && self.is_turnabout_as_told(&prize.squares))
            }
            "exhausted" => self.event() == Event::Exhausted { side: self.side() },
            "new_ground" => self.is_new_ground_as_told(),
            "engulfed" => self.rule().effect == Effect::Becomes && log.gone(span, self.side()) == self.units("lost"),
            "awarded" => log.has(&(span.start..span.start + 3), |it| {
                matches!(it, Event::Score { side, change, .. } if side == self.side() && (change < 0) == self.has("forfeit"))
            }),
            "close" => self.is_close_as_told(),
            "presence" => [("there", self.side()), ("other_there", self.side().enemy())]
                .iter()
                .all(|(slot, side)| self.fact.get(slot).is_some() == (troops_in(log.end, *side, self.squares_at_stake()) > 0)),
            "possession" => {
                let squares = self.squares_at_stake();
                let [own, enemy] = [self.side(), self.side().enemy()].map(|side| last_in(log.end, side, squares));
                own >= enemy && self.has("level") == (own == enemy) && self.has("all") == (own == squares.len())
            }
            "progress" if *self.term().1 == Check::Attacks => {
                let attacks = self.count(|it| matches!(it, Event::Attack { side, .. } | Event::ApproachFire { side, .. } if side == self.side()));
                !self.has("met") || attacks > 0
            }
            "progress" if self.term().1.quota().is_none() => self.has("met") == (self.count(|it| matches!(it, Event::Ground { .. })) > 0),
            "progress" if self.has("met") => self.have() >= self.members_and_need().1,
            "progress" => self.fact.get("have").is_some() == (self.have() > 0) || self.fact.get("away").is_some(),
            "untimely" => !self.term().0.when.includes(log.end.turn),
            "end_decided" | "end_on_points" => {
                log.chronicle.outcome().unwrap().winner == (!self.has("drawn")).then_some(self.side())
            }
            "never_came" => self.units("troops").iter().all(|id| matches!(log.end.unit(*id).place, UnitPlace::Coming(_))),
            "honours" if self.has("perished") => self.party("who").troops.iter().all(|id| log.end.unit(*id).place.is_lost()),
            "road" => {
                let grid = log.end.grid();
                let is_way = |it: &Square| first_run.opening.ground(*it).has(Terrain::Road) || first_run.opening.ground(*it).is_bridge();
                let reaches = |edge| grid.squares().filter(is_way).any(|square| grid.depth(square, edge) == 0);
                grid.squares().any(|it| is_way(&it)) && ["way", "other_way"].iter().filter_map(|slot| Edge::from_word(self.words(slot))).all(reaches)
            }
            _ => true,
        };
        assert!(is_true, "{}", self.fact.topic);
    }
}

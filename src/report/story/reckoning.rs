//! How a scenario's ways of winning stood at the end, and which of them decided it.

use super::fact::{Fact, FactValue, GoalTerm};
use super::voice::Register;
use super::{Teller, side_with_more};
use crate::engine::battle::{SideId, Square};
use crate::engine::rules::script::{Check, Goal, Locality, Reward};
use crate::engine::rules::{BattleClose, DecidedBy, Game, Verdict};
use crate::words::listed;

const MOST_STANDINGS: usize = 4;

/// The place, if the goal is only to have one for points.
fn place_held(goal: &Goal) -> Option<&Locality> {
    match &goal.checks[..] {
        [Check::Holds { place, .. } | Check::Occupies { place, .. } | Check::HeldLast(place)]
            if goal.reward.points() > 0 =>
        {
            Some(place)
        }
        _ => None,
    }
}

impl Teller<'_> {
    /// The verdict, if the Victory sheet or the points had the last word, and not an army's losses.
    pub(super) fn verdict_of_scenario(&self) -> Option<Verdict> {
        let verdict = self.last_game().verdict()?;
        let is_by_sheet = !self.goals().is_empty() && verdict.by != DecidedBy::Losses;
        (is_by_sheet || verdict.by == DecidedBy::Points).then_some(verdict)
    }

    /// What brought the end, how things then stood, and who had won by that.
    pub(super) fn reckoning(&mut self, verdict: Verdict) {
        let goals = self.goals();
        let game = self.last_game();
        let winner = verdict.outcome.winner;
        if let Some(close) = verdict.close {
            self.close(close);
        }

        let deciding = if let DecidedBy::Goal(index) = verdict.by { Some(usize::from(index)) } else { None };
        let achieved = deciding.filter(|index| !goals[*index].is_by_default());
        // A row for both sides may come true for both, and then the points decide.
        let is_twin =
            |goal: &Goal, other: &Goal| other.row == goal.row && other.side != goal.side && game.is_true(other);
        let is_twinned = deciding.is_some_and(|index| {
            goals[index].reward == Reward::Wins && goals.iter().any(|it| is_twin(&goals[index], it))
        });
        let is_score = |index: usize, check: &Check| self.is_about_points(goals[index].side, check);
        let is_on_points = match achieved {
            _ if is_twinned && winner.is_some() => true,
            Some(index) => goals[index].checks.iter().any(|check| is_score(index, check)),
            None => verdict.by == DecidedBy::Points,
        };
        if is_on_points {
            self.holdings(&game);
        }
        let mut terms = Vec::new();
        for (index, goal) in goals.iter().enumerate() {
            let has_scored = is_on_points && game.points_of(index) != 0 && place_held(goal).is_none();
            let has_failed = achieved.is_none() && goal.reward == Reward::Wins && Some(goal.side) != winner;
            for (nth, check) in goal.checks.iter().enumerate() {
                // The losses are given in any case.
                let has_earned = has_scored && !matches!(check, Check::Destroys(_) | Check::Attacks);
                if achieved == Some(index) || has_earned || (has_failed && !game.is_met(goal.side, check)) {
                    terms.push(GoalTerm { goal: index, check: nth });
                }
            }
            if has_failed && !goal.is_by_default() && game.is_true(goal) && !goal.when.includes(self.last_turn()) {
                self.prose.break_off();
                self.say(
                    Fact::new("untimely").with("term", GoalTerm { goal: index, check: 0 }).with("side", goal.side),
                );
            }
        }
        let has_told_any = self.standings(&terms);
        if is_twinned && has_told_any && achieved.is_some() && !is_on_points {
            self.say(Fact::new("twinned"));
        }

        let side = winner.unwrap_or(self.prose.ours.unwrap_or_default());
        let fact = if is_on_points {
            self.with_score(Fact::new("end_on_points"), side, &game)
        } else {
            Fact::new("end_decided").with_sides(side).tag("achieved", achieved.is_some()).tag("explained", has_told_any)
        };
        self.prose.break_off();
        self.say(
            fact.with_turn("after", self.last_turn())
                .tag("drawn", winner.is_none())
                .tag("sudden", verdict.close.is_none()),
        );
        let has_points = self.subject.chronicle.latest.scenario.script.has_points();
        if has_points && !is_on_points && self.is(Register::Plain) {
            self.score_after(self.last_turn());
        }
    }

    /// The places that each side had points for holding.
    fn holdings(&mut self, game: &Game) {
        for side in SideId::BOTH {
            let mut terms = Vec::new();
            let mut names = Vec::new();
            for (index, goal) in self.goals().iter().enumerate() {
                if let Some(place) = place_held(goal).filter(|_| goal.side == side && game.points_of(index) > 0) {
                    terms.push(GoalTerm { goal: index, check: 0 });
                    names.push(self.place_at_stake(&place.squares).name);
                }
            }
            names.dedup();
            let mut fact = Fact::new("holdings").with("side", side).with_required("places", listed(&names, "and"));
            fact.slots.extend(terms.into_iter().map(|term| ("term", term.into())));
            if !names.is_empty() {
                self.prose.break_off();
                self.say(fact);
            }
        }
    }

    pub(super) fn close(&mut self, close: BattleClose) {
        let fact = Fact::new("close").with_turn("after", self.last_turn());
        self.say(match close {
            BattleClose::TurnLimit => fact.tag("time", true),
            BattleClose::Lull => fact.tag("lull", true),
            BattleClose::Exhausted => fact.tag("exhausted", true),
            BattleClose::Exited => {
                let army = |side| self.cast.position.army(side);
                let has_left = |side: &SideId| army(*side).is_destroyed() && army(*side).exited > 0;
                fact.tag("exited", true).maybe("side", SideId::BOTH.into_iter().find(has_left))
            }
        });
    }

    /// How near each side is to winning a battle that goes on.
    pub(super) fn prospects_of_goals(&mut self) {
        let mut terms = Vec::new();
        for (index, goal) in self.goals().iter().enumerate() {
            if goal.reward == Reward::Wins && !goal.when.has_passed(self.last_turn() + 1) {
                terms.extend((0..goal.checks.len()).map(|check| GoalTerm { goal: index, check }));
            }
        }
        self.standings(&terms);
        self.score_after(self.last_turn());
    }

    fn is_about_points(&self, side: SideId, check: &Check) -> bool {
        matches!(check, Check::Scores(points) if self.demolition(side, *points).is_none())
    }

    /// A sentence for each condition, but only one for each place. False if there was none.
    fn standings(&mut self, terms: &[GoalTerm]) -> bool {
        let game = self.last_game();
        let mut places_told = Vec::<&[Square]>::new();
        let mut told = 0;
        for &term in terms {
            let goal = &self.goals()[term.goal];
            let check = &goal.checks[term.check];
            let ground = check.place().filter(|_| check.quota().is_none());
            let is_told = ground.is_some_and(|place| places_told.contains(&&place.squares[..]));
            if is_told || told == MOST_STANDINGS || *check == Check::Always || self.is_about_points(goal.side, check) {
                continue;
            }

            let fact = match ground {
                Some(place) => {
                    places_told.push(&place.squares);
                    self.standing_of_place(&game, goal.side, check, place)
                }
                None => self.standing_of_deed(&game, term),
            };
            self.prose.break_off();
            self.say(fact.with("term", term).tag("unfinished", game.position().outcome.is_none()));
            told += 1;
        }
        told > 0
    }

    fn standing_of_place(&self, game: &Game, side: SideId, check: &Check, place: &Locality) -> Fact {
        let spot = self.place_at_stake(&place.squares);
        if matches!(check, Check::HeldLast(_) | Check::HoldsMost(_)) {
            let squares = |side| place.squares.iter().filter(|it| game.position().last_in(**it) == Some(side)).count();
            let leader = side_with_more(squares);
            return Fact::new("possession")
                .with_sides(leader)
                .with_required("place", spot)
                .tag("all", squares(leader) == place.squares.len())
                .tag("level", squares(leader) == squares(leader.enemy()))
                .tag("short", leader == side && !game.is_met(side, check));
        }

        let troops = |side| usize::try_from(game.troops_at(side, place)).ok().filter(|troops| *troops > 0);
        let least = match check {
            Check::Holds { least, .. } | Check::Occupies { least, .. } => usize::from(*least),
            _ => 0,
        };
        let fact = Fact::new("presence")
            .with_sides(side)
            .with_required("place", spot)
            .maybe("there", troops(side))
            .maybe("other_there", troops(side.enemy()))
            .tag("clears", matches!(check, Check::Clears(_)));
        let is_too_few = troops(side).is_some_and(|troops| troops < least);
        if is_too_few { fact.with_required("least", least) } else { fact }
    }

    fn standing_of_deed(&mut self, game: &Game, term: GoalTerm) -> Fact {
        let goal = &self.goals()[term.goal];
        let check = &goal.checks[term.check];
        let have = game.nearness(goal.side, check).have as usize;
        let is_met = game.is_met(goal.side, check);
        let fact = Fact::new("progress").with("side", goal.side).tag("met", is_met);
        if matches!(goal.reward, Reward::PointsEach(_)) && matches!(check, Check::Exits(..)) {
            return fact.with_required("away", have);
        }
        let fact = fact.with_required("aim", self.aim(term));
        if is_met || have == 0 || check.quota().is_none() { fact } else { fact.with_required("have", have) }
    }

    fn with_score(&self, fact: Fact, side: SideId, game: &Game) -> Fact {
        let ours = game.points(side);
        let theirs = game.points(side.enemy());
        fact.with_sides(side)
            .with("score", FactValue::Score(ours))
            .with("other_score", FactValue::Score(theirs))
            .tag("level", ours == theirs)
            .tag("ahead", ours > theirs)
    }

    /// The points as they stood after a turn, unless the reader knows them. A commander knows nothing of points.
    pub(super) fn score_after(&mut self, turn: u16) -> bool {
        let Some(reported) = self.reported_turn(turn) else { return false };
        let game = Game::new(&reported.run.scenario, reported.turn.end.clone());
        let points = SideId::BOTH.map(|side| game.points(side));
        if !self.minds_points() || points == self.points_told {
            return false;
        }
        self.points_told = points;
        let leader = side_with_more(|side| game.points(side));
        self.prose.break_off();
        self.say(self.with_score(Fact::new("points_so_far"), leader, &game).with_turn("after", turn));
        true
    }
}

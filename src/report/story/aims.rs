//! What each side had to do to win, from the rows of the Victory sheet.

use std::cmp::Reverse;

use super::Teller;
use super::compass::compass;
use super::fact::{Fact, FactValue, GoalTerm};
use super::places::NamedSquare;
use super::wording::{Noun, general, regiment, tidy};
use crate::engine::battle::{Arm, Edge, SideId, Square, Terrain, UnitId};
use crate::engine::rules::script::{Check, Goal, HowMany, Quota, ReadyRule, Reward, UnitSetKind, When};
use crate::engine::rules::{Effect, Game};
use crate::sorting::ColdSort;
use crate::words::{Worded, listed};

/// More would be a copy of the sheet.
const MOST_TASKS: usize = 6;
const MOST_WAYS_IN_A_TASK: usize = 4;

/// Goals with the same reward, which are told in one sentence.
struct Task {
    /// `None` if both sides have them alike.
    side: Option<SideId>,
    reward: Reward,
    /// By their places in the script.
    goals: Vec<usize>,
}

impl<'t> Teller<'t> {
    /// As the battle last had them. There are none without a Victory sheet.
    pub(super) fn goals(&self) -> &'t [Goal] {
        let script = &self.subject.chronicle.latest.scenario.script;
        if script.has_victory_sheet() { &script.goals } else { &[] }
    }

    pub(super) fn last_game(&self) -> Game<'t> {
        let played = &self.subject.chronicle.latest;
        Game::new(&played.scenario, played.position().clone())
    }

    /// A place of the Victory sheet, by what was there when the battle's latest run began.
    pub(super) fn place_at_stake(&self, squares: &[Square]) -> NamedSquare {
        self.gazetteers[self.latest_run().era].area(squares)
    }

    pub(super) fn tasks(&mut self) {
        let tasks = self.sorted_tasks();
        if tasks.is_empty() {
            return;
        }
        let mut has_any_task = false;
        for task in tasks.iter().take(MOST_TASKS) {
            let fact = self.task(task).tag("second", has_any_task);
            self.prose.break_off();
            self.say(fact);
            has_any_task = true;
        }
        let is_cut_short = tasks.len() > MOST_TASKS || tasks.iter().any(|it| it.goals.len() > MOST_WAYS_IN_A_TASK);
        if is_cut_short {
            self.say(Fact::new("other_tasks"));
        }

        let is_default = |goal: &&Goal| goal.is_by_default() && goal.reward == Reward::Wins;
        if let Some(goal) = self.goals().iter().find(is_default) {
            let is_only_way = tasks.iter().all(|task| task.side == Some(goal.side.enemy()));
            self.prose.break_off();
            self.say(Fact::new("task_by_default").with_sides(goal.side).tag("sole", is_only_way));
        }
        if self.prose.ours.is_none() {
            let limit = self.subject.chronicle.latest.scenario.rules.settings.turn_limit;
            self.prose.break_off();
            self.say(Fact::new("time_allowed").with("limit", usize::from(limit)));
        }
        self.prose.break_off();
    }

    /// Ways of winning come before points.
    fn sorted_tasks(&self) -> Vec<Task> {
        let goals = self.goals();
        let game = self.last_game();
        let speaker = self.prose.ours.unwrap_or_default();
        let mut tasks = Vec::<Task>::new();
        for is_for_points in [false, true] {
            for (index, goal) in goals.iter().enumerate() {
                let is_shared = goals.iter().any(|other| mirrors(&game, goal, other));
                let is_told = !goal.is_by_default() && (!is_shared || goal.side == speaker);
                if !is_told || is_for_points != (goal.reward.points() != 0) {
                    continue;
                }
                let side = if is_shared { None } else { Some(goal.side) };
                match tasks.iter_mut().find(|task| task.side == side && task.reward == goal.reward) {
                    Some(task) => task.goals.push(index),
                    None => tasks.push(Task { side, reward: goal.reward, goals: vec![index] }),
                }
            }
        }
        tasks
    }

    fn task(&mut self, task: &Task) -> Fact {
        let goals = self.goals();
        let told = &task.goals[..task.goals.len().min(MOST_WAYS_IN_A_TASK)];
        if let Some(fact) = self.simple_reward(task.side, task.reward, told) {
            return fact;
        }
        let mut ways = Vec::new();
        for (nth, &index) in told.iter().enumerate() {
            let terms = (0..goals[index].checks.len()).map(|check| GoalTerm { goal: index, check });
            let aims: Vec<String> = terms.map(|term| self.aim(term)).collect();
            let mut way = with_one_verb(&aims, "and").unwrap_or_else(|| listed(&aims, "and"));
            // A time that is the same for them all is given once, at the end.
            let is_timed_with_last = told.iter().all(|it| goals[*it].when == goals[index].when) && nth + 1 < told.len();
            if !is_timed_with_last && let Some(deadline) = self.deadline(index) {
                way = format!("{way} {deadline}");
            }
            ways.push(way);
        }

        let points = task.reward.points();
        let has_other_ways = goals.iter().enumerate().any(|(index, goal)| {
            let is_its = task.side.is_none_or(|side| side == goal.side);
            let is_mirror = told.iter().any(|it| mirrors(&self.last_game(), goal, &goals[*it]));
            is_its && goal.reward != Reward::Draws && !told.contains(&index) && !is_mirror
        });
        Fact::new(if points == 0 { "task" } else { "reward" })
            .with("term", GoalTerm { goal: told[0], check: 0 })
            .maybe("side", task.side)
            .with_required("aims", with_one_verb(&ways, "or").unwrap_or_else(|| ways.join(", or to ")))
            .maybe("worth", (points != 0).then_some(usize::from(points.unsigned_abs())))
            .tag("needful", !has_other_ways)
            .tag("draws", task.reward == Reward::Draws)
            .tag("each", matches!(task.reward, Reward::PointsEach(_)))
            .tag("several", told.len() > 1)
            .tag("forfeit", points < 0)
    }

    /// Points for places held or for units destroyed, which can be said more shortly than by what had to be done.
    fn simple_reward(&self, side: Option<SideId>, reward: Reward, told: &[usize]) -> Option<Fact> {
        let worth = usize::try_from(reward.points()).ok().filter(|worth| *worth > 0 && self.prose.ours.is_none())?;
        let is_for_each = matches!(reward, Reward::PointsEach(_));
        let mut places = Vec::new();
        for goal in told.iter().map(|index| &self.goals()[*index]) {
            if !matches!(goal.when, When::AnyTurn | When::AtEnd) {
                return None;
            }
            match &goal.checks[..] {
                [Check::Holds { place, least: ..=1 }] if !is_for_each => {
                    places.push(self.place_at_stake(&place.squares).name);
                }
                [Check::Destroys(Quota { how_many: HowMany::Number(1), units })]
                    if is_for_each && told.len() == 1 && units.kind == UnitSetKind::Troops => {}
                _ => return None,
            }
        }
        let fact = Fact::new(if places.is_empty() { "reward_for_units" } else { "reward_for_places" });
        let fact = fact.with("term", GoalTerm { goal: told[0], check: 0 }).maybe("side", side).with("worth", worth);
        Some(fact.tag("several", places.len() > 1).with("places", Noun::place(listed(places, "and"))))
    }

    fn deadline(&mut self, index: usize) -> Option<String> {
        let goal = &self.goals()[index];
        let fact = Fact::new("deadline").with("term", GoalTerm { goal: index, check: 0 });
        let fact = match goal.when {
            When::AnyTurn => return None,
            When::From(_) if self.prose.ours.is_some() => return None,
            When::AtEnd if goal.reward.points() != 0 => return None,
            When::AtEnd => fact.tag("deed", goal.checks.iter().all(|check| check.quota().is_some())),
            When::From(first) => fact.with_turn("first", first),
            When::By(last) | When::Until(last) => fact.with_turn("last", last),
            When::On(turn) => fact.with_turn("after", turn),
            When::Between(first, last) => fact.with_turn("first", first).with_turn("last", last),
        };
        Some(self.prose.phrase(fact))
    }

    /// One condition, as what follows "had to": `hold the hill with two units`.
    pub(super) fn aim(&mut self, term: GoalTerm) -> String {
        let goal = &self.goals()[term.goal];
        let check = &goal.checks[term.check];
        let mut fact = Fact::new("aim").with("term", term).with("side", goal.side);
        if let Some(quota) = check.quota() {
            let units = self.quota(term, quota);
            fact = fact.with_required("units", units).tag("generals", self.is_of_generals(quota));
        }
        let several = |least: &u16| (*least > 1).then_some(usize::from(*least));
        let fact = match check {
            Check::Holds { least, .. } => fact.tag("holds", true).maybe("least", several(least)),
            Check::Occupies { least, .. } => fact.tag("occupies", true).maybe("least", several(least)),
            Check::HeldLast(place) | Check::HoldsMost(place) if place.squares.len() == 1 => fact.tag("last_in", true),
            Check::HeldLast(_) => fact.tag("last_in_all", true),
            Check::HoldsMost(_) => fact.tag("last_in_most", true),
            Check::Clears(_) => fact.tag("clears", true),
            Check::Destroys(_) => fact.tag("destroys", true),
            Check::Exits(_, place) => {
                return self.prose.phrase(self.with_way_out(fact.tag("exits", true), goal.side, &place.squares));
            }
            Check::Attacks => fact.tag("attacks", true),
            Check::Scores(points) => match self.demolition(goal.side, *points) {
                Some(rule) => fact.tag("demolishes", true).with("place", self.bridge_at_stake(rule)),
                None => fact.with("score", FactValue::Score((*points).into())),
            },
            Check::Always => fact.tag("always", true),
        };
        let place = check.place().map(|place| self.place_at_stake(&place.squares));
        self.prose.phrase(fact.maybe("place", place))
    }

    /// The row that destroys a bridge, if the side's only points come with it and are enough. Such points are only the
    /// scenario's way of saying that the bridge must go.
    pub(super) fn demolition(&self, side: SideId, points: i16) -> Option<&'t ReadyRule> {
        let played = &self.subject.chronicle.latest;
        let script = &played.scenario.script;
        let awards: Vec<&ReadyRule> = script.rules.iter().filter(|rule| rule.effect == Effect::Points).collect();
        let [award] = awards[..] else { return None };
        let is_enough = award.sides[side] && (1..=i16::from(award.amount)).contains(&points);
        if !is_enough || script.goals.iter().any(|goal| goal.reward.points() != 0) {
            return None;
        }
        let is_bridge =
            |square: &Square| self.opening().grid().contains(*square) && self.opening().ground(*square).is_bridge();
        let is_demolition = |rule: &&ReadyRule| {
            rule.effect == Effect::Becomes && !rule.ground.is_bridge() && rule.place.squares.iter().all(is_bridge)
        };
        script.rows_of(award.leader).find(is_demolition)
    }

    fn bridge_at_stake(&self, rule: &ReadyRule) -> NamedSquare {
        self.gazetteers[0].area(&rule.place.squares)
    }

    /// Whether the reader need hear of points.
    pub(super) fn minds_points(&self) -> bool {
        let is_demolition =
            |side, check: &Check| matches!(check, Check::Scores(points) if self.demolition(side, *points).is_some());
        self.prose.ours.is_none()
            && !self.goals().iter().any(|goal| goal.checks.iter().any(|it| is_demolition(goal.side, it)))
    }

    /// Gives the way out by its name, or else the points of the compass if its squares are all on edges.
    pub(super) fn with_way_out(&self, fact: Fact, side: SideId, squares: &[Square]) -> Fact {
        let played = &self.subject.chronicle.latest;
        let field = &played.opening;
        let exits = &played.scenario.script.exits[side];
        for named in self.cast.setup.places.values() {
            if squares.iter().all(|it| named.contains(it)) && named.iter().all(|it| exits.contains(*it)) {
                return fact.with("place", self.place_at_stake(&named.iter().copied().collect::<Vec<_>>()));
            }
        }

        // A corner is on two edges, and the one that more of the way out lies along is meant.
        let is_on = |square: &Square, edge: Edge| field.grid().depth(*square, edge) == 0;
        let own = played.scenario.sides[side].edge;
        let length = |edge: Edge| exits.squares.iter().filter(|square| is_on(square, edge)).count();
        let mut edges = Edge::ALL.to_vec();
        edges.cold_sort_by_key(|edge| Reverse((length(*edge), *edge == own.opposite(), *edge == own)));
        let mut rest = squares.to_vec();
        let mut ways = Vec::new();
        for edge in edges {
            if rest.iter().any(|square| is_on(square, edge)) {
                rest.retain(|square| !is_on(square, edge));
                ways.push(compass(edge));
            }
        }
        if !rest.is_empty() {
            return fact.with("place", self.place_at_stake(squares));
        }
        let is_road = squares.iter().all(|square| field.ground(*square).has(Terrain::Road));
        fact.with("way", listed(ways, "or")).tag("by_road", is_road)
    }

    fn members(&self, quota: &Quota) -> Vec<UnitId> {
        let units = self.cast.position.units().filter(|(_, unit)| quota.units.contains(unit));
        let is_original = |id: &UnitId| self.cast.unit(*id).replaces.is_none() && !self.cast.successors.contains(id);
        units.map(|(id, _)| id).filter(is_original).collect()
    }

    fn is_of_generals(&self, quota: &Quota) -> bool {
        let members = self.members(quota);
        quota.units.kind == UnitSetKind::Generals || (!members.is_empty() && self.cast.is_all(&members, Arm::General))
    }

    /// `three of the enemy's units`, `the Convoy`.
    fn quota(&mut self, term: GoalTerm, quota: &Quota) -> String {
        let goal = &self.goals()[term.goal];
        let check = &goal.checks[term.check];
        let need = self.last_game().nearness(goal.side, check).need as usize;
        let members = self.members(quota).len();
        let is_own = matches!(check, Check::Exits(..));
        let whose = match self.prose.ours {
            _ if is_own => "the",
            Some(ours) if ours != goal.side => "our",
            _ => "the enemy's",
        };
        let name = tidy(&quota.units.name);
        let fact = Fact::new("quota")
            .with("term", term)
            .with("need", need)
            .with("whose", whose)
            .tag("own", is_own)
            .tag("whole", need == members)
            .tag("sole", need == 1 && members == 1);
        self.prose.phrase(match quota.units.kind {
            UnitSetKind::Troops => fact.tag("troops", true),
            UnitSetKind::Generals => fact.tag("generals", true),
            UnitSetKind::Type => fact.with("kind", name),
            UnitSetKind::Named if members == 1 && self.is_of_generals(quota) => fact.with("name", general(&name)),
            UnitSetKind::Named => fact.with("name", self.body_called(&name)),
        })
    }

    /// A Group is a body of troops, and so takes "the" where a regiment's name might not: `the Convoy`.
    fn body_called(&self, name: &str) -> String {
        let is_group = self.cast.setup.units.iter().any(|unit| unit.group.as_deref() == Some(name));
        if is_group && name.chars().count() > 1 && name.chars().all(char::is_alphabetic) {
            format!("the {name}")
        } else {
            regiment(name)
        }
    }
}

/// `hold the mill or the ford`, if each is only a place to hold, or each a place to have troops in.
fn with_one_verb(aims: &[String], link: &str) -> Option<String> {
    let verb = ["hold ", "have troops "].into_iter().find(|verb| aims.iter().all(|aim| aim.starts_with(verb)))?;
    let places: Vec<&str> = aims.iter().map(|aim| &aim[verb.len()..]).collect();
    let are_simple = places.iter().all(|place| !place.contains(" and ") && !place.contains(" with "));
    are_simple.then(|| format!("{verb}{}", listed(places, link)))
}

/// Whether two goals are the two sides', and would be told in the same words.
fn mirrors(game: &Game, goal: &Goal, other: &Goal) -> bool {
    let are_alike = |(own, others): (&Check, &Check)| {
        let [own_terms, others_terms] = [(goal.side, own), (other.side, others)].map(|(side, check)| {
            let units = check.quota().map(|quota| (quota.how_many, quota.units.kind, &quota.units.name));
            let need = if matches!(check, Check::HoldsMost(_)) { 0 } else { game.nearness(side, check).need };
            (std::mem::discriminant(check), check.place().map(|place| &place.squares), units, need)
        });
        own_terms == others_terms
    };
    goal.side != other.side
        && goal.when == other.when
        && goal.reward == other.reward
        && goal.checks.len() == other.checks.len()
        && goal.checks.iter().zip(&other.checks).all(are_alike)
}

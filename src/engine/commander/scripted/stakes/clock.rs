//! Who would win if nothing changed, and how long the other side has to do something about it.

use std::cmp::Ordering;

use crate::engine::battle::SideId;
use crate::engine::rules::Game;
use crate::engine::rules::script::{Check, Reward, When};

/// The turns until a row is first looked at, and until it is last. The present turn is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    pub soonest: i32,
    pub latest: i32,
    /// The turns that there are for doing something about it.
    pub due: i32,
}

impl Timing {
    /// `None` if its time is past, or the battle will be over before it comes.
    pub fn of(game: &Game, when: When, turns_left: i32) -> Option<Self> {
        let until = |turn: u16| i32::from(turn) - i32::from(game.position().turn);
        let soonest = if when == When::AtEnd { turns_left } else { until(when.first()).max(1) };
        let latest = when.last().map_or(turns_left, until).min(turns_left);
        (soonest <= latest).then_some(Self { soonest, latest, due: latest })
    }
}

#[derive(Clone, Copy)]
pub struct BattleClock {
    /// Whether the side would win, draw or lose.
    pub lead: Ordering,
    pub turns_left: i32,
}

impl BattleClock {
    /// By the objectives and the turn limit, as in a battle with no Victory sheet.
    #[inline(always)]
    pub fn by_objectives(game: &Game, side: SideId) -> Self {
        let turns_left = i32::from(game.settings().turn_limit) - i32::from(game.position().turn);
        Self { lead: game.objective_lead(side), turns_left }
    }

    /// By the true row that will be looked at first, or else by the points.
    pub fn of(game: &Game, side: SideId) -> Self {
        let usual = Self::by_objectives(game, side);
        let script = &game.scenario().script;
        if !script.has_victory_sheet() {
            return usual;
        }

        let by_points = final_points(game, side).cmp(&final_points(game, side.enemy()));
        let mut first: Option<Self> = None;
        for goal in &script.goals {
            let is_true_of_both =
                || script.goals.iter().filter(|it| it.row == goal.row && game.is_true(it)).count() > 1;
            let lead = match goal.reward {
                Reward::Wins if is_true_of_both() => by_points,
                Reward::Wins if goal.side == side => Ordering::Greater,
                Reward::Wins => Ordering::Less,
                Reward::Draws => Ordering::Equal,
                Reward::Points(_) | Reward::PointsEach(_) => continue,
            };
            let Some(timing) = Timing::of(game, goal.when, usual.turns_left) else { continue };
            let is_sooner = first.is_none_or(|first| timing.soonest < first.turns_left);
            if is_sooner && game.is_true(goal) {
                first = Some(Self { lead, turns_left: timing.soonest });
            }
        }
        first.unwrap_or(Self { lead: by_points, ..usual })
    }
}

/// Whether the side is not winning, and could not win just by taking places, denying them or leaving by them.
pub fn must_seek_battle(game: &Game, side: SideId) -> bool {
    let script = &game.scenario().script;
    let is_still_to_do = |whose: SideId, check: &Check| match check {
        Check::Exits(..) => whose == side,
        _ => check.place().is_some() && game.is_met(whose, check) != (whose == side),
    };
    let mut within_reach = 0;
    for goal in script.goals.iter().filter(|goal| !goal.when.has_passed(game.position().turn + 1)) {
        if goal.checks.iter().any(|check| is_still_to_do(goal.side, check)) {
            let Reward::Points(points) = goal.reward else { return false };
            within_reach += i32::from(points).max(0);
        }
    }
    for rule in script.rules.iter().filter(|rule| !rule.is_secret && game.times_left(rule.id()) > 0) {
        if let Some((whose, checks)) = &rule.condition
            && *whose == side
            && checks.iter().any(|check| check.place().is_some())
        {
            return false;
        }
    }
    let arrears = final_points(game, side.enemy()) - final_points(game, side);
    within_reach <= arrears.max(0) && BattleClock::of(game, side).lead != Ordering::Greater
}

/// What the side would have if they were counted for the last time now.
fn final_points(game: &Game, side: SideId) -> i32 {
    let mut points = game.points(side);
    for (index, goal) in game.scenario().script.goals.iter().enumerate() {
        if goal.side == side && !goal.when.has_passed(game.position().turn + 1) {
            points += i32::from(game.times_earned(goal)) * i32::from(goal.reward.points()) - game.points_of(index);
        }
    }
    points
}

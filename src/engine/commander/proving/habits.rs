//! What a person might try against the program, in the hope that it has no answer.

use crate::engine::battle::{Arm, SideId, Square};
use crate::engine::commander::Intention;
use crate::engine::commander::scripted::{self, Doctrine};
use crate::engine::rules::{Choice, Decision, Game, Question};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    Pass,
    /// It never moves, and fires whenever it can.
    SitAndShoot,
    /// It walks its guns into range, and shoots.
    Shell,
    /// It joins wings up to the stack limit, and then sits and shoots, and assaults a weaker wing that comes next to
    /// it.
    PileUp,
    /// It piles up, and then marches its biggest wing at the nearest enemy and assaults.
    Steamroller,
    /// It sits and shoots until there is just time to march into an objective.
    LastTurnGrab,
}

/// The move that a wing would be activated for.
#[derive(Clone, Copy)]
struct WishedMove {
    choice: Choice,
    /// The wing with the highest goes first.
    rank: i32,
}

/// A move that takes a wing nearer a goal.
struct StepNearer {
    choice: Choice,
    /// To the goal, before the move.
    steps: i32,
}

impl StepNearer {
    /// The nearer the goal, the nearer its rank is to `best`.
    fn ranked(self, best: i32) -> WishedMove {
        WishedMove { choice: self.choice, rank: best - self.steps }
    }
}

/// The ranks of an attack from where a wing stands, and of the moves that come before any attack.
const FIGHTING: i32 = 50;
const URGENT: i32 = 100;

impl Habit {
    pub const ALL: [Self; 6] =
        [Self::Pass, Self::SitAndShoot, Self::Shell, Self::PileUp, Self::Steamroller, Self::LastTurnGrab];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass for ever",
            Self::SitAndShoot => "sit and shoot",
            Self::Shell => "stand off and shell",
            Self::PileUp => "pile up",
            Self::Steamroller => "pile up and charge",
            Self::LastTurnGrab => "last-turn grab",
        }
    }

    /// Re-rolls, falling back and the like are decided sensibly, as by `attack`.
    pub fn decide(self, game: &Game, decision: Decision) -> Choice {
        let Decision { side, question, choices } = decision;
        let wish_if_free = |wing: Square| {
            if game.owner(wing) == side && game.is_free_to_act(wing) { self.wish(game, wing) } else { None }
        };
        match question {
            Question::Initiative { .. } => {
                let has_a_wish = game.position().troop_squares(side).any(|wing| wish_if_free(wing).is_some());
                offered(choices, has_a_wish.then_some(Choice::Attack), Choice::Pass)
            }
            Question::Activate { .. } | Question::Assign { .. } => {
                let ranked = choices.iter().filter_map(|&choice| match choice {
                    Choice::Activate(wing) => Some((wish_if_free(wing)?.rank, choice)),
                    _ => None,
                });
                let first = ranked.max_by_key(|(rank, _)| *rank).map(|(_, choice)| choice);
                offered(choices, first, Choice::Done)
            }
            Question::Move { wing } if game.owner(wing) == side => {
                offered(choices, self.wish(game, wing).map(|wish| wish.choice), Choice::Stay)
            }
            Question::Engage { wing } if game.owner(wing) == side => {
                let liked = choices.iter().copied().filter(|attack| self.likes(game, wing, *attack));
                let enemy_troops =
                    |attack: &Choice| attack.square().map(|target| game.position().wing(target).troops());
                offered(choices, liked.min_by_key(enemy_troops), Choice::NoAttack)
            }
            Question::Advance { .. } if self != Self::Steamroller => Choice::Stay,
            Question::Commander { replacing: false } => Choice::Done,
            _ => {
                let weights = Doctrine::Attack.usual_weights(game.settings().combat);
                scripted::decide(weights, game, decision, &mut Intention::default())
            }
        }
    }

    fn likes(self, game: &Game, wing: Square, attack: Choice) -> bool {
        let troops = |square| game.position().wing(square).troops();
        match (attack, self) {
            (Choice::Fire(_), _) => self != Self::Pass,
            (Choice::Assault(_), Self::Steamroller) => true,
            (Choice::Assault(target), Self::PileUp) => troops(target) < troops(wing),
            _ => false,
        }
    }

    fn wish(self, game: &Game, wing: Square) -> Option<WishedMove> {
        let position = game.position();
        let troops = position.wing(wing).troops();
        if troops == 0 {
            return None;
        }
        let mut has_a_fight = false;
        game.each_attack(wing, wing, |attack| has_a_fight |= self.likes(game, wing, attack));
        let fight = has_a_fight.then_some(WishedMove { choice: Choice::Stay, rank: FIGHTING });
        let march = |rank: i32| {
            let enemies = position.troop_squares(game.owner(wing).enemy());
            step_towards(game, wing, enemies).map(|step| step.ranked(rank))
        };

        match self {
            Self::Shell if position.wing(wing).count(Arm::Artillery) > 0 => fight.or_else(|| march(0)),
            Self::Pass | Self::SitAndShoot | Self::Shell => fight,
            Self::PileUp => joining(game, wing).or(fight),
            Self::Steamroller => joining(game, wing).or(fight).or_else(|| march(4 * i32::from(troops))),
            Self::LastTurnGrab => dash(game, wing).or(fight),
        }
    }
}

/// What is wanted if the rules offer it, or else to be idle, or failing that the first choice.
fn offered(choices: &[Choice], wanted: Option<Choice>, idle: Choice) -> Choice {
    match wanted {
        Some(wanted) if choices.contains(&wanted) => wanted,
        _ if choices.contains(&idle) => idle,
        _ => choices[0],
    }
}

/// Towards a bigger wing that has room for this one.
fn joining(game: &Game, wing: Square) -> Option<WishedMove> {
    let position = game.position();
    let troops = position.wing(wing).troops();
    let hosts = position.troop_squares(game.owner(wing)).filter(|host| {
        let theirs = position.wing(*host).troops();
        (theirs, *host) > (troops, wing) && theirs + troops <= game.settings().stack_limit
    });
    step_towards(game, wing, hosts).map(|step| step.ranked(URGENT))
}

/// Towards an objective that the side lacks, once it is time.
fn dash(game: &Game, wing: Square) -> Option<WishedMove> {
    let side = game.owner(wing);
    let lacking = game.objectives().iter().copied().filter(|it| game.position().holder(*it) != Some(side));
    let step = step_towards(game, wing, lacking)?;
    is_time_to_dash(game, side, step.steps).then(|| step.ranked(URGENT))
}

/// It has the initiative in about every other turn.
fn is_time_to_dash(game: &Game, side: SideId, steps: i32) -> bool {
    let position = game.position();
    let settings = game.settings();
    let is_ahead = game.objective_lead(side).is_gt();
    !is_ahead
        && (position.lulls + 1 >= settings.lull_limit || i32::from(settings.turn_limit - position.turn) <= 2 * steps)
}

/// Towards the nearest of the goals, round impassable ground.
fn step_towards(game: &Game, wing: Square, goals: impl Iterator<Item = Square>) -> Option<StepNearer> {
    let grid = game.position().grid();
    let mut reached: Vec<_> = goals.map(|goal| (goal, 0)).collect();
    let mut steps = vec![i32::MAX; grid.squares().count()];
    let mut next = 0;
    while let Some(&(square, so_far)) = reached.get(next) {
        next += 1;
        if so_far < steps[grid.index(square)] {
            steps[grid.index(square)] = so_far;
            reached.extend(game.neighbours(square).filter(|it| game.is_passable(*it)).map(|it| (it, so_far + 1)));
        }
    }
    let here = steps[grid.index(wing)];
    let to = game.reach(wing).destinations().min_by_key(|it| steps[grid.index(*it)])?;
    (steps[grid.index(to)] < here).then_some(StepNearer { choice: Choice::Move(to), steps: here })
}

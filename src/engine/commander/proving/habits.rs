//! What a person might try against the program, in the hope that it has no answer.

use crate::engine::battle::{Arm, SideId, Square};
use crate::engine::commander::{
    Intention,
    scripted::{self, Doctrine},
};
use crate::engine::rules::{Choice, Decision, Game, Question};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    Pass,
    /// It never moves, and fires whenever it can.
    SitAndShoot,
    /// It walks its guns into range, and shoots.
    Shell,
    /// It joins wings up to the stack limit, and then sits and shoots, and assaults a weaker wing that comes next to it.
    PileUp,
    /// It piles up, and then marches its biggest wing at the nearest enemy and assaults.
    Steamroller,
    /// It sits and shoots until there is just time to march into an objective.
    LastTurnGrab,
}

impl Habit {
    pub const ALL: [Self; 6] =
        [Self::Pass, Self::SitAndShoot, Self::Shell, Self::PileUp, Self::Steamroller, Self::LastTurnGrab];

    pub fn name(self) -> &'static str {
        ["pass for ever", "sit and shoot", "stand off and shell", "pile up", "pile up and charge", "last-turn grab"]
            [self as usize]
    }

    /// Re-rolls, falling back and the like are decided sensibly, as by `attack`.
    pub fn decide(self, game: &Game, decision: Decision) -> Choice {
        let Decision { side, question, choices } = decision;
        let wish =
            |wing: Square| self.wish(game, wing).filter(|_| game.owner(wing) == side && game.is_free_to_act(wing));
        let or_else = |wanted: Option<Choice>, idle: Choice| {
            wanted.into_iter().chain([idle]).find(|it| choices.contains(it)).unwrap_or(choices[0])
        };
        match question {
            Question::Initiative { .. } => {
                or_else(game.position().troop_squares(side).find_map(wish).map(|_| Choice::Attack), Choice::Pass)
            }
            Question::Activate { .. } | Question::Assign { .. } => {
                let wishes = choices.iter().filter_map(|choice| match choice {
                    Choice::Activate(wing) => Some((wish(*wing)?.0, *choice)),
                    _ => None,
                });
                or_else(wishes.max_by_key(|(rank, _)| *rank).map(|(_, choice)| choice), Choice::Done)
            }
            Question::Move { wing } if game.owner(wing) == side => {
                or_else(self.wish(game, wing).map(|(_, step)| step), Choice::Stay)
            }
            Question::Engage { wing } if game.owner(wing) == side => {
                let suits = |it: &Choice| self.likes(game, wing, *it);
                let weakest = |it: &Choice| it.square().map(|target| game.position().wing(target).troops());
                or_else(choices.iter().copied().filter(suits).min_by_key(weakest), Choice::NoAttack)
            }
            Question::Advance { .. } if self != Self::Steamroller => Choice::Stay,
            Question::Commander { replacing: false } => Choice::Done,
            _ => scripted::decide(
                Doctrine::Attack.temper(game.settings().combat),
                game,
                decision,
                &mut Intention::default(),
            ),
        }
    }

    fn likes(self, game: &Game, wing: Square, attack: Choice) -> bool {
        let troops = |square| game.position().wing(square).troops();
        match attack {
            Choice::Fire(_) => self != Self::Pass,
            Choice::Assault(target) => {
                self == Self::Steamroller || self == Self::PileUp && troops(target) < troops(wing)
            }
            _ => false,
        }
    }

    /// The move that the wing would be activated for, and how soon.
    fn wish(self, game: &Game, wing: Square) -> Option<(i32, Choice)> {
        let position = game.position();
        let side = game.owner(wing);
        let troops = position.wing(wing).troops();
        let mut fights = None;
        game.each_attack(wing, wing, |attack| {
            fights = fights.or(self.likes(game, wing, attack).then_some((50, Choice::Stay)))
        });
        match self {
            _ if troops == 0 => None,
            Self::Pass | Self::SitAndShoot => fights,
            Self::Shell => fights.or_else(|| {
                let nearer = step_towards(game, wing, position.troop_squares(side.enemy()));
                nearer.filter(|_| position.wing(wing).count(Arm::Artillery) > 0).map(|(steps, step)| (-steps, step))
            }),
            Self::PileUp | Self::Steamroller => {
                let can_join = |host: &Square| {
                    let theirs = position.wing(*host).troops();
                    (theirs, *host) > (troops, wing) && theirs + troops <= game.settings().stack_limit
                };
                let joining = step_towards(game, wing, position.troop_squares(side).filter(can_join));
                let marching = || {
                    step_towards(game, wing, position.troop_squares(side.enemy())).filter(|_| self == Self::Steamroller)
                };
                let joins = joining.map(|(steps, step)| (100 - steps, step));
                joins.or(fights).or_else(|| marching().map(|(steps, step)| (4 * i32::from(troops) - steps, step)))
            }
            Self::LastTurnGrab => {
                let lacking = game.objectives().iter().copied().filter(|it| position.holder(*it) != Some(side));
                let dash = step_towards(game, wing, lacking).filter(|(steps, _)| is_time_to_dash(game, side, *steps));
                dash.map(|(steps, step)| (100 - steps, step)).or(fights)
            }
        }
    }
}

/// It has the initiative in about every other turn.
fn is_time_to_dash(game: &Game, side: SideId, steps: i32) -> bool {
    let position = game.position();
    let settings = game.settings();
    let is_ahead = game.objective_lead(side).is_gt();
    !is_ahead
        && (position.lulls + 1 >= settings.lull_limit || i32::from(settings.turn_limit - position.turn) <= 2 * steps)
}

/// The steps to the nearest of the goals round impassable ground, and a move that makes them fewer.
fn step_towards(game: &Game, wing: Square, goals: impl Iterator<Item = Square>) -> Option<(i32, Choice)> {
    let grid = game.position().grid();
    let mut reached = Vec::from_iter(goals.map(|goal| (goal, 0)));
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
    (steps[grid.index(to)] < here).then_some((here, Choice::Move(to)))
}

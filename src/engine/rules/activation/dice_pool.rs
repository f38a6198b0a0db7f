//! The Portable Wargame variant: a die for each unit buys activations, which are all given out before any is used.

use std::cmp::Reverse;

use super::starter;
use crate::engine::battle::{SideId, Square, WingMarks};
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::options::{self, commanders};
use crate::engine::rules::settings::CommanderActivation;
use crate::engine::rules::{Choice, Dice, DieRequest, Event, EventSink, Game, Purpose, Question, Throw};

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) enum DicePoolPhase {
    Start,
    Open(SideId),
    Roll(SideId),
    MovingCommander(Pool),
    Assigning(Pool),
    ChoosingDirection(SideId),
    Act { side: SideId, from_left: bool },
    Replace(SideId),
    Replacing(SideId),
}

/// A side's activations while it gives them out.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) struct Pool {
    side: SideId,
    left: u16,
    kept: bool,
}

impl DicePoolPhase {
    pub(super) const FIRST: Self = Self::Start;

    pub(super) fn play<D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
        let answer = table.answer;
        match self {
            Self::Start => {
                let first = starter(table)?;
                table.then(Self::Open(first.enemy()));
                table.then(Self::Open(first));
            }
            Self::Open(side) => {
                table.then(Self::Roll(side));
                options::open_go(table, side);
            }
            Self::Roll(side) if table.can_fight_on(side) => {
                let pool = Pool { side, left: roll_pool(table, side)?, kept: false };
                table.offer_with(|game, choices| {
                    if pool.left > 0 && !game.has_lost_commander(side) {
                        choices.extend(commanders::postings(game, side).map(Choice::Commander));
                    }
                    choices.push(Choice::Done);
                });
                table.ask(side, Question::Commander { replacing: false }, Self::MovingCommander(pool));
            }
            Self::Roll(_) => {}
            Self::MovingCommander(mut pool) => {
                if let Choice::Commander(to) = answer {
                    commanders::send(table, pool.side, to);
                    pool.left -= 1;
                }
                offer_assignments(table, pool);
            }
            Self::Assigning(pool) => match answer {
                Choice::Activate(wing) => {
                    table.position.mark(wing, WingMarks::ASSIGNED);
                    offer_assignments(table, Pool { left: pool.left - 1, ..pool });
                }
                Choice::KeepBack => offer_assignments(table, Pool { left: pool.left - 1, kept: true, ..pool }),
                _ => offer_directions(table, pool),
            },
            Self::ChoosingDirection(side) => table.then(Self::Act { side, from_left: answer == Choice::FromLeft }),
            Self::Act { side, from_left } => {
                if let Some(wing) = next_to_act(table, side, from_left) {
                    table.position.unmark(wing, WingMarks::ASSIGNED);
                    table.then(self);
                    if table.is_free_to_act(wing) {
                        table.activate(wing);
                    }
                }
            }
            Self::Replace(side) => {
                table.offer_with(|game, choices| {
                    choices.extend(commanders::postings(game, side).map(Choice::Commander))
                });
                table.ask(side, Question::Commander { replacing: true }, Self::Replacing(side));
            }
            Self::Replacing(side) => {
                if let Choice::Commander(to) = answer {
                    commanders::send(table, side, to);
                }
            }
        }
        Ok(())
    }
}

fn roll_pool<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, side: SideId) -> Result<u16, D::Stop> {
    let settings = table.settings();
    let position = &table.position;
    let mood = table.turn.moods[side];
    let wings = position.wings(side).iter().map(|square| position.wing(*square));
    let units: u16 = wings.filter(|wing| !wing.is(WingMarks::CONFUSED)).map(|wing| wing.troops()).sum();
    let commander = u16::from(!mood.indisposed && table.commander(side).is_some());
    let (dice, free) = match settings.commander_activation {
        CommanderActivation::Die => (units + commander, 0),
        CommanderActivation::Free => (units, commander),
    };
    let needed = settings.activation_on.saturating_add_signed(-mood.command);
    let roll = DieRequest { side, purpose: Purpose::Activation, square: None, dice };
    let allowed =
        (table.throw(roll, Throw { dice, needed, modifier: 0 })? + free).saturating_add_signed(mood.activations.into());
    table.note_rolled(Event::Activation { side, allowed, needed: Some(needed) });
    table.turn.busy |= allowed == 0;
    Ok(allowed)
}

fn offer_assignments(game: &mut Game, pool: Pool) {
    let side = pool.side;
    game.offer_with(|game, choices| {
        if pool.left > 0 {
            let free = game.position.wings(side).iter().copied().filter(|wing| game.is_free_to_act(*wing));
            choices.extend(free.map(Choice::Activate));
            let may_keep = !pool.kept && game.has_lost_commander(side) && !game.turn.moods[side].indisposed;
            choices.extend(may_keep.then_some(Choice::KeepBack));
        }
        // With enough for all there is nothing to decide: a unit may still do nothing when its time comes.
        if (1..=usize::from(pool.left)).contains(&choices.len()) {
            choices.truncate(1);
        } else {
            choices.push(Choice::Done);
        }
    });
    game.ask(side, Question::Assign { left: pool.left }, DicePoolPhase::Assigning(pool));
}

fn offer_directions(game: &mut Game, Pool { side, kept, .. }: Pool) {
    if kept {
        game.then(DicePoolPhase::Replace(side));
    }
    let matters = next_to_act(game, side, true) != next_to_act(game, side, false);
    game.offer([Choice::FromLeft].into_iter().chain(matters.then_some(Choice::FromRight)));
    game.ask(side, Question::Direction, DicePoolPhase::ChoosingDirection(side));
}

/// File by file, and within a file the unit farthest from its own edge.
fn next_to_act(game: &Game, side: SideId, from_left: bool) -> Option<Square> {
    let grid = game.position.grid();
    let edge = game.scenario.sides[side].edge;
    let assigned = game.position.wings(side).iter().filter(|wing| game.position.wing(**wing).is(WingMarks::ASSIGNED));
    assigned.copied().filter(|_| game.can_fight_on(side)).min_by_key(|wing| {
        let file = i16::from(grid.file(*wing, edge));
        (if from_left { file } else { -file }, Reverse(grid.depth(*wing, edge)))
    })
}

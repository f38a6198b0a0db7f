//! Francesia: one side attacks with up to three wings, which all move before any fights.

use super::roll_off;
use crate::engine::battle::{SideId, WingMarks};
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::options::{self, commanders};
use crate::engine::rules::{Choice, Dice, Event, EventSink, Game, Purpose, Question, act};

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) enum WingsPhase {
    Open,
    Initiative,
    Offered { side: SideId, last: bool },
    Activating { side: SideId, left: u16 },
    Moved { side: SideId, left: u16 },
    Combat,
}

impl WingsPhase {
    pub(super) const FIRST: Self = Self::Open;

    #[inline]
    pub(super) fn play<D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
        match self {
            Self::Open => {
                // Both sides meet their events and morale first, or a side could escape them by never attacking.
                table.then(Self::Initiative);
                options::open_go(table, SideId::Second);
                options::open_go(table, SideId::First);
            }
            Self::Initiative => {
                let (side, _) = roll_off(table, None)?;
                offer_attack(table, side, false);
            }
            Self::Offered { side, .. } if table.answer == Choice::Attack => {
                let left = command(table, side)?;
                // From here `busy` says whether the attacker has done anything yet, as it must.
                table.turn.busy = left == 0;
                table.queue.clear();
                offer_wings(table, side, left);
            }
            Self::Offered { side, last } => {
                table.note(Event::Pass { side }, &[]);
                if !last {
                    offer_attack(table, side.enemy(), true);
                }
            }
            Self::Activating { side, left } => match table.answer {
                Choice::Activate(wing) => {
                    let must = !table.turn.busy && table.queue.is_empty();
                    table.then(Self::Moved { side, left: left - 1 });
                    table.then(act::ActPhase::Move { wing, must });
                }
                Choice::Commander(to) => {
                    commanders::send(table, side, to);
                    offer_wings(table, side, left - 1);
                }
                _ => table.then(Self::Combat),
            },
            Self::Moved { side, left } => {
                let slot = table.turn.acting;
                if table.position.wing(slot.square).troops() > 0 {
                    table.queue.push(slot);
                }
                offer_wings(table, side, left);
            }
            Self::Combat => next_combat(table),
        }
        Ok(())
    }
}

fn offer_attack(game: &mut Game, side: SideId, last: bool) {
    let able = game.position.wings(side).iter().any(|wing| game.can_act(*wing));
    game.offer(able.then_some(Choice::Attack).into_iter().chain([Choice::Pass]));
    game.ask(side, Question::Initiative { last }, WingsPhase::Offered { side, last });
}

fn command<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, side: SideId) -> Result<u16, D::Stop> {
    let [face] = table.roll(side, Purpose::Command, None)?;
    let modifier = table.scenario.sides[side].command;
    let wings = table.turn.moods[side].allow(table.wings_commanded(side, face));
    table.note(Event::Command { side, modifier, wings }, &[face]);
    Ok(wings)
}

impl Game<'_> {
    /// The wings that this command die gives the side.
    #[inline]
    pub fn wings_commanded(&self, side: SideId, face: u8) -> u16 {
        let reaches = |score: u8| i16::from(face) + i16::from(self.scenario.sides[side].command) >= i16::from(score);
        if reaches(self.settings().three_wings_on) { 3 } else { 1 + u16::from(reaches(self.settings().two_wings_on)) }
    }
}

fn offer_wings(game: &mut Game, side: SideId, left: u16) {
    if left == 0 {
        return game.then(WingsPhase::Combat);
    }
    game.offer_with(|game, choices| {
        super::one_by_one::list_activations(game, side, choices);
        if game.turn.busy || !game.queue.is_empty() || choices.is_empty() {
            choices.push(Choice::Done);
        }
    });
    game.ask(side, Question::Activate { left }, WingsPhase::Activating { side, left });
}

fn next_combat(game: &mut Game) {
    if game.queue.is_empty() {
        return;
    }
    let slot = game.queue.remove(0);
    if !game.queue.is_empty() {
        game.then(WingsPhase::Combat);
    }
    // A joiner's square attacks, or is shelled, in its host's place if the host has one.
    if slot.may_attack || !game.position.wing(slot.square).is(WingMarks::ACTIVATED) {
        let must = !game.turn.busy && !game.queue.iter().any(|later| game.has_target(later.square));
        game.then(act::ActPhase::Engage { slot, must });
    }
}

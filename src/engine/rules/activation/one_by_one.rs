//! Spending a number of activations one wing at a time, which several systems share.

use crate::engine::battle::SideId;
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::options::commanders;
use crate::engine::rules::{Choice, Dice, Event, EventSink, Game, Question};

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) enum OneByOnePhase {
    Offer { side: SideId, left: u16 },
    Activating { side: SideId, left: u16 },
}

/// Begins a side's go with this many activations, and any more or fewer that an event brings.
pub(super) fn begin<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, side: SideId, allowed: u16) {
    if table.can_fight_on(side) {
        let allowed = table.turn.moods[side].allow(allowed);
        table.note(Event::Activation { side, allowed, needed: None }, &[]);
        table.turn.busy |= allowed == 0;
        table.then(OneByOnePhase::Offer { side, left: allowed });
    }
}

/// Adds what one activation can buy.
#[inline]
pub(super) fn list_activations(game: &Game, side: SideId, choices: &mut Vec<Choice>) {
    for &wing in game.position.wings(side) {
        if game.can_act(wing) {
            choices.push(Choice::Activate(wing));
        }
    }
    if game.settings().commanders {
        choices.extend(commanders::postings(game, side).map(Choice::Commander));
    }
}

impl OneByOnePhase {
    pub(super) fn play<D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
        match self {
            Self::Offer { side, left } if left > 0 && table.can_fight_on(side) => {
                table.offer_with(|game, choices| {
                    list_activations(game, side, choices);
                    choices.push(Choice::Done);
                });
                table.ask(side, Question::Activate { left }, Self::Activating { side, left });
            }
            Self::Offer { .. } => {}
            Self::Activating { side, left } => {
                let answer = table.answer;
                if answer != Choice::Done {
                    table.then(Self::Offer { side, left: left - 1 });
                }
                match answer {
                    Choice::Activate(wing) => table.activate(wing),
                    Choice::Commander(to) => commanders::send(table, side, to),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

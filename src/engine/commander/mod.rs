//! Who makes a side's decisions. Commanders keep no memory: the same game and moment always give the same choice.

pub mod expert;
pub mod orders;
#[cfg(test)]
pub mod proving;
#[cfg(test)]
mod scenario_tests;
pub mod scripted;
#[cfg(test)]
mod tests;

use crate::engine::battle::Outcome;
use crate::engine::history::DecisionPoint;
use crate::engine::rules::{Choice, Decision, Game, NoEvents, SeededDice};
use crate::words::worded;
use scripted::Doctrine;
pub use scripted::Intention;

worded! {
    #[derive(Default)]
    pub enum Commander {
        #[default]
        Attack = "attack" | "attacker" | "aggressive",
        Defend = "defend" | "defender" | "defence" | "defense" | "defensive",
        Expert = "expert",
        Random = "random",
        /// Decides by orders or at the prompt. Whatever those leave open is decided as by `Attack`.
        Player = "player" | "human" | "me",
    }
}

impl Commander {
    /// One of the decision's choices.
    #[inline]
    pub fn decide(self, game: &Game, decision: Decision, moment: DecisionPoint) -> Choice {
        self.follow_up(game, decision, moment, &mut Intention::default())
    }

    /// The same choice, made sooner. The intention is new for each turn, and is passed to every decision in it.
    #[inline]
    pub fn follow_up(
        self,
        game: &Game,
        decision: Decision,
        moment: DecisionPoint,
        intention: &mut Intention,
    ) -> Choice {
        if game.scenario().script.is_plain() {
            return self.choose_by(game, decision, moment, intention);
        }
        self.choose_unwarned(game, decision, moment, intention)
    }

    /// Without knowing of any ambush that has yet to be sprung.
    #[inline(never)]
    fn choose_unwarned(
        self,
        game: &Game,
        decision: Decision,
        moment: DecisionPoint,
        intention: &mut Intention,
    ) -> Choice {
        self.choose_by(game.as_known().as_ref().unwrap_or(game), decision, moment, intention)
    }

    #[inline]
    fn choose_by(self, game: &Game, decision: Decision, moment: DecisionPoint, intention: &mut Intention) -> Choice {
        match self {
            Self::Random => decision.choices[SeededDice::new(moment.private_seed()).below(decision.choices.len())],
            Self::Attack | Self::Player => {
                scripted::decide(Doctrine::Attack.weights(game, decision.side), game, decision, intention)
            }
            Self::Defend => scripted::decide(Doctrine::Defend.weights(game, decision.side), game, decision, intention),
            Self::Expert => expert::decide(game, decision, moment, 1),
        }
    }
}

/// Plays a turn with the dice that the seed would give a recorded one, but keeps no record.
#[inline]
pub fn fight_turn(
    game: &mut Game,
    seed: u64,
    choose: impl Fn(&Game, Decision, DecisionPoint, &mut Intention) -> Choice,
) -> Option<Outcome> {
    let turn = game.position().turn.saturating_add(1);
    let mut dice = SeededDice::for_turn(seed, turn);
    let mut intention = Intention::default();
    for made in 0.. {
        let Ok(_) = game.advance(&mut dice, &mut NoEvents);
        let Some(decision) = game.decision() else { break };
        let choice = choose(game, decision, DecisionPoint { seed, turn, decision: made }, &mut intention);
        let legal = game.choose(choice);
        debug_assert!(legal, "a commander chose \"{choice}\", which was not offered");
    }
    game.position().outcome
}

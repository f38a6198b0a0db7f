//! A player's standing answers to the choices that follow the dice.

use crate::engine::rules::{Choice, Decision, Question};
use crate::words::worded;

worded! {
    /// When to spend a reserve point.
    #[derive(Default)]
    pub enum Rerolls {
        #[default]
        Auto = "auto" | "automatic" | "commander",
        Never = "never" | "no",
        /// Whenever a throw scores fewer hits than the average.
        Poor = "poor" | "poor throws" | "below average",
        /// Whenever a die misses.
        Always = "always" | "yes",
        /// When the commander would, and the player then agrees.
        Ask = "ask" | "ask me" | "ask first",
    }
}

worded! {
    /// Whether a unit that is hit gives ground in place of a strength point.
    #[derive(Default)]
    pub enum FallBack {
        #[default]
        Auto = "auto" | "automatic" | "commander",
        Never = "never" | "no" | "stand",
        Always = "always" | "yes",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    pub rerolls: Rerolls,
    pub fall_back: FallBack,
}

impl Policy {
    /// The commander's choice, unless the policy asks for another and the rules allow that.
    pub fn overrule(self, decision: Decision, commander: Choice) -> Choice {
        let reroll_if = |wanted| if wanted { Choice::Reroll } else { Choice::Keep };
        let wanted = match (decision.question, self.rerolls, self.fall_back) {
            (Question::Reroll { .. }, Rerolls::Never, _) => Choice::Keep,
            (Question::Reroll { score, .. }, Rerolls::Always, _) => reroll_if(score.hits < score.dice),
            (Question::Reroll { score, .. }, Rerolls::Poor, _) => reroll_if(score.hits * 6 < score.average),
            (Question::GiveGround { .. }, _, FallBack::Never) => Choice::Stand,
            (Question::GiveGround { .. }, _, FallBack::Always) if commander == Choice::Stand => {
                decision.choices.iter().copied().find(|choice| *choice != Choice::Stand).unwrap_or(commander)
            }
            _ => commander,
        };
        if decision.choices.contains(&wanted) { wanted } else { commander }
    }
}

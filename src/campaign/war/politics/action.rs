//! What the winner of a battle does with its victory.

use super::{Politics, Score};
use crate::campaign::conduct::Conduct;
use crate::campaign::seeds::Throw;
use crate::campaign::settings::{Own, Settings};
use crate::campaign::war::War;
use crate::problem::Problem;
use crate::words::{possessive, worded};

/// A proclamation fails on a 6, whatever the lead.
const SUREST: u8 = 5;
/// The program proclaims after this battle at the soonest, since a war of two or three is hardly worth setting up.
const EARLIEST_PROCLAMATION: usize = 4;

worded! {
    pub enum Action {
        Claim = "claim" | "claimed",
        Agitate = "agitate" | "agitated" | "agitation",
        Seize = "seize" | "seized",
        Proclaim = "proclaim" | "proclaimed" | "proclamation",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deed {
    pub action: Action,
    /// The die, and the highest that would succeed. A claim has none.
    pub roll: Option<[u8; 2]>,
}

impl Deed {
    pub fn succeeds(self) -> bool {
        self.roll.is_none_or(|[die, needed]| die <= needed)
    }

    /// As a sentence.
    pub fn told(self, winner: &str, loser: &str) -> String {
        let needed = |needed| {
            if needed == 0 { "when no die would do".to_owned() } else { format!("needing {}", or_less(needed)) }
        };
        let roll = self.roll.map(|[die, most]| format!(" (a {die}, {})", needed(most))).unwrap_or_default();
        let losers = possessive(loser);
        match (self.action, self.succeeds()) {
            (Action::Claim, _) => format!("{winner} claimed an uncontrolled token."),
            (Action::Agitate, true) => {
                format!("{winner} agitated, and one of {losers} tokens became uncontrolled{roll}.")
            }
            (Action::Agitate, false) => format!("{winner} agitated in vain{roll}."),
            (Action::Seize, true) => format!("{winner} seized one of {losers} tokens{roll}."),
            (Action::Seize, false) => format!("{winner} failed to seize a token{roll}."),
            (Action::Proclaim, true) => format!("{winner} proclaimed victory, and the country accepted it{roll}."),
            (Action::Proclaim, false) => format!("{winner} proclaimed victory too soon, and gave up a token{roll}."),
        }
    }
}

fn or_less(score: u8) -> String {
    if score == 1 { "a 1".to_owned() } else { format!("{score} or less") }
}

impl Score {
    /// The highest die on which the side's action succeeds. A claim needs none.
    fn needed(self, side: usize, action: Action, settings: &Settings) -> Option<u8> {
        let lead = |pair: [u16; 2]| i32::from(pair[side]) - i32::from(pair[1 - side]);
        match action {
            Action::Claim => None,
            Action::Agitate => Some(settings.count(Own::AgitateOn) as u8),
            Action::Seize => Some(settings.count(Own::SeizeOn) as u8),
            Action::Proclaim => Some((lead(self.tokens) - lead(self.demoralisation)).clamp(0, SUREST.into()) as u8),
        }
    }

    /// It proclaims when that is likelier than not to end the war, unless agitating is as likely to and risks nothing.
    /// Otherwise it takes what is there for nothing, or does what is likeliest to cost the enemy a token, unless it is
    /// down to its own last and must gamble.
    fn sensible(self, side: usize, may_end_it: bool, settings: &Settings) -> Action {
        let needed = |action| self.needed(side, action, settings).unwrap_or_default();
        let (is_likely, is_on_the_ropes) = (may_end_it && needed(Action::Proclaim) > 3, self.tokens[1 - side] == 1);
        match self.uncontrolled(settings) {
            _ if is_likely && is_on_the_ropes && needed(Action::Agitate) >= needed(Action::Proclaim) => Action::Agitate,
            _ if is_likely => Action::Proclaim,
            1.. => Action::Claim,
            _ if needed(Action::Seize) >= needed(Action::Agitate) => Action::Seize,
            _ if self.tokens[side] == 1 && needed(Action::Seize) > 0 => Action::Seize,
            _ => Action::Agitate,
        }
    }

    pub(super) fn after(mut self, side: usize, deed: Deed) -> Self {
        let (own, enemy): (i16, i16) = match (deed.action, deed.succeeds()) {
            (Action::Claim, _) => (1, 0),
            (Action::Agitate, true) => (0, -1),
            (Action::Seize, true) => (1, -1),
            (Action::Proclaim, false) => (-1, 0),
            _ => (0, 0),
        };
        self.tokens[side] = self.tokens[side].saturating_add_signed(own);
        self.tokens[1 - side] = self.tokens[1 - side].saturating_add_signed(enemy);
        self
    }
}

impl Politics {
    /// What the side that is to act may do, and what each would bring.
    #[cfg(any(test, feature = "page"))]
    pub fn choices(&self, settings: &Settings) -> Vec<(Action, String)> {
        let Some(side) = self.to_act() else { return Vec::new() };
        let enemys = possessive(&self.sides[1 - side]);
        let choice = |action| {
            let needed = self.score.needed(side, action, settings).map(|it| (it > 0).then(|| or_less(it)));
            let offer = match (action, needed) {
                (Action::Claim, _) if self.score.uncontrolled(settings) > 0 => {
                    "Take an uncontrolled token. No roll.".to_owned()
                }
                (Action::Agitate, Some(Some(die))) => format!("On {die}, one of {enemys} tokens becomes uncontrolled."),
                (Action::Seize, Some(Some(die))) => format!("On {die}, take one of {enemys} tokens."),
                (Action::Proclaim, Some(Some(die))) => format!("On {die}, win the war. Otherwise give up a token."),
                _ => return None,
            };
            Some((action, offer))
        };
        [Action::Claim, Action::Agitate, Action::Seize, Action::Proclaim].into_iter().filter_map(choice).collect()
    }
}

impl Conduct<'_> {
    /// Has a winner act, by the Action and Roll of its battle's row or else as seems sensible. False if the player is
    /// to be asked first.
    pub(in crate::campaign) fn take_action(&mut self, asks: bool) -> Result<bool, Problem> {
        let (charter, settings) = (self.charter, &self.charter.settings);
        let to_act = self.state.politics().filter(|it| it.verdict(settings).is_none());
        let Some(((side, politics), fought)) =
            to_act.and_then(|it| it.to_act().zip(Some(it))).zip(self.state.battles.last())
        else {
            return Ok(true);
        };
        let (row, score) = (charter.fixture(&fought.meeting.name), politics.score);
        let (action, roll) = (row.and_then(|it| it.action.as_ref()), row.and_then(|it| it.roll.as_ref()));
        let action = match action {
            Some((Action::Claim, _)) if score.uncontrolled(settings) == 0 && self.is_trial => None,
            Some((Action::Claim, place)) if score.uncontrolled(settings) == 0 => {
                let cause = format!("No token is uncontrolled, so {} has none to claim.", politics.sides[side]);
                return Err(Problem::at(
                    place,
                    format!("{cause} Give agitate, seize or proclaim, or leave this empty."),
                ));
            }
            None if asks => return Ok(false),
            action => action.map(|(action, _)| *action),
        };
        // A player who has typed later results has seen the war go on.
        let is_last = || charter.to_come(self.state).all(|later| later.winner.is_none());
        let may_end_it = || politics.rounds.len() >= EARLIEST_PROCLAMATION && is_last();
        let action = action.unwrap_or_else(|| score.sensible(side, may_end_it(), settings));
        let die = roll.map_or_else(|| Throw::Action.dice(fought.meeting.seed).die(), |(die, _)| *die);
        let deed = Deed { action, roll: score.needed(side, action, settings).map(|needed| [die, needed]) };
        if let Some(War::Politics(politics)) = &mut self.state.war {
            politics.score = score.after(side, deed);
            politics
                .rounds
                .last_mut()
                .into_iter()
                .for_each(|round| (round.deed, round.score) = (Some(deed), politics.score));
        }
        Ok(true)
    }
}

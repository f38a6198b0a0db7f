//! What the winner of a battle does with its victory.

use super::{PoliticalScore, Politics};
use crate::campaign::rules::course::CampaignRules;
use crate::campaign::rules::dice::CampaignRoll;
use crate::campaign::rules::fault::{CampaignFault, FixturePart};
use crate::campaign::rules::settings::CampaignSettings;
use crate::campaign::rules::war::War;
use crate::words::{possessive, worded};

/// A proclamation fails on a 6, whatever the lead.
const SUREST: u8 = 5;
/// The program proclaims after this battle at the soonest, since a war of two or three is hardly worth setting up.
const EARLIEST_PROCLAMATION: usize = 4;

worded! {
    pub enum PoliticalAction {
        Claim = "claim" | "claimed",
        Agitate = "agitate" | "agitated" | "agitation",
        Seize = "seize" | "seized",
        Proclaim = "proclaim" | "proclaimed" | "proclamation",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActionTaken {
    pub action: PoliticalAction,
    /// The die, and the highest that would succeed. A claim has none.
    pub roll: Option<[u8; 2]>,
}

impl ActionTaken {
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
            (PoliticalAction::Claim, _) => format!("{winner} claimed an uncontrolled token."),
            (PoliticalAction::Agitate, true) => {
                format!("{winner} agitated, and one of {losers} tokens became uncontrolled{roll}.")
            }
            (PoliticalAction::Agitate, false) => format!("{winner} agitated in vain{roll}."),
            (PoliticalAction::Seize, true) => format!("{winner} seized one of {losers} tokens{roll}."),
            (PoliticalAction::Seize, false) => format!("{winner} failed to seize a token{roll}."),
            (PoliticalAction::Proclaim, true) => {
                format!("{winner} proclaimed victory, and the country accepted it{roll}.")
            }
            (PoliticalAction::Proclaim, false) => {
                format!("{winner} proclaimed victory too soon, and gave up a token{roll}.")
            }
        }
    }
}

fn or_less(score: u8) -> String {
    if score == 1 { "a 1".to_owned() } else { format!("{score} or less") }
}

impl PoliticalScore {
    /// The highest die on which the side's action succeeds. A claim needs none.
    fn needed(self, side: usize, action: PoliticalAction, settings: &CampaignSettings) -> Option<u8> {
        let lead = |pair: [u16; 2]| i32::from(pair[side]) - i32::from(pair[1 - side]);
        match action {
            PoliticalAction::Claim => None,
            PoliticalAction::Agitate => Some(settings.agitate_on),
            PoliticalAction::Seize => Some(settings.seize_on),
            PoliticalAction::Proclaim => {
                Some((lead(self.tokens) - lead(self.demoralisation)).clamp(0, SUREST.into()) as u8)
            }
        }
    }

    /// It proclaims when that is likelier than not to end the war, unless agitating is as likely to and risks nothing.
    /// Otherwise it takes what is there for nothing, or does what is likeliest to cost the enemy a token, unless it is
    /// down to its own last and must gamble.
    fn sensible(self, side: usize, may_end_it: bool, settings: &CampaignSettings) -> PoliticalAction {
        let needed = |action| self.needed(side, action, settings).unwrap_or_default();
        let is_likely = may_end_it && needed(PoliticalAction::Proclaim) > 3;
        let is_on_the_ropes = self.tokens[1 - side] == 1;
        match self.uncontrolled(settings) {
            _ if is_likely
                && is_on_the_ropes
                && needed(PoliticalAction::Agitate) >= needed(PoliticalAction::Proclaim) =>
            {
                PoliticalAction::Agitate
            }
            _ if is_likely => PoliticalAction::Proclaim,
            1.. => PoliticalAction::Claim,
            _ if needed(PoliticalAction::Seize) >= needed(PoliticalAction::Agitate) => PoliticalAction::Seize,
            _ if self.tokens[side] == 1 && needed(PoliticalAction::Seize) > 0 => PoliticalAction::Seize,
            _ => PoliticalAction::Agitate,
        }
    }

    pub fn after(mut self, side: usize, deed: ActionTaken) -> Self {
        let (own, enemy): (i16, i16) = match (deed.action, deed.succeeds()) {
            (PoliticalAction::Claim, _) => (1, 0),
            (PoliticalAction::Agitate, true) => (0, -1),
            (PoliticalAction::Seize, true) => (1, -1),
            (PoliticalAction::Proclaim, false) => (-1, 0),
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
    pub fn choices(&self, settings: &CampaignSettings) -> Vec<(PoliticalAction, String)> {
        let Some(side) = self.to_act() else { return Vec::new() };
        let enemys = possessive(&self.sides[1 - side]);
        let choice = |action| {
            let needed = self.score.needed(side, action, settings).map(|it| (it > 0).then(|| or_less(it)));
            let offer = match (action, needed) {
                (PoliticalAction::Claim, _) if self.score.uncontrolled(settings) > 0 => {
                    "Take an uncontrolled token. No roll.".to_owned()
                }
                (PoliticalAction::Agitate, Some(Some(die))) => {
                    format!("On {die}, one of {enemys} tokens becomes uncontrolled.")
                }
                (PoliticalAction::Seize, Some(Some(die))) => format!("On {die}, take one of {enemys} tokens."),
                (PoliticalAction::Proclaim, Some(Some(die))) => {
                    format!("On {die}, win the war. Otherwise give up a token.")
                }
                _ => return None,
            };
            Some((action, offer))
        };
        [PoliticalAction::Claim, PoliticalAction::Agitate, PoliticalAction::Seize, PoliticalAction::Proclaim]
            .into_iter()
            .filter_map(choice)
            .collect()
    }
}

impl CampaignRules<'_> {
    /// Has a winner act, by the Action and Roll of its battle's fixture or else as seems sensible. False if the player
    /// is to be asked first.
    pub fn take_action(&mut self, asks: bool) -> Result<bool, CampaignFault> {
        let setup = self.setup;
        let settings = &self.setup.settings;
        let to_act = self.state.politics().filter(|it| it.verdict(settings).is_none());
        let Some(((side, politics), fought)) =
            to_act.and_then(|it| it.to_act().zip(Some(it))).zip(self.state.battles.last())
        else {
            return Ok(true);
        };
        let fixture = setup.fixture(&fought.meeting.name);
        let score = politics.score;
        let mut action = fixture.and_then(|fixture| fixture.action);
        let roll = fixture.and_then(|fixture| fixture.roll);
        if action.is_none() && asks {
            return Ok(false);
        }
        let claims_nothing = action == Some(PoliticalAction::Claim) && score.uncontrolled(settings) == 0;
        if let Some(fixture) = fixture
            && claims_nothing
        {
            if !self.is_trial {
                let cause = format!("No token is uncontrolled, so {} has none to claim.", politics.sides[side]);
                let why = format!("{cause} Give agitate, seize or proclaim, or leave this empty.");
                return Err(fixture.fault(FixturePart::Action, why));
            }
            action = None;
        }
        // A player who has typed later results has seen the war go on.
        let is_last = || setup.to_come(self.state).all(|later| later.winner.is_none());
        let may_end_it = || politics.rounds.len() >= EARLIEST_PROCLAMATION && is_last();
        let action = action.unwrap_or_else(|| score.sensible(side, may_end_it(), settings));
        let die = roll.unwrap_or_else(|| CampaignRoll::Action.dice(fought.meeting.seed).die());
        let deed = ActionTaken { action, roll: score.needed(side, action, settings).map(|needed| [die, needed]) };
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

//! What the winner of a battle does with its victory.

use super::{PoliticalScore, Politics};
use crate::campaign::rules::course::CampaignRules;
use crate::campaign::rules::dice::CampaignRoll;
use crate::campaign::rules::fault::{CampaignFault, FixturePart};
use crate::campaign::rules::settings::CampaignSettings;
use crate::words::{possessive, worded};

/// A proclamation fails on a 6, whatever the lead.
const SUREST: u8 = 5;
/// To need this score or less is an even chance.
const EVENS: u8 = 3;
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
    /// A claim has none.
    pub roll: Option<ActionRoll>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActionRoll {
    pub die: u8,
    /// The highest die that would succeed.
    pub needed: u8,
}

impl ActionTaken {
    pub fn succeeds(self) -> bool {
        self.roll.is_none_or(|roll| roll.die <= roll.needed)
    }

    pub(super) fn wins_the_war(self) -> bool {
        self.action == PoliticalAction::Proclaim && self.succeeds()
    }

    /// As a sentence.
    pub fn told(self, winner: &str, loser: &str) -> String {
        let roll = match self.roll {
            None => String::new(),
            Some(ActionRoll { die, needed: 0 }) => format!(" (a {die}, when no die would do)"),
            Some(ActionRoll { die, needed }) => format!(" (a {die}, needing {})", or_less(needed)),
        };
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
        let agitate = needed(PoliticalAction::Agitate);
        let seize = needed(PoliticalAction::Seize);
        let proclaim = needed(PoliticalAction::Proclaim);

        if may_end_it && proclaim > EVENS {
            let agitating_does_as_well = self.tokens[1 - side] == 1 && agitate >= proclaim;
            return if agitating_does_as_well { PoliticalAction::Agitate } else { PoliticalAction::Proclaim };
        }
        if self.uncontrolled(settings) > 0 {
            return PoliticalAction::Claim;
        }
        let must_gamble = self.tokens[side] == 1 && seize > 0;
        if seize >= agitate || must_gamble { PoliticalAction::Seize } else { PoliticalAction::Agitate }
    }

    pub fn after(mut self, side: usize, taken: ActionTaken) -> Self {
        let (own, enemy): (i16, i16) = match (taken.action, taken.succeeds()) {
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
        let mut choices = Vec::new();
        if self.score.uncontrolled(settings) > 0 {
            choices.push((PoliticalAction::Claim, "Take an uncontrolled token. No roll.".to_owned()));
        }
        for (action, effect) in [
            (PoliticalAction::Agitate, format!("one of {enemys} tokens becomes uncontrolled.")),
            (PoliticalAction::Seize, format!("take one of {enemys} tokens.")),
            (PoliticalAction::Proclaim, "win the war. Otherwise give up a token.".to_owned()),
        ] {
            let needed = self.score.needed(side, action, settings).unwrap_or_default();
            if needed > 0 {
                choices.push((action, format!("On {}, {effect}", or_less(needed))));
            }
        }
        choices
    }
}

impl CampaignRules<'_> {
    /// Has a winner act, by the action and roll of its battle's fixture or else as seems sensible. False if the player
    /// is to be asked first.
    pub fn take_action(&mut self, asks: bool) -> Result<bool, CampaignFault> {
        let setup = self.setup;
        let settings = &self.setup.settings;
        let Some(politics) = self.state.politics() else { return Ok(true) };
        if politics.result(settings).is_some() {
            return Ok(true);
        }
        let Some(side) = politics.to_act() else { return Ok(true) };
        let Some(fought) = self.state.battles.last() else { return Ok(true) };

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

        let is_our_choice = action.is_none();
        let action = action.unwrap_or_else(|| {
            // A player who has typed later results has seen the war go on.
            let may_end_it = politics.rounds.len() >= EARLIEST_PROCLAMATION
                && setup.to_come(self.state).all(|later| later.winner.is_none());
            score.sensible(side, may_end_it, settings)
        });
        let die = roll.unwrap_or_else(|| CampaignRoll::Action.dice(fought.meeting.seed).die());
        let needed = score.needed(side, action, settings);
        let taken = ActionTaken { action, roll: needed.map(|needed| ActionRoll { die, needed }) };
        if let Some(politics) = self.state.politics_mut() {
            politics.score = score.after(side, taken);
            if let Some(round) = politics.rounds.last_mut() {
                round.action_taken = Some(taken);
                round.is_our_choice = is_our_choice;
                round.score = politics.score;
            }
        }
        Ok(true)
    }
}

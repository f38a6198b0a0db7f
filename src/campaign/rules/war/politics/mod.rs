//! A war for political tokens, after Kaptain Kobold's "The Campaign for Alto Peru" and "Proclamations".

mod action;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use super::{WarEnding, WarResult};
use crate::campaign::rules::course::{CampaignRules, RemainingPlan};
use crate::campaign::rules::dice::{CampaignRoll, shuffle};
use crate::campaign::rules::fixture::{Fixture, NamedField};
use crate::campaign::rules::settings::CampaignSettings;
use crate::campaign::rules::state::{ATTACKER, DEFENDER, FoughtBattle, Meeting};
use crate::engine::battle::SideId;
use crate::words::{counted, possessive};

pub use action::{ActionRoll, ActionTaken, PoliticalAction};

/// With no map, battles take their names from these.
#[rustfmt::skip]
const PLACES: [&str; 40] = [
    "Alder Cross", "Ashcombe", "Barrow Down", "Beacon Edge", "Birchmoor", "Bramble End", "Candlewick", "Chalk Hollow",
    "Coldharbour", "Crow's Nest", "Dunmere", "Elder Lane", "Fallow Green", "Fox Covert", "Gallows Corner", "Hangman's Acre",
    "Hare Warren", "Heron Reach", "Ivy Gate", "Kestrel Rise", "Larkfield", "Long Meadow", "Maiden's Well", "Mill Lane",
    "Nettlebed", "Oxmoor", "Pedlar's Way", "Quarry Bank", "Raven's Cross", "Rook's Farm", "Saltmarket", "Shepherd's Rest",
    "Sloe Common", "Tanner's Green", "Thistledown", "Three Elms", "Wether Fold", "Whin Common", "Windmill Acre", "Yew Corner",
];

/// Each pair is in the order of [`Politics::sides`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PoliticalScore {
    pub tokens: [u16; 2],
    pub demoralisation: [u16; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Politics {
    /// The two armies. The first attacks in the first battle.
    pub sides: [String; 2],
    pub score: PoliticalScore,
    pub rounds: Vec<PoliticalRound>,
}

/// A battle, and what it did to the war.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PoliticalRound {
    /// Its place among the books' battles.
    pub battle: usize,
    /// A place among the sides. `None` after a draw.
    pub winner: Option<usize>,
    /// `None` after a draw, and until the winner has acted.
    pub action_taken: Option<ActionTaken>,
    /// The program chose that action, and not the player.
    pub is_our_choice: bool,
    /// As things stood before it.
    pub before: PoliticalScore,
    /// As it left things.
    pub score: PoliticalScore,
}

/// What the winner's points fall by and the loser's rise by, when the loser has lost so many more units.
fn demoralisation(difference: i64, settings: &CampaignSettings) -> (u16, u16) {
    if difference < 1 {
        return (0, 0);
    }
    let fall = if difference >= settings.clear_defeat.into() { 2 } else { 1 };
    let rise = if difference >= settings.heavy_defeat.into() { 2 } else { 1 };
    (fall, rise)
}

impl PoliticalScore {
    pub fn uncontrolled(self, settings: &CampaignSettings) -> u16 {
        let all = 2 * settings.tokens_each + settings.tokens_uncontrolled;
        all.saturating_sub(self.tokens[0] + self.tokens[1])
    }

    /// The side with more tokens.
    fn leader(self) -> Option<usize> {
        match self.tokens[0].cmp(&self.tokens[1]) {
            Ordering::Greater => Some(0),
            Ordering::Less => Some(1),
            Ordering::Equal => None,
        }
    }
}

impl Politics {
    /// As it stands before the first battle.
    pub fn begin(sides: [String; 2], settings: &CampaignSettings) -> Self {
        let score = PoliticalScore { tokens: [settings.tokens_each; 2], ..PoliticalScore::default() };
        Self { sides, score, rounds: Vec::new() }
    }

    fn side_of(&self, army: &str) -> Option<usize> {
        self.sides.iter().position(|side| side == army)
    }

    /// That of a battle, by its place in the books.
    pub fn round_of(&self, battle: usize) -> Option<&PoliticalRound> {
        self.rounds.binary_search_by_key(&battle, |round| round.battle).ok().map(|index| &self.rounds[index])
    }

    /// As it stood when so many battles had been fought, or with `None` as it stands.
    pub fn as_of(&self, battles: Option<usize>) -> Self {
        let mut then = self.clone();
        if let Some(battles) = battles {
            then.rounds.retain(|round| round.battle < battles);
            then.score = then.rounds.last().map_or(self.score, |round| round.score);
        }
        then
    }

    pub fn victories(&self, side: usize) -> u32 {
        self.rounds.iter().filter(|round| round.winner == Some(side)).count() as u32
    }

    /// The side that has won the last battle and has yet to act.
    pub fn to_act(&self) -> Option<usize> {
        self.rounds.last().filter(|round| round.action_taken.is_none())?.winner
    }

    /// The last winner attacks.
    pub fn attacker(&self) -> usize {
        self.rounds.iter().rev().find_map(|round| round.winner).unwrap_or(0)
    }

    /// How much its demoralisation takes from an army's command.
    pub fn command_penalty(&self, army: &str, settings: &CampaignSettings) -> u16 {
        self.side_of(army).map_or(0, |side| self.score.demoralisation[side] / settings.points_per_command)
    }

    /// A sentence for the winner's action and one for the score, once it has acted.
    pub fn told(&self, round: &PoliticalRound) -> Option<[String; 2]> {
        let winner = round.winner?;
        let [first, second] = &self.sides;
        let by_side = |pair: [u16; 2]| format!("{first} {}, {second} {}", pair[0], pair[1]);
        let tokens = by_side(round.score.tokens);
        let points = by_side(round.score.demoralisation);
        Some([
            round.action_taken?.told(&self.sides[winner], &self.sides[1 - winner]),
            format!("Tokens: {tokens}. Demoralisation: {points}."),
        ])
    }

    /// Gives a meeting whichever of the two armies its fixture does not name.
    pub fn fill_in(&self, meeting: &mut Meeting) {
        let attacker = match (self.side_of(meeting.army(ATTACKER)), self.side_of(meeting.army(DEFENDER))) {
            (Some(attacker), _) => attacker,
            (None, Some(defender)) => 1 - defender,
            (None, None) => self.attacker(),
        };
        for (side, own) in [(ATTACKER, attacker), (DEFENDER, 1 - attacker)] {
            if meeting.armies[side].is_empty() {
                meeting.armies[side].push(self.sides[own].clone());
            }
        }
    }

    pub fn after(&mut self, fought: &FoughtBattle, battle: usize, settings: &CampaignSettings) {
        let before = self.score;
        let winner = fought.winner_name().and_then(|army| self.side_of(army));
        if let (Some(winner), Some(side)) = (winner, fought.winner) {
            let lost = |side: SideId| i64::from(fought.strength(side).lost);
            let (fall, rise) = demoralisation(lost(side.enemy()) - lost(side), settings);
            let points = &mut self.score.demoralisation;
            points[winner] = points[winner].saturating_sub(fall);
            points[1 - winner] += rise;
        }
        self.rounds.push(PoliticalRound { battle, winner, before, score: self.score, ..PoliticalRound::default() });
    }

    /// Takes the last round back. Whatever the player has since added to the score, or taken from it, stays so.
    pub fn take_back(&mut self) -> Option<PoliticalRound> {
        let round = self.rounds.pop()?;
        let undone = |now: [u16; 2], before: [u16; 2], after: [u16; 2]| {
            [0, 1].map(|side| (now[side] + before[side]).saturating_sub(after[side]))
        };
        self.score = PoliticalScore {
            tokens: undone(self.score.tokens, round.before.tokens, round.score.tokens),
            demoralisation: undone(self.score.demoralisation, round.before.demoralisation, round.score.demoralisation),
        };
        Some(round)
    }

    pub fn result(&self, settings: &CampaignSettings) -> Option<WarResult> {
        let is_at_limit = self.to_act().is_none() && self.rounds.len() >= settings.battle_limit.into();
        let (winner, ending) = match self.rounds.last() {
            Some(round) if round.action_taken.is_some_and(ActionTaken::wins_the_war) => {
                (round.winner, WarEnding::Proclamation)
            }
            _ if self.score.tokens.contains(&0) => (self.score.leader(), WarEnding::NoTokens),
            _ if is_at_limit => (self.score.leader(), WarEnding::BattleLimit),
            _ => return None,
        };
        let sentence = self.ending_told(winner, ending);
        Some(WarResult { winner: winner.map(|side| self.sides[side].clone()), ending, sentence })
    }

    fn ending_told(&self, winner: Option<usize>, ending: WarEnding) -> String {
        let battles = counted(self.rounds.len() as u64, "battle");
        let Some(side) = winner else {
            return format!("The war ended in stalemate after {battles}, with the tokens level.");
        };
        let winner = &self.sides[side];
        let loser = &self.sides[1 - side];
        match ending {
            WarEnding::Proclamation => format!("{} proclamation won the war, after {battles}.", possessive(winner)),
            WarEnding::NoTokens => format!("{winner} won the war after {battles}: {loser} had no tokens left."),
            _ => {
                let more = self.score.tokens[side];
                let fewer = self.score.tokens[1 - side];
                format!("{winner} won the war at its limit of {battles}, by {more} tokens to {fewer}.")
            }
        }
    }
}

impl CampaignRules<'_> {
    /// The war's next battle. Its armies are filled in when they meet.
    pub fn next_round(&self, plan: &mut RemainingPlan) -> Fixture {
        let mut places = PLACES;
        shuffle(&mut places, &mut CampaignRoll::Name.dice(self.state.seed));
        let again = places[self.state.battles.len() % places.len()];
        let place = places.into_iter().find(|place| plan.is_free(place)).unwrap_or(again);
        Fixture::new(plan.name_for(place), NamedField::usual(&self.setup.settings))
    }
}

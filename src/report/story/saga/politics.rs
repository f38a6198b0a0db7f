//! What a battle did in a war of politics.

use super::{CampaignSoFar, Saga};
use crate::campaign::war::politics::{PoliticalAction, PoliticalRound, PoliticalScore, Politics};
use crate::report::story::fact::Fact;

/// Who has how many tokens, told of the side that has more.
pub fn tokens_held(topic: &'static str, saga: &Saga, politics: &Politics, score: PoliticalScore) -> Fact {
    let leader = usize::from(score.tokens[1] > score.tokens[0]);
    let free = usize::from(score.uncontrolled(&saga.campaign.setup.settings));
    let fact = about(topic, saga, politics, leader)
        .with("count", usize::from(score.tokens[leader]))
        .with("other_count", usize::from(score.tokens[1 - leader]))
        .tag("level", score.tokens[0] == score.tokens[1]);
    if free > 0 { fact.with_required("free", free) } else { fact }
}

fn about(topic: &'static str, saga: &Saga, politics: &Politics, side: usize) -> Fact {
    Fact::new(topic).with("side", saga.army(&politics.sides[side])).with("enemy", saga.army(&politics.sides[1 - side]))
}

impl CampaignSoFar<'_> {
    fn round(&self) -> Option<(&Politics, &PoliticalRound)> {
        let politics = self.saga.campaign.state.politics()?;
        Some((politics, politics.round_of(self.index)?))
    }

    pub(super) fn tokens_at_stake(&self) -> Vec<Fact> {
        let Some(politics) = self.saga.campaign.state.politics() else { return Vec::new() };
        let score = self.round().map_or(politics.score, |(_, round)| round.before);
        vec![Fact::new("token_at_stake"), tokens_held("tokens_before", self.saga, politics, score)]
    }

    /// For a battle that stands alone.
    pub(super) fn political_sequel(&self) -> Vec<Fact> {
        [self.action(), self.tokens_after()].into_iter().flatten().chain(self.spirits()).collect()
    }

    /// What the winner made of it. `None` in any other kind of campaign.
    pub fn action(&self) -> Option<Fact> {
        let (politics, round) = self.round()?;
        let fact = about("action", self.saga, politics, round.winner.unwrap_or_default());
        let Some(taken) = round.action_taken else {
            return Some(fact.tag("drawn", round.winner.is_none()).tag("awaited", round.winner.is_some()));
        };
        let tag = match taken.action {
            PoliticalAction::Claim => "claim",
            PoliticalAction::Agitate => "agitate",
            PoliticalAction::Seize => "seize",
            PoliticalAction::Proclaim => "proclaim",
        };
        Some(fact.tag(tag, true).tag("failed", !taken.succeeds()))
    }

    pub fn action_die(&self) -> Option<Fact> {
        let roll = self.round()?.1.action_taken?.roll?;
        let fact = Fact::new("action_die").with("die", usize::from(roll.die)).with("needed", usize::from(roll.needed));
        Some(fact.tag("hopeless", roll.needed == 0).tag("lowest", roll.needed == 1))
    }

    /// `None` unless they changed.
    pub fn tokens_after(&self) -> Option<Fact> {
        let (politics, round) = self.round()?;
        (round.score.tokens != round.before.tokens)
            .then(|| tokens_held("tokens_after", self.saga, politics, round.score))
    }

    /// Each side whose demoralisation now costs it more or less in battle than it did, if there is to be another.
    pub fn spirits(&self) -> Vec<Fact> {
        let Some((politics, round)) = self.round() else { return Vec::new() };
        let campaign = self.saga.campaign;
        if campaign.is_over() && self.index + 1 == campaign.state.battles.len() {
            return Vec::new();
        }
        let per_command = campaign.setup.settings.points_per_command;
        let mut facts = Vec::new();
        for side in 0..2 {
            let was = round.before.demoralisation[side] / per_command;
            let now = round.score.demoralisation[side] / per_command;
            if now != was {
                let fact = about("spirits", self.saga, politics, side).tag("worse", now > was);
                facts.push(fact.tag("deeper", now > 0 && was > 0));
            }
        }
        facts
    }
}

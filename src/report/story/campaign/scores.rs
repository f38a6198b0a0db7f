//! How a war of politics or a list of fixtures stands, as the story opens and as it closes.

use super::{CampaignPicture, Chronicler, Instalment};
use crate::campaign::CampaignState;
use crate::campaign::war::WarEnding;
use crate::campaign::war::politics::Politics;
use crate::report::story::fact::Fact;
use crate::report::story::saga::{listing, mid_sentence, stake_fact, tokens_held};

/// The war's limit is spoken of when no more battles than this are left.
const NEAR_THE_LIMIT: usize = 3;

impl Chronicler<'_> {
    /// How many battles the story has told when it closes.
    fn battles_told(&self) -> usize {
        match self.post {
            Some(Instalment::Battle(index)) => index + 1,
            _ => self.saga.campaign.state.battles.len(),
        }
    }

    pub(super) fn political_opening(&mut self, politics: &Politics, is_first: bool) {
        let saga = self.saga;
        let round = politics.round_of(if is_first { 0 } else { self.battles_told() - 1 });
        let score = round.map_or(politics.score, |round| round.before);
        if is_first {
            let [first, second] = politics.sides.each_ref().map(|side| saga.army(side));
            self.prose.say(Fact::new("politics_lead").with("side", first).with("enemy", second));
            self.prose.say(Fact::new("politics_aim"));
        }
        self.prose
            .say(tokens_held("tokens_before", saga, politics, score).tag("start", is_first).tag("opening", !is_first));
    }

    pub(super) fn political_close(&mut self, politics: &Politics, has_ended: bool) {
        let saga = self.saga;
        let politics = &politics.as_of(self.post.filter(|_| !has_ended).map(|_| self.battles_told()));
        let score = politics.score;
        if let Some(result) = saga.campaign.result().filter(|_| has_ended) {
            self.prose.heading(Fact::new("heading_peace"));
            let winner = result.winner.and_then(|winner| politics.sides.iter().position(|side| *side == winner));
            let side = winner.unwrap_or_default();
            let fact = Fact::new("political_peace")
                .with("side", saga.army(&politics.sides[side]))
                .with("enemy", saga.army(&politics.sides[1 - side]))
                .with("battles", politics.rounds.len())
                .tag("drawn", winner.is_none())
                .tag("proclaimed", result.ending == WarEnding::Proclamation)
                .tag("limit", result.ending == WarEnding::BattleLimit);
            self.prose.say(fact);
            self.prose.say(tokens_held("tokens_at_peace", saga, politics, score));
            let [wins, other_wins] = [side, 1 - side].map(|side| politics.victories(side) as usize);
            let fact = Fact::new("battles_won").with("side", saga.army(&politics.sides[side])).with("wins", wins);
            let fact = fact.with("other_wins", other_wins).tag("level", wins == other_wins);
            self.prose.say(fact.tag("fewer", winner.is_some() && wins < other_wins));
        } else {
            self.prose.heading(Fact::new("heading_stakes").tag("whole", self.post.is_none()));
            self.political_stakes(politics);
        }

        self.show(CampaignPicture::Close, Fact::new("caption_tokens"));
        let mut rows = Vec::new();
        for (side, name) in politics.sides.iter().enumerate() {
            let figures = vec![politics.victories(side), score.tokens[side].into(), score.demoralisation[side].into()];
            rows.push((name.as_str(), figures));
        }
        self.table(&["Side", "Battles won", "Tokens", "Demoralisation"], rows);
    }

    fn political_stakes(&mut self, politics: &Politics) {
        let saga = self.saga;
        if self.post.is_none() {
            self.prose.say(Fact::new("war_goes_on").tag("unbegun", politics.rounds.is_empty()));
        }
        if politics.rounds.is_empty() {
            return;
        }
        self.prose.say(tokens_held("tokens_now", saga, politics, politics.score));
        let at_bay = (0..2).filter(|side| politics.score.tokens[*side] == 1);
        let at_bay: Vec<_> = at_bay.map(|side| saga.army(&politics.sides[side])).collect();
        if !at_bay.is_empty() {
            let is_sole = at_bay.len() == 1;
            self.prose.say(Fact::new("last_token").with("side", listing(at_bay, "side")).tag("sole", is_sole));
        }
        let left = usize::from(saga.campaign.setup.settings.battle_limit).saturating_sub(politics.rounds.len());
        if (1..=NEAR_THE_LIMIT).contains(&left) {
            self.prose.say(Fact::new("battle_limit").with("battles", left).tag("last", left == 1));
        }
    }

    pub(super) fn fixtures_opening(&mut self, is_first: bool) {
        let saga = self.saga;
        let state = &saga.campaign.state;
        if !is_first {
            let earlier = self.battles_told() - 1;
            self.prose.say(self.lead(&after_battles(state, earlier)).with("fought", earlier).tag("then", true));
            return;
        }
        let armies = state.armies();
        let names = listing(armies.iter().map(|army| saga.army(army)), "army");
        self.prose.say(Fact::new("campaign_lead").with("armies", names).tag("pair", armies.len() == 2));
        if self.post.is_none() {
            let left = saga.campaign.remaining().len();
            let fact = Fact::new("campaign_length").with("battles", state.battles.len());
            self.prose.say(fact.maybe("left", (left > 0).then_some(left)).tag("unbegun", state.battles.is_empty()));
        }
    }

    pub(super) fn fixtures_close(&mut self, has_ended: bool) {
        let told = self.battles_told();
        if told == 0 {
            return;
        }
        let state = &after_battles(&self.saga.campaign.state, told);
        self.prose.heading(Fact::new("heading_standings").tag("over", has_ended));
        self.prose.say(self.lead(state).tag("over", has_ended));
        if self.post.is_some() {
            self.next_fixture(told);
        }
        let standings = state.standings();
        let rows = standings.iter().map(|it| (&*it.army, vec![it.won, it.drawn, it.lost]));
        self.table(&["Army", "Won", "Drawn", "Lost"], rows.collect());
    }

    /// Who heads the standings, if anyone does.
    fn lead(&self, state: &CampaignState) -> Fact {
        let fact = Fact::new("standings");
        let standings = state.standings();
        let Some(first) = standings.first().filter(|_| state.leader().is_some()) else { return fact };
        let battles = (first.won + first.drawn + first.lost) as usize;
        fact.with("side", self.saga.army(&first.army))
            .maybe("enemy", standings.get(1).map(|second| self.saga.army(&second.army)))
            .with("wins", first.won as usize)
            .with("battles", battles)
            .tag("narrow", standings.get(1).is_some_and(|second| second.won == first.won))
            .tag("first", state.battles.len() == 1)
            .tag("sole", battles == 1)
            .tag("perfect", first.won as usize == battles && battles > 1)
    }

    fn next_fixture(&mut self, told: usize) {
        let campaign = self.saga.campaign;
        let fought = campaign.state.battles.iter().map(|fought| fought.meeting.name.as_str());
        let all: Vec<&str> = fought.chain(campaign.remaining()).collect();
        let Some(next) = all.get(told) else { return };
        let fact = Fact::new("next").with("battle", mid_sentence(next)).tag("to_come", true);
        self.prose.say(fact.tag("last", told + 1 == all.len()));
        if let Some(stake) = self.saga.annotations.of_battle(next).stake {
            self.prose.say(stake_fact("next_stake", &stake));
        }
    }
}

/// Enough of the books, as so many battles left them, to give the standings.
fn after_battles(state: &CampaignState, battles: usize) -> CampaignState {
    CampaignState { units: state.units.clone(), battles: state.battles[..battles].to_vec(), ..CampaignState::default() }
}

//! The rest of a campaign, played out under other dice and with no workbooks.

use std::collections::HashMap;

use super::charter::CampaignSetup;
use super::conduct::{CampaignPlan, CampaignRules, RemainingPlan};
use super::open::Campaign;
use super::schedule::{Fixture, FixtureArmy};
use super::state::{CampaignState, FoughtBy, Meeting};
use super::war::WarResult;
use super::war::map::RealmCommander;
use super::{aftermath, ground};
use crate::engine::battle::PerSide;
use crate::engine::commander::Commander;
use crate::engine::commander::orders::Staff;
use crate::engine::history::{Chronicle, PlayedRun, RecordedRun};
use crate::engine::rules::{Preset, Ruleset};
use crate::problem::{Error, Location, Problem};
use crate::sorting::ColdSort;
use crate::words::listed;
use crate::workbook::board::Board;

pub struct Forecast {
    charter: CampaignSetup,
    state: CampaignState,
    /// The battle that was set up, which each future fights afresh.
    waiting: Option<Fixture>,
    fields: HashMap<(String, Option<Preset>), (Board, Ruleset)>,
}

/// How one future came out.
pub struct ForecastResult {
    pub state: CampaignState,
    /// `None` for a list of fixtures, which is won by whoever heads the standings.
    pub verdict: Option<WarResult>,
}

impl Campaign<'_> {
    /// From where the campaign stands once any battle that the player has finished is taken in.
    pub fn forecast(&mut self) -> Result<Forecast, Error> {
        self.begin(&CampaignPlan { battles: Some(0), ..CampaignPlan::default() }, &self.path.folder())?;
        let mut state = self.state.clone();
        let waiting = state.waiting.take().map(|meeting| {
            let row = self.charter.fixture(&meeting.name);
            let field = (meeting.field, row.map_or_else(|| Location::named(&meeting.name), |it| it.place.clone()));
            let parties = PerSide(meeting.armies.0.map(|armies| armies.into_iter().map(FixtureArmy::Army).collect()));
            let mut fixture = Fixture::new(meeting.name, field);
            (fixture.parties, fixture.site, fixture.preset) = (parties, meeting.site, row.and_then(|it| it.preset));
            fixture
        });
        let mut fields = HashMap::new();
        for fixture in self.fields_ahead().iter().chain(&waiting) {
            let survey = self.survey(fixture, &[]).map_err(|problems| self.error(problems))?;
            fields.extend(survey.board.map(|board| ((fixture.field.0.clone(), fixture.preset), (board, survey.rules))));
        }
        Ok(Forecast { charter: self.charter.clone(), state, waiting, fields })
    }
}

impl Forecast {
    /// What `campaign` would come to with this seed, if the program played for every player.
    pub fn play(&self, seed: u64) -> Result<ForecastResult, Vec<Problem>> {
        let mut state = CampaignState { seed, ..self.state.clone() };
        let charter = &self.charter;
        let mut conduct = CampaignRules { charter, state: &mut state, warnings: &mut Vec::new(), is_trial: true };
        self.waiting.iter().try_for_each(|fixture| self.settle(fixture, &mut conduct))?;
        let mut course = RemainingPlan::new(&CampaignPlan::default(), charter, conduct.state);
        while let Some(fixture) = conduct.next(&mut course)? {
            self.settle(&fixture, &mut conduct)?;
        }
        Ok(ForecastResult { verdict: charter.verdict(&state), state })
    }

    fn settle(&self, fixture: &Fixture, conduct: &mut CampaignRules) -> Result<(), Vec<Problem>> {
        let meeting = conduct.meet(fixture);
        let Some(mut meeting) = conduct.settle_unfought(meeting).map_err(|it| vec![it])? else { return Ok(()) };
        let battle = self.fight(fixture, &mut meeting, conduct.state)?;
        let winner = aftermath::winner(&meeting, &battle);
        conduct.take_in(meeting, &battle, (FoughtBy::Resolved, winner)).map_err(|it| vec![it])
    }

    fn fight(
        &self,
        fixture: &Fixture,
        meeting: &mut Meeting,
        state: &CampaignState,
    ) -> Result<Chronicle, Vec<Problem>> {
        let refusal =
            || vec![Problem::at(&fixture.field.1, format!("{} cannot be set up on this field.", fixture.name))];
        let (board, rules) = self.fields.get(&(fixture.field.0.clone(), fixture.preset)).ok_or_else(refusal)?;
        let (mut setup, mut commanders) = self.charter.line_up(state, meeting, (board, rules))?;
        if fixture.has_random_field() {
            setup.ground = ground::roll(setup.grid, meeting.seed);
        }
        for (commander, is_attacker) in
            commanders.0.iter_mut().zip([true, false]).filter(|(it, _)| **it == Commander::Player)
        {
            *commander = if is_attacker { Commander::Attack } else { Commander::Defend };
        }
        let mut run = RecordedRun::new(meeting.seed, rules.clone(), setup);
        let mut latest = PlayedRun::replay(&run).map_err(|_| refusal())?;
        latest.fight(&mut run, &mut Staff::new(commanders, PerSide::default(), Vec::new()), None);
        Ok(Chronicle { earlier: Vec::new(), latest })
    }

    /// Whether an expert may command in any battle, which makes a future thousands of times slower.
    pub fn has_expert(&self) -> bool {
        let listed = self.charter.sides.rows.iter().filter_map(|row| row.commander);
        listed.chain(self.charter.commanders.values().copied()).any(|commander| commander == Commander::Expert)
    }

    /// What the futures take for granted.
    pub fn notes(&self) -> Vec<String> {
        let realms =
            self.charter.theatre.iter().flat_map(|it| &it.realms.all).filter(|it| it.ruler == RealmCommander::Player);
        let sides = self.charter.sides.rows.iter().filter(|row| row.commander == Some(Commander::Player));
        let mut players: Vec<&str> = realms.map(|it| &*it.name).chain(sides.map(|row| &*row.nation.name)).collect();
        players.cold_sort();
        players.dedup();
        let stand_in = format!(
            "The program stands in for the player of {}, but for orders that are given.",
            listed(&players, "and")
        );
        let afresh =
            self.waiting.iter().map(|it| format!("{} is set up, and is fought from its start each time.", it.name));
        (!players.is_empty()).then_some(stand_in).into_iter().chain(afresh).collect()
    }
}

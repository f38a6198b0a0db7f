//! The rest of a campaign, played out under other dice and with nothing saved.

use std::collections::HashMap;

use super::course::{CampaignRules, RemainingPlan, RunLimits};
use super::fault::{CampaignFault, CampaignSubject, FixturePart};
use super::fixture::{Fixture, FixtureArmy, NamedField};
use super::line_up::{CampaignField, usual_commander};
use super::setup::CampaignSetup;
use super::state::{CampaignState, FoughtBy, Meeting};
use super::war::WarResult;
use super::war::map::RealmCommander;
use super::{aftermath, ground};
use crate::engine::battle::{PerSide, SideId};
use crate::engine::commander::Commander;
use crate::engine::commander::orders::Staff;
use crate::engine::history::{Chronicle, PlayedRun, RecordedRun};
use crate::engine::rules::{Preset, Ruleset};
use crate::sorting::ColdSort;
use crate::words::listed;

pub struct Forecast {
    setup: CampaignSetup,
    state: CampaignState,
    /// The battle that was set up, which each future fights afresh.
    pub waiting: Option<Fixture>,
    /// By the name of the field, and any preset that it is fought over under.
    fields: HashMap<(String, Option<Preset>), (CampaignField, Ruleset)>,
}

/// How one future came out.
pub struct ForecastResult {
    pub state: CampaignState,
    /// `None` for a list of fixtures, which is won by whoever heads the standings.
    pub result: Option<WarResult>,
}

impl Forecast {
    /// It has no fields until they are added.
    pub fn new(setup: CampaignSetup, mut state: CampaignState) -> Self {
        let waiting = state.waiting.take().map(|meeting| afresh(meeting, &setup));
        Self { setup, state, waiting, fields: HashMap::new() }
    }

    /// For this fixture, and for any other that has its field and its preset.
    pub fn add_field(&mut self, fixture: &Fixture, field: CampaignField, rules: Ruleset) {
        self.fields.insert((fixture.field.name.clone(), fixture.preset), (field, rules));
    }

    /// What `campaign` would come to with this seed, if the program played for every player.
    pub fn play(&self, seed: u64) -> Result<ForecastResult, Vec<CampaignFault>> {
        let mut state = CampaignState { seed, ..self.state.clone() };
        let setup = &self.setup;
        let mut rules = CampaignRules { setup, state: &mut state, warnings: &mut Vec::new(), is_trial: true };
        if let Some(fixture) = &self.waiting {
            self.settle(fixture, &mut rules)?;
        }
        let mut plan = RemainingPlan::new(&RunLimits::default(), setup, rules.state);
        while let Some(fixture) = rules.next(&mut plan).map_err(|fault| vec![fault])? {
            self.settle(&fixture, &mut rules)?;
        }
        Ok(ForecastResult { result: setup.result(&state), state })
    }

    fn settle(&self, fixture: &Fixture, rules: &mut CampaignRules) -> Result<(), Vec<CampaignFault>> {
        let meeting = rules.meet(fixture);
        let Some(mut meeting) = rules.settle_unfought(meeting).map_err(|it| vec![it])? else { return Ok(()) };
        let battle = self.fight(fixture, &mut meeting, rules.state)?;
        let winner = aftermath::winner(&meeting, &battle);
        rules.take_in(meeting, &battle, FoughtBy::Resolved, winner).map_err(|it| vec![it])
    }

    fn fight(
        &self,
        fixture: &Fixture,
        meeting: &mut Meeting,
        state: &CampaignState,
    ) -> Result<Chronicle, Vec<CampaignFault>> {
        let refusal = || {
            let why = format!("{} cannot be set up on this field.", fixture.name);
            vec![CampaignFault::new(fixture.field.named_by.clone(), why)]
        };
        let (field, rules) = self.fields.get(&(fixture.field.name.clone(), fixture.preset)).ok_or_else(refusal)?;
        let (mut setup, mut commanders) = self.setup.line_up(state, meeting, field, rules)?;
        if fixture.has_random_field() {
            setup.ground = ground::roll_for(rules, &setup.grid, meeting.seed);
        }
        for side in SideId::BOTH {
            if commanders[side] == Commander::Player {
                commanders[side] = usual_commander(side);
            }
        }

        let mut run = RecordedRun::new(meeting.seed, field.scenario.rules_for(&setup, rules), setup);
        let mut latest = PlayedRun::replay(&run).map_err(|_| refusal())?;
        latest.fight(&mut run, &mut Staff::new(commanders, PerSide::default(), Vec::new()), None);
        Ok(Chronicle { earlier: Vec::new(), latest })
    }

    /// Whether an expert may command in any battle, which makes a future thousands of times slower.
    pub fn has_expert(&self) -> bool {
        let listed = self.setup.sides.iter().filter_map(|side| side.commander);
        listed.chain(self.setup.commanders.values().copied()).any(|commander| commander == Commander::Expert)
    }

    /// What the futures take for granted.
    pub fn notes(&self) -> Vec<String> {
        let mut players: Vec<&str> = Vec::new();
        if let Some(theatre) = &self.setup.theatre {
            let realms = theatre.realms.all.iter().filter(|realm| realm.commander == RealmCommander::Player);
            players.extend(realms.map(|realm| realm.name.as_str()));
        }
        let sides = self.setup.sides.iter().filter(|side| side.commander == Some(Commander::Player));
        players.extend(sides.map(|side| side.name.as_str()));
        players.cold_sort();
        players.dedup();

        let mut notes = Vec::new();
        if !players.is_empty() {
            let players = listed(&players, "and");
            notes.push(format!("The program stands in for the player of {players}, but for orders that are given."));
        }
        if let Some(fixture) = &self.waiting {
            notes.push(format!("{} is set up, and is fought from its start each time.", fixture.name));
        }
        notes
    }
}

/// The fixture that would bring about a battle that has been set up.
fn afresh(meeting: Meeting, setup: &CampaignSetup) -> Fixture {
    let listed = setup.fixture(&meeting.name);
    let named_by = match listed {
        Some(listed) => listed.subject(FixturePart::Name),
        None => CampaignSubject::Battle(meeting.name.clone()),
    };
    Fixture {
        parties: PerSide(meeting.armies.0.map(|armies| armies.into_iter().map(FixtureArmy::Army).collect())),
        site: meeting.site,
        preset: meeting.preset,
        ..Fixture::new(meeting.name, NamedField { name: meeting.field, named_by })
    }
}

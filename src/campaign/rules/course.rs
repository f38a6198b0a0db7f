//! The course of a campaign: which battle is next, and what follows from each. Real and sampled campaigns share it,
//! and differ only in where their battles are fought.

use std::collections::{HashSet, VecDeque};

use super::fault::{CampaignFault, FixturePart};
use super::fixture::{Fixture, read_winner};
use super::names::name_key;
use super::setup::CampaignSetup;
use super::state::{ATTACKER, CampaignState, DEFENDER, FoughtBattle, FoughtBy, Meeting};
use super::war::{War, WarKind};
use crate::engine::battle::SideId;
use crate::seeds;
use crate::words::ordinal;

/// How far to go in one run.
#[derive(Clone, Debug, Default)]
pub struct RunLimits {
    /// The most battles to settle, not counting one that the player has fought. `None` for all.
    pub battles: Option<usize>,
    /// The most seasons to finish, on a map. One that is under way is the first of them.
    pub seasons: Option<usize>,
    /// Then set the next battle up, for the player to fight.
    pub set_up: bool,
    /// In a war of politics, stop where a winner has no Action, so that the player can be asked for one.
    pub ask_action: bool,
}

/// What is left of a plan.
pub struct RemainingPlan {
    /// The battles that may still be settled.
    pub battles: usize,
    /// The count of finished seasons at which to stop.
    pub last_season: Option<usize>,
    set_up: bool,
    ask_action: bool,
    /// The fixtures that have been neither fought nor set up, in order.
    fixtures: VecDeque<Fixture>,
    /// The keys of the names that battles have.
    names: HashSet<String>,
}

impl RemainingPlan {
    pub fn new(plan: &RunLimits, setup: &CampaignSetup, state: &CampaignState) -> Self {
        let names = setup.fixtures.iter().map(|it| &it.name).chain(state.meetings().map(|it| &it.name));
        Self {
            battles: plan.battles.unwrap_or(if plan.set_up && plan.seasons.is_none() { 0 } else { usize::MAX }),
            last_season: plan.seasons.map(|more| more.saturating_add(state.map().map_or(0, |map| map.finished()))),
            set_up: plan.set_up,
            ask_action: plan.ask_action,
            fixtures: setup.to_come(state).cloned().collect(),
            names: names.map(|name| name_key(name)).collect(),
        }
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.names.contains(&name_key(name))
    }

    /// `Glumport`, then `Second Glumport`.
    pub fn name_for(&mut self, place: &str) -> String {
        const LATER: [&str; 9] = ["Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth", "Tenth"];
        let later = LATER.into_iter().map(str::to_owned).chain((11..).map(ordinal));
        let mut names = [place.to_owned()].into_iter().chain(later.map(|count| format!("{count} {place}")));
        names.find(|name| self.names.insert(name_key(name))).unwrap_or_default()
    }
}

pub struct CampaignRules<'c> {
    pub setup: &'c CampaignSetup,
    pub state: &'c mut CampaignState,
    pub warnings: &'c mut Vec<CampaignFault>,
    /// One of many futures that are sampled. Nobody is waited for, and what the player has typed holds only where it can.
    pub is_trial: bool,
}

impl CampaignRules<'_> {
    /// Goes on as far as the next battle, if the course has room for one.
    pub fn next(&mut self, course: &mut RemainingPlan) -> Result<Option<Fixture>, CampaignFault> {
        while self.state.waiting.is_none() && self.take_action(course.ask_action)? {
            let clash = self.next_clash();
            if self.setup.verdict(self.state).is_some() {
                break;
            }
            let seasons_left = course.last_season.zip(self.state.map()).map(|(last, map)| last > map.finished());
            if seasons_left == Some(false) {
                course.battles = 0;
            }
            let goes_on = course.battles > 0 || course.set_up;
            return Ok(match (self.state.war_kind(), clash) {
                _ if !course.fixtures.is_empty() => goes_on.then(|| course.fixtures.pop_front()).flatten(),
                (WarKind::Fixtures, _) => None,
                (WarKind::Politics, _) => goes_on.then(|| self.next_round(course)),
                (WarKind::Map, Some(clash)) => goes_on.then(|| self.fixture_for(clash, course)),
                (WarKind::Map, None) if (goes_on || seasons_left == Some(true)) && self.begin_season() => continue,
                (WarKind::Map, None) => None,
            });
        }
        Ok(None)
    }

    /// The armies that a fixture comes to, now that the battles before it are decided.
    pub fn meet(&mut self, fixture: &Fixture) -> Meeting {
        let name = fixture.name.clone();
        let field = fixture.field.name.clone();
        let site = fixture.site.clone();
        let seed = seeds::for_battle(self.state.seed, &name_key(&name));
        let mut meeting = Meeting { seed, name, field, site, ..Meeting::default() };
        let state = &*self.state;
        let armies = |side: SideId| fixture.parties[side].iter().filter_map(|party| party.army(state));
        SideId::BOTH.into_iter().for_each(|side| meeting.armies[side].extend(armies(side).next().map(str::to_owned)));
        state.politics().into_iter().for_each(|politics| politics.fill_in(&mut meeting));
        for (side, army) in SideId::BOTH.into_iter().flat_map(|side| armies(side).skip(1).map(move |army| (side, army)))
        {
            if meeting.armies.0.iter().flatten().any(|present| present == army) {
                let why = format!("{army} is in this battle already, so does not come as a support too.");
                self.warnings.push(fixture.fault(FixturePart::Name, why));
            } else if state.can_fight(army) {
                meeting.armies[side].push(army.to_owned());
            }
        }
        meeting
    }

    /// Enters the result of a meeting that needs no fighting, or else gives the meeting back.
    pub fn settle_unfought(&mut self, meeting: Meeting) -> Result<Option<Meeting>, CampaignFault> {
        if let Some(winner) = self.typed_winner(&meeting)? {
            return self.declare(meeting, winner).map(|()| None);
        }
        let attacker = meeting.army(ATTACKER);
        let defender = meeting.army(DEFENDER);
        let (winner, reason) = match [attacker, defender].map(|it| self.state.can_fight(it)) {
            [false, false] => (None, "neither army has troops".to_owned()),
            [false, true] => (Some(DEFENDER), format!("{attacker} has no troops")),
            [true, false] => (Some(ATTACKER), format!("{defender} has no troops")),
            _ if attacker == defender => (Some(ATTACKER), format!("{attacker} has no opponent")),
            _ => return Ok(Some(meeting)),
        };
        self.enter(FoughtBattle::bloodless(meeting, FoughtBy::Walkover, winner, reason));
        Ok(None)
    }

    /// What the player has typed as the Winner, if anything.
    pub fn typed_winner(&self, meeting: &Meeting) -> Result<Option<Option<SideId>>, CampaignFault> {
        let Some(fixture) = self.setup.fixture(&meeting.name) else { return Ok(None) };
        let Some(typed) = &fixture.winner else { return Ok(None) };
        let winner = read_winner(typed, meeting, self.state);
        winner.map(Some).map_err(|why| fixture.fault(FixturePart::Winner, why))
    }

    /// Puts a battle whose losses have been counted into the books, with all that follows from it at once.
    pub fn enter(&mut self, mut fought: FoughtBattle) {
        let settings = &self.setup.settings;
        self.gain_experience(&mut fought);
        if let Some(size) = settings.army_size
            && self.state.map().is_none()
        {
            let mut depot = self.depot(fought.meeting.seed);
            for army in fought.meeting.armies.0.iter().flatten() {
                fought.recruits.extend(depot.make_up(army, size.into()));
            }
        }
        match &mut self.state.war {
            Some(War::Politics(politics)) => politics.after(&fought, self.state.battles.len(), settings),
            Some(War::Map(map)) => map.after(&fought),
            None => {}
        }
        self.state.battles.push(fought);
    }
}

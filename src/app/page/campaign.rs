//! A campaign on the desk, and the results of many battles.

use super::course::{MapView, map};
use super::forms::{CounterView, counters};
use super::reading::{Diagnostic, Severity, diagnostic, refusal};
use super::requests::{Amendment, BattleBookmark, BattleHome, BattleStep, CampaignStep};
use super::table::BattleSession;
use super::war::{self, LandView, PoliticsView};
use super::{PageSession, ProgressListener, bundle};
use crate::app::campaign::parties;
use crate::app::odds::OddsJob;
use crate::app::{
    BatchView, BattleOptions, CampaignPlan, Destination, Error, ExtraOutputs, FileName, OpenCampaign, Overwrite,
    SideId, Store, WarNews, Worded, read_seed,
};
use crate::campaign::war::map::{MapOrder, RealmCommander};
use crate::campaign::war::politics::PoliticalAction;
use crate::campaign::{ArmyStanding, CampaignWriter};
use crate::sorting::ColdSort;

view! {
    #[derive(Default)]
    pub struct CampaignScreenView {
        pub title: String,
        pub standing: String,
        pub seed: String,
        /// While there is an error, nothing below is known.
        pub diagnostics: Vec<Diagnostic>,
        pub notices: Vec<String>,
        pub standings: Vec<ArmyStanding>,
        pub armies: Vec<RosterView>,
        pub fought: Vec<EngagementView>,
        pub waiting: Option<NextBattleView>,
        /// The next battle's name and who is to meet whom, and then the same for any rows below it.
        pub next: Option<[String; 2]>,
        pub to_come: Vec<[String; 2]>,
        pub is_over: bool,
        /// Nothing has happened yet, so the seed may be changed.
        pub is_fresh: bool,
        /// A war's score, with its headings.
        pub score: Vec<Vec<String>>,
        pub politics: Option<PoliticsView>,
        pub land: Option<LandView>,
    }

    pub struct RosterView {
        pub army: String,
        /// Each unit's name, type, status and strength.
        pub units: Vec<[String; 4]>,
    }

    pub struct EngagementView {
        pub name: String,
        pub account: Vec<String>,
        /// Its workbook, if that is on the desk.
        pub file: Option<String>,
    }

    #[cfg_attr(test, ts(rename = "WaitingBattle"))]
    pub struct NextBattleView {
        pub name: String,
        pub parties: String,
        /// The attacker and the defender.
        pub armies: [String; 2],
        pub map: Option<MapView>,
        pub units: Vec<CounterView>,
    }

    pub struct BatchScreenView {
        pub heading: String,
        pub folder: String,
        pub battles: Vec<EngagementView>,
        pub faults: Vec<String>,
    }
}

pub fn many(heading: String, batch: &BatchView) -> BatchScreenView {
    let battles = batch.battles.iter().map(|battle| {
        let account = [battle.told.clone()].into_iter().chain(battle.problems.iter().map(plain)).collect();
        EngagementView { name: battle.battle.clone(), account, file: Some(battle.output.clone()) }
    });
    let failed = batch
        .failed
        .iter()
        .flat_map(|it| it.problems.iter().map(|problem| format!("{}: {}", it.input, plain(problem))));
    BatchScreenView {
        heading,
        folder: batch.output.clone(),
        battles: battles.collect(),
        faults: failed.chain(batch.warnings.clone()).collect(),
    }
}

pub(super) fn plain(problem: &crate::app::Problem) -> String {
    let Diagnostic { place, message, .. } = diagnostic(problem, Severity::Warning);
    place.map_or(message.clone(), |place| format!("{place}: {message}"))
}

impl PageSession {
    /// The campaign's workbook, and what the player has said of it. `None` if the desk has no campaign.
    fn home(&self) -> Option<(FileName, BattleOptions)> {
        let Some(BattleHome::Campaign { file, seed }) = &self.bookmark.home else { return None };
        let seed = seed.as_deref().and_then(|seed| read_seed(seed).ok());
        Some((
            file.into(),
            BattleOptions { seed, fresh_seed: self.bookmark.fresh_seed.into(), ..BattleOptions::default() },
        ))
    }

    pub(super) fn campaign(&self) -> Option<Result<OpenCampaign<'_>, Error>> {
        self.home().map(|(file, options)| OpenCampaign::open(&self.files, &file, &options))
    }

    pub(super) fn open_campaign(&self) -> Result<OpenCampaign<'_>, Error> {
        self.campaign().ok_or_else(no_campaign)?
    }

    pub(super) fn campaign_odds(&self) -> Result<OddsJob, Error> {
        let (file, options) = self.home().ok_or_else(no_campaign)?;
        OddsJob::of_campaign((&self.files, &file), &options, None, None)
    }

    fn advance(&mut self, plan: &CampaignPlan, progress: ProgressListener) -> Result<(), Error> {
        let mut campaign = self.open_campaign()?;
        let outputs = ExtraOutputs::default();
        let known = campaign.warnings()?.len();
        let mut run = campaign.begin(plan, &Destination::InPlace, &outputs)?;
        let mut done = 0;
        while let more @ 1.. = run.step() {
            done += more;
            progress("Fighting the campaign", Some([done, run.size()]));
        }
        run.save()?;
        let notices: Vec<String> = campaign.warnings()?[known..].iter().map(plain).collect();
        self.notices.extend(notices);
        Ok(())
    }

    /// Changes cells of the campaign's workbook, as the player would in a spreadsheet.
    fn type_in(&self, typing: impl FnOnce(&CampaignWriter) -> Result<Vec<u8>, Error>) -> Result<(), Error> {
        let campaign = self.open_campaign()?.campaign;
        self.files.save(&campaign.path, &typing(&campaign.writer())?, Overwrite::Replace)?;
        self.open_campaign().map(drop)
    }

    /// The workbook of the battle that waits.
    fn waiting(&self) -> Result<Option<BattleBookmark>, Error> {
        let campaign = self.open_campaign()?.campaign;
        let file = campaign.state.waiting.as_ref().and_then(|waiting| campaign.file_of(waiting));
        Ok(file.map(|file| BattleBookmark { file: file.to_string(), ..BattleBookmark::default() }))
    }

    pub(super) fn campaign_step(&mut self, step: CampaignStep, progress: ProgressListener) -> Result<(), Error> {
        self.notices.clear();
        // What is typed for the player may be refused only once the campaign goes on from it.
        let waiting = matches!(step, CampaignStep::TableResult { .. }).then(|| self.waiting()).transpose()?.flatten();
        let names = self.home().map(|(file, _)| file).into_iter().chain(waiting.map(|seat| seat.file.into()));
        let before: Vec<_> = names.filter_map(|name| Some((self.files.read(&name).ok()?, name))).collect();
        self.take_step(step, progress).inspect_err(|_| {
            let changed = before.iter().filter(|(bytes, name)| !self.files.holds(name, bytes));
            changed.for_each(|(bytes, name)| drop(self.files.save(name, bytes, Overwrite::Replace)));
        })
    }

    fn take_step(&mut self, step: CampaignStep, progress: ProgressListener) -> Result<(), Error> {
        let none = CampaignPlan { battles: Some(0), ask_action: true, ..CampaignPlan::default() };
        let set_up = CampaignPlan { set_up: true, ..none.clone() };
        let to_the_end = CampaignPlan { finish: true, ..CampaignPlan::default() };
        let plan = match step {
            CampaignStep::Seed { seed: typed } => {
                read_seed(&typed).map_err(Error::new)?;
                if let Some(BattleHome::Campaign { seed, .. }) = &mut self.bookmark.home {
                    *seed = Some(typed);
                }
                return Ok(());
            }
            CampaignStep::TakeIn => bundle::unpack(&self.files).map(|()| none)?,
            CampaignStep::SetUp => set_up,
            CampaignStep::Command => {
                if self.waiting()?.is_none() {
                    self.advance(&set_up, progress)?;
                }
                return self.waiting()?.map_or(Ok(()), |seat| self.sit(seat, progress));
            }
            CampaignStep::Fight { battles: Some(battles) } => {
                // The battle that waits is one of them.
                CampaignPlan {
                    battles: Some(battles.saturating_sub(self.waiting()?.is_some().into())),
                    finish: true,
                    ..none
                }
            }
            CampaignStep::Fight { battles: None } => to_the_end,
            CampaignStep::TableResult { winner, lost, losses } => {
                self.type_in(|campaign| {
                    campaign.with_result(winner.and_then(|side| SideId::BOTH.get(side).copied()), losses)
                })?;
                if let Some(seat) = self.waiting()?.filter(|_| !lost.is_empty()) {
                    let step = BattleStep::Amend { amendment: Amendment::Remove { units: lost } };
                    BattleSession::open(&self.files, seat, 0, progress)?.step(step, &self.files, progress)?;
                }
                none
            }
            CampaignStep::Act { action, roll } => {
                let action = action.as_deref().map(PoliticalAction::read).transpose().map_err(Error::new)?;
                self.type_in(|campaign| campaign.with_action(action, roll))?;
                CampaignPlan { ask_action: false, ..none }
            }
            CampaignStep::Appoint { realm, commander } => {
                return self.type_in(|campaign| {
                    campaign.with_ruler(&realm, RealmCommander::read(&commander).map_err(Error::new)?)
                });
            }
            CampaignStep::Order { army, order, to } => {
                return self.type_in(|campaign| {
                    campaign.with_orders(&[(army, MapOrder::read(&order).map_err(Error::new)?, to)])
                });
            }
            CampaignStep::March => {
                let holds = war::holds(&self.open_campaign()?);
                (!holds.is_empty()).then(|| self.type_in(|campaign| campaign.with_orders(&holds))).transpose()?;
                CampaignPlan { seasons: Some(1), ..none }
            }
            CampaignStep::FightOthers => {
                while war::is_others_battle(&self.open_campaign()?) {
                    self.take_step(CampaignStep::Fight { battles: Some(1) }, progress)?;
                }
                return Ok(());
            }
            CampaignStep::FinishSeason => CampaignPlan { seasons: Some(1), ..to_the_end },
        };
        self.advance(&plan, progress)
    }

    pub(super) fn campaign_view(&self) -> Option<CampaignScreenView> {
        let campaign = match self.campaign()? {
            Ok(campaign) => campaign,
            Err(error) => {
                let title = error.file.as_ref().map(FileName::stem).unwrap_or_default();
                let standing = "Its sheets have mistakes".to_owned();
                let diagnostics = refusal(&error).problems;
                return Some(CampaignScreenView { title, standing, diagnostics, ..CampaignScreenView::default() });
            }
        };
        let view = campaign.view(None);
        let state = &campaign.campaign.state;
        let fought = campaign.dispatches(false).into_iter().map(|WarNews { name, mut lines, file, .. }| {
            lines.retain(|line| *line != name);
            EngagementView { name, account: lines, file: file.filter(|file| self.files.has(&file.into())) }
        });
        let roll = |army: &str| {
            let units = state.units.iter().filter(|unit| unit.army == army && unit.is_on_roll);
            let units = units.map(|it| {
                let quality = Some(it.quality).filter(|quality| *quality != Default::default());
                let kind = quality.map_or_else(|| it.kind.clone(), |quality| format!("{quality} {}", it.kind));
                [it.name.clone(), kind, it.status_word().to_owned(), it.strength()]
            });
            RosterView { army: army.to_owned(), units: units.collect() }
        };
        let waiting = state.waiting.as_ref().map(|meeting| {
            let battle = campaign.campaign.file_of(meeting).and_then(|file| self.files.battle(file).ok());
            let rules = battle.as_ref().map(|it| (it.standing(), &it.chronicle().latest.scenario.rules));
            NextBattleView {
                name: meeting.name.clone(),
                parties: campaign.waiting_parties().unwrap_or_default(),
                armies: SideId::BOTH.map(|side| meeting.army(side).to_owned()),
                map: rules.map(|(setup, rules)| map(&meeting.name, "", setup, rules, &[], &[])),
                units: rules.map(|(setup, _)| counters(setup)).unwrap_or_default(),
            }
        });
        let next = campaign.campaign.next_meeting();
        let mut to_come = campaign.to_come();
        to_come.retain(|[name, _]| next.as_ref().is_none_or(|next| next.name != *name));
        let mut armies = state.armies();
        armies.cold_sort_by_key(|army| state.map().is_some() && !state.can_fight(army));
        Some(CampaignScreenView {
            standing: campaign.standing(),
            title: view.title.clone(),
            seed: view.seed.to_string(),
            diagnostics: campaign.campaign.warnings.iter().map(|it| diagnostic(it, Severity::Warning)).collect(),
            notices: self.notices.clone(),
            standings: view.standings.clone(),
            armies: armies.into_iter().map(roll).collect(),
            fought: fought.collect(),
            waiting,
            next: next.map(|next| [next.name.clone(), parties(&next)]),
            to_come,
            is_over: view.finished,
            is_fresh: state.meetings().next().is_none() && state.map().is_none_or(|map| map.seasons.is_empty()),
            score: campaign.score_table(),
            politics: war::politics(&campaign.campaign),
            land: war::land(&campaign),
        })
    }
}

fn no_campaign() -> Error {
    Error::new("No campaign is open.")
}

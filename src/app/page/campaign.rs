//! A campaign on the desk, and the results of many battles.

use super::course::{MapView, map};
use super::forms::{CounterView, counters};
use super::reading::{Diagnostic, Severity, diagnostic, refusal};
use super::requests::{Amendment, BattleStep, CampaignStep, Home, Seat};
use super::table::Tabletop;
use super::{Desk, Progress, bundle};
use crate::app::{
    BatchView, Destination, Error, FileName, OpenCampaign, Options, Outputs, Overwrite, Plan, SideId, Store, Worded,
    counted, read_seed,
};
use crate::campaign::Standing;

/// So many battles are fought between one word of progress and the next.
const STRIDE: usize = 10;

view! {
    #[derive(Default)]
    pub struct WarView {
        pub title: String,
        pub standing: String,
        pub seed: String,
        /// While there is an error, nothing below is known.
        pub diagnostics: Vec<Diagnostic>,
        pub notices: Vec<String>,
        pub standings: Vec<Standing>,
        pub armies: Vec<RollView>,
        pub fought: Vec<EngagementView>,
        pub waiting: Option<WaitingView>,
        /// Each battle's name, and who is to meet whom.
        pub to_come: Vec<[String; 2]>,
    }

    pub struct RollView {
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
    pub struct WaitingView {
        pub name: String,
        pub parties: String,
        /// The attacker and the defender.
        pub armies: [String; 2],
        pub map: Option<MapView>,
        pub units: Vec<CounterView>,
    }

    pub struct ManyView {
        pub heading: String,
        pub folder: String,
        pub battles: Vec<EngagementView>,
        pub faults: Vec<String>,
    }
}

pub fn many(heading: String, batch: &BatchView) -> ManyView {
    let battles = batch.battles.iter().map(|battle| {
        let account = [battle.told.clone()].into_iter().chain(battle.problems.iter().map(plain)).collect();
        EngagementView { name: battle.battle.clone(), account, file: Some(battle.output.clone()) }
    });
    let failed = batch
        .failed
        .iter()
        .flat_map(|it| it.problems.iter().map(|problem| format!("{}: {}", it.input, plain(problem))));
    ManyView {
        heading,
        folder: batch.output.clone(),
        battles: battles.collect(),
        faults: failed.chain(batch.warnings.clone()).collect(),
    }
}

fn plain(problem: &crate::app::Problem) -> String {
    let Diagnostic { place, message, .. } = diagnostic(problem, Severity::Warning);
    place.map_or(message.clone(), |place| format!("{place}: {message}"))
}

impl Desk {
    /// `None` if the desk has no campaign.
    pub(super) fn campaign(&self) -> Option<Result<OpenCampaign<'_>, Error>> {
        let Some(Home::Campaign { file, seed }) = &self.bookmark.home else { return None };
        let seed = seed.as_deref().and_then(|seed| read_seed(seed).ok());
        let options = Options { seed, fresh_seed: self.bookmark.fresh_seed.into(), ..Options::default() };
        Some(OpenCampaign::open(&self.files, &file.into(), &options))
    }

    fn open_campaign(&self) -> Result<OpenCampaign<'_>, Error> {
        self.campaign().ok_or_else(|| Error::new("No campaign is open."))?
    }

    /// Gives whether anything happened.
    fn advance(&mut self, plan: &Plan) -> Result<bool, Error> {
        let mut campaign = self.open_campaign()?;
        let (known, saved) =
            (campaign.warnings()?.len(), campaign.advance(plan, &Destination::InPlace, &Outputs::default())?);
        let notices: Vec<String> = campaign.warnings()?[known..].iter().map(plain).collect();
        self.notices.extend(notices);
        Ok(saved.is_some())
    }

    /// The workbook of the battle that waits.
    fn waiting(&self) -> Result<Option<Seat>, Error> {
        let file = self.open_campaign()?.view(None).waiting.and_then(|waiting| waiting.file);
        Ok(file.map(|file| Seat { file, ..Seat::default() }))
    }

    pub(super) fn campaign_step(&mut self, step: CampaignStep, progress: Progress) -> Result<(), Error> {
        self.notices.clear();
        let (none, set_up) = (Plan { battles: Some(0), ..Plan::default() }, Plan { set_up: true, ..Plan::default() });
        match step {
            CampaignStep::Seed { seed: typed } => {
                read_seed(&typed).map_err(Error::new)?;
                if let Some(Home::Campaign { seed, .. }) = &mut self.bookmark.home {
                    *seed = Some(typed);
                }
            }
            CampaignStep::TakeIn => drop(bundle::unpack(&self.files).and_then(|()| self.advance(&none))?),
            CampaignStep::SetUp => drop(self.advance(&set_up)?),
            CampaignStep::Command => {
                if self.waiting()?.is_none() {
                    self.advance(&set_up)?;
                }
                self.waiting()?.map(|seat| self.sit(seat, progress)).transpose()?;
            }
            CampaignStep::Fight { battles: Some(battles) } => {
                // The battle that waits is one of them.
                let battles = battles.saturating_sub(self.waiting()?.is_some().into());
                self.advance(&Plan { battles: Some(battles), finish: true, ..Plan::default() })?;
            }
            CampaignStep::Fight { battles: None } => {
                let (all, mut finish) = (self.open_campaign()?.view(None).remaining.len() as u64, true);
                for done in (0..).step_by(STRIDE) {
                    progress("Fighting the campaign", Some([all.min(done), all]));
                    if !self.advance(&Plan { battles: Some(STRIDE), finish, ..Plan::default() })? {
                        break;
                    }
                    finish = false;
                }
            }
            CampaignStep::TableResult { winner, lost } => {
                let seat = self.waiting()?.ok_or_else(|| Error::new("No battle is waiting for a result."))?;
                let typed = self
                    .open_campaign()?
                    .campaign
                    .with_winner(winner.and_then(|side| SideId::BOTH.get(side).copied()))?;
                if !lost.is_empty() {
                    let step = BattleStep::Amend { amendment: Amendment::Remove { units: lost } };
                    Tabletop::open(&self.files, seat, 0, progress)?.step(step, &self.files, progress)?;
                }
                self.files.save(&self.name()?, &typed, Overwrite::Replace)?;
                self.advance(&none)?;
            }
        }
        Ok(())
    }

    pub(super) fn campaign_view(&self) -> Option<WarView> {
        let campaign = match self.campaign()? {
            Ok(campaign) => campaign,
            Err(error) => {
                let title = error.file.as_ref().map(FileName::stem).unwrap_or_default();
                let (standing, diagnostics) = ("Its sheets have mistakes".to_owned(), refusal(&error).problems);
                return Some(WarView { title, standing, diagnostics, ..WarView::default() });
            }
        };
        let (view, state) = (campaign.view(None), &campaign.campaign.state);
        let fought = view.battles.iter().zip(campaign.accounts()).map(|(battle, account)| {
            let file = battle.file.clone().filter(|file| self.files.has(&file.into()));
            EngagementView { name: battle.battle.clone(), account, file }
        });
        let roll = |army: &str| {
            let units = state.units.iter().filter(|unit| unit.army == army && unit.row.is_some());
            let units = units.map(|it| [it.name.clone(), it.kind.clone(), it.status.word().to_owned(), it.strength()]);
            RollView { army: army.to_owned(), units: units.collect() }
        };
        let waiting = state.waiting.as_ref().map(|meeting| {
            let battle = meeting.file.as_ref().and_then(|file| self.files.battle(file).ok());
            let rules = battle.as_ref().map(|it| (it.standing(), &it.chronicle().latest.scenario.rules));
            WaitingView {
                name: meeting.name.clone(),
                parties: campaign.waiting_parties().unwrap_or_default(),
                armies: SideId::BOTH.map(|side| meeting.army(side).to_owned()),
                map: rules.map(|(setup, rules)| map(&meeting.name, "", setup, rules, &[], &[])),
                units: rules.map(|(setup, _)| counters(setup)).unwrap_or_default(),
            }
        });
        let (done, all) = (view.battles.len() as u64, (view.battles.len() + view.remaining.len()) as u64);
        Some(WarView {
            standing: match campaign.leader().filter(|_| view.finished) {
                Some(leader) => format!("{leader} comes out on top, after {}", counted(done, "battle")),
                None => format!("{done} of {} fought", counted(all, "battle")),
            },
            title: view.title.clone(),
            seed: view.seed.to_string(),
            diagnostics: campaign.campaign.warnings.iter().map(|it| diagnostic(it, Severity::Warning)).collect(),
            notices: self.notices.clone(),
            standings: view.standings.clone(),
            armies: state.armies().into_iter().map(roll).collect(),
            fought: fought.collect(),
            waiting,
            to_come: campaign.to_come(),
        })
    }
}

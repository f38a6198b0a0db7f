//! The steps that the player takes in a campaign.

use super::battle_session::BattleSession;
use super::reading::in_one_line;
use super::requests::{Amendment, BattleBookmark, BattleHome, BattleStep, CampaignStep};
use super::{PageSession, ProgressListener, bundle, war};
use crate::app::odds::OddsJob;
use crate::app::{
    BattleOptions, CampaignPlan, Destination, Error, ExtraOutputs, FileName, OpenCampaign, Overwrite, SideId, Store,
    Worded, read_seed,
};
use crate::campaign::CampaignWriter;
use crate::campaign::war::map::{MapOrder, RealmCommander};
use crate::campaign::war::politics::PoliticalAction;

impl PageSession {
    /// The campaign's workbook, and what the player has said of it. `None` if the session has no campaign.
    fn home(&self) -> Option<(FileName, BattleOptions)> {
        let Some(BattleHome::Campaign { file, seed }) = &self.bookmark.home else { return None };
        let seed = seed.as_deref().and_then(|seed| read_seed(seed).ok());
        let options = BattleOptions { seed, fresh_seed: self.bookmark.fresh_seed.into(), ..BattleOptions::default() };
        Some((file.into(), options))
    }

    pub(super) fn campaign(&self) -> Option<Result<OpenCampaign<'_>, Error>> {
        self.home().map(|(file, options)| OpenCampaign::open(&self.files, &file, &options))
    }

    pub(super) fn open_campaign(&self) -> Result<OpenCampaign<'_>, Error> {
        self.campaign().ok_or_else(no_campaign)?
    }

    pub(super) fn campaign_odds(&self) -> Result<OddsJob, Error> {
        let (file, options) = self.home().ok_or_else(no_campaign)?;
        OddsJob::of_campaign(&self.files, &file, &options, None, None)
    }

    fn advance(&mut self, plan: &CampaignPlan, progress: ProgressListener) -> Result<(), Error> {
        let mut campaign = self.open_campaign()?;
        let outputs = ExtraOutputs::default();
        let earlier_warnings = campaign.warnings()?.len();
        let mut run = campaign.begin(plan, &Destination::InPlace, &outputs)?;
        let mut done = 0;
        while let more @ 1.. = run.step() {
            done += more;
            progress("Fighting the campaign", Some([done, run.size()]));
        }
        run.save()?;
        let notices: Vec<String> = campaign.warnings()?[earlier_warnings..].iter().map(in_one_line).collect();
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
        Ok(file.map(|file| BattleBookmark::of_file(file.to_string())))
    }

    /// What is typed for the player may be refused only once the campaign goes on from it, so a step that fails has its
    /// workbooks put back.
    pub(super) fn campaign_step(&mut self, step: CampaignStep, progress: ProgressListener) -> Result<(), Error> {
        self.notices.clear();
        let mut originals = Vec::new();
        for name in self.workbooks_typed_in(&step)? {
            if let Ok(bytes) = self.files.read(&name) {
                originals.push((name, bytes));
            }
        }

        let outcome = self.take_step(step, progress);
        if outcome.is_err() {
            for (name, bytes) in &originals {
                if !self.files.holds(name, bytes) {
                    // The step's own error is the one to tell.
                    let _ = self.files.save(name, bytes, Overwrite::Replace);
                }
            }
        }
        outcome
    }

    fn workbooks_typed_in(&self, step: &CampaignStep) -> Result<Vec<FileName>, Error> {
        let mut names = Vec::new();
        if let Some((file, _)) = self.home() {
            names.push(file);
        }
        if matches!(step, CampaignStep::TableResult { .. })
            && let Some(battle) = self.waiting()?
        {
            names.push(battle.file_name());
        }
        Ok(names)
    }

    fn take_step(&mut self, step: CampaignStep, progress: ProgressListener) -> Result<(), Error> {
        let no_battles = CampaignPlan { battles: Some(0), ask_action: true, ..CampaignPlan::default() };
        let set_up = CampaignPlan { set_up: true, ..no_battles.clone() };
        let to_the_end = CampaignPlan { finish: true, ..CampaignPlan::default() };
        match step {
            CampaignStep::Seed { seed: typed } => {
                read_seed(&typed).map_err(Error::new)?;
                if let Some(BattleHome::Campaign { seed, .. }) = &mut self.bookmark.home {
                    *seed = Some(typed);
                }
                Ok(())
            }
            CampaignStep::TakeIn => {
                bundle::unpack(&self.files)?;
                self.advance(&no_battles, progress)
            }
            CampaignStep::SetUp => self.advance(&set_up, progress),
            CampaignStep::Command => {
                if self.waiting()?.is_none() {
                    self.advance(&set_up, progress)?;
                }
                if let Some(battle) = self.waiting()? {
                    self.open_battle(battle, progress)?;
                }
                Ok(())
            }
            CampaignStep::Fight { battles: Some(battles) } => {
                // The battle that waits is one of them.
                let new_battles = if self.waiting()?.is_some() { battles.saturating_sub(1) } else { battles };
                self.advance(&CampaignPlan { battles: Some(new_battles), finish: true, ..no_battles }, progress)
            }
            CampaignStep::Fight { battles: None } => self.advance(&to_the_end, progress),
            CampaignStep::TableResult { winner, lost, losses } => {
                let winner = winner.and_then(|side| SideId::BOTH.get(side).copied());
                self.type_in(|campaign| campaign.with_result(winner, losses))?;
                self.remove_from_waiting_battle(lost, progress)?;
                self.advance(&no_battles, progress)
            }
            CampaignStep::Act { action, roll } => {
                let action = action.as_deref().map(PoliticalAction::read).transpose().map_err(Error::new)?;
                self.type_in(|campaign| campaign.with_action(action, roll))?;
                self.advance(&CampaignPlan { ask_action: false, ..no_battles }, progress)
            }
            CampaignStep::Appoint { realm, commander } => self.type_in(|campaign| {
                campaign.with_realm_commander(&realm, RealmCommander::read(&commander).map_err(Error::new)?)
            }),
            CampaignStep::Order { army, order, to } => self
                .type_in(|campaign| campaign.with_orders(&[(army, MapOrder::read(&order).map_err(Error::new)?, to)])),
            CampaignStep::March => {
                let holds = war::holds(&self.open_campaign()?);
                if !holds.is_empty() {
                    self.type_in(|campaign| campaign.with_orders(&holds))?;
                }
                self.advance(&CampaignPlan { seasons: Some(1), ..no_battles }, progress)
            }
            CampaignStep::FightOthers => {
                while war::is_others_battle(&self.open_campaign()?) {
                    self.take_step(CampaignStep::Fight { battles: Some(1) }, progress)?;
                }
                Ok(())
            }
            CampaignStep::FinishSeason => self.advance(&CampaignPlan { seasons: Some(1), ..to_the_end }, progress),
        }
    }

    fn remove_from_waiting_battle(&self, units: Vec<usize>, progress: ProgressListener) -> Result<(), Error> {
        let Some(battle) = self.waiting()? else { return Ok(()) };
        if units.is_empty() {
            return Ok(());
        }
        let mut session = BattleSession::open(&self.files, battle, 0, progress)?;
        session.step(BattleStep::Amend { amendment: Amendment::Remove { units } }, &self.files, progress)
    }
}

fn no_campaign() -> Error {
    Error::new("No campaign is open.")
}

//! The steps that the player takes in a campaign.

use super::battle_session::{BattleSession, CountedBattle};
use super::reading::in_one_line;
use super::requests::{BattleBookmark, BattleHome, CampaignStep};
use super::steps::Undoing;
use super::{PageSession, ProgressListener, refusals, war};
use crate::app::odds::OddsJob;
use crate::app::{
    BattleOptions, CampaignPlan, Destination, Error, ExtraOutputs, FileName, OpenCampaign, Overwrite, SideId, Store,
    Worded, counted, read_seed,
};
use crate::campaign::war::map::{MapOrder, RealmCommander};
use crate::campaign::war::politics::PoliticalAction;
use crate::campaign::{CampaignWriter, FoughtBy};
use crate::xlsx::Book;

impl PageSession {
    /// The campaign's workbook, and what the player has said of it.
    pub(super) fn home(&self) -> Result<(FileName, BattleOptions), Error> {
        let Some(BattleHome::Campaign { file, seed }) = &self.bookmark.home else {
            return Err(Error::new("No campaign is open."));
        };
        let seed = seed.as_deref().and_then(|seed| read_seed(seed).ok());
        let options = BattleOptions { seed, fresh_seed: self.bookmark.fresh_seed.into(), ..BattleOptions::default() };
        Ok((file.into(), options))
    }

    /// `None` if the session has no campaign.
    pub(super) fn campaign(&self) -> Option<Result<OpenCampaign<'_>, Error>> {
        self.home().is_ok().then(|| self.open_campaign())
    }

    pub(super) fn open_campaign(&self) -> Result<OpenCampaign<'_>, Error> {
        let (file, options) = self.home()?;
        OpenCampaign::open(&self.files, &file, &options)
    }

    pub(super) fn campaign_odds(&self) -> Result<OddsJob, Error> {
        let (file, options) = self.home()?;
        OddsJob::of_campaign(&self.files, &file, &options, None, None)
    }

    /// How the campaign counted the battle in this workbook, if it has.
    pub(super) fn counted_battle(&self, file: &FileName) -> Option<CountedBattle> {
        let campaign = self.open_campaign().ok()?.campaign;
        let is_its_file = |other: &FileName| self.files.whole(other) == self.files.whole(file);
        let battles = &campaign.state.battles;
        let fought = battles.iter().find(|fought| campaign.file_of(&fought.meeting).is_some_and(is_its_file))?;
        if fought.fought_by != FoughtBy::OnTheTable {
            return Some(CountedBattle::FoughtOut);
        }
        let lost = fought.meeting.parts.iter().filter(|part| part.is_lost());
        Some(CountedBattle::OnTheTable {
            verdict: fought.winner_name().map_or("A draw".to_owned(), |winner| format!("Victory for {winner}")),
            lost: lost.map(|part| (part.flag.clone(), part.name.clone())).collect(),
        })
    }

    /// Counts the battle that waits, if it has been decided.
    pub(super) fn take_in(&mut self, progress: ProgressListener) -> Result<(), Error> {
        self.advance(&no_battles(), progress)
    }

    pub(super) fn advance(&mut self, plan: &CampaignPlan, progress: ProgressListener) -> Result<(), Error> {
        let mut campaign = self.open_campaign()?;
        let outputs = ExtraOutputs::default();
        let earlier_warnings = campaign.warnings()?.len();
        let mut run = campaign.begin(plan, &Destination::InPlace, &outputs)?;
        let mut done = 0;
        while let more @ 1.. = run.step() {
            done += more;
            progress("Fighting the campaign", Some([done, run.size()]));
        }
        let saved = run.save()?;
        let notices: Vec<String> = campaign.warnings()?[earlier_warnings..].iter().map(in_one_line).collect();
        self.notices.extend(notices);
        // Its Record now has any seed that was typed.
        if saved.is_some() {
            self.set_seed(None);
        }
        Ok(())
    }

    pub(super) fn set_seed(&mut self, typed: Option<String>) {
        if let Some(BattleHome::Campaign { seed, .. }) = &mut self.bookmark.home {
            *seed = typed;
        }
    }

    /// Changes cells of the campaign's workbook, as the player would in a spreadsheet.
    fn type_in(&self, typing: impl FnOnce(&CampaignWriter) -> Result<Vec<u8>, Error>) -> Result<(), Error> {
        let campaign = self.open_campaign()?.campaign;
        self.files.save(&campaign.path, &typing(&campaign.writer())?, Overwrite::Replace)?;
        self.open_campaign().map(drop)
    }

    /// The workbook of the battle that waits.
    fn waiting(&self) -> Result<Option<BattleBookmark>, Error> {
        let file = self.open_campaign()?.campaign.waiting_file();
        Ok(file.map(|file| BattleBookmark::of_file(file.to_string())))
    }

    pub(super) fn campaign_step(&mut self, step: CampaignStep, progress: ProgressListener) -> Result<Undoing, Error> {
        self.notices.clear();
        match step {
            CampaignStep::Seed { .. } | CampaignStep::Appoint { .. } | CampaignStep::Order { .. } => {
                self.step_or_restore(step, progress).map_err(refusals::without_cells)?;
                return Ok(Undoing::Unchanged);
            }
            CampaignStep::Table { .. } | CampaignStep::Map { .. } | CampaignStep::Army { .. } => {
                self.step_or_restore(step, progress)?;
                return Ok(Undoing::of_change());
            }
            CampaignStep::SetUp => {
                self.step_or_restore(step, progress)?;
                return Ok(Undoing::Unchanged);
            }
            _ => {}
        }

        let before = CampaignReach::of(&self.open_campaign()?);
        let is_typed = matches!(step, CampaignStep::TableResult { .. } | CampaignStep::Act { .. });
        let outcome = self.step_or_restore(step, progress);
        if is_typed {
            outcome.map_err(refusals::without_cells)?
        } else {
            outcome?
        }
        Ok(Undoing::of_campaign(&before.and_since(&self.open_campaign()?)))
    }

    /// What is typed for the player may be refused only once the campaign goes on from it, so a step that fails has its
    /// workbooks put back.
    fn step_or_restore(&mut self, step: CampaignStep, progress: ProgressListener) -> Result<(), Error> {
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
        let mut names = vec![self.home()?.0];
        if matches!(step, CampaignStep::TableResult { .. })
            && let Some(battle) = self.waiting()?
        {
            names.push(battle.file_name());
        }
        Ok(names)
    }

    fn take_step(&mut self, step: CampaignStep, progress: ProgressListener) -> Result<(), Error> {
        let no_battles = no_battles();
        let set_up = CampaignPlan { set_up: true, ..no_battles.clone() };
        let to_the_end = CampaignPlan { finish: true, ..CampaignPlan::default() };
        match step {
            CampaignStep::Seed { seed } if seed.trim().is_empty() => {
                self.set_seed(None);
                // One that was typed before a download is on the Rules sheet.
                if self.open_campaign()?.view(None).seed != u64::from(self.bookmark.fresh_seed) {
                    let (name, _) = self.home()?;
                    let cleared = Book::from_bytes(self.files.read(&name)?)?.with_seed("")?;
                    self.files.save(&name, &cleared, Overwrite::Replace)?;
                }
                Ok(())
            }
            CampaignStep::Seed { seed } => {
                self.set_seed(Some(read_seed(&seed).map_err(Error::new)?.to_string()));
                Ok(())
            }
            CampaignStep::Table { edit } => self.edit_campaign_table(&edit),
            CampaignStep::Map { edit } => self.edit_map(&edit),
            CampaignStep::Army { edit } => self.edit_army(&edit),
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
                self.remove_from_waiting_battle(&lost)?;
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

    fn remove_from_waiting_battle(&self, units: &[usize]) -> Result<(), Error> {
        let Some(battle) = self.waiting()? else { return Ok(()) };
        if units.is_empty() {
            return Ok(());
        }
        let name = battle.file_name();
        let session = BattleSession::read(self.files.read(&name)?, battle, 0)?;
        self.files.save(&name, &session.without_units(units)?, Overwrite::Replace)?;
        Ok(())
    }
}

fn no_battles() -> CampaignPlan {
    CampaignPlan { battles: Some(0), ask_action: true, ..CampaignPlan::default() }
}

/// How far a campaign has got.
struct CampaignReach {
    battles: usize,
    seasons_begun: usize,
}

impl CampaignReach {
    fn of(open: &OpenCampaign) -> Self {
        let state = &open.campaign.state;
        Self { battles: state.battles.len(), seasons_begun: state.map().map_or(0, |map| map.seasons.len()) }
    }

    /// A name for what has happened between this and the campaign as it is now.
    fn and_since(&self, open: &OpenCampaign) -> String {
        let state = &open.campaign.state;
        let now = Self::of(open);
        let seasons = now.seasons_begun.saturating_sub(self.seasons_begun);
        let battles = state.battles.get(self.battles..).unwrap_or_default();
        match (seasons, battles, &state.waiting) {
            (1, _, _) => open.campaign.setup.settings.season_name(now.seasons_begun),
            (2.., _, _) => format!("the last {}", counted(seasons as u64, "season")),
            (0, [], Some(waiting)) => waiting.name.clone(),
            (0, [], None) => "the last step".to_owned(),
            (0, [only], _) => only.meeting.name.clone(),
            (0, several, _) => format!("the last {}", counted(several.len() as u64, "battle")),
        }
    }
}

//! What the page runs: requests in, views out. The page holds no rules, and no wording of them.
//!
//! All that must outlive a reload is the files of the [`PageSession`] and its [`Bookmark`]. After each change the battle
//! is saved among those files, as the program would save it, so another session can take it up at the same prompt.

mod amending;
mod batch;
mod battle_session;
mod bundle;
mod campaign;
mod campaign_view;
mod course;
mod doubts;
mod forms;
mod house_rules;
mod odds;
mod prompt;
mod reading;
mod requests;
mod sheet;
mod start;
#[cfg(test)]
mod tests;
mod war;

use battle_session::BattleSession;
use requests::{BattleBookmark, BattleHome, Bookmark, SessionView};
pub use requests::{Reply, Request};

use super::odds::OddsJob;
use super::{
    Alone, Error, FileName, MemoryStore, OpenCampaign, Overwrite, Store, Verification, WriteUp, WriteUpOptions,
};
use crate::problem::Problem;
use crate::words::Worded;

/// Told what is being done, and how much of it is, if that is known.
pub type ProgressListener<'p> = &'p mut dyn FnMut(&str, Option<[u64; 2]>);

#[derive(Default)]
pub struct PageSession {
    pub files: MemoryStore,
    /// Files for the player that go with the last reply.
    pub handed: Vec<(String, Vec<u8>)>,
    bookmark: Bookmark,
    battle: Option<BattleSession>,
    odds: Option<OddsJob>,
    batch: Option<batch::BatchScreenView>,
    /// What the last step of a campaign had to say.
    notices: Vec<String>,
}

impl PageSession {
    /// A request that is refused changes nothing.
    pub fn answer(&mut self, request: Request, progress: ProgressListener) -> Reply {
        self.handed.clear();
        self.carry_out(request, progress).unwrap_or_else(|error| Reply::Refused { why: reading::refusal(&error) })
    }

    fn carry_out(&mut self, request: Request, progress: ProgressListener) -> Result<Reply, Error> {
        match request {
            // These change nothing, and each has a reply of its own.
            Request::Samples => return Ok(Reply::Samples { samples: start::samples()? }),
            Request::Sheet { name } => {
                return Ok(Reply::Sheet { sheet: sheet::view(self.battle_session()?, name.as_deref())? });
            }
            Request::Turn { turn } => {
                return Ok(Reply::Turn { moment: course::after(self.battle_session()?.battle()?, turn) });
            }
            Request::Season { number } => {
                return Ok(Reply::Season { svg: war::season(&self.open_campaign()?, number)? });
            }
            Request::Forms => return Ok(Reply::Forms { forms: forms::view(self.battle_session()?) }),
            Request::Hint => return Ok(Reply::Hint { choice: self.battle_session()?.hint() }),
            Request::Verify => return self.verify(),
            Request::Odds { question } => {
                self.odds = Some(match &self.battle {
                    Some(session) => odds::job(&question, session)?,
                    None => self.campaign_odds()?,
                });
                return self.carry_out(Request::MoreOdds { runs: 1 }, progress);
            }
            Request::MoreOdds { runs } => {
                let job = self.odds.as_mut().ok_or_else(|| Error::new("No odds have been asked for."))?;
                return Ok(Reply::Odds { odds: odds::step(job, runs, &mut self.handed)? });
            }
            Request::WriteUp { style } => return self.write_up(style, progress),
            Request::Workbook => return self.hand_workbook(),
            Request::Zip { folder } => return self.hand_zip(folder),

            // These are answered with a new view of the whole session.
            Request::Take { seed } => self.take(seed, progress)?,
            Request::New { sample, seed } => {
                let (name, bytes) = start::workbook(&sample)?;
                self.files.save(&name, &bytes, Overwrite::Replace)?;
                self.take(seed, progress)?;
            }
            Request::Resume { bookmark } => self.resume(bookmark, progress)?,
            Request::Visit { file } => self.open_battle(BattleBookmark::of_file(file), progress)?,
            Request::Leave => self.leave()?,
            Request::Campaign { step } => self.campaign_step(step, progress)?,
            Request::Battle { step } => {
                let session = self.battle.as_mut().ok_or_else(no_battle)?;
                session.step(step, &self.files, progress)?;
            }
        }
        self.bookmark.battle = self.battle.as_ref().map(|session| session.bookmark.clone());
        Ok(Reply::View { view: Box::new(self.view()) })
    }

    fn battle_session(&mut self) -> Result<&mut BattleSession, Error> {
        self.battle.as_mut().ok_or_else(no_battle)
    }

    /// Finds out what the files are: a battle, a campaign with its battles, or many battles.
    fn take(&mut self, seed: u32, progress: ProgressListener) -> Result<(), Error> {
        bundle::unpack(&self.files)?;
        let names: Vec<FileName> = self.files.contents().keys().map(FileName::from).collect();
        let mut bookmark = Bookmark { fresh_seed: seed, ..Bookmark::default() };
        if let Some(name) = self.furthest_campaign(&names) {
            bookmark.home = Some(BattleHome::Campaign { file: name.to_string(), seed: None });
        } else if let [only] = &names[..] {
            bookmark.battle = Some(BattleBookmark::of_file(only.to_string()));
        } else {
            bookmark.home = Some(BattleHome::Many { folder: self.free_results_folder() });
        }
        self.resume(bookmark, progress)
    }

    /// Of the files that hold a campaign, the one whose name tells of the most battles.
    fn furthest_campaign<'n>(&self, names: &'n [FileName]) -> Option<&'n FileName> {
        let campaigns =
            names.iter().filter(|name| !name.is_litter() && self.files.read(name).is_ok_and(OpenCampaign::is_campaign));
        campaigns.max_by_key(|name| {
            let battles = name.numbered(crate::file_name::BATTLE).map(|(_, number)| number);
            (name.is_workbook(), battles)
        })
    }

    fn free_results_folder(&self) -> String {
        let mut folder = "fought".to_owned();
        let mut copy = 1;
        while self.files.has(&FileName::from(&folder)) {
            copy += 1;
            folder = format!("fought-{copy}");
        }
        folder
    }

    fn resume(&mut self, bookmark: Bookmark, progress: ProgressListener) -> Result<(), Error> {
        self.bookmark = bookmark.clone();
        if let Some(BattleHome::Many { folder }) = &bookmark.home {
            self.batch = Some(batch::fight(&self.files, &folder.into(), bookmark.fresh_seed, progress)?);
        }
        if let Some(battle) = bookmark.battle {
            self.open_battle(battle, progress)?;
        }
        Ok(())
    }

    fn open_battle(&mut self, bookmark: BattleBookmark, progress: ProgressListener) -> Result<(), Error> {
        self.battle = Some(BattleSession::open(&self.files, bookmark, self.bookmark.fresh_seed, progress)?);
        Ok(())
    }

    /// Goes back from a battle. A campaign takes it in, if it has been decided.
    fn leave(&mut self) -> Result<(), Error> {
        let is_awaited = matches!(self.campaign(), Some(Ok(campaign)) if campaign.waiting_parties().is_some());
        if is_awaited {
            self.campaign_step(requests::CampaignStep::TakeIn, &mut |_, _| ())?;
        }
        self.battle = None;
        Ok(())
    }

    fn view(&mut self) -> SessionView {
        let campaign = self.campaign().map(|opened| match opened {
            Ok(open) => campaign_view::view(&open, &self.files, &self.notices),
            Err(error) => campaign_view::of_mistakes(&error),
        });
        let battle = self.battle.as_mut().map(BattleSession::view);

        let title = match (&campaign, &self.batch, &battle) {
            (Some(campaign), _, _) => campaign.title.clone(),
            (None, Some(batch), _) => batch.heading.clone(),
            (None, None, Some(battle)) => battle.title.clone(),
            (None, None, None) => String::new(),
        };
        let standing = match (&campaign, &battle) {
            (Some(campaign), _) => campaign.standing.clone(),
            (None, Some(battle)) => battle.standing.clone(),
            (None, None) => String::new(),
        };
        SessionView { bookmark: self.bookmark.clone(), title, standing, battle, campaign, many: self.batch.clone() }
    }

    fn verify(&mut self) -> Result<Reply, Error> {
        let name = self.battle_session()?.bookmark.file_name();
        let Verification { verified, account, .. } = Verification::of(self.files.read(&name)?, &name)?;
        Ok(Reply::Verified { verified, account })
    }

    fn write_up(&mut self, style: requests::WriteUpStyle, progress: ProgressListener) -> Result<Reply, Error> {
        progress("Weighing each turn's chances, and drawing the maps", None);
        let options = WriteUpOptions {
            format: super::Format::read(&style.format).map_err(Error::new)?,
            voice: super::Voice::read(&style.voice),
            dice_notes: style.dice_notes,
            every_turn: style.every_turn,
            image_base: Some(style.image_base).filter(|base| !base.trim().is_empty()),
            ..WriteUpOptions::default()
        };
        let name = self.workbook_name()?;
        let folder = name.beside(&format!("{}-report", name.stem()));
        let write_up = WriteUp { folder: folder.clone(), options, overwrite: Overwrite::Replace };
        let written = match &self.battle {
            Some(session) => write_up.of_battle(session.battle()?, &self.files, &Alone)?,
            None => write_up.of_campaign(&self.open_campaign()?, &Alone, false)?,
        };

        let text = String::from_utf8_lossy(&self.files.read(&write_up.name())?).into_owned();
        for picture in &written.pictures {
            self.handed.push((picture.clone(), self.files.read(&folder.join(picture))?));
        }
        let warnings = written.warnings.iter().map(|it| reading::diagnostic(it, reading::Severity::Warning)).collect();
        Ok(Reply::WriteUp { text, folder: folder.to_string(), warnings, voices: written.voices })
    }

    /// The workbook that is in hand: the battle's, or else the campaign's.
    fn workbook_name(&self) -> Result<FileName, Error> {
        match (&self.battle, &self.bookmark.home) {
            (Some(session), _) => Ok(session.bookmark.file_name()),
            (None, Some(BattleHome::Campaign { file, .. })) => Ok(file.into()),
            _ => Err(no_battle()),
        }
    }

    fn hand_workbook(&mut self) -> Result<Reply, Error> {
        let name = self.workbook_name()?;
        let download_name = match (&self.battle, self.campaign()) {
            (Some(session), _) => session.usual_name(),
            (None, Some(Ok(campaign))) if campaign.fought_before > 0 => {
                name.labelled(crate::file_name::BATTLE, campaign.fought_before)
            }
            _ => name.clone(),
        };
        self.handed.push((download_name.last(), self.files.read(&name)?));
        Ok(Reply::Handed)
    }

    fn hand_zip(&mut self, folder: Option<String>) -> Result<Reply, Error> {
        let name = match &folder {
            Some(folder) => FileName::from(folder).last(),
            None => self.workbook_name()?.stem(),
        };
        self.handed.push((format!("{name}.zip"), bundle::pack(&self.files, folder.as_deref())?));
        Ok(Reply::Handed)
    }
}

fn no_battle() -> Error {
    Problem::general("No battle is open.").into()
}

//! What the page runs: requests in, views out. The page holds no rules, and no wording of them.
//!
//! All that must outlive a reload is the files of the [`PageSession`] and its [`Bookmark`]. After each change the battle
//! is saved among those files, as the program would save it, so another session can take it up at the same prompt.

/// Declares what the page sends. A view may carry such a thing, for the page to send back.
macro_rules! asked {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        $item
    )*};
}

mod amending;
mod batch;
mod battle_session;
mod bundle;
mod campaign;
mod campaign_view;
mod copies;
mod course;
mod doubts;
mod downloads;
mod editing;
mod forms;
mod mail;
mod odds;
mod prompt;
mod reading;
mod refusals;
mod requests;
mod sentences;
mod sheet;
mod start;
mod steps;
mod tables;
#[cfg(test)]
mod tests;
mod war;
mod war_editor;
mod writing;

use battle_session::BattleSession;
use mail::BriefView;
use requests::{BattleBookmark, BattleHome, Bookmark, SessionView};
pub use requests::{Reply, Request};
use steps::{Consent, Interruption, Undoing};

use super::odds::OddsJob;
use super::{Error, FileName, MemoryStore, Overwrite, Separator, Store, Verification};
use crate::problem::Problem;
pub use crate::report::{TextOutline, Typeface};
use crate::words::listed;

/// Told what is being done, and how much of it is, if that is known.
pub type ProgressListener<'p> = &'p mut dyn FnMut(&str, Option<[u64; 2]>);

#[derive(Default)]
pub struct PageSession {
    pub files: MemoryStore,
    /// Files that come with the next request, and are not the session's unless it takes them.
    pub brought: MemoryStore,
    /// Files for the player that go with the last reply.
    pub handed: Vec<downloads::HandedFile>,
    bookmark: Bookmark,
    battle: Option<BattleSession>,
    odds: Option<OddsJob>,
    written: Option<writing::LastWriteUp>,
    batch: Option<batch::BatchScreenView>,
    /// What the last step of a campaign had to say.
    notices: Vec<String>,
}

impl PageSession {
    /// A request that is refused, or met with a question, changes nothing.
    pub fn answer(&mut self, request: Request, progress: ProgressListener) -> Reply {
        self.handed.clear();
        let outcome = self.carry_out(request, None, progress);
        self.brought = MemoryStore::default();
        match outcome {
            Ok(reply) => reply,
            Err(Interruption::Refused(error)) => Reply::Refused { why: reading::refusal(&error) },
            Err(Interruption::Unconfirmed(confirmation)) => Reply::Unconfirmed { confirmation },
        }
    }

    fn carry_out(
        &mut self,
        request: Request,
        consent: Consent,
        progress: ProgressListener,
    ) -> Result<Reply, Interruption> {
        let mut undoing = Undoing::Unchanged;
        match request {
            Request::Confirmed { request, choice } => return self.carry_out(*request, Some(choice), progress),

            // These change nothing, and each has a reply of its own.
            Request::Samples => {
                return Ok(Reply::Samples { samples: start::samples()?, choices: super::NewBattle::choices()? });
            }
            Request::Preview { battle } => return Ok(start::preview(&battle)),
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
            Request::Table { name } => return Ok(Reply::Table { table: self.table(name.as_deref())? }),
            Request::Editor => {
                let editor = self.battle_session()?.as_saved(editing::view)?;
                return Ok(Reply::Editor { editor: editor.map(Box::new) });
            }
            Request::Sentence { sentence } => {
                return Ok(Reply::Sentence {
                    form: self.battle_session()?.as_saved(|session| sentence.form(session))?,
                });
            }
            Request::WarDraft => return Ok(Reply::WarDraft { war: Box::new(self.war_draft()?) }),
            Request::Umpire => return Ok(Reply::Umpire { umpire: self.umpire_view()? }),
            Request::AreReplies => return Ok(Reply::AreReplies { are: self.are_replies() }),
            Request::Briefs => return Ok(self.hand(self.zip_of_briefs(progress)?)),
            Request::Hint => return Ok(Reply::Hint { choice: self.battle_session()?.hint() }),
            Request::Verify => return Ok(self.verify()?),
            Request::Odds { question } => {
                self.odds = Some(match &mut self.battle {
                    Some(session) => odds::job(&question, session)?,
                    None => self.campaign_odds()?,
                });
                return self.carry_out(Request::MoreOdds { runs: 1 }, None, progress);
            }
            Request::MoreOdds { runs } => {
                let job = self.odds.as_mut().ok_or_else(|| Error::new("No odds have been asked for."))?;
                return Ok(Reply::Odds { odds: odds::step(job, runs, &mut self.handed)? });
            }
            Request::WriteUp { style, instalment } => return Ok(self.write_up(style, instalment, progress)?),
            Request::Post { post } => return Ok(self.post(&post)?),
            Request::PostZip { post } => return Ok(self.hand(self.zip_of_post(&post)?)),
            Request::Download { semicolons } => {
                let file = self.download_all(separator(semicolons), progress)?;
                return Ok(self.hand(file));
            }
            Request::Workbook => {
                let file = self.battle_session()?.download()?;
                return Ok(self.hand(file));
            }
            Request::Zip { folder } => return Ok(self.hand(downloads::zip_of_folder(&self.files, &folder)?)),

            // These are answered with a new view of the whole session.
            Request::Take { seed } => self.take(seed, consent, progress)?,
            Request::New { sample, seed } => {
                let (name, bytes) = start::workbook(&sample)?;
                self.files.save(&name, &bytes, Overwrite::Replace)?;
                self.take(seed, consent, progress)?;
            }
            Request::Resume { bookmark } => self.resume(bookmark, progress)?,
            Request::Visit { file } => {
                self.open_battle(BattleBookmark::of_file(file), progress)?;
                self.notices.clear();
            }
            Request::Leave => {
                self.leave(progress)?;
                undoing = Undoing::Barred;
            }
            Request::AddFiles => undoing = self.add_files(consent, progress)?,
            Request::Mail { step, seeds } => undoing = self.mail_step(step, seeds, progress)?,
            Request::Orders { rows } => undoing = self.give_orders(&rows)?,
            Request::Campaign { step } => undoing = self.campaign_step(step, progress)?,
            Request::Battle { step } => {
                let session = self.battle.as_mut().ok_or_else(no_battle)?;
                undoing = session.step(step, consent, &self.files, progress)?;
                self.notices.clear();
            }
        }
        self.bookmark.battle = self.battle.as_ref().map(|session| session.bookmark.clone());
        Ok(Reply::View { view: Box::new(self.view(undoing)) })
    }

    fn hand(&mut self, file: downloads::HandedFile) -> Reply {
        self.handed.push(file);
        Reply::Handed
    }

    fn battle_session(&mut self) -> Result<&mut BattleSession, Error> {
        self.battle.as_mut().ok_or_else(no_battle)
    }

    /// Finds out what the files are: a battle, a campaign with its battles, a brief, or many battles.
    fn take(&mut self, seed: u32, consent: Consent, progress: ProgressListener) -> Result<(), Interruption> {
        bundle::unpack(&self.files)?;
        if self.files.contents().len() > 1 {
            self.files.contents().retain(|name, bytes| !batch::is_summary(name, bytes));
        }
        let names: Vec<FileName> = self.files.contents().keys().map(FileName::from).collect();
        let mut bookmark = Bookmark { fresh_seed: seed, ..Bookmark::default() };
        if let Some(name) = copies::settle_on_one(&self.files, consent)? {
            let rivals: Vec<String> = names.iter().filter(|name| !self.files.has(name)).map(FileName::last).collect();
            if !rivals.is_empty() {
                self.notices.push(format!("Going on with {}, and leaving out {}.", name.last(), listed(rivals, "and")));
            }
            bookmark.home = Some(BattleHome::Campaign { file: name.to_string(), seed: None });
        } else if let [only] = &names[..]
            && mail::is_a_brief(&self.files, only)
        {
            bookmark.brief = Some(only.to_string());
        } else if let [only] = &names[..] {
            bookmark.battle = Some(BattleBookmark::of_file(only.to_string()));
        } else {
            bookmark.home = Some(BattleHome::Many { folder: self.free_results_folder() });
        }
        Ok(self.resume(bookmark, progress)?)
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
        if bookmark.brief.is_some() {
            self.brief_view()?;
        }
        self.count_batch(progress)?;
        if let Some(battle) = bookmark.battle {
            self.open_battle(battle, progress)?;
        }
        Ok(())
    }

    /// Brings the results up to date, if the session has many battles.
    fn count_batch(&mut self, progress: ProgressListener) -> Result<(), Error> {
        if let Some(BattleHome::Many { folder }) = &self.bookmark.home {
            self.batch =
                Some(batch::fight(&self.files, &folder.into(), self.bookmark.fresh_seed, Separator::Comma, progress)?);
        }
        Ok(())
    }

    fn open_battle(&mut self, bookmark: BattleBookmark, progress: ProgressListener) -> Result<(), Error> {
        let counted = self.counted_battle(&bookmark.file_name());
        let mut session = BattleSession::open(&self.files, bookmark, self.bookmark.fresh_seed, progress)?;
        session.counted = counted;
        self.battle = Some(session);
        Ok(())
    }

    /// Goes back from a battle, which its campaign or its batch then counts as it stands.
    fn leave(&mut self, progress: ProgressListener) -> Result<(), Error> {
        let Some(session) = &self.battle else { return Ok(()) };
        let name = session.bookmark.file_name();
        let shown = session.as_shown()?;
        if !self.files.holds(&name, &shown) {
            self.files.save(&name, &shown, Overwrite::Replace)?;
        }

        self.notices.clear();
        self.count_batch(progress)?;
        let is_awaited = matches!(self.campaign(), Some(Ok(campaign)) if campaign.waiting_parties().is_some());
        // A campaign that cannot go on says why on its own screen, where files can be added.
        if is_awaited && let Err(error) = self.take_in(progress) {
            self.notices.extend(error.problems.iter().map(reading::in_one_line));
        }
        self.battle = None;
        Ok(())
    }

    fn view(&mut self, undoing: Undoing) -> SessionView {
        let campaign = self.campaign().map(|opened| match opened {
            Ok(open) => campaign_view::view(&open, self),
            Err(error) => campaign_view::of_mistakes(&error, self),
        });
        let battle = self.battle.as_mut().map(BattleSession::view);
        let brief = self.brief_view().ok();

        let title = match (&campaign, &self.batch, &battle) {
            (Some(campaign), _, _) => campaign.title.clone(),
            (None, Some(batch), _) => batch.heading.clone(),
            (None, None, Some(battle)) => battle.title.clone(),
            (None, None, None) => brief.as_ref().map(BriefView::title).unwrap_or_default(),
        };
        let standing = match (&campaign, &battle) {
            (Some(campaign), _) => campaign.standing.clone(),
            (None, Some(battle)) => battle.standing.clone(),
            (None, None) => brief.as_ref().map(|brief| brief.contents.heading.clone()).unwrap_or_default(),
        };
        SessionView {
            bookmark: self.bookmark.clone(),
            title,
            standing,
            download: self.download_label(),
            undoing,
            battle,
            campaign,
            many: self.batch.clone(),
            brief,
        }
    }

    fn verify(&mut self) -> Result<Reply, Error> {
        let name = self.battle_session()?.bookmark.file_name();
        let Verification { verified, account, .. } = Verification::of(self.files.read(&name)?, &name)?;
        Ok(Reply::Verified { verified, account })
    }

    /// The workbook that is in hand: the battle's, or else the campaign's.
    fn workbook_name(&self) -> Result<FileName, Error> {
        match (&self.battle, &self.bookmark.home) {
            (Some(session), _) => Ok(session.bookmark.file_name()),
            (None, Some(BattleHome::Campaign { file, .. })) => Ok(file.into()),
            _ => Err(no_battle()),
        }
    }
}

fn separator(wants_semicolons: bool) -> Separator {
    if wants_semicolons { Separator::Semicolon } else { Separator::Comma }
}

fn no_battle() -> Error {
    Problem::general("No battle is open.").into()
}

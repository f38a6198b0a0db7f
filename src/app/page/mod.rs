//! The page's side of the table: requests in, views out. The page holds no rules, and no wording of them.
//!
//! All that must outlive a reload is the files of the desk and its [`Bookmark`]. After each change the battle is saved
//! among those files, as the program would save it, so another desk can take it up at the same prompt.

mod amending;
mod bundle;
mod campaign;
mod course;
mod forms;
mod house_rules;
mod odds;
mod prompt;
mod reading;
mod requests;
mod sheet;
mod start;
mod table;
#[cfg(test)]
mod tests;
mod war;

use requests::{BattleBookmark, BattleHome, Bookmark, SessionView};
pub use requests::{Reply, Request};
use table::BattleSession;

use super::odds::OddsJob;
use super::{
    Alone, BattleOptions, Error, ExtraOutputs, FileName, MemoryStore, OpenBatch, OpenCampaign, Overwrite, Store,
    Verification,
};
use super::{WriteUp, WriteUpOptions};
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
    table: Option<BattleSession>,
    odds: Option<OddsJob>,
    batch: Option<campaign::BatchScreenView>,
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
            Request::Samples => return Ok(Reply::Samples { samples: start::samples()? }),
            Request::Sheet { name } => return Ok(Reply::Sheet { sheet: sheet::view(self.table()?, name.as_deref())? }),
            Request::Turn { turn } => return Ok(Reply::Turn { moment: course::after(self.table()?.battle()?, turn) }),
            Request::Season { number } => {
                return Ok(Reply::Season { svg: war::season(&self.open_campaign()?, number)? });
            }
            Request::Forms => return Ok(Reply::Forms { forms: forms::view(self.table()?) }),
            Request::Hint => return Ok(Reply::Hint { choice: self.table()?.hint() }),
            Request::Verify => return self.verify(),
            Request::Odds { question } => {
                self.odds = Some(match &self.table {
                    Some(table) => odds::job(&question, table)?,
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

            Request::Take { seed } => self.take(seed, progress)?,
            Request::New { sample, seed } => {
                let (name, bytes) = start::workbook(&sample)?;
                self.files.save(&name, &bytes, Overwrite::Replace)?;
                self.take(seed, progress)?;
            }
            Request::Resume { bookmark } => self.resume(bookmark, progress)?,
            Request::Visit { file } => self.sit(BattleBookmark { file, ..BattleBookmark::default() }, progress)?,
            Request::Leave => self.leave()?,
            Request::Campaign { step } => self.campaign_step(step, progress)?,
            Request::Battle { step } => {
                let table = self.table.as_mut().ok_or_else(no_battle)?;
                table.step(step, &self.files, progress)?;
            }
        }
        self.bookmark.battle = self.table.as_ref().map(|table| table.seat.clone());
        Ok(Reply::Desk { desk: Box::new(self.view()) })
    }

    fn table(&mut self) -> Result<&mut BattleSession, Error> {
        self.table.as_mut().ok_or_else(no_battle)
    }

    /// Finds out what the files are: a battle, a campaign with its battles, or many battles.
    fn take(&mut self, seed: u32, progress: ProgressListener) -> Result<(), Error> {
        bundle::unpack(&self.files)?;
        let names: Vec<FileName> = self.files.contents().keys().map(FileName::from).collect();
        let is_campaign = |name: &&FileName| !name.is_litter() && self.files.read(name).is_ok_and(OpenCampaign::is_in);
        let furthest = |name: &&FileName| (name.is_workbook(), name.numbered(crate::file_name::BATTLE).map(|it| it.1));
        let mut bookmark = Bookmark { fresh_seed: seed, ..Bookmark::default() };
        match (names.iter().filter(is_campaign).max_by_key(furthest), &names[..]) {
            (Some(name), _) => bookmark.home = Some(BattleHome::Campaign { file: name.to_string(), seed: None }),
            (None, [only]) => {
                bookmark.battle = Some(BattleBookmark { file: only.to_string(), ..BattleBookmark::default() })
            }
            (None, _) => {
                let mut folders =
                    (1..).map(|copy| format!("fought{}", if copy > 1 { format!("-{copy}") } else { String::new() }));
                let folder = folders.find(|folder| !self.files.has(&folder.into())).unwrap_or_default();
                bookmark.home = Some(BattleHome::Many { folder });
            }
        }
        self.resume(bookmark, progress)
    }

    fn resume(&mut self, bookmark: Bookmark, progress: ProgressListener) -> Result<(), Error> {
        self.bookmark = bookmark.clone();
        if let Some(BattleHome::Many { folder }) = &bookmark.home {
            self.fight_many(&folder.into(), progress)?;
        }
        bookmark.battle.map_or(Ok(()), |seat| self.sit(seat, progress))
    }

    fn sit(&mut self, seat: BattleBookmark, progress: ProgressListener) -> Result<(), Error> {
        self.table = Some(BattleSession::open(&self.files, seat, self.bookmark.fresh_seed, progress)?);
        Ok(())
    }

    /// Goes back from a battle. A campaign takes it in, if it has been decided.
    fn leave(&mut self) -> Result<(), Error> {
        if self.campaign().is_some_and(|it| it.is_ok_and(|campaign| campaign.waiting_parties().is_some())) {
            self.campaign_step(requests::CampaignStep::TakeIn, &mut |_, _| ())?;
        }
        self.table = None;
        Ok(())
    }

    fn fight_many(&mut self, folder: &FileName, progress: ProgressListener) -> Result<(), Error> {
        let mut asked = self.files.list(&".".into()).map_err(Error::new)?;
        asked.retain(|name| name != folder);
        let options = BattleOptions { fresh_seed: self.bookmark.fresh_seed.into(), ..BattleOptions::default() };
        let mut batch = OpenBatch::plan(&self.files, &asked, folder, options, ExtraOutputs::default())?;
        let size = batch.size();
        let heading = batch.heading();
        let mut done = 0;
        while let more @ 1.. = batch.step(4, &Alone) {
            done += more;
            progress("Fighting the battles", Some([done, size]));
        }
        self.batch = Some(campaign::many(heading, &batch.close()?));
        Ok(())
    }

    fn view(&mut self) -> SessionView {
        let campaign = self.campaign_view();
        let battle = self.table.as_mut().map(BattleSession::view);
        let title = campaign.as_ref().map(|it| it.title.clone()).or_else(|| Some(self.batch.as_ref()?.heading.clone()));
        let title = title.or_else(|| Some(battle.as_ref()?.title.clone())).unwrap_or_default();
        let standing =
            campaign.as_ref().map(|it| it.standing.clone()).or_else(|| Some(battle.as_ref()?.standing.clone()));
        let bookmark = self.bookmark.clone();
        let many = self.batch.clone();
        SessionView { bookmark, title, standing: standing.unwrap_or_default(), battle, campaign, many }
    }

    fn verify(&mut self) -> Result<Reply, Error> {
        let name = FileName::from(&self.table()?.seat.file);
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
        let name = self.name()?;
        let folder = name.beside(&format!("{}-report", name.stem()));
        let write_up = WriteUp { folder: folder.clone(), options, overwrite: Overwrite::Replace };
        let written = match (&mut self.table, &self.bookmark.home) {
            (Some(table), _) => write_up.of_battle(table.battle()?, &self.files, &Alone)?,
            _ => write_up.of_campaign(&self.campaign().ok_or_else(no_battle)??, &Alone, false)?,
        };
        let text = String::from_utf8_lossy(&self.files.read(&write_up.name())?).into_owned();
        for picture in &written.pictures {
            self.handed.push((picture.clone(), self.files.read(&folder.join(picture))?));
        }
        let warnings = written.warnings.iter().map(|it| reading::diagnostic(it, reading::Severity::Warning)).collect();
        Ok(Reply::WriteUp { text, folder: folder.to_string(), warnings, voices: written.voices })
    }

    /// The workbook that is in hand: the battle's, or else the campaign's.
    fn name(&self) -> Result<FileName, Error> {
        match (&self.table, &self.bookmark.home) {
            (Some(table), _) => Ok((&table.seat.file).into()),
            (None, Some(BattleHome::Campaign { file, .. })) => Ok(file.into()),
            _ => Err(no_battle()),
        }
    }

    fn hand_workbook(&mut self) -> Result<Reply, Error> {
        let name = self.name()?;
        let usual = match (&self.table, self.campaign()) {
            (Some(table), _) => table.usual_name(),
            (None, Some(Ok(campaign))) if campaign.fought_before > 0 => {
                name.labelled(crate::file_name::BATTLE, campaign.fought_before)
            }
            _ => name.clone(),
        };
        self.handed.push((usual.last(), self.files.read(&name)?));
        Ok(Reply::Handed)
    }

    fn hand_zip(&mut self, folder: Option<String>) -> Result<Reply, Error> {
        let name =
            folder.as_ref().map_or_else(|| self.name().map(|it| it.stem()), |it| Ok(FileName::from(it).last()))?;
        self.handed.push((format!("{name}.zip"), bundle::pack(&self.files, folder.as_deref())?));
        Ok(Reply::Handed)
    }
}

fn no_battle() -> Error {
    Problem::general("No battle is open.").into()
}

//! Playing by email in the page: the umpire's briefs and replies, and the brief that a player has open.

use super::reading::in_one_line;
use super::requests::{BattleBookmark, MailStep};
use super::steps::Undoing;
use super::{PageSession, ProgressListener, bundle, downloads};
use crate::app::{
    BattleOptions, Briefs, CampaignPlan, Error, FileName, MailView, MemoryStore, OpenBattle, Overwrite, Replies, Store,
    is_brief, long_seed,
};
use crate::campaign::MOVE_COLUMNS;
use crate::problem::Problems;
use crate::words::{possessive, slug};
use crate::workbook::mail::contents::BriefContents;
use crate::workbook::mail::{ORDER_COLUMNS, opened, with_rows};
use crate::workbook::sheets::{Column, Table};
use crate::xlsx::Book;

view! {
    pub struct UmpireView {
        pub mail: MailView,
        /// What the last step had to say.
        pub notices: Vec<String>,
        /// The battle that a war waits for.
        pub waiting: Option<String>,
    }

    pub struct BriefView {
        pub file: String,
        pub contents: BriefContents,
        /// The map, as a `data:` address.
        pub picture: String,
        /// The orders that it has, as its sheet gives them.
        pub headings: Vec<&'static str>,
        pub rows: Vec<Vec<String>>,
    }
}

impl BriefView {
    pub fn title(&self) -> String {
        format!("{} brief", possessive(&self.contents.player))
    }
}

pub fn is_a_brief(files: &MemoryStore, name: &FileName) -> bool {
    files.read(name).is_ok_and(is_brief)
}

fn names_in(files: &MemoryStore) -> Vec<FileName> {
    files.contents().keys().map(FileName::from).filter(|name| !name.is_litter()).collect()
}

fn table_of<C: Column>(book: &Book) -> Result<Table<C>, Error> {
    let lost = || Error::new(format!("This brief has lost its {} sheet. Open a fresh copy of it.", C::SHEET));
    Table::find(book, &mut Problems::default()).ok_or_else(lost)
}

/// The headings of these columns, and what the rows have in them.
fn orders_in<C: Column>(book: &Book, columns: &[C]) -> Result<(Vec<&'static str>, Vec<Vec<String>>), Error> {
    let table = table_of::<C>(book)?;
    let rows = table.rows().filter(|row| !C::is_spent(row));
    let rows = rows.map(|row| columns.iter().map(|column| row.text(*column)).collect());
    Ok((columns.iter().map(|column| column.word()).collect(), rows.collect()))
}

impl PageSession {
    fn brief_book(&self) -> Result<(FileName, Book), Error> {
        let name = FileName::from(self.bookmark.brief.as_ref().ok_or_else(|| Error::new("No brief is open."))?);
        let book = Book::from_bytes(self.files.read(&name)?)?;
        Ok((name, book))
    }

    pub(super) fn brief_view(&self) -> Result<BriefView, Error> {
        let (name, book) = self.brief_book()?;
        let named = |error: Error| error.in_file(&name);
        let (contents, picture) = opened(&book).map_err(named)?;
        let is_of_war = contents.key_column.is_some();
        let orders = if is_of_war { orders_in(&book, &MOVE_COLUMNS) } else { orders_in(&book, &ORDER_COLUMNS) };
        let (headings, rows) = orders.map_err(named)?;
        Ok(BriefView { file: name.last(), contents, picture, headings, rows })
    }

    /// Makes these the orders of the open brief.
    pub(super) fn give_orders(&self, rows: &[Vec<String>]) -> Result<Undoing, Error> {
        let (name, book) = self.brief_book()?;
        let bytes = match opened(&book)?.0.key_column {
            Some(_) => with_rows(&book, &table_of(&book)?, &MOVE_COLUMNS, rows)?,
            None => with_rows(&book, &table_of(&book)?, &ORDER_COLUMNS, rows)?,
        };
        self.files.save(&name, &bytes, Overwrite::Replace)?;
        Ok(Undoing::of_change())
    }

    /// The open battle as its download would be. `None` if none is open.
    fn umpired_battle(&self, options: &BattleOptions) -> Result<Option<OpenBattle>, Error> {
        let Some(session) = &self.battle else { return Ok(None) };
        OpenBattle::open(session.as_shown()?, &session.bookmark.file_name(), options).map(Some)
    }

    pub(super) fn umpire_view(&self) -> Result<UmpireView, Error> {
        let notices = self.notices.clone();
        if let Some(battle) = self.umpired_battle(&BattleOptions::default())? {
            return Ok(UmpireView { mail: battle.mail(), notices, waiting: None });
        }
        let campaign = self.open_campaign()?;
        let mail = campaign.mail().ok_or_else(|| Error::new("Only a war on a map has briefs of its own."))?;
        let waiting = campaign.campaign.state.waiting.as_ref().map(|meeting| meeting.name.clone());
        Ok(UmpireView { mail, notices, waiting })
    }

    pub(super) fn zip_of_briefs(&self, progress: ProgressListener) -> Result<downloads::HandedFile, Error> {
        progress("Making the briefs", None);
        let briefs: Briefs = match self.umpired_battle(&BattleOptions::default())? {
            Some(battle) => battle.briefs()?,
            None => self.open_campaign()?.briefs()?,
        };
        let folder = format!("briefs-{}", slug(&self.umpire_view()?.mail.when, |_| true));
        let files = MemoryStore::default();
        briefs.save(&files, &(&folder).into(), Overwrite::Never)?;
        downloads::zip_of_folder(&files, &folder)
    }

    /// Whether the files that were brought are meant for the game that is open, and are not to be opened themselves.
    pub(super) fn are_replies(&self) -> bool {
        let has_players = self.umpire_view().is_ok_and(|view| !view.mail.players.is_empty());
        // A zip that cannot be read is refused when it is opened.
        let _ = bundle::unpack_all(&self.brought);
        has_players && names_in(&self.brought).iter().any(|name| is_a_brief(&self.brought, name))
    }

    pub(super) fn mail_step(
        &mut self,
        step: MailStep,
        seeds: [u32; 2],
        progress: ProgressListener,
    ) -> Result<Undoing, Error> {
        if self.battle.as_ref().is_some_and(|session| session.counted.is_some()) {
            return Err(Error::new("The campaign has counted this battle, so it stays as it is."));
        }
        bundle::unpack_all(&self.brought)?;
        let replies = Replies::gather(&self.brought, &names_in(&self.brought))?;
        if step == MailStep::TakeReplies && replies.is_empty() {
            return Err(Error::new("No workbook was among those files."));
        }
        let options = BattleOptions { fresh_seed: long_seed(seeds.map(u64::from)), ..BattleOptions::default() };
        match self.umpired_battle(&options)? {
            Some(battle) => self.step_in_battle(step, replies, battle, &options, progress),
            None => self.step_in_war(step, replies, options.fresh_seed, progress),
        }
    }

    fn step_in_battle(
        &mut self,
        step: MailStep,
        replies: Replies,
        mut battle: OpenBattle,
        options: &BattleOptions,
        progress: ProgressListener,
    ) -> Result<Undoing, Error> {
        let name = battle.battle.reading.name.clone();
        let (bytes, notices, undoing) = if step == MailStep::TakeReplies {
            let (typed, mut notices) = battle.with_replies(replies, options)?;
            let new_warnings = typed.warnings().iter().filter(|warning| !battle.warnings().contains(warning));
            notices.extend(new_warnings.map(in_one_line));
            (typed.battle.reading.book.bytes().as_ref().to_vec(), notices, Undoing::of_change())
        } else {
            progress("Fighting", None);
            let mut notices = Vec::new();
            if step == MailStep::GoOnWithout {
                notices = battle.fight_without_replies(battle.turns_per_run());
            } else {
                battle.fight(battle.turns_per_run());
            }
            notices.extend(battle.account());
            (battle.workbook()?, notices, Undoing::Barred)
        };
        self.files.save(&name, &bytes, Overwrite::Replace)?;
        // Nobody is at the prompt of a battle that is played by email.
        self.open_battle(BattleBookmark::of_file(name.to_string()), progress)?;
        self.notices = notices;
        Ok(undoing)
    }

    fn step_in_war(
        &mut self,
        step: MailStep,
        replies: Replies,
        fresh_seed: u64,
        progress: ProgressListener,
    ) -> Result<Undoing, Error> {
        let (name, options) = self.home()?;
        let before = self.open_campaign()?;
        let (typed, mut notices) = before.with_replies(replies, step == MailStep::GoOnWithout, &options)?;
        let new_warnings = typed.campaign.warnings.iter().filter(|warning| !before.campaign.warnings.contains(warning));
        notices.extend(new_warnings.map(in_one_line));
        let season = before.mail().map(|mail| mail.when).unwrap_or_default();
        let bytes = typed.campaign.writer().workbook.book().bytes().as_ref().to_vec();
        let state = &before.campaign.state;
        let lacks_seed = state.seed == options.fresh_seed && state.map().is_some_and(|map| map.seasons.is_empty());
        let old_bytes = self.files.read(&name)?;

        self.files.save(&name, &bytes, Overwrite::Replace)?;
        let old_notices = std::mem::replace(&mut self.notices, notices);
        if step == MailStep::TakeReplies {
            return Ok(Undoing::of_campaign("the replies that were added"));
        }
        if lacks_seed {
            self.set_seed(Some(fresh_seed.to_string()));
        }
        if let Err(error) = self.advance(&CampaignPlan { seasons: Some(1), ..CampaignPlan::default() }, progress) {
            self.files.save(&name, &old_bytes, Overwrite::Replace)?;
            self.set_seed(options.seed.map(|seed| seed.to_string()));
            self.notices = old_notices;
            return Err(error);
        }
        Ok(Undoing::of_campaign(&season))
    }
}

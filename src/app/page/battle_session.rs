//! The battle that is open: read, fought or commanded, and saved among the session's files after every step.

use super::ProgressListener;
use super::course::{self, CourseView};
use super::prompt::{self, PromptView};
use super::reading::{self, ReadingView};
use super::requests::{Amendment, BattleBookmark, BattleStep};
use super::steps::{Consent, Interruption, Undoing, ask_first};
use crate::app::play::{CurrentTurn, Halt, News, Play};
use crate::app::{
    BattleOptions, BattleReading, Commander, Error, FileName, MemoryStore, OpenBattle, Overwrite, PerSide, SideId,
    Store, Worded, read_seed,
};
use crate::workbook::board::Board;
use crate::workbook::{WorkbookReading, export, is_briefed};

pub struct BattleSession {
    pub bookmark: BattleBookmark,
    pub fresh_seed: u32,
    /// The workbook as it is saved now.
    pub bytes: Vec<u8>,
    /// The battle, or as much as could be read of a workbook that cannot be fought.
    pub read: Result<OpenBattle, Box<WorkbookReading>>,
    play: Option<Play>,
    /// It has been saved since it was read, and so has a Record.
    is_recorded: bool,
    pub counted: Option<CountedBattle>,
}

/// A battle that its campaign has counted. Later ones rest on it, so it takes no change but notes.
#[derive(Clone)]
pub enum CountedBattle {
    FoughtOut,
    /// Its workbook has no result, and may still have the lost on its board. They are given by nation and name.
    OnTheTable {
        verdict: String,
        lost: Vec<(String, String)>,
    },
}

view! {
    pub struct BattleView {
        pub file: String,
        pub title: String,
        pub standing: String,
        pub seed: String,
        pub reading: ReadingView,
        /// None until the workbook can be fought.
        pub course: Option<CourseView>,
        pub prompt: Option<PromptView>,
        /// Its campaign has counted it, so it can only be looked at.
        pub is_counted: bool,
        pub is_on_table: bool,
    }
}

impl BattleBookmark {
    /// For a battle of which nothing more has been said.
    pub fn of_file(file: String) -> Self {
        Self { file, ..Self::default() }
    }

    pub fn file_name(&self) -> FileName {
        FileName::from(&self.file)
    }

    pub fn options(&self, fresh_seed: u32) -> Result<BattleOptions, Error> {
        let appointed =
            self.appointed.iter().filter_map(|(side, kind)| Some((side.clone(), Commander::from_word(kind)?)));
        Ok(BattleOptions {
            seed: self.seed.as_deref().map(read_seed).transpose().map_err(Error::new)?,
            fresh_seed: fresh_seed.into(),
            sheet: self.sheet.clone(),
            restart: self.restart,
            set: self.released.iter().map(|name| (name.clone(), String::new())).collect(),
            commanders: appointed.collect(),
            ..BattleOptions::default()
        })
    }
}

impl BattleSession {
    /// Takes the battle up where its bookmark left it.
    pub fn open(
        files: &MemoryStore,
        bookmark: BattleBookmark,
        fresh_seed: u32,
        progress: ProgressListener,
    ) -> Result<Self, Error> {
        let mut session = Self::read(files.read(&bookmark.file_name())?, bookmark, fresh_seed)?;
        session.play_to_prompt(files, progress)?;
        Ok(session)
    }

    pub fn read(bytes: Vec<u8>, bookmark: BattleBookmark, fresh_seed: u32) -> Result<Self, Error> {
        let opened = BattleReading::open(bytes.clone(), &bookmark.file_name(), &bookmark.options(fresh_seed)?)?;
        Ok(Self {
            bookmark,
            fresh_seed,
            bytes,
            read: opened.read.map(OpenBattle::new),
            play: None,
            is_recorded: false,
            counted: None,
        })
    }

    /// The workbook as it is saved now, if it has been fought on since it was read.
    pub fn reread(&self) -> Result<Option<Self>, Error> {
        if self.is_recorded { self.with_bytes(self.bytes.clone()).map(Some) } else { Ok(None) }
    }

    /// Looks at the workbook as it is saved now.
    pub fn as_saved<T>(&self, look: impl FnOnce(&Self) -> Result<T, Error>) -> Result<T, Error> {
        look(self.reread()?.as_ref().unwrap_or(self))
    }

    /// The board, if one was found, even in a workbook that cannot be fought.
    pub fn board(&self) -> Option<&Board> {
        match &self.read {
            Ok(open) => Some(&open.battle.board),
            Err(reading) => reading.board.as_ref(),
        }
    }

    pub fn reading(&self) -> &WorkbookReading {
        match &self.read {
            Ok(open) => &open.battle.reading,
            Err(reading) => reading,
        }
    }

    pub fn battle(&self) -> Result<&OpenBattle, Error> {
        self.read.as_ref().map_err(|reading| reading.refusal(false))
    }

    fn battle_mut(&mut self) -> Result<&mut OpenBattle, Error> {
        self.read.as_mut().map_err(|reading| reading.refusal(false))
    }

    /// Empty while it is one that was only drawn, since no download would have that.
    pub fn seed(&self) -> String {
        let Ok(open) = &self.read else { return String::new() };
        let seed = if self.is_recorded { Some(open.battle.seed()) } else { open.battle.stated_seed() };
        seed.map(|seed| seed.to_string()).unwrap_or_default()
    }

    pub fn step(
        &mut self,
        step: BattleStep,
        consent: Consent,
        files: &MemoryStore,
        progress: ProgressListener,
    ) -> Result<Undoing, Interruption> {
        let is_note = matches!(step, BattleStep::Amend { amendment: Amendment::Note { .. } });
        if self.counted.is_some() && !is_note {
            return Err(Error::new("The campaign has counted this battle, so it stays as it is.").into());
        }

        match step {
            BattleStep::Fight { turns } => {
                let until_report = self.battle()?.battle.turns_between_reports();
                let gives_up_command = self.play.is_some() || (turns.is_none() && self.was_left_in_mid_turn());
                if gives_up_command && until_report.is_none() {
                    let question = "Let your generals fight the rest of the battle? You cannot take command again.";
                    ask_first(consent, question.to_owned(), "Let them finish it")?;
                }
                self.fight(turns.or(until_report), files, progress)?;
                Ok(Undoing::Barred)
            }
            BattleStep::Amend { amendment } => {
                let before = (self.bytes.clone(), self.bookmark.clone());
                self.amend(&amendment, consent)?;
                let is_changed = before.0 != self.bytes || before.1 != self.bookmark;
                self.store_bytes(files)?;
                self.play_to_prompt(files, progress)?;
                Ok(if is_changed { Undoing::of_change() } else { Undoing::Unchanged })
            }
            BattleStep::Command { seats, own_dice, opponent } => {
                self.battle()?;
                if let Some(opponent) = opponent {
                    self.appoint(&opponent, PerSide(seats))?;
                }
                self.bookmark.seats = seats;
                self.bookmark.own_dice = own_dice;
                self.play = None;
                self.play_to_prompt(files, progress)?;
                Ok(Undoing::Barred)
            }
            BattleStep::Answer { lines } => {
                let (play, open) = self.at_prompt()?;
                prompt::answer(play, open, &lines).map_err(Error::new)?;
                self.play_to_prompt(files, progress)?;
                let is_before_any_die = self.play.as_ref().is_some_and(|play| !play.earlier.is_empty());
                Ok(if is_before_any_die { Undoing::of_choice() } else { Undoing::Barred })
            }
        }
    }

    /// Whether a player has left a turn part played, and the commanders would not stop for them again.
    fn was_left_in_mid_turn(&mut self) -> bool {
        let Ok(open) = &mut self.read else { return false };
        open.battle.begun().is_some() && !open.battle.commanders.0.contains(&Commander::Player)
    }

    /// Gives this commander to a side that has no seat.
    fn appoint(&mut self, word: &str, seats: PerSide<bool>) -> Result<(), Error> {
        let commander = Commander::read(word).map_err(Error::new)?;
        let battle = &self.battle()?.battle;
        let Some(side) = SideId::BOTH.into_iter().find(|side| !seats[*side]) else { return Ok(()) };
        if battle.commanders[side] == commander {
            return Ok(());
        }
        let mut bookmark = self.bookmark.clone();
        bookmark.appointed.push((battle.setup().sides[side].name.clone(), commander.to_string()));
        let appointed = Self::read(self.bytes.clone(), bookmark, self.fresh_seed)?;
        appointed.battle()?;
        *self = appointed;
        Ok(())
    }

    fn at_prompt(&mut self) -> Result<(&mut Play, &mut OpenBattle), Error> {
        match (&mut self.play, &mut self.read) {
            (Some(play), Ok(open)) => Ok((play, open)),
            _ => Err(Error::new("Nothing is being asked.")),
        }
    }

    /// The turn that is under way, whether or not anyone is at the prompt.
    pub fn current_turn(&mut self) -> Option<CurrentTurn> {
        let open = self.read.as_mut().ok()?;
        match &self.play {
            Some(play) => Some(play.turn.clone()),
            None => CurrentTurn::as_recorded(open),
        }
    }

    /// Plays on to the next question for the player, if they command a side.
    fn play_to_prompt(&mut self, files: &MemoryStore, progress: ProgressListener) -> Result<(), Error> {
        let BattleBookmark { seats, own_dice, .. } = self.bookmark;
        let Ok(open) = &mut self.read else { return Ok(()) };
        if !seats.contains(&true) || open.battle.is_finished() {
            return Ok(());
        }

        let turn_before = open.battle.turn();
        let begun_before = open.battle.begun().clone();
        let play = self.play.get_or_insert_with(|| Play::new(open, PerSide(seats)));
        play.own_dice = PerSide(own_dice);
        let halt = play.advance(open, None, &mut |news| {
            if matches!(news, News::Thinking) {
                progress("The enemy is thinking", None);
            }
            true
        });
        if halt == Halt::BattleOver {
            self.play = None;
            self.bookmark.seats = [false; 2];
        }

        // Until they answer here, they may as well do so on the Orders sheet.
        let has_gone_on = open.battle.turn() != turn_before || *open.battle.begun() != begun_before;
        if has_gone_on || !is_briefed(&self.bytes) {
            self.save(files)?;
        }
        Ok(())
    }

    /// The commanders take over from the player. A side that wants orders and has none is asked for at the prompt.
    fn fight(&mut self, turns: Option<u16>, files: &MemoryStore, progress: ProgressListener) -> Result<(), Error> {
        let was_seated = PerSide(self.bookmark.seats);
        let open = self.battle_mut()?;
        if open.battle.is_finished() && open.was_finished() {
            return Ok(());
        }
        for side in SideId::BOTH {
            if was_seated[side] && open.battle.commanders[side] == Commander::Player {
                open.battle.commanders[side] = Commander::Attack;
            }
        }

        for _ in 0..turns.unwrap_or(u16::MAX) {
            progress(&format!("Fighting turn {}", open.battle.turn() + 1), None);
            open.fight(Some(1));
            if open.battle.is_finished() || open.battle.turn_options.is_some() {
                break;
            }
        }

        let wants_orders = open.battle.turn_options.is_some();
        self.bookmark.seats =
            SideId::BOTH.map(|side| wants_orders && open.battle.commanders[side] == Commander::Player);
        self.play = None;
        self.save(files)?;
        self.play_to_prompt(files, progress)
    }

    fn save(&mut self, files: &MemoryStore) -> Result<(), Error> {
        self.bytes = self.battle_mut()?.workbook()?;
        self.is_recorded = true;
        // The Record now has all else that was in the bookmark.
        let BattleBookmark { seats, own_dice, .. } = self.bookmark;
        self.bookmark = BattleBookmark { seats, own_dice, ..BattleBookmark::of_file(self.bookmark.file.clone()) };
        self.store_bytes(files)
    }

    fn store_bytes(&self, files: &MemoryStore) -> Result<(), Error> {
        files.save(&self.bookmark.file_name(), &self.bytes, Overwrite::Replace)?;
        Ok(())
    }

    pub fn hint(&mut self) -> Option<String> {
        let (play, open) = self.at_prompt().ok()?;
        let index = play.hint(open)?;
        Some(play.prompt(open)?.choices.swap_remove(index).text)
    }

    pub fn view(&mut self) -> BattleView {
        let prompt = self.at_prompt().ok().and_then(|(play, open)| prompt::view(play, open));
        let turn = self.current_turn();
        let name = self.bookmark.file_name();
        let title = match &self.read {
            Ok(open) => open.title().to_owned(),
            Err(reading) => reading.terms.title.clone().unwrap_or_else(|| name.stem()),
        };
        let course = self.read.as_ref().ok().map(|open| match &self.counted {
            Some(CountedBattle::OnTheTable { verdict, lost }) => course::on_the_table(open, verdict, lost),
            _ => course::view(open, turn.as_ref()),
        });
        BattleView {
            file: name.last(),
            title,
            standing: self.standing(turn.is_some()),
            seed: self.seed(),
            reading: reading::view(self),
            course,
            prompt,
            is_counted: self.counted.is_some(),
            is_on_table: matches!(self.counted, Some(CountedBattle::OnTheTable { .. })),
        }
    }

    fn standing(&self, is_in_mid_turn: bool) -> String {
        if let Some(CountedBattle::OnTheTable { verdict, .. }) = &self.counted {
            return format!("{verdict}, on the table");
        }
        let Ok(open) = &self.read else {
            return if self.reading().is_half_made() { "Half made" } else { "Still to be read rightly" }.to_owned();
        };
        match open.battle.turn() {
            turn if is_in_mid_turn => format!("In turn {}", turn + 1),
            0 if !open.battle.is_finished() => "Not yet begun".to_owned(),
            _ => export::verdict(open.battle.chronicle()),
        }
    }
}

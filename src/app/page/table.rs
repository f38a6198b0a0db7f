//! The battle that is on the table: read, fought or commanded, and saved among the desk's files after every step.

use super::ProgressListener;
use super::course::{self, CourseView};
use super::prompt::{self, PromptView};
use super::reading::{self, ReadingView};
use super::requests::{BattleBookmark, BattleStep};
use crate::app::play::{Halt, News, Play};
use crate::app::{
    BattleOptions, BattleReading, Commander, Error, FileName, MemoryStore, OpenBattle, Overwrite, PerSide, SideId,
    Store, Worded, read_seed,
};
use crate::workbook::{WorkbookReading, export, is_briefed};

pub struct BattleSession {
    pub seat: BattleBookmark,
    pub fresh_seed: u32,
    /// The workbook as it is saved now.
    pub bytes: Vec<u8>,
    pub read: Result<OpenBattle, Box<WorkbookReading>>,
    play: Option<Play>,
    /// How things were before each amendment since the battle was last fought on.
    pub earlier: Vec<(Vec<u8>, BattleBookmark)>,
}

view! {
    pub struct BattleView {
        pub file: String,
        pub title: String,
        pub standing: String,
        pub reading: ReadingView,
        /// None until the workbook can be fought.
        pub course: Option<CourseView>,
        pub prompt: Option<PromptView>,
        pub can_undo_amendment: bool,
    }
}

impl BattleBookmark {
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
    /// Takes the battle up where its seat left it.
    pub fn open(
        files: &MemoryStore,
        seat: BattleBookmark,
        fresh_seed: u32,
        progress: ProgressListener,
    ) -> Result<Self, Error> {
        let mut table = Self::read(files.read(&(&seat.file).into())?, seat, fresh_seed)?;
        table.take_seats(files, progress)?;
        Ok(table)
    }

    pub fn read(bytes: Vec<u8>, seat: BattleBookmark, fresh_seed: u32) -> Result<Self, Error> {
        let read = BattleReading::open(bytes.clone(), &(&seat.file).into(), &seat.options(fresh_seed)?)?
            .read
            .map(OpenBattle::new);
        Ok(Self { seat, fresh_seed, bytes, read, play: None, earlier: Vec::new() })
    }

    pub fn survey(&self) -> &WorkbookReading {
        match &self.read {
            Ok(open) => &open.battle.survey,
            Err(survey) => survey,
        }
    }

    pub fn battle(&self) -> Result<&OpenBattle, Error> {
        self.read.as_ref().map_err(|survey| survey.refusal(false))
    }

    fn battle_mut(&mut self) -> Result<&mut OpenBattle, Error> {
        self.read.as_mut().map_err(|survey| survey.refusal(false))
    }

    /// The name to download it under, which has the turn once there has been one.
    pub fn usual_name(&self) -> FileName {
        self.battle()
            .ok()
            .filter(|open| open.battle.turn() > 0)
            .map_or_else(|| (&self.seat.file).into(), OpenBattle::usual_name)
    }

    pub fn step(&mut self, step: BattleStep, files: &MemoryStore, progress: ProgressListener) -> Result<(), Error> {
        match step {
            BattleStep::Fight { turns } => return self.fight(turns, files, progress),
            BattleStep::Amend { amendment } => self.amend(amendment)?,
            BattleStep::UndoAmendment => {
                let (bytes, seat) = self.earlier.pop().ok_or_else(|| Error::new("There is no change to take back."))?;
                *self =
                    Self { earlier: std::mem::take(&mut self.earlier), ..Self::read(bytes, seat, self.fresh_seed)? };
            }
            BattleStep::Command { seats, own_dice } => {
                self.battle()?;
                (self.seat.seats, self.seat.own_dice, self.play) = (seats, own_dice, None);
                self.earlier.clear();
                return self.take_seats(files, progress);
            }
            BattleStep::Answer { .. } | BattleStep::Undo => {
                let (Ok(open), Some(play)) = (&mut self.read, &mut self.play) else {
                    return Err(Error::new("Nothing is being asked."));
                };
                match step {
                    BattleStep::Answer { lines } => prompt::answer(play, open, &lines),
                    _ => play.undo(open),
                }
                .map_err(Error::new)?;
                self.earlier.clear();
                return self.take_seats(files, progress);
            }
        }
        files.save(&(&self.seat.file).into(), &self.bytes, Overwrite::Replace)?;
        self.take_seats(files, progress)
    }

    /// Plays on to the next question for the player, if they have a seat.
    fn take_seats(&mut self, files: &MemoryStore, progress: ProgressListener) -> Result<(), Error> {
        let BattleBookmark { seats, own_dice, .. } = self.seat;
        let Some(open) = self.read.as_mut().ok().filter(|open| seats.contains(&true) && !open.battle.is_finished())
        else {
            return Ok(());
        };
        let before = (open.battle.turn(), open.battle.begun().clone());
        let play = self.play.get_or_insert_with(|| Play::new(open, PerSide(seats)));
        play.own_dice = PerSide(own_dice);
        let halt = play.advance(open, None, &mut |news| {
            if matches!(news, News::Thinking) {
                progress("The enemy is thinking", None);
            }
            true
        });
        if halt == Halt::BattleOver {
            (self.play, self.seat.seats) = Default::default();
        }
        // Until they answer here, they may as well do so on the Orders sheet.
        let has_gone_on = before != (open.battle.turn(), open.battle.begun().clone());
        if has_gone_on || !is_briefed(&self.bytes) { self.save(files) } else { Ok(()) }
    }

    /// The commanders take over from the player. A side that wants orders and has none is asked for at the prompt.
    fn fight(&mut self, turns: Option<u16>, files: &MemoryStore, progress: ProgressListener) -> Result<(), Error> {
        let was_seated = self.seat.seats;
        let open = self.battle_mut()?;
        if open.battle.is_finished() && open.was_finished() {
            return Ok(());
        }
        for side in SideId::BOTH.into_iter().filter(|side| was_seated[*side as usize]) {
            let commander = &mut open.battle.commanders[side];
            *commander = if *commander == Commander::Player { Commander::Attack } else { *commander };
        }
        for _ in 0..turns.unwrap_or(u16::MAX) {
            progress(&format!("Fighting turn {}", open.battle.turn() + 1), None);
            open.fight(Some(1));
            if open.battle.is_finished() || open.battle.prospect.is_some() {
                break;
            }
        }
        let wants_orders = open.battle.prospect.is_some();
        let seats = SideId::BOTH.map(|side| wants_orders && open.battle.commanders[side] == Commander::Player);
        (self.seat.seats, self.play) = (seats, None);
        self.earlier.clear();
        self.save(files)?;
        self.take_seats(files, progress)
    }

    fn save(&mut self, files: &MemoryStore) -> Result<(), Error> {
        self.bytes = self.battle_mut()?.workbook()?;
        // The Record has all these now.
        self.seat = BattleBookmark {
            file: self.seat.file.clone(),
            seats: self.seat.seats,
            own_dice: self.seat.own_dice,
            ..BattleBookmark::default()
        };
        files.save(&(&self.seat.file).into(), &self.bytes, Overwrite::Replace).map(drop)
    }

    pub fn hint(&mut self) -> Option<String> {
        let open = self.read.as_mut().ok()?;
        let play = self.play.as_ref()?;
        let index = play.hint(open)?;
        Some(play.prompt(open)?.choices.swap_remove(index).text)
    }

    pub fn view(&mut self) -> BattleView {
        let prompt = self.read.as_mut().ok().zip(self.play.as_ref()).and_then(|(open, play)| prompt::view(play, open));
        let open = self.read.as_ref().ok();
        let name = FileName::from(&self.seat.file);
        let standing = open.map(|open| match open.battle.turn() {
            0 if prompt.is_some() => "In the first turn".to_owned(),
            0 if !open.battle.is_finished() => "Not yet begun".to_owned(),
            _ => export::verdict(open.battle.chronicle()),
        });
        BattleView {
            file: name.last(),
            title: open.map_or_else(|| name.stem(), |open| open.title().to_owned()),
            standing: standing.unwrap_or_else(|| "Still to be read rightly".to_owned()),
            reading: reading::view(self),
            course: open.map(|open| course::view(open, self.play.as_ref().filter(|_| prompt.is_some()))),
            prompt,
            can_undo_amendment: !self.earlier.is_empty(),
        }
    }
}

//! Playing by email: the brief that each player is sent, and the replies that the umpire takes in.
//!
//! A battle and a war each say who their players are, and what each of them knows. A [`Correspondence`] then seals
//! their briefs, and admits only the replies to those.

mod battle;
mod brief;
pub mod contents;
mod log;
mod offers;
mod seal;

pub use battle::BattleMail;
#[cfg(any(test, feature = "page"))]
pub use battle::ORDER_COLUMNS;
pub use brief::{Brief, BriefMap, OrderForm};
#[cfg(any(test, feature = "page"))]
pub use brief::{opened, with_rows};
pub use log::replies_sheet;
pub use seal::{Seal, is_brief};

use log::{LoggedReply, ReplyLog};

use super::sheets::{Column, Table};
use crate::file_name::FileName;
use crate::problem::{Error, Location, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{capitalised, name_key, possessive};
use crate::xlsx::{Book, Edit};

/// As many as a battle may have units.
const MOST_ORDERS: usize = 1000;

/// For a brief that is given as a battle or a campaign.
pub fn refuse_brief(book: &Book) -> Result<(), Error> {
    if !is_brief(book) {
        return Ok(());
    }
    let cause = "This is a player's brief, which cannot be fought.";
    Err(Error::new(format!("{cause} Give your orders in it, and send it back. The umpire takes it in as a reply.")))
}

/// A player, and the moment that his brief is of.
#[derive(Clone)]
pub struct Addressee {
    pub name: String,
    moment: String,
}

impl Addressee {
    /// `facts` say how things stand, as far as he knows. They must not change when an order is typed.
    pub fn new(name: &str, facts: &[String]) -> Self {
        Self { name: name.to_owned(), moment: seal::mark("", facts) }
    }
}

/// What a game says of itself.
#[derive(Clone)]
pub struct MailedGame {
    /// What tells it from other games, and stays the same all through it.
    pub identity: Vec<String>,
    pub password: String,
    pub players: Vec<Addressee>,
    /// The number of the turn or the season.
    pub stage: u32,
    /// `turn 3`, `spring 1757`.
    pub when: String,
    /// Why no orders are wanted, if none are.
    pub closed: Option<String>,
}

#[derive(Clone)]
pub struct Correspondence {
    pub game: MailedGame,
    log: ReplyLog,
}

/// A file that is given as a reply: its name, and its bytes or why it has none.
pub type ReplyFile = (FileName, Result<Vec<u8>, Error>);

/// A reply whose seal is in order.
pub struct AdmittedReply {
    pub file: FileName,
    /// Its player's place among the game's.
    pub player: usize,
    pub book: Book,
}

/// The umpire's workbook with the replies typed in it.
pub struct TypedReplies {
    pub bytes: Vec<u8>,
    /// A line for each reply.
    pub taken: Vec<String>,
    pub warnings: Vec<Problem>,
}

impl Correspondence {
    /// `book` is the umpire's.
    pub fn new(game: MailedGame, book: &Book) -> Self {
        Self { game, log: ReplyLog::read(book) }
    }

    pub fn seal(&self, player: usize) -> Seal {
        let Addressee { name, moment } = &self.game.players[player];
        let mut seal = Seal {
            game: seal::mark("", &self.game.identity),
            player: name.clone(),
            stage: self.game.stage,
            moment: moment.clone(),
            replies: self.log.of(name).count() as u32,
            check: String::new(),
        };
        seal.check = seal.due_check(&self.game.password);
        seal
    }

    pub fn has_answered(&self, player: usize) -> bool {
        let Addressee { name, moment } = &self.game.players[player];
        self.log.of(name).any(|reply| reply.stage == self.game.stage && reply.moment == *moment)
    }

    /// The turn or the season of the last brief that he answered, before this one.
    pub fn last_answered(&self, player: usize) -> Option<u32> {
        let Addressee { name, moment } = &self.game.players[player];
        let is_earlier = |reply: &&LoggedReply| reply.stage < self.game.stage || reply.moment != *moment;
        self.log.of(name).filter(is_earlier).map(|reply| reply.stage).max()
    }

    /// Whether the bytes are a brief of this game's that can no longer be answered.
    pub fn has_outlived(&self, bytes: Vec<u8>) -> bool {
        let Some(seal) = Book::from_bytes(bytes).ok().and_then(|book| Seal::read(&book).ok()) else { return false };
        let Ok(player) = self.player_of(&seal) else { return false };
        let now = self.seal(player);
        seal.stage <= now.stage && seal != now
    }

    /// Those that answer the present briefs, in the order of their players. Each of the others is an error.
    pub fn admit(&self, files: Vec<ReplyFile>, problems: &mut Problems) -> Vec<AdmittedReply> {
        let mut admitted: Vec<AdmittedReply> = Vec::new();
        for (file, bytes) in files {
            let refuse = |why: String| Problem::at(Location::named(&file), why);
            let book = match bytes.and_then(|bytes| Ok(Book::from_bytes(bytes)?)) {
                Ok(book) => book,
                Err(error) => {
                    problems.errors.extend(error.problems.iter().map(|problem| refuse(capitalised(&problem.message))));
                    continue;
                }
            };
            match self.sender_of(&book, &admitted) {
                Ok(player) => admitted.push(AdmittedReply { file, player, book }),
                Err(why) => problems.errors.push(refuse(why)),
            }
        }
        admitted.cold_sort_by_key(|reply| reply.player);
        admitted
    }

    /// The error is a sentence.
    fn player_of(&self, seal: &Seal) -> Result<usize, String> {
        if seal.game != seal::mark("", &self.game.identity) {
            let otherwise = "If you have changed this one's title or sides since, send the briefs again.";
            return Err(format!("This is a brief of another game. {otherwise}"));
        }
        if seal.check != seal.due_check(&self.game.password) {
            let cause = "This brief is not as this game sealed it: it has been altered, or had another password.";
            return Err(format!("{cause} Have its player answer in a fresh copy."));
        }
        let players = &self.game.players;
        players
            .iter()
            .position(|player| name_key(&player.name) == name_key(&seal.player))
            .ok_or_else(|| format!("This is {} brief, but its Commander is not player.", possessive(&seal.player)))
    }

    /// The error is a sentence.
    fn sender_of(&self, book: &Book, earlier: &[AdmittedReply]) -> Result<usize, String> {
        let seal = Seal::read(book).map_err(|fault| fault.told())?;
        let player = self.player_of(&seal)?;
        let now = self.seal(player);
        let name = &now.player;
        let when = &self.game.when;
        if let Some(why) = &self.game.closed {
            return Err(format!("{why}, so no orders are wanted from {name}."));
        }

        let send_again = format!("Send {name} the present brief.");
        if seal.stage < now.stage {
            return Err(format!("This answers an older brief, and the game has gone on to {when}. {send_again}"));
        }
        if seal.stage > now.stage {
            let fix = "Give the latest copy of your workbook, unless the reply is to another game.";
            return Err(format!("This answers a later brief, and this workbook is only at {when}. {fix}"));
        }
        if seal.moment != now.moment {
            let cause =
                format!("This answers an older brief of {when}, or one of another game: things stand otherwise.");
            return Err(format!("{cause} {send_again}"));
        }

        let second = format!("This is a second reply from {name}");
        if let Some(first) = earlier.iter().find(|first| first.player == player) {
            return Err(format!("{second}, after {}. Give only the one that counts.", first.file));
        }
        if seal.replies < now.replies {
            return Err(format!("{second}, whose first has been taken. For other orders, send {name} a new brief."));
        }
        Ok(player)
    }

    /// Notes the replies in the workbook that has been given their orders.
    pub fn with_log(&self, bytes: Vec<u8>, replies: &[AdmittedReply]) -> Result<Vec<u8>, Error> {
        if replies.is_empty() {
            return Ok(bytes);
        }
        let logged = |reply: &AdmittedReply| {
            let Addressee { name, moment } = &self.game.players[reply.player];
            let when = capitalised(&self.game.when);
            LoggedReply { player: name.clone(), when, stage: self.game.stage, moment: moment.clone() }
        };
        let book = Book::from_bytes(bytes)?;
        let mut edit = Edit::new(&book);
        self.log.add(replies.iter().map(logged).collect(), &book, &mut edit)?;
        Ok(edit.to_bytes()?)
    }
}

impl AdmittedReply {
    /// Its table of orders. `None` comes with an error.
    pub fn table<C: Column>(&self, problems: &mut Problems) -> Option<Table<C>> {
        let Some(table) = Table::<C>::find(&self.book, problems) else {
            if problems.errors.is_empty() {
                let why = format!("Its {} sheet is gone, or has lost its headings. Answer in a fresh copy.", C::SHEET);
                problems.errors.push(Problem::general(why));
            }
            return None;
        };
        if table.rows().count() > MOST_ORDERS {
            problems.error(Location::sheet(&table.name), "A reply may have 1,000 orders at most.");
            return None;
        }
        Some(table)
    }

    /// Adds the problems of reading it to those of all the replies, each under its name.
    pub fn tell_of(&self, found: Problems, all: &mut Problems) {
        let named = |problem: &Problem| problem.told_at(Location::named(&self.file), "");
        all.errors.extend(found.errors.iter().map(named));
        all.warnings.extend(found.warnings.iter().map(named));
    }
}

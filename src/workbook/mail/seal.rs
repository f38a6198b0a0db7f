//! The hidden sheet by which a workbook is known for a brief: whose it is, and of which moment in which game.

use std::hash::Hasher;

use siphasher::sip128::{Hasher128, SipHasher24};

use crate::words::name_key;
use crate::xlsx::{Book, NewSheet, Style};

pub const SHEET: &str = "Brief Seal";
const HELP: &str = "The umpire's Boardless knows your reply by this sheet. Leave it as it is.";
const FORMAT_ENTRY: &str = "boardless brief";
const FORMAT: u32 = 1;
/// The entry for each piece of what the page shows.
const CONTENTS: &str = "contents";
/// Within Excel's limit for a cell.
const LONGEST_PIECE: usize = 30_000;

/// All of it follows from what its player knows, and from the umpire's password. So it tells nothing of the seed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seal {
    pub game: String,
    pub player: String,
    /// The number of the turn or the season.
    pub stage: u32,
    /// Tells apart the briefs of one turn, and games that have gone different ways.
    pub moment: String,
    /// How many of the player's replies had been taken.
    pub replies: u32,
    /// A mark of all the rest, under the password.
    pub check: String,
}

pub enum SealFault {
    NoBrief,
    Damaged,
    Newer,
}

/// Text that no spreadsheet takes for a number, and that gives nothing of the password away.
pub fn mark(password: &str, parts: &[String]) -> String {
    let key = SipHasher24::new().hash(password.as_bytes());
    let mut hasher = SipHasher24::new_with_keys(key.h1, key.h2);
    for part in parts {
        hasher.write(part.as_bytes());
        // No text has this byte.
        hasher.write(&[0xFF]);
    }
    format!("x{:016x}", hasher.finish128().h1)
}

/// The rows of the sheet, each as its entry and its value.
fn entries(book: &Book) -> Result<Vec<(String, String)>, SealFault> {
    let sheet = book.sheet_named(SHEET).ok_or(SealFault::NoBrief)?;
    let cells = book.cells(sheet.id).map_err(|_| SealFault::Damaged)?;
    let pairs = cells.windows(2).filter(|pair| pair[0].at.col == 0 && pair[1].at.row == pair[0].at.row);
    Ok(pairs.map(|pair| (pair[0].value.to_string(), pair[1].value.to_string())).collect())
}

pub fn is_brief(book: &Book) -> bool {
    book.sheet_named(SHEET).is_some()
}

/// What [`Seal::sheet`] was given for the page.
#[cfg(any(test, feature = "page"))]
pub fn contents(book: &Book) -> Result<String, SealFault> {
    Seal::read(book)?;
    Ok(entries(book)?.into_iter().filter(|(entry, _)| entry == CONTENTS).map(|(_, piece)| piece).collect())
}

impl Seal {
    pub fn due_check(&self, password: &str) -> String {
        let Self { game, player, stage, moment, replies, .. } = self;
        mark(password, &[game.clone(), name_key(player), stage.to_string(), moment.clone(), replies.to_string()])
    }

    /// `contents` is ASCII.
    pub fn sheet(&self, contents: &str) -> NewSheet {
        let mut sheet = NewSheet { hidden: true, widths: vec![16.0, 24.0], ..NewSheet::default() };
        sheet.push_row(Style::Note, [HELP]);
        sheet.push_row(Style::Plain, [FORMAT_ENTRY, &FORMAT.to_string()]);
        sheet.push_row(Style::Plain, ["game", &self.game]);
        sheet.push_row(Style::Plain, ["player", &self.player]);
        sheet.push_row(Style::Plain, ["stage", &self.stage.to_string()]);
        sheet.push_row(Style::Plain, ["moment", &self.moment]);
        sheet.push_row(Style::Plain, ["replies", &self.replies.to_string()]);
        sheet.push_row(Style::Plain, ["check", &self.check]);
        for piece in contents.as_bytes().chunks(LONGEST_PIECE) {
            sheet.push_row(Style::Plain, [CONTENTS, &String::from_utf8_lossy(piece)]);
        }
        sheet
    }

    pub fn read(book: &Book) -> Result<Self, SealFault> {
        let entries = entries(book)?;
        let text = |wanted: &str| {
            let found = entries.iter().find(|(entry, _)| entry == wanted);
            found.map(|(_, value)| value.clone()).ok_or(SealFault::Damaged)
        };
        let number = |wanted: &str| text(wanted)?.parse::<u32>().map_err(|_| SealFault::Damaged);
        if number(FORMAT_ENTRY)? > FORMAT {
            return Err(SealFault::Newer);
        }
        Ok(Self {
            game: text("game")?,
            player: text("player")?,
            stage: number("stage")?,
            moment: text("moment")?,
            replies: number("replies")?,
            check: text("check")?,
        })
    }
}

impl SealFault {
    pub fn told(&self) -> &'static str {
        match self {
            Self::NoBrief => "This is no brief. A player answers by filling in his brief, and sending that back.",
            Self::Damaged => "The hidden sheet of this brief has been altered or damaged. Answer in a fresh copy.",
            Self::Newer => "This brief was made by a newer Boardless. Update the program.",
        }
    }
}

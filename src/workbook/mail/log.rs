//! The umpire's Replies sheet: a row for each reply that has been taken.

use crate::words::{name_key, whole_number};
use crate::workbook::put_sheet;
use crate::workbook::sheets::namesakes;
use crate::xlsx::{Book, CellRef, Content, Edit, NewCell, NewSheet, Sheet, Style, XlsxError};

const SHEET: &str = "Replies";
const HELP: &str = "Boardless lists here the replies that it has taken, and so knows who has answered.";
const HEADINGS: [&str; 4] = ["Reply from", "Answering", "Number", "Brief's mark"];

#[derive(Clone, Debug)]
pub struct LoggedReply {
    pub player: String,
    /// The turn or the season, in words and by number.
    pub when: String,
    pub stage: u32,
    pub moment: String,
}

pub fn replies_sheet(book: &Book) -> Option<&Sheet> {
    let is_ours = |sheet: &&Sheet| book.top_cells(sheet.id).iter().any(|cell| cell.value.to_string() == HEADINGS[3]);
    namesakes(book, SHEET).into_iter().find(is_ours)
}

#[derive(Clone, Default)]
pub struct ReplyLog {
    replies: Vec<LoggedReply>,
    /// The first that is free, if there is a sheet.
    next_row: u32,
}

impl ReplyLog {
    pub fn read(book: &Book) -> Self {
        let cells = replies_sheet(book).and_then(|sheet| book.cells(sheet.id).ok()).unwrap_or_default();
        let mut log = Self::default();
        for row in cells.chunk_by(|one, other| one.at.row == other.at.row) {
            let texts: Vec<String> = row.iter().map(|cell| cell.value.to_string()).collect();
            log.next_row = row[0].at.row + 1;
            if let [player, when, stage, moment, ..] = &texts[..]
                && let Some(stage) = whole_number(stage).and_then(|stage| u32::try_from(stage).ok())
            {
                log.replies.push(LoggedReply {
                    player: player.clone(),
                    when: when.clone(),
                    stage,
                    moment: moment.clone(),
                });
            }
        }
        log
    }

    pub fn of(&self, player: &str) -> impl Iterator<Item = &LoggedReply> {
        let key = name_key(player);
        self.replies.iter().filter(move |reply| name_key(&reply.player) == key)
    }

    /// `book` has any sheet that this was read from.
    pub fn add(&self, replies: Vec<LoggedReply>, book: &Book, edit: &mut Edit) -> Result<(), XlsxError> {
        let cells = |reply: LoggedReply| -> [Content; 4] {
            [reply.player.into(), reply.when.into(), reply.stage.into(), reply.moment.into()]
        };
        let Some(old) = replies_sheet(book) else {
            let mut sheet = NewSheet { widths: vec![24.0, 28.0, 10.0, 22.0], ..NewSheet::default() };
            sheet.push_row(Style::Note, [HELP]);
            sheet.push_header(HEADINGS);
            for reply in replies {
                sheet.push_row(Style::Left, cells(reply));
            }
            return put_sheet(book, None, SHEET, sheet, edit);
        };

        for (row, reply) in (self.next_row..).zip(replies) {
            for (col, content) in (0..).zip(cells(reply)) {
                edit.fill_cell(old.id, CellRef::new(row, col), NewCell::new(content, Style::Left));
            }
        }
        Ok(())
    }
}

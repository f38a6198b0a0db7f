//! What a player who commands from a workbook is told: how things stand, what has happened and what each wing may do,
//! beside the rows that are to be filled in, with a map and drop-down lists of the legal choices.
//!
//! One [`Briefing`] serves a battle's own Orders sheet, and the briefs that an umpire sends. On Orders it is written in
//! a pass of its own, over the workbook as it is saved, when all the player's cells have their places.

mod choices;
mod known;
mod lists;
mod picture;
mod words;

use std::collections::HashSet;

pub use choices::{actions, entrants, may_stand};
pub use known::{BattlePause, KnownBattle, is_seen};
pub use lists::{ColumnList, lists_sheet};
pub use picture::BriefingPicture;

use super::WorkbookBattle;
use super::mail::contents::BriefingSection;
use super::sheets::{OrdersColumn, Table, plain_cell, plain_content};
use crate::problem::{Error, Problems};
use crate::xlsx::{self, Book, CellRef, Content, Edit, Point, SheetId, Style};

/// Draws the field as a PNG. Maps are made in a layer above this one.
pub type Illustrator = fn(&KnownBattle) -> Result<Vec<u8>, Error>;

/// A line runs on over the empty cells beside it, and is broken to the width of the map.
const COLUMNS: usize = 92;
/// So many of the last orders stay in view, for their Status.
const ROWS_IN_VIEW: usize = 6;
/// The briefing begins at least so many columns short of the sheet's edge, whatever the player has there.
const COLS_KEPT_CLEAR: u32 = 20;

#[derive(Clone, Default)]
pub struct Briefing {
    /// How things stand, in a line.
    pub heading: String,
    /// Anything more that the answer turns on.
    pub facts: Vec<String>,
    /// How to fill the rows in.
    pub steps: Vec<String>,
    /// Such as the news, and how it is won.
    pub sections: Vec<BriefingSection>,
    /// What each wing or army may do. It goes under the map.
    pub options: Option<BriefingSection>,
    pub columns: Vec<ColumnList>,
    /// The lists that those look up, each with its key first.
    pub lists: Vec<Vec<String>>,
}

/// Writes lines one below another.
struct LineWriter<'e, 'b> {
    edit: &'e mut Edit<'b>,
    sheet: SheetId,
    at: CellRef,
    written: Vec<String>,
}

impl LineWriter<'_, '_> {
    fn say(&mut self, text: &str, style: Style) {
        let options = textwrap::Options::new(COLUMNS).subsequent_indent("      ");
        for line in textwrap::wrap(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation)) {
            self.edit.set_styled_cell(self.sheet, self.at, &*line, style);
            self.written.push(line.into_owned());
            self.at.row += 1;
        }
    }

    fn say_all(&mut self, lines: &[String], style: Style) {
        for line in lines {
            self.say(line, style);
        }
    }

    fn say_section(&mut self, section: &BriefingSection) {
        self.at.row += 1;
        self.say(&section.title, Style::Bold);
        self.say_all(&section.lines, Style::Plain);
    }
}

impl Briefing {
    /// Writes it from `corner` down, and offers its lists from `first_row` down.
    pub fn write(
        &self,
        sheet: SheetId,
        corner: CellRef,
        first_row: u32,
        map: Option<&BriefingPicture>,
        edit: &mut Edit,
    ) -> Result<(), xlsx::XlsxError> {
        let mut writer = LineWriter { edit, sheet, at: corner, written: Vec::new() };
        if !self.heading.is_empty() {
            writer.say(&self.heading, Style::Heading);
        }
        writer.say_all(&self.facts, Style::Plain);
        writer.say_all(&self.steps, Style::Note);
        for section in &self.sections {
            writer.say_section(section);
        }
        writer.at.row += 1;
        if let Some(map) = map {
            writer.at.row = map.put(sheet, writer.at, writer.edit)?;
        }
        if let Some(options) = &self.options {
            writer.say_section(options);
        }
        let written = writer.written;
        lists::write(self, sheet, first_row, &written, edit)
    }
}

#[cfg(any(test, feature = "page"))]
pub fn is_briefed(bytes: &[u8]) -> bool {
    Book::from_bytes(bytes.to_vec()).is_ok_and(|book| !lists::told(&book).is_empty())
}

/// Takes away the last briefing, and gives a new one if the battle is being fought by a player's orders.
pub fn renew(battle: &WorkbookBattle, bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    if !battle.is_by_orders && lists::told(&battle.reading.book).is_empty() {
        return Ok(bytes);
    }
    let book = Book::from_bytes(bytes.clone())?;
    let Some(table) = Table::<OrdersColumn>::find(&book, &mut Problems::default()) else { return Ok(bytes) };
    let mut edit = Edit::new(&book);
    let free_col = clear(&book, &table, &mut edit)?;
    let (top, next_row) = rows_for(&book, &table)?;

    let known = KnownBattle::to_its_keeper(battle);
    let mut briefing = Briefing::of_battle(&known, Some(next_row + 1), None, &|column| table.col(column));
    let mut map = None;
    if battle.is_by_orders {
        map = battle.illustrator.map(|draw| draw(&known)).transpose()?.map(BriefingPicture::of_png);
        let first_to_fill = if known.wants_answer() { OrdersColumn::Action } else { OrdersColumn::Wing };
        edit.open_at(table.sheet, top, CellRef::new(next_row, table.col(first_to_fill).unwrap_or_default()));
    } else {
        briefing = Briefing { columns: briefing.columns, lists: briefing.lists, ..Briefing::default() };
    }
    briefing.write(table.sheet, CellRef::new(top, free_col + 1), next_row, map.as_ref(), &mut edit)?;
    Ok(edit.to_bytes()?)
}

/// The row that the briefing begins in, and the one for the next order.
fn rows_for(book: &Book, table: &Table<OrdersColumn>) -> Result<(u32, u32), xlsx::XlsxError> {
    let last = table.rows().last().map_or(table.header_row, |row| row.number);
    // The next order goes below any notes that follow the last.
    let mut next = last + 1;
    for row in table.all_rows() {
        if row.number == next {
            next += 1;
        }
    }
    // A filter may hide the orders that are over.
    let geometry = &book.look(table.sheet)?.geometry;
    let shown = (table.header_row + 1..next).rev().take_while(|row| geometry.row_height(*row) > 0);
    Ok((shown.take(ROWS_IN_VIEW).last().unwrap_or(next), next))
}

/// Clears the cells that still say what the last briefing did, wherever they are now, and its map. Gives the first
/// column beyond all that is left.
fn clear(book: &Book, table: &Table<OrdersColumn>, edit: &mut Edit) -> Result<u32, xlsx::XlsxError> {
    let told: HashSet<String> = lists::told(book).iter().map(|line| plain_content(&line.into())).collect();
    let mut taken_cols = Vec::new();
    for cell in table.others() {
        if cell.formula.is_none() && told.contains(&plain_cell(Some(cell))) {
            edit.set_styled_cell(table.sheet, cell.at, Content::Empty, Style::Plain);
        } else {
            taken_cols.push(cell.at.col);
        }
    }

    let shapes = book.shapes(table.sheet)?;
    let geometry = &book.look(table.sheet)?.geometry;
    for shape in shapes {
        if shape.name == picture::NAME {
            edit.discard_picture(shape.id);
        } else {
            taken_cols.push(geometry.cell_at(Point { x: shape.bounds.right, y: 0 }).col);
        }
    }

    let merges = table.merges().iter().filter(|merge| merge.last.row >= table.header_row);
    taken_cols.extend(merges.map(|merge| merge.last.col));
    let last_taken = taken_cols.into_iter().filter(|col| *col < CellRef::LAST.col - COLS_KEPT_CLEAR).max();
    Ok(last_taken.unwrap_or_default() + 1)
}

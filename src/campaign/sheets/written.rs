//! The sheets that only tell what the books come to. We know what the last run wrote on them, so any other text in
//! one of our cells is the player's, and is never written over.

use std::collections::{BTreeSet, HashMap};

use super::map_score::MapColumn;
use super::politics::PoliticsColumn;
use super::renames::Renames;
use super::tables::{self, LossesColumn, ResultsColumn, ServiceColumn, StandingsColumn};
use super::write::CampaignWriter;
use super::{CampaignWorkbook, LastRun, WAR_SHEET};
use crate::campaign::rules::names::NameKind;
use crate::campaign::rules::state::CampaignState;
use crate::problem::{Location, Problems};
use crate::words::counted;
use crate::workbook::export::DataTable;
use crate::workbook::sheets::{Row, Table, WrittenColumn, plain_cell, plain_content};
use crate::xlsx::Book;

/// So many of a sheet's edited cells are named.
const MOST_NAMED: usize = 10;
/// An edited row is looked for among so many, which keeps a wholly wrong sheet quick.
const MOST_SEARCHED: usize = 200;

pub type TextRows = Vec<Vec<String>>;

/// A table of which we know what the last run wrote.
pub trait KnownColumn: WrittenColumn {
    /// Where the player can change what it tells.
    const SOURCE: &'static str;

    /// As these books give them.
    fn rows(state: &CampaignState, last: &LastRun) -> TextRows;

    /// Whether the player's text in this column is read.
    fn is_read(self) -> bool {
        false
    }
}

fn texts(table: &DataTable) -> TextRows {
    table.rows.iter().map(|row| row.iter().map(plain_content).collect()).collect()
}

impl KnownColumn for ResultsColumn {
    const SOURCE: &'static str = "The last result can be put right on Battles.";

    fn rows(state: &CampaignState, last: &LastRun) -> TextRows {
        let file = |index: usize| last.written.files.get(&last.state.battles.get(index)?.meeting.name).cloned();
        texts(&tables::results(state, &file))
    }
}

impl KnownColumn for StandingsColumn {
    const SOURCE: &'static str = "Results are given on Battles, and units on Armies.";

    fn rows(state: &CampaignState, _: &LastRun) -> TextRows {
        texts(&tables::standings(state))
    }
}

impl KnownColumn for ServiceColumn {
    const SOURCE: &'static str = "A unit is changed on Armies.";

    fn rows(state: &CampaignState, _: &LastRun) -> TextRows {
        texts(&tables::service(state))
    }
}

impl KnownColumn for LossesColumn {
    const SOURCE: &'static str = "A unit's Status is changed on Armies.";

    fn rows(state: &CampaignState, _: &LastRun) -> TextRows {
        texts(&tables::casualties(state))
    }
}

impl KnownColumn for MapColumn {
    const SOURCE: &'static str = "Owners are changed on Provinces, and positions on Armies.";

    fn rows(_: &CampaignState, last: &LastRun) -> TextRows {
        last.written.score.clone()
    }
}

impl KnownColumn for PoliticsColumn {
    const SOURCE: &'static str = "Each side's Tokens and Demoralisation may be given other numbers.";

    fn rows(_: &CampaignState, last: &LastRun) -> TextRows {
        last.written.score.clone()
    }

    fn is_read(self) -> bool {
        matches!(self, Self::Tokens | Self::Demoralisation)
    }
}

/// A table's rows as they stand. Each is its number on the sheet, and its text in each column that the sheet has.
struct SheetRows {
    columns: Vec<usize>,
    /// The columns that say most surely which row is which.
    key: Vec<usize>,
    rows: Vec<(u32, Vec<String>)>,
}

/// A cell that is not as we wrote it.
struct EditedCell {
    row: u32,
    column: usize,
    typed: String,
    ours: String,
}

struct TableEdits {
    /// The rows of the sheet that are ours, edited or not.
    rows: BTreeSet<u32>,
    edits: Vec<EditedCell>,
}

impl SheetRows {
    fn of<C: WrittenColumn>(table: &Table<C>) -> Self {
        let texts = |row: Row<C>| (row.number, C::ALL.iter().map(|column| plain_cell(row.cell(*column))).collect());
        Self {
            columns: C::ALL.iter().filter(|it| table.col(**it).is_some()).map(|it| it.index()).collect(),
            key: C::KEYS.first().map_or(Vec::new(), |key| key.iter().map(|it| it.index()).collect()),
            rows: table.written_rows().map(texts).collect(),
        }
    }

    /// The cells of a row as they are compared, which are empty in the columns that the sheet lacks.
    fn compared(&self, row: &[String], renames: &Renames) -> Vec<String> {
        let text = |(column, text): (usize, &String)| {
            if self.columns.contains(&column) { renames.disregarded(text) } else { String::new() }
        };
        row.iter().enumerate().take(self.columns.last().map_or(0, |last| last + 1)).map(text).collect()
    }

    /// Rows that are as we wrote them pair off first. Each of the rest is the one of ours that it is most like, if it
    /// has its key or most of its cells; otherwise it is the player's own.
    fn compare(&self, ours: &[Vec<String>], renames: &Renames) -> TableEdits {
        let mut unpaired = HashMap::<Vec<String>, Vec<usize>>::new();
        for (index, row) in ours.iter().enumerate().rev() {
            unpaired.entry(self.compared(row, renames)).or_default().push(index);
        }
        let mut found = TableEdits { rows: BTreeSet::new(), edits: Vec::new() };
        for (number, row) in &self.rows {
            if unpaired.get_mut(&self.compared(row, renames)).and_then(Vec::pop).is_some() {
                found.rows.insert(*number);
            }
        }

        let mut free: BTreeSet<usize> = unpaired.into_values().flatten().collect();
        for (number, row) in &self.rows {
            if found.rows.contains(number) {
                continue;
            }
            let cells = self.compared(row, renames);
            let differing = |index: usize| -> Vec<usize> {
                let our_cells = self.compared(&ours[index], renames);
                self.columns.iter().copied().filter(|column| cells.get(*column) != our_cells.get(*column)).collect()
            };
            let has_other_key = |columns: &[usize]| self.key.iter().any(|column| columns.contains(column));
            let candidates = free.iter().take(MOST_SEARCHED).map(|index| (*index, differing(*index)));
            let nearest = candidates.min_by_key(|(_, columns)| (has_other_key(columns), columns.len()));
            let Some((index, columns)) = nearest else { continue };
            if has_other_key(&columns) && 2 * columns.len() >= self.columns.len() {
                continue;
            }
            free.remove(&index);
            found.rows.insert(*number);
            for column in columns {
                let ours = ours[index].get(column).cloned().unwrap_or_default();
                found.edits.push(EditedCell { row: *number, column, typed: row[column].clone(), ours });
            }
        }
        found
    }
}

/// The names that the player has typed over ours, where each army or realm has a row of its own: each with what it was.
pub fn retyped_names(book: &Book, last: &LastRun) -> Vec<(NameKind, String, String)> {
    let mut names = retyped_in(StandingsColumn::Army, NameKind::Army, book, last);
    if last.state.map().is_some() {
        names.extend(retyped_in(MapColumn::Realm, NameKind::Nation, book, last));
    } else if last.state.politics().is_some() {
        names.extend(retyped_in(PoliticsColumn::Side, NameKind::Army, book, last));
    }
    names
}

fn retyped_in<C: KnownColumn>(
    column: C,
    kind: NameKind,
    book: &Book,
    last: &LastRun,
) -> Vec<(NameKind, String, String)> {
    let Some(table) = Table::<C>::written(book) else { return Vec::new() };
    if last.written.is_old() && C::SHEET == WAR_SHEET {
        return Vec::from_iter(only_stranger(&table, column, &last.state).map(|(was, now)| (kind, was, now)));
    }
    let mut edits = SheetRows::of(&table).compare(&C::rows(&last.state, last), &Renames::default()).edits;
    edits.retain(|edit| edit.column == column.index() && edit.typed.chars().any(char::is_alphabetic));
    edits.into_iter().map(|edit| (kind, edit.ours, edit.typed)).collect()
}

/// An old format does not have the War sheet's rows. If it lacks just one side or realm and has one that the books do
/// not know, that is its new name.
fn only_stranger<C: KnownColumn>(table: &Table<C>, column: C, books: &CampaignState) -> Option<(String, String)> {
    let mut known: BTreeSet<&String> = books.politics().iter().flat_map(|politics| &politics.sides).collect();
    if let Some(map) = books.map() {
        known.extend(map.owners.values().chain(map.seasons.iter().flat_map(|it| &it.marches).map(|it| &it.realm)));
    }
    let listed: Vec<String> = table.written_rows().map(|row| plain_cell(row.cell(column))).collect();
    let missing: Vec<_> = known.iter().filter(|name| !listed.contains(name)).collect();
    let strangers: Vec<_> = listed.iter().filter(|name| !name.is_empty() && !known.contains(name)).collect();
    let ([was], [now]) = (&missing[..], &strangers[..]) else { return None };
    Some((was.to_string(), now.to_string()))
}

impl CampaignWorkbook {
    /// The rows of a table that the last run wrote.
    pub(super) fn our_rows<C: KnownColumn>(&self, table: &Table<C>) -> BTreeSet<u32> {
        let Some(last) = &self.last else { return BTreeSet::new() };
        if last.written.is_old() && C::SHEET == WAR_SHEET {
            return table.written_rows().map(|row| row.number).collect();
        }
        SheetRows::of(table).compare(&C::rows(&last.state, last), &self.renames).rows
    }
}

impl CampaignWriter<'_> {
    /// The cells of ours that the player has changed, and that the books do not bear out.
    pub fn typed_over(&self) -> Problems {
        let mut problems = Problems::default();
        let Some(last) = &self.workbook.last else { return problems };
        let score = || self.score().as_ref().map(texts).unwrap_or_default();
        if last.state.map().is_some() {
            self.check::<MapColumn>(last, &score, &mut problems);
        } else if last.state.politics().is_some() {
            self.check::<PoliticsColumn>(last, &score, &mut problems);
        }
        self.check::<ResultsColumn>(last, &|| ResultsColumn::rows(self.state, last), &mut problems);
        self.check::<StandingsColumn>(last, &|| StandingsColumn::rows(self.state, last), &mut problems);
        self.check::<ServiceColumn>(last, &|| ServiceColumn::rows(self.state, last), &mut problems);
        self.check::<LossesColumn>(last, &|| LossesColumn::rows(self.state, last), &mut problems);
        problems
    }

    /// What an old release wrote on the War sheet, unless the centres or the settings have been changed since.
    fn likely_score(&self, last: &LastRun) -> TextRows {
        let mut books = last.state.clone();
        for rename in &self.workbook.renames.0 {
            books.rename(rename);
        }
        CampaignWriter { state: &books, ..*self }.score().as_ref().map(texts).unwrap_or_default()
    }

    /// Whether these sheets no longer tell how things stand: after an edit elsewhere, or with a row deleted.
    pub fn is_out_of_date(&self) -> bool {
        let Some(last) = &self.workbook.last else { return false };
        let score = self.score().as_ref().map(texts);
        let has_old_score = match &score {
            Some(rows) if self.state.map().is_some() => self.lacks::<MapColumn>(rows),
            Some(rows) => self.lacks::<PoliticsColumn>(rows),
            None => false,
        };
        has_old_score
            || self.lacks::<ResultsColumn>(&ResultsColumn::rows(self.state, last))
            || self.lacks::<StandingsColumn>(&StandingsColumn::rows(self.state, last))
            || self.lacks::<ServiceColumn>(&ServiceColumn::rows(self.state, last))
            || self.lacks::<LossesColumn>(&LossesColumn::rows(self.state, last))
    }

    fn lacks<C: KnownColumn>(&self, rows: &[Vec<String>]) -> bool {
        let Some(table) = Table::<C>::written(&self.workbook.book) else { return true };
        let found = SheetRows::of(&table).compare(rows, &Renames::default());
        found.rows.len() < rows.len() || !found.edits.is_empty()
    }

    /// `now` gives the rows that we would write, since he may have made the same change here as where it counts.
    fn check<C: KnownColumn>(&self, last: &LastRun, now: &dyn Fn() -> TextRows, problems: &mut Problems) {
        let Some(table) = Table::<C>::written(&self.workbook.book) else { return };
        let renames = &self.workbook.renames;
        let sheet = SheetRows::of(&table);
        let is_unsure = last.written.is_old() && C::SHEET == WAR_SHEET;
        let before = if is_unsure { self.likely_score(last) } else { C::rows(&last.state, last) };
        let mut edits = sheet.compare(&before, renames).edits;
        edits.retain(|edit| !C::ALL[edit.column].is_read() || edit.typed.is_empty());
        if is_unsure {
            // Its lists are in the order of their names, which a rename may have changed.
            let items = |list: &str| list.split(", ").map(|it| renames.disregarded(it)).collect::<BTreeSet<_>>();
            edits.retain(|edit| items(&edit.typed) != items(&edit.ours));
        }
        if edits.is_empty() {
            return;
        }
        let now = sheet.compare(&now(), renames);
        let unfounded: BTreeSet<_> = now.edits.iter().map(|edit| (edit.row, edit.column)).collect();
        edits.retain(|edit| !now.rows.contains(&edit.row) || unfounded.contains(&(edit.row, edit.column)));

        let place = |edit: &EditedCell| {
            let row = table.rows().find(|row| row.number == edit.row);
            row.map_or(Location::sheet(&table.name), |row| row.place(C::ALL[edit.column]))
        };
        for edit in edits.iter().take(MOST_NAMED) {
            if is_unsure {
                let cause =
                    format!("This cell is filled in from the campaign's books, so \"{}\" is replaced.", edit.typed);
                problems.guess(place(edit), format!("{cause} {}", C::SOURCE));
                continue;
            }
            let cause = "Boardless fills this cell in from the campaign's books, and would write over your change.";
            let fix = format!("{}, or delete the row to have it written again.", put_back(&edit.ours));
            problems.error(place(edit), format!("{cause} {fix} {} Keep notes in a column of your own.", C::SOURCE));
        }
        if !is_unsure && let Some(next) = edits.get(MOST_NAMED) {
            let more = counted((edits.len() - MOST_NAMED) as u64, "more cell");
            let why = format!("The same goes for {more}, from this one on. Delete the sheet to have it written again.");
            problems.error(place(next), why);
        }
    }
}

/// The start of a sentence that says how to undo an edit.
pub fn put_back(ours: &str) -> String {
    if ours.is_empty() { "Clear it".to_owned() } else { format!("Put back \"{ours}\"") }
}

//! A plain table on a sheet, known by the sheet's name and its header row, however the player has laid it out.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::{DropDownWords, header, namesakes};
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, counted, fold, same};
use crate::xlsx::{
    self, Book, Cell, CellRange, CellRef, CellValue, NumberFormat, Sheet, SheetId, SheetLayout, blocks_named,
};

/// The header row is looked for among so many cells, so that a player's own long sheet costs little.
const CELLS_SEARCHED: usize = 3000;
/// A spreadsheet keeps fifteen digits of a number.
const LEAST_ROUNDED: f64 = 1e15;
const AS_TEXT: &str = "Type it again with an apostrophe first";

/// The columns of one sheet. Each one's word is its heading.
pub trait Column: Worded + PartialEq {
    const SHEET: &'static str;
    const HELP: &'static str = "";
    /// A header row has a column from each of these groups.
    const NEEDED: &'static [&'static [Self]];

    fn choices(self, _: DropDownWords) -> Vec<String> {
        Vec::new()
    }

    /// In characters. With 0 the column is fitted to its cells.
    fn width(self) -> f64 {
        14.0
    }

    /// Whether it takes hex colours, which a spreadsheet may mistake for numbers.
    fn is_colour(self) -> bool {
        false
    }

    /// Whether a cell with this text shows that a sheet without headings is meant for this table.
    fn is_telltale(_text: &str) -> bool {
        false
    }

    /// Whether a row has had its day, so that crossing it out asks for nothing.
    fn is_spent(_row: &Row<Self>) -> bool {
        false
    }

    fn index(self) -> usize {
        Self::ALL.iter().position(|other| *other == self).unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub struct Table<C> {
    pub sheet: SheetId,
    pub name: String,
    pub header_row: u32,
    pub(super) layout: SheetLayout,
    /// In the order of `C::ALL`.
    pub(super) cols: Vec<Option<u32>>,
    /// Those of our columns, below the header row. A merged value is there for each of its rows.
    pub(super) cells: Vec<Cell>,
    /// The rest, from the header row down: headings, the player's own columns, and totals.
    pub(super) others: Vec<Cell>,
    /// The numbers among `cells` that their formats show as something else.
    shown: HashMap<CellRef, (NumberFormat, String)>,
    columns: PhantomData<C>,
}

/// One row of a table.
#[derive(Clone, Copy)]
pub struct Row<'t, C> {
    table: &'t Table<C>,
    pub number: u32,
    pub(super) cells: &'t [Cell],
}

impl<C: Column> Table<C> {
    /// The table, unless the workbook has no sheet of its name or only one of the player's own.
    pub fn find(book: &Book, problems: &mut Problems) -> Option<Self> {
        let table = Self::named(book, problems);
        header::warn_of_misnamed::<C>(book, table.as_ref().map(|table| &*table.name), problems);
        table.iter().filter(|_| book.has_struck_font()).for_each(|table| table.warn_of_struck(book, problems));
        table
    }

    /// Such a row is read all the same, since a player may have crossed it out only as a tally.
    fn warn_of_struck(&self, book: &Book, problems: &mut Problems) {
        let is_struck = |cell: &&Cell| book.inks(self.sheet, cell.at).letters().next().is_some_and(|ink| ink.is_struck);
        let mut struck = self.rows().filter(|row| !C::is_spent(row)).filter_map(|row| row.cells.iter().find(is_struck));
        let Some(first) = struck.next() else { return };
        let others = match struck.count() {
            0 => String::new(),
            count => format!(" So does what is crossed out in {} below.", counted(count as u64, "row")),
        };
        problems.warn(
            Location::cells(&self.name, first.at),
            format!("This is crossed out, but it still counts.{others} Delete it, or take off the strikethrough."),
        );
    }

    /// As [`Table::find`], without a look at the other sheets.
    pub fn named(book: &Book, problems: &mut Problems) -> Option<Self> {
        namesakes(book, C::SHEET).into_iter().find_map(|sheet| {
            let read = Self::read(book, sheet, problems);
            read.map_err(|error| problems.error(Location::sheet(&sheet.name), format!("{error}."))).ok()?
        })
    }

    fn read(book: &Book, sheet: &Sheet, problems: &mut Problems) -> Result<Option<Self>, xlsx::XlsxError> {
        let first = book.first_cells(sheet.id, CELLS_SEARCHED)?;
        let Some(header @ [Cell { at, .. }, ..]) = header::find::<C>(&first) else {
            problems.warnings.extend(header::doubt::<C>(sheet, &first));
            return Ok(None);
        };
        let header_row = at.row;
        let cols = header::columns::<C>(sheet, header, problems);
        let mut cells = Vec::new();
        let mut others = Vec::new();
        let mut take = |cell: Cell| match cell.at {
            at if at.row > header_row && cols.contains(&Some(at.col)) => cells.push(cell),
            at if at.row >= header_row => others.push(cell),
            _ => {}
        };
        if first.len() < CELLS_SEARCHED {
            first.into_iter().for_each(take);
        } else {
            book.scan(sheet.id, |cell| {
                take(cell);
                ControlFlow::Continue(())
            })?;
        }
        let name = sheet.name.clone();
        let layout = book.layout(sheet.id)?;
        let shown = HashMap::new();
        let mut table =
            Self { sheet: sheet.id, name, header_row, layout, cols, cells, others, shown, columns: PhantomData };
        table.set_totals_apart();
        for cell in &table.cells {
            if cell.formula.is_some() {
                book.rely_on(sheet.id, cell.at.into());
            }
            table.shown.extend(book.shown(sheet.id, cell).map(|shown| (cell.at, shown)));
        }
        table.spread_merged_values();
        Ok(Some(table))
    }

    fn set_totals_apart(&mut self) {
        let in_tables: Vec<CellRange> = self.layout.tables.iter().filter_map(|table| table.total_row()).collect();
        let is_total = |row: &&[Cell]| {
            // A label by itself may be that of a sum in one of the player's columns.
            let beside = if row.len() == 1 { self.others_in(row[0].at.row) } else { &[] };
            in_tables.iter().any(|it| it.contains(row[0].at))
                || is_total(row, self.header_row)
                || beside.iter().any(|cell| sums_above(cell, self.header_row))
        };
        let totals: Vec<u32> =
            self.cells.chunk_by(|a, b| a.at.row == b.at.row).filter(is_total).map(|row| row[0].at.row).collect();
        if !totals.is_empty() {
            self.others.extend(self.cells.extract_if(.., |cell| totals.binary_search(&cell.at.row).is_ok()));
            self.others.cold_sort_by_key(|cell| cell.at);
        }
    }

    /// A row with nothing else in it gets no value, since it only makes the row above taller.
    fn spread_merged_values(&mut self) {
        let mut spread = Vec::new();
        for merge in self.layout.merges.iter().filter(|merge| merge.rows() > 1) {
            let Some(first) = self.cell(merge.first) else { continue };
            let [start, end] =
                [merge.first.row, merge.last.row].map(|row| self.cells.partition_point(|it| it.at.row <= row));
            let rows = self.cells[start..end].chunk_by(|a, b| a.at.row == b.at.row);
            for row in rows.filter(|row| row.iter().any(|cell| !merge.contains(cell.at))) {
                let at = CellRef::new(row[0].at.row, merge.first.col);
                spread
                    .push((Cell { at, value: first.value.clone(), formula: None }, self.shown.get(&first.at).cloned()));
            }
        }
        if !spread.is_empty() {
            self.shown.extend(spread.iter().filter_map(|(cell, shown)| Some((cell.at, shown.clone()?))));
            // The merged value goes first, and so outlasts any that the merge hides.
            self.cells.splice(..0, spread.into_iter().map(|(cell, _)| cell));
            self.cells.cold_sort_by_key(|cell| cell.at);
            self.cells.dedup_by_key(|cell| cell.at);
        }
    }

    pub fn col(&self, column: C) -> Option<u32> {
        self.cols[column.index()]
    }

    /// The filled cells from the header row down that are not the table's own values.
    pub fn others(&self) -> &[Cell] {
        &self.others
    }

    pub fn merges(&self) -> &[CellRange] {
        &self.layout.merges
    }

    /// A filled cell of our columns.
    pub(super) fn cell(&self, at: CellRef) -> Option<&Cell> {
        self.cells.binary_search_by_key(&at, |cell| cell.at).ok().map(|index| &self.cells[index])
    }

    /// The cells of a row that are not in our columns.
    pub(super) fn others_in(&self, row: u32) -> &[Cell] {
        let start = self.others.partition_point(|cell| cell.at.row < row);
        &self.others[start..start + self.others[start..].partition_point(|cell| cell.at.row == row)]
    }

    /// Every row with something in our columns, but for totals.
    pub fn all_rows(&self) -> impl Iterator<Item = Row<'_, C>> {
        let rows = self.cells.chunk_by(|a, b| a.at.row == b.at.row);
        rows.filter_map(|cells| Some(Row { table: self, number: cells.first()?.at.row, cells }))
            .filter(|row| row.cells.iter().any(|cell| is_unusable(cell) || !text_of(cell).is_empty()))
    }

    /// The rows of data: not a note or a line of help by itself, and not the headings over again.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_, C>> {
        self.all_rows().filter(|row| match row.cells {
            [only] => text_of(only).split_whitespace().count() < 7 && !fold(&text_of(only)).starts_with("note"),
            [first, ..] if text_of(first).split_once(':').is_some_and(|(head, _)| same(head, "note")) => false,
            _ => !row.is_headings(),
        })
    }
}

impl<'t, C: Column> Row<'t, C> {
    pub fn cell(&self, column: C) -> Option<&'t Cell> {
        let col = self.table.col(column)?;
        self.cells.iter().find(|cell| cell.at.col == col)
    }

    /// Its cell under a heading that is none of our columns.
    pub fn other_cell(&self, heading: &str) -> Option<&'t Cell> {
        let is_it =
            |cell: &&Cell| matches!(&cell.value, CellValue::Text(text) if text.trim().eq_ignore_ascii_case(heading));
        let heading = self.table.others_in(self.table.header_row).iter().find(is_it)?;
        self.table.others_in(self.number).iter().find(|cell| cell.at.col == heading.at.col)
    }

    /// Each filled cell of the player's own columns, as the sheet shows it, after its heading.
    pub fn own_cells(&self, book: &Book) -> Vec<(String, String)> {
        let table = self.table;
        let own = |heading: &Cell| {
            let at = CellRef::new(self.number, heading.at.col);
            let at = table.layout.merges.iter().find(|merge| merge.contains(at)).map_or(at, |merge| merge.first);
            let cell = table.others_in(at.row).iter().find(|cell| cell.at == at && !is_unusable(cell))?;
            let text = book.shown(table.sheet, cell).map_or_else(|| text_of(cell), |(_, shown)| shown);
            Some((text_of(heading), text)).filter(|(heading, text)| !heading.is_empty() && !fold(text).is_empty())
        };
        table.others_in(table.header_row).iter().filter_map(own).collect()
    }

    pub(super) fn is_headings(&self) -> bool {
        self.cells
            .iter()
            .all(|cell| header::heading::<C>(cell).is_some_and(|it| self.table.col(it) == Some(cell.at.col)))
    }

    /// Whether it stands below the table, with an empty row not far above it.
    fn is_apart(&self) -> bool {
        let above = &self.table.cells[..self.table.cells.partition_point(|cell| cell.at.row < self.number)];
        above.windows(2).rev().take(20).any(|pair| pair[0].at.row + 1 < pair[1].at.row)
            || above.last().is_some_and(|cell| cell.at.row + 1 < self.number)
    }

    /// `Sides!C4`. For a column that the table lacks, it is the row's first cell.
    pub fn place(&self, column: C) -> Location {
        let col = self.table.col(column).or(self.cells.first().map(|cell| cell.at.col)).unwrap_or_default();
        Location::cells(&self.table.name, CellRef::new(self.number, col))
    }

    /// The cell's text as the sheet shows it, without the spaces round it. A dash by itself counts as nothing.
    pub fn text(&self, column: C) -> String {
        let Some(cell) = self.cell(column) else { return String::new() };
        match (self.table.shown.get(&cell.at), &cell.value) {
            (Some((_, shown)), _) => shown.clone(),
            (_, CellValue::Number(number)) if number.abs() >= 1e21 => format!("{number:E}").replace('E', "E+"),
            (_, CellValue::Number(number)) if column.is_colour() && number.fract() == 0.0 => format!("{number:06}"),
            _ => Some(text_of(cell)).filter(|text| !matches!(text.as_str(), "-" | "–" | "—")).unwrap_or_default(),
        }
    }

    /// Whether it has neither text nor a formula that has failed.
    pub fn is_empty(&self, column: C) -> bool {
        self.text(column).is_empty() && !self.cell(column).is_some_and(is_unusable)
    }

    /// The cell's value. It is `None` if the cell is empty, or wrong, which is then added to the problems.
    pub fn read<T>(
        &self,
        column: C,
        problems: &mut Problems,
        mut read: impl FnMut(&str) -> Result<T, String>,
    ) -> Option<T> {
        let cell = self.cell(column)?;
        let format = self.table.shown.get(&cell.at).map(|(format, _)| format);
        let value = match (&cell.value, self.text(column)) {
            (CellValue::Uncalculated, _) => Err(
                "This formula has no stored value. Open the workbook in a spreadsheet program and save it, or type the value."
                    .to_owned(),
            ),
            (CellValue::Error(error), _) => Err(format!("This cell shows {error}. Mend its formula, or type the value.")),
            (_, text) if text.is_empty() => return None,
            (&CellValue::Number(number), text) => match (read(&text), format) {
                // Nobody types a day before 1928, so this is a plain number in a cell that once held a date.
                (Err(_), Some(NumberFormat::Date(_))) if (1.0..10_000.0).contains(&number) => read(&text_of(cell)),
                (Err(_), Some(NumberFormat::Date(_))) => {
                    Err(format!("The spreadsheet has turned this into a date or a time, {text}. {AS_TEXT}, as in '2/4."))
                }
                (Err(_), Some(_)) if !column.is_colour() && number.abs() < LEAST_ROUNDED => read(&text_of(cell)),
                (Err(_), _) if format.is_some() || number.abs() >= LEAST_ROUNDED => {
                    Err(format!("The spreadsheet has turned this into the number {text}, and what was typed is lost. {AS_TEXT}."))
                }
                (value, _) => {
                    if number.abs() >= LEAST_ROUNDED {
                        let cause = format!("A spreadsheet keeps only 15 digits of a number, so this is read as {text}.");
                        problems.warn(self.place(column), format!("{cause} {AS_TEXT}."));
                    }
                    value
                }
            },
            (_, text) => read(&text),
        };
        value.map_err(|message| problems.error(self.place(column), message)).ok()
    }

    /// As [`Row::read`], for a cell that may not be empty. `wanted` finishes the sentence "Give ...".
    pub fn need<T>(
        &self,
        column: C,
        wanted: &str,
        problems: &mut Problems,
        read: impl FnMut(&str) -> Result<T, String>,
    ) -> Option<T> {
        if self.is_empty(column) {
            let or = if self.cells.len() < 3 && self.is_apart() {
                r#" If it is a note, start it with "Note:"."#
            } else {
                ""
            };
            problems.error(self.place(column), format!("This row has no {}. Give {wanted}.{or}", column.word()));
            return None;
        }
        self.read(column, problems, read)
    }
}

/// For [`Row::read`]: the text on one line, with single spaces.
pub fn name(text: &str) -> Result<String, String> {
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
}

pub(super) fn text_of(cell: &Cell) -> String {
    cell.value.to_string().trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}')).to_owned()
}

fn is_unusable(cell: &Cell) -> bool {
    matches!(cell.value, CellValue::Uncalculated | CellValue::Error(_))
}

/// Whether a row begins with the word Total, or is figures under one label at most that are a total or sum the rows
/// above.
fn is_total(row: &[Cell], header_row: u32) -> bool {
    let is_word = |word: &str| ["total", "subtotal", "grand total", "sum"].iter().any(|it| same(it, word));
    let mut labels = row.iter().filter(|cell| cell.formula.is_none() && matches!(cell.value, CellValue::Text(_)));
    let (label, None) = (labels.next(), labels.next()) else {
        return matches!(&row[0].value, CellValue::Text(text) if text.starts_with(['T', 't']) && same(text, "total"));
    };
    let label = label.map(text_of).unwrap_or_default();
    let is_computed = || row.iter().any(|cell| cell.formula.is_some()) && label.split_whitespace().any(is_word);
    is_word(&label) || is_computed() || row.iter().any(|cell| sums_above(cell, header_row))
}

fn sums_above(cell: &Cell, header_row: u32) -> bool {
    let Some(formula) = cell.formula.as_deref().map(str::to_uppercase) else { return false };
    let is_above = |it: &CellRange| it.rows() > 1 && it.first.row >= header_row && it.last.row < cell.at.row;
    formula.starts_with("SUBTOTAL(")
        || ["SUM", "COUNT", "AVERAGE", "ROWS("].iter().any(|it| formula.contains(it))
            && blocks_named(&formula).iter().any(is_above)
}

//! A plain table on a sheet, known by the sheet's name and its header row, however the player has laid it out.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::Lists;
use crate::problem::{Location, Problem, Problems};
use crate::words::{Worded, closest, fold, listed, same};
use crate::xlsx::{Book, Cell, CellRef, Sheet, SheetId, Value};

/// The header row is looked for among so many cells and rows, so that a player's own long sheet costs little.
const CELLS_SEARCHED: usize = 3000;
const ROWS_SEARCHED: usize = 40;

/// The columns of one sheet. Each one's word is its heading.
pub trait Column: Worded + PartialEq {
    const SHEET: &'static str;
    const HELP: &'static str = "";
    /// A header row has a column from each of these groups.
    const NEEDED: &'static [&'static [Self]];

    fn choices(self, _: Lists) -> Vec<String> {
        Vec::new()
    }

    /// In characters. With 0 the column is fitted to its cells.
    fn width(self) -> f64 {
        14.0
    }
}

/// The sheets that may be ours by their name: `Battle Log 2`, `Battle Log`, then `Log`.
pub fn namesakes<'b>(book: &'b Book, name: &str) -> Vec<&'b Sheet> {
    let is_second = |sheet: &Sheet| {
        let folded = fold(&sheet.name);
        folded.strip_prefix("battle").is_some_and(|rest| same(rest.trim_end_matches(char::is_numeric), name))
    };
    let mut sheets: Vec<_> = book.worksheets().filter(|sheet| same(&sheet.name, name) || is_second(sheet)).collect();
    sheets.sort_by_key(|sheet| std::cmp::Reverse(sheet.name.len()));
    sheets
}

/// The name for a new sheet of ours, which leaves a player's own of that name alone.
pub fn free_name(book: &Book, name: &str) -> String {
    let numbered = (2_u32..).map(|number| format!("Battle {name} {number}"));
    let mut names = [name.to_owned(), format!("Battle {name}")].into_iter().chain(numbered);
    names.find(|name| !book.sheets().iter().any(|sheet| same(&sheet.name, name))).unwrap_or_default()
}

#[derive(Clone, Debug)]
pub struct Table<C> {
    pub sheet: SheetId,
    pub name: String,
    pub header_row: u32,
    /// The last row and the last column that have anything in them.
    pub last: CellRef,
    /// Whether the player has cells of their own above the header row or beside our columns.
    pub has_own_cells: bool,
    /// In the order of `C::ALL`.
    cols: Vec<Option<u32>>,
    /// Those of our columns, below the header row.
    cells: Vec<Cell>,
    columns: PhantomData<C>,
}

/// One row of a table.
#[derive(Clone, Copy)]
pub struct Row<'t, C> {
    table: &'t Table<C>,
    pub number: u32,
    cells: &'t [Cell],
}

impl<C: Column> Table<C> {
    /// The table, unless the workbook has no sheet of its name or only one of the player's own.
    pub fn find(book: &Book, problems: &mut Problems) -> Option<Self> {
        namesakes(book, C::SHEET).into_iter().find_map(|sheet| {
            let read = Self::read(book, sheet, problems);
            read.map_err(|error| problems.error(Location::sheet(&sheet.name), format!("{error}."))).ok()?
        })
    }

    fn read(book: &Book, sheet: &Sheet, problems: &mut Problems) -> Result<Option<Self>, crate::xlsx::Error> {
        let first = book.first_cells(sheet.id, CELLS_SEARCHED)?;
        let rows = || first.chunk_by(|a, b| a.at.row == b.at.row).take(ROWS_SEARCHED);
        let known = |row: &[Cell]| row.iter().filter_map(heading::<C>).collect::<Vec<C>>();
        // One heading will do if it is our very word. The last is taken, as a title may be the same word.
        let is_enough =
            |cell: &Cell| heading::<C>(cell).is_some_and(|it| is_header(&[it]) && same(&text_of(cell), it.word()));
        let alone = || rows().filter(|row| row.iter().any(is_enough)).last();
        let Some(header) = rows().find(|row| matches!(known(row), it if it.len() > 1 && is_header(&it))).or_else(alone)
        else {
            problems.warnings.extend(rows().find_map(|row| near_miss::<C>(sheet, row)));
            return Ok(None);
        };
        let mut table = Self::under(sheet, header, problems);
        if first.len() < CELLS_SEARCHED {
            first.into_iter().for_each(|cell| table.take(cell));
        } else {
            book.scan(sheet.id, |cell| {
                table.take(cell);
                ControlFlow::Continue(())
            })?;
        }
        Ok(Some(table))
    }

    fn under(sheet: &Sheet, header: &[Cell], problems: &mut Problems) -> Self {
        let (header_row, mut cols) = (header.first().map_or(0, |cell| cell.at.row), vec![None; C::ALL.len()]);
        let place = |cell: &Cell| Location::cells(&sheet.name, cell.at);
        // Our own word comes first, so that a player's Name column can stand beside a Side column.
        let is_exact = |cell: &Cell, column: C| same(&cell.value.to_string(), column.word());
        for exact in [true, false] {
            let headings = header.iter().filter_map(|cell| Some((cell, heading::<C>(cell)?)));
            for (cell, column) in headings.filter(|(cell, column)| is_exact(cell, *column) == exact) {
                match &mut cols[index(column)] {
                    free @ None => *free = Some(cell.at.col),
                    Some(_) if exact => problems.error(
                        place(cell),
                        format!("There are two {} columns. Delete one, or give it another heading.", column.word()),
                    ),
                    Some(_) => {}
                }
            }
        }
        for cell in header.iter().filter(|cell| heading::<C>(cell).is_none()) {
            let missing = C::ALL.iter().filter(|column| cols[index(**column)].is_none()).map(|column| column.word());
            if let Some(meant) = slip_for(cell, missing) {
                let taken = format!("\"{}\" is taken for a column of your own, and not read.", cell.value);
                problems.warn(place(cell), format!("{taken} Did you mean \"{meant}\"?"));
            }
        }
        let (name, last) = (sheet.name.clone(), CellRef::new(header_row, 0));
        Self {
            sheet: sheet.id,
            name,
            header_row,
            last,
            has_own_cells: false,
            cols,
            cells: Vec::new(),
            columns: PhantomData,
        }
    }

    fn take(&mut self, cell: Cell) {
        self.last = CellRef::new(self.last.row.max(cell.at.row), self.last.col.max(cell.at.col));
        if cell.at.row < self.header_row || !self.cols.contains(&Some(cell.at.col)) {
            self.has_own_cells = true;
        } else if cell.at.row > self.header_row {
            self.cells.push(cell);
        }
    }

    pub fn col(&self, column: C) -> Option<u32> {
        self.cols[index(column)]
    }

    /// The filled cells of our columns, below the header row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Every row with something in our columns.
    pub fn all_rows(&self) -> impl Iterator<Item = Row<'_, C>> {
        let rows = self.cells.chunk_by(|a, b| a.at.row == b.at.row);
        rows.filter_map(|cells| Some(Row { table: self, number: cells.first()?.at.row, cells }))
            .filter(|row| row.cells.iter().any(|cell| is_unusable(cell) || !text_of(cell).is_empty()))
    }

    /// The rows of data: not a line of help by itself, and not the headings over again.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_, C>> {
        self.all_rows().filter(|row| match row.cells {
            [only] => text_of(only).split_whitespace().count() < 7 && !fold(&text_of(only)).starts_with("note"),
            cells => !cells.iter().all(|cell| heading::<C>(cell).is_some_and(|it| self.col(it) == Some(cell.at.col))),
        })
    }
}

impl<'t, C: Column> Row<'t, C> {
    pub fn cell(&self, column: C) -> Option<&'t Cell> {
        let col = self.table.col(column)?;
        self.cells.iter().find(|cell| cell.at.col == col)
    }

    /// `Sides!C4`. For a column that the table lacks, it is the row's first cell.
    pub fn place(&self, column: C) -> Location {
        let col = self.table.col(column).or(self.cells.first().map(|cell| cell.at.col)).unwrap_or_default();
        Location::cells(&self.table.name, CellRef::new(self.number, col))
    }

    /// The cell's text without the spaces round it. A dash by itself counts as nothing.
    pub fn text(&self, column: C) -> String {
        self.cell(column).map(text_of).filter(|text| !matches!(text.as_str(), "-" | "–" | "—")).unwrap_or_default()
    }

    /// The cell's value. It is `None` if the cell is empty, or wrong, which is then added to the problems.
    pub fn read<T>(
        &self,
        column: C,
        problems: &mut Problems,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        let value = match (&self.cell(column)?.value, self.text(column)) {
            (Value::Uncalculated, _) => Err(
                "This formula has no stored value. Open the workbook in a spreadsheet program and save it, or type the value."
                    .to_owned(),
            ),
            (Value::Error(error), _) => Err(format!("This cell shows {error}. Mend its formula, or type the value.")),
            (_, text) if text.is_empty() => return None,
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
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        if self.text(column).is_empty() && !self.cell(column).is_some_and(is_unusable) {
            problems.error(self.place(column), format!("This row has no {}. Give {wanted}.", column.word()));
            return None;
        }
        self.read(column, problems, read)
    }
}

/// For [`Row::read`]: the text on one line, with single spaces.
pub fn name(text: &str) -> Result<String, String> {
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn text_of(cell: &Cell) -> String {
    cell.value.to_string().trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}')).to_owned()
}

fn is_unusable(cell: &Cell) -> bool {
    matches!(cell.value, Value::Uncalculated | Value::Error(_))
}

fn index<C: Column>(column: C) -> usize {
    C::ALL.iter().position(|other| *other == column).unwrap_or_default()
}

/// A heading may be followed by a remark in brackets: `Command (-2 to +2)`.
fn heading<C: Column>(cell: &Cell) -> Option<C> {
    let Value::Text(text) = &cell.value else { return None };
    C::from_word(text.split('(').next().filter(|text| text.len() < 60)?)
}

fn is_header<C: Column>(known: &[C]) -> bool {
    C::NEEDED.iter().all(|group| group.iter().any(|column| known.contains(column)))
}

fn slip_for<'a>(cell: &Cell, words: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest(&text_of(cell), words).filter(|(_, likeness)| *likeness >= 0.75).map(|(word, _)| word)
}

/// A warning for a row that would be our header row but for a misspelt heading.
fn near_miss<C: Column>(sheet: &Sheet, row: &[Cell]) -> Option<Problem> {
    let meant = |cell: &Cell| heading::<C>(cell).or_else(|| C::from_word(slip_for(cell, C::words())?));
    let meant: Vec<C> = row.iter().take(40).filter_map(meant).collect();
    let first = row.first().filter(|_| meant.len() > 1 && is_header(&meant))?;
    let wanted = listed(meant.iter().map(|column| column.word()), "and");
    let message = format!(
        "This sheet is taken for one of your own, and not read. If it is meant for the battle, spell its headings {wanted}."
    );
    Some(Problem::at(Location::cells(&sheet.name, first.at), message))
}

//! Finding a table's sheet and its header row, and warning of one that looks meant and is not read.

use super::column::Schema;
use super::raw_row::text_of;
use super::raw_table::by_row;
use crate::problem::{Location, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{closest, fold, listed, same};
use crate::xlsx::{Book, Cell, CellValue, Sheet};

const ROWS_SEARCHED: usize = 40;
/// The same, on a sheet that has another name.
const MISNAMED_ROWS_SEARCHED: usize = 5;
/// So many cells of a row are looked at for a misspelt heading or a telltale value.
const CELLS_TRIED: usize = 40;
/// A heading has fewer bytes than this.
const HEADING_LIMIT: usize = 60;
/// A heading that is so like one of ours is taken for a slip.
const SLIP_LIKENESS: f64 = 0.75;
const NOT_READ: &str = "This sheet is taken for one of your own, and not read.";
/// Sheets that share headings with one another, and are never one another under a wrong name.
#[rustfmt::skip]
const OUR_SHEETS: [&str; 20] = [
    "Board", "Sides", "Rules", "Key", "Units", "Troops", "Charts", "Orders", "Notes", "Result", "Casualties", "Log",
    "Record", "Armies", "Battles", "Standings", "Service", "Campaign Record", "Terrain", "Events",
];

fn is_namesake(sheet: &Sheet, name: &str) -> bool {
    let is_name_and_number = |rest: &str| same(rest.trim_end_matches(char::is_numeric), name);
    same(&sheet.name, name) || fold(&sheet.name).strip_prefix("battle").is_some_and(is_name_and_number)
}

/// The sheets that may be ours by their name: `Battle Log 2`, `Battle Log`, then `Log`.
pub fn namesakes<'b>(book: &'b Book, name: &str) -> Vec<&'b Sheet> {
    let mut sheets: Vec<_> = book.worksheets().filter(|sheet| is_namesake(sheet, name)).collect();
    sheets.cold_sort_by_key(|sheet| std::cmp::Reverse(sheet.name.len()));
    sheets
}

/// The name for a new sheet of ours, which leaves a player's own of that name alone.
pub fn free_name(book: &Book, name: &str) -> String {
    let numbered = (2_u32..).map(|number| format!("Battle {name} {number}"));
    let mut names = [name.to_owned(), format!("Battle {name}")].into_iter().chain(numbered);
    names.find(|name| !book.sheets().iter().any(|sheet| same(&sheet.name, name))).unwrap_or_default()
}

fn top_rows(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    by_row(cells).take(ROWS_SEARCHED)
}

/// The header row among a sheet's first cells.
pub(super) fn find<'c>(schema: &dyn Schema, cells: &'c [Cell]) -> Option<&'c [Cell]> {
    if let Some(row) = top_rows(cells).find(|row| is_header(schema, &columns_in(schema, row))) {
        return Some(row);
    }
    // One heading will do if it is our very word. The last is taken, as a title may be the same word.
    let is_enough = |cell: &Cell| {
        column_of(schema, cell).is_some_and(|column| schema.has_needed(&[column]) && is_exact(schema, cell, column))
    };
    top_rows(cells).filter(|row| row.iter().any(is_enough)).last()
}

/// Where each of the schema's columns stands.
pub(super) fn columns(
    schema: &dyn Schema,
    sheet: &Sheet,
    header: &[Cell],
    problems: &mut Problems,
) -> Vec<Option<u32>> {
    let mut cols = vec![None; schema.column_count()];
    // Our own word comes first, so that a player's Name column can stand beside a Side column.
    for wants_exact in [true, false] {
        for cell in header {
            let Some(column) = column_of(schema, cell) else { continue };
            if is_exact(schema, cell, column) != wants_exact {
                continue;
            }
            if cols[column].is_none() {
                cols[column] = Some(cell.at.col);
            } else if wants_exact {
                let heading = schema.heading(column);
                let message = format!("There are two {heading} columns. Delete one, or give it another heading.");
                problems.error(Location::cells(&sheet.name, cell.at), message);
            }
        }
    }

    for cell in header.iter().filter(|cell| column_of(schema, cell).is_none()) {
        let missing = (0..cols.len()).filter(|column| cols[*column].is_none());
        if let Some(meant) = slip_for(cell, missing.map(|column| schema.heading(column))) {
            let taken = format!("\"{}\" is taken for a column of your own, and not read.", cell.value);
            problems.warn(Location::cells(&sheet.name, cell.at), format!("{taken} Did you mean \"{meant}\"?"));
        }
    }
    cols
}

/// The column whose heading the cell is. A heading may be followed by a remark in brackets: `Command (-2 to +2)`.
pub(super) fn column_of(schema: &dyn Schema, cell: &Cell) -> Option<usize> {
    let CellValue::Text(text) = &cell.value else { return None };
    let heading = text.split('(').next()?;
    if heading.len() < HEADING_LIMIT { schema.column_headed(heading) } else { None }
}

fn columns_in(schema: &dyn Schema, row: &[Cell]) -> Vec<usize> {
    row.iter().filter_map(|cell| column_of(schema, cell)).collect()
}

fn headings(schema: &dyn Schema) -> impl Iterator<Item = &'static str> {
    (0..schema.column_count()).map(|column| schema.heading(column))
}

fn is_exact(schema: &dyn Schema, cell: &Cell, column: usize) -> bool {
    same(&text_of(cell), schema.heading(column))
}

fn is_header(schema: &dyn Schema, columns: &[usize]) -> bool {
    columns.len() > 1 && schema.has_needed(columns)
}

fn slip_for<'a>(cell: &Cell, words: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (word, likeness) = closest(&text_of(cell), words)?;
    (likeness >= SLIP_LIKENESS).then_some(word)
}

/// As [`column_of`], forgiving a slip.
fn column_meant(schema: &dyn Schema, cell: &Cell) -> Option<usize> {
    column_of(schema, cell).or_else(|| schema.column_headed(slip_for(cell, headings(schema))?))
}

/// A warning for a sheet of the table's name that would be read but for a misspelt heading, or for having none.
pub(super) fn doubt(schema: &dyn Schema, sheet: &Sheet, cells: &[Cell]) -> Option<Problem> {
    let warning = |row: &[Cell], fix: String| {
        let message = format!("{NOT_READ} If it is meant for the battle, {fix}.");
        Problem::at(Location::cells(&sheet.name, row[0].at), message)
    };
    for row in top_rows(cells) {
        let meant: Vec<usize> = row.iter().take(CELLS_TRIED).filter_map(|cell| column_meant(schema, cell)).collect();
        if is_header(schema, &meant) {
            let headings = listed(meant.iter().map(|column| schema.heading(*column)), "and");
            return Some(warning(row, format!("spell its headings {headings}")));
        }
    }
    let row = top_rows(cells).find(|row| looks_like_data(schema, row))?;
    Some(warning(row, give_headings(schema)))
}

/// Warns of each sheet with the table's headings and another name. It may be an old copy, so it is not read. `read`
/// is the sheet that is.
pub(super) fn warn_of_misnamed(schema: &dyn Schema, book: &Book, read: Option<&str>, problems: &mut Problems) {
    let name = schema.sheet();
    for sheet in book.worksheets().filter(|sheet| !sheet.hidden && Some(sheet.name.as_str()) != read) {
        let has_the_word = sheet.name.split(|c: char| !c.is_alphabetic()).any(|word| same(word, name));
        let is_suspect = has_the_word || read.is_none();
        if !is_suspect || OUR_SHEETS.iter().any(|ours| is_namesake(sheet, ours)) {
            continue;
        }

        let has_our_headings = |row: &&[Cell]| {
            let columns = columns_in(schema, row);
            let is_mostly_ours = columns.len() >= schema.column_count().min(3) && 3 * columns.len() > 2 * row.len();
            is_header(schema, &columns) && (has_the_word || is_mostly_ours)
        };
        let cells = book.top_cells(sheet.id);
        if let Some(header) = top_rows(cells).take(MISNAMED_ROWS_SEARCHED).find(has_our_headings) {
            let fix = match read {
                Some(read) => format!("move its rows to {read}"),
                None => format!("call it {name}"),
            };
            let cause = format!("This sheet has the headings of {name}, but another name, so it is not read.");
            let message = format!("{cause} To have it count, {fix}. If it is only a copy, hide it.");
            problems.warn(Location::cells(&sheet.name, header[0].at), message);
        } else if has_the_word
            && let Some(row) = top_rows(cells).find(|row| row.len() > 1)
            && looks_like_data(schema, row)
        {
            let fix = format!("If it is meant for the battle, call it {name} and {}.", give_headings(schema));
            problems.warn(Location::cells(&sheet.name, row[0].at), format!("{NOT_READ} {fix}"));
        }
    }
}

/// Whether a row looks like one of the table's own.
fn looks_like_data(schema: &dyn Schema, row: &[Cell]) -> bool {
    row.len() > 1 && row.iter().take(CELLS_TRIED).any(|cell| schema.is_telltale(&text_of(cell)))
}

fn give_headings(schema: &dyn Schema) -> String {
    format!("put headings such as {} above its rows", listed(headings(schema).take(3), "and"))
}

//! Finding a table's sheet and its header row, and warning of one that looks meant and is not read.

use super::Column;
use super::table::text_of;
use crate::problem::{Location, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{closest, fold, listed, same};
use crate::xlsx::{Book, Cell, CellValue, Sheet};

const ROWS_SEARCHED: usize = 40;
const NOT_READ: &str = "This sheet is taken for one of your own, and not read.";
/// Sheets that share headings with one another, and are never one another under a wrong name.
#[rustfmt::skip]
const OUR_SHEETS: [&str; 20] = [
    "Board", "Sides", "Rules", "Key", "Units", "Troops", "Charts", "Orders", "Notes", "Result", "Casualties", "Log",
    "Record", "Armies", "Battles", "Standings", "Service", "Campaign Record", "Terrain", "Events",
];

fn is_namesake(sheet: &Sheet, name: &str) -> bool {
    let second = |rest: &str| same(rest.trim_end_matches(char::is_numeric), name);
    same(&sheet.name, name) || fold(&sheet.name).strip_prefix("battle").is_some_and(second)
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

fn rows(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    cells.chunk_by(|a, b| a.at.row == b.at.row).take(ROWS_SEARCHED)
}

/// The header row among a sheet's first cells.
pub fn find<C: Column>(cells: &[Cell]) -> Option<&[Cell]> {
    let known = |row: &[Cell]| row.iter().filter_map(heading::<C>).collect::<Vec<C>>();
    // One heading will do if it is our very word. The last is taken, as a title may be the same word.
    let is_enough = |cell: &Cell| heading::<C>(cell).is_some_and(|it| is_header(&[it]) && is_exact(cell, it));
    let alone = || rows(cells).filter(|row| row.iter().any(is_enough)).last();
    rows(cells).find(|row| matches!(known(row), it if it.len() > 1 && is_header(&it))).or_else(alone)
}

/// Where each of `C::ALL` stands.
pub fn columns<C: Column>(sheet: &Sheet, header: &[Cell], problems: &mut Problems) -> Vec<Option<u32>> {
    let mut cols = vec![None; C::ALL.len()];
    let place = |cell: &Cell| Location::cells(&sheet.name, cell.at);
    // Our own word comes first, so that a player's Name column can stand beside a Side column.
    for exact in [true, false] {
        let headings = header.iter().filter_map(|cell| Some((cell, heading::<C>(cell)?)));
        for (cell, column) in headings.filter(|(cell, column)| is_exact(cell, *column) == exact) {
            match &mut cols[column.index()] {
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
        let missing = C::ALL.iter().filter(|column| cols[column.index()].is_none()).map(|column| column.word());
        if let Some(meant) = slip_for(cell, missing) {
            let taken = format!("\"{}\" is taken for a column of your own, and not read.", cell.value);
            problems.warn(place(cell), format!("{taken} Did you mean \"{meant}\"?"));
        }
    }
    cols
}

/// A heading may be followed by a remark in brackets: `Command (-2 to +2)`.
pub fn heading<C: Column>(cell: &Cell) -> Option<C> {
    let CellValue::Text(text) = &cell.value else { return None };
    C::from_word(text.split('(').next().filter(|text| text.len() < 60)?)
}

fn is_exact<C: Column>(cell: &Cell, column: C) -> bool {
    same(&text_of(cell), column.word())
}

fn is_header<C: Column>(known: &[C]) -> bool {
    C::NEEDED.iter().all(|group| group.iter().any(|column| known.contains(column)))
}

fn slip_for<'a>(cell: &Cell, words: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest(&text_of(cell), words).filter(|(_, likeness)| *likeness >= 0.75).map(|(word, _)| word)
}

/// A warning for a sheet of the table's name that would be read but for a misspelt heading, or for having none.
pub fn doubt<C: Column>(sheet: &Sheet, cells: &[Cell]) -> Option<Problem> {
    let near_miss = |row: &[Cell]| {
        let meant = |cell: &Cell| heading::<C>(cell).or_else(|| C::from_word(slip_for(cell, C::words())?));
        let meant: Vec<C> = row.iter().take(40).filter_map(meant).collect();
        let first = row.first().filter(|_| meant.len() > 1 && is_header(&meant))?;
        Some((first.at, format!("spell its headings {}", listed(meant.iter().map(|column| column.word()), "and"))))
    };
    let headless = |row: &[Cell]| is_data::<C>(row).then(|| (row[0].at, give_headings::<C>()));
    let (at, fix) = rows(cells).find_map(near_miss).or_else(|| rows(cells).find_map(headless))?;
    let message = format!("{NOT_READ} If it is meant for the battle, {fix}.");
    Some(Problem::at(Location::cells(&sheet.name, at), message))
}

/// Warns of each sheet with the table's headings and another name. It may be an old copy, so it is not read. `read`
/// is the sheet that is.
pub fn warn_of_misnamed<C: Column>(book: &Book, read: Option<&str>, problems: &mut Problems) {
    for sheet in book.worksheets().filter(|sheet| !sheet.hidden && Some(&*sheet.name) != read) {
        let has_the_word = sheet.name.split(|c: char| !c.is_alphabetic()).any(|word| same(word, C::SHEET));
        if read.is_some() && !has_the_word || OUR_SHEETS.iter().any(|name| is_namesake(sheet, name)) {
            continue;
        }
        let is_ours = |row: &&[Cell]| {
            let known: Vec<C> = row.iter().filter_map(heading::<C>).collect();
            let is_plain = known.len() >= C::ALL.len().min(3) && 3 * known.len() > 2 * row.len();
            known.len() > 1 && is_header(&known) && (has_the_word || is_plain)
        };
        let top = book.top_cells(sheet.id);
        if let Some([first, ..]) = rows(top).take(5).find(is_ours) {
            let fix = read.map_or(format!("call it {}", C::SHEET), |read| format!("move its rows to {read}"));
            let cause = format!("This sheet has the headings of {}, but another name, so it is not read.", C::SHEET);
            let message = format!("{cause} To have it count, {fix}. If it is only a copy, hide it.");
            problems.warn(Location::cells(&sheet.name, first.at), message);
        } else if let Some(row) = rows(top).find(|row| row.len() > 1).filter(|row| has_the_word && is_data::<C>(row)) {
            let fix = format!("If it is meant for the battle, call it {} and {}.", C::SHEET, give_headings::<C>());
            problems.warn(Location::cells(&sheet.name, row[0].at), format!("{NOT_READ} {fix}"));
        }
    }
}

/// Whether a row looks like one of the table's own.
fn is_data<C: Column>(row: &[Cell]) -> bool {
    row.len() > 1 && row.iter().take(40).any(|cell| C::is_telltale(&text_of(cell)))
}

fn give_headings<C: Column>() -> String {
    format!("put headings such as {} above its rows", listed(C::words().take(3), "and"))
}

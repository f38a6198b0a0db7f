//! Which sheet is the board.

use super::page::BoardSheet;
use super::read::read_sheet;
use super::{Board, Hints};
use crate::problem::{Fix, Location, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{listed, same, suggestion};
use crate::xlsx::{Book, CellRange, CellValue, Sheet, SheetId};

/// A sheet larger than this is the player's data, unless it is named as the board.
const LARGEST_SEARCHED: u64 = 4 << 20;
/// How far into a sheet without shapes we look for typed troops.
const CELLS_SEARCHED: usize = 5000;

struct Search<'a> {
    book: &'a Book,
    hints: &'a Hints,
    range: Option<CellRange>,
}

/// A sheet that was tried as the board.
struct Trial<'a> {
    sheet: &'a Sheet,
    board: Result<Board, Problem>,
    problems: Problems,
}

pub fn board(book: &Book, hints: &Hints, problems: &mut Problems) -> Result<Board, Problem> {
    let (in_range, range) = given_range(hints)?;
    let search = Search { book, hints, range };
    let asked_for = hints.sheet.as_deref().or(in_range.as_deref()).map(|name| search.asked_for(name)).transpose()?;
    let remembered = hints
        .memory
        .as_ref()
        .and_then(|memory| search.candidates().find(|sheet| sheet.name.to_lowercase() == memory.sheet.to_lowercase()));
    if let Some((asked_for, begun)) = asked_for.zip(remembered).filter(|(asked_for, begun)| asked_for != begun) {
        let new = &asked_for.name;
        let old = &begun.name;
        let message = format!("This workbook's battle is on the sheet \"{old}\", not on \"{new}\".");
        return Err(Problem::general(message).or(Fix::NewField));
    }
    let chosen = match asked_for.or(remembered) {
        Some(sheet) => search.attempt(sheet),
        None => search.choose(problems)?,
    };
    problems.errors.extend(chosen.problems.errors);
    problems.warnings.extend(chosen.problems.warnings);
    chosen.board
}

fn given_range(hints: &Hints) -> Result<(Option<String>, Option<CellRange>), Problem> {
    let Some(text) = hints.range.as_deref() else { return Ok((None, None)) };
    let with_sheet = CellRange::parse_with_sheet(text).map(|(sheet, range)| (Some(sheet), Some(range)));
    with_sheet.or_else(|| Some((None, Some(CellRange::parse(text)?)))).ok_or_else(|| {
        Problem::general(format!("The board is given as \"{text}\", which is not a range of cells such as B2:P10."))
    })
}

impl<'a> Search<'a> {
    fn candidates(&self) -> impl Iterator<Item = &'a Sheet> {
        self.book.worksheets().filter(|sheet| !self.hints.skip.contains(&sheet.name))
    }

    fn asked_for(&self, name: &str) -> Result<&'a Sheet, Problem> {
        let names = || self.book.worksheets().map(|sheet| sheet.name.as_str());
        let loosely = || self.book.worksheets().find(|sheet| same(&sheet.name, name));
        self.book.worksheets().find(|sheet| sheet.name == name).or_else(loosely).ok_or_else(|| {
            let all = listed(names().take(20), "and");
            let near = suggestion(name, names());
            Problem::general(format!("There is no sheet called \"{name}\". The workbook has {all}.{near}"))
        })
    }

    /// The blocks of cells that have the defined name `Board`.
    fn named_ranges(&self) -> impl Iterator<Item = (SheetId, CellRange)> {
        self.book.names().iter().filter(|name| same(&name.name, "board")).filter_map(|name| name.target)
    }

    fn attempt(&self, sheet: &'a Sheet) -> Trial<'a> {
        let mut problems = Problems::default();
        let named = self.named_ranges().find(|(id, _)| *id == sheet.id).map(|(_, range)| range);
        let page = BoardSheet::open(self.book, sheet.id, &self.hints.terrains)
            .map_err(|error| Problem::general(error.to_string()));
        let board = page.and_then(|page| read_sheet(&page, (named, self.range), self.hints, &mut problems));
        Trial { sheet, board, problems }
    }

    /// A cheap look at whether a sheet is worth reading.
    fn may_have_troops(&self, sheet: &Sheet) -> bool {
        let has_colon =
            |cell: &crate::xlsx::Cell| matches!(&cell.value, CellValue::Text(text) if text.contains([':', '：']));
        self.book.sheet_bytes(sheet.id) <= LARGEST_SEARCHED
            && (self.book.has_drawing(sheet.id)
                || self.book.first_cells(sheet.id, CELLS_SEARCHED).is_ok_and(|cells| cells.iter().any(has_colon)))
    }

    /// A slower look, for troops that are typed without a colon.
    fn names_troops(&self, sheet: &Sheet) -> bool {
        let is_troops = |cell: &crate::xlsx::Cell| {
            let CellValue::Text(text) = &cell.value else { return false };
            text.split([' ', ',', '\n']).take(6).any(|word| self.hints.troops.find(word).is_some())
        };
        self.book.sheet_bytes(sheet.id) <= LARGEST_SEARCHED
            && self.book.first_cells(sheet.id, CELLS_SEARCHED).is_ok_and(|cells| cells.iter().any(is_troops))
    }

    fn choose(&self, problems: &mut Problems) -> Result<Trial<'a>, Problem> {
        let exact = self.candidates().find(|sheet| sheet.name.trim().eq_ignore_ascii_case("board"));
        let by_name = exact.or_else(|| self.candidates().find(|sheet| same(&sheet.name, "board")));
        let named = by_name.or_else(|| self.named_ranges().next().map(|(id, _)| self.book.sheet(id)));
        let others = self.candidates().filter(|sheet| Some(*sheet) != named && self.may_have_troops(sheet));
        let (mut fields, mut rest): (Vec<Trial>, Vec<Trial>) =
            others.map(|sheet| self.attempt(sheet)).partition(Trial::has_armies);
        if let Some(sheet) = named {
            for other in fields.iter().filter(|_| self.hints.memory.is_none()) {
                let name = &other.sheet.name;
                let board = &sheet.name;
                let message = format!("This sheet has troops on a grid too, but the battle is on \"{board}\".");
                problems.warnings.push(Problem::at(Location::sheet(name), message).or(Fix::Sheet(name.clone())));
            }
            return Ok(self.attempt(sheet));
        }
        if fields.is_empty() {
            let others = self.candidates().filter(|sheet| !self.may_have_troops(sheet) && self.names_troops(sheet));
            fields.extend(others.map(|sheet| self.attempt(sheet)).filter(Trial::has_armies));
        }
        if fields.iter().any(|trial| !trial.sheet.hidden) {
            fields.retain(|trial| !trial.sheet.hidden);
        }
        if fields.len() > 1 {
            let names = listed(fields.iter().map(|trial| format!("\"{}\"", trial.sheet.name)), "and");
            let fix = Fix::Sheets(fields.iter().map(|trial| trial.sheet.name.clone()).collect());
            return Err(Problem::general(format!(
                "The sheets {names} each have troops on a grid. Call one of them Board."
            ))
            .or(fix));
        }
        // With no two armies anywhere, the likeliest sheet has the most useful things to say.
        rest.cold_sort_by_key(Trial::promise);
        let only = self.candidates().next().filter(|_| self.candidates().count() == 1);
        let likeliest =
            rest.pop().filter(|trial| trial.board.is_ok() || rest.is_empty() || self.is_drawn_on(trial.sheet));
        fields.pop().or(likeliest).or_else(|| only.map(|sheet| self.attempt(sheet))).ok_or_else(|| {
            Problem::general("No sheet has troops standing in a grid. Call the sheet with the field Board.")
                .or(Fix::Sheets(self.candidates().map(|sheet| sheet.name.clone()).collect()))
                .or(Fix::NewBattle)
        })
    }

    fn is_drawn_on(&self, sheet: &Sheet) -> bool {
        self.book.shapes(sheet.id).is_ok_and(|shapes| shapes.len() > 2)
    }
}

impl Trial<'_> {
    /// Whether two nations have troops on it. A diagram's boxes on a shaded table must be more like an army than that.
    fn has_armies(&self) -> bool {
        self.board.as_ref().is_ok_and(|board| {
            board.present().len() >= 2 && board.counters.len() * 3 >= board.source.drawing.unknown.len()
        })
    }

    fn promise(&self) -> (bool, usize, usize) {
        let counters = self.board.as_ref().map_or(0, |board| board.counters.len());
        (self.board.is_ok(), counters, self.problems.errors.len())
    }
}

//! Which sheet is the board.

use super::oversights::Oversights;
use super::read::read_sheet;
use super::sheet::BoardSheet;
use super::{Board, Hints};
use crate::problem::{Fix, Location, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{listed, same, suggestion};
use crate::xlsx::{Book, Cell, CellRange, CellValue, Sheet, SheetId};

/// A sheet larger than this is the player's data, unless it is named as the board.
const LARGEST_SEARCHED: u64 = 4 << 20;
/// How far into a sheet without shapes we look for typed troops.
const CELLS_SEARCHED: usize = 5000;
/// How many words of a cell we look at for a troop type.
const WORDS_SEARCHED: usize = 6;
/// How many sheets a message names.
const MOST_NAMED_SHEETS: usize = 20;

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
    let (sheet_of_range, range) = given_range(hints)?;
    let search = Search { book, hints, range };
    let asked_for = match hints.sheet.as_deref().or(sheet_of_range.as_deref()) {
        Some(name) => Some(search.asked_for(name)?),
        None => None,
    };
    let remembered = search.remembered();
    if let (Some(asked_for), Some(begun)) = (asked_for, remembered)
        && asked_for != begun
    {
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

/// The range that the player gave, and the sheet if that was given with it.
fn given_range(hints: &Hints) -> Result<(Option<String>, Option<CellRange>), Problem> {
    let Some(text) = hints.range.as_deref() else { return Ok((None, None)) };
    if let Some((sheet, range)) = CellRange::parse_with_sheet(text) {
        return Ok((Some(sheet), Some(range)));
    }
    if let Some(range) = CellRange::parse(text) {
        return Ok((None, Some(range)));
    }
    Err(Problem::general(format!("The board is given as \"{text}\", which is not a range of cells such as B2:P10.")))
}

impl<'a> Search<'a> {
    fn candidates(&self) -> impl Iterator<Item = &'a Sheet> {
        self.book.worksheets().filter(|sheet| !self.hints.skip.contains(&sheet.name))
    }

    /// The sheet that the last run took for the board.
    fn remembered(&self) -> Option<&'a Sheet> {
        let name = self.hints.memory.as_ref()?.sheet.to_lowercase();
        self.candidates().find(|sheet| sheet.name.to_lowercase() == name)
    }

    fn asked_for(&self, name: &str) -> Result<&'a Sheet, Problem> {
        let exact = self.book.worksheets().find(|sheet| sheet.name == name);
        if let Some(sheet) = exact.or_else(|| self.book.worksheets().find(|sheet| same(&sheet.name, name))) {
            return Ok(sheet);
        }
        let names = || self.book.worksheets().map(|sheet| sheet.name.as_str());
        let all = listed(names().take(MOST_NAMED_SHEETS), "and");
        let near = suggestion(name, names());
        Err(Problem::general(format!("There is no sheet called \"{name}\". The workbook has {all}.{near}")))
    }

    /// The blocks of cells that have the defined name `Board`.
    fn named_ranges(&self) -> impl Iterator<Item = (SheetId, CellRange)> {
        self.book.names().iter().filter(|name| same(&name.name, "board")).filter_map(|name| name.target)
    }

    fn attempt(&self, sheet: &'a Sheet) -> Trial<'a> {
        let mut problems = Problems::default();
        let named = self.named_ranges().find(|(id, _)| *id == sheet.id).map(|(_, range)| range);
        let board = match BoardSheet::open(self.book, sheet.id, &self.hints.terrains) {
            Ok(mut opened) => {
                opened.oversights = Oversights::new(self.hints);
                opened.is_over = self.hints.is_over;
                read_sheet(&opened, named, self.range, self.hints, &mut problems)
            }
            Err(error) => Err(Problem::general(error.to_string())),
        };
        Trial { sheet, board, problems }
    }

    /// A cheap look at whether a sheet is worth reading.
    fn may_have_troops(&self, sheet: &Sheet) -> bool {
        let has_colon = |cell: &Cell| matches!(&cell.value, CellValue::Text(text) if text.contains([':', '：']));
        self.book.sheet_bytes(sheet.id) <= LARGEST_SEARCHED
            && (self.book.has_drawing(sheet.id)
                || self.book.first_cells(sheet.id, CELLS_SEARCHED).is_ok_and(|cells| cells.iter().any(has_colon)))
    }

    /// A slower look, for troops that are typed without a colon.
    fn names_troops(&self, sheet: &Sheet) -> bool {
        let is_troops = |cell: &Cell| {
            let CellValue::Text(text) = &cell.value else { return false };
            text.split([' ', ',', '\n']).take(WORDS_SEARCHED).any(|word| self.hints.troops.find(word).is_some())
        };
        self.book.sheet_bytes(sheet.id) <= LARGEST_SEARCHED
            && self.book.first_cells(sheet.id, CELLS_SEARCHED).is_ok_and(|cells| cells.iter().any(is_troops))
    }

    /// The sheet that is called Board, or else the one with the defined name.
    fn called_board(&self) -> Option<&'a Sheet> {
        let exact = self.candidates().find(|sheet| sheet.name.trim().eq_ignore_ascii_case("board"));
        if let Some(sheet) = exact.or_else(|| self.candidates().find(|sheet| same(&sheet.name, "board"))) {
            return Some(sheet);
        }
        self.named_ranges().next().map(|(id, _)| self.book.sheet(id))
    }

    fn choose(&self, problems: &mut Problems) -> Result<Trial<'a>, Problem> {
        let named = self.called_board();
        let others = self.candidates().filter(|sheet| Some(*sheet) != named && self.may_have_troops(sheet));
        let (mut fields, rest): (Vec<Trial>, Vec<Trial>) =
            others.map(|sheet| self.attempt(sheet)).partition(Trial::has_armies);
        if let Some(sheet) = named {
            if self.hints.memory.is_none() {
                tell_of_other_fields(&sheet.name, &fields, problems);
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
        match fields.pop() {
            Some(field) => Ok(field),
            None => self.likeliest(rest),
        }
    }

    /// With no two armies anywhere, the likeliest sheet has the most useful things to say.
    fn likeliest(&self, mut trials: Vec<Trial<'a>>) -> Result<Trial<'a>, Problem> {
        trials.cold_sort_by_key(Trial::promise);
        if let Some(trial) = trials.pop() {
            let is_likely = trial.board.is_ok() || trials.is_empty() || self.is_drawn_on(trial.sheet);
            if is_likely {
                return Ok(trial);
            }
        }
        let mut candidates = self.candidates();
        if let (Some(only), None) = (candidates.next(), candidates.next()) {
            return Ok(self.attempt(only));
        }
        Err(Problem::general("No sheet has troops standing in a grid. Call the sheet with the field Board.")
            .or(Fix::Sheets(self.candidates().map(|sheet| sheet.name.clone()).collect()))
            .or(Fix::NewBattle))
    }

    fn is_drawn_on(&self, sheet: &Sheet) -> bool {
        self.book.shapes(sheet.id).is_ok_and(|shapes| shapes.len() > 2)
    }
}

fn tell_of_other_fields(board: &str, others: &[Trial], problems: &mut Problems) {
    for other in others {
        let name = &other.sheet.name;
        let message = format!("This sheet has troops on a grid too, but the battle is on \"{board}\".");
        problems.warnings.push(Problem::at(Location::sheet(name), message).or(Fix::Sheet(name.clone())).guessed());
    }
}

impl Trial<'_> {
    /// Whether two nations have troops on it. A diagram's boxes on a shaded table must be more like an army than that.
    fn has_armies(&self) -> bool {
        self.board.as_ref().is_ok_and(|board| {
            board.present().len() >= 2
                && board.counters.len() * 3
                    >= board.source.drawing.looks.iter().filter(|group| group.keyed.is_none()).count()
        })
    }

    /// How likely it is to be the board: it has a field, then it has more counters, then it has more to complain of.
    fn promise(&self) -> (bool, usize, usize) {
        let counters = self.board.as_ref().map_or(0, |board| board.counters.len());
        (self.board.is_ok(), counters, self.problems.errors.len())
    }
}

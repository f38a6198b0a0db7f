//! Reading a board with our guesses. Each is a row that the Key or Sides is supposed to have, and is given when the
//! workbook is saved. What we cannot guess is a question.

use super::adopt::{KeyEntry, supposed_nations};
use super::read::read_as_given;
use super::{Board, Hints, KeyRow, LookGroup, Meaning};
use crate::problem::{Fix, Problem, Problems};
use crate::sorting::ColdSort;
use crate::xlsx::Book;

/// The rows that a board was read with, and that its workbook lacks.
#[derive(Clone, Debug, Default)]
pub struct SupposedRows {
    pub key: Vec<KeyEntry>,
    /// The nations whose colours or alliances are guessed.
    pub nations: Vec<String>,
}

/// Finds the board and reads it, adding every problem to `problems`.
///
/// `None` means that no field was found. A board that came with errors is as much as could be read, and is good
/// for finding further problems but not for fighting on.
pub fn read(book: &Book, given: &Hints, problems: &mut Problems) -> Option<Board> {
    let mut found = Problems::default();
    let board = read_as_given(book, given, &mut found);
    let board = board.and_then(|board| read_with_guesses(board, book, given, &mut found));
    problems.errors.append(&mut found.errors);
    problems.warnings.append(&mut found.warnings);
    board
}

fn read_with_guesses(mut board: Board, book: &Book, given: &Hints, problems: &mut Problems) -> Option<Board> {
    let mut hints = Hints { sheet: Some(board.sheet.clone()), ..given.clone() };
    let mut supposed = SupposedRows::default();
    let mut notices = Vec::new();
    if given.is_new_battle()
        && let Some(guess) = supposed_nations(&board, book, &hints)
    {
        hints.nations = guess.nations;
        supposed.nations = guess.guessed;
        notices = guess.notices;
        board = read_again(book, &hints, problems)?;
    }
    // Until the sides are known, an army's counters are among the shapes that mean nothing.
    if problems.errors.iter().any(|error| error.fixes.contains(&Fix::Sides)) {
        board.source.are_sides_in_doubt = true;
        return Some(board);
    }

    for group in board.unknown() {
        let Some(guess) = board.guess_at(group) else { continue };
        let means = format!("{guess}?");
        let [shape, colour, size] = group.look.cells();
        let row = KeyRow::read(group.place.clone(), [&shape, &colour, &size, &means], &hints.troops, &hints.terrains);
        if let Ok(Some(row)) = row {
            hints.key.push(row);
            let mut entry = KeyEntry::of(group, Some(means));
            if board.is_look_of_counters(group) {
                entry.found += ". Keep the ?, or it takes any unnamed counters that look the same";
            }
            supposed.key.push(entry);
        }
    }
    if !supposed.key.is_empty() {
        board = read_again(book, &hints, problems)?;
    }

    problems.warnings.append(&mut notices);
    state_guesses(&board, problems);
    ask(&board, problems);
    board.source.supposed = supposed;
    Some(board)
}

/// The problems of this reading replace those of the last, but for what was said of other sheets.
fn read_again(book: &Book, hints: &Hints, problems: &mut Problems) -> Option<Board> {
    let is_of_sheets = |problem: &Problem| problem.fixes.iter().any(|fix| matches!(fix, Fix::Sheet(_)));
    problems.errors.retain(is_of_sheets);
    problems.warnings.retain(is_of_sheets);
    read_as_given(book, hints, problems)
}

/// One notice for each meaning that the Key only guesses at. Decoration comes last.
fn state_guesses(board: &Board, problems: &mut Problems) {
    let mut meanings: Vec<(&str, Vec<&LookGroup>)> = Vec::new();
    let mut decoration = Vec::new();
    for group in board.looks() {
        let Some(row) = group.keyed.as_ref().filter(|row| row.is_guess) else { continue };
        if row.means == Meaning::Ignore {
            decoration.push(group);
        } else if let Some((_, groups)) = meanings.iter_mut().find(|(said, _)| *said == row.said) {
            groups.push(group);
        } else {
            meanings.push((&row.said, vec![group]));
        }
    }
    if !decoration.is_empty() {
        meanings.push(("decoration", decoration));
    }
    for (meaning, groups) in meanings {
        let notice = Problem::at(&groups[0].place, LookGroup::statement(&groups, meaning));
        problems.warnings.push(notice.or(Fix::Confirm).guessed());
    }
}

fn ask(board: &Board, problems: &mut Problems) {
    for group in board.questions() {
        let mut message = LookGroup::question(&[group]);
        if let Some(why) = group.advice() {
            message = format!("{message} {why}");
        }
        problems.errors.push(Problem::at(&group.place, message).or(Fix::Key(group.look.cells())));
    }
}

impl Board {
    /// The looks that must be explained before it can be fought.
    pub fn questions(&self) -> Vec<&LookGroup> {
        if self.source.are_sides_in_doubt {
            return Vec::new();
        }
        let mut groups: Vec<&LookGroup> = self.unknown().collect();
        // If the pictures are the armies, that settles which of the other shapes could be.
        if self.present().len() < 2 && groups.iter().any(|group| group.look.is_image()) {
            groups.retain(|group| group.look.is_image());
        }
        groups.cold_sort_by_key(|group| group.squares.iter().min().copied());
        groups
    }
}

//! How the board was understood, and each doubt about it as a question with answers to click.

use super::battle_session::BattleSession;
use super::course::{MapView, map};
use super::requests::Amendment;
use crate::app::{Error, Problem, Square, Worded, listed};
use crate::engine::battle::Terrain;
use crate::engine::rules::Ruleset;
use crate::problem::{Fix, Location};
use crate::sorting::ColdSort;
use crate::words::capitalised;
use crate::workbook::board::{Board, UnknownLook};

/// The most sheets that are offered as buttons.
const MOST_SHEETS: usize = 12;

view! {
    pub struct ReadingView {
        /// The field as the board shows it, as far as it could be read.
        pub map: Option<MapView>,
        pub summary: String,
        /// Words on the field that have no effect on the battle, each with its square.
        pub notes: Vec<String>,
        pub doubts: Vec<Doubt>,
        pub diagnostics: Vec<Diagnostic>,
    }

    /// Shapes or shades that mean nothing yet.
    pub struct Doubt {
        pub question: String,
        pub looks: Vec<[String; 3]>,
        pub spot: Highlight,
        /// Our best guess is first.
        pub answers: Vec<MeaningChoice>,
        /// The same, a look at a time, where several looks seem to make one thing.
        pub parts: Vec<Doubt>,
    }

    pub struct MeaningChoice {
        pub label: String,
        pub word: String,
    }

    /// What to light up on a sheet.
    #[derive(Default)]
    pub struct Highlight {
        pub sheet: String,
        pub shapes: Vec<u32>,
        /// Top row, left column, bottom row and right column, from 0.
        pub cells: Vec<[u32; 4]>,
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Severity {
        Error,
        Warning,
    }

    pub struct Diagnostic {
        pub severity: Severity,
        pub place: Option<String>,
        pub spot: Option<Highlight>,
        pub message: String,
        pub actions: Vec<DiagnosticAction>,
        /// The player should mark the field on the sheet.
        pub wants_field: bool,
    }

    pub struct DiagnosticAction {
        pub label: String,
        pub amendment: Amendment,
    }

    pub struct Refusal {
        pub file: Option<String>,
        pub problems: Vec<Diagnostic>,
    }
}

pub fn refusal(error: &Error) -> Refusal {
    let problems = error.problems.iter().map(|problem| diagnostic(problem, Severity::Error)).collect();
    Refusal { file: error.file.as_ref().map(|file| file.last()), problems }
}

pub fn diagnostic(problem: &Problem, severity: Severity) -> Diagnostic {
    let spot = match &problem.place {
        Some(Location::Cells { sheet, range }) => {
            Some(Highlight { sheet: sheet.clone(), cells: vec![corners(*range)], ..Highlight::default() })
        }
        Some(Location::Shape { sheet, index, .. }) => {
            Some(Highlight { sheet: sheet.clone(), shapes: vec![*index], ..Highlight::default() })
        }
        _ => None,
    };
    let place = problem.place.as_ref().filter(|place| !matches!(place, Location::Asked(..))).map(Location::to_string);
    let mut sentences = vec![problem.message.as_str()];
    for fix in &problem.fixes {
        if let Some(advice) = advice(fix) {
            sentences.push(advice);
        }
    }
    Diagnostic {
        severity,
        place,
        spot,
        message: sentences.join(" "),
        actions: problem.fixes.iter().flat_map(actions).collect(),
        wants_field: problem.fixes.contains(&Fix::Field),
    }
}

/// A problem with its place, for a list that has no buttons.
pub fn in_one_line(problem: &Problem) -> String {
    let Diagnostic { place, message, .. } = diagnostic(problem, Severity::Warning);
    match place {
        Some(place) => format!("{place}: {message}"),
        None => message,
    }
}

pub fn corners(range: crate::xlsx::CellRange) -> [u32; 4] {
    [range.first.row, range.first.col, range.last.row, range.last.col]
}

/// The page's words for a way out that is no button.
fn advice(fix: &Fix) -> Option<&'static str> {
    Some(match fix {
        Fix::EarlierCopy => {
            "Go back to an earlier copy of the workbook, or begin a new battle from the board as it stands."
        }
        Fix::NewBattle | Fix::NewCampaign => "The first page has new workbooks to start from.",
        Fix::Result => "Add the workbook that has the result to the campaign's files.",
        Fix::Orders(_) => "Open it to command that side.",
        Fix::Assault => "Ask about an assault instead.",
        _ => return None,
    })
}

fn actions(fix: &Fix) -> Vec<DiagnosticAction> {
    let action = |label: &str, amendment| DiagnosticAction { label: label.to_owned(), amendment };
    let sheet = |name: &String| action(&format!("Fight on \"{name}\""), Amendment::Sheet { name: name.clone() });
    match fix {
        Fix::Restart | Fix::NewField | Fix::EarlierCopy => {
            vec![action("Begin a new battle from this board", Amendment::Restart)]
        }
        Fix::Sheet(name) => vec![sheet(name)],
        Fix::Sheets(names) => names.iter().take(MOST_SHEETS).map(sheet).collect(),
        Fix::Sides => vec![action("Use our best guess at the sides", Amendment::Adopt)],
        _ => Vec::new(),
    }
}

pub fn view(session: &BattleSession) -> ReadingView {
    let reading = session.reading();
    let setup = match &session.read {
        Ok(open) => Some(open.battle.standing().clone()),
        Err(_) => reading.partial_position(),
    };
    let mut view = ReadingView {
        map: setup.map(|setup| map("As we understand it", &setup, &reading.rules)),
        summary: "No field has been found yet.".to_owned(),
        notes: Vec::new(),
        doubts: Vec::new(),
        diagnostics: diagnostics(session),
    };
    if let Some(board) = session.board() {
        view.summary = summary(board);
        for (square, note) in board.notes() {
            view.notes.push(format!("{square}: {note}"));
        }
        view.doubts = doubts(board, &reading.rules);
    }
    view
}

fn summary(board: &Board) -> String {
    let columns = board.grid.columns();
    let rows = board.grid.rows();
    let counters = crate::app::counted(board.counters.len() as u64, "counter");
    format!("{columns} by {rows} squares on the sheet \"{}\", with {counters}.", board.sheet)
}

/// The errors, and then the warnings.
fn diagnostics(session: &BattleSession) -> Vec<Diagnostic> {
    let problems = &session.reading().problems;
    let warnings = match &session.read {
        Ok(open) => open.warnings(),
        Err(_) => &problems.warnings[..],
    };
    let mut diagnostics: Vec<_> = problems.errors.iter().map(|error| diagnostic(error, Severity::Error)).collect();
    for warning in warnings {
        let is_asked_as_doubt = warning.fixes.iter().any(|fix| matches!(fix, Fix::Key(_)));
        if !is_asked_as_doubt {
            diagnostics.push(diagnostic(warning, Severity::Warning));
        }
    }
    diagnostics
}

/// Looks that stand together and seem to be the same thing are one question.
fn doubts(board: &Board, rules: &Ruleset) -> Vec<Doubt> {
    let mut groups: Vec<(Vec<&UnknownLook>, Option<Terrain>)> = Vec::new();
    for (unknown, guess) in board.unknown() {
        let alike = groups.iter_mut().find(|(group, group_guess)| {
            let is_same_guess = guess.is_some() && *group_guess == guess;
            is_same_guess && group.iter().any(|other| share_a_square(other, unknown))
        });
        match alike {
            Some((group, _)) => group.push(unknown),
            None => groups.push((vec![unknown], guess)),
        }
    }
    groups.cold_sort_by_key(|(group, _)| group.iter().flat_map(|unknown| &unknown.squares).min().copied());
    groups.iter().map(|(group, guess)| doubt(board, group, *guess, rules)).collect()
}

fn share_a_square(one: &UnknownLook, other: &UnknownLook) -> bool {
    one.squares.iter().any(|square| other.squares.contains(square))
}

fn doubt(board: &Board, group: &[&UnknownLook], guess: Option<Terrain>, rules: &Ruleset) -> Doubt {
    let squares: Vec<Square> = group.iter().flat_map(|unknown| unknown.squares.clone()).collect();
    let place = UnknownLook { squares: squares.clone(), ..group[0].clone() }.whereabouts();
    let verb = if squares.len() > 1 { "are" } else { "is" };
    let what = listed(group.iter().map(|unknown| plain_name(unknown)), "and");

    // A look that has no shapes is a shade of the cells.
    let shapes: Vec<u32> = group.iter().flat_map(|unknown| &unknown.shapes).map(|shape| shape.index as u32).collect();
    let is_shade = shapes.is_empty();
    let cells =
        if is_shade { squares.iter().map(|square| corners(board.cells_of(*square))).collect() } else { Vec::new() };

    let mut parts = Vec::new();
    if group.len() > 1 {
        parts.extend(group.iter().map(|one| doubt(board, &[one], guess, rules)));
    }
    Doubt {
        question: format!("What {verb} the {what} in {place}?"),
        looks: group.iter().map(|unknown| unknown.look.cells()).collect(),
        answers: meanings(guess, is_shade, rules),
        parts,
        spot: Highlight { sheet: board.sheet.clone(), shapes, cells },
    }
}

/// A look without the words that a player would not use for it.
fn plain_name(unknown: &UnknownLook) -> String {
    let mut name = unknown.look.to_string().replace("fat ", "").replace("solid ", "").replace("small ", "");
    if unknown.shapes.is_empty() {
        name = name.replace("large ", "");
    }
    if unknown.squares.len() > 1 {
        name.push('s');
    }
    name
}

/// What a look might stand for, with our guess first. A shade cannot be troops.
fn meanings(guess: Option<Terrain>, is_shade: bool, rules: &Ruleset) -> Vec<MeaningChoice> {
    let meaning = |word: &str| MeaningChoice { label: capitalised(word), word: word.to_owned() };
    let guess = guess.map(Terrain::word);
    let mut meanings = Vec::new();
    if let Some(guess) = guess {
        meanings.push(meaning(guess));
    }
    meanings.push(MeaningChoice { label: "Only decoration".to_owned(), word: "ignore".to_owned() });
    meanings.extend(rules.terrains.names().filter(|name| Some(*name) != guess).map(meaning));
    if !is_shade {
        meanings.extend(rules.troops.names().map(meaning));
    }
    meanings
}

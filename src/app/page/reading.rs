//! How the board was understood, and each doubt about it as a question with answers to click.

use super::course::{MapView, map};
use super::requests::Amendment;
use super::table::BattleSession;
use crate::app::{Error, Problem, Square, Worded, listed};
use crate::engine::battle::Terrain;
use crate::engine::rules::Ruleset;
use crate::problem::{Fix, Location};
use crate::sorting::ColdSort;
use crate::words::capitalised;
use crate::workbook::board::{Board, UnknownLook};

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
    let advice = problem.fixes.iter().filter_map(|fix| -> Option<&str> { advice(fix) });
    Diagnostic {
        severity,
        place,
        spot,
        message: [problem.message.as_str()].into_iter().chain(advice).collect::<Vec<_>>().join(" "),
        actions: problem.fixes.iter().flat_map(actions).collect(),
        wants_field: problem.fixes.contains(&Fix::Field),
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
        Fix::Sheets(names) => names.iter().take(12).map(sheet).collect(),
        Fix::Sides => vec![action("Use our best guess at the sides", Amendment::Adopt)],
        _ => Vec::new(),
    }
}

pub fn view(table: &BattleSession) -> ReadingView {
    let survey = table.survey();
    let open = table.read.as_ref().ok();
    let board = open.map(|open| &open.battle.board).or(survey.board.as_ref());
    let setup = open.map(|open| open.battle.standing().clone()).or_else(|| survey.glimpse());
    let warnings = open.map_or(&survey.problems.warnings[..], |open| open.warnings());
    // Those are asked as doubts.
    let warnings = warnings.iter().filter(|it| !it.fixes.iter().any(|fix| matches!(fix, Fix::Key(_))));
    let errors = survey.problems.errors.iter().map(|problem| diagnostic(problem, Severity::Error));
    let summary = board.map(|board| {
        let columns = board.grid.columns();
        let rows = board.grid.rows();
        let counters = board.counters.len() as u64;
        format!(
            "{columns} by {rows} squares on the sheet \"{}\", with {}.",
            board.sheet,
            crate::app::counted(counters, "counter")
        )
    });
    ReadingView {
        map: setup.map(|setup| map("As we understand it", "", &setup, &survey.rules, &[], &[])),
        summary: summary.unwrap_or_else(|| "No field has been found yet.".to_owned()),
        notes: board.iter().flat_map(|board| board.notes()).map(|(square, note)| format!("{square}: {note}")).collect(),
        doubts: board.map(|board| doubts(board, &survey.rules)).unwrap_or_default(),
        diagnostics: errors.chain(warnings.map(|problem| diagnostic(problem, Severity::Warning))).collect(),
    }
}

/// Looks that stand together and seem to be the same thing are one question.
fn doubts(board: &Board, rules: &Ruleset) -> Vec<Doubt> {
    let mut groups: Vec<(Vec<&UnknownLook>, Option<Terrain>)> = Vec::new();
    for (unknown, guess) in board.unknown() {
        let meets = |other: &&UnknownLook| other.squares.iter().any(|square| unknown.squares.contains(square));
        match groups.iter_mut().find(|(others, theirs)| guess.is_some() && *theirs == guess && others.iter().any(meets))
        {
            Some((others, _)) => others.push(unknown),
            None => groups.push((vec![unknown], guess)),
        }
    }
    groups.cold_sort_by_key(|(group, _)| group.iter().flat_map(|unknown| &unknown.squares).min().copied());
    groups.iter().map(|(group, guess)| doubt(board, group, *guess, rules)).collect()
}

fn doubt(board: &Board, group: &[&UnknownLook], guess: Option<Terrain>, rules: &Ruleset) -> Doubt {
    let squares: Vec<Square> = group.iter().flat_map(|unknown| unknown.squares.clone()).collect();
    let place = UnknownLook { squares: squares.clone(), ..group[0].clone() }.whereabouts();
    let shapes: Vec<u32> = group.iter().flat_map(|unknown| &unknown.shapes).map(|shape| shape.index as u32).collect();
    let named = |unknown: &&UnknownLook| {
        let look = unknown.look.to_string().replace("fat ", "").replace("solid ", "").replace("small ", "");
        let look = if unknown.shapes.is_empty() { look.replace("large ", "") } else { look };
        if unknown.squares.len() > 1 { format!("{look}s") } else { look }
    };
    let verb = if squares.len() > 1 { "are" } else { "is" };
    let what = listed(group.iter().map(named), "and");
    let cells = squares.iter().filter(|_| shapes.is_empty()).map(|square| corners(board.cells_of(*square))).collect();
    let meaning = |word: &str| MeaningChoice { label: capitalised(word), word: word.to_owned() };
    let decoration = MeaningChoice { label: "Only decoration".to_owned(), word: "ignore".to_owned() };
    let terrain = rules.terrains.names().filter(|name| Some(*name) != guess.map(Terrain::word));
    let others = terrain.chain(rules.troops.names().filter(|_| !shapes.is_empty())).map(meaning);
    Doubt {
        question: format!("What {verb} the {what} in {place}?"),
        looks: group.iter().map(|unknown| unknown.look.cells()).collect(),
        answers: guess.map(|guess| meaning(guess.word())).into_iter().chain([decoration]).chain(others).collect(),
        parts: group.iter().filter(|_| group.len() > 1).map(|one| doubt(board, &[one], guess, rules)).collect(),
        spot: Highlight { sheet: board.sheet.clone(), shapes, cells },
    }
}

//! A question for each look of shape or shade that the Key explains, guesses at or lacks, with answers to click.

use super::reading::{Highlight, corners};
use crate::app::Square;
use crate::engine::rules::Ruleset;
use crate::sorting::ColdSort;
use crate::words::capitalised;
use crate::workbook::board::{Board, Clue, LookGroup, Meaning};

/// The names that are offered for sides, where the board has none of its own.
const SPARE_SIDES: [&str; 2] = ["Blue", "Red"];

view! {
    pub struct Doubt {
        pub question: String,
        pub advice: Option<String>,
        pub standing: DoubtStanding,
        pub looks: Vec<[String; 3]>,
        pub spot: Highlight,
        /// The shape that shows its image, if it has one.
        pub picture: Option<u32>,
        /// What it is taken for now.
        pub taken: Option<MeaningChoice>,
        pub answers: Vec<MeaningChoice>,
        /// The same, a look at a time, where several looks seem to make one thing.
        pub parts: Vec<Doubt>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum DoubtStanding {
        /// There is no battle until it is answered.
        Open,
        Guessed,
        Answered,
    }

    pub struct MeaningChoice {
        pub label: String,
        pub word: String,
        /// It is troops, and the look does not say whose.
        pub needs_side: bool,
    }
}

/// The nations that troops could be given to.
pub fn sides(board: &Board, has_sides_sheet: bool) -> Vec<String> {
    let mut names: Vec<String> = board.nations.iter().map(|nation| nation.name.clone()).collect();
    for spare in SPARE_SIDES {
        if names.len() < 2 && !has_sides_sheet && !names.iter().any(|name| name == spare) {
            names.push(spare.to_owned());
        }
    }
    names
}

/// Looks that stand together and are taken for the same thing are one question. Open questions come first.
pub fn doubts(board: &Board, rules: &Ruleset) -> Vec<Doubt> {
    let mut bundles: Vec<Vec<&LookGroup>> = board.questions().into_iter().map(|group| vec![group]).collect();
    let open: Vec<_> = bundles.iter().map(|bundle| bundle[0].look.clone()).collect();
    for group in board.looks().filter(|group| group.keyed.is_some() && !open.contains(&group.look)) {
        match bundles.iter_mut().find(|bundle| bundle.iter().any(|other| are_one_thing(other, group))) {
            Some(bundle) => bundle.push(group),
            None => bundles.push(vec![group]),
        }
    }
    bundles.cold_sort_by_key(|bundle| (standing(bundle[0]), squares(bundle).into_iter().min()));
    bundles.iter().map(|bundle| doubt(board, bundle, rules)).collect()
}

fn are_one_thing(one: &LookGroup, other: &LookGroup) -> bool {
    let (Some(row), Some(other_row)) = (&one.keyed, &other.keyed) else { return false };
    let are_taken_alike = row.said == other_row.said && row.is_guess == other_row.is_guess;
    let has_picture = one.look.is_image() || other.look.is_image();
    are_taken_alike && !has_picture && one.squares.iter().any(|square| other.squares.contains(square))
}

fn standing(group: &LookGroup) -> DoubtStanding {
    match &group.keyed {
        None => DoubtStanding::Open,
        Some(row) if row.is_guess => DoubtStanding::Guessed,
        Some(_) => DoubtStanding::Answered,
    }
}

fn squares(bundle: &[&LookGroup]) -> Vec<Square> {
    bundle.iter().flat_map(|group| group.squares.clone()).collect()
}

fn doubt(board: &Board, bundle: &[&LookGroup], rules: &Ruleset) -> Doubt {
    let first = bundle[0];
    // A look that has no shapes is a shade of the cells.
    let shapes: Vec<u32> = bundle.iter().flat_map(|group| &group.shapes).map(|shape| shape.index as u32).collect();
    let mut cells = Vec::new();
    if shapes.is_empty() {
        cells.extend(squares(bundle).into_iter().map(|square| corners(board.cells_of(square))));
    }
    let mut parts = Vec::new();
    if bundle.len() > 1 {
        parts.extend(bundle.iter().map(|one| doubt(board, &[one], rules)));
    }
    Doubt {
        question: LookGroup::question(bundle),
        advice: first.advice().map(str::to_owned),
        standing: standing(first),
        looks: bundle.iter().map(|group| group.look.cells()).collect(),
        picture: if first.look.is_image() { shapes.first().copied() } else { None },
        taken: first.keyed.as_ref().map(|row| choice(&row.said)),
        answers: answers(board, first, rules),
        parts,
        spot: Highlight { sheet: board.sheet.clone(), shapes, cells },
    }
}

fn choice(word: &str) -> MeaningChoice {
    let label = if word == Meaning::IGNORE { "Only decoration".to_owned() } else { capitalised(word) };
    MeaningChoice { label, word: word.to_owned(), needs_side: false }
}

/// What a look might stand for. A shade cannot be troops.
fn answers(board: &Board, group: &LookGroup, rules: &Ruleset) -> Vec<MeaningChoice> {
    let mut answers = vec![choice(Meaning::IGNORE)];
    answers.extend(rules.terrains.names().map(choice));
    if group.shapes.is_empty() {
        return answers;
    }
    let needs_side = !board.is_in_a_sides_colour(group);
    let troops = rules.troops.names().map(|name| MeaningChoice { needs_side, ..choice(name) });
    if group.look.is_image() || matches!(group.clue, Clue::Troops(_)) {
        answers.splice(0..0, troops);
    } else {
        answers.extend(troops);
    }
    answers
}

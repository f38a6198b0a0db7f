//! The one thing that each wing is known by, all through the battle. No two wings of a side have the same.

use std::ops::Range;

use super::cast::Cast;
use super::compass::front_of;
use super::wings::StoryWing;
use super::wording::Noun;
use crate::engine::battle::{Arm, Cells, Grid, Quality, SideId, Square, UnitId};
use crate::sorting::ColdSort;
use crate::words::Worded;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UnitLabel {
    /// The name of its one unit.
    Unit(UnitId),
    /// The name of its general, if that is short enough to own a wing.
    Led(UnitId),
    /// Its one type of troops, after `raw` or `elite` if the side has others.
    Kind(&'static str),
    /// It is the only horse of its type that began on this hand.
    Flank(&'static str),
    /// Its place in the line when the battle began, or `reinforcements`.
    Part(&'static str),
    /// Nothing tells it from its fellows, so it is only "a regiment of Royalist foot".
    Nameless,
}

pub const ALLIES: &str = "contingent";

const LINES: [&[&str]; 5] = [
    &["main body"],
    &["left", "right"],
    &["left", "centre", "right"],
    &["left", "left centre", "right centre", "right"],
    &["left", "left centre", "centre", "right centre", "right"],
];

pub fn of(cast: &Cast) -> Vec<UnitLabel> {
    let choices: Vec<Vec<UnitLabel>> = cast.wings.iter().map(|wing| choices(cast, wing)).collect();
    let mut labels = Vec::new();
    for (index, wing) in cast.wings.iter().enumerate() {
        let is_own = |label: &&UnitLabel| {
            let mut others = (0..cast.wings.len()).filter(|other| *other != index);
            !others.any(|other| would_take_in(cast, label, wing, &cast.wings[other], &choices[other]))
        };
        labels.push(choices[index].iter().find(is_own).cloned().unwrap_or(UnitLabel::Nameless));
    }
    labels
}

/// Whether a label for one wing could be taken to mean another, which has these choices of its own.
fn would_take_in(cast: &Cast, label: &UnitLabel, wing: &StoryWing, other: &StoryWing, choices: &[UnitLabel]) -> bool {
    let first = cast.unit(wing.troops[0]);
    let is_same_sort = |id: &UnitId| {
        let unit = cast.unit(*id);
        unit.side == first.side && unit.kind == first.kind && unit.nation == first.nation
    };
    match label {
        // A named unit is never called by its type, but "the Royalist horse" would still take it in.
        UnitLabel::Kind("") => other.troops.iter().any(is_same_sort),
        UnitLabel::Kind(_) | UnitLabel::Flank(_) => is_same_sort(&other.troops[0]) && choices.contains(label),
        _ => other.side == wing.side && choices.contains(label),
    }
}

/// What the wing could be known by, the best first.
fn choices(cast: &Cast, wing: &StoryWing) -> Vec<UnitLabel> {
    let first = wing.troops[0];
    let mut choices = Vec::new();
    if cast.by_wings
        && let Some(&general) = wing.generals.last()
        && cast.is_named(general)
        && Noun::person(cast.short_name(general)).has_possessive()
    {
        choices.push(UnitLabel::Led(general));
    }
    if wing.troops.len() == 1 && cast.is_named(first) {
        choices.push(UnitLabel::Unit(first));
    }
    if cast.are_of_kind(&wing.troops, &cast.unit(first).kind) {
        choices.push(UnitLabel::Kind(""));
    }

    if cast.by_wings {
        if let Some(part) = place_in_line(cast, wing) {
            choices.push(UnitLabel::Part(part));
        }
        if wing.came.is_some() {
            let is_allys = wing.troops.iter().all(|id| cast.is_allys(*id));
            choices.push(UnitLabel::Part(if is_allys { ALLIES } else { "reinforcements" }));
        }
    } else {
        if cast.quality(first) != Quality::Trained {
            choices.push(UnitLabel::Kind(cast.quality(first).word()));
        }
        if cast.arm(first) == Arm::Cavalry
            && let Some(hand) = flank(cast, wing)
        {
            choices.push(UnitLabel::Flank(hand));
        }
    }
    choices
}

/// Where a wing stood when the battle began.
struct PostInLine {
    square: Square,
    /// Along its own edge, from its left.
    front: Range<u32>,
}

impl PostInLine {
    fn middle(&self) -> u32 {
        self.front.start.midpoint(self.front.end)
    }
}

/// The side's first wings, from its left.
fn line(cast: &Cast, side: SideId) -> Vec<PostInLine> {
    let wings = cast.wings.iter().filter(|wing| wing.side == side);
    let mut line: Vec<_> = wings.filter_map(|wing| post(cast, wing)).collect();
    line.cold_sort_by_key(PostInLine::middle);
    line
}

fn post(cast: &Cast, wing: &StoryWing) -> Option<PostInLine> {
    let grid = &cast.setup.grid;
    let edge = cast.setup.sides[wing.side].edge;
    let stood = wing.came.is_none() && grid.contains(wing.square);
    stood.then(|| PostInLine { square: wing.square, front: front_of(grid, wing.square, edge) })
}

/// `left`, `centre`, `reserve`: as its own army sees it. A wing with another before it is in reserve.
pub fn place_in_line(cast: &Cast, wing: &StoryWing) -> Option<&'static str> {
    let grid = &cast.setup.grid;
    let edge = cast.setup.sides[wing.side].edge;
    let own = post(cast, wing)?;
    let all = line(cast, wing.side);
    let screens = |post: &PostInLine, other: &PostInLine| {
        let overlaps = post.front.start < other.front.end && other.front.start < post.front.end;
        overlaps && grid.is_beyond(post.square, other.square, edge)
    };
    let first_line: Vec<&PostInLine> = all.iter().filter(|post| !all.iter().any(|it| screens(it, post))).collect();
    let Some(at) = first_line.iter().position(|post| post.square == own.square) else { return Some("reserve") };

    // A field of three wings and reserve areas has a left, a centre and a right of its own.
    let has_three_wings = grid.frontage(edge) == 3 && grid.cells() == Cells::Squares && !grid.is_plain();
    if has_three_wings && first_line.len() == 2 {
        return LINES[2].get(usize::from(grid.file(own.square, edge))).copied();
    }
    match LINES.get(first_line.len() - 1) {
        Some(parts) => Some(parts[at]),
        None if at == 0 => Some("far left"),
        None if at == first_line.len() - 1 => Some("far right"),
        None => None,
    }
}

/// The outer third of its army's line that a unit began in, if it began in one.
pub fn flank(cast: &Cast, wing: &StoryWing) -> Option<&'static str> {
    let own = post(cast, wing)?;
    let line = line(cast, wing.side);
    let left = line.first()?.middle();
    let width = line.last()?.middle() - left;
    let along = own.middle() - left;
    if width <= Grid::UNIT {
        None
    } else if 3 * along < width {
        Some("left")
    } else if 3 * along > 2 * width {
        Some("right")
    } else {
        None
    }
}

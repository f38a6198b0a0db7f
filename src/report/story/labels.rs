//! The one thing that each wing is known by, all through the battle. No two wings of a side have the same.

use super::cast::Cast;
use super::wings::StoryWing;
use crate::engine::battle::{Arm, Quality, SideId, UnitId};
use crate::sorting::ColdSort;
use crate::words::Worded;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UnitLabel {
    /// The name of its one unit.
    Unit(UnitId),
    /// The name of its general.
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
    let sort = |wing: &StoryWing| {
        let unit = cast.unit(wing.troops[0]);
        (unit.side, &unit.kind, &unit.nation)
    };
    let label = |(index, wing): (usize, &StoryWing)| {
        let is_shared = |label: &UnitLabel| {
            let mut others = cast.wings.iter().zip(&choices).enumerate().filter(|(at, _)| *at != index);
            others.any(|(_, (other, theirs))| match label {
                // A named unit is never called by its type, but "the Royalist horse" would still take it in.
                UnitLabel::Kind("") => other.troops.iter().any(|id| {
                    let unit = cast.unit(*id);
                    (unit.side, &unit.kind, &unit.nation) == sort(wing)
                }),
                UnitLabel::Kind(_) | UnitLabel::Flank(_) => sort(other) == sort(wing) && theirs.contains(label),
                _ => other.side == wing.side && theirs.contains(label),
            })
        };
        choices[index].iter().find(|label| !is_shared(label)).cloned().unwrap_or(UnitLabel::Nameless)
    };
    cast.wings.iter().enumerate().map(label).collect()
}

/// What the wing could be known by, the best first.
fn choices(cast: &Cast, wing: &StoryWing) -> Vec<UnitLabel> {
    let first = wing.troops[0];
    let mut choices = Vec::new();
    let is_one_kind = wing.troops.iter().all(|id| cast.unit(*id).kind == cast.unit(first).kind);
    if cast.by_wings {
        choices.extend(wing.generals.last().copied().filter(|id| cast.is_named(*id)).map(UnitLabel::Led));
    }
    choices.extend((wing.troops.len() == 1 && cast.is_named(first)).then_some(UnitLabel::Unit(first)));
    choices.extend(is_one_kind.then_some(UnitLabel::Kind("")));
    if cast.by_wings {
        let is_allys = wing.troops.iter().all(|id| cast.unit(*id).nation != cast.homelands[wing.side]);
        choices.extend(place_in_line(cast, wing).map(UnitLabel::Part));
        choices.extend(wing.came.map(|_| UnitLabel::Part(if is_allys { ALLIES } else { "reinforcements" })));
    } else {
        choices.extend(
            Some(cast.quality(first)).filter(|it| *it != Quality::Trained).map(|it| UnitLabel::Kind(it.word())),
        );
        choices.extend(flank(cast, wing).filter(|_| cast.arm(first) == Arm::Cavalry).map(UnitLabel::Flank));
    }
    choices
}

/// How far along its own edge each of the side's first wings stood, from its left, and how far forward.
fn line(cast: &Cast, side: SideId) -> Vec<(u8, u8)> {
    let wings = cast.wings.iter().filter(|wing| wing.side == side);
    let mut line: Vec<_> = wings.filter_map(|wing| stance(cast, wing)).collect();
    line.cold_sort();
    line
}

fn stance(cast: &Cast, wing: &StoryWing) -> Option<(u8, u8)> {
    let grid = cast.setup.grid;
    let edge = cast.setup.sides[wing.side].edge;
    let stood = wing.came.is_none() && grid.contains(wing.square);
    stood.then(|| (grid.file(wing.square, edge), grid.depth(wing.square, edge)))
}

/// `left`, `centre`, `reserve`: as its own army sees it.
pub fn place_in_line(cast: &Cast, wing: &StoryWing) -> Option<&'static str> {
    let (file, depth) = stance(cast, wing)?;
    let line = line(cast, wing.side);
    let mut files: Vec<u8> = line.iter().map(|(file, _)| *file).collect();
    files.dedup();
    let at = files.iter().position(|it| *it == file)?;
    match LINES.get(files.len() - 1) {
        _ if line.iter().any(|other| other.0 == file && other.1 > depth) => Some("reserve"),
        Some(parts) => Some(parts[at]),
        None if at == 0 => Some("far left"),
        None => (at == files.len() - 1).then_some("far right"),
    }
}

/// The outer third of its army's line that a unit began in, if it began in one.
pub fn flank(cast: &Cast, wing: &StoryWing) -> Option<&'static str> {
    let (file, _) = stance(cast, wing)?;
    let line = line(cast, wing.side);
    let left = line.first()?.0;
    let right = line.last()?.0;
    match (u16::from(file - left) * 3, u16::from(right - left)) {
        (_, ..=1) => None,
        (along, width) if along < width => Some("left"),
        (along, width) => (along > 2 * width).then_some("right"),
    }
}

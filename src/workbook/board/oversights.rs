//! What a battle under way does without, because the release that began it could not read it.
//!
//! A board is only ever read one way. Whatever an earlier release would have missed is put to [`Oversights`] before it
//! is acted on. The first time that an old Record is opened, all of it is passed over, and the Record then lists it.
//! After that only what is listed is, so that the battle goes on as it began and what the player adds later counts.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::Hints;
use crate::engine::battle::Square;
use crate::problem::{Fix, Location, Problem};
use crate::words::{abridged, listed, worded};

/// How many letters of a thing's words are kept.
const LONGEST: usize = 60;
/// How many things a message names.
const MOST_NAMED: usize = 8;

worded! {
    /// How much of a board the release that last saved a battle could read.
    #[derive(Default)]
    pub enum Insight {
        /// Words, and shapes one by one.
        #[default]
        Words = "1",
        /// Also paint, ink, troops without a colon, strokes between items, rows of dots and green trees.
        Paint = "2",
        /// Also unlabelled shapes, legends of letters, conditional formats and comments. No doubt is passed over.
        Doubts = "3",
        /// Also bricks, areas and hexagon shapes.
        Layouts = "4",
        /// Also strips that lie on the joint of two squares, and their way over hexagon shapes.
        Joints = "5",
    }
}

impl Insight {
    pub const LATEST: Self = Self::Joints;
}

/// One thing on the board that the battle does without.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Oversight {
    /// `None` if it holds all over the sheet.
    pub square: Option<Square>,
    pub what: String,
}

#[derive(Debug)]
pub struct Oversights {
    insight: Insight,
    remembered: BTreeSet<Oversight>,
    /// Those that are still on the board.
    met: RefCell<BTreeSet<Oversight>>,
}

impl Default for Oversights {
    /// For a new battle, which has none.
    fn default() -> Self {
        Self { insight: Insight::LATEST, remembered: BTreeSet::new(), met: RefCell::default() }
    }
}

impl Oversights {
    pub fn new(hints: &Hints) -> Self {
        match &hints.memory {
            Some(memory) if hints.is_under_way() => {
                Self { insight: memory.insight, remembered: memory.oversights.clone(), met: RefCell::default() }
            }
            _ if hints.is_of_old_campaign => Self { insight: Insight::Paint, ..Self::default() },
            _ if hints.is_of_plain_campaign => Self { insight: Insight::Doubts, ..Self::default() },
            _ => Self::default(),
        }
    }

    /// Whether the battle does without this thing, which takes [`Insight::Doubts`] to read.
    pub fn covers(&self, square: Option<Square>, what: &str) -> bool {
        self.covers_before(Insight::Doubts, square, what)
    }

    /// Whether the battle does without this thing, which takes so much insight to read.
    pub fn covers_before(&self, needed: Insight, square: Option<Square>, what: &str) -> bool {
        let words = what.split_whitespace().collect::<Vec<_>>().join(" ");
        let what = words.chars().take(LONGEST).collect::<String>().trim_end().to_owned();
        let oversight = Oversight { square, what };
        let is_covered = self.insight < needed || self.remembered.contains(&oversight);
        if is_covered {
            self.met.borrow_mut().insert(oversight);
        }
        is_covered
    }

    /// For the Record.
    pub fn met(&self) -> BTreeSet<Oversight> {
        self.met.borrow().clone()
    }

    /// Tells of them all at once. The first time it is a guess, since the player may only now have added some.
    pub fn notice(&self, sheet: &str) -> Option<Problem> {
        let met = self.met.borrow();
        if met.is_empty() {
            return None;
        }
        let mut names = Vec::new();
        for Oversight { square, what } in met.iter() {
            names.push(square.map_or(what.clone(), |square| format!("{what} in {square}")));
        }
        let names = abridged(names, MOST_NAMED, "more");
        let message = format!(
            "This battle was begun by an earlier release, and goes on as that read the board. A new battle would \
             also heed: {}.",
            listed(names, "and")
        );
        let notice = Problem::at(Location::sheet(sheet), message).or(Fix::Restart);
        Some(if self.insight < Insight::LATEST { notice.guessed() } else { notice })
    }
}

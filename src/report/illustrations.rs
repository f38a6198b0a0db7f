//! The pictures that go with a battle's write-up.

use std::fmt::Display;

use super::chances::ChancesByTurn;
use super::map::BattleMap;
use super::story::wording::tidy;
use super::{ImageFormat, Picture, ReportSubject, Scenery, chart, course};
use crate::engine::battle::{Fate, Setup};
use crate::engine::history::{Chronicle, PlayedRun};
use crate::engine::rules::{Event, Loss, Ruleset};
use crate::problem::Error;

/// A film of a longer battle has only every second turn, or every third.
const MOST_FRAMES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Illustration {
    /// The whole battle, as a moving picture.
    Film,
    Opening,
    Turn(u16),
    End,
    Chances,
}

impl Illustration {
    /// It begins with the battle's name, because a blog keeps all its pictures in one place.
    pub fn file_name(self, subject: &ReportSubject, extension: impl Display) -> String {
        let what = match self {
            Self::Film => "battle".to_owned(),
            Self::Opening => "opening".to_owned(),
            Self::Turn(turn) => format!("turn-{turn:02}"),
            Self::End => "end".to_owned(),
            Self::Chances => "chances".to_owned(),
        };
        format!("{}-{what}.{extension}", subject.slug)
    }

    /// The one of its files that a write-up shows.
    pub fn shown_name(self, subject: &ReportSubject) -> String {
        if self == Self::Film { self.file_name(subject, "gif") } else { self.file_name(subject, ImageFormat::Png) }
    }

    /// The name and the bytes of its file in each format.
    pub fn files(self, subject: &ReportSubject, chances: &ChancesByTurn) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let mut files = Vec::new();
        if let Some(picture) = self.draw(subject, chances) {
            for format in [ImageFormat::Png, ImageFormat::Svg] {
                files.push((self.file_name(subject, format), picture.bytes(format)?));
            }
        }
        Ok(files)
    }

    /// `None` for the film, and for a turn that the battle did not have.
    pub fn draw(self, subject: &ReportSubject, chances: &ChancesByTurn) -> Option<Picture> {
        let title = tidy(subject.title);
        let chronicle = subject.chronicle;
        if self == Self::Chances {
            return Some(chart::draw(&title, &chronicle.latest.setup(), chances, &chances.turning_points(chronicle)));
        }
        Some(self.moment(chronicle)?.map(&title, &subject.scenery).draw())
    }

    /// `None` unless it is a map of something that happened.
    fn moment(self, chronicle: &Chronicle) -> Option<MapMoment<'_>> {
        match self {
            Self::Opening => {
                let run = course::first_run(chronicle);
                Some(MapMoment::new("The opening position".to_owned(), run, run.scenario.describe(&run.opening)))
            }
            Self::Turn(turn) => {
                let played = course::turns(chronicle).find(|played| played.turn.number == turn)?;
                let mut moment = MapMoment::new(format!("Turn {turn}"), played.run, played.setup());
                moment.events = played.events().collect();
                moment.losses = played.losses().collect();
                Some(moment)
            }
            Self::End => {
                let run = &chronicle.latest;
                let after = if chronicle.outcome().is_some() { "The end, after" } else { "After" };
                let mut moment = MapMoment::new(format!("{after} turn {}", run.position().turn), run, run.setup());
                let losses = chronicle.runs().flat_map(|run| run.losses()).map(|(_, loss)| loss);
                moment.losses = losses.filter(|loss| loss.fate != Fate::Damaged).collect();
                Some(moment)
            }
            Self::Film | Self::Chances => None,
        }
    }
}

/// Owns what a [`BattleMap`] shows of one moment.
struct MapMoment<'c> {
    /// Such as "Turn 3".
    name: String,
    setup: Setup,
    rules: &'c Ruleset,
    events: Vec<Event>,
    losses: Vec<Loss>,
}

impl<'c> MapMoment<'c> {
    fn new(name: String, run: &'c PlayedRun, setup: Setup) -> Self {
        Self { name, setup, rules: &run.scenario.rules, events: Vec::new(), losses: Vec::new() }
    }

    fn map<'m>(&'m self, title: &'m str, scenery: &'m Scenery) -> BattleMap<'m> {
        let Self { name, setup, rules, events, losses } = self;
        BattleMap { title, moment: name, setup, rules, scenery, events, losses }
    }
}

/// The pictures of the film: the opening, each turn in which anything was done, and the end.
pub fn frames(subject: &ReportSubject) -> Vec<Picture> {
    let chronicle = subject.chronicle;
    // A field that was changed by hand for one of another size cannot share a frame with the last.
    let grid = chronicle.latest.opening.grid();
    let mut turns = Vec::new();
    for played in course::turns(chronicle) {
        if played.before.grid() == grid && played.events().any(changes_the_map) {
            turns.push(Illustration::Turn(played.turn.number));
        }
    }

    let mut shown = Vec::new();
    if course::first_run(chronicle).opening.grid() == grid {
        shown.push(Illustration::Opening);
    }
    // Counted from the end, so that the last turn is never left out.
    let stride = turns.len().div_ceil(MOST_FRAMES).max(1);
    shown.extend(turns.into_iter().rev().step_by(stride).rev());
    shown.push(Illustration::End);

    let title = tidy(subject.title);
    let moments = shown.into_iter().filter_map(|frame| frame.moment(chronicle));
    moments.map(|moment| moment.map(&title, &subject.scenery).draw_for_film()).collect()
}

fn changes_the_map(event: Event) -> bool {
    matches!(event, Event::Move { .. } | Event::Attack { .. } | Event::Arrival { .. } | Event::Loss(_))
}

//! The pictures that go with a battle's write-up, and with its orders.

use std::fmt::Display;

use super::chances::ChancesByTurn;
use super::map::BattleMap;
use super::story::wording::tidy;
use super::{ImageFormat, Picture, ReportSubject, Scenery, chart, course};
use crate::engine::battle::Fate;
use crate::engine::commander::orders::Allowance;
use crate::engine::rules::{Event, Loss};
use crate::problem::Error;
use crate::workbook::WorkbookBattle;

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

    /// `None` for the film, and for a turn that the battle did not have.
    pub fn draw(self, subject: &ReportSubject, chances: &ChancesByTurn) -> Option<Picture> {
        if self != Self::Chances {
            return self.map(subject, |map| map.draw());
        }
        let title = &tidy(subject.title);
        let chronicle = subject.chronicle;
        Some(chart::draw(title, &chronicle.latest.setup(), chances, &chances.turning_points(chronicle)))
    }

    fn map(self, subject: &ReportSubject, draw: impl FnOnce(&BattleMap) -> Picture) -> Option<Picture> {
        let chronicle = subject.chronicle;
        let (stage, setup, moment, events, losses) = match self {
            Self::Opening => {
                let stage = course::first_stage(chronicle);
                let setup = stage.scenario.describe(&stage.opening);
                (stage, setup, "The opening position".to_owned(), Vec::new(), Vec::new())
            }
            Self::Turn(turn) => {
                let step = course::steps(chronicle).find(|step| step.turn.number == turn)?;
                let events: Vec<Event> = step.events().collect();
                (step.stage, step.setup(), format!("Turn {turn}"), events, step.losses().collect())
            }
            Self::End => {
                let stage = &chronicle.latest;
                let turn = chronicle.latest.position().turn;
                let all = chronicle.stages().flat_map(|stage| stage.losses()).map(|(_, loss)| loss);
                let fallen: Vec<Loss> = all.filter(|loss| loss.fate != Fate::Damaged).collect();
                let moment = if chronicle.outcome().is_some() { "The end, after" } else { "After" };
                (stage, stage.setup(), format!("{moment} turn {turn}"), Vec::new(), fallen)
            }
            Self::Film | Self::Chances => return None,
        };
        let title = &tidy(subject.title);
        let rules = &stage.scenario.rules;
        let scenery = &subject.scenery;
        Some(draw(&BattleMap {
            title,
            moment: &moment,
            setup: &setup,
            rules,
            scenery,
            events: &events,
            losses: &losses,
        }))
    }
}

/// The pictures of the film: the opening, each turn in which anything was done, and the end.
pub fn frames(subject: &ReportSubject) -> Vec<Picture> {
    let chronicle = subject.chronicle;
    let grid = subject.chronicle.latest.opening.grid();
    let is_shown = |event: Event| {
        matches!(event, Event::Move { .. } | Event::Attack { .. } | Event::Arrival { .. } | Event::Loss(_))
    };
    // A field that was changed by hand for one of another size cannot share a frame with the last.
    let steps = course::steps(chronicle).filter(|step| step.before.grid() == grid && step.events().any(is_shown));
    let turns = Vec::from_iter(steps.map(|step| Illustration::Turn(step.turn.number)));
    let stride = turns.len().div_ceil(MOST_FRAMES).max(1);
    let opening = (course::first_stage(chronicle).opening.grid() == grid).then_some(Illustration::Opening);
    let all = opening.into_iter().chain(turns.into_iter().rev().step_by(stride).rev()).chain([Illustration::End]);
    all.filter_map(|frame| frame.map(subject, |map| map.draw_frame())).collect()
}

/// For the Orders sheet: the field as the player must take it, with the moves of the last turn and of this one so far.
pub fn orders_map(battle: &WorkbookBattle) -> Result<Vec<u8>, Error> {
    let stage = &battle.chronicle().latest;
    let prospect = battle.prospect.as_deref();
    let is_in_combat = prospect.is_some_and(|it| matches!(it.allowance, Allowance::Reroll(_)));
    let last = stage.turns.last().filter(|_| !is_in_combat);
    let entries = last.iter().flat_map(|turn| &turn.entries).chain(prospect.iter().flat_map(|it| &it.heard));
    let events = Vec::from_iter(entries.map(|entry| entry.event));
    let losses = Vec::from_iter(events.iter().filter_map(|event| event.loss()));
    let moment = match (prospect, last) {
        (Some(now), Some(last)) => {
            format!("Turn {}, with what has been done since turn {} began", now.turn, last.number)
        }
        (Some(now), None) => format!("Turn {}", now.turn),
        (None, _) => format!("After turn {}", battle.turn()),
    };
    let setup = &prospect.map_or_else(|| stage.setup(), |it| it.setup.clone());
    let title = &tidy(&battle.title);
    let rules = &stage.scenario.rules;
    let scenery = &Scenery::of(battle);
    BattleMap { title, moment: &moment, setup, rules, scenery, events: &events, losses: &losses }
        .draw()
        .bytes(ImageFormat::Png)
}

//! The pictures that go with a battle's write-up.

use super::chances::Chances;
use super::map::Map;
use super::{ImageFormat, Picture, Subject, chart, course};
use crate::engine::battle::Fate;
use crate::engine::rules::{Event, Loss};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Illustration {
    Opening,
    Turn(u16),
    End,
    Chances,
}

impl Illustration {
    /// It begins with the battle's name, because a blog keeps all its pictures in one place.
    pub fn file_name(self, subject: &Subject, format: ImageFormat) -> String {
        let what = match self {
            Self::Opening => "opening".to_owned(),
            Self::Turn(turn) => format!("turn-{turn:02}"),
            Self::End => "end".to_owned(),
            Self::Chances => "chances".to_owned(),
        };
        format!("{}-{what}.{format}", subject.slug)
    }

    /// `None` for a turn that the battle did not have.
    pub fn draw(self, subject: &Subject, chances: &Chances) -> Option<Picture> {
        let (title, chronicle) = (&super::story::wording::tidy(subject.title), subject.chronicle);
        let (stage, setup, moment, events, losses) = match self {
            Self::Opening => {
                let stage = course::first_stage(chronicle);
                (
                    stage,
                    stage.scenario.describe(&stage.opening),
                    "The opening position".to_owned(),
                    Vec::new(),
                    Vec::new(),
                )
            }
            Self::Turn(turn) => {
                let step = course::steps(chronicle).find(|step| step.turn.number == turn)?;
                let events: Vec<Event> = step.events().collect();
                (step.stage, step.setup(), format!("Turn {turn}"), events, step.losses().collect())
            }
            Self::End => {
                let (stage, turn) = (&chronicle.latest, chronicle.latest.position().turn);
                let all = chronicle.stages().flat_map(|stage| stage.losses()).map(|(_, loss)| loss);
                let fallen: Vec<Loss> = all.filter(|loss| loss.fate != Fate::Damaged).collect();
                let moment = if chronicle.outcome().is_some() { "The end, after" } else { "After" };
                (stage, stage.setup(), format!("{moment} turn {turn}"), Vec::new(), fallen)
            }
            Self::Chances => {
                return Some(chart::draw(
                    title,
                    &chronicle.latest.setup(),
                    chances,
                    &chances.turning_points(chronicle),
                ));
            }
        };
        Some(
            Map {
                title,
                moment: &moment,
                setup: &setup,
                rules: &stage.scenario.rules,
                events: &events,
                losses: &losses,
            }
            .draw(),
        )
    }
}

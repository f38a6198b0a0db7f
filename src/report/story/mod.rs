//! The story of a battle, made from its events. It says only what they show.

mod actions;
pub(super) mod campaign;
mod cast;
mod casualties;
mod clash;
mod dice;
mod forces;
mod incidents;
mod interlude;
mod luck;
mod outcome;
mod places;
mod scene;
mod turn;
pub(super) mod wording;

use super::chances::{Chances, Swing};
use super::course::{self, Step};
use super::document::{Block, Document, Figure};
use super::illustrations::Illustration;
use super::{Options, Subject};
use cast::Cast;
use scene::Scene;
use wording::{Voice, tidy};

pub(super) struct Teller<'t> {
    subject: &'t Subject<'t>,
    options: &'t Options,
    chances: &'t Chances,
    turning_points: Vec<Swing>,
    cast: Cast<'t>,
    voice: Voice,
}

/// The story, and the pictures that it shows.
pub(super) struct Story {
    pub document: Document,
    pub illustrations: Vec<Illustration>,
}

impl Story {
    fn heading(&mut self, text: impl Into<String>) {
        self.document.blocks.push(Block::Heading(text.into()));
    }

    fn say(&mut self, paragraph: String) {
        self.document.blocks.extend((!paragraph.is_empty()).then_some(Block::Paragraph(paragraph)));
    }

    fn add(&mut self, blocks: impl IntoIterator<Item = Block>) {
        self.document.blocks.extend(blocks);
    }
}

impl<'t> Teller<'t> {
    pub fn new(subject: &'t Subject, options: &'t Options, chances: &'t Chances) -> Self {
        let cast = Cast::of(subject.chronicle);
        let pips =
            course::steps(subject.chronicle).take(1).flat_map(|step| &step.turn.entries).flat_map(|entry| &entry.dice);
        let voice = Voice::new(pips.map(|face| usize::from(*face)).sum(), cast.names());
        Self { subject, options, chances, turning_points: chances.turning_points(subject.chronicle), cast, voice }
    }

    pub fn tell(&self) -> Story {
        let mut story = Story {
            document: Document { title: tidy(self.subject.title), blocks: Vec::new() },
            illustrations: Vec::new(),
        };
        story.say(self.introduction());
        story.add(self.notes(|turn| turn.is_none()));
        story.heading("The forces and the ground");
        self.forces(&mut story);
        self.show(&mut story, Illustration::Opening, "The opening position.".to_owned());
        story.add(self.notes(|turn| turn == Some(0)));
        self.turns(&mut story);
        self.outcome(&mut story);
        self.bill(&mut story);
        self.luck(&mut story);
        story.add([Block::Aside(self.credit())]);
        story
    }

    /// The turns that matter in full, and the stretches between them in a few words.
    fn turns(&self, story: &mut Story) {
        let chronicle = self.subject.chronicle;
        let (first, last) = (course::first_stage(chronicle).opening.turn + 1, self.last_turn());
        let first_blood =
            course::steps(chronicle).find(|step| step.losses().next().is_some()).map(|step| step.turn.number);
        // Without chances to go by, the bloodiest turn stands in for the turning points.
        let stand_in = course::bloodiest(chronicle, first..=last)
            .filter(|_| self.turning_points.is_empty() && first_blood.is_some());
        let mut untold: Vec<Step> = Vec::new();
        let mut is_under_turn = false;
        for stage in chronicle.stages() {
            let edits = self.edits(stage);
            if !edits.is_empty() {
                self.interlude(story, &mut untold);
                story.say(edits);
            }
            for step in course::steps_of(stage) {
                let turn = step.turn.number;
                let swing = self.turning_points.iter().find(|swing| swing.turn == turn);
                let notes: Vec<Block> = self.notes(|of| of == Some(turn)).collect();
                let has_heading = self.options.every_turn || swing.is_some() || stand_in == Some(turn);
                if !has_heading && notes.is_empty() && ![Some(first), first_blood, Some(last)].contains(&Some(turn)) {
                    untold.push(step);
                    continue;
                }
                let scene = Scene::new(self, step);
                if !has_heading && is_under_turn && (turn == last || !notes.is_empty()) {
                    story.heading(if turn == last { "The last act" } else { "The battle goes on" });
                    is_under_turn = false;
                }
                self.interlude(story, &mut untold);
                if has_heading {
                    story.heading(format!("Turn {turn}: {}", scene.headline()));
                    is_under_turn = true;
                } else if turn == first {
                    story.heading("The opening");
                }
                scene.tell(has_heading).into_iter().for_each(|paragraph| story.say(paragraph));
                story.say(swing.map(|swing| self.swing(*swing)).unwrap_or_default());
                story.add(notes);
                if has_heading {
                    self.show(story, Illustration::Turn(turn), format!("The field at the end of turn {turn}."));
                }
            }
        }
        self.interlude(story, &mut untold);
    }

    fn last_turn(&self) -> u16 {
        self.subject.chronicle.latest.position().turn
    }

    fn show(&self, story: &mut Story, illustration: Illustration, caption: String) {
        story.add([Block::Figure(Figure {
            path: illustration.file_name(self.subject, super::ImageFormat::Png),
            caption,
        })]);
        story.illustrations.push(illustration);
    }

    fn notes(&self, wanted: impl Fn(Option<u16>) -> bool) -> impl Iterator<Item = Block> {
        let notes = self.subject.notes.iter().filter(move |note| wanted(note.turn));
        let lines = notes.map(|note| note.text.lines().map(tidy).collect::<Vec<_>>().join("\n").trim().to_owned());
        lines.filter(|text| !text.is_empty()).map(Block::Quote)
    }

    /// A dice note, unless they are turned off.
    fn noted(&self, note: impl FnOnce() -> String) -> Option<String> {
        self.options
            .dice_notes
            .then(note)
            .filter(|note| !note.is_empty())
            .map(|note| format!("[{}.]", self.voice.capital(&note)))
    }

    fn credit(&self) -> String {
        let (preset, played) = (self.subject.preset, &self.subject.chronicle.latest.scenario.rules.settings);
        let changed = if preset.is_unchanged_in(played) { "" } else { ", with some settings changed" };
        format!(
            "Rules: {}{changed}. Fought and written up with boardless, whose own rulings fill the gaps in those rules.",
            preset.credit()
        )
    }
}

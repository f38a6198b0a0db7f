//! The story of a battle. It says only what the events show.
//!
//! The events are gathered into [`deeds`], and the [`plot`] picks those that mattered. A [`Teller`] states each as a
//! [`fact`], and [`prose`] finds words for it in the [`phrasebook`], with names from the [`cast`] and the [`places`].

pub(super) mod campaign;
mod cast;
mod casualties;
mod clash;
mod course;
mod deeds;
mod dice;
pub(super) mod fact;
mod forces;
mod ground;
mod incidents;
mod interlude;
mod labels;
mod luck;
mod odds;
mod outcome;
pub(super) mod phrasebook;
pub(super) mod places;
mod plan;
mod plot;
pub(super) mod prose;
pub(super) mod saga;
pub(super) mod voice;
pub(super) mod wings;
pub(super) mod wording;

use super::chances::{ChancesByTurn, Swing};
use super::course::{bloodiest, first_stage, steps};
use super::document::{Block, CaptionedPicture, Document};
use super::illustrations::Illustration;
use super::{ReportSubject, WriteUpOptions};
use crate::engine::battle::{Position, SideId, Square, Terrain};
use crate::engine::history::PlayedRun;
use crate::engine::rules::mix;
use cast::Cast;
use deeds::Deed;
use fact::Fact;
use places::{Gazetteer, NamedSquare};
use plot::{Plot, PlotInputs};
use prose::Prose;
use saga::{BattleMemory, Feat};
use voice::Register;
use wording::tidy;

/// The story, and the pictures that it shows.
pub(super) struct Story {
    pub document: Document,
    pub illustrations: Vec<Illustration>,
    /// What a campaign remembers of it.
    pub legacy: BattleMemory,
    #[cfg(test)]
    pub lines: Vec<prose::ToldFact>,
}

struct Teller<'t> {
    subject: &'t ReportSubject<'t>,
    options: &'t WriteUpOptions,
    chances: &'t ChancesByTurn,
    turning_points: &'t [Swing],
    cast: &'t Cast<'t>,
    deeds: &'t [Deed<'t>],
    plot: &'t Plot,
    /// One for each stage, since the player may have changed the ground.
    gazetteers: &'t [Gazetteer],
    prose: Prose<'t>,
    illustrations: Vec<Illustration>,
    /// The last fight that was told.
    last_clash: Option<usize>,
    /// The feats of earlier battles that have been recalled when a unit was lost.
    mourned: Vec<&'t (Feat, String)>,
}

/// With a `writer`, it is that side's dispatch.
pub(super) fn tell(
    subject: &ReportSubject,
    options: &WriteUpOptions,
    writer: Option<SideId>,
    chances: &ChancesByTurn,
) -> Story {
    let chronicle = subject.chronicle;
    let (deeds, muster) = deeds::of(chronicle);
    let cast = Cast::of(chronicle, muster.wings);
    let turning_points = chances.turning_points(chronicle);
    let register = match (options.voice.register, writer) {
        (Register::Dispatch, None) => Register::Historian,
        (register, _) => register,
    };
    let first_turn = first_stage(chronicle).opening.turn + 1;
    let last_turn = chronicle.latest.position().turn;
    // Without chances to go by, the bloodiest turn stands in for the turning points.
    let has_bled = steps(chronicle).any(|step| step.losses().next().is_some());
    let stand_in = bloodiest(chronicle, first_turn..=last_turn).filter(|_| turning_points.is_empty() && has_bled);
    let brief = PlotInputs {
        register,
        every_turn: options.every_turn,
        turning_points: turning_points.iter().map(|swing| swing.turn).chain(stand_in).collect(),
        noted: subject.notes.iter().filter_map(|note| note.turn).collect(),
        first_turn,
        last_turn,
    };
    let gazetteer = |stage: &PlayedRun| Gazetteer::new(&stage.scenario, &stage.opening, &subject.scenery.places);
    let dice = steps(chronicle).take(2).flat_map(|step| &step.turn.entries).flat_map(|entry| &entry.dice);
    let mut prose = Prose::new(Some(&cast), dice.fold(0, |seed, face| mix(seed, (*face).into())), cast.names());
    (prose.register, prose.ours) = (register, writer);
    let teller = Teller {
        subject,
        options,
        chances,
        turning_points: &turning_points,
        cast: &cast,
        deeds: &deeds,
        plot: &Plot::of(&deeds, &cast, &brief),
        gazetteers: &Vec::from_iter(chronicle.stages().map(gazetteer)),
        prose,
        illustrations: Vec::new(),
        last_clash: None,
        mourned: Vec::new(),
    };
    teller.tell()
}

impl<'t> Teller<'t> {
    fn tell(mut self) -> Story {
        if self.has_begun() {
            self.show(Illustration::Film, Fact::new("caption_film"));
        }
        self.introduction();
        self.forces();
        self.course();
        self.outcome();
        // A commander's dispatch has been signed, and what follows is the blogger's own.
        if self.is(Register::Dispatch) {
            (self.prose.register, self.prose.ours) = (Register::Historian, None);
        }
        self.sequel();
        self.chart();
        self.bill();
        self.luck();
        let preset = self.subject.preset;
        let played = &self.subject.chronicle.latest.scenario.rules.settings;
        self.aside(Fact::new("credit").with("rules", preset.credit()).tag("changed", !preset.is_unchanged_in(played)));
        Story {
            document: Document { title: tidy(self.subject.title), blocks: self.prose.finish() },
            legacy: self.legacy(),
            illustrations: self.illustrations,
            #[cfg(test)]
            lines: self.prose.lines,
        }
    }

    fn is(&self, register: Register) -> bool {
        self.prose.register == register
    }

    fn say(&mut self, fact: Fact) {
        self.prose.say(fact);
    }

    /// A dispatch is a letter, and has no headings unless it goes turn by turn.
    fn heading(&mut self, fact: Fact) {
        self.prose.end_paragraph();
        if !self.is(Register::Dispatch) || self.options.every_turn {
            self.as_editor(|prose| prose.heading(fact));
        }
    }

    fn aside(&mut self, fact: Fact) {
        let text = self.as_editor(|prose| prose.caption(fact));
        self.prose.add([Block::Aside(text)]);
    }

    fn show(&mut self, illustration: Illustration, caption: Fact) {
        let caption = self.as_editor(|prose| prose.caption(caption));
        self.prose.add([Block::Figure(CaptionedPicture { path: illustration.shown_name(self.subject), caption })]);
        self.illustrations.push(illustration);
    }

    /// For what stands round a dispatch, and is not in its writer's words.
    fn as_editor<T>(&mut self, write: impl FnOnce(&mut Prose) -> T) -> T {
        let speaker = (self.prose.register, self.prose.ours.take());
        if self.is(Register::Dispatch) {
            self.prose.register = Register::Historian;
        }
        let written = write(&mut self.prose);
        (self.prose.register, self.prose.ours) = speaker;
        written
    }

    fn notes(&mut self, wanted: impl Fn(Option<u16>) -> bool) {
        let notes = self.subject.notes.iter().filter(|note| wanted(note.turn));
        self.prose.add(notes.filter_map(|note| quotation(&note.text)));
    }

    /// The dice of a turn that is told blow by blow, unless they are turned off. A commander knows nothing of dice.
    fn noted(&mut self, note: String) {
        if self.options.dice_notes && !self.is(Register::Dispatch) && !note.is_empty() {
            self.prose.verbatim(&format!("[{}.]", self.prose.capital(&note)));
        }
    }

    /// A word on the dice of a great moment. In a story it waits for the end of the paragraph.
    fn remark_on_dice(&mut self, fact: Fact) {
        if self.options.dice_notes && !self.is(Register::Dispatch) {
            let note = self.prose.title(fact);
            if self.plot.in_full.is_empty() { self.prose.footnote(note) } else { self.noted(note) }
        }
    }

    fn opening(&self) -> &'t Position {
        &first_stage(self.subject.chronicle).opening
    }

    fn last_turn(&self) -> u16 {
        self.subject.chronicle.latest.position().turn
    }

    fn has_begun(&self) -> bool {
        self.last_turn() > self.opening().turn
    }

    /// A square, as it was in one of the battle's stages.
    fn spot(&self, (index, stage): (usize, &PlayedRun), square: Square) -> NamedSquare {
        let has_ford = |field: &Position| field.grid().contains(square) && field.ground(square).has(Terrain::Ford);
        match has_ford(stage.position()) && !has_ford(&stage.opening) {
            true => NamedSquare::new_ford(square),
            false => self.gazetteers[index].spot(square),
        }
    }

    fn latest(&self) -> (usize, &'t PlayedRun) {
        (self.gazetteers.len() - 1, &self.subject.chronicle.latest)
    }
}

/// The player's own words, unless there are none.
fn quotation(text: &str) -> Option<Block> {
    let text = text.lines().map(tidy).collect::<Vec<_>>().join("\n").trim().to_owned();
    (!text.is_empty()).then_some(Block::Quote(text))
}

//! The story of a battle. It says only what the events show.
//!
//! A [`walk`] gathers the events into [`deeds`], and the [`plot`] picks those that mattered. A [`Teller`] states each as a
//! [`fact`], and [`prose`] finds words for it in the [`phrasebook`], with names from the [`cast`] and the [`places`].

mod aftermath;
mod aims;
pub(super) mod campaign;
mod cast;
mod casualties;
mod clash;
mod compass;
mod course;
mod deeds;
mod dice;
pub(super) mod fact;
mod forces;
mod ground;
mod incidents;
mod interlude;
mod labels;
mod landmarks;
mod luck;
mod namer;
mod odds;
mod outcome;
pub(super) mod phrasebook;
pub(super) mod places;
mod plan;
mod plot;
pub(super) mod prizes;
pub(super) mod prose;
mod reckoning;
pub(super) mod saga;
mod scripted;
mod stands;
pub(super) mod voice;
mod walk;
mod weight;
pub(super) mod wings;
pub(super) mod wording;

use std::collections::BTreeSet;

use super::chances::{ChancesByTurn, Swing};
use super::course::{ReportedTurn, bloodiest, first_run, turns};
use super::document::{Block, CaptionedPicture, Document};
use super::illustrations::Illustration;
use super::{ReportSubject, WriteUpOptions};
use crate::engine::battle::{Position, SideId, Square, Terrain};
use crate::engine::history::{Chronicle, PlayedRun};
use crate::engine::rules::mix;
use cast::Cast;
use deeds::{Deed, Era, NumberedRun};
use fact::Fact;
use places::{Gazetteer, NamedSquare};
use plot::{Plot, PlotInputs};
use prose::Prose;
use saga::{BattleMemory, PastFeat};
use voice::Register;
use wording::tidy;

/// The story, and the pictures that it shows.
pub(super) struct Story {
    pub document: Document,
    pub illustrations: Vec<Illustration>,
    /// How many of the document's blocks come before the chart, the bill, the luck and the credit.
    pub appendix: usize,
    /// What a campaign remembers of it.
    pub memory: BattleMemory,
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
    eras: &'t [Era<'t>],
    /// One for each era.
    gazetteers: &'t [Gazetteer],
    prose: Prose<'t>,
    illustrations: Vec<Illustration>,
    /// The last fight that was told.
    last_clash: Option<usize>,
    /// The length of the paragraph once that had been told.
    end_of_last_clash: usize,
    /// Each side's points, as the reader last heard of them.
    points_told: [i32; 2],
    /// The feats of earlier battles that have been recalled when a unit was lost.
    mourned: Vec<&'t PastFeat>,
}

/// With a `writer`, it is that side's dispatch.
pub(super) fn tell(
    subject: &ReportSubject,
    options: &WriteUpOptions,
    writer: Option<SideId>,
    chances: &ChancesByTurn,
) -> Story {
    let chronicle = subject.chronicle;
    let eras = Era::all(chronicle);
    let (deeds, wings) = walk::deeds_and_wings(chronicle, &eras);
    let cast = Cast::of(chronicle, wings);
    let turning_points = chances.turning_points(chronicle);
    let register = match (options.voice.register, writer) {
        (Register::Dispatch, None) => Register::Historian,
        (register, _) => register,
    };
    let first_turn = first_run(chronicle).opening.turn + 1;
    let last_turn = chronicle.latest.position().turn;
    let mut turning_turns: BTreeSet<u16> = turning_points.iter().map(|swing| swing.turn).collect();
    // Without chances to go by, the bloodiest turn stands in for the turning points.
    let has_bled = turns(chronicle).any(|reported| reported.losses().next().is_some());
    if turning_points.is_empty()
        && has_bled
        && let Some(turn) = bloodiest(chronicle, first_turn..=last_turn)
    {
        turning_turns.insert(turn);
    }
    let inputs = PlotInputs {
        register,
        every_turn: options.every_turn,
        turning_points: turning_turns,
        noted: subject.notes.iter().filter_map(|note| note.turn).collect(),
        first_turn,
        last_turn,
    };

    let gazetteers: Vec<Gazetteer> = eras.iter().map(|era| gazetteer_of(era, subject)).collect();
    let mut prose = Prose::new(Some(&cast), seed_for_words(chronicle), cast.names());
    prose.register = register;
    prose.ours = writer;
    let teller = Teller {
        subject,
        options,
        chances,
        turning_points: &turning_points,
        cast: &cast,
        deeds: &deeds,
        plot: &Plot::of(&deeds, &cast, &inputs),
        eras: &eras,
        gazetteers: &gazetteers,
        prose,
        illustrations: Vec::new(),
        last_clash: None,
        end_of_last_clash: 0,
        points_told: [0; 2],
        mourned: Vec::new(),
    };
    teller.tell()
}

/// A bridge's name is not that of the river where it stood.
fn gazetteer_of(era: &Era, subject: &ReportSubject) -> Gazetteer {
    let PlayedRun { scenario, opening, .. } = era.run.played;
    let mut names = subject.scenery.places.clone();
    names.retain(|name| {
        opening.grid().contains(name.square) && opening.ground(name.square) == era.field.ground(name.square)
    });
    Gazetteer::new(scenario, era.field, &names)
}

/// From the dice of the first two turns, so that a battle keeps its words as it is fought on.
fn seed_for_words(chronicle: &Chronicle) -> u64 {
    let mut seed = 0;
    for reported in turns(chronicle).take(2) {
        for face in reported.turn.entries.iter().flat_map(|entry| &entry.dice) {
            seed = mix(seed, (*face).into());
        }
    }
    seed
}

/// The side that has more of something, or the first if they are level.
fn side_with_more<T: PartialOrd>(amount: impl Fn(SideId) -> T) -> SideId {
    if amount(SideId::Second) > amount(SideId::First) { SideId::Second } else { SideId::First }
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
            self.prose.register = Register::Historian;
            self.prose.ours = None;
        }
        self.sequel();
        self.prose.end_paragraph();
        let appendix = self.prose.blocks_so_far();
        self.chart();
        self.casualties();
        self.luck();
        let preset = self.subject.preset;
        let played = &self.subject.chronicle.latest.scenario.rules.settings;
        self.aside(Fact::new("credit").with("rules", preset.credit()).tag("changed", !preset.is_unchanged_in(played)));
        Story {
            document: Document { title: tidy(self.subject.title), blocks: self.prose.finish() },
            appendix,
            memory: self.memory(),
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
        let register = self.prose.register;
        let ours = self.prose.ours.take();
        if self.is(Register::Dispatch) {
            self.prose.register = Register::Historian;
        }
        let written = write(&mut self.prose);
        self.prose.register = register;
        self.prose.ours = ours;
        written
    }

    fn notes(&mut self, wanted: impl Fn(Option<u16>) -> bool) {
        let notes = self.subject.notes.iter().filter(|note| wanted(note.turn));
        self.prose.add(notes.filter_map(|note| quotation(&note.text)));
    }

    /// Whether any turns are told blow by blow, as in the plain account, and not all of them as a story.
    fn is_blow_by_blow(&self) -> bool {
        !self.plot.in_full.is_empty()
    }

    /// Unless the notes are turned off. A commander knows nothing of dice.
    fn remark_on_dice(&mut self, fact: Fact) {
        if self.options.dice_notes && !self.is(Register::Dispatch) {
            self.prose.note(fact);
        }
    }

    fn reported_turn(&self, turn: u16) -> Option<ReportedTurn<'t>> {
        turns(self.subject.chronicle).find(|reported| reported.turn.number == turn)
    }

    fn winner(&self) -> Option<SideId> {
        self.subject.chronicle.outcome()?.winner
    }

    fn opening(&self) -> &'t Position {
        &first_run(self.subject.chronicle).opening
    }

    fn last_turn(&self) -> u16 {
        self.subject.chronicle.latest.position().turn
    }

    fn has_begun(&self) -> bool {
        self.last_turn() > self.opening().turn
    }

    /// A square, as it was in one of the battle's runs.
    fn spot(&self, run: NumberedRun, square: Square) -> NamedSquare {
        let has_ford = |field: &Position| field.grid().contains(square) && field.ground(square).has(Terrain::Ford);
        if has_ford(run.played.position()) && !has_ford(&run.played.opening) {
            NamedSquare::new_ford(square)
        } else {
            self.gazetteers[run.era].spot(square)
        }
    }

    fn first_run(&self) -> NumberedRun<'t> {
        self.eras[0].run
    }

    /// As it began.
    fn latest_run(&self) -> NumberedRun<'t> {
        Era::run_in(self.eras, self.subject.chronicle.earlier.len(), 0)
    }
}

/// The player's own words, unless there are none.
fn quotation(text: &str) -> Option<Block> {
    let text = text.lines().map(tidy).collect::<Vec<_>>().join("\n").trim().to_owned();
    (!text.is_empty()).then_some(Block::Quote(text))
}

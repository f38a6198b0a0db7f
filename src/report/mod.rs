//! Write-ups of battles and campaigns, and their maps.
//!
//! A battle's [`story`] is made from its events and its [`chances`]. It is a [`document`], which each [`format`] sets
//! out in its own way, and it shows some of the battle's [`illustrations`].

mod briefs;
mod campaign;
mod chances;
mod chart;
mod course;
mod document;
mod format;
mod illustrations;
mod map;
mod markup;
mod palette;
mod picture;
mod post;
mod scenery;
mod story;
#[cfg(test)]
mod tests;
pub mod war;

use std::collections::BTreeSet;
use std::num::NonZeroU32;

pub use briefs::{battle_brief_map, orders_map, story_for_brief, war_brief_map, war_scene};
pub use campaign::{dispatch_writers, place_in, write_alone, write_campaign, write_instalment};
pub use document::Document;
pub use format::Format;
pub use map::board_map;
#[cfg(feature = "native")]
pub use picture::has_letter;
pub use picture::{ImageFormat, Picture};
#[cfg(any(feature = "native", feature = "page"))]
pub use picture::{TextOutline, Typeface};
pub use post::{Outlet, PastablePost, PostedPicture};
pub use scenery::Scenery;
pub use story::campaign::Instalment;
pub use story::voice::Voice;
#[cfg(any(test, feature = "page"))]
pub use {
    map::{BattleMap, FramedMap, SquareShape, counter_sign, terrain_sign},
    palette::side_colours,
};

use crate::engine::battle::{PerSide, Setup, SideId};
use crate::engine::commander::Commander;
use crate::engine::history::Chronicle;
use crate::engine::rules::Preset;
use crate::problem::{Error, Problem};
use crate::workbook::export::{self, Separator};
use crate::workbook::{Note, WorkbookBattle};
use crate::workers::Workers;
use chances::ChancesByTurn;
use illustrations::Illustration;
use story::Story;
use story::saga::{BattleMemory, CampaignContext};
use story::voice::Register;

/// A longer battle gets maps only of the turns that its write-up shows.
const MOST_TURNS_MAPPED: u16 = 60;
/// Pictures are drawn so many at a time, however many workers there are, since each takes many megabytes meanwhile.
const PICTURES_AT_ONCE: usize = 4;

/// A battle to write up.
pub struct ReportSubject<'b> {
    title: &'b str,
    /// How the names of its pictures begin.
    slug: String,
    chronicle: &'b Chronicle,
    notes: &'b [Note],
    preset: Preset,
    commanders: PerSide<Commander>,
    scenery: Scenery,
    /// Its place in a campaign, or as much of that as its own workbook says.
    context: Option<CampaignContext>,
}

impl<'b> ReportSubject<'b> {
    pub fn of(battle: &'b WorkbookBattle) -> Self {
        let WorkbookBattle { title, notes, preset, commanders, .. } = battle;
        Self {
            title,
            slug: slug(title),
            chronicle: battle.chronicle(),
            notes,
            preset: *preset,
            commanders: *commanders,
            scenery: Scenery::of(battle),
            context: battle.reading.terms.fought_for.as_deref().map(CampaignContext::of_prize),
        }
    }

    /// The side whose dispatch is asked for, if any is. An ally's is its side's. The error says what would do.
    fn writer(&self, voice: &Voice) -> Result<Option<SideId>, String> {
        let Setup { sides, allies, .. } = self.chronicle.latest.setup();
        let mut names: Vec<&str> = SideId::BOTH.map(|side| &*sides[side].name).to_vec();
        let mut their_sides = SideId::BOTH.to_vec();
        for ally in &allies {
            names.push(&ally.name);
            their_sides.push(ally.side);
        }
        let named = voice.writer(&names)?;
        if voice.register != Register::Dispatch {
            return Ok(None);
        }
        let winner = self.chronicle.outcome().and_then(|outcome| outcome.winner);
        Ok(Some(match named {
            Some(index) => their_sides[index],
            None => winner.unwrap_or_default(),
        }))
    }
}

#[derive(Clone, Debug)]
pub struct WriteUpOptions {
    pub format: Format,
    /// Where it is going, if all that is wanted is a post to paste there.
    pub outlet: Option<Outlet>,
    pub voice: Voice,
    pub dice_notes: bool,
    /// Tell each turn in full, with its map.
    pub every_turn: bool,
    /// Where the pictures will be uploaded.
    pub image_base: Option<String>,
    /// Sampled battles for each point of the chart. `None` for as many as a few seconds allow.
    pub runs: Option<NonZeroU32>,
    pub separator: Separator,
}

impl Default for WriteUpOptions {
    fn default() -> Self {
        Self {
            format: Format::default(),
            outlet: None,
            voice: Voice::default(),
            dice_notes: true,
            every_turn: false,
            image_base: None,
            runs: None,
            separator: Separator::default(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct WrittenReport {
    pub document: Document,
    /// The pictures that it shows, by their paths from it.
    pub pictures: Vec<String>,
    pub warnings: Vec<Problem>,
}

/// Takes each file of a write-up, by its way from the write-up's folder.
pub type FileSink<'s> = &'s mut dyn FnMut(&str, &[u8]) -> Result<(), Error>;

/// Makes a battle's CSV files, its maps and its write-up.
pub fn write(
    subject: &ReportSubject,
    options: &WriteUpOptions,
    workers: &dyn Workers,
    add: FileSink,
) -> Result<WrittenReport, Error> {
    let writer = subject.writer(&options.voice).map_err(Error::new)?;
    write_as(subject, options, writer, workers, add).map(|(written, _)| written)
}

/// [`write()`], as the dispatch of `writer` if there is one. Also gives what a campaign remembers of the battle.
fn write_as(
    subject: &ReportSubject,
    options: &WriteUpOptions,
    writer: Option<SideId>,
    workers: &dyn Workers,
    add: FileSink,
) -> Result<(WrittenReport, BattleMemory), Error> {
    for (name, table) in export::TABLES.into_iter().zip(export::tables(subject.title, subject.chronicle)) {
        add(name, &table.to_csv(options.separator))?;
    }
    let task = task_name(subject, "weighing each turn");
    let chances = ChancesByTurn::sample(subject.chronicle, subject.commanders, options.runs, workers, &task);
    let Story { document, illustrations, memory, .. } = story::tell(subject, options, writer, &chances);
    let mut wanted: BTreeSet<Illustration> = illustrations.into_iter().collect();
    if options.outlet.is_none() && subject.chronicle.latest.position().turn <= MOST_TURNS_MAPPED {
        wanted.extend(course::turns(subject.chronicle).map(|played| Illustration::Turn(played.turn.number)));
    }
    write_pictures(subject, wanted, &chances, workers, add)?;
    Ok((write_document(&document, options, add)?, memory))
}

/// For the progress bar.
fn task_name(subject: &ReportSubject, doing: &str) -> String {
    format!("{}: {doing}", story::wording::tidy(subject.title))
}

fn write_pictures(
    subject: &ReportSubject,
    mut wanted: BTreeSet<Illustration>,
    chances: &ChancesByTurn,
    workers: &dyn Workers,
    add: FileSink,
) -> Result<(), Error> {
    let has_film = wanted.remove(&Illustration::Film);
    let frames = if has_film { illustrations::frames(subject) } else { Vec::new() };
    let stills: Vec<Illustration> = wanted.into_iter().collect();
    workers.announce(&task_name(subject, "drawing the maps"), stills.len() + frames.len());

    for batch in stills.chunks(PICTURES_AT_ONCE) {
        let mut files = Vec::new();
        for drawn in workers.map(batch, |still| still.files(subject, chances)) {
            files.extend(drawn?);
        }
        for (name, bytes) in files {
            add(&name, &bytes)?;
        }
    }
    if !frames.is_empty() {
        add(&Illustration::Film.shown_name(subject), &Picture::film(&frames, workers)?)?;
    }
    Ok(())
}

/// Makes the write-up's own file.
fn write_document(document: &Document, options: &WriteUpOptions, add: FileSink) -> Result<WrittenReport, Error> {
    let text = options.format.render(document, options.image_base.as_deref());
    add(options.format.file_name(), text.as_bytes())?;
    let pictures = document.figures().map(|figure| figure.path.clone()).collect();
    Ok(WrittenReport { document: document.clone(), pictures, warnings: Vec::new() })
}

/// A title as part of a file's name that is safe in any address.
fn slug(title: &str) -> String {
    crate::words::slug(&title.replace('.', " "), |c| c.is_ascii()).trim_end_matches('-').to_owned()
}

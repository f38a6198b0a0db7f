//! Write-ups of battles and campaigns, and their maps.
//!
//! A battle's [`story`] is made from its events and its [`chances`]. It is a [`document`], which each [`format`] sets
//! out in its own way, and it shows some of the battle's [`illustrations`].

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
mod scenery;
mod story;
#[cfg(test)]
mod tests;
pub mod war;

use std::collections::BTreeSet;
use std::num::NonZeroU32;

pub use campaign::write_campaign;
pub use format::Format;
pub use illustrations::orders_map;
pub use map::board_map;
pub use picture::{ImageFormat, Picture};
pub use scenery::Scenery;
pub use story::voice::Voice;
#[cfg(any(test, feature = "page"))]
pub use {map::BattleMap, palette::side_colours};

use crate::engine::battle::{PerSide, Setup, SideId};
use crate::engine::commander::Commander;
use crate::engine::history::Chronicle;
use crate::engine::rules::Preset;
use crate::problem::{Error, Problem};
use crate::words::Worded;
use crate::workbook::export::{self, Separator};
use crate::workbook::{Note, WorkbookBattle};
use crate::workers::Workers;
use chances::ChancesByTurn;
use document::{Block, Document};
use illustrations::Illustration;
use story::Story;
use story::saga::{BattleMemory, CampaignContext};
use story::voice::Register;

/// A longer battle gets maps only of the turns that its write-up shows.
const MOST_TURNS_MAPPED: u16 = 60;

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
    /// Its place in a campaign, if it is written up as part of one.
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
            context: None,
        }
    }

    /// The side whose dispatch is asked for, if any is. An ally's is its side's. The error says what would do.
    fn writer(&self, voice: &Voice) -> Result<Option<SideId>, String> {
        let Setup { sides, allies, .. } = self.chronicle.latest.setup();
        let own = SideId::BOTH.map(|side| (&*sides[side].name, side));
        let (names, sides): (Vec<&str>, Vec<SideId>) =
            own.into_iter().chain(allies.iter().map(|ally| (&*ally.name, ally.side))).unzip();
        let winner = self.chronicle.outcome().and_then(|outcome| outcome.winner);
        let side = voice.writer(&names)?.map(|at| sides[at]).or(winner).unwrap_or_default();
        Ok((voice.register == Register::Dispatch).then_some(side))
    }
}

#[derive(Clone, Debug)]
pub struct WriteUpOptions {
    pub format: Format,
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
        let (format, voice, separator) = Default::default();
        Self { format, voice, dice_notes: true, every_turn: false, image_base: None, runs: None, separator }
    }
}

#[derive(Clone, Debug)]
pub struct WrittenReport {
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
    let task = |doing: &str| format!("{}: {doing}", story::wording::tidy(subject.title));
    let weighing = task("weighing each turn");
    let chances = ChancesByTurn::sample(subject.chronicle, subject.commanders, options.runs, (workers, &weighing));
    let Story { document, illustrations, legacy, .. } = story::tell(subject, options, writer, &chances);
    let mut illustrations = BTreeSet::from_iter(illustrations);
    if subject.chronicle.latest.position().turn <= MOST_TURNS_MAPPED {
        illustrations.extend(course::steps(subject.chronicle).map(|step| Illustration::Turn(step.turn.number)));
    }
    let frames = if illustrations.remove(&Illustration::Film) { illustrations::frames(subject) } else { Vec::new() };
    workers.announce(&task("drawing the maps"), illustrations.len() + frames.len());
    let draw = |illustration: &Illustration| {
        let picture = illustration.draw(subject, &chances);
        let file = |(picture, format): (&Picture, &ImageFormat)| {
            Ok((illustration.file_name(subject, format), picture.bytes(*format)?))
        };
        picture.iter().cycle().zip(ImageFormat::ALL).map(file).collect::<Result<Vec<_>, Error>>()
    };
    // A few at a time, so that a thousand maps are never in memory together.
    for some in Vec::from_iter(illustrations).chunks(16) {
        for (name, bytes) in
            workers.map(some, draw).into_iter().collect::<Result<Vec<_>, Error>>()?.into_iter().flatten()
        {
            add(&name, &bytes)?;
        }
    }
    if !frames.is_empty() {
        add(&Illustration::Film.shown_name(subject), &Picture::film(&frames, workers)?)?;
    }
    Ok((finish(&document, options, add)?, legacy))
}

fn finish(
    document: &Document,
    WriteUpOptions { format, image_base, .. }: &WriteUpOptions,
    add: FileSink,
) -> Result<WrittenReport, Error> {
    add(format.file_name(), format.render(document, image_base.as_deref()).as_bytes())?;
    let picture = |block: &Block| if let Block::Figure(figure) = block { Some(figure.path.clone()) } else { None };
    Ok(WrittenReport { warnings: Vec::new(), pictures: document.blocks.iter().filter_map(picture).collect() })
}

/// A title as part of a file's name that is safe in any address.
fn slug(title: &str) -> String {
    crate::words::slug(&title.replace('.', " "), |c| c.is_ascii()).trim_end_matches('-').to_owned()
}

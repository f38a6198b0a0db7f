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
mod story;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::num::NonZeroU32;

pub use campaign::write_campaign;
pub use format::Format;
pub use map::board_map;
pub use picture::{ImageFormat, Picture};
#[cfg(any(test, feature = "page"))]
pub use {map::Map, palette::side_colours};

use crate::engine::battle::PerSide;
use crate::engine::commander::Commander;
use crate::engine::history::Chronicle;
use crate::engine::rules::Preset;
use crate::problem::{Error, Problem};
use crate::words::Worded;
use crate::workbook::export::{self, Separator};
use crate::workbook::{Battle, Note};
use crate::workers::Workers;
use chances::Chances;
use document::{Block, Document};
use illustrations::Illustration;
use story::{Story, Teller};

/// A longer battle gets maps only of the turns that its write-up shows.
const MOST_TURNS_MAPPED: u16 = 60;

/// A battle to write up.
pub struct Subject<'b> {
    title: &'b str,
    /// How the names of its pictures begin.
    slug: String,
    chronicle: &'b Chronicle,
    notes: &'b [Note],
    preset: Preset,
    commanders: PerSide<Commander>,
}

impl<'b> Subject<'b> {
    pub fn of(battle: &'b Battle) -> Self {
        let Battle { title, notes, preset, commanders, .. } = battle;
        Self {
            title,
            slug: slug(title),
            chronicle: battle.chronicle(),
            notes,
            preset: *preset,
            commanders: *commanders,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub format: Format,
    pub dice_notes: bool,
    /// Tell each turn in full, with its map.
    pub every_turn: bool,
    /// Where the pictures will be uploaded.
    pub image_base: Option<String>,
    /// Sampled battles for each point of the chart. `None` for as many as a few seconds allow.
    pub runs: Option<NonZeroU32>,
    pub separator: Separator,
}

impl Default for Options {
    fn default() -> Self {
        let (format, separator) = Default::default();
        Self { format, dice_notes: true, every_turn: false, image_base: None, runs: None, separator }
    }
}

#[derive(Clone, Debug)]
pub struct Written {
    /// The pictures that it shows, by their paths from it.
    pub pictures: Vec<String>,
    pub warnings: Vec<Problem>,
}

/// Takes each file of a write-up, by its way from the write-up's folder.
pub type Sink<'s> = &'s mut dyn FnMut(&str, &[u8]) -> Result<(), Error>;

/// Makes a battle's CSV files, its maps and its write-up.
pub fn write(subject: &Subject, options: &Options, workers: &dyn Workers, add: Sink) -> Result<Written, Error> {
    for (name, table) in export::TABLES.into_iter().zip(export::tables(subject.title, subject.chronicle)) {
        add(name, &table.to_csv(options.separator))?;
    }
    let chances = Chances::sample(subject.chronicle, subject.commanders, options.runs, workers);
    let Story { document, illustrations } = Teller::new(subject, options, &chances).tell();
    let mut illustrations = BTreeSet::from_iter(illustrations);
    if subject.chronicle.latest.position().turn <= MOST_TURNS_MAPPED {
        illustrations.extend(course::steps(subject.chronicle).map(|step| Illustration::Turn(step.turn.number)));
    }
    let draw = |illustration: &Illustration| {
        let picture = illustration.draw(subject, &chances);
        let file = |(picture, format): (&Picture, &ImageFormat)| {
            Ok((illustration.file_name(subject, *format), picture.bytes(*format)?))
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
    finish(&document, options, add)
}

fn finish(document: &Document, Options { format, image_base, .. }: &Options, add: Sink) -> Result<Written, Error> {
    add(format.file_name(), format.render(document, image_base.as_deref()).as_bytes())?;
    let picture = |block: &Block| if let Block::Figure(figure) = block { Some(figure.path.clone()) } else { None };
    Ok(Written { warnings: Vec::new(), pictures: document.blocks.iter().filter_map(picture).collect() })
}

/// A title as part of a file's name that is safe in any address.
fn slug(title: &str) -> String {
    crate::words::slug(&title.replace('.', " "), |c| c.is_ascii()).trim_end_matches('-').to_owned()
}

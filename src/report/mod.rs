//! Write-ups of battles and campaigns, and their maps.
//!
//! A battle's [`story`] is made from its events and its [`chances`]. It is a [`document`], which each [`format`] sets
//! out in its own way, and it shows some of the battle's [`illustrations`].

mod campaign;
mod chances;
mod chart;
mod course;
mod document;
mod folder;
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
use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub use campaign::write_campaign;
pub use format::Format;
pub use map::board_map;
pub use picture::{ImageFormat, Picture};

use crate::engine::battle::PerSide;
use crate::engine::commander::Commander;
use crate::engine::history::Chronicle;
use crate::engine::rules::Preset;
use crate::problem::{Error, Problem};
use crate::words::Worded;
use crate::workbook::export::{self, Files, Separator};
use crate::workbook::{Battle, Note};
use crate::xlsx::Overwrite;
use chances::Chances;
use folder::Folder;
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
            slug: folder::slug(title),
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
    pub overwrite: Overwrite,
}

impl Default for Options {
    fn default() -> Self {
        let (format, separator) = Default::default();
        Self {
            format,
            dice_notes: true,
            every_turn: false,
            image_base: None,
            runs: None,
            separator,
            overwrite: Overwrite::Never,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Written {
    /// The write-up itself.
    pub path: PathBuf,
    /// The pictures that it shows, by their paths from it.
    pub pictures: Vec<String>,
    pub warnings: Vec<Problem>,
}

/// Adds a battle's write-up, maps and CSV files to `files`, for the caller to commit.
pub fn write(subject: &Subject, dir: &Path, options: &Options, files: &mut Files) -> Result<Written, Error> {
    let mut folder = Folder::open(dir, options, files)?;
    for (name, table) in export::TABLES.into_iter().zip(export::tables(subject.title, subject.chronicle)) {
        folder.add(name, &table.to_csv(options.separator))?;
    }
    let chances = Chances::sample(subject.chronicle, subject.commanders, options.runs);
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
        for (name, bytes) in some.par_iter().map(draw).collect::<Result<Vec<_>, Error>>()?.into_iter().flatten() {
            folder.add(&name, &bytes)?;
        }
    }
    folder.finish(&document)
}

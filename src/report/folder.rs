//! The folder that a write-up goes in.

use std::fs;
use std::path::Path;

use super::document::{Block, Document};
use super::{Options, Written};
use crate::problem::Error;
use crate::workbook::export::Files;
use crate::xlsx::check_save;

pub struct Folder<'f> {
    path: &'f Path,
    options: &'f Options,
    files: &'f mut Files,
}

impl<'f> Folder<'f> {
    /// Makes the folder if need be, and finds out before any long work whether the write-up may be saved in it.
    pub fn open(path: &'f Path, options: &'f Options, files: &'f mut Files) -> Result<Self, Error> {
        files.folder(path)?;
        check_save(&path.join(options.format.file_name()), options.overwrite)?;
        Ok(Self { path, options, files })
    }

    /// Leaves a file alone that is there already byte for byte, as the maps are when a battle is written up in a
    /// second format.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let path = self.path.join(name);
        let could_match = fs::metadata(&path).is_ok_and(|old| old.is_file() && old.len() == bytes.len() as u64);
        if could_match && fs::read(&path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        self.files.add(&path, bytes, self.options.overwrite)
    }

    /// Adds the write-up itself.
    pub fn finish(mut self, document: &Document) -> Result<Written, Error> {
        let Options { format, image_base, .. } = self.options;
        self.add(format.file_name(), format.render(document, image_base.as_deref()).as_bytes())?;
        let picture = |block: &Block| if let Block::Figure(figure) = block { Some(figure.path.clone()) } else { None };
        Ok(Written {
            path: self.path.join(format.file_name()),
            warnings: Vec::new(),
            pictures: document.blocks.iter().filter_map(picture).collect(),
        })
    }
}

/// A title as part of a file's name that is safe in any address: `Hemlock Ridge` gives `hemlock-ridge`.
pub fn slug(title: &str) -> String {
    let words = title.split([' ', '-', '_', '.', '/']).map(crate::words::fold);
    let words: Vec<String> =
        words.map(|word| word.replace(|c: char| !c.is_ascii(), "")).filter(|it| !it.is_empty()).collect();
    let slug: String = words.join("-").chars().take(40).collect();
    if slug.is_empty() { "battle".to_owned() } else { slug.trim_end_matches('-').to_owned() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_title_gives_a_plain_file_name() {
        let slugs = ["St. Éloi's <Ford>", "../../x", "Бородино", "Бородино 1812"].map(super::slug);
        assert_eq!(slugs, ["st-elois-ford", "x", "battle", "1812"]);
    }
}
